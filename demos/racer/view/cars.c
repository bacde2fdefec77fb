#include "cars.h"

enum {
    MAX_HALF_POINTS = 12
};

#define CARBON ((lam_color){30, 32, 38, 255})
#define DETAIL_SCALE 6.0f /* screen units in a metre, below which the finest parts are left out */
#define RAMP 4.0f /* a car this near a deck is drawn over it, as its nose or tail is on it */

/* The left half of each shape, nose first, in halves of the car's length and width. */
static const lam_vec2 BODY[] = {{0.98f, 0.14f}, {0.7f, 0.3f},    {0.36f, 0.42f}, {0.28f, 0.84f},
                                {0.05f, 0.92f}, {-0.28f, 0.84f}, {-0.46f, 0.5f}, {-0.86f, 0.34f}};
static const lam_vec2 FLOOR[] = {
    {0.8f, 0.2f}, {0.4f, 0.56f}, {0.34f, 1}, {-0.4f, 1}, {-0.95f, 0.5f}};
static const lam_vec2 FRONT_WING[] = {{1, 0.3f}, {0.95f, 0.98f}, {0.81f, 0.98f}};
static const lam_vec2 REAR_WING[] = {{-0.82f, 0.8f}, {-1, 0.8f}};
static const lam_vec2 STRIPE[] = {{0.98f, 0.05f}, {0.2f, 0.16f}, {-0.82f, 0.08f}};
static const lam_vec2 COCKPIT[] = {{0.3f, 0.12f}, {0.18f, 0.3f}, {-0.08f, 0.3f}};
static const lam_vec2 OUTLINE[] = {{1, 0.55f}, {0.8f, 1}, {-0.85f, 1}, {-1, 0.8f}};

typedef struct chassis {
    const view_stage *stage;
    stage_place place;
    const lam_car *car;
} chassis;

static lam_vec2 point_of(chassis body, float ahead, float left) {
    return stage_point(body.place, ahead * body.car->length / 2, left * body.car->width / 2);
}

static void mirror(chassis body, const lam_vec2 *half, uint32_t count, lam_vec2 *points) {
    for (uint32_t i = 0; i < count; i++) {
        points[i] = point_of(body, half[i].x, half[i].y);
        points[2 * count - 1 - i] = point_of(body, half[i].x, -half[i].y);
    }
}

static void fill_part(chassis body, const lam_vec2 *half, uint32_t count, lam_color color) {
    lam_vec2 points[2 * MAX_HALF_POINTS];
    mirror(body, half, count, points);
    lam_canvas_fill_polygon(body.stage->canvas, points, 2 * count, color);
}

static void draw_outline(chassis body, lam_color color) {
    lam_vec2 points[2 * LAM_COUNT(OUTLINE)];
    mirror(body, OUTLINE, LAM_COUNT(OUTLINE), points);
    fill_part(body, BODY, LAM_COUNT(BODY), lam_color_fade(color, 0.5f));
    lam_canvas_polygon(body.stage->canvas, points, LAM_COUNT(points),
                       &(lam_pen){color, 2.2f / body.stage->scale});
}

lam_vec2 cars_wheel(const lam_car *car, stage_place place, uint32_t wheel) {
    return stage_point(place, (wheel < 2 ? 0.5f : -0.5f) * car->wheelbase,
                       (wheel % 2 ? 0.45f : -0.45f) * car->width);
}

static void draw_wheels(chassis body, const assembly_pose *pose, game_tyres tyres) {
    const view_stage *stage = body.stage;
    for (uint32_t i = 0; i < 4; i++) {
        const stage_place wheel = {
            cars_wheel(body.car, body.place, i),
            lam_vec2_rotate(body.place.forward, lam_vec2_from_angle(i < 2 ? pose->wheels : 0))};
        const lam_vec2 half = {0.38f, i < 2 ? 0.2f : 0.24f};
        lam_canvas_line(stage->canvas, wheel.position, cars_wheel(body.car, body.place, i ^ 1),
                        &(lam_pen){CARBON, 0.12f});
        stage_fill_box(stage, wheel, lam_vec2_make(0, 0), half, (lam_color){10, 10, 12, 255});
        if (stage->scale > DETAIL_SCALE) {
            stage_fill_box(stage, wheel, lam_vec2_make(0.16f * (float)pose->tread - 0.24f, 0),
                           lam_vec2_make(0.05f, half.y), (lam_color){84, 86, 94, 255});
            stage_fill_box(stage, wheel, lam_vec2_make(0, i % 2 ? half.y : -half.y),
                           lam_vec2_make(0.24f, 0.035f), stage_tyre_color(tyres));
        }
    }
}

