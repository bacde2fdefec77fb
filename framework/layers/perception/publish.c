/* Ages a percept's memories, and tells of them: in its facts, in events, and to allies. */
#include "memories.h"

#include <string.h>

/* One pass over the memories gathers all that the facts need. */
typedef struct survey {
    const memory *foremost;
    uint32_t known;
    float awareness;
} survey;

static const char *verb_for(const percept_plan *plan, const memory *item, bool by_message) {
    static const char *const verbs[] = {"saw", "heard", "felt", "was told of"};
    if (item->present) {
        return verbs[plan->sense];
    }
    if (!by_message) {
        return "remembered";
    }
    return verbs[plan->sense == LAM_SENSE_SIGHT ? LAM_SENSE_REPORTS : plan->sense];
}

/* Makes the memory the cause of what is written next. A NULL verb says how it was come by. */
static void record_cause(const mind *owner, const memory *item, const char *verb) {
    if (!owner->self->tracing) {
        return;
    }
    const bool seen = owner->plan->sense == LAM_SENSE_SIGHT && item->present;
    const lam_cause parent =
        owner->causes != NULL && !seen ? owner->causes[item - owner->memories] : (lam_cause){0};
    lam_reason reason = {
        .verb = verb != NULL ? verb : verb_for(owner->plan, item, parent.id != 0),
        .name = owner->plan->text,
        .parent = parent,
        .subject = memory_agent(item),
        .measure = "distance",
        .value = memory_distance(owner, item),
        .kind = LAM_REASON_SENSED,
    };
    const float impact = memory_impact(owner, item);
    if (owner->plan->rank == LAM_RANK_SOONEST && impact < LAM_NEVER) {
        reason.measure = "impact";
        reason.value = impact;
    } else if (owner->plan->rank == LAM_RANK_STRONGEST) {
        reason.measure = "strength";
        reason.value = memory_strength(owner->plan, item, owner->self->tick);
    }
    lam_self_because(owner->self, &reason);
}

void lami_senses_announce(const mind *owner, const memory *item, lam_topic topic) {
    const lam_event event = {owner->plan->name, memory_agent(item), item->position};
    record_cause(owner, item, topic.id == LAM_TOPIC_LOST.id ? "lost" : NULL);
    lam_self_post(owner->self,
                  &(lam_post){topic, lam_to_agent(owner->self->agent), LAM_PAYLOAD(event)});
}

lam_sighting lami_senses_sighting(const percept_plan *plan, const memory *item) {
    return (lam_sighting){
        .percept = plan->name,
        .subject = item->subject,
        .position = item->position,
        .velocity = item->velocity,
        .radius = item->radius,
        .strength = item->stimulus,
        .tick = item->sensed,
        /* The report spends a tick on its way. */
        .current = item->present ? item->current + 1U : 0,
        .lasting = item->hold != HOLD_ORDINARY,
    };
}

/* False if the agent has nobody to tell. */
static bool find_audience(const mind *owner, lam_address *to) {
    const lam_self *self = owner->self;
    if (owner->plan->share == LAM_SHARE_NEARBY) {
        *to = lam_to_area(self->body->position, owner->plan->share_range);
        return self->body->team != 0;
    }
    const lam_agent group = lam_agent_group(self->world, self->agent);
    *to = owner->plan->share == LAM_SHARE_GROUP ? lam_to_agent(group) : lam_to_group(group);
    return !lam_agent_is_null(group);
}

void lami_senses_share(const mind *owner, const memory *item, bool gone) {
    lam_self *self = owner->self;
    const percept_plan *percept = owner->plan;
    lam_address to;
    if (percept->share == LAM_SHARE_NOBODY || !item->known || !find_audience(owner, &to)) {
        return;
    }
    const perception_plan *plan = self->plan;
    lam_sighting told = lami_senses_sighting(percept, item);
    told.team = percept->share == LAM_SHARE_NEARBY ? self->body->team : 0;
    if (gone) {
        told.gone = true;
        told.tick = self->tick;
    } else if (item->present) {
        /* It must not lapse for the hearer before the next report can arrive. */
        const uint32_t bridge =
            self->tick - item->sensed +
            periods_in(percept->share_ticks, owner->turn_ticks) * owner->turn_ticks + 1;
        told.current = bridge > told.current ? bridge : told.current;
    }
    record_cause(owner, item, gone ? "lost" : NULL);
    lam_self_post(self, &(lam_post){plan->sighting_topic, to, LAM_PAYLOAD(told)});
}

