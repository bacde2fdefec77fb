/* Aseprite's JSON exports. Keys that are not needed are passed over, since versions add them. */
#include "looks.h"

#include <lamina/addons/data/aseprite.h>

#include <string.h>

enum {
    MAX_PIXELS = 1 << 20,     /* far more than any picture, and sums of a few cannot overflow */
    MAX_MILLISECONDS = 65535, /* Aseprite's own limit, as is the next */
    MAX_REPEAT = 65535,
};

/* Absent and null are the same. One of the wrong kind is a fault, and then absent too. */
static const lam_value *part(lam_draft *draft, const lam_value *map, const char *key,
                             lam_value_kind kind) {
    const lam_value *value = lam_value_find(map, key);
    if (!value || value->kind == LAM_VALUE_NOTHING) {
        return NULL;
    }
    if (value->kind != kind) {
        lam_draft_fault_at(draft, value->place, LAM_INVALID, "'%s' must be %s, but is %s", key,
                           lam_value_kind_text(kind), lam_value_kind_text(value->kind));
        return NULL;
    }
    return value;
}

static const lam_value *needed(lam_draft *draft, const lam_value *map, const char *key,
                               lam_value_kind kind) {
    const lam_value *value = lam_value_find(map, key);
    if (!value || value->kind == LAM_VALUE_NOTHING) {
        lam_draft_fault_at(draft, map->place, LAM_INVALID, "'%s' is missing here", key);
    }
    return part(draft, map, key, kind);
}

/* `least` if it is absent or at fault. */
static int32_t whole(lam_draft *draft, const lam_value *value, int32_t least, int32_t most) {
    int32_t number = least;
    const lam_setting setting = {"", LAM_SET_INT, .least = (float)least, .most = (float)most};
    if (value) {
        lam_setting_read(draft, value, &setting, &number);
    }
    return number;
}

static int32_t pixels(lam_draft *draft, const lam_value *map, const char *key, int32_t least) {
    return whole(draft, needed(draft, map, key, LAM_VALUE_SCALAR), least, MAX_PIXELS);
}

static lam_sheet_area read_area(lam_draft *draft, const lam_value *map, int32_t least_corner) {
    lam_sheet_area area = {0};
    if (map) {
        area.x = pixels(draft, map, "x", least_corner);
        area.y = pixels(draft, map, "y", least_corner);
        area.width = pixels(draft, map, "w", 0);
        area.height = pixels(draft, map, "h", 0);
    }
    return area;
}

static void read_size(lam_draft *draft, const lam_value *map, int32_t *width, int32_t *height) {
    if (map) {
        *width = pixels(draft, map, "w", 0);
        *height = pixels(draft, map, "h", 0);
    }
}

static const char *read_name(lam_draft *draft, const lam_value *map) {
    const lam_value *name = needed(draft, map, "name", LAM_VALUE_SCALAR);
    if (!name) {
        return "";
    }
    lam_draft_mark_text(draft, name->text, name->place);
    return name->text;
}

static uint32_t read_frame_number(lam_draft *draft, const lam_value *map, const char *key) {
    return (uint32_t)whole(draft, needed(draft, map, key, LAM_VALUE_SCALAR), 0,
                           LAM_MAX_SHEET_FRAMES);
}

typedef void item_reader(lam_draft *draft, const lam_value *map, const lam_sheet *sheet,
                         void *item);

/* The items of a list or a map, which may be NULL. Each must be a map. */
static void *read_items(lam_draft *draft, const lam_value *list, const lam_sheet *sheet,
                        item_reader *read, size_t size, uint32_t *count) {
    uint8_t *items = list && list->count > 0 ? lam_draft_allocate(draft, list->count, size) : NULL;
    *count = items ? list->count : 0;
    for (uint32_t i = 0; i < *count; i++) {
        const lam_value *item = &list->items[i];
        if (item->kind == LAM_VALUE_MAP) {
            read(draft, item, sheet, items + i * size);
        } else {
            lam_draft_fault_at(draft, item->place, LAM_INVALID,
                               "each of '%s' must be a map, but this is %s", list->key,
                               lam_value_kind_text(item->kind));
        }
    }
    return items;
}

