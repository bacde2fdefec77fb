/* A session's data files: watching them, and recording and repeating each reload. */
#include "session.h"

#include <string.h>

static lam_data *data_of(const shell_session *session) {
    const shell_match_def *def = &session->game->match;
    return def->data && session->match ? def->data(session->match) : NULL;
}

lam_status shell_session_take_edition(shell_session *session, lam_error *error) {
    return shell_edition_take(&session->edition, data_of(session), &session->shelf)
               ? LAM_OK
               : lam_error_set(error, LAM_NO_MEMORY, "out of memory for the data files");
}

static lam_status adopt_reload(shell_session *session, lam_error *error) {
    session->trouble.status = LAM_OK;
    if (session->game->match.reloaded) {
        session->game->match.reloaded(session->match);
    }
    if (shell_session_take_edition(session, error) != LAM_OK) {
        return error->status;
    }
    shell_recording_add_reload(&session->reloads, session->tick, &session->edition);
    if (session->recording.file) {
        shell_recording_add_reload(&session->pending, session->tick, &session->edition);
    }
    return LAM_OK;
}

lam_status shell_session_poll(shell_session *session, lam_data_outcome *outcome, lam_error *error) {
    lam_data *data = data_of(session);
    session->loading = true;
    *outcome = data ? lam_data_poll(data) : LAM_DATA_UNCHANGED;
    session->loading = false;
    if (*outcome != LAM_DATA_UNCHANGED) {
        shell_session_gather_notices(session, lam_data_faults(data));
    }
    return *outcome == LAM_DATA_RELOADED ? adopt_reload(session, error) : LAM_OK;
}

lam_status shell_session_repeat_reloads(shell_session *session, const shell_recording *recording,
                                        lam_error *error) {
    for (; session->repeated < recording->reload_count &&
           recording->reloads[session->repeated].tick <= session->tick;
         session->repeated++) {
        lam_data *data = data_of(session);
        lam_error reason = {LAM_BAD_DATA, "this game has no data files"};
        session->shelf.edition = &recording->reloads[session->repeated].edition;
        const bool reloaded = data && lam_data_reload(data, &reason) == LAM_OK;
        session->shelf.edition = NULL;
        if (!reloaded) {
            return lam_error_set(error, reason.status, "the reload after tick %u fails: %s",
                                 session->tick, reason.message);
        }
        if (adopt_reload(session, error) != LAM_OK) {
            return error->status;
        }
    }
    return LAM_OK;
}

const char *shell_session_faults(const shell_session *session) {
    const lam_data *data = data_of(session);
    if (data) {
        return lam_data_faults(data);
    }
    return session->refusal.size > 0 && !session->refusal.failed
               ? (const char *)session->refusal.bytes
               : "";
}

bool shell_session_is_broken(const shell_session *session) {
    const lam_data *data = data_of(session);
    return data && lam_data_is_broken(data);
}

void shell_start_override(const shell_start *start, void *settings) {
    for (uint32_t i = 0; i < start->override_count; i++) {
        const lam_field *field = &start->overrides[i];
        memcpy((uint8_t *)settings + field->offset,
               (const uint8_t *)start->settings + field->offset, field->size);
    }
}
