// The texts of the errors, shared by every binding.
#include "ascon.h"

// In the order of ascon_status. One string needs neither a table of pointers nor relocations.
static const char texts[] =
#if ASCON_FULL
    "\0"
    "authentication failed\0"
    "variant not in ascon.variants\0"
    "variant must be a cipher\0"
    "variant must be a hash or XOF\0"
    "variant must be an XOF\0"
    "key must be 16 bytes\0"
    "nonce must be 16 bytes\0"
    "noncemask must be 16 bytes\0"
    "taglength must be 4 to 16\0"
    "hashlength must be 32\0"
    "length must be at least 1\0"
    "customization needs Ascon-CXOF128\0"
    "customization over 256 bytes\0"
    "out must fit the result\0"
    "out overlaps input\0"
    "variant must be a hash\0"
    "key must be 20 bytes\0"
    "v1.2 taglength must be 16\0"
    "no noncemask in v1.2\0"
    "update after read\0"
    "authenticate after data\0"
    "already finished";
#else
    "\0"
    "bad tag\0"
    "unknown variant\0"
    "variant: cipher\0"
    "variant: hash\0"
    "variant: XOF\0"
    "key: 16 bytes\0"
    "nonce: 16 bytes\0"
    "noncemask: 16 bytes\0"
    "taglength: 4-16\0"
    "hashlength: 32\0"
    "length < 1\0"
    "customization: Ascon-CXOF128\0"
    "customization > 256\0"
    "out too small\0"
    "out overlaps";
#endif

const char *ascon_status_text(ascon_status status) {
    const char *text = texts;
    for (unsigned to_skip = status; to_skip != 0; text++) {
        to_skip -= *text == '\0';
    }
    return text;
}
