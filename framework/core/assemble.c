/* Turns what an archetype's layers declared into its columns, ports and routes. */
#include "builder.h"

#include <stdio.h>

static const lam_field identity_fields[] = {
    LAM_FIELD(lami_identity, agent, LAM_HANDLE),
    LAM_FIELD(lami_identity, serial, LAM_UINT32),
    LAM_FIELD(lami_identity, posted, LAM_UINT32),
    LAM_FIELD(lami_identity, phase, LAM_UINT32),
};
static const lam_table identity_table = LAM_TABLE(lami_identity, identity_fields);

/* `mail` is left out: a snapshot lists each inbox instead. */
static const lam_field turn_fields[] = {
    LAM_FIELD(lami_turn, due, LAM_UINT32),   LAM_FIELD(lami_turn, last, LAM_UINT32),
    LAM_FIELD(lami_turn, running, LAM_BOOL), LAM_FIELD(lami_turn, off, LAM_BOOL),
    LAM_FIELD(lami_turn, failed, LAM_BOOL),  LAM_FIELD(lami_turn, random, LAM_UINT64),
    LAM_FIELD(lami_turn, napping, LAM_BOOL),
};
static const lam_table turn_table = LAM_TABLE(lami_turn, turn_fields);

/* Without levels of detail, the last field decides nothing. */
static const lam_table plain_turn_table = {"lami_turn", sizeof(lami_turn), turn_fields,
                                           LAM_COUNT(turn_fields) - 1};

static const lam_field claim_fields[] = {
    LAM_FIELD(lami_claim, expires, LAM_UINT32),
    LAM_FIELD(lami_claim, inhibited, LAM_UINT32),
    LAM_FIELD(lami_claim, priority, LAM_INT),
    LAM_FIELD(lami_claim, held, LAM_BOOL),
};
static const lam_table claim_table = LAM_TABLE(lami_claim, claim_fields);

static void *keep_list(lam_builder *builder, const lami_list *list, size_t size) {
    void *items = lam_builder_allocate(builder, list->count, size);
    if (items) {
        lami_copy(items, list->items, list->count * size);
    }
    return items;
}

/* A column with nothing in it still gets a few bytes a row, so that no cell is ever NULL. */
static lami_column column_of(lam_builder *builder, const char *name, const lami_layout *layout) {
    const uint32_t stride = lami_align(layout->size > 0 ? layout->size : 1);
    const lam_field *fields = keep_list(builder, &layout->fields, sizeof *fields);
    lam_table *table = lam_builder_allocate(builder, 1, sizeof *table);
    if (table) {
        *table = (lam_table){name, stride, fields, layout->fields.count};
    }
    return (lami_column){.stride = stride, .table = table};
}

/* An edited trait takes effect only in the agents that the game has given no value of their own. */
static void add_set_flags(lam_builder *builder) {
    lami_fact *facts = builder->facts.items;
    for (uint32_t i = 0; i < builder->facts.count; i++) {
        lami_fact *fact = &facts[i];
        if ((fact->writer == LAMI_BY_GAME || fact->base != 0) && fact->shifted == 0 &&
            fact->table == lam_type_table(LAM_FLOAT) && fact->slot.count == 1) {
            char name[LAM_NAME_LENGTH + sizeof " is set"];
            snprintf(name, sizeof name, "%s is set", fact->name);
            fact->set_flag =
                lami_layout_add(builder, &builder->fact_layout, lam_builder_text(builder, name),
                                lam_type_table(LAM_BOOL), 1);
        }
    }
}

/* The game's own value goes by the trait's name in a snapshot, so that it is found again whether or
 * not a layer shifts it then. Facts and their fields are in the same order. */
static void name_shifted_traits(lam_builder *builder) {
    const lami_fact *facts = builder->facts.items;
    lam_field *fields = builder->fact_layout.fields.items;
    for (uint32_t i = 0; i < builder->facts.count; i++) {
        if (facts[i].base != 0) {
            char name[LAM_NAME_LENGTH + sizeof " shifted"];
            snprintf(name, sizeof name, "%s shifted", facts[i].name);
            fields[facts[i].base - 1].name = facts[i].name;
            fields[i].name = lam_builder_text(builder, name);
        }
    }
}

