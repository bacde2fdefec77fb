#include "road.h"

#include <lamina/base/random.h>

enum {
    STEPS = 6,       /* straight sides along a piece */
    SPECKS = 7,      /* of grit on a piece */
    PUDDLE_ODDS = 3, /* one piece in this many has none */
};

#define PIECE_LENGTH 12.0f
#define OVERLAP 0.5f /* of two solid pieces, or their smoothed ends would show as a seam */
#define VERGE 8.0f
#define LINE_WIDTH 0.3f
#define KERB_STRIPE 2.2f
#define DECK_LEDGE 2.5f /* as far as its barriers */
#define DECK_SHADE 3.0f

#define TARMAC ((lam_color){78, 81, 90, 255})
#define PIT_TARMAC ((lam_color){104, 106, 114, 255})
#define CONCRETE ((lam_color){150, 146, 138, 255})

/* A line that runs with the road, `beyond` the edge on a side. */
typedef struct rail {
    float side, beyond;
} rail;

static bool cut(road_ribbon *ribbon, const lam_racetrack *track) {
    const float length = lam_racetrack_length(track);
    const uint32_t count = 2 * (uint32_t)ceilf(length / (2 * PIECE_LENGTH));
    road_piece *pieces = lam_allocate(NULL, count, sizeof *pieces);
    if (!pieces) {
        return false;
    }
    *ribbon = (road_ribbon){track, pieces, count, length / (float)count};
    for (uint32_t i = 0; i < count; i++) {
        const lam_racetrack_section middle =
            lam_racetrack_section_at(track, ((float)i + 0.5f) * ribbon->step);
        pieces[i] = (road_piece){middle.center,
                                 hypotf(lam_max(middle.left, middle.right), ribbon->step / 2)};
    }
    return true;
}

bool road_lay(view_road *road, const game_circuit *circuit) {
    *road = (view_road){0};
    return cut(&road->track, circuit->track) &&
           (!circuit->pits.lane || cut(&road->pits, circuit->pits.lane));
}

void road_release(view_road *road) {
    lam_release(NULL, road->track.pieces, road->track.count, sizeof(road_piece));
    lam_release(NULL, road->pits.pieces, road->pits.count, sizeof(road_piece));
}

static bool ribbon_is_clear(const road_ribbon *ribbon, lam_vec2 center, float radius) {
    for (uint32_t i = 0; i < ribbon->count; i++) {
        const road_piece *piece = &ribbon->pieces[i];
        const float room =
            lam_vec2_length(lam_vec2_subtract(center, piece->center)) - piece->radius - radius;
        if (room < 0) {
            return false;
        }
        /* The pieces that follow come at most a step nearer each; the half allows for widening. */
        i += (uint32_t)(room / ribbon->step / 2);
    }
    return true;
}

bool road_is_clear(const view_road *road, lam_vec2 center, float radius) {
    return ribbon_is_clear(&road->track, center, radius) &&
           ribbon_is_clear(&road->pits, center, radius);
}

/* A stretch that is to be painted. */
typedef struct stretch {
    const view_stage *stage;
    const lam_racetrack *track;
    float from, to;
} stretch;

static void fill(stretch part, rail first, rail second, lam_color color) {
    lam_vec2 outline[2 * (STEPS + 1)];
    const uint32_t steps = part.to - part.from > PIECE_LENGTH / 3 ? STEPS : 1;
    for (uint32_t i = 0; i <= steps; i++) {
        const float along = lam_lerp(part.from, part.to, (float)i / (float)steps);
        outline[i] = stage_place_beside(part.track, along, first.side, first.beyond).position;
        outline[2 * steps + 1 - i] =
            stage_place_beside(part.track, along, second.side, second.beyond).position;
    }
    lam_canvas_fill_polygon(part.stage->canvas, outline, 2 * (steps + 1), color);
}

static void fill_across(stretch part, float beyond, lam_color color) {
    fill(part, (rail){1, beyond}, (rail){-1, beyond}, color);
}

