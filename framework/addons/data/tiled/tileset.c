/* Tilesets, and which tile a gid means. */
#include "reader.h"

#include <math.h>
#include <stdlib.h>

static const lam_tiled_detail BLANK_DETAIL = {.class_name = "", .image = {""}};

static uint32_t get_id(lami_tiled_reader *reader, const lam_value *node, const char *key) {
    return (uint32_t)lami_tiled_get_whole(reader, node, key, 0, LAM_TILED_GID_BITS, 0);
}

static void read_frames(lami_tiled_reader *reader, const lam_value *node,
                        lam_tiled_detail *detail) {
    const lam_value *holder =
        lami_tiled_is_xml(node) ? lami_tiled_child(reader, node, "animation") : node;
    lami_tiled_walk walk = lami_tiled_children(reader, holder, "frame", "animation");
    lam_tiled_frame *frames =
        walk.count > 0 ? lam_draft_allocate(reader->draft, walk.count, sizeof *frames) : NULL;
    for (uint32_t i = 0; frames && i < walk.count; i++) {
        const lam_value *frame = lami_tiled_step(&walk);
        frames[i].tile = get_id(reader, frame, "tileid");
        frames[i].seconds =
            (float)lami_tiled_get_whole(reader, frame, "duration", 0, INT32_MAX, 0) / 1000;
        detail->frame_count++;
    }
    detail->frames = frames;
}

static void read_shapes(lami_tiled_reader *reader, const lam_value *node,
                        lam_tiled_detail *detail) {
    const lam_value *holder = lami_tiled_child(reader, node, "objectgroup");
    lami_tiled_walk walk = lami_tiled_children(reader, holder, "object", "objects");
    lam_tiled_object *shapes =
        walk.count > 0 ? lam_draft_allocate(reader->draft, walk.count, sizeof *shapes) : NULL;
    for (uint32_t i = 0; shapes && i < walk.count; i++) {
        lami_tiled_read_object(reader, lami_tiled_step(&walk), NULL, &shapes[i]);
        detail->shape_count++;
    }
    detail->shapes = shapes;
}

static void read_detail(lami_tiled_reader *reader, const lam_value *node,
                        lam_tiled_detail *detail) {
    lami_tiled_allow(reader, node, "properties image objectgroup animation");
    lami_tiled_require(reader, node, "tile", "id");
    detail->place = node->place;
    detail->id = get_id(reader, node, "id");
    detail->class_name = lami_tiled_get_class(reader, node, "");
    detail->properties = lami_tiled_read_properties(reader, node);
    detail->image = lami_tiled_get_image(reader, node);
    const lam_vec2 whole = {(float)detail->image.width, (float)detail->image.height};
    detail->corner = lami_tiled_get_pair(reader, node, "x", "y", (lam_vec2){0, 0});
    detail->size = lami_tiled_get_pair(reader, node, "width", "height", whole);
    read_frames(reader, node, detail);
    read_shapes(reader, node, detail);
}

static int compare_details(const void *first, const void *second) {
    const lam_tiled_detail *one = first;
    const lam_tiled_detail *other = second;
    return (one->id > other->id) - (one->id < other->id);
}

static void read_details(lami_tiled_reader *reader, const lam_value *node, lam_tiled_tileset *set) {
    lami_tiled_walk walk = lami_tiled_children(reader, node, "tile", "tiles");
    lam_tiled_detail *details = lam_draft_allocate(reader->draft, walk.count, sizeof *details);
    if (!details) {
        return;
    }
    for (uint32_t i = 0; i < walk.count; i++) {
        read_detail(reader, lami_tiled_step(&walk), &details[i]);
    }
    qsort(details, walk.count, sizeof *details, compare_details);
    for (uint32_t i = 1; i < walk.count; i++) {
        if (details[i].id == details[i - 1].id) {
            lam_draft_fault_at(reader->draft, details[i].place, LAM_BAD_DATA,
                               "tile %u is described on line %u too", details[i].id,
                               details[i - 1].place.line);
        }
    }
    set->details = details;
    set->detail_count = walk.count;
}

