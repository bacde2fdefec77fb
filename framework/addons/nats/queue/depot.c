#include "depot.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STREAM "LAMINA_TRIALS_%s"
#define CONSUMER STREAM ".workers"

enum {
    ANSWER_MILLISECONDS = 5000,
    LONGEST_GAP = 1, /* seconds between two updates that count in full */
    MOST_LETTER_BYTES = 64 << 20,
    STREAM_BYTES = 64 << 20,
    STREAM_SECONDS = 3600,  /* after which a killed owner's trials go by themselves */
    UNCLAIMED_SECONDS = 10, /* after which a trial that was delivered but not taken goes again */
    DROPS_TOLD = 4,         /* of each kind; after that only each power of two */
};

static const json_int_t nanoseconds = 1000000000;

static double real_time(void) {
    const struct timespec now = lami_deadline_in(0);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void lami_depot_notice(lami_depot *depot, const char *format, ...) {
    lam_error line;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&line, LAM_SUSPECT, format, values);
    va_end(values);
    if (depot->def.on_notice) {
        depot->def.on_notice(depot->def.user, line.message);
    }
}

void lami_depot_drop(lami_depot *depot, lami_depot_fault fault, const char *why) {
    static const char *const kinds[] = {"malformed", "oversized", "late"};
    uint64_t *const counts[] = {&depot->counts.malformed, &depot->counts.oversized,
                                &depot->counts.late};
    const unsigned long long count = ++*counts[fault];
    /* Late ones are to be expected after any upset. */
    if (fault != LAMI_DEPOT_LATE && (count <= DROPS_TOLD || (count & (count - 1)) == 0)) {
        lami_depot_notice(depot, "dropped %s message %llu: %s", kinds[fault], count, why);
    }
}

/* ---- JetStream ---- */

/* Releases `request`. The reply is NULL on failure: LAM_NOT_FOUND if the thing asked for is not
 * there. */
static json_t *ask(lami_depot *depot, const char *subject, json_t *request, lam_error *error) {
    const char *address = lam_nats_address(depot->def.nats);
    char *text = json_dumps(request, JSON_COMPACT);
    json_decref(request);
    natsMsg *answer = NULL;
    const natsStatus status = natsConnection_RequestString(
        &answer, lami_nats_client(depot->def.nats), subject, text ? text : "", ANSWER_MILLISECONDS);
    free(text);
    if (status == NATS_NO_RESPONDERS) {
        lam_error_set(error, LAM_UNSUPPORTED,
                      "the NATS server at %s has no JetStream; start it with -js", address);
        return NULL;
    }
    if (status != NATS_OK) {
        lam_error_set(error, LAM_UNSUPPORTED, "JetStream does not answer (%s); %s",
                      natsStatus_GetText(status), lam_nats_inspect(depot->def.nats).text);
        return NULL;
    }
    json_t *reply = json_loadb(natsMsg_GetData(answer), (size_t)natsMsg_GetDataLength(answer),
                               JSON_DECODE_INT_AS_REAL, NULL);
    natsMsg_Destroy(answer);
    const json_t *fault = json_object_get(reply, "error");
    if (reply && !fault) {
        return reply;
    }
    const char *why = json_string_value(json_object_get(fault, "description"));
    const bool is_absent = json_number_value(json_object_get(fault, "code")) == 404;
    lam_error_set(error, is_absent ? LAM_NOT_FOUND : LAM_UNSUPPORTED,
                  "JetStream at %s refuses the queue '%s': %s", address, depot->name,
                  why ? why : "its answer cannot be read");
    json_decref(reply);
    return NULL;
}

static json_t *ask_of_stream(lami_depot *depot, const char *verb, json_t *request,
                             lam_error *error) {
    char subject[LAMI_DEPOT_SUBJECT_SIZE];
    snprintf(subject, sizeof subject, "$JS.API.STREAM.%s." STREAM, verb, depot->name);
    return ask(depot, subject, request, error);
}

