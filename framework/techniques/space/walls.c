#include <lamina/techniques/space/walls.h>

#include "seams.h"

static float place_on(const seam_axis *axis, double share) {
    const float place = (float)seam_place(axis, share);
    return axis->wrap > 0 ? lam_clamp(place, (float)axis->least, (float)(axis->least + axis->wrap))
                          : place;
}

/* A wall that begins at a seam is met at the start of a piece, where the callback can only say
 * "inside". The face that the ray struck is the seam's. */
static lam_vec2 seam_normal(const seam_axis *x, const seam_axis *y) {
    if (seam_time(x) <= seam_time(y)) {
        return lam_vec2_make(x->rate > 0 ? -1.0f : 1.0f, 0);
    }
    return lam_vec2_make(0, y->rate > 0 ? -1.0f : 1.0f);
}

bool lam_walls_cast(const lam_walls *walls, const lam_plane *plane, lam_vec2 from, lam_vec2 offset,
                    lam_hit *hit) {
    if (!walls || !walls->cast || !lam_vec2_is_finite(lam_vec2_add(from, offset))) {
        return false;
    }
    lam_hit unwanted;
    hit = hit ? hit : &unwanted;
    if (!plane || !(plane->wrap.x > 0 || plane->wrap.y > 0)) {
        return walls->cast(walls->user, from, lam_vec2_add(from, offset), hit);
    }
    from = lam_plane_wrap(plane, from);
    seam_axis x = {(double)from.x, (double)offset.x, (double)plane->origin.x,
                   (double)plane->wrap.x};
    seam_axis y = {(double)from.y, (double)offset.y, (double)plane->origin.y,
                   (double)plane->wrap.y};
    lam_vec2 entered = {0, 0};
    double begin = 0;
    for (int i = 0; i <= LAM_PLANE_MAX_SEAMS; i++) {
        const double end = seam_piece_end(&x, &y, 1);
        lam_hit found = {0};
        if (walls->cast(walls->user, lam_vec2_make(place_on(&x, begin), place_on(&y, begin)),
                        lam_vec2_make(place_on(&x, end), place_on(&y, end)), &found)) {
            hit->share = (float)(begin + (end - begin) * (double)found.share);
            hit->normal = found.normal.x == 0 && found.normal.y == 0 ? entered : found.normal;
            return true;
        }
        if (end >= 1) {
            break;
        }
        entered = seam_normal(&x, &y);
        seam_cross(&x, end);
        seam_cross(&y, end);
        begin = end;
    }
    return false;
}

/* Looking back from open ground meets a face, but from within a wall it meets none. */
bool lam_walls_screen(const lam_walls *walls, const lam_plane *plane, lam_vec2 from,
                      lam_vec2 offset, float gap) {
    const float most_looks = 64; /* so that its cost is bounded however small the gap */
    lam_hit first;
    if (!lam_walls_cast(walls, plane, from, offset, &first)) {
        return false;
    }
    const float beyond = 1 - first.share;
    const float needed = gap > 0 ? ceilf(beyond * lam_vec2_length(offset) / gap) : most_looks;
    const uint32_t looks = (uint32_t)(needed < most_looks ? needed : most_looks);
    for (uint32_t i = 0; i < looks; i++) {
        const float share = 1 - beyond * (float)i / (float)looks;
        lam_hit hit;
        if (lam_walls_cast(walls, plane, lam_vec2_advance(from, offset, share),
                           lam_vec2_scale(offset, -share), &hit) &&
            lam_vec2_dot(hit.normal, offset) > 0) {
            return true;
        }
    }
    return false;
}
