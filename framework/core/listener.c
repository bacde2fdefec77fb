/* How the game hears messages: by a callback at the barrier, or kept until it asks. */
#include "world.h"

enum {
    TOPIC_SHIFT = 40 /* a listener's id is its topic above its serial */
};

static bool is_listening(const lam_world *world, const lami_listener *listener) {
    return !listener->ended &&
           (lam_agent_is_null(listener->def.agent) || lami_place_of(world, listener->def.agent));
}

/* The chain that holds an agent's listeners, among others. */
static lami_chain *chain_of(lami_topic *topic, lam_agent agent) {
    if (lam_agent_is_null(agent)) {
        return &topic->unfiltered;
    }
    const uint64_t hash = lam_hash_uint64(agent.generation, agent.index);
    return &topic->listeners[(uint32_t)hash % topic->listener_capacity].bucket;
}

static void chain(lami_topic *topic, uint32_t index) {
    lami_chain *joined = chain_of(topic, topic->listeners[index].def.agent);
    topic->has_filtered |= joined != &topic->unfiltered;
    topic->listeners[index].next = 0;
    *(joined->last != 0 ? &topic->listeners[joined->last - 1].next : &joined->first) = index + 1;
    joined->last = index + 1;
}

static void chain_all(lami_topic *topic) {
    topic->unfiltered = (lami_chain){0};
    topic->has_filtered = false;
    for (uint32_t i = 0; i < topic->listener_capacity; i++) {
        topic->listeners[i].bucket = (lami_chain){0};
    }
    for (uint32_t i = 0; i < topic->listener_count; i++) {
        chain(topic, i);
    }
}

void lami_listeners_prune(lam_world *world, lami_topic *topic) {
    /* A delivery under way goes by index, so nobody may move. */
    if (world->bus.calling == topic) {
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < topic->listener_count; i++) {
        if (is_listening(world, &topic->listeners[i])) {
            topic->listeners[kept++] = topic->listeners[i];
        }
    }
    topic->listener_count = kept;
    topic->passed_over = 0;
    chain_all(topic);
}

static bool make_room(lam_world *world, lami_topic *topic) {
    if (topic->listener_count < topic->listener_capacity) {
        return true;
    }
    lami_listeners_prune(world, topic);
    /* Unless pruning freed half, the next would come too soon to pay for itself. */
    if (topic->listener_count >= topic->listener_capacity / 2) {
        if (!lam_reserve(lami_allocator(world), &topic->listeners, &topic->listener_capacity,
                         (size_t)topic->listener_capacity + 1, sizeof *topic->listeners)) {
            return false;
        }
        chain_all(topic);
    }
    return true;
}

lam_listener lam_bus_listen(lam_world *world, const lam_listener_def *def) {
    if (lami_guard(world, __func__) != LAM_OK) {
        return (lam_listener){0};
    }
    lami_topic *topic = def ? lami_topic_of(&world->bus, def->topic) : NULL;
    if (!topic) {
        lam_world_report(world, LAM_INVALID,
                         "lam_bus_listen: there is no such topic; did declaring it fail?");
        return (lam_listener){0};
    }
    lami_place *place = NULL;
    if (!lam_agent_is_null(def->agent) &&
        lami_guard_agent(world, __func__, def->agent, &place) != LAM_OK) {
        return (lam_listener){0};
    }
    if (!make_room(world, topic)) {
        lami_out_of_memory(world, "adding a listener");
        return (lam_listener){0};
    }
    lami_listener *added = &topic->listeners[topic->listener_count];
    *added = (lami_listener){++world->bus.listeners_made, *def, .bucket = added->bucket};
    added->def.agent = place ? def->agent : (lam_agent){0};
    chain(topic, topic->listener_count++);
    return (lam_listener){(uint64_t)def->topic.id << TOPIC_SHIFT | added->serial};
}

