/* The pages Warnings, Breaks and Cost. */
#include "../panel/scene.h"

#include <lamina/core/agent.h>

static lam_monitor *monitor_of(const lam_inspector *inspector, uint32_t world) {
    return inspector->worlds[world].world ? inspector->monitors[world] : NULL;
}

static uint32_t count_worlds(const lam_inspector *inspector) {
    uint32_t count = 0;
    for (uint32_t world = 0; world < LAM_INSPECTOR_MAX_WORLDS; world++) {
        count += monitor_of(inspector, world) != NULL;
    }
    return count;
}

/* A heading, if there are several. */
static void name_world(const lam_inspector *inspector, lami_ui *ui, uint32_t world) {
    const char *name = inspector->worlds[world].name;
    if (count_worlds(inspector) > 1) {
        const lami_box line = lami_ui_line(ui);
        lami_ui_fill(ui, line, LAMI_CHOSEN);
        lami_ui_label(ui, line, LAMI_INK, "World %u%s%s", world + 1, name ? ": " : "",
                      name ? name : "");
    }
}

/* ---- Warnings ---- */

typedef struct warnings_page {
    lami_scroll scroll;
    uint32_t seen;      /* how many there were when it was last on show */
    lami_choice sought; /* to be chosen once a rewind has reached `sought_tick`, unless that is 0 */
    uint32_t sought_tick;
} warnings_page;

typedef struct warnings_sheet {
    lam_inspector *inspector;
    lami_ui *ui;
    warnings_page *page;
    uint32_t world;
    uint32_t cases; /* so far */
} warnings_sheet;

static void link_to(const warnings_sheet *sheet, lami_box box, lam_agent agent) {
    const lami_choice subject = {sheet->world, agent};
    if (lami_choice_exists(sheet->inspector, subject) && lami_ui_hovered(sheet->ui, box)) {
        lami_ui_fill(sheet->ui, box, LAMI_HOVER);
        if (lami_ui_clicked(sheet->ui, box)) {
            lami_go_to(sheet->inspector, subject);
            lami_page_show(sheet->inspector, &lami_page_why);
        }
    }
}

static void show_warning(void *user, const lam_outline_row *row) {
    warnings_sheet *sheet = user;
    lami_ui *ui = sheet->ui;
    if (row->depth == 0 && sheet->cases > 0) {
        lami_ui_line(ui);
    }
    lami_box line = lami_ui_line(ui);
    if (row->depth == 0) {
        lami_ui_fill(ui, line, LAMI_RAISED);
        link_to(sheet, line, row->subject);
        lami_ui_label(ui, line, row->mark == LAM_OUTLINE_TROUBLE ? LAMI_RED : LAMI_AMBER, "%s",
                      row->label);
        lami_ui_paragraph(ui, 1, LAMI_INK, "%s", row->text);
        return;
    }
    const lam_world *world = sheet->inspector->worlds[sheet->world].world;
    const uint32_t tick =
        lam_monitor_warning_tick(monitor_of(sheet->inspector, sheet->world), sheet->cases++);
    if (tick > 0 && sheet->inspector->def.timeline.seek &&
        lami_ui_button(ui, lami_ui_cut_right(ui, &line, 14), "Rewind to it")) {
        lami_bar_seek_by(sheet->inspector, (int64_t)tick - lam_world_tick(world));
        sheet->page->sought = (lami_choice){sheet->world, row->subject};
        sheet->page->sought_tick = tick;
    }
    link_to(sheet, line, row->subject);
    lami_ui_label(ui, line, lam_agent_exists(world, row->subject) ? LAMI_LINK : LAMI_DIM, "   %s",
                  row->text);
}

/* An agent that is gone can be chosen only once the rewind has brought it back. */
static void choose_sought(lam_inspector *inspector, warnings_page *page) {
    const lam_world *world = inspector->worlds[page->sought.world].world;
    if (page->sought_tick > 0 && world && lam_world_tick(world) == page->sought_tick) {
        page->sought_tick = 0;
        if (lami_choice_exists(inspector, page->sought)) {
            lami_go_to(inspector, page->sought);
        }
    }
}

static uint32_t count_warnings(const lam_inspector *inspector) {
    uint32_t count = 0;
    for (uint32_t world = 0; world < LAM_INSPECTOR_MAX_WORLDS; world++) {
        count += lam_monitor_warning_count(monitor_of(inspector, world));
    }
    return count;
}

