/* Faults in the shape of a whole state machine: states that nothing leads to, and states that pass
 * the agent round for ever. */
#include "machine_plan.h"

#include <lamina/base/number.h>

#include <string.h>

/* Whether going to `target` ends `state`. One within it, or in a region beside it, does not. */
static bool is_left_for(const lami_state *state, const lami_state *target) {
    for (const lami_state *ours = state; ours; ours = ours->region->owner) {
        for (const lami_state *theirs = target; theirs; theirs = theirs->region->owner) {
            if (ours->region == theirs->region) {
                return ours != theirs || theirs == target;
            }
        }
    }
    return false;
}

/* The transition that it takes at once if it takes no other, or NULL. */
static const lami_transition *way_on(const lami_state *state) {
    for (uint32_t i = 0; i < state->transitions.count; i++) {
        const lami_transition *transition = &state->transitions.items[i];
        bool leaves = lami_transition_is_unconditional(transition);
        for (uint32_t j = 0; leaves && j < transition->target_count; j++) {
            leaves = is_left_for(state, transition->targets[j].state);
        }
        if (leaves) {
            return transition;
        }
    }
    return NULL;
}

bool lami_state_passes_on(const lami_state *state) {
    return state->dwell == 0 && !state->stay && way_on(state);
}

/* ---- Cycles ---- */

/* The state of the set that going to `target` lands in, or NULL. */
static const lami_state *landing(const lami_state *target, const uint64_t *set) {
    if (lami_states_have(set, target)) {
        return target;
    }
    for (uint32_t i = 0; i < target->body.region_count; i++) {
        const lami_state *inner = landing(target->body.regions[i].start, set);
        if (inner) {
            return inner;
        }
    }
    return NULL;
}

static bool must_lead_into(const lami_state *state, const uint64_t *set) {
    const lami_transition *transition = way_on(state);
    for (uint32_t i = 0; i < transition->target_count; i++) {
        const lami_state *target = transition->targets[i].state;
        if (target->cooldown > 0 || !landing(target, set)) {
            return false;
        }
    }
    return !transition->resume;
}

static const lami_state *next_in(const lami_state *state, const uint64_t *set) {
    return landing(way_on(state)->targets[0].state, set);
}

static void report_cycle(lam_compiler *compiler, const lami_state *state, const uint64_t *trap) {
    uint64_t seen[LAM_MAX_STATES / 64] = {0};
    while (!lami_states_have(seen, state)) {
        lami_states_add(seen, state);
        state = next_in(state, trap);
    }
    char path[LAM_ERROR_LENGTH / 2] = "";
    const lami_state *step = state;
    do {
        step = next_in(step, trap);
        const size_t used = strlen(path);
        lam_format(path + used, sizeof path - used, " -> %s", step->text);
    } while (step != state);
    lam_compiler_fault(compiler, state->def, LAM_INVALID,
                       "unconditional transitions form a cycle: %s%s; give one a 'when', 'on' or "
                       "'after'",
                       state->text, path);
}

/* Starts from all the states that pass the agent on, and strikes out those with a way out. */
static void check_cycles(lam_compiler *compiler, const lam_machine *machine) {
    uint64_t trap[LAM_MAX_STATES / 64] = {0};
    const lami_state *end = machine->states + machine->state_count;
    for (const lami_state *state = machine->states; state < end; state++) {
        if (state->passes_on) {
            lami_states_add(trap, state);
        }
    }
    for (bool shrank = true; shrank;) {
        shrank = false;
        for (const lami_state *state = machine->states; state < end; state++) {
            if (lami_states_have(trap, state) && !must_lead_into(state, trap)) {
                trap[state->index / 64] &= ~((uint64_t)1 << (state->index % 64));
                shrank = true;
            }
        }
    }
    for (const lami_state *state = machine->states; state < end; state++) {
        if (lami_states_have(trap, state)) {
            report_cycle(compiler, state, trap);
            return;
        }
    }
}

