/* Meshes of seeded random worlds, against brute force. */
#include "sight_graph.h"
#include "support/harness.h"

#include <lamina/base/random.h>

#ifndef WORLDS
#define WORLDS 24
#endif

enum {
    ACROSS = 11, /* cells */
    QUERIES = 16,
    SAMPLES = 256, /* along a line */
};

static sight_graph graph;

/* ---- Terrains ---- */

typedef struct layout {
    lam_vec2 origin, cell_size;
    float radius;
    bool exact_fit; /* the body is a whole number of cells wide */
    bool on_edges;  /* its numbers are exact, so that ends can lie on the rim */
} layout;

static const layout layouts[] = {
    {{0, 0}, {1, 1}, 0, false, true},  {{-3, 2}, {1, 1}, 0.25f, false, true},
    {{0, 0}, {16, 16}, 8, true, true}, {{0, 0}, {1, 1}, 0.75f, false, true},
    {{0.3f, -0.7f}, {0.1f, 0.1f}, 0},  {{0.3f, -0.7f}, {0.1f, 0.1f}, 0.1f, true},
    {{-40, 7}, {3, 1.7f}, 0.9f},       {{500000, -300000}, {32, 32}, 8, false, true},
};

static void add_box(sight_point least, sight_point most, bool solid) {
    const sight_point points[] = {least, {most.x, least.y}, most, {least.x, most.y}};
    for (uint32_t i = 0; i < 4; i++) {
        sight_graph_add(&graph, points[(i + solid) % 4], points[(i + !solid) % 4]);
    }
}

static sight_point corner(const layout *plan, int32_t column, int32_t row, double shift) {
    return (sight_point){(double)plan->origin.x + column * (double)plan->cell_size.x + shift,
                         (double)plan->origin.y + row * (double)plan->cell_size.y + shift};
}

static void graph_terrain(const lam_terrain *terrain, const layout *plan) {
    const double reach = (double)plan->radius * (plan->exact_fit ? 1 - 1e-5 : 1);
    sight_graph_clear(&graph, 1e-7 * (double)plan->cell_size.x);
    add_box(corner(plan, 0, 0, reach), corner(plan, ACROSS, ACROSS, -reach), false);
    for (int32_t i = 0; i < ACROSS * ACROSS; i++) {
        const lam_cell cell = {i % ACROSS, i / ACROSS};
        if (lam_terrain_cost(terrain, cell) == LAM_TERRAIN_BLOCKED) {
            add_box(corner(plan, cell.column, cell.row, -reach),
                    corner(plan, cell.column + 1, cell.row + 1, reach), true);
        }
    }
    sight_graph_finish(&graph);
}

static void scatter(lam_terrain *terrain, lam_random *dice, uint32_t count, float cost) {
    for (uint32_t i = 0; i < count; i++) {
        const int32_t cell = (int32_t)lam_random_below(dice, ACROSS * ACROSS);
        lam_terrain_set(terrain, (lam_cell){cell % ACROSS, cell / ACROSS}, cost, NULL);
    }
}

static lam_terrain *make_terrain(const layout *plan, lam_random *dice) {
    lam_terrain *terrain =
        lam_terrain_create(&(lam_terrain_def){ACROSS, ACROSS, plan->origin, plan->cell_size}, NULL);
    REQUIRE(terrain);
    scatter(terrain, dice, plan->radius * 2 > plan->cell_size.y ? 7 : 30, LAM_TERRAIN_BLOCKED);
    return terrain;
}

static lam_vec2 pick(const layout *plan, lam_random *dice, bool on_edges) {
    float cells[2];
    for (uint32_t i = 0; i < 2; i++) {
        cells[i] = on_edges ? (float)lam_random_below(dice, 4 * ACROSS + 1) / 4
                            : lam_random_range(dice, -0.2f, ACROSS + 0.2f);
    }
    return (lam_vec2){plan->origin.x + cells[0] * plan->cell_size.x,
                      plan->origin.y + cells[1] * plan->cell_size.y};
}

static double distance_to_rim(lam_vec2 point) {
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < graph.edge_count; i++) {
        least = fmin(least, sight_distance_to_edge(sight_point_of(point), graph.edges[i][0],
                                                   graph.edges[i][1]));
    }
    return least;
}

static double rounding_of(const layout *plan) {
    return 2e-6 * (double)(fabsf(plan->origin.x) + ACROSS * plan->cell_size.x);
}

