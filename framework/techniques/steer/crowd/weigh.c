/* What an agent makes of its neighbours, four at a time and without a branch for any of them. */
#include "crowd.h"

#include <float.h>

/* For each count, 1 in so many lanes. */
static const float FIRST_LANES[LANES + 1][LANES] = {
    {0, 0, 0, 0}, {1, 0, 0, 0}, {1, 1, 0, 0}, {1, 1, 1, 0}, {1, 1, 1, 1},
};

/* The agent, in every lane. */
typedef struct self_lanes {
    lanes2 position, intent, lean;
    lanes radius, bulk, rank, speed;
    lanes range;
    lanes least_space, space; /* as shares of the two radii */
    lanes most_reach;
    lanes closing_rate, spring, closable;
} self_lanes;

/* A group of neighbours, as the agent sees them. A lane that is not `apart` is empty, or at the
 * agent's very place. It has no direction. */
typedef struct meeting {
    lanes2 offset, toward;
    lanes2 intent, lean;
    lanes per_distance;
    lanes reach; /* the sum of the radii */
    lanes gap;
    lanes bulk;   /* its share of the two's */
    lanes above;  /* how far its rank is above the agent's */
    lanes share;  /* of the avoiding, that falls to the agent */
    lanes excess; /* how much faster than it should the gap is closing */
    lanes present;
    lanes_mask apart;
} meeting;

/* A crowd_survey, lane by lane. */
typedef struct survey_lanes {
    lanes2 swerve, drift, throng;
    lanes seen, highest;
} survey_lanes;

LANES_INLINE self_lanes spread(const crowd_look *look) {
    const lam_crowd_state *state = look->state;
    const float space = look->space / (2 * look->agent->body.radius);
    return (self_lanes){
        .position = lanes2_all(look->position),
        .intent = lanes2_all(look->intent),
        .lean = lanes2_all(state->lean),
        .radius = lanes_all(look->agent->body.radius),
        .bulk = lanes_all(look->agent->body.radius * look->agent->body.radius),
        .rank = lanes_all(state->rank + state->inherited),
        .speed = lanes_all(look->agent->speed),
        .range = lanes_all(look->range - look->agent->body.radius),
        .most_reach = lanes_all(MOST_REACH * look->agent->body.radius),
        .least_space =
            lanes_all(space * (state->role == LAM_CROWD_BESIDE
                                   ? 1
                                   : lam_max(lam_vec2_length_squared(state->lean), RESTING_SPACE))),
        .space = lanes_all(space),
        .closing_rate = lanes_all(CLOSING_RATE * look->per_beat),
        .spring = lanes_all((CLOSING_RATE + SPRING) * look->per_beat),
        .closable = lanes_all(CROWD_CLOSABLE * look->per_step),
    };
}

LANES_INLINE meeting meet(const lam_crowd *crowd, const self_lanes *self, const uint32_t *ids,
                          uint32_t count) {
    const crowd_member *four[LANES] = {&crowd->members[ids[0]], &crowd->members[ids[1]],
                                       &crowd->members[ids[2]], &crowd->members[ids[3]]};
    lanes body[LANES] = {lanes_load(four[0]->rows[0]), lanes_load(four[1]->rows[0]),
                         lanes_load(four[2]->rows[0]), lanes_load(four[3]->rows[0])};
    lanes mind[LANES] = {lanes_load(four[0]->rows[1]), lanes_load(four[1]->rows[1]),
                         lanes_load(four[2]->rows[1]), lanes_load(four[3]->rows[1])};
    lanes_transpose(body);
    lanes_transpose(mind);
    meeting other;
    other.offset = crowd_offsets(crowd, self->position, (lanes2){body[0], body[1]});
    other.intent = (lanes2){mind[0], mind[1]};
    other.lean = (lanes2){mind[2], mind[3]};
    const lanes distance = lanes_root(lanes2_dot(other.offset, other.offset));
    other.reach = lanes_add(body[2], self->radius);
    other.gap = lanes_subtract(distance, other.reach);
    other.present = lanes_load(FIRST_LANES[count < LANES ? count : LANES]);
    other.apart = lanes_below(lanes_all(0), lanes_multiply(distance, other.present));
    other.per_distance = lanes_where(
        other.apart, lanes_divide(other.present, lanes_max(distance, lanes_all(FLT_MIN))));
    other.toward = lanes2_scale(other.offset, other.per_distance);

    /* The smaller gives way, and the lower in rank, and the one behind. */
    other.above = lanes_subtract(body[3], self->rank);
    const lanes behind = lanes2_dot(lanes2_add(other.lean, self->lean), other.toward);
    const lanes bulk = lanes_multiply(body[2], body[2]);
    other.bulk = lanes_divide(bulk, lanes_add(bulk, self->bulk));
    other.share = lanes_share(
        lanes_add(lanes_add(other.bulk, other.above), lanes_scale(behind, FOLLOWER_SHARE)));

    /* A gap should level out at the agent's space, which is less between two who stand. */
    const lanes space = lanes_max(lanes_multiply(lanes2_dot(other.lean, other.lean), self->space),
                                  self->least_space);
    const lanes intrusion =
        lanes_subtract(lanes_multiply(space, lanes_min(other.reach, self->most_reach)), other.gap);
    const lanes parting = lanes_max(lanes_multiply(intrusion, self->closing_rate),
                                    lanes_multiply(intrusion, self->spring));
    const lanes closing = lanes2_dot(lanes2_subtract(self->intent, other.intent), other.toward);
    other.excess = lanes_where(lanes_below(other.gap, self->range),
                               lanes_max(lanes_add(closing, parting), lanes_all(0)));
    return other;
}

