#include "scenery.h"

#include <lamina/base/random.h>

enum {
    STAND_ROWS = 5,
    STAND_SEATS = 26,
    BOARDS = 3,
    BOARD_SPACING = 50,
};

#define GRASS ((lam_color){90, 146, 70, 255})
#define TUFT_CELL 8.0f
#define PATCH_CELL 62.0f
#define TREE_SPACING 0.9f /* along the track, between two tries to plant one */
#define WOOD_DEPTH 110.0f
#define RUN_OFF 20.0f /* from the edge, in which nothing stands */
#define TYRE_WALL_BEYOND 15.0f
#define POND_SPACING 170.0f
#define BLOT_REACH 1.4f /* of its radius, at most */
#define STAND_HALF_WIDTH 14.0f
#define HARD_BRAKING 12.0f /* the loss of speed for which a corner gets boards and a stand */

/* ---- Planting ---- */

static bool is_vacant(const view_scenery *scenery, lam_vec2 center, float radius) {
    for (uint32_t i = 0; i < scenery->pond_count; i++) {
        const scenery_pond *pond = &scenery->ponds[i];
        if (lam_vec2_length(lam_vec2_subtract(center, pond->position)) <
            radius + BLOT_REACH * pond->radius) {
            return false;
        }
    }
    for (uint32_t i = 0; i < scenery->stand_count; i++) {
        if (lam_vec2_length(lam_vec2_subtract(center, scenery->stands[i].position)) <
            radius + STAND_HALF_WIDTH) {
            return false;
        }
    }
    return true;
}

static void build_stand(view_scenery *scenery, const view_road *road, float along, float side) {
    stage_place place = stage_place_beside(road->track.track, along, side, RUN_OFF + 6);
    place.forward = lam_vec2_scale(lam_vec2_perpendicular(place.forward), -side);
    if (scenery->stand_count < SCENERY_MAX_STANDS &&
        road_is_clear(road, stage_point(place, 0, STAND_HALF_WIDTH), RUN_OFF) &&
        road_is_clear(road, stage_point(place, 0, -STAND_HALF_WIDTH), RUN_OFF) &&
        is_vacant(scenery, place.position, STAND_HALF_WIDTH)) {
        scenery->stands[scenery->stand_count++] = place;
    }
}

static bool needs_braking(const lam_raceline_corner *corner) {
    return corner->entry_speed - corner->apex_speed > HARD_BRAKING;
}

/* The chance of a tree. It changes slowly from place to place, so that trees stand in woods. */
static float fertility(lam_vec2 position) {
    return 0.3f + 0.45f * sinf(position.x / 47 + 2 * sinf(position.y / 83)) +
           0.4f * sinf(position.y / 39 + 1);
}

static void dig_ponds(view_scenery *scenery, const view_road *road, lam_random *random) {
    const float length = lam_racetrack_length(road->track.track);
    const uint32_t tries = (uint32_t)lam_min(length / POND_SPACING, SCENERY_MAX_PONDS);
    for (uint32_t i = 0; i < tries; i++) {
        const float radius = lam_random_range(random, 8, 17);
        const float reach = BLOT_REACH * radius;
        const stage_place beside =
            stage_place_on(road->track.track, length * lam_random_unit(random), 0);
        const lam_vec2 center =
            stage_point(beside, 0, (i % 2 ? 1.0f : -1.0f) * (RUN_OFF + 14 + reach));
        if (road_is_clear(road, center, RUN_OFF + reach) && is_vacant(scenery, center, reach)) {
            scenery->ponds[scenery->pond_count++] = (scenery_pond){center, radius};
        }
    }
}

bool scenery_plant(view_scenery *scenery, const view_road *road, const game_circuit *circuit,
                   const lam_raceline *line) {
    *scenery = (view_scenery){0};
    for (int i = -3; i <= 1; i++) {
        build_stand(scenery, road, (float)i * (2 * STAND_HALF_WIDTH + 3),
                    circuit->pits.side > 0 ? -1 : 1);
    }
    uint32_t count = 0;
    const lam_raceline_corner *corners = lam_raceline_corners(line, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (needs_braking(&corners[i])) {
            build_stand(scenery, road, corners[i].apex - 30, -corners[i].side);
        }
    }
    lam_random random = lam_random_make(1, 0);
    dig_ponds(scenery, road, &random);
    const uint32_t tries = (uint32_t)(lam_racetrack_length(circuit->track) / TREE_SPACING);
    for (uint32_t i = 0; i < tries; i++) {
        const float depth = lam_random_unit(&random);
        const float across = (i % 2 ? 1.0f : -1.0f) * (RUN_OFF + 8 + depth * depth * WOOD_DEPTH);
        const scenery_tree tree = {
            stage_point(stage_place_on(circuit->track, (float)i * TREE_SPACING, 0), 0, across),
            lam_random_range(&random, 2, 4.4f), i / 2};
        if (!lam_random_chance(&random, fertility(tree.position)) ||
            !road_is_clear(road, tree.position, RUN_OFF + tree.radius) ||
            !is_vacant(scenery, tree.position, tree.radius + 2)) {
            continue;
        }
        if (!lam_reserve(NULL, &scenery->trees, &scenery->tree_capacity, scenery->tree_count + 1,
                         sizeof tree)) {
            return false;
        }
        scenery->trees[scenery->tree_count++] = tree;
    }
    return true;
}

