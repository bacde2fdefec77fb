/* The inside of a world, and what the core's files offer each other. */
#ifndef LAMINA_CORE_PRIVATE_WORLD_H
#define LAMINA_CORE_PRIVATE_WORLD_H

#include "archetype.h"
#include "bus.h"
#include "tap.h"

#include <lamina/core/resource.h>

enum {
    LAMI_CACHE_LINE = 64,
    LAMI_MAX_LANES = 128,
};

/* In ticks. The longest duration can be added to the last tick, which at 60 a second is 1.7 years
 * away. */
#define LAMI_MAX_DURATION (1U << 30)
#define LAMI_LAST_TICK (UINT32_MAX - LAMI_MAX_DURATION - 2)

/* The causes that a lane has recorded in this pass. */
typedef struct lami_trace {
    struct lami_record *records;
    uint32_t count;
    uint32_t capacity;
    uint32_t made; /* with those that found no room */
} lami_trace;

/* What one run of agents queues. A pass gives each lane the next run in agent order, so reading the
 * lanes in turn gives the same order however many there are. Lane 0 is the game's. */
typedef struct lami_lane {
    lami_meter meter;
    lami_outbox outbox;
    lami_buffer commands;
    uint32_t lost_messages;
    uint32_t lost_commands;
    lami_buffer spans; /* for the taps */
    lami_trace trace;
    uint64_t turns;                 /* whose alarms rang */
    uint8_t apart[LAMI_CACHE_LINE]; /* keeps neighbours off each other's cache lines */
} lami_lane;

/* Where an agent is. Links are indices plus 1. */
typedef struct lami_place {
    lami_archetype *archetype; /* NULL while free */
    uint32_t row;
    uint32_t generation;
    uint32_t group;
    uint32_t first_member;
    uint32_t next;      /* member of the same group, or free place */
    uint32_t previous;  /* member; the first's is the last */
    uint32_t body_tick; /* the tick that its body was last given for */
    bool has_body;
    bool body_updated;
    bool changed; /* it is in the index's `changes` */
    uint64_t id;
} lami_place;

typedef struct lami_signal {
    const char *name;
    lam_signal handle;
    lami_shape shape;
    const void *neutral;
    bool blend;
} lami_signal;

/* A fact's name. Its type and writer belong to each archetype. */
typedef struct lami_fact_name {
    const char *name;
    const lam_table *table; /* if the game declared it */
    uint32_t count;
    uint32_t rank;     /* how many it had declared before */
    uint32_t watchers; /* a bit for each layer that reads it in other agents */
} lami_fact_name;

/* A resource, or registered code. */
typedef struct lami_holding {
    lam_resource_def def;
    bool is_code;
    uint64_t fingerprint;
} lami_holding;

enum {
    LAMI_MAX_CHANGES = 256 /* about the square root of a large world's agents */
};

/* Building the whole index after each change would make a loop of changes and queries quadratic,
 * so a few changed bodies are indexed apart until a layer needs them all in one. */
typedef struct lami_index {
    lam_spatial *whole;
    lam_spatial *recent;
    bool whole_stale; /* in more than `changes` */
    bool recent_stale;
    struct lam_world *due; /* the world, while the first to ask for `whole` is to refresh it */
    uint32_t changes[LAMI_MAX_CHANGES];
    uint32_t change_count;
    uint32_t change_capacity;
    /* The list of bodies that `whole` was built from, which it keeps. That still serves while
     * `listed_among` is the number of places, and 0 says that it does not. */
    uint32_t listed;
    uint32_t listed_among;
} lami_index;

typedef enum lami_activity {
    LAMI_AT_REST,
    LAMI_IN_HOOK, /* a layer's `start` or `stop` */
    LAMI_UPDATING,
    LAMI_UPDATING_ON_WORKERS,
} lami_activity;

