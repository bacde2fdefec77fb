/* What an agent makes of its neighbours, four at a time and without a branch for any of them. */
#include "crowd.h"

#include <float.h>

/* As shares of the two radii: the gap that is never closed, so that rounding makes no overlap, and
 * an overlap so deep that the two may move through each other to get apart. */
static const float SKIN = 0.01f;
static const float DEEP = 0.15f;

/* A lane of neighbours, as seen from the agent. One that is the agent itself, or at its very place,
 * has no direction and no share. */
typedef struct meeting {
    lanes2 offset, toward;
    lanes2 intent, lean;
    lanes per_distance;
    lanes reach; /* the sum of the radii */
    lanes gap;
    lanes above; /* how far its rank is above the agent's */
    lanes share; /* of the avoiding, that falls to the agent */
    lanes_mask apart;
} meeting;

static inline meeting meet(const crowd_look *look, const uint32_t *found, lanes_mask present) {
    const crowd_member *members = look->crowd->members;
    lanes body[LANES] = {
        lanes_load(members[found[0]].rows[0]), lanes_load(members[found[1]].rows[0]),
        lanes_load(members[found[2]].rows[0]), lanes_load(members[found[3]].rows[0])};
    lanes mind[LANES] = {
        lanes_load(members[found[0]].rows[1]), lanes_load(members[found[1]].rows[1]),
        lanes_load(members[found[2]].rows[1]), lanes_load(members[found[3]].rows[1])};
    lanes_transpose(body);
    lanes_transpose(mind);
    meeting other;
    other.offset =
        crowd_offsets(look->crowd, lanes2_all(look->position), (lanes2){body[0], body[1]});
    other.intent = (lanes2){mind[0], mind[1]};
    other.lean = (lanes2){mind[2], mind[3]};
    const lanes distance = lanes_where(present, lanes_root(lanes2_dot(other.offset, other.offset)));
    other.apart = lanes_below(lanes_all(0), distance);
    other.per_distance = lanes_where(
        other.apart, lanes_divide(lanes_all(1), lanes_max(distance, lanes_all(FLT_MIN))));
    other.toward = lanes2_scale(other.offset, other.per_distance);
    other.reach = lanes_add(body[2], lanes_all(look->agent->body.radius));
    other.gap = lanes_subtract(distance, other.reach);

    /* The smaller gives way, and the lower in rank, and the one behind. */
    const lanes by_size = lanes_divide(body[2], other.reach);
    other.above = lanes_subtract(body[3], lanes_all(look->rank));
    const lanes behind = lanes2_dot(lanes2_add(other.lean, lanes2_all(look->lean)), other.toward);
    const lanes share =
        lanes_add(lanes_add(by_size, other.above), lanes_scale(behind, FOLLOWER_SHARE));
    other.share =
        lanes_where(other.apart, lanes_min(lanes_max(share, lanes_all(LEAST_SHARE)), lanes_all(1)));
    return other;
}

/* The sideways velocity that would clear each by the time that they meet, turned a quarter turn. */
static inline lanes2 anticipate(const crowd_look *look, const meeting *other) {
    const lanes zero = lanes_all(0);
    const lanes2 closing = lanes2_subtract(lanes2_all(look->course), other->intent);
    const lanes per_speed =
        lanes_divide(lanes_all(1), lanes_max(lanes_root(lanes2_dot(closing, closing)),
                                             lanes_all(look->agent->speed / 1024)));
    const lanes aside = lanes_multiply(lanes2_cross(closing, other->offset), per_speed);
    const lanes front =
        lanes_share(lanes_scale(lanes_multiply(lanes2_dot(closing, other->toward), per_speed), 2));
    const lanes seconds = lanes_multiply(other->gap, per_speed);
    const lanes soon =
        lanes_share(lanes_subtract(lanes_all(2), lanes_scale(seconds, 2 * look->per_horizon)));
    const lanes room = lanes_add(other->reach, lanes_all(PASSING_SPACE * look->space));
    const lanes need =
        lanes_max(lanes_subtract(room, lanes_max(aside, lanes_subtract(zero, aside))), zero);
    const lanes amount =
        lanes_multiply(lanes_multiply(lanes_multiply(need, other->per_distance), other->share),
                       lanes_multiply(front, soon));

    /* Both see the same `aside`, so they agree on a side. When in doubt they keep right. */
    const lanes_mask left = lanes_below(aside, lanes_scale(room, -KEEP_RIGHT));
    return lanes2_scale(closing,
                        lanes_subtract(lanes_where(left, lanes_add(amount, amount)), amount));
}

static inline void limit(crowd_look *look, const meeting *other, lanes_mask deep) {
    lam_crowd_limits *limits = look->limits;
    if (limits->count + LANES > LAM_CROWD_MAX_LIMITS) {
        lami_crowd_make_room(limits);
    }
    const lanes spare =
        lanes_max(lanes_subtract(other->gap, lanes_scale(other->reach, SKIN)), lanes_all(0));
    const lanes bound = lanes_add(lanes_scale(spare, CROWD_CLOSABLE * look->per_step),
                                  lanes_where(deep, lanes_all(limits->speed)));
    lanes_store(limits->toward_x + limits->count, other->toward.x);
    lanes_store(limits->toward_y + limits->count, other->toward.y);
    lanes_store(limits->bound + limits->count, bound);
    limits->count += lanes_bits(lanes_below(bound, lanes_all(limits->speed))) != 0 ? LANES : 0;
}