void scenery_release(view_scenery *scenery) {
    lam_release(NULL, scenery->trees, scenery->tree_capacity, sizeof *scenery->trees);
}

/* ---- Grass ---- */

typedef void sprig(const view_stage *stage, lam_vec2 position, lam_random *random);

/* Draws one at some place in each square of a grid, which is the same in every frame. */
static void scatter(const view_stage *stage, float cell, sprig *draw) {
    const int32_t reach = (int32_t)(lam_vec2_length(stage->screen) / stage->scale / cell / 2) + 2;
    const int32_t middle_x = (int32_t)(stage->camera.center.x / cell);
    const int32_t middle_y = (int32_t)(stage->camera.center.y / cell);
    for (int32_t y = middle_y - reach; y <= middle_y + reach; y++) {
        for (int32_t x = middle_x - reach; x <= middle_x + reach; x++) {
            lam_vec2 position = {(float)x * cell, (float)y * cell};
            if (stage_shows(stage, position, cell)) {
                lam_random random = lam_random_make((uint64_t)(uint32_t)x << 32 | (uint32_t)y, 0);
                position.x += lam_random_range(&random, -cell / 2, cell / 2);
                position.y += lam_random_range(&random, -cell / 2, cell / 2);
                draw(stage, position, &random);
            }
        }
    }
}

/* A rounded shape, which differs with the phase. */
static void draw_blot(const view_stage *stage, lam_vec2 center, float radius, float phase,
                      lam_color color) {
    enum {
        POINTS = 36
    };
    lam_vec2 outline[POINTS];
    for (uint32_t i = 0; i < POINTS; i++) {
        const float angle = LAM_TAU * (float)i / POINTS;
        const float swell = 1 + 0.24f * sinf(2 * angle + phase) + 0.12f * sinf(3 * angle - phase);
        outline[i] = lam_vec2_advance(center, lam_vec2_from_angle(angle), radius * swell);
    }
    lam_canvas_fill_polygon(stage->canvas, outline, POINTS, stage_weathered(stage, color));
}

static void draw_patch(const view_stage *stage, lam_vec2 position, lam_random *random) {
    const float radius = lam_random_range(random, 5, 11);
    draw_blot(stage, position, radius, lam_random_range(random, 0, LAM_TAU),
              (lam_color){85, 140, 67, 255});
}

static void draw_pond(const view_stage *stage, const scenery_pond *pond) {
    const float phase = pond->position.x;
    draw_blot(stage, pond->position, pond->radius, phase, (lam_color){168, 164, 112, 255});
    draw_blot(stage, pond->position, pond->radius - 0.9f, phase, (lam_color){72, 142, 172, 255});
    for (uint32_t i = 0; i < 7; i++) {
        const lam_vec2 glint =
            lam_vec2_advance(pond->position, lam_vec2_from_angle(2.4f * (float)i),
                             0.07f * (float)(i + 1) * pond->radius);
        const float light = 0.2f + 0.2f * sinf(2 * stage->seconds + (float)i);
        lam_canvas_line(stage->canvas, glint, lam_vec2_make(glint.x + 1.4f, glint.y),
                        &(lam_pen){lam_color_fade(STAGE_WHITE, light), 0.2f});
    }
}

static void draw_tuft(const view_stage *stage, lam_vec2 position, lam_random *random) {
    static const lam_color shades[] = {{70, 124, 58, 255}, {70, 124, 58, 255},
                                       {76, 132, 60, 255}, {116, 170, 86, 255},
                                       {76, 132, 60, 255}, {176, 198, 130, 255}};
    const uint32_t shade = lam_random_below(random, LAM_COUNT(shades));
    lam_canvas_fill_circle(stage->canvas, position, shade == LAM_COUNT(shades) - 1 ? 0.17f : 0.3f,
                           stage_weathered(stage, shades[shade]));
}

void scenery_draw_grass(const view_road *road, const view_stage *stage) {
    lam_canvas_clear(stage->canvas, stage_weathered(stage, GRASS));
    scatter(stage, PATCH_CELL, draw_patch);
    road_draw_verges(road, stage);
    scatter(stage, TUFT_CELL, draw_tuft);
}

/* ---- What stands on it ---- */

