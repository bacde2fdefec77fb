/* The side that plays. It asks a trial's owner before it starts, and goes on asking while it plays,
 * so it never spends long on what nobody wants. */
#include "depot.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_JOBS = 1024,
    MOST_WORKER_NAME = 100,
    PULL_SECONDS = 2,
    CLAIM_SECONDS = 3, /* that an owner has for its first answer */
    BEATS_IN_A_LEASE = 5,
    PATIENCE = 3, /* leases without an answer, after which the owner is taken for dead */
};

/* Seconds without pulling after a trial is put back, or this worker would get it again at once. */
static const double pause_after_passing = 0.25;

typedef enum phase {
    FREE,
    HOLDING,  /* it must be played alone, and others have yet to end */
    CLAIMING, /* about to play, if the owner agrees */
    STARTING, /* the caller has yet to be told */
    PLAYING,
    CANCELLING, /* likewise */
    REPORTING,
} phase;

typedef struct slot {
    phase phase;
    uint64_t ticket;  /* the caller's id for it */
    uint64_t asking;  /* answers to earlier phases' reports have other numbers */
    natsMsg *message; /* until it is taken out of the stream */
    json_t *tree;
    lami_trial_offer offer; /* without its values */
    json_t *ending;         /* the last report */
    double sent, answered;
} slot;

struct lam_trial_worker {
    lami_depot depot;
    char name[LAMI_TRIAL_MOST_LABEL + 1];
    slot *slots; /* two for each job, so that games go on while reports are on their way */
    uint32_t jobs;
    uint64_t numbers;
    bool is_pulling;
    double pull_at; /* when it last pulled, or when it may next */
    bool has_succeeded;
    char last_failure[LAM_ERROR_LENGTH];
    bool is_dismissed;
    char left_run[LAMI_TRIAL_MOST_NAME + 1];
    char silent_run[LAMI_TRIAL_MOST_NAME + 1];
    double silent_until;
    lam_trial_value values[LAMI_TRIAL_MOST_VALUES];
};

static slot *end_of_slots(const lam_trial_worker *worker) {
    return worker->slots + 2 * (size_t)worker->jobs;
}

/* Number 0 is for pulls. */
static void name_inbox(const lam_trial_worker *worker, uint64_t number,
                       char inbox[LAMI_DEPOT_SUBJECT_SIZE]) {
    snprintf(inbox, LAMI_DEPOT_SUBJECT_SIZE, "_INBOX.%s.%" PRIu64, worker->depot.token, number);
}

static json_t *write_report(const lam_trial_worker *worker, const slot *held,
                            lami_trial_state state, lam_trial_outcome outcome) {
    outcome.id = held->offer.trial.id;
    return lami_trial_report_write(
        &(lami_trial_report){worker->name, worker->depot.build, state, outcome});
}

static void send_report(lam_trial_worker *worker, slot *held, lami_trial_state state) {
    char subject[LAMI_DEPOT_SUBJECT_SIZE];
    char inbox[LAMI_DEPOT_SUBJECT_SIZE];
    snprintf(subject, sizeof subject, "lamina.reports.%s.%s", worker->depot.name, held->offer.run);
    name_inbox(worker, held->asking, inbox);
    lami_depot_send_tree(&worker->depot, subject, state == LAMI_TRIAL_RETURNED ? NULL : inbox,
                         state == LAMI_TRIAL_ENDED
                             ? json_incref(held->ending)
                             : write_report(worker, held, state, (lam_trial_outcome){0}));
    held->sent = worker->depot.time;
}

static void beat(lam_trial_worker *worker, slot *held) {
    send_report(worker, held,
                held->phase == HOLDING     ? LAMI_TRIAL_HOLDING
                : held->phase == REPORTING ? LAMI_TRIAL_ENDED
                                           : LAMI_TRIAL_PLAYING);
}

static void enter(lam_trial_worker *worker, slot *held, phase next) {
    held->phase = next;
    held->asking = ++worker->numbers;
    held->answered = worker->depot.time;
    beat(worker, held);
}

static void acknowledge(lam_trial_worker *worker, slot *held, const char *word) {
    if (held->message) {
        lami_depot_send(&worker->depot, natsMsg_GetReply(held->message), NULL, word);
        natsMsg_Destroy(held->message);
        held->message = NULL;
    }
}

