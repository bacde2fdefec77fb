/* Plays sets of skirmishes, and tabulates who won. docs/rts-sparring.md explains the sets. */
#include "bout.h"

#include "rts/ai/staff/army/army.h"

#include <lamina/core/fact.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char USAGE[] =
    "usage: tests/run bench rts [options] [SET...]\n\n"
    "Plays each pairing of a set on each level, from both starts, with each seed.\n\n"
    "  sparring         the general against the five sparring partners; the default\n"
    "  ablation         against itself: whole, without strategy, location, its opponent model\n"
    "  personalities    bull, fox and owl against each other\n"
    "  partners         the sparring partners against each other\n"
    "  idle             each of them against an idle player\n"
    "  speed            a match of up to 20 minutes, and the battle scenario\n\n"
    "  --brain A,B      a set of your own: these, by name or path; layered\n"
    "  --opponent C,D   against these; the sparring partners\n"
    "  --without LAYER  taken from the brains of such a set\n"
    "  --level FILE     may be repeated; 'own' is the game's own, and the default\n"
    "  --side 0|1       only that start\n"
    "  --seed N         the first; 1\n"
    "  --seeds N        how many, counting up from that; 1\n"
    "  --seconds S      after which a match is left unfinished; 1800\n"
    "  --each           also print each match\n"
    "  --every S        and each side's things, every so many seconds of it\n"
    "  --json           one object a line, in place of the tables\n";

#define PARTNERS "rush-worker rush-light rush-heavy rush-ranged turtle"
#define PERSONALITIES "bull fox owl"

enum {
    MOST_LEVELS = 32,
    MOST_NAMES = 16,
    SPEED_SECONDS = 1200,
    BATTLE_SECONDS = 60,
};

typedef struct pairings {
    const char *set, *brains, *opponents, *without;
    bool is_league; /* each pair meets once, and each name gets a row for all its matches */
} pairings;

static const pairings SETS[] = {
    {"sparring", "layered", PARTNERS},
    {"ablation", "layered", "layered"},
    {"ablation", "layered", "layered", "strategy"},
    {"ablation", "layered", "layered", "location"},
    {"ablation", "forgetful", "layered"},
    {"personalities", PERSONALITIES, PERSONALITIES, .is_league = true},
    {"partners", PARTNERS, PARTNERS, .is_league = true},
    {"idle", PARTNERS, "idle"},
};

typedef struct contest {
    const char *levels[MOST_LEVELS];
    uint32_t level_count;
    uint32_t side, sides, seed, seeds, seconds, every;
    bool each, json;
} contest;

typedef struct score {
    uint32_t won, lost, drawn, unfinished;
    double seconds, cpu;
    uint32_t rate; /* this and the next are the player's worst */
    double stall;
    uint32_t foes_rate;
    double foes_stall;
} score;

static void add(score *sum, score more) {
    *sum = (score){sum->won + more.won,
                   sum->lost + more.lost,
                   sum->drawn + more.drawn,
                   sum->unfinished + more.unfinished,
                   sum->seconds + more.seconds,
                   sum->cpu + more.cpu,
                   sum->rate > more.rate ? sum->rate : more.rate,
                   fmax(sum->stall, more.stall),
                   sum->foes_rate > more.foes_rate ? sum->foes_rate : more.foes_rate,
                   fmax(sum->foes_stall, more.foes_stall)};
}

static void print_text(const char *key, const char *text) {
    printf("\"%s\": \"", key);
    for (const char *at = text; at && *at; at++) {
        printf(*at == '"' || *at == '\\' || (unsigned char)*at < ' ' ? "\\u%04x" : "%c", *at);
    }
    printf("\", ");
}