static json_t *ask_of_consumer(lami_depot *depot, const char *verb, json_t *request,
                               lam_error *error) {
    char subject[LAMI_DEPOT_SUBJECT_SIZE];
    snprintf(subject, sizeof subject, "$JS.API.CONSUMER.%s." CONSUMER, verb, depot->name);
    return ask(depot, subject, request, error);
}

static bool succeeded(json_t *reply) {
    const bool is_there = reply != NULL;
    json_decref(reply);
    return is_there;
}

static bool make_stream(lami_depot *depot, lam_error *error) {
    json_t *request =
        json_pack("{so s[o] ss ss ss si sI}", "name", json_sprintf(STREAM, depot->name), "subjects",
                  json_sprintf("lamina.trials.%s.*", depot->name), "retention", "workqueue",
                  "storage", "file", "discard", "new", "max_bytes", STREAM_BYTES, "max_age",
                  STREAM_SECONDS * nanoseconds);
    return succeeded(ask_of_stream(depot, "CREATE", request, error));
}

static bool make_consumer(lami_depot *depot, lam_error *error) {
    json_t *request =
        json_pack("{so s{ss ss sI si}}", "stream_name", json_sprintf(STREAM, depot->name), "config",
                  "durable_name", "workers", "ack_policy", "explicit", "ack_wait",
                  UNCLAIMED_SECONDS * nanoseconds, "max_waiting", 8192);
    return succeeded(ask_of_consumer(depot, "DURABLE.CREATE", request, error));
}

/* What is there is left as it is, since an administrator may have made it. All who start together
 * race to make it, so a loser looks again. */
static bool prepare(lami_depot *depot, lam_error *fault) {
    for (int tries = 0; tries < 3; tries++) {
        if (succeeded(ask_of_consumer(depot, "INFO", NULL, fault))) {
            return true;
        }
        if (fault->status != LAM_NOT_FOUND) {
            return false;
        }
        if ((succeeded(ask_of_stream(depot, "INFO", NULL, fault)) || make_stream(depot, fault)) &&
            make_consumer(depot, fault)) {
            return true;
        }
    }
    return false;
}

void lami_depot_pull(lami_depot *depot, const char *reply, int seconds) {
    char subject[LAMI_DEPOT_SUBJECT_SIZE];
    snprintf(subject, sizeof subject, "$JS.API.CONSUMER.MSG.NEXT." CONSUMER, depot->name);
    lami_depot_send_tree(depot, subject, reply,
                         json_pack("{si sI}", "batch", 1, "expires", seconds * nanoseconds));
}

bool lami_depot_is_served(lami_depot *depot) {
    const double asked = real_time();
    depot->is_prepared = depot->is_prepared &&
                         succeeded(ask_of_consumer(depot, "INFO", NULL, NULL)) &&
                         real_time() - asked < LONGEST_GAP;
    return depot->is_prepared;
}

bool lami_depot_count(lami_depot *depot, const char *subject, uint64_t *count) {
    json_t *stream =
        ask_of_stream(depot, "INFO", json_pack("{ss}", "subjects_filter", subject), NULL);
    json_t *consumer = stream ? ask_of_consumer(depot, "INFO", NULL, NULL) : NULL;
    const json_t *subjects = json_object_get(json_object_get(stream, "state"), "subjects");
    const double stored = json_number_value(json_object_get(subjects, subject));
    /* After a crash or a purge, the consumer can be ahead of messages that it never delivered. */
    const double ahead = json_number_value(json_object_get(consumer, "num_pending")) +
                         json_number_value(json_object_get(consumer, "num_ack_pending"));
    *count = (uint64_t)fmax(0, fmin(fmin(stored, ahead), UINT32_MAX));
    json_decref(stream);
    depot->is_prepared = succeeded(consumer);
    return depot->is_prepared;
}

void lami_depot_purge(lami_depot *depot, const char *subject) {
    if (lam_nats_inspect(depot->def.nats).state == LAM_NATS_CONNECTED) {
        json_decref(ask_of_stream(depot, "PURGE", json_pack("{ss}", "filter", subject), NULL));
    }
}

/* ---- Messages ---- */

