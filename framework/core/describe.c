/* Descriptions of a world's archetypes, as text and as a Mermaid flow chart. */
#include "describe.h"
#include "detail.h"
#include "world.h"

#include <lamina/base/number.h>
#include <lamina/core/describe.h>

static const char *const wire_titles[LAMI_WIRE_KINDS] = {
    [LAMI_WIRE_READS_FACT] = "reads facts",
    [LAMI_WIRE_READS_SIGNAL] = "reads signals",
    [LAMI_WIRE_HEARS] = "hears",
    [LAMI_WIRE_USES] = "uses",
    [LAMI_WIRE_WRITES_FACT] = "writes facts",
    [LAMI_WIRE_WRITES_SIGNAL] = "writes signals",
    [LAMI_WIRE_POSTS] = "posts",
};

static void list_wires(lam_writer *text, const lami_wire *wires) {
    for (lami_wire_kind kind = LAMI_WIRE_NOTE; kind < LAMI_WIRE_KINDS; kind++) {
        bool any = false;
        for (const lami_wire *wire = wires; wire; wire = wire->next) {
            if (wire->kind != kind) {
                continue;
            }
            if (kind == LAMI_WIRE_NOTE) {
                lam_write_text(text, "    - ");
            } else if (any) {
                lam_write_text(text, ", ");
            } else {
                lam_write_text(text, "    %s: ", wire_titles[kind]);
                any = true;
            }
            lami_write_plain(text, wire->text);
            lam_write_text(text, "%s", kind == LAMI_WIRE_NOTE ? "\n" : "");
        }
        lam_write_text(text, "%s", any ? "\n" : "");
    }
}

static void list_tags(const lam_world *world, lam_writer *text, const char *title, lam_tags tags) {
    for (uint32_t bit = 0; bit < world->tag_count; bit++) {
        if (tags >> bit & 1U) {
            lam_write_text(text, "%s", title);
            lami_write_plain(text, world->tags[bit]);
            lam_write_text(text, "%s", tags >> bit == 1 ? "\n" : "");
            title = ", ";
        }
    }
}

static void list_sources(const lam_world *world, const lami_archetype *archetype,
                         lam_writer *text) {
    for (uint32_t i = 0; i < archetype->port_count; i++) {
        const lami_port *port = &archetype->ports[i];
        if (port->count < 2) {
            continue;
        }
        lam_write_text(text, "  signal %s, %s: ", world->signals[i]->name,
                       port->blend ? "blended" : "by priority");
        for (uint32_t at = 0; at < port->count; at++) {
            lami_write_plain(text, port->sources[at]->name);
            lam_write_text(text, " %d%s", port->sources[at]->priority,
                           at + 1 < port->count ? ", " : "\n");
        }
    }
}

static void write_place(lam_writer *text, const char *file) {
    if (file && *file) {
        lam_write_text(text, " (");
        lami_write_plain(text, file);
        lam_write_text(text, ")");
    }
    lam_write_text(text, "\n");
}

static void describe_as_text(const lam_world *world, const lami_archetype *archetype,
                             lam_writer *text) {
    lam_write_text(text, "archetype ");
    lami_write_plain(text, archetype->name);
    write_place(text, archetype->file);
    list_tags(world, text, "  tags: ", archetype->tags);
    list_tags(world, text, "  looks for: ", archetype->wanted_tags);
    if (archetype->game_wires) {
        lam_write_text(text, "  the game\n");
        list_wires(text, archetype->game_wires);
    }
    for (uint32_t layer = 0; layer < world->layer_count; layer++) {
        const lami_stage *stage = archetype->stages[layer];
        if (!stage) {
            continue;
        }
        lam_write_text(text, "  %s, every ", stage->def->name);
        if (stage->interval > 1) {
            lam_write_text(text, "%u ", stage->interval);
        }
        lam_write_text(text, "%s%s%s", stage->interval > 1 ? "ticks" : "tick",
                       stage->serial ? ", serial" : "",
                       stage->off || world->layer_off[layer] ? ", switched off" : "");
        write_place(text, stage->def->file);
        list_wires(text, stage->wires);
        for (const lami_drawing *drawing = stage->drawings; drawing; drawing = drawing->next) {
            lami_chart_write_text(drawing->chart, lami_allocator(world), text);
        }
    }
    lami_detail_describe(world, archetype, text);
    list_sources(world, archetype, text);
}

/* The game is node 0 of each archetype, and the layers follow. */
static const lami_wire *wires_of_node(const lami_archetype *archetype, uint32_t node) {
    if (node == 0) {
        return archetype->game_wires;
    }
    return archetype->stages[node - 1] ? archetype->stages[node - 1]->wires : NULL;
}

