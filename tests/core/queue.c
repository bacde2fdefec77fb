/* Budgets, priorities, ageing and merging. */
#include "rig.h"

#include <string.h>

static lam_topic duplicates, newest, opening, closing;

static void subscribe_to_all(lam_builder *builder) {
    const lam_topic topics[] = {rig.numbers, duplicates, newest, opening, closing};
    for (uint32_t i = 0; i < LAM_COUNT(topics); i++) {
        lam_builder_subscribe(builder, topics[i]);
    }
}

static lam_address open_bus(uint32_t budget) {
    lam_world *world = rig_open((lam_world_def){.message_budget = budget, .message_ageing = 0.2f});
    const lam_table *number = lam_type_table(LAM_INT);
    duplicates =
        lam_topic_declare(world, &(lam_topic_def){"duplicates", number, LAM_MERGE_DUPLICATES});
    newest = lam_topic_declare(world, &(lam_topic_def){"newest", number, LAM_MERGE_NEWEST});
    opening = lam_topic_declare(world, &(lam_topic_def){"open", number});
    closing = lam_topic_declare(world, &(lam_topic_def){"close", number, .opposite = opening});
    rig.first.declare = subscribe_to_all;
    rig.first.turn = rig_log_mail;
    return lam_to_agent(rig_spawn(rig_archetype("hearer", "1"), 0, 0));
}

static void under_a_budget_the_higher_priority_goes_first(void) {
    const lam_address to = open_bus(2);
    const int32_t priorities[] = {0, 5, 0, 9, 5};
    for (int32_t i = 0; i < 5; i++) {
        rig_post(to, i, (lam_post){.priority = priorities[i]});
    }
    rig_step(1);
    CHECK_TEXT(rig_numbers(), "3 1");
    rig_step(2);
    CHECK_TEXT(rig_numbers(), "3 1 4 0 2");
}

static void ageing_lets_a_low_priority_through_a_flood(void) {
    const lam_address to = open_bus(1);
    rig_post(to, -1, (lam_post){0});
    for (int32_t tick = 1; tick <= 20; tick++) {
        rig_post(to, tick, (lam_post){.priority = 3});
        rig_step(1);
    }
    /* Three steps of priority are worth six ticks. */
    CHECK_INT(rig.log[6].number, -1);
}

static void news_that_is_renewed_each_tick_still_ages(void) {
    const lam_address to = open_bus(1);
    for (int32_t tick = 1; tick <= 7; tick++) {
        rig_post(to, -tick, (lam_post){newest});
        rig_post(to, tick, (lam_post){.priority = 3});
        rig_step(1);
    }
    CHECK_TEXT(rig_numbers(), "1 2 3 4 5 6 -7");
}

static void duplicates_are_dropped_until_the_first_is_delivered(void) {
    const lam_address to = open_bus(0);
    rig_post(to, 1, (lam_post){duplicates});
    rig_post(to, 2, (lam_post){duplicates});
    rig_post(to, 9, (lam_post){0});
    rig_post(to, 1, (lam_post){duplicates});
    rig_post(lam_to_all(), 1, (lam_post){duplicates});
    rig_step(1);
    rig_post(to, 2, (lam_post){duplicates});
    rig_step(1);
    CHECK_TEXT(rig_numbers(), "1 2 9 1 2");
}

static void the_newest_of_each_key_is_kept(void) {
    const lam_address to = open_bus(0);
    rig_post(to, 1, (lam_post){newest});
    rig_post(to, 2, (lam_post){newest, .key = 7});
    rig_post(to, 3, (lam_post){newest});
    rig_step(1);
    CHECK_TEXT(rig_numbers(), "3 2");
}

static void opposites_cancel_in_pairs(void) {
    const lam_address to = open_bus(0);
    rig_post(to, 1, (lam_post){opening});
    rig_post(to, 2, (lam_post){opening});
    rig_post(to, 3, (lam_post){closing});
    rig_post(to, 4, (lam_post){closing, .key = 1});
    rig_step(1);
    CHECK_TEXT(rig_numbers(), "1 4");
}

/* The bus's rules again, as a plain list that is searched from end to end. */
typedef struct model_letter {
    lam_post post;
    lam_ticket ticket;
    int32_t number;
    uint32_t due;
    uint32_t order;
    bool ready;
    bool live;
} model_letter;

typedef struct model {
    model_letter letters[4096];
    uint32_t count;
    uint32_t order;
    uint32_t tick;
} model;

static uint32_t ticks_of(float seconds) {
    return lam_world_ticks_in(rig.world, seconds);
}

static model_letter *rival_of(model *bus, const model_letter *letter) {
    const uint32_t topic = letter->post.topic.id;
    const uint32_t wanted = topic == opening.id   ? closing.id
                            : topic == closing.id ? opening.id
                                                  : topic;
    model_letter *rival = NULL;
    for (model_letter *at = bus->letters; at < bus->letters + bus->count; at++) {
        if (at->live && at->ready && at->post.topic.id == wanted && topic != rig.numbers.id &&
            at->post.key == letter->post.key &&
            (topic != duplicates.id || at->number == letter->number) &&
            (!rival || at->order > rival->order)) {
            rival = at;
        }
    }
    return rival;
}

