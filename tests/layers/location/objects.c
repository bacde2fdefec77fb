/* Smart objects, as whole agents find and use them. */
#include "../tactics/camp.h"

#include <lamina/base/number.h>

#include <string.h>

static const lam_agent nobody = {0};

/* `want` and `entry` are more keys, each with a comma in front. */
static const char *person(const char *want, const char *entry) {
    static char text[1024];
    lam_format(text, sizeof text,
               "traits: {speed: 4, hunger: 1, thirst: 0, alarm: 0}\n"
               "location: {wants: {errand: {needs: {hunger: hunger, thirst: thirst}%s}}}\n"
               "behavior:\n"
               "  - {name: freeze, when: alarm > 0, do: stop}\n"
               "  - {name: errand, do: use, target: errand%s}\n"
               "motion: walker\n",
               want, entry);
    return text;
}

static const char stall[] =
    "traits: {stock: 1}\n"
    "location:\n"
    "  offers:\n"
    "    meal:\n"
    "      gives: {hunger: 1}\n"
    "      when: stock > 0\n"
    "      directions: [go, {do: act, act: sit}, wait, {do: act, act: pay}]\n";

static lam_agent put(camp *place, const char *kind, float x, float y) {
    return camp_spawn(place, kind, lam_vec2_make(x, y), nobody);
}

static void open_market(camp *place, const char *want, const char *entry) {
    camp_open(place);
    camp_load(place, "person", person(want, entry));
    camp_load(place, "stall", stall);
}

static lam_offer offer_of(const camp *place, lam_agent agent) {
    const lam_offer *offer = lam_fact_get(
        place->world, agent, lam_fact_find(place->world, "errand.offer"), lam_offer_table());
    REQUIRE(offer);
    return *offer;
}

static bool holds(const camp *place, lam_agent agent, lam_agent object) {
    return lam_agent_equal(lam_object_holder(place->world, object, 0), agent);
}

/* Returns the tick of the act, or 0 if it does not come within half a minute. */
static uint32_t await_act(camp *place, const char *name) {
    for (uint32_t i = 0; i < 30 * SECOND; i++) {
        place->acts[0] = '\0';
        camp_run(place, 1);
        if (strstr(place->acts, name)) {
            return lam_world_tick(place->world);
        }
    }
    return 0;
}

static float distance_to(const camp *place, lam_agent agent, float x, float y) {
    return lam_plane_distance(lam_world_plane(place->world), camp_position(place, agent),
                              lam_vec2_make(x, y));
}

static void a_kind_added_after_the_agents_is_found_and_used(void) {
    camp place;
    const lam_agent ann = camp_open_with(&place, person("", ""));
    camp_load(&place, "husk", "location: {offers: {nothing: {gives: {hunger: 0}}}}");
    put(&place, "husk", 3, 0);
    camp_run(&place, SECOND);
    CHECK_TEXT(camp_doing(&place, ann), "");

    camp_load(&place, "machine",
              "location:\n"
              "  slots: {front: [2, 0]}\n"
              "  offers:\n"
              "    snack:\n"
              "      gives: {hunger: 0.5}\n"
              "      directions:\n"
              "        - go\n"
              "        - {do: act, act: coin, amount: 3}\n"
              "        - {do: press, buttons: 6, seconds: 0.25}\n"
              "        - {do: play, gesture: kick, seconds: 0.5}\n"
              "        - {do: go, at: [0, 3]}\n"
              "        - act\n");
    /* Turned a quarter, its front is toward +y and its left toward -x. */
    const lam_agent machine =
        lam_agent_spawn(place.world, lam_archetype_find(place.world, "machine"),
                        &(lam_body){{8, 1}, .heading = LAM_PI / 2, .radius = 1});
    REQUIRE(await_act(&place, "coin") > 0);
    CHECK_BETWEEN(distance_to(&place, ann, 8, 3), 0, 0.5);
    CHECK(lam_agent_equal(place.last_act.target, machine));
    CHECK_NEAR(place.last_act.amount, 3, 0);
    CHECK_NEAR(camp_number(&place, machine, "users"), 1, 0);
    uint32_t pressed = 0;
    uint32_t kicked = 0;
    for (uint32_t i = 0; i < SECOND; i++) {
        lam_gesture gesture;
        lam_signal_read(place.world, ann, LAM_SIGNAL_ANIMATE, LAM_PAYLOAD(gesture));
        pressed += lam_agent_drive(place.world, ann).buttons == 6;
        kicked += lam_name_equal(gesture.name, lam_name_of("kick")) && pressed == SECOND / 4;
        camp_run(&place, 1);
    }
    CHECK_INT(pressed, SECOND / 4);
    CHECK_BETWEEN(kicked, SECOND / 2.0, SECOND / 2.0 + 1);
    REQUIRE(await_act(&place, "snack") > 0);
    CHECK_BETWEEN(distance_to(&place, ann, 5, 3), 0, 0.5);
    camp_run(&place, 2);
    CHECK(holds(&place, nobody, machine));
    CHECK_NEAR(camp_number(&place, machine, "users"), 0, 0);
    camp_close(&place);
}

