/* The score and gauges. They sit in the bars beside the field, or over its corners if there is no
 * room.
 */
#include "hud.h"

#include "lettering.h"
#include "overlay.h"
#include "sprites.h"

#include <ctype.h>
#include <string.h>

#define COLUMN 164.0f
#define MARGIN 22.0f
#define BANNER_SECONDS 2.2f
#define KEYS_SECONDS 6.0f

enum {
    MOST_SHIPS_SHOWN = 6
};

/* A column of entries, filled from the top. */
typedef struct hud_column {
    const view_stage *stage;
    lam_vec2 at;
    lam_align align;
} hud_column;

static void add_label(hud_column *column, const char *label) {
    lam_canvas_text(column->stage->canvas, column->at,
                    &(lam_text_style){STAGE_DIM, 11, LAM_TYPEFACE_BOLD, column->align, 2}, "%s",
                    label);
    column->at.y += 24;
}

static void add_words(hud_column *column, const char *label, const char *words, lam_color color) {
    char capitals[16] = {0};
    for (size_t i = 0; words[i] && i + 1 < sizeof capitals; i++) {
        capitals[i] = (char)toupper((unsigned char)words[i]);
    }
    add_label(column, label);
    lettering_draw(column->stage, column->at, &(lettering_style){14, color, color, column->align},
                   "%s", capitals);
    column->at.y += 38;
}

static void add_number(hud_column *column, const char *label, uint32_t number, float height,
                       lam_color color) {
    add_label(column, label);
    column->at.y += (height - 14) / 2;
    lettering_draw(column->stage, column->at,
                   &(lettering_style){height, color, color, column->align}, "%u", (unsigned)number);
    column->at.y += 31 + height / 2;
}

/* Underlines the last entry of a column that is aligned to the right. */
static void add_gauge(hud_column *column, float share, lam_color color) {
    const lam_vec2 end = {column->at.x, column->at.y - 20};
    const float length = 112;
    lam_canvas_line(column->stage->canvas, lam_vec2_make(end.x - length, end.y), end,
                    &(lam_pen){lam_color_fade(STAGE_DIM, 0.25f), 3});
    if (share > 0) {
        lam_canvas_line(column->stage->canvas, lam_vec2_make(end.x - length * share, end.y), end,
                        &(lam_pen){color, 3, 5});
    }
    column->at.y += 8;
}

static void add_ships(hud_column *column, uint32_t lives) {
    const game_thing ship = {.kind = GAME_SHIP, .heading = -LAM_PI / 2, .radius = 9};
    const uint32_t shown = lives > MOST_SHIPS_SHOWN ? 1 : lives;
    add_label(column, "SHIPS");
    for (uint32_t i = 0; i < shown; i++) {
        sprites_draw(column->stage, &ship, &(assembly_pose){0},
                     lam_vec2_make(column->at.x + 9 + 25 * (float)i, column->at.y));
    }
    if (shown < lives) {
        lettering_draw(column->stage, lam_vec2_make(column->at.x + 30, column->at.y),
                       &(lettering_style){14, STAGE_CYAN, STAGE_CYAN}, "%u", (unsigned)lives);
    }
    column->at.y += 38;
}

static void draw_score(hud_column *column, const hud_facts *facts) {
    const game_tally tally = game_figures(facts->match->game);
    if (facts->seen->gauntlet) {
        add_number(column, "HITS", tally.hits, 22, STAGE_CYAN);
        add_number(column, "SHOTS", tally.shots, 14, STAGE_DIM);
        add_number(column, "DEATHS", tally.deaths, 14, tally.deaths ? STAGE_RED : STAGE_DIM);
    } else {
        add_number(column, "SCORE", tally.score, 22, STAGE_CYAN);
        add_ships(column, tally.lives);
        if (facts->high_score > 0) {
            add_number(column, "HIGH SCORE", facts->high_score, 14,
                       facts->record ? STAGE_GOLD : STAGE_DIM);
        }
    }
    add_number(column, "WAVE", tally.wave, 14, STAGE_CYAN);
}