static void lay_out_warnings(lam_inspector *inspector, lami_ui *ui, void *state) {
    warnings_page *page = state;
    choose_sought(inspector, page);
    page->seen = count_warnings(inspector);
    if (page->seen == 0) {
        lami_ui_paragraph(ui, 0, LAMI_GREEN, "Nothing to warn of.");
        lami_ui_line(ui);
        lami_ui_paragraph(ui, 0, LAMI_DIM,
                          "Here appear layers that fail, agents that stay stuck, minds that flip "
                          "between two choices, and messages that nobody subscribes to.");
        return;
    }
    lami_box line = lami_ui_line(ui);
    const bool clears = lami_ui_button(ui, lami_ui_cut_right(ui, &line, 7), "Clear");
    lami_ui_label(ui, line, LAMI_DIM, "%u warning%s. Click an agent to ask it why.", page->seen,
                  page->seen == 1 ? "" : "s");
    lami_ui_rule(ui);
    lami_ui_scroll(ui, &page->scroll);
    for (uint32_t world = 0; world < LAM_INSPECTOR_MAX_WORLDS; world++) {
        lam_monitor *monitor = monitor_of(inspector, world);
        if (clears) {
            lam_monitor_clear_warnings(monitor);
        }
        if (lam_monitor_warning_count(monitor) > 0) {
            name_world(inspector, ui, world);
            warnings_sheet sheet = {inspector, ui, page, world};
            lam_monitor_warnings(monitor, &(lam_outline){show_warning, &sheet});
        }
    }
}

static bool has_new_warnings(lam_inspector *inspector, void *state) {
    return count_warnings(inspector) > ((const warnings_page *)state)->seen;
}

const lami_page lami_page_warnings = {
    .name = "Warnings",
    .tip = "Failures, stuck agents, flapping, and messages that nobody hears",
    .state_size = sizeof(warnings_page),
    .lay_out = lay_out_warnings,
    .has_news = has_new_warnings,
};

/* ---- Breaks ---- */

typedef struct breaks_page {
    lami_entry entry;
    lam_error fault;
    lami_scroll scroll;
} breaks_page;

/* To the chosen world, or else to the first that knows its names. */
static void add_break(lam_inspector *inspector, breaks_page *page) {
    const uint32_t chosen = inspector->chosen.world;
    lam_status status =
        lam_monitor_add_break(monitor_of(inspector, chosen), page->entry.text, &page->fault);
    for (uint32_t world = 0; status == LAM_NOT_FOUND && world < LAM_INSPECTOR_MAX_WORLDS; world++) {
        if (world != chosen &&
            lam_monitor_add_break(monitor_of(inspector, world), page->entry.text, NULL) == LAM_OK) {
            status = LAM_OK;
        }
    }
    if (status == LAM_OK) {
        page->fault.status = LAM_OK;
        lami_entry_set(&page->entry, "");
    }
}

static void show_break(lam_inspector *inspector, lami_ui *ui, lam_monitor *monitor, uint32_t index,
                       lam_monitor_break one) {
    lami_box line = lami_ui_line(ui);
    const bool removes = lami_ui_button(ui, lami_ui_cut_right(ui, &line, 8), "Remove");
    if (lami_ui_toggle(ui, line, one.text, &one.on)) {
        lam_monitor_switch_break(monitor, index, one.on);
    }
    if (one.hits > 0) {
        lam_words_number(one.last_tick, lami_scratch(inspector));
        lami_ui_paragraph(ui, 4, LAMI_DIM, "hit %u time%s, last at tick %s", one.hits,
                          one.hits == 1 ? "" : "s", lami_scratch_text(inspector));
    } else {
        lami_ui_paragraph(ui, 4, *one.doubt ? LAMI_AMBER : LAMI_DIM, "not hit yet%s%s",
                          *one.doubt ? ": " : "", one.doubt);
    }
    if (removes) {
        lam_monitor_remove_break(monitor, index);
    }
}

