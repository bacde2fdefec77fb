/* Creating and replacing archetypes, all or nothing. */
#include "reload.h"
#include "detail.h"

/* For each agent: enough to say that two actions have ended, and to give back a token. */
enum {
    HALT_POST_BYTES = 2 * (sizeof(lami_letter) + sizeof(lam_finish)),
    HALT_CALL_BYTES = 128,
};

typedef struct batch {
    lam_world *world;
    lami_succession *changes;
    uint32_t count; /* that are in the world's list */
    uint32_t archetypes_before;
    lami_vocabulary_mark words_before;
    uint32_t topics_before;
    uint32_t topics_listed; /* the world's count, with those that the definitions list */
    lam_error error;
    const lam_draft *failed_draft;
} batch;

static void fail_for_memory(batch *work) {
    if (work->error.status == LAM_OK) {
        lam_error_set(&work->error, LAM_NO_MEMORY, "out of memory while creating an archetype");
    }
}

/* Returns whether a draft took it, so that there is a point in going on. */
static bool note_failure(batch *work, const lam_archetype_def *def, const lam_error *fault) {
    if (work->error.status == LAM_OK) {
        work->error = *fault;
        work->failed_draft = def->draft;
    }
    return def->draft && !def->draft->out_of_memory;
}

/* The same for a fault that is not yet in the draft. */
static bool refuse(batch *work, const lam_archetype_def *def, const char *about,
                   const lam_error *fault) {
    if (def->draft) {
        lam_place place = lam_draft_place(def->draft, about);
        place.file = place.file ? place.file : def->file;
        lam_draft_fault_at(def->draft, place, fault->status, "%s", fault->message);
        def->draft->out_of_memory |= fault->status == LAM_NO_MEMORY;
    }
    return note_failure(work, def, fault);
}

/* Ahead of all compiling, so that any archetype of the batch can use any other's. */
static bool declare_topics(batch *work, const lam_archetype_def *def) {
    lam_world *world = work->world;
    const char *names = def->topics;
    for (lam_word word; lam_word_next(&names, &word);) {
        if (lam_topic_find(world, word.text).id == 0 &&
            lam_topic_declare(world, &(lam_topic_def){word.text}).id == 0 &&
            !refuse(work, def, names - strlen(word.text), &world->error)) {
            return false;
        }
    }
    return true;
}

static const lami_succession *change_of(const batch *work, lam_archetype handle) {
    for (uint32_t i = 0; i < work->count; i++) {
        if (work->changes[i].next->handle.id == handle.id) {
            return &work->changes[i];
        }
    }
    return NULL;
}

static lam_status check_name(const batch *work, const char *name, bool replaces, lam_error *fault) {
    const lam_archetype known = lam_archetype_find(work->world, name);
    if (!name || !*name) {
        return lam_error_set(fault, LAM_INVALID, "an archetype needs a name");
    }
    if (change_of(work, known)) {
        return lam_error_set(fault, LAM_INVALID, "two archetypes are named '%s'; rename one", name);
    }
    if (known.id != 0 && !replaces) {
        return lam_error_set(fault, LAM_INVALID, "archetype '%s' exists already", name);
    }
    return LAM_OK;
}

/* A file whose name will not do is compiled all the same, for its other faults. */
static bool refuse_name(batch *work, const lam_archetype_def *def, const lam_error *fault) {
    const bool was_misread = !def->name && def->draft && def->draft->failures > 0;
    if (!(was_misread ? note_failure(work, def, fault) : refuse(work, def, def->name, fault))) {
        return false;
    }
    lam_archetype_def nameless = *def;
    nameless.name = "";
    lami_archetype *made = lami_archetype_compile(
        work->world, &nameless, (lam_archetype){work->world->archetype_count + 1}, NULL);
    if (made) {
        lami_archetype_destroy(made, lami_allocator(work->world));
    }
    return true;
}

/* The new version takes its place in the world's list at once, where those that follow look for
 * their groups' facts. Agents still belong to the old one. Returns whether to go on. */
static bool stage(batch *work, const lam_archetype_def *def, bool replaces) {
    lam_world *world = work->world;
    lam_error fault = {0};
    if (check_name(work, def->name, replaces, &fault) != LAM_OK) {
        return refuse_name(work, def, &fault);
    }
    lami_archetype *old = lami_archetype_of(world, lam_archetype_find(world, def->name));
    const lam_archetype handle = {old ? old->handle.id : world->archetype_count + 1};
    if (!lami_reserve(lami_allocator(world), &world->archetypes, &world->archetype_capacity,
                      handle.id, sizeof(lami_archetype *))) {
        fail_for_memory(work);
        return false;
    }
    lami_archetype *next = lami_archetype_compile(world, def, handle, &fault);
    const bool goes_on = fault.status == LAM_OK || note_failure(work, def, &fault);
    if (!next) {
        return goes_on;
    }
    work->changes[work->count++] = (lami_succession){old, next};
    world->archetypes[handle.id - 1] = next;
    world->archetype_count += !old;
    if (fault.status == LAM_OK && next->on_trust && old && old->rows > 0) {
        lam_error_set(&fault, LAM_INVALID,
                      "archetype '%s' took names on trust, so it cannot take over living agents",
                      def->name);
        return refuse(work, def, def->name, &fault);
    }
    return goes_on;
}

static bool make_room(lami_buffer *queue, const lam_allocator *allocator, size_t bytes) {
    return lami_reserve_queue(allocator, &queue->bytes, &queue->capacity, queue->size + bytes, 1);
}

