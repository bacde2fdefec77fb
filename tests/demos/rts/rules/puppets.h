/* The simplest play that exercises the rules, so that their tests need no AI. */
#ifndef TESTS_RTS_PUPPETS_H
#define TESTS_RTS_PUPPETS_H

#include "scene.h"

#include "support/harness.h"

#include <lamina/base/random.h>

/* Sets the deeds of both players' things. Each walks straight at what its order is about, and an
 * idle or marching one fights the nearest enemy in sight. */
void puppets_obey(scene *stage);
void puppets_play(scene *stage, float seconds);

/* Two towns with some of everything, close together on broken ground. */
scene *puppets_open_war(uint64_t seed);

/* One tick of random commands, mostly sensible, and of obedience mixed with nonsense. */
void puppets_riot(scene *stage, lam_random *random);

/* Runs one tick. Gives the refusal of that command, or ACCEPTED. */
enum {
    ACCEPTED = -1
};
int32_t puppets_ask(scene *stage, uint32_t id, game_order order);

static inline game_stock stock_of(const scene *stage, uint32_t side) {
    return game_observe(stage->game, side).stock;
}

uint32_t puppets_count(const scene *stage, uint32_t side, const char *kind);
const game_thing *puppets_find(const game_thing *things, uint32_t count, uint32_t id);

#endif
