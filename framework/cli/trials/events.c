#include "events.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int bell[2] = {-1, -1};
static atomic_bool stopped;

void trial_events_wake(void) {
    const int before = errno;
    /* If the pipe is full, the sleeper wakes anyway. */
    const ssize_t written = write(bell[1], "", 1);
    (void)written;
    errno = before;
}

static void on_signal(int number) {
    if (number != SIGCHLD) {
        stopped = true;
    }
    trial_events_wake();
}

bool trial_pipe(int ends[2]) {
    if (pipe(ends) != 0) {
        return false;
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return true;
}

/* A pipe that took the place of a closed standard stream would be lost as a child sets up its own.
 */
static void fill_standard_streams(void) {
    int file = open("/dev/null", O_RDONLY);
    while (file >= 0 && file <= STDERR_FILENO) {
        file = open("/dev/null", O_RDONLY);
    }
    if (file >= 0) {
        close(file);
    }
}

lam_status trial_events_start(lam_error *error) {
    if (bell[0] >= 0) {
        return LAM_OK;
    }
    fill_standard_streams();
    if (!trial_pipe(bell)) {
        return lam_error_set(error, LAM_UNSUPPORTED, "cannot make a pipe: %s", strerror(errno));
    }
    fcntl(bell[1], F_SETFL, O_NONBLOCK);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART | SA_NOCLDSTOP};
    sigemptyset(&action.sa_mask);
    sigaction(SIGCHLD, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) { /* nohup */
        sigaction(SIGHUP, &action, NULL);
    }
    return LAM_OK;
}

void trial_events_wait(struct pollfd *watched, size_t count, double seconds) {
    watched[0] = (struct pollfd){.fd = bell[0], .events = POLLIN};
    if (poll(watched, (nfds_t)count, (int)ceil(1000 * fmin(fmax(seconds, 0), 1))) > 0 &&
        watched[0].revents) {
        char rings[256];
        while (read(bell[0], rings, sizeof rings) == (ssize_t)sizeof rings) {
        }
    }
}

bool trial_events_stopped(void) {
    return stopped;
}

double trial_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
