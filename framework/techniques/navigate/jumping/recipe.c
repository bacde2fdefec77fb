/* Playing the game's step function, and the buttons that a recipe presses. */
#include "jump_graph.h"

#include <string.h>

/* Below this share of its top speed a body is at rest. */
static const float REST_SHARE = 0.02f;

/* Braking that would save less than this many cells would only turn the body round. */
static const float NOT_WORTH_BRAKING = 0.05f;

/* Cells to each side of a point that count as being at it. */
static const float NEAR_ENOUGH = 0.15f;

enum {
    PUSH_TICKS = 8,   /* in which a body that is free to move has begun to */
    COAST_TICKS = 60, /* after which one that is too slow to brake has stopped, as on ice */
};

static void read_pose(jump_trial *trial) {
    const lam_jumps *jumps = trial->jumps;
    const lam_jumper *jumper = &jumps->def.jumper;
    const lam_jump_pose pose = jumper->pose(jumper->user, trial->state.bytes);
    trial->at = jump_from_game(jumps, pose.position);
    trial->speed = (jumps->turned ? pose.velocity.y : pose.velocity.x) * jumps->build.per_velocity;
    trial->grounded = pose.grounded;
    /* The sum is NaN or infinite if any part is. */
    if (pose.dead || !isfinite(trial->at.x + trial->at.y + trial->speed)) {
        trial->dead = true;
        trial->at = isfinite(trial->at.x + trial->at.y) ? trial->at : trial->least;
        trial->speed = 0;
    }
}

void lami_jump_trial_begin(jump_trial *trial, const lam_jumps *jumps, const void *state) {
    *trial = (jump_trial){jumps, jumps->def.map};
    memcpy(trial->state.bytes, state, jumps->def.jumper.state_size);
    read_pose(trial);
    trial->least = trial->most = trial->at;
    trial->stops[0] = trial->stops[1] = trial->at.x;
}

bool lami_jump_trial_stand(jump_trial *trial, const lam_jumps *jumps, const void *map,
                           lam_jump_cell cell) {
    const lam_jumper *jumper = &jumps->def.jumper;
    jump_state state;
    memset(&state, 0, sizeof state);
    if (!jumper->stand(jumper->user, map, cell, state.bytes)) {
        return false;
    }
    lami_jump_trial_begin(trial, jumps, state.bytes);
    trial->map = map;
    return !trial->dead;
}

void lami_jump_trial_step(jump_trial *trial, uint32_t buttons) {
    const lam_jumper *jumper = &trial->jumps->def.jumper;
    const float was = trial->at.y;
    jumper->step(jumper->user, trial->map, trial->state.bytes, buttons);
    read_pose(trial);
    jump_take_in(trial, trial->at);
    trial->sink = trial->at.y - was;
    trial->ticks++;
    if (trial->steps) {
        (*trial->steps)++;
    }
}

uint32_t lami_jump_buttons(const lam_jumps *jumps, int32_t way) {
    const lam_jumper *jumper = &jumps->def.jumper;
    return way == 0 ? 0 : jumper->run | (way > 0 ? jumper->right : jumper->left);
}

float lami_jump_stopping_point(const jump_trial *trial) {
    const jump_build *build = &trial->jumps->build;
    const float *curve = build->braking[trial->grounded];
    const float share = fabsf(trial->speed) / build->speed * JUMP_SAMPLES;
    const int32_t sample = (int32_t)lam_min(share, JUMP_SAMPLES - 1);
    const float distance = lam_lerp(curve[sample], curve[sample + 1], share - (float)sample);
    return trial->at.x + (trial->speed < 0 ? -distance : distance);
}

int32_t lami_jump_steer(jump_trial *trial, float least, float most) {
    const float stop = lami_jump_stopping_point(trial);
    trial->stops[0] = lam_min(trial->stops[0], stop);
    trial->stops[1] = lam_max(trial->stops[1], stop);
    if (stop < least || stop > most) {
        return stop < least ? 1 : -1;
    }
    /* It keeps its speed up until it is there, unless that would have it brake in the next tick. */
    const float tick = 2 * trial->jumps->build.speed;
    return trial->at.x < least && stop + tick < most   ? 1
           : trial->at.x > most && stop - tick > least ? -1
                                                       : 0;
}

static int32_t steer_to(jump_trial *trial, float point) {
    const float near = lam_max(NEAR_ENOUGH, trial->jumps->build.speed * 0.6f);
    return lami_jump_steer(trial, point - near, point + near);
}

static bool is_held_up(const jump_trial *trial) {
    return trial->speed == 0 && trial->progress.ticks > PUSH_TICKS;
}

/* Whether the jump could as well be left until the next tick. */
static bool can_wait(jump_trial *trial, jump_takeoff takeoff, uint32_t running) {
    const lam_jumper *jumper = &trial->jumps->def.jumper;
    jump_trial ahead = *trial;
    lami_jump_trial_step(&ahead, running);
    bool can = ahead.grounded;
    if (!can && takeoff == JUMP_LATE) {
        lami_jump_trial_step(&ahead, running | jumper->jump);
        can = ahead.sink < 0;
    }
    jump_take_in(trial, ahead.least);
    jump_take_in(trial, ahead.most);
    return can && !ahead.dead;
}

