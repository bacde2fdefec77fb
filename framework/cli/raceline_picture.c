/* Draws a track and its line, coloured by speed. */
#include "cli.h"
#include "raceline.h"
#include "sheet.h"

/* In pixels. */
enum {
    LONGEST_SIDE = 1400,
    LEAST_WIDTH = 640, /* room for the caption, and for the legend */
    LEAST_HEIGHT = 120,
    BORDER = 40,
    FOOTING = 52,
    LEGEND_WIDTH = 300,
    LEGEND_HEIGHT = 10,
    LABEL_GAP = 14,
};

static const lam_color ROAD = {226, 228, 232, 255};
static const lam_color EDGE = {140, 148, 162, 255};

/* From slow to fast. */
static const lam_color SPEEDS[] = {
    {208, 24, 48, 255},  {244, 132, 16, 255}, {150, 176, 24, 255},
    {12, 160, 150, 255}, {24, 72, 208, 255},
};

typedef struct easel {
    lam_canvas *canvas;
    const raceline_study *study;
    lam_vec2 *edges[2]; /* right and left, in pixels */
    uint32_t count;
    bool open;
    lam_vec2 middle; /* of the track */
    float scale;     /* pixels to one of its units */
    lam_vec2 pixels; /* of the whole canvas */
} easel;

static lam_vec2 to_pixels(const easel *view, lam_vec2 place) {
    const lam_vec2 offset = lam_vec2_scale(lam_vec2_subtract(place, view->middle), view->scale);
    return lam_vec2_make(view->pixels.x / 2 + offset.x,
                         (view->pixels.y + HEADING - FOOTING) / 2 - offset.y);
}

static bool frame(easel *view, lam_draft *draft) {
    const lam_racetrack_edge *edges = lam_racetrack_edges(view->study->track, &view->count);
    view->open = lam_racetrack_definition(view->study->track).open;
    lam_vec2 least = edges[0].left;
    lam_vec2 most = least;
    for (uint32_t i = 0; i < 2 * view->count; i++) {
        const lam_vec2 corner = i % 2 ? edges[i / 2].left : edges[i / 2].right;
        least = lam_vec2_make(lam_min(least.x, corner.x), lam_min(least.y, corner.y));
        most = lam_vec2_make(lam_max(most.x, corner.x), lam_max(most.y, corner.y));
    }
    const lam_vec2 size = lam_vec2_subtract(most, least);
    view->middle = lam_vec2_advance(least, size, 0.5f);
    view->scale = LONGEST_SIDE / lam_max(size.x, size.y);
    view->pixels.x = lam_max(roundf(size.x * view->scale), LEAST_WIDTH) + 2 * BORDER;
    view->pixels.y =
        lam_max(roundf(size.y * view->scale), LEAST_HEIGHT) + 2 * BORDER + HEADING + FOOTING;
    for (uint32_t side = 0; side < 2; side++) {
        view->edges[side] = lam_draft_allocate(draft, view->count + 1, sizeof(lam_vec2));
        if (!view->edges[side]) {
            return false;
        }
        for (uint32_t i = 0; i <= view->count; i++) {
            const lam_racetrack_edge *edge = &edges[i < view->count ? i : 0];
            view->edges[side][i] = to_pixels(view, side ? edge->left : edge->right);
        }
    }
    return true;
}

static lam_color color_of(float share) {
    const uint32_t last = LAM_COUNT(SPEEDS) - 1;
    const float place = lam_clamp(share, 0, 1) * (float)last;
    const uint32_t index = (uint32_t)lam_min(place, (float)last - 1);
    const lam_color from = SPEEDS[index];
    const lam_color to = SPEEDS[index + 1];
    const float past = place - (float)index;
    return (lam_color){(uint8_t)lam_lerp(from.red, to.red, past),
                       (uint8_t)lam_lerp(from.green, to.green, past),
                       (uint8_t)lam_lerp(from.blue, to.blue, past), 255};
}

static void draw_road(const easel *view) {
    const lam_vec2 *right = view->edges[0];
    const lam_vec2 *left = view->edges[1];
    const uint32_t spans = view->count - view->open;
    for (uint32_t i = 0; i < spans; i++) {
        const lam_vec2 corners[] = {right[i], right[i + 1], left[i + 1], left[i]};
        lam_canvas_fill_polygon(view->canvas, corners, LAM_COUNT(corners), ROAD);
        lam_canvas_line(view->canvas, right[i], left[i], &(lam_pen){ROAD, 1.5f}); /* the seam */
    }
    lam_canvas_path(view->canvas, right, spans + 1, &(lam_pen){EDGE, 1});
    lam_canvas_path(view->canvas, left, spans + 1, &(lam_pen){EDGE, 1});
}

