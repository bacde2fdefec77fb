/* lamina tune: finds better values for a game by playing it many times. */
#include "cli.h"
#include "files.h"
#include "study/run.h"

#include <lamina/addons/data.h>
#include <lamina/base/path.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PATH_LENGTH = 4096,
};

typedef struct request {
    const char *path;
    const char *seed, *trials, *jobs, *program, *out, *plot, *journal;
    bool is_json, is_fresh, is_trusting;
    trial_server server;
    char **words; /* after `--` */
    uint32_t word_count;
} request;

typedef struct tuning {
    request asked;
    lam_draft draft;
    study study;
    uint32_t jobs;
    study_path out, plot, journal;
    const char **words; /* the program and its arguments, then NULL */
    lam_writer command; /* that remakes the result */
} tuning;

static const char *join(lam_draft *draft, const char *first, size_t length, const char *second) {
    const size_t rest = strlen(second) + 1;
    char *joined = study_allocate(&draft->arena, length + rest, 1);
    if (joined) {
        memcpy(joined, first, length);
        memcpy(joined + length, second, rest);
    }
    return joined;
}

/* ---- The command that remakes the result: all that decides it, and nothing else ---- */

static void write_command(const request *asked, lam_writer *command) {
    const char *const options[][2] = {{"--seed", asked->seed},
                                      {"--trials", asked->trials},
                                      {"--program", asked->program},
                                      {"--out", asked->out}};
    lam_write_text(command, "lamina tune");
    study_write_word(command, asked->path);
    for (size_t i = 0; i < LAM_COUNT(options); i++) {
        if (options[i][1]) {
            study_write_word(command, options[i][0]);
            study_write_word(command, options[i][1]);
        }
    }
    lam_write_text(command, asked->word_count > 0 ? " --" : "");
    for (uint32_t i = 0; i < asked->word_count; i++) {
        study_write_word(command, asked->words[i]);
    }
}

/* ---- Getting ready ---- */

