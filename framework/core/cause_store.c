/* Recording causes and looking them up. The game and a pass's first lane append to the store. Other
 * lanes have a range of numbers each, and their records follow at the barrier, so nothing needs a
 * lock and the order is that of one thread. */
#include "causes.h"
#include "cursor.h"

enum {
    LANE_RESERVE = 512, /* so that a small world's swings set no new records once it is warm */
};

static lam_cause_party party_of(const lam_world *world, lam_agent agent) {
    const lami_place *place = lami_place_of(world, agent);
    if (place) {
        return (lam_cause_party){place->archetype->name, place->id};
    }
    const lami_departed *gone = &world->causes->departed[lami_departed_slot(agent)];
    if (lam_agent_is_null(agent) || !lam_agent_equal(gone->agent, agent)) {
        return (lam_cause_party){0};
    }
    return (lam_cause_party){lami_archetype_of(world, gone->archetype)->name, gone->id};
}

void lami_causes_note_removal(lam_world *world, lam_agent agent) {
    const lami_place *place = &world->places[agent.index];
    world->causes->departed[lami_departed_slot(agent)] =
        (lami_departed){agent, place->id, place->archetype->handle};
}

/* Numbers a new cause, and gives room for its record or NULL. */
static lami_record *make_room(const lam_world *world, lami_lane *lane, uint64_t *id) {
    lami_causes *causes = world->causes;
    const uint64_t number = (uint64_t)(lane - world->lanes);
    lami_trace *trace = &lane->trace;
    if (number > 0 && trace->made == LAMI_LANE_RANGE) {
        *id = LAMI_FORGOTTEN;
        return NULL;
    }
    if (number > 1) {
        *id = causes->pass_from + (number - 1) * LAMI_LANE_RANGE + trace->made;
        const bool fits = trace->made++ == trace->count &&
                          trace->count < causes->capacity - causes->sealed &&
                          lami_reserve(&lane->meter.allocator, &trace->records, &trace->capacity,
                                       (size_t)trace->count + 1, sizeof(lami_record));
        return fits ? &trace->records[trace->count++] : NULL;
    }
    trace->made += (uint32_t)number;
    *id = causes->next++;
    causes->totals.recorded++;
    if (causes->count == causes->capacity) {
        causes->totals.dropped++;
        return NULL;
    }
    causes->ids[causes->count] = *id;
    return &causes->records[causes->count++];
}

lam_cause lami_cause_add(const lam_world *world, lami_lane *lane, lam_agent agent, int32_t writer,
                         const lam_reason *reason) {
    lam_cause cause = {0};
    lami_record *record = world->tracing && reason ? make_room(world, lane, &cause.id) : NULL;
    if (!record) {
        return cause;
    }
    const lam_cause_party doer = party_of(world, agent);
    const lam_cause_party subject = party_of(world, reason->subject);
    *record = (lami_record){
        .texts = {reason->verb ? reason->verb : "", reason->name ? reason->name : "",
                  reason->measure, reason->detail, lami_writer_name(world, writer), doer.archetype,
                  subject.archetype},
        /* One from another world could otherwise close a circle. */
        .parent = reason->parent.id < cause.id ? reason->parent.id : LAMI_FORGOTTEN,
        .agent = agent,
        .subject = reason->subject,
        .agent_id = doer.id,
        .subject_id = subject.id,
        .tick = world->tick,
        .value = reason->value,
        .kind = (uint32_t)reason->kind <= LAM_REASON_WROTE ? reason->kind : LAM_REASON_NOTE,
    };
    return cause;
}

static inline lam_reason reason_of(const lami_record *record) {
    const char *const *texts = record->texts;
    return (lam_reason){texts[LAMI_TEXT_VERB],         texts[LAMI_TEXT_NAME],
                        (lam_cause){record->parent},   record->subject,
                        texts[LAMI_TEXT_MEASURE],      record->value,
                        (lam_reason_kind)record->kind, texts[LAMI_TEXT_DETAIL]};
}

/* Texts count by address, so two hashes that differ prove nothing. The factors are any odd numbers,
 * and no product waits for another. */
