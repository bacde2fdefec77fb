/* Objects and their templates, and where in the map an object lies. */
#include "reader.h"

#include <lamina/base/number.h>

#include <math.h>
#include <string.h>

#define BLANKS " \t\n"

const char *const lami_tiled_shape_words[] = {
    "rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "tile", "text",
};

/* ---- As written: the points are from its anchor, and its tile has given it nothing ---- */

static size_t read_length(const char *text, float *length) {
    double number = 0;
    const size_t used = lam_number_read(text, &number);
    if (fabs(number) > LAMI_TILED_MAX_LENGTH) {
        return 0;
    }
    *length = (float)number;
    return used;
}

/* "0,0 16,-8" */
static void read_point_text(lami_tiled_reader *reader, const lam_value *field,
                            lam_tiled_object *object) {
    size_t commas = 0;
    for (const char *at = field->text; *at; at++) {
        commas += *at == ',';
    }
    lam_vec2 *points = lami_tiled_allocate_parts(reader, field->place, commas, sizeof *points);
    object->points = points;
    const char *at = field->text + strspn(field->text, BLANKS);
    while (points && *at) {
        lam_vec2 point = {0, 0};
        const size_t x = read_length(at, &point.x);
        const size_t y = x > 0 && at[x] == ',' ? read_length(at + x + 1, &point.y) : 0;
        if (y == 0 || (at[x + 1 + y] && !lami_is_one_of(at[x + 1 + y], BLANKS))) {
            lam_place place = field->place;
            place.column += (uint32_t)(at - field->text);
            lam_draft_fault_at(reader->draft, place, LAM_BAD_DATA,
                               "expected a point such as 16,-8, but found '%.*s'",
                               (int)strcspn(at, BLANKS), at);
            return;
        }
        points[object->point_count++] = point;
        at += x + 1 + y;
        at += strspn(at, BLANKS);
    }
}

static void read_point_list(lami_tiled_reader *reader, const lam_value *node, const char *key,
                            lam_tiled_object *object) {
    lami_tiled_walk walk = lami_tiled_children(reader, node, "", key);
    lam_vec2 *points = lami_tiled_allocate_parts(reader, node->place, walk.count, sizeof *points);
    for (const lam_value *point; points && (point = lami_tiled_step(&walk)) != NULL;) {
        lami_tiled_require(reader, point, "point", "x");
        lami_tiled_require(reader, point, "point", "y");
        points[object->point_count++] =
            lami_tiled_get_pair(reader, point, "x", "y", (lam_vec2){0, 0});
    }
    object->points = points;
}

static void read_shape(lami_tiled_reader *reader, const lam_value *node, lam_tiled_shape shape,
                       lam_tiled_object *object) {
    const char *word = lami_tiled_shape_words[shape];
    const bool is_xml = lami_tiled_is_xml(node);
    const lam_value *given = is_xml || shape == LAM_TILED_TEXT
                                 ? lami_tiled_child(reader, node, word)
                                 : lami_tiled_field(node, word);
    const bool is_flag = !is_xml && shape < LAM_TILED_POLYGON;
    if (!given || (is_flag && !lami_tiled_get_truth(reader, node, word, false))) {
        return;
    }
    object->shape = shape;
    object->point_count = 0;
    if (shape == LAM_TILED_TEXT) {
        object->text = is_xml ? given->text : lami_tiled_get_text(reader, given, "text", "");
    } else if (shape >= LAM_TILED_POLYGON && !is_xml) {
        read_point_list(reader, node, word, object);
    } else if (shape >= LAM_TILED_POLYGON && lami_tiled_require(reader, given, word, "points")) {
        read_point_text(reader, lami_tiled_field(given, "points"), object);
    }
}

static void read_tile(lami_tiled_reader *reader, const lam_value *node, const lami_palette *palette,
                      lam_tiled_object *object) {
    const uint32_t gid = (uint32_t)lami_tiled_get_whole(reader, node, "gid", 0, UINT32_MAX, 0);
    if ((gid & LAM_TILED_GID_BITS) == 0) {
        return;
    }
    object->tile = lami_tiled_look_up(palette, gid);
    if (object->tile.tileset) {
        object->shape = LAM_TILED_TILE;
    } else {
        lami_tiled_blame_gid(reader, palette, lami_tiled_field(node, "gid")->place, "this object",
                             gid);
    }
}

