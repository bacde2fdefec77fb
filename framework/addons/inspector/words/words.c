#include "letters.h"
#include "telling.h"

#include <lamina/base/number.h>
#include <lamina/core/archetype.h>
#include <lamina/core/layer.h>
#include <lamina/core/standard.h>

#include <string.h>

enum {
    MOST_ITEMS = 8,   /* of an array that are spelt out */
    MOST_OFFERED = 4, /* agents in a message */
};

/* ---- Texts and numbers ---- */

void lam_words_clean(const char *name, lam_writer *text) {
    const char *next = name ? name : "";
    while (*next) {
        uint32_t point = 0;
        size_t length = lami_letter_read(next, &point);
        length = lami_letter_is_control(point) ? 0 : length;
        if (length > 0) {
            lam_write_bytes(text, next, length);
        } else {
            lam_write_text(text, "\\x%02x", (unsigned char)*next);
        }
        next += length > 0 ? length : 1;
    }
    lam_write_text(text, "%s", "");
}

static void write_thousands(uint64_t whole, lam_writer *text) {
    if (whole < 1000) {
        lam_write_text(text, "%u", (unsigned)whole);
        return;
    }
    write_thousands(whole / 1000, text);
    lam_write_text(text, ",%03u", (unsigned)(whole % 1000));
}

void lam_words_number(double value, lam_writer *text) {
    const double size = fabs(value);
    if (isnan(value)) {
        lam_write_text(text, "NaN");
    } else if (size == 0 || (size >= 99.95 && size < 1e15)) {
        lam_write_text(text, "%s", value < 0 ? "-" : "");
        write_thousands((uint64_t)round(size), text);
    } else {
        lam_write_text(text, size < 1 ? "%.2g" : "%.3g", value);
    }
}

/* ---- Agents ---- */

static unsigned long long number_of(const lam_world *world, lam_agent agent) {
    const uint64_t id = lam_agent_id(world, agent);
    return id != 0 ? id : agent.index;
}

static const char *kind_of(const lam_world *world, lam_agent agent) {
    return lam_archetype_name(world, lam_agent_archetype(world, agent));
}

static void write_usual_name(const lam_world *world, lam_agent agent, lam_writer *text) {
    lam_words_clean(kind_of(world, agent), text);
    lam_write_text(text, " %llu", number_of(world, agent));
}

void lam_words_agent(const lam_inspected *inspected, lam_agent agent, lam_writer *text) {
    if (!lam_agent_exists(inspected->world, agent)) {
        lam_write_text(text, "%s", lam_agent_is_null(agent) ? "nobody" : "one that is gone");
        return;
    }
    lam_writer own = {text->allocator};
    if (inspected->name_agent &&
        inspected->name_agent(inspected->user, inspected->world, agent, &own) && own.size > 0) {
        lam_write_uint8(&own, 0);
        lam_words_clean(own.failed ? "" : (const char *)own.bytes, text);
    } else {
        write_usual_name(inspected->world, agent, text);
    }
    text->failed = text->failed || own.failed;
    lam_writer_release(&own);
}

static int folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* So "rock212" and "Rock_212" need no quotes in a shell. */
static bool is_alike(const char *first, const char *second) {
    for (;; first++, second++) {
        first += strspn(first, " _-#");
        second += strspn(second, " _-#");
        if (folded(*first) != folded(*second) || !*first) {
            return !*first && !*second;
        }
    }
}

typedef enum likeness {
    UNLIKE,
    BY_KIND, /* its archetype's name alone */
    BY_NUMBER,
    BY_ID,
    ALIKE,
    EXACT,
} likeness;

static likeness liken(const lam_inspected *inspected, lam_agent agent, const char *name,
                      lam_writer *room) {
    room->size = 0;
    lam_words_agent(inspected, agent, room);
    if (is_alike(name, text_in(room))) {
        return strcmp(name, text_in(room)) == 0 ? EXACT : ALIKE;
    }
    room->size = 0;
    write_usual_name(inspected->world, agent, room);
    if (is_alike(name, text_in(room))) {
        return ALIKE;
    }
    lam_word number;
    lam_format(number.text, sizeof number.text, "%llu", number_of(inspected->world, agent));
    if (strcmp(name, number.text) == 0) {
        return lam_agent_id(inspected->world, agent) != 0 ? BY_ID : BY_NUMBER;
    }
    return is_alike(name, kind_of(inspected->world, agent)) ? BY_KIND : UNLIKE;
}

static bool has_layers(const lam_world *world, lam_agent agent) {
    const lam_layer_def *layer;
    for (uint32_t i = 0; (layer = lam_world_layer(world, i)); i++) {
        if (lam_agent_layer_state(world, agent, layer->name) != LAM_LAYER_ABSENT) {
            return true;
        }
    }
    return false;
}

/* Lists those that fit the name this well or, if none does, one of each archetype that thinks. */
static void offer(const lam_inspected *inspected, const char *name, likeness best, lam_writer *room,
                  lam_writer *list) {
    uint32_t kinds[MOST_OFFERED] = {0};
    uint32_t count = 0;
    for (lam_agent agent = {0};
         count < MOST_OFFERED && lam_world_next_agent(inspected->world, &agent);) {
        kinds[count] = lam_agent_archetype(inspected->world, agent).id;
        bool fits = best == UNLIKE ? has_layers(inspected->world, agent)
                                   : liken(inspected, agent, name, room) == best;
        for (uint32_t i = 0; best == UNLIKE && i < count; i++) {
            fits = fits && kinds[i] != kinds[count];
        }
        if (fits) {
            lam_write_text(list, "%s", count++ > 0 ? ", '" : "; try '");
            lam_words_agent(inspected, agent, list);
            lam_write_text(list, "'");
        }
    }
}

