#include "hud.h"

#include "link.h"
#include "parse.h"

#include <string.h>

#define RUNNING ((lam_color){112, 230, 166, 255})
#define STOPPED ((lam_color){255, 112, 112, 255})
#define WARM ((lam_color){255, 204, 102, 255})

enum {
    KEY_HEIGHT = 20,
    KEY_PADDING = 6,
    KEY_GAP = 7, /* from a cap to its label */
    MARGIN = 14,
    CARD_HEIGHT = 96,
    SMALL_SIZE = 10, /* of the layers in a crowded bar */
};

static lam_text_style key_style(void) {
    return (lam_text_style){SHELL_BRIGHT, 11, LAM_TYPEFACE_BOLD, LAM_ALIGN_CENTER};
}

float shell_key_width(lam_canvas *canvas, const char *name) {
    const lam_text_style style = key_style();
    return lam_max(lam_canvas_text_width(canvas, &style, name) + 2 * KEY_PADDING, KEY_HEIGHT);
}

float shell_draw_key(lam_canvas *canvas, lam_vec2 place, const char *name) {
    const lam_text_style style = key_style();
    const float width = shell_key_width(canvas, name);
    const lam_vec2 least = {roundf(place.x), place.y - KEY_HEIGHT / 2.0f};
    const lam_vec2 most = {least.x + width, least.y + KEY_HEIGHT};
    lam_canvas_fill_rectangle(canvas, least, most, 4, (lam_color){26, 33, 52, 255});
    lam_canvas_fill_rectangle(canvas, least, lam_vec2_make(most.x, most.y - 2), 4,
                              (lam_color){52, 65, 94, 255});
    lam_canvas_text(canvas, lam_vec2_make(least.x + width / 2, place.y - 1), &style, "%s", name);
    return width;
}

void shell_draw_panel(lam_canvas *canvas, lam_vec2 least, lam_vec2 most) {
    lam_canvas_fill_rectangle(canvas, least, most, 12, lam_color_fade(SHELL_NIGHT, 0.95f));
    lam_canvas_rectangle(canvas, least, most, 12, &(lam_pen){SHELL_EDGE});
}

/* A key and what it does. */
typedef struct prompt {
    const char *key; /* NULL for none */
    const char *label;
    lam_color color;
    bool struck; /* through */
} prompt;

static float prompt_width(lam_canvas *canvas, const prompt *item, float size) {
    return (item->key ? shell_key_width(canvas, item->key) + KEY_GAP : 0) +
           lam_canvas_text_width(canvas, &(lam_text_style){.size = size}, item->label);
}

static float row_width(lam_canvas *canvas, const prompt *items, uint32_t count, float size,
                       float gap) {
    float width = -gap;
    for (uint32_t i = 0; i < count; i++) {
        width += prompt_width(canvas, &items[i], size) + gap;
    }
    return width;
}

static void draw_row(lam_canvas *canvas, lam_vec2 place, const prompt *items, uint32_t count,
                     float size, float gap) {
    for (const prompt *item = items; item < items + count; item++) {
        place.x += item->key ? shell_draw_key(canvas, place, item->key) + KEY_GAP : 0;
        const float width =
            lam_canvas_text(canvas, place, &(lam_text_style){item->color, size}, "%s", item->label);
        if (item->struck) {
            lam_canvas_line(canvas, lam_vec2_make(place.x - 2, place.y + 1.5f),
                            lam_vec2_make(place.x + width + 2, place.y + 1.5f),
                            &(lam_pen){item->color});
        }
        place.x += width + gap;
    }
}

bool shell_digits_are_taken(const shell_game *game) {
    for (uint32_t i = 0; i < game->binding_count * SHELL_MAX_CHOICES; i++) {
        const char *key = game->bindings[i / SHELL_MAX_CHOICES].keys[i % SHELL_MAX_CHOICES];
        if (key && strcmp(key, "1") == 0) {
            return true;
        }
    }
    return false;
}

