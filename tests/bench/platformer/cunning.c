/* How much more often cunning foes stop an imperfect bot than plain ones do.
 * docs/platformer-foes.md has the figures. */
#include "outing.h"

#include <lamina/base/number.h>
#include <lamina/base/random.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_LIFE = 60, /* seconds */
    GENERATED_COLUMNS = 200,
    RESAMPLES = 2000,
};

static const char USAGE[] =
    "usage: tests/run bench cunning [options] [LEVEL...]\n\n"
    "Plays the same levels and seeds against plain and cunning foes, each until it is won or the\n"
    "lives are spent. With no level named, each seed generates one.\n\n"
    "  --bot NAME     clumsy\n"
    "  --seed N       the first; 1\n"
    "  --seeds N      for each level; 100\n"
    "  --lives N      5\n"
    "  --parts        also play with each part of cunning left out, and with all four\n";

typedef struct rival {
    const char *name;
    bool cunning;
    uint32_t forgoes;
} rival;

static const rival RIVALS[] = {
    {"plain"},
    {"cunning", true},
    {"no sidestep", true, OUTING_SIDESTEP},
    {"no spread", true, OUTING_SPREAD},
    {"no posting", true, OUTING_POSTING},
    {"no feint", true, OUTING_FEINT},
    {"none of them", true, OUTING_FEINT | OUTING_SIDESTEP | OUTING_SPREAD | OUTING_POSTING},
};

/* A life ends in a win, or the bot is stopped: it dies, gives up or runs out of time. */
typedef struct score {
    uint32_t runs, lives, stops, first_stops, won;
} score;

typedef struct contest {
    outing_def def;
    char **levels;
    uint32_t level_count, seeds; /* with no levels, they are generated */
} contest;

static void add(score *sum, score more) {
    *sum = (score){sum->runs + more.runs, sum->lives + more.lives, sum->stops + more.stops,
                   sum->first_stops + more.first_stops, sum->won + more.won};
}

/* Lives that he finds on the way are not played. */
static bool play(const outing_def *def, score *run) {
    static outing trip;
    bool is_well = outing_open(&trip, def);
    *run = (score){1};
    for (bool goes_on = is_well; goes_on && run->lives < def->lives; run->lives++) {
        const uint64_t end = trip.seen.tick + (uint64_t)LONGEST_LIFE * MODEL_TICK_RATE;
        while (is_well && trip.seen.phase == GAME_PLAYING && trip.seen.tick < end) {
            is_well = outing_step(&trip);
        }
        run->won = game_figures(trip.match->game).won;
        run->stops += !run->won;
        goes_on = is_well && trip.seen.phase == GAME_DYING;
        while (is_well && trip.seen.phase == GAME_DYING) {
            is_well = outing_step(&trip);
        }
    }
    run->first_stops = run->stops > 0;
    if (!is_well) {
        fprintf(stderr, "%s\n", trip.error.message);
    }
    outing_close(&trip);
    return is_well;
}

static uint32_t count_runs(const contest *games) {
    return games->seeds * (games->level_count > 0 ? games->level_count : 1);
}

static bool play_all(const contest *games, const rival *foes, score *runs) {
    for (uint32_t i = 0; i < count_runs(games); i++) {
        outing_def def = games->def;
        def.seed += i;
        def.cunning = foes->cunning;
        def.forgoes = foes->forgoes;
        const course_text level = course_make(def.seed, GENERATED_COLUMNS);
        def.rows = games->level_count > 0 ? NULL : level.text;
        def.path = games->level_count > 0 ? games->levels[i % games->level_count] : NULL;
        if (!play(&def, &runs[i])) {
            return false;
        }
    }
    return true;
}

/* ---- Ratios ---- */

typedef double measure(score sum);

static double stops_a_run(score sum) {
    return (double)sum.stops / sum.runs;
}

static double stops_a_life(score sum) {
    return (double)sum.stops / sum.lives;
}

static double first_lives_lost(score sum) {
    return (double)sum.first_stops / sum.runs;
}

