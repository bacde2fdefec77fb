/* Fogs, control maps, formulas and position queries, as agents use them. */
#include "../tactics/camp.h"

#include <lamina/layers/location/analyses.h>
#include <support/heap.h>

enum {
    SIDE = 40,
    ARCHERS = 300,
};

static lam_percept spot(const camp *place, lam_agent agent, const char *name) {
    const lam_percept *fact =
        lam_fact_get(place->world, agent, lam_fact_find(place->world, name), lam_percept_table());
    REQUIRE(fact);
    return *fact;
}

static lam_agent enlist(camp *place, const char *kind, float x, float y, uint32_t team) {
    const lam_agent agent = camp_spawn(place, kind, lam_vec2_make(x, y), (lam_agent){0});
    lam_body body = *lam_agent_body(place->world, agent);
    body.team = team;
    lam_agent_set_body(place->world, agent, &body);
    return agent;
}

/* A wall runs down x = 20, as far as y = 20. */
static bool furnish(camp *place) {
    lam_world *world = place->world;
    const lam_influence_def field = {.size = {SIDE, SIDE}, .cell_size = 1};
    const lam_body_feed soldiers = {"soldier", {.reach = 12}}, prey = {"prey", {.reach = 6}};
    const lam_event_feed noise = {"sound", {.reach = 4}};
    const lam_map_def maps[] = {
        {"noise", field, .events = &noise, .event_count = 1},
        {"worry", {.size = {SIDE, SIDE}, 2}, .formula = "2 * noise + control.rival", .samples = 2},
        {"near", {.size = {9, 9}, 1}, .bodies = &prey, .body_count = 1, .follows = "soldier"},
    };
    lam_grid *walls =
        lam_location_add_grid(world, &(lam_named_grid_def){"walls", {SIDE, SIDE}, true});
    if (walls) {
        lam_grid_fill_rectangle(walls, lam_vec2_make(20, 0), lam_vec2_make(21, 20), true);
    }
    return walls &&
           lam_location_add_fog(world, &(lam_named_fog_def){"fog",
                                                            {.team_count = 4, .walls = walls},
                                                            0,
                                                            &(lam_viewer_feed){"soldier", 6},
                                                            1}) &&
           lam_location_add_control(
               world, &(lam_named_control_def){"control", {field, 4}, 0, &soldiers, 1}) &&
           lam_location_add_map(world, &maps[0]) && lam_location_add_map(world, &maps[1]) &&
           lam_location_add_map(world, &maps[2]);
}

static void open_field(camp *place, lam_world_def def) {
    REQUIRE(camp_try_open(place, def));
    REQUIRE(furnish(place));
    camp_load(place, "soldier", "tags: soldier\n");
}

static void a_percept_takes_in_only_what_its_team_sees(void) {
    camp place;
    open_field(&place, (lam_world_def){0});
    camp_load(&place, "chief",
              "perception: {quarry: {tag: prey, fog: fog, through_walls: true, remember: 60}}\n"
              "location: {stale: {formula: fog.age, from: quarry}}\n");
    const lam_agent chief = enlist(&place, "chief", 2, 38, 1),
                    rival = enlist(&place, "chief", 3, 38, 2);
    const lam_agent scout = enlist(&place, "soldier", 18, 5, 1);
    camp_spawn_prey(&place, lam_vec2_make(22, 5), lam_vec2_make(0, 0));
    camp_run(&place, 3);
    CHECK(!spot(&place, chief, "quarry").known);
    camp_place(&place, scout, lam_vec2_make(26, 5));
    camp_run(&place, 3);
    CHECK(spot(&place, chief, "quarry").visible && !spot(&place, rival, "quarry").known);
    CHECK_NEAR(camp_number(&place, chief, "stale"), 0, 0);
    camp_place(&place, scout, lam_vec2_make(36, 5));
    camp_run(&place, SECOND);
    CHECK(spot(&place, chief, "quarry").known && !spot(&place, chief, "quarry").visible);
    CHECK_NEAR(camp_number(&place, chief, "stale"), 1, 1e-5);
    camp_close(&place);
}