static void print_row(const contest *games, const char *set, const bout_def *def, bool is_match,
                      score sum) {
    const uint32_t played = sum.won + sum.lost + sum.drawn + sum.unfinished;
    const double speed = sum.seconds / fmax(sum.cpu, 1e-3);
    const char *level = def->level ? def->level : "own";
    if (games->json) {
        printf("{");
        print_text("set", set);
        print_text("brain", def->brain);
        print_text("without", def->without);
        print_text("opponent", def->opponent);
        if (is_match) {
            print_text("level", level);
            printf("\"side\": %u, \"seed\": %u, ", def->side, (uint32_t)def->seed);
        }
        printf(
            "\"won\": %u, \"lost\": %u, \"drawn\": %u, \"unfinished\": %u, \"mean_seconds\": %.1f, "
            "\"commands_per_minute\": %u, \"longest_stall\": %.1f, \"times_real_time\": %.1f}\n",
            sum.won, sum.lost, sum.drawn, sum.unfinished, sum.seconds / played, sum.rate, sum.stall,
            speed);
    } else {
        char brain[64];
        snprintf(brain, sizeof brain, "%s%s%s%s", is_match ? "  " : "", def->brain,
                 def->without ? " - " : "", def->without ? def->without : "");
        printf("%-22s %-12s %4u %4u %5u %10u %4.0f%% %7.0f %5u %5.1f %7.1f", brain, def->opponent,
               sum.won, sum.lost, sum.drawn, sum.unfinished, 100.0 * sum.won / played,
               sum.seconds / played, sum.rate, sum.stall, speed);
        if (is_match) {
            printf("  %s, side %u, seed %u", strrchr(level, '/') ? strrchr(level, '/') + 1 : level,
                   def->side, (uint32_t)def->seed);
        }
        printf("\n");
    }
    fflush(stdout);
}

static void print_state(const lam_world *world, lam_agent agent, const char *fact) {
    const lam_name *state =
        lam_fact_get(world, agent, lam_fact_find(world, fact), lam_type_table(LAM_NAME));
    const char *text = state ? lam_world_name_text(world, *state) : NULL;
    fprintf(stderr, " %s", text ? text : "-");
}

static double marshals_number(const lam_world *world, const char *name, const char *field) {
    const lam_agent marshal = army_marshal(staff_of(world));
    const lam_fact fact = lam_fact_find(world, name);
    const lam_table *table = lam_fact_inspect(world, marshal, fact).table;
    const char *value = table ? lam_fact_get(world, marshal, fact, table) : NULL;
    lam_field found;
    float number = 0;
    if (value && lam_table_find(table, field, &found, NULL) == LAM_OK && found.type == LAM_FLOAT) {
        memcpy(&number, value + found.offset, sizeof number);
    }
    return (double)number;
}

/* What a general and its marshal make of the war. */
static void print_mind(const lam_world *world) {
    const lam_agent marshal = army_marshal(staff_of(world));
    if (!lam_agent_is_null(marshal)) {
        fprintf(stderr, ";");
        print_state(world, staff_of(world)->general, "stance");
        print_state(world, marshal, "campaign");
        print_state(world, marshal, "home");
        fprintf(stderr, ", van %.0f, %.0f out, foe %.0f, chance %.2f",
                marshals_number(world, "front", "van"),
                marshals_number(world, "spearhead", "distance"),
                marshals_number(world, "front", "foe_strength"),
                marshals_number(world, "front", "chance"));
    }
}

/* To standard error, as it is for people even beside JSON. */
static void print_things(const bout *played) {
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        const game_sight seen = game_observe(played->match->game, side);
        const game_sample now = game_figures(played->match->game).sides[side].now;
        uint32_t counts[MODEL_MAX_KINDS] = {0};
        for (uint32_t slot = 0; slot < seen.slot_count; slot++) {
            counts[seen.own[slot].kind] += seen.own[slot].id != 0;
        }
        fprintf(stderr, "%6.0f s  %-8s has %4u+%-4u gathered %5u lost %5u:",
                shell_session_seconds(&played->session), side == 0 ? "player" : "opponent",
                seen.stock.resources[MODEL_ORE], seen.stock.resources[MODEL_TIMBER], now.gathered,
                now.lost);
        for (uint32_t kind = 0; kind < seen.rules->kind_count; kind++) {
            if (counts[kind] > 0) {
                fprintf(stderr, " %u %s", counts[kind], seen.rules->kinds[kind].name);
            }
        }
        print_mind(assembly_world(played->match->sides[side].minds));
        fprintf(stderr, "\n");
    }
}

