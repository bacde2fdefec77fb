/* Chooses two starts on an imported map that are far apart and alike, and makes room round them. */
#include "level_furnisher.h"

enum {
    MOST_CANDIDATES = 96,
    AMPLE_CLEARANCE = 18,
    LEAST_APART = 40, /* of the starts, in a straight line */
    FAR_ENOUGH = 180, /* by foot */
    TOO_FAR = 260,
    HOME_RADIUS = 12, /* what a start's wall must enclose */
    HOME_REACH = 24,  /* the wall, and a town's room, lie within this much more */
    WIDEST_DOOR = 32,
    TOWN_RADIUS = 18,
    LEAST_ROOM = 480, /* free tiles within that of a start, by foot */
    AMPLE_ROOM = 640,
};

static float room_within(const level_plan *plan, const float *walks, float reach) {
    int32_t room = 0;
    for (int32_t i = 0; i < level_tiles(plan); i++) {
        room += walks[i] <= reach;
    }
    return (float)room;
}

typedef struct candidate {
    lam_vec2 position;
    float clearance;
    float town, room; /* the free tiles near it, and those in all its home */
    float door;       /* the tiles of wall that would shut it in */
    bool breaks;
    float walks[MOST_CANDIDATES]; /* to the others */
} candidate;

/* The most open places, each clear of those before it. */
static uint32_t find_candidates(const furnisher *work, candidate *found) {
    const level_plan *plan = work->plan;
    float *clearances = work->walks[0];
    for (int32_t i = 0; i < level_tiles(plan); i++) {
        const lam_cell cell = level_cell(plan, i);
        const float clearance = lam_analysis_clearance(work->yard->analysis, point_of(cell));
        clearances[i] = is_inland(plan, cell) ? lam_min(clearance, AMPLE_CLEARANCE) : 0;
    }
    uint32_t count = 0;
    for (; count < MOST_CANDIDATES; count++) {
        int32_t best = 0;
        for (int32_t i = 0; i < level_tiles(plan); i++) {
            best = clearances[i] > clearances[best] ? i : best;
        }
        if (clearances[best] == 0) {
            break;
        }
        found[count] = (candidate){point_of(level_cell(plan, best)), clearances[best]};
        const model_plot box = level_plot(2 * SITE_SPACING, found[count].position);
        for (lam_cell cell = box.first; cell.row <= box.last.row; cell.row++) {
            for (cell.column = box.first.column; cell.column <= box.last.column; cell.column++) {
                if (is_inland(plan, cell) &&
                    apart(point_of(cell), found[count].position) < SITE_SPACING) {
                    clearances[level_index(plan, cell)] = 0;
                }
            }
        }
    }
    return count;
}

static void appraise(const furnisher *work, candidate *all, uint32_t count, candidate *home) {
    const level_plan *plan = work->plan;
    float *walks = work->walks[0];
    furnish_walks(work, home->position, walks);
    home->town = room_within(plan, walks, TOWN_RADIUS);
    home->room = room_within(plan, walks, HOME_REACH);
    for (uint32_t i = 0; i < count; i++) {
        home->walks[i] = walks[level_index(plan, lam_cells_at(&plan->cells, all[i].position))];
    }
    lam_cell wall[WIDEST_DOOR];
    const lam_wall_query query = {HOME_REACH, .cells = wall, .most = WIDEST_DOOR};
    const int32_t door =
        lam_analyst_wall_area(work->yard->analyst, home->position, HOME_RADIUS, &query);
    home->door = (float)(door < 0 ? WIDEST_DOOR : door);
    uint32_t facing = 0;
    home->breaks = furnish_facing(work, home->position, NULL, &facing);
}

/* How far a start is from the next good place on its side, and how much such ground it has. */
typedef struct prospects {
    float next, ground;
} prospects;

static prospects prospects_of(const candidate *all, uint32_t count, const candidate *home,
                              const candidate *rival) {
    prospects found = {TOO_FAR, 0};
    for (uint32_t i = 0; i < count; i++) {
        if (&all[i] != home && home->walks[i] < rival->walks[i]) {
            found.next = all[i].breaks ? found.next : lam_min(found.next, home->walks[i]);
            found.ground += all[i].room;
        }
    }
    return found;
}

