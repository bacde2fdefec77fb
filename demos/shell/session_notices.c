/* What a session has to say of its files and its agents. Each thing is said once. */
#include "session.h"

#include <string.h>

enum {
    MOST_NOTICE_BYTES = 1 << 16
};

static const char *text_of(const lam_writer *text) {
    return text->size > 0 && !text->failed ? (const char *)text->bytes : "";
}

void shell_session_hear(void *user, const lam_error *report) {
    shell_session *session = user;
    const bool is_warning = report->status == LAM_SUSPECT;
    if (report->status == LAM_FAILED) {
        session->trouble = *report;
    }
    if (is_warning && session->loading) {
        lam_write_text(&session->unsaid, "%s\n", report->message);
        return;
    }
    if (is_warning && session->notices.size < MOST_NOTICE_BYTES) {
        lam_write_text(&session->notices, "warning: %s\n", report->message);
        session->has_news = true;
    }
    /* Faults in the data files are told in full by whoever loads them. */
    if (report->status == LAM_FAILED || is_warning || session->ticking) {
        lam_report_print(NULL, report);
    }
}

/* A file's warning reaches the world as "PLACE: TEXT", and its faults as "PLACE: warning: TEXT". */
static bool is_among_faults(const char *warning, const char *faults) {
    const char *place_end = strstr(warning, ": ");
    return place_end && strstr(faults, place_end);
}

void shell_session_gather_notices(shell_session *session, const char *faults) {
    session->notices.size = 0;
    lam_write_text(&session->notices, "%s", faults);
    for (const char *line = text_of(&session->unsaid); *line;) {
        const int length = (int)strcspn(line, "\n");
        lam_error warning;
        lam_error_set(&warning, LAM_SUSPECT, "%.*s", length, line);
        if (!is_among_faults(warning.message, faults)) {
            lam_write_text(&session->notices, "warning: %s\n", warning.message);
        }
        line += length + 1;
    }
    session->unsaid.size = 0;
    session->has_news = session->notices.size > 0;
}

const char *shell_session_notices(const shell_session *session) {
    return text_of(&session->notices);
}
