/* The side that has the trials. The stream only shares them out: what has become of each is known
 * here, from the workers' reports. */
#include "roster.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WINDOW = 256, /* trials in the stream at once, so that runs take turns */
    MOST_FAILERS = 8,
    DEFAULT_LEASE = 10,
    AUDITS_IN_A_LEASE = 5,
    LONG_PATIENCE = 6, /* leases */
};

typedef struct entry {
    struct entry *next;
    uint64_t id;
    json_t *offer;
    size_t breadth;  /* one more than its count of values */
    uint64_t holder; /* a worker's serial, or 0 while it is in the stream */
    bool is_playing;
    double since; /* that its holder was last heard, or that it was queued */

    uint32_t losses;
    uint64_t last_lost;
    uint64_t failers[MOST_FAILERS]; /* whose failures were not taken at their word */
    uint32_t failer_count;
    double failed_at;

    lam_trial_end end; /* the outcome, or the last failure */
    char *text;
    double seconds;
} entry;

typedef struct entry_list {
    entry *first, *last;
} entry_list;

struct lam_trial_queue {
    lami_depot depot;
    lami_trial_roster roster;
    char run[LAMI_TRIAL_MOST_NAME + 1];
    char subject[LAMI_DEPOT_SUBJECT_SIZE];
    double lease;
    entry_list waiting, open, ended;
    entry *given;
    double audit_at;
    bool was_short;
};

static void append(entry_list *list, entry *item) {
    item->next = NULL;
    *(list->first ? &list->last->next : &list->first) = item;
    list->last = item;
}

static entry *detach(entry_list *list, entry *item) {
    entry *before = NULL;
    for (entry *at = list->first; at != item; at = at->next) {
        before = at;
    }
    *(before ? &before->next : &list->first) = item->next;
    list->last = list->last == item ? before : list->last;
    return item;
}

static void release(entry *item) {
    if (item) {
        json_decref(item->offer);
        free(item->text);
        free(item);
    }
}

static void release_all(entry_list *list) {
    while (list->first) {
        release(detach(list, list->first));
    }
}

static void publish(lam_trial_queue *queue, entry *item) {
    item->holder = 0;
    item->is_playing = false;
    json_object_set(item->offer, "alone", json_boolean(item->losses > 0));
    lami_depot_send_tree(&queue->depot, queue->subject, NULL, json_incref(item->offer));
}

static void publish_again(lam_trial_queue *queue, entry *item) {
    queue->depot.counts.repeated++;
    publish(queue, item);
}

static bool note_outcome(entry *item, const lam_trial_outcome *outcome) {
    char *text = strdup(outcome->text);
    if (text) {
        free(item->text);
        item->text = text;
        item->end = outcome->end;
        item->seconds = outcome->seconds;
    }
    return text != NULL;
}

static void settle(lam_trial_queue *queue, entry *item) {
    append(&queue->ended, detach(&queue->open, item));
}

/* ---- Whose fault a failure is ---- */

static bool has_failed(const entry *item, const lami_trial_player *worker) {
    for (uint32_t i = 0; i < item->failer_count; i++) {
        if (item->failers[i] == worker->serial) {
            return true;
        }
    }
    return false;
}

static bool has_fresh_worker(const lam_trial_queue *queue, const entry *item) {
    return lami_trial_roster_count(&queue->roster, queue->depot.time - queue->lease, item->failers,
                                   item->failer_count) > 0;
}

static void blame_failers(lam_trial_queue *queue, const entry *item) {
    for (uint32_t i = 0; i < item->failer_count; i++) {
        lami_trial_player *failer = lami_trial_roster_find(&queue->roster, item->failers[i]);
        if (failer) {
            lami_trial_roster_strike(failer, &queue->depot, item->text);
        }
    }
}

