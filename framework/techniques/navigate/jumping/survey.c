/* After a change: where one can stand and walk, and which attempts must be made again. */
#include "jump_graph.h"

/* A floor that is lower by this many cells is dropped to, not walked to. */
static const float A_DROP = 0.75f;

enum {
    STILL_TICKS = 8, /* without gaining ground, after which a walk has met a wall */
};

void lam_jumps_change(lam_jumps *jumps, lam_jump_cell least, lam_jump_cell most) {
    const lam_jump_cell one = lami_jump_frame_cell(jumps, least);
    const lam_jump_cell other = lami_jump_frame_cell(jumps, most);
    /* A cell beyond the grid may yet be in the way, and counts as the nearest that is on it. */
    const int32_t last = jumps->length - 1;
    const int32_t left = jump_least(jump_most(jump_least(one.column, other.column), 0), last);
    const int32_t right = jump_most(jump_least(jump_most(one.column, other.column), last), 0);
    const int32_t top = jump_least(jump_most(jump_least(one.row, other.row), 0), jumps->depth - 1);
    const int32_t end = jump_most(jump_least(jump_most(one.row, other.row) + 1, jumps->depth), 1);
    for (int32_t i = left; i <= right; i++) {
        jump_column *column = &jumps->columns[i];
        column->top = column->bottom > 0 ? jump_least(column->top, top) : top;
        column->bottom = jump_most(column->bottom, end);
    }
    const bool first = jumps->changed_first >= jumps->changed_end;
    jumps->changed_first = first ? left : jump_least(jumps->changed_first, left);
    jumps->changed_end = first ? right + 1 : jump_most(jumps->changed_end, right + 1);
}

void lami_jump_set_stale(lam_jumps *jumps, uint32_t site, bool stale) {
    jump_place *place = &jumps->places[site];
    const uint32_t more = (uint32_t)stale - (uint32_t)place->stale;
    jumps->columns[jump_column_of(jumps, site)].stale += more;
    jumps->stale_count += more;
    place->stale = stale;
}

static jump_box grown(const lam_jumps *jumps, jump_box box, int32_t across, int32_t down) {
    return (jump_box){jump_most(box.left - across, 0), jump_most(box.top - down, 0),
                      jump_least(box.right + across, jumps->length - 1),
                      jump_least(box.bottom + down, jumps->depth - 1)};
}

static void take_in(jump_box *box, int32_t column, int32_t row) {
    *box = (jump_box){jump_least(box->left, column), jump_least(box->top, row),
                      jump_most(box->right, column), jump_most(box->bottom, row)};
}

static uint32_t walk_count(const jump_place *place) {
    return (uint32_t)(place->sides[0] >= JUMP_WALK_UP) + (place->sides[1] >= JUMP_WALK_UP);
}

/* Each of these two returns whether the place has changed. */
static bool survey_place(lam_jumps *jumps, uint32_t site) {
    jump_place *place = &jumps->places[site];
    jump_trial trial;
    const bool exists =
        lami_jump_trial_stand(&trial, jumps, jumps->def.map, lami_jump_cell_of(jumps, site));
    const lam_vec2 at = exists ? trial.at : lam_vec2_make(0, 0);
    if (exists == place->exists && at.x == place->at.x && at.y == place->at.y) {
        return false;
    }
    jumps->place_count += (uint32_t)exists - (uint32_t)place->exists;
    if (!exists) {
        lami_jump_set_stale(jumps, site, false);
        lami_jump_drop_attempts(jumps, site);
        jumps->link_count -= walk_count(place);
        *place = (jump_place){.first_into = place->first_into};
    }
    place->exists = exists;
    place->at = at;
    return true;
}

static jump_side try_walk(jump_trial *trial, uint32_t site, int32_t way) {
    const lam_jumps *jumps = trial->jumps;
    const lam_vec2 start = trial->at;
    const int32_t column = jump_column_of(jumps, site) + way;
    const float middle = (float)column + 0.5f;
    bool fell = false;
    for (uint32_t still = 0; still < STILL_TICKS && trial->ticks < JUMP_MAX_TICKS;) {
        const float was = trial->at.x;
        lami_jump_trial_step(trial, lami_jump_buttons(jumps, way));
        still = (trial->at.x - was) * (float)way > 0 ? 0 : still + 1;
        fell = fell || !trial->grounded;
        if (trial->dead || trial->at.y - start.y > (trial->grounded ? 1 + A_DROP : A_DROP)) {
            return JUMP_EDGE;
        }
        const uint32_t found = trial->grounded && jump_floor(trial->at.x) == column
                                   ? lami_jump_locate(jumps, trial->at)
                                   : JUMP_NO_SITE;
        if (found != JUMP_NO_SITE && jump_column_of(jumps, found) == column) {
            const int32_t down = jump_row_of(jumps, found) - jump_row_of(jumps, site);
            return down < -1 || down > 1 ? JUMP_EDGE : (jump_side)(JUMP_WALK_LEVEL + down);
        }
        if ((trial->at.x - middle) * (float)way > jumps->half.x + 0.5f) {
            return JUMP_EDGE;
        }
    }
    return fell ? JUMP_EDGE : JUMP_WALL;
}

