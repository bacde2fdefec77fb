/* The perception layer: what an agent knows. It turns bodies, sounds, contacts and allies' reports
 * into memories, and publishes each percept as a lam_percept fact about the foremost of them.
 *
 *     const lam_percept_def percepts[] = {
 *         {.name = "intruder", .tags = "player", .range = 12, .angle = 1.9f, .remember = 8},
 *         {.name = "noise", .sense = LAM_SENSE_HEARING, .threshold = 0.2f},
 *     };
 *     const lam_perception_value_def values[] = {
 *         {.name = "danger", .expression = "intruder.count / 4"}};
 *     const lam_perception_def senses = {
 *         .percepts = percepts, .percept_count = LAM_COUNT(percepts),
 *         .values = values, .value_count = LAM_COUNT(values), .interval = 0.1f};
 *     ... .layers = {lam_perception_use(&senses)} ...
 *
 * A thing is *sensed* while its stimulus is above the threshold. That builds *awareness*; once that
 * is full and the reaction delay has passed, the thing is *known*, until its memory fades.
 *
 * It reads two traits. `reaction` (0) is seconds added to every delay. `skill` (1) runs from 0 to
 * 1: each delay is stretched by a random share of up to 1 - skill. docs/perception.md has the rest.
 */
#ifndef LAMINA_LAYERS_PERCEPTION_H
#define LAMINA_LAYERS_PERCEPTION_H

#include <lamina/core/archetype.h>
#include <lamina/core/standard.h>
#include <lamina/layers/perception/computation.h>
#include <lamina/layers/perception/stimuli.h>
#include <lamina/layers/perception/traffic.h>
#include <lamina/techniques/learn/inference.h>

enum {
    LAM_MAX_PERCEPTS = 32,          /* in an archetype */
    LAM_MAX_PERCEPTION_VALUES = 64, /* likewise */
    LAM_MAX_MEMORIES = 4096         /* in a percept */
};

/* Whose bodies a percept attends to. Team 0 is nobody's ally or enemy. */
typedef enum lam_relation {
    LAM_RELATION_ANY,
    LAM_RELATION_ALLY,
    LAM_RELATION_ENEMY,
    LAM_RELATION_NOT_ALLY,
} lam_relation;

/* Which known thing is foremost. One that is sensed now always comes before one remembered. */
typedef enum lam_ranking {
    LAM_RANK_USUAL, /* nearest for sight and touch, strongest for hearing and reports */
    LAM_RANK_NEAREST,
    LAM_RANK_STRONGEST,
    LAM_RANK_SOONEST, /* to hit the agent; if none will, the nearest */
} lam_ranking;

/* Who is told of what the agent senses. They need a percept of the same name that takes reports. */
typedef enum lam_sharing {
    LAM_SHARE_NOBODY,
    LAM_SHARE_GROUP,   /* the agent's group itself, whose members can read `group.<name>` */
    LAM_SHARE_MEMBERS, /* the group and all in it */
    LAM_SHARE_NEARBY,  /* allies within `share_range` */
} lam_sharing;

typedef enum lam_updating {
    LAM_UPDATE_USUAL, /* sight and values are polled; hearing, touch and reports follow events */
    /* Once each interval. Touch then looks for overlapping bodies, and needs no contacts; sounds
     * and reports wait for the percept's turn. */
    LAM_UPDATE_POLLED,
    /* As each stimulus comes. Sight and values have none, and wait for one of `topics`. */
    LAM_UPDATE_EVENTS,
} lam_updating;

/* When a percept or a value is worked out, and how soon the agent takes it in. */
typedef struct lam_timing {
    lam_updating update;
    float interval;     /* seconds, staggered, in whole updates of the layer; each of them */
    const char *topics; /* a message of any of these has it worked out at once */
    const char *when;   /* an expression; while it is false, nothing is sensed or computed */
    float delay;        /* seconds of reaction, besides the `reaction` trait */
    bool instant;       /* no delay at all, whatever the traits */
} lam_timing;

