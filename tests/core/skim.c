/* A layer that skims must read just what it would in turns, and keep its agents' schedules. */
#include "rig.h"

#include <lamina/core/detail.h>
#include <lamina/core/skim.h>

enum {
    AGENTS = 150, /* over two blocks of alarms */
    MOST_POSTED = 2 * AGENTS,
    SEEDS = 24,
    TICKS = 14,
};

/* What an agent keeps. */
enum {
    HEARD,   /* a hash of its messages */
    UPDATED, /* and of the ticks of its scheduled updates */
    OWED,    /* 1 while it has been left a message */
    WORDS,
};

static struct {
    lam_random random;
    lam_agent agents[AGENTS];
    lam_state_slot slot;
    lam_own_slot count;
    lam_topic echo;
    bool skims;
} play;

static void declare(lam_builder *builder) {
    rig_subscribe(builder);
    lam_builder_subscribe(builder, play.echo);
    play.slot = lam_builder_state(builder, "words", lam_type_table(LAM_UINT64), WORDS);
    play.count = lam_builder_fact(builder, "count", lam_type_table(LAM_INT), 1);
}

static void hear(uint64_t *words, int32_t *count, lam_agent agent, const lam_message *message) {
    const uint64_t parts[] = {agent.index,          message->to.agent.index,
                              message->to.audience, message->sender.index,
                              message->topic.id,    message->tick,
                              message->ticket.id,   (uint64_t)rig_number(message)};
    for (uint32_t i = 0; i < LAM_COUNT(parts); i++) {
        words[HEARD] = lam_hash_uint64(words[HEARD], parts[i]);
    }
    ++*count;
}

static void skim_most(lam_self *self) {
    lam_skim skim = lam_self_skim(self);
    for (lam_message message; lam_skim_next(&skim, &message);) {
        uint64_t *words = lam_skim_state(&skim, play.slot);
        if (rig_number(&message) % 7 == 0) {
            words[OWED] = lam_skim_leave(&skim) && !lam_skim_leave(&skim);
        } else {
            hear(words, lam_skim_edit(&skim, play.count), skim.agent, &message);
        }
    }
}

static void take_turn(lam_self *self) {
    uint64_t *words = lam_self_state(self, play.slot);
    const bool is_astray = play.skims && (self->has_mail != (words[OWED] == 1) ||
                                          !(self->has_mail || self->scheduled));
    words[OWED] = 0;
    if (self->scheduled || is_astray) {
        words[UPDATED] = lam_hash_uint64(words[UPDATED] + is_astray, self->tick);
    }
    for (lam_message message; lam_self_receive(self, &message);) {
        hear(words, lam_self_edit(self, play.count), self->agent, &message);
    }
}

/* From the last layer, so it waits in the inbox for the next tick. */
static void echo_now_and_then(lam_self *self) {
    const int32_t number = (int32_t)lam_random_below(self->random, 200);
    if (number < 10) {
        lam_self_post(self, &(lam_post){play.echo, lam_to_agent(self->agent), LAM_PAYLOAD(number)});
    }
}

/* Now and then a single post differs from those before it, in each of the ways that it can. */
static void post_singly(lam_agent agent, int32_t number) {
    const uint32_t twist = lam_random_below(&play.random, 150);
    const lam_post post = {.topic = twist == 0 ? play.echo : rig.numbers,
                           .delay = twist == 1 ? 0.2f : 0,
                           .period = twist == 2 ? 0.2f : 0,
                           .times = 2,
                           .priority = twist == 3,
                           .key = twist == 4,
                           .receipt = twist == 5,
                           .sender = twist == 6 ? agent : (lam_agent){0}};
    rig_post(twist == 7 ? lam_to_all() : lam_to_agent(agent), number, post);
}

