/* What an agent does about one neighbour in particular. It is seldom needed. */
#include "crowd.h"

/* In its radii: the gap at which it has come up to its target, and that at which it has left it. */
static const float TOUCHING = 0.25f;
static const float PARTED = 0.75f;

/* The least cosine, from its way, of a neighbour that stands in it. One that has settled for a
 * place beside its goal takes a wider view, so that it does not change its mind at every nudge. */
static const float IN_THE_WAY = 0.5f;
/* In its radii from its goal. */
static const float ABOUT_TO_ARRIVE = 3;

static float gap_to(const crowd_look *look, const crowd_member *other, lam_vec2 *toward) {
    const lam_vec2 offset = lam_plane_offset(&look->crowd->plane, look->position, other->position);
    *toward = lam_vec2_normalize(offset);
    return lam_vec2_length(offset) - look->agent->body.radius - other->radius;
}

/* A hunter and its target neither swerve nor keep their distance, but they do not overlap. */
static void come_up_to(crowd_look *look, const crowd_member *other, bool is_target) {
    lam_vec2 toward;
    const float gap = gap_to(look, other, &toward);
    const float radius = look->agent->body.radius;
    look->touching |= is_target && gap < (look->state->touching ? PARTED : TOUCHING) * radius;
    lami_crowd_make_room(look->limits);
    crowd_add_limit(look->limits, toward,
                    lam_max(gap - TOUCHING * radius / 4, 0) *
                        lam_min(look->per_beat * WALL_RATE, CROWD_CLOSABLE * look->per_step));
}

static bool is_avoided(const lam_crowd_agent *agent, const crowd_details *other) {
    return (other->tags & agent->ignored) == 0 &&
           (agent->tags == 0 || (other->tags & agent->tags) != 0);
}

/* A goal may be a place at the side of its target. Touching the target gets the agent there only
 * from within 45 degrees of straight out. Until then it is a body like any other. For a
 * target that moves, such a goal is more likely to be only where it was last seen. */
static bool must_go_round(const crowd_look *look, const crowd_member *target) {
    const lam_vec2 outward =
        lam_plane_offset(&look->crowd->plane, target->position, look->agent->goal);
    return look->agent->reach > 0 && crowd_is_zero(target->intent) &&
           lam_vec2_length_squared(outward) >= target->radius * target->radius &&
           -lam_vec2_dot(outward, look->offset) < fabsf(lam_vec2_cross(outward, look->offset));
}

/* Swerving alone would do it in the open. But one that makes straight for the far side presses on
 * the target, and those who stand along its way see no reason to move. */
lam_vec2 lami_crowd_way_round_target(const crowd_look *look) {
    const lam_crowd *crowd = look->crowd;
    const uint32_t id = look->agent->target;
    if (look->agent->reach == 0 || id > crowd->last_id ||
        (crowd->marks[id] & (CROWD_PRESENT | CROWD_STIRS)) != CROWD_PRESENT ||
        !must_go_round(look, &crowd->members[id]) ||
        !is_avoided(look->agent, &crowd->details[id])) {
        return look->wanted;
    }
    lam_vec2 toward;
    const float touching = look->agent->body.radius + crowd->members[id].radius;
    const float distance = gap_to(look, &crowd->members[id], &toward) + touching;
    const float sine = touching / lam_max(distance, touching);
    const float cosine = sqrtf(1 - sine * sine);
    const float speed = lam_vec2_length(look->wanted);
    if (look->distance < distance * cosine ||
        lam_vec2_dot(look->wanted, toward) <= speed * cosine) {
        return look->wanted;
    }
    const float side = lam_vec2_cross(toward, look->wanted) > 0 ? sine : -sine;
    return lam_vec2_scale(lam_vec2_rotate(toward, lam_vec2_make(cosine, side)), speed);
}

static bool is_hunting(const lam_crowd *crowd, uint32_t id, const lam_crowd_agent *quarry) {
    return (crowd->marks[id] & CROWD_HUNTS) != 0 && crowd->details[id].target == quarry->body.id;
}

bool lami_crowd_avoids_all(const lam_crowd *crowd, const lam_crowd_agent *agent,
                           const crowd_list *list) {
    const bool minds_tags = (agent->tags | agent->ignored) != 0;
    for (uint32_t i = 0; i < CROWD_LISTED && list->ids[i] != 0; i++) {
        const uint32_t id = list->ids[i];
        if (id == agent->target || is_hunting(crowd, id, agent) ||
            (minds_tags && !is_avoided(agent, &crowd->details[id]))) {
            return false;
        }
    }
    return true;
}

