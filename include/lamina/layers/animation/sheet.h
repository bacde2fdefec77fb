/* A sprite sheet: where each frame lies in its picture, how long it shows, and the tags that name
 * runs of frames. lam_aseprite_load() makes one; a game may also fill one in.
 *
 * Given to the animation layer, each tag is a clip, and a pose's `frame` is an index into `frames`:
 *
 *     const lam_sheet_frame *frame = &sheet->frames[pose.frame];
 *     blit(picture, frame->area, left + frame->left, top + frame->top);
 *
 * Lengths are pixels, with y down.
 */
#ifndef LAMINA_LAYERS_ANIMATION_SHEET_H
#define LAMINA_LAYERS_ANIMATION_SHEET_H

#include <lamina/base/api.h>

enum {
    LAM_MAX_SHEET_FRAMES = 65535,
};

typedef struct lam_sheet_area {
    int32_t x, y, width, height;
} lam_sheet_area;

typedef struct lam_sheet_frame {
    lam_sheet_area area; /* in the picture */
    float seconds;       /* 0.1 */

    /* The sprite's whole canvas, and where the area goes on it. They differ from the area's size
     * and from 0 when empty borders were trimmed. */
    int32_t width, height;
    int32_t left, top;
} lam_sheet_frame;

typedef enum lam_sheet_direction {
    LAM_SHEET_FORWARD,
    LAM_SHEET_REVERSE,
    LAM_SHEET_PINGPONG, /* there and back, without showing either end twice */
    LAM_SHEET_PINGPONG_REVERSE,
} lam_sheet_direction;

typedef struct lam_sheet_tag {
    const char *name;
    uint32_t from, to; /* both included */
    lam_sheet_direction direction;
    uint32_t repeat; /* passes, after which it stops; for ever. There and back are two passes */
} lam_sheet_tag;

/* Holds from its frame until the next key's. */
typedef struct lam_sheet_key {
    uint32_t frame;
    lam_sheet_area area;      /* on the canvas */
    int32_t pivot_x, pivot_y; /* from the area's corner */
} lam_sheet_key;

/* A named area that may move from frame to frame, such as a hand or a blade. */
typedef struct lam_sheet_slice {
    const char *name;
    const lam_sheet_key *keys;
    uint32_t key_count;
} lam_sheet_slice;

typedef struct lam_sheet {
    const lam_sheet_frame *frames;
    uint32_t frame_count;
    const lam_sheet_tag *tags;
    uint32_t tag_count;
    const lam_sheet_slice *slices;
    uint32_t slice_count;
    const char *image;     /* the picture's path, from the sheet's folder; NULL if it names none */
    int32_t width, height; /* of the picture; 0 if not known */

    /* Names, from the bottom up, if it was split into layers; otherwise none. `frames` then has
     * `frame_count` for each, so a pose's is `frames[layer * frame_count + pose.frame]`. */
    const char *const *layers;
    uint32_t layer_count;
} lam_sheet;

/* The first tag of that name, or NULL. */
LAM_API const lam_sheet_tag *lam_sheet_find_tag(const lam_sheet *sheet, const char *name);

/* How many frames a tag shows: in all if it has a `repeat`, otherwise in one lap. 0 for a tag that
 * ends before it begins. */
LAM_API uint64_t lam_sheet_tag_length(const lam_sheet_tag *tag);

/* The sheet's frame that a tag shows at a step, from 0. It goes round, whatever its `repeat`. */
LAM_API uint32_t lam_sheet_tag_frame(const lam_sheet_tag *tag, uint64_t step);

/* Where a slice is in a frame. NULL if there is no such slice, or it has no area there. */
LAM_API const lam_sheet_key *lam_sheet_find_slice(const lam_sheet *sheet, const char *name,
                                                  uint32_t frame);

#endif
