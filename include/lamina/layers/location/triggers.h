/* Trigger regions tell of the bodies that enter and leave them.
 *
 *     lam_trigger_add(world, &(lam_trigger_def){
 *         "vault", .center = {40, 8}, .size = {6, 4}, .tags = "player", .once = true});
 *     for (lam_crossing crossing; lam_trigger_next_crossing(world, &crossing);) { ... }
 *
 * A machine can say `on: entered.vault`, and a question {"inside", .trigger = "vault"} gives a
 * fact. A body needs no layers. It is taken to move in a straight line from tick to tick, so no
 * speed skips a region. Each entering that is told of is followed by exactly one leaving, be it by
 * moving, by losing the tag, or by the removal of the body or the region.
 */
#ifndef LAMINA_LAYERS_LOCATION_TRIGGERS_H
#define LAMINA_LAYERS_LOCATION_TRIGGERS_H

#include <lamina/base/draw.h>
#include <lamina/base/names.h>
#include <lamina/core/handles.h>

enum {
    LAM_MAX_TRIGGER_CORNERS = 32,
    LAM_MAX_CARRIED_TRIGGERS = 64, /* regions of one archetype */
};

/* The topics that agents hear, each with a lam_event: the region's name, the body, and where. */
#define LAM_ENTERED_TOPIC "entered"
#define LAM_LEFT_TOPIC "left"

/* The game's, with a lam_crossing. */
#define LAM_CROSSING_TOPIC "crossing"

typedef enum lam_tell {
    LAM_TELL_BODY = 1,
    LAM_TELL_CARRIER = 2,
    LAM_TELL_GAME = 4,
    LAM_TELL_ALL = 8,     /* every agent that subscribes */
    LAM_TELL_NOBODY = 16, /* it serves only questions */
} lam_tell;

/* Give one of `radius`, `size` and `corners`. In an archetype's `triggers`, each agent carries its
 * own, and `center` counts from its body. */
typedef struct lam_trigger_def {
    const char *name; /* the game's regions may share one */
    lam_vec2 center;
    float radius;
    lam_vec2 size;
    const lam_vec2 *corners; /* from the centre, either way round; it may be concave */
    uint32_t corner_count;

    const char *tags; /* only bodies with any of these; all */
    uint32_t team;    /* only bodies of this team; all */
    bool touch;       /* a body is inside while any part of it is, not just its centre */
    bool turns;       /* with its carrier's heading */

    /* These silence an entering and its leaving, but change no answer to a question. A body that is
     * still inside when a cooldown ends is told of then. */
    bool once;
    float cooldown; /* seconds from one entering to the next */
    bool each;      /* they count for each body apart */

    uint32_t tells; /* lam_tell bits; the body, and its carrier or else the game */
    uint64_t id;    /* the game's own, for its crossings */
} lam_trigger_def;

/* Never used again within a world, and good across a save. */
typedef struct lam_trigger {
    uint32_t id; /* 0 is none */
} lam_trigger;

typedef struct lam_crossing {
    lam_name name;
    lam_agent agent;     /* it may be gone */
    lam_agent carrier;   /* or null */
    lam_trigger trigger; /* or none, if it is carried */
    uint64_t id;         /* the region's */
    uint64_t agent_id;   /* as it was on entering */
    lam_vec2 position;   /* of the body, when that was noticed */
    bool entered;        /* or else left */
} lam_crossing;

/* These take effect in the next tick. Regions are state, so a restore brings back the snapshot's.
 * The first gives none on failure. A region that is moved sweeps nothing on its way. */
LAM_API lam_trigger lam_trigger_add(lam_world *world, const lam_trigger_def *def);
LAM_API lam_status lam_trigger_move(lam_world *world, lam_trigger trigger, lam_vec2 center);
LAM_API lam_status lam_trigger_remove(lam_world *world, lam_trigger trigger);

/* Takes the oldest crossing. They wait until they are taken, as acts do. */
LAM_API bool lam_trigger_next_crossing(lam_world *world, lam_crossing *crossing);

/* Whether the agent was inside any region of that name in the last tick. */
LAM_API bool lam_agent_is_inside(const lam_world *world, lam_agent agent, const char *trigger);

/* The agent's next move is a jump, which crosses no region and lays no trail on its way. */
LAM_API lam_status lam_agent_teleported(lam_world *world, lam_agent agent);

/* Draws the game's regions. lam_agent_draw() shows those that an agent carries. */
LAM_API void lam_triggers_draw(const lam_world *world, const lam_draw *draw);

#endif
