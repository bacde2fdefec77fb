/* Maps from the Tiled editor, in XML or JSON. docs/levels.md says what is read. Link with
 * lamina-data.
 *
 *     lam_draft draft = {0};
 *     const lam_tiled_map *map = lam_tiled_load(&draft, "keep.tmx");
 *     for (const lam_tiled_object *guard = NULL; lam_tiled_next_object(map, "guard", &guard);) {
 *         const char *mind = lam_tiled_file(&draft, guard->properties, "archetype");
 *         const lam_tiled_object *route = lam_tiled_link(&draft, map, guard->properties, "route");
 *         spawn(mind, lam_tiled_feet(guard), route);
 *     }
 *     lam_draft_write_faults(&draft, &text);   // the map's, and those of its properties
 *     lam_draft_release(&draft);
 *
 * All that is read lies in the draft's memory and never changes. Nothing is left for the game to
 * put together: groups, templates, anchors and rotations are applied, and paths are ready to open.
 * Lengths are the map's pixels, with y down. A text that a file leaves out is "", never NULL.
 */
#ifndef LAMINA_ADDONS_DATA_TILED_H
#define LAMINA_ADDONS_DATA_TILED_H

#include <lamina/base/draft.h>
#include <lamina/base/maths.h>

enum {
    LAM_TILED_MAX_BYTES = 64 << 20, /* in a map's files together */
    LAM_TILED_MAX_FILES = 1024,     /* tilesets and templates that a map uses */
    LAM_TILED_MAX_VALUES = 1 << 20, /* elements and attributes of XML, in a map's files together */
    LAM_TILED_MAX_PARTS = 1 << 20,  /* properties and points, with the templates' put in */
    LAM_TILED_MAX_CELLS = 1 << 25,  /* in all layers, each as the rectangle round its chunks */
    LAM_TILED_MAX_COORDINATE = 1 << 20, /* of a cell, either way from 0 */
    LAM_TILED_CURVE_POINTS = 32,
};

/* ---- Properties ---- */

typedef enum lam_tiled_type {
    LAM_TILED_STRING,
    LAM_TILED_INT,
    LAM_TILED_FLOAT,
    LAM_TILED_BOOL,
    LAM_TILED_COLOR,
    LAM_TILED_FILE,
    LAM_TILED_OBJECT,
    LAM_TILED_CLASS,
    LAM_TILED_LIST,
} lam_tiled_type;

/* In strcmp() order of their names; a list's items have no names, and keep their order. */
typedef struct lam_tiled_properties {
    const struct lam_tiled_property *items;
    uint32_t count;
} lam_tiled_properties;

/* JSON does not give the types of a class's members, so there they are a bool, an int, a float or a
 * string by their looks. The functions below read a member the same from either format. */
typedef struct lam_tiled_property {
    const char *name;
    lam_tiled_type type;
    const char *class_name;       /* of a class or an enum */
    const char *text;             /* as it was typed; but a file's is ready to open */
    double number;                /* a number; a bool's 0 or 1; 0xAARRGGBB; an object's id */
    lam_tiled_properties members; /* of a class or a list */
    lam_place place;
} lam_tiled_property;

/* ---- Tilesets ---- */

/* A cell holds a gid: 0 for none, or a tile's number in the map, with these in its top bits. */
#define LAM_TILED_FLIP_X 0x80000000U
#define LAM_TILED_FLIP_Y 0x40000000U
#define LAM_TILED_FLIP_DIAGONAL                                                                    \
    0x20000000U                        /* applied first; on a hexagon, a turn of 60 degrees        \
                                        */
#define LAM_TILED_TURN_120 0x10000000U /* on a hexagon */
#define LAM_TILED_GID_BITS 0x0FFFFFFFU

/* Pictures are named, and never opened. */
typedef struct lam_tiled_image {
    const char *path;
    int32_t width, height; /* 0 if not given */
} lam_tiled_image;

typedef struct lam_tiled_frame {
    uint32_t tile; /* an id in the same tileset */
    float seconds;
} lam_tiled_frame;

/* What a tileset says of one tile. */
typedef struct lam_tiled_detail {
    uint32_t id;
    const char *class_name;
    lam_tiled_properties properties;
    lam_tiled_image image; /* in a collection of pictures */
    lam_vec2 corner, size; /* its part of that picture */
    const lam_tiled_frame *frames;
    uint32_t frame_count;
    const struct lam_tiled_object *shapes; /* for collisions, from its top left corner */
    uint32_t shape_count;
    lam_place place;
} lam_tiled_detail;