static void trace_edges(stretch part, float beyond, lam_pen pen) {
    for (int side = -1; side <= 1; side += 2) {
        lam_vec2 points[STEPS + 1];
        for (uint32_t i = 0; i <= STEPS; i++) {
            const float along = lam_lerp(part.from, part.to, (float)i / STEPS);
            points[i] = stage_place_beside(part.track, along, (float)side, beyond).position;
        }
        lam_canvas_path(part.stage->canvas, points, LAM_COUNT(points), &pen);
    }
}

/* ---- The coats of paint, each of which is put on every piece before the next ---- */

typedef void coat(stretch part, uint32_t piece);

static stretch overlapping(stretch part) {
    part.to += OVERLAP;
    return part;
}

static void coat_verge(stretch part, uint32_t piece) {
    if (piece % 2) {
        fill_across(part, VERGE, stage_weathered(part.stage, (lam_color){100, 156, 75, 255}));
    }
}

static void coat_pit_lane(stretch part, uint32_t piece) {
    (void)piece;
    fill_across(overlapping(part), 0, stage_weathered(part.stage, PIT_TARMAC));
}

static void coat_pit_lines(stretch part, uint32_t piece) {
    (void)piece;
    trace_edges(part, 0, (lam_pen){stage_weathered(part.stage, STAGE_YELLOW), LINE_WIDTH * 0.7f});
}

static void coat_deck(stretch part, uint32_t piece) {
    (void)piece;
    fill_across(overlapping(part), DECK_LEDGE, stage_weathered(part.stage, CONCRETE));
}

static void coat_tarmac(stretch part, uint32_t piece) {
    (void)piece;
    fill_across(overlapping(part), 0, stage_weathered(part.stage, TARMAC));
}

/* Years of tyres have darkened the racing line. */
static void coat_rubber(stretch part, uint32_t piece) {
    (void)piece;
    const lam_raceline *line = lam_road_line_of(assembly_road(part.stage->minds), LAM_ROAD_RACING);
    lam_vec2 points[STEPS + 1];
    for (uint32_t i = 0; i <= STEPS; i++) {
        const float along = lam_lerp(part.from, part.to, (float)i / STEPS);
        points[i] = lam_raceline_at(line, lam_racetrack_wrap(part.track, along)).position;
    }
    const lam_color color = stage_weathered(part.stage, shell_mix(TARMAC, STAGE_BLACK, 0.1f));
    lam_canvas_path(part.stage->canvas, points, LAM_COUNT(points), &(lam_pen){color, 1.9f});
}

static stage_place anywhere_on(stretch part, lam_random *random, float margin) {
    const float along = lam_random_range(random, part.from, part.to);
    const lam_racetrack_section section = lam_racetrack_section_at(part.track, along);
    const float across =
        lam_lerp(margin - section.right, section.left - margin, lam_random_unit(random));
    return stage_place_on(part.track, along, across);
}

static void coat_details(stretch part, uint32_t piece) {
    const view_stage *stage = part.stage;
    lam_random random = lam_random_make(piece, 0);
    for (uint32_t i = 0; i < SPECKS; i++) {
        const stage_place speck = anywhere_on(part, &random, 0.6f);
        const lam_color color = lam_color_fade(i % 2 ? STAGE_WHITE : STAGE_BLACK, 0.13f);
        lam_canvas_line(stage->canvas, speck.position, stage_point(speck, 0.6f, 0),
                        &(lam_pen){color, 0.16f});
    }
    const float wetness = stage->seen->wetness;
    if (wetness > 0.05f && lam_random_below(&random, PUDDLE_ODDS) > 0) {
        const stage_place puddle = anywhere_on(part, &random, 2);
        const lam_color sky = lam_color_fade((lam_color){170, 200, 235, 40}, wetness);
        const float width = lam_random_range(&random, 0.3f, 1.2f);
        lam_canvas_line(stage->canvas, stage_point(puddle, -2 * width, 0),
                        stage_point(puddle, 2 * width, 0), &(lam_pen){sky, width, 1.6f});
    }
    /* A deck's tarmac laps over the end of the lines on the ground. */
    part = stage_is_aloft(stage->seen->circuit, part.from) ? overlapping(part) : part;
    trace_edges(part, -LINE_WIDTH / 2, (lam_pen){stage_weathered(stage, STAGE_WHITE), LINE_WIDTH});
}

