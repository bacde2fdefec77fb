/* Causes that outlive their texts' owners: across a reload, and saved beside a snapshot. */
#include "causes.h"

#include <stdlib.h>

static const lam_archive_format format = {"LAMC", 1, "list of causes"};

enum {
    RECENT_TEXTS = 251 /* a prime, as addresses are often aligned */
};

/* A text's number. */
enum {
    NO_TEXT,
    EMPTY_TEXT,
    FIRST_TEXT,
};

/* Copies of texts, each numbered. Records share a few hundred, so most are known by address. */
typedef struct text_pool {
    lam_names names;
    const char **copies; /* by number */
    uint32_t count, capacity;
    bool failed;
    struct {
        const char *text;
        uint32_t number;
    } recent[RECENT_TEXTS];
} text_pool;

static void pool_append(text_pool *pool, const char *copy) {
    if (pool->count <= UINT16_MAX &&
        lami_reserve(&pool->names.allocator, (void *)&pool->copies, &pool->capacity,
                     (size_t)pool->count + 1, sizeof copy)) {
        pool->copies[pool->count++] = copy;
    } else {
        pool->failed = true;
    }
}

static void pool_open(text_pool *pool, const lam_world *world) {
    *pool = (text_pool){{*lami_allocator(world)}};
    pool_append(pool, NULL);
    pool_append(pool, "");
}

/* With a store, that gets the copies in exchange for its own. */
static void pool_close(text_pool *pool, lami_causes *heir) {
    lam_release(&pool->names.allocator, (void *)pool->copies, pool->capacity, sizeof *pool->copies);
    lam_names_release(heir ? &heir->texts : &pool->names);
    if (heir) {
        heir->texts = pool->names;
    }
}

/* One that is too long for a name is cut. */
static uint16_t pool_number(text_pool *pool, const char *text) {
    if (!text || !*text || pool->failed) {
        return text ? EMPTY_TEXT : NO_TEXT;
    }
    const size_t slot = (uintptr_t)text % RECENT_TEXTS;
    if (pool->recent[slot].text != text) {
        lam_word cut = {""};
        size_t length = strlen(text) < LAM_NAME_LENGTH ? strlen(text) : LAM_NAME_LENGTH;
        while (length > 1 && ((unsigned char)text[length] & 0xC0U) == 0x80U) {
            length--;
        }
        memcpy(cut.text, text, length);
        uint32_t number = pool->count;
        if (!lam_names_find(&pool->names, cut.text, &number)) {
            number = pool->count;
            const char *copy = lam_names_add(&pool->names, cut.text, number, NULL);
            pool->failed = !copy;
            pool_append(pool, copy);
        }
        pool->recent[slot].text = text;
        pool->recent[slot].number = number;
    }
    return (uint16_t)pool->recent[slot].number;
}

void lami_causes_copy_texts(lam_world *world) {
    lami_causes *causes = world->causes;
    if (!causes) {
        return;
    }
    text_pool pool;
    pool_open(&pool, world);
    for (uint32_t i = 0; i < causes->count && !pool.failed; i++) {
        for (uint32_t text = 0; text < LAMI_TEXTS; text++) {
            const uint16_t number = pool_number(&pool, causes->records[i].texts[text]);
            causes->records[i].texts[text] = pool.failed ? NULL : pool.copies[number];
        }
    }
    causes->hinted = 0;
    if (pool.failed) {
        lami_causes_forget(world);
    }
    pool_close(&pool, causes);
}

/* Enough to tell which snapshot the causes go with, even if definitions have changed since. */
typedef struct saved_head {
    uint64_t seed, next;
    uint32_t tick, spawned, posted;
    bool tracing;
} saved_head;

typedef struct saved_record {
    uint64_t id, parent, agent_id, subject_id;
    lam_agent agent, subject;
    uint32_t tick;
    float value;
    uint16_t texts[LAMI_TEXTS];
    uint16_t kind;
} saved_record;

typedef struct saved_hold {
    uint64_t key, cause;
    uint32_t tick;
} saved_hold;

typedef struct saved_departed {
    lam_agent agent;
    uint64_t id;
    uint16_t archetype;
} saved_departed;

