/* What a driver can do in one tick. A zeroed value coasts. The game clamps each number to its
 * range, and reads NaN as zero.
 */
#ifndef RACER_GAME_CONTROLS_H
#define RACER_GAME_CONTROLS_H

#include <lamina/techniques/steer/car.h>

enum {
    GAME_MAX_CARS = 16,
    GAME_MAX_TEAMS = GAME_MAX_CARS / 2,
};

typedef enum game_tyres {
    GAME_SLICKS,
    GAME_WETS,
    GAME_TYRE_KINDS
} game_tyres;

typedef struct game_car_controls {
    lam_car_controls levers;
    game_tyres tyres; /* to fit, if the car stops in its box */
} game_car_controls;

typedef struct game_controls {
    game_car_controls cars[GAME_MAX_CARS];
} game_controls;

#endif
