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

uint32_t lami_crowd_choose(crowd_look *look, uint32_t *ids, uint32_t count) {
    const lam_crowd *crowd = look->crowd;
    const lam_crowd_agent *agent = look->agent;
    const bool minds_tags = (agent->tags | agent->ignored) != 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const crowd_details *other = &crowd->details[ids[i]];
        const bool avoided =
            !minds_tags || ((other->tags & agent->ignored) == 0 &&
                            (agent->tags == 0 || (other->tags & agent->tags) != 0));
        const bool is_target = ids[i] == agent->target;
        const bool is_hunter =
            (crowd->marks[ids[i]] & CROWD_HUNTS) != 0 && other->target == agent->body.id;
        if (avoided && !is_target && !is_hunter) {
            ids[kept++] = ids[i];
        } else if (avoided) {
            come_up_to(look, &crowd->members[ids[i]], is_target);
        }
    }
    return kept;
}

/* Whether two circles overlap by more than an agent can make up for within its reach. */
static bool is_contested(const crowd_look *look, lam_vec2 place, float claim) {
    const lam_crowd_agent *agent = look->agent;
    const float reach = look->state->claim + claim - lam_min(agent->reach, agent->body.radius) / 2;
    return lam_vec2_length_squared(lam_plane_offset(&look->crowd->plane, agent->goal, place)) <
           reach * reach;
}

/* Of those who make for one place, the nearest gets it. The rest would mill about it. */
static bool has_taken_goal(const crowd_look *look, const crowd_member *other,
                           const crowd_details *details, float outranks) {
    if (details->claim == 0) {
        return outranks > 0.5f && crowd_is_zero(other->intent) &&
               is_contested(look, other->position, other->radius);
    }
    if (outranks < -0.5f || !is_contested(look, details->goal, details->claim)) {
        return false;
    }
    return details->settled ||
           lam_plane_distance(&look->crowd->plane, other->position, details->goal) <
               lam_min(look->distance, ABOUT_TO_ARRIVE * other->radius);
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
    const float outranks = other->rank / CROWD_RANK_PER_PRIORITY - look->agent->priority;
    const bool blocks = facing > IN_THE_WAY && gap < look->space + look->agent->body.radius;
    if (crowd_is_zero(other->lean)) {
        survey->obstructed |= outranks > 0.5f;
    } else {
        survey->jammed = lam_min(survey->jammed, details->jammed);
    }
    if (look->agent->reach > 0 && (blocks || look->state->role == LAM_CROWD_BESIDE)) {
        survey->taken = survey->taken || has_taken_goal(look, other, details, outranks);
    }
}