typedef struct lam_percept_def {
    const char *name; /* of its fact */
    lam_sense sense;
    lam_timing timing;

    /* What it attends to. A sound is judged by its maker's body. */
    const char *tags;   /* bodies with any of these; all */
    const char *ignore; /* but none of these */
    lam_relation relation;
    const char *sounds; /* hearing: the names of the sounds; all */

    /* How far it reaches. */
    float range;        /* to a body's edge; no limit. Polled touch: beyond the agent's own edge */
    float angle;        /* sight: the cone's whole width, in radians; all round */
    bool through_walls; /* walls neither hide nor muffle, and no ray is cast */
    float muffling;     /* hearing: the share of loudness that walls take away; 0.7 */

    /* The stimulus must be above `threshold`. Sight's falls from 1 to 0 over its range. Hearing's
     * is the loudness that arrives. Touch's is 1 plus the contact's impulse. */
    float threshold;
    float hysteresis; /* the share by which the limits relax for a thing being sensed; none */

    /* Seconds of full stimulus that fill awareness, and seconds without any that empty it. */
    float awareness_rise; /* at once */
    float awareness_fall; /* as `remember` */

    /* Memory. */
    uint32_t capacity;      /* things held; 4 */
    float remember;         /* seconds to fade; sight and reports 5, hearing 3, touch 1 */
    uint32_t lasting_after; /* separate encounters that make a memory lasting, up to 255; never */
    const char *important;  /* tags that make it lasting at once */
    float important_above;  /* a stimulus that does; none */
    float remember_lasting; /* seconds for a lasting memory to fade; ten times `remember` */

    /* What it publishes. */
    lam_ranking rank;
    float margin;    /* the share by which a rival must be better to take a thing's place; 0.1 */
    float horizon;   /* seconds ahead that impacts are looked for; 5 */
    float clearance; /* a miss by less than this counts as an impact */
    bool list;       /* also the fact `<name>.all`: `capacity` lam_tracks, by agent index */
    bool events;     /* LAM_TOPIC_NOTICED as a thing becomes known; LAM_TOPIC_LOST as forgotten */

    /* Allies. */
    lam_sharing share;
    float share_range;
    float share_interval; /* seconds between reports of a thing that stays in view; each turn */
    bool take_reports;    /* believes what it is told, as LAM_SENSE_REPORTS always does */

    /* Team vision. Sight takes in only what stands where this fog of the world is visible to the
     * agent's team. With `through_walls` and no range, that is all that any of the team sees. */
    const char *fog;
} lam_percept_def;

/* A fact that is worked out once, for any layer to read. On a group's archetype it is worked out
 * once for the whole team, who read it as `group.<name>`. Values follow the percepts, in order. */
typedef struct lam_perception_value_def {
    const char *name;
    const char *expression;  /* gives a float */
    const char *computation; /* or the name of a registered lam_computation */
    lam_timing timing;

    /* If given, the name of a bool fact. It turns on once a float value has been above `threshold`
     * for the reaction delay, and off when the value falls to `threshold` - `hysteresis`. */
    const char *flag;
    float threshold;
    float hysteresis;

    const void *settings; /* the computation's own */
} lam_perception_value_def;

/* A neural network, whose outputs are facts. Networks follow the values, in order, in each of the
 * layer's updates, and run for many agents at once. */
typedef struct lam_perception_network_def {
    const char *name;
    lam_inference_def inference; /* in a file, its keys stand beside `name` */
} lam_perception_network_def;

typedef struct lam_perception_def {
    const lam_percept_def *percepts;
    uint32_t percept_count;
    const lam_perception_value_def *values;
    uint32_t value_count;
    float interval; /* seconds between the layer's updates; every tick */
    const lam_perception_network_def *networks; /* at most LAM_MAX_PERCEPTION_VALUES */
    uint32_t network_count;
} lam_perception_def;

/* The layer, named "perception". */
LAM_API const lam_layer_def *lam_perception_layer(void);

/* For an archetype's `layers`. The definition is read only while the archetype is created. */
LAM_API lam_layer_use lam_perception_use(const lam_perception_def *def);

/* For the game: what the agent knows by that percept, as of the layer's last update. Nothing is
 * known if the agent is gone or has no such percept. */
LAM_API lam_percept lam_perception_percept(const lam_world *world, lam_agent agent,
                                           const char *name);

#endif
