/* How a few agents treat each other, and what does not avoid them. */
#include "scene.h"
#include "support/harness.h"

static scene *open_scene(scene_def def) {
    scene *stage = scene_open(&def);
    REQUIRE(stage != NULL);
    return stage;
}

/* Two who change places along a line. The scene is run until both are there. */
static scene *pass(scene_def def, walker_def east, walker_def west) {
    scene *stage = open_scene(def);
    east.goal.x = west.start.x = 20;
    scene_add(stage, east);
    scene_add(stage, west);
    CHECK(scene_settle(stage, 30));
    CHECK_INT(scene_count_home(stage), 2);
    CHECK_BETWEEN(stage->least_gap, 0.05, 1);
    return stage;
}

static void two_head_on_pass_on_the_right_at_any_tick_rate(void) {
    const float rates[] = {5, 10, 30, 60, 144};
    for (uint32_t i = 0; i < LAM_COUNT(rates); i++) {
        scene *stage = open_scene((scene_def){.world.tick_rate = rates[i]});
        const walker *east = scene_add(stage, (walker_def){{0, 0}, {20, 0}});
        const walker *west = scene_add(stage, (walker_def){{20, 0}, {0, 0}});
        scene_run(stage, 7);
        CHECK(east->position.y < -0.4f && west->position.y > 0.4f);
        CHECK(scene_settle(stage, 10));
        CHECK_BETWEEN(east->home_at, 13, 14);
        CHECK_NEAR(east->widest, west->widest, 0.2);
        CHECK_BETWEEN(stage->least_gap, 0.15, 1);
        CHECK_BETWEEN(stage->trembles, 0, i == 0 ? 2 : 0);
        CHECK_INT(east->arrivals + west->arrivals, 2);
        scene_close(stage);
    }
}

/* Seconds until two would touch, at the moment when one first leaves its line by a tenth of a
 * radius.
 */
static float warning_given(scene *stage, const walker *one, const walker *other) {
    while (lam_max(one->widest, other->widest) < 0.05f && stage->seconds < 20) {
        scene_step(stage);
    }
    const lam_vec2 closing = lam_vec2_subtract(one->velocity, other->velocity);
    return (scene_distance(stage, one->position, other->position) - 1) / lam_vec2_length(closing);
}

static void from_any_angle_they_give_way_early_and_hardly_slow_down(void) {
    for (int degrees = 60; degrees <= 300; degrees += 20) {
        scene *stage = open_scene((scene_def){0});
        const lam_vec2 far = lam_vec2_scale(lam_vec2_from_angle(lam_radians((float)degrees)), 10);
        const walker *one = scene_add(stage, (walker_def){{10, 0}, {-10, 0}});
        const walker *other = scene_add(stage, (walker_def){far, lam_vec2_scale(far, -1)});
        CHECK_BETWEEN(warning_given(stage, one, other), 1.2, 4);
        CHECK(scene_settle(stage, 20));
        CHECK_BETWEEN(stage->least_gap, 0.15, 1);
        CHECK_BETWEEN(lam_max(one->home_at, other->home_at), 13, 15);
        CHECK_NEAR(one->shoved + other->shoved, 0, 0.01);
        scene_close(stage);
    }
}

static void the_faster_overtakes_without_shoving(void) {
    for (int quarters = 5; quarters <= 12; quarters++) {
        scene *stage = open_scene((scene_def){0});
        const float speed = (float)quarters / 4;
        const walker *slow = scene_add(stage, (walker_def){{3, 0}, {200, 0}, .speed = 1});
        const walker *fast = scene_add(stage, (walker_def){{0, 0}, {400, 0}, .speed = speed});
        scene_run(stage, 8 + 8 / (speed - 1));
        CHECK(fast->position.x > slow->position.x + 1);
        CHECK_BETWEEN(stage->least_gap, 0.05, 1);
        scene_close(stage);
    }
}

static void the_lower_in_priority_and_the_smaller_give_way(void) {
    const walker_def greater[] = {{.priority = 1}, {.priority = 1, .radius = 0.25f}, {.radius = 2}};
    for (uint32_t i = 0; i < 2 * LAM_COUNT(greater); i++) {
        const walker_def plain = {0};
        const uint32_t first = i % 2;
        scene *stage = first == 0 ? pass((scene_def){0}, greater[i / 2], plain)
                                  : pass((scene_def){0}, plain, greater[i / 2]);
        const float share = greater[i / 2].priority > 0 ? 0.05f : 0.5f;
        CHECK_BETWEEN(stage->walkers[first].widest, 0, share * stage->walkers[1 - first].widest);
        scene_close(stage);
    }
}

