/* A member's side: from its place to a goal, and what the squad needs to know of it. */
#include "ranks.h"

/* In radii from its place. Within the first it keeps step, if the way there is straight; beyond the
 * second it finds its own way. */
static const float FALLING_IN = 6;
static const float FALLING_OUT = 8;

/* The shares of its radius that must fit along that straight way, to fall in and to stay in. */
static const float FALLING_IN_FIT = 0.8f;
static const float STAYING_IN_FIT = 0.5f;

/* In radii: how near its place it comes to rest, and how small an error it lets be on the march. */
static const float RESTING_REACH = 0.25f;
static const float TOLERANCE = 0.02f;

/* An error shrinks at this many a second, at the most: soft enough to hide a slot's sidesteps. */
static const float CLOSING_RATE = 4;

/* In radii from its place. Beyond the first a member is out of it, until it is within the second.
 */
static const float OUT_OF_PLACE = 2;
static const float BACK_IN_PLACE = 1;

/* The sides of a passage, and a corner ahead. */
enum {
    MOST_FACES = 4
};

/* In radii: how far ahead of it a member's aim lies. */
static const float AIMING_RANGE = 64;

const squad_place *lami_member_place(const lam_world *world, const member_plan *plan,
                                     lam_agent member, uint32_t *seat) {
    const lam_agent group = lam_agent_group(world, member);
    const squad_place *places = lam_fact_get(world, group, plan->places, &lami_squad_place_table);
    const uint32_t count = places ? lam_fact_inspect(world, group, plan->places).count : 0;
    for (uint32_t tried = 0; tried < count; tried++) {
        const uint32_t at = (*seat % count + tried) % count;
        if (lam_agent_equal(places[at].agent, member)) {
            *seat = at;
            return &places[at];
        }
    }
    return NULL;
}

static bool fill_in_report(lam_self *self, lam_handling *handling) {
    const motion_plan *motion = self->plan;
    const motion_task idle = {self->body};
    const lam_vehicle vehicle = lami_motion_vehicle(self, &idle);
    const float rank = lam_self_float(self, motion->member->rank);
    const bool is_sound = vehicle.speed >= 0 && vehicle.speed <= LAM_MAX_LENGTH;
    *handling = is_sound ? motion->model->handling(self, &vehicle) : (lam_handling){0};
    const bool can_move = handling->speed > 0 && handling->speed <= LAM_MAX_LENGTH;
    *(member_report *)lam_self_edit(self, motion->member->report) =
        (member_report){can_move ? handling->speed : 0, isfinite(rank) ? rank : 0, .ready = true};
    return can_move;
}

/* So that a squad which sets out at once counts on those whose turn has yet to come. */
void lami_squad_start(lam_self *self) {
    lam_handling handling;
    if (((const motion_plan *)self->plan)->member) {
        fill_in_report(self, &handling);
    }
}

static bool is_adrift(const lam_self *self, bool was, lam_vec2 offset, float size) {
    const float distance = lam_vec2_length(offset);
    return distance > (was ? FALLING_IN : FALLING_OUT) * size ||
           (distance > size &&
            lam_walls_sweep(lami_routing_walls(self), self->plane, self->body->position, offset,
                            (was ? FALLING_IN_FIT : STAYING_IN_FIT) * size, NULL));
}

static lam_vec2 keep_step(const lam_handling *handling, lam_vec2 drift, lam_vec2 offset,
                          float size) {
    const float error = lam_max(lam_vec2_length(offset) - TOLERANCE * size, 0);
    const float closing = lam_min(lam_handling_safe_speed(handling, error), CLOSING_RATE * error);
    return lam_vec2_advance(drift, lam_vec2_normalize(offset), closing);
}

/* A slot turns a corner more sharply than a body can. Crowd avoidance sees to this where there is
 * any. */
static lam_vec2 spare_walls(const lam_self *self, const lam_handling *handling, lam_vec2 velocity) {
    const lam_body *body = self->body;
    const float range = body->radius + lam_handling_stopping_distance(handling, handling->speed);
    lam_wall_face faces[MOST_FACES];
    const uint32_t count = lam_walls_near(lami_routing_walls(self), self->plane, body->position,
                                          range, faces, MOST_FACES);
    velocity = lam_vec2_limit(velocity, handling->speed);
    for (uint32_t i = count; i-- > 0;) {
        const lam_vec2 away = lam_wall_face_away(&faces[i]);
        const float gap = lam_max(faces[i].distance - body->radius, 0);
        const float excess = -lam_vec2_dot(velocity, away) - lam_handling_safe_speed(handling, gap);
        velocity = lam_vec2_advance(velocity, away, lam_max(excess, 0));
    }
    return velocity;
}

