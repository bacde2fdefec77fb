/* A line while it is being made: nodes that may each slide along their normal. It is in doubles,
 * since a curvature is a small difference of large coordinates. */
#ifndef LAMINA_LINE_STRAND_H
#define LAMINA_LINE_STRAND_H

#include <lamina/base/api.h>

#include <math.h>

typedef struct lami_pair {
    double x, y;
} lami_pair;

static inline lami_pair lami_pair_between(lami_pair from, lami_pair to) {
    return (lami_pair){to.x - from.x, to.y - from.y};
}

static inline lami_pair lami_pair_advance(lami_pair start, lami_pair step, double amount) {
    return (lami_pair){start.x + step.x * amount, start.y + step.y * amount};
}

static inline double lami_pair_dot(lami_pair first, lami_pair second) {
    return first.x * second.x + first.y * second.y;
}

static inline double lami_pair_cross(lami_pair first, lami_pair second) {
    return first.x * second.y - first.y * second.x;
}

static inline double lami_pair_length(lami_pair pair) {
    return sqrt(lami_pair_dot(pair, pair));
}

/* The unit vector to the left of a direction; zero has one too. */
static inline lami_pair lami_pair_left(lami_pair direction) {
    const double length = lami_pair_length(direction);
    return length > 0 ? (lami_pair){-direction.y / length, direction.x / length}
                      : (lami_pair){0, 1};
}

static inline double lami_lesser(double first, double second) {
    return first < second ? first : second;
}

static inline double lami_greater(double first, double second) {
    return first > second ? first : second;
}

typedef struct lami_strand_node {
    lami_pair base, normal;    /* it lies at base + normal * shift */
    double shift, least, most; /* to the left */
    double usable;             /* the width within the margins */
    double curvature;          /* at the base */
    double grip;               /* the surface's share */
    double energy;             /* the speed squared */
    /* The spline through the shifted nodes: the arc to the next, and the second derivative. */
    double arc;
    lami_pair moment;
} lami_strand_node;

typedef struct lami_strand {
    lami_strand_node *nodes;
    uint32_t count;
    bool open;
    double step; /* between two bases */
} lami_strand;

static inline lami_pair lami_strand_place(const lami_strand_node *node) {
    return lami_pair_advance(node->base, node->normal, node->shift);
}

/* Keeps a node to the left of a shift, or to the right, as far as leaves it some play. */
static inline void lami_strand_fence(lami_strand_node *node, bool keeps_left, double shift,
                                     double play) {
    if (keeps_left) {
        node->least = lami_greater(node->least, lami_lesser(shift, node->most - play));
    } else {
        node->most = lami_lesser(node->most, lami_greater(shift, node->least + play));
    }
}

/* An open strand's ends are their own neighbours. */
static inline uint32_t lami_strand_next(const lami_strand *strand, uint32_t index) {
    return index + 1 < strand->count ? index + 1 : strand->open ? index : 0;
}

static inline uint32_t lami_strand_previous(const lami_strand *strand, uint32_t index) {
    return index > 0 ? index - 1 : strand->open ? 0 : strand->count - 1;
}

static inline uint32_t lami_strand_spans(const lami_strand *strand) {
    return strand->count - strand->open;
}

/* Fits a cubic spline through the shifted nodes, and returns its length. */
double lami_strand_fit(lami_strand *strand);

/* Spreads the nodes of `to` evenly along a fitted strand, unshifted. On a closed one the first is
 * where the spline passes through `start` at right angles to `forward`. */
void lami_strand_spread(const lami_strand *from, lami_pair start, lami_pair forward,
                        lami_strand *to);

/* The shape at a node, and its slopes by the shifts of the nodes before, at and after it. */
typedef struct lami_strand_bend {
    double curvature, curvature_slopes[3];
    double chord, chord_slopes[2]; /* to the next node; by this one's shift and by that one's */
} lami_strand_bend;

void lami_strand_measure(const lami_strand *strand, lami_strand_bend *bends);

#endif
