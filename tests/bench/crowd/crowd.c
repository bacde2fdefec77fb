/* What a dense crowd costs, against DetourCrowd. Agents stand in a square grid, and each walks to
 * another's place. */
#include "crowd.h"

#include <lamina/base/memory.h>
#include <lamina/base/random.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MOST_ACROSS = 127, /* DetourCrowd's grid counts four items an agent in 16 bits */
    MOST_STEPS = 100000,
    /* The libraries take turns, so that a busy spell of the machine slows both. Overlap is measured
     * between turns. */
    STEPS_A_TURN = 10,
};

static const float SPACING = 1.6f;
static const float JITTER = 0.2f;

static const char USAGE[] =
    "usage: tests/run bench crowd [--no-peer] [--across N] [--steps N] [--seed N]\n\n"
    "  --no-peer   time Lamina alone\n"
    "  --across N  agents along each side of the square, up to 127; 100\n"
    "  --steps N   of 0.1 s; 300\n"
    "  --seed N    for the goals; 1\n";

typedef struct options {
    uint32_t across, steps, seed;
    bool alone;
} options;

typedef struct entrant {
    const crowd_library *library;
    void *crowd;
    double seconds;
    double overlap; /* the deepest, in bodies' widths */
    double gained;  /* toward the goal, by the mean agent */
    double home;    /* the share within a radius of the goal */
} entrant;

static void lay_out(const options *chosen, lam_vec2 *starts, lam_vec2 *goals) {
    lam_random random = lam_random_make(chosen->seed, 0);
    for (uint32_t i = 0; i < chosen->across * chosen->across; i++) {
        const uint32_t row = i / chosen->across;
        const lam_vec2 place = {(float)(i % chosen->across) * SPACING, (float)row * SPACING};
        starts[i].x = place.x + lam_random_range(&random, -JITTER, JITTER);
        starts[i].y = place.y + lam_random_range(&random, -JITTER, JITTER);
        const uint32_t other = lam_random_below(&random, i + 1);
        goals[i] = goals[other];
        goals[other] = place;
    }
}

static int compare_x(const void *first, const void *second) {
    const float one = ((const lam_vec2 *)first)->x;
    const float other = ((const lam_vec2 *)second)->x;
    return (one > other) - (one < other);
}

static void measure(entrant *runner, const crowd_scene *scene, lam_vec2 *places) {
    runner->gained = 0;
    runner->home = 0;
    for (uint32_t i = 0; i < scene->count; i++) {
        places[i] = runner->library->position(runner->crowd, i);
        const float whole = lam_vec2_length(lam_vec2_subtract(scene->goals[i], scene->starts[i]));
        const float left = lam_vec2_length(lam_vec2_subtract(scene->goals[i], places[i]));
        runner->gained += (double)(whole - left) / scene->count;
        runner->home += left <= scene->radius ? 1.0 / scene->count : 0;
    }
    qsort(places, scene->count, sizeof *places, compare_x);
    const float width = 2 * scene->radius;
    float nearest = width;
    for (uint32_t i = 0; i < scene->count; i++) {
        for (uint32_t j = i + 1; j < scene->count && places[j].x - places[i].x < nearest; j++) {
            nearest = lam_min(nearest, lam_vec2_length(lam_vec2_subtract(places[j], places[i])));
        }
    }
    runner->overlap = fmax(runner->overlap, (double)(1 - nearest / width));
}

static bool take_turn(entrant *runner, uint32_t steps) {
    const clock_t start = clock();
    bool is_sound = true;
    for (uint32_t i = 0; is_sound && i < steps; i++) {
        is_sound = runner->library->step(runner->crowd);
    }
    runner->seconds += (double)(clock() - start) / CLOCKS_PER_SEC;
    return is_sound;
}

static bool race(entrant *runners, uint32_t count, const crowd_scene *scene, uint32_t steps,
                 lam_vec2 *scratch) {
    bool is_sound = true;
    for (uint32_t i = 0; is_sound && i < count; i++) {
        runners[i].crowd = runners[i].library->create(scene);
        is_sound = runners[i].crowd != NULL;
    }
    for (uint32_t done = 0; is_sound && done < steps; done += STEPS_A_TURN) {
        for (uint32_t i = 0; is_sound && i < count; i++) {
            is_sound =
                take_turn(&runners[i], steps - done < STEPS_A_TURN ? steps - done : STEPS_A_TURN);
            measure(&runners[i], scene, scratch);
        }
    }
    for (uint32_t i = 0; i < count && runners[i].crowd; i++) {
        runners[i].library->destroy(runners[i].crowd);
    }
    return is_sound;
}

