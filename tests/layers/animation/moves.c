/* Windows, transitions and fades, and keeping them all through saves and reloads. */
#include "stage.h"
#include "support/heap.h"

#include <lamina/core/snapshot.h>

#include <string.h>

static bool is_open(const animation_stage *stage, const char *window) {
    return lam_animation_is_open(stage->world, stage->agent, window);
}

static bool fact_holds(const animation_stage *stage, const char *name) {
    return lam_fact_get_bool(stage->world, stage->agent, lam_fact_find(stage->world, name));
}

/* ---- Windows. A frame is 8 ticks ---- */

static const lam_clip_window_def blow[] = {{"hurt", 2, 4},
                                           {LAM_WINDOW_INTERRUPT, .from_share = 0.75f}};
static const lam_clip_def fencing[] = {
    {"slash", 8, 0.125f, true, .windows = blow, 2}, {"dodge"}, {"fall"}, {"idle"}};
static const lam_animation_row_def fencer[] = {
    {"dodge", "dodge"},
    {"slash", "slash"},
    {"fall", .when = "health < 0", .urgent = true},
    {"idle"},
};

static void open_fencer(animation_stage *stage, float rate) {
    stage_open_table(stage, fencing, LAM_COUNT(fencing), fencer, LAM_COUNT(fencer));
    stage_gesture(stage, "slash", 0, rate);
}

static void windows_are_facts_for_just_their_frames(void) {
    animation_stage stage = {0};
    open_fencer(&stage, 1);
    for (uint32_t tick = 0; tick < 70; tick++) {
        CHECK_INT(stage_run(&stage, 1).committed, tick < 48);
        CHECK_INT(fact_holds(&stage, "animation.committed"), tick < 48);
        CHECK_INT(fact_holds(&stage, "animation.hurt"), tick >= 16 && tick < 32);
        CHECK_INT(is_open(&stage, "hurt"), tick >= 16 && tick < 32);
        CHECK_INT(is_open(&stage, "interrupt"), tick >= 48 && tick < 64);
    }
    CHECK_TEXT(stage.log, "hie");
    CHECK(!is_open(&stage, "other") && !is_open(&stage, NULL));
    stage_close(&stage);
}

static void a_window_is_open_for_one_update_however_fast_it_passes(void) {
    for (uint32_t rate = 16; rate < 200; rate += 7) {
        animation_stage stage = {0};
        open_fencer(&stage, (float)rate);
        uint32_t hurts = 0;
        for (uint32_t tick = 0; tick < 8; tick++) {
            stage_run(&stage, 1);
            hurts += is_open(&stage, "hurt");
        }
        CHECK_INT(hurts, 1);
        stage_close(&stage);
    }
}

static void a_committed_clip_gives_way_only_in_its_window_or_to_an_urgent_row(void) {
    const char *const gestures[] = {"dodge", "none", "slash"};
    const char *const next[] = {"dodge", "idle", "slash"};
    for (uint32_t i = 0; i < LAM_COUNT(gestures); i++) {
        animation_stage stage = {0};
        open_fencer(&stage, 1);
        stage_run(&stage, 5);
        stage_gesture(&stage, gestures[i], 1, 1);
        CHECK_INT(stage_run(&stage, 43).frame, 5);
        CHECK_TEXT(stage_clip_after(&stage, 1), next[i]);
        CHECK_INT(stage_run(&stage, 0).frame, 0);
        CHECK_INT(fact_holds(&stage, "animation.committed"), i == 2);
        stage_close(&stage);
    }
    animation_stage stage = {0};
    open_fencer(&stage, 1);
    stage_run(&stage, 20);
    stage_gesture(&stage, "dodge", 0, 1);
    stage_health(&stage, -1);
    CHECK_TEXT(stage_clip_after(&stage, 1), "fall");
    CHECK(!is_open(&stage, "hurt") && !fact_holds(&stage, "animation.committed"));
    stage_close(&stage);
}

