/* The points that a position query chooses among, and the choice. */
#include "bookings.h"

typedef struct walk {
    const lam_points *points;
    void (*visit)(void *user, lam_vec2 point);
    void *user;
    uint32_t count;
} walk;

static bool is_length(float value) {
    return value >= 0 && value <= LAM_MAX_LENGTH;
}

static bool is_place(lam_vec2 point) {
    return is_length(fabsf(point.x)) && is_length(fabsf(point.y));
}

static bool is_in_range(const lam_points *points, lam_vec2 point) {
    const float rounding = 1.001f; /* a ring's own points must pass */
    const float distance = lam_plane_distance(&points->plane, points->center, point);
    const bool is_unlimited = points->range == 0 && points->pattern >= LAM_POINTS_PATH;
    if (points->pattern == LAM_POINTS_RING) {
        return distance <= points->range * rounding &&
               distance * rounding >= lam_max(points->inner, points->range - points->spacing);
    }
    return distance >= points->inner && (is_unlimited || distance <= points->range);
}

static void offer(walk *through, lam_vec2 point) {
    const lam_points *points = through->points;
    if (is_place(point) && (points->pattern == LAM_POINTS_RING || is_in_range(points, point))) {
        through->count++;
        through->visit(through->user, lam_plane_wrap(&points->plane, point));
    }
}

static void walk_grid(walk *through, float spacing) {
    const lam_points *points = through->points;
    const float most_each_way =
        31; /* a disc of that radius has fewer than LAM_MAX_POSITION_POINTS */
    spacing = lam_max(spacing, points->range / most_each_way);
    const int32_t reach = (int32_t)(points->range / spacing) + 1;
    const lam_vec2 home = {floorf(points->center.x / spacing), floorf(points->center.y / spacing)};
    for (int32_t y = -reach; y <= reach; y++) {
        for (int32_t x = -reach; x <= reach; x++) {
            const lam_vec2 point = {(home.x + (float)x) * spacing, (home.y + (float)y) * spacing};
            /* Not by way of a seam, or a wide grid would give a place twice. */
            if (lam_vec2_length(lam_vec2_subtract(point, points->center)) <= points->range) {
                offer(through, point);
            }
        }
    }
}

static uint32_t steps_in(float length, float spacing) {
    return (uint32_t)lam_clamp(ceilf(length / spacing), 1, LAM_MAX_POSITION_POINTS - 1);
}

static void walk_ring(walk *through, float spacing) {
    const lam_points *points = through->points;
    const uint32_t count = steps_in(LAM_TAU * points->range, spacing);
    for (uint32_t i = 0; points->range >= points->inner && i < count; i++) {
        const lam_vec2 way = lam_vec2_from_angle(LAM_TAU * (float)i / (float)count);
        offer(through, lam_vec2_advance(points->center, way, points->range));
    }
}

static void walk_path(walk *through) {
    const lam_points *points = through->points;
    const lam_vec2 *list = points->list;
    const uint32_t default_steps = 16;
    float length = 0;
    for (uint32_t i = 1; i < points->count; i++) {
        length += lam_plane_distance(&points->plane, list[i - 1], list[i]);
    }
    if (!isfinite(length)) {
        return;
    }
    const uint32_t steps = points->spacing > 0 ? steps_in(length, points->spacing) : default_steps;
    uint32_t step = 0;
    float behind = 0;
    for (uint32_t i = 1; i < points->count; i++) {
        const lam_vec2 leg = lam_plane_offset(&points->plane, list[i - 1], list[i]);
        const float end = behind + lam_vec2_length(leg);
        for (; step < steps && length * (float)step / (float)steps < end; step++) {
            const float along = length * (float)step / (float)steps - behind;
            offer(through, lam_vec2_advance(list[i - 1], lam_vec2_normalize(leg), along));
        }
        behind = end;
    }
    offer(through, list[points->count - 1]);
}

static void walk_list(walk *through) {
    const lam_points *points = through->points;
    for (uint32_t i = 0; i < points->count; i++) {
        lam_vec2 point = points->list ? points->list[i] : lam_vec2_make(0, 0);
        if (points->source ? points->source(points->user, i, &point) : points->list != NULL) {
            offer(through, point);
        }
    }
}

uint32_t lam_points_visit(const lam_points *points, void (*visit)(void *user, lam_vec2 point),
                          void *user) {
    if (!is_place(points->center) || !is_length(points->range) || !is_length(points->inner) ||
        !is_length(points->spacing)) {
        return 0;
    }
    walk through = {points, visit, user};
    const float spacing = lam_or_default(points->spacing, points->range / 4);
    if (points->pattern == LAM_POINTS_GRID && spacing > 0) {
        walk_grid(&through, spacing);
    } else if (points->pattern == LAM_POINTS_RING && spacing > 0) {
        walk_ring(&through, spacing);
    } else if (points->pattern == LAM_POINTS_PATH && points->list && points->count > 0) {
        walk_path(&through);
    } else if (points->pattern == LAM_POINTS_LIST) {
        walk_list(&through);
    }
    return through.count;
}

typedef struct contest {
    const lam_position_query *query;
    lam_position_result best;
    float distance;
    bool lists_last;
} contest;

static float score_of(const lam_position_query *query, lam_vec2 point) {
    return query->score ? query->score(query->user, point) : 0;
}

static bool is_allowed(const lam_position_query *query, lam_vec2 point) {
    return (!query->accept || query->accept(query->user, point)) &&
           (!query->bookings ||
            lami_bookings_allow(query->bookings, &query->points.plane, &query->booking, point));
}

static void consider(void *user, lam_vec2 point) {
    contest *so_far = user;
    const lam_position_query *query = so_far->query;
    const float score = score_of(query, point);
    so_far->lists_last |= query->last && query->last->x == point.x && query->last->y == point.y;
    if (!(score > -INFINITY) || (so_far->best.found && score < so_far->best.score)) {
        return;
    }
    const float distance = lam_plane_distance(&query->points.plane, query->points.center, point);
    if ((!so_far->best.found || score > so_far->best.score || distance < so_far->distance) &&
        is_allowed(query, point)) {
        so_far->best = (lam_position_result){true, point, score};
        so_far->distance = distance;
    }
}

lam_position_result lam_position_best(const lam_position_query *query) {
    contest so_far = {query};
    lam_points_visit(&query->points, consider, &so_far);
    lam_points near = query->points;
    near.spacing = lam_or_default(near.spacing, near.range / 4);
    if (query->last &&
        (near.pattern == LAM_POINTS_LIST ? so_far.lists_last : is_in_range(&near, *query->last))) {
        const float score = score_of(query, *query->last);
        const bool is_beaten = so_far.best.found && so_far.best.score > score + query->loyalty;
        if (score > -INFINITY && !is_beaten && is_allowed(query, *query->last)) {
            return (lam_position_result){true, *query->last, score};
        }
    }
    return so_far.best;
}

lam_position_result lam_position_book(const lam_position_query *query, lam_error *error) {
    const lam_position_result best = lam_position_best(query);
    lam_booking booking = query->booking;
    booking.position = best.position;
    booking.score = best.score;
    if (query->bookings && !best.found) {
        lam_bookings_cancel(query->bookings, booking.who, booking.what);
    } else if (query->bookings && lam_bookings_put(query->bookings, &booking, error) != LAM_OK) {
        return (lam_position_result){0};
    }
    return best;
}
