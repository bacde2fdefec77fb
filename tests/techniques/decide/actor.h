/* One agent with a decider, for the tests of techniques. Definitions are written in YAML's flow
 * style, so that their forms are tested too, and may use two more tasks:
 *
 *     {say: x}    writes "x" in the trace, and succeeds
 *     {act: x}    writes "+x" as it starts and "-x" as it stops, and runs until its `outcome` is
 * set
 *
 * A tick is a tenth of a second.
 */
#ifndef TESTS_DECIDE_ACTOR_H
#define TESTS_DECIDE_ACTOR_H

#include "support/harness.h"

#include <lamina/techniques/decide/compiler.h>

typedef struct actor_traits {
    float speed;
    float courage;
} actor_traits;

typedef struct actor_facts {
    float x, y, z;
    float out, other;
    float fear, anger;
    float speed, courage;
    actor_traits base;
    lam_name mode;
    lam_who foe;
    bool flag;
} actor_facts;

typedef struct actor {
    lam_decider *decider;
    actor_facts facts;
    lam_turn turn;
    lam_random random;
    lam_error error;
    lam_result result;      /* of the last turn */
    lam_result halted_by;   /* what the last `act` to stop was told */
    float degrees[26];      /* that each `act` last had, by its first letter */
    uint32_t updates[26];   /* that each has had, likewise */
    lam_result outcome[26]; /* that each gives, likewise */
    bool traces_updates;    /* each update of an `act` writes ".x" too */
    char trace[2048];       /* words between spaces */
    char choices[256];      /* likewise, each a verb and a name */
    char faults[2048];      /* of the last compiling, warnings too */
    char text[2048];        /* what the functions below return */
} actor;

/* NULL after a fault. */
lam_decider *actor_compile(actor *self, const char *definition, lam_allocator allocator);

/* Ends the case unless the definition compiles. */
void actor_begin(actor *self, const char *definition);
void actor_adopt(actor *self, lam_decider *decider);
void actor_end(actor *self);

/* Moves the agent to an edited definition, through a save, as a world does. */
void actor_reload(actor *self, const char *definition);

/* One turn, `ticks` later. */
void actor_turn(actor *self, uint32_t ticks, const lam_news *news, uint32_t count);
void actor_step(actor *self, uint32_t turns);

/* A turn with news, such as "hit noticed.wolf". */
void actor_hear(actor *self, const char *names);

/* A turn in which the `act` of that first letter ends. */
void actor_finish(actor *self, char letter, lam_result result);

/* Returns the trace, and clears it. */
const char *actor_trace(actor *self);

/* Takes so many turns, and checks all that has been traced since the last check. */
#define CHECK_TURNS(self, turns, expected)                                                         \
    CHECK_TEXT((actor_step(self, turns), actor_trace(self)), expected)

/* The states that its first machine is in. */
const char *actor_states(actor *self);
const char *actor_describe(actor *self);

/* Changes a tenth of its state's bytes, as a damaged save might. */
void actor_scramble(actor *self);

/* Checks that a definition is refused with these words. */
void check_refused(const char *definition, const char *words);

/* Fails each allocation in turn, and checks that turns then need none. */
void check_memory(const char *definition);

/* Runs it from states of random bytes, as a damaged save might hold. */
void check_any_state(const char *definition, const char *news);

#endif
