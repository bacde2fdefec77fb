/* Exports that are split by layer or by tag, or that leave frames out. Their tags still count the
 * sprite's own frames, so only the frames' names tell what is where. Aseprite's names are
 * "TITLE (LAYER) #TAG NUMBER.aseprite", without the parts that do not apply. */
#include "looks.h"

#include <string.h>

enum {
    MAX_LAYERS = 256,
    MAX_DIGITS = 5,
    NO_NUMBER = -1,
};

typedef struct frame_name {
    const char *title, *layer, *tag; /* "" for those that it lacks */
    int32_t number;
    lam_place place;
} frame_name;

static bool is_same(const char *one, const char *other) {
    return strcmp(one, other) == 0;
}

/* ---- Names. Each part is cut off the end of the text ---- */

static char *last_hash(char *text) {
    char *hash = strrchr(text, '#');
    return hash && hash != text && hash[-1] == ' ' ? hash : NULL;
}

static int32_t cut_number(char *text) {
    char *space = strrchr(text, ' ');
    const size_t digits = space ? strspn(space + 1, "0123456789") : 0;
    if (digits == 0 || digits > MAX_DIGITS || space[1 + digits] != '\0') {
        return NO_NUMBER;
    }
    int32_t number = 0;
    for (size_t i = 1; i <= digits; i++) {
        number = number * 10 + (space[i] - '0');
    }
    *space = '\0';
    return number;
}

static const char *cut_tag(char *text, const lam_sheet *sheet) {
    char *hash = last_hash(text);
    if (!hash || (text[strlen(text) - 1] == ')' && !lam_sheet_find_tag(sheet, hash + 1))) {
        return "";
    }
    hash[-1] = '\0';
    return hash + 1;
}

static const char *cut_layer(char *text) {
    const size_t length = strlen(text);
    int32_t depth = 0;
    for (size_t i = length; i-- > 1 && text[length - 1] == ')';) {
        depth += (text[i] == ')') - (text[i] == '(');
        if (depth == 0 && text[i - 1] == ' ') {
            text[i - 1] = text[length - 1] = '\0';
            return text + i + 1;
        }
    }
    return "";
}

/* A tag of one frame may get no number, and then the 2 of "#attack 2" is the tag's. */
static bool ends_with_lone_tag(char *text, const lam_sheet *sheet) {
    const char *hash = last_hash(text);
    const lam_sheet_tag *tag = hash ? lam_sheet_find_tag(sheet, hash + 1) : NULL;
    return tag && tag->from == tag->to;
}

/* False if it is not in Aseprite's own form. */
static bool read_name(lam_draft *draft, const lam_value *frame, const lam_sheet *sheet,
                      frame_name *name) {
    const lam_value *listed = lam_value_find(frame, "filename");
    const char *given = listed ? listed->text : frame->key;
    const char *dot = given ? strrchr(given, '.') : NULL;
    if (!dot || !(is_same(dot, ".aseprite") || is_same(dot, ".ase"))) {
        return false;
    }
    char *text = lam_draft_allocate(draft, (size_t)(dot - given) + 1, 1);
    if (!text) {
        return false;
    }
    memcpy(text, given, (size_t)(dot - given));
    name->number = ends_with_lone_tag(text, sheet) ? NO_NUMBER : cut_number(text);
    name->tag = cut_tag(text, sheet);
    name->layer = cut_layer(text);
    name->title = text;
    name->place = listed ? listed->place : frame->key_place;
    return true;
}

/* NULL unless all are in that form. A name with nothing but a title is a sprite of one frame, or
 * else one of the artist's own pattern, such as "elf_3.ase". */
static frame_name *read_names(lam_draft *draft, const lam_value *frames, const lam_sheet *sheet) {
    frame_name *names = lam_draft_allocate(draft, frames->count, sizeof *names);
    bool has_parts = false;
    for (uint32_t i = 0; names && i < frames->count; i++) {
        if (!read_name(draft, &frames->items[i], sheet, &names[i])) {
            return NULL;
        }
        has_parts |= names[i].number != NO_NUMBER || *names[i].tag || *names[i].layer;
    }
    return has_parts ? names : NULL;
}

/* ---- Sprites and layers. Without tags, a sheet that fits no pattern is just its frames ---- */

/* Each sprite's tags count from 0. Where one reaches past any title's frames, the titles are only
 * the artist's own pattern, such as "{tag} {frame}.ase". */
