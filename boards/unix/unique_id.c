#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "py/obj.h"

// The host's id, or the bytes of MICROPY_UNIQUE_ID, so that one host can play many boards.
static mp_obj_t machine_unique_id(void) {
    const char *chosen = getenv("MICROPY_UNIQUE_ID");
    if (chosen != NULL) {
        return mp_obj_new_bytes((const byte *)chosen, strlen(chosen));
    }
    uint32_t host = (uint32_t)gethostid();
    return mp_obj_new_bytes((const byte *)&host, sizeof host);
}
MP_DEFINE_CONST_FUN_OBJ_0(machine_unique_id_obj, machine_unique_id);
