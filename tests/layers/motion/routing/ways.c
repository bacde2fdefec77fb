/* "Go there" on a terrain: round walls, through edits, and to goals that cannot be reached. */
#include "yard.h"

#include <lamina/layers/location/maps.h>

/* A near gap one cell wide, at row 2, and a far one three wide. */
static const char two_gaps[] = "..........#.........\n"
                               "..........#.........\n"
                               "....................\n"
                               "..........#.........\n"
                               "..........#.........\n"
                               "..........#.........\n"
                               "..........#.........\n"
                               "..........#.........\n"
                               "....................\n"
                               "....................\n"
                               "....................\n";

static const char vault[] = "................\n"
                            "..........#####.\n"
                            "..........#...#.\n"
                            "..........#...#.\n"
                            "..........#...#.\n"
                            "..........#####.\n"
                            "................\n";

static const char open_ground[] =
    "....................\n....................\n....................\n"
    "....................\n....................\n....................\n"
    "....................\n....................\n....................\n";

/* Of a radius: what swinging round a corner may cost a body that does not avoid walls. */
static const float GRAZE = 0.25f;

static void check_home(const walled_yard *yard, const yard_walker *walker, float x, float y) {
    CHECK_INT(walker->arrivals, 1);
    CHECK_INT(walker->stalls, 0);
    CHECK_BETWEEN(yard_distance(yard, walker, x, y), 0, 0.5);
    CHECK_BETWEEN(walker->deepest, 0, GRAZE);
}

static void a_soldier_takes_the_gap_and_a_tank_goes_round(void) {
    walled_yard yard = {0};
    yard_open(&yard, two_gaps);
    const yard_walker *soldier = yard_spawn(&yard, 3, 4, 0.4f);
    const yard_walker *tank = yard_spawn(&yard, 3, 4, 0.9f);
    yard_go(&yard, soldier, 17, 4);
    yard_go(&yard, tank, 17, 4);
    yard_settle(&yard, 20);
    check_home(&yard, soldier, 17, 4);
    check_home(&yard, tank, 17, 4);
    CHECK_BETWEEN(soldier->walked, 14, 14.8);
    CHECK_BETWEEN(tank->walked, 16.5, 18.5);
    yard_close(&yard);
}

static void a_goal_in_plain_sight_needs_no_search_and_no_wait(void) {
    walled_yard yard = {0};
    yard_open(&yard, two_gaps);
    const yard_walker *walker = yard_spawn(&yard, 2, 2, 0.4f);
    yard_go(&yard, walker, 8, 9);
    lam_world_step(yard.world);
    CHECK(lam_agent_drive(yard.world, walker->agent).velocity.y > 0);
    CHECK_INT(lam_navigation_path(yard.world, walker->agent).status, LAM_PATH_NONE);
    yard_close(&yard);
}

static void a_path_that_an_edit_breaks_is_planned_again(void) {
    const lam_navigate_method methods[] = {LAM_NAVIGATE_PATH, LAM_NAVIGATE_FIELD};
    for (uint32_t i = 0; i < LAM_COUNT(methods); i++) {
        walled_yard yard = {.motion.navigate.method = methods[i]};
        yard_open(&yard, two_gaps);
        const yard_walker *walker = yard_spawn(&yard, 3, 5, 0.4f);
        yard_go(&yard, walker, 17, 5);
        yard_run(&yard, 1.5f);
        CHECK(yard_place(&yard, walker).y < 4.5f);
        yard_build(&yard, 10, 2, LAM_TERRAIN_BLOCKED);
        yard_settle(&yard, 20);
        check_home(&yard, walker, 17, 5);
        CHECK(walker->walked > 18);
        yard_close(&yard);
    }
}

static void a_wall_built_across_a_straight_way_is_gone_round(void) {
    walled_yard yard = {0};
    yard_open(&yard, open_ground);
    const yard_walker *walker = yard_spawn(&yard, 2, 4.5f, 0.4f);
    yard_go(&yard, walker, 18, 4.5f);
    yard_run(&yard, 2);
    const int32_t ahead = (int32_t)yard_place(&yard, walker).x + 2;
    for (int32_t row = 2; row < 7; row++) {
        yard_build(&yard, ahead, row, LAM_TERRAIN_BLOCKED);
    }
    yard_settle(&yard, 20);
    check_home(&yard, walker, 18, 4.5f);
    yard_close(&yard);
}

