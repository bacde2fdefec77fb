/* The skirmish's own files in data/: tuning.yaml and kinds.yaml. */
#ifndef RTS_DOCUMENTS_H
#define RTS_DOCUMENTS_H

#include "game/game.h"

#include <lamina/addons/data.h>

#define DOCUMENTS_FOLDER "demos/rts/data"

typedef struct documents_def {
    lam_data_def set; /* all but its kinds */
    const char *folder;
    /* May change the game_tuning after each reading. */
    void (*adjust)(void *user, lam_draft *draft, void *tuning);
    void *user;
    lam_writer *faults;
} documents_def;

lam_data *documents_open(const documents_def *def, lam_error *error);

/* Each is good until the next reload. */
const game_tuning *documents_tuning(const lam_data *data);
const model_rules *documents_rules(const lam_data *data);

#endif
