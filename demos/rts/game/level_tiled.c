/* A level from a Tiled map. docs/rts-maps.md says how to draw one. */
#include "level_plan.h"

#include <lamina/addons/data/tiled.h>

#include <string.h>

enum {
    LEAST_SIDE = 8,
    MOST_AMOUNT = 1000000,
};

/* The classes of tiles, in model_ground's order. */
static const char *const GROUNDS[] = {"grass", "road", "water", "forest", "rock"};

typedef struct reader {
    level_plan *plan;
    const lam_tiled_map *map;
    lam_place site_places[LEVEL_MAX_SITES];
    lam_place spawn_places[LEVEL_MAX_SPAWNS];
} reader;

/* ---- The ground ---- */

static bool check_frame(lam_draft *draft, const lam_tiled_map *map) {
    const lam_tiled_area area = map->area;
    if (map->orientation != LAM_TILED_ORTHOGONAL) {
        lam_draft_fault_at(draft, map->place, LAM_UNSUPPORTED,
                           "this map is %s, but only an orthogonal one can be played",
                           lam_tiled_orientation_text(map->orientation));
        return false;
    }
    if (area.width > MODEL_MAX_SIDE || area.height > MODEL_MAX_SIDE || area.width < LEAST_SIDE ||
        area.height < LEAST_SIDE) {
        lam_draft_fault_at(draft, map->place, LAM_LIMIT,
                           "this map is %d by %d tiles, but each side must be from %d to %d",
                           (int)area.width, (int)area.height, LEAST_SIDE, MODEL_MAX_SIDE);
        return false;
    }
    return true;
}

/* A tile with no class is an ornament, and leaves the ground as it is. */
static bool lay_tile(level_plan *plan, const lam_tiled_detail *detail, int32_t index) {
    for (uint32_t ground = 0; ground < LAM_COUNT(GROUNDS); ground++) {
        if (strcmp(detail->class_name, GROUNDS[ground]) == 0) {
            plan->ground[index] = (uint8_t)ground;
            return true;
        }
    }
    if (*detail->class_name) {
        lam_draft_fault_at(plan->draft, detail->place, LAM_INVALID,
                           "a tile's class is grass, road, water, forest or rock, not '%s'",
                           detail->class_name);
    }
    return !*detail->class_name;
}

static bool read_ground(level_plan *plan, const lam_tiled_map *map) {
    for (uint32_t i = 0; i < map->layer_count; i++) {
        const lam_tiled_layer *layer = &map->layers[i];
        const bool counts = layer->kind == LAM_TILED_TILE_LAYER && layer->visible;
        for (int32_t index = 0; counts && index < level_tiles(plan); index++) {
            const lam_cell cell = level_cell(plan, index);
            const uint32_t gid =
                lam_tiled_gid_at(layer, map->area.column + cell.column, map->area.row + cell.row);
            if (!lay_tile(plan, lam_tiled_tile_of(map, gid).detail, index)) {
                return false;
            }
        }
    }
    return true;
}

/* ---- What stands on it ---- */

/* Finds the object's middle in tiles, and whether a square of this size can stand there. */
static bool find_room(const reader *from, const lam_tiled_object *object, int32_t size,
                      model_ground worst, lam_vec2 *center) {
    const level_plan *plan = from->plan;
    const lam_tiled_map *map = from->map;
    const lam_vec2 sum = lam_vec2_add(object->least, object->most);
    *center = lam_vec2_make(sum.x / (2 * map->tile_size.x) - (float)map->area.column,
                            sum.y / (2 * map->tile_size.y) - (float)map->area.row);
    const bool is_inside = lam_cells_contain(&plan->cells, lam_cells_at(&plan->cells, *center));
    const lam_cell first = is_inside ? level_plot(size, *center).first : (lam_cell){-1, -1};
    for (int32_t i = 0; i < size * size; i++) {
        const lam_cell cell = {first.column + i % size, first.row + i / size};
        if (!lam_cells_contain(&plan->cells, cell)) {
            lam_draft_fault_at(plan->draft, object->place, LAM_INVALID,
                               "this %s lies beyond the edge of the map", object->class_name);
            return false;
        }
        const uint8_t ground = plan->ground[level_index(plan, cell)];
        if (ground > worst || !level_is_free(plan, cell)) {
            lam_draft_fault_at(
                plan->draft, object->place, LAM_INVALID,
                "this %s needs %d by %d tiles of %s, but tile (%d, %d) is %s", object->class_name,
                (int)size, (int)size, worst == MODEL_GRASS ? "grass" : "open ground",
                (int)(cell.column + map->area.column), (int)(cell.row + map->area.row),
                ground > worst ? GROUNDS[ground] : "taken by a base or a deposit");
            return false;
        }
    }
    return true;
}

