/* What an agent does about one neighbour that is close by. */
#include "crowd.h"

static bool is_settled(uint8_t role, float claim) {
    return claim > 0 && role != LAM_CROWD_BOUND;
}

/* Whether two circles overlap by more than an agent can make up for within its reach. */
static bool is_contested(const crowd_look *look, lam_vec2 place, float claim) {
    const lam_crowd_agent *agent = look->agent;
    const float reach = look->state->claim + claim - lam_min(agent->reach, agent->body.radius) / 2;
    return lam_vec2_length_squared(lam_plane_offset(&look->crowd->plane, look->state->goal, place)) < reach * reach;
}

static bool has_taken_goal(const crowd_look *look, const crowd_member *other) {
    if (look->agent->reach == 0) {
        return false;
    }
    if (is_settled(other->role, other->claim)) {
        return is_contested(look, other->goal, other->claim);
    }
    const bool immovable = other->role == LAM_CROWD_PASSIVE || other->rank >= look->agent->priority + 1;
    return immovable && !other->stirring && is_contested(look, other->body.position, other->body.radius);
}

static void give_way(crowd_look *look, const crowd_member *other, lam_vec2 toward, float gap) {
    const bool passive = other->role == LAM_CROWD_PASSIVE;
    const float pressing = -lam_vec2_dot(other->wish, toward) - lam_max(gap - look->space * T(2, 1.f), 0) * look->per_beat;
    if (pressing <= 0 || other->target == look->agent->body.id || (!passive && other->rank <= look->rank)) {
        return;
    }
    if (is_settled(look->state->role, look->state->claim) && other->claim > 0 && is_contested(look, other->goal, other->claim)) {
        return;
    }
    const float deference = passive ? 1 : crowd_share((other->rank - look->base_rank) * T(3, 4.f));
    const lam_vec2 across = lam_vec2_perpendicular(lam_vec2_normalize(other->wish));
    const float side = lam_vec2_dot(across, toward) < 0.05f ? T(4, 1.f) : -T(4, 1.f);
    const lam_vec2 away = lam_vec2_normalize(lam_vec2_subtract(lam_vec2_scale(across, side), toward));
    const crowd_push push = {toward, lam_vec2_scale(away, -1 / lam_vec2_dot(away, toward)), pressing, deference, passive ? 1e30f : other->rank};
    crowd_push *pushes = look->pushes;
    uint32_t at = look->push_count++;
    for (; at > 0 && pushes[at - 1].rank < push.rank; at--) {
        pushes[at] = pushes[at - 1];
    }
    pushes[at] = push;
    look->push_count -= look->push_count > CROWD_PUSHES;
}

void lami_crowd_meet(crowd_look *look, const crowd_member *other, lam_vec2 toward, float gap) {
    const lam_crowd_agent *agent = look->agent;
    const float smaller = lam_min(agent->body.radius, other->body.radius);
    const float skin = 0.04f * smaller;
    if (gap < skin) {
        if (toward.x == 0 && toward.y == 0) {
            const lam_vec2 mine = lam_vec2_from_angle((float)(agent->body.id & 0xFFFF) * 2.3999632f);
            look->parting = lam_vec2_advance(look->parting, mine, -gap * look->per_beat);
            look->overlaps++;
            return;
        }
        look->parting = lam_vec2_advance(look->parting, toward, (gap - skin) * look->per_beat);
        if (gap < -0.2f * smaller) {
            look->overlaps++;
            return;
        }
    }
    const bool is_target = other->body.id == agent->target;
    look->touching |= is_target && gap < (look->state->touching ? 0.75f : 0.25f) * agent->body.radius;
    const float space = look->full;
    const float allowed = (gap - space) * look->per_beat * (gap > space ? T(5, 1.5f) : T(25, 1.5f));
    const float closing = lam_vec2_dot(lam_vec2_subtract(agent->body.velocity, other->body.velocity), toward);
    const float bound = lam_max(allowed + lam_vec2_dot(other->body.velocity, toward), 0);
    crowd_add_limit(look->limits, toward, lam_max((gap - skin) * look->per_step / 2, 0));
    if (closing > allowed) {
        const float share = other->role == LAM_CROWD_PASSIVE ? 1 : lam_clamp(0.5f + (other->rank - look->rank) * T(22, 0.f), 0.1f, 0.9f);
        look->spacing = lam_vec2_advance(look->spacing, toward, (allowed - closing) * share * T(24, 0.6f));
    }
    look->squeeze += crowd_share((space * T(23, 1.5f) - gap) / space);

    const float facing = lam_vec2_dot(look->ahead, toward);
    if (facing > 0) {
        const float excess = lam_vec2_dot(look->wanted, toward) - bound;
        if (excess > 0 && !is_target) {
            look->blocked = lam_max(look->blocked, facing);
            const bool leads = other->role == LAM_CROWD_MOVING || other->role == LAM_CROWD_BOUND;
            look->jammed = leads ? lam_min(look->jammed, other->jammed) : look->jammed;
        }
        const float within = look->state->role == LAM_CROWD_BESIDE ? 2 : 1;
        look->taken = look->taken || (gap < within * (space + 0.25f * agent->body.radius) && facing > 0.5f / within && has_taken_goal(look, other));
    }
    give_way(look, other, toward, gap);
}