static inline uint64_t hash_story(uint64_t id, lam_agent agent, const lam_reason *reason) {
    const lam_agent subject = reason->subject;
    return id * 0x9E3779B97F4A7C15U + reason->parent.id * 0xBF58476D1CE4E5B9U +
           agent.index * 0x94D049BB133111EBU + agent.generation * 0xD6E8FEB86659FD93U +
           subject.index * 0xFF51AFD7ED558CCDU + subject.generation * 0xC4CEB9FE1A85EC53U +
           (uint64_t)reason->kind * 0x2545F4914F6CDD1DU +
           (uintptr_t)reason->verb * 0xC2B2AE3D27D4EB4FU +
           (uintptr_t)reason->name * 0x165667B19E3779F9U +
           (uintptr_t)reason->measure * 0x85EBCA77C2B2AE63U +
           (uintptr_t)reason->detail * 0x27D4EB2F165667C5U;
}

/* What lies in `stories`: 24 bits for whose it is, 8 that differ only if the stories do, and 32 of
 * the hash. */
enum {
    GIST_SHIFT = 32,
    OWNER_SHIFT = 40,
};

static inline uint64_t initial_of(const char *text) {
    return text ? (unsigned char)*text : 0;
}

static inline uint64_t sum_up(uint64_t id, lam_agent agent, const lam_reason *reason) {
    const uint64_t owner = id * 0x9E3779B97F4A7C15U >> OWNER_SHIFT;
    const uint64_t gist =
        (reason->parent.id * 0xBF58476D1CE4E5B9U + reason->subject.index * 0xFF51AFD7ED558CCDU +
         initial_of(reason->verb) * 0xC2B2AE3D27D4EB4FU) >>
        56;
    return owner << OWNER_SHIFT | gist << GIST_SHIFT | hash_story(id, agent, reason) >> 32;
}

void lami_causes_begin_pass(lam_world *world) {
    lami_causes *causes = world->causes;
    if (causes->hinted == 0 && causes->count > 0) {
        memset(causes->stories, 0, causes->hint_count * sizeof *causes->stories);
    }
    for (; causes->hinted < causes->count; causes->hinted++) {
        const uint64_t id = causes->ids[causes->hinted];
        const size_t hint = lami_causes_hint(causes, id);
        causes->hints[hint] = causes->hinted;
        /* The world's own are the most, and nobody asks whether they still hold. */
        const lami_record *record = &causes->records[causes->hinted];
        if (record->kind < LAM_REASON_SENT) {
            const lam_reason reason = reason_of(record);
            causes->stories[hint] = sum_up(id, record->agent, &reason);
        }
    }
    causes->sealed = causes->count;
    causes->pass_from = causes->next;
}

void lami_causes_end_pass(lam_world *world, uint32_t lanes) {
    lami_causes *causes = world->causes;
    world->lanes[1].trace.made = 0;
    for (uint32_t lane = 2; lane <= lanes; lane++) {
        lami_trace *trace = &world->lanes[lane].trace;
        const uint64_t first = causes->pass_from + (uint64_t)(lane - 1) * LAMI_LANE_RANGE;
        uint32_t taken = 0;
        for (; taken < trace->count && causes->count < causes->capacity; taken++) {
            causes->ids[causes->count] = first + taken;
            causes->records[causes->count++] = trace->records[taken];
        }
        causes->next = trace->made > 0 ? first + trace->made : causes->next;
        causes->totals.recorded += trace->made;
        causes->totals.dropped += trace->made - taken;
        trace->count = trace->made = 0;
    }
}

lam_cause lam_cause_record(lam_world *world, lam_agent agent, const lam_reason *reason) {
    if (lami_guard(world, __func__) != LAM_OK) {
        return (lam_cause){0};
    }
    return lami_cause_add(world, &world->lanes[0], agent, LAMI_BY_GAME, reason);
}

static bool is_same_text(const char *first, const char *second) {
    first = first ? first : "";
    second = second ? second : "";
    return first == second || strcmp(first, second) == 0;
}

