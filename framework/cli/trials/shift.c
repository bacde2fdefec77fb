#include "shift.h"

#include "local.h"
#include "output.h"
#include "server.h"

#include <lamina/base/number.h>
#include <lamina/base/stream.h>

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PATH_SIZE = 4096,
    BUILD_SIZE = 17,
    FAILURES_TOLD = 4, /* after that, only each power of two */
};

typedef struct shift_state {
    const trial_shift *shift;
    trial_runner *runner;
    lam_trial_worker *worker;
    uint64_t played, failed;
} shift_state;

static bool is_program(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || access(path, X_OK) != 0) {
        return false;
    }
    errno = EACCES;
    return S_ISREG(file.st_mode);
}

/* As execvp() would. */
static bool find_program(const char *name, char path[PATH_SIZE]) {
    if (strchr(name, '/')) {
        snprintf(path, PATH_SIZE, "%s", name);
        return is_program(path);
    }
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : "/bin:/usr/bin";; at++) {
        const int length = (int)strcspn(at, ":");
        snprintf(path, PATH_SIZE, "%.*s%s/%s", length, at, length > 0 ? "" : ".", name);
        if (is_program(path)) {
            return true;
        }
        at += length;
        if (!*at) {
            errno = ENOENT;
            return false;
        }
    }
}

/* A hash of the program's file and its arguments. */
static lam_status name_build(const char *const *words, char build[BUILD_SIZE], lam_error *error) {
    char path[PATH_SIZE];
    if (!find_program(words[0], path)) {
        return lam_error_set(error, LAM_NOT_FOUND, "cannot run '%s': %s", words[0],
                             strerror(errno));
    }
    uint64_t hash = 0;
    FILE *file = fopen(path, "rb");
    if (file) {
        char bytes[16384];
        for (size_t size; (size = fread(bytes, 1, sizeof bytes, file)) > 0;) {
            hash = lam_hash_bytes(hash, bytes, size);
        }
        fclose(file);
    }
    for (words++; *words; words++) {
        hash = lam_hash_bytes(hash, *words, strlen(*words) + 1);
    }
    snprintf(build, BUILD_SIZE, "%016" PRIx64, hash);
    return LAM_OK;
}

static bool accepts(const char *patterns, const char *key) {
    while (*patterns) {
        patterns += strspn(patterns, ", ");
        const int length = (int)strcspn(patterns, ", ");
        char pattern[256];
        snprintf(pattern, sizeof pattern, "%.*s", length, patterns);
        if (fnmatch(pattern, key, 0) == 0) {
            return true;
        }
        patterns += length;
    }
    return false;
}

static lam_status report(shift_state *state, const lam_trial_outcome *outcome, lam_error *error) {
    state->played++;
    if (outcome->end != LAM_TRIAL_DONE) {
        const uint64_t count = ++state->failed;
        if (count <= FAILURES_TOLD || (count & (count - 1)) == 0) {
            char line[TRIAL_MOST_WHY + 64];
            snprintf(line, sizeof line, "failure %" PRIu64 ": %s", count, outcome->text);
            trial_say(line);
        }
    }
    return lam_trial_worker_report(state->worker, outcome, error);
}

/* NULL if the value is for --set. */
static const char *option_of(const lam_trial_value *value) {
    static const char mark[] = TRIAL_OPTION_MARK "-";
    return strncmp(value->key, mark, strlen(mark)) == 0 ? value->key + strlen(TRIAL_OPTION_MARK)
                                                        : NULL;
}

/* If a listed option turned out to take no value, the game would read the value as an option. */
static bool could_be_option(const char *text) {
    double number = 0;
    return *text == '-' && lam_number_read(text, &number) != strlen(text);
}

static bool allows(const trial_shift *shift, const lam_trial_value *value, lam_error *why) {
    const char *option = option_of(value);
    if (!option && shift->keys && !accepts(shift->keys, value->key)) {
        lam_error_set(why, LAM_INVALID, "the worker's --keys do not include '%s'", value->key);
    } else if (option && !(shift->options && accepts(shift->options, option))) {
        lam_error_set(why, LAM_INVALID, "the worker's --options do not include '%s'", option);
    } else if (option && could_be_option(value->text)) {
        lam_error_set(why, LAM_INVALID, "the value of '%s' looks like another option", option);
    } else {
        return true;
    }
    return false;
}