static void each_of_three_teams_finds_its_own_ground_and_front(void) {
    camp place;
    open_field(&place, (lam_world_def){0});
    camp_load(&place, "captain",
              "location:\n"
              "  held: {formula: control.held}\n"
              "  lead: {formula: control.lead}\n"
              "  across: {formula: x, from: foe.position}\n"
              "  positions: {line: control.front, foe: control.rival_regions}\n");
    enlist(&place, "soldier", 10, 30.5f, 1);
    enlist(&place, "soldier", 20, 30.5f, 2);
    enlist(&place, "soldier", 32, 30.5f, 3);
    const lam_agent first = enlist(&place, "captain", 9, 30.5f, 1),
                    third = enlist(&place, "captain", 9, 30.5f, 3);
    camp_run(&place, 1);
    CHECK_NEAR(camp_number(&place, first, "held"), 1, 0);
    CHECK_NEAR(camp_number(&place, third, "held"), -1, 0);
    CHECK(camp_number(&place, first, "lead") > 0.5f && camp_number(&place, third, "lead") < -0.5f);
    CHECK_NEAR(spot(&place, first, "line").position.x, 15, 0);
    CHECK_NEAR(spot(&place, third, "line").position.x, 26, 0);
    CHECK_NEAR(spot(&place, first, "foe").position.x, 20.5, 1);
    CHECK_BETWEEN(spot(&place, third, "foe").position.x, 4, 11);
    camp_run(&place, 1);
    CHECK_NEAR(camp_number(&place, first, "across"), 20.5, 1);
    CHECK_CONTAINS(camp_labels(&place, first, "location"), "held 1.00;");
    camp_close(&place);
}

static void a_group_is_on_the_side_of_its_first_body_and_stands_where_it_asks_from(void) {
    camp place;
    open_field(&place, (lam_world_def){0});
    camp_load(&place, "army",
              "tactics: {facts: {seat: [10, 30.5]}}\n"
              "perception: {foe: {tag: soldier, relation: enemy, through_walls: true, fog: fog}}\n"
              "location:\n"
              "  held: {formula: control.held, from: seat}\n"
              "  positions:\n"
              "    home: {among: control.own_regions, from: seat}\n"
              "    camp: {points: list, route: [[13, 34.5], [1, 1]], from: seat, reserve: 1,\n"
              "           score: -from_self}\n");
    camp_load(&place, "wing", "tags: wing\n");
    const float posts[] = {10, 25, 29};
    lam_agent armies[LAM_COUNT(posts)];
    for (uint32_t i = 0; i < LAM_COUNT(posts); i++) {
        /* The body lies deep, behind a wing that holds only an empty one. */
        const lam_agent hollow = camp_spawn_group(&place, "wing"),
                        wing = camp_spawn_group(&place, "wing");
        armies[i] = camp_spawn_group(&place, "army");
        lam_agent_join(place.world, camp_spawn_group(&place, "wing"), hollow);
        lam_agent_join(place.world, hollow, armies[i]);
        lam_agent_join(place.world, wing, armies[i]);
        CHECK_INT(lam_agent_team(place.world, armies[i]), 0);
        lam_agent_join(place.world, enlist(&place, "soldier", posts[i], 30.5f, i + 1), wing);
        CHECK_INT(lam_agent_team(place.world, armies[i]), i + 1);
        CHECK_INT(lam_agent_team(place.world, hollow), 0);
    }
    camp_run(&place, 3);
    for (uint32_t i = 0; i < LAM_COUNT(posts); i++) {
        CHECK_NEAR(camp_number(&place, armies[i], "held"), i == 0 ? 1 : -1, 0);
        CHECK_INT(spot(&place, armies[i], "foe").visible, i > 0);
        CHECK_NEAR(spot(&place, armies[i], "camp").position.x, 13, 0);
        CHECK_NEAR(spot(&place, armies[i], "camp").distance, 5, 1e-4);
    }
    CHECK_NEAR(spot(&place, armies[1], "foe").position.x, 29, 0);
    CHECK_BETWEEN(spot(&place, armies[0], "home").position.x, 4, 11);
    CHECK_BETWEEN(spot(&place, armies[2], "home").position.x, 30, 40);
    camp_close(&place);
}

