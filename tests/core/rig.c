#include "rig.h"

#include <stdio.h>
#include <string.h>

rig_state rig;

static void declare(lam_builder *builder, const void *def) {
    const rig_layer *layer = def;
    if (layer && layer->declare) {
        layer->declare(builder);
    }
}

static void bind(lam_builder *builder, const void *def) {
    const rig_layer *layer = def;
    if (layer && layer->bind) {
        layer->bind(builder);
    }
}

static void update(lam_self *self) {
    const rig_layer *layer = self->user;
    if (layer->range) {
        layer->range(self);
    }
    while (layer->turn && lam_self_next(self)) {
        layer->turn(self);
    }
}

static void start(lam_self *self) {
    const rig_layer *layer = self->user;
    if (layer->start) {
        layer->start(self);
    }
}

static void stop(lam_self *self) {
    const rig_layer *layer = self->user;
    if (layer->stop) {
        layer->stop(self);
    }
}

static void note_report(void *user, const lam_error *report) {
    (void)user;
    rig.report = *report;
    rig.warnings += report->status == LAM_SUSPECT;
    rig.failures += report->status != LAM_SUSPECT;
}

void rig_close(void) {
    lam_world_destroy(rig.world);
    memset(&rig, 0, sizeof rig);
}

lam_world *rig_open(lam_world_def def) {
    rig_close();
    rig_layer *layers[] = {&rig.first, &rig.second, &rig.third};
    const char *names[] = {"first", "second", "third"};
    for (uint32_t i = 0; i < LAM_COUNT(layers); i++) {
        layers[i]->def =
            (lam_layer_def){names[i], 0, declare, bind, update, start, stop, .user = layers[i]};
        def.layers.items[i] = &layers[i]->def;
    }
    def.tick_rate = lam_or_default(def.tick_rate, 10);
    def.on_report = note_report;
    rig.world = lam_world_create(&def, NULL);
    REQUIRE(rig.world);
    rig.numbers =
        lam_topic_declare(rig.world, &(lam_topic_def){"numbers", lam_type_table(LAM_INT)});
    return rig.world;
}

int rig_run(const test_case *cases, size_t count) {
    const int status = test_run(cases, count);
    rig_close();
    return status;
}

lam_archetype rig_archetype(const char *name, const char *layers) {
    const rig_layer *all[] = {&rig.first, &rig.second, &rig.third};
    lam_archetype_def def = {.name = name};
    for (size_t i = 0; layers[i]; i++) {
        const rig_layer *layer = all[layers[i] - '1'];
        def.layers[i] = (lam_layer_use){layer->def.name, layer};
    }
    return lam_archetype_create(rig.world, &def);
}

lam_agent rig_spawn(lam_archetype archetype, float x, float y) {
    const lam_agent agent =
        lam_agent_spawn(rig.world, archetype, &(lam_body){.position = {x, y}, .radius = 1});
    REQUIRE(!lam_agent_is_null(agent));
    return agent;
}

void rig_step(uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        lam_world_step(rig.world);
    }
}

lam_ticket rig_post(lam_address to, int32_t number, lam_post options) {
    options.topic = options.topic.id != 0 ? options.topic : rig.numbers;
    options.to = to;
    options.payload = &number;
    options.size = sizeof number;
    return lam_bus_post(rig.world, &options);
}

int32_t rig_number(const lam_message *message) {
    const bool is_number = lam_topic_table(rig.world, message->topic) == lam_type_table(LAM_INT);
    return is_number ? *(const int32_t *)message->payload : 0;
}

void rig_subscribe(lam_builder *builder) {
    lam_builder_subscribe(builder, rig.numbers);
}

void rig_log_mail(lam_self *self) {
    const rig_layer *layer = self->user;
    for (lam_message message; lam_self_receive(self, &message) && rig.logged < RIG_LOG_LENGTH;) {
        rig.log[rig.logged++] = (rig_entry){self->agent, layer->def.name, self->tick, message.topic,
                                            rig_number(&message)};
    }
}

const char *rig_numbers(void) {
    static char text[512];
    size_t length = 0;
    text[0] = '\0';
    for (uint32_t i = 0; i < rig.logged && length + 16 < sizeof text; i++) {
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%d", i > 0 ? " " : "",
                                   rig.log[i].number);
    }
    return text;
}