/* Mostly in the open, and never off an edge by a mere rounding. */
static lam_vec2 pick_end(const layout *plan, lam_random *dice) {
    for (;;) {
        const lam_vec2 point = pick(plan, dice, plan->on_edges);
        const double gap = distance_to_rim(point);
        if (plan->on_edges ? gap == 0 : gap < rounding_of(plan)) {
            if (plan->on_edges) {
                return point;
            }
        } else if (sight_graph_is_open(&graph, sight_point_of(point)) ||
                   lam_random_chance(dice, 0.05f)) {
            return point;
        }
    }
}

static void check_clearance(const lam_mesh *mesh, lam_path path, double radius) {
    const lam_mesh_def *def = lam_mesh_definition(mesh);
    double least = HUGE_VAL;
    for (uint32_t i = 1; i < path.count; i++) {
        least = fmin(least, sight_clearance(def->walls, def->wall_count,
                                            path.points[i - 1].position, path.points[i].position));
    }
    CHECK(least >= radius);
}

static void paths_on_edited_terrains_equal_a_visibility_graphs(void) {
    uint32_t turns = 0;
    for (uint32_t seed = 0; seed < WORLDS; seed++) {
        const layout *plan = &layouts[seed % LAM_COUNT(layouts)];
        lam_random dice = lam_random_make(seed, 1);
        lam_terrain *terrain = make_terrain(plan, &dice);
        for (uint32_t edit = 0; edit < 2; edit++) {
            lam_mesh *mesh = lam_mesh_from_terrain(terrain, plan->radius, NULL);
            lam_pathfinder *finder = lam_mesh_pathfinder(mesh, NULL);
            REQUIRE(finder);
            graph_terrain(terrain, plan);
            for (uint32_t i = 0; i < QUERIES; i++) {
                const lam_vec2 from = pick_end(plan, &dice);
                const lam_path path =
                    sight_graph_compare(&graph, mesh, finder, from, pick_end(plan, &dice),
                                        1e-4 * (double)plan->cell_size.x * ACROSS);
                check_clearance(mesh, path, (double)plan->radius - rounding_of(plan));
                turns += path.count > 2 ? path.count - 2 : 0;
            }
            lam_pathfinder_destroy(finder);
            lam_mesh_destroy(mesh);
            scatter(terrain, &dice, 3, LAM_TERRAIN_BLOCKED);
            scatter(terrain, &dice, 20, 2);
        }
        lam_terrain_destroy(terrain);
    }
    CHECK(turns > WORLDS * QUERIES);
}

static void compare_casts(const lam_terrain *terrain, const lam_walls *walls, lam_vec2 from,
                          lam_vec2 to) {
    lam_hit hit = {0};
    lam_hit expected = {0};
    const lam_grid *grid = lam_terrain_grid(terrain);
    CHECK_INT(walls->cast(walls->user, from, to, &hit), lam_grid_cast(grid, from, to, &expected));
    CHECK_NEAR(hit.share, expected.share, 1e-3);
    CHECK_NEAR(lam_vec2_length(lam_vec2_subtract(hit.normal, expected.normal)), 0, 1e-6);
}

static void a_meshs_walls_are_the_terrains_own(void) {
    for (uint32_t seed = 0; seed < WORLDS; seed++) {
        const layout *plan = &layouts[seed % (LAM_COUNT(layouts) - 1)];
        lam_random dice = lam_random_make(seed, 2);
        lam_terrain *terrain = make_terrain(plan, &dice);
        lam_mesh *mesh = lam_mesh_from_terrain(terrain, plan->radius, NULL);
        REQUIRE(mesh);
        const lam_walls walls = lam_mesh_walls(mesh);
        const lam_walls cells = lam_terrain_walls(terrain);
        for (uint32_t i = 0; i < 4 * QUERIES; i++) {
            const lam_vec2 from = pick(plan, &dice, false);
            compare_casts(terrain, &walls, from, pick(plan, &dice, false));
            lam_wall_face faces[2] = {0};
            CHECK_INT(lam_walls_near(&walls, NULL, from, plan->cell_size.x, &faces[0], 1),
                      lam_walls_near(&cells, NULL, from, plan->cell_size.x, &faces[1], 1));
            CHECK_NEAR(faces[0].distance, faces[1].distance, rounding_of(plan));
        }
        lam_mesh_destroy(mesh);
        lam_terrain_destroy(terrain);
    }
}

