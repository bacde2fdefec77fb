#include "rig.h"

#include "support/harness.h"

#include <lamina/base/random.h>

enum {
    PILLARS = 60,
    RAYS = 2000,
    PILLAR_RADIUS = 2,
};

static cpShape *add_pillar(test_rig *rig, cpVect place) {
    return rig_keep(rig, cpCircleShapeNew(cpSpaceGetStaticBody(rig->space), PILLAR_RADIUS, place));
}

/* Negative where nothing blocks the way from the origin to (20, 0). */
static float share_along_x(const lam_walls *walls) {
    lam_hit hit;
    return walls->cast(walls->user, (lam_vec2){0, 0}, (lam_vec2){20, 0}, &hit) ? hit.share : -1;
}

static void static_shapes_are_walls_but_sensors_and_moving_bodies_are_not(void) {
    test_rig rig;
    rig_open(&rig, 0, NULL);
    const lam_walls walls = lam_chipmunk_walls(rig.link);
    rig_add_body(&rig, cpvzero, cpvzero);
    cpShapeSetSensor(add_pillar(&rig, cpv(5, 0)), cpTrue);
    CHECK(share_along_x(&walls) < 0);
    add_pillar(&rig, cpv(12, 0));
    lam_hit hit;
    REQUIRE(walls.cast(walls.user, (lam_vec2){0, 0}, (lam_vec2){20, 0}, &hit));
    CHECK(hit.share == 0.5f && hit.normal.x == -1);
    REQUIRE(walls.cast(walls.user, (lam_vec2){11, 0}, (lam_vec2){20, 0}, &hit));
    CHECK(hit.share == 0 && hit.normal.x == 0 && hit.normal.y == 0);
    CHECK(!walls.cast(walls.user, (lam_vec2){NAN, 0}, (lam_vec2){20, 0}, &hit));
    CHECK(!walls.cast(walls.user, (lam_vec2){1, 1}, (lam_vec2){1, 1}, &hit));
    rig_close(&rig);
}

static void categories_choose_the_walls_moving_ones_too(void) {
    test_rig rig;
    rig_open(&rig, 4, NULL);
    const lam_walls walls = lam_chipmunk_walls(rig.link);
    cpShapeSetFilter(add_pillar(&rig, cpv(5, 0)), cpShapeFilterNew(0, 2, CP_ALL_CATEGORIES));
    rig_add_body(&rig, cpv(10, 0), cpv(1, 0));
    cpSpaceStep(rig.space, 1);
    CHECK_NEAR(share_along_x(&walls), 0.5, 1e-6);
    rig_close(&rig);
}

static void walls_follow_the_link_to_a_new_space(void) {
    test_rig rig;
    rig_open(&rig, 0, NULL);
    const lam_walls walls = lam_chipmunk_walls(rig.link);
    add_pillar(&rig, cpv(12, 0));
    rig_replace_space(&rig);
    add_pillar(&rig, cpv(17, 0));
    CHECK_NEAR(share_along_x(&walls), 0.75, 1e-6);
    lam_chipmunk_set_space(rig.link, NULL);
    CHECK(share_along_x(&walls) < 0);
    rig_close(&rig);
}

typedef struct survey {
    lam_walls walls;
    lam_vec2 from[RAYS], to[RAYS];
    float shares[RAYS];
} survey;

static void cast_one(void *context, uint32_t index) {
    survey *rays = context;
    lam_hit hit;
    const bool blocked =
        rays->walls.cast(rays->walls.user, rays->from[index], rays->to[index], &hit);
    rays->shares[index] = blocked ? hit.share : -1;
}

static lam_vec2 pick_place(lam_random *dice) {
    const float x = lam_random_range(dice, -60, 60);
    const float y = lam_random_range(dice, -60, 60);
    return lam_vec2_make(x, y);
}

static float solve_directly(const lam_vec2 *pillars, lam_vec2 from, lam_vec2 to) {
    float first = -1;
    for (uint32_t i = 0; i < PILLARS; i++) {
        const float share =
            lam_plane_time_to_impact(&(lam_plane){0}, lam_vec2_subtract(pillars[i], from),
                                     lam_vec2_subtract(from, to), PILLAR_RADIUS, 1);
        first = share >= 0 && (first < 0 || share < first) ? share : first;
    }
    return first;
}

static void workers_casting_at_once_find_the_first_wall_in_either_kind_of_index(void) {
    lam_threads *threads = lam_threads_create(4, NULL, NULL);
    const lam_jobs jobs = threads ? lam_threads_jobs(threads) : (lam_jobs){0};
    for (int hashed = 0; hashed < 2; hashed++) {
        test_rig rig;
        rig_open(&rig, 0, NULL);
        if (hashed) {
            cpSpaceUseSpatialHash(rig.space, 5, 500);
            lam_chipmunk_set_space(rig.link, rig.space);
        }
        lam_random dice = lam_random_make(3, 0);
        lam_vec2 pillars[PILLARS];
        for (uint32_t i = 0; i < PILLARS; i++) {
            pillars[i] = pick_place(&dice);
            add_pillar(&rig, cpv((cpFloat)pillars[i].x, (cpFloat)pillars[i].y));
        }
        survey rays = {lam_chipmunk_walls(rig.link)};
        for (uint32_t i = 0; i < RAYS; i++) {
            rays.from[i] = pick_place(&dice);
            rays.to[i] = pick_place(&dice);
        }
        lam_jobs_run(&jobs, cast_one, &rays, RAYS);
        for (uint32_t i = 0; i < RAYS; i++) {
            CHECK_NEAR(rays.shares[i], solve_directly(pillars, rays.from[i], rays.to[i]), 1e-3);
        }
        rig_close(&rig);
    }
    lam_threads_destroy(threads);
}

