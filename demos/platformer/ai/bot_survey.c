/* Where a jump could come down. The jump graph knows only places to stand, and this carries its
 * costs into the air: a flight is swept through the seen map a row at a time, as the set of columns
 * that it could be in. It errs on the hopeful side, and the look-ahead finds out the truth.
 */
#include "bot.h"

#include <string.h>

enum {
    STRIP = 16,
    MARGIN = 24, /* columns on each side of a strip, which is more than a flight crosses */
    SKY = 8,     /* rows above the map */
};

/* How far feet may be below a floor and still get onto it. */
static const float FORGIVEN = 0.2f;
static const float SKIN = 0.01f;

static bot_row *strip_rows(const bot_survey *survey, int32_t strip) {
    return survey->rows + (size_t)strip * (size_t)(SKY + survey->height + 1) + SKY;
}

static int32_t strip_of(const bot_survey *survey, int32_t column) {
    const int32_t strip = column < 0 ? 0 : column / STRIP;
    return strip < survey->strips ? strip : survey->strips - 1;
}

/* Steps through the rows that hold a cell, from a `strip` of -1. */
static bot_row *next_holder(const bot_survey *survey, game_cell cell, int32_t *strip,
                            uint64_t *bit) {
    *strip = *strip < 0 ? strip_of(survey, cell.column - MARGIN) : *strip + 1;
    const int32_t offset = cell.column - (*strip * STRIP - MARGIN);
    if (*strip >= survey->strips || offset < 0 || offset >= 64 || cell.row < -SKY ||
        cell.row > survey->height) {
        return NULL;
    }
    *bit = (uint64_t)1 << offset;
    return &strip_rows(survey, *strip)[cell.row];
}

void bot_survey_note_tile(bot_survey *survey, const model_map *map, game_cell cell) {
    const model_tile tile = model_tile_at(map, cell.column, cell.row);
    const bool unseen = tile == MODEL_UNSEEN;
    bool was_unseen = false;
    int32_t strip = -1;
    uint64_t bit = 0;
    for (bot_row *row; (row = next_holder(survey, cell, &strip, &bit));) {
        was_unseen = (row->unseen & bit) != 0;
        row->open = (row->open & ~bit) | (model_is_solid(tile) || unseen ? 0 : bit);
        row->floor = (row->floor & ~bit) | (tile >= MODEL_PLATFORM ? bit : 0);
        row->unseen = (row->unseen & ~bit) | (unseen ? bit : 0);
    }
    survey->seen += (uint32_t)was_unseen - (uint32_t)unseen;
    survey->revision++;
}

bool bot_survey_begin(bot_survey *survey, const model_map *map, const lam_allocator *allocator) {
    const int32_t strips = map->width / STRIP + 1;
    const size_t count = (size_t)strips * (size_t)(SKY + map->height + 1);
    if (!lam_reserve(allocator, &survey->rows, &survey->capacity, count, sizeof *survey->rows)) {
        return false;
    }
    memset(survey->rows, 0, count * sizeof *survey->rows);
    survey->strips = strips;
    survey->height = map->height;
    survey->seen = (uint32_t)(map->width * map->height);
    for (int32_t row = -SKY; row <= map->height; row++) {
        for (int32_t column = 0; column < map->width; column++) {
            bot_survey_note_tile(survey, map, (game_cell){column, row});
        }
    }
    return true;
}

void bot_survey_note_places(bot_survey *survey, const lam_jumps *jumps) {
    for (int32_t i = 0; i < survey->strips * (SKY + survey->height + 1); i++) {
        survey->rows[i].places = 0;
    }
    lam_jump_place place;
    for (uint32_t cursor = 0; lam_jumps_next_place(jumps, &cursor, &place);) {
        const game_cell cell = {place.cell.column, place.cell.row};
        int32_t strip = -1;
        uint64_t bit = 0;
        for (bot_row *row; (row = next_holder(survey, cell, &strip, &bit));) {
            row->places |= bit;
        }
    }
    survey->revision++;
}

