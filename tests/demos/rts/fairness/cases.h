/* What the files of this folder share. */
#ifndef TESTS_RTS_FAIRNESS_CASES_H
#define TESTS_RTS_FAIRNESS_CASES_H

#include "bout.h"
#include "support/harness.h"

enum {
    SECOND = MODEL_TICK_RATE
};

void open_bout(bout *played, const bout_def *def);

/* Puts things of a kind on open ground near a place, and returns the last one's id. */
uint32_t put_near(bout *played, uint32_t side, const char *kind, uint32_t count, lam_vec2 place);

/* Part of the way from the player's start to the opponent's. */
lam_vec2 between_starts(const bout *played, float share);

/* Shows each side its sight, as after a tick: call it after staging anything. */
void show_sights(bout *played);

void play_tick(bout *played);
uint64_t hash_commands(const game_commands *commands);

void the_dispatches_alone_give_the_same_commands(void);
void the_charts_show_towers_losses_and_fronts_and_go_blank_without_location(void);

#endif
