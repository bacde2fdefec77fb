/* The usual step, for eight walkers at once: each is on its way and between two plans. It does what
 * crowd.c, weigh.c and limits.c do for such a one, operation for operation, and a test holds them
 * to the same bits. Nothing is changed for a walker until its step has proved to be the usual one.
 */
#include "../../bits.h"
#include "../../space/wide_gaps.h"
#include "crowd.h"

#ifdef LAM_HAS_AVX2

#include <stddef.h>

#define LIE_TOGETHER(type, first, last, words)                                                     \
    _Static_assert(offsetof(type, last) - offsetof(type, first) == (words) * sizeof(float),        \
                   "abreast.c reads these as one")

LIE_TOGETHER(lam_crowd_walker, agent.body.position, agent.body.radius, 4);
LIE_TOGETHER(lam_crowd_walker, agent.speed, agent.goal, 3);
LIE_TOGETHER(lam_crowd_walker, agent.speed, agent.reach, 5);
LIE_TOGETHER(lam_crowd_walker, agent.reach, agent.lag, 2);
LIE_TOGETHER(lam_crowd_walker, velocity, acceleration, 3);
LIE_TOGETHER(lam_crowd_state, intent, lean, 2);
LIE_TOGETHER(lam_crowd_state, goal, target, 3);
LIE_TOGETHER(lam_crowd_state, detour, role, 2);
LIE_TOGETHER(lam_crowd_state, role, displaced, 1);
LIE_TOGETHER(lam_crowd_state, planned, inherited, 3);

/* Of a squared reach, so that rounding cannot make one that is there seem to be on its way. */
static const float SURELY_BEYOND = 1.001f;

/* Where a state's bytes lie within its two words of them. */
#define BYTE_SHIFT(field) (8 * (int32_t)(offsetof(lam_crowd_state, field) % sizeof(int32_t)))

/* One that a lane does not have leads nowhere, so it binds nothing. */
typedef struct wide_limits {
    wide2 toward[LAM_MAX_GAPS + CROWD_LISTED];
    wide bound[LAM_MAX_GAPS + CROWD_LISTED];
    uint32_t count;
} wide_limits;

/* As crowd_look. */
typedef struct wide_look {
    wide2 position, goal, wanted, lean, intent;
    wide radius, speed, reach, space, rank;
    wide per_beat, range;
    float per_step;
    wide_int usual; /* as far as is yet known */
} wide_look;

WIDE_INLINE wide_look begin_look(const void *const walkers[WIDE], float seconds) {
    const wide4 body = wide_read(walkers, offsetof(lam_crowd_walker, agent.body.position));
    const wide4 size = wide_read(walkers, offsetof(lam_crowd_walker, agent.body.radius));
    const wide4 will = wide_read(walkers, offsetof(lam_crowd_walker, agent.speed));
    const wide4 ways = wide_read(walkers, offsetof(lam_crowd_walker, agent.goal.y));
    wide_look look = {
        .position = {body.at[0], body.at[1]},
        .goal = {will.at[3], ways.at[0]},
        .radius = size.at[0],
        .speed = will.at[0],
        .reach = ways.at[1],
        .per_step = 1 / seconds,
    };
    const wide stride =
        wide_max(look.radius, look.speed * wide_max(ways.at[3], wide_all(2 * seconds)));
    look.per_beat = look.speed / stride;
    look.space = wide_choose(ways.at[2] != 0, ways.at[2], SPACE_IN_RADII * look.radius);
    look.range = look.radius + wide_max(look.space + NEAR_IN_STRIDES * stride,
                                        look.speed * seconds / CROWD_CLOSABLE);
    const wide2 wanted = {will.at[1], will.at[2]};
    const wide most = NEARLY_TOP_SPEED * look.speed;
    look.wanted = wide2_shorten(wanted, most, most * most);
    look.lean = wide2_scale(look.wanted, 1 / look.speed);
    const wide2 offset = wide2_subtract(look.goal, look.position);
    const wide_int is_bound = look.reach > 0;
    look.usual =
        (look.speed > 0) & (look.radius > 0) &
        ((is_bound & (wide2_dot(offset, offset) > SURELY_BEYOND * look.reach * look.reach)) |
         (~is_bound & ((wanted.x != 0) | (wanted.y != 0))));
    return look;
}

