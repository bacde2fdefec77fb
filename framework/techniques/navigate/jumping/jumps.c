/* The graph's life, and what it says of its places and links. */
#include "jump_graph.h"

#include <string.h>

/* How far above or below a place's own height a body may stand on it, as on a slope. */
static const float SAME_FLOOR = 0.55f;

/* A body may be this many cells wide or high. */
static const float LARGEST_BODY = 64;

static bool is_length(float value) {
    return value >= 0 && value <= LAM_MAX_LENGTH;
}

static lam_status check_jumper(const lam_jumper *jumper, lam_error *error) {
    if (!jumper->step || !jumper->pose || !jumper->stand) {
        return lam_error_set(error, LAM_INVALID, "a jumper needs `step`, `pose` and `stand`");
    }
    if (jumper->state_size == 0 || jumper->state_size > LAM_JUMP_MAX_STATE) {
        return lam_error_set(error, LAM_INVALID,
                             "a jumper's `state_size` is %zu; it must be from 1 to %d",
                             jumper->state_size, LAM_JUMP_MAX_STATE);
    }
    if (jumper->left == 0 || jumper->right == 0 || jumper->left == jumper->right) {
        return lam_error_set(error, LAM_INVALID,
                             "a jumper needs different buttons for `left` and `right`");
    }
    if (jumper->air_jumps > 1) {
        return lam_error_set(error, LAM_INVALID, "a jumper's `air_jumps` is %u; the most is 1",
                             (unsigned)jumper->air_jumps);
    }
    if (!is_length(jumper->half.x) || !is_length(jumper->half.y)) {
        return lam_error_set(error, LAM_INVALID, "a jumper's `half` is %g, %g; it must be a size",
                             (double)jumper->half.x, (double)jumper->half.y);
    }
    return LAM_OK;
}

static bool is_cell(lam_jump_cell cell) {
    return cell.column >= -LAM_JUMP_MAX_CELLS && cell.column <= LAM_JUMP_MAX_CELLS &&
           cell.row >= -LAM_JUMP_MAX_CELLS && cell.row <= LAM_JUMP_MAX_CELLS;
}

static lam_status check_grid(const lam_jumps_def *def, lam_error *error) {
    if (def->width < 1 || def->height < 1 ||
        (int64_t)def->width * def->height > LAM_JUMP_MAX_CELLS) {
        return lam_error_set(error, LAM_INVALID,
                             "a jump graph of %d by %d cells; it must have from 1 to %d",
                             (int)def->width, (int)def->height, LAM_JUMP_MAX_CELLS);
    }
    if (!is_cell(def->first) || !is_cell(def->flat_cell)) {
        return lam_error_set(error, LAM_INVALID,
                             "a jump graph's `first` and `flat_cell` must be within %d of 0, 0",
                             LAM_JUMP_MAX_CELLS);
    }
    if (!is_length(def->cell_size.x) || !is_length(def->cell_size.y)) {
        return lam_error_set(error, LAM_INVALID,
                             "a jump graph's `cell_size` is %g, %g; it must be a size",
                             (double)def->cell_size.x, (double)def->cell_size.y);
    }
    if (!is_length(fabsf(def->origin.x)) || !is_length(fabsf(def->origin.y))) {
        return lam_error_set(error, LAM_INVALID,
                             "a jump graph's `origin` is %g, %g; it must be within %g of 0, 0",
                             (double)def->origin.x, (double)def->origin.y, (double)LAM_MAX_LENGTH);
    }
    if ((uint32_t)def->up > LAM_UP_IS_PLUS_X) {
        return lam_error_set(error, LAM_INVALID, "a jump graph's `up` is %d; use a lam_jump_up",
                             (int)def->up);
    }
    return LAM_OK;
}

