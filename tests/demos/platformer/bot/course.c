/* Seeded levels, a piece at a time. */
#include "outing.h"

#include <lamina/base/random.h>

#include <string.h>

enum {
    FLOOR = 14,
    HIGHEST_FLOOR = 9,
    LONGEST_PIECE = 34,
};

typedef struct builder {
    course_text level;
    lam_random dice;
    int32_t column, floor; /* where the next piece begins, and the row of the ground's top there */
} builder;

void course_draw(course_text *level, char symbol, int32_t column, int32_t row, int32_t columns,
                 int32_t rows) {
    for (int32_t y = row < 0 ? 0 : row; y < row + rows && y < COURSE_ROWS; y++) {
        for (int32_t x = column < 0 ? 0 : column; x < column + columns && x < level->width; x++) {
            level->text[y * (level->width + 1) + x] = symbol;
        }
    }
}

course_text course_flat(int32_t width) {
    course_text level = {.width = width};
    memset(level.text, '\n', (size_t)COURSE_ROWS * (size_t)(width + 1));
    course_draw(&level, '-', 0, 0, width, FLOOR);
    course_draw(&level, 'X', 0, FLOOR, width, COURSE_ROWS);
    course_draw(&level, 'M', 1, FLOOR - 1, 1, 1);
    course_draw(&level, 'F', width - 2, FLOOR - 1, 1, 1);
    return level;
}

static int32_t between(builder *work, int32_t least, int32_t most) {
    return least + (int32_t)lam_random_below(&work->dice, (uint32_t)(most - least + 1));
}

static char one_of(builder *work, const char *symbols) {
    return symbols[between(work, 0, (int32_t)strlen(symbols) - 1)];
}

/* `height` rows above the ground, from `back` columns before the end of what is built. */
static void put(builder *work, char symbol, int32_t back, int32_t height, int32_t columns,
                int32_t rows) {
    course_draw(&work->level, symbol, work->column - back, work->floor - height, columns, rows);
}

static void ground(builder *work, int32_t length) {
    put(work, 'X', 0, 0, length, COURSE_ROWS);
    work->column += length;
}

static void shift_floor(builder *work, int32_t most_up, int32_t most_down) {
    const int32_t floor = work->floor + between(work, -most_up, most_down);
    work->floor = floor < HIGHEST_FLOOR ? HIGHEST_FLOOR : floor > FLOOR ? FLOOR : floor;
}

static void foes(builder *work, int32_t length) {
    for (int32_t count = between(work, 1, 3); count > 0; count--) {
        const char foe = one_of(work, "gggkkryGKRY");
        put(work, foe, between(work, 1, length), 1, 1, 1);
    }
}

static void meadow(builder *work) {
    const int32_t length = between(work, 6, 12);
    shift_floor(work, 4, 4);
    ground(work, length);
    foes(work, length - 2);
    const int32_t height = between(work, 1, 4);
    put(work, 'o', length - 1, height + 1, between(work, 0, 3), 1);
}

static void gap(builder *work) {
    const bool long_one = between(work, 0, 2) == 0;
    ground(work, long_one ? 7 : 2);
    work->column += long_one ? between(work, 7, 10) : between(work, 1, 5);
    shift_floor(work, long_one ? 0 : 2, 3);
    ground(work, 3);
}

static void pillars(builder *work) {
    for (int32_t count = between(work, 2, 4); count > 0; count--) {
        work->column += between(work, 2, 4);
        shift_floor(work, 2, 2);
        const char symbol = one_of(work, "%#");
        put(work, symbol, 0, 0, 1, 1);
        work->column++;
    }
    work->column += 2;
    ground(work, 3);
}

static void pipe(builder *work) {
    const int32_t height = between(work, 2, 4);
    ground(work, 8);
    put(work, one_of(work, "TTt"), 5, height, 2, height);
    foes(work, 3);
}

static void cannon(builder *work) {
    const int32_t height = between(work, 1, 3);
    ground(work, 9);
    put(work, '*', 3, height, 1, height);
}

static void blocks(builder *work) {
    ground(work, 10);
    for (int32_t back = 3; back < 8; back++) {
        put(work, one_of(work, "SSSCCU2L"), back, 4, 1, 1);
    }
    foes(work, 8);
}

static void tunnel(builder *work) {
    ground(work, 12);
    put(work, '#', 9, COURSE_ROWS, 6, COURSE_ROWS - between(work, 2, 3));
    put(work, one_of(work, "gk"), 4, 1, 1, 1);
}

/* The way on is over a roof. Beneath it is a passage whose end cannot be seen from its mouth. */
static void dead_end(builder *work) {
    const int32_t length = between(work, 12, LONGEST_PIECE - 6);
    ground(work, length + 6);
    put(work, '#', length + 2, 4, length, 1);
    put(work, '#', 3, 4, 1, 4);
}

course_text course_make(uint64_t seed, int32_t width) {
    static void (*const pieces[])(builder *) = {meadow, meadow, gap,    gap,    pillars,
                                                pipe,   cannon, blocks, tunnel, dead_end};
    builder work = {course_flat(width), lam_random_make(seed, 0), .floor = FLOOR};
    course_draw(&work.level, '-', 2, 0, width, COURSE_ROWS);
    ground(&work, 8);
    while (work.column + LONGEST_PIECE < width) {
        pieces[between(&work, 0, (int32_t)LAM_COUNT(pieces) - 1)](&work);
    }
    ground(&work, width - work.column);
    put(&work, 'F', 2, 1, 1, 1);
    return work.level;
}