WIDE_INLINE void add_limit(wide_limits *limits, wide_int binds, wide2 toward, wide bound) {
    limits->toward[limits->count] =
        (wide2){wide_where(binds, toward.x), wide_where(binds, toward.y)};
    limits->bound[limits->count] = wide_where(binds, bound);
    limits->count += wide_bits(binds) != 0;
}

WIDE_INLINE wide2 keep_off_walls(const wide_look *look, const lam_walls *walls,
                                 wide_limits *limits) {
    const wide radius = WALL_FIT * look->radius;
    const wide rate = wide_min(look->per_beat * WALL_RATE, wide_all(look->per_step));
    const wide range = wide_where(look->usual, radius + look->speed / rate);
    const wide2 position = look->position;
    wide_gap gaps[LAM_MAX_GAPS];
    const uint32_t count = lami_walls_wide_gaps(walls, &position, &range, gaps);
    wide2 escape = {0};
    for (uint32_t i = 0; i < count; i++) {
        const wide2 away = gaps[i].away;
        const wide gap = gaps[i].distance - radius;
        const wide bound = wide_positive(gap) * rate;
        add_limit(limits, gaps[i].found & (bound < look->speed), (wide2){-away.x, -away.y}, bound);
        escape = wide2_choose(gaps[i].found,
                              wide2_advance(escape, away, wide_positive(-gap) * rate), escape);
    }
    return escape;
}

/* Each one's next neighbour, or nobody. Returns its share of keeping its distance. */
WIDE_INLINE wide2 meet(wide_look *look, const void *const others[WIDE], wide_limits *limits) {
    const wide4 body = wide_read(others, offsetof(crowd_member, position));
    const wide4 mind = wide_read(others, offsetof(crowd_member, intent));
    const wide2 offset = wide2_subtract((wide2){body.at[0], body.at[1]}, look->position);
    const wide2 intent = {mind.at[0], mind.at[1]};
    const wide2 lean = {mind.at[2], mind.at[3]};
    const wide distance = wide_root(wide2_dot(offset, offset));
    const wide reach = body.at[2] + look->radius;
    const wide gap = distance - reach;
    const wide_int present = body.at[2] > 0;
    const wide2 toward =
        wide2_scale(offset, wide_where(present, 1 / wide_max(distance, wide_all(FLT_MIN))));
    look->usual &= ~(present & (gap < reach * -DEEP));

    const wide behind = wide2_dot(wide2_add(lean, look->lean), toward);
    const wide bulk = body.at[2] * body.at[2];
    const wide share = wide_min(wide_positive(bulk / (bulk + look->radius * look->radius) +
                                              (body.at[3] - look->rank) + behind * FOLLOWER_SHARE),
                                wide_all(1));
    const wide own_space = look->space / (2 * look->radius);
    const wide space =
        wide_max(wide2_dot(lean, lean) * own_space,
                 own_space * wide_max(wide2_dot(look->lean, look->lean), wide_all(RESTING_SPACE)));
    const wide intrusion = space * wide_min(reach, MOST_REACH * look->radius) - gap;
    const wide parting = wide_max(intrusion * (CLOSING_RATE * look->per_beat),
                                  intrusion * ((CLOSING_RATE + SPRING) * look->per_beat));
    const wide closing = wide2_dot(wide2_subtract(look->intent, intent), toward);
    const wide excess =
        wide_where(gap < look->range - look->radius, wide_positive(closing + parting));

    const wide bound = wide_positive(gap - reach * SKIN) * (CROWD_CLOSABLE * look->per_step);
    add_limit(limits, present & (bound < look->speed), toward, bound);
    return wide2_scale(toward, excess * share);
}