static lam_vec2 read_anchor(lami_tiled_reader *reader, const lam_value *node) {
    static const char *const words[] = {
        "unspecified", "topleft", "top",        "topright", "left",
        "center",      "right",   "bottomleft", "bottom",   "bottomright",
    };
    const uint32_t word =
        lami_tiled_get_choice(reader, node, "objectalignment", words, LAM_COUNT(words));
    if (word == 0 || word == LAM_COUNT(words)) {
        return (lam_vec2){reader->map->orientation == LAM_TILED_ISOMETRIC ? 0.5f : 0, 1};
    }
    const uint32_t column = (word - 1) % 3;
    const uint32_t row = (word - 1) / 3;
    return (lam_vec2){(float)column / 2, (float)row / 2};
}

/* As Tiled counts them, with the margin on one side only. */
static double tiles_along(const lam_tiled_tileset *set, int32_t pixels, float tile) {
    const double count =
        ((double)pixels - set->margin + set->spacing) / ((double)tile + set->spacing);
    return tile >= 1 && count > 0 ? fmin(floor(count), LAM_TILED_GID_BITS) : 0;
}

/* Old files give only the picture's size, and the editor saves too low a count while it cannot open
 * the picture. */
static void count_tiles(lam_tiled_tileset *set) {
    const double columns = tiles_along(set, set->image.width, set->tile_size.x);
    const double rows = tiles_along(set, set->image.height, set->tile_size.y);
    if (set->columns == 0) {
        set->columns = (uint32_t)columns;
    }
    if (set->tile_count < columns * rows) {
        set->tile_count = (uint32_t)fmin(columns * rows, LAM_TILED_GID_BITS);
    }
}

const void *lami_tiled_read_tileset(lami_tiled_reader *reader, const lam_value *root) {
    lam_tiled_tileset *set = lam_draft_allocate(reader->draft, 1, sizeof *set);
    if (!set) {
        return NULL;
    }
    lami_tiled_allow(reader, root,
                     "image tileoffset grid properties terraintypes wangsets transformations tile "
                     "editorsettings");
    lami_tiled_require(reader, root, "tileset", "tilewidth");
    lami_tiled_require(reader, root, "tileset", "tileheight");
    set->place = root->place;
    set->name = lami_tiled_get_text(reader, root, "name", "");
    set->class_name = lami_tiled_get_text(reader, root, "class", "");
    set->tile_count = get_id(reader, root, "tilecount");
    set->columns = get_id(reader, root, "columns");
    set->tile_size.x = (float)lami_tiled_get_whole(reader, root, "tilewidth", 0, INT32_MAX, 0);
    set->tile_size.y = (float)lami_tiled_get_whole(reader, root, "tileheight", 0, INT32_MAX, 0);
    set->margin = (int32_t)lami_tiled_get_whole(reader, root, "margin", 0, INT32_MAX, 0);
    set->spacing = (int32_t)lami_tiled_get_whole(reader, root, "spacing", 0, INT32_MAX, 0);
    set->offset = lami_tiled_get_pair(reader, lami_tiled_child(reader, root, "tileoffset"), "x",
                                      "y", (lam_vec2){0, 0});
    set->anchor = read_anchor(reader, root);
    set->image = lami_tiled_get_image(reader, root);
    set->properties = lami_tiled_read_properties(reader, root);
    count_tiles(set);
    read_details(reader, root, set);
    return set;
}

static int compare_tilesets(const void *first, const void *second) {
    const lam_tiled_tileset *one = first;
    const lam_tiled_tileset *other = second;
    return (one->first_gid > other->first_gid) - (one->first_gid < other->first_gid);
}