/* The game is the writer of its facts, and the reader of acts and of the drive. */
static bool flows(const lam_world *world, const lami_wire *output, const lami_archetype *archetype,
                  uint32_t reader) {
    const lami_wire *inputs = wires_of_node(archetype, reader);
    switch (output->kind) {
    case LAMI_WIRE_WRITES_FACT:
        return lami_wires_have(inputs, LAMI_WIRE_READS_FACT, output->text);
    case LAMI_WIRE_WRITES_SIGNAL: {
        const uint32_t signal = lam_signal_find(world, output->text).id;
        return lami_wires_have(inputs, LAMI_WIRE_READS_SIGNAL, output->text) ||
               (reader == 0 && signal >= LAM_SIGNAL_STEER.id && signal <= LAM_SIGNAL_BUTTONS.id);
    }
    case LAMI_WIRE_POSTS:
        return lami_wires_have(inputs, LAMI_WIRE_HEARS, output->text) ||
               (reader == 0 && lam_topic_find(world, output->text).id == LAM_TOPIC_ACT.id);
    default:
        return false;
    }
}

static void draw_edge(const lam_world *world, const lami_archetype *archetype, uint32_t from,
                      uint32_t to, lam_writer *text) {
    bool any = false;
    for (const lami_wire *wire = wires_of_node(archetype, from); wire; wire = wire->next) {
        if (flows(world, wire, archetype, to)) {
            if (any) {
                lam_write_text(text, ", ");
            } else {
                lam_write_text(text, "    a%u_%u -->|\"", archetype->handle.id, from);
            }
            lami_write_label(text, wire->text);
            any = true;
        }
    }
    if (any) {
        lam_write_text(text, "\"| a%u_%u\n", archetype->handle.id, to);
    }
}

static void draw_stage(const lam_world *world, const lami_archetype *archetype,
                       const lami_stage *stage, lam_writer *text) {
    lam_write_text(text, "    a%u_%d[\"<b>", archetype->handle.id, stage->layer + 1);
    lami_write_label(text, stage->def->name);
    lam_write_text(text, "</b>");
    for (const lami_wire *wire = stage->wires; wire; wire = wire->next) {
        if (wire->kind == LAMI_WIRE_NOTE) {
            lam_write_text(text, "<br/>");
            lami_write_label(text, wire->text);
        }
    }
    if (stage->def->file) {
        lam_write_text(text, "<br/>");
        lami_write_label(text, stage->def->file);
    }
    lam_write_text(text, "\"]\n");
    char node[sizeof "a4294967295_-2147483648"];
    lam_format(node, sizeof node, "a%u_%d", archetype->handle.id, stage->layer + 1);
    uint32_t number = 0;
    for (const lami_drawing *drawing = stage->drawings; drawing; drawing = drawing->next) {
        lami_chart_write_mermaid(drawing->chart, node, ++number, lami_allocator(world), text);
    }
}

static void describe_as_chart(const lam_world *world, const lami_archetype *archetype,
                              lam_writer *text) {
    lam_write_text(text, "  subgraph a%u[\"", archetype->handle.id);
    lami_write_label(text, archetype->name);
    lam_write_text(text, "\"]\n    a%u_0([\"game\"])\n", archetype->handle.id);
    for (uint32_t layer = 0; layer < world->layer_count; layer++) {
        if (archetype->stages[layer]) {
            draw_stage(world, archetype, archetype->stages[layer], text);
        }
    }
    for (uint32_t from = 0; from <= world->layer_count; from++) {
        for (uint32_t to = 0; to <= world->layer_count; to++) {
            if (from != to) {
                draw_edge(world, archetype, from, to, text);
            }
        }
    }
    lam_write_text(text, "  end\n");
}

/* The archetypes from index `first` up to `end`. */
static lam_status describe(lam_world *world, const char *call, uint32_t first, uint32_t end,
                           lam_describe_style style, lam_writer *text) {
    if (!text || (uint32_t)style > LAM_DESCRIBE_MERMAID) {
        return lam_world_report(world, LAM_INVALID, "%s needs a writer and a known style", call);
    }
    lam_write_text(text, "%s", style == LAM_DESCRIBE_MERMAID ? "flowchart LR\n" : "");
    for (uint32_t i = first; i < end; i++) {
        if (style == LAM_DESCRIBE_MERMAID) {
            describe_as_chart(world, world->archetypes[i], text);
        } else {
            lam_write_text(text, "%s", i > first ? "\n" : "");
            describe_as_text(world, world->archetypes[i], text);
        }
    }
    return text->failed ? lami_out_of_memory(world, "describing the world") : LAM_OK;
}

lam_status lam_world_describe(lam_world *world, lam_describe_style style, lam_writer *text) {
    const lam_status status = lami_guard(world, __func__);
    return status == LAM_OK ? describe(world, __func__, 0, world->archetype_count, style, text)
                            : status;
}

lam_status lam_archetype_describe(lam_world *world, lam_archetype archetype,
                                  lam_describe_style style, lam_writer *text) {
    const lam_status status = lami_guard(world, __func__);
    if (status != LAM_OK) {
        return status;
    }
    if (!lami_archetype_of(world, archetype)) {
        return lam_world_report(world, LAM_INVALID,
                                "%s: there is no such archetype; did creating it fail?", __func__);
    }
    return describe(world, __func__, archetype.id - 1, archetype.id, style, text);
}
