/* Stands in for the NATS runner in a build without the add-on. */
#include "trials.h"

trial_runner *trial_runner_nats(const trial_server *server, uint64_t run, double timeout,
                                lam_error *error) {
    (void)server;
    (void)run;
    (void)timeout;
    lam_error_set(error, LAM_UNSUPPORTED,
                  "this lamina was built without NATS; install libnats-dev and build it again, or "
                  "leave out --nats to use local processes");
    return NULL;
}
