/* Gathering messages and signals into packets. */
#include "bridge.h"

#include <math.h>
#include <string.h>

enum {
    ITEMS_SIZE = LAM_BRIDGE_PACKET_SIZE - LAMI_STAMP_SIZE
};

/* Makes a packet of the first `size` bytes of the items. */
static void dispatch(lam_bridge *bridge, size_t size) {
    lam_writer *packet = &bridge->packet;
    packet->size = 0;
    lami_gate_stamp(&bridge->gate, packet);
    if (size > 0) {
        lam_write_bytes(packet, bridge->items.bytes, size);
    }
    lami_wire_put(packet, "]}");
    lami_mailbag_put(&bridge->outgoing, packet->bytes, packet->size);
    bridge->sent_at = bridge->gate.now;
    bridge->counts.packets_out++;
}

static bool leave_out(lam_bridge *bridge, const lam_bridge_item *item, lam_bridge_drop kind,
                      const char *why) {
    lami_refusal refusal;
    lami_refuse(&refusal, kind, "%s, going out: %s",
                item->topic.id != 0 ? lam_topic_name(bridge->world, item->topic)
                                    : lam_signal_name(bridge->world, item->signal),
                why);
    lami_bridge_count_drop(bridge, &refusal, 1);
    return false;
}

static bool add_item(lam_bridge *bridge, const lam_bridge_item *item, const lam_table *table,
                     uint64_t addressee) {
    if (bridge->written >= bridge->outgoing.capacity) {
        return leave_out(bridge, item, LAM_DROP_UNSENT, "one send has filled queue_bytes");
    }
    lam_writer *items = &bridge->items;
    const size_t before = items->size;
    lami_wire_put(items, before > 0 ? "," : "");
    const size_t start = items->size;
    lami_item_encode(&(lami_encoder){items, bridge->world}, item, table, addressee);
    const size_t size = items->size - start;
    if (items->failed || size > ITEMS_SIZE) {
        const bool is_oversized = !items->failed;
        items->failed = false;
        items->size = before;
        return is_oversized ? leave_out(bridge, item, LAM_DROP_OVERSIZED, "it outgrows a packet")
                            : leave_out(bridge, item, LAM_DROP_UNSENT, "out of memory");
    }
    if (items->size > ITEMS_SIZE) {
        dispatch(bridge, before);
        memmove(items->bytes, items->bytes + start, size);
        items->size = size;
    }
    bridge->written += size;
    bridge->counts.sent++;
    return true;
}

/* ---- Messages ---- */

static bool add_message(lam_bridge *bridge, const lam_bridge_item *item) {
    lami_bridge_keep_time(bridge);
    const bool is_personal = item->to.audience == LAM_TO_AGENT || item->to.audience == LAM_TO_GROUP;
    const uint64_t addressee = is_personal ? lam_agent_id(bridge->world, item->to.agent) : 0;
    if (is_personal && addressee == 0) {
        return leave_out(bridge, item, LAM_DROP_NO_AGENT, "its addressee has no id");
    }
    return add_item(bridge, item, lam_topic_table(bridge->world, item->topic), addressee);
}

void lami_bridge_hear(void *user, lam_world *world, const lam_message *message) {
    (void)world;
    lam_bridge *bridge = user;
    if (!bridge->is_muted && !lami_bridge_brought(bridge, message->ticket)) {
        add_message(bridge,
                    &(lam_bridge_item){message->topic, .to = message->to, .sender = message->sender,
                                       .value = message->payload});
    }
}

static bool is_good_address(const lam_address *to) {
    return to->audience == LAM_TO_AREA ? isfinite(to->center.x) && isfinite(to->center.y) &&
                                             isfinite(to->radius) && to->radius >= 0
                                       : to->audience <= LAM_TO_GAME;
}

lam_status lam_bridge_post(lam_bridge *bridge, const lam_post *post, lam_error *error) {
    if (!bridge || !post) {
        return lam_error_set(error, LAM_INVALID, "lam_bridge_post: there is no bridge or no post");
    }
    const char *name = lam_topic_name(bridge->world, post->topic);
    const lami_route *route = lami_route_find(&bridge->routes.topics_out, name);
    if (!route) {
        return lam_error_set(error, LAM_NOT_FOUND, "lam_bridge_post: '%s' is not one of topics_out",
                             name);
    }
    const uint32_t size = route->table ? route->table->size : 0;
    if (post->size != size || (size > 0 && !post->payload)) {
        return lam_error_set(error, LAM_INVALID, "lam_bridge_post: '%s' takes %u bytes of payload",
                             name, size);
    }
    const char *field = size > 0 ? lam_table_find_non_finite(route->table, post->payload) : NULL;
    if (field || !is_good_address(&post->to)) {
        return lam_error_set(error, LAM_INVALID, "lam_bridge_post: '%s' has a bad %s", name,
                             field ? "number, NaN or infinite" : "address");
    }
    const lam_bridge_item item = {post->topic, .to = post->to, .sender = post->sender,
                                  .value = post->payload, .key = post->key};
    return bridge->is_muted || add_message(bridge, &item)
               ? LAM_OK
               : lam_error_set(error, LAM_LIMIT, "lam_bridge_post: %s", bridge->counts.last_drop);
}

