// Every variant, as data. A macro, so that a binding can build its own list of the names.
#ifndef ASCON_VARIANTS_H
#define ASCON_VARIANTS_H

#include "config.h"

// clang-format off
//      Ascon-   kind    IV                  key rate rounds byte order
#define ASCON_STANDARD_VARIANTS(ROW)                             \
    ROW(AEAD128, CIPHER, 0x00001000808c0001, 16, 16,  8, LITTLE) \
    ROW(Hash256, HASH,   0x0000080100cc0002,  0,  8, 12, LITTLE) \
    ROW(XOF128,  XOF,    0x0000080000cc0003,  0,  8, 12, LITTLE) \
    ROW(CXOF128, CXOF,   0x0000080000cc0004,  0,  8, 12, LITTLE)

#define ASCON_V12_VARIANTS(ROW)                               \
    ROW(128,     CIPHER, 0x80400c0600000000, 16,  8,  6, BIG) \
    ROW(128a,    CIPHER, 0x80800c0800000000, 16, 16,  8, BIG) \
    ROW(80pq,    CIPHER, 0xa0400c0600000000, 20,  8,  6, BIG) \
    ROW(Hash,    HASH,   0x00400c0000000100,  0,  8, 12, BIG) \
    ROW(Hasha,   HASH,   0x00400c0400000100,  0,  8,  8, BIG) \
    ROW(Xof,     XOF,    0x00400c0000000000,  0,  8, 12, BIG) \
    ROW(Xofa,    XOF,    0x00400c0400000000,  0,  8,  8, BIG)
// clang-format on

#if ASCON_FULL
#define ASCON_VARIANTS(ROW) ASCON_STANDARD_VARIANTS(ROW) ASCON_V12_VARIANTS(ROW)
#else
#define ASCON_VARIANTS(ROW) ASCON_STANDARD_VARIANTS(ROW)
#endif

#endif