/* Of all the runs; or with dice, of as many pairs drawn from them. */
static double ratio_of(measure *rate, const score *runs, const score *plain, uint32_t count,
                       lam_random *dice) {
    score above = {0}, below = {0};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t drawn = dice ? lam_random_below(dice, count) : i;
        add(&above, runs[drawn]);
        add(&below, plain[drawn]);
    }
    return rate(below) > 0 ? rate(above) / rate(below) : rate(above) > 0 ? (double)INFINITY : 1;
}

static int compare(const void *first, const void *second) {
    const double one = *(const double *)first, other = *(const double *)second;
    return (one > other) - (one < other);
}

/* With its 95% interval, by a paired bootstrap. */
static void print_ratio(measure *rate, const score *runs, const score *plain, uint32_t count) {
    double ratios[RESAMPLES];
    lam_random dice = lam_random_make(1, 0);
    for (uint32_t i = 0; i < RESAMPLES; i++) {
        ratios[i] = ratio_of(rate, runs, plain, count, &dice);
    }
    qsort(ratios, RESAMPLES, sizeof *ratios, compare);
    printf("  %4.2f (%4.2f-%4.2f)", ratio_of(rate, runs, plain, count, NULL),
           ratios[RESAMPLES / 40], ratios[RESAMPLES - 1 - RESAMPLES / 40]);
}

static void print_row(const char *name, const score *runs, const score *plain, uint32_t count) {
    score sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        add(&sum, runs[i]);
    }
    printf("%-13s %5u %5u %5u %5u %5u", name, sum.runs, sum.won, sum.lives, sum.stops,
           sum.first_stops);
    if (runs != plain) {
        print_ratio(stops_a_run, runs, plain, count);
        print_ratio(stops_a_life, runs, plain, count);
        print_ratio(first_lives_lost, runs, plain, count);
    }
    printf("\n");
    fflush(stdout);
}

static bool hold(const contest *games, uint32_t rival_count) {
    const uint32_t count = count_runs(games);
    score *plain = calloc(2 * (size_t)count, sizeof *plain);
    bool is_well = plain != NULL;
    printf("%-13s %5s %5s %5s %5s %5s  %-16s  %-16s  %s\n", "foes", "runs", "won", "lives", "stops",
           "first", "x stops a run", "x stops a life", "x first lives");
    for (uint32_t i = 0; is_well && i < rival_count; i++) {
        score *runs = i == 0 ? plain : plain + count;
        is_well = play_all(games, &RIVALS[i], runs);
        if (is_well) {
            print_row(RIVALS[i].name, runs, plain, count);
        }
    }
    free(plain);
    return is_well;
}

static bool read_count(const char *text, uint32_t most, uint32_t *count) {
    char *end = NULL;
    const unsigned long long number = strtoull(text, &end, 10);
    *count = (uint32_t)number;
    return *text >= '0' && *text <= '9' && *end == '\0' && number >= 1 && number <= most;
}

int main(int count, char **arguments) {
    contest games = {{.brain = "clumsy", .lives = 5}, .seeds = 100};
    uint32_t seed = 1, rival_count = 2;
    int at = 1;
    for (bool known = true; at < count && arguments[at][0] == '-'; at++) {
        const char *option = arguments[at];
        const bool has_value = at + 1 < count;
        if (strcmp(option, "--parts") == 0) {
            rival_count = LAM_COUNT(RIVALS);
        } else if (has_value && strcmp(option, "--bot") == 0) {
            games.def.brain = arguments[++at];
        } else if (has_value && strcmp(option, "--seed") == 0) {
            known = read_count(arguments[++at], UINT32_MAX, &seed);
        } else if (has_value && strcmp(option, "--seeds") == 0) {
            known = read_count(arguments[++at], 10000, &games.seeds);
        } else {
            known = has_value && strcmp(option, "--lives") == 0 &&
                    read_count(arguments[++at], GAME_MAX_LIVES, &games.def.lives);
        }
        if (!known) {
            const bool asked = strcmp(option, "--help") == 0;
            fputs(USAGE, asked ? stdout : stderr);
            return asked ? 0 : 2;
        }
    }
    games.def.seed = seed;
    games.levels = arguments + at;
    games.level_count = (uint32_t)(count - at);
    return hold(&games, rival_count) ? 0 : 1;
}