/* The sum is taken in the order in which one agent's lanes are. */
WIDE_INLINE wide2 look_round(const lam_crowd *crowd, wide_look *look, const void *const lists[WIDE],
                             wide_limits *limits) {
    const wide4 early = wide_read(lists, offsetof(crowd_list, ids));
    const wide4 late = wide_read(lists, offsetof(crowd_list, ids[LANES]));
    const wide ids[CROWD_LISTED] = {early.at[0], early.at[1], early.at[2], early.at[3],
                                    late.at[0],  late.at[1],  late.at[2]};
    look->usual &= late.at[3] == look->range;
    const wide2 none = {wide_all(0), wide_all(0)};
    wide2 sums[LANES] = {none, none, none, none};
    for (uint32_t i = 0; i < CROWD_LISTED && wide_bits((wide_int)ids[i] != 0) != 0; i++) {
        const void *others[WIDE];
        for (uint32_t lane = 0; lane < WIDE; lane++) {
            others[lane] = &crowd->members[((const crowd_list *)lists[lane])->ids[i]];
        }
        sums[i % LANES] = wide2_subtract(sums[i % LANES], meet(look, others, limits));
    }
    return wide2_add(wide2_add(sums[0], sums[2]), wide2_add(sums[1], sums[3]));
}

WIDE_INLINE wide2 slide(const wide_limits *limits, uint32_t edge, wide2 velocity) {
    const wide2 foot = wide2_scale(limits->toward[edge], limits->bound[edge]);
    const wide2 along = {-limits->toward[edge].y, limits->toward[edge].x};
    wide distance = wide2_dot(velocity, along);
    for (uint32_t i = 0; i < edge; i++) {
        const wide slope = wide2_dot(along, limits->toward[i]);
        const wide room = limits->bound[i] - wide2_dot(foot, limits->toward[i]);
        distance = wide_choose((distance * slope > room) & (wide_size(slope) > PARALLEL),
                               room / slope, distance);
    }
    return wide2_advance(foot, along, distance);
}

/* As lam_crowd_limit(), with the first `count`. */
WIDE_INLINE wide2 limit(const wide_limits *limits, uint32_t count, wide speed, wide2 velocity) {
    const wide2 slowed = wide2_shorten(velocity, speed, speed * speed * LAM_INTERNAL_CROWD_SLACK);
    wide2 safe = slowed;
    for (uint32_t i = 0; i < count; i++) {
        safe = wide2_choose(wide2_dot(safe, limits->toward[i]) > limits->bound[i],
                            slide(limits, i, slowed), safe);
    }
    return safe;
}

/* As walk_alone() does after steering. */
WIDE_INLINE wide4 accelerate(wide4 legs, const wide_limits *limits, wide speed, wide2 intent,
                             float seconds) {
    const wide2 velocity = {legs.at[0], legs.at[1]};
    const wide top = legs.at[2];
    const wide2 change =
        wide2_subtract(wide2_shorten(intent, top, top * top * LAM_INTERNAL_TRIM_SLACK), velocity);
    const wide least = wide_max(legs.at[3] * seconds, wide_all(FLT_MIN));
    const wide share = least / wide_max(wide_root(wide2_dot(change, change)), least);
    const wide2 next = limit(limits, limits->count, speed, wide2_advance(velocity, change, share));
    return (wide4){{next.x, next.y, top, legs.at[3]}};
}

/* Counts the step, and keeps only `queueing` of the flags. `was` is from `detour` on. */
WIDE_INLINE void write_states(void *const states[WIDE], const wide_look *look, wide4 was,
                              wide2 intent, wide2 detour, wide_int targets) {
    const wide_int counters =
        (wide_int)was.at[2] + ((1 << BYTE_SHIFT(since_plan)) - (1 << BYTE_SHIFT(until_plan)));
    const wide_int flags = (wide_int)was.at[3] & 1 << BYTE_SHIFT(queueing);
    wide_write(states, offsetof(lam_crowd_state, intent),
               (wide4){{intent.x, intent.y, look->lean.x, look->lean.y}});
    wide_write(states, offsetof(lam_crowd_state, goal),
               (wide4){{look->goal.x, look->goal.y, wide_where(look->reach > 0, look->radius),
                        (wide)targets}});
    wide_write(states, offsetof(lam_crowd_state, detour),
               (wide4){{detour.x, detour.y, (wide)counters, (wide)flags}});
}