static void a_committed_loop_lets_go_when_the_body_stops(void) {
    const lam_clip_def clips[] = {
        {"run", 4, .windows = &(lam_clip_window_def){LAM_WINDOW_INTERRUPT, 3}, 1}, {"idle"}};
    const lam_animation_row_def rows[] = {{"run", .speed = {1}, .natural_speed = 2}, {"idle"}};
    animation_stage stage = {0};
    stage_open_table(&stage, clips, 2, rows, 2);
    stage_speed(&stage, 2);
    CHECK(stage_run(&stage, 3).committed);
    stage_speed(&stage, 0);
    CHECK_TEXT(stage_clip_after(&stage, 10), "idle");
    stage_close(&stage);
}

/* ---- Transitions and fades ---- */

static const lam_clip_mark_def steps[] = {{"left"}, {"right", .share = 0.5f}};
static const lam_clip_def gaits[] = {
    {"walk", 4, 0.25f, .first_frame = 10, .marks = steps, 2},
    {"run", 4, 0.125f, .first_frame = 20, .marks = steps, 2},
    {"stop", 2, 0.125f, .first_frame = 30},
    {"idle"},
};
static const lam_animation_row_def by_speed[] = {
    {"run", .speed = {4}}, {"walk", .speed = {1}}, {"idle", .when = "health == 0"}};
static const lam_clip_transition_def ways[] = {
    {"walk run", "walk run", .in_step = true},
    {"run", "idle", "stop", LAM_ABOVE_ZERO},
};

static void open_runner(animation_stage *stage, float speed) {
    const lam_animation_channel_def legs = {"legs", by_speed, 3, .linger = LAM_ABOVE_ZERO,
                                            0.25f,  ways,     2};
    stage_open(stage, &(lam_animation_def){gaits, LAM_COUNT(gaits), &legs, 1});
    stage_speed(stage, speed);
}

static void a_fade_gives_both_clips_and_the_old_one_plays_on_in_silence(void) {
    animation_stage stage = {0};
    open_runner(&stage, 2);
    CHECK_NEAR(stage_run(&stage, 25).old.weight, 0, 0);
    stage_speed(&stage, 0);
    for (uint32_t tick = 0; tick < 16; tick++) {
        const lam_pose pose = stage_run(&stage, 1);
        CHECK(lam_name_equal(pose.clip, lam_name_of("idle")));
        CHECK(lam_name_equal(pose.old.clip, lam_name_of("walk")));
        CHECK_NEAR(pose.old.weight, 1 - tick / 16.0, 0);
        CHECK_NEAR(pose.old.progress, (25 + tick) / 64.0, 0);
        CHECK_INT(pose.old.frame, 10 + (25 + tick) / 16);
    }
    CHECK_INT(stage_run(&stage, 1).old.clip.id, 0);
    CHECK_TEXT(stage.log, "l");
    stage_close(&stage);
}

static void a_channel_fades_to_nothing_and_a_cut_fade_keeps_the_heavier_clip(void) {
    animation_stage stage = {0};
    open_runner(&stage, 2);
    stage_run(&stage, 30);
    stage_speed(&stage, 0);
    stage_run(&stage, 4);
    stage_health(&stage, 1);
    const lam_pose pose = stage_run(&stage, 1);
    CHECK_INT(pose.clip.id, 0);
    CHECK(lam_name_equal(pose.old.clip, lam_name_of("walk")));
    CHECK_NEAR(pose.old.weight, 0.75, 0);
    CHECK_NEAR(stage_run(&stage, 12).old.weight, 0, 0);
    stage_close(&stage);
}

static void gaits_in_step_never_put_the_same_foot_down_twice(void) {
    animation_stage stage = {0};
    open_runner(&stage, 2);
    lam_random dice = lam_random_make(5, 0);
    for (uint32_t change = 0; change < 300; change++) {
        stage_speed(&stage, change % 2 ? 2 : 6);
        stage_run(&stage, 1 + lam_random_below(&dice, 40));
    }
    CHECK(stage.cue_count > 200);
    for (uint32_t i = 0; i < stage.cue_count; i++) {
        REQUIRE(stage.log[i] == "lr"[i % 2]);
    }
    stage_close(&stage);
}

