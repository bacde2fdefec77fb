/* What a layer declares while an archetype compiles, facts aside. */
#include "builder.h"

#include <lamina/base/number.h>

lam_world *lam_builder_world(const lam_builder *builder) {
    return builder->world;
}

void *lam_builder_plan(const lam_builder *builder) {
    return builder->stage->plan;
}

float lam_builder_interval(const lam_builder *builder) {
    return (float)builder->stage->interval * builder->world->tick_seconds;
}

float lam_builder_longest_interval(const lam_builder *builder) {
    uint32_t ticks = builder->stage->interval;
    for (uint32_t rank = 0; rank < LAM_MAX_DETAIL_LEVELS; rank++) {
        const lami_pace *pace = &builder->stage->paces[rank];
        ticks = pace->interval > ticks && !pace->sleeps ? pace->interval : ticks;
    }
    return (float)ticks * builder->world->tick_seconds;
}

int32_t lami_builder_writer(const lam_builder *builder) {
    return builder->stage ? builder->stage->layer : LAMI_BY_GAME;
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
        lami_builder_adopt_error(builder, text);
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

void lam_builder_chart(lam_builder *builder, const lam_chart *chart) {
    lami_drawing **end = &builder->stage->drawings;
    while (*end) {
        end = &(*end)->next;
    }
    *end = chart ? lam_builder_allocate(builder, 1, sizeof **end) : NULL;
    if (*end) {
        (*end)->chart = chart;
    }
}

bool lam_builder_cleanup(lam_builder *builder, void (*release)(void *data), void *data) {
    lami_cleanup *cleanup = lam_builder_allocate(builder, 1, sizeof *cleanup);
    if (!cleanup) {
        release(data);
        return false;
    }
    *cleanup = (lami_cleanup){builder->archetype->cleanups, release, data};
    builder->archetype->cleanups = cleanup;
    return true;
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
            lam_builder_fault(builder, name, LAM_INVALID, "the name '%s' is used twice", name);
            return (lam_state_slot){0};
        }
    }
    return (lam_state_slot){
        lami_layout_add(builder, layout, lam_builder_text(builder, name), table, count)};
}

/* A name on trust gets a handle from the far end of the range, so that it can be described. */
static uint32_t trust_unknown(lam_builder *builder, const char *noun, const lam_names *known,
                              const char *name) {
    lam_hint hint = {name ? name : ""};
    lam_hint_offer_all(&hint, known);
    lam_error fault;
    lam_error_set(&fault, LAM_NOT_FOUND, "there is no %s '%s'", noun, hint.typed);
    const lami_site site = lami_builder_site(builder, name);
    if (!lami_builder_unknown(builder, &site, &hint, fault.message, "")) {
        return 0;
    }
    const char **kept = lami_list_add(builder, &builder->trusted, sizeof *kept);
    if (kept) {
        *kept = lam_builder_text(builder, name);
    }
    return kept ? UINT32_MAX - (builder->trusted.count - 1) : 0;
}

/* Records a use of a topic or a signal. `name` is "" if the world has none with that handle. */
static void wire_handle(lam_builder *builder, lami_wire_kind kind, const char *noun, uint32_t id,
                        const char *name) {
    if (UINT32_MAX - id < builder->trusted.count) {
        name = ((const char **)builder->trusted.items)[UINT32_MAX - id];
    }
    if (*name) {
        lami_builder_wire(builder, kind, name);
    } else if (!lami_builder_has_failed(builder)) {
        lam_builder_fail(builder, LAM_INVALID, "there is no such %s; did declaring it fail?", noun);
    }
}

static void wire_signal(lam_builder *builder, lami_wire_kind kind, lam_signal signal) {
    wire_handle(builder, kind, "signal", signal.id, lam_signal_name(builder->world, signal));
}

static void wire_topic(lam_builder *builder, lami_wire_kind kind, lam_topic topic) {
    wire_handle(builder, kind, "topic", topic.id, lam_topic_name(builder->world, topic));
}