/* Its counters say that it has no plan to make, is not resting, and has room to count the step. */
WIDE_INLINE wide_int is_between_plans(wide4 was) {
    const wide_int counters = (wide_int)was.at[2];
    return ((counters >> BYTE_SHIFT(until_plan) & UINT8_MAX) > 1) &
           ((counters >> BYTE_SHIFT(since_plan) & UINT8_MAX) < UINT8_MAX) &
           ((counters >> BYTE_SHIFT(resting) & UINT8_MAX) == 0) &
           (((wide_int)was.at[3] & 1 << BYTE_SHIFT(parting)) == 0);
}

LAM_TARGET_AVX2 uint32_t lami_crowd_walk_abreast(const lam_crowd *crowd,
                                                 lam_crowd_walker *const *given, uint32_t count,
                                                 const lam_walls *walls, float seconds) {
    /* Spare lanes repeat the first walker, and so come to the same. */
    void *walkers[WIDE];
    void *states[WIDE];
    const void *lists[WIDE];
    uint32_t targets[WIDE];
    for (uint32_t lane = 0; lane < WIDE; lane++) {
        lam_crowd_walker *walker = given[lane < count ? lane : 0];
        walkers[lane] = walker;
        states[lane] = walker->state;
        lists[lane] = &crowd->lists[walker->agent.body.id];
        targets[lane] = walker->agent.target;
    }
    wide_look look = begin_look((const void *const *)walkers, seconds);
    const wide4 was = wide_read((const void *const *)states, offsetof(lam_crowd_state, detour));
    const wide4 plan = wide_read((const void *const *)states, offsetof(lam_crowd_state, planned));
    const wide2 last_detour = {was.at[0], was.at[1]};
    look.usual &= is_between_plans(was);
    look.rank = plan.at[2] + plan.at[3];
    look.intent = wide2_add(look.wanted, last_detour);

    wide_limits limits;
    limits.count = 0;
    const wide2 escape = walls && walls->cast ? keep_off_walls(&look, walls, &limits) : (wide2){0};
    const uint32_t wall_limits = limits.count;
    const wide2 yielding = look_round(crowd, &look, lists, &limits);

    const wide beats = seconds * look.per_beat;
    const wide2 unplanned = wide2_subtract(last_detour, (wide2){plan.at[0], plan.at[1]});
    wide2 intent = wide2_advance(look.intent, unplanned, -beats * RELAXING);
    intent = wide2_advance(intent, yielding,
                           wide_min(beats * CONTACT_GAIN, wide_all(MOST_CONTACT_GAIN)));
    intent = limit(&limits, wall_limits, look.speed, wide2_advance(intent, escape, beats));
    const wide2 detour = wide2_subtract(intent, look.wanted);
    look.usual &= wide_size(detour.x + detour.y + look.range) <= FLT_MAX;
    const wide4 legs =
        accelerate(wide_read((const void *const *)walkers, offsetof(lam_crowd_walker, velocity)),
                   &limits, look.speed, intent, seconds);

    const uint32_t left = wide_bits(~look.usual);
    lam_crowd_walker nobody;
    lam_crowd_state nowhere;
    for (uint32_t bits = left; bits != 0; bits &= bits - 1) {
        walkers[lowest_bit(bits)] = &nobody;
        states[lowest_bit(bits)] = &nowhere;
    }
    wide_int wide_targets;
    memcpy(&wide_targets, targets, sizeof targets);
    write_states(states, &look, was, intent, detour, wide_targets);
    wide_write(walkers, offsetof(lam_crowd_walker, velocity), legs);
    return left & ((1U << count) - 1);
}

#endif
