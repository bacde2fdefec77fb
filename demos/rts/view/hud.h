/* The interface's picture. */
#ifndef RTS_VIEW_HUD_H
#define RTS_VIEW_HUD_H

#include "actors.h"
#include "fog.h"
#include "helm.h"
#include "land.h"

/* ---- marks.c: on the map ---- */

/* Under the things: rings round the selected, and the ways that they will go. */
void marks_draw_under(const view_stage *stage, const view_helm *helm, const view_actors *actors);

/* Over them and the fog: health, rally flags, a placement and the selecting box. */
void marks_draw_over(const view_stage *stage, const view_helm *helm, const view_actors *actors);

/* ---- The panels ---- */

void hud_draw_top(const view_stage *stage, const view_helm *helm);
void hud_draw_news(const view_stage *stage, const view_helm *helm);
void hud_draw_taunts(const view_stage *stage);
void hud_draw_minimap(const view_stage *stage, const view_helm *helm, view_land *land,
                      const view_fog *fog);
void hud_draw_details(const view_stage *stage, const view_helm *helm);
void hud_draw_card(const view_stage *stage, const view_helm *helm);

/* In the card's place, while the AI has the seat. */
void hud_draw_staff(const view_stage *stage, const view_helm *helm);

/* A kind's or a technology's picture. */
void hud_draw_ware(const view_stage *stage, uint32_t verb, uint32_t kind, view_box box,
                   bool dimmed);

/* ---- hints.c ---- */

/* `done` has a bit for each hint that the player has acted on. */
void hints_watch(uint32_t *done, const game_sight *seen);

/* NULL if none applies. */
const char *hints_next(uint32_t done, const game_sight *seen);
void hints_draw(const view_stage *stage, uint32_t done);

/* ---- overlay.c ---- */

void overlay_draw(const view_stage *stage, const view_helm *helm);

/* ---- screens.c ---- */

void screens_draw_title(const view_stage *stage);
enum {
    RESULT_POINTS = 200
};

/* The match as it ended, for it ticks on behind the result. */
typedef struct view_result {
    game_tally tally; /* without its samples */
    float seconds;
    game_sample points[GAME_PLAYERS][RESULT_POINTS]; /* evenly from its start to its end */
} view_result;

void screens_keep_result(view_result *result, const game_session *game);
void screens_draw_result(const view_stage *stage, const view_result *result);

#endif
