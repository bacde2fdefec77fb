/* Seeded vehicles for the steering tests. From case to case they are walkers and thrusters, at four
 * frame rates and three scales, and half are on a plane whose seams run through the scene. Scenes
 * are laid out in radii.
 */
#ifndef TESTS_TECHNIQUES_STEER_TRAVELLER_H
#define TESTS_TECHNIQUES_STEER_TRAVELLER_H

#include "support/harness.h"

#include <lamina/techniques/space/walls.h>
#include <lamina/techniques/steer/steerer.h>
#include <lamina/techniques/steer/thruster.h>

enum {
    TRAVELLER_KINDS = 48, /* cases that cover every mixture of the above */
    MOST_BOXES = 8,
};

typedef struct traveller {
    uint32_t kind;
    lam_random random;
    lam_plane plane;
    float radius;
    float step; /* seconds */
    bool walks;
    lam_thruster engine; /* a walker takes its limits from these too */
    lam_mover mover;
    uint32_t number;
    bool moving; /* for lam_steer_settle() */

    float seconds;
    float stirred;             /* when it last moved or turned */
    uint32_t zigzags;          /* times that its turning or speeding up reversed twice running */
    uint32_t run, longest_run; /* of those in a row */
    float turns[2];
    lam_vec2 pushes[2];
} traveller;

traveller traveller_make(uint32_t kind);
lam_steerer traveller_self(const traveller *one);
lam_steer_body traveller_body(const traveller *one);
void traveller_move(traveller *one, lam_vec2 wanted);

/* From radii to the plane, and back. */
lam_vec2 traveller_place(const traveller *one, float x, float y);
lam_vec2 traveller_where(const traveller *one);
float traveller_distance(const traveller *one, lam_vec2 point);

/* It has not jittered: a sudden wish may bring a lone zigzag, but they are rare and never go on. A
 * thruster at ten steps a second takes a little longer over one. And it has also lain still for the
 * last second. */
#define CHECK_SMOOTH(one)                                                                          \
    (CHECK_BETWEEN((one)->zigzags, 0, 2 + (one)->seconds / 3),                                     \
     CHECK_BETWEEN((one)->longest_run, 0, (one)->walks || (one)->step < 0.1f ? 2 : 4))
#define CHECK_AT_REST(one) (CHECK_SMOOTH(one), CHECK_BETWEEN((one)->stirred, 0, (one)->seconds - 1))

/* Solid rectangles, in radii. */
typedef struct boxes {
    const traveller *owner;
    uint32_t count;
    struct {
        lam_vec2 least, most;
    } items[MOST_BOXES];
} boxes;

lam_walls boxes_walls(boxes *solid);

/* Radii from a point, in radii, to the nearest box; 0 inside one. */
float boxes_distance(const boxes *solid, lam_vec2 point);

#endif
