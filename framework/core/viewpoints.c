/* The world's viewpoints, and how far a body is from what they see. */
#include "detail.h"
#include "snapshot.h"

/* About as long as a crowd takes to part a knot of walkers. */
static const float default_lead = 1.5f;

static const lam_field viewpoint_fields[] = {
    LAM_FIELD(lam_viewpoint, position, LAM_VEC2), LAM_FIELD(lam_viewpoint, heading, LAM_FLOAT),
    LAM_FIELD(lam_viewpoint, size, LAM_VEC2),     LAM_FIELD(lam_viewpoint, range, LAM_FLOAT),
    LAM_FIELD(lam_viewpoint, angle, LAM_FLOAT),   LAM_FIELD(lam_viewpoint, velocity, LAM_VEC2),
    LAM_FIELD(lam_viewpoint, spin, LAM_FLOAT),    LAM_FIELD(lam_viewpoint, lead, LAM_FLOAT),
};
static const lam_table viewpoint_table = LAM_TABLE(lam_viewpoint, viewpoint_fields);

static bool is_size(float value) {
    return value >= 0 && lami_is_length(value);
}

/* NULL if it has none. */
static const char *fault_of(const lam_viewpoint *viewpoint) {
    if (!lami_is_point(viewpoint->position) || !lami_is_length(viewpoint->heading)) {
        return "its position or heading is out of range or NaN";
    }
    if (!is_size(viewpoint->size.x) || !is_size(viewpoint->size.y) || !is_size(viewpoint->range) ||
        !is_size(viewpoint->angle) || !is_size(viewpoint->lead)) {
        return "its size, range, angle or lead is negative, out of range or NaN";
    }
    const float lead = lam_or_default(viewpoint->lead, default_lead);
    if (!lami_is_point(lam_vec2_scale(viewpoint->velocity, lead)) ||
        !lami_is_length(viewpoint->spin)) {
        return "its velocity or spin is out of range or NaN";
    }
    if (viewpoint->range > 0 && (viewpoint->size.x > 0 || viewpoint->size.y > 0)) {
        return "it has both a rectangle's size and a cone's range";
    }
    return viewpoint->angle > 0 && viewpoint->range == 0 ? "it has a cone's angle, but no range"
                                                         : NULL;
}

/* In the sight's own frame. */
static lam_vec2 seen_from(const lami_sight *sight, lam_vec2 offset) {
    return lam_vec2_make(lam_vec2_dot(sight->ahead, offset), lam_vec2_cross(sight->ahead, offset));
}

/* It stands halfway along the lead, and is widened to cover both ends. */
static lami_sight sight_of(const lam_viewpoint *viewpoint) {
    const float half_lead = lam_or_default(viewpoint->lead, default_lead) / 2;
    const lam_vec2 way = lam_vec2_scale(viewpoint->velocity, half_lead);
    const float turn = lam_clamp(viewpoint->spin * half_lead, -LAM_PI, LAM_PI);
    lami_sight sight = {
        .position = lam_vec2_add(viewpoint->position, way),
        .ahead = lam_vec2_from_angle(viewpoint->heading + turn),
        .sweep = lam_vec2_length(way),
        .range = viewpoint->range,
    };
    if (viewpoint->range > 0) {
        const float half_angle = lam_or_default(viewpoint->angle, LAM_TAU) / 2 + fabsf(turn);
        sight.edge = half_angle < LAM_PI ? lam_vec2_from_angle(half_angle) : lam_vec2_make(-1, 0);
        sight.extent = viewpoint->range + sight.sweep;
        return sight;
    }
    const lam_vec2 along = seen_from(&sight, way);
    const float swing = lam_vec2_length(viewpoint->size) / 2 * lam_min(fabsf(turn), 1);
    sight.corner = lam_vec2_make(viewpoint->size.x / 2 + fabsf(along.x) + swing,
                                 viewpoint->size.y / 2 + fabsf(along.y) + swing);
    sight.extent = lam_vec2_length(sight.corner);
    return sight;
}

static float distance_from_view(const lami_sight *sight, lam_vec2 offset) {
    lam_vec2 point = seen_from(sight, offset);
    point.y = fabsf(point.y);
    if (sight->range == 0) {
        return lam_vec2_length(lam_vec2_make(lam_max(fabsf(point.x) - sight->corner.x, 0),
                                             lam_max(point.y - sight->corner.y, 0)));
    }
    if (lam_vec2_cross(sight->edge, point) <= 0) {
        return lam_vec2_length(point) - sight->range - sight->sweep;
    }
    const float along = lam_clamp(lam_vec2_dot(sight->edge, point), 0, sight->range);
    return lam_vec2_length(lam_vec2_advance(point, sight->edge, -along)) - sight->sweep;
}

