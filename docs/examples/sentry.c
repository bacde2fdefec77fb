/* A state machine with no world: a sentry shoots at what comes near, and is slow to calm down. */
#include <lamina/techniques/decide/machine.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct sentry_facts {
    float distance;
    int32_t shots;
} sentry_facts;

static const lam_field sentry_fields[] = {
    LAM_FIELD(sentry_facts, distance, LAM_FLOAT),
    LAM_FIELD(sentry_facts, shots, LAM_INT),
};
static const lam_table sentry_table = LAM_TABLE(sentry_facts, sentry_fields);

static lam_result fire(lam_turn *turn, const void *settings) {
    (void)settings;
    ((sentry_facts *)turn->facts)->shots++;
    return LAM_RESULT_RUNNING;
}

static const lam_transition_def alarmed = {"shoot", "distance < 5"};
static const lam_transition_def calmed = {"watch", "distance > 8", .lasting = 2};
static const lam_state_def states[] = {
    {"watch", {0}, &alarmed, 1},
    {"shoot", {.call = fire}, &calmed, 1},
};
static const lam_machine_def modes = {states, LAM_COUNT(states)};

static void print_choice(lam_turn *turn, const lam_choice *choice) {
    printf("%u s: %s %s\n", turn->tick, choice->verb, choice->name);
}

int main(void) {
    lam_error error;
    const lam_decider_def def = {lam_machine_use(&modes), &sentry_table, .tick_rate = 1};
    lam_decider *decider = lam_decider_create(&def, &error);
    void *state = decider ? calloc(1, lam_decider_state(decider)->size) : NULL;
    if (!state) {
        fprintf(stderr, "%s\n", decider ? "out of memory" : error.message);
        lam_decider_destroy(decider);
        return 1;
    }
    const float distances[] = {9, 6, 4, 6, 9, 9, 9, 9};
    sentry_facts sentry = {0};
    for (uint32_t tick = 1; tick <= LAM_COUNT(distances); tick++) {
        sentry.distance = distances[tick - 1];
        lam_decider_update(decider, &(lam_turn){&sentry, state, tick, .on_choice = print_choice});
    }
    printf("%d shots\n", sentry.shots);
    free(state);
    lam_decider_destroy(decider);
    return sentry.shots == 4 ? 0 : 1;
}
