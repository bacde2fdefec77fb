/* What a unit asks about the tiles that its side knows. */
#include "corps.h"

enum {
    ROOMY = 160, /* tiles: a pocket of fewer has a builder shut in */
    FLOOD_REACH = 20,
    FLOOD_SIDE = 2 * FLOOD_REACH + 1,
};

/* From a unit's edge to what it works on: well within reach, and clear of the wall. */
static const float BERTH_GAP = 0.1f;

/* What a berth in a pocket counts for, in tiles of walking. */
static const float SHUT_IN_COST = 1000;

static const lam_cell STEPS[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

bool ground_is_open(const corps *all, lam_vec2 point) {
    return lam_terrain_cost(all->terrain, model_cell_at(point)) > 0;
}

/* A unit may stand a little inside a wall, or be in a shelter. */
static lam_cell footing(const unit *me) {
    const lam_passage *passage = me->all->passages[me->thing->kind];
    lam_cell cell = lam_cells_at(lam_passage_cells(passage), me->thing->position);
    if (lam_passage_cost(passage, cell) < 0) {
        lam_passage_nearest(passage, me->thing->position, 4, &cell);
    }
    return cell;
}

bool ground_connects(const unit *me, lam_vec2 place) {
    const lam_passage *passage = me->all->passages[me->thing->kind];
    return lam_passage_connects(passage, footing(me),
                                lam_cells_at(lam_passage_cells(passage), place));
}

bool ground_is_level(const corps *all, lam_vec2 from, lam_vec2 to) {
    const lam_vec2 way = lam_vec2_subtract(to, from);
    const uint32_t steps = (uint32_t)(2 * lam_vec2_length(way)) + 1;
    for (uint32_t step = 1; step < steps; step++) {
        const lam_vec2 point = lam_vec2_advance(from, way, (float)step / (float)steps);
        if (!model_ground_is_open(model_ground_at(all->minds->staff.map, model_cell_at(point)))) {
            return false;
        }
    }
    return true;
}

static bool is_within(model_plot plot, lam_cell cell) {
    return cell.column >= plot.first.column && cell.column <= plot.last.column &&
           cell.row >= plot.first.row && cell.row <= plot.last.row;
}

/* Whether few tiles could be reached from one, if the plot were built on. */
static bool is_pocket(const corps *all, model_plot plot, lam_cell start) {
    uint64_t visited[FLOOD_SIDE] = {0};
    lam_cell queue[ROOMY];
    uint32_t count = 1;
    queue[0] = start;
    visited[FLOOD_REACH] = (uint64_t)1 << FLOOD_REACH;
    for (uint32_t next = 0; next < count; next++) {
        for (uint32_t i = 0; i < LAM_COUNT(STEPS); i++) {
            const lam_cell cell = {queue[next].column + STEPS[i].column,
                                   queue[next].row + STEPS[i].row};
            const uint32_t column = (uint32_t)(cell.column - start.column + FLOOD_REACH);
            const uint32_t row = (uint32_t)(cell.row - start.row + FLOOD_REACH);
            if (is_within(plot, cell) || lam_terrain_cost(all->terrain, cell) < 0) {
                continue;
            }
            if (column >= FLOOD_SIDE || row >= FLOOD_SIDE || count == ROOMY) {
                return false;
            }
            if (!(visited[row] >> column & 1)) {
                visited[row] |= (uint64_t)1 << column;
                queue[count++] = cell;
            }
        }
    }
    return true;
}

/* From 0 to 1, and always the same for one unit and tile. */
static float whim(const unit *me, lam_cell cell) {
    const uint64_t mixed = (uint64_t)(uint32_t)cell.column << 32 | (uint32_t)cell.row;
    return (float)(lam_hash_uint64(me->thing->id, mixed) & 0xFF) / 255;
}

bool ground_berth(const unit *me, const ground_wish *wish, lam_vec2 *berth) {
    const model_plot plot = model_plot_at(wish->kind, wish->center);
    const lam_passage *passage = me->all->passages[me->thing->kind];
    const lam_cell own = footing(me);
    const float half = (float)wish->kind->size / 2;
    const lam_vec2 center = {(float)plot.first.column + half, (float)plot.first.row + half};
    float least = FLT_MAX;
    for (uint32_t face = 0; face < LAM_COUNT(STEPS); face++) {
        const lam_vec2 outward = {(float)STEPS[face].column, (float)STEPS[face].row};
        const lam_vec2 middle =
            lam_vec2_advance(center, outward, half + me->kind->radius + BERTH_GAP);
        for (int32_t tile = 0; tile < wish->kind->size; tile++) {
            const lam_vec2 place = lam_vec2_advance(middle, lam_vec2_perpendicular(outward),
                                                    (float)tile + 0.5f - half);
            const lam_cell cell = lam_cells_at(lam_passage_cells(passage), place);
            float cost =
                corps_distance(me->thing->position, place) + wish->scatter * whim(me, cell);
            if (cost >= least || !lam_passage_connects(passage, own, cell)) {
                continue;
            }
            cost += wish->founding && is_pocket(me->all, plot, cell) ? SHUT_IN_COST : 0;
            if (cost < least) {
                least = cost;
                *berth = place;
            }
        }
    }
    return least < FLT_MAX;
}