/* Returns whether the thing has just become known. */
static bool try_to_notice(const mind *owner, memory *item) {
    if (item->due == 0 && item->awareness >= 1 &&
        (item->present || memory_freshness(owner->plan, item, owner->self->tick) > 0)) {
        item->due = lami_senses_draw_due(owner->self, &owner->plan->timing);
    }
    if (item->due == 0 || owner->self->tick < item->due) {
        return false;
    }
    item->known = true;
    if (owner->plan->events) {
        lami_senses_announce(owner, item, LAM_TOPIC_NOTICED);
    }
    return true;
}

/* Returns whether nothing is left of it. Awareness may outlast the memory itself. */
static bool fade(const mind *owner, memory *item) {
    const uint32_t tick = owner->self->tick;
    if (item->known && tick - item->sensed >= memory_span(owner->plan, item)) {
        lami_senses_lose(owner, item);
    }
    if (item->due != 0 || item->contacts > 0 || memory_awareness(owner->plan, item, tick) > 0) {
        return false;
    }
    lami_senses_forget(owner, item);
    return true;
}

static void tend(const mind *owner, bool share) {
    const uint32_t tick = owner->self->tick;
    const uint32_t count = owner->state->count;
    const bool shares = owner->plan->share != LAM_SHARE_NOBODY;
    bool any_gone = false;
    const uint32_t least_span = owner->plan->memory_ticks < owner->plan->lasting_ticks
                                    ? owner->plan->memory_ticks
                                    : owner->plan->lasting_ticks;
    for (memory *item = owner->memories, *end = item + count; item != end; item++) {
        if (item->known && !shares && tick - item->sensed < least_span) {
            item->present &= tick - item->sensed < item->current;
            continue;
        }
        /* Noticing comes first, so that even the briefest memory is known for one turn. */
        const bool noticed = !item->known && try_to_notice(owner, item);
        item->present &= tick - item->sensed < item->current;
        /* Asked first because it is seldom so, while `present` cannot be predicted. */
        const bool may_end =
            !item->known || memory_absence(item, tick) >= memory_span(owner->plan, item);
        if (may_end && !item->present && !noticed && fade(owner, item)) {
            any_gone = true;
        } else if (shares && item->known && item->untold && (share || noticed)) {
            lami_senses_share(owner, item, false);
            item->untold = false;
        }
    }
    if (any_gone) {
        lami_senses_sweep(owner);
    }
}

/* A number above 0 that is greater for what matters more, so that choosing takes no branch. Of
 * equals, the incumbent stays. */
static inline uint64_t precedence_of(worth rank, bool is_incumbent) {
    const float cost = rank.cost + 0; /* not minus zero */
    uint32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    /* As a cost rises its bits fall until the sign goes, and then rise. */
    const uint32_t merit = bits ^ ((bits >> 31) - 1) >> 1;
    return (uint64_t)(rank.tier + 1) << 33 | (uint64_t)merit << 1 | is_incumbent;
}

/* As take_survey(), for the usual percept: it lists nothing, and ranks by distance from a body on a
 * plane that does not wrap. */
static survey survey_nearest(const mind *owner) {
    const uint32_t tick = owner->self->tick;
    const lam_vec2 eye = owner->self->body->position;
    const uint64_t incumbent = subject_order(owner->state->foremost);
    const float margins[2] = {0, owner->plan->margin};
    survey found = {0};
    uint64_t best = 0;
    for (const memory *item = owner->memories, *end = item + owner->state->count; item != end;
         item++) {
        found.awareness = memory_awareness_above(owner->plan, item, tick, found.awareness);
        if (!item->known) {
            continue;
        }
        found.known++;
        const float distance = lam_vec2_length(lam_vec2_subtract(item->position, eye));
        const bool is_incumbent = subject_order(item->subject) == incumbent;
        const worth rank = {item->present, distance - distance * margins[is_incumbent]};
        const uint64_t precedence = precedence_of(rank, is_incumbent);
        found.foremost = precedence > best ? item : found.foremost;
        best = precedence > best ? precedence : best;
    }
    return found;
}

