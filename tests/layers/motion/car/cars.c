#include <lamina/core/fact.h>
#include <lamina/core/racing.h>
#include <lamina/lamina.h>
#include <lamina/layers/motion.h>

#include "support/heap.h"
#include "techniques/navigate/track/shapes.h"

#define TICK (1.0f / 60)

enum {
    MOST_CARS = 300
};

typedef struct paddock {
    lam_world *world;
    lam_fact own_car, grip;
    lam_agent agents[MOST_CARS];
    lam_car_motion motions[MOST_CARS];
    uint32_t count;
    lam_car car;
    bool held;
} paddock;

static void add_road(lam_world *world, const char *name, const shape *made) {
    lam_racetrack *track = shape_track(made);
    REQUIRE(lam_road_add(world, &(lam_road_def){name, track, .plain = true}) != NULL);
    lam_racetrack_destroy(track);
}

static lam_body body_of(const lam_car_motion *motion) {
    return (lam_body){motion->position, motion->velocity, motion->heading, motion->spin,
                      .radius = 2};
}

/* A stadium whose first straight runs along +x, and a slip road 20 m to its right. */
static void open_paddock(paddock *at, lam_world_def def, const char *road, uint32_t count) {
    static shape made;
    def.layers.items[0] = lam_motion_layer();
    *at = (paddock){lam_world_create(&def, NULL), .count = count, .car = lam_car_complete(NULL)};
    REQUIRE(at->world != NULL);
    shape_stadium(&made, 300, 40, 5, 6);
    add_road(at->world, "circuit", &made);
    made = (shape){.open = true, .pen = {0, -20}};
    shape_run(&made, 200, 0, 5, 4);
    add_road(at->world, "slip", &made);
    lam_road_lane_signal(at->world);
    at->own_car = lam_fact_declare_structs(at->world, "car", lam_car_table(), 1);
    at->grip = lam_fact_declare(at->world, "grip", LAM_FLOAT);
    const lam_motion_def motion = {"car", &(lam_car_settings){road}};
    const lam_source_def sources[] = {
        {"orders", "move"}, {"orders", LAM_LANE_SIGNAL}, {"human", "throttle", 100}};
    const lam_archetype kind =
        lam_archetype_create(at->world, &(lam_archetype_def){.name = "car",
                                                             .layers = {lam_motion_use(&motion)},
                                                             .sources = sources,
                                                             .source_count = LAM_COUNT(sources)});
    CHECK_TEXT(lam_world_error(at->world)->message, "");
    for (uint32_t i = 0; i < count; i++) {
        at->motions[i] = (lam_car_motion){{(float)i, (float)(i % 21)}, .heading = (float)i};
        const lam_body body = body_of(&at->motions[i]);
        at->agents[i] = lam_agent_spawn(at->world, kind, &body);
    }
}

static void order(const paddock *at, lam_goal goal, lam_road_lane lane) {
    for (uint32_t i = 0; i < at->count; i++) {
        lam_signal_write(at->world, at->agents[i], LAM_SIGNAL_MOVE, "orders",
                         &(lam_write){LAM_PAYLOAD(goal)});
        lam_signal_write(at->world, at->agents[i], lam_road_lane_signal(at->world), "orders",
                         &(lam_write){LAM_PAYLOAD(lane)});
    }
}

static void play(paddock *at, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        lam_world_step(at->world);
        for (uint32_t i = 0; i < at->count && !at->held; i++) {
            const lam_drive drive = lam_agent_drive(at->world, at->agents[i]);
            lam_car_step(&at->car, &at->motions[i],
                         &(lam_car_controls){drive.steer, drive.throttle, drive.buttons}, NULL,
                         TICK);
            const lam_body body = body_of(&at->motions[i]);
            lam_agent_set_body(at->world, at->agents[i], &body);
        }
    }
}

static bool flag(const paddock *at, const char *name) {
    return lam_fact_get_bool(at->world, at->agents[0], lam_fact_find(at->world, name));
}

