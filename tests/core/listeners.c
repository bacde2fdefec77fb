/* How the game hears messages. */
#include "rig.h"

static lam_listener listeners[3];
static uint32_t calls[3];

static void count_call(void *user, lam_world *world, const lam_message *message) {
    (void)world;
    (void)message;
    ++*(uint32_t *)user;
}

static lam_world *open_bus(lam_world_def def) {
    calls[0] = calls[1] = calls[2] = 0;
    return rig_open(def);
}

static void listen(uint32_t index, void (*hear)(void *, lam_world *, const lam_message *)) {
    listeners[index] =
        lam_bus_listen(rig.world, &(lam_listener_def){rig.numbers, hear, &calls[index]});
}

static void end_self_and_next(void *user, lam_world *world, const lam_message *message) {
    count_call(user, world, message);
    CHECK_INT(lam_bus_unlisten(world, listeners[0]), LAM_OK);
    CHECK_INT(lam_bus_unlisten(world, listeners[1]), LAM_OK);
}

static void a_listener_may_unsubscribe_itself_and_another_during_delivery(void) {
    lam_world *world = open_bus((lam_world_def){0});
    listen(0, end_self_and_next);
    listen(1, count_call);
    listen(2, count_call);
    rig_post(lam_to_all(), 1, (lam_post){0});
    rig_post(lam_to_all(), 2, (lam_post){0});
    rig_step(1);
    CHECK_INT(calls[0], 1);
    CHECK_INT(calls[1], 0);
    CHECK_INT(calls[2], 2);
    CHECK_INT(lam_bus_unlisten(world, listeners[0]), LAM_STALE);
}

static void recruit(void *user, lam_world *world, const lam_message *message) {
    count_call(user, world, message);
    for (int i = 0; calls[0] == 1 && i < 50; i++) {
        listen(1, count_call);
    }
}

static void a_listener_added_during_delivery_begins_with_the_next_message(void) {
    open_bus((lam_world_def){0});
    listen(0, recruit);
    rig_post(lam_to_all(), 1, (lam_post){0});
    rig_post(lam_to_all(), 2, (lam_post){0});
    rig_step(1);
    CHECK_INT(calls[1], 50);
}

static void answer_with_thousands(void *user, lam_world *world, const lam_message *message) {
    count_call(user, world, message);
    const int32_t number = rig_number(message);
    for (int32_t i = 0; number < 0 && i < 5000; i++) {
        rig_post(lam_to_all(), i, (lam_post){.delay = (float)(i % 2) / 10});
    }
    CHECK_INT(rig_number(message), number);
}

static void a_handler_may_post_thousands_while_its_payload_stays_valid(void) {
    open_bus((lam_world_def){0});
    listen(0, answer_with_thousands);
    rig_post(lam_to_all(), -1, (lam_post){0});
    rig_post(lam_to_all(), -2, (lam_post){.delay = 0.2f});
    rig_step(3);
    CHECK_INT(calls[0], 10002);
    CHECK_INT(rig.failures, 0);
}

static void echo(void *user, lam_world *world, const lam_message *message) {
    count_call(user, world, message);
    for (int32_t i = 0; i < rig_number(message); i++) {
        rig_post(lam_to_all(), rig_number(message), (lam_post){0});
    }
}

static void an_endless_echo_is_reported_and_ended(void) {
    lam_world *world = open_bus((lam_world_def){.echo_limit = 5});
    listen(0, echo);
    rig_post(lam_to_all(), 1, (lam_post){0});
    CHECK_INT(lam_world_step(world), LAM_LIMIT);
    CHECK_CONTAINS(rig.report.message, "an endless echo on 'numbers'");
    CHECK_INT(calls[0], 6);
    CHECK_INT(lam_world_step(world), LAM_OK);
    CHECK_INT(calls[0], 6);
}

static void an_echo_that_doubles_stays_within_the_limit(void) {
    lam_world *world = open_bus((lam_world_def){.message_limit = 100});
    listen(0, echo);
    rig_post(lam_to_all(), 2, (lam_post){0});
    CHECK_INT(lam_world_step(world), LAM_LIMIT);
    CHECK_BETWEEN(calls[0], 100, 33 * 100);
    CHECK_INT(rig.failures, 2);
    CHECK_INT(lam_world_step(world), LAM_OK);
}

