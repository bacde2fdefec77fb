/* Without the nats add-on no envoy can be made, so nothing but the first and the last is called. */
#include "remote.h"

#include <stdio.h>
#include <stdlib.h>

static const char lack[] = "this program was built without the nats add-on";

remote_envoy *remote_envoy_create(const staff *office, const char *brain, const char *difficulty,
                                  lam_error *error) {
    (void)office;
    (void)brain;
    (void)difficulty;
    lam_error_set(error, LAM_UNSUPPORTED, "--remote: %s", lack);
    return NULL;
}

void remote_envoy_destroy(remote_envoy *envoy) {
    (void)envoy;
}

lam_status remote_receive(remote_envoy *envoy, const shell_link *link, lam_writer *arrivals,
                          lam_error *error) {
    (void)link;
    (void)arrivals;
    return remote_deliver(envoy, NULL, error);
}

void remote_send(remote_envoy *envoy) {
    (void)envoy;
}

void remote_describe(const remote_envoy *envoy, shell_link_status *status) {
    (void)envoy;
    (void)status;
}

lam_status remote_deliver(remote_envoy *envoy, const shell_turn *turn, lam_error *error) {
    (void)envoy;
    (void)turn;
    return lam_error_set(error, LAM_UNSUPPORTED, "%s", lack);
}

void remote_hang_up(remote_envoy *envoy) {
    (void)envoy;
}

void remote_report(const remote_envoy *envoy, shell_report *keys) {
    (void)envoy;
    (void)keys;
}

int remote_main(int count, char **arguments) {
    (void)count;
    (void)arguments;
    fprintf(stderr, "lamina-rts general: %s\n", lack);
    return EXIT_FAILURE;
}
