/* Squads of other sizes and vehicles, and on other kinds of map. */
#include <support/harness.h>

#include <lamina/lamina.h>

enum {
    COUNT = 5,
    TICK_RATE = 30
};

typedef enum map_kind {
    ON_TERRAIN,
    ON_MESH,
    ON_WAYPOINTS
} map_kind;

/* Lengths are in units of `scale`. The way from (10, 10) to (50, 10) is round a wall's end. */
typedef struct outing {
    float scale, radius, spacing;
    map_kind map;
    bool flies;
    lam_vec2 ends[COUNT];
    float highest; /* that any has been, which shows that they went round */
} outing;

static void add_map(lam_world *world, const outing *trip, lam_terrain *terrain) {
    lam_navigation_def def = {.terrain = trip->map == ON_TERRAIN ? terrain : NULL};
    if (trip->map == ON_MESH) {
        def.mesh = lam_mesh_from_terrain(terrain, trip->radius, NULL);
    } else if (trip->map == ON_WAYPOINTS) {
        const lam_vec2 points[] = {{27, 23}, {33, 23}};
        def.waypoints =
            lam_waypoints_create(&(lam_waypoints_def){points, 2, &(lam_waypoint_link){0, 1}, 1,
                                                      lam_terrain_walls(terrain)},
                                 NULL);
    }
    REQUIRE(lam_navigation_add(world, &def) == LAM_OK);
}

static lam_agent raise_squad(lam_world *world, const outing *trip, const lam_thruster *engine) {
    const lam_motion_def drill = {
        .formation = &(lam_squad_def){LAM_FORMATION_WEDGE, trip->spacing * trip->scale}};
    const lam_motion_def legs = {trip->flies ? "thruster" : "walker", trip->flies ? engine : NULL,
                                 .avoid = {trip->flies ? LAM_AVOID_NOTHING : LAM_AVOID_CROWD},
                                 .marches = true};
    const lam_archetype squad_kind = lam_archetype_create(
        world,
        &(lam_archetype_def){"squad", .layers = {lam_motion_use(&drill)},
                             .sources = &(lam_source_def){"player", "move"}, .source_count = 1});
    const lam_archetype member_kind = lam_archetype_create(
        world, &(lam_archetype_def){"member", .traits = &(lam_trait){"speed", engine->top_speed},
                                    .trait_count = 1, .layers = {lam_motion_use(&legs)}});
    const lam_agent squad = lam_agent_spawn(world, squad_kind, NULL);
    for (uint32_t i = 0; i < COUNT; i++) {
        const lam_body body = {lam_vec2_scale(lam_vec2_make(8 + (float)i, 10), trip->scale),
                               .radius = trip->radius * trip->scale};
        REQUIRE(lam_agent_join(world, lam_agent_spawn(world, member_kind, &body), squad) == LAM_OK);
    }
    return squad;
}

static lam_vec2 move(lam_world *world, lam_agent member, const lam_thruster *engine) {
    const lam_drive drive = lam_agent_drive(world, member);
    lam_body body = *lam_agent_body(world, member);
    lam_mover mover = {lam_vec2_advance(body.position, drive.velocity, 1.0f / TICK_RATE),
                       drive.velocity};
    if (engine) {
        mover = lam_thruster_step(
            engine, lam_world_plane(world), (lam_mover){body.position, body.velocity, body.heading},
            (lam_thrust){.throttle = drive.throttle, .steer = drive.steer}, 1.0f / TICK_RATE);
    }
    body = (lam_body){mover.position, mover.velocity, mover.heading, .radius = body.radius};
    lam_agent_set_body(world, member, &body);
    return body.position;
}

static void make_trip(outing *trip) {
    const float scale = trip->scale;
    const lam_thruster engine = {.top_speed = 3 * scale, .turn_rate = 6, .thrust = 8 * scale};
    lam_world *world = lam_world_create(
        &(lam_world_def){.layers = {{lam_motion_layer()}}, .tick_rate = TICK_RATE}, NULL);
    lam_terrain *terrain =
        lam_terrain_create(&(lam_terrain_def){70, 50, .cell_size = {scale}}, NULL);
    REQUIRE(world && terrain);
    lam_terrain_fill_rectangle(terrain, lam_vec2_make(29 * scale, 0),
                               lam_vec2_make(31 * scale, 20 * scale), LAM_TERRAIN_BLOCKED, NULL);
    add_map(world, trip, terrain);
    const lam_agent squad = raise_squad(world, trip, &engine);
    const lam_goal goal = {LAM_GOAL_ARRIVE, .position = {50 * scale, 10 * scale}};
    lam_signal_write(world, squad, LAM_SIGNAL_MOVE, "player", &(lam_write){LAM_PAYLOAD(goal)});
    const lam_fact arrived = lam_fact_find(world, "arrived");
    for (uint32_t tick = 0; tick < 60 * TICK_RATE && !lam_fact_get_bool(world, squad, arrived);
         tick++) {
        lam_world_step(world);
        lam_vec2 *end = trip->ends;
        for (lam_agent member = {0}; lam_agent_next_member(world, squad, &member); end++) {
            *end = lam_vec2_scale(move(world, member, trip->flies ? &engine : NULL), 1 / scale);
            trip->highest = lam_max(trip->highest, end->y);
        }
    }
    CHECK(lam_fact_get_bool(world, squad, arrived));
    CHECK_INT(lam_squad_summarize(world, squad).lost, 0);
    CHECK(trip->highest > 20);
    lam_vec2 mean = {0, 0};
    for (uint32_t i = 0; i < COUNT; i++) {
        mean = lam_vec2_advance(mean, trip->ends[i], 1.0f / COUNT);
    }
    CHECK_BETWEEN(lam_vec2_length(lam_vec2_subtract(mean, lam_vec2_make(50, 10))), 0, 0.5);
    lam_world_destroy(world);
    lam_terrain_destroy(trip->map == ON_TERRAIN ? NULL : terrain);
}

static void pixels_give_the_same_march_as_metres(void) {
    outing metres = {1, 0.4f};
    outing pixels = {32, 0.4f};
    make_trip(&metres);
    make_trip(&pixels);
    for (uint32_t i = 0; i < COUNT; i++) {
        CHECK_NEAR(pixels.ends[i].x, metres.ends[i].x, 0);
        CHECK_NEAR(pixels.ends[i].y, metres.ends[i].y, 0);
    }
}

static void points_march_by_their_spacing(void) {
    make_trip(&(outing){1, 0, 1.5f});
}

static void specks_march_far_apart(void) {
    make_trip(&(outing){1, 0.02f, 5});
}

static void ships_fly_in_formation(void) {
    make_trip(&(outing){1, 0.4f, 2, .flies = true});
}

static void a_mesh_serves_as_the_map(void) {
    make_trip(&(outing){1, 0.4f, .map = ON_MESH});
}

static void waypoints_serve_as_the_map(void) {
    make_trip(&(outing){1, 0.4f, .map = ON_WAYPOINTS});
}

int main(void) {
    const test_case cases[] = {
        TEST(pixels_give_the_same_march_as_metres),
        TEST(points_march_by_their_spacing),
        TEST(specks_march_far_apart),
        TEST(ships_fly_in_formation),
        TEST(a_mesh_serves_as_the_map),
        TEST(waypoints_serve_as_the_map),
    };
    return test_run(cases, LAM_COUNT(cases));
}
