/* Draws a picture on the SDL add-on's canvas, which needs no display. */
#include "picture.h"
#include "cli.h"
#include "sheet.h"

/* In pixels. */
enum {
    LONGEST_SIDE = 1100,
    LARGEST_CELL = 16,
    SMALLEST_RULED_CELL = 8,
    LEAST_WIDTH = 520, /* room for a caption */
    LEAST_HEIGHT = 120,
};

static const lam_color GROUND = {244, 241, 234, 255};
static const lam_color RULE = {231, 227, 217, 255};
static const lam_color WALL = {84, 96, 116, 255};
static const lam_color GUIDE = {176, 140, 84, 255};
static const lam_color ROUTE = {0, 122, 235, 255};
static const lam_color START = {22, 163, 92, 255};
static const lam_color ALARM = {226, 42, 60, 255};

/* By a trail's bearing, so that opposed streams differ. None is the red of an alarm. */
static const lam_color BEARINGS[] = {
    {0, 122, 235, 255},  {112, 84, 226, 255}, {196, 84, 196, 255},
    {240, 140, 20, 255}, {150, 176, 24, 255}, {12, 170, 150, 255},
};

typedef struct easel {
    lam_canvas *canvas;
    const cli_picture *picture;
    lam_vec2 least, size; /* of what is shown, in its own units */
    float pixel;          /* in those units */
    lam_vec2 pixels;      /* of the whole canvas */
} easel;

/* ---- Framing ---- */

static void frame_map(easel *view, const lam_cells *cells) {
    const int32_t across = cells->columns > cells->rows ? cells->columns : cells->rows;
    view->least = cells->origin;
    view->size = lam_vec2_make((float)cells->columns, (float)cells->rows);
    /* A whole number of pixels to a cell, or of cells to a pixel, keeps thin walls even. */
    const float share = (float)across / LONGEST_SIDE;
    view->pixel = share > 1 ? ceilf(share) : 1 / lam_min(floorf(1 / share), LARGEST_CELL);
}

static void frame_trails(easel *view) {
    const cli_picture *picture = view->picture;
    lam_vec2 least = picture->trail_count > 0 ? picture->trails[0].goal : lam_vec2_make(0, 0);
    lam_vec2 most = least;
    float radius = 0;
    for (uint32_t index = 0; index < picture->trail_count; index++) {
        const cli_trail *trail = &picture->trails[index];
        radius = lam_max(radius, trail->radius);
        for (uint32_t i = 0; i <= trail->count; i++) {
            const lam_vec2 point = i < trail->count ? trail->points[i] : trail->goal;
            least = lam_vec2_make(lam_min(least.x, point.x), lam_min(least.y, point.y));
            most = lam_vec2_make(lam_max(most.x, point.x), lam_max(most.y, point.y));
        }
    }
    const lam_vec2 span = lam_vec2_subtract(most, least);
    const float border = lam_or_default(2 * radius + lam_max(span.x, span.y) / 50, 1);
    view->least = lam_vec2_make(least.x - border, least.y - border);
    view->size = lam_vec2_make(span.x + 2 * border, span.y + 2 * border);
    view->pixel =
        lam_max(lam_max(view->size.x, view->size.y) / LONGEST_SIDE, radius / LARGEST_CELL);
}

static void frame(easel *view) {
    if (view->picture->terrain) {
        frame_map(view, lam_terrain_cells(view->picture->terrain));
    } else {
        frame_trails(view);
    }
    view->pixels.x = lam_max(roundf(view->size.x / view->pixel), LEAST_WIDTH) + 2 * MARGIN;
    view->pixels.y = lam_max(roundf(view->size.y / view->pixel), LEAST_HEIGHT) + HEADING + MARGIN;
}

/* Puts a point at a pixel's corner, with `pixel` units to each. */
static void look(const easel *view, lam_vec2 point, lam_vec2 at, float pixel) {
    const lam_vec2 to_middle = lam_vec2_advance(lam_vec2_scale(at, -1), view->pixels, 0.5f);
    const lam_camera camera = {lam_vec2_advance(point, to_middle, pixel),
                               lam_vec2_scale(view->pixels, pixel)};
    lam_canvas_set_camera(view->canvas, &camera);
}

