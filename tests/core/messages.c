/* Who gets a message, and when. */
#include "rig.h"

static lam_archetype hearer;
static lam_subscription subscription;
static lam_address target;
static lam_post options;
static lam_ticket ticket;
static lam_receipt receipts[8];
static uint32_t receipt_count;

static lam_world *open_bus(lam_world_def def) {
    rig_open(def);
    rig.first.declare = rig.third.declare = rig_subscribe;
    rig.first.turn = rig.third.turn = rig_log_mail;
    hearer = rig_archetype("hearer", "1");
    receipt_count = 0;
    return rig.world;
}

static uint32_t received_by(lam_agent agent) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < rig.logged; i++) {
        count += lam_agent_equal(rig.log[i].agent, agent);
    }
    return count;
}

static void a_message_reaches_its_agent_alone_and_once(void) {
    open_bus((lam_world_def){0});
    const lam_agent agent = rig_spawn(hearer, 0, 0);
    rig_spawn(hearer, 0, 0);
    for (int32_t number = 1; number <= 3; number++) {
        rig_post(lam_to_agent(agent), number, (lam_post){0});
    }
    rig_step(3);
    CHECK_TEXT(rig_numbers(), "1 2 3");
    CHECK_INT(received_by(agent), 3);
}

static void a_message_to_a_group_reaches_it_and_all_within(void) {
    lam_world *world = open_bus((lam_world_def){0});
    const lam_agent army = lam_agent_spawn(world, hearer, NULL);
    const lam_agent squads[] = {lam_agent_spawn(world, hearer, NULL),
                                lam_agent_spawn(world, hearer, NULL)};
    lam_agent soldiers[4];
    for (uint32_t i = 0; i < LAM_COUNT(soldiers); i++) {
        soldiers[i] = rig_spawn(hearer, 0, 0);
        lam_agent_join(world, squads[i % 2], army);
        lam_agent_join(world, soldiers[i], squads[i % 2]);
    }
    rig_spawn(hearer, 0, 0);
    rig_post(lam_to_group(army), 1, (lam_post){0});
    rig_post(lam_to_group(squads[0]), 2, (lam_post){0});
    rig_step(1);
    CHECK_INT(rig.logged, 7 + 3);
    CHECK_INT(received_by(army), 1);
    CHECK_INT(received_by(soldiers[2]), 2);
    CHECK_INT(received_by(soldiers[3]), 1);
}

static void a_message_to_an_area_crosses_the_wrap(void) {
    open_bus((lam_world_def){.plane = {.wrap = {100, 100}}});
    const lam_agent across = rig_spawn(hearer, 97, 50);
    rig_spawn(hearer, 9, 50);
    rig_post(lam_to_area((lam_vec2){1, 50}, 5), 1, (lam_post){0});
    rig_step(1);
    CHECK_INT(rig.logged, 1);
    CHECK_INT(received_by(across), 1);
}

static void a_message_to_all_reaches_each_subscribing_layer_that_runs(void) {
    lam_world *world = open_bus((lam_world_def){0});
    rig.second.turn = rig_log_mail;
    const lam_archetype full = rig_archetype("full", "123");
    const lam_agent both = rig_spawn(full, 0, 0);
    const lam_agent deaf = rig_spawn(full, 0, 0);
    lam_agent_switch_layer(world, deaf, "third", false);
    rig_post(lam_to_all(), 1, (lam_post){0});
    rig_step(1);
    lam_agent_switch_layer(world, deaf, "third", true);
    rig_step(1);
    CHECK_INT(received_by(both), 2);
    CHECK_INT(received_by(deaf), 1);
}

static void note_receipts(lam_self *self) {
    for (lam_message message; lam_self_receive(self, &message) && receipt_count < 8;) {
        CHECK_INT(message.topic.id, LAM_TOPIC_RECEIPT.id);
        receipts[receipt_count++] = *(const lam_receipt *)message.payload;
    }
}

static void post_at_first_tick(lam_self *self) {
    const int32_t number = 7;
    note_receipts(self);
    if (self->tick == 1) {
        lam_post post = options;
        post.topic = rig.numbers;
        post.to = target;
        post.payload = &number;
        post.size = sizeof number;
        ticket = lam_self_post(self, &post);
    }
}

static void a_post_reaches_later_layers_at_once_and_earlier_ones_next_tick(void) {
    open_bus((lam_world_def){0});
    rig.second.turn = post_at_first_tick;
    options = (lam_post){0};
    target = lam_to_agent(rig_spawn(rig_archetype("full", "123"), 0, 0));
    rig_step(3);
    REQUIRE(rig.logged == 2);
    CHECK_TEXT(rig.log[0].layer, "third");
    CHECK_INT(rig.log[0].tick, 1);
    CHECK_TEXT(rig.log[1].layer, "first");
    CHECK_INT(rig.log[1].tick, 2);
}

