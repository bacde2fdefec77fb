/* The behavior layer's entries, and what their actions hold. */
#include "teller.h"

#include <lamina/layers/behavior.h>

#include <string.h>

static bool is_running(const lam_entry_info *entry) {
    return entry->status == LAM_ENTRY_RUNNING || entry->status == LAM_ENTRY_HOLDING;
}

static lam_outline_mark mark_of(const lam_entry_info *entry) {
    if (is_running(entry)) {
        return LAM_OUTLINE_LIVE;
    }
    if (entry->status == LAM_ENTRY_SUPPRESSED || entry->status == LAM_ENTRY_INHIBITED) {
        return LAM_OUTLINE_SUPPRESSED;
    }
    const bool has_failed =
        entry->result == LAM_RESULT_FAILED || entry->result == LAM_RESULT_TIMED_OUT;
    return entry->status == LAM_ENTRY_COOLING && has_failed ? LAM_OUTLINE_TROUBLE
                                                            : LAM_OUTLINE_IDLE;
}

static void tell_running(lami_teller *teller, const lam_entry_info *entry,
                         const lam_entry_work *work) {
    lami_relate(teller, "%s", entry->action);
    if (work->target.known) {
        lami_relate(teller, " ");
        lami_relate_target(teller, work->target.agent, work->target.position);
    }
    if (work->step_count > 1) {
        lami_relate_also(teller, "step %u of %u", entry->step + 1, work->step_count);
    }
    lami_relate_also(teller, "%.1f s%s", (double)entry->seconds,
                     entry->status == LAM_ENTRY_HOLDING ? ", holding on" : "");
}

static void tell_waiting(lami_teller *teller, const lam_view *view, const lam_entry_info *entry) {
    if (entry->status == LAM_ENTRY_CONDITION_FALSE) {
        lami_relate_need(teller, entry->condition, view->facts);
    } else if (entry->status == LAM_ENTRY_COOLING) {
        lami_relate(teller, "%s %.1f s",
                    entry->result == LAM_RESULT_FAILED      ? "failed, tries again in"
                    : entry->result == LAM_RESULT_TIMED_OUT ? "timed out, tries again in"
                                                            : "cooling down for",
                    (double)entry->seconds);
    } else {
        lami_relate(teller, "%s%s%s", lam_entry_status_text(entry->status),
                    *entry->by ? " by " : "", entry->by);
    }
}

typedef struct action_rows {
    lami_teller *teller;
    const lam_entry_info *entry;
} action_rows;

static void relay(void *user, const lam_outline_row *given) {
    const action_rows *action = user;
    lam_outline_row row = *given;
    row.depth += 2;
    if (is_running(action->entry) || row.mark == LAM_OUTLINE_TROUBLE) {
        lami_relate(action->teller, "%s", given->text);
        row.cause = row.cause.id != 0 ? row.cause : action->entry->cause;
    } else {
        row = (lam_outline_row){row.label, row.depth, LAM_OUTLINE_IDLE};
    }
    lami_relate_row(action->teller, &row);
}

static void tell_entry(lami_teller *teller, const lam_view *view, uint32_t index,
                       const lam_entry_info *entry) {
    const lam_entry_work work = lam_behavior_work(teller->world, teller->agent, index);
    lam_outline_row row = {entry->name, 1, mark_of(entry), .choice = true};
    if (is_running(entry)) {
        row.cause = entry->cause;
        row.subject = work.target.agent;
        tell_running(teller, entry, &work);
    } else if (work.action->is_broken && work.action->is_broken(work.plan, work.state)) {
        row.mark = LAM_OUTLINE_TROUBLE;
        lami_relate(teller, "its action is broken");
    } else {
        tell_waiting(teller, view, entry);
    }
    lami_relate_row(teller, &row);
    action_rows action = {teller, entry};
    if (work.action->outline) {
        work.action->outline(view, work.plan, work.state, &(lam_outline){relay, &action});
    } else if (work.state && is_running(entry)) {
        lami_relate_value(teller, work.action->state, work.state);
        lami_relate_row(teller, &(lam_outline_row){"state", 2, .cause = entry->cause});
    }
}

void lami_relate_entries(lami_teller *teller) {
    lam_view view;
    if (!lam_agent_view(teller->world, teller->agent, lam_behavior_layer(), &view)) {
        return;
    }
    lam_entry_info entry;
    for (uint32_t i = 0; lam_behavior_inspect(teller->world, teller->agent, i, &entry); i++) {
        tell_entry(teller, &view, i, &entry);
    }
}

void lami_sum_up_entries(lami_teller *teller, bool skips_asides) {
    lam_entry_info entry;
    lam_entry_info first = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; lam_behavior_inspect(teller->world, teller->agent, i, &entry); i++) {
        if (is_running(&entry) && !(skips_asides && entry.channels == 0)) {
            first = count == 0 ? entry : first;
            lami_relate(teller, "%s%s", count++ > 0 ? " + " : "", entry.name);
        }
    }
    if (count == 1 && strcmp(first.name, first.action) != 0) {
        lami_relate(teller, ": %s", first.action);
    }
}
