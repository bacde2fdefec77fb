/* Where each member should be, and how long the rest wait for one that is not there. */
#include "parts.h"

#include <float.h>

static const float USUAL_PATIENCE = 2;

/* In pitches from its place: a member is in it, is near enough to hold nobody up, and brings the
 * formation to a stand. One that is shut out behind another is about two from its place, and gets
 * through only while the rest stand. */
static const float IN_PLACE = 0.15f;
static const float NEAR = 0.75f;
static const float FAR = 1.75f;

/* Of the patience: how long one that is near may fail to get into its place at a halt, as when
 * another body stands there. */
static const float SETTLING_SHARE = 0.25f;

/* Times the patience: how long one may keep moving without coming nearer, as on a detour. */
static const float DETOUR_PATIENCE = 5;

/* Below this share of its speed, a member is getting nowhere. */
static const float PROGRESS_SHARE = 0.1f;

/* Of its pace: the least at which it goes on, once it has stood for longer than a detour may take.
 */
static const float PRESSING_SHARE = 0.3f;

/* In pitches: two who are this near may be in each other's way. They trade slots only if that
 * saves the second amount, squared, so that they never trade back and forth. */
static const float TANGLED = 1.5f;
static const float WORTH_A_TRADE = 0.5f;

float lami_pace_speed(const lam_formation *formation) {
    float slowest = FLT_MAX;
    float of_all = FLT_MAX;
    for (uint32_t i = 0; i < formation->member_count; i++) {
        const lam_marcher *member = &formation->members[i];
        if (member->speed > 0) {
            of_all = lam_min(of_all, member->speed);
            slowest = member->away ? slowest : lam_min(slowest, member->speed);
        }
    }
    return slowest < FLT_MAX ? slowest : of_all < FLT_MAX ? of_all : 0;
}

/* The fall in the sum of the squares of two members' distances from their slots. */
static float saving_of(const lam_formation *formation, const lam_marcher *held,
                       const lam_marcher *other, float pitch) {
    const lam_plane *plane = formation_plane(formation);
    const lam_vec2 between = lam_plane_offset(plane, held->position, other->position);
    if (other->away || other->rank != held->rank ||
        other->kept.along < formation->crumbs[0].along ||
        lam_vec2_length(between) > TANGLED * pitch ||
        lam_walls_cast(formation->walls, formation->plane, held->position, between, NULL)) {
        return 0;
    }
    return 2 * lam_vec2_dot(between, lam_plane_offset(plane, other->kept.spot, held->kept.spot));
}

static void take_slot(lam_marcher_state *kept, const lam_marcher_state *from) {
    kept->slot = from->slot;
    kept->order = from->order;
    kept->along = from->along;
    kept->aside = from->aside;
    kept->spot = from->spot;
}

void lami_pace_untangle(const lam_formation *formation, formation_file *file) {
    const float patience = lam_or_default(formation->def.patience, USUAL_PATIENCE);
    for (uint32_t i = 0; i < file->count; i++) {
        lam_marcher *held = file->members[i];
        const float pitch = lami_formation_pitch(&formation->def, held->kept.slot.radius);
        float most = WORTH_A_TRADE * pitch * WORTH_A_TRADE * pitch;
        uint32_t best = i;
        for (uint32_t j = i + 1; held->kept.late > SETTLING_SHARE * patience && j < file->count;
             j++) {
            const float saving = saving_of(formation, held, file->members[j], pitch);
            best = saving > most ? j : best;
            most = lam_max(most, saving);
        }
        if (best != i) {
            lam_marcher *other = file->members[best];
            const lam_marcher_state was = held->kept;
            take_slot(&held->kept, &other->kept);
            take_slot(&other->kept, &was);
            file->members[i] = other;
            file->members[best] = held;
        }
    }
}

/* Its slot has yet to come onto the way, and it is about as far from the start as the slot. */
static bool is_queueing(const lam_formation *formation, const lam_marcher *member, float distance) {
    const lam_formation_state *state = formation->state;
    const float short_of = formation->crumbs[0].along - member->kept.along;
    return short_of > 0 && distance <= short_of + state->half_width + state->step;
}

/* Rather than walk back to meet its slot, it lets that come up. */
static bool is_early(const lam_formation *formation, const lam_marcher *member, lam_vec2 offset) {
    const lam_formation_state *state = formation->state;
    const lam_marcher_state *kept = &member->kept;
    if (state->stage != LAM_FORMATION_MARCHING ||
        lam_vec2_length_squared(offset) < state->step * state->step / 16) {
        return false;
    }
    const lam_vec2 forward =
        lami_room_direction(formation, lami_way_stretch(formation, kept->along));
    const float ahead = lam_vec2_dot(offset, forward);
    return ahead > fabsf(lam_vec2_cross(forward, offset)) &&
           ahead < formation_last_crumb(formation)->along - state->front +
                       (state->finished ? 0 : state->depth) &&
           !lam_walls_cast(formation->walls, formation->plane, kept->spot, offset, NULL);
}

