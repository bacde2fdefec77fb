/* Plays the built game in a real window. It follows the window's title and the trace as they
 * change, and never waits for a set time. */
#include "desktop.h"

#include "demos/shell/launch.h"

#include <SDL_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *program;
static desktop display;
static process game;

typedef struct flight {
    int ticks;
    float furthest; /* from where it began */
} flight;

static flight read_trace(void) {
    flight seen = {0};
    lam_vec2 first = {0};
    FILE *file = fopen("trace.csv", "r");
    for (char row[128]; file && fgets(row, sizeof row, file) && strchr(row, '\n');) {
        char *rest = strstr(row, ",0,");
        if (rest) {
            seen.ticks = (int)lround(strtod(row, NULL) * 60);
            const float x = strtof(rest + 3, &rest);
            const lam_vec2 place = {x, strtof(rest + 1, NULL)};
            first = first.x == 0 ? place : first;
            seen.furthest =
                lam_max(seen.furthest, lam_vec2_length(lam_vec2_subtract(place, first)));
        }
    }
    if (file) {
        fclose(file);
    }
    return seen;
}

static bool has_reached_tick(const void *tick) {
    return read_trace().ticks >= *(const int *)tick;
}

static bool has_flown(const void *distance) {
    return read_trace().furthest > *(const float *)distance;
}

static bool let_ticks_pass(int count) {
    const int tick = read_trace().ticks + count;
    return wait_until(has_reached_tick, &tick);
}

static outcome finish(process *child) {
    outcome result = {0};
    process_read_line(child, result.output, sizeof result.output);
    result.status = process_wait(child);
    CHECK_INT(result.status, 0);
    return result;
}

static outcome run_headless(const char *options, double seconds) {
    process child = process_start(program, "--headless --json --seconds %f %s", seconds, options);
    return finish(&child);
}

static void fly_by_hand(void) {
    desktop_do(&display, "key Return");
    REQUIRE(desktop_shows(&display, "Asteroids - human"));
    REQUIRE(let_ticks_pass(20));
    CHECK(read_trace().furthest == 0);
    desktop_do(&display, "keydown Up");
    REQUIRE(wait_until(has_flown, &(float){30}));
    desktop_do(&display, "keyup Up key --delay 0 space key 5");
    /* The title shows that the tap has arrived, and so that the ticks to come are after it. */
    REQUIRE(desktop_shows(&display, "Asteroids - human, no animation"));
    REQUIRE(let_ticks_pass(2));
}

/* Returns the tick at which it is left paused. */
static int pause_and_step(void) {
    desktop_do(&display, "key p key 5");
    REQUIRE(desktop_shows(&display, "Asteroids - human, paused"));
    const int stepped = read_trace().ticks + 1;
    desktop_do(&display, "key period");
    REQUIRE(wait_until(has_reached_tick, &stepped));
    desktop_do(&display, "key Tab");
    REQUIRE(desktop_shows(&display, "Asteroids - AI, paused"));
    CHECK_INT(read_trace().ticks, stepped);
    return stepped;
}

static void watch_the_pilot(void) {
    desktop_do(&display, "key p key F2");
    REQUIRE(desktop_shows(&display, "Asteroids - AI"));
    REQUIRE(let_ticks_pass(120));
    desktop_resize(&display, 1000, 640);
    desktop_do(&display, "key 3");
    REQUIRE(desktop_shows(&display, "Asteroids - AI, no behavior"));
    REQUIRE(let_ticks_pass(40));
}

static void a_player_flies_pauses_hands_over_and_quits_and_it_all_replays(void) {
    desktop_open(&display);
    /* The gauntlet cannot be lost, however long the keys take to arrive. */
    game = process_start(program, "--rules gauntlet --seed 3 --size 640x480 --json --record run "
                                  "--trace trace.csv --screenshot last.png");
    desktop_focus(&display, "Enter");
    fly_by_hand();
    const int handed_over = pause_and_step();
    watch_the_pilot();
    desktop_do(&display, "key ctrl+q");
    const outcome played = finish(&game);
    const double seconds = outcome_number(&played, "seconds");
    const double shots = outcome_number(&played, "shots");

    CHECK_TEXT(run_headless("--replay run", seconds).output, played.output);
    const outcome by_hand = run_headless("--replay run", handed_over / 60.0);
    CHECK_INT(outcome_number(&by_hand, "shots"), 1);
    CHECK(shots > 1 && outcome_number(&played, "hits") > 0);
    const outcome mindless = run_headless("--load run", seconds + 3);
    CHECK_INT(outcome_number(&mindless, "shots"), shots);

    SDL_Surface *picture = IMG_Load("last.png");
    REQUIRE(picture);
    CHECK_INT(picture->w, 1000);
    CHECK_INT(picture->h, 640);
    SDL_FreeSurface(picture);
}

