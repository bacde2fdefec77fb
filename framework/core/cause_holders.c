/* Every place that holds a cause between ticks. A place's key is made of names, rows and tickets,
 * all of which a snapshot keeps. */
#include "causes.h"

static uint64_t with_number(const lami_cause_visitor *visitor, uint64_t key, uint64_t number) {
    return visitor->saved_only ? lam_hash_uint64(key, number) : 0;
}

static uint64_t with_text(const lami_cause_visitor *visitor, uint64_t key, const char *text) {
    return visitor->saved_only ? lam_hash_bytes(key, text, strlen(text) + 1) : 0;
}

static bool has_causes(const lam_table *table);

static bool field_has_causes(const lam_field *field) {
    return field->type == LAM_CAUSE || (field->type == LAM_STRUCT && has_causes(field->table));
}

static bool has_causes(const lam_table *table) {
    for (uint32_t i = 0; i < table->field_count; i++) {
        if (field_has_causes(&table->fields[i])) {
            return true;
        }
    }
    return false;
}

/* A field table aligns a cause to four bytes only. */
static void visit_cause(const lami_cause_visitor *visitor, uint64_t key, void *cause) {
    lami_stamp held = {0};
    memcpy(&held.cause, cause, sizeof held.cause);
    const uint64_t before = held.cause.id;
    visitor->meet(visitor->context, key, &held);
    if (held.cause.id != before) {
        memcpy(cause, &held.cause, sizeof held.cause);
    }
}

/* Where keys mean nothing, a nested table is looked through once for all the values. */
static void visit_unkeyed(const lami_cause_visitor *visitor, const lam_table *table,
                          uint8_t *values, size_t count, size_t stride) {
    for (uint32_t i = 0; i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        const uint32_t length = field_has_causes(field) ? lam_field_count(field) : 0;
        for (size_t at = 0; at < length; at++) {
            uint8_t *first = values + field->offset + at * (field->size / length);
            if (field->type == LAM_STRUCT) {
                visit_unkeyed(visitor, field->table, first, count, stride);
                continue;
            }
            for (size_t item = 0; item < count; item++) {
                visit_cause(visitor, 0, first + item * stride);
            }
        }
    }
}

static void visit_values(const lami_cause_visitor *visitor, uint64_t key, const lam_table *table,
                         uint8_t *values, size_t count) {
    if (!visitor->saved_only) {
        if (count > 0) {
            visit_unkeyed(visitor, table, values, count, table->size);
        }
        return;
    }
    for (uint32_t i = 0; i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        if (!field_has_causes(field)) {
            continue;
        }
        const uint64_t field_key = with_text(visitor, key, field->name);
        const uint32_t length = lam_field_count(field);
        for (size_t item = 0; item < count; item++) {
            uint8_t *value = values + item * table->size + field->offset;
            const uint64_t item_key = with_number(visitor, field_key, item);
            if (field->type == LAM_STRUCT) {
                visit_values(visitor, item_key, field->table, value, length);
                continue;
            }
            for (uint32_t at = 0; at < length; at++) {
                visit_cause(visitor, with_number(visitor, item_key, at),
                            value + at * sizeof(lam_cause));
            }
        }
    }
}

static void visit_column(const lami_cause_visitor *visitor, uint64_t key, const lami_column *column,
                         uint32_t rows) {
    if (column->table && column->stride > 0) {
        visit_values(visitor, key, column->table, column->rows, rows);
    }
}

static void visit_stamps(const lami_cause_visitor *visitor, uint64_t key,
                         const lami_archetype *archetype, uint32_t index) {
    for (uint32_t row = 0; row < archetype->rows; row++) {
        lami_stamp *stamp = lami_stamp_of(archetype, row, index);
        visitor->meet(visitor->context, with_number(visitor, key, row), stamp);
    }
}

