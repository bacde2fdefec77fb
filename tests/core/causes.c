/* Chains of causes. */
#include "rig.h"

#include <stdio.h>

static lam_own_slot alarm;
static lam_source source;
static const lam_expression *condition;

static void declare_ears(lam_builder *builder) {
    rig_subscribe(builder);
    alarm = lam_builder_fact(builder, "alarm", lam_type_table(LAM_BOOL), 1);
}

static void hear(lam_self *self) {
    for (lam_message message; lam_self_receive(self, &message);) {
        *(bool *)lam_self_edit(self, alarm) = true;
        lam_self_because(self, &(lam_reason){"heard", "alarm", message.cause});
        lam_self_explain(self, alarm);
    }
}

static void bind_legs(lam_builder *builder) {
    source = lam_builder_source(builder, LAM_SIGNAL_THROTTLE, "flee", 1);
    condition = lam_builder_expression(builder, "health < 0 or alarm");
}

static void flee(lam_self *self) {
    const float full = 1;
    if (lam_expression_holds(condition, self->facts)) {
        self->cause = lam_self_expression_cause(self, condition);
        lam_self_write(self, source, &(lam_write){LAM_PAYLOAD(full)});
    }
}

static lam_agent open_scene(lam_world_def def) {
    lam_world *world = rig_open(def);
    lam_fact_declare(world, "health", LAM_FLOAT);
    rig.first = (rig_layer){declare_ears, NULL, hear, .def = rig.first.def};
    rig.second = (rig_layer){NULL, bind_legs, flee, .def = rig.second.def};
    return rig_spawn(rig_archetype("unit", "12"), 0, 0);
}

static const char *why(lam_agent agent) {
    static char text[256];
    size_t length = 0;
    float throttle;
    lam_cause cause =
        lam_signal_read(rig.world, agent, LAM_SIGNAL_THROTTLE, LAM_PAYLOAD(throttle)).cause;
    text[0] = '\0';
    for (lam_cause_info link; length < 200 && lam_cause_inspect(rig.world, cause, &link);) {
        length += (size_t)snprintf(text + length, sizeof text - length, "%s %s %s at %u; ",
                                   link.writer, link.reason.verb, link.reason.name, link.tick);
        cause = link.reason.parent;
    }
    return text;
}

static void a_drive_is_traced_back_to_the_stimulus(void) {
    const lam_agent agent = open_scene((lam_world_def){0});
    lam_world_set_tracing(rig.world, true);
    lam_fact_set_float(rig.world, agent, lam_fact_find(rig.world, "health"), 1);
    rig_step(2);
    const lam_cause root = lam_cause_record(rig.world, agent, &(lam_reason){"broke", "window"});
    rig_post(lam_to_agent(agent), 1, (lam_post){.delay = 0.3f, .cause = root});
    rig_step(9);
    CHECK_TEXT(why(agent),
               "first heard alarm at 5; game sent numbers at 2; game broke window at 2; ");
    lam_fact_set_float(rig.world, agent, lam_fact_find(rig.world, "health"), -1);
    rig_step(1);
    CHECK_TEXT(why(agent), "game set health at 11; ");
}

static void relay(void *user, lam_world *world, const lam_message *message) {
    (void)user;
    (void)world;
    if (rig_number(message) == 1) {
        rig_post(lam_to_all(), 2, (lam_post){0});
    }
}

static void what_a_listener_posts_is_caused_by_what_it_heard(void) {
    const lam_agent agent = open_scene((lam_world_def){0});
    lam_world_set_tracing(rig.world, true);
    lam_bus_listen(rig.world, &(lam_listener_def){rig.numbers, relay});
    rig_post(lam_to_game(), 1, (lam_post){0});
    rig_step(1);
    CHECK_TEXT(why(agent),
               "first heard alarm at 1; game sent numbers at 1; game sent numbers at 0; ");
}

static void a_write_with_no_reason_is_its_own_root_from_when_it_began(void) {
    const lam_agent agent = open_scene((lam_world_def){0});
    lam_fact_set_float(rig.world, agent, lam_fact_find(rig.world, "health"), -1);
    rig_step(3);
    CHECK_TEXT(why(agent), "");
    lam_world_set_tracing(rig.world, true);
    rig_step(5);
    CHECK_TEXT(why(agent), "second wrote flee at 4; ");
}

static void a_fact_that_its_layer_left_unexplained_is_named_as_the_root(void) {
    const lam_agent agent = open_scene((lam_world_def){0});
    rig_post(lam_to_all(), 1, (lam_post){0});
    rig_step(3);
    lam_world_set_tracing(rig.world, true);
    rig_step(1);
    CHECK_TEXT(why(agent), "first the {detail} layer gave no reason for {name} alarm at 4; ");
}

static void causes_that_nothing_holds_are_forgotten_and_never_mistaken(void) {
    const lam_agent agent = open_scene((lam_world_def){.trace_length = 8});
    lam_world_set_tracing(rig.world, true);
    lam_cause causes[20];
    for (uint32_t i = 0; i < LAM_COUNT(causes); i++) {
        causes[i] = lam_cause_record(rig.world, agent, &(lam_reason){.value = (float)i});
        rig_step(1);
    }
    lam_cause_info link;
    for (uint32_t i = 0; i < LAM_COUNT(causes); i++) {
        const bool kept = lam_cause_inspect(rig.world, causes[i], &link);
        CHECK(kept ? link.reason.value == (float)i && i >= 12 : i < 19);
    }
    lam_world_set_tracing(rig.world, false);
    lam_world_set_tracing(rig.world, true);
    for (uint32_t i = 0; i < LAM_COUNT(causes); i++) {
        lam_cause_record(rig.world, agent, &(lam_reason){"again"});
        CHECK(!lam_cause_inspect(rig.world, causes[i], &link));
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_drive_is_traced_back_to_the_stimulus),
        TEST(what_a_listener_posts_is_caused_by_what_it_heard),
        TEST(a_write_with_no_reason_is_its_own_root_from_when_it_began),
        TEST(a_fact_that_its_layer_left_unexplained_is_named_as_the_root),
        TEST(causes_that_nothing_holds_are_forgotten_and_never_mistaken),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