static void it_goes_as_near_as_it_can_says_so_once_and_goes_on_when_a_door_opens(void) {
    const lam_navigate_method methods[] = {LAM_NAVIGATE_PATH, LAM_NAVIGATE_FIELD};
    for (uint32_t i = 0; i < LAM_COUNT(methods); i++) {
        walled_yard yard = {.motion.navigate.method = methods[i]};
        yard_open(&yard, vault);
        const yard_walker *walker = yard_spawn(&yard, 2, 3.5f, 0.4f);
        yard_go(&yard, walker, 11.5f, 3.5f);
        yard_run(&yard, 6);
        CHECK_BETWEEN(yard_distance(&yard, walker, 11.5f, 3.5f), 1.8, 2.2);
        CHECK(yard_flag(&yard, walker, "unreachable"));
        const float walked = walker->walked;
        yard_build(&yard, 0, 0, LAM_TERRAIN_BLOCKED);
        yard_run(&yard, 6);
        CHECK_INT(walker->refusals, 1);
        CHECK_NEAR(walker->walked, walked, 1e-3);

        yard_build(&yard, 14, 3, 1);
        yard_run(&yard, 1);
        CHECK(!yard_flag(&yard, walker, "unreachable"));
        yard_settle(&yard, 20);
        check_home(&yard, walker, 11.5f, 3.5f);
        yard_close(&yard);
    }
}

static void one_told_to_stay_refuses_where_it_stands_and_again_for_the_next_goal(void) {
    walled_yard yard = {.motion.navigate.stay = true};
    yard_open(&yard, vault);
    const yard_walker *walker = yard_spawn(&yard, 2, 3.5f, 0.4f);
    yard_build(&yard, 0, 1, LAM_TERRAIN_BLOCKED);
    yard_build(&yard, 1, 0, LAM_TERRAIN_BLOCKED);
    yard_go(&yard, walker, 12.5f, 3.5f);
    yard_run(&yard, 1);
    CHECK_INT(walker->refusals, 1);
    yard_go(&yard, walker, 0.5f, 0.5f);
    yard_run(&yard, 1);
    CHECK_INT(walker->refusals, 2);
    CHECK_NEAR(walker->walked, 0, 0);
    lam_signal_withdraw(yard.world, walker->agent, LAM_SIGNAL_MOVE, "plan");
    yard_run(&yard, 0.1f);
    CHECK(!yard_flag(&yard, walker, "unreachable"));
    yard_close(&yard);
}

static void a_goal_inside_a_wall_is_reached_if_its_distance_allows(void) {
    walled_yard yard = {0};
    yard_open(&yard, vault);
    const yard_walker *builder = yard_spawn(&yard, 2, 6.5f, 0.4f);
    const yard_walker *pedant = yard_spawn(&yard, 2, 6.5f, 0.4f);
    yard_send(&yard, builder,
              (lam_goal){LAM_GOAL_ARRIVE, .position = {12.5f, 1.3f}, .distance = 1});
    yard_go(&yard, pedant, 12.5f, 1.3f);
    yard_settle(&yard, 20);
    CHECK_INT(builder->arrivals, 1);
    CHECK_INT(builder->refusals, 0);
    CHECK_INT(pedant->refusals, 1);
    CHECK_BETWEEN(yard_distance(&yard, pedant, 12.5f, 1.3f), 0.6, 1);
    CHECK_BETWEEN(builder->deepest + pedant->deepest, 0, GRAZE);
    yard_close(&yard);
}

static void one_that_starts_in_a_wall_or_is_carried_off_finds_its_way(void) {
    walled_yard yard = {0};
    yard_open(&yard, two_gaps);
    yard_walker *walker = yard_spawn(&yard, 10.2f, 5.5f, 0.4f);
    yard_go(&yard, walker, 17, 5);
    yard_run(&yard, 0.8f);
    yard_put(&yard, walker, lam_vec2_make(15, 9));
    yard_run(&yard, 0.5f);
    yard_put(&yard, walker, lam_vec2_make(3, 6));
    walker->deepest = 0;
    yard_settle(&yard, 20);
    check_home(&yard, walker, 17, 5);
    yard_close(&yard);
}

