#include "documents.h"

#include <lamina/base/stream.h>

static lam_status add(lam_data *data, const char *folder, const char *kind, lam_error *error) {
    lam_writer path = {0};
    lam_write_text(&path, "%s/%s.yaml", folder, kind);
    const lam_status status =
        path.failed ? lam_error_set(error, LAM_NO_MEMORY, "out of memory for a path")
                    : lam_data_add_document(data, kind, (const char *)path.bytes, error);
    lam_writer_release(&path);
    return status;
}

lam_data *documents_open(const documents_def *def, lam_error *error) {
    const lam_document_kind kinds[] = {
        {"tuning", game_tuning_form(), .check = def->adjust, .user = def->user,
         .gives_constants = true},
        {"breeds", game_breeds_form(), .check = game_breeds_check},
    };
    lam_data_def set = def->set;
    set.kinds = kinds;
    set.kind_count = LAM_COUNT(kinds);
    lam_data *data = lam_data_create(&set, error);
    for (uint32_t i = 0; data && i < LAM_COUNT(kinds); i++) {
        if (add(data, def->folder, kinds[i].name, error) != LAM_OK) {
            if (def->faults) {
                lam_write_text(def->faults, "%s", lam_data_faults(data));
            }
            lam_data_destroy(data);
            data = NULL;
        }
    }
    return data;
}

game_rules documents_rules(const lam_data *data) {
    const game_breeds *breeds = lam_data_document(data, "breeds");
    return (game_rules){lam_data_document(data, "tuning"), breeds->items, breeds->count};
}
