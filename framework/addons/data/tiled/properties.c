/* Typed properties, and how an object inherits them. */
#include "reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const lami_tiled_type_words[] = {
    "string", "int", "float", "bool", "color", "file", "object", "class", "list",
};

static int compare_properties(const void *first, const void *second) {
    const lam_tiled_property *one = first;
    const lam_tiled_property *other = second;
    const int names = strcmp(one->name, other->name);
    if (names != 0) {
        return names;
    }
    if (one->place.line != other->place.line) {
        return one->place.line < other->place.line ? -1 : 1;
    }
    return (one->place.column > other->place.column) - (one->place.column < other->place.column);
}

/* Of two with one name the later counts, as in the editor. */
static lam_tiled_properties put_in_order(lami_tiled_reader *reader, lam_tiled_property *items,
                                         uint32_t count) {
    qsort(items, count, sizeof *items, compare_properties);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i + 1 < count && strcmp(items[i].name, items[i + 1].name) == 0) {
            lam_draft_fault_at(reader->draft, items[i].place, LAM_SUSPECT,
                               "property '%s' is given again on line %u, and that one counts",
                               items[i].name, items[i + 1].place.line);
        } else {
            items[kept++] = items[i];
        }
    }
    return (lam_tiled_properties){items, kept};
}

static void guess_type(const lam_value *value, lam_tiled_property *property) {
    if (strcmp(value->text, "true") == 0 || strcmp(value->text, "false") == 0) {
        property->type = LAM_TILED_BOOL;
        property->number = *value->text == 't';
    } else if (lam_value_to_number(value, &property->number)) {
        property->type = strpbrk(value->text, ".eE") ? LAM_TILED_FLOAT : LAM_TILED_INT;
    }
}

static void read_property(lami_tiled_reader *reader, const lam_value *node,
                          lam_tiled_property *property);

/* A class's members in JSON, which are bare values. */
static lam_tiled_properties read_bare(lami_tiled_reader *reader, const lam_value *holder) {
    lam_tiled_property *items =
        lami_tiled_allocate_parts(reader, holder->place, holder->count, sizeof *items);
    if (!items) {
        return (lam_tiled_properties){0};
    }
    const bool is_list = holder->kind == LAM_VALUE_LIST;
    for (uint32_t i = 0; i < holder->count; i++) {
        const lam_value *value = &holder->items[i];
        items[i] = (lam_tiled_property){is_list ? "" : value->key, .class_name = "", .text = "",
                                        .place = value->place};
        if (value->kind == LAM_VALUE_SCALAR) {
            items[i].text = value->text;
            guess_type(value, &items[i]);
        } else if (is_list && lami_tiled_field(value, "type")) {
            read_property(reader, value, &items[i]);
        } else if (value->kind != LAM_VALUE_NOTHING) {
            items[i].type = value->kind == LAM_VALUE_LIST ? LAM_TILED_LIST : LAM_TILED_CLASS;
            items[i].members = read_bare(reader, value);
        }
    }
    return is_list ? (lam_tiled_properties){items, holder->count}
                   : put_in_order(reader, items, holder->count);
}

static lam_tiled_properties read_each(lami_tiled_reader *reader, const lam_value *node,
                                      lami_tiled_walk walk, bool are_named) {
    lam_tiled_property *items =
        walk.count > 0 ? lami_tiled_allocate_parts(reader, node->place, walk.count, sizeof *items)
                       : NULL;
    if (!items) {
        return (lam_tiled_properties){0};
    }
    for (uint32_t i = 0; i < walk.count; i++) {
        const lam_value *item = lami_tiled_step(&walk);
        if (are_named) {
            lami_tiled_require(reader, item, "property", "name");
        }
        read_property(reader, item, &items[i]);
    }
    return are_named ? put_in_order(reader, items, walk.count)
                     : (lam_tiled_properties){items, walk.count};
}

static lam_tiled_properties read_members(lami_tiled_reader *reader, const lam_value *node,
                                         lam_tiled_type type) {
    if (type == LAM_TILED_LIST) {
        return read_each(reader, node, lami_tiled_children(reader, node, "item", "value"), false);
    }
    if (lami_tiled_is_xml(node)) {
        return lami_tiled_read_properties(reader, node);
    }
    const lam_value *value = lami_tiled_child(reader, node, "value");
    return value ? read_bare(reader, value) : (lam_tiled_properties){0};
}

static void note_link(lami_tiled_reader *reader, const lam_tiled_property *property) {
    lami_tiled_link *link = property->number > 0 && reader->source_depth == 0
                                ? lam_draft_allocate(reader->draft, 1, sizeof *link)
                                : NULL;
    if (link) {
        *link = (lami_tiled_link){(uint32_t)property->number, property->place, reader->links};
        reader->links = link;
    }
}