static void read_sites(reader *from, bool are_starts) {
    level_plan *plan = from->plan;
    const uint32_t most = are_starts ? 2 : LEVEL_MAX_SITES;
    uint32_t count = plan->level->map.site_count;
    for (const lam_tiled_object *object = NULL;
         lam_tiled_next_object(from->map, are_starts ? "start" : "site", &object);) {
        lam_vec2 center;
        if (++count > most) {
            lam_draft_fault_at(plan->draft, object->place, LAM_LIMIT,
                               "a map has room for %u %s, and this is one more", most,
                               are_starts ? "starts" : "starts and sites");
            return;
        }
        if (find_room(from, object, plan->base->size, MODEL_GRASS, &center)) {
            from->site_places[plan->level->map.site_count] = object->place;
            level_add_site(plan, center, are_starts);
        }
    }
    if (are_starts && count < 2) {
        lam_draft_fault_at(plan->draft, from->map->place, LAM_INVALID,
                           "a map needs two objects of the class 'start', and this has %s",
                           count == 0 ? "none" : "one");
    }
}

/* Leaves `count` alone if the property is not given. */
static bool read_count(lam_draft *draft, const lam_tiled_object *object, const char *name,
                       uint32_t most, uint32_t *count) {
    const double number = lam_tiled_number(draft, object->properties, name, HUGE_VAL);
    if (number >= 1 && number <= most && number == floor(number)) {
        *count = (uint32_t)number;
    } else if (number != HUGE_VAL) {
        lam_draft_fault_at(draft, lam_tiled_find(object->properties, name)->place, LAM_INVALID,
                           "'%s' must be a whole number from 1 to %u", name, most);
        return false;
    }
    return true;
}

static void read_spawn(reader *from, const lam_tiled_object *object, uint32_t kind) {
    level_plan *plan = from->plan;
    const model_kind *facts = &plan->rules->kinds[kind];
    const bool is_beast = facts->class_of == MODEL_BEAST;
    uint32_t count = 1;
    uint32_t amount = 0;
    const bool is_sound = is_beast
                              ? read_count(plan->draft, object, "count", LEVEL_MAX_FLOCK, &count)
                              : read_count(plan->draft, object, "amount", MOST_AMOUNT, &amount);
    lam_vec2 center;
    if (!is_sound || !find_room(from, object, is_beast ? 1 : facts->size, MODEL_ROAD, &center)) {
        return;
    }
    if (plan->level->spawn_count + count > LEVEL_MAX_SPAWNS) {
        lam_draft_fault_at(plan->draft, object->place, LAM_LIMIT,
                           "a map may have %d deposits and beasts at most", LEVEL_MAX_SPAWNS);
    } else if (!is_beast) {
        from->spawn_places[plan->level->spawn_count] = object->place;
        level_add_deposit(plan, kind, center, amount);
    } else if (level_add_flock(plan, kind, center, count) < count) {
        lam_draft_fault_at(plan->draft, object->place, LAM_INVALID,
                           "there is no room here for %u of the kind '%s'", count, facts->name);
    }
}

/* The deposit or beast that an object's class names, or -1. */
static int32_t kind_of(const level_plan *plan, const lam_tiled_object *object) {
    const char *name = object->class_name;
    lam_hint hint = {name};
    for (uint32_t i = 0; i < plan->rules->kind_count; i++) {
        const model_kind *kind = &plan->rules->kinds[i];
        if (kind->class_of == MODEL_DEPOSIT || kind->class_of == MODEL_BEAST) {
            if (strcmp(kind->name, name) == 0) {
                return (int32_t)i;
            }
            lam_hint_offer(&hint, kind->name);
        }
    }
    if (*name && strcmp(name, "start") != 0 && strcmp(name, "site") != 0) {
        lam_hint_offer(&hint, "start");
        lam_hint_offer(&hint, "site");
        lam_draft_fault_at(plan->draft, object->place, LAM_INVALID,
                           "the class '%s' is no start, site, deposit or beast%s", name,
                           lam_hint_text(&hint));
    }
    return -1;
}

