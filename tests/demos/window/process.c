#include "process.h"

#include "support/harness.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

process process_start(const char *program, const char *format, ...) {
    char line[512];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    char path[4096];
    snprintf(path, sizeof path, "%s", program);
    char *arguments[sizeof line / 2 + 2] = {path};
    size_t count = 1;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
        arguments[count++] = word;
    }

    int ends[2];
    REQUIRE(pipe(ends) == 0);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    process child = {.output = ends[0]};
    const int failure = posix_spawn(&child.id, path, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    REQUIRE(failure == 0);
    return child;
}

void process_read_line(const process *child, char *line, size_t size) {
    struct pollfd source = {child->output, POLLIN};
    size_t length = 0;
    while (length + 1 < size && poll(&source, 1, PATIENCE_SECONDS * 1000) > 0 &&
           read(child->output, &line[length], 1) == 1 && line[length] != '\n') {
        length++;
    }
    line[length] = '\0';
}

bool wait_until(bool (*holds)(const void *subject), const void *subject) {
    const time_t began = time(NULL);
    while (!holds(subject)) {
        if (difftime(time(NULL), began) > PATIENCE_SECONDS) {
            return false;
        }
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    }
    return true;
}

static bool has_ended(const void *child) {
    siginfo_t ending = {0};
    const id_t id = (id_t)((const process *)child)->id;
    return waitid(P_PID, id, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid != 0;
}

int process_wait(process *child) {
    if (child->id <= 0) {
        return -1;
    }
    if (!wait_until(has_ended, child)) {
        kill(child->id, SIGKILL);
    }
    int status = 0;
    waitpid(child->id, &status, 0);
    close(child->output);
    *child = (process){0};
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void process_stop(process *child) {
    if (child->id > 0) {
        kill(child->id, SIGTERM);
        process_wait(child);
    }
}
