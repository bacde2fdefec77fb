/* Four cars race up an open road, in pixels with y down, the quickest starting last. The race is
 * run again in metres, and ends the same. The argument is climb.yaml. */
#include <lamina/addons/data.h>
#include <lamina/lamina.h>

#include <stdio.h>

#define TICK (1.0f / 60)

enum {
    CARS = 4,
    MOST_TICKS = 120 * 60
};

typedef struct climber {
    lam_agent agent;
    lam_car car;
    lam_car_motion motion;
    float time; /* 0 until it has finished */
} climber;

static lam_road *add_hill(lam_world *world, float metre) {
    static const lam_vec2 bends[] = {{0, 400},   {150, 400}, {300, 400}, {400, 370}, {380, 310},
                                     {200, 290}, {50, 280},  {0, 230},   {60, 180},  {250, 170},
                                     {450, 160}, {520, 90},  {440, 20},  {200, 10}};
    lam_racetrack_point points[LAM_COUNT(bends)];
    for (uint32_t i = 0; i < LAM_COUNT(bends); i++) {
        points[i] = (lam_racetrack_point){lam_vec2_scale(bends[i], metre), 6 * metre, 6 * metre};
    }
    lam_draft draft = {0};
    lam_racetrack_def def = {points, LAM_COUNT(points), .open = true};
    const lam_racetrack_rounding rounding = {.spacing = 4 * metre};
    lam_racetrack *track =
        lam_racetrack_round(&draft, &rounding, &def) ? lam_racetrack_create(&def, NULL) : NULL;
    lam_road *road = lam_road_add(world, &(lam_road_def){"hill", track, {.metre = metre}});
    lam_racetrack_destroy(track);
    lam_draft_release(&draft);
    return road;
}

static lam_body body_of(const climber *one) {
    const lam_car_motion *motion = &one->motion;
    return (lam_body){motion->position, motion->velocity, motion->heading, motion->spin,
                      .radius = one->car.length / 2};
}

static void line_up(lam_world *world, const lam_road *road, const char *path, climber *field) {
    const lam_fact own_car = lam_fact_declare_structs(world, "car", lam_car_table(), 1);
    const lam_archetype driver = lam_data_load_archetype(world, path, NULL);
    for (int i = 0; i < CARS; i++) {
        climber *one = &field[i];
        *one = (climber){.car = *lam_road_car(road)};
        one->car.limits.grip *= 0.7f + 0.1f * (float)i;
        one->car.limits.drive *= 0.7f + 0.1f * (float)i;
        const float metre = one->car.metre;
        const lam_racetrack_spot slot = {(50 - 12 * (float)i) * metre,
                                         i % 2 ? 2 * metre : -2 * metre};
        one->motion.position = lam_racetrack_position(lam_road_track(road), slot);
        const lam_body body = body_of(one);
        one->agent = lam_agent_spawn(world, driver, &body);
        lam_fact_set(world, one->agent, own_car, lam_car_table(), &one->car, 1);
    }
}

/* Near enough for cars that point the same way. */
static bool touches_any(const climber *one, const climber *field) {
    const lam_vec2 nose = lam_vec2_from_angle(one->motion.heading);
    for (const climber *other = field; other < one; other++) {
        const lam_vec2 apart = lam_vec2_subtract(other->motion.position, one->motion.position);
        if (fabsf(lam_vec2_dot(nose, apart)) < one->car.length &&
            fabsf(lam_vec2_cross(nose, apart)) < one->car.width) {
            return true;
        }
    }
    return false;
}

/* Returns whether all finished, and none touched another. */
static bool race(lam_world *world, const lam_road *road, climber *field) {
    const lam_fact where = lam_fact_find(world, "road");
    const float finish = lam_racetrack_length(lam_road_track(road));
    int finished = 0;
    for (int tick = 1; tick < MOST_TICKS && finished < CARS; tick++) {
        lam_world_step(world);
        for (int i = 0; i < CARS; i++) {
            climber *one = &field[i];
            const lam_road_fix *fix = lam_fact_get(world, one->agent, where, lam_road_fix_table());
            if (!fix || touches_any(one, field)) {
                return false;
            }
            if (one->time == 0 && fix->along >= finish) {
                one->time = (float)tick * TICK;
                finished++;
            }
        }
        for (climber *one = field; one < field + CARS; one++) {
            const lam_drive drive = lam_agent_drive(world, one->agent);
            const lam_car_controls controls = {drive.steer, drive.throttle, drive.buttons};
            lam_car_step(&one->car, &one->motion, &controls, NULL, TICK);
            const lam_body body = body_of(one);
            lam_agent_set_body(world, one->agent, &body);
        }
    }
    return finished == CARS;
}

static bool hold_event(const char *path, float metre, climber *field) {
    const lam_world_def def = {.layers = lam_layers_standard(), .on_report = lam_report_print};
    lam_world *world = lam_world_create(&def, NULL);
    const lam_road *road = add_hill(world, metre);
    if (road) {
        line_up(world, road, path, field);
    }
    const bool is_clean = road && race(world, road, field);
    lam_world_destroy(world);
    return is_clean;
}

int main(int count, char **arguments) {
    climber pixels[CARS], metres[CARS];
    if (count != 2 || !hold_event(arguments[1], 16, pixels) ||
        !hold_event(arguments[1], 1, metres)) {
        return 1;
    }
    bool are_alike = true;
    for (int i = 0; i < CARS; i++) {
        printf("from slot %d: %.2f s in pixels, %.2f s in metres\n", i + 1, (double)pixels[i].time,
               (double)metres[i].time);
        are_alike &= fabsf(pixels[i].time - metres[i].time) < 0.1f;
    }
    return are_alike && pixels[CARS - 1].time < pixels[0].time ? 0 : 1;
}