static lam_driving_report report_of(const paddock *at) {
    const lam_driving_report *report = lam_fact_get(
        at->world, at->agents[0], lam_fact_find(at->world, "driving"), lam_driving_report_table());
    REQUIRE(report != NULL);
    return *report;
}

static const lam_goal LANE = {LAM_GOAL_LANE};
static const lam_road_lane ANY = {.effort = 0};
static paddock first, second;

static float speed_in_the_bend(float tyres, float own_grip) {
    open_paddock(&first, (lam_world_def){0}, "circuit", 1);
    lam_fact_set_float(first.world, first.agents[0], first.grip, tyres);
    lam_fact_set(first.world, first.agents[0], first.own_car, lam_car_table(),
                 &(lam_car){{own_grip}}, 1);
    order(&first, LANE, ANY);
    for (int i = 0; i < 1800 && first.motions[0].position.y < 40; i++) {
        play(&first, 1);
    }
    CHECK(!flag(&first, "arrived") && !flag(&first, "stuck"));
    lam_world_destroy(first.world);
    return lam_vec2_length(first.motions[0].velocity);
}

static void each_agent_goes_by_its_own_car_and_tyres(void) {
    CHECK_NEAR(speed_in_the_bend(0, 0), sqrtf(12 * 40), 0.6);
    CHECK_NEAR(speed_in_the_bend(0.5f, 0), sqrtf(6 * 40), 0.6);
    CHECK_NEAR(speed_in_the_bend(0.5f, 8), sqrtf(4 * 40), 0.6);
}

static void a_lane_may_name_another_road_and_a_goal_may_set_the_pace(void) {
    open_paddock(&first, (lam_world_def){0}, "circuit", 1);
    order(&first, (lam_goal){LAM_GOAL_LANE, .pace = 0.25f},
          (lam_road_lane){lam_world_name(first.world, "slip"), .offset = 2});
    play(&first, 1200);
    CHECK(first.motions[0].position.x > 250); /* straight on past its end */
    CHECK_NEAR(first.motions[0].position.y, -18, 0.1);
    CHECK_NEAR(first.motions[0].velocity.x, 17.5, 0.1);
    lam_world_destroy(first.world);
}

static void it_serves_ordinary_goals_with_or_without_a_road(void) {
    const lam_vec2 places[] = {{120, 30}, {-40, 0}, {0, 4}, {-3, -3}};
    for (uint32_t i = 0; i < 2 * LAM_COUNT(places); i++) {
        open_paddock(&first, (lam_world_def){0}, i % 2 ? "circuit" : NULL, 1);
        order(&first, (lam_goal){LAM_GOAL_ARRIVE, .position = places[i / 2]}, ANY);
        play(&first, 1200);
        CHECK(flag(&first, "arrived"));
        CHECK_BETWEEN(distance_between(first.motions[0].position, places[i / 2]), 0, 1.5);
        lam_goal quarry = {LAM_GOAL_PURSUE, .position = {50, 50}, .velocity = {0, 8},
                           .distance = 10};
        for (int tick = 0; tick < 1500; tick++) {
            quarry.position.y += 8 * TICK;
            order(&first, quarry, ANY);
            play(&first, 1);
        }
        CHECK_BETWEEN(distance_between(first.motions[0].position, quarry.position), 0, 11);
        order(&first, (lam_goal){LAM_GOAL_STOP}, ANY);
        play(&first, 150);
        CHECK_NEAR(lam_vec2_length(first.motions[0].velocity), 0, 1e-3);
        lam_world_destroy(first.world);
    }
}