static void one_jostled_behind_a_pillar_does_not_walk_back_to_its_last_turn(void) {
    static const char hall[] = "...#................\n"
                               "...#................\n"
                               "...#................\n"
                               "...#.............#..\n"
                               "...#.............#..\n"
                               "...#........#....#..\n"
                               "............#....#..\n"
                               ".................#..\n"
                               ".................#..\n";
    walled_yard yard = {0};
    yard_open(&yard, hall);
    yard_walker *walker = yard_spawn(&yard, 1, 1, 0.4f);
    yard_go(&yard, walker, 19, 8);
    for (int i = 0; i < 100 && yard_place(&yard, walker).x < 10; i++) {
        yard_run(&yard, 0.1f);
    }
    yard_put(&yard, walker, lam_vec2_make(10.5f, 6.9f));
    float furthest_back = 99;
    for (int i = 0; i < 200 && walker->arrivals == 0; i++) {
        yard_run(&yard, 0.1f);
        furthest_back = lam_min(furthest_back, yard_place(&yard, walker).x);
    }
    CHECK_INT(walker->arrivals, 1);
    CHECK(furthest_back > 10.4f);
    yard_close(&yard);
}

static void dear_ground_is_skirted_unless_that_costs_more(void) {
    static const char marsh[] = "....................\n"
                                "....................\n"
                                "........9999...2....\n"
                                "........9999...2....\n"
                                "........9999...2....\n"
                                "........9999...2....\n"
                                "...............2....\n"
                                "...............2....\n"
                                "...............2....\n";
    walled_yard yard = {0};
    yard_open(&yard, marsh);
    const yard_walker *walker = yard_spawn(&yard, 2.5f, 4.5f, 0.3f);
    yard_go(&yard, walker, 18.5f, 7.5f);
    yard_settle(&yard, 20);
    check_home(&yard, walker, 18.5f, 7.5f);
    CHECK_NEAR(walker->dearest, 2, 0);
    yard_close(&yard);
}

static float nearest_to_danger(float caution, float appears_after) {
    walled_yard yard = {.navigation.danger = "danger"};
    yard_prepare(&yard, open_ground);
    lam_influence *danger = lam_location_add_map(
        yard.world, &(lam_map_def){"danger", {.size = {20, 9}, .cell_size = 1}});
    yard_populate(&yard);
    const yard_walker *walker = yard_spawn(&yard, 1, 4.5f, 0.3f);
    lam_fact_set_float(yard.world, walker->agent, lam_fact_find(yard.world, "caution"), caution);
    yard_go(&yard, walker, 19, 4.5f);
    yard_run(&yard, appears_after);
    lam_influence_stamp(danger, &(lam_stamp){{13, 4.5f}, .radius = 2, .reach = 1, .strength = 5},
                        NULL);
    float nearest = 99;
    for (int i = 0; i < 200 && walker->arrivals == 0; i++) {
        yard_run(&yard, 0.1f);
        nearest = lam_min(nearest, yard_distance(&yard, walker, 13, 4.5f));
    }
    check_home(&yard, walker, 19, 4.5f);
    yard_close(&yard);
    return nearest;
}

static void the_cautious_keep_out_of_danger_even_if_it_appears_on_the_way(void) {
    CHECK_BETWEEN(nearest_to_danger(0, 0), 0, 0.3);
    CHECK_BETWEEN(nearest_to_danger(1, 0), 2, 4.5);
    CHECK_BETWEEN(nearest_to_danger(1, 1), 2, 4.5);
}

static void a_pursuer_follows_its_quarry_round_a_wall(void) {
    walled_yard yard = {0};
    yard_open(&yard, two_gaps);
    yard_build(&yard, 10, 2, LAM_TERRAIN_BLOCKED);
    const yard_walker *hunter = yard_spawn(&yard, 3, 1, 0.4f);
    for (int i = 0; i < 1200 && hunter->arrivals == 0; i++) {
        const lam_vec2 quarry = {15 + 3 * lam_cos((float)i / 150), 4 + 3 * lam_sin((float)i / 150)};
        yard_send(&yard, hunter, (lam_goal){LAM_GOAL_PURSUE, .position = quarry, .distance = 1});
        yard_run(&yard, 1.0f / 60);
    }
    CHECK_INT(hunter->arrivals, 1);
    CHECK_BETWEEN(hunter->news_time, 3, 7);
    CHECK_BETWEEN(hunter->deepest, 0, GRAZE);
    yard_close(&yard);
}

