#include <lamina/core/cause.h>

#include "field.h"

#include <string.h>

static lam_agent spawn_asker(lam_world *world, const lam_question *questions, uint32_t count,
                             lam_body body) {
    const lam_location_def places = {.questions = questions, .question_count = count};
    return lam_agent_spawn(world, add_kind(world, "asker", &places), &body);
}

static void an_agent_reads_values_and_flags_here_and_ahead(void) {
    lam_world *world = create_field();
    lam_influence_stamp(add_map(world, (lam_map_def){"heat"}),
                        &(lam_stamp){{1.5f, 5.5f}, .reach = 8}, NULL);
    lam_influence_stamp(add_map(world, (lam_map_def){"zones", {LAM_INFLUENCE_FLAGS}}),
                        &(lam_stamp){{1.5f, 5.5f}, .flags = 4}, NULL);
    const lam_question questions[] = {
        {"here", "heat"},
        {"soon", "heat", .ahead = 2},
        {"wet", "zones", LAM_ASK_FLAGS},
        {"wet_soon", "zones", LAM_ASK_FLAGS, .ahead = 2, .flags = 6},
        {"lit_soon", "zones", LAM_ASK_FLAGS, .ahead = 2, .flags = 1},
    };
    const lam_agent bob = spawn_asker(world, questions, 5, (lam_body){{37.5f, 5.5f}, {2, 0}});
    run(world, 1);
    CHECK_NEAR(float_fact(world, bob, "here"), 0.5, 0);
    CHECK_NEAR(float_fact(world, bob, "soon"), 1, 0);
    CHECK(!lam_fact_get_bool(world, bob, lam_fact_find(world, "wet")));
    CHECK(lam_fact_get_bool(world, bob, lam_fact_find(world, "wet_soon")));
    CHECK(!lam_fact_get_bool(world, bob, lam_fact_find(world, "lit_soon")));
    lam_world_destroy(world);
}

static void an_agent_can_leave_its_own_presence_out(void) {
    lam_world *world = create_field();
    add_map(world, (lam_map_def){"crowd"});
    const lam_presence presence = {"crowd", {.reach = 4}};
    const lam_question questions[] = {{"all", "crowd"}, {"others", "crowd", .ignores_self = true}};
    const lam_archetype walker =
        add_kind(world, "walker", &(lam_location_def){&presence, 1, questions, 2});
    const lam_agent bob = lam_agent_spawn(world, walker, &(lam_body){{5.5f, 5.5f}});
    lam_agent_spawn(world, walker, &(lam_body){{7.5f, 5.5f}});
    run(world, 2);
    CHECK_NEAR(float_fact(world, bob, "all"), 1.5, 0);
    CHECK_NEAR(float_fact(world, bob, "others"), 0.5, 0);
    lam_agent_set_body(world, bob, &(lam_body){{6.5f, 5.5f}});
    for (int i = 0; i < 2; i++) {
        run(world, 1);
        CHECK_NEAR(float_fact(world, bob, "others"), 0.75, 0);
    }
    lam_world_destroy(world);
}

static void a_refuge_is_open_space_rather_than_the_nearest_gap(void) {
    lam_world *world = create_field();
    lam_influence *map = add_map(world, (lam_map_def){"danger"});
    const lam_stamp gap = {{3.5f, 15.5f}};
    lam_influence_stamp(map, &(lam_stamp){{4.5f, 15.5f}, .radius = 7}, NULL);
    lam_influence_unstamp(map, &gap, NULL);
    const lam_question questions[] = {
        {"gap", "danger", LAM_ASK_LEAST},
        {"refuge", "danger", LAM_ASK_LEAST, .neighborhood = 1},
        {"lazy", "danger", LAM_ASK_LEAST, .neighborhood = 1, .distance_cost = 9},
        {"none", "danger", LAM_ASK_LEAST, .range = 1, .has_limit = true},
    };
    const lam_agent bob = spawn_asker(world, questions, 4, (lam_body){{1.5f, 15.5f}});
    run(world, 1);
    CHECK_NEAR(spot_fact(world, bob, "gap").position.x, 3.5, 0);
    const lam_percept refuge = spot_fact(world, bob, "refuge");
    CHECK(refuge.known && refuge.visible);
    CHECK_BETWEEN(refuge.position.x, 34, 38);
    CHECK_BETWEEN(refuge.distance, 5, 6);
    CHECK_NEAR(refuge.strength, 0, 0);
    CHECK_NEAR(spot_fact(world, bob, "lazy").distance, 0, 0);
    CHECK(!spot_fact(world, bob, "none").known);
    lam_world_destroy(world);
}

