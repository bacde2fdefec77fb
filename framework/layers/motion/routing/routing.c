/* The way in to way-finding: which goals need it, and by which method. */
#include "trip.h"

static void prepare(routing_trip *trip) {
    const routing_plan *plan = trip->plan;
    lam_self *self = trip->self;
    trip->size = routing_size(self, trip->task);
    trip->who.radius = trip->task->body->radius;
    trip->who.caution = routing_caution(trip->ground, lam_self_float(self, plan->caution));
    for (uint32_t i = 0; i < plan->ability_count; i++) {
        const routing_ability *ability = &plan->abilities[i];
        if (!ability->when || lam_expression_holds(ability->when, self->facts)) {
            trip->who.abilities[i] = ability->link;
            trip->able |= (uint8_t)(1U << i);
        }
    }
    trip->looking = self->tick >= trip->state->look_at;
    if (trip->looking) {
        /* Those who set out together take turns from then on. */
        trip->state->look_at =
            self->tick + plan->look_ticks - (self->tick + self->agent.index) % plan->look_ticks;
        trip->state->looks++;
    }
}

static lam_vec2 find_way(lam_self *self, motion_task *task, lam_vec2 straight) {
    const routing_plan *plan = routing_plan_of(self);
    const uint32_t kind = task->goal.kind;
    const bool fleeing = motion_is_flight(kind);
    const bool feels = plan->method > LAM_NAVIGATE_STRAIGHT;
    if (kind == LAM_GOAL_WANDER && plan->method < LAM_NAVIGATE_STRAIGHT) {
        return lami_routing_wander(self, task, straight);
    }
    if (!feels && (!*plan->ground || plan->method == LAM_NAVIGATE_STRAIGHT)) {
        return straight;
    }
    if (!fleeing && !routing_is_for_a_place(kind) && !(feels && kind == LAM_GOAL_WANDER)) {
        return straight;
    }
    if (motion_flag(self, ((const motion_plan *)self->plan)->arrived)) {
        lami_routing_lower_flag(self);
        if (fleeing || kind == LAM_GOAL_ARRIVE) {
            lami_routing_let_go(self, lam_self_state(self, plan->state));
            return straight;
        }
    }
    if (feels) {
        return lami_routing_feel(self, task, straight);
    }
    routing_trip trip = {self,          task,    plan, lam_self_state(self, plan->state),
                         *plan->ground, straight};
    prepare(&trip);
    if (fleeing) {
        return lami_routing_flee(&trip);
    }
    const lam_vec2 velocity = lami_routing_turn(self, task, lami_routing_navigate(&trip));
    if (trip.looking) {
        lami_routing_watch_for_circles(&trip);
    }
    return velocity;
}

lam_vec2 lami_routing_steer(lam_self *self, motion_task *task, lam_vec2 straight) {
    task->way = (motion_way){task->offset, task->distance};
    const routing_plan *plan = routing_plan_of(self);
    routing_state *state = lam_self_state(self, plan->state);
    state->cruise = ROUTING_NO_CRUISE;
    const uint8_t looks = state->looks;
    const lam_vec2 wanted = find_way(self, task, straight);
    /* Abilities come and go with any fact. */
    if (plan->ability_count > 0) {
        state->cruise = ROUTING_NO_CRUISE;
    }
    return lami_routing_recover(self, task, wanted, state->looks != looks);
}

bool lami_routing_has_halted(const lam_self *self) {
    const routing_state *state = lam_self_state(self, routing_plan_of(self)->state);
    return state->mode == ROUTING_HALTED;
}

lam_own_slot lami_routing_flag(const lam_self *self) {
    return routing_plan_of(self)->unreachable;
}

void lami_routing_lower_flag(lam_self *self) {
    motion_lower_flag(self, lami_routing_flag(self));
}

void lami_routing_forget(lam_self *self) {
    routing_state *state = lam_self_state(self, routing_plan_of(self)->state);
    lami_routing_let_go(self, state);
    lami_routing_clear_shelf(self, state);
    *state = (routing_state){0};
    lami_routing_lower_flag(self);
    if (routing_plan_of(self)->walled_off.slot.id != 0) {
        motion_lower_flag(self, routing_plan_of(self)->walled_off);
    }
    lami_routing_forget_feeling(self);
    lami_routing_forget_recovery(self);
}

void lami_routing_change_goal(lam_self *self, uint32_t kind) {
    routing_state *state = lam_self_state(self, routing_plan_of(self)->state);
    const bool carries_on = state->linking && routing_is_for_a_place(kind);
    const uint32_t shelved = lami_routing_path_to_shelve(self, state);
    if (shelved != 0) {
        state->mode = ROUTING_UNDECIDED;
        state->edition = 0;
    }
    state->linking = state->linking && !carries_on;
    lami_routing_forget(self);
    state->edition = shelved;
    state->linking = carries_on;
}

void lami_routing_retire(lam_self *self, const routing_plan *next) {
    const routing_plan *plan = routing_plan_of(self);
    bool alike = *plan->ground == *next->ground && plan->method == next->method &&
                 plan->stay == next->stay && plan->give_up == next->give_up &&
                 plan->ability_count == next->ability_count;
    for (uint32_t i = 0; alike && i < plan->ability_count; i++) {
        alike = lam_name_equal(plan->abilities[i].link, next->abilities[i].link);
    }
    if (!alike) {
        lami_routing_forget(self);
    }
}

const lam_walls *lami_routing_walls(const lam_self *self) {
    static const lam_walls none = {0};
    const routing_plan *plan = routing_plan_of(self);
    /* A special link may lead through or over what would otherwise be shunned. */
    if (plan->ability_count > 0 && lami_routing_is_through_walls(self)) {
        return &none;
    }
    const navigation *ground = plan->method != LAM_NAVIGATE_STRAIGHT ? *plan->ground : NULL;
    return ground && ground->parts.walls ? ground->parts.walls : lam_world_walls(self->world);
}

bool lami_routing_sweep(const lam_self *self, lam_vec2 from, lam_vec2 offset, float radius,
                        lam_hit *hit) {
    const lam_walls *walls = lami_routing_walls(self);
    const navigation *ground = *routing_plan_of(self)->ground;
    const bool wraps = self->plane->wrap.x > 0 || self->plane->wrap.y > 0;
    /* Most meet nothing, which a terrain can tell for much less. */
    if (ground && ground->parts.terrain && walls == ground->parts.walls && !wraps && radius > 0 &&
        lam_terrain_is_clear(ground->parts.terrain, from, lam_vec2_add(from, offset), radius)) {
        return false;
    }
    return lam_walls_sweep(walls, self->plane, from, offset, radius, hit);
}