/* A success shows that the worker is sound, so its failures were the trials' own. */
static void credit(lam_trial_queue *queue, lami_trial_player *worker, size_t breadth) {
    worker->proven = breadth > worker->proven ? breadth : worker->proven;
    queue->roster.proven = breadth > queue->roster.proven ? breadth : queue->roster.proven;
    if (worker->doubted == 0 || breadth < worker->doubted) {
        return;
    }
    worker->doubted = 0;
    worker->strikes = 0;
    for (entry *item = queue->open.first, *next; item; item = next) {
        next = item->next;
        if (!item->holder && has_failed(item, worker) && !has_fresh_worker(queue, item)) {
            settle(queue, item);
        }
    }
}

static void hear_failure(lam_trial_queue *queue, entry *item, lami_trial_player *worker) {
    const bool is_proven = worker->proven >= item->breadth;
    const bool was_doubted = worker->doubted > 0;
    worker->doubted = item->breadth;
    item->failed_at = queue->depot.time;
    if (item->failer_count == MOST_FAILERS) {
        item->failer_count--;
    }
    item->failers[item->failer_count++] = worker->serial;
    const bool is_confirmed = item->failer_count > 1 || !has_fresh_worker(queue, item);
    if (is_proven && (!was_doubted || is_confirmed)) {
        settle(queue, item);
    } else if (item->holder == worker->serial) {
        publish_again(queue, item);
    }
}

/* A failure in doubt stands in the end if there is nobody else to try the trial. If other trials
 * have succeeded, the workers are the likelier culprits, so it waits longer. */
static bool is_doubt_over(lam_trial_queue *queue, const entry *item) {
    const double waited = queue->depot.time - item->failed_at;
    for (uint32_t i = 0; i < item->failer_count; i++) {
        const lami_trial_player *failer = lami_trial_roster_find(&queue->roster, item->failers[i]);
        if (failer && !failer->dismissal) {
            const bool is_suspect =
                queue->roster.proven >= item->breadth && failer->proven < item->breadth;
            if (waited > queue->lease * (is_suspect ? LONG_PATIENCE : 1)) {
                return !has_fresh_worker(queue, item);
            }
        }
    }
    return false;
}

/* ---- Reports ---- */

static void hear_end(lam_trial_queue *queue, entry *item, lami_trial_player *worker,
                     const lam_trial_outcome *outcome) {
    if (outcome->end == LAM_TRIAL_DONE) {
        blame_failers(queue, item);
    }
    if (!note_outcome(item, outcome)) {
        return; /* its lease runs out, and it is played again */
    }
    if (outcome->end == LAM_TRIAL_DONE) {
        settle(queue, item);
        credit(queue, worker, item->breadth);
    } else {
        hear_failure(queue, item, worker);
    }
}

static lami_trial_verdict judge(lam_trial_queue *queue, lami_trial_player *worker,
                                const lami_trial_report *report) {
    entry *item = queue->open.first;
    while (item && item->id != report->outcome.id) {
        item = item->next;
    }
    const bool is_end = report->state == LAMI_TRIAL_ENDED;
    if (is_end && (!item || has_failed(item, worker))) {
        lami_depot_drop(&queue->depot, LAMI_DEPOT_LATE, "");
        return LAMI_TRIAL_DROP;
    }
    if (!item) {
        return LAMI_TRIAL_DROP;
    }
    if (item->last_lost == worker->serial) { /* it was only slow */
        item->last_lost = 0;
        item->losses--;
    }
    if (report->state == LAMI_TRIAL_RETURNED || worker->dismissal) {
        if (item->holder == worker->serial) {
            publish_again(queue, item);
        }
        return worker->dismissal ? LAMI_TRIAL_LEAVE : LAMI_TRIAL_DROP;
    }
    if (is_end) {
        hear_end(queue, item, worker, &report->outcome);
        return LAMI_TRIAL_DROP;
    }
    if (item->holder && item->holder != worker->serial) {
        return LAMI_TRIAL_DROP;
    }
    if (has_failed(item, worker)) {
        return LAMI_TRIAL_PASS;
    }
    item->holder = worker->serial;
    item->is_playing = report->state == LAMI_TRIAL_PLAYING;
    item->since = queue->depot.time;
    return LAMI_TRIAL_KEEP;
}

