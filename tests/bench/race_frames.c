/* Times the racer's picture: a frame each half second of a race's first 90 s, at 1280 by 720. */
#include "racer/match.h"
#include "racer/view/view.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    FRAMES = 180,
    TICKS_BETWEEN = MODEL_TICK_RATE / 2,
};

static int by_size(const void *first, const void *second) {
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

static bool time_frames(void *match, void *view, lam_canvas *canvas, const char *label,
                        lam_error *error) {
    const shell_frame frame = {SHELL_PLAYING, 1, .human = true};
    double times[FRAMES];
    for (uint32_t i = 0; i < FRAMES; i++) {
        for (uint32_t tick = 0; tick < TICKS_BETWEEN; tick++) {
            if (match_functions().step(match, &(shell_turn){false, &(assembly_hands){0}}, error) !=
                LAM_OK) {
                return false;
            }
            view_functions().watch(view, match, NULL);
        }
        const clock_t began = clock();
        view_functions().draw(view, match, canvas, &frame);
        times[i] = 1000 * (double)(clock() - began) / CLOCKS_PER_SEC;
    }
    qsort(times, FRAMES, sizeof *times, by_size);
    printf("%s: median %.1f ms, 95th percentile %.1f ms\n", label, times[FRAMES / 2],
           times[FRAMES * 95 / 100]);
    return true;
}

static bool time_race(const char *level, match_settings settings, const char *label,
                      lam_error *error) {
    const shell_start start = {.seed = 1,
                               .brain = "layered",
                               .level = level,
                               .settings = &settings,
                               .world = {.seed = 1, .tick_rate = MODEL_TICK_RATE},
                               .folder = RACER_DATA_FOLDER,
                               .loader = lam_data_disk()};
    void *match = match_functions().create(&start, error);
    void *view = match ? view_functions().create(match, error) : NULL;
    lam_canvas *canvas = view ? lam_canvas_create(&(lam_canvas_def){0}, error) : NULL;
    const bool timed = canvas && time_frames(match, view, canvas, label, error);
    lam_canvas_destroy(canvas);
    if (view) {
        view_functions().destroy(view);
    }
    if (match) {
        match_functions().destroy(match);
    }
    return timed;
}

int main(int count, char **arguments) {
    const char *level = count > 1 ? arguments[1] : NULL;
    lam_error error = {0};
    if (!time_race(level, (match_settings){.weather = GAME_WEATHER_DRY}, "8 cars, dry", &error) ||
        !time_race(level, (match_settings){.cars = GAME_MAX_CARS, .weather = GAME_WEATHER_WET},
                   "16 cars, wet", &error)) {
        fprintf(stderr, "%s\nusage: bench-race-frames [TRACK]\n", error.message);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
