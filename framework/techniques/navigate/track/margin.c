/* The distance to the edges. */
#include "track.h"

enum {
    LEAST_NEIGHBOURS = 3, /* stretches that are searched to each side, however long they are */
};

typedef struct window {
    uint32_t first, count;
} window;

/* Far enough each way to hold any edge that is nearer than those abreast. */
static window window_about(const lam_racetrack *track, uint32_t stretch) {
    const track_gate *gates = track->gates;
    const track_gate *own = &gates[stretch];
    const float slant =
        lam_max(lam_vec2_length_squared(own[0].rib), lam_vec2_length_squared(own[1].rib));
    const float reach = lam_max(own->widths[TRACK_LEFT], own->widths[TRACK_RIGHT]) * sqrtf(slant);
    const uint32_t most = track->stretch_count;
    window made = {stretch, 1};
    float behind = 0;
    for (uint32_t i = 0; i < most && (i < LEAST_NEIGHBOURS || behind < reach); i++) {
        const uint32_t previous = track_previous(track, made.first);
        made.count += previous != made.first;
        made.first = previous;
        behind += gates[previous].length;
    }
    float ahead = 0;
    for (uint32_t i = 0, last = stretch; i < most && (i < LEAST_NEIGHBOURS || ahead < reach); i++) {
        const uint32_t next = track_next(track, last);
        made.count += next != last;
        last = next;
        ahead += gates[next].length;
    }
    return made;
}

typedef struct approach {
    uint32_t stretch;
    float share;
    lam_vec2 offset; /* from the nearest place on that stretch's edge */
    float squared;
} approach;

static inline approach approach_to(const lam_racetrack *track, uint32_t stretch, int side,
                                   lam_vec2 position) {
    const lam_vec2 step = track_edge_step(track, stretch, side);
    const lam_vec2 from = lam_vec2_subtract(position, track_corner(track, stretch, side));
    const float ahead = lam_vec2_dot(from, step);
    const float whole = lam_vec2_length_squared(step);
    const float share = ahead <= 0 ? 0 : ahead >= whole ? 1 : ahead / whole;
    const lam_vec2 offset = lam_vec2_advance(from, step, -share);
    return (approach){stretch, share, offset, lam_vec2_length_squared(offset)};
}

/* Past a sharp corner one segment alone would give the wrong side, so both that meet there count.
 */
static bool is_inside(const lam_racetrack *track, const approach *near, int side) {
    lam_vec2 direction = track_edge_step(track, near->stretch, side);
    if (near->share == 0 || near->share == 1) {
        const uint32_t other = near->share == 0 ? track_previous(track, near->stretch)
                                                : track_next(track, near->stretch);
        direction = lam_vec2_add(lam_vec2_normalize(direction),
                                 lam_vec2_normalize(track_edge_step(track, other, side)));
    }
    return track_sign(side) * lam_vec2_cross(direction, near->offset) <= 0;
}

/* Where a road overlaps itself, each leg's edge lies on the other leg. The position's own stretch
 * then says which side it is on, and parts of the edge that disagree, or run the other way, are
 * passed over. */
static float mended_margin(const lam_racetrack *track, uint32_t own, window range, int side,
                           lam_vec2 position) {
    const lam_racetrack_spot spot = lami_racetrack_spot_in(track, own, position);
    const lam_racetrack_section section = lam_racetrack_section_at(track, spot.along);
    const bool inside =
        side == TRACK_LEFT ? spot.across <= section.left : -spot.across <= section.right;
    float least = approach_to(track, own, side, position).squared;
    for (uint32_t i = 0, at = range.first; i < range.count; i++, at = track_next(track, at)) {
        const approach near = approach_to(track, at, side, position);
        if (near.squared < least && is_inside(track, &near, side) == inside &&
            lam_vec2_dot(track_edge_step(track, at, side), section.direction) > 0) {
            least = near.squared;
        }
    }
    return inside ? sqrtf(least) : -sqrtf(least);
}

static float side_margin(const lam_racetrack *track, uint32_t own, window range, int side,
                         lam_vec2 position) {
    approach best = {own, .squared = INFINITY};
    bool is_mended = false;
    for (uint32_t i = 0, at = range.first; i < range.count; i++, at = track_next(track, at)) {
        const approach near = approach_to(track, at, side, position);
        if (near.squared < best.squared) {
            best = near;
        }
        is_mended |= track->gates[at].is_mended[side];
    }
    if (is_mended) {
        return mended_margin(track, own, range, side, position);
    }
    return is_inside(track, &best, side) ? sqrtf(best.squared) : -sqrtf(best.squared);
}

/* Past an open end the edges run straight on, so it is as far from them as it would be there. */
static lam_vec2 within_ends(const lam_racetrack *track, uint32_t stretch, lam_vec2 position) {
    const track_gate *first = track->gates;
    const track_gate *last = &track->gates[track->stretch_count];
    const float before = lam_vec2_dot(lam_vec2_subtract(first->center, position), first->tangent);
    const float after = lam_vec2_dot(lam_vec2_subtract(position, last->center), last->tangent);
    if (stretch == 0 && before > 0) {
        return lam_vec2_advance(position, first->tangent, before);
    }
    if (stretch + 1 == track->stretch_count && after > 0) {
        return lam_vec2_advance(position, last->tangent, -after);
    }
    return position;
}

float lam_racetrack_margin(const lam_racetrack *track, lam_vec2 position, float along) {
    if (!(fabsf(position.x) < LAM_MAX_LENGTH && fabsf(position.y) < LAM_MAX_LENGTH)) {
        return -LAM_MAX_LENGTH;
    }
    const uint32_t stretch = lami_racetrack_walk(track, position, along);
    const window range = window_about(track, stretch);
    const lam_vec2 place = track->def.open ? within_ends(track, stretch, position) : position;
    return lam_min(side_margin(track, stretch, range, TRACK_RIGHT, place),
                   side_margin(track, stretch, range, TRACK_LEFT, place));
}
