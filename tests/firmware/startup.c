// Stands in for the rest of a firmware: it reaches the built-in modules, the names and the frozen
// code as the interpreter does, so that the linker keeps them, and takes up STOCK_BYTES more.
#include "py/objmodule.h"

#ifndef STOCK_BYTES
#define STOCK_BYTES 4
#endif

static const char stock[STOCK_BYTES] = {1};
extern const char mp_frozen_names[] __attribute__((weak));
extern const char mp_frozen_mpy_content[] __attribute__((weak));

__attribute__((used, section(".isr_vector"))) const void *const startup[] = {
    (const void *)mp_module_get_builtin,
    (const void *)qstr_init,
    &mp_type_module,
    mp_frozen_names,
    mp_frozen_mpy_content,
    stock,
};
