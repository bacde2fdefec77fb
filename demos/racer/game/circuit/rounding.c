/* Rounds a track of a few typed points: a closed cubic spline through them, whose curvature is
 * continuous, with the chords' lengths as its parameter. Bends that come out too tight for the
 * road's width are then opened.
 */
#include "site.h"

#define SPARSE_CHORD 20.0f /* surveyed tracks have a point every 5 m or so */
#define SPACING 4.0f
#define INNER_RADIUS 3.0f /* the least, of the inner edge of a bend */

enum {
    SWEEPS = 30,        /* each at least halves the error */
    MAX_EASINGS = 2000, /* each draws a spike back by up to a few metres */
    FEWEST_POINTS = 8,
};

static float chord_after(const lam_racetrack_def *def, uint32_t index) {
    return site_distance(def->points[index].centre,
                         def->points[(index + 1) % def->point_count].centre);
}

/* By count, so that straights of two points between closely drawn bends are left alone. */
bool site_is_sparse(const lam_racetrack_def *def) {
    uint32_t long_chords = 0;
    for (uint32_t index = 0; index < def->point_count; index++) {
        long_chords += chord_after(def, index) > SPARSE_CHORD;
    }
    return 2 * long_chords > def->point_count;
}

/* The spline's second derivative at each point, by Gauss-Seidel. */
static void solve_bends(const lam_racetrack_def *def, lam_vec2 *bends) {
    const uint32_t count = def->point_count;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (uint32_t at = 0; at < count; at++) {
            const uint32_t last = (at + count - 1) % count, next = (at + 1) % count;
            const float before = chord_after(def, last), after = chord_after(def, at);
            const lam_vec2 here = def->points[at].centre;
            const lam_vec2 turn = lam_vec2_subtract(
                lam_vec2_normalize(lam_vec2_subtract(def->points[next].centre, here)),
                lam_vec2_normalize(lam_vec2_subtract(here, def->points[last].centre)));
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
    lam_vec2 centre =
        lam_vec2_advance(from->centre, lam_vec2_subtract(to->centre, from->centre), share);
    centre = lam_vec2_advance(centre, bends[at], (rest * rest * rest - rest) * scale);
    centre = lam_vec2_advance(centre, bends[next], (share * share * share - share) * scale);
    const float eased = share * share * (3 - 2 * share);
    return (lam_racetrack_point){centre, lam_lerp(from->right, to->right, eased),
                                 lam_lerp(from->left, to->left, eased)};
}

/* Moves a point toward the middle of its neighbours if the bend there is too tight. */
static bool ease_point(lam_racetrack_point *point, lam_vec2 before, lam_vec2 after) {
    const float overshoot = 0.9f; /* so that easing comes to an end */
    const lam_vec2 in = lam_vec2_subtract(point->centre, before);
    const lam_vec2 out = lam_vec2_subtract(after, point->centre);
    const lam_vec2 turn = lam_vec2_subtract(lam_vec2_normalize(out), lam_vec2_normalize(in));
    const float inner = lam_vec2_cross(in, out) > 0 ? point->left : point->right;
    const float most = (lam_vec2_length(in) + lam_vec2_length(out)) / 2 / (inner + INNER_RADIUS);
    if (lam_vec2_length(turn) <= most) {
        return false;
    }
    const float share = 1 - overshoot * most / lam_vec2_length(turn);
    point->centre = lam_vec2_advance(point->centre, lam_vec2_subtract(out, in), share / 2);
    return true;
}

/* Returns how many points are left, as those that crowd together are dropped. */
static uint32_t open_bends(lam_draft *shelf, lam_racetrack_point *points, uint32_t count,
                           lam_place place) {
    bool eased = true, warned = false;
    for (int pass = 0; eased && pass < MAX_EASINGS && count > FEWEST_POINTS; pass++) {
        eased = false;
        uint32_t kept = 0;
        for (uint32_t at = 0; at < count; at++) {
            const lam_vec2 before = points[kept ? kept - 1 : count - 1].centre;
            lam_racetrack_point point = points[at];
            if (ease_point(&point, before, points[(at + 1) % count].centre)) {
                if (!warned) {
                    lam_draft_fault_at(shelf, place, LAM_SUSPECT,
                                       "the bend near (%.0f, %.0f) is too tight for the road's "
                                       "width, so it and any like it were opened out",
                                       (double)point.centre.x, (double)point.centre.y);
                }
                eased = warned = true;
            }
            if (kept == 0 || site_distance(before, point.centre) > SPACING / 3) {
                points[kept++] = point;
            }
        }
        count = kept;
    }
    return count;
}

bool site_round(lam_draft *shelf, lam_racetrack_def *def, lam_place place) {
    float length = 0;
    for (uint32_t at = 0; at < def->point_count; at++) {
        length += chord_after(def, at);
    }
    if (!(length <= SITE_MAX_LENGTH)) {
        return site_check_length(shelf, length, place);
    }
    /* Each chord's count is rounded up, and the sum above is not exact. */
    const size_t room = (size_t)(length / SPACING) + 2 * (size_t)def->point_count;
    lam_vec2 *bends = lam_draft_allocate(shelf, def->point_count, sizeof *bends);
    lam_racetrack_point *points = lam_draft_allocate(shelf, room, sizeof *points);
    if (!bends || !points) {
        return false;
    }
    solve_bends(def, bends);
    uint32_t count = 0;
    for (uint32_t at = 0; at < def->point_count; at++) {
        const int pieces = (int)ceilf(chord_after(def, at) / SPACING);
        for (int piece = 0; piece < pieces; piece++) {
            points[count++] = point_after(def, bends, at, (float)piece / (float)pieces);
        }
    }
    def->points = points;
    def->point_count = open_bends(shelf, points, count, place);
    return true;
}
