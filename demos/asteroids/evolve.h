/* `lamina-asteroids --evolve FILE`: breeds a network for pilots/pupil.yaml by playing the gauntlet.
 */
#ifndef ASTEROIDS_EVOLVE_H
#define ASTEROIDS_EVOLVE_H

#include <stdbool.h>

bool evolve_is_asked(int count, char **arguments);

/* Returns the exit status, as shell_main() does. */
int evolve_main(int count, char **arguments);

#endif