static bool shows_barrier(const view_stage *stage, const circuit_barrier *barrier, bool aloft) {
    const lam_vec2 run = lam_vec2_subtract(barrier->to, barrier->from);
    return stage_shows(stage, barrier->from, fabsf(run.x) + fabsf(run.y) + 2) &&
           aloft == stage_is_aloft(stage->seen->circuit, barrier->along);
}

/* Stacks of tyres stand behind a barrier that is far out, as on the outside of a bend. */
static void draw_tyre_wall(const view_stage *stage, const circuit_barrier *barrier) {
    const lam_vec2 run = lam_vec2_subtract(barrier->to, barrier->from);
    const stage_place start = {barrier->from, lam_vec2_normalize(run)};
    const float length = lam_vec2_length(run);
    const game_circuit *circuit = stage->seen->circuit;
    const circuit_pits *pits = &circuit->pits;
    const lam_vec2 middle = stage_point(start, length / 2, 0);
    if ((pits->lane && circuit_is_within(circuit, barrier->along, pits->entry, pits->exit)) ||
        lam_racetrack_margin(circuit->track, middle, barrier->along) > -TYRE_WALL_BEYOND) {
        return;
    }
    const uint32_t stacks = (uint32_t)ceilf(length / 1.3f);
    for (uint32_t i = 0; i < stacks; i++) {
        const lam_vec2 place =
            stage_point(start, length * ((float)i + 0.5f) / (float)stacks, -0.8f);
        lam_canvas_fill_circle(
            stage->canvas, place, 0.62f,
            stage_weathered(stage, i % 2 ? STAGE_WHITE : (lam_color){44, 98, 176, 255}));
        lam_canvas_fill_circle(stage->canvas, place, 0.3f, STAGE_BLACK);
    }
}

void scenery_draw_barriers(const view_stage *stage, bool aloft) {
    const game_circuit *circuit = stage->seen->circuit;
    const circuit_barrier *barriers = circuit->barriers;
    const lam_pen shadow = {stage_weathered(stage, (lam_color){58, 92, 56, 255}), 0.6f};
    const lam_pen steel = {
        stage_weathered(stage, aloft ? STAGE_BLUE : (lam_color){206, 212, 220, 255}), 0.5f};
    for (uint32_t i = 0; !aloft && i < circuit->barrier_count; i++) {
        if (shows_barrier(stage, &barriers[i], aloft)) {
            lam_canvas_line(stage->canvas, stage_shade(barriers[i].from, 0.8f),
                            stage_shade(barriers[i].to, 0.8f), &shadow);
            draw_tyre_wall(stage, &barriers[i]);
        }
    }
    for (uint32_t i = 0; i < circuit->barrier_count; i++) {
        if (shows_barrier(stage, &barriers[i], aloft)) {
            lam_canvas_line(stage->canvas, barriers[i].from, barriers[i].to, &steel);
        }
    }
}

/* They count down to where the bend begins, on its outside. They keep their size on the screen, to
 * be read at speed. */
static void draw_boards(const view_road *road, const view_stage *stage,
                        const lam_raceline_corner *corner) {
    const game_circuit *circuit = stage->seen->circuit;
    const float turn_in = corner->apex - 20;
    const float straight = stage_ahead(circuit, corner->approach, corner->apex) - 20;
    const lam_text_style style = {STAGE_BLACK, 11, LAM_TYPEFACE_BOLD, LAM_ALIGN_CENTER};
    for (uint32_t i = 1; i <= BOARDS && (float)(i * BOARD_SPACING) < straight; i++) {
        const float along = turn_in - (float)(i * BOARD_SPACING);
        const lam_vec2 place =
            stage_place_beside(circuit->track, along, -corner->side, 5.5f).position;
        if (!stage_shows(stage, place, 5) || !road_is_clear(road, place, 0)) {
            continue;
        }
        const lam_vec2 middle = lam_canvas_to_screen(stage->canvas, place);
        const lam_vec2 half = {15, 8};
        const lam_vec2 least = lam_vec2_subtract(middle, half);
        lam_canvas_use_screen(stage->canvas);
        lam_canvas_fill_rectangle(stage->canvas, least,
                                  lam_vec2_make(middle.x + half.x, middle.y + half.y + 3), 2,
                                  STAGE_RED);
        lam_canvas_fill_rectangle(stage->canvas, least, lam_vec2_add(middle, half), 2, STAGE_WHITE);
        lam_canvas_text(stage->canvas, middle, &style, "%u", i * BOARD_SPACING);
        lam_canvas_set_camera(stage->canvas, &stage->camera);
    }
}