uint32_t lami_crowd_choose(crowd_look *look, uint32_t *ids, uint32_t count) {
    const lam_crowd *crowd = look->crowd;
    const lam_crowd_agent *agent = look->agent;
    const bool minds_tags = (agent->tags | agent->ignored) != 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const crowd_details *other = &crowd->details[ids[i]];
        const bool avoided = !minds_tags || is_avoided(agent, other);
        const bool is_target =
            ids[i] == agent->target && !must_go_round(look, &crowd->members[ids[i]]);
        const bool is_hunter = is_hunting(crowd, ids[i], agent);
        if (avoided && !is_target && !is_hunter) {
            ids[kept++] = ids[i];
        } else if (avoided) {
            come_up_to(look, &crowd->members[ids[i]], is_target);
        }
    }
    return kept;
}

/* Whether two circles overlap by more than an agent can make up for within its reach. */
static bool is_contested(const crowd_look *look, lam_vec2 place, float claims) {
    const lam_crowd_agent *agent = look->agent;
    const float reach = claims - lam_min(agent->reach, agent->body.radius) / 2;
    return lam_vec2_length_squared(lam_plane_offset(&look->crowd->plane, agent->goal, place)) <
           reach * reach;
}

/* Of those who make for one place, the nearest gets it. The rest would mill about it. */
static bool has_taken_goal(const crowd_look *look, const crowd_member *other,
                           const crowd_details *details, float outranks, float own_claim) {
    if (details->claim == 0) {
        return outranks > 0.5f && crowd_is_zero(other->intent) &&
               is_contested(look, other->position, own_claim + other->radius);
    }
    if (outranks < -0.5f || !is_contested(look, details->goal, own_claim + details->claim)) {
        return false;
    }
    return details->settled ||
           lam_plane_distance(&look->crowd->plane, other->position, details->goal) <
               lam_min(look->distance, ABOUT_TO_ARRIVE * other->radius);
}

static float rank_above(const crowd_look *look, const crowd_member *other) {
    return other->rank / CROWD_RANK_PER_PRIORITY - look->agent->priority;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a crowd_taker */
static bool have_left_goal_free(crowd_look *look, uint32_t *ids, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const crowd_member *other = &look->crowd->members[ids[i]];
        const crowd_details *details = &look->crowd->details[ids[i]];
        /* The wider claim of one that stands beside would take in a rock next to the place. */
        const float own_claim = details->claim == 0 ? look->agent->body.radius : look->state->claim;
        if (ids[i] != look->agent->target && is_avoided(look->agent, details) &&
            has_taken_goal(look, other, details, rank_above(look, other), own_claim)) {
            return false;
        }
    }
    return true;
}

/* Word that a goal is taken passes from neighbour to neighbour. It may have begun with one that
 * has the same goal but keeps its distance, so it counts only if somebody stands at the place. */
bool lami_crowd_is_goal_vacant(crowd_look *look) {
    const float room = look->agent->reach + look->agent->body.radius;
    return lami_crowd_search(look, look->offset, room, have_left_goal_free);
}

void lami_crowd_ask(crowd_look *look, uint32_t id) {
    const lam_crowd *crowd = look->crowd;
    const crowd_member *other = &crowd->members[id];
    const crowd_details *details = &crowd->details[id];
    crowd_survey *survey = look->survey;
    lam_vec2 toward;
    const float gap = gap_to(look, other, &toward);
    const float facing =
        lam_vec2_dot(toward, lam_vec2_normalize(look->moving ? look->wanted : look->offset));
    survey->parting |=
        details->parting && lam_vec2_dot(other->intent, toward) < -CROWD_STILL * look->agent->speed;
    if (facing <= 0) {
        return;
    }
    const float outranks = rank_above(look, other);
    const bool blocks = facing > IN_THE_WAY && gap < look->space + look->agent->body.radius;
    if (crowd_is_zero(other->lean)) {
        /* It has a way round its target, from which impatience would turn it. */
        survey->obstructed |= outranks > 0.5f && id != look->agent->target;
    } else {
        survey->jammed = lam_min(survey->jammed, details->jammed);
    }
    if (look->agent->reach > 0 && (blocks || look->state->role == LAM_CROWD_BESIDE)) {
        survey->taken =
            survey->taken || has_taken_goal(look, other, details, outranks, look->state->claim);
    }
}
