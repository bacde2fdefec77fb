#include "connection.h"

#include "url.h"
#include "waiting.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RETRY_MILLISECONDS = 200,
    RETRY_JITTER_MILLISECONDS = 100,
    /* A server that is frozen or cut off is given up after three of these. */
    PING_MILLISECONDS = 5000,
    LONGEST_TIMEOUT = 3600,
    COMPLAINT_SIZE = 160
};

struct lam_nats {
    lam_allocator allocator;
    natsConnection *client;
    char address[LAMI_ADDRESS_SIZE];
    bool is_secure;

    /* The client's own lock is held while it writes to the socket, so what is shown is kept here,
     * by its callbacks. They all run on one thread, and that for closing runs last. */
    lami_latch latch;
    lam_nats_state state;
    uint32_t connections;
    bool is_closed;
    char complaint[COMPLAINT_SIZE]; /* the server's last, on this connection */
};

static bool given(const char *text) {
    return text && *text;
}

lam_nats_def lam_nats_def_from_environment(const char *url) {
    return (lam_nats_def){
        .url = url,
        .user = getenv("NATS_USER"),
        .password = getenv("NATS_PASSWORD"),
        .token = getenv("NATS_TOKEN"),
        .credentials_file = getenv("NATS_CREDS"),
        .authority_file = getenv("NATS_CA"),
        .certificate_file = getenv("NATS_CERT"),
        .key_file = getenv("NATS_KEY"),
    };
}

/* ---- The client's callbacks ---- */

static void on_connected(natsConnection *client, void *user) {
    (void)client;
    lam_nats *nats = user;
    pthread_mutex_lock(&nats->latch.lock);
    nats->state = LAM_NATS_CONNECTED;
    nats->connections++;
    nats->complaint[0] = '\0';
    pthread_mutex_unlock(&nats->latch.lock);
}

static void on_lost(natsConnection *client, void *user) {
    (void)client;
    lam_nats *nats = user;
    pthread_mutex_lock(&nats->latch.lock);
    nats->state = LAM_NATS_RETRYING;
    pthread_mutex_unlock(&nats->latch.lock);
}

static void on_closed(natsConnection *client, void *user) {
    (void)client;
    lam_nats *nats = user;
    pthread_mutex_lock(&nats->latch.lock);
    nats->state = LAM_NATS_REFUSED;
    nats->is_closed = true;
    pthread_cond_broadcast(&nats->latch.changed);
    pthread_mutex_unlock(&nats->latch.lock);
}

/* Without this the client prints. */
static void on_complaint(natsConnection *client, natsSubscription *subscription, natsStatus status,
                         void *user) {
    (void)client;
    (void)subscription;
    lam_nats *nats = user;
    pthread_mutex_lock(&nats->latch.lock);
    snprintf(nats->complaint, sizeof nats->complaint, "%s",
             status == NATS_NOT_PERMITTED ? "this login is not permitted a subject that it used"
                                          : natsStatus_GetText(status));
    pthread_mutex_unlock(&nats->latch.lock);
}

/* ---- Failures ---- */

/* The client's words for its last failure on this thread, without their "(conn.c:123): ". */
static const char *last_words(natsStatus status) {
    natsStatus last = NATS_OK;
    const char *words = nats_GetLastError(&last);
    if (!given(words) || last != status) {
        return natsStatus_GetText(status);
    }
    const char *end = words[0] == '(' ? strstr(words, "): ") : NULL;
    return end ? end + strlen("): ") : words;
}

static bool is_absence(natsStatus status) {
    return status == NATS_NO_SERVER || status == NATS_TIMEOUT || status == NATS_IO_ERROR ||
           status == NATS_SYS_ERROR || status == NATS_CONNECTION_CLOSED;
}

lam_status lami_nats_fail(const lam_nats *nats, natsStatus status, const char *doing,
                          lam_error *error) {
    const lam_status kind = status == NATS_NO_MEMORY ? LAM_NO_MEMORY
                            : is_absence(status)     ? LAM_NOT_FOUND
                                                     : LAM_UNSUPPORTED;
    return lam_error_set(error, kind, "cannot %s at %s: %s", doing, nats->address,
                         last_words(status));
}

/* TLS 1.3 refuses a client's certificate after the handshake, by hanging up. */
static bool is_tls_hang_up(const lam_nats *nats, natsStatus status) {
    return nats->is_secure && (status == NATS_PROTOCOL_ERROR || status == NATS_IO_ERROR ||
                               status == NATS_CONNECTION_CLOSED);
}

