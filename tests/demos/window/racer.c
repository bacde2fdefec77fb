/* Drives the built game in a real window. It follows the window's title and the trace as they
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

/* Of the one car. */
typedef struct drive {
    int ticks;
    float distance, speed;
    float turned; /* radians to the left, since it began to move */
} drive;

static drive read_trace(void) {
    drive seen = {0};
    lam_vec2 last = {0};
    lam_vec2 going = {0};
    FILE *file = fopen("trace.csv", "r");
    for (char row[128]; file && fgets(row, sizeof row, file) && strchr(row, '\n');) {
        char *rest = strstr(row, ",0,");
        if (!rest) {
            continue;
        }
        const float x = strtof(rest + 3, &rest);
        const lam_vec2 place = {x, strtof(rest + 1, NULL)};
        const lam_vec2 step = lam_vec2_subtract(place, seen.ticks > 0 ? last : place);
        seen.ticks = (int)lround(strtod(row, NULL) * 60);
        seen.speed = lam_vec2_length(step) * 60;
        seen.distance += lam_vec2_length(step);
        if (seen.speed > 3) {
            seen.turned += lam_atan2(lam_vec2_cross(going, step), lam_vec2_dot(going, step));
            going = step;
        }
        last = place;
    }
    if (file) {
        fclose(file);
    }
    return seen;
}

static bool has_reached_tick(const void *tick) {
    return read_trace().ticks >= *(const int *)tick;
}

static bool is_faster_than(const void *speed) {
    return read_trace().speed > *(const float *)speed;
}

static bool is_slower_than(const void *speed) {
    return read_trace().speed < *(const float *)speed;
}

static bool has_turned_left_of(const void *angle) {
    return read_trace().turned > *(const float *)angle;
}

static bool has_covered(const void *distance) {
    return read_trace().distance > *(const float *)distance;
}

static outcome finish(process *child) {
    outcome result = {0};
    process_read_line(child, result.output, sizeof result.output);
    result.status = process_wait(child);
    CHECK_INT(result.status, 0);
    return result;
}

/* With both assists off, so that the keys alone move the car. */
static void drive_by_hand(void) {
    REQUIRE(desktop_shows(&display, "Late Apex - human"));
    desktop_do(&display, "key b key n key c key bracketright key bracketright");
    REQUIRE(wait_until(has_reached_tick, &(int){8 * 60}));
    CHECK(read_trace().distance == 0);
    desktop_do(&display, "key bracketleft key bracketleft keydown w");
    REQUIRE(wait_until(is_faster_than, &(float){8}));
    CHECK_NEAR(read_trace().turned, 0, 0.1);
    desktop_do(&display, "keyup w keydown Left");
    REQUIRE(wait_until(has_turned_left_of, &(float){0.3f}));
    desktop_do(&display, "keyup Left keydown space");
    REQUIRE(wait_until(is_slower_than, &(float){1}));
    desktop_do(&display, "keyup space keydown Down");
    REQUIRE(wait_until(is_faster_than, &(float){2}));
    desktop_do(&display, "keyup Down");
}

static void a_player_chooses_a_circuit_drives_hands_over_and_it_all_replays(void) {
    desktop_open(&display);
    game = process_start(program, "--cars 1 --seed 3 --size 640x480 --json --record run "
                                  "--trace trace.csv --screenshot last.png");
    desktop_focus(&display, "Enter");
    desktop_do(&display, "key Right key Down key Right key Return");
    drive_by_hand();
    desktop_do(&display, "key Tab key F2 key bracketright key bracketright");
    REQUIRE(desktop_shows(&display, "Late Apex - AI"));
    REQUIRE(wait_until(has_covered, &(float){read_trace().distance + 150}));
    desktop_do(&display, "key ctrl+q");
    const outcome played = finish(&game);

    game = process_start(program, "--headless --json --replay run");
    CHECK_TEXT(finish(&game).output, played.output);

    /* Before the start no key has counted, so only the title's choices tell the runs apart. */
    game = process_start(program, "--headless --json --seconds 0 --replay run");
    const outcome chosen = finish(&game);
    const char *const choices[] = {"--circuit quarry --rules trial", "--rules trial"};
    for (uint32_t i = 0; i < LAM_COUNT(choices); i++) {
        game = process_start(program, "--headless --json --seconds 0 --cars 1 --seed 3 %s",
                             choices[i]);
        CHECK((strcmp(finish(&game).output, chosen.output) == 0) == (i == 0));
    }

    SDL_Surface *picture = IMG_Load("last.png");
    REQUIRE(picture);
    CHECK_INT(picture->w, 640);
    SDL_FreeSurface(picture);
}

/* The mean green of the title, after some keys. */
static double title_green(const char *keys) {
    process_stop(&display.server);
    desktop_open(&display);
    game = process_start(program, "--weather dry --seed 3 --size 320x240 --screenshot title.png");
    desktop_focus(&display, "Enter");
    desktop_do(&display, keys);
    CHECK_INT(process_wait(&game), 0);
    SDL_Surface *file = IMG_Load("title.png");
    SDL_Surface *picture = file ? SDL_ConvertSurfaceFormat(file, SDL_PIXELFORMAT_RGBA32, 0) : NULL;
    REQUIRE(picture);
    double sum = 0;
    for (int i = 0; i < picture->h * picture->pitch; i += 4) {
        sum += ((const uint8_t *)picture->pixels)[i + 1];
    }
    sum /= picture->w * picture->h;
    SDL_FreeSurface(picture);
    SDL_FreeSurface(file);
    return sum;
}

static void choosing_rain_on_the_title_darkens_the_race_behind_it(void) {
    const double dry = title_green("key Down Down Down ctrl+q");
    CHECK_BETWEEN(title_green("key Down Down Down Right ctrl+q"), 10, 0.9 * dry);
}

int main(int count, char **arguments) {
    const test_case cases[] = {
        TEST(a_player_chooses_a_circuit_drives_hands_over_and_it_all_replays),
        TEST(choosing_rain_on_the_title_darkens_the_race_behind_it),
    };
    return desktop_main((desktop_test){&program, &display, &game}, count, arguments, cases,
                        LAM_COUNT(cases));
}
