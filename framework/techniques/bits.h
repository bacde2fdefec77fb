/* Finding the set bits of a word, for the techniques that keep sets and rows of cells as bits. */
#ifndef LAMINA_TECHNIQUES_BITS_H
#define LAMINA_TECHNIQUES_BITS_H

#include <stdint.h>

/* Neither takes 0. */
static inline int32_t lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return __builtin_ctzll(bits);
#else
    int32_t place = 0;
    while (!(bits >> place & 1)) {
        place++;
    }
    return place;
#endif
}

static inline int32_t highest_bit(uint64_t bits) {
#ifdef __GNUC__
    return 63 - __builtin_clzll(bits);
#else
    int32_t place = 63;
    while (!(bits >> place & 1)) {
        place--;
    }
    return place;
#endif
}

#endif
