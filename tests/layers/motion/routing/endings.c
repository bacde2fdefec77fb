/* Walls at the end of a way, and in the way of those who have no place to go. */
#include "yard.h"

#include <string.h>

/* A wall to go round, a vault with no door, and a solid building whose middle is at 15.5, 7.5. */
static const char village[] = "......#.......#####.\n"
                              "......#.......#...#.\n"
                              "......#.......#...#.\n"
                              "......#.......#####.\n"
                              "......#.............\n"
                              "......#.............\n"
                              "......#.......###...\n"
                              "..............###...\n"
                              "..............###...\n"
                              "....................\n"
                              "....................\n";

static const float RADIUS = 0.3f;

/* Odd kinds are meshes, and all but the first two are in pixels. */
enum {
    MAP_KINDS = 4
};

static void open_village(walled_yard *yard, uint32_t kind) {
    yard->cell_size = kind < 2 ? 1 : 32;
    yard_prepare(yard, village);
    if (kind % 2 != 0) {
        yard->navigation.mesh =
            lam_mesh_from_terrain(yard->terrain, RADIUS * yard->cell_size, NULL);
    }
    yard_populate(yard);
}

static void near_enough_does_not_count_through_a_wall(void) {
    const uint32_t goals[] = {LAM_GOAL_ARRIVE, LAM_GOAL_SEEK, LAM_GOAL_PURSUE};
    for (uint32_t i = 0; i < 2 * MAP_KINDS * LAM_COUNT(goals); i++) {
        walled_yard yard = {.navigation.walls = true};
        open_village(&yard, i / 2 % MAP_KINDS);
        const bool starts_near = i % 2 != 0;
        const yard_walker *walker = yard_spawn(&yard, starts_near ? 5.5f : 1, 1.5f, RADIUS);
        yard_send(&yard, walker,
                  (lam_goal){goals[i / 2 / MAP_KINDS], .position = {8, 1.5f}, .distance = 4});
        yard_run(&yard, 0.1f);
        CHECK_INT(yard_flag(&yard, walker, "walled_off"), starts_near);
        yard_settle(&yard, 20);
        CHECK_INT(walker->arrivals, 1);
        CHECK(yard_place(&yard, walker).x > 7);
        CHECK_BETWEEN(yard_distance(&yard, walker, 8, 1.5f), 3.4, 4);
        CHECK(!yard_flag(&yard, walker, "walled_off"));
        yard_close(&yard);
    }
}

static void it_does_count_across_what_can_be_seen_over(void) {
    walled_yard yard = {0};
    open_village(&yard, 0);
    const yard_walker *archer = yard_spawn(&yard, 1, 1.5f, RADIUS);
    yard_send(&yard, archer, (lam_goal){LAM_GOAL_ARRIVE, .position = {8, 1.5f}, .distance = 4});
    yard_settle(&yard, 20);
    CHECK_INT(archer->arrivals, 1);
    CHECK_NEAR(archer->walked, 3.1, 0.1);
    yard_close(&yard);
}

static void a_place_in_a_vault_is_out_of_reach_however_near(void) {
    for (uint32_t kind = 0; kind < MAP_KINDS; kind++) {
        walled_yard yard = {.navigation.walls = true};
        open_village(&yard, kind);
        const yard_walker *thief = yard_spawn(&yard, 9, 2, RADIUS);
        yard_send(&yard, thief, (lam_goal){LAM_GOAL_ARRIVE, .position = {16, 2}, .distance = 4});
        yard_run(&yard, 10);
        CHECK_INT(thief->refusals, 1);
        CHECK_INT(thief->arrivals + thief->stalls, 0);
        yard_close(&yard);
    }
}

static void a_building_is_reached_just_if_a_body_at_its_wall_is_within_the_distance(void) {
    const float touching = 1.5f + RADIUS;
    const float spares[] = {-0.05f, 0.03f, 0.1f, 0.5f};
    for (uint32_t i = 0; i < MAP_KINDS * LAM_COUNT(spares); i++) {
        const float spare = spares[i / MAP_KINDS];
        walled_yard yard = {.navigation.walls = true};
        open_village(&yard, i % MAP_KINDS);
        const yard_walker *worker = yard_spawn(&yard, 1, 1, RADIUS);
        yard_send(
            &yard, worker,
            (lam_goal){LAM_GOAL_ARRIVE, .position = {15.5f, 7.5f}, .distance = touching + spare});
        yard_run(&yard, 15);
        CHECK_INT(worker->arrivals, spare > 0);
        CHECK_INT(worker->refusals, spare < 0);
        CHECK_INT(worker->stalls, 0);
        CHECK_BETWEEN(worker->deepest, 0, 0.25);
        yard_close(&yard);
    }
}

