/* Outlines, kept from frame to frame and laid out. */
#include "scene.h"

#include <lamina/base/stream.h>

#include <string.h>

enum {
    MOST_ROWS = 4096,
    DEEPEST = 8,      /* that is indented further */
    TEXT_COLUMN = 18, /* so that most texts begin one above the other */
    LAYER_COLUMNS = 10,
    METER_COLUMNS = 6,
    ROOM_SECONDS = 4, /* for which a steady row keeps the room that it last needed */
    MOST_SPARE_LINES = 4,
    MOST_LINES = 4, /* of one row among those that fold; the rest is in a tip */
    FEW_ROWS = 3,
};

static uint32_t keep_text(lami_rows *rows, const char *text) {
    const size_t at = rows->texts.size;
    lam_write_bytes(&rows->texts, text ? text : "", (text ? strlen(text) : 0) + 1);
    return (uint32_t)at;
}

static void keep(void *user, const lam_outline_row *row) {
    lami_rows *rows = user;
    if (rows->count < MOST_ROWS &&
        lam_reserve(&rows->texts.allocator, &rows->items, &rows->capacity, (size_t)rows->count + 1,
                    sizeof *rows->items)) {
        lami_kept_row *kept = &rows->items[rows->count];
        kept->row = *row;
        kept->label = keep_text(rows, row->label);
        kept->text = keep_text(rows, row->text);
        if (!rows->texts.failed) {
            rows->count++;
            return;
        }
    }
    rows->cut_short = true;
}

bool lami_rows_renew(lam_inspector *inspector, lami_rows *rows, lam_outline *outline) {
    if (rows->edition == inspector->edition) {
        return false;
    }
    rows->edition = inspector->edition;
    rows->count = 0;
    rows->cut_short = rows->texts.failed = false;
    rows->texts.size = 0;
    rows->texts.allocator = inspector->def.allocator;
    *outline = (lam_outline){keep, rows};
    return true;
}

lam_outline_row lami_rows_at(const lami_rows *rows, uint32_t index) {
    const lami_kept_row *kept = &rows->items[index];
    lam_outline_row row = kept->row;
    row.label = (const char *)rows->texts.bytes + kept->label;
    row.text = (const char *)rows->texts.bytes + kept->text;
    return row;
}

void lami_rows_release(lam_inspector *inspector, lami_rows *rows) {
    lam_release(&inspector->def.allocator, rows->items, rows->capacity, sizeof *rows->items);
    lam_writer_release(&rows->texts);
    *rows = (lami_rows){0};
}

/* ---- Showing ---- */

typedef struct sheet {
    lam_inspector *inspector;
    lami_ui *ui;
    const lami_rows_style *style;
} sheet;

typedef struct look {
    const char *sign;
    lam_color color, text;
    const char *meaning;
} look;

static look look_of(lam_outline_mark mark) {
    switch (mark) {
    case LAM_OUTLINE_LIVE:
        return (look){"●", LAMI_GREEN, LAMI_INK, "Running, winning or sensed now"};
    case LAM_OUTLINE_IDLE:
        return (look){"○", LAMI_DIM, LAMI_SOFT, "Not running, silent or unknown"};
    case LAM_OUTLINE_SUPPRESSED:
        return (look){"◐", LAMI_AMBER, LAMI_INK, "It would run or win, but for another"};
    case LAM_OUTLINE_TROUBLE:
        return (look){"✕", LAMI_RED, LAMI_INK, "Failed or stuck"};
    default:
        return (look){"", LAMI_SOFT, LAMI_INK, ""};
    }
}

void lami_rows_legend(lami_ui *ui, lami_box line) {
    static const struct {
        lam_outline_mark mark;
        const char *word;
    } marks[] = {{LAM_OUTLINE_TROUBLE, "failed"},
                 {LAM_OUTLINE_IDLE, "idle"},
                 {LAM_OUTLINE_SUPPRESSED, "suppressed"},
                 {LAM_OUTLINE_LIVE, "live"}};
    for (uint32_t i = 0; i < LAM_COUNT(marks); i++) {
        const look mark = look_of(marks[i].mark);
        const lami_box box = lami_ui_cut_right(ui, &line, lami_letters(marks[i].word) + 3);
        lami_ui_label(ui, box, mark.color, " %s %s", mark.sign, marks[i].word);
        lami_ui_tip(ui, box, "%s", mark.meaning);
    }
}

