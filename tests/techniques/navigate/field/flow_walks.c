/* Bodies that follow a flow field's directions. */
#include "land.h"
#include "support/harness.h"

#ifndef SEEDS
#define SEEDS 200
#endif

typedef struct walk {
    lam_vec2 end;
    bool ended;
    float length;
    float least_room; /* between the body and a wall */
    uint32_t shakes;  /* sharp turns one way that came straight after one the other way */
    float nearest;    /* that it came to `watched` */
} walk;

static walk follow(const lam_flow *flow, const lam_terrain *terrain, float radius, lam_vec2 start,
                   float stride, lam_vec2 watched) {
    const float sharp = lam_sin(lam_radians(10));
    walk made = {start, .least_room = radius, .nearest = HUGE_VALF};
    lam_vec2 before = {0, 0};
    float turned = 0;
    for (uint32_t i = 0; i < 5000 && !made.ended; i++) {
        const lam_flow_reading reading = lam_flow_at(flow, made.end);
        if (reading.status != LAM_PATH_FOUND) {
            break;
        }
        made.ended = lam_vec2_length(reading.direction) == 0;
        const float turn = lam_vec2_cross(before, reading.direction);
        made.shakes += (turn * turned < 0 && lam_min(fabsf(turn), fabsf(turned)) > sharp) ||
                       lam_vec2_dot(before, reading.direction) < -0.9f;
        before = reading.direction;
        turned = turn;
        made.end = lam_vec2_advance(made.end, reading.direction, stride);
        made.length += made.ended ? 0 : stride;
        made.least_room = lam_min(made.least_room, land_room(terrain, made.end, radius));
        made.nearest = lam_min(made.nearest, lam_vec2_length(lam_vec2_subtract(made.end, watched)));
    }
    return made;
}

static void walk_from_anywhere(bool flee) {
    uint32_t walks = 0, shakes = 0;
    /* Rare lands: a way clips a cell out of range, two ways meet, a wide body starts by a corner.
     */
    static const uint32_t rare[] = {3351, 4893, 5991, 2011, 4042};
    for (uint32_t number = 0; number < SEEDS + LAM_COUNT(rare); number++) {
        const uint32_t seed = number < SEEDS ? number : rare[number - SEEDS];
        land made;
        land_make(&made, seed, flee, (lam_allocator){0});
        lam_flow_run(made.flow, NULL, NULL);
        const float size = lam_terrain_cells(made.terrain)->cell_size.y, radius = made.def.radius;
        for (uint32_t i = 0; i < 30; i++) {
            const lam_vec2 start = land_point(&made);
            const float stride = size * lam_random_range(&made.dice, 0.05f, 0.2f);
            if (land_room(made.terrain, start, radius) < 0 ||
                lam_flow_at(made.flow, start).status != LAM_PATH_FOUND) {
                continue;
            }
            const walk done = follow(made.flow, made.terrain, radius, start, stride, start);
            CHECK_INT(done.ended ? 0 : seed + 1, 0);
            CHECK_BETWEEN(done.least_room / size, -0.05f, HUGE_VALF);
            CHECK_BETWEEN(done.shakes, 0, 4);
            walks++;
            shakes += done.shakes;
        }
        land_release(&made);
    }
    CHECK_BETWEEN(shakes, 0, walks / 30.0); /* a tight S-bend can look like one */
    CHECK(walks > 5 * SEEDS);
}

static void a_body_reaches_a_goal_from_anywhere_touching_nothing(void) {
    walk_from_anywhere(false);
}

static void a_flight_comes_to_an_end_touching_nothing(void) {
    walk_from_anywhere(true);
}

static lam_flow *build(lam_terrain *terrain, lam_vec2 goal, lam_flow_def def) {
    lam_flow *flow = lam_flow_create(terrain, NULL, NULL);
    def.goals = &(lam_flow_goal){goal};
    def.goal_count = 1;
    REQUIRE(lam_flow_aim(flow, &def, NULL) == LAM_OK && lam_flow_run(flow, NULL, NULL) == LAM_OK);
    return flow;
}

