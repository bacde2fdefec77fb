/* Letters that wait: for their time, for the budget, or to be merged. Two heaps order them, and two
 * hash chains find them by ticket and by likeness. uthash would allocate as entries come and go. */
#include "world.h"

enum {
    FEWEST_BUCKETS = 16
};

static lami_heap *heap_of(lami_queue *queue, const lami_waiting *entry) {
    return entry->ready ? &queue->ready : &queue->timers;
}

static bool goes_before(const lami_queue *queue, uint32_t first, uint32_t second) {
    const lami_waiting *one = &queue->entries[first];
    const lami_waiting *other = &queue->entries[second];
    return one->rank != other->rank ? one->rank < other->rank : one->sequence < other->sequence;
}

static void heap_put(lami_queue *queue, lami_heap *heap, uint32_t at, uint32_t index) {
    heap->items[at] = index;
    queue->entries[index].heap_at = at;
}

/* Moves an entry from position `at` to where it belongs. */
static void heap_settle(lami_queue *queue, lami_heap *heap, uint32_t at, uint32_t index) {
    while (at > 0 && goes_before(queue, index, heap->items[(at - 1) / 2])) {
        heap_put(queue, heap, at, heap->items[(at - 1) / 2]);
        at = (at - 1) / 2;
    }
    for (uint32_t child = 2 * at + 1; child < heap->count; child = 2 * at + 1) {
        if (child + 1 < heap->count &&
            goes_before(queue, heap->items[child + 1], heap->items[child])) {
            child++;
        }
        if (!goes_before(queue, heap->items[child], index)) {
            break;
        }
        heap_put(queue, heap, at, heap->items[child]);
        at = child;
    }
    heap_put(queue, heap, at, index);
}

static uint32_t *bucket_of(const lami_queue *queue, uint32_t lookup, uint64_t key) {
    const uint64_t bucket = lam_hash_uint64(0, key) & (queue->bucket_count - 1);
    return &queue->buckets[bucket * LAMI_LOOKUPS + lookup];
}

/* Letters that share a key arrive in sequence, so each chain has the latest of them first. */
static void chain(lami_queue *queue, uint32_t index) {
    lami_waiting *entry = &queue->entries[index];
    for (uint32_t lookup = 0; lookup < LAMI_LOOKUPS; lookup++) {
        if (entry->keys[lookup] != 0) {
            uint32_t *bucket = bucket_of(queue, lookup, entry->keys[lookup]);
            entry->next[lookup] = *bucket;
            entry->previous[lookup] = 0;
            if (*bucket != 0) {
                queue->entries[*bucket - 1].previous[lookup] = index + 1;
            }
            *bucket = index + 1;
        }
    }
}

static void unchain(lami_queue *queue, const lami_waiting *entry) {
    for (uint32_t lookup = 0; lookup < LAMI_LOOKUPS; lookup++) {
        if (entry->keys[lookup] != 0) {
            const uint32_t next = entry->next[lookup];
            const uint32_t previous = entry->previous[lookup];
            *(previous != 0 ? &queue->entries[previous - 1].next[lookup]
                            : bucket_of(queue, lookup, entry->keys[lookup])) = next;
            if (next != 0) {
                queue->entries[next - 1].previous[lookup] = previous;
            }
        }
    }
}

/* The latest entry with a key. */
static lami_waiting *find(const lami_queue *queue, uint32_t lookup, uint64_t key) {
    uint32_t link = queue->bucket_count > 0 && key != 0 ? *bucket_of(queue, lookup, key) : 0;
    while (link != 0 && queue->entries[link - 1].keys[lookup] != key) {
        link = queue->entries[link - 1].next[lookup];
    }
    return link != 0 ? &queue->entries[link - 1] : NULL;
}

/* Takes `count` entries, at least one, off the front of a chain, and returns them latest first. */
static uint32_t sort_chain(lami_waiting *entries, uint32_t lookup, uint32_t *rest, uint32_t count) {
    uint32_t first = *rest;
    if (count == 1) {
        *rest = entries[first - 1].next[lookup];
        entries[first - 1].next[lookup] = entries[first - 1].previous[lookup] = 0;
        return first;
    }
    uint32_t one = sort_chain(entries, lookup, rest, count / 2);
    uint32_t other = sort_chain(entries, lookup, rest, count - count / 2);
    for (uint32_t last = 0; one != 0 || other != 0;) {
        const bool later =
            other == 0 || (one != 0 && entries[one - 1].sequence > entries[other - 1].sequence);
        uint32_t *taken = later ? &one : &other;
        *(last != 0 ? &entries[last - 1].next[lookup] : &first) = *taken;
        entries[*taken - 1].previous[lookup] = last;
        last = *taken;
        *taken = entries[last - 1].next[lookup];
    }
    return first;
}

void lami_queue_order(lami_queue *queue) {
    for (size_t i = 0; i < (size_t)queue->bucket_count * LAMI_LOOKUPS; i++) {
        const uint32_t lookup = (uint32_t)(i % LAMI_LOOKUPS);
        uint32_t rest = queue->buckets[i];
        uint32_t count = 0;
        for (uint32_t link = rest; link != 0; link = queue->entries[link - 1].next[lookup]) {
            count++;
        }
        if (count > 1) {
            queue->buckets[i] = sort_chain(queue->entries, lookup, &rest, count);
        }
    }
}

