/* What a layer declares while an archetype compiles, facts aside. */
#include "builder.h"

#include <stdio.h>

lam_world *lam_builder_world(const lam_builder *builder) {
    return builder->world;
}

void *lam_builder_plan(const lam_builder *builder) {
    return builder->stage->plan;
}

float lam_builder_interval(const lam_builder *builder) {
    return (float)builder->stage->interval * builder->world->tick_seconds;
}

bool lam_builder_is_ok(const lam_builder *builder) {
    return builder->error.status == LAM_OK;
}

int32_t lami_builder_writer(const lam_builder *builder) {
    return builder->stage ? builder->stage->layer : LAMI_BY_GAME;
}

void lam_builder_fail(lam_builder *builder, lam_status status, const char *format, ...) {
    if (!lam_builder_is_ok(builder)) {
        return;
    }
    lam_error fault;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&fault, status, format, values);
    va_end(values);
    lam_error_set(&builder->error, status != LAM_OK ? status : LAM_INVALID, "%s%s%s: %s",
                  builder->stage ? ", " : "", builder->stage ? builder->stage->def->name : "",
                  builder->place, fault.message);
}

void lami_builder_adopt_error(lam_builder *builder) {
    const lam_error *error = &builder->world->error;
    lam_builder_fail(builder, error->status, "%s", error->message);
}

void lam_builder_place(lam_builder *builder, const char *kind, const char *name) {
    builder->place[0] = '\0';
    if (kind) {
        snprintf(builder->place, sizeof builder->place, ", %s%s%s%s", kind, name ? " '" : "",
                 name ? name : "", name ? "'" : "");
    }
}

float lam_builder_number(lam_builder *builder, const char *setting, float value, float least,
                         float most) {
    if (value >= least && value <= most) {
        return value;
    }
    if (value < least && most >= LAM_NEVER) {
        lam_builder_fail(builder, LAM_INVALID, "%s is %g, but must be at least %g", setting,
                         (double)value, (double)least);
    } else {
        lam_builder_fail(builder, LAM_INVALID, "%s is %g, but must be from %g to %g", setting,
                         (double)value, (double)least, (double)most);
    }
    return least;
}

bool lam_builder_list(lam_builder *builder, const char *setting, const void *items, uint32_t count,
                      uint32_t most) {
    lam_error error;
    if (lam_list_check(setting, items, count, most, &error) != LAM_OK) {
        lam_builder_fail(builder, error.status, "%s", error.message);
    }
    return lam_builder_is_ok(builder);
}

static void *allocate_in(lam_builder *builder, lam_arena *arena, size_t count, size_t size) {
    void *block = lam_builder_is_ok(builder) ? lam_arena_allocate(arena, count, size) : NULL;
    if (!block) {
        lam_builder_fail(builder, LAM_NO_MEMORY, "out of memory");
    }
    return block;
}

void *lam_builder_allocate(lam_builder *builder, size_t count, size_t size) {
    return allocate_in(builder, &builder->archetype->arena, count, size);
}

const char *lam_builder_text(lam_builder *builder, const char *text) {
    const size_t size = text ? strlen(text) + 1 : 1;
    char *copy = lam_builder_allocate(builder, size, 1);
    if (copy && text) {
        memcpy(copy, text, size);
    }
    return copy ? copy : "";
}

lam_name lam_builder_name(lam_builder *builder, const char *text) {
    if (!lam_builder_is_ok(builder) || !text || !*text) {
        return (lam_name){0};
    }
    const lam_name name = lam_world_name(builder->world, text);
    if (name.id == 0) {
        lami_builder_adopt_error(builder);
    }
    return name;
}

void *lami_list_add(lam_builder *builder, lami_list *list, size_t size) {
    if (list->count == list->capacity) {
        const uint32_t capacity = 2 * list->capacity + 8;
        void *items = allocate_in(builder, &builder->scratch, capacity, size);
        if (!items) {
            return NULL;
        }
        lami_copy(items, list->items, list->count * size);
        list->items = items;
        list->capacity = capacity;
    }
    return lam_builder_is_ok(builder) ? (uint8_t *)list->items + size * list->count++ : NULL;
}

bool lami_wires_have(const lami_wire *wires, lami_wire_kind kind, const char *text) {
    for (; wires; wires = wires->next) {
        if (wires->kind == kind && strcmp(wires->text, text) == 0) {
            return true;
        }
    }
    return false;
}