/* Ticks land within rounding of the marks, where the same share of two clips may lie on either
 * side.
 */
static void rounding_cannot_skip_or_double_a_step_between_gaits(void) {
    lam_random dice = lam_random_make(9, 0);
    for (uint32_t trial = 0; trial < 100; trial++) {
        const uint32_t frames = 3 + lam_random_below(&dice, 5);
        const lam_clip_mark_def marks[] = {{"left", lam_random_below(&dice, 2)},
                                           {"right", frames - 1}};
        const float paces[] = {0.6f, 0.9f, 1.1f, 0.7f};
        const float walk = paces[trial % 4], run = paces[trial / 4 % 4];
        const lam_clip_def clips[] = {{"walk", frames, walk / 32, .marks = marks, 2},
                                      {"run", frames, run / 64, .marks = marks, 2}};
        const lam_animation_row_def rows[] = {{"run", .speed = {4}, .rate = run},
                                              {"walk", .rate = walk}};
        const lam_animation_channel_def legs = {"legs", rows, 2, .linger = LAM_ABOVE_ZERO,
                                                0,      ways, 1};
        animation_stage stage = {0};
        stage_open(&stage, &(lam_animation_def){clips, 2, &legs, 1});
        for (uint32_t change = 0; change < 60; change++) {
            stage_speed(&stage, change % 2 ? 2 : 6);
            stage_run(&stage, 1 + lam_random_below(&dice, 4));
        }
        CHECK(stage.cue_count > 20);
        for (uint32_t i = 0; i < stage.cue_count; i++) {
            REQUIRE(stage.log[i] == "lr"[i % 2]);
        }
        stage_close(&stage);
    }
}

static void a_time_scale_of_zero_holds_the_clip_its_window_and_the_fade(void) {
    const lam_animation_channel_def body = {"body", fencer, LAM_COUNT(fencer), .fade = 0.5f};
    animation_stage stage = {0};
    stage_open(&stage,
               &(lam_animation_def){fencing, LAM_COUNT(fencing), &body, 1, .time_scale = "health"});
    stage_health(&stage, 1);
    stage_run(&stage, 40);
    stage_gesture(&stage, "slash", 0, 1);
    const lam_pose before = stage_run(&stage, 17);
    stage_health(&stage, 0);
    const lam_pose after = stage_run(&stage, 100);
    CHECK(before.old.weight == 0.5f && after.old.weight == 0.5f && after.committed);
    CHECK(after.progress == before.progress && after.old.progress == before.old.progress);
    CHECK(is_open(&stage, "hurt"));
    stage_health(&stage, 1);
    CHECK(stage_run(&stage, 48).ended);
    CHECK_TEXT(stage.log, "hie");
    stage_close(&stage);
}

static void a_layer_that_fails_in_mid_blow_commits_to_nothing(void) {
    animation_stage stage = {0};
    open_fencer(&stage, 1);
    stage_run(&stage, 20);
    CHECK(fact_holds(&stage, "animation.hurt") && fact_holds(&stage, "animation.committed"));
    stage_gesture(&stage, "slash", 0, -1);
    CHECK_INT(lam_world_step(stage.world), LAM_FAILED);
    CHECK(!fact_holds(&stage, "animation.hurt") && !fact_holds(&stage, "animation.committed"));
    stage_close(&stage);
}

static void a_transition_clip_plays_once_between_its_two_and_can_be_cut(void) {
    animation_stage stage = {0};
    open_runner(&stage, 6);
    stage_run(&stage, 20);
    stage_speed(&stage, 0);
    CHECK_INT(stage_run(&stage, 1).frame, 30);
    CHECK_NEAR(stage_run(&stage, 0).old.weight, 0, 0);
    CHECK_INT(stage_run(&stage, 15).frame, 31);
    CHECK_TEXT(stage_clip_after(&stage, 1), "idle");
    CHECK_INT(stage_run(&stage, 1).old.frame, 31);
    stage_speed(&stage, 6);
    stage_run(&stage, 2);
    stage_speed(&stage, 0);
    CHECK_TEXT(stage_clip_after(&stage, 2), "stop");
    stage_speed(&stage, 2);
    CHECK_TEXT(stage_clip_after(&stage, 1), "walk");
    stage_close(&stage);
}

