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

void *lami_page_state(const lam_inspector *inspector, const lami_page *page) {
    return inspector->states[index_of(page)];
}

void lami_page_show(lam_inspector *inspector, const lami_page *page) {
    inspector->tab = inspector->page < TABS ? inspector->page : inspector->tab;
    inspector->page = index_of(page);
    inspector->edition++;
}

bool lam_inspector_show_page(lam_inspector *inspector, const char *name) {
    for (uint32_t i = 0; name && i < BAR; i++) {
        const char *own = lami_pages[i]->name;
        if (strlen(own) == strlen(name) && lami_text_has(own, name, strlen(name))) {
            lami_page_show(inspector, lami_pages[i]);
            return true;
        }
    }
    return false;
}

const char *lam_inspector_page(const lam_inspector *inspector) {
    return lami_pages[inspector->page]->name;
}

static float margin(const lam_inspector *inspector) {
    return roundf(inspector->ui.letter.y * 0.375f);
}

void lam_inspector_free_area(const lam_inspector *inspector, lam_vec2 size, lam_vec2 *least,
                             lam_vec2 *most) {
    const lam_vec2 letter = inspector->ui.letter;
    const float side = lam_clamp(size.x / 3, SIDE_COLUMNS * letter.x, MOST_SIDE_COLUMNS * letter.x);
    const float bar = LAMI_BAR_LINES * letter.y + 2 * margin(inspector);
    *least = lam_vec2_make(0, 0);
    *most = inspector->open ? lam_vec2_make(floorf(lam_max(size.x - side, size.x / 2)),
                                            floorf(lam_max(size.y - bar, size.y / 2)))
                            : size;
}

static void begin_panel(lam_inspector *inspector, lami_box box) {
    const lam_vec2 edge = {margin(inspector), margin(inspector)};
    lami_ui_fill(&inspector->ui, box, LAMI_HOVER);
    lami_ui_fill(&inspector->ui, (lami_box){{box.least.x + 1, box.least.y + 1}, box.most},
                 LAMI_PAPER);
    lami_ui_begin(&inspector->ui,
                  (lami_box){lam_vec2_add(box.least, edge), lam_vec2_subtract(box.most, edge)});
}

static void lay_out_head(lam_inspector *inspector, lami_ui *ui) {
    lami_box line = lami_ui_line(ui);
    const lami_box close = lami_ui_cut_right(ui, &line, 3);
    inspector->closing |= lami_ui_button(ui, close, "×");
    lami_ui_tip(ui, close, "Close the inspector (F1)");

    const lami_box list = lami_ui_cut_right(ui, &line, 8);
    const bool listing = lami_pages[inspector->page] == &lami_page_agents;
    if (lami_ui_tab(ui, list, "Agents", listing)) {
        lami_page_show(inspector, listing ? lami_pages[inspector->tab] : &lami_page_agents);
        lami_ui_focus(ui, listing ? NULL : lami_agents_search(inspector));
    }
    lami_ui_tip(ui, list, "Find any agent or group. A click in the scene chooses one too.");

    if (inspector->history_count > 0) {
        const lami_box back = lami_ui_cut_right(ui, &line, 10);
        if (lami_ui_button(ui, back, "Previous")) {
            lami_go_back(inspector);
        }
        lami_ui_tip(ui, back, "To the agent that was shown before");
    }
    if (lami_choice_exists(inspector, inspector->chosen)) {
        const char *name =
            lami_agent_name(inspector, inspector->chosen.world, inspector->chosen.agent);
        const char *world = lami_inspected(inspector)->name;
        lami_ui_label(ui, lami_ui_cut(ui, &line, lami_letters(name)), LAMI_CHOICE, "%s", name);
        lami_ui_label(ui, line, LAMI_DIM, "%s%s", world ? "· " : "", world ? world : "");
    } else {
        lami_ui_label(ui, line, LAMI_DIM, "Nobody is chosen");
    }
    lami_ui_rule(ui);
}