static void a_loyal_agent_keeps_its_spot_until_another_is_clearly_better(void) {
    lam_world *world = create_field();
    lam_influence *map = add_map(world, (lam_map_def){"food"});
    const lam_question question = {"meal", "food", LAM_ASK_GREATEST, .loyalty = 0.5f};
    const lam_agent bob = spawn_asker(world, &question, 1, (lam_body){{10, 10}});
    lam_influence_stamp(map, &(lam_stamp){{14, 10}}, NULL);
    run(world, 1);
    lam_influence_stamp(map, &(lam_stamp){{7, 10}, .strength = 1.4f}, NULL);
    run(world, 1);
    CHECK_NEAR(spot_fact(world, bob, "meal").position.x, 14.5, 0);
    lam_influence_stamp(map, &(lam_stamp){{7, 10}, .strength = 0.2f}, NULL);
    run(world, 1);
    CHECK_NEAR(spot_fact(world, bob, "meal").position.x, 7.5, 0);
    lam_agent_set_body(world, bob, &(lam_body){{20, 10}});
    run(world, 1);
    CHECK_NEAR(spot_fact(world, bob, "meal").position.x, 14.5, 0);
    lam_world_destroy(world);
}

static bool cast_at_fence(void *user, lam_vec2 from, lam_vec2 to, lam_hit *hit) {
    (void)user;
    const float fence = 12;
    if ((from.x < fence) == (to.x < fence)) {
        return false;
    }
    const float share = (fence - from.x) / (to.x - from.x);
    *hit = (lam_hit){share, {from.x < fence ? -1.0f : 1.0f, 0}};
    return true;
}

/* The hound is at 10. Bones lie at 5, and nearer and fresher at 14, beyond the fence. */
static void a_want_or_a_trail_can_rule_out_what_is_walled_off_or_its_own(void) {
    lam_world *world = create_field();
    lam_world_set_walls(world, &(lam_walls){cast_at_fence});
    REQUIRE(lam_location_add_trail(world, &(lam_named_trail_def){"scent", .tags = "hound bone"}));
    const lam_need food = {"food"};
    const lam_want wants[] = {{"any", &food, 1}, {"seen", &food, 1, .in_sight = true}};
    const lam_question questions[] = {
        {"last", .trail = "scent", .ask = LAM_ASK_FRESHEST},
        {"other", .trail = "scent", .ask = LAM_ASK_FRESHEST, .ignores_self = true},
        {"open", .trail = "scent", .ask = LAM_ASK_FRESHEST, .ignores_self = true, .in_sight = true},
    };
    const lam_archetype bone = add_kind(
        world, "bone", &(lam_location_def){.offers = &(lam_offer_def){"food"}, .offer_count = 1});
    const lam_location_def nose = {
        .questions = questions, LAM_COUNT(questions), .wants = wants, LAM_COUNT(wants)};
    lam_agent_spawn(world, bone, &(lam_body){{5, 5}, .radius = 0.5f});
    lam_agent_spawn(world, bone, &(lam_body){{14, 5}, .radius = 0.5f});
    const lam_agent hound = lam_agent_spawn(world, add_kind(world, "hound", &nose),
                                            &(lam_body){{10, 5}, .radius = 0.5f});
    run(world, 3);
    CHECK_NEAR(spot_fact(world, hound, "any").position.x, 14, 0);
    CHECK_NEAR(spot_fact(world, hound, "seen").position.x, 5, 0);
    CHECK_NEAR(spot_fact(world, hound, "last").position.x, 10, 0);
    CHECK_NEAR(spot_fact(world, hound, "other").position.x, 14, 0);
    CHECK_NEAR(spot_fact(world, hound, "open").position.x, 5, 0);
    lam_world_destroy(world);
}

static void a_spot_behind_a_wall_can_be_ruled_out(void) {
    lam_world *world = create_field();
    lam_influence *map = add_map(world, (lam_map_def){"food"});
    lam_grid *grid = lam_location_add_grid(world, &(lam_named_grid_def){"level", {40, 30}, true});
    REQUIRE(grid != NULL);
    lam_grid_fill_rectangle(grid, lam_vec2_make(39, 0), lam_vec2_make(40, 30), true);
    lam_influence_stamp(map, &(lam_stamp){{37, 10}, .strength = 2}, NULL);
    lam_influence_stamp(map, &(lam_stamp){{6, 10}}, NULL);
    const lam_question questions[] = {{"any", "food", LAM_ASK_GREATEST},
                                      {"seen", "food", LAM_ASK_GREATEST, .in_sight = true}};
    const lam_agent bob = spawn_asker(world, questions, 2, (lam_body){{2, 10}});
    run(world, 1);
    CHECK_NEAR(spot_fact(world, bob, "any").position.x, 37.5, 0);
    CHECK_NEAR(spot_fact(world, bob, "seen").position.x, 6.5, 0);
    lam_world_destroy(world);
}

