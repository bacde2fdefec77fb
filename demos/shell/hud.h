/* What the shell draws over a game: the bar of layers, prompts, notices and the help. */
#ifndef DEMOS_SHELL_HUD_H
#define DEMOS_SHELL_HUD_H

#include "run.h"

typedef struct shell_hud {
    shell_frame frame;
    bool interactive; /* there are keys to press */
    bool has_title;   /* otherwise the run is one match, which the command line asked for */
    bool paused, help, muted;
    uint32_t slowdown; /* time runs this many times slower, if above 1 */
    uint32_t speedup;  /* or faster */
    uint32_t row;      /* of the title's menu, from 0 */
    char notice[128];
    double notice_until;   /* on the frame's clock */
    double warnings_until; /* likewise: the session's notices are shown */
} shell_hud;

/* Draws the game, then the shell's own. */
void shell_draw_frame(const shell_run *run, const shell_hud *hud);

/* The option in that row of the title's menu, or NULL past the last. */
const shell_setting *shell_menu_row(const shell_game *game, uint32_t row);

/* Part of a frame; but while the inspector is open it draws them, over its own drawings. */
void shell_draw_notices(const shell_run *run, const shell_hud *hud, lam_canvas *canvas,
                        lam_vec2 screen);

void shell_draw_faults(const shell_run *run, const shell_hud *hud, lam_canvas *canvas,
                       lam_vec2 screen);
void shell_draw_help(lam_canvas *canvas, const shell_game *game, uint32_t layer_count);

/* Whether the game has taken the digits, so that the layers' keys need Alt. */
bool shell_digits_are_taken(const shell_game *game);

/* A game binds places, and the letter at a place depends on the keyboard's layout. */
const char *shell_letter_at(const char *name);

/* Draws a key's cap from the middle of its left side, and returns its width. */
float shell_draw_key(lam_canvas *canvas, lam_vec2 place, const char *name);
float shell_key_width(lam_canvas *canvas, const char *name);

/* Draws a dark card with an edge. */
void shell_draw_panel(lam_canvas *canvas, lam_vec2 least, lam_vec2 most);

#define SHELL_BRIGHT ((lam_color){232, 239, 250, 255})
#define SHELL_MUTED ((lam_color){146, 160, 186, 255})
#define SHELL_ACCENT ((lam_color){96, 214, 255, 255})
#define SHELL_EDGE ((lam_color){66, 82, 116, 255})
#define SHELL_NIGHT ((lam_color){10, 14, 26, 255})

#endif