static void an_urgent_row_skips_the_transition(void) {
    for (uint32_t urgent = 0; urgent < 2; urgent++) {
        const lam_animation_row_def rows[] = {{"run", "go", .urgent = urgent}, {"idle"}};
        const lam_animation_channel_def body = {
            "body", rows, 2, .transitions = &(lam_clip_transition_def){.to = "run", "stop"}, 1};
        animation_stage stage = {0};
        stage_open(&stage, &(lam_animation_def){gaits, LAM_COUNT(gaits), &body, 1});
        stage_run(&stage, 1);
        stage_gesture(&stage, "go", 0, 1);
        CHECK_TEXT(stage_clip_after(&stage, 1), urgent ? "run" : "stop");
        stage_close(&stage);
    }
}

static void the_end_of_a_transition_is_not_that_of_the_gesture(void) {
    const lam_animation_row_def rows[] = {{"run", "go"}, {"idle"}};
    const lam_animation_channel_def body = {
        "body", rows, 2, .transitions = &(lam_clip_transition_def){.to = "run", "stop"}, 1};
    animation_stage stage = {0};
    stage_open(&stage, &(lam_animation_def){gaits, LAM_COUNT(gaits), &body, 1});
    stage_run(&stage, 1);
    stage_gesture(&stage, "go", 7, 1);
    stage_run(&stage, 1);
    stage_run(&stage, 16);
    CHECK_INT(stage.end.gesture.id, 0);
    CHECK(lam_name_equal(stage.end.clip, lam_name_of("stop")));
    stage_run(&stage, 32);
    CHECK(lam_name_equal(stage.end.gesture, lam_name_of("go")));
    CHECK_INT(stage.end.take, 7);
    stage_close(&stage);
}

/* ---- All at once ---- */

typedef struct troupe {
    lam_clip_def clips[7];
    lam_animation_row_def rows[6];
    lam_animation_channel_def body;
    lam_animation_def def;
} troupe;

/* Edited, its clips are listed backward and it has a new first row that never matches. */
static const lam_animation_def *make_troupe(troupe *parts, bool is_edited) {
    static const lam_animation_choice_def moves[] = {{"slash", 2}, {"catch"}, {"stop"}};
    static const lam_clip_mark_def contact = {"contact", 2};
    const lam_clip_def clips[] = {gaits[0],
                                  gaits[1],
                                  gaits[2],
                                  gaits[3],
                                  fencing[0],
                                  {"yawn"},
                                  {"catch", 4, .once = true, .marks = &contact, 1}};
    static const lam_animation_choice_def fidgets[] = {{"yawn"}, {"stop"}, {"walk"}};
    *parts = (troupe){.rows = {{"yawn", "never"},
                               {"catch", .fit = "health"},
                               {.gesture = "go", .chance = 0.7f, moves, 3},
                               by_speed[0],
                               by_speed[1],
                               {"idle", .fidgets = fidgets, 3, 0.1f}}};
    for (uint32_t i = 0; i < LAM_COUNT(clips); i++) {
        parts->clips[is_edited ? LAM_COUNT(clips) - 1 - i : i] = clips[i];
    }
    parts->body = (lam_animation_channel_def){
        "body", parts->rows + !is_edited, 5U + is_edited, .fade = 0.2f, ways, 2};
    parts->def = (lam_animation_def){parts->clips, LAM_COUNT(clips), &parts->body, 1};
    return &parts->def;
}

