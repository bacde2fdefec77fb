/* The page Console: lines that a person types, and their answers. */
#include "../panel/panel.h"

#include <lamina/core/agent.h>

#include <lamina/core/snapshot.h>

#include <string.h>

enum {
    SCROLLBACK = 200, /* lines of text, before they are wrapped */
    RECALLED = 32,
};

typedef struct said_line {
    char text[LAMI_UI_TEXT];
    lam_color color;
} said_line;

typedef struct console_page {
    lami_scroll scroll;
    lami_entry entry;
    said_line lines[SCROLLBACK]; /* this and the next are rings */
    char history[RECALLED][LAMI_UI_TEXT];
    uint32_t said, typed;     /* ever */
    uint32_t back;            /* how far Up has gone into the history */
    char draft[LAMI_UI_TEXT]; /* what stood in the entry before that */
} console_page;

/* One that is too long goes on in the next. */
static void say(console_page *page, lam_color color, const char *lead, const char *text) {
    while (*text) {
        said_line *line = &page->lines[page->said++ % SCROLLBACK];
        size_t used = strlen(lead);
        memcpy(line->text, lead, used);
        while (*text && *text != '\n' && used + lami_letter_size(text) < sizeof line->text) {
            const size_t size = lami_letter_size(text);
            memcpy(line->text + used, text, size);
            used += size;
            text += size;
        }
        line->text[used] = '\0';
        line->color = color;
        text += *text == '\n';
    }
    page->scroll.follows = true;
}

static void run(lam_inspector *inspector, console_page *page) {
    const lami_entry line = page->entry;
    if (line.text[strspn(line.text, " ")] == '\0') {
        return;
    }
    if (page->typed == 0 || strcmp(page->history[(page->typed - 1) % RECALLED], line.text) != 0) {
        memcpy(page->history[page->typed++ % RECALLED], line.text, sizeof line.text);
    }
    page->back = 0;
    lami_entry_set(&page->entry, "");
    say(page, LAMI_LINK, "> ", line.text);

    const lam_console *console = &inspector->def.console;
    lam_world *world = lami_inspected(inspector)->world;
    const lam_agent agent = inspector->chosen.agent;
    lam_writer answer = {inspector->def.allocator};
    const lam_timeline *timeline = &inspector->def.timeline;
    const uint64_t hash = timeline->changed && world ? lam_world_hash(world) : 0;
    const lam_status status =
        console->run(console->user, world, lam_agent_exists(world, agent) ? agent : (lam_agent){0},
                     line.text, &answer);
    if (timeline->changed && world && lam_world_hash(world) != hash) {
        timeline->changed(timeline->user);
    }
    lam_write_uint8(&answer, 0);
    if (answer.failed) {
        say(page, LAMI_RED, "", "out of memory for the answer");
    } else if (status == LAM_OK) {
        say(page, LAMI_INK, "", (const char *)answer.bytes);
    } else {
        say(page, LAMI_RED, "",
            answer.size > 1 ? (const char *)answer.bytes : lam_status_text(status));
    }
    lam_writer_release(&answer);
}

static void recall(console_page *page, uint32_t back) {
    if (back > page->typed || back > RECALLED) {
        return;
    }
    if (page->back == 0) {
        memcpy(page->draft, page->entry.text, sizeof page->draft);
    }
    page->back = back;
    lami_entry_set(&page->entry,
                   back == 0 ? page->draft : page->history[(page->typed - back) % RECALLED]);
}

static void lay_out(lam_inspector *inspector, lami_ui *ui, void *state) {
    console_page *page = state;
    if (!inspector->def.console.run) {
        lami_ui_paragraph(ui, 0, LAMI_DIM,
                          "This game has no console. For Lua, give the inspector's definition "
                          "`.console = {lam_lua_console}`.");
        return;
    }
    lami_box line = lami_ui_last_line(ui);
    if (lami_ui_button(ui, lami_ui_cut_right(ui, &line, 7), "Clear")) {
        page->said = 0;
    }
    const lami_typed typed = lami_ui_entry(ui, line, &page->entry,
                                           ui->focus ? "type help" : "click here, and type help");
    if (typed == LAMI_TYPED_ENTER) {
        run(inspector, page);
    } else if (typed == LAMI_TYPED_UP) {
        recall(page, page->back + 1);
    } else if (typed == LAMI_TYPED_DOWN && page->back > 0) {
        recall(page, page->back - 1);
    }
    /* Keys that were meant for it would otherwise work the game. */
    if (ui->event && ui->event->input.kind == LAM_INPUT_PRESS && lami_ui_hovered(ui, ui->area)) {
        lami_ui_focus(ui, &page->entry);
    }
    lami_ui_scroll(ui, &page->scroll);
    if (page->said == 0) {
        lami_ui_paragraph(ui, 0, LAMI_DIM,
                          "A line runs for the chosen agent. Enter runs it, Up and Down bring back "
                          "earlier ones, and Esc gives the keys back to the game.");
    }
    for (uint32_t i = page->said > SCROLLBACK ? page->said - SCROLLBACK : 0; i < page->said; i++) {
        const said_line *said = &page->lines[i % SCROLLBACK];
        const uint32_t indent = (uint32_t)strspn(said->text, " ");
        lami_ui_paragraph(ui, indent < 8 ? indent : 8, said->color, "%s", said->text + indent);
    }
}

const lami_page lami_page_console = {"Console", "Ask or change the world, a line at a time",
                                     sizeof(console_page), .lay_out = lay_out};