static void personal_space_widens_the_berth(void) {
    float last = 0;
    for (int quarters = 1; quarters <= 9; quarters += 4) {
        scene *stage = open_scene((scene_def){0});
        const float space = 0.125f * (float)quarters;
        scene_add(stage, (walker_def){{0, 0}, {20, 0}, .space = space});
        scene_add(stage, (walker_def){{20, 0}, {0, 0}, .space = space});
        CHECK(scene_settle(stage, 20));
        CHECK_BETWEEN(stage->least_gap, lam_max(last + 0.1f, 0.8f * space), 2 * space + 0.3f);
        last = stage->least_gap;
        scene_close(stage);
    }
}

static void speed_and_agility_set_the_pace_and_the_start(void) {
    scene *stage = open_scene((scene_def){.world.tick_rate = 60});
    const walker *plain = scene_add(stage, (walker_def){{0, 0}, {30, 0}});
    const walker *quick = scene_add(stage, (walker_def){{0, 20}, {30, 20}, .speed = 3});
    const walker *clumsy = scene_add(stage, (walker_def){{0, 40}, {30, 40}, .agility = 0.25f});
    scene_run(stage, 0.5f);
    CHECK_NEAR(plain->velocity.x, 1.5, 0.001);
    CHECK_NEAR(quick->velocity.x, 3, 0.001);
    CHECK_NEAR(clumsy->velocity.x, 0.75, 0.001);
    CHECK(scene_settle(stage, 30));
    scene_close(stage);
    scene_close(pass((scene_def){0}, (walker_def){.agility = 0.2f}, (walker_def){.speed = 5}));
}

static void the_idle_step_aside_and_return(void) {
    for (int variant = 0; variant < 8; variant++) {
        scene *stage = open_scene((scene_def){.world.tick_rate = variant < 6 ? 10 : 60});
        for (int i = 0; i < 25; i++) {
            const int row = i / 5;
            const lam_vec2 place = {1.4f * (float)(i % 5), 1.4f * (float)row};
            scene_add(stage, (walker_def){place, place, .kind = variant % 2 == 0 ? IDLE : GOING});
        }
        const float lane = 2.8f + 0.1f * (float)variant;
        const walker *passer = scene_add(stage, (walker_def){{-6, lane}, {12, lane}});
        CHECK(scene_settle(stage, 30));
        CHECK_BETWEEN(passer->home_at, 11, 18);
        CHECK(stage->least_gap > 0);
        float walked = 0;
        for (const walker *who = stage->walkers; who < passer; who++) {
            walked += who->walked;
            CHECK_BETWEEN(scene_distance(stage, who->position, who->def.start), 0,
                          variant % 2 == 0 ? 0.15 : 0.25);
            CHECK_INT(who->arrivals, variant % 2);
        }
        CHECK_BETWEEN(walked, 1, 40);
        scene_close(stage);
    }
}

static void one_who_stands_in_a_door_lets_another_through(void) {
    scene *stage = open_scene((scene_def){.columns = 21, .rows = 11});
    scene_wall(stage, lam_vec2_make(10, 0), lam_vec2_make(11, 5));
    scene_wall(stage, lam_vec2_make(10, 6), lam_vec2_make(11, 11));
    scene_add(stage, (walker_def){{10.5f, 5.5f}, .radius = 0.4f, .kind = IDLE});
    scene_add(stage, (walker_def){{3, 3}, {18, 7}, .radius = 0.4f});
    CHECK(scene_settle(stage, 30));
    CHECK_INT(scene_count_home(stage), 2);
    CHECK_INT(stage->stalls, 0);
    scene_close(stage);
}

static void a_gap_of_just_its_width_lets_it_through(void) {
    for (int row = 2; row <= 8; row++) {
        scene *stage = open_scene((scene_def){.columns = 13, .rows = 11});
        scene_wall(stage, lam_vec2_make(6, 0), lam_vec2_make(7, 5));
        scene_wall(stage, lam_vec2_make(6, 6), lam_vec2_make(7, 11));
        scene_add(stage, (walker_def){{2.5f, (float)row + 0.5f}, {10.5f, 3.5f}, .speed = 4});
        CHECK(scene_settle(stage, 10));
        CHECK(stage->least_wall_gap > -0.011f);
        scene_close(stage);
    }
}

static void walkers_go_round_rocks_and_rows_of_them(void) {
    for (int lane = -3; lane <= 3; lane++) {
        scene *stage = open_scene((scene_def){0});
        scene_add(stage, (walker_def){{10, 0}, .radius = 3, .kind = ROCK});
        for (int i = -3; i <= 3; i++) {
            scene_add(stage, (walker_def){{20, (float)i}, .kind = ROCK});
        }
        const walker *who = scene_add(stage, (walker_def){{0, (float)lane}, {28, (float)lane}});
        CHECK(scene_settle(stage, 50));
        CHECK_BETWEEN(who->home_at, 18, 45);
        CHECK(stage->least_gap > 0);
        CHECK_INT(stage->stalls, 0);
        scene_close(stage);
    }
}

