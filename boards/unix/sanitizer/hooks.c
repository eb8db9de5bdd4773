// What AddressSanitizer must be told about MicroPython.
#include <sanitizer/asan_interface.h>

void __real_nlr_jump(void *exception);

// An exception unwinds the C stack unseen, which would leave the skipped frames poisoned.
void __wrap_nlr_jump(void *exception) {
    __asan_handle_no_return();
    __real_nlr_jump(exception);
}

// The garbage collector finds its roots on the real stack only, and frees nothing at exit.
const char *__asan_default_options(void) {
    return "detect_stack_use_after_return=0:detect_leaks=0";
}
