/* Behavior and motion must agree on when a journey is over, at any pair of intervals. */
#include "arena.h"

static const lam_vec2 flat = {0, 0};
static const float intervals[] = {0, 0.1f, 0.35f};

enum {
    PAIRINGS = LAM_COUNT(intervals) * LAM_COUNT(intervals),
    LONG_ENOUGH = 1800,
};

static arena open_walk(const lam_entry_def *entry, uint32_t pairing, float radius) {
    arena game = arena_open(flat);
    lam_grid *walls =
        lam_location_add_grid(game.world, &(lam_named_grid_def){"yard", {20, 20}, true});
    lam_grid_fill_rectangle(walls, (lam_vec2){10, 0}, (lam_vec2){11, 20}, true);
    const lam_behavior_def stack = {entry, 1, intervals[pairing % LAM_COUNT(intervals)]};
    /* Left to try other ways, it would feel its way round the wall's end. */
    const lam_motion_def legs = {.settings = &(lam_walker){3},
                                 .navigate = {.give_up = true},
                                 .interval = intervals[pairing / LAM_COUNT(intervals)]};
    const lam_archetype_def def = {"walker",
                                   .layers = {lam_behavior_use(&stack), lam_motion_use(&legs)}};
    arena_cast(&game, &def, (lam_body){{5, 5}, .radius = radius});
    return game;
}

static void a_patrol_passes_over_two_walled_off_points_in_a_row(void) {
    const lam_vec2 route[] = {{15, 5}, {15, 6}, {2, 5}};
    const lam_entry_def rounds = {"rounds", NULL, "patrol",
                                  .settings = &(lam_patrol_def){route, 3, .laps = 1}};
    for (uint32_t pairing = 0; pairing < PAIRINGS; pairing++) {
        arena game = open_walk(&rounds, pairing, 0.4f);
        CHECK_INT(arena_finish(&game, LONG_ENOUGH), LAM_RESULT_SUCCEEDED);
        CHECK_NEAR(arena_distance(&game, route[2]), 0, 0.5);
        lam_world_destroy(game.world);
    }
}

static void going_at_a_wall_fails_each_time_however_soon_it_retries(void) {
    const lam_entry_def walk = {"walk", NULL, "go", .point = &(lam_vec2){15, 5}, .retry = 0.01f};
    for (uint32_t pairing = 0; pairing < PAIRINGS; pairing++) {
        arena game = open_walk(&walk, pairing, 0.4f);
        for (uint32_t attempt = 0; attempt < 3; attempt++) {
            CHECK_INT(arena_finish(&game, LONG_ENOUGH), LAM_RESULT_FAILED);
        }
        lam_world_destroy(game.world);
    }
}

static void a_body_without_a_size_arrives_and_is_never_stuck(void) {
    const lam_vec2 route[] = {{8, 5}, {8, 9}};
    const lam_entry_def entries[] = {
        {"walk", NULL, "go", .point = &route[1]},
        {"rounds", NULL, "patrol", .settings = &(lam_patrol_def){route, 2, .laps = 1}},
    };
    for (uint32_t i = 0; i < 2 * PAIRINGS; i++) {
        arena game = open_walk(&entries[i % 2], i / 2, 0);
        lam_bus_listen(game.world, &(lam_listener_def){LAM_TOPIC_STUCK});
        CHECK_INT(arena_finish(&game, LONG_ENOUGH), LAM_RESULT_SUCCEEDED);
        CHECK_NEAR(arena_distance(&game, route[1]), 0, 3 * 0.35);
        CHECK(!lam_bus_next(game.world, LAM_TOPIC_STUCK, &(lam_message){0}));
        lam_world_destroy(game.world);
    }
}

static void a_nudge_just_after_arriving_does_not_leave_going_unfinished(void) {
    const lam_vec2 door = {8, 5};
    const lam_entry_def walk = {"walk", NULL, "go", .point = &door};
    arena game = open_walk(&walk, 0, 0.4f);
    const lam_fact arrived = lam_fact_find(game.world, "arrived");
    for (uint32_t i = 0; i < LONG_ENOUGH && !lam_fact_get_bool(game.world, game.agent, arrived);
         i++) {
        arena_run(&game, 1);
    }
    game.body.position.x = door.x - 1.2f * game.body.radius;
    lam_agent_set_body(game.world, game.agent, &game.body);
    CHECK_INT(arena_finish(&game, LONG_ENOUGH), LAM_RESULT_SUCCEEDED);
    lam_world_destroy(game.world);
}

