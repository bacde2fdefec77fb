/* What a game asks of a map that has been read. */
#include "reader.h"

#include <lamina/base/path.h>

#include <math.h>
#include <string.h>

uint32_t lam_tiled_gid_at(const lam_tiled_layer *layer, int32_t column, int32_t row) {
    if (!layer) {
        return 0;
    }
    const int64_t x = (int64_t)column - layer->area.column;
    const int64_t y = (int64_t)row - layer->area.row;
    const bool is_within = x >= 0 && x < layer->area.width && y >= 0 && y < layer->area.height;
    return is_within ? layer->gids[y * layer->area.width + x] : 0;
}

lam_tiled_tile lam_tiled_tile_of(const lam_tiled_map *map, uint32_t gid) {
    const lami_palette palette = {map ? map->tilesets : NULL, map ? map->tileset_count : 0};
    return lami_tiled_look_up(&palette, gid);
}

const lam_tiled_layer *lam_tiled_layer_named(const lam_tiled_map *map, const char *name) {
    for (uint32_t i = 0; map && name && i < map->layer_count; i++) {
        if (strcmp(map->layers[i].name, name) == 0) {
            return &map->layers[i];
        }
    }
    return NULL;
}

const lam_tiled_object *lam_tiled_object_named(const lam_tiled_map *map, const char *name) {
    for (uint32_t i = 0; map && name && i < map->object_count; i++) {
        if (strcmp(map->objects[i].name, name) == 0) {
            return &map->objects[i];
        }
    }
    return NULL;
}

