/* Furnishes an imported map: two starts that are alike, and then sites and flocks in pairs, each as
 * far from its own start as its twin is from the other.
 */
#include "level_ground.h"

#include <string.h>

/* Lengths are tiles. */
enum {
    EDGE_MARGIN = 9,   /* from a site to the map's edge, which leaves room for its deposits */
    SITE_SPACING = 20, /* so that two sites' deposits leave a lane between them */
    MOST_CANDIDATES = 96,
    AMPLE_CLEARANCE = 18,
    SITE_CLEARANCE = 10,
    LEAST_APART = 40, /* of the starts, in a straight line */
    FAR_ENOUGH = 180, /* by foot */
    TOO_FAR = 260,
    HOME_RADIUS = 12, /* what a start's wall must enclose */
    HOME_REACH = 24,  /* the wall, and a town's room, lie within this much more */
    WIDEST_DOOR = 32,
    TOWN_RADIUS = 18,
    LEAST_ROOM = 480, /* free tiles within that of a start, by foot */
    AMPLE_ROOM = 640,
    WORN_LAYERS = 12,
    TRIES = 12, /* at a pair of sites that break no wall */
    FLOCK_SIZE = 6,
};

/* The deposits round a site that opens toward +x and +y. */
static const struct {
    model_resource gives;
    lam_vec2 offset;
} LAYOUT[] = {
    {MODEL_ORE, {-6, 1}}, {MODEL_ORE, {-6, -1}},   {MODEL_ORE, {-5, -5}},   {MODEL_ORE, {-1, -6}},
    {MODEL_ORE, {1, -6}}, {MODEL_TIMBER, {-5, 5}}, {MODEL_TIMBER, {-3, 6}}, {MODEL_TIMBER, {5, -5}},
};

static const float YARD_RADIUS = 6.5f;   /* that is open round a base */
static const float DEPOSIT_BERTH = 3.6f; /* from a deposit's centre: a lane all round it */

typedef struct spot {
    lam_cell cell; /* a site's centre is this tile's least corner */
    float clearance;
    float walks[2]; /* from each start */
} spot;

typedef struct furnisher {
    level_yard *yard;
    level_plan *plan;
    float *walks[2];  /* to each tile, from each start */
    uint8_t *backup;  /* of the ground */
    bool *is_spurned; /* each tile, as a site */
    spot *spots[2];
} furnisher;

static lam_vec2 point_of(lam_cell cell) {
    return lam_vec2_make((float)cell.column, (float)cell.row);
}

static float apart(lam_vec2 first, lam_vec2 second) {
    return lam_vec2_length(lam_vec2_subtract(first, second));
}

/* From 0 for equal amounts, up to 1. */
static float unlike(float first, float second) {
    return first == second ? 0 : fabsf(first - second) / lam_max(first, second);
}

static bool is_inland(const level_plan *plan, lam_cell cell) {
    return cell.column >= EDGE_MARGIN && cell.column <= plan->cells.columns - EDGE_MARGIN &&
           cell.row >= EDGE_MARGIN && cell.row <= plan->cells.rows - EDGE_MARGIN;
}

/* From the tiles round a base, whether or not it stands yet. */
static void measure_walks(const furnisher *work, lam_vec2 site, float *walks) {
    const float out = (float)work->plan->base->size / 2 + 0.5f;
    lam_vec2 starts[5] = {site};
    for (uint32_t i = 0; i < 4; i++) {
        starts[i + 1] = lam_vec2_add(site, lam_vec2_make(i % 2 ? out : -out, i / 2 ? out : -out));
    }
    const bool stands = !level_is_free(work->plan, lam_cells_at(&work->plan->cells, site));
    lam_analyst_distances(work->yard->analyst, starts, stands ? 5 : 1, walks);
}

static float room_within(const level_plan *plan, const float *walks, float reach) {
    int32_t room = 0;
    for (int32_t i = 0; i < level_tiles(plan); i++) {
        room += walks[i] <= reach;
    }
    return (float)room;
}