static bool play(const contest *games, const bout_def *def, uint32_t seconds, score *result) {
    static bout played;
    const clock_t began = clock();
    bool is_well = bout_open(&played, def);
    for (uint32_t until = games->every; is_well && games->every > 0 && until <= seconds &&
                                        !played.game.match.is_over(played.match);
         until += games->every) {
        is_well = bout_play(&played, until);
        print_things(&played);
    }
    is_well = is_well && bout_play(&played, seconds);
    if (is_well) {
        const game_tally tally = game_figures(played.match->game);
        const bool is_over = played.game.match.is_over(played.match);
        *result = (score){tally.winner == GAME_SIDE_0,
                          tally.winner == GAME_SIDE_1,
                          is_over && tally.winner != GAME_SIDE_0 && tally.winner != GAME_SIDE_1,
                          !is_over,
                          shell_session_seconds(&played.session),
                          (double)(clock() - began) / CLOCKS_PER_SEC,
                          tally.sides[0].commands_per_minute,
                          (double)tally.sides[0].longest_stall,
                          tally.sides[1].commands_per_minute,
                          (double)tally.sides[1].longest_stall};
    } else {
        fprintf(stderr, "%s%s\n", shell_session_notices(&played.session), played.error.message);
    }
    bout_close(&played);
    return is_well;
}

static bool play_pair(const contest *games, const char *set, bout_def def, score *sum) {
    for (uint32_t i = 0; i < games->level_count * games->sides * games->seeds; i++) {
        score result;
        def.side = games->side + i % games->sides;
        def.seed = games->seed + i / games->sides % games->seeds;
        def.level = games->levels[i / games->sides / games->seeds];
        if (!play(games, &def, games->seconds, &result)) {
            return false;
        }
        if (games->each) {
            print_row(games, set, &def, true, result);
        }
        add(sum, result);
    }
    print_row(games, set, &def, false, *sum);
    return true;
}

static uint32_t split(const char *list, lam_word *names) {
    uint32_t count = 0;
    while (count < MOST_NAMES && lam_word_next(&list, &names[count])) {
        count++;
    }
    return count;
}

static bool play_set(const contest *games, const pairings *set) {
    lam_word brains[MOST_NAMES], opponents[MOST_NAMES];
    score totals[MOST_NAMES] = {{0}};
    const uint32_t brain_count = split(set->brains, brains);
    const uint32_t opponent_count = split(set->opponents, opponents);
    for (uint32_t i = 0; i < brain_count; i++) {
        for (uint32_t j = set->is_league ? i + 1 : 0; j < opponent_count; j++) {
            const bout_def def = {brains[i].text, opponents[j].text, .without = set->without};
            score sum = {0};
            if (!play_pair(games, set->set, def, &sum)) {
                return false;
            }
            add(&totals[i], sum);
            if (set->is_league) {
                add(&totals[j], (score){sum.lost, sum.won, sum.drawn, sum.unfinished, sum.seconds,
                                        sum.cpu, sum.foes_rate, sum.foes_stall});
            }
        }
    }
    for (uint32_t i = 0; opponent_count > 1 && i < brain_count; i++) {
        print_row(games, set->set, &(bout_def){brains[i].text, "all", .without = set->without},
                  false, totals[i]);
    }
    return true;
}

