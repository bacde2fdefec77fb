/* The keys, the panels and the sound. */
#include "cabinet.h"
#include "support/harness.h"

#include "racer/view/hud.h"
#include "racer/view/sounds.h"
#include "shell/synth.h"

#include <string.h>

static cabinet *at_the_wheel(uint32_t cars) {
    cabinet *unit = cabinet_open(&(cabinet_def){{.cars = cars, .weather = GAME_WEATHER_DRY}});
    unit->frame.human = true;
    return unit;
}

static void left_raises_the_heading_and_the_brake_wins_over_the_throttle(void) {
    cabinet *unit = at_the_wheel(1);
    shell_action *actions = unit->input.actions;
    cabinet_place(unit, 0, (lam_racetrack_spot){30, 0}, 10);
    actions[VIEW_LEFT].value = 1;
    cabinet_play(unit, 15);
    CHECK(unit->seen.cars[0].motion.spin > 0.1f);
    actions[VIEW_LEFT].value = 0;
    actions[VIEW_RIGHT].value = 0.4f;
    actions[VIEW_THROTTLE].value = actions[VIEW_BRAKE].value = 1;
    cabinet_play(unit, 6);
    CHECK_NEAR(unit->hands.steer, -0.4, 1e-5);
    CHECK_NEAR(unit->hands.throttle, -1, 0);
    cabinet_close(unit);
}

static void the_assists_start_on_and_each_key_switches_its_own(void) {
    cabinet *unit = at_the_wheel(1);
    cabinet_play(unit, 1);
    CHECK(unit->hands.braking_assist && unit->hands.steering_assist);
    CHECK_INT(unit->hands.tyres, GAME_SLICKS);
    const view_action keys[] = {VIEW_BRAKING_ASSIST, VIEW_STEERING_ASSIST, VIEW_GUIDE, VIEW_TYRES,
                                VIEW_TYRES};
    for (uint32_t i = 0; i < LAM_COUNT(keys); i++) {
        cabinet_play(unit, 1);
        CHECK(unit->hands.braking_assist == (i < 1) && unit->hands.steering_assist == (i < 2));
        const uint64_t before = cabinet_look(unit);
        CHECK(cabinet_look(unit) == before);
        cabinet_press(unit, keys[i]);
        CHECK(cabinet_look(unit) != before);
    }
    cabinet_play(unit, 1);
    CHECK_INT(unit->hands.tyres, GAME_WETS);
    cabinet_close(unit);

    unit = cabinet_open(&(cabinet_def){{.cars = 1, .weather = GAME_WEATHER_WET}});
    unit->frame.human = true;
    cabinet_play(unit, 1);
    CHECK_INT(unit->hands.tyres, GAME_WETS);
    cabinet_close(unit);
}

/* Holds the throttle down, and taps left or right for where the road was heading a fifth of a
 * second ago. Returns the share of the lap that it spent on the grass. */
static float lap_by_tapping(cabinet *unit) {
    enum {
        REACTION = MODEL_TICK_RATE / 5,
        PATIENCE = 100 * MODEL_TICK_RATE
    };
    float errors[REACTION] = {0};
    uint32_t off = 0;
    uint32_t tick = 0;
    game_start_now(unit->match->game);
    unit->input.actions[VIEW_THROTTLE].value = 1;
    for (; tick < PATIENCE && unit->seen.cars[0].timing.laps == 0; tick++) {
        const game_car *car = &unit->seen.cars[0];
        const float reach = 12 + 0.8f * lam_vec2_length(car->motion.velocity);
        const lam_vec2 aim = lam_vec2_subtract(
            stage_place_on(unit->seen.circuit->track, car->spot.along + reach, 0).position,
            car->motion.position);
        float *error = &errors[tick % REACTION];
        unit->input.actions[VIEW_LEFT].value = *error > 0.05f ? 1.0f : 0.0f;
        unit->input.actions[VIEW_RIGHT].value = *error < -0.05f ? 1.0f : 0.0f;
        *error =
            lam_angle_wrap(lam_vec2_angle(aim) - car->motion.heading - 0.3f * car->motion.spin);
        off += car->surface == MODEL_GRASS;

        cabinet_play(unit, 1);
    }

    return (float)off / (float)tick;
}