static void flight_runs_along_a_wall_and_says_once_that_it_is_cornered(void) {
    for (uint32_t i = 0; i < 2 * MAP_KINDS; i++) {
        walled_yard yard = {0};
        open_village(&yard, i / 2);
        const yard_walker *hare = yard_spawn(&yard, 1.5f, 6, RADIUS);
        yard_send(
            &yard, hare,
            (lam_goal){i % 2 ? LAM_GOAL_EVADE : LAM_GOAL_FLEE, .position = {4, 7}, .distance = 30});
        yard_run(&yard, 20);
        CHECK_INT(hare->refusals, 1);
        CHECK_INT(hare->stalls + hare->arrivals, 0);
        CHECK(yard_distance(&yard, hare, 4, 7) > 6.5f);
        CHECK_BETWEEN(hare->deepest, 0, 0.25);
        yard_close(&yard);
    }
}

static void those_who_flee_with_no_field_to_spare_keep_out_of_walls(void) {
    walled_yard yard = {.navigation.fields = 1};
    open_village(&yard, 0);
    for (uint32_t i = 0; i < 4; i++) {
        const float y = 1.5f + (float)i;
        yard_send(&yard, yard_spawn(&yard, 8, y, RADIUS),
                  (lam_goal){LAM_GOAL_FLEE, .position = {10, y}});
    }
    yard_run(&yard, 10);
    for (uint32_t i = 0; i < yard.count; i++) {
        CHECK_BETWEEN(yard.walkers[i].deepest, 0, 0.25);
        CHECK(yard_distance(&yard, &yard.walkers[i], 10, 1.5f + (float)i) > 4);
    }
    yard_close(&yard);
}

static void wanderers_turn_away_from_walls(void) {
    for (uint32_t kind = 0; kind < MAP_KINDS; kind++) {
        walled_yard yard = {.world_def.seed = kind};
        open_village(&yard, kind);
        yard_send(&yard, yard_spawn(&yard, 3, 3, RADIUS), (lam_goal){LAM_GOAL_WANDER});
        yard_send(&yard, yard_spawn(&yard, 16, 2, RADIUS), (lam_goal){LAM_GOAL_WANDER});
        yard_run(&yard, 40);
        for (uint32_t i = 0; i < yard.count; i++) {
            CHECK_BETWEEN(yard.walkers[i].deepest, 0, 0.1);
            CHECK_INT(yard.walkers[i].stalls, 0);
            CHECK(yard.walkers[i].walked > 40);
        }
        yard_close(&yard);
    }
}

static void count_label(void *user, lam_vec2 position, const char *text, lam_color color) {
    (void)position;
    (void)color;
    *(int *)user += strcmp(text, "unreachable") == 0;
}

static void the_trace_and_the_overlay_say_why_there_is_no_way(void) {
    const struct {
        lam_vec2 from, to;
        const char *verb;
    } cases[] = {
        {{9, 2}, {16, 2}, "found no way for"},
        {{9, 2}, {15.5f, 7.5f}, "found no room on the map at the goal of"},
        {{9, 2}, {30, 5}, "found no room on the map at the goal of"},
        {{-9, 2}, {9, 2}, "found no room on the map to set out for"},
    };
    for (uint32_t i = 0; i < MAP_KINDS * LAM_COUNT(cases); i++) {
        const lam_vec2 from = cases[i / MAP_KINDS].from;
        const lam_vec2 to = cases[i / MAP_KINDS].to;
        walled_yard yard = {0};
        open_village(&yard, i % MAP_KINDS);
        lam_world_set_tracing(yard.world, true);
        const yard_walker *walker = yard_spawn(&yard, from.x, from.y, RADIUS);
        yard_go(&yard, walker, to.x, to.y);
        yard_settle(&yard, 20);
        const lam_fact fact = lam_fact_find(yard.world, "unreachable");
        lam_cause_info why;
        REQUIRE(lam_cause_inspect(yard.world,
                                  lam_fact_inspect(yard.world, walker->agent, fact).cause, &why));
        CHECK_TEXT(why.reason.verb, cases[i / MAP_KINDS].verb);
        int labels = 0;
        lam_agent_draw(yard.world, walker->agent, "motion",
                       &(lam_draw){.text = count_label, .user = &labels});
        CHECK_INT(labels, 1);
        yard_close(&yard);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(near_enough_does_not_count_through_a_wall),
        TEST(it_does_count_across_what_can_be_seen_over),
        TEST(a_place_in_a_vault_is_out_of_reach_however_near),
        TEST(a_building_is_reached_just_if_a_body_at_its_wall_is_within_the_distance),
        TEST(flight_runs_along_a_wall_and_says_once_that_it_is_cornered),
        TEST(those_who_flee_with_no_field_to_spare_keep_out_of_walls),
        TEST(wanderers_turn_away_from_walls),
        TEST(the_trace_and_the_overlay_say_why_there_is_no_way),
    };
    return test_run(cases, LAM_COUNT(cases));
}
