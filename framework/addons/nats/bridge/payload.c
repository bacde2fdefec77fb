/* A payload as JSON, by its field table. */
#include "codec.h"

#include <lamina/base/number.h>

#include <inttypes.h>
#include <string.h>

/* Any one value that is not a struct. It is copied in and out, so a payload may lie anywhere. */
typedef union plain {
    float real;
    double precise;
    bool truth;
    int32_t whole;
    uint8_t uint8;
    uint16_t uint16;
    uint32_t uint32;
    uint64_t uint64;
    lam_vec2 vector;
    lam_name name;
    lam_agent agent;
} plain;

static bool is_bare(const lam_table *table) {
    return table->field_count == 1 && table->fields[0].name[0] == '\0';
}

/* ---- Writing ---- */

static void put_name(lam_writer *out, const lam_world *world, lam_name name) {
    const char *text = lam_world_name_text(world, name);
    if (name.id == 0 || (*text && lami_wire_is_utf8(text))) {
        lami_wire_put_string(out, text);
    } else {
        lami_wire_put_whole(out, name.id);
    }
}

static void put_plain(lam_writer *out, const lam_world *world, lam_type type, const plain *value) {
    switch (type) {
    case LAM_FLOAT:
        lami_wire_put_float(out, value->real);
        return;
    case LAM_DOUBLE:
        lami_wire_put_double(out, value->precise);
        return;
    case LAM_BOOL:
        lami_wire_put(out, value->uint8 ? "true" : "false");
        return;
    case LAM_INT:
        lami_wire_put(out, value->whole < 0 ? "-" : "");
        lami_wire_put_whole(out, (uint64_t)imaxabs(value->whole));
        return;
    case LAM_UINT8:
        lami_wire_put_whole(out, value->uint8);
        return;
    case LAM_UINT16:
        lami_wire_put_whole(out, value->uint16);
        return;
    case LAM_UINT32:
        lami_wire_put_whole(out, value->uint32);
        return;
    case LAM_UINT64:
        lami_wire_put_uint64(out, value->uint64);
        return;
    case LAM_VEC2:
        lami_wire_put(out, "[");
        lami_wire_put_float(out, value->vector.x);
        lami_wire_put(out, ",");
        lami_wire_put_float(out, value->vector.y);
        lami_wire_put(out, "]");
        return;
    case LAM_NAME:
        put_name(out, world, value->name);
        return;
    case LAM_HANDLE:
        if (lam_agent_id(world, value->agent) != 0) {
            lami_wire_put_uint64(out, lam_agent_id(world, value->agent));
            return;
        }
        break;
    case LAM_CAUSE:
    case LAM_STRUCT:
        break;
    }
    lami_wire_put(out, "null");
}

/* How many of a field's items are written. */
static size_t count_wanted(const lami_encoder *encoder, const lam_field *field,
                           const uint8_t *owner) {
    const size_t size = field->size / lam_field_count(field);
    size_t bytes = field->size;
    while (encoder->is_sparse && bytes > 0 && owner[field->offset + bytes - 1] == 0) {
        bytes--;
    }
    return bytes > 0 && size > 0 ? (bytes - 1) / size + 1 : 0;
}

static void put_one(const lami_encoder *encoder, const lam_field *field, const uint8_t *at,
                    size_t size) {
    if (field->type == LAM_STRUCT) {
        lami_payload_encode(encoder, field->table, at);
        return;
    }
    plain value = {.uint64 = 0};
    memcpy(&value, at, size);
    put_plain(encoder->out, encoder->world, field->type, &value);
}

static void put_field(const lami_encoder *encoder, const lam_field *field, const uint8_t *owner) {
    const size_t size = field->size / lam_field_count(field);
    if (size == field->size) {
        put_one(encoder, field, owner + field->offset, size);
        return;
    }
    const size_t count = count_wanted(encoder, field, owner);
    lami_wire_put(encoder->out, "[");
    for (size_t i = 0; i < count; i++) {
        lami_wire_put(encoder->out, i > 0 ? "," : "");
        put_one(encoder, field, owner + field->offset + i * size, size);
    }
    lami_wire_put(encoder->out, "]");
}

void lami_payload_encode(const lami_encoder *encoder, const lam_table *table, const void *value) {
    if (is_bare(table)) {
        put_field(encoder, table->fields, value);
        return;
    }
    lam_writer *out = encoder->out;
    lami_wire_put(out, "{");
    const char *comma = "";
    for (uint32_t i = 0; i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        if (field->type != LAM_CAUSE && count_wanted(encoder, field, value) > 0) {
            lami_wire_put(out, comma);
            lami_wire_put_string(out, field->name);
            lami_wire_put(out, ":");
            put_field(encoder, field, value);
            comma = ",";
        }
    }
    lami_wire_put(out, "}");
}

/* ---- Reading ---- */

static bool expect(lami_decoder *decoder, bool holds, const char *what) {
    return holds || lami_refuse(&decoder->refusal, LAM_DROP_VALUE, " must be %s", what);
}

/* A refusal's place is built from the inside out, as the calls return. */
static bool within(lami_decoder *decoder, const char *mark, const char *part) {
    lami_refusal *refusal = &decoder->refusal;
    return lami_refuse(refusal, refusal->kind, "%s%s%s", mark, part, refusal->text);
}

bool lami_agent_decode(lami_decoder *decoder, const json_t *json, bool may_be_absent,
                       lam_agent *agent) {
    *agent = (lam_agent){0};
    uint64_t id = 0;
    if (json_is_null(json) && may_be_absent) {
        return true;
    }
    if (!expect(decoder, lami_wire_uint64(json, &id), "an agent's id")) {
        return false;
    }
    if (!lami_roll_find(&decoder->roll, id, agent)) {
        return lami_refuse(&decoder->refusal, LAM_DROP_REFUSED, " is unknown: out of memory");
    }
    return !lam_agent_is_null(*agent) || may_be_absent ||
           lami_refuse(&decoder->refusal, LAM_DROP_NO_AGENT, " is %" PRIu64 ", which is no agent",
                       id);
}

