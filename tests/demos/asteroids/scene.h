/* Staging and watching small scenes of asteroids. */
#ifndef TESTS_ASTEROIDS_SCENE_H
#define TESTS_ASTEROIDS_SCENE_H

#include "asteroids/documents.h"

/* As the game's own files have them. */
game_rules scene_rules(void);

/* Rules that are left out are those. Ends the test case if there is no memory. */
game_session *scene_start(const game_def *def);

/* A field to which nothing comes, with a vulnerable ship at rest in the centre, facing +x. */
game_session *scene_empty(bool gauntlet);

void scene_run(game_session *game, game_ship_controls controls, uint32_t ticks);

/* The oldest of its kind, or zeros. */
game_thing scene_first(const game_session *game, game_kind kind);
uint32_t scene_count(const game_session *game, game_kind kind);

/* How many such events the last tick had. */
uint32_t scene_events(const game_session *game, game_event_kind what, game_kind kind);

float scene_distance(lam_vec2 from, lam_vec2 to);

#endif
