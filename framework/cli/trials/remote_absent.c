/* Stands in for both ends of the queue in a build without the NATS add-on. */
#include "shift.h"

static lam_status refuse(lam_error *error) {
    return lam_error_set(error, LAM_UNSUPPORTED,
                         "this lamina was built without NATS, so it can play trials only in local "
                         "processes; install libnats-dev and build it again");
}

trial_runner *trial_runner_nats(const trial_server *server, uint64_t run, double timeout,
                                lam_error *error) {
    (void)server;
    (void)run;
    (void)timeout;
    refuse(error);
    return NULL;
}

lam_status trial_shift_work(const trial_shift *shift, lam_error *error) {
    (void)shift;
    return refuse(error);
}