static void assemble_facts(lam_builder *builder) {
    lami_archetype *archetype = builder->archetype;
    name_shifted_traits(builder);
    add_set_flags(builder);
    archetype->columns[LAMI_FACTS] = column_of(builder, "facts", &builder->fact_layout);
    archetype->initial_facts =
        lam_builder_allocate(builder, 1, archetype->columns[LAMI_FACTS].stride);
    archetype->facts = keep_list(builder, &builder->facts, sizeof(lami_fact));
    archetype->fact_id_count = builder->world->fact_count + 1;
    archetype->fact_by_id =
        lam_builder_allocate(builder, archetype->fact_id_count, sizeof(lami_fact *));
    if (!lam_builder_is_ok(builder)) {
        return;
    }
    archetype->fact_count = builder->facts.count;
    for (uint32_t i = 0; i < archetype->fact_count; i++) {
        lami_fact *fact = &archetype->facts[i];
        archetype->fact_by_id[fact->fact.id] = fact->fact.id != 0 ? fact : NULL;
        if (fact->shifted != 0) {
            fact->initial = archetype->facts[fact->shifted - 1].initial;
        }
        if (fact->initial != 0) {
            memcpy(archetype->initial_facts + fact->slot.offset, &fact->initial, sizeof(float));
        }
    }
}

static uint32_t place_in_signals(lam_builder *builder, lami_layout *layout,
                                 const lami_source *source, const char *part,
                                 const lam_table *table) {
    char name[2 * LAM_NAME_LENGTH + 16];
    snprintf(name, sizeof name, "%s %s of %s", source->signal->name, part, source->name);
    return lami_layout_add(builder, layout, lam_builder_text(builder, name), table, 1);
}

/* Sources that take turns share the room of the first, which goes by their layer's name. */
static uint32_t place_value(lam_builder *builder, lami_layout *layout, const lami_source *source) {
    const lam_table *table = source->signal->shape.table;
    if (!source->takes_turns) {
        return place_in_signals(builder, layout, source, "value", table);
    }
    for (const lami_source *other = builder->archetype->sources; other != source; other++) {
        if (other->takes_turns && other->signal == source->signal &&
            other->writer == source->writer) {
            return other->value;
        }
    }
    const lami_source layer = {lami_writer_name(builder->world, source->writer), source->signal};
    return place_in_signals(builder, layout, &layer, "shared value", table);
}

static void assemble_port(lam_builder *builder, lami_layout *layout, const lami_signal *signal) {
    lami_archetype *archetype = builder->archetype;
    lami_port *port = &archetype->ports[signal->handle.id - 1];
    port->blend = signal->blend;
    for (uint32_t i = 0; i < builder->blends.count; i++) {
        port->blend |= ((const lam_signal *)builder->blends.items)[i].id == signal->handle.id;
    }
    for (uint32_t i = 0; i < archetype->source_count; i++) {
        lami_source *source = &archetype->sources[i];
        if (source->signal == signal) {
            source->claim = place_in_signals(builder, layout, source, "claim", &claim_table);
            source->cause = archetype->fact_count + i;
            port->claims = port->count++ == 0 ? source->claim : port->claims;
        }
    }
    port->sources = lam_builder_allocate(builder, port->count, sizeof(lami_source *));
    for (uint32_t i = 0, placed = 0; port->sources && i < archetype->source_count; i++) {
        lami_source *source = &archetype->sources[i];
        if (source->signal == signal) {
            source->value = place_value(builder, layout, source);
            if (port->blend) {
                source->weight =
                    place_in_signals(builder, layout, source, "weight", lam_type_table(LAM_FLOAT));
            }
            source->port = port;
            source->plain_size =
                port->blend || signal->shape.has_doubles ? UINT32_MAX : signal->shape.size;
            source->sole_size = port->count == 1 ? source->plain_size : UINT32_MAX;
            port->one_at_a_time =
                placed == 0 || (port->one_at_a_time && source->value == port->sources[0]->value);
            port->sources[placed++] = source;
        }
    }
}

