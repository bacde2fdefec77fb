/* A compiled archetype, and the dense columns that hold its agents, one row each. */
#ifndef LAMINA_CORE_PRIVATE_ARCHETYPE_H
#define LAMINA_CORE_PRIVATE_ARCHETYPE_H

#include "shape.h"

#include <lamina/core/archetype.h>
#include <lamina/core/detail.h>
#include <lamina/core/self.h>

/* Who writes something: a layer's index, or one of these. */
enum {
    LAMI_BY_GAME = -1,
    LAMI_BY_GROUP = -2, /* a member's copy of its group's fact */
    LAMI_BY_DETAIL = -3,
};

#define LAMI_NEVER UINT32_MAX

typedef struct lami_column {
    uint8_t *rows;
    uint32_t capacity;
    uint32_t stride; /* 0 while the column is not in use */
    const lam_table *table;
} lami_column;

static inline void *lami_cell(const lami_column *column, uint32_t row) {
    return column->rows + (size_t)row * column->stride;
}

typedef struct lami_identity {
    lam_agent agent;
    uint32_t serial; /* unique in the world: the upper half of its tickets, and its random seed */
    uint32_t posted; /* the lower half */
    uint32_t phase;  /* consecutive within the archetype, which staggers updates evenly */
} lami_identity;

/* One agent's place in one layer's schedule. */
typedef struct lami_turn {
    uint32_t due;  /* LAMI_NEVER unless running */
    uint32_t mail; /* the last link of a ring in the layer's mailbox, from 1; 0 for none */
    uint32_t last;
    bool running;
    bool off;
    bool failed;
    bool napping;      /* `due` is the layer's own wish, which a change of level leaves alone */
    lam_random random; /* one a layer, so that switching one off leaves the others' luck alone */
} lami_turn;

typedef struct lami_fact {
    const char *name;
    lam_fact fact; /* null in a stand-in for one that nobody has added */
    const lam_table *table;
    lam_slot slot;
    int32_t writer;
    const char *given; /* a trait's name in the definition, while that compiles */
    bool assumed;      /* a trait that a layer asked for, and nobody gave */
    float initial;     /* of a trait */
    lam_fact mirrors;  /* the group's fact that this one copies */
    uint32_t readers;  /* a bit for each layer */
    uint32_t base;     /* of a shifted trait: the slot id of the game's own value */
    uint32_t shifted;  /* the other way */
    uint32_t set_flag; /* of a float of the game's: the offset of a bool, true once it has set it */
} lami_fact;

/* What a source last wrote, apart from the value. A signal's claims lie side by side. */
typedef struct lami_claim {
    uint32_t expires;   /* it lapses as its writer's turn comes in this tick; 0 if withdrawn */
    uint32_t inhibited; /* through this tick */
    int32_t priority;   /* the write's share alone, since the source's is no part of the state */
    bool held;          /* for a stated time, rather than until the writer's next update */
    uint8_t
        latest; /* in a port's first: which took the last turn. A guess, and no part of the state */
} lami_claim;

typedef struct lami_source {
    const char *name;
    const struct lami_signal *signal;
    int32_t writer;
    int32_t priority;
    const struct lami_port *port;
    uint32_t claim; /* offsets in the signals column */
    uint32_t value;
    uint32_t weight;     /* only in a blend; 0 stands for 1 */
    uint32_t cause;      /* index in the causes column */
    uint32_t plain_size; /* its signal's size, unless that blends or holds a double */
    uint32_t sole_size;  /* the same, if its signal has no other source */
    bool takes_turns;    /* it shares its `value` */
} lami_source;

/* One signal within one archetype. */
typedef struct lami_port {
    const lami_source **sources;
    uint32_t claims; /* the offset of the first */
    uint32_t count;
    bool blend;
    bool one_at_a_time; /* it has one source, or all take turns with each other */
} lami_port;

/* A cause that a layer keeps for each agent, while tracing. */
typedef struct lami_memo {
    const char *name;
    int32_t layer;
} lami_memo;

typedef struct lami_subscriber {
    lam_topic topic;
    int32_t layer;
    uint32_t flag; /* the offset of a bool in the layer's state, or LAMI_NEVER for always */
} lami_subscriber;

/* One topic's subscribers, in layer order. */
typedef struct lami_route {
    lami_subscriber *subscribers;
    uint32_t count;
} lami_route;

typedef enum lami_wire_kind {
    LAMI_WIRE_NOTE,
    LAMI_WIRE_READS_FACT,
    LAMI_WIRE_READS_SIGNAL,
    LAMI_WIRE_HEARS,
    LAMI_WIRE_USES,
    LAMI_WIRE_WRITES_FACT,
    LAMI_WIRE_WRITES_SIGNAL,
    LAMI_WIRE_POSTS,
    LAMI_WIRE_KINDS,
} lami_wire_kind;

/* One line of a description. */
typedef struct lami_wire {
    struct lami_wire *next;
    lami_wire_kind kind;
    const char *text;
} lami_wire;

