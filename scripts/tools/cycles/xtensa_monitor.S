// usage: monitor FILE
//
// Lets xtensa.py call functions under qemu. FILE is the RAM that both see. Each byte on stdin
// asks for the call that the mailbox describes, and comes back on stdout when that has returned.
// xtensa.py defines the addresses.

#define FUNCTION 0
#define ARGUMENTS 4  // six words; the result replaces the first
#define PRESERVED 28 // what a2..a7 hold before the call, and then after it
#define BYTE 52

.macro linux number, first, second, third
    movi    a2, \number
    movi    a6, \first
    movi    a3, \second
    movi    a4, \third
    syscall
.endm

.macro six_words load_or_store, at, registers:vararg
    movi    a8, MAILBOX
    .set    .Lat, \at
  .irp register, \registers
    \load_or_store \register, a8, .Lat
    .set    .Lat, .Lat + 4
  .endr
.endm

    .text
    .align  4
    .global _start
_start:
    movi    a2, 8                   // open(argv[1], O_RDWR)
    l32i    a6, sp, 8
    movi    a3, 2
    syscall
    mov     a8, a2
    movi    a5, 0x11
    movi    a9, 0
    linux   80, RAM, RAM_SIZE, 3    // mmap2(..., MAP_SHARED | MAP_FIXED, file, 0)

    movi    sp, STACK_TOP + 32
    addi    a2, sp, 32              // spilling a frame needs its caller's stack pointer
    addi    a3, sp, -12
    s32i    a2, a3, 0
1:  linux   12, 0, MAILBOX + BYTE, 1 // read
    bnei    a2, 1, 2f
    six_words l32i, PRESERVED, a2, a3, a4, a5, a6, a7
    call8   .Lcall
    six_words s32i, PRESERVED, a2, a3, a4, a5, a6, a7
    linux   13, 1, MAILBOX + BYTE, 1 // write
    j       1b
2:  linux   118, 0, 0, 0            // exit

    .align  4
.Lcall:
    entry   sp, 32
    call8   .Lspill                 // the preserved registers now lie where a stray store hits them
    six_words l32i, ARGUMENTS, a10, a11, a12, a13, a14, a15
    l32i    a8, a8, FUNCTION
    callx8  a8
    movi    a8, MAILBOX
    s32i    a10, a8, ARGUMENTS
    call8   .Lspill
    retw

// Does what later calls would: pushes what is left in the register file out to the stack. It
// uses the stack's lower half, so as not to cover what the function left in the upper one.
    .align  4
.Lspill:
    entry   sp, STACK_SIZE / 2
    call4   1f
    retw
  .rept 6
    .align  4
1:  entry   sp, 48
    call12  1f
    retw
  .endr
    .align  4
1:  entry   sp, 16
    retw

monitor_end:

// In place of those in the ESP32's ROM.
    .align  4
    .global memset
memset:
    entry   sp, 16
    add     a4, a2, a4
    j       2f
1:  addi    a4, a4, -1
    s8i     a3, a4, 0
2:  bne     a4, a2, 1b
    retw

    .align  4
    .global memcpy, memmove
memcpy:
memmove: // compilers call it for copies that they cannot prove apart; none of ours overlap
    entry   sp, 16
    j       2f
1:  addi    a4, a4, -1
    add     a5, a3, a4
    l8ui    a5, a5, 0
    add     a6, a2, a4
    s8i     a5, a6, 0
2:  bnez    a4, 1b
    retw
