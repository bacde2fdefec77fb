/* Ribs start square to the track. In a bend that is tighter than the track is wide they would cross
 * on the road, and one place would have several coordinates. There they are fanned out, so that
 * they begin to turn before the bend and finish after it. */
#include "track.h"

/* Fanned ribs are kept apart to this share of the width beyond each edge. */
static const float VERGE = 0.1f;

/* The least that a stretch may be squeezed to there, as a share of its length. */
static const float LEAST_SQUEEZE = 0.05f;

/* Square ribs end just at the edge's corners, so they are left alone until they all but meet there.
 */
static const float LEAST_SQUARE_SQUEEZE = 0.01f;

/* How far two ribs turn toward each other in one step. */
static const float EASING = 0.125f;

/* A slanted rib is lengthened, to this at most, so that `across` still reaches the edge. */
static const float LONGEST_RIB = 4;

/* The cosine of the sharpest corner that an edge may have, 150 degrees. */
static const float SPIKE = -0.866f;

/* A mended edge gives way to a corner of the tangled one by this share of its side at most. */
static const float MOST_GIVEN = 1.0f / 3;

enum {
    STEPS_PER_GATE = 100, /* these bound the work where no fan can help */
    SPARE_STEPS = 3000000,
    CLEARINGS = 8,   /* a slanted rib that is drawn in moves the edge by less */
    MOST_SLANT = 64, /* stretches from its gate at which a rib may meet the edge */
};

/* Whether the stretch keeps more than `least` of its area at every place out to the verge. The area
 * is linear in each coordinate, so the corners decide. */
static bool is_unfolded(const track_gate *gate, float verge, float least) {
    const lam_vec2 turn = lam_vec2_subtract(gate[1].rib, gate[0].rib);
    for (int side = 0; side < TRACK_SIDES; side++) {
        const float reach =
            lam_max(gate[0].widths[side], gate[1].widths[side]) + verge * track_width(gate);
        const lam_vec2 step = lam_vec2_advance(track_step(gate), turn, track_sign(side) * reach);
        if (lam_min(lam_vec2_cross(step, gate[0].rib), lam_vec2_cross(step, gate[1].rib)) <=
            least * gate->length) {
            return false;
        }
    }
    return true;
}

static void aim_rib(track_gate *gate, lam_vec2 direction) {
    const lam_vec2 unit = lam_vec2_normalize(direction);
    const float squareness = lam_vec2_cross(gate->tangent, unit);
    if (squareness * LONGEST_RIB >= 1) {
        gate->rib = lam_vec2_scale(unit, 1 / squareness);
    }
}

static void ease(lam_racetrack *track, uint32_t stretch) {
    track_gate *gate = &track->gates[stretch];
    const lam_vec2 first = lam_vec2_normalize(gate[0].rib);
    const lam_vec2 second = lam_vec2_normalize(gate[1].rib);
    aim_rib(&gate[0], track_mix(first, second, EASING));
    aim_rib(&gate[1], track_mix(second, first, EASING));
    if (!track->def.open && stretch == 0) {
        track->gates[track->stretch_count].rib = gate[0].rib;
    } else if (!track->def.open && stretch + 1 == track->stretch_count) {
        track->gates[0].rib = gate[1].rib;
    }
}

/* A place in the ring of stretches to look at, and whether the stretch of this index is in it. */
typedef struct waiting {
    uint32_t stretch;
    bool is_queued;
} waiting;

static bool fan_out(lam_racetrack *track) {
    const uint32_t count = track->stretch_count;
    waiting *ring = lam_allocate(&track->def.allocator, count, sizeof *ring);
    if (!ring) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        ring[i] = (waiting){i, true};
    }
    const uint32_t most_steps = STEPS_PER_GATE * count + SPARE_STEPS;
    for (uint32_t head = 0, tail = count; head < tail && head < most_steps; head++) {
        const uint32_t stretch = ring[head % count].stretch;
        ring[stretch].is_queued = false;
        const track_gate *gate = &track->gates[stretch];
        if (track_is_slanted(&gate[0]) || track_is_slanted(&gate[1])
                ? is_unfolded(gate, VERGE, LEAST_SQUEEZE)
                : is_unfolded(gate, 0, LEAST_SQUARE_SQUEEZE)) {
            continue;
        }
        ease(track, stretch);
        const uint32_t touched[] = {track_previous(track, stretch), track_next(track, stretch),
                                    stretch};
        for (size_t i = 0; i < LAM_COUNT(touched); i++) {
            if (!ring[touched[i]].is_queued) {
                ring[touched[i]].is_queued = true;
                ring[tail++ % count].stretch = touched[i];
            }
        }
    }
    lam_release(&track->def.allocator, ring, count, sizeof *ring);
    return true;
}

static void place_corner(lam_racetrack *track, uint32_t index, int side) {
    const track_gate *gate = &track->gates[index];
    lam_racetrack_edge *edge = &track->edges[index];
    edge->along = gate->along;
    *(side == TRACK_LEFT ? &edge->left : &edge->right) =
        lam_vec2_advance(gate->center, gate->rib, track_sign(side) * gate->reaches[side]);
}

/* How far along a gate's rib it leaves the road through one stretch's edge; negative if it does
 * not.
 */
static float reach_through(const lam_racetrack *track, const track_gate *gate, uint32_t stretch,
                           int side) {
    const float slack = 1e-3f;
    const lam_vec2 corner = track_corner(track, stretch, side);
    const lam_vec2 step = lam_vec2_subtract(track_corner(track, stretch + 1, side), corner);
    const lam_vec2 offset = lam_vec2_subtract(corner, gate->center);
    const float area = lam_vec2_cross(step, gate->rib);
    const float share = area > 0 ? lam_vec2_cross(gate->rib, offset) / area : -1;
    return share >= -slack && share <= 1 + slack
               ? track_sign(side) * lam_vec2_cross(step, offset) / area
               : -1;
}

