/* The list of agents, which reaches those that have no body to click. */
#include "scene.h"

#include <lamina/core/agent.h>

enum {
    MOST_LISTED = 2000,
    NAME_COLUMNS = 22,
};

/* In the order of the list. */
typedef enum kind {
    GROUP,
    THINKER,
    THING,
    KINDS,
} kind;

typedef struct listed {
    lami_choice choice;
    kind kind;
} listed;

typedef struct agents {
    lami_entry search;
    lami_scroll scroll;
    listed items[MOST_LISTED];
    uint32_t count, matches;
    uint64_t edition;
} agents;

lami_entry *lami_agents_search(lam_inspector *inspector) {
    return &((agents *)lami_page_state(inspector, &lami_page_agents))->search;
}

static kind kind_of(const lam_world *world, lam_agent agent) {
    return !lam_agent_body(world, agent) ? GROUP : lami_has_layers(world, agent) ? THINKER : THING;
}

static const char *summary_of(lam_inspector *inspector, lami_choice choice) {
    lam_stack_summary(&inspector->worlds[choice.world], choice.agent, lami_scratch(inspector));
    return lami_scratch_text(inspector);
}

static bool matches(lam_inspector *inspector, const char *words, lami_choice choice) {
    char name[LAMI_UI_TEXT];
    lami_text_cut(lami_agent_name(inspector, choice.world, choice.agent), LAMI_UI_TEXT, name);
    const char *texts[] = {name, inspector->worlds[choice.world].name,
                           summary_of(inspector, choice)};
    return lami_text_matches(words, texts, LAM_COUNT(texts));
}

static void renew(lam_inspector *inspector, agents *page) {
    page->edition = inspector->edition;
    page->count = page->matches = 0;
    for (uint32_t i = 0; i < KINDS * LAM_INSPECTOR_MAX_WORLDS; i++) {
        listed item = {{i % LAM_INSPECTOR_MAX_WORLDS}, (kind)(i / LAM_INSPECTOR_MAX_WORLDS)};
        const lam_world *world = inspector->worlds[item.choice.world].world;
        while (world && lam_world_next_agent(world, &item.choice.agent)) {
            if (kind_of(world, item.choice.agent) == item.kind &&
                (!page->search.text[0] || matches(inspector, page->search.text, item.choice)) &&
                page->matches++ < MOST_LISTED) {
                page->items[page->count++] = item;
            }
        }
    }
}

static void choose(lam_inspector *inspector, lami_choice choice) {
    lami_go_to(inspector, choice);
    lami_page_show(inspector, lami_pages[inspector->tab]);
    lami_ui_focus(&inspector->ui, NULL);
}

static void lay_out_item(lam_inspector *inspector, lami_ui *ui, lami_choice choice) {
    const lami_box box = lami_ui_line(ui);
    if (lami_box_is_empty(box) || !lami_choice_exists(inspector, choice)) {
        return;
    }
    if (lami_ui_hovered(ui, box)) {
        lami_ui_fill(ui, box, LAMI_RAISED);
        lami_scene_show(inspector, choice);
    }
    lami_box line = box;
    const char *world = inspector->worlds[choice.world].name;
    if (world) {
        lami_ui_label(ui, lami_ui_cut_right(ui, &line, lami_letters(world)), LAMI_DIM, "%s", world);
    }
    lami_ui_label(ui, lami_ui_cut(ui, &line, NAME_COLUMNS),
                  lami_choice_equal(choice, inspector->chosen) ? LAMI_CHOICE : LAMI_INK, "  %s",
                  lami_agent_name(inspector, choice.world, choice.agent));
    lami_ui_label(ui, line, LAMI_SOFT, "%s", summary_of(inspector, choice));
    if (lami_ui_clicked(ui, box)) {
        choose(inspector, choice);
    }
}

static void lay_out(lam_inspector *inspector, lami_ui *ui, void *state) {
    static const char *const headings[KINDS] = {"GROUPS", "AGENTS WITH LAYERS", "OTHER BODIES"};
    agents *page = state;
    if (page->edition != inspector->edition) {
        renew(inspector, page);
    }
    lami_box line = lami_ui_line(ui);
    lami_ui_label(ui, lami_ui_cut_right(ui, &line, 12), LAMI_DIM, "%6u found", page->matches);
    const lami_typed typed = lami_ui_entry(ui, line, &page->search, "A name, or what it is doing");
    if (typed == LAMI_TYPED_ENTER && page->count > 0) {
        choose(inspector, page->items[0].choice);
    } else if (typed == LAMI_TYPED_LEAVE) {
        lami_page_show(inspector, lami_pages[inspector->tab]);
    } else if (typed == LAMI_TYPED_CHANGE) {
        page->scroll.first = 0;
    }
    lami_ui_rule(ui);
    lami_ui_scroll(ui, &page->scroll);
    for (uint32_t i = 0; i < page->count; i++) {
        if (i == 0 || page->items[i].kind != page->items[i - 1].kind) {
            lami_ui_paragraph(ui, 0, LAMI_LINK, "%s", headings[page->items[i].kind]);
        }
        lay_out_item(inspector, ui, page->items[i].choice);
    }
    if (page->matches > page->count) {
        lami_ui_paragraph(ui, 0, LAMI_DIM, "Search for the other %u.", page->matches - page->count);
    }
}

const lami_page lami_page_agents = {"Agents", .state_size = sizeof(agents), .lay_out = lay_out};
