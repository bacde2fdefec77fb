#include "options.h"

#include "file.h"
#include "numbers.h"
#include "parse.h"
#include "why.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SECONDS = 10000000, /* keeps the ticks within 32 bits at any likely rate */
    SMALLEST_SIDE = 120,
    FASTEST_PACE = 1000,
};

typedef enum option_id {
    HEADLESS,
    SEED,
    SECONDS,
    PACE,
    NATS,
    CHANNEL,
    LEVEL,
    BRAIN,
    DATA,
    THREADS,
    WITHOUT,
    SET,
    TUNING,
    RECORD,
    REPLAY,
    SAVE,
    LOAD,
    MEMORY,
    TRACE,
    LESSONS,
    TEACHER,
    LAG,
    NO_MIRROR,
    SCREENSHOT,
    DESCRIBE,
    NAMES,
    JSON,
    OVERLAY,
    INSPECT,
    BREAK,
    WARNINGS,
    LOG,
    LOG_FILTER,
    PROFILE,
    WHY,
    WHY_NOT,
    WATCH,
    SIZE,
    FULLSCREEN,
    MUTE,
    VERSION,
    HELP,
    OPTION_COUNT
} option_id;

static const shell_option common_options[OPTION_COUNT] = {
    [HEADLESS] = {"headless", NULL, "no window, as fast as it can, the AI in the player's seat"},
    [SEED] = {"seed", "N", "the seed: 1 if headless, else a new one for each game"},
    [SECONDS] = {"seconds", "S", "stop after this much game time"},
    [PACE] = {"pace", "N", "with --headless: run at no more than N times real time"},
    [NATS] = {"nats", "URL", NULL},
    [CHANNEL] = {"channel", "NAME", NULL},
    [LEVEL] = {"level", "FILE", NULL},
    [BRAIN] = {"brain", "NAME",
               "who takes the player's seat: one of those below, or an archetype file"},
    [DATA] = {"data", "FOLDER", "read the data files from a copy of the game's folder"},
    [THREADS] = {"threads", "N", "AI worker threads; never changes the result"},
    [WITHOUT] = {"without", "LAYER", "take a layer from the player's side; may be repeated"},
    [SET] = {"set", "KEY=VALUE", "override a tuning value or an archetype's number; see below"},
    [TUNING] = {"tuning", "FILE", "override those in a file, as the page Tune saves it"},
    [RECORD] = {"record", "FILE", "record the run"},
    [REPLAY] = {"replay", "FILE", "play a recording; exit 1 at the first tick that differs"},
    [SAVE] = {"save", "FILE", "save the game where the run stops"},
    [LOAD] = {"load", "FILE", "play on from the end of a save or a recording"},
    [MEMORY] = {"memory", "FILE", NULL},
    [TRACE] = {"trace", "FILE", "write CSV of time,id,x,y for each tick"},
    [LESSONS] = {"lessons", "FILE", NULL},
    [TEACHER] = {"teacher", "BRAIN", NULL},
    [LAG] = {"lag", "S", NULL},
    [NO_MIRROR] = {"no-mirror", NULL, NULL},
    [SCREENSHOT] = {"screenshot", "FILE.png", "save the last frame, headless too"},
    [DESCRIBE] = {"describe", NULL, "print how the AI is wired; --describe=mermaid for a graph"},
    [NAMES] = {"names", NULL, "print the names that its data files can use, for lamina check"},
    [JSON] = {"json", NULL, "print the result as one JSON object"},
    [OVERLAY] = {"overlay", NULL, "start with the AI's overlay shown, as by F2"},
    [INSPECT] = {"inspect", NULL,
                 "start with the inspector open, as by F1; or --inspect AGENT:PAGE"},
    [WHY] = {"why", "AGENT@TICK",
             "with --replay: print the causes of what it did; may be repeated"},
    [WHY_NOT] = {"why-not", "AGENT@TICK:NAME", "likewise, why a behavior or state was not running"},
    [BREAK] = {"break", "TEXT",
               "pause, or if headless stop, as at 'state flee for player'; may be repeated"},
    [WARNINGS] = {"warnings", NULL, "at the end, list stuck agents, flapping and unheard messages"},
    [LOG] = {"log", "FILE", "write decisions and messages as JSON Lines"},
    [LOG_FILTER] = {"log-filter", "TERMS",
                    "keep only some, as with 'agent=player layer=behavior ticks=600..900'"},
    [PROFILE] = {"profile", "FILE", "write the time of each layer and archetype, for Perfetto"},
    [WATCH] = {"watch", NULL, "be a spectator: the AI has the seat, and nothing is hidden"},
    [SIZE] = {"size", "WIDTHxHEIGHT", "of the window or screenshot; 1280x720"},
    [FULLSCREEN] = {"fullscreen", NULL, "start on the whole screen"},
    [MUTE] = {"mute", NULL, "start with the sound off"},
    [VERSION] = {"version", NULL, "print Lamina's version"},
    [HELP] = {"help", NULL, "print this"},
};

