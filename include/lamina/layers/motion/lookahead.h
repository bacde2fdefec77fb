/* Looking ahead in the motion layer, for a vehicle that is worked by buttons. The model says how
 * the game would answer each press; the layer keeps a plan for each agent, checks it in every tick,
 * saves it and draws it. docs/lookahead.md has the whole account.
 *
 *     static bool pose(lam_self *self, const lam_vehicle *vehicle, lam_lookahead_problem *problem,
 *                      lam_lookahead_plan *plan) {
 *         crossing *road = read_percepts(self, vehicle);
 *         *problem = (lam_lookahead_problem){&road->me, road, hop, hops, to_go, cell, sit};
 *         return true;
 *     }
 *
 *     lam_vehicle_register(world, &(lam_vehicle_def){
 *         .name = "frog", .controls = LAM_CONTROL_BUTTONS, .handling = frog_handling,
 *         .foresight = {pose, sizeof(frog)}});
 *
 * In a file:  motion: {model: frog, lookahead: {horizon: 2, linger: 0.5}}
 *
 * Such an archetype's motion runs on the game's thread, in every tick.
 */
#ifndef LAMINA_LAYERS_MOTION_LOOKAHEAD_H
#define LAMINA_LAYERS_MOTION_LOOKAHEAD_H

#include <lamina/core/self.h>
#include <lamina/techniques/navigate/lookahead.h>

struct lam_vehicle;

/* A part of lam_vehicle_def. */
typedef struct lam_vehicle_foresight {
    /* Fills in the zeroed problem from what the agent knows. What that points to must last until
     * the model's `drive` returns. The plan is stale already if the goal has a new source or kind,
     * and may be made so. False, where too little is known, drops the plan. */
    bool (*pose)(lam_self *self, const struct lam_vehicle *vehicle, lam_lookahead_problem *problem,
                 lam_lookahead_plan *plan);
    size_t state_size;
} lam_vehicle_foresight;

/* A part of lam_motion_def. They are as in lam_lookahead_effort, but that times are seconds. */
typedef struct lam_motion_lookahead_def {
    float horizon; /* 1.5 */
    float linger;  /* 0.5 */
    float rethink; /* 0.1 */
    float greed;
    uint32_t budget, burst;
    uint32_t states; /* as in lam_lookahead_def; an archetype's agents share them */
} lam_motion_lookahead_def;

/* The fact `outlook`: how the plan stands. All are false without a plan. */
typedef struct lam_outlook {
    bool arrives; /* at the goal, and it is safe to stay */
    bool safe;    /* it ends somewhere safe, whether or not it arrives */
    bool blocked; /* it is safe, but no way on was found */
    bool trapped; /* nothing safe was found */
} lam_outlook;

LAM_API const lam_table *lam_outlook_table(void);

#endif
