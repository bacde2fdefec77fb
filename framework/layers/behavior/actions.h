/* The built-in actions, in the groups that their files define. */
#ifndef LAMINA_LAYERS_BEHAVIOR_ACTIONS_H
#define LAMINA_LAYERS_BEHAVIOR_ACTIONS_H

#include "form.h"

#include <lamina/core/agent.h>
#include <lamina/layers/behavior.h>

#include <string.h>

lam_status lami_register_moving_actions(lam_world *world);
lam_status lami_register_aiming_actions(lam_world *world);
lam_status lami_register_bark_action(lam_world *world);
lam_status lami_register_neural_action(lam_world *world);
lam_status lami_register_plain_actions(lam_world *world);
lam_status lami_register_racing_actions(lam_world *world);
lam_status lami_register_using_action(lam_world *world);
lam_status lami_register_steering_actions(lam_world *world);

static inline lam_status register_actions(lam_world *world, const lam_action_def *actions,
                                          uint32_t count) {
    lam_status status = LAM_OK;
    for (uint32_t i = 0; i < count && status == LAM_OK; i++) {
        status = lam_action_register(world, &actions[i]);
    }
    return status;
}

/* Starts a plan from the settings, or from zeros if there are none. */
static inline void copy_settings(void *copy, const lam_action_setup *setup, size_t size) {
    if (setup->settings) {
        memcpy(copy, setup->settings, size);
    }
}

/* A group has none, so only motion knows how far it has come. */
static inline bool has_body(const lam_self *self) {
    return self->body->radius > 0 || lam_agent_body(self->world, self->agent) != NULL;
}

/* To the nearest tick. */
static inline bool has_reached(const lam_self *self, float run, float seconds) {
    return run + self->tick_seconds / 2 > seconds;
}

static inline bool has_run_for(const lam_self *self, const lam_activity *activity, float seconds) {
    return has_reached(self, activity->seconds, seconds);
}

typedef struct wait_state {
    float extra; /* seconds */
} wait_state;

lam_result lami_wait(lam_self *self, const lam_activity *activity);

static inline bool has_waited(const lam_self *self, const lam_wait_def *plan,
                              const wait_state *state, float run) {
    return has_reached(self, run, plan->seconds + state->extra);
}

/* For a short wait on motion, which a slow stack would otherwise draw out or never see end. */
static inline lam_result look_again_next_tick(lam_self *self) {
    lam_self_sleep(self, 0);
    return LAM_RESULT_RUNNING;
}

/* News that is sent to a group or an area may be of another agent's entry of the same name. */
static inline bool is_own_news(const lam_self *self, const lam_message *message) {
    return message->to.audience == LAM_TO_AGENT && lam_agent_equal(message->to.agent, self->agent);
}

#endif
