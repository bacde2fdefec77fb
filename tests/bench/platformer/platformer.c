/* How many levels the bot wins with one life, and how fast. docs/platformer-bot.md has the figures.
 */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the C library asks for this name */

#include "outing.h"

#include <lamina/base/number.h>

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    LONGEST_RUN = 200 * MODEL_TICK_RATE,
    GENERATED_COLUMNS = 200,
    PATH_LENGTH = 4096,
};

static const char USAGE[] =
    "usage: tests/run bench platformer [options] [FOLDER or LEVEL...]\n\n"
    "Plays each level with one life, for up to 200 s. A folder stands for its .txt and .tmx "
    "files.\n"
    "With no level named, it plays the game's own and 20 generated ones.\n\n"
    "  --bot NAME       layered\n"
    "  --seed N         1\n"
    "  --generated N    so many generated levels, from the seed on\n"
    "  --cunning        the foes are\n"
    "  --print          only print the generated levels\n";

typedef struct totals {
    uint32_t levels, won, coins, blows;
    uint64_t ticks, turns;
    double seconds, worst; /* of the processor */
} totals;

static double processor_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double times_real(const totals *sum) {
    return sum->seconds > 0 ? (double)sum->ticks / MODEL_TICK_RATE / sum->seconds : 0;
}

/* The time is that of the whole tick: every mind, the rules and the physics. */
static bool play_out(outing *trip, totals *run) {
    uint32_t way = 0;
    while (trip->seen.phase == GAME_PLAYING && run->ticks < LONGEST_RUN) {
        const uint32_t health = trip->seen.hero->health;
        const double begun = processor_seconds();
        if (!outing_step(trip)) {
            return false;
        }
        const double taken = processor_seconds() - begun;
        const uint32_t pressed = trip->match->controls.hero & (GAME_LEFT | GAME_RIGHT);
        run->ticks++;
        run->seconds += taken;
        run->worst = taken > run->worst ? taken : run->worst;
        run->blows += trip->seen.hero->health < health;
        run->turns += pressed != 0 && way != 0 && pressed != way;
        way = pressed ? pressed : way;
    }
    run->won = trip->seen.phase == GAME_CHEERING || game_figures(trip->match->game).won;
    run->coins = game_figures(trip->match->game).coins;
    return true;
}

static bool play(const outing_def *def, const char *name, totals *all) {
    static outing trip;
    totals run = {1};
    const bool is_well = outing_open(&trip, def) && play_out(&trip, &run);
    if (is_well) {
        const lam_vec2 end = trip.seen.hero->body.position;
        const char *result = run.won                                  ? "won"
                             : game_figures(trip.match->game).gave_up ? "gave up"
                             : run.ticks == LONGEST_RUN               ? "too slow"
                                                                      : "died";
        printf("%-28s %-8s %6.1f %5.1f %7.1f %5u %5u %5u %7.0f %8.2f\n", name, result,
               (double)end.x, (double)end.y, (double)run.ticks / MODEL_TICK_RATE, run.coins,
               run.blows, (unsigned)run.turns, times_real(&run), run.worst * 1e3);
        fflush(stdout);
    } else {
        fprintf(stderr, "%s\n", trip.error.message);
    }
    outing_close(&trip);
    *all = (totals){all->levels + 1,
                    all->won + run.won,
                    all->coins + run.coins,
                    all->blows + run.blows,
                    all->ticks + run.ticks,
                    all->turns + run.turns,
                    all->seconds + run.seconds,
                    run.worst > all->worst ? run.worst : all->worst};
    return is_well;
}

static int is_level(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return dot && (strcmp(dot, ".txt") == 0 || strcmp(dot, ".tmx") == 0);
}

static bool play_path(outing_def def, const char *given, totals *all) {
    struct dirent **entries = NULL;
    const int count = scandir(given, &entries, is_level, alphasort);
    if (count < 0) {
        const char *slash = strrchr(given, '/');
        def.path = given;
        return play(&def, slash ? slash + 1 : given, all);
    }
    bool is_well = true;
    for (int i = 0; i < count; i++) {
        char path[PATH_LENGTH];
        lam_format(path, sizeof path, "%s/%s", given, entries[i]->d_name);
        def.path = path;
        is_well = is_well && play(&def, entries[i]->d_name, all);
        free(entries[i]);
    }
    free((void *)entries);
    return is_well;
}

static bool play_generated(outing_def def, uint64_t count, bool only_print, totals *all) {
    bool is_well = true;
    for (uint64_t i = 0; is_well && i < count; i++, def.seed++) {
        const course_text level = course_make(def.seed, GENERATED_COLUMNS);
        char name[64];
        lam_format(name, sizeof name, "generated %u", (unsigned)def.seed);
        def.rows = level.text;
        is_well = only_print ? fputs(level.text, stdout) >= 0 : play(&def, name, all);
    }
    return is_well;
}

static bool read_number(const char *text, uint64_t *number) {
    char *end = NULL;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && *end == '\0';
}

int main(int count, char **arguments) {
    outing_def def = {.seed = 1};
    uint64_t generated = 0;
    bool only_print = false;
    int at = 1;
    for (bool known = true; at < count && arguments[at][0] == '-'; at++) {
        const char *option = arguments[at];
        if (strcmp(option, "--cunning") == 0) {
            def.cunning = true;
        } else if (strcmp(option, "--print") == 0) {
            only_print = true;
        } else if (at + 1 < count && strcmp(option, "--bot") == 0) {
            def.brain = arguments[++at];
        } else if (at + 1 < count && strcmp(option, "--seed") == 0) {
            known = read_number(arguments[++at], &def.seed);
        } else {
            known = at + 1 < count && strcmp(option, "--generated") == 0 &&
                    read_number(arguments[++at], &generated);
        }
        if (!known) {
            const bool asked = strcmp(option, "--help") == 0;
            fputs(USAGE, asked ? stdout : stderr);
            return asked ? 0 : 2;
        }
    }
    totals all = {0};
    const bool by_default = at == count && generated == 0;
    generated = by_default ? 20 : generated;
    if (only_print) {
        return play_generated(def, generated, true, &all) ? 0 : 1;
    }
    printf("%-28s %-8s %6s %5s %7s %5s %5s %5s %7s %8s\n", "level", "result", "x", "y", "seconds",
           "coins", "blows", "turns", "x real", "worst ms");
    bool is_well = !by_default || play_path(def, DATA_FOLDER "/levels", &all);
    for (; is_well && at < count; at++) {
        is_well = play_path(def, arguments[at], &all);
    }
    if (!is_well || !play_generated(def, generated, false, &all)) {
        return 1;
    }
    printf("{\"levels\": %u, \"won\": %u, \"coins\": %u, \"blows\": %u, \"game_seconds\": %.1f, "
           "\"turns\": %u, \"times_real_time\": %.1f, \"worst_tick_ms\": %.2f}\n",
           all.levels, all.won, all.coins, all.blows, (double)all.ticks / MODEL_TICK_RATE,
           (unsigned)all.turns, times_real(&all), all.worst * 1e3);
    return 0;
}
