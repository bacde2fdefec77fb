/* The animation layer answers "what does it look like?". Each channel picks a clip from a table and
 * plays it; the game draws the pose. docs/animation.md has the whole account.
 *
 *     const lam_clip_def clips[] = {
 *         {"idle"}, {"burn", .frame_count = 4}, {"blast", .frame_count = 6, .once = true}};
 *     const lam_animation_row_def rows[] = {
 *         {"blast", .gesture = "explode", .finish = true},
 *         {"burn", .throttle = {.above = 0.1f}},
 *         {"idle"},
 *     };
 *     const lam_animation_channel_def channels[] = {
 *         {"engine", rows, LAM_COUNT(rows)},
 *         {"gun", .turn_rate = 3},
 *     };
 *     const lam_animation_def looks = {clips, LAM_COUNT(clips), channels, LAM_COUNT(channels)};
 *     ...
 *     lam_pose flame = lam_animation_pose(world, ship, "engine");
 *
 * Marks are posted to the agent on LAM_TOPIC_CUE, in order, and none is skipped or doubled at any
 * rate or interval. The cue "end" follows a clip that plays once, and each lap of a loop that a
 * gesture chose.
 *
 * animation/clip.h has clips, table.h channels and their rows, and sheet.h sprite sheets.
 */
#ifndef LAMINA_LAYERS_ANIMATION_H
#define LAMINA_LAYERS_ANIMATION_H

#include <lamina/core/archetype.h>
#include <lamina/core/layer.h>
#include <lamina/core/standard.h>
#include <lamina/layers/animation/clip.h>
#include <lamina/layers/animation/sheet.h>
#include <lamina/layers/animation/table.h>

enum {
    LAM_MAX_ANIMATION_CLIPS = 4096, /* and as many tags */
    LAM_MAX_ANIMATION_CHANNELS = 64,
};

/* The one clip of a sheet that has no tags. */
#define LAM_WHOLE_SHEET "all"

typedef struct lam_animation_def {
    const lam_clip_def *clips;
    uint32_t clip_count;
    const lam_animation_channel_def *channels;
    uint32_t channel_count;
    float interval; /* seconds between updates; every tick */

    /* Each of its tags is a clip, unless `clips` has one of that name. It is not kept. */
    const lam_sheet *sheet;

    /* An expression on facts: how fast time passes for clips, fades and fidgets; 1. */
    const char *time_scale;
} lam_animation_def;

LAM_API const lam_layer_def *lam_animation_layer(void);

/* For an archetype's `layers`. */
LAM_API lam_layer_use lam_animation_use(const lam_animation_def *def);

/* The clip that a channel is fading out of. It plays on, but posts no cues. */
typedef struct lam_fading {
    lam_name clip; /* no name where the channel was empty */
    uint32_t frame;
    float progress;
    float weight; /* falls from 1 to 0, and the new clip has the rest; 0 without a fade */
} lam_fading;

typedef struct lam_pose {
    lam_name clip;  /* compare it with lam_name_of("burn"); no name if nothing plays */
    uint32_t frame; /* in the sheet */
    float progress; /* through the clip, from 0 to 1 */
    float angle;    /* in the world: a turret's own, otherwise the body's heading */
    bool ended;     /* a clip that plays once is over */
    bool committed; /* only an urgent row can cut it off now */
    lam_fading old;
} lam_pose;

/* What a channel shows as of the layer's last update; NULL names the first. Where the layer is
 * absent, off or failed, or has no such channel, the pose is neutral: no clip, and the body's
 * heading. Not for use within a layer's update, and nor is the next. */
LAM_API lam_pose lam_animation_pose(const lam_world *world, lam_agent agent, const char *channel);

/* Whether a window of that name is open on any channel. False wherever a pose is neutral. */
LAM_API bool lam_animation_is_open(const lam_world *world, lam_agent agent, const char *window);

#endif