/* Over what the object holds already, which is blank or its template's. */
static void read_fields(lami_tiled_reader *reader, const lam_value *node,
                        const lami_palette *palette, lam_tiled_object *object) {
    lami_tiled_allow(reader, node, "properties ellipse capsule point polygon polyline text");
    object->place = node->place;
    object->id = (uint32_t)lami_tiled_get_whole(reader, node, "id", 0, UINT32_MAX, 0);
    object->name = lami_tiled_get_text(reader, node, "name", object->name);
    object->class_name = lami_tiled_get_class(reader, node, object->class_name);
    object->visible = lami_tiled_get_truth(reader, node, "visible", object->visible);
    object->position = lami_tiled_get_pair(reader, node, "x", "y", (lam_vec2){0, 0});
    object->size = lami_tiled_get_pair(reader, node, "width", "height", object->size);
    if (lami_tiled_field(node, "rotation")) {
        object->rotation = lam_radians(lami_tiled_get_number(reader, node, "rotation", 0));
    }
    for (lam_tiled_shape shape = LAM_TILED_ELLIPSE; shape <= LAM_TILED_TEXT; shape++) {
        if (shape != LAM_TILED_TILE) {
            read_shape(reader, node, shape, object);
        }
    }
    read_tile(reader, node, palette, object);
    object->properties = lami_tiled_inherit(
        reader, node->place, lami_tiled_read_properties(reader, node), object->properties);
}

static lam_tiled_object blank_object(void) {
    return (lam_tiled_object){
        .name = "",
        .class_name = "",
        .visible = true,
        .tile = lam_tiled_tile_of(NULL, 0),
        .text = "",
        .template_path = "",
    };
}

/* A template numbers its tileset for itself, so the map's gids mean nothing to it. */
static const lam_tiled_tileset *as_in_map(lami_tiled_reader *reader, const lam_tiled_tileset *set) {
    for (uint32_t i = 0; i < reader->palette.count; i++) {
        if (reader->palette.tilesets[i].details == set->details) {
            return &reader->palette.tilesets[i];
        }
    }
    lam_tiled_tileset *own = lam_draft_allocate(reader->draft, 1, sizeof *own);
    if (!own) {
        return set;
    }
    *own = *set;
    own->first_gid = 0;
    return own;
}

const void *lami_tiled_read_template(lami_tiled_reader *reader, const lam_value *root) {
    lami_tiled_allow(reader, root, "tileset object");
    const lami_palette palette = lami_tiled_read_palette(reader, root);
    const lam_value *node = lami_tiled_child(reader, root, "object");
    const lam_value *parent = lami_tiled_field(node, "template");
    if (!node) {
        lam_draft_fault_at(reader->draft, root->place, LAM_BAD_DATA,
                           "this template lacks its object");
        return NULL;
    }
    if (parent) {
        lam_draft_fault_at(reader->draft, parent->place, LAM_UNSUPPORTED,
                           "a template within a template is not supported");
    }
    lam_tiled_object *object = lam_draft_allocate(reader->draft, 1, sizeof *object);
    if (object) {
        *object = blank_object();
        object->template_path = root->place.file;
        read_fields(reader, node, &palette, object);
        if (object->tile.tileset) {
            object->tile.tileset = as_in_map(reader, object->tile.tileset);
        }
    }
    return object;
}

/* ---- In the map ---- */

/* An isometric map keeps positions on its grid's axes, but offsets, turns and pictures on the
 * screen's. In other maps, and in a tile, which has no `map`, the two are the same. */
static lam_vec2 to_screen(const lam_tiled_map *map, lam_vec2 step) {
    if (!map || map->orientation != LAM_TILED_ISOMETRIC) {
        return step;
    }
    const float aspect = map->tile_size.x / map->tile_size.y;
    return (lam_vec2){(step.x - step.y) * aspect / 2, (step.x + step.y) / 2};
}

