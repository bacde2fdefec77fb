/* All that is drawn in screen units: the score and gauges, banners, the title and the result. */
#ifndef ASTEROIDS_VIEW_HUD_H
#define ASTEROIDS_VIEW_HUD_H

#include "../match.h"
#include "stage.h"

typedef struct hud_facts {
    const asteroids_match *match;
    const game_observation *seen;
    const shell_frame *frame;
    lam_vec2 screen;
    float field_left; /* where the field begins on the screen */
    uint32_t high_score;
    bool record; /* this match set it */
    bool assist;
    float since_wave, since_life; /* seconds since the last wave, and the last extra life */
} hud_facts;

void hud_draw(const view_stage *stage, const hud_facts *facts);
void hud_draw_title(const view_stage *stage, const hud_facts *facts);
void hud_draw_result(const view_stage *stage, const hud_facts *facts);

#endif
