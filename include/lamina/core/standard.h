/* The signals, messages and facts that every world has. They are the whole of what the built-in
 * layers know of each other, so a layer that speaks them can replace one.
 */
#ifndef LAMINA_CORE_STANDARD_H
#define LAMINA_CORE_STANDARD_H

#include <lamina/base/names.h>
#include <lamina/core/signal.h>
#include <lamina/techniques/decide/task.h>

/* ---- Signals, by name and value ---- */

#define LAM_SIGNAL_REQUEST (LAM_LITERAL(lam_signal){1})  /* "request": lam_request */
#define LAM_SIGNAL_MOVE (LAM_LITERAL(lam_signal){2})     /* "move": lam_goal */
#define LAM_SIGNAL_AIM (LAM_LITERAL(lam_signal){3})      /* "aim": lam_aim */
#define LAM_SIGNAL_ANIMATE (LAM_LITERAL(lam_signal){4})  /* "animate": lam_gesture */
#define LAM_SIGNAL_STEER (LAM_LITERAL(lam_signal){5})    /* "steer": float */
#define LAM_SIGNAL_THROTTLE (LAM_LITERAL(lam_signal){6}) /* "throttle": float */
#define LAM_SIGNAL_VELOCITY (LAM_LITERAL(lam_signal){7}) /* "velocity": lam_vec2 */
#define LAM_SIGNAL_BUTTONS (LAM_LITERAL(lam_signal){8})  /* "buttons": uint32_t */

/* Asks the behavior layer for one of its entries. The requests of all the sources that share the
 * highest priority stand at once. Only `behavior` is needed. */
typedef struct lam_request {
    lam_name behavior;
    lam_agent target;
    lam_vec2 position;
    lam_vec2 velocity;
    float radius;
    uint32_t tick; /* at which the target was there; now */
    /* A change here starts the entry afresh, and its lam_finish repeats it. Without a take, any
     * change of target or position asks again for an entry that has ended. */
    uint32_t take;
    bool remembered; /* the target is not sensed now */
    bool aimless;    /* it has no target or position */
    bool prompt; /* it fails, rather than waits, if the entry's condition or target is lacking */
} lam_request;

/* Sets of names, for lam_builder_define() and lam_builder_mention(). The first is the archetype's
 * own, and the others are shared by a world's archetypes. */
#define LAM_TERMS_ENTRIES "behavior entries"
#define LAM_TERMS_ORDERS "orders given"
#define LAM_TERMS_OBEYED "orders obeyed"
#define LAM_TERMS_ROLES "roles given"
#define LAM_TERMS_REPORTS "reports made"
#define LAM_TERMS_AWAITED "reports awaited"
#define LAM_TERMS_SHARED "percepts shared"

/* What the behavior layer offers under each entry's name, for lam_builder_find_offer(). */
#define LAM_ENTRY_OFFER "entry"

typedef struct lam_entry_offer {
    bool requested;
    bool takes_target; /* it has none of its own */
    bool needs_target; /* and cannot do without the request's */
    bool steers;       /* it takes the request's velocity as its course, in shares of top speed */
} lam_entry_offer;

typedef enum lam_goal_kind {
    LAM_GOAL_NONE,
    LAM_GOAL_STOP,
    LAM_GOAL_SEEK,      /* toward the position, at speed */
    LAM_GOAL_FLEE,      /* away from it */
    LAM_GOAL_ARRIVE,    /* come to rest there */
    LAM_GOAL_PURSUE,    /* toward where it is going */
    LAM_GOAL_EVADE,     /* away from where it is going */
    LAM_GOAL_INTERCEPT, /* meet it as soon as possible */
    LAM_GOAL_WANDER,
    LAM_GOAL_TRAVEL, /* at the velocity */
    LAM_GOAL_DODGE,  /* keep clear of all known hazards, toward the position if there is a choice */
    LAM_GOAL_LANE,   /* along a road, as the signal "lane" says: see racing.h */
} lam_goal_kind;

