/* A state machine's turn. */
#include "machine_plan.h"

#include <string.h>

/* A turn may pass through every state, and some twice, before it counts as endless. */
static uint32_t most_changes(const lam_machine *machine) {
    return 2 * machine->state_count + 64;
}

/* ---- Before any transition ---- */

static void watch_conditions(const lam_turn *turn, const lami_transitions *list) {
    for (uint32_t i = 0; list->has_lasting && i < list->count; i++) {
        const lami_transition *transition = &list->items[i];
        if (transition->lasting > 0) {
            uint32_t *held = lam_turn_state(turn, transition->held);
            const uint32_t began = *held != 0 ? *held : turn->tick + 1;
            *held = lam_turn_holds(turn, transition->when) ? began : 0;
        }
    }
}

/* Also mends what an edit has changed: a region whose state is gone, a new `exit` or `publish`. */
static void survey(lami_run *run, const lami_body *body, const lami_state *wanted) {
    lam_turn *turn = run->turn;
    for (uint32_t i = 0; i < body->region_count; i++) {
        const lami_region *region = &body->regions[i];
        const lami_state *state = lami_region_current(turn, region);
        if (!state) {
            lami_region_begin(run, region, wanted);
            state = lami_region_current(turn, region);
        }
        if (!state) {
            continue;
        }
        if (region->publishes) {
            lam_turn_set(turn, region->published, state->name.id);
        }
        lam_task_run(state->exit, turn);
        watch_conditions(turn, &region->transitions);
        watch_conditions(turn, &state->transitions);
        survey(run, &state->body, NULL);
    }
}

/* The change that code asked for, if any, which is then spent. */
static lami_change take_wish(const lami_run *run) {
    lami_wish *wish = lam_turn_state(run->turn, run->machine->wish);
    const lami_change change = {
        .target = wish->state.id ? lami_machine_named(run->machine, wish->state) : NULL,
        .interrupt = wish->interrupt,
        .resume = wish->resume,
        .cause = "code",
    };
    *wish = (lami_wish){0};
    return change;
}

/* ---- Changes ---- */

static void make_change(lami_run *run, const lami_change *change) {
    if (++run->changes <= most_changes(run->machine)) {
        lami_machine_apply(run, change);
        return;
    }
    const char *from = run->acting ? run->acting->text : "?";
    lam_turn_fail(run->turn,
                  "a machine's states bounce without end: %u changes in one turn, the last from "
                  "'%s' to '%s'",
                  run->changes, from, change->target ? change->target->text : "one that waits");
}

static void follow_gotos(lami_run *run) {
    while (run->asked_count > 0 && !run->turn->failed) {
        const lami_change change = run->asked[0];
        memmove(run->asked, run->asked + 1, --run->asked_count * sizeof change);
        make_change(run, &change);
    }
}

static void settle(lami_run *run, bool first_round) {
    follow_gotos(run);
    for (lami_change change;
         !run->turn->failed && lami_machine_select(run, first_round, &change);) {
        make_change(run, &change);
        follow_gotos(run);
    }
}

/* ---- The states' tasks ---- */

/* Returns whether the task ended or asked for a change. */
static bool run_task(lami_run *run, const lami_state *state) {
    lam_turn *turn = run->turn;
    lami_place *place = lami_region_place(turn, state->region);
    lami_states_add(run->ran, state);
    if (place->result != LAM_RESULT_RUNNING &&
        (state->end != LAM_RESULT_RUNNING || lami_state_awaits_timer(run, state))) {
        return false;
    }
    /* This turn's news came before a new state did, and may be an answer to the old one. */
    const uint32_t news_count = turn->news_count;
    turn->news_count = run->changed & state->region->bit ? 0 : news_count;
    run->acting = state;
    run->exiting = false;
    place->result = (uint8_t)lam_strand_run(turn, state->region->strand, state->task);
    turn->news_count = news_count;
    return place->result != LAM_RESULT_RUNNING || run->asked_count > 0 || turn->failed;
}

/* Runs those that have not had their turn, and stops at one that may call for a change. */
static bool run_tasks(lami_run *run, const lami_body *body) {
    for (uint32_t i = 0; i < body->region_count; i++) {
        const lami_state *state = lami_region_current(run->turn, &body->regions[i]);
        if (!state) {
            continue;
        }
        if (state->task && !lami_states_have(run->ran, state) && run_task(run, state)) {
            return true;
        }
        if (run_tasks(run, &state->body)) {
            return true;
        }
    }
    return false;
}

/* ---- The kind ---- */

static const lam_task_kind machine_kind;

static void start(lam_turn *turn, const void *plan) {
    const lam_machine *machine = plan;
    for (uint32_t i = 0; i < machine->region_count; i++) {
        lami_region_place(turn, machine->regions[i])->entered = false;
    }
    memset(lam_turn_state(turn, machine->stack), 0, machine->stack_size * sizeof(lami_waiting));
    for (uint32_t i = 0; i < machine->transitions.count; i++) {
        if (machine->transitions.items[i].lasting > 0) {
            *(uint32_t *)lam_turn_state(turn, machine->transitions.items[i].held) = 0;
        }
    }
}

static lam_result update(lam_turn *turn, const void *plan) {
    const lam_machine *machine = plan;
    lami_change asked[LAM_MAX_GOTOS];
    lami_run run = {machine, turn, .asked = asked};
    const lam_frame frame = {&machine_kind, &run, turn->frame};
    turn->frame = &frame;

    const lami_change wish = take_wish(&run);
    const bool starts = !lami_region_place(turn, machine->body.regions)->entered;
    const bool starts_there = starts && !wish.interrupt;
    lami_machine_mend_stack(&run);
    watch_conditions(turn, &machine->transitions);
    survey(&run, &machine->body, starts_there ? wish.target : NULL);
    /* No transition led to the states that it starts in, so they hear this turn's news. */
    run.changed = 0;
    if (!starts_there && (wish.target || wish.resume)) {
        make_change(&run, &wish);
    }
    settle(&run, true);
    while (!turn->failed && run_tasks(&run, &machine->body)) {
        settle(&run, false);
    }

    turn->frame = frame.outer;
    return turn->failed ? LAM_RESULT_FAILED : lami_body_result(turn, &machine->body);
}

static void stop(lam_turn *turn, const void *plan, lam_result result) {
    const lam_machine *machine = plan;
    lami_run run = {machine, turn};
    const lam_frame frame = {&machine_kind, &run, turn->frame};
    const bool ended = result == LAM_RESULT_SUCCEEDED || result == LAM_RESULT_FAILED;
    turn->frame = &frame;
    lami_machine_mend_stack(&run);
    for (uint32_t i = machine->body.region_count; i-- > 0;) {
        lami_region_leave(&run, &machine->body.regions[i], ended ? LAM_RESULT_ABANDONED : result);
    }
    turn->frame = frame.outer;
}

static const lam_task_kind machine_kind = {
    .name = "machine",
    .form = &lami_machine_form,
    .plan_size = sizeof(lam_machine),
    .compile = lami_machine_compile,
    .start = start,
    .update = update,
    .stop = stop,
    .describe = lami_machine_describe,
    .retire = lami_machine_retire,
};

lam_task_def lam_machine_use(const lam_machine_def *def) {
    return (lam_task_def){&machine_kind, def};
}