static void read_report(lam_trial_queue *queue, const natsMsg *message) {
    json_t *tree = lami_depot_parse(&queue->depot, message, LAMI_TRIAL_REPORT_SIZE);
    if (!tree) {
        return;
    }
    lami_trial_report report;
    lam_error fault;
    if (lami_trial_report_read(tree, &report, &fault) == LAM_OK) {
        lami_trial_player *worker = lami_trial_roster_hear(&queue->roster, &queue->depot, &report);
        const lami_trial_verdict verdict = judge(queue, worker, &report);
        const char *reply = natsMsg_GetReply(message);
        /* Any other subject would let a sender speak with this login's rights. */
        if (reply && strncmp(reply, "_INBOX", strlen("_INBOX")) == 0) {
            lami_depot_send_tree(&queue->depot, reply, NULL,
                                 lami_trial_verdict_write(verdict, worker->dismissal));
        }
    } else {
        lami_depot_drop(&queue->depot, LAMI_DEPOT_MALFORMED, fault.message);
    }
    json_decref(tree);
}

/* ---- Finding what was lost ---- */

static void lose(lam_trial_queue *queue, entry *item) {
    const lami_trial_player *worker = lami_trial_roster_find(&queue->roster, item->holder);
    if (item->is_playing) {
        item->losses++;
        item->last_lost = item->holder;
    }
    static const lam_trial_outcome fatal = {
        .end = LAM_TRIAL_CRASHED, .text = "three workers in turn died while they played it"};
    if (item->losses >= LAM_TRIAL_MAX_LOSSES && note_outcome(item, &fatal)) {
        settle(queue, item);
        return;
    }
    lami_depot_notice(&queue->depot, "worker %s fell silent, so trial %" PRIu64 " is queued again",
                      worker ? worker->name : "?", item->id);
    publish_again(queue, item);
}

static void check_leases(lam_trial_queue *queue) {
    for (entry *item = queue->open.first, *next; item; item = next) {
        next = item->next;
        if (item->holder && queue->depot.time - item->since > queue->lease) {
            lose(queue, item);
        } else if (!item->holder && is_doubt_over(queue, item)) {
            settle(queue, item);
        }
    }
}

static uint32_t count_queued(const lam_trial_queue *queue) {
    uint32_t count = 0;
    for (const entry *item = queue->open.first; item; item = item->next) {
        count += !item->holder;
    }
    return count;
}

/* There is no telling which are missing, so all go again. */
static void restock(lam_trial_queue *queue) {
    lami_depot_purge(&queue->depot, queue->subject);
    for (entry *item = queue->open.first; item; item = item->next) {
        if (!item->holder) {
            publish_again(queue, item);
        }
    }
    queue->was_short = false;
}

/* A worker takes a trial out of the stream only after its report is answered, so the stream never
 * has fewer than are queued, unless some are still on their way or are lost. */
static bool audit(lam_trial_queue *queue) {
    uint64_t stocked = 0;
    if (!lami_depot_count(&queue->depot, queue->subject, &stocked)) {
        return false;
    }
    const bool is_short = stocked < count_queued(queue);
    if (is_short && queue->was_short) {
        lami_depot_notice(&queue->depot, "trials are missing from the stream; queueing them again");
        restock(queue);
    } else {
        queue->was_short = is_short;
    }
    return true;
}

lam_status lam_trial_queue_update(lam_trial_queue *queue, lam_error *error) {
    lami_depot *depot = &queue->depot;
    bool is_renewed = false;
    const lam_status status = lami_depot_update(depot, &is_renewed, error);
    if (status != LAM_OK) {
        return status;
    }
    if (is_renewed) {
        /* The workers, too, need time to come back. */
        for (entry *item = queue->open.first; item; item = item->next) {
            item->since = depot->time;
        }
        restock(queue);
    }
    /* Leases end only just after the server has answered, so that a frozen one kills nobody. */
    bool has_answered = false;
    if (depot->is_prepared && depot->time >= queue->audit_at) {
        queue->audit_at =
            depot->time + fmin(queue->lease / AUDITS_IN_A_LEASE, LAMI_TRIAL_LONGEST_BEAT);
        has_answered = audit(queue);
    }
    natsMsg *message = NULL;
    for (int i = 0; i < LAMI_DEPOT_LETTERS && (message = lami_depot_take(depot)); i++) {
        read_report(queue, message);
        natsMsg_Destroy(message);
    }
    if (has_answered) {
        check_leases(queue);
    }
    for (uint32_t queued = count_queued(queue);
         depot->is_prepared && queue->waiting.first && queued < WINDOW; queued++) {
        append(&queue->open, detach(&queue->waiting, queue->waiting.first));
        publish(queue, queue->open.last);
    }
    return LAM_OK;
}