/* The lines to give something that needs so many, which are more if it lately needed more. */
static uint32_t steady_lines(const sheet *self, uint64_t id, uint32_t needed) {
    lam_inspector *inspector = self->inspector;
    const lam_world *world = lami_inspected(inspector)->world;
    if (!self->style->steady || !world) {
        return needed;
    }
    lami_height *height = &inspector->heights[(id >> 1) % LAMI_HEIGHTS];
    const uint32_t age = inspector->seen_tick - height->tick;
    if (height->id != id || needed >= height->lines || height->lines - needed > MOST_SPARE_LINES ||
        age > lam_world_ticks_in(world, ROOM_SECONDS)) {
        *height = (lami_height){id, needed, inspector->seen_tick};
    }
    return height->lines;
}

/* Where the parts of a row go, in letters from the left. */
typedef struct places {
    uint32_t sign, label, text, turnover; /* the last is for the text's later lines */
    uint32_t end, later_end;
    bool is_link; /* of a chain */
} places;

static places places_of(const sheet *self, const lam_outline_row *row, bool folds) {
    const uint32_t width = lami_ui_width(self->ui);
    const uint32_t depth = row->depth < DEEPEST ? row->depth : DEEPEST;
    places at = {.is_link = self->style->chains && depth > 0};
    at.sign = depth > 0 ? 2 * depth : folds ? 2 : 0;
    at.label =
        at.sign +
        (depth == 0 && (folds || self->style->chains) && row->mark == LAM_OUTLINE_PLAIN ? 0 : 2);
    at.later_end = width > 3 ? width - 3 : width;
    at.text = at.label;
    uint32_t aside = row->has_share ? METER_COLUMNS + 1 : 0;
    if (self->style->chains) {
        aside += *row->label ? LAYER_COLUMNS + 1 : 0;
    } else if (*row->label) {
        const uint32_t letters = lami_letters(row->label) + 1;
        at.text = at.label + letters >= TEXT_COLUMN ? at.label + letters + 1 : TEXT_COLUMN;
    }
    at.end = at.later_end > aside ? at.later_end - aside : 0;
    at.later_end = self->style->chains ? at.end : at.later_end;
    at.turnover = at.text <= width / 2 ? at.text : at.label + 2;
    return at;
}

static lami_box between(const lami_ui *ui, lami_box line, uint32_t from, uint32_t to) {
    const float left = line.least.x;
    line.least.x = left + (float)from * ui->letter.x;
    line.most.x = lam_min(left + (float)to * ui->letter.x, line.most.x);
    return line;
}

/* Moves past what goes on one line of a row. Beside a long label that may be nothing. */
static const char *wrap(const places *at, const char *text, bool first, char *line) {
    const uint32_t from = first ? at->text : at->turnover;
    const uint32_t to = first ? at->end : at->later_end;
    if (first && from + LAYER_COLUMNS > to && from + lami_letters(text) > to) {
        *line = '\0';
        return text;
    }
    return lami_text_wrap(text, to > from ? to - from : 0, line);
}

static bool links_away(const sheet *self, const lam_outline_row *row) {
    const lami_choice subject = {self->style->world, row->subject};
    return lami_choice_exists(self->inspector, subject) &&
           !lami_choice_equal(subject, self->inspector->chosen);
}

/* The button that goes to its subject. */
static void lay_out_link(const sheet *self, const lam_outline_row *row, lami_box line) {
    const lami_choice subject = {self->style->world, row->subject};
    const lami_box box = lami_ui_cut_right(self->ui, &line, 2);
    if (lami_ui_hovered(self->ui, box)) {
        lami_ui_tip(self->ui, box, "Go to %s",
                    lami_agent_name(self->inspector, subject.world, subject.agent));
    }
    if (lami_ui_button(self->ui, box, "→")) {
        lami_go_to(self->inspector, subject);
    }
}

