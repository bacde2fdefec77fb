/* A track is a chain of gates. Between two gates lies a stretch, a quadrilateral in which both the
 * centre and the rib, which is one unit of `across`, are interpolated linearly. */
#ifndef LAMINA_NAVIGATE_TRACK_H
#define LAMINA_NAVIGATE_TRACK_H

#include <lamina/techniques/navigate/racetrack.h>

enum {
    TRACK_RIGHT,
    TRACK_LEFT,
    TRACK_SIDES
};

#define TRACK_NO_POINT UINT32_MAX

typedef struct track_gate {
    lam_vec2 center;
    lam_vec2 rib;
    lam_vec2 tangent; /* of length 1, from the gate before to the gate after */
    float along;
    float widths[TRACK_SIDES];
    float reaches[TRACK_SIDES]; /* along the rib to each edge: the widths, unless it is slanted */
    float curvature;
    uint32_t point; /* its index in the definition */

    /* Of the stretch that begins here. */
    float length;
    bool is_mended[TRACK_SIDES]; /* that edge follows the ribs, because it was tangled */
} track_gate;

struct lam_racetrack {
    lam_racetrack_def def;
    lam_racetrack_point *points; /* the definition's */
    /* One more than there are stretches: a closed track's last repeats its first. Each array has
     * room for one more than the definition's points. */
    track_gate *gates;
    lam_racetrack_edge *edges;
    uint32_t *index; /* the stretch at each of `stretch_count` even steps along */
    uint32_t stretch_count;
    float length;
    float index_scale;
    uint32_t folded_point; /* the first at which ribs still cross on the road */

    lam_racetrack_crossing *crossings;
    uint32_t crossing_count, crossing_capacity;
};

/* As lam_racetrack_create(), but the point at fault goes to `point` rather than into the message.
 */
lam_racetrack *lami_racetrack_build(const lam_racetrack_def *def, uint32_t *point,
                                    lam_error *error);

/* The count, and each point alone. It sets `point` only once the count has passed. */
lam_status lami_racetrack_check_def(const lam_racetrack_def *def, uint32_t *point,
                                    lam_error *error);

/* Sets the ribs and the edges. False if memory ran out. */
bool lami_racetrack_fit_ribs(lam_racetrack *track);

lam_status lami_racetrack_find_crossings(lam_racetrack *track, uint32_t *point, lam_error *error);

/* The stretch between whose gates a position lies, walking from the one at `along`. */
uint32_t lami_racetrack_walk(const lam_racetrack *track, lam_vec2 position, float along);

lam_racetrack_spot lami_racetrack_spot_in(const lam_racetrack *track, uint32_t stretch,
                                          lam_vec2 position);

/* The stretches to either side. At an open end, each gives the same stretch. */
static inline uint32_t track_next(const lam_racetrack *track, uint32_t stretch) {
    if (stretch + 1 < track->stretch_count) {
        return stretch + 1;
    }
    return track->def.open ? stretch : 0;
}

static inline uint32_t track_previous(const lam_racetrack *track, uint32_t stretch) {
    if (stretch > 0) {
        return stretch - 1;
    }
    return track->def.open ? 0 : track->stretch_count - 1;
}

/* From the stretch's first gate to its second. */
static inline lam_vec2 track_step(const track_gate *gate) {
    return lam_vec2_subtract(gate[1].center, gate[0].center);
}

static inline float track_width(const track_gate *gate) {
    return gate->widths[TRACK_RIGHT] + gate->widths[TRACK_LEFT];
}

/* How much of a stretch shares in the turn at a gate: all of it, unless it is a long straight. */
static inline float track_blend(const track_gate *gate) {
    return lam_min(gate->length, track_width(gate) + track_width(gate + 1));
}

static inline bool track_is_slanted(const track_gate *gate) {
    return gate->rib.x != -gate->tangent.y || gate->rib.y != gate->tangent.x;
}

/* The sign of `across` on a side. */
static inline float track_sign(int side) {
    return side == TRACK_LEFT ? 1.0f : -1.0f;
}

static inline lam_vec2 track_corner(const lam_racetrack *track, uint32_t gate, int side) {
    return side == TRACK_LEFT ? track->edges[gate].left : track->edges[gate].right;
}

static inline lam_vec2 track_edge_step(const lam_racetrack *track, uint32_t stretch, int side) {
    return lam_vec2_subtract(track_corner(track, stretch + 1, side),
                             track_corner(track, stretch, side));
}

static inline lam_vec2 track_mix(lam_vec2 from, lam_vec2 to, float share) {
    return lam_vec2_advance(from, lam_vec2_subtract(to, from), share);
}

#endif
