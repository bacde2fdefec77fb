/* A compiled stack, and what each agent keeps of it. */
#ifndef LAMINA_LAYERS_BEHAVIOR_STACK_H
#define LAMINA_LAYERS_BEHAVIOR_STACK_H

#include <lamina/layers/behavior.h>
#include <lamina/techniques/decide/sieve.h>

#define ACTION_KIND "action"

/* A channel's bit is 1 shifted by its index. */
enum {
    MOVE_INDEX,
    AIM_INDEX,
    ACT_INDEX,
    ANIMATE_INDEX,
    CHANNEL_COUNT,
    ALL_CHANNELS = (1 << CHANNEL_COUNT) - 1,
};

typedef enum target_kind {
    TARGET_NONE,
    TARGET_PERCEPT,
    TARGET_VECTOR,
    TARGET_POINT,
    TARGET_REQUEST,
} target_kind;

/* The fact `behavior`. */
typedef struct channel_winners {
    lam_name names[CHANNEL_COUNT];
} channel_winners;

typedef struct step_topic {
    lam_topic topic;
    lam_subscription subscription;
    struct step_topic *next;
} step_topic;

typedef struct entry_source {
    lam_signal signal;
    lam_source source;
    bool lent; /* to an action, which may write it without having its channel */
    struct entry_source *next;
} entry_source;

typedef struct entry_link {
    const struct lam_entry_plan *entry;
    struct entry_link *next;
} entry_link;

/* The steps in which agents spend most of their time, and for the most part do nothing new. */
typedef enum step_routine {
    ROUTINE_NONE,
    ROUTINE_WAIT,
    ROUTINE_GO, /* to a mere place */
} step_routine;

typedef struct lam_step_plan {
    step_routine routine;
    lam_activity
        activity; /* as far as it is the same for every agent, with all the entry's channels */
    const lam_action_def *action;
    void *plan;
    lam_state_slot state;
    uint32_t timeout; /* in ticks, as are all the times here; 0 for none */
    target_kind target;
    lam_slot target_slot;
    lam_name target_name;
    lam_vec2 point;
    step_topic *topics;
    struct lam_entry_plan *entry;
    uint32_t channels;
    const char *action_name;
    const char *label;
} step_plan;

/* What it takes to know whether an entry is wanted. */
typedef enum entry_question {
    ASKS_NOTHING,
    ASKS_SIEVE,
    ASKS_MORE, /* a request, or the rest of its condition */
} entry_question;

typedef struct lam_entry_plan {
    const lam_expression *when;
    lam_sieve sieve; /* of `when` */
    lam_state_slot state;
    uint32_t channels;
    uint32_t needs; /* the channels that are not optional */
    bool requested;
    bool resume;
    bool once;
    bool inhibits;
    bool may_break; /* one of its actions has `is_broken` */
    bool urgent;
    uint8_t asks; /* an entry_question */
    /* Its channels, if no commitment and no other entry's inhibition bears on it, and it silences
     * none. Otherwise a number that no set of channels is. */
    uint32_t plain_channels;
    lam_name name;
    uint32_t hold;
    step_plan *steps;
    uint32_t step_count;
    lam_source channel_sources[CHANNEL_COUNT];
    channel_winners as_winner; /* its name on each of its channels */
    entry_link *inhibitors;    /* the entries that inhibit this one */

    const lam_expression *commit;
    entry_link *victims;          /* the entries that it inhibits */
    entry_source *silenced;       /* other writers' sources that it inhibits */
    lam_state_slot inhibit_until; /* a tick; only if it inhibits */
    uint32_t inhibit_for;
    lam_state_slot request; /* a request_state; only if it is requested */
    lam_entry_offer offer;
    uint32_t cooldown;
    uint32_t retry;
    entry_source *sources; /* all its own */
    lam_memo cause;
    lam_memo trigger; /* the parent of `cause`, to notice when the reason changes */
    int32_t priority;
    uint32_t listed; /* its index in the definition */
    const char *text;
} entry_plan;

typedef struct action_variables {
    const lam_variables *variables;
    const struct action_variables *next;
} action_variables;

typedef struct stack_plan {
    entry_plan *entries; /* highest first */
    uint32_t entry_count;
    lam_own_slot winners;
    bool takes_requests;
    bool commits; /* some entry may */
    const lam_table *request_table;
    const action_variables *variables;
} stack_plan;

typedef enum entry_phase {
    PHASE_IDLE,
    PHASE_RUNNING,
    PHASE_PAUSED,     /* preempted, and will resume */
    PHASE_DONE,       /* waits for its condition to end, or for a new request */
    PHASE_JUST_ENDED, /* idle, but its action ended in the last update */
} entry_phase;

