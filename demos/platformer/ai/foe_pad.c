/* The motion model "pad": a goal becomes the direction buttons of whatever walks or flies. */
#include "foes.h"

#include <lamina/layers/motion/vehicle.h>

/* Seconds' worth of its speed that a body slides on for, once it lets go. */
static float slide_of(const foe_self *foe) {
    const float grip = foe->thing->body.grounded ? foe->mover->grip : foe->mover->air_grip;
    return grip > 0 ? (1 - grip) / grip / MODEL_TICK_RATE : 0;
}

static lam_handling handling(lam_self *self, const lam_vehicle *vehicle) {
    const foe_self foe = foe_of(vehicle->user, self);
    return foe.thing ? (lam_handling){foe.mover->run, .lag = slide_of(&foe) + vehicle->response}
                     : (lam_handling){0};
}

static uint32_t press(float wanted, float least, uint32_t less, uint32_t more) {
    return wanted > least ? more : wanted < -least ? less : 0;
}

static void drive(lam_self *self, const lam_vehicle *vehicle, const lam_course *course,
                  lam_vehicle_command *command) {
    const foe_self foe = foe_of(vehicle->user, self);
    if (!foe.thing) {
        return;
    }
    const model_body *body = &foe.thing->body;
    const lam_goal *goal = vehicle->goal;
    const bool runs =
        lam_or_default(goal->pace, 1) * foe.mover->run > (foe.mover->walk + foe.mover->run) / 2;
    lam_vec2 wanted = course->velocity;
    float least = foe.mover->walk / 4;
    if (goal->kind == LAM_GOAL_ARRIVE) {
        /* A button is down or up, so it arrives on each axis by letting go in time. */
        const lam_vec2 rest = lam_vec2_advance(body->position, body->velocity, slide_of(&foe));
        const float stride = (runs ? foe.mover->run : foe.mover->walk) / MODEL_TICK_RATE;
        wanted = lam_vec2_subtract(goal->position, rest);
        least = lam_max(goal->distance, stride * 0.6f);
    }
    uint32_t buttons = press(wanted.x, least, GAME_LEFT, GAME_RIGHT);
    if (foe.mover->gravity == 0) {
        buttons |= press(wanted.y, least, GAME_UP, GAME_DOWN);
    }
    if (buttons) {
        buttons |= runs ? GAME_RUN : 0;
    } else if (course->facing.x * (float)body->facing < 0) {
        /* A tap turns it round. */
        buttons = press(course->facing.x, 0, GAME_LEFT, GAME_RIGHT);
        command->aiming = LAM_CONTROL_BUTTONS;
    }
    command->drive.buttons = buttons;
}

lam_status foe_wire_pad(assembly *minds) {
    const lam_vehicle_def pad = {"pad", LAM_CONTROL_BUTTONS, .handling = handling, .drive = drive,
                                 .user = minds};
    return lam_vehicle_register(minds->world, &pad);
}