void lami_pace_place(const lam_formation *formation, float seconds) {
    const lam_plane *plane = formation_plane(formation);
    for (uint32_t i = 0; i < formation->member_count; i++) {
        lam_marcher *member = &formation->members[i];
        const lam_vec2 spot = lami_slots_locate(formation, &member->kept);
        const lam_vec2 moved = lam_plane_offset(plane, member->kept.spot, spot);
        const lam_vec2 offset = lam_plane_offset(plane, spot, member->position);
        member->kept.spot = spot;
        member->placed = true;
        member->facing = formation->state->stage == LAM_FORMATION_HALTED
                             ? formation->state->facing
                             : lam_vec2_normalize(lami_slots_facing(formation, &member->kept));
        const bool waits = is_queueing(formation, member, lam_vec2_length(offset)) ||
                           is_early(formation, member, offset);
        member->place = waits ? member->position : spot;
        member->velocity =
            waits || !(seconds > 0)
                ? lam_vec2_make(0, 0)
                : lam_vec2_scale(lam_vec2_limit(moved, member->speed * seconds), 1 / seconds);
    }
}

static void watch_member(const lam_formation *formation, lam_marcher *member, float distance,
                         float pitch, float seconds) {
    lam_marcher_state *kept = &member->kept;
    const float patience = lam_or_default(formation->def.patience, USUAL_PATIENCE);
    const float progress = lam_min(NEAR * pitch, PROGRESS_SHARE * member->speed * patience);
    const bool is_halted = formation->state->stage == LAM_FORMATION_HALTED;
    const bool is_excused = member->away || distance <= (is_halted ? IN_PLACE : NEAR) * pitch;
    const bool was_given_up = kept->late >= LAM_MAX_LENGTH;
    kept->stalled += seconds;
    kept->late += seconds;
    if (is_excused ||
        lam_plane_distance(formation_plane(formation), kept->mark, member->position) > progress) {
        kept->mark = member->position;
        kept->stalled = 0;
    }
    if (is_excused || (distance < kept->nearest - progress && (is_halted || !was_given_up))) {
        kept->nearest = distance;
        kept->late = 0;
    }
    /* One that comes back from wherever it has got to is waited for again. */
    kept->nearest = member->lost ? lam_max(kept->nearest, distance) : kept->nearest;
    member->lost = distance > NEAR * pitch &&
                   (kept->stalled > patience || kept->late > DETOUR_PATIENCE * patience);
}

static bool has_settled(const lam_formation *formation, const lam_marcher *member, float pitches) {
    const float patience = lam_or_default(formation->def.patience, USUAL_PATIENCE);
    return pitches <= IN_PLACE ||
           (pitches <= NEAR &&
            (member->kept.stalled > SETTLING_SHARE * patience || member->kept.late > patience));
}

/* In a crush somebody is always behind, though nobody for long enough to be given up. To stand for
 * each in turn is to stand for ever, while going on draws the crush out. */
static float press_on(const lam_formation *formation, float share, float seconds) {
    lam_formation_state *state = formation->state;
    const float longest = DETOUR_PATIENCE * lam_or_default(formation->def.patience, USUAL_PATIENCE);
    const bool stands = state->stage == LAM_FORMATION_MARCHING && share < PROGRESS_SHARE;
    state->held = lam_clamp(state->held + (stands ? seconds : -seconds), 0, 2 * longest);
    return state->held > longest ? lam_max(share, PRESSING_SHARE) : share;
}

float lami_pace_watch(const lam_formation *formation, float seconds) {
    lam_formation_state *state = formation->state;
    uint32_t keeping_up = 0;
    uint32_t lost = 0;
    bool settled = true;
    float furthest = 0;
    for (uint32_t i = 0; i < formation->member_count; i++) {
        lam_marcher *member = &formation->members[i];
        const float pitch = lami_formation_pitch(&formation->def, member->kept.slot.radius);
        const float distance =
            lam_plane_distance(formation_plane(formation), member->position, member->place);
        watch_member(formation, member, distance, pitch, seconds);
        lost += member->lost && member->kept.late < LAM_MAX_LENGTH;
        if (!member->away && !member->lost) {
            keeping_up++;
            furthest = lam_max(furthest, distance / pitch);
            settled = settled && has_settled(formation, member, distance / pitch);
        }
    }
    state->stuck = !state->arrived && lost > keeping_up;
    state->arrived = state->stage == LAM_FORMATION_HALTED &&
                     (state->arrived || (settled && keeping_up > 0 && !state->stuck));
    if (state->stuck || keeping_up == 0) {
        return 0;
    }
    return press_on(formation, lam_clamp((FAR - furthest) / (FAR - NEAR), 0, 1), seconds);
}
