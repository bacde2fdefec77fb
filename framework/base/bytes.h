/* Little-endian numbers at any alignment. Compilers turn each of these into one load or store. */
#ifndef LAMINA_BASE_BYTES_H
#define LAMINA_BASE_BYTES_H

#include <lamina/base/api.h>

static inline uint32_t load_uint32(const uint8_t *bytes) {
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
           (uint32_t)bytes[3] << 24;
}

static inline uint64_t load_uint64(const uint8_t *bytes) {
    return load_uint32(bytes) | (uint64_t)load_uint32(bytes + 4) << 32;
}

static inline void store_uint32(uint8_t *bytes, uint32_t value) {
    bytes[0] = (uint8_t)value;
    bytes[1] = (uint8_t)(value >> 8);
    bytes[2] = (uint8_t)(value >> 16);
    bytes[3] = (uint8_t)(value >> 24);
}

static inline void store_uint64(uint8_t *bytes, uint64_t value) {
    store_uint32(bytes, (uint32_t)value);
    store_uint32(bytes + 4, (uint32_t)(value >> 32));
}

static inline bool host_is_little_endian(void) {
    const uint16_t probe = 1;
    return *(const uint8_t *)&probe == 1;
}

/* 2^64 over the golden ratio: odd, and with no pattern in its bits. */
#define GOLDEN_STEP 0x9E3779B97F4A7C15ULL

/* One to one, and each bit in changes about half the bits out. The constants are SplitMix64's. */
static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL;
    return bits ^ bits >> 31;
}

#endif
