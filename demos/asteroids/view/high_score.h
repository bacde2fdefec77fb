/* The high score's file, in the folder that SDL keeps for the user's preferences. */
#ifndef ASTEROIDS_VIEW_HIGH_SCORE_H
#define ASTEROIDS_VIEW_HIGH_SCORE_H

#include <stdint.h>

/* 0 if there is none, or it cannot be read. */
uint32_t high_score_load(void);

/* Says so on standard error if it cannot. */
void high_score_save(uint32_t score);

#endif
