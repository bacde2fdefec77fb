/* What a table chooses by: direction, skill, chance, lots, fit and idleness. */
#include "stage.h"

#include <string.h>

static const float TICK = 1.0f / 64;
static const lam_clip_def letters[] = {{"a"}, {"b"}, {"c"}, {"d"}, {"idle"}};

static void open_rows(animation_stage *stage, const lam_animation_row_def *rows, uint32_t count) {
    stage_open_table(stage, letters, LAM_COUNT(letters), rows, count);
}

static char letter_after(animation_stage *stage, uint32_t ticks) {
    return stage_clip_after(stage, ticks)[0];
}

static void move(const animation_stage *stage, float heading, float course, float speed) {
    const lam_body body = {.velocity = lam_vec2_scale(lam_vec2_from_angle(course), speed),
                           .heading = heading,
                           .radius = 1};
    lam_agent_set_body(stage->world, stage->agent, &body);
}

/* Which quarter an angle is in, by the larger of its cosine and sine; 0 near an edge. */
static char quarter_of(double angle) {
    const double along = cos(angle), across = sin(angle);
    if (fabs(fabs(along) - fabs(across)) < 0.001) {
        return 0;
    }
    return (char)(fabs(along) > fabs(across) ? (along > 0 ? 'a' : 'c') : across > 0 ? 'b' : 'd');
}

static void four_arcs_share_out_every_direction_course_and_heading(void) {
    for (uint32_t kind = 0; kind < 3; kind++) {
        lam_animation_row_def rows[5] = {{"a"}, {"b"}, {"c"}, {"d"}, {"idle"}};
        for (uint32_t i = 0; i < 4; i++) {
            lam_animation_arc *arcs[] = {&rows[i].direction, &rows[i].course, &rows[i].heading};
            *arcs[kind] = (lam_animation_arc){(float)i * LAM_PI / 2, i == 0 ? LAM_PI / 4 : 0};
        }
        const lam_animation_channel_def body = {"body", rows, 5, .margin = LAM_ABOVE_ZERO,
                                                .linger = LAM_ABOVE_ZERO};
        animation_stage stage = {0};
        stage_open(&stage, &(lam_animation_def){letters, LAM_COUNT(letters), &body, 1});
        lam_random dice = lam_random_make(1, kind);
        for (uint32_t trial = 0; trial < 400; trial++) {
            const bool is_edge = trial < 8;
            const float heading = is_edge ? 0 : lam_random_range(&dice, -3, 3);
            const float course =
                is_edge ? (float)trial * LAM_PI / 4 : lam_random_range(&dice, -3, 3);
            move(&stage, heading, course, 2);
            const char shown = letter_after(&stage, 1);
            const float angles[] = {course - heading, course, heading};
            const char wanted = quarter_of((double)angles[kind]);
            CHECK(wanted != 0 ? shown == wanted : shown != 'i');
        }
        move(&stage, 0, 0, 0);
        CHECK_INT(letter_after(&stage, 1), kind == 2 ? 'a' : 'i');
        stage_close(&stage);
    }
}

static void a_playing_arc_is_wider_by_the_margin(void) {
    const lam_animation_row_def rows[] = {{"a", .direction = {0, 1}}, {"idle"}};
    animation_stage stage = {0};
    open_rows(&stage, rows, 2);
    const float courses[] = {1.05f, 0.9f, 1.05f, 1.15f};
    for (uint32_t i = 0; i < LAM_COUNT(courses); i++) {
        move(&stage, 0, courses[i], 1);
        CHECK_INT(letter_after(&stage, 20), "iaai"[i]);
    }
    stage_close(&stage);
}

static void skill_chooses_the_row(void) {
    const lam_animation_row_def rows[] = {
        {"a", .skill = {0.7f}}, {"b", .skill = {0, 0.3f}}, {"idle"}};
    animation_stage stage = {0};
    open_rows(&stage, rows, 3);
    CHECK_INT(letter_after(&stage, 1), 'a');
    const lam_fact skill = lam_fact_find(stage.world, "skill");
    lam_fact_set_float(stage.world, stage.agent, skill, 0.5f);
    CHECK_INT(letter_after(&stage, 10), 'i');
    lam_fact_set_float(stage.world, stage.agent, skill, 0.1f);
    CHECK_INT(letter_after(&stage, 1), 'b');
    stage_close(&stage);
}