lam_signal lam_builder_signal(lam_builder *builder, const char *name) {
    const lam_signal signal = lam_signal_find(builder->world, name);
    return signal.id != 0 ? signal
                          : (lam_signal){trust_unknown(builder, "signal",
                                                       &builder->world->signal_names, name)};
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
    const lami_signal *found = lami_signal_of(builder->world, signal);
    wire_signal(builder, LAMI_WIRE_WRITES_SIGNAL, signal);
    if (!found) {
        return (lam_source){0};
    }
    if (!name || !*name) {
        lam_builder_fault(builder, name, LAM_INVALID, "a source of signal '%s' needs a name",
                          found->name);
        return (lam_source){0};
    }
    if (lam_builder_find_source(builder, signal, name).id != 0) {
        lam_builder_fault(builder, name, LAM_INVALID, "signal '%s' has two sources named '%s'",
                          found->name, name);
        return (lam_source){0};
    }
    /* The world's copy, so that a winner's name outlasts a reload. */
    const char *copy = lam_world_name_text(builder->world, lam_builder_name(builder, name));
    lami_source *source = lami_list_add(builder, &builder->sources, sizeof *source);
    if (!source) {
        return (lam_source){0};
    }
    *source = (lami_source){copy, found, lami_builder_writer(builder), priority};
    return (lam_source){builder->sources.count};
}

void lam_builder_take_turns(lam_builder *builder, lam_source source) {
    lami_source *sources = builder->sources.items;
    if (source.id - 1 < builder->sources.count &&
        sources[source.id - 1].writer == lami_builder_writer(builder)) {
        sources[source.id - 1].takes_turns = true;
    } else if (source.id != 0) {
        lam_builder_fail(builder, LAM_INVALID, "only a layer's own sources can take turns");
    }
}

lam_memo lam_builder_memo(lam_builder *builder, const char *name) {
    const int32_t layer = lami_builder_writer(builder);
    const lami_memo *memos = builder->memos.items;
    bool is_sound = name && *name;
    for (uint32_t i = 0; is_sound && i < builder->memos.count; i++) {
        is_sound = memos[i].layer != layer || !memos[i].name || strcmp(memos[i].name, name) != 0;
    }
    if (!is_sound) {
        lam_builder_fail(builder, LAM_INVALID, "a memo needs a name of its own, not '%s'",
                         name ? name : "");
        return (lam_memo){0};
    }
    lami_memo *memo = lami_list_add(builder, &builder->memos, sizeof *memo);
    if (!memo) {
        return (lam_memo){0};
    }
    *memo = (lami_memo){lam_builder_text(builder, name), layer};
    return (lam_memo){builder->memos.count};
}

static void add_subscriber(lam_builder *builder, lam_topic topic, uint32_t flag) {
    wire_topic(builder, LAMI_WIRE_HEARS, topic);
    lami_subscriber *subscriber = lami_list_add(builder, &builder->subscribers, sizeof *subscriber);
    if (subscriber) {
        *subscriber = (lami_subscriber){topic, builder->stage->layer, flag};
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
    wire_signal(builder, LAMI_WIRE_READS_SIGNAL, signal);
}

void lam_builder_posts(lam_builder *builder, lam_topic topic) {
    wire_topic(builder, LAMI_WIRE_POSTS, topic);
}

lam_tags lami_builder_parse_tags(lam_builder *builder, const char *names) {
    lam_tags tags = 0;
    for (const char *name;
         lam_builder_is_ok(builder) && (name = lam_builder_next_word(builder, &names));) {
        lam_error error;
        const lam_tags tag = lami_tag_intern(builder->world, name, &error);
        if (tag == 0) {
            lam_builder_fault(builder, name, error.status, "%s", error.message);
        }
        tags |= tag;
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
    return topic.id != 0 ? topic
                         : (lam_topic){trust_unknown(builder, "topic",
                                                     &builder->world->bus.topic_names, name)};
}

static void *need_holding(lam_builder *builder, bool is_code, const char *kind, const char *name) {
    kind = kind ? kind : "";
    lam_hint hint = {name ? name : ""};
    char text[LAM_ERROR_LENGTH];
    lam_format(text, sizeof text, "%s %s", kind, hint.typed);
    lami_builder_wire(builder, LAMI_WIRE_USES, text);
    const lami_holding *holding = lami_holding_find(builder->world, is_code, kind, name);
    if (holding) {
        return lam_builder_is_ok(builder) ? holding->def.data : NULL;
    }
    lami_holdings_offer(builder->world, is_code, kind, &hint);
    lam_format(text, sizeof text, "the world has no %s '%s'", kind, hint.typed);
    const lami_site site = lami_builder_site(builder, name);
    lami_builder_unknown(builder, &site, &hint, text, "");
    return NULL;
}

const void *lam_builder_code(lam_builder *builder, const char *kind, const char *name) {
    return need_holding(builder, true, kind, name);
}

void *lam_builder_resource(lam_builder *builder, const char *kind, const char *name) {
    return need_holding(builder, false, kind, name);
}