static void the_assists_keep_a_beginner_who_never_brakes_mostly_on_the_road(void) {
    float off[2];
    for (uint32_t assisted = 0; assisted < 2; assisted++) {
        cabinet *unit = cabinet_open(&(cabinet_def){{MATCH_TRIAL}});
        unit->frame.human = true;
        unit->choices = (view_choices){!assisted, !assisted};
        off[assisted] = lap_by_tapping(unit);
        CHECK(!assisted || unit->seen.cars[0].timing.laps == 1);
        cabinet_close(unit);
    }
    CHECK_BETWEEN(off[0], 0.15, 1);
    CHECK_BETWEEN(off[1], 0, 0.05);
}

static bool follows(cabinet *unit, uint32_t car) {
    cabinet_look(unit);
    const lam_vec2 pixel = cabinet_project(unit, unit->seen.cars[car].motion.position);
    return fabsf(pixel.x - 320) < 2 && fabsf(pixel.y - 257) < 32;
}

static void a_spectator_goes_through_the_order_and_a_driver_stays_in_their_car(void) {
    cabinet *unit = at_the_wheel(3);
    const game_observation *seen = &unit->seen;
    cabinet_press(unit, VIEW_FOLLOW_AHEAD);
    CHECK(follows(unit, seen->player));
    unit->frame.human = false;
    for (uint32_t i = 0; i < 4; i++) {
        cabinet_press(unit, VIEW_FOLLOW_BEHIND);
        CHECK(follows(unit, seen->order[(seen->cars[seen->player].place + i) % 3]));
    }
    CHECK(!follows(unit, seen->player));
    unit->frame.human = true;
    cabinet_press(unit, VIEW_GHOST);
    CHECK(follows(unit, seen->player));
    cabinet_close(unit);
}

static void the_lights_come_on_one_by_one(void) {
    cabinet *unit = at_the_wheel(1);
    uint32_t lit = 0;
    for (uint32_t lights = 1; lights <= GAME_LIGHTS; lights++) {
        while (unit->seen.lights < lights) {
            REQUIRE(unit->seen.phase == GAME_GRID);
            cabinet_play(unit, 1);
        }
        cabinet_look(unit);
        const uint32_t red =
            cabinet_count(unit, lam_vec2_make(320, 0), 70, (lam_color){255, 50, 40, 255});
        CHECK(red > lit + 150);
        lit = red;
    }
    cabinet_close(unit);
}

static void a_car_that_faces_backward_is_told(void) {
    cabinet *unit = at_the_wheel(1);
    const lam_vec2 banner = {320, 18};
    unit->choices = (view_choices){true, true, true};
    cabinet_place(unit, 0, (lam_racetrack_spot){40, 0}, 0);
    cabinet_play(unit, MODEL_TICK_RATE);
    cabinet_look(unit);
    CHECK_INT(cabinet_count(unit, banner, 9, STAGE_RED), 0);
    lam_car_motion motion = unit->seen.cars[0].motion;
    motion.heading += LAM_PI;
    game_place_car(unit->match->game, 0, motion, 40);
    cabinet_play(unit, MODEL_TICK_RATE);
    cabinet_look(unit);
    CHECK(cabinet_count(unit, banner, 9, STAGE_RED) > 100);
    cabinet_close(unit);
}

static void the_guide_says_brake_only_to_a_car_that_is_too_fast(void) {
    cabinet *unit = at_the_wheel(1);
    uint32_t count = 0;
    const lam_raceline_corner *corners = lam_raceline_corners(
        lam_road_line_of(assembly_road(unit->match->minds), LAM_ROAD_RACING), &count);
    REQUIRE(count > 0);
    for (uint32_t fast = 0; fast < 2; fast++) {
        cabinet_place(unit, 0, (lam_racetrack_spot){corners->apex - 30, 0},
                      corners->apex_speed * (fast ? 2 : 0.7f));
        cabinet_look(unit);
        CHECK((cabinet_count(unit, lam_vec2_make(300, 324), 12, STAGE_RED) > 20) == fast);
    }
    cabinet_close(unit);
}

static void sixteen_results_stay_above_the_shells_prompt(void) {
    cabinet *unit =
        cabinet_open(&(cabinet_def){{.cars = GAME_MAX_CARS}, .width = 960, .height = 720});
    unit->frame.phase = SHELL_OVER;
    cabinet_look(unit);
    int32_t y = 100;
    for (uint32_t place = 0; place < GAME_MAX_CARS; place++) {
        const lam_color team = stage_team_color(&unit->seen.entries[unit->seen.order[place]]);
        while (y < 720 && !cabinet_count(unit, lam_vec2_make(119, (float)y), 0, team)) {
            y++;
        }
        while (cabinet_count(unit, lam_vec2_make(119, (float)y), 0, team)) {
            y++;
        }
    }
    CHECK_BETWEEN(y, 300, 0.61 * 720);
    cabinet_close(unit);
}