/* By close samples, each of which is within half a sample's gap of any point between. */
static void a_narrower_travellers_leg_may_stray_from_the_mesh_by_the_difference(void) {
    uint32_t strays = 0;
    for (uint32_t seed = 0; seed < WORLDS; seed++) {
        const layout *plan = &layouts[1 + seed % 3];
        lam_random dice = lam_random_make(seed, 4);
        lam_terrain *terrain = make_terrain(plan, &dice);
        lam_mesh *mesh = lam_mesh_from_terrain(terrain, plan->radius, NULL);
        lam_pathfinder *finder = lam_mesh_pathfinder(mesh, NULL);
        for (uint32_t i = 0; i < QUERIES; i++) {
            const lam_traveller who = {lam_random_range(&dice, 0.3f, 0.9f) * plan->radius};
            const float leeway = lam_min(plan->radius - who.radius, plan->radius / 2);
            lam_vec2 from;
            lam_vec2 to;
            REQUIRE(lam_mesh_nearest(mesh, pick(plan, &dice, false), INFINITY, &from) &&
                    lam_mesh_nearest(mesh, pick(plan, &dice, false), INFINITY, &to));
            const lam_vec2 step = lam_vec2_scale(lam_vec2_subtract(to, from), 1.0f / SAMPLES);
            float furthest = 0;
            for (uint32_t j = 0; j < SAMPLES; j++) {
                const lam_vec2 point = lam_vec2_advance(from, step, (float)j);
                lam_vec2 nearest;
                lam_mesh_nearest(mesh, point, INFINITY, &nearest);
                furthest = lam_max(furthest, lam_vec2_length(lam_vec2_subtract(nearest, point)));
            }
            const lam_leg leg = lam_pathfinder_leg(finder, &who, from, (lam_waypoint){to});
            CHECK(leg == LAM_LEG_BEST ? furthest < 1.001f * leeway
                                      : furthest > leeway - lam_vec2_length(step));
            strays += leg == LAM_LEG_BEST && !lam_mesh_is_clear(mesh, from, to);
        }
        lam_pathfinder_destroy(finder);
        lam_mesh_destroy(mesh);
        lam_terrain_destroy(terrain);
    }
    CHECK(strays > WORLDS / 2);
}

/* ---- A game's own triangles ---- */

typedef struct quilt {
    lam_vec2 grid[ACROSS][ACROSS];
    lam_vec2 points[2 * ACROSS * ACROSS][3];
    lam_polygon polygons[2 * ACROSS * ACROSS];
    lam_mesh_def def;
    float size;
} quilt;

typedef enum quilt_kind {
    QUILT_EVEN,    /* full of collinear points */
    QUILT_TURNED,  /* full of points that are collinear but for a rounding */
    QUILT_SHAKEN,  /* of all shapes */
    QUILT_SLIVERS, /* a thousand times as long as wide */
    QUILT_FAR,
    QUILT_KINDS,
} quilt_kind;

static lam_vec2 place_point(quilt_kind kind, lam_vec2 point, lam_random *dice) {
    if (kind >= QUILT_SHAKEN) {
        point.x += lam_random_range(dice, -0.22f, 0.22f);
        point.y += lam_random_range(dice, -0.22f, 0.22f);
    }
    if (kind == QUILT_SLIVERS) {
        point.y /= 1000;
    }
    if (kind == QUILT_TURNED || kind == QUILT_SLIVERS) {
        point = lam_vec2_rotate(point, lam_vec2_from_angle(0.7f));
    }
    return kind == QUILT_FAR ? lam_vec2_advance((lam_vec2){3e6f, -1e6f}, point, 100) : point;
}

