/* The stages of a march: scouting, marching, and the halt. */
#include "parts.h"

/* A way that grows slowly, as behind a leader, is not waited for beyond this. */
static const float SCOUTING_SECONDS = 0.25f;

/* While slots are hurrying to form again, the front slows to no less than this share of its pace,
 * which it reaches when one is so many steps behind. */
static const float REFORMING_PACE = 0.4f;
static const float REFORMING_STEPS = 2;

/* The front slows for the end of the way as if top speed took this long to shed, so that bodies
 * with weight do not run past their slots. */
static const float BRAKING_SECONDS = 0.75f;

/* In steps: the last of the way, which says what "the way that it came" is. */
static const float APPROACH = 2;

/* A row that faces within about a degree of the rest is dressed. */
static const float DRESSED_COSINE = 0.9998f;

/* The direction of the way between two distances along it; or, if those are too near each other to
 * tell, that in which the formation faces already. */
static lam_vec2 bearing(const lam_formation *formation, float from, float to) {
    const lam_formation_state *state = formation->state;
    if (state->crumb_count > 1) {
        const lam_vec2 chord =
            lam_vec2_subtract(lami_way_point(formation, to), lami_way_point(formation, from));
        if (lam_vec2_length(chord) > state->step / 2) {
            return lam_vec2_normalize(chord);
        }
    }
    return formation_is_zero(state->facing) ? lam_vec2_make(1, 0) : state->facing;
}

lam_status lam_formation_begin(const lam_formation *formation, lam_error *error) {
    const lam_status status = lami_deal_review(formation, error);
    if (status != LAM_OK || formation->member_count == 0) {
        return status;
    }
    if (formation->state->stage == LAM_FORMATION_MARCHING && !formation->state->stuck) {
        lami_way_cut(formation);
    } else {
        lami_way_restart(formation);
    }
    return LAM_OK;
}

static void set_facing(const lam_formation *formation, lam_vec2 facing) {
    lam_formation_state *state = formation->state;
    facing = formation_is_sound(facing) ? lam_vec2_normalize(facing) : lam_vec2_make(0, 0);
    const bool differs = facing.x != state->wanted_facing.x || facing.y != state->wanted_facing.y;
    state->wanted_facing = facing;
    if (differs && state->stage == LAM_FORMATION_HALTED) {
        state->stage = LAM_FORMATION_MARCHING;
        state->arrived = false;
    }
}

void lam_formation_finish(const lam_formation *formation, lam_vec2 facing) {
    if (!lami_way_exists(formation)) {
        return;
    }
    lam_formation_state *state = formation->state;
    set_facing(formation, facing);
    if (state->finished) {
        return;
    }
    /* The front goes on past the end, so that the middle comes to rest there. */
    const lam_crumb last = *formation_last_crumb(formation);
    const lam_vec2 onward = bearing(formation, last.along - APPROACH * state->step, last.along);
    const float beyond = lami_way_clear(formation, last.position, onward, lam_max(state->nose, 0));
    state->finished = true;
    state->blocked = false;
    state->goal = lam_plane_wrap(formation_plane(formation), last.position);
    state->approach = onward;
    if (beyond > 0) {
        lami_way_extend(formation, onward, beyond);
    }
}

lam_status lam_formation_halt(const lam_formation *formation, lam_vec2 facing, lam_error *error) {
    const lam_status status = lami_deal_review(formation, error);
    if (status != LAM_OK || formation->member_count == 0) {
        return status;
    }
    lam_formation_state *state = formation->state;
    if (state->stage == LAM_FORMATION_IDLE || state->stage == LAM_FORMATION_SCOUTING) {
        lami_way_restart(formation);
    } else if (state->stage == LAM_FORMATION_MARCHING && !state->halting) {
        lami_way_cut(formation);
        const float end = formation_last_crumb(formation)->along;
        state->goal = lam_plane_wrap(formation_plane(formation),
                                     lami_way_point(formation, end - state->nose));
        state->approach = state->facing;
        state->finished = true;
    }
    lam_formation_finish(formation, facing);
    state->halting = true;
    return LAM_OK;
}

static bool has_scouted(const lam_formation *formation, float seconds) {
    lam_formation_state *state = formation->state;
    state->scouted += seconds;
    return state->finished || state->blocked || lam_formation_wanted(formation) == 0 ||
           (state->scouted >= SCOUTING_SECONDS &&
            formation_last_crumb(formation)->along > state->step);
}

static void set_out(const lam_formation *formation, formation_file *file) {
    lam_formation_state *state = formation->state;
    state->facing = bearing(formation, 0, APPROACH * state->step);
    lami_way_lay_behind(formation, state->facing);
    state->front = lam_min(state->nose, formation_last_crumb(formation)->along);
    state->stage = LAM_FORMATION_MARCHING;
    lami_deal(formation, true, file);
}

/* ---- The halt ---- */

static bool is_dressed(const lam_formation *formation, const formation_file *file,
                       lam_vec2 facing) {
    const float tail = file->members[file->count - 1]->kept.along;
    bool dressed = tail >= formation->crumbs[0].along;
    const uint32_t last = lami_way_stretch(formation, formation->state->front);
    for (uint32_t i = lami_way_stretch(formation, tail) - 1; dressed && i <= last; i++) {
        dressed = lam_vec2_dot(lami_room_direction(formation, i), facing) >= DRESSED_COSINE;
    }
    return dressed;
}