static bool is_same_story(const lami_record *record, lam_agent agent, const lam_reason *reason) {
    return record->parent == reason->parent.id && record->kind == (uint32_t)reason->kind &&
           lam_agent_equal(record->agent, agent) &&
           lam_agent_equal(record->subject, reason->subject) &&
           is_same_text(record->texts[LAMI_TEXT_VERB], reason->verb) &&
           is_same_text(record->texts[LAMI_TEXT_NAME], reason->name) &&
           is_same_text(record->texts[LAMI_TEXT_MEASURE], reason->measure) &&
           is_same_text(record->texts[LAMI_TEXT_DETAIL], reason->detail);
}

/* An old record is seldom in the cache, so the usual answer comes from its hash. */
bool lami_cause_still_holds(const lam_self *self, const lam_reason *reason, uint64_t old) {
    const lami_causes *causes = self->world->causes;
    if (causes->hinted > 0) {
        const uint64_t difference =
            causes->stories[lami_causes_hint(causes, old)] ^ sum_up(old, self->agent, reason);
        if (difference == 0 || (difference >> OWNER_SHIFT == 0 && difference >> GIST_SHIFT != 0)) {
            return difference == 0;
        }
    }
    const uint32_t count = lami_is_updating(self->world) ? causes->sealed : causes->count;
    const uint32_t at = lami_causes_find(causes, count, old);
    return at < count && is_same_story(&causes->records[at], self->agent, reason);
}

lam_cause lam_self_because_still(lam_self *self, const lam_reason *reason, lam_cause old) {
    if (self->tracing && reason && old.id != 0 && lami_cursor_of(self) &&
        lami_cause_still_holds(self, reason, old.id)) {
        self->cause = old;
        return old;
    }
    return lam_self_because(self, reason);
}

/* The game may have given an agent its id since. */
static lam_cause_party party_now(const lam_world *world, lam_agent agent, const char *archetype,
                                 uint64_t id) {
    const lam_cause_party known = party_of(world, agent);
    return known.archetype ? known : (lam_cause_party){archetype, id};
}

static void describe(const lam_world *world, uint32_t at, lam_cause_info *info) {
    const lami_causes *causes = world->causes;
    const lami_record *record = &causes->records[at];
    const char *const *texts = record->texts;
    *info = (lam_cause_info){
        .reason = reason_of(record),
        .agent = record->agent,
        .writer = texts[LAMI_TEXT_WRITER],
        .tick = record->tick,
        .cut = record->parent != 0 && lami_causes_find(causes, at, record->parent) == at,
        .cause = {causes->ids[at]},
        .agent_was = party_now(world, record->agent, texts[LAMI_TEXT_AGENT], record->agent_id),
        .subject_was =
            party_now(world, record->subject, texts[LAMI_TEXT_SUBJECT], record->subject_id),
    };
}

static bool is_readable(const lam_world *world) {
    return world && world->tracing && !lami_is_updating(world);
}

bool lam_cause_inspect(const lam_world *world, lam_cause cause, lam_cause_info *info) {
    if (!is_readable(world) || cause.id == 0 || !info) {
        return false;
    }
    const uint32_t at = lami_causes_find(world->causes, world->causes->count, cause.id);
    if (at < world->causes->count) {
        describe(world, at, info);
    }
    return at < world->causes->count;
}

bool lam_cause_next(const lam_world *world, lam_cause_cursor *cursor, lam_cause_info *info) {
    if (!is_readable(world) || !cursor || !info) {
        return false;
    }
    const lami_causes *causes = world->causes;
    if (cursor->last.id == 0) {
        cursor->last.id = causes->last_tick_from - 1;
    }
    const uint32_t at = cursor->hint < causes->count && causes->ids[cursor->hint] == cursor->last.id
                            ? cursor->hint + 1
                            : lami_causes_bound(causes, causes->count, cursor->last.id + 1);
    if (at == causes->count) {
        return false;
    }
    describe(world, at, info);
    *cursor = (lam_cause_cursor){info->cause, at};
    return true;
}

lam_cause_statistics lam_world_cause_statistics(const lam_world *world) {
    if (!is_readable(world)) {
        return (lam_cause_statistics){0};
    }
    lam_cause_statistics totals = world->causes->totals;
    totals.kept = world->causes->count;
    return totals;
}

