/* Rounds a track of a few typed points: a cubic spline through them, whose curvature is continuous,
 * with the chords' lengths as its parameter. Bends that come out too tight for the road's width are
 * then opened.
 */
#include "track.h"

#include <float.h>

static const float SPACING = 4;

/* In spacings. Surveyed tracks have a point every 5 m or so. */
static const float SPARSE_CHORD = 5;
static const float INNER_RADIUS = 0.75f; /* the least, of the inner edge of a bend */

enum {
    SWEEPS = 30,        /* each at least halves the error */
    MAX_EASINGS = 2000, /* each draws a spike back by up to a spacing or so */
    FEWEST_POINTS = 8,
};

static float distance_between(lam_vec2 from, lam_vec2 to) {
    return lam_vec2_length(lam_vec2_subtract(to, from));
}

static uint32_t chord_count(const lam_racetrack_def *def) {
    return def->point_count > 0 ? def->point_count - def->open : 0;
}

static float chord_after(const lam_racetrack_def *def, uint32_t index) {
    return distance_between(def->points[index].center,
                            def->points[(index + 1) % def->point_count].center);
}

/* By count, so that straights of two points between closely drawn bends are left alone. */
static bool is_sparse(const lam_racetrack_def *def, float spacing) {
    uint32_t long_chords = 0;
    for (uint32_t at = 0; at < chord_count(def); at++) {
        const float width = def->points[at].left + def->points[at].right;
        long_chords += chord_after(def, at) > lam_max(SPARSE_CHORD * spacing, width);
    }
    return 2 * long_chords > chord_count(def);
}

/* The spline's second derivative at each point, by Gauss-Seidel. It is 0 at an open end. */
static void solve_bends(const lam_racetrack_def *def, lam_vec2 *bends) {
    const uint32_t count = def->point_count;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (uint32_t at = def->open; at < chord_count(def); at++) {
            const uint32_t last = (at + count - 1) % count, next = (at + 1) % count;
            const float before = chord_after(def, last), after = chord_after(def, at);
            const lam_vec2 here = def->points[at].center;
            const lam_vec2 turn = lam_vec2_subtract(
                lam_vec2_normalize(lam_vec2_subtract(def->points[next].center, here)),
                lam_vec2_normalize(lam_vec2_subtract(here, def->points[last].center)));
            lam_vec2 sum = lam_vec2_advance(lam_vec2_scale(turn, 6), bends[last], -before);
            sum = lam_vec2_advance(sum, bends[next], -after);
            bends[at] = lam_vec2_scale(sum, 0.5f / lam_max(before + after, FLT_EPSILON));
        }
    }
}

static lam_racetrack_point point_after(const lam_racetrack_def *def, const lam_vec2 *bends,
                                       uint32_t at, float share) {
    const uint32_t next = (at + 1) % def->point_count;
    const lam_racetrack_point *from = &def->points[at], *to = &def->points[next];
    const float chord = chord_after(def, at), rest = 1 - share;
    const float scale = chord * chord / 6;
    lam_vec2 center = track_mix(from->center, to->center, share);
    center = lam_vec2_advance(center, bends[at], (rest * rest * rest - rest) * scale);
    center = lam_vec2_advance(center, bends[next], (share * share * share - share) * scale);
    const float eased = share * share * (3 - 2 * share);
    return (lam_racetrack_point){center, lam_lerp(from->right, to->right, eased),
                                 lam_lerp(from->left, to->left, eased)};
}

/* Moves a point toward the middle of its neighbours if the bend there is too tight. */
static bool ease_point(lam_racetrack_point *point, lam_vec2 before, lam_vec2 after, float spacing) {
    const float overshoot = 0.9f; /* so that easing comes to an end */
    const lam_vec2 in = lam_vec2_subtract(point->center, before);
    const lam_vec2 out = lam_vec2_subtract(after, point->center);
    const lam_vec2 turn = lam_vec2_subtract(lam_vec2_normalize(out), lam_vec2_normalize(in));
    const float inner = lam_vec2_cross(in, out) > 0 ? point->left : point->right;
    const float most =
        (lam_vec2_length(in) + lam_vec2_length(out)) / 2 / (inner + INNER_RADIUS * spacing);
    if (lam_vec2_length(turn) <= most) {
        return false;
    }
    const float share = 1 - overshoot * most / lam_vec2_length(turn);
    point->center = lam_vec2_advance(point->center, lam_vec2_subtract(out, in), share / 2);
    return true;
}

typedef struct rounder {
    lam_draft *draft;
    const lam_racetrack_def *typed;
    const lam_racetrack_rounding *how;
    float spacing;
    lam_racetrack_point *points;
    uint32_t count;
} rounder;

