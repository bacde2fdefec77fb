/* Squads that the game sends, through the motion layer. */
#include "common.h"

static const lam_vec2 east = {1, 0};
static const float dressed = 0.3f * COMMON_PITCH;

static common place;

static void open_with(lam_formation_shape shape, uint32_t count, float x, float y) {
    place = (common){.shape = {shape}, .member_motion.avoid = {LAM_AVOID_CROWD}};
    common_open(&place);
    common_muster(&place, count, lam_vec2_make(x, y));
}

static lam_squad_summary summary(void) {
    return lam_squad_summarize(place.world, place.squad);
}

static void check_formed(lam_formation_shape shape, float x, float y) {
    CHECK(summary().formed);
    CHECK_BETWEEN(
        common_misfit(&place, (lam_formation_def){shape}, lam_vec2_make(x, y), summary().facing), 0,
        dressed);
}

static void drill(lam_drill given) {
    CHECK_INT(lam_squad_drill(place.world, place.squad, &given), LAM_OK);
}

static bool is_raised(const char *fact) {
    return lam_fact_get_bool(place.world, place.squad, lam_fact_find(place.world, fact));
}

static void a_squad_finds_the_gap_narrows_forms_again_and_falls_still(void) {
    lam_random random = lam_random_make(1, 4);
    for (uint32_t round = 0; round < 8; round++) {
        const lam_formation_shape shape = (lam_formation_shape)(1 + round % 4);
        open_with(shape, 6 + lam_random_below(&random, 10), 18, lam_random_range(&random, 20, 40));
        common_gap(&place, 30, (float)(22 + lam_random_below(&random, 16)), 2);
        common_go(&place, 50, 30);
        CHECK(common_arrives(&place, 60));
        CHECK(place.narrowed || shape == LAM_FORMATION_COLUMN);
        check_formed(shape, 50, 30);
        CHECK_BETWEEN(place.wall_overlap, 0, 0.05);
        CHECK_BETWEEN(place.body_overlap, 0, 0.05);
        common_run(&place, 5); /* a crowd takes its time over the last centimetre */
        const float walked = place.walked;
        common_run(&place, 2);
        CHECK_NEAR(place.walked, walked, 1e-3);
        CHECK_INT(place.arrivals, 1);
        CHECK(is_raised("arrived"));
        common_close(&place);
    }
}

static float turned;

static void add_turning(common *scene) {
    for (uint32_t i = 0; i < scene->count; i++) {
        const float steer = lam_agent_drive(scene->world, scene->members[i]).steer;
        turned += fabsf(steer) * 4 * LAM_PI / COMMON_TICK_RATE / (float)scene->count;
    }
}

/* The way itself turns them by more than half a circle. */
static void along_a_slanting_wall_members_do_not_waggle(void) {
    open_with(LAM_FORMATION_LINE, 8, 20, 40);
    place.watch = add_turning;
    common_wall(&place, 30, 15, 31, 60, true);
    common_go(&place, 42, 40);
    CHECK(common_arrives(&place, 50));
    CHECK_BETWEEN(turned, LAM_PI, 2.5f * LAM_PI);
    common_close(&place);
}

static void squads_cross_cluttered_ground(void) {
    for (uint32_t round = 0; round < 12; round++) {
        lam_random random = lam_random_make(round, 5);
        const lam_formation_shape shape = (lam_formation_shape)(1 + round % 4);
        open_with(shape, 3 + lam_random_below(&random, 10), 10, lam_random_range(&random, 15, 45));
        /* On a lattice of 2, so that no gap is narrower. */
        for (uint32_t i = 0; i < 24; i++) {
            const float x = (float)(20 + 2 * lam_random_below(&random, 12));
            const float y = (float)(2 * lam_random_below(&random, 28));
            common_wall(&place, x, y, x + 2, y + (float)(2 + 2 * (i % 3)), true);
        }
        common_go(&place, 62, 30);
        CHECK(common_arrives(&place, 80));
        check_formed(shape, 62, 30);
        CHECK_BETWEEN(place.wall_overlap, 0, 0.05);
        common_close(&place);
    }
}