const shell_option *shell_common_option(uint32_t index) {
    return index < OPTION_COUNT ? &common_options[index] : NULL;
}

bool shell_brain_is_known(const shell_game *game, const char *name, lam_hint *hint) {
    for (uint32_t i = 0; i < game->brain_count; i++) {
        if (strcmp(game->brains[i].name, name) == 0) {
            return true;
        }
        if (hint) {
            lam_hint_offer(hint, game->brains[i].name);
        }
    }
    return game->data_folder && strpbrk(name, "./");
}

static lam_status take_path(char *copy, const char *option, const char *path, lam_error *error) {
    return snprintf(copy, SHELL_PATH_LENGTH, "%s", path) < SHELL_PATH_LENGTH
               ? LAM_OK
               : lam_error_set(error, LAM_INVALID, "%s: the path is too long", option);
}

static lam_status take_brain(shell_options *options, const shell_game *game, const char *name,
                             lam_error *error) {
    lam_hint hint = {name};
    lam_hint_offer(&hint, "human");
    options->brain_given = true;
    options->human = strcmp(name, "human") == 0;
    if (!options->human && !shell_brain_is_known(game, name, &hint)) {
        const bool takes_files = game->data_folder && !*lam_hint_text(&hint);
        return lam_error_set(error, LAM_INVALID, "there is no brain '%s'%s", name,
                             takes_files ? "; for one of your own, give its file's whole path"
                                         : lam_hint_text(&hint));
    }
    return take_path(options->recipe.brain, "--brain", options->human ? game->brains[0].name : name,
                     error);
}

static lam_status take_size(shell_options *options, const char *text, lam_error *error) {
    const char *cross = strchr(text, 'x');
    if (!cross) {
        return lam_error_set(error, LAM_INVALID, "--size takes pixels, as in 1280x720, not '%s'",
                             text);
    }
    lam_word first;
    snprintf(first.text, sizeof first.text, "%.*s", (int)(cross - text), text);
    uint64_t width = 0;
    uint64_t height = 0;
    if (shell_parse_whole("the width of --size", first.text, SMALLEST_SIDE, LAM_CANVAS_MAX_SIDE,
                          &width, error) != LAM_OK ||
        shell_parse_whole("the height of --size", cross + 1, SMALLEST_SIDE, LAM_CANVAS_MAX_SIDE,
                          &height, error) != LAM_OK) {
        return LAM_INVALID;
    }
    options->width = (uint32_t)width;
    options->height = (uint32_t)height;
    return LAM_OK;
}

static lam_status take_level(shell_options *options, const shell_game *game, const char *path,
                             lam_error *error) {
    if (!game->level_help) {
        return lam_error_set(error, LAM_INVALID, "--level: %s has no level files", game->name);
    }
    return take_path(options->recipe.level, "--level", path, error);
}

static lam_status take_threads(shell_options *options, const char *text, lam_error *error) {
    uint64_t threads = 1;
    const lam_status status =
        shell_parse_whole("--threads", text, 1, LAM_MAX_THREADS, &threads, error);
    options->threads = (uint32_t)threads;
    return status;
}

static lam_status take_describe(shell_options *options, const char *style, lam_error *error) {
    if (*style && strcmp(style, "text") != 0 && strcmp(style, "mermaid") != 0) {
        return lam_error_set(error, LAM_INVALID, "--describe takes text|mermaid, not '%s'", style);
    }
    options->task = *style == 'm' ? SHELL_TASK_GRAPH : SHELL_TASK_DESCRIBE;
    return LAM_OK;
}

static lam_status take_course(shell_options *options, const shell_game *game, option_id option,
                              const char *value, lam_error *error) {
    if (!game->lessons.create) {
        return lam_error_set(error, LAM_INVALID, "--%s: %s gives no lessons",
                             common_options[option].name, game->name);
    }
    lam_hint hint = {value};
    switch (option) {
    case LESSONS:
        options->lessons = value;
        return LAM_OK;
    case TEACHER:
        options->course.teacher = value;
        return shell_brain_is_known(game, value, &hint)
                   ? LAM_OK
                   : lam_error_set(error, LAM_INVALID, "there is no brain '%s' to teach%s", value,
                                   lam_hint_text(&hint));
    case LAG:
        return shell_parse_number("--lag", value, 0, SHELL_MAX_LAG, &options->course.lag, error);
    default:
        options->course.mirror = false;
        return LAM_OK;
    }
}