typedef struct lam_tiled_tileset {
    const char *name, *class_name;
    uint32_t first_gid;  /* 0 for one that only a template uses */
    uint32_t tile_count; /* 0 if not known */
    uint32_t columns;
    lam_vec2 tile_size;
    int32_t margin, spacing;
    lam_vec2 offset; /* at which its tiles are drawn */
    lam_vec2 anchor; /* of its tiles as objects, as shares of their size: (0, 1) is bottom left */
    lam_tiled_image image;
    const lam_tiled_detail *details; /* by rising id */
    uint32_t detail_count;
    lam_tiled_properties properties;
    lam_place place; /* in its own file, if it has one */
} lam_tiled_tileset;

/* What a gid means. */
typedef struct lam_tiled_tile {
    const lam_tiled_tileset *tileset; /* NULL for no tile */
    uint32_t id;                      /* within it */
    uint32_t flips;
    const lam_tiled_detail *detail; /* never NULL; blank if the tileset says nothing of the tile */
} lam_tiled_tile;

/* ---- Objects and layers ---- */

typedef enum lam_tiled_shape {
    LAM_TILED_RECTANGLE,
    LAM_TILED_ELLIPSE,
    LAM_TILED_CAPSULE,
    LAM_TILED_POINT,
    LAM_TILED_POLYGON,
    LAM_TILED_POLYLINE,
    LAM_TILED_TILE,
    LAM_TILED_TEXT,
} lam_tiled_shape;

/* What it does not say itself comes from its template, and then its class and properties from its
 * tile. */
typedef struct lam_tiled_object {
    uint32_t id;
    const char *name, *class_name;
    lam_tiled_shape shape;
    bool visible;      /* it, its layer and every group above */
    lam_vec2 position; /* of its anchor, with its layer's offset */
    lam_vec2 size;
    float rotation; /* about the anchor, in radians from +x toward +y */

    /* Where it lies in the map: a point; the points of a polygon or polyline; or else the four
     * corners of its frame, clockwise from what was the top left before it was turned. */
    const lam_vec2 *points;
    uint32_t point_count;
    lam_vec2 least, most; /* the box round those */

    lam_tiled_tile tile;
    const char *text;
    const char *template_path;
    lam_tiled_properties properties;
    const struct lam_tiled_layer *layer; /* NULL for a tile's shape */
    lam_place place;
} lam_tiled_object;

typedef enum lam_tiled_layer_kind {
    LAM_TILED_TILE_LAYER,
    LAM_TILED_OBJECT_LAYER,
    LAM_TILED_IMAGE_LAYER,
    LAM_TILED_GROUP,
} lam_tiled_layer_kind;

/* A rectangle of cells. Its corner may be negative in an infinite map. */
typedef struct lam_tiled_area {
    int32_t column, row, width, height;
} lam_tiled_area;

typedef struct lam_tiled_layer {
    uint32_t id;
    const char *name, *class_name;
    lam_tiled_layer_kind kind;
    const struct lam_tiled_layer *group; /* that holds it, or NULL */

    /* Each of these five has its groups' folded in. */
    bool visible;
    float opacity;
    uint32_t tint; /* 0xAARRGGBB; white for none */
    lam_vec2 offset, parallax;

    lam_tiled_area area;
    const uint32_t *gids; /* of the area, row by row from the top */
    const lam_tiled_object *objects;
    uint32_t object_count;
    lam_tiled_image image;
    bool repeats_x, repeats_y;
    lam_tiled_properties properties; /* its own, without its groups' */
    lam_place place;
} lam_tiled_layer;

/* ---- Maps ---- */

typedef enum lam_tiled_orientation {
    LAM_TILED_ORTHOGONAL,
    LAM_TILED_ISOMETRIC, /* objects lie on the grid's own axes, a tile's height to a cell */
    LAM_TILED_STAGGERED,
    LAM_TILED_HEXAGONAL,
} lam_tiled_orientation;