/* ---- Signals ---- */

/* What the item's source says now, or else the winner, which is put in `room`. NULL if nothing. */
static const void *current_value(const lam_world *world, const lam_bridge_item *item, void *room,
                                 size_t size) {
    if (!item->source) {
        return lam_signal_read(world, item->to.agent, item->signal, room, size).source ? room
                                                                                       : NULL;
    }
    lam_source_info source;
    for (uint32_t i = 0; lam_signal_inspect(world, item->to.agent, item->signal, i, &source); i++) {
        if (strcmp(source.name, item->source) == 0 &&
            (source.standing == LAM_STANDING_WINNING ||
             source.standing == LAM_STANDING_SUPPRESSED)) {
            return memcpy(room, source.value, size);
        }
    }
    return NULL;
}

/* `id` is 0 for an agent that has gone, or is not for the peer to know. */
static void mirror(lam_bridge *bridge, lam_bridge_item item, const lam_table *table, uint64_t id,
                   bool renews, lami_told *told) {
    _Alignas(max_align_t) uint8_t room[LAM_MAX_PAYLOAD];
    const void *value = id != 0 ? current_value(bridge->world, &item, room, table->size) : NULL;
    if (told->id != 0 && (!value || told->id != id) && add_item(bridge, &item, table, told->id)) {
        *told = (lami_told){0};
    }
    if (!value) {
        return;
    }
    item.value = value;
    const uint64_t hash = lam_table_hash(table, value, 1, 0);
    if ((renews || told->id != id || told->hash != hash) && add_item(bridge, &item, table, id)) {
        *told = (lami_told){id, hash};
    }
}

static void mirror_agent(lam_bridge *bridge, lam_agent agent, uint64_t id, bool renews,
                         lami_told *told) {
    const lami_route_list *signals = &bridge->routes.signals_out;
    const lami_route_list *sources = &bridge->routes.sources_out;
    for (uint32_t i = 0; i < signals->count; i++) {
        for (uint32_t j = 0; j == 0 || j < sources->count; j++) {
            const lam_bridge_item item = {
                .signal = signals->items[i].signal,
                .to = lam_to_agent(agent),
                .source = sources->count > 0 ? sources->items[j].name : NULL,
            };
            mirror(bridge, item, signals->items[i].table, id, renews, told++);
        }
    }
}

static void mirror_signals(lam_bridge *bridge, bool renews) {
    const lami_routes *routes = &bridge->routes;
    const lam_roster roster = lam_world_roster(bridge->world);
    const size_t each = (size_t)routes->signals_out.count *
                        (routes->sources_out.count > 0 ? routes->sources_out.count : 1);
    if (!lam_reserve(bridge->allocator, &bridge->told, &bridge->told_capacity, roster.count * each,
                     sizeof *bridge->told)) {
        leave_out(bridge, &(lam_bridge_item){.signal = routes->signals_out.items[0].signal},
                  LAM_DROP_UNSENT, "out of memory");
        return;
    }
    /* An id may have moved to another index, so those that have gone are withdrawn first. */
    for (size_t i = 0; i < bridge->told_capacity / each; i++) {
        const uint64_t id = i < roster.count ? lam_agent_id(bridge->world, roster.agents[i]) : 0;
        lami_told *told = &bridge->told[i * each];
        for (size_t j = 0; j < each; j++) {
            if (told[j].id != 0 && told[j].id != id) {
                mirror_agent(bridge, (lam_agent){0}, 0, false, told);
            }
        }
    }
    for (uint32_t i = 0; i < roster.count; i++) {
        const uint64_t id = lam_agent_id(bridge->world, roster.agents[i]);
        if (id != 0 && lami_routes_list_agent(routes, id)) {
            mirror_agent(bridge, roster.agents[i], id, renews, &bridge->told[i * each]);
        }
    }
}

void lam_bridge_send(lam_bridge *bridge) {
    if (!bridge) {
        return;
    }
    const uint32_t now = lami_bridge_keep_time(bridge);
    const bool greets = bridge->gate.owes_greeting;
    const bool renews = greets || now - bridge->renewed_at >= bridge->heartbeat;
    if (!bridge->is_muted && bridge->routes.signals_out.count > 0) {
        mirror_signals(bridge, renews);
        bridge->renewed_at = renews ? now : bridge->renewed_at;
    }
    if (greets || bridge->items.size > 0 || now - bridge->sent_at >= bridge->heartbeat) {
        dispatch(bridge, bridge->items.size);
    }
    bridge->gate.owes_greeting = false;
    bridge->items.size = 0;
    bridge->written = 0;
}

void lam_bridge_set_muted(lam_bridge *bridge, bool muted) {
    if (bridge) {
        bridge->is_muted = muted;
    }
}
