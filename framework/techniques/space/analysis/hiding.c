/* Places that are out of sight: of some eyes, or of all who travel a line. */
#include "../frame.h"
#include "parts.h"

#include <string.h>

static const float REACH_OF_SIGHT = 1.5f;

/* Exposure takes up to this share off a spot's score. */
static const float EXPOSURE_WEIGHT = 0.5f;

enum {
    SCORE_STEPS = 1 << 20,
};

bool lam_analyst_hide(lam_analyst *analyst, lam_vec2 from, float reach, const lam_vec2 *eyes,
                      uint32_t eye_count, lam_vec2 *spot) {
    const lam_analysis *analysis = analyst->analysis;
    const uint32_t limit = cost_of(analysis, reach);
    lami_walk_clear(&analyst->walk);
    lami_walk_start(&analyst->walk, index_at(analysis, from));
    for (lami_visit visit; lami_walk_next(&analyst->walk, &visit) && visit.cost <= limit;) {
        const lam_vec2 center = center_of(analysis, visit.cell);
        uint32_t blind = 0;
        while (blind < eye_count && !lam_analysis_sees(analysis, eyes[blind], center)) {
            blind++;
        }
        if (blind == eye_count) {
            *spot = center;
            return true;
        }
        lami_walk_spread(&analyst->walk, visit, ALL_MOVES);
    }
    return false;
}

/* Starts the walk from each cell of the line, and looks round from it. */
static void travel(lam_analyst *analyst, const lam_ambush_query *query) {
    const lam_analysis *analysis = analyst->analysis;
    lami_walk *walk = &analyst->walk;
    for (uint32_t i = 0; i < query->point_count; i++) {
        const lam_vec2 from = query->points[i];
        const lam_vec2 leg =
            lam_vec2_subtract(query->points[i + (i + 1 < query->point_count)], from);
        const float half_cells = 2 * lam_vec2_length(leg) / analysis->unit;
        const int32_t steps = frame_ceiling((double)half_cells, 1, 4 * LAM_ANALYSIS_MAX_SIDE);
        for (int32_t step = 0; step < steps; step++) {
            lami_walk_start(
                walk, index_at(analysis, lam_vec2_advance(from, leg, (float)step / (float)steps)));
        }
    }
    memset(analyst->seen, 0, frame_area(&analysis->cells) * sizeof *analyst->seen);
    for (uint32_t i = 0; i < walk->tails[0]; i++) {
        lam_analysis_view(analysis, center_of(analysis, walk->queues[0][i].cell), query->sight,
                          analyst->seen);
    }
}

static bool is_unseen(const lam_analyst *analyst, int32_t cell, float radius) {
    const lam_analysis *analysis = analyst->analysis;
    const lam_cell middle = cell_of(analysis, cell);
    const int32_t reach = (int32_t)radius;
    for (int32_t down = -reach; down <= reach; down++) {
        for (int32_t across = -reach; across <= reach; across++) {
            const lam_cell near = {middle.column + across, middle.row + down};
            if ((float)(across * across + down * down) <= radius * radius &&
                analyst->seen[frame_index(&analysis->cells, near)]) {
                return false;
            }
        }
    }
    return true;
}

static lam_ambush spot_at(const lam_analyst *analyst, int32_t cell, float reach) {
    const lam_analysis *analysis = analyst->analysis;
    lam_ambush spot = {center_of(analysis, cell), center_of(analysis, analyst->walk.origins[cell]),
                       length_of(analysis, analyst->walk.costs[cell])};
    spot.score = lam_clamp(1 - spot.distance / reach, 0, 1) *
                 (1 - EXPOSURE_WEIGHT * lam_analysis_exposure(analysis, spot.position));
    return spot;
}

static bool is_apart(lam_vec2 position, const lam_ambush *spots, uint32_t count, float spacing) {
    for (uint32_t i = 0; i < count; i++) {
        if (lam_vec2_length(lam_vec2_subtract(spots[i].position, position)) < spacing) {
            return false;
        }
    }
    return true;
}

uint32_t lam_analyst_ambushes(lam_analyst *analyst, const lam_ambush_query *query,
                              lam_ambush *spots, uint32_t most) {
    const lam_analysis *analysis = analyst->analysis;
    lam_ambush_query asked = *query;
    asked.sight = lam_or_default(asked.sight, analysis->settings.sight);
    asked.reach = lam_or_default(asked.reach, REACH_OF_SIGHT * asked.sight);
    asked.spacing = lam_or_default(asked.spacing, asked.sight);
    const float room =
        lam_max(lam_or_default(asked.room, analysis->settings.grain) / analysis->unit, 0);
    const uint32_t limit = cost_of(analysis, asked.reach);

    lami_walk_clear(&analyst->walk);
    lami_heap_clear(&analyst->heap);
    travel(analyst, &asked);
    for (lami_visit visit; lami_walk_next(&analyst->walk, &visit) && visit.cost <= limit;) {
        lami_walk_spread(&analyst->walk, visit, ALL_MOVES);
        if (visit.cost > 0 && width_of(analysis->room[visit.cell]) >= 2 * room &&
            is_unseen(analyst, visit.cell, room)) {
            const float score = spot_at(analyst, visit.cell, asked.reach).score;
            lami_heap_lower(&analyst->heap, visit.cell, (uint64_t)((1 - score) * SCORE_STEPS));
        }
    }
    uint32_t count = 0;
    while (count < most && analyst->heap.count > 0) {
        const lam_ambush spot = spot_at(analyst, lami_heap_take(&analyst->heap), asked.reach);
        if (is_apart(spot.position, spots, count, asked.spacing) &&
            !lam_analysis_sees(analysis, spot.strike, spot.position)) {
            spots[count++] = spot;
        }
    }
    return count;
}
