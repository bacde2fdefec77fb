/* Finds where the ground narrows between two wider places.
 *
 * Cells are taken from the most open down, so each place grows outward from its middle as a basin.
 * Where two basins first touch is a saddle. They become one unless the saddle is much narrower than
 * both. Specks are swept away first, as a boulder in a field does not make two fields of it.
 */
#include "parts.h"

#include <string.h>

enum {
    GRAINS_OF_SPECK = 8, /* across the largest */
    GRAINS_OF_SLACK = 2,
    DOOR_RATIO = 3, /* a gap that is this many times narrower is a choke at any grain */
};

/* A speck has this share of its own length clear all round it. */
static const float SPECK_BERTH = 0.6f;

bool lami_is_choke(const lam_analysis *analysis, float gap, float breadth) {
    const lam_analysis_def *settings = &analysis->settings;
    const float widest = settings->narrowing * breadth;
    return breadth >= settings->least_region / analysis->unit && gap <= widest &&
           (gap * DOOR_RATIO <= breadth ||
            gap <= widest - GRAINS_OF_SLACK * settings->grain / analysis->unit);
}

/* ---- Specks ---- */

typedef struct obstacle {
    lam_cell first, last;
    int32_t start, size; /* its cells, in the survey's queue */
} obstacle;

static int32_t length_across(const obstacle *thing) {
    const int32_t columns = thing->last.column - thing->first.column;
    const int32_t rows = thing->last.row - thing->first.row;
    return 1 + (columns > rows ? columns : rows);
}

/* Takes the solid cells that touch this one out of `left`, and into the queue from `start`. */
static obstacle gather(lami_survey *survey, bool *left, int32_t seed, int32_t start) {
    const lam_analysis *analysis = survey->analysis;
    int32_t *cells = survey->queue + start;
    obstacle thing = {cell_of(analysis, seed), cell_of(analysis, seed), start, 1};
    cells[0] = seed;
    left[seed] = false;
    for (int32_t head = 0; head < thing.size; head++) {
        const lam_cell at = cell_of(analysis, cells[head]);
        thing.first.column = at.column < thing.first.column ? at.column : thing.first.column;
        thing.last.column = at.column > thing.last.column ? at.column : thing.last.column;
        thing.last.row = at.row > thing.last.row ? at.row : thing.last.row;
        for (uint32_t i = 0; i < DIRECTIONS; i++) {
            const int32_t next = cells[head] + analysis->steps[i];
            if (next >= 0 && next < analysis->count && left[next]) {
                left[next] = false;
                cells[thing.size++] = next;
            }
        }
    }
    return thing;
}

static bool stands_alone(const lami_survey *survey, const obstacle *thing) {
    const lam_analysis *analysis = survey->analysis;
    const int32_t berth = (int32_t)ceilf(SPECK_BERTH * (float)length_across(thing));
    const lam_cell first = {thing->first.column - berth, thing->first.row - berth};
    const lam_cell last = {thing->last.column + berth, thing->last.row + berth};
    if (!lam_cells_contain(&analysis->cells, first) || !lam_cells_contain(&analysis->cells, last)) {
        return false;
    }
    int32_t found = 0;
    for (lam_cell cell = first; cell.row <= last.row && found <= thing->size; cell.row++) {
        for (cell.column = first.column; cell.column <= last.column; cell.column++) {
            found += survey->bulk[index_of(analysis, cell)];
        }
    }
    return found == thing->size;
}

/* The small go first, so that they do not keep the larger from standing alone. */
static void sweep(lami_survey *survey, const obstacle *things, uint32_t count, int32_t longest) {
    for (int32_t length = 1; length <= longest; length++) {
        for (uint32_t index = 0; index < count; index++) {
            const obstacle *thing = &things[index];
            const bool is_speck = length_across(thing) == length && stands_alone(survey, thing);
            for (int32_t i = 0; is_speck && i < thing->size; i++) {
                survey->bulk[survey->queue[thing->start + i]] = false;
            }
        }
    }
}