static void a_message_wakes_a_layer_between_its_updates(void) {
    lam_world *world = open_bus((lam_world_def){0});
    const lam_archetype slow = lam_archetype_create(
        world, &(lam_archetype_def){"slow", .layers = {{"first", &rig.first, 100}}});
    rig_post(lam_to_agent(rig_spawn(slow, 0, 0)), 1, (lam_post){0});
    rig_step(1);
    CHECK_TEXT(rig_numbers(), "1");
}

static void delayed_and_periodic_messages_come_on_their_ticks(void) {
    open_bus((lam_world_def){0});
    const lam_address to = lam_to_agent(rig_spawn(hearer, 0, 0));
    rig_post(to, 1, (lam_post){.delay = 0.5f});
    rig_post(to, 2, (lam_post){.delay = 0.2f, .period = 0.4f, .times = 3});
    rig_post(to, 3, (lam_post){.period = 0.7f, .times = 2});
    rig_step(30);
    CHECK_TEXT(rig_numbers(), "3 2 1 2 3 2");
    const uint32_t ticks[] = {1, 2, 5, 6, 8, 10};
    for (uint32_t i = 0; i < LAM_COUNT(ticks); i++) {
        CHECK_INT(rig.log[i].tick, ticks[i]);
    }
    CHECK_INT(lam_world_statistics(rig.world).messages_waiting, 0);
}

static void a_cancelled_message_and_its_repeats_never_come(void) {
    lam_world *world = open_bus((lam_world_def){0});
    const lam_address to = lam_to_agent(rig_spawn(hearer, 0, 0));
    lam_bus_cancel(world, rig_post(to, 1, (lam_post){0}));
    const lam_ticket delayed = rig_post(to, 2, (lam_post){.delay = 0.3f});
    const lam_ticket periodic = rig_post(to, 3, (lam_post){.period = 0.1f});
    rig_step(2);
    lam_bus_cancel(world, delayed);
    lam_bus_cancel(world, periodic);
    rig_step(5);
    CHECK_INT(lam_bus_cancel(world, periodic), LAM_OK);
    rig_step(1);
    CHECK_TEXT(rig_numbers(), "3 3");
    CHECK_INT(lam_world_statistics(world).messages_waiting, 0);
}

static void a_periodic_message_ends_with_its_sender_or_addressee(void) {
    lam_world *world = open_bus((lam_world_def){0});
    const lam_agent sender = rig_spawn(hearer, 0, 0);
    const lam_agent addressee = rig_spawn(hearer, 0, 0);
    rig_post(lam_to_all(), 1, (lam_post){.period = 0.1f, .sender = sender});
    rig_post(lam_to_agent(addressee), 2, (lam_post){.period = 0.1f});
    rig_step(2);
    CHECK_INT(lam_world_statistics(world).messages_waiting, 2);
    lam_agent_remove(world, sender);
    lam_agent_remove(world, addressee);
    rig_step(1);
    CHECK_INT(lam_world_statistics(world).messages_waiting, 0);
}

static void a_receipt_comes_back_to_the_layer_that_posted(void) {
    open_bus((lam_world_def){0});
    rig.second.turn = post_at_first_tick;
    options = (lam_post){.receipt = true};
    target = lam_to_all();
    rig_spawn(hearer, 0, 0);
    rig_spawn(rig_archetype("full", "123"), 0, 0);
    rig_step(3);
    REQUIRE(receipt_count == 1);
    CHECK_INT(receipts[0].ticket, ticket.id);
    CHECK_INT(receipts[0].outcome, LAM_RECEIPT_DELIVERED);
    CHECK_INT(receipts[0].recipients, 2);
    CHECK_INT(rig.logged, 3);
}

static void a_receipt_tells_the_game_why_a_message_did_not_arrive(void) {
    lam_world *world = open_bus((lam_world_def){0});
    const lam_agent doomed = rig_spawn(hearer, 0, 0);
    const lam_post again = {
        lam_topic_declare(world,
                          &(lam_topic_def){"news", lam_type_table(LAM_INT), LAM_MERGE_NEWEST}),
        .receipt = true};
    lam_bus_cancel(world, rig_post(lam_to_all(), 1, (lam_post){.delay = 1, .receipt = true}));
    rig_post(lam_to_agent(doomed), 2, again);
    rig_post(lam_to_agent(doomed), 3, again);
    lam_agent_remove(world, doomed);
    rig_step(1);
    const lam_receipt_outcome expected[] = {LAM_RECEIPT_CANCELLED, LAM_RECEIPT_MERGED,
                                            LAM_RECEIPT_UNHEARD};
    lam_message message;
    for (uint32_t i = 0; i < LAM_COUNT(expected); i++) {
        REQUIRE(lam_bus_next(world, LAM_TOPIC_RECEIPT, &message));
        CHECK_INT(((const lam_receipt *)message.payload)->outcome, expected[i]);
    }
    CHECK(!lam_bus_next(world, LAM_TOPIC_RECEIPT, &message));
}

static void declare_subscription(lam_builder *builder) {
    subscription = lam_builder_subscription(builder, rig.numbers, "alert");
}

