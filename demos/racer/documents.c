#include "documents.h"

static bool add_document(lam_data *data, const documents_def *def, const char *kind,
                         lam_error *error) {
    lam_writer path = {def->set.allocator};
    lam_write_text(&path, "%s/%s.yaml", def->folder, kind);
    const lam_status status =
        path.failed ? lam_error_set(error, LAM_NO_MEMORY, "out of memory for a path")
                    : lam_data_add_document(data, kind, (const char *)path.bytes, error);
    lam_writer_release(&path);
    if (status != LAM_OK && def->faults) {
        lam_write_text(def->faults, "%s", lam_data_faults(data));
    }
    return status == LAM_OK;
}

lam_data *documents_open(const documents_def *def, lam_error *error) {
    static const game_tuning untuned = {.model.grounds[MODEL_TARMAC].grip = 1};
    const lam_document_kind kinds[] = {
        {"tuning", game_tuning_form(), &untuned, def->adjust, def->user, .gives_constants = true},
        {"field", game_field_form(), .check = game_field_check},
        {"circuit", circuit_form()}, /* for `lamina check`: circuit_load() reads these */
    };
    lam_data_def set = def->set;
    set.levels = DOCUMENTS_DIFFICULTIES;
    set.kinds = kinds;
    set.kind_count = LAM_COUNT(kinds);
    lam_data *data = lam_data_create(&set, error);
    if (data && add_document(data, def, "tuning", error) &&
        add_document(data, def, "field", error)) {
        return data;
    }
    lam_data_destroy(data);
    return NULL;
}

game_rules documents_rules(const lam_data *data) {
    return (game_rules){lam_data_document(data, "tuning"), lam_data_document(data, "field")};
}
