/* How the game hears messages: by a callback at the barrier, or kept until it asks. */
#include "world.h"

static bool is_listening(const lam_world *world, const lami_listener *listener) {
    return listener->serial != 0 &&
           (lam_agent_is_null(listener->def.agent) || lami_place_of(world, listener->def.agent));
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
    if (topic->listener_count == topic->listener_capacity) {
        lami_listeners_prune(world, topic);
    }
    if (!lami_reserve(lami_allocator(world), &topic->listeners, &topic->listener_capacity,
                      (size_t)topic->listener_count + 1, sizeof *topic->listeners)) {
        lami_out_of_memory(world, "adding a listener");
        return (lam_listener){0};
    }
    world->bus.listeners_made = lami_next_number(world->bus.listeners_made);
    topic->listeners[topic->listener_count++] = (lami_listener){world->bus.listeners_made, *def};
    return (lam_listener){(uint64_t)def->topic.id << 32 | world->bus.listeners_made};
}

lam_status lam_bus_unlisten(lam_world *world, lam_listener listener) {
    const lam_status status = lami_guard(world, __func__);
    if (status != LAM_OK) {
        return status;
    }
    lami_topic *topic = lami_topic_of(&world->bus, (lam_topic){(uint32_t)(listener.id >> 32)});
    for (uint32_t i = 0; topic && i < topic->listener_count; i++) {
        lami_listener *found = &topic->listeners[i];
        if (found->serial == (uint32_t)listener.id && is_listening(world, found)) {
            found->serial = 0;
            lami_listeners_prune(world, topic);
            return LAM_OK;
        }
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

void lami_listeners_tell(lam_world *world, lami_topic *topic, const lam_message *message) {
    bool heard = false;
    bool keep = false;
    bool untidy = false;
    world->bus.calling = topic;
    world->heard = message->cause;
    /* One that is added meanwhile begins with the next message. */
    for (uint32_t i = 0, count = topic->listener_count; i < count; i++) {
        const lami_listener listener = topic->listeners[i];
        const lam_agent agent = listener.def.agent;
        if (!is_listening(world, &listener)) {
            untidy = true;
        } else if (lam_agent_is_null(agent) || lam_agent_equal(agent, message->sender) ||
                   lam_agent_equal(agent, message->to.agent)) {
            heard = true;
            keep |= !listener.def.hear;
            if (listener.def.hear) {
                listener.def.hear(listener.def.user, world, message);
            }
        }
    }
    world->heard = (lam_cause){0};
    world->bus.calling = NULL;
    if (untidy) {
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