static void the_way_is_wide_enough_for_the_largest(void) {
    open_with(LAM_FORMATION_COLUMN, 3, 20, 30);
    common_enlist(&place, lam_vec2_make(16, 30), 1.2f);
    common_gap(&place, 30, 30, 1);
    common_wall(&place, 30, 42, 32, 47, false);
    common_go(&place, 45, 30);
    common_run(&place, 5);
    for (uint32_t i = 0; i < place.count; i++) {
        CHECK(common_position(&place, i).y > 33);
    }
    CHECK(common_arrives(&place, 40));
    CHECK_INT(summary().lost, 0);
    common_close(&place);
}

static void it_goes_as_near_as_it_can_says_so_and_goes_on_when_a_door_opens(void) {
    open_with(LAM_FORMATION_LINE, 6, 15, 30);
    common_wall(&place, 30, 0, 32, 60, true);
    common_go(&place, 50, 30);
    CHECK(!common_arrives(&place, 20));
    CHECK_BETWEEN(common_center(&place).x, 28, 30);
    common_run(&place, 2);
    CHECK(is_raised("unreachable"));
    CHECK_INT(place.refusals, 1);
    common_wall(&place, 30, 40, 32, 43, false);
    CHECK(common_arrives(&place, 40));
    CHECK(!is_raised("unreachable"));
    check_formed(LAM_FORMATION_LINE, 50, 30);
    common_close(&place);
}

static void it_goes_round_when_a_door_shuts_ahead(void) {
    for (uint32_t round = 0; round < 4; round++) {
        open_with(LAM_FORMATION_WEDGE, 6, 18, 30);
        common_gap(&place, 30, 30, 3);
        common_wall(&place, 30, 15, 32, 18, false);
        common_go(&place, 36, 30);
        common_run(&place, 0.5f + (float)round);
        common_wall(&place, 30, 25, 32, 35, true);
        CHECK(common_arrives(&place, 60));
        CHECK_NEAR(common_center(&place).x, 36, 1);
        CHECK_NEAR(common_center(&place).y, 30, 1);
        common_close(&place);
    }
}

static void with_no_map_a_wall_leaves_it_stuck(void) {
    place = (common){.unmapped = true};
    common_open(&place);
    common_muster(&place, 4, lam_vec2_make(20, 30));
    common_wall(&place, 30, 0, 32, 60, true);
    common_go(&place, 50, 30);
    common_run(&place, 10);
    CHECK_INT(place.stalls, 1);
    CHECK_BETWEEN(common_center(&place).x, 28, 29.7);
    common_wall(&place, 30, 0, 32, 60, false);
    CHECK(common_arrives(&place, 20));
    CHECK(!is_raised("stuck"));
    common_close(&place);
}

static void a_reflex_takes_a_member_away_and_it_rejoins_in_its_own_slot(void) {
    const lam_entry_def bolt = {"bolt", "speed > 3.5", "go", .point = &(lam_vec2){25, 45}};
    place = (common){.member_layer = lam_behavior_use(&(lam_behavior_def){&bolt, 1}),
                     .member_motion.avoid = {LAM_AVOID_CROWD}};
    common_open(&place);
    common_muster(&place, 5, lam_vec2_make(15, 30));
    const lam_fact speed = lam_fact_find(place.world, "speed");
    common_go(&place, 60, 30);
    common_run(&place, 4);
    const lam_vec2 was = common_position(&place, 1);
    const float aside = was.y - common_center(&place).y;
    lam_fact_set_float(place.world, place.members[1], speed, 4);
    common_run(&place, 4);
    CHECK_INT(summary().away, 1);
    CHECK(common_position(&place, 1).y > 40);
    CHECK_NEAR(common_position(&place, 0).x - was.x, 4 * 0.8f * COMMON_SPEED, 1);

    lam_fact_set_float(place.world, place.members[1], speed, COMMON_SPEED);
    common_run(&place, 0.5f);
    const float waiting_at = common_position(&place, 0).x;
    common_run(&place, 3);
    CHECK_NEAR(common_position(&place, 0).x, waiting_at, 0.2);
    CHECK(common_arrives(&place, 30));
    check_formed(LAM_FORMATION_LINE, 60, 30);
    CHECK_NEAR(common_position(&place, 1).y - 30, aside, 0.2);
    common_close(&place);
}

