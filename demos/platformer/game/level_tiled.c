/* What the tiles and objects of a Tiled map mean: docs/platformer-levels.md. */
#include "level_plan.h"

#include <lamina/addons/data/tiled.h>

#include <math.h>
#include <string.h>

enum {
    HEADROOM = 6, /* rows of sky over an infinite map's top tile: a full jump, and the hero */
};

typedef struct named_tile {
    const char *name;
    model_tile tile;
} named_tile;

static const named_tile TILES[] = {
    {"ground", MODEL_GROUND}, {"stone", MODEL_STONE},       {"pipe", MODEL_PIPE},
    {"cannon", MODEL_CANNON}, {"brick", MODEL_BRICK},       {"block", MODEL_BLOCK},
    {"spent", MODEL_SPENT},   {"platform", MODEL_PLATFORM}, {"backdrop", MODEL_BACKDROP},
    {"coin", MODEL_COIN},     {"hidden", MODEL_HIDDEN},
};

typedef enum marker {
    START,
    FINISH,
    CHECKPOINT,
    SIGN,
    TRIGGER,
    ROUTE,
    CRATE,
    SEESAW,
    BRIDGE,
    FOE, /* any other class is a breed's name */
} marker;

static const char *const MARKERS[FOE] = {
    "start", "finish", "checkpoint", "sign", "trigger", "route", "crate", "seesaw", "bridge",
};

typedef struct reading {
    level_plan plan;
    const lam_tiled_map *map;
    lam_tiled_area area;
    lam_vec2 *checkpoints;
    level_prop *props;
    game_trigger *triggers;
} reading;

/* ---- Things ---- */

static const named_tile *tile_named(const char *name) {
    for (uint32_t i = 0; i < LAM_COUNT(TILES); i++) {
        if (strcmp(TILES[i].name, name) == 0) {
            return &TILES[i];
        }
    }
    return NULL;
}

static marker marker_named(const char *name) {
    marker found = START;
    while (found < FOE && strcmp(MARKERS[found], name) != 0) {
        found++;
    }
    return found;
}

static lam_vec2 in_tiles(const reading *read, lam_vec2 pixels) {
    return (lam_vec2){pixels.x / read->map->tile_size.x - (float)read->area.column,
                      pixels.y / read->map->tile_size.y - (float)read->area.row};
}

/* The index of a property's word, or the fallback. */
static uint32_t choose(lam_draft *draft, lam_tiled_properties properties, const char *name,
                       const char *words, uint32_t fallback) {
    const char *given = lam_tiled_text(draft, properties, name, NULL);
    const char *rest = words;
    lam_word word;
    for (uint32_t i = 0; given && lam_word_next(&rest, &word); i++) {
        if (strcmp(word.text, given) == 0) {
            return i;
        }
    }
    if (given) {
        lam_draft_fault_at(draft, lam_tiled_find(properties, name)->place, LAM_INVALID,
                           "'%s' is '%s', but must be one of: %s", name, given, words);
    }
    return fallback;
}

static bool is_within(const reading *read, lam_vec2 point, lam_place place, const char *what) {
    const bool within = point.x >= 0 && point.x <= (float)read->area.width &&
                        point.y >= -HEADROOM && point.y <= (float)read->area.height;
    if (!within) {
        lam_draft_fault_at(read->plan.draft, place, LAM_INVALID, "this %s lies outside the level",
                           what);
    }
    return within;
}

static void give_route(const reading *read, const lam_tiled_object *line, game_spawn *spawn) {
    lam_draft *draft = read->plan.draft;
    if (line->point_count > LEVEL_MAX_ROUTE) {
        lam_draft_fault_at(draft, line->place, LAM_LIMIT, "a route may have %d points at most",
                           LEVEL_MAX_ROUTE);
        return;
    }
    if (line->shape != LAM_TILED_POLYLINE && line->shape != LAM_TILED_POLYGON) {
        lam_draft_fault_at(draft, line->place, LAM_INVALID,
                           "a route must be a polyline or a polygon, but this is a %s",
                           lam_tiled_shape_text(line->shape));
        return;
    }
    lam_vec2 *points = lam_draft_allocate(draft, line->point_count, sizeof *points);
    for (uint32_t i = 0; points && i < line->point_count; i++) {
        points[i] = in_tiles(read, line->points[i]);
        spawn->route_count += is_within(read, points[i], line->place, "route");
    }
    spawn->route = points;
}

