// What MicroPython needs to know about register windows: exceptions and the garbage collector
// both work on the stack, so they first push every caller's registers out to it.
    .text

// Returns a stack pointer below all that it spilled.
    .align  4
    .global spill_windows
spill_windows:
    entry   sp, 48
    movi    a14, 64 / 12
    call12  .Ldeeper
    mov     a2, sp
    retw

    .align  4
.Ldeeper:
    entry   sp, 48
    addi    a14, a2, -1
    beqz    a14, 1f
    call12  .Ldeeper
1:  retw

.macro copy_four_words to, to_offset, from, from_offset
  .irp i, 0, 4, 8, 12
    l32i    a7, \from, \from_offset + \i
    s32i    a7, \to, \to_offset + \i
  .endr
.endm

// A spilled caller has a0..a3 just below our frame, and a4..a7 at the top of its own.
.macro find_callers_a4 result, callers_a0
    l32i    \result, \callers_a0, 4
    addi    \result, \result, -16
    l32i    \result, \result, 4
    addi    \result, \result, -32
.endm

// A jmp_buf holds the caller's a0..a7, then our return address and stack pointer.
    .align  4
    .global setjmp
setjmp:
    entry   sp, 32
    call8   spill_windows
    addi    a4, sp, -16
    copy_four_words a2, 0, a4, 0
    find_callers_a4 a5, a4
    copy_four_words a2, 16, a5, 0
    s32i    a0, a2, 32
    s32i    sp, a2, 36
    movi    a2, 0
    retw

// Puts all that back, and returns as setjmp did: `retw` loads the caller from the stack.
    .align  4
    .global longjmp
longjmp:
    entry   sp, 32
    call8   spill_windows
    l32i    a0, a2, 32
    l32i    sp, a2, 36
    addi    a4, sp, -16
    copy_four_words a4, 0, a2, 0
    find_callers_a4 a5, a4
    copy_four_words a5, 0, a2, 16
    mov     a2, a3
    retw