/* Where to go. It holds what the agent believes, so motion never looks at the target itself. */
typedef struct lam_goal {
    uint32_t kind; /* a lam_goal_kind */
    lam_agent target;
    lam_vec2 position;
    lam_vec2 velocity;
    float
        distance; /* between centres: near enough, or when fleeing far enough; 0 for the default */
    float pace;   /* a share of top speed; 1 */
} lam_goal;

/* What to face, lead included. */
typedef struct lam_aim {
    lam_agent target;
    lam_vec2 position;
    lam_vec2 velocity; /* of that point, for turning with it */
} lam_aim;

/* Asks the animation layer to show something. */
typedef struct lam_gesture {
    lam_name name;
    uint32_t take; /* a change here plays the same gesture again */
    float rate;    /* 1 */
} lam_gesture;

/* The four drive signals, each arbitrated apart. */
typedef struct lam_drive {
    float steer;       /* -1 to 1, a share of the fastest turn; positive raises the heading */
    float throttle;    /* -1 to 1, a share of full thrust */
    lam_vec2 velocity; /* what a walker wants */
    uint32_t buttons;  /* bits of the game's own choosing */
} lam_drive;

LAM_API lam_drive lam_agent_drive(const lam_world *world, lam_agent agent);

/* ---- Messages, by name and payload ---- */

#define LAM_TOPIC_ACT (LAM_LITERAL(lam_topic){1})       /* "act": lam_act, to the game */
#define LAM_TOPIC_RECEIPT (LAM_LITERAL(lam_topic){2})   /* "receipt": lam_receipt, to the poster */
#define LAM_TOPIC_SPAWNED (LAM_LITERAL(lam_topic){3})   /* "spawned": lam_lifetime, to all */
#define LAM_TOPIC_REMOVED (LAM_LITERAL(lam_topic){4})   /* "removed": lam_lifetime, to all */
#define LAM_TOPIC_CONTACT (LAM_LITERAL(lam_topic){5})   /* "contact": lam_contact, to each agent */
#define LAM_TOPIC_SOUND (LAM_LITERAL(lam_topic){6})     /* "sound": lam_sound, to an area */
#define LAM_TOPIC_NOTICED (LAM_LITERAL(lam_topic){7})   /* "noticed": lam_event, to itself */
#define LAM_TOPIC_LOST (LAM_LITERAL(lam_topic){8})      /* "lost": lam_event, to itself */
#define LAM_TOPIC_ARRIVED (LAM_LITERAL(lam_topic){9})   /* "arrived": lam_event, to itself */
#define LAM_TOPIC_STUCK (LAM_LITERAL(lam_topic){10})    /* "stuck": lam_event, to itself */
#define LAM_TOPIC_FINISHED (LAM_LITERAL(lam_topic){11}) /* "finished": lam_finish, to itself */
#define LAM_TOPIC_CUE (LAM_LITERAL(lam_topic){12})      /* "cue": lam_cue, to itself */
#define LAM_TOPIC_ORDER (LAM_LITERAL(lam_topic){13})    /* "order": lam_order, to a member */
#define LAM_TOPIC_REPORT (LAM_LITERAL(lam_topic){14})   /* "report": lam_report, to a group */
#define LAM_TOPIC_ROLE (LAM_LITERAL(lam_topic){15})     /* "role": lam_event, to a member */
#define LAM_TOPIC_UNREACHABLE                                                                      \
    (LAM_LITERAL(lam_topic){16}) /* "unreachable": lam_event, to itself                            \
                                  */

/* A one-off deed for the game to carry out: shoot, open, shout. */
typedef struct lam_act {
    lam_name name;
    lam_agent agent; /* who does it */
    lam_agent target;
    lam_vec2 position;
    lam_vec2 direction; /* of length 1, or zero */
    float amount;
} lam_act;

/* Takes the oldest act. Acts wait until they are taken, so none is lost or repeated. */
LAM_API bool lam_world_next_act(lam_world *world, lam_act *act);

typedef enum lam_receipt_outcome {
    LAM_RECEIPT_DELIVERED,
    LAM_RECEIPT_UNHEARD, /* nobody in its audience subscribes, or its addressee is gone */
    LAM_RECEIPT_CANCELLED,
    LAM_RECEIPT_MERGED,
    LAM_RECEIPT_DROPPED, /* a queue was full */
} lam_receipt_outcome;

