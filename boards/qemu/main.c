// Boots as a real board does: filesystem, boot.py, main.py, then the REPL.
#include "py/cstack.h"
#include "py/gc.h"
#include "py/mphal.h"
#include "py/runtime.h"
#include "shared/readline/readline.h"
#include "shared/runtime/gchelper.h"
#include "shared/runtime/pyexec.h"

enum { STACK_MARGIN = 1024 };
extern char bss_end[], stack_top[];

static uint32_t heap[MICROPY_HEAP_SIZE / sizeof(uint32_t)];

static void run_until_soft_reset(void) {
    int result = pyexec_file_if_exists("boot.py");
    // A soft reset from the raw REPL, which is mpremote's, must not start the program.
    if (result == 1 && pyexec_mode_kind == PYEXEC_MODE_FRIENDLY_REPL) {
        result = pyexec_file_if_exists("main.py");
    }
    for (bool reset = result & PYEXEC_FORCED_EXIT; !reset;) {
        bool raw = pyexec_mode_kind == PYEXEC_MODE_RAW_REPL;
        reset = raw ? pyexec_raw_repl() : pyexec_friendly_repl();
    }
}

int main(void) {
    soc_init();
    clock_init();
    mp_hal_set_interrupt_char(-1);
    console_init();
    mp_cstack_init_with_top(stack_top, (uintptr_t)stack_top - (uintptr_t)bss_end - STACK_MARGIN);
    for (;;) {
        gc_init(heap, heap + MP_ARRAY_SIZE(heap));
        mp_init();
        readline_init0();
        flash_mount();
        run_until_soft_reset();
        mp_printf(&mp_plat_print, "MPY: soft reboot\n");
        gc_sweep_all();
        mp_deinit();
    }
}

void gc_collect(void) {
    gc_collect_start();
    gc_helper_collect_regs_and_stack();
    gc_collect_end();
}

void nlr_jump_fail(void *exception) {
    mp_obj_print_exception(&mp_plat_print, MP_OBJ_FROM_PTR(exception));
    host_exit(1);
}
