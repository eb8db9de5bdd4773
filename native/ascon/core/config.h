// The build switches. Assembly includes this file too, so it holds only macros.
#ifndef ASCON_CONFIG_H
#define ASCON_CONFIG_H

#define ASCON_VERSION "0.1.0"

// ASCON_TUNE=speed unrolls the rounds: 5 to 10% less time, for 2 KB more flash on a Cortex-M4 and
// 5 KB more on a Cortex-M0+. It is the default only on 64-bit CPUs, because a microcontroller
// runs from flash through a cache that the unrolled code would flush.
#ifndef ASCON_TUNE
#if defined(_WIN64) || (defined(__SIZEOF_POINTER__) && __SIZEOF_POINTER__ == 8)
#define ASCON_TUNE speed
#else
#define ASCON_TUNE size
#endif
#endif

// ASCON_PROFILE=minimal keeps the one-shot functions of SP 800-232 and shortens the error
// texts: about 3 KB less flash than full.
#ifndef ASCON_PROFILE
#define ASCON_PROFILE full
#endif

// The rest turns those words into the flags that the code tests.
#define ASCON_PASTE_(a, b) a##b
#define ASCON_PASTE(a, b) ASCON_PASTE_(a, b)
#define ASCON_TUNE_IS_size 1
#define ASCON_TUNE_IS_speed 2
#define ASCON_PROFILE_IS_minimal 1
#define ASCON_PROFILE_IS_full 2

#if ASCON_PASTE(ASCON_TUNE_IS_, ASCON_TUNE) == ASCON_TUNE_IS_speed
#define ASCON_FAST 1
#define ASCON_TUNING_NAME "speed"
#elif ASCON_PASTE(ASCON_TUNE_IS_, ASCON_TUNE) == ASCON_TUNE_IS_size
#define ASCON_FAST 0
#define ASCON_TUNING_NAME "size"
#else
#error "ASCON_TUNE must be speed or size"
#endif

#if ASCON_PASTE(ASCON_PROFILE_IS_, ASCON_PROFILE) == ASCON_PROFILE_IS_full
#define ASCON_FULL 1
#elif ASCON_PASTE(ASCON_PROFILE_IS_, ASCON_PROFILE) == ASCON_PROFILE_IS_minimal
#define ASCON_FULL 0
#else
#error "ASCON_PROFILE must be full or minimal"
#endif

#endif
