/* The inside of the Tiled reader.
 *
 * Both formats become value trees, and one reader walks either. An element of XML is a map whose
 * `label` is its tag: its attributes come first, and then its children, keyed by their tags, which
 * may repeat. Its `text` is what stands within it, and `key_place` where that begins. Attributes
 * have the names of JSON's keys, so the two differ only in how they nest.
 *
 * A fault does not stop the reading: the value at fault takes its default, and others are found.
 */
#ifndef LAMINA_DATA_TILED_READER_H
#define LAMINA_DATA_TILED_READER_H

#include "../parse.h"

#include <lamina/addons/data/tiled.h>

/* Any real map's lengths are far less, and sums and products of these stay finite. */
#define LAMI_TILED_MAX_LENGTH 1e9

/* A list of cells in JSON, which is kept as text rather than as a value for each. */
typedef struct lami_cell_list {
    lam_place place; /* of its bracket */
    const char *text;
} lami_cell_list;

typedef struct lami_tiled_document {
    const lam_value *root;
    const char *kind; /* "map", "tileset", "template", or whatever else it says */
    const lami_cell_list *lists;
    uint32_t list_count;
} lami_tiled_document;

/* Tilesets by rising first gid: a map's, or a template's one. */
typedef struct lami_palette {
    const lam_tiled_tileset *tilesets;
    uint32_t count;
    bool broken; /* one could not be read, so no gid is blamed */
} lami_palette;

/* A tileset or a template, which is read once however often it is named. */
typedef struct lami_tiled_source {
    const char *path;
    const char *kind;
    const void *contents; /* NULL if it is at fault */
    bool busy;
    struct lami_tiled_source *next;
} lami_tiled_source;

typedef struct lami_tiled_link {
    uint32_t id;
    lam_place place;
    struct lami_tiled_link *next;
} lami_tiled_link;

typedef struct lami_tiled_reader {
    lam_draft *draft;
    lam_tiled_map *map;
    lami_tiled_document document; /* the first */
    lami_palette palette;
    lami_tiled_source *sources;
    uint32_t source_count, source_depth;
    lami_tiled_link *links;
    uint64_t bytes, values, parts, cells; /* spent, against the limits */
    lam_writer packed, plain;             /* working space for tile data */
} lami_tiled_reader;

/* ---- Files ---- */

bool lami_tiled_parse(lami_tiled_reader *reader, const lam_file *file,
                      lami_tiled_document *document);

/* Adds its elements and attributes to `*values`. NULL after a fault. */
const lam_value *lami_xml_parse(lam_draft *draft, const char *path, const char *text,
                                uint64_t *values);

/* Reports a document of another kind. */
bool lami_tiled_expect(lami_tiled_reader *reader, const lami_tiled_document *document,
                       const char *kind);

/* What `read` made of the file of that kind that a scalar names; NULL after a fault. */
typedef const void *lami_tiled_read_root(lami_tiled_reader *reader, const lam_value *root);
const void *lami_tiled_open(lami_tiled_reader *reader, const lam_value *name, const char *kind,
                            lami_tiled_read_root *read);

/* ---- Nodes, any of which may be NULL ---- */

static inline bool lami_tiled_is_xml(const lam_value *node) {
    return node && node->label;
}

/* An attribute, or a key's value unless that is null. */
const lam_value *lami_tiled_field(const lam_value *node, const char *key);

/* The first child with the tag, or the map under that key. */
const lam_value *lami_tiled_child(lami_tiled_reader *reader, const lam_value *node,
                                  const char *tag);

/* The children that have one of some tags, or the maps in the list under a key. */
typedef struct lami_tiled_walk {
    const lam_value *items;
    uint32_t size, at;
    const char *tags;
    uint32_t count; /* that it gives in all */
} lami_tiled_walk;

lami_tiled_walk lami_tiled_children(lami_tiled_reader *reader, const lam_value *node,
                                    const char *tags, const char *key);
const lam_value *lami_tiled_step(lami_tiled_walk *walk);

/* Refuses by name each child of an element whose tag is not among these. */
void lami_tiled_allow(lami_tiled_reader *reader, const lam_value *node, const char *tags);

/* Reports a field that is missing. */
bool lami_tiled_require(lami_tiled_reader *reader, const lam_value *node, const char *owner,
                        const char *key);

