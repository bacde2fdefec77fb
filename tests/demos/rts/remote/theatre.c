#include "theatre.h"

#include "shell/inspect.h"

#include <lamina/addons/nats/bridge.h>

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_WORDS = 40,
    MOST_LAG = 8, /* ticks; a general speaks in every sixth */
};

extern char **environ;

theatre stage;

static int split(char *line, char *words[MOST_WORDS]) {
    int count = 0;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
        REQUIRE(count < MOST_WORDS - 1);
        words[count++] = word;
    }
    words[count] = NULL;
    return count;
}

void theatre_close(void) {
    for (uint32_t i = 0; i < LAM_COUNT(stage.generals); i++) {
        general_end(&stage.generals[i], SIGKILL);
    }
    shell_run_release(&stage.run);
    if (stage.server.port != 0) {
        test_server_end(&stage.server);
    }
    stage = (theatre){stage.program};
}

void theatre_open(void) {
    theatre_close();
    REQUIRE(test_server_start(&stage.server, NULL));
}

void theatre_expect(lam_status status) {
    if (status != LAM_OK) {
        CHECK_TEXT(stage.run.error.message, "");
    }
    REQUIRE(status == LAM_OK);
}

void theatre_begin(const char *format, ...) {
    shell_run *run = &stage.run;
    shell_run_release(run);
    memset(run, 0, sizeof *run);
    const int length = snprintf(stage.line, sizeof stage.line, "rts --headless --json --nats %s ",
                                stage.server.url);
    va_list values;
    va_start(values, format);
    vsnprintf(stage.line + length, sizeof stage.line - (size_t)length, format, values);
    va_end(values);
    char *words[MOST_WORDS];
    const int count = split(stage.line, words);
    const shell_game game = match_program();
    theatre_expect(shell_run_open(run, &game, count, words));
    run->keeps_past = true;
    theatre_expect(shell_run_prepare(run));
    theatre_expect(shell_inspect_begin(run));
    theatre_expect(shell_run_begin(run, SHELL_PLAYING, run->options.recipe.seed));
}

rts_match *theatre_match(void) {
    return stage.run.session.match;
}

const staff *theatre_staff(void) {
    const match_settings *settings = theatre_match()->start.settings;
    return staff_of(assembly_world(theatre_match()->sides[settings->remote - 1].minds));
}

liaison_record theatre_record(void) {
    return liaison_record_of(theatre_staff());
}

bool theatre_obeys(const char *brain) {
    return theatre_record().in_command &&
           lam_name_equal(theatre_record().brain, lam_name_of(brain));
}

void theatre_tick(void) {
    lam_bridge *bridge = remote_bridge(theatre_match()->envoy);
    uint32_t alive = 0;
    for (uint32_t i = 0; i < LAM_COUNT(stage.generals); i++) {
        alive += !general_has_ended(&stage.generals[i]);
    }
    if (bridge && alive > 0) {
        const lam_bridge_info status = lam_bridge_inspect(bridge);
        const bool is_joining = alive > 1 || !status.peer_is_alive;
        if (is_joining || status.peer_tick + MOST_LAG < stage.run.session.tick) {
            lam_bridge_wait(bridge, is_joining ? 0.05 : 0.25);
        }
    }
    theatre_expect(shell_run_tick(&stage.run));
    stage.last_arrival = stage.run.arrivals.size > 0 ? stage.run.session.tick : stage.last_arrival;
}

static far_general *spawn(const char *first, const char *format, va_list values) LAM_PRINTF(2, 0);
static far_general *spawn(const char *first, const char *format, va_list values) {
    far_general *general = stage.generals;
    while (!general_has_ended(general)) {
        REQUIRE(++general < stage.generals + LAM_COUNT(stage.generals));
    }
    char line[1024];
    const int length = snprintf(line, sizeof line, "rts %s --nats %s ", first, stage.server.url);
    vsnprintf(line + length, sizeof line - (size_t)length, format, values);
    char *words[MOST_WORDS];
    split(line, words);

    snprintf(general->log, sizeof general->log, "general%d.log", (int)(general - stage.generals));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, general->log,
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    const int failure = posix_spawn(&general->id, stage.program, &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    REQUIRE(failure == 0);
    return general;
}

void rival_game_start(const char *format, ...) {
    va_list values;
    va_start(values, format);
    spawn("--headless", format, values);
    va_end(values);
}

far_general *general_start(const char *format, ...) {
    va_list values;
    va_start(values, format);
    far_general *general = spawn("general", format, values);
    va_end(values);
    for (int waits = 0;
         !general_has_ended(general) && !strstr(general_log(general), "waiting for a game");) {
        REQUIRE(test_keep_waiting(&waits));
    }
    return general;
}

static void reap(far_general *general, int options) {
    int status = 0;
    if (general->id != 0 && waitpid(general->id, &status, options) == general->id) {
        general->id = 0;
        general->status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }
}

bool general_has_ended(far_general *general) {
    reap(general, WNOHANG);
    return general->id == 0;
}

void general_end(far_general *general, int signal) {
    if (general->id != 0) {
        kill(general->id, signal);
        reap(general, 0);
    }
}

const char *general_log(const far_general *general) {
    static char text[4096];
    FILE *file = fopen(general->log, "r");
    text[file ? fread(text, 1, sizeof text - 1, file) : 0] = '\0';
    if (file) {
        fclose(file);
    }
    return text;
}
