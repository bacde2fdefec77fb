/* Finds an agent's neighbours, and the swerve that would clear those that it is about to meet. */
#include "crowd.h"

#include <float.h>

enum {
    BATCH = 64,
    /* In a heap of bodies these are enough to find a way out, and the rest would take n * n. */
    MOST_OVERLAPS = 32,
};

/* The cells of one tier that a square touches. */
typedef struct window {
    uint32_t row, rows;
    uint32_t column, end_column;
    uint32_t wrapped; /* columns from the start of the row */
} window;

static inline window window_on(const crowd_tier *tier, lam_vec2 center, float distance) {
    const float half = distance + tier->radius;
    const uint32_t width = tier->across.count;
    const uint32_t left = crowd_cell_at(&tier->across, center.x - half);
    const uint32_t columns = crowd_cell_at(&tier->across, center.x + half) - left + 1;
    const uint32_t top = crowd_cell_at(&tier->down, center.y - half);
    const uint32_t rows = crowd_cell_at(&tier->down, center.y + half) - top + 1;
    const uint32_t column = left & (width - 1);
    const uint32_t end = column + (columns < width ? columns : width);
    return (window){top, rows < tier->down.count ? rows : tier->down.count, column,
                    end < width ? end : width, end < width ? 0 : end - width};
}

static inline const uint32_t *row_starts(const lam_crowd *crowd, const crowd_tier *tier, uint32_t row) {
    return crowd->starts + tier->first_cell + (size_t)(row & (tier->down.count - 1)) * tier->across.count;
}

bool lami_crowd_is_stirred(const lam_crowd *crowd, lam_vec2 position, float distance) {
    const uint32_t *before = crowd->stirring_before;
    uint32_t stirring = 0;
    for (uint32_t i = 0; i < crowd->tier_count; i++) {
        const window cells = window_on(&crowd->tiers[i], position, distance);
        for (uint32_t row = 0; row < cells.rows; row++) {
            const uint32_t *starts = row_starts(crowd, &crowd->tiers[i], cells.row + row);
            stirring += before[starts[cells.end_column]] - before[starts[cells.column]] +
                        before[starts[cells.wrapped]] - before[starts[0]];
        }
    }
    return stirring > 0;
}

/* The circle that an agent looks in, and the members that it has found there. */
typedef struct search {
    lam_vec2 center;
    float radius;
    uint32_t count;
    uint32_t found[BATCH];
} search;

static lam_vec2 anticipate(const crowd_look *look, const search *circle, const crowd_member *other, lam_vec2 offset) {
    const lam_crowd_agent *agent = look->agent;
    const bool moving = look->base_rank > agent->priority;
    const lam_vec2 mine = lam_vec2_add(look->wanted, look->state->swerve);
    const float precedence = crowd_share(0.5f + (other->rank - look->rank) * T(0, 1.f));
    const float share = other->role == LAM_CROWD_PASSIVE ? 1.f : precedence * other->body.radius * 2 / (other->body.radius + agent->body.radius);
    const lam_vec2 closing = lam_vec2_subtract(mine, moving ? other->body.velocity : other->wish);
    const float speed = lam_vec2_length(closing);
    const float per_speed = 1 / (speed + agent->speed * 1e-3f);
    const lam_vec2 along = lam_vec2_scale(closing, per_speed);
    const float ahead = lam_vec2_dot(along, offset);
    const float aside = lam_vec2_cross(along, offset);
    const float reach = agent->body.radius + other->body.radius + look->space;
    const float need = lam_max(reach - fabsf(aside), 0);
    const float soon = crowd_share(2 - 2 * (ahead - reach) * per_speed / look->horizon);
    const float edge = circle->radius + other->body.radius;
    const lam_vec2 from_center = lam_vec2_advance(offset, look->ahead, -look->state->sight);
    const float fade = crowd_share(3 - 3 * lam_vec2_length_squared(from_center) / (edge * edge));
    const float front = crowd_share(2 * ahead / reach);
    const float amount = share * need * soon * fade * front * speed / lam_max(ahead, reach);
    const float oncoming = lam_vec2_dot(look->ahead, other->wish) < 0 ? T(1, 0.2f) : 0.02f;
    return lam_vec2_scale(lam_vec2_perpendicular(along), aside + oncoming * reach > 0 ? -amount : amount);
}

static void weigh_found(crowd_look *look, search *circle) {
    const lam_crowd_agent *agent = look->agent;
    for (uint32_t i = 0; i < circle->count; i++) {
        const crowd_member *other = &look->crowd->members[circle->found[i]];
        const uint64_t tags = other->body.tags;
        if (other->body.id == agent->body.id || (tags & agent->ignored) != 0 || (agent->tags != 0 && (tags & agent->tags) == 0)) {
            continue;
        }
        look->seen++;
        const lam_vec2 offset = lam_plane_offset(&look->crowd->plane, look->position, other->body.position);
        const float distance = lam_vec2_length(offset);
        const float gap = distance - agent->body.radius - other->body.radius;
        if (other->body.id != agent->target && other->target != agent->body.id) {
            look->swerve = lam_vec2_add(look->swerve, anticipate(look, circle, other, offset));
        }
        if (gap < look->near) {
            lami_crowd_meet(look, other, lam_vec2_scale(offset, 1 / (distance + FLT_MIN)), gap);
        }
    }
    circle->count = 0;
}

static inline void search_span(crowd_look *look, search *circle, uint32_t first, uint32_t end) {
    const lam_crowd *crowd = look->crowd;
    for (uint32_t i = first; i < end; i++) {
        const lam_vec2 offset = lam_plane_offset(&crowd->plane, circle->center, lam_vec2_make(crowd->x[i], crowd->y[i]));
        const float edge = circle->radius + crowd->radius[i];
        circle->found[circle->count] = i;
        circle->count += lam_vec2_length_squared(offset) < edge * edge;
        if (circle->count == BATCH) {
            weigh_found(look, circle);
            if (look->overlaps >= MOST_OVERLAPS) {
                return;
            }
        }
    }
}

void lami_crowd_look_round(crowd_look *look) {
    const lam_crowd *crowd = look->crowd;
    search circle;
    circle.center = lam_vec2_advance(look->position, look->ahead, look->state->sight);
    circle.radius = look->agent->body.radius + look->near + look->state->sight;
    circle.count = 0;
    for (uint32_t i = 0; i < crowd->tier_count; i++) {
        const window cells = window_on(&crowd->tiers[i], circle.center, circle.radius);
        for (uint32_t row = 0; row < cells.rows; row++) {
            const uint32_t *starts = row_starts(crowd, &crowd->tiers[i], cells.row + row);
            search_span(look, &circle, starts[cells.column], starts[cells.end_column]);
            if (cells.wrapped > 0) {
                search_span(look, &circle, starts[0], starts[cells.wrapped]);
            }
        }
    }
    weigh_found(look, &circle);
}
