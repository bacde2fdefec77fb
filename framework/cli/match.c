/* `lamina match`: a round robin among a game's brains. */
#include "match.h"

#include "trials.h"

#include <lamina/base/memory.h>
#include <lamina/base/names.h>
#include <lamina/base/number.h>
#include <lamina/base/stream.h>

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define DUEL_ARGUMENTS "--brain {player} --opponent {opponent} --side {side}"
#define SOLO_ARGUMENTS "--brain {player}"
#define OUTCOMES "player,opponent,draw"

enum {
    MOST_WORDS = 256,           /* that are added to one game's command */
    MOST_QUEUED = 4096,         /* games that the runner holds at once */
    MOST_TOLD = 5,              /* failures */
    LEAST_TRIED = 8,            /* games, before the command is taken to be at fault */
    SECONDS_BETWEEN_LINES = 10, /* of progress, where they cannot overwrite each other */
};

typedef struct referee {
    match_event event;
    const char *words[MATCH_MOST_ENTRANTS]; /* of each NAME=WORDS; otherwise NULL */
    const char *arguments, *winner;
    lam_word outcomes[3]; /* of a win, a loss and a draw */
    bool quiet, json;
    lam_arena arena;

    uint32_t submitted, finished, failed;
    uint32_t failed_early; /* among the first few */
    double began, shown;
    bool line_is_open;
} referee;

/* ---- A game's command ---- */

/* Its words, each ended by a zero byte. */
static void write_arguments(const referee *self, const match_game *game, lam_writer *words) {
    static const char *const marks[] = {"{player}", "{opponent}"};
    const uint32_t entrants[] = {game->player, game->opponent};
    for (const char *at = self->arguments; *at;) {
        const uint32_t seat = strncmp(at, marks[0], strlen(marks[0])) == 0 ? 0 : 1;
        if (strncmp(at, marks[seat], strlen(marks[seat])) == 0) {
            const char *own = self->words[entrants[seat]];
            for (const char *letter = own ? own : self->event.names[entrants[seat]]; *letter;
                 letter++) {
                lam_write_uint8(words, own && *letter == ' ' ? 0 : (uint8_t)*letter);
            }
            at += strlen(marks[seat]);
        } else if (strncmp(at, "{side}", strlen("{side}")) == 0) {
            lam_write_uint8(words, game->round % 2 ? '1' : '0');
            at += strlen("{side}");
        } else {
            lam_write_uint8(words, *at == ' ' ? 0 : (uint8_t)*at);
            at++;
        }
    }
    lam_write_uint8(words, 0);
}

static lam_status submit(const referee *self, trial_runner *runner, uint32_t id, lam_error *error) {
    const match_game *game = &self->event.games[id];
    lam_writer text = {0};
    write_arguments(self, game, &text);
    const char *words[MOST_WORDS + 1] = {0};
    uint32_t count = 0;
    lam_status status = text.failed ? lam_error_set(error, LAM_NO_MEMORY, "out of memory") : LAM_OK;
    for (size_t at = 0; status == LAM_OK && at < text.size;) {
        const char *word = (const char *)text.bytes + at;
        if (*word && count == MOST_WORDS) {
            status = lam_error_set(error, LAM_LIMIT, "a game has over %d arguments", MOST_WORDS);
        } else if (*word) {
            words[count++] = word;
        }
        at += strlen(word) + 1;
    }
    if (status == LAM_OK) {
        const trial one = {id, self->event.first_seed + game->round, .words = words};
        status = runner->submit(runner, &one, error);
    }
    lam_writer_release(&text);
    return status;
}

/* ---- Its result ---- */

/* A dot leads into an object, unless the key has one of its own. */
static json_t *find_key(json_t *object, const char *key, lam_hint *hint) {
    const char *dot = strchr(key, '.');
    json_t *found = json_object_get(object, key);
    if (found || !dot) {
        *hint = (lam_hint){key};
        for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
            lam_hint_offer(hint, json_object_iter_key(at));
        }
        return found;
    }
    lam_word first;
    lam_format(first.text, sizeof first.text, "%.*s", (int)(dot - key), key);
    return find_key(json_object_get(object, first.text), dot + 1, hint);
}

