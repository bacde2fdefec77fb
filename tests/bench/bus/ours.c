/* Lamina's side: the game posts a batch and steps the world, whose one layer reads the inboxes. */
#include "bus.h"

#include <lamina/lamina.h>

#include <stdlib.h>

static const lam_field sighting_fields[] = {
    LAM_FIELD(sighting, addressee, LAM_UINT32), LAM_FIELD(sighting, number, LAM_UINT32),
    LAM_FIELD(sighting, position, LAM_VEC2),    LAM_FIELD(sighting, velocity, LAM_VEC2),
    LAM_FIELD(sighting, id, LAM_UINT64),
};
static const lam_table sighting_table = LAM_TABLE(sighting, sighting_fields);

typedef struct office {
    lam_world *world;
    lam_layer_def layer;
    lam_topic topic;
    uint64_t digests;
    lam_agent agents[]; /* by index */
} office;

static void declare(lam_builder *builder, const void *def) {
    lam_builder_subscribe(builder, *(const lam_topic *)def);
}

static void skim_mail(lam_self *self) {
    uint64_t digests = 0;
    lam_skim skim = lam_self_skim(self);
    for (lam_message message; lam_skim_next(&skim, &message);) {
        digests += sighting_digest(message.payload, skim.agent.index);
    }
    ((office *)self->user)->digests += digests;
}

static void take_turns(lam_self *self) {
    uint64_t digests = 0;
    while (lam_self_next(self)) {
        for (lam_message message; lam_self_receive(self, &message);) {
            digests += sighting_digest(message.payload, self->agent.index);
        }
    }
    ((office *)self->user)->digests += digests;
}

static uint64_t deliver(office *ours) {
    ours->digests = 0;
    lam_world_step(ours->world);
    return ours->digests;
}

static uint64_t carry_in_bulk(void *state, const batch *sent) {
    office *ours = state;
    const lam_post post = {ours->topic, .payload = sent->messages, .size = sizeof(sighting)};
    lam_bus_post_each(ours->world, &post, sent->addressees, BATCH);
    return deliver(ours);
}

static uint64_t carry_singly(void *state, const batch *sent) {
    office *ours = state;
    lam_post post = {ours->topic, {LAM_TO_AGENT}, .size = sizeof(sighting)};
    for (uint32_t i = 0; i < BATCH; i++) {
        post.to.agent = sent->addressees[i];
        post.payload = &sent->messages[i];
        lam_bus_post(ours->world, &post);
    }
    return deliver(ours);
}

static void close_office(void *state) {
    lam_world_destroy(((office *)state)->world);
    free(state);
}

static bool populate(office *ours, uint32_t count) {
    ours->topic = lam_topic_declare(ours->world, &(lam_topic_def){"sighting", &sighting_table});
    /* Its agents have nothing to do but read, so they are seldom due. */
    const lam_layer_use use = {ours->layer.name, &ours->topic, .interval = 60};
    const lam_archetype kind =
        lam_archetype_create(ours->world, &(lam_archetype_def){.name = "reader", .layers = {use}});
    for (uint32_t i = 0; i < count; i++) {
        ours->agents[i] = lam_agent_spawn(ours->world, kind, &(lam_body){{(float)i, 0}});
        if (lam_agent_is_null(ours->agents[i])) {
            return false;
        }
    }
    return true;
}

bool ours_open(carrier *made, uint32_t agents, bool is_bulk, bool skims, lam_error *error) {
    office *ours = calloc(1, sizeof *ours + agents * sizeof *ours->agents);
    if (!ours) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory");
        return false;
    }
    *made = (carrier){ours, is_bulk ? carry_in_bulk : carry_singly, close_office, ours->agents};
    ours->layer = (lam_layer_def){"reading", .declare = declare,
                                  .update = skims ? skim_mail : take_turns, .user = ours};
    ours->world = lam_world_create(&(lam_world_def){.layers = {{&ours->layer}}}, error);
    if (ours->world && !populate(ours, agents)) {
        *error = *lam_world_error(ours->world);
        return false;
    }
    return ours->world != NULL;
}
