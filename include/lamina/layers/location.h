/* The location layer: what does this place mean? It keeps the world's influence maps (see
 * location/maps.h), fogs and control maps (teams.h), trails (trails.h) and trigger regions
 * (triggers.h), lets agents mark them, and answers each agent's questions as facts. It also finds
 * and reserves positions (positions.h) and smart objects (objects.h), and says where an agent is
 * on a road (core/racing.h).
 *
 *     const lam_question questions[] = {
 *         {"peril", "danger", .ahead = 0.5f},
 *         {"refuge", "danger", LAM_ASK_LEAST, .range = 300, .neighborhood = 50},
 *     };
 *     const lam_location_def places = {.questions = questions, .question_count = 2};
 *     ... .layers = {lam_location_use(&places), ...}
 *
 * A behavior can then say `when: peril > 0.5, do: go, target: refuge`.
 */
#ifndef LAMINA_LAYERS_LOCATION_H
#define LAMINA_LAYERS_LOCATION_H

#include <lamina/core/archetype.h>
#include <lamina/core/layer.h>
#include <lamina/core/racing.h>
#include <lamina/layers/location/maps.h>
#include <lamina/layers/location/objects.h>
#include <lamina/layers/location/positions.h>
#include <lamina/layers/location/teams.h>
#include <lamina/layers/location/trails.h>
#include <lamina/layers/location/triggers.h>

/* The agent's own mark on a map, centred on its cell. It moves when the agent changes cell, and is
 * taken away exactly when the agent is removed or the layer stops for it. One for each map. */
typedef struct lam_presence {
    const char *map;
    lam_stamp_shape mark;
} lam_presence;

typedef enum lam_ask {
    LAM_ASK_VALUE,    /* a float: the map's value */
    LAM_ASK_FLAGS,    /* a bool: whether any of `flags` is set */
    LAM_ASK_LEAST,    /* a lam_percept: the cell in range with the least value */
    LAM_ASK_GREATEST, /* the same for the greatest */
    LAM_ASK_FRESHEST, /* a lam_percept: the last footprint that was laid in range */
    LAM_ASK_COUNT,    /* a uint32_t: how many bodies are inside */
} lam_ask;

/* A control map answers from the asker's side: its own team's influence is positive.
 *
 * In a percept, `known` and `visible` say that a cell was found, `position` is its centre, `radius`
 * is half its width, and `strength` is its value.
 *
 * A trail is asked for its value, its greatest or its freshest, and takes `ahead`, `ignores_self`,
 * `range`, `in_sight` and, as the least strength, `limit`. The lam_footprint is the fact
 * NAME.print.
 *
 * A region is asked for its value, a bool that says whether the agent is inside any of that name;
 * or for the count in the one that the agent carries, or else in all of that name. */
typedef struct lam_question {
    const char *name; /* of the fact */
    const char *map;
    lam_ask ask;
    float ahead;       /* asks from where the agent's velocity takes it in this many seconds */
    bool ignores_self; /* leaves out the agent's own presence */
    uint32_t flags;    /* on a flag map, those to look for; all */

    /* For the least and the greatest. */
    float range;         /* 8 cells */
    float distance_cost; /* the value that counts against a cell at full range */
    float neighborhood;  /* judges a cell by the mean of those this near it, to find open space */
    float loyalty;       /* keeps the last answer until another is better by more than this value */
    bool in_sight;       /* only cells with no wall between them and the agent */
    bool has_limit;      /* nothing is known if the best cell's value is worse than `limit` */
    float limit;

    const char *trail; /* in place of `map` */
    const char *trigger;

    /* In place of `map`: a formula (positions.h), which is asked for its value and takes `ahead`.
     * NaN gives 0. */
    const char *formula;
    const char *from; /* a percept or a vector fact at which to read it; the agent's body */
} lam_question;

/* Gives a lam_road_fix. */
typedef struct lam_road_query_def {
    const char *name; /* of the fact */
    const char *road; /* the same as `name` */
    bool optional;    /* if the world has no such road yet, the fix is never known */
} lam_road_query_def;

typedef struct lam_location_def {
    const lam_presence *presences;
    uint32_t presence_count;
    const lam_question *questions;
    uint32_t question_count;
    float interval; /* seconds between updates; every tick */

    const lam_want *wants;
    uint32_t want_count;

    /* These make each agent a smart object, with the uint32_t fact `users`. */
    const lam_offer_def *offers;
    uint32_t offer_count;
    const lam_object_slot_def *slots; /* one, anywhere against its body */
    uint32_t slot_count;

    const lam_trigger_def *triggers;
    uint32_t trigger_count;
    const lam_laying *lays;
    uint32_t lay_count;

    const lam_position_def *positions;
    uint32_t position_count;

    const lam_road_query_def *roads;
    uint32_t road_count;
} lam_location_def;

/* Its name is "location". It draws the maps that the agent asks about, and the answers. */
LAM_API const lam_layer_def *lam_location_layer(void);

LAM_API lam_layer_use lam_location_use(const lam_location_def *def);

#endif