static void refuse_rotation(lam_draft *draft, const lam_value *map) {
    const lam_value *value = part(draft, map, "rotated", LAM_VALUE_SCALAR);
    bool is_rotated = false;
    if (value) {
        lam_setting_read(draft, value, &(lam_setting){"rotated", LAM_SET_BOOL}, &is_rotated);
    }
    if (value && is_rotated) {
        lam_draft_fault_at(draft, value->place, LAM_UNSUPPORTED,
                           "rotated frames are not supported; pack the sheet without rotation");
    }
}

static void read_frame(lam_draft *draft, const lam_value *map, const lam_sheet *sheet, void *item) {
    lam_sheet_frame *frame = item;
    const lam_value *given = needed(draft, map, "frame", LAM_VALUE_MAP);
    const lam_sheet_area area = read_area(draft, given, 0);
    const lam_sheet_area kept =
        read_area(draft, part(draft, map, "spriteSourceSize", LAM_VALUE_MAP), -MAX_PIXELS);
    const int32_t milliseconds =
        whole(draft, needed(draft, map, "duration", LAM_VALUE_SCALAR), 1, MAX_MILLISECONDS);
    *frame = (lam_sheet_frame){area,  (float)milliseconds / 1000, area.width, area.height, kept.x,
                               kept.y};
    read_size(draft, part(draft, map, "sourceSize", LAM_VALUE_MAP), &frame->width, &frame->height);
    refuse_rotation(draft, map);
    if (given && sheet->width > 0 && sheet->height > 0 &&
        (area.x + area.width > sheet->width || area.y + area.height > sheet->height)) {
        lam_draft_fault_at(draft, given->place, LAM_INVALID,
                           "this frame reaches to %d, %d, but the picture is %d by %d",
                           (int)(area.x + area.width), (int)(area.y + area.height),
                           (int)sheet->width, (int)sheet->height);
    }
}

static void read_tag(lam_draft *draft, const lam_value *map, const lam_sheet *sheet, void *item) {
    static const lam_setting direction = {LAM_SETTING(lam_sheet_tag, direction, LAM_SET_CHOICE),
                                          .choices = "forward reverse pingpong pingpong_reverse"};
    (void)sheet;
    lam_sheet_tag *tag = item;
    const uint32_t failures = draft->failures;
    lam_draft_mark(draft, tag, sizeof *tag, map->place);
    tag->name = read_name(draft, map);
    tag->from = read_frame_number(draft, map, "from");
    tag->to = read_frame_number(draft, map, "to");
    if (tag->to < tag->from && draft->failures == failures) {
        lam_draft_fault_at(draft, map->place, LAM_INVALID,
                           "tag '%s' runs from %u back to %u; swap them, and give it the "
                           "direction 'reverse'",
                           tag->name, (unsigned)tag->from, (unsigned)tag->to);
    }
    tag->repeat =
        (uint32_t)whole(draft, part(draft, map, "repeat", LAM_VALUE_SCALAR), 0, MAX_REPEAT);
    const lam_value *way = part(draft, map, "direction", LAM_VALUE_SCALAR);
    if (way) {
        lam_setting_read(draft, way, &direction, tag);
    }
}

/* A key past the last frame is harmless, and exports of some of the frames have them. */
static void read_key(lam_draft *draft, const lam_value *map, const lam_sheet *sheet, void *item) {
    (void)sheet;
    lam_sheet_key *key = item;
    key->frame = read_frame_number(draft, map, "frame");
    key->area = read_area(draft, needed(draft, map, "bounds", LAM_VALUE_MAP), -MAX_PIXELS);
    const lam_value *pivot = part(draft, map, "pivot", LAM_VALUE_MAP);
    if (pivot) {
        key->pivot_x = pixels(draft, pivot, "x", -MAX_PIXELS);
        key->pivot_y = pixels(draft, pivot, "y", -MAX_PIXELS);
    }
}

static void read_slice(lam_draft *draft, const lam_value *map, const lam_sheet *sheet, void *item) {
    lam_sheet_slice *slice = item;
    slice->name = read_name(draft, map);
    slice->keys = read_items(draft, part(draft, map, "keys", LAM_VALUE_LIST), sheet, read_key,
                             sizeof *slice->keys, &slice->key_count);
}

