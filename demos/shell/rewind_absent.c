/* A build without the inspector add-on keeps no past. */
#include "rewind.h"

lam_status shell_rewind_begin(shell_run *run) {
    (void)run;
    return LAM_OK;
}

void shell_rewind_end(shell_run *run) {
    (void)run;
}

lam_status shell_rewind_step(shell_run *run, const shell_moment *moment) {
    return shell_session_step(&run->session, moment, &run->error);
}

bool shell_rewind_is_past(const shell_run *run) {
    (void)run;
    return false;
}

lam_status shell_rewind_branch(shell_run *run) {
    (void)run;
    return LAM_OK;
}

lam_status shell_rewind_return(shell_run *run) {
    (void)run;
    return LAM_OK;
}
