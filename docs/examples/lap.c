/* A car laps a figure of eight that it has never seen: twice in the dry, then once in the rain. */
#include <lamina/lamina.h>
#include <lamina/layers/behavior/racing.h>
#include <lamina/layers/perception/traffic.h>

#include <stdio.h>

static lam_road *add_circuit(lam_world *world) {
    lam_racetrack_point points[240];
    const uint32_t count = LAM_COUNT(points);
    for (uint32_t i = 0; i < count; i++) {
        const float angle = LAM_TAU * (float)i / (float)count;
        points[i] = (lam_racetrack_point){{250 * lam_cos(angle), 70 * lam_sin(2 * angle)}, 6, 6};
    }
    lam_racetrack *track = lam_racetrack_create(&(lam_racetrack_def){points, count}, NULL);
    lam_road *road = lam_road_add(world, &(lam_road_def){"circuit", track});
    lam_racetrack_destroy(track);
    return road;
}

static lam_archetype create_driver(lam_world *world) {
    const lam_road_query_def where = {"road", "circuit"};
    const lam_percept_def cars = {.name = "cars", .tags = "car", .range = 300, .list = true};
    const lam_perception_value_def traffic = {"traffic", .computation = "traffic",
                                              .settings = &(lam_traffic_def){"circuit"}};
    const lam_entry_def race = {"race", NULL, "race", .settings = &(lam_racing_def){"circuit"}};

    const lam_location_def places = {.roads = &where, .road_count = 1};
    const lam_perception_def senses = {&cars, 1, .values = &traffic, .value_count = 1};
    const lam_behavior_def stack = {&race, 1};
    const lam_motion_def motion = {"car", &(lam_car_settings){"circuit"}};
    const lam_archetype_def driver = {
        .name = "driver",
        .tags = "car",
        .layers = {lam_location_use(&places), lam_perception_use(&senses), lam_behavior_use(&stack),
                   lam_motion_use(&motion)},
    };
    return lam_archetype_create(world, &driver);
}

static lam_body body_of(const lam_car_motion *car) {
    return (lam_body){car->position, car->velocity, car->heading, car->spin, .radius = 2};
}

/* Returns the seconds that it took, or 0 if the car left the road or never came round. */
static float drive_lap(lam_world *world, const lam_road *road, lam_agent driver,
                       lam_car_motion *motion) {
    const float tick = 1.0f / 60;
    const lam_car car = lam_car_complete(&(lam_car){{0}});
    const lam_fact where = lam_fact_find(world, "road");
    float last_along = 0;
    for (int ticks = 1; ticks < 120 * 60; ticks++) {
        const lam_body body = body_of(motion);
        lam_agent_set_body(world, driver, &body);
        lam_world_step(world);
        const lam_road_fix *fix = lam_fact_get(world, driver, where, lam_road_fix_table());
        if (!fix || !fix->on_road) {
            break;
        }
        /* The game's physics. A real one might hand lam_car_push()'s forces to its engine. */
        const lam_drive drive = lam_agent_drive(world, driver);
        const lam_car_controls controls = {drive.steer, drive.throttle, drive.buttons};
        const lam_car_conditions surface = {1 - fix->grip, 1 - fix->grip};
        lam_car_step(&car, motion, &controls, &surface, tick);
        if (fix->along < last_along - lam_racetrack_length(lam_road_track(road)) / 2) {
            return (float)ticks * tick;
        }
        last_along = fix->along;
    }
    return 0;
}

int main(void) {
    const lam_world_def def = {.layers = lam_layers_standard(), .on_report = lam_report_print};
    lam_world *world = lam_world_create(&def, NULL);
    lam_road *road = add_circuit(world);
    if (!road) {
        lam_world_destroy(world);
        return 1;
    }
    const lam_racetrack_section start = lam_racetrack_section_at(lam_road_track(road), 1);
    lam_car_motion motion = {start.center, .heading = lam_vec2_angle(start.direction)};
    const lam_body body = body_of(&motion);
    const lam_agent driver = lam_agent_spawn(world, create_driver(world), &body);

    const float standing = drive_lap(world, road, driver, &motion);
    const float flying = drive_lap(world, road, driver, &motion);
    lam_road_set_surface(road, 0.8f, NULL, 0);
    const float wet = drive_lap(world, road, driver, &motion);
    const float ideal = lam_raceline_time(lam_road_line_of(road, LAM_ROAD_RACING));
    printf("standing %.2f s, flying %.2f s (the line allows %.2f s), wet %.2f s\n",
           (double)standing, (double)flying, (double)ideal, (double)wet);
    lam_world_destroy(world);
    return standing > flying && flying > 0 && flying < 1.05f * ideal && wet > flying ? 0 : 1;
}