/* Either a body with no layers, or a walker whose velocity a human has taken over. */
static void a_player_who_avoids_nobody_is_given_room(void) {
    for (int possessed = 0; possessed < 2; possessed++) {
        scene *stage = open_scene((scene_def){.world.tick_rate = 30});
        const lam_vec2 velocity = {1.2f, 0};
        const walker *player = scene_add(
            stage, (walker_def){{-8, 0.1f}, .kind = possessed ? IDLE : ROCK, .velocity = velocity});
        if (possessed) {
            lam_signal_write(stage->world, player->agent, LAM_SIGNAL_VELOCITY, "human",
                             &(lam_write){LAM_PAYLOAD(velocity)});
        }
        for (int i = 0; i < 12; i++) {
            const int row = i / 4 - 1;
            scene_add(stage, (walker_def){{2 * (float)(i % 4), 2 * (float)row}, .kind = IDLE});
        }
        scene_add(stage, (walker_def){{14, 0}, {-8, 0}});
        scene_run(stage, 30);
        CHECK_NEAR(player->position.y, 0.1, 1e-6);
        CHECK_BETWEEN(stage->least_gap, -0.1, 1);
        CHECK_INT(scene_count_home(stage), 13);
        scene_close(stage);
    }
}

static void tags_say_what_is_avoided(void) {
    const lam_avoid_def choices[] = {{.ignore = "coin"}, {.tags = "crate"}};
    for (uint32_t i = 0; i < LAM_COUNT(choices); i++) {
        scene *stage = open_scene((scene_def){.motion.avoid = choices[i]});
        scene_add(stage, (walker_def){{4, 0}, .kind = ROCK, .tags = "coin"});
        scene_add(stage, (walker_def){{20, 0}, .kind = ROCK, .tags = "crate"});
        const walker *who = scene_add(stage, (walker_def){{0, 0}, {26, 0}});
        scene_run(stage, 4);
        CHECK(who->widest == 0 && who->position.x > 5);
        scene_forget(stage);
        CHECK(scene_settle(stage, 20));
        CHECK(stage->least_gap > 0 && who->widest > 1);
        scene_close(stage);
    }
}

static void a_hunter_walks_up_to_its_target_which_stands_its_ground(void) {
    scene *stage = open_scene((scene_def){0});
    const walker *quarry = scene_add(stage, (walker_def){{10, 0}, .kind = IDLE});
    walker *hunter = scene_add(stage, (walker_def){.kind = IDLE});
    scene_send(stage, hunter,
               (lam_goal){LAM_GOAL_PURSUE, .position = {10, 0}, .target = quarry->agent});
    scene_run(stage, 10);
    CHECK(scene_flag(stage, hunter, "arrived"));
    CHECK_BETWEEN(stage->least_gap, 0, 0.125);
    CHECK_NEAR(quarry->walked + hunter->widest, 0, 0.05);
    scene_close(stage);
}

static void a_place_at_the_far_side_of_a_target_is_reached_round_it(void) {
    for (int i = 0; i < 12; i++) {
        const float radius = 0.5f + (float)(i % 4);
        const lam_vec2 place =
            lam_vec2_scale(lam_vec2_from_angle(0.5f * (float)(i % 3 - 1)), radius + 0.5f);
        scene *stage = open_scene((scene_def){0});
        const walker *rock = scene_add(stage, (walker_def){.radius = radius, .kind = ROCK});
        walker *who = scene_add(stage, (walker_def){{-8, 0}, .kind = IDLE});
        scene_send(stage, who, (lam_goal){LAM_GOAL_ARRIVE, rock->agent, place, .distance = 0.4f});
        while (!scene_flag(stage, who, "arrived") && stage->seconds < 20) {
            scene_step(stage);
        }
        CHECK_BETWEEN(scene_distance(stage, who->position, place), 0, 0.45);
        CHECK(stage->least_gap >= 0);
        scene_close(stage);
    }
}

static void one_whose_goal_is_taken_waits_beside_it_and_moves_up_later(void) {
    scene *stage = open_scene((scene_def){0});
    const walker *rock = scene_add(stage, (walker_def){{10, 0}, .radius = 1, .kind = ROCK});
    const walker *who = scene_add(stage, (walker_def){{0, 0}, {10, 0}});
    CHECK(scene_settle(stage, 20));
    CHECK_BETWEEN(scene_distance(stage, who->position, who->def.goal), 1.5, 2.3);
    lam_agent_remove(stage->world, rock->agent);
    scene_run(stage, 6);
    CHECK_BETWEEN(scene_distance(stage, who->position, who->def.goal), 0, 0.25);
    scene_close(stage);
}

