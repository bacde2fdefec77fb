/* Applying what was accepted, as it arrives and again from its record. */
#include "codec.h"

#include <lamina/core/cause.h>

void lami_record_begin(lam_writer *out, const lami_arrival *arrival) {
    lam_write_text(out, "{\"lamina\":%d,\"tick\":%u,\"from\":", LAM_BRIDGE_VERSION,
                   lam_world_tick(arrival->world));
    lami_wire_put_string(out, arrival->peer);
    lami_wire_put(out, ",\"lease\":");
    lami_wire_put_float(out, arrival->lease);
    lami_wire_put(out, ",\"items\":[");
}

static lam_cause explain(const lami_arrival *arrival, const lam_bridge_item *item) {
    lam_world *world = arrival->world;
    if (!lam_world_is_tracing(world)) {
        return (lam_cause){0};
    }
    /* The world's copy of the name, as a cause outlives both the bridge and the record. */
    const char *peer = lam_world_name_text(world, lam_world_name(world, arrival->peer));
    return lam_cause_record(world, item->topic.id != 0 ? item->sender : item->to.agent,
                            &(lam_reason){"heard over the bridge from", peer});
}

lam_status lami_item_apply(const lami_arrival *arrival, const lami_parcel *parcel,
                           lam_ticket *ticket) {
    lam_world *world = arrival->world;
    const lam_bridge_item *item = &parcel->item;
    const size_t size = parcel->table ? parcel->table->size : 0;
    *ticket = (lam_ticket){0};
    if (item->topic.id != 0) {
        const lam_post post = {item->topic,
                               item->to,
                               item->value,
                               size,
                               .key = item->key,
                               .sender = item->sender,
                               .cause = explain(arrival, item)};
        *ticket = lam_bus_post(world, &post);
        return ticket->id != 0 ? LAM_OK : lam_world_error(world)->status;
    }
    if (!item->value) {
        return lam_signal_withdraw(world, item->to.agent, item->signal, item->source);
    }
    const lam_write write = {item->value, size, .hold = arrival->lease,
                             .cause = explain(arrival, item)};
    return lam_signal_write(world, item->to.agent, item->signal, item->source, &write);
}

static bool read_head(const json_t *root, lami_arrival *arrival, lami_refusal *refusal) {
    uint32_t tick = 0;
    arrival->peer = lami_wire_name(json_object_get(root, "from"));
    if (!arrival->peer || !lami_wire_uint32(json_object_get(root, "tick"), &tick) ||
        !lami_wire_float(json_object_get(root, "lease"), &arrival->lease) || arrival->lease <= 0 ||
        !json_is_array(json_object_get(root, "items"))) {
        return lami_refuse(refusal, LAM_DROP_MALFORMED,
                           "it needs a 'tick', a 'from', a 'lease' above 0 and 'items'");
    }
    return tick == lam_world_tick(arrival->world) ||
           lami_refuse(refusal, LAM_DROP_STALE, "it follows tick %u, and the world is at %u", tick,
                       lam_world_tick(arrival->world));
}

static bool read_item(lami_decoder *decoder, const json_t *json, lami_parcel *parcel) {
    return lami_item_open(decoder, json, parcel) && lami_item_decode(decoder, json, parcel) &&
           (parcel->item.topic.id != 0 ||
            lami_item_check_source(decoder->roll.world, &parcel->item, &decoder->refusal));
}

lam_status lam_bridge_replay(lam_world *world, const void *bytes, size_t size, lam_error *error) {
    if (!world) {
        return lam_error_set(error, LAM_INVALID, "lam_bridge_replay: there is no world");
    }
    if (size == 0) {
        return LAM_OK;
    }
    lami_decoder decoder = {{world}};
    lami_arrival arrival = {world};
    lami_parcel parcel;
    json_t *root = lami_wire_parse(bytes, size, &decoder.refusal);
    const json_t *items = json_object_get(root, "items");
    bool is_sound = root && read_head(root, &arrival, &decoder.refusal);
    /* All are read once before any is applied, so that a bad record changes nothing. */
    for (size_t i = 0; is_sound && i < json_array_size(items); i++) {
        is_sound = read_item(&decoder, json_array_get(items, i), &parcel);
    }
    decoder.names_left = UINT32_MAX;
    lam_status status = LAM_OK;
    for (size_t i = 0; is_sound && status == LAM_OK && i < json_array_size(items); i++) {
        lam_ticket ticket;
        is_sound = read_item(&decoder, json_array_get(items, i), &parcel);
        status = is_sound ? lami_item_apply(&arrival, &parcel, &ticket) : LAM_OK;
    }
    json_decref(root);
    lami_roll_release(&decoder.roll);
    if (!is_sound) {
        return lam_error_set(error, LAM_BAD_DATA, "a bridge's record cannot be replayed: %s",
                             decoder.refusal.text);
    }
    return status == LAM_OK ? LAM_OK
                            : lam_error_set(error, status, "%s", lam_world_error(world)->message);
}