static bool grow_buckets(lami_queue *queue, const lam_allocator *allocator) {
    const uint32_t count = queue->bucket_count > 0 ? 2 * queue->bucket_count : FEWEST_BUCKETS;
    uint32_t *buckets = lam_allocate(allocator, count, LAMI_LOOKUPS * sizeof *buckets);
    if (!buckets) {
        return false;
    }
    lam_release(allocator, queue->buckets, queue->bucket_count, LAMI_LOOKUPS * sizeof *buckets);
    queue->buckets = buckets;
    queue->bucket_count = count;
    for (uint32_t i = 0; i < queue->timers.count; i++) {
        chain(queue, queue->timers.items[i]);
    }
    for (uint32_t i = 0; i < queue->ready.count; i++) {
        chain(queue, queue->ready.items[i]);
    }
    lami_queue_order(queue);
    return true;
}

static bool make_room(lami_queue *queue, const lam_allocator *allocator, lami_heap *heap) {
    const uint32_t needed = lami_queue_count(queue) + 1;
    return lami_reserve(allocator, &queue->entries, &queue->capacity, needed,
                        sizeof *queue->entries) &&
           lami_reserve(allocator, &heap->items, &heap->capacity, heap->count + 1,
                        sizeof *heap->items) &&
           (needed <= queue->bucket_count || grow_buckets(queue, allocator));
}

static bool store_payload(lami_topic *topic, const lam_allocator *allocator, const void *payload,
                          uint32_t *offset) {
    if (topic->shape.size == 0) {
        return true;
    }
    if (topic->free_payload != 0) {
        *offset = topic->free_payload - 1;
        memcpy(&topic->free_payload, topic->payloads.bytes + *offset, sizeof topic->free_payload);
    } else {
        *offset = topic->payloads.size;
        if (!lami_buffer_extend(&topic->payloads, allocator, topic->shape.size)) {
            return false;
        }
    }
    memcpy(topic->payloads.bytes + *offset, payload, topic->shape.size);
    return true;
}

void *lami_queue_payload(const lam_world *world, const lami_waiting *entry) {
    const lami_topic *topic = lami_topic_of(&world->bus, entry->letter.message.topic);
    return topic->shape.size > 0 ? topic->payloads.bytes + entry->payload : NULL;
}

/* Equal for letters that may merge, given the topic that the earlier one must have. */
static uint64_t likeness(const lami_topic *topic, const lami_letter *letter, const void *payload) {
    if (topic->merge == LAM_MERGE_NEVER) {
        return 0;
    }
    uint64_t hash = lam_hash_uint64(0, (uint64_t)topic->handle.id << 32 | letter->key);
    hash = lam_table_hash(lami_address_table(), &letter->message.to, 1, hash);
    if (topic->merge == LAM_MERGE_DUPLICATES && topic->shape.table) {
        hash = lam_table_hash(topic->shape.table, payload, 1, hash);
    }
    return hash | 1U;
}

/* Waiting `ageing_ticks` is worth one step of priority. All age alike, so the order is fixed. */
static int64_t rank_of(const lam_world *world, const lami_letter *letter, bool ready) {
    const bool prioritised = ready && world->def.message_budget > 0;
    return (int64_t)letter->due -
           (prioritised ? (int64_t)letter->priority * world->ageing_ticks : 0);
}

lam_status lami_queue_insert(lam_world *world, const lami_letter *letter, const void *payload,
                             bool ready, uint64_t sequence) {
    lami_queue *queue = &world->bus.queue;
    lami_heap *heap = ready ? &queue->ready : &queue->timers;
    lami_topic *topic = lami_topic_of(&world->bus, letter->message.topic);
    uint32_t offset = 0;
    if (!make_room(queue, lami_allocator(world), heap) ||
        !store_payload(topic, lami_allocator(world), payload, &offset)) {
        return LAM_NO_MEMORY;
    }
    uint32_t index = queue->used;
    if (queue->free != 0) {
        index = queue->free - 1;
        queue->free = queue->entries[index].next[0];
    } else {
        queue->used++;
    }
    queue->entries[index] = (lami_waiting){
        .letter = *letter,
        .sequence = sequence,
        .rank = rank_of(world, letter, ready),
        .keys = {letter->message.ticket.id, ready ? likeness(topic, letter, payload) : 0},
        .payload = offset,
        .ready = ready,
    };
    chain(queue, index);
    heap->count++;
    heap_settle(queue, heap, heap->count - 1, index);
    return LAM_OK;
}

