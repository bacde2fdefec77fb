/* Smoothed paths: clear of walls, taut, and never dearer. */
#include "land.h"

#include <lamina/techniques/navigate/mesh.h>

static bool fits(const land *world, lam_vec2 point, float radius) {
    const double needed = (double)radius + land_hair(world);
    return land_clearance(world, point, point, 2 * needed) > needed;
}

/* Between centres, or between any points at which the body fits. */
static lam_path_query any_query(land *world, bool centers) {
    lam_path_query query = {.who = {land_any_radius(world), 2}, .smooth = true};
    lam_vec2 *ends[] = {&query.from, &query.to};
    for (uint32_t i = 0; i < 2; i++) {
        *ends[i] = land_center(world, land_open_place(world, &query.who), query.who.radius);
        for (int32_t tries = 0; tries < 10 && !centers; tries++) {
            const lam_vec2 point = land_any_point(world);
            if (fits(world, point, query.who.radius)) {
                *ends[i] = point;
                break;
            }
        }
    }
    return query;
}

static void check_legs(const land *world, const lam_path_query *query, lam_path path) {
    const double radius = (double)query->who.radius, hair = land_hair(world);
    CHECK_NEAR(lam_plane_distance(&world->plane, path.points[0].position, query->from), 0, hair);
    CHECK_NEAR(lam_plane_distance(&world->plane, path.points[path.count - 1].position, query->to),
               0, hair);
    for (uint32_t i = 1; i < path.count; i++) {
        const lam_vec2 from = path.points[i - 1].position, to = path.points[i].position;
        CHECK_BETWEEN(land_clearance(world, from, to, radius + hair), radius - hair, HUGE_VAL);
        CHECK(lam_pathfinder_leg(world->finder, &query->who, from, path.points[i]) !=
              LAM_LEG_BLOCKED);
        CHECK(lam_plane_distance(&world->plane, from, to) > 0);
    }
}

/* Each bend must rest on a wall, and cutting it must go nearer still. It stands as far off as the
 * point of an octagon does or, if it is sharper, as where two tangents to the circle meet. */
static void check_taut(const land *world, float radius, lam_path path) {
    const double hair = land_hair(world);
    for (uint32_t i = 1; i + 1 < path.count; i++) {
        const lam_vec2 at = path.points[i].position;
        lam_vec2 cut[2];
        for (uint32_t side = 0; side < 2; side++) {
            const lam_vec2 offset =
                lam_plane_offset(&world->plane, at, path.points[i - 1 + 2 * side].position);
            const float share = (float)(300 * hair) / lam_vec2_length(offset);
            cut[side] = lam_vec2_advance(at, offset, lam_min(share, 1));
        }
        const lam_vec2 back = lam_vec2_subtract(cut[0], at), on = lam_vec2_subtract(cut[1], at);
        if (fabsf(lam_vec2_cross(back, on)) < 1e-3f * -lam_vec2_dot(back, on)) {
            continue; /* it does not bend */
        }
        const double turn =
            fabs(atan2((double)lam_vec2_cross(back, on), -(double)lam_vec2_dot(back, on)));
        const double off = (double)radius / cos(fmin(fmax(turn, atan(1)), 2 * atan(1)) / 2);
        const double room = land_clearance(world, at, at, off + 9 * hair);
        CHECK_BETWEEN(room, 0 - hair, off + hair);
        CHECK_BETWEEN(land_clearance(world, cut[0], cut[1], off + 9 * hair), -HUGE_VAL,
                      room + hair / 10);
    }
}

static void on_plain_ground_a_path_is_clear_and_taut(void) {
    uint32_t bends = 0;
    for (uint32_t seed = 0; seed < 240; seed++) {
        land world = land_make(seed, (land_def){seed < 10 ? 150 : 30, .wraps = seed % 4 == 3});
        for (int32_t i = 0; i < 10; i++) {
            const lam_path_query query = any_query(&world, i < 2);
            const lam_path path = lam_pathfinder_find(world.finder, &query, NULL);
            if (path.status == LAM_PATH_FOUND && path.count > 1) {
                check_legs(&world, &query, path);
                CHECK_NEAR(path.cost, path.length * world.plain, 1e-5 * (double)path.cost);
                /* Round a seam, a leg may also end because it has gone half way. */
                if (!world.def.wraps) {
                    check_taut(&world, query.who.radius, path);
                    bends += path.count - 2;
                }
            }
            land_edit(&world);
        }
        land_release(&world);
    }
    CHECK(bends > 1500);
}

