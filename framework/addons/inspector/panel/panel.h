/* The inspector as its pages see it. */
#ifndef LAMINA_INSPECTOR_PANEL_PANEL_H
#define LAMINA_INSPECTOR_PANEL_PANEL_H

#include "ui.h"

#include <lamina/addons/inspector.h>

/* A tab of the side panel, or the bottom bar. Only `name` and `lay_out` are needed. */
typedef struct lami_page {
    const char *name;
    const char *tip;
    size_t state_size; /* its `state`, zeroed when the inspector is made */
    bool needs_agent;  /* it is laid out only while one is chosen */
    /* Called only while the chosen world is attached; but anything that calls the game, such as a
     * seek, may replace or take away the worlds. */
    void (*lay_out)(lam_inspector *inspector, lami_ui *ui, void *state);
    /* In world units, while it is the page on show. */
    void (*draw_world)(lam_inspector *inspector, const lam_draw *draw, void *state);
    /* Whether or not it is on show, once the inspector traces. */
    void (*after_tick)(lam_inspector *inspector, void *state);
    /* Whether its tab should be marked as having news. */
    bool (*has_news)(lam_inspector *inspector, void *state);
    void (*release)(lam_inspector *inspector, void *state);
} lami_page;

extern const lami_page lami_page_mind, lami_page_why, lami_page_messages, lami_page_warnings,
    lami_page_breaks, lami_page_tune, lami_page_cost, lami_page_console, lami_page_agents,
    lami_page_bar;

enum {
    LAMI_PAGES = 10,
    LAMI_BAR_LINES = 3, /* the height of the bottom bar */
    LAMI_HISTORY = 32,
    LAMI_HEIGHTS = 1021,
};

typedef struct lami_choice {
    uint32_t world;
    lam_agent agent;
} lami_choice;

/* Rows that are kept from frame to frame. Start from zero. */
typedef struct lami_kept_row {
    lam_outline_row row;  /* without its texts */
    uint32_t label, text; /* where they are in `texts` */
} lami_kept_row;

typedef struct lami_rows {
    lami_kept_row *items;
    uint32_t count, capacity;
    lam_writer texts;
    bool cut_short;
    uint64_t edition;
} lami_rows;

/* The room that a row or a fold has lately needed. */
typedef struct lami_height {
    uint64_t id;
    uint32_t lines, tick;
} lami_height;

struct lam_inspector {
    lam_inspector_def def;
    lam_inspected worlds[LAM_INSPECTOR_MAX_WORLDS];  /* a missing one has a NULL `world` */
    lam_monitor *monitors[LAM_INSPECTOR_MAX_WORLDS]; /* NULL until it traces that world */
    lam_knobs *knobs;
    lami_choice chosen;
    bool open, tracing, paused;
    uint32_t steps;              /* ticks that are asked for while paused */
    char stop[LAM_ERROR_LENGTH]; /* what a breakpoint found, until the game goes on */
    lam_writer scratch;          /* for anyone, within one function */
    lami_ui ui;

    uint32_t ticks[LAM_INSPECTOR_MAX_WORLDS]; /* that each monitor has come to */
    uint32_t page, tab; /* the second is where the list of agents returns to */
    void *states[LAMI_PAGES];
    lami_choice history[LAMI_HISTORY];
    uint32_t history_count;
    lami_choice wish; /* the user's choice, which a rewind may bring back to life */
    char wish_name[LAMI_UI_TEXT];
    bool wants_look, follows;
    bool has_button; /* it took the press, so it takes the release */
    bool closing;
    lami_height heights[LAMI_HEIGHTS];
    lam_error notice;
    uint32_t notice_frames;
    uint64_t edition; /* rises whenever kept rows should be made anew */
    uint32_t edition_tick, seen_tick, idle_frames;
    struct lami_scene *scene;
};

/* The chosen agent's world. */
static inline const lam_inspected *lami_inspected(const lam_inspector *inspector) {
    return &inspector->worlds[inspector->chosen.world];
}

void *lami_page_state(const lam_inspector *inspector, const lami_page *page);
void lami_page_show(lam_inspector *inspector, const lami_page *page);

/* Pauses, and has the bar rewind or go on by so many ticks, as far as the timeline reaches. */
void lami_bar_seek_by(lam_inspector *inspector, int64_t ticks);

/* A few words at the foot of the panel for some seconds, in red unless the status is LAM_OK. */
void lami_inspector_say(lam_inspector *inspector, lam_status status, const char *format, ...)
    LAM_PRINTF(3, 4);

/* Keeps an export through the definition's `store`, or else in a file, and says how that went. */
lam_status lami_inspector_store(lam_inspector *inspector, const char *name, const void *bytes,
                                size_t size);

/* Empties `scratch`; and gives what was written to it, never NULL. */
lam_writer *lami_scratch(lam_inspector *inspector);
const char *lami_scratch_text(const lam_inspector *inspector);

/* An agent's name, good until `scratch` is next used. */
const char *lami_agent_name(lam_inspector *inspector, uint32_t world, lam_agent agent);

/* ---- Rows. They are made anew after each click, and a few times a second while the game runs ----
 *
 *     lam_outline outline;
 *     if (lami_rows_renew(inspector, &page->rows, &outline)) {
 *         lam_monitor_warnings(monitor, &outline);
 *     }
 *     lami_ui_scroll(ui, &page->scroll);
 *     lami_rows_show(inspector, &page->rows, &(lami_rows_style){.world = world, .empty = "None."});
 */

typedef struct lami_rows_style {
    uint32_t world;    /* of the rows' subjects and causes */
    const char *empty; /* said if there are none */
    uint64_t folds;    /* an id, if rows fold those that belong to them */
    bool folded;       /* at first */
    bool chains;       /* deeper rows are causes, each after an arrow */
    bool terse;        /* idle rows, and long lists of plain values, start folded */
    bool steady;       /* a row or a fold that has grown is slow to shrink */
} lami_rows_style;

/* If they are due, empties them, points `outline` at them and returns true. */
bool lami_rows_renew(lam_inspector *inspector, lami_rows *rows, lam_outline *outline);
lam_outline_row lami_rows_at(const lami_rows *rows, uint32_t index);
void lami_rows_release(lam_inspector *inspector, lami_rows *rows);

/* What the marks mean, in 38 letters. */
void lami_rows_legend(lami_ui *ui, lami_box line);

/* A click goes to a row's subject, to its chain, or to why it is not chosen. */
void lami_rows_show(lam_inspector *inspector, lami_rows *rows, const lami_rows_style *style);

#endif
