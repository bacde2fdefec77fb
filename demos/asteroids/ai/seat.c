/* From the world to the game: the human's controller goes in as one more source, and drive commands
 * and acts come out as controls.
 */
#include "minds.h"

#include <lamina/core/agent.h>
#include <lamina/core/fact.h>
#include <lamina/core/standard.h>
#include <lamina/layers/behavior.h>

#include <string.h>

/* Seconds before a near miss at which the evade reflex wakes. It leaves a human alone for longer.
 */
static const float PILOT_ALARM = 1.3f;
static const float ASSIST_ALARM = 0.55f;

static const char HUMAN[] = MINDS_HUMAN;

/* The signals and the source are the pilot's own and the values finite, so none of this can fail.
 */
static void take_seat(assembly *minds, const assembly_seat *seat) {
    lam_world *world = minds->world;
    const lam_agent ship = minds->ship;
    const float steer = model_lever(seat->controls.turn);
    const float throttle = model_lever(seat->controls.thrust);
    const uint32_t buttons =
        (seat->controls.fire ? BUTTON_FIRE : 0U) | (seat->controls.hyperspace ? BUTTON_JUMP : 0U);
    const int32_t rise = seat->assist ? 0 : RANK_HUMAN - RANK_ASSISTED_HUMAN;
    const lam_signal signals[] = {LAM_SIGNAL_STEER, LAM_SIGNAL_THROTTLE, LAM_SIGNAL_BUTTONS};
    const lam_write writes[] = {{LAM_PAYLOAD(steer), .priority = rise},
                                {LAM_PAYLOAD(throttle), .priority = rise},
                                {LAM_PAYLOAD(buttons), .priority = rise}};
    for (uint32_t i = 0; i < LAM_COUNT(signals); i++) {
        if (seat->human) {
            lam_signal_write(world, ship, signals[i], HUMAN, &writes[i]);
        } else {
            lam_signal_withdraw(world, ship, signals[i], HUMAN);
        }
    }
    lam_fact_set_float(world, ship, minds->alarm, seat->human ? ASSIST_ALARM : PILOT_ALARM);
}

static bool will_point_along(const assembly *minds, const lam_act *shot, float turn) {
    const float heading = lam_agent_body(minds->world, shot->agent)->heading +
                          turn * minds->ship_model.turn_rate * MODEL_TICK;
    return pilot_is_on_target(shot, heading);
}

static void carry_out(const assembly *minds, const lam_act *act, bool human,
                      game_controls *controls) {
    if (lam_agent_equal(act->agent, minds->ship) && !human) {
        if (lam_name_equal(act->name, lam_name_of("jump"))) {
            controls->ship.hyperspace = true;
        } else {
            controls->ship.fire = will_point_along(minds, act, controls->ship.turn);
        }
    }
    for (uint32_t kind = 0; kind < GAME_SAUCER_KINDS; kind++) {
        if (lam_agent_equal(act->agent, minds->flying[kind])) {
            controls->saucers[kind].fire = true;
            controls->saucers[kind].aim = lam_vec2_angle(act->direction);
        }
    }
}

static game_saucer_controls fly_saucer(const assembly *minds, game_saucer_kind kind) {
    const lam_agent saucer = minds->flying[kind];
    const lam_body *body = lam_agent_body(minds->world, saucer);
    if (!body) {
        return (game_saucer_controls){0};
    }
    const lam_vec2 velocity = lam_agent_drive(minds->world, saucer).velocity;
    return (game_saucer_controls){
        lam_vec2_scale(velocity, 1 / minds->saucer_models[kind].top_speed), body->heading};
}

lam_status assembly_think(assembly *minds, const assembly_seat *seat, game_controls *controls,
                          lam_error *error) {
    if (lam_agent_exists(minds->world, minds->ship)) {
        take_seat(minds, seat);
    }
    const lam_status status = lam_world_step(minds->world);
    const lam_drive drive = lam_agent_drive(minds->world, minds->ship);
    controls->ship =
        (game_ship_controls){drive.throttle, drive.steer, (drive.buttons & BUTTON_FIRE) != 0,
                             (drive.buttons & BUTTON_JUMP) != 0};
    for (uint32_t kind = 0; kind < GAME_SAUCER_KINDS; kind++) {
        controls->saucers[kind] = fly_saucer(minds, kind);
    }
    for (lam_act act; lam_world_next_act(minds->world, &act);) {
        carry_out(minds, &act, seat->human, controls);
    }
    return lam_world_pass_error(minds->world, status == LAM_FAILED ? LAM_OK : status, error);
}

static bool human_wins(const assembly *minds, lam_signal signal) {
    union {
        float lever;
        uint32_t buttons;
    } value;
    const lam_winner winner =
        lam_signal_read(minds->world, minds->ship, signal, LAM_PAYLOAD(value));
    return winner.source && strcmp(winner.source, HUMAN) == 0;
}

/* Only a human writes the buttons, so they tell who has the seat. */
bool assembly_is_assisting(const assembly *minds) {
    return human_wins(minds, LAM_SIGNAL_BUTTONS) &&
           !(human_wins(minds, LAM_SIGNAL_STEER) && human_wins(minds, LAM_SIGNAL_THROTTLE));
}

const char *assembly_behavior(const assembly *minds, uint32_t thing_id) {
    const lam_agent agent = assembly_agent(minds, thing_id);
    if (lam_agent_equal(agent, minds->ship) && human_wins(minds, LAM_SIGNAL_BUTTONS) &&
        !assembly_is_assisting(minds)) {
        return HUMAN;
    }
    const char *mover = lam_behavior_winner(minds->world, agent, LAM_CHANNEL_MOVE);
    return *mover ? mover : lam_behavior_winner(minds->world, agent, LAM_CHANNEL_ACT);
}
