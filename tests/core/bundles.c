/* lam_bus_post_each() must do just what as many calls of lam_bus_post() do. */
#include "rig.h"

enum {
    AGENTS = 24,
    MOST_POSTED = 40,
    VARIANTS = 11,
};

typedef struct scene {
    lam_random random;
    bool is_bulk;
    lam_agent agents[AGENTS];
    lam_subscription subscription;
    uint64_t story; /* a hash of all that was heard, and of the world on the way */
    uint32_t heard;
} scene;

static scene play;

static void tell(uint64_t number) {
    play.story = lam_hash_uint64(play.story, number);
}

static void note(void *user, lam_world *world, const lam_message *message) {
    (void)user, (void)world;
    tell((uint64_t)message->to.agent.index << 32 | message->to.agent.generation);
    tell((uint64_t)message->sender.index << 32 | message->tick);
    tell(message->ticket.id);
    tell((uint64_t)rig_number(message));
    play.heard++;
}

static void read_mail(lam_self *self) {
    for (lam_message message; lam_self_receive(self, &message);) {
        CHECK(lam_agent_equal(message.to.agent, self->agent));
        tell(self->tick);
        note(NULL, NULL, &message);
    }
}

static void declare_fickle(lam_builder *builder) {
    play.subscription = lam_builder_subscription(builder, rig.numbers, "listens");
}

static void be_fickle(lam_self *self) {
    read_mail(self);
    lam_self_listen(self, play.subscription, lam_random_below(self->random, 2) == 0);
}

static void post_some(lam_post post) {
    lam_agent addressees[MOST_POSTED];
    int32_t numbers[MOST_POSTED];
    const uint32_t count = 1 + lam_random_below(&play.random, MOST_POSTED);
    for (uint32_t i = 0; i < count; i++) {
        addressees[i] = play.agents[lam_random_below(&play.random, AGENTS)];
        numbers[i] = (int32_t)lam_random_below(&play.random, 1000);
    }
    post.topic = rig.numbers;
    post.payload = numbers;
    post.size = sizeof *numbers;
    const lam_ticket first =
        play.is_bulk ? lam_bus_post_each(rig.world, &post, addressees, count) : (lam_ticket){0};
    for (uint32_t i = 0; i < count; i++) {
        tell(play.is_bulk ? first.id + i
                          : rig_post(lam_to_agent(addressees[i]), numbers[i], post).id);
    }
}

static void post_at_a_barrier(void *user, lam_world *world, const lam_message *message) {
    (void)user, (void)world, (void)message;
    post_some((lam_post){0});
}

static void post_a_prompt(lam_self *self) {
    read_mail(self);
    if (self->agent.index == 0) {
        lam_self_post(self, &(lam_post){lam_topic_find(self->world, "prompt"), lam_to_game()});
    }
}

static void save_and_restore(lam_world *world) {
    lam_writer snapshot = {0};
    CHECK_INT(lam_world_save(world, &snapshot), LAM_OK);
    CHECK_INT(lam_world_restore(world, snapshot.bytes, snapshot.size), LAM_OK);
    lam_writer_release(&snapshot);
}

static uint64_t story_of(uint32_t variant, bool is_bulk) {
    play = (scene){lam_random_make(variant, 0), is_bulk};
    lam_world *world = rig_open((lam_world_def){.message_budget = variant == 1 ? 30 : 0});
    const lam_topic prompt = lam_topic_declare(world, &(lam_topic_def){"prompt"});
    rig.first.declare = rig.third.declare = rig_subscribe;
    rig.first.turn = read_mail;
    rig.third.turn = variant == 9 ? post_a_prompt : read_mail;
    rig.second.declare = declare_fickle;
    rig.second.turn = be_fickle;
    const lam_archetype kinds[] = {rig_archetype("both", "13"), rig_archetype("one", "1"),
                                   rig_archetype("one more", "1"), rig_archetype("fickle", "2"),
                                   rig_archetype("rock", "")};
    for (uint32_t i = 0; i < AGENTS; i++) {
        play.agents[i] = rig_spawn(kinds[i < AGENTS / 2 ? i % LAM_COUNT(kinds) : 1], 0, 0);
    }
    lam_agent_switch_layer(world, play.agents[AGENTS - 1], "first", false);
    lam_world_set_tracing(world, variant == 2);
    lam_bus_listen(world, &(lam_listener_def){prompt, post_at_a_barrier});
    if (variant == 3) {
        lam_bus_listen(world, &(lam_listener_def){rig.numbers, note});
    }
    const lam_post post = {.delay = variant == 4 ? 0.2f : 0,
                           .period = variant == 5 ? 0.1f : 0,
                           .times = 2,
                           .receipt = variant == 6,
                           .sender = play.agents[1]};
    for (uint32_t tick = 0; tick < 8; tick++) {
        post_some(post);
        const lam_ticket between = rig_post(lam_to_agent(play.agents[1]), -1, (lam_post){0});
        post_some(post);
        lam_agent *leaver = &play.agents[AGENTS / 2 + tick];
        lam_agent_remove(world, *leaver);
        *leaver = rig_spawn(kinds[1], 0, 0);
        if (variant == 7) {
            lam_bus_cancel(world, (lam_ticket){between.id - 1});
        } else if (variant == 8) {
            save_and_restore(world);
        } else if (variant == 10) {
            lam_world_set_tracing(world, tick % 2 == 0);
        }
        tell(lam_world_hash(world));
        rig_step(1);
        tell(lam_world_hash(world));
        tell(lam_world_statistics(world).messages_delivered);
    }
    CHECK(play.heard > 100);
    CHECK_INT(rig.failures, 0);
    return play.story;
}

