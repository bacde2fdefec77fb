#include "stage.h"

#include <lamina/base/random.h>
#include <lamina/core/cause.h>
#include <lamina/core/snapshot.h>

#include <string.h>

/* Frames of 8, 16 and 8 ticks. The marks are out of order, and two share a frame. */
static const float durations[] = {0, 0.25f, 0};
static const lam_clip_mark_def loop_cues[] = {{"c", 2}, {"a", 0}, {"d", 2}, {"b", 1}};
static const lam_clip_def clips[] = {
    {"loop", 3, 0.125f, false, 10, durations, loop_cues, LAM_COUNT(loop_cues)},
    {"swing", 3, 0.125f, true, 20, durations, loop_cues, LAM_COUNT(loop_cues)},
};

static void a_loop_shows_each_frame_for_its_duration(void) {
    animation_stage stage = {0};
    stage_open_table(&stage, clips, LAM_COUNT(clips), &(lam_animation_row_def){"loop"}, 1);
    for (uint32_t tick = 0; tick < 64; tick++) {
        const lam_pose pose = stage_run(&stage, 1);
        CHECK_INT(pose.frame, 10 + (tick % 32 >= 8) + (tick % 32 >= 24));
        CHECK_NEAR(pose.progress, (tick % 32) / 32.0, 0);
        CHECK(!pose.ended);
    }
    CHECK_TEXT(stage.log, "abcdabcd");
    stage_close(&stage);
}

static void a_clip_that_plays_once_ends_once_and_keeps_its_last_frame(void) {
    animation_stage stage = {0};
    stage_open_table(&stage, clips, LAM_COUNT(clips), &(lam_animation_row_def){"swing", "attack"},
                     1);
    CHECK_TEXT(stage_clip_after(&stage, 3), "");
    stage_gesture(&stage, "attack", 0, 0);
    CHECK(!stage_run(&stage, 32).ended);
    CHECK(stage_run(&stage, 1).ended);
    const lam_pose pose = stage_run(&stage, 100);
    CHECK_INT(pose.frame, 22);
    CHECK_NEAR(pose.progress, 1, 0);
    CHECK_TEXT(stage.log, "abcde");
    CHECK_TEXT(lam_world_name_text(stage.world, stage.cue.name), "end");
    CHECK_TEXT(lam_world_name_text(stage.world, stage.cue.clip), "swing");
    CHECK_TEXT(lam_world_name_text(stage.world, stage.cue.channel), "body");
    CHECK_TEXT(lam_world_name_text(stage.world, stage.cue.gesture), "attack");

    stage_gesture(&stage, "attack", 1, 2);
    CHECK(stage_run(&stage, 17).ended);
    CHECK_TEXT(stage.log, "abcdeabcde");
    stage_close(&stage);
}

static void a_loop_that_a_gesture_chose_ends_on_each_lap(void) {
    animation_stage stage = {0};
    stage_open_table(&stage, clips, LAM_COUNT(clips), &(lam_animation_row_def){"loop", "wave"}, 1);
    stage_gesture(&stage, "wave", 0, 0);
    stage_run(&stage, 65);
    CHECK_TEXT(stage.log, "abcdeabcdea");
    stage_close(&stage);
}

static uint32_t cues_within(double seconds) {
    const uint32_t laps = (uint32_t)(seconds / 0.5);
    const double rest = seconds - 0.5 * laps;
    return 4 * laps + 1 + (rest >= 0.125 ? 1U : 0U) + (rest >= 0.375 ? 2U : 0U);
}

static void no_mark_is_skipped_or_doubled_at_any_rate_or_interval(void) {
    lam_random random = lam_random_make(2, 0);
    for (int i = 0; i < 100; i++) {
        const float rate = lam_exp(lam_random_range(&random, -2, 5));
        const uint32_t interval = 1 + lam_random_below(&random, 40);
        const lam_animation_channel_def channel = {
            "body", &(lam_animation_row_def){"loop", .rate = rate}, 1};
        animation_stage stage = {0};
        stage_open(&stage, &(lam_animation_def){clips, 1, &channel, 1, (float)interval / 64});
        stage_run(&stage, 1);
        for (uint32_t wait = 0; wait < interval && stage.cue_count == 0; wait++) {
            stage_run(&stage, 1);
        }
        stage_run(&stage, 200);
        /* The last update came within the last interval. */
        CHECK_BETWEEN(stage.cue_count, cues_within((double)rate * (200.5 - interval) / 64),
                      cues_within((double)rate * 200.5 / 64));
        bool in_order = true;
        for (uint32_t j = 0; j < stage.cue_count; j++) {
            in_order = in_order && stage.log[j] == "abcd"[j % 4];
        }
        CHECK(in_order);
        stage_close(&stage);
    }
}

