/* The shell never sets a locale, so printf() writes numbers with a full stop. */
#include "session.h"

#include <inttypes.h>

struct shell_report {
    lam_writer *text;
    bool json;
};

static void write_quoted(lam_writer *text, const char *value) {
    lam_write_text(text, "\"");
    for (const char *at = value; *at; at++) {
        if (*at == '"' || *at == '\\' || (uint8_t)*at < ' ') {
            lam_write_text(text, "\\u%04x", (unsigned)*at);
        } else {
            lam_write_text(text, "%c", *at);
        }
    }
    lam_write_text(text, "\"");
}

static lam_writer *write_key(shell_report *report, const char *key) {
    const bool first = report->text->size == 0;
    if (report->json) {
        lam_write_text(report->text, "%s", first ? "{" : ", ");
        write_quoted(report->text, key);
        lam_write_text(report->text, ": ");
    } else {
        lam_write_text(report->text, "%s%-10s ", first ? "" : "\n", key);
    }
    return report->text;
}

void shell_report_integer(shell_report *report, const char *key, int64_t value) {
    lam_write_text(write_key(report, key), "%" PRId64, value);
}

void shell_report_number(shell_report *report, const char *key, double value) {
    if (isfinite(value)) {
        lam_write_text(write_key(report, key), "%.10g", value);
    } else {
        lam_write_text(write_key(report, key), "%s", report->json ? "null" : "none");
    }
}

void shell_report_flag(shell_report *report, const char *key, bool value) {
    lam_write_text(write_key(report, key), "%s", value ? "true" : "false");
}

void shell_report_text(shell_report *report, const char *key, const char *value) {
    if (report->json) {
        write_quoted(write_key(report, key), value);
    } else {
        lam_write_text(write_key(report, key), "%s", value);
    }
}

void shell_session_report(const shell_session *session, bool json, lam_writer *text) {
    text->size = 0;
    shell_report report = {text, json};
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, shell_session_hash(session));
    shell_report_text(&report, "game", session->game->name);
    lam_write_text(write_key(&report, "seed"), "%" PRIu64, session->recipe.seed);
    shell_report_integer(&report, "ticks", session->tick);
    shell_report_number(&report, "seconds", shell_session_seconds(session));
    shell_report_text(&report, "hash", hash);
    session->game->match.report(session->match, &report);
    lam_write_text(text, "%s\n", json ? "}" : "");
}

void shell_trace_add(shell_trace *trace, uint32_t id, double x, double y) {
    fprintf(trace->file, "%.6f,%" PRIu32 ",%.4f,%.4f\n", trace->seconds, id, x, y);
}

void shell_trace_add_values(shell_trace *trace, const float *values, uint32_t count) {
    fprintf(trace->file, "%.6f", trace->seconds);
    for (uint32_t i = 0; i < count; i++) {
        fprintf(trace->file, ",%.4f", (double)values[i] + 0.0); /* the sum is never -0 */
    }
    fputc('\n', trace->file);
}
