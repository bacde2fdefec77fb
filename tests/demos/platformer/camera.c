/* The camera, as the player's screen shows it. */
#include "scene.h"
#include "support/harness.h"

#include "platformer/game/camera.h"

#include <lamina/base/random.h>

#include <math.h>

enum {
    COLUMNS = 160,
    ROWS = 48,
    SECOND = MODEL_TICK_RATE,
};

/* A tall level, from the row of the ground's top in each column. */
static scene *open_hills(const int32_t tops[COLUMNS], int32_t start) {
    static char text[ROWS * (COLUMNS + 1) + 1];
    for (int32_t row = 0; row < ROWS; row++) {
        char *line = text + (size_t)row * (COLUMNS + 1);
        for (int32_t column = 0; column < COLUMNS; column++) {
            line[column] = row >= tops[column] ? 'X' : '-';
        }
        if (row == tops[start] - 1) {
            line[start] = 'M';
        }
        line[COLUMNS] = '\n';
    }
    return scene_open(&(scene_def){text, .lives = 1});
}

/* Level ground at row 20 up to column 80, a gap, and then ground that is lower by `drop`. */
static scene *open_cliff(int32_t gap, int32_t drop, int32_t start) {
    int32_t tops[COLUMNS];
    for (int32_t column = 0; column < COLUMNS; column++) {
        tops[column] = column < 80 ? 20 : column < 80 + gap ? ROWS : 20 + drop;
    }
    return open_hills(tops, start);
}

static game_box screen_of(const scene *stage) {
    return game_observe(stage->game).sight.screen;
}

static lam_vec2 center_of(const scene *stage) {
    return lam_vec2_scale(lam_vec2_add(screen_of(stage).least, screen_of(stage).most), 0.5f);
}

static float lead_of(const scene *stage) {
    return center_of(stage).x - scene_hero(stage).body.position.x;
}

static void it_looks_further_ahead_the_faster_he_goes_either_way(void) {
    scene *stage = open_cliff(0, 0, 40);
    scene_run(stage, GAME_RIGHT, 2 * SECOND);
    const float walking = lead_of(stage);
    CHECK_BETWEEN(walking, 3, 6);
    scene_run(stage, GAME_RIGHT | GAME_RUN, 2 * SECOND);
    CHECK_BETWEEN(lead_of(stage), walking + 1, 9);
    scene_run(stage, GAME_LEFT | GAME_RUN, 3 * SECOND);
    CHECK_BETWEEN(lead_of(stage), -9, -walking - 1);
    scene_close(stage);
}

static void hopping_and_turning_on_the_spot_leave_it_still(void) {
    scene *stage = open_cliff(0, 0, 40);
    scene_run(stage, 0, SECOND);
    const lam_vec2 before = center_of(stage);
    for (uint32_t tick = 0; tick < 4 * SECOND; tick++) {
        scene_run(stage, (tick / 3 % 2 ? GAME_LEFT : GAME_RIGHT) | (tick % 45 < 30 ? GAME_JUMP : 0),
                  1);
        CHECK_NEAR(center_of(stage).y, before.y, 0.01);
        CHECK_NEAR(center_of(stage).x, before.x, 1.5);
    }
    scene_close(stage);
}

static void the_landing_is_on_the_screen_before_he_reaches_the_edge(void) {
    for (int32_t gap = 0; gap <= 12; gap += 3) {
        for (int32_t drop = -3; drop <= 12; drop += 3) {
            for (uint32_t run = 0; run <= GAME_RUN && gap + drop > 0; run += GAME_RUN) {
                scene *stage = open_cliff(gap, drop, 55);
                while (scene_hero(stage).body.position.x < 79.5f) {
                    scene_run(stage, GAME_RIGHT | run, 1);
                }
                const game_box screen = screen_of(stage);
                CHECK_BETWEEN(80 + gap + 2, screen.least.x, screen.most.x);
                CHECK_BETWEEN(20 + drop, screen.least.y + 1, screen.most.y - 0.5f);
                scene_close(stage);
            }
        }
    }
}

static void it_never_snaps_loses_him_or_leaves_the_level(void) {
    for (uint64_t seed = 1; seed <= 30; seed++) {
        lam_random random = lam_random_make(seed, 0);
        int32_t tops[COLUMNS];
        for (int32_t column = 0, top = 12; column < COLUMNS; column++) {
            if (lam_random_below(&random, 4) == 0) {
                top += lam_random_below(&random, 8) == 0
                           ? 25
                           : (int32_t)lam_random_below(&random, 6) - 4;
                top = top < 6 ? 6 : top > ROWS - 1 ? ROWS - 1 : top;
            }
            tops[column] = top;
        }
        scene *stage = open_hills(tops, 3);
        lam_vec2 last = center_of(stage), speed = {0};
        float jolt = 0, least_room = INFINITY, overshoot = 0;
        uint32_t buttons = 0;
        for (uint32_t tick = 0; tick < 20 * SECOND && !stage->events[GAME_EVENT_CLEARED]; tick++) {
            if (lam_random_below(&random, 12) == 0) {
                buttons = lam_random_below(&random, 4) == 0 ? GAME_LEFT : GAME_RIGHT;
                buttons |= lam_random_next(&random) & (GAME_JUMP | GAME_RUN);
            }
            scene_run(stage, buttons, 1);
            const lam_vec2 now = lam_vec2_scale(lam_vec2_subtract(center_of(stage), last), SECOND);
            jolt = fmaxf(jolt, fmaxf(fabsf(now.x - speed.x), fabsf(now.y - speed.y)) * SECOND);
            speed = now;
            last = center_of(stage);
            const game_box screen = screen_of(stage);
            const lam_vec2 hero = scene_hero(stage).body.position;
            least_room = fminf(least_room, fminf(hero.x - screen.least.x, screen.most.x - hero.x));
            least_room = fminf(least_room, fminf(hero.y - screen.least.y, screen.most.y - hero.y));
            overshoot = fmaxf(overshoot, fmaxf(-screen.least.x, screen.most.x - COLUMNS));
            overshoot = fmaxf(overshoot, screen.most.y - ROWS);
        }
        CHECK_BETWEEN(jolt, 1, CAMERA_MOST_ACCELERATION + 1);
        CHECK_BETWEEN(least_room, 0.1, GAME_SCREEN_ROWS);
        CHECK_BETWEEN(overshoot, 0, 0.1);
        scene_close(stage);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(it_looks_further_ahead_the_faster_he_goes_either_way),
        TEST(hopping_and_turning_on_the_spot_leave_it_still),
        TEST(the_landing_is_on_the_screen_before_he_reaches_the_edge),
        TEST(it_never_snaps_loses_him_or_leaves_the_level),
    };
    return test_run(cases, LAM_COUNT(cases));
}
