/* Plays the built game in a real window. It follows the window's title and the trace as they
 * change, and each key may take any time to arrive: Pip moves only between walls, and what must be
 * brief is pressed during a pause. */
#include "desktop.h"

#include "demos/shell/launch.h"

#include <SDL_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 12,
    WALL = 14,     /* its column */
    LENGTH = 2000, /* more than the bot can run within the test's patience */
    AT_REST = 10,  /* ticks */
};

static const float STANDING = ROWS - 1 - 0.375f; /* Pip's middle, on the floor */

static const char *program;
static desktop display;
static process game;

/* What the trace shows from a tick on. */
typedef struct stretch {
    int ticks; /* the last */
    lam_vec2 place;
    float fastest; /* sideways, in tiles a second */
    float highest; /* above the floor */
    int still;     /* ticks for which he has not moved */
} stretch;

static stretch read_trace(int from) {
    stretch seen = {0};
    FILE *file = fopen("trace.csv", "r");
    for (char row[128]; file && fgets(row, sizeof row, file) && strchr(row, '\n');) {
        char *rest = strstr(row, ",0,");
        if (!rest) {
            continue;
        }
        const float x = strtof(rest + 3, &rest);
        const lam_vec2 place = {x, strtof(rest + 1, NULL)};
        if (seen.ticks > from) {
            seen.fastest = lam_max(seen.fastest, fabsf(x - seen.place.x) * 60);
            seen.highest = lam_max(seen.highest, STANDING - place.y);
            seen.still = x == seen.place.x && place.y == seen.place.y ? seen.still + 1 : 0;
        }
        seen.ticks = (int)lround(strtod(row, NULL) * 60);
        seen.place = place;
    }
    if (file) {
        fclose(file);
    }
    return seen;
}

static bool has_reached_tick(const void *tick) {
    return read_trace(0).ticks >= *(const int *)tick;
}

static bool has_moved_and_stopped(const void *from) {
    const stretch seen = read_trace(*(const int *)from);
    return (seen.fastest > 0 || seen.highest > 0.1f) && seen.still >= AT_REST;
}

static bool is_at_rest(const void *from) {
    return read_trace(*(const int *)from).still >= AT_REST;
}

static bool is_beyond(const void *column) {
    return read_trace(0).place.x > *(const float *)column;
}

static stretch move_with(const char *keys) {
    const int from = read_trace(0).ticks;
    desktop_do(&display, keys);
    REQUIRE(wait_until(has_moved_and_stopped, &from));
    return read_trace(from);
}

static void press(const char *keys, const char *state) {
    char title[64];
    snprintf(title, sizeof title, "Thistledown - %s", state);
    desktop_do(&display, keys);
    REQUIRE(desktop_shows(&display, title));
}

static outcome finish(process *child) {
    outcome result = {0};
    process_read_line(child, result.output, sizeof result.output);
    result.status = process_wait(child);
    CHECK_INT(result.status, 0);
    return result;
}

static outcome replay(const char *options) {
    process child = process_start(program, "--headless --json --size 640x400 --replay %s", options);
    return finish(&child);
}

/* A floor, and one wall on it. */
static void start_game(int length, int wall_height, const char *options) {
    FILE *file = fopen("level.txt", "w");
    REQUIRE(file != NULL);
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < length; column++) {
            const bool is_solid = row >= ROWS - 1 - (column == WALL ? wall_height : 0);
            fputc(is_solid ? 'X' : '-', file);
        }
        fputc('\n', file);
    }
    REQUIRE(fclose(file) == 0);
    process_stop(&game);
    process_stop(&display.server);
    desktop_open(&display);
    game = process_start(program, "--level level.txt --seed 3 --size 640x400 --json %s", options);
    desktop_focus(&display, "Enter");
}

