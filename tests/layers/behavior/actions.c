/* The built-in actions, but for "fire", and a game's own. */
#include "scene.h"

#include <stdio.h>

static void post_to_agent(scene *stage, lam_topic topic, const void *payload, size_t size) {
    CHECK(lam_bus_post(stage->world, &(lam_post){topic, lam_to_agent(stage->agent), payload, size})
              .id);
}

static void each_moving_action_sets_its_goal_from_what_is_believed(void) {
    const struct {
        const char *action;
        lam_goal_kind kind;
    } kinds[] = {
        {"seek", LAM_GOAL_SEEK},     {"flee", LAM_GOAL_FLEE},   {"go", LAM_GOAL_ARRIVE},
        {"pursue", LAM_GOAL_PURSUE}, {"evade", LAM_GOAL_EVADE}, {"intercept", LAM_GOAL_INTERCEPT},
        {"wander", LAM_GOAL_WANDER}, {"dodge", LAM_GOAL_DODGE}, {"stop", LAM_GOAL_STOP}};
    for (uint32_t i = 0; i < LAM_COUNT(kinds); i++) {
        const lam_entry_def entries[] = {
            {"move", NULL, kinds[i].action, "enemy", &(lam_move_def){.pace = 0.5f}}};
        scene stage;
        SCENE_START(&stage, entries);
        scene_show(&stage, (lam_percept){false, true, {7, 1}, {10, 20}, {1, 2}});
        scene_run(&stage, 1);
        lam_goal goal;
        scene_mover(&stage, &goal);
        CHECK_INT(goal.kind, kinds[i].kind);
        CHECK(goal.kind == LAM_GOAL_STOP || (goal.position.y == 20 && goal.velocity.y == 2 &&
                                             goal.target.index == 7 && goal.pace == 0.5f));
        lam_world_destroy(stage.world);
    }
}

static void arriving_across_the_wrap_is_posted_once_and_keeps_the_channel(void) {
    const lam_entry_def entries[] = {{"return", NULL, "go", "home"}, {"roam", NULL, "probe"}};
    scene stage;
    REQUIRE(scene_open(&stage, &(lam_world_def){.plane.wrap = {100, 100}}) &&
            scene_cast(&stage, &(lam_behavior_def){entries, 2}));
    lam_fact_set_vec2(stage.world, stage.agent, lam_fact_find(stage.world, "home"),
                      (lam_vec2){99.8f, 50});
    scene_run(&stage, 3);
    CHECK_TEXT(scene_mover(&stage, NULL), "return");
    scene_place(&stage, (lam_vec2){0.3f, 50}, 0);
    CHECK_TEXT(scene_run(&stage, 30), "");
    CHECK_TEXT(scene_results(&stage), "return:succeeded ");
    CHECK_TEXT(scene_mover(&stage, NULL), "");
    lam_world_destroy(stage.world);
}

static void going_waits_for_motions_word_unless_none_will_come(void) {
    enum {
        TOLD,
        AT_REST,
        TARGET_MOVES,
        ENDINGS
    };
    const lam_entry_def entries[] = {{"walk", NULL, "go", "enemy", .once = true}};
    for (uint32_t ending = 0; ending < ENDINGS; ending++) {
        scene stage;
        REQUIRE(scene_open(&stage, NULL) && lam_fact_declare(stage.world, "arrived", LAM_BOOL).id &&
                scene_cast(&stage, &(lam_behavior_def){entries, 1}));
        lam_percept enemy = {true, true, .position = {10, 0}};
        scene_show(&stage, enemy);
        scene_run(&stage, 1);
        stage.body.velocity.x = 1;
        scene_place(&stage, (lam_vec2){9.5f, 0}, 0);
        scene_run(&stage, 5);
        CHECK_TEXT(scene_results(&stage), "");
        scene_set(&stage, "arrived", ending == TOLD);
        stage.body.velocity.x = ending == AT_REST ? 0 : 1;
        scene_place(&stage, stage.body.position, 0);
        enemy.velocity.x = ending == TARGET_MOVES ? 1 : 0;
        scene_show(&stage, enemy);
        scene_run(&stage, 2);
        CHECK_TEXT(scene_results(&stage), "walk:succeeded ");
        lam_world_destroy(stage.world);
    }
}

