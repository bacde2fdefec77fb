/* No line holds a cause's number or a time on the clock, which differ from run to run. */
#include "journal_filter.h"
#include "json.h"

#include <lamina/addons/inspector/journal.h>

#include <lamina/core/standard.h>

#include <string.h>

struct lam_journal {
    lam_allocator allocator;
    lami_feed feed;
    lam_arena arena;
    const lami_journal_term *filter;
    lam_writer lines; /* since they were last taken */
    lam_writer scratch;
};

static void write_key(lam_journal *journal, const char *key) {
    lam_write_text(&journal->lines, ",\"%s\":", key);
}

/* Left out if it is empty. */
static void write_text(lam_journal *journal, const char *key, const char *text) {
    if (text && *text) {
        write_key(journal, key);
        lami_json_text(&journal->lines, text);
    }
}

static void write_party(lam_journal *journal, const lami_party *party) {
    if (lam_agent_is_null(party->agent)) {
        lami_json_text(&journal->lines, NULL);
        return;
    }
    lami_party_write(&journal->feed.inspected, party, lami_emptied(&journal->scratch));
    lami_json_text(&journal->lines, lami_written(&journal->scratch));
    journal->lines.failed = journal->lines.failed || journal->scratch.failed;
}

static void write_agent(lam_journal *journal, lam_agent agent) {
    const lami_party party = lami_party_of(journal->feed.inspected.world, agent);
    write_party(journal, &party);
}

static void write_point(lam_writer *json, lam_vec2 point) {
    lam_write_text(json, "[");
    lami_json_float(json, point.x);
    lam_write_text(json, ",");
    lami_json_float(json, point.y);
    lam_write_text(json, "]");
}

/* ---- Payloads ---- */

static void write_struct(lam_journal *journal, const lam_table *table, const uint8_t *bytes);

static void write_name(lam_journal *journal, lam_name name) {
    const char *text = lam_world_name_text(journal->feed.inspected.world, name);
    if (name.id != 0 && !*text) {
        lami_json_whole(&journal->lines, name.id);
    } else {
        lami_json_text(&journal->lines, *text ? text : NULL);
    }
}

static void write_plain(lam_journal *journal, lam_type type, const uint8_t *bytes) {
    lam_writer *json = &journal->lines;
    union {
        float single;
        double wide;
        int32_t integer;
        uint8_t uint8;
        uint16_t uint16;
        uint32_t uint32;
        uint64_t uint64;
        lam_vec2 point;
        lam_name name;
        lam_agent agent;
    } value = {.uint64 = 0};
    memcpy(&value, bytes, lam_type_table(type)->size);
    switch (type) {
    case LAM_FLOAT:
        lami_json_float(json, value.single);
        break;
    case LAM_DOUBLE:
        lami_json_double(json, value.wide);
        break;
    case LAM_BOOL:
        lam_write_text(json, "%s", value.uint8 ? "true" : "false");
        break;
    case LAM_INT:
        lam_write_text(json, "%ld", (long)value.integer);
        break;
    case LAM_UINT8:
        lami_json_whole(json, value.uint8);
        break;
    case LAM_UINT16:
        lami_json_whole(json, value.uint16);
        break;
    case LAM_UINT32:
        lami_json_whole(json, value.uint32);
        break;
    case LAM_UINT64:
        lami_json_whole(json, value.uint64);
        break;
    case LAM_VEC2:
        write_point(json, value.point);
        break;
    case LAM_NAME:
        write_name(journal, value.name);
        break;
    case LAM_HANDLE:
        write_agent(journal, value.agent);
        break;
    default:
        lami_json_text(json, NULL);
    }
}

static void write_field(lam_journal *journal, const lam_field *field, const uint8_t *bytes) {
    const uint32_t count = lam_field_count(field);
    if (lami_field_is_text(field)) {
        char text[LAM_MAX_PAYLOAD + 1] = "";
        memcpy(text, bytes + field->offset, count);
        lami_json_text(&journal->lines, text);
        return;
    }
    lam_write_text(&journal->lines, "%s", count > 1 ? "[" : "");
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *item = bytes + field->offset + (size_t)i * (field->size / count);
        lam_write_text(&journal->lines, "%s", i > 0 ? "," : "");
        if (field->type == LAM_STRUCT) {
            write_struct(journal, field->table, item);
        } else {
            write_plain(journal, field->type, item);
        }
    }
    lam_write_text(&journal->lines, "%s", count > 1 ? "]" : "");
}

