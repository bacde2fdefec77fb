/* From points to gates. */
#include "track.h"

#include <string.h>

/* Points nearer together than this share of the width say more about their rounding than about the
 * road's direction. */
static const float LEAST_STEP = 1.0f / 16;

/* The cosine of the sharpest turn at one point, 160 degrees. */
static const float SHARPEST_TURN = -0.94f;

/* The cosine of 15 degrees. */
static const float MOST_LEAN = 0.966f;

/* So that products of four lengths are far inside a double, and of two inside a float. */
static const float MOST_COORDINATE = 1e9f;
static const float LEAST_WIDTH = 1e-9f;

static uint32_t fewest_points(const lam_racetrack_def *def) {
    return def->open ? 2 : 3;
}

static lam_status check_point(const lam_racetrack_point *point, lam_error *error) {
    if (!(fabsf(point->center.x) <= MOST_COORDINATE && fabsf(point->center.y) <= MOST_COORDINATE)) {
        return lam_error_set(
            error, LAM_INVALID, "the centre is (%g, %g), but each must be a number within %g of 0",
            (double)point->center.x, (double)point->center.y, (double)MOST_COORDINATE);
    }
    if (!(point->right >= 0 && point->left >= 0 && point->right + point->left <= MOST_COORDINATE)) {
        return lam_error_set(error, LAM_INVALID,
                             "the widths are %g and %g, but each must be a number from 0 to %g",
                             (double)point->right, (double)point->left, (double)MOST_COORDINATE);
    }
    if (point->right + point->left < LEAST_WIDTH) {
        return lam_error_set(error, LAM_INVALID, "the track has no width here");
    }
    return LAM_OK;
}

lam_status lami_racetrack_check_def(const lam_racetrack_def *def, uint32_t *point,
                                    lam_error *error) {
    if (!def) {
        return lam_error_set(error, LAM_INVALID, "a track needs a definition");
    }
    lam_status status = lam_list_check("point_count", def->points, def->point_count,
                                       LAM_RACETRACK_MAX_POINTS, error);
    if (status == LAM_OK && def->point_count < fewest_points(def)) {
        return lam_error_set(error, LAM_INVALID,
                             "too few points: %s track needs at least %u, but this has %u",
                             def->open ? "an open" : "a closed", (unsigned)fewest_points(def),
                             (unsigned)def->point_count);
    }
    for (uint32_t i = 0; status == LAM_OK && i < def->point_count; i++) {
        status = check_point(&def->points[i], error);
        *point = status == LAM_OK ? TRACK_NO_POINT : i;
    }
    return status;
}

/* A gate that stands for two points is as narrow as either. */
static bool absorb(track_gate *kept, const track_gate *other) {
    const float apart = lam_vec2_length(lam_vec2_subtract(other->center, kept->center));
    if (apart >= LEAST_STEP * lam_min(track_width(kept), track_width(other))) {
        return false;
    }
    for (int side = 0; side < TRACK_SIDES; side++) {
        kept->widths[side] = lam_min(kept->widths[side], other->widths[side]);
    }
    return true;
}

static track_gate gate_at(const lam_racetrack_def *def, uint32_t index) {
    const lam_racetrack_point *point = &def->points[index];
    return (track_gate){point->center, .widths = {point->right, point->left}, .point = index};
}

/* The last gate is an open track's last point, or a closed one's first. */
static void place_gates(lam_racetrack *track) {
    const lam_racetrack_def *def = &track->def;
    track_gate *gates = track->gates;
    uint32_t count = 0;
    for (uint32_t i = 0; i < def->point_count - def->open; i++) {
        gates[count] = gate_at(def, i);
        count += count == 0 || !absorb(&gates[count - 1], &gates[count]);
    }
    track_gate last = def->open ? gate_at(def, def->point_count - 1) : gates[0];
    while (count > 0 && absorb(&last, &gates[count - 1])) {
        count--;
    }
    gates[count] = last;
    gates[0] = def->open ? gates[0] : last;
    track->stretch_count = count;
}

static void measure(lam_racetrack *track) {
    const uint32_t count = track->stretch_count;
    track_gate *gates = track->gates;
    double along = 0;
    for (uint32_t i = 0; i < count; i++) {
        gates[i].length = lam_vec2_length(track_step(&gates[i]));
        along += (double)gates[i].length;
        gates[i + 1].along = (float)along;
    }
    track->length = (float)along;
    track->index_scale = (float)count / track->length;
    for (uint32_t i = 0, stretch = 0; i < count; i++) {
        while (stretch + 1 < count && gates[stretch + 1].along * track->index_scale <= (float)i) {
            stretch++;
        }
        track->index[i] = stretch;
    }
}

/* The chord between a gate's neighbours. Where a long step meets a short one at a sharp angle, that
 * would leave the short one no width, so the angle is halved instead. */