static void seeking_and_fleeing_end_at_their_distance(void) {
    const lam_move_def five = {.distance = 5};
    const lam_entry_def entries[] = {{"close", NULL, "seek", "home", &five, .once = true},
                                     {"leave", NULL, "flee", "home", &five, .once = true}};
    scene stage;
    SCENE_START(&stage, entries);
    const float places[] = {5.1f, 4.9f, 5.1f};
    const char *const results[] = {"", "close:succeeded ", "leave:succeeded "};
    for (uint32_t i = 0; i < 3; i++) {
        scene_place(&stage, (lam_vec2){places[i], 0}, 0);
        scene_run(&stage, 3);
        CHECK_TEXT(scene_results(&stage), results[i]);
    }
    lam_world_destroy(stage.world);
}

static void going_fails_when_its_own_goal_is_stuck(void) {
    const lam_entry_def entries[] = {{"walk", NULL, "go", .point = &(lam_vec2){9, 9}}};
    scene stage;
    SCENE_START(&stage, entries);
    scene_run(&stage, 1);
    lam_event stuck = {lam_name_of("other")};
    post_to_agent(&stage, LAM_TOPIC_STUCK, LAM_PAYLOAD(stuck));
    scene_run(&stage, 2);
    CHECK_TEXT(scene_results(&stage), "");
    stuck.name = lam_name_of("walk");
    post_to_agent(&stage, LAM_TOPIC_STUCK, LAM_PAYLOAD(stuck));
    scene_run(&stage, 60);
    CHECK_TEXT(scene_results(&stage), "walk:failed ");
    CHECK_TEXT(scene_mover(&stage, NULL), "walk");
    lam_world_destroy(stage.world);
}

static void a_place_out_of_reach_fails_a_go_and_is_passed_over_by_a_patrol(void) {
    const lam_vec2 route[] = {{10, 0}, {20, 0}};
    const lam_entry_def entries[] = {{"walk", NULL, "go", .point = route, .once = true},
                                     {"rounds", NULL, "patrol", NULL, &(lam_patrol_def){route, 2}}};
    scene stage;
    REQUIRE(scene_open(&stage, NULL) && lam_fact_declare(stage.world, "unreachable", LAM_BOOL).id &&
            scene_cast(&stage, &(lam_behavior_def){entries, 2}));
    lam_goal goal;
    for (uint32_t i = 0; i < 2; i++) {
        scene_run(&stage, 1);
        const lam_event event = {lam_name_of(entries[i].name)};
        scene_set(&stage, "unreachable", true);
        post_to_agent(&stage, LAM_TOPIC_UNREACHABLE, LAM_PAYLOAD(event));
        scene_run(&stage, 3);
        CHECK_TEXT(scene_mover(&stage, &goal), entries[i].name);
        CHECK_INT(goal.kind, LAM_GOAL_STOP);
        scene_set(&stage, "unreachable", false);
        scene_run(&stage, 2);
    }
    CHECK_TEXT(scene_results(&stage), "walk:failed ");
    scene_mover(&stage, &goal);
    CHECK_INT(goal.position.x, 20);
    lam_world_destroy(stage.world);
}

static void arriving_at_the_edge_of_a_crowd_counts_until_the_agent_is_pushed_off(void) {
    const lam_vec2 route[] = {{10, 0}, {20, 0}};
    const lam_entry_def entries[] = {{"walk", "not a", "go", .point = route},
                                     {"rounds", NULL, "patrol", NULL, &(lam_patrol_def){route, 2}}};
    scene stage;
    SCENE_START(&stage, entries);
    scene_run(&stage, 1);
    lam_event event = {lam_name_of("walk")};
    post_to_agent(&stage, LAM_TOPIC_ARRIVED, LAM_PAYLOAD(event));
    scene_run(&stage, 30);
    CHECK_TEXT(scene_results(&stage), "walk:succeeded ");
    CHECK_TEXT(scene_mover(&stage, NULL), "");
    scene_place(&stage, (lam_vec2){-2, 0}, 0);
    scene_run(&stage, 1);
    CHECK_TEXT(scene_mover(&stage, NULL), "");
    scene_place(&stage, (lam_vec2){-4, 0}, 0);
    scene_run(&stage, 1);
    CHECK_TEXT(scene_mover(&stage, NULL), "walk");

    scene_set(&stage, "a", true);
    scene_run(&stage, 1);
    event.name = lam_name_of("rounds");
    post_to_agent(&stage, LAM_TOPIC_ARRIVED, LAM_PAYLOAD(event));
    scene_run(&stage, 2);
    lam_goal goal;
    scene_mover(&stage, &goal);
    CHECK_INT(goal.position.x, 20);
    lam_world_destroy(stage.world);
}

