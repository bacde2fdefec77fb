/* The game's own data files, beside its archetypes and circuits: the tuning and the field. */
#ifndef RACER_DOCUMENTS_H
#define RACER_DOCUMENTS_H

#include "game/game.h"

#include <lamina/addons/data.h>

#define DOCUMENTS_FOLDER "demos/racer/data"
#define DOCUMENTS_DIFFICULTIES "normal easy hard"

typedef struct documents_def {
    lam_data_def set; /* all but its kinds */
    const char *folder;
    /* May change the tuning after each reading, ahead of the archetypes that use its numbers. */
    void (*adjust)(void *user, lam_draft *draft, void *tuning);
    void *user;
    lam_writer *faults; /* optional: gets lam_data_faults() if the set cannot be opened */
} documents_def;

/* A set of files with the two in it. NULL on failure. */
lam_data *documents_open(const documents_def *def, lam_error *error);

/* As last read. Good until the next reload. */
game_rules documents_rules(const lam_data *data);

#endif
