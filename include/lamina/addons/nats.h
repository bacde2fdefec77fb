/* A connection to a NATS server, for a bridge (nats/bridge.h) or a queue (nats/queue.h). The
 * library is lamina-nats.
 *
 *     const lam_nats_def def = lam_nats_def_from_environment("nats://127.0.0.1:4222");
 *     lam_nats *nats = lam_nats_connect(&def, &error);
 *     ...
 *     lam_nats_close(nats);
 *
 * A connection that is lost is tried again for ever, on a thread of its own. No message holds a
 * password or a token. The NATS client makes the whole process ignore SIGPIPE, and allocates with
 * malloc.
 */
#ifndef LAMINA_ADDONS_NATS_H
#define LAMINA_ADDONS_NATS_H

#include <lamina/base/error.h>
#include <lamina/base/memory.h>

typedef struct lam_nats lam_nats;

/* The texts are copied. NULL and "" both mean none. */
typedef struct lam_nats_def {
    /* Required: "[nats://|tls://][USER:PASSWORD@|TOKEN@]HOST[:PORT]". The port is 4222 unless
     * given. A login here may use %XX, and takes the place of the next three. */
    const char *url;
    const char *user, *password;
    const char *token;
    const char *credentials_file; /* a .creds file: a user's JWT and seed */

    /* PEM files. With any of them, or with tls://, a server that offers no TLS is refused. */
    const char *authority_file;              /* who signed the server's certificate; the system's */
    const char *certificate_file, *key_file; /* the client's own */

    const char *name; /* what the server's monitor calls this client; "lamina" */
    float timeout;    /* seconds to wait for the server to answer, or to take bytes; 2 */
    bool patient;     /* an absent server is no failure: start as LAM_NATS_RETRYING */
    lam_allocator allocator;
} lam_nats_def;

/* A definition with that URL and with what the environment gives, by the names that NATS's own tool
 * uses: NATS_USER, NATS_PASSWORD, NATS_TOKEN, NATS_CREDS, NATS_CA, NATS_CERT and NATS_KEY. Unlike
 * a command line, these are hidden from the machine's other users. */
LAM_API lam_nats_def lam_nats_def_from_environment(const char *url);

/* Waits for the server's answer. NULL on failure: LAM_NOT_FOUND if no server answers,
 * LAM_UNSUPPORTED if the login or a certificate is refused, LAM_INVALID for a bad URL or file. */
LAM_API lam_nats *lam_nats_connect(const lam_nats_def *def, lam_error *error);

/* Destroy its bridges and queues first. It may wait up to `timeout` for a frozen server. NULL is
 * ignored. */
LAM_API void lam_nats_close(lam_nats *nats);

typedef enum lam_nats_state {
    LAM_NATS_CONNECTED,
    LAM_NATS_RETRYING,
    LAM_NATS_REFUSED, /* for good: the server came back, and no longer accepts the login */
} lam_nats_state;

typedef struct lam_nats_info {
    lam_nats_state state;
    uint32_t connections;        /* how many times it has been made; more than 1 after a loss */
    char text[LAM_ERROR_LENGTH]; /* to show: "connected to nats://10.0.0.7:4222" */
} lam_nats_info;

/* From any thread. It never waits for the network. */
LAM_API lam_nats_info lam_nats_inspect(lam_nats *nats);

/* The URL without its login, which is safe to print. */
LAM_API const char *lam_nats_address(const lam_nats *nats);

#endif
