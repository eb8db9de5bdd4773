#include "variants.h"
#include "sponge.h"

#define ORDER_LITTLE 0
#define ORDER_BIG ASCON_BIG_ENDIAN
#define ROW(name, kind, iv, key, rate, rounds, order)                                            \
    {ASCON_LANE(iv), "Ascon-" #name, (rounds) | ((rate) == 16 ? ASCON_WIDE : 0) | ORDER_##order, \
     ASCON_##kind, (key) / 4},

const ascon_variant ascon_variants[ASCON_VARIANT_COUNT] = {ASCON_VARIANTS(ROW)};

ASCON_INLINE bool same_letter(char given, char wanted) {
    // The two cases of a letter differ in bit 5. Names hold nothing else above '@'.
    return given == wanted || (wanted > '@' && (given ^ 0x20) == wanted);
}

const ascon_variant *ascon_find_variant(const char *name, size_t size) {
    if (size - 1 >= sizeof ascon_variants->name - 1) {
        return NULL;
    }
    for (const ascon_variant *variant = ascon_variants;
         variant != ascon_variants + ASCON_VARIANT_COUNT; variant++) {
        if (variant->name[size] != '\0' || variant->name[size - 1] == '\0') {
            continue;
        }
        // Backwards, since all names begin alike.
        for (size_t i = size - 1; same_letter(name[i], variant->name[i]); i--) {
            if (i == 0) {
                return variant;
            }
        }
    }
    return NULL;
}