static void the_ranks_open_for_one_whose_slot_is_within_them(void) {
    for (uint32_t called = 0; called < 15; called += 2) {
        open_with(LAM_FORMATION_WEDGE, 15, 12, 30);
        common_go(&place, 95, 30);
        common_run(&place, 4);
        common_order(&place, place.members[called],
                     (lam_goal){LAM_GOAL_ARRIVE, .position = {16, 35}});
        common_run(&place, 3);
        common_order(&place, place.members[called], (lam_goal){LAM_GOAL_NONE});
        common_run(&place, 14);
        CHECK(summary().marching);
        CHECK_BETWEEN(
            common_misfit(&place, (lam_formation_def){LAM_FORMATION_WEDGE}, summary().middle, east),
            0, dressed);
        common_close(&place);
    }
}

static void members_may_die_leave_and_join_on_the_march(void) {
    open_with(LAM_FORMATION_WEDGE, 10, 15, 30);
    common_go(&place, 50, 30);
    common_run(&place, 3);
    common_kill(&place, 0);
    common_enlist(&place, lam_vec2_make(15, 28), COMMON_RADIUS); /* with the dead one's index */
    common_run(&place, 2);
    const lam_agent leaver = place.members[4];
    place.members[4] = place.members[--place.count];
    lam_agent_join(place.world, leaver, (lam_agent){0});
    common_run(&place, 0.2f);
    CHECK(!lam_squad_place(place.world, leaver, NULL));
    CHECK_INT(summary().count, 9);
    CHECK(common_arrives(&place, 40));
    check_formed(LAM_FORMATION_WEDGE, 50, 30);
    common_go(&place, 80, 30);
    while (place.count > 0) {
        common_run(&place, 0.3f);
        common_kill(&place, 0);
    }
    common_run(&place, 3);
    CHECK_INT(place.stalls, 1);
    common_muster(&place, 2, lam_vec2_make(70, 30));
    CHECK(common_arrives(&place, 20));
    common_close(&place);
}

static void a_drill_changes_its_shape_on_the_march_and_at_the_halt(void) {
    open_with(LAM_FORMATION_LINE, 8, 15, 30);
    common_go(&place, 45, 30);
    common_run(&place, 3);
    drill((lam_drill){LAM_FORMATION_COLUMN, .facing = {0, 1}});
    CHECK(common_arrives(&place, 30));
    check_formed(LAM_FORMATION_COLUMN, 45, 30);
    common_run(&place, 2);
    CHECK_NEAR(lam_agent_body(place.world, place.members[0])->heading, LAM_PI / 2, 0.02);

    drill((lam_drill){LAM_FORMATION_CIRCLE});
    common_run(&place, 0.2f);
    CHECK(!summary().formed);
    common_run(&place, 6);
    check_formed(LAM_FORMATION_CIRCLE, 45, 30);
    CHECK(lam_name_equal(summary().shape, lam_name_of("circle")));
    for (uint32_t i = 0; i < place.count; i++) {
        const lam_body *body = lam_agent_body(place.world, place.members[i]);
        const lam_vec2 out =
            lam_vec2_normalize(lam_vec2_subtract(body->position, summary().middle));
        CHECK(lam_vec2_dot(out, lam_vec2_from_angle(body->heading)) > 0.98f);
    }
    CHECK_INT(place.arrivals, 1);

    common_go(&place, 80, 30);
    drill((lam_drill){.facing = {0, -1}});
    common_run(&place, 1);
    common_go(&place, 60, 30);
    CHECK(common_arrives(&place, 30));
    check_formed(LAM_FORMATION_CIRCLE, 60, 30);
    CHECK_NEAR(summary().facing.x, 1, 0.01);
    common_close(&place);
}

