/* Goals with no place to plan for, among walls: wandering, and flight where no field serves. */
#include "trip.h"

#include <lamina/techniques/steer/avoiding.h>

/* In sizes: how far it looks along each way of escape, at least and at most; and the least that one
 * must gain. */
static const float ESCAPE_LOOK = 12;
static const float LONGEST_LOOK = 48;
static const float LEAST_GAIN = 1;

/* Of its radius: one that brushes along a wall is not stopped by it. */
static const float BRUSHING_SHARE = 0.95f;

/* A way of escape may lead this little toward the threat, so as to follow a wall that lies across.
 */
static const float MOST_TOWARD = 0.2f;

/* An `escape` is one of so many directions, counted from 1; or else one of the others. */
enum {
    ESCAPE_OPEN,
    ESCAPE_WAYS = 16,
    ESCAPE_CORNERED,
};

static lam_vec2 off_walls(const lam_self *self, const motion_task *task, lam_vec2 wanted) {
    const lam_body *body = task->body;
    const lam_steerer steerer = {self->plane,  body->position, body->velocity,
                                 body->radius, task->handling, self->agent.index};
    return lam_steer_avoid_walls(&steerer, wanted, lami_routing_walls(self), NULL);
}

lam_vec2 lami_routing_wander(lam_self *self, const motion_task *task, lam_vec2 straight) {
    const motion_plan *motion = self->plan;
    if (motion->squad || !lami_routing_walls(self)->cast) {
        return straight;
    }
    const lam_vec2 velocity = off_walls(self, task, straight);
    lam_wander_heed(lam_self_state(self, motion->wandering), velocity, task->handling.speed,
                    self->elapsed);
    return velocity;
}

static lam_vec2 direction_of(uint32_t way) {
    static const float cosines[ESCAPE_WAYS] = {
        1,  0.92387953f,  0.70710678f,  0.38268343f,  0, -0.38268343f, -0.70710678f, -0.92387953f,
        -1, -0.92387953f, -0.70710678f, -0.38268343f, 0, 0.38268343f,  0.70710678f,  0.92387953f,
    };
    return lam_vec2_make(cosines[(way - 1) % ESCAPE_WAYS],
                         cosines[(way - 1 - ESCAPE_WAYS / 4) % ESCAPE_WAYS]);
}

static float room_along(const routing_trip *trip, lam_vec2 direction, float look) {
    lam_hit hit;
    return lami_routing_sweep(trip->self, trip->task->body->position,
                              lam_vec2_scale(direction, look), BRUSHING_SHARE * trip->who.radius,
                              &hit)
               ? look * hit.share
               : look;
}

/* No less than the above, and much the cheaper where there is a wall. */
static float ray_along(const routing_trip *trip, lam_vec2 direction, float look) {
    lam_hit hit;
    return lam_walls_cast(lami_routing_walls(trip->self), trip->self->plane,
                          trip->task->body->position, lam_vec2_scale(direction, look), &hit) &&
                   lam_vec2_length_squared(hit.normal) > 0
               ? lam_max(look * hit.share - BRUSHING_SHARE * trip->who.radius, 0)
               : look;
}

/* From the threat. */
static float distance_after(const motion_task *task, lam_vec2 direction, float run) {
    return lam_vec2_length(lam_vec2_advance(task->offset, direction, -run));
}

/* How far a run may end from the threat, as far as is known yet. */
typedef struct prospect {
    float distance;
    uint8_t way;
    uint8_t tests;
} prospect;

enum {
    ALL_TESTS = 2 /* a ray, and then a sweep */
};

static prospect *best_of(prospect *prospects, uint32_t count) {
    prospect *best = prospects;
    for (uint32_t i = 1; i < count; i++) {
        best = prospects[i].distance > best->distance ? &prospects[i] : best;
    }
    return best;
}

static float loyalty_to(const routing_trip *trip, uint32_t way) {
    return way == trip->state->escape ? LEAST_GAIN * trip->size / 2 : 0;
}

static void test_prospect(const routing_trip *trip, prospect *run, float look) {
    const lam_vec2 direction = direction_of(run->way);
    const float room = (run->tests++ == 0 ? ray_along : room_along)(trip, direction, look);
    run->distance = distance_after(trip->task, direction, room) + loyalty_to(trip, run->way);
}