static bool is_breed(const reading *read, const lam_tiled_object *object) {
    lam_hint hint = {.typed = object->class_name};
    for (uint32_t i = 0; i < read->plan.breed_count; i++) {
        if (strcmp(read->plan.breeds[i].name, object->class_name) == 0) {
            return true;
        }
        lam_hint_offer(&hint, read->plan.breeds[i].name);
    }
    for (uint32_t i = 0; i < LAM_COUNT(MARKERS); i++) {
        lam_hint_offer(&hint, MARKERS[i]);
    }
    for (uint32_t i = 0; i < LAM_COUNT(TILES); i++) {
        lam_hint_offer(&hint, TILES[i].name);
    }
    lam_draft_fault_at(read->plan.draft, object->place, LAM_NOT_FOUND,
                       "the game has no class '%s'%s", object->class_name,
                       tile_named(object->class_name) ? " for objects; paint it in a tile layer"
                                                      : lam_hint_text(&hint));
    return false;
}

static void add_foe(reading *read, const lam_tiled_object *object, lam_vec2 feet) {
    lam_draft *draft = read->plan.draft;
    game_spawn *spawn = is_breed(read, object)
                            ? level_plan_spawn(&read->plan, object->class_name, feet, object->place)
                            : NULL;
    if (!spawn) {
        return;
    }
    const bool is_flipped = object->tile.flips & LAM_TILED_FLIP_X;
    spawn->facing = choose(draft, object->properties, "facing", "left, right", is_flipped) ? 1 : -1;
    spawn->archetype = lam_tiled_file(draft, object->properties, "archetype");
    const lam_tiled_object *route = lam_tiled_link(draft, read->map, object->properties, "route");
    if (route) {
        give_route(read, route, spawn);
    }
}

static bool has_room(const reading *read, const lam_tiled_object *object, uint32_t count,
                     uint32_t most, const char *what) {
    if (count == most) {
        lam_draft_fault_at(read->plan.draft, object->place, LAM_LIMIT,
                           "a level may have %u %s at most", most, what);
    }
    return count < most;
}

static void add_checkpoint(reading *read, const lam_tiled_object *object, lam_vec2 feet) {
    game_level *level = read->plan.level;
    if (has_room(read, object, level->checkpoint_count, LEVEL_MAX_CHECKPOINTS, "checkpoints")) {
        uint32_t at = level->checkpoint_count++;
        for (; at > 0 && read->checkpoints[at - 1].x > feet.x; at--) {
            read->checkpoints[at] = read->checkpoints[at - 1];
        }
        read->checkpoints[at] = feet;
    }
}

static bool is_box(const reading *read, const lam_tiled_object *object, game_box box) {
    const float least_side = 0.125f; /* of a tile: anything thinner was drawn by mistake */
    const bool is_sound = box.most.x - box.least.x >= least_side &&
                          box.most.y - box.least.y >= least_side && object->rotation == 0;
    if (!is_sound) {
        lam_draft_fault_at(read->plan.draft, object->place, LAM_INVALID,
                           "a %s must be a rectangle with a width and a height, and not rotated",
                           object->class_name);
    }
    return is_sound;
}

static void add_trigger(reading *read, const lam_tiled_object *object, marker kind, game_box box) {
    game_level *level = read->plan.level;
    const char *text = lam_tiled_text(read->plan.draft, object->properties, "text", object->text);
    if (kind == SIGN && !*text) {
        lam_draft_fault_at(read->plan.draft, object->place, LAM_INVALID,
                           "a sign needs the property 'text'");
    } else if (is_box(read, object, box) &&
               has_room(read, object, level->trigger_count, LEVEL_MAX_TRIGGERS, "triggers")) {
        const char *name = kind == TRIGGER && *object->name ? object->name : object->class_name;
        read->triggers[level->trigger_count++] = (game_trigger){name, text, box};
    }
}

static void add_prop(reading *read, const lam_tiled_object *object, marker kind, game_box box) {
    game_level *level = read->plan.level;
    if (is_box(read, object, box) && is_within(read, box.least, object->place, MARKERS[kind]) &&
        is_within(read, box.most, object->place, MARKERS[kind]) &&
        has_room(read, object, level->prop_count, LEVEL_MAX_PROPS,
                 "crates, see-saws and bridges")) {
        const game_prop_kind prop = kind == CRATE    ? GAME_CRATE
                                    : kind == SEESAW ? GAME_SEESAW
                                                     : GAME_PLANK;
        read->props[level->prop_count++] = (level_prop){prop, box};
    }
}