typedef struct lam_receipt {
    uint64_t ticket;     /* the id of the message's */
    uint32_t outcome;    /* a lam_receipt_outcome */
    uint32_t recipients; /* agents; for a message to the game, 1 */
} lam_receipt;

/* A layer spawned or removed an agent, so the game may want to do the same with its entity. */
typedef struct lam_lifetime {
    lam_agent agent;
    uint64_t id; /* the game's own */
} lam_lifetime;

typedef struct lam_contact {
    lam_agent other; /* null for a wall */
    lam_vec2 point;
    lam_vec2 normal; /* away from the addressee */
    float impulse;
    bool ended; /* the two have parted */
} lam_contact;

typedef struct lam_sound {
    lam_name name;
    lam_agent maker; /* may be null */
    lam_vec2 position;
    float loudness; /* at the source; 1 is an ordinary noise */
    float range;    /* at which it has faded to nothing; post it to this area */
} lam_sound;

typedef struct lam_event {
    lam_name name; /* of the percept, the role, or the source whose goal it was */
    lam_agent subject;
    lam_vec2 position;
} lam_event;

typedef struct lam_finish {
    lam_name behavior;
    uint32_t result; /* a lam_result */
    uint32_t take;   /* of the request that this answers, or 0 */
} lam_finish;

/* An animation reached a marked frame, or the end of a clip. */
typedef struct lam_cue {
    lam_name name; /* "end" for the end */
    lam_name clip;
    lam_name channel;
    lam_name gesture; /* that the clip was chosen for, if any */
    uint32_t take;    /* of that gesture */
} lam_cue;

/* What a group, or the game, wants of an agent or of a group within it. Only `name` is needed. */
typedef struct lam_order {
    lam_name name; /* none withdraws the sender's order */
    lam_agent target;
    lam_vec2 position;
    lam_vec2 velocity;
    float radius;
    uint32_t tick; /* at which the target was there; now */
    /* Reports repeat it. Sent again with the same number, an order only gets a new target. Without
     * one it is always new, and gets no reports. */
    uint32_t number;
    lam_name role;   /* that it is given to */
    float urgency;   /* 0 to 1; at 1 no want of morale refuses it */
    bool remembered; /* the target is not sensed now */
    bool aimless;    /* it has no target or position */
} lam_order;

typedef struct lam_report {
    lam_name name;  /* "accepted", "done", "failed", "refused", or any other */
    lam_name order; /* that the sender was under, if any */
    uint32_t number;
    float amount;
} lam_report;

/* ---- Facts ---- */

/* What an agent knows of the foremost thing of one kind. A behavior can take any fact of this type
 * as its target. */
typedef struct lam_percept {
    bool visible; /* sensed now */
    bool known;   /* sensed now or remembered; if not, the rest is zero but for `awareness` */
    lam_agent agent;
    lam_vec2 position; /* last known */
    lam_vec2 velocity;
    float radius;
    float distance;  /* between centres */
    float age;       /* seconds since it was last sensed */
    float strength;  /* of the stimulus or memory */
    float awareness; /* 0 to 1 */
    float impact;    /* seconds until it touches the agent, or LAM_NEVER */
    uint32_t count;  /* how many things of this kind are known */
    /* When it was last sensed, or 0 if the writer does not say. Unlike `age`, this stays true
     * between the writer's updates. */
    uint32_t tick;
} lam_percept;

/* A time later than any that matters, yet finite. */
#define LAM_NEVER 1e9f

/* One known thing. A percept `rocks` may list them all in the fact `rocks.all`, of which the first
 * `rocks.count` are in use. */
typedef struct lam_track {
    lam_agent agent;
    lam_vec2 position;
    lam_vec2 velocity;
    float radius;
    float age;
    float impact;
} lam_track;

LAM_API const lam_table *lam_percept_table(void);
LAM_API const lam_table *lam_track_table(void);
LAM_API const lam_table *lam_request_table(void);

#endif