static void a_listener_for_an_agent_hears_only_of_it_and_ends_with_it(void) {
    lam_world *world = open_bus((lam_world_def){0});
    const lam_archetype kind = rig_archetype("unit", "");
    const lam_agent agent = rig_spawn(kind, 0, 0);
    const lam_listener listener =
        lam_bus_listen(world, &(lam_listener_def){rig.numbers, count_call, calls, agent});
    rig_post(lam_to_agent(agent), 1, (lam_post){0});
    rig_post(lam_to_all(), 2, (lam_post){.sender = agent});
    rig_post(lam_to_all(), 3, (lam_post){0});
    rig_step(1);
    lam_agent_remove(world, agent);
    rig_post(lam_to_agent(rig_spawn(kind, 0, 0)), 4, (lam_post){.sender = agent});
    rig_step(1);
    CHECK_INT(calls[0], 2);
    CHECK_INT(lam_bus_unlisten(world, listener), LAM_STALE);
}

static void remove_addressee(void *user, lam_world *world, const lam_message *message) {
    count_call(user, world, message);
    if (lam_agent_exists(world, message->to.agent)) {
        CHECK_INT(lam_agent_remove(world, message->to.agent), LAM_OK);
    }
    CHECK_INT(lam_world_step(world), LAM_BUSY);
    CHECK_INT(lam_world_hash(world), 0);
}

static void a_listener_may_remove_an_agent_but_not_step_the_world(void) {
    open_bus((lam_world_def){0});
    rig.first.declare = rig_subscribe;
    rig.first.turn = rig_log_mail;
    const lam_archetype kind = rig_archetype("unit", "1");
    const lam_agent doomed = rig_spawn(kind, 0, 0);
    rig_spawn(kind, 0, 0);
    listen(0, remove_addressee);
    rig_post(lam_to_all(), 1, (lam_post){0});
    rig_post(lam_to_agent(doomed), 2, (lam_post){0});
    rig_post(lam_to_agent(doomed), 3, (lam_post){0});
    rig_step(1);
    CHECK_TEXT(rig_numbers(), "1");
}

static void act_each_tick(lam_self *self) {
    const lam_act act = {.amount = (float)self->tick};
    lam_self_post(self, &(lam_post){LAM_TOPIC_ACT, lam_to_game(), LAM_PAYLOAD(act)});
}

static void acts_wait_in_order_until_the_game_takes_them(void) {
    lam_world *world = open_bus((lam_world_def){0});
    rig.first.turn = act_each_tick;
    const lam_agent agent = rig_spawn(rig_archetype("unit", "1"), 0, 0);
    lam_random random = lam_random_make(3, 0);
    uint32_t taken = 0;
    for (int frame = 0; frame < 300; frame++) {
        rig_step(lam_random_below(&random, 4));
        lam_act act;
        for (uint32_t most = lam_random_below(&random, 5);
             most > 0 && lam_world_next_act(world, &act); most--) {
            CHECK_NEAR(act.amount, ++taken, 0);
            CHECK(lam_agent_equal(act.agent, agent));
        }
    }
    for (lam_act act; lam_world_next_act(world, &act);) {
        taken++;
    }
    CHECK_INT(taken, lam_world_tick(world));
}

static void a_listener_takes_the_games_messages_unless_it_only_observes(void) {
    lam_world *world = open_bus((lam_world_def){0});
    rig.first.turn = act_each_tick;
    rig_spawn(rig_archetype("unit", "1"), 0, 0);
    lam_act act;
    lam_bus_listen(world, &(lam_listener_def){LAM_TOPIC_ACT, count_call, calls, .observes = true});
    rig_step(1);
    CHECK(lam_world_next_act(world, &act));
    lam_bus_listen(world, &(lam_listener_def){LAM_TOPIC_ACT, count_call, calls});
    rig_step(1);
    CHECK(!lam_world_next_act(world, &act));
    CHECK_INT(calls[0], 3);
}

static void acts_that_nobody_takes_fill_their_queue_loudly(void) {
    open_bus((lam_world_def){.message_limit = 5});
    rig.first.turn = act_each_tick;
    rig_spawn(rig_archetype("unit", "1"), 0, 0);
    rig_step(5);
    CHECK_INT(rig.failures, 0);
    rig_step(1);
    CHECK_CONTAINS(rig.report.message, "those on 'act' are being lost");
}

static void a_listener_with_no_callback_keeps_messages_for_polling(void) {
    lam_world *world = open_bus((lam_world_def){0});
    lam_message message;
    rig_post(lam_to_all(), 1, (lam_post){0});
    rig_step(1);
    listen(0, NULL);
    rig_post(lam_to_all(), 2, (lam_post){0});
    rig_step(5);
    REQUIRE(lam_bus_next(world, rig.numbers, &message));
    CHECK_INT(rig_number(&message), 2);
    CHECK(!lam_bus_next(world, rig.numbers, &message));
}

