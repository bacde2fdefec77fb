/* The local runner, with the stand-in game that STAND_IN names, and with sh as a game. */
#include "support/harness.h"

#include "events.h"
#include "output.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SCRIPT(text) WORDS("sh", "-c", text, "sh")

static const char *game;
static char text[TRIAL_MOST_JSON + 1]; /* the last outcome's */
static char fifo[64];

static trial_end play(const char *const *words, double timeout, const trial *given) {
    trial_runner *runner = trial_runner_local(&(trial_program){words, timeout}, 1, NULL);
    REQUIRE(runner && runner->submit(runner, given ? given : &(trial){0}, NULL) == LAM_OK);
    trial_outcome outcome;
    REQUIRE(runner->next(runner, 60, &outcome, NULL) == TRIAL_READY);
    snprintf(text, sizeof text, "%s", outcome.json ? outcome.json : outcome.why);
    runner->destroy(runner, true);
    return outcome.end;
}

static void arguments_arrive_in_order_and_no_shell_reads_them(void) {
    const trial given = {1, 4000000000, &(trial_value){"a", "$HOME; b *"}, 1, WORDS("--side", "1")};
    CHECK_INT(play(SCRIPT("IFS='|'; printf '{\"got\": \"%s\"}' \"$*\""), 0, &given), TRIAL_DONE);
    CHECK_TEXT(text, "{\"got\": \"--side|1|--seed|4000000000|--set|a=$HOME; b *|--json\"}");
}

static void each_kind_of_failure_is_told_apart(void) {
    CHECK_INT(play(WORDS(game, "--crash", "1"), 0, NULL), TRIAL_CRASHED);
    CHECK_CONTAINS(text, "signal 6");
    CHECK_INT(play(WORDS(game, "--refuse", "1"), 0, NULL), TRIAL_REFUSED);
    CHECK_TEXT(text, "it exited with status 1: stand-in: told to refuse");
    CHECK_INT(play(WORDS(game, "--hang", "1"), 0.05, NULL), TRIAL_HUNG);
    CHECK_INT(play(SCRIPT("exec yes"), 0.02, NULL), TRIAL_HUNG);
    CHECK_INT(play(SCRIPT("echo loading >&2; echo '{\"a\": nan}'"), 0, NULL), TRIAL_MUTE);
    CHECK_CONTAINS(text, ": {\"a\": nan}");
    CHECK_INT(play(SCRIPT("printf 'a\\033[2J\\377 \\303\\251\\n\\n b\\n' >&2; exit 3"), 0, NULL),
              TRIAL_REFUSED);
    CHECK_TEXT(text, "it exited with status 3: a [2J? \303\251 | b");
}

static void a_missing_program_breaks_the_runner(void) {
    lam_error error;
    trial_outcome outcome;
    trial_runner *runner = trial_runner_local(&(trial_program){WORDS("./no-such-game")}, 2, NULL);
    runner->submit(runner, &(trial){0}, NULL);
    CHECK_INT(runner->next(runner, 60, &outcome, &error), TRIAL_BROKEN);
    CHECK_CONTAINS(error.message, "cannot run './no-such-game': No such file");
    runner->destroy(runner, true);
}

static void the_result_is_found_in_a_flood(void) {
    CHECK_INT(play(WORDS(game, "--flood", "2", "--chatter", "--pretty"), 0, NULL), TRIAL_DONE);
    CHECK_CONTAINS(text, "\n  \"score\": 100,");
}

static trial_sieve sieve;

static const char *sift(const char *output) {
    trial_sieve_start(&sieve);
    trial_sieve_add(&sieve, output, strlen(output));
    trial_sieve_finish(&sieve);
    return sieve.found;
}

static void only_a_whole_outer_object_is_a_result(void) {
    CHECK_TEXT(sift("{\"a\":1}{\"b\":{\"c\":2}} {} bye {"), "{\"b\":{\"c\":2}}");
    CHECK_TEXT(sift("{\"open\n{\"a\" {\"b\":1}\r\n"), "{\"b\":1}");
    CHECK_TEXT(sift("{\"a\":99999999999999999999}"), "{\"a\":99999999999999999999}");
    CHECK_TEXT(sift("{\"a\":nan,\"b\":{\"c\":2}}"), "");
    CHECK_TEXT(sift("{\"a\":{\"c\":2},\"b\":"), "");
    CHECK_TEXT(sift("[{\"a\":1},{\"a\":2}]"), "");
    CHECK_TEXT(sift("{\"a\":1}\n{\"a\":nan}\n"), "");
    CHECK_TEXT(sift("{\"a\":1}\n{\"a\":2"), "");
}

static void a_result_is_found_wherever_the_buffer_ends(void) {
    static const size_t sizes[] = {40, 5000, TRIAL_MOST_JSON, TRIAL_MOST_JSON + 1,
                                   3 * (size_t)TRIAL_MOST_JSON};
    static char output[8 * (size_t)TRIAL_MOST_JSON];
    for (size_t round = 0; round < 6 * (size_t)LAM_COUNT(sizes); round++) {
        const size_t size = sizes[round % LAM_COUNT(sizes)];
        const size_t start = (1 + round % 2) * TRIAL_MOST_JSON - round / 10 * 17;
        memset(output, '.', sizeof output - 1);
        const size_t places[] = {0, start, start + size - 15};
        const char *const parts[] = {"{\"early\":1}\n", "{\"pad\":\"", "\",\"in\":{\"a\":1}}"};
        for (size_t i = 0; i < LAM_COUNT(parts); i++) {
            memcpy(output + places[i], parts[i], strlen(parts[i]));
        }
        const size_t found = strlen(sift(output));
        CHECK_INT(found, size <= TRIAL_MOST_JSON ? size : 0);
        CHECK(memcmp(sieve.found, output + start, found) == 0);
    }
}

