/* What comes by message: sounds, contacts, allies' sightings and shifts of threshold. */
#include "memories.h"

/* A sound or a knock is over in a moment. For awareness it counts as this long a look. */
#define MOMENT_SECONDS 1.0f

static void keep_cause(const mind *owner, const memory *item, const lam_message *message) {
    if (item != NULL) {
        owner->causes[item - owner->memories] = message->cause;
    }
}

/* `item` is the subject's memory, if it has one. NULL if there is no place for a new one. */
static memory *take_in(const mind *owner, memory *item, lam_agent subject, const sensation *felt) {
    if (item != NULL) {
        memory_sense(owner, item, felt);
        return item;
    }
    memory fresh = {.subject = subject};
    memory_sense(owner, &fresh, felt);
    return lami_senses_admit(owner, &fresh);
}

/* A wall, or a maker that is unknown or gone, has no tags and no team. */
static const lam_body *body_or_blank(const mind *owner, lam_agent agent) {
    static const lam_body blank = {0};
    const lam_body *body = lam_agent_body(owner->self->world, agent);
    return body != NULL ? body : &blank;
}

static bool listens_for(const percept_plan *plan, lam_name sound) {
    for (uint32_t i = 0; i < plan->sound_count; i++) {
        if (lam_name_equal(plan->sounds[i], sound)) {
            return true;
        }
    }
    return plan->sound_count == 0;
}

/* The loudness that reaches the agent; 0 unless it is above `threshold`. */
static float loudness_heard(const mind *owner, const lam_sound *sound, float threshold) {
    const lam_self *self = owner->self;
    const percept_plan *plan = owner->plan;
    const lam_vec2 offset =
        owner->has_body ? lam_plane_offset(self->plane, self->body->position, sound->position)
                        : lam_vec2_make(0, 0);
    const float distance = lam_vec2_length(offset);
    if (distance >= sound->range || (plan->range > 0 && distance > plan->range)) {
        return 0;
    }
    float loudness = sound->loudness * (1 - distance / sound->range);
    if (loudness > threshold && mind_casts_rays(owner) &&
        lam_walls_cast(lam_world_walls(self->world), self->plane, self->body->position, offset,
                       NULL)) {
        loudness *= 1 - plan->muffling;
    }
    return loudness > threshold ? loudness : 0;
}

static bool hear(const mind *owner, const lam_message *message) {
    const lam_self *self = owner->self;
    const percept_plan *plan = owner->plan;
    const lam_sound *sound = message->payload;
    const lam_body *maker = body_or_blank(owner, sound->maker);
    if (lam_agent_equal(sound->maker, self->agent) || !listens_for(plan, sound->name) ||
        !percept_attends_to(plan, owner->team, maker) || !timing_allows(self, &plan->timing)) {
        return false;
    }
    const lam_agent subject =
        lam_agent_is_null(sound->maker) ? (lam_agent){sound->name.id, 0} : sound->maker;
    memory *item = lami_senses_find(owner, subject);
    float threshold = mind_threshold(owner, item != NULL);
    /* Of one source's sounds at one moment, the loudest is the one heard. */
    if (item != NULL && item->sensed == self->tick) {
        threshold = lam_max(threshold, item->stimulus);
    }
    const float loudness = loudness_heard(owner, sound, threshold);
    if (loudness <= 0) {
        return false;
    }
    const sensation felt = {.position = sound->position,
                            .stimulus = loudness,
                            .seconds = MOMENT_SECONDS,
                            .tags = maker->tags};
    keep_cause(owner, take_in(owner, item, subject, &felt), message);
    return true;
}