static bool has_one_title(lam_draft *draft, const frame_name *names, const lam_sheet *sheet) {
    const frame_name *other = NULL;
    uint32_t longest = 1;
    for (uint32_t i = 1, run = 1; i < sheet->frame_count; i++) {
        run = is_same(names[i].title, names[i - 1].title) ? run + 1 : 1;
        longest = run > longest ? run : longest;
        other = run == 1 && !other ? &names[i] : other;
    }
    bool misleads = other && sheet->tag_count > 0;
    for (uint32_t i = 0; i < sheet->tag_count; i++) {
        misleads = misleads && sheet->tags[i].to < longest;
    }
    if (misleads) {
        lam_draft_fault_at(draft, other->place, LAM_UNSUPPORTED,
                           "this sheet has the sprites '%s' and '%s', and its tags do not say "
                           "whose they are; export each alone",
                           names[0].title, other->title);
    }
    return !other;
}

typedef struct layer_list {
    const char *names[MAX_LAYERS];
    uint32_t sizes[MAX_LAYERS];
    uint32_t count;
} layer_list;

/* Adds it if it is new. MAX_LAYERS if there is no room. */
static uint32_t layer_index(layer_list *layers, const char *name) {
    uint32_t index = 0;
    while (index < layers->count && !is_same(layers->names[index], name)) {
        index++;
    }
    if (index == layers->count && index < MAX_LAYERS) {
        layers->names[layers->count++] = name;
    }
    return index;
}

/* The first frame of a layer that is unlike the first layer, or NULL. */
static const frame_name *list_layers(const frame_name *names, uint32_t count, layer_list *layers) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = layer_index(layers, names[i].layer);
        if (index == MAX_LAYERS) {
            return &names[i];
        }
        layers->sizes[index]++;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (layers->sizes[layer_index(layers, names[i].layer)] != layers->sizes[0]) {
            return &names[i];
        }
    }
    return NULL;
}

static void refuse_layer(lam_draft *draft, const frame_name *odd, const layer_list *layers,
                         const lam_sheet *sheet) {
    if (sheet->tag_count > 0) {
        lam_draft_fault_at(draft, odd->place, LAM_UNSUPPORTED,
                           "layer '%s' does not have the frames of layer '%s'; export without "
                           "Ignore Empty, and at most %d layers, each with its own name",
                           odd->layer, layers->names[0], MAX_LAYERS);
    }
}

/* Puts each layer's frames together, and returns their names in the new order. NULL if it cannot.
 */
static const frame_name *stack_layers(lam_draft *draft, const frame_name *names, lam_sheet *sheet) {
    const uint32_t count = sheet->frame_count;
    layer_list layers = {0};
    const frame_name *odd = list_layers(names, count, &layers);
    if (odd) {
        refuse_layer(draft, odd, &layers, sheet);
    }
    if (odd || layers.count < 2) {
        return odd ? NULL : names;
    }
    frame_name *stacked = lam_draft_allocate(draft, count, sizeof *stacked);
    lam_sheet_frame *frames = lam_draft_allocate(draft, count, sizeof *frames);
    const char **kept = lam_draft_allocate(draft, layers.count, sizeof *kept);
    if (!stacked || !frames || !kept) {
        return NULL;
    }
    const uint32_t each = layers.sizes[0];
    memset(layers.sizes, 0, sizeof layers.sizes);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = layer_index(&layers, names[i].layer);
        const uint32_t at = index * each + layers.sizes[index]++;
        stacked[at] = names[i];
        frames[at] = sheet->frames[i];
        kept[index] = names[i].layer;
    }
    for (uint32_t i = each; i < count; i++) {
        const frame_name *first = &stacked[i - each];
        if (stacked[i].number != first->number || !is_same(stacked[i].tag, first->tag)) {
            refuse_layer(draft, &stacked[i], &layers, sheet);
            return NULL;
        }
    }
    sheet->frames = frames;
    sheet->frame_count = each;
    sheet->layers = kept;
    sheet->layer_count = layers.count;
    return stacked;
}

/* ---- Tags ---- */

