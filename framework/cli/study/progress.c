#include "run.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

/* Seconds between lines. A log's pauses grow with the run, so a night leaves a few pages. */
static const double TERMINAL_PAUSE = 0.2;
static const double LEAST_LOG_PAUSE = 5;
static const double MOST_LOG_PAUSE = 300;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

study_progress study_progress_begin(uint32_t total) {
    const char *kind = getenv("TERM");
    const bool is_terminal = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
    return (study_progress){
        .total = total, .is_terminal = is_terminal, .began = now(), .last_shown = now()};
}

static void write_time_left(const study_progress *progress, double elapsed, lam_writer *line) {
    if (progress->played < 4 || progress->done >= progress->total) {
        return;
    }
    const double left = ceil(elapsed / progress->played * (progress->total - progress->done));
    if (left < 100) {
        lam_write_text(line, ", %.0f s left", left);
    } else if (left < 6000) {
        lam_write_text(line, ", %.0f min left", left / 60);
    } else {
        lam_write_text(line, ", %.1f h left", left / 3600);
    }
}

void study_progress_show(study_progress *progress, const char *state) {
    const double time = now();
    const double elapsed = time - progress->began;
    const double log_pause = progress->done == progress->done_when_shown
                                 ? MOST_LOG_PAUSE
                                 : fmin(fmax(elapsed / 4, LEAST_LOG_PAUSE), MOST_LOG_PAUSE);
    const double pause = progress->is_terminal ? TERMINAL_PAUSE : log_pause;
    if (time - progress->last_shown < pause) {
        return;
    }
    progress->last_shown = time;
    progress->done_when_shown = progress->done;
    lam_writer line = {0};
    lam_write_text(&line, "%u/%u trials", progress->done,
                   progress->done > progress->total ? progress->done : progress->total);
    if (progress->failed > 0) {
        lam_write_text(&line, ", %u failed", progress->failed);
    }
    write_time_left(progress, elapsed, &line);
    lam_write_text(&line, "; %s%s%s", progress->stage, state && *state ? "; " : "",
                   state ? state : "");
    if (!line.failed && progress->is_terminal) {
        /* A line that wrapped could not be written over. */
        struct winsize window = {0};
        const bool has_size = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
        fprintf(stderr, "\r%.*s\033[K", (has_size ? window.ws_col : 80) - 1, (char *)line.bytes);
        progress->is_shown = true;
    } else if (!line.failed) {
        fprintf(stderr, "%s\n", (char *)line.bytes);
    }
    lam_writer_release(&line);
}

void study_progress_clear(study_progress *progress) {
    if (progress->is_shown) {
        fputs("\r\033[K", stderr);
        progress->is_shown = false;
    }
}
