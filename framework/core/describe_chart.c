/* A decider's chart, as an indented outline and as Mermaid's nodes and subgraphs. */
#include "describe.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    MARGIN = 4,       /* the spaces before what belongs to a layer */
    MOST_LEVELS = 64, /* of indentation */
};

/* The bytes of the control code that a text begins with, or 0. Unicode's second set counts, as
 * terminals obey it too. */
static size_t control_length(const unsigned char *at) {
    if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0) {
        return 2;
    }
    return *at < ' ' || *at == 0x7F;
}

/* A control code becomes a space, and any of `markup` a character code. */
static void write_words(lam_writer *text, const char *words, const char *markup) {
    for (const unsigned char *at = (const unsigned char *)words; at && *at;) {
        const size_t control = control_length(at);
        if (strchr(markup, *at)) {
            lam_write_text(text, "#%d;", *at);
        } else {
            lam_write_text(text, "%c", control > 0 ? ' ' : *at);
        }
        at += control > 0 ? control : 1;
    }
}

void lami_write_plain(lam_writer *text, const char *words) {
    write_words(text, words, "");
}

void lami_write_label(lam_writer *text, const char *label) {
    write_words(text, label, "\"#&<>`|\\[]{}%*$");
}

/* By the number of a part; 0 stands for the whole chart. */
typedef struct relatives {
    uint32_t parent;
    uint32_t first_child;
    uint32_t next_sibling;
    uint32_t first_link; /* from 1 */
} relatives;

typedef struct outline {
    const lam_chart *chart;
    lam_writer *text;
    relatives *parts;
    uint32_t *next_links; /* from the same part */
    char prefix[64];      /* of its nodes' names */
} outline;

typedef void part_visitor(const outline *drawn, uint32_t number, int indent);

static const lam_chart_part *part_of(const outline *drawn, uint32_t number) {
    return &drawn->chart->parts[number - 1];
}

/* A game's own layer may have made the chart, so numbers that lead nowhere are passed over. */
static void relate(const outline *drawn) {
    const lam_chart *chart = drawn->chart;
    for (uint32_t number = chart->part_count; number > 0; number--) {
        relatives *part = &drawn->parts[number];
        part->parent = part_of(drawn, number)->parent < number ? part_of(drawn, number)->parent : 0;
        part->next_sibling = drawn->parts[part->parent].first_child;
        drawn->parts[part->parent].first_child = number;
    }
    for (uint32_t i = chart->link_count; i-- > 0;) {
        const lam_chart_link *link = &chart->links[i];
        if (link->from - 1 < chart->part_count && link->to - 1 < chart->part_count) {
            drawn->next_links[i] = drawn->parts[link->from].first_link;
            drawn->parts[link->from].first_link = i + 1;
        }
    }
}

static int indent_at(uint32_t level) {
    return MARGIN + 2 * (int)(level < MOST_LEVELS ? level : MOST_LEVELS);
}

/* Depth first, without recursion. */
static void walk(const outline *drawn, part_visitor *enter, part_visitor *leave) {
    uint32_t level = 0;
    for (uint32_t number = drawn->parts[0].first_child; number != 0;) {
        enter(drawn, number, indent_at(level));
        if (drawn->parts[number].first_child != 0) {
            number = drawn->parts[number].first_child;
            level++;
            continue;
        }
        leave(drawn, number, indent_at(level));
        while (drawn->parts[number].next_sibling == 0 && level > 0) {
            number = drawn->parts[number].parent;
            leave(drawn, number, indent_at(--level));
        }
        number = drawn->parts[number].next_sibling;
    }
}

static void draw(outline *drawn, const lam_allocator *allocator, void (*write)(const outline *)) {
    const size_t part_count = (size_t)drawn->chart->part_count + 1;
    drawn->parts = lam_allocate(allocator, part_count, sizeof *drawn->parts);
    drawn->next_links = lam_allocate(allocator, drawn->chart->link_count, sizeof(uint32_t));
    if (drawn->parts && drawn->next_links) {
        relate(drawn);
        write(drawn);
    } else {
        drawn->text->failed = true;
    }
    lam_release(allocator, drawn->parts, part_count, sizeof *drawn->parts);
    lam_release(allocator, drawn->next_links, drawn->chart->link_count, sizeof(uint32_t));
}

static bool has_text(const char *text) {
    return text && *text;
}

/* ---- As text ---- */

