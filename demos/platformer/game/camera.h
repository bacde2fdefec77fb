/* The camera decides what a player can see, and where foes wake, so it belongs to the rules. */
#ifndef PLATFORMER_GAME_CAMERA_H
#define PLATFORMER_GAME_CAMERA_H

#include "observe.h"

#include <lamina/base/field.h>

/* In tiles a second each second, along either axis. So it never snaps. */
#define CAMERA_MOST_ACCELERATION 150.0f

typedef struct game_camera {
    lam_vec2 center, velocity;
    float lead;  /* how far ahead of the hero it wants to be */
    float floor; /* the height of the ground that it frames */
} game_camera;

const lam_table *camera_table(void);

/* Cuts to the hero, at the start of a life, while the view shows nothing. */
void camera_place(game_camera *camera, const model_map *map, const model_body *hero);

/* One tick. `seen` is the player's map, so that no move of the camera gives away what is unseen. */
void camera_follow(game_camera *camera, const model_map *seen, const model_mover *mover,
                   const model_body *hero);

game_box camera_screen(const game_camera *camera);

#endif
