/* The side panel round its page, and the place of the bar. */
#include "scene.h"

#include <string.h>

enum {
    TABS = LAMI_PAGES - 2,
    BAR = LAMI_PAGES - 1,
    SIDE_COLUMNS = 64,
    MOST_SIDE_COLUMNS = 84,
    /* While the game runs, rows change this often, which is as fast as one can read. */
    EDITIONS_A_SECOND = 5,
    /* Frames without a tick, after which the game is taken to be standing still. */
    IDLE_FRAMES = 6,
};

const lami_page *const lami_pages[LAMI_PAGES] = {
    &lami_page_mind, &lami_page_why,  &lami_page_messages, &lami_page_warnings, &lami_page_breaks,
    &lami_page_tune, &lami_page_cost, &lami_page_console,  &lami_page_agents,   &lami_page_bar,
};

static uint32_t index_of(const lami_page *page) {
    uint32_t index = 0;
    while (index < BAR && lami_pages[index] != page) {
        index++;
    }
    return index;
}

void *lami_page_state(const lam_inspector *self, const lami_page *page) {
    return self->states[index_of(page)];
}

void lami_page_show(lam_inspector *self, const lami_page *page) {
    self->tab = self->page < TABS ? self->page : self->tab;
    self->page = index_of(page);
    self->edition++;
}

bool lam_inspector_show_page(lam_inspector *self, const char *name) {
    for (uint32_t i = 0; name && i < BAR; i++) {
        const char *own = lami_pages[i]->name;
        if (strlen(own) == strlen(name) && lami_text_has(own, name, strlen(name))) {
            lami_page_show(self, lami_pages[i]);
            return true;
        }
    }
    return false;
}

const char *lam_inspector_page(const lam_inspector *self) {
    return lami_pages[self->page]->name;
}

static float margin(const lam_inspector *self) {
    return roundf(self->ui.letter.y * 0.375f);
}

void lam_inspector_free_area(const lam_inspector *self, lam_vec2 size, lam_vec2 *least,
                             lam_vec2 *most) {
    const lam_vec2 letter = self->ui.letter;
    const float side = lam_clamp(size.x / 3, SIDE_COLUMNS * letter.x, MOST_SIDE_COLUMNS * letter.x);
    const float bar = LAMI_BAR_LINES * letter.y + 2 * margin(self);
    *least = lam_vec2_make(0, 0);
    *most = self->open ? lam_vec2_make(floorf(lam_max(size.x - side, size.x / 2)),
                                       floorf(lam_max(size.y - bar, size.y / 2)))
                       : size;
}

static void begin_panel(lam_inspector *self, lami_box box) {
    const lam_vec2 edge = {margin(self), margin(self)};
    lami_ui_fill(&self->ui, box, LAMI_HOVER);
    lami_ui_fill(&self->ui, (lami_box){{box.least.x + 1, box.least.y + 1}, box.most}, LAMI_PAPER);
    lami_ui_begin(&self->ui,
                  (lami_box){lam_vec2_add(box.least, edge), lam_vec2_subtract(box.most, edge)});
}

static void lay_out_head(lam_inspector *self, lami_ui *ui) {
    lami_box line = lami_ui_line(ui);
    const lami_box close = lami_ui_cut_right(ui, &line, 3);
    self->closing |= lami_ui_button(ui, close, "×");
    lami_ui_tip(ui, close, "Close the inspector (F1)");

    const lami_box list = lami_ui_cut_right(ui, &line, 8);
    const bool listing = lami_pages[self->page] == &lami_page_agents;
    if (lami_ui_tab(ui, list, "Agents", listing)) {
        lami_page_show(self, listing ? lami_pages[self->tab] : &lami_page_agents);
        lami_ui_focus(ui, listing ? NULL : lami_agents_search(self));
    }
    lami_ui_tip(ui, list, "Find any agent or group. A click in the scene chooses one too.");

    if (self->history_count > 0) {
        const lami_box back = lami_ui_cut_right(ui, &line, 10);
        if (lami_ui_button(ui, back, "Previous")) {
            lami_go_back(self);
        }
        lami_ui_tip(ui, back, "To the agent that was shown before");
    }
    if (lami_choice_exists(self, self->chosen)) {
        const char *name = lami_agent_name(self, self->chosen.world, self->chosen.agent);
        const char *world = lami_inspected(self)->name;
        lami_ui_label(ui, lami_ui_cut(ui, &line, lami_letters(name)), LAMI_CHOICE, "%s", name);
        lami_ui_label(ui, line, LAMI_DIM, "%s%s", world ? "· " : "", world ? world : "");
    } else {
        lami_ui_label(ui, line, LAMI_DIM, "Nobody is chosen");
    }
    lami_ui_rule(ui);
}