static void going_to_a_refuge_in_the_next_cell_leaves_the_danger_at_any_scale(void) {
    const float units[] = {1, 32};
    for (uint32_t i = 0; i < LAM_COUNT(units); i++) {
        const float unit = units[i];
        arena game = arena_open((lam_vec2){1000 * unit, 800 * unit});
        const lam_body_feed rocks = {"other", {.reach = 10 * unit}};
        lam_location_add_map(game.world,
                             &(lam_map_def){"danger",
                                            {LAM_INFLUENCE_DANGER, .cell_size = 25 * unit},
                                            .bodies = &rocks,
                                            .body_count = 1});
        const lam_question questions[] = {{"peril", "danger"}, {"refuge", "danger", LAM_ASK_LEAST}};
        const lam_location_def places = {.questions = questions, .question_count = 2};
        const lam_behavior_def stack = {&(lam_entry_def){"hide", "peril > 0.3", "go", "refuge"}, 1};
        const lam_archetype_def def = {
            "ship",
            .layers = {lam_location_use(&places), lam_behavior_use(&stack), lam_motion_use(NULL)}};
        arena_cast(&game, &def, (lam_body){{990 * unit, 412 * unit}, .radius = 20 * unit});
        arena_add_other(&game, (lam_body){{940 * unit, 412 * unit}, .radius = 60 * unit});
        const lam_fact peril = lam_fact_find(game.world, "peril");
        arena_run(&game, 1);
        CHECK(lam_fact_get_float(game.world, game.agent, peril) > 0.8f);
        arena_run(&game, 120);
        CHECK_BETWEEN(lam_fact_get_float(game.world, game.agent, peril), 0, 0.3);
        CHECK(game.body.position.x < 25 * unit);
        lam_world_destroy(game.world);
    }
}

static void a_chase_comes_to_rest_where_the_quarry_was_last_seen(void) {
    const char *const actions[] = {"seek", "pursue", "intercept"};
    for (uint32_t i = 0; i < LAM_COUNT(actions); i++) {
        arena game = arena_open(flat);
        const lam_perception_def senses = {&(lam_percept_def){"foe", .range = 5, .remember = 8}, 1};
        const lam_behavior_def stack = {&(lam_entry_def){"chase", NULL, actions[i], "foe"}, 1};
        const lam_archetype_def def = {"guard",
                                       .layers = {lam_perception_use(&senses),
                                                  lam_behavior_use(&stack), lam_motion_use(NULL)}};
        arena_cast(&game, &def, (lam_body){.radius = 0.4f});
        arena_add_other(&game, (lam_body){{0, 4}, {8, 0}, .radius = 0.4f});
        arena_run(&game, 240);
        const lam_percept *foe = lam_fact_get(
            game.world, game.agent, lam_fact_find(game.world, "foe"), lam_percept_table());
        REQUIRE(foe && foe->known && !foe->visible);
        CHECK_NEAR(arena_distance(&game, foe->position), 0, 0.4);
        const float heading = game.body.heading;
        arena_run(&game, 30);
        CHECK_NEAR(lam_vec2_length(game.body.velocity), 0, 0);
        CHECK_NEAR(game.body.heading, heading, 0);
        lam_world_destroy(game.world);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_patrol_passes_over_two_walled_off_points_in_a_row),
        TEST(going_at_a_wall_fails_each_time_however_soon_it_retries),
        TEST(a_body_without_a_size_arrives_and_is_never_stuck),
        TEST(a_nudge_just_after_arriving_does_not_leave_going_unfinished),
        TEST(going_to_a_refuge_in_the_next_cell_leaves_the_danger_at_any_scale),
        TEST(a_chase_comes_to_rest_where_the_quarry_was_last_seen),
    };
    return test_run(cases, LAM_COUNT(cases));
}
