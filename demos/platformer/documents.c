#include "documents.h"

lam_data *documents_open(const documents_def *def, lam_error *error) {
    const lam_document_kind kinds[] = {
        {"tuning", game_tuning_form(), .check = def->adjust, .user = def->user,
         .gives_constants = true},
        {"breeds", game_breeds_form(), .check = game_breeds_check},
    };
    lam_data_def set = def->set;
    set.kinds = kinds;
    set.kind_count = LAM_COUNT(kinds);
    return lam_data_open_folder(&set, def->folder, def->faults, error);
}

game_rules documents_rules(const lam_data *data) {
    const game_breeds *breeds = lam_data_document(data, "breeds");
    return (game_rules){lam_data_document(data, "tuning"), breeds->items, breeds->count};
}
