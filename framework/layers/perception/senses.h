/* What the perception layer's files share: the compiled plan, an agent's state, and the steps of an
 * update. Mail and scans put things into memory; publishing ages them and writes the facts.
 */
#ifndef LAMINA_PERCEPTION_SENSES_H
#define LAMINA_PERCEPTION_SENSES_H

#include <lamina/core/inference.h>
#include <lamina/layers/perception.h>

#define PERCEPTION_LAYER "perception"
#define COMPUTATION_KIND "computation"

/* ---- State ---- */

typedef enum memory_hold {
    HOLD_ORDINARY,
    HOLD_FAMILIAR, /* lasting, by repetition or on an ally's word */
    HOLD_IMPORTANT,
} memory_hold;

/* A sound without a maker is filed under a null handle whose index is the sound's name. */
typedef struct memory {
    lam_agent subject;
    lam_vec2 position;
    lam_vec2 velocity;
    float radius;
    float stimulus;   /* as of `sensed`: fading is worked out from the age, and never stored */
    float awareness;  /* likewise */
    uint32_t sensed;  /* the tick; 0 marks it for the next sweep */
    uint32_t due;     /* the tick at which it becomes known; 0 until awareness is full */
    uint16_t current; /* ticks after `sensed` for which it stays present */
    uint8_t encounters;
    uint8_t contacts; /* begun and not yet ended */
    uint8_t hold;     /* a memory_hold */
    bool present;     /* sensed now */
    bool known;
    bool untold;
} memory;

enum {
    /* Enough for a blinding, a startle and a lesser one of either that outlasts it. */
    SHIFT_SLOTS = 3,
    /* So few are quicker to compare with than to search, and are worth fetching early. */
    FEW_MEMORIES = 4,
};

typedef struct threshold_shift {
    float amount;
    uint32_t until;
} threshold_shift;

typedef struct percept_state {
    uint32_t count; /* of memories, which are sorted by subject */
    lam_agent foremost;
    threshold_shift shifts[SHIFT_SLOTS];
} percept_state;

typedef struct flag_state {
    uint32_t due; /* the tick at which it turns on; 0 while the value is low */
    threshold_shift shifts[SHIFT_SLOTS];
} flag_state;

const lam_table *lami_senses_memory_table(void);
const lam_table *lami_senses_percept_state_table(void);
const lam_table *lami_senses_flag_state_table(void);

/* ---- The plan ---- */

/* Of one body toward another. */
enum {
    STANDING_NEUTRAL,
    STANDING_ALLY,
    STANDING_ENEMY,
};

typedef struct timing_plan {
    bool polled;
    bool instant;
    uint32_t updates; /* of the layer, from one turn to the next */
    uint32_t ticks;   /* the same time */
    float delay;
    const lam_expression *when;
    const lam_topic *topics;
    uint32_t topic_count;
} timing_plan;

typedef struct percept_plan {
    const char *text;
    lam_name name;
    lam_sense sense;
    timing_plan timing;

    lam_tags tags;
    lam_tags ignore;
    uint32_t standings; /* a bit for each standing that its relation takes in */
    const lam_name *sounds;
    uint32_t sound_count;

    float range;
    float angle;          /* 0 for all round */
    float cone_cosine[2]; /* of half the angle: to gain a thing, and to keep it */
    bool through_walls;
    const struct lam_fog *fog;
    float muffling;
    float threshold;
    float hysteresis;
    float awareness_rise;
    uint32_t awareness_ticks;

    uint32_t capacity;
    uint32_t memory_ticks;
    uint32_t lasting_ticks;
    uint32_t lasting_after;
    lam_tags important;
    float important_above;

    lam_ranking rank;
    float margin;
    float horizon;
    float clearance;
    bool list;
    bool events;

    lam_sharing share;
    float share_range;
    uint32_t share_ticks;
    bool take_reports;
    bool takes_mail; /* and so keeps the messages' causes, in an array beside the memories */

    lam_own_slot fact;
    lam_own_slot tracks;
    lam_state_slot state;
    lam_state_slot memories;
    lam_state_slot causes;
} percept_plan;

typedef struct value_plan {
    const char *text;
    lam_name name;
    timing_plan timing;
    const lam_expression *expression;
    const lam_computation *computation;
    const void *computation_plan;
    const lam_table *table;
    bool is_float;
    lam_own_slot fact;

    const char *flag_text; /* NULL without a flag */
    float threshold;
    float hysteresis;
    lam_own_slot flag;
    lam_state_slot state;
} value_plan;

typedef struct perception_plan {
    percept_plan *percepts;
    uint32_t percept_count;
    value_plan *values;
    uint32_t value_count;
    lam_neural_facts **networks;
    uint32_t network_count;
    uint32_t ticks; /* between the layer's updates */
    lam_topic shift_topic;
    lam_topic sighting_topic;
    lam_slot reaction;
    lam_slot skill;
    lam_state_slot started; /* with values: they have been worked out once */
} perception_plan;

/* compile.c */
void lami_senses_declare(lam_builder *builder, const void *def);
void lami_senses_bind(lam_builder *builder, const void *def);

/* ---- timing.c: turns, delays and shifted thresholds ---- */

/* The nearest whole number of periods, but at least one. */
static inline uint32_t periods_in(uint32_t ticks, uint32_t period) {
    return period > 0 && ticks > period ? (ticks + period / 2) / period : 1;
}

/* How often a percept or a value has its turn, at the agent's level of detail. */
typedef struct cadence {
    uint32_t period;  /* ticks between the layer's updates */
    uint32_t updates; /* from one turn to the next */
} cadence;