static void set_frame(lam_jumps *jumps) {
    const lam_jumps_def *def = &jumps->def;
    const lam_vec2 size = {lam_or_default(def->cell_size.x, 1),
                           lam_or_default(def->cell_size.y, 1)};
    const lam_vec2 half = {lam_or_default(def->jumper.half.x / size.x, 0.5f),
                           lam_or_default(def->jumper.half.y / size.y, 0.5f)};
    jumps->turned = def->up == LAM_UP_IS_MINUS_X || def->up == LAM_UP_IS_PLUS_X;
    jumps->flipped = def->up == LAM_UP_IS_PLUS_Y || def->up == LAM_UP_IS_PLUS_X;
    jumps->length = jumps->turned ? def->height : def->width;
    jumps->depth = jumps->turned ? def->width : def->height;
    jumps->half = jumps->turned ? lam_vec2_make(half.y, half.x) : half;
    jumps->scale = jumps->turned ? lam_vec2_make(size.y, size.x) : size;
    jumps->scale.y *= jumps->flipped ? -1.0f : 1.0f;
    const int32_t column = def->first.column + (def->up == LAM_UP_IS_PLUS_X ? def->width : 0);
    const int32_t row = def->first.row + (def->up == LAM_UP_IS_PLUS_Y ? def->height : 0);
    jumps->corner =
        lam_vec2_add(def->origin, lam_vec2_make((float)column * size.x, (float)row * size.y));
}

void lami_jump_clear(lam_jumps *jumps) {
    memset(jumps->places, 0, jump_site_count(jumps) * sizeof(jump_place));
    for (int32_t column = 0; column < jumps->length; column++) {
        jumps->columns[column] = (jump_column){0, jumps->depth};
    }
    jumps->changed_first = 0;
    jumps->changed_end = jumps->length;
    jumps->attempt_count = 1;
    jumps->spare = jumps->place_count = jumps->link_count = jumps->stale_count = 0;
}

static lam_status prepare(lam_jumps *draft, const lam_jumps_def *def, lam_error *error) {
    if (!def) {
        return lam_error_set(error, LAM_INVALID, "a jump graph needs a definition");
    }
    if (check_jumper(&def->jumper, error) != LAM_OK || check_grid(def, error) != LAM_OK) {
        return LAM_INVALID;
    }
    const lam_allocator allocator = draft->def.allocator;
    draft->def = *def;
    draft->def.allocator = allocator;
    draft->build = (jump_build){0};
    set_frame(draft);
    if (!(2 * lam_max(draft->half.x, draft->half.y) <= LARGEST_BODY)) {
        return lam_error_set(error, LAM_INVALID,
                             "the jumper is over %g cells across; check its `half` and `cell_size`",
                             (double)LARGEST_BODY);
    }
    return lami_jump_measure(draft, error);
}

lam_status lam_jumps_reset(lam_jumps *jumps, const lam_jumps_def *def, lam_error *error) {
    lam_jumps draft = *jumps;
    const lam_status status = prepare(&draft, def, error);
    if (status != LAM_OK) {
        return status;
    }
    const lam_allocator *allocator = &jumps->def.allocator;
    if (!lam_reserve(allocator, &jumps->places, &jumps->place_capacity, jump_site_count(&draft),
                     sizeof(jump_place)) ||
        !lam_reserve(allocator, &jumps->columns, &jumps->column_capacity, (size_t)draft.length,
                     sizeof(jump_column))) {
        return lam_error_set(error, LAM_NO_MEMORY,
                             "out of memory for a jump graph of %d by %d cells",
                             (int)draft.def.width, (int)draft.def.height);
    }
    draft.places = jumps->places;
    draft.place_capacity = jumps->place_capacity;
    draft.columns = jumps->columns;
    draft.column_capacity = jumps->column_capacity;
    *jumps = draft;
    lami_jump_clear(jumps);
    jumps->revision++;
    return LAM_OK;
}

lam_jumps *lam_jumps_create(const lam_jumps_def *def, lam_error *error) {
    const lam_allocator allocator = def ? def->allocator : (lam_allocator){0};
    lam_jumps *jumps = lam_allocate(&allocator, 1, sizeof(lam_jumps));
    if (!jumps) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a jump graph");
        return NULL;
    }
    jumps->def.allocator = allocator;
    if (lam_jumps_reset(jumps, def, error) != LAM_OK) {
        lam_jumps_destroy(jumps);
        return NULL;
    }
    return jumps;
}

