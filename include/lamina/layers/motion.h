/* The motion layer answers "how do I get there?". It reads the signals "move" and "aim", and writes
 * drive commands through a vehicle model. docs/motion.md has the whole account.
 *
 *     const lam_motion_def engine = {
 *         .model = "thruster",
 *         .settings = &(lam_thruster){.top_speed = 240, .thrust = 480, .reverse = 480, .drag = 80},
 *     };
 *     lam_archetype ship = lam_archetype_create(
 *         world, &(lam_archetype_def){.name = "ship", .layers = {lam_motion_use(&engine)}});
 *     ...
 *     lam_drive drive = lam_agent_drive(world, agent);
 *
 * Its sources are named "motion". A command has the priority of the goal that it serves, and
 * steering for an aim has the aim's. A thruster has one nose for both: the aim gets it unless the
 * goal outranks the aim. With neither signal, the layer writes nothing.
 *
 * It posts LAM_TOPIC_ARRIVED once for each arrival, and LAM_TOPIC_STUCK once each time that the
 * agent gets nowhere although its drive is winning. The bool facts `arrived` and `stuck` stay true
 * for as long as each lasts.
 *
 * The trait `speed`, where it is above zero, replaces the vehicle's top speed for one agent.
 * `agility` multiplies a walker's acceleration.
 */
#ifndef LAMINA_LAYERS_MOTION_H
#define LAMINA_LAYERS_MOTION_H

#include <lamina/core/archetype.h>
#include <lamina/core/layer.h>
#include <lamina/core/standard.h>
#include <lamina/layers/motion/avoidance.h>
#include <lamina/layers/motion/car.h>
#include <lamina/layers/motion/jumping.h>
#include <lamina/layers/motion/lookahead.h>
#include <lamina/layers/motion/march.h>
#include <lamina/layers/motion/navigation.h>
#include <lamina/techniques/steer/thruster.h>
#include <lamina/techniques/steer/walker.h>

/* Looking ahead, for a thruster among moving hazards (techniques/steer/dodge.h). Each command for a
 * goal is first flown through a forecast, and changed if it would leave too little room. A
 * LAM_GOAL_DODGE then asks for nothing more: the agent slows down, keeps its aim, and takes from a
 * lower source, such as a human, only the controls that it needs. The bool fact `trapped` says that
 * no manoeuvre avoids a collision. */
typedef struct lam_dodging_def {
    const char *forecast; /* a fact that is a lam_forecast; it does not look ahead */
    const char *shield;   /* a float fact: seconds for which nothing can hurt the agent; none */
    float horizon;        /* seconds, up to 10; 1.3 */
    float room;           /* the gap that it likes to keep; its radius */
} lam_dodging_def;

typedef struct lam_motion_def {
    /* "walker" (the default) writes velocity and steer. "thruster" writes throttle and steer.
     * "jumper" writes buttons: see motion/jumping.h. "car" writes steer, throttle and buttons: see
     * motion/car.h. For a game's own, see motion/vehicle.h. */
    const char *model;

    /* The model's own: a lam_walker or a lam_thruster. NULL or zero gives these defaults.
     *
     *                  top_speed          turn_rate      acceleration, thrust
     *     walker       8 radii a second   4 pi a second  top speed in 0.25 s
     *     thruster     8 radii a second   pi a second    top speed in 0.5 s, against the drag
     */
    const void *settings;

    float interval; /* seconds between updates; every tick */

    /* Seconds over which a small correction is spread; 0.05, and never less than the interval. A
     * game that moves its bodies every tick may set one tick, for the sharpest aim. */
    float response;

    /* Seconds without progress before an agent is stuck, on top of its time to stop; 1. */
    float patience;

    lam_wander_def wander;
    lam_dodging_def dodging;
    lam_navigate_def navigate;
    lam_avoid_def avoid;
    const lam_squad_def *formation;     /* for a group: its members march in it */
    bool marches;                       /* it takes a slot in its group's formation */
    int32_t march_priority;             /* of that slot as a goal; 0, below every behavior */
    lam_motion_lookahead_def lookahead; /* for a model that has foresight */
} lam_motion_def;

LAM_API const lam_layer_def *lam_motion_layer(void);

/* For an archetype's `layers`. NULL gives a default walker. */
LAM_API lam_layer_use lam_motion_use(const lam_motion_def *def);

#endif
