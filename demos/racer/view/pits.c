#include "pits.h"

#define BOX_HALF ((lam_vec2){3.4f, 1.7f})
#define GARAGE_OFFSET 8.8f
#define WALK_SECONDS 0.35f /* in which a crew steps in to a car, and back */

/* The first car of a team, or NULL if it is not in this race. */
static const game_entry *entry_of(const game_observation *seen, uint32_t team) {
    for (uint32_t i = 0; i < seen->car_count; i++) {
        if (seen->entries[i].team == team) {
            return &seen->entries[i];
        }
    }
    return NULL;
}

static stage_place box_of(const game_observation *seen, uint32_t team) {
    const circuit_slot *box = &seen->circuit->pits.boxes[team];
    return (stage_place){box->position, lam_vec2_from_angle(box->heading)};
}

float pits_to_box(const game_observation *seen, uint32_t car) {
    const circuit_pits *pits = &seen->circuit->pits;
    const lam_car_motion *motion = &seen->cars[car].motion;
    return pits->boxes[seen->entries[car].team].along -
           lam_racetrack_find(pits->lane, motion->position, motion->velocity).along;
}

static void draw_garage(const view_stage *stage, stage_place place, float side, lam_color color) {
    const lam_vec2 half = {4.2f, 3};
    const lam_vec2 middle = {0, 0};
    stage_fill_box(stage, (stage_place){stage_shade(place.position, 3), place.forward}, middle,
                   half, STAGE_SHADOW);
    stage_fill_box(stage, place, middle, half,
                   stage_weathered(stage, (lam_color){204, 208, 214, 255}));
    for (int rib = -3; rib <= 3; rib++) {
        lam_canvas_line(stage->canvas, stage_point(place, (float)rib * 1.05f, 0.2f - half.y),
                        stage_point(place, (float)rib * 1.05f, half.y - 0.2f),
                        &(lam_pen){STAGE_SHADOW, 0.08f});
    }
    stage_fill_box(stage, place, lam_vec2_make(0, -side * (half.y - 0.7f)),
                   lam_vec2_make(half.x, 0.7f), color);
}

void pits_draw_boxes(const view_road *road, const view_stage *stage) {
    const game_observation *seen = stage->seen;
    const circuit_pits *pits = &seen->circuit->pits;
    for (uint32_t team = 0; pits->lane && team < GAME_MAX_TEAMS; team++) {
        const stage_place box = box_of(seen, team);
        if (!stage_shows(stage, box.position, 2 * GARAGE_OFFSET)) {
            continue;
        }
        const game_entry *entry = entry_of(seen, team);
        const lam_color color = entry ? stage_team_color(entry) : (lam_color){128, 130, 138, 255};
        const bool awaited = seen->entries[stage->followed].team == team &&
                             seen->cars[stage->followed].pit == GAME_PIT_IN;
        const lam_vec2 corners[] = {
            stage_point(box, BOX_HALF.x, BOX_HALF.y), stage_point(box, -BOX_HALF.x, BOX_HALF.y),
            stage_point(box, -BOX_HALF.x, -BOX_HALF.y), stage_point(box, BOX_HALF.x, -BOX_HALF.y)};
        lam_canvas_fill_polygon(stage->canvas, corners, LAM_COUNT(corners),
                                lam_color_fade(color, 0.25f));
        lam_canvas_polygon(stage->canvas, corners, LAM_COUNT(corners),
                           &(lam_pen){awaited ? STAGE_WHITE : color, awaited ? 0.3f : 0.18f,
                                      awaited ? 1.6f + sinf(stage->seconds * 8) : 0});
        const stage_place garage = {stage_point(box, 0, pits->side * GARAGE_OFFSET), box.forward};
        if (road_is_clear(road, stage_point(garage, 0, pits->side * 5), 2)) {
            stage_fill_box(stage, box, lam_vec2_make(0, pits->side * 4.2f),
                           lam_vec2_make(4.2f, 1.8f),
                           stage_weathered(stage, (lam_color){140, 140, 142, 255}));
            draw_garage(stage, garage, pits->side, color);
        }
    }
}

static void draw_mechanic(const view_stage *stage, stage_place place, lam_color overalls) {
    lam_canvas_fill_circle(stage->canvas, stage_shade(place.position, 0.6f), 0.4f, STAGE_SHADOW);
    const lam_vec2 arms[] = {stage_point(place, 0.45f, 0.26f), stage_point(place, 0, 0.32f),
                             stage_point(place, 0, -0.32f), stage_point(place, 0.45f, -0.26f)};
    lam_canvas_path(stage->canvas, arms, LAM_COUNT(arms), &(lam_pen){overalls, 0.3f});
    lam_canvas_fill_circle(stage->canvas, place.position, 0.23f, STAGE_WHITE);
}

/* One at each wheel, who takes the old tyre away and brings the new, and one at each jack. */
static void draw_crew(const view_stage *stage, uint32_t index) {
    const game_car *car = &stage->seen->cars[index];
    const game_entry *entry = &stage->seen->entries[index];
    const stage_place at = stage->cars[index];
    const lam_color overalls = stage_team_color(entry);
    const float whole = lam_max(stage->seen->rules->pit_seconds, MODEL_TICK);
    const float idle =
        1 - lam_clamp(lam_min(car->service_left, whole - car->service_left) / WALK_SECONDS, 0, 1);
    const float carrying = lam_max(1 - 4 * fabsf(car->service_left / whole - 0.5f), 0);
    for (uint32_t wheel = 0; wheel < 4; wheel++) {
        const float side = wheel % 2 ? 1 : -1;
        const float ahead = (wheel < 2 ? 0.5f : -0.5f) * entry->car.wheelbase;
        const float out = entry->car.width / 2 + 0.65f + idle + 0.7f * carrying;
        const stage_place mechanic = {stage_point(at, ahead, side * out),
                                      lam_vec2_scale(lam_vec2_perpendicular(at.forward), -side)};
        if (carrying > 0) {
            stage_fill_box(stage, mechanic, lam_vec2_make(0.6f, 0), lam_vec2_make(0.2f, 0.38f),
                           STAGE_BLACK);
        }
        draw_mechanic(stage, mechanic, overalls);
    }
    for (int end = -1; end <= 1; end += 2) {
        const float ahead = (float)end * (entry->car.length / 2 + 0.7f);
        draw_mechanic(
            stage,
            (stage_place){stage_point(at, ahead, 2 * idle * stage->seen->circuit->pits.side),
                          lam_vec2_scale(at.forward, (float)-end)},
            overalls);
    }
}

void pits_draw_crews(const view_stage *stage) {
    for (uint32_t i = 0; i < stage->seen->car_count; i++) {
        if (stage->seen->cars[i].pit == GAME_PIT_SERVICE) {
            draw_crew(stage, i);
        }
    }
}
