/* Furnishes an imported map: after the starts, sites and flocks in pairs, each as far from its own
 * start as its twin is from the other.
 */
#include "level_furnisher.h"

#include <string.h>

enum {
    TRIES = 12, /* at a pair of sites that is fair and breaks no wall */
    SPURNED_RADIUS = 3,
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

/* Just outside a corner of the base at a site. */
static lam_vec2 corner_of(const level_plan *plan, lam_vec2 site, uint32_t corner) {
    const float out = (float)plan->base->size / 2 + 0.5f;
    return lam_vec2_add(site, lam_vec2_make(corner % 2 ? out : -out, corner / 2 ? out : -out));
}

void furnish_walks(const furnisher *work, lam_vec2 site, float *walks) {
    lam_vec2 starts[5] = {site};
    for (uint32_t i = 0; i < 4; i++) {
        starts[i + 1] = corner_of(work->plan, site, i);
    }
    const bool stands = !level_is_free(work->plan, lam_cells_at(&work->plan->cells, site));
    lam_analyst_distances(work->yard->analyst, starts, stands ? 5 : 1, walks);
}

bool furnish_survey(const furnisher *work) {
    level_fill_pockets(work->yard);
    if (!level_survey(work->yard)) {
        return false;
    }
    for (uint32_t side = 0; side < 2; side++) {
        furnish_walks(work, work->plan->sites[side].position, work->walks[side]);
    }
    return true;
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

bool furnish_facing(const furnisher *work, lam_vec2 site, const float *threat, uint32_t *best) {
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

void furnish_site(const furnisher *work, lam_vec2 site, uint32_t facing) {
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

/* Lists each side's places, of those on every second row and column. */
static void find_spots(furnisher *work, const wish *wanted) {
    const level_plan *plan = work->plan;
    work->spot_counts[0] = work->spot_counts[1] = 0;
    for (int32_t i = 0; i < level_tiles(plan); i++) {
        const lam_cell cell = level_cell(plan, i);
        const float walks[] = {work->walks[0][i], work->walks[1][i]};
        const bool side = walks[1] < walks[0];
        if (cell.column % 2 == 0 && cell.row % 2 == 0 && walks[0] != walks[1] &&
            is_inland(plan, cell) && is_apart_from_all(plan, point_of(cell), wanted->spacing)) {
            spot *place = &work->spots[side][work->spot_counts[side]++];
            *place = (spot){point_of(cell), {walks[0], walks[1]}};
            const float clearance = lam_analysis_clearance(work->yard->analysis, place->position);
            const float share = walks[side] / (walks[0] + walks[1]);
            place->merit =
                lam_min(clearance / wanted->clearance, 1) - 1.2f * fabsf(share - wanted->share);
        }
    }
}

static bool choose_pair(const furnisher *work, const wish *wanted, lam_vec2 pair[2]) {
    float best = -INFINITY;
    for (const spot *first = work->spots[0]; first < work->spots[0] + work->spot_counts[0];
         first++) {
        for (const spot *second = work->spots[1]; second < work->spots[1] + work->spot_counts[1];
             second++) {
            if (first->merit + second->merit <= best) {
                continue;
            }
            const float home = unlike(first->walks[0], second->walks[1]);
            const float score = first->merit + second->merit - 2 * home -
                                2 * unlike(first->walks[1], second->walks[0]);
            if (home <= MOST_UNLIKE && score > best &&
                apart(first->position, second->position) >= wanted->spacing) {
                best = score;
                pair[0] = first->position;
                pair[1] = second->position;
            }
        }
    }
    return best > -INFINITY;
}

/* Drops a side's places round one that will not do. */
static void spurn(furnisher *work, uint32_t side, lam_vec2 site) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < work->spot_counts[side]; i++) {
        if (apart(work->spots[side][i].position, site) > SPURNED_RADIUS) {
            work->spots[side][kept++] = work->spots[side][i];
        }
    }
    work->spot_counts[side] = kept;
}

typedef struct proposal {
    lam_vec2 sites[2];
    uint32_t facings[2];
    float flaw; /* the most that any twins' walks would differ, and 1 more if a wall must break */
} proposal;

/* Clearing ground shortens walks, so the twins are measured with it cleared; then it is put back.
 */
static bool measure_flaw(const furnisher *work, proposal *pair) {
    level_plan *plan = work->plan;
    memcpy(work->backup, plan->ground, (size_t)level_tiles(plan));
    clear_site(work, pair->sites[0], pair->facings[0], true);
    clear_site(work, pair->sites[1], pair->facings[1], true);
    const bool is_surveyed = level_survey(work->yard);
    memcpy(plan->ground, work->backup, (size_t)level_tiles(plan));
    const uint32_t count = plan->level->map.site_count;
    float walks[LEVEL_MAX_SITES] = {0};
    float most = 0;
    for (uint32_t side = 0; is_surveyed && side < 2; side++) {
        furnish_walks(work, plan->sites[side].position, work->trial);
        for (uint32_t i = 2 + side; i < count + 2; i += 2) {
            const lam_vec2 site = i < count ? plan->sites[i].position : pair->sites[side];
            walks[i] = INFINITY;
            for (uint32_t corner = 0; corner < 4; corner++) {
                const lam_cell cell = lam_cells_at(&plan->cells, corner_of(plan, site, corner));
                walks[i] = lam_min(walks[i], work->trial[level_index(plan, cell)]);
            }
            most = side == 1 ? lam_max(most, unlike(walks[i], walks[i - 1])) : 0;
        }
    }
    pair->flaw += most;
    return is_surveyed;
}

/* False after a fault; finding no place is none. */
static bool found_pair(furnisher *work, const wish *wanted) {
    find_spots(work, wanted);
    proposal best = {.flaw = INFINITY};
    for (uint32_t tries = 0; tries < TRIES && best.flaw > MOST_UNLIKE; tries++) {
        proposal pair = {0};
        if (!choose_pair(work, wanted, pair.sites)) {
            break;
        }
        bool breaks[2];
        for (uint32_t side = 0; side < 2; side++) {
            breaks[side] =
                furnish_facing(work, pair.sites[side], work->walks[1 - side], &pair.facings[side]);
        }
        pair.flaw = breaks[0] || breaks[1] ? 1 : 0;
        if (pair.flaw < best.flaw && !measure_flaw(work, &pair)) {
            return false;
        }
        best = pair.flaw < best.flaw ? pair : best;
        for (uint32_t side = 0; side < 2; side++) {
            if (breaks[side] || !breaks[1 - side]) {
                spurn(work, side, pair.sites[side]);
            }
        }
    }
    const float unfairness = wanted->may_break && best.flaw >= 1 ? best.flaw - 1 : best.flaw;
    for (uint32_t side = 0; unfairness <= 1.5f * MOST_UNLIKE && side < 2; side++) {
        furnish_site(work, best.sites[side], best.facings[side]);
    }
    return true;
}

static void put_flocks(furnisher *work) {
    const model_rules *rules = work->plan->rules;
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        lam_vec2 pair[2] = {{0}};
        if (rules->kinds[kind].class_of != MODEL_BEAST) {
            continue;
        }
        find_spots(work, &PASTURE);
        if (!choose_pair(work, &PASTURE, pair)) {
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
                      .trial = lam_draft_allocate(plan->draft, tiles, sizeof(float))};
    for (uint32_t side = 0; side < 2; side++) {
        work.walks[side] = lam_draft_allocate(plan->draft, tiles, sizeof(float));
        work.spots[side] = lam_draft_allocate(plan->draft, tiles / 4, sizeof(spot));
    }
    if (plan->draft->out_of_memory) {
        return false;
    }
    level_fill_pockets(yard);
    if (!level_survey(yard) || !furnish_starts(&work)) {
        return false;
    }
    for (uint32_t i = 0; i < LAM_COUNT(EXPANSIONS); i++) {
        if (!furnish_survey(&work) || !found_pair(&work, &EXPANSIONS[i])) {
            return false;
        }
    }
    if (!furnish_survey(&work)) {
        return false;
    }
    put_flocks(&work);
    return true;
}
