// The UART and timer of QEMU's mps2 machines.
#include "board.h"

#define UART_DATA REGISTER(0x40004000)
#define UART_STATE REGISTER(0x40004004)
#define UART_CONTROL REGISTER(0x40004008)
#define UART_ACKNOWLEDGE REGISTER(0x4000400c)
#define UART_DIVIDER REGISTER(0x40004010)
enum { TX = 1 << 0, RX = 1 << 1, INTERRUPT_ON_RX = 1 << 3 };

#define TIMER_ENABLE REGISTER(0x40000000)
#define TIMER_VALUE REGISTER(0x40000004)
#define TIMER_RELOAD REGISTER(0x40000008)

const uint32_t soc_uart_irq = 0;
const uint32_t soc_half_ns_per_tick = 80; // 25 MHz

void soc_init(void) {
    UART_DIVIDER = 16;
    UART_CONTROL = TX | RX | INTERRUPT_ON_RX;
    TIMER_RELOAD = UINT32_MAX;
    TIMER_VALUE = UINT32_MAX;
    TIMER_ENABLE = 1;
}

uint32_t soc_timer_ticks(void) {
    return ~TIMER_VALUE;
}

int soc_uart_read(void) {
    UART_ACKNOWLEDGE = RX;
    return UART_STATE & RX ? (int)(UART_DATA & 0xff) : -1;
}

bool soc_uart_can_write(void) {
    return !(UART_STATE & TX);
}

void soc_uart_write(uint8_t byte) {
    UART_DATA = byte;
}