static void add_object(reading *read, const lam_tiled_object *object) {
    const marker kind = marker_named(object->class_name);
    const lam_vec2 feet = in_tiles(read, lam_tiled_feet(object));
    const game_box box = {in_tiles(read, object->least), in_tiles(read, object->most)};
    if (kind == ROUTE || (kind != SIGN && kind != TRIGGER &&
                          !is_within(read, feet, object->place, object->class_name))) {
        return;
    }
    switch (kind) {
    case START:
        level_plan_start(&read->plan, feet, object->place);
        break;
    case FINISH:
        level_plan_finish(&read->plan, box.least.x, object->place);
        break;
    case CHECKPOINT:
        add_checkpoint(read, object, feet);
        break;
    case SIGN:
    case TRIGGER:
        add_trigger(read, object, kind, box);
        break;
    case FOE:
        add_foe(read, object, feet);
        break;
    default:
        add_prop(read, object, kind, box);
    }
}

/* ---- Cells ---- */

static bool is_played(const lam_tiled_layer *layer) {
    return layer->kind == LAM_TILED_TILE_LAYER && layer->visible;
}

/* A layer's offset, in cells. */
static game_cell shift_of(const reading *read, const lam_tiled_layer *layer) {
    const lam_vec2 cells = {layer->offset.x / read->map->tile_size.x,
                            layer->offset.y / read->map->tile_size.y};
    if (cells.x != floorf(cells.x) || cells.y != floorf(cells.y) ||
        lam_max(fabsf(cells.x), fabsf(cells.y)) > LAM_TILED_MAX_COORDINATE) {
        lam_draft_fault_at(read->plan.draft, layer->place, LAM_INVALID,
                           "layer '%s' must be offset by whole tiles, and %d at most", layer->name,
                           LAM_TILED_MAX_COORDINATE);
        return (game_cell){0, 0};
    }
    return (game_cell){(int32_t)cells.x, (int32_t)cells.y};
}

/* A foe or a marker that was painted counts as an object that fills its cell. */
static void paint_object(reading *read, const lam_tiled_layer *layer, lam_tiled_tile tile,
                         const char *class_name, game_cell cell) {
    const lam_vec2 size = read->map->tile_size;
    const lam_vec2 corner = {(float)(cell.column + read->area.column) * size.x,
                             (float)(cell.row + read->area.row) * size.y};
    const lam_tiled_object object = {
        .name = "",
        .class_name = class_name,
        .least = corner,
        .most = lam_vec2_add(corner, size),
        .tile = tile,
        .text = "",
        .properties = tile.detail->properties,
        .place = *tile.detail->class_name ? tile.detail->place : layer->place,
    };
    add_object(read, &object);
}

static void paint(reading *read, const lam_tiled_layer *layer, uint32_t gid, game_cell cell) {
    const lam_tiled_tile tile = lam_tiled_tile_of(read->map, gid);
    const char *name = *tile.detail->class_name ? tile.detail->class_name
                       : *layer->class_name     ? layer->class_name
                                                : "ground";
    const named_tile *named = tile_named(name);
    const int32_t at = cell.row * read->area.width + cell.column;
    if (!named) {
        paint_object(read, layer, tile, name, cell);
    } else if (named->tile != MODEL_BACKDROP || read->plan.tiles[at] == MODEL_EMPTY) {
        const uint32_t prize =
            choose(read->plan.draft, tile.detail->properties, "prize", "coin, berry, heart", 0);
        const bool holds_prize = named->tile == MODEL_BLOCK || named->tile == MODEL_HIDDEN;
        read->plan.tiles[at] = (uint8_t)named->tile;
        read->plan.prizes[at] = (uint8_t)(holds_prize ? LEVEL_COIN + prize : LEVEL_NO_PRIZE);
    }
}

static void paint_layer(reading *read, const lam_tiled_layer *layer) {
    const game_cell shift = shift_of(read, layer);
    for (int32_t row = 0; row < read->area.height; row++) {
        for (int32_t column = 0; column < read->area.width; column++) {
            const uint32_t gid = lam_tiled_gid_at(layer, read->area.column + column - shift.column,
                                                  read->area.row + row - shift.row);
            if (gid != 0) {
                paint(read, layer, gid, (game_cell){column, row});
            }
        }
    }
}