/* Each gives the fallback for a field that is missing or at fault. */
const char *lami_tiled_get_text(lami_tiled_reader *reader, const lam_value *node, const char *key,
                                const char *fallback);
const char *lami_tiled_get_path(lami_tiled_reader *reader, const lam_value *node, const char *key);
int64_t lami_tiled_get_whole(lami_tiled_reader *reader, const lam_value *node, const char *key,
                             int64_t least, int64_t most, int64_t fallback);
float lami_tiled_get_number(lami_tiled_reader *reader, const lam_value *node, const char *key,
                            float fallback);
lam_vec2 lami_tiled_get_pair(lami_tiled_reader *reader, const lam_value *node, const char *x,
                             const char *y, lam_vec2 fallback);
bool lami_tiled_get_truth(lami_tiled_reader *reader, const lam_value *node, const char *key,
                          bool fallback);
uint32_t lami_tiled_get_color(lami_tiled_reader *reader, const lam_value *node, const char *key,
                              uint32_t fallback);

/* The index of the field's word; the first's if it is missing. Any other is refused by name, and
 * gives `count`. */
uint32_t lami_tiled_get_choice(lami_tiled_reader *reader, const lam_value *node, const char *key,
                               const char *const *words, uint32_t count);

/* Of an object or a tile: `type`, which version 1.9 alone calls `class`. */
const char *lami_tiled_get_class(lami_tiled_reader *reader, const lam_value *node,
                                 const char *fallback);

lam_tiled_image lami_tiled_get_image(lami_tiled_reader *reader, const lam_value *node);

/* Counts properties or points toward LAM_TILED_MAX_PARTS. False after a fault. */
bool lami_tiled_spend_parts(lami_tiled_reader *reader, lam_place place, size_t count);

/* Memory for properties or points, within LAM_TILED_MAX_PARTS; or NULL after a fault. */
void *lami_tiled_allocate_parts(lami_tiled_reader *reader, lam_place place, size_t count,
                                size_t size);

/* ---- Parts of a map ---- */

extern const char *const lami_tiled_type_words[LAM_TILED_LIST + 1];
extern const char *const lami_tiled_shape_words[LAM_TILED_TEXT + 1];
extern const char *const lami_tiled_orientation_words[LAM_TILED_HEXAGONAL + 1];

lam_tiled_properties lami_tiled_read_properties(lami_tiled_reader *reader, const lam_value *node);

/* `own` wins where both have a name. */
lam_tiled_properties lami_tiled_inherit(lami_tiled_reader *reader, lam_place place,
                                        lam_tiled_properties own, lam_tiled_properties inherited);

const void *lami_tiled_read_tileset(lami_tiled_reader *reader, const lam_value *root);

/* The tilesets of a map or a template. */
lami_palette lami_tiled_read_palette(lami_tiled_reader *reader, const lam_value *root);

/* Its `tileset` is NULL if there is no such tile. */
lam_tiled_tile lami_tiled_look_up(const lami_palette *palette, uint32_t gid);

/* Says why a gid is no tile. `where` begins the message. */
void lami_tiled_blame_gid(lami_tiled_reader *reader, const lami_palette *palette, lam_place place,
                          const char *where, uint32_t gid);

const void *lami_tiled_read_template(lami_tiled_reader *reader, const lam_value *root);

/* `layer` is NULL for a tile's shape. */
void lami_tiled_read_object(lami_tiled_reader *reader, const lam_value *node,
                            const lam_tiled_layer *layer, lam_tiled_object *object);

/* Fills in a tile layer's `area` and `gids`. */
void lami_tiled_read_cells(lami_tiled_reader *reader, const lam_value *node,
                           lam_tiled_layer *layer);

/* The rectangle round both; an empty one counts for nothing. */
lam_tiled_area lami_tiled_unite(lam_tiled_area first, lam_tiled_area second);

typedef enum lami_compression {
    LAMI_UNCOMPRESSED,
    LAMI_ZLIB,
    LAMI_GZIP,
    LAMI_ZSTD,
    LAMI_COMPRESSIONS
} lami_compression;

extern const char *const lami_compression_words[LAMI_COMPRESSIONS];

/* The four bytes of each of `cells` from base64, good until the next call; NULL after a fault. */
const uint8_t *lami_tiled_unpack(lami_tiled_reader *reader, lami_cursor text,
                                 lami_compression compression, size_t cells, const char *layer);

#endif
