#include "documents.h"

lam_data *documents_open(const documents_def *def, lam_error *error) {
    static const game_tuning untuned = {.model.grounds[MODEL_TARMAC].grip = 1};
    const lam_document_kind kinds[] = {
        {"tuning", game_tuning_form(), &untuned, def->adjust, def->user, .gives_constants = true},
        {"field", game_field_form(), .check = game_field_check},
        {"circuit", circuit_form(),
         .on_demand = true}, /* for `lamina check`: circuit_load() reads these */
    };
    lam_data_def set = def->set;
    set.levels = DOCUMENTS_DIFFICULTIES;
    set.kinds = kinds;
    set.kind_count = LAM_COUNT(kinds);
    return lam_data_open_folder(&set, def->folder, def->faults, error);
}

game_rules documents_rules(const lam_data *data) {
    return (game_rules){lam_data_document(data, "tuning"), lam_data_document(data, "field")};
}
