/* Changes and messages lie in rings of their own, so that chatter cannot push the timeline's marks
 * out. Nothing is put into words until it is asked for. */
#include "monitor.h"

#include <lamina/core/standard.h>

#include <stdlib.h>
#include <string.h>

enum {
    WORD = sizeof(uint64_t),
    /* One message's recipients may take at most this part of the ring of payloads. */
    LARGEST_SHARE = 4,
};

typedef struct kept_change {
    lam_agent agent;
    lam_monitor_change change;
} kept_change;

typedef struct kept_message {
    lami_party sender, addressee;
    const char *topic;
    lam_cause cause;
    uint64_t words; /* where its recipients lie among the payloads, and after them its payload */
    uint32_t tick, recipients, listed;
    uint16_t size;
    uint8_t audience;
    bool is_missed; /* nobody heard it, and it is no mere notice */
} kept_message;

bool lami_history_open(lam_monitor *monitor) {
    const lam_allocator *allocator = &monitor->def.allocator;
    const size_t eighth = monitor->def.memory / 8;
    return lami_ring_open(&monitor->changes, allocator, 2 * eighth, sizeof(kept_change)) &&
           lami_ring_open(&monitor->messages, allocator, 3 * eighth, sizeof(kept_message)) &&
           lami_ring_open(&monitor->payloads, allocator, 2 * eighth, WORD);
}

void lami_history_close(lam_monitor *monitor) {
    lami_ring_close(&monitor->changes, &monitor->def.allocator);
    lami_ring_close(&monitor->messages, &monitor->def.allocator);
    lami_ring_close(&monitor->payloads, &monitor->def.allocator);
}

static void keep_message(lam_monitor *monitor, const lami_happening *happening) {
    const lam_world *world = lami_monitored(monitor)->world;
    const lam_delivery *delivery = happening->delivery;
    const lam_message *message = &delivery->message;
    const lam_table *table = lam_topic_table(world, message->topic);
    const size_t size = table && message->payload ? table->size : 0;
    const size_t most = monitor->payloads.capacity / LARGEST_SHARE;
    const size_t known = delivery->agents ? delivery->recipients : 0;
    const size_t listed = known < most ? known : most;
    const uint64_t words =
        lami_ring_push_run(&monitor->payloads, listed + (size + WORD - 1) / WORD);
    if (listed > 0) {
        memcpy(lami_ring_at(&monitor->payloads, words), delivery->agents, listed * WORD);
    }
    if (size > 0) {
        memcpy(lami_ring_at(&monitor->payloads, words + listed), message->payload, size);
    }
    *(kept_message *)lami_ring_push(&monitor->messages) = (kept_message){
        .sender = lami_party_keep(monitor, happening->party),
        .addressee = lami_party_keep(monitor, lami_party_of(world, message->to.agent)),
        .topic = lami_keep_text(&monitor->texts, happening->topic),
        .cause = message->cause,
        .words = words,
        .tick = happening->tick,
        .recipients = delivery->recipients,
        .listed = (uint32_t)listed,
        .size = (uint16_t)size,
        .audience = (uint8_t)message->to.audience,
        .is_missed = lami_is_unheard(delivery) && !delivery->is_notice,
    };
}

void lami_history_hear(lam_monitor *monitor, const lami_happening *happening) {
    if (happening->kind == LAMI_HAPPENED_MESSAGE) {
        keep_message(monitor, happening);
    } else if (happening->kind == LAMI_HAPPENED_BEGIN) {
        *(kept_change *)lami_ring_push(&monitor->changes) = (kept_change){
            happening->party.agent,
            {happening->tick, lami_keep_text(&monitor->texts, happening->layer),
             lami_keep_text(&monitor->texts, happening->name)},
        };
    }
}

static const kept_change *change_at(const lam_monitor *monitor, uint64_t number) {
    return lami_ring_at(&monitor->changes, number);
}

static const kept_message *message_at(const lam_monitor *monitor, uint64_t number) {
    return lami_ring_at(&monitor->messages, number);
}

void lami_history_drop_after(lam_monitor *monitor, uint32_t tick) {
    lami_ring *changes = &monitor->changes;
    while (changes->end > changes->first &&
           change_at(monitor, changes->end - 1)->change.tick > tick) {
        changes->end--;
    }
    lami_ring *messages = &monitor->messages;
    while (messages->end > messages->first && message_at(monitor, messages->end - 1)->tick > tick) {
        messages->end--;
    }
}