/* Halting cannot be taken back, and what it posts or defers without room would be lost. */
static bool make_room_for_halts(const batch *work) {
    size_t agents = 0;
    for (uint32_t i = 0; i < work->count; i++) {
        const lami_archetype *old = work->changes[i].old;
        agents += old && old->column_count > LAMI_STAGE_COLUMNS ? old->rows : 0;
    }
    lami_lane *lane = &work->world->lanes[0];
    return agents == 0 ||
           (make_room(&lane->outbox.letters, &lane->meter.allocator, agents * HALT_POST_BYTES) &&
            make_room(&lane->commands, &lane->meter.allocator, agents * HALT_CALL_BYTES));
}

static void prepare(batch *work) {
    if (work->error.status == LAM_OK && !make_room_for_halts(work)) {
        fail_for_memory(work);
    }
    for (uint32_t i = 0; i < work->count && work->error.status == LAM_OK; i++) {
        lami_succession *change = &work->changes[i];
        if ((work->world->tracing && !lami_causes_open(work->world, change->next)) ||
            (change->old && !lami_migration_prepare(work->world, change))) {
            fail_for_memory(work);
        }
    }
}

static void undo(const batch *work) {
    lam_world *world = work->world;
    world->archetype_count = work->archetypes_before;
    for (uint32_t i = work->count; i-- > 0;) {
        const lami_succession *change = &work->changes[i];
        world->archetypes[change->next->handle.id - 1] = change->old;
        lami_archetype_destroy(change->next, lami_allocator(world));
    }
    lam_names_truncate(&world->archetype_names, work->archetypes_before);
    lami_vocabulary_return(world, &work->words_before);
    /* A topic or a resource that a layer added meanwhile stays, and may rest on those before it. */
    if (world->bus.topic_count == work->topics_listed &&
        world->holding_count == work->words_before.holdings) {
        lami_topics_truncate(world, work->topics_before);
    }
}

/* The hooks are to find a world that is whole, with the old versions in its list. */
static void retire_agents(const batch *work) {
    lam_world *world = work->world;
    for (uint32_t i = 0; i < work->count; i++) {
        if (work->changes[i].old) {
            world->archetypes[work->changes[i].old->handle.id - 1] = work->changes[i].old;
        }
    }
    for (uint32_t i = 0; i < work->count; i++) {
        const lami_succession *change = &work->changes[i];
        for (uint32_t row = 0; change->old && row < change->old->rows; row++) {
            const lam_agent agent = lami_identity_of(change->old, row)->agent;
            lami_agent_retire(world, &world->places[agent.index], change->next);
        }
    }
}

static void commit(const batch *work) {
    lam_world *world = work->world;
    bool any_replaced = false;
    retire_agents(work);
    for (uint32_t i = 0; i < work->count; i++) {
        const lami_succession *change = &work->changes[i];
        world->archetypes[change->next->handle.id - 1] = change->next;
        world->tags_seen |= change->next->tags;
        for (const lami_watch *watch = change->next->watches; watch; watch = watch->next) {
            world->facts[watch->fact.id - 1].watchers |= 1U << watch->layer;
            world->watching |= 1U << watch->layer;
        }
        if (change->old) {
            lami_migration_run(world, change);
            any_replaced = true;
        }
    }
    if (!any_replaced) {
        return;
    }
    lami_detail_reload(world);
    /* What the hooks deferred may point into the old plans, and so may the causes. */
    lami_commands_drain(world);
    lami_causes_copy_texts(world);
    for (uint32_t i = 0; i < work->count; i++) {
        if (work->changes[i].old) {
            lami_archetype_destroy(work->changes[i].old, lami_allocator(world));
        }
    }
    lami_world_settle(world);
    lami_warn_of_lost_group_facts(world);
}

static lam_status install(lam_world *world, const lam_archetype_def *defs, uint32_t count,
                          bool replaces) {
    const lam_allocator *allocator = lami_allocator(world);
    batch work = {world,
                  lam_allocate(allocator, count, sizeof *work.changes),
                  0,
                  world->archetype_count,
                  lami_vocabulary_note(world),
                  world->bus.topic_count};
    if (!work.changes) {
        return lami_out_of_memory(world, "creating an archetype");
    }
    world->compiling = true;
    bool goes_on = true;
    for (uint32_t i = 0; goes_on && i < count; i++) {
        goes_on = declare_topics(&work, &defs[i]);
    }
    work.topics_listed = world->bus.topic_count;
    for (uint32_t i = 0; goes_on && i < count; i++) {
        goes_on = stage(&work, &defs[i], replaces);
    }
    prepare(&work);
    world->compiling = false;
    if (work.error.status == LAM_OK) {
        commit(&work);
    } else {
        undo(&work);
    }
    for (uint32_t i = 0; i < work.count; i++) {
        lam_release(allocator, work.changes[i].moves, work.changes[i].move_capacity,
                    sizeof(lami_move));
    }
    lam_release(allocator, work.changes, count, sizeof *work.changes);
    if (work.failed_draft) {
        lam_draft_error(work.failed_draft, &work.error);
    }
    return work.error.status == LAM_OK
               ? LAM_OK
               : lam_world_report(world, work.error.status, "%s", work.error.message);
}

lam_archetype lam_archetype_create(lam_world *world, const lam_archetype_def *def) {
    def = def ? def : &(const lam_archetype_def){0};
    if (lami_guard_between_ticks(world, __func__) != LAM_OK ||
        install(world, def, 1, false) != LAM_OK) {
        return (lam_archetype){0};
    }
    return lam_archetype_find(world, def->name);
}

lam_status lam_archetype_reload(lam_world *world, const lam_archetype_def *defs, uint32_t count) {
    const lam_status status = lami_guard_between_ticks(world, __func__);
    if (status != LAM_OK || count == 0) {
        return status;
    }
    return defs ? install(world, defs, count, true)
                : lam_world_report(world, LAM_INVALID, "%s: the list is NULL", __func__);
}