static void a_walk_in_the_open_is_nearly_straight(void) {
    lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){90, 90}, NULL);
    const lam_vec2 middle = {45.5f, 45.5f};
    lam_flow *flow = build(terrain, middle, (lam_flow_def){.radius = 0.4f});
    for (int32_t degrees = 0; degrees < 360; degrees += 7) {
        const lam_vec2 start =
            lam_vec2_advance(middle, lam_vec2_from_angle(lam_radians((float)degrees)), 40);
        const walk done = follow(flow, terrain, 0.4f, start, 0.2f, middle);
        CHECK_BETWEEN(done.nearest, 0, 0.71f);
        CHECK_BETWEEN(done.length, 39, 40 * 1.02f); /* eight directions would take 8% more */
        CHECK_INT(done.shakes, 0);
    }
    lam_flow_destroy(flow);
    lam_terrain_destroy(terrain);
}

static void a_flight_in_the_open_leads_straight_to_the_rim(void) {
    lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){70, 70}, NULL);
    const lam_vec2 threat = {35.5f, 35.5f};
    lam_flow *flow = build(terrain, threat, (lam_flow_def){.range = 30, .flee = true});
    for (int32_t degrees = 0; degrees < 360; degrees += 7) {
        const lam_vec2 away = lam_vec2_from_angle(lam_radians((float)degrees));
        const lam_vec2 start = lam_vec2_advance(threat, away, 5);
        CHECK_BETWEEN(lam_vec2_dot(lam_flow_at(flow, start).direction, away), 0.85f, 1.001f);
        const walk done = follow(flow, terrain, 0.4f, start, 0.2f, threat);
        CHECK(done.ended);
        CHECK_BETWEEN(lam_flow_at(flow, done.end).cost, 27, 30);
        CHECK_BETWEEN(done.length, 19, 25);
    }
    lam_flow_destroy(flow);
    lam_terrain_destroy(terrain);
}

static const char *const dead_end[] = {
    "............################################", "............################################",
    "............................................", "............................................",
    "............................................", "............................................",
    "............................................", "............################################",
    "............################################",
};

static walk flee_in_the_dead_end(lam_vec2 threat, float daring) {
    lam_terrain *terrain = land_drawn(dead_end, LAM_COUNT(dead_end));
    lam_flow *flow = build(terrain, threat, (lam_flow_def){.flee = true, .daring = daring});
    const walk done = follow(flow, terrain, 0.4f, lam_vec2_make(41.5f, 4.5f), 0.1f, threat);
    lam_flow_destroy(flow);
    lam_terrain_destroy(terrain);
    CHECK(done.ended);
    return done;
}

static void the_cornered_dash_past_a_threat_and_give_it_a_berth(void) {
    const walk dash = flee_in_the_dead_end(lam_vec2_make(38.5f, 4.5f), 0);
    CHECK_BETWEEN(dash.end.x, 0, 1);
    CHECK_BETWEEN(dash.nearest, 1.5f, 3);
    /* While the threat is far, or if it is timid, it keeps to the end. */
    CHECK_BETWEEN(flee_in_the_dead_end(lam_vec2_make(28.5f, 4.5f), 0).end.x, 43, 44);
    CHECK_BETWEEN(flee_in_the_dead_end(lam_vec2_make(38.5f, 4.5f), 0.05f).end.x, 43, 44);
}

static void a_soldier_takes_a_gap_and_a_tank_goes_round(void) {
    static const char *const rows[] = {
        ".....#.....", "...........", ".....#.....", ".....#.....",
        ".....#.....", ".....#.....", "...........", "...........",
    };
    lam_terrain *terrain = land_drawn(rows, LAM_COUNT(rows));
    const lam_vec2 gap = {5.5f, 1.5f};
    for (uint32_t tank = 0; tank < 2; tank++) {
        const float radius = tank ? 0.9f : 0.45f;
        lam_flow *flow =
            build(terrain, lam_vec2_make(9.7f, 1.3f), (lam_flow_def){.radius = radius});
        const walk done = follow(flow, terrain, radius, lam_vec2_make(1.3f, 1.3f), 0.1f, gap);
        CHECK(done.ended && done.end.x > 8.5f && done.least_room >= 0);
        CHECK(tank ? done.nearest > 1 : done.nearest < 0.1f);
        lam_flow_destroy(flow);
    }
    lam_terrain_destroy(terrain);
}

