// libFuzzer's entry: every build must pass the trial, and all must give the same result.
#include "trial.h"

// TRIALS lists the names that the builds gave to their trial functions.
trial_function TRIALS;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static trial_function *const builds[] = {TRIALS};
    trial choices = {0};
    size_t taken = size < sizeof choices ? size : sizeof choices;
    memcpy(&choices, data, taken);

    ascon_buffer first = builds[0](&choices, data + taken, size - taken);
    for (size_t i = 1; i < COUNT(builds); i++) {
        ascon_buffer other = builds[i](&choices, data + taken, size - taken);
        bool backends_agree =
            other.size == first.size && memcmp(other.data, first.data, first.size) == 0;
        EXPECT(backends_agree);
        free(other.data);
    }
    free(first.data);
    return 0;
}
