/* Plays trials in processes of this machine. */
#include "local.h"

#include "events.h"
#include "output.h"
#include "process.h"

#include <lamina/base/number.h>

#include <errno.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A longer gap between two looks means that the tool was suspended, and games may have been held up
 * by their full pipes. It counts as this much against their time limits. */
static const double longest_gap = 3;

enum {
    READS_AT_A_TIME = 4,   /* so that one flood does not starve the other games */
    READS_AT_THE_END = 64, /* more than any pipe holds */
};

/* One allocation, with the texts after the pointers. */
typedef struct command_line {
    struct command_line *next;
    uint64_t id;
    double timeout;
    char *words[];
} command_line;

typedef struct local_job {
    command_line *command; /* NULL if idle */
    trial_process process;
    double began;
    double time_left;
    trial_sieve *sieve;
    trial_tail output;
    trial_tail errors;
} local_job;

typedef struct local_runner {
    trial_runner runner;
    command_line *program;
    trial_warden warden;
    command_line *first; /* of those that wait */
    command_line *last;
    local_job *jobs;
    struct pollfd *watched;
    uint32_t job_count;
    uint32_t running;
    double looked;
    char why[TRIAL_MOST_WHY + 1];
    char state[32];
} local_runner;

/* With no command, it only measures. */
typedef struct command_writer {
    command_line *command;
    char *texts;
    size_t count;
    size_t size;
} command_writer;

static void put_word(command_writer *writer, const char *word, const char *value) {
    const size_t size = strlen(word) + (value ? strlen(value) + 1 : 0) + 1;
    if (writer->command) {
        char *text = writer->texts + writer->size;
        snprintf(text, size, "%s%s%s", word, value ? "=" : "", value ? value : "");
        writer->command->words[writer->count] = text;
    }
    writer->count++;
    writer->size += size;
}

static void put_words(command_writer *writer, const char *const *program, const trial *given) {
    for (; *program; program++) {
        put_word(writer, *program, NULL);
    }
    if (!given) {
        return;
    }
    for (const char *const *word = given->words; word && *word; word++) {
        put_word(writer, *word, NULL);
    }
    char seed[16];
    snprintf(seed, sizeof seed, "%u", given->seed);
    put_word(writer, "--seed", NULL);
    put_word(writer, seed, NULL);
    for (uint32_t i = 0; i < given->value_count; i++) {
        put_word(writer, "--set", NULL);
        put_word(writer, given->values[i].key, given->values[i].text);
    }
    put_word(writer, "--json", NULL);
}

static command_line *make_command(const char *const *program, const trial *given, double timeout) {
    command_writer writer = {0};
    put_words(&writer, program, given);
    const size_t head = sizeof(command_line) + (writer.count + 1) * sizeof(char *);
    command_line *made = calloc(1, head + writer.size);
    if (made) {
        made->id = given ? given->id : 0;
        made->timeout = timeout > 0 ? timeout : TRIAL_TIMEOUT;
        put_words(&(command_writer){made, (char *)made + head}, program, given);
    }
    return made;
}

static void enqueue(local_runner *local, command_line *command) {
    command->next = NULL;
    *(local->first ? &local->last->next : &local->first) = command;
    local->last = command;
}

lam_status trial_local_submit(trial_runner *runner, const trial *given, double timeout,
                              lam_error *error) {
    local_runner *local = (local_runner *)runner;
    command_line *made = make_command((const char *const *)local->program->words, given, timeout);
    if (!made) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory");
    }
    enqueue(local, made);
    return LAM_OK;
}

static lam_status submit(trial_runner *runner, const trial *given, lam_error *error) {
    return trial_local_submit(runner, given, ((local_runner *)runner)->program->timeout, error);
}

static bool start_jobs(local_runner *local, lam_error *error) {
    for (uint32_t seat = 0; seat < local->job_count && local->first; seat++) {
        local_job *job = &local->jobs[seat];
        if (job->command) {
            continue;
        }
        job->sieve = job->sieve ? job->sieve : malloc(sizeof *job->sieve);
        lam_error fault;
        const lam_status status = job->sieve
                                      ? trial_process_start(&job->process, &local->warden, seat,
                                                            local->first->words, &fault)
                                      : lam_error_set(&fault, LAM_LIMIT, "out of memory");
        if (status == LAM_LIMIT && local->running > 0) {
            return true; /* there will be room when one ends */
        }
        if (status != LAM_OK) {
            lam_error_set(error, status, "%s", fault.message);
            return false;
        }
        job->command = local->first;
        local->first = local->first->next;
        job->began = trial_now();
        job->time_left = job->command->timeout + (job->began - local->looked);
        job->output.size = 0;
        job->errors.size = 0;
        trial_sieve_start(job->sieve);
        local->running++;
    }
    return true;
}