/* In the order of memory. Most hold nothing. */
static void visit_held_stamps(const lami_cause_visitor *visitor, const lami_archetype *archetype) {
    for (uint32_t first = 0; first < archetype->rows; first += LAMI_STAMP_TILE) {
        const uint32_t left = archetype->rows - first;
        for (uint32_t index = 0; index < lami_stamp_count(archetype); index++) {
            lami_stamp *stamps = lami_stamp_of(archetype, first, index);
            for (uint32_t i = 0; i < left && i < LAMI_STAMP_TILE; i++) {
                if (stamps[i].cause.id != 0) {
                    visitor->meet(visitor->context, 0, &stamps[i]);
                }
            }
        }
    }
}

static void visit_named_stamps(const lam_world *world, const lami_cause_visitor *visitor,
                               uint64_t key, const lami_archetype *archetype) {
    for (uint32_t i = 0; i < archetype->fact_count; i++) {
        visit_stamps(visitor, with_text(visitor, key, archetype->facts[i].name), archetype, i);
    }
    for (uint32_t i = 0; i < archetype->source_count; i++) {
        const lami_source *source = &archetype->sources[i];
        const uint64_t writer = with_text(visitor, key, lami_writer_name(world, source->writer));
        const uint64_t signal = with_text(visitor, writer, source->signal->name);
        visit_stamps(visitor, with_text(visitor, signal, source->name), archetype, source->cause);
    }
    for (uint32_t i = 0; i < archetype->memo_count; i++) {
        const lami_memo *memo = &archetype->memos[i];
        const uint64_t layer = with_text(visitor, key, lami_writer_name(world, memo->layer));
        visit_stamps(visitor, with_text(visitor, with_text(visitor, layer, "(memos)"), memo->name),
                     archetype, lami_memo_cause(archetype, i));
    }
}

static void visit_agents(const lam_world *world, const lami_cause_visitor *visitor,
                         const lami_archetype *archetype) {
    const uint64_t key = with_text(visitor, 0, archetype->name);
    if (visitor->saved_only) {
        visit_named_stamps(world, visitor, key, archetype);
    } else {
        visit_held_stamps(visitor, archetype);
    }
    for (uint32_t column = LAMI_FACTS; column <= LAMI_SIGNALS; column++) {
        visit_column(visitor,
                     with_text(visitor, key, column == LAMI_FACTS ? "(facts)" : "(signals)"),
                     &archetype->columns[column], archetype->rows);
    }
    for (uint32_t layer = 0; layer < world->layer_count; layer++) {
        const lami_stage *stage = archetype->stages[layer];
        if (stage) {
            visit_column(visitor, with_text(visitor, key, stage->def->name), stage->state,
                         archetype->rows);
        }
    }
}

static void visit_message(const lam_world *world, const lami_cause_visitor *visitor, uint64_t key,
                          lam_message *message, void *payload) {
    const lami_topic *topic = lami_topic_of(&world->bus, message->topic);
    if (!topic) {
        return;
    }
    key = with_number(visitor, with_text(visitor, key, topic->name), message->ticket.id);
    key = with_number(visitor, key, message->tick);
    visit_cause(visitor, key, &message->cause);
    if (topic->shape.table && payload) {
        visit_values(visitor, key, topic->shape.table, payload, 1);
    }
}

static void visit_bus(const lam_world *world, const lami_cause_visitor *visitor) {
    const lami_bus *bus = &world->bus;
    for (lami_outbox_walk walk = {0}; lami_outbox_next(&world->lanes[0].outbox, &walk);) {
        visit_message(world, visitor, with_text(visitor, 0, "(posted)"), &walk.letter->message,
                      walk.payload);
    }
    const lami_heap *const heaps[] = {&bus->queue.timers, &bus->queue.ready};
    for (uint32_t heap = 0; heap < LAM_COUNT(heaps); heap++) {
        for (uint32_t i = 0; i < heaps[heap]->count; i++) {
            lami_waiting *entry = &bus->queue.entries[heaps[heap]->items[i]];
            visit_message(world, visitor, with_number(visitor, 0, entry->sequence),
                          &entry->letter.message, lami_queue_payload(world, entry));
        }
    }
    for (uint32_t layer = 0; layer < world->layer_count; layer++) {
        const lami_mailbox *mailbox = &bus->mailboxes[layer];
        const uint64_t key = with_text(visitor, 0, world->def.layers.items[layer]->name);
        for (uint32_t i = 0; i < mailbox->mail_count; i++) {
            lam_internal_mail *mail = &mailbox->mail[i];
            visit_message(world, visitor, key, &mail->message, lami_mail_payload(mailbox, mail));
        }
    }
    for (uint32_t i = 0; i < bus->topic_count; i++) {
        const lami_topic *topic = bus->topics[i];
        for (uint32_t at = topic->kept_from; at < topic->kept.size; at += lami_kept_stride(topic)) {
            lam_message *message = (lam_message *)(topic->kept.bytes + at);
            visit_message(world, visitor, with_text(visitor, 0, "(kept)"), message, message + 1);
        }
    }
}