/* ---- One site ---- */

static lam_vec2 deposit_at(lam_vec2 site, uint32_t index, uint32_t facing) {
    const lam_vec2 offset = LAYOUT[index].offset;
    return lam_vec2_add(
        site, lam_vec2_make(facing % 2 ? -offset.x : offset.x, facing / 2 ? -offset.y : offset.y));
}

/* Returns how many tiles could be cleared only by breaking through a wall. */
static int32_t clear_site(const furnisher *work, lam_vec2 site, uint32_t facing, bool breaks) {
    level_want(work->yard, site, YARD_RADIUS);
    for (uint32_t i = 0; i < LAM_COUNT(LAYOUT); i++) {
        level_want(work->yard, deposit_at(site, i, facing), DEPOSIT_BERTH);
    }
    return level_wear(work->yard, WORN_LAYERS, breaks);
}

/* The way to face that breaks no wall, and then that puts the deposits farthest from a threat whose
 * walks are given, if they are. Returns whether a wall must break even so. */
static bool choose_facing(const furnisher *work, lam_vec2 site, const float *threat,
                          uint32_t *best) {
    level_plan *plan = work->plan;
    float best_score = -INFINITY;
    bool best_breaks = true;
    memcpy(work->backup, plan->ground, (size_t)level_tiles(plan));
    for (uint32_t facing = 0; facing < 4; facing++) {
        const bool breaks = clear_site(work, site, facing, false) > 0;
        memcpy(plan->ground, work->backup, (size_t)level_tiles(plan));
        float score = 0;
        for (uint32_t i = 0; threat && i < LAM_COUNT(LAYOUT); i++) {
            const lam_vec2 halfway =
                lam_vec2_scale(lam_vec2_add(site, deposit_at(site, i, facing)), 0.5f);
            const float walk = threat[level_index(plan, lam_cells_at(&plan->cells, halfway))];
            score +=
                isfinite(walk) ? walk : threat[level_index(plan, lam_cells_at(&plan->cells, site))];
        }
        if (breaks == best_breaks ? score > best_score : best_breaks) {
            *best = facing;
            best_score = score;
            best_breaks = breaks;
        }
    }
    return best_breaks;
}

static int32_t deposit_kind(const model_rules *rules, model_resource gives) {
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        if (rules->kinds[i].class_of == MODEL_DEPOSIT && rules->kinds[i].gives == gives) {
            return (int32_t)i;
        }
    }
    return -1;
}

static void found_site(const furnisher *work, lam_vec2 site, uint32_t facing) {
    level_plan *plan = work->plan;
    clear_site(work, site, facing, true);
    level_add_site(plan, site, plan->level->map.site_count < 2);
    for (uint32_t i = 0; i < LAM_COUNT(LAYOUT); i++) {
        const int32_t kind = deposit_kind(plan->rules, LAYOUT[i].gives);
        if (kind >= 0) {
            level_add_deposit(plan, (uint32_t)kind, deposit_at(site, i, facing), 0);
        }
    }
}

/* ---- The starts ---- */