/* For a takeoff at an edge, the mark is the centre of the floor's last place. */
static bool takes_off(jump_trial *trial, const lam_jump_leap *leap, int32_t way) {
    const lam_jumps *jumps = trial->jumps;
    const float past = (trial->at.x - leap->mark) * (float)way;
    if (leap->takeoff == JUMP_AT_MARK || leap->takeoff == JUMP_THROUGH) {
        return past >= 0 || is_held_up(trial);
    }
    /* A run may carry it over a small gap to other ground. */
    if (is_held_up(trial) || (trial->grounded && past > 1 + jumps->half.x)) {
        return true;
    }
    if (leap->takeoff == JUMP_FALL) {
        return !trial->grounded;
    }
    return past + jumps->build.speed >= 0 &&
           !can_wait(trial, (jump_takeoff)leap->takeoff, lami_jump_buttons(jumps, way));
}

static uint32_t fly(jump_trial *trial, const lam_jump_leap *leap) {
    const lam_jumper *jumper = &trial->jumps->def.jumper;
    const uint32_t tick = trial->progress.ticks;
    const int32_t way = tick < leap->turn ? steer_to(trial, leap->via)
                                          : lami_jump_steer(trial, leap->least, leap->most);
    const bool again = leap->again > 0 && tick >= leap->again && tick - leap->again < leap->hold;
    const bool drops = leap->takeoff == JUMP_THROUGH && !trial->progress.aloft;
    return lami_jump_buttons(trial->jumps, drops ? 0 : way) |
           (tick < leap->hold || again ? jumper->jump : 0) | (drops ? jumper->drop : 0);
}

static uint32_t stop(jump_trial *trial) {
    if (fabsf(lami_jump_stopping_point(trial) - trial->at.x) > NOT_WORTH_BRAKING) {
        return lami_jump_buttons(trial->jumps, trial->speed > 0 ? -1 : 1);
    }
    trial->progress.done = fabsf(trial->speed) <= REST_SHARE * trial->jumps->build.speed ||
                           trial->progress.ticks > COAST_TICKS;
    return 0;
}

static uint32_t walk(jump_trial *trial, const lam_jump_recipe *recipe) {
    const int32_t way = steer_to(trial, recipe->leaps[0].mark);
    const bool there = fabsf(trial->at.x - recipe->leaps[0].mark) < 0.5f;
    return way == 0 && there ? stop(trial) : lami_jump_buttons(trial->jumps, way);
}

static void enter(lam_jump_progress *progress, jump_stage stage) {
    progress->stage = (uint8_t)stage;
    progress->ticks = 0;
}

static uint32_t leap_on(jump_trial *trial, const lam_jump_recipe *recipe) {
    lam_jump_progress *progress = &trial->progress;
    const int32_t way = recipe->way < 0 ? -1 : 1;
    if (progress->stage == JUMP_BACKING) {
        const float stop_at = lami_jump_stopping_point(trial);
        const float rearmost = trial->speed * (float)way < 0 ? stop_at : trial->at.x;
        if ((rearmost - recipe->back) * (float)way > 0 && !is_held_up(trial)) {
            return lami_jump_buttons(trial->jumps, -way);
        }
        enter(progress, JUMP_RUNNING);
    }
    if (progress->stage == JUMP_FLYING && progress->aloft && trial->grounded) {
        const bool last = progress->leap + 1 >= recipe->leap_count;
        progress->leap = (uint8_t)(progress->leap + !last);
        enter(progress, last ? JUMP_STOPPING : JUMP_RUNNING);
    }
    const lam_jump_leap *leap = &recipe->leaps[progress->leap % LAM_JUMP_MAX_LEAPS];
    if (progress->stage == JUMP_RUNNING) {
        if (!takes_off(trial, leap, way)) {
            return lami_jump_buttons(trial->jumps, way);
        }
        enter(progress, JUMP_FLYING);
        progress->aloft = leap->takeoff == JUMP_FALL;
    }
    if (progress->stage != JUMP_FLYING) {
        return stop(trial);
    }
    progress->aloft = progress->aloft || !trial->grounded;
    return fly(trial, leap);
}

uint32_t lami_jump_press(jump_trial *trial, const lam_jump_recipe *recipe) {
    const uint32_t buttons = recipe->leap_count == 0 ? walk(trial, recipe) : leap_on(trial, recipe);
    trial->progress.ticks =
        (uint16_t)(trial->progress.ticks + (trial->progress.ticks < UINT16_MAX));
    return buttons;
}

lam_jump_recipe lami_jump_walking(const lam_jumps *jumps, uint32_t to) {
    return (lam_jump_recipe){.leaps = {{jumps->places[to].at.x}}};
}

uint32_t lam_jumps_press(const lam_jumps *jumps, const lam_jump_recipe *recipe,
                         lam_jump_progress *progress, const void *state) {
    jump_trial trial;
    lami_jump_trial_begin(&trial, jumps, state);
    trial.progress = *progress;
    const uint32_t buttons = lami_jump_press(&trial, recipe);
    *progress = trial.progress;
    return buttons;
}
