#include <lamina/core/self.h>

#include "field.h"

static const lam_presence presence = {"crowd", {.reach = 3}};
static const lam_location_def marker = {&presence, 1};

static void a_rock_without_layers_casts_danger_ahead_across_the_seam(void) {
    lam_world *world = create_field();
    const lam_body_feed rocks = {"rock"};
    const lam_influence *map = add_map(
        world, (lam_map_def){"danger", {LAM_INFLUENCE_DANGER}, .bodies = &rocks, .body_count = 1});
    const lam_body body = {{38.5f, 5.5f}, {10, 0}, .radius = 1};
    const lam_agent rock = lam_agent_spawn(world, add_kind(world, "rock", NULL), &body);
    lam_agent_spawn(world, add_kind(world, "cloud", NULL), &(lam_body){{20, 20}, .radius = 2});
    run(world, 2);
    CHECK(lam_location_map(world, "danger") == map);
    CHECK_NEAR(cell_value(map, 38, 5), 1, 0);
    CHECK_NEAR(cell_value(map, 4, 5), 0.5, 1e-3);
    CHECK_NEAR(cell_value(map, 35, 5), 0, 0);
    CHECK_NEAR(cell_value(map, 20, 20), 0, 0);
    lam_agent_remove(world, rock);
    run(world, 1);
    CHECK_INT(marked_cells(map), 0);
    lam_world_destroy(world);
}

static void control_is_signed_by_team_and_read_from_ones_own_side(void) {
    lam_world *world = create_field();
    const lam_body_feed units = {"unit", {.strength = 2}};
    const lam_influence *map =
        add_map(world, (lam_map_def){"control", {LAM_INFLUENCE_CONTROL}, 0, 2, &units, 1});
    const lam_question questions[] = {{"held", "control"},
                                      {"enemy", "control", LAM_ASK_LEAST, .range = 9}};
    const lam_archetype unit = add_kind(world, "unit", &(lam_location_def){NULL, 0, questions, 2});
    lam_agent agents[3];
    for (uint32_t team = 0; team < 3; team++) {
        const lam_body body = {{0.5f + 4 * (float)team, 0.5f}, .team = team};
        agents[team] = lam_agent_spawn(world, unit, &body);
    }
    run(world, 1);
    CHECK_NEAR(cell_value(map, 0, 0), 0, 0);
    CHECK_NEAR(cell_value(map, 4, 0), -2, 0);
    CHECK_NEAR(cell_value(map, 8, 0), 2, 0);
    for (uint32_t team = 1; team < 3; team++) {
        CHECK_NEAR(float_fact(world, agents[team], "held"), 2, 0);
        CHECK_NEAR(spot_fact(world, agents[team], "enemy").position.x, team == 1 ? 8.5 : 4.5, 0);
        CHECK_NEAR(spot_fact(world, agents[team], "enemy").strength, -2, 0);
    }
    lam_world_destroy(world);
}

static void a_presence_follows_cell_by_cell_and_leaves_nothing_behind(void) {
    lam_world *world = create_field();
    const lam_influence *map = add_map(world, (lam_map_def){"crowd"});
    const lam_archetype walker = add_kind(world, "walker", &marker);
    lam_agent_spawn(world, walker, NULL);
    const lam_agent bob = lam_agent_spawn(world, walker, &(lam_body){{5.1f, 5.1f}});
    run(world, 1);
    CHECK_INT(marked_cells(map), 25);
    lam_agent_set_body(world, bob, &(lam_body){{5.9f, 5.9f}});
    run(world, 1);
    CHECK_NEAR(cell_value(map, 4, 5), cell_value(map, 6, 5), 0);
    lam_agent_set_body(world, bob, &(lam_body){{-0.5f, 5}});
    run(world, 1);
    CHECK_INT(marked_cells(map), 25);
    CHECK_NEAR(cell_value(map, 39, 5), 1, 0);
    lam_agent_switch_layer(world, bob, "location", false);
    CHECK_INT(marked_cells(map), 0);
    lam_agent_switch_layer(world, bob, "location", true);
    run(world, 1);
    CHECK_INT(marked_cells(map), 25);
    lam_world_switch_layer(world, "location", false);
    run(world, 1);
    CHECK_INT(marked_cells(map), 0);
    lam_world_switch_layer(world, "location", true);
    run(world, 1);
    CHECK_INT(marked_cells(map), 25);
    lam_agent_remove(world, bob);
    CHECK_INT(marked_cells(map), 0);
    lam_world_destroy(world);
}

