/* Entering, leaving, interrupting and resuming a machine's states. */
#include "machine_plan.h"

#include <string.h>

const lami_state *lami_machine_named(const lam_machine *machine, lam_name name) {
    for (uint32_t i = 0; i < machine->state_count; i++) {
        if (lam_name_equal(machine->states[i].name, name)) {
            return &machine->states[i];
        }
    }
    return NULL;
}

static bool is_current(const lam_turn *turn, const lami_state *state) {
    const lami_place *place = lami_region_place(turn, state->region);
    return place->entered && lam_name_equal(place->state, state->name);
}

bool lami_state_is_active(const lam_turn *turn, const lami_state *state) {
    while (state && is_current(turn, state)) {
        state = state->region->owner;
    }
    return !state;
}

const lami_state *lami_state_entry(const lam_turn *turn, const lami_state *target) {
    const lami_state *entry = target;
    for (const lami_state *state = target; state; state = state->region->owner) {
        entry = is_current(turn, state) ? entry : state;
    }
    return entry;
}

/* The state of the region that is `target` or lies around it; NULL if none does. */
static const lami_state *toward(const lami_region *region, const lami_state *target) {
    while (target && target->region != region) {
        target = target->region->owner;
    }
    return target;
}

/* ---- The stack. Regions share it, and each sees only its own items ---- */

static lami_waiting *stack_of(const lam_machine *machine, const lam_turn *turn) {
    return lam_turn_state(turn, machine->stack);
}

static uint8_t *count_of(const lam_machine *machine, const lam_turn *turn) {
    return lam_turn_state(turn, machine->stacked);
}

static lami_waiting *newest_waiting(const lam_machine *machine, const lam_turn *turn,
                                    const lami_region *region) {
    lami_waiting *stack = stack_of(machine, turn);
    for (uint32_t i = machine->stack_size; i-- > 0;) {
        if (lam_name_equal(stack[i].region, region->key)) {
            return &stack[i];
        }
    }
    return NULL;
}

static void remove_waiting(const lam_machine *machine, const lam_turn *turn, lami_waiting *item) {
    lami_waiting *last = stack_of(machine, turn) + machine->stack_size - 1;
    memmove(item, item + 1, (size_t)(last - item) * sizeof *item);
    memset(last, 0, sizeof *last);
    --*count_of(machine, turn);
}

static const lami_state *state_of(const lam_machine *machine, const lami_waiting *item) {
    const lami_state *state = lami_machine_named(machine, item->place.state);
    return state && lam_name_equal(state->region->key, item->region) ? state : NULL;
}

bool lami_state_is_waiting(const lam_machine *machine, const lam_turn *turn,
                           const lami_state *state) {
    const lami_waiting *stack = stack_of(machine, turn);
    for (uint32_t i = 0; i < machine->stack_size; i++) {
        if (stack[i].region.id != 0 && lam_name_equal(stack[i].place.state, state->name)) {
            return true;
        }
    }
    return false;
}

const lami_region *lami_machine_resumable(const lam_machine *machine, const lam_turn *turn,
                                          const lami_region *scope) {
    for (const lami_region *region = scope; region;
         region = region->owner ? region->owner->region : NULL) {
        if (newest_waiting(machine, turn, region) && lami_state_is_active(turn, region->owner)) {
            return region;
        }
    }
    const lami_waiting *stack = stack_of(machine, turn);
    for (uint32_t i = scope ? 0 : machine->stack_size; i-- > 0;) {
        const lami_state *state = state_of(machine, &stack[i]);
        if (state && lami_state_is_active(turn, state->region->owner)) {
            return state->region;
        }
    }
    return NULL;
}

/* ---- Telling ---- */

static void publish(lam_turn *turn, const lami_region *region, const lami_state *state) {
    if (region->publishes) {
        lam_turn_set(turn, region->published, state ? state->name.id : 0);
    }
}

