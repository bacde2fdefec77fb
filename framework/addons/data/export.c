/* Writing what a game has given its world and its set, and a standard world lacks. */
#include "export.h"
#include "set.h"

#include <lamina/base/number.h>
#include <lamina/lamina.h>
#include <lamina/layers/motion/jumping.h>

#include <string.h>

typedef struct exporter {
    const lam_data *data;
    const lam_world *world; /* the game's; or NULL */
    const lam_world *standard;
    lam_writer *text;
    lami_shapes shapes;
    const char *section; /* whose heading was written last */
} exporter;

/* Begins an item, and its section if this is the first. */
static lam_writer *begin_item(exporter *to, const char *section) {
    if (!to->section || strcmp(to->section, section) != 0) {
        lam_write_text(to->text, "\n%s:\n", section);
        to->section = section;
    }
    lam_write_text(to->text, "  ");
    return to->text;
}

static void write_listed(exporter *to, const char *section, const lam_listing *item) {
    const char *type = item->table ? lami_shapes_table(&to->shapes, item->table) : NULL;
    lam_writer *text = begin_item(to, section);
    if (type && !item->blend) {
        lami_write_typed(text, item->name, type, item->count);
    } else {
        lami_write_scalar(text, item->name);
        lam_write_text(text, ": {");
        if (type) {
            lami_write_labelled(text, "blend: true, type: ", type);
        }
        lam_write_text(text, "}");
    }
    lam_write_text(text, "\n");
}

