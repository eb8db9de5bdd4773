// Time comes from the chip's free-running timer. SysTick only ends a sleep, and otherwise fires
// about once a second, so that it adds next to nothing to a count of instructions.
#include "py/mphal.h"
#include "py/runtime.h"

#define SYSTICK_CONTROL REGISTER(0xe000e010)
#define SYSTICK_RELOAD REGISTER(0xe000e014)
#define SYSTICK_VALUE REGISTER(0xe000e018)
enum { SYSTICK_RUN_AND_INTERRUPT = 7, SYSTICK_LONGEST = 0xffffff };

// In QEMU a SysTick period much under this one keeps the CPU from running at all.
enum { SHORTEST_SLEEP_US = 100, LONGEST_SLEEP_US = 500000 };

static void interrupt_after(uint32_t ticks) {
    SYSTICK_CONTROL = 0;
    SYSTICK_RELOAD = ticks;
    SYSTICK_VALUE = 0;
    SYSTICK_CONTROL = SYSTICK_RUN_AND_INTERRUPT;
}

void clock_init(void) {
    interrupt_after(SYSTICK_LONGEST);
}

uint64_t mp_hal_time_ns(void) {
    static uint64_t ticks;
    uint32_t were_off = interrupts_off();
    ticks += soc_timer_ticks() - (uint32_t)ticks;
    uint64_t now = ticks * soc_half_ns_per_tick / 2;
    interrupts_restore(were_off);
    return now;
}

// Reading the timer often enough is what lets its wrap-around be counted.
void clock_interrupt(void) {
    mp_hal_time_ns();
}

void clock_idle(uint32_t max_us) {
    if (max_us >= SHORTEST_SLEEP_US) {
        uint32_t were_off = interrupts_off();
        interrupt_after(MIN(max_us, LONGEST_SLEEP_US) * 2000 / soc_half_ns_per_tick);
        __asm volatile("wfi");
        interrupt_after(SYSTICK_LONGEST);
        interrupts_restore(were_off);
    }
}

mp_uint_t mp_hal_ticks_cpu(void) {
    return mp_hal_time_ns() / NS_PER_INSTRUCTION;
}

mp_uint_t mp_hal_ticks_us(void) {
    return mp_hal_time_ns() / 1000;
}

mp_uint_t mp_hal_ticks_ms(void) {
    return mp_hal_time_ns() / 1000000;
}

static void delay_ns(uint64_t duration) {
    uint64_t end = mp_hal_time_ns() + duration;
    for (uint64_t now; (now = mp_hal_time_ns()) < end; mp_event_handle_nowait()) {
        clock_idle(MIN((end - now) / 1000, LONGEST_SLEEP_US));
    }
}

void mp_hal_delay_us(mp_uint_t us) {
    delay_ns(us * 1000ull);
}

void mp_hal_delay_ms(mp_uint_t ms) {
    delay_ns(ms * 1000000ull);
}
