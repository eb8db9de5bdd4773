// Runs the workload with its secrets marked undefined. Valgrind follows that mark into the state,
// the ciphertext and the tag, and reports every branch and address that depends on it.
#include <valgrind/memcheck.h>

#define CALL(statement) statement
#include "workload.h"

int main(void) {
    EXPECT(RUNNING_ON_VALGRIND);
    choose_secrets(1);
    VALGRIND_MAKE_MEM_UNDEFINED(&secrets, sizeof secrets);
    run_workload();
    return 0;
}