static void paint_between(const road_ribbon *ribbon, const view_stage *stage, float from, float to,
                          coat *apply) {
    for (uint32_t i = (uint32_t)(from / ribbon->step); (float)i * ribbon->step < to; i++) {
        const uint32_t index = i % ribbon->count;
        if (stage_shows(stage, ribbon->pieces[index].center,
                        ribbon->pieces[index].radius + VERGE)) {
            const float lap = (float)(i - index) * ribbon->step;
            apply((stretch){stage, ribbon->track, lam_max((float)i * ribbon->step, from) - lap,
                            lam_min((float)(i + 1) * ribbon->step, to) - lap},
                  index);
        }
    }
}

static void paint(const road_ribbon *ribbon, const view_stage *stage, bool aloft, coat *apply) {
    const game_circuit *circuit = stage->seen->circuit;
    if (!aloft && ribbon->count > 0) {
        paint_between(ribbon, stage, 0, lam_racetrack_length(ribbon->track), apply);
    }
    for (uint32_t i = 0; aloft && i < circuit->bridge_count; i++) {
        const float from = lam_racetrack_wrap(circuit->track, circuit->bridges[i].from);
        paint_between(ribbon, stage, from,
                      from + stage_ahead(circuit, from, circuit->bridges[i].to), apply);
    }
}

/* ---- Things at places of their own ---- */

/* It is widest where the deck is highest, and nothing at the ramps. */
static void draw_shade(const view_stage *stage, const circuit_bridge *bridge) {
    enum {
        POINTS = 16
    };
    const game_circuit *circuit = stage->seen->circuit;
    const float length = stage_ahead(circuit, bridge->from, bridge->to);
    for (uint32_t layer = 1; layer <= 2; layer++) {
        lam_vec2 outline[2 * POINTS];
        for (uint32_t i = 0; i < POINTS; i++) {
            const float share = (float)i / (POINTS - 1);
            const float along = bridge->from + share * length;
            const float beyond = DECK_LEDGE + DECK_SHADE * sinf(LAM_PI * share) / (float)layer;
            outline[i] = stage_place_beside(circuit->track, along, 1, beyond).position;
            outline[2 * POINTS - 1 - i] =
                stage_place_beside(circuit->track, along, -1, beyond).position;
        }
        lam_canvas_fill_polygon(stage->canvas, outline, 2 * POINTS, STAGE_SHADOW);
    }
}

static void draw_kerb(const view_stage *stage, const circuit_kerb *kerb, bool aloft) {
    const game_circuit *circuit = stage->seen->circuit;
    const float length = stage_ahead(circuit, kerb->from, kerb->to);
    if (!stage_shows(stage, stage_place_beside(circuit->track, kerb->from, kerb->side, 0).position,
                     2 * length)) {
        return;
    }
    const uint32_t stripes = (uint32_t)(length / KERB_STRIPE) | 1;
    for (uint32_t i = 0; i < stripes; i++) {
        const float from = kerb->from + length * (float)i / (float)stripes;
        if (!aloft || stage_is_aloft(circuit, from)) {
            fill((stretch){stage, circuit->track, from, from + length / (float)stripes + 0.1f},
                 (rail){kerb->side, -0.1f}, (rail){kerb->side, kerb->width},
                 stage_weathered(stage, i % 2 ? STAGE_WHITE : (lam_color){214, 52, 46, 255}));
        }
    }
}

