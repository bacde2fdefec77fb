#include "stage.h"

#include <lamina/core/detail.h>

static const lam_clip_def clips[] = {
    {"idle"},  {"run", 8}, {"burn"},   {"bank"},
    {"guard"}, {"limp"},   {"flinch"}, {"swing", 4, 0.125f, true},
};

static const lam_animation_row_def rows[] = {
    {"flinch", .gesture = "hurt"},
    {"swing", .gesture = "attack", .finish = true},
    {"guard", .buttons = 6},
    {"bank", .steer = {.below = -0.5f}},
    {"burn", .throttle = {.above = 0.1f}},
    {"limp", .when = "health < 0", .speed = {.above = 1}},
    {"run", .speed = {.above = 6}, .rate = 2},
    {"run", .speed = {.above = 3}},
    {"idle"},
};

static void open_fighter(animation_stage *stage) {
    stage_open_table(stage, clips, LAM_COUNT(clips), rows, LAM_COUNT(rows));
}

static void the_first_row_that_matches_plays_at_once(void) {
    animation_stage stage = {0};
    open_fighter(&stage);
    lam_fact_set_float(stage.world, stage.agent, stage.health, -1);
    CHECK_TEXT(stage_clip_after(&stage, 1), "idle");
    stage_speed(&stage, 4);
    CHECK_TEXT(stage_clip_after(&stage, 1), "limp");
    stage_write(&stage, LAM_SIGNAL_THROTTLE, &(float){1}, sizeof(float));
    CHECK_TEXT(stage_clip_after(&stage, 1), "burn");
    stage_write(&stage, LAM_SIGNAL_STEER, &(float){-1}, sizeof(float));
    stage_write(&stage, LAM_SIGNAL_BUTTONS, &(uint32_t){3}, sizeof(uint32_t));
    CHECK_TEXT(stage_clip_after(&stage, 1), "bank");
    stage_write(&stage, LAM_SIGNAL_BUTTONS, &(uint32_t){7}, sizeof(uint32_t));
    stage_gesture(&stage, "unknown", 0, 0);
    CHECK_TEXT(stage_clip_after(&stage, 1), "guard");
    stage_gesture(&stage, "hurt", 0, 0);
    CHECK_TEXT(stage_clip_after(&stage, 1), "flinch");
    lam_signal_withdraw(stage.world, stage.agent, LAM_SIGNAL_ANIMATE, "game");
    CHECK_TEXT(stage_clip_after(&stage, 1), "guard");
    stage_close(&stage);
}

static void a_speed_that_hovers_at_a_bound_does_not_flicker(void) {
    animation_stage stage = {0};
    open_fighter(&stage);
    stage_speed(&stage, 2.9f);
    CHECK_TEXT(stage_clip_after(&stage, 30), "idle");
    for (int i = 0; i < 10; i++) {
        stage_speed(&stage, i % 2 == 0 ? 3.1f : 2.8f);
        CHECK_TEXT(stage_clip_after(&stage, 30), "run");
    }
    stage_speed(&stage, 2.6f);
    CHECK_TEXT(stage_clip_after(&stage, 6), "run");
    CHECK_TEXT(stage_clip_after(&stage, 1), "idle");
    stage_close(&stage);
}

static void an_expression_that_chatters_does_not_flicker(void) {
    animation_stage stage = {0};
    open_fighter(&stage);
    stage_speed(&stage, 2);
    for (int i = 0; i < 40; i++) {
        lam_fact_set_float(stage.world, stage.agent, stage.health, i % 4 == 0 ? -1.0f : 1.0f);
        CHECK_TEXT(stage_clip_after(&stage, 1), "limp");
    }
    stage_close(&stage);
}

static void a_clip_carries_on_between_two_rows_that_share_it(void) {
    animation_stage stage = {0};
    open_fighter(&stage);
    stage_speed(&stage, 4);
    stage_run(&stage, 16);
    stage_speed(&stage, 7);
    CHECK_NEAR(stage_run(&stage, 9).progress, 0.5 / 0.8, 1e-6);
    stage_close(&stage);
}

static void a_finishing_clip_outlasts_its_gesture_but_yields_to_a_row_above(void) {
    animation_stage stage = {0};
    open_fighter(&stage);
    stage_gesture(&stage, "attack", 0, 2);
    stage_run(&stage, 1);
    stage_gesture(&stage, NULL, 0, 0);
    CHECK_TEXT(stage_clip_after(&stage, 15), "swing");
    CHECK_TEXT(stage_clip_after(&stage, 1), "idle");
    CHECK_TEXT(stage.log, "e");

    stage_gesture(&stage, "attack", 0, 0);
    stage_run(&stage, 5);
    stage_gesture(&stage, "hurt", 0, 0);
    CHECK_TEXT(stage_clip_after(&stage, 1), "flinch");
    CHECK_TEXT(stage.log, "e");
    stage_close(&stage);
}

static void open_tank(animation_stage *stage) {
    const lam_animation_channel_def channels[] = {
        {"legs", &rows[7], 2},
        {"arms", &rows[1], 1},
        {"gun", .turn_rate = 2},
    };
    stage->world_def.plane.wrap = lam_vec2_make(100, 100);
    stage_open(stage, &(lam_animation_def){clips, LAM_COUNT(clips), channels, LAM_COUNT(channels)});
}

static lam_pose pose_of(const animation_stage *stage, const char *channel) {
    return lam_animation_pose(stage->world, stage->agent, channel);
}

