/* Advice for a human: the racing line, and how fast this car can take it on these tyres. */
#ifndef RACER_VIEW_GUIDE_H
#define RACER_VIEW_GUIDE_H

#include "stage.h"

typedef struct view_guide {
    float *speeds; /* one for each point of the line */
    uint32_t count, capacity;
    lam_car_limits limits; /* that they are for */
} view_guide;

/* Start from zero. It works the speeds out anew if the car or its grip has changed; with no memory
 * for them, the line's own will do. */
void guide_update(view_guide *guide, const game_observation *seen, const assembly *minds,
                  uint32_t car);
void guide_release(view_guide *guide);

/* Chevrons on the line ahead: red where the car, at its present speed, would be too fast. */
void guide_draw(const view_guide *guide, const view_stage *stage, bool aloft);

typedef struct guide_hint {
    bool known;     /* there is a corner */
    float distance; /* to its apex */
    float turn;     /* radians, positive to the left */
    float speed;    /* at the apex */
    bool brake;     /* now */
} guide_hint;

guide_hint guide_next_corner(const view_guide *guide, const view_stage *stage);

#endif