static void listen_from_second_to_fourth_tick(lam_self *self) {
    rig_log_mail(self);
    lam_self_listen(self, subscription, self->tick >= 2 && self->tick < 4);
}

static void a_subscription_ends_with_the_state_that_holds_it(void) {
    open_bus((lam_world_def){0});
    rig.second.declare = declare_subscription;
    rig.second.turn = listen_from_second_to_fourth_tick;
    rig_spawn(rig_archetype("moody", "2"), 0, 0);
    for (int32_t tick = 1; tick <= 6; tick++) {
        rig_post(lam_to_all(), tick, (lam_post){0});
        rig_step(1);
    }
    CHECK_TEXT(rig_numbers(), "3 4");
}

static void answer_with_thousands(lam_self *self) {
    for (lam_message message; lam_self_receive(self, &message);) {
        for (int32_t i = 0; i < 5000; i++) {
            lam_self_post(self, &(lam_post){rig.numbers, target, LAM_PAYLOAD(i)});
        }
        CHECK_INT(rig_number(&message), -5);
    }
}

static void a_layer_may_post_thousands_while_its_payload_stays_valid(void) {
    open_bus((lam_world_def){0});
    rig.second.declare = rig_subscribe;
    rig.second.turn = answer_with_thousands;
    target = lam_to_agent(rig_spawn(hearer, 0, 0));
    rig_post(lam_to_agent(rig_spawn(rig_archetype("loud", "2"), 0, 0)), -5, (lam_post){0});
    rig_step(2);
    REQUIRE(rig.logged == 5000);
    CHECK_INT(rig.log[4999].number, 4999);
}

static void a_bad_message_is_refused_with_the_reason(void) {
    lam_world *world = open_bus((lam_world_def){0});
    const lam_sound sound = {.position = {0, NAN}};
    const struct {
        lam_post post;
        const char *said;
    } faults[] = {
        {{{0}}, "no topic"},
        {{rig.numbers, lam_to_all(), LAM_PAYLOAD(sound)}, "of 4 bytes, but was given 28"},
        {{rig.numbers, lam_to_all(), NULL, 4}, "but was given 0"},
        {{LAM_TOPIC_SOUND, lam_to_all(), LAM_PAYLOAD(sound)}, "its position is NaN"},
        {{rig.numbers, lam_to_area((lam_vec2){0, 0}, NAN), "1234", 4}, "a bad area"},
        {{rig.numbers, lam_to_all(), "1234", 4, .delay = -1}, "its delay"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(faults); i++) {
        CHECK_INT(lam_bus_post(world, &faults[i].post).id, 0);
        CHECK_CONTAINS(rig.report.message, faults[i].said);
    }
    CHECK_INT(lam_topic_declare(world, &(lam_topic_def){"numbers"}).id, 0);
    CHECK_INT(lam_world_step(world), LAM_OK);
}

static void a_full_queue_is_reported_and_the_bus_recovers(void) {
    lam_world *world = open_bus((lam_world_def){.message_limit = 4});
    const lam_address to = lam_to_agent(rig_spawn(hearer, 0, 0));
    for (int32_t number = 1; number <= 6; number++) {
        CHECK_INT(rig_post(to, number, (lam_post){.delay = 0.3f}).id != 0, number <= 4);
    }
    CHECK_CONTAINS(rig.report.message, "a queue is full at 4 messages, so those on 'numbers'");
    CHECK_INT(rig.failures, 1);
    rig_step(1);
    rig_post(to, 7, (lam_post){.delay = 1});
    CHECK_INT(lam_world_step(world), LAM_LIMIT);
    rig_step(1);
    rig_post(to, 8, (lam_post){0});
    CHECK_INT(lam_world_step(world), LAM_OK);
    CHECK_TEXT(rig_numbers(), "1 2 3 4 8");
    CHECK_INT(lam_world_statistics(world).messages_lost, 3);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_message_reaches_its_agent_alone_and_once),
        TEST(a_message_to_a_group_reaches_it_and_all_within),
        TEST(a_message_to_an_area_crosses_the_wrap),
        TEST(a_message_to_all_reaches_each_subscribing_layer_that_runs),
        TEST(a_post_reaches_later_layers_at_once_and_earlier_ones_next_tick),
        TEST(a_message_wakes_a_layer_between_its_updates),
        TEST(delayed_and_periodic_messages_come_on_their_ticks),
        TEST(a_cancelled_message_and_its_repeats_never_come),
        TEST(a_periodic_message_ends_with_its_sender_or_addressee),
        TEST(a_receipt_comes_back_to_the_layer_that_posted),
        TEST(a_receipt_tells_the_game_why_a_message_did_not_arrive),
        TEST(a_subscription_ends_with_the_state_that_holds_it),
        TEST(a_layer_may_post_thousands_while_its_payload_stays_valid),
        TEST(a_bad_message_is_refused_with_the_reason),
        TEST(a_full_queue_is_reported_and_the_bus_recovers),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
