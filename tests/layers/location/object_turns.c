/* Who gets a smart object that several want, and when. */
#include "market.h"

static lam_offer offer_of(const camp *place, lam_agent agent) {
    const lam_offer *offer = lam_fact_get(
        place->world, agent, lam_fact_find(place->world, "errand.offer"), lam_offer_table());
    REQUIRE(offer);
    return *offer;
}

static void the_loser_of_a_race_goes_on_to_the_next_best(void) {
    camp place;
    open_market(&place, "", "");
    const lam_agent far = put(&place, "person", -3, 0);
    const lam_agent near = put(&place, "person", 0, 0);
    const lam_agent first = put(&place, "stall", 4, 0);
    const lam_agent second = put(&place, "stall", 9, 0);
    for (uint32_t i = 0; i < 6; i++) {
        camp_run(&place, 1);
        CHECK_TEXT(camp_doing(&place, far), "errand");
    }
    CHECK(holds(&place, near, first));
    CHECK(holds(&place, far, second));
    camp_close(&place);
}

typedef enum ending {
    FINISHING,
    PREEMPTION,
    REMOVAL,
    NO_BEHAVIOR,
    NO_LOCATION,
    EDITING,
    ENTRY_TIMEOUT,
    OFFER_TIMEOUT,
    ENDINGS
} ending;

static void every_kind_of_end_frees_the_slot(void) {
    for (ending end = 0; end < ENDINGS; end++) {
        camp place;
        camp_open(&place);
        camp_load(&place, "first", person("", end == ENTRY_TIMEOUT ? ", timeout: 1" : ""));
        camp_load(&place, "person", person("", ""));
        camp_load(
            &place, "bed",
            end == FINISHING ? "location: {offers: {hunger: {directions: wait}}}"
            : end == OFFER_TIMEOUT
                ? "location: {offers: {hunger: {timeout: 1, directions: {do: wait, seconds: 99}}}}"
                : "location: {offers: {hunger: {directions: {do: wait, seconds: 99}}}}");
        const lam_agent bed = put(&place, "bed", 2, 0);
        const lam_agent ann = put(&place, "first", 0, 0);
        camp_run(&place, 5);
        const lam_agent bob = put(&place, "person", 0, 0);
        camp_run(&place, SECOND - 10);
        CHECK(holds(&place, ann, bed));
        CHECK_TEXT(camp_doing(&place, bob), "");
        if (end == PREEMPTION) {
            camp_set(&place, ann, "alarm", 1);
        } else if (end == REMOVAL) {
            lam_agent_remove(place.world, ann);
        } else if (end == NO_BEHAVIOR || end == NO_LOCATION) {
            lam_agent_switch_layer(place.world, ann, end == NO_BEHAVIOR ? "behavior" : "location",
                                   false);
        } else if (end == EDITING) {
            camp_edit(&place, "first", "location: {}");
        }
        camp_run(&place, 15);
        CHECK_INT(holds(&place, bob, bed) ? end : ENDINGS, end);
        camp_close(&place);
    }
}

static void a_queue_serves_all_in_turn_whatever_their_intervals(void) {
    camp place;
    open_market(&place, ", queues: true, rest: 0", "");
    camp_load(&place, "slow",
              "{extends: person.yaml, location: {interval: 0.7}, behavior: {interval: 0.3}}");
    put(&place, "stall", 0, 0);
    enum {
        GUESTS = 5
    };
    lam_agent order[3 * GUESTS];
    for (uint32_t i = 0; i < GUESTS; i++) {
        put(&place, i % 2 ? "slow" : "person", 3 + (float)i, 1);
    }
    for (uint32_t i = 0; i < LAM_COUNT(order); i++) {
        REQUIRE(await_act(&place, "pay") > 0);
        order[i] = place.last_act.agent;
        for (uint32_t earlier = i < GUESTS ? 0 : i - GUESTS + 1; earlier < i; earlier++) {
            CHECK(!lam_agent_equal(order[earlier], order[i]));
        }
    }
    camp_close(&place);
}

static void without_a_queue_the_least_lately_served_wins_a_tie(void) {
    camp place;
    open_market(&place, "", "");
    put(&place, "stall", 0, 0);
    uint32_t meals[8] = {0};
    for (uint32_t i = 0; i < 4; i++) {
        put(&place, "person", 2 + 2 * (float)i, 0);
    }
    for (uint32_t i = 0; i < 12; i++) {
        REQUIRE(await_act(&place, "pay") > 0);
        meals[place.last_act.agent.index]++;
    }
    for (uint32_t i = 1; i <= 4; i++) {
        CHECK_INT(meals[i], 3);
    }
    camp_close(&place);
}

static void a_higher_rank_takes_the_slot(void) {
    camp place;
    open_market(&place, "", "");
    camp_load(&place, "lord", "location: {wants: {hunger: {reserves: true, rank: 1}}}");
    const lam_agent shop = put(&place, "stall", 2, 0);
    const lam_agent ann = put(&place, "person", 0, 0);
    REQUIRE(await_act(&place, "sit") > 0);
    const lam_agent lord = put(&place, "lord", 9, 0);
    camp_run(&place, 2);
    CHECK(holds(&place, lord, shop));
    CHECK(!offer_of(&place, ann).granted);
    camp_run(&place, 2 * SECOND);
    CHECK(!strstr(place.acts, "pay"));

    const lam_offer *offer = lam_fact_get(
        place.world, lord, lam_fact_find(place.world, "hunger.offer"), lam_offer_table());
    const lam_usage usage = {lam_name_of("hunger"), LAM_USAGE_FAILED, .take = offer->take};
    lam_bus_post(place.world,
                 &(lam_post){lam_usage_topic(place.world), lam_to_agent(lord), LAM_PAYLOAD(usage)});
    CHECK(await_act(&place, "pay") > 0);
    camp_close(&place);
}