/* Four standard deviations of a count. */
static void check_share(uint32_t count, uint32_t trials, double share) {
    CHECK_NEAR(count, trials * share, 4 * sqrt(trials * share * (1 - share)));
}

static void a_chance_is_drawn_once_for_each_occasion_however_long(void) {
    const uint32_t trials = 1500;
    for (uint32_t by_take = 0; by_take < 2; by_take++) {
        const char *gesture = by_take ? "go" : NULL;
        const lam_animation_row_def rows[] = {{"a", gesture, "health > 0", .chance = 0.25f},
                                              {"b", gesture, "health > 0", .chance = 0.5f},
                                              {"idle"}};
        animation_stage stage = {0};
        open_rows(&stage, rows, 3);
        uint32_t counts[128] = {0};
        for (uint32_t trial = 0; trial < trials; trial++) {
            stage_health(&stage, 1);
            stage_gesture(&stage, "go", trial, 0);
            const char first = letter_after(&stage, 1);
            counts[(int)first]++;
            CHECK_INT(letter_after(&stage, 1 + trial % 7), first);
            stage_health(&stage, by_take ? 1 : 0);
            stage_run(&stage, 8);
        }
        check_share(counts['a'], trials, 0.25);
        check_share(counts['b'], trials, 0.75 * 0.5);
        stage_close(&stage);
    }
}

/* The clips of so many takes, as letters. */
static void draw_many(lam_animation_row_def row, char *drawn, uint32_t count) {
    animation_stage stage = {0};
    row.gesture = "go";
    open_rows(&stage, &row, 1);
    for (uint32_t i = 0; i < count; i++) {
        stage_gesture(&stage, "go", i, 0);
        drawn[i] = letter_after(&stage, 2);
    }
    stage_close(&stage);
}

static void lots_fall_by_weight_among_all_but_the_last_drawn(void) {
    enum {
        DRAWS = 6000
    };
    const lam_animation_choice_def choices[] = {
        {"a", 4}, {"b", 2}, {"c"}, {"d", .when = "health > 0"}};
    const double weights[] = {4, 2, 1, 0};
    static char drawn[DRAWS];
    for (uint32_t repeats = 0; repeats < 2; repeats++) {
        draw_many((lam_animation_row_def){.choices = choices, 4, .repeats = repeats}, drawn, DRAWS);
        uint32_t pairs[4][4] = {{0}}, totals[4] = {0};
        for (uint32_t i = 1; i < DRAWS; i++) {
            REQUIRE(drawn[i] >= 'a' && drawn[i] <= 'd');
            pairs[drawn[i - 1] - 'a'][drawn[i] - 'a']++;
            totals[drawn[i - 1] - 'a']++;
        }
        for (uint32_t last = 0; last < 3; last++) {
            for (uint32_t next = 0; next < 4; next++) {
                const double left = repeats ? 7 : 7 - weights[last];
                check_share(pairs[last][next], totals[last],
                            !repeats && next == last ? 0 : weights[next] / left);
            }
        }
    }
}

static void no_clip_comes_again_within_avoid_draws_while_another_is_left(void) {
    const lam_animation_choice_def choices[] = {{"a", 50}, {"b"}, {"c"}, {"d"}};
    char drawn[300];
    for (uint32_t avoid = 1; avoid < 6; avoid++) {
        draw_many((lam_animation_row_def){.choices = choices, 4, avoid}, drawn, sizeof drawn);
        const uint32_t gap = avoid < 3 ? avoid : 3;
        for (uint32_t i = gap; i < sizeof drawn; i++) {
            CHECK(memchr(drawn + i - gap, drawn[i], gap) == NULL);
        }
    }
    const lam_animation_choice_def one_left[] = {{"a", .when = "health > 0"}, {"b"}};
    draw_many((lam_animation_row_def){.choices = one_left, 2}, drawn, 4);
    CHECK(memcmp(drawn, "bbbb", 4) == 0);
}

static void a_row_with_no_clip_to_draw_gives_way(void) {
    const lam_animation_choice_def choice = {"a", .when = "health > 0"};
    const lam_animation_row_def rows[] = {{.choices = &choice, 1}, {"idle"}};
    animation_stage stage = {0};
    open_rows(&stage, rows, 2);
    CHECK_INT(letter_after(&stage, 1), 'i');
    stage_health(&stage, 1);
    CHECK_INT(letter_after(&stage, 1), 'a');
    stage_close(&stage);
}