static void one_pushed_into_a_wall_or_off_the_map_is_led_back(void) {
    lam_terrain *terrain = land_drawn(dead_end, LAM_COUNT(dead_end));
    lam_flow *flow = build(terrain, lam_vec2_make(1, 1), (lam_flow_def){.radius = 0.4f});
    const lam_vec2 starts[] = {{30.2f, 1.8f}, {44.3f, 4}, {5, -0.2f}};
    for (uint32_t i = 0; i < LAM_COUNT(starts); i++) {
        const walk done = follow(flow, terrain, 0.4f, starts[i], 0.1f, lam_vec2_make(1.5f, 1.5f));
        CHECK(done.ended && done.nearest < 0.71f);
    }
    CHECK_INT(lam_flow_at(flow, lam_vec2_make(30, -5)).status, LAM_PATH_UNREACHABLE);
    lam_flow_destroy(flow);
    lam_terrain_destroy(terrain);
}

static void a_cautious_flight_leaves_by_the_safe_side_as_the_danger_moves(void) {
    lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){41, 3}, NULL);
    lam_influence *danger = lam_influence_create(&(lam_influence_def){.size = {41, 3}}, NULL);
    lam_flow *flow = lam_flow_create(terrain, danger, NULL);
    const lam_vec2 threat = {20.5f, 1.5f};
    lam_flow_aim(flow, &(lam_flow_def){&(lam_flow_goal){threat}, 1, .caution = 9, .flee = true},
                 NULL);
    for (uint32_t west = 0; west < 2; west++) {
        const lam_stamp fire = {{west ? 14 : 27, 1.5f}, .radius = 3};
        lam_influence_stamp(danger, &fire, NULL);
        lam_flow_run(flow, NULL, NULL);
        CHECK_NEAR(follow(flow, terrain, 0.4f, threat, 0.2f, threat).end.x, west ? 40 : 1, 0.3);
        lam_influence_unstamp(danger, &fire, NULL);
    }
    lam_flow_destroy(flow);
    lam_influence_destroy(danger);
    lam_terrain_destroy(terrain);
}

static void add_line(void *user, lam_vec2 from, lam_vec2 to, lam_color color) {
    (void)color;
    lam_vec2 *longest = user;
    const lam_vec2 line = lam_vec2_subtract(to, from);
    *longest = lam_vec2_length(line) > lam_vec2_length(*longest) ? line : *longest;
}

static void drawn_arrows_point_the_way(void) {
    lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){1, 4}, NULL);
    lam_flow *flow = build(terrain, lam_vec2_make(0.5f, 0.5f), (lam_flow_def){0});
    lam_vec2 longest = {0, 0};
    lam_flow_draw(flow, &(lam_draw){add_line, .user = &longest}, (lam_color){0});
    CHECK(longest.x == 0 && longest.y < -0.5f);
    lam_flow_destroy(flow);
    lam_terrain_destroy(terrain);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_body_reaches_a_goal_from_anywhere_touching_nothing),
        TEST(a_flight_comes_to_an_end_touching_nothing),
        TEST(a_walk_in_the_open_is_nearly_straight),
        TEST(a_flight_in_the_open_leads_straight_to_the_rim),
        TEST(the_cornered_dash_past_a_threat_and_give_it_a_berth),
        TEST(a_soldier_takes_a_gap_and_a_tank_goes_round),
        TEST(one_pushed_into_a_wall_or_off_the_map_is_led_back),
        TEST(a_cautious_flight_leaves_by_the_safe_side_as_the_danger_moves),
        TEST(drawn_arrows_point_the_way),
    };
    return test_run(cases, LAM_COUNT(cases));
}