static void a_patrol_loops_or_turns_round_and_pauses_at_each_point(void) {
    for (uint32_t turns = 0; turns < 2; turns++) {
        lam_vec2 route[] = {{10, 0}, {20, 0}, {30, 0}};
        const lam_patrol_def rounds = {route, 3, .pause = 0.5f, .laps = 2, .back_and_forth = turns};
        const lam_entry_def entries[] = {{"rounds", NULL, "patrol", NULL, &rounds, .once = true}};
        scene stage;
        SCENE_START(&stage, entries);
        route[1].x = 0;
        char visited[16] = "";
        uint32_t count = 0;
        scene_run(&stage, 1);
        for (lam_goal goal; *scene_mover(&stage, &goal) && count < 15; scene_run(&stage, 1)) {
            visited[count++] = (char)('0' + (int)goal.position.x / 10);
            scene_place(&stage, goal.position, 0);
            scene_run(&stage, 30);
            scene_mover(&stage, &goal);
            CHECK(goal.position.x == stage.body.position.x);
        }
        CHECK_TEXT(visited, turns ? "1232123" : "123123");
        CHECK_TEXT(scene_results(&stage), "rounds:succeeded ");
        lam_world_destroy(stage.world);
    }
}

static void agents_of_one_kind_patrol_along_their_own_itineraries(void) {
    const lam_vec2 points[LAM_ITINERARY_POINTS + 1] = {{10, 0}, {20, 0}, {30, 0}, {40, 0}};
    const lam_entry_def entry = {"rounds", NULL, "patrol", NULL,
                                 &(lam_patrol_def){.along = "beat"}};
    scene stage;
    REQUIRE(scene_open(&stage, NULL));
    lam_world *world = stage.world;
    const lam_fact beat = lam_fact_declare_structs(world, "beat", lam_itinerary_table(), 1);
    REQUIRE(scene_cast(&stage, &(lam_behavior_def){&entry, 1}));
    const lam_agent agents[] = {stage.agent, lam_agent_spawn(world, stage.archetype, &stage.body)};
    CHECK_INT(lam_fact_set_itinerary(world, agents[0], beat, points, 2), LAM_OK);
    CHECK_INT(lam_fact_set_itinerary(world, agents[1], beat, points + 2, 2), LAM_OK);
    lam_goal goal;
    for (uint32_t i = 0; i < 2; i++) {
        stage.agent = agents[i];
        for (uint32_t stop = 0; stop < 3; stop++) {
            scene_run(&stage, 2);
            scene_mover(&stage, &goal);
            CHECK_INT(goal.position.x, points[2 * i + stop % 2].x);
            scene_place(&stage, goal.position, 0);
        }
    }
    CHECK(lam_fact_set_itinerary(world, stage.agent, beat, points, LAM_COUNT(points)) != LAM_OK);
    CHECK_INT(lam_fact_set_itinerary(world, stage.agent, beat, NULL, 0), LAM_OK);
    scene_run(&stage, 1);
    CHECK_TEXT(scene_results(&stage), "rounds:failed ");
    lam_world_destroy(world);
}

static void a_patrol_that_is_drawn_away_from_a_pause_goes_back_to_that_point(void) {
    const lam_vec2 route[] = {{0, 0}, {20, 0}};
    const lam_entry_def entries[] = {{"alarm", "a", "stop"},
                                     {"rounds", NULL, "patrol", NULL,
                                      &(lam_patrol_def){route, 2, .pause = 0.5f}, .resume = true}};
    scene stage;
    SCENE_START(&stage, entries);
    scene_run(&stage, 10);
    scene_set(&stage, "a", true);
    scene_run(&stage, 1);
    scene_place(&stage, (lam_vec2){0, 9}, 0);
    scene_set(&stage, "a", false);
    scene_run(&stage, 60);
    lam_goal goal;
    CHECK_TEXT(scene_mover(&stage, &goal), "rounds");
    CHECK_INT(goal.position.x, 0);
    lam_world_destroy(stage.world);
}