typedef struct lam_tiled_map {
    const char *class_name;
    lam_tiled_orientation orientation;
    bool infinite;
    lam_tiled_area area; /* if infinite, the rectangle round all chunks */
    lam_vec2 tile_size;
    bool staggers_x, staggers_even; /* columns rather than rows are shifted; the even ones */
    float hexagon_side;
    uint32_t background;               /* 0xAARRGGBB, or 0 */
    const lam_tiled_tileset *tilesets; /* by rising first gid */
    uint32_t tileset_count;
    const lam_tiled_layer *layers; /* in drawing order, each group before what it holds */
    uint32_t layer_count;
    const lam_tiled_object *objects; /* of all layers, in that order */
    uint32_t object_count;
    const lam_tiled_object *const *objects_by_id;
    lam_tiled_properties properties;
    lam_place place;
} lam_tiled_map;

/* Each gives NULL after a fault, which the draft holds with its file, line and column. Files come
 * from the draft's loader, or else the disk. Expat, Jansson and zstd take working memory from the C
 * library, not from the draft's allocator. */
LAM_API const lam_tiled_map *lam_tiled_load(lam_draft *draft, const char *path);
LAM_API const lam_tiled_map *lam_tiled_read(lam_draft *draft, const lam_file *file);

/* Like lam_data_disk(), for files of up to LAM_TILED_MAX_BYTES. */
LAM_API lam_loader lam_tiled_disk(void);

/* Whether a file, sound or not, seems to be one of Tiled's, by its ending or what it holds. */
LAM_API bool lam_tiled_recognize(lam_draft *draft, const lam_file *file);

/* Reads a map, a tileset or a template only for its faults, and returns whether it has none. */
LAM_API bool lam_tiled_check(lam_draft *draft, const lam_file *file);

/* ---- Asking a map, which may be NULL ---- */

/* 0 outside the layer's area, and in a layer of another kind or a NULL one. */
LAM_API uint32_t lam_tiled_gid_at(const lam_tiled_layer *layer, int32_t column, int32_t row);
LAM_API lam_tiled_tile lam_tiled_tile_of(const lam_tiled_map *map, uint32_t gid);

/* The first with that name or id, or NULL. */
LAM_API const lam_tiled_layer *lam_tiled_layer_named(const lam_tiled_map *map, const char *name);
LAM_API const lam_tiled_object *lam_tiled_object_named(const lam_tiled_map *map, const char *name);
LAM_API const lam_tiled_object *lam_tiled_object_with_id(const lam_tiled_map *map, uint32_t id);

/* Steps through the objects of a class, or all if that is NULL, hidden ones too. Start from NULL.
 */
LAM_API bool lam_tiled_next_object(const lam_tiled_map *map, const char *class_name,
                                   const lam_tiled_object **object);

/* The middle of the bottom of its box: where something that is seen from the side stands. */
LAM_API lam_vec2 lam_tiled_feet(const lam_tiled_object *object);

/* Its edge as a polygon, such as a trigger takes. That is its `points`, but for an ellipse or a
 * capsule, which gets LAM_TILED_CURVE_POINTS along its curve, in `curve`. Returns the first. */
LAM_API const lam_vec2 *lam_tiled_outline(const lam_tiled_object *object,
                                          lam_vec2 curve[LAM_TILED_CURVE_POINTS], uint32_t *count);

/* ---- Asking for a property ---- */

/* NULL if there is none. A name such as "stats.health" reaches into a class. */
LAM_API const lam_tiled_property *lam_tiled_find(lam_tiled_properties properties, const char *name);

/* Each gives the fallback, or NULL, for a property that is missing or was left blank. One that is
 * of no use as what is asked for does too, and is a fault in the draft at the property's place. */
LAM_API double lam_tiled_number(lam_draft *draft, lam_tiled_properties properties, const char *name,
                                double fallback);
LAM_API bool lam_tiled_truth(lam_draft *draft, lam_tiled_properties properties, const char *name,
                             bool fallback);
LAM_API const char *lam_tiled_text(lam_draft *draft, lam_tiled_properties properties,
                                   const char *name, const char *fallback);

/* A path that is ready to open. A string serves too, and is relative to the file that it is in. */
LAM_API const char *lam_tiled_file(lam_draft *draft, lam_tiled_properties properties,
                                   const char *name);

/* The object that a property points to. A string serves too, as the object's name. */
LAM_API const lam_tiled_object *lam_tiled_link(lam_draft *draft, const lam_tiled_map *map,
                                               lam_tiled_properties properties, const char *name);

/* Tiled's own words: "bool", "polyline", "isometric". */
LAM_API const char *lam_tiled_type_text(lam_tiled_type type);
LAM_API const char *lam_tiled_shape_text(lam_tiled_shape shape);
LAM_API const char *lam_tiled_orientation_text(lam_tiled_orientation orientation);

#endif
