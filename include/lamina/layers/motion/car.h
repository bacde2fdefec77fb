/* The motion layer's model "car" writes steer, throttle and buttons, as lam_car_controls has them.
 * For LAM_GOAL_LANE it drives the lane that the signal "lane" asks for (core/racing.h), and for any
 * other goal it makes straight there. docs/cars.md has the account.
 *
 *     const lam_motion_def driver = {.model = "car",
 *                                    .settings = &(lam_car_settings){.road = "circuit"}};
 *
 * It reads these facts where the agent has them:
 *
 *     car       a lam_car: the agent's own, in place of the settings'
 *     grip      a float: the share of grip that its tyres give; 0 counts as 1
 *     shelter   a float: the share of the drag that a slipstream takes away
 *     road      a lam_road_fix: which stretch it is on. Otherwise it keeps track by itself
 *
 * It writes the fact `driving`, a lam_driving_report, even while another source has the controls.
 * The body needs its `heading` and `spin`.
 */
#ifndef LAMINA_LAYERS_MOTION_CAR_H
#define LAMINA_LAYERS_MOTION_CAR_H

#include <lamina/techniques/steer/driving.h>

typedef struct lam_car_settings {
    const char *road; /* a lam_road's name, for a lane that names none */
    lam_car car;      /* zero gives each default */
} lam_car_settings;

#endif