static void a_patrol_passes_over_a_point_that_it_cannot_reach(void) {
    const lam_vec2 route[] = {{10, 0}, {20, 0}};
    const lam_entry_def entries[] = {{"rounds", NULL, "patrol", NULL, &(lam_patrol_def){route, 2}}};
    scene stage;
    SCENE_START(&stage, entries);
    scene_run(&stage, 1);
    const lam_event stuck = {lam_name_of("rounds")};
    post_to_agent(&stage, LAM_TOPIC_STUCK, LAM_PAYLOAD(stuck));
    scene_run(&stage, 4);
    lam_goal goal;
    scene_mover(&stage, &goal);
    CHECK_INT(goal.position.x, 20);
    lam_world_destroy(stage.world);
}

static void a_sequence_faces_waits_acts_and_plays_until_its_cue(void) {
    const lam_step_def steps[] = {{"face", .settings = &(lam_face_def){0.1f}},
                                  {"wait", .settings = &(lam_wait_def){0.25f}},
                                  {"act", .settings = &(lam_act_def){"knock", 3}},
                                  {"play", .settings = &(lam_play_def){"bow", .until = "end"}}};
    const lam_entry_def entries[] = {
        {"visit", .point = &(lam_vec2){0, 5}, .steps = steps, 4, .once = true}};
    scene stage;
    SCENE_START(&stage, entries);
    scene_run(&stage, 9);
    lam_aim aim;
    lam_signal_read(stage.world, stage.agent, LAM_SIGNAL_AIM, LAM_PAYLOAD(aim));
    CHECK_INT(aim.position.y, 5);
    scene_place(&stage, (lam_vec2){0, 0}, LAM_PI / 2 - LAM_TAU);
    scene_run(&stage, 15);
    lam_act act;
    CHECK(!lam_world_next_act(stage.world, &act));
    scene_run(&stage, 1);
    REQUIRE(lam_world_next_act(stage.world, &act));
    CHECK(lam_name_equal(act.name, lam_name_of("knock")) && act.amount == 3);
    CHECK(lam_agent_equal(act.agent, stage.agent) && act.direction.y == 1);

    lam_cue cue = {lam_name_of("end"), .gesture = lam_name_of("wave")};
    post_to_agent(&stage, LAM_TOPIC_CUE, LAM_PAYLOAD(cue));
    scene_run(&stage, 5);
    lam_gesture gesture;
    lam_signal_read(stage.world, stage.agent, LAM_SIGNAL_ANIMATE, LAM_PAYLOAD(gesture));
    CHECK(lam_name_equal(gesture.name, lam_name_of("bow")) && gesture.rate == 1);
    cue.gesture = gesture.name;
    cue.take = gesture.take;
    post_to_agent(&stage, LAM_TOPIC_CUE, LAM_PAYLOAD(cue));
    scene_run(&stage, 1);
    CHECK_TEXT(scene_results(&stage), "visit:succeeded ");
    CHECK(!lam_world_next_act(stage.world, &act));
    lam_world_destroy(stage.world);
}

static void a_spread_varies_a_wait_within_its_bounds(void) {
    const lam_entry_def entries[] = {{"rest", NULL, "wait", NULL, &(lam_wait_def){0.5f, 0.5f}}};
    scene stage;
    SCENE_START(&stage, entries);
    float shortest = 99;
    float longest = 0;
    for (uint32_t i = 0; i < 6000; i++) {
        const float waited = scene_entry(&stage, "rest").seconds + 1.0f / 60;
        scene_run(&stage, 1);
        if (*scene_results(&stage)) {
            shortest = lam_min(shortest, waited);
            longest = lam_max(longest, waited);
        }
    }
    CHECK_BETWEEN(shortest, 0.49, 0.6);
    CHECK_BETWEEN(longest, 0.9, 1.01);
    lam_world_destroy(stage.world);
}

