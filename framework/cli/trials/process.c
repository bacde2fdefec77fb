#include "process.h"

#include "events.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct warden_note {
    uint32_t seat;
    pid_t group; /* 0 once it is gone */
} warden_note;

static void close_from(int first) {
#ifdef CLI_HAS_CLOSEFROM
    closefrom(first);
#else
    const long most = sysconf(_SC_OPEN_MAX);
    for (int file = first; file < (most > 0 && most < 65536 ? most : 65536); file++) {
        close(file);
    }
#endif
}

/* The child starts with every signal blocked, so that it never runs the tool's handlers. */
static pid_t fork_quietly(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t id = fork();
    if (id != 0) {
        const int cause = errno;
        pthread_sigmask(SIG_SETMASK, &before, NULL);
        errno = cause;
    }
    return id;
}

static int reap(pid_t id) {
    int status = 0;
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

static _Noreturn void keep_watch(int line) {
    setpgid(0, 0);
    dup2(line, STDIN_FILENO);
    close_from(STDOUT_FILENO);
    pid_t groups[TRIAL_MOST_JOBS] = {0};
    warden_note note;
    while (recv(STDIN_FILENO, &note, sizeof note, MSG_WAITALL) == (ssize_t)sizeof note) {
        groups[note.seat] = note.group;
    }
    for (uint32_t seat = 0; seat < TRIAL_MOST_JOBS; seat++) {
        if (groups[seat] > 0) {
            kill(-groups[seat], SIGKILL);
        }
    }
    _exit(0);
}

lam_status trial_warden_start(trial_warden *warden, lam_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        return lam_error_set(error, LAM_LIMIT, "cannot make a pipe: %s", strerror(errno));
    }
    const pid_t id = fork_quietly();
    if (id == 0) {
        keep_watch(ends[0]);
    }
    const int cause = errno;
    close(ends[0]);
    if (id < 0) {
        close(ends[1]);
        return lam_error_set(error, LAM_LIMIT, "cannot start a process: %s", strerror(cause));
    }
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    *warden = (trial_warden){id, ends[1]};
    return LAM_OK;
}

void trial_warden_stop(trial_warden *warden) {
    if (warden->id > 0) {
        close(warden->line);
        reap(warden->id);
        warden->id = 0;
    }
}

static void tell(const trial_warden *warden, uint32_t seat, pid_t group) {
    const warden_note note = {seat, group};
    send(warden->line, &note, sizeof note, MSG_NOSIGNAL);
}

enum {
    OUTPUT,
    ERRORS,
    REPORT, /* carries errno if the program cannot be run, and closes as it starts */
    PIPE_COUNT,
    REPORT_FILE = STDERR_FILENO + 1,
};

static _Noreturn void become_game(const trial_warden *warden, uint32_t seat,
                                  int pipes[PIPE_COUNT][2], char *const *words) {
    setpgid(0, 0);
    tell(warden, seat, getpid()); /* from here, as the tool may already be dead */
    dup2(pipes[OUTPUT][1], STDOUT_FILENO);
    dup2(pipes[ERRORS][1], STDERR_FILENO);
    dup2(pipes[REPORT][1], REPORT_FILE);
    fcntl(REPORT_FILE, F_SETFD, FD_CLOEXEC);
    close_from(REPORT_FILE + 1);
    close(STDIN_FILENO);
    if (open("/dev/null", O_RDONLY) == STDIN_FILENO) {
        static const int changed[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD, SIGPIPE};
        for (size_t i = 0; i < sizeof changed / sizeof *changed; i++) {
            signal(changed[i], SIG_DFL);
        }
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        execvp(words[0], words);
    }
    const int cause = errno;
    _exit(write(REPORT_FILE, &cause, sizeof cause) < 0 ? 126 : 127);
}

lam_status trial_process_start(trial_process *process, const trial_warden *warden, uint32_t seat,
                               char *const *words, lam_error *error) {
    int pipes[PIPE_COUNT][2];
    int made = 0;
    while (made < PIPE_COUNT && trial_pipe(pipes[made])) {
        made++;
    }
    const pid_t id = made == PIPE_COUNT ? fork_quietly() : -1;
    if (id == 0) {
        become_game(warden, seat, pipes, words);
    }
    int cause = id < 0 ? errno : 0;
    for (int i = 0; i < made; i++) {
        close(pipes[i][1]);
    }
    if (id > 0) {
        *process = (trial_process){id, seat, pipes[OUTPUT][0], pipes[ERRORS][0]};
        fcntl(pipes[REPORT][0], F_SETFL, 0);
        while (read(pipes[REPORT][0], &cause, sizeof cause) < 0 && errno == EINTR) {
        }
        if (cause == 0) {
            close(pipes[REPORT][0]);
            return LAM_OK;
        }
        trial_process_end(process, warden);
    }
    for (int i = 0; i < made; i++) {
        close(pipes[i][0]);
    }
    return lam_error_set(error, id < 0 ? LAM_LIMIT : LAM_NOT_FOUND, "cannot run '%s': %s", words[0],
                         strerror(cause));
}

/* It is left unreaped, so that its group's number cannot yet go to a stranger. */
bool trial_process_has_ended(const trial_process *process) {
    siginfo_t end = {0};
    return waitid(P_PID, (id_t)process->id, &end, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           end.si_pid != 0;
}

int trial_process_end(const trial_process *process, const trial_warden *warden) {
    kill(-process->id, SIGKILL);
    kill(process->id, SIGKILL); /* in case it has joined another group */
    tell(warden, process->seat, 0);
    return reap(process->id);
}