static void post_some(void) {
    lam_agent addressees[MOST_POSTED];
    int32_t numbers[MOST_POSTED];
    const uint32_t most = lam_random_below(&play.random, 2) == 0 ? MOST_POSTED : AGENTS / 8;
    const uint32_t count = lam_random_below(&play.random, most);
    const bool is_bulk = lam_random_below(&play.random, 2) == 0;
    for (uint32_t i = 0; i < count; i++) {
        addressees[i] = play.agents[lam_random_below(&play.random, AGENTS)];
        numbers[i] = (int32_t)lam_random_below(&play.random, 1000);
        if (!is_bulk) {
            post_singly(addressees[i], numbers[i]);
        }
    }
    const lam_post post = {rig.numbers, .payload = numbers, .size = sizeof *numbers};
    lam_bus_post_each(rig.world, &post, addressees, is_bulk ? count : 0);
}

static lam_archetype create_reader(const char *name, float interval, bool may_sleep) {
    const lam_pace asleep = {"first", .sleep = true};
    const lam_detail_level levels[] = {{"near", .within = 5},
                                       {"far", .paces = &asleep, .pace_count = 1}};
    const lam_detail_def detail = {levels, LAM_COUNT(levels), .linger = 0.1f};
    const lam_archetype_def def = {
        .name = name,
        .layers = {{"first", &rig.first, interval}, {"third", &rig.third}},
        .detail = may_sleep ? &detail : NULL};
    return lam_archetype_create(rig.world, &def);
}

/* Tracing keeps posts from being bundled, which makes it the reference. `whole` gets a hash of the
 * worlds on the way, and the result is one of what the agents kept. */
static uint64_t story_of(uint32_t seed, bool skims, bool traces, uint64_t *whole) {
    lam_world *world = rig_open((lam_world_def){.threads = !traces && seed % 4 == 3 ? 3 : 1});
    play.random = lam_random_make(seed, 0);
    play.skims = skims;
    play.echo = lam_topic_declare(world, &(lam_topic_def){"echo", lam_type_table(LAM_INT)});
    rig.first.declare = declare;
    rig.first.range = skims ? skim_most : NULL;
    rig.first.turn = take_turn;
    rig.third.turn = echo_now_and_then;
    const float intervals[] = {0, 0.4f, 12.9f}; /* the last rings early */
    const lam_archetype kinds[] = {create_reader("most", intervals[seed % 3], seed % 8 == 6),
                                   create_reader("others", 0.3f, seed % 8 == 6)};
    for (uint32_t i = 0; i < AGENTS; i++) {
        play.agents[i] = rig_spawn(kinds[seed % 2 == 1 && i % 9 == 0], (float)i, 0);
    }
    lam_world_set_viewpoints(world, &(lam_viewpoint){{0, 0}}, 1);
    lam_world_set_tracing(world, traces);
    uint64_t story = *whole = 0;
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        for (uint32_t i = tick % 4; i > 0; i--) {
            post_some();
        }
        lam_agent *leaver = &play.agents[lam_random_below(&play.random, AGENTS)];
        lam_agent_remove(world, *leaver);
        *leaver = rig_spawn(kinds[0], 0, 0);
        lam_agent_switch_layer(world, play.agents[tick / 2], "first", tick % 2 == 1);
        *whole = lam_hash_uint64(*whole, lam_world_hash(world));
        rig_step(1);
    }
    int32_t heard = 0;
    for (uint32_t i = 0; i < AGENTS; i++) {
        lam_view view;
        REQUIRE(lam_agent_view(world, play.agents[i], &rig.first.def, &view));
        for (uint32_t word = 0; word < WORDS; word++) {
            story =
                lam_hash_uint64(story, ((const uint64_t *)(view.state + play.slot.offset))[word]);
        }
        heard += *(const int32_t *)(view.facts + play.count.slot.offset);
    }
    CHECK(heard > AGENTS);
    CHECK_INT(rig.failures, 0);
    return lam_hash_uint64(story, (uint64_t)heard);
}

static void skimming_and_bundling_change_nothing_that_is_read(void) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        uint64_t plain, bundled;
        const uint64_t expected = story_of(seed, false, true, &plain);
        CHECK(story_of(seed, false, false, &bundled) == expected && bundled == plain);
        CHECK(story_of(seed, true, true, &plain) == expected);
        CHECK(story_of(seed, true, false, &bundled) == expected && bundled == plain);
    }
}

