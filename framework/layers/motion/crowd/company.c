#include "company.h"

#include "../routing/trip.h"

/* A traced turn must know its own result to explain it, and a special link may lead through walls.
 */
void lami_company_begin(const lam_self *self, motion_company *company) {
    const motion_plan *plan = self->plan;
    const bool may_join = plan->walks && plan->avoiding.crowd && !self->tracing &&
                          routing_plan_of(self)->ability_count == 0;
    company->walls = may_join ? lami_routing_walls(self) : NULL;
    company->roster = lam_world_roster(self->world);
    company->interval = self->interval;
    company->count = 0;
    company->aiming = 0;
}

void lami_company_walk(lam_self *self, motion_company *company) {
    const motion_plan *plan = self->plan;
    const uint32_t count = company->count;
    if (count == 0) {
        return;
    }
    lam_crowd_walk(plan->avoiding.crowd, company->walkers, count, company->walls,
                   company->interval);
    float steers[COMPANY_SIZE];
    for (uint32_t i = 0; i < count; i++) {
        steers[i] = walker_rough_steer(lam_vec2_make(company->facing_x[i], company->facing_y[i]),
                                       company->headings[i], company->full_turns[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const lam_crowd_walker *walker = &company->walkers[i];
        const float choices[2] = {0, steers[i]};
        company->steers[i].value = lam_vec2_make(
            choices[(company->aiming >> i & 1) | avoiding_is_on_its_way(walker->state)], 0);
        company->velocities[i].value = walker->velocity;
    }
    lam_self_write_late(self, plan->steer, company->steers, count, sizeof(float));
    const uint64_t driving =
        lam_self_write_late(self, plan->velocity, company->velocities, count, sizeof(lam_vec2));
    const size_t commanded = plan->model_state.offset;
    const size_t progress = plan->state.offset;
    for (uint32_t i = 0; i < count; i++) {
        const bool is_driving = (driving >> i & 1) != 0;
        *(lam_vec2 *)(company->states[i] + commanded) = company->walkers[i].velocity;
        ((motion_state *)(company->states[i] + progress))->driving = is_driving;
        if (!is_driving) {
            *company->walkers[i].state = (lam_crowd_state){0};
        }
    }
    company->count = 0;
    company->aiming = 0;
}
