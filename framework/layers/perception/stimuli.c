/* The game's side of the layer: its topics, and the calls that post to them. */
#include "memories.h"

#include <lamina/core/fact.h>
#include <lamina/core/resource.h>

#include <string.h>

static const lam_field shift_fields[] = {
    LAM_FIELD(lam_shift, name, LAM_NAME),
    LAM_FIELD(lam_shift, senses, LAM_UINT32),
    LAM_FIELD(lam_shift, amount, LAM_FLOAT),
    LAM_FIELD(lam_shift, seconds, LAM_FLOAT),
};
static const lam_table shift_table = LAM_TABLE(lam_shift, shift_fields);

static const lam_field sighting_fields[] = {
    LAM_FIELD(lam_sighting, percept, LAM_NAME),  LAM_FIELD(lam_sighting, subject, LAM_HANDLE),
    LAM_FIELD(lam_sighting, position, LAM_VEC2), LAM_FIELD(lam_sighting, velocity, LAM_VEC2),
    LAM_FIELD(lam_sighting, radius, LAM_FLOAT),  LAM_FIELD(lam_sighting, strength, LAM_FLOAT),
    LAM_FIELD(lam_sighting, tick, LAM_UINT32),   LAM_FIELD(lam_sighting, current, LAM_UINT32),
    LAM_FIELD(lam_sighting, team, LAM_UINT32),   LAM_FIELD(lam_sighting, lasting, LAM_BOOL),
    LAM_FIELD(lam_sighting, gone, LAM_BOOL),
};
static const lam_table sighting_table = LAM_TABLE(lam_sighting, sighting_fields);

lam_status lami_senses_attach(lam_world *world, void *user) {
    (void)user;
    if (lam_topic_declare(world, &(lam_topic_def){LAM_SHIFT_TOPIC, &shift_table}).id == 0 ||
        lam_topic_declare(world, &(lam_topic_def){LAM_SIGHTING_TOPIC, &sighting_table}).id == 0) {
        return lam_world_error(world)->status;
    }
    return lami_register_traffic(world);
}

static lam_status post(lam_world *world, const lam_post *message) {
    return lam_bus_post(world, message).id != 0 ? LAM_OK : lam_world_error(world)->status;
}

lam_status lam_perception_sound(lam_world *world, const lam_sound *sound) {
    if (world == NULL) {
        return LAM_INVALID;
    }
    if (sound == NULL || !(sound->range > 0) || !(sound->loudness >= 0)) {
        return lam_world_report(world, LAM_INVALID,
                                "lam_perception_sound: give a sound with a range above zero and a "
                                "loudness of zero or more");
    }
    lam_sound made = *sound;
    made.loudness = lam_or_default(sound->loudness, 1);
    /* A maker that died with a bang is no longer fit to be the sender. */
    const lam_agent sender = lam_agent_exists(world, made.maker) ? made.maker : (lam_agent){0, 0};
    return post(world, &(lam_post){LAM_TOPIC_SOUND, lam_to_area(made.position, made.range),
                                   LAM_PAYLOAD(made), .sender = sender});
}

lam_status lam_perception_shift(lam_world *world, lam_address to, const lam_shift *shift) {
    if (world == NULL) {
        return LAM_INVALID;
    }
    if (shift == NULL || !(shift->seconds > 0)) {
        return lam_world_report(world, LAM_INVALID,
                                "lam_perception_shift: give a shift with seconds above zero");
    }
    const lam_topic topic = lam_topic_find(world, LAM_SHIFT_TOPIC);
    if (topic.id == 0) {
        return lam_world_report(world, LAM_NOT_FOUND,
                                "lam_perception_shift: the world has no perception layer; add "
                                "lam_perception_layer() to its layers");
    }
    return post(world, &(lam_post){topic, to, shift, sizeof(*shift)});
}

static lam_status tell(lam_world *world, const lam_view *view, const percept_plan *percept,
                       lam_address to) {
    const perception_plan *plan = view->plan;
    const percept_state *state = (const void *)(view->state + percept->state.offset);
    const memory *memories = (const void *)(view->state + percept->memories.offset);
    for (uint32_t i = 0; i < memory_count(percept, state); i++) {
        if (memories[i].known && lam_agent_equal(memories[i].subject, state->foremost)) {
            const lam_sighting told = lami_senses_sighting(percept, &memories[i]);
            const lam_fact fact = lam_fact_find(world, percept->text);
            return post(world,
                        &(lam_post){plan->sighting_topic, to, LAM_PAYLOAD(told),
                                    .sender = view->agent,
                                    .cause = lam_fact_inspect(world, view->agent, fact).cause});
        }
    }
    return LAM_OK;
}

lam_status lam_perception_tell(lam_world *world, lam_agent teller, const char *percept,
                               lam_address to) {
    if (world == NULL) {
        return LAM_INVALID;
    }
    if (percept == NULL) {
        return lam_world_report(world, LAM_INVALID, "lam_perception_tell: name a percept");
    }
    if (!lam_agent_exists(world, teller)) {
        return lam_world_report(world, LAM_STALE, "lam_perception_tell: the teller is gone");
    }
    lam_hint hint = {percept};
    lam_view view;
    if (lam_agent_view(world, teller, lam_perception_layer(), &view)) {
        const perception_plan *plan = view.plan;
        for (uint32_t i = 0; i < plan->percept_count; i++) {
            if (strcmp(plan->percepts[i].text, percept) == 0) {
                return tell(world, &view, &plan->percepts[i], to);
            }
            lam_hint_offer(&hint, plan->percepts[i].text);
        }
    }
    return lam_world_report(world, LAM_NOT_FOUND,
                            "lam_perception_tell: archetype '%s' has no percept '%s'%s",
                            lam_archetype_name(world, lam_agent_archetype(world, teller)), percept,
                            lam_hint_text(&hint));
}

lam_status lam_computation_register(lam_world *world, const char *name,
                                    const lam_computation *computation) {
    if (world == NULL) {
        return LAM_INVALID;
    }
    if (computation == NULL || computation->compute == NULL) {
        return lam_world_report(world, LAM_INVALID,
                                "lam_computation_register: '%s' needs a `compute` function",
                                name != NULL ? name : "");
    }
    return lam_code_register(world, COMPUTATION_KIND, name, computation, sizeof(*computation));
}

void lam_computation_no_news(lam_self *self, const void *plan, void *user, const void *value,
                             lam_reason *reason) {
    (void)self;
    (void)plan;
    (void)user;
    (void)value;
    reason->verb = NULL;
}
