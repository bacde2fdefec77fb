#include "trial.h"

#include <lamina/layers/motion/navigation.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

double timing_mean(const timing *times) {
    double sum = 0;
    for (uint32_t i = 0; i < times->count; i++) {
        sum += times->ticks[i];
    }
    return sum / times->count;
}

static int compare_times(const void *first, const void *second) {
    const double one = *(const double *)first;
    const double other = *(const double *)second;
    return (one > other) - (one < other);
}

double timing_percentile(const timing *times, uint32_t percent) {
    timing sorted = *times;
    qsort(sorted.ticks, sorted.count, sizeof sorted.ticks[0], compare_times);
    return sorted.ticks[sorted.count * percent / 100];
}

bool trial_open(trial *run, town_def def) {
    lam_error error;
    def.world.seed = 1;
    def.world.on_report = lam_report_print;
    if (town_open(&run->place, &def, &error) != LAM_OK) {
        fprintf(stderr, "bench stack: %s\n", error.message);
        return false;
    }
    for (uint32_t tick = 0; tick < TRIAL_WARM_TICKS; tick++) {
        lam_world_step(run->place.world);
    }
    trial_begin(run);
    return true;
}

void trial_begin(trial *run) {
    run->at_start = run->place;
    run->before = lam_world_statistics(run->place.world);
    run->processor.count = run->wall.count = 0;
}

void trial_play(trial *run, uint32_t ticks) {
    const town *place = &run->place;
    for (uint32_t tick = 0; tick < ticks && run->wall.count < TRIAL_TICKS; tick++) {
        const double used = (double)clock() / CLOCKS_PER_SEC - place->game_processor_seconds;
        const double start = lam_clock_seconds() - place->game_seconds;
        lam_world_step(place->world);
        run->wall.ticks[run->wall.count++] = lam_clock_seconds() - place->game_seconds - start;
        run->processor.ticks[run->processor.count++] =
            (double)clock() / CLOCKS_PER_SEC - place->game_processor_seconds - used;
    }
}

double trial_rate(const trial *run, uint64_t count) {
    const double seconds = run->wall.count * (double)lam_world_tick_seconds(run->place.world);
    return (double)count / seconds / lam_world_roster(run->place.world).count;
}

census trial_census(const trial *run) {
    const lam_world *world = run->place.world;
    const lam_roster roster = lam_world_roster(world);
    const double each = 1.0 / roster.count;
    census found = {.overlapping = 2 * each * town_look(&run->place).overlaps};
    for (uint32_t i = 0; i < roster.count; i++) {
        const char *winner = lam_behavior_winner(world, roster.agents[i], LAM_CHANNEL_MOVE);
        found.fleeing += strcmp(winner, "flee") == 0 ? each : 0;
        found.chasing += strcmp(winner, "chase") == 0 ? each : 0;
        found.on_errands += strcmp(winner, "errand") == 0 ? each : 0;
        found.on_paths += lam_navigation_path(world, roster.agents[i]).count > 0 ? each : 0;
        found.moving += lam_vec2_length(roster.bodies[i].velocity) > 0.5f ? each : 0;
    }
    return found;
}

const char *trial_find_fault(const trial *run) {
    const town *start = &run->at_start;
    const town *end = &run->place;
    const census people = trial_census(run);
    const struct {
        bool holds;
        const char *fault;
    } checks[] = {
        {lam_world_error(end->world)->status == LAM_OK, "the world reported a failure"},
        {trial_rate(run, end->noticed - start->noticed) > 0.5, "the agents noticed too little"},
        {trial_rate(run, end->calls - start->calls) > 0.9, "the agents called out too seldom"},
        {trial_rate(run, end->arrived - start->arrived) > 0.03, "too few agents arrived"},
        {people.fleeing > 0.02 && people.chasing > 0.01 && people.on_errands > 0.6,
         "too few agents flee, chase or run errands"},
        {people.on_paths > 0.3, "too few agents have a path"},
        {people.moving > 0.75, "too many agents stand"},
        {people.overlapping < 0.001, "agents overlap"},
    };
    for (size_t i = 0; i < LAM_COUNT(checks); i++) {
        if (!checks[i].holds) {
            return checks[i].fault;
        }
    }
    return NULL;
}
