/* The inspector's immediate-mode toolkit, in letters of one width.
 *
 *     lami_box line = lami_ui_line(ui);
 *     if (lami_ui_button(ui, lami_ui_cut_right(ui, &line, 7), "Clear")) { ... }
 *     lami_ui_label(ui, line, LAMI_DIM, "%u warnings", count);
 *     lami_ui_scroll(ui, &page->scroll);
 *     lami_ui_paragraph(ui, 0, LAMI_INK, "%s", text);
 *
 * A frame lays everything out once for each event that is waiting, with nothing drawn, and then
 * once more to draw. So no click is lost, and what a click changes is seen in the same frame.
 * Nothing here allocates. Any text is safe: control characters and bad UTF-8 are shown as marks.
 */
#ifndef LAMINA_INSPECTOR_PANEL_UI_H
#define LAMINA_INSPECTOR_PANEL_UI_H

#include <lamina/base/draw.h>
#include <lamina/base/input.h>

#define LAMI_PAPER ((lam_color){16, 20, 29, 255})
#define LAMI_RAISED ((lam_color){35, 43, 59, 255})
#define LAMI_HOVER ((lam_color){54, 66, 90, 255})
#define LAMI_CHOSEN ((lam_color){34, 88, 144, 255})
#define LAMI_INK ((lam_color){226, 231, 240, 255})
#define LAMI_SOFT ((lam_color){184, 196, 216, 255})
#define LAMI_CHOICE ((lam_color){255, 232, 110, 255}) /* the chosen agent */
#define LAMI_DIM ((lam_color){142, 153, 173, 255})
#define LAMI_LINK ((lam_color){112, 190, 255, 255})
#define LAMI_GREEN ((lam_color){116, 226, 146, 255})
#define LAMI_AMBER ((lam_color){255, 196, 92, 255})
#define LAMI_RED ((lam_color){255, 116, 108, 255})

enum {
    LAMI_UI_TEXT = 512,  /* bytes in a label, a tip or an entry */
    LAMI_UI_EVENTS = 64, /* that can wait for a frame */
    LAMI_UI_FOLDS = 128, /* that are remembered */
};

/* A widget in an empty box, as of a line that is scrolled out of sight, does nothing. */
typedef struct lami_box {
    lam_vec2 least, most;
} lami_box;

typedef struct lami_scroll {
    uint32_t first; /* the line at the top */
    uint32_t lines; /* that there were, last time */
    bool follows;   /* set it to go to the end, and stay there until the user scrolls */
} lami_scroll;

/* It must not move, as its address says which has the keyboard. */
typedef struct lami_entry {
    char text[LAMI_UI_TEXT];
    uint32_t caret; /* bytes */
} lami_entry;

typedef enum lami_typed {
    LAMI_TYPED_NOTHING,
    LAMI_TYPED_CHANGE,
    LAMI_TYPED_ENTER, /* it keeps the keyboard */
    LAMI_TYPED_LEAVE, /* by Escape */
    LAMI_TYPED_UP,
    LAMI_TYPED_DOWN,
    LAMI_TYPED_TAB,
} lami_typed;

typedef struct lami_event {
    lam_input input; /* its `text` is not used */
    char text[32];
} lami_event;

typedef struct lami_ui {
    lam_vec2 letter, screen, pointer;
    const lam_draw *draw;    /* its callbacks are NULL in a pass for an event */
    const lami_event *event; /* NULL in the pass that draws, and once a widget has used it */
    bool drawing;

    /* The rest is the toolkit's own. */
    lami_box area; /* what is left to lay out */
    lami_scroll *scroll;
    lami_box scrolled;
    uint32_t line; /* within `scrolled` */
    uint64_t held; /* the widget that is being dragged */
    const lami_entry *focus;
    bool focus_seen;
    char tip[LAMI_UI_TEXT];
    uint32_t still_frames; /* since the pointer moved */
    uint64_t flipped[LAMI_UI_FOLDS];
    uint32_t flipped_count, flips;
    lami_event events[LAMI_UI_EVENTS];
    uint32_t event_count;
} lami_ui;

/* ---- Frames ---- */

void lami_ui_queue(lami_ui *ui, const lam_input *input);
void lami_ui_reset(lami_ui *ui); /* drops the queue, any drag, and the keyboard */
void lami_ui_frame(lami_ui *ui, const lam_draw *draw, lam_vec2 screen, void (*lay_out)(void *user),
                   void *user);

/* ---- Layout. A page is called with its area begun, and need not end it ---- */

void lami_ui_begin(lami_ui *ui, lami_box area);
void lami_ui_end(lami_ui *ui);

/* What is left of the area scrolls from here on, by the wheel, its bar and the page keys. */
void lami_ui_scroll(lami_ui *ui, lami_scroll *scroll);

/* Each takes the next line, or several as one box, or before any scrolling the last line. */
lami_box lami_ui_line(lami_ui *ui);
lami_box lami_ui_lines(lami_ui *ui, uint32_t count);
lami_box lami_ui_last_line(lami_ui *ui);