struct lam_world {
    lami_meter meter;
    lam_arena arena;
    lam_world_def def; /* with its defaults filled in */
    uint32_t layer_count;
    lam_name layer_names[LAM_MAX_LAYERS];
    bool layer_off[LAM_MAX_LAYERS];

    uint32_t tick;
    int32_t layer; /* the last to begin in this tick: -1 before the first, and past all after it */
    float tick_seconds;
    uint32_t ageing_ticks;
    double carry; /* ticks owed by lam_world_advance() */

    lami_activity activity;
    bool ticking;
    bool advancing; /* also true in `after_tick` */
    bool compiling;
    bool draining;
    bool reporting; /* in `on_report` */
    bool tracing;

    lam_error error;
    lam_status tick_status;

    struct lami_causes *causes; /* NULL unless tracing */
    uint64_t causes_numbered;   /* when tracing last stopped */
    lam_cause heard;            /* the cause of the message that listeners are hearing */
    lam_cause_holder *cause_holders;
    uint32_t cause_holder_count;
    uint32_t cause_holder_capacity;

    lam_threads *threads;
    lam_jobs timed_jobs;
    lami_lane *lanes;
    uint32_t lane_count;
    lami_buffer spare_commands;

    lami_place *places;
    lam_agent *agents;
    lam_body *bodies;
    uint32_t place_count;
    uint32_t place_capacity;
    uint32_t agent_capacity;
    uint32_t body_capacity;
    uint32_t most_agents; /* at the end of any tick; like the next, it is no part of the state */
    uint32_t rush_ticks;  /* that are left of watching the queues; see rush.c */
    uint32_t free_place;
    uint32_t agent_count;
    uint32_t spawned;

    lami_index index;
    struct lami_detail *detail; /* NULL until levels of detail or viewers are used */

    lam_names archetype_names;
    lami_archetype **archetypes;
    uint32_t archetype_count;
    uint32_t archetype_capacity;

    lam_names fact_names;
    lami_fact_name *facts;
    uint32_t fact_count;
    uint32_t fact_capacity;
    uint32_t facts_declared; /* by the game */
    uint32_t watching;       /* a bit for each layer that watches any */

    lam_names signal_names;
    lami_signal **signals;
    uint32_t signal_count;
    uint32_t signal_capacity;

    lam_names names;
    lam_names tag_names;
    const char *tags[LAM_MAX_TAGS];
    uint32_t tag_count;
    lam_tags tags_seen; /* on any archetype or body */
    lam_tags tags_warned;

    lami_holding *holdings;
    uint32_t holding_count;
    uint32_t holding_capacity;

    lami_bus bus;
    lami_taps taps;
    lam_statistics times;
};

static inline const lam_allocator *lami_allocator(const lam_world *world) {
    return &world->meter.allocator;
}

static inline lami_place *lami_place_of(const lam_world *world, lam_agent agent) {
    if (!world || agent.index >= world->place_count) {
        return NULL;
    }
    lami_place *place = &world->places[agent.index];
    return place->archetype && place->generation == agent.generation ? place : NULL;
}

static inline lami_archetype *lami_archetype_of(const lam_world *world, lam_archetype archetype) {
    return archetype.id - 1 < world->archetype_count ? world->archetypes[archetype.id - 1] : NULL;
}

static inline const lami_signal *lami_signal_of(const lam_world *world, lam_signal signal) {
    return signal.id - 1 < world->signal_count ? world->signals[signal.id - 1] : NULL;
}

/* The next of a count that skips 0, which means "none". */
static inline uint32_t lami_next_number(uint32_t number) {
    return number == UINT32_MAX ? 1 : number + 1;
}

static inline bool lami_is_updating(const lam_world *world) {
    return world->activity >= LAMI_UPDATING;
}

/* ---- The schedule ---- */

/* The tick in which a layer next begins to run. */
static inline uint32_t lami_next_pass(const lam_world *world, const lami_stage *stage) {
    return world->tick + (stage->layer <= world->layer);
}

