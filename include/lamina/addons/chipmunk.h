/* Links a world to a Chipmunk2D space: bodies in, drive out, shapes as walls, contacts as messages.
 * The game keeps the space, its bodies, their user data and its collision handlers.
 *
 *     lam_chipmunk *link = lam_chipmunk_create(world, &(lam_chipmunk_def){.space = space});
 *     const lam_walls walls = lam_chipmunk_walls(link);
 *     lam_world_set_walls(world, &walls);
 *     lam_chipmunk_attach(link, bob, body);
 *     while (playing) {
 *         lam_chipmunk_read_bodies(link);
 *         lam_world_step(world);
 *         lam_chipmunk_drive_walker(link, bob, &legs);
 *         cpSpaceStep(space, lam_world_tick_seconds(world));
 *         lam_chipmunk_post_contacts(link);
 *     }
 *
 * Call these on the game's thread, between ticks. A failure's reason is in lam_world_error(). No
 * value on which Chipmunk would abort is passed to it. docs/chipmunk.md has the whole account.
 */
#ifndef LAMINA_ADDONS_CHIPMUNK_H
#define LAMINA_ADDONS_CHIPMUNK_H

#include <lamina/core/world.h>
#include <lamina/techniques/steer/thruster.h>
#include <lamina/techniques/steer/walker.h>

struct cpArbiter;
struct cpBody;
struct cpSpace;

typedef struct lam_chipmunk lam_chipmunk;

typedef struct lam_chipmunk_def {
    struct cpSpace *space; /* may be given later */
    /* Shapes in any of these filter categories are walls, moving ones too. Otherwise the shapes of
     * static bodies are. A sensor never is. */
    uint32_t wall_categories;
} lam_chipmunk_def;

/* A world has one link at most, and destroys it with itself. NULL on failure. */
LAM_API lam_chipmunk *lam_chipmunk_create(lam_world *world, const lam_chipmunk_def *def);

/* For a space that was rebuilt; NULL for none. It detaches every body without looking at it, so the
 * old ones may be freed already. Call it after cpSpaceUseSpatialHash() too. Agents that still touch
 * once attached again are not told twice. */
LAM_API void lam_chipmunk_set_space(lam_chipmunk *link, struct cpSpace *space);

/* Pairs an agent with a body of the space, in place of any that it had. A NULL body detaches it, as
 * removing the agent does. Do one or the other for a body that is freed, before the link is next
 * used. Refuses a group, a body outside the space, and a body that another agent has. */
LAM_API lam_status lam_chipmunk_attach(lam_chipmunk *link, lam_agent agent, struct cpBody *body);

/* NULL, or a null handle, if it is not attached. */
LAM_API struct cpBody *lam_chipmunk_body(const lam_chipmunk *link, lam_agent agent);
LAM_API lam_agent lam_chipmunk_agent(const lam_chipmunk *link, const struct cpBody *body);

/* Gives each attached agent its body's position, velocity, heading and spin. One whose numbers the
 * world refuses keeps its last; the rest are still read, and the first failure is returned. */
LAM_API lam_status lam_chipmunk_read_bodies(lam_chipmunk *link);

/* Carry out an agent's winning drive for one tick, by setting its body's velocity and spin to those
 * of the vehicle's own step function. They refuse a static body and a vehicle with bad numbers. */
LAM_API lam_status lam_chipmunk_drive_thruster(lam_chipmunk *link, lam_agent agent,
                                               const lam_thruster *thruster);
LAM_API lam_status lam_chipmunk_drive_walker(lam_chipmunk *link, lam_agent agent,
                                             const lam_walker *walker);

/* Walls that follow the link from space to space. Worker threads may ask at once, while nothing
 * changes the space. They see a shape where it was last stepped or reindexed. Each shape lists its
 * own faces, a curve as chords within 0.5% of the narrower side of the rectangle asked about. */
LAM_API lam_walls lam_chipmunk_walls(lam_chipmunk *link);

/* Call it after each cpSpaceStep(). It posts a lam_contact on LAM_TOPIC_CONTACT to each attached
 * agent that has met another body, and one with `ended` when they part. All bodies with no agent
 * count as one wall. Messages go in the order of the agent's index, then of the other's. Who
 * touches whom is part of the world's hash and snapshots. */
LAM_API lam_status lam_chipmunk_post_contacts(lam_chipmunk *link);

/* Chipmunk keeps no record of a sensor's contacts, or of those that a handler rejects. Call this
 * from a `preSolve` handler to have them posted too, with no impulse. */
LAM_API lam_status lam_chipmunk_note_contact(lam_chipmunk *link, const struct cpArbiter *arbiter);

#endif
