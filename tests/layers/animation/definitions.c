#include "stage.h"
#include "support/heap.h"

#include <lamina/core/describe.h>

static const lam_clip_mark_def step = {"step", 1};
static const lam_clip_def walk = {"walk", 2, .marks = &step, .mark_count = 1};
static const lam_animation_row_def walking = {"walk", "go", "health < 1"};
static const lam_animation_channel_def legs = {"legs", &walking, 1, .turn_rate = 1};
static const lam_animation_def good = {&walk, 1, &legs, 1};

static void check_refused(lam_animation_def def, const char *fault) {
    animation_stage stage = {0};
    REQUIRE(stage_create_world(&stage));
    CHECK(!stage_spawn(&stage, &def));
    CHECK_CONTAINS(lam_world_error(stage.world)->message, fault);
    CHECK(stage_spawn(&stage, &good));
    stage_close(&stage);
}

static void check_clip(lam_clip_def clip, const char *fault) {
    check_refused((lam_animation_def){&clip, 1, &legs, 1}, fault);
}

static void check_channel(lam_animation_channel_def channel, const char *fault) {
    check_refused((lam_animation_def){&walk, 1, &channel, 1}, fault);
}

static void check_row(lam_animation_row_def row, const char *fault) {
    check_channel((lam_animation_channel_def){"legs", &row, 1}, fault);
}

static void a_bad_clip_is_named(void) {
    check_clip((lam_clip_def){0}, "clip 0 needs a name");
    check_clip((lam_clip_def){"walk", .frame_seconds = -1}, "frame_seconds");
    check_clip((lam_clip_def){"walk", 1, .durations = &(float){NAN}}, "durations is nan");
    check_clip((lam_clip_def){"walk", .durations = (float[]){1, 2}}, "frame_count is 0");
    check_clip((lam_clip_def){"walk", LAM_MAX_CLIP_FRAMES + 1}, "too many");
    check_clip((lam_clip_def){"walk", .marks = &step, .mark_count = 1}, "'step' is on frame 1");
    check_clip((lam_clip_def){"walk", .marks = &(lam_clip_mark_def){0}, .mark_count = 1}, "mark 0");
    check_clip((lam_clip_def){"walk", .mark_count = 1}, "mark_count is 1, but its list is NULL");
    check_refused((lam_animation_def){(lam_clip_def[]){walk, walk}, 2}, "two of that name");
}

static void a_bad_channel_is_named(void) {
    check_channel((lam_animation_channel_def){0}, "channel 0 needs a name");
    check_channel((lam_animation_channel_def){"legs", &walking}, "row_count is 0");
    check_channel((lam_animation_channel_def){"legs", &walking, LAM_MAX_ANIMATION_ROWS + 1},
                  "too many");
    check_channel((lam_animation_channel_def){"legs", .turn_rate = -1}, "turn_rate");
    check_channel((lam_animation_channel_def){"legs", &walking, 1, .margin = 2}, "margin");
    check_refused((lam_animation_def){&walk, 1, (lam_animation_channel_def[]){legs, legs}, 2},
                  "two of that name");
}

static void a_bad_row_is_named(void) {
    check_row((lam_animation_row_def){0}, "row 0 of channel 'legs'");
    check_row((lam_animation_row_def){"wakl"}, "did you mean 'walk'");
    check_row((lam_animation_row_def){"walk", .when = "helth < 1"}, "helth");
    check_row((lam_animation_row_def){"walk", .speed = {3, 2}}, "both above 3 and below 2");
    check_row((lam_animation_row_def){"walk", .steer = {NAN}}, "steer");
    check_row((lam_animation_row_def){"walk", .throttle = {50}}, "from -1 to 1");
    check_row((lam_animation_row_def){"walk", .speed = {0, -2}}, "speed is -2");
    check_row((lam_animation_row_def){"walk", .rate = -1}, "rate");
    check_row((lam_animation_row_def){"walk", .finish = true}, "cannot `finish`");
}

static void a_bad_mark_or_window_is_named(void) {
    check_clip((lam_clip_def){"walk", 2, .marks = &(lam_clip_mark_def){"step", 1, 0.5f}, 1},
               "give one");
    check_clip((lam_clip_def){"walk", .marks = &(lam_clip_mark_def){"step", 0, 50}, 1},
               "share is 50");
    check_clip((lam_clip_def){"walk", .windows = &(lam_clip_window_def){0}, 1},
               "window 0 needs a name");
    check_clip((lam_clip_def){"walk", 4, .windows = &(lam_clip_window_def){"hurt", 2, 2}, 1},
               "shut after");
    check_clip((lam_clip_def){"walk", 4, .windows = &(lam_clip_window_def){"hurt", 2, 5}, 1},
               "frame 5");
    check_clip((lam_clip_def){"walk", .windows = &(lam_clip_window_def){"committed"}, 1},
               "layer's own");
    check_clip((lam_clip_def){"walk", .committed = true}, "never give way");
    check_clip((lam_clip_def){"walk", .tag = "walk"}, "needs a `sheet`");
}

