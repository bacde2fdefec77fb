/* Jumping, for a game that is seen from the side. The world holds a jump graph for each ability,
 * and the model "jumper" turns an agent's goals into the game's buttons by following one.
 * docs/jumping.md has the whole account.
 *
 *     lam_jumping_add(world, &(lam_jumping_def){"frog", frog_graph, recall_frog});
 *     const lam_motion_def legs = {.model = "jumper", .settings = &(lam_jumper_settings){"frog"}};
 *     ...
 *     step(NULL, &level, &frog, lam_agent_drive(world, agent).buttons);
 *     lam_jumps_change(lam_jumping_graph(world, "frog"), brick, brick);
 *
 * A tick of the world must be one call of the jumper's `step`. A graph is built and mended only
 * where its agents' searches lead, so one that nobody uses costs no time.
 */
#ifndef LAMINA_LAYERS_MOTION_JUMPING_H
#define LAMINA_LAYERS_MOTION_JUMPING_H

#include <lamina/core/handles.h>
#include <lamina/techniques/navigate/jumps.h>

/* The kind of the world resources that are jump graphs. */
#define LAM_JUMPING_KIND "jump graph"

typedef struct lam_jumping_def {
    const char *name;    /* of the ability */
    lam_jumps_def graph; /* its allocator is the world's */

    /* Fills the zeroed state with an agent's own, as the game's last tick left it. `user` is the
     * jumper's. It runs on the game's thread. False if there is none: the agent presses nothing. */
    bool (*recall)(const void *user, const lam_world *world, lam_agent agent, void *state);

    uint32_t budget; /* calls of `step` in a tick, for building and mending; 4,000 */
} lam_jumping_def;

/* Add it before the archetypes that use it. The world owns the graph, and hashes and saves it. The
 * map and the characters are the game's, which restores them first. */
LAM_API lam_status lam_jumping_add(lam_world *world, const lam_jumping_def *def);

/* NULL if there is none. Between ticks the game may change, mend or reset it. */
LAM_API lam_jumps *lam_jumping_graph(const lam_world *world, const char *name);

/* The `settings` of the model "jumper". Its agents have the bool fact `leaping`, which holds from
 * the start of a run-up until the landing. */
typedef struct lam_jumper_settings {
    const char *graph;
} lam_jumper_settings;

#endif
