/* A vehicle model turns a wanted velocity and facing into drive commands. The thruster and the
 * walker use this interface, as a game's own do.
 *
 *     static lam_handling lift_handling(lam_self *self, const lam_vehicle *vehicle) {
 *         return (lam_handling){.speed = 2, .lag = vehicle->response};
 *     }
 *
 *     static void lift_drive(lam_self *self, const lam_vehicle *vehicle, const lam_course *course,
 *                            lam_vehicle_command *command) {
 *         command->drive.throttle = course->velocity.y / 2;
 *     }
 *
 *     lam_vehicle_register(world, &(lam_vehicle_def){
 *         .name = "lift", .controls = LAM_CONTROL_THROTTLE,
 *         .handling = lift_handling, .drive = lift_drive});
 */
#ifndef LAMINA_LAYERS_MOTION_VEHICLE_H
#define LAMINA_LAYERS_MOTION_VEHICLE_H

#include <lamina/core/self.h>
#include <lamina/core/standard.h>
#include <lamina/layers/motion/lookahead.h>
#include <lamina/techniques/steer/crowd.h>
#include <lamina/techniques/steer/thruster.h>

/* The drive signals, one bit each. */
typedef enum lam_control {
    LAM_CONTROL_STEER = 1,
    LAM_CONTROL_THROTTLE = 2,
    LAM_CONTROL_VELOCITY = 4,
    LAM_CONTROL_BUTTONS = 8,
} lam_control;

/* One agent's vehicle, for the length of a call. */
typedef struct lam_vehicle {
    const void *plan;     /* what the model's `bind` filled in */
    void *state;          /* this agent's; NULL if the model has none */
    void *user;           /* the model's */
    const lam_goal *goal; /* LAM_GOAL_NONE where there is only an aim */
    float speed;          /* the `speed` trait; 0 for the model's own */
    float interval;       /* seconds for which the command will stand */
    float response;       /* the layer's setting; at least the interval */
    bool driving;         /* the last update had a goal, and its command won */
    /* In `drive`, for an agent in a crowd: what the layer will hold the command's velocity to. A
     * model that remembers its command passes it through lam_crowd_limit() first, and sets
     * `limited`. Or NULL. */
    const lam_crowd_limits *limits;
} lam_vehicle;

/* Zeroed before each call. */
typedef struct lam_vehicle_command {
    lam_drive drive;
    /* The lam_control bits that serve the course's facing. They get the aim's priority and cause,
     * and without a goal only they are written. */
    uint32_t aiming;
    bool limited; /* its velocity has been through lam_crowd_limit() already */
    /* For LAM_GOAL_LANE, which has no course: the velocity by which to judge whether it is stuck.
     */
    lam_vec2 wanted;
    /* With tracing, the lam_control bits for which the model has a reason of its own, such as a
     * corner to brake for. They get `cause` in place of the goal's, which is `self->cause`. */
    uint32_t explained;
    lam_cause cause;
} lam_vehicle_command;

typedef struct lam_vehicle_def {
    const char *name;
    uint32_t controls;      /* the lam_control bits that it writes */
    size_t plan_size;       /* bytes of settings that an archetype's agents share */
    const lam_table *state; /* of each agent, zero at first, hashed and saved; NULL for none */

    /* Optional. Checks lam_motion_def's `settings`, which may be NULL, and fills the zeroed plan.
     * It may bind facts and resources. */
    void (*bind)(lam_builder *builder, const void *settings, void *plan);

    /* These two run on worker threads, unless `bind` calls lam_builder_serial(). Either may call
     * lam_self_fail(). `handling` is asked first, and only with a goal or in a crowd. */
    lam_handling (*handling)(lam_self *self, const lam_vehicle *vehicle);
    void (*drive)(lam_self *self, const lam_vehicle *vehicle, const lam_course *course,
                  lam_vehicle_command *command);
    void *user;

    /* Optional, and needed for dodging: the thruster that the vehicle moves like. */
    lam_thruster (*thruster)(const lam_self *self, const lam_vehicle *vehicle);

    const lam_form *form; /* reads its settings from a file, where they stand among the layer's */

    /* Optional. Runs ahead of every layer's `bind`, to declare facts that other layers read. */
    void (*declare)(lam_builder *builder, const void *settings, void *plan);

    /* Optional, from lam_agent_draw(). */
    void (*draw)(const lam_view *view, const void *plan, const void *state, const lam_draw *draw);

    /* Optional: see lookahead.h. The command then comes to `drive`, which may be left out, with the
     * plan's buttons in it. */
    lam_vehicle_foresight foresight;

    /* Optional: rows for a tool (core/outline.h). */
    void (*outline)(const lam_view *view, const void *plan, const void *state,
                    const lam_outline *rows);
} lam_vehicle_def;

/* Keeps a copy, for the archetypes made afterwards. A built-in name may be replaced. */
LAM_API lam_status lam_vehicle_register(lam_world *world, const lam_vehicle_def *def);

#endif
