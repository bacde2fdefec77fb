/* What the symbols of a text level mean. */
#include "level_plan.h"

#include <lamina/base/rows.h>

#include <string.h>

typedef struct meaning {
    const char *symbols;
    model_tile tile;
    level_prize prize;
    const char *breed;
} meaning;

static const meaning MEANINGS[] = {
    {"|", .tile = MODEL_BACKDROP},
    {"X", .tile = MODEL_GROUND},
    {"#D", .tile = MODEL_STONE},
    {"tT<>[]", .tile = MODEL_PIPE},
    {"%", .tile = MODEL_PLATFORM},
    {"S", .tile = MODEL_BRICK},
    {"CQ!", .tile = MODEL_BLOCK, .prize = LEVEL_COIN},
    {"U?@", .tile = MODEL_BLOCK, .prize = LEVEL_POWER_UP},
    {"L", .tile = MODEL_BLOCK, .prize = LEVEL_LIFE},
    {"1", .tile = MODEL_HIDDEN, .prize = LEVEL_LIFE},
    {"2", .tile = MODEL_HIDDEN, .prize = LEVEL_COIN},
    {"o", .tile = MODEL_COIN},
    {"*Bb", .tile = MODEL_CANNON},
    {"gE", .breed = "walker"},
    {"k", .breed = "snail"},
    {"r", .breed = "minder"},
    {"y", .breed = "burr"},
    {"G", .breed = "hopper"},
    {"K", .breed = "winged_snail"},
    {"R", .breed = "winged_minder"},
    {"Y", .breed = "winged_burr"},
};

static meaning meaning_of(char symbol) {
    for (uint32_t i = 0; symbol != '-' && i < LAM_COUNT(MEANINGS); i++) {
        if (strchr(MEANINGS[i].symbols, symbol)) {
            return MEANINGS[i];
        }
    }
    return (meaning){.tile = MODEL_EMPTY};
}

static bool is_pipe(const lam_rows *rows, int32_t column, int32_t row) {
    return meaning_of(lam_rows_at(rows, column, row)).tile == MODEL_PIPE;
}

static bool is_mouth(const lam_rows *rows, int32_t column, int32_t row) {
    return is_pipe(rows, column, row) && !is_pipe(rows, column, row - 1);
}

/* Mouths that touch pair off from the left. A pair with a `T` in it has a plant. */
static void plant_pipes(level_plan *plan, const lam_rows *rows) {
    for (int32_t row = 0; row < rows->height; row++) {
        for (int32_t column = 0; column + 1 < rows->width; column++) {
            if (!is_mouth(rows, column, row) || !is_mouth(rows, column + 1, row)) {
                continue;
            }
            const bool is_planted =
                lam_rows_at(rows, column, row) == 'T' || lam_rows_at(rows, column + 1, row) == 'T';
            const lam_vec2 mouth = {(float)(column + 1), (float)row};
            if (is_planted &&
                !level_plan_spawn(plan, "plant", mouth, lam_rows_place(rows, column, row))) {
                return;
            }
            column++;
        }
    }
}

static bool read_cell(level_plan *plan, const lam_rows *rows, int32_t column, int32_t row) {
    const char symbol = lam_rows_at(rows, column, row);
    const meaning cell = meaning_of(symbol);
    const lam_vec2 feet = {(float)column + 0.5f, (float)(row + 1)};
    const lam_place place = lam_rows_place(rows, column, row);
    plan->tiles[row * rows->width + column] = (uint8_t)cell.tile;
    plan->prizes[row * rows->width + column] = (uint8_t)cell.prize;
    if (symbol == 'M') {
        level_plan_start(plan, feet, place);
    } else if (symbol == 'F') {
        level_plan_finish(plan, (float)column, place);
    }
    return !cell.breed || level_plan_spawn(plan, cell.breed, feet, place);
}

const game_level *level_read_text(lam_draft *draft, const lam_file *file, const model_breed *breeds,
                                  uint32_t breed_count) {
    static const lam_rows_def def = {LAM_ROWS_PLATFORM_SYMBOLS, LEVEL_MAX_COLUMNS, LEVEL_MAX_ROWS};
    lam_rows rows;
    if (!lam_rows_read(draft, file, &def, &rows)) {
        return NULL;
    }
    level_plan plan = {
        .draft = draft, .path = rows.path, .breeds = breeds, .breed_count = breed_count};
    if (!level_plan_begin(&plan, rows.width, rows.height)) {
        return NULL;
    }
    for (int32_t row = 0; row < rows.height; row++) {
        for (int32_t column = 0; column < rows.width; column++) {
            if (!read_cell(&plan, &rows, column, row)) {
                return NULL;
            }
        }
    }
    plant_pipes(&plan, &rows);
    return level_plan_end(&plan);
}
