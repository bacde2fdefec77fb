/* The card that says what is wrong with a data file, or with an agent, while the game runs on. */
#include "hud.h"

#include <string.h>

#define ALARMED ((lam_color){255, 122, 112, 255})
#define WARNED ((lam_color){255, 204, 102, 255})

enum {
    MOST_ROWS = 8,
    ROW_HEIGHT = 19,
    PADDING = 16,
    WIDEST = 1040,
};

typedef struct row {
    char text[200];
} row;

static const lam_text_style row_style = {{232, 239, 250, 255}, 13, LAM_TYPEFACE_MONO};

/* Takes as much of the first line as fits in so many letters, ending at a space if it can. */
static const char *take_row(const char *text, size_t letters, row *taken) {
    const size_t line = strcspn(text, "\n");
    size_t length = line < letters ? line : letters;
    for (size_t at = length; length < line && at > length / 2; at--) {
        if (text[at] == ' ') {
            length = at;
            break;
        }
    }
    while (length > 1 && ((unsigned char)text[length] & 0xC0U) == 0x80U) {
        length--;
    }
    snprintf(taken->text, sizeof taken->text, "%.*s", (int)length, text);
    return text + length + (text[length] == '\n' || text[length] == ' ');
}

static void draw_card(const shell_run *run, lam_canvas *canvas, lam_vec2 screen,
                      const char *heading, lam_color color, const char *text) {
    const float width = lam_min(screen.x - 2 * PADDING, WIDEST);
    const float letters = (width - 2 * PADDING) / lam_canvas_text_width(canvas, &row_style, "m");
    row rows[MOST_ROWS];
    uint32_t count = 0;
    while (*text && count < MOST_ROWS) {
        text = take_row(text, (size_t)lam_clamp(letters, 8, sizeof(row) - 1), &rows[count++]);
    }
    if (*text) {
        rows[count - 1] = (row){"... the terminal has the rest"};
    }
    const float bottom = screen.y - SHELL_BAR_HEIGHT - run->game.view.bottom_margin - 54;
    const lam_vec2 least = {(screen.x - width) / 2,
                            bottom - (float)(count + 1) * ROW_HEIGHT - 2 * PADDING};
    shell_draw_panel(canvas, least, lam_vec2_make(least.x + width, bottom));
    lam_vec2 place = {least.x + PADDING, least.y + PADDING + 6};
    lam_canvas_text(canvas, place, &(lam_text_style){color, 14, LAM_TYPEFACE_BOLD}, "%s", heading);
    place.y += 4;
    for (uint32_t i = 0; i < count; i++) {
        place.y += ROW_HEIGHT;
        lam_canvas_text(canvas, place, &row_style, "%s", rows[i].text);
    }
}

void shell_draw_faults(const shell_run *run, const shell_hud *hud, lam_canvas *canvas,
                       lam_vec2 screen) {
    const shell_session *session = &run->session;
    const char *faults = shell_session_notices(session);
    if (shell_session_is_broken(session)) {
        draw_card(run, canvas, screen, "Not reloaded: the last good version runs on", ALARMED,
                  faults);
    } else if (session->trouble.status != LAM_OK) {
        draw_card(run, canvas, screen, "Part of an agent has stopped: the rest runs on", ALARMED,
                  session->trouble.message);
    } else if (*faults && hud->frame.seconds < hud->warnings_until) {
        draw_card(run, canvas, screen, "Running, with warnings", WARNED, faults);
    }
}
