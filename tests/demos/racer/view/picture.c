/* The picture of the world shows what the rules hold. */
#include "cabinet.h"
#include "support/harness.h"

#include "racer/view/ghost.h"
#include "racer/view/scenery.h"

enum {
    VIADUCT = 2 /* in MATCH_CIRCUITS */
};

static cabinet *alone(uint32_t circuit, game_weather weather) {
    return cabinet_open(&(cabinet_def){{.circuit = circuit, .cars = 1, .weather = weather}});
}

static lam_vec2 car_pixel(const cabinet *unit, uint32_t car) {
    return cabinet_project(unit, unit->seen.cars[car].motion.position);
}

static uint32_t team_pixels(const cabinet *unit, uint32_t car) {
    return cabinet_count(unit, car_pixel(unit, car), 18,
                         stage_team_color(&unit->seen.entries[car]));
}

static bool is_green(lam_color color) {
    return color.green > color.red + 25 && color.green > color.blue + 25;
}

static void grass_is_green_and_tarmac_is_not_all_round_a_circuit(void) {
    cabinet *unit = alone(0, GAME_WEATHER_DRY);
    const game_circuit *circuit = unit->seen.circuit;
    uint32_t grass = 0;
    uint32_t green = 0;
    for (uint32_t i = 0; i < 8; i++) {
        const float along = lam_racetrack_length(circuit->track) * (float)i / 8;
        cabinet_place(unit, 0, (lam_racetrack_spot){along, 0}, 0);
        cabinet_look(unit);
        for (int across = -14; across <= 14; across++) {
            const lam_vec2 point =
                stage_place_on(circuit->track, along + 12, (float)across).position;
            const float margin = lam_racetrack_margin(circuit->track, point, along + 12);
            if (margin > 0.5f) {
                CHECK(!is_green(cabinet_color_at(unit, point)));
            } else if (circuit_surface(circuit, point, along + 12) == MODEL_GRASS) {
                grass++;
                green += is_green(cabinet_color_at(unit, point));
            }
        }
    }
    CHECK(grass > 50);
    CHECK_BETWEEN(green, 0.8 * grass, grass); /* the rest is under barriers and boards */
    cabinet_close(unit);
}

static void a_car_to_the_left_is_drawn_on_the_left_and_north_is_up_on_request(void) {
    cabinet *unit = cabinet_open(&(cabinet_def){{.cars = 2, .weather = GAME_WEATHER_DRY}});
    const uint32_t own = unit->seen.player;
    cabinet_place(unit, own, (lam_racetrack_spot){30, -3}, 0);
    cabinet_place(unit, 1 - own, (lam_racetrack_spot){40, 3}, 0);
    cabinet_look(unit);
    CHECK(team_pixels(unit, 0) > 25 && team_pixels(unit, 1) > 25);
    CHECK(car_pixel(unit, 1 - own).x < car_pixel(unit, own).x - 20);
    CHECK(car_pixel(unit, 1 - own).y < car_pixel(unit, own).y - 40);

    cabinet_press(unit, VIEW_CAMERA);
    cabinet_look(unit);
    const lam_vec2 position = unit->seen.cars[own].motion.position;
    const lam_vec2 north_east = cabinet_project(unit, lam_vec2_add(position, lam_vec2_make(3, 3)));
    CHECK(team_pixels(unit, own) > 25);
    CHECK(north_east.x > car_pixel(unit, own).x + 10);
    CHECK_NEAR(north_east.x - car_pixel(unit, own).x, car_pixel(unit, own).y - north_east.y, 0.1);
    cabinet_close(unit);
}

static void either_camera_shows_the_road_a_second_and_a_half_ahead(void) {
    cabinet *unit =
        cabinet_open(&(cabinet_def){{MATCH_TRIAL, VIADUCT}, .width = 160, .height = 90});
    float fastest = 0;
    for (uint32_t second = 0; second < 40; second++) {
        cabinet_play(unit, MODEL_TICK_RATE);
        cabinet_press(unit, VIEW_CAMERA);
        unit->frame.human = true; /* for the picture alone */
        cabinet_look(unit);
        unit->frame.human = false;
        const game_car *car = &unit->seen.cars[0];
        const float speed = lam_vec2_length(car->motion.velocity);
        const lam_vec2 ahead = cabinet_project(
            unit,
            stage_place_on(unit->seen.circuit->track, car->spot.along + 1.5f * speed, 0).position);
        CHECK_BETWEEN(ahead.x, 0, 160);
        CHECK_BETWEEN(ahead.y, 0, 90);
        CHECK_BETWEEN(car_pixel(unit, 0).y, 10, 80);
        fastest = lam_max(fastest, speed);
    }
    CHECK(fastest > 50);
    cabinet_close(unit);
}

