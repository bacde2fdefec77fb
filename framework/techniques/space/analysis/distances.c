/* Tables of walking distances: from each choke to the cells of its two regions, and to every other
 * choke.
 */
#include "parts.h"

#include <string.h>

/* Beyond these the tables would cost far more than all the rest. */
enum {
    MOST_CHOKES = 2048,
    MOST_WALKS_A_CELL = 48,
    MOST_STEPS_A_CHOKE = 1 << 18,
};

enum {
    TO_DOORSTEP = STRAIGHT_COST / 2, /* from a choke's centre */
};

static bool are_affordable(const lam_analysis *analysis) {
    uint64_t walks = 0;
    uint64_t steps = 0;
    for (uint32_t i = 0; i < analysis->region_count; i++) {
        const uint64_t chokes = analysis->regions[i].choke_count;
        walks += chokes * analysis->details[i].cell_count;
        steps += chokes * chokes;
    }
    return analysis->choke_count <= MOST_CHOKES && steps <= MOST_STEPS_A_CHOKE &&
           walks <= (uint64_t)analysis->count * MOST_WALKS_A_CELL;
}

/* The cost to a cell from each of its region's chokes. */
static uint32_t *walks_to(const lam_analysis *analysis, int32_t cell) {
    const uint32_t region = analysis->region_of[cell];
    return analysis->details[region].walks +
           (size_t)analysis->slots[cell] * analysis->regions[region].choke_count;
}

static bool walk_regions(lami_survey *survey) {
    lam_analysis *analysis = survey->analysis;
    lami_walk walk;
    uint8_t *moves = cell_array(analysis, &survey->arena, sizeof *moves);
    if (!moves || !lami_walk_open(&walk, analysis, &survey->arena)) {
        return false;
    }
    for (int32_t cell = 0; cell < analysis->count; cell++) {
        moves[cell] = (uint8_t)(analysis->solid[cell] ? 0 : lami_moves_within(analysis, cell));
    }
    for (uint32_t index = 0; index < analysis->region_count; index++) {
        const lam_map_region *region = &analysis->regions[index];
        lami_region_detail *detail = &analysis->details[index];
        detail->walks = lam_arena_allocate(
            &analysis->arena, (size_t)detail->cell_count * region->choke_count, sizeof(uint32_t));
        if (!detail->walks) {
            return false;
        }
        for (uint32_t i = 0; i < region->choke_count; i++) {
            const uint32_t choke = region->chokes[i];
            lami_walk_clear(&walk);
            lami_walk_start(
                &walk, analysis->doorsteps[choke][analysis->chokes[choke].regions[1] == index]);
            for (lami_visit visit; lami_walk_next(&walk, &visit);) {
                walks_to(analysis, visit.cell)[i] = visit.cost + TO_DOORSTEP;
                lami_walk_spread(&walk, visit, moves[visit.cell]);
            }
        }
    }
    return true;
}

static void walk_graph(const lam_analysis *analysis, lami_heap *heap, uint32_t start,
                       uint32_t *costs) {
    memset(costs, 0xFF, analysis->choke_count * sizeof *costs);
    costs[start] = 0;
    lami_heap_lower(heap, (int32_t)start, 0);
    while (heap->count > 0) {
        const int32_t choke = lami_heap_take(heap);
        for (uint32_t side = 0; side < 2; side++) {
            const lam_map_region *region =
                &analysis->regions[analysis->chokes[choke].regions[side]];
            const uint32_t *walks = walks_to(analysis, analysis->doorsteps[choke][side]);
            for (uint32_t i = 0; i < region->choke_count; i++) {
                const uint64_t cost = (uint64_t)costs[choke] + TO_DOORSTEP + walks[i];
                if (cost < costs[region->chokes[i]]) {
                    costs[region->chokes[i]] = (uint32_t)cost;
                    lami_heap_lower(heap, (int32_t)region->chokes[i], cost);
                }
            }
        }
    }
}

bool lami_find_distances(lami_survey *survey) {
    lam_analysis *analysis = survey->analysis;
    if (!are_affordable(analysis)) {
        return true;
    }
    const size_t count = analysis->choke_count;
    lami_heap heap;
    analysis->between = lam_arena_allocate(&analysis->arena, count * count, sizeof(uint32_t));
    if (!analysis->between || !lami_heap_open(&heap, (int32_t)count, &survey->arena) ||
        !walk_regions(survey)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        walk_graph(analysis, &heap, i, analysis->between + i * count);
    }
    return true;
}

bool lam_analysis_has_distances(const lam_analysis *analysis) {
    return analysis->between != NULL;
}

/* Two cells are at least as far apart as their distances from a choke differ. */
static uint32_t least_within(const lam_analysis *analysis, const int32_t cells[2], uint32_t least) {
    const uint32_t *from = walks_to(analysis, cells[0]);
    const uint32_t *to = walks_to(analysis, cells[1]);
    for (uint32_t i = 0; i < analysis->regions[analysis->region_of[cells[0]]].choke_count; i++) {
        const uint32_t difference = from[i] > to[i] ? from[i] - to[i] : to[i] - from[i];
        least = difference > least ? difference : least;
    }
    return least;
}

float lam_analysis_distance(const lam_analysis *analysis, lam_vec2 from, lam_vec2 to) {
    const int32_t cells[] = {index_at(analysis, from), index_at(analysis, to)};
    const lam_map_region *first = lam_analysis_region(analysis, analysis->region_of[cells[0]]);
    const lam_map_region *last = lam_analysis_region(analysis, analysis->region_of[cells[1]]);
    if (!first || !last || first->island != last->island) {
        return INFINITY;
    }
    const uint32_t direct = open_cost(cell_of(analysis, cells[0]), cell_of(analysis, cells[1]));
    if (!analysis->between) {
        return length_of(analysis, direct);
    }
    uint32_t best = first == last ? least_within(analysis, cells, direct) : UNREACHED;
    const uint32_t *out = walks_to(analysis, cells[0]);
    const uint32_t *in = walks_to(analysis, cells[1]);
    for (uint32_t i = 0; i < first->choke_count; i++) {
        const uint32_t *onward =
            analysis->between + (size_t)first->chokes[i] * analysis->choke_count;
        for (uint32_t k = 0; out[i] < best && k < last->choke_count; k++) {
            const uint64_t cost = (uint64_t)out[i] + onward[last->chokes[k]] + in[k];
            best = cost < best ? (uint32_t)cost : best;
        }
    }
    return length_of(analysis, best);
}
