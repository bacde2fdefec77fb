/* Where a sparring partner builds. */
#include "sparring.h"

enum {
    GATE_STEPS = 7,
    SEARCH_TILES = 24,
    DETOUR = 10, /* steps, beyond which a plot that looks near lies across a cliff */
};

/* Between a building and a deposit, so that it stands in no gatherer's way. */
static const float lane = 3;

/* Between other things: where there is room, and in a cramped start. */
static const float street = 2, alley = 1;

typedef struct plot_wish {
    const model_kind *kind;
    float spacing;
} plot_wish;

static uint32_t steps_to(const spar_ground *ground, const model_map *map, lam_cell cell) {
    return model_ground_is_open(model_ground_at(map, cell))
               ? ground->steps[cell.row * map->columns + cell.column]
               : SPAR_FAR;
}

static lam_cell beside(lam_cell cell, uint32_t side) {
    static const lam_cell offsets[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    return (lam_cell){cell.column + offsets[side % 4].column, cell.row + offsets[side % 4].row};
}

static void flood(spar_ground *ground, const model_map *map, lam_cell *queue) {
    for (size_t i = 0; i < LAM_COUNT(ground->steps); i++) {
        ground->steps[i] = SPAR_FAR;
    }
    queue[0] = model_cell_at(ground->home);
    uint32_t count = model_ground_is_open(model_ground_at(map, queue[0]));
    if (count > 0) {
        ground->steps[queue[0].row * map->columns + queue[0].column] = 0;
    }
    for (uint32_t at = 0; at < count; at++) {
        const uint32_t steps = steps_to(ground, map, queue[at]) + 1;
        for (uint32_t side = 0; side < 4 && steps < SPAR_FAR; side++) {
            const lam_cell next = beside(queue[at], side);
            if (model_ground_is_open(model_ground_at(map, next)) &&
                steps_to(ground, map, next) == SPAR_FAR) {
                ground->steps[next.row * map->columns + next.column] = (uint16_t)steps;
                queue[count++] = next;
            }
        }
    }
}

static lam_vec2 middle_of(lam_cell cell) {
    return lam_vec2_make((float)cell.column + 0.5f, (float)cell.row + 0.5f);
}

/* Walks home from the other start, by the straightest of the shortest ways. */
static lam_vec2 find_gate(const spar_ground *ground, const model_map *map, lam_cell cell) {
    for (uint32_t steps = steps_to(ground, map, cell); steps != SPAR_FAR && steps > 0; steps--) {
        if (steps < 2 * GATE_STEPS && spar_distance(middle_of(cell), ground->home) <= GATE_STEPS) {
            return middle_of(cell);
        }
        const lam_cell from = cell;
        float best = INFINITY;
        for (uint32_t side = 0; side < 4; side++) {
            const float distance = spar_distance(middle_of(beside(from, side)), ground->home);
            if (steps_to(ground, map, beside(from, side)) < steps && distance < best) {
                best = distance;
                cell = beside(from, side);
            }
        }
    }
    return ground->home;
}

bool spar_survey(spar_ground *ground, const staff *office) {
    const model_map *map = office->map;
    const lam_allocator *allocator = lam_world_allocator(office->world);
    const size_t tiles = (size_t)map->columns * (size_t)map->rows + 1;
    lam_cell *queue = lam_allocate(allocator, tiles, sizeof *queue);
    if (!queue) {
        lam_world_report(office->world, LAM_NO_MEMORY, "out of memory for a survey of the map");
        return false;
    }
    ground->home = map->sites[office->start].position;
    flood(ground, map, queue);
    ground->gate = find_gate(ground, map, model_cell_at(map->sites[1 - office->start].position));
    lam_release(allocator, queue, tiles, sizeof *queue);
    return true;
}

/* A ring of open ground round each building keeps every way open that was. */
static bool is_ground_fit(const spar_turn *turn, const model_kind *kind, lam_vec2 place) {
    const model_map *map = turn->own->map;
    const model_plot plot = model_plot_at(kind, place);
    for (int32_t row = plot.first.row - 1; row <= plot.last.row + 1; row++) {
        for (int32_t column = plot.first.column - 1; column <= plot.last.column + 1; column++) {
            const model_ground ground = model_ground_at(map, (lam_cell){column, row});
            const bool is_ring = row < plot.first.row || row > plot.last.row ||
                                 column < plot.first.column || column > plot.last.column;
            if (is_ring ? !model_ground_is_open(ground) : ground != MODEL_GRASS) {
                return false;
            }
        }
    }
    const lam_vec2 offset = lam_vec2_subtract(place, turn->ground->home);
    return (float)steps_to(turn->ground, map, model_cell_at(place)) <=
           fabsf(offset.x) + fabsf(offset.y) + DETOUR;
}

static bool crowds(plot_wish wanted, lam_vec2 place, const model_kind *other, lam_vec2 there) {
    const model_kind *kind = wanted.kind;
    const float room = other->class_of != MODEL_DEPOSIT ? wanted.spacing
                       : kind->weapon.damage > 0        ? street
                                                        : lane;
    const float apart = lam_max(fabsf(place.x - there.x), fabsf(place.y - there.y));
    return apart < (float)(kind->size + other->size) / 2 + room - 0.01f;
}

static bool is_clear_of(const spar_turn *turn, plot_wish wanted, lam_vec2 place,
                        const game_thing *things, uint32_t count) {
    for (const game_thing *thing = things; count-- > 0; thing++) {
        const model_kind *other = spar_kind(turn, thing);
        const bool is_foe = game_side_of(thing->id) == 1 - turn->own->side;
        if (thing->id != 0 && (other->size > 0 || is_foe) &&
            crowds(wanted, place, other, thing->position)) {
            return false;
        }
    }
    return true;
}

static bool is_free(const spar_turn *turn, plot_wish wanted, lam_vec2 place) {
    const game_sight *own = turn->own;
    for (uint32_t slot = 0; slot < own->slot_count; slot++) {
        const game_order order = spar_order(turn, slot);
        if (own->own[slot].id != 0 && order.verb == GAME_BUILD && order.target == 0 &&
            crowds(wanted, place, &own->rules->kinds[order.kind], order.position)) {
            return false;
        }
    }
    return is_clear_of(turn, wanted, place, own->own, own->slot_count) &&
           is_clear_of(turn, wanted, place, own->others, own->other_count) &&
           is_clear_of(turn, wanted, place, own->memories, own->memory_count);
}

static bool search(const spar_turn *turn, plot_wish wanted, lam_vec2 wish, int32_t tiles,
                   lam_vec2 *place) {
    const model_kind *kind = wanted.kind;
    float best = INFINITY;
    for (int32_t ring = 0; ring <= tiles && (float)ring < best + 1; ring++) {
        for (int32_t y = -ring; y <= ring; y++) {
            for (int32_t x = -ring; x <= ring; x += y == -ring || y == ring ? 1 : 2 * ring) {
                const lam_vec2 tried =
                    model_snap(kind, lam_vec2_add(wish, lam_vec2_make((float)x, (float)y)));
                const float cost = spar_distance(tried, wish);
                if (cost < best && is_ground_fit(turn, kind, tried) &&
                    is_free(turn, wanted, tried)) {
                    best = cost;
                    *place = tried;
                }
            }
        }
    }
    return isfinite(best);
}

bool spar_find_plot(const spar_turn *turn, const model_kind *kind, lam_vec2 wish, lam_vec2 *place) {
    return search(turn, (plot_wish){kind, street}, wish, SEARCH_TILES, place) ||
           search(turn, (plot_wish){kind, alley}, wish, 2 * SEARCH_TILES, place);
}
