/* The pages Mind and Messages. */
#include "scene.h"

enum {
    CHAIN_LINES = 3
};

/* How much starts unfolded. */
enum {
    ACTIVE,
    BRIEF,
    ALL,
};

typedef struct mind {
    lami_rows stack, why;
    lami_scroll scroll;
    uint32_t detail;
} mind;

static void renew_why(lam_inspector *inspector, mind *page) {
    lam_outline outline;
    if (lami_rows_renew(inspector, &page->why, &outline)) {
        lam_why(lami_inspected(inspector), inspector->chosen.agent, &outline);
    }
}

/* The foremost chain, run together, in lines that are always there. */
static void lay_out_chain(lam_inspector *inspector, lami_ui *ui, const lami_rows *rows) {
    lam_writer *text = lami_scratch(inspector);
    for (uint32_t i = 0; i < rows->count && (i == 0 || rows->items[i].row.depth > 0); i++) {
        lam_write_text(text, "%s%s", i > 0 ? " ← " : "", lami_rows_at(rows, i).text);
    }
    const lami_box box = lami_ui_lines(ui, CHAIN_LINES);
    if (lami_ui_hovered(ui, box)) {
        lami_ui_fill(ui, box, LAMI_RAISED);
    }
    const char *rest = rows->count ? lami_scratch_text(inspector) : "It is doing nothing.";
    lami_box line = {box.least, {box.most.x, box.least.y + ui->letter.y}};
    for (uint32_t i = 1; line.least.y < box.most.y - 1; i++) {
        char part[LAMI_UI_TEXT];
        const char *next = lami_text_wrap(rest, lami_ui_width(ui), part);
        lami_ui_label(ui, line, rows->count ? LAMI_LINK : LAMI_DIM, "%s",
                      i < CHAIN_LINES ? part : rest);
        rest = next;
        line.least.y = line.most.y;
        line.most.y += ui->letter.y;
    }
    lami_ui_tip(ui, box, "What it is doing, and why. Click for all of it.");
    if (lami_ui_clicked(ui, box)) {
        lami_page_show(inspector, &lami_page_why);
    }
    lami_ui_rule(ui);
}

static void lay_out_detail(lami_ui *ui, mind *page) {
    static const char *const details[] = {[ACTIVE] = "Active", [BRIEF] = "Brief", [ALL] = "All"};
    lami_box line = lami_ui_line(ui);
    const lami_box box = lami_ui_cut(ui, &line, 22);
    if (lami_ui_choice(ui, box, details, LAM_COUNT(details), &page->detail)) {
        page->scroll.first = 0;
    }
    lami_ui_tip(ui, box, "Unfold what is going on, nothing but the layers, or everything");
    lami_rows_legend(ui, line);
    lami_ui_rule(ui);
}

static void lay_out_mind(lam_inspector *inspector, lami_ui *ui, void *state) {
    mind *page = state;
    lam_outline outline;
    renew_why(inspector, page);
    if (lami_rows_renew(inspector, &page->stack, &outline)) {
        lam_stack_outline(lami_inspected(inspector), inspector->chosen.agent, &outline);
    }
    lay_out_chain(inspector, ui, &page->why);
    lay_out_detail(ui, page);
    lami_ui_scroll(ui, &page->scroll);
    lami_rows_show(inspector, &page->stack,
                   &(lami_rows_style){inspector->chosen.world, "It has no layers.",
                                      .folds = lami_ui_id(page->detail, "Mind"),
                                      .folded = page->detail == BRIEF, .terse = page->detail != ALL,
                                      .steady = true});
}

static void draw_mind(lam_inspector *inspector, const lam_draw *draw, void *state) {
    mind *page = state;
    renew_why(inspector, page);
    lami_scene_draw_chain(inspector, &page->why, draw);
}

static void release_mind(lam_inspector *inspector, void *state) {
    mind *page = state;
    lami_rows_release(inspector, &page->stack);
    lami_rows_release(inspector, &page->why);
}

const lami_page lami_page_mind = {
    "Mind",
    "What it knows, wants and does, layer by layer",
    sizeof(mind),
    .needs_agent = true,
    .lay_out = lay_out_mind,
    .draw_world = draw_mind,
    .release = release_mind,
};

typedef struct messages {
    lami_rows rows;
    lami_scroll scroll;
    lami_entry search;
    lami_choice whose;
    bool held;
    bool hides_game;
} messages;

typedef struct sieve {
    lam_outline kept;
    const char *words;
    bool passes; /* the last row of depth 0 */
} sieve;

static void sift(void *user, const lam_outline_row *row) {
    sieve *self = user;
    if (row->depth == 0) {
        self->passes = lami_text_matches(self->words, (const char *[]){row->label, row->text}, 2);
    }
    if (self->passes) {
        self->kept.row(self->kept.user, row);
    }
}

static void lay_out_messages(lam_inspector *inspector, lami_ui *ui, void *state) {
    messages *page = state;
    lami_box line = lami_ui_line(ui);
    const lami_box hold = lami_ui_cut_right(ui, &line, 7);
    lami_ui_toggle(ui, hold, "Hold", &page->held);
    lami_ui_tip(ui, hold, "Keep these rows still while the game goes on");
    const lami_box hide = lami_ui_cut_right(ui, &line, 14);
    page->held &= !lami_ui_toggle(ui, hide, "Agents only", &page->hides_game);
    lami_ui_tip(ui, hide, "Leave out what the game itself sends");
    const lami_typed typed = lami_ui_entry(ui, line, &page->search, "Only those with these words");
    if (typed == LAMI_TYPED_ENTER) {
        lami_ui_focus(ui, NULL);
    }
    page->held &= typed != LAMI_TYPED_CHANGE && lami_choice_equal(page->whose, inspector->chosen);
    page->whose = inspector->chosen;
    lami_ui_rule(ui);

    const lam_monitor *monitor = inspector->monitors[inspector->chosen.world];
    sieve filter = {.words = page->search.text};
    if (!page->held && lami_rows_renew(inspector, &page->rows, &filter.kept) && monitor) {
        const lam_outline sifted = {sift, &filter};
        if (page->hides_game) {
            lam_monitor_talk(monitor, inspector->chosen.agent, &sifted);
        } else {
            lam_monitor_messages(monitor, inspector->chosen.agent, &sifted);
        }
    }
    lami_ui_scroll(ui, &page->scroll);
    lami_rows_show(
        inspector, &page->rows,
        &(lami_rows_style){inspector->chosen.world, page->search.text[0]
                                                        ? "No message has those words."
                                                        : "It has sent and heard nothing lately."});
}

static void release_messages(lam_inspector *inspector, void *state) {
    lami_rows_release(inspector, &((messages *)state)->rows);
}

const lami_page lami_page_messages = {
    "Messages",
    "What it has sent and heard, newest first",
    sizeof(messages),
    .needs_agent = true,
    .lay_out = lay_out_messages,
    .release = release_messages,
};