static void act(const sheet *self, const lam_outline_row *row, lami_box box) {
    lam_inspector *inspector = self->inspector;
    lami_ui *ui = self->ui;
    const lami_choice subject = {self->style->world, row->subject};
    const bool here = subject.world == inspector->chosen.world;
    const bool why_not = here && row->choice && row->mark != LAM_OUTLINE_LIVE;
    const bool why = here && !why_not && row->cause.id != 0 && !self->style->chains;
    if (!lami_ui_hovered(ui, box) || !(why_not || why || links_away(self, row))) {
        return;
    }
    lami_ui_fill(ui, box, LAMI_RAISED);
    lami_scene_show(inspector, subject);
    if (why_not || why) {
        lami_ui_tip(ui, box, "%s", why ? "Click to ask why" : "Click to ask why not");
    } else {
        lami_ui_tip(ui, box, "Go to %s", lami_agent_name(inspector, subject.world, subject.agent));
    }
    if (!lami_ui_clicked(ui, box)) {
        return;
    }
    if (why_not) {
        lami_ask_why_not(inspector, row->label);
    } else if (why) {
        lami_ask_why(inspector, row);
    } else {
        lami_go_to(inspector, subject);
    }
}

static void lay_out_first_line(const sheet *self, const lam_outline_row *row, const places *at,
                               lami_box line) {
    lami_ui *ui = self->ui;
    const look mark = look_of(row->mark);
    const lami_box sign = between(ui, line, at->sign, at->sign + 1);
    lami_ui_label(ui, sign, at->is_link ? LAMI_LINK : mark.color, "%s",
                  at->is_link ? "←" : mark.sign);
    if (*mark.meaning && !at->is_link) {
        lami_ui_tip(ui, sign, "%s", mark.meaning);
    }
    if (self->style->chains) {
        lami_ui_label(ui, between(ui, line, at->end + 1, at->end + 1 + LAYER_COLUMNS), LAMI_DIM,
                      "%s", row->label);
        return;
    }
    lami_ui_label(ui, between(ui, line, at->label, at->end), mark.color, "%s", row->label);
    if (row->has_share) {
        lami_ui_meter(ui, between(ui, line, at->end + 1, at->end + 1 + METER_COLUMNS), row->share,
                      mark.color);
    }
}

/* What a row folds. Its id is 0 if it has nothing beneath it. */
typedef struct fold {
    uint64_t id;
    bool open;
} fold;

static uint32_t lines_needed(const sheet *self, const places *at, const char *text) {
    const uint32_t most = self->style->folds ? MOST_LINES : UINT32_MAX;
    char line[LAMI_UI_TEXT];
    uint32_t needed = 1;
    for (text = wrap(at, text, true, line); *text && needed < most; needed++) {
        text = wrap(at, text, false, line);
    }
    return needed;
}

/* `above` of its lines are scrolled out of sight. */
static void draw_text(const sheet *self, const lam_outline_row *row, const places *at, lami_box box,
                      uint32_t above) {
    lami_ui *ui = self->ui;
    const uint32_t needed = lines_needed(self, at, row->text);
    lami_box line = {box.least, {box.most.x, box.least.y + ui->letter.y}};
    const char *rest = row->text;
    for (uint32_t i = 0; i < needed && line.least.y < box.most.y - 1; i++) {
        char part[LAMI_UI_TEXT];
        const char *next = wrap(at, rest, i == 0, part);
        if (i >= above) {
            lami_ui_label(ui, between(ui, line, i == 0 ? at->text : at->turnover, at->later_end),
                          look_of(row->mark).text, "%s", i + 1 == needed && *next ? rest : part);
            line.least.y = line.most.y;
            line.most.y += ui->letter.y;
        }
        rest = next;
    }
}

/* Returns the lines that it took. */
static uint32_t lay_out_row(const sheet *self, const lam_outline_row *row, uint64_t id,
                            fold below) {
    lami_ui *ui = self->ui;
    const bool heading = row->depth == 0 && (self->style->folds || self->style->chains);
    const places at = places_of(self, row, self->style->folds != 0);
    const uint32_t count = steady_lines(self, id, lines_needed(self, &at, row->text));
    const uint32_t above =
        ui->scroll && ui->scroll->first > ui->line ? ui->scroll->first - ui->line : 0;
    const lami_box box = lami_ui_lines(ui, count);
    if (lami_box_is_empty(box)) {
        return count;
    }
    const lami_box line = {box.least, {box.most.x, box.least.y + ui->letter.y}};
    const bool has_link = links_away(self, row) && above == 0;
    const lami_box body = has_link ? between(ui, box, 0, at.later_end + 1) : box;
    const bool lit = below.id && lami_ui_hovered(ui, body);
    if (heading || lit) {
        lami_ui_fill(ui, (lami_box){{box.least.x, box.least.y + 1}, box.most},
                     heading && lit ? LAMI_HOVER : LAMI_RAISED);
    }
    if (!(heading && below.id)) {
        act(self, row, below.id ? between(ui, body, at.label, UINT16_MAX) : body);
    }
    if (below.id && lami_ui_clicked(ui, body)) {
        lami_ui_flip(ui, below.id);
    }
    if (has_link) {
        lay_out_link(self, row, line);
    }
    if (above == 0) {
        const uint32_t arrow = heading ? 0 : at.sign - (row->mark != LAM_OUTLINE_PLAIN);
        lami_ui_label(ui, between(ui, line, arrow, arrow + 1), LAMI_SOFT, "%s",
                      !below.id    ? ""
                      : below.open ? "▾"
                                   : "▸");
        lay_out_first_line(self, row, &at, line);
    }
    draw_text(self, row, &at, box, above);
    return count;
}