static void the_wait_for_a_fidget_follows_the_time_scale(void) {
    const lam_animation_row_def row = {"idle", .fidgets = &(lam_animation_choice_def){"a"}, 1, 1,
                                       0.01f};
    const lam_animation_channel_def body = {"body", &row, 1};
    animation_stage stage = {0};
    stage_open(&stage,
               &(lam_animation_def){letters, LAM_COUNT(letters), &body, 1, .time_scale = "0.5"});
    CHECK_INT(letter_after(&stage, 126), 'i');
    CHECK_INT(letter_after(&stage, 8), 'a');
    stage_close(&stage);
}

static void fidgets_come_after_a_wait_without_repeats_and_yield_at_once(void) {
    const lam_animation_choice_def fidgets[] = {{"a"}, {"b"}, {"c"}};
    const lam_animation_row_def rows[] = {{"d", .when = "health > 0"},
                                          {"idle", .fidgets = fidgets, 3, 1, 0.5f}};
    animation_stage stage = {0};
    open_rows(&stage, rows, 2);
    char last = 0;
    uint32_t shortest = UINT32_MAX, longest = 0;
    for (uint32_t i = 0; i < 100; i++) {
        uint32_t waited = 0, played = 1;
        while (letter_after(&stage, 1) == 'i' && waited < 200) {
            waited++;
        }
        const char fidget = letter_after(&stage, 0);
        CHECK(fidget != last);
        last = fidget;
        while (letter_after(&stage, 1) == fidget && played < 200) {
            played++;
        }
        CHECK_INT(played, 7); /* once through, though the clip loops */
        shortest = waited < shortest ? waited : shortest;
        longest = waited > longest ? waited : longest;
    }
    CHECK_BETWEEN(shortest, 63, 67);
    CHECK_BETWEEN(longest, 92, 96);
    for (uint32_t i = 0; i < 200 && letter_after(&stage, 1) == 'i'; i++) {
    }
    stage_health(&stage, 1);
    CHECK_INT(letter_after(&stage, 1), 'd');
    stage_health(&stage, 0);
    CHECK_INT(letter_after(&stage, 8), 'i');
    CHECK_INT(letter_after(&stage, 60), 'i');
    stage_close(&stage);
}

/* ---- Fit. The fact `health` counts down to the moment ---- */

typedef struct catcher {
    lam_clip_mark_def contacts[3];
    lam_clip_def clips[4];
    lam_animation_row_def rows[2];
} catcher;

/* Each clip is its lead and as long again. */
static void open_catcher(animation_stage *stage, catcher *parts, const float leads[3],
                         float stretch, const char *time_scale) {
    static const lam_animation_choice_def choices[] = {{"a"}, {"b"}, {"c"}};
    *parts = (catcher){.clips[3] = {"idle"}, .rows[1] = {"idle"}};
    for (uint32_t i = 0; i < 3; i++) {
        parts->contacts[i] = (lam_clip_mark_def){"contact", 1};
        parts->clips[i] =
            (lam_clip_def){choices[i].clip, 2, leads[i], true, .marks = &parts->contacts[i], 1};
    }
    parts->rows[0] =
        (lam_animation_row_def){.choices = choices, 3, .fit = "health", .stretch = stretch};
    const lam_animation_channel_def body = {"body", parts->rows, 2};
    stage_open(stage, &(lam_animation_def){parts->clips, 4, &body, 1, .time_scale = time_scale});
    stage_health(stage, -1);
}

/* The ticks until the contact's cue, or -1. */
static int32_t count_down(animation_stage *stage, float seconds) {
    const uint32_t before = stage->cue_count;
    for (int32_t tick = 0; seconds - (float)tick * TICK > -0.2f; tick++) {
        stage_health(stage, seconds - (float)tick * TICK);
        stage_run(stage, 1);
        if (stage->cue_count > before) {
            stage_health(stage, -1);
            return tick;
        }
    }
    return -1;
}

