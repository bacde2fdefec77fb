/* Making a bridge, and telling how it is going. */
#include "bridge.h"

#include <lamina/base/number.h>

#include <math.h>

enum {
    USUAL_QUEUE_BYTES = 1 << 20,
    LEAST_QUEUE_BYTES = 2 * LAM_BRIDGE_PACKET_SIZE,
    /* So that a peer cannot fill memory with names. Later ones still arrive, without their text. */
    NEW_NAMES = 4096
};

static lam_status read_settings(lam_bridge *bridge, const lam_bridge_def *def, lam_error *error) {
    const float stale_after = lam_or_default(def->stale_after, 0.5f);
    const float lease = lam_or_default(def->lease, 1);
    const float shorter = fminf(stale_after, lease);
    const float heartbeat = lam_or_default(def->heartbeat, fminf(0.1f, shorter / 3));
    if (!(stale_after > 0 && lease > 0 && isfinite(lease))) {
        return lam_error_set(error, LAM_INVALID,
                             "a bridge's stale_after and lease must be numbers, and not negative");
    }
    if (!(heartbeat > 0 && heartbeat < shorter)) {
        return lam_error_set(error, LAM_INVALID,
                             "a bridge's heartbeat must be shorter than its stale_after and lease");
    }
    if (def->queue_bytes != 0 && def->queue_bytes < LEAST_QUEUE_BYTES) {
        return lam_error_set(error, LAM_INVALID, "a bridge's queue_bytes must be at least %d",
                             LEAST_QUEUE_BYTES);
    }
    bridge->lease = lease;
    bridge->defers = def->defers;
    bridge->bytes_per_tick = def->bytes_per_tick ? def->bytes_per_tick : LEAST_QUEUE_BYTES;
    bridge->heartbeat = lam_world_ticks_in(bridge->world, heartbeat);
    bridge->decoder = (lami_decoder){{bridge->world}, def->forgives_strangers, NEW_NAMES};
    bridge->gate = (lami_gate){bridge->routes.name, bridge->routes.peer,
                               lam_world_ticks_in(bridge->world, stale_after),
                               lam_world_ticks_in(bridge->world, lease), isinf(stale_after) != 0};
    lami_gate_begin_run(&bridge->gate, lam_world_tick(bridge->world));
    return LAM_OK;
}

static lam_status make_room(lam_bridge *bridge, const lam_bridge_def *def, lam_error *error) {
    const size_t queue_bytes = def->queue_bytes ? def->queue_bytes : USUAL_QUEUE_BYTES;
    /* With room for the zero that follows text. */
    const bool made = lam_write_space(&bridge->packet, LAM_BRIDGE_PACKET_SIZE + 1) &&
                      lami_mailbag_start(&bridge->incoming, bridge->allocator, queue_bytes) &&
                      lami_mailbag_start(&bridge->outgoing, bridge->allocator, queue_bytes);
    return made ? LAM_OK : lam_error_set(error, LAM_NO_MEMORY, "out of memory for a bridge");
}

static lam_status listen_to_world(lam_bridge *bridge, lam_error *error) {
    for (uint32_t i = 0; i < bridge->routes.topics_out.count; i++) {
        lami_route *route = &bridge->routes.topics_out.items[i];
        const lam_listener_def def = {route->topic, lami_bridge_hear, bridge, .observes = true};
        route->listener = lam_bus_listen(bridge->world, &def);
        if (route->listener.id == 0) {
            const lam_error *fault = lam_world_error(bridge->world);
            return lam_error_set(error, fault->status, "%s", fault->message);
        }
    }
    return LAM_OK;
}

static bool connect_to(lam_bridge *bridge, lam_nats *nats, lam_error *error) {
    const lami_routes *routes = &bridge->routes;
    const lami_carrier_def def = {nats,
                                  routes->channel,
                                  routes->name,
                                  routes->peer,
                                  &bridge->incoming,
                                  &bridge->outgoing,
                                  bridge->allocator};
    bridge->carrier = lami_carrier_start(&def, error);
    return bridge->carrier != NULL;
}

lam_bridge *lam_bridge_create(lam_world *world, const lam_bridge_def *def, lam_error *error) {
    if (!world || !def) {
        lam_error_set(error, LAM_INVALID, "a bridge needs a world and a definition");
        return NULL;
    }
    const lam_allocator *allocator = lam_world_allocator(world);
    lam_bridge *bridge = lam_allocate(allocator, 1, sizeof *bridge);
    if (!bridge) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a bridge");
        return NULL;
    }
    bridge->world = world;
    bridge->allocator = allocator;
    bridge->decoder.roll.world = world;
    bridge->record = bridge->items = bridge->packet = (lam_writer){*allocator};
    if (lami_routes_read(&bridge->routes, world, def, error) != LAM_OK ||
        read_settings(bridge, def, error) != LAM_OK || make_room(bridge, def, error) != LAM_OK ||
        listen_to_world(bridge, error) != LAM_OK ||
        (def->nats && !connect_to(bridge, def->nats, error))) {
        lam_bridge_destroy(bridge);
        return NULL;
    }
    return bridge;
}

