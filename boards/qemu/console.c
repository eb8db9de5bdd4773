// The serial port behind stdin and stdout. It behaves like a board's USB port: Ctrl-C interrupts
// a running program, no input is lost, and output is dropped when nobody reads it.
#include "py/mphal.h"
#include "py/runtime.h"
#include "py/stream.h"

#define IRQ_ENABLE REGISTER(0xe000e100)
#define IRQ_DISABLE REGISTER(0xe000e180)
#define IRQ_RAISE REGISTER(0xe000e200)

enum { WRITE_PATIENCE_MS = 5000 };

// A ring of 256 bytes, so that its 8-bit positions wrap by themselves.
static volatile uint8_t input[256], put_at, take_at;
static volatile bool paused;

void console_init(void) {
    paused = false;
    IRQ_ENABLE = 1u << soc_uart_irq;
    IRQ_RAISE = 1u << soc_uart_irq;
}

void console_interrupt(void) {
    while ((uint8_t)(put_at + 1) != take_at) {
        int byte = soc_uart_read();
        if (byte < 0) {
            return;
        }
        if (byte == mp_interrupt_char) {
            mp_sched_keyboard_interrupt();
        } else {
            input[put_at++] = byte;
        }
    }
    // QEMU holds the rest back until there is room.
    paused = true;
    IRQ_DISABLE = 1u << soc_uart_irq;
}

uintptr_t mp_hal_stdio_poll(uintptr_t wanted) {
    return wanted & (MP_STREAM_POLL_WR | (put_at != take_at ? MP_STREAM_POLL_RD : 0));
}

int mp_hal_stdin_rx_chr(void) {
    while (put_at == take_at) {
        // With interrupts off, a byte that comes between the test and the sleep still ends it.
        uint32_t were_off = interrupts_off();
        if (put_at == take_at && MP_STATE_THREAD(mp_pending_exception) == MP_OBJ_NULL) {
            clock_idle(UINT32_MAX);
        }
        interrupts_restore(were_off);
        mp_event_handle_nowait();
    }
    int byte = input[take_at++];
    if (paused) {
        console_init();
    }
    return byte;
}

mp_uint_t mp_hal_stdout_tx_strn(const char *text, size_t size) {
    static uint32_t waited_ms;
    for (size_t i = 0; i < size; i++) {
        for (; !soc_uart_can_write(); waited_ms++) {
            if (waited_ms >= WRITE_PATIENCE_MS) {
                return size;
            }
            clock_idle(1000);
        }
        waited_ms = 0;
        soc_uart_write(text[i]);
    }
    return size;
}
