/* The score and the cards, on the page. */
#ifndef PLATFORMER_VIEW_HUD_H
#define PLATFORMER_VIEW_HUD_H

#include "stage.h"

/* The times are seconds. */
typedef struct hud_facts {
    bool human;
    bool wants_ghost;
    float since_level, since_life; /* began */
    float since_coin, since_extra_life, since_ghost_key;
    float played;
} hud_facts;

void hud_draw(const view_stage *stage, const hud_facts *facts);

/* Closes on the hero before the camera cuts, and opens after. */
void cards_draw_iris(const view_stage *stage, const hud_facts *facts, lam_vec2 hero);

void cards_draw_level(const view_stage *stage, const hud_facts *facts);
void cards_draw_title(const view_stage *stage);
void cards_draw_result(const view_stage *stage, const hud_facts *facts);

#endif