/* There the pegs of one wall may lie too near to another, and an end within a corner's octagon. */
static void a_path_is_clear_for_a_body_that_only_just_fits(void) {
    const float radii[] = {0.48f, 0.499f, 0.7f, 0.98f, 1.1f, 1.49f};
    uint32_t found = 0;
    for (uint32_t seed = 0; seed < 150; seed++) {
        land world = land_make(seed, (land_def){30});
        const float cell = lam_min(world.cells.cell_size.x, world.cells.cell_size.y);
        for (uint32_t i = 0; i < 2 * LAM_COUNT(radii); i++) {
            lam_path_query query = {.who = {radii[i / 2] * cell}, .smooth = true};
            query.from = land_center(&world, land_open_place(&world, &query.who), query.who.radius);
            query.to = land_center(&world, land_open_place(&world, &query.who), query.who.radius);
            const lam_path path = lam_pathfinder_find(world.finder, &query, NULL);
            if (path.status == LAM_PATH_FOUND && path.count > 1) {
                check_legs(&world, &query, path);
                found++;
            }
        }
        land_release(&world);
    }
    CHECK(found > 500);
}

/* A mesh's path is the shortest at any angle. The terrain's may pass a wall on the other side. */
static void it_is_nearly_the_shortest_at_any_angle(void) {
    double sum = 0, count = 0;
    for (uint32_t seed = 0; seed < 80; seed++) {
        land world = land_make(seed, (land_def){40});
        const bool square = world.cells.cell_size.x == world.cells.cell_size.y;
        lam_mesh *mesh = square ? lam_mesh_from_terrain(world.terrain, 0, NULL) : NULL;
        lam_pathfinder *exact = mesh ? lam_mesh_pathfinder(mesh, NULL) : NULL;
        for (int32_t i = 0; i < 20 && exact; i++) {
            lam_path_query query = {.smooth = true};
            query.from = land_center(&world, land_open_place(&world, &query.who), 0);
            query.to = land_center(&world, land_open_place(&world, &query.who), 0);
            const lam_path path = lam_pathfinder_find(world.finder, &query, NULL);
            if (path.length > 0) {
                const float share = path.length / lam_pathfinder_find(exact, &query, NULL).length;
                CHECK_BETWEEN(share, 0.9999, HUGE_VAL);
                sum += (double)share;
                count++;
            }
        }
        lam_pathfinder_destroy(exact);
        lam_mesh_destroy(mesh);
        land_release(&world);
    }
    CHECK(count > 500);
    CHECK_BETWEEN(sum / count, 1, 1.005);
}

static float same_cost(void *user, lam_cell cell) {
    return land_cost(user, cell);
}

static void scaling_by_a_power_of_two_scales_the_path_exactly(void) {
    for (uint32_t seed = 0; seed < 40; seed++) {
        land world = land_make(seed, (land_def){30, seed % 3 == 0});
        const float scale = seed % 4 < 2 ? 1024 : 0x1p-7f;
        const lam_cells *cells = &world.cells;
        lam_terrain *terrain = lam_terrain_create(
            &(lam_terrain_def){cells->columns, cells->rows, lam_vec2_scale(cells->origin, scale),
                               lam_vec2_scale(cells->cell_size, scale)},
            NULL);
        lam_terrain_fill(terrain, (lam_cell){0, 0}, (lam_cell){30, 30}, same_cost, &world, NULL);
        lam_pathfinder *finder = lam_terrain_pathfinder(terrain, NULL, NULL);
        lam_path_query query = any_query(&world, false);
        const lam_path path = lam_pathfinder_find(world.finder, &query, NULL);
        query.from = lam_vec2_scale(query.from, scale);
        query.to = lam_vec2_scale(query.to, scale);
        query.who.radius *= scale;
        const lam_path scaled = lam_pathfinder_find(finder, &query, NULL);
        CHECK_INT(scaled.count, path.count);
        CHECK_NEAR(scaled.length, path.length * scale, 0);
        lam_pathfinder_destroy(finder);
        lam_terrain_destroy(terrain);
        land_release(&world);
    }
}

/* Sums the least and the most that the ground may cost near each of many points of a leg. Where the
 * body's block does not fit, any place nearby may stand in. */