static void channels_play_apart(void) {
    animation_stage stage = {0};
    open_tank(&stage);
    stage_speed(&stage, 4);
    stage_run(&stage, 1);
    CHECK_INT(pose_of(&stage, "arms").clip.id, 0);
    stage_gesture(&stage, "attack", 0, 0);
    stage_run(&stage, 17);
    CHECK(lam_name_equal(pose_of(&stage, "legs").clip, lam_name_of("run")));
    CHECK(lam_name_equal(pose_of(&stage, "arms").clip, lam_name_of("swing")));
    CHECK_NEAR(pose_of(&stage, "arms").progress, 0.5, 0);
    stage_close(&stage);
}

static void a_turret_turns_the_short_way_at_its_rate_and_returns_to_the_front(void) {
    animation_stage stage = {0};
    open_tank(&stage);
    lam_agent_set_body(stage.world, stage.agent, &(lam_body){.heading = 3, .radius = 1});
    const lam_aim aim = {.position = {0, 90}};
    stage_write(&stage, LAM_SIGNAL_AIM, LAM_PAYLOAD(aim));
    stage_run(&stage, 32);
    CHECK_NEAR(pose_of(&stage, "gun").angle, 4 - LAM_TAU, 1e-5);
    CHECK_NEAR(pose_of(&stage, "legs").angle, 3, 0);
    CHECK_NEAR(
        lam_fact_get_float(stage.world, stage.agent, lam_fact_find(stage.world, "gun.angle")), 1,
        1e-5);
    stage_run(&stage, 32);
    CHECK_NEAR(pose_of(&stage, "gun").angle, -LAM_PI / 2, 1e-5);
    lam_signal_withdraw(stage.world, stage.agent, LAM_SIGNAL_AIM, "game");
    stage_run(&stage, 64);
    CHECK_NEAR(pose_of(&stage, "gun").angle, 3, 1e-6);
    stage_close(&stage);
}

static bool is_neutral(lam_pose pose, float heading) {
    return pose.clip.id == 0 && pose.frame == 0 && pose.progress == 0 && pose.angle == heading;
}

static void the_pose_is_neutral_without_the_layer_the_channel_or_the_agent(void) {
    animation_stage stage = {0};
    open_tank(&stage);
    const lam_body body = {.heading = 1, .radius = 1};
    lam_agent_set_body(stage.world, stage.agent, &body);
    CHECK(!is_neutral(stage_run(&stage, 3), 1));
    CHECK(is_neutral(pose_of(&stage, "tail"), 1));
    lam_world_switch_layer(stage.world, "animation", false);
    CHECK(is_neutral(pose_of(&stage, "legs"), 1));
    const lam_archetype rock = lam_archetype_create(stage.world, &(lam_archetype_def){"rock"});
    CHECK(is_neutral(
        lam_animation_pose(stage.world, lam_agent_spawn(stage.world, rock, &body), NULL), 1));
    lam_agent_remove(stage.world, stage.agent);
    CHECK(is_neutral(pose_of(&stage, "legs"), 0));
    CHECK(is_neutral(lam_animation_pose(NULL, stage.agent, NULL), 0));
    stage_close(&stage);
}

static void expect_label(void *user, lam_vec2 position, const char *text, lam_color color) {
    (void)position;
    (void)color;
    CHECK_TEXT(text, "legs: idle 0");
    ++*(int *)user;
}

static void each_playing_channel_is_labelled(void) {
    animation_stage stage = {0};
    open_tank(&stage);
    stage_run(&stage, 1);
    int labels = 0;
    lam_agent_draw(stage.world, stage.agent, NULL,
                   &(lam_draw){.text = expect_label, .user = &labels});
    CHECK_INT(labels, 1);
    stage_close(&stage);
}

static void a_stand_in_keeps_its_loop_but_plays_gestures(void) {
    animation_stage stage = {0};
    REQUIRE(stage_create_world(&stage));
    const lam_animation_channel_def body = {"body", rows, LAM_COUNT(rows)};
    const lam_animation_def def = {.clips = clips, LAM_COUNT(clips), .channels = &body, 1};
    const lam_detail_level far = {"far", .paces = &(lam_pace){"animation", .stand_in = true}, 1};
    const lam_archetype_def extra = {"extra", .layers = {lam_animation_use(&def)},
                                     .sources = &(lam_source_def){"game", "animate"}, 1,
                                     .detail = &(lam_detail_def){&far, 1}};
    stage.agent = lam_agent_spawn(stage.world, lam_archetype_create(stage.world, &extra),
                                  &(lam_body){.radius = 1});
    CHECK_TEXT(stage_clip_after(&stage, 1), "idle");
    stage_speed(&stage, 4);
    CHECK_TEXT(stage_clip_after(&stage, 20), "idle");
    stage_gesture(&stage, "hurt", 0, 0);
    CHECK_TEXT(stage_clip_after(&stage, 1), "flinch");
    stage_gesture(&stage, "unknown", 0, 0);
    CHECK_TEXT(stage_clip_after(&stage, 1), "run");
    stage_close(&stage);
}

int main(void) {
    const test_case cases[] = {
        TEST(the_first_row_that_matches_plays_at_once),
        TEST(a_speed_that_hovers_at_a_bound_does_not_flicker),
        TEST(an_expression_that_chatters_does_not_flicker),
        TEST(a_clip_carries_on_between_two_rows_that_share_it),
        TEST(a_finishing_clip_outlasts_its_gesture_but_yields_to_a_row_above),
        TEST(channels_play_apart),
        TEST(a_turret_turns_the_short_way_at_its_rate_and_returns_to_the_front),
        TEST(the_pose_is_neutral_without_the_layer_the_channel_or_the_agent),
        TEST(each_playing_channel_is_labelled),
        TEST(a_stand_in_keeps_its_loop_but_plays_gestures),
    };
    return test_run(cases, LAM_COUNT(cases));
}