typedef struct entry_state {
    uint8_t phase;
    uint8_t step;
    uint8_t channels; /* that it has while it runs */
    uint8_t result;
    uint32_t ticks; /* for which the step has run */
    uint32_t held_until;
    uint32_t ready_at;
} entry_state;

typedef struct request_state {
    lam_request last; /* kept once withdrawn, as the target of an entry that holds on */
    bool standing;
    lam_cause cause;
} request_state;

void lami_stack_declare(lam_builder *builder, const void *def);
void lami_stack_bind(lam_builder *builder, const void *def);
void lami_stack_update(lam_self *self);
void lami_stack_stop(lam_self *self);
void lami_stack_retire(lam_self *self, const void *next_plan);
void lami_stack_draw(const lam_view *view, const lam_draw *draw);

/* Ends an entry that is under way, for a reason that is not its action's own. */
void lami_entry_interrupt(lam_self *self, const entry_plan *entry, lam_result result);
void lami_entry_announce(lam_self *self, const entry_plan *entry, lam_result result);

bool lami_entry_is_broken(const lam_self *self, const entry_plan *entry);

/* Brings each entry's request up to date, ahead of the pass down the stack. */
void lami_requests_read(lam_self *self);

/* The entry's source on a signal, made on first use. */
lam_source lami_entry_source(lam_builder *builder, entry_plan *entry, lam_signal signal);

/* Null for the channel "act", whose deeds are messages. */
static inline lam_signal channel_signal(uint32_t index) {
    const lam_signal signals[CHANNEL_COUNT] = {
        LAM_SIGNAL_MOVE, LAM_SIGNAL_AIM, {0}, LAM_SIGNAL_ANIMATE};
    return signals[index];
}

/* A save may hold any number. */
static inline const step_plan *current_step(const entry_plan *entry, const entry_state *state) {
    return &entry->steps[state->step < entry->step_count ? state->step : 0];
}

static inline bool is_under_way(const entry_state *state) {
    return state->phase == PHASE_RUNNING || state->phase == PHASE_PAUSED;
}

static inline bool is_committed(const entry_plan *entry, const uint8_t *facts,
                                const uint8_t *state) {
    return entry->commit &&
           ((const entry_state *)(state + entry->state.offset))->phase == PHASE_RUNNING &&
           lam_expression_holds(entry->commit, facts);
}

static inline bool can_run_with(const entry_plan *entry, uint32_t channels) {
    return (channels & entry->needs) == entry->needs && (channels != 0 || entry->channels == 0);
}

static inline const request_state *request_in(const entry_plan *entry, const uint8_t *state) {
    return (const void *)(state + entry->request.offset);
}

/* False if the step has a target and it is not known. */
static inline bool find_target(const step_plan *step, const uint8_t *facts, const uint8_t *state,
                               lam_target *target) {
    const void *fact = facts + step->target_slot.offset;
    *target = (lam_target){step->target != TARGET_NONE};
    if (step->target == TARGET_PERCEPT) {
        const lam_percept *seen = fact;
        target->known = seen->known;
        if (seen->known) {
            *target = (lam_target){true,         seen->agent, seen->position, seen->velocity,
                                   seen->radius, seen->age,   !seen->visible};
        }
        return seen->known;
    }
    if (step->target == TARGET_REQUEST) {
        const lam_request *request = &request_in(step->entry, state)->last;
        target->known = !request->aimless;
        if (target->known) {
            *target = (lam_target){
                true, request->target,    request->position, request->velocity, request->radius,
                0,    request->remembered};
        }
        return target->known || !step->action->needs_target;
    }
    target->position = step->target == TARGET_VECTOR ? *(const lam_vec2 *)fact : step->point;
    return true;
}

static inline bool is_requested(const entry_plan *entry, const uint8_t *state) {
    return !entry->requested || request_in(entry, state)->standing;
}

/* 0 if no request stands, so that an entry which ends for want of one answers none. */
static inline uint32_t standing_take(const entry_plan *entry, const uint8_t *state) {
    const bool stands = entry->requested && request_in(entry, state)->standing;
    return stands ? request_in(entry, state)->last.take : 0;
}

static inline bool inhibits(const entry_plan *entry, const entry_plan *other) {
    const entry_link *link = entry->victims;
    while (link && link->entry != other) {
        link = link->next;
    }
    return link != NULL;
}

/* The first entry that inhibits this one now, or NULL. */
static inline const entry_plan *find_inhibitor(const entry_plan *entry, const uint8_t *state,
                                               uint32_t tick) {
    for (const entry_link *link = entry->inhibitors; link; link = link->next) {
        const entry_state *other = (const void *)(state + link->entry->state.offset);
        const uint32_t *until = (const void *)(state + link->entry->inhibit_until.offset);
        if (other->phase == PHASE_RUNNING || tick < *until) {
            return link->entry;
        }
    }
    return NULL;
}

#endif