static int count_files(void) {
    int count = 0;
    for (int file = 0; file < 256; file++) {
        count += fcntl(file, F_GETFD) >= 0;
    }
    return count;
}

static void many_trials_each_end_once_even_when_files_run_short(void) {
    struct rlimit before;
    getrlimit(RLIMIT_NOFILE, &before);
    trial_runner *runner = trial_runner_local(&(trial_program){WORDS(game)}, 16, NULL);
    const int files = count_files();
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)files + 20, before.rlim_max});
    for (uint32_t id = 0; id < 40; id++) {
        runner->submit(runner, &(trial){id, id + 100}, NULL);
    }
    uint64_t seen = 0;
    trial_outcome outcome;
    for (int i = 0; i < 40 && runner->next(runner, 60, &outcome, NULL) == TRIAL_READY; i++) {
        seen ^= (uint64_t)1 << outcome.id;
        snprintf(text, sizeof text, "\"seed\": %d,", (int)outcome.id + 100);
        CHECK_CONTAINS(outcome.json, text);
    }
    setrlimit(RLIMIT_NOFILE, &before);
    CHECK_INT(seen, ((uint64_t)1 << 40) - 1);
    CHECK_INT(runner->next(runner, 0, &outcome, NULL), TRIAL_WAITING);
    CHECK_INT(count_files(), files);
    runner->destroy(runner, true);
}

static void a_game_inherits_no_files_and_no_input(void) {
    REQUIRE(dup2(STDOUT_FILENO, 9) == 9);
    const char *script = "for n in 3 4 5 6 7 8 9; do (: >&$n) 2>/dev/null && exit $n; done;"
                         "[ /dev/fd/0 -ef /dev/null ] && echo '{\"a\":1}'";
    CHECK_INT(play(SCRIPT(script), 0, NULL), TRIAL_DONE);
    close(9);
}

/* A game and its child both hold the FIFO open, so it ends only when both are dead. */
static int open_fifo(void) {
    snprintf(fifo, sizeof fifo, "runner-%ld.fifo", (long)getpid());
    REQUIRE(mkfifo(fifo, 0600) == 0);
    setenv("FIFO", fifo, 1);
    return open(fifo, O_RDONLY | O_NONBLOCK);
}

/* 1 for a byte, 0 for the end, and -1 for neither. */
static ssize_t await_fifo(int file) {
    char byte;
    return poll(&(struct pollfd){file, POLLIN}, 1, 30000) == 1 ? read(file, &byte, 1) : -1;
}

static void close_fifo(int file) {
    close(file);
    unlink(fifo);
}

static void a_games_children_end_with_it(void) {
    const int file = open_fifo();
    CHECK_INT(play(SCRIPT("exec 3>$FIFO; sleep 100 & echo '{\"a\":1}'"), 0, NULL), TRIAL_DONE);
    CHECK_INT(await_fifo(file), 0);
    close_fifo(file);
}

/* Runs before any other case has made a runner in this process. */
static void no_game_outlives_the_tool(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    for (size_t i = 0; i < LAM_COUNT(signals); i++) {
        const int file = open_fifo();
        const pid_t tool = fork();
        REQUIRE(tool >= 0);
        if (tool == 0) {
            const trial_program program = {
                SCRIPT("trap '' INT TERM; exec 3>$FIFO; sleep 100 & echo >&3; wait")};
            trial_runner *runner = trial_runner_local(&program, 1, NULL);
            runner->submit(runner, &(trial){0}, NULL);
            const trial_wait wait = runner->next(runner, 60, &(trial_outcome){0}, NULL);
            runner->destroy(runner, false);
            _exit(wait == TRIAL_STOPPED ? 0 : 1);
        }
        CHECK_INT(await_fifo(file), 1);
        kill(tool, signals[i]);
        CHECK_INT(await_fifo(file), 0);
        int status = 0;
        waitpid(tool, &status, 0);
        CHECK(signals[i] == SIGKILL ? WIFSIGNALED(status) : status == 0);
        close_fifo(file);
    }
}

int main(void) {
    game = getenv("STAND_IN");
    const test_case cases[] = {
        TEST(no_game_outlives_the_tool),
        TEST(a_games_children_end_with_it),
        TEST(a_game_inherits_no_files_and_no_input),
        TEST(arguments_arrive_in_order_and_no_shell_reads_them),
        TEST(each_kind_of_failure_is_told_apart),
        TEST(a_missing_program_breaks_the_runner),
        TEST(the_result_is_found_in_a_flood),
        TEST(only_a_whole_outer_object_is_a_result),
        TEST(a_result_is_found_wherever_the_buffer_ends),
        TEST(many_trials_each_end_once_even_when_files_run_short),
    };
    return test_run(cases, LAM_COUNT(cases));
}