static void a_member_can_target_its_groups_percept(void) {
    scene stage;
    REQUIRE(scene_open(&stage, NULL));
    lam_world *world = stage.world;
    const lam_agent squad =
        lam_agent_spawn(world, lam_archetype_create(world, &(lam_archetype_def){"squad"}), NULL);
    const lam_entry_def entries[] = {{"help", "group.enemy.visible", "seek", "group.enemy"},
                                     {"rally", NULL, "seek", "group.home"}};
    REQUIRE(scene_cast(&stage, &(lam_behavior_def){entries, 2}));
    lam_agent_join(world, stage.agent, squad);
    lam_fact_set_vec2(world, squad, lam_fact_find(world, "home"), (lam_vec2){3, 0});
    scene_run(&stage, 1);
    lam_goal goal;
    CHECK_TEXT(scene_mover(&stage, &goal), "rally");
    CHECK_INT(goal.position.x, 3);
    const lam_percept seen = {true, true, .position = {8, 0}};
    lam_fact_set(world, squad, lam_fact_find(world, "enemy"), lam_percept_table(), &seen, 1);
    scene_run(&stage, 1);
    CHECK_TEXT(scene_mover(&stage, &goal), "help");
    CHECK_INT(goal.position.x, 8);
    lam_world_destroy(world);
}

/* An action that counts sounds in a fact, and holds the count down as buttons. */
typedef struct listening_plan {
    lam_own_slot heard;
    lam_source buttons;
} listening_plan;

static void declare_listening(lam_builder *builder, const lam_action_setup *setup) {
    listening_plan *plan = setup->plan;
    plan->heard = lam_builder_fact(builder, "heard", lam_type_table(LAM_INT), 1);
    plan->buttons = lam_action_source(builder, setup, LAM_SIGNAL_BUTTONS);
    lam_action_listen(builder, setup, LAM_TOPIC_SOUND);
}

static void count_sound(lam_self *self, const lam_activity *activity, const lam_message *message) {
    const listening_plan *plan = activity->plan;
    *(int32_t *)lam_self_edit(self, plan->heard) += message->topic.id == LAM_TOPIC_SOUND.id;
}

static lam_result press_buttons(lam_self *self, const lam_activity *activity) {
    const listening_plan *plan = activity->plan;
    lam_self_write(self, plan->buttons,
                   &(lam_write){lam_self_edit(self, plan->heard), sizeof(uint32_t), .hold = 9});
    return LAM_RESULT_RUNNING;
}

static void an_actions_subscription_and_signals_end_when_it_stops(void) {
    const lam_action_def listening = {"listen", .plan_size = sizeof(listening_plan),
                                      .declare = declare_listening, .update = press_buttons,
                                      .hear = count_sound};
    const lam_entry_def entries[] = {{"alert", "a and heard < 9", "listen"}};
    scene stage;
    REQUIRE(scene_open(&stage, NULL) && lam_action_register(stage.world, &listening) == LAM_OK &&
            scene_cast(&stage, &(lam_behavior_def){entries, 1}));
    for (uint32_t round = 0; round < 3; round++) {
        const bool on = round == 1;
        scene_set(&stage, "a", on);
        scene_run(&stage, 1);
        const lam_sound sound = {0};
        lam_bus_post(stage.world, &(lam_post){LAM_TOPIC_SOUND, lam_to_agent(stage.agent),
                                              LAM_PAYLOAD(sound), .receipt = true});
        scene_run(&stage, 2);
        lam_message receipt;
        REQUIRE(lam_bus_next(stage.world, LAM_TOPIC_RECEIPT, &receipt));
        CHECK_INT(((const lam_receipt *)receipt.payload)->outcome,
                  on ? LAM_RECEIPT_DELIVERED : LAM_RECEIPT_UNHEARD);
        CHECK_INT(lam_agent_drive(stage.world, stage.agent).buttons, on);
    }
    lam_world_destroy(stage.world);
}

static void an_action_that_returns_nonsense_fails_the_layer_and_is_named(void) {
    const lam_entry_def entries[] = {
        {"odd", NULL, "probe", .settings = &(probe_def){2, LAM_RESULT_PREEMPTED}}};
    scene stage;
    SCENE_START(&stage, entries);
    scene_run(&stage, 1);
    CHECK_INT(lam_world_step(stage.world), LAM_FAILED);
    CHECK_CONTAINS(lam_world_error(stage.world)->message, "'probe' of entry 'odd'");
    CHECK_TEXT(stage.log, "+odd -odd:failed ");
    scene_run(&stage, 1);
    CHECK_TEXT(scene_mover(&stage, NULL), "");
    CHECK_INT(lam_action_register(stage.world, &(lam_action_def){"idle"}), LAM_INVALID);
    lam_world_destroy(stage.world);
}