/* Copies the letter out, and its payload unless `payload` is NULL. */
static lami_letter take_out(lam_world *world, lami_waiting *entry, void *payload) {
    lami_queue *queue = &world->bus.queue;
    lami_topic *topic = lami_topic_of(&world->bus, entry->letter.message.topic);
    void *stored = lami_queue_payload(world, entry);
    if (stored) {
        if (payload) {
            memcpy(payload, stored, topic->shape.size);
        }
        memcpy(stored, &topic->free_payload, sizeof topic->free_payload);
        topic->free_payload = entry->payload + 1;
    }
    lami_heap *heap = heap_of(queue, entry);
    const uint32_t last = heap->items[--heap->count];
    if (entry->heap_at < heap->count) {
        heap_settle(queue, heap, entry->heap_at, last);
    }
    unchain(queue, entry);
    entry->next[0] = queue->free;
    queue->free = (uint32_t)(entry - queue->entries) + 1;
    return entry->letter;
}

static void enqueue(lam_world *world, const lami_letter *letter, const void *payload, bool ready,
                    uint64_t sequence) {
    /* Receipts have room of their own, to say that the rest is full. */
    const uint32_t limit = world->def.message_limit * (letter->is_receipt ? 2 : 1);
    const lam_status status = lami_queue_count(&world->bus.queue) < limit
                                  ? lami_queue_insert(world, letter, payload, ready, sequence)
                                  : LAM_LIMIT;
    if (status != LAM_OK) {
        lami_message_lose(world, letter->message.topic, status);
        lami_receipt_send(world, letter, LAM_RECEIPT_DROPPED, 0);
    }
}

static void make_ready(lam_world *world, lami_letter letter, const void *payload) {
    lami_queue *queue = &world->bus.queue;
    const lami_topic *topic = lami_topic_of(&world->bus, letter.message.topic);
    const lami_topic *rival_topic =
        topic->merge == LAM_MERGE_OPPOSITES ? lami_topic_of(&world->bus, topic->opposite) : topic;
    lami_waiting *rival =
        rival_topic ? find(queue, LAMI_BY_LIKENESS, likeness(rival_topic, &letter, payload)) : NULL;
    uint64_t sequence = queue->sequence++;
    letter.due = world->tick;
    if (rival && topic->merge != LAM_MERGE_DUPLICATES) {
        /* The newest inherits the wait, or news that is renewed each tick would never age. */
        sequence = rival->sequence;
        const lami_letter earlier = take_out(world, rival, NULL);
        letter.due = earlier.due;
        lami_receipt_send(world, &earlier, LAM_RECEIPT_MERGED, 0);
    }
    if (rival && topic->merge != LAM_MERGE_NEWEST) {
        lami_receipt_send(world, &letter, LAM_RECEIPT_MERGED, 0);
    } else {
        enqueue(world, &letter, payload, true, sequence);
    }
}

void lami_queue_admit(lam_world *world, const lami_letter *letter, const void *payload) {
    lami_queue *queue = &world->bus.queue;
    if (letter->due > world->tick) {
        enqueue(world, letter, payload, false, queue->sequence++);
        return;
    }
    make_ready(world, *letter, payload);
    if (letter->period > 0 && letter->times != 1) {
        lami_letter repeat = *letter;
        repeat.due = world->tick + repeat.period;
        repeat.times -= repeat.times > 0;
        enqueue(world, &repeat, payload, false, queue->sequence++);
    }
}

static bool has_lost_an_end(const lam_world *world, const lam_message *message) {
    return (!lam_agent_is_null(message->sender) && !lami_place_of(world, message->sender)) ||
           (!lam_agent_is_null(message->to.agent) && !lami_place_of(world, message->to.agent));
}

void lami_queue_ripen(lam_world *world) {
    lami_queue *queue = &world->bus.queue;
    while (queue->timers.count > 0) {
        lami_waiting *first = &queue->entries[queue->timers.items[0]];
        if (first->letter.due > world->tick) {
            break;
        }
        lami_payload payload;
        const lami_letter letter = take_out(world, first, &payload);
        if (letter.period > 0 && has_lost_an_end(world, &letter.message)) {
            lami_receipt_send(world, &letter, LAM_RECEIPT_UNHEARD, 0);
        } else {
            lami_queue_admit(world, &letter, &payload);
        }
    }
}

bool lami_queue_take(lam_world *world, lami_letter *letter, lami_payload *payload) {
    lami_queue *queue = &world->bus.queue;
    if (queue->ready.count == 0) {
        return false;
    }
    *letter = take_out(world, &queue->entries[queue->ready.items[0]], payload);
    return true;
}

void lami_queue_cancel(lam_world *world, lam_ticket ticket) {
    lami_letter cancelled = {0};
    for (lami_waiting *entry; (entry = find(&world->bus.queue, LAMI_BY_TICKET, ticket.id));) {
        cancelled = take_out(world, entry, NULL);
    }
    lami_receipt_send(world, &cancelled, LAM_RECEIPT_CANCELLED, 0);
}

void lami_queue_clear(lam_world *world) {
    lami_queue *queue = &world->bus.queue;
    queue->used = queue->free = queue->timers.count = queue->ready.count = 0;
    if (queue->buckets) {
        memset(queue->buckets, 0, (size_t)queue->bucket_count * LAMI_LOOKUPS * sizeof(uint32_t));
    }
    for (uint32_t i = 0; i < world->bus.topic_count; i++) {
        world->bus.topics[i]->payloads.size = 0;
        world->bus.topics[i]->free_payload = 0;
    }
}
