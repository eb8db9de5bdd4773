// The parts of an emulated board, as they see each other.
#ifndef QEMU_BOARD_H
#define QEMU_BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/runtime/interrupt_char.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))

// QEMU runs with -icount shift=6: every instruction takes 64 ns of the board's time.
#define NS_PER_INSTRUCTION 64

// The chip: nrf51.c or mps2.c.
extern const uint32_t soc_uart_irq;
extern const uint32_t soc_half_ns_per_tick; // of the timer and of SysTick
void soc_init(void);
uint32_t soc_timer_ticks(void);
int soc_uart_read(void); // negative when nothing has come
bool soc_uart_can_write(void);
void soc_uart_write(uint8_t byte);

// clock.c
void clock_init(void);
void clock_interrupt(void);
void clock_idle(uint32_t max_us); // returns early on any interrupt
#define MICROPY_INTERNAL_WFE(ms) clock_idle((uint32_t)(ms) < 10 ? (uint32_t)(ms) * 1000 : 10000)

// console.c
void console_init(void);
void console_interrupt(void);

// host.c: files of the machine that QEMU runs on, relative to QEMU's working folder.
bool host_read(const char *path, uint32_t offset, void *data, size_t size);
bool host_write(const char *path, uint32_t offset, const void *data, size_t size);
__attribute__((noreturn)) void host_exit(int status);

// flash.c
void flash_mount(void);

// startup.c
__attribute__((noreturn)) void board_reset(void);

static inline uint32_t interrupts_off(void) {
    uint32_t were_off;
    __asm volatile("mrs %0, primask\n cpsid i" : "=r"(were_off) : : "memory");
    return were_off;
}

static inline void interrupts_restore(uint32_t were_off) {
    __asm volatile("msr primask, %0" : : "r"(were_off) : "memory");
}

#define MICROPY_BEGIN_ATOMIC_SECTION() interrupts_off()
#define MICROPY_END_ATOMIC_SECTION(state) interrupts_restore(state)

#endif
