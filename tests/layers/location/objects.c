/* Smart objects, as whole agents find and use them. */
#include "market.h"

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