/* `holder` has the value as its only field, under the property's name. */
static void read_value(lami_tiled_reader *reader, const lam_value *holder,
                       lam_tiled_property *property) {
    const char *name = property->name;
    switch (property->type) {
    case LAM_TILED_INT:
    case LAM_TILED_FLOAT:
        if (!lam_value_to_number(holder->items, &property->number) ||
            (property->type == LAM_TILED_INT && property->number != floor(property->number))) {
            lam_draft_fault_at(reader->draft, property->place, LAM_BAD_DATA,
                               "expected a %snumber for '%s', but found '%.40s'",
                               property->type == LAM_TILED_INT ? "whole " : "", name,
                               property->text);
        }
        break;
    case LAM_TILED_BOOL:
        property->number = lami_tiled_get_truth(reader, holder, name, false);
        break;
    case LAM_TILED_COLOR:
        property->number = lami_tiled_get_color(reader, holder, name, 0);
        break;
    case LAM_TILED_FILE:
        property->text = lami_tiled_get_path(reader, holder, name);
        break;
    case LAM_TILED_OBJECT:
        property->number = (double)lami_tiled_get_whole(reader, holder, name, 0, UINT32_MAX, 0);
        note_link(reader, property);
        break;
    default:
        break;
    }
}

static void read_property(lami_tiled_reader *reader, const lam_value *node,
                          lam_tiled_property *property) {
    const lam_value *given = lami_tiled_field(node, "value");
    *property = (lam_tiled_property){.text = "", .place = given ? given->place : node->place};
    property->name = lami_tiled_get_text(reader, node, "name", "");
    property->class_name = lami_tiled_get_text(reader, node, "propertytype", "");
    const uint32_t type = lami_tiled_get_choice(reader, node, "type", lami_tiled_type_words,
                                                LAM_COUNT(lami_tiled_type_words));
    if (type > LAM_TILED_LIST) {
        return;
    }
    property->type = (lam_tiled_type)type;
    lami_tiled_allow(reader, node, "properties item");
    if (type == LAM_TILED_CLASS || type == LAM_TILED_LIST) {
        property->members = read_members(reader, node, property->type);
        return;
    }
    /* In XML, a text of several lines stands within its element. */
    property->text = lami_tiled_get_text(reader, node, "value", node->text ? node->text : "");
    const lam_value value = {LAM_VALUE_SCALAR, .text = property->text, .place = property->place,
                             .key = property->name};
    if (*property->text) {
        read_value(reader, &(lam_value){LAM_VALUE_MAP, 1, &value}, property);
    }
}

lam_tiled_properties lami_tiled_read_properties(lami_tiled_reader *reader, const lam_value *node) {
    if (!lami_tiled_is_xml(node)) {
        return read_each(reader, node, lami_tiled_children(reader, node, "", "properties"), true);
    }
    lam_tiled_properties all = {0};
    lami_tiled_walk holders = lami_tiled_children(reader, node, "properties", "");
    for (const lam_value *holder; (holder = lami_tiled_step(&holders)) != NULL;) {
        lami_tiled_allow(reader, holder, "property");
        const lami_tiled_walk walk = lami_tiled_children(reader, holder, "property", "");
        all = lami_tiled_inherit(reader, holder->place, read_each(reader, holder, walk, true), all);
    }
    return all;
}

/* What is shared takes no memory, but a game that walks the map meets it each time. */
static bool spend_shared(lami_tiled_reader *reader, lam_place place, lam_tiled_properties shared) {
    bool is_within = lami_tiled_spend_parts(reader, place, shared.count);
    for (uint32_t i = 0; is_within && i < shared.count; i++) {
        is_within = spend_shared(reader, place, shared.items[i].members);
    }
    return is_within;
}

lam_tiled_properties lami_tiled_inherit(lami_tiled_reader *reader, lam_place place,
                                        lam_tiled_properties own, lam_tiled_properties inherited) {
    if (inherited.count == 0 || !spend_shared(reader, place, inherited)) {
        return own;
    }
    if (own.count == 0) {
        return inherited;
    }
    lam_tiled_property *items =
        lami_tiled_spend_parts(reader, place, own.count)
            ? lam_draft_allocate(reader->draft, own.count + inherited.count, sizeof *items)
            : NULL;
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; items && (i < own.count || j < inherited.count);) {
        const int order = i == own.count ? 1
                          : j == inherited.count
                              ? -1
                              : strcmp(own.items[i].name, inherited.items[j].name);
        items[count++] = order <= 0 ? own.items[i] : inherited.items[j];
        i += order <= 0;
        j += order >= 0;
    }
    return (lam_tiled_properties){items, count};
}