static void draw_bar(const shell_run *run, const shell_hud *hud, lam_vec2 screen) {
    static const char *const digits[] = {"1", "2", "3", "4", "5", "6", "7", "8", "9"};
    const float size = 13;
    lam_canvas *canvas = run->canvas;
    const float top = screen.y - SHELL_BAR_HEIGHT;
    const float middle = top + SHELL_BAR_HEIGHT / 2.0f;
    lam_canvas_fill_rectangle(canvas, lam_vec2_make(0, top), screen, 0,
                              lam_color_fade(SHELL_NIGHT, 0.88f));
    lam_canvas_fill_rectangle(canvas, lam_vec2_make(0, top), lam_vec2_make(screen.x, top + 1), 0,
                              lam_color_fade(SHELL_EDGE, 0.6f));

    const char *slash = strrchr(run->options.recipe.brain, '/');
    char seat[64];
    snprintf(seat, sizeof seat, "%s%s%.40s", run->options.replay ? "Replay · " : "",
             hud->frame.human ? "Human" : "AI: ",
             hud->frame.human ? ""
             : slash          ? slash + 1
                              : run->options.recipe.brain);
    const bool live = !run->options.replay;
    const prompt left = {live ? "Tab" : NULL, seat, hud->frame.human ? WARM : SHELL_ACCENT};
    draw_row(canvas, lam_vec2_make(MARGIN, middle), &left, 1, size, 0);

    prompt layers[LAM_MAX_LAYERS + 1] = {{"Alt", "+", SHELL_MUTED}};
    uint32_t used[LAM_MAX_LAYERS];
    const uint32_t used_count = shell_session_used_layers(&run->session, used);
    uint32_t count = live && shell_digits_are_taken(&run->game);
    for (uint32_t i = 0; i < used_count; i++) {
        const bool off = run->next.layers_off >> used[i] & 1;
        layers[count++] =
            (prompt){live && i < LAM_COUNT(digits) ? digits[i] : NULL,
                     shell_session_layer(&run->session, used[i]), off ? STOPPED : RUNNING, off};
    }
    const float from = prompt_width(canvas, &left, size) + 2 * MARGIN;

    /* Where the layers leave too little room, these give way from the last. */
    const prompt right[] = {
        {"M", "muted", WARM},
        {"H", "help", SHELL_MUTED},
        {"F1", "inspect", hud->frame.inspecting ? SHELL_ACCENT : SHELL_MUTED},
        {"F2", "overlay", hud->frame.overlay ? SHELL_ACCENT : SHELL_MUTED},
    };
    const prompt *first = right + !hud->muted;
    uint32_t shown = LAM_COUNT(right) - !hud->muted;
    const float room =
        screen.x - 2 * MARGIN - from - row_width(canvas, layers, count, SMALL_SIZE, KEY_GAP);
    while (shown > 1 && row_width(canvas, first, shown, size, MARGIN) > room) {
        shown--;
    }
    const float right_width = row_width(canvas, first, shown, size, MARGIN);
    draw_row(canvas, lam_vec2_make(screen.x - MARGIN - right_width, middle), first, shown, size,
             MARGIN);

    const float to = screen.x - right_width - 2 * MARGIN;
    const bool tight = row_width(canvas, layers, count, size, MARGIN) > to - from;
    const float layer_size = tight ? SMALL_SIZE : size;
    const float gap = tight ? KEY_GAP : MARGIN;
    const float width = row_width(canvas, layers, count, layer_size, gap);
    const float start = lam_max(lam_min((screen.x - width) / 2, to - width), from);
    draw_row(canvas, lam_vec2_make(start, middle), layers, count, layer_size, gap);
}

/* A heading over a row of keys. */
static void draw_card(lam_canvas *canvas, lam_vec2 center, const char *heading, lam_color color,
                      const prompt *items, uint32_t count) {
    const float size = 14;
    const float gap = 26;
    const lam_text_style style = {color, 20, LAM_TYPEFACE_BOLD, LAM_ALIGN_CENTER, 3};
    const float width = row_width(canvas, items, count, size, gap);
    const lam_vec2 half = {lam_max(width, lam_canvas_text_width(canvas, &style, heading)) / 2 + 32,
                           CARD_HEIGHT / 2.0f};
    shell_draw_panel(canvas, lam_vec2_subtract(center, half), lam_vec2_add(center, half));
    lam_canvas_text(canvas, lam_vec2_make(center.x, center.y - 18), &style, "%s", heading);
    draw_row(canvas, lam_vec2_make(center.x - width / 2, center.y + 20), items, count, size, gap);
}

/* One slim row, since a pause is when the field is studied. */
static void draw_pause(lam_canvas *canvas, lam_vec2 screen, float margin) {
    const float size = 14;
    const float gap = 22;
    const prompt items[] = {{NULL, "PAUSED", WARM},
                            {"P", "resume", SHELL_MUTED},
                            {"Period", "one tick", SHELL_MUTED},
                            {"Esc", "leave", SHELL_MUTED}};
    const float width = row_width(canvas, items, LAM_COUNT(items), size, gap);
    const lam_vec2 center = {screen.x / 2, margin + 30};
    const lam_vec2 half = {width / 2 + gap, 19};
    shell_draw_panel(canvas, lam_vec2_subtract(center, half), lam_vec2_add(center, half));
    draw_row(canvas, lam_vec2_make(center.x - width / 2, center.y), items, LAM_COUNT(items), size,
             gap);
}