static void a_walk_that_takes_too_long_fails(void) {
    camp place;
    const lam_agent ann = camp_open_with(&place, person("", ""));
    camp_load(&place, "cart",
              "location: {offers: {hunger: {directions: [{do: go, seconds: 1}, act]}}}");
    const lam_agent cart = put(&place, "cart", 12, 0);
    camp_run(&place, SECOND - 5);
    CHECK(holds(&place, ann, cart));
    camp_run(&place, 15);
    CHECK(holds(&place, nobody, cart));
    camp_close(&place);
}

static void it_faces_the_object_and_waits_for_a_cue(void) {
    camp place;
    const lam_agent ann = camp_open_with(&place, person("", ""));
    camp_load(&place, "pump",
              "location: {offers: {hunger: {directions: "
              "[{do: face, seconds: 9}, {do: play, gesture: heave, until: end}, act]}}}");
    put(&place, "pump", 0, 3);
    camp_run(&place, SECOND);
    lam_aim aim;
    lam_signal_read(place.world, ann, LAM_SIGNAL_AIM, LAM_PAYLOAD(aim));
    CHECK_NEAR(aim.position.y, 3, 0);
    lam_agent_set_body(place.world, ann, &(lam_body){.heading = LAM_PI / 2, .radius = 0.5f});
    camp_run(&place, 2 * SECOND);
    lam_gesture gesture;
    lam_signal_read(place.world, ann, LAM_SIGNAL_ANIMATE, LAM_PAYLOAD(gesture));
    for (uint32_t is_own = 0; is_own < 2; is_own++) {
        CHECK_TEXT(place.acts, "");
        const lam_cue cue = {lam_name_of("end"), .gesture = lam_name_of("heave"),
                             .take = gesture.take - 1 + is_own};
        lam_bus_post(place.world, &(lam_post){LAM_TOPIC_CUE, lam_to_agent(ann), LAM_PAYLOAD(cue)});
        camp_run(&place, 1);
    }
    CHECK_CONTAINS(place.acts, "hunger@");
    camp_close(&place);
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
        lam_terrain_set(terrain, (lam_cell){3, row}, LAM_BLOCKED, NULL);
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

static void a_moving_object_is_met_across_the_seam(void) {
    camp place;
    REQUIRE(camp_try_open(&place, (lam_world_def){.plane.wrap = {40, 40}}));
    camp_load(&place, "person", person(", range: 10", ""));
    camp_load(&place, "stall", stall);
    const lam_agent ann = put(&place, "person", 38, 20);
    const lam_agent cart = lam_agent_spawn(place.world, lam_archetype_find(place.world, "stall"),
                                           &(lam_body){{4, 20}, {0, 1}, .radius = 0.5f});
    CHECK_BETWEEN(await_act(&place, "sit"), 1, 3 * SECOND);
    const lam_vec2 at = camp_position(&place, cart);
    CHECK_BETWEEN(distance_to(&place, ann, at.x, at.y), 0, 1.2);
    camp_close(&place);
}

static void an_edit_reaches_the_next_user_and_spares_the_present(void) {
    camp place;
    open_market(&place, "", "");
    const lam_agent ann = put(&place, "person", 0, 0);
    const lam_agent shop = put(&place, "stall", 2, 0);
    REQUIRE(await_act(&place, "sit") > 0);
    camp_run(&place, 2);
    camp_edit(&place, "stall",
              "location: {offers: {thirst: {}, meal: {gives: {hunger: 1}, directions: {do: act, "
              "act: grab}}}}");
    camp_run(&place, 2);
    CHECK(holds(&place, ann, shop));
    CHECK(await_act(&place, "pay") > 0);
    CHECK(await_act(&place, "grab") > 0);

    camp_load(&place, "rock", "location: {}");
    put(&place, "rock", 1, 1);
    camp_run(&place, 1);
    camp_edit(&place, "rock", "location: {offers: {lick: {gives: {hunger: 9}}}}");
    CHECK(await_act(&place, "lick") > 0);
    camp_close(&place);
}

static void slots_serve_their_own_offers_and_a_shared_one_serves_all(void) {
    camp place;
    open_market(&place, "", "");
    camp_load(
        &place, "bar",
        "location:\n"
        "  slots: {left: [-2, 0], right: [2, 0], back: [0, 2]}\n"
        "  offers:\n"
        "    hunger: {slots: [left, right], directions: [go, {do: wait, seconds: 9}]}\n"
        "    thirst: {slots: back, shared: true, directions: [go, {do: wait, seconds: 9}]}\n");
    const lam_agent bar = put(&place, "bar", 0, 0);
    lam_agent guests[5];
    for (uint32_t i = 0; i < LAM_COUNT(guests); i++) {
        guests[i] = put(&place, "person", 5 + (float)i, 0);
        camp_set(&place, guests[i], "thirst", 0.1f);
    }
    camp_run(&place, 4 * SECOND);
    CHECK_BETWEEN(distance_to(&place, guests[0], 2, 0), 0, 0.5);
    CHECK_BETWEEN(distance_to(&place, guests[1], -2, 0), 0, 0.5);
    for (uint32_t i = 2; i < LAM_COUNT(guests); i++) {
        CHECK_BETWEEN(distance_to(&place, guests[i], 0, 2), 0, 0.5);
    }
    CHECK_NEAR(camp_number(&place, bar, "users"), 5, 0);
    CHECK(lam_agent_is_null(lam_object_holder(place.world, bar, 2)));
    CHECK_TEXT(camp_labels(&place, bar, "location"), "hunger, thirst;");
    CHECK_TEXT(camp_labels(&place, guests[0], "location"), "errand: hunger (held);");
    camp_close(&place);
}

static void the_choice_is_the_cause_of_the_walk(void) {
    camp place;
    open_market(&place, "", "");
    lam_world_set_tracing(place.world, true);
    const lam_agent ann = put(&place, "person", 0, 0);
    put(&place, "stall", 9, 0);
    camp_run(&place, 10);
    CHECK_CONTAINS(camp_why(&place, ann), "began errand < chose errand");
    camp_close(&place);
}

static void mistakes_in_files_are_named_with_their_places(void) {
    static const char *const cases[][2] = {
        {"location: {offers: {a: {slots: frnt}}, slots: {front: [1, 0]}}",
         "1:32: offer 'a': there is no slot 'frnt'; did you mean 'front'?"},
        {"location: {offers: {a: {when: stock > 0}}}", "stock"},
        {"location: {offers: [a, a]}", "the offer 'a' is given twice"},
        {"location: {slots: [[1, 0]]}", "it has slots, but no offers"},
        {"location: {offers: {a: {directions: [press]}}}", "'press' needs buttons"},
        {"location: {offers: {a: {directions: [{do: go, until: end}]}}}",
         "only 'play' takes 'until'"},
        {"location: {offers: {a: {directions: [wiat]}}}", "did you mean 'wait'?"},
        {"location: {offers: {a: {directions: [go, go, go, go, go, go, go, go, go]}}}", "8"},
        {"location: {wants: {a: {needs: {b: 1 +}}}}", "want 'a'"},
        {"location: {wants: {a: {distance_cost: 2}}}", "distance_cost"},
        {"behavior: [{name: a, do: use, point: [1, 1]}]", "one of the `wants`"},
        {"{perception: {foe: {tag: prey}}, behavior: [{name: a, do: use, target: foe}]}",
         "one of the `wants`"},
        {"location: {triggers: {a: {radius: 1, size: [1, 1]}}}",
         "just one of radius, size and corners"},
        {"location: {triggers: {a: {corners: [[0, 0], [1, 1]]}}}", "from 3 to 32 corners"},
        {"location: {a: {trigger: b, ask: least}}", "its value or its count"},
        {"location: {a: {trail: b}}", "the world has no trail 'b'"},
        {"location: {lays: b}", "the world has no trail 'b'"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        camp_refuses(cases[i][0], cases[i][1]);
    }
    camp place;
    open_market(&place, "", "");
    camp_try_load(&place, "well", "location: {offers: {sip: {gives: {thrist: 1}}}}");
    CHECK_CONTAINS(lam_data_faults(place.data),
                   "no agent has the need 'thrist'; did you mean 'thirst'?");
    place.complaints[0] = '\0';
    camp_close(&place);
}

static void a_machine_hears_of_the_trigger_that_it_carries(void) {
    camp place;
    const lam_agent spider =
        camp_open_with(&place, "location:\n"
                               "  triggers: {web: {center: [3, 0], size: [2, 2], tags: prey}}\n"
                               "  caught: {trigger: web, ask: count}\n"
                               "tactics:\n"
                               "  machine:\n"
                               "    publish: mode\n"
                               "    states:\n"
                               "      lurk: {transitions: [{on: entered.web, to: pounce}]}\n"
                               "      pounce: {transitions: [{on: left.web, to: lurk}]}\n");
    camp_spawn_prey(&place, lam_vec2_make(3, -2), lam_vec2_make(0, 2));
    for (uint32_t second = 0; second < 3; second++) {
        camp_run(&place, second > 0 ? SECOND : 1);
        CHECK_TEXT(camp_name(&place, spider, "mode"), second == 1 ? "pounce" : "lurk");
        CHECK_NEAR(camp_number(&place, spider, "caught"), second == 1, 0);
    }
    camp_close(&place);
}

static void a_hound_follows_a_trail_round_its_bends(void) {
    camp place;
    camp_open(&place);
    REQUIRE(
        lam_location_add_trail(place.world, &(lam_named_trail_def){"scent", {.half_life = 20}}));
    camp_load(&place, "fox",
              "{traits: {speed: 8}, location: {lays: scent}, motion: walker,"
              " behavior: [{name: run, do: patrol, route: [[20, 0], [20, 10], [0, 10]], laps: 1, "
              "once: true}]}");
    camp_load(&place, "hound",
              "{traits: {speed: 6}, location: {lead: {trail: scent, ask: freshest, range: 3}}, "
              "motion: walker,"
              " behavior: [{name: track, do: go, target: lead}]}");
    const lam_agent fox = put(&place, "fox", 0, 0);
    camp_run(&place, 9 * SECOND);
    const lam_agent hound = put(&place, "hound", 0, 1);
    camp_run(&place, 1);
    const lam_footprint *print = lam_fact_get(
        place.world, hound, lam_fact_find(place.world, "lead.print"), lam_footprint_table());
    REQUIRE(print);
    CHECK(lam_agent_equal(lam_trail_agent(print->who), fox));
    CHECK_NEAR(print->way.x, 1, 1e-3);
    CHECK_BETWEEN(print->age, 8, 9);
    float furthest = 0;
    for (uint32_t i = 0; i < 14 * SECOND; i++) {
        camp_run(&place, 1);
        furthest = lam_max(furthest, camp_position(&place, hound).x);
    }
    CHECK_BETWEEN(furthest, 18, 22);
    CHECK_BETWEEN(distance_to(&place, hound, 0, 10), 0, 1.5);
    camp_close(&place);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_kind_added_after_the_agents_is_found_and_used),
        TEST(a_walk_that_takes_too_long_fails),
        TEST(it_faces_the_object_and_waits_for_a_cue),
        TEST(the_loser_of_a_race_goes_on_to_the_next_best),
        TEST(every_kind_of_end_frees_the_slot),
        TEST(a_queue_serves_all_in_turn_whatever_their_intervals),
        TEST(without_a_queue_the_least_lately_served_wins_a_tie),
        TEST(a_higher_rank_takes_the_slot),
        TEST(an_unreachable_offer_is_passed_over_for_a_time),
        TEST(a_crowd_gives_up_a_walled_in_object_and_takes_turns_at_the_other),
        TEST(a_closing_turns_away_only_those_who_have_not_begun),
        TEST(a_moving_object_is_met_across_the_seam),
        TEST(an_edit_reaches_the_next_user_and_spares_the_present),
        TEST(slots_serve_their_own_offers_and_a_shared_one_serves_all),
        TEST(the_choice_is_the_cause_of_the_walk),
        TEST(mistakes_in_files_are_named_with_their_places),
        TEST(a_machine_hears_of_the_trigger_that_it_carries),
        TEST(a_hound_follows_a_trail_round_its_bends),
    };
    return test_run(cases, LAM_COUNT(cases));
}
