/* One agent that has only the motion layer, with the game writing its goals and moving its body. */
#ifndef TESTS_MOTION_RIG_H
#define TESTS_MOTION_RIG_H

#include "support/harness.h"

#include <lamina/core/fact.h>
#include <lamina/layers/motion.h>

/* The sources are "plan" and "reflex" for goals, "gunner" for aims, and "human" for the drive. */
enum {
    PLAN_PRIORITY = 10,
    GUNNER_PRIORITY = 20,
    HUMAN_PRIORITY = 50,
    REFLEX_PRIORITY = 90,
};

typedef struct motion_rig {
    /* Set before rig_open(). */
    lam_world_def world_def;
    lam_motion_def def; /* a walker or a thruster, with all its settings, if the body is to move */
    lam_body body;

    bool pinned; /* the body turns, but stays where it is */
    lam_world *world;
    lam_agent agent;
    int arrivals, stalls, warnings;
    lam_event event; /* the latest of either kind */
    lam_cause event_cause;
} motion_rig;

extern const lam_walker rig_legs;     /* for a radius of 0.4 */
extern const lam_thruster rig_engine; /* for a radius of 20 */

motion_rig rig_walker(void);
motion_rig rig_thruster(void);

/* The first makes only the world. The second is false if the archetype or agent is refused. */
bool rig_create_world(motion_rig *rig);
bool rig_spawn(motion_rig *rig);
void rig_open(motion_rig *rig);
void rig_close(motion_rig *rig);

void rig_goal(motion_rig *rig, const char *source, lam_goal goal);
void rig_aim(motion_rig *rig, lam_aim aim);

/* The first moves the body by the drive. The second steps the world and does so, again and again.
 */
void rig_move(motion_rig *rig, float seconds);
void rig_run(motion_rig *rig, float seconds);

bool rig_flag(const motion_rig *rig, const char *fact);
float rig_distance(const motion_rig *rig, lam_vec2 point);
lam_winner rig_winner(const motion_rig *rig, lam_signal signal);

#endif
