/* Reading what has arrived, and applying and recording what passes. */
#include "bridge.h"

enum {
    /* What a packet counts for against `bytes_per_tick`, at least, so that empty ones run out. */
    LEAST_COST = 64
};

static void note_arrival(lam_bridge *bridge, lam_ticket ticket) {
    lami_tickets *newest = &bridge->arrivals[(bridge->arrival_count - 1) % LAMI_ARRIVALS_KEPT];
    if (bridge->arrival_count > 0 && newest->last + 1 == ticket.id) {
        newest->last = ticket.id;
    } else {
        bridge->arrivals[bridge->arrival_count++ % LAMI_ARRIVALS_KEPT] =
            (lami_tickets){ticket.id, ticket.id};
    }
}

bool lami_bridge_brought(const lam_bridge *bridge, lam_ticket ticket) {
    for (uint64_t back = 1; back <= bridge->arrival_count && back <= LAMI_ARRIVALS_KEPT; back++) {
        const lami_tickets *tickets =
            &bridge->arrivals[(bridge->arrival_count - back) % LAMI_ARRIVALS_KEPT];
        if (ticket.id >= tickets->first) {
            return ticket.id <= tickets->last;
        }
    }
    return false;
}

/* The record is written first, with room for its end, so that the world gets nothing that a replay
 * would lack. */
static bool accept(lam_bridge *bridge, const lami_parcel *parcel, lami_refusal *refusal) {
    lam_writer *record = &bridge->record;
    const lami_arrival arrival = {bridge->world, bridge->routes.peer, bridge->lease};
    const size_t before = record->size;
    if (before == 0) {
        lami_record_begin(record, &arrival);
    } else {
        record->size -= sizeof "]}" - 1;
        lami_wire_put(record, ",");
    }
    lami_item_encode(&(lami_encoder){record, bridge->world, .is_sparse = true}, &parcel->item,
                     parcel->table, lam_agent_id(bridge->world, parcel->item.to.agent));
    lami_wire_put(record, "]}");

    lam_ticket ticket = {0};
    if (!record->failed &&
        (bridge->defers || lami_item_apply(&arrival, parcel, &ticket) == LAM_OK)) {
        if (ticket.id != 0) {
            note_arrival(bridge, ticket);
        }
        bridge->counts.accepted++;
        return true;
    }
    lami_refuse(refusal, LAM_DROP_REFUSED, "%s: %s", parcel->name,
                record->failed ? "out of memory" : lam_world_error(bridge->world)->message);
    record->failed = false;
    record->size = before;
    if (before > 0) {
        record->size -= sizeof "]}" - 1;
        lami_wire_put(record, "]}");
    }
    return false;
}

static bool take_item(lam_bridge *bridge, const json_t *json, lami_parcel *parcel) {
    lami_decoder *decoder = &bridge->decoder;
    if (!lami_routes_expect(&bridge->routes, parcel, &decoder->refusal) ||
        !lami_item_decode(decoder, json, parcel)) {
        return false;
    }
    if (parcel->item.signal.id != 0 && lam_agent_is_null(parcel->item.to.agent)) {
        return true; /* a withdrawal for an agent that has gone here too */
    }
    parcel->item.peer_tick = bridge->gate.peer_tick;
    return lami_routes_admit(&bridge->routes, bridge->world, parcel, &decoder->refusal) &&
           accept(bridge, parcel, &decoder->refusal);
}

/* Returns whether any was passed over for being late. */
static bool take_items(lam_bridge *bridge, const json_t *items, bool is_late) {
    bool lost_any = false;
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *json = json_array_get(items, i);
        lami_parcel parcel;
        const bool opened = lami_item_open(&bridge->decoder, json, &parcel);
        if (is_late && !(opened && parcel.item.topic.id != 0 &&
                         lami_route_find(&bridge->routes.never_stale, parcel.name))) {
            lost_any = true;
        } else if (!opened || !take_item(bridge, json, &parcel)) {
            lami_bridge_count_drop(bridge, &bridge->decoder.refusal, 1);
        }
    }
    return lost_any;
}

static void read_packet(lam_bridge *bridge) {
    lami_refusal refusal;
    json_t *packet = lami_wire_parse(bridge->packet.bytes, bridge->packet.size, &refusal);
    const json_t *items = json_object_get(packet, "items");
    const lami_verdict verdict =
        packet ? lami_gate_judge(&bridge->gate, packet, &refusal) : LAMI_BARRED;
    const bool dropped = verdict == LAMI_BARRED ? true
                         : verdict == LAMI_KNOCKING
                             ? json_array_size(items) > 0
                             : take_items(bridge, items, verdict == LAMI_LATE);
    if (dropped) {
        lami_refuse(&refusal, refusal.kind, "a packet: %s", refusal.text);
        lami_bridge_count_drop(bridge, &refusal, 1);
    }
    json_decref(packet);
}

lam_bridge_record lam_bridge_receive(lam_bridge *bridge) {
    if (!bridge) {
        return (lam_bridge_record){0};
    }
    lami_bridge_keep_time(bridge);
    bridge->decoder.roll.is_current = false;
    bridge->record.size = 0;
    for (size_t spent = 0; spent < bridge->bytes_per_tick;) {
        bridge->packet.size = 0;
        if (!lami_mailbag_take(&bridge->incoming, &bridge->packet)) {
            break;
        }
        spent += bridge->packet.size > LEAST_COST ? bridge->packet.size : LEAST_COST;
        bridge->counts.packets_in++;
        read_packet(bridge);
    }
    return (lam_bridge_record){bridge->record.bytes, bridge->record.size};
}
