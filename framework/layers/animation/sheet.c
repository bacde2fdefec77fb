/* Questions about a sprite sheet. */
#include <lamina/layers/animation/sheet.h>

#include <string.h>

static bool is_named(const char *own, const char *name) {
    return own != NULL && name != NULL && strcmp(own, name) == 0;
}

const lam_sheet_tag *lam_sheet_find_tag(const lam_sheet *sheet, const char *name) {
    for (uint32_t i = 0; sheet != NULL && i < sheet->tag_count; i++) {
        if (is_named(sheet->tags[i].name, name)) {
            return &sheet->tags[i];
        }
    }
    return NULL;
}

static bool turns_back(const lam_sheet_tag *tag) {
    return tag->to > tag->from &&
           (tag->direction == LAM_SHEET_PINGPONG || tag->direction == LAM_SHEET_PINGPONG_REVERSE);
}

uint64_t lam_sheet_tag_length(const lam_sheet_tag *tag) {
    if (tag == NULL || tag->to < tag->from) {
        return 0;
    }
    const uint64_t strides = tag->to - tag->from;
    if (turns_back(tag)) {
        return tag->repeat > 0 ? strides * tag->repeat + 1 : 2 * strides;
    }
    return (strides + 1) * (tag->repeat > 0 ? tag->repeat : 1);
}

uint32_t lam_sheet_tag_frame(const lam_sheet_tag *tag, uint64_t step) {
    if (tag == NULL || tag->to < tag->from) {
        return 0;
    }
    const uint64_t strides = tag->to - tag->from;
    const uint64_t lap = turns_back(tag) ? 2 * strides : strides + 1;
    const uint32_t along = (uint32_t)(step % lap <= strides ? step % lap : lap - step % lap);
    const bool starts_last =
        tag->direction == LAM_SHEET_REVERSE || tag->direction == LAM_SHEET_PINGPONG_REVERSE;
    return starts_last ? tag->to - along : tag->from + along;
}

const lam_sheet_key *lam_sheet_find_slice(const lam_sheet *sheet, const char *name,
                                          uint32_t frame) {
    for (uint32_t i = 0; sheet != NULL && i < sheet->slice_count; i++) {
        const lam_sheet_slice *slice = &sheet->slices[i];
        if (!is_named(slice->name, name)) {
            continue;
        }
        const lam_sheet_key *latest = NULL;
        for (uint32_t j = 0; j < slice->key_count; j++) {
            const lam_sheet_key *key = &slice->keys[j];
            if (key->frame <= frame && (latest == NULL || key->frame >= latest->frame)) {
                latest = key;
            }
        }
        return latest != NULL && latest->area.width > 0 && latest->area.height > 0 ? latest : NULL;
    }
    return NULL;
}