static void draw_ship_state(hud_column *column, const hud_facts *facts) {
    const game_observation *seen = facts->seen;
    if (facts->frame->human) {
        add_words(column, "SHIELD ASSIST", facts->assist ? "ON" : "OFF",
                  facts->assist ? STAGE_GREEN : STAGE_DIM);
    } else {
        const char *doing =
            seen->ship ? assembly_behavior(facts->match->minds, seen->ship->id) : "";
        add_words(column, "AUTOPILOT", *doing ? doing : "IDLE",
                  strcmp(doing, "evade") == 0 ? STAGE_RED : STAGE_GREEN);
    }
    if (seen->gauntlet) {
        return;
    }
    const lam_color color =
        stage_color_of(&(game_thing){.kind = GAME_SHOT, .variant = seen->power});
    add_words(column, "GUN", sprites_power_name(seen->power), seen->power ? color : STAGE_DIM);
    add_gauge(column,
              (float)seen->power_ticks * MODEL_TICK /
                  game_tuning_of(facts->match->game)->power.lasts,
              color);
    add_words(column, "HYPERSPACE", seen->hyperspace_ready ? "READY" : "WAIT",
              seen->hyperspace_ready ? STAGE_CYAN : STAGE_DIM);
}

/* Fades in quickly, and out slowly. */
static lam_color banner_color(lam_color color, float age) {
    return lam_color_fade(color, lam_min(age * 5, (BANNER_SECONDS - age) * 1.5f));
}

static void draw_banners(const view_stage *stage, const hud_facts *facts) {
    const lam_vec2 middle = {facts->screen.x / 2, facts->screen.y * 0.2f};
    if (facts->since_wave < BANNER_SECONDS) {
        const lettering_style style = {
            38 + 3 * facts->since_wave, banner_color(STAGE_CYAN, facts->since_wave),
            banner_color(STAGE_VIOLET, facts->since_wave), LAM_ALIGN_CENTER};
        lettering_draw(stage, middle, &style, "WAVE %u", (unsigned)facts->seen->wave);
    }
    if (facts->since_life < BANNER_SECONDS) {
        const lam_color color = banner_color(STAGE_GOLD, facts->since_life);
        lettering_draw(stage, lam_vec2_make(middle.x, middle.y - 64),
                       &(lettering_style){18, color, color, LAM_ALIGN_CENTER}, "EXTRA SHIP");
    }
}

/* For whoever starts a game without reading the help. */
static void draw_keys(const view_stage *stage, const hud_facts *facts) {
    const float left = KEYS_SECONDS - stage->seconds;
    if (facts->frame->human && left > 0) {
        lam_canvas_text(
            stage->canvas, lam_vec2_make(facts->screen.x / 2, facts->screen.y * 0.2f + 52),
            &(lam_text_style){lam_color_fade(STAGE_WHITE, left), 15, .align = LAM_ALIGN_CENTER},
            "Arrows fly  \xc2\xb7  Space fires%s",
            facts->seen->gauntlet ? "" : "  \xc2\xb7  Shift jumps");
    }
}

void hud_draw(const view_stage *stage, const hud_facts *facts) {
    const float inset = lam_max(facts->field_left - COLUMN - MARGIN, MARGIN);
    draw_score(&(hud_column){stage, {inset, 30}, LAM_ALIGN_LEFT}, facts);
    draw_ship_state(&(hud_column){stage, {facts->screen.x - inset, 30}, LAM_ALIGN_RIGHT}, facts);
    draw_banners(stage, facts);
    draw_keys(stage, facts);
    if (facts->frame->overlay && assembly_foresees(facts->match->minds)) {
        overlay_draw_key(stage, lam_vec2_make(inset, facts->screen.y - SHELL_BAR_HEIGHT - MARGIN));
    }
}
