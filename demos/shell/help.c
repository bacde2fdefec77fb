/* The help that H shows: the game's keys beside the shell's. */
#include "hud.h"

#include <SDL.h>

enum {
    PANEL_WIDTH = 920,
    PADDING = 36,
    ROW_HEIGHT = 28,
    LINE_HEIGHT = 21,
    HEAD_HEIGHT = 116, /* from the panel's top to its first row */
    GAME_WIDTH = 470,  /* of the game's column */
};

typedef struct column {
    float label, keys, pad; /* where each starts */
} column;

/* Spells one of SDL's names as players know it. */
static const char *spell(const char *name) {
    static const char *const spellings[][2] = {
        {"Left", "←"},
        {"Right", "→"},
        {"Up", "↑"},
        {"Down", "↓"},
        {"Return", "Enter"},
        {"Left Shift", "Shift"},
        {"Left Ctrl", "Ctrl"},
        {"Right Shift", "R Shift"},
        {"Right Ctrl", "R Ctrl"},
        {"a", "A"},
        {"b", "B"},
        {"x", "X"},
        {"y", "Y"},
        {"back", "Back"},
        {"start", "Start"},
        {"leftshoulder", "LB"},
        {"rightshoulder", "RB"},
        {"leftstick", "LS"},
        {"rightstick", "RS"},
        {"+lefttrigger", "LT"},
        {"+righttrigger", "RT"},
        {"dpleft", "pad ←"},
        {"dpright", "pad →"},
        {"dpup", "pad ↑"},
        {"dpdown", "pad ↓"},
        {"-leftx", "stick ←"},
        {"+leftx", "stick →"},
        {"-lefty", "stick ↑"},
        {"+lefty", "stick ↓"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(spellings); i++) {
        if (SDL_strcmp(name, spellings[i][0]) == 0) {
            return spellings[i][1];
        }
    }
    return name;
}

const char *shell_letter_at(const char *name) {
    const SDL_Keycode key = SDL_GetKeyFromScancode(SDL_GetScancodeFromName(name));
    return name[1] == '\0' && key != SDLK_UNKNOWN ? SDL_GetKeyName(key) : name;
}

static void draw_binding(lam_canvas *canvas, column at, float y, const shell_binding *binding,
                         bool by_place) {
    lam_canvas_text(canvas, lam_vec2_make(at.label, y), &(lam_text_style){SHELL_BRIGHT, 14}, "%s",
                    binding->label);
    const char *const *keys = binding->shown[0] ? binding->shown : binding->keys;
    for (uint32_t i = 0; i < SHELL_MAX_CHOICES && keys[i]; i++) {
        const char *name = by_place ? shell_letter_at(keys[i]) : keys[i];
        at.keys += shell_draw_key(canvas, lam_vec2_make(at.keys, y), spell(name)) + 5;
    }
    at.pad = lam_max(at.pad, at.keys + 5);
    for (uint32_t i = 0; i < SHELL_MAX_CHOICES && binding->pad[i]; i++) {
        at.pad +=
            lam_canvas_text(canvas, lam_vec2_make(at.pad, y), &(lam_text_style){SHELL_MUTED, 12},
                            "%s%s", i > 0 ? ", " : "", spell(binding->pad[i]));
    }
}

static void draw_rule(lam_canvas *canvas, float from, float to, float y) {
    lam_canvas_fill_rectangle(canvas, lam_vec2_make(from, y), lam_vec2_make(to, y + 1), 0,
                              lam_color_fade(SHELL_EDGE, 0.7f));
}

static void draw_heading(lam_canvas *canvas, column at, float end, float y, const char *text) {
    lam_text_style style = {SHELL_ACCENT, 11, LAM_TYPEFACE_BOLD, .spacing = 1.5f};
    lam_canvas_text(canvas, lam_vec2_make(at.label, y), &style, "%s", text);
    style.color = SHELL_MUTED;
    lam_canvas_text(canvas, lam_vec2_make(at.keys, y), &style, "KEYS");
    if (at.pad < end) {
        lam_canvas_text(canvas, lam_vec2_make(at.pad, y), &style, "GAMEPAD");
    }
    draw_rule(canvas, at.label, end, y + 12);
}

void shell_draw_help(lam_canvas *canvas, const shell_game *game, uint32_t layer_count) {
    char digits[16];
    snprintf(digits, sizeof digits, "%s1 – %u", shell_digits_are_taken(game) ? "Alt " : "",
             SDL_min(layer_count, 9));
    const shell_binding own[] = {
        {"Hand over to the AI, or back", {"Tab"}, {"leftshoulder"}},
        {"Switch a layer off or on", {digits}},
        {"Inspect: ask any agent why", {"F1"}},
        {"Show what the AI knows", {"F2"}, {"rightshoulder"}},
        {"Pause", {"P"}, {"start"}},
        {"One tick", {"Period"}},
        {"Slow motion", {"Comma"}},
        {"Slower, faster", {"[", "]"}},
        {"Save, load", {"F5", "F9"}},
        {"Sound", {"M"}},
        {"Full screen", {"F11"}},
        {"This help", {"H"}, {"back"}},
        {"Pause, then leave", {"Esc"}},
        {"Quit", {"Ctrl Q"}},
    };
    uint32_t game_rows = 0;
    bool has_pad = false;
    for (uint32_t i = 0; i < game->binding_count; i++) {
        game_rows += game->bindings[i].label != NULL;
        has_pad |= game->bindings[i].pad[0] != NULL;
    }
    const lam_vec2 screen = lam_canvas_use_screen(canvas);
    const float room = screen.y - SHELL_BAR_HEIGHT;
    const float rows = (float)SDL_max(game_rows, LAM_COUNT(own));
    const float hints = game->help_line_count ? (float)game->help_line_count * LINE_HEIGHT + 20 : 0;
    const float fixed = HEAD_HEIGHT + hints + 12;
    const float row_height = floorf(lam_min(ROW_HEIGHT, (room - fixed - 16) / rows));
    const float height = fixed + rows * row_height;
    const lam_vec2 least = {roundf((screen.x - PANEL_WIDTH) / 2), roundf((room - height) / 2)};
    const float left = least.x + PADDING;
    const float right = least.x + PANEL_WIDTH - PADDING;

    lam_canvas_fill_rectangle(canvas, lam_vec2_make(0, 0), screen, 0, (lam_color){0, 0, 0, 120});
    shell_draw_panel(canvas, least, lam_vec2_make(least.x + PANEL_WIDTH, least.y + height));
    lam_canvas_text(canvas, lam_vec2_make(left, least.y + 42),
                    &(lam_text_style){SHELL_BRIGHT, 26, LAM_TYPEFACE_BOLD}, "%s", game->title);
    lam_canvas_text(canvas, lam_vec2_make(right, least.y + 44),
                    &(lam_text_style){SHELL_MUTED, 13, .align = LAM_ALIGN_RIGHT},
                    "a demo of Lamina, the layered game AI");

    const column game_column = {left, left + (has_pad ? 140.0f : 250),
                                left + (has_pad ? 290.0f : GAME_WIDTH)};
    const column own_column = {left + GAME_WIDTH, right - 154, right - 80};
    const float first = least.y + HEAD_HEIGHT;
    draw_heading(canvas, game_column, own_column.label - PADDING, first - 32, "PLAY");
    draw_heading(canvas, own_column, right, first - 32, "WATCH");
    for (uint32_t i = 0, row = 0; i < game->binding_count; i++) {
        if (game->bindings[i].label) {
            draw_binding(canvas, game_column, first + (float)row++ * row_height, &game->bindings[i],
                         true);
        }
    }
    for (uint32_t i = 0; i < LAM_COUNT(own); i++) {
        draw_binding(canvas, own_column, first + (float)i * row_height, &own[i], false);
    }

    const float below = first + rows * row_height;
    if (game->help_line_count > 0) {
        draw_rule(canvas, left, right, below - 6);
    }
    for (uint32_t i = 0; i < game->help_line_count; i++) {
        lam_canvas_text(canvas, lam_vec2_make(left, below + 18 + (float)i * LINE_HEIGHT),
                        &(lam_text_style){SHELL_MUTED, 13}, "%s", game->help_lines[i]);
    }
}