/* In strokes, so that it turns with the car. Each letter is a point of a grid 2 wide and 3 high. */
static void draw_number(chassis body, uint32_t number) {
    static const char *const digits[] = {"abfea",  "bf",     "abdcef", "abdcdfe", "acdbf",
                                         "bacdfe", "baefdc", "abf",    "cabfecd", "dcabfe"};
    const stage_place plate = {point_of(body, -0.36f, 0), body.place.forward};
    const uint32_t count = number % 100 > 9 ? 2 : 1;
    lam_canvas_fill_circle(body.stage->canvas, plate.position, 0.54f, STAGE_WHITE);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t digit = (i + 1 < count ? number / 10 : number) % 10;
        const float left =
            (count == 2 ? 0.35f - 0.45f * (float)i : 0.12f) + (digit == 1 ? 0.12f : 0);
        lam_vec2 points[8];
        uint32_t length = 0;
        for (const char *letter = digits[digit]; *letter; letter++) {
            const int row = (*letter - 'a') / 2;
            const int column = (*letter - 'a') % 2;
            points[length++] =
                stage_point(plate, 0.27f * (float)(1 - row), left - 0.24f * (float)column);
        }
        lam_canvas_path(body.stage->canvas, points, length, &(lam_pen){STAGE_BLACK, 0.11f});
    }
}

static void draw_lamp(chassis body, float left, lam_color color) {
    lam_canvas_glow(body.stage->canvas, point_of(body, -1.04f, left), 1.2f,
                    lam_color_fade(color, 0.55f));
    lam_canvas_fill_circle(body.stage->canvas, point_of(body, -1, left), 0.2f, color);
}

static void draw_lights(chassis body, const assembly_pose *pose) {
    const lam_color red = {255, 14, 8, 255};
    if (pose->flame) {
        lam_canvas_line(body.stage->canvas, point_of(body, -1.05f, 0), point_of(body, -1.35f, 0),
                        &(lam_pen){{255, 190, 70, 255}, 0.22f, 0.6f, true});
    }
    if (pose->brake_lights) {
        draw_lamp(body, 0.55f, red);
        draw_lamp(body, -0.55f, red);
    }
    if (pose->reverse_light || pose->rain_light) {
        draw_lamp(body, 0, pose->reverse_light ? STAGE_WHITE : red);
    }
}

static void draw_car(const view_stage *stage, uint32_t index) {
    const game_entry *entry = &stage->seen->entries[index];
    const assembly_pose pose = assembly_pose_of(stage->minds, index);
    const chassis body = {stage, stage->cars[index], &entry->car};
    const lam_color color = stage_team_color(entry);
    chassis shadow = body;
    shadow.place.position = stage_shade(body.place.position, 0.7f);
    fill_part(shadow, OUTLINE, LAM_COUNT(OUTLINE), STAGE_SHADOW);
    fill_part(body, FLOOR, LAM_COUNT(FLOOR), CARBON);
    draw_wheels(body, &pose, stage->seen->cars[index].tyres);
    fill_part(body, FRONT_WING, LAM_COUNT(FRONT_WING), shell_mix(color, STAGE_WHITE, 0.25f));
    fill_part(body, BODY, LAM_COUNT(BODY), color);
    fill_part(body, STRIPE, LAM_COUNT(STRIPE), lam_color_fade(stage_ink_on(color), 0.7f));
    fill_part(body, REAR_WING, LAM_COUNT(REAR_WING), shell_mix(color, STAGE_WHITE, 0.25f));
    fill_part(body, COCKPIT, LAM_COUNT(COCKPIT), CARBON);
    lam_canvas_fill_circle(stage->canvas, point_of(body, 0.06f, 0), 0.18f,
                           index == stage->seen->player ? STAGE_YELLOW : STAGE_WHITE);
    if (stage->scale > DETAIL_SCALE) {
        draw_number(body, entry->number);
    }
    draw_lights(body, &pose);
}

static bool is_aloft(const view_stage *stage, uint32_t car) {
    const float along = stage->seen->cars[car].spot.along;
    return stage_is_aloft(stage->seen->circuit, along + RAMP) ||
           stage_is_aloft(stage->seen->circuit, along - RAMP);
}

void cars_draw(const view_stage *stage, bool aloft) {
    for (uint32_t i = 0; i < stage->seen->car_count; i++) {
        if (aloft == is_aloft(stage, i) &&
            stage_shows(stage, stage->cars[i].position, stage->seen->entries[i].car.length)) {
            draw_car(stage, i);
        }
    }
}