static void a_name_is_plain_text_and_is_cut_to_fit(void) {
    lam_canvas *canvas = lam_canvas_create(&(lam_canvas_def){960, 720}, NULL);
    REQUIRE(canvas);
    const lam_text_style style = hud_plain(STAGE_WHITE, LAM_ALIGN_LEFT);
    const lam_vec2 start = {0, 20};
    CHECK_NEAR(shell_draw_fitted(canvas, start, &style, 100, "%s%n"),
               lam_canvas_text_width(canvas, &style, "%s%n"), 0);
    char name[601] = "";
    for (size_t i = 0; i < 600; i += 2) {
        memcpy(name + i, "ö", 3);
    }
    const float cut = lam_canvas_text_width(canvas, &style, "ööööö…");
    CHECK_NEAR(shell_draw_fitted(canvas, start, &style, cut + 1, name), cut, 0);
    CHECK_NEAR(shell_draw_fitted(canvas, start, &style, 1, name), 0, 0);
    lam_canvas_destroy(canvas);
}

static void times_round_as_a_whole(void) {
    CHECK_TEXT(hud_time(0, 3).text, "–");
    CHECK_TEXT(hud_time(9.04f, 3).text, "9.040");
    CHECK_TEXT(hud_time(59.97f, 1).text, "1:00.0");
    CHECK_TEXT(hud_time(125.5f, 3).text, "2:05.500");
}

static float engine_hertz(const cabinet *unit) {
    static shell_audio audio;
    audio = (shell_audio){0};
    sounds_watch(&audio, &unit->seen, unit->match->minds, 0);
    float samples[2 * 1024];
    float peak = 0;
    shell_audio_mix(&audio, samples, LAM_COUNT(samples) / 2);
    for (uint32_t i = 0; i < LAM_COUNT(samples); i++) {
        peak = lam_max(peak, fabsf(samples[i]));
    }
    CHECK_BETWEEN(peak, 0.01, 0.9);
    for (const shell_voice *voice = audio.voices; voice < audio.voices + SHELL_VOICES; voice++) {
        if (voice->held && voice->sound.wave == SHELL_SAW) {
            return voice->hertz;
        }
    }
    return 0;
}

static void the_engine_rises_with_speed(void) {
    cabinet *unit = at_the_wheel(1);
    const float idle = engine_hertz(unit);
    cabinet_place(unit, 0, (lam_racetrack_spot){40, 0}, 50);
    CHECK(idle > 0 && engine_hertz(unit) > 2 * idle);
    cabinet_close(unit);
}

static void the_rivals_level_is_shown_only_if_it_adapts(void) {
    cabinet *unit = cabinet_open(&(cabinet_def){{.cars = 2}, .width = 1280, .height = 720});
    cabinet_play(unit, 1);
    uint32_t filled[2][2];
    for (uint32_t i = 0; i < 4; i++) {
        unit->match->adapts = i / 2 == 1;
        unit->match->field.difficulty.level = i % 2 ? 0.9f : 0.3f;
        cabinet_look(unit);
        filled[i / 2][i % 2] = cabinet_count(unit, lam_vec2_make(1180, 206), 90, STAGE_PURPLE);
    }
    CHECK_INT(filled[0][1], filled[0][0]);
    CHECK(filled[1][0] > filled[0][0] && filled[1][1] > 2 * filled[1][0]);
    cabinet_close(unit);
}

int main(void) {
    const test_case cases[] = {
        TEST(left_raises_the_heading_and_the_brake_wins_over_the_throttle),
        TEST(the_assists_start_on_and_each_key_switches_its_own),
        TEST(the_assists_keep_a_beginner_who_never_brakes_mostly_on_the_road),
        TEST(a_spectator_goes_through_the_order_and_a_driver_stays_in_their_car),
        TEST(the_lights_come_on_one_by_one),
        TEST(a_car_that_faces_backward_is_told),
        TEST(the_guide_says_brake_only_to_a_car_that_is_too_fast),
        TEST(sixteen_results_stay_above_the_shells_prompt),
        TEST(a_name_is_plain_text_and_is_cut_to_fit),
        TEST(the_rivals_level_is_shown_only_if_it_adapts),
        TEST(times_round_as_a_whole),
        TEST(the_engine_rises_with_speed),
    };
    return test_run(cases, LAM_COUNT(cases));
}