uint32_t lam_monitor_changes(const lam_monitor *monitor, lam_agent agent,
                             lam_monitor_change *changes, uint32_t capacity) {
    if (!monitor || !changes) {
        return 0;
    }
    const lam_world *world = lami_monitored(monitor)->world;
    const uint32_t last =
        world && monitor->mode == LAM_MONITOR_LIVE ? lam_world_tick(world) : UINT32_MAX;
    uint32_t count = 0;
    for (uint64_t at = monitor->changes.end; at > monitor->changes.first && count < capacity;
         at--) {
        const kept_change *kept = change_at(monitor, at - 1);
        if (lam_agent_equal(kept->agent, agent) && kept->change.tick <= last) {
            changes[capacity - ++count] = kept->change;
        }
    }
    memmove(changes, changes + capacity - count, count * sizeof *changes);
    return count;
}

/* ---- Messages in words ---- */

static int by_index(const void *first, const void *second) {
    const uint32_t left = ((const lam_agent *)first)->index;
    const uint32_t right = ((const lam_agent *)second)->index;
    return (left > right) - (left < right);
}

static bool concerns(const lam_monitor *monitor, const kept_message *kept, lam_agent agent) {
    if (lam_agent_equal(kept->sender.agent, agent) ||
        lam_agent_equal(kept->addressee.agent, agent)) {
        return true;
    }
    const lam_agent *got = bsearch(&agent, lami_ring_at(&monitor->payloads, kept->words),
                                   kept->listed, sizeof agent, by_index);
    return got && lam_agent_equal(*got, agent);
}

static const void *payload_of(const lam_monitor *monitor, const kept_message *kept) {
    return lami_ring_at(&monitor->payloads, kept->words + kept->listed);
}

/* NULL if it has none, or if the world that is followed now gives the topic another. */
static const lam_table *table_of(const lam_monitor *monitor, const kept_message *kept) {
    const lam_world *world = lami_monitored(monitor)->world;
    const lam_table *table = lam_topic_table(world, lam_topic_find(world, kept->topic));
    return table && table->size == kept->size ? table : NULL;
}

static bool is_repeat(const lam_monitor *monitor, const kept_message *first,
                      const kept_message *second) {
    if (first->topic != second->topic || first->audience != second->audience ||
        first->recipients != second->recipients || first->size != second->size ||
        !lam_agent_equal(first->sender.agent, second->sender.agent) ||
        !lam_agent_equal(first->addressee.agent, second->addressee.agent)) {
        return false;
    }
    const lam_table *table = table_of(monitor, first);
    return !table ||
           lam_table_equal(table, payload_of(monitor, first), payload_of(monitor, second));
}

static void write_audience(const lam_inspected *inspected, const kept_message *kept,
                           lam_writer *text) {
    if (kept->audience == LAM_TO_AREA || kept->audience == LAM_TO_ALL) {
        lam_write_text(text, kept->audience == LAM_TO_AREA ? "an area" : "all");
    } else {
        lami_party_write(inspected, &kept->addressee, text);
        lam_write_text(text, "%s", kept->audience == LAM_TO_GROUP ? " and its members" : "");
    }
    if (kept->recipients > 0 && kept->audience != LAM_TO_AGENT) {
        lam_write_text(text, ", heard by %u", kept->recipients);
    }
}

/* After a rewind a cause's number may have been given to another. */
static lam_cause cause_of(const lam_world *world, const kept_message *kept) {
    lam_cause_info info;
    return lam_cause_inspect(world, kept->cause, &info) && info.tick <= kept->tick ? kept->cause
                                                                                   : (lam_cause){0};
}