static void an_unreachable_offer_is_passed_over_for_a_time(void) {
    camp place;
    open_market(&place, ", shun: 20", "");
    const lam_agent ann = put(&place, "person", 0, 0);
    const lam_agent caged = put(&place, "stall", 3, 0);
    camp_run(&place, 1);
    const lam_agent other = put(&place, "stall", -12, 0);
    uint32_t given_up = 0;
    while (given_up == 0 && lam_world_tick(place.world) < 10 * SECOND) {
        camp_place(&place, ann, lam_vec2_make(0, 0));
        camp_run(&place, 1);
        given_up =
            lam_agent_equal(offer_of(&place, ann).object, other) ? lam_world_tick(place.world) : 0;
    }
    REQUIRE(given_up > 0);
    CHECK(holds(&place, nobody, caged));
    CHECK(await_act(&place, "pay") > 0 && lam_agent_equal(place.last_act.target, other));
    lam_agent_remove(place.world, other);
    while (!lam_agent_equal(offer_of(&place, ann).object, caged) &&
           lam_world_tick(place.world) < 40 * SECOND) {
        camp_run(&place, 1);
    }
    CHECK_INT(lam_world_tick(place.world) - given_up, 20 * SECOND);
    camp_close(&place);
}

typedef struct pump {
    const char *text;
    float radius;
    float x, reach; /* where it is used from, along its row */
} pump;

static void queue_in_a_crowd(const pump *kind, uint32_t start) {
    camp place;
    camp_open(&place);
    lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){30, 20}, NULL);
    REQUIRE(terrain);
    for (int32_t row = 0; row < 20; row++) {
        lam_terrain_set(terrain, (lam_cell){3, row}, LAM_TERRAIN_BLOCKED, NULL);
    }
    lam_navigation_add(place.world, &(lam_navigation_def){.terrain = terrain, .walls = true});
    camp_load(&place, "person", person(", queues: true, shun: 999, range: 50", ""));
    camp_load(&place, "walker", "{extends: person.yaml, motion: {model: walker, avoid: crowd}}");
    camp_load(&place, "pump", kind->text);
    put(&place, "pump", lam_min(0.5f, 19.5f - kind->x), 10);
    const lam_agent open = lam_agent_spawn(place.world, lam_archetype_find(place.world, "pump"),
                                           &(lam_body){{18, 10}, .radius = kind->radius});
    for (uint32_t i = 0; i < 6; i++) {
        put(&place, "walker", 6 + 0.11f * (float)start,
            4 + 2 * (float)i + 0.37f * (float)(start % 7));
    }
    uint32_t served = 0;
    for (uint32_t i = 0; i < 14; i++) {
        REQUIRE(await_act(&place, "hunger") > 0);
        CHECK(lam_agent_equal(place.last_act.target, open));
        CHECK_BETWEEN(distance_to(&place, place.last_act.agent, kind->x, 10), 0, kind->reach);
        served |= 1U << place.last_act.agent.index;
    }
    CHECK_INT(served, 0xFC);
    camp_close(&place);
}

static void a_crowd_gives_up_a_walled_in_object_and_takes_turns_at_the_other(void) {
    static const pump pumps[] = {
        {"location: {slots: [[1, 0]], offers: {hunger: {directions: [go, act, wait]}}}", 0.5f, 19,
         0.75f},
        {"location: {slots: [[3.5, 0]], offers: {hunger: {directions: [go, act, wait]}}}", 3, 21.5f,
         0.75f},
        {"location: {offers: {hunger: {directions: [go, act, wait]}}}", 1, 18, 2},
        {"location: {offers: {hunger: {directions: [{do: go, distance: 5}, act, wait]}}}", 0.5f, 18,
         5.25f},
    };
    for (uint32_t i = 0; i < LAM_COUNT(pumps); i++) {
        for (uint32_t start = 0; start < 6; start++) {
            queue_in_a_crowd(&pumps[i], start);
        }
    }
}

static void a_closing_turns_away_only_those_who_have_not_begun(void) {
    camp place;
    open_market(&place, "", "");
    const lam_agent ann = put(&place, "person", 0, 0);
    const lam_agent first = put(&place, "stall", 6, 0);
    const lam_agent second = put(&place, "stall", -8, 0);
    const lam_agent third = put(&place, "stall", 0, 15);
    camp_run(&place, 10);
    CHECK(holds(&place, ann, first));
    camp_set(&place, first, "stock", 0);
    REQUIRE(await_act(&place, "sit") > 0);
    CHECK(lam_agent_equal(place.last_act.target, second));
    camp_set(&place, second, "stock", 0);
    CHECK(await_act(&place, "pay") > 0 && lam_agent_equal(place.last_act.target, second));

    CHECK(await_act(&place, "sit") > 0 && lam_agent_equal(place.last_act.target, third));
    lam_agent_remove(place.world, third);
    camp_run(&place, 2 * SECOND);
    CHECK(!strstr(place.acts, "pay"));
    camp_close(&place);
}

int main(void) {
    const test_case cases[] = {
        TEST(the_loser_of_a_race_goes_on_to_the_next_best),
        TEST(every_kind_of_end_frees_the_slot),
        TEST(a_queue_serves_all_in_turn_whatever_their_intervals),
        TEST(without_a_queue_the_least_lately_served_wins_a_tie),
        TEST(a_higher_rank_takes_the_slot),
        TEST(an_unreachable_offer_is_passed_over_for_a_time),
        TEST(a_crowd_gives_up_a_walled_in_object_and_takes_turns_at_the_other),
        TEST(a_closing_turns_away_only_those_who_have_not_begun),
    };
    return test_run(cases, LAM_COUNT(cases));
}
