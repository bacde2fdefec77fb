/* Plays seeded races, and counts passes, contacts and excursions. docs/racecraft.md has the
 * figures.
 */
#include "race.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: bench-racer [OPTION]... [TRACK]...    (the racer's own circuits, if none is named)\n"
    "  --seed N, --seeds N   the first seed (1), and how many for each track (1)\n"
    "  --cars N, --laps N    8 and 3\n"
    "  --wet, --changing     the weather, which is otherwise dry\n"
    "  --reversed            each track the other way round\n"
    "  --width FACTOR        on each track's widths\n"
    "  --duels               in place of races, time staged passes with and without defending\n"
    "  --undefended          no driver defends\n"
    "  --contacts, --excursions   print the moments before each\n"
    "  --watch CAR           print that car four times a second\n";

static void print_result(const char *name, const race_result *result) {
    printf("%-18.18s %4u/%-4u %6u %6u %8u %10u %8.1f %6.0f %8.1f %8.3f\n", name, result->finishers,
           result->starters, result->passes, result->fought, result->contacts, result->excursions,
           result->crawling, result->held,
           result->seconds / (result->finishers ? result->finishers : 1),
           1000 * result->processor / (double)result->ticks);
    fflush(stdout);
}

static void add(race_result *total, const race_result *part) {
    total->races += part->races;
    total->starters += part->starters;
    total->finishers += part->finishers;
    total->passes += part->passes;
    total->contacts += part->contacts;
    total->fought += part->fought;
    total->excursions += part->excursions;
    total->crawling += part->crawling;
    total->held += part->held;
    total->seconds += part->seconds;
    total->ticks += part->ticks;
    total->processor += part->processor;
}

static bool read_flag(const char *word, race_def *def) {
    if (strcmp(word, "--wet") == 0) {
        def->weather = GAME_WEATHER_WET;
    } else if (strcmp(word, "--changing") == 0) {
        def->weather = GAME_WEATHER_CHANGING;
    } else if (strcmp(word, "--reversed") == 0) {
        def->reversed = true;
    } else if (strcmp(word, "--undefended") == 0) {
        def->undefended = true;
    } else if (strcmp(word, "--duels") == 0) {
        def->duels = true;
    } else if (strcmp(word, "--contacts") == 0) {
        def->contacts = true;
    } else if (strcmp(word, "--excursions") == 0) {
        def->excursions = true;
    } else {
        return false;
    }
    return true;
}

static bool read_number(const char *word, const char *text, race_def *def, uint32_t *seeds) {
    char *end = NULL;
    const double number = strtod(text, &end);
    if (end == text || *end || !(number >= 0 && number < 1e9)) {
        return false;
    }
    if (strcmp(word, "--seed") == 0) {
        def->seed = (uint64_t)number;
    } else if (strcmp(word, "--seeds") == 0 && number >= 1) {
        *seeds = (uint32_t)number;
    } else if (strcmp(word, "--cars") == 0) {
        def->cars = (uint32_t)number;
    } else if (strcmp(word, "--laps") == 0) {
        def->laps = (uint32_t)number;
    } else if (strcmp(word, "--width") == 0) {
        def->width = (float)number;
    } else if (strcmp(word, "--watch") == 0) {
        def->watched = (int32_t)number;
    } else {
        return false;
    }
    return true;
}

static bool print_duels(race_def def, const char *const *levels, int count) {
    printf("defending   duels  seconds to pass  contacts\n");
    for (int defended = 0; defended < 2; defended++) {
        duel_result result = {0};
        def.undefended = !defended;
        for (int i = 0; i < count; i++) {
            def.level = levels[i];
            if (!race_duel(&def, &result)) {
                return false;
            }
        }
        printf("%-9s %7u %16.1f %9u\n", defended ? "yes" : "no", result.duels,
               result.seconds / (result.duels ? result.duels : 1), result.contacts);
    }
    return true;
}

int main(int argc, char **argv) {
    static const char *const own[] = {RACER_DATA_FOLDER "/circuits/millpond.yaml",
                                      RACER_DATA_FOLDER "/circuits/quarry.yaml",
                                      RACER_DATA_FOLDER "/circuits/viaduct.yaml"};
    race_def def = {
        .seed = 1, .cars = 8, .laps = 3, .weather = GAME_WEATHER_DRY, .width = 1, .watched = -1};
    uint32_t seeds = 1;
    int first = 1;
    for (; first < argc && argv[first][0] == '-'; first++) {
        if (read_flag(argv[first], &def)) {
            continue;
        }
        if (first + 1 == argc || !read_number(argv[first], argv[first + 1], &def, &seeds)) {
            fputs(usage, stderr);
            return 2;
        }
        first++;
    }
    const int count = first < argc ? argc - first : (int)LAM_COUNT(own);
    const char *const *levels = first < argc ? (const char *const *)argv + first : own;
    if (def.duels) {
        return print_duels(def, levels, count) ? 0 : 1;
    }
    printf("track               finished passes fought contacts excursions crawling   held   race "
           "s  ms/tick\n");
    race_result total = {0};

    for (int i = 0; i < count; i++) {
        race_def next = def;
        next.level = levels[i];
        race_result result = {0};
        for (; next.seed < def.seed + seeds; next.seed++) {
            if (!race_play(&next, &result)) {
                return 1;
            }
        }
        const char *slash = strrchr(next.level, '/');
        print_result(slash ? slash + 1 : next.level, &result);
        add(&total, &result);
    }
    print_result("all", &total);
    return 0;
}