typedef struct transfer_visit {
    lam_archive archive;
    const lami_cause_visitor *visitor;
    uint64_t key;
} transfer_visit;

static void visit_transferred(lam_archive *archive, const lam_table *table, void *values,
                              size_t count) {
    transfer_visit *visit = (transfer_visit *)archive;
    if (has_causes(table)) {
        visit->key = with_number(visit->visitor, visit->key, 0);
        visit_values(visit->visitor, visit->key, table, values, count);
    }
}

static void visit_holder(const lami_cause_visitor *visitor, const char *kind,
                         const lam_cause_holder *holder) {
    transfer_visit visit = {.visitor = visitor,
                            .key = with_text(visitor, with_text(visitor, 0, kind), holder->name)};
    lam_archive_begin_hash(&visit.archive);
    visit.archive.visit = visit_transferred;
    holder->transfer(holder->data, &visit.archive);
    lam_archive_end(&visit.archive);
}

void lami_causes_visit(lam_world *world, const lami_cause_visitor *visitor) {
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        visit_agents(world, visitor, world->archetypes[i]);
    }
    visit_bus(world, visitor);
    for (uint32_t i = 0; i < world->holding_count; i++) {
        const lam_resource_def *def = &world->holdings[i].def;
        if (!world->holdings[i].is_code && def->transfer && !def->fixed) {
            visit_holder(visitor, def->kind,
                         &(lam_cause_holder){def->name, def->transfer, def->data});
        }
    }
    for (uint32_t i = 0; i < world->cause_holder_count; i++) {
        const lam_cause_holder holder = world->cause_holders[i];
        if (holder.name || !visitor->saved_only) {
            visit_holder(visitor, "(holder)", &holder);
        }
    }
}

lam_status lam_cause_holder_add(lam_world *world, const lam_cause_holder *holder) {
    const lam_status status = lami_guard(world, __func__);
    if (status != LAM_OK) {
        return status;
    }
    if (!holder || !holder->transfer || !holder->data) {
        return lam_world_report(
            world, LAM_INVALID,
            "lam_cause_holder_add: a holder needs a transfer function and data");
    }
    uint32_t at = world->cause_holder_count;
    for (uint32_t i = 0; i < world->cause_holder_count; i++) {
        const lam_cause_holder *other = &world->cause_holders[i];
        if (other->data == holder->data) {
            at = i;
        } else if (holder->name && other->name && strcmp(holder->name, other->name) == 0) {
            return lam_world_report(world, LAM_INVALID,
                                    "the world already has the holder of causes '%s'", other->name);
        }
    }
    if (!lami_reserve(lami_allocator(world), &world->cause_holders, &world->cause_holder_capacity,
                      (size_t)at + 1, sizeof *holder)) {
        return lami_out_of_memory(world, "adding a holder of causes");
    }
    world->cause_holders[at] = *holder;
    world->cause_holder_count += at == world->cause_holder_count;
    return LAM_OK;
}

void lam_cause_holder_remove(lam_world *world, const void *data) {
    if (lami_guard(world, __func__) != LAM_OK) {
        return;
    }
    for (uint32_t i = 0; i < world->cause_holder_count; i++) {
        if (world->cause_holders[i].data == data) {
            world->cause_holders[i] = world->cause_holders[--world->cause_holder_count];
            return;
        }
    }
}
