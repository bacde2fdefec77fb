/* Follows shared flow fields: to a place that many are going to, and away from a threat. */
#include "trip.h"

/* A field is kept for this long after a follower last asked for it. */
static const float KEEP_SECONDS = 1;

/* In sizes: how far a flight's field reaches at least, and how far ahead an evader looks for walls.
 */
static const float FLIGHT_RANGE = 48;
static const float EVASION_LOOK = 12;

/* Of its radius: one that brushes along a wall is not about to run into it. */
static const float COASTING_SHARE = 0.95f;

/* A threat gets a new field once it has moved by this share of its distance. */
static const float THREAT_DRIFT_SHARE = 0.25f;

static lam_flow_wish wish_for(const routing_trip *trip, lam_vec2 goal) {
    const lam_path_query query = lami_routing_query(trip, goal);
    lam_flow_wish wish = navigation_wish(&query);
    if (motion_is_flight(trip->task->goal.kind)) {
        const float grain = trip->ground->parts.grain;
        wish.flee = true;
        wish.snap = 2 * trip->size + grain;
        wish.range =
            lam_min(lam_max(2 * trip->task->reach, FLIGHT_RANGE * lam_max(trip->size, grain / 4)),
                    LAM_MAX_LENGTH);
    }
    return wish;
}

static void keep(const routing_trip *trip, lam_vec2 goal) {
    const lam_flow_wish wish = wish_for(trip, goal);
    lami_navigation_want_field(trip->self, trip->ground, &wish,
                               KEEP_SECONDS + 2 * trip->self->interval);
}

/* The status is LAM_PATH_NONE if there is no such field. */
static lam_flow_reading read_at(const routing_trip *trip, lam_vec2 goal, lam_vec2 point) {
    const lam_flow_wish wish = wish_for(trip, goal);
    return lam_flow_at(lam_flow_set_find(trip->ground->parts.fields, &wish), point);
}

static lam_flow_reading read(const routing_trip *trip, lam_vec2 goal) {
    return read_at(trip, goal, trip->task->body->position);
}

/* A field bends as sharply as it likes. Where running on would meet a wall, this slows for the
 * bend. */
static lam_vec2 take_bends(const routing_trip *trip, lam_vec2 direction, float speed) {
    const lam_body *body = trip->task->body;
    const float present = lam_vec2_length(body->velocity);
    const float run_on = lam_handling_stopping_distance(&trip->task->handling, present);
    if (!(run_on > 0 && present > 0)) {
        return lam_vec2_scale(direction, speed);
    }
    const lam_vec2 heading = lam_vec2_scale(body->velocity, 1 / present);
    const lam_vec2 ahead = lam_vec2_advance(body->position, heading, run_on);
    if (lami_routing_leg(trip, ahead, COASTING_SHARE) == LAM_LEG_BLOCKED) {
        lami_routing_begin_turn(trip);
        const lam_vec2 onward = read_at(trip, trip->state->field_goal, ahead).direction;
        speed = lam_min(speed, lam_min(lami_routing_turning_speed(trip, heading, onward),
                                       lami_routing_turning_speed(trip, heading, direction)));
    }
    return lam_vec2_scale(direction, speed);
}

static bool is_switching(const routing_state *state) {
    return state->goal.x != state->field_goal.x || state->goal.y != state->field_goal.y;
}

/* Asks for the field of the goal as it is now. The one in use serves until that is ready. */
static void enter(routing_trip *trip) {
    routing_state *state = trip->state;
    const lam_vec2 goal = trip->task->goal.position;
    if (state->mode != ROUTING_FIELD) {
        lami_routing_let_go(trip->self, state);
        state->mode = ROUTING_FIELD;
        state->field_goal = goal;
    }
    state->goal = goal;
    state->field_asked_at = trip->self->tick;
    keep(trip, goal);
}

/* A field that was asked for in this update is not there until the barrier. */
static lam_flow_reading read_newest(const routing_trip *trip) {
    routing_state *state = trip->state;
    lam_flow_reading reading = read(trip, state->goal);
    if (reading.status == LAM_PATH_NONE && state->field_asked_at == trip->self->tick) {
        reading.status = LAM_PATH_PENDING;
    }
    if (reading.status != LAM_PATH_PENDING) {
        state->field_goal = state->goal;
    } else if (is_switching(state)) {
        const lam_flow_reading old = read(trip, state->field_goal);
        reading = old.status == LAM_PATH_FOUND ? old : reading;
    }
    if (trip->looking) {
        keep(trip, state->goal);
    }
    return reading;
}

bool lami_routing_join_field(routing_trip *trip) {
    if (!trip->ground->parts.fields) {
        return false;
    }
    const lam_flow_reading reading = read(trip, trip->task->goal.position);
    const lam_path_status status = reading.status;
    const bool ended = status == LAM_PATH_FOUND && lam_vec2_length_squared(reading.direction) == 0;
    /* One that is on a path has been refused a field of its own already. */
    const bool may_ask =
        trip->plan->method == LAM_NAVIGATE_FIELD && !routing_is_on_path(trip->state);
    if (ended || status == LAM_PATH_UNREACHABLE || (status == LAM_PATH_NONE && !may_ask)) {
        return false;
    }
    enter(trip);
    return true;
}