static bool sweep_specks(lami_survey *survey) {
    const lam_analysis *analysis = survey->analysis;
    bool *left = cell_array(analysis, &survey->arena, sizeof *left);
    survey->bulk = cell_array(analysis, &survey->arena, sizeof *survey->bulk);
    if (!left || !survey->bulk) {
        return false;
    }
    memcpy(left, analysis->solid, (size_t)analysis->count * sizeof *left);
    memcpy(survey->bulk, analysis->solid, (size_t)analysis->count * sizeof *left);
    const float limit = GRAINS_OF_SPECK * analysis->settings.grain / analysis->unit;
    const lam_allocator *allocator = &analysis->settings.allocator;
    obstacle *things = NULL;
    uint32_t count = 0;
    uint32_t capacity = 0;
    int32_t longest = 0;
    bool has_memory = true;
    for (int32_t cell = 0, used = 0; has_memory && cell < analysis->count; cell++) {
        if (!left[cell]) {
            continue;
        }
        const obstacle thing = gather(survey, left, cell, used);
        const int32_t length = length_across(&thing);
        has_memory = lam_reserve(allocator, (void *)&things, &capacity, count + 1, sizeof *things);
        if (has_memory && (float)length <= limit) {
            things[count++] = thing;
            used += thing.size;
            longest = length > longest ? length : longest;
        }
    }
    sweep(survey, things, count, longest);
    lam_release(allocator, things, capacity, sizeof *things);
    return has_memory;
}

/* ---- Basins ---- */

enum {
    UNTAKEN = 0, /* in place of a parent; the cell with this index is solid */
    QUEUED = -1,
};

typedef struct flood {
    lami_survey *survey;
    uint8_t *moves;
    int32_t *parents; /* a basin's root is its most open cell */
} flood;

/* The open cells by falling room. A 0 follows the last. */
static int32_t *sort_by_room(lami_survey *survey) {
    const lam_analysis *analysis = survey->analysis;
    uint32_t most = 0;
    for (int32_t cell = 0; cell < analysis->count; cell++) {
        most = survey->room[cell] > most ? survey->room[cell] : most;
    }
    uint32_t *starts = lam_arena_allocate(&survey->arena, (size_t)most + 2, sizeof *starts);
    int32_t *order = cell_array(analysis, &survey->arena, sizeof *order);
    if (!starts || !order) {
        return NULL;
    }
    for (int32_t cell = 0; cell < analysis->count; cell++) {
        starts[most - survey->room[cell] + 1]++;
    }
    for (uint32_t i = 1; i <= most; i++) {
        starts[i] += starts[i - 1];
    }
    for (int32_t cell = 0; cell < analysis->count; cell++) {
        if (survey->room[cell] > 0) {
            order[starts[most - survey->room[cell]]++] = cell;
        }
    }
    return order;
}

/* A bit for each direction in which a step comes to a cell that has been taken. */
static uint32_t taken_round(const flood *basins, int32_t cell) {
    const int32_t *steps = basins->survey->analysis->steps;
    uint32_t taken = 0;
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        taken |= (uint32_t)(basins->parents[cell + steps[i]] > UNTAKEN) << i;
    }
    return taken & basins->moves[cell];
}

/* The taken cells round this one lie in groups that do not touch. Gives the most open of each. */
static uint32_t find_groups(const flood *basins, int32_t cell, int32_t best[DIRECTIONS]) {
    const uint32_t *room = basins->survey->room;
    const uint32_t taken = taken_round(basins, cell);
    const uint32_t ring =
        taken | (flanked_by(taken) & ~(uint32_t)STRAIGHT_MOVES & basins->moves[cell]);
    uint32_t gap = 0;
    while (gap < DIRECTIONS - 1 && ring >> gap & 1) {
        gap++;
    }
    uint32_t count = 0;
    bool is_within = false;
    for (uint32_t turn = 0; turn < DIRECTIONS; turn++) {
        const uint32_t i = (gap + turn) % DIRECTIONS;
        const int32_t next = cell + basins->survey->analysis->steps[i];
        if (taken >> i & 1) {
            count += !is_within;
            best[count - 1] =
                !is_within || room[next] > room[best[count - 1]] ? next : best[count - 1];
            is_within = true;
        }
        is_within = is_within && ring >> i & 1;
    }
    return count;
}