static void it_is_stuck_only_while_it_drives_and_wants_to_move(void) {
    open_paddock(&first, (lam_world_def){0}, "circuit", 1);
    first.held = true;
    order(&first, LANE, (lam_road_lane){.limited = true});
    play(&first, 900);
    CHECK(!flag(&first, "stuck") && !report_of(&first).reversing);
    order(&first, LANE, ANY);
    play(&first, 70);
    CHECK(report_of(&first).reversing);
    play(&first, 900);
    CHECK(flag(&first, "stuck"));
    const float brake = -1;
    lam_signal_write(first.world, first.agents[0], LAM_SIGNAL_THROTTLE, "human",
                     &(lam_write){LAM_PAYLOAD(brake)});
    play(&first, 70);
    CHECK(!flag(&first, "stuck") && !report_of(&first).reversing);

    /* It still knows what a human ought to do: 60 m/s is too fast, 50 m before the bend. */
    lam_agent_set_body(first.world, first.agents[0], &(lam_body){{250, 0}, {60, -3}, .radius = 2});
    play(&first, 1);
    const float at_the_limit = sqrtf(12 * 40 + 2 * 12 * 50);
    CHECK_BETWEEN(report_of(&first).excess, 60 - at_the_limit, 60 - 0.85f * at_the_limit);
    CHECK_NEAR(report_of(&first).to_edge, 2, 0.05);
    lam_world_destroy(first.world);
}

static void threads_and_snapshots_change_no_bit_and_a_tick_allocates_nothing(void) {
    test_heap heap = {0};
    open_paddock(&first, (lam_world_def){.allocator = test_heap_allocator(&heap)}, "circuit",
                 MOST_CARS);
    open_paddock(&second, (lam_world_def){.threads = 3}, "circuit", MOST_CARS);
    order(&first, LANE, (lam_road_lane){.offset = 1});
    play(&first, 80);
    lam_writer saved = {0};
    CHECK_INT(lam_world_save(first.world, &saved), LAM_OK);
    CHECK_INT(lam_world_restore(second.world, saved.bytes, saved.size), LAM_OK);
    for (uint32_t i = 0; i < MOST_CARS; i++) {
        second.motions[i] = first.motions[i];
    }
    const uint64_t requests = heap.requests;
    play(&first, 40);
    play(&second, 40);
    CHECK(heap.requests == requests);
    CHECK(lam_world_hash(first.world) == lam_world_hash(second.world));
    lam_writer_release(&saved);
    lam_world_destroy(first.world);
    lam_world_destroy(second.world);
}

static void mistakes_are_refused_with_their_causes(void) {
    open_paddock(&first, (lam_world_def){0}, NULL, 1);
    order(&first, LANE, ANY);
    play(&first, 1);
    CHECK_CONTAINS(lam_world_error(first.world)->message, "it has no road");
    lam_world_destroy(first.world);

    open_paddock(&first, (lam_world_def){0}, NULL, 1);
    order(&first, LANE, (lam_road_lane){lam_world_name(first.world, "moon")});
    play(&first, 1);
    CHECK_CONTAINS(lam_world_error(first.world)->message, "'moon', but the world has no such road");
    const lam_car_settings settings[] = {{"circuti"}, {.car = {.lock = 2}}, {.car = {{-1}}}};
    const char *const causes[] = {"circuit", "lock", "grip"};
    for (uint32_t i = 0; i < LAM_COUNT(settings); i++) {
        const lam_motion_def motion = {"car", &settings[i]};
        lam_archetype_create(
            first.world,
            &(lam_archetype_def){.name = "wrong", .layers = {lam_motion_use(&motion)}});
        CHECK_CONTAINS(lam_world_error(first.world)->message, causes[i]);
    }
    lam_world_destroy(first.world);
}

int main(void) {
    const test_case cases[] = {
        TEST(each_agent_goes_by_its_own_car_and_tyres),
        TEST(a_lane_may_name_another_road_and_a_goal_may_set_the_pace),
        TEST(it_serves_ordinary_goals_with_or_without_a_road),
        TEST(it_is_stuck_only_while_it_drives_and_wants_to_move),
        TEST(threads_and_snapshots_change_no_bit_and_a_tick_allocates_nothing),
        TEST(mistakes_are_refused_with_their_causes),
    };
    return test_run(cases, LAM_COUNT(cases));
}