/* Two generals who strike late make the longest match, with the most in it. */
static bool measure_speed(const contest *games) {
    for (uint32_t i = 0; i < 2 * games->level_count; i++) {
        const bool battle = i % 2;
        const bout_def def = {"owl",       "owl",       games->levels[i / 2],
                              games->side, games->seed, .battle = battle};
        bout_def shown = def;
        score result;
        if (!play(games, &def, battle ? BATTLE_SECONDS : SPEED_SECONDS, &result)) {
            return false;
        }
        shown.brain = battle ? "owl, battle" : def.brain;
        print_row(games, "speed", &shown, true, result);
    }
    return true;
}

static bool is_set(const char *name) {
    bool found = strcmp(name, "speed") == 0;
    for (uint32_t i = 0; i < LAM_COUNT(SETS); i++) {
        found = found || strcmp(name, SETS[i].set) == 0;
    }
    return found;
}

static bool play_named(const contest *games, const char *name) {
    bool is_well = strcmp(name, "speed") != 0 || measure_speed(games);
    for (uint32_t i = 0; is_well && i < LAM_COUNT(SETS); i++) {
        is_well = strcmp(name, SETS[i].set) != 0 || play_set(games, &SETS[i]);
    }
    return is_well;
}

static bool read_count(const char *text, uint32_t least, uint32_t most, uint32_t *count) {
    char *end = NULL;
    const unsigned long long number = strtoull(text, &end, 10);
    *count = (uint32_t)number;
    return *text >= '0' && *text <= '9' && *end == '\0' && number >= least && number <= most;
}

static bool read_option(contest *games, pairings *own, const char *name, const char *value) {
    const char **list = strcmp(name, "--brain") == 0      ? &own->brains
                        : strcmp(name, "--opponent") == 0 ? &own->opponents
                        : strcmp(name, "--without") == 0  ? &own->without
                                                          : NULL;
    if (list) {
        *list = value;
        own->set = "own";
        return lam_word_next(&value, &(lam_word){""});
    }
    if (strcmp(name, "--level") == 0 && games->level_count < MOST_LEVELS) {
        games->levels[games->level_count++] = strcmp(value, "own") == 0 ? NULL : value;
        return true;
    }
    if (strcmp(name, "--side") == 0) {
        games->sides = 1;
        return read_count(value, 0, 1, &games->side);
    }
    return (strcmp(name, "--seed") == 0 && read_count(value, 0, INT32_MAX, &games->seed)) ||
           (strcmp(name, "--seeds") == 0 && read_count(value, 1, 10000, &games->seeds)) ||
           (strcmp(name, "--seconds") == 0 && read_count(value, 1, 100000, &games->seconds)) ||
           (strcmp(name, "--every") == 0 && read_count(value, 1, 100000, &games->every));
}

int main(int count, char **arguments) {
    contest games = {.sides = 2, .seed = 1, .seeds = 1, .seconds = 1800};
    pairings own = {NULL, "layered", PARTNERS};
    const char *sets[MOST_NAMES] = {0};
    uint32_t set_count = 0;
    for (int at = 1; at < count; at++) {
        const char *word = arguments[at];
        if (strcmp(word, "--json") == 0) {
            games.json = true;
        } else if (strcmp(word, "--each") == 0) {
            games.each = true;
        } else if (is_set(word) && set_count < MOST_NAMES) {
            sets[set_count++] = word;
        } else if (++at == count || !read_option(&games, &own, word, arguments[at])) {
            const bool asked = strcmp(word, "--help") == 0;
            fprintf(asked ? stdout : stderr, "%s", USAGE);
            return asked ? 0 : 2;
        }
    }
    games.level_count += games.level_count == 0;
    if (!games.json) {
        printf("%-22s %-12s %4s %4s %5s %10s %5s %7s %5s %5s %7s\n", "brain", "opponent", "won",
               "lost", "drawn", "unfinished", "wins", "seconds", "rate", "stall", "x real");
    }
    bool is_well =
        own.set ? play_set(&games, &own) : set_count > 0 || play_named(&games, "sparring");
    for (uint32_t i = 0; is_well && i < set_count; i++) {
        is_well = play_named(&games, sets[i]);
    }
    return is_well ? 0 : 1;
}