bool bot_survey_has_unseen_near(const bot_survey *survey, int32_t column) {
    const bot_row *rows = strip_rows(survey, strip_of(survey, column));
    uint64_t unseen = 0;
    for (int32_t row = 0; row < survey->height; row++) {
        unseen |= rows[row].unseen;
    }
    return unseen != 0;
}

/* ---- A flight. Lengths are tiles, and times are ticks ---- */

typedef struct sweep {
    const bot_flight *flight;
    const bot_row *rows;
    int32_t first_column;
    float run, lag;      /* its top speed, and the time that it takes to answer the buttons */
    float gravity, fall; /* a tick squared, and a tick */
    float top, top_time; /* of the feet at their highest; in the past for one that falls */
    float drop_time;     /* the same time, if it let go of the button now */
    float drop_top;
    bot_prospect prospect;
} sweep;

static float fall_time(const sweep *air, float depth) {
    const float gathering = air->fall * air->fall / (2 * air->gravity);
    return depth < gathering ? sqrtf(2 * lam_max(depth, 0) / air->gravity)
                             : air->fall / air->gravity + (depth - gathering) / air->fall;
}

static void find_top(sweep *air) {
    const model_mover *mover = air->flight->mover;
    const model_body *body = air->flight->body;
    const float feet = body->position.y + mover->half.y;
    const float braking = air->gravity + mover->cut / (MODEL_TICK_RATE * MODEL_TICK_RATE);
    float rise = -body->velocity.y / MODEL_TICK_RATE;
    const float slowing = rise > 0 ? braking : air->gravity;
    air->drop_time = air->top_time = rise / slowing;
    air->drop_top = air->top = feet - rise * rise / (2 * slowing);

    const bool jumps = air->flight->afresh || (body->grace > 0 && rise <= 0);
    rise = jumps ? mover->jump / MODEL_TICK_RATE : rise;
    if (rise > 0) {
        const float held =
            lam_min((float)(jumps ? mover->lift_ticks : body->lift), rise / air->gravity);
        const float left = rise - air->gravity * held;
        air->top_time = held + left / braking;
        air->top = feet - (rise + left) * held / 2 - left * left / (2 * braking) - FORGIVEN;
    }
}

/* The columns that some part of the body could be in by this time, walls aside. */
static uint64_t range_at(const sweep *air, float time) {
    const model_body *body = air->flight->body;
    const float speed = body->velocity.x / MODEL_TICK_RATE;
    /* A little under lag * (1 - exp(-time / lag)), the time for which its old speed carries it. */
    const float share = time / air->lag;
    const float coasting =
        air->flight->afresh ? 0
                            : air->lag * (1 - 1 / (1 + share * (1 + share * (0.5f + share / 4))));
    const float steered = air->run * (time - coasting);
    const float x = body->position.x - (float)air->first_column;
    const float half = air->flight->mover->half.x;
    const float least = x + lam_min(speed * coasting - steered, 0) - half;
    const float most = x + lam_max(speed * coasting + steered, 0) + half;
    return (UINT64_MAX << (int32_t)lam_clamp(least, 0, 63)) &
           (UINT64_MAX >> (63 - (int32_t)lam_clamp(most, 0, 63)));
}

/* Fills each run of `room` that holds a bit of `from`. */
static uint64_t spread(uint64_t from, uint64_t room) {
    uint64_t filled = from & room;
    filled |= ((room + filled) ^ room) & room;
    for (uint32_t shift = 1; shift < 64; shift *= 2) {
        filled |= room & (filled >> shift);
        room &= room >> shift;
    }
    return filled;
}

static float crossing_time(const sweep *air, float x) {
    return fabsf(x - air->flight->body->position.x) / air->run;
}

