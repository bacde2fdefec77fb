/* A staged game (rules/scene.h) with all three sides' minds. A side with no brain named is given
 * its commands by the test.
 *
 *     fray *fight = fray_open(&(fray_def){.scene = {.columns = 40}, .brains = {NULL, "turtle"}});
 *     const fray_band band = fray_put(fight, 0, "light", 6, lam_vec2_make(5, 5));
 *     fray_command(fight, &band, (game_order){GAME_ATTACK_MOVE, .position = {30, 5}});
 *     fray_play(fight, 20);
 *     fray_close(fight);
 *
 * Any failure or warning of a world ends the test's case.
 */
#ifndef TESTS_RTS_FRAY_H
#define TESTS_RTS_FRAY_H

#include "rts/ai/assembly.h"
#include "rules/scene.h"

enum {
    FRAY_MAX_BAND = 128
};

typedef struct fray_def {
    scene_def scene;
    const char *brains[GAME_PLAYERS]; /* names, or paths */
    const char *difficulty;           /* hard */
    uint32_t threads;
} fray_def;

typedef struct fray {
    scene *stage;
    assembly *minds[GAME_SIDES];
    lam_data *data[GAME_SIDES];
    bool by_hand[GAME_SIDES];
    uint32_t reports;
} fray;

typedef struct fray_band {
    uint32_t ids[FRAY_MAX_BAND];
    uint32_t count;
} fray_band;

fray *fray_open(const fray_def *def);
void fray_close(fray *fight);

/* Puts things in a square block, a tile apart, round a place. */
fray_band fray_put(fray *fight, uint32_t side, const char *kind, uint32_t count, lam_vec2 place);
fray_band fray_join(fray_band first, const fray_band *second);

/* For the next tick, to those of them that live. */
game_command *fray_command(fray *fight, const fray_band *band, game_order order);

void fray_step(fray *fight);
void fray_play(fray *fight, float seconds);

/* Plays until none of them has an order. Returns the seconds taken, which are `most` at most. */
float fray_finish(fray *fight, const fray_band *band, float most);

uint32_t fray_living(const fray *fight, const fray_band *band);
lam_vec2 fray_middle(const fray *fight, const fray_band *band);

/* Of the game and all the minds. A restore is of another fray's, which was opened alike. */
uint64_t fray_hash(const fray *fight);
void fray_copy(fray *to, const fray *from);

#endif