/* `value` is "" for an option that was given none. */
static lam_status take_common(shell_options *options, const shell_game *game, option_id option,
                              const char *value, lam_error *error) {
    bool *const flags[OPTION_COUNT] = {
        [HEADLESS] = &options->headless,     [JSON] = &options->json,
        [OVERLAY] = &options->overlay,       [WATCH] = &options->watch,
        [FULLSCREEN] = &options->fullscreen, [MUTE] = &options->mute,
        [WARNINGS] = &options->warnings};
    const char **const paths[OPTION_COUNT] = {[TUNING] = &options->tuning,
                                              [RECORD] = &options->record,
                                              [REPLAY] = &options->replay,
                                              [SAVE] = &options->save,
                                              [LOAD] = &options->load,
                                              [TRACE] = &options->trace,
                                              [SCREENSHOT] = &options->screenshot,
                                              [LOG] = &options->log,
                                              [PROFILE] = &options->profile};
    switch (option) {
    case SEED:
        options->seed_given = true;
        return shell_parse_whole("--seed", value, 0, UINT64_MAX, &options->recipe.seed, error);
    case SECONDS:
        return shell_parse_number("--seconds", value, 0, MOST_SECONDS, &options->seconds, error);
    case PACE:
        return shell_parse_number("--pace", value, 0.01, FASTEST_PACE, &options->pace, error);
    case NATS:
        options->nats = value;
        return game->link.help ? LAM_OK
                               : lam_error_set(error, LAM_INVALID,
                                               "--nats: all of %s runs in one process", game->name);
    case CHANNEL:
        options->channel = value;
        break;
    case LEVEL:
        return take_level(options, game, value, error);
    case BRAIN:
        return take_brain(options, game, value, error);
    case DATA:
        return take_path(options->recipe.folder, "--data", value, error);
    case MEMORY:
        options->memory = value;
        return game->match.remember
                   ? LAM_OK
                   : lam_error_set(error, LAM_INVALID,
                                   "--memory: %s remembers nothing between matches", game->name);
    case LESSONS:
    case TEACHER:
    case LAG:
    case NO_MIRROR:
        return take_course(options, game, option, value, error);
    case NAMES:
        options->task = SHELL_TASK_NAMES;
        break;
    case THREADS:
        return take_threads(options, value, error);
    case SIZE:
        return take_size(options, value, error);
    case DESCRIBE:
        return take_describe(options, value, error);
    case INSPECT:
        options->inspect = value;
        break;
    case WHY:
    case WHY_NOT:
        return shell_question_read(&options->questions[options->question_count++], value,
                                   option == WHY_NOT, error);
    case BREAK:
        options->breaks[options->break_count++] = value;
        break;
    case LOG_FILTER:
        options->filters[options->filter_count++] = value;
        break;
    case WITHOUT:
        options->without[options->without_count++] = value;
        break;
    case SET:
        options->overrides[options->override_count++] = value;
        break;
    case VERSION:
        options->task = SHELL_TASK_VERSION;
        break;
    default:
        if (flags[option]) {
            *flags[option] = true;
        } else if (paths[option]) {
            *paths[option] = value;
        }
    }
    return LAM_OK;
}

static lam_status override(shell_recipe *recipe, shell_numbers *numbers, const char *text,
                           lam_error *error) {
    const shell_game *game = numbers->game;
    const char *equals = strchr(text, '=');
    if (!equals) {
        return lam_error_set(error, LAM_INVALID, "--set takes KEY=VALUE with no spaces, not '%s'",
                             text);
    }
    lam_word key;
    snprintf(key.text, sizeof key.text, "%.*s", (int)(equals - text), text);
    lam_hint hint = {key.text};
    const shell_setting *setting =
        shell_setting_find(game->tuning, game->tuning_count, key.text, &hint);
    if (!setting && shell_setting_find(game->options, game->option_count, key.text, NULL)) {
        return lam_error_set(error, LAM_INVALID, "'%s' is an option of its own: write --%s",
                             key.text, text);
    }
    if (!setting) {
        return shell_numbers_have(numbers, key.text, &hint)
                   ? shell_recipe_set_number(recipe, key.text, equals + 1, error)
                   : lam_error_set(error, LAM_INVALID, "there is no tuning value '%s'%s", key.text,
                                   lam_hint_text(&hint));
    }
    if (shell_setting_parse(setting, key.text, equals + 1, recipe->settings, error) != LAM_OK) {
        return LAM_INVALID;
    }
    recipe->overridden[setting - game->tuning] = true;
    return LAM_OK;
}

lam_status shell_options_override(shell_options *options, const shell_game *game,
                                  lam_error *error) {
    shell_numbers numbers = {game, &options->recipe};
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < options->override_count; i++) {
        status = override(&options->recipe, &numbers, options->overrides[i], error);
    }
    shell_numbers_release(&numbers);
    return status;
}