static void sum_leg(const land *world, const lam_traveller *who, lam_vec2 from, lam_vec2 to,
                    double sums[2]) {
    const lam_vec2 offset = lam_plane_offset(&world->plane, from, to),
                   size = world->cells.cell_size;
    const int32_t count = 1 + (int32_t)(12 * (fabsf(offset.x) / size.x + fabsf(offset.y) / size.y));
    for (int32_t i = 0; i < count; i++) {
        const lam_vec2 at = lam_vec2_advance(from, offset, ((float)i + 0.5f) / (float)count);
        double least = HUGE_VAL, most = 0;
        bool skims = false;
        for (int32_t near = 0; near < (skims ? 13 : 4); near++) {
            const lam_cell step = near < 4 ? (lam_cell){near % 2 * 2 - 1, near / 2 * 2 - 1}
                                           : (lam_cell){(near - 4) % 3 - 1, (near - 4) / 3 - 1};
            const float far = near < 4 ? 0.045f : 1;
            const lam_vec2 point = {at.x + (float)step.column * far * size.x,
                                    at.y + (float)step.row * far * size.y};
            const double price = land_price(world, land_place(world, point, who->radius), who);
            skims = skims || price < 0;
            least = price > 0 ? fmin(least, price) : least;
            most = fmax(most, price);
        }
        sums[0] += least * (double)lam_vec2_length(offset) / count;
        sums[1] += most * (double)lam_vec2_length(offset) / count;
    }
}

static void on_weighted_ground_it_is_clear_and_never_dearer(void) {
    double plain = 0, smooth = 0;
    for (uint32_t seed = 0; seed < 100; seed++) {
        land world = land_make(seed, (land_def){24, seed % 3 != 0, seed % 3 != 1, seed % 4 == 3});
        for (int32_t i = 0; i < 4; i++) {
            lam_path_query query = any_query(&world, true);
            query.smooth = false;
            const double before = (double)lam_pathfinder_find(world.finder, &query, NULL).cost;
            query.smooth = true;
            const lam_path path = lam_pathfinder_find(world.finder, &query, NULL);
            if (path.status != LAM_PATH_FOUND || before == 0) {
                continue;
            }
            check_legs(&world, &query, path);
            double sums[2] = {0};
            for (uint32_t leg = 1; leg < path.count; leg++) {
                sum_leg(&world, &query.who, path.points[leg - 1].position,
                        path.points[leg].position, sums);
            }
            CHECK_BETWEEN(path.cost, sums[0] * 0.9999, sums[1] * 1.0001);
            CHECK_BETWEEN(path.cost, 0, before * 1.0001);
            plain += 1;
            smooth += (double)path.cost / before;
        }
        land_release(&world);
    }
    CHECK_BETWEEN(smooth / plain, 0.85, 0.96);
}

/* ---- Scenes whose best paths are known ---- */

static lam_path find(const land *world, lam_vec2 from, lam_vec2 to, float radius) {
    const lam_path path = lam_pathfinder_find(
        world->finder, &(lam_path_query){from, to, {radius}, .smooth = true}, NULL);
    REQUIRE(path.status == LAM_PATH_FOUND);
    return path;
}

static const char *const pier[] = {"....#....", "....#....", "....#....", "....#....",
                                   ".........", ".........", "........."};

static void a_point_bends_at_the_very_corners(void) {
    land world = land_draw(pier, LAM_COUNT(pier));
    const lam_path path = find(&world, (lam_vec2){1, 0}, (lam_vec2){8, 0}, 0);
    CHECK_INT(path.count, 4);
    CHECK_NEAR(path.length, 5 + 1 + 5, 0);
    land_release(&world);
}

static void a_circle_goes_round_within_two_hundredths_of_the_best_arcs(void) {
    land world = land_draw(pier, LAM_COUNT(pier));
    const double radius = 0.9, reach = sqrt(18);
    const double arc = radius * (atan2(3, 3) + asin(radius / reach));
    const double best = 2 * (sqrt(reach * reach - radius * radius) + arc) + 1;
    CHECK_BETWEEN(find(&world, (lam_vec2){1, 1}, (lam_vec2){8, 1}, (float)radius).length, best,
                  1.02 * best);
    land_release(&world);
}