static void walk_and_run(void) {
    REQUIRE(wait_until(is_at_rest, &(int){0}));
    CHECK(read_trace(0).fastest == 0);
    const stretch walk = move_with("keydown Right");
    CHECK_NEAR(walk.fastest, 10.2, 0.1);
    CHECK_NEAR(walk.place.x, WALL - 0.25, 0.01);
    const stretch run = move_with("keyup Right keydown Shift_L keydown Left");
    CHECK_NEAR(run.fastest, 20.4, 0.1);
    CHECK_NEAR(run.place.x, 0.25, 0.01);
    desktop_do(&display, "keyup Left keyup Shift_L");
}

static void jump_low_and_high(void) {
    press("key p", "human, paused");
    const int paused_at = read_trace(0).ticks;
    press("key space key period key h", "human, paused, help");
    CHECK_INT(read_trace(0).ticks, paused_at + 1);
    CHECK_NEAR(move_with("key h key p").highest, 1.6, 0.1);
    const stretch high = move_with("keydown space");
    CHECK_NEAR(high.highest, 4.2, 0.1);
    CHECK(high.fastest == 0);
    desktop_do(&display, "keyup space");
}

static void hand_over_and_back(void) {
    press("key Tab", "AI");
    REQUIRE(wait_until(is_beyond, &(float){WALL + 3}));
    press("key Tab", "human");
    const int taken_back = read_trace(0).ticks;
    REQUIRE(wait_until(is_at_rest, &taken_back));
    const stretch stopped = read_trace(0);
    const stretch back = move_with("keydown Left");
    CHECK_NEAR(back.place.x, WALL + 1.25, 0.01);
    CHECK(back.place.x < stopped.place.x);
    desktop_do(&display, "keyup Left");
}

/* The share of their pixels in which two screenshots differ. */
static double difference(const char *first, const char *second) {
    SDL_Surface *one = IMG_Load(first);
    SDL_Surface *other = IMG_Load(second);
    REQUIRE(one && other && one->pitch == 4 * one->w && one->w == other->w && one->h == other->h);
    const int count = one->w * one->h;
    int unlike = 0;
    for (int i = 0; i < count; i++) {
        unlike += ((const uint32_t *)one->pixels)[i] != ((const uint32_t *)other->pixels)[i];
    }
    SDL_FreeSurface(one);
    SDL_FreeSurface(other);
    return (double)unlike / count;
}

static void a_player_walks_runs_jumps_hands_over_and_quits_and_it_all_replays(void) {
    start_game(LENGTH, 3, "--record run --trace trace.csv --screenshot last.png");
    press("key Return", "human");
    walk_and_run();
    jump_low_and_high();
    hand_over_and_back();
    press("key F2 key p", "human, paused");
    const int stepped = read_trace(0).ticks + 1;
    desktop_do(&display, "key period");
    REQUIRE(wait_until(has_reached_tick, &stepped));
    desktop_do(&display, "key ctrl+q");
    const outcome played = finish(&game);
    CHECK_INT(outcome_number(&played, "ticks"), stepped);
    CHECK_INT(outcome_number(&played, "deaths"), 0);

    CHECK_TEXT(replay("run --screenshot plain.png").output, played.output);
    replay("run --screenshot overlay.png --overlay");
    /* The window also shows its prompts. */
    CHECK(difference("last.png", "overlay.png") < 0.15);
    CHECK(difference("last.png", "plain.png") > 0.5);
}

static void the_bot_wins_from_the_title_and_enter_starts_again(void) {
    start_game(WALL + 6, 3, "--record won");
    press("key Tab", "game over");
    press("key Return", "human");
    press("key Escape", "human, paused");
    press("key Escape", "press Enter");
    desktop_do(&display, "key Escape");
    CHECK_CONTAINS(finish(&game).output, "\"won\": false");
    CHECK_CONTAINS(replay("won").output, "\"won\": true");
}

int main(int count, char **arguments) {
    const test_case cases[] = {
        TEST(a_player_walks_runs_jumps_hands_over_and_quits_and_it_all_replays),
        TEST(the_bot_wins_from_the_title_and_enter_starts_again),
    };
    return desktop_main((desktop_test){&program, &display, &game}, count, arguments, cases,
                        LAM_COUNT(cases));
}