static void a_presence_crosses_an_edge_with_the_least_step(void) {
    lam_world *world = create_field();
    const lam_influence *map = add_map(world, (lam_map_def){"crowd"});
    const lam_agent bob =
        lam_agent_spawn(world, add_kind(world, "walker", &marker), &(lam_body){{5.5f, 5.5f}});
    const float steps[] = {5.5f, nextafterf(6, 0), 6, nextafterf(6, 0), 5, nextafterf(5, 0), 5};
    for (uint32_t i = 0; i < 2 * LAM_COUNT(steps); i++) {
        const float step = steps[i % LAM_COUNT(steps)];
        const lam_vec2 place =
            i < LAM_COUNT(steps) ? lam_vec2_make(step, 5.5f) : lam_vec2_make(5.5f, step);
        lam_agent_set_body(world, bob, &(lam_body){place});
        run(world, 1);
        CHECK_NEAR(cell_value(map, (int32_t)place.x, (int32_t)place.y), 1, 0);
    }
    lam_world_destroy(world);
}

static void remove_the_sender(void *user, lam_world *world, const lam_message *message) {
    (void)user;
    lam_agent_remove(world, message->sender);
}

static void remove_everyone(lam_self *self) {
    while (lam_self_next(self)) {
        lam_self_remove(self, self->agent);
    }
}

static void an_agent_removed_in_the_tick_that_it_moves_leaves_no_mark(void) {
    const lam_layer_def reaper = {"reaper", .update = remove_everyone};
    lam_world_def def = field_def(1);
    def.layers.items[1] = &reaper;
    lam_world *world = lam_world_create(&def, NULL);
    REQUIRE(world != NULL);
    const lam_influence *map = add_map(world, (lam_map_def){"crowd"});
    const lam_archetype doomed = lam_archetype_create(
        world, &(lam_archetype_def){"doomed", .layers = {lam_location_use(&marker), {"reaper"}}});
    lam_agent_spawn(world, doomed, &(lam_body){{9, 9}});
    const lam_agent bob =
        lam_agent_spawn(world, add_kind(world, "walker", &marker), &(lam_body){{5, 5}});
    run(world, 1);
    CHECK_INT(marked_cells(map), 25);
    const lam_topic death = lam_topic_declare(world, &(lam_topic_def){"death"});
    lam_bus_listen(world, &(lam_listener_def){death, remove_the_sender});
    lam_bus_post(world, &(lam_post){death, .sender = bob});
    lam_agent_set_body(world, bob, &(lam_body){{25, 5}});
    run(world, 1);
    CHECK_INT(marked_cells(map), 0);
    lam_world_destroy(world);
}

static void an_event_leaves_a_deposit_that_fades_at_any_interval(void) {
    const lam_event_feed noises = {"sound", {.strength = 2}, .scale = "loudness"};
    for (int i = 0; i < 2; i++) {
        lam_world *world = create_field();
        const lam_influence *map = add_map(
            world,
            (lam_map_def){
                "noise", {.half_life = 1}, 0.25f * (float)i, .events = &noises, .event_count = 1});
        make_sound(world, lam_vec2_make(43, 7), 4, (lam_cause){0});
        make_sound(world, lam_vec2_make(9, 9), 0, (lam_cause){0});
        run(world, 120);
        CHECK_NEAR(cell_value(map, 3, 7), 2, 1e-3);
        CHECK_INT(marked_cells(map), 1);

        lam_world_switch_layer(world, "location", false);
        run(world, 1);
        make_sound(world, lam_vec2_make(3, 7), 4, (lam_cause){0});
        run(world, 30);
        CHECK_NEAR(cell_value(map, 3, 7), 2, 1e-3);
        lam_world_destroy(world);
    }
}

