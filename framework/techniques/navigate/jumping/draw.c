/* Shows places, and each link along the curve that its recipe takes. */
#include "jump_graph.h"

static const lam_color PLACE_COLOR = {120, 220, 160, 170};
static const lam_color STALE_COLOR = {160, 160, 160, 120};
static const lam_color LEAP_COLOR = {110, 190, 255, 70};
static const lam_color DROP_COLOR = {255, 190, 90, 90};

static const float DOT_IN_CELLS = 0.08f;

enum {
    TICKS_A_LINE = 3,
};

void lami_jump_draw_recipe(jump_trial *trial, const lam_jump_recipe *recipe, lam_color color,
                           const lam_draw *draw) {
    const lam_jump_progress *progress = &trial->progress;
    lam_vec2 last = trial->at;
    for (bool over = false; !over;) {
        const uint32_t buttons = lami_jump_press(trial, recipe);
        over = progress->stage == JUMP_STOPPING || progress->done || trial->dead ||
               progress->ticks >= JUMP_MAX_TICKS || trial->at.y > (float)trial->jumps->depth;
        if (over || progress->stage != JUMP_FLYING || progress->ticks % TICKS_A_LINE == 1) {
            lam_draw_line(draw, jump_to_game(trial->jumps, last),
                          jump_to_game(trial->jumps, trial->at), color);
            last = trial->at;
        }
        lami_jump_trial_step(trial, buttons);
    }
}

void lam_jumps_draw(const lam_jumps *jumps, lam_vec2 least, lam_vec2 most, const lam_draw *draw) {
    const int32_t left = jump_most(jump_floor(jump_from_game(jumps, least).x), 0);
    const int32_t right = jump_least(jump_floor(jump_from_game(jumps, most).x), jumps->length - 1);
    if (left > right) {
        return;
    }
    lam_jump_place place;
    for (uint32_t cursor = jump_site(jumps, left, 0);
         lam_jumps_next_place(jumps, &cursor, &place) &&
         jump_column_of(jumps, cursor - 1) <= right;) {
        const lam_vec2 at = place.position;
        if (at.x < least.x || at.y < least.y || at.x > most.x || at.y > most.y) {
            continue;
        }
        lam_draw_circle(draw, at, DOT_IN_CELLS * jumps->scale.x,
                        place.stale ? STALE_COLOR : PLACE_COLOR);
        lam_jump_link link;
        for (uint32_t next = 0; lam_jumps_next_link(jumps, place.cell, &next, &link);) {
            lam_jump_place end;
            jump_trial trial;
            if (link.kind == LAM_JUMP_WALK && lam_jumps_place(jumps, link.to, &end)) {
                lam_draw_line(draw, at, end.position, PLACE_COLOR);
            } else if (lami_jump_trial_stand(&trial, jumps, jumps->def.map, place.cell)) {
                lami_jump_draw_recipe(&trial, &link.recipe,
                                      link.kind == LAM_JUMP_LEAP ? LEAP_COLOR : DROP_COLOR, draw);
            }
        }
    }
}