/* A view that is wide for its plane may show a body by the long way round. */
static bool is_near_view(const lami_sight *sight, lam_vec2 wrap, lam_vec2 offset, float reach) {
    const lam_vec2 around = {offset.x - copysignf(wrap.x, offset.x),
                             offset.y - copysignf(wrap.y, offset.y)};
    return distance_from_view(sight, offset) <= reach ||
           (wrap.x > 0 && distance_from_view(sight, lam_vec2_make(around.x, offset.y)) <= reach) ||
           (wrap.y > 0 && distance_from_view(sight, lam_vec2_make(offset.x, around.y)) <= reach) ||
           (wrap.x > 0 && wrap.y > 0 && distance_from_view(sight, around) <= reach);
}

static bool is_near_position(const lami_sight *sight, lam_vec2 offset, float reach) {
    return lam_vec2_length_squared(offset) <= (reach + sight->sweep) * (reach + sight->sweep);
}

bool lami_sight_reaches(const lami_sight *sight, lam_vec2 wrap, lam_vec2 offset, float radius,
                        lami_reach reach) {
    return (reach.within >= 0 && is_near_position(sight, offset, reach.within + radius)) ||
           (reach.margin >= 0 && is_near_view(sight, wrap, offset, reach.margin + radius));
}

bool lami_viewpoints_reach(const lam_world *world, const lam_body *body, lami_reach limits) {
    const lami_detail *detail = world->detail;
    for (uint32_t i = 0; i < detail->viewpoint_count; i++) {
        const lami_sight *sight = &detail->sights[i];
        const lam_vec2 offset =
            lam_plane_offset(&world->def.plane, sight->position, body->position);
        if ((limits.within == 0 || is_near_position(sight, offset, limits.within + body->radius)) &&
            (limits.margin == 0 ||
             is_near_view(sight, world->def.plane.wrap, offset, limits.margin + body->radius))) {
            return true;
        }
    }
    return !detail->has_viewpoints;
}

lam_status lam_world_set_viewpoints(lam_world *world, const lam_viewpoint *viewpoints,
                                    uint32_t count) {
    lam_status status = lami_guard(world, __func__);
    if (status != LAM_OK) {
        return status;
    }
    if (count > LAM_MAX_VIEWPOINTS) {
        return lam_world_report(world, LAM_LIMIT, "%s: %u viewpoints were given; the most is %d",
                                __func__, count, LAM_MAX_VIEWPOINTS);
    }
    for (uint32_t i = 0; i < count; i++) {
        const char *fault = viewpoints ? fault_of(&viewpoints[i]) : "the list is NULL";
        if (fault) {
            return lam_world_report(world, LAM_INVALID, "%s: viewpoint %u: %s", __func__, i, fault);
        }
    }
    status = lami_detail_open(world);
    if (status != LAM_OK) {
        return status;
    }
    lami_detail *detail = world->detail;
    detail->has_viewpoints = true;
    detail->viewpoint_count = count;
    for (uint32_t i = 0; i < count; i++) {
        detail->viewpoints[i] = viewpoints[i];
        detail->sights[i] = sight_of(&viewpoints[i]);
    }
    return LAM_OK;
}

void lami_viewpoints_unset(lam_world *world) {
    if (world->detail) {
        world->detail->has_viewpoints = false;
        world->detail->viewpoint_count = 0;
    }
}

void lami_viewpoints_transfer(void *data, lam_archive *archive) {
    lami_detail *detail = data;
    detail->has_viewpoints = lam_archive_number(archive, detail->has_viewpoints) != 0;
    detail->viewpoint_count =
        lam_archive_count(archive, detail->viewpoint_count, LAM_MAX_VIEWPOINTS);
    if (detail->viewpoint_count > 0) {
        lam_archive_values(archive, &viewpoint_table, detail->viewpoints, detail->viewpoint_count);
    }
    for (uint32_t i = 0; lam_archive_is_loading(archive) && i < detail->viewpoint_count; i++) {
        if (fault_of(&detail->viewpoints[i])) {
            lami_archive_damaged(archive, "a viewpoint is out of range");
        } else {
            detail->sights[i] = sight_of(&detail->viewpoints[i]);
        }
    }
}