static void show_examples(lami_ui *ui, breaks_page *page) {
    static const struct {
        const char *start, *rest, *meaning;
    } examples[] = {
        {"state ", "NAME", "a state or behavior begins"},
        {"state ", "NAME ends", "it ends"},
        {"message ", "TOPIC", "one is sent or received"},
        {"message ", "TOPIC.NAME", "such as order.attack"},
        {"message ", "TOPIC unheard", "nobody gets it"},
        {"when ", "health < 0.25", "an expression becomes true"},
        {"layer ", "NAME", "it decides anything"},
        {"fails", "", "a layer gives up on an agent"},
    };
    lami_ui_line(ui);
    lami_ui_paragraph(ui, 0, LAMI_INK, "The game can pause on:");
    for (uint32_t i = 0; i < LAM_COUNT(examples); i++) {
        lami_box line = lami_ui_line(ui);
        if (lami_ui_clicked(ui, line)) {
            lami_entry_set(&page->entry, examples[i].start);
            lami_ui_focus(ui, &page->entry);
        }
        if (lami_ui_hovered(ui, line)) {
            lami_ui_fill(ui, line, LAMI_HOVER);
        }
        lami_ui_label(ui, lami_ui_cut(ui, &line, 23), LAMI_LINK, " %s%s", examples[i].start,
                      examples[i].rest);
        lami_ui_label(ui, line, LAMI_DIM, "%s", examples[i].meaning);
    }
    lami_ui_paragraph(
        ui, 0, LAMI_DIM,
        "To narrow one, end it with 'for player', 'for ARCHETYPE' or 'for ARCHETYPE NUMBER'.");
}

static void lay_out_breaks(lam_inspector *inspector, lami_ui *ui, void *state) {
    breaks_page *page = state;
    lami_box line = lami_ui_line(ui);
    const bool adds = lami_ui_button(ui, lami_ui_cut_right(ui, &line, 5), "Add");
    const lami_typed typed = lami_ui_entry(ui, line, &page->entry, "Type a breakpoint, then Enter");
    if (typed == LAMI_TYPED_CHANGE) {
        page->fault.status = LAM_OK;
    } else if ((adds || typed == LAMI_TYPED_ENTER) && *page->entry.text) {
        add_break(inspector, page);
    }
    if (page->fault.status != LAM_OK) {
        lami_ui_paragraph(ui, 0, LAMI_RED, "%s", page->fault.message);
    }
    lami_ui_rule(ui);
    lami_ui_scroll(ui, &page->scroll);
    for (uint32_t world = 0; world < LAM_INSPECTOR_MAX_WORLDS; world++) {
        lam_monitor *monitor = monitor_of(inspector, world);
        lam_monitor_break one;
        for (uint32_t i = 0; lam_monitor_get_break(monitor, i, &one); i++) {
            if (i == 0) {
                name_world(inspector, ui, world);
            }
            show_break(inspector, ui, monitor, i, one);
        }
    }
    show_examples(ui, page);
}

const lami_page lami_page_breaks = {
    .name = "Breaks",
    .tip = "Pause when a state begins, a message passes or a condition becomes true",
    .state_size = sizeof(breaks_page),
    .lay_out = lay_out_breaks,
};

/* ---- Cost ---- */

enum {
    COST_TICKS = 120,
    COST_ROWS = 160,
    STEADY_TICKS = 30, /* between changes of the figures, so that they can be read */
};

typedef struct world_costs {
    lam_profile_cost rows[COST_ROWS];
    uint32_t count;
    uint32_t tick; /* at which they were worked out */
} world_costs;

typedef struct cost_page {
    world_costs worlds[LAM_INSPECTOR_MAX_WORLDS];
    lami_scroll scroll;
    bool stopped; /* by the user. Otherwise it measures from when it is first shown */
} cost_page;

static void export_costs(lam_inspector *inspector) {
    const lam_profile *profiles[LAM_INSPECTOR_MAX_WORLDS];
    for (uint32_t world = 0; world < LAM_INSPECTOR_MAX_WORLDS; world++) {
        profiles[world] = lam_monitor_profile(inspector->monitors[world]);
    }
    lam_writer json = {inspector->def.allocator};
    lam_profile_write(profiles, LAM_INSPECTOR_MAX_WORLDS, &json);
    if (json.failed) {
        lami_inspector_say(inspector, LAM_NO_MEMORY, "Out of memory for the export");
    } else {
        lami_inspector_store(inspector, "lamina-profile.json", json.bytes, json.size);
    }
    lam_writer_release(&json);
}

typedef struct cost_columns {
    lami_box name, agents, mean, peak, share;
} cost_columns;

static cost_columns cut_columns(lami_ui *ui) {
    cost_columns columns = {lami_ui_line(ui)};
    columns.share = lami_ui_cut_right(ui, &columns.name, 9);
    columns.peak = lami_ui_cut_right(ui, &columns.name, 8);
    columns.mean = lami_ui_cut_right(ui, &columns.name, 8);
    columns.agents = lami_ui_cut_right(ui, &columns.name, 6);
    return columns;
}

