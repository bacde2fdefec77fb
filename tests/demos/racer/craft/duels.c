/* Racecraft in the real game, a scene at a time. On the stage's track a straight runs from 560 m to
 * a left hairpin at 960 m.
 */
#include "stage.h"
#include "support/harness.h"

#include <lamina/core/cause.h>
#include <lamina/core/fact.h>
#include <lamina/core/signal.h>
#include <lamina/core/standard.h>
#include <lamina/core/traffic.h>

#include <string.h>

typedef struct duel {
    stage *scene;
    uint32_t quick, slow; /* the cars with the most grip and the least */
} duel;

static duel open_duel(stage_def def) {
    def.cars = def.cars ? def.cars : 8;
    duel fight = {stage_open(&def)};
    const game_entry *entries = fight.scene->seen.entries;
    for (uint32_t car = 0; car < def.cars; car++) {
        const float grip = entries[car].car.limits.grip;
        fight.quick = grip > entries[fight.quick].car.limits.grip ? car : fight.quick;
        fight.slow = grip < entries[fight.slow].car.limits.grip ? car : fight.slow;
        stage_set_trait(fight.scene, car, "mistakes", 0);
    }

    return fight;
}

static void put_on_line(stage *scene, uint32_t car, float distance, float aside, float speed) {
    const lam_raceline *line = lam_road_line_of(assembly_road(scene->minds), LAM_ROAD_RACING);
    const float along = lam_racetrack_wrap(scene->circuit->track, distance);
    const lam_raceline_point point = lam_raceline_at(line, along);
    const lam_vec2 road = lam_racetrack_section_at(scene->circuit->track, along).direction;
    const float turn = lam_angle_wrap(lam_vec2_angle(point.direction) - lam_vec2_angle(road));
    stage_place(scene, car, (stage_spot){distance, point.spot.across + aside, speed, turn});
}

static void line_up(stage *scene, uint32_t front, uint32_t back, float distance, float gap,
                    float speed) {
    put_on_line(scene, front, distance, 0, speed);
    put_on_line(scene, back, distance - gap, 0, speed);
    stage_clear_but(scene, front, back);
}

static float lead(const stage *scene, uint32_t car, uint32_t over) {
    return scene->seen.cars[car].distance - scene->seen.cars[over].distance;
}

static const lam_traffic *traffic_of(const stage *scene, uint32_t car) {
    const lam_world *world = assembly_world(scene->minds);
    const lam_traffic *traffic = lam_fact_get(world, assembly_agent(scene->minds, car),
                                              lam_fact_find(world, "traffic"), lam_traffic_table());
    REQUIRE(traffic != NULL);
    return traffic;
}

static void close_cleanly(stage *scene, uint32_t first, uint32_t second) {
    CHECK_INT(scene->seen.cars[first].contacts, 0);
    CHECK_INT(scene->seen.cars[second].contacts, 0);
    stage_close(scene);
}

static bool leads_back_to(const stage *scene, uint32_t car, uint32_t rival) {
    const lam_world *world = assembly_world(scene->minds);
    float steer = 0;
    lam_cause cause = lam_signal_read(world, assembly_agent(scene->minds, car), LAM_SIGNAL_STEER,
                                      LAM_PAYLOAD(steer))
                          .cause;
    for (lam_cause_info link; lam_cause_inspect(world, cause, &link); cause = link.reason.parent) {
        if (strcmp(link.reason.verb, "attacked {subject}") == 0) {
            return lam_agent_equal(link.reason.subject, assembly_agent(scene->minds, rival));
        }
    }
    return false;
}