bool lami_causes_open(lam_world *world, lami_archetype *archetype) {
    const uint32_t count = lami_memo_cause(archetype, archetype->memo_count);
    return lami_column_open(archetype, lami_allocator(world), LAMI_CAUSES,
                            count * (uint32_t)sizeof(lami_stamp));
}

void lami_causes_forget(lam_world *world) {
    lami_causes *causes = world->causes;
    if (causes) {
        causes->count = causes->hinted = 0;
        causes->last_tick_from = causes->next_tick_from = causes->next;
        memset(causes->departed, 0, sizeof causes->departed);
    }
}

/* Stories, ids and hints are read at random. As one block they fill a huge page, by default. */
static size_t index_words(const lami_causes *causes) {
    return (size_t)causes->hint_count + causes->capacity + causes->hint_count / 2;
}

static void stop_tracing(lam_world *world) {
    const lam_allocator *allocator = lami_allocator(world);
    lami_causes *causes = world->causes;
    if (causes) {
        world->causes_numbered = causes->next - (LAMI_FORGOTTEN + 1);
        lam_names_release(&causes->texts);
        lam_release(allocator, causes->records, causes->capacity, sizeof *causes->records);
        lam_release(allocator, causes->depths, causes->capacity, sizeof *causes->depths);
        lam_release(allocator, causes->stories, index_words(causes), sizeof(uint64_t));
        lam_release(allocator, causes, 1, sizeof *causes);
    }
    for (uint32_t i = 0; i < world->lane_count; i++) {
        lami_lane *lane = &world->lanes[i];
        lam_release(&lane->meter.allocator, lane->trace.records, lane->trace.capacity,
                    sizeof(lami_record));
        lane->trace = (lami_trace){0};
    }
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        lami_column_close(&world->archetypes[i]->columns[LAMI_CAUSES], allocator);
    }
    world->causes = NULL;
    world->tracing = false;
}

void lami_causes_release(lam_world *world) {
    stop_tracing(world);
    lam_release(lami_allocator(world), world->cause_holders, world->cause_holder_capacity,
                sizeof *world->cause_holders);
}

static bool make_store(lam_world *world) {
    const lam_allocator *allocator = lami_allocator(world);
    lami_causes *causes = world->causes = lam_allocate(allocator, 1, sizeof *causes);
    if (!causes) {
        return false;
    }
    causes->capacity = world->def.trace_length;
    causes->next = world->causes_numbered + LAMI_FORGOTTEN + 1;
    causes->records = lam_allocate(allocator, causes->capacity, sizeof *causes->records);
    causes->depths = lam_allocate(allocator, causes->capacity, sizeof *causes->depths);
    causes->hint_count = 2;
    while (causes->hint_count < 2 * causes->capacity) {
        causes->hint_count *= 2;
    }
    causes->stories = lam_allocate(allocator, index_words(causes), sizeof(uint64_t));
    if (causes->stories) {
        causes->ids = causes->stories + causes->hint_count;
        causes->hints = (uint32_t *)(causes->ids + causes->capacity);
    }
    lami_causes_forget(world);
    bool ready = causes->records && causes->depths && causes->stories;
    for (uint32_t i = 2; ready && i < world->lane_count; i++) {
        lami_lane *lane = &world->lanes[i];
        ready = lami_reserve(&lane->meter.allocator, &lane->trace.records, &lane->trace.capacity,
                             LANE_RESERVE, sizeof(lami_record));
    }
    for (uint32_t i = 0; ready && i < world->archetype_count; i++) {
        ready = lami_causes_open(world, world->archetypes[i]);
    }
    return ready;
}

bool lami_causes_start(lam_world *world) {
    world->tracing = world->tracing || make_store(world);
    if (!world->tracing) {
        stop_tracing(world);
    }
    return world->tracing;
}

lam_status lam_world_set_tracing(lam_world *world, bool on) {
    const lam_status status = lami_guard_between_ticks(world, __func__);
    if (status != LAM_OK || on == world->tracing) {
        return status;
    }
    if (!on) {
        stop_tracing(world);
    }
    return !on || lami_causes_start(world) ? LAM_OK
                                           : lami_out_of_memory(world, "starting to trace");
}

bool lam_world_is_tracing(const lam_world *world) {
    return world && world->tracing;
}
