/* Meshes baked from seeded levels, against plain geometry on the shapes that they were given. */
#include "level.h"
#include "support/harness.h"
#include "techniques/navigate/mesh/sight_graph.h"

#ifndef LEVELS
#define LEVELS 35
#endif

enum {
    SAMPLES = 200,
    QUERIES = 8,
    ARC_POINTS = 24, /* round each point of a level, in the search that knows no mesh */
    MOST_NODES = 2048,
};

static level made;

typedef void level_check(const lam_mesh *mesh, lam_pathfinder *finder, lam_random *dice);

static void on_levels(level_check *check, uint32_t most_shapes) {
    for (uint32_t seed = 0; seed < LEVELS; seed++) {
        level_make(&made, seed, most_shapes / 2 + seed % (most_shapes / 2 + 1));
        lam_error error = {0};
        lam_mesh *mesh = lam_bake_mesh(&made.def, &error);
        CHECK_TEXT(error.message, "");
        lam_pathfinder *finder = lam_mesh_pathfinder(mesh, NULL);
        REQUIRE(finder);
        lam_random dice = lam_random_make(seed, 2);
        check(mesh, finder, &dice);
        lam_pathfinder_destroy(finder);
        lam_mesh_destroy(mesh);
    }
}

/* A clearance beyond which all must be on the mesh. */
static double ample(void) {
    return 1.1 * (double)made.def.radius + made.rounding;
}

static void check_cover(const lam_mesh *mesh, lam_pathfinder *finder, lam_random *dice) {
    const lam_walls *walls = lam_pathfinder_walls(finder);
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const lam_vec2 point = level_pick(&made, dice);
        const double clearance = level_clearance(&made, point, point);
        const bool open = level_is_open(&made.def, point);
        if (clearance > ample()) {
            CHECK_INT(lam_mesh_locate(mesh, point, NULL), open);
        } else if (clearance < (double)made.def.radius - 2 * made.rounding) {
            CHECK(!lam_mesh_locate(mesh, point, NULL));
        }
        const lam_vec2 to = level_pick(&made, dice);
        lam_hit hit = {0};
        const bool struck = walls->cast(walls->user, point, to, &hit);
        lam_wall_face face = {0};
        if (clearance > 4 * made.rounding && open) {
            const lam_vec2 end = lam_vec2_advance(point, lam_vec2_subtract(to, point), hit.share);
            CHECK_INT(struck, level_clearance(&made, point, to) == 0);
            CHECK(!struck || (hit.share > 0 && level_clearance(&made, end, end) < made.rounding));
            CHECK_INT(lam_walls_near(walls, NULL, point, (float)(2 * clearance), &face, 1), 1);
            CHECK_NEAR(face.distance, clearance, made.rounding);
        } else if (clearance > made.rounding && !open) {
            CHECK(struck && hit.share == 0);
        }
    }
}

static void a_mesh_covers_where_a_body_fits_and_has_the_levels_walls(void) {
    on_levels(check_cover, 24);
}

static lam_vec2 pick_on(const lam_mesh *mesh, lam_random *dice) {
    lam_vec2 point;
    do {
        point = level_pick(&made, dice);
    } while (!lam_mesh_locate(mesh, point, NULL) || level_clearance(&made, point, point) < ample());
    return point;
}

static void check_exact(const lam_mesh *mesh, lam_pathfinder *finder, lam_random *dice) {
    static sight_graph graph;
    sight_graph_of_polygons(&graph, lam_mesh_definition(mesh), made.rounding / 4096);
    for (uint32_t i = 0; i < QUERIES; i++) {
        const lam_vec2 from = pick_on(mesh, dice);
        const lam_path path =
            sight_graph_compare(&graph, mesh, finder, from, pick_on(mesh, dice), made.rounding);
        for (uint32_t j = 1; j < path.count; j++) {
            const double clearance =
                level_clearance(&made, path.points[j - 1].position, path.points[j].position);
            CHECK(clearance > 0 && clearance >= (double)made.def.radius - made.rounding);
        }
    }
}

static void paths_keep_the_radius_and_equal_a_visibility_graphs(void) {
    on_levels(check_exact, 14);
}

/* Dijkstra from the first node to the second, over legs that keep a distance from every edge. */
static double search_nodes(const lam_vec2 *nodes, uint32_t count, double distance) {
    static double lengths[MOST_NODES];
    bool done[MOST_NODES] = {false};
    for (uint32_t i = 0; i < count; i++) {
        lengths[i] = i == 0 ? 0 : HUGE_VAL;
    }
    for (uint32_t best = 0; best != 1;) {
        done[best] = true;
        uint32_t next = 1;
        for (uint32_t i = 1; i < count; i++) {
            const double length =
                lengths[best] + (double)lam_vec2_length(lam_vec2_subtract(nodes[i], nodes[best]));
            if (length < lengths[i] && level_clearance(&made, nodes[best], nodes[i]) > distance) {
                lengths[i] = length;
            }
            next = !done[i] && lengths[i] < lengths[next] ? i : next;
        }
        best = next;
    }
    return lengths[1];
}

/* The shortest way for a round body, by points on a circle about each point of the level. */
static double round_bodys_way(lam_vec2 from, lam_vec2 to, double radius) {
    static lam_vec2 nodes[MOST_NODES];
    nodes[0] = from;
    nodes[1] = to;
    uint32_t count = 2;
    const float reach = (float)(radius / cos((double)LAM_TAU / ARC_POINTS / 2) + made.rounding);
    for (uint32_t i = 0; i < made.point_count * ARC_POINTS; i++) {
        const lam_vec2 heading =
            lam_vec2_from_angle((float)(i % ARC_POINTS) * LAM_TAU / ARC_POINTS);
        const lam_vec2 node = lam_vec2_advance(made.points[i / ARC_POINTS], heading, reach);
        if (level_clearance(&made, node, node) > radius && level_is_open(&made.def, node)) {
            REQUIRE(count < MOST_NODES);
            nodes[count++] = node;
        }
    }
    return search_nodes(nodes, count, radius);
}

static void check_near_shortest(const lam_mesh *mesh, lam_pathfinder *finder, lam_random *dice) {
    const lam_vec2 from = pick_on(mesh, dice);
    const lam_path_query query = {from, pick_on(mesh, dice), {made.def.radius}};
    const lam_path path = lam_pathfinder_find(finder, &query, NULL);
    const double wider = round_bodys_way(from, query.to, ample());
    CHECK(path.status == LAM_PATH_FOUND ? (double)path.length <= wider + made.rounding
                                        : isinf(wider));
}

static void no_path_is_longer_than_a_body_wider_by_the_tolerance_needs(void) {
    on_levels(check_near_shortest, 6);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_mesh_covers_where_a_body_fits_and_has_the_levels_walls),
        TEST(paths_keep_the_radius_and_equal_a_visibility_graphs),
        TEST(no_path_is_longer_than_a_body_wider_by_the_tolerance_needs),
    };
    return test_run(cases, LAM_COUNT(cases));
}
