/* Makes a line in passes, from coarse to fine. Each spreads nodes along the last one's line, so
 * that they slide at right angles to it, measures their room, and descends. */
#include "corridor.h"
#include "descent.h"
#include "line.h"

enum {
    FEWEST_NODES = 48,
    MOST_NODES = 1 << 14,
    FEWEST_POINTS = 16,
    MOST_POINTS = 1 << 22,
    NODES_PER_WIDTH = 5,
    COARSENESS = 2, /* fine nodes to a coarse one */
    SMOOTHING_PASSES = 3,
};

/* In mean widths of the track. */
static const double TETHER = 0.35;
static const double EASING_LENGTH = 0.15;
static const double EASING_SECONDS = 0.06;

typedef struct planner {
    const lam_raceline_def *def;
    lami_corridor corridor;
    lami_descent descent;
    lami_strand strand, spare;
    lam_raceline_point *points; /* of the strand, for its speeds */
    float *speeds;
    uint32_t coarse, fine; /* counts of nodes */
} planner;

static void spread(planner *plan, lami_strand *to) {
    const lami_corridor_gate *start = &plan->corridor.gates[0];
    lami_strand_spread(&plan->strand, start->middle, start->forward, to);
}

static void begin_pass(planner *plan, uint32_t count, double margin) {
    lami_strand next = {plan->spare.nodes, count};
    lami_strand_fit(&plan->strand);
    spread(plan, &next);
    plan->spare = plan->strand;
    plan->strand = next;
    lami_corridor_bound(&plan->corridor, margin, &plan->strand);
}

/* Gives the nodes their grips and energies, and returns the time. */
static float time_strand(planner *plan) {
    lami_strand *strand = &plan->strand;
    const lam_surface surface = plan->def->surface;
    lami_line_set_points(surface.grip ? plan->def->track : NULL, strand, plan->points);
    const lami_line_run run = {plan->points, strand->count, strand->open, (float)strand->step};
    const float time = lami_line_profile(&run, &plan->def->car, surface, plan->speeds);
    for (uint32_t i = 0; i < strand->count; i++) {
        strand->nodes[i].grip = (double)lami_line_grip(surface, plan->points[i].spot);
        strand->nodes[i].energy = (double)plan->speeds[i] * (double)plan->speeds[i];
    }
    return time;
}

static void smooth(planner *plan, uint32_t steps) {
    const double tether = lami_greater(TETHER * plan->corridor.width, plan->strand.step);
    const lami_descent_def def = {steps, 0.01, 1e-6,
                                  .tether = plan->def->aim == LAM_RACELINE_MIDDLE ? tether : 0};
    lami_descend(&plan->descent, &def, &plan->strand);
}

static void quicken(planner *plan, uint32_t steps, double barrier) {
    const double easing = (double)plan->def->easing;
    const lami_descent_def def = {steps,
                                  barrier,
                                  1e-5,
                                  &plan->def->car,
                                  easing * EASING_LENGTH * plan->corridor.width,
                                  easing * EASING_SECONDS};
    time_strand(plan);
    lami_descend(&plan->descent, &def, &plan->strand);
}

/* The strand runs between two cars side by side. This confines it to the place of one. */
static void take_side(lami_strand *strand, double half_room) {
    for (lami_strand_node *node = strand->nodes; node < strand->nodes + strand->count; node++) {
        const double play = lami_lesser(fabs(half_room) / 20, node->most - node->least);
        if (half_room > 0) {
            node->least = lami_greater(node->least, lami_lesser(half_room, node->most - play));
        } else {
            node->most = lami_lesser(node->most, lami_greater(half_room, node->least + play));
        }
        node->shift = half_room;
    }
}