static double read_winner(const referee *self, const match_game *game, const json_t *value,
                          lam_error *why) {
    static const double results[] = {1, -1, 0};
    lam_word word = {""};
    if (json_is_string(value)) {
        lam_format(word.text, sizeof word.text, "%s", json_string_value(value));
    } else if (json_is_number(value)) {
        lam_format(word.text, sizeof word.text, "%g", json_number_value(value));
    } else if (json_is_boolean(value)) {
        lam_format(word.text, sizeof word.text, json_is_true(value) ? "true" : "false");
    } else if (json_is_null(value)) {
        return 0;
    }
    const char *const meanings[] = {self->outcomes[0].text, self->outcomes[1].text,
                                    self->outcomes[2].text, self->event.names[game->player],
                                    self->event.names[game->opponent]};
    for (uint32_t i = 0; *word.text && i < LAM_COUNT(meanings); i++) {
        if (strcmp(meanings[i], word.text) == 0) {
            return results[i % LAM_COUNT(results)];
        }
    }
    for (char *letter = word.text; *letter; letter++) {
        if ((unsigned char)*letter < ' ') {
            *letter = '?';
        }
    }
    lam_error_set(why, LAM_BAD_DATA,
                  "its '%s' is '%s', which is no win, loss or draw; see --outcomes", self->winner,
                  word.text);
    return (double)NAN;
}

/* NaN, with the reason, if it has none. */
static double read_result(const referee *self, const trial_outcome *outcome, lam_error *why) {
    if (outcome->end != TRIAL_DONE) {
        lam_error_set(why, LAM_FAILED, "%s", outcome->why);
        return (double)NAN;
    }
    const char *measure = self->event.measure;
    const char *key = measure ? measure : self->winner;
    json_t *root = json_loads(outcome->json, JSON_DECODE_INT_AS_REAL, NULL);
    lam_hint hint = {key};
    const json_t *value = find_key(root, key, &hint);
    double result = (double)NAN;
    if (!value) {
        lam_error_set(why, LAM_NOT_FOUND, "its JSON has no key '%s'%s", key,
                      measure || *lam_hint_text(&hint)
                          ? lam_hint_text(&hint)
                          : "; see --winner, or --highest for a game with no opponent");
    } else if (!measure) {
        result = read_winner(self, &self->event.games[outcome->id], value, why);
    } else if (json_is_boolean(value)) {
        result = json_is_true(value);
    } else if (json_is_number(value) && fabs(json_number_value(value)) < 1e100) {
        result = json_number_value(value);
    } else {
        lam_error_set(why, LAM_BAD_DATA, "its '%s' is not a number that can be compared", key);
    }
    json_decref(root);
    return result;
}

/* ---- Playing ---- */

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void clear_line(referee *self) {
    fputs(self->line_is_open ? "\r\033[K" : "", stderr);
    self->line_is_open = false;
}

static void show_progress(referee *self) {
    const bool overwrites = isatty(STDERR_FILENO);
    const double time = now();
    if (self->quiet || fabs(time - self->shown) < (overwrites ? 0.2 : SECONDS_BETWEEN_LINES)) {
        return;
    }
    self->shown = time;
    clear_line(self);
    fprintf(stderr, "%u of %u games", self->finished, self->event.game_count);
    if (self->failed > 0) {
        fprintf(stderr, ", %u failed", self->failed);
    }
    if (self->finished > 0) {
        const double each = fmax(0, time - self->began) / self->finished;
        const double left = ceil(each * (self->event.game_count - self->finished));
        fprintf(stderr, ", about %.0f:%02.0f left", floor(left / 60), fmod(left, 60));
    }
    fputs(overwrites ? "" : "\n", stderr);
    self->line_is_open = overwrites;
}

/* If none of the first two rounds has a result, it is more than bad luck. */
static uint32_t first_few(const match_event *event) {
    const uint32_t games = 2 * (event->game_count / event->rounds);
    const uint32_t enough = games > LEAST_TRIED ? games : LEAST_TRIED;
    return enough < event->game_count ? enough : event->game_count;
}

static void take(referee *self, const trial_outcome *outcome) {
    const match_event *event = &self->event;
    match_game *game = &event->games[outcome->id];
    lam_error why = {0};
    game->result = read_result(self, outcome, &why);
    self->finished++;
    self->failed_early += isnan(game->result) && outcome->id < first_few(event);
    if (isnan(game->result) && ++self->failed <= MOST_TOLD) {
        clear_line(self);
        cli_say("%s%s%s, seed %u: %s", event->names[game->player], event->measure ? "" : " v ",
                event->measure ? "" : event->names[game->opponent], event->first_seed + game->round,
                why.message);
    }
}

static bool is_hopeless(const referee *self) {
    return self->failed_early == first_few(&self->event);
}