static lam_status start(shift_state *state, const lam_trial *given, lam_error *error) {
    const trial_shift *shift = state->shift;
    for (uint32_t i = 0; i < given->value_count; i++) {
        lam_error why;
        if (!allows(shift, &given->values[i], &why)) {
            return report(state, &(lam_trial_outcome){given->id, LAM_TRIAL_REFUSED, why.message},
                          error);
        }
    }
    trial_value *values = calloc(given->value_count + 1, sizeof *values);
    const char **words = (const char **)calloc(2 * (size_t)given->value_count + 1, sizeof *words);
    trial game = {given->id, given->seed, values, .words = words};
    for (uint32_t i = 0, word_count = 0; values && words && i < given->value_count; i++) {
        const lam_trial_value *value = &given->values[i];
        if (option_of(value)) {
            words[word_count++] = option_of(value);
            words[word_count++] = value->text;
        } else {
            values[game.value_count++] = (trial_value){value->key, value->text};
        }
    }
    const double asked = given->timeout > 0 ? given->timeout : TRIAL_TIMEOUT;
    const double timeout = shift->timeout > 0 ? fmin(asked, shift->timeout) : asked;
    const lam_status status = values && words
                                  ? trial_local_submit(state->runner, &game, timeout, error)
                                  : lam_error_set(error, LAM_NO_MEMORY, "out of memory");
    free(values);
    free((void *)words);
    return status;
}

static lam_status take_duties(shift_state *state, lam_error *error) {
    lam_status status = lam_trial_worker_update(state->worker, error);
    while (status == LAM_OK) {
        lam_trial given;
        const lam_trial_duty duty = lam_trial_worker_next(state->worker, &given);
        if (duty == LAM_TRIAL_REST) {
            break;
        }
        if (duty == LAM_TRIAL_PLAY) {
            status = start(state, &given, error);
        } else {
            trial_local_cancel(state->runner, given.id);
        }
    }
    return status;
}

static lam_status serve(shift_state *state, lam_error *error) {
    lam_status status = take_duties(state, error);
    while (status == LAM_OK) {
        trial_outcome got;
        const trial_wait wait = trial_local_step(state->runner, 0.2, &got, error);
        if (wait == TRIAL_STOPPED || wait == TRIAL_BROKEN) {
            return wait == TRIAL_STOPPED ? LAM_OK : LAM_FAILED;
        }
        if (wait == TRIAL_READY) {
            const char *text = got.end == TRIAL_DONE ? got.json : got.why;
            status = report(state,
                            &(lam_trial_outcome){got.id, (lam_trial_end)got.end, text, got.seconds},
                            error);
        }
        status = status == LAM_OK ? take_duties(state, error) : status;
    }
    return status;
}

static lam_status join_queue(shift_state *state, lam_trial_def *def, lam_error *error) {
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    trial_text_clean(host);
    char name[100];
    snprintf(name, sizeof name, "%s:%ld", host, (long)getpid());
    def->worker = name;
    state->worker = lam_trial_worker_create(def, error);
    def->worker = NULL;
    if (!state->worker) {
        return LAM_FAILED;
    }
    char line[2 * LAM_ERROR_LENGTH];
    snprintf(line, sizeof line, "%s; queue %s, build %s, %s", lam_nats_inspect(def->nats).text,
             def->name ? def->name : "default", def->build, state->runner->state(state->runner));
    trial_say(line);

    const lam_status status = serve(state, error);
    const lam_trial_counts counts = lam_trial_worker_counts(state->worker);
    lam_trial_worker_destroy(state->worker);
    snprintf(line, sizeof line, "trials played: %" PRIu64 ", of which %" PRIu64 " failed",
             state->played, state->failed);
    trial_say(line);
    trial_server_tell(&counts);
    return status;
}

lam_status trial_shift_work(const trial_shift *shift, lam_error *error) {
    char build[BUILD_SIZE];
    if (name_build(shift->words, build, error) != LAM_OK) {
        return LAM_NOT_FOUND;
    }
    const uint32_t jobs = shift->jobs > 0 ? shift->jobs : trial_core_count();
    shift_state state = {shift, trial_runner_local(&(trial_program){shift->words}, jobs, error)};
    if (!state.runner) {
        return LAM_FAILED;
    }
    lam_trial_def def = trial_server_connect(&shift->server, "lamina work", shift->patient, error);
    /* A game has no need of the login, and what it prints may be sent on. */
    unsetenv("NATS_PASSWORD");
    unsetenv("NATS_TOKEN");
    def.build = def.build ? def.build : build;
    def.jobs = jobs;
    const lam_status status = def.nats ? join_queue(&state, &def, error) : LAM_FAILED;
    state.runner->destroy(state.runner, true);
    lam_nats_close(def.nats);
    return status;
}