static bool is_listed(const lam_world *world, lam_listing listing, const char *name) {
    while (lam_world_next_listed(world, &listing)) {
        if (strcmp(listing.name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* ---- The world's settings ---- */

/* In the order of the alphabet, so that the order in which files are loaded changes nothing. */
static void write_tags(const exporter *to) {
    const char *last = NULL;
    for (;;) {
        const char *next = NULL;
        for (lam_listing tag = {LAM_LISTED_TAGS}; lam_world_next_listed(to->world, &tag);) {
            const bool is_later = !last || strcmp(tag.name, last) > 0;
            next = is_later && (!next || strcmp(tag.name, next) < 0) ? tag.name : next;
        }
        if (!next) {
            break;
        }
        lami_write_labelled(to->text, last ? ", " : "tags: [", next);
        last = next;
    }
    lam_write_text(to->text, "%s", last ? "]\n" : "");
}

/* The world keeps the length of a tick, whose inverse is seldom the number that was typed. */
static float tick_rate_of(const lam_world *world) {
    char text[32];
    double rate = 0;
    lam_format(text, sizeof text, "%.6g", 1 / (double)lam_world_tick_seconds(world));
    lam_number_read(text, &rate);
    return (float)rate;
}

static void write_settings(exporter *to) {
    lam_writer *text = to->text;
    lam_write_text(text,
                   "# The names that a game registers, for `lamina check`. The game writes this "
                   "file.\ndocument: " LAMI_NAMES_DOCUMENT "\n");
    if (to->world) {
        lami_write_number(text, "tick_rate: ", tick_rate_of(to->world));
        lam_write_text(text, "\nlayers: [");
        for (uint32_t i = 0; lam_world_layer(to->world, i); i++) {
            lami_write_labelled(text, i > 0 ? ", " : "", lam_world_layer(to->world, i)->name);
        }
        lam_write_text(text, "]\n");
    }
    if (to->data->levels) {
        lami_write_words(text, "difficulties: ", to->data->levels, UINT64_MAX);
        lam_write_text(text, "\n");
    }
    write_tags(to);
}

static void write_constants(exporter *to) {
    const lami_constants all = lami_gather_constants(to->data, to->shapes.draft);
    for (uint32_t i = 0; i < all.count; i++) {
        bool is_outranked = false;
        for (uint32_t j = i + 1; j < all.count; j++) {
            is_outranked |= strcmp(all.items[i].name, all.items[j].name) == 0;
        }
        if (!is_outranked) {
            const double most = (double)FLT_MAX;
            lami_write_scalar(begin_item(to, "constants"), all.items[i].name);
            lami_write_number(to->text, ": ", (float)fmin(fmax(all.items[i].value, -most), most));
            lam_write_text(to->text, "\n");
        }
    }
}

/* ---- The bus ---- */

static bool is_declared(const exporter *to, const char *fact) {
    return is_listed(to->world, (lam_listing){LAM_LISTED_FACTS}, fact);
}

/* Nothing marks an archetype as a group's but that a member reads a fact of it. */
static bool is_read_as_group(const exporter *to, lam_listing fact) {
    while (lam_world_next_listed(to->world, &fact)) {
        char name[2 * LAM_NAME_LENGTH];
        lam_format(name, sizeof name, "group.%s", fact.name);
        if (lam_fact_find(to->world, name).id != 0 && !is_declared(to, fact.name)) {
            return true;
        }
    }
    return false;
}

static void write_group_facts(exporter *to) {
    lam_names written = {to->shapes.draft->arena.allocator};
    for (lam_listing kind = {LAM_LISTED_ARCHETYPES}; lam_world_next_listed(to->world, &kind);) {
        lam_listing fact = {LAM_LISTED_FACTS,
                            .archetype = lam_archetype_find(to->world, kind.name)};
        const bool is_group = is_read_as_group(to, fact);
        while (is_group && lam_world_next_listed(to->world, &fact)) {
            if (is_declared(to, fact.name) || lam_names_find(&written, fact.name, NULL)) {
                continue;
            }
            write_listed(to, "group_facts", &fact);
            if (!lam_names_add(&written, fact.name, 0, NULL)) {
                lami_draft_starve(to->shapes.draft);
            }
        }
    }
    lam_names_release(&written);
}

static void write_own(exporter *to, const char *section, lam_listed what) {
    for (lam_listing item = {what}; lam_world_next_listed(to->world, &item);) {
        if (!is_listed(to->standard, (lam_listing){what}, item.name)) {
            write_listed(to, section, &item);
        }
    }
}

static void write_maps(exporter *to) {
    for (lam_listing map = {LAM_LISTED_RESOURCES, LAM_INFLUENCE_KIND};
         lam_world_next_listed(to->world, &map);) {
        const lam_influence_def *def = lam_influence_definition(map.data);
        const char *kinds = LAMI_MAP_KINDS;
        lam_word kind = {""};
        for (uint32_t i = 0; i <= (uint32_t)def->kind; i++) {
            lam_word_next(&kinds, &kind);
        }
        lam_writer *text = begin_item(to, "maps");
        lami_write_scalar(text, map.name);
        lami_write_labelled(text, ": {kind: ", kind.text);
        lami_write_number(text, ", size: [", def->size.x);
        lami_write_number(text, ", ", def->size.y);
        lami_write_number(text, "], cell_size: ", def->cell_size);
        if (def->kind == LAM_INFLUENCE_DANGER) {
            lami_write_number(text, ", horizon: ", def->horizon);
        }
        if (def->kind == LAM_INFLUENCE_FLAGS) {
            lam_write_text(text, ", flag_count: %u", (unsigned)def->flag_count);
        }
        lam_write_text(text, "}\n");
    }
}

static void write_plain_names(exporter *to, const char *key, lam_listing item) {
    while (lam_world_next_listed(to->world, &item)) {
        lami_write_labelled(begin_item(to, key), "- ", item.name);
        lam_write_text(to->text, "\n");
    }
}

/* ---- Code ---- */

static const char *name_table(void *shapes, const lam_table *table) {
    return lami_shapes_table(shapes, table);
}

static void write_findings(lam_writer *text, const lami_findings *found) {
    for (int traits = 0; traits < 2; traits++) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < found->count; i++) {
            const lami_finding *fact = &found->items[i];
            if (fact->is_trait != traits) {
                continue;
            }
            lam_write_text(text, "%s",
                           count++ > 0 ? ", "
                           : traits    ? "    traits: ["
                                       : "    facts: {");
            if (traits) {
                lami_write_scalar(text, fact->name);
            } else {
                lami_write_typed(text, fact->name, fact->type, fact->count);
            }
        }
        lam_write_text(text, "%s", count == 0 ? "" : traits ? "]\n" : "}\n");
    }
    lam_write_text(text, "%s", found->open ? "    open: true\n" : "");
}

static void write_particulars(exporter *to, lami_sort sort, const void *code) {
    lam_writer *text = to->text;
    if (sort == LAMI_ACTIONS) {
        const lam_action_def *action = code;
        lami_write_words(text, "    channels: ", LAMI_CHANNELS, action->channels);
        if (action->optional != 0) {
            lami_write_words(text, "\n    optional: ", LAMI_CHANNELS, action->optional);
        }
        lam_write_text(text, "%s\n", action->needs_target ? "\n    needs_target: true" : "");
    } else if (sort == LAMI_MODELS) {
        const lam_vehicle_def *model = code;
        lami_write_words(text, "    controls: ", LAMI_CONTROLS, model->controls);
        lam_write_text(text, "%s%s\n", model->thruster ? "\n    dodges: true" : "",
                       model->foresight.pose ? "\n    foresees: true" : "");
    } else if (sort == LAMI_COMPUTATIONS) {
        const lam_table *table = ((const lam_computation *)code)->table;
        lami_write_labelled(text, "    type: ", table ? name_table(&to->shapes, table) : "float");
        lam_write_text(text, "\n");
    }
}

static void write_code(exporter *to, lami_sort sort, const char *name, const void *code) {
    const lam_form *form = lami_sort_form(sort, code);
    const lami_findings found =
        lami_probe(to->shapes.draft, to->world, sort, name, code, name_table, &to->shapes);
    lam_writer *text = begin_item(to, lami_sort_key(sort));
    lami_write_scalar(text, name);
    lam_write_text(text, ":\n");
    if (form) {
        lami_write_labelled(text, "    form: ", lami_shapes_form(&to->shapes, form));
        lam_write_text(text, "\n");
    }
    write_particulars(to, sort, code);
    write_findings(text, &found);
}

static bool is_built_in(const exporter *to, lami_sort sort, const lam_listing *item) {
    const void *other = lam_code_find(to->standard, item->kind, item->name, NULL);
    if (!other || lami_sort_form(sort, other) != lami_sort_form(sort, item->data)) {
        return false;
    }
    switch (sort) {
    case LAMI_ACTIONS:
        return ((const lam_action_def *)other)->update ==
               ((const lam_action_def *)item->data)->update;
    case LAMI_TASKS:
        return ((const lam_task_kind *)other)->update ==
               ((const lam_task_kind *)item->data)->update;
    case LAMI_MODELS:
        return ((const lam_vehicle_def *)other)->drive ==
               ((const lam_vehicle_def *)item->data)->drive;
    default:
        return ((const lam_computation *)other)->compute ==
               ((const lam_computation *)item->data)->compute;
    }
}

static void write_all_code(exporter *to) {
    for (lami_sort sort = 0; sort < LAMI_LAYERS; sort++) {
        for (lam_listing item = {LAM_LISTED_CODE, lami_sort_kind(sort)};
             lam_world_next_listed(to->world, &item);) {
            if (!is_built_in(to, sort, &item)) {
                write_code(to, sort, item.name, item.data);
            }
        }
    }
    for (uint32_t i = 0; to->world && lam_world_layer(to->world, i); i++) {
        const lam_layer_def *layer = lam_world_layer(to->world, i);
        if (!lami_world_has_layer(to->standard, layer)) {
            write_code(to, LAMI_LAYERS, layer->name, layer);
        }
    }
}

/* ---- The whole ---- */

static void write_documents(exporter *to) {
    for (uint32_t i = 0; i < to->data->document_count; i++) {
        const lam_document_kind *kind = &to->data->documents[i].kind;
        const char *form = lami_shapes_form(&to->shapes, kind->form);
        lami_write_scalar(begin_item(to, "documents"), kind->name);
        lami_write_labelled(to->text, ": {form: ", form);
        lam_write_text(to->text, "}\n");
    }
}

static void write_shapes(const exporter *to, const char *section, lam_writer *shapes) {
    if (shapes->failed) {
        lami_draft_starve(to->shapes.draft);
    } else if (shapes->size > 0) {
        lam_write_text(to->text, "\n%s:\n%s", section, (const char *)shapes->bytes);
    }
    lam_writer_release(shapes);
}

lam_status lam_data_export_names(const lam_data *data, lam_writer *text, lam_error *error) {
    if (!data || !text) {
        return lam_error_set(error, LAM_INVALID, "exporting names needs a set and a writer");
    }
    const lam_allocator allocator = data->allocator;
    lam_draft draft = {{allocator}};
    lam_world *standard = lam_world_create(
        &(lam_world_def){.layers = lam_layers_standard(), .allocator = allocator}, NULL);
    if (standard) {
        exporter to = {data, data->world, standard, text, {&draft, {allocator}, {allocator}}};
        write_settings(&to);
        write_constants(&to);
        write_own(&to, "facts", LAM_LISTED_FACTS);
        write_group_facts(&to);
        write_own(&to, "topics", LAM_LISTED_TOPICS);
        write_own(&to, "signals", LAM_LISTED_SIGNALS);
        write_maps(&to);
        write_plain_names(&to, "trails", (lam_listing){LAM_LISTED_RESOURCES, LAM_TRAIL_KIND});
        write_plain_names(&to, "fogs", (lam_listing){LAM_LISTED_RESOURCES, LAM_FOG_KIND});
        write_plain_names(&to, "gauges", (lam_listing){LAM_LISTED_CODE, LAM_GAUGE_CODE});
        write_plain_names(&to, "places", (lam_listing){LAM_LISTED_CODE, LAM_PLACES_CODE});
        write_plain_names(&to, "navigations",
                          (lam_listing){LAM_LISTED_RESOURCES, LAM_NAVIGATION_KIND});
        write_plain_names(&to, "jump_graphs",
                          (lam_listing){LAM_LISTED_RESOURCES, LAM_JUMPING_KIND});
        write_plain_names(&to, "roads", (lam_listing){LAM_LISTED_RESOURCES, LAM_ROAD_KIND});
        write_plain_names(&to, "fields", (lam_listing){LAM_LISTED_CODE, LAM_DIRECTION_FIELD_CODE});
        write_all_code(&to);
        write_documents(&to);
        write_shapes(&to, "types", &to.shapes.types);
        write_shapes(&to, "forms", &to.shapes.forms);
    }
    const bool failed = !standard || draft.out_of_memory || text->failed;
    lam_world_destroy(standard);
    lam_draft_release(&draft);
    return failed ? lam_error_set(error, LAM_NO_MEMORY, "out of memory for a game's names")
                  : LAM_OK;
}