const shell_setting *shell_menu_row(const shell_game *game, uint32_t row) {
    for (uint32_t i = 0; i < game->option_count; i++) {
        if (game->options[i].on_title && game->options[i].choices && row-- == 0) {
            return &game->options[i];
        }
    }
    return NULL;
}

static const char *help_of_brain(const shell_game *game, const char *name) {
    for (uint32_t i = 0; i < game->brain_count; i++) {
        if (strcmp(game->brains[i].name, name) == 0) {
            return game->brains[i].help;
        }
    }
    return NULL;
}

/* Returns where the card below it may start. A long menu moves up, to leave that room. */
static float draw_menu(const shell_run *run, const shell_hud *hud, lam_vec2 top) {
    const float row_height = 28, half_width = 280, padding = 10;
    lam_canvas *canvas = run->canvas;
    uint32_t count = 0;
    while (shell_menu_row(&run->game, count)) {
        count++;
    }
    if (count == 0) {
        return top.y;
    }
    const float height = (float)(count + 1) * row_height + 2 * padding;
    const float lowest = lam_canvas_use_screen(canvas).y - SHELL_BAR_HEIGHT - CARD_HEIGHT;
    top.y = lam_min(top.y, lowest - height - 2 * padding);
    const float last = top.y + height - padding - row_height / 2;
    shell_draw_panel(canvas, lam_vec2_make(top.x - half_width, top.y),
                     lam_vec2_make(top.x + half_width, top.y + height));
    for (uint32_t row = 0; row < count; row++) {
        const shell_setting *option = shell_menu_row(&run->game, row);
        const lam_word value = shell_setting_value(option, run->options.recipe.settings);
        const float y = top.y + padding + ((float)row + 0.5f) * row_height;
        const lam_color color = row == hud->row ? SHELL_BRIGHT : SHELL_MUTED;
        lam_canvas_text(canvas, lam_vec2_make(top.x - 130, y), &(lam_text_style){color, 15}, "%s",
                        option->name);
        lam_canvas_text(canvas, lam_vec2_make(top.x + 50, y),
                        &(lam_text_style){color, 15, LAM_TYPEFACE_BOLD, LAM_ALIGN_CENTER}, "%s",
                        value.text);
        if (row == hud->row) {
            const char *brain = help_of_brain(&run->game, value.text);
            shell_draw_key(canvas, lam_vec2_make(top.x - 35, y), "←");
            shell_draw_key(canvas, lam_vec2_make(top.x + 113, y), "→");
            lam_canvas_text(canvas, lam_vec2_make(top.x, last),
                            &(lam_text_style){SHELL_MUTED, 12, .align = LAM_ALIGN_CENTER}, "%s",
                            brain ? brain : option->help);
        } else {
            shell_draw_key(canvas, lam_vec2_make(top.x - 165, y), row < hud->row ? "↑" : "↓");
        }
    }
    return top.y + height + padding;
}

static void draw_prompts(const shell_run *run, const shell_hud *hud, lam_vec2 screen) {
    lam_canvas *canvas = run->canvas;
    const shell_phase phase = hud->frame.phase;
    if (hud->frame.inspecting && hud->paused) {
        return; /* the inspector's bar says so */
    }
    if (hud->paused) {
        draw_pause(canvas, screen, run->game.view.top_margin);
    } else if (phase != SHELL_PLAYING) {
        const lam_vec2 top = {screen.x / 2, screen.y * 0.6f};
        const float below = phase == SHELL_TITLE ? draw_menu(run, hud, top) : top.y;
        const prompt items[] = {
            {"Tab", "watch the AI", SHELL_MUTED},
            {"H", "help", SHELL_MUTED},
            {"Esc", phase == SHELL_OVER && hud->has_title ? "title" : "quit", SHELL_MUTED}};
        const float pulse = 0.8f + 0.2f * (float)sin(hud->frame.seconds * 4);
        draw_card(canvas,
                  lam_vec2_make(top.x, lam_max(screen.y * 0.74f, below + CARD_HEIGHT / 2.0f)),
                  phase == SHELL_TITLE ? "PRESS ENTER TO PLAY" : "PRESS ENTER TO PLAY AGAIN",
                  lam_color_fade(SHELL_ACCENT, pulse), items, LAM_COUNT(items));
    }
}

