/* How a pilot goes along a floor, and stays on it. */
#include "pilot.h"

/* The least room, in cells to each side, within which it tries to stop. */
static const float FINEST = 0.06f;

/* The furthest that it may safely come to rest on its floor, in one direction. */
static float brink(const jump_trip *trip, int32_t way, float wanted) {
    const lam_jumps *jumps = trip->jumps;
    const int32_t cells = jump_floor((wanted - trip->body.at.x) * (float)way) + 2;
    uint32_t site = trip->here;
    for (int32_t i = 0; i < cells && jump_walk(jumps, site, way) != JUMP_NO_SITE; i++) {
        site = jump_walk(jumps, site, way);
    }
    const bool walled = jump_side_of(jumps, site, way) == JUMP_WALL;
    return jumps->places[site].at.x +
           (float)way * (walled ? lam_max(0.5f - jumps->half.x, 0) : JUMP_BRINK);
}

float lami_jump_keep_on_floor(const jump_trip *trip, float x) {
    return lam_clamp(x, brink(trip, -1, x), brink(trip, 1, x));
}

/* The strongest press that keeps it to its pace. */
static uint32_t paced(const jump_trip *trip, int32_t way) {
    const uint32_t running = lami_jump_buttons(trip->jumps, way);
    const uint32_t presses[] = {running, running & ~trip->jumps->def.jumper.run};
    const float pace = trip->wish->pace;
    if (way == 0 || pace == 0 || pace >= 1 || trip->body.speed * (float)way < 0) {
        return running;
    }
    for (uint32_t i = 0; i < LAM_COUNT(presses); i++) {
        jump_trial ahead = trip->body;
        lami_jump_trial_step(&ahead, presses[i]);
        if (fabsf(ahead.speed) <= pace * trip->jumps->build.speed) {
            return presses[i];
        }
    }
    return trip->body.speed == 0 ? presses[1] : 0;
}

static uint32_t brake(jump_trial *trial) {
    trial->progress.stage = JUMP_STOPPING;
    return lami_jump_press(trial, &(lam_jump_recipe){.leap_count = 1});
}

/* A floor may end in spikes, which the body touches before its centre is at the brink. */
static bool can_stop_alive(const jump_trip *trip, uint32_t buttons) {
    jump_trial ahead = trip->body;
    const float stop = lami_jump_stopping_point(&ahead);
    const float margin = ahead.jumps->half.x + 2 * ahead.jumps->build.speed;
    if (brink(trip, -1, stop - margin) <= stop - margin &&
        brink(trip, 1, stop + margin) >= stop + margin) {
        return true;
    }
    do {
        lami_jump_trial_step(&ahead, buttons);
        buttons = brake(&ahead);
    } while (!ahead.progress.done && !ahead.dead && ahead.ticks < JUMP_MAX_TICKS);
    return !ahead.dead;
}

bool lami_jump_walk_to(jump_trip *trip, float x, float room) {
    const jump_build *build = &trip->jumps->build;
    /* One that has no braking to speak of has no short steps either. */
    const bool abrupt = build->braking[1][JUMP_SAMPLES] < build->speed;
    const float finest = abrupt ? lam_max(FINEST, 0.6f * build->speed) : FINEST;
    const float near = lam_max(room, finest);
    const float least = lam_min(lami_jump_keep_on_floor(trip, x - near),
                                lami_jump_keep_on_floor(trip, x + near) - 2 * finest);
    const float most = lam_max(lami_jump_keep_on_floor(trip, x + near),
                               lami_jump_keep_on_floor(trip, x - near) + 2 * finest);
    const int32_t way = lami_jump_steer(&trip->body, least, most);
    trip->move.buttons = paced(trip, way);
    const bool safe = can_stop_alive(trip, trip->move.buttons);
    trip->move.buttons = safe ? trip->move.buttons : brake(&trip->body);
    return (way == 0 || !safe) && fabsf(trip->body.speed) <= JUMP_HALTED * build->speed;
}
