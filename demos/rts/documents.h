/* The skirmish's own files in data/: tuning.yaml and kinds.yaml. */
#ifndef RTS_DOCUMENTS_H
#define RTS_DOCUMENTS_H

#include "../shell/documents.h"
#include "game/game.h"

#define DOCUMENTS_FOLDER "demos/rts/data"

lam_data *documents_open(const documents_def *def, lam_error *error);

/* Each is good until the next reload. */
const game_tuning *documents_tuning(const lam_data *data);
const model_rules *documents_rules(const lam_data *data);

#endif
