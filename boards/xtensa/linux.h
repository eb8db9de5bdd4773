// The Linux system calls that a program under qemu-xtensa needs, in place of a C library.
// They return -errno on failure.
#ifndef LINUX_H
#define LINUX_H

#include <stddef.h>

enum { LINUX_READ_WRITE = 3, LINUX_READ_WRITE_EXECUTE = 7 };

int linux_call(int number, long first, long second, long third, long fourth, long fifth);

static inline int linux_open(const char *path) {
    return linux_call(8, (long)path, 0, 0, 0, 0);
}

static inline int linux_close(int file) {
    return linux_call(9, file, 0, 0, 0, 0);
}

static inline int linux_read(int file, void *data, size_t size) {
    return linux_call(12, file, (long)data, (long)size, 0, 0);
}

__attribute__((noreturn)) static inline void linux_exit(int status) {
    linux_call(118, status, 0, 0, 0, 0);
    __builtin_unreachable();
}

// Exits if it cannot.
static inline void linux_write_all(int file, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        int count = linux_call(13, file, (long)data + (long)done, (long)(size - done), 0, 0);
        if (count < 0) {
            linux_exit(1);
        }
        done += (size_t)count;
    }
}

// Zeroed pages. Exits if it cannot.
static inline void *linux_map(size_t size, int protection) {
    enum { PRIVATE = 0x2, ANONYMOUS = 0x800, MAX_ERRNO = 4095 };
    int address = linux_call(80, 0, (long)size, protection, PRIVATE | ANONYMOUS, -1);
    if (address < 0 && address >= -MAX_ERRNO) {
        linux_exit(1);
    }
    return (void *)address;
}

#endif