static float reach_of(const lam_racetrack *track, uint32_t index, int side) {
    const track_gate *gate = &track->gates[index];
    uint32_t ahead = index < track->stretch_count ? index : track_next(track, index - 1);
    uint32_t behind = track_previous(track, index);
    for (int i = 0; i < MOST_SLANT && track_is_slanted(gate); i++) {
        const float reach = lam_max(reach_through(track, gate, ahead, side),
                                    reach_through(track, gate, behind, side));
        if (reach >= 0) {
            return lam_min(reach, gate->widths[side] + VERGE / 2 * track_width(gate));
        }
        ahead = track_next(track, ahead);
        behind = track_previous(track, behind);
    }
    return gate->widths[side];
}

/* Whether an edge stands still, runs backward or ends in a spike. */
static bool is_tangled(const lam_racetrack *track, uint32_t stretch, int side) {
    const track_gate *gate = &track->gates[stretch];
    const lam_vec2 step = track_edge_step(track, stretch, side);
    const lam_vec2 next = track_edge_step(track, track_next(track, stretch), side);
    return lam_vec2_dot(step, track_step(gate)) <=
               LEAST_SQUARE_SQUEEZE * gate->length * gate->length ||
           lam_vec2_dot(lam_vec2_normalize(step), lam_vec2_normalize(next)) < SPIKE;
}

/* A tangled edge has no clear inside. Throughout that fan, it follows the ribs instead. */
static void mend_edge(lam_racetrack *track, int side) {
    track_gate *gates = track->gates;
    for (uint32_t i = 0; i < track->stretch_count; i++) {
        if (gates[i].is_mended[side] || !is_tangled(track, i, side)) {
            continue;
        }
        gates[i].is_mended[side] = true;
        for (uint32_t at = i, next = track_next(track, i);
             track_is_slanted(&gates[at + 1]) && !gates[next].is_mended[side];
             at = next, next = track_next(track, at)) {
            gates[next].is_mended[side] = true;
        }
        for (uint32_t at = i, next = track_previous(track, i);
             track_is_slanted(&gates[at]) && !gates[next].is_mended[side];
             at = next, next = track_previous(track, at)) {
            gates[next].is_mended[side] = true;
        }
    }
    for (uint32_t i = 0; i < track->stretch_count; i++) {
        if (gates[i].is_mended[side]) {
            place_corner(track, i, side);
            place_corner(track, i + 1, side);
        }
    }
}

static void pull_in(lam_racetrack *track, uint32_t index, int side, float distance) {
    const uint32_t count = track->stretch_count;
    const bool is_seam = !track->def.open && index % count == 0;
    track_gate *gate = &track->gates[index];
    gate->reaches[side] = lam_max(gate->reaches[side] - distance, gate->widths[side] / 2);
    place_corner(track, index, side);
    if (is_seam) {
        track->gates[count - index].reaches[side] = gate->reaches[side];
        place_corner(track, count - index, side);
    }
}

/* A small tangle is most likely a kerb that was surveyed coarsely, so the road stays clear of it.
 */
static void clear_corners(lam_racetrack *track, int side) {
    for (uint32_t i = 0; i < track->stretch_count; i++) {
        const track_gate *gate = &track->gates[i];
        if (!gate->is_mended[side]) {
            continue;
        }
        const lam_vec2 corner =
            lam_vec2_advance(gate->center, lam_vec2_perpendicular(gate->tangent),
                             track_sign(side) * gate->widths[side]);
        const uint32_t stretch = lami_racetrack_walk(track, corner, gate->along);
        const lam_racetrack_spot spot = lami_racetrack_spot_in(track, stretch, corner);
        const lam_racetrack_section section = lam_racetrack_section_at(track, spot.along);
        const float depth =
            side == TRACK_LEFT ? section.left - spot.across : section.right + spot.across;
        if (track->gates[stretch].is_mended[side] && depth > 0 &&
            depth <= MOST_GIVEN * gate->widths[side]) {
            pull_in(track, stretch, side, depth);
            pull_in(track, stretch + 1, side, depth);
        }
    }
}

bool lami_racetrack_fit_ribs(lam_racetrack *track) {
    for (uint32_t i = 0; i <= track->stretch_count; i++) {
        track->gates[i].rib = lam_vec2_perpendicular(track->gates[i].tangent);
        for (int side = 0; side < TRACK_SIDES; side++) {
            track->gates[i].reaches[side] = track->gates[i].widths[side];
            place_corner(track, i, side);
        }
    }
    if (!fan_out(track)) {
        return false;
    }
    mend_edge(track, TRACK_RIGHT);
    mend_edge(track, TRACK_LEFT);
    for (uint32_t i = 0; i <= track->stretch_count; i++) {
        track->gates[i].reaches[TRACK_RIGHT] = reach_of(track, i, TRACK_RIGHT);
        track->gates[i].reaches[TRACK_LEFT] = reach_of(track, i, TRACK_LEFT);
    }
    for (int round = 0; round < CLEARINGS; round++) {
        clear_corners(track, TRACK_RIGHT);
        clear_corners(track, TRACK_LEFT);
    }
    track->folded_point = TRACK_NO_POINT;
    for (uint32_t i = track->stretch_count; i-- > 0;) {
        if (!is_unfolded(&track->gates[i], 0, 0)) {
            track->folded_point = track->gates[i].point;
        }
    }
    return true;
}