/* Sets a row's alarm after a change to its turn or its level. */
void lami_turn_arm(const lam_world *world, const lami_archetype *archetype, const lami_stage *stage,
                   uint32_t row);

void lami_detail_note_mail(lam_world *world, const lami_archetype *archetype,
                           const lami_stage *stage, uint32_t row);

/* The same once mail has been put in its inbox, which may wake it. On the game's thread. */
static inline void lami_turn_call(lam_world *world, const lami_archetype *archetype,
                                  const lami_stage *stage, uint32_t row) {
    stage->alarms->rows[row] = lami_alarm(lami_next_pass(world, stage));
    if (lami_level_of(archetype, row) > 0) {
        lami_detail_note_mail(world, archetype, stage, row);
    }
}

/* ---- report.c ---- */

/* LAM_OK if the game's functions may change the world now. `call` names the one that asks. */
lam_status lami_guard(lam_world *world, const char *call);

/* The same, and not within a tick or while an archetype compiles. */
lam_status lami_guard_between_ticks(lam_world *world, const char *call);

/* lami_guard(), then finds an agent or reports its handle as stale. */
lam_status lami_guard_agent(lam_world *world, const char *call, lam_agent agent,
                            lami_place **place);

lam_status lami_out_of_memory(lam_world *world, const char *doing);

static inline bool lami_is_length(float value) {
    return fabsf(value) < LAM_MAX_LENGTH;
}

static inline bool lami_is_point(lam_vec2 point) {
    return lami_is_length(point.x) && lami_is_length(point.y);
}

/* Whether a duration is a number, and not negative. */
static inline bool lami_is_duration(float seconds) {
    return seconds >= 0;
}

const char *lami_writer_name(const lam_world *world, int32_t writer);

/* ---- vocabulary.c ---- */

/* 0 on failure. */
lam_tags lami_tag_intern(lam_world *world, const char *name, lam_error *error);

/* The name's entry, added if it is new. Null, and reported, on failure. */
lam_fact lami_fact_intern(lam_world *world, const char *name);

/* How many words a world knew, so that a failed compile can leave none behind. */
typedef struct lami_vocabulary_mark {
    uint32_t tags;
    uint32_t names;
    uint32_t facts;
    uint32_t holdings;
} lami_vocabulary_mark;

lami_vocabulary_mark lami_vocabulary_note(const lam_world *world);
void lami_vocabulary_return(lam_world *world, const lami_vocabulary_mark *mark);

/* ---- agent.c, group.c, index.c ---- */

bool lami_places_reserve(lam_world *world, uint32_t count);

/* rush.c. Call it at the end of each tick. */
void lami_rush_watch(lam_world *world);

/* The name of the first unusable number in a body, or NULL. */
const char *lami_body_fault(const lam_body *body);

void lami_group_leave(lam_world *world, uint32_t index);

/* False, with nothing changed, if that would put a group inside itself. */
bool lami_group_enter(lam_world *world, uint32_t index, uint32_t group);

/* Notes that the body at an agent's index has moved. */
static inline void lami_index_note(lam_world *world, uint32_t agent) {
    lami_index *index = &world->index;
    index->recent_stale = true;
    if (index->change_count == index->change_capacity) {
        index->whole_stale = true;
    } else if (!world->places[agent].changed) {
        world->places[agent].changed = true;
        index->changes[index->change_count++] = agent;
    }
}

/* The same where it has not merely moved: it has come or gone, or woken or become dormant. */
static inline void lami_index_note_member(lam_world *world, uint32_t agent) {
    world->index.listed_among = 0;
    lami_index_note(world, agent);
}

/* Notes that any body may have changed in any way. */
static inline void lami_index_note_all(lam_world *world) {
    world->index.listed_among = 0;
    world->index.whole_stale = true;
}

