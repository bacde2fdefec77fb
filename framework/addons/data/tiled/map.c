/* A map and its layers. */
#include "reader.h"

#include <stdlib.h>
#include <string.h>

#define LAYER_TAGS "layer objectgroup imagelayer group"
#define WHITE 0xFFFFFFFFU

enum {
    LAYER_KINDS = LAM_TILED_GROUP + 1
};

const char *const lami_tiled_orientation_words[] = {"orthogonal", "isometric", "staggered",
                                                    "hexagonal"};

/* The map's two arrays, as they fill. */
typedef struct contents {
    lam_tiled_layer *layers;
    lam_tiled_object *objects;
    uint32_t layer_count, object_count;
} contents;

/* LAYER_KINDS after a fault. */
static uint32_t kind_of(lami_tiled_reader *reader, const lam_value *node) {
    static const char *const words[LAYER_KINDS] = {"tilelayer", "objectgroup", "imagelayer",
                                                   "group"};
    if (!lami_tiled_is_xml(node)) {
        return lami_tiled_get_choice(reader, node, "type", words, LAYER_KINDS);
    }
    uint32_t kind = LAM_TILED_GROUP;
    while (kind > LAM_TILED_TILE_LAYER && strcmp(words[kind], node->label) != 0) {
        kind--;
    }
    return kind;
}

static void count_contents(lami_tiled_reader *reader, const lam_value *holder, contents *counts) {
    lami_tiled_walk walk = lami_tiled_children(reader, holder, LAYER_TAGS, "layers");
    for (const lam_value *node; (node = lami_tiled_step(&walk)) != NULL;) {
        const uint32_t kind = kind_of(reader, node);
        counts->layer_count++;
        if (kind == LAM_TILED_OBJECT_LAYER) {
            counts->object_count += lami_tiled_children(reader, node, "object", "objects").count;
        } else if (kind == LAM_TILED_GROUP) {
            count_contents(reader, node, counts);
        }
    }
}

static uint32_t multiply_colors(uint32_t first, uint32_t second) {
    uint32_t product = 0;
    for (uint32_t shift = 0; shift < 32; shift += 8) {
        product |= ((first >> shift & 0xFFU) * (second >> shift & 0xFFU) + 0x7FU) / 0xFFU << shift;
    }
    return product;
}

static float multiply_within_limit(float first, float second) {
    return lam_clamp(first * second, -(float)LAMI_TILED_MAX_LENGTH, (float)LAMI_TILED_MAX_LENGTH);
}

static void read_looks(lami_tiled_reader *reader, const lam_value *node, lam_tiled_layer *layer) {
    static const lam_tiled_layer top = {
        .visible = true, .opacity = 1, .tint = WHITE, .parallax = {1, 1}};
    const lam_tiled_layer *group = layer->group ? layer->group : &top;
    layer->visible = lami_tiled_get_truth(reader, node, "visible", true) && group->visible;
    layer->opacity =
        lam_clamp(lami_tiled_get_number(reader, node, "opacity", 1), 0, 1) * group->opacity;
    layer->tint =
        multiply_colors(lami_tiled_get_color(reader, node, "tintcolor", WHITE), group->tint);
    const lam_vec2 parallax =
        lami_tiled_get_pair(reader, node, "parallaxx", "parallaxy", top.parallax);
    layer->parallax = (lam_vec2){multiply_within_limit(parallax.x, group->parallax.x),
                                 multiply_within_limit(parallax.y, group->parallax.y)};
    /* Old versions placed a picture by `x` and `y`, and could shift other layers by whole cells. */
    const lam_vec2 old = lami_tiled_get_pair(reader, node, "x", "y", top.offset);
    const bool is_image = layer->kind == LAM_TILED_IMAGE_LAYER;
    if (!is_image && (old.x != 0 || old.y != 0)) {
        lam_draft_fault_at(reader->draft, node->place, LAM_UNSUPPORTED,
                           "a layer's 'x' and 'y' are not supported; give it an offset");
    }
    layer->offset =
        lam_vec2_add(group->offset, lami_tiled_get_pair(reader, node, "offsetx", "offsety", old));
}

static void read_layers(lami_tiled_reader *reader, const lam_value *holder,
                        const lam_tiled_layer *group, contents *all);

