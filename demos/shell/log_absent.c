/* A build without the inspector add-on. */
#include "log.h"

lam_status shell_log_begin(shell_run *run) {
    return shell_options_monitor(&run->options)
               ? lam_error_set(&run->error, LAM_UNSUPPORTED,
                               "this build leaves out the inspector, which %s needs",
                               shell_options_monitor(&run->options))
               : LAM_OK;
}

lam_status shell_log_finish(shell_run *run) {
    (void)run;
    return LAM_OK;
}

void shell_log_release(shell_run *run) {
    (void)run;
}

void shell_log_detach(shell_run *run) {
    (void)run;
}

void shell_log_set_out(shell_run *run) {
    (void)run;
}

void shell_log_seek(shell_run *run) {
    (void)run;
}

lam_status shell_log_before_tick(shell_run *run) {
    (void)run;
    return LAM_OK;
}

lam_status shell_log_after_tick(shell_run *run) {
    (void)run;
    return LAM_OK;
}