/* A thin line across the area, before any scrolling. */
void lami_ui_rule(lami_ui *ui);

/* Each takes so many letters off a box, and half a letter more as a gap. */
lami_box lami_ui_cut(const lami_ui *ui, lami_box *box, uint32_t letters);
lami_box lami_ui_cut_right(const lami_ui *ui, lami_box *box, uint32_t letters);

/* How many letters fit a box, or a line of the area; and how many a text has. */
uint32_t lami_ui_columns(const lami_ui *ui, lami_box box);
uint32_t lami_ui_width(const lami_ui *ui);
uint32_t lami_letters(const char *text);

bool lami_box_is_empty(lami_box box);
bool lami_box_holds(lami_box box, lam_vec2 point);

/* ---- Text ---- */

void lami_ui_fill(const lami_ui *ui, lami_box box, lam_color color);

/* One line. What does not fit ends in an ellipsis, and is whole in a tip. */
void lami_ui_label(lami_ui *ui, lami_box box, lam_color color, const char *format, ...)
    LAM_PRINTF(4, 5);

/* As many lines as it needs, broken at spaces and newlines, each indented by so many letters. */
void lami_ui_paragraph(lami_ui *ui, uint32_t indent, lam_color color, const char *format, ...)
    LAM_PRINTF(4, 5);

/* Copies as much as fits a line of `columns`, made safe, and returns where the next line begins. */
const char *lami_text_wrap(const char *text, uint32_t columns, char line[LAMI_UI_TEXT]);

/* The same, but it cuts anywhere. */
const char *lami_text_cut(const char *text, uint32_t columns, char line[LAMI_UI_TEXT]);

/* The bytes in its first letter. A byte that is not UTF-8 is a letter by itself. */
size_t lami_letter_size(const char *text);

/* Whether a text has a word, and whether each of some words is in one of some texts; in any case.
 * A text may be NULL. */
bool lami_text_has(const char *text, const char *word, size_t size);
bool lami_text_matches(const char *words, const char *const *texts, uint32_t count);

/* Shown while the pointer rests in the box. */
void lami_ui_tip(lami_ui *ui, lami_box box, const char *format, ...) LAM_PRINTF(3, 4);

/* ---- Input, for widgets of one's own. Each but the first uses the event up ---- */

bool lami_ui_hovered(const lami_ui *ui, lami_box box);
bool lami_ui_clicked(lami_ui *ui, lami_box box);
float lami_ui_wheel(lami_ui *ui, lami_box box);

/* Only the keys that lam_inspector_handle() takes come here: Page Up and Page Down, Left, Right,
 * Home and End while paused, and all while an entry has the keyboard. */
bool lami_ui_key(lami_ui *ui, lam_input_key key);

/* True for a press in the box, each move after it, and the release; `pointer` says where. `id` is
 * any number but 0 that no other widget has. */
bool lami_ui_drag(lami_ui *ui, lami_box box, uint64_t id);
bool lami_ui_is_held(const lami_ui *ui, uint64_t id);

/* An id from a name, within another id or 0. */
uint64_t lami_ui_id(uint64_t within, const char *name);

/* ---- Widgets. Each returns whether it was clicked or changed ---- */

bool lami_ui_button(lami_ui *ui, lami_box box, const char *text);
bool lami_ui_tab(lami_ui *ui, lami_box box, const char *text, bool lit);
bool lami_ui_toggle(lami_ui *ui, lami_box box, const char *text, bool *on);

/* Side by side if they fit, and otherwise one at a time between arrows. */
bool lami_ui_choice(lami_ui *ui, lami_box box, const char *const *names, uint32_t count,
                    uint32_t *index);

/* It shows no number. */
bool lami_ui_slider(lami_ui *ui, lami_box box, uint64_t id, float *value, float least, float most);

/* A heading with an arrow. Returns whether it is open; `open` is how it starts. */
bool lami_ui_fold(lami_ui *ui, lami_box box, uint64_t id, const char *text, bool open);
bool lami_ui_is_open(const lami_ui *ui, uint64_t id, bool open);
void lami_ui_flip(lami_ui *ui, uint64_t id);

/* A bar filled from 0 to 1. */
void lami_ui_meter(const lami_ui *ui, lami_box box, float share, lam_color color);

/* A ring of `count` values whose oldest is at `first`, scaled to fit. */
void lami_ui_plot(lami_ui *ui, lami_box box, const float *values, uint32_t count, uint32_t first,
                  lam_color color);

/* A click gives it the keyboard, until Escape, a click elsewhere, or a frame without it. */
lami_typed lami_ui_entry(lami_ui *ui, lami_box box, lami_entry *entry, const char *hint);
void lami_entry_set(lami_entry *entry, const char *text);

/* Gives an entry the keyboard, or with NULL gives it back to the game. */
void lami_ui_focus(lami_ui *ui, const lami_entry *entry);

#endif