static void posting_to_each_equals_posting_one_at_a_time(void) {
    for (uint32_t variant = 0; variant < VARIANTS; variant++) {
        const uint64_t singly = story_of(variant, false);
        CHECK(story_of(variant, true) == singly);
    }
}

static void one_bad_message_keeps_all_from_being_posted(void) {
    lam_world *world = rig_open((lam_world_def){.message_limit = 4});
    const lam_topic topic =
        lam_topic_declare(world, &(lam_topic_def){"x", lam_type_table(LAM_FLOAT)});
    const lam_archetype rock = rig_archetype("rock", "");
    const lam_agent here = rig_spawn(rock, 0, 0), gone = rig_spawn(rock, 0, 0);
    lam_agent_remove(world, gone);
    const lam_agent agents[] = {here, here, here, here, here, gone};
    const float values[] = {1, 2, 3, 4, 5, INFINITY};
    const lam_post post = {topic, .payload = values, .size = sizeof *values};
    const uint64_t hash = lam_world_hash(world);
    const struct {
        lam_post post;
        const lam_agent *agents;
        uint32_t count;
        lam_status status;
    } faults[] = {
        {post, agents + 3, 3, LAM_STALE},
        {{topic, .payload = values + 3, .size = sizeof *values}, agents, 3, LAM_INVALID},
        {post, agents, 5, LAM_LIMIT},
        {{topic, .payload = values, .size = sizeof values}, agents, 2, LAM_INVALID},
        {{topic, .size = sizeof *values}, agents, 2, LAM_INVALID},
        {{topic, .payload = values, .size = sizeof *values, .delay = -1}, agents, 2, LAM_INVALID},
        {{{0}}, agents, 2, LAM_INVALID},
        {post, NULL, 2, LAM_INVALID},
    };
    for (uint32_t i = 0; i < LAM_COUNT(faults); i++) {
        CHECK(lam_bus_post_each(world, &faults[i].post, faults[i].agents, faults[i].count).id == 0);
        CHECK_INT(lam_world_error(world)->status, faults[i].status);
    }
    CHECK(lam_bus_post_each(world, &post, NULL, 0).id == 0);
    CHECK(lam_world_hash(world) == hash);
    CHECK_INT(lam_world_statistics(world).messages_lost, 5);
    CHECK(lam_bus_post_each(world, &post, agents, 4).id != 0);
}

static void read_in_order(lam_self *self) {
    uint64_t ticket = 0;
    for (lam_message message; lam_self_receive(self, &message); ticket = message.ticket.id) {
        CHECK(lam_agent_equal(message.to.agent, self->agent) && message.ticket.id > ticket);
        CHECK(!message.payload || (uint64_t)rig_number(&message) == message.ticket.id);
        play.heard++;
    }
}

static void subscribe_to_nudges_too(lam_builder *builder) {
    rig_subscribe(builder);
    lam_builder_subscribe(builder, lam_topic_find(rig.world, "nudge"));
}

static void mail_keeps_its_payloads_and_tickets_as_the_mailbox_grows(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_topic nudge = lam_topic_declare(world, &(lam_topic_def){"nudge"});
    rig.first.declare = subscribe_to_nudges_too;
    rig.first.turn = read_in_order;
    const lam_archetype reader = rig_archetype("reader", "1");
    const lam_agent agents[] = {rig_spawn(reader, 0, 0), rig_spawn(reader, 0, 0)};
    const int32_t total = 10000;
    for (int32_t next = 1; next < total; next += 5) {
        const int32_t numbers[] = {next + 1, next + 2};
        const lam_post post = {rig.numbers, .payload = numbers, .size = sizeof *numbers};
        rig_post(lam_to_agent(agents[next % 2]), next, (lam_post){0});
        lam_bus_post_each(world, &post, agents, 2);
        lam_bus_post_each(world, &(lam_post){nudge}, agents, 2);
    }
    play.heard = 0;
    rig_step(1);
    CHECK_INT(play.heard, total);
}

int main(void) {
    const test_case cases[] = {
        TEST(posting_to_each_equals_posting_one_at_a_time),
        TEST(mail_keeps_its_payloads_and_tickets_as_the_mailbox_grows),
        TEST(one_bad_message_keeps_all_from_being_posted),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
