/* Handles, bodies, groups and queries. */
#include "rig.h"

static void a_stale_handle_is_refused_even_when_its_index_is_reused(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_fact health = lam_fact_declare(world, "health", LAM_FLOAT);
    const lam_archetype kind = rig_archetype("unit", "1");
    const lam_agent old = rig_spawn(kind, 0, 0);
    CHECK_INT(lam_agent_remove(world, old), LAM_OK);
    const lam_agent heir = rig_spawn(kind, 5, 5);
    CHECK_INT(heir.index, old.index);

    CHECK(!lam_agent_exists(world, old));
    CHECK(!lam_agent_body(world, old));
    CHECK_INT(lam_agent_set_body(world, old, &(lam_body){0}), LAM_STALE);
    CHECK_CONTAINS(lam_world_error(world)->message, "lam_agent_set_body: agent 0 has been removed");
    CHECK_INT(lam_fact_set_float(world, old, health, 1), LAM_STALE);
    CHECK_INT(lam_agent_set_id(world, old, 1), LAM_STALE);
    CHECK_INT(lam_agent_join(world, heir, old), LAM_STALE);
    CHECK_INT(lam_agent_switch_layer(world, old, "first", false), LAM_STALE);
    CHECK_INT(lam_signal_withdraw(world, old, LAM_SIGNAL_STEER, "human"), LAM_STALE);
    CHECK_INT(rig_post(lam_to_agent(old), 1, (lam_post){0}).id, 0);
    CHECK_INT(lam_bus_listen(world, &(lam_listener_def){rig.numbers, .agent = old}).id, 0);
    CHECK_INT(lam_agent_remove(world, old), LAM_STALE);
    CHECK_INT(lam_agent_remove(world, (lam_agent){0}), LAM_STALE);
    CHECK_INT(lam_agent_remove(world, (lam_agent){900, 1}), LAM_STALE);
    CHECK_NEAR(lam_agent_body(world, heir)->position.x, 5, 0);
}