/* False, having said why, unless every game was played. */
static bool play(referee *self, trial_runner *runner) {
    lam_error error = {0};
    trial_wait state = TRIAL_WAITING;
    self->began = self->shown = now();
    while (self->finished < self->event.game_count && !is_hopeless(self) &&
           (state == TRIAL_READY || state == TRIAL_WAITING)) {
        if (self->submitted < self->event.game_count &&
            self->submitted < self->finished + MOST_QUEUED) {
            state =
                submit(self, runner, self->submitted++, &error) == LAM_OK ? state : TRIAL_BROKEN;
            continue;
        }
        trial_outcome outcome;
        state = runner->next(runner, 0.2, &outcome, &error);
        if (state == TRIAL_READY) {
            take(self, &outcome);
        }
        show_progress(self);
    }
    clear_line(self);
    if (state == TRIAL_BROKEN) {
        cli_say("%s", error.message);
    } else if (state == TRIAL_STOPPED) {
        cli_say("stopped after %u of %u games", self->finished, self->event.game_count);
    } else if (is_hopeless(self)) {
        cli_say("none of the first %u games gave a result", self->failed_early);
    } else {
        return true;
    }
    return false;
}

/* ---- The command line ---- */

/* On each seed, each of a pair has the player's seat once, and so each start once. */
static bool make_schedule(match_event *event, lam_arena *arena) {
    event->games = lam_arena_allocate(arena, event->game_count, sizeof *event->games);
    match_game *next = event->games;
    for (uint32_t round = 0; next && round < event->rounds; round++) {
        for (uint32_t player = 0; player < event->entrant_count; player++) {
            for (uint32_t opponent = 0; opponent < event->entrant_count; opponent++) {
                if ((player == opponent) == (event->measure != NULL)) {
                    *next++ = (match_game){player, opponent, round, (double)NAN};
                }
            }
        }
    }
    return event->games != NULL;
}

static bool is_plain_text(const char *text) {
    json_t *string = json_string(text);
    bool is_plain = string && *text;
    json_decref(string);
    for (; *text; text++) {
        is_plain &= (unsigned char)*text >= ' ';
    }
    return is_plain;
}

static int read_entrants(referee *self, int count, char **entrants) {
    if (count < 2 || count > MATCH_MOST_ENTRANTS) {
        return cli_misuse(&cli_match, "name from 2 to %d entrants, before the '--'",
                          MATCH_MOST_ENTRANTS);
    }
    for (int i = 0; i < count; i++) {
        char *equals = strchr(entrants[i], '=');
        if (equals) {
            *equals = '\0';
            self->words[i] = equals + 1;
        }
        if (!is_plain_text(entrants[i]) || (equals && !equals[1])) {
            return cli_misuse(&cli_match, "entrant %d must be NAME or NAME=WORDS, in UTF-8", i + 1);
        }
        for (int j = 0; j < i; j++) {
            if (strcmp(entrants[i], entrants[j]) == 0) {
                return cli_misuse(&cli_match, "'%s' is entered twice; name one, as in 'other=%s'",
                                  entrants[i], entrants[i]);
            }
        }
        self->event.names[self->event.entrant_count++] = entrants[i];
    }
    return CLI_DONE;
}

static int read_rules(referee *self, const char *outcomes) {
    const bool is_solo = self->event.measure != NULL;
    if (is_solo && (self->winner || outcomes)) {
        return cli_misuse(&cli_match, "--winner and --outcomes are for games with an opponent");
    }
    self->winner = self->winner ? self->winner : "winner";
    self->arguments = self->arguments ? self->arguments : is_solo ? SOLO_ARGUMENTS : DUEL_ARGUMENTS;
    if (!strstr(self->arguments, "{player}") || is_solo != !strstr(self->arguments, "{opponent}")) {
        return cli_misuse(&cli_match, "--arguments needs {player} %s {opponent}, as in '%s'",
                          is_solo ? "but no" : "and", is_solo ? SOLO_ARGUMENTS : DUEL_ARGUMENTS);
    }
    uint32_t count = 0;
    const char *list = outcomes ? outcomes : OUTCOMES;
    while (count < LAM_COUNT(self->outcomes) && lam_word_next(&list, &self->outcomes[count])) {
        count++;
    }
    return count >= 2 && !lam_word_next(&list, &(lam_word){""})
               ? CLI_DONE
               : cli_misuse(&cli_match, "--outcomes takes WIN,LOSS or WIN,LOSS,DRAW");
}