void lami_crowd_weigh(crowd_look *look, uint32_t *found, uint32_t count) {
    static const float places[LANES] = {0, 1, 2, 3};
    const lam_crowd_agent *agent = look->agent;
    if (look->crowd->has_targets || (agent->tags | agent->ignored | agent->target) != 0) {
        count = lami_crowd_choose(look, found, count);
    }
    for (uint32_t i = 0; i < LANES; i++) {
        found[count + i] = 0;
    }
    const lanes zero = lanes_all(0);
    const lanes own_hurry = lanes_all(lam_vec2_length_squared(look->lean));
    const float asked_within =
        look->asks_queue || agent->reach > 0 ? 2 * look->space + agent->body.radius / 2 : -FLT_MAX;
    lanes2 swerve = {zero, zero};
    lanes2 yielding = {zero, zero};
    lanes squeeze = zero;
    lanes2 drift = {zero, zero}, throng = {zero, zero};
    lanes pressed = zero;
    lanes highest = zero;
    uint32_t apart = 0;
    for (uint32_t first = 0; first < count; first += LANES) {
        const meeting other =
            meet(look, found + first,
                 lanes_below(lanes_load(places), lanes_all((float)(int32_t)(count - first))));
        swerve = lanes2_add(swerve, anticipate(look, &other));

        /* A gap may shrink only so fast that it levels out at the agent's space. */
        const lanes their_hurry = lanes2_dot(other.lean, other.lean);
        const lanes space = lanes_scale(
            lanes_max(lanes_max(own_hurry, their_hurry), lanes_all(RESTING_SPACE)), look->space);
        const lanes intrusion = lanes_subtract(space, other.gap);
        const lanes closing =
            lanes2_dot(lanes2_subtract(lanes2_all(look->intent),
                                       lanes2_scale(other.intent, lanes_all(HEEDING))),
                       other.toward);
        const lanes excess = lanes_max(
            lanes_add(closing,
                      lanes_add(lanes_scale(intrusion, CLOSING_RATE * look->per_beat),
                                lanes_scale(lanes_max(intrusion, zero), SPRING * look->per_beat))),
            zero);
        yielding = lanes2_subtract(yielding,
                                   lanes2_scale(other.toward, lanes_multiply(excess, other.share)));
        squeeze = lanes_add(squeeze, lanes_where(other.apart, lanes_max(intrusion, zero)));
        const lanes coming = lanes_subtract(zero, lanes2_dot(other.intent, other.toward));
        const lanes pressing = lanes_min(excess, coming);
        const lanes lead =
            lanes_where(lanes_below(lanes_all(0.02f * agent->speed), pressing),
                        lanes_add(other.above, lanes_all(look->rank - look->own_rank)));
        pressed =
            lanes_add(pressed, lanes_multiply(lanes_max(pressing, zero),
                                              lanes_share(lanes_add(other.above, other.above))));
        highest = lanes_max(highest, lead);
        const lanes nearness = lanes_where(
            other.apart,
            lanes_share(lanes_subtract(
                lanes_all(1), lanes_scale(other.gap, 1 / (THRONG_GAP * agent->body.radius)))));
        drift = lanes2_add(drift, lanes2_scale(other.lean, nearness));
        throng = lanes2_add(throng, lanes2_scale(other.toward, nearness));

        const lanes_mask deep = lanes_below(other.gap, lanes_scale(other.reach, -DEEP));
        limit(look, &other, deep);
        const uint32_t others = lanes_bits(other.apart);
        apart += lanes_count(others);
        look->overlaps += lanes_count(lanes_bits(deep) & others);

        const uint32_t standing =
            look->asks_queue ? others : others & ~lanes_bits(lanes_below(zero, their_hurry));
        const uint32_t asked =
            standing & lanes_bits(lanes_below(other.gap, lanes_all(asked_within)));
        for (uint32_t lane = 0; asked >> lane != 0; lane++) {
            if ((asked >> lane & 1) != 0) {
                lami_crowd_ask(look, found[first + lane]);
            }
        }
    }
    look->pressed += lanes_sum(pressed);
    look->highest = lam_max(look->highest, lanes_largest(highest));
    look->drift = lam_vec2_add(look->drift, lanes2_sum(drift));
    look->throng = lam_vec2_add(look->throng, lanes2_sum(throng));
    look->seen += apart;
    look->coincident += count - apart;
    look->swerve = lam_vec2_add(look->swerve, lam_vec2_perpendicular(lanes2_sum(swerve)));
    look->yielding = lam_vec2_add(look->yielding, lanes2_sum(yielding));
    look->squeeze += lanes_sum(squeeze) / look->space;
}