/* A table cannot say that a number stands for a word, or that bytes are text. */
static void write_payload(const lam_monitor *monitor, const kept_message *kept,
                          const lam_table *table, lam_writer *text) {
    static const char *const results[] = {"ran",       "succeeded",     "failed",
                                          "timed out", "was preempted", "was given up"};
    const lam_inspected *inspected = lami_monitored(monitor);
    const uint32_t topic = lam_topic_find(inspected->world, kept->topic).id;
    const void *payload = payload_of(monitor, kept);
    const lam_finish *finish = payload;
    const lam_receipt *receipt = payload;
    if (topic == LAM_TOPIC_FINISHED.id && finish->result < LAM_COUNT(results)) {
        lam_words_value(inspected, lam_type_table(LAM_NAME), &finish->behavior, text);
        lam_write_text(text, " %s", results[finish->result]);
        return;
    }
    if (topic == LAM_TOPIC_RECEIPT.id && lami_outcome_word(receipt->outcome)) {
        lam_write_text(text, "%s", lami_outcome_word(receipt->outcome));
        return;
    }
    for (uint32_t i = 0; i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        if (lami_field_is_text(field)) {
            char words[LAM_MAX_PAYLOAD + 1] = "";
            memcpy(words, (const char *)payload + field->offset, field->size);
            lam_write_text(text, "'");
            lam_words_clean(words, text);
            lam_write_text(text, "'");
            return;
        }
    }
    lam_words_value(inspected, table, payload, text);
}

static void add_row(const lam_monitor *monitor, const kept_message *kept, uint32_t times,
                    lam_agent agent, const lam_outline *rows, lam_writer *text) {
    const lam_inspected *inspected = lami_monitored(monitor);
    const bool sent = lam_agent_equal(kept->sender.agent, agent);
    const bool is_own =
        sent && kept->audience == LAM_TO_AGENT && lam_agent_equal(kept->addressee.agent, agent);
    lam_words_number(kept->tick, lami_emptied(text));
    lam_write_text(text, " %s", is_own ? "own" : sent ? "out" : "in");
    lam_write_uint8(text, 0);
    const size_t label_size = text->size;
    lam_words_clean(kept->topic, text);
    if (!sent) {
        lam_write_text(text, " from ");
        lami_party_write(inspected, &kept->sender, text);
    } else if (!is_own) {
        lam_write_text(text, " to ");
        write_audience(inspected, kept, text);
    }
    lam_write_text(text, "%s", kept->is_missed ? ", unheard" : "");
    if (times > 1) {
        lam_write_text(text, " (%u times)", times);
    }
    if (table_of(monitor, kept)) {
        lam_write_text(text, ": ");
        write_payload(monitor, kept, table_of(monitor, kept), text);
    }
    const lam_agent other = sent ? kept->addressee.agent : kept->sender.agent;
    const lam_outline_row row = {
        .label = lami_written(text),
        .cause = cause_of(inspected->world, kept),
        .subject = lam_agent_equal(other, agent) ? (lam_agent){0} : other,
    };
    if (!text->failed) {
        lam_outline_add(rows, &row, "%s", lami_written(text) + label_size);
    }
}

static void tell_messages(const lam_monitor *monitor, lam_agent agent, bool games_too,
                          const lam_outline *rows) {
    if (!monitor || !lami_monitored(monitor)->world || lam_agent_is_null(agent)) {
        return;
    }
    const uint32_t now = lam_world_tick(lami_monitored(monitor)->world);
    lam_writer text = {monitor->def.allocator};
    const kept_message *run = NULL;
    uint32_t times = 0;
    uint32_t given = 0;
    for (uint64_t at = monitor->messages.end;
         at > monitor->messages.first && given < LAM_MONITOR_MAX_MESSAGES; at--) {
        const kept_message *kept = message_at(monitor, at - 1);
        if (kept->words < monitor->payloads.first) {
            break;
        }
        if (kept->tick > now || (!games_too && lam_agent_is_null(kept->sender.agent)) ||
            !concerns(monitor, kept, agent)) {
            continue;
        }
        if (run && !is_repeat(monitor, run, kept)) {
            add_row(monitor, run, times, agent, rows, &text);
            given++;
            times = 0;
        }
        run = times++ == 0 ? kept : run;
    }
    if (run && given < LAM_MONITOR_MAX_MESSAGES) {
        add_row(monitor, run, times, agent, rows, &text);
    }
    lam_writer_release(&text);
}

void lam_monitor_messages(const lam_monitor *monitor, lam_agent agent, const lam_outline *rows) {
    tell_messages(monitor, agent, true, rows);
}

void lam_monitor_talk(const lam_monitor *monitor, lam_agent agent, const lam_outline *rows) {
    tell_messages(monitor, agent, false, rows);
}