lam_agent lam_words_find_agent(const lam_inspected *inspected, const char *name, lam_error *error) {
    name = name ? name : "";
    const bool means_player = strcmp(name, "player") == 0;
    if (means_player && lam_agent_exists(inspected->world, inspected->player)) {
        return inspected->player;
    }
    lam_writer room = {0};
    lam_agent found = {0};
    likeness best = UNLIKE;
    uint32_t count = 0;
    for (lam_agent agent = {0}; lam_world_next_agent(inspected->world, &agent);) {
        const likeness like = liken(inspected, agent, name, &room);
        if (like > best) {
            best = like;
            found = agent;
            count = 0;
        }
        count += like == best && like != UNLIKE;
    }
    if (count != 1) {
        lam_writer list = {0};
        offer(inspected, name, best, &room, &list);
        room.size = 0;
        lam_words_clean(name, &room);
        if (count > 1) {
            lam_error_set(error, LAM_INVALID, "'%s' could be any of %u agents%s", text_in(&room),
                          count, text_in(&list));
        } else if (means_player) {
            lam_error_set(error, LAM_NOT_FOUND, "no agent is in the player's seat%s",
                          text_in(&list));
        } else {
            lam_error_set(error, LAM_NOT_FOUND, "there is no agent '%s'%s", text_in(&room),
                          text_in(&list));
        }
        lam_writer_release(&list);
    }
    lam_writer_release(&room);
    return count == 1 ? found : (lam_agent){0};
}

/* ---- Values ---- */

static void write_name(const lam_world *world, lam_name name, lam_writer *text) {
    const char *known = lam_world_name_text(world, name);
    if (*known || name.id == 0) {
        lam_words_clean(*known ? known : "none", text);
    } else {
        lam_write_text(text, "#%08x", name.id);
    }
}

static void write_item(const lam_inspected *inspected, const lam_field *field, const uint8_t *bytes,
                       lam_writer *text) {
    if (field->type == LAM_STRUCT) {
        lam_write_text(text, "{");
        lam_words_value(inspected, field->table, bytes, text);
        lam_write_text(text, "}");
        return;
    }
    union {
        float single;
        double real;
        int32_t integer;
        uint16_t half;
        uint32_t word;
        uint64_t wide;
        lam_vec2 vector;
        lam_name name;
        lam_agent agent;
    } value = {.wide = 0};
    memcpy(&value, bytes, lam_type_table(field->type)->size);
    switch (field->type) {
    case LAM_FLOAT:
        if (value.single == LAM_NEVER) {
            lam_write_text(text, "never");
        } else {
            lam_words_number((double)value.single, text);
        }
        break;
    case LAM_DOUBLE:
        lam_words_number(value.real, text);
        break;
    case LAM_BOOL:
        lam_write_text(text, "%s", *bytes ? "true" : "false");
        break;
    case LAM_INT:
        lam_write_text(text, "%d", value.integer);
        break;
    case LAM_UINT8:
        lam_write_text(text, "%u", *bytes);
        break;
    case LAM_UINT16:
        lam_write_text(text, "%u", value.half);
        break;
    case LAM_UINT32:
        lam_write_text(text, "%u", value.word);
        break;
    case LAM_VEC2:
        /* A comma between thousands would look like a third number. */
        lam_write_text(text, "(%.6g, %.6g)", round((double)value.vector.x * 100) / 100 + 0.0,
                       round((double)value.vector.y * 100) / 100 + 0.0);
        break;
    case LAM_NAME:
        write_name(inspected->world, value.name, text);
        break;
    case LAM_HANDLE:
        lam_words_agent(inspected, value.agent, text);
        break;
    default:
        lam_write_text(text, "%llu", (unsigned long long)value.wide);
    }
}

static void write_field(const lam_inspected *inspected, const lam_field *field,
                        const uint8_t *bytes, lam_writer *text) {
    const uint32_t count = lam_field_count(field);
    lam_write_text(text, "%s", count > 1 ? "[" : "");
    for (uint32_t i = 0; i < count && i < MOST_ITEMS; i++) {
        lam_write_text(text, "%s", i > 0 ? ", " : "");
        write_item(inspected, field, bytes + (size_t)i * (field->size / count), text);
    }
    if (count > MOST_ITEMS) {
        lam_write_text(text, " and %u more", count - MOST_ITEMS);
    }
    lam_write_text(text, "%s", count > 1 ? "]" : "");
}

static bool is_zero(const uint8_t *bytes, size_t size) {
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

void lam_words_value(const lam_inspected *inspected, const lam_table *table, const void *value,
                     lam_writer *text) {
    uint32_t written = 0;
    for (uint32_t i = 0; table && value && i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        const uint8_t *bytes = (const uint8_t *)value + field->offset;
        if (field->type == LAM_CAUSE || (table->field_count > 1 && is_zero(bytes, field->size))) {
            continue;
        }
        lam_write_text(text, "%s", written++ > 0 ? ", " : "");
        lam_words_clean(field->name, text);
        if (field->type != LAM_BOOL || table->field_count == 1 || lam_field_count(field) > 1) {
            lam_write_text(text, "%s", *field->name ? " " : "");
            write_field(inspected, field, bytes, text);
        }
    }
    lam_write_text(text, "%s", written == 0 ? "nothing" : "");
}
