/* The game's own data files, beside its archetypes: the tuning and the waves. */
#ifndef ASTEROIDS_DOCUMENTS_H
#define ASTEROIDS_DOCUMENTS_H

#include "../shell/documents.h"
#include "game/game.h"

#define DOCUMENTS_FOLDER "demos/asteroids/data"
#define DOCUMENTS_DIFFICULTIES "normal easy hard"

/* A set of files with the two in it. NULL on failure. */
lam_data *documents_open(const documents_def *def, lam_error *error);

/* As last read. Good until the next reload. */
game_rules documents_rules(const lam_data *data);

#endif
