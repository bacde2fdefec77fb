#include "corridor.h"

enum {
    ROUNDINGS = 3 /* of the first strand, so that a polygon's corner has normals that fan out */
};

/* A margin takes at most this share of the width, which leaves a line some play to be smooth. */
static const double WIDEST_MARGIN = 0.45;
/* And an extra one, this share of what is left. */
static const double WIDEST_EXTRA = 0.42;
/* The play, in widths, where the two edges' demands conflict even so. */
static const double LEAST_PLAY = 0.02;
/* A node goes at most this share of the way to the centre of its bend, where normals cross. */
static const double DEEPEST = 0.5;

static uint32_t gate_after(const lami_corridor *corridor, uint32_t index) {
    return index + 1 < corridor->count ? index + 1 : corridor->open ? index : 0;
}

static uint32_t gate_before(const lami_corridor *corridor, uint32_t index) {
    return index > 0 ? index - 1 : corridor->open ? 0 : corridor->count - 1;
}

static lami_pair pair_of(lam_vec2 vector) {
    return (lami_pair){(double)vector.x, (double)vector.y};
}

static lami_corridor_gate gate_of(const lam_racetrack *track, const lam_racetrack_edge *edge) {
    const lami_pair across = lami_pair_between(pair_of(edge->left), pair_of(edge->right));
    const double width = lami_pair_length(across);
    return (lami_corridor_gate){
        lami_pair_advance(pair_of(edge->left), across, 0.5),
        width > 0 ? lami_pair_left(across)
                  : pair_of(lam_racetrack_section_at(track, edge->along).direction),
        {pair_of(edge->right), pair_of(edge->left)},
        .width = width};
}

bool lami_corridor_make(lami_corridor *corridor, const lam_racetrack *track, lam_arena *arena) {
    uint32_t count;
    const lam_racetrack_edge *edges = lam_racetrack_edges(track, &count);
    lami_corridor_gate *gates = lam_arena_allocate(arena, count, sizeof *gates);
    *corridor = (lami_corridor){gates, count, lam_racetrack_definition(track).open};
    if (!gates) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        gates[i] = gate_of(track, &edges[i]);
    }
    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        lami_corridor_gate *gate = &gates[i];
        const lami_corridor_gate *next = &gates[gate_after(corridor, i)];
        gate->inwards[0] = lami_pair_left(lami_pair_between(gate->ends[0], next->ends[0]));
        gate->inwards[1] = lami_pair_left(lami_pair_between(next->ends[1], gate->ends[1]));
        gate->gap = lami_pair_length(lami_pair_between(gate->middle, next->middle));
        corridor->length += gate->gap;
        area += gate->gap * (gate->width + next->width) / 2;
    }
    corridor->width = area / corridor->length;
    return true;
}

void lami_corridor_thread(const lami_corridor *corridor, lami_strand *strand) {
    strand->open = corridor->open;
    strand->step = corridor->length / lami_strand_spans(strand);
    uint32_t index = 0;
    double past = 0;
    for (uint32_t i = 0; i < strand->count; i++) {
        while (past > corridor->gates[index].gap && index + 1 + corridor->open < corridor->count) {
            past -= corridor->gates[index++].gap;
        }
        const lami_corridor_gate *gate = &corridor->gates[index];
        const lami_pair chord =
            lami_pair_between(gate->middle, corridor->gates[gate_after(corridor, index)].middle);
        strand->nodes[i] = (lami_strand_node){
            lami_pair_advance(gate->middle, chord, gate->gap > 0 ? past / gate->gap : 0)};
        past += strand->step;
    }
    for (uint32_t round = 0; round < ROUNDINGS; round++) {
        for (uint32_t i = strand->open; i < lami_strand_spans(strand); i++) {
            lami_strand_node *node = &strand->nodes[i];
            node->moment = lami_pair_advance(
                lami_pair_between(node->base, strand->nodes[lami_strand_next(strand, i)].base),
                lami_pair_between(node->base, strand->nodes[lami_strand_previous(strand, i)].base),
                1);
        }
        for (uint32_t i = 0; i < strand->count; i++) {
            lami_strand_node *node = &strand->nodes[i];
            node->base = lami_pair_advance(node->base, node->moment, 0.25);
        }
    }
}

/* ---- Bounds ---- */

typedef struct probe {
    const lami_strand_node *node;
    double margin, extra, step, stray;
    double rooms[2]; /* to the right, and to the left */
} probe;

/* Ahead of the node, and outward to one side of it. */
static lami_pair seen_from(const lami_strand_node *node, uint32_t side, lami_pair place) {
    const lami_pair offset = lami_pair_between(node->base, place);
    const double left = lami_pair_dot(offset, node->normal);
    return (lami_pair){lami_pair_cross(offset, node->normal), side ? left : -left};
}

static double usable_width(double margin, const lami_corridor_gate *gate) {
    return gate->width - 2 * lami_lesser(margin, WIDEST_MARGIN * gate->width);
}

static double margin_at(const probe *look, const lami_corridor_gate *gate) {
    const double usable = usable_width(look->margin, gate);
    return (gate->width - usable) / 2 + lami_lesser(look->extra, WIDEST_EXTRA * usable);
}

/* No node strays far beyond its own edge, so one that lies well to the wrong side is another leg's.
 */
static void narrow(probe *look, uint32_t side, double room, double margin) {
    if (room + margin > -look->stray) {
        look->rooms[side] = lami_lesser(look->rooms[side], room);
    }
}

/* An edge limits the node whose normal meets it. Its corner could slip between two nodes, so that
 * limits both, by its distance from the curve. What runs the other way is past a hairpin. */