/* A grid of triangles with some left out, so that many touch only at a point. */
static void sew(quilt *made, quilt_kind kind, lam_random *dice) {
    for (uint32_t i = 0; i < ACROSS * ACROSS; i++) {
        const uint32_t row = i / ACROSS;
        made->grid[row][i % ACROSS] =
            place_point(kind, (lam_vec2){(float)(i % ACROSS), (float)row}, dice);
    }
    made->def = (lam_mesh_def){made->polygons};
    made->size = kind == QUILT_FAR ? 100 * ACROSS : ACROSS;
    for (uint32_t i = 0; i < (ACROSS - 1) * (ACROSS - 1); i++) {
        const uint32_t x = i % (ACROSS - 1);
        const uint32_t y = i / (ACROSS - 1);
        const lam_vec2 square[] = {made->grid[y][x], made->grid[y][x + 1], made->grid[y + 1][x + 1],
                                   made->grid[y + 1][x]};
        for (uint32_t first = lam_random_below(dice, 2); first < 4; first += 2) {
            if (lam_random_chance(dice, 0.85f)) {
                lam_vec2 *points = made->points[made->def.polygon_count];
                for (uint32_t j = 0; j < 3; j++) {
                    points[j] = square[(first + j) % 4];
                }
                made->polygons[made->def.polygon_count++] = (lam_polygon){points, 3};
            }
        }
    }
}

/* A triangle's middle or, in an even quilt, also its corner or the middle of its edge. */
static lam_vec2 pick_in(const quilt *made, quilt_kind kind, lam_random *dice) {
    const lam_vec2 *points = made->points[lam_random_below(dice, made->def.polygon_count)];
    const uint32_t count = kind == QUILT_EVEN ? 1 + lam_random_below(dice, 3) : 3;
    lam_vec2 point = points[0];
    for (uint32_t i = 1; i < count; i++) {
        point = lam_vec2_advance(point, lam_vec2_subtract(points[i], points[0]), 1 / (float)count);
    }
    return point;
}

typedef void quilt_check(const quilt *made, quilt_kind kind, const lam_mesh *mesh,
                         lam_pathfinder *finder, lam_random *dice);

static void on_quilts(quilt_check *check) {
    static quilt made;
    for (uint32_t seed = 0; seed < WORLDS; seed++) {
        const quilt_kind kind = (quilt_kind)(seed % QUILT_KINDS);
        lam_random dice = lam_random_make(seed, 3);
        sew(&made, kind, &dice);
        lam_mesh *mesh = lam_mesh_create(&made.def, NULL);
        lam_pathfinder *finder = lam_mesh_pathfinder(mesh, NULL);
        REQUIRE(finder);
        sight_graph_of_polygons(&graph, &made.def, 1e-10 * (double)made.size);
        for (uint32_t i = 0; i < QUERIES; i++) {
            check(&made, kind, mesh, finder, &dice);
        }
        lam_pathfinder_destroy(finder);
        lam_mesh_destroy(mesh);
    }
}

static void check_shortest(const quilt *made, quilt_kind kind, const lam_mesh *mesh,
                           lam_pathfinder *finder, lam_random *dice) {
    const lam_vec2 from = pick_in(made, kind, dice);
    sight_graph_compare(&graph, mesh, finder, from, pick_in(made, kind, dice),
                        1e-6 * (double)made->size);
}

static void paths_among_pinches_and_slivers_equal_a_visibility_graphs(void) {
    on_quilts(check_shortest);
}

static lam_vec2 pick_about(const quilt *made, quilt_kind kind, lam_random *dice) {
    const lam_vec2 heading = lam_vec2_from_angle(lam_random_range(dice, 0, LAM_TAU));
    const float distance = lam_random_range(dice, 0, made->size / 3);
    return lam_vec2_advance(pick_in(made, kind, dice), heading, distance);
}

static double distance_to_polygon(const lam_polygon *triangle, lam_vec2 point) {
    double least = HUGE_VAL;
    bool inside = true;
    for (uint32_t i = 0; i < 3; i++) {
        const sight_point from = sight_point_of(triangle->points[i]);
        const sight_point to = sight_point_of(triangle->points[(i + 1) % 3]);
        const sight_point at = sight_point_of(point);
        least = fmin(least, sight_distance_to_edge(at, from, to));
        inside = inside && (to.x - from.x) * (at.y - from.y) > (to.y - from.y) * (at.x - from.x);
    }
    return inside ? 0 : least;
}