static void lay_out_tabs(lam_inspector *inspector, lami_ui *ui) {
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
        if (lami_ui_tab(ui, box, page->name, i == inspector->page)) {
            lami_page_show(inspector, page);
        }
        if (page->tip) {
            lami_ui_tip(ui, box, "%s", page->tip);
        }
        if (page->has_news && lami_inspected(inspector)->world && !lami_box_is_empty(box) &&
            page->has_news(inspector, inspector->states[i])) {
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

static void lay_out_page(lam_inspector *inspector, uint32_t index) {
    const lami_page *page = lami_pages[index];
    lami_settle_choice(inspector);
    if (!lami_inspected(inspector)->world) {
        lami_ui_paragraph(&inspector->ui, 0, LAMI_DIM, "%s",
                          index == BAR ? "" : "No world is attached.");
    } else if (page->needs_agent && !lami_choice_exists(inspector, inspector->chosen)) {
        lami_ui_paragraph(&inspector->ui, 0, LAMI_DIM,
                          "Click an agent in the scene, or open Agents.");
    } else {
        page->lay_out(inspector, &inspector->ui, inspector->states[index]);
    }
    lami_ui_end(&inspector->ui);
}

static void renew_if_due(lam_inspector *inspector) {
    const lam_world *world = lami_inspected(inspector)->world;
    const uint32_t tick = world ? lam_world_tick(world) : 0;
    const uint32_t period = world ? lam_world_ticks_in(world, 1.0f / EDITIONS_A_SECOND) : 1;
    const bool moved = tick != inspector->seen_tick;
    inspector->idle_frames = moved ? 0 : inspector->idle_frames + 1;
    inspector->seen_tick = tick;
    if (tick - inspector->edition_tick >= period || (moved && inspector->paused) ||
        inspector->idle_frames == IDLE_FRAMES) {
        inspector->edition++;
        inspector->edition_tick = tick;
        inspector->idle_frames = 0;
    }
}

static void lay_out(void *user) {
    lam_inspector *inspector = user;
    lami_ui *ui = &inspector->ui;
    lami_inspector_notice_rewinds(inspector);
    lami_settle_choice(inspector);
    if (ui->drawing) {
        renew_if_due(inspector);
    }
    lami_box scene;
    lam_inspector_free_area(inspector, ui->screen, &scene.least, &scene.most);
    if (ui->drawing) {
        lami_scene_draw_notes(inspector, ui, scene);
    }

    begin_panel(inspector, (lami_box){{scene.most.x, -1}, {ui->screen.x, scene.most.y}});
    lay_out_head(inspector, ui);
    lay_out_tabs(inspector, ui);
    if (lami_inspected(inspector)->world) {
        lami_scene_lay_out(inspector, ui);
    }
    if (inspector->stop[0]) {
        lay_out_banner(ui, LAMI_AMBER, inspector->stop);
    }
    if (inspector->notice_frames > 0) {
        lay_out_banner(ui, inspector->notice.status == LAM_OK ? LAMI_GREEN : LAMI_RED,
                       inspector->notice.message);
    }
    const uint32_t flips = ui->flips;
    lay_out_page(inspector, inspector->page);
    if (ui->flips != flips) {
        memset(inspector->heights, 0, sizeof inspector->heights);
    }

    begin_panel(inspector, (lami_box){{-1, scene.most.y}, ui->screen});
    if (ui->event && ui->event->input.kind == LAM_INPUT_KEY && !inspector->paused) {
        ui->event = NULL; /* it was taken for an entry, and must not rewind the game */
    }
    lay_out_page(inspector, BAR);

    /* Only now, so that a click meets the rows that were on the screen. */
    inspector->edition += !ui->drawing;
}

void lam_inspector_draw_screen(lam_inspector *inspector, const lam_draw *draw, lam_vec2 size) {
    if (!inspector->open && inspector->paused) {
        /* Or the game would seem to hang. */
        lam_draw_text(draw, inspector->ui.letter, LAMI_AMBER, "Paused. F1 opens the inspector.");
    }
    if (!inspector->open || !lam_vec2_is_finite(size) || size.x <= 0 || size.y <= 0) {
        return;
    }
    lami_ui_frame(&inspector->ui, draw, size, lay_out, inspector);
    inspector->notice_frames -= inspector->notice_frames > 0;
    if (inspector->closing) {
        inspector->closing = false;
        lam_inspector_set_open(inspector, false);
    }
}
