#include "strand.h"

enum {
    SWEEPS = 16,     /* each cuts a spline's error to under a half, and mostly to a quarter */
    START_STEPS = 4, /* of Newton's method */
};

/* Keeps nodes that coincide from dividing by zero. */
static const double SHORTEST = 1e-20;

static lami_pair chord_after(const lami_strand *strand, uint32_t index) {
    return lami_pair_between(lami_strand_place(&strand->nodes[index]),
                             lami_strand_place(&strand->nodes[lami_strand_next(strand, index)]));
}

static void relax_moment(lami_strand *strand, uint32_t index) {
    const uint32_t previous = lami_strand_previous(strand, index);
    const lami_strand_node *before = &strand->nodes[previous];
    const lami_strand_node *after = &strand->nodes[lami_strand_next(strand, index)];
    lami_strand_node *node = &strand->nodes[index];
    lami_pair sum = lami_pair_advance((lami_pair){0}, chord_after(strand, index), 6 / node->arc);
    sum = lami_pair_advance(sum, chord_after(strand, previous), -6 / before->arc);
    sum = lami_pair_advance(sum, after->moment, -node->arc);
    sum = lami_pair_advance(sum, before->moment, -before->arc);
    node->moment = lami_pair_advance((lami_pair){0}, sum, 0.5 / (before->arc + node->arc));
}

double lami_strand_fit(lami_strand *strand) {
    const uint32_t spans = lami_strand_spans(strand);
    for (uint32_t i = 0; i < strand->count; i++) {
        strand->nodes[i].arc = lami_pair_length(chord_after(strand, i)) + SHORTEST;
        strand->nodes[i].moment = (lami_pair){0};
    }
    double length = 0;
    for (uint32_t sweep = 0; sweep < SWEEPS; sweep++) {
        for (uint32_t i = strand->open; i < spans; i++) {
            relax_moment(strand, i);
        }
        /* Once the curvature is roughly known, chords become arcs. */
        for (uint32_t i = 0; sweep == SWEEPS / 4 && i < spans; i++) {
            lami_strand_node *node = &strand->nodes[i];
            const lami_pair twice = lami_pair_advance(
                node->moment, strand->nodes[lami_strand_next(strand, i)].moment, 1);
            const double angle_squared = lami_pair_dot(twice, twice) * node->arc * node->arc / 4;
            node->arc *= 1 + lami_lesser(angle_squared, 1) / 24;
            length += node->arc;
        }
    }
    return length;
}

typedef struct cursor {
    uint32_t span;
    double past; /* the span's start */
} cursor;

static void slide(const lami_strand *strand, cursor *at, double distance) {
    at->past += distance;
    while (at->past < 0 && !strand->open) {
        at->span = lami_strand_previous(strand, at->span);
        at->past += strand->nodes[at->span].arc;
    }
    while (at->past > strand->nodes[at->span].arc &&
           !(strand->open && at->span + 2 == strand->count)) {
        at->past -= strand->nodes[at->span].arc;
        at->span = lami_strand_next(strand, at->span);
    }
}

static lami_strand_node node_at(const lami_strand *strand, cursor at) {
    const lami_strand_node *from = &strand->nodes[at.span];
    const lami_strand_node *to = &strand->nodes[lami_strand_next(strand, at.span)];
    const lami_pair chord = chord_after(strand, at.span);
    const double arc = from->arc;
    const double gone = at.past / arc;
    const double left = 1 - gone;

    lami_pair place = lami_pair_advance(lami_strand_place(from), chord, gone);
    place = lami_pair_advance(place, from->moment, (left * left - 1) * left * arc * arc / 6);
    place = lami_pair_advance(place, to->moment, (gone * gone - 1) * gone * arc * arc / 6);
    lami_pair tangent = lami_pair_advance((lami_pair){0}, chord, 1 / arc);
    tangent = lami_pair_advance(tangent, from->moment, (1 - 3 * left * left) * arc / 6);
    tangent = lami_pair_advance(tangent, to->moment, (3 * gone * gone - 1) * arc / 6);
    const lami_pair moment =
        lami_pair_advance(from->moment, lami_pair_between(from->moment, to->moment), gone);
    const lami_pair normal = lami_pair_left(tangent);
    return (lami_strand_node){place, normal,
                              .curvature = lami_pair_dot(normal, moment) /
                                           (lami_pair_dot(tangent, tangent) + SHORTEST),
                              .grip = 1};
}

void lami_strand_spread(const lami_strand *from, lami_pair start, lami_pair forward,
                        lami_strand *to) {
    double length = 0;
    for (uint32_t i = 0; i < lami_strand_spans(from); i++) {
        length += from->nodes[i].arc;
    }
    to->open = from->open;
    to->step = length / lami_strand_spans(to);
    cursor at = {0};
    for (uint32_t step = 0; step < START_STEPS && !from->open; step++) {
        const lami_strand_node node = node_at(from, at);
        const double behind = lami_pair_dot(lami_pair_between(node.base, start), forward);
        const double rate = lami_greater(lami_pair_cross(forward, node.normal), 0.5);
        slide(from, &at, lami_greater(lami_lesser(behind / rate, length / 8), -length / 8));
    }
    for (uint32_t i = 0; i < to->count; i++) {
        to->nodes[i] = node_at(from, at);
        slide(from, &at, to->step);
    }
}

/* The curvature is 2 tan(turn / 2) over the mean chord, which grows however sharp the turn. */
static void measure_turn(const lami_pair normals[3], lami_pair in, lami_pair out,
                         const lami_strand_bend *before, lami_strand_bend *bend) {
    const double product = before->chord * bend->chord;
    const double turn = 2 * lami_pair_cross(in, out) /
                        lami_greater(product + lami_pair_dot(in, out), product / 100);
    const double per_length = 2 / (before->chord + bend->chord);
    const double per_angle = (1 + turn * turn / 4) * per_length;
    const double per_in = per_angle / (before->chord * before->chord);
    const double per_out = per_angle / (bend->chord * bend->chord);
    bend->curvature = turn * per_length;
    const double per_chord = bend->curvature * per_length / 2;
    bend->curvature_slopes[0] =
        lami_pair_cross(in, normals[0]) * per_in - before->chord_slopes[0] * per_chord;
    bend->curvature_slopes[1] = -lami_pair_cross(in, normals[1]) * per_in -
                                lami_pair_cross(out, normals[1]) * per_out -
                                (before->chord_slopes[1] + bend->chord_slopes[0]) * per_chord;
    bend->curvature_slopes[2] =
        lami_pair_cross(out, normals[2]) * per_out - bend->chord_slopes[1] * per_chord;
}

void lami_strand_measure(const lami_strand *strand, lami_strand_bend *bends) {
    const lami_strand_node *nodes = strand->nodes;
    for (uint32_t i = 0; i < strand->count; i++) {
        const lami_pair chord = chord_after(strand, i);
        const double length = lami_pair_length(chord) + SHORTEST;
        bends[i] = (lami_strand_bend){
            .chord = length,
            .chord_slopes = {-lami_pair_dot(chord, nodes[i].normal) / length,
                             lami_pair_dot(chord, nodes[lami_strand_next(strand, i)].normal) /
                                 length}};
    }
    for (uint32_t i = strand->open; i < lami_strand_spans(strand); i++) {
        const uint32_t previous = lami_strand_previous(strand, i);
        const lami_pair normals[] = {nodes[previous].normal, nodes[i].normal,
                                     nodes[lami_strand_next(strand, i)].normal};
        measure_turn(normals, chord_after(strand, previous), chord_after(strand, i),
                     &bends[previous], &bends[i]);
    }
}
