/* What the view takes from the minds: poses, words for the screen, and the picture of what a driver
 * knows.
 */
#include "minds.h"

#include <lamina/core/agent.h>
#include <lamina/core/describe.h>
#include <lamina/layers/animation.h>

#include <string.h>

static const lam_color SLOW = {255, 80, 60, 220};
static const lam_color FAST = {90, 235, 150, 220};
static const lam_color SIDE_LINE = {235, 240, 255, 50};
static const lam_color PASSING = {110, 210, 255, 200};
static const lam_color BRAKING = {255, 215, 90, 220};
static const lam_color LABEL = {235, 240, 255, 255};

/* Metres of track that are drawn, about the car. */
static const float SHOWN_BEHIND = 120;
static const float SHOWN_AHEAD = 320;
static const float SHOWN_STEP = 4;

static bool is_playing(const assembly *minds, uint32_t car, const char *channel, const char *clip) {
    return lam_name_equal(
        lam_animation_pose(minds->world, assembly_agent(minds, car), channel).clip,
        lam_name_of(clip));
}

assembly_pose assembly_pose_of(const assembly *minds, uint32_t car) {
    const lam_world *world = minds->world;
    const lam_agent driver = assembly_agent(minds, car);
    const lam_car *make = lam_fact_get(world, driver, minds->facts.car, lam_car_table());
    if (!make || lam_agent_layer_state(world, driver, "animation") != LAM_LAYER_RUNNING) {
        return (assembly_pose){0};
    }
    return (assembly_pose){
        .wheels = lam_agent_drive(world, driver).steer * make->lock,
        .tread = lam_animation_pose(world, driver, "tyres").frame % 4,
        .brake_lights = is_playing(minds, car, "lights", "brake"),
        .reverse_light = is_playing(minds, car, "lights", "reverse"),
        .rain_light = is_playing(minds, car, "rain_light", "blink") &&
                      lam_animation_pose(world, driver, "rain_light").progress < 0.5f,
        .skidding = is_playing(minds, car, "smoke", "skid"),
        .flame = is_playing(minds, car, "exhaust", "flame") &&
                 !lam_animation_pose(world, driver, "exhaust").ended,
    };
}

static const void *fact_of(const assembly *minds, uint32_t car, const char *name,
                           const lam_table *table) {
    return lam_fact_get(minds->world, assembly_agent(minds, car), lam_fact_find(minds->world, name),
                        table);
}

static float number_of(const assembly *minds, uint32_t car, const char *name) {
    const float *number = fact_of(minds, car, name, lam_type_table(LAM_FLOAT));
    return number ? *number : 0;
}

/* Of a fact that the tactics layer writes. */
static const char *decided(const assembly *minds, uint32_t car, const char *fact) {
    const lam_name *name = fact_of(minds, car, fact, lam_type_table(LAM_NAME));
    const bool running = lam_agent_layer_state(minds->world, assembly_agent(minds, car),
                                               "tactics") == LAM_LAYER_RUNNING;
    return name && running ? lam_world_name_text(minds->world, *name) : "";
}

const char *minds_order(const assembly *minds, uint32_t car) {
    return decided(minds, car, "order.name");
}

const char *assembly_state(const assembly *minds, uint32_t car) {
    return lam_fact_get_bool(minds->world, assembly_agent(minds, car), minds->facts.human)
               ? "human"
               : decided(minds, car, "state");
}

const char *assembly_radio(const assembly *minds, uint32_t car) {
    static const char *const calls[][2] = {{"slicks", "Box this lap for slicks"},
                                           {"wets", "Box this lap for wets"},
                                           {"hold", "Hold station"},
                                           {"let_by", "Let your team-mate by"}};
    const char *order = minds_order(minds, car);
    for (uint32_t i = 0; i < LAM_COUNT(calls); i++) {
        if (strcmp(order, calls[i][0]) == 0) {
            return calls[i][1];
        }
    }
    return "";
}

bool assembly_calls_in(const assembly *minds, uint32_t car, game_tyres *tyres) {
    const char *order = minds_order(minds, car);
    const bool wets = strcmp(order, "wets") == 0;
    if (!wets && strcmp(order, "slicks") != 0) {
        return false;
    }
    *tyres = wets ? GAME_WETS : GAME_SLICKS;
    return true;
}

static lam_color colour_of_speed(float share) {
    return (lam_color){(uint8_t)lam_lerp(SLOW.red, FAST.red, share),
                       (uint8_t)lam_lerp(SLOW.green, FAST.green, share),
                       (uint8_t)lam_lerp(SLOW.blue, FAST.blue, share), FAST.alpha};
}