void lam_jumps_destroy(lam_jumps *jumps) {
    if (!jumps) {
        return;
    }
    const lam_allocator allocator = jumps->def.allocator;
    lam_release(&allocator, jumps->attempts, jumps->attempt_capacity, sizeof(jump_attempt));
    lam_release(&allocator, jumps->columns, jumps->column_capacity, sizeof(jump_column));
    lam_release(&allocator, jumps->places, jumps->place_capacity, sizeof(jump_place));
    lam_release(&allocator, jumps, 1, sizeof(lam_jumps));
}

lam_jump_tally lam_jumps_tally(const lam_jumps *jumps) {
    return (lam_jump_tally){
        jumps->place_count,
        jumps->link_count,
        jumps->stale_count,
        .mended = jumps->stale_count == 0 && jumps->changed_first >= jumps->changed_end,
        .revision = jumps->revision,
        .steps = jumps->steps,
    };
}

/* ---- Cells ---- */

static int32_t offset_of(int32_t value, int32_t first) {
    const int64_t far = 2 * (int64_t)LAM_JUMP_MAX_CELLS;
    const int64_t offset = (int64_t)value - first;
    return (int32_t)(offset < -far ? -far : offset > far ? far : offset);
}

lam_jump_cell lami_jump_frame_cell(const lam_jumps *jumps, lam_jump_cell cell) {
    const int32_t column = offset_of(cell.column, jumps->def.first.column);
    const int32_t row = offset_of(cell.row, jumps->def.first.row);
    const int32_t level = jumps->turned ? column : row;
    return (lam_jump_cell){jumps->turned ? row : column,
                           jumps->flipped ? jumps->depth - 1 - level : level};
}

uint32_t lami_jump_site_of(const lam_jumps *jumps, lam_jump_cell cell) {
    const lam_jump_cell framed = lami_jump_frame_cell(jumps, cell);
    return jump_site(jumps, framed.column, framed.row);
}

lam_jump_cell lami_jump_cell_of(const lam_jumps *jumps, uint32_t site) {
    const int32_t along = jump_column_of(jumps, site);
    const int32_t row = jump_row_of(jumps, site);
    const int32_t level = jumps->flipped ? jumps->depth - 1 - row : row;
    return (lam_jump_cell){jumps->def.first.column + (jumps->turned ? level : along),
                           jumps->def.first.row + (jumps->turned ? along : level)};
}

/* ---- Places ---- */

static jump_box around(const lam_jumps *jumps, lam_vec2 at, lam_vec2 reach) {
    const float row = at.y - jumps->build.rest + 0.5f;
    return (jump_box){jump_most(jump_floor(at.x - reach.x), 0),
                      jump_most(jump_floor(row - reach.y), 0),
                      jump_least(jump_floor(at.x + reach.x), jumps->length - 1),
                      jump_least(jump_floor(row + reach.y), jumps->depth - 1)};
}

/* Of the places in a box that are no more than `height` above or below. Height counts double. */
static uint32_t nearest_in(const lam_jumps *jumps, jump_box box, lam_vec2 at, float height) {
    uint32_t best = JUMP_NO_SITE;
    float least = INFINITY;
    for (int32_t column = box.left; column <= box.right; column++) {
        for (int32_t row = box.top; row <= box.bottom; row++) {
            const uint32_t site = (uint32_t)(column * jumps->depth + row);
            const jump_place *place = &jumps->places[site];
            const float off = fabsf(place->at.y - at.y);
            const float distance = fabsf(place->at.x - at.x) + 2 * off;
            if (place->exists && off <= height && distance < least) {
                least = distance;
                best = site;
            }
        }
    }
    return best;
}

uint32_t lami_jump_locate(const lam_jumps *jumps, lam_vec2 at) {
    /* A ledge that is no tile may end part of the way into the next cell. */
    const lam_vec2 reach = {jumps->half.x + 0.5f, 1};
    return nearest_in(jumps, around(jumps, at, reach), at, SAME_FLOOR);
}

uint32_t lami_jump_beneath(const lam_jumps *jumps, lam_vec2 at) {
    uint32_t site = lami_jump_locate(jumps, at);
    const jump_box below = around(jumps, at, lam_vec2_make(0, 0));
    for (int32_t row = below.top; site == JUMP_NO_SITE && row < jumps->depth; row++) {
        const uint32_t next = jump_site(jumps, jump_floor(at.x), row);
        site = jump_is_place(jumps, next) ? next : JUMP_NO_SITE;
    }
    const float length = lam_max(jumps->build.length, JUMP_WIDEST_LANDING);
    return site != JUMP_NO_SITE
               ? site
               : nearest_in(jumps, around(jumps, at, lam_vec2_make(length, length)), at, length);
}

