/* All that is drawn in screen units: the panels of a race, the title and the results. */
#ifndef RACER_VIEW_HUD_H
#define RACER_VIEW_HUD_H

#include "guide.h"
#include "keys.h"
#include "road.h"

#define HUD_MARGIN 12.0f
#define HUD_WIDTH 216.0f /* of the panels at the sides */
#define HUD_PADDING 12.0f
#define HUD_KILOMETRES_AN_HOUR 3.6f /* in a metre a second */

/* What the panels show beside the stage. */
typedef struct hud_facts {
    const view_keys *keys;
    const view_guide *guide;
    const view_road *road;
    float since_braking, since_steering; /* seconds since each assist last took over */
    float wrong_way;                     /* seconds for which the followed car has gone that way */
    const float *rivals;                 /* their level, if it adapts to the player; or NULL */
} hud_facts;

void hud_draw(const view_stage *stage, const hud_facts *facts);

/* ---- screens.c ---- */

void hud_draw_title(const view_stage *stage, const hud_facts *facts);
void hud_draw_results(const view_stage *stage);

/* ---- timing.c ---- */

void hud_draw_order(const view_stage *stage, lam_vec2 corner);

/* Returns its bottom. */
float hud_draw_times(const view_stage *stage, lam_vec2 corner);

typedef struct hud_text {
    char text[24];
} hud_text;

/* As 1:23.456, with 1 or 3 decimals; a dash for none. */
hud_text hud_time(float seconds, uint32_t decimals);

/* How far a car is behind the leader, in seconds or laps. */
hud_text hud_gap(const game_observation *seen, uint32_t index, uint32_t decimals);

/* The race's best lap so far, or 0. */
float hud_best_lap(const game_observation *seen);

/* ---- cues.c ---- */

/* The lights, flags, the next corner and the way to the pits. */
void hud_draw_cues(const view_stage *stage, const hud_facts *facts);

/* ---- Parts ---- */

void hud_draw_panel(const view_stage *stage, lam_vec2 corner, lam_vec2 size);
void hud_draw_map(const view_stage *stage, const view_road *road, lam_vec2 corner, lam_vec2 size);
void hud_draw_tyre(const view_stage *stage, lam_vec2 center, game_tyres tyres);
void hud_draw_meter(const view_stage *stage, lam_vec2 start, float width, float share,
                    lam_color color);

/* The team's colour with the car's number on it, from the middle of its left side. */
void hud_draw_number(const view_stage *stage, lam_vec2 start, const game_entry *entry);

/* Draws a text as it is. Returns its width. */
float hud_write(const view_stage *stage, float x, float y, lam_text_style style, const char *text);

/* The canvas keeps only so many fonts, so the panels share these. */
static inline lam_text_style hud_small(lam_color color, lam_align align) {
    return (lam_text_style){color, 11, LAM_TYPEFACE_BOLD, align};
}

static inline lam_text_style hud_plain(lam_color color, lam_align align) {
    return (lam_text_style){color, 13, LAM_TYPEFACE_REGULAR, align};
}

static inline lam_text_style hud_large(lam_color color, lam_align align) {
    return (lam_text_style){color, 20, LAM_TYPEFACE_BOLD, align};
}

static inline lam_text_style hud_huge(lam_color color, lam_align align) {
    return (lam_text_style){color, 38, LAM_TYPEFACE_BOLD, align};
}

/* Whether a human drives the car that is followed. */
static inline bool hud_is_driven(const view_stage *stage) {
    return stage->frame->human && stage->followed == stage->seen->player;
}

#endif