LANES_INLINE void limit(lam_crowd_limits *limits, const self_lanes *self, const meeting *other,
                        lanes_mask deep) {
    const lanes spare =
        lanes_max(lanes_subtract(other->gap, lanes_scale(other->reach, SKIN)), lanes_all(0));
    const lanes bound =
        lanes_add(lanes_multiply(spare, self->closable), lanes_where(deep, self->speed));
    const uint32_t binding = lanes_bits(lanes_below(bound, self->speed)) & lanes_bits(other->apart);
    if (binding == 0) {
        return;
    }
    if (limits->count + LANES > LAM_CROWD_MAX_LIMITS) {
        lami_crowd_make_room(limits);
    }
    float xs[LANES];
    float ys[LANES];
    float bounds[LANES];
    lanes_store(xs, other->toward.x);
    lanes_store(ys, other->toward.y);
    lanes_store(bounds, bound);
    uint32_t count = limits->count;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        limits->toward_x[count] = xs[lane];
        limits->toward_y[count] = ys[lane];
        limits->bound[count] = bounds[lane];
        count += binding >> lane & 1;
    }
    limits->count = count;
}

/* The sideways velocity that would clear each by the time that they meet, turned a quarter turn. */
LANES_INLINE lanes2 anticipate(const crowd_look *look, const meeting *other) {
    const lanes zero = lanes_all(0);
    const lanes2 closing = lanes2_subtract(lanes2_all(look->survey->course), other->intent);
    const lanes speed = lanes_max(lanes_root(lanes2_dot(closing, closing)),
                                  lanes_all(CROWD_STILL * look->agent->speed));
    const lanes per_speed = lanes_divide(lanes_all(1), speed);
    const lanes aside = lanes_multiply(lanes2_cross(closing, other->offset), per_speed);
    const lanes facing = lanes_multiply(lanes2_dot(closing, other->toward), per_speed);
    const lanes time_left =
        lanes_subtract(lanes_all(1), lanes_scale(lanes_multiply(other->gap, per_speed),
                                                 look->survey->per_horizon));

    /* It matters in full once it is within 60 degrees of the course and half the horizon, and
     * closes briskly. Those who walk together would only weave. */
    const lanes2 unlike = lanes2_subtract(lanes2_all(look->wanted), other->intent);
    const lanes haste =
        lanes_subtract(lanes_scale(lanes2_dot(unlike, unlike), look->survey->per_speed_squared),
                       lanes_all(WALKING_TOGETHER));
    const lanes brisk = lanes_scale(haste, 0.5f / (1 - WALKING_TOGETHER));
    const lanes concern = lanes_min(lanes_min(facing, time_left), brisk);
    const lanes room = lanes_add(other->reach, lanes_all(PASSING_SPACE * look->space));
    const lanes need =
        lanes_max(lanes_subtract(room, lanes_max(aside, lanes_subtract(zero, aside))), zero);
    const lanes amount =
        lanes_multiply(lanes_multiply(need, other->per_distance),
                       lanes_multiply(other->share, lanes_share(lanes_add(concern, concern))));

    /* Both see the same `aside`, so they agree on a side. When in doubt they keep right. */
    const lanes_mask left = lanes_below(aside, lanes_scale(room, -KEEP_RIGHT));
    return lanes2_scale(closing,
                        lanes_subtract(lanes_where(left, lanes_add(amount, amount)), amount));
}

