/* Messages, writes and their payloads, to and from the JSON of docs/bridge.md. Packets and records
 * hold the same items. Nothing here knows a bridge or a connection. */
#ifndef LAMINA_BRIDGE_CODEC_H
#define LAMINA_BRIDGE_CODEC_H

#include <lamina/addons/nats/bridge.h>
#include <lamina/core/agent.h>
#include <lamina/core/world.h>

#include <jansson.h>

/* Why something cannot be taken. */
typedef struct lami_refusal {
    lam_bridge_drop kind;
    char text[LAM_ERROR_LENGTH];
} lami_refusal;

/* Returns false. What the peer wrote may be quoted, so control characters become '?'. */
bool lami_refuse(lami_refusal *refusal, lam_bridge_drop kind, const char *format, ...)
    LAM_PRINTF(3, 4);

/* ---- JSON (json.c) ---- */

/* An object of this version of the format, in which every number is a real; or NULL. */
json_t *lami_wire_parse(const void *bytes, size_t size, lami_refusal *refusal);

bool lami_wire_whole(const json_t *value, double least, double most, double *whole);
bool lami_wire_uint32(const json_t *value, uint32_t *number);
bool lami_wire_uint64(const json_t *value, uint64_t *number);
bool lami_wire_float(const json_t *value, float *number);

/* A string that is short enough to be a name, or NULL. */
const char *lami_wire_name(const json_t *value);

bool lami_wire_is_utf8(const char *text);
void lami_wire_put(lam_writer *out, const char *json);
void lami_wire_put_string(lam_writer *out, const char *text);
void lami_wire_put_whole(lam_writer *out, uint64_t number);
void lami_wire_put_uint64(lam_writer *out, uint64_t number);
void lami_wire_put_float(lam_writer *out, float number);
void lami_wire_put_double(lam_writer *out, double number);

/* ---- Agents by the game's id (roll.c) ---- */

/* Start from `{world}`. It is filled when first asked, and again once `is_current` is cleared. */
typedef struct lami_roll {
    lam_world *world;
    struct lami_roll_entry *entries;
    uint32_t capacity;
    uint32_t size; /* of the part in use, a power of two */
    bool is_current;
} lami_roll;

/* The first agent with that id, or null. False if memory ran out. */
bool lami_roll_find(lami_roll *roll, uint64_t id, lam_agent *agent);
void lami_roll_release(lami_roll *roll);

/* ---- Payloads (payload.c) ---- */

typedef struct lami_decoder {
    lami_roll roll;
    bool forgives_strangers;
    uint32_t names_left; /* that the world may yet be told; others are kept as numbers alone */
    uint64_t unknown_fields;
    lami_refusal refusal;
} lami_decoder;

/* An id, or null. `may_be_absent` makes an agent that the world lacks null. */
bool lami_agent_decode(lami_decoder *decoder, const json_t *json, bool may_be_absent,
                       lam_agent *agent);

/* Fills all of `value`. `name` is the topic's or the signal's, for the refusal. */
bool lami_payload_decode(lami_decoder *decoder, const char *name, const lam_table *table,
                         const json_t *json, void *value);

typedef struct lami_encoder {
    lam_writer *out;
    const lam_world *world;
    bool is_sparse; /* leaves out the fields, and the ends of arrays, that are zero */
} lami_encoder;

void lami_payload_encode(const lami_encoder *encoder, const lam_table *table, const void *value);

/* ---- Items (item.c) ---- */

/* An item with room for its value. `source` points into the JSON, and is NULL if none is named. */
typedef struct lami_parcel {
    lam_bridge_item item;
    const char *name;
    const lam_table *table;
    _Alignas(max_align_t) uint8_t room[LAM_MAX_PAYLOAD];
} lami_parcel;

const lam_table *lami_signal_table(const lam_world *world, lam_signal signal);

/* In two steps, so that nothing is read of an item whose topic or signal is unwanted. A withdrawal
 * for an agent that the world lacks is no fault: its agent is null. */
bool lami_item_open(lami_decoder *decoder, const json_t *json, lami_parcel *parcel);
bool lami_item_decode(lami_decoder *decoder, const json_t *json, lami_parcel *parcel);

/* Whether the agent of a write has its source, for the game to write. */
bool lami_item_check_source(const lam_world *world, const lam_bridge_item *item,
                            lami_refusal *refusal);

/* The addressee's id is given apart, since a withdrawal may outlive its agent. */
void lami_item_encode(const lami_encoder *encoder, const lam_bridge_item *item,
                      const lam_table *table, uint64_t addressee);

/* ---- Records (record.c) ---- */

/* What the items of one record share. */
typedef struct lami_arrival {
    lam_world *world;
    const char *peer;
    float lease;
} lami_arrival;

/* Items follow, with commas between, and then "]}". */
void lami_record_begin(lam_writer *out, const lami_arrival *arrival);

/* A failure is in lam_world_error(). */
lam_status lami_item_apply(const lami_arrival *arrival, const lami_parcel *parcel,
                           lam_ticket *ticket);

#endif