static lami_listener *find(const lami_topic *topic, uint64_t serial) {
    for (uint32_t first = 0, end = topic->listener_count; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        if (topic->listeners[middle].serial == serial) {
            return &topic->listeners[middle];
        }
        if (topic->listeners[middle].serial < serial) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return NULL;
}

lam_status lam_bus_unlisten(lam_world *world, lam_listener listener) {
    const lam_status status = lami_guard(world, __func__);
    if (status != LAM_OK) {
        return status;
    }
    const lami_topic *topic =
        lami_topic_of(&world->bus, (lam_topic){(uint32_t)(listener.id >> TOPIC_SHIFT)});
    lami_listener *found =
        topic ? find(topic, listener.id & (((uint64_t)1 << TOPIC_SHIFT) - 1)) : NULL;
    if (found && is_listening(world, found)) {
        found->ended = true;
        return LAM_OK;
    }
    return lam_world_report(world, LAM_STALE, "lam_bus_unlisten: that listener has already ended");
}

lam_status lami_topic_keep(lam_world *world, lami_topic *topic, const lam_message *message) {
    lami_buffer *kept = &topic->kept;
    const uint32_t stride = lami_kept_stride(topic);
    if (topic->kept_from > 0 && topic->kept_from >= kept->size / 2) {
        kept->size -= topic->kept_from;
        memmove(kept->bytes, kept->bytes + topic->kept_from, kept->size);
        topic->kept_from = 0;
    }
    lam_message *copy = lami_buffer_extend(kept, lami_allocator(world), stride);
    if (!copy) {
        return LAM_NO_MEMORY;
    }
    *copy = *message;
    lami_copy(copy + 1, message->payload, topic->shape.size);
    return LAM_OK;
}

/* The first of an agent's listeners from a link on, or 0. */
static uint32_t seek(const lami_topic *topic, uint32_t link, lam_agent agent) {
    while (link != 0 && !lam_agent_equal(topic->listeners[link - 1].def.agent, agent)) {
        link = topic->listeners[link - 1].next;
    }
    return link;
}

/* A message's listeners lie in three chains: those for any agent, its sender and its addressee. */
typedef struct audience {
    uint32_t links[3];
    uint32_t last; /* one that is added meanwhile begins with the next message */
} audience;

static inline audience audience_of(lami_topic *topic, const lam_message *message) {
    audience found = {{topic->unfiltered.first}, topic->listener_count};
    const lam_agent ends[] = {message->sender, message->to.agent};
    const uint32_t count = lam_agent_equal(ends[0], ends[1]) ? 1 : 2;
    for (uint32_t i = 0; topic->has_filtered && i < count; i++) {
        if (!lam_agent_is_null(ends[i])) {
            found.links[1 + i] = seek(topic, chain_of(topic, ends[i])->first, ends[i]);
        }
    }
    return found;
}

/* The next in the order added, or NULL. Valid until another is added. */
static const lami_listener *next_listener(const lami_topic *topic, audience *left) {
    uint32_t *earliest = NULL;
    for (uint32_t i = 0; i < LAM_COUNT(left->links); i++) {
        if (left->links[i] != 0 && left->links[i] <= (earliest ? *earliest : left->last)) {
            earliest = &left->links[i];
        }
    }
    if (!earliest) {
        return NULL;
    }
    const lami_listener *listener = &topic->listeners[*earliest - 1];
    *earliest = seek(topic, listener->next, listener->def.agent);
    return listener;
}

bool lami_listeners_would_hear(const lam_world *world, lami_topic *topic,
                               const lam_message *message) {
    audience left = audience_of(topic, message);
    for (const lami_listener *listener; (listener = next_listener(topic, &left));) {
        if (is_listening(world, listener) && !listener->def.observes) {
            return true;
        }
    }
    return false;
}

void lami_listeners_tell(lam_world *world, lami_topic *topic, const lam_message *message) {
    bool heard = false;
    bool keep = false;
    world->bus.calling = topic;
    world->heard = message->cause;
    audience left = audience_of(topic, message);
    for (const lami_listener *listener; (listener = next_listener(topic, &left));) {
        if (!is_listening(world, listener)) {
            topic->passed_over++;
            continue;
        }
        heard |= !listener->def.observes;
        keep |= !listener->def.hear;
        if (listener->def.hear) {
            listener->def.hear(listener->def.user, world, message);
        }
    }
    world->heard = (lam_cause){0};
    world->bus.calling = NULL;
    if (topic->passed_over > topic->listener_capacity) {
        lami_listeners_prune(world, topic);
    }
    if (keep || (!heard && message->to.audience == LAM_TO_GAME)) {
        const lam_status status = lami_kept_count(topic) < world->def.message_limit
                                      ? lami_topic_keep(world, topic, message)
                                      : LAM_LIMIT;
        if (status != LAM_OK) {
            lami_message_lose(world, message->topic, status);
        }
    }
}

bool lam_bus_next(lam_world *world, lam_topic topic, lam_message *message) {
    if (lami_guard(world, __func__) != LAM_OK) {
        return false;
    }
    lami_topic *found = lami_topic_of(&world->bus, topic);
    if (!found || !message || found->kept_from == found->kept.size) {
        return false;
    }
    const lam_message *kept = (const lam_message *)(found->kept.bytes + found->kept_from);
    *message = *kept;
    message->payload = found->shape.size > 0 ? kept + 1 : NULL;
    found->kept_from += lami_kept_stride(found);
    return true;
}