/* `count` is of the arguments before the "--". */
static int read_line(referee *self, int count, char **arguments, trial_program *program,
                     uint32_t *jobs) {
    match_event *event = &self->event;
    const char *seeds = NULL, *seed = NULL, *at_once = NULL, *timeout = NULL;
    const char *outcomes = NULL, *highest = NULL, *lowest = NULL;
    const cli_option options[] = {
        {"--seeds", &seeds},
        {"--seed", &seed},
        {"--jobs", &at_once},
        {"--timeout", &timeout},
        {"--arguments", &self->arguments},
        {"--winner", &self->winner},
        {"--outcomes", &outcomes},
        {"--highest", &highest},
        {"--lowest", &lowest},
        {"--json", .flag = &self->json},
        {"--quiet", .flag = &self->quiet},
    };
    count = cli_read_options(&cli_match, count, arguments, options, LAM_COUNT(options));
    if (count < 0 ||
        !cli_read_count(&cli_match, "--seeds", seeds, 1, MATCH_MOST_GAMES, &event->rounds) ||
        !cli_read_count(&cli_match, "--seed", seed, 0, UINT32_MAX - (event->rounds - 1),
                        &event->first_seed) ||
        !cli_read_count(&cli_match, "--jobs", at_once, 1, 1024, jobs)) {
        return CLI_MISUSED;
    }
    if (timeout && (lam_number_read(timeout, &program->timeout) != strlen(timeout) ||
                    !(program->timeout > 0 && program->timeout <= 1e6))) {
        return cli_misuse(&cli_match, "--timeout takes seconds, up to a million, not '%s'",
                          timeout);
    }
    if (highest && lowest) {
        return cli_misuse(&cli_match, "give --highest or --lowest, not both");
    }
    event->measure = highest ? highest : lowest;
    event->lowest = lowest != NULL;
    if (read_entrants(self, count, arguments) != CLI_DONE ||
        read_rules(self, outcomes) != CLI_DONE) {
        return CLI_MISUSED;
    }
    const uint64_t games = (uint64_t)event->rounds * event->entrant_count *
                           (event->measure ? 1 : event->entrant_count - 1);
    event->game_count = (uint32_t)games;
    return games <= MATCH_MOST_GAMES
               ? CLI_DONE
               : cli_misuse(&cli_match, "that would be over %d games", MATCH_MOST_GAMES);
}

static int hold(referee *self, const trial_program *program, uint32_t jobs) {
    lam_error error = {LAM_NO_MEMORY, "out of memory"};
    trial_runner *runner = make_schedule(&self->event, &self->arena)
                               ? trial_runner_local(program, jobs, &error)
                               : NULL;
    if (!runner) {
        cli_say("%s", error.message);
        return CLI_FAILED;
    }
    const bool is_whole = play(self, runner);
    runner->destroy(runner, true);
    if (self->finished > self->failed && !is_hopeless(self) &&
        !match_print(&self->event, self->json)) {
        cli_say("out of memory for the table");
        return CLI_FAILED;
    }
    return is_whole ? CLI_DONE : CLI_FAILED;
}

static int run(int count, char **arguments) {
    int own = 0;
    while (own < count && strcmp(arguments[own], "--") != 0) {
        own++;
    }
    if (own + 1 >= count) {
        return cli_misuse(&cli_match, "give the game's command after '--'");
    }
    referee self = {{.first_seed = 1, .rounds = 10}};
    /* They are main()'s, so a NULL follows them. */
    trial_program program = {(const char *const *)&arguments[own + 1]};
    uint32_t jobs = 0;
    int status = read_line(&self, own, arguments, &program, &jobs);
    status = status == CLI_DONE ? hold(&self, &program, jobs) : status;
    lam_arena_release(&self.arena);
    return status;
}

const cli_command cli_match = {
    "match",
    "[options] ENTRANT... -- PROGRAM [ARGUMENT...]",
    "plays a round robin among a game's brains, and prints the table",
    "On each seed every pair plays twice, each taking the player's seat once. A game is\n"
    "PROGRAM ARGUMENT..., the words of --arguments, and '--seed N --json'. It prints a JSON "
    "object.\n"
    "An entrant is a name, or NAME=WORDS to put several arguments in its place.\n\n"
    "  lamina match bull fox owl -- lamina-rts --headless --difficulty hard\n"
    "  lamina match fsm fuzzy --highest hits -- lamina-asteroids --headless --seconds 300\n\n"
    "  --seeds N            how many seeds; 10\n"
    "  --seed N             the first; 1\n"
    "  --arguments TEXT     '" DUEL_ARGUMENTS "'. The side is 0 and 1\n"
    "                       on alternate seeds\n"
    "  --winner KEY         the key that says who won; winner\n"
    "  --outcomes W,L,D     its values if the player wins, loses or draws; " OUTCOMES "\n"
    "  --highest KEY        for a game with no opponent: each entrant plays each seed alone, with\n"
    "  --lowest KEY         '" SOLO_ARGUMENTS "', and the better value wins\n"
    "  --jobs N             games at once; one for each core\n"
    "  --timeout SECONDS    after which a game is killed and left out; 600\n"
    "  --json               print one JSON object\n"
    "  --quiet              show no progress\n",
    run,
};
