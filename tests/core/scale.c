/* Ordinary things done 100,000 times over. Any that took quadratic time would run for minutes. */
#include "rig.h"

enum {
    MANY = 100000,
    ROW_LENGTH = 400,
};

static lam_agent agents[MANY];
static lam_listener listeners[MANY];
static uint32_t calls[MANY];

static lam_vec2 spot(uint32_t number) {
    const uint32_t row = number / ROW_LENGTH;
    return (lam_vec2){(float)(number % ROW_LENGTH) * 4, (float)row * 4};
}

static lam_world *open_crowd(lam_world_def def) {
    lam_world *world = rig_open(def);
    rig.first.declare = rig_subscribe;
    const lam_archetype kind = rig_archetype("unit", "1");
    for (uint32_t i = 0; i < MANY; i++) {
        agents[i] = lam_agent_spawn(world, kind, &(lam_body){spot(i), .radius = 1});
        calls[i] = 0;
    }
    return world;
}

static void count_call(void *user, lam_world *world, const lam_message *message) {
    (void)world;
    (void)message;
    ++*(uint32_t *)user;
}

static void every_agent_may_have_a_listener_of_its_own(void) {
    lam_world *world = open_crowd((lam_world_def){0});
    for (uint32_t i = 0; i < MANY; i++) {
        listeners[i] = lam_bus_listen(
            world, &(lam_listener_def){rig.numbers, count_call, &calls[i], agents[i]});
        rig_post(lam_to_agent(agents[i]), 0, (lam_post){.sender = agents[MANY - 1 - i]});
    }
    rig_step(1);
    for (uint32_t i = 0; i < MANY; i++) {
        if (i % 4 != 0) {
            lam_bus_unlisten(world, listeners[i]);
        }
        rig_post(lam_to_agent(agents[i]), 0, (lam_post){.sender = agents[i]});
    }
    rig_step(1);
    uint32_t right = 0;
    for (uint32_t i = 0; i < MANY; i++) {
        right += calls[i] == (i % 4 == 0 ? 3 : 2);
    }
    CHECK_INT(right, MANY);
    CHECK_INT(rig.failures, 0);
}

static void a_game_may_look_for_room_before_each_spawn(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_archetype kind = rig_archetype("rock", "");
    for (uint32_t i = 0; i < MANY; i++) {
        const lam_vec2 wanted = spot(i / 2);
        if (lam_world_query(world, &(lam_spatial_filter){wanted, 1}, NULL, 0) == 0) {
            lam_agent_spawn(world, kind, &(lam_body){wanted, .radius = 1});
        }
    }
    CHECK_INT(lam_world_statistics(world).agents, MANY / 2);
}

static void remove_sender(void *user, lam_world *world, const lam_message *message) {
    (void)user;
    lam_agent_remove(world, message->sender);
}

static void a_listener_may_remove_a_body_at_each_message_to_an_area(void) {
    lam_world *world = open_crowd((lam_world_def){0});
    lam_bus_listen(world, &(lam_listener_def){rig.numbers, remove_sender});
    for (uint32_t i = 0; i < MANY; i++) {
        /* It touches the sender and its four neighbours, of whom two have gone by then. */
        rig_post(lam_to_area(spot(i), 3.5f), 0, (lam_post){.sender = agents[i], .receipt = true});
    }
    rig_step(1);
    uint32_t reached = 0;
    for (lam_message message; lam_bus_next(world, LAM_TOPIC_RECEIPT, &message);) {
        reached += ((const lam_receipt *)message.payload)->recipients;
    }
    CHECK_INT(reached, 3 * MANY - ROW_LENGTH - MANY / ROW_LENGTH);
}

static void a_backlog_of_like_messages_is_restored_and_cancels_in_pairs(void) {
    lam_world *world = rig_open((lam_world_def){.message_budget = 1});
    rig.first.declare = rig_subscribe;
    rig.first.turn = rig_log_mail;
    rig_spawn(rig_archetype("hearer", "1"), 0, 0);
    const lam_topic opposite = lam_topic_declare(
        world, &(lam_topic_def){"opposite", lam_type_table(LAM_INT), .opposite = rig.numbers});
    lam_random random = lam_random_make(1, 0);
    for (int32_t i = 0; i < MANY; i++) {
        const int32_t priority = (int32_t)lam_random_below(&random, 1000);
        rig_post(lam_to_all(), i, (lam_post){.priority = i < 3 ? -i : priority + 10});
    }
    rig_step(1);
    lam_writer saved = {0};
    lam_world_save(world, &saved);
    CHECK_INT(lam_world_restore(world, saved.bytes, saved.size), LAM_OK);
    lam_writer_release(&saved);
    /* One has been delivered. The latest go first, so the earliest three are left. */
    for (int32_t i = 0; i < MANY - 4; i++) {
        rig_post(lam_to_all(), i, (lam_post){opposite});
    }
    rig.logged = 0;
    rig_step(5);
    CHECK_TEXT(rig_numbers(), "0 1 2");
}

static void the_repeats_that_a_budget_holds_back_are_cancelled_together(void) {
    lam_world *world = rig_open((lam_world_def){.message_budget = 1});
    rig_post(lam_to_all(), 1, (lam_post){.period = 0.1f, .priority = INT32_MAX});
    const lam_ticket ticket = rig_post(lam_to_all(), 2, (lam_post){.period = 0.1f});
    rig_step(MANY);
    CHECK_INT(lam_world_statistics(world).messages_waiting, MANY + 2);
    lam_bus_cancel(world, ticket);
    rig_step(1);
    CHECK_INT(lam_world_statistics(world).messages_waiting, 1);
}

static void set_a_timer(lam_self *self) {
    const int32_t number = 0;
    lam_self_post(self, &(lam_post){rig.numbers, lam_to_agent(self->agent), LAM_PAYLOAD(number),
                                    .delay = (float)(1 + self->agent.index % 5) / 10});
}

static void leave_at_the_timer(lam_self *self) {
    if (self->has_mail) {
        lam_self_remove(self, self->agent);
    }
}

static void a_crowd_may_set_timers_and_remove_itself(void) {
    lam_world *world = open_crowd((lam_world_def){0});
    rig.first.turn = set_a_timer;
    rig_step(1);
    rig.first.turn = leave_at_the_timer;
    for (uint32_t fifths = 5; fifths-- > 0;) {
        CHECK_INT(lam_world_step(world), LAM_OK);
        CHECK_INT(lam_world_statistics(world).agents, fifths * MANY / 5);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(every_agent_may_have_a_listener_of_its_own),
        TEST(a_game_may_look_for_room_before_each_spawn),
        TEST(a_listener_may_remove_a_body_at_each_message_to_an_area),
        TEST(a_backlog_of_like_messages_is_restored_and_cancels_in_pairs),
        TEST(the_repeats_that_a_budget_holds_back_are_cancelled_together),
        TEST(a_crowd_may_set_timers_and_remove_itself),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