/* The index after the rows that belong to this one. */
static uint32_t end_of(const lami_rows *rows, uint32_t index) {
    uint32_t end = index + 1;
    while (end < rows->count && rows->items[end].row.depth > rows->items[index].row.depth) {
        end++;
    }
    return end;
}

/* What is going on starts open. What is idle, and long lists of plain values, start folded. */
static bool starts_open(const sheet *self, const lami_rows *rows, uint32_t index, uint32_t end) {
    const lam_outline_row *row = &rows->items[index].row;
    if (row->depth == 0 && (self->style->folded || !self->style->terse)) {
        return !self->style->folded;
    }
    bool marked = false;
    for (uint32_t i = index; i < end; i++) {
        const lam_outline_mark mark = rows->items[i].row.mark;
        marked |= mark != LAM_OUTLINE_PLAIN && (mark != LAM_OUTLINE_IDLE || row->depth == 0);
    }
    return !self->style->terse || marked ||
           (row->mark == LAM_OUTLINE_PLAIN && end - index <= 1 + FEW_ROWS);
}

static fold fold_of(const sheet *self, const lami_rows *rows, uint32_t index, uint64_t id) {
    const uint32_t end = self->style->folds ? end_of(rows, index) : index + 1;
    if (end == index + 1) {
        return (fold){0, true};
    }
    /* A click is remembered apart for each way of starting, so that it is never undone by the row's
     * coming to start the other way. */
    const bool open = starts_open(self, rows, index, end);
    const uint64_t own = lami_ui_id(id, open ? "open" : "folded");
    return (fold){own, lami_ui_is_open(self->ui, own, open)};
}

/* A row of depth 0 and those that belong to it. Returns the index after them. */
static uint32_t lay_out_section(const sheet *self, const lami_rows *rows, uint32_t first) {
    const uint32_t end = end_of(rows, first);
    const lam_outline_row head = lami_rows_at(rows, first);
    const uint64_t id = lami_ui_id(self->style->folds ? self->style->folds : first, head.label);
    const fold whole = fold_of(self, rows, first, id);
    lay_out_row(self, &head, lami_ui_id(id, "head"), whole);
    if (!whole.open) {
        return end;
    }
    uint64_t path[DEEPEST + 1] = {id};
    uint32_t lines = 0;
    for (uint32_t i = first + 1; i < end;) {
        const lam_outline_row row = lami_rows_at(rows, i);
        const uint32_t depth = row.depth < DEEPEST ? row.depth : DEEPEST;
        path[depth] = lami_ui_id(path[depth - 1], row.label);
        const fold below = fold_of(self, rows, i, path[depth]);
        lines += lay_out_row(self, &row, path[depth] + 2 * (uint64_t)(i - first), below);
        i = below.open ? i + 1 : end_of(rows, i);
    }
    lami_ui_lines(self->ui, steady_lines(self, id, lines) - lines);
    return end;
}

void lami_rows_show(lam_inspector *inspector, lami_rows *rows, const lami_rows_style *style) {
    const sheet self = {inspector, &inspector->ui, style};
    for (uint32_t i = 0; i < rows->count;) {
        i = lay_out_section(&self, rows, i);
    }
    if (rows->cut_short) {
        lami_ui_paragraph(self.ui, 0, LAMI_AMBER, "There is no room to keep more rows.");
    } else if (rows->count == 0 && style->empty) {
        lami_ui_paragraph(self.ui, 0, LAMI_DIM, "%s", style->empty);
    }
}