static void a_bad_body_is_refused_by_name_and_the_last_good_one_stays(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_archetype kind = rig_archetype("unit", "1");
    const lam_agent agent = rig_spawn(kind, 3, 4);
    const struct {
        lam_body body;
        const char *named;
    } faults[] = {
        {{.position = {NAN, 0}}, "position"},
        {{.position = {0, 1e30f}}, "position"},
        {{.velocity = {0, INFINITY}}, "velocity"},
        {{.heading = NAN}, "heading"},
        {{.spin = NAN}, "spin"},
        {{.radius = -1}, "radius"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(faults); i++) {
        CHECK_INT(lam_agent_set_body(world, agent, &faults[i].body), LAM_INVALID);
        CHECK_CONTAINS(rig.report.message, faults[i].named);
        CHECK_CONTAINS(rig.report.message, "unit");
        CHECK(lam_agent_is_null(lam_agent_spawn(world, kind, &faults[i].body)));
    }
    CHECK_NEAR(lam_agent_body(world, agent)->position.y, 4, 0);
    CHECK_INT(lam_world_step(world), LAM_OK);
    CHECK_INT(lam_world_statistics(world).agents, 1);
}

static void an_agent_can_be_spawned_from_the_body_of_another(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_archetype kind = rig_archetype("unit", "");
    lam_agent agent = rig_spawn(kind, 3, 4);
    for (int i = 0; i < 200; i++) {
        agent = lam_agent_spawn(world, kind, lam_agent_body(world, agent));
    }
    CHECK_NEAR(lam_agent_body(world, agent)->position.x, 3, 0);
}

static void facts_and_ids_stay_with_their_agents_through_churn(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_fact mark = lam_fact_declare(world, "mark", LAM_INT);
    const lam_archetype kinds[] = {rig_archetype("one", "12"), rig_archetype("other", "")};
    lam_agent agents[40] = {0};
    int32_t marks[40] = {0};
    lam_random random = lam_random_make(1, 0);
    for (int32_t round = 1; round < 2000; round++) {
        const uint32_t at = lam_random_below(&random, LAM_COUNT(agents));
        if (lam_agent_exists(world, agents[at])) {
            CHECK_INT(lam_fact_get_int(world, agents[at], mark), marks[at]);
            CHECK_INT(lam_agent_id(world, agents[at]), marks[at]);
            CHECK_INT(lam_agent_archetype(world, agents[at]).id, kinds[marks[at] % 2].id);
            lam_agent_remove(world, agents[at]);
        } else {
            agents[at] = rig_spawn(kinds[round % 2], 0, 0);
            CHECK_INT(lam_fact_get_int(world, agents[at], mark), 0);
            marks[at] = round;
            lam_fact_set_int(world, agents[at], mark, round);
            lam_agent_set_id(world, agents[at], (uint64_t)round);
        }
    }
    uint32_t visited = 0;
    const uint32_t alive = lam_world_statistics(world).agents;
    for (lam_agent agent = {0}; lam_world_next_agent(world, &agent); visited++) {
        lam_agent_remove(world, agent);
    }
    CHECK_INT(visited, alive);
    CHECK_INT(rig.failures, 0);
}

static void members_keep_their_order_and_outlive_their_group(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_archetype kind = rig_archetype("unit", "");
    const lam_agent group = lam_agent_spawn(world, kind, NULL);
    const lam_agent agents[] = {rig_spawn(kind, 0, 0), rig_spawn(kind, 0, 0), rig_spawn(kind, 0, 0),
                                rig_spawn(kind, 0, 0)};
    for (uint32_t i = LAM_COUNT(agents); i-- > 0;) {
        CHECK_INT(lam_agent_join(world, agents[i], group), LAM_OK);
    }
    lam_agent_remove(world, agents[2]);
    lam_agent_join(world, agents[0], (lam_agent){0});
    lam_agent member = {0};
    CHECK(lam_agent_next_member(world, group, &member) && lam_agent_equal(member, agents[3]));
    CHECK(lam_agent_next_member(world, group, &member) && lam_agent_equal(member, agents[1]));
    CHECK(!lam_agent_next_member(world, group, &member));
    CHECK(!lam_agent_body(world, group));

    lam_agent_remove(world, group);
    CHECK(lam_agent_exists(world, agents[1]));
    CHECK(lam_agent_is_null(lam_agent_group(world, agents[1])));
}

static void a_group_cannot_be_inside_itself_or_have_a_body(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_archetype kind = rig_archetype("unit", "");
    const lam_agent army = lam_agent_spawn(world, kind, NULL);
    const lam_agent squad = lam_agent_spawn(world, kind, NULL);
    CHECK_INT(lam_agent_join(world, squad, army), LAM_OK);
    CHECK_INT(lam_agent_join(world, army, squad), LAM_INVALID);
    CHECK_INT(lam_agent_join(world, squad, squad), LAM_INVALID);
    CHECK(lam_agent_equal(lam_agent_group(world, squad), army));
    CHECK_INT(lam_agent_join(world, squad, rig_spawn(kind, 0, 0)), LAM_INVALID);
    CHECK_INT(lam_agent_set_body(world, squad, &(lam_body){0}), LAM_INVALID);
}

static void a_query_sees_moves_tags_and_the_wrap_at_once(void) {
    lam_world *world = rig_open((lam_world_def){.plane = {.wrap = {100, 100}}});
    const lam_archetype rock =
        lam_archetype_create(world, &(lam_archetype_def){.name = "rock", .tags = "rock, hazard"});
    const lam_agent across = rig_spawn(rock, 98, 1);
    const lam_agent far = rig_spawn(rock, 50, 50);
    rig_spawn(rig_archetype("ship", ""), 2, 2);
    const lam_spatial_filter filter = {{1, 99}, 5, lam_world_tags(world, "hazard")};
    lam_agent found[1];
    CHECK_INT(lam_world_query(world, &filter, found, 1), 1);
    CHECK(lam_agent_equal(found[0], across));
    lam_agent_set_body(world, far, &(lam_body){.position = {0, 0}});
    CHECK_INT(lam_world_query(world, &filter, found, 1), 2);
    CHECK_INT(lam_world_query(world, &(lam_spatial_filter){{NAN, 0}, 1}, found, 1), 0);
    CHECK_INT(rig.report.status, LAM_INVALID);
}

static void bad_options_for_a_world_are_refused_by_name(void) {
    const lam_layer_def twin = {"twin"};
    const struct {
        lam_world_def def;
        const char *named;
    } faults[] = {
        {{.tick_rate = -1}, "tick_rate"},
        {{.tick_rate = NAN}, "tick_rate"},
        {{.plane = {.wrap = {-5, 0}}}, "wrap"},
        {{.threads = 1000}, "threads"},
        {{.message_ageing = NAN}, "message_ageing"},
        {{.message_limit = UINT32_MAX}, "message_limit"},
        {{.layers = {{&twin, &twin}}}, "two layers are named 'twin'"},
        {{.layers = {{NULL, &twin}}}, "follows a NULL"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(faults); i++) {
        lam_error error = {0};
        CHECK(!lam_world_create(&faults[i].def, &error));
        CHECK_INT(error.status, LAM_INVALID);
        CHECK_CONTAINS(error.message, faults[i].named);
    }
    CHECK_INT(lam_world_step(NULL), LAM_INVALID);
    CHECK(lam_agent_is_null(lam_agent_spawn(NULL, (lam_archetype){1}, NULL)));
}

static void a_layer_is_put_before_another_or_in_place_of_its_namesake(void) {
    const lam_layer_def defs[] = {{"sense"}, {"act"}, {"think"}, {"sense"}};
    lam_layers layers = {{&defs[0], &defs[1]}};
    lam_error error;
    CHECK_INT(lam_layers_put(&layers, &defs[2], "nap", &error), LAM_NOT_FOUND);
    CHECK_INT(lam_layers_put(&layers, &defs[2], "act", &error), LAM_OK);
    CHECK_INT(lam_layers_put(&layers, &defs[3], NULL, &error), LAM_OK);
    CHECK(layers.items[0] == &defs[3] && layers.items[1] == &defs[2] &&
          layers.items[2] == &defs[1]);
    CHECK(!layers.items[3]);
}

static void a_query_amid_changes_finds_what_a_plain_search_would_by_index(void) {
    lam_world *world = rig_open((lam_world_def){.plane = {.wrap = {256, 256}}});
    const lam_archetype kind = rig_archetype("rock", "");
    lam_agent agents[400] = {0};
    lam_random random = lam_random_make(8, 0);
    for (int round = 0; round < 4000; round++) {
        lam_agent *changed = &agents[lam_random_below(&random, LAM_COUNT(agents))];
        lam_body body = {.radius = 1};
        body.position.x = (float)lam_random_below(&random, 256);
        body.position.y = (float)lam_random_below(&random, 256);
        if (!lam_agent_exists(world, *changed)) {
            *changed = lam_agent_spawn(world, kind, round % 9 == 0 ? NULL : &body);
        } else if (round % 3 != 0 && lam_agent_body(world, *changed)) {
            lam_agent_set_body(world, *changed, &body);
        } else {
            lam_agent_remove(world, *changed);
        }
        lam_agent found[5];
        const uint32_t count = lam_world_query(world, &(lam_spatial_filter){body.position, 29.5f},
                                               found, LAM_COUNT(found));
        uint32_t expected = 0;
        for (lam_agent agent = {0}; lam_world_next_agent(world, &agent);) {
            const lam_body *other = lam_agent_body(world, agent);
            if (other && lam_plane_distance(lam_world_plane(world), body.position,
                                            other->position) < 30.5f) {
                REQUIRE(expected >= LAM_COUNT(found) ||
                        (expected < count && lam_agent_equal(found[expected], agent)));
                expected++;
            }
        }
        REQUIRE(count == expected);
    }
}

/* When all move, the whole index is built anew, from a list of bodies that it keeps if it can. */
static void a_query_after_all_have_moved_knows_who_came_and_went(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_archetype kind = rig_archetype("unit", "1");
    lam_random random = lam_random_make(8, 0);
    lam_agent agents[60] = {{0}};
    for (uint32_t round = 0; round < 600; round++) {
        const uint32_t changed = lam_random_below(&random, 2 * LAM_COUNT(agents));
        if (changed < LAM_COUNT(agents) && lam_agent_exists(world, agents[changed])) {
            lam_agent_remove(world, agents[changed]);
        } else if (changed < LAM_COUNT(agents)) {
            agents[changed] = lam_agent_spawn(world, kind, round % 5 ? &(lam_body){0} : NULL);
        }
        uint32_t expected = 0;
        for (uint32_t i = 0; i < LAM_COUNT(agents); i++) {
            if (lam_agent_body(world, agents[i])) {
                const lam_body body = {{lam_random_range(&random, -9, 9), (float)i},
                                       .radius = i == 7 && round % 3 == 0 ? 50 : 0};
                lam_agent_set_body(world, agents[i], &body);
                expected++;
            }
        }
        lam_agent found[LAM_COUNT(agents)];
        REQUIRE(lam_world_query(world, &(lam_spatial_filter){.radius = 100}, found,
                                LAM_COUNT(found)) == expected);
        for (uint32_t i = 0; i < expected; i++) {
            REQUIRE(lam_agent_body(world, found[i]) &&
                    (i == 0 || found[i - 1].index < found[i].index));
        }
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_stale_handle_is_refused_even_when_its_index_is_reused),
        TEST(a_bad_body_is_refused_by_name_and_the_last_good_one_stays),
        TEST(an_agent_can_be_spawned_from_the_body_of_another),
        TEST(facts_and_ids_stay_with_their_agents_through_churn),
        TEST(members_keep_their_order_and_outlive_their_group),
        TEST(a_group_cannot_be_inside_itself_or_have_a_body),
        TEST(a_query_sees_moves_tags_and_the_wrap_at_once),
        TEST(bad_options_for_a_world_are_refused_by_name),
        TEST(a_layer_is_put_before_another_or_in_place_of_its_namesake),
        TEST(a_query_amid_changes_finds_what_a_plain_search_would_by_index),
        TEST(a_query_after_all_have_moved_knows_who_came_and_went),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