static const lam_value *find_frames(lam_draft *draft, const lam_value *root) {
    const lam_value *frames = lam_value_find(root, "frames");
    if (!frames) {
        lam_draft_fault_at(draft, root->place, LAM_INVALID,
                           "this is not one of Aseprite's sheets: it has no 'frames'");
    } else if (frames->count == 0 || frames->count > LAM_MAX_SHEET_FRAMES) {
        lam_draft_fault_at(draft, frames->place, LAM_INVALID,
                           "'frames' must be a list or a map of 1 to %d frames",
                           LAM_MAX_SHEET_FRAMES);
        return NULL;
    }
    return frames;
}

/* Tags that were moved to their frames cannot be at fault, so these are still as listed. */
static void check_tags(lam_draft *draft, const lam_value *listed, const lam_sheet *sheet) {
    for (uint32_t i = 0; i < sheet->tag_count; i++) {
        if (sheet->tags[i].to >= sheet->frame_count) {
            lam_draft_fault_at(draft, lam_value_find(&listed->items[i], "to")->place, LAM_INVALID,
                               "'to' is %u, but the frames run from 0 to %u; were some left out of "
                               "the export?",
                               (unsigned)sheet->tags[i].to, (unsigned)sheet->frame_count - 1);
        }
    }
}

const lam_sheet *lami_aseprite_read_tree(lam_draft *draft, const lam_value *root) {
    const uint32_t failures = draft->failures;
    const lam_value *frames = find_frames(draft, root);
    lam_sheet *sheet = frames ? lam_draft_allocate(draft, 1, sizeof *sheet) : NULL;
    if (!sheet) {
        return NULL;
    }
    lam_draft_mark(draft, sheet, sizeof *sheet, root->place);
    const lam_value *meta = part(draft, root, "meta", LAM_VALUE_MAP);
    const lam_value *image = part(draft, meta, "image", LAM_VALUE_SCALAR);
    sheet->image = image && *image->text ? image->text : NULL;
    read_size(draft, part(draft, meta, "size", LAM_VALUE_MAP), &sheet->width, &sheet->height);
    sheet->frames =
        read_items(draft, frames, sheet, read_frame, sizeof *sheet->frames, &sheet->frame_count);
    if (!sheet->frames) {
        return NULL;
    }
    const lam_value *tags = part(draft, meta, "frameTags", LAM_VALUE_LIST);
    sheet->tags = read_items(draft, tags, sheet, read_tag, sizeof *sheet->tags, &sheet->tag_count);
    sheet->slices = read_items(draft, part(draft, meta, "slices", LAM_VALUE_LIST), sheet,
                               read_slice, sizeof *sheet->slices, &sheet->slice_count);
    if (draft->failures == failures) {
        lami_aseprite_arrange(draft, frames, sheet);
    }
    if (tags && draft->failures == failures) {
        check_tags(draft, tags, sheet);
    }
    return draft->failures == failures ? sheet : NULL;
}

const lam_sheet *lam_aseprite_read(lam_draft *draft, const lam_file *file) {
    if (!draft) {
        return NULL;
    }
    if (file && file->path &&
        (lami_path_has_extension(file->path, "aseprite") ||
         lami_path_has_extension(file->path, "ase") ||
         lami_path_has_extension(file->path, "png"))) {
        const char *path = lam_draft_copy(draft, file->path, strlen(file->path));
        lam_draft_fault_at(draft, (lam_place){path, 1, 1}, LAM_UNSUPPORTED,
                           "this is the picture; name the JSON data that Aseprite's Export Sprite "
                           "Sheet writes beside it");
        return NULL;
    }
    const lam_value *root = lam_data_parse(draft, file);
    return root ? lami_aseprite_read_tree(draft, root) : NULL;
}

const lam_sheet *lam_aseprite_load(lam_draft *draft, const char *path) {
    if (!draft) {
        return NULL;
    }
    const lam_loader loader = draft->loader;
    draft->loader = loader.load ? loader : lam_data_disk();
    lam_file file;
    const bool is_loaded = lami_load_path(draft, path ? path : "", &file);
    draft->loader = loader;
    return is_loaded ? lam_aseprite_read(draft, &file) : NULL;
}