static bool add_tileset(lami_tiled_reader *reader, const lam_value *node, lam_tiled_tileset *sets,
                        uint32_t count) {
    const uint32_t failures = reader->draft->failures;
    lami_tiled_require(reader, node, "tileset", "firstgid");
    const uint32_t first_gid =
        (uint32_t)lami_tiled_get_whole(reader, node, "firstgid", 1, LAM_TILED_GID_BITS, 0);
    const lam_value *source = lami_tiled_field(node, "source");
    const lam_tiled_tileset *set =
        source ? lami_tiled_open(reader, source, "tileset", lami_tiled_read_tileset)
               : lami_tiled_read_tileset(reader, node);
    for (uint32_t i = 0; i < count; i++) {
        if (sets[i].first_gid == first_gid) {
            lam_draft_fault_at(reader->draft, node->place, LAM_BAD_DATA,
                               "tileset '%s' begins at gid %u too", sets[i].name, first_gid);
        }
    }
    if (!set || reader->draft->failures != failures) {
        return false;
    }
    sets[count] = *set;
    sets[count].first_gid = first_gid;
    return true;
}

lami_palette lami_tiled_read_palette(lami_tiled_reader *reader, const lam_value *root) {
    const uint32_t failures = reader->draft->failures;
    const lam_value *lone =
        lami_tiled_is_xml(root) ? NULL : lami_tiled_child(reader, root, "tileset");
    lami_tiled_walk walk = lone ? (lami_tiled_walk){lone, 1, .count = 1}
                                : lami_tiled_children(reader, root, "tileset", "tilesets");
    if (walk.count > LAM_TILED_MAX_FILES) {
        lam_draft_fault_at(reader->draft, root->place, LAM_LIMIT,
                           "a map may have %d tilesets at most", LAM_TILED_MAX_FILES);
        return (lami_palette){.broken = true};
    }
    lam_tiled_tileset *sets = lam_draft_allocate(reader->draft, walk.count, sizeof *sets);
    if (!sets) {
        return (lami_palette){.broken = true};
    }
    uint32_t count = 0;
    for (const lam_value *node; (node = lami_tiled_step(&walk)) != NULL;) {
        count += add_tileset(reader, node, sets, count);
    }
    qsort(sets, count, sizeof *sets, compare_tilesets);
    return (lami_palette){sets, count, count < walk.count || reader->draft->failures != failures};
}

/* The last that begins at or before a tile's number, or NULL. */
static const lam_tiled_tileset *tileset_of(const lami_palette *palette, uint32_t number) {
    uint32_t low = 0;
    for (uint32_t high = palette->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (palette->tilesets[middle].first_gid <= number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 ? &palette->tilesets[low - 1] : NULL;
}

lam_tiled_tile lami_tiled_look_up(const lami_palette *palette, uint32_t gid) {
    const lam_tiled_tileset *set = tileset_of(palette, gid & LAM_TILED_GID_BITS);
    if (!set) {
        return (lam_tiled_tile){.detail = &BLANK_DETAIL};
    }
    const lam_tiled_detail wanted = {(gid & LAM_TILED_GID_BITS) - set->first_gid};
    const lam_tiled_detail *detail =
        bsearch(&wanted, set->details, set->detail_count, sizeof wanted, compare_details);
    /* A collection has just the tiles that it lists, and its ids have gaps where some were deleted.
     */
    const bool is_collection = !*set->image.path && set->detail_count >= set->tile_count;
    const bool is_within = !is_collection && (set->tile_count == 0 || wanted.id < set->tile_count);
    if (!detail && !is_within) {
        return (lam_tiled_tile){.detail = &BLANK_DETAIL};
    }
    return (lam_tiled_tile){set, wanted.id, gid & ~LAM_TILED_GID_BITS,
                            detail ? detail : &BLANK_DETAIL};
}

void lami_tiled_blame_gid(lami_tiled_reader *reader, const lami_palette *palette, lam_place place,
                          const char *where, uint32_t gid) {
    const uint32_t number = gid & LAM_TILED_GID_BITS;
    const lam_tiled_tileset *set = tileset_of(palette, number);
    if (palette->broken) {
        return;
    }
    if (set) {
        lam_draft_fault_at(reader->draft, place, LAM_BAD_DATA,
                           "%s has gid %u, which is in no tileset: '%s' begins at %u, and has no "
                           "tile %u",
                           where, number, set->name, set->first_gid, number - set->first_gid);
    } else {
        lam_draft_fault_at(reader->draft, place, LAM_BAD_DATA,
                           "%s has gid %u, which is in no tileset", where, number);
    }
}