/* Those that stand close by may have its goal, and those in its queue may know more. */
LANES_INLINE void ask_around(crowd_look *look, const meeting *other, const uint32_t *ids) {
    const lanes within = lanes_all(crowd_asking_gap(look));
    const uint32_t close = lanes_bits(other->apart) & lanes_bits(lanes_below(other->gap, within));
    const uint32_t moving =
        lanes_bits(lanes_below(lanes_all(0), lanes2_dot(other->lean, other->lean)));
    const uint32_t asked = close & (look->survey->asks_all ? close : ~moving);
    for (uint32_t lane = 0; asked >> lane != 0; lane++) {
        if ((asked >> lane & 1) != 0) {
            lami_crowd_ask(look, ids[lane]);
        }
    }
}

LANES_INLINE void survey(const crowd_look *look, const self_lanes *self, const meeting *other,
                         survey_lanes *sums) {
    const lanes zero = lanes_all(0);
    const lanes2 from_center = lanes2_subtract(other->offset, lanes2_all(look->survey->center));
    const lanes edge =
        lanes_add(other->reach, lanes_add(self->range, lanes_all(look->state->sight)));
    const lanes seen =
        lanes_where(lanes_below(lanes2_dot(from_center, from_center), lanes_multiply(edge, edge)),
                    other->present);
    sums->seen = lanes_add(sums->seen, seen);
    sums->swerve = lanes2_add(sums->swerve, lanes2_scale(anticipate(look, other), seen));

    /* The much smaller, and those of lower priority, make no throng for it. */
    const lanes standing =
        lanes_add(lanes_all(2), lanes_scale(other->above, 1 / CROWD_MOST_EARNED_RANK));
    const lanes heed =
        lanes_multiply(seen, lanes_share(lanes_min(lanes_scale(other->bulk, 3), standing)));
    const lanes farness = lanes_scale(other->gap, look->survey->per_throng_gap);
    const lanes nearness = lanes_where(
        other->apart, lanes_multiply(heed, lanes_share(lanes_subtract(lanes_all(1), farness))));
    sums->drift = lanes2_add(sums->drift, lanes2_scale(other->lean, nearness));
    sums->throng = lanes2_add(sums->throng, lanes2_scale(other->toward, nearness));

    const lanes coming = lanes_subtract(zero, lanes2_dot(other->intent, other->toward));
    const lanes_mask presses =
        lanes_below(lanes_scale(self->speed, CROWD_STILL), lanes_min(other->excess, coming));
    sums->highest =
        lanes_max(sums->highest,
                  lanes_where(presses, lanes_add(other->above, lanes_all(look->state->inherited))));
}

LANES_INLINE void weigh(crowd_look *look, const uint32_t *ids, uint32_t count, survey_lanes *sums) {
    const lam_crowd *crowd = look->crowd;
    const self_lanes self = spread(look);
    lanes2 yielding = {lanes_all(0), lanes_all(0)};
    lanes overlaps = lanes_all(0);
    for (uint32_t first = 0; first < count; first += LANES) {
        const meeting other = meet(crowd, &self, ids + first, count - first);
        yielding = lanes2_subtract(
            yielding, lanes2_scale(other.toward, lanes_multiply(other.excess, other.share)));
        const lanes_mask deep = lanes_below(other.gap, lanes_scale(other.reach, -DEEP));
        overlaps = lanes_add(overlaps, lanes_where(deep, other.present));
        limit(look->limits, &self, &other, deep);
        if (sums) {
            survey(look, &self, &other, sums);
            ask_around(look, &other, ids + first);
        }
    }
    look->overlaps += lanes_sum(overlaps);
    look->yielding = lam_vec2_add(look->yielding, lanes2_sum(yielding));
}

void lami_crowd_weigh(crowd_look *look, const uint32_t *ids, uint32_t count) {
    weigh(look, ids, count, NULL);
}

void lami_crowd_weigh_and_survey(crowd_look *look, const uint32_t *ids, uint32_t count) {
    const lanes zero = lanes_all(0);
    survey_lanes sums = {{zero, zero}, {zero, zero}, {zero, zero}, zero, zero};
    weigh(look, ids, count, &sums);
    crowd_survey *found = look->survey;
    found->seen += lanes_sum(sums.seen);
    found->swerve = lam_vec2_add(found->swerve, lam_vec2_perpendicular(lanes2_sum(sums.swerve)));
    found->drift = lam_vec2_add(found->drift, lanes2_sum(sums.drift));
    found->throng = lam_vec2_add(found->throng, lanes2_sum(sums.throng));
    found->highest = lam_max(found->highest, lanes_largest(sums.highest));
}