/* A point that came from a file has its line. */
static lam_place place_of(const rounder *work, uint32_t typed) {
    const lam_place row = lam_draft_place(work->draft, &work->typed->points[typed]);
    return row.file ? row : work->how->place;
}

static void warn_of_bend(const rounder *work, lam_vec2 position) {
    const lam_racetrack_point *typed = work->typed->points;
    uint32_t nearest = 0;
    for (uint32_t at = 1; at < work->typed->point_count; at++) {
        if (distance_between(typed[at].center, position) <
            distance_between(typed[nearest].center, position)) {
            nearest = at;
        }
    }
    lam_draft_fault_at(work->draft, place_of(work, nearest), LAM_SUSPECT,
                       "the bend near (%.0f, %.0f) is too tight for the road's width, so it and "
                       "any like it were opened out",
                       (double)position.x, (double)position.y);
}

/* Points that crowd together are dropped. An open track's ends stay where they are. */
static void open_bends(rounder *work) {
    lam_racetrack_point *points = work->points;
    bool eased = true, warned = false;
    for (int pass = 0; eased && pass < MAX_EASINGS && work->count > FEWEST_POINTS; pass++) {
        const uint32_t count = work->count;
        eased = false;
        uint32_t kept = 0;
        for (uint32_t at = 0; at < count; at++) {
            const lam_vec2 before = points[kept ? kept - 1 : count - 1].center;
            const bool is_end = work->typed->open && (at == 0 || at + 1 == count);
            lam_racetrack_point point = points[at];
            if (!is_end &&
                ease_point(&point, before, points[(at + 1) % count].center, work->spacing)) {
                if (!warned) {
                    warn_of_bend(work, point.center);
                }
                eased = warned = true;
            }
            if (kept == 0 || is_end || distance_between(before, point.center) > work->spacing / 3) {
                points[kept++] = point;
            }
        }
        work->count = kept;
    }
}

static float pieces_after(const rounder *work, uint32_t at) {
    return ceilf(chord_after(work->typed, at) / work->spacing);
}

static bool trace_spline(rounder *work) {
    const lam_racetrack_def *typed = work->typed;
    double room = typed->open;
    for (uint32_t at = 0; at < chord_count(typed); at++) {
        room += (double)pieces_after(work, at);
    }
    if (room > LAM_RACETRACK_MAX_POINTS) {
        lam_draft_fault_at(work->draft, work->how->place, LAM_LIMIT,
                           "a spacing of %g would round the track to more than %d points",
                           (double)work->spacing, LAM_RACETRACK_MAX_POINTS);
        return false;
    }
    lam_vec2 *bends = lam_draft_allocate(work->draft, typed->point_count, sizeof *bends);
    work->points = lam_draft_allocate(work->draft, (size_t)room, sizeof *work->points);
    if (!bends || !work->points) {
        return false;
    }
    solve_bends(typed, bends);
    for (uint32_t at = 0; at < chord_count(typed); at++) {
        const int pieces = (int)pieces_after(work, at);
        for (int piece = 0; piece < pieces; piece++) {
            work->points[work->count++] =
                point_after(typed, bends, at, (float)piece / (float)pieces);
        }
    }
    if (typed->open) {
        work->points[work->count++] = typed->points[typed->point_count - 1];
    }
    return true;
}

bool lam_racetrack_round(lam_draft *draft, const lam_racetrack_rounding *how,
                         lam_racetrack_def *def) {
    static const lam_racetrack_rounding usual = {0};
    how = how ? how : &usual;
    if (!(how->spacing >= 0 && how->spacing <= FLT_MAX) ||
        (unsigned)how->shape > LAM_RACETRACK_EXACT) {
        lam_draft_fault_at(draft, how->place, LAM_INVALID,
                           "a rounding needs a known shape, and a spacing of 0 or more");
        return false;
    }
    rounder work = {draft, def, how, lam_or_default(how->spacing, SPACING)};
    uint32_t point = TRACK_NO_POINT;
    lam_error error;
    if (lami_racetrack_check_def(def, &point, &error) != LAM_OK) {
        lam_draft_fault_at(draft, point == TRACK_NO_POINT ? how->place : place_of(&work, point),
                           error.status, "%s", error.message);
        return false;
    }
    if (how->shape == LAM_RACETRACK_EXACT ||
        (how->shape == LAM_RACETRACK_AUTO && !is_sparse(def, work.spacing))) {
        return true;
    }
    if (!trace_spline(&work)) {
        return false;
    }
    open_bends(&work);
    def->points = work.points;
    def->point_count = work.count;
    return true;
}