static void draw_notice(lam_canvas *canvas, const shell_hud *hud, lam_vec2 screen, float margin) {
    const float fade_seconds = 0.4f;
    float strength = (float)(hud->notice_until - hud->frame.seconds) / fade_seconds;
    const char *text = hud->notice;
    char slow[48];
    if (strength <= 0 && (hud->slowdown > 1 || hud->speedup > 1)) {
        snprintf(slow, sizeof slow, hud->slowdown > 1 ? "Slow motion: 1/%u" : "Fast forward: ×%u",
                 hud->slowdown * hud->speedup);
        text = slow;
        strength = 1;
    }
    if (strength > 0) {
        const lam_text_style style = {lam_color_fade(SHELL_BRIGHT, strength), 14,
                                      LAM_TYPEFACE_REGULAR, LAM_ALIGN_CENTER};
        const lam_vec2 center = {screen.x / 2, screen.y - SHELL_BAR_HEIGHT - margin - 28};
        const lam_vec2 half = {lam_canvas_text_width(canvas, &style, text) / 2 + 18, 15};
        lam_canvas_fill_rectangle(canvas, lam_vec2_subtract(center, half),
                                  lam_vec2_add(center, half), half.y,
                                  lam_color_fade((lam_color){36, 46, 72, 235}, strength));
        lam_canvas_text(canvas, center, &style, "%s", text);
    }
}

/* At the top, between a game's own panels: how the part of the AI that is in another process is
 * doing. */
static void draw_link(const shell_run *run, lam_canvas *canvas, lam_vec2 screen) {
    shell_link_status status;
    if (!shell_link_describe(run, &status)) {
        return;
    }
    const lam_color colors[] = {WARM, RUNNING, STOPPED};
    const float line = 18, padding = 12, lamp = 18;
    const struct {
        const char *text;
        lam_text_style style;
    } rows[] = {{status.headline, {colors[status.health], 14, LAM_TYPEFACE_BOLD}},
                {status.figures, {SHELL_MUTED, 12}},
                {status.server, {STOPPED, 12}}};
    lam_vec2 size = {0};
    for (uint32_t i = 0; i < LAM_COUNT(rows); i++) {
        size.x = lam_max(size.x, lam_canvas_text_width(canvas, &rows[i].style, rows[i].text));
        size.y += *rows[i].text ? line : 0;
    }
    const lam_vec2 least = {lam_max(0, roundf((screen.x - size.x - lamp) / 2) - padding),
                            run->game.view.top_margin + padding};
    shell_draw_panel(canvas, least, lam_vec2_make(screen.x - least.x, least.y + size.y + padding));
    lam_vec2 place = {least.x + padding + lamp, least.y + (padding + line) / 2};
    lam_canvas_fill_rectangle(canvas, lam_vec2_make(place.x - lamp, place.y - 5),
                              lam_vec2_make(place.x - lamp + 10, place.y + 5), 5,
                              colors[status.health]);
    for (uint32_t i = 0; i < LAM_COUNT(rows); i++) {
        lam_canvas_text(canvas, place, &rows[i].style, "%s", rows[i].text);
        place.y += *rows[i].text ? line : 0;
    }
}

void shell_draw_notices(const shell_run *run, const shell_hud *hud, lam_canvas *canvas,
                        lam_vec2 screen) {
    if (hud->help) {
        return;
    }
    if (hud->frame.phase == SHELL_PLAYING) {
        draw_link(run, canvas, screen);
    }
    if (hud->interactive) {
        /* Out of play the game shows no panels, and the prompts lie where they would end. */
        draw_notice(canvas, hud, screen,
                    hud->frame.phase == SHELL_PLAYING ? run->game.view.bottom_margin : 0);
    }
    shell_draw_faults(run, hud, canvas, screen);
}

void shell_draw_frame(const shell_run *run, const shell_hud *hud) {
    lam_canvas *canvas = run->canvas;
    lam_canvas_use_screen(canvas);
    run->game.view.draw(run->view, run->session.match, canvas, &hud->frame);
    const lam_vec2 screen = lam_canvas_use_screen(canvas);
    if (hud->help) {
        shell_draw_help(canvas, &run->game,
                        shell_session_used_layers(&run->session, (uint32_t[LAM_MAX_LAYERS]){0}));
    } else if (hud->interactive) {
        draw_prompts(run, hud, screen);
    }
    if (!hud->frame.inspecting) {
        shell_draw_notices(run, hud, canvas, screen);
    }
    draw_bar(run, hud, screen);
}