static void write_pilot(const char *text) {
    FILE *file = fopen("mine.yaml", "w");
    REQUIRE(file != NULL);
    fputs(text, file);
    REQUIRE(fclose(file) == 0);
}

static void a_designer_saves_a_file_and_the_running_game_changes(void) {
    process_stop(&display.server);
    desktop_open(&display);
    remove("trace.csv");
    write_pilot("name: mine\nmotion: {model: thruster, top_speed: 200}\n");
    game = process_start(program, "--rules gauntlet --seed 3 --size 640x480 --json --record edited "
                                  "--trace trace.csv --brain mine.yaml");
    desktop_focus(&display, "AI");
    REQUIRE(let_ticks_pass(10));

    write_pilot("name: mine\nmotoin: {model: thruster, top_speed: 200}\n");
    REQUIRE(desktop_shows(&display, "Asteroids - AI, broken file"));
    REQUIRE(let_ticks_pass(10));
    const uint32_t idle = (uint32_t)read_trace().ticks;

    write_pilot("name: mine\nmotion: {model: thruster, top_speed: 200}\n"
                "behavior: [{name: blaze, do: act}]\n");
    REQUIRE(desktop_shows(&display, "Asteroids - AI"));
    REQUIRE(let_ticks_pass(10));
    desktop_do(&display, "key ctrl+q");
    const outcome played = finish(&game);
    CHECK(outcome_number(&played, "shots") > 0);

    REQUIRE(remove("mine.yaml") == 0);
    const outcome before = run_headless("--replay edited", idle / 60.0);
    CHECK_INT(outcome_number(&before, "shots"), 0);
    CHECK_TEXT(run_headless("--replay edited", outcome_number(&played, "seconds")).output,
               played.output);
}

static void click(int x, int y) {
    char command[96];
    snprintf(command, sizeof command, "mousemove --window %s %d %d click 1", display.window, x, y);
    desktop_do(&display, command);
}

/* The places are those of a window of 1280 by 720. */
static void a_programmer_clicks_through_the_inspector_and_the_game_is_unchanged(void) {
    process_stop(&display.server);
    desktop_open(&display);
    remove("trace.csv");
    game =
        process_start(program, "--seed 1 --brain layered --size 1280x720 --json --trace trace.csv");
    desktop_focus(&display, "AI");
    desktop_do(&display, "key p key F1");
    REQUIRE(desktop_shows(&display, "Asteroids - AI, paused, Mind: pilot 1"));
    click(899, 36);
    REQUIRE(desktop_shows(&display, "Asteroids - AI, paused, Why: pilot 1"));
    click(632, 428);
    REQUIRE(desktop_shows(&display, "Asteroids - AI, paused, Why: planet 2"));
    click(1221, 13);
    REQUIRE(desktop_shows(&display, "Asteroids - AI, paused, Agents: planet 2"));
    /* Outside the search, P would end the pause and Enter would too. */
    desktop_do(&display, "key p i l o Return");
    REQUIRE(desktop_shows(&display, "Asteroids - AI, paused, Why: pilot 1"));
    click(1165, 13);
    REQUIRE(desktop_shows(&display, "Asteroids - AI, paused, Why: planet 2"));
    click(952, 36);
    REQUIRE(desktop_shows(&display, "Asteroids - AI, paused, Messages: planet 2"));
    desktop_do(&display, "key p");
    REQUIRE(let_ticks_pass(20));
    click(1263, 13);
    REQUIRE(desktop_shows(&display, "Asteroids - AI"));
    desktop_do(&display, "key ctrl+q");
    const outcome played = finish(&game);
    CHECK_TEXT(run_headless("--seed 1", outcome_number(&played, "seconds")).output, played.output);
}

static void a_game_saved_by_one_process_ends_the_same_in_another(void) {
    const outcome whole = run_headless("--seed 2", 45);
    CHECK(outcome_number(&whole, "hits") > 0);
    const double stops[] = {4.5, 20, 33.35};
    for (uint32_t i = 0; i < LAM_COUNT(stops); i++) {
        run_headless("--seed 2 --save saved", stops[i]);
        CHECK_TEXT(run_headless("--load saved", 45).output, whole.output);
    }
}

int main(int count, char **arguments) {
    const test_case cases[] = {
        TEST(a_player_flies_pauses_hands_over_and_quits_and_it_all_replays),
        TEST(a_designer_saves_a_file_and_the_running_game_changes),
        TEST(a_programmer_clicks_through_the_inspector_and_the_game_is_unchanged),
        TEST(a_game_saved_by_one_process_ends_the_same_in_another),
    };
    return desktop_main((desktop_test){&program, &display, &game}, count, arguments, cases,
                        LAM_COUNT(cases));
}