static void a_frame_between_two_ticks_lies_between_them(void) {
    cabinet *unit = alone(0, GAME_WEATHER_DRY);
    cabinet_place(unit, 0, (lam_racetrack_spot){30, 0}, 40);
    const lam_vec2 landmark = unit->seen.cars[0].motion.position;
    cabinet_look(unit);
    const lam_vec2 first = cabinet_project(unit, landmark);
    cabinet_play(unit, 1);
    cabinet_look(unit);
    const lam_vec2 last = cabinet_project(unit, landmark);
    unit->frame.share = 0.25f;
    cabinet_look(unit);
    CHECK(last.y > first.y + 1);
    CHECK_NEAR(cabinet_project(unit, landmark).y, lam_lerp(first.y, last.y, 0.25f), 0.05);
    cabinet_close(unit);
}

static void a_bridge_covers_the_car_beneath_but_for_its_outline(void) {
    cabinet *unit = alone(VIADUCT, GAME_WEATHER_DRY);
    const game_circuit *circuit = unit->seen.circuit;
    REQUIRE(circuit->bridge_count == 1);
    const circuit_bridge *bridge = circuit->bridges;
    const float deck = bridge->from + stage_ahead(circuit, bridge->from, bridge->to) / 2;
    const lam_color plate = STAGE_WHITE;
    const float places[] = {deck, bridge->under};
    for (uint32_t i = 0; i < LAM_COUNT(places); i++) {
        cabinet_place(unit, 0, (lam_racetrack_spot){places[i] + 100, 0}, 0);
        cabinet_place(unit, 0, (lam_racetrack_spot){places[i], 0}, 0);
        cabinet_look(unit);
        CHECK(team_pixels(unit, 0) > 5);
        CHECK((cabinet_count(unit, car_pixel(unit, 0), 9, plate) > 0) == (i == 0));
    }
    cabinet_close(unit);
}

static uint32_t brightness(lam_color color) {
    return (uint32_t)color.red + color.green + color.blue;
}

static void a_skid_leaves_marks_that_last_but_only_with_the_animation_layer(void) {
    uint64_t afterwards[2];
    for (uint32_t animated = 0; animated < 2; animated++) {
        cabinet *unit = alone(0, GAME_WEATHER_DRY);
        unit->frame.human = true;
        unit->choices = (view_choices){true, true, true};
        REQUIRE(assembly_switch_layer(unit->match->minds, "animation", animated) == LAM_OK);
        cabinet_place(unit, 0, (lam_racetrack_spot){30, 0}, 20);
        unit->input.actions[VIEW_HANDBRAKE].value = 1;
        cabinet_play(unit, MODEL_TICK_RATE);
        cabinet_place(unit, 0, (lam_racetrack_spot){25, 0}, 0);
        cabinet_play(unit, 10 * MODEL_TICK_RATE);
        cabinet_look(unit);
        afterwards[animated] = 0;
        for (uint32_t i = 0; i < 10; i++) {
            afterwards[animated] += brightness(cabinet_color_at(
                unit, stage_place_on(unit->seen.circuit->track, 36 + (float)i, 0.8f).position));
        }
        cabinet_close(unit);
    }
    CHECK_BETWEEN(afterwards[1], 0, 0.9 * (double)afterwards[0]);
}

static void a_wet_road_is_darker(void) {
    uint32_t shades[2];
    for (uint32_t wet = 0; wet < 2; wet++) {
        cabinet *unit = alone(0, wet ? GAME_WEATHER_WET : GAME_WEATHER_DRY);
        cabinet_place(unit, 0, (lam_racetrack_spot){30, 0}, 0);
        cabinet_look(unit);
        shades[wet] = 0;
        for (uint32_t i = 0; i < 20; i++) {
            shades[wet] += brightness(cabinet_color_at(
                unit, stage_place_on(unit->seen.circuit->track, 36 + (float)i, 0).position));
        }
        cabinet_close(unit);
    }
    CHECK_BETWEEN(shades[1], 0, 0.95 * shades[0]);
}

static void no_tree_stands_near_any_road(void) {
    cabinet *unit = alone(VIADUCT, GAME_WEATHER_DRY);
    const game_circuit *circuit = unit->seen.circuit;
    const lam_racetrack_def points = lam_racetrack_definition(circuit->track);
    view_road road;
    view_scenery scenery;
    REQUIRE(road_lay(&road, circuit));
    REQUIRE(scenery_plant(&scenery, &road, circuit,
                          lam_road_line_of(assembly_road(unit->match->minds), LAM_ROAD_RACING)));
    float nearest = INFINITY;
    for (uint32_t i = 0; i < scenery.tree_count; i++) {
        for (const lam_racetrack_point *point = points.points;
             point < points.points + points.point_count; point++) {
            const lam_vec2 away = lam_vec2_subtract(scenery.trees[i].position, point->center);
            nearest = lam_min(nearest, lam_vec2_length(away) - scenery.trees[i].radius -
                                           lam_max(point->left, point->right));
        }
    }
    CHECK(scenery.tree_count > 100);
    CHECK(nearest > 18); /* the widest run-off */
    scenery_release(&scenery);
    road_release(&road);
    cabinet_close(unit);
}

