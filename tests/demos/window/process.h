/* Other programs, started and awaited by a test. */
#ifndef TESTS_PROCESS_H
#define TESTS_PROCESS_H

#include <lamina/base/api.h>

#include <sys/types.h>

enum {
    /* Far longer than anything takes, even on a loaded machine: only a failure waits this long. */
    PATIENCE_SECONDS = 60
};

/* A zeroed one has ended. */
typedef struct process {
    pid_t id;
    int output; /* a pipe from its standard output */
} process;

/* The arguments are the words between the spaces. */
process process_start(const char *program, const char *format, ...) LAM_PRINTF(2, 3);

/* Reads one line of its output, without the newline. Gives less if it ends or patience does. */
void process_read_line(const process *child, char *line, size_t size);

/* Waits for it to end, and returns its exit status, or -1 if it had to be killed. */
int process_wait(process *child);

void process_stop(process *child);

/* Asks again and again until the answer is yes, or patience runs out. */
bool wait_until(bool (*holds)(const void *subject), const void *subject);

#endif
