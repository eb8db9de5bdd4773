// The entry point and the system call under linux.h.
    .text

    .align  4
    .global _start
_start:
    l32i    a6, sp, 0               // argc
    addi    a7, sp, 4               // argv
    addi    sp, sp, -16             // room to spill this frame
    call4   main
    movi    a2, 118                 // exit, with main's result in a6
    syscall

// Linux takes the number in a2, and the arguments in a6, a3, a4, a5, a8 and a9.
    .align  4
    .global linux_call
linux_call:
    entry   sp, 32
    mov     a8, a7
    mov     a7, a3
    mov     a3, a4
    mov     a4, a5
    mov     a5, a6
    mov     a6, a7
    movi    a9, 0
    syscall
    retw