static survey take_survey(const mind *owner, lam_track *tracks) {
    const percept_plan *plan = owner->plan;
    const uint32_t count = owner->state->count;
    const lam_agent incumbent = owner->state->foremost;
    const bool needs_impacts = tracks != NULL || plan->rank == LAM_RANK_SOONEST;
    const float margins[2] = {0, plan->margin};
    survey found = {0};
    uint64_t best = 0;
    uint32_t best_place = 0;
    for (uint32_t i = 0; i < count; i++) {
        const memory *item = &owner->memories[i];
        found.awareness = memory_awareness_above(plan, item, owner->self->tick, found.awareness);
        if (!item->known) {
            continue;
        }
        const float impact = needs_impacts ? memory_impact(owner, item) : LAM_NEVER;
        if (tracks != NULL) {
            tracks[found.known] = (lam_track){
                .agent = memory_agent(item),
                .position = item->position,
                .velocity = item->velocity,
                .radius = item->radius,
                .age = memory_age(owner, item),
                .impact = impact,
            };
        }
        found.known++;

        worth rank = memory_rank(owner, item, impact);
        const bool is_incumbent = subject_order(item->subject) == subject_order(incumbent);
        rank.tier += item->present * TIER_PRESENT;
        rank.cost -= fabsf(rank.cost) * margins[is_incumbent];
        const uint64_t precedence = precedence_of(rank, is_incumbent);
        best_place = precedence > best ? i : best_place;
        best = precedence > best ? precedence : best;
    }
    found.foremost = best > 0 ? &owner->memories[best_place] : NULL;
    return found;
}

static lam_percept describe(const mind *owner, const survey *found) {
    const memory *item = found->foremost;
    if (item == NULL) {
        return (lam_percept){.awareness = found->awareness};
    }
    return (lam_percept){
        .visible = item->present,
        .known = true,
        .agent = memory_agent(item),
        .position = item->position,
        .velocity = item->velocity,
        .radius = item->radius,
        .distance = memory_distance(owner, item),
        .age = memory_age(owner, item),
        .strength = memory_strength(owner->plan, item, owner->self->tick),
        .awareness = found->awareness,
        .impact = memory_impact(owner, item),
        .count = found->known,
        .tick = item->sensed,
    };
}

/* A cause is recorded when the story changes, not for each step that a thing takes. */
static void explain(const mind *owner, const memory *foremost, const lam_percept *before,
                    const lam_percept *now) {
    const bool same = before->known == now->known && before->visible == now->visible &&
                      lam_agent_equal(before->agent, now->agent) &&
                      (before->impact < LAM_NEVER) == (now->impact < LAM_NEVER);
    const bool is_unexplained = /* as tracing began later */
        now->known && lam_self_fact_cause(owner->self, owner->plan->fact.slot).id == 0;
    if (same && now->age >= before->age && !is_unexplained) {
        return;
    }
    if (foremost != NULL) {
        record_cause(owner, foremost, NULL);
    } else {
        lam_self_because(owner->self, &(lam_reason){.verb = "lost",
                                                    .name = owner->plan->text,
                                                    .subject = before->agent,
                                                    .kind = LAM_REASON_SENSED});
    }
    lam_self_explain(owner->self, owner->plan->fact);
    if (owner->plan->list) {
        lam_self_explain(owner->self, owner->plan->tracks);
    }
}

void lami_senses_publish(const mind *owner, bool share) {
    const percept_plan *plan = owner->plan;
    lam_percept *fact = lam_self_edit(owner->self, plan->fact);
    lam_track *tracks = plan->list ? lam_self_edit(owner->self, plan->tracks) : NULL;
    tend(owner, share);
    const bool is_usual =
        tracks == NULL && plan->rank == LAM_RANK_NEAREST && owner->has_body && !owner->wraps;
    const survey found = is_usual ? survey_nearest(owner) : take_survey(owner, tracks);
    const uint32_t listed = fact->count < plan->capacity ? fact->count : plan->capacity;
    if (tracks != NULL && listed > found.known) {
        memset(&tracks[found.known], 0, (listed - found.known) * sizeof(lam_track));
    }
    const lam_percept now = describe(owner, &found);
    if (owner->self->tracing) {
        explain(owner, found.foremost, fact, &now);
    }
    owner->state->foremost = found.foremost != NULL ? found.foremost->subject : (lam_agent){0, 0};
    *fact = now;
}