static void announce(const lami_run *run, const lami_change *change, const char *verb,
                     lam_name from, const lami_state *target) {
    const lam_machine *machine = run->machine;
    const lami_transition *transition = change->transition;
    if (machine->log_size > 0) {
        lami_logged *log = lam_turn_state(run->turn, machine->log);
        memmove(log + 1, log, (machine->log_size - 1) * sizeof *log);
        log[0] = (lami_logged){run->turn->tick, from, target->name,
                               transition ? transition->reason : lam_name_of(change->cause)};
    }
    const lam_choice choice = {
        verb, target->text, transition ? transition->when : NULL, change->news,
        .detail = transition && transition->after ? transition->caption : NULL};
    lam_turn_choose(run->turn, &choice);
}

/* ---- Leaving ---- */

static void forget_gotos_of(lami_run *run, const lami_state *state) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < run->asked_count; i++) {
        if (run->asked[i].asker != state) {
            run->asked[kept++] = run->asked[i];
        }
    }
    run->asked_count = kept;
}

static void halt_task(lami_run *run, const lami_state *state, lam_result why) {
    forget_gotos_of(run, state);
    run->acting = state;
    run->exiting = true;
    lam_task_halt(state->task, run->turn, why);
}

static void exit_current(lami_run *run, const lami_region *region, lam_result why) {
    lam_turn *turn = run->turn;
    const lami_state *state = lami_region_current(turn, region);
    if (state) {
        for (uint32_t i = state->body.region_count; i-- > 0;) {
            lami_region_leave(run, &state->body.regions[i], why);
        }
        halt_task(run, state, why);
        lam_task_halt(state->exit, turn, why);
        if (state->cooldown > 0) {
            *(uint32_t *)lam_turn_state(turn, state->left) = turn->tick + 1;
        }
    }
    lami_region_place(turn, region)->entered = false;
}

/* Makes the newest waiting state current, only to exit it. False if none waits. */
static bool exit_waiting(lami_run *run, const lami_region *region, lam_result why) {
    lami_waiting *item = newest_waiting(run->machine, run->turn, region);
    if (item) {
        *lami_region_place(run->turn, region) = item->place;
        remove_waiting(run->machine, run->turn, item);
        exit_current(run, region, why);
    }
    return item != NULL;
}

void lami_region_leave(lami_run *run, const lami_region *region, lam_result why) {
    do {
        exit_current(run, region, why);
    } while (exit_waiting(run, region, why));
    publish(run->turn, region, NULL);
}

static void pause_region(lami_run *run, const lami_region *region) {
    const lami_state *state = lami_region_current(run->turn, region);
    if (state) {
        for (uint32_t i = state->body.region_count; i-- > 0;) {
            pause_region(run, &state->body.regions[i]);
        }
        halt_task(run, state, LAM_RESULT_PREEMPTED);
        publish(run->turn, region, NULL);
    }
}

/* False if the stack is full. */
static bool interrupt_current(lami_run *run, const lami_region *region) {
    lami_waiting *stack = stack_of(run->machine, run->turn);
    for (uint32_t i = 0; i < run->machine->stack_size; i++) {
        if (stack[i].region.id == 0) {
            pause_region(run, region);
            stack[i] =
                (lami_waiting){region->key, run->turn->tick, *lami_region_place(run->turn, region)};
            ++*count_of(run->machine, run->turn);
            return true;
        }
    }
    return false;
}

/* ---- After an edit ---- */

/* Whether it, and each state around it, is current or waits. */
static bool is_kept(const lami_run *run, const lami_state *state) {
    while (state && (is_current(run->turn, state) ||
                     lami_state_is_waiting(run->machine, run->turn, state))) {
        state = state->region->owner;
    }
    return !state;
}