/* ---- The caller's side ---- */

lam_status lam_trial_queue_submit(lam_trial_queue *queue, const lam_trial *given,
                                  lam_error *error) {
    if (lami_trial_check(given, error) != LAM_OK) {
        return LAM_INVALID;
    }
    entry *item = calloc(1, sizeof *item);
    json_t *offer = lami_trial_offer_write(&(lami_trial_offer){queue->run, *given, queue->lease});
    const size_t size = json_dumpb(offer, NULL, 0, JSON_COMPACT);
    if (!item || !offer || size > LAMI_TRIAL_OFFER_SIZE) {
        json_decref(offer);
        free(item);
        return size > LAMI_TRIAL_OFFER_SIZE
                   ? lam_error_set(error, LAM_LIMIT, "a trial has %zu bytes, but the most is %d",
                                   size, LAMI_TRIAL_OFFER_SIZE)
                   : lam_error_set(error, LAM_NO_MEMORY, "out of memory for a trial");
    }
    item->id = given->id;
    item->offer = offer;
    item->breadth = (size_t)given->value_count + 1;
    append(&queue->waiting, item);
    return LAM_OK;
}

bool lam_trial_queue_next(lam_trial_queue *queue, lam_trial_outcome *outcome) {
    release(queue->given);
    entry *item = queue->ended.first ? detach(&queue->ended, queue->ended.first) : NULL;
    queue->given = item;
    if (item) {
        *outcome = (lam_trial_outcome){item->id, item->end, item->text, item->seconds};
    }
    return item != NULL;
}

lam_trial_counts lam_trial_queue_counts(const lam_trial_queue *queue) {
    lam_trial_counts counts = queue->depot.counts;
    counts.workers =
        lami_trial_roster_count(&queue->roster, queue->depot.time - queue->lease, NULL, 0);
    return counts;
}

lam_trial_queue *lam_trial_queue_create(const lam_trial_def *def, uint64_t run, lam_error *error) {
    if (def && def->lease != 0 && !(def->lease >= 1 && def->lease <= LAMI_TRIAL_LONGEST_LEASE)) {
        lam_error_set(error, LAM_INVALID, "a lease must be from 1 to %d seconds",
                      LAMI_TRIAL_LONGEST_LEASE);
        return NULL;
    }
    lam_trial_queue *queue = calloc(1, sizeof *queue);
    if (!queue) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a queue");
        return NULL;
    }
    lami_depot *depot = &queue->depot;
    if (lami_depot_open(depot, def, error) != LAM_OK) {
        free(queue);
        return NULL;
    }
    queue->lease = depot->def.lease > 0 ? (double)depot->def.lease : DEFAULT_LEASE;
    snprintf(queue->run, sizeof queue->run, "%016" PRIx64 "-%s", run, depot->token);
    snprintf(queue->subject, sizeof queue->subject, "lamina.trials.%s.%s", depot->name, queue->run);
    char reports[LAMI_DEPOT_SUBJECT_SIZE];
    snprintf(reports, sizeof reports, "lamina.reports.%s.%s", depot->name, queue->run);
    if (lami_depot_listen(depot, reports, error) != LAM_OK) {
        lam_trial_queue_destroy(queue);
        return NULL;
    }
    return queue;
}

void lam_trial_queue_destroy(lam_trial_queue *queue) {
    if (!queue) {
        return;
    }
    lami_depot_purge(&queue->depot, queue->subject);
    lami_depot_close(&queue->depot);
    release_all(&queue->waiting);
    release_all(&queue->open);
    release_all(&queue->ended);
    release(queue->given);
    free(queue);
}