static void those_who_keep_their_distance_have_not_taken_the_goal(void) {
    for (int waiting = 1; waiting <= 8; waiting++) {
        scene *stage = open_scene((scene_def){0});
        for (int i = 0; i < waiting; i++) {
            const lam_vec2 start =
                lam_vec2_scale(lam_vec2_from_angle(LAM_TAU * (float)i / (float)waiting), -4);
            walker *who = scene_add(stage, (walker_def){start, .kind = IDLE});
            scene_send(stage, who, (lam_goal){LAM_GOAL_ARRIVE, .distance = 2});
        }
        scene_run(stage, 5);
        const walker *last = scene_add(stage, (walker_def){{-10, 0}, {0, 0}});
        scene_run(stage, 30);
        CHECK_BETWEEN(scene_distance(stage, last->position, last->def.goal), 0, 0.5);
        CHECK(stage->least_gap > 0);
        scene_close(stage);
    }
}

static void they_meet_across_a_seam_as_anywhere_else(void) {
    scene *stage = open_scene((scene_def){.world.plane.wrap = {50, 30}});
    const walker *east = scene_add(stage, (walker_def){{40, 0}, {10, 0}});
    scene_add(stage, (walker_def){{10, 0}, {40, 0}});
    scene *flat = pass((scene_def){0}, (walker_def){0}, (walker_def){0});
    CHECK(scene_settle(stage, 30));
    CHECK_NEAR(stage->least_gap, flat->least_gap, 0.01);
    CHECK_NEAR(east->walked, flat->walkers[0].walked, 0.01);
    scene_close(flat);
    scene_close(stage);
}

static void the_game_s_own_collision_may_clip_the_velocity(void) {
    scene *stage = open_scene((scene_def){.world.tick_rate = 30});
    walker *east = scene_add(stage, (walker_def){{0, 0}, {20, 0}});
    scene_add(stage, (walker_def){{20, 0}, {0, 0}});
    for (int step = 0; step < 600; step++) {
        scene_step(stage);
        /* A rail that Lamina knows nothing of, on the side that the first would swerve to. */
        lam_body body = *lam_agent_body(stage->world, east->agent);
        if (body.position.y < 0) {
            body.position.y = body.velocity.y = east->position.y = 0;
            lam_agent_set_body(stage->world, east->agent, &body);
        }
    }
    CHECK_INT(scene_count_home(stage), 2);
    CHECK(stage->least_gap > 0);
    CHECK_INT(stage->stalls, 0);
    scene_close(stage);
}

static void a_jam_with_no_way_out_ends_in_stuck(void) {
    scene *stage = open_scene((scene_def){.columns = 20, .rows = 3});
    scene_add(stage, (walker_def){{10, 1.5f}, .radius = 0.4f, .kind = ROCK});
    for (int i = 0; i < 4; i++) {
        scene_add(stage, (walker_def){{2 + (float)i, 1.5f}, {14 + (float)i, 1.5f}, .radius = 0.4f});
    }
    scene_run(stage, 90);
    for (int i = 1; i <= 4; i++) {
        CHECK(scene_flag(stage, &stage->walkers[i], "stuck"));
    }
    CHECK(stage->least_gap > 0 && stage->least_wall_gap > -0.011f);
    scene_close(stage);
}

int main(void) {
    const test_case cases[] = {
        TEST(two_head_on_pass_on_the_right_at_any_tick_rate),
        TEST(from_any_angle_they_give_way_early_and_hardly_slow_down),
        TEST(the_faster_overtakes_without_shoving),
        TEST(the_lower_in_priority_and_the_smaller_give_way),
        TEST(personal_space_widens_the_berth),
        TEST(speed_and_agility_set_the_pace_and_the_start),
        TEST(the_idle_step_aside_and_return),
        TEST(one_who_stands_in_a_door_lets_another_through),
        TEST(a_gap_of_just_its_width_lets_it_through),
        TEST(walkers_go_round_rocks_and_rows_of_them),
        TEST(a_player_who_avoids_nobody_is_given_room),
        TEST(tags_say_what_is_avoided),
        TEST(a_hunter_walks_up_to_its_target_which_stands_its_ground),
        TEST(a_place_at_the_far_side_of_a_target_is_reached_round_it),
        TEST(one_whose_goal_is_taken_waits_beside_it_and_moves_up_later),
        TEST(those_who_keep_their_distance_have_not_taken_the_goal),
        TEST(they_meet_across_a_seam_as_anywhere_else),
        TEST(the_game_s_own_collision_may_clip_the_velocity),
        TEST(a_jam_with_no_way_out_ends_in_stuck),
    };
    return test_run(cases, LAM_COUNT(cases));
}
