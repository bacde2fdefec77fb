/* What a game tells the outside: its own keys of --json, and its rows of --trace and --lessons. */
#ifndef DEMOS_SHELL_REPORT_H
#define DEMOS_SHELL_REPORT_H

#include <lamina/base/maths.h>

typedef struct shell_report shell_report;

void shell_report_integer(shell_report *report, const char *key, int64_t value);
void shell_report_number(shell_report *report, const char *key, double value); /* NaN is null */
void shell_report_flag(shell_report *report, const char *key, bool value);
void shell_report_text(shell_report *report, const char *key, const char *value);

typedef struct shell_trace shell_trace;

/* In the level file's own coordinates. */
void shell_trace_add(shell_trace *trace, uint32_t id, double x, double y);

/* A row of --lessons. */
void shell_trace_add_values(shell_trace *trace, const float *values, uint32_t count);

#endif
