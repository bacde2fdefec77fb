/* The page Why: the chains of what an agent does, and why it does not do the rest. */
#include "scene.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    MOST_CHOICES = 64 /* that are explained unasked */
};

typedef struct why {
    lami_rows answer, chains, stack, others, reasons;
    lami_scroll scroll;
    /* The question that a click on another page asked, if `words` is not empty. */
    lami_choice whom;
    lam_cause cause; /* null for "why not" */
    char words[LAMI_UI_TEXT];
} why;

static why *ask(lam_inspector *inspector, lam_cause cause) {
    why *page = lami_page_state(inspector, &lami_page_why);
    page->whom = inspector->chosen;
    page->cause = cause;
    page->scroll.first = 0;
    lami_page_show(inspector, &lami_page_why);
    return page;
}

void lami_ask_why(lam_inspector *inspector, const lam_outline_row *row) {
    why *page = ask(inspector, row->cause);
    lam_format(page->words, sizeof page->words, "%s%s%s", row->label,
               *row->label && *row->text ? ": " : "", row->text);
}

void lami_ask_why_not(lam_inspector *inspector, const char *name) {
    why *page = ask(inspector, (lam_cause){0});
    lam_format(page->words, sizeof page->words, "%s", name);
}

/* Leaves the answer in the page's `reasons`. Returns the first row that is worth showing: one
 * heading over all the rest would only repeat the question. */
static uint32_t find_reasons(lam_inspector *inspector, why *page, const char *name) {
    lam_error error;
    lam_outline rows;
    page->reasons.edition = 0;
    lami_rows_renew(inspector, &page->reasons, &rows);
    if (lam_why_not(lami_inspected(inspector), inspector->chosen.agent, name, &rows, &error) !=
        LAM_OK) {
        lam_outline_add(&rows, &(lam_outline_row){""}, "%s", error.message);
    }
    uint32_t headings = 0;
    for (uint32_t i = 0; i < page->reasons.count; i++) {
        headings += page->reasons.items[i].row.depth == 0;
    }
    return headings == 1 && page->reasons.count > 1;
}

static void add_reasons(const why *page, uint32_t from, bool headed, bool labelled,
                        const lam_outline *rows) {
    for (uint32_t i = from; i < page->reasons.count; i++) {
        lam_outline_row row = lami_rows_at(&page->reasons, i);
        row.depth += headed;
        row.label = labelled ? row.label : "";
        row.mark = row.mark == LAM_OUTLINE_IDLE ? LAM_OUTLINE_PLAIN : row.mark;
        row.choice = false;
        rows->row(rows->user, &row);
    }
}

/* One row with the first reason, which unfolds to the rest. Where a state shares a behavior's name,
 * it comes last, and its reason says more than "nobody requests it". */
static void add_why_not(lam_inspector *inspector, why *page, lam_outline_row choice,
                        const lam_outline *rows) {
    const uint32_t first = find_reasons(inspector, page, choice.label);
    uint32_t gist = first;
    for (uint32_t i = first; i + 1 < page->reasons.count; i++) {
        if (page->reasons.items[i].row.depth == 0 && page->reasons.items[i + 1].row.depth > 0) {
            gist = i + 1;
        }
    }
    const char *text = gist < page->reasons.count ? lami_rows_at(&page->reasons, gist).text : "";
    rows->row(rows->user, &(lam_outline_row){choice.label, .mark = choice.mark, .text = text});
    add_reasons(page, gist == first ? first + 1 : first, first == 0, false, rows);
}

static void renew_answer(lam_inspector *inspector, why *page) {
    lam_outline rows;
    if (!lami_choice_equal(page->whom, inspector->chosen)) {
        page->words[0] = '\0';
    }
    if (!lami_rows_renew(inspector, &page->answer, &rows) || !page->words[0]) {
        return;
    }
    if (page->cause.id == 0) {
        lam_outline_add(&rows, &(lam_outline_row){""}, "Why not %s?", page->words);
        const uint32_t first = find_reasons(inspector, page, page->words);
        add_reasons(page, first, first == 0, true, &rows);
        return;
    }
    lam_outline_add(&rows, &(lam_outline_row){""}, "%s", page->words);
    lam_why_cause(lami_inspected(inspector), inspector->chosen.agent, page->cause, &rows);
    if (page->answer.count == 1) {
        lam_outline_add(&rows, &(lam_outline_row){"", 1, LAM_OUTLINE_IDLE},
                        "Its cause is forgotten.");
    }
}