static void a_quicker_car_passes_and_its_steering_leads_back_to_the_rival(void) {
    const duel fight = open_duel((stage_def){0});
    stage *scene = fight.scene;
    stage_set_trait(scene, fight.slow, "defence", 0);
    lam_world_set_tracing(assembly_world(scene->minds), true);
    line_up(scene, fight.slow, fight.quick, 600, 14, 30);
    REQUIRE(stage_play_until(scene, fight.quick, "pass", 20));
    stage_play(scene, 0.1f);
    CHECK(leads_back_to(scene, fight.quick, fight.slow));
    for (int tick = 0; tick < 40 * MODEL_TICK_RATE && lead(scene, fight.quick, fight.slow) < 10;
         tick++) {
        stage_step(scene);
        REQUIRE(stage_margin(scene, fight.quick) > 0 && stage_margin(scene, fight.slow) > 0);
    }
    CHECK(lead(scene, fight.quick, fight.slow) >= 10);
    close_cleanly(scene, fight.quick, fight.slow);
}

static void a_run_that_fades_is_given_up(void) {
    const duel fight = open_duel((stage_def){0});
    stage *scene = fight.scene;
    line_up(scene, fight.quick, fight.slow, 600, 18, 24);
    put_on_line(scene, fight.slow, 582, 0, 26);
    stage_set_trait(scene, fight.quick, "aggression", 0);
    REQUIRE(stage_play_until(scene, fight.slow, "pass", 1));
    CHECK(stage_play_until(scene, fight.slow, "follow", 12));
    CHECK(lead(scene, fight.quick, fight.slow) > 5);
    close_cleanly(scene, fight.quick, fight.slow);
}

static void two_cars_leave_each_other_room_through_a_hairpin(void) {
    for (int wet = 0; wet < 2; wet++) {
        const duel fight =
            open_duel((stage_def){.weather = wet ? GAME_WEATHER_WET : GAME_WEATHER_DRY});
        stage *scene = fight.scene;
        const uint32_t inner = fight.slow;
        const uint32_t outer = fight.quick;
        put_on_line(scene, outer, 900, 0, 28);
        put_on_line(scene, inner, 901, 2.8f, 28);
        stage_clear_but(scene, outer, inner);
        uint32_t abreast = 0;
        for (int tick = 0; tick < 9 * MODEL_TICK_RATE; tick++) {
            stage_step(scene);
            REQUIRE(stage_margin(scene, inner) > 0 && stage_margin(scene, outer) > 0);
            abreast +=
                scene->seen.cars[inner].distance > 960 && fabsf(lead(scene, inner, outer)) < 4;
        }
        CHECK(abreast > MODEL_TICK_RATE / 2);
        CHECK(scene->seen.cars[inner].distance > 1050 && scene->seen.cars[outer].distance > 1050);
        close_cleanly(scene, inner, outer);
    }
}

static void a_defender_makes_one_move_to_the_inside(void) {
    const duel fight = open_duel((stage_def){0});
    stage *scene = fight.scene;
    stage_set_trait(scene, fight.slow, "aggression", 1);
    line_up(scene, fight.slow, fight.quick, 700, 20, 42);
    REQUIRE(stage_play_until(scene, fight.slow, "defend", 5));
    float furthest = 0;
    while (scene->seen.cars[fight.slow].distance < 850) {
        stage_step(scene);
        const float offset = traffic_of(scene, fight.slow)->self.offset;
        furthest = lam_max(furthest, offset);
        REQUIRE(offset > furthest - 1);
    }
    CHECK(furthest > 2);
    stage_play(scene, 8);
    close_cleanly(scene, fight.quick, fight.slow);
}

/* The attacker's lead out of the hairpin. */
static float lead_after_attack(float defence, float gap) {
    const duel fight = open_duel((stage_def){0});
    stage *scene = fight.scene;
    stage_set_trait(scene, fight.slow, "aggression", 1);
    stage_set_trait(scene, fight.slow, "defence", defence);
    line_up(scene, fight.slow, fight.quick, 700, gap, 40);
    for (int tick = 0; tick < 20 * MODEL_TICK_RATE && scene->seen.cars[fight.slow].distance < 1070;
         tick++) {
        stage_step(scene);
    }
    const float ahead = lead(scene, fight.quick, fight.slow);
    close_cleanly(scene, fight.quick, fight.slow);
    return ahead;
}