static lam_color blend(lam_color from, lam_color to, float share) {
    return (lam_color){(uint8_t)lam_lerp(from.red, to.red, share),
                       (uint8_t)lam_lerp(from.green, to.green, share),
                       (uint8_t)lam_lerp(from.blue, to.blue, share), 255};
}

/* ---- The ground ---- */

static void draw_rules(const easel *view) {
    const lam_vec2 least = view->least;
    const lam_vec2 most = lam_vec2_add(least, view->size);
    for (int32_t i = 1; (float)i < view->size.x; i++) {
        const float x = least.x + (float)i;
        lam_canvas_fill_rectangle(view->canvas, lam_vec2_make(x, least.y),
                                  lam_vec2_make(x + view->pixel, most.y), 0, RULE);
    }
    for (int32_t i = 1; (float)i < view->size.y; i++) {
        const float y = least.y + (float)i;
        lam_canvas_fill_rectangle(view->canvas, lam_vec2_make(least.x, y),
                                  lam_vec2_make(most.x, y + view->pixel), 0, RULE);
    }
}

static float blocked_share(const lam_terrain *terrain, lam_cell first, int32_t across) {
    int32_t blocked = 0;
    for (int32_t i = 0; i < across * across; i++) {
        const lam_cell cell = {first.column + i % across, first.row + i / across};
        blocked += lam_terrain_cost(terrain, cell) < 0;
    }
    return (float)blocked / (float)(across * across);
}

/* Where a pixel covers several cells, it is as dark as they are blocked. */
static void draw_walls(const easel *view, const lam_terrain *terrain) {
    const lam_cells *cells = lam_terrain_cells(terrain);
    const int32_t across = (int32_t)lam_max(view->pixel, 1);
    for (lam_cell cell = {0, 0}; cell.row < cells->rows; cell.row += across) {
        for (cell.column = 0; cell.column < cells->columns; cell.column += across) {
            const float share = blocked_share(terrain, cell, across);
            const lam_cell beyond = {cell.column + across, cell.row + across};
            if (share > 0) {
                lam_canvas_fill_rectangle(view->canvas, lam_cells_corner(cells, cell),
                                          lam_cells_corner(cells, beyond), 0,
                                          blend(GROUND, WALL, share));
            }
        }
    }
}

static void draw_ground(const easel *view) {
    const cli_picture *picture = view->picture;
    const lam_terrain *terrain = picture->terrain;
    const bool has_large_cells = terrain && view->pixel <= 1.0f / SMALLEST_RULED_CELL;
    lam_canvas_fill_rectangle(view->canvas, view->least, lam_vec2_add(view->least, view->size), 0,
                              GROUND);
    if (has_large_cells && !picture->mesh) {
        draw_rules(view);
    }
    if (terrain) {
        draw_walls(view, terrain);
    }
    const lam_draw draw = lam_canvas_draw(view->canvas);
    if (picture->mesh && has_large_cells) {
        lam_mesh_draw(picture->mesh, &draw, GUIDE);
    }
    if (picture->flow && has_large_cells) {
        lam_flow_draw(picture->flow, &draw, GUIDE);
    }
}

/* ---- Trails ---- */

static lam_color color_of(const cli_trail *trail) {
    const uint32_t count = LAM_COUNT(BEARINGS);
    const float bearing = lam_vec2_angle(lam_vec2_subtract(trail->goal, trail->points[0]));
    const float place = (bearing / LAM_TAU + 1) * (float)count;
    const uint32_t index = (uint32_t)place;
    return blend(BEARINGS[index % count], BEARINGS[(index + 1) % count], place - (float)index);
}

static void draw_dot(const easel *view, lam_vec2 center, float radius, lam_color color) {
    lam_canvas_fill_circle(view->canvas, center, radius, radius > 3 * view->pixel ? PAPER : color);
    lam_canvas_fill_circle(view->canvas, center, radius - lam_min(radius / 4, 1.5f * view->pixel),
                           color);
}