static void lay_out_tabs(lam_inspector *self, lami_ui *ui) {
    uint32_t letters = 0;
    for (uint32_t i = 0; i < TABS; i++) {
        letters += lami_letters(lami_pages[i]->name);
    }
    const float spare = ((float)lami_ui_width(ui) - (float)letters) / TABS;
    const float padding = lam_max(spare, 1.25f);
    lami_box line = lami_ui_line(ui);
    for (uint32_t i = 0; i < TABS; i++) {
        const lami_page *page = lami_pages[i];
        const float width = ((float)lami_letters(page->name) + padding) * ui->letter.x;
        line = line.least.x + width > line.most.x + 1 ? lami_ui_line(ui) : line;
        const lami_box box = {line.least,
                              {lam_min(line.least.x + width - 2, line.most.x), line.most.y}};
        line.least.x += width;
        if (lami_ui_tab(ui, box, page->name, i == self->page)) {
            lami_page_show(self, page);
        }
        if (page->tip) {
            lami_ui_tip(ui, box, "%s", page->tip);
        }
        if (page->has_news && lami_inspected(self)->world && !lami_box_is_empty(box) &&
            page->has_news(self, self->states[i])) {
            lami_ui_fill(ui,
                         (lami_box){{box.least.x, box.most.y - 1}, {box.most.x, box.most.y + 1}},
                         LAMI_AMBER);
        }
    }
    lami_ui_rule(ui);
}

/* It takes lines from the foot, so that the page above stays where it is. */
static void lay_out_banner(lami_ui *ui, lam_color color, const char *text) {
    char line[LAMI_UI_TEXT];
    const lami_box area = ui->area;
    lami_box banner = {{area.least.x, area.most.y}, area.most};
    for (const char *rest = text; *rest;) {
        rest = lami_text_wrap(rest, lami_ui_width(ui), line);
        banner.least = lami_ui_last_line(ui).least;
    }
    const lami_box above = ui->area;
    lami_ui_fill(ui, banner, LAMI_RAISED);
    lami_ui_begin(ui, banner);
    lami_ui_paragraph(ui, 0, color, "%s", text);
    lami_ui_begin(ui, above);
}

static void lay_out_page(lam_inspector *self, uint32_t index) {
    const lami_page *page = lami_pages[index];
    lami_settle_choice(self);
    if (!lami_inspected(self)->world) {
        lami_ui_paragraph(&self->ui, 0, LAMI_DIM, "%s",
                          index == BAR ? "" : "No world is attached.");
    } else if (page->needs_agent && !lami_choice_exists(self, self->chosen)) {
        lami_ui_paragraph(&self->ui, 0, LAMI_DIM, "Click an agent in the scene, or open Agents.");
    } else {
        page->lay_out(self, &self->ui, self->states[index]);
    }
    lami_ui_end(&self->ui);
}

static void renew_if_due(lam_inspector *self) {
    const lam_world *world = lami_inspected(self)->world;
    const uint32_t tick = world ? lam_world_tick(world) : 0;
    const uint32_t period = world ? lam_world_ticks_in(world, 1.0f / EDITIONS_A_SECOND) : 1;
    const bool moved = tick != self->seen_tick;
    self->idle_frames = moved ? 0 : self->idle_frames + 1;
    self->seen_tick = tick;
    if (tick - self->edition_tick >= period || (moved && self->paused) ||
        self->idle_frames == IDLE_FRAMES) {
        self->edition++;
        self->edition_tick = tick;
        self->idle_frames = 0;
    }
}

static void lay_out(void *user) {
    lam_inspector *self = user;
    lami_ui *ui = &self->ui;
    lami_inspector_notice_rewinds(self);
    lami_settle_choice(self);
    if (ui->drawing) {
        renew_if_due(self);
    }
    lami_box scene;
    lam_inspector_free_area(self, ui->screen, &scene.least, &scene.most);
    if (ui->drawing) {
        lami_scene_draw_notes(self, ui, scene);
    }

    begin_panel(self, (lami_box){{scene.most.x, -1}, {ui->screen.x, scene.most.y}});
    lay_out_head(self, ui);
    lay_out_tabs(self, ui);
    if (lami_inspected(self)->world) {
        lami_scene_lay_out(self, ui);
    }
    if (self->stop[0]) {
        lay_out_banner(ui, LAMI_AMBER, self->stop);
    }
    if (self->notice_frames > 0) {
        lay_out_banner(ui, self->notice.status == LAM_OK ? LAMI_GREEN : LAMI_RED,
                       self->notice.message);
    }
    const uint32_t flips = ui->flips;
    lay_out_page(self, self->page);
    if (ui->flips != flips) {
        memset(self->heights, 0, sizeof self->heights);
    }

    begin_panel(self, (lami_box){{-1, scene.most.y}, ui->screen});
    if (ui->event && ui->event->input.kind == LAM_INPUT_KEY && !self->paused) {
        ui->event = NULL; /* it was taken for an entry, and must not rewind the game */
    }
    lay_out_page(self, BAR);

    /* Only now, so that a click meets the rows that were on the screen. */
    self->edition += !ui->drawing;
}

void lam_inspector_draw_screen(lam_inspector *self, const lam_draw *draw, lam_vec2 size) {
    if (!self->open && self->paused) {
        /* Or the game would seem to hang. */
        lam_draw_text(draw, self->ui.letter, LAMI_AMBER, "Paused. F1 opens the inspector.");
    }
    if (!self->open || !lam_vec2_is_finite(size) || size.x <= 0 || size.y <= 0) {
        return;
    }
    lami_ui_frame(&self->ui, draw, size, lay_out, self);
    self->notice_frames -= self->notice_frames > 0;
    if (self->closing) {
        self->closing = false;
        lam_inspector_open(self, false);
    }
}
