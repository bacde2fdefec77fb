/* Which level of detail an agent is at, and how its layers then run. */
#include "levels.h"

static const lam_pace dozing[] = {{"first", .sleep = true}};

static void each_level_has_its_rate_and_the_load_is_even(void) {
    open_by_distance();
    for (uint32_t i = 0; i < 5 * FAR_TICKS; i++) {
        spawn(20, 0);
    }
    const lam_agent away = spawn(50, 0);
    const lam_agent near = spawn(5, 0);
    for (uint64_t tick = 1; tick <= (uint64_t)2 * FAR_TICKS; tick++) {
        step(1);
        CHECK_INT(lam_world_detail_statistics(world).turns, tick * 2 * (5 + 1));
    }
    const lam_agent far = lam_world_roster(world).agents[7];
    CHECK(is_at(near, "near") && is_at(far, "far") && is_at(away, "away"));
    CHECK_INT(diary_of(near, &second).turns, 2 * FAR_TICKS);
    CHECK_INT(diary_of(near, &second).stand_ins, 0);
    CHECK_INT(diary_of(far, &first).stand_ins, 0);
    CHECK_INT(diary_of(far, &second).stand_ins, 2);
    CHECK_NEAR(diary_of(far, &second).interval, 0.2, 1e-6);
    CHECK_INT(diary_of(away, &first).turns, 0);
    const lam_selection in_full = lam_world_in_full(world, "second");
    uint32_t index = 0;
    CHECK(lam_selection_seek(&in_full, &index) && index == near.index);
}

static void all_are_in_full_until_there_is_a_viewpoint(void) {
    open_with((lam_world_def){0}, by_distance, LAM_COUNT(by_distance));
    const lam_agent agent = spawn(500, 0);
    const lam_agent group = lam_agent_spawn(world, kind, NULL);
    step(TICK_RATE);
    CHECK(is_at(agent, "near"));
    lam_world_set_viewpoints(world, NULL, 0);
    step(TICK_RATE);
    CHECK(is_at(agent, "away") && is_at(group, "near"));
}

static void one_on_the_border_does_not_flicker(void) {
    open_by_distance();
    const lam_agent agent = spawn(10.5f, 0);
    CHECK(is_at(agent, "far"));
    look_from(1, 0);
    step(1);
    CHECK(is_at(agent, "near"));
    look_from(0, 0);
    step(2 * TICK_RATE);
    CHECK(is_at(agent, "near"));
    look_from(-1, 0);
    step(TICK_RATE / 2 - 1);
    CHECK(is_at(agent, "near"));
    step(TICK_RATE / 3);
    CHECK(is_at(agent, "far"));
}

static void time_and_leases_hold_across_any_changes(void) {
    open_by_distance();
    lam_random random = lam_random_make(3, 0);
    const lam_agent agent = spawn(0, 0);
    for (uint32_t tick = 1; tick <= 3000; tick++) {
        if (lam_random_below(&random, 40) == 0) {
            look_from(lam_random_range(&random, 0, 60), 0);
        }
        const bool was_away = is_at(agent, "away");
        const bool was_steering = lam_agent_drive(world, agent).steer == 1;
        step(1);
        const diary notes = diary_of(agent, &second);
        const bool steers = lam_agent_drive(world, agent).steer == 1;
        CHECK_NEAR(notes.seconds, (double)notes.last_tick / TICK_RATE, 2e-3);
        CHECK(!is_at(agent, "near") || notes.last_tick == tick);
        CHECK(steers || !was_steering || was_away || is_at(agent, "away"));
        CHECK(!steers || tick < notes.last_tick + FAR_TICKS);
    }
}

static void a_layers_own_timer_outlasts_a_change(void) {
    open_by_distance();
    const lam_agent agent = spawn(0, 0);
    lam_fact_set_float(world, agent, lam_fact_find(world, "nap"), 3);
    step(1);
    look_from(100, 0);
    step(TICK_RATE);
    CHECK(is_at(agent, "away"));
    look_from(0, 0);
    step(2 * TICK_RATE);
    CHECK_INT(diary_of(agent, &first).turns, 2);
    CHECK_INT(diary_of(agent, &first).last_tick, 1 + 3 * TICK_RATE);
}