/* Brings all the bodies into the whole index. */
void lami_index_refresh(lam_world *world);
/* The same, but with one thread it waits until a layer asks, which in many worlds none does. */
void lami_index_offer(lam_world *world);
/* Visits the bodies that match now, in an order that nothing may depend on. */
void lami_index_query(lam_world *world, const lam_spatial_filter *filter,
                      lam_spatial_visitor *visit, void *context);

/* ---- switch.c ---- */

/* The index of a layer, or -1. */
int32_t lami_layer_find(const lam_world *world, const char *name);

/* Starts and stops an agent's layers to match the switches; stops them all if it is `leaving`. */
void lami_agent_settle(lam_world *world, const lami_place *place, bool leaving);
void lami_world_settle(lam_world *world);

/* Stops the agent's layers that its archetype's next version lacks, and has the others retire. */
void lami_agent_retire(lam_world *world, const lami_place *place, const lami_archetype *next);

void lami_turn_seed(const lam_world *world, const lami_archetype *archetype, uint32_t row);

/* ---- commands.c ---- */

/* Applies what the first `lanes` worker lanes queued. */
void lami_commands_apply(lam_world *world, uint32_t lanes);

/* Applies what `start` and `stop` queued. Every call that may run them ends with this. */
void lami_commands_drain(lam_world *world);

/* ---- pass.c ---- */

/* Runs one layer over its agents, and returns how many worker lanes that used. */
uint32_t lami_pass_run(lam_world *world, int32_t layer);

/* ---- fact.c ---- */

/* Copies the facts that this layer both writes and watches, for it to read in other agents. */
void lami_facts_publish(lam_world *world, int32_t layer);
bool lami_published_open(lam_world *world, lami_archetype *archetype);

/* A fact's value and cause as of the last barrier, or NULL. */
const void *lami_fact_peek(const lam_world *world, const lami_place *place, const lami_fact *fact,
                           lami_stamp *stamp);

/* Whether `count` items of a table can be a fact or a piece of state. */
lam_status lami_check_items(const lam_table *table, uint32_t count, lam_error *error);

/* "alarm" for "group.alarm", and NULL for a name of the agent's own. */
const char *lami_name_in_group(const char *name);
lam_status lami_check_own_name(const char *name, lam_error *error);

/* ---- cause_store.c, cause_collect.c, cause_save.c ---- */

lam_cause lami_cause_add(const lam_world *world, lami_lane *lane, lam_agent agent, int32_t writer,
                         const lam_reason *reason);
bool lami_causes_open(lam_world *world, lami_archetype *archetype);
void lami_causes_forget(lam_world *world);

/* As the public functions, but they neither guard nor report. */
lam_status lami_causes_save(lam_world *world, lam_writer *writer, lam_error *error);
lam_status lami_causes_restore(lam_world *world, const void *bytes, size_t size, lam_error *error);

/* These five are called only while tracing. */
void lami_causes_begin_tick(lam_world *world);
void lami_causes_end_tick(lam_world *world);
void lami_causes_begin_pass(lam_world *world);
void lami_causes_end_pass(lam_world *world, uint32_t lanes);
void lami_causes_note_removal(lam_world *world, lam_agent agent);

/* Gives the causes copies of their texts, which may belong to archetypes that are about to go. */
void lami_causes_copy_texts(lam_world *world);
void lami_causes_release(lam_world *world);

/* ---- resource.c ---- */

const lami_holding *lami_holding_find(const lam_world *world, bool is_code, const char *kind,
                                      const char *name);

void lami_holdings_offer(const lam_world *world, bool is_code, const char *kind, lam_hint *hint);

/* ---- standard.c, warnings.c ---- */

lam_status lami_standard_declare(lam_world *world);

void lami_warn_of_archetype(lam_builder *builder);
void lami_warn_of_lost_group_facts(lam_world *world);
void lami_warn_of_idle_agents(lam_world *world);

#endif