static void renew_chains(lam_inspector *inspector, why *page) {
    lam_outline rows;
    renew_answer(inspector, page);
    if (lami_rows_renew(inspector, &page->chains, &rows)) {
        lam_why(lami_inspected(inspector), inspector->chosen.agent, &rows);
    }
}

static bool is_new_choice(const lami_rows *stack, uint32_t index) {
    const lam_outline_row row = lami_rows_at(stack, index);
    bool fresh = row.choice && row.mark != LAM_OUTLINE_LIVE;
    for (uint32_t i = 0; fresh && i < stack->count; i++) {
        const lam_outline_row other = lami_rows_at(stack, i);
        fresh = !other.choice || strcmp(other.label, row.label) != 0 ||
                (i >= index && other.mark != LAM_OUTLINE_LIVE);
    }
    return fresh;
}

static void renew_others(lam_inspector *inspector, why *page) {
    lam_outline rows;
    if (lami_rows_renew(inspector, &page->stack, &rows)) {
        lam_stack_outline(lami_inspected(inspector), inspector->chosen.agent, &rows);
    }
    if (!lami_rows_renew(inspector, &page->others, &rows)) {
        return;
    }
    for (uint32_t i = 0, count = 0; i < page->stack.count && count < MOST_CHOICES; i++) {
        if (is_new_choice(&page->stack, i)) {
            add_why_not(inspector, page, lami_rows_at(&page->stack, i), &rows);
            count++;
        }
    }
}

static void lay_out(lam_inspector *inspector, lami_ui *ui, void *state) {
    why *page = state;
    const uint32_t world = inspector->chosen.world;
    renew_chains(inspector, page);
    renew_others(inspector, page);
    lami_ui_scroll(ui, &page->scroll);
    if (page->words[0]) {
        lami_box line = lami_ui_line(ui);
        const bool done = lami_ui_button(ui, lami_ui_cut_right(ui, &line, 7), "Clear");
        lami_ui_label(ui, line, LAMI_LINK, "YOU ASKED");
        lami_rows_show(inspector, &page->answer, &(lami_rows_style){world, .chains = true});
        lami_ui_line(ui);
        if (done) {
            page->words[0] = '\0';
        }
    }
    lami_ui_paragraph(ui, 0, LAMI_LINK, "WHAT IT IS DOING, AND WHY");
    lami_rows_show(
        inspector, &page->chains,
        &(lami_rows_style){world, "It is doing nothing.", .chains = true, .steady = true});
    if (page->others.count > 0) {
        lami_ui_line(ui);
        lami_ui_paragraph(ui, 0, LAMI_LINK, "WHY NOT");
        lami_rows_show(inspector, &page->others,
                       &(lami_rows_style){world, .folds = lami_ui_id(0, "Why"), .folded = true,
                                          .steady = true});
    }
}

static void draw_world(lam_inspector *inspector, const lam_draw *draw, void *state) {
    why *page = state;
    renew_chains(inspector, page);
    lami_scene_draw_chain(inspector, page->words[0] ? &page->answer : &page->chains, draw);
}

static void release(lam_inspector *inspector, void *state) {
    why *page = state;
    lami_rows_release(inspector, &page->answer);
    lami_rows_release(inspector, &page->chains);
    lami_rows_release(inspector, &page->stack);
    lami_rows_release(inspector, &page->others);
    lami_rows_release(inspector, &page->reasons);
}

const lami_page lami_page_why = {
    "Why",
    "The causes of what it does, and why it does not do the rest",
    sizeof(why),
    .needs_agent = true,
    .lay_out = lay_out,
    .draw_world = draw_world,
    .release = release,
};