typedef struct candidate {
    lam_vec2 position;
    float clearance, room;
    float door; /* the tiles of wall that would shut it in */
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
    measure_walks(work, home->position, walks);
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
    home->breaks = choose_facing(work, home->position, NULL, &facing);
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
    score -= 0.5f * unlike(pair[0]->room, pair[1]->room);
    score -= 0.3f * unlike(pair[0]->door + 4, pair[1]->door + 4);
    score -= 0.2f * unlike(hopes[0].next, hopes[1].next);
    score -= 0.4f * unlike(hopes[0].ground, hopes[1].ground);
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

static bool measure_from_starts(const furnisher *work) {
    level_fill_pockets(work->yard);
    if (!level_survey(work->yard)) {
        return false;
    }
    for (uint32_t side = 0; side < 2; side++) {
        measure_walks(work, work->plan->sites[side].position, work->walks[side]);
    }
    return true;
}

/* Wears back the walls round a start until it has room for a town, and nearly as much as the other.
 * Only for the first of those will it break them. */
static bool make_room(const furnisher *work) {
    for (int32_t round = 0, short_sides = 1; round < WORN_LAYERS && short_sides > 0; round++) {
        if (!measure_from_starts(work)) {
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

static bool found_starts(const furnisher *work) {
    lam_vec2 starts[2];
    if (!choose_starts(work, starts)) {
        return false;
    }
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t facing = 0;
        measure_walks(work, starts[1 - side], work->walks[0]);
        choose_facing(work, starts[side], work->walks[0], &facing);
        found_site(work, starts[side], facing);
    }
    return make_room(work);
}

/* ---- Pairs ---- */

/* What is wanted of a pair of places. */
typedef struct wish {
    float clearance; /* more is no better */
    float spacing;   /* from every site and beast */
    float share;     /* of its walks from both starts that is from its own; 0.5 is contested */
    bool may_break;  /* a wall, if no place has room */
} wish;

static const wish EXPANSIONS[] = {
    {SITE_CLEARANCE, SITE_SPACING + 4, 0.15f, true},
    {SITE_CLEARANCE, SITE_SPACING + 4, 0.28f, true},
    {SITE_CLEARANCE, SITE_SPACING + 4, 0.45f, false},
};

static const wish PASTURE = {5, 16, 0.35f};

/* Twins' walks from their own starts differ by this share at most. */
static const float MOST_UNLIKE = 0.1f;

static bool is_apart_from_all(const level_plan *plan, lam_vec2 point, float spacing) {
    for (uint32_t i = 0; i < plan->level->map.site_count; i++) {
        if (apart(plan->sites[i].position, point) < spacing) {
            return false;
        }
    }
    for (uint32_t i = 0; i < plan->level->spawn_count; i++) {
        if (plan->rules->kinds[plan->spawns[i].kind].class_of == MODEL_BEAST &&
            apart(plan->spawns[i].position, point) < spacing) {
            return false;
        }
    }
    return true;
}

static float merit_of(const spot *place, uint32_t side, const wish *wanted) {
    const float share = place->walks[side] / (place->walks[0] + place->walks[1]);
    return lam_min(place->clearance / wanted->clearance, 1) - 1.2f * fabsf(share - wanted->share);
}

/* Lists a side's places, of those on every second row and column. */
static uint32_t find_spots(const furnisher *work, uint32_t side, const wish *wanted) {
    const level_plan *plan = work->plan;
    spot *spots = work->spots[side];
    uint32_t count = 0;
    for (int32_t i = 0; i < level_tiles(plan); i++) {
        const lam_cell cell = level_cell(plan, i);
        const float walks[] = {work->walks[0][i], work->walks[1][i]};
        if (cell.column % 2 == 0 && cell.row % 2 == 0 && walks[side] < walks[1 - side] &&
            !work->is_spurned[i] && is_inland(plan, cell) &&
            is_apart_from_all(plan, point_of(cell), wanted->spacing)) {
            spots[count++] = (spot){cell,
                                    lam_analysis_clearance(work->yard->analysis, point_of(cell)),
                                    {walks[0], walks[1]}};
        }
    }
    return count;
}

static bool choose_pair(const furnisher *work, const wish *wanted, lam_vec2 pair[2]) {
    const uint32_t counts[] = {find_spots(work, 0, wanted), find_spots(work, 1, wanted)};
    float best = -INFINITY;
    for (const spot *first = work->spots[0]; first < work->spots[0] + counts[0]; first++) {
        const float merit = merit_of(first, 0, wanted);
        for (const spot *second = work->spots[1];
             merit + 1 > best && second < work->spots[1] + counts[1]; second++) {
            const float home = unlike(first->walks[0], second->walks[1]);
            if (home > MOST_UNLIKE) {
                continue;
            }
            const float score = merit + merit_of(second, 1, wanted) - 2 * home -
                                2 * unlike(first->walks[1], second->walks[0]);
            if (score > best &&
                apart(point_of(first->cell), point_of(second->cell)) >= wanted->spacing) {
                best = score;
                pair[0] = point_of(first->cell);
                pair[1] = point_of(second->cell);
            }
        }
    }
    return best > -INFINITY;
}

static void spurn(const furnisher *work, lam_vec2 site) {
    const model_plot box = level_plot(5, site);
    for (lam_cell cell = box.first; cell.row <= box.last.row; cell.row++) {
        for (cell.column = box.first.column; cell.column <= box.last.column; cell.column++) {
            work->is_spurned[level_index(work->plan, cell)] = true;
        }
    }
}

static void found_pair(const furnisher *work, const wish *wanted) {
    lam_vec2 pair[2];
    uint32_t facings[2] = {0};
    bool is_found = false;
    for (uint32_t tries = 0; !is_found && tries < TRIES && choose_pair(work, wanted, pair);
         tries++) {
        is_found = true;
        for (uint32_t side = 0; side < 2; side++) {
            if (choose_facing(work, pair[side], work->walks[1 - side], &facings[side])) {
                spurn(work, pair[side]);
                is_found = false;
            }
        }
    }
    if (!is_found) {
        memset(work->is_spurned, 0, (size_t)level_tiles(work->plan) * sizeof(bool));
        is_found = wanted->may_break && choose_pair(work, wanted, pair);
    }
    for (uint32_t side = 0; is_found && side < 2; side++) {
        choose_facing(work, pair[side], work->walks[1 - side], &facings[side]);
        found_site(work, pair[side], facings[side]);
    }
}

static void put_flocks(const furnisher *work) {
    const model_rules *rules = work->plan->rules;
    memset(work->is_spurned, 0, (size_t)level_tiles(work->plan) * sizeof(bool));
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        lam_vec2 pair[2];
        if (rules->kinds[kind].class_of != MODEL_BEAST || !choose_pair(work, &PASTURE, pair)) {
            continue;
        }
        const uint32_t before = work->plan->level->spawn_count;
        const uint32_t first = level_add_flock(work->plan, kind, pair[0], FLOCK_SIZE);
        const uint32_t second = level_add_flock(work->plan, kind, pair[1], first);
        /* The first flock gives up those that the second had no room for. */
        level_spawn *flock = work->plan->spawns + before;
        memmove(flock + second, flock + first, second * sizeof *flock);
        work->plan->level->spawn_count = before + 2 * second;
    }
}

bool level_furnish(level_yard *yard) {
    level_plan *plan = yard->plan;
    const size_t tiles = (size_t)level_tiles(plan);
    furnisher work = {yard, plan, .backup = lam_draft_allocate(plan->draft, tiles, 1),
                      .is_spurned = lam_draft_allocate(plan->draft, tiles, sizeof(bool))};
    for (uint32_t side = 0; side < 2; side++) {
        work.walks[side] = lam_draft_allocate(plan->draft, tiles, sizeof(float));
        work.spots[side] = lam_draft_allocate(plan->draft, tiles / 4, sizeof(spot));
    }
    if (plan->draft->out_of_memory) {
        return false;
    }
    level_fill_pockets(yard);
    if (!level_survey(yard) || !found_starts(&work)) {
        return false;
    }
    for (uint32_t i = 0; i < LAM_COUNT(EXPANSIONS); i++) {
        if (!measure_from_starts(&work)) {
            return false;
        }
        found_pair(&work, &EXPANSIONS[i]);
    }
    if (!measure_from_starts(&work)) {
        return false;
    }
    put_flocks(&work);
    return true;
}
