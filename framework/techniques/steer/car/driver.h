/* What the driver's files share. */
#ifndef LAMINA_STEER_CAR_DRIVER_H
#define LAMINA_STEER_CAR_DRIVER_H

#include "tyres.h"

#include <lamina/techniques/steer/driving.h>

#include <float.h>

/* How the car moves, for the length of a call. */
typedef struct car_feel {
    const lam_car *car;
    lam_vec2 facing;
    float forward, sideways; /* its velocity, in its own frame */
    float speed, spin;
    float rear_slip; /* radians; positive as in a left bend */
    float course;    /* the way that it goes, or faces when it is slow or spun */
    float tyres;     /* the acceleration that they give on a clean road */
    float grip;      /* and here */
    float drag;      /* a deceleration */
    float seconds;
    float response; /* seconds over which it corrects its speed */
    bool overruled;
} car_feel;

/* What the driver wants of the car. */
typedef struct car_wish {
    float curvature;
    float speed;   /* one `response` from now */
    float rather;  /* a lower speed, to slow to with grip that is to spare */
    float bearing; /* radians from its course to the way that it should go */
    float roomier; /* the side to turn round to if either will do: 1 for the left */
    bool cramped;  /* it cannot make the turn going forward */
    bool brink;    /* to back further would take it off the road */
} car_wish;

/* The lane as it lies beside the car. */
typedef struct car_path {
    lam_vec2 direction;
    float error;     /* of the car, to its left */
    float curvature; /* a little ahead, where the steering will take effect */
    float lean;      /* the most sideways acceleration that is soon asked, with its sign */
    float speed;     /* the most, one `response` from now */
    bool slows;      /* it will soon have to brake */
    bool squeezed;   /* it must close its error soon, or leave the road */
} car_path;

/* path.c */
car_path lami_car_plan(const car_feel *feel, const lam_driving_lane *lane, lam_vec2 position,
                       float along, float *origin);
void lami_car_draw_plan(const car_feel *feel, const lam_driving_lane *lane, lam_vec2 position,
                        float along, float origin, const lam_draw *draw);

/* doubt.c. `asked` is the acceleration that it now asks of the tyres, or 0 if that proves nothing.
 */
void lami_car_weigh_grip(const car_feel *feel, lam_vec2 velocity, float asked,
                         lam_driving_state *state);

/* hands.c */
car_feel lami_car_feel(const lam_driving_seat *seat, const lam_car *car);
bool lami_car_is_sliding(const car_feel *feel);
lam_car_controls lami_car_work(const car_feel *feel, float curvature, float speed, float rather);

/* manoeuvre.c. Turns round or backs out where it must, and otherwise does as wished. */
lam_driving_command lami_car_manoeuvre(const car_feel *feel, const car_wish *wish,
                                       lam_driving_state *state);

/* From metres, or metres a second, to the car's units. */
static inline float car_metres(const car_feel *feel, float metres) {
    return metres * feel->car->metre;
}

static inline float car_surface_grip(const lam_driving_lane *lane, lam_racetrack_spot centre,
                                     float length, float width) {
    return lane->surface.grip ? lane->surface.grip(lane->surface.user, centre, length, width) : 1;
}

#endif