static void read_inside(lami_tiled_reader *reader, const lam_value *node, lam_tiled_layer *layer,
                        contents *all) {
    if (layer->kind == LAM_TILED_TILE_LAYER) {
        lami_tiled_allow(reader, node, "properties data");
        lami_tiled_read_cells(reader, node, layer);
    } else if (layer->kind == LAM_TILED_OBJECT_LAYER) {
        lami_tiled_allow(reader, node, "properties object");
        lami_tiled_walk walk = lami_tiled_children(reader, node, "object", "objects");
        layer->objects = all->objects + all->object_count;
        layer->object_count = walk.count;
        for (const lam_value *object; (object = lami_tiled_step(&walk)) != NULL;) {
            lami_tiled_read_object(reader, object, layer, &all->objects[all->object_count++]);
        }
    } else if (layer->kind == LAM_TILED_IMAGE_LAYER) {
        lami_tiled_allow(reader, node, "properties image");
        layer->image = lami_tiled_get_image(reader, node);
        layer->repeats_x = lami_tiled_get_truth(reader, node, "repeatx", false);
        layer->repeats_y = lami_tiled_get_truth(reader, node, "repeaty", false);
    } else {
        lami_tiled_allow(reader, node, "properties " LAYER_TAGS);
        read_layers(reader, node, layer, all);
    }
}

static void read_layers(lami_tiled_reader *reader, const lam_value *holder,
                        const lam_tiled_layer *group, contents *all) {
    lami_tiled_walk walk = lami_tiled_children(reader, holder, LAYER_TAGS, "layers");
    for (const lam_value *node; (node = lami_tiled_step(&walk)) != NULL;) {
        const uint32_t kind = kind_of(reader, node);
        if (kind == LAYER_KINDS) {
            continue;
        }
        lam_tiled_layer *layer = &all->layers[all->layer_count++];
        *layer = (lam_tiled_layer){.kind = (lam_tiled_layer_kind)kind,
                                   .group = group,
                                   .image = {""},
                                   .place = node->place};
        layer->id = (uint32_t)lami_tiled_get_whole(reader, node, "id", 0, UINT32_MAX, 0);
        layer->name = lami_tiled_get_text(reader, node, "name", "");
        layer->class_name = lami_tiled_get_text(reader, node, "class", "");
        layer->properties = lami_tiled_read_properties(reader, node);
        read_looks(reader, node, layer);
        read_inside(reader, node, layer, all);
    }
}

static void read_grid(lami_tiled_reader *reader, const lam_value *root, lam_tiled_map *map) {
    static const char *const axes[] = {"y", "x"};
    static const char *const indices[] = {"odd", "even"};
    map->orientation = (lam_tiled_orientation)lami_tiled_get_choice(
        reader, root, "orientation", lami_tiled_orientation_words,
        LAM_COUNT(lami_tiled_orientation_words));
    map->infinite = lami_tiled_get_truth(reader, root, "infinite", false);
    if (!map->infinite) {
        lami_tiled_require(reader, root, "map", "width");
        lami_tiled_require(reader, root, "map", "height");
    }
    lami_tiled_require(reader, root, "map", "tilewidth");
    lami_tiled_require(reader, root, "map", "tileheight");
    const int64_t most = LAM_TILED_MAX_COORDINATE;
    map->area.width = (int32_t)lami_tiled_get_whole(reader, root, "width", 0, most, 0);
    map->area.height = (int32_t)lami_tiled_get_whole(reader, root, "height", 0, most, 0);
    map->tile_size.x = (float)lami_tiled_get_whole(reader, root, "tilewidth", 1, most, 1);
    map->tile_size.y = (float)lami_tiled_get_whole(reader, root, "tileheight", 1, most, 1);
    map->staggers_x = lami_tiled_get_choice(reader, root, "staggeraxis", axes, 2) == 1;
    map->staggers_even = lami_tiled_get_choice(reader, root, "staggerindex", indices, 2) == 1;
    map->hexagon_side = lami_tiled_get_number(reader, root, "hexsidelength", 0);
}

/* Both are in one array, so their addresses give the file's order. */
static int compare_ids(const void *first, const void *second) {
    const lam_tiled_object *one = *(const lam_tiled_object *const *)first;
    const lam_tiled_object *other = *(const lam_tiled_object *const *)second;
    if (one->id != other->id) {
        return one->id < other->id ? -1 : 1;
    }
    return (one > other) - (one < other);
}

