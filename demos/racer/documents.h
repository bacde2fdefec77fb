/* The game's own data files, beside its archetypes and circuits: the tuning and the field. */
#ifndef RACER_DOCUMENTS_H
#define RACER_DOCUMENTS_H

#include "../shell/documents.h"
#include "game/game.h"

#define DOCUMENTS_FOLDER "demos/racer/data"
#define DOCUMENTS_DIFFICULTIES "normal easy hard"

/* A set of files with the two in it. NULL on failure. */
lam_data *documents_open(const documents_def *def, lam_error *error);

/* As last read. Good until the next reload. */
game_rules documents_rules(const lam_data *data);

#endif