static void an_answer_is_traced_back_to_the_event_that_marked_the_map(void) {
    lam_world *world = create_field();
    const lam_event_feed noises = {"sound", {.reach = 3}};
    add_map(world, (lam_map_def){"noise", .events = &noises, .event_count = 1});
    const lam_question questions[] = {{"din", "noise"}, {"source", "noise", LAM_ASK_GREATEST}};
    const lam_agent bob = spawn_asker(world, questions, 2, (lam_body){{10, 10}});
    lam_world_set_tracing(world, true);
    make_sound(world, lam_vec2_make(11, 10), 1,
               lam_cause_record(world, bob, &(lam_reason){"dropped", "tray"}));
    run(world, 3);
    for (uint32_t i = 0; i < LAM_COUNT(questions); i++) {
        lam_cause_info link;
        const lam_fact fact = lam_fact_find(world, questions[i].name);
        REQUIRE(lam_cause_inspect(world, lam_fact_inspect(world, bob, fact).cause, &link));
        CHECK_TEXT(link.reason.name, questions[i].name);
        CHECK_INT(link.tick, 1);
        while (link.reason.parent.id != 0) {
            REQUIRE(lam_cause_inspect(world, link.reason.parent, &link));
        }
        CHECK_TEXT(link.reason.name, "tray");
    }
    lam_world_destroy(world);
}

static void what_marked_a_map_is_saved_with_the_causes(void) {
    lam_world *worlds[] = {create_field(), create_field()};
    const lam_event_feed noises = {"sound", {.reach = 3}};
    const lam_question din = {"din", "noise"};
    lam_agent bob = {0};
    for (uint32_t i = 0; i < LAM_COUNT(worlds); i++) {
        add_map(worlds[i], (lam_map_def){"noise", .events = &noises, .event_count = 1});
        bob = spawn_asker(worlds[i], &din, 1, (lam_body){{30, 20}});
    }
    lam_world_set_tracing(worlds[0], true);
    make_sound(worlds[0], lam_vec2_make(11, 10), 1,
               lam_cause_record(worlds[0], bob, &(lam_reason){"dropped", "tray"}));
    run(worlds[0], 3);
    lam_writer snapshot = {0};
    lam_writer causes = {0};
    lam_world_save(worlds[0], &snapshot);
    lam_world_save_causes(worlds[0], &causes);
    lam_world *world = worlds[1];
    CHECK_INT(lam_world_restore(world, snapshot.bytes, snapshot.size), LAM_OK);
    CHECK_INT(lam_world_restore_causes(world, causes.bytes, causes.size), LAM_OK);
    lam_agent_set_body(world, bob, &(lam_body){{10, 10}});
    run(world, 10);
    lam_cause_info link = {.reason.parent =
                               lam_fact_inspect(world, bob, lam_fact_find(world, "din")).cause};
    do {
        REQUIRE(lam_cause_inspect(world, link.reason.parent, &link));
    } while (link.reason.parent.id != 0);
    CHECK_TEXT(link.reason.name, "tray");
    lam_writer_release(&snapshot);
    lam_writer_release(&causes);
    lam_world_destroy(worlds[0]);
    lam_world_destroy(worlds[1]);
}

typedef struct picture {
    int cells, labels;
} picture;

static void count_cell(void *user, lam_vec2 least, lam_vec2 most, lam_color color) {
    ((picture *)user)->cells +=
        color.alpha > 0 ? (int)((most.x - least.x) * (most.y - least.y)) : 0;
}

static void count_label(void *user, lam_vec2 position, const char *text, lam_color color) {
    (void)position;
    (void)color;
    ((picture *)user)->labels += strcmp(text, "refuge") == 0 || strcmp(text, "peril 1.00") == 0;
}

static void the_layer_draws_each_map_once_and_every_answer(void) {
    lam_world *world = create_field();
    lam_influence_stamp(add_map(world, (lam_map_def){"danger"}),
                        &(lam_stamp){{5.5f, 5.5f}, .radius = 1}, NULL);
    const lam_question questions[] = {{"peril", "danger"}, {"refuge", "danger", LAM_ASK_LEAST}};
    const lam_agent bob = spawn_asker(world, questions, 2, (lam_body){{5.5f, 5.5f}});
    run(world, 1);
    picture shown = {0};
    lam_agent_draw(world, bob, "location",
                   &(lam_draw){.rectangle = count_cell, .text = count_label, .user = &shown});
    CHECK_INT(shown.cells, 5);
    CHECK_INT(shown.labels, 2);
    lam_world_destroy(world);
}

int main(void) {
    const test_case cases[] = {
        TEST(an_agent_reads_values_and_flags_here_and_ahead),
        TEST(an_agent_can_leave_its_own_presence_out),
        TEST(a_refuge_is_open_space_rather_than_the_nearest_gap),
        TEST(a_loyal_agent_keeps_its_spot_until_another_is_clearly_better),
        TEST(a_want_or_a_trail_can_rule_out_what_is_walled_off_or_its_own),
        TEST(a_spot_behind_a_wall_can_be_ruled_out),
        TEST(an_answer_is_traced_back_to_the_event_that_marked_the_map),
        TEST(what_marked_a_map_is_saved_with_the_causes),
        TEST(the_layer_draws_each_map_once_and_every_answer),
    };
    return test_run(cases, LAM_COUNT(cases));
}