/* What it is asked for depends only on the tick. */
static lam_pose perform(animation_stage *stage) {
    const uint32_t tick = lam_world_tick(stage->world);
    lam_random dice = lam_random_make(6, tick / 37);
    stage_speed(stage, (float)lam_random_below(&dice, 4) / 3 * (float)lam_random_below(&dice, 8));
    stage_gesture(stage, lam_random_chance(&dice, 0.3f) ? "go" : "none", tick / 37, 1);
    stage_health(stage, lam_random_chance(&dice, 0.2f) ? (float)(30 - (int)(tick % 37)) / 64 : -1);
    return stage_run(stage, 1);
}

static bool is_same_pose(lam_pose one, lam_pose other) {
    return lam_name_equal(one.clip, other.clip) && one.frame == other.frame &&
           one.progress == other.progress && one.committed == other.committed &&
           lam_name_equal(one.old.clip, other.old.clip) && one.old.frame == other.old.frame &&
           one.old.weight == other.old.weight;
}

static void saves_and_reloads_at_any_tick_change_no_pose_or_cue(void) {
    troupe parts;
    static animation_stage plain, saved, reloaded;
    stage_open(&plain, make_troupe(&parts, false));
    stage_open(&saved, &parts.def);
    stage_open(&reloaded, &parts.def);
    for (uint32_t tick = 0; tick < 1500; tick++) {
        if (tick % 7 == 0) {
            lam_writer bytes = {0};
            REQUIRE(lam_world_save(plain.world, &bytes) == LAM_OK);
            const uint32_t cues = saved.cue_count;
            for (uint32_t i = 0; i < 9; i++) {
                perform(&saved);
            }
            memset(saved.log + cues, 0, saved.cue_count - cues);
            saved.cue_count = cues;
            REQUIRE(lam_world_restore(saved.world, bytes.bytes, bytes.size) == LAM_OK);
            lam_writer_release(&bytes);
            REQUIRE(stage_reload(&reloaded, make_troupe(&parts, tick % 14 == 0)));
        }
        const lam_pose pose = perform(&plain);
        REQUIRE(is_same_pose(perform(&saved), pose));
        REQUIRE(is_same_pose(perform(&reloaded), pose));
    }
    CHECK(lam_world_hash(saved.world) == lam_world_hash(plain.world));
    CHECK(strchr(plain.log, 'h') && strchr(plain.log, 'c') && strchr(plain.log, 'r'));
    CHECK_TEXT(saved.log, plain.log);
    CHECK_TEXT(reloaded.log, plain.log);
    stage_close(&plain);
    stage_close(&saved);
    stage_close(&reloaded);
}

/* A channel without fades or draws takes a short cut through most updates. */
static void a_plain_channel_plays_as_one_that_fades(void) {
    const lam_clip_def clips[] = {gaits[0],
                                  gaits[1],
                                  gaits[3],
                                  {"slash", 4, .once = true, .windows = blow, 1},
                                  {"jab", 3, .once = true}};
    const lam_animation_row_def rows[] = {{"slash", .when = "health > 0.3", .finish = true},
                                          {"jab", "go"},
                                          {"run", .speed = {4}, .natural_speed = 3},
                                          by_speed[1],
                                          {"idle", .when = "health < 0"}};
    static animation_stage stages[2];
    for (uint32_t i = 0; i < 2; i++) {
        const lam_animation_channel_def body = {"body", rows, LAM_COUNT(rows), .fade = (float)i};
        stage_open(&stages[i], &(lam_animation_def){clips, LAM_COUNT(clips), &body, 1,
                                                    .time_scale = "1.5 + health"});
    }
    for (uint32_t tick = 0; tick < 5000; tick++) {
        lam_pose fading = perform(&stages[1]);
        fading.old = (lam_fading){0};
        REQUIRE(is_same_pose(perform(&stages[0]), fading));
        REQUIRE(is_open(&stages[0], "hurt") == is_open(&stages[1], "hurt"));
        REQUIRE(stages[0].cue_count == stages[1].cue_count);
    }
    CHECK(strchr(stages[0].log, 'h') && strchr(stages[0].log, 'r'));
    stage_close(&stages[0]);
    stage_close(&stages[1]);
}