static void read_spawns(reader *from, model_class class_of) {
    for (const lam_tiled_object *object = NULL; lam_tiled_next_object(from->map, NULL, &object);) {
        const int32_t kind = kind_of(from->plan, object);
        if (kind >= 0 && from->plan->rules->kinds[kind].class_of == class_of) {
            read_spawn(from, object, (uint32_t)kind);
        }
    }
}

/* ---- Whether it can all be reached ---- */

/* The i-th of the 4 * size tiles that lie along a plot's sides. */
static lam_cell beside(model_plot plot, int32_t i) {
    const lam_cell sides[] = {{plot.first.column + i / 4, plot.first.row - 1},
                              {plot.first.column + i / 4, plot.last.row + 1},
                              {plot.first.column - 1, plot.first.row + i / 4},
                              {plot.last.column + 1, plot.first.row + i / 4}};
    return sides[i % 4];
}

/* The free tiles that a walk from the first start comes to. */
static const bool *flood(const level_plan *plan) {
    bool *reached = lam_draft_allocate(plan->draft, (size_t)level_tiles(plan), sizeof *reached);
    lam_cell *queue = lam_draft_allocate(plan->draft, (size_t)level_tiles(plan), sizeof *queue);
    if (!reached || !queue) {
        return NULL;
    }
    model_plot plot = level_plot(plan->base->size, plan->sites[0].position);
    for (uint32_t head = 0, queued = 0;; head++) {
        for (int32_t i = 0; i < 4 * (plot.last.row - plot.first.row + 1); i++) {
            const lam_cell next = beside(plot, i);
            if (level_is_free(plan, next) && !reached[level_index(plan, next)]) {
                reached[level_index(plan, next)] = true;
                queue[queued++] = next;
            }
        }
        if (head == queued) {
            return reached;
        }
        plot = (model_plot){queue[head], queue[head]};
    }
}

static bool is_reached(const level_plan *plan, const bool *reached, int32_t size, lam_vec2 center) {
    for (int32_t i = 0; i < 4 * size; i++) {
        const lam_cell cell = beside(level_plot(size, center), i);
        if (level_is_free(plan, cell) && reached[level_index(plan, cell)]) {
            return true;
        }
    }
    return false;
}

static void check_ways(const reader *from) {
    const level_plan *plan = from->plan;
    const bool *reached = flood(plan);
    for (uint32_t i = 1; reached && i < plan->level->map.site_count; i++) {
        if (!is_reached(plan, reached, plan->base->size, plan->sites[i].position)) {
            lam_draft_fault_at(plan->draft, from->site_places[i], LAM_INVALID,
                               "no way leads to this %s from the first start",
                               i == 1 ? "start" : "site");
            if (i == 1) {
                return;
            }
        }
    }
    for (uint32_t i = 0; reached && i < plan->level->spawn_count; i++) {
        const model_kind *kind = &plan->rules->kinds[plan->spawns[i].kind];
        if (kind->class_of == MODEL_DEPOSIT &&
            !is_reached(plan, reached, kind->size, plan->spawns[i].position)) {
            lam_draft_fault_at(plan->draft, from->spawn_places[i], LAM_SUSPECT,
                               "no worker can reach this %s", kind->name);
        }
    }
}

bool level_read_tiled(level_plan *plan, const lam_file *file) {
    lam_draft *draft = plan->draft;
    const uint32_t failures = draft->failures;
    const lam_tiled_map *map = lam_tiled_read(draft, file);
    if (!map || !check_frame(draft, map) ||
        !level_plan_size(plan, map->area.width, map->area.height) || !read_ground(plan, map)) {
        return false;
    }
    plan->level->title = lam_tiled_text(draft, map->properties, "title", plan->level->title);
    reader from = {plan, map};
    read_sites(&from, true);
    read_sites(&from, false);
    read_spawns(&from, MODEL_DEPOSIT);
    read_spawns(&from, MODEL_BEAST);
    if (draft->failures == failures) {
        check_ways(&from);
    }
    return draft->failures == failures;
}