bool lami_routing_follow_field(routing_trip *trip, lam_vec2 *velocity) {
    motion_task *task = trip->task;
    const lam_flow_reading reading =
        trip->ground->parts.fields ? read_newest(trip) : (lam_flow_reading){LAM_PATH_NONE};
    if (reading.status == LAM_PATH_PENDING) {
        *velocity = lami_routing_wait(trip);
        return true;
    }
    const bool ended = lam_vec2_length_squared(reading.direction) == 0;
    if (reading.status == LAM_PATH_FOUND &&
        (ended || task->distance <= task->reach + trip->ground->parts.grain) &&
        lami_routing_go_straight(trip, LAM_LEG_OPEN, ended ? ROUTING_KEEP_SHARE : 1)) {
        *velocity = trip->straight;
        return true;
    }
    if (reading.status != LAM_PATH_FOUND) {
        return false;
    }
    if (ended) {
        /* The goal is in a wall. A path would lead here too, and knows how to end. */
        if (is_switching(trip->state) || task->goal.kind != LAM_GOAL_ARRIVE) {
            *velocity = trip->straight;
            return true;
        }
        return false;
    }
    lami_routing_lower_flag(trip->self);
    const float remaining = lam_max(reading.cost, task->distance);
    const lam_handling *handling = &task->handling;
    const float speed = task->goal.kind == LAM_GOAL_ARRIVE
                            ? lam_min(lam_handling_safe_speed(handling, remaining), handling->speed)
                            : handling->speed;
    task->way =
        (motion_way){lam_plane_offset(trip->self->plane, task->body->position, reading.next),
                     remaining, .turns = true};
    *velocity = take_bends(trip, reading.direction, speed);
    return true;
}

/* In the open, stepping out of a threat's path beats running from it. */
static bool has_room_to_evade(const routing_trip *trip) {
    const lam_vec2 ahead = lam_vec2_advance(
        trip->task->body->position, lam_vec2_normalize(trip->straight), EVASION_LOOK * trip->size);
    return lami_routing_leg(trip, ahead, ROUTING_KEEP_SHARE) != LAM_LEG_BLOCKED;
}

/* Many flee at once from many threats, so it asks for a field only if it may well get one. */
static bool may_have_field(const routing_trip *trip) {
    const lam_flow_set *fields = trip->ground->parts.fields;
    if (lam_flow_set_has_room(fields, true)) {
        return true;
    }
    const lam_flow_wish wish = wish_for(trip, trip->task->goal.position);
    return lam_flow_set_find(fields, &wish) != NULL;
}

lam_vec2 lami_routing_flee(routing_trip *trip) {
    routing_state *state = trip->state;
    motion_task *task = trip->task;
    if (!trip->ground->parts.fields) {
        return lami_routing_escape(trip);
    }
    if (state->mode != ROUTING_FIELD) {
        if (!trip->looking && state->mode == ROUTING_ESCAPE) {
            return lami_routing_escape(trip);
        }
        if (task->goal.kind == LAM_GOAL_EVADE && (!trip->looking || has_room_to_evade(trip))) {
            if (state->mode == ROUTING_ESCAPE) {
                lami_routing_lower_flag(trip->self);
            }
            state->mode = ROUTING_UNDECIDED;
            state->escape = 0;
            state->cruise = ROUTING_CRUISE_UNHINDERED;
            return trip->straight;
        }
        if (!may_have_field(trip)) {
            state->mode = ROUTING_ESCAPE;
            return lami_routing_escape(trip);
        }
        enter(trip);
    } else if (!is_switching(state) &&
               lam_plane_distance(trip->self->plane, state->goal, task->goal.position) >
                   lam_max(trip->ground->parts.grain, THREAT_DRIFT_SHARE * task->distance)) {
        enter(trip);
    }
    const lam_flow_reading reading = read_newest(trip);
    if (reading.status == LAM_PATH_UNREACHABLE && task->goal.kind == LAM_GOAL_EVADE) {
        state->mode = ROUTING_UNDECIDED;
    } else if (reading.status == LAM_PATH_NONE) {
        /* It has been refused, and so has lost the look in which it asked. */
        state->mode = ROUTING_ESCAPE;
        trip->looking = true;
    }
    if (reading.status != LAM_PATH_FOUND) {
        return reading.status == LAM_PATH_PENDING ? trip->straight : lami_routing_escape(trip);
    }
    const bool ended = lam_vec2_length_squared(reading.direction) == 0;
    if (ended && has_room_to_evade(trip)) {
        lami_routing_lower_flag(trip->self);
        return trip->straight; /* only the field has run out */
    }
    /* Near the field's rim it rests because it is far enough, and the next field may lead on. */
    const bool is_near = task->reach > 0 || task->distance < wish_for(trip, state->goal).range / 2;
    lami_routing_note_cornered(trip, ended && is_near);
    task->way.turns = true;
    task->way.waiting = ended;
    return take_bends(trip, reading.direction, task->handling.speed);
}

/* A field is found by the wish that it serves, so this makes as much of a trip as a wish needs. */
const lam_flow *lami_routing_field_of(const lam_view *view) {
    const motion_plan *motion = view->plan;
    const routing_plan *plan = motion->routing;
    const routing_state *state = (const void *)(view->state + plan->state.offset);
    navigation *ground = *plan->ground;
    if (!ground || !ground->parts.fields || state->mode != ROUTING_FIELD) {
        return NULL;
    }
    motion_task task = {view->body};
    lam_signal_read(view->world, view->agent, LAM_SIGNAL_MOVE, LAM_PAYLOAD(task.goal));
    task.reach = task.goal.distance;
    const lam_handling *handling = (const void *)(view->facts + motion->handling.slot.offset);
    const float speed = handling->speed * lam_min(lam_or_default(task.goal.pace, 1), 1);
    const float caution = *(const float *)(view->facts + plan->caution.offset);
    routing_trip trip = {.task = &task,
                         .plan = plan,
                         .ground = ground,
                         .size = lam_or_default(view->body->radius, 2 * speed * motion->response)};
    trip.who.radius = view->body->radius;
    trip.who.caution = routing_caution(ground, caution);
    const lam_flow_wish wish = wish_for(&trip, state->field_goal);
    return lam_flow_set_find(ground->parts.fields, &wish);
}