static void close_stream(int *stream) {
    if (*stream >= 0) {
        close(*stream);
        *stream = -1;
    }
}

static void read_stream(int *stream, trial_tail *tail, trial_sieve *sieve, int most_reads) {
    char bytes[32768];
    for (int i = 0; i < most_reads && *stream >= 0; i++) {
        const ssize_t size = read(*stream, bytes, sizeof bytes);
        if (size < 0 && (errno == EAGAIN || errno == EINTR)) {
            return;
        }
        if (size <= 0) {
            close_stream(stream);
            return;
        }
        trial_tail_add(tail, bytes, (size_t)size);
        if (sieve) {
            trial_sieve_add(sieve, bytes, (size_t)size);
        }
    }
}

static void read_job(local_job *job, int most_reads) {
    read_stream(&job->process.output, &job->output, job->sieve, most_reads);
    read_stream(&job->process.errors, &job->errors, NULL, most_reads);
}

static void clear_job(local_runner *local, local_job *job) {
    close_stream(&job->process.output);
    close_stream(&job->process.errors);
    free(job->command);
    job->command = NULL;
    local->running--;
}

static void finish_job(local_runner *local, local_job *job, bool has_ended,
                       trial_outcome *outcome) {
    const int status = trial_process_end(&job->process, &local->warden);
    read_job(job, READS_AT_THE_END);
    trial_sieve_finish(job->sieve);
    *outcome = (trial_outcome){job->command->id, .seconds = trial_now() - job->began};
    char *why = local->why;
    const size_t room = sizeof local->why;
    if (!has_ended) {
        outcome->end = TRIAL_HUNG;
        lam_format(why, room, "it was killed at its time limit of %g s", job->command->timeout);
    } else if (WIFSIGNALED(status)) {
        outcome->end = TRIAL_CRASHED;
        snprintf(why, room, "it crashed with signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    } else if (WEXITSTATUS(status) != 0) {
        outcome->end = TRIAL_REFUSED;
        snprintf(why, room, "it exited with status %d", WEXITSTATUS(status));
    } else if (!job->sieve->found[0]) {
        outcome->end = TRIAL_MUTE;
        snprintf(why, room, "it printed no valid JSON object of up to %d KiB",
                 TRIAL_MOST_JSON / 1024);
    } else {
        outcome->json = job->sieve->found;
    }
    if (outcome->end != TRIAL_DONE) {
        const bool quotes_output =
            outcome->end == TRIAL_MUTE ? job->output.size > 0 : job->errors.size == 0;
        trial_tail_quote(quotes_output ? &job->output : &job->errors, why, room);
        outcome->why = why;
    }
    clear_job(local, job);
}

static void pass_time(local_runner *local) {
    const double now = trial_now();
    for (uint32_t seat = 0; seat < local->job_count; seat++) {
        local->jobs[seat].time_left -= fmin(now - local->looked, longest_gap);
    }
    local->looked = now;
}

/* The oldest first, or quick games in the early seats would keep a later one waiting. */
static bool take_outcome(local_runner *local, trial_outcome *outcome) {
    pass_time(local);
    local_job *oldest = NULL;
    for (local_job *job = local->jobs; job < local->jobs + local->job_count; job++) {
        if (job->command && (!oldest || job->began < oldest->began) &&
            (job->time_left <= 0 || trial_process_has_ended(&job->process))) {
            oldest = job;
        }
    }
    if (oldest) {
        finish_job(local, oldest, trial_process_has_ended(&oldest->process), outcome);
    }
    return oldest != NULL;
}

static void watch_jobs(local_runner *local, double seconds) {
    size_t count = 1;
    for (local_job *job = local->jobs; job < local->jobs + local->job_count; job++) {
        if (job->command) {
            local->watched[count++] = (struct pollfd){job->process.output, POLLIN};
            local->watched[count++] = (struct pollfd){job->process.errors, POLLIN};
            seconds = fmin(seconds, job->time_left);
        }
    }
    trial_events_wait(local->watched, count, seconds);
    count = 1;
    for (local_job *job = local->jobs; job < local->jobs + local->job_count; job++) {
        if (job->command) {
            if (local->watched[count].revents || local->watched[count + 1].revents) {
                read_job(job, READS_AT_A_TIME);
            }
            count += 2;
        }
    }
}

trial_wait trial_local_step(trial_runner *runner, double seconds, trial_outcome *outcome,
                            lam_error *error) {
    local_runner *local = (local_runner *)runner;
    if (trial_events_stopped()) {
        return TRIAL_STOPPED;
    }
    pass_time(local);
    if (!start_jobs(local, error)) {
        return TRIAL_BROKEN;
    }
    if (take_outcome(local, outcome)) {
        return TRIAL_READY;
    }
    watch_jobs(local, seconds);
    /* A shutdown signals the games too, and their deaths are no outcomes. */
    if (trial_events_stopped()) {
        return TRIAL_STOPPED;
    }
    return take_outcome(local, outcome) ? TRIAL_READY : TRIAL_WAITING;
}

static trial_wait next(trial_runner *runner, double seconds, trial_outcome *outcome,
                       lam_error *error) {
    const double until = trial_now() + seconds;
    trial_wait wait;
    do {
        wait = trial_local_step(runner, until - trial_now(), outcome, error);
    } while (wait == TRIAL_WAITING && trial_now() < until);
    return wait;
}

static const char *state(trial_runner *runner) {
    local_runner *local = (local_runner *)runner;
    snprintf(local->state, sizeof local->state, "%u job%s", local->job_count,
             local->job_count == 1 ? "" : "s");
    return local->state;
}

void trial_local_cancel(trial_runner *runner, uint64_t id) {
    local_runner *local = (local_runner *)runner;
    command_line *waiting = local->first;
    local->first = NULL;
    while (waiting) {
        command_line *command = waiting;
        waiting = waiting->next;
        if (command->id == id) {
            free(command);
        } else {
            enqueue(local, command);
        }
    }
    for (local_job *job = local->jobs; job < local->jobs + local->job_count; job++) {
        if (job->command && job->command->id == id) {
            trial_process_end(&job->process, &local->warden);
            clear_job(local, job);
        }
    }
}

static void destroy(trial_runner *runner, bool finished) {
    (void)finished;
    local_runner *local = (local_runner *)runner;
    for (uint32_t seat = 0; local->jobs && seat < local->job_count; seat++) {
        if (local->jobs[seat].command) {
            trial_local_cancel(runner, local->jobs[seat].command->id);
        }
        free(local->jobs[seat].sieve);
    }
    while (local->first) {
        command_line *waiting = local->first;
        local->first = waiting->next;
        free(waiting);
    }
    trial_warden_stop(&local->warden);
    free(local->watched);
    free(local->jobs);
    free(local->program);
    free(local);
}

uint32_t trial_core_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        count = CPU_COUNT(&allowed);
    }
