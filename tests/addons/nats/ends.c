#include "ends.h"

#include "support/harness.h"

#include <lamina/core/builder.h>
#include <lamina/core/self.h>

#include <string.h>

static const lam_field part_fields[] = {
    LAM_FIELD(part, count, LAM_UINT16),
    LAM_FIELD(part, places, LAM_VEC2),
};
static const lam_table part_table = LAM_TABLE(part, part_fields);
static const lam_field parcel_fields[] = {
    LAM_FIELD(parcel, real, LAM_FLOAT),           LAM_FIELD(parcel, precise, LAM_DOUBLE),
    LAM_FIELD(parcel, truth, LAM_BOOL),           LAM_FIELD(parcel, whole, LAM_INT),
    LAM_FIELD(parcel, small, LAM_UINT8),          LAM_FIELD(parcel, large, LAM_UINT32),
    LAM_FIELD(parcel, huge, LAM_UINT64),          LAM_FIELD(parcel, name, LAM_NAME),
    LAM_FIELD(parcel, agent, LAM_HANDLE),         LAM_FIELD(parcel, cause, LAM_CAUSE),
    LAM_FIELD_STRUCT(parcel, parts, &part_table),
};
const lam_table parcel_table = LAM_TABLE(parcel, parcel_fields);

typedef struct witness_plan {
    lam_own_slot digest;
    lam_signal pace;
} witness_plan;

static void declare(lam_builder *builder, const void *def) {
    const end *self = def;
    witness_plan *plan = lam_builder_plan(builder);
    plan->digest = lam_builder_fact(builder, "digest", lam_type_table(LAM_UINT64), 1);
    plan->pace = self->pace;
    lam_builder_subscribe(builder, self->parcel);
}

static void update(lam_self *self) {
    const witness_plan *plan = self->plan;
    while (lam_self_next(self)) {
        uint64_t *digest = lam_self_edit(self, plan->digest);
        for (lam_message message; lam_self_receive(self, &message);) {
            *digest = lam_table_hash(&parcel_table, message.payload, 1, *digest);
        }
        float pace = 0;
        lam_self_read(self, plan->pace, LAM_PAYLOAD(pace));
        *digest = lam_hash_bytes(*digest, &pace, sizeof pace);
    }
}

static const lam_layer_def witness = {
    .name = "witness", .plan_size = sizeof(witness_plan), .declare = declare, .update = update};

static void hear(void *user, lam_world *world, const lam_message *message) {
    (void)world;
    end *self = user;
    if (message->topic.id == self->ping.id) {
        self->pings++;
        return;
    }
    self->parcels++;
    self->message = *message;
    memcpy(&self->last, message->payload, sizeof self->last);
}

void end_open(end *self, const lam_bridge_def *def, const lam_allocator *allocator) {
    lam_error error = {0};
    const lam_world_def world_def = {.layers = {{&witness}},
                                     .allocator = allocator ? *allocator : (lam_allocator){0}};
    lam_world *world = lam_world_create(&world_def, &error);
    *self = (end){world};
    self->parcel = lam_topic_declare(world, &(lam_topic_def){"parcel", &parcel_table});
    self->ping = lam_topic_declare(world, &(lam_topic_def){"ping"});
    lam_topic_declare(world, &(lam_topic_def){"secret"});
    self->pace = lam_signal_declare(world, &(lam_signal_def){"pace", lam_type_table(LAM_FLOAT)});
    self->wish = lam_signal_declare(world, &(lam_signal_def){"wish", &parcel_table});
    const lam_source_def sources[] = {
        {"habit", "pace wish", 0}, {"bridge", "pace wish", 10}, {"second", "pace wish", 5}};
    self->kind = lam_archetype_create(world, &(lam_archetype_def){.name = "walker",
                                                                  .layers = {{"witness", self}},
                                                                  .sources = sources,
                                                                  .source_count = 3});
    const lam_archetype rock = lam_archetype_create(world, &(lam_archetype_def){.name = "rock"});
    const bool is_far = def && def->name && strcmp(def->name, "far") == 0;
    for (uint64_t i = 1; i <= 4; i++) {
        const uint64_t id = is_far ? 5 - i : i;
        self->agents[id] = lam_agent_spawn(world, id == 4 ? rock : self->kind, &(lam_body){0});
        REQUIRE(lam_agent_set_id(world, self->agents[id], id) == LAM_OK);
    }
    lam_bus_listen(world, &(lam_listener_def){self->parcel, hear, self});
    lam_bus_listen(world, &(lam_listener_def){self->ping, hear, self});
    self->bridge = def ? lam_bridge_create(world, def, &error) : NULL;
    CHECK_TEXT(error.message, "");
    REQUIRE(!def || self->bridge);
}

void end_close(end *self) {
    lam_bridge_destroy(self->bridge);
    lam_world_destroy(self->world);
}

lam_bridge_record end_tick(end *self) {
    const lam_bridge_record record = lam_bridge_receive(self->bridge);
    CHECK_INT(lam_world_step(self->world), LAM_OK);
    lam_bridge_send(self->bridge);
    return record;
}

void end_write_pace(end *self, uint64_t id, const char *source, float pace) {
    CHECK_INT(lam_signal_write(self->world, self->agents[id], self->pace, source,
                               &(lam_write){LAM_PAYLOAD(pace)}),
              LAM_OK);
}

const char *end_pace(const end *self, uint64_t id, float *pace) {
    const char *source =
        lam_signal_read(self->world, self->agents[id], self->pace, pace, sizeof *pace).source;
    return source ? source : "";
}

uint64_t end_dropped(end *self, lam_bridge_drop kind) {
    return lam_bridge_inspect(self->bridge).dropped[kind];
}

uint64_t end_all_dropped(end *self) {
    const lam_bridge_info status = lam_bridge_inspect(self->bridge);
    uint64_t sum = 0;
    for (size_t i = 0; i < LAM_DROP_KINDS; i++) {
        sum += status.dropped[i];
    }
    return sum;
}