/* Exits the states that waited in a part of the stack that is gone, innermost first. */
static void exit_dropped(lami_run *run) {
    const lam_machine *machine = run->machine;
    for (uint32_t i = machine->state_count; i-- > 0;) {
        const lami_state *state = &machine->states[i];
        if (!is_kept(run, state)) {
            halt_task(run, state, LAM_RESULT_ABANDONED);
            lam_task_halt(state->exit, run->turn, LAM_RESULT_ABANDONED);
        }
    }
}

void lami_machine_mend_stack(lami_run *run) {
    const lam_machine *machine = run->machine;
    lami_waiting *stack = stack_of(machine, run->turn);
    const uint8_t expected = *count_of(machine, run->turn);
    uint8_t kept = 0;
    for (uint32_t i = machine->stack_size; i-- > 0;) {
        const lami_state *state = stack[i].region.id != 0 ? state_of(machine, &stack[i]) : NULL;
        if (state && is_kept(run, state)) {
            kept++;
        } else if (stack[i].region.id != 0) {
            remove_waiting(machine, run->turn, &stack[i]);
        }
    }
    *count_of(machine, run->turn) = kept;
    if (kept != expected) {
        exit_dropped(run);
    }
}

static bool survives(const lam_machine *next, const lami_state *state) {
    const lami_state *heir = lami_machine_named(next, state->name);
    return heir && lam_name_equal(heir->region->key, state->region->key);
}

void lami_machine_retire(lam_turn *turn, const void *plan, const void *next) {
    const lam_machine *machine = plan;
    for (uint32_t i = 0; i < machine->region_count; i++) {
        const lami_state *state = lami_region_current(turn, machine->regions[i]);
        if (state && !survives(next, state)) {
            lami_region_place(turn, state->region)->entered = false;
        }
    }
    lami_waiting *stack = stack_of(machine, turn);
    for (uint32_t i = machine->stack_size; i-- > 0;) {
        const lami_state *state = state_of(machine, &stack[i]);
        if (state && !survives(next, state)) {
            remove_waiting(machine, turn, &stack[i]);
        }
    }
}

/* ---- Entering ---- */

/* Delays the timers of `for`, or with no `delay` clears them. */
static void move_timers(const lam_turn *turn, const lami_transitions *list, const uint32_t *delay) {
    for (uint32_t i = 0; list->has_lasting && i < list->count; i++) {
        const lami_transition *transition = &list->items[i];
        bool moves = transition->lasting > 0;
        for (uint32_t j = 0; moves && j < i; j++) {
            moves = list->items[j].lasting == 0 || list->items[j].held != transition->held;
        }
        if (moves) {
            uint32_t *held = lam_turn_state(turn, transition->held);
            *held = delay && *held != 0 ? *held + *delay : 0;
        }
    }
}

static const lami_state *first_state(const lam_turn *turn, const lami_region *region, bool deep) {
    const lami_state *last = lami_region_find(region, lami_region_place(turn, region)->state);
    const bool remembers = deep || region->history != LAM_HISTORY_NONE;
    return remembers && last && last->end == LAM_RESULT_RUNNING ? last : region->start;
}

/* Enters the region's state on the way to `target`, or else its first, and all within that. */
static void enter_region(lami_run *run, const lami_region *region, const lami_state *target,
                         bool deep) {
    lam_turn *turn = run->turn;
    const lami_state *state = toward(region, target);
    if (!state) {
        state = first_state(turn, region, deep);
        deep = deep || region->history == LAM_HISTORY_DEEP;
    }
    const uint32_t luck = state->needs_luck ? lam_random_next(lam_turn_random(turn)) : 0;
    *lami_region_place(turn, region) =
        (lami_place){state->name, turn->tick, true, LAM_RESULT_RUNNING, (uint16_t)luck};
    run->changed |= region->bit;
    lam_strand_begin(turn, region->strand);
    move_timers(turn, &state->transitions, NULL);
    publish(turn, region, state);
    run->acting = state;
    run->exiting = false;
    lam_task_run(state->exit, turn);
    if (state->enter && !turn->failed) {
        lam_task_run_once(state->enter, turn);
    }
    for (uint32_t i = 0; i < state->body.region_count; i++) {
        move_timers(turn, &state->body.regions[i].transitions, NULL);
        enter_region(run, &state->body.regions[i], target, deep);
    }
}