static void meet_edge(probe *look, uint32_t side, const lami_corridor_gate *gate,
                      const lami_corridor_gate *next) {
    const lami_strand_node *node = look->node;
    const double toward = side ? node->curvature : -node->curvature;
    const double margin = margin_at(look, gate);
    const lami_pair corner = seen_from(node, side, gate->ends[side]);
    if (fabs(corner.x) <= lami_greater(look->step, margin) &&
        lami_pair_cross(gate->forward, node->normal) > 0) {
        const double nearness = lami_greater(1 - toward * corner.y, 1 - DEEPEST);
        const double distance = corner.y - toward * corner.x * corner.x / (2 * nearness);
        narrow(look, side, distance - margin, margin);
    }
    const lami_pair inward = gate->inwards[side];
    const lami_pair from =
        seen_from(node, side, lami_pair_advance(gate->ends[side], inward, margin));
    const lami_pair to =
        seen_from(node, side, lami_pair_advance(next->ends[side], inward, margin_at(look, next)));
    if (from.x <= 0 && to.x > 0) {
        const double bulge = lami_greater(-toward, 0) * look->step * look->step / 8;
        const double room = from.y - from.x * (to.y - from.y) / (to.x - from.x) - bulge;
        narrow(look, side, room, margin);
    }
}

static void meet_edges(const lami_corridor *corridor, uint32_t behind, probe *look) {
    const lami_corridor_gate *gates = corridor->gates;
    const double reach = gates[behind].width + look->step;
    /* On a tiny loop, a wider search would come round to the far side. */
    const uint32_t most = corridor->open ? corridor->count : corridor->count / 4 + 1;
    uint32_t index = behind;
    uint32_t count = 1;
    for (double gone = 0; gone < reach && count <= most && index != gate_before(corridor, index);
         count++) {
        index = gate_before(corridor, index);
        gone += gates[index].gap;
    }
    uint32_t last = behind;
    for (double gone = 0; gone < reach && count <= 2 * most && last != gate_after(corridor, last);
         count++) {
        last = gate_after(corridor, last);
        gone += gates[last].gap;
    }
    for (; count > 0; count--, index = gate_after(corridor, index)) {
        meet_edge(look, 0, &gates[index], &gates[gate_after(corridor, index)]);
        meet_edge(look, 1, &gates[index], &gates[gate_after(corridor, index)]);
    }
}

/* Squared, from the middle of the stretch after a gate. */
static double distance_from(const lami_corridor *corridor, uint32_t index, lami_pair place) {
    const lami_corridor_gate *gate = &corridor->gates[index];
    const lami_pair chord =
        lami_pair_between(gate->middle, corridor->gates[gate_after(corridor, index)].middle);
    const lami_pair offset = lami_pair_between(gate->middle, place);
    const double share = gate->gap > 0 ? lami_pair_dot(offset, chord) / (gate->gap * gate->gap) : 0;
    const lami_pair aside =
        lami_pair_advance(offset, chord, -lami_greater(lami_lesser(share, 1), 0));
    return lami_pair_dot(aside, aside);
}

/* The last gate that a place has passed, going on from one that it has. At a sharp corner a gate
 * may lie almost along the road, so the place must be about as near to the next stretch too. */
static uint32_t pass_gates(const lami_corridor *corridor, uint32_t behind, lami_pair place) {
    for (; behind + 1 < corridor->count; behind++) {
        const lami_corridor_gate *next = &corridor->gates[behind + 1];
        const bool is_beyond =
            lami_pair_dot(lami_pair_between(next->middle, place), next->forward) >= 0;
        const double allowance = is_beyond ? next->width * next->width : 0;
        if (distance_from(corridor, behind + 1, place) >=
            distance_from(corridor, behind, place) + allowance) {
            break;
        }
    }
    return behind;
}

static double sharpest_near(const lami_strand *strand, uint32_t index, double sign) {
    const lami_strand_node *nodes = strand->nodes;
    return lami_greater(sign * nodes[index].curvature,
                        lami_greater(sign * nodes[lami_strand_next(strand, index)].curvature,
                                     sign * nodes[lami_strand_previous(strand, index)].curvature));
}

void lami_corridor_bound(const lami_corridor *corridor, double margin, double extra,
                         lami_strand *strand) {
    uint32_t behind = 0;
    for (uint32_t i = 0; i < strand->count; i++) {
        lami_strand_node *node = &strand->nodes[i];
        behind = pass_gates(corridor, behind, node->base);
        if (strand->open && (i == 0 || i + 1 == strand->count)) {
            /* The ends slide along the start line and the finish line. */
            behind = i == 0 ? 0 : corridor->count - 1;
            node->normal = lami_pair_left(corridor->gates[behind].forward);
        }
        const double width = lami_greater(corridor->gates[behind].width,
                                          corridor->gates[gate_after(corridor, behind)].width);
        probe look = {node, margin, extra, strand->step, strand->step + width / 4, {width, width}};
        meet_edges(corridor, behind, &look);
        const double play = LEAST_PLAY * lami_greater(width, strand->step);
        for (uint32_t side = 0; side < 2; side++) {
            const double sharpest = sharpest_near(strand, i, side ? 1 : -1);
            if (look.rooms[side] * sharpest > DEEPEST) {
                const double needed = lami_lesser(look.rooms[side], play - look.rooms[!side]);
                look.rooms[side] = lami_greater(DEEPEST / sharpest, needed);
            }
        }
        const double lack = lami_greater(play - look.rooms[0] - look.rooms[1], 0);
        node->usable = usable_width(margin, &corridor->gates[behind]);
        node->least = -look.rooms[0] - lack / 2;
        node->most = look.rooms[1] + lack / 2;
    }
}