static void widen(game_cell *least, game_cell *most, game_cell cell) {
    least->column = cell.column < least->column ? cell.column : least->column;
    least->row = cell.row < least->row ? cell.row : least->row;
    most->column = cell.column > most->column ? cell.column : most->column;
    most->row = cell.row > most->row ? cell.row : most->row;
}

/* An infinite map is cut to what is painted: its chunks end wherever the editor's grid does. */
static lam_tiled_area painted_area(const reading *read) {
    game_cell least = {INT32_MAX, INT32_MAX};
    game_cell most = {INT32_MIN, INT32_MIN};
    for (uint32_t i = 0; i < read->map->layer_count; i++) {
        const lam_tiled_layer *layer = &read->map->layers[i];
        const lam_tiled_area area = is_played(layer) ? layer->area : (lam_tiled_area){0};
        const game_cell shift = is_played(layer) ? shift_of(read, layer) : (game_cell){0, 0};
        for (int32_t at = 0; at < area.width * area.height; at++) {
            if (layer->gids[at] != 0) {
                widen(&least, &most,
                      (game_cell){area.column + shift.column + at % area.width,
                                  area.row + shift.row + at / area.width});
            }
        }
    }
    if (least.column > most.column) {
        return (lam_tiled_area){0};
    }
    return (lam_tiled_area){least.column, least.row - HEADROOM, most.column - least.column + 1,
                            most.row - least.row + 1 + HEADROOM};
}

/* ---- The whole ---- */

static bool begin(reading *read) {
    lam_draft *draft = read->plan.draft;
    const lam_tiled_map *map = read->map;
    if (map->orientation != LAM_TILED_ORTHOGONAL) {
        lam_draft_fault_at(draft, map->place, LAM_UNSUPPORTED,
                           "the game plays orthogonal maps, and this one is %s",
                           lam_tiled_orientation_text(map->orientation));
        return false;
    }
    read->area = map->infinite ? painted_area(read) : map->area;
    if (read->area.width < 1 || read->area.width > LEVEL_MAX_COLUMNS || read->area.height < 1 ||
        read->area.height > LEVEL_MAX_ROWS) {
        lam_draft_fault_at(draft, map->place, LAM_LIMIT,
                           "this level is %d by %d tiles, but must be from 1 by 1 to %d by %d",
                           read->area.width, read->area.height, LEVEL_MAX_COLUMNS, LEVEL_MAX_ROWS);
        return false;
    }
    read->checkpoints = lam_draft_allocate(draft, LEVEL_MAX_CHECKPOINTS, sizeof(lam_vec2));
    read->props = lam_draft_allocate(draft, LEVEL_MAX_PROPS, sizeof(level_prop));
    read->triggers = lam_draft_allocate(draft, LEVEL_MAX_TRIGGERS, sizeof(game_trigger));
    return read->checkpoints && read->props && read->triggers &&
           level_plan_begin(&read->plan, read->area.width, read->area.height);
}

const game_level *level_read_tiled(lam_draft *draft, const lam_file *file,
                                   const model_breed *breeds, uint32_t breed_count) {
    const lam_tiled_map *map = lam_tiled_read(draft, file);
    if (!map) {
        return NULL;
    }
    reading read = {
        {.draft = draft, .path = map->place.file, .breeds = breeds, .breed_count = breed_count},
        map};
    if (!begin(&read)) {
        return NULL;
    }
    game_level *level = read.plan.level;
    level->title = lam_tiled_text(draft, map->properties, "title", level->title);
    level->theme = lam_tiled_text(draft, map->properties, "theme", "");
    level->origin = (lam_vec2){(float)read.area.column, (float)read.area.row};
    level->checkpoints = read.checkpoints;
    level->props = read.props;
    level->triggers = read.triggers;
    for (uint32_t i = 0; i < map->layer_count; i++) {
        if (is_played(&map->layers[i])) {
            paint_layer(&read, &map->layers[i]);
        }
    }
    for (const lam_tiled_object *object = NULL; lam_tiled_next_object(map, NULL, &object);) {
        if (object->visible && *object->class_name) {
            add_object(&read, object);
        }
    }
    return level_plan_end(&read.plan);
}