static void report(const entrant *runners, uint32_t count, const crowd_scene *scene,
                   uint32_t steps) {
    printf("%u agents, %u steps of %g s, one thread. Unhindered, one could gain %g.\n\n",
           scene->count, steps, (double)scene->step_seconds,
           (double)(scene->speed * scene->step_seconds) * steps);
    printf("%-12s %12s %14s %8s %16s\n", "", "ms a step", "ground gained", "home",
           "deepest overlap");
    for (const entrant *runner = runners; runner < runners + count; runner++) {
        printf("%-12s %12.3f %14.2f %7.1f%% %16.3f\n", runner->library->name,
               1000 * runner->seconds / steps, runner->gained, 100 * runner->home, runner->overlap);
    }
    printf("\n{\"agents\": %u, \"steps\": %u", scene->count, steps);
    for (const entrant *runner = runners; runner < runners + count; runner++) {
        const char *key = runner->library->key;
        printf(", \"%s_ms_per_step\": %.6g, \"%s_ground_gained\": %.6g, \"%s_home\": %.6g, "
               "\"%s_overlap\": %.6g",
               key, 1000 * runner->seconds / steps, key, runner->gained, key, runner->home, key,
               runner->overlap);
    }
    if (count > 1 && runners[0].seconds > 0) {
        printf(", \"speedup_vs_detour\": %.6g", runners[1].seconds / runners[0].seconds);
    }
    printf("}\n");
}

static bool read_count(const char *text, uint32_t most, uint32_t *count) {
    char *end = NULL;
    const unsigned long value = text ? strtoul(text, &end, 10) : 0;
    *count = (uint32_t)value;
    return value > 0 && value <= most && *end == '\0';
}

static bool read_options(char **arguments, options *chosen) {
    bool is_sound = true;
    for (; is_sound && *arguments; arguments++) {
        if (strcmp(*arguments, "--no-peer") == 0) {
            chosen->alone = true;
        } else if (strcmp(*arguments, "--across") == 0) {
            is_sound = read_count(*++arguments, MOST_ACROSS, &chosen->across);
        } else if (strcmp(*arguments, "--steps") == 0) {
            is_sound = read_count(*++arguments, MOST_STEPS, &chosen->steps);
        } else {
            is_sound = strcmp(*arguments, "--seed") == 0 &&
                       read_count(*++arguments, UINT32_MAX, &chosen->seed);
        }
    }
    return is_sound;
}

int main(int count, char **arguments) {
    options chosen = {.across = 100, .steps = 300, .seed = 1};
    if (!read_options(arguments + 1, &chosen)) {
        const bool asked = strcmp(arguments[count - 1], "--help") == 0;
        fputs(USAGE, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    entrant runners[] = {
        {&crowd_lamina},
#ifdef BENCH_HAS_DETOUR
        {&crowd_detour},
#endif
    };
    if (LAM_COUNT(runners) == 1 && !chosen.alone) {
        fputs("bench crowd: built without DetourCrowd (librecast-dev), so Lamina runs alone\n",
              stderr);
    }
    const size_t agents = (size_t)chosen.across * chosen.across;
    lam_vec2 *places = lam_allocate(NULL, 3 * agents, sizeof *places);
    if (!places) {
        fputs("bench crowd: out of memory\n", stderr);
        return 1;
    }
    lay_out(&chosen, places, places + agents);
    const crowd_scene scene = {
        places,         places + agents, (uint32_t)agents,    SPACING * (float)chosen.across,
        .radius = 0.5f, .speed = 1.5f,   .step_seconds = 0.1f};
    const uint32_t running = chosen.alone ? 1 : LAM_COUNT(runners);
    const bool is_sound = race(runners, running, &scene, chosen.steps, places + 2 * agents);
    if (is_sound) {
        report(runners, running, &scene, chosen.steps);
    }
    lam_release(NULL, places, 3 * agents, sizeof *places);
    return is_sound ? 0 : 1;
}