#endif
    return count < 1 ? 1 : count > TRIAL_MOST_JOBS ? TRIAL_MOST_JOBS : (uint32_t)count;
}

trial_runner *trial_runner_local(const trial_program *program, uint32_t jobs, lam_error *error) {
    if (!program->words || !program->words[0] || !program->words[0][0]) {
        lam_error_set(error, LAM_INVALID, "no program is named");
        return NULL;
    }
    if (jobs > TRIAL_MOST_JOBS) {
        lam_error_set(error, LAM_LIMIT, "%u jobs are too many; the most is %d", jobs,
                      TRIAL_MOST_JOBS);
        return NULL;
    }
    local_runner *local = calloc(1, sizeof *local);
    if (!local) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory");
        return NULL;
    }
    local->runner = (trial_runner){submit, next, state, destroy};
    local->job_count = jobs > 0 ? jobs : trial_core_count();
    local->jobs = calloc(local->job_count, sizeof *local->jobs);
    local->watched = calloc(2 * (size_t)local->job_count + 1, sizeof *local->watched);
    local->program = make_command(program->words, NULL, program->timeout);
    if (!local->jobs || !local->watched || !local->program) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory");
    } else if (trial_events_start(error) == LAM_OK &&
               trial_warden_start(&local->warden, error) == LAM_OK) {
        return &local->runner;
    }
    destroy(&local->runner, false);
    return NULL;
}