static void let_go(lam_trial_worker *worker, slot *held) {
    acknowledge(worker, held, "+ACK");
    json_decref(held->tree);
    json_decref(held->ending);
    *held = (slot){held->phase == PLAYING ? CANCELLING : FREE, held->ticket};
}

/* If the owner is only slow, it learns that the trial is free. */
static void give_up(lam_trial_worker *worker, slot *held) {
    lami_depot_drop(&worker->depot, LAMI_DEPOT_LATE, "");
    send_report(worker, held, LAMI_TRIAL_RETURNED);
    let_go(worker, held);
}

static bool takes_a_job(const slot *held) {
    return held->phase != FREE && held->phase != REPORTING;
}

/* A free slot, if another trial may be taken. */
static slot *find_room(const lam_trial_worker *worker) {
    slot *room = NULL;
    uint32_t busy = 0;
    for (slot *held = worker->slots; held < end_of_slots(worker); held++) {
        if (takes_a_job(held) && (held->offer.alone || ++busy == worker->jobs)) {
            return NULL;
        }
        room = !room && held->phase == FREE ? held : room;
    }
    return room;
}

static bool holds(const lam_trial_worker *worker, const lami_trial_offer *offer) {
    for (const slot *held = worker->slots; held < end_of_slots(worker); held++) {
        if (held->tree && held->offer.trial.id == offer->trial.id &&
            strcmp(held->offer.run, offer->run) == 0) {
            return true;
        }
    }
    return false;
}

/* ---- What comes ---- */

static bool read_offer(lam_trial_worker *worker, slot *arrival) {
    lami_depot *depot = &worker->depot;
    arrival->tree = lami_depot_parse(depot, arrival->message, LAMI_TRIAL_OFFER_SIZE);
    if (!arrival->tree) {
        return false;
    }
    lam_error fault;
    if (lami_trial_offer_read(arrival->tree, &arrival->offer, worker->values, &fault) != LAM_OK) {
        lami_depot_drop(depot, LAMI_DEPOT_MALFORMED, fault.message);
        return false;
    }
    const bool is_orphan =
        depot->time < worker->silent_until && strcmp(arrival->offer.run, worker->silent_run) == 0;
    if (is_orphan || holds(worker, &arrival->offer)) {
        lami_depot_drop(depot, LAMI_DEPOT_LATE, "");
        return false;
    }
    return true;
}

static void hear_offer(lam_trial_worker *worker, natsMsg *message) {
    worker->is_pulling = false;
    slot arrival = {.message = message};
    slot *room = find_room(worker);
    if (!room) {
        acknowledge(worker, &arrival, "-NAK");
    } else if (!read_offer(worker, &arrival)) {
        let_go(worker, &arrival);
    } else {
        *room = arrival;
        room->ticket = ++worker->numbers;
        enter(worker, room, room->offer.alone ? HOLDING : CLAIMING);
    }
}

static void hear_verdict(lam_trial_worker *worker, slot *held, lami_trial_verdict verdict,
                         const char *why) {
    held->answered = worker->depot.time;
    if (verdict == LAMI_TRIAL_KEEP && held->phase != REPORTING) {
        acknowledge(worker, held, "+ACK");
        held->phase = held->phase == CLAIMING ? STARTING : held->phase;
        return;
    }
    if (verdict == LAMI_TRIAL_LEAVE && strcmp(worker->left_run, held->offer.run) != 0) {
        snprintf(worker->left_run, sizeof worker->left_run, "%s", held->offer.run);
        lami_depot_notice(&worker->depot, "a run leaves this worker out: %s", why);
        worker->is_dismissed = !worker->has_succeeded && worker->last_failure[0];
    }
    if (verdict == LAMI_TRIAL_PASS || verdict == LAMI_TRIAL_LEAVE) {
        acknowledge(worker, held, "-NAK");
        if (!worker->is_pulling) {
            worker->pull_at = worker->depot.time + pause_after_passing;
        }
    } else if (held->phase != REPORTING) {
        lami_depot_drop(&worker->depot, LAMI_DEPOT_LATE, "");
    }
    let_go(worker, held);
}

