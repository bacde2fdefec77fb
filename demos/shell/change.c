/* The changes that a person makes to a running match, other than edits to its files. */
#include "session.h"

lam_status shell_change_apply(shell_session *session, lam_reader change, lam_error *error) {
    (void)session;
    (void)change;
    return lam_error_set(error, LAM_UNSUPPORTED, "it is of a kind that this version lacks");
}
