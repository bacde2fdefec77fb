/* Units, buildings, deposits and beasts, drawn between the last two ticks. */
#ifndef RTS_VIEW_ACTORS_H
#define RTS_VIEW_ACTORS_H

#include "known.h"
#include "stage.h"

enum {
    ACTORS_CROWD = 250 /* on the screen, beyond which bars and flashes would hide the battle */
};

typedef struct actor_past {
    uint32_t id;
    lam_vec2 before, now;
    float health;
    float aim;             /* of a building's weapon */
    uint32_t hurt, struck; /* the ticks at which it last did */
} actor_past;

typedef struct actor {
    const known_thing *known;
    lam_vec2 place;
} actor;

typedef struct view_actors {
    actor_past past[GAME_SIDES][GAME_MAX_SLOTS];
    actor shown[(GAME_SIDES + 1) * GAME_MAX_SLOTS]; /* from the back to the front */
    uint32_t count;
    uint8_t walls[MODEL_MAX_SIDE + 2][MODEL_MAX_SIDE + 2]; /* by tile plus 1: the side plus 1 */
} view_actors;

void actors_watch(view_actors *actors, const game_session *game);

/* Lists those on the screen, for this frame. */
void actors_arrange(view_actors *actors, const view_stage *stage, const view_known *known);

lam_vec2 actors_place(const view_actors *actors, const view_stage *stage, const game_thing *thing);

void actors_draw(const view_actors *actors, const view_stage *stage);

/* A thing's full health, as far as the viewer can know it. */
float actors_full_health(const view_stage *stage, const game_thing *thing);

/* The pose in which a thing would be drawn if it were not animated. */
toy_pose actors_pose(const model_rules *rules, const game_thing *thing);

/* Whether units are drawn as tokens. */
bool actors_are_far(const view_stage *stage);

#endif