static bool feel(const mind *owner, const lam_message *message) {
    const lam_self *self = owner->self;
    const percept_plan *plan = owner->plan;
    const lam_contact *contact = message->payload;
    const bool is_wall = lam_agent_is_null(contact->other);
    const lam_agent subject = is_wall ? (lam_agent){0, 0} : contact->other;
    memory *item = lami_senses_find(owner, subject);
    if (contact->ended) {
        if (item != NULL && item->contacts > 0) {
            item->contacts--;
        }
        return item != NULL;
    }
    const lam_body *body = body_or_blank(owner, subject);
    const bool exists = lam_agent_body(self->world, subject) != NULL;
    const sensation felt = {exists ? body->position : contact->point,
                            body->velocity,
                            body->radius,
                            1 + fabsf(contact->impulse),
                            MOMENT_SECONDS,
                            body->tags};
    if (felt.stimulus <= mind_threshold(owner, item != NULL && item->present) ||
        !percept_attends_to(plan, owner->team, body) || !timing_allows(self, &plan->timing)) {
        return false;
    }
    item = take_in(owner, item, subject, &felt);
    keep_cause(owner, item, message);
    if (item != NULL && item->contacts < UINT8_MAX) {
        item->contacts++;
    }
    return true;
}

/* Guards against a contact whose end is never told, which would let the agent follow the other body
 * for ever. Radii only roughly bound shapes, so the bodies must be well apart. */
static bool has_parted(const mind *owner, const lam_body *other) {
    const lam_self *self = owner->self;
    return other == NULL || lam_plane_distance(self->plane, self->body->position, other->position) >
                                2 * (self->body->radius + other->radius);
}

void lami_senses_follow_contacts(const mind *owner) {
    const lam_self *self = owner->self;
    const percept_plan *plan = owner->plan;
    const bool awake = timing_allows(self, &plan->timing);
    const float threshold = mind_threshold(owner, true);
    for (uint32_t i = 0; i < owner->state->count; i++) {
        memory *item = &owner->memories[i];
        if (item->contacts == 0 || item->sensed == self->tick) {
            continue;
        }
        const float seconds = item->present ? memory_age(owner, item) : self->tick_seconds;
        sensation felt = {item->position, item->velocity, item->radius, item->stimulus, seconds};
        if (!lam_agent_is_null(item->subject)) {
            const lam_body *other = lam_agent_body(self->world, item->subject);
            if (has_parted(owner, other)) {
                item->contacts = 0;
                continue;
            }
            felt.position = other->position;
            felt.velocity = other->velocity;
        }
        if (awake && felt.stimulus > threshold) {
            memory_sense(owner, item, &felt);
        }
    }
}

static bool is_credible(const mind *owner, const lam_sighting *told) {
    const lam_self *self = owner->self;
    return lam_name_equal(told->percept, owner->plan->name) &&
           (told->team == 0 || told->team == self->body->team) && told->tick != 0 &&
           told->tick <= self->tick && !lam_agent_equal(told->subject, self->agent) &&
           timing_allows(self, &owner->plan->timing);
}

/* Only a pool of reports passes them on, and only ones newer than its own, so no echo can last. */
static void copy_sighting(const mind *owner, memory *item, const lam_sighting *told) {
    const bool pooled = owner->plan->sense == LAM_SENSE_REPORTS;
    /* One teller's brief word must not cut short what another still vouches for. */
    const uint32_t since = told->tick - item->sensed;
    const uint32_t left = item->present && since < item->current ? item->current - since : 0;
    const uint32_t current = told->current > left ? told->current : left;
    item->position = told->position;
    item->velocity = told->velocity;
    item->radius = lam_max(told->radius, 0);
    item->stimulus = lam_max(told->strength, 0);
    item->awareness = 1;
    item->sensed = told->tick;
    item->current = (uint16_t)(current < UINT16_MAX ? current : UINT16_MAX);
    item->present = pooled && owner->self->tick - told->tick < current;
    item->untold = pooled;
    if (told->lasting && item->hold == HOLD_ORDINARY) {
        item->hold = HOLD_FAMILIAR;
    }
}