bool lami_wires_have(const lami_wire *wires, lami_wire_kind kind, const char *text);

typedef struct lami_drawing {
    struct lami_drawing *next;
    const lam_chart *chart;
    const struct lam_decision *decision; /* whose chart it is, if any's */
} lami_drawing;

/* A fact that a layer reads in other agents. */
typedef struct lami_watch {
    struct lami_watch *next;
    lam_fact fact;
    int32_t layer;
} lami_watch;

typedef struct lami_cleanup {
    struct lami_cleanup *next;
    void (*release)(void *data);
    void *data;
} lami_cleanup;

enum {
    LAMI_FAULTS_KEPT = 4,
    LAMI_FAULT_SIZE = 200,
};

/* Why a layer failed for an agent. */
typedef struct lami_fault {
    lam_agent agent;
    char reason[LAMI_FAULT_SIZE];
} lami_fault;

/* How a layer runs at one level of detail. */
typedef struct lami_pace {
    uint32_t interval; /* in ticks */
    bool stand_in;
    bool sleeps;
} lami_pace;

/* One layer within one archetype. */
typedef struct lami_stage {
    const lam_layer_def *def;
    int32_t layer;
    void *plan;
    uint32_t interval; /* in ticks */
    bool writes_signals;
    bool uses_facts;
    bool serial;
    bool off;
    lami_pace paces[LAM_MAX_DETAIL_LEVELS];
    lami_column *alarms; /* a byte for each row, which a pass searches: see lami_alarm() */
    lami_column *turns;
    lami_column *state;
    const lami_fact **mirrors;
    uint32_t mirror_count;
    lami_wire *wires;
    lami_drawing *drawings;
    lami_fault faults[LAMI_FAULTS_KEPT]; /* newest first */
} lami_stage;

enum {
    LAMI_IDENTITIES,
    LAMI_FACTS,
    LAMI_SIGNALS,
    LAMI_CAUSES,    /* only while tracing: one for each fact, then each source, then each memo */
    LAMI_PUBLISHED, /* only if watched: the facts as of the last barrier, then their causes */
    LAMI_LEVELS,    /* only with levels of detail: a byte, the rank of the agent's */
    LAMI_STAGE_COLUMNS,
};

typedef struct lami_term lami_term;

enum {
    LAMI_MOST_WARNINGS = 16 /* that an archetype's agents give */
};

typedef struct lami_archetype {
    lam_arena arena;
    const char *name;
    const char *file;
    lam_archetype handle;
    lam_tags tags;
    lam_tags wanted_tags;

    lami_column columns[LAMI_STAGE_COLUMNS + 3 * LAM_MAX_LAYERS];
    uint32_t column_count;
    uint8_t *block; /* holds the columns that it has from the start */
    size_t block_size;
    uint32_t rows;
    uint32_t spawned;
    uint8_t *initial_facts;

    lami_stage *stages[LAM_MAX_LAYERS]; /* by the world's layer index; NULL where absent */
    lami_wire *game_wires;
    struct lami_ladder *ladder; /* NULL unless it has levels of detail */

    lami_fact *facts;
    uint32_t fact_count;
    uint32_t facts_declared; /* by the game, as its first version was compiled */
    lami_source *sources;
    uint32_t source_count;
    lami_memo *memos;
    uint32_t memo_count;

    /* By handle. One declared after the archetype lies past the count. */
    const lami_fact **fact_by_id;
    uint32_t fact_id_count;
    lami_port *ports;
    uint32_t port_count;
    lami_route *routes;
    uint32_t route_count;

    lami_watch *watches;
    lami_cleanup *cleanups; /* newest first */
    bool on_trust;          /* it names things that the world lacks, so it cannot run */
    bool warned_of_body;
    lami_term *terms;                      /* newest first */
    uint64_t warnings[LAMI_MOST_WARNINGS]; /* the hashes of those given */
    uint32_t warning_count;
} lami_archetype;

static inline lami_identity *lami_identity_of(const lami_archetype *archetype, uint32_t row) {
    return (lami_identity *)archetype->columns[LAMI_IDENTITIES].rows + row;
}

static inline lami_turn *lami_turn_of(const lami_stage *stage, uint32_t row) {
    return (lami_turn *)stage->turns->rows + row;
}

static inline uint32_t lami_level_of(const lami_archetype *archetype, uint32_t row) {
    return archetype->ladder ? archetype->columns[LAMI_LEVELS].rows[row] : 0;
}

static inline const lami_pace *lami_pace_of(const lami_archetype *archetype,
                                            const lami_stage *stage, uint32_t row) {
    return &stage->paces[lami_level_of(archetype, row)];
}

/* What a row's alarm holds if its next turn is in this tick; 0 if it has none to come. A pass looks
 * only at the rows whose alarms match, so one that is not due costs a byte's search. A turn that is
 * far off rings early every 128 ticks, and is passed over. Alarms are no part of the state. */
static inline uint8_t lami_alarm(uint32_t tick) {
    return (uint8_t)(tick | 128U);
}