static void an_event_without_a_position_is_placed_by_its_area_or_its_sender(void) {
    lam_world *world = create_field();
    const lam_topic death = lam_topic_declare(world, &(lam_topic_def){"death"});
    const lam_event_feed deaths = {"death"};
    const lam_influence *map =
        add_map(world, (lam_map_def){"grief", .events = &deaths, .event_count = 1});
    const lam_agent bob = lam_agent_spawn(world, add_kind(world, "bob", NULL), &(lam_body){{5, 6}});
    lam_bus_post(world, &(lam_post){death, .sender = bob});
    lam_bus_post(world, &(lam_post){death, lam_to_area(lam_vec2_make(20, 21), 3)});
    lam_bus_post(world, &(lam_post){death});
    run(world, 1);
    CHECK_NEAR(cell_value(map, 5, 6), 1, 0);
    CHECK_NEAR(cell_value(map, 20, 21), 1, 0);
    CHECK_INT(marked_cells(map), 2);
    lam_world_destroy(world);
}

static void an_enemys_message_counts_against_a_control_map(void) {
    lam_world *world = create_field();
    const lam_topic shout = lam_topic_declare(world, &(lam_topic_def){"shout"});
    const lam_event_feed shouts = {"shout"};
    const lam_influence *map = add_map(
        world,
        (lam_map_def){"control", {LAM_INFLUENCE_CONTROL}, .events = &shouts, .event_count = 1});
    const lam_archetype unit = add_kind(world, "unit", NULL);
    for (uint32_t team = 1; team <= 2; team++) {
        const lam_body body = {{(float)team, 0}, .team = team};
        lam_bus_post(world, &(lam_post){shout, .sender = lam_agent_spawn(world, unit, &body)});
    }
    run(world, 1);
    CHECK_NEAR(cell_value(map, 1, 0), 1, 0);
    CHECK_NEAR(cell_value(map, 2, 0), -1, 0);
    lam_world_destroy(world);
}

static void an_act_marks_a_map_and_still_reaches_the_game(void) {
    lam_world *world = create_field();
    const lam_event_feed acts = {"act"};
    const lam_influence *map =
        add_map(world, (lam_map_def){"gunfire", .events = &acts, .event_count = 1});
    const lam_act shot = {.position = {5, 6}, .amount = 3};
    lam_bus_post(world, &(lam_post){LAM_TOPIC_ACT, lam_to_game(), LAM_PAYLOAD(shot)});
    run(world, 1);
    CHECK_NEAR(cell_value(map, 5, 6), 1, 0);
    lam_act taken;
    CHECK(lam_world_next_act(world, &taken) && taken.amount == 3);
    CHECK(!lam_world_next_act(world, &taken));
    lam_world_destroy(world);
}

static void a_grid_is_the_worlds_walls_and_is_saved_with_it(void) {
    lam_world *world = create_field();
    lam_grid *grid = lam_location_add_grid(
        world, &(lam_named_grid_def){"level", {40, 30, .solid_outside = true}, true});
    REQUIRE(grid != NULL && grid == lam_location_grid(world, "level"));
    const lam_vec2 from = {38, 5.5f};
    const lam_vec2 way = {6, 0};
    lam_writer saved = {0};
    CHECK_INT(lam_world_save(world, &saved), LAM_OK);
    const uint64_t open = lam_world_hash(world);
    lam_grid_set(grid, (lam_cell){2, 5}, true);
    CHECK(lam_world_hash(world) != open);
    CHECK(lam_walls_cast(lam_world_walls(world), lam_world_plane(world), from, way, NULL));
    CHECK_INT(lam_world_restore(world, saved.bytes, saved.size), LAM_OK);
    CHECK(!lam_walls_cast(lam_world_walls(world), lam_world_plane(world), from, way, NULL));
    lam_writer_release(&saved);
    lam_world_destroy(world);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_rock_without_layers_casts_danger_ahead_across_the_seam),
        TEST(control_is_signed_by_team_and_read_from_ones_own_side),
        TEST(a_presence_follows_cell_by_cell_and_leaves_nothing_behind),
        TEST(a_presence_crosses_an_edge_with_the_least_step),
        TEST(an_agent_removed_in_the_tick_that_it_moves_leaves_no_mark),
        TEST(an_event_leaves_a_deposit_that_fades_at_any_interval),
        TEST(an_event_without_a_position_is_placed_by_its_area_or_its_sender),
        TEST(an_enemys_message_counts_against_a_control_map),
        TEST(an_act_marks_a_map_and_still_reaches_the_game),
        TEST(a_grid_is_the_worlds_walls_and_is_saved_with_it),
    };
    return test_run(cases, LAM_COUNT(cases));
}