static void write_title(lam_writer *text, const lam_chart_part *part) {
    lami_write_plain(text, part->kind);
    lam_write_text(text, "%s", has_text(part->kind) && has_text(part->name) ? " " : "");
    lami_write_plain(text, part->name);
}

static void end_line(lam_writer *text, const char *caption) {
    lam_write_text(text, "%s", has_text(caption) ? ": " : "");
    lami_write_plain(text, caption);
    lam_write_text(text, "\n");
}

static void list_part(const outline *drawn, uint32_t number, int indent) {
    lam_write_text(drawn->text, "%*s", indent, "");
    write_title(drawn->text, part_of(drawn, number));
    end_line(drawn->text, part_of(drawn, number)->caption);
}

static void list_links(const outline *drawn, uint32_t number, int indent) {
    for (uint32_t at = drawn->parts[number].first_link; at != 0; at = drawn->next_links[at - 1]) {
        const lam_chart_link *link = &drawn->chart->links[at - 1];
        lam_write_text(drawn->text, "%*s  -> ", indent, "");
        write_title(drawn->text, part_of(drawn, link->to));
        end_line(drawn->text, link->caption);
    }
}

static void write_outline(const outline *drawn) {
    walk(drawn, list_part, list_links);
}

void lami_chart_write_text(const lam_chart *chart, const lam_allocator *allocator,
                           lam_writer *text) {
    draw(&(outline){chart, text}, allocator, write_outline);
}

/* ---- In Mermaid ---- */

static bool is_subgraph(const outline *drawn, uint32_t number) {
    return part_of(drawn, number)->encloses && drawn->parts[number].first_child != 0;
}

static void open_part(const outline *drawn, uint32_t number, int indent) {
    const lam_chart_part *part = part_of(drawn, number);
    lam_writer *text = drawn->text;
    const bool encloses = is_subgraph(drawn, number);
    lam_write_text(text, "%*s%s%s_%u[\"", indent, "", encloses ? "subgraph " : "", drawn->prefix,
                   number);
    lami_write_label(text, has_text(part->kind) ? part->kind : "part");
    if (has_text(part->name)) {
        lam_write_text(text, " <b>");
        lami_write_label(text, part->name);
        lam_write_text(text, "</b>");
    }
    if (has_text(part->caption)) {
        lam_write_text(text, "%s", encloses ? ": " : "<br/>");
        lami_write_label(text, part->caption);
    }
    lam_write_text(text, "\"]\n");
}

static void close_part(const outline *drawn, uint32_t number, int indent) {
    if (is_subgraph(drawn, number)) {
        lam_write_text(drawn->text, "%*send\n", indent, "");
    }
}

static void draw_links(const outline *drawn, uint32_t number) {
    lam_writer *text = drawn->text;
    for (uint32_t at = drawn->parts[number].first_link; at != 0; at = drawn->next_links[at - 1]) {
        const lam_chart_link *link = &drawn->chart->links[at - 1];
        lam_write_text(text, "    %s_%u -->", drawn->prefix, link->from);
        if (has_text(link->caption)) {
            lam_write_text(text, "|\"");
            lami_write_label(text, link->caption);
            lam_write_text(text, "\"|");
        }
        lam_write_text(text, " %s_%u\n", drawn->prefix, link->to);
    }
}

/* Edges come last, because Mermaid puts a node in the subgraph that mentions it. */
static void write_graph(const outline *drawn) {
    walk(drawn, open_part, close_part);
    const int owner = (int)(strrchr(drawn->prefix, '_') - drawn->prefix);
    for (uint32_t number = 1; number <= drawn->chart->part_count; number++) {
        const uint32_t parent = drawn->parts[number].parent;
        if (parent == 0) {
            lam_write_text(drawn->text, "    %.*s -.- %s_%u\n", owner, drawn->prefix, drawn->prefix,
                           number);
        } else if (!is_subgraph(drawn, parent)) {
            lam_write_text(drawn->text, "    %s_%u --- %s_%u\n", drawn->prefix, parent,
                           drawn->prefix, number);
        }
        draw_links(drawn, number);
    }
}

void lami_chart_write_mermaid(const lam_chart *chart, const char *owner, uint32_t number,
                              const lam_allocator *allocator, lam_writer *text) {
    outline drawn = {chart, text};
    lam_format(drawn.prefix, sizeof drawn.prefix, "%s_%u", owner, number);
    draw(&drawn, allocator, write_graph);
}