/* The first tick from `soonest` on that is an agent's own among the ticks of an interval. */
static inline uint32_t lami_due_at_pace(uint32_t interval, uint32_t phase, uint32_t soonest) {
    if (interval == 1) {
        return soonest;
    }
    const uint32_t past = (soonest + phase) % interval;
    return soonest + (past > 0 ? interval - past : 0);
}

static inline uint32_t lami_due_from(const lami_archetype *archetype, const lami_stage *stage,
                                     uint32_t row, uint32_t soonest) {
    return lami_due_at_pace(lami_pace_of(archetype, stage, row)->interval,
                            lami_identity_of(archetype, row)->phase, soonest);
}

/* A cause, and when it was given: the rings cannot be asked while workers write them. */
typedef struct lami_stamp {
    lam_cause cause;
    uint32_t tick;
} lami_stamp;

/* A pass wants the same few of many stamps from every agent. So unlike other columns, theirs is in
 * tiles of so many rows, in which those of one index lie side by side. */
enum {
    LAMI_STAMP_TILE = 16
};

/* How many each agent has; 0 unless tracing. */
static inline uint32_t lami_stamp_count(const lami_archetype *archetype) {
    return archetype->columns[LAMI_CAUSES].stride / (uint32_t)sizeof(lami_stamp);
}

/* Only while tracing. */
static inline lami_stamp *lami_stamp_of(const lami_archetype *archetype, uint32_t row,
                                        uint32_t index) {
    lami_stamp *tile = lami_cell(&archetype->columns[LAMI_CAUSES], row - row % LAMI_STAMP_TILE);
    return tile + (size_t)index * LAMI_STAMP_TILE + row % LAMI_STAMP_TILE;
}

static inline bool lami_has_stamps(const lami_archetype *archetype) {
    return archetype->columns[LAMI_CAUSES].stride > 0;
}

/* Zero unless tracing. */
static inline lami_stamp lami_stamp_read(const lami_archetype *archetype, uint32_t row,
                                         uint32_t index) {
    return lami_has_stamps(archetype) ? *lami_stamp_of(archetype, row, index) : (lami_stamp){0};
}

/* Its index in the causes column. */
static inline uint32_t lami_memo_cause(const lami_archetype *archetype, uint32_t memo) {
    return archetype->fact_count + archetype->source_count + memo;
}

static inline const lami_fact *lami_fact_in(const lami_archetype *archetype, lam_fact fact) {
    return fact.id < archetype->fact_id_count ? archetype->fact_by_id[fact.id] : NULL;
}

/* NULL if no layer subscribes. */
static inline const lami_route *lami_route_of(const lami_archetype *archetype, lam_topic topic) {
    const lami_route *route =
        topic.id - 1 < archetype->route_count ? &archetype->routes[topic.id - 1] : NULL;
    return route && route->count > 0 ? route : NULL;
}

/* Whether a layer may be given mail of a topic. */
bool lami_stage_expects(const lami_archetype *archetype, const lami_stage *stage, lam_topic topic);

/* Moves an agent's next update to another tick, and with it the end of what it wrote until then.
 * Follow it with lami_turn_arm(). */
void lami_turn_postpone(const lami_archetype *archetype, const lami_stage *stage, uint32_t row,
                        uint32_t due);

static inline uint32_t lami_fact_size(const lami_fact *fact) {
    return fact->table->size * fact->slot.count;
}

/* Where the game's own value of a trait lies. */
static inline const lami_fact *lami_base_of(const lami_archetype *archetype,
                                            const lami_fact *trait) {
    return trait->base != 0 ? &archetype->facts[trait->base - 1] : trait;
}

/* ---- traits.c ---- */

/* Marks fresh rows, so that lami_traits_settle() can tell which shifts a snapshot lacked. */
void lami_traits_await_load(const lami_archetype *archetype);

/* Takes each trait that is not as in the archetype for one that the game has set. */
void lami_traits_presume_set(const lami_archetype *archetype);

/* Gives each trait that the game has not set the archetype's value. */
void lami_traits_settle(const lami_archetype *archetype);

/* ---- rows.c ---- */

bool lami_rows_reserve(lami_archetype *archetype, const lam_allocator *allocator, uint32_t rows);

/* Room for as many rows as another has room for. */
bool lami_rows_reserve_like(lami_archetype *archetype, const lam_allocator *allocator,
                            const lami_archetype *other);

/* Gives a row the values of an agent none of whose layers has started. */
void lami_row_clear(lami_archetype *archetype, uint32_t row);
void lami_row_copy(lami_archetype *archetype, uint32_t to, uint32_t from);

/* Starts using a column, zeroed, with room for as many rows as the archetype has ever had. */
bool lami_column_open(lami_archetype *archetype, const lam_allocator *allocator, uint32_t column,
                      uint32_t stride);
void lami_column_close(lami_column *column, const lam_allocator *allocator);

void lami_archetype_clean_up(lami_archetype *archetype);
void lami_archetype_destroy(lami_archetype *archetype, const lam_allocator *allocator);

#endif