/* The start line, and beside it an arrow. */
static void draw_start(const easel *view) {
    const lam_vec2 right = view->edges[0][0];
    const lam_vec2 left = view->edges[1][0];
    const lam_vec2 out = lam_vec2_normalize(lam_vec2_subtract(left, right));
    const lam_vec2 ahead = lam_vec2_perpendicular(out);
    const lam_pen pen = {INK, 2};
    lam_canvas_line(view->canvas, lam_vec2_advance(right, out, -3), lam_vec2_advance(left, out, 3),
                    &pen);
    const lam_vec2 tail = lam_vec2_advance(left, out, LABEL_GAP * 0.75f);
    const lam_vec2 neck = lam_vec2_advance(tail, ahead, LABEL_GAP * 1.25f);
    const lam_vec2 head[] = {lam_vec2_advance(neck, out, 4), lam_vec2_advance(neck, ahead, 9),
                             lam_vec2_advance(neck, out, -4)};
    lam_canvas_line(view->canvas, tail, neck, &pen);
    lam_canvas_fill_polygon(view->canvas, head, LAM_COUNT(head), INK);
}

static void draw_line(const easel *view) {
    const raceline_study *study = view->study;
    uint32_t count;
    const lam_raceline_point *points = lam_raceline_points(study->line, &count);
    const float range = study->most_speed - study->least_speed;
    const float road = lam_vec2_length(lam_vec2_subtract(view->edges[0][0], view->edges[1][0]));
    for (uint32_t i = 0; i + view->open < count; i++) {
        const float share = range > 0 ? (points[i].speed - study->least_speed) / range : 1;
        lam_canvas_line(view->canvas, to_pixels(view, points[i].position),
                        to_pixels(view, points[(i + 1) % count].position),
                        &(lam_pen){color_of(share), lam_clamp(road / 5, 3, 6)});
    }
}

/* Each corner's least speed, outside its apex. */
static void draw_corners(const easel *view) {
    const raceline_study *study = view->study;
    uint32_t count;
    const lam_raceline_corner *corners = lam_raceline_corners(study->line, &count);
    for (const lam_raceline_corner *corner = corners; corner < corners + count; corner++) {
        const lam_racetrack_section section = lam_racetrack_section_at(study->track, corner->apex);
        const float edge = corner->side > 0 ? section.right : section.left;
        const lam_vec2 place =
            lam_vec2_advance(section.center, lam_vec2_perpendicular(section.direction),
                             -corner->side * (edge + LABEL_GAP / view->scale));
        lam_canvas_text(view->canvas, to_pixels(view, place),
                        &(lam_text_style){FAINT, 12, .align = LAM_ALIGN_CENTER}, "%.*f",
                        corner->apex_speed < 10, (double)corner->apex_speed);
    }
}

static void draw_legend(const easel *view) {
    const raceline_study *study = view->study;
    lam_canvas_text(view->canvas, lam_vec2_make(MARGIN, 41), &(lam_text_style){FAINT, 12},
                    "%.2f s over %.0f m; beside each corner, its least speed",
                    (double)lam_raceline_time(study->line),
                    (double)lam_raceline_length(study->line));
    const float top = view->pixels.y - FOOTING + LEGEND_HEIGHT;
    for (uint32_t i = 0; i < LEGEND_WIDTH; i++) {
        const float x = (float)(BORDER + i);
        lam_canvas_fill_rectangle(view->canvas, lam_vec2_make(x, top),
                                  lam_vec2_make(x + 1, top + LEGEND_HEIGHT), 0,
                                  color_of((float)i / (LEGEND_WIDTH - 1)));
    }
    for (uint32_t i = 0; i < LAM_COUNT(SPEEDS); i++) {
        const float share = (float)i / (float)(LAM_COUNT(SPEEDS) - 1);
        lam_canvas_text(view->canvas,
                        lam_vec2_make(BORDER + share * LEGEND_WIDTH, top + 2.2f * LEGEND_HEIGHT),
                        &(lam_text_style){FAINT, 12, .align = LAM_ALIGN_CENTER}, "%.1f",
                        (double)lam_lerp(study->least_speed, study->most_speed, share));
    }
    lam_canvas_text(view->canvas,
                    lam_vec2_make(BORDER + LEGEND_WIDTH + MARGIN, top + LEGEND_HEIGHT / 2.0f),
                    &(lam_text_style){FAINT, 12}, "speed, m/s");
}

bool cli_draw_raceline(const raceline_study *study, lam_draft *draft, const char *path) {
    easel view = {NULL, study};
    if (!frame(&view, draft)) {
        cli_say("out of memory");
        return false;
    }
    view.canvas = cli_sheet_begin(view.pixels, study->title);
    if (!view.canvas) {
        return false;
    }
    draw_road(&view);
    draw_start(&view);
    draw_line(&view);
    draw_corners(&view);
    draw_legend(&view);
    return cli_sheet_finish(view.canvas, path);
}