static const lam_field head_fields[] = {
    LAM_FIELD(saved_head, seed, LAM_UINT64),   LAM_FIELD(saved_head, next, LAM_UINT64),
    LAM_FIELD(saved_head, tick, LAM_UINT32),   LAM_FIELD(saved_head, spawned, LAM_UINT32),
    LAM_FIELD(saved_head, posted, LAM_UINT32), LAM_FIELD(saved_head, tracing, LAM_BOOL),
};
static const lam_field record_fields[] = {
    LAM_FIELD(saved_record, id, LAM_UINT64),       LAM_FIELD(saved_record, parent, LAM_UINT64),
    LAM_FIELD(saved_record, agent_id, LAM_UINT64), LAM_FIELD(saved_record, subject_id, LAM_UINT64),
    LAM_FIELD(saved_record, agent, LAM_HANDLE),    LAM_FIELD(saved_record, subject, LAM_HANDLE),
    LAM_FIELD(saved_record, tick, LAM_UINT32),     LAM_FIELD(saved_record, value, LAM_FLOAT),
    LAM_FIELD(saved_record, texts, LAM_UINT16),    LAM_FIELD(saved_record, kind, LAM_UINT16),
};
static const lam_field hold_fields[] = {
    LAM_FIELD(saved_hold, key, LAM_UINT64),
    LAM_FIELD(saved_hold, cause, LAM_UINT64),
    LAM_FIELD(saved_hold, tick, LAM_UINT32),
};
static const lam_field departed_fields[] = {
    LAM_FIELD(saved_departed, agent, LAM_HANDLE),
    LAM_FIELD(saved_departed, id, LAM_UINT64),
    LAM_FIELD(saved_departed, archetype, LAM_UINT16),
};
static const lam_table head_table = LAM_TABLE(saved_head, head_fields);
static const lam_table record_table = LAM_TABLE(saved_record, record_fields);
static const lam_table hold_table = LAM_TABLE(saved_hold, hold_fields);
static const lam_table departed_table = LAM_TABLE(saved_departed, departed_fields);

/* All that is saved. It is whole and checked before any of it reaches a world. */
typedef struct parcel {
    saved_head head;
    text_pool pool;
    lami_buffer records, holds, departed;
} parcel;

static void pack(parcel *all, lami_buffer *list, const void *item, size_t size) {
    void *room = lami_buffer_extend(list, &all->pool.names.allocator, size);
    if (room) {
        memcpy(room, item, size);
    }
    all->pool.failed |= !room;
}

static void pack_hold(void *context, uint64_t key, lami_stamp *held) {
    parcel *all = context;
    if (held->cause.id != 0) {
        pack(all, &all->holds, &(saved_hold){key, held->cause.id, held->tick}, sizeof(saved_hold));
    }
}

static void pack_world(lam_world *world, parcel *all) {
    const lami_causes *causes = world->causes;
    lami_causes_mark(world, causes->count, true);
    for (uint32_t i = 0; i < causes->count; i++) {
        const lami_record *record = &causes->records[i];
        if (causes->depths[i] == 0) {
            continue;
        }
        saved_record saved = {causes->ids[i],     record->parent, record->agent_id,
                              record->subject_id, record->agent,  record->subject,
                              record->tick,       record->value,  .kind = (uint16_t)record->kind};
        for (uint32_t text = 0; text < LAMI_TEXTS; text++) {
            saved.texts[text] = pool_number(&all->pool, record->texts[text]);
        }
        pack(all, &all->records, &saved, sizeof saved);
    }
    lami_causes_visit(world, &(lami_cause_visitor){pack_hold, all, true});
    for (uint32_t i = 0; i < LAMI_DEPARTED; i++) {
        const lami_departed *gone = &causes->departed[i];
        if (!lam_agent_is_null(gone->agent)) {
            const char *name = lami_archetype_of(world, gone->archetype)->name;
            const saved_departed saved = {gone->agent, gone->id, pool_number(&all->pool, name)};
            pack(all, &all->departed, &saved, sizeof saved);
        }
    }
}

static void transfer_list(parcel *all, lami_buffer *list, const lam_table *table,
                          lam_archive *archive) {
    const uint32_t count =
        lam_archive_count(archive, list->size / table->size, INT32_MAX / table->size);
    if (lam_archive_is_loading(archive) && count > 0) {
        if (!lami_buffer_extend(list, &all->pool.names.allocator, (size_t)count * table->size)) {
            lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory while restoring causes");
            return;
        }
        memset(list->bytes, 0, list->size);
        list->size = count * table->size;
    }
    lam_archive_values(archive, table, list->bytes, count);
}

