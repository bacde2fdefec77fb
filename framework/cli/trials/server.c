#include "server.h"

#include "events.h"
#include "output.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

void trial_say(const char *text) {
    char line[2 * TRIAL_MOST_WHY];
    snprintf(line, sizeof line, "%s", text);
    trial_text_clean(line);
    /* On a terminal it takes the place of the progress line. */
    fprintf(stderr, "%slamina: %s\n", isatty(STDERR_FILENO) ? "\r\033[K" : "", line);
}

static void on_notice(void *user, const char *text) {
    (void)user;
    trial_say(text);
}

static void on_wake(void *user) {
    (void)user;
    trial_events_wake();
}

lam_trial_def trial_server_connect(const trial_server *server, const char *client, bool patient,
                                   lam_error *error) {
    lam_nats_def def = lam_nats_def_from_environment(server->url);
    def.credentials_file = server->credentials ? server->credentials : def.credentials_file;
    def.authority_file = server->authority ? server->authority : def.authority_file;
    def.certificate_file = server->certificate ? server->certificate : def.certificate_file;
    def.key_file = server->key ? server->key : def.key_file;
    def.name = client;
    def.patient = patient;
    def.timeout = 5;
    return (lam_trial_def){
        .nats = trial_events_start(error) == LAM_OK ? lam_nats_connect(&def, error) : NULL,
        .name = server->queue,
        .build = server->build,
        .on_wake = on_wake,
        .on_notice = on_notice,
    };
}

void trial_server_tell(const lam_trial_counts *counts) {
    if (counts->malformed + counts->oversized + counts->late > 0) {
        char line[160];
        snprintf(line, sizeof line,
                 "messages dropped: %" PRIu64 " malformed, %" PRIu64 " oversized, %" PRIu64 " late",
                 counts->malformed, counts->oversized, counts->late);
        trial_say(line);
    }
}
