/* What a force knows: of the agent's own vehicle, and through its percepts of everything else. */
#include "plan.h"

#include <lamina/core/resource.h>
#include <lamina/techniques/steer/walker.h>

/* A thing that has been out of sight for longer is no company, and as a target stays where it was.
 */
static const float COLD_SECONDS = 0.5f;

/* The motion layer's defaults. */
static const float SPEED_IN_RADII = 8;
static const float SECONDS_TO_SPEED = 0.25f;
static const float RESPONSE = 0.05f;

lam_status lam_direction_field_register(lam_world *world, const char *name,
                                        const lam_direction_field *field) {
    if (!world) {
        return LAM_INVALID;
    }
    if (!field || !field->at) {
        return lam_world_report(world, LAM_INVALID, "a direction field needs an `at`");
    }
    return lam_code_register(world, LAM_DIRECTION_FIELD_CODE, name, field, sizeof *field);
}

lam_slot lam_builder_handling(lam_builder *builder) {
    return lam_table_same(lam_builder_fact_table(builder, "handling"), lam_handling_table())
               ? lam_builder_bind(builder, "handling", lam_handling_table())
               : (lam_slot){0};
}

lam_steerer lam_self_steerer(const lam_self *self, lam_slot handling) {
    const lam_body *body = self->body;
    lam_steerer steerer = {self->plane, body->position, body->velocity, body->radius,
                           .number = self->agent.index};
    if (handling.id != 0) {
        steerer.handling = *(const lam_handling *)lam_self_fact(self, handling);
    }
    if (!(steerer.handling.speed > 0)) {
        const float speed = SPEED_IN_RADII * body->radius;
        const lam_walker legs = {speed, .acceleration = speed / SECONDS_TO_SPEED};
        steerer.handling = lam_walker_handling(&legs, RESPONSE);
    }
    /* What it asks for stands until its next update, which makes it that much later to brake. */
    steerer.handling.lag += lam_min(self->elapsed, self->interval) - self->tick_seconds;
    return steerer;
}

static lam_steer_body moved_on(const lam_self *self, lam_steer_body body, float seconds) {
    body.position =
        lam_plane_wrap(self->plane, lam_vec2_advance(body.position, body.velocity, seconds));
    return body;
}

/* The published age is as of its writer's last update. */
static float age_of(const lam_self *self, const lam_percept *seen) {
    const bool is_dated = seen->tick != 0 && seen->tick <= self->tick;
    return is_dated ? (float)(self->tick - seen->tick) * self->tick_seconds : seen->age;
}

bool lami_force_believe(const lam_self *self, const lam_target *target, lam_steer_body *found) {
    const bool is_cold = target->remembered && target->age > COLD_SECONDS;
    const lam_steer_body body = {target->position, target->velocity, target->radius};
    *found = moved_on(self, body, is_cold ? COLD_SECONDS : target->age);
    found->velocity = is_cold ? lam_vec2_make(0, 0) : found->velocity;
    return target->known;
}

bool lami_force_find(const lam_self *self, const lam_target_slot *slot, lam_steer_body *found) {
    const lam_percept seen = lam_self_target(self, slot);
    const lam_target target = {seen.known,  seen.agent,          seen.position, seen.velocity,
                               seen.radius, age_of(self, &seen), !seen.visible};
    return lami_force_believe(self, &target, found);
}

typedef struct gathering {
    const lam_self *self;
    lam_steer_body *bodies;
    float gaps[LAM_MAX_FORCE_OTHERS];
    uint32_t count;
} gathering;

/* Once the list is full, a thing takes the place of the farthest, if it is nearer. */
static void add_other(gathering *list, lam_steer_body other) {
    const lam_self *self = list->self;
    const float gap =
        lam_plane_distance(self->plane, self->body->position, other.position) - other.radius;
    uint32_t place = list->count;
    if (place < LAM_MAX_FORCE_OTHERS) {
        list->count++;
    } else {
        place = 0;
        for (uint32_t i = 1; i < LAM_MAX_FORCE_OTHERS; i++) {
            place = list->gaps[i] > list->gaps[place] ? i : place;
        }
        if (!(gap < list->gaps[place])) {
            return;
        }
    }
    list->bodies[place] = other;
    list->gaps[place] = gap;
}

static void add_company(gathering *list, const company_slot *slot, bool remembers) {
    const lam_self *self = list->self;
    const lam_percept *seen = lam_self_fact(self, slot->percept);
    const lam_track foremost = {seen->agent, seen->position, seen->velocity, seen->radius,
                                seen->age};
    const bool is_listed = slot->tracks.id != 0;
    const lam_track *tracks = is_listed ? lam_self_fact(self, slot->tracks) : &foremost;
    const uint32_t count = is_listed ? seen->count : seen->known;
    const float unpublished = lam_max(age_of(self, seen) - seen->age, 0);
    const float oldest = (seen->visible ? seen->age : 0) + COLD_SECONDS;
    for (uint32_t i = 0; i < count && (!is_listed || i < slot->tracks.count); i++) {
        const lam_track *track = &tracks[i];
        /* A group's percept may list the agent itself. */
        if ((remembers || track->age <= oldest) && !lam_agent_equal(track->agent, self->agent)) {
            const lam_steer_body body = {track->position, track->velocity, track->radius};
            const float age = track->age + unpublished;
            add_other(list, age > 0 ? moved_on(self, body, age) : body);
        }
    }
}

uint32_t lami_force_gather(const force_turn *turn, lam_steer_body *others) {
    gathering list = {turn->self, others};
    for (const company_slot *slot = turn->plan->others; slot; slot = slot->next) {
        add_company(&list, slot, heeds_obstacles(turn->plan->kind));
    }
    return list.count;
}