static void it_holds_its_shape_from_its_first_goal_until_it_is_dismissed(void) {
    open_with(LAM_FORMATION_LINE, 4, 15, 30);
    common_run(&place, 1);
    CHECK(place.walked == 0 && !lam_squad_place(place.world, place.members[0], NULL));
    common_go(&place, 60, 30);
    common_run(&place, 4);
    const float stopped_at = common_center(&place).x;
    common_send(&place, (lam_goal){LAM_GOAL_NONE});
    common_run(&place, 4);
    CHECK_BETWEEN(common_center(&place).x - stopped_at, 0, 1.5f * COMMON_PITCH);
    check_formed(LAM_FORMATION_LINE, summary().middle.x, 30);
    CHECK_INT(place.arrivals, 0);
    drill((lam_drill){.dismiss = true});
    common_run(&place, 0.2f);
    CHECK(!lam_squad_place(place.world, place.members[0], NULL));
    common_send(&place, (lam_goal){LAM_GOAL_STOP});
    common_run(&place, 2);
    CHECK(summary().formed && lam_squad_place(place.world, place.members[0], NULL));
    common_close(&place);
}

static void low_ranks_go_in_front(void) {
    open_with(LAM_FORMATION_LINE, 9, 15, 30);
    for (uint32_t i = 0; i < 9; i++) {
        lam_fact_set_float(place.world, place.members[i], lam_fact_find(place.world, "rank"),
                           (float)(i % 3));
    }
    common_go(&place, 40, 30);
    CHECK(common_arrives(&place, 30));
    for (uint32_t i = 0; i < 9; i++) {
        CHECK_NEAR(common_position(&place, i).x, 40 + (1 - (float)(i % 3)) * COMMON_PITCH, dressed);
    }
    common_close(&place);
}

static void it_follows_a_quarry_that_doubles_back_and_then_stops(void) {
    open_with(LAM_FORMATION_WEDGE, 6, 20, 30);
    const float nose = COMMON_PITCH * 4 / 3;
    lam_goal quarry = {LAM_GOAL_PURSUE, .position = {28, 30}, .distance = 4};
    for (uint32_t tick = 0; tick < 30 * COMMON_TICK_RATE; tick++) {
        quarry.velocity = lam_vec2_make(tick < 12 * COMMON_TICK_RATE ? 1.5f : -1.5f, 0);
        quarry.position =
            lam_vec2_advance(quarry.position, quarry.velocity, 1.0f / COMMON_TICK_RATE);
        common_order(&place, place.squad, quarry);
        common_run(&place, 1.0f / COMMON_TICK_RATE);
        if (tick == 11 * COMMON_TICK_RATE || tick == 29 * COMMON_TICK_RATE) {
            const float behind = quarry.position.x - common_center(&place).x;
            CHECK_NEAR(behind * quarry.velocity.x / 1.5f, 4 + nose, 0.5);
        }
    }
    CHECK_INT(place.arrivals, 0);
    quarry.velocity = lam_vec2_make(0, 0);
    common_send(&place, quarry);
    CHECK(common_arrives(&place, 10));
    check_formed(LAM_FORMATION_WEDGE, quarry.position.x + 4, summary().middle.y);
    common_close(&place);
}

