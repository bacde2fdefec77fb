/* A clip is a run of frames with their durations, marks that announce moments of it, and windows
 * that name stretches of it.
 *
 *     const lam_clip_mark_def steps[] = {{"footfall", 1}, {"footfall", .share = 0.7f}};
 *     const lam_clip_def walk = {.name = "walk", .first_frame = 8, .frame_count = 6,
 *                                .marks = steps, .mark_count = LAM_COUNT(steps)};
 *
 *     const lam_clip_window_def blow[] = {{"hurt", 3, 5}, {LAM_WINDOW_INTERRUPT, 7}};
 *     const lam_clip_def slash = {"slash", 9, .once = true, .windows = blow, .window_count = 2};
 */
#ifndef LAMINA_LAYERS_ANIMATION_CLIP_H
#define LAMINA_LAYERS_ANIMATION_CLIP_H

#include <lamina/base/api.h>

enum {
    LAM_MAX_CLIP_FRAMES = 65535,
    LAM_MAX_CLIP_LAPS = 256,   /* a loop goes round at most this often in one update */
    LAM_MAX_CLIP_WINDOWS = 32, /* in a clip, and names of them in an archetype */
};

/* Posted as a lam_cue each time that the clip reaches it. */
typedef struct lam_clip_mark_def {
    const char *name;
    uint32_t frame; /* the start of this frame of the clip, from 0 */
    float share;    /* instead: so far through the clip's time, up to 1 */
} lam_clip_mark_def;

/* A clip that has this window is `committed`, and gives way only within it. */
#define LAM_WINDOW_INTERRUPT "interrupt"

/* While it is open on any channel, the bool fact `animation.NAME` is true. Its opening is a cue of
 * its name. One that opens and shuts between two updates is open for the second. */
typedef struct lam_clip_window_def {
    const char *name;
    uint32_t from;    /* it opens as this frame begins */
    uint32_t until;   /* and shuts as this one does; at the clip's end */
    float from_share; /* each instead of its frame: a share of the clip's time */
    float until_share;
} lam_clip_window_def;

/* With a sheet, its frames are those of the tag of its name, unless it has a `tag`, an `order` or a
 * `first_frame`; and they last as long as the sheet says, unless it has times of its own. */
typedef struct lam_clip_def {
    const char *name;
    uint32_t frame_count;   /* 1 */
    float frame_seconds;    /* of each frame; 0.1 */
    bool once;              /* it stops on its last frame; otherwise it loops */
    uint32_t first_frame;   /* added to a pose's frame: where the clip starts in a sprite sheet */
    const float *durations; /* `frame_count` seconds; NULL, or an item of 0, for `frame_seconds` */
    const lam_clip_mark_def *marks;
    uint32_t mark_count;

    const char *tag;       /* of the sheet */
    const uint32_t *order; /* `frame_count` frames of the sheet, where they do not lie in a row */
    const lam_clip_window_def *windows;
    uint32_t window_count;

    /* Until it ends, it gives way only to an `urgent` row or within its window "interrupt", and the
     * bool fact `animation.committed` says so. */
    bool committed;
} lam_clip_def;

#endif