const lam_tiled_object *lam_tiled_object_with_id(const lam_tiled_map *map, uint32_t id) {
    if (!map || id == 0) {
        return NULL;
    }
    uint32_t low = 0;
    for (uint32_t high = map->object_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (map->objects_by_id[middle]->id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const bool is_found = low < map->object_count && map->objects_by_id[low]->id == id;
    return is_found ? map->objects_by_id[low] : NULL;
}

bool lam_tiled_next_object(const lam_tiled_map *map, const char *class_name,
                           const lam_tiled_object **object) {
    if (!map || !object) {
        return false;
    }
    const lam_tiled_object *end = map->objects + map->object_count;
    for (const lam_tiled_object *next = *object ? *object + 1 : map->objects; next < end; next++) {
        if (!class_name || strcmp(next->class_name, class_name) == 0) {
            *object = next;
            return true;
        }
    }
    return false;
}

lam_vec2 lam_tiled_feet(const lam_tiled_object *object) {
    return (lam_vec2){(object->least.x + object->most.x) / 2, object->most.y};
}

const lam_vec2 *lam_tiled_outline(const lam_tiled_object *object,
                                  lam_vec2 curve[LAM_TILED_CURVE_POINTS], uint32_t *count) {
    const bool is_capsule = object->shape == LAM_TILED_CAPSULE;
    if (!is_capsule && object->shape != LAM_TILED_ELLIPSE) {
        *count = object->point_count;
        return object->points;
    }
    /* Each quarter curves round a corner of the frame, by these shares of its sides. */
    lam_vec2 radii = {0.5f, 0.5f};
    const lam_vec2 size = {fabsf(object->size.x), fabsf(object->size.y)};
    if (is_capsule && size.x > size.y) {
        radii.x *= size.y / size.x;
    } else if (is_capsule && size.y > size.x) {
        radii.y *= size.x / size.y;
    }
    const lam_vec2 *frame = object->points;
    const lam_vec2 across = lam_vec2_subtract(frame[1], frame[0]);
    const lam_vec2 down = lam_vec2_subtract(frame[3], frame[0]);
    for (uint32_t i = 0; i < LAM_TILED_CURVE_POINTS; i++) {
        const lam_vec2 way =
            lam_vec2_from_angle(((float)i + 0.5f) * 2 * LAM_PI / LAM_TILED_CURVE_POINTS);
        const float x = (way.x > 0 ? 1 - radii.x : radii.x) + way.x * radii.x;
        const float y = (way.y > 0 ? 1 - radii.y : radii.y) + way.y * radii.y;
        curve[i] = lam_vec2_advance(lam_vec2_advance(frame[0], across, x), down, y);
    }
    *count = LAM_TILED_CURVE_POINTS;
    return curve;
}

const lam_tiled_property *lam_tiled_find(lam_tiled_properties properties, const char *name) {
    const lam_tiled_property *member = NULL;
    for (uint32_t i = 0; name && i < properties.count; i++) {
        const lam_tiled_property *property = &properties.items[i];
        const size_t length = strlen(property->name);
        if (strncmp(property->name, name, length) != 0) {
            continue;
        }
        if (name[length] == '\0') {
            return property;
        }
        if (name[length] == '.' && !member) {
            member = lam_tiled_find(property->members, name + length + 1);
        }
    }
    return member;
}

/* NULL if it is missing or blank, or with a fault if it is not a single value. */
static const lam_tiled_property *find_value(lam_draft *draft, lam_tiled_properties properties,
                                            const char *name) {
    const lam_tiled_property *property = lam_tiled_find(properties, name);
    if (property && property->type >= LAM_TILED_CLASS) {
        lam_draft_fault_at(draft, property->place, LAM_INVALID,
                           "property '%s' must be a single value, but is a %s", name,
                           lam_tiled_type_text(property->type));
    }
    return property && *property->text ? property : NULL;
}

static void refuse(lam_draft *draft, const lam_tiled_property *property, const char *wanted) {
    lam_draft_fault_at(draft, property->place, LAM_INVALID,
                       "property '%s' must be %s, but is the %s '%.40s'", property->name, wanted,
                       lam_tiled_type_text(property->type), property->text);
}

double lam_tiled_number(lam_draft *draft, lam_tiled_properties properties, const char *name,
                        double fallback) {
    const lam_tiled_property *property = find_value(draft, properties, name);
    if (property &&
        !lam_value_to_number(&(lam_value){LAM_VALUE_SCALAR, .text = property->text}, &fallback)) {
        refuse(draft, property, "a number");
    }
    return fallback;
}

bool lam_tiled_truth(lam_draft *draft, lam_tiled_properties properties, const char *name,
                     bool fallback) {
    const lam_tiled_property *property = find_value(draft, properties, name);
    if (property && property->type == LAM_TILED_BOOL) {
        return property->number != 0;
    }
    if (property &&
        !lam_value_to_truth(&(lam_value){LAM_VALUE_SCALAR, .text = property->text}, &fallback)) {
        refuse(draft, property, "true or false");
    }
    return fallback;
}

const char *lam_tiled_text(lam_draft *draft, lam_tiled_properties properties, const char *name,
                           const char *fallback) {
    const lam_tiled_property *property = find_value(draft, properties, name);
    return property ? property->text : fallback;
}

const char *lam_tiled_file(lam_draft *draft, lam_tiled_properties properties, const char *name) {
    const lam_tiled_property *property = find_value(draft, properties, name);
    if (!property || property->type == LAM_TILED_FILE) {
        return property ? property->text : NULL;
    }
    if (property->type != LAM_TILED_STRING) {
        refuse(draft, property, "a file");
        return NULL;
    }
    return lam_path_beside(draft, property->place.file, property->text);
}

static const lam_tiled_object *link_by_name(lam_draft *draft, const lam_tiled_map *map,
                                            const lam_tiled_property *property) {
    const lam_tiled_object *object = lam_tiled_object_named(map, property->text);
    if (!object) {
        lam_hint hint = {property->text};
        for (const lam_tiled_object *other = NULL; lam_tiled_next_object(map, NULL, &other);) {
            lam_hint_offer(&hint, other->name);
        }
        lam_draft_fault_at(draft, property->place, LAM_NOT_FOUND, "no object is named '%s'%s",
                           property->text, lam_hint_text(&hint));
    }
    return object;
}

const lam_tiled_object *lam_tiled_link(lam_draft *draft, const lam_tiled_map *map,
                                       lam_tiled_properties properties, const char *name) {
    const lam_tiled_property *property = find_value(draft, properties, name);
    if (!property || property->type == LAM_TILED_STRING) {
        return property ? link_by_name(draft, map, property) : NULL;
    }
    const bool is_id = property->type == LAM_TILED_OBJECT || property->type == LAM_TILED_INT;
    if (!is_id || property->number < 0 || property->number > UINT32_MAX) {
        refuse(draft, property, "an object");
        return NULL;
    }
    const uint32_t id = (uint32_t)property->number;
    const lam_tiled_object *object = lam_tiled_object_with_id(map, id);
    if (!object && id != 0) {
        lam_draft_fault_at(draft, property->place, LAM_NOT_FOUND,
                           "property '%s' points to object %u, which is not in the map", name, id);
    }
    return object;
}

const char *lam_tiled_type_text(lam_tiled_type type) {
    return (uint32_t)type <= LAM_TILED_LIST ? lami_tiled_type_words[type] : "unknown";
}

const char *lam_tiled_shape_text(lam_tiled_shape shape) {
    return (uint32_t)shape <= LAM_TILED_TEXT ? lami_tiled_shape_words[shape] : "unknown";
}

const char *lam_tiled_orientation_text(lam_tiled_orientation orientation) {
    const bool is_known = (uint32_t)orientation <= LAM_TILED_HEXAGONAL;
    return is_known ? lami_tiled_orientation_words[orientation] : "unknown";
}