static void draw_slick(const view_stage *stage, const circuit_slick *slick) {
    enum {
        POINTS = 28
    };
    const struct {
        float size;
        lam_color color;
    } films[] = {{1.1f, {14, 12, 20, 225}},
                 {0.72f, {110, 60, 150, 110}},
                 {0.55f, {40, 140, 140, 110}},
                 {0.36f, {14, 12, 20, 200}}};
    for (uint32_t film = 0; film < LAM_COUNT(films); film++) {
        lam_vec2 outline[POINTS];
        for (uint32_t i = 0; i < POINTS; i++) {
            const float angle = LAM_TAU * (float)i / POINTS;
            const float reach = films[film].size * (0.5f + 0.03f * sinf(5 * angle + (float)film));
            outline[i] = stage_place_on(stage->seen->circuit->track,
                                        slick->center.along + cosf(angle) * reach * slick->length,
                                        slick->center.across + sinf(angle) * reach * slick->width)
                             .position;
        }
        lam_canvas_fill_polygon(stage->canvas, outline, POINTS, films[film].color);
    }
}

static void draw_line_and_grid(const view_stage *stage, bool aloft) {
    const game_circuit *circuit = stage->seen->circuit;
    const lam_color white = stage_weathered(stage, STAGE_WHITE);
    const lam_racetrack_section line = lam_racetrack_section_at(circuit->track, 0);
    const uint32_t squares = (uint32_t)lam_clamp(line.left + line.right, 2, 40);
    const float half = (line.left + line.right) / (float)squares / 2;
    for (uint32_t i = 0; aloft == stage_is_aloft(circuit, 0) && i < 3 * squares; i++) {
        const uint32_t row = i / squares;
        const uint32_t column = i % squares;
        stage_fill_box(
            stage, (stage_place){line.center, line.direction},
            lam_vec2_make((float)(2 * row + 1) * half, (float)(2 * column + 1) * half - line.right),
            lam_vec2_make(half, half), (row + column) % 2 ? white : STAGE_BLACK);
    }
    for (const circuit_slot *slot = circuit->grid; slot < circuit->grid + GAME_MAX_CARS; slot++) {
        const stage_place place = {slot->position, lam_vec2_from_angle(slot->heading)};
        const lam_vec2 mark[] = {stage_point(place, 1.4f, 1.4f), stage_point(place, 2.7f, 1.4f),
                                 stage_point(place, 2.7f, -1.4f), stage_point(place, 1.4f, -1.4f)};
        if (aloft == stage_is_aloft(circuit, slot->along)) {
            lam_canvas_path(stage->canvas, mark, LAM_COUNT(mark), &(lam_pen){white, 0.16f});
        }
    }
}

/* Where the speed limit starts and ends. */
static void draw_limits(const view_stage *stage, const circuit_pits *pits) {
    const float ends[] = {pits->limit_from, pits->limit_to};
    for (uint32_t i = 0; i < LAM_COUNT(ends); i++) {
        fill_across((stretch){stage, pits->lane, ends[i] - 0.3f, ends[i] + 0.3f}, 0, STAGE_WHITE);
    }
}

void road_draw_verges(const view_road *road, const view_stage *stage) {
    paint(&road->track, stage, false, coat_verge);
}

void road_draw(const view_road *road, const view_stage *stage, bool aloft) {
    const game_circuit *circuit = stage->seen->circuit;
    if (aloft) {
        for (uint32_t i = 0; i < circuit->bridge_count; i++) {
            draw_shade(stage, &circuit->bridges[i]);
        }
        paint(&road->track, stage, aloft, coat_deck);
    } else if (circuit->pits.lane) {
        paint(&road->pits, stage, aloft, coat_pit_lane);
        paint(&road->pits, stage, aloft, coat_pit_lines);
        draw_limits(stage, &circuit->pits);
    }
    paint(&road->track, stage, aloft, coat_tarmac);
    paint(&road->track, stage, aloft, coat_rubber);
    paint(&road->track, stage, aloft, coat_details);

    for (uint32_t i = 0; i < circuit->kerb_count; i++) {
        draw_kerb(stage, &circuit->kerbs[i], aloft);
    }
    draw_line_and_grid(stage, aloft);
    for (uint32_t i = 0; i < stage->seen->slick_count; i++) {
        if (!aloft || stage_is_aloft(circuit, circuit->slicks[i].center.along)) {
            draw_slick(stage, &circuit->slicks[i]);
        }
    }
}