typedef struct reader {
    const shell_game *game;
    char *const *next, *const *end;
    lam_word shaping; /* an option seen that a recording would also decide, or "" */
} reader;

static lam_status refuse_option(const shell_game *game, const char *typed, lam_error *error) {
    lam_hint hint = {typed};
    for (uint32_t i = 0; i < OPTION_COUNT + game->option_count; i++) {
        lam_word known;
        snprintf(known.text, sizeof known.text, "--%s",
                 i < OPTION_COUNT ? common_options[i].name : game->options[i - OPTION_COUNT].name);
        lam_hint_offer(&hint, known.text);
    }
    return lam_error_set(error, LAM_INVALID, "there is no option '%s'%s", typed,
                         lam_hint_text(&hint));
}

static lam_status read_option(reader *line, shell_options *options, lam_error *error) {
    const char *argument = *line->next++;
    const char *equals = strchr(argument, '=');
    lam_word typed;
    snprintf(typed.text, sizeof typed.text, "%.*s", (int)strcspn(argument, "="), argument);
    const char *name = strncmp(typed.text, "--", 2) == 0 ? typed.text + 2 : "";

    const shell_setting *own =
        shell_setting_find(line->game->options, line->game->option_count, name, NULL);
    option_id common = 0;
    while (common < OPTION_COUNT && strcmp(common_options[common].name, name) != 0) {
        common++;
    }
    if (!own && common == OPTION_COUNT) {
        return refuse_option(line->game, typed.text, error);
    }

    const char *value = equals ? equals + 1 : "";
    const bool needs_value =
        own ? own->field.type != LAM_BOOL : common_options[common].value != NULL;
    const bool takes_value = needs_value || common == DESCRIBE || common == INSPECT;
    if (takes_value && !equals && line->next < line->end && strncmp(*line->next, "--", 2) != 0) {
        value = *line->next++;
    }
    if (needs_value && !*value) {
        return lam_error_set(error, LAM_INVALID, "%s needs a value: %s", typed.text,
                             own ? shell_setting_range(own).text : common_options[common].value);
    }
    if (equals && !own && !takes_value) {
        return lam_error_set(error, LAM_INVALID, "%s takes no value", typed.text);
    }

    if (own || common == SEED || common == BRAIN || common == LEVEL || common == DATA ||
        common == WITHOUT || common == MEMORY) {
        line->shaping = typed;
    }
    return own ? shell_setting_parse(own, typed.text, *value || equals ? value : "on",
                                     options->recipe.settings, error)
               : take_common(options, line->game, common, value, error);
}

lam_status shell_options_read(shell_options *options, const shell_game *game, int count,
                              char *const *arguments, lam_error *error) {
    *options = (shell_options){
        .recipe = {.seed = 1, .settings = calloc(1, game->settings_size + 1)},
        .seconds = -1,
        .course = {.lag = -1, .mirror = true},
        .threads = 1,
        .width = 1280,
        .height = 720,
        .without = calloc((size_t)count + 1, sizeof(const char *)),
        .overrides = calloc((size_t)count + 1, sizeof(const char *)),
        .filters = calloc((size_t)count + 1, sizeof(const char *)),
        .breaks = calloc((size_t)count + 1, sizeof(const char *)),
        .questions = calloc((size_t)count + 1, sizeof(shell_question)),
    };
    if (!options->recipe.settings || !options->without || !options->overrides ||
        !options->filters || !options->breaks || !options->questions) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for the options");
    }
    take_path(options->recipe.brain, "--brain", game->brains[0].name, error);
    if (game->default_settings) {
        memcpy(options->recipe.settings, game->default_settings, game->settings_size);
    }
    /* Whoever asks for help gets it, whatever else is wrong with the line. */
    for (int i = 1; i < count; i++) {
        if (strcmp(arguments[i], "--help") == 0 || strcmp(arguments[i], "-h") == 0) {
            options->task = SHELL_TASK_HELP;
            return LAM_OK;
        }
    }
    reader line = {game, arguments + 1, arguments + count};
    while (line.next < line.end) {
        if (read_option(&line, options, error) != LAM_OK) {
            return LAM_INVALID;
        }
    }
    options->headless = options->headless || options->question_count > 0;
    if (!options->brain_given) {
        options->human = !options->headless && !options->watch;
    }
    /* A recording names the files whose numbers may be set, so those wait until it is read. */
    return options->replay || shell_options_override(options, game, error) == LAM_OK
               ? shell_options_check(options, line.shaping.text, error)
               : LAM_INVALID;
}

void shell_options_release(shell_options *options) {
    free(options->recipe.settings);
    lam_writer_release(&options->recipe.memory);
    free(options->without);
    free(options->overrides);
    free(options->filters);
    free(options->breaks);
    free(options->questions);
}