static void a_fog_shows_nothing_while_it_is_not_fed(void) {
    camp place;
    camp_open(&place);
    const lam_named_fog_def fog = {"fog", {SIDE, SIDE}, 0.25f, &(lam_viewer_feed){"scout", 6}, 1};
    const lam_fog *added = lam_location_add_fog(place.world, &fog);
    REQUIRE(added);
    CHECK(lam_location_fog(place.world, "fog") == added && !lam_location_fog(place.world, "mist"));
    camp_load(&place, "scout", "tags: scout\nperception: {quarry: {tag: prey, fog: fog}}\n");
    const lam_agent scout = enlist(&place, "scout", 5, 5, 0);
    camp_spawn_prey(&place, lam_vec2_make(8, 5), lam_vec2_make(0, 0));
    for (uint32_t tick = 0; tick < SECOND; tick++) {
        camp_run(&place, 1);
        CHECK(spot(&place, scout, "quarry").visible);
    }
    for (uint32_t is_on = 0; is_on < 2; is_on++) {
        lam_world_switch_layer(place.world, "location", is_on != 0);
        camp_run(&place, SECOND / 4);
        CHECK_INT(spot(&place, scout, "quarry").visible, is_on);
    }
    camp_close(&place);
}

static void a_fog_is_fitted_to_its_world_or_tells_why_not(void) {
    camp place;
    REQUIRE(camp_try_open(&place, (lam_world_def){.plane = {.wrap = {640, 0}}}));
    lam_viewer_feed eyes = {"soldier", 600};
    lam_named_fog_def def = {"fog", {SIDE, SIDE, .cell_size = 16}, 0, &eyes, 1};
    CHECK(!lam_location_add_fog(place.world, &def));
    CHECK_CONTAINS(place.complaints, "range is 600, but cells of 16 allow 496");
    eyes.range = 400;
    for (int32_t wraps = 0; wraps < 2; wraps++) {
        place.complaints[0] = '\0';
        def.fog.wrap_x = wraps != 0;
        def.fog.columns = SIDE - wraps;
        CHECK(!lam_location_add_fog(place.world, &def));
        CHECK_CONTAINS(place.complaints, "must wrap just where");
    }
    def.fog.columns = SIDE;
    const lam_fog *fog = lam_location_add_fog(place.world, &def);
    const lam_influence *known = lam_location_add_map(
        place.world, &(lam_map_def){"known", {.size = {640, 640}}, .formula = "fog.explored"});
    REQUIRE(fog && known);
    camp_load(&place, "soldier", "tags: soldier\n");
    enlist(&place, "soldier", 8, 8, 0);
    camp_run(&place, 1);
    CHECK_INT(lam_fog_at(fog, 0, lam_vec2_make(8, 400)), LAM_FOG_VISIBLE);
    CHECK_NEAR(lam_influence_sample(known, lam_vec2_make(50, 50), NULL), 1, 0);

    enlist(&place, "soldier", 8, 8, 1);
    camp_run(&place, 1);
    CHECK_CONTAINS(place.complaints, "'fog' leaves out agent 1 of team 1: its team_count is 1");
    place.complaints[0] = '\0';
    camp_run(&place, 2);
    camp_close(&place);
}

static void a_formula_map_follows_its_inputs_at_once_and_keeps_their_causes(void) {
    camp place;
    open_field(&place, (lam_world_def){0});
    lam_world_set_tracing(place.world, true);
    camp_load(&place, "deer",
              "traits: {nerve: 2}\n"
              "location: {positions: {quiet: {range: 8, spacing: 1, score: -worry * nerve}}}\n"
              "behavior: [{name: slink, do: go, target: quiet}]\n"
              "motion: walker\n");
    const lam_agent deer = enlist(&place, "deer", 9, 9, 1);
    const lam_sound bang = {.position = {9, 9}, .loudness = 1};
    lam_bus_post(
        place.world,
        &(lam_post){LAM_TOPIC_SOUND, lam_to_area(bang.position, 1), LAM_PAYLOAD(bang),
                    .cause = lam_cause_record(place.world, deer, &(lam_reason){"heard", "bang"})});
    camp_run(&place, 1);
    CHECK_NEAR(
        lam_influence_sample(lam_location_map(place.world, "worry"), bang.position, NULL),
        2 * lam_influence_sample(lam_location_map(place.world, "noise"), bang.position, NULL),
        1e-3);
    CHECK_BETWEEN(spot(&place, deer, "quiet").distance, 4, 7);
    CHECK_CONTAINS(camp_why(&place, deer), "chose quiet < sent sound < heard bang");
    camp_close(&place);
}