void lami_builder_wire(lam_builder *builder, lami_wire_kind kind, const char *text) {
    lami_wire **end = builder->stage ? &builder->stage->wires : &builder->archetype->game_wires;
    if (kind != LAMI_WIRE_NOTE && lami_wires_have(*end, kind, text)) {
        return;
    }
    while (*end) {
        end = &(*end)->next;
    }
    const char *copy = lam_builder_text(builder, text);
    *end = lam_builder_allocate(builder, 1, sizeof **end);
    if (*end) {
        **end = (lami_wire){NULL, kind, copy};
    }
}

void lam_builder_note(lam_builder *builder, const char *format, ...) {
    lam_error line;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&line, LAM_OK, format, values);
    va_end(values);
    lami_builder_wire(builder, LAMI_WIRE_NOTE, line.message);
}

void lam_builder_serial(lam_builder *builder) {
    builder->stage->serial = true;
}

/* The largest power of two, up to the widest field's, that divides a size. */
static uint32_t alignment_of(const lam_table *table) {
    const uint32_t sizes = table->size | LAMI_ALIGNMENT;
    return sizes & (~sizes + 1);
}

uint32_t lami_layout_add(lam_builder *builder, lami_layout *layout, const char *name,
                         const lam_table *table, uint32_t count) {
    lam_error error;
    if (lami_check_items(table, count, &error) != LAM_OK) {
        lam_builder_fail(builder, error.status, "'%s': %s", name, error.message);
        return 0;
    }
    const uint32_t alignment = alignment_of(table);
    const uint32_t offset = (layout->size + alignment - 1) / alignment * alignment;
    const uint32_t size = table->size * count;
    if (offset + size > LAM_MAX_AGENT_BYTES) {
        lam_builder_fail(builder, LAM_LIMIT, "with '%s', an agent passes the limit of %d bytes",
                         name, LAM_MAX_AGENT_BYTES);
    }
    lam_field *field = lami_list_add(builder, &layout->fields, sizeof *field);
    if (!field) {
        return 0;
    }
    *field = (lam_field){name, LAM_STRUCT, offset, size, table};
    layout->size = offset + size;
    return offset;
}

lam_state_slot lam_builder_state(lam_builder *builder, const char *name, const lam_table *table,
                                 uint32_t count) {
    lami_layout *layout = &builder->state_layouts[builder->stage->layer];
    const lam_field *fields = layout->fields.items;
    if (!name || !*name) {
        lam_builder_fail(builder, LAM_INVALID, "a piece of state needs a name");
        return (lam_state_slot){0};
    }
    for (uint32_t i = 0; i < layout->fields.count; i++) {
        if (strcmp(fields[i].name, name) == 0) {
            lam_builder_fail(builder, LAM_INVALID, "the name '%s' is used twice", name);
        }
    }
    return (lam_state_slot){
        lami_layout_add(builder, layout, lam_builder_text(builder, name), table, count)};
}

static const lami_signal *need_signal(lam_builder *builder, lam_signal signal) {
    const lami_signal *found = lami_signal_of(builder->world, signal);
    if (!found) {
        lam_builder_fail(builder, LAM_INVALID, "there is no such signal; did declaring it fail?");
    }
    return found;
}

static const lami_topic *need_topic(lam_builder *builder, lam_topic topic) {
    const lami_topic *found = lami_topic_of(&builder->world->bus, topic);
    if (!found) {
        lam_builder_fail(builder, LAM_INVALID, "there is no such topic; did declaring it fail?");
    }
    return found;
}

lam_source lam_builder_find_source(const lam_builder *builder, lam_signal signal,
                                   const char *name) {
    const lami_source *sources = builder->sources.items;
    for (uint32_t i = 0; name && i < builder->sources.count; i++) {
        if (sources[i].signal->handle.id == signal.id && strcmp(sources[i].name, name) == 0) {
            return (lam_source){i + 1};
        }
    }
    return (lam_source){0};
}