static void a_message_runs_the_layers_at_once(void) {
    open_by_distance();
    const lam_agent far = spawn(20, 0);
    const lam_agent away = spawn(90, 0);
    const lam_agent further = spawn(200, 0);
    step(3);
    poke(lam_to_agent(far));
    poke(lam_to_area((lam_vec2){88, 0}, 3));
    step(1);
    CHECK(diary_of(far, &first).letters == 1 && diary_of(far, &second).last_tick == 4);
    CHECK(diary_of(away, &first).letters == 1 && diary_of(away, &second).last_tick == 4);
    CHECK(is_at(far, "far") && is_at(away, "far") && is_at(further, "away"));
    CHECK_INT(lam_agent_wake(world, further, 2), LAM_OK);
    step(2 * TICK_RATE);
    CHECK(is_at(away, "away"));
    CHECK_INT(diary_of(further, &first).turns, 2 * TICK_RATE);
    step(FAR_TICKS);
    CHECK(is_at(further, "away"));
    CHECK_INT(lam_agent_wake(world, further, -1), LAM_INVALID);
}

static void the_games_own_measure_can_put_one_layer_to_sleep(void) {
    const lam_detail_level levels[] = {{"angry", .when = "anger > 1"},
                                       {"calm", .paces = dozing, .pace_count = 1}};
    open_with((lam_world_def){0}, levels, LAM_COUNT(levels));
    const lam_agent agent = spawn(0, 0);
    step(10);
    CHECK(diary_of(agent, &first).turns == 0 && diary_of(agent, &second).turns == 10);
    lam_fact_set_float(world, agent, lam_fact_find(world, "anger"), 2);
    step(1);
    CHECK(is_at(agent, "angry") && diary_of(agent, &first).turns == 1);
    lam_writer text = {0};
    lam_archetype_describe(world, kind, (lam_describe_style)0, &text);
    CHECK_CONTAINS((const char *)text.bytes, "angry, when anger > 1\n    calm\n      first sleeps");
    lam_writer_release(&text);
}

static bool is_in_view(const lam_viewpoint *view, float seconds, lam_vec2 point) {
    const lam_vec2 from = lam_vec2_advance(view->position, view->velocity, seconds);
    const lam_vec2 turn = lam_vec2_from_angle(-view->heading - view->spin * seconds);
    const lam_vec2 seen = lam_vec2_rotate(lam_vec2_subtract(point, from), turn);
    return view->range > 0 ? lam_vec2_length(seen) < view->range &&
                                 fabsf(lam_vec2_angle(seen)) < view->angle / 2
                           : fabsf(seen.x) < view->size.x / 2 && fabsf(seen.y) < view->size.y / 2;
}

static void all_that_a_moving_view_will_show_are_woken(void) {
    lam_random random = lam_random_make(5, 0);
    for (uint32_t round = 0; round < 24; round++) {
        open_with((lam_world_def){0}, by_view, LAM_COUNT(by_view));
        lam_world_set_viewpoints(world, NULL, 0);
        for (uint32_t i = 0; i < 500; i++) {
            const lam_vec2 point = random_point(&random, 200);
            spawn(point.x, point.y);
        }
        lam_viewpoint view = {{100, 100}, lam_random_range(&random, -3, 3), .size = {50, 20}};
        if (round % 2 == 0) {
            view = (lam_viewpoint){view.position, view.heading, .range = 40,
                                   .angle = lam_random_range(&random, 0.5f, 5)};
        }
        view.velocity = round % 3 > 0 ? random_point(&random, 50) : view.velocity;
        view.spin = round % 3 > 1 ? lam_random_range(&random, -2, 2) : 0;
        view.lead = 0.5f;
        lam_world_set_viewpoints(world, &view, 1);
        step(1);
        const lam_roster roster = lam_world_roster(world);
        uint32_t shown = 0;
        for (uint32_t i = 0; i < roster.count; i++) {
            bool is_shown = false;
            for (uint32_t tenth = 0; tenth <= 5; tenth++) {
                is_shown |= is_in_view(&view, (float)tenth / 10, roster.bodies[i].position);
            }
            shown += is_shown;
            CHECK(!is_shown || is_at(roster.agents[i], "near"));
        }
        CHECK(roster.count - lam_world_detail_statistics(world).dormant < 3 * shown + 20);
    }
}