static void an_absurd_rate_is_held_to_the_most_laps(void) {
    animation_stage stage = {0};
    stage_open_table(&stage, clips, 1, &(lam_animation_row_def){"loop", "spin"}, 1);
    stage_gesture(&stage, "spin", 0, 1e38f);
    stage_run(&stage, 2);
    CHECK_INT(stage.cue_count, 1 + 5 * LAM_MAX_CLIP_LAPS);
    stage_close(&stage);
}

static void playback_can_follow_the_body_s_speed(void) {
    animation_stage stage = {0};
    stage_open_table(&stage, clips, 1, &(lam_animation_row_def){"loop", .natural_speed = 4}, 1);
    CHECK_NEAR(stage_run(&stage, 20).progress, 0, 0);
    stage_speed(&stage, 2);
    CHECK_NEAR(stage_run(&stage, 17).progress, 0.25, 0);
    stage_close(&stage);
}

static void a_cue_leads_back_to_the_gesture_s_cause(void) {
    animation_stage stage = {0};
    stage_open_table(&stage, clips, 2, &(lam_animation_row_def){"swing", "attack"}, 1);
    lam_world_set_tracing(stage.world, true);
    const lam_cause anger =
        lam_cause_record(stage.world, stage.agent, &(lam_reason){"felt", "rage"});
    const lam_gesture gesture = {lam_name_of("attack")};
    lam_signal_write(stage.world, stage.agent, LAM_SIGNAL_ANIMATE, "game",
                     &(lam_write){LAM_PAYLOAD(gesture), .cause = anger});
    stage_run(&stage, 40);
    lam_cause_info link;
    REQUIRE(lam_cause_inspect(stage.world, stage.cue_cause, &link));
    REQUIRE(lam_cause_inspect(stage.world, link.reason.parent, &link));
    CHECK_TEXT(link.reason.name, "swing");
    CHECK(link.reason.parent.id == anger.id);
    stage_close(&stage);
}

static void a_save_carries_on_in_mid_clip_and_survives_an_edited_table(void) {
    animation_stage first = {0};
    stage_open_table(&first, clips, 2, &(lam_animation_row_def){"loop"}, 1);
    stage_run(&first, 26);
    lam_writer save = {0};
    REQUIRE(lam_world_save(first.world, &save) == LAM_OK);

    animation_stage same = {0};
    stage_open_table(&same, clips, 2, &(lam_animation_row_def){"loop"}, 1);
    REQUIRE(lam_world_restore(same.world, save.bytes, save.size) == LAM_OK);
    CHECK_NEAR(stage_run(&same, 10).progress, stage_run(&first, 10).progress, 0);
    CHECK_TEXT(same.log, "a");

    animation_stage edited = {0};
    stage_open_table(&edited, &(lam_clip_def){"loop"}, 1, &(lam_animation_row_def){"loop"}, 1);
    REQUIRE(lam_world_restore(edited.world, save.bytes, save.size) == LAM_OK);
    CHECK_INT(stage_run(&edited, 0).frame, 0);
    CHECK_TEXT(stage_clip_after(&edited, 1), "loop");

    lam_writer_release(&save);
    stage_close(&first);
    stage_close(&same);
    stage_close(&edited);
}

/* ---- Random clips against a reference ---- */

enum {
    MARKS = 5,
    FRAMES = 6,
};

typedef struct random_clip {
    lam_clip_def def;
    float durations[FRAMES];
    lam_clip_mark_def marks[MARKS];
    double times[MARKS], seconds;
} random_clip;

static void make_clip(lam_random *dice, const char *name, const char *const *marks,
                      random_clip *clip) {
    const uint32_t frames = 1 + lam_random_below(dice, FRAMES);
    *clip = (random_clip){{name, frames, .durations = clip->durations, clip->marks, MARKS}};
    double starts[FRAMES];
    for (uint32_t i = 0; i < frames; i++) {
        starts[i] = clip->seconds;
        clip->durations[i] = (float)(1 + lam_random_below(dice, 40)) / 128;
        clip->seconds += (double)clip->durations[i];
    }
    for (uint32_t i = 0; i < MARKS; i++) {
        const uint32_t frame = lam_random_below(dice, frames);
        const float share = (float)lam_random_below(dice, 9) / 8;
        const bool by_share = lam_random_chance(dice, 0.5f);
        clip->marks[i] = (lam_clip_mark_def){marks[i], by_share ? 0 : frame, by_share ? share : 0};
        clip->times[i] = by_share ? (double)share * clip->seconds : starts[frame];
    }
}

/* Appends the letters of the marks up to a time within one pass, in order. */
static void expect_marks(const random_clip *clip, double through, char *log) {
    bool is_done[MARKS] = {0};
    for (size_t length = strlen(log); length + 1 < STAGE_LOG_LENGTH; length++) {
        uint32_t next = MARKS;
        for (uint32_t i = 0; i < MARKS; i++) {
            if (!is_done[i] && clip->times[i] <= through &&
                (next == MARKS || clip->times[i] < clip->times[next])) {
                next = i;
            }
        }
        if (next == MARKS) {
            return;
        }
        is_done[next] = true;
        log[length] = clip->marks[next].name[0];
    }
}

