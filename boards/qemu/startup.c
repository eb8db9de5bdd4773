// The vector table, and what happens before main and after a fault.
#include <string.h>

#include "py/mphal.h"
#include "py/mpprint.h"

#define RESET_CONTROL REGISTER(0xe000ed0c)
#define COPROCESSOR_ACCESS REGISTER(0xe000ed88)
enum { REQUEST_RESET = 0x05fa0004, ALLOW_FPU = 0xf << 20 };

extern char data_image[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];
int main(void);

void on_reset(void) {
#ifdef __ARM_FP
    COPROCESSOR_ACCESS |= ALLOW_FPU;
#endif
    memcpy(data_start, data_image, (uintptr_t)data_end - (uintptr_t)data_start);
    memset(bss_start, 0, (uintptr_t)bss_end - (uintptr_t)bss_start);
    host_exit(main());
}

void board_reset(void) {
    RESET_CONTROL = REQUEST_RESET;
    for (;;) {
        __asm volatile("wfi");
    }
}

// A real board would hang here. Ending QEMU tells whoever waits on the board at once.
__attribute__((used)) static void report_fault(const uint32_t *saved) {
    enum { SAVED_LR = 5, SAVED_PC = 6 };
    mp_printf(&mp_plat_print, "\nHardFault at pc=0x%08x, lr=0x%08x\n", (unsigned)saved[SAVED_PC],
              (unsigned)saved[SAVED_LR]);
    host_exit(1);
}

__attribute__((naked)) static void on_fault(void) {
    __asm volatile("mov r0, sp\n bl report_fault");
}

__attribute__((section(".vectors"), used)) static const struct {
    char *stack;
    void (*reset)(void), (*faults[13])(void), (*systick)(void), (*irqs[3])(void);
} vectors = {
    .stack = stack_top,
    .reset = on_reset,
    .faults = {[0 ... 12] = on_fault},
    .systick = clock_interrupt,
    .irqs = {[0 ... 2] = console_interrupt}, // only the UART's is ever enabled
};
