/* Checks a whole circuit by brute force, from its public parts alone. */
#ifndef TESTS_RACER_INSPECT_H
#define TESTS_RACER_INSPECT_H

#include "racer/game/circuit.h"

/* Each gives NULL, or what is wrong. `where` then has the place. */
const char *inspect_barriers(const game_circuit *circuit, lam_vec2 *where);
const char *inspect_grid(const game_circuit *circuit, lam_vec2 *where);
const char *inspect_pits(const game_circuit *circuit, lam_vec2 *where);
const char *inspect_all(const game_circuit *circuit, lam_vec2 *where);

#endif