void lam_bridge_destroy(lam_bridge *bridge) {
    if (!bridge) {
        return;
    }
    lami_carrier_stop(bridge->carrier);
    for (uint32_t i = 0; i < bridge->routes.topics_out.count; i++) {
        const lam_listener listener = bridge->routes.topics_out.items[i].listener;
        if (listener.id != 0) {
            lam_bus_unlisten(bridge->world, listener);
        }
    }
    lami_mailbag_release(&bridge->incoming, bridge->allocator);
    lami_mailbag_release(&bridge->outgoing, bridge->allocator);
    lami_roll_release(&bridge->decoder.roll);
    lam_writer_release(&bridge->record);
    lam_writer_release(&bridge->items);
    lam_writer_release(&bridge->packet);
    lam_release(bridge->allocator, bridge->told, bridge->told_capacity, sizeof *bridge->told);
    lam_arena_release(&bridge->routes.arena);
    lam_release(bridge->allocator, bridge, 1, sizeof *bridge);
}

uint32_t lami_bridge_keep_time(lam_bridge *bridge) {
    const uint32_t now = lam_world_tick(bridge->world);
    if (now < bridge->gate.now) {
        lami_gate_begin_run(&bridge->gate, now);
        bridge->arrival_count = 0; /* the tickets have gone back too */
        bridge->items.size = 0;
    }
    bridge->gate.now = now;
    return now;
}

bool lam_bridge_wait(lam_bridge *bridge, double seconds) {
    return bridge && lami_mailbag_wait(&bridge->incoming, seconds);
}

bool lam_bridge_take_packet(lam_bridge *bridge, lam_writer *packet) {
    return bridge && packet && lami_mailbag_take(&bridge->outgoing, packet);
}

void lam_bridge_give_packet(lam_bridge *bridge, const void *bytes, size_t size) {
    if (bridge) {
        lami_mailbag_put(&bridge->incoming, bytes, bytes ? size : 0);
    }
}

/* ---- How it is going ---- */

const char *lam_bridge_drop_text(lam_bridge_drop drop) {
    static const char *const names[LAM_DROP_KINDS] = {
        [LAM_DROP_OVERSIZED] = "oversized", [LAM_DROP_MALFORMED] = "malformed",
        [LAM_DROP_VERSION] = "version",     [LAM_DROP_ECHO] = "echo",
        [LAM_DROP_STRANGER] = "stranger",   [LAM_DROP_DUPLICATE] = "duplicate",
        [LAM_DROP_STALE] = "stale",         [LAM_DROP_OVERFLOW] = "overflow",
        [LAM_DROP_UNSENT] = "unsent",       [LAM_DROP_UNLISTED] = "unlisted",
        [LAM_DROP_NO_AGENT] = "no agent",   [LAM_DROP_VALUE] = "value",
        [LAM_DROP_REFUSED] = "refused",
    };
    return (unsigned)drop < LAM_DROP_KINDS ? names[drop] : "";
}

void lami_bridge_count_drop(lam_bridge *bridge, const lami_refusal *refusal, uint64_t count) {
    bridge->counts.dropped[refusal->kind] += count;
    lam_format(bridge->counts.last_drop, sizeof bridge->counts.last_drop, "%s", refusal->text);
}

static void count_losses(lam_bridge *bridge) {
    const lami_losses in = lami_mailbag_take_losses(&bridge->incoming);
    const lami_losses out = lami_mailbag_take_losses(&bridge->outgoing);
    const struct {
        uint64_t count;
        lami_refusal refusal;
    } losses[] = {
        {out.undelivered, {LAM_DROP_UNSENT, "a packet, going out: there is no connection"}},
        {out.crowded_out, {LAM_DROP_UNSENT, "a packet, going out: the queue is full"}},
        {in.crowded_out + in.undelivered, {LAM_DROP_OVERFLOW, "a packet: the queue is full"}},
        {in.oversized, {LAM_DROP_OVERSIZED, "a packet: it is larger than 64 KiB"}},
    };
    for (size_t i = 0; i < LAM_COUNT(losses); i++) {
        if (losses[i].count > 0) {
            lami_bridge_count_drop(bridge, &losses[i].refusal, losses[i].count);
        }
    }
}

lam_bridge_info lam_bridge_inspect(lam_bridge *bridge) {
    if (!bridge) {
        return (lam_bridge_info){.silence = UINT32_MAX};
    }
    const uint32_t now = lami_bridge_keep_time(bridge);
    count_losses(bridge);
    const lami_gate *gate = &bridge->gate;
    lam_bridge_info status = bridge->counts;
    status.peer_is_alive = gate->was_fresh && now - gate->fresh_at <= gate->lease;
    status.peer_runs = gate->run_count;
    status.silence = gate->run_count > 0 ? now - gate->heard_at : UINT32_MAX;
    status.peer_tick = gate->peer_tick;
    status.heard_tick = gate->echoed;
    status.lag = gate->fresh_at - gate->echoed;
    status.packets_missed = gate->missed;
    status.unknown_fields = bridge->decoder.unknown_fields;
    return status;
}