static void carry_on(lami_run *run, const lami_region *region, uint32_t delay) {
    const lami_state *state = lami_region_current(run->turn, region);
    if (!state) {
        return;
    }
    lami_region_place(run->turn, region)->since += delay;
    run->changed |= region->bit;
    move_timers(run->turn, &state->transitions, &delay);
    publish(run->turn, region, state);
    for (uint32_t i = 0; i < state->body.region_count; i++) {
        move_timers(run->turn, &state->body.regions[i].transitions, &delay);
        carry_on(run, &state->body.regions[i], delay);
    }
}

static void resume(lami_run *run, const lami_region *region, const lami_change *change) {
    lami_place *place = lami_region_place(run->turn, region);
    const lami_waiting *newest = newest_waiting(run->machine, run->turn, region);
    const uint64_t outer = lam_strand_enter(run->turn, region->strand);
    announce(run, change, "resumed", place->state, state_of(run->machine, newest));
    exit_current(run, region, LAM_RESULT_PREEMPTED);
    /* Exiting may have removed other items from the stack. */
    lami_waiting *item = newest_waiting(run->machine, run->turn, region);
    const uint32_t delay = run->turn->tick - item->paused;
    *place = item->place;
    remove_waiting(run->machine, run->turn, item);
    carry_on(run, region, delay);
    lam_strand_leave(run->turn, region->strand, outer);
}

void lami_region_begin(lami_run *run, const lami_region *region, const lami_state *wanted) {
    const lami_change change = {.cause = "start"};
    if (newest_waiting(run->machine, run->turn, region)) {
        resume(run, region, &change);
        return;
    }
    const lami_state *first =
        toward(region, wanted) ? wanted : first_state(run->turn, region, false);
    lam_strand_begin(run->turn, region->strand);
    const uint64_t outer = lam_strand_enter(run->turn, region->strand);
    announce(run, &change, "entered", (lam_name){0}, first);
    move_timers(run->turn, &region->transitions, NULL);
    enter_region(run, region, wanted, false);
    lam_strand_leave(run->turn, region->strand, outer);
}

static void go_to(lami_run *run, const lami_state *target, const lami_change *change) {
    const lami_state *entry = lami_state_entry(run->turn, target);
    const lami_region *region = entry->region;
    const lami_state *current = lami_region_current(run->turn, region);
    const uint64_t outer = lam_strand_enter(run->turn, region->strand);
    announce(run, change, "entered", current ? current->name : (lam_name){0}, target);
    /* A state is entered once at a time, so one that waits exits first, after those above it. */
    const bool interrupts = change->interrupt && current && current != entry &&
                            !lami_state_is_waiting(run->machine, run->turn, entry);
    const bool restarts = current == entry && lami_region_place(run->turn, region)->interrupts;
    const bool has_interrupted = interrupts && interrupt_current(run, region);
    if (!has_interrupted) {
        exit_current(run, region, LAM_RESULT_PREEMPTED);
    }
    while (lami_state_is_waiting(run->machine, run->turn, entry) &&
           exit_waiting(run, region, LAM_RESULT_PREEMPTED)) {
    }
    enter_region(run, region, target, false);
    lami_region_place(run->turn, region)->interrupts = has_interrupted || restarts;
    lam_strand_leave(run->turn, region->strand, outer);
}

void lami_machine_apply(lami_run *run, const lami_change *change) {
    const lami_region *resumable =
        change->resume ? lami_machine_resumable(run->machine, run->turn, change->scope) : NULL;
    if (resumable) {
        resume(run, resumable, change);
    } else if (change->target) {
        go_to(run, change->target, change);
    }
}