static void transfer_parcel(parcel *all, lam_archive *archive) {
    const bool loading = lam_archive_is_loading(archive);
    text_pool *pool = &all->pool;
    lam_archive_values(archive, &head_table, &all->head, 1);
    const uint32_t texts =
        lam_archive_count(archive, pool->failed ? 0 : pool->count - FIRST_TEXT, UINT16_MAX);
    for (uint32_t i = FIRST_TEXT; i < FIRST_TEXT + texts && lam_archive_is_ok(archive); i++) {
        const char *text = lam_archive_text(archive, loading ? "" : pool->copies[i]);
        if (loading && pool_number(pool, text) != i && !pool->failed) {
            lam_archive_fail(archive, LAM_BAD_DATA, "the causes are damaged: a text is repeated");
        }
    }
    if (pool->failed) {
        lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory while %s causes",
                         loading ? "restoring" : "saving");
    }
    transfer_list(all, &all->records, &record_table, archive);
    transfer_list(all, &all->holds, &hold_table, archive);
    transfer_list(all, &all->departed, &departed_table, archive);
}

static void release_parcel(parcel *all, lami_causes *heir) {
    lami_buffer_release(&all->records, &all->pool.names.allocator);
    lami_buffer_release(&all->holds, &all->pool.names.allocator);
    lami_buffer_release(&all->departed, &all->pool.names.allocator);
    pool_close(&all->pool, heir);
}

static saved_head head_of(const lam_world *world) {
    return (saved_head){world->def.seed,   world->tracing ? world->causes->next : 0,
                        world->tick,       world->spawned,
                        world->bus.posted, world->tracing};
}

static lam_status conclude(lam_archive *archive, lam_error *error) {
    const lam_status status = lam_archive_end(archive);
    return status == LAM_OK ? LAM_OK : lam_error_set(error, status, "%s", archive->error.message);
}

lam_status lami_causes_save(lam_world *world, lam_writer *writer, lam_error *error) {
    parcel all = {head_of(world)};
    pool_open(&all.pool, world);
    if (world->tracing) {
        pack_world(world, &all);
    }
    lam_archive archive;
    if (lam_archive_begin_save(&archive, &format, writer) == LAM_OK) {
        transfer_parcel(&all, &archive);
    }
    release_parcel(&all, NULL);
    return conclude(&archive, error);
}

lam_status lam_world_save_causes(lam_world *world, lam_writer *writer) {
    const lam_status status = lami_guard_between_ticks(world, __func__);
    lam_error error;
    return status != LAM_OK || lami_causes_save(world, writer, &error) == LAM_OK
               ? status
               : lam_world_report(world, error.status, "%s", error.message);
}

static bool is_sound(const parcel *all) {
    const saved_record *records = (const saved_record *)all->records.bytes;
    bool sound = all->head.next <= (uint64_t)INT64_MAX;
    for (uint32_t i = 0; i < all->records.size / sizeof *records; i++) {
        const saved_record *record = &records[i];
        sound = sound && record->id > (i > 0 ? records[i - 1].id : LAMI_FORGOTTEN) &&
                record->id < all->head.next && record->parent < record->id &&
                record->kind <= LAM_REASON_WROTE && record->texts[LAMI_TEXT_VERB] != NO_TEXT &&
                record->texts[LAMI_TEXT_NAME] != NO_TEXT &&
                record->texts[LAMI_TEXT_WRITER] != NO_TEXT;
        for (uint32_t text = 0; text < LAMI_TEXTS; text++) {
            sound = sound && record->texts[text] < all->pool.count;
        }
    }
    const saved_departed *departed = (const saved_departed *)all->departed.bytes;
    for (uint32_t i = 0; i < all->departed.size / sizeof *departed; i++) {
        sound =
            sound && departed[i].archetype != NO_TEXT && departed[i].archetype < all->pool.count;
    }
    return sound;
}