static void show_cost(lami_ui *ui, const lam_profile_cost *cost, double whole) {
    const cost_columns columns = cut_columns(ui);
    const lam_color color = cost->archetype ? LAMI_DIM : LAMI_INK;
    if (cost->archetype) {
        lami_ui_label(ui, columns.name, color, "  %s", cost->archetype);
        lami_ui_label(ui, columns.agents, color, "%6u", cost->agents);
    } else {
        lami_ui_label(ui, columns.name, color, "%s", cost->layer ? cost->layer : "whole tick");
    }
    lami_ui_label(ui, columns.mean, color, "%8.1f", cost->mean * 1e6);
    lami_ui_label(ui, columns.peak, color, "%8.0f", cost->peak * 1e6);
    if (cost->layer && whole > 0) {
        lami_ui_meter(ui, columns.share, (float)fmin(cost->mean / whole, 1),
                      cost->archetype ? LAMI_LINK : LAMI_AMBER);
        lami_ui_tip(ui, columns.share, "%.1f%% of the tick", 100 * cost->mean / whole);
    }
}

static void show_world_costs(lam_inspector *inspector, lami_ui *ui, uint32_t world,
                             world_costs *costs) {
    const lam_profile *profile = lam_monitor_profile(monitor_of(inspector, world));
    const uint32_t now = lam_world_tick(inspector->worlds[world].world);
    if (costs->count == 0 || now - costs->tick >= (inspector->paused ? 1 : STEADY_TICKS)) {
        costs->count = lam_profile_costs(profile, COST_TICKS, costs->rows, COST_ROWS);
        costs->tick = now;
    }
    name_world(inspector, ui, world);
    if (costs->count == 0) {
        lami_ui_paragraph(ui, 0, LAMI_DIM, "No tick has been measured yet. Let the game run.");
        return;
    }
    float seconds[COST_TICKS];
    const uint32_t count = lam_profile_ticks(profile, seconds, COST_TICKS);
    for (uint32_t i = 0; i < count; i++) {
        seconds[i] *= 1e6f;
    }
    lami_ui_plot(ui, lami_ui_lines(ui, 2), seconds, count, 0, LAMI_AMBER);
    for (uint32_t i = 0; i < costs->count; i++) {
        show_cost(ui, &costs->rows[i], costs->rows[0].mean);
    }
}

static void lay_out_cost(lam_inspector *inspector, lami_ui *ui, void *state) {
    cost_page *page = state;
    lami_box line = lami_ui_line(ui);
    const lami_box button = lami_ui_cut_right(ui, &line, 21);
    lami_ui_tip(ui, button, "Writes lamina-profile.json, which ui.perfetto.dev opens");
    if (lami_ui_button(ui, button, "Export for Perfetto")) {
        export_costs(inspector);
    }
    bool measures = !page->stopped;
    lami_ui_toggle(ui, lami_ui_cut(ui, &line, 12), "Measure", &measures);
    page->stopped = !measures;
    lami_ui_paragraph(ui, 0, LAMI_DIM, "Microseconds a tick, over the last %d, tracing included.",
                      COST_TICKS);
    const cost_columns columns = cut_columns(ui);
    lami_ui_label(ui, columns.agents, LAMI_DIM, "agents");
    lami_ui_label(ui, columns.mean, LAMI_DIM, "%8s", "mean");
    lami_ui_label(ui, columns.peak, LAMI_DIM, "%8s", "peak");
    lami_ui_label(ui, columns.share, LAMI_DIM, "%7s", "share");
    lami_ui_rule(ui);
    lami_ui_scroll(ui, &page->scroll);
    for (uint32_t world = 0; world < LAM_INSPECTOR_MAX_WORLDS; world++) {
        lam_monitor *monitor = monitor_of(inspector, world);
        lam_error error;
        if (monitor && lam_monitor_set_measuring(monitor, measures, &error) != LAM_OK) {
            lami_inspector_say(inspector, error.status, "%s", error.message);
            page->stopped = true;
        }
        if (monitor) {
            show_world_costs(inspector, ui, world, &page->worlds[world]);
        }
    }
}

const lami_page lami_page_cost = {
    .name = "Cost",
    .tip = "The time that each layer and archetype takes",
    .state_size = sizeof(cost_page),
    .lay_out = lay_out_cost,
};