static void draw_cross(const easel *view, lam_vec2 center, float reach) {
    const lam_pen pen = {ALARM, lam_max(reach / 2, view->pixel)};
    for (int side = -1; side <= 1; side += 2) {
        const lam_vec2 arm = {reach, (float)side * reach};
        lam_canvas_line(view->canvas, lam_vec2_subtract(center, arm), lam_vec2_add(center, arm),
                        &pen);
    }
}

static void draw_route(const easel *view, const cli_trail *trail) {
    const lam_vec2 *points = trail->points;
    const float width = 3 * view->pixel;
    const lam_pen strokes[] = {
        {lam_color_fade(ROUTE, trail->radius > 0 ? 0.18f : 0), 2 * trail->radius},
        {lam_color_fade(PAPER, 0.85f), 1.8f * width},
        {ROUTE, width},
    };
    for (uint32_t i = 0; i < LAM_COUNT(strokes); i++) {
        lam_canvas_path(view->canvas, points, trail->count, &strokes[i]);
    }
    /* Turns are marked where they lie far enough apart to be told from each other. */
    const bool marks_turns =
        view->pixel <= 1.0f / SMALLEST_RULED_CELL && (float)trail->count < view->size.x;
    for (uint32_t i = 1; marks_turns && i + 1 < trail->count; i++) {
        lam_canvas_fill_circle(view->canvas, points[i], 1.1f * width, ROUTE);
    }
    draw_dot(view, points[0], 2.6f * width, START);
    if (trail->falls_short) {
        draw_dot(view, points[trail->count - 1], 1.8f * width, trail->count > 1 ? ROUTE : START);
        draw_cross(view, trail->goal, 1.7f * width);
    } else {
        draw_dot(view, trail->goal, 2.6f * width, ALARM);
    }
}

/* The more there are, the fainter each, so that busy ways stand out. */
static void draw_many(const easel *view) {
    const cli_picture *picture = view->picture;
    const cli_trail *end = picture->trails + picture->trail_count;
    const float strength = lam_clamp(6 / sqrtf((float)picture->trail_count), 0.1f, 0.85f);
    const float dot = lam_max(4 * strength, 1) * view->pixel;
    for (const cli_trail *trail = picture->trails; trail < end; trail++) {
        const lam_pen pen = {lam_color_fade(color_of(trail), strength),
                             (1 + strength) * view->pixel};
        lam_canvas_path(view->canvas, trail->points, trail->count, &pen);
    }
    for (const cli_trail *trail = picture->trails; trail < end; trail++) {
        const float radius = picture->is_crowd ? lam_max(trail->radius, 1.5f * view->pixel) : dot;
        draw_dot(view, trail->points[trail->count - 1], radius, color_of(trail));
    }
    for (const cli_trail *trail = picture->trails; trail < end; trail++) {
        if (trail->falls_short) {
            const float radius = lam_max(picture->is_crowd ? trail->radius : 0, 2 * view->pixel);
            const lam_pen ring = {ALARM, lam_min(radius / 3, 2 * view->pixel)};
            lam_canvas_circle(view->canvas, trail->points[trail->count - 1], radius, &ring);
            draw_cross(view, trail->goal, radius / 2);
        }
    }
}

bool cli_can_draw(void) {
    lam_error error;
    lam_canvas *canvas = lam_canvas_create(&(lam_canvas_def){1, 1}, &error);
    if (!canvas) {
        cli_say("%s", error.message);
        return false;
    }
    lam_canvas_destroy(canvas);
    return true;
}

bool cli_draw(const cli_picture *picture, const char *path) {
    easel view = {NULL, picture};
    frame(&view);
    view.canvas = cli_sheet_begin(view.pixels, picture->title);
    if (!view.canvas) {
        return false;
    }
    cli_sheet_caption(view.canvas, picture->caption);
    look(&view, view.least, lam_vec2_make(MARGIN, HEADING), view.pixel);
    draw_ground(&view);
    if (picture->trail_count == 1 && !picture->is_crowd) {
        draw_route(&view, picture->trails);
    } else if (picture->trail_count > 0) {
        draw_many(&view);
    }
    return cli_sheet_finish(view.canvas, path);
}