static void draw_stand(const view_stage *stage, stage_place place, uint32_t index) {
    const lam_color shirts[] = {STAGE_RED,  STAGE_YELLOW,        STAGE_WHITE,
                                STAGE_BLUE, {250, 140, 50, 255}, {40, 48, 70, 255}};
    const lam_vec2 half = {4.5f, STAND_HALF_WIDTH};
    lam_random random = lam_random_make(index, 1);
    stage_fill_box(stage, (stage_place){stage_shade(place.position, 4), place.forward},
                   lam_vec2_make(0, 0), half, STAGE_SHADOW);
    stage_fill_box(stage, place, lam_vec2_make(0, 0), half,
                   stage_weathered(stage, (lam_color){132, 138, 150, 255}));
    for (uint32_t row = 0; row < STAND_ROWS; row++) {
        const float ahead = 3.7f - 1.3f * (float)row;
        lam_canvas_line(stage->canvas, stage_point(place, ahead - 0.5f, 0.3f - half.y),
                        stage_point(place, ahead - 0.5f, half.y - 0.3f),
                        &(lam_pen){STAGE_SHADOW, 0.3f});
        for (uint32_t seat = 0; seat < STAND_SEATS; seat++) {
            const uint32_t shirt = lam_random_below(&random, LAM_COUNT(shirts) + 1);
            const float sway = 0.1f * sinf(stage->seconds * 5 + (float)(seat * shirt));
            if (shirt < LAM_COUNT(shirts)) {
                const float left = (2 * ((float)seat + 0.5f) / STAND_SEATS - 1) * (half.y - 0.4f);
                lam_canvas_fill_circle(stage->canvas, stage_point(place, ahead + sway, left), 0.36f,
                                       stage_weathered(stage, shirts[shirt]));
            }
        }
    }
    place.position = stage_raise(stage, place.position, 3);
    for (int bay = -3; bay <= 3; bay++) {
        stage_fill_box(
            stage, place, lam_vec2_make(-4, (float)bay * half.y / 3.5f),
            lam_vec2_make(1.8f, half.y / 7 + 0.1f),
            stage_weathered(stage, bay % 2 ? STAGE_WHITE : (lam_color){44, 98, 176, 255}));
    }
}

static void draw_tree(const view_stage *stage, const scenery_tree *tree) {
    static const lam_color greens[] = {
        {40, 98, 54, 255}, {50, 110, 48, 255}, {34, 88, 60, 255}, {74, 116, 44, 255}};
    const lam_color green = stage_weathered(stage, greens[tree->kind % LAM_COUNT(greens)]);
    const lam_color sunlit = stage_weathered(stage, (lam_color){170, 210, 110, 255});
    const lam_vec2 crown = stage_raise(stage, tree->position, tree->radius);
    for (uint32_t i = 0; i < 5; i++) {
        const lam_vec2 out = lam_vec2_from_angle((float)tree->kind + (float)i * LAM_TAU / 5);
        lam_canvas_fill_circle(stage->canvas, lam_vec2_advance(crown, out, 0.48f * tree->radius),
                               0.56f * tree->radius,
                               shell_mix(green, sunlit, 0.06f + 0.05f * (out.y - out.x)));
    }
    const lam_vec2 top = stage_raise(stage, tree->position, 1.4f * tree->radius);
    lam_canvas_fill_circle(stage->canvas, stage_shade(top, -0.2f * tree->radius),
                           0.5f * tree->radius, shell_mix(green, sunlit, 0.22f));
}

void scenery_draw(const view_scenery *scenery, const view_road *road, const view_stage *stage) {
    uint32_t count = 0;
    const lam_raceline_corner *corners = lam_raceline_corners(
        lam_road_line_of(assembly_road(stage->minds), LAM_ROAD_RACING), &count);
    for (uint32_t i = 0; i < count; i++) {
        if (needs_braking(&corners[i])) {
            draw_boards(road, stage, &corners[i]);
        }
    }
    for (uint32_t i = 0; i < scenery->pond_count; i++) {
        if (stage_shows(stage, scenery->ponds[i].position, BLOT_REACH * scenery->ponds[i].radius)) {
            draw_pond(stage, &scenery->ponds[i]);
        }
    }
    for (uint32_t i = 0; i < scenery->stand_count; i++) {
        if (stage_shows(stage, scenery->stands[i].position, STAND_HALF_WIDTH + 4)) {
            draw_stand(stage, scenery->stands[i], i);
        }
    }
    for (uint32_t i = 0; i < scenery->tree_count; i++) {
        const scenery_tree *tree = &scenery->trees[i];
        if (stage_shows(stage, tree->position, 2 * tree->radius)) {
            lam_canvas_fill_circle(stage->canvas, stage_shade(tree->position, tree->radius),
                                   tree->radius, STAGE_SHADOW);
        }
    }
    for (uint32_t i = 0; i < scenery->tree_count; i++) {
        if (stage_shows(stage, scenery->trees[i].position, scenery->trees[i].radius)) {
            draw_tree(stage, &scenery->trees[i]);
        }
    }
}
