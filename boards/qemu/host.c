// Arm semihosting: QEMU carries out these calls on the machine that it runs on.
#include <string.h>

#include "board.h"

enum { OPEN = 0x01, CLOSE = 0x02, WRITE = 0x05, READ = 0x06, SEEK = 0x0a, EXIT = 0x20 };
enum { FOR_READING = 1, FOR_UPDATING = 3, APPLICATION_EXIT = 0x20026 };

static int32_t call(uint32_t operation, uintptr_t a, uintptr_t b, uintptr_t c) {
    const uintptr_t arguments[] = {a, b, c};
    int32_t result;
    __asm__ volatile("mov r0, %1; mov r1, %2; bkpt 0xab; mov %0, r0"
                     : "=r"(result)
                     : "r"(operation), "r"(arguments)
                     : "r0", "r1", "memory");
    return result;
}

// No file stays open, so a reset leaks no handle and killing QEMU loses no finished write.
static bool transfer(uint32_t operation, const char *path, uint32_t offset, uintptr_t data,
                     size_t size) {
    uint32_t mode = operation == READ ? FOR_READING : FOR_UPDATING;
    int32_t file = call(OPEN, (uintptr_t)path, mode, strlen(path));
    if (file < 0) {
        return false;
    }
    bool done = call(SEEK, file, offset, 0) == 0 && call(operation, file, data, size) == 0;
    call(CLOSE, file, 0, 0);
    return done;
}

bool host_read(const char *path, uint32_t offset, void *data, size_t size) {
    return transfer(READ, path, offset, (uintptr_t)data, size);
}

bool host_write(const char *path, uint32_t offset, const void *data, size_t size) {
    return transfer(WRITE, path, offset, (uintptr_t)data, size);
}

void host_exit(int status) {
    for (;;) {
        call(EXIT, APPLICATION_EXIT, status, 0);
    }
}
