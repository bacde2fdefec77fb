/* Checks of any game's jump graph that use only its definition and the public header. */
#ifndef TESTS_JUMP_REPLAY_H
#define TESTS_JUMP_REPLAY_H

#include <lamina/techniques/navigate/jumps.h>

/* Created, and wholly mended. */
lam_jumps *replay_build(const lam_jumps_def *def);

/* Plays every link from rest through `step`, and checks where and when it lands, and that it then
 * stops alive on that floor. Adds to the count of each lam_jump_kind. */
void replay_links(const lam_jumps *jumps, const lam_jumps_def *def, uint32_t kinds[3]);

/* Whether it has just the places, links and recipes of a graph that is built now. */
bool replay_is_as_new(const lam_jumps *jumps, const lam_jumps_def *def);

#endif
