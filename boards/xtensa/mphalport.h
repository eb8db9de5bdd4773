#include "py/misc.h"

#define mp_hal_readline read_line
int read_line(vstr_t *line, const char *prompt);
