/* Declaring topics. */
#include "world.h"

static lam_merge merge_of(const lam_topic_def *def) {
    return def->opposite.id != 0 ? LAM_MERGE_OPPOSITES : def->merge;
}

static lam_status check_def(const lam_world *world, const lam_topic_def *def, lam_error *error) {
    if ((uint32_t)def->merge > LAM_MERGE_OPPOSITES) {
        return lam_error_set(error, LAM_INVALID, "%u is not a lam_merge", (uint32_t)def->merge);
    }
    if (def->opposite.id == 0) {
        return LAM_OK;
    }
    const lami_topic *opposite = lami_topic_of(&world->bus, def->opposite);
    if (!opposite) {
        return lam_error_set(error, LAM_INVALID, "its opposite is not a topic of this world");
    }
    if (opposite->opposite.id != 0) {
        return lam_error_set(error, LAM_INVALID, "'%s' has an opposite already", opposite->name);
    }
    if ((def->merge != LAM_MERGE_NEVER && def->merge != LAM_MERGE_OPPOSITES) ||
        (opposite->merge != LAM_MERGE_NEVER && opposite->merge != LAM_MERGE_OPPOSITES)) {
        return lam_error_set(error, LAM_INVALID, "opposites cannot also merge in another way");
    }
    return LAM_OK;
}

static lam_status add_topic(lam_world *world, const lam_topic_def *def, lam_error *error) {
    lami_bus *bus = &world->bus;
    lami_shape shape = {0};
    lam_status status = check_def(world, def, error);
    if (status == LAM_OK) {
        status = lami_shape_make(&shape, def->table, &world->arena, error);
    }
    if (status != LAM_OK) {
        return status;
    }
    const lam_allocator *allocator = lami_allocator(world);
    const bool has_room = lami_reserve(allocator, &bus->topics, &bus->topic_capacity,
                                       bus->topic_count + 1, sizeof(lami_topic *));
    lami_topic *topic = has_room ? lam_allocate(allocator, 1, sizeof *topic) : NULL;
    if (!topic) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory");
    }
    const lam_topic handle = {bus->topic_count + 1};
    const char *name = lam_names_add(&bus->topic_names, def->name, handle.id, error);
    if (!name) {
        lam_release(allocator, topic, 1, sizeof *topic);
        return error->status;
    }
    *topic = (lami_topic){name, handle, shape, merge_of(def), def->opposite};
    bus->topics[bus->topic_count++] = topic;
    lami_topic *opposite = lami_topic_of(bus, def->opposite);
    if (opposite) {
        opposite->merge = LAM_MERGE_OPPOSITES;
        opposite->opposite = handle;
    }
    return LAM_OK;
}

static bool is_alike(const lami_topic *topic, const lam_topic_def *def) {
    /* The first of two opposites was declared before it could name the second. */
    const bool first_of_pair = topic->opposite.id > topic->handle.id && def->opposite.id == 0 &&
                               (def->merge == LAM_MERGE_NEVER || def->merge == LAM_MERGE_OPPOSITES);
    return lami_tables_match(topic->shape.table, def->table) &&
           (first_of_pair ||
            (topic->merge == merge_of(def) && topic->opposite.id == def->opposite.id));
}

lam_topic lam_topic_declare(lam_world *world, const lam_topic_def *def) {
    if (lami_guard(world, __func__) != LAM_OK) {
        return (lam_topic){0};
    }
    if (!def || !def->name) {
        lam_world_report(world, LAM_INVALID, "a topic needs a name");
        return (lam_topic){0};
    }
    const lami_topic *known = lami_topic_of(&world->bus, lam_topic_find(world, def->name));
    if (known && is_alike(known, def)) {
        return known->handle;
    }
    lam_error error = {LAM_INVALID, "it is already declared in another way"};
    if (known || add_topic(world, def, &error) != LAM_OK) {
        lam_world_report(world, error.status, "topic '%s': %s", def->name, error.message);
        return (lam_topic){0};
    }
    return (lam_topic){world->bus.topic_count};
}

lam_topic lam_topic_find(const lam_world *world, const char *name) {
    lam_topic topic = {0};
    if (world && name) {
        lam_names_find(&world->bus.topic_names, name, &topic.id);
    }
    return topic;
}

const char *lam_topic_name(const lam_world *world, lam_topic topic) {
    const lami_topic *found = world ? lami_topic_of(&world->bus, topic) : NULL;
    return found ? found->name : "";
}

const lam_table *lam_topic_table(const lam_world *world, lam_topic topic) {
    const lami_topic *found = world ? lami_topic_of(&world->bus, topic) : NULL;
    return found ? found->shape.table : NULL;
}

void lami_topics_truncate(lam_world *world, uint32_t count) {
    const lam_allocator *allocator = lami_allocator(world);
    lami_bus *bus = &world->bus;
    while (bus->topic_count > count) {
        lami_topic *topic = bus->topics[--bus->topic_count];
        lam_release(allocator, topic->listeners, topic->listener_capacity, sizeof(lami_listener));
        lami_buffer_release(&topic->kept, allocator);
        lami_buffer_release(&topic->payloads, allocator);
        lam_release(allocator, topic, 1, sizeof *topic);
    }
    lam_names_truncate(&bus->topic_names, count);
}

void lami_bus_release(lam_world *world) {
    const lam_allocator *allocator = lami_allocator(world);
    lami_bus *bus = &world->bus;
    lami_topics_truncate(world, 0);
    for (uint32_t i = 0; i < LAM_MAX_LAYERS; i++) {
        lami_mailbox *mailbox = &bus->mailboxes[i];
        lam_release(allocator, mailbox->mail, mailbox->mail_capacity, sizeof(lam_internal_mail));
        lam_release(allocator, mailbox->links, mailbox->link_capacity,
                    sizeof(lam_internal_mail_link));
        lami_buffer_release(&mailbox->payloads, allocator);
    }
    lami_queue *queue = &bus->queue;
    lam_release(allocator, queue->entries, queue->capacity, sizeof(lami_waiting));
    lam_release(allocator, queue->timers.items, queue->timers.capacity, sizeof(uint32_t));
    lam_release(allocator, queue->ready.items, queue->ready.capacity, sizeof(uint32_t));
    lam_release(allocator, queue->buckets, queue->bucket_count, LAMI_LOOKUPS * sizeof(uint32_t));
    lami_buffer_release(&bus->spare.letters, allocator);
    lami_buffer_release(&bus->lent, allocator);
    lam_release(allocator, bus->topics, bus->topic_capacity, sizeof(lami_topic *));
    lam_names_release(&bus->topic_names);
}
