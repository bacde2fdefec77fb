/* What follows from one memory. These run for every thing in every update, so they are inline. */
#ifndef LAMINA_PERCEPTION_MEMORIES_H
#define LAMINA_PERCEPTION_MEMORIES_H

#include "senses.h"

#include <lamina/core/team.h>

/* The share of the full rate at which the faintest stimulus still builds awareness, so that
 * whatever stays above the threshold is noticed in the end. */
#define FAINTEST_RATE 0.25f

/* A save may come from an archetype that had a larger capacity. */
static inline uint32_t memory_count(const percept_plan *plan, const percept_state *state) {
    return state->count < plan->capacity ? state->count : plan->capacity;
}

static inline mind open_mind(lam_self *self, const percept_plan *plan, cadence pace) {
    percept_state *state = lam_self_state(self, plan->state);
    state->count = memory_count(plan, state);
    const bool has_body =
        self->body->radius > 0 || lam_agent_body(self->world, self->agent) != NULL;
    return (mind){
        .self = self,
        .plan = plan,
        .state = state,
        .memories = lam_self_state(self, plan->memories),
        .causes = plan->takes_mail ? lam_self_state(self, plan->causes) : NULL,
        .has_body = has_body,
        .wraps = lam_max(self->plane->wrap.x, self->plane->wrap.y) > 0,
        .team = has_body ? self->body->team : lam_agent_team(self->world, self->agent),
        .turn_ticks = pace.period * pace.updates,
    };
}

/* lam_plane_offset(), for loops that are compiled once for each kind of plane. */
static inline lam_vec2 offset_on(const lam_plane *plane, bool wraps, lam_vec2 from, lam_vec2 to) {
    return wraps ? lam_plane_offset(plane, from, to) : lam_vec2_subtract(to, from);
}

static inline uint64_t subject_order(lam_agent subject) {
    return (uint64_t)subject.index << 32 | subject.generation;
}

/* The subject as others may see it: a sound's name is no handle. */
static inline lam_agent memory_agent(const memory *item) {
    return lam_agent_is_null(item->subject) ? (lam_agent){0, 0} : item->subject;
}

static inline uint32_t memory_span(const percept_plan *plan, const memory *item) {
    return item->hold == HOLD_ORDINARY ? plan->memory_ticks : plan->lasting_ticks;
}

/* The ticks for which it has been fading: none while it is present. */
static inline uint32_t memory_absence(const memory *item, uint32_t tick) {
    return (tick - item->sensed) & ((uint32_t)item->present - 1);
}

/* The share of it that has not yet faded. */
static inline float memory_freshness(const percept_plan *plan, const memory *item, uint32_t tick) {
    return lam_max(1 - (float)memory_absence(item, tick) / (float)memory_span(plan, item), 0);
}

static inline float memory_strength(const percept_plan *plan, const memory *item, uint32_t tick) {
    return item->stimulus * memory_freshness(plan, item, tick);
}

/* Its awareness, or `least` if that is more. */
static inline float memory_awareness_above(const percept_plan *plan, const memory *item,
                                           uint32_t tick, float least) {
    return lam_max(
        item->awareness - (float)memory_absence(item, tick) / (float)plan->awareness_ticks, least);
}

static inline float memory_awareness(const percept_plan *plan, const memory *item, uint32_t tick) {
    return memory_awareness_above(plan, item, tick, 0);
}

static inline float memory_age(const mind *owner, const memory *item) {
    return (float)(owner->self->tick - item->sensed) * owner->self->tick_seconds;
}

static inline float memory_distance(const mind *owner, const memory *item) {
    const lam_self *self = owner->self;
    return owner->has_body ? lam_vec2_length(offset_on(self->plane, owner->wraps,
                                                       self->body->position, item->position))
                           : 0;
}

/* Supposes that the thing has kept its velocity since it was last sensed. */
static inline float predict_impact(const percept_plan *plan, const lam_plane *plane,
                                   const lam_body *body, const memory *item, float age) {
    const lam_vec2 place = lam_vec2_advance(item->position, item->velocity, age);
    const float impact =
        lam_plane_time_to_impact(plane, lam_plane_offset(plane, body->position, place),
                                 lam_vec2_subtract(item->velocity, body->velocity),
                                 body->radius + item->radius + plan->clearance, plan->horizon);
    return impact < 0 ? LAM_NEVER : impact;
}

/* Whether lam_plane_time_to_impact() could find any, where the plane does not wrap. Few things are
 * on such a course, so one branch on this is well predicted where those within that are not. */
static inline bool may_collide(lam_vec2 offset, lam_vec2 velocity, float reach) {
    const double x = (double)offset.x, y = (double)offset.y;
    const double x_rate = (double)velocity.x, y_rate = (double)velocity.y;
    const double reach_squared = (double)reach * (double)reach;
    const double sideways = x * y_rate - y * x_rate;
    const bool is_in_line =
        reach_squared * (x_rate * x_rate + y_rate * y_rate) >= sideways * sideways;
    const bool is_closing = x * x_rate + y * y_rate < 0;
    const bool overlaps = x * x + y * y <= reach_squared;
    return (is_in_line & is_closing) | overlaps;
}