static void draw_line(const assembly *minds, lam_road_line which, float along, float top_speed,
                      const lam_draw *draw) {
    const lam_raceline *line = lam_road_line_of(minds->road, which);
    const float first = floorf((along - SHOWN_BEHIND) / SHOWN_STEP) * SHOWN_STEP;
    lam_vec2 last = {0};
    for (uint32_t i = 0; (float)i * SHOWN_STEP < SHOWN_BEHIND + SHOWN_AHEAD; i++) {
        const lam_raceline_point point = lam_raceline_at(
            line, lam_racetrack_wrap(minds->circuit->track, first + (float)i * SHOWN_STEP));
        if (i > 0) {
            lam_draw_line(draw, last, point.position,
                          which == LAM_ROAD_RACING
                              ? colour_of_speed(lam_min(point.speed / top_speed, 1))
                              : SIDE_LINE);
        }
        last = point.position;
    }
}

/* Returns its left end. */
static lam_vec2 draw_bar(const lam_racetrack *track, float along, lam_color color,
                         const lam_draw *draw) {
    const lam_racetrack_section section = lam_racetrack_section_at(track, along);
    const lam_vec2 left = lam_racetrack_position(track, (lam_racetrack_spot){along, section.left});
    lam_draw_line(draw, left,
                  lam_racetrack_position(track, (lam_racetrack_spot){along, -section.right}),
                  color);
    return left;
}

static void draw_corners(const assembly *minds, float along, const lam_draw *draw) {
    const lam_racetrack *track = minds->circuit->track;
    const lam_raceline *line = lam_road_line_of(minds->road, LAM_ROAD_RACING);
    uint32_t count = 0;
    const lam_raceline_corner *corners = lam_raceline_corners(line, &count);
    for (uint32_t i = 0; i < count; i++) {
        const lam_raceline_corner *corner = &corners[i];
        if (fabsf(lam_racetrack_gap(track, along, corner->braking)) > SHOWN_AHEAD) {
            continue;
        }
        lam_draw_text(draw, draw_bar(track, corner->braking, BRAKING, draw), BRAKING,
                      "brake to %.0f km/h", (double)corner->apex_speed * 3.6);
        lam_draw_circle(draw, lam_raceline_at(line, corner->apex).position, 0.8f, BRAKING);
        if (corner->passing > 0) {
            lam_draw_text(draw, draw_bar(track, corner->approach, PASSING, draw), PASSING,
                          "passing zone %.0f%%", (double)corner->passing * 100);
        }
    }
}

static void draw_label(const assembly *minds, uint32_t car, bool in_full, const lam_draw *draw) {
    const lam_body *body = lam_agent_body(minds->world, minds->drivers[car]);
    const lam_vec2 place = body->position;
    const char *mistake = decided(minds, car, "mistake");
    const bool errs = strcmp(mistake, "late") == 0 || strcmp(mistake, "wide") == 0;
    if (in_full) {
        lam_draw_text(draw, place, LABEL, "%s %s  risk %.2f  effort %.2f",
                      assembly_state(minds, car), errs ? mistake : "",
                      (double)number_of(minds, car, "risk"),
                      (double)number_of(minds, car, "effort"));
    } else {
        lam_draw_text(draw, place, LABEL, "%s %s", assembly_state(minds, car), errs ? mistake : "");
    }
}

void assembly_draw(const assembly *minds, uint32_t car, const lam_draw *draw) {
    const lam_agent driver = assembly_agent(minds, car);
    const lam_car *make = lam_fact_get(minds->world, driver, minds->facts.car, lam_car_table());
    if (!make) {
        return;
    }
    const float along = lam_fact_get_float(minds->world, driver, minds->facts.along);
    draw_line(minds, LAM_ROAD_LEFT, along, make->limits.top_speed, draw);
    draw_line(minds, LAM_ROAD_RIGHT, along, make->limits.top_speed, draw);
    draw_line(minds, LAM_ROAD_RACING, along, make->limits.top_speed, draw);
    draw_corners(minds, along, draw);

    /* Its rivals and its path; draw_label() has the words. */
    lam_draw wordless = *draw;
    wordless.text = NULL;
    lam_agent_draw(minds->world, driver, "perception", &wordless);
    lam_agent_draw(minds->world, driver, "behavior", &wordless);
    lam_agent_draw(minds->world, driver, "motion", &wordless);
    for (uint32_t other = 0; other < minds->car_count; other++) {
        draw_label(minds, other, other == car, draw);
    }
}
