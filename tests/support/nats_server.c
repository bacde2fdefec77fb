#include "nats_server.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum {
    MOST_ARGUMENTS = 32,
    PATH_SIZE = 256
};

bool test_keep_waiting(int *waits) {
    nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    return ++*waits < 30000;
}

static _Noreturn void become_server(const test_server *server, const char *port, int log) {
    const char *program = getenv("NATS_SERVER");
    const char *words[MOST_ARGUMENTS] = {program ? program : "nats-server",
                                         "-a",
                                         "127.0.0.1",
                                         "-p",
                                         port,
                                         "-js",
                                         "-sd",
                                         server->folder};
    size_t count = 8;
    for (const char *const *more = server->options; more && *more && count + 1 < MOST_ARGUMENTS;) {
        words[count++] = *more++;
    }
    char *arguments[MOST_ARGUMENTS];
    memcpy((void *)arguments, (const void *)words, sizeof arguments);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    execvp(arguments[0], arguments);
    _exit(127);
}

/* The port that the log names, once it says that the server is ready; else 0. */
static int ready_port(const char *path) {
    static const char listening[] = "client connections on 127.0.0.1:";
    char text[8192] = "";
    FILE *log = fopen(path, "r");
    if (log) {
        text[fread(text, 1, sizeof text - 1, log)] = '\0';
        fclose(log);
    }
    const char *found = strstr(text, listening);
    return found && strstr(text, "Server is ready")
               ? (int)strtol(found + strlen(listening), NULL, 10)
               : 0;
}

bool test_server_restart(test_server *server) {
    test_server_stop(server);
    char path[PATH_SIZE];
    char port[16];
    snprintf(path, sizeof path, "%s/log", server->folder);
    snprintf(port, sizeof port, "%d", server->port ? server->port : -1);
    const int log = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (log < 0) {
        return false;
    }
    const pid_t child = fork();
    if (child == 0) {
        become_server(server, port, log);
    }
    close(log);
    server->process = child > 0 ? child : 0;
    for (int waits = 0; server->process && test_keep_waiting(&waits);) {
        const int found = ready_port(path);
        if (found) {
            server->port = found;
            snprintf(server->url, sizeof server->url, "nats://127.0.0.1:%d", found);
            return true;
        }
        if (waitpid(child, NULL, WNOHANG) == child) {
            server->process = 0;
        }
    }
    test_server_stop(server);
    printf("# nats-server did not start: see %s\n", path);
    return false;
}

bool test_server_start(test_server *server, const char *const *options) {
    *server = (test_server){.options = options};
    const char *temporary = getenv("TMPDIR");
    snprintf(server->folder, sizeof server->folder, "%s/lamina-nats-XXXXXX",
             temporary ? temporary : "/tmp");
    return mkdtemp(server->folder) && test_server_restart(server);
}

void test_server_stop(test_server *server) {
    if (server->process > 0) {
        kill(server->process, SIGKILL);
        waitpid(server->process, NULL, 0);
    }
    server->process = 0;
}

void test_server_freeze(const test_server *server) {
    if (server->process > 0) {
        kill(server->process, SIGSTOP);
        waitpid(server->process, NULL, WUNTRACED);
    }
}

void test_server_thaw(const test_server *server) {
    if (server->process > 0) {
        kill(server->process, SIGCONT);
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

void test_server_end(test_server *server) {
    test_server_stop(server);
    nftw(server->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
