/* The messages in a snapshot: posted, waiting, in inboxes, and kept for the game. Topics go by
 * name, and a message whose topic is gone is dropped. */
#include "snapshot.h"

static const lam_field address_fields[] = {
    LAM_FIELD(lam_address, audience, LAM_UINT32),
    LAM_FIELD(lam_address, agent, LAM_HANDLE),
    LAM_FIELD(lam_address, center, LAM_VEC2),
    LAM_FIELD(lam_address, radius, LAM_FLOAT),
};
static const lam_table address_table = LAM_TABLE(lam_address, address_fields);

static const lam_field message_fields[] = {
    LAM_FIELD_STRUCT(lam_message, to, &address_table),
    LAM_FIELD(lam_message, sender, LAM_HANDLE),
    LAM_FIELD(lam_message, tick, LAM_UINT32),
    LAM_FIELD(lam_message, ticket, LAM_UINT64),
};
static const lam_table message_table = LAM_TABLE(lam_message, message_fields);

static const lam_field letter_fields[] = {
    LAM_FIELD(lami_letter, due, LAM_UINT32),         LAM_FIELD(lami_letter, period, LAM_UINT32),
    LAM_FIELD(lami_letter, times, LAM_UINT32),       LAM_FIELD(lami_letter, priority, LAM_INT),
    LAM_FIELD(lami_letter, key, LAM_UINT32),         LAM_FIELD(lami_letter, layer, LAM_NAME),
    LAM_FIELD(lami_letter, wants_receipt, LAM_BOOL), LAM_FIELD(lami_letter, is_receipt, LAM_BOOL),
    LAM_FIELD(lami_letter, is_cancel, LAM_BOOL),
};
static const lam_table letter_table = LAM_TABLE(lami_letter, letter_fields);

const lam_table *lami_address_table(void) {
    return &address_table;
}

/* When loading, `payload` has room for any and is zeroed here. Returns the topic, if there is one.
 */
static lami_topic *transfer_message(lam_world *world, lam_message *message, void *payload,
                                    lam_archive *archive) {
    const char *name = lam_archive_text(archive, lam_topic_name(world, message->topic));
    if (lam_archive_is_loading(archive)) {
        message->topic = lam_topic_find(world, name);
    }
    lami_topic *topic = lami_topic_of(&world->bus, message->topic);
    const lam_table *table = topic ? topic->shape.table : NULL;
    if (table && lam_archive_is_loading(archive)) {
        memset(payload, 0, table->size);
    }
    lam_archive_values(archive, &message_table, message, 1);
    if (lam_archive_number(archive, table != NULL) != 0) {
        lam_archive_values(archive, table, table ? payload : NULL, 1);
    }
    if (!lami_address_is_valid(&message->to)) {
        lami_archive_damaged(archive, "a message has a bad address");
    }
    return lam_archive_is_ok(archive) ? topic : NULL;
}

static lami_topic *transfer_letter(lam_world *world, lami_letter *letter, void *payload,
                                   lam_archive *archive) {
    lam_archive_values(archive, &letter_table, letter, 1);
    lami_topic *topic = transfer_message(world, &letter->message, payload, archive);
    if (lam_archive_is_loading(archive)) {
        letter->size = topic ? topic->shape.size : 0;
        if (letter->period > LAMI_MAX_DURATION) {
            lami_archive_damaged(archive, "a message's period is out of range");
        }
    }
    return topic;
}

static void transfer_outbox(lam_world *world, lam_archive *archive) {
    lami_lane *lane = &world->lanes[0];
    const uint32_t count = lam_archive_count(archive, lane->outbox.count, UINT32_MAX);
    if (!lam_archive_is_loading(archive)) {
        for (lami_outbox_walk walk = {0}; lami_outbox_next(&lane->outbox, &walk);) {
            transfer_letter(world, walk.letter, walk.payload, archive);
        }
        return;
    }
    lami_outbox_clear(&lane->outbox);
    for (uint32_t i = 0; i < count && lam_archive_is_ok(archive); i++) {
        lami_letter letter = {0};
        lami_payload payload;
        const lami_topic *topic = transfer_letter(world, &letter, &payload, archive);
        if (!topic && !letter.is_cancel) {
            continue;
        }
        lami_letter *added = lami_outbox_add(&lane->outbox, &lane->meter.allocator, letter.size);
        if (!added) {
            lami_archive_out_of_memory(archive);
            return;
        }
        *added = letter;
        lami_copy(added + 1, &payload, letter.size);
        lami_outbox_note(&lane->outbox, topic, added);
    }
}

/* In the heap's own order: inserting them so builds the same heap, and so gives the same hash. */
static void transfer_heap(lam_world *world, bool ready, lam_archive *archive) {
    lami_queue *queue = &world->bus.queue;
    const lami_heap *heap = ready ? &queue->ready : &queue->timers;
    const uint32_t count = lam_archive_count(archive, heap->count, UINT32_MAX);
    for (uint32_t i = 0; i < count && lam_archive_is_ok(archive); i++) {
        if (!lam_archive_is_loading(archive)) {
            lami_waiting *entry = &queue->entries[heap->items[i]];
            lam_archive_number(archive, entry->sequence);
            transfer_letter(world, &entry->letter, lami_queue_payload(world, entry), archive);
            continue;
        }
        const uint64_t sequence = lam_archive_number(archive, 0);
        lami_letter letter = {0};
        lami_payload payload;
        if (transfer_letter(world, &letter, &payload, archive) &&
            lami_queue_insert(world, &letter, &payload, ready, sequence) != LAM_OK) {
            lami_archive_out_of_memory(archive);
        }
    }
}