static inline float memory_impact(const mind *owner, const memory *item) {
    const lam_body *body = owner->self->body;
    const float age = memory_age(owner, item);
    const lam_vec2 place = lam_vec2_advance(item->position, item->velocity, age);
    if (!owner->has_body ||
        !(owner->wraps || may_collide(lam_vec2_subtract(place, body->position),
                                      lam_vec2_subtract(item->velocity, body->velocity),
                                      body->radius + item->radius + owner->plan->clearance))) {
        return LAM_NEVER;
    }
    return predict_impact(owner->plan, owner->self->plane, body, item, age);
}

/* By the percept's ranking alone: tier 1 for a threat, else 0. A group is nowhere, so it can rank
 * only by strength. */
static inline worth memory_rank(const mind *owner, const memory *item, float impact) {
    if (owner->plan->rank == LAM_RANK_STRONGEST || !owner->has_body) {
        return (worth){0, -memory_strength(owner->plan, item, owner->self->tick)};
    }
    if (owner->plan->rank == LAM_RANK_SOONEST && impact < LAM_NEVER) {
        return (worth){1, impact};
    }
    return (worth){0, memory_distance(owner, item)};
}

static inline bool worth_exceeds(worth first, worth second) {
    return first.tier != second.tier ? first.tier > second.tier : first.cost < second.cost;
}

/* What a rival must exceed to take a thing's place. */
static inline worth worth_defended(const percept_plan *plan, worth held) {
    return (worth){held.tier, held.cost - fabsf(held.cost) * plan->margin};
}

/* The standings that a percept takes in, for an agent of a team. To one of none, all are neutral.
 */
static inline uint32_t standings_for(const percept_plan *plan, uint32_t team) {
    return team != 0 ? plan->standings : 0U - (plan->standings >> STANDING_NEUTRAL & 1U);
}

/* 1 or 0, with no branch. */
static inline uint32_t has_standing(uint32_t standings, uint32_t team, const lam_body *other) {
    const uint32_t standing = (uint32_t)(other->team != 0) << (team != other->team);
    return standings >> standing & 1U;
}

static inline bool percept_attends_to(const percept_plan *plan, uint32_t team,
                                      const lam_body *other) {
    return (plan->tags == 0 || (other->tags & plan->tags) != 0) &&
           (other->tags & plan->ignore) == 0 &&
           has_standing(standings_for(plan, team), team, other) != 0;
}

/* Hysteresis eases the percept's own threshold for a thing that is `held`, but never a shift. */
static inline float mind_threshold(const mind *owner, bool held) {
    const percept_plan *plan = owner->plan;
    const float own = held ? plan->threshold * (1 - plan->hysteresis) : plan->threshold;
    const threshold_shift *shifts = owner->state->shifts;
    for (uint32_t i = 0; i < SHIFT_SLOTS; i++) {
        if (owner->self->tick < shifts[i].until) {
            return lami_senses_shifted(own, shifts, owner->self->tick);
        }
    }
    return own;
}

static inline bool mind_casts_rays(const mind *owner) {
    return !owner->plan->through_walls && owner->has_body &&
           lam_world_walls(owner->self->world)->cast != NULL;
}

/* Takes a sensation into a memory, which may be blank but for its subject. */
static inline void memory_sense(const mind *owner, memory *item, const sensation *felt) {
    const percept_plan *plan = owner->plan;
    const uint32_t tick = owner->self->tick;
    /* Whether it was present cannot be predicted, so that is asked last. */
    item->encounters =
        (uint8_t)(item->encounters + (!item->present & (item->encounters < UINT8_MAX)));
    if (plan->lasting_after != 0 && item->hold == HOLD_ORDINARY &&
        item->encounters >= plan->lasting_after && !item->present) {
        item->hold = HOLD_FAMILIAR;
    }
    if ((felt->tags & plan->important) != 0 || felt->stimulus > plan->important_above) {
        item->hold = HOLD_IMPORTANT;
    }
    if (plan->awareness_rise > 0) {
        const float rate = lam_lerp(FAINTEST_RATE, 1, felt->stimulus) / plan->awareness_rise;
        const float had = item->present ? item->awareness : memory_awareness(plan, item, tick);
        item->awareness = lam_min(had + rate * felt->seconds, 1);
    } else {
        item->awareness = 1;
    }
    item->position = felt->position;
    item->velocity = felt->velocity;
    item->radius = felt->radius;
    item->stimulus = felt->stimulus;
    item->sensed = tick;
    item->current = (uint16_t)(owner->turn_ticks < UINT16_MAX ? owner->turn_ticks : UINT16_MAX);
    item->present = true;
    item->untold = true;
}

#endif
