/* A nats-server of a test's own, on a free port of 127.0.0.1, with JetStream and a temporary store.
 *
 *     test_server server;
 *     REQUIRE(test_server_start(&server, NULL));
 *     lam_nats *nats = lam_nats_connect(&(lam_nats_def){server.url}, &error);
 *     ...
 *     test_server_end(&server);
 *
 * The program is the one that NATS_SERVER names, or else nats-server. On Linux it dies with the
 * test.
 */
#ifndef TESTS_NATS_SERVER_H
#define TESTS_NATS_SERVER_H

#include <stdbool.h>

typedef struct test_server {
    char url[40];
    char folder[200]; /* a test may keep files here too */
    int port;
    int process;                /* 0 while it is stopped */
    const char *const *options; /* more arguments, up to a NULL; read at each start */
} test_server;

/* Returns once it takes clients. `options` may be NULL. */
bool test_server_start(test_server *server, const char *const *options);

/* Kills it, so that its port is closed. The store stays. */
void test_server_stop(test_server *server);

/* Stops it if need be, and starts it on the same port and store. */
bool test_server_restart(test_server *server);

/* Returns once it answers nothing, though its port and its connections stay open. */
void test_server_freeze(const test_server *server);
void test_server_thaw(const test_server *server);

/* Stops it and removes its folder. */
void test_server_end(test_server *server);

/* For waiting on a condition: sleeps a moment, and is false once it has slept for a minute.
 *
 *     for (int waits = 0; !done() && test_keep_waiting(&waits);) {}
 */
bool test_keep_waiting(int *waits);

#endif