static void defending_costs_the_attacker(void) {
    const float gaps[] = {11, 19};
    for (uint32_t i = 0; i < LAM_COUNT(gaps); i++) {
        CHECK_BETWEEN(lead_after_attack(0, gaps[i]) - lead_after_attack(1, gaps[i]), 2, 60);
    }
}

static void a_lapped_car_gives_way(void) {
    const duel fight = open_duel((stage_def){.laps = 5});
    stage *scene = fight.scene;
    const float lap = lam_racetrack_length(scene->circuit->track);
    stage_set_trait(scene, fight.slow, "aggression", 1);
    line_up(scene, fight.slow, fight.quick, 600, 20, 30);
    put_on_line(scene, fight.quick, lap + 580, 0, 30);
    CHECK(stage_play_until(scene, fight.slow, "yield", 2));
    stage_play(scene, 8);
    CHECK(lead(scene, fight.quick, fight.slow) > lap);
    close_cleanly(scene, fight.quick, fight.slow);
}

/* Holds the wrecks where they are, across the road. */
static void play_among_wrecks(stage *scene, const uint32_t *wrecks, const float *across,
                              uint32_t count, float distance, float seconds) {
    for (int tick = 0; (float)tick < seconds * MODEL_TICK_RATE; tick++) {
        for (uint32_t i = 0; i < count && tick % 6 == 0; i++) {
            stage_place(scene, wrecks[i], (stage_spot){distance, across[i], 0, LAM_PI / 2});
        }
        stage_step(scene);
    }
}

static void a_wreck_round_a_bend_is_passed(void) {
    const float places[] = {-3, 0, 4};
    const duel fight = open_duel((stage_def){0});
    stage *scene = fight.scene;
    for (uint32_t i = 0; i < LAM_COUNT(places); i++) {
        line_up(scene, fight.slow, fight.quick, 1030, 200, 45);
        play_among_wrecks(scene, &fight.slow, &places[i], 1, 1030, 12);
        CHECK(lead(scene, fight.quick, fight.slow) > 10);
    }
    close_cleanly(scene, fight.quick, fight.slow);
}

static void a_driver_stops_at_a_blocked_road_and_goes_on_when_it_clears(void) {
    const duel fight = open_duel((stage_def){0});
    stage *scene = fight.scene;
    const uint32_t driver = fight.quick;
    const uint32_t wrecks[] = {(driver + 1) % 8, (driver + 2) % 8};
    const float across[] = {-2.8f, 2.8f};
    line_up(scene, wrecks[0], driver, 850, 220, 40);
    play_among_wrecks(scene, wrecks, across, 2, 850, 11);
    CHECK(traffic_of(scene, driver)->blocked);
    CHECK_BETWEEN(stage_speed(scene, driver), 0, 0.5);
    CHECK_BETWEEN(lead(scene, wrecks[0], driver), 10, 20);
    stage_clear_but(scene, driver, wrecks[0]);
    play_among_wrecks(scene, wrecks, across, 1, 850, 9);
    CHECK(lead(scene, driver, wrecks[0]) > 10);
    close_cleanly(scene, driver, wrecks[0]);
}

static void a_car_on_the_other_level_of_a_bridge_is_no_hazard(void) {
    const duel fight = open_duel((stage_def){.level = RACER_DATA_FOLDER "/circuits/viaduct.yaml"});
    stage *scene = fight.scene;
    uint32_t count = 0;
    const lam_racetrack_crossing *crossing = lam_racetrack_crossings(scene->circuit->track, &count);
    REQUIRE(count > 0);
    line_up(scene, fight.slow, fight.quick, crossing->first - 40, 10, 20);
    for (int tick = 0; tick < 3 * MODEL_TICK_RATE; tick++) {
        stage_place(scene, fight.slow, (stage_spot){crossing->second});
        stage_step(scene);
        const lam_traffic *traffic = traffic_of(scene, fight.quick);
        REQUIRE(tick < 2 || (!traffic->hazard && !traffic->alongside));
    }
    CHECK(scene->seen.cars[fight.quick].distance > crossing->first);
    close_cleanly(scene, fight.quick, fight.slow);
}

