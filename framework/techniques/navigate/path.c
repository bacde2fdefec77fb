/* Queries and paths as plain values. */
#include <lamina/techniques/navigate/path.h>

static const float TURN_MARK_SHARE = 0.004f; /* of the path's length */

const char *lam_path_status_text(lam_path_status status) {
    static const char *const texts[] = {
        [LAM_PATH_NONE] = "none",
        [LAM_PATH_PENDING] = "pending",
        [LAM_PATH_FOUND] = "found",
        [LAM_PATH_PARTIAL] = "partial",
        [LAM_PATH_UNREACHABLE] = "unreachable",
        [LAM_PATH_FAILED] = "failed",
    };
    return (uint32_t)status < LAM_COUNT(texts) ? texts[status] : "unknown";
}

static const lam_field traveller_fields[] = {
    LAM_FIELD(lam_traveller, radius, LAM_FLOAT),
    LAM_FIELD(lam_traveller, caution, LAM_FLOAT),
    LAM_FIELD(lam_traveller, abilities, LAM_NAME),
};
static const lam_table traveller_table = LAM_TABLE(lam_traveller, traveller_fields);

const lam_table *lam_path_query_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_path_query, from, LAM_VEC2),
        LAM_FIELD(lam_path_query, to, LAM_VEC2),
        LAM_FIELD_STRUCT(lam_path_query, who, &traveller_table),
        LAM_FIELD(lam_path_query, snap, LAM_FLOAT),
        LAM_FIELD(lam_path_query, step_limit, LAM_UINT32),
        LAM_FIELD(lam_path_query, partial, LAM_BOOL),
        LAM_FIELD(lam_path_query, smooth, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(lam_path_query, fields);
    return &table;
}

const lam_table *lam_waypoint_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_waypoint, position, LAM_VEC2),
        LAM_FIELD(lam_waypoint, link, LAM_NAME),
    };
    static const lam_table table = LAM_TABLE(lam_waypoint, fields);
    return &table;
}

static bool is_point(lam_vec2 point) {
    return fabsf(point.x) <= LAM_MAX_LENGTH && fabsf(point.y) <= LAM_MAX_LENGTH;
}

lam_status lam_path_query_check(const lam_path_query *query, lam_error *error) {
    if (!query) {
        return lam_error_set(error, LAM_INVALID, "path: the query is NULL");
    }
    if (!is_point(query->from) || !is_point(query->to)) {
        const bool start = !is_point(query->from);
        const lam_vec2 point = start ? query->from : query->to;
        return lam_error_set(error, LAM_INVALID,
                             "path: `%s` is (%g, %g); each must be a number from -%g to %g",
                             start ? "from" : "to", (double)point.x, (double)point.y,
                             (double)LAM_MAX_LENGTH, (double)LAM_MAX_LENGTH);
    }
    const struct {
        const char *name;
        float value;
    } sizes[] = {
        {"radius", query->who.radius}, {"caution", query->who.caution}, {"snap", query->snap}};
    for (uint32_t i = 0; i < LAM_COUNT(sizes); i++) {
        if (!(sizes[i].value >= 0 && sizes[i].value <= LAM_MAX_LENGTH)) {
            return lam_error_set(error, LAM_INVALID, "path: `%s` is %g; it must be from 0 to %g",
                                 sizes[i].name, (double)sizes[i].value, (double)LAM_MAX_LENGTH);
        }
    }
    return LAM_OK;
}

void lam_path_draw(const lam_path *path, const lam_plane *plane, const lam_draw *draw,
                   lam_color color) {
    const lam_plane endless = {0};
    for (uint32_t i = 1; i < path->count; i++) {
        const lam_vec2 from = path->points[i - 1].position;
        const lam_vec2 to = lam_vec2_add(
            from, lam_plane_offset(plane ? plane : &endless, from, path->points[i].position));
        if (path->points[i].link.id != 0) {
            lam_draw_arrow(draw, from, to, color);
        } else {
            lam_draw_line(draw, from, to, color);
        }
        lam_draw_circle(draw, to, path->length * TURN_MARK_SHARE, color);
    }
}