static void a_view_reaches_across_a_seam(void) {
    open_with((lam_world_def){.plane.wrap = {100, 100}}, by_view, LAM_COUNT(by_view));
    lam_world_set_viewpoints(world, NULL, 0);
    const lam_agent far_ahead = spawn(50, 50);
    const lam_agent behind = spawn(70, 50);
    lam_world_set_viewpoints(world, &(lam_viewpoint){{80, 50}, .range = 75, .angle = 0.2f}, 1);
    step(1);
    CHECK(is_at(far_ahead, "near") && is_at(behind, "away"));
}

static void conditions_can_read_the_level(void) {
    const lam_detail_level levels[] = {
        {"angry", .when = "anger > 2 or detail.level == 'angry' and anger > 1"}, {"calm"}};
    open_with((lam_world_def){0}, levels, LAM_COUNT(levels));
    const lam_agent agent = spawn(0, 0);
    const float angers[] = {1.5f, 3, 1.5f, 0};
    for (uint32_t i = 0; i < LAM_COUNT(angers); i++) {
        lam_fact_set_float(world, agent, lam_fact_find(world, "anger"), angers[i]);
        step(TICK_RATE);
        CHECK_TEXT(lam_agent_level(world, agent), i == 1 || i == 2 ? "angry" : "calm");
    }
}

static void queries_find_the_dormant_across_seams(void) {
    const lam_plane plane = {.wrap = {300, 300}};
    lam_random random = open_crowded((lam_world_def){.plane = plane}, 300);
    for (uint32_t tick = 0; tick < 600; tick++) {
        stir(&random, 300);
        const lam_spatial_filter around = {random_point(&random, 300), tick % 9 == 0 ? 160 : 25};
        const lam_roster roster = lam_world_roster(world);
        uint32_t expected = 0;
        for (uint32_t i = 0; i < roster.count; i++) {
            const float distance =
                lam_plane_distance(&plane, around.center, roster.bodies[i].position);
            expected += !lam_agent_is_null(roster.agents[i]) &&
                        distance <= around.radius + roster.bodies[i].radius;
        }
        CHECK_INT(lam_world_query(world, &around, NULL, 0), expected);
    }
    CHECK(lam_world_detail_statistics(world).dormant > 200);
}

static bool count_item(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    (void)item;
    (void)offset;
    ++*(uint64_t *)context;
    return true;
}

static uint64_t work_beside(uint32_t sleepers) {
    open_by_distance();
    lam_random random = lam_random_make(9, 0);
    for (uint32_t i = 0; i < 100 + sleepers; i++) {
        const lam_vec2 point = random_point(&random, 1000);
        spawn(i % (1 + sleepers / 100) == 0 ? 0 : 50 + point.x, point.x * 1e-3f);
    }
    step(12 * FAR_TICKS);
    const lam_detail_statistics done = lam_world_detail_statistics(world);
    CHECK_INT(done.dormant, sleepers);
    uint64_t indexed = 0;
    lam_world_query(world, &(lam_spatial_filter){0}, NULL, 0);
    lam_spatial_query(lam_world_index(world), &(lam_spatial_filter){.radius = 1e6f}, count_item,
                      &indexed);
    return done.turns + done.reviews + indexed;
}

static void sleepers_add_no_work(void) {
    CHECK_INT(work_beside(10000), work_beside(0));
}

int main(void) {
    const test_case cases[] = {
        TEST(each_level_has_its_rate_and_the_load_is_even),
        TEST(all_are_in_full_until_there_is_a_viewpoint),
        TEST(one_on_the_border_does_not_flicker),
        TEST(time_and_leases_hold_across_any_changes),
        TEST(a_layers_own_timer_outlasts_a_change),
        TEST(a_message_runs_the_layers_at_once),
        TEST(the_games_own_measure_can_put_one_layer_to_sleep),
        TEST(all_that_a_moving_view_will_show_are_woken),
        TEST(a_view_reaches_across_a_seam),
        TEST(conditions_can_read_the_level),
        TEST(queries_find_the_dormant_across_seams),
        TEST(sleepers_add_no_work),
    };
    const int status = test_run(cases, LAM_COUNT(cases));
    lam_world_destroy(world);
    return status;
}
