/* The animation layer answers "what does it look like?". Each channel picks a clip from a table and
 * plays it; the game draws the pose. docs/animation.md has the whole account.
 *
 *     const lam_clip_def clips[] = {
 *         {"idle"}, {"burn", .frame_count = 4}, {"blast", .frame_count = 6, .once = true}};
 *     const lam_row_def rows[] = {
 *         {"blast", .gesture = "explode", .finish = true},
 *         {"burn", .throttle = {.above = 0.1f}},
 *         {"idle"},
 *     };
 *     const lam_channel_def channels[] = {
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
 */
#ifndef LAMINA_LAYERS_ANIMATION_H
#define LAMINA_LAYERS_ANIMATION_H

#include <lamina/core/archetype.h>
#include <lamina/core/layer.h>
#include <lamina/core/standard.h>
#include <lamina/layers/animation/clip.h>

enum {
    LAM_MAX_ANIMATION_CLIPS = 4096,
    LAM_MAX_ANIMATION_CHANNELS = 64,
    LAM_MAX_ANIMATION_ROWS = 255, /* in one channel */
};

/* A value must lie above the one and below the other. A bound of 0 is no bound. */
typedef struct lam_bounds {
    float above;
    float below;
} lam_bounds;

/* A row matches when all that it asks for holds, so one that asks for nothing always matches. */
typedef struct lam_row_def {
    const char *clip;
    const char *gesture; /* the name on the signal "animate" */
    const char *when;    /* an expression on facts */
    lam_bounds speed;    /* of the body */
    lam_bounds throttle; /* this and the next two are the winning drive, a human's included */
    lam_bounds steer;
    uint32_t buttons; /* all of these are down */

    float rate;          /* of playback, times the gesture's if the row names one; 1 */
    float natural_speed; /* if given, the rate is also times the body's speed over this */
    bool finish;         /* a clip that plays once gives way only to rows above until it ends */
} lam_row_def;

typedef struct lam_channel_def {
    const char *name;
    const lam_row_def *rows; /* the first that matches plays; with none, the channel is empty */
    uint32_t row_count;

    /* Makes it a turret, which turns toward the aim, or back to the front, at this many radians a
     * second. Its angle from the body's heading is the float fact `NAME.angle`. */
    float turn_rate;

    /* Against flicker. The playing row's bounds are wider by the share `margin` (0.1), and it lasts
     * for `linger` seconds (0.1) after it stops matching, unless its gesture has ended. A row above
     * takes over at once. */
    float margin;
    float linger;
} lam_channel_def;

typedef struct lam_animation_def {
    const lam_clip_def *clips;
    uint32_t clip_count;
    const lam_channel_def *channels;
    uint32_t channel_count;
    float interval; /* seconds between updates; every tick */
} lam_animation_def;

LAM_API const lam_layer_def *lam_animation_layer(void);

/* For an archetype's `layers`. */
LAM_API lam_layer_use lam_animation_use(const lam_animation_def *def);

typedef struct lam_pose {
    lam_name clip;  /* compare it with lam_name_of("burn"); no name if nothing plays */
    uint32_t frame; /* from the clip's `first_frame` */
    float progress; /* through the clip, from 0 to 1 */
    float angle;    /* in the world: a turret's own, otherwise the body's heading */
    bool ended;     /* a clip that plays once is over */
} lam_pose;

/* What a channel shows as of the layer's last update; NULL names the first. Where the layer is
 * absent, off or failed, or has no such channel, the pose is neutral: no clip, and the body's
 * heading. Not for use within a layer's update. */
LAM_API lam_pose lam_animation_pose(const lam_world *world, lam_agent agent, const char *channel);

#endif