/* A NULL mailbox skips one. Mail of an unknown topic keeps its number, but nobody gets it. */
static void transfer_mailbox(lam_world *world, lami_mailbox *mailbox, lam_archive *archive) {
    const uint32_t count =
        lam_archive_count(archive, mailbox ? mailbox->mail_count : 0, UINT32_MAX);
    for (uint32_t i = 0; i < count && lam_archive_is_ok(archive); i++) {
        if (mailbox && !lam_archive_is_loading(archive)) {
            lam_internal_mail *mail = &mailbox->mail[i];
            transfer_message(world, &mail->message, lami_mail_payload(mailbox, mail), archive);
            continue;
        }
        lam_message message = {0};
        lami_payload payload;
        const lami_topic *topic = transfer_message(world, &message, &payload, archive);
        if (mailbox && lami_mailbox_store(mailbox, lami_allocator(world), &message, &payload,
                                          topic ? topic->shape.size : 0) == 0) {
            lami_archive_out_of_memory(archive);
        }
    }
}

static void transfer_kept(lam_world *world, lam_archive *archive) {
    const lami_bus *bus = &world->bus;
    uint32_t count = 0;
    for (uint32_t i = 0; i < bus->topic_count; i++) {
        count += lami_kept_count(bus->topics[i]);
    }
    count = lam_archive_count(archive, count, UINT32_MAX);
    for (uint32_t i = 0; !lam_archive_is_loading(archive) && i < bus->topic_count; i++) {
        const lami_topic *topic = bus->topics[i];
        for (uint32_t at = topic->kept_from; at < topic->kept.size; at += lami_kept_stride(topic)) {
            lam_message *message = (lam_message *)(topic->kept.bytes + at);
            transfer_message(world, message, message + 1, archive);
        }
    }
    for (; lam_archive_is_loading(archive) && count > 0 && lam_archive_is_ok(archive); count--) {
        lami_payload payload;
        lam_message message = {.payload = &payload};
        lami_topic *topic = transfer_message(world, &message, &payload, archive);
        if (topic && lami_topic_keep(world, topic, &message) != LAM_OK) {
            lami_archive_out_of_memory(archive);
        }
    }
}

static void empty_bus(lam_world *world) {
    lami_bus *bus = &world->bus;
    lami_queue_clear(world);
    for (uint32_t i = 0; i < LAM_MAX_LAYERS; i++) {
        lami_mailbox_clear(&bus->mailboxes[i]);
    }
    for (uint32_t i = 0; i < bus->topic_count; i++) {
        bus->topics[i]->kept.size = bus->topics[i]->kept_from = 0;
    }
}

void lami_transfer_bus(lam_world *world, lam_archive *archive) {
    lami_bus *bus = &world->bus;
    if (lam_archive_is_loading(archive)) {
        empty_bus(world);
    }
    bus->posted = lami_transfer_up_to(archive, bus->posted, UINT32_MAX);
    bus->queue.sequence = lam_archive_number(archive, bus->queue.sequence);
    transfer_outbox(world, archive);
    transfer_heap(world, false, archive);
    transfer_heap(world, true, archive);
    if (lam_archive_is_loading(archive)) {
        lami_queue_order(&bus->queue);
    }
    const uint32_t layers = lam_archive_count(archive, world->layer_count, LAM_MAX_LAYERS);
    for (uint32_t i = 0; i < layers; i++) {
        const int32_t layer = lami_transfer_layer(world, archive, i);
        transfer_mailbox(world, layer >= 0 ? &bus->mailboxes[layer] : NULL, archive);
    }
    if (archive->mode != LAM_ARCHIVE_HASH) {
        transfer_kept(world, archive);
    }
}

/* Each inbox that has mail is its row plus 1, then its mail's numbers, then 0. A last 0 ends them.
 */
static void save_inboxes(const lami_mailbox *mailbox, const lami_stage *stage, uint32_t rows,
                         lam_archive *archive) {
    for (uint32_t row = 0; row < rows; row++) {
        const uint32_t last = lami_turn_of(stage, row)->mail;
        if (last == 0) {
            continue;
        }
        lam_archive_number(archive, row + 1);
        uint32_t link = last;
        do {
            link = mailbox->links[link - 1].next;
            lam_archive_number(archive, mailbox->links[link - 1].mail);
        } while (link != last);
        lam_archive_number(archive, 0);
    }
    lam_archive_number(archive, 0);
}

void lami_transfer_inboxes(lam_world *world, const lami_archetype *archetype,
                           const lami_stage *stage, uint32_t rows, lam_archive *archive) {
    lami_mailbox *mailbox = stage ? &world->bus.mailboxes[stage->layer] : NULL;
    if (mailbox && !lam_archive_is_loading(archive)) {
        save_inboxes(mailbox, stage, rows, archive);
        return;
    }
    const uint32_t most = mailbox ? mailbox->mail_count : UINT32_MAX;
    for (uint32_t row; (row = lami_transfer_up_to(archive, 0, rows)) != 0;) {
        lami_turn *turn = mailbox ? lami_turn_of(stage, row - 1) : NULL;
        for (uint32_t mail; (mail = lami_transfer_up_to(archive, 0, most)) != 0;) {
            if (turn && turn->running &&
                lami_stage_expects(archetype, stage, mailbox->mail[mail - 1].message.topic) &&
                !lami_mailbox_link(mailbox, lami_allocator(world), mail, &turn->mail)) {
                lami_archive_out_of_memory(archive);
            }
        }
    }
}