static void check_parcel(const lam_world *world, const parcel *all, lam_archive *archive) {
    const saved_head ours = head_of(world);
    const saved_head *theirs = &all->head;
    if (!is_sound(all)) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the causes are damaged: one is out of range");
    } else if (theirs->tick != ours.tick) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "the causes are of tick %u, but the world is at %u; restore their "
                         "snapshot first",
                         theirs->tick, ours.tick);
    } else if (theirs->seed != ours.seed || theirs->spawned != ours.spawned ||
               theirs->posted != ours.posted) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the causes go with another snapshot");
    }
}

static int compare_holds(const void *first, const void *second) {
    const saved_hold *one = first;
    const saved_hold *other = second;
    if (one->key != other->key) {
        return one->key < other->key ? -1 : 1;
    }
    return (one->cause > other->cause) - (one->cause < other->cause);
}

static void unpack_hold(void *context, uint64_t key, lami_stamp *held) {
    const lami_buffer *list = context;
    const saved_hold *holds = (const saved_hold *)list->bytes;
    uint32_t count = list->size / (uint32_t)sizeof *holds;
    for (; count > 1; count -= count / 2) {
        holds += holds[count / 2 - 1].key < key ? count / 2 : 0;
    }
    const saved_hold hold = count > 0 && holds->key == key ? *holds : (saved_hold){0};
    *held = (lami_stamp){{hold.cause}, hold.tick};
}

static void unpack(lam_world *world, parcel *all) {
    lami_causes *causes = world->causes;
    causes->next = all->head.next > causes->next ? all->head.next : causes->next;
    lami_causes_forget(world);
    const saved_record *records = (const saved_record *)all->records.bytes;
    const uint32_t count = all->records.size / (uint32_t)sizeof *records;
    const uint32_t first = count > causes->capacity ? count - causes->capacity : 0;
    causes->totals.shortened += first;
    for (uint32_t i = first; i < count; i++) {
        const saved_record *saved = &records[i];
        lami_record *record = &causes->records[causes->count];
        causes->ids[causes->count++] = saved->id;
        *record = (lami_record){saved->parent,
                                saved->agent,
                                saved->subject,
                                saved->kind,
                                saved->value,
                                .agent_id = saved->agent_id,
                                .subject_id = saved->subject_id,
                                .tick = saved->tick};
        for (uint32_t text = 0; text < LAMI_TEXTS; text++) {
            record->texts[text] = all->pool.copies[saved->texts[text]];
        }
    }
    const saved_departed *departed = (const saved_departed *)all->departed.bytes;
    for (uint32_t i = 0; i < all->departed.size / sizeof *departed; i++) {
        const lami_departed gone = {
            departed[i].agent, departed[i].id,
            lam_archetype_find(world, all->pool.copies[departed[i].archetype])};
        if (gone.archetype.id != 0) {
            causes->departed[lami_departed_slot(gone.agent)] = gone;
        }
    }
    if (all->holds.size > 0) {
        qsort(all->holds.bytes, all->holds.size / sizeof(saved_hold), sizeof(saved_hold),
              compare_holds);
    }
    lami_causes_visit(world, &(lami_cause_visitor){unpack_hold, &all->holds, true});
}

lam_status lami_causes_restore(lam_world *world, const void *bytes, size_t size, lam_error *error) {
    parcel all = {0};
    pool_open(&all.pool, world);
    lam_archive archive;
    if (lam_archive_begin_load(&archive, &format, bytes, size, lami_allocator(world)) == LAM_OK) {
        transfer_parcel(&all, &archive);
    }
    if (lam_archive_is_ok(&archive)) {
        check_parcel(world, &all, &archive);
    }
    lam_status status = conclude(&archive, error);
    if (status == LAM_OK && all.head.tracing && !lami_causes_start(world)) {
        status = lam_error_set(error, LAM_NO_MEMORY, "out of memory while starting to trace");
    }
    const bool taken = status == LAM_OK && all.head.tracing;
    if (taken) {
        unpack(world, &all);
    }
    release_parcel(&all, taken ? world->causes : NULL);
    return status;
}

lam_status lam_world_restore_causes(lam_world *world, const void *bytes, size_t size) {
    const lam_status status = lami_guard_between_ticks(world, __func__);
    lam_error error;
    return status != LAM_OK || lami_causes_restore(world, bytes, size, &error) == LAM_OK
               ? status
               : lam_world_report(world, error.status, "%s", error.message);
}