void lami_depot_send(lami_depot *depot, const char *subject, const char *reply, const char *text) {
    if (!depot->counts.is_connected || !subject || !text) {
        return;
    }
    natsConnection *client = lami_nats_client(depot->def.nats);
    if (reply) {
        natsConnection_PublishRequestString(client, subject, reply, text);
    } else {
        natsConnection_PublishString(client, subject, text);
    }
}

void lami_depot_send_tree(lami_depot *depot, const char *subject, const char *reply, json_t *tree) {
    char *text = json_dumps(tree, JSON_COMPACT);
    lami_depot_send(depot, subject, reply, text);
    free(text);
    json_decref(tree);
}

/* One that finds no room is lost, and so is sent again like any other. */
static void on_message(natsConnection *client, natsSubscription *subscription, natsMsg *message,
                       void *user) {
    (void)client;
    (void)subscription;
    lami_depot *depot = user;
    pthread_mutex_lock(&depot->latch.lock);
    if (depot->letter_count < LAMI_DEPOT_LETTERS && depot->letter_bytes < MOST_LETTER_BYTES) {
        depot->letters[(depot->first_letter + depot->letter_count++) % LAMI_DEPOT_LETTERS] =
            message;
        depot->letter_bytes += (size_t)natsMsg_GetDataLength(message);
        message = NULL;
    }
    pthread_mutex_unlock(&depot->latch.lock);
    natsMsg_Destroy(message);
    if (depot->def.on_wake) {
        depot->def.on_wake(depot->def.user);
    }
}

static void on_last_message(void *user) {
    lami_depot *depot = user;
    pthread_mutex_lock(&depot->latch.lock);
    depot->is_listening = false;
    pthread_cond_broadcast(&depot->latch.changed);
    pthread_mutex_unlock(&depot->latch.lock);
}

lam_status lami_depot_listen(lami_depot *depot, const char *subject, lam_error *error) {
    natsStatus status = natsConnection_Subscribe(
        &depot->subscription, lami_nats_client(depot->def.nats), subject, on_message, depot);
    if (status == NATS_OK) {
        depot->is_listening = true;
        status = natsSubscription_SetOnCompleteCB(depot->subscription, on_last_message, depot);
    }
    if (status != NATS_OK) {
        depot->is_listening = false;
        return lami_nats_fail(depot->def.nats, status, "subscribe", error);
    }
    return LAM_OK;
}

natsMsg *lami_depot_take(lami_depot *depot) {
    natsMsg *message = NULL;
    pthread_mutex_lock(&depot->latch.lock);
    if (depot->letter_count > 0) {
        message = depot->letters[depot->first_letter];
        depot->first_letter = (depot->first_letter + 1) % LAMI_DEPOT_LETTERS;
        depot->letter_count--;
        depot->letter_bytes -= (size_t)natsMsg_GetDataLength(message);
    }
    pthread_mutex_unlock(&depot->latch.lock);
    return message;
}

json_t *lami_depot_parse(lami_depot *depot, const natsMsg *message, size_t most) {
    const size_t size = (size_t)natsMsg_GetDataLength(message);
    if (size > most) {
        char why[80];
        snprintf(why, sizeof why, "it has %zu bytes, and the most is %zu", size, most);
        lami_depot_drop(depot, LAMI_DEPOT_OVERSIZED, why);
        return NULL;
    }
    json_t *tree = json_loadb(natsMsg_GetData(message), size,
                              JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, NULL);
    if (!json_is_object(tree)) {
        lami_depot_drop(depot, LAMI_DEPOT_MALFORMED, "it is not a JSON object");
        json_decref(tree);
        return NULL;
    }
    return tree;
}

/* ---- Opening, updating and closing ---- */