static lam_status explain(const lam_nats *nats, const lam_nats_def *def, natsStatus status,
                          lam_error *error) {
    const char *address = nats->address;
    if (is_tls_hang_up(nats, status)) {
        return lam_error_set(error, LAM_UNSUPPORTED,
                             "TLS with the NATS server at %s failed: it hung up, as it does when "
                             "the client's certificate is missing or is not one that it trusts",
                             address);
    }
    if (status == NATS_PROTOCOL_ERROR) {
        /* Not in the client's words, which quote the answer: that could be the login, echoed. */
        return lam_error_set(error, LAM_UNSUPPORTED,
                             "what listens at %s does not answer as a NATS server does", address);
    }
    if (status == NATS_CONNECTION_AUTH_FAILED) {
        return lam_error_set(error, LAM_UNSUPPORTED,
                             "the NATS server at %s refused the login; check the user and "
                             "password, the token or the credentials file",
                             address);
    }
    if (status == NATS_SSL_ERROR) {
        return lam_error_set(error, LAM_UNSUPPORTED,
                             "TLS with the NATS server at %s failed; check the authority, the "
                             "certificate and the host's name: %s",
                             address, last_words(status));
    }
    if (status == NATS_SECURE_CONNECTION_WANTED) {
        return lam_error_set(error, LAM_UNSUPPORTED,
                             "the NATS server at %s offers no TLS, which was asked for", address);
    }
    if (is_absence(status)) {
        return lam_error_set(error, LAM_NOT_FOUND,
                             "no NATS server answers at %s%s; is nats-server running there?",
                             address, status == NATS_TIMEOUT ? " in time" : "");
    }
    return lami_nats_fail(nats, status,
                          given(def->credentials_file) ? "log in with the credentials file"
                                                       : "connect to the NATS server",
                          error);
}

/* ---- Options ---- */

static lam_status check_file(const char *what, const char *path, lam_error *error) {
    if (!given(path)) {
        return LAM_OK;
    }
    FILE *file = fopen(path, "rb");
    if (!file) {
        /* Not by name, as the secret itself may have been given in place of its file. */
        return lam_error_set(error, LAM_INVALID, "cannot read the NATS %s file: %s", what,
                             strerror(errno));
    }
    fclose(file);
    return LAM_OK;
}

static lam_status check_def(const lam_nats_def *def, lam_error *error) {
    if (!(def->timeout >= 0 && def->timeout <= LONGEST_TIMEOUT)) {
        return lam_error_set(error, LAM_INVALID, "a NATS timeout must be from 0 to %d seconds",
                             LONGEST_TIMEOUT);
    }
    if (given(def->certificate_file) != given(def->key_file)) {
        return lam_error_set(error, LAM_INVALID, "a NATS certificate and its key go together");
    }
    if (given(def->password) && !given(def->user)) {
        return lam_error_set(error, LAM_INVALID, "a NATS password needs a user");
    }
    const bool readable = check_file("credentials", def->credentials_file, error) == LAM_OK &&
                          check_file("authority", def->authority_file, error) == LAM_OK &&
                          check_file("certificate", def->certificate_file, error) == LAM_OK &&
                          check_file("key", def->key_file, error) == LAM_OK;
    return readable ? LAM_OK : LAM_INVALID;
}

static bool set_conduct(natsOptions *options, lam_nats *nats, const lam_nats_def *def) {
    const int64_t timeout = def->timeout > 0 ? (int64_t)(def->timeout * 1000) + 1 : 2000;
    return natsOptions_SetURL(options, nats->address) == NATS_OK &&
           natsOptions_SetName(options, given(def->name) ? def->name : "lamina") == NATS_OK &&
           natsOptions_SetTimeout(options, timeout) == NATS_OK &&
           natsOptions_SetWriteDeadline(options, timeout) == NATS_OK &&
           natsOptions_SetSendAsap(options, true) == NATS_OK &&
           natsOptions_SetPingInterval(options, PING_MILLISECONDS) == NATS_OK &&
           natsOptions_SetMaxReconnect(options, -1) == NATS_OK &&
           natsOptions_SetReconnectWait(options, RETRY_MILLISECONDS) == NATS_OK &&
           natsOptions_SetReconnectJitter(options, RETRY_JITTER_MILLISECONDS,
                                          RETRY_JITTER_MILLISECONDS) == NATS_OK &&
           natsOptions_SetErrorHandler(options, on_complaint, nats) == NATS_OK &&
           natsOptions_SetDisconnectedCB(options, on_lost, nats) == NATS_OK &&
           natsOptions_SetReconnectedCB(options, on_connected, nats) == NATS_OK &&
           natsOptions_SetClosedCB(options, on_closed, nats) == NATS_OK;
}

static bool set_login(natsOptions *options, const lam_nats_def *def, const lami_url *url) {
    if (given(def->credentials_file) &&
        natsOptions_SetUserCredentialsFromFiles(options, def->credentials_file, NULL) != NATS_OK) {
        return false;
    }
    if (url->has_password) {
        return natsOptions_SetUserInfo(options, url->user, url->password) == NATS_OK;
    }
    if (given(url->user)) {
        return natsOptions_SetToken(options, url->user) == NATS_OK;
    }
    return (!given(def->user) ||
            natsOptions_SetUserInfo(options, def->user, def->password) == NATS_OK) &&
           (!given(def->token) || natsOptions_SetToken(options, def->token) == NATS_OK);
}

