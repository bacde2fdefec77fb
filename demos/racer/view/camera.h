/* Follows one car. It looks where the road leads, and shows more of it the faster the car goes. */
#ifndef RACER_VIEW_CAMERA_H
#define RACER_VIEW_CAMERA_H

#include "stage.h"

typedef struct camera_pose {
    float aim;    /* the direction in which it looks ahead */
    float height; /* metres, from the bottom of the screen to the top */
    float lead;   /* the share of that by which the car lies behind the middle */
} camera_pose;

typedef struct view_camera {
    camera_pose before, now;
    float turning; /* radians a second */
    float shake;   /* metres */
    bool driven;   /* by a human. A spectator has no need to see so far, and is brought closer */
} view_camera;

/* Goes straight to a car. */
void camera_cut(view_camera *camera, const game_observation *seen, uint32_t car);

/* After each tick. */
void camera_follow(view_camera *camera, const game_observation *seen, uint32_t car);

/* Fills in the stage's `camera`, `right` and `scale`, from the rest of it. */
void camera_frame(const view_camera *camera, bool north_up, view_stage *stage);

#endif
