/* Keeps the lanes in step with the rows and the columns, a word at a time. */
#include "lanes.h"

bool lami_lanes_create(jump_lanes *lanes, const bit_lines *rows, const bit_lines *columns,
                       const lam_allocator *allocator) {
    const uint32_t row_bits = (uint32_t)lines_word_count(rows) * WORD_BITS;
    const uint32_t all_bits = 2 * (row_bits + (uint32_t)lines_word_count(columns) * WORD_BITS);
    const uint32_t across = (uint32_t)rows->stride * WORD_BITS;
    const uint32_t down = (uint32_t)columns->stride * WORD_BITS;
    lanes->ways[0] = (lane){across + WORD_BITS, 1, across, across, {1, 0}};
    lanes->ways[1] = (lane){row_bits + down + WORD_BITS, down, 1, 0 - down, {0, 1}};
    for (uint32_t i = 0; i < LANES / 2; i++) {
        const lane way = lanes->ways[i];
        lanes->ways[i + LANES / 2] = (lane){all_bits - 1 - way.origin,
                                            0 - way.per_column,
                                            0 - way.per_row,
                                            way.to_next,
                                            {-way.step.column, -way.step.row}};
    }
    lanes->size = all_bits / 8;
    lanes->walls = lam_allocate(allocator, 2, lanes->size);
    if (!lanes->walls) {
        return false;
    }
    memset(lanes->walls, 0xff, 2 * lanes->size);
    lanes->stops = lanes->walls + lanes->size;
    return true;
}

void lami_lanes_release(jump_lanes *lanes, const lam_allocator *allocator) {
    lam_release(allocator, lanes->walls, 2, lanes->size);
}

/* Writes a word of a lane, and a word of the opposite one. */
static void put_words(uint8_t *bits, size_t size, size_t index, uint64_t forward,
                      uint64_t backward) {
    backward = (backward & 0x5555555555555555) << 1 | (backward >> 1 & 0x5555555555555555);
    backward = (backward & 0x3333333333333333) << 2 | (backward >> 2 & 0x3333333333333333);
    backward = (backward & 0x0f0f0f0f0f0f0f0f) << 4 | (backward >> 4 & 0x0f0f0f0f0f0f0f0f);
    for (size_t i = 0; i < sizeof forward; i++) {
        bits[index * sizeof forward + i] = (uint8_t)(forward >> 8 * i);
    }
    for (size_t i = 0; i < sizeof backward; i++) {
        bits[size - 1 - index * sizeof backward - i] = (uint8_t)(backward >> 8 * i);
    }
}

/* The open cells of a word that come just after a blocked one, and those just before one. */
static uint64_t after_walls(const uint64_t *word) {
    return (word[0] << 1 | word[-1] >> (WORD_BITS - 1)) & ~word[0];
}

static uint64_t before_walls(const uint64_t *word) {
    return (word[0] >> 1 | word[1] << (WORD_BITS - 1)) & ~word[0];
}

/* Here a cell's `row` is its line. `offset` is the word at which these lanes begin. */
static void follow_lines(jump_lanes *lanes, const bit_lines *lines, size_t offset, lam_cell first,
                         lam_cell last) {
    const int32_t first_word = most_of(first.column - 1, 0) / WORD_BITS + 1;
    const int32_t last_word = least_of(last.column + 1, lines->length - 1) / WORD_BITS + 1;
    const int32_t last_line = least_of(last.row + 1, lines->count - 1);
    for (int32_t line = most_of(first.row - 1, 0); line <= last_line; line++) {
        for (int32_t i = first_word; i <= last_word; i++) {
            const uint64_t *word = lines_at(lines, line) + i;
            const uint64_t *one_side = word - lines->stride, *other_side = word + lines->stride;
            const size_t index = offset + (size_t)(word - lines->words);
            put_words(lanes->walls, lanes->size, index, *word, *word);
            put_words(lanes->stops, lanes->size, index,
                      *word | after_walls(one_side) | after_walls(other_side),
                      *word | before_walls(one_side) | before_walls(other_side));
        }
    }
}

void lami_lanes_follow(jump_lanes *lanes, const bit_lines *rows, const bit_lines *columns,
                       lam_cell first, lam_cell last) {
    follow_lines(lanes, rows, 0, first, last);
    follow_lines(lanes, columns, lines_word_count(rows), (lam_cell){first.row, first.column},
                 (lam_cell){last.row, last.column});
}
