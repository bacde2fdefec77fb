/* A clip is a run of frames with their durations, and marks that announce some of them.
 *
 *     const lam_mark_def steps[] = {{"footfall", 1}, {"footfall", 4}};
 *     const lam_clip_def walk = {.name = "walk", .first_frame = 8, .frame_count = 6,
 *                                .marks = steps, .mark_count = LAM_COUNT(steps)};
 */
#ifndef LAMINA_LAYERS_ANIMATION_CLIP_H
#define LAMINA_LAYERS_ANIMATION_CLIP_H

#include <lamina/base/api.h>

enum {
    LAM_MAX_CLIP_FRAMES = 65535,
    LAM_MAX_CLIP_LAPS = 256, /* a loop goes round at most this often in one update */
};

/* Posted as a lam_cue each time that its frame begins. */
typedef struct lam_mark_def {
    const char *name;
    uint32_t frame; /* within the clip, from 0 */
} lam_mark_def;

typedef struct lam_clip_def {
    const char *name;
    uint32_t frame_count;   /* 1 */
    float frame_seconds;    /* of each frame; 0.1 */
    bool once;              /* it stops on its last frame; otherwise it loops */
    uint32_t first_frame;   /* added to a pose's frame: where the clip starts in a sprite sheet */
    const float *durations; /* `frame_count` seconds; NULL, or an item of 0, for `frame_seconds` */
    const lam_mark_def *marks;
    uint32_t mark_count;
} lam_clip_def;

#endif
