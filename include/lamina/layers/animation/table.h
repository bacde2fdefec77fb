/* A channel's table says which clip to play, and how to get from one to the next.
 *
 *     const lam_animation_choice_def blows[] = {{"jab", 3}, {"hook"},
 *                                               {"uppercut", .when = "anger > 0.5"}};
 *     const lam_animation_choice_def yawns[] = {{"yawn"}, {"stretch"}, {"scratch"}};
 *     const lam_animation_row_def rows[] = {
 *         {"catch", .fit = "ball.time", .skill = {.above = 0.5f}, .finish = true},
 *         {.choices = blows, .choice_count = 3, .gesture = "punch"},
 *         {"backpedal", .speed = {.above = 0.2f}, .direction = {LAM_PI}},
 *         {"run", .behavior = "flee chase", .natural_speed = 4},
 *         {"idle", .fidgets = yawns, .fidget_count = 3},
 *     };
 *     const lam_clip_transition_def stop = {"run", "idle", "skid"};
 *     const lam_animation_channel_def body = {"body", rows, LAM_COUNT(rows), .fade = 0.1f,
 *                                   .transitions = &stop, .transition_count = 1};
 */
#ifndef LAMINA_LAYERS_ANIMATION_TABLE_H
#define LAMINA_LAYERS_ANIMATION_TABLE_H

#include <lamina/base/api.h>

enum {
    LAM_MAX_ANIMATION_ROWS = 255,   /* in one channel, and as many transitions */
    LAM_MAX_ANIMATION_CHANCES = 32, /* rows of one channel that have a `chance` */
    LAM_MAX_ANIMATION_CHOICES = 32, /* in one row, and as many fidgets */
};

/* A value must lie above the one and below the other. A bound of 0 is no bound. */
typedef struct lam_animation_bounds {
    float above;
    float below;
} lam_animation_bounds;

/* An angle must lie within so many radians of `toward`. With both 0, any will do. */
typedef struct lam_animation_arc {
    float toward;
    float within; /* an eighth of a turn */
} lam_animation_arc;

/* One of several clips that are drawn by lot. */
typedef struct lam_animation_choice_def {
    const char *clip;
    float weight;     /* 1 */
    const char *when; /* an expression on facts, asked as the lot is drawn; always */
} lam_animation_choice_def;

/* A row matches when all that it asks for holds, so one that asks for nothing always matches. */
typedef struct lam_animation_row_def {
    const char *clip;
    const char *gesture;        /* the name on the signal "animate" */
    const char *when;           /* an expression on facts */
    lam_animation_bounds speed; /* of the body */
    lam_animation_bounds
        throttle; /* this and the next two are the winning drive, a human's included */
    lam_animation_bounds steer;
    uint32_t buttons; /* all of these are down */

    float rate;          /* of playback, times the gesture's if the row names one; 1 */
    float natural_speed; /* if given, the rate is also times the body's speed over this */
    bool finish;         /* a clip that plays once gives way only to rows above until it ends */
    bool urgent;         /* it takes over even from a clip that is committed */

    const char *behavior; /* names of entries, one of which has a channel of the behavior layer */
    lam_animation_arc direction; /* of the body's travel, from its heading */
    lam_animation_arc course;    /* of its travel, in the world */
    lam_animation_arc heading;
    lam_animation_bounds skill; /* the trait */
    float chance; /* of matching, drawn once each time that all else comes to hold; 1 */

    /* Instead of `clip`: one is drawn each time that the row begins. */
    const lam_animation_choice_def *choices;
    uint32_t choice_count;
    uint32_t avoid; /* so many of the latest draws are left out while any other is left; 1 */
    bool repeats;   /* none is left out */

    /* Choice by fit. An expression gives the seconds until a moment, or less than 0 if none is
     * coming. The row begins when the mark `contact` of one of its clips would meet that moment,
     * and until then plays up to 1 + `stretch` times faster or slower, so that it does. */
    const char *fit;
    const char *contact; /* "contact" */
    float stretch;       /* 0.25 */

    /* One is drawn and played once whenever the row's own clip has played for `fidget_after`
     * seconds (4) and a random part of `fidget_spread` more (as many again). */
    const lam_animation_choice_def *fidgets;
    uint32_t fidget_count;
    float fidget_after;
    float fidget_spread;
} lam_animation_row_def;

/* What happens between two clips. The first that matches applies. */
typedef struct lam_clip_transition_def {
    const char *from; /* names of clips; any */
    const char *to;
    const char *clip; /* is played once in between; none */
    float fade;       /* seconds; the channel's */
    bool in_step;     /* the new clip begins as far through as the old one was */
} lam_clip_transition_def;

typedef struct lam_animation_channel_def {
    const char *name;
    const lam_animation_row_def
        *rows; /* the first that matches plays; with none, the channel is empty */
    uint32_t row_count;

    /* Makes it a turret, which turns toward the aim, or back to the front, at this many radians a
     * second. Its angle from the body's heading is the float fact `NAME.angle`. */
    float turn_rate;

    /* Against flicker. The playing row's bounds and arcs are wider by the share `margin` (0.1), and
     * it lasts for `linger` seconds (0.1) after it stops matching, unless its gesture has ended. A
     * row above takes over at once. */
    float margin;
    float linger;

    float fade; /* seconds over which each clip gives way to the next; none */
    const lam_clip_transition_def *transitions;
    uint32_t transition_count;
} lam_animation_channel_def;

#endif