static void a_local_map_goes_where_its_agent_does(void) {
    camp place;
    open_field(&place, (lam_world_def){0});
    const lam_agent scout = enlist(&place, "soldier", 0, 0, 1);
    const lam_vec2 far = {500.5f, -700.5f};
    camp_spawn_prey(&place, far, lam_vec2_make(0, 0));
    camp_run(&place, 1);
    CHECK_NEAR(lam_influence_sample(lam_location_map(place.world, "near"), far, NULL), 0, 0);
    camp_place(&place, scout, lam_vec2_make(498, -699));
    camp_run(&place, 1);
    CHECK_NEAR(lam_influence_sample(lam_location_map(place.world, "near"), far, NULL), 1, 0);
    camp_close(&place);
}

static void a_sentry_asks_of_the_terrain(void) {
    camp place;
    open_field(&place, (lam_world_def){0});
    /* The wall now runs right across, but for a door; and a cell at the corner is shut in. */
    lam_grid *walls = lam_location_grid(place.world, "walls");
    lam_grid_fill_rectangle(walls, lam_vec2_make(20, 23), lam_vec2_make(21, SIDE), true);
    lam_grid_fill_rectangle(walls, lam_vec2_make(0, 0), lam_vec2_make(2, 2), true);
    lam_grid_set(walls, (lam_cell){0, 0}, false);
    const lam_analysis *land =
        lam_location_add_analysis(place.world, "land", &(lam_analysis_def){walls});
    REQUIRE(land != NULL);
    camp_load(&place, "sentry",
              "location:\n"
              "  region: {formula: land.region}\n"
              "  positions:\n"
              "    gate: {among: land.chokes, score: -land.walk}\n"
              "    cell: {points: list, route: [[0.5, 0.5]], score: -land.walk}\n"
              "    nook: {range: 6, spacing: 1, where: land.open, score: land.cover}\n");
    const lam_agent west = enlist(&place, "sentry", 15.5f, 10, 1),
                    east = enlist(&place, "sentry", 30, 10, 1);
    camp_run(&place, 1);
    CHECK_INT(camp_number(&place, west, "region"),
              lam_analysis_region_at(land, lam_vec2_make(9, 30)));
    CHECK(camp_number(&place, west, "region") != camp_number(&place, east, "region"));
    CHECK_NEAR(spot(&place, east, "gate").position.x, 20.5, 1);
    CHECK_NEAR(spot(&place, east, "gate").position.y, 21.5, 1);
    CHECK_BETWEEN(-spot(&place, east, "gate").strength, 14, 17);
    CHECK(!spot(&place, west, "cell").known);
    CHECK_NEAR(spot(&place, west, "nook").position.x, 20, 1);
    camp_close(&place);
}

static const char archer[] =
    "tags: soldier\n"
    "traits: {speed: 4, ready: 1}\n"
    "perception: {mark: {tag: prey, through_walls: true}}\n"
    "location:\n"
    "  interval: 0.2\n"
    "  positions:\n"
    "    post: {from: mark, when: ready, range: 9, inner: 4, spacing: 1.5, where: in_sight,\n"
    "           score: -from_self - worry, reserve: 2, loyalty: 1}\n"
    "behavior: [{name: take, do: go, target: post}]\n"
    "motion: walker\n";

static void muster(camp *place, lam_agent *archers, uint32_t count) {
    lam_random random = lam_random_make(1, 2);
    camp_load(place, "archer", archer);
    camp_spawn_prey(place, lam_vec2_make(17, 15), lam_vec2_make(0, 0));
    for (uint32_t i = 0; i < count; i++) {
        archers[i] = enlist(place, "archer", lam_random_range(&random, 1, 9), 15, 1 + i % 2);
    }
}