static lam_vec2 tangent_between(lam_vec2 in, lam_vec2 out) {
    const lam_vec2 chord = lam_vec2_normalize(lam_vec2_add(in, out));
    const lam_vec2 halfway =
        lam_vec2_normalize(lam_vec2_add(lam_vec2_normalize(in), lam_vec2_normalize(out)));
    return lam_vec2_dot(chord, halfway) >= MOST_LEAN ? chord : halfway;
}

static lam_status orient(lam_racetrack *track, uint32_t *point, lam_error *error) {
    const uint32_t count = track->stretch_count;
    for (uint32_t i = 0; i <= count; i++) {
        track_gate *gate = &track->gates[i];
        const track_gate *before = &track->gates[track_previous(track, i)];
        const track_gate *after = i < count ? gate : &track->gates[track_next(track, count - 1)];
        const lam_vec2 in = track_step(before);
        const lam_vec2 out = track_step(after);
        if (lam_vec2_dot(in, out) < SHARPEST_TURN * before->length * after->length) {
            *point = gate->point;
            return lam_error_set(error, LAM_INVALID,
                                 "the track doubles back here; are its points out of order?");
        }
        if (i < count && !(gate[1].along > gate->along)) {
            *point = gate->point;
            return lam_error_set(error, LAM_LIMIT,
                                 "the track is too long for a float to measure so short a step");
        }
        const float turn = lam_atan2(lam_vec2_cross(in, out), lam_vec2_dot(in, out));
        gate->tangent = tangent_between(in, out);
        gate->curvature = 2 * turn / (track_blend(before) + track_blend(after));
    }
    return LAM_OK;
}

static lam_status out_of_memory(lam_error *error) {
    return lam_error_set(error, LAM_NO_MEMORY, "out of memory while making a track");
}

static lam_status fill(lam_racetrack *track, const lam_racetrack_def *def, uint32_t *point,
                       lam_error *error) {
    const size_t room = (size_t)def->point_count + 1;
    lam_racetrack_point *points = lam_allocate(&def->allocator, room, sizeof *points);
    track->def = *def;
    track->def.points = track->points = points;
    track->gates = lam_allocate(&def->allocator, room, sizeof *track->gates);
    track->edges = lam_allocate(&def->allocator, room, sizeof *track->edges);
    track->index = lam_allocate(&def->allocator, room, sizeof *track->index);
    if (!points || !track->gates || !track->edges || !track->index) {
        return out_of_memory(error);
    }
    memcpy(points, def->points, def->point_count * sizeof *points);
    place_gates(track);
    if (track->stretch_count + def->open < fewest_points(def)) {
        return lam_error_set(error, LAM_INVALID,
                             "too few points lie apart: the track is tiny beside its width; are "
                             "its places and widths in the same unit?");
    }
    measure(track);
    const lam_status status = orient(track, point, error);
    if (status != LAM_OK) {
        return status;
    }
    return lami_racetrack_fit_ribs(track) ? lami_racetrack_find_crossings(track, point, error)
                                          : out_of_memory(error);
}

lam_racetrack *lami_racetrack_build(const lam_racetrack_def *def, uint32_t *point,
                                    lam_error *error) {
    *point = TRACK_NO_POINT;
    if (lami_racetrack_check_def(def, point, error) != LAM_OK) {
        return NULL;
    }
    lam_racetrack *track = lam_allocate(&def->allocator, 1, sizeof *track);
    if ((track ? fill(track, def, point, error) : out_of_memory(error)) != LAM_OK) {
        lam_racetrack_destroy(track);
        return NULL;
    }
    return track;
}

lam_racetrack *lam_racetrack_create(const lam_racetrack_def *def, lam_error *error) {
    uint32_t point = 0;
    lam_error why = {0};
    lam_racetrack *track = lami_racetrack_build(def, &point, &why);
    if (!track && point != TRACK_NO_POINT) {
        lam_error_set(error, why.status, "points[%u]: %s", (unsigned)point, why.message);
    } else if (!track) {
        lam_error_set(error, why.status, "%s", why.message);
    }
    return track;
}

void lam_racetrack_destroy(lam_racetrack *track) {
    if (!track) {
        return;
    }
    const lam_allocator allocator = track->def.allocator;
    const size_t room = (size_t)track->def.point_count + 1;
    lam_release(&allocator, track->points, room, sizeof *track->points);
    lam_release(&allocator, track->gates, room, sizeof *track->gates);
    lam_release(&allocator, track->edges, room, sizeof *track->edges);
    lam_release(&allocator, track->index, room, sizeof *track->index);
    lam_release(&allocator, track->crossings, track->crossing_capacity, sizeof *track->crossings);
    lam_release(&allocator, track, 1, sizeof *track);
}

lam_racetrack_def lam_racetrack_definition(const lam_racetrack *track) {
    return track->def;
}

float lam_racetrack_length(const lam_racetrack *track) {
    return track->length;
}

const lam_racetrack_edge *lam_racetrack_edges(const lam_racetrack *track, uint32_t *count) {
    *count = track->stretch_count + track->def.open;
    return track->edges;
}