static lam_status read_def(lami_depot *depot, const lam_trial_def *def, lam_error *error) {
    if (!def || !def->nats) {
        return lam_error_set(error, LAM_INVALID, "a queue needs a connection");
    }
    const char *name = def->name ? def->name : "default";
    const char *build = def->build ? def->build : "";
    if (!lami_trial_is_name(name)) {
        return lam_error_set(error, LAM_INVALID,
                             "a queue's name is up to %d letters, digits, _ and -, not '%.80s'",
                             LAMI_TRIAL_MOST_NAME, name);
    }
    if (!lami_trial_is_text(build, LAMI_TRIAL_MOST_LABEL)) {
        return lam_error_set(error, LAM_INVALID, "a build's name is up to %d printable bytes",
                             LAMI_TRIAL_MOST_LABEL);
    }
    depot->def = *def;
    depot->def.name = depot->def.build = depot->def.worker = NULL;
    snprintf(depot->name, sizeof depot->name, "%s", name);
    snprintf(depot->build, sizeof depot->build, "%s", build);
    return LAM_OK;
}

lam_status lami_depot_open(lami_depot *depot, const lam_trial_def *def, lam_error *error) {
    if (read_def(depot, def, error) != LAM_OK) {
        return LAM_INVALID;
    }
    const lam_nats_info link = lam_nats_inspect(def->nats);
    depot->connections = link.connections;
    depot->counts.is_connected = link.state == LAM_NATS_CONNECTED;
    lam_error fault;
    if (depot->counts.is_connected && !prepare(depot, &fault)) {
        return lam_error_set(error, LAM_UNSUPPORTED, "%s", fault.message);
    }
    depot->is_prepared = depot->counts.is_connected;
    depot->looked = real_time();
    natsInbox *inbox = NULL;
    const bool is_ready = natsInbox_Create(&inbox) == NATS_OK && lami_latch_start(&depot->latch);
    if (is_ready) {
        snprintf(depot->token, sizeof depot->token, "%s", inbox + strlen("_INBOX."));
    }
    natsInbox_Destroy(inbox);
    return is_ready ? LAM_OK : lam_error_set(error, LAM_NO_MEMORY, "out of memory for a queue");
}

void lami_depot_close(lami_depot *depot) {
    if (depot->subscription) {
        natsSubscription_Unsubscribe(depot->subscription);
        pthread_mutex_lock(&depot->latch.lock);
        while (depot->is_listening) {
            pthread_cond_wait(&depot->latch.changed, &depot->latch.lock);
        }
        pthread_mutex_unlock(&depot->latch.lock);
        natsSubscription_Destroy(depot->subscription);
    }
    for (natsMsg *message; (message = lami_depot_take(depot));) {
        natsMsg_Destroy(message);
    }
    lami_latch_release(&depot->latch);
}

lam_status lami_depot_update(lami_depot *depot, bool *is_renewed, lam_error *error) {
    const lam_nats_info link = lam_nats_inspect(depot->def.nats);
    if (link.state == LAM_NATS_REFUSED) {
        return lam_error_set(error, LAM_UNSUPPORTED, "the NATS server at %s now refuses the login",
                             lam_nats_address(depot->def.nats));
    }
    const bool is_connected = link.state == LAM_NATS_CONNECTED;
    const bool is_new = link.connections != depot->connections;
    if (depot->counts.is_connected && (!is_connected || is_new)) {
        lami_depot_notice(depot, "lost the NATS server at %s; retrying",
                          lam_nats_address(depot->def.nats));
    }
    if (is_new) {
        lami_depot_notice(depot, "%s", link.text);
    }
    depot->connections = link.connections;
    depot->counts.is_connected = is_connected;
    depot->is_prepared = depot->is_prepared && is_connected && !is_new;

    const double now = real_time();
    depot->time += depot->is_prepared ? fmin(now - depot->looked, LONGEST_GAP) : 0;
    depot->looked = now;
    *is_renewed = false;
    if (is_connected && !depot->is_prepared && now >= depot->prepare_at) {
        lam_error fault;
        *is_renewed = depot->is_prepared = prepare(depot, &fault);
        if (!depot->is_prepared && !depot->has_complained) {
            lami_depot_notice(depot, "%s; retrying", fault.message);
        }
        depot->has_complained = !depot->is_prepared;
        depot->looked = real_time();
        depot->prepare_at = depot->looked + 0.5;
    }
    return LAM_OK;
}
