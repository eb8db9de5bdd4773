// Given to the compiler with -include: tells valgrind of the one value that the core makes public.
#include <valgrind/memcheck.h>

#define ASCON_DECLASSIFY(pointer, size) VALGRIND_MAKE_MEM_DEFINED(pointer, size)