static void check_nearest(const quilt *made, quilt_kind kind, const lam_mesh *mesh,
                          lam_pathfinder *finder, lam_random *dice) {
    const lam_vec2 point = pick_about(made, kind, dice);
    const lam_vec2 start = pick_in(made, kind == QUILT_EVEN ? QUILT_SHAKEN : kind, dice);
    double nearest = HUGE_VAL;
    double reachable = HUGE_VAL;
    for (uint32_t i = 0; i < made->def.polygon_count; i++) {
        const lam_vec2 *points = made->points[i];
        const lam_vec2 sum = lam_vec2_add(lam_vec2_add(points[0], points[1]), points[2]);
        const double gap = distance_to_polygon(&made->polygons[i], point);
        nearest = fmin(nearest, gap);
        if (gap < reachable && lam_mesh_connects(mesh, start, lam_vec2_scale(sum, 1 / 3.0f))) {
            reachable = gap;
        }
    }
    const double rounding = kind == QUILT_FAR ? 1.1 : 1e-5;
    lam_vec2 found;
    uint32_t polygon;
    REQUIRE(lam_mesh_nearest(mesh, point, INFINITY, &found) &&
            lam_mesh_locate(mesh, found, &polygon));
    CHECK_NEAR(lam_vec2_length(lam_vec2_subtract(found, point)), nearest, rounding);
    CHECK_NEAR(distance_to_polygon(&made->polygons[polygon], found), 0, rounding / 100);
    CHECK(nearest < 2 * rounding || !lam_mesh_nearest(mesh, point, (float)nearest / 2, &found));

    const lam_path path =
        lam_pathfinder_find(finder, &(lam_path_query){start, point, .partial = true}, NULL);
    REQUIRE(path.count > 0);
    const lam_vec2 end = path.points[path.count - 1].position;
    CHECK_NEAR(lam_vec2_length(lam_vec2_subtract(end, point)), reachable, rounding);
    CHECK(path.status == (reachable > 0 ? LAM_PATH_PARTIAL : LAM_PATH_FOUND) ||
          reachable < rounding);
}

static void nearest_places_and_partial_paths_equal_brute_forces(void) {
    on_quilts(check_nearest);
}

static uint64_t hash_path(lam_path path) {
    const uint64_t hash = lam_hash_uint64(path.status, path.steps);
    return lam_table_hash(lam_waypoint_table(), path.points, path.count, hash);
}

/* Moves a search to another finder by way of a save. */
static void hand_over(lam_pathfinder *from, lam_pathfinder *to) {
    static const lam_archive_format format = {"TEST", 1};
    lam_writer writer = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &writer);
    lam_pathfinder_transfer(from, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_archive_begin_load(&archive, &format, writer.bytes, writer.size, NULL);
    lam_pathfinder_transfer(to, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_writer_release(&writer);
}

static void check_slices(const quilt *made, quilt_kind kind, const lam_mesh *mesh,
                         lam_pathfinder *finder, lam_random *dice) {
    lam_path_query query = {pick_in(made, kind, dice), .partial = true};
    query.to = pick_about(made, kind, dice);
    query.step_limit = lam_random_below(dice, 2) * 10;
    lam_path path = lam_pathfinder_find(finder, &query, NULL);
    const uint64_t whole = hash_path(path);
    CHECK(path.count > 0 && (query.step_limit == 0 ? !path.cut_short : path.steps <= 10));
    for (uint32_t i = 1; i < path.count; i++) {
        CHECK(lam_mesh_is_clear(mesh, path.points[i - 1].position, path.points[i].position));
    }
    lam_pathfinder *finders[] = {finder, lam_mesh_pathfinder(mesh, NULL)};
    lam_pathfinder_begin(finder, &query, NULL);
    for (uint32_t slice = 0;; slice++) {
        uint32_t budget = 1 + lam_random_below(dice, 4);
        path = lam_pathfinder_run(finders[slice > 1], &budget, NULL);
        if (path.status != LAM_PATH_PENDING) {
            break;
        }
        if (slice == 1) {
            hand_over(finders[0], finders[1]);
        }
    }
    CHECK(hash_path(path) == whole);
    lam_pathfinder_destroy(finders[1]);
}

static void a_sliced_and_restored_search_equals_a_whole_one(void) {
    on_quilts(check_slices);
}

int main(void) {
    const test_case cases[] = {
        TEST(paths_on_edited_terrains_equal_a_visibility_graphs),
        TEST(a_meshs_walls_are_the_terrains_own),
        TEST(a_narrower_travellers_leg_may_stray_from_the_mesh_by_the_difference),
        TEST(paths_among_pinches_and_slivers_equal_a_visibility_graphs),
        TEST(nearest_places_and_partial_paths_equal_brute_forces),
        TEST(a_sliced_and_restored_search_equals_a_whole_one),
    };
    return test_run(cases, LAM_COUNT(cases));
}