static void hear_answer(lam_trial_worker *worker, slot *held, natsMsg *message) {
    lami_depot *depot = &worker->depot;
    if (natsMsg_IsNoResponders(message)) {
        /* A game that has begun is worth a wait, as the owner may be reconnecting. */
        if (held->message || depot->time - held->answered > held->offer.lease) {
            give_up(worker, held);
        }
        return;
    }
    json_t *tree = lami_depot_parse(depot, message, LAMI_TRIAL_OFFER_SIZE);
    lami_trial_verdict verdict;
    const char *why = NULL;
    lam_error fault;
    if (tree && lami_trial_verdict_read(tree, &verdict, &why, &fault) == LAM_OK) {
        hear_verdict(worker, held, verdict, why);
    } else if (tree) {
        lami_depot_drop(depot, LAMI_DEPOT_MALFORMED, fault.message);
    }
    json_decref(tree);
}

/* The server has no trial to give. Unless the time merely ran out, its consumer may be gone. */
static void hear_no_offer(lam_trial_worker *worker, natsMsg *message) {
    const char *code = "";
    natsMsgHeader_Get(message, "Status", &code);
    worker->is_pulling = false;
    if (!code || strcmp(code, "408") != 0) {
        worker->depot.is_prepared = false;
    }
}

static bool is_offer(const natsMsg *message) {
    const char *reply = natsMsg_GetReply(message);
    return reply && strncmp(reply, "$JS.ACK.", strlen("$JS.ACK.")) == 0;
}

static void hear(lam_trial_worker *worker, natsMsg *message) {
    const char *subject = natsMsg_GetSubject(message);
    if (is_offer(message)) {
        hear_offer(worker, message);
        return;
    }
    const char *dot = strrchr(subject, '.');
    const uint64_t number = dot ? strtoull(dot + 1, NULL, 10) : 0;
    if (number == 0) {
        hear_no_offer(worker, message);
    }
    for (slot *held = worker->slots; number > 0 && held < end_of_slots(worker); held++) {
        if (held->asking == number) {
            hear_answer(worker, held, message);
        }
    }
    natsMsg_Destroy(message);
}

/* ---- What goes ---- */

static bool is_alone(const lam_trial_worker *worker, const slot *held) {
    for (const slot *other = worker->slots; other < end_of_slots(worker); other++) {
        if (other != held && takes_a_job(other)) {
            return false;
        }
    }
    return true;
}

static void tend(lam_trial_worker *worker, slot *held, bool is_renewed) {
    const double time = worker->depot.time;
    held->answered = is_renewed ? time : held->answered;
    const double patience = held->message ? CLAIM_SECONDS : PATIENCE * held->offer.lease;
    const double rest = fmin(held->offer.lease / BEATS_IN_A_LEASE, LAMI_TRIAL_LONGEST_BEAT);
    if (time - held->answered > patience && lami_depot_is_served(&worker->depot)) {
        /* Its other trials need not each be waited for. */
        snprintf(worker->silent_run, sizeof worker->silent_run, "%s", held->offer.run);
        worker->silent_until = time + CLAIM_SECONDS;
        give_up(worker, held);
    } else if (held->phase == HOLDING && !held->message && is_alone(worker, held)) {
        enter(worker, held, CLAIMING);
    } else if (is_renewed || time - held->sent >= rest) {
        beat(worker, held);
    }
}

static void pull(lam_trial_worker *worker) {
    lami_depot *depot = &worker->depot;
    if (worker->is_pulling && depot->time > worker->pull_at + 2 * PULL_SECONDS) {
        depot->is_prepared = false;
    }
    if (depot->is_prepared && !worker->is_pulling && depot->time >= worker->pull_at &&
        find_room(worker)) {
        char inbox[LAMI_DEPOT_SUBJECT_SIZE];
        name_inbox(worker, 0, inbox);
        lami_depot_pull(depot, inbox, PULL_SECONDS);
        worker->is_pulling = true;
        worker->pull_at = depot->time;
    }
}

lam_status lam_trial_worker_update(lam_trial_worker *worker, lam_error *error) {
    bool is_renewed = false;
    const lam_status status = lami_depot_update(&worker->depot, &is_renewed, error);
    if (status != LAM_OK) {
        return status;
    }
    worker->is_pulling = worker->is_pulling && !is_renewed;
    natsMsg *message = NULL;
    for (int i = 0; i < LAMI_DEPOT_LETTERS && (message = lami_depot_take(&worker->depot)); i++) {
        hear(worker, message);
    }
    if (worker->is_dismissed) {
        return lam_error_set(error, LAM_FAILED,
                             "the game fails here, though other workers can play it: %s",
                             worker->last_failure);
    }
    for (slot *held = worker->slots; held < end_of_slots(worker); held++) {
        if (held->tree) {
            tend(worker, held, is_renewed);
        }
    }
    pull(worker);
    return LAM_OK;
}

