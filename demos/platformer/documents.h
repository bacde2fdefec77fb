/* The game's own data files, beside its archetypes: the tuning and the breeds. */
#ifndef PLATFORMER_DOCUMENTS_H
#define PLATFORMER_DOCUMENTS_H

#include "../shell/documents.h"
#include "game/game.h"

#define DOCUMENTS_FOLDER "demos/platformer/data"

/* A set of files with the two in it. NULL on failure. */
lam_data *documents_open(const documents_def *def, lam_error *error);

/* As last read. Good until the next reload. */
game_rules documents_rules(const lam_data *data);

#endif