static void model_add(model *bus, model_letter letter) {
    REQUIRE(bus->count < LAM_COUNT(bus->letters));
    letter.order = bus->order++;
    letter.live = true;
    letter.ready = letter.due <= bus->tick;
    model_letter *added = &bus->letters[bus->count];
    *added = letter;
    if (!letter.ready) {
        bus->count++;
        return;
    }
    added->due = bus->tick;
    model_letter *rival = rival_of(bus, &letter);
    bus->count++;
    if (rival) {
        added->live = letter.post.topic.id == newest.id;
        added->due = rival->due;
        added->order = rival->order;
        rival->live = letter.post.topic.id == duplicates.id;
    }
    if (letter.post.period > 0 && --letter.post.times > 0) {
        letter.due = bus->tick + ticks_of(letter.post.period);
        model_add(bus, letter);
    }
}

static model_letter *model_take(model *bus, bool ready, int64_t ageing) {
    model_letter *best = NULL;
    int64_t best_rank = 0;
    for (model_letter *at = bus->letters; at < bus->letters + bus->count; at++) {
        const int64_t rank = at->due - ageing * at->post.priority;
        if (at->live && at->ready == ready && at->due <= bus->tick &&
            (!best || rank < best_rank || (rank == best_rank && at->order < best->order))) {
            best = at;
            best_rank = rank;
        }
    }
    if (best) {
        best->live = false;
    }
    return best;
}

static void do_something(model *bus, lam_address to, lam_random *random) {
    if (bus->count > 0 && lam_random_chance(random, 0.2f)) {
        const uint32_t back = lam_random_below(random, bus->count < 12 ? bus->count : 12);
        const lam_ticket ticket = bus->letters[bus->count - 1 - back].ticket;
        lam_bus_cancel(rig.world, ticket);
        for (uint32_t i = 0; i < bus->count; i++) {
            bus->letters[i].live &= bus->letters[i].ticket.id != ticket.id;
        }
        return;
    }
    const lam_topic topics[] = {rig.numbers, rig.numbers, duplicates, newest, opening, closing};
    model_letter letter = {{topics[lam_random_below(random, LAM_COUNT(topics))]}};
    letter.number = (int32_t)lam_random_below(random, 4);
    letter.post.key = lam_random_below(random, 2);
    letter.post.priority = (int32_t)lam_random_below(random, 5) - 2;
    if (lam_random_chance(random, 0.4f)) {
        letter.post.delay = lam_random_range(random, 0.1f, 2);
    }
    if (lam_random_chance(random, 0.15f)) {
        letter.post.period = lam_random_range(random, 0.1f, 0.5f);
        letter.post.times = 3;
    }
    letter.due = bus->tick - 1 + ticks_of(letter.post.delay);
    letter.ticket = rig_post(to, letter.number, letter.post);
    model_add(bus, letter);
}

static void random_traffic_is_delivered_as_a_plain_list_would(void) {
    static model bus;
    for (uint32_t seed = 0; seed < 12; seed++) {
        const uint32_t budget = seed % 4;
        const lam_address to = open_bus(budget);
        lam_random random = lam_random_make(seed, 0);
        memset(&bus, 0, sizeof bus);
        uint32_t expected = 0;
        for (bus.tick = 1; bus.tick <= 200; bus.tick++) {
            for (const model_letter *timer; (timer = model_take(&bus, false, 0));) {
                model_add(&bus, *timer);
            }
            for (uint32_t deeds = lam_random_below(&random, 7); deeds > 0; deeds--) {
                do_something(&bus, to, &random);
            }
            rig_step(1);
            const model_letter *next;
            for (uint32_t spent = 0; (budget == 0 || spent < budget) &&
                                     (next = model_take(&bus, true, budget > 0 ? 2 : 0));
                 spent++, expected++) {
                REQUIRE(expected < rig.logged);
                CHECK_INT(rig.log[expected].number, next->number);
                CHECK_INT(rig.log[expected].topic.id, next->post.topic.id);
            }
            REQUIRE(rig.logged == expected);
        }
        CHECK(expected > 150);
    }
}

/* Its position is its delay. */
static void post_past_the_limit(lam_self *self) {
    const int32_t number = 0;
    for (int i = 0; self->tick == 1 && i < 6; i++) {
        lam_self_post(self, &(lam_post){rig.numbers, lam_to_all(), LAM_PAYLOAD(number),
                                        .delay = self->body->position.x, .receipt = true});
    }
    for (lam_message message; lam_self_receive(self, &message);) {
        rig.log[rig.logged++].number = (int32_t)((const lam_receipt *)message.payload)->outcome;
    }
}

static void a_full_queue_still_has_room_for_the_receipts_that_say_so(void) {
    for (uint32_t budget = 0; budget < 2; budget++) {
        rig_open((lam_world_def){.message_limit = 4, .message_budget = budget});
        rig.first.turn = post_past_the_limit;
        rig_spawn(rig_archetype("poster", "1"), (float)budget, 0);
        rig_step(30);
        uint32_t dropped = 0;
        for (uint32_t i = 0; i < rig.logged; i++) {
            dropped += rig.log[i].number == LAM_RECEIPT_DROPPED;
        }
        CHECK_INT(rig.logged, 6);
        CHECK_INT(dropped, 2);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(under_a_budget_the_higher_priority_goes_first),
        TEST(ageing_lets_a_low_priority_through_a_flood),
        TEST(news_that_is_renewed_each_tick_still_ages),
        TEST(duplicates_are_dropped_until_the_first_is_delivered),
        TEST(the_newest_of_each_key_is_kept),
        TEST(opposites_cancel_in_pairs),
        TEST(random_traffic_is_delivered_as_a_plain_list_would),
        TEST(a_full_queue_still_has_room_for_the_receipts_that_say_so),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
