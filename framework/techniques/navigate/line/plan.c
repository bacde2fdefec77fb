#include "plan.h"

enum {
    FEWEST_NODES = 48,
    MOST_NODES = 1 << 14,
    FEWEST_POINTS = 16,
    MOST_POINTS = 1 << 22,
    NODES_PER_WIDTH = 5,
    COARSENESS = 2, /* fine nodes to a coarse one */
    SMOOTHING_PASSES = 3,
    QUICKENING_PASSES = 2,
    MOST_REPAIRS = 3,
};

/* How far each kind of pass descends. Going further gains under 0.01% on real circuits. */
static const lami_descent_pace COARSE_SMOOTHING = {1e-1, 1e-3};
static const lami_descent_pace FINE_SMOOTHING = {1e-2, 1e-6};
static const lami_descent_pace COARSE_QUICKENING = {1e-2, 1e-4};
static const lami_descent_pace FINE_QUICKENING = {2e-3, 1e-5};

/* In mean widths of the track. */
static const double TETHER = 0.35;
static const double EASING_LENGTH = 0.15;
static const double TOLERANCE = 0.0005; /* of a bound, before another pass repairs it */

static const double EASING_SECONDS = 0.06;

/* A side line's play to move out, as a share of its distance from the line between the two. */
static const double SIDE_PLAY = 0.1;
/* That distance is at most this share of the width within the margins. */
static const double WIDEST_SIDE = 0.35;

static void spread(const lami_line_planner *plan, lami_strand *to) {
    const lami_corridor_gate *start = &plan->corridor.gates[0];
    lami_strand_spread(&plan->strand, start->middle, start->forward, to);
}

float lami_line_begin_pass(lami_line_planner *plan, bool is_coarse) {
    const lam_raceline_def *def = plan->def;
    lami_strand *strand = &plan->strand;
    lami_strand next = {plan->spare.nodes, is_coarse ? plan->coarse : plan->fine};
    lami_strand_fit(strand);
    spread(plan, &next);
    plan->spare = *strand;
    *strand = next;
    lami_corridor_bound(&plan->corridor, (double)def->margin,
                        is_coarse ? (1 + SIDE_PLAY) * plan->half_room : 0, strand);

    lami_line_set_points(def->surface.grip ? def->track : NULL, strand, plan->points);
    const lami_line_run run = {plan->points, strand->count, strand->open, (float)strand->step};
    const float time = lami_line_profile(&run, &def->car, def->surface, plan->speeds);
    for (uint32_t i = 0; i < strand->count; i++) {
        strand->nodes[i].grip = (double)lami_line_grip(def->surface, plan->points[i].spot);
        strand->nodes[i].energy = (double)plan->speeds[i] * (double)plan->speeds[i];
    }
    return time;
}

static void smooth(lami_line_planner *plan, lami_descent_pace pace) {
    const double tether = lami_greater(TETHER * plan->corridor.width, plan->strand.step);
    const lami_descent_def def = {pace,
                                  .tether = plan->def->aim == LAM_RACELINE_MIDDLE ? tether : 0};
    lami_descend(&plan->descent, &def, &plan->strand);
}

static void quicken(lami_line_planner *plan, lami_descent_pace pace) {
    const double easing = (double)plan->def->easing;
    const lami_descent_def def = {pace, &plan->def->car,
                                  easing * EASING_LENGTH * plan->corridor.width,
                                  easing * EASING_SECONDS};
    lami_descend(&plan->descent, &def, &plan->strand);
}

void lami_line_quicken(lami_line_planner *plan) {
    quicken(plan, COARSE_QUICKENING);
}

/* The strand runs between two cars abreast, whichever is asked for. This confines it to the place
 * of one, so the two lines cannot meet. */
static void take_side(lami_line_planner *plan) {
    const bool is_left = plan->def->room > 0;
    const double usable = lami_greater(plan->corridor.width - 2 * (double)plan->def->margin, 0);
    const double usual = lami_lesser(plan->half_room, WIDEST_SIDE * usable);
    for (uint32_t i = 0; i < plan->strand.count; i++) {
        lami_strand_node *node = &plan->strand.nodes[i];
        const double aside = lami_lesser(plan->half_room, WIDEST_SIDE * node->usable);
        node->shift = is_left ? usual : -usual;
        lami_strand_fence(node, is_left, is_left ? aside : -aside, SIDE_PLAY * aside);
    }
}

static bool is_within_bounds(const lami_line_planner *plan) {
    const double tolerance = TOLERANCE * plan->corridor.width;
    for (uint32_t i = 0; i < plan->strand.count; i++) {
        if (plan->strand.nodes[i].least > tolerance || plan->strand.nodes[i].most < -tolerance) {
            return false;
        }
    }
    return true;
}

/* Bounds are exact only for nodes that do not move, so a pass that went far may need another. */
static void finish(lami_line_planner *plan) {
    const bool is_timed = plan->def->aim == LAM_RACELINE_QUICKEST;
    for (uint32_t pass = 0; pass <= (plan->half_room > 0 ? 0U : MOST_REPAIRS); pass++) {
        lami_line_begin_pass(plan, false);
        if (pass > 0 && is_within_bounds(plan)) {
            break;
        }
        if (is_timed) {
            lami_line_hold_grip(plan, (double)plan->def->margin);
        }
        if (plan->half_room > 0) {
            take_side(plan);
        }
        if (is_timed) {
            quicken(plan, FINE_QUICKENING);
        } else {
            smooth(plan, FINE_SMOOTHING);
        }
    }
}

static bool make_passes(lami_line_planner *plan, lam_arena *scratch) {
    plan->strand.count = plan->coarse;
    lami_corridor_thread(&plan->corridor, &plan->strand);
    for (uint32_t pass = 0; pass < SMOOTHING_PASSES; pass++) {
        lami_line_begin_pass(plan, true);
        smooth(plan, COARSE_SMOOTHING);
    }
    if (plan->def->aim == LAM_RACELINE_QUICKEST) {
        for (uint32_t pass = 0; pass < (plan->half_room > 0 ? 1U : QUICKENING_PASSES); pass++) {
            lami_line_begin_pass(plan, true);
            lami_line_quicken(plan);
        }
        if (plan->def->surface.grip && !lami_line_try_detours(plan, scratch)) {
            return false;
        }
    }
    finish(plan);
    return true;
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

static lam_status space_points(lami_line_planner *plan, lam_arena *scratch, lami_strand *to,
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
    lami_line_planner plan = {def, .half_room = fabs((double)def->room) / 2};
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
        !lami_descent_make(&plan.descent, plan.fine, scratch) || !make_passes(&plan, scratch)) {
        return lack_memory(error);
    }
    *track_width = (float)plan.corridor.width;
    return space_points(&plan, scratch, strand, error);
}
