/* A small game that registers one of everything. */
#ifndef TESTS_DATA_GAME_H
#define TESTS_DATA_GAME_H

#include "shelf.h"

typedef struct game {
    lam_world *world;
    lam_data *data;
} game;

/* It reads from the shelf. `data` is NULL if memory ran out; `allocator` may be NULL. */
game game_create(const lam_allocator *allocator);
void game_destroy(const game *made);

/* An archetype that uses all of it, and a document of the kind "loot". */
extern const char game_mole[];
extern const char game_loot[];

#endif
