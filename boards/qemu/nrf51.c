// The UART and timer of QEMU's microbit machine.
#include "board.h"

#define UART_START_RX REGISTER(0x40002000)
#define UART_START_TX REGISTER(0x40002008)
#define UART_RX_READY REGISTER(0x40002108)
#define UART_TX_READY REGISTER(0x4000211c)
#define UART_INTERRUPTS REGISTER(0x40002304)
#define UART_ENABLE REGISTER(0x40002500)
#define UART_RX REGISTER(0x40002518)
#define UART_TX REGISTER(0x4000251c)
enum { UART_ON = 4, INTERRUPT_ON_RX = 1 << 2 };

#define TIMER_START REGISTER(0x40008000)
#define TIMER_CAPTURE REGISTER(0x40008040)
#define TIMER_WIDTH REGISTER(0x40008508)
#define TIMER_PRESCALER REGISTER(0x40008510)
#define TIMER_CAPTURED REGISTER(0x40008540)
enum { WIDTH_32_BITS = 3 };

const uint32_t soc_uart_irq = 2;
const uint32_t soc_half_ns_per_tick = 125; // 16 MHz

static bool has_written;

void soc_init(void) {
    UART_ENABLE = UART_ON;
    UART_INTERRUPTS = INTERRUPT_ON_RX;
    UART_START_RX = 1;
    UART_START_TX = 1;
    TIMER_WIDTH = WIDTH_32_BITS;
    TIMER_PRESCALER = 0;
    TIMER_START = 1;
}

uint32_t soc_timer_ticks(void) {
    TIMER_CAPTURE = 1;
    return TIMER_CAPTURED;
}

int soc_uart_read(void) {
    if (!UART_RX_READY) {
        return -1;
    }
    UART_RX_READY = 0;
    return UART_RX & 0xff;
}

bool soc_uart_can_write(void) {
    return !has_written || UART_TX_READY;
}

void soc_uart_write(uint8_t byte) {
    has_written = true;
    UART_TX_READY = 0;
    UART_TX = byte;
}
