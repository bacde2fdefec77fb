/* One message, write or withdrawal as JSON. */
#include "codec.h"

#include <lamina/core/inventory.h>

#include <math.h>
#include <string.h>

const lam_table *lami_signal_table(const lam_world *world, lam_signal signal) {
    const char *name = lam_signal_name(world, signal);
    for (lam_listing listed = {LAM_LISTED_SIGNALS}; lam_world_next_listed(world, &listed);) {
        if (strcmp(listed.name, name) == 0) {
            return listed.table;
        }
    }
    return NULL;
}

/* ---- Reading ---- */

bool lami_item_open(lami_decoder *decoder, const json_t *json, lami_parcel *parcel) {
    const lam_world *world = decoder->roll.world;
    const json_t *topic = json_object_get(json, "topic");
    const json_t *signal = json_object_get(json, "signal");
    parcel->item = (lam_bridge_item){0};
    parcel->name = lami_wire_name(topic ? topic : signal);
    if (!parcel->name || (topic && signal)) {
        return lami_refuse(&decoder->refusal, LAM_DROP_MALFORMED,
                           "an item must be an object that names a 'topic' or a 'signal'");
    }
    if (topic) {
        parcel->item.topic = lam_topic_find(world, parcel->name);
        parcel->table = lam_topic_table(world, parcel->item.topic);
    } else {
        parcel->item.signal = lam_signal_find(world, parcel->name);
        parcel->table = lami_signal_table(world, parcel->item.signal);
    }
    return parcel->item.topic.id != 0 || parcel->item.signal.id != 0 ||
           lami_refuse(&decoder->refusal, LAM_DROP_UNLISTED, "this world has no %s '%s'",
                       topic ? "topic" : "signal", parcel->name);
}

static bool malformed(lami_decoder *decoder, const lami_parcel *parcel, const char *why) {
    return lami_refuse(&decoder->refusal, LAM_DROP_MALFORMED, "%s: %s", parcel->name, why);
}

static bool read_party(lami_decoder *decoder, const lami_parcel *parcel, const json_t *owner,
                       const char *key, bool may_be_absent, lam_agent *agent) {
    lami_refusal *refusal = &decoder->refusal;
    return lami_agent_decode(decoder, json_object_get(owner, key), may_be_absent, agent) ||
           lami_refuse(refusal, refusal->kind, "%s: '%s'%s", parcel->name, key, refusal->text);
}

static bool read_area(const json_t *area, lam_address *to) {
    float parts[3];
    for (size_t i = 0; i < LAM_COUNT(parts); i++) {
        if (!lami_wire_float(json_array_get(area, i), &parts[i]) ||
            fabsf(parts[i]) >= LAM_MAX_LENGTH) {
            return false;
        }
    }
    *to = lam_to_area((lam_vec2){parts[0], parts[1]}, parts[2]);
    return json_array_size(area) == LAM_COUNT(parts) && to->radius >= 0;
}

static bool read_address(lami_decoder *decoder, const json_t *json, lami_parcel *parcel) {
    lam_address *to = &parcel->item.to;
    const char *word = json_string_value(json);
    if (word && (strcmp(word, "all") == 0 || strcmp(word, "game") == 0)) {
        *to = strcmp(word, "all") == 0 ? lam_to_all() : lam_to_game();
        return true;
    }
    if (json_object_size(json) == 1) {
        const bool is_group = json_object_get(json, "group") != NULL;
        if (is_group || json_object_get(json, "agent")) {
            to->audience = is_group ? LAM_TO_GROUP : LAM_TO_AGENT;
            return read_party(decoder, parcel, json, is_group ? "group" : "agent", false,
                              &to->agent);
        }
        if (json_object_get(json, "area")) {
            return read_area(json_object_get(json, "area"), to) ||
                   lami_refuse(&decoder->refusal, LAM_DROP_VALUE,
                               "%s: 'area' must be [x, y, radius]", parcel->name);
        }
    }
    return malformed(decoder, parcel,
                     "'to' must be \"all\", \"game\", or hold one 'agent', 'group' or 'area'");
}

static bool read_value(lami_decoder *decoder, const json_t *json, lami_parcel *parcel) {
    if (!parcel->table) {
        return true;
    }
    const json_t *value = json_object_get(json, "value");
    if (!value) {
        return malformed(decoder, parcel, "it has no 'value'");
    }
    parcel->item.value = parcel->room;
    return lami_payload_decode(decoder, parcel->name, parcel->table, value, parcel->room);
}

