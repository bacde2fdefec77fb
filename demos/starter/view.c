/* Draws the game. It only reads. */
#include "game.h"

#include <lamina/layers/perception/cone.h>

static const lam_color NIGHT = {18, 22, 34, 255}, WALL = {72, 84, 116, 255};
static const lam_color GOLD = {255, 208, 110, 255}, RED = {255, 84, 72, 255};
static const lam_color CYAN = {96, 226, 240, 255}, WHITE = {226, 232, 244, 255};

static void draw_agent(const heist *game, lam_canvas *canvas, lam_agent agent) {
    const lam_body *body = lam_agent_body(game->world, agent);
    const float alarm =
        lam_fact_get_float(game->world, agent, lam_fact_find(game->world, "suspicion"));
    const lam_color color = lam_agent_equal(agent, game->thief) ? CYAN : alarm > 0.9f ? RED : GOLD;
    lam_vec2 cone[96];
    const uint32_t count = lam_perception_cone(game->world, agent, "thief", cone, LAM_COUNT(cone));
    lam_canvas_fill_polygon(canvas, cone, count, lam_color_fade(color, 0.16f));
    lam_canvas_fill_circle(canvas, body->position, body->radius, color);
    if (alarm > 0) {
        lam_canvas_arc(canvas, body->position, 16, -LAM_PI / 2, alarm * LAM_TAU,
                       &(lam_pen){RED, 3});
        lam_canvas_text(canvas, lam_vec2_add(body->position, (lam_vec2){0, -29}),
                        &(lam_text_style){WHITE, .align = LAM_ALIGN_CENTER}, "%s",
                        lam_behavior_winner(game->world, agent, LAM_CHANNEL_MOVE));
    }
}

void heist_draw(const heist *game, lam_canvas *canvas) {
    const lam_cells *cells = lam_terrain_cells(game->terrain);
    const lam_vec2 size = lam_cells_corner(cells, (lam_cell){cells->columns, cells->rows});
    const lam_draw draw = lam_canvas_draw(canvas);
    lam_canvas_clear(canvas, NIGHT);
    lam_canvas_set_camera(canvas,
                          &(lam_camera){lam_vec2_scale(size, 0.5f), lam_vec2_scale(size, 1.16f)});
    lam_grid_draw(lam_terrain_grid(game->terrain), &draw, WALL);
    lam_canvas_circle(canvas, game->door, 24, &(lam_pen){CYAN, 2, game->has_gem ? 20 : 0});
    lam_canvas_circle(canvas, game->gem, 5,
                      &(lam_pen){lam_color_fade(WHITE, game->has_gem ? 0 : 1), 10, 26});
    for (const lam_sound *sound = game->sounds; sound < game->sounds + LAM_COUNT(game->sounds);
         sound++) {
        lam_canvas_circle(canvas, sound->position, sound->range * lam_min(1 - sound->loudness, 1),
                          &(lam_pen){lam_color_fade(WHITE, sound->loudness), 2});
    }
    for (lam_agent agent = {0}; lam_world_next_agent(game->world, &agent);) {
        draw_agent(game, canvas, agent);
    }
    const lam_vec2 screen = lam_canvas_use_screen(canvas);
    const char *task = game->has_gem ? "Back to the door" : "Steal the gem";
    lam_canvas_text(canvas, (lam_vec2){screen.x / 2, 26},
                    &(lam_text_style){GOLD, 24, LAM_TYPEFACE_BOLD, LAM_ALIGN_CENTER}, "%s",
                    game->outcome ? game->outcome : task);
    lam_canvas_text(canvas, (lam_vec2){screen.x / 2, screen.y - 24},
                    &(lam_text_style){WHITE, 16, .align = LAM_ALIGN_CENTER},
                    "Arrows: sneak   Shift: run   Space: firecracker (%.0f)   R: again   Esc: quit",
                    (double)lam_fact_get_float(game->world, game->thief, game->crackers));
    lam_canvas_text(canvas, (lam_vec2){20, 60}, &(lam_text_style){RED}, "%s",
                    lam_data_faults(game->data));
}