/* Circles, and segments and polygons both sharp and rounded, each on a body that is turned. */
static cpShape *add_any_shape(test_rig *rig, lam_random *dice, uint32_t kind) {
    cpBody *body = cpSpaceAddBody(rig->space, cpBodyNewStatic());
    rig->bodies[rig->body_count++] = body;
    const lam_vec2 place = pick_place(dice);
    cpBodySetPosition(body, cpv((cpFloat)place.x, (cpFloat)place.y));
    cpBodySetAngle(body, (cpFloat)lam_random_range(dice, -3, 3));
    const cpFloat size = (cpFloat)lam_random_range(dice, 1, 30);
    const cpFloat rounding = kind % 2 ? size / 3 : 0;
    const cpVect corners[] = {{size, 0}, {0, 5}, {-4, -1}, {-3, -2}};
    return rig_keep(rig, kind == 0   ? cpCircleShapeNew(body, size, cpv(1, 2))
                         : kind == 5 ? cpSegmentShapeNew(body, corners[0], corners[0], size)
                         : kind < 3  ? cpSegmentShapeNew(body, corners[0], corners[1], rounding)
                                     : cpPolyShapeNew(body, LAM_COUNT(corners), corners,
                                                      cpTransformIdentity, rounding));
}

static float distance_to(const cpShape *shape, lam_vec2 point) {
    return (float)cpShapePointQuery(shape, cpv((cpFloat)point.x, (cpFloat)point.y), NULL);
}

static void faces_and_sweeps_agree_with_chipmunks_own_distances(void) {
    uint32_t found = 0, stopped = 0;
    for (uint32_t seed = 0; seed < 60; seed++) {
        test_rig rig;
        rig_open(&rig, 0, NULL);
        if (seed % 5 == 0) {
            cpSpaceUseSpatialHash(rig.space, 5, 500);
            lam_chipmunk_set_space(rig.link, rig.space);
        }
        lam_random dice = lam_random_make(seed, 0);
        const cpShape *shape = add_any_shape(&rig, &dice, seed % 6);
        cpShapeSetSensor(add_pillar(&rig, cpvzero), cpTrue);
        const lam_walls walls = lam_chipmunk_walls(rig.link);
        for (uint32_t i = 0; i < 300; i++) {
            const lam_vec2 point = pick_place(&dice);
            const float range = lam_random_range(&dice, 0.5f, 20), slack = range / 100 + 1e-4f;
            const float expected = distance_to(shape, point);
            lam_wall_face face;
            if (lam_walls_near(&walls, NULL, point, range, &face, 1) > 0) {
                CHECK_NEAR(face.distance, expected, slack);
                found++;
            } else {
                CHECK(fabsf(expected) > range - slack);
            }
            const lam_vec2 offset = pick_place(&dice);
            lam_hit hit;
            if (expected > range && lam_walls_sweep(&walls, NULL, point, offset, range, &hit)) {
                CHECK_NEAR(distance_to(shape, lam_vec2_advance(point, offset, hit.share)), range,
                           slack + lam_vec2_length(offset) / 200);
                stopped++;
            } else if (expected > range) {
                CHECK(distance_to(shape, lam_vec2_advance(point, offset, 0.5f)) > 0.9f * range);
            }
        }
        rig_close(&rig);
    }
    CHECK(found > 1000 && stopped > 1000);
}

static void a_circle_slides_along_a_floor_of_many_boxes(void) {
    test_rig rig;
    rig_open(&rig, 0, NULL);
    for (int i = 0; i < 20; i++) {
        rig_keep(&rig,
                 cpBoxShapeNew2(cpSpaceGetStaticBody(rig.space), cpBBNew(i, -1, i + 1, 0), 0));
    }
    const lam_walls walls = lam_chipmunk_walls(rig.link);
    CHECK(!lam_walls_sweep(&walls, NULL, (lam_vec2){0.7f, 0.45f}, (lam_vec2){18, 0}, 0.5f, NULL));
    CHECK(lam_walls_sweep(&walls, NULL, (lam_vec2){-2, 0.45f}, (lam_vec2){18, 0}, 0.5f, NULL));
    rig_close(&rig);
}

int main(void) {
    const test_case cases[] = {
        TEST(static_shapes_are_walls_but_sensors_and_moving_bodies_are_not),
        TEST(categories_choose_the_walls_moving_ones_too),
        TEST(walls_follow_the_link_to_a_new_space),
        TEST(workers_casting_at_once_find_the_first_wall_in_either_kind_of_index),
        TEST(faces_and_sweeps_agree_with_chipmunks_own_distances),
        TEST(a_circle_slides_along_a_floor_of_many_boxes),
    };
    return test_run(cases, LAM_COUNT(cases));
}
