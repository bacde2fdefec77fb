/* A surface may change at a step, which a descent cannot see coming. So slippery places become
 * bounds, and which side of one to take, if either, is found by trying. */
#include "plan.h"

#include <string.h>

enum {
    MOST_DETOURS = 16,
    LOOKS_ACROSS = 24, /* within a node's bounds */
    LOOKS_ALONG = 2,   /* to each side of a node, as far as its neighbour */
    HALVINGS = 5,      /* to find a border between two looks */
};

/* A surface is worse than another below this share of its grip. */
static const float WORSE = 0.95f;
/* The share of its play that a node always keeps. */
static const double LEAST_PLAY = 0.05;

/* The least grip that the line would meet near a node, if it were shifted. */
static float grip_near(const lami_line_planner *plan, uint32_t index, double shift) {
    const lam_racetrack_spot spot = plan->points[index].spot;
    float least = LAM_MAX_LENGTH;
    for (int look = -LOOKS_ALONG; look <= LOOKS_ALONG; look++) {
        const float along = spot.along + (float)(look * plan->strand.step / LOOKS_ALONG);
        const lam_racetrack_spot near = {lam_racetrack_wrap(plan->def->track, along),
                                         spot.across + (float)shift};
        least = lam_min(least, lami_line_grip(plan->def->surface, near));
    }
    return least;
}

/* Looks from one shift to another for the last place with enough grip. False if all has. */
static bool find_border(const lami_line_planner *plan, uint32_t index, double from, double to,
                        float enough, double *border) {
    double good = from;
    for (uint32_t look = 0; look <= LOOKS_ACROSS; look++) {
        double bad = from + (to - from) * look / LOOKS_ACROSS;
        if (grip_near(plan, index, bad) >= enough) {
            good = bad;
            continue;
        }
        for (uint32_t halving = 0; halving < HALVINGS; halving++) {
            const double middle = (good + bad) / 2;
            *(grip_near(plan, index, middle) >= enough ? &good : &bad) = middle;
        }
        *border = good;
        return true;
    }
    return false;
}

static double play_of(const lami_strand_node *node) {
    return LEAST_PLAY * (node->most - node->least);
}

static void hold_grip(lami_line_planner *plan, uint32_t index, double clearance) {
    lami_strand_node *node = &plan->strand.nodes[index];
    const float enough = WORSE * grip_near(plan, index, 0);
    double border;
    if (node->least < 0 && find_border(plan, index, 0, node->least, enough, &border)) {
        lami_strand_fence(node, true, border + clearance, play_of(node));
    }
    if (node->most > 0 && find_border(plan, index, 0, node->most, enough, &border)) {
        lami_strand_fence(node, false, border - clearance, play_of(node));
    }
}

void lami_line_hold_grip(lami_line_planner *plan, double clearance) {
    for (uint32_t i = 0; plan->def->surface.grip && i < plan->strand.count; i++) {
        hold_grip(plan, i, clearance);
    }
}

/* Nodes in a row that have better grip beside them. */
typedef struct slick {
    uint32_t first, count;
    float enough; /* between their grip and that */
} slick;

static bool is_slick(const lami_line_planner *plan, uint32_t index, float *enough) {
    const lami_strand_node *node = &plan->strand.nodes[index];
    float best = 0;
    for (uint32_t look = 0; look <= LOOKS_ACROSS; look++) {
        const double shift = node->least + (node->most - node->least) * look / LOOKS_ACROSS;
        best = lam_max(best, grip_near(plan, index, shift));
    }
    const float own = grip_near(plan, index, 0);
    if (own < WORSE * best) {
        *enough = lam_max(*enough, (own + best) / 2);
    }
    return own < WORSE * best;
}

static bool find_slick(const lami_line_planner *plan, uint32_t from, slick *found) {
    const lami_strand *strand = &plan->strand;
    *found = (slick){from};
    while (found->first < strand->count && !is_slick(plan, found->first, &found->enough)) {
        found->first++;
    }
    while (found->first + found->count < strand->count &&
           is_slick(plan, found->first + found->count, &found->enough)) {
        found->count++;
    }
    /* It may lie over the start line. */
    const uint32_t end = found->first + found->count;
    for (uint32_t i = strand->count; !strand->open && end == found->count && i > end; i--) {
        if (!is_slick(plan, i - 1, &found->enough)) {
            break;
        }
        found->first = i - 1;
        found->count++;
    }
    return found->count > 0;
}

/* From a pass that has begun. Returns the time, with another begun. */
static float go_round(lami_line_planner *plan, const slick *place, bool keeps_left) {
    const double clearance = (double)plan->def->margin + plan->half_room;
    const uint32_t count = plan->strand.count;
    /* The detour may meet more of the same patch, before or after. */
    const uint32_t reach = place->count + LOOKS_ALONG;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t past = (i + count - place->first) % count;
        lami_strand_node *node = &plan->strand.nodes[i];
        double border;
        if (past >= place->count + reach && count - past > reach) {
            hold_grip(plan, i, clearance);
        } else if (find_border(plan, i, keeps_left ? node->most : node->least,
                               keeps_left ? node->least : node->most, place->enough, &border)) {
            lami_strand_fence(node, keeps_left, border + (keeps_left ? clearance : -clearance),
                              play_of(node));
            node->grip = lami_greater(node->grip, (double)place->enough);
        }
    }
    lami_line_quicken(plan);
    lami_line_begin_pass(plan, true);
    lami_line_hold_grip(plan, clearance);
    lami_line_quicken(plan);
    return lami_line_begin_pass(plan, true);
}

bool lami_line_try_detours(lami_line_planner *plan, lam_arena *scratch) {
    const size_t size = plan->coarse * sizeof(lami_strand_node);
    lami_strand_node *before = lam_arena_allocate(scratch, 1, size);
    lami_strand_node *best = lam_arena_allocate(scratch, 1, size);
    if (!before || !best) {
        return false;
    }
    float least = lami_line_begin_pass(plan, true);
    slick place;
    for (uint32_t tried = 0, from = 0; tried < MOST_DETOURS && find_slick(plan, from, &place);
         tried++) {
        memcpy(before, plan->strand.nodes, size);
        memcpy(best, before, size);
        for (uint32_t side = 0; side < 2; side++) {
            const float time = go_round(plan, &place, side);
            if (time < least) {
                least = time;
                memcpy(best, plan->strand.nodes, size);
            }
            memcpy(plan->strand.nodes, side == 0 ? before : best, size);
            lami_line_begin_pass(plan, true);
        }
        const uint32_t end = place.first + place.count;
        from = (end > plan->coarse ? end - plan->coarse : end) + 1;
    }
    return true;
}