static void skim_one(lam_self *self) {
    lam_skim skim = lam_self_skim(self);
    CHECK(!lam_skim_leave(&skim));
    lam_message message;
    CHECK(lam_skim_next(&skim, &message) && rig_number(&message) == 1);
    while (lam_self_next(self)) {
        CHECK(!lam_skim_leave(&skim));
        lam_skim late = lam_self_skim(self);
        CHECK(!lam_skim_next(&late, &message));
        rig_log_mail(self);
    }
}

static void a_skim_that_stops_early_leaves_the_other_agents_their_turns(void) {
    for (uint32_t is_bulk = 0; is_bulk < 2; is_bulk++) {
        rig_open((lam_world_def){0});
        rig.first.declare = rig_subscribe;
        rig.first.range = skim_one;
        const lam_archetype kind = create_reader("reader", 10, false);
        const lam_agent ann = rig_spawn(kind, 0, 0), bob = rig_spawn(kind, 0, 0);
        const lam_agent agents[] = {ann, rig_spawn(kind, 0, 0), ann, bob, bob};
        const int32_t numbers[] = {1, 5, 2, 3, 4};
        const lam_post post = {rig.numbers, .payload = numbers, .size = sizeof *numbers};
        lam_bus_post_each(rig.world, &post, agents, is_bulk ? LAM_COUNT(agents) : 0);
        for (uint32_t i = 0; !is_bulk && i < LAM_COUNT(agents); i++) {
            rig_post(lam_to_agent(agents[i]), numbers[i], (lam_post){0});
        }
        rig_step(1);
        CHECK_TEXT(rig_numbers(), "3 4 5");
    }
}

static void a_bad_post_is_refused_in_the_middle_of_a_run(void) {
    lam_world *world = rig_open((lam_world_def){.message_limit = 21});
    const lam_topic topic =
        lam_topic_declare(world, &(lam_topic_def){"x", lam_type_table(LAM_FLOAT)});
    const lam_archetype rock = rig_archetype("rock", "");
    const lam_agent gone = rig_spawn(rock, 0, 0), here = rig_spawn(rock, 0, 0), nobody = {0};
    lam_agent_remove(world, gone);
    const float values[] = {1, 2, NAN};
    const lam_post good = {topic, lam_to_agent(here), values, sizeof *values};
    for (uint32_t i = 1; i <= 20; i++) {
        CHECK_INT(lam_bus_post(world, &good).id, i);
    }
    const uint64_t hash = lam_world_hash(world);
    const lam_post bad[] = {{topic, good.to, values + 2, sizeof *values},
                            {topic, good.to, values, 2 * sizeof *values},
                            {topic, good.to, NULL, sizeof *values},
                            {topic, good.to, values, sizeof *values, .delay = NAN},
                            {topic, lam_to_agent(gone), values, sizeof *values},
                            {topic, lam_to_agent(nobody), values, sizeof *values}};
    for (uint32_t i = 0; i < LAM_COUNT(bad); i++) {
        CHECK(lam_bus_post(world, &bad[i]).id == 0);
        CHECK_INT(lam_world_error(world)->status, i < 4 ? LAM_INVALID : LAM_STALE);
    }
    CHECK(lam_world_hash(world) == hash);
    CHECK_INT(lam_bus_post(world, &good).id, 21);
    CHECK(lam_bus_post(world, &good).id == 0);
    CHECK_INT(lam_world_error(world)->status, LAM_LIMIT);
    rig_step(1);
    CHECK(lam_bus_post_each(world, &good, (lam_agent[]){here, nobody}, 2).id == 0);
    CHECK_INT(lam_world_error(world)->status, LAM_STALE);
}

int main(void) {
    const test_case cases[] = {
        TEST(skimming_and_bundling_change_nothing_that_is_read),
        TEST(a_skim_that_stops_early_leaves_the_other_agents_their_turns),
        TEST(a_bad_post_is_refused_in_the_middle_of_a_run),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