static void state_from_another_table_or_of_random_bytes_gives_a_sound_pose(void) {
    troupe parts;
    animation_stage stage = {0};
    stage_open(&stage, make_troupe(&parts, false));
    lam_random dice = lam_random_make(7, 0);
    for (uint32_t trial = 0; trial < 3000; trial++) {
        if (trial % 50 == 0) {
            make_troupe(&parts, false);
            parts.body.row_count = 2 + lam_random_below(&dice, 4);
            parts.body.transition_count = lam_random_below(&dice, 3);
            parts.body.transitions = parts.body.transition_count > 0 ? ways : NULL;
            parts.clips[0].frame_count = 1 + lam_random_below(&dice, 4);
            REQUIRE(stage_reload(&stage, &parts.def));
        }
        lam_view view;
        uint8_t *state;
        REQUIRE(lam_agent_view(stage.world, stage.agent, lam_animation_layer(), &view));
        memcpy(&state, &view.state, sizeof state);
        const uint32_t at = lam_random_below(&dice, 76); /* playback, extras and fade at least */
        /* A restore vouches for bools, and the layer has them only at odd offsets. */
        state[at] = (uint8_t)(at % 2 ? trial & 1 : lam_random_next(&dice));
        const lam_pose pose = perform(&stage);
        REQUIRE(pose.frame < 32 && pose.old.frame < 32);
        REQUIRE(pose.progress >= 0 && pose.progress <= 1);
        REQUIRE(pose.old.weight >= 0 && pose.old.weight <= 1);
    }
    stage_close(&stage);
}

static void each_failed_allocation_is_an_error_and_a_warm_tick_makes_none(void) {
    troupe parts;
    test_heap heap = {.refused = 1};
    for (uint64_t request = 1; heap.refused > 0; request++) {
        heap = (test_heap){.fail_at = request};
        animation_stage stage = {.world_def = {.allocator = test_heap_allocator(&heap)}};
        const bool is_made =
            stage_create_world(&stage) && stage_spawn(&stage, make_troupe(&parts, false));
        CHECK(is_made || heap.refused > 0);
        heap.fail_at = 0;
        uint64_t warm = 0;
        for (uint32_t tick = 0; heap.refused == 0 && tick < 2000; tick++) {
            perform(&stage);
            warm = tick < 1000 ? heap.requests : warm;
            REQUIRE(heap.requests == warm);
        }
        stage_close(&stage);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(windows_are_facts_for_just_their_frames),
        TEST(a_window_is_open_for_one_update_however_fast_it_passes),
        TEST(a_committed_clip_gives_way_only_in_its_window_or_to_an_urgent_row),
        TEST(a_committed_loop_lets_go_when_the_body_stops),
        TEST(a_fade_gives_both_clips_and_the_old_one_plays_on_in_silence),
        TEST(a_channel_fades_to_nothing_and_a_cut_fade_keeps_the_heavier_clip),
        TEST(gaits_in_step_never_put_the_same_foot_down_twice),
        TEST(rounding_cannot_skip_or_double_a_step_between_gaits),
        TEST(a_time_scale_of_zero_holds_the_clip_its_window_and_the_fade),
        TEST(a_layer_that_fails_in_mid_blow_commits_to_nothing),
        TEST(a_transition_clip_plays_once_between_its_two_and_can_be_cut),
        TEST(an_urgent_row_skips_the_transition),
        TEST(the_end_of_a_transition_is_not_that_of_the_gesture),
        TEST(saves_and_reloads_at_any_tick_change_no_pose_or_cue),
        TEST(a_plain_channel_plays_as_one_that_fades),
        TEST(state_from_another_table_or_of_random_bytes_gives_a_sound_pose),
        TEST(each_failed_allocation_is_an_error_and_a_warm_tick_makes_none),
    };
    return test_run(cases, LAM_COUNT(cases));
}
