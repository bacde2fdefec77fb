/* Reaching a state machine from outside it: `goto`, changes from code, and questions. */
#include "machine_plan.h"

static const lam_task_kind *machine_kind(void) {
    return lam_machine_use(NULL).kind;
}

static const lami_state *named(const lam_machine *machine, const char *state) {
    return machine ? lami_machine_named(machine, lam_name_of(state)) : NULL;
}

const lam_machine *lam_machine_find(const lam_decider *decider, const char *state) {
    for (uint32_t i = 0; decider; i++) {
        const lam_machine *machine = lam_decider_plan(decider, machine_kind(), i);
        if (!machine || !state || named(machine, state)) {
            return machine;
        }
    }
    return NULL;
}

const lam_machine *lam_machine_around(const lam_turn *turn, const char *state) {
    for (const lam_frame *frame = turn->frame; frame; frame = frame->outer) {
        const lami_run *run = frame->kind == machine_kind() ? frame->data : NULL;
        if (run && (!state || named(run->machine, state))) {
            return run->machine;
        }
    }
    return NULL;
}

/* ---- Changes ---- */

static lami_run *run_of(const lam_machine *machine, const lam_turn *turn) {
    for (const lam_frame *frame = turn->frame; frame; frame = frame->outer) {
        lami_run *run = frame->kind == machine_kind() ? frame->data : NULL;
        if (run && run->machine == machine) {
            return run;
        }
    }
    return NULL;
}

static void ask(const lam_machine *machine, lam_turn *turn, lami_change change) {
    lami_run *run = run_of(machine, turn);
    if (!run) {
        *(lami_wish *)lam_turn_state(turn, machine->wish) = (lami_wish){
            change.target ? change.target->name : (lam_name){0}, change.interrupt, change.resume};
    } else if (run->asked_count == LAM_MAX_GOTOS) {
        lam_turn_fail(turn, "state '%s' asks for more than %d changes of state at once",
                      run->acting->text, LAM_MAX_GOTOS);
    } else if (run->asked) {
        change.asker = run->exiting ? NULL : run->acting;
        change.scope = run->acting->region;
        change.target = change.target ? change.target : change.scope->start;
        run->asked[run->asked_count++] = change;
    }
}

bool lam_machine_change(const lam_machine *machine, lam_turn *turn, const lam_goto_def *change) {
    const lami_state *target = named(machine, change->state);
    if (!machine || (!target && (change->state || !change->resume))) {
        return false;
    }
    ask(machine, turn, (lami_change){target, change->interrupt, change->resume, .cause = "code"});
    return true;
}

typedef struct goto_plan {
    const lam_machine *machine;
    lami_change change;
} goto_plan;

static void compile_goto(lam_compiler *compiler, const void *settings, void *plan) {
    const lam_goto_def *def = settings;
    lam_machine *machine = lam_compiler_outer(compiler, machine_kind());
    const char *state = lam_compiler_resolve(compiler, def->state);
    if (!machine) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "'goto' works only within a machine");
        return;
    }
    if ((!state && !def->resume) || (def->resume && def->interrupt)) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "%s",
                           def->resume ? "'goto' cannot both interrupt and resume"
                                       : "'goto' needs a state, or 'resume: true'");
        return;
    }
    for (lam_machine *outer = machine; outer; outer = outer->outer) {
        if (named(outer, state)) {
            machine = outer;
            break;
        }
    }
    const lami_state *target =
        state ? lami_machine_state(compiler, machine, state, def->state) : NULL;
    if (target) {
        lami_states_add(machine->compiling->gotos, target);
    }
    machine->interrupts = machine->interrupts || def->interrupt;
    lam_compiler_caption(compiler, "%s", state ? state : "resume");
    *(goto_plan *)plan =
        (goto_plan){machine, {target, def->interrupt, def->resume, .cause = "goto"}};
}

static lam_result update_goto(lam_turn *turn, const void *plan) {
    const goto_plan *jump = plan;
    ask(jump->machine, turn, jump->change);
    return LAM_RESULT_SUCCEEDED;
}

static const lam_task_kind goto_kind = {
    .name = "goto",
    .form = &lami_goto_form,
    .plan_size = sizeof(goto_plan),
    .compile = compile_goto,
    .update = update_goto,
};

lam_task_def lam_goto_use(const lam_goto_def *def) {
    return (lam_task_def){&goto_kind, def};
}

/* ---- Questions ---- */

static float seconds_in(const lam_machine *machine, const lam_turn *turn, const lami_state *state) {
    const uint32_t ticks = turn->tick - lami_region_place(turn, state->region)->since;
    return (float)ticks * machine->tick_seconds;
}

bool lam_machine_is_in(const lam_machine *machine, const lam_turn *turn, const char *state) {
    const lami_state *found = named(machine, state);
    return found && lami_state_is_active(turn, found);
}

