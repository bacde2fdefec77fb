/* Makes a terrain of a map's tiles and objects. */
#include <lamina/addons/data/stage.h>

#include <string.h>

/* One layer or one object, as a source of costs. */
typedef struct stamp {
    const lam_terrain *terrain;
    const lam_tiled_map *map;
    const char *class_name;
    const lam_tiled_layer *layer;
    const lam_vec2 *corners;
    uint32_t corner_count;
} stamp;

static bool layer_has_class(const lam_tiled_layer *layer, const char *class_name) {
    while (layer && strcmp(layer->class_name, class_name) != 0) {
        layer = layer->group;
    }
    return layer != NULL;
}

static int32_t index_of(float place, float size) {
    const float most = 2.0f * LAM_TILED_MAX_COORDINATE;
    return (int32_t)lam_clamp(floorf(place / size), -most, most);
}

static float cost_under_tiles(void *user, lam_cell cell) {
    const stamp *own = user;
    const lam_vec2 size = own->map->tile_size;
    const lam_vec2 point = lam_vec2_subtract(
        lam_cells_center(lam_terrain_cells(own->terrain), cell), own->layer->offset);
    const uint32_t gid =
        lam_tiled_gid_at(own->layer, index_of(point.x, size.x), index_of(point.y, size.y));
    const lam_tiled_tile tile = lam_tiled_tile_of(own->map, gid);
    const bool blocks = tile.tileset && (strcmp(tile.detail->class_name, own->class_name) == 0 ||
                                         layer_has_class(own->layer, own->class_name));
    return blocks ? LAM_TERRAIN_BLOCKED : lam_terrain_cost(own->terrain, cell);
}

static float cost_within_outline(void *user, lam_cell cell) {
    const stamp *own = user;
    const lam_vec2 point = lam_cells_center(lam_terrain_cells(own->terrain), cell);
    bool inside = false;
    for (uint32_t i = 0; i < own->corner_count; i++) {
        const lam_vec2 from = own->corners[i];
        const lam_vec2 to = own->corners[(i + 1) % own->corner_count];
        if ((from.y > point.y) != (to.y > point.y) &&
            point.x < lam_lerp(from.x, to.x, (point.y - from.y) / (to.y - from.y))) {
            inside = !inside;
        }
    }
    return inside ? LAM_TERRAIN_BLOCKED : lam_terrain_cost(own->terrain, cell);
}

static lam_status block(lam_terrain *terrain, const lam_tiled_map *map, const char *class_name,
                        lam_error *error) {
    const lam_cells *cells = lam_terrain_cells(terrain);
    stamp own = {terrain, map, class_name};
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < map->layer_count; i++) {
        own.layer = &map->layers[i];
        if (own.layer->kind == LAM_TILED_TILE_LAYER) {
            const lam_cell last = {cells->columns - 1, cells->rows - 1};
            status =
                lam_terrain_fill(terrain, (lam_cell){0, 0}, last, cost_under_tiles, &own, error);
        }
    }
    lam_vec2 curve[LAM_TILED_CURVE_POINTS];
    for (uint32_t i = 0; status == LAM_OK && i < map->object_count; i++) {
        const lam_tiled_object *object = &map->objects[i];
        if (object->shape != LAM_TILED_POLYLINE && (strcmp(object->class_name, class_name) == 0 ||
                                                    layer_has_class(object->layer, class_name))) {
            own.corners = lam_tiled_outline(object, curve, &own.corner_count);
            status = lam_terrain_fill(terrain, lam_cells_at(cells, object->least),
                                      lam_cells_at(cells, object->most), cost_within_outline, &own,
                                      error);
        }
    }
    return status;
}

lam_terrain *lam_tiled_terrain(lam_draft *draft, const lam_tiled_map *map, const char *class_name) {
    if (!map) {
        return NULL;
    }
    if (!class_name || *class_name == '\0') {
        lam_draft_fault_at(draft, map->place, LAM_INVALID,
                           "a terrain needs the class of its walls");
        return NULL;
    }
    if (map->orientation != LAM_TILED_ORTHOGONAL) {
        lam_draft_fault_at(draft, map->place, LAM_UNSUPPORTED,
                           "a terrain needs an orthogonal map, but this one is %s",
                           lam_tiled_orientation_text(map->orientation));
        return NULL;
    }
    const lam_terrain_def def = {
        .columns = map->area.width,
        .rows = map->area.height,
        .origin = {(float)map->area.column * map->tile_size.x,
                   (float)map->area.row * map->tile_size.y},
        .cell_size = map->tile_size,
        .allocator = draft->arena.allocator,
    };
    lam_error error;
    lam_terrain *terrain = lam_terrain_create(&def, &error);
    if (!terrain || block(terrain, map, class_name, &error) != LAM_OK) {
        lam_draft_fault_at(draft, map->place, error.status, "%s", error.message);
        lam_terrain_destroy(terrain);
        return NULL;
    }
    return terrain;
}