/* Returns how many of the first team hold a post. */
static uint32_t check_posts(const camp *place, const lam_agent *archers, uint32_t count) {
    uint32_t held = 0, wrong = 0;
    for (uint32_t i = 0; i < count; i += 2) {
        const lam_percept post = spot(place, archers[i], "post");
        held += post.known;
        wrong += post.known && lam_grid_cast(lam_location_grid(place->world, "walls"),
                                             lam_vec2_make(17, 15), post.position, NULL);
        for (uint32_t other = 0; post.known && other < i; other += 2) {
            const lam_percept taken = spot(place, archers[other], "post");
            wrong += taken.known &&
                     lam_vec2_length(lam_vec2_subtract(taken.position, post.position)) < 2;
        }
    }
    CHECK_INT(wrong, 0);
    return held;
}

static void no_two_of_a_team_ever_hold_one_post_and_a_freed_one_is_taken(void) {
    camp place;
    lam_agent archers[80];
    open_field(&place, (lam_world_def){0});
    muster(&place, archers, LAM_COUNT(archers));
    uint32_t held = 0;
    for (uint32_t tick = 0; tick < SECOND; tick++) {
        camp_run(&place, 1);
        held = check_posts(&place, archers, LAM_COUNT(archers));
    }
    CHECK_BETWEEN(held, 15, 39);
    /* Each way of letting go, for a third of the holders. */
    bool let_go[LAM_COUNT(archers)] = {0};
    for (uint32_t i = 0, turn = 0; i < LAM_COUNT(archers); i += 2) {
        let_go[i] = spot(&place, archers[i], "post").known;
        if (let_go[i] && turn++ % 3 == 0) {
            camp_set(&place, archers[i], "ready", 0);
        } else if (let_go[i] && turn % 3 == 0) {
            lam_agent_switch_layer(place.world, archers[i], "location", false);
        } else if (let_go[i]) {
            lam_agent_remove(place.world, archers[i]);
            archers[i] = enlist(&place, "archer", 0, 0, 1);
            camp_set(&place, archers[i], "ready", 0);
        }
    }
    camp_run(&place, SECOND / 2);
    CHECK(check_posts(&place, archers, LAM_COUNT(archers)) >= (40 - held < 15 ? 40 - held : 15));
    for (uint32_t i = 0; i < LAM_COUNT(archers); i += 2) {
        CHECK(!let_go[i] || !spot(&place, archers[i], "post").known);
    }
    camp_close(&place);
}

static void groups_reserve_places_too_and_keep_them_through_a_reload(void) {
    static const char squad[] =
        "location: {positions: {camp: {points: list, route: [[1, 1], [5, 5]], reserve: 1}}}\n";
    camp place;
    open_field(&place, (lam_world_def){0});
    camp_load(&place, "squad", squad);
    const lam_agent squads[] = {camp_spawn_group(&place, "squad"),
                                camp_spawn_group(&place, "squad"),
                                camp_spawn_group(&place, "squad")};
    camp_run(&place, 2);
    camp_edit(&place, "squad",
              "location: {positions: {lookout: {points: ring, range: 3, reserve: 1},\n"
              "  camp: {points: list, route: [[5, 5], [1, 1]], reserve: 1}}}\n");
    camp_run(&place, 3);
    CHECK_NEAR(spot(&place, squads[0], "camp").position.x, 1, 0);
    CHECK_NEAR(spot(&place, squads[1], "camp").position.x, 5, 0);
    CHECK(!spot(&place, squads[2], "camp").known && spot(&place, squads[2], "lookout").known);
    camp_close(&place);
}

static void threads_and_saves_change_no_bit_and_a_warm_tick_allocates_nothing(void) {
    static lam_agent archers[ARCHERS];
    test_heap heap = {0};
    camp alone, shared;
    open_field(&alone, (lam_world_def){.allocator = test_heap_allocator(&heap)});
    open_field(&shared, (lam_world_def){.threads = 3});
    muster(&alone, archers, ARCHERS);
    muster(&shared, archers, ARCHERS);
    for (uint32_t round = 0; round < 4; round++) {
        const uint64_t requests = heap.requests;
        camp_run(&alone, 17);
        CHECK(round < 3 || heap.requests == requests);
        camp_run(&shared, 17);
        CHECK(lam_world_hash(alone.world) == lam_world_hash(shared.world));
        lam_writer save = {0};
        CHECK_INT(lam_world_save(shared.world, &save), LAM_OK);
        camp_run(&shared, 2);
        CHECK_INT(lam_world_restore(shared.world, save.bytes, save.size), LAM_OK);
        lam_writer_release(&save);
    }
    camp_close(&alone);
    camp_close(&shared);
    CHECK_INT(heap.bytes, 0);
}