static void assemble_signals(lam_builder *builder) {
    lami_archetype *archetype = builder->archetype;
    const lam_world *world = builder->world;
    archetype->sources = keep_list(builder, &builder->sources, sizeof(lami_source));
    archetype->source_count = archetype->sources ? builder->sources.count : 0;
    archetype->ports = lam_builder_allocate(builder, world->signal_count, sizeof(lami_port));
    archetype->port_count = world->signal_count;
    lami_layout layout = {0};
    for (uint32_t i = 0; lam_builder_is_ok(builder) && i < world->signal_count; i++) {
        assemble_port(builder, &layout, world->signals[i]);
    }
    archetype->columns[LAMI_SIGNALS] = column_of(builder, "signals", &layout);
}

static void assemble_routes(lam_builder *builder) {
    lami_archetype *archetype = builder->archetype;
    const lami_subscriber *declared = builder->subscribers.items;
    const uint32_t count = builder->subscribers.count;
    archetype->route_count = builder->world->bus.topic_count;
    archetype->routes = lam_builder_allocate(builder, archetype->route_count, sizeof(lami_route));
    lami_subscriber *sorted = lam_builder_allocate(builder, count, sizeof *sorted);
    for (uint32_t topic = 1; sorted && topic <= archetype->route_count; topic++) {
        lami_route *route = &archetype->routes[topic - 1];
        route->subscribers = sorted;
        for (int32_t layer = 0; layer < (int32_t)builder->world->layer_count; layer++) {
            for (uint32_t i = 0; i < count; i++) {
                if (declared[i].topic.id == topic && declared[i].layer == layer) {
                    *sorted++ = declared[i];
                    route->count++;
                    builder->world->bus.topics[topic - 1]->is_subscribed = true;
                }
            }
        }
    }
}

static void assemble_stage(lam_builder *builder, lami_stage *stage) {
    lami_archetype *archetype = builder->archetype;
    stage->turns = &archetype->columns[archetype->column_count++];
    *stage->turns = (lami_column){.stride = sizeof(lami_turn),
                                  .table = archetype->ladder ? &turn_table : &plain_turn_table};
    stage->alarms = &archetype->columns[archetype->column_count++];
    stage->alarms->stride = 1;
    for (uint32_t i = 0; i < archetype->source_count; i++) {
        stage->writes_signals |= archetype->sources[i].writer == stage->layer;
    }
    stage->state = &archetype->columns[archetype->column_count++];
    *stage->state = column_of(builder, "state", &builder->state_layouts[stage->layer]);

    stage->mirrors = lam_builder_allocate(builder, archetype->fact_count, sizeof(lami_fact *));
    for (uint32_t i = 0; stage->mirrors && i < archetype->fact_count; i++) {
        const lami_fact *fact = &archetype->facts[i];
        stage->uses_facts |= fact->writer == stage->layer || (fact->readers >> stage->layer & 1U);
        if (fact->writer == LAMI_BY_GROUP && (fact->readers >> stage->layer & 1U)) {
            stage->mirrors[stage->mirror_count++] = fact;
        }
    }
}

void lami_builder_assemble(lam_builder *builder) {
    lami_archetype *archetype = builder->archetype;
    archetype->column_count = LAMI_STAGE_COLUMNS;
    archetype->columns[LAMI_IDENTITIES] =
        (lami_column){.stride = sizeof(lami_identity), .table = &identity_table};
    archetype->columns[LAMI_LEVELS].stride = archetype->ladder ? 1 : 0;
    assemble_facts(builder);
    assemble_signals(builder);
    assemble_routes(builder);
    archetype->memos = keep_list(builder, &builder->memos, sizeof(lami_memo));
    archetype->memo_count = archetype->memos ? builder->memos.count : 0;
    for (uint32_t layer = 0; layer < LAM_MAX_LAYERS; layer++) {
        if (archetype->stages[layer]) {
            assemble_stage(builder, archetype->stages[layer]);
        }
    }
}