static void declare_ammo(lam_builder *builder, const lam_action_setup *setup) {
    lam_action_variables(builder, &(lam_variable_def){"ammo", 2}, 1);
    (void)setup;
}

static void bind_ammo(lam_builder *builder, const lam_action_setup *setup) {
    ((lam_own_slot *)setup->plan)->slot =
        lam_builder_bind(builder, "ammo", lam_type_table(LAM_FLOAT));
}

static lam_result spend_ammo(lam_self *self, const lam_activity *activity) {
    *(float *)lam_self_edit(self, *(const lam_own_slot *)activity->plan) -= 1;
    return LAM_RESULT_RUNNING;
}

static void an_actions_facts_get_their_first_values_once_and_before_it_runs(void) {
    const lam_action_def spending = {"spend", .plan_size = sizeof(lam_own_slot),
                                     .declare = declare_ammo, .bind = bind_ammo,
                                     .update = spend_ammo};
    const lam_entry_def entries[] = {{"shoot", "ammo > 0", "spend"}};
    scene stage;
    REQUIRE(scene_open(&stage, NULL) && lam_action_register(stage.world, &spending) == LAM_OK &&
            scene_cast(&stage, &(lam_behavior_def){entries, 1}));
    const lam_fact ammo = lam_fact_find(stage.world, "ammo");
    for (uint32_t tick = 1; tick <= 4; tick++) {
        scene_run(&stage, 1);
        CHECK_NEAR(lam_fact_get_float(stage.world, stage.agent, ammo), tick == 1, 0);
    }
    lam_world_destroy(stage.world);
}

static void keep_text(void *user, lam_vec2 position, const char *text, lam_color color) {
    (void)position;
    (void)color;
    snprintf(((scene *)user)->log, sizeof((scene *)user)->log, "%s", text);
}

static void drawing_names_the_running_entries(void) {
    const lam_vec2 route[] = {{10, 0}, {20, 0}};
    const lam_entry_def entries[] = {{"watch", NULL, "face", "home"},
                                     {"rounds", NULL, "patrol", NULL, &(lam_patrol_def){route, 2}},
                                     {"roam", NULL, "wander"}};
    scene stage;
    SCENE_START(&stage, entries);
    scene_run(&stage, 1);
    lam_agent_draw(stage.world, stage.agent, "behavior",
                   &(lam_draw){.text = keep_text, .user = &stage});
    CHECK_TEXT(stage.log, "watch + rounds");
    lam_world_destroy(stage.world);
}

int main(void) {
    const test_case cases[] = {
        TEST(each_moving_action_sets_its_goal_from_what_is_believed),
        TEST(arriving_across_the_wrap_is_posted_once_and_keeps_the_channel),
        TEST(going_waits_for_motions_word_unless_none_will_come),
        TEST(seeking_and_fleeing_end_at_their_distance),
        TEST(going_fails_when_its_own_goal_is_stuck),
        TEST(a_place_out_of_reach_fails_a_go_and_is_passed_over_by_a_patrol),
        TEST(arriving_at_the_edge_of_a_crowd_counts_until_the_agent_is_pushed_off),
        TEST(a_patrol_loops_or_turns_round_and_pauses_at_each_point),
        TEST(agents_of_one_kind_patrol_along_their_own_itineraries),
        TEST(a_patrol_that_is_drawn_away_from_a_pause_goes_back_to_that_point),
        TEST(a_patrol_passes_over_a_point_that_it_cannot_reach),
        TEST(a_sequence_faces_waits_acts_and_plays_until_its_cue),
        TEST(a_spread_varies_a_wait_within_its_bounds),
        TEST(a_member_can_target_its_groups_percept),
        TEST(an_actions_subscription_and_signals_end_when_it_stops),
        TEST(an_action_that_returns_nonsense_fails_the_layer_and_is_named),
        TEST(an_actions_facts_get_their_first_values_once_and_before_it_runs),
        TEST(drawing_names_the_running_entries),
    };
    return test_run(cases, LAM_COUNT(cases));
}