static bool read_message(lami_decoder *decoder, const json_t *json, lami_parcel *parcel) {
    const json_t *key = json_object_get(json, "key");
    if (key && !lami_wire_uint32(key, &parcel->item.key)) {
        return malformed(decoder, parcel, "'key' must be a whole number that fits 32 bits");
    }
    const json_t *sender = json_object_get(json, "sender");
    return read_address(decoder, json_object_get(json, "to"), parcel) &&
           (!sender || json_is_null(sender) ||
            read_party(decoder, parcel, json, "sender", decoder->forgives_strangers,
                       &parcel->item.sender)) &&
           read_value(decoder, json, parcel);
}

static bool read_write(lami_decoder *decoder, const json_t *json, lami_parcel *parcel) {
    const json_t *source = json_object_get(json, "source");
    const json_t *withdraw = json_object_get(json, "withdraw");
    parcel->item.source = lami_wire_name(source);
    parcel->item.to.audience = LAM_TO_AGENT;
    if (source && !parcel->item.source) {
        return malformed(decoder, parcel, "'source' must be a name");
    }
    if (withdraw && !json_is_boolean(withdraw)) {
        return malformed(decoder, parcel, "'withdraw' must be true or false");
    }
    const bool withdraws = json_is_true(withdraw);
    return read_party(decoder, parcel, json, "agent", withdraws, &parcel->item.to.agent) &&
           (withdraws || read_value(decoder, json, parcel));
}

bool lami_item_decode(lami_decoder *decoder, const json_t *json, lami_parcel *parcel) {
    return parcel->item.topic.id != 0 ? read_message(decoder, json, parcel)
                                      : read_write(decoder, json, parcel);
}

bool lami_item_check_source(const lam_world *world, const lam_bridge_item *item,
                            lami_refusal *refusal) {
    const char *name = item->source ? item->source : "";
    lam_source_info source;
    for (uint32_t i = 0; lam_signal_inspect(world, item->to.agent, item->signal, i, &source); i++) {
        if (strcmp(source.name, name) == 0 && strcmp(source.writer, "game") == 0) {
            return true;
        }
    }
    return lami_refuse(refusal, LAM_DROP_REFUSED,
                       "%s: the agent's archetype has no source '%s' of it in its `sources`",
                       lam_signal_name(world, item->signal), name);
}

/* ---- Writing ---- */

static void put_address(lam_writer *out, const lam_address *to, uint64_t addressee) {
    if (to->audience == LAM_TO_AGENT || to->audience == LAM_TO_GROUP) {
        lami_wire_put(out, to->audience == LAM_TO_AGENT ? "{\"agent\":" : "{\"group\":");
        lami_wire_put_uint64(out, addressee);
        lami_wire_put(out, "}");
    } else if (to->audience == LAM_TO_AREA) {
        const float parts[] = {to->center.x, to->center.y, to->radius};
        for (size_t i = 0; i < LAM_COUNT(parts); i++) {
            lami_wire_put(out, i == 0 ? "{\"area\":[" : ",");
            lami_wire_put_float(out, parts[i]);
        }
        lami_wire_put(out, "]}");
    } else {
        lami_wire_put(out, to->audience == LAM_TO_ALL ? "\"all\"" : "\"game\"");
    }
}

static void put_message(lam_writer *out, const lam_world *world, const lam_bridge_item *item,
                        uint64_t addressee) {
    lami_wire_put(out, "{\"topic\":");
    lami_wire_put_string(out, lam_topic_name(world, item->topic));
    lami_wire_put(out, ",\"to\":");
    put_address(out, &item->to, addressee);
    const uint64_t sender = lam_agent_id(world, item->sender);
    if (sender != 0) {
        lami_wire_put(out, ",\"sender\":");
        lami_wire_put_uint64(out, sender);
    }
    if (item->key != 0) {
        lami_wire_put(out, ",\"key\":");
        lami_wire_put_whole(out, item->key);
    }
}

static void put_write(lam_writer *out, const lam_world *world, const lam_bridge_item *item,
                      uint64_t addressee) {
    lami_wire_put(out, "{\"signal\":");
    lami_wire_put_string(out, lam_signal_name(world, item->signal));
    lami_wire_put(out, ",\"agent\":");
    lami_wire_put_uint64(out, addressee);
    if (item->source) {
        lami_wire_put(out, ",\"source\":");
        lami_wire_put_string(out, item->source);
    }
    if (!item->value) {
        lami_wire_put(out, ",\"withdraw\":true");
    }
}

void lami_item_encode(const lami_encoder *encoder, const lam_bridge_item *item,
                      const lam_table *table, uint64_t addressee) {
    lam_writer *out = encoder->out;
    const lam_world *world = encoder->world;
    if (item->topic.id != 0) {
        put_message(out, world, item, addressee);
    } else {
        put_write(out, world, item, addressee);
    }
    if (table && item->value) {
        lami_wire_put(out, ",\"value\":");
        lami_payload_encode(encoder, table, item->value);
    }
    lami_wire_put(out, "}");
}