static void the_short_way_may_lie_across_a_seam(void) {
    walled_yard yard = {.world_def.plane.wrap = {20, 0}};
    yard_open(&yard, two_gaps);
    for (int32_t row = 3; row < 11; row++) {
        yard_build(&yard, 0, row, LAM_TERRAIN_BLOCKED);
    }
    const yard_walker *walker = yard_spawn(&yard, 2, 5, 0.4f);
    yard_go(&yard, walker, 18, 5);
    yard_settle(&yard, 20);
    check_home(&yard, walker, 18, 5);
    CHECK_BETWEEN(walker->walked, 5, 8);
    yard_close(&yard);
}

static void scatter_walls(walled_yard *yard, lam_random *random) {
    for (int i = 0; i < 45; i++) {
        const int32_t column = (int32_t)lam_random_below(random, 20);
        yard_build(yard, column, (int32_t)lam_random_below(random, 9), LAM_TERRAIN_BLOCKED);
    }
}

static lam_vec2 open_place(const lam_passage *passage, lam_random *random, lam_cell *cell) {
    do {
        cell->column = (int32_t)lam_random_below(random, 20);
        cell->row = (int32_t)lam_random_below(random, 9);
    } while (lam_passage_cost(passage, *cell) == LAM_TERRAIN_BLOCKED);
    return lam_vec2_make((float)cell->column + 0.5f, (float)cell->row + 0.5f);
}

static void on_random_maps_all_who_can_arrive_do_and_the_rest_say_so(void) {
    for (uint32_t seed = 0; seed < 24; seed++) {
        lam_random random = lam_random_make(seed, 0);
        walled_yard yard = {.world_def.tick_rate = seed % 2 ? 60 : 20,
                            .cell_size = seed % 3 ? 1 : 32,
                            .motion.navigate.method =
                                seed % 4 < 3 ? LAM_NAVIGATE_PATH : LAM_NAVIGATE_FIELD};
        yard_open(&yard, open_ground);
        scatter_walls(&yard, &random);
        const lam_passage *passage = lam_terrain_passage(yard.terrain, 0, NULL);
        bool joined[12];
        for (uint32_t i = 0; i < LAM_COUNT(joined); i++) {
            lam_cell first;
            lam_cell last;
            const lam_vec2 from = open_place(passage, &random, &first);
            const lam_vec2 to = open_place(passage, &random, &last);
            joined[i] = lam_passage_connects(passage, first, last);
            yard_go(&yard, yard_spawn(&yard, from.x, from.y, lam_random_range(&random, 0.2f, 0.5f)),
                    to.x, to.y);
        }
        yard_settle(&yard, 60);
        for (uint32_t i = 0; i < yard.count; i++) {
            CHECK_INT(yard.walkers[i].arrivals, joined[i]);
            CHECK_INT(yard.walkers[i].refusals, !joined[i]);
            CHECK_BETWEEN(yard.walkers[i].deepest, 0, GRAZE);
        }
        yard_close(&yard);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_soldier_takes_the_gap_and_a_tank_goes_round),
        TEST(a_goal_in_plain_sight_needs_no_search_and_no_wait),
        TEST(a_path_that_an_edit_breaks_is_planned_again),
        TEST(a_wall_built_across_a_straight_way_is_gone_round),
        TEST(it_goes_as_near_as_it_can_says_so_once_and_goes_on_when_a_door_opens),
        TEST(one_told_to_stay_refuses_where_it_stands_and_again_for_the_next_goal),
        TEST(a_goal_inside_a_wall_is_reached_if_its_distance_allows),
        TEST(one_that_starts_in_a_wall_or_is_carried_off_finds_its_way),
        TEST(one_jostled_behind_a_pillar_does_not_walk_back_to_its_last_turn),
        TEST(dear_ground_is_skirted_unless_that_costs_more),
        TEST(the_cautious_keep_out_of_danger_even_if_it_appears_on_the_way),
        TEST(a_pursuer_follows_its_quarry_round_a_wall),
        TEST(the_short_way_may_lie_across_a_seam),
        TEST(on_random_maps_all_who_can_arrive_do_and_the_rest_say_so),
    };
    return test_run(cases, LAM_COUNT(cases));
}