/* Notes what the body could touch from these columns of a row. */
static void touch(sweep *air, int32_t row, uint64_t columns, uint64_t range, bool rising) {
    const bot_flight *flight = air->flight;
    bot_prospect *prospect = &air->prospect;
    const uint64_t unseen = air->rows[row].unseen;
    prospect->unseen |= ((columns << 1 | columns >> 1) & range & unseen) != 0 ||
                        (columns & (air->rows[row + 1].unseen | air->rows[row - 1].unseen)) != 0;
    prospect->unseen_onward |= (columns << 1 & range & unseen) != 0;

    const float finish = flight->finish - (float)air->first_column;
    if (finish < 64 && columns >> (int32_t)lam_max(finish, 0) != 0) {
        prospect->finish = crossing_time(air, flight->finish);
    }
    const lam_vec2 mark = flight->mark.position;
    const int32_t column = bot_cell(mark.x) - air->first_column;
    if (flight->mark.set && (rising || !flight->mark.from_below) && row == bot_cell(mark.y) &&
        column >= 0 && column < 64 && (columns >> column & 1) != 0) {
        const float climbing = fabsf(mark.y - flight->body->position.y) / air->fall;
        prospect->mark = lam_max(crossing_time(air, mark.x), climbing);
    }
}

static void land(sweep *air, int32_t row, uint64_t columns, float latest) {
    const bot_flight *flight = air->flight;
    const float depth = (float)(row + 1) - air->drop_top;
    const float soonest = depth >= 0 ? air->drop_time + fall_time(air, depth) : latest;
    for (; columns != 0; columns &= columns - 1) {
        const lam_jump_cell place = {air->first_column + bot_lowest_bit(columns), row};
        const float time = lam_max(soonest, crossing_time(air, (float)place.column + 0.5f));
        air->prospect.landing =
            lam_min(air->prospect.landing, time + flight->cost(flight->context, place));
    }
}

bot_prospect bot_survey_fly(const bot_survey *survey, const bot_flight *flight) {
    enum {
        MOST_RISE = 16 /* rows */
    };
    const model_mover *mover = flight->mover;
    const lam_vec2 position = flight->body->position;
    const int32_t strip = strip_of(survey, bot_cell(position.x));
    const float rate = MODEL_TICK_RATE;
    sweep air = {flight,
                 strip_rows(survey, strip),
                 strip * STRIP - MARGIN,
                 .run = lam_max(mover->run, SKIN) / rate,
                 .lag = lam_max(1 / lam_max(mover->air_grip, SKIN) - 1, SKIN),
                 .gravity = lam_max(mover->gravity, SKIN) / (rate * rate),
                 .fall = lam_max(mover->fall, SKIN) / rate,
                 .prospect = {INFINITY, INFINITY, INFINITY}};
    const float feet = position.y + mover->half.y;
    const int32_t start = bot_cell(lam_max(feet - FORGIVEN, 1 - SKY));
    if (start >= survey->height) {
        return air.prospect;
    }
    find_top(&air);

    /* Upward, as far as the head gets. */
    uint64_t risen[MOST_RISE + 1];
    const float crown = flight->body->velocity.y > 0 && air.top_time < 0 ? feet : air.top;
    const uint64_t rising_range = range_at(&air, lam_max(air.top_time, 0));
    uint64_t columns = range_at(&air, 0);
    int32_t row = start;
    for (;; row--) {
        columns = spread(columns, air.rows[row].open & rising_range);
        risen[start - row] = columns;
        touch(&air, row, columns, rising_range, air.top_time > 0);
        if ((float)row <= crown - 2 * mover->half.y || start - row == MOST_RISE || row == 1 - SKY) {
            break;
        }
    }

    /* Downward, from as far as the feet get. */
    const int32_t highest = bot_cell(crown - SKIN);
    row = highest > start ? start : highest > row ? highest : row;
    for (columns = 0; row < survey->height && (columns != 0 || row <= start); row++) {
        const float time = air.top_time + fall_time(&air, (float)(row + 1) + FORGIVEN - air.top);
        const uint64_t range = range_at(&air, lam_max(time, 0));
        columns |= row <= start ? risen[start - row] : 0;
        columns = spread(columns, air.rows[row].open & range);
        touch(&air, row, columns, range, false);
        if (flight->cost) {
            land(&air, row, columns & air.rows[row].places, lam_max(air.top_time, 0));
        }
        columns &= ~air.rows[row + 1].floor;
    }
    return air.prospect;
}