/* The ticks that its recipe takes to get there, or 0 if it does not then stop there. */
static uint32_t time_walk(jump_trial *trial, uint32_t to) {
    const lam_jumps *jumps = trial->jumps;
    const lam_jump_recipe recipe = lami_jump_walking(jumps, to);
    const float start = trial->at.x;
    uint32_t ticks = 0;
    while (ticks == 0 && trial->ticks < JUMP_MAX_TICKS && !trial->dead &&
           fabsf(trial->at.x - start) < 2 && fabsf(trial->at.y - jumps->places[to].at.y) < 2) {
        lami_jump_trial_step(trial, lami_jump_press(trial, &recipe));
        ticks = trial->grounded && lami_jump_locate(jumps, trial->at) == to ? trial->ticks : 0;
    }
    return ticks;
}

static bool survey_walks(lam_jumps *jumps, uint32_t site) {
    jump_place *place = &jumps->places[site];
    const jump_place was = *place;
    jump_trial start;
    const bool stands =
        lami_jump_trial_stand(&start, jumps, jumps->def.map, lami_jump_cell_of(jumps, site));
    start.steps = &jumps->steps;
    for (int32_t way = -1; way <= 1; way += 2) {
        jump_trial trial = start;
        place->sides[way > 0] = (uint8_t)(stands ? try_walk(&trial, site, way) : JUMP_WALL);
        place->walk_ticks[way > 0] = 0;
        if (jump_walk(jumps, site, way) != JUMP_NO_SITE) {
            trial = start;
            place->walk_ticks[way > 0] = (uint16_t)time_walk(&trial, jump_walk(jumps, site, way));
            place->sides[way > 0] = place->walk_ticks[way > 0] ? place->sides[way > 0] : JUMP_EDGE;
        }
    }
    jumps->link_count += walk_count(place) - walk_count(&was);
    return place->sides[0] != was.sides[0] || place->sides[1] != was.sides[1];
}

static bool overlap(jump_box first, jump_box second) {
    return first.left <= second.right && second.left <= first.right && first.top <= second.bottom &&
           second.top <= first.bottom;
}

/* Whether a place's aims may take in the box: its run-up, the floors that it tries for, and from an
 * edge those that lie beyond them. */
static bool is_in_view(const lam_jumps *jumps, uint32_t site, jump_box box) {
    const int32_t column = jump_column_of(jumps, site);
    const int32_t apart = jump_most(box.left - column, column - box.right);
    const int32_t outlook = jump_outlook(jumps, site, box.left > column ? 1 : -1);
    return outlook == jumps->window || apart <= 1 + jump_most(outlook + JUMP_WIDEST_LANDING,
                                                              jump_floor(jumps->build.run_up) + 2);
}

static void touch_attempts(lam_jumps *jumps, jump_box changed, bool floors_changed) {
    const jump_box near = grown(jumps, changed, jumps->influence, jumps->depth);
    const uint32_t end = (uint32_t)((near.right + 1) * jumps->depth);
    for (uint32_t site = (uint32_t)(near.left * jumps->depth); site < end; site++) {
        const jump_place *place = &jumps->places[site];
        if (!place->exists) {
            continue;
        }
        bool stale = floors_changed && is_in_view(jumps, site, changed);
        for (uint32_t number = place->first; number; number = jumps->attempts[number].next) {
            if (overlap(jumps->attempts[number].seen, changed)) {
                jumps->attempts[number].digest = 0;
                stale = true;
            }
        }
        lami_jump_set_stale(jumps, site, stale || place->stale);
    }
}

/* The next run of changed columns from `*column` on. */
static bool next_change(const lam_jumps *jumps, int32_t *column, jump_box *box) {
    while (*column < jumps->changed_end && jumps->columns[*column].bottom == 0) {
        (*column)++;
    }
    if (*column >= jumps->changed_end) {
        return false;
    }
    *box = (jump_box){*column, jumps->depth, *column, 0};
    for (; *column < jumps->changed_end && jumps->columns[*column].bottom > 0; (*column)++) {
        take_in(box, *column, jumps->columns[*column].top);
        take_in(box, *column, jumps->columns[*column].bottom - 1);
    }
    return true;
}

/* Surveys places or their walks round each change, and touches what those and the change reach. */
static void sweep(lam_jumps *jumps, bool walks) {
    const int32_t across = jump_floor(jumps->half.x + 0.5f) + 1;
    const int32_t down = jump_floor(2 * jumps->half.y) + 2;
    /* A walk is followed for two cells and a bit, and ends by finding a place near there. */
    const int32_t further = walks ? 2 * across + 2 + jump_floor(jumps->build.speed) : 0;
    jump_box change;
    for (int32_t next = jumps->changed_first; next_change(jumps, &next, &change);) {
        const jump_box area = grown(jumps, change, across + further, down + (walks ? down + 2 : 0));
        bool floors_changed = false;
        for (int32_t column = area.left; column <= area.right; column++) {
            for (int32_t row = area.top; row <= area.bottom; row++) {
                const uint32_t site = jump_site(jumps, column, row);
                if (walks ? jumps->places[site].exists && survey_walks(jumps, site)
                          : survey_place(jumps, site)) {
                    take_in(&change, column, row);
                    floors_changed = true;
                }
            }
        }
        if (floors_changed || !walks) {
            touch_attempts(jumps, change, floors_changed);
        }
    }
}

void lami_jump_survey(lam_jumps *jumps) {
    if (jumps->changed_first >= jumps->changed_end) {
        return;
    }
    sweep(jumps, false);
    sweep(jumps, true);
    for (int32_t column = jumps->changed_first; column < jumps->changed_end; column++) {
        jumps->columns[column].top = jumps->columns[column].bottom = 0;
    }
    jumps->changed_first = jumps->changed_end = 0;
    jumps->revision++;
}