static bool take(flood *basins, int32_t cell) {
    lami_survey *survey = basins->survey;
    const uint32_t *room = survey->room;
    int32_t groups[DIRECTIONS] = {cell};
    const uint32_t count = find_groups(basins, cell, groups);
    int32_t greatest = count > 0 ? root_of(basins->parents, groups[0]) : cell;
    for (uint32_t i = 1; i < count; i++) {
        const int32_t root = root_of(basins->parents, groups[i]);
        greatest = room[root] > room[greatest] ? root : greatest;
    }
    basins->parents[cell] = greatest;
    for (uint32_t i = 0; count > 1 && i < count; i++) {
        const int32_t root = root_of(basins->parents, groups[i]);
        if (root == greatest ||
            !lami_is_choke(survey->analysis, width_of(room[cell]), width_of(room[root]))) {
            basins->parents[root] = greatest;
        } else if (lam_reserve(&survey->analysis->settings.allocator, (void *)&survey->saddles,
                               &survey->saddle_capacity, survey->saddle_count + 1,
                               sizeof *survey->saddles)) {
            survey->saddles[survey->saddle_count++] = cell;
        } else {
            return false;
        }
    }
    return true;
}

/* Takes the queued cells, and all with the same room that they lead to. */
static bool drain(flood *basins, int32_t queued) {
    const lami_survey *survey = basins->survey;
    for (int32_t head = 0; head < queued; head++) {
        const int32_t cell = survey->queue[head];
        if (!take(basins, cell)) {
            return false;
        }
        for (uint32_t i = 0; i < DIRECTIONS; i++) {
            const int32_t next = cell + survey->analysis->steps[i];
            if (survey->room[next] == survey->room[cell] && basins->parents[next] == UNTAKEN &&
                basins->moves[cell] >> i & 1) {
                basins->parents[next] = QUEUED;
                survey->queue[queued++] = next;
            }
        }
    }
    return true;
}

/* Basins advance on cells of equal room together, and so meet half way along an even corridor. */
static bool take_level(flood *basins, const int32_t *first, const int32_t *end) {
    int32_t *queue = basins->survey->queue;
    int32_t queued = 0;
    for (const int32_t *cell = first; cell < end; cell++) {
        if (taken_round(basins, *cell) != 0) {
            basins->parents[*cell] = QUEUED;
            queue[queued++] = *cell;
        }
    }
    bool has_memory = drain(basins, queued);
    for (const int32_t *cell = first; has_memory && cell < end; cell++) {
        if (basins->parents[*cell] == UNTAKEN) {
            queue[0] = *cell;
            has_memory = drain(basins, 1);
        }
    }
    return has_memory;
}

bool lami_find_saddles(lami_survey *survey) {
    const lam_analysis *analysis = survey->analysis;
    flood basins = {survey, cell_array(analysis, &survey->arena, sizeof(uint8_t)),
                    cell_array(analysis, &survey->arena, sizeof(int32_t))};
    survey->room = cell_array(analysis, &survey->arena, sizeof *survey->room);
    if (!basins.moves || !basins.parents || !survey->room || !sweep_specks(survey) ||
        !lami_find_room(survey, survey->bulk, survey->room)) {
        return false;
    }
    lami_find_moves(analysis, survey->bulk, basins.moves);
    const int32_t *order = sort_by_room(survey);
    if (!order) {
        return false;
    }
    for (const int32_t *end = order; *order != 0; order = end) {
        while (survey->room[*end] == survey->room[*order]) {
            end++;
        }
        if (!take_level(&basins, order, end)) {
            return false;
        }
    }
    return true;
}