/* The car goes along x at a steady speed, so where a ghost is tells which lap it drives. */
static void drive_lap(view_ghost *ghost, game_car *car, float speed, uint32_t first_tick) {
    game_observation seen = {.phase = GAME_RACING, .cars = car};
    const float seconds = 100 / speed;
    for (uint32_t tick = first_tick; (float)tick * MODEL_TICK < seconds; tick++) {
        seen.clock = car->timing.lap_began + (float)tick * MODEL_TICK;
        car->motion.position.x = speed * (float)tick * MODEL_TICK;
        ghost_watch(ghost, &seen);
    }
    car->timing.laps++;
    car->timing.last_lap = seconds;
    car->timing.lap_began += seconds;
}

static void the_ghost_drives_the_best_whole_lap(void) {
    view_ghost ghost = {0};
    game_car car = {0};
    stage_place place;
    drive_lap(&ghost, &car, 50, 30); /* joined late, as from a save */
    drive_lap(&ghost, &car, 10, 0);
    CHECK(!ghost_find(&ghost, 1, &place));
    const float speeds[] = {25, 20, 5};
    const float best[] = {10, 25, 25};
    for (uint32_t i = 0; i < LAM_COUNT(speeds); i++) {
        drive_lap(&ghost, &car, speeds[i], 0);
        REQUIRE(ghost_find(&ghost, 1.51f, &place));
        CHECK_NEAR(place.position.x, 1.51f * best[i], 0.01);
    }
    CHECK(!ghost_find(&ghost, 4.1f, &place));
    ghost_release(&ghost);
}

static void the_ghost_shows_in_the_second_lap_until_it_is_switched_off(void) {
    cabinet *unit = cabinet_open(&(cabinet_def){{MATCH_TRIAL}});
    for (uint32_t lap = 0; lap < 2; lap++) {
        while (unit->seen.cars[0].timing.laps < lap) {
            REQUIRE(unit->seen.clock < 200);
            cabinet_play(unit, 10);
        }
        const uint64_t shown = cabinet_look(unit);
        cabinet_press(unit, VIEW_GHOST);
        CHECK((cabinet_look(unit) != shown) == (lap == 1));
        cabinet_press(unit, VIEW_GHOST);
    }
    cabinet_close(unit);
}

static void a_box_has_its_teams_colour_and_a_crew_comes_to_a_car_in_it(void) {
    cabinet *unit = alone(0, GAME_WEATHER_DRY);
    const circuit_pits *pits = &unit->seen.circuit->pits;
    const circuit_slot *slot = &pits->boxes[unit->seen.entries[0].team];
    const stage_place box = {slot->position, lam_vec2_from_angle(slot->heading)};
    const lam_color team = stage_team_color(&unit->seen.entries[0]);
    cabinet_place(unit, 0, (lam_racetrack_spot){pits->entry - 200, 0}, 30);
    game_fit_tyres(unit->match->game, 0, GAME_WETS, 0.9f);
    while (unit->seen.cars[0].pit != GAME_PIT_SERVICE) {
        REQUIRE(unit->seen.clock < 120);
        cabinet_play(unit, 10);
    }
    cabinet_play(unit, MODEL_TICK_RATE / 2);
    cabinet_look(unit);
    const lam_car_motion *motion = &unit->seen.cars[0].motion;
    const stage_place car = {motion->position, lam_vec2_from_angle(motion->heading)};
    const lam_vec2 jack = stage_point(car, unit->seen.entries[0].car.length / 2 + 0.7f, 0);
    CHECK(cabinet_count(unit, cabinet_project(unit, jack), 1, STAGE_WHITE) > 0);
    const lam_color floor = cabinet_color_at(unit, stage_point(box, 3, -1.3f * pits->side));
    CHECK((floor.red > floor.blue + 20) == (team.red > team.blue + 80));
    cabinet_close(unit);
}

int main(void) {
    const test_case cases[] = {
        TEST(grass_is_green_and_tarmac_is_not_all_round_a_circuit),
        TEST(a_car_to_the_left_is_drawn_on_the_left_and_north_is_up_on_request),
        TEST(either_camera_shows_the_road_a_second_and_a_half_ahead),
        TEST(a_frame_between_two_ticks_lies_between_them),
        TEST(a_bridge_covers_the_car_beneath_but_for_its_outline),
        TEST(a_skid_leaves_marks_that_last_but_only_with_the_animation_layer),
        TEST(a_wet_road_is_darker),
        TEST(no_tree_stands_near_any_road),
        TEST(the_ghost_drives_the_best_whole_lap),
        TEST(the_ghost_shows_in_the_second_lap_until_it_is_switched_off),
        TEST(a_box_has_its_teams_colour_and_a_crew_comes_to_a_car_in_it),
    };
    return test_run(cases, LAM_COUNT(cases));
}