/* The straight run that ends furthest from the threat. The present one is kept among near equals.
 * Only the one that seems best is tested further, until that has had every test. */
static uint8_t choose_escape(const routing_trip *trip) {
    const motion_task *task = trip->task;
    const float ahead = ESCAPE_LOOK * trip->size;
    const lam_vec2 away = lam_vec2_normalize(trip->straight);
    if (ray_along(trip, away, ahead) == ahead && room_along(trip, away, ahead) == ahead) {
        return ESCAPE_OPEN;
    }
    /* A run across the line from a distant threat has to be long to gain anything. */
    const float look = lam_clamp(task->distance, ahead, LONGEST_LOOK * trip->size);
    prospect prospects[ESCAPE_WAYS + 1];
    prospects[0] = (prospect){task->distance + LEAST_GAIN * trip->size, ESCAPE_CORNERED, ALL_TESTS};
    uint32_t count = 1;
    for (uint32_t way = 1; way <= ESCAPE_WAYS; way++) {
        const lam_vec2 direction = direction_of(way);
        prospects[count] =
            (prospect){distance_after(task, direction, look) + loyalty_to(trip, way), (uint8_t)way};
        count += lam_vec2_dot(direction, task->offset) <= MOST_TOWARD * task->distance;
    }
    prospect *best = best_of(prospects, count);
    for (; best->tests < ALL_TESTS; best = best_of(prospects, count)) {
        test_prospect(trip, best, look);
    }
    return best->way;
}

/* At a brief look, a run goes on while it leads away from the threat and no wall is near. */
static bool may_run_on(const routing_trip *trip) {
    const uint32_t way = trip->state->escape;
    if (trip->state->mode != ROUTING_ESCAPE || way == ESCAPE_OPEN || way > ESCAPE_WAYS ||
        routing_looks_far(trip) || lam_vec2_dot(direction_of(way), trip->task->offset) > 0) {
        return false;
    }
    const float reach = lami_routing_brief_reach(trip);
    return room_along(trip, direction_of(way), reach) == reach;
}

void lami_routing_note_cornered(const routing_trip *trip, bool cornered) {
    if (!cornered) {
        lami_routing_lower_flag(trip->self);
    } else if (!motion_flag(trip->self, trip->plan->unreachable) &&
               !((const motion_plan *)trip->self->plan)->squad) {
        lami_motion_announce(trip->self, trip->task, trip->plan->unreachable, LAM_TOPIC_UNREACHABLE,
                             "was cornered in");
    }
}

lam_vec2 lami_routing_run(const lam_self *self, motion_task *task, lam_vec2 straight) {
    const motion_plan *plan = self->plan;
    const routing_state *state = lam_self_state(self, plan->routing->state);
    if (lam_vec2_length_squared(straight) == 0) {
        return straight;
    }
    task->way.turns = state->escape != ESCAPE_OPEN;
    const lam_vec2 wanted = task->way.turns
                                ? lam_vec2_scale(direction_of(state->escape), task->handling.speed)
                                : straight;
    /* A crowd keeps its members off the walls itself. */
    const bool is_kept_off = plan->avoiding.crowd && !plan->avoiding.may_slip && !self->stand_in;
    return plan->squad || is_kept_off ? wanted : off_walls(self, task, wanted);
}

lam_vec2 lami_routing_escape(routing_trip *trip) {
    routing_state *state = trip->state;
    if (!lami_routing_walls(trip->self)->cast || lam_vec2_length_squared(trip->straight) == 0) {
        return trip->straight;
    }
    /* A squad's scout leaps, so what it saw at the last look is of no use. */
    const bool leaps = ((const motion_plan *)trip->self->plan)->squad != NULL;
    if ((trip->looking && !may_run_on(trip)) || leaps || state->escape > ESCAPE_CORNERED) {
        state->escape = choose_escape(trip);
    }
    lami_routing_note_cornered(trip, state->escape == ESCAPE_CORNERED);
    if (state->escape == ESCAPE_CORNERED) {
        return lami_routing_stand(trip);
    }
    state->cruise = ROUTING_CRUISE_ESCAPING;
    return lami_routing_run(trip->self, trip->task, trip->straight);
}