/* Being far apart is worth 1, and each other weight is a share of that. */
static float score_starts(const candidate *all, uint32_t count, uint32_t first, uint32_t second,
                          float farthest) {
    const candidate *pair[] = {&all[first], &all[second]};
    const prospects hopes[] = {prospects_of(all, count, pair[0], pair[1]),
                               prospects_of(all, count, pair[1], pair[0])};
    const float walk = pair[0]->walks[second];
    float score = lam_min(walk / lam_min(farthest, FAR_ENOUGH), 1) - lam_max(walk / TOO_FAR - 1, 0);
    score += 0.2f * apart(pair[0]->position, pair[1]->position) / FAR_ENOUGH;
    score -= 0.4f * unlike(pair[0]->town, pair[1]->town);
    score -= 0.2f * unlike(pair[0]->room, pair[1]->room);
    score -= 0.3f * unlike(pair[0]->door + 4, pair[1]->door + 4);
    score -= 0.2f * unlike(hopes[0].next, hopes[1].next);
    score -= 0.6f * unlike(hopes[0].ground, hopes[1].ground);
    for (uint32_t i = 0; i < 2; i++) {
        score -= 0.15f * pair[i]->door / WIDEST_DOOR + 0.3f * (float)pair[i]->breaks;
        score -= 0.4f * lam_max(1 - pair[i]->clearance / SITE_CLEARANCE, 0);
    }
    return score;
}

static bool choose_starts(const furnisher *work, lam_vec2 starts[2]) {
    candidate *all = lam_draft_allocate(work->plan->draft, MOST_CANDIDATES, sizeof *all);
    if (!all) {
        return false;
    }
    const uint32_t count = find_candidates(work, all);
    float farthest = 0;
    for (uint32_t i = 0; i < count; i++) {
        appraise(work, all, count, &all[i]);
        for (uint32_t k = 0; k < i; k++) {
            farthest = lam_max(farthest, all[i].walks[k]);
        }
    }
    float best = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = i + 1; k < count; k++) {
            const bool are_apart = apart(all[i].position, all[k].position) >= LEAST_APART;
            const float score = are_apart ? score_starts(all, count, i, k, farthest) : -INFINITY;
            if (score > best) {
                best = score;
                starts[0] = all[i].position;
                starts[1] = all[k].position;
            }
        }
    }
    if (best == -INFINITY) {
        lam_draft_fault_at(
            work->plan->draft, work->yard->place, LAM_INVALID,
            "this map has no room for two starts: scaled to %d by %d tiles, it has no "
            "two places %d apart that a way two tiles wide joins",
            (int)work->plan->cells.columns, (int)work->plan->cells.rows, LEAST_APART);
    }
    return best > -INFINITY;
}

/* Wears back the walls round a start until it has room for a town, and nearly as much as the other.
 * Only for the first of those will it break them. */
static bool make_room(const furnisher *work) {
    for (int32_t round = 0, short_sides = 1; round < WORN_LAYERS && short_sides > 0; round++) {
        if (!furnish_survey(work)) {
            return false;
        }
        const float rooms[] = {room_within(work->plan, work->walks[0], TOWN_RADIUS),
                               room_within(work->plan, work->walks[1], TOWN_RADIUS)};
        const float wanted = lam_clamp(0.93f * lam_max(rooms[0], rooms[1]), LEAST_ROOM, AMPLE_ROOM);
        short_sides = 0;
        for (uint32_t side = 0; side < 2; side++) {
            const int32_t late = round - WORN_LAYERS / 3;
            const bool breaks = late > 0 && rooms[side] < LEAST_ROOM;
            if (rooms[side] < wanted) {
                level_want(work->yard, work->plan->sites[side].position,
                           breaks ? (float)(HOME_RADIUS + late - 1) : TOWN_RADIUS);
                if (rooms[side] >= LEAST_ROOM) {
                    level_spare_chokes(work->yard);
                }
                level_wear(work->yard, 1, breaks);
                short_sides++;
            }
        }
    }
    return true;
}

bool furnish_starts(const furnisher *work) {
    lam_vec2 starts[2] = {{0}};
    if (!choose_starts(work, starts)) {
        return false;
    }
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t facing = 0;
        furnish_walks(work, starts[1 - side], work->walks[0]);
        furnish_facing(work, starts[side], work->walks[0], &facing);
        furnish_site(work, starts[side], facing);
    }
    return make_room(work);
}