static void a_path_refracts_at_dearer_ground(void) {
    const char *rows[16];
    for (uint32_t i = 0; i < LAM_COUNT(rows); i++) {
        rows[i] = "..........3333333333";
    }
    land world = land_draw(rows, LAM_COUNT(rows));
    double best = HUGE_VAL;
    for (int32_t i = 0; i <= 1500; i++) {
        best = fmin(best, hypot(9.5, i / 100.0) + 3 * hypot(9.5, 15 - i / 100.0));
    }
    const lam_path path = find(&world, (lam_vec2){0.5f, 0.5f}, (lam_vec2){19.5f, 15.5f}, 0);
    CHECK_BETWEEN(path.cost, best * 0.9999, best * 1.003);
    CHECK_INT(path.count, 3);
    land_release(&world);
}

static void sliding_along_a_wall_is_no_way_past_a_swamp(void) {
    const char *const rows[] = {"#######", "..999..", "#######"};
    land world = land_draw(rows, LAM_COUNT(rows));
    for (int32_t y = 1; y <= 2; y++) {
        const lam_path path = find(&world, (lam_vec2){0, (float)y}, (lam_vec2){7, (float)y}, 0);
        CHECK_NEAR(path.cost, 4 + 3 * 9, 0.01);
    }
    land_release(&world);
}

static void a_body_that_overlaps_a_wall_gets_a_path_from_beside_it(void) {
    land world = land_draw(pier, LAM_COUNT(pier));
    const lam_path path = find(&world, (lam_vec2){3.9f, 1.2f}, (lam_vec2){0.5f, 1.2f}, 0.4f);
    CHECK_INT(path.count, 2);
    CHECK_NEAR(path.points[0].position.x, 3.6, 1e-5);
    CHECK_NEAR(path.points[0].position.y, 1.2, 1e-5);
    land_release(&world);
}

static void an_end_that_hugs_a_corner_is_not_overshot(void) {
    land world = land_draw(pier, LAM_COUNT(pier));
    for (int32_t i = 1; i < 20; i++) {
        const float radius = i % 2 ? 0.4f : 1.3f;
        const lam_vec2 end = lam_vec2_advance(
            (lam_vec2){5, 4}, lam_vec2_from_angle(0.08f * (float)i), 1.01f * radius);
        const lam_path_query query = {{1.5f, 1.5f}, end, {radius}};
        const lam_path path = find(&world, query.from, end, radius);
        check_legs(&world, &query, path);
        check_taut(&world, radius, path);
    }
    land_release(&world);
}

static void a_path_that_goes_nowhere_has_one_point(void) {
    land world = land_draw(pier, LAM_COUNT(pier));
    CHECK_INT(find(&world, (lam_vec2){1.2f, 1.3f}, (lam_vec2){1.2f, 1.3f}, 0.2f).count, 1);
    land_release(&world);
}

/* As when an agent plans again on its way. */
static void a_path_can_start_from_any_point_of_another(void) {
    uint32_t starts = 0;
    for (uint32_t seed = 0; seed < 150; seed++) {
        land world = land_make(seed, (land_def){30, .wraps = seed % 4 == 3});
        lam_path_query query = any_query(&world, true);
        lam_path path = lam_pathfinder_find(world.finder, &query, NULL);
        for (int32_t i = 0; i < 12 && path.count > 2; i++, starts++) {
            const lam_vec2 from = path.points[0].position;
            const lam_vec2 leg = lam_plane_offset(&world.plane, from, path.points[1].position);
            query.from = i % 2 ? path.points[1].position : lam_vec2_advance(from, leg, 0.8f);
            path = find(&world, query.from, query.to, query.who.radius);
            check_legs(&world, &query, path);
        }
        land_release(&world);
    }
    CHECK(starts > 200);
}

int main(void) {
    const test_case cases[] = {
        TEST(on_plain_ground_a_path_is_clear_and_taut),
        TEST(a_path_is_clear_for_a_body_that_only_just_fits),
        TEST(it_is_nearly_the_shortest_at_any_angle),
        TEST(scaling_by_a_power_of_two_scales_the_path_exactly),
        TEST(on_weighted_ground_it_is_clear_and_never_dearer),
        TEST(a_point_bends_at_the_very_corners),
        TEST(a_circle_goes_round_within_two_hundredths_of_the_best_arcs),
        TEST(a_path_refracts_at_dearer_ground),
        TEST(sliding_along_a_wall_is_no_way_past_a_swamp),
        TEST(a_body_that_overlaps_a_wall_gets_a_path_from_beside_it),
        TEST(an_end_that_hugs_a_corner_is_not_overshot),
        TEST(a_path_that_goes_nowhere_has_one_point),
        TEST(a_path_can_start_from_any_point_of_another),
    };
    return test_run(cases, LAM_COUNT(cases));
}
