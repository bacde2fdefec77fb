#include "damage.h"

void reseal(lam_writer *save) {
    enum {
        CHECKSUM_AT = 8,
        SUMMED_FROM = 16
    };
    const size_t size = save->size;
    const uint64_t sum = lam_hash_bytes(lam_read_uint64(&(lam_reader){save->bytes, size}),
                                        save->bytes + SUMMED_FROM, size - SUMMED_FROM);
    save->size = CHECKSUM_AT;
    lam_write_uint64(save, sum);
    save->size = size;
}

lam_writer damaged_copy(const lam_writer *save, lam_random *random) {
    enum {
        HEADER_BYTES = 32
    };
    lam_writer copy = {0};
    lam_write_bytes(&copy, save->bytes, save->size);
    for (uint32_t left = 1 + lam_random_below(random, 3); left > 0; left--) {
        const uint8_t values[] = {0, 1, 2, 0x7f, 0xff, (uint8_t)lam_random_next(random)};
        const uint32_t at = lam_random_below(random, (uint32_t)copy.size - HEADER_BYTES);
        copy.bytes[HEADER_BYTES + at] = values[lam_random_below(random, LAM_COUNT(values))];
    }
    reseal(&copy);
    return copy;
}
