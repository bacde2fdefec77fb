#include "gate.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct stamp {
    const char *from;
    const char *run;
    uint64_t sequence;
    uint32_t tick;
    const char *heard_run; /* NULL if the sender has heard none */
    uint32_t heard_tick;
} stamp;

bool lami_is_token(const char *text, size_t longest) {
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    const size_t length = text ? strspn(text, letters) : 0;
    return length > 0 && length <= longest && text[length] == '\0';
}

void lami_gate_begin_run(lami_gate *gate, uint32_t now) {
    /* It need only differ from this end's other runs, and reaches no world. */
    struct timespec moment = {0};
    clock_gettime(CLOCK_REALTIME, &moment);
    const uint64_t parts[] = {(uint64_t)moment.tv_sec, (uint64_t)moment.tv_nsec, (uint64_t)getpid(),
                              (uintptr_t)gate};
    const uint64_t last = lam_hash_bytes(0, gate->own.name, sizeof gate->own.name);
    gate->own = (lami_run){0};
    snprintf(gate->own.name, sizeof gate->own.name, "%016" PRIx64,
             lam_hash_bytes(last, parts, sizeof parts));
    gate->now = now;
    gate->heard_at = now;
    gate->was_fresh = false;
    gate->fresh_at = 0;
    gate->echoed = 0;
    gate->owes_greeting = true;
}

void lami_gate_stamp(lami_gate *gate, lam_writer *packet) {
    lam_write_text(packet,
                   "{\"lamina\":%d,\"from\":\"%s\",\"run\":\"%s\",\"sequence\":%" PRIu64
                   ",\"tick\":%u",
                   LAM_BRIDGE_VERSION, gate->name, gate->own.name, ++gate->own.sequence, gate->now);
    if (gate->run_count > 0) {
        lam_write_text(packet, ",\"heard\":{\"run\":\"%s\",\"tick\":%u}", gate->runs[0].name,
                       gate->peer_tick);
    }
    lami_wire_put(packet, ",\"items\":[");
}

/* The key that is missing or wrong, or NULL. */
static const char *read_stamp(const json_t *packet, stamp *read) {
    const json_t *heard = json_object_get(packet, "heard");
    const json_t *items = json_object_get(packet, "items");
    read->from = lami_wire_name(json_object_get(packet, "from"));
    read->run = json_string_value(json_object_get(packet, "run"));
    read->heard_run = json_string_value(json_object_get(heard, "run"));
    if (!read->from) {
        return "from";
    }
    if (!lami_is_token(read->run, LAMI_RUN_LENGTH)) {
        return "run";
    }
    if (!lami_wire_uint64(json_object_get(packet, "sequence"), &read->sequence)) {
        return "sequence";
    }
    if (!lami_wire_uint32(json_object_get(packet, "tick"), &read->tick)) {
        return "tick";
    }
    if (heard && !json_is_null(heard) &&
        !(read->heard_run && lami_wire_uint32(json_object_get(heard, "tick"), &read->heard_tick))) {
        return "heard";
    }
    return items && !json_is_array(items) ? "items" : NULL;
}

static bool echoes_this_run(const lami_gate *gate, const stamp *read) {
    return read->heard_run && strcmp(read->heard_run, gate->own.name) == 0;
}

static bool is_fresh(const lami_gate *gate, const stamp *read, lami_refusal *refusal) {
    if (gate->is_timeless) {
        return true;
    }
    if (!echoes_this_run(gate, read)) {
        return lami_refuse(refusal, LAM_DROP_STALE, "'%s' sent it before hearing this run of '%s'",
                           gate->peer, gate->name);
    }
    if (read->heard_tick > gate->now) {
        return lami_refuse(refusal, LAM_DROP_STALE, "it echoes tick %u, which is yet to come",
                           read->heard_tick);
    }
    return gate->now - read->heard_tick <= gate->stale_after ||
           lami_refuse(refusal, LAM_DROP_STALE, "it is %u ticks old, and the limit is %u",
                       gate->now - read->heard_tick, gate->stale_after);
}

/* LAMI_RUNS_KEPT for a run that is not known. */
static uint32_t find_run(const lami_gate *gate, const char *name) {
    uint32_t index = 0;
    while (index < LAMI_RUNS_KEPT && strcmp(gate->runs[index].name, name) != 0) {
        index++;
    }
    return index;
}

static void adopt(lami_gate *gate, uint32_t index, const stamp *read) {
    const uint32_t older = index < LAMI_RUNS_KEPT ? index : LAMI_RUNS_KEPT - 1;
    memmove(&gate->runs[1], &gate->runs[0], older * sizeof *gate->runs);
    snprintf(gate->runs[0].name, sizeof gate->runs[0].name, "%s", read->run);
    gate->run_count++;
    gate->was_fresh = false;
    gate->owes_greeting = true;
}

/* A new run takes over as soon as it is fresh, so that a restart costs one exchange. One that was
 * replaced must wait for silence, or two live processes would take turns. */
static lami_verdict admit_run(lami_gate *gate, const stamp *read, lami_refusal *refusal) {
    const uint32_t index = find_run(gate, read->run);
    const bool is_known = index < LAMI_RUNS_KEPT;
    if (is_known && read->sequence <= gate->runs[index].sequence) {
        lami_refuse(refusal, LAM_DROP_DUPLICATE,
                    "it is number %" PRIu64 ", and %" PRIu64 " has come", read->sequence,
                    gate->runs[index].sequence);
        return LAMI_BARRED;
    }
    const bool fresh = is_fresh(gate, read, refusal);
    const bool is_vacant = gate->run_count == 0 || gate->now - gate->heard_at > gate->lease;
    if (index == 0) {
        gate->missed += read->sequence - gate->runs[0].sequence - 1;
    } else if (is_vacant || (fresh && !is_known)) {
        adopt(gate, index, read);
    } else if (is_known) {
        gate->runs[index].sequence = read->sequence;
        lami_refuse(refusal, LAM_DROP_STRANGER, "another run of '%s' has taken its sender's place",
                    gate->peer);
        return LAMI_BARRED;
    } else {
        gate->owes_greeting = true;
        return LAMI_KNOCKING;
    }
    gate->runs[0].sequence = read->sequence;
    gate->peer_tick = read->tick;
    gate->heard_at = gate->now;
    if (fresh) {
        gate->was_fresh = true;
        gate->fresh_at = gate->now;
    }
    if (fresh && echoes_this_run(gate, read) && read->heard_tick <= gate->now) {
        gate->echoed = read->heard_tick;
    }
    return fresh ? LAMI_FRESH : LAMI_LATE;
}

lami_verdict lami_gate_judge(lami_gate *gate, const json_t *packet, lami_refusal *refusal) {
    stamp read = {0};
    const char *wrong = read_stamp(packet, &read);
    if (wrong) {
        lami_refuse(refusal, LAM_DROP_MALFORMED, "its '%s' is missing or wrong", wrong);
    } else if (strcmp(read.from, gate->name) == 0) {
        lami_refuse(refusal, LAM_DROP_ECHO, "it is from '%s', which is this end", gate->name);
    } else if (strcmp(read.from, gate->peer) != 0) {
        lami_refuse(refusal, LAM_DROP_STRANGER, "it is from '%s', not '%s'", read.from, gate->peer);
    } else {
        return admit_run(gate, &read, refusal);
    }
    return LAMI_BARRED;
}
