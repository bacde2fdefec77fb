#include "picture.h"

#include <string.h>

static const lam_color night = {14, 16, 22, 255};
static const lam_color street = {34, 38, 48, 255};
static const lam_color building = {66, 72, 90, 255};
static const lam_color panel = {8, 10, 14, 225};
static const lam_color bright = {232, 236, 244, 255};
static const lam_color dim = {150, 158, 176, 255};

static const float label_size = 12; /* screen units */

static const struct {
    const char *entry;
    lam_color color;
} doings[] = {
    {"errand", {110, 200, 255, 255}},
    {"flee", {255, 214, 90, 255}},
    {"chase", {255, 100, 100, 255}},
    {"roam", {140, 230, 140, 255}},
};

static const lam_vec2 slider_start = {30, 72};
static const float slider_length = 300;
static const float knob_radius = 9;

bool picture_is_on_slider(lam_vec2 pointer) {
    return fabsf(pointer.y - slider_start.y) < 2 * knob_radius &&
           pointer.x < slider_start.x + slider_length + 2 * knob_radius;
}

/* The scale is logarithmic, and a count has two digits that are not zero. */
uint32_t picture_count_at(lam_vec2 pointer) {
    const float share = lam_clamp((pointer.x - slider_start.x) / slider_length, 0, 1);
    const float count = LEAST_PEOPLE * powf((float)MOST_PEOPLE / LEAST_PEOPLE, share);
    const float grain = powf(10, floorf(log10f(count)) - 1);
    return (uint32_t)lroundf(roundf(count / grain) * grain);
}

static void draw_walls(const town *place, lam_canvas *canvas, lam_vec2 least, lam_vec2 most) {
    const float side = (float)place->side;
    const lam_grid *walls = lam_terrain_grid(place->streets);
    const int32_t first = (int32_t)lam_clamp(least.x, 0, side);
    const int32_t end = (int32_t)lam_clamp(most.x + 1, 0, side);
    lam_canvas_fill_rectangle(canvas, (lam_vec2){0, 0}, (lam_vec2){side, side}, 0, street);
    for (int32_t row = (int32_t)lam_clamp(least.y, 0, side);
         row < (int32_t)lam_clamp(most.y + 1, 0, side); row++) {
        for (int32_t column = first; column < end; column++) {
            const lam_vec2 corner = {(float)column, (float)row};
            while (column < end && lam_grid_is_solid(walls, (lam_cell){column, row})) {
                column++;
            }
            if ((float)column > corner.x) {
                lam_canvas_fill_rectangle(canvas, corner, (lam_vec2){(float)column, corner.y + 1},
                                          0, building);
            }
        }
    }
}

static lam_color color_of(const lam_world *world, lam_agent agent) {
    const char *winner = lam_behavior_winner(world, agent, LAM_CHANNEL_MOVE);
    for (size_t i = 0; i < LAM_COUNT(doings); i++) {
        if (strcmp(winner, doings[i].entry) == 0) {
            return doings[i].color;
        }
    }
    return dim;
}

static void draw_people(const town *place, lam_canvas *canvas, lam_vec2 least, lam_vec2 most) {
    const float pixel = (most.y - least.y) / 720;
    const lam_roster roster = lam_world_roster(place->world);
    for (uint32_t i = 0; i < roster.count; i++) {
        const lam_body *body = &roster.bodies[i];
        const lam_vec2 at = body->position;
        if (at.x < least.x - 1 || at.y < least.y - 1 || at.x > most.x + 1 || at.y > most.y + 1) {
            continue;
        }
        const lam_color color = color_of(place->world, roster.agents[i]);
        lam_canvas_fill_circle(canvas, at, lam_max(body->radius, 0.8f * pixel), color);
        if (body->radius > 3 * pixel) {
            const lam_vec2 nose =
                lam_vec2_advance(at, lam_vec2_from_angle(body->heading), body->radius);
            lam_canvas_line(canvas, at, nose, &(lam_pen){body->team == 1 ? night : bright, 0.14f});
        }
    }
}

static void draw_panel(const exhibit *shown, lam_canvas *canvas) {
    const lam_vec2 screen = lam_canvas_use_screen(canvas);
    const lam_text_style large = {bright, 20, LAM_TYPEFACE_BOLD};
    const lam_text_style small = {dim};
    const float left = slider_start.x;
    lam_canvas_fill_rectangle(canvas, (lam_vec2){10, 10}, (lam_vec2){350, 180}, 8, panel);
    lam_canvas_text(canvas, (lam_vec2){left, 38}, &large, "%u agents", shown->slid_to);

    const float share =
        logf((float)shown->slid_to / LEAST_PEOPLE) / logf((float)MOST_PEOPLE / LEAST_PEOPLE);
    const lam_vec2 along = {slider_length, 0};
    lam_canvas_line(canvas, slider_start, lam_vec2_add(slider_start, along), &(lam_pen){dim, 3});
    lam_canvas_fill_circle(canvas, lam_vec2_advance(slider_start, along, share), knob_radius,
                           bright);

    const double agents = shown->def.agents;
    lam_canvas_text(canvas, (lam_vec2){left, 106}, &(lam_text_style){bright},
                    "%.2f ms a tick, %.0f ns an agent", 1e3 * shown->tick_seconds,
                    1e9 * shown->tick_seconds / agents);
    lam_canvas_text(canvas, (lam_vec2){left, 130}, &small, "%s, %s, %.0f B each",
                    shown->def.world.threads > 1 ? "two threads" : "one thread",
                    shown->def.has_levels ? "less detail afar" : "full detail",
                    (double)lam_world_statistics(shown->place.world).bytes / agents);
    lam_vec2 at = {left, 158};
    for (size_t i = 0; i < LAM_COUNT(doings); i++) {
        at.x += 20 + lam_canvas_text(canvas, at, &(lam_text_style){doings[i].color}, "● %s",
                                     doings[i].entry);
    }

    lam_canvas_fill_rectangle(canvas, (lam_vec2){0, screen.y - 30}, screen, 0, panel);
    lam_canvas_text(
        canvas, (lam_vec2){left, screen.y - 15}, &small,
        "Drag: pan    Wheel: zoom    Click: an agent's mind    T: threads    L: detail    "
        "Space: %s",
        shown->paused ? "go on" : "pause");
}

void picture_draw(const exhibit *shown, lam_canvas *canvas) {
    const lam_vec2 screen = lam_canvas_use_screen(canvas);
    lam_canvas_clear(canvas, night);
    lam_canvas_set_camera(canvas, &shown->camera);
    const lam_vec2 least = lam_canvas_from_screen(canvas, (lam_vec2){0, 0});
    const lam_vec2 most = lam_canvas_from_screen(canvas, screen);
    draw_walls(&shown->place, canvas, least, most);
    draw_people(&shown->place, canvas, least, most);
    if (lam_agent_exists(shown->place.world, shown->chosen)) {
        lam_labels labels = {canvas, least, most, label_size * (most.x - least.x) / screen.x};
        const lam_draw draw = lam_labels_draw(&labels);
        lam_agent_draw(shown->place.world, shown->chosen, "perception", &draw);
        lam_agent_draw(shown->place.world, shown->chosen, "motion", &draw);
    }
    draw_panel(shown, canvas);
}
