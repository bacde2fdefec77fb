/* Refuses a definition that makes no sense, before GEOS sees any of it. */
#include "stages.h"

#include <lamina/base/number.h>

enum {
    TITLE_LENGTH = 64
};

typedef struct checker {
    lam_error *error;
    uint64_t point_count; /* so far */
} checker;

static lam_status check_length(const char *name, float length, lam_error *error) {
    return length >= 0 && length <= LAM_MAX_LENGTH
               ? LAM_OK
               : lam_error_set(error, LAM_INVALID, "bake: the %s is %g, but must be from 0 to 1e15",
                               name, (double)length);
}

static lam_status check_points(checker *check, const char *title, const lam_vec2 *points,
                               uint32_t count, uint32_t least) {
    if (count < least) {
        return lam_error_set(check->error, LAM_INVALID,
                             "bake: %s needs at least %u points, but its point_count is %u", title,
                             least, count);
    }
    if (!points) {
        return lam_error_set(check->error, LAM_INVALID, "bake: the points of %s are NULL", title);
    }
    check->point_count += count;
    if (check->point_count > LAM_BAKE_MAX_POINTS) {
        return lam_error_set(check->error, LAM_LIMIT, "bake: with %s there are more than %d points",
                             title, LAM_BAKE_MAX_POINTS);
    }
    bool extends = false;
    for (uint32_t i = 0; i < count; i++) {
        if (!(fabsf(points[i].x) <= LAM_MAX_LENGTH && fabsf(points[i].y) <= LAM_MAX_LENGTH)) {
            return lam_error_set(
                check->error, LAM_INVALID,
                "bake: point %u of %s is (%g, %g), but must be finite and within 1e15", i, title,
                (double)points[i].x, (double)points[i].y);
        }
        extends = extends || points[i].x != points[0].x || points[i].y != points[0].y;
    }
    return extends ? LAM_OK
                   : lam_error_set(check->error, LAM_INVALID,
                                   "bake: every point of %s is (%g, %g): give it some size", title,
                                   (double)points[0].x, (double)points[0].y);
}

static lam_status check_shape(checker *check, const char *kind, uint32_t number,
                              const lam_bake_shape *shape) {
    char title[TITLE_LENGTH];
    lam_format(title, sizeof title, "%s %u", kind, number);
    lam_status status = check_points(check, title, shape->points, shape->point_count, 3);
    if (status == LAM_OK) {
        lam_format(title, sizeof title, "bake: %s %u: hole_count", kind, number);
        status = lam_list_check(title, shape->holes, shape->hole_count, LAM_BAKE_MAX_POINTS,
                                check->error);
    }
    for (uint32_t i = 0; status == LAM_OK && i < shape->hole_count; i++) {
        lam_format(title, sizeof title, "hole %u of %s %u", i, kind, number);
        status = check_points(check, title, shape->holes[i].points, shape->holes[i].point_count, 3);
    }
    return status;
}

static lam_status check_shapes(checker *check, const char *kind, const lam_bake_shape *shapes,
                               uint32_t count) {
    char title[TITLE_LENGTH];
    lam_format(title, sizeof title, "bake: %s_count", kind);
    lam_status status = lam_list_check(title, shapes, count, LAM_BAKE_MAX_POINTS, check->error);
    for (uint32_t i = 0; status == LAM_OK && i < count; i++) {
        status = check_shape(check, kind, i, &shapes[i]);
    }
    return status;
}

static lam_status check_walls(checker *check, const lam_bake_wall *walls, uint32_t count) {
    lam_status status =
        lam_list_check("bake: wall_count", walls, count, LAM_BAKE_MAX_POINTS, check->error);
    for (uint32_t i = 0; status == LAM_OK && i < count; i++) {
        char title[TITLE_LENGTH];
        lam_format(title, sizeof title, "wall %u", i);
        status = check_points(check, title, walls[i].points, walls[i].point_count, 2);
    }
    return status;
}

lam_status lami_bake_check(const lam_bake_def *def, lam_error *error) {
    if (!def) {
        return lam_error_set(error, LAM_INVALID, "bake: the definition is NULL");
    }
    if (!def->floors && def->floor_count == 0) {
        return lam_error_set(error, LAM_INVALID,
                             "bake: it needs at least one floor, such as the level's bounds");
    }
    checker check = {error};
    lam_status status = check_length("radius", def->radius, error);
    if (status == LAM_OK) {
        status = check_length("tolerance", def->tolerance, error);
    }
    if (status == LAM_OK) {
        status = check_shapes(&check, "floor", def->floors, def->floor_count);
    }
    if (status == LAM_OK) {
        status = check_shapes(&check, "obstacle", def->obstacles, def->obstacle_count);
    }
    return status == LAM_OK ? check_walls(&check, def->walls, def->wall_count) : status;
}