static bool is_hidden(const view_stage *stage, uint32_t car) {
    const game_circuit *circuit = stage->seen->circuit;
    const float along = stage->seen->cars[car].spot.along;
    for (uint32_t i = 0; i < circuit->bridge_count; i++) {
        const circuit_bridge *bridge = &circuit->bridges[i];
        const float middle = bridge->from + stage_ahead(circuit, bridge->from, bridge->to) / 2;
        const lam_vec2 position = stage->cars[car].position;
        if (!circuit_is_within(circuit, along, bridge->under_from, bridge->under_to)) {
            continue;
        }
        const float above = lam_racetrack_locate(circuit->track, position,
                                                 lam_racetrack_wrap(circuit->track, middle))
                                .along;
        if (stage_is_aloft(circuit, above) &&
            lam_racetrack_margin(circuit->track, position, above) > -3) {
            return true;
        }
    }
    return false;
}

void cars_draw_hidden(const view_stage *stage) {
    for (uint32_t i = 0; i < stage->seen->car_count; i++) {
        const game_entry *entry = &stage->seen->entries[i];
        if (!is_aloft(stage, i) && is_hidden(stage, i)) {
            draw_outline((chassis){stage, stage->cars[i], &entry->car}, stage_team_color(entry));
        }
    }
}

void cars_draw_ghost(const view_stage *stage, stage_place place) {
    draw_outline((chassis){stage, place, &stage->seen->entries[stage->seen->player].car},
                 (lam_color){200, 240, 255, 170});
}

static void draw_marker(const view_stage *stage, lam_vec2 tip, lam_vec2 back) {
    const stage_place place = {tip, back};
    const lam_vec2 corners[] = {tip, stage_point(place, 9, 7), stage_point(place, 6, 0),
                                stage_point(place, 9, -7)};
    lam_canvas_fill_polygon(stage->canvas, corners, LAM_COUNT(corners), STAGE_YELLOW);
}

/* A name goes on the side that is away from a car alongside, or else from the followed car, so that
 * it hides no gap. */
static bool is_crowded_on_the_right(const view_stage *stage, const lam_vec2 *middles,
                                    uint32_t car) {
    uint32_t neighbour = stage->followed;
    float nearest = 4 * stage->scale;
    for (uint32_t i = 0; i < stage->seen->car_count; i++) {
        const lam_vec2 offset = lam_vec2_subtract(middles[i], middles[car]);
        if (fabsf(offset.y) < nearest && fabsf(offset.x) > stage->scale && fabsf(offset.x) < 100) {
            nearest = fabsf(offset.y);
            neighbour = i;
        }
    }
    return middles[neighbour].x > middles[car].x + stage->scale;
}

void cars_draw_tags(const view_stage *stage) {
    const game_observation *seen = stage->seen;
    lam_vec2 middles[GAME_MAX_CARS] = {0};
    for (uint32_t i = 0; i < seen->car_count; i++) {
        middles[i] = lam_canvas_to_screen(stage->canvas, stage->cars[i].position);
    }
    const lam_vec2 tail = lam_canvas_to_screen(
        stage->canvas, stage_point(stage->cars[stage->followed],
                                   -seen->entries[stage->followed].car.length / 2 - 1, 0));
    lam_canvas_use_screen(stage->canvas);
    draw_marker(stage, tail, lam_vec2_normalize(lam_vec2_subtract(tail, middles[stage->followed])));
    for (uint32_t i = 0; !stage->frame->overlay && i < seen->car_count; i++) {
        if (i == stage->followed || !stage_shows(stage, stage->cars[i].position, 0)) {
            continue;
        }
        const bool left = is_crowded_on_the_right(stage, middles, i);
        const lam_vec2 place = {middles[i].x + (left ? -1.0f : 1.0f) * (2 * stage->scale + 3),
                                middles[i].y};
        lam_text_style style = {STAGE_BLACK, 11, LAM_TYPEFACE_BOLD,
                                left ? LAM_ALIGN_RIGHT : LAM_ALIGN_LEFT};
        shell_draw_fitted(stage->canvas, lam_vec2_make(place.x + 1, place.y + 1), &style, 90,
                          seen->entries[i].driver);
        style.color = STAGE_WHITE;
        shell_draw_fitted(stage->canvas, place, &style, 90, seen->entries[i].driver);
    }
    lam_canvas_set_camera(stage->canvas, &stage->camera);
}