static void index_objects(lami_tiled_reader *reader, lam_tiled_map *map) {
    const size_t size = sizeof(const lam_tiled_object *);
    const lam_tiled_object **sorted = lam_draft_allocate(reader->draft, map->object_count, size);
    if (!sorted) {
        return;
    }
    for (uint32_t i = 0; i < map->object_count; i++) {
        sorted[i] = &map->objects[i];
    }
    qsort(sorted, map->object_count, size, compare_ids);
    map->objects_by_id = sorted;
    for (const lami_tiled_link *link = reader->links; link; link = link->next) {
        if (!lam_tiled_object_with_id(map, link->id)) {
            lam_draft_fault_at(reader->draft, link->place, LAM_SUSPECT,
                               "this points to object %u, which is not in the map", link->id);
        }
    }
}

static void read_map(lami_tiled_reader *reader, const lam_value *root) {
    lam_tiled_map *map = reader->map;
    lami_tiled_allow(reader, root, "properties editorsettings tileset " LAYER_TAGS);
    map->place = root->place;
    read_grid(reader, root, map);
    map->class_name = lami_tiled_get_text(reader, root, "class", "");
    map->background = lami_tiled_get_color(reader, root, "backgroundcolor", 0);
    map->properties = lami_tiled_read_properties(reader, root);
    reader->palette = lami_tiled_read_palette(reader, root);
    map->tilesets = reader->palette.tilesets;
    map->tileset_count = reader->palette.count;

    contents counts = {0};
    count_contents(reader, root, &counts);
    contents all = {0};
    all.layers = lam_draft_allocate(reader->draft, counts.layer_count, sizeof *all.layers);
    all.objects = lam_draft_allocate(reader->draft, counts.object_count, sizeof *all.objects);
    if (!all.layers || !all.objects) {
        return;
    }
    read_layers(reader, root, NULL, &all);
    map->layers = all.layers;
    map->layer_count = all.layer_count;
    map->objects = all.objects;
    map->object_count = all.object_count;
    index_objects(reader, map);
    if (map->infinite) {
        map->area = (lam_tiled_area){0};
        for (uint32_t i = 0; i < all.layer_count; i++) {
            map->area = lami_tiled_unite(map->area, all.layers[i].area);
        }
    }
}

static void read_root(lami_tiled_reader *reader, bool takes_any_kind) {
    const lami_tiled_document *document = &reader->document;
    if (takes_any_kind && strcmp(document->kind, "tileset") == 0) {
        lami_tiled_read_tileset(reader, document->root);
    } else if (takes_any_kind && strcmp(document->kind, "template") == 0) {
        lami_tiled_read_template(reader, document->root);
    } else if (lami_tiled_expect(reader, document, "map")) {
        read_map(reader, document->root);
    }
}

/* From `file`, or else from `path`. */
static const lam_tiled_map *read_file(lam_draft *draft, const char *path, const lam_file *file,
                                      bool takes_any_kind) {
    if (!draft) {
        return NULL;
    }
    const uint32_t failures = draft->failures;
    const lam_loader loader = draft->loader;
    draft->loader = loader.load ? loader : lam_tiled_disk();
    lami_tiled_reader reader = {
        .draft = draft,
        .map = lam_draft_allocate(draft, 1, sizeof(lam_tiled_map)),
        .packed = {draft->arena.allocator},
        .plain = {draft->arena.allocator},
    };
    lam_file whole = file ? *file : (lam_file){0};
    if (path) {
        lam_draft_load(draft, &(lam_value){LAM_VALUE_SCALAR, .text = path}, &whole);
    } else if (!whole.text) {
        lam_draft_fault_at(draft, (lam_place){0}, LAM_INVALID,
                           "a map needs a path, or a file with its `text`");
    }
    if (reader.map && whole.text && lami_tiled_parse(&reader, &whole, &reader.document)) {
        read_root(&reader, takes_any_kind);
    }
    lam_writer_release(&reader.packed);
    lam_writer_release(&reader.plain);
    draft->loader = loader;
    return draft->failures == failures ? reader.map : NULL;
}

const lam_tiled_map *lam_tiled_load(lam_draft *draft, const char *path) {
    return read_file(draft, path, NULL, false);
}

const lam_tiled_map *lam_tiled_read(lam_draft *draft, const lam_file *file) {
    return read_file(draft, NULL, file, false);
}

bool lam_tiled_check(lam_draft *draft, const lam_file *file) {
    return read_file(draft, NULL, file, true) != NULL;
}
