/* Response curves: how much an input matters, from 0 to 1. They need no decider.
 *
 *     static const lam_curve nearness = {LAM_CURVE_POWER, .range = {20, 2}};
 *     float urge = lam_curve_value(&nearness, distance);   // 0 from 20 away, 1 within 2
 *
 * The input is placed within `range`, shaped, and stretched over `output`. Reverse either pair to
 * mirror the curve. Every platform gives the same bits. docs/utility.md has the formulas.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_CURVE_H
#define LAMINA_TECHNIQUES_DECIDE_CURVE_H

#include <lamina/base/form.h>
#include <lamina/base/maths.h>

enum {
    LAM_MAX_CURVE_POINTS = 64
};

typedef enum lam_curve_shape {
    LAM_CURVE_LINEAR,
    LAM_CURVE_POWER,
    LAM_CURVE_SMOOTH,   /* an S that is level at both ends */
    LAM_CURVE_LOGISTIC, /* an S of any steepness, stretched to reach 0 and 1 */
    LAM_CURVE_BELL,
    LAM_CURVE_STEP,
} lam_curve_shape;

/* `middle` and `width` are shares of the range. */
typedef struct lam_curve {
    lam_curve_shape shape; /* `curve` in files */
    lam_vec2 range;        /* the inputs at its start and its end; 0 and 1 */
    lam_vec2 output;       /* what the shape's 0 and 1 become, each from 0 to 1; 0 and 1 */
    float exponent;        /* of a power, from 0.01 to 100; 2 */
    float steepness;       /* of a logistic, from 0.1 to 100; 10 */
    float middle;          /* of a logistic, bell or step; 0.5 */
    float width;           /* of a bell, at half its height, from 0.001 to 10; 0.5 */

    /* In place of all the above: inputs in rising order, each with its output. Straight lines join
     * them, and the curve is level beyond them. */
    const lam_vec2 *points;
    uint32_t point_count;
} lam_curve;

/* Refuses a value out of range, and a setting that the shape has no use for. */
LAM_API lam_status lam_curve_check(const lam_curve *curve, lam_error *error);

/* For a curve that passes the check. An input beyond the range, even infinity, counts as its nearer
 * end. NaN gives NaN. */
LAM_API float lam_curve_value(const lam_curve *curve, float input);

/* Reads a lam_curve, and checks it. */
LAM_API const lam_form *lam_curve_form(void);

#endif