static inline cadence cadence_of(const lam_self *self, const timing_plan *timing) {
    const perception_plan *plan = self->plan;
    if (self->interval == (float)plan->ticks * self->tick_seconds) {
        return (cadence){plan->ticks, timing->updates};
    }
    const uint32_t period = lam_world_ticks_in(self->world, self->interval);
    return (cadence){period, timing->updates > 1 ? periods_in(timing->ticks, period) : 1};
}

bool lami_senses_is_in_phase(const lam_self *self, cadence pace, uint32_t place);

/* Whether this update is the one in every `updates` that falls to this agent. `place` spreads an
 * agent's own percepts and values over different updates. */
static inline bool is_turn(const lam_self *self, cadence pace, uint32_t place) {
    return self->scheduled && (pace.updates == 1 || lami_senses_is_in_phase(self, pace, place));
}

bool lami_senses_is_prompted_by(const timing_plan *timing, lam_topic topic);

/* The tick at which the agent will have reacted to what happens now. */
uint32_t lami_senses_draw_due(const lam_self *self, const timing_plan *timing);

void lami_senses_add_shift(const lam_self *self, threshold_shift *shifts, const lam_shift *shift);
float lami_senses_shifted(float threshold, const threshold_shift *shifts, uint32_t tick);

static inline bool timing_allows(const lam_self *self, const timing_plan *timing) {
    return timing->when == NULL || lam_expression_holds(timing->when, self->facts);
}

/* ---- memories.c: one percept of the current agent ---- */

typedef struct mind {
    lam_self *self;
    const percept_plan *plan;
    percept_state *state;
    memory *memories;
    lam_cause *causes; /* NULL unless it takes mail */
    bool has_body;
    bool wraps; /* the plane */
    uint32_t team;
    uint32_t turn_ticks;
} mind;

/* How much a thing matters: a higher tier first, and within a tier the lower cost. */
typedef struct worth {
    int32_t tier;
    float cost;
} worth;

enum {
    TIER_FADING,
    TIER_LASTING,
    TIER_PRESENT,
    TIER_THREAT,
    TIER_IMPORTANT,
    TIER_IMPORTANT_THREAT,
    TIER_SAFE,
};

/* One moment of sensing. */
typedef struct sensation {
    lam_vec2 position;
    lam_vec2 velocity;
    float radius;
    float stimulus;
    float seconds; /* of exposure */
    lam_tags tags;
} sensation;

/* As open_mind(), at the percept's own cadence. */
mind lami_senses_open(lam_self *self, const percept_plan *plan);

memory *lami_senses_find(const mind *owner, lam_agent subject);

/* A memory's claim to a place. The weakest is the next to go, and `bar` is what displaces it. */
worth lami_senses_claim(const mind *owner, const memory *item);
memory *lami_senses_weakest(const mind *owner, worth *bar);

/* Files a new memory; there must be room. */
memory *lami_senses_insert(const mind *owner, const memory *item);

/* The same, but if memory is full it displaces the weakest or is turned away with NULL. */
memory *lami_senses_admit(const mind *owner, const memory *item);

/* Makes it unknown and announces that. Forgetting also marks it, and a sweep removes the marked. */
void lami_senses_lose(const mind *owner, memory *item);
void lami_senses_forget(const mind *owner, memory *item);
void lami_senses_sweep(const mind *owner);

/* ---- The steps of an update ---- */

/* What is the same for all the agents of an update, and so is asked of the world only once. */
typedef struct surroundings {
    lam_roster roster;
    lam_selection awake;      /* the dormant go unseen */
    const lam_walls *walls;   /* NULL if there are none */
    const lam_spatial *index; /* NULL until it is needed, since asking may build it */
} surroundings;

static inline const lam_spatial *index_of(const lam_self *self, surroundings *around) {
    if (around->index == NULL) {
        around->index = lam_world_index(self->world);
    }
    return around->index;
}

enum {
    AGENTS_TO_FETCH = 1024 /* the bodies and the index of fewer stay in the cache */
};

/* ahead.c */
void lami_senses_fetch_ahead(const lam_self *self, surroundings *around);

/* It may lie across two cache lines. */
static inline void prefetch_body(const lam_body *body) {
    lam_prefetch(body, 1);
    lam_prefetch(&body->tags, 1);
}

/* scan.c: sight, and polled touch. */
void lami_senses_scan(const mind *owner, surroundings *around);

/* mail.c. Bit i of a set stands for percept or value i. */
typedef struct mail_summary {
    uint64_t stirred_percepts; /* have something new to publish */
    uint64_t prompted_percepts;
    uint64_t prompted_values;
} mail_summary;

mail_summary lami_senses_read_mail(lam_self *self);
void lami_senses_follow_contacts(const mind *owner);

/* publish.c */
void lami_senses_publish(const mind *owner, bool share);
void lami_senses_announce(const mind *owner, const memory *item, lam_topic topic);
void lami_senses_share(const mind *owner, const memory *item, bool gone);
lam_sighting lami_senses_sighting(const percept_plan *plan, const memory *item);

/* values.c */
void lami_senses_update_values(lam_self *self, uint64_t prompted);

/* draw.c */
void lami_senses_draw(const lam_view *view, const lam_draw *draw);

/* stimuli.c */
lam_status lami_senses_attach(lam_world *world, void *user);

/* ---- traffic.c ---- */

lam_status lami_register_traffic(lam_world *world);

/* ---- form.c ---- */

extern const lam_form lami_senses_form;

#endif