/* Some versions move the tags to allow for a gap and others do not, so neither can be trusted. */
static void refuse_gaps(lam_draft *draft, const frame_name *names, const lam_sheet *sheet) {
    uint32_t gap = 1;
    while (gap < sheet->frame_count && names[gap].number <= names[gap - 1].number + 1) {
        gap++;
    }
    for (uint32_t i = 0; gap < sheet->frame_count && i < sheet->tag_count; i++) {
        if (sheet->tags[i].to >= gap) {
            lam_draft_fault_at(draft, names[gap].place, LAM_UNSUPPORTED,
                               "frame %d was left out before this one, which moves the tag '%s'; "
                               "export without Ignore Empty",
                               (int)names[gap - 1].number + 1, sheet->tags[i].name);
            return;
        }
    }
}

/* Names may also have tags while their numbers run on through the whole sprite. */
static bool is_split_by_tag(const frame_name *names, const lam_sheet *sheet) {
    for (uint32_t i = 1; i < sheet->frame_count; i++) {
        const bool runs_on = names[i].number > 0 && names[i].number == names[i - 1].number + 1;
        if (runs_on && !is_same(names[i].tag, names[i - 1].tag)) {
            return false;
        }
    }
    return lam_sheet_find_tag(sheet, names[0].tag) != NULL;
}

/* Gives each slice a key on every frame. `sources` are the frames' numbers in the sprite. */
static void move_slices(lam_draft *draft, const uint32_t *sources, lam_sheet *sheet) {
    lam_sheet_slice *slices = sheet->slice_count > 0
                                  ? lam_draft_allocate(draft, sheet->slice_count, sizeof *slices)
                                  : NULL;
    for (uint32_t i = 0; slices && i < sheet->slice_count; i++) {
        const lam_sheet alone = {.slices = &sheet->slices[i], .slice_count = 1};
        lam_sheet_key *keys = lam_draft_allocate(draft, sheet->frame_count, sizeof *keys);
        for (uint32_t at = 0; keys && at < sheet->frame_count; at++) {
            const lam_sheet_key *key =
                lam_sheet_find_slice(&alone, alone.slices->name, sources[at]);
            keys[at] = key ? *key : (lam_sheet_key){0};
            keys[at].frame = at;
        }
        slices[i] = (lam_sheet_slice){alone.slices->name, keys, sheet->frame_count};
    }
    sheet->slices = slices;
}

static uint32_t end_of_run(const frame_name *names, uint32_t first, uint32_t count) {
    uint32_t end = first + 1;
    while (end < count && is_same(names[end].tag, names[first].tag) &&
           names[end].number > names[end - 1].number) {
        end++;
    }
    return end;
}

/* Each tag moves to the run of frames that has its name. One without a run was not exported. */
static void move_tags(lam_draft *draft, const frame_name *names, lam_sheet *sheet) {
    const uint32_t count = sheet->frame_count;
    lam_sheet_tag *tags = lam_draft_allocate(draft, count, sizeof *tags);
    uint32_t *sources = lam_draft_allocate(draft, count, sizeof *sources);
    uint32_t tag_count = 0;
    for (uint32_t first = 0, end; tags && sources && first < count; first = end) {
        end = end_of_run(names, first, count);
        const lam_sheet_tag *tag = lam_sheet_find_tag(sheet, names[first].tag);
        for (uint32_t i = first; i < end; i++) {
            sources[i] = tag ? tag->from + (i - first) : i;
        }
        if (tag && tag->to - tag->from != end - 1 - first) {
            lam_draft_fault_at(draft, names[first].place, LAM_UNSUPPORTED,
                               "tag '%s' has %u frames, but %u are here; export without Ignore "
                               "Empty, and give each tag its own name",
                               tag->name, (unsigned)(tag->to - tag->from + 1),
                               (unsigned)(end - first));
        } else if (tag) {
            tags[tag_count] =
                (lam_sheet_tag){tag->name, first, end - 1, tag->direction, tag->repeat};
            lam_draft_mark(draft, &tags[tag_count++], sizeof *tags, names[first].place);
        }
    }
    if (tags && sources) {
        sheet->tags = tags;
        sheet->tag_count = tag_count;
        move_slices(draft, sources, sheet);
    }
}

void lami_aseprite_arrange(lam_draft *draft, const lam_value *frames, lam_sheet *sheet) {
    const frame_name *names = read_names(draft, frames, sheet);
    names = names && has_one_title(draft, names, sheet) ? stack_layers(draft, names, sheet) : NULL;
    if (names && is_split_by_tag(names, sheet)) {
        move_tags(draft, names, sheet);
    } else if (names) {
        refuse_gaps(draft, names, sheet);
    }
}