/* ---- Reach ---- */

typedef struct reach {
    uint64_t entered[LAM_MAX_STATES / 64];
    uint64_t aimed_at[LAM_MAX_STATES / 64]; /* entered with no inner state named */
    bool grew;
} reach;

static void reach_state(reach *reached, const lami_state *target) {
    if (lami_states_have(reached->aimed_at, target)) {
        return;
    }
    lami_states_add(reached->aimed_at, target);
    reached->grew = true;
    const lami_region *through = NULL;
    for (const lami_state *state = target; state; state = state->region->owner) {
        lami_states_add(reached->entered, state);
        for (uint32_t i = 0; i < state->body.region_count; i++) {
            if (&state->body.regions[i] != through) {
                reach_state(reached, state->body.regions[i].start);
            }
        }
        through = state->region;
    }
}

static void follow(reach *reached, const lami_transitions *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        const lami_transition *transition = &list->items[i];
        bool applies = transition->from_count == 0;
        for (uint32_t j = 0; j < transition->from_count; j++) {
            applies = applies || lami_states_have(reached->entered, transition->from[j]);
        }
        for (uint32_t j = 0; applies && j < transition->target_count; j++) {
            reach_state(reached, transition->targets[j].state);
        }
        if (applies && transition->resume && transition->target_count == 0 && list->state) {
            reach_state(reached, list->region->start);
        }
    }
}

static void spread_reach(reach *reached, const lam_machine *machine) {
    follow(reached, &machine->transitions);
    for (uint32_t i = 0; i < machine->state_count; i++) {
        const lami_state *state = &machine->states[i];
        if (state->def->manual) {
            reach_state(reached, state);
        }
        if (!lami_states_have(reached->entered, state)) {
            continue;
        }
        follow(reached, &state->transitions);
        follow(reached, &state->region->transitions);
        for (uint32_t j = 0; j < machine->state_count; j++) {
            if (lami_states_have(state->gotos, &machine->states[j])) {
                reach_state(reached, &machine->states[j]);
            }
        }
    }
}

static void check_reach(lam_compiler *compiler, const lam_machine *machine) {
    reach reached = {0};
    for (uint32_t i = 0; i < machine->body.region_count; i++) {
        reach_state(&reached, machine->body.regions[i].start);
    }
    while (reached.grew) {
        reached.grew = false;
        spread_reach(&reached, machine);
    }
    for (uint32_t i = 0; i < machine->state_count; i++) {
        const lami_state *state = &machine->states[i];
        const lami_state *owner = state->region->owner;
        if (!lami_states_have(reached.entered, state) &&
            (!owner || lami_states_have(reached.entered, owner))) {
            lam_compiler_fault(compiler, state->def, LAM_SUSPECT,
                               "state '%s' is unreachable: nothing leads to it from the start; if "
                               "code does, give it 'manual: true'",
                               state->text);
        }
    }
}

/* ---- Single states ---- */

static void check_state(lam_compiler *compiler, const lami_state *state) {
    if (state->passes_on && state->task) {
        lam_compiler_fault(compiler, state->def, LAM_SUSPECT,
                           "state '%s' is left before its 'do' can run; to wait for that, give the "
                           "transition 'on: succeeded'",
                           state->text);
    }
    for (uint32_t i = 0; !state->task && i < state->transitions.count; i++) {
        if (state->transitions.items[i].results && state->body.region_count == 0) {
            lam_compiler_fault(compiler, state->def, LAM_SUSPECT,
                               "state '%s' has no 'do', so it waits in vain for one to end",
                               state->text);
        }
    }
}

void lami_machine_check(lam_compiler *compiler, const lam_machine *machine) {
    check_cycles(compiler, machine);
    check_reach(compiler, machine);
    for (uint32_t i = 0; i < machine->state_count; i++) {
        check_state(compiler, &machine->states[i]);
    }
}
