/* A potential field is a landscape of hollows and hills, which a body runs down. It needs no map
 * and no preparation, so everything in it may move.
 *
 *     const lam_charge charges[] = {{.position = food, .strength = 1},
 *                                   {.position = fire, .strength = -3, .reach = 5}};
 *     const lam_potential field = {charges, LAM_COUNT(charges), .wall_strength = 2};
 *     velocity = lam_vec2_scale(lam_descent_step(&memory, &field, &body), speed);
 *
 * The slope alone does not lead to a goal: it ends wherever pushes cancel the pull, as in a pocket
 * of wall, before a narrow door or behind a repulsor. lam_descent_step() notices that and gets out
 * by touch. Where the way matters, use a flow field, which has no such traps.
 */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_POTENTIAL_H
#define LAMINA_TECHNIQUES_NAVIGATE_POTENTIAL_H

#include <lamina/techniques/navigate/groping.h>
#include <lamina/techniques/space/influence.h>

/* An attractor or a repulsor. One with a NaN or a negative length is passed over. */
typedef struct lam_charge {
    lam_vec2 position;
    float strength;   /* of its pull, which is the field's slope; negative pushes */
    float radius;     /* at full strength this far out */
    float reach;      /* and fading over this much more; it never fades */
    uint32_t falloff; /* a lam_falloff */
} lam_charge;

typedef struct lam_potential {
    const lam_charge *charges;
    uint32_t charge_count;
    float wall_strength; /* of the push of a wall that the body touches; none */
    float wall_reach;    /* from the body's edge, fading quadratically; twice its radius */
} lam_potential;

typedef struct lam_slope {
    float value;       /* lower is better */
    lam_vec2 gradient; /* uphill; a body is pushed the other way */
} lam_slope;

/* The field where a body is; here its radius may be zero. Each wall pushes from its nearest place,
 * and a corner counts once. */
LAM_API lam_slope lam_potential_at(const lam_potential *field, const lam_groper *body);

/* Starts zeroed. Zero it again when the body takes up a new aim. */
typedef struct lam_descent {
    bool started;
    bool escaping;   /* from a trap */
    lam_vec2 lowest; /* the best place that it has been */
    float idle;      /* the distance walked since, but for what led away from there */
    lam_vec2 heading;
    lam_detour detour;
} lam_descent;

/* A step as in groping.h: downhill, swerving round repulsors, and never into a wall. Where it would
 * turn back and gain nothing, or has milled about for four radii, it is trapped, and takes a detour
 * toward the attractor that pulls hardest until it is lower than the trap. A detour heeds walls but
 * not repulsors. It rests within that attractor's radius, or a stride of it; and with no attractor
 * in reach, where it stops gaining. */
LAM_API lam_vec2 lam_descent_step(lam_descent *descent, const lam_potential *field,
                                  const lam_groper *body);

LAM_API const lam_table *lam_charge_table(void);
LAM_API const lam_table *lam_descent_table(void);

#endif
