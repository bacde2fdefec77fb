/* A session's data files: watching them, and recording and repeating each reload or other
 * change. */
#include "session.h"

#include <string.h>

static lam_data *data_of(const shell_session *session) {
    const shell_match_def *def = &session->game->match;
    return def->data && session->match ? def->data(session->match) : NULL;
}

lam_status shell_session_take_edition(shell_session *session, lam_error *error) {
    if (session->filed) {
        memcpy(session->filed, session->read, session->game->settings_size);
    }
    return shell_edition_take(&session->edition, data_of(session), &session->shelf)
               ? LAM_OK
               : lam_error_set(error, LAM_NO_MEMORY, "out of memory for the data files");
}

static lam_status adopt_reload(shell_session *session, lam_error *error) {
    session->trouble.status = LAM_OK;
    if (session->game->match.reloaded) {
        session->game->match.reloaded(session->match);
    }
    return shell_session_take_edition(session, error);
}

static lam_status keep_change(shell_session *session, bool is_other, const void *bytes, size_t size,
                              lam_error *error) {
    shell_changes_cut(session->changes, &session->change_count, session->changes_made);
    shell_reload change = {session->tick, .is_other = is_other};
    lam_write_bytes(&change.edition, bytes, size);
    if (change.edition.failed || !lam_reserve(NULL, &session->changes, &session->change_capacity,
                                              session->change_count + 1, sizeof change)) {
        lam_writer_release(&change.edition);
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a change");
    }
    session->changes[session->change_count++] = change;
    session->changes_made = session->change_count;
    if (session->recording.file) {
        shell_recording_add_change(&session->pending, &change);
    }
    return LAM_OK;
}

static lam_status make_change(shell_session *session, const shell_reload *change,
                              lam_error *error) {
    lam_error reason = {LAM_BAD_DATA, "this game has no data files"};
    if (change->is_other) {
        const lam_reader bytes = {change->edition.bytes, change->edition.size};
        const lam_status status = shell_change_apply(session, bytes, &reason);
        return status == LAM_OK ? LAM_OK
                                : lam_error_set(error, status, "the change after tick %u fails: %s",
                                                change->tick, reason.message);
    }
    lam_data *data = data_of(session);
    session->shelf.edition = &change->edition;
    const bool reloaded = data && lam_data_reload(data, &reason) == LAM_OK;
    session->shelf.edition = NULL;
    return reloaded ? adopt_reload(session, error)
                    : lam_error_set(error, reason.status, "the reload after tick %u fails: %s",
                                    change->tick, reason.message);
}

lam_status shell_session_change(shell_session *session, const void *bytes, size_t size,
                                lam_error *error) {
    const lam_status status = shell_change_apply(session, (lam_reader){bytes, size}, error);
    return status == LAM_OK ? keep_change(session, true, bytes, size, error) : status;
}

lam_status shell_session_redo_changes(shell_session *session, uint32_t most, lam_error *error) {
    for (; session->changes_made < session->change_count && session->changes_made < most &&
           session->changes[session->changes_made].tick <= session->tick;
         session->changes_made++) {
        if (make_change(session, &session->changes[session->changes_made], error) != LAM_OK) {
            return error->status;
        }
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
    if (*outcome != LAM_DATA_RELOADED) {
        return LAM_OK;
    }
    return adopt_reload(session, error) == LAM_OK
               ? keep_change(session, false, session->edition.bytes, session->edition.size, error)
               : error->status;
}

lam_status shell_session_repeat_reloads(shell_session *session, const shell_recording *recording,
                                        lam_error *error) {
    for (; session->repeated < recording->reload_count &&
           recording->reloads[session->repeated].tick <= session->tick;
         session->repeated++) {
        const shell_reload *change = &recording->reloads[session->repeated];
        if (make_change(session, change, error) != LAM_OK ||
            keep_change(session, change->is_other, change->edition.bytes, change->edition.size,
                        error) != LAM_OK) {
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

void shell_start_override(void *user, lam_draft *draft, void *tuning) {
    const shell_start *start = user;
    (void)draft;
    if (start->session && start->session->read) {
        memcpy((uint8_t *)start->session->read + start->tuning_offset, tuning,
               start->session->game->tuning_form->size);
        start = &start->session->start; /* a match may hold a copy */
    }
    for (uint32_t i = 0; i < start->override_count; i++) {
        const lam_field *field = &start->overrides[i];
        memcpy((uint8_t *)tuning + (field->offset - start->tuning_offset),
               (const uint8_t *)start->settings + field->offset, field->size);
    }
}