static void make_passes(planner *plan) {
    const lam_raceline_def *def = plan->def;
    const bool is_timed = def->aim == LAM_RACELINE_QUICKEST;
    const double half_room = (double)def->room / 2;
    const double margin = (double)def->margin + fabs(half_room);
    plan->strand.count = plan->coarse;
    lami_corridor_thread(&plan->corridor, &plan->strand);
    for (uint32_t pass = 0; pass < SMOOTHING_PASSES; pass++) {
        begin_pass(plan, plan->coarse, margin);
        smooth(plan, 12);
    }
    for (uint32_t pass = 0; is_timed && pass < (half_room == 0 ? 2U : 1U); pass++) {
        begin_pass(plan, plan->coarse, margin);
        quicken(plan, 25, 0.01);
    }
    begin_pass(plan, plan->fine, (double)def->margin);
    if (half_room != 0) {
        take_side(&plan->strand, half_room);
    }
    if (is_timed) {
        quicken(plan, 25, 0.002);
    } else {
        smooth(plan, 20);
    }
}

static double longest_chord(const lami_strand *strand) {
    double longest = 0;
    for (uint32_t i = 0; i < strand->count; i++) {
        const lami_pair next = strand->nodes[lami_strand_next(strand, i)].base;
        longest =
            lami_greater(longest, lami_pair_length(lami_pair_between(strand->nodes[i].base, next)));
    }
    return longest;
}

static lam_status lack_memory(lam_error *error) {
    return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a racing line");
}

static lam_status space_points(planner *plan, lam_arena *scratch, lami_strand *to,
                               lam_error *error) {
    const double allowance = 1.001; /* for rounding to floats, and for a spline's uneven pace */
    const double spacing = (double)plan->def->spacing;
    const double length = lami_strand_fit(&plan->strand);
    double spans = lami_greater(length * allowance / spacing, FEWEST_POINTS);
    for (;;) {
        if (!(spans < MOST_POINTS)) {
            return lam_error_set(error, LAM_LIMIT,
                                 "a line %g long would have over %d points at a spacing of %g; "
                                 "give a wider spacing",
                                 length, MOST_POINTS, spacing);
        }
        to->count = (uint32_t)ceil(spans) + plan->strand.open;
        to->nodes = lam_arena_allocate(scratch, to->count, sizeof *to->nodes);
        if (!to->nodes) {
            return lack_memory(error);
        }
        spread(plan, to);
        const double longest = longest_chord(to);
        if (longest <= spacing) {
            return LAM_OK;
        }
        spans = ceil(spans) * allowance * longest / spacing;
    }
}

static uint32_t count_nodes(double wanted) {
    return (uint32_t)lami_lesser(lami_greater(wanted, FEWEST_NODES), MOST_NODES);
}

lam_status lami_line_plan(const lam_raceline_def *def, lam_arena *scratch, lami_strand *strand,
                          float *track_width, lam_error *error) {
    planner plan = {def};
    if (!lami_corridor_make(&plan.corridor, def->track, scratch)) {
        return lack_memory(error);
    }
    const double step = lami_greater(plan.corridor.width / NODES_PER_WIDTH, (double)def->spacing);
    plan.fine = count_nodes(plan.corridor.length / step);
    plan.coarse = count_nodes((double)plan.fine / COARSENESS);
    plan.strand.nodes = lam_arena_allocate(scratch, plan.fine, sizeof *plan.strand.nodes);
    plan.spare.nodes = lam_arena_allocate(scratch, plan.fine, sizeof *plan.spare.nodes);
    plan.points = lam_arena_allocate(scratch, plan.fine, sizeof *plan.points);
    plan.speeds = lam_arena_allocate(scratch, plan.fine, sizeof *plan.speeds);
    if (!plan.strand.nodes || !plan.spare.nodes || !plan.points || !plan.speeds ||
        !lami_descent_make(&plan.descent, plan.fine, scratch)) {
        return lack_memory(error);
    }
    make_passes(&plan);
    *track_width = (float)plan.corridor.width;
    return space_points(&plan, scratch, strand, error);
}
