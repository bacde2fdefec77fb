/* How the location layer, which finds and reserves smart objects, speaks with whatever uses them:
 * the behavior action "use", an action of the game's own, or the game. A want named `errand` has
 * two facts, the lam_percept `errand` and the lam_offer `errand.offer`. Its user answers on
 * LAM_USAGE_TOPIC:
 *
 *     lam_usage usage = {lam_name_of("errand"), LAM_USAGE_CLAIMED, .claim = self->tick};
 *     lam_self_post(self, &(lam_post){topic, lam_to_agent(self->agent), LAM_PAYLOAD(usage)});
 *     ... once offer->granted, and offer->claim == usage.claim, follow offer->directions ...
 *     usage.stage = LAM_USAGE_DONE;
 *     usage.take = offer->take;
 *     lam_self_post(self, &(lam_post){topic, lam_to_agent(self->agent), LAM_PAYLOAD(usage)});
 *
 * layers/location/objects.h defines objects and wants.
 */
#ifndef LAMINA_CORE_OFFERS_H
#define LAMINA_CORE_OFFERS_H

#include <lamina/base/names.h>
#include <lamina/core/message.h>

enum {
    LAM_MAX_OFFER_DIRECTIONS = 8, /* of one offer */
    LAM_LAST_PLACE = 16,          /* those who are further back in a queue share this place */
};

typedef enum lam_direction_kind {
    LAM_DIRECTION_GO,    /* to the slot; it fails if the agent is stuck or has no way there */
    LAM_DIRECTION_FACE,  /* the object */
    LAM_DIRECTION_PLAY,  /* a gesture */
    LAM_DIRECTION_ACT,   /* a lam_act to the game, whose target is the object */
    LAM_DIRECTION_WAIT,  /* where it stands */
    LAM_DIRECTION_PRESS, /* on LAM_SIGNAL_BUTTONS */
} lam_direction_kind;

/* One step of using an object: a lam_direction_def, compiled. */
typedef struct lam_direction {
    uint32_t kind; /* a lam_direction_kind */
    lam_name name; /* of the act or the gesture */
    lam_name until;
    lam_vec2 at;
    float distance;
    float seconds;
    float amount;
    uint32_t buttons;
} lam_direction;

/* All zero, but for `claim`, while the percept is not known. */
typedef struct lam_offer {
    lam_name name;
    lam_name need; /* that counts most in its score */
    lam_agent object;
    lam_vec2 center; /* of the object; the percept's position is the slot's */
    lam_vec2 facing; /* turns a direction's `at` into the world's frame, by lam_vec2_rotate() */
    uint32_t slot;   /* an index */
    uint32_t take;   /* it changes when the object or the offer does */
    uint32_t claim;  /* that stands now, or 0 */
    uint32_t place;  /* in a queue, from 1 for the next to LAM_LAST_PLACE; or 0 */
    bool granted;    /* the slot is the agent's */
    uint32_t direction_count;
    lam_direction directions[LAM_MAX_OFFER_DIRECTIONS];
} lam_offer;

#define LAM_OFFER_SUFFIX ".offer"

typedef enum lam_usage_stage {
    LAM_USAGE_CLAIMED, /* reserve the answer; if that is lost, the next best, and so on */
    LAM_USAGE_BEGUN,   /* it has arrived, so the offer's condition no longer matters */
    LAM_USAGE_DONE,    /* this and the rest release the slot */
    LAM_USAGE_FAILED,  /* and the object is passed over for a time */
    LAM_USAGE_DROPPED,
} lam_usage_stage;

/* To the agent itself. A want that `reserves` needs no claim, and takes the rest with one of 0. */
typedef struct lam_usage {
    lam_name want;
    uint32_t stage; /* a lam_usage_stage */
    uint32_t claim; /* any number but 0 and the last claim's, and the same to the end */
    uint32_t take;  /* of the offer that this speaks of */
} lam_usage;

#define LAM_USAGE_TOPIC "usage"

/* Sets of names, as in standard.h. */
#define LAM_TERMS_NEEDS "needs met"
#define LAM_TERMS_WANTED "needs had"

LAM_API const lam_table *lam_offer_table(void);

/* Declares the topic, unless the world has it. Null on failure. */
LAM_API lam_topic lam_usage_topic(lam_world *world);

#endif
