/* A grid's rows, or its columns, as lines of bits in which 1 is blocked. A blocked line lies before
 * the first and after the last, and at least 64 blocked bits before and after each, so that a scan
 * needs no other bound. */
#ifndef LAMINA_TERRAIN_BIT_LINES_H
#define LAMINA_TERRAIN_BIT_LINES_H

#include "../../bits.h"

#include <lamina/base/memory.h>

#include "../../space/grid_bits.h"

#include <string.h>

typedef struct bit_lines {
    uint64_t *words;
    ptrdiff_t stride;
    int32_t length, count;
} bit_lines;

static inline int32_t least_of(int32_t first, int32_t second) {
    return first < second ? first : second;
}

static inline int32_t most_of(int32_t first, int32_t second) {
    return first > second ? first : second;
}

static inline size_t lines_word_count(const bit_lines *lines) {
    return (size_t)lines->stride * ((size_t)lines->count + 2) + 2;
}

/* Every bit starts blocked. */
static inline bool lines_create(bit_lines *lines, int32_t length, int32_t count,
                                const lam_allocator *allocator) {
    *lines = (bit_lines){NULL, (length + WORD_BITS - 1) / WORD_BITS + 1, length, count};
    lines->words = lam_allocate(allocator, lines_word_count(lines), sizeof(uint64_t));
    if (lines->words) {
        memset(lines->words, 0xff, lines_word_count(lines) * sizeof(uint64_t));
    }
    return lines->words != NULL;
}

static inline void lines_release(bit_lines *lines, const lam_allocator *allocator) {
    lam_release(allocator, lines->words, lines_word_count(lines), sizeof(uint64_t));
}

/* A line begins with its word of padding. `index` runs from -1 to the count. */
static inline uint64_t *lines_at(const bit_lines *lines, int32_t index) {
    return lines->words + (index + 1) * lines->stride;
}

/* Here and below, a place may be up to 64 before a line's start, or just past its end. */
static inline bool line_is_blocked(const uint64_t *line, int32_t place) {
    const uint32_t bit = (uint32_t)(place + WORD_BITS);
    return line[bit / WORD_BITS] >> (bit % WORD_BITS) & 1;
}

static inline void line_set(uint64_t *line, int32_t place, bool blocked) {
    const uint32_t bit = (uint32_t)(place + WORD_BITS);
    uint64_t *word = &line[bit / WORD_BITS];
    *word = (*word & ~((uint64_t)1 << bit % WORD_BITS)) | (uint64_t)blocked << bit % WORD_BITS;
}

/* The 64 bits from a place on. */
static inline uint64_t line_window(const uint64_t *line, int32_t place) {
    const uint32_t bit = (uint32_t)(place + WORD_BITS);
    const uint64_t *word = &line[bit / WORD_BITS];
    return word[0] >> bit % WORD_BITS | word[1] << 1 << (WORD_BITS - 1 - bit % WORD_BITS);
}

/* The first place from `first` to `last` that is blocked, or open. Past `last` if there is none. */
static inline int32_t line_find(const uint64_t *line, int32_t first, int32_t last, bool blocked) {
    for (; first <= last; first += WORD_BITS) {
        const uint64_t found = blocked ? line_window(line, first) : ~line_window(line, first);
        if (found) {
            return first + lowest_bit(found);
        }
    }
    return first;
}

/* The last such place. Before `first` if there is none. */
static inline int32_t line_find_back(const uint64_t *line, int32_t first, int32_t last,
                                     bool blocked) {
    for (; last >= first; last -= WORD_BITS) {
        const int32_t start = last - (WORD_BITS - 1);
        const uint64_t found = blocked ? line_window(line, start) : ~line_window(line, start);
        if (found) {
            return start + highest_bit(found);
        }
    }
    return last;
}

#endif