static lam_status set_tls(natsOptions *options, const lam_nats_def *def, lam_error *error) {
    if (natsOptions_SetSecure(options, true) != NATS_OK) {
        return lam_error_set(error, LAM_UNSUPPORTED, "this NATS client was built without TLS");
    }
    if (given(def->authority_file) &&
        natsOptions_LoadCATrustedCertificates(options, def->authority_file) != NATS_OK) {
        return lam_error_set(error, LAM_INVALID, "%s: holds no certificate in PEM form",
                             def->authority_file);
    }
    if (given(def->certificate_file) &&
        natsOptions_LoadCertificatesChain(options, def->certificate_file, def->key_file) !=
            NATS_OK) {
        return lam_error_set(error, LAM_INVALID,
                             "%s and %s are not a certificate and its key in PEM form",
                             def->certificate_file, def->key_file);
    }
    return LAM_OK;
}

/* ---- Connecting ---- */

static lam_status dial(lam_nats *nats, natsOptions *options, const lam_nats_def *def,
                       lam_error *error) {
    /* Set beforehand, since a callback may come before the call returns. */
    nats->state = LAM_NATS_CONNECTED;
    nats->connections = 1;
    natsStatus status = natsConnection_Connect(&nats->client, options);
    /* The client would retry a refused login too, in silence. So it is patient only now. */
    if (def->patient && is_absence(status) && !is_tls_hang_up(nats, status)) {
        nats->state = LAM_NATS_RETRYING;
        nats->connections = 0;
        status = natsOptions_SetRetryOnFailedConnect(options, true, on_connected, nats);
        status = status == NATS_OK ? natsConnection_Connect(&nats->client, options) : status;
        if (status == NATS_OK) {
            on_connected(nats->client, nats);
        }
    }
    return status == NATS_OK || status == NATS_NOT_YET_CONNECTED
               ? LAM_OK
               : explain(nats, def, status, error);
}

static lam_status open_client(lam_nats *nats, const lam_nats_def *def, const lami_url *url,
                              lam_error *error) {
    natsOptions *options = NULL;
    lam_status status = natsOptions_Create(&options) == NATS_OK &&
                                set_conduct(options, nats, def) && set_login(options, def, url)
                            ? LAM_OK
                            : lam_error_set(error, LAM_NO_MEMORY, "cannot start the NATS client");
    if (status == LAM_OK && nats->is_secure) {
        status = set_tls(options, def, error);
    }
    if (status == LAM_OK) {
        status = dial(nats, options, def, error);
    }
    natsOptions_Destroy(options);
    return status;
}

lam_nats *lam_nats_connect(const lam_nats_def *def, lam_error *error) {
    lami_url url;
    if (lami_url_read(def ? def->url : NULL, &url, error) != LAM_OK || !def ||
        check_def(def, error) != LAM_OK) {
        return NULL;
    }
    lam_nats *nats = lam_allocate(&def->allocator, 1, sizeof *nats);
    if (!nats || !lami_latch_start(&nats->latch)) {
        lam_release(&def->allocator, nats, 1, sizeof *nats);
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a NATS connection");
        return NULL;
    }
    nats->allocator = def->allocator;
    nats->is_secure = url.is_secure || given(def->authority_file) || given(def->certificate_file);
    memcpy(nats->address, url.address, sizeof nats->address);
    if (open_client(nats, def, &url, error) != LAM_OK) {
        lam_nats_close(nats);
        return NULL;
    }
    return nats;
}

void lam_nats_close(lam_nats *nats) {
    if (!nats) {
        return;
    }
    if (nats->client) {
        natsConnection_Close(nats->client);
        pthread_mutex_lock(&nats->latch.lock);
        while (!nats->is_closed) {
            pthread_cond_wait(&nats->latch.changed, &nats->latch.lock);
        }
        pthread_mutex_unlock(&nats->latch.lock);
        natsConnection_Destroy(nats->client);
    }
    lami_latch_release(&nats->latch);
    const lam_allocator allocator = nats->allocator;
    lam_release(&allocator, nats, 1, sizeof *nats);
}

lam_nats_info lam_nats_inspect(lam_nats *nats) {
    pthread_mutex_lock(&nats->latch.lock);
    lam_nats_info status = {nats->state, nats->connections};
    const char *lead = nats->state == LAM_NATS_CONNECTED ? "connected to"
                       : nats->state == LAM_NATS_REFUSED ? "turned away by"
                       : nats->connections == 0          ? "waiting for a server at"
                                                         : "reconnecting to";
    lam_error line;
    lam_error_set(&line, LAM_OK, "%s %s%s%s", lead, nats->address, *nats->complaint ? ": " : "",
                  nats->complaint);
    pthread_mutex_unlock(&nats->latch.lock);
    memcpy(status.text, line.message, sizeof status.text);
    return status;
}

const char *lam_nats_address(const lam_nats *nats) {
    return nats->address;
}

natsConnection *lami_nats_client(const lam_nats *nats) {
    return nats->client;
}
