// Runs the workload twice, with different secrets, and compares the stack that each call leaves
// behind. Any residue differs between the runs, whatever its form: a key, a lane or half a round.
#include "expect.h"

#define DEPTH 2048
#define PAINT 0xa5
#define MOST_CALLS 2000

static uint8_t residue[DEPTH], first_run[MOST_CALLS][DEPTH];
static volatile unsigned run, calls, leaks;

// Where the frame of a function that the caller calls begins: above the return address and the
// saved frame pointer.
__attribute__((noinline)) static volatile uint8_t *dead_stack(void) {
    return (volatile uint8_t *)((uintptr_t)__builtin_frame_address(0) + 2 * sizeof(void *) - DEPTH);
}

__attribute__((noinline)) static void compare_residue(const char *call) {
    EXPECT(calls < MOST_CALLS && is_filled(residue, DEPTH / 4, PAINT));
    uint8_t *first = first_run[calls++];
    if (run == 0) {
        memcpy(first, residue, DEPTH);
    }
    for (size_t i = 0; i < DEPTH; i++) {
        if (first[i] != residue[i]) {
            if (leaks++ < 10) {
                fprintf(stderr, "secret left %zu bytes down the stack by %s\n", DEPTH - i, call);
            }
            break;
        }
    }
}

// gcc -Os pads an i386 call's arguments with scratch registers. What this program's own comparing
// left in them differs between the runs, and is not the core's doing.
#ifdef __i386__
#define CLEAR_SCRATCH() __asm__ volatile("xor %%ecx, %%ecx; xor %%edx, %%edx" ::: "ecx", "edx")
#else
#define CLEAR_SCRATCH()
#endif

// Loops, not calls to memset and memcpy, whose frames would overwrite the evidence.
#define CALL(statement)                         \
    do {                                        \
        volatile uint8_t *stack = dead_stack(); \
        for (size_t at = 0; at < DEPTH; at++) { \
            stack[at] = PAINT;                  \
        }                                       \
        CLEAR_SCRATCH();                        \
        statement;                              \
        for (size_t at = 0; at < DEPTH; at++) { \
            residue[at] = stack[at];            \
        }                                       \
        compare_residue(#statement);            \
    } while (0)
#include "workload.h"

int main(void) {
    for (run = 0; run < 2; run++) {
        calls = 0;
        choose_secrets(1 + run);
        run_workload();
    }
    return leaks != 0;
}