static bool read_name(lami_decoder *decoder, const json_t *json, lam_name *name) {
    const char *text = lami_wire_name(json);
    if (!text) {
        return expect(decoder, lami_wire_uint32(json, &name->id), "a name of at most 127 bytes");
    }
    *name = lam_name_of(text);
    const char *known = lam_world_name_text(decoder->roll.world, *name);
    if (*known && strcmp(known, text) != 0) {
        return lami_refuse(&decoder->refusal, LAM_DROP_VALUE,
                           " is '%s', which has the same number as the name '%s'", text, known);
    }
    if (*text && !*known && decoder->names_left > 0) {
        decoder->names_left--;
        lam_world_name(decoder->roll.world, text);
    }
    return true;
}

static bool read_whole(lami_decoder *decoder, lam_type type, const json_t *json, plain *value) {
    const double least = type == LAM_INT ? INT32_MIN : 0;
    const double most = type == LAM_INT      ? INT32_MAX
                        : type == LAM_UINT8  ? UINT8_MAX
                        : type == LAM_UINT16 ? UINT16_MAX
                                             : (double)UINT32_MAX;
    double whole = 0;
    if (!lami_wire_whole(json, least, most, &whole)) {
        return lami_refuse(&decoder->refusal, LAM_DROP_VALUE,
                           " must be a whole number from %.0f to %.0f", least, most);
    }
    if (type == LAM_INT) {
        value->whole = (int32_t)whole;
    } else if (type == LAM_UINT8) {
        value->uint8 = (uint8_t)whole;
    } else if (type == LAM_UINT16) {
        value->uint16 = (uint16_t)whole;
    } else {
        value->uint32 = (uint32_t)whole;
    }
    return true;
}

static bool read_plain(lami_decoder *decoder, lam_type type, const json_t *json, plain *value) {
    switch (type) {
    case LAM_FLOAT:
        return expect(decoder, lami_wire_float(json, &value->real), "a number that fits a float");
    case LAM_DOUBLE:
        value->precise = json_real_value(json);
        return expect(decoder, json_is_real(json), "a number");
    case LAM_BOOL:
        value->truth = json_is_true(json);
        return expect(decoder, json_is_boolean(json), "true or false");
    case LAM_INT:
    case LAM_UINT8:
    case LAM_UINT16:
    case LAM_UINT32:
        return read_whole(decoder, type, json, value);
    case LAM_UINT64:
        return expect(decoder, lami_wire_uint64(json, &value->uint64),
                      "a string of digits that fits 64 bits, or a whole number below 2^53");
    case LAM_VEC2:
        return expect(decoder,
                      json_array_size(json) == 2 &&
                          lami_wire_float(json_array_get(json, 0), &value->vector.x) &&
                          lami_wire_float(json_array_get(json, 1), &value->vector.y),
                      "[x, y]");
    case LAM_NAME:
        return read_name(decoder, json, &value->name);
    case LAM_HANDLE:
        return json_is_null(json) ||
               lami_agent_decode(decoder, json, decoder->forgives_strangers, &value->agent);
    case LAM_CAUSE:
    case LAM_STRUCT:
        break;
    }
    return true;
}

static bool read_struct(lami_decoder *decoder, const lam_table *table, const json_t *json,
                        uint8_t *value);

static bool read_one(lami_decoder *decoder, const lam_field *field, const json_t *json, uint8_t *at,
                     size_t size) {
    if (field->type == LAM_STRUCT) {
        return read_struct(decoder, field->table, json, at);
    }
    plain value = {.uint64 = 0};
    const bool read = read_plain(decoder, field->type, json, &value);
    memcpy(at, &value, size);
    return read;
}

static bool read_field(lami_decoder *decoder, const lam_field *field, const json_t *json,
                       uint8_t *owner) {
    const uint32_t count = lam_field_count(field);
    const size_t size = field->size / count;
    if (count == 1) {
        return read_one(decoder, field, json, owner + field->offset, size);
    }
    if (!json_is_array(json) || json_array_size(json) > count) {
        return lami_refuse(&decoder->refusal, LAM_DROP_VALUE, " must be a list of at most %u",
                           count);
    }
    for (size_t i = 0; i < json_array_size(json); i++) {
        if (!read_one(decoder, field, json_array_get(json, i), owner + field->offset + i * size,
                      size)) {
            char index[sizeof "1024]"];
            lam_format(index, sizeof index, "%zu]", i);
            return within(decoder, "[", index);
        }
    }
    return true;
}

static bool read_struct(lami_decoder *decoder, const lam_table *table, const json_t *json,
                        uint8_t *value) {
    if (is_bare(table)) {
        return read_field(decoder, table->fields, json, value);
    }
    if (!expect(decoder, json_is_object(json), "an object")) {
        return false;
    }
    size_t unknown = json_object_size(json);
    for (uint32_t i = 0; i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        const json_t *member = json_object_get(json, field->name);
        if (member && !read_field(decoder, field, member, value)) {
            return within(decoder, ".", field->name);
        }
        unknown -= member != NULL;
    }
    decoder->unknown_fields += unknown;
    return true;
}

bool lami_payload_decode(lami_decoder *decoder, const char *name, const lam_table *table,
                         const json_t *json, void *value) {
    memset(value, 0, table->size);
    return read_struct(decoder, table, json, value) || within(decoder, "", name);
}
