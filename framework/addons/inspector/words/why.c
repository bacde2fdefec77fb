#include <lamina/addons/inspector/why.h>

#include <lamina/core/cause.h>
#include <lamina/core/standard.h>

void lam_why_cause(const lam_inspected *inspected, lam_agent agent, lam_cause cause,
                   const lam_outline *rows) {
    (void)agent;
    lam_cause_info link;
    for (int i = 0; i < 32 && lam_cause_inspect(inspected->world, cause, &link); i++) {
        lam_writer subject = {0};
        lam_words_agent(inspected, link.reason.subject, &subject);
        lam_outline_add(
            rows,
            &(lam_outline_row){link.writer, 1, .cause = cause, .subject = link.reason.subject},
            "%s %s (%s, %s %g) at tick %u", link.reason.verb, link.reason.name,
            subject.failed ? "" : (const char *)subject.bytes,
            link.reason.measure ? link.reason.measure : "", (double)link.reason.value, link.tick);
        lam_writer_release(&subject);
        cause = link.reason.parent;
    }
}

void lam_why(const lam_inspected *inspected, lam_agent agent, const lam_outline *rows) {
    for (lam_signal signal = LAM_SIGNAL_STEER; signal.id <= LAM_SIGNAL_BUTTONS.id; signal.id++) {
        lam_source_info source;
        for (uint32_t i = 0; lam_signal_inspect(inspected->world, agent, signal, i, &source); i++) {
            if (source.standing == LAM_WINNING) {
                lam_outline_add(rows, &(lam_outline_row){source.writer}, "%s",
                                lam_signal_name(inspected->world, signal));
                lam_why_cause(inspected, agent, source.cause, rows);
            }
        }
    }
}

lam_status lam_why_not(const lam_inspected *inspected, lam_agent agent, const char *name,
                       const lam_outline *rows, lam_error *error) {
    (void)inspected;
    (void)agent;
    (void)rows;
    return lam_error_set(error, LAM_NOT_FOUND, "there is no '%s'", name);
}

static void write_row(void *user, const lam_outline_row *row) {
    lam_write_text(user, "%s%s\n", row->depth > 0 ? "← " : "", row->text);
}

void lam_why_write(const lam_inspected *inspected, lam_agent agent, lam_writer *text) {
    lam_why(inspected, agent, &(lam_outline){write_row, text});
}

lam_status lam_why_not_write(const lam_inspected *inspected, lam_agent agent, const char *name,
                             lam_writer *text, lam_error *error) {
    return lam_why_not(inspected, agent, name, &(lam_outline){write_row, text}, error);
}