static void mistakes_are_refused_with_their_causes(void) {
    static const char *const cases[][2] = {
        {"location: {a: {formula: 1 + contrl.lead}}", "did you mean 'control.lead'?"},
        {"location: {a: {formula: noise, ask: least}}", "use `positions`"},
        {"location: {a: {map: noise, from: a}}", "only a formula takes `from`"},
        {"location: {a: {formula: noise, from: nowhere}}", "nowhere"},
        {"location: {presences: {near: {}}}", "takes no presences"},
        {"location: {positions: {a: control.frant}}", "did you mean 'control.front'?"},
        {"location: {positions: {a: {points: ring}}}", "needs a `range`"},
        {"location: {positions: {a: {points: path}}}", "a `route` or a `target`"},
        {"location: {positions: {a: {range: 2, inner: 3}}}", "inner"},
        {"location: {positions: {a: {range: 2, score: 1 +}}}", "position 'a'"},
        {"perception: {a: {fog: fig}}", "did you mean 'fog'?"},
        {"perception: {a: {sense: hearing, fog: fog}}", "needs the sense `sight`"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        camp place;
        open_field(&place, (lam_world_def){0});
        CHECK_CONTAINS(camp_try_load(&place, "odd", cases[i][0]), cases[i][1]);
        CHECK(!lam_location_add_fog(place.world, NULL) &&
              !lam_location_add_control(place.world, NULL));
        CHECK(!lam_location_add_map(place.world,
                                    &(lam_map_def){"a", {.size = {1, 1}}, .formula = "a"}));
        CHECK_CONTAINS(lam_world_error(place.world)->message,
                       "map 'a': column 1: nothing is named 'a'");
        place.complaints[0] = '\0';
        camp_close(&place);
    }
}

static void memory_may_run_out_anywhere(void) {
    const lam_position_def post = {"post", .range = 3, .score = "worry + fog.age", .reserve = 1};
    const lam_location_def places = {.positions = &post, .position_count = 1};
    test_heap heap = {.refused = 1};
    for (uint64_t fail_at = 1; heap.refused > 0; fail_at++) {
        heap = (test_heap){.fail_at = fail_at};
        camp place = {lam_world_create(&(lam_world_def){.layers = {{lam_location_layer()}},
                                                        .allocator = test_heap_allocator(&heap)},
                                       NULL)};
        if (place.world && furnish(&place)) {
            const lam_archetype kind = lam_archetype_create(
                place.world, &(lam_archetype_def){"guard", .layers = {lam_location_use(&places)}});
            const lam_agent guard = lam_agent_spawn(place.world, kind, &(lam_body){{5, 5}});
            for (uint32_t tick = 0; tick < 4; tick++) {
                lam_world_step(place.world);
            }
            CHECK(heap.refused > 0 || spot(&place, guard, "post").known);
        }
        lam_world_destroy(place.world);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_percept_takes_in_only_what_its_team_sees),
        TEST(each_of_three_teams_finds_its_own_ground_and_front),
        TEST(a_group_is_on_the_side_of_its_first_body_and_stands_where_it_asks_from),
        TEST(a_fog_shows_nothing_while_it_is_not_fed),
        TEST(a_fog_is_fitted_to_its_world_or_tells_why_not),
        TEST(a_formula_map_follows_its_inputs_at_once_and_keeps_their_causes),
        TEST(a_local_map_goes_where_its_agent_does),
        TEST(a_sentry_asks_of_the_terrain),
        TEST(no_two_of_a_team_ever_hold_one_post_and_a_freed_one_is_taken),
        TEST(groups_reserve_places_too_and_keep_them_through_a_reload),
        TEST(threads_and_saves_change_no_bit_and_a_warm_tick_allocates_nothing),
        TEST(mistakes_are_refused_with_their_causes),
        TEST(memory_may_run_out_anywhere),
    };
    return test_run(cases, LAM_COUNT(cases));
}