static void a_bad_choice_or_transition_is_named(void) {
    const lam_animation_choice_def choice = {"walk"};
    check_row((lam_animation_row_def){"walk", .choices = &choice, 1}, "not both");
    check_row((lam_animation_row_def){.choice_count = 1},
              "choice_count is 1, but its list is NULL");
    check_row((lam_animation_row_def){.choices = &(lam_animation_choice_def){"walk", -1}, 1},
              "weight");
    check_row((lam_animation_row_def){"walk", .fidgets = &(lam_animation_choice_def){"yawn"}, 1},
              "no clip 'yawn'");
    check_row((lam_animation_row_def){"walk", .chance = 30}, "chance is 30");
    check_row((lam_animation_row_def){"walk", .direction = {180}}, "direction is 180");
    check_row((lam_animation_row_def){"walk", .skill = {NAN}}, "skill");
    check_row((lam_animation_row_def){"walk", .behavior = "flee"}, "no behavior layer");
    check_row((lam_animation_row_def){"walk", .fit = "health"}, "cannot `fit`");
    check_row((lam_animation_row_def){"walk", .stretch = 0.1f},
              "`stretch` does nothing without `fit`");
    const lam_clip_def reach = {"reach", 2, .once = true, .marks = &step, 1};
    const lam_animation_channel_def arm = {
        "arm", &(lam_animation_row_def){"reach", .fit = "1", "stpe"}, 1};
    check_refused((lam_animation_def){&reach, 1, &arm, 1}, "did you mean 'step'");
    check_channel((lam_animation_channel_def){"legs", &walking, 1,
                                              .transitions = &(lam_clip_transition_def){"wlak"}, 1},
                  "did you mean 'walk'");
}

static void a_bad_sheet_is_named(void) {
    const lam_sheet_frame frames[] = {{.seconds = 1}, {.seconds = -1}};
    const lam_sheet_tag tags[] = {{"walk", 0, 1}, {"walk", 1, 0}, {"walk", 2, 2}, {"walks"}};
    const char *const faults[] = {"seconds is -1", "must show 1 to", "shows frame 2", "'walks'"};
    for (uint32_t i = 0; i < LAM_COUNT(tags); i++) {
        const lam_sheet sheet = {frames, 2, &tags[i], 1};
        check_refused((lam_animation_def){NULL, 0, &legs, 1, .sheet = &sheet}, faults[i]);
    }
    check_refused((lam_animation_def){.sheet = &(lam_sheet){0}}, "no frames");
    check_refused((lam_animation_def){.sheet = &(lam_sheet){NULL, 1}}, "its list is NULL");
}

static void an_empty_definition_plays_nothing(void) {
    animation_stage stage = {0};
    stage_open(&stage, NULL);
    CHECK_TEXT(stage_clip_after(&stage, 2), "");
    stage_close(&stage);
}

static void a_negative_gesture_rate_fails_the_agent_with_the_reason(void) {
    animation_stage stage = {0};
    stage_open(&stage, &good);
    stage_gesture(&stage, "go", 0, -1);
    CHECK_INT(lam_world_step(stage.world), LAM_FAILED);
    CHECK_CONTAINS(lam_world_error(stage.world)->message, "forward only");
    CHECK_TEXT(stage_clip_after(&stage, 1), "");
    stage_close(&stage);
}

static void the_description_lists_the_table(void) {
    animation_stage stage = {0};
    stage_open(&stage, &good);
    lam_writer text = {0};
    REQUIRE(lam_world_describe(stage.world, LAM_DESCRIBE_TEXT, &text) == LAM_OK);
    CHECK_CONTAINS((const char *)text.bytes, "legs: walk, for the gesture go, when health < 1");
    lam_writer_release(&text);
    stage_close(&stage);
}

static void each_failed_allocation_is_an_error_and_leaks_nothing(void) {
    /* Long enough that its frames need a block of their own. */
    lam_clip_def march = walk;
    march.frame_count = LAM_MAX_CLIP_FRAMES;
    test_heap heap = {.refused = 1};
    for (uint64_t request = 1; heap.refused > 0; request++) {
        heap = (test_heap){.fail_at = request};
        animation_stage stage = {.world_def = {.allocator = test_heap_allocator(&heap)}};
        if (stage_create_world(&stage) &&
            !stage_spawn(&stage, &(lam_animation_def){&march, 1, &legs, 1})) {
            CHECK_INT(lam_world_error(stage.world)->status, LAM_NO_MEMORY);
            CHECK_INT(lam_world_step(stage.world), LAM_OK);
        }
        stage_close(&stage);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_bad_clip_is_named),
        TEST(a_bad_channel_is_named),
        TEST(a_bad_row_is_named),
        TEST(a_bad_mark_or_window_is_named),
        TEST(a_bad_choice_or_transition_is_named),
        TEST(a_bad_sheet_is_named),
        TEST(an_empty_definition_plays_nothing),
        TEST(a_negative_gesture_rate_fails_the_agent_with_the_reason),
        TEST(the_description_lists_the_table),
        TEST(each_failed_allocation_is_an_error_and_leaks_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