/* A table cannot say that a number stands for a word. NULL unless it is a standard topic's. */
static const char *word_for(const lam_world *world, const lam_table *table, const lam_field *field,
                            const uint8_t *bytes) {
    static const char *const results[] = {"running",   "succeeded", "failed",
                                          "timed_out", "preempted", "abandoned"};
    uint32_t number = 0;
    if (field->type != LAM_UINT32) {
        return NULL;
    }
    memcpy(&number, bytes + field->offset, sizeof number);
    if (table == lam_topic_table(world, LAM_TOPIC_FINISHED) &&
        field->offset == offsetof(lam_finish, result)) {
        return number < LAM_COUNT(results) ? results[number] : NULL;
    }
    return table == lam_topic_table(world, LAM_TOPIC_RECEIPT) &&
                   field->offset == offsetof(lam_receipt, outcome)
               ? lami_outcome_word(number)
               : NULL;
}

static void write_struct(lam_journal *journal, const lam_table *table, const uint8_t *bytes) {
    if (table->field_count == 1 && !*table->fields[0].name) {
        write_field(journal, table->fields, bytes);
        return;
    }
    const char *comma = "";
    lam_write_text(&journal->lines, "{");
    for (const lam_field *field = table->fields; field != table->fields + table->field_count;
         field++) {
        if (field->type != LAM_CAUSE) {
            lam_write_text(&journal->lines, "%s", comma);
            lami_json_text(&journal->lines, field->name);
            lam_write_text(&journal->lines, ":");
            const char *word = word_for(journal->feed.inspected.world, table, field, bytes);
            if (word) {
                lami_json_text(&journal->lines, word);
            } else {
                write_field(journal, field, bytes);
            }
            comma = ",";
        }
    }
    lam_write_text(&journal->lines, "}");
}

/* ---- Lines ---- */

/* The keys of a reason that follow its verb. */
static void write_reason(lam_journal *journal, const lam_cause_info *info) {
    const lam_reason *reason = &info->reason;
    write_text(journal, "verb", reason->verb);
    write_text(journal, "name", reason->name);
    if (!lam_agent_is_null(reason->subject)) {
        write_key(journal, "subject");
        write_party(journal, &(lami_party){reason->subject, info->subject_was.archetype,
                                           info->subject_was.id});
    }
    if (reason->measure && *reason->measure) {
        write_text(journal, "measure", reason->measure);
        write_key(journal, "value");
        lami_json_float(&journal->lines, reason->value);
    }
    write_text(journal, "detail", reason->detail);
    if (strchr(reason->verb, '{')) {
        lami_link_write(&journal->feed.inspected, info, lami_emptied(&journal->scratch));
        write_text(journal, "text", lami_written(&journal->scratch));
        journal->lines.failed = journal->lines.failed || journal->scratch.failed;
    }
}

static void write_because(lam_journal *journal, lam_cause cause) {
    const lam_world *world = journal->feed.inspected.world;
    lam_cause_info info;
    bool known = lam_cause_inspect(world, cause, &info);
    /* That it was sent is what the line says already. */
    if (known && info.reason.kind == LAM_REASON_SENT &&
        lam_cause_inspect(world, info.reason.parent, &(lam_cause_info){0})) {
        known = lam_cause_inspect(world, info.reason.parent, &info);
    }
    if (!known) {
        return;
    }
    lam_write_text(&journal->lines, ",\"because\":{\"tick\":%u", info.tick);
    write_text(journal, "layer", info.writer);
    write_key(journal, "agent");
    write_party(journal, &(lami_party){info.agent, info.agent_was.archetype, info.agent_was.id});
    write_reason(journal, &info);
    lam_write_text(&journal->lines, "}");
}