/* Every number is a whole count of some power of a half, so the reference is exact. */
static void marks_are_neither_skipped_nor_doubled_at_any_scale_and_interval(void) {
    static const char *const loop_marks[] = {"a", "b", "c", "d", "f"};
    static const char *const lead_marks[] = {"A", "B", "C", "D", "F"};
    lam_random dice = lam_random_make(3, 0);
    for (uint32_t trial = 0; trial < 200; trial++) {
        random_clip loop, lead;
        make_clip(&dice, "loop", loop_marks, &loop);
        make_clip(&dice, "lead", lead_marks, &lead);
        const float rate = (float)(1 + lam_random_below(&dice, 12)) / 4;
        const uint32_t every = 1 + lam_random_below(&dice, 9);
        const lam_clip_def all[] = {loop.def, lead.def, {"idle"}};
        const lam_animation_row_def rows[] = {{"loop", .speed = {1}, .rate = rate}, {"idle"}};
        const lam_animation_channel_def body = {
            "body", rows, 2, .transitions = &(lam_clip_transition_def){.clip = "lead"}, 1};
        animation_stage stage = {0};
        stage_open(&stage, &(lam_animation_def){all, 3, &body, 1, (float)every / 64,
                                                .time_scale = "health"});
        stage_run(&stage, 2 * every);
        stage_speed(&stage, 2);
        while (strcmp(stage_clip_after(&stage, 1), "lead") != 0) {
        }
        double played = 0;
        for (uint32_t update = 0; update < 30; update++) {
            const float scale = (float)lam_random_below(&dice, trial % 4 ? 9 : 65) / 8;
            stage_health(&stage, scale);
            stage_run(&stage, every);
            played += (double)scale * every / 64;
        }
        static char log[STAGE_LOG_LENGTH];
        memset(log, 0, sizeof log);
        expect_marks(&lead, played, log);
        if (played >= lead.seconds) {
            log[strlen(log)] = 'e';
            const double looped = (played - lead.seconds) * (double)rate;
            for (uint32_t lap = 0; lap * loop.seconds <= looped; lap++) {
                expect_marks(&loop, looped - lap * loop.seconds, log);
            }
        }
        CHECK_TEXT(stage.log, log);
        stage_close(&stage);
    }
}

/* With numbers that round, the laps must still hold each mark once. */
static void marks_keep_their_order_at_rates_that_round(void) {
    const lam_clip_mark_def marks[] = {
        {"a"}, {"b", .share = 1.0f / 3}, {"c", 1}, {"d", .share = 1}};
    const lam_clip_def clip = {"walk", 2, 0.07f, .marks = marks, 4};
    animation_stage stage = {0};
    stage_open_table(&stage, &clip, 1, &(lam_animation_row_def){"walk", .natural_speed = 1.3f}, 1);
    lam_random dice = lam_random_make(4, 0);
    double laps = 0;
    for (uint32_t tick = 0; tick < 2000; tick++) {
        const float speed = lam_random_range(&dice, 0, tick % 10 ? 2 : 60);
        stage_speed(&stage, speed);
        stage_run(&stage, 1);
        laps += tick < 1999 ? (double)speed / 1.3 / 64 / 0.14 : 0;
    }
    for (uint32_t i = 0; i < stage.cue_count; i++) {
        REQUIRE(stage.log[i] == "abcd"[i % 4]);
    }
    CHECK_NEAR(stage.cue_count / 4.0, laps, 0.5);
    stage_close(&stage);
}

static void a_negative_time_scale_fails_the_agent_with_the_reason(void) {
    const lam_animation_channel_def body = {"body", &(lam_animation_row_def){"idle"}, 1};
    animation_stage stage = {0};
    stage_open(&stage,
               &(lam_animation_def){&(lam_clip_def){"idle"}, 1, &body, 1, .time_scale = "health"});
    stage_health(&stage, -1);
    CHECK_INT(lam_world_step(stage.world), LAM_FAILED);
    CHECK_CONTAINS(lam_world_error(stage.world)->message, "time_scale is -1");
    stage_close(&stage);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_loop_shows_each_frame_for_its_duration),
        TEST(a_clip_that_plays_once_ends_once_and_keeps_its_last_frame),
        TEST(a_loop_that_a_gesture_chose_ends_on_each_lap),
        TEST(no_mark_is_skipped_or_doubled_at_any_rate_or_interval),
        TEST(an_absurd_rate_is_held_to_the_most_laps),
        TEST(playback_can_follow_the_body_s_speed),
        TEST(a_cue_leads_back_to_the_gesture_s_cause),
        TEST(a_save_carries_on_in_mid_clip_and_survives_an_edited_table),
        TEST(marks_are_neither_skipped_nor_doubled_at_any_scale_and_interval),
        TEST(marks_keep_their_order_at_rates_that_round),
        TEST(a_negative_time_scale_fails_the_agent_with_the_reason),
    };
    return test_run(cases, LAM_COUNT(cases));
}