static void it_travels_flees_and_wanders_in_shape(void) {
    open_with(LAM_FORMATION_LINE, 5, 40, 30);
    common_send(&place, (lam_goal){LAM_GOAL_TRAVEL, .velocity = east});
    common_run(&place, 4);
    const float was = common_center(&place).x;
    common_run(&place, 4);
    CHECK_NEAR(common_center(&place).x - was, 4, 0.1);
    common_send(&place, (lam_goal){LAM_GOAL_FLEE, .position = {55, 30}, .distance = 20});
    CHECK(common_arrives(&place, 20));
    CHECK_BETWEEN(lam_vec2_length(lam_vec2_subtract(common_center(&place), (lam_vec2){55, 30})),
                  19.7, 24);
    common_send(&place, (lam_goal){LAM_GOAL_WANDER});
    common_run(&place, 5);
    CHECK_BETWEEN(place.walked / 5, 5, 15);
    CHECK_INT(summary().lost, 0);
    common_close(&place);
}

static void every_way_of_running_it_gets_there(void) {
    for (uint32_t round = 0; round < 6; round++) {
        place = (common){.shape = {LAM_FORMATION_WEDGE}, .member_motion.avoid = {LAM_AVOID_CROWD}};
        place.squad_motion.interval = round == 0 ? 0.25f : 0;
        place.member_motion.interval = round == 1 ? 0.1f : 0;
        place.squad_motion.navigate.method = round == 2 ? LAM_NAVIGATE_FIELD : LAM_NAVIGATE_PATH;
        place.world_def.tick_rate = round == 3 ? 10.0f : round == 4 ? 60.0f : 0;
        place.world_def.plane.wrap.x = round == 5 ? 100 : 0;
        common_open(&place);
        common_muster(&place, 6, lam_vec2_make(round == 5 ? 98 : 3, 30));
        common_gap(&place, 12, 36, 2);
        common_go(&place, 26, 30);
        CHECK(common_arrives(&place, 20));
        check_formed(LAM_FORMATION_WEDGE, 26, 30);
        CHECK_BETWEEN(place.wall_overlap, 0, 0.05);
        common_close(&place);
    }
}

static void two_squads_pass_through_each_other(void) {
    open_with(LAM_FORMATION_LINE, 6, 40, 30);
    const lam_agent other = place.squad;
    common_go(&place, 20, 30);
    place.squad = lam_agent_spawn(place.world, place.squad_kind, NULL);
    common_muster(&place, 6, lam_vec2_make(20, 30));
    common_go(&place, 40, 30);
    common_run(&place, 20);
    CHECK(summary().formed && lam_squad_summarize(place.world, other).formed);
    CHECK_NEAR(common_position(&place, 0).x, 20, 1);
    CHECK_NEAR(common_position(&place, 11).x, 40, 1);
    CHECK_BETWEEN(place.body_overlap, 0, 0.05);
    common_close(&place);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_squad_finds_the_gap_narrows_forms_again_and_falls_still),
        TEST(along_a_slanting_wall_members_do_not_waggle),
        TEST(squads_cross_cluttered_ground),
        TEST(the_way_is_wide_enough_for_the_largest),
        TEST(it_goes_as_near_as_it_can_says_so_and_goes_on_when_a_door_opens),
        TEST(it_goes_round_when_a_door_shuts_ahead),
        TEST(with_no_map_a_wall_leaves_it_stuck),
        TEST(a_reflex_takes_a_member_away_and_it_rejoins_in_its_own_slot),
        TEST(the_ranks_open_for_one_whose_slot_is_within_them),
        TEST(members_may_die_leave_and_join_on_the_march),
        TEST(a_drill_changes_its_shape_on_the_march_and_at_the_halt),
        TEST(it_holds_its_shape_from_its_first_goal_until_it_is_dismissed),
        TEST(low_ranks_go_in_front),
        TEST(it_follows_a_quarry_that_doubles_back_and_then_stops),
        TEST(it_travels_flees_and_wanders_in_shape),
        TEST(every_way_of_running_it_gets_there),
        TEST(two_squads_pass_through_each_other),
    };
    return test_run(cases, LAM_COUNT(cases));
}