static void write_message(lam_journal *journal, const lami_happening *happening) {
    static const char *const audiences[] = {"all", "agent", "group", "area", "game"};
    const lam_delivery *delivery = happening->delivery;
    const lam_message *message = &delivery->message;
    const lam_table *table = lam_topic_table(journal->feed.inspected.world, message->topic);
    write_text(journal, "topic", happening->topic);
    write_text(journal, "name", happening->name);
    write_text(journal, "audience", audiences[message->to.audience]);
    if (message->to.audience == LAM_TO_AREA) {
        write_key(journal, "center");
        write_point(&journal->lines, message->to.center);
        write_key(journal, "radius");
        lami_json_float(&journal->lines, message->to.radius);
    } else if (!lam_agent_is_null(message->to.agent)) {
        write_key(journal, "to");
        write_agent(journal, message->to.agent);
    }
    lam_write_text(&journal->lines, ",\"posted\":%u,\"heard\":%s,\"recipients\":[", message->tick,
                   lami_is_unheard(delivery) ? "false" : "true");
    journal->lines.failed =
        journal->lines.failed || (delivery->recipients > 0 && !delivery->agents);
    for (uint32_t i = 0; delivery->agents && i < delivery->recipients; i++) {
        lam_write_text(&journal->lines, "%s", i > 0 ? "," : "");
        write_agent(journal, delivery->agents[i]);
    }
    lam_write_text(&journal->lines, "]");
    if (table && message->payload) {
        write_key(journal, "payload");
        write_struct(journal, table, message->payload);
    }
    write_because(journal, message->cause);
}

static void hear(void *user, const lami_happening *happening) {
    lam_journal *journal = user;
    const bool passes = lami_journal_filter_passes(journal->filter, &journal->feed.inspected,
                                                   happening, lami_emptied(&journal->scratch));
    journal->lines.failed = journal->lines.failed || journal->scratch.failed;
    if (!passes) {
        return;
    }
    lam_write_text(&journal->lines, "{\"tick\":%u", happening->tick);
    write_text(journal, "world", journal->feed.inspected.name);
    write_text(journal, "kind", lami_journal_kind(happening->kind));
    write_text(journal, "layer", happening->layer);
    write_key(journal, "agent");
    write_party(journal, &happening->party);
    write_text(journal, "archetype", happening->party.archetype);
    if (happening->decision) {
        write_reason(journal, happening->decision);
        write_because(journal, happening->decision->reason.parent);
    } else if (happening->delivery) {
        write_message(journal, happening);
    } else {
        write_text(journal, "why", happening->why);
    }
    lam_write_text(&journal->lines, "}\n");
}

/* ---- Its life ---- */

lam_journal *lam_journal_create(const lam_journal_def *def, lam_error *error) {
    const lam_journal_def own = def ? *def : (lam_journal_def){0};
    lam_journal *journal = lam_allocate(&own.allocator, 1, sizeof *journal);
    if (!journal) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory while making a journal");
        return NULL;
    }
    *journal = (lam_journal){own.allocator, {hear, journal}, {own.allocator},
                             NULL,          {own.allocator}, {own.allocator}};
    if (lami_journal_filter_read(own.filter, &journal->arena, &journal->filter, error) != LAM_OK) {
        lam_journal_destroy(journal);
        return NULL;
    }
    return journal;
}

void lam_journal_destroy(lam_journal *journal) {
    if (journal) {
        const lam_allocator allocator = journal->allocator;
        lami_feed_attach(&journal->feed, NULL, NULL);
        lam_arena_release(&journal->arena);
        lam_writer_release(&journal->lines);
        lam_writer_release(&journal->scratch);
        lam_release(&allocator, journal, 1, sizeof *journal);
    }
}

lam_status lam_journal_check(const lam_journal *journal, const lam_inspected *worlds,
                             uint32_t count, lam_error *error) {
    return journal && worlds
               ? lami_journal_filter_check(journal->filter, worlds, count, error)
               : lam_error_set(error, LAM_INVALID, "lam_journal_check needs a journal and worlds");
}

lam_status lam_journal_attach(lam_journal *journal, const lam_inspected *inspected,
                              lam_error *error) {
    return journal ? lami_feed_attach(&journal->feed, inspected, error)
                   : lam_error_set(error, LAM_INVALID, "lam_journal_attach: the journal is NULL");
}

lam_status lam_journal_take(lam_journal *journal, lam_writer *lines, lam_error *error) {
    if (!journal || !lines) {
        return lam_error_set(error, LAM_INVALID, "lam_journal_take needs a journal and a writer");
    }
    if (journal->feed.inspected.world) {
        lami_feed_drain(&journal->feed);
    }
    const bool is_whole = !journal->lines.failed;
    if (is_whole && journal->lines.size > 0) {
        lam_write_bytes(lines, journal->lines.bytes, journal->lines.size);
    }
    lami_emptied(&journal->lines);
    return is_whole && !lines->failed
               ? LAM_OK
               : lam_error_set(error, LAM_NO_MEMORY, "out of memory for a journal's lines");
}