static lam_goal goal_for(lam_self *self, const squad_place *place, const lam_handling *handling,
                         float size) {
    const motion_plan *motion = self->plan;
    const member_plan *plan = motion->member;
    member_state *state = lam_self_state(self, plan->state);
    const lam_squad_summary *summary =
        lam_fact_get(self->world, lam_agent_group(self->world, self->agent), plan->summary,
                     &lami_squad_summary_table);
    /* A place is where the member should be one tick after it was written. */
    const uint32_t age = summary && summary->tick < self->tick ? self->tick - summary->tick - 1 : 0;
    const lam_vec2 position =
        lam_plane_wrap(self->plane, lam_vec2_advance(place->position, place->velocity,
                                                     (float)age * self->tick_seconds));
    const lam_vec2 offset = lam_plane_offset(self->plane, self->body->position, position);
    state->adrift = !place->halted && is_adrift(self, state->adrift, offset, size);
    if (place->halted || state->adrift) {
        return (lam_goal){LAM_GOAL_ARRIVE, .position = position, .distance = RESTING_REACH * size};
    }
    const lam_vec2 velocity = keep_step(handling, place->velocity, offset, size);
    return (lam_goal){LAM_GOAL_TRAVEL, .position = position,
                      .velocity =
                          motion_crowd(self) ? velocity : spare_walls(self, handling, velocity)};
}

static void face(lam_self *self, lam_vec2 range) {
    /* Further than half way round a plane that wraps is behind it. */
    const lam_vec2 wrap = self->plane->wrap;
    const float most =
        lam_min(lam_or_default(wrap.x, LAM_MAX_LENGTH), lam_or_default(wrap.y, LAM_MAX_LENGTH));
    const lam_aim aim = {.position =
                             lam_vec2_add(self->body->position, lam_vec2_limit(range, most / 4)),
                         .velocity = self->body->velocity};
    lam_self_write(self, ((const motion_plan *)self->plan)->member->aim,
                   &(lam_write){LAM_PAYLOAD(aim)});
}

void lami_member_update(lam_self *self) {
    const motion_plan *motion = self->plan;
    const member_plan *plan = motion->member;
    member_state *state = lam_self_state(self, plan->state);
    lam_handling handling;
    const bool can_move = fill_in_report(self, &handling);
    const squad_place *place = lami_member_place(self->world, plan, self->agent, &state->seat);
    const bool was_pressing = state->pressing;
    state->pressing = false;
    if (!place || !can_move) {
        return;
    }
    if (self->tracing) {
        const lam_agent group = lam_agent_group(self->world, self->agent);
        self->cause = lam_fact_inspect(self->world, group, plan->places).cause;
    }
    const float size = lam_or_default(self->body->radius, 2 * handling.speed * motion->response);
    const lam_goal goal = goal_for(self, place, &handling, size);
    lam_self_write(self, plan->move, &(lam_write){LAM_PAYLOAD(goal)});

    member_report *report = lam_self_edit(self, plan->report);
    report->placed = true;
    report->away = lam_self_standing(self, plan->move) != LAM_STANDING_WINNING;
    const float radii = lam_plane_distance(self->plane, self->body->position, goal.position) / size;
    state->pressing = !report->away && radii > (was_pressing ? BACK_IN_PLACE : OUT_OF_PLACE);
    /* One that its neighbours hold a little short of its place is not stuck. */
    if (!report->away && goal.kind == LAM_GOAL_TRAVEL && !state->pressing) {
        ((motion_state *)lam_self_state(self, motion->state))->stalled = 0;
    }
    /* A walker in step faces the front, rather than every small correction. A ship needs its nose.
     */
    const bool in_step = !state->pressing && motion->velocity.id != 0;
    if (!report->away && (in_step || (place->halted && motion_flag(self, motion->arrived)))) {
        face(self, lam_vec2_scale(place->facing, AIMING_RANGE * size));
    }
}

float lami_member_right_of_way(const lam_self *self) {
    const member_plan *plan = ((const motion_plan *)self->plan)->member;
    return ((const member_state *)lam_self_state(self, plan->state))->pressing ? 1 : 0;
}