static lam_vec2 from_screen(const lam_tiled_map *map, lam_vec2 step) {
    if (!map || map->orientation != LAM_TILED_ISOMETRIC) {
        return step;
    }
    const float across = step.x * map->tile_size.y / map->tile_size.x;
    return (lam_vec2){step.y + across, step.y - across};
}

/* Returns the top left corner of its picture, from its anchor. */
static lam_vec2 take_from_tile(lami_tiled_reader *reader, lam_tiled_object *object) {
    const lam_tiled_tileset *set = object->tile.tileset;
    const lam_tiled_detail *detail = object->tile.detail;
    if (!*object->class_name) {
        object->class_name = detail->class_name;
    }
    object->properties =
        lami_tiled_inherit(reader, object->place, object->properties, detail->properties);
    const lam_vec2 natural = {lam_max(lam_or_default(detail->size.x, set->tile_size.x), 1),
                              lam_max(lam_or_default(detail->size.y, set->tile_size.y), 1)};
    object->size.x = object->size.x == 0 ? natural.x : object->size.x;
    object->size.y = object->size.y == 0 ? natural.y : object->size.y;
    return (lam_vec2){(set->offset.x / natural.x - set->anchor.x) * object->size.x,
                      (set->offset.y / natural.y - set->anchor.y) * object->size.y};
}

/* Exact for quarter turns, so that a box that is turned on the grid stays on it. */
static lam_vec2 turn_of(float rotation) {
    const float rounding = 1e-6f;
    const lam_vec2 turn = lam_vec2_from_angle(rotation);
    const bool is_square = fabsf(turn.x) < rounding || fabsf(turn.y) < rounding;
    return is_square ? (lam_vec2){roundf(turn.x), roundf(turn.y)} : turn;
}

static void lay_out(lami_tiled_reader *reader, const lam_tiled_map *map, lam_tiled_object *object) {
    const lam_vec2 corner =
        object->shape == LAM_TILED_TILE ? take_from_tile(reader, object) : (lam_vec2){0, 0};
    const lam_vec2 far = lam_vec2_add(corner, object->size);
    const lam_vec2 frame[] = {corner, {far.x, corner.y}, far, {corner.x, far.y}};
    const bool is_line = object->shape == LAM_TILED_POLYGON || object->shape == LAM_TILED_POLYLINE;
    const bool is_upright = object->shape == LAM_TILED_TILE || object->shape == LAM_TILED_TEXT;
    const lam_vec2 *steps = is_line ? object->points : frame;
    const uint32_t count = is_line                            ? object->point_count
                           : object->shape == LAM_TILED_POINT ? 1
                                                              : LAM_COUNT(frame);
    lam_vec2 *points = lami_tiled_allocate_parts(reader, object->place, count, sizeof *points);
    const lam_vec2 turn = turn_of(object->rotation);
    object->points = points;
    object->point_count = points ? count : 0;
    object->least = object->most = object->position;
    for (uint32_t i = 0; i < object->point_count; i++) {
        const lam_vec2 seen = is_upright ? steps[i] : to_screen(map, steps[i]);
        const lam_vec2 point =
            lam_vec2_add(object->position, from_screen(map, lam_vec2_rotate(seen, turn)));
        const lam_vec2 least = i > 0 ? object->least : point;
        const lam_vec2 most = i > 0 ? object->most : point;
        object->least = (lam_vec2){lam_min(least.x, point.x), lam_min(least.y, point.y)};
        object->most = (lam_vec2){lam_max(most.x, point.x), lam_max(most.y, point.y)};
        points[i] = point;
    }
}

void lami_tiled_read_object(lami_tiled_reader *reader, const lam_value *node,
                            const lam_tiled_layer *layer, lam_tiled_object *object) {
    const lam_value *name = lami_tiled_field(node, "template");
    const lam_tiled_object *template =
        name ? lami_tiled_open(reader, name, "template", lami_tiled_read_template) : NULL;
    *object = template ? *template : blank_object();
    read_fields(reader, node, layer ? &reader->palette : &(lami_palette){0}, object);
    object->layer = layer;
    if (layer) {
        object->visible = object->visible && layer->visible;
        object->position = lam_vec2_add(object->position, from_screen(reader->map, layer->offset));
    }
    lay_out(reader, layer ? reader->map : NULL, object);
}