static bool believe(const mind *owner, const lam_message *message) {
    const percept_plan *plan = owner->plan;
    const lam_sighting *told = message->payload;
    if (!is_credible(owner, told)) {
        return false;
    }
    const bool pooled = plan->sense == LAM_SENSE_REPORTS;
    memory *item = lami_senses_find(owner, told->subject);
    if (item != NULL && item->present && !pooled) {
        /* Its own senses know better, but being told saves it the time to make the thing out. */
        item->awareness = 1;
        return true;
    }
    if (item != NULL && told->tick <= item->sensed) {
        return false;
    }
    if (told->gone) {
        if (item != NULL) {
            if (pooled) {
                lami_senses_share(owner, item, true);
            }
            lami_senses_forget(owner, item);
            lami_senses_sweep(owner);
        }
        return item != NULL;
    }
    memory heard = item != NULL ? *item : (memory){.subject = told->subject};
    copy_sighting(owner, &heard, told);
    const float threshold = mind_threshold(owner, item != NULL);
    if (memory_freshness(plan, &heard, owner->self->tick) <= 0 ||
        (pooled && heard.stimulus < threshold)) {
        return false;
    }
    if (item != NULL) {
        *item = heard;
    } else {
        item = lami_senses_admit(owner, &heard);
    }
    keep_cause(owner, item, message);
    return true;
}

/* Returns whether the percept has learnt anything. */
static bool deliver(lam_self *self, const percept_plan *percept, const lam_message *message) {
    const perception_plan *plan = self->plan;
    const uint32_t topic = message->topic.id;
    const mind owner = lami_senses_open(self, percept);
    if (topic == LAM_TOPIC_SOUND.id && percept->sense == LAM_SENSE_HEARING) {
        return hear(&owner, message);
    }
    if (topic == LAM_TOPIC_CONTACT.id && percept->sense == LAM_SENSE_TOUCH &&
        !percept->timing.polled) {
        return feel(&owner, message);
    }
    return topic == plan->sighting_topic.id && percept->take_reports && believe(&owner, message);
}

static void apply_shift(const lam_self *self, const lam_shift *shift) {
    const perception_plan *plan = self->plan;
    for (uint32_t i = 0; i < plan->percept_count; i++) {
        const percept_plan *percept = &plan->percepts[i];
        if ((shift->name.id == 0 || lam_name_equal(shift->name, percept->name)) &&
            (shift->senses == 0 || (shift->senses & LAM_SENSE_BIT(percept->sense)) != 0)) {
            percept_state *state = lam_self_state(self, percept->state);
            lami_senses_add_shift(self, state->shifts, shift);
        }
    }
    for (uint32_t i = 0; i < plan->value_count; i++) {
        const value_plan *value = &plan->values[i];
        if (value->flag_text != NULL && lam_name_equal(shift->name, value->name)) {
            flag_state *state = lam_self_state(self, value->state);
            lami_senses_add_shift(self, state->shifts, shift);
        }
    }
}

mail_summary lami_senses_read_mail(lam_self *self) {
    const perception_plan *plan = self->plan;
    mail_summary summary = {0};
    for (lam_message message; lam_self_receive(self, &message);) {
        if (message.topic.id == plan->shift_topic.id) {
            apply_shift(self, message.payload);
        }
        for (uint32_t i = 0; i < plan->percept_count; i++) {
            const percept_plan *percept = &plan->percepts[i];
            if (percept->takes_mail && deliver(self, percept, &message) &&
                !percept->timing.polled) {
                summary.stirred_percepts |= UINT64_C(1) << i;
            }
            if (lami_senses_is_prompted_by(&percept->timing, message.topic)) {
                summary.prompted_percepts |= UINT64_C(1) << i;
            }
        }
        for (uint32_t i = 0; i < plan->value_count; i++) {
            if (lami_senses_is_prompted_by(&plan->values[i].timing, message.topic)) {
                summary.prompted_values |= UINT64_C(1) << i;
            }
        }
    }
    return summary;
}