static void log_listener(void *user, lam_world *world, const lam_message *message) {
    (void)world;
    (void)message;
    rig.log[rig.logged++].agent = *(const lam_agent *)user;
}

static void listeners_for_all_and_for_either_end_run_in_the_order_added(void) {
    lam_world *world = open_bus((lam_world_def){0});
    const lam_archetype kind = rig_archetype("unit", "");
    lam_agent agents[9] = {0};
    for (uint32_t i = 1; i < LAM_COUNT(agents); i++) {
        agents[i] = rig_spawn(kind, 0, 0);
    }
    /* Each listener logs a mark whose index is its number. */
    static struct {
        lam_agent mark;
        lam_agent agent;
        lam_listener listener;
    } added[600];
    lam_random random = lam_random_make(4, 0);
    for (uint32_t count = 1; count <= LAM_COUNT(added); count++) {
        const lam_agent agent = agents[lam_random_below(&random, LAM_COUNT(agents))];
        added[count - 1].mark.index = count - 1;
        added[count - 1].agent = agent;
        added[count - 1].listener = lam_bus_listen(
            world, &(lam_listener_def){rig.numbers, log_listener, &added[count - 1].mark, agent});
        const uint32_t ended = lam_random_below(&random, count);
        lam_bus_unlisten(world, added[ended].listener);
        added[ended].listener.id = 0;
        if (count % 7 == 0) {
            lam_agent *replaced = &agents[1 + lam_random_below(&random, LAM_COUNT(agents) - 1)];
            lam_agent_remove(world, *replaced);
            *replaced = rig_spawn(kind, 0, 0);
        }
        const lam_agent sender = agents[lam_random_below(&random, LAM_COUNT(agents))];
        const lam_agent to = agents[1 + lam_random_below(&random, LAM_COUNT(agents) - 1)];
        rig.logged = 0;
        rig_post(lam_to_agent(to), 0, (lam_post){.sender = sender});
        rig_step(1);
        uint32_t expected = 0;
        for (uint32_t i = 0; i < count; i++) {
            const lam_agent wanted = added[i].agent;
            if (added[i].listener.id != 0 &&
                (lam_agent_is_null(wanted) || lam_agent_equal(wanted, sender) ||
                 lam_agent_equal(wanted, to))) {
                REQUIRE(rig.log[expected++].agent.index == i);
            }
        }
        REQUIRE(rig.logged == expected);
    }
}

static void recruit_for_many(void *user, lam_world *world, const lam_message *message) {
    count_call(user, world, message);
    for (int i = 0; calls[0] == 1 && i < 200; i++) {
        const lam_agent agent =
            i % 2 == 0 ? message->to.agent
                       : rig_spawn(lam_agent_archetype(world, message->to.agent), 0, 0);
        lam_bus_listen(world, &(lam_listener_def){rig.numbers, count_call, &calls[2], agent});
    }
}

static void an_agents_listeners_all_hear_although_the_first_adds_hundreds(void) {
    lam_world *world = open_bus((lam_world_def){0});
    const lam_agent agent = rig_spawn(rig_archetype("unit", ""), 0, 0);
    lam_bus_listen(world, &(lam_listener_def){rig.numbers, recruit_for_many, &calls[0], agent});
    for (int i = 0; i < 5; i++) {
        lam_bus_listen(world, &(lam_listener_def){rig.numbers, count_call, &calls[1], agent});
    }
    rig_post(lam_to_agent(agent), 1, (lam_post){0});
    rig_post(lam_to_agent(agent), 2, (lam_post){0});
    rig_step(1);
    CHECK_INT(calls[1], 10);
    CHECK_INT(calls[2], 100);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_listener_may_unsubscribe_itself_and_another_during_delivery),
        TEST(a_listener_added_during_delivery_begins_with_the_next_message),
        TEST(a_handler_may_post_thousands_while_its_payload_stays_valid),
        TEST(an_endless_echo_is_reported_and_ended),
        TEST(an_echo_that_doubles_stays_within_the_limit),
        TEST(a_listener_for_an_agent_hears_only_of_it_and_ends_with_it),
        TEST(a_listener_may_remove_an_agent_but_not_step_the_world),
        TEST(acts_wait_in_order_until_the_game_takes_them),
        TEST(a_listener_takes_the_games_messages_unless_it_only_observes),
        TEST(acts_that_nobody_takes_fill_their_queue_loudly),
        TEST(a_listener_with_no_callback_keeps_messages_for_polling),
        TEST(listeners_for_all_and_for_either_end_run_in_the_order_added),
        TEST(an_agents_listeners_all_hear_although_the_first_adds_hundreds),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