lam_source lam_builder_source(lam_builder *builder, lam_signal signal, const char *name,
                              int32_t priority) {
    const lami_signal *found = need_signal(builder, signal);
    if (!found) {
        return (lam_source){0};
    }
    if (!name || !*name) {
        lam_builder_fail(builder, LAM_INVALID, "a source of signal '%s' needs a name", found->name);
    } else if (lam_builder_find_source(builder, signal, name).id != 0) {
        lam_builder_fail(builder, LAM_INVALID, "signal '%s' has two sources named '%s'",
                         found->name, name);
    }
    lam_builder_name(builder, name);
    lami_builder_wire(builder, LAMI_WIRE_WRITES_SIGNAL, found->name);
    const char *copy = lam_builder_text(builder, name);
    lami_source *source = lami_list_add(builder, &builder->sources, sizeof *source);
    if (!source) {
        return (lam_source){0};
    }
    *source = (lami_source){copy, found, lami_builder_writer(builder), priority};
    return (lam_source){builder->sources.count};
}

static void add_subscriber(lam_builder *builder, lam_topic topic, uint32_t flag) {
    const lami_topic *found = need_topic(builder, topic);
    lami_subscriber *subscriber = lami_list_add(builder, &builder->subscribers, sizeof *subscriber);
    if (found && subscriber) {
        *subscriber = (lami_subscriber){topic, builder->stage->layer, flag};
        lami_builder_wire(builder, LAMI_WIRE_HEARS, found->name);
    }
}

void lam_builder_subscribe(lam_builder *builder, lam_topic topic) {
    add_subscriber(builder, topic, LAMI_NEVER);
}

lam_subscription lam_builder_subscription(lam_builder *builder, lam_topic topic, const char *name) {
    const lam_state_slot flag = lam_builder_state(builder, name, lam_type_table(LAM_BOOL), 1);
    add_subscriber(builder, topic, flag.offset);
    return (lam_subscription){flag};
}

void lam_builder_reads(lam_builder *builder, lam_signal signal) {
    const lami_signal *found = need_signal(builder, signal);
    if (found) {
        lami_builder_wire(builder, LAMI_WIRE_READS_SIGNAL, found->name);
    }
}

void lam_builder_posts(lam_builder *builder, lam_topic topic) {
    const lami_topic *found = need_topic(builder, topic);
    if (found) {
        lami_builder_wire(builder, LAMI_WIRE_POSTS, found->name);
    }
}

lam_tags lami_builder_parse_tags(lam_builder *builder, const char *names) {
    const char *rest = names;
    lam_word first;
    if (!lam_builder_is_ok(builder) || !lam_word_next(&rest, &first)) {
        return 0;
    }
    const lam_tags tags = lam_world_tags(builder->world, names);
    if (tags == 0) {
        lami_builder_adopt_error(builder);
    }
    return tags;
}

lam_tags lam_builder_tags(lam_builder *builder, const char *names) {
    const lam_tags tags = lami_builder_parse_tags(builder, names);
    builder->archetype->wanted_tags |= tags;
    return tags;
}

lam_topic lam_builder_topic(lam_builder *builder, const char *name) {
    const lam_topic topic = lam_topic_find(builder->world, name);
    if (topic.id == 0) {
        lam_hint hint = {name ? name : ""};
        lam_hint_offer_all(&hint, &builder->world->bus.topic_names);
        lam_builder_fail(builder, LAM_NOT_FOUND, "there is no topic '%s'%s", hint.typed,
                         lam_hint_text(&hint));
    }
    return topic;
}

static void *need_holding(lam_builder *builder, bool is_code, const char *kind, const char *name) {
    const lam_world *world = builder->world;
    const lami_holding *holding = lami_holding_find(world, is_code, kind, name);
    if (holding) {
        char text[2 * LAM_NAME_LENGTH + 2];
        snprintf(text, sizeof text, "%s %s", kind, name);
        lami_builder_wire(builder, LAMI_WIRE_USES, text);
        return lam_builder_is_ok(builder) ? holding->def.data : NULL;
    }
    lam_hint hint = {name ? name : ""};
    for (uint32_t i = 0; kind && i < world->holding_count; i++) {
        if (world->holdings[i].is_code == is_code &&
            strcmp(world->holdings[i].def.kind, kind) == 0) {
            lam_hint_offer(&hint, world->holdings[i].def.name);
        }
    }
    lam_builder_fail(builder, LAM_NOT_FOUND, "the world has no %s '%s'%s", kind ? kind : "",
                     hint.typed, lam_hint_text(&hint));
    return NULL;
}

const void *lam_builder_code(lam_builder *builder, const char *kind, const char *name) {
    return need_holding(builder, true, kind, name);
}

void *lam_builder_resource(lam_builder *builder, const char *kind, const char *name) {
    return need_holding(builder, false, kind, name);
}