static void contact_falls_on_the_very_tick_of_the_moment(void) {
    lam_random dice = lam_random_make(2, 0);
    uint32_t met = 0, passed = 0;
    for (uint32_t trial = 0; trial < 500; trial++) {
        float leads[3];
        for (uint32_t i = 0; i < 3; i++) {
            leads[i] = lam_random_range(&dice, 0.2f, 1);
        }
        const float stretch = lam_random_range(&dice, 0.1f, 0.6f);
        const float scale = trial % 2 ? 1.5f : 1;
        const uint32_t ticks = 1 + lam_random_below(&dice, 70);
        const float notice = (float)ticks * TICK;
        animation_stage stage = {0};
        catcher parts;
        open_catcher(&stage, &parts, leads, stretch, trial % 2 ? "1.5" : NULL);
        const int32_t took = count_down(&stage, notice);

        /* Any clip can wait, but none can be hurried by more than the stretch. */
        const float least = lam_min(leads[0], lam_min(leads[1], leads[2])) / scale / (1 + stretch);
        if (notice > least * 1.001f) {
            CHECK_INT(took, ticks);
            met++;
        } else if (notice < least * 0.999f) {
            CHECK_INT(took, -1);
            passed++;
        }
        stage_close(&stage);
    }
    CHECK(met > 200 && passed > 50);
}

static void the_clip_that_needs_least_stretching_is_chosen_and_begins_on_time(void) {
    const float leads[] = {0.25f, 0.5f, 0.625f};
    const struct {
        float notice;
        char clip;
        uint32_t waits;
    } cases[] = {{1, 'c', 24},      {0.59375f, 'c', 0}, {0.53125f, 'b', 2},
                 {0.4375f, 'b', 0}, {0.375f, 'a', 8},   {0.21875f, 'a', 0}};
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        animation_stage stage = {0};
        catcher parts;
        open_catcher(&stage, &parts, leads, 0, NULL);
        for (uint32_t tick = 0; tick <= cases[i].waits; tick++) {
            stage_health(&stage, cases[i].notice - (float)tick * TICK);
            CHECK_INT(letter_after(&stage, 1), tick < cases[i].waits ? 'i' : cases[i].clip);
        }
        stage_close(&stage);
    }
}

static void clips_that_fit_alike_take_turns_and_play_on_at_their_own_pace(void) {
    animation_stage stage = {0};
    catcher parts;
    open_catcher(&stage, &parts, (const float[]){0.5f, 0.5f, 0.5f}, 0, NULL);
    char last = 0;
    for (uint32_t i = 0; i < 20; i++) {
        CHECK_INT(count_down(&stage, 28 * TICK), 28);
        CHECK(letter_after(&stage, 31) != last);
        last = letter_after(&stage, 0);
        CHECK(last != 'i');
        CHECK_INT(letter_after(&stage, 1), 'i');
    }
    /* A second moment need not wait for the first clip to end. */
    CHECK_INT(count_down(&stage, 28 * TICK), 28);
    CHECK_INT(count_down(&stage, 28 * TICK), 28);
    stage_close(&stage);
}

static void a_moment_that_shifts_is_followed_and_one_that_goes_is_given_up(void) {
    const float later[] = {28 * TICK, 21 * TICK, 5, -1};
    for (uint32_t i = 0; i < LAM_COUNT(later); i++) {
        animation_stage stage = {0};
        catcher parts;
        open_catcher(&stage, &parts, (const float[]){0.5f, 0.5f, 0.5f}, 0, NULL);
        for (uint32_t tick = 0; tick < 8; tick++) {
            stage_health(&stage, 0.5f - (float)tick * TICK);
            CHECK(letter_after(&stage, 1) != 'i');
        }
        if (i < 2) {
            CHECK_INT(count_down(&stage, later[i]), later[i] / TICK);
        } else {
            stage_health(&stage, later[i]);
            CHECK_INT(letter_after(&stage, i == 2 ? 1 : 7), 'i');
            CHECK_TEXT(stage.log, "");
        }
        stage_close(&stage);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(four_arcs_share_out_every_direction_course_and_heading),
        TEST(a_playing_arc_is_wider_by_the_margin),
        TEST(skill_chooses_the_row),
        TEST(a_chance_is_drawn_once_for_each_occasion_however_long),
        TEST(lots_fall_by_weight_among_all_but_the_last_drawn),
        TEST(no_clip_comes_again_within_avoid_draws_while_another_is_left),
        TEST(a_row_with_no_clip_to_draw_gives_way),
        TEST(the_wait_for_a_fidget_follows_the_time_scale),
        TEST(fidgets_come_after_a_wait_without_repeats_and_yield_at_once),
        TEST(contact_falls_on_the_very_tick_of_the_moment),
        TEST(the_clip_that_needs_least_stretching_is_chosen_and_begins_on_time),
        TEST(clips_that_fit_alike_take_turns_and_play_on_at_their_own_pace),
        TEST(a_moment_that_shifts_is_followed_and_one_that_goes_is_given_up),
    };
    return test_run(cases, LAM_COUNT(cases));
}
