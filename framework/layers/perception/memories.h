/* What follows from one memory. These run for every thing in every update, so they are inline. */
#ifndef LAMINA_PERCEPTION_MEMORIES_H
#define LAMINA_PERCEPTION_MEMORIES_H

#include "senses.h"

/* The share of the full rate at which the faintest stimulus still builds awareness, so that
 * whatever stays above the threshold is noticed in the end. */
#define FAINTEST_RATE 0.25f

/* A save may come from an archetype that had a larger capacity. */
static inline uint32_t memory_count(const percept_plan *plan, const percept_state *state) {
    return state->count < plan->capacity ? state->count : plan->capacity;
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
    return (tick - item->sensed) * !item->present;
}

/* The share of it that has not yet faded. */
static inline float memory_freshness(const percept_plan *plan, const memory *item, uint32_t tick) {
    return lam_max(1 - (float)memory_absence(item, tick) / (float)memory_span(plan, item), 0);
}

static inline float memory_strength(const percept_plan *plan, const memory *item, uint32_t tick) {
    return item->stimulus * memory_freshness(plan, item, tick);
}

static inline float memory_awareness(const percept_plan *plan, const memory *item, uint32_t tick) {
    return lam_max(
        item->awareness - (float)memory_absence(item, tick) / (float)plan->awareness_ticks, 0);
}

static inline float memory_age(const mind *owner, const memory *item) {
    return (float)(owner->self->tick - item->sensed) * owner->self->tick_seconds;
}

static inline float memory_distance(const mind *owner, const memory *item) {
    const lam_self *self = owner->self;
    return owner->has_body ? lam_plane_distance(self->plane, self->body->position, item->position)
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

static inline float memory_impact(const mind *owner, const memory *item) {
    const lam_self *self = owner->self;
    return owner->has_body
               ? predict_impact(owner->plan, self->plane, self->body, item, memory_age(owner, item))
               : LAM_NEVER;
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

static inline bool percept_attends_to(const percept_plan *plan, uint32_t team,
                                      const lam_body *other) {
    const uint32_t is_tagged = (plan->tags == 0) | ((other->tags & plan->tags) != 0);
    const uint32_t is_heeded = (other->tags & plan->ignore) == 0;
    const uint32_t on_teams = (team != 0) & (other->team != 0);
    const uint32_t standing = on_teams << (team != other->team);
    return (is_tagged & is_heeded & plan->standings >> standing) != 0;
}

/* Hysteresis eases the percept's own threshold for a thing that is `held`, but never a shift. */
static inline float mind_threshold(const mind *owner, bool held) {
    const percept_plan *plan = owner->plan;
    return lami_senses_shifted(held ? plan->threshold * (1 - plan->hysteresis) : plan->threshold,
                               owner->state->shifts, owner->self->tick);
}

static inline bool mind_casts_rays(const mind *owner) {
    return !owner->plan->through_walls && owner->has_body &&
           lam_world_walls(owner->self->world)->cast != NULL;
}

/* Takes a sensation into a memory, which may be blank but for its subject. */
static inline void memory_sense(const mind *owner, memory *item, const sensation *felt) {
    const percept_plan *plan = owner->plan;
    const uint32_t tick = owner->self->tick;
    if (!item->present) {
        item->awareness = memory_awareness(plan, item, tick);
        if (item->encounters < UINT8_MAX) {
            item->encounters++;
        }
        if (item->hold == HOLD_ORDINARY && plan->lasting_after != 0 &&
            item->encounters >= plan->lasting_after) {
            item->hold = HOLD_FAMILIAR;
        }
    }
    if ((felt->tags & plan->important) != 0 || felt->stimulus > plan->important_above) {
        item->hold = HOLD_IMPORTANT;
    }
    if (plan->awareness_rise > 0) {
        const float rate = lam_lerp(FAINTEST_RATE, 1, felt->stimulus) / plan->awareness_rise;
        item->awareness = lam_min(item->awareness + rate * felt->seconds, 1);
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