static bool is_same_file(const char *first, const char *second) {
    struct stat one;
    struct stat other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

static bool name_files(tuning *tune, int folder) {
    const char *name = cli_file_name(tune->asked.path);
    const char *dot = strrchr(name, '.');
    const size_t stem = dot && dot > name ? (size_t)(dot - name) : strlen(name);
    const char *given[] = {tune->asked.out, tune->asked.plot, tune->asked.journal};
    static const char *const endings[] = {".tuned.yaml", ".svg", ".journal"};
    study_path *const paths[] = {&tune->out, &tune->plot, &tune->journal};
    const char *plain[1 + LAM_COUNT(paths)] = {tune->asked.path};
    for (size_t i = 0; i < LAM_COUNT(paths); i++) {
        *paths[i] =
            (study_path){folder, given[i] ? given[i] : join(&tune->draft, name, stem, endings[i])};
        plain[i + 1] = paths[i]->name ? lam_path_beside(&tune->draft, NULL, paths[i]->name) : NULL;
        if (!plain[i + 1] || !study_can_write(*paths[i])) {
            return false;
        }
        for (size_t other = 0; other <= i; other++) {
            if (strcmp(plain[other], plain[i + 1]) == 0 ||
                is_same_file(plain[other], plain[i + 1])) {
                cli_say("the study, --out, --plot and --journal need a file each, but two are %s",
                        paths[i]->name);
                return false;
            }
        }
    }
    return true;
}

/* A program that the command line names is found from here, wherever it will run. */
static const char *anchor(lam_draft *draft, const char *program) {
    char here[PATH_LENGTH];
    if (*program == '/' || !strchr(program, '/') || !getcwd(here, sizeof here - 1)) {
        return program;
    }
    const size_t length = strlen(here);
    here[length] = '/';
    return join(draft, here, length + 1, program);
}

/* The study's own program and arguments run in its folder. */
static bool find_program(tuning *tune) {
    const request *asked = &tune->asked;
    study_words program = tune->study.program;
    study_words arguments = tune->study.arguments;
    const char *other = asked->program ? anchor(&tune->draft, asked->program) : NULL;
    if (asked->word_count > 0) {
        program = (study_words){(const char *const *)asked->words, asked->word_count};
        arguments.count = 0;
    } else if (other) {
        program = (study_words){&other, 1};
    }
    if (program.count == 0) {
        cli_say("%s names no 'program'; give one there, or after --", asked->path);
        return false;
    }
    tune->words = study_allocate(&tune->draft.arena, (size_t)program.count + arguments.count + 1,
                                 sizeof *tune->words);
    for (uint32_t i = 0; tune->words && i < program.count + arguments.count; i++) {
        tune->words[i] = i < program.count ? program.items[i] : arguments.items[i - program.count];
    }
    const char *folder =
        join(&tune->draft, asked->path, (size_t)(cli_file_name(asked->path) - asked->path), ".");
    if (folder && asked->word_count == 0 && chdir(folder) != 0) {
        cli_say("cannot enter %s: %s", folder, strerror(errno));
        return false;
    }
    return tune->words && folder;
}

/* A program that is a bare name is the first of that name on the PATH. */
static uint64_t hash_on_path(lam_draft *draft, const char *name) {
    const char *rest = strchr(name, '/') ? NULL : getenv("PATH");
    while (rest && *rest) {
        const size_t length = strcspn(rest, ":");
        const char *folder = join(draft, rest, length, "/");
        const char *path = folder ? join(draft, folder, length + 1, name) : NULL;
        if (path && access(path, X_OK) == 0) {
            return study_hash_file(0, path);
        }
        rest += length + (rest[length] == ':');
    }
    return study_hash_file(0, name);
}

/* Any other file among the arguments may be one that the game writes. */
static bool is_script_or_data(const char *word) {
    static const char *const endings[] = {".py", ".sh", ".lua", ".js", ".yaml"};
    bool is_found = false;
    for (size_t i = 0; i < LAM_COUNT(endings); i++) {
        is_found |= cli_has_extension(word, endings[i]);
    }
    return is_found;
}

static uint64_t hash_program(tuning *tune) {
    uint64_t hash = hash_on_path(&tune->draft, tune->words[0]);
    for (const char **word = tune->words + 1; *word; word++) {
        hash = lam_hash_bytes(hash, *word, strlen(*word) + 1);
        hash = is_script_or_data(*word) ? study_hash_file(hash, *word) : hash;
    }
    return lam_hash_uint64(hash, (uint64_t)(tune->study.timeout * 1000)) | 1;
}

static bool read_study(tuning *tune, uint32_t trials) {
    lam_file file;
    const lam_value *root = cli_read_file(&tune->draft, tune->asked.path, LAM_DATA_MAX_BYTES, &file)
                                ? lam_data_parse(&tune->draft, &file)
                                : NULL;
    const bool is_read = root && study_read(&tune->draft, root, trials, &tune->study);
    return cli_tell_faults(&tune->draft) && is_read;
}

/* ---- Running ---- */

static bool tell(const tuning *tune, const study_run *run, const study_result *result) {
    lam_writer text = {0};
    study_write_overrides(&tune->study, result,
                          tune->command.failed ? "" : (const char *)tune->command.bytes, &text);
    bool is_written = study_write(tune->out, &text);
    text.size = 0;
    study_write_plot(&tune->study, result, cli_file_name(tune->asked.path), &text);
    is_written &= study_write(tune->plot, &text);
    text.size = 0;
    if (tune->asked.is_json) {
        study_write_json(run, result, &text);
    } else {
        study_write_summary(run, result, &text);
        if (is_written) {
            lam_write_text(&text, "The values are in %s, and the plot in %s.\n", tune->out.name,
                           tune->plot.name);
        }
    }
    if (!text.failed) {
        fputs((const char *)text.bytes, stdout);
    }
    is_written &= !text.failed;
    lam_writer_release(&text);
    return is_written;
}

/* Nothing else reveals a worker that plays with other arguments than the study's. */
static void describe_workers(const study *studied) {
    lam_writer text = {0};
    lam_write_text(&text, "lamina work --nats URL");
    lam_writer options = {0};
    study_write_case_options(studied, &options);
    if (options.size > 0 && !options.failed) {
        study_write_word(&text, "--options");
        study_write_word(&text, (const char *)options.bytes);
    }
    lam_write_text(&text, studied->program.count > 0 ? " --" : " -- PROGRAM");
    const study_words lists[] = {studied->program, studied->arguments};
    for (size_t list = 0; list < LAM_COUNT(lists); list++) {
        for (uint32_t i = 0; i < lists[list].count; i++) {
            study_write_word(&text, lists[list].items[i]);
        }
    }
    if (!text.failed) {
        cli_say("each worker must play as this does in the study's folder: %s", (char *)text.bytes);
    }
    lam_writer_release(&options);
    lam_writer_release(&text);
}

static void announce(const tuning *tune, const study_journal *journal) {
    const study_plan *plan = &tune->study.plan;
    cli_say("%u trials: %u generations of %u on %u seed%s, a play-off on %u, and judging on %u",
            plan->trials, plan->generations, plan->population, plan->seeds,
            plan->seeds == 1 ? "" : "s", plan->play_off, plan->judging);
    if (study_journal_count(journal) > 0) {
        cli_say("resuming after %u trials from %s; if the game's data has changed, use --fresh",
                study_journal_count(journal), tune->journal.name);
    }
    if (tune->asked.server.url) {
        describe_workers(&tune->study);
    }
}

static bool play_study(tuning *tune) {
    const bool is_local = !tune->asked.server.url;
    if (is_local && !find_program(tune)) {
        return false;
    }
    study_run run = {&tune->study};
    run.journal = study_journal_open(&(study_journal_def){
        tune->journal, study_hash(&tune->study), is_local ? hash_program(tune) : 0,
        tune->asked.is_fresh, tune->asked.is_trusting});
    if (!run.journal) {
        return false;
    }
    lam_error error;
    const double timeout = (double)tune->study.timeout;
    run.runner =
        is_local ? trial_runner_local(&(trial_program){tune->words, timeout}, tune->jobs, &error)
                 : trial_runner_nats(&tune->asked.server, study_journal_run(run.journal), timeout,
                                     &error);
    bool is_done = false;
    if (run.runner) {
        announce(tune, run.journal);
        run.progress = study_progress_begin(tune->study.plan.trials);
        study_result result;
        is_done = study_search(&run, &result);
        run.runner->destroy(run.runner, is_done || !study_journal_awaits(run.journal));
        is_done = is_done && tell(tune, &run, &result);
    } else {
        cli_say("%s", error.message);
    }
    study_journal_close(run.journal);
    lam_arena_release(&run.arena);
    return is_done;
}

/* False, having said why, for bad usage. */
static bool read_request(int count, char **arguments, request *asked) {
    int own = 0;
    while (own < count && strcmp(arguments[own], "--") != 0) {
        own++;
    }
    if (own < count) {
        asked->words = arguments + own + 1;
        asked->word_count = (uint32_t)(count - own - 1);
    }
    const cli_option options[] = {
        {"--seed", &asked->seed},
        {"--trials", &asked->trials},
        {"--jobs", &asked->jobs},
        {"--program", &asked->program},
        {"--out", &asked->out},
        {"--plot", &asked->plot},
        {"--journal", &asked->journal},
        {"--json", .flag = &asked->is_json},
        {"--fresh", .flag = &asked->is_fresh},
        {"--resume", .flag = &asked->is_trusting},
        TRIAL_SERVER_OPTIONS(asked->server),
    };
    const int operands = cli_read_options(&cli_tune, own, arguments, options, LAM_COUNT(options));
    if (operands < 0) {
        return false;
    }
    const trial_server *server = &asked->server;
    const char *fault = NULL;
    if (operands != 1) {
        fault = "name one study; a program and its arguments go after --";
    } else if (asked->words && asked->word_count == 0) {
        fault = "name a program after --";
    } else if (asked->words && asked->program) {
        fault = "give --program or a program after --, not both";
    } else if (asked->is_fresh && asked->is_trusting) {
        fault = "give --fresh or --resume, not both";
    } else if (server->url && (asked->words || asked->program || asked->jobs)) {
        fault = "with --nats, the program and --jobs are given to each 'lamina work'";
    } else if (!server->url &&
               (server->queue || server->credentials || server->authority || server->certificate ||
                server->key || server->build || server->lease)) {
        fault = "--queue, --build, --lease, --creds and the --tls options need --nats";
    }
    if (fault) {
        cli_misuse(&cli_tune, "%s", fault);
        return false;
    }
    asked->path = arguments[0];
    return true;
}

static int run(int count, char **arguments) {
    tuning tune = {0};
    uint32_t seed = 0;
    uint32_t trials = 0;
    if (!read_request(count, arguments, &tune.asked) ||
        !cli_read_count(&cli_tune, "--seed", tune.asked.seed, 0, UINT32_MAX, &seed) ||
        !cli_read_count(&cli_tune, "--trials", tune.asked.trials, 1, STUDY_MOST_TRIALS, &trials) ||
        !cli_read_count(&cli_tune, "--jobs", tune.asked.jobs, 1, TRIAL_MOST_JOBS, &tune.jobs)) {
        return CLI_MISUSED;
    }
    const int here = open(".", O_RDONLY | O_CLOEXEC);
    if (here < 0) {
        cli_say("cannot read the current folder: %s", strerror(errno));
        return CLI_FAILED;
    }
    write_command(&tune.asked, &tune.command);
    bool is_done = read_study(&tune, trials);
    tune.study.seed = tune.asked.seed ? seed : tune.study.seed;
    is_done = is_done && name_files(&tune, here) && play_study(&tune);
    close(here);
    lam_writer_release(&tune.command);
    lam_draft_release(&tune.draft);
    return is_done ? CLI_DONE : CLI_FAILED;
}

const cli_command cli_tune = {
    "tune",
    "[options] STUDY.yaml [-- PROGRAM ARGUMENTS...]",
    "find better values for a game by playing it many times",
    "Runs PROGRAM ARGUMENTS --seed N --set KEY=VALUE... --json over and over, searches for the\n"
    "values that best meet the study's goal, and judges the winner on fresh seeds. A study is:\n"
    "\n"
    "    document: study\n"
    "    program: [./game, --headless]    # runs in the study's folder\n"
    "    values:\n"
    "      speed: {from: 1, to: 9, step: 0.5}    # or log: true, or whole: true\n"
    "      shield: truth\n"
    "      weather: {choices: [dry, wet]}\n"
    "    lowest: deaths / hits    # or highest; or measure, with target\n"
    "    require: hits >= 20\n"
    "    trials: 2000\n"
    "\n"
    "If it is stopped or killed, the same command goes on from its journal.\n"
    "\n"
    "  --seed N          the seed of the search, in place of the study's\n"
    "  --trials N        the budget, likewise\n"
    "  --program FILE    the program, likewise; it gets the study's 'arguments'\n"
    "  --jobs N          how many games run at once; one for each core\n"
    "  --json            print one JSON object in place of the summary\n"
    "  --out FILE        the override file; STUDY.tuned.yaml, in the current folder\n"
    "  --plot FILE       the plot; STUDY.svg\n"
    "  --journal FILE    the finished trials; STUDY.journal\n"
    "  --fresh           set the journal aside, and start again\n"
    "  --resume          go on from the journal although the program has changed\n"
    "  --nats URL        queue the trials there, for 'lamina work'. Its --help describes\n"
    "                    --queue, --build, --creds, --tls-ca, --tls-cert and --tls-key\n"
    "  --lease S         with --nats: a worker that is silent for so long is taken for dead; 10\n",
    run,
};