static void a_driver_keeps_clear_of_a_human_who_brakes_for_nothing(void) {
    const duel fight = open_duel((stage_def){0});
    stage *scene = fight.scene;
    const uint32_t human = scene->seen.player;
    const uint32_t driver = human == fight.quick ? stage_rival(scene, human) : fight.quick;
    stage_set_trait(scene, driver, "aggression", 1);
    for (int round = 0; round < 8; round++) {
        const float speed = 25 + 5 * (float)round;
        line_up(scene, human, driver, 620, 6 + speed / 16, speed);
        scene->seat = (assembly_seat){true, {.throttle = 0.7f, .steering_assist = true}};
        stage_play(scene, 0.1f + 0.5f * (float)(round % 3));
        scene->seat.hands.throttle = -1;
        stage_play(scene, speed / 14);
    }
    close_cleanly(scene, human, driver);
}

static void a_driver_gets_by_a_human_who_weaves(void) {
    const duel fight = open_duel((stage_def){0});
    stage *scene = fight.scene;
    const uint32_t human = scene->seen.player;
    const uint32_t driver = human == fight.quick ? stage_rival(scene, human) : fight.quick;
    uint32_t passes = 0;
    for (int round = 0; round < 6; round++) {
        line_up(scene, human, driver, 620, 20 + 6 * (float)round, 28);
        for (int tick = 0; tick < 9 * MODEL_TICK_RATE; tick++) {
            /* He holds his course once the other is alongside, as the rules of racing ask. */
            const game_car *car = &scene->seen.cars[human];
            const float wanted = lead(scene, human, driver) < 7 ? car->spot.across
                                                                : 2.5f * lam_sin((float)tick / 40);
            const float turn = lam_angle_wrap(
                lam_vec2_angle(
                    lam_racetrack_section_at(scene->circuit->track, car->spot.along).direction) -
                car->motion.heading);
            const float steer = lam_clamp(0.2f * (wanted - car->spot.across) + 6 * turn, -1, 1);
            scene->seat = (assembly_seat){true, {steer, stage_speed(scene, human) < 28 ? 0.4f : 0}};
            stage_step(scene);
        }
        passes += lead(scene, driver, human) > 0;
    }
    CHECK(passes >= 4);
    close_cleanly(scene, human, driver);
}

static void sixteen_cars_race_a_lap_without_touching(void) {
    stage *scene = stage_open(&(stage_def){.cars = 16, .on_grid = true});
    stage_play(scene, 55);
    CHECK_INT(game_figures(scene->game).contacts, 0);
    CHECK(game_figures(scene->game).overtakes >= 3);
    stage_close(scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_quicker_car_passes_and_its_steering_leads_back_to_the_rival),
        TEST(a_run_that_fades_is_given_up),
        TEST(two_cars_leave_each_other_room_through_a_hairpin),
        TEST(a_defender_makes_one_move_to_the_inside),
        TEST(defending_costs_the_attacker),
        TEST(a_lapped_car_gives_way),
        TEST(a_wreck_round_a_bend_is_passed),
        TEST(a_driver_stops_at_a_blocked_road_and_goes_on_when_it_clears),
        TEST(a_car_on_the_other_level_of_a_bridge_is_no_hazard),
        TEST(a_driver_keeps_clear_of_a_human_who_brakes_for_nothing),
        TEST(a_driver_gets_by_a_human_who_weaves),
        TEST(sixteen_cars_race_a_lap_without_touching),
    };
    return test_run(cases, LAM_COUNT(cases));
}