/* Makes the way a straight one through the goal, if the slots fit on that. */
static bool straighten(const lam_formation *formation, lam_vec2 facing) {
    lam_crumb crumbs[LAM_FORMATION_CRUMBS(LAM_MAX_MARCHERS)];
    lam_formation_state state = *formation->state;
    lam_formation trial = *formation;
    trial.state = &state;
    trial.crumbs = crumbs;
    trial.crumb_capacity = LAM_FORMATION_CRUMBS(formation->member_count);
    state.facing = facing;
    lami_way_reset(&trial, state.goal);
    const float ahead = lami_way_clear(&trial, state.goal, facing, lam_max(state.nose, 0));
    if (ahead > 0) {
        lami_way_extend(&trial, facing, ahead);
    }
    lami_way_lay_behind(&trial, facing);
    state.front = lam_min(state.nose, ahead);
    if (!lami_deal_fits(&trial)) {
        return false;
    }
    *formation->state = state;
    for (uint32_t i = 0; i < state.crumb_count; i++) {
        formation->crumbs[i] = crumbs[i];
    }
    return true;
}

/* The slots have come to rest along a way that may be bent, or face elsewhere. Where there is no
 * room to do better, they stay as they are, and the members only turn. */
static void dress(const lam_formation *formation, formation_file *file, bool anew) {
    lam_formation_state *state = formation->state;
    const lam_vec2 facing =
        formation_is_zero(state->wanted_facing) ? state->approach : state->wanted_facing;
    const bool straightened =
        (anew || !is_dressed(formation, file, facing)) && straighten(formation, facing);
    if (straightened || anew) {
        lami_deal(formation, true, file);
    }
    state->stage = LAM_FORMATION_HALTED;
    state->facing = facing;
    state->arrived = false;
    state->speed = 0;
}

/* ---- An update ---- */

static void follow_changes(const lam_formation *formation, formation_file *file) {
    const lam_formation_state *state = formation->state;
    const bool is_halted = state->stage == LAM_FORMATION_HALTED;
    if (lami_deal_line_up(formation, file) && !state->changed) {
        return;
    }
    if (is_halted && (state->reshaped || !lami_deal_fits(formation))) {
        dress(formation, file, true);
    } else {
        lami_deal(formation, state->reshaped, file);
    }
}

static void advance(const lam_formation *formation, formation_file *file, float seconds) {
    lam_formation_state *state = formation->state;
    lami_way_watch(formation);
    const float top_speed = lami_pace_speed(formation);
    const float pace = lam_or_default(formation->def.pace, LAM_FORMATION_USUAL_PACE) * state->share;
    const float end = formation_last_crumb(formation)->along + lam_min(state->nose, 0);
    /* It keeps near the first slot, and no further from the last than a single file is long. */
    const float longest = state->depth + (float)(file->count + 2) * state->step;
    const float leash = lam_min(file->members[0]->kept.along + state->step,
                                file->members[file->count - 1]->kept.along + longest) +
                        top_speed * seconds;
    const float stopping = sqrtf(2 * top_speed / BRAKING_SECONDS * lam_max(end - state->front, 0));
    const float speed = lam_min(top_speed * pace, stopping);
    const float front = lam_min(state->front + speed * seconds, lam_min(end, leash));
    state->speed = lam_max(front - state->front, 0) / seconds;
    state->front = lam_max(state->front, front);
    state->facing = lami_room_direction(formation, lami_way_stretch(formation, state->front));
    const formation_stride stride = lami_slots_advance(formation, file, top_speed * seconds);
    state->share =
        lam_lerp(1, REFORMING_PACE, lam_min(stride.arrears / (REFORMING_STEPS * state->step), 1));
    if (state->finished && state->front >= end && !stride.moved) {
        dress(formation, file, false);
    }
}

static void stand_by(const lam_formation *formation) {
    const bool is_idle = formation->state->stage == LAM_FORMATION_IDLE;
    for (uint32_t i = 0; i < formation->member_count; i++) {
        lam_marcher *member = &formation->members[i];
        member->placed = member->placed && !is_idle;
        member->place = member->position;
        member->velocity = lam_vec2_make(0, 0);
        member->facing = formation->state->facing;
    }
    formation->state->speed = 0;
}

lam_status lam_formation_update(const lam_formation *formation, float seconds, lam_error *error) {
    if (!(seconds >= 0 && seconds <= LAM_MAX_LENGTH)) {
        return lam_error_set(error, LAM_INVALID, "a formation cannot move on by %g seconds",
                             (double)seconds);
    }
    const lam_status status = lami_deal_review(formation, error);
    if (status != LAM_OK) {
        return status;
    }
    lam_formation_state *state = formation->state;
    formation_file file;
    if (state->stage == LAM_FORMATION_SCOUTING && has_scouted(formation, seconds)) {
        set_out(formation, &file);
    }
    if (state->stage == LAM_FORMATION_IDLE || state->stage == LAM_FORMATION_SCOUTING) {
        stand_by(formation);
        return LAM_OK;
    }
    follow_changes(formation, &file);
    if (state->narrowed && !state->arrived && seconds > 0) {
        lami_pace_untangle(formation, &file);
    }
    if (state->stage == LAM_FORMATION_MARCHING && seconds > 0) {
        advance(formation, &file, seconds);
    }
    lami_pace_place(formation, seconds);
    state->share = lam_min(state->share, lami_pace_watch(formation, seconds));
    return LAM_OK;
}