/* ---- The caller's side ---- */

lam_trial_duty lam_trial_worker_next(lam_trial_worker *worker, lam_trial *given) {
    for (slot *held = worker->slots; held < end_of_slots(worker); held++) {
        if (held->phase == CANCELLING) {
            held->phase = FREE;
            *given = (lam_trial){held->ticket};
            return LAM_TRIAL_CANCEL;
        }
    }
    for (slot *held = worker->slots; held < end_of_slots(worker); held++) {
        if (held->phase == STARTING) {
            held->phase = PLAYING;
            lami_trial_offer offer;
            lami_trial_offer_read(held->tree, &offer, worker->values, NULL);
            *given = offer.trial;
            given->id = held->ticket;
            return LAM_TRIAL_PLAY;
        }
    }
    return LAM_TRIAL_REST;
}

lam_status lam_trial_worker_report(lam_trial_worker *worker, const lam_trial_outcome *outcome,
                                   lam_error *error) {
    slot *held = worker->slots;
    while (held < end_of_slots(worker) && (held->phase != PLAYING || held->ticket != outcome->id)) {
        held++;
    }
    if (held == end_of_slots(worker)) {
        return lam_error_set(error, LAM_STALE, "trial %" PRIu64 " is not being played",
                             outcome->id);
    }
    json_t *ending = (unsigned)outcome->end <= LAM_TRIAL_MUTE
                         ? write_report(worker, held, LAMI_TRIAL_ENDED, *outcome)
                         : NULL;
    lami_trial_report check;
    if (!ending || lami_trial_report_read(ending, &check, error) != LAM_OK) {
        json_decref(ending);
        return ending
                   ? LAM_BAD_DATA
                   : lam_error_set(error, LAM_INVALID, "an outcome needs an end, and UTF-8 text");
    }
    if (outcome->end == LAM_TRIAL_DONE) {
        worker->has_succeeded = true;
    } else {
        snprintf(worker->last_failure, sizeof worker->last_failure, "%s", outcome->text);
    }
    held->ending = ending;
    enter(worker, held, REPORTING);
    return LAM_OK;
}

lam_trial_counts lam_trial_worker_counts(const lam_trial_worker *worker) {
    return worker->depot.counts;
}

lam_trial_worker *lam_trial_worker_create(const lam_trial_def *def, lam_error *error) {
    const char *name = def && def->worker ? def->worker : "worker";
    const uint32_t jobs = def && def->jobs > 0 ? def->jobs : 1;
    if (jobs > MOST_JOBS || !lami_trial_is_text(name, MOST_WORKER_NAME)) {
        lam_error_set(error, LAM_INVALID,
                      "a worker has up to %d jobs, and a name of up to %d printable bytes",
                      MOST_JOBS, MOST_WORKER_NAME);
        return NULL;
    }
    lam_trial_worker *worker = calloc(1, sizeof *worker + 2 * (size_t)jobs * sizeof(slot));
    if (!worker) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a worker");
        return NULL;
    }
    if (lami_depot_open(&worker->depot, def, error) != LAM_OK) {
        free(worker);
        return NULL;
    }
    worker->slots = (slot *)(worker + 1);
    worker->jobs = jobs;
    /* Machines may share a name, so some of the token is added. */
    snprintf(worker->name, sizeof worker->name, "%.100s/%.6s", name, worker->depot.token);
    char inbox[LAMI_DEPOT_SUBJECT_SIZE];
    snprintf(inbox, sizeof inbox, "_INBOX.%s.*", worker->depot.token);
    if (lami_depot_listen(&worker->depot, inbox, error) != LAM_OK) {
        lam_trial_worker_destroy(worker);
        return NULL;
    }
    return worker;
}

void lam_trial_worker_destroy(lam_trial_worker *worker) {
    if (!worker) {
        return;
    }
    for (natsMsg *message; (message = lami_depot_take(&worker->depot));) {
        slot arrival = {.message = message};
        acknowledge(worker, &arrival, is_offer(message) ? "-NAK" : NULL);
    }
    for (slot *held = worker->slots; held < end_of_slots(worker); held++) {
        if (held->tree && held->phase != REPORTING) {
            send_report(worker, held, LAMI_TRIAL_RETURNED);
        }
        acknowledge(worker, held, "-NAK");
        let_go(worker, held);
    }
    lami_depot_close(&worker->depot);
    free(worker);
}
