/* Smart objects say what they offer and how they are used. Agents say only what they need, so a new
 * kind of object changes no agent. docs/objects.md has the whole account.
 *
 *     const lam_direction_def steps[] = {{LAM_DIRECTION_GO}, {LAM_DIRECTION_ACT, "eat"}};
 *     const lam_offer_def meal = {"hunger", .directions = steps, .direction_count = 2};
 *     const lam_location_def fridge = {.offers = &meal, .offer_count = 1};
 *
 *     const lam_need hunger = {"hunger", "1 - fullness"};
 *     const lam_want errand = {"errand", &hunger, 1};
 *     const lam_location_def person = {.wants = &errand, .want_count = 1};
 *     const lam_entry_def entry = {"errand", .action = "use", .target = "errand"};
 *
 * An object is an agent whose archetype has offers, so it is spawned, moved, removed, saved and
 * reloaded as any other.
 */
#ifndef LAMINA_LAYERS_LOCATION_OBJECTS_H
#define LAMINA_LAYERS_LOCATION_OBJECTS_H

#include <lamina/core/offers.h>

enum {
    LAM_MAX_OFFERS = 32,       /* of one kind of object */
    LAM_MAX_OBJECT_SLOTS = 32, /* likewise */
    LAM_MAX_NEEDS = 32,        /* of one want, or met by one offer */
    LAM_MAX_WANTS = 32,        /* of one archetype */
    LAM_MAX_WANT_LISTED = 64,  /* in a want's list */
    LAM_MAX_WANT_PASSED = 256, /* objects that one want passes over at once */
};

/* ---- The object's side ---- */

/* Room for one user. */
typedef struct lam_object_slot_def {
    const char *name;
    lam_vec2 at; /* where to stand: from the object's centre, turned by its heading */
} lam_object_slot_def;

typedef struct lam_direction_def {
    lam_direction_kind kind;
    const char *name; /* of the act or the gesture; the offer's */
    /* Wait: 1. Play: 1, or with `until` no limit. Press: one tick. Face: the longest that it tries;
     * 1. Go: after this long it has failed; no limit. */
    float seconds;
    lam_vec2 at;       /* go: from the slot. Face: from the object's centre. Both turn with it */
    float distance;    /* go: near enough; the user's radius, or touching if there are no slots */
    const char *until; /* play: a cue of the gesture, such as "end" */
    float amount;      /* act */
    uint32_t buttons;  /* press */
} lam_direction_def;

typedef struct lam_benefit {
    const char *need;
    float amount; /* 1. A negative one is a price */
} lam_benefit;

typedef enum lam_side {
    LAM_SIDE_ANY,
    LAM_SIDE_OWN,   /* the object's team */
    LAM_SIDE_OTHER, /* any but that */
} lam_side;

typedef struct lam_offer_def {
    const char *name;
    const lam_benefit *gives; /* 1 of the need that has the offer's name */
    uint32_t give_count;
    const char *when; /* an expression on the object's own facts; always */
    const char *tags; /* only for bodies with any of these; all */
    lam_side side;
    const char *slots;                   /* the names of those that serve it; all */
    const lam_direction_def *directions; /* go, then an act of the offer's name */
    uint32_t direction_count;
    bool shared;   /* any number may use it at once, and it takes no slot from others */
    float timeout; /* seconds for which one user may hold it; 60 */
} lam_offer_def;

/* ---- The user's side ---- */

typedef struct lam_need {
    const char *name;
    const char *weight; /* an expression on the agent's facts; 1. Below 0 it counts as 0 */
} lam_need;

/* Asks for the open offer with the best score: the sum of amount times weight over the needs, less
 * a share for distance. Of equals the nearest wins, then the least offset in y and in x.
 *
 * The answer is the lam_percept NAME, whose `agent` is the object, `position` the slot, `strength`
 * the score and `count` the number of objects that would do; and the lam_offer NAME.offer. */
typedef struct lam_want {
    const char *name;
    const lam_need *needs; /* the one that has the want's name */
    uint32_t need_count;
    float range;         /* to the object's body; 50 of the agent's radii, or with none no limit */
    float distance_cost; /* the share of a score that is lost at full range, up to 1; 0.5 */
    float least;         /* a score must be above this */
    float loyalty;       /* keeps the last answer until another is better by this share; 0.1 */
    bool in_sight;       /* finds only slots with no wall in between */

    bool reserves; /* every answer, without waiting for an action to claim it */
    bool queues;   /* if all that it could use is taken, it waits its turn */
    int32_t rank;  /* a higher one takes a slot from a lower, and never notices it */

    float shun;      /* seconds for which it passes over an object that it failed to use; 10 */
    float rest;      /* the same for one that it has used; 1 */
    uint32_t memory; /* how many it can pass over at once; 8 */
    uint32_t list;   /* so many of the best are also the lam_track facts NAME.all */
} lam_want;

/* Who holds a slot of an object, as the last tick's agents knew it; null if nobody does. It looks
 * through all agents. Not for use within a layer's update. */
LAM_API lam_agent lam_object_holder(const lam_world *world, lam_agent object, uint32_t slot);

#endif