uint32_t lami_jump_floor_end(const lam_jumps *jumps, uint32_t site, int32_t way, int32_t most) {
    for (int32_t i = 0; i < most && jump_joined(jumps, site, way) != JUMP_NO_SITE; i++) {
        site = jump_walk(jumps, site, way);
    }
    return site;
}

static bool describe(const lam_jumps *jumps, uint32_t site, lam_jump_place *place) {
    if (!jump_is_place(jumps, site)) {
        return false;
    }
    if (place) {
        *place = (lam_jump_place){lami_jump_cell_of(jumps, site),
                                  jump_to_game(jumps, jumps->places[site].at),
                                  jumps->places[site].stale};
    }
    return true;
}

bool lam_jumps_place(const lam_jumps *jumps, lam_jump_cell cell, lam_jump_place *place) {
    return describe(jumps, lami_jump_site_of(jumps, cell), place);
}

bool lam_jumps_locate(const lam_jumps *jumps, lam_vec2 position, lam_jump_place *place) {
    return describe(jumps, lami_jump_locate(jumps, jump_from_game(jumps, position)), place);
}

bool lam_jumps_beneath(const lam_jumps *jumps, lam_vec2 position, lam_jump_place *place) {
    return lam_vec2_is_finite(position) &&
           describe(jumps, lami_jump_beneath(jumps, jump_from_game(jumps, position)), place);
}

bool lam_jumps_next_place(const lam_jumps *jumps, uint32_t *cursor, lam_jump_place *place) {
    while (*cursor < jump_site_count(jumps)) {
        if (describe(jumps, (*cursor)++, place)) {
            return true;
        }
    }
    return false;
}

/* ---- Links ---- */

float lami_jump_walk_cost(const lam_jumps *jumps, uint32_t from, uint32_t to) {
    return fabsf(jumps->places[to].at.x - jumps->places[from].at.x) / jumps->build.speed;
}

static lam_jump_link link_of(const lam_jumps *jumps, const jump_attempt *attempt) {
    const lam_jump_recipe *recipe = &attempt->recipe;
    const float back = (jumps->places[attempt->from].at.x - recipe->back) * (float)recipe->way;
    const bool jumps_up = recipe->leap_count > 1 || recipe->leaps[0].hold > 0;
    return (lam_jump_link){lami_jump_cell_of(jumps, attempt->from),
                           lami_jump_cell_of(jumps, attempt->to),
                           jumps_up ? LAM_JUMP_LEAP : LAM_JUMP_DROP,
                           attempt->ticks,
                           attempt->cost,
                           lam_max(back, 0) * jumps->scale.x,
                           *recipe};
}

/* The cursor counts the two walks, and then the attempts. */
bool lam_jumps_next_link(const lam_jumps *jumps, lam_jump_cell from, uint32_t *cursor,
                         lam_jump_link *link) {
    const uint32_t site = lami_jump_site_of(jumps, from);
    if (!jump_is_place(jumps, site)) {
        return false;
    }
    const jump_place *place = &jumps->places[site];
    while (*cursor < 2) {
        const uint32_t side = (*cursor)++;
        const uint32_t to = jump_walk(jumps, site, side ? 1 : -1);
        if (to != JUMP_NO_SITE) {
            *link = (lam_jump_link){from,
                                    lami_jump_cell_of(jumps, to),
                                    LAM_JUMP_WALK,
                                    place->walk_ticks[side],
                                    lami_jump_walk_cost(jumps, site, to),
                                    .recipe = lami_jump_walking(jumps, to)};
            return true;
        }
    }
    uint32_t rank = 2;
    for (uint32_t number = place->first; number; number = jumps->attempts[number].next) {
        if (++rank > *cursor && jump_is_place(jumps, jumps->attempts[number].to)) {
            *cursor = rank;
            *link = link_of(jumps, &jumps->attempts[number]);
            return true;
        }
    }
    return false;
}
