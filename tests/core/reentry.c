/* Hooks and callbacks that call back into the world. */
#include "rig.h"

static lam_archetype kind;
static lam_ticket ticket;
static uint32_t reports;

static void look_into_world(void *user, const lam_error *report) {
    lam_world *const *world = user;
    /* So that a world which lets this recur fails the test rather than the stack. */
    if (++reports < 100) {
        CHECK_INT(lam_world_hash(*world), 0);
        CHECK_INT(lam_world_step(*world), LAM_BUSY);
        CHECK_TEXT(lam_world_error(*world)->message, report->message);
    }
}

static void on_report_cannot_change_the_world_or_set_itself_off(void) {
    lam_world *world = NULL;
    world = lam_world_create(&(lam_world_def){.on_report = look_into_world, .user = &world}, NULL);
    reports = 0;
    CHECK_INT(lam_agent_remove(world, (lam_agent){0}), LAM_STALE);
    CHECK_INT(reports, 1);
    CHECK_INT(lam_world_tick(world), 0);
    CHECK_INT(lam_world_step(world), LAM_OK);
    lam_world_destroy(world);
}

static void spawn_one(lam_self *self) {
    lam_self_spawn(self, kind, NULL);
}

static void remove_self(lam_self *self) {
    lam_self_remove(self, self->agent);
}

static void log_topic(void *user, lam_world *world, const lam_message *message) {
    (void)user;
    (void)world;
    rig.log[rig.logged++].topic = message->topic;
}

static void a_spawn_is_announced_before_what_its_start_does(void) {
    lam_world *world = rig_open((lam_world_def){0});
    rig.first.turn = spawn_one;
    rig.second.start = remove_self;
    kind = rig_archetype("mayfly", "2");
    rig_spawn(rig_archetype("parent", "1"), 0, 0);
    lam_bus_listen(world, &(lam_listener_def){LAM_TOPIC_SPAWNED, log_topic});
    lam_bus_listen(world, &(lam_listener_def){LAM_TOPIC_REMOVED, log_topic});
    rig_step(1);
    REQUIRE(rig.logged == 2);
    CHECK_INT(rig.log[0].topic.id, LAM_TOPIC_SPAWNED.id);
    CHECK_INT(rig.log[1].topic.id, LAM_TOPIC_REMOVED.id);
}

static void spawning_an_unknown_archetype_fails_the_layer_once(void) {
    lam_world *world = rig_open((lam_world_def){0});
    rig.first.turn = spawn_one;
    kind = (lam_archetype){0};
    const lam_agent parent = rig_spawn(rig_archetype("parent", "1"), 0, 0);
    rig_step(3);
    CHECK_INT(rig.failures, 1);
    CHECK_CONTAINS(rig.report.message, "did creating it fail?");
    CHECK_INT(lam_agent_layer_state(world, parent, "first"), LAM_LAYER_FAILED);
}

static void spawn_twins(lam_self *self) {
    spawn_one(self);
    spawn_one(self);
}

static void starts_that_double_each_round_stay_within_the_limit(void) {
    lam_world *world = rig_open((lam_world_def){.message_limit = 100, .echo_limit = 16});
    rig.first.start = spawn_twins;
    kind = rig_archetype("rabbit", "1");
    lam_agent_spawn(world, kind, NULL);
    CHECK_INT(lam_world_statistics(world).agents, 127);
    CHECK_CONTAINS(rig.report.message, "does one spawn its own kind");
}

static void spawn_and_fail(lam_self *self) {
    spawn_one(self);
    lam_self_fail(self, "it is tired");
}

static void a_layer_that_fails_in_a_round_that_is_dropped_still_stops(void) {
    lam_world *world = rig_open((lam_world_def){.echo_limit = 3});
    rig.first.start = spawn_and_fail;
    kind = rig_archetype("rabbit", "1");
    lam_agent_spawn(world, kind, NULL);
    for (lam_agent agent = {0}; lam_world_next_agent(world, &agent);) {
        CHECK_INT(lam_agent_layer_state(world, agent, "first"), LAM_LAYER_FAILED);
    }
}

static void set_timer(lam_world *world, void *user) {
    (void)user;
    if (lam_world_tick(world) == 1) {
        ticket = rig_post(lam_to_all(), 1, (lam_post){.delay = 0.2f});
    }
}

static void cancel_timer(lam_self *self) {
    rig_log_mail(self);
    if (self->tick == 1) {
        lam_self_cancel(self, ticket);
    }
}

static void a_layer_can_cancel_what_was_posted_just_ahead_of_its_update(void) {
    rig_open((lam_world_def){0});
    rig.first.def.before = set_timer;
    rig.first.declare = rig_subscribe;
    rig.first.turn = cancel_timer;
    rig_spawn(rig_archetype("unit", "1"), 0, 0);
    rig_post(lam_to_all(), 2, (lam_post){.delay = 0.4f});
    rig_step(5);
    CHECK_TEXT(rig_numbers(), "2");
}

static void echo_after_a_cancel(void *user, lam_world *world, const lam_message *message) {
    (void)user;
    if (rig_number(message) == 0) {
        lam_bus_cancel(world, message->ticket);
        rig_post(lam_to_all(), 1, (lam_post){.delay = 0.2f});
        rig_post(lam_to_all(), 0, (lam_post){0});
    }
}

static void the_end_of_an_echo_names_its_topic_and_spares_what_is_delayed(void) {
    lam_world *world = rig_open((lam_world_def){.echo_limit = 3});
    lam_bus_listen(world, &(lam_listener_def){rig.numbers, echo_after_a_cancel});
    rig_post(lam_to_all(), 0, (lam_post){0});
    CHECK_INT(lam_world_step(world), LAM_LIMIT);
    CHECK_CONTAINS(rig.report.message, "an endless echo on 'numbers'");
    CHECK_INT(lam_world_statistics(world).messages_waiting, 4);
    CHECK_INT(lam_world_statistics(world).messages_lost, 1);
}

static void rewind_once(void *user, lam_world *world) {
    lam_writer *saved = user;
    if (saved->size == 0) {
        lam_agent_set_body(world, (lam_agent){0, 1}, &(lam_body){{5, 0}, {10, 0}});
        lam_world_save(world, saved);
        CHECK_INT(lam_world_restore(world, saved->bytes, saved->size), LAM_OK);
    }
}

static void bodies_restored_after_a_tick_do_not_coast_into_the_next(void) {
    lam_writer saved = {0};
    lam_world *world = rig_open((lam_world_def){.after_tick = rewind_once, .user = &saved});
    const lam_agent agent = rig_spawn(rig_archetype("rock", ""), 0, 0);
    lam_world_advance(world, 0.2);
    CHECK_NEAR(lam_agent_body(world, agent)->position.x, 5, 0);
    lam_writer_release(&saved);
}

int main(void) {
    const test_case cases[] = {
        TEST(on_report_cannot_change_the_world_or_set_itself_off),
        TEST(a_spawn_is_announced_before_what_its_start_does),
        TEST(spawning_an_unknown_archetype_fails_the_layer_once),
        TEST(starts_that_double_each_round_stay_within_the_limit),
        TEST(a_layer_that_fails_in_a_round_that_is_dropped_still_stops),
        TEST(a_layer_can_cancel_what_was_posted_just_ahead_of_its_update),
        TEST(the_end_of_an_echo_names_its_topic_and_spares_what_is_delayed),
        TEST(bodies_restored_after_a_tick_do_not_coast_into_the_next),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
