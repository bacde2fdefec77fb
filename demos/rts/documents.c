#include "documents.h"

lam_data *documents_open(const documents_def *def, lam_error *error) {
    const lam_document_kind kinds[] = {
        {"tuning", game_tuning_form(), .check = def->adjust, .user = def->user},
        {"kinds", game_kinds_form(), .check = game_kinds_check},
    };
    lam_data_def set = def->set;
    set.kinds = kinds;
    set.kind_count = LAM_COUNT(kinds);
    return lam_data_open_folder(&set, def->folder, def->faults, error);
}

const game_tuning *documents_tuning(const lam_data *data) {
    return lam_data_document(data, "tuning");
}

const model_rules *documents_rules(const lam_data *data) {
    const game_kinds *kinds = lam_data_document(data, "kinds");
    return &kinds->rules;
}
