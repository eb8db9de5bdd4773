// Assembler directives that both Arm backends use.

    .syntax unified
    .thumb

.macro function name
    .global \name
    .type \name, %function
    .thumb_func
\name:
.endm

.macro end_function name
    .size \name, . - \name
.endm

#define SCRUBBED_BYTES 256

// The constants run f0, e1, ... 4b, and a shorter permutation starts later in the list.
#define ROUND_CONSTANT(rounds_left) (0x3c + 0x0f * (rounds_left))