float lam_machine_seconds_in(const lam_machine *machine, const lam_turn *turn, const char *state) {
    const lami_state *found = named(machine, state);
    return found && lami_state_is_active(turn, found) ? seconds_in(machine, turn, found) : 0;
}

/* A region's states lie ahead of those within them. */
static const lami_state *active_at(const lam_machine *machine, const lam_turn *turn,
                                   uint32_t index) {
    for (uint32_t i = 0; machine && i < machine->state_count; i++) {
        if (lami_state_is_active(turn, &machine->states[i]) && index-- == 0) {
            return &machine->states[i];
        }
    }
    return NULL;
}

const char *lam_machine_current(const lam_machine *machine, const lam_turn *turn, uint32_t index) {
    const lami_state *state = active_at(machine, turn, index);
    return state ? state->text : NULL;
}

static const char *text_of(const lam_machine *machine, lam_name name) {
    const lami_state *state = lami_machine_named(machine, name);
    if (name.id == 0) {
        return "";
    }
    return state ? state->text : "?";
}

static const char *caption_among(const lami_transitions *list, lam_name reason, const char *found) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (lam_name_equal(list->items[i].reason, reason)) {
            return list->items[i].caption;
        }
    }
    return found;
}

static const char *reason_of(const lam_machine *machine, lam_name reason) {
    static const char *const causes[] = {"start", "goto", "code"};
    const char *found = caption_among(&machine->transitions, reason, "?");
    for (uint32_t i = 0; i < LAM_COUNT(causes); i++) {
        found = lam_name_equal(lam_name_of(causes[i]), reason) ? causes[i] : found;
    }
    for (uint32_t i = 0; i < machine->region_count; i++) {
        found = caption_among(&machine->regions[i]->transitions, reason, found);
    }
    for (uint32_t i = 0; i < machine->state_count; i++) {
        found = caption_among(&machine->states[i].transitions, reason, found);
    }
    return found;
}

bool lam_machine_log(const lam_machine *machine, const lam_turn *turn, uint32_t age,
                     lam_state_change *change) {
    if (!machine || age >= machine->log_size) {
        return false;
    }
    const lami_logged *logged = (const lami_logged *)lam_turn_state(turn, machine->log) + age;
    if (logged->to.id == 0) {
        return false;
    }
    *change = (lam_state_change){logged->tick, text_of(machine, logged->from),
                                 text_of(machine, logged->to), reason_of(machine, logged->reason)};
    return true;
}

void lami_machine_describe(const lam_turn *turn, const void *plan, lam_writer *text) {
    const lam_machine *machine = plan;
    const lami_state *state = NULL;
    for (uint32_t i = 0; (state = active_at(machine, turn, i)) != NULL; i++) {
        lam_write_text(text, "%s%s for %.1f s", i > 0 ? ", " : "", state->text,
                       (double)seconds_in(machine, turn, state));
    }
    const lami_waiting *stack = lam_turn_state(turn, machine->stack);
    for (uint32_t i = machine->stack_size; i-- > 0;) {
        if (stack[i].region.id != 0) {
            lam_write_text(text, "; %s waits", text_of(machine, stack[i].place.state));
        }
    }
    lam_state_change last;
    if (lam_machine_log(machine, turn, 0, &last) && *last.from) {
        lam_write_text(text, "; left %s (%s)", last.from, last.reason);
    }
}

static void note_staying(const lam_machine *machine, const lam_turn *turn, const lami_state *state,
                         lam_part_info *info) {
    if (turn->tick - lami_region_place(turn, state->region)->since < state->dwell) {
        lam_part_note(info, "dwelling");
    } else if (state->stay && lam_turn_holds(turn, state->stay)) {
        lam_part_note(info, "stays while %s", lam_expression_text(state->stay));
    }
    lam_state_change change;
    for (uint32_t age = 0; lam_machine_log(machine, turn, age, &change); age++) {
        if (change.to == state->text) {
            if (*change.from) {
                lam_part_note(info, "after %s", change.from);
            }
            return;
        }
    }
}

void lami_state_probe(lam_turn *turn, const void *plan, const void *item, lam_part_info *info) {
    const lam_machine *machine = plan;
    const lami_state *state = item;
    const uint32_t left =
        state->cooldown > 0 ? *(const uint32_t *)lam_turn_state(turn, state->left) : 0;
    info->choice = true;
    if (lami_state_is_active(turn, state)) {
        info->status = LAM_PART_RUNNING;
        info->seconds = seconds_in(machine, turn, state);
        note_staying(machine, turn, state, info);
    } else if (lami_state_is_waiting(machine, turn, state)) {
        info->status = LAM_PART_PAUSED;
        lam_part_note(info, "interrupted");
    } else if (left != 0 && turn->tick + 1 - left < state->cooldown) {
        info->status = LAM_PART_BARRED;
        info->seconds = (float)(state->cooldown - (turn->tick + 1 - left)) * machine->tick_seconds;
        lam_part_note(info, "cooling down");
    }
}
