/* Compiling a state machine. All its states are laid out first, so that any part may name any. */
#include "machine_plan.h"
#include "state_tasks.h"

#include <lamina/base/stream.h>

#include <string.h>

enum {
    USUAL_STACK = 4
};

static const lam_field place_fields[] = {
    LAM_FIELD(lami_place, state, LAM_NAME),    LAM_FIELD(lami_place, since, LAM_UINT32),
    LAM_FIELD(lami_place, entered, LAM_BOOL),  LAM_FIELD(lami_place, result, LAM_UINT8),
    LAM_FIELD(lami_place, luck, LAM_UINT16),   LAM_FIELD(lami_place, interrupts, LAM_BOOL),
    LAM_FIELD(lami_place, answered, LAM_BOOL), LAM_FIELD(lami_place, reported, LAM_BOOL),
};
static const lam_table place_table = LAM_TABLE(lami_place, place_fields);

static const lam_field waiting_fields[] = {
    LAM_FIELD(lami_waiting, region, LAM_NAME),
    LAM_FIELD(lami_waiting, paused, LAM_UINT32),
    LAM_FIELD_STRUCT(lami_waiting, place, &place_table),
};
static const lam_table waiting_table = LAM_TABLE(lami_waiting, waiting_fields);

static const lam_field logged_fields[] = {
    LAM_FIELD(lami_logged, tick, LAM_UINT32),
    LAM_FIELD(lami_logged, from, LAM_NAME),
    LAM_FIELD(lami_logged, to, LAM_NAME),
    LAM_FIELD(lami_logged, reason, LAM_NAME),
};
static const lam_table logged_table = LAM_TABLE(lami_logged, logged_fields);

static const lam_field wish_fields[] = {
    LAM_FIELD(lami_wish, state, LAM_NAME),
    LAM_FIELD(lami_wish, interrupt, LAM_BOOL),
    LAM_FIELD(lami_wish, resume, LAM_BOOL),
};
static const lam_table wish_table = LAM_TABLE(lami_wish, wish_fields);

typedef struct machine_build {
    lam_compiler *compiler;
    lam_machine *machine;
    uint32_t dwell;
} machine_build;

/* What a state or a machine says is within it. */
typedef struct body_def {
    lam_state_region_def own; /* its plain `states` */
    const lam_state_region_def *regions;
    uint32_t region_count;
    const void *about;
} body_def;

static body_def body_of(const lam_state_def *def) {
    const lam_state_region_def own = {NULL, def->states, def->state_count, NULL,
                                      0,    def->start,  def->history,     def->publish};
    return (body_def){own, def->regions, def->region_count, def};
}

/* The definitions of its regions, of which plain `states` make one. */
static const lam_state_region_def *regions_of(const body_def *body, uint32_t *count) {
    *count = body->region_count > 0 ? body->region_count : body->own.state_count > 0;
    return body->region_count > 0 ? body->regions : &body->own;
}

/* ---- Laying out ---- */

static bool check_body(lam_compiler *compiler, const body_def *body) {
    const lam_state_region_def *own = &body->own;
    if (!lam_compiler_list(compiler, "states", own->states, own->state_count, LAM_MAX_STATES) ||
        !lam_compiler_list(compiler, "regions", body->regions, body->region_count,
                           LAM_MAX_STATE_REGIONS)) {
        return false;
    }
    if (own->state_count > 0 && body->region_count > 0) {
        lam_compiler_fault(compiler, body->about, LAM_INVALID,
                           "give 'states' or 'regions', not both; put those states in a region");
        return false;
    }
    if (own->state_count == 0 && (own->start || own->history || own->publish)) {
        lam_compiler_fault(compiler, body->about, LAM_INVALID,
                           "'start', 'history' and 'publish' belong beside 'states'");
    }
    return lam_compiler_unique(compiler, "region", body->regions, body->region_count,
                               sizeof *body->regions);
}

/* Counts the states into the machine, and stops at the first limit. */
static bool measure(lam_compiler *compiler, lam_machine *machine, const body_def *body,
                    uint32_t depth) {
    uint32_t count = 0;
    const lam_state_region_def *regions = regions_of(body, &count);
    if (!check_body(compiler, body)) {
        return false;
    }
    for (const lam_state_region_def *region = regions; region < regions + count; region++) {
        if (!lam_compiler_list(compiler, "states", region->states, region->state_count,
                               LAM_MAX_STATES)) {
            return false;
        }
        if (region->state_count == 0) {
            lam_compiler_fault(compiler, region, LAM_INVALID, "region '%s' has no states",
                               region->name);
            return false;
        }
        machine->state_count += region->state_count;
        machine->region_count++;
        if (machine->state_count > LAM_MAX_STATES ||
            machine->region_count > LAM_MAX_STATE_REGIONS || depth >= LAM_MAX_STATE_DEPTH) {
            lam_compiler_fault(compiler, region->states, LAM_LIMIT,
                               "a machine has at most %d states in %d sets, nested %d deep; make "
                               "some of them a machine of their own, as a state's 'do'",
                               LAM_MAX_STATES, LAM_MAX_STATE_REGIONS, LAM_MAX_STATE_DEPTH);
            return false;
        }
        for (uint32_t i = 0; i < region->state_count; i++) {
            const body_def inner = body_of(&region->states[i]);
            if (!measure(compiler, machine, &inner, depth + 1)) {
                return false;
            }
        }
    }
    return true;
}

static lam_name key_of(const lami_state *owner, const char *text) {
    uint64_t hash = lam_hash_uint64(0, lam_name_of(text).id);
    if (owner) {
        hash = lam_hash_uint64(lam_hash_uint64(hash, owner->name.id), owner->region->key.id);
    }
    return (lam_name){(uint32_t)hash | 1U};
}

static bool lay_out(const machine_build *build, lami_body *body, const body_def *def,
                    const lami_state *owner);

static bool lay_out_region(const machine_build *build, lami_region *region) {
    lam_machine *machine = build->machine;
    region->bit = (uint64_t)1 << machine->region_count;
    region->subtree = region->bit;
    machine->regions[machine->region_count++] = region;
    region->states = machine->states + machine->state_count;
    region->state_count = region->def.state_count;
    machine->state_count += region->state_count;
    for (uint32_t i = 0; i < region->state_count; i++) {
        lami_state *state = &region->states[i];
        state->def = &region->def.states[i];
        state->text = state->def->name;
        state->name = lam_name_of(state->text);
        state->index = (uint32_t)(state - machine->states);
        state->region = region;
        const body_def inner = body_of(state->def);
        if (!lay_out(build, &state->body, &inner, state)) {
            return false;
        }
        for (uint32_t j = 0; j < state->body.region_count; j++) {
            region->subtree |= state->body.regions[j].subtree;
        }
    }
    return true;
}

static bool lay_out(const machine_build *build, lami_body *body, const body_def *def,
                    const lami_state *owner) {
    const lam_state_region_def *defs = regions_of(def, &body->region_count);
    if (body->region_count == 0) {
        return true;
    }
    body->regions = lam_compiler_allocate(build->compiler, body->region_count, sizeof(lami_region));
    for (uint32_t i = 0; body->regions && i < body->region_count; i++) {
        lami_region *region = &body->regions[i];
        region->def = defs[i];
        region->text = defs[i].name ? lam_compiler_text(build->compiler, defs[i].name) : NULL;
        region->key = key_of(owner, defs[i].name);
        region->owner = owner;
        if (!lay_out_region(build, region)) {
            return false;
        }
    }
    return body->regions != NULL;
}

/* False if some state has no name, as nothing more can then be said of it. */
static bool check_names(lam_compiler *compiler, const lam_machine *machine) {
    for (uint32_t i = 0; i < machine->state_count; i++) {
        const lami_state *state = &machine->states[i];
        if (state->name.id == 0) {
            lam_compiler_fault(compiler, state->def, LAM_INVALID, "a state needs a name");
            return false;
        }
        const lami_state *first = lami_machine_named(machine, state->name);
        if (first != state && strcmp(first->text, state->text) == 0) {
            lam_compiler_fault(compiler, state->text, LAM_INVALID,
                               "two states are named '%s'; each in a machine needs its own name, "
                               "nested ones too",
                               state->text);
            return false;
        }
        if (first != state) {
            lam_compiler_fault(compiler, state->text, LAM_INVALID,
                               "the names '%s' and '%s' happen to share a number; rename one",
                               first->text, state->text);
            return false;
        }
    }
    return true;
}

/* ---- Compiling ---- */

static void compile_body(const machine_build *build, lami_body *body);

static void compile_from_any(const machine_build *build, lami_transitions *list,
                             const lam_transition_def *defs, uint32_t count) {
    if (defs || count > 0) {
        list->part = lam_compiler_enter(build->compiler, "any", NULL, defs);
        lami_transitions_compile(build->compiler, build->machine, list, defs, count);
        lam_compiler_leave(build->compiler);
    }
}

static lam_result end_of(lam_compiler *compiler, const lam_state_def *def) {
    if ((uint32_t)def->end > LAM_END_FAILED) {
        lam_compiler_fault(compiler, &def->end, LAM_INVALID, "'end' is no lam_state_end");
    } else if (def->end && (def->state_count > 0 || def->region_count > 0)) {
        lam_compiler_fault(compiler, &def->end, LAM_INVALID,
                           "a final state cannot have states within it");
    }
    if (def->end == LAM_END_NEVER) {
        return LAM_RESULT_RUNNING;
    }
    return def->end == LAM_END_FAILED ? LAM_RESULT_FAILED : LAM_RESULT_SUCCEEDED;
}

static void compile_inertia(const machine_build *build, lami_state *state) {
    lam_compiler *compiler = build->compiler;
    const lam_state_def *def = state->def;
    state->stay = lam_compiler_expression(compiler, def->stay);
    state->dwell = lam_compiler_ticks(compiler, "dwell", &def->dwell);
    state->cooldown = lam_compiler_ticks(compiler, "cooldown", &def->cooldown);
    if (state->cooldown > 0) {
        state->left = lam_compiler_state(compiler, "left", lam_type_table(LAM_UINT32), 1);
    }
    state->passes_on = lami_state_passes_on(state);
    if (state->dwell == 0 && !state->passes_on) {
        state->dwell = build->dwell;
    }
}

static void compile_state(const machine_build *build, lami_state *state) {
    lam_compiler *compiler = build->compiler;
    const lam_state_def *def = state->def;
    state->end = end_of(compiler, def);
    if (state == state->region->start) {
        lam_compiler_caption(compiler, "start");
    }
    if (def->end) {
        lam_compiler_caption(compiler, "%s", def->end == LAM_END_FAILED ? "fails" : "succeeds");
    }
    if (state->body.region_count > 0) {
        lam_compiler_enclose(compiler);
    }
    state->transitions.state = state;
    state->transitions.region = state->region;
    state->transitions.part = state->part;
    lami_transitions_compile(compiler, build->machine, &state->transitions, def->transitions,
                             def->transition_count);
    compile_inertia(build, state);
    build->machine->compiling = state;
    state->enter = lami_compile_enter(compiler, &def->enter);
    state->exit = lami_compile_exit(compiler, &def->exit);
    state->task = lam_compiler_task(compiler, &def->task);
    compile_body(build, &state->body);
}

static const lami_state *start_of(const machine_build *build, const lami_region *region) {
    const char *name = region->def.start;
    const lami_state *start =
        name ? lami_machine_state(build->compiler, build->machine, name, name) : NULL;
    if (start && start->region != region) {
        lam_compiler_fault(build->compiler, name, LAM_INVALID,
                           "'start' must be one of the states beside it, and '%s' is not", name);
    }
    return start && start->region == region ? start : region->states;
}

static void compile_region(const machine_build *build, lami_region *region) {
    lam_compiler *compiler = build->compiler;
    const lam_state_region_def *def = &region->def;
    region->record = lam_compiler_state(compiler, "place", &place_table, 1);
    region->strand = build->machine->region_count > 1 ? lam_compiler_strand(compiler) : 0;
    region->start = start_of(build, region);
    region->history = def->history;
    if ((uint32_t)def->history > LAM_HISTORY_DEEP) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "'history' is no lam_history");
    }
    region->publishes = def->publish != NULL;
    if (region->publishes) {
        region->published = lam_compiler_declare(compiler, def->publish, LAM_NAME);
    }
    region->transitions.region = region;
    compile_from_any(build, &region->transitions, def->transitions, def->transition_count);
    for (uint32_t i = 0; i < region->state_count; i++) {
        lami_state *state = &region->states[i];
        lam_compiler_name(compiler, state->def->name);
        lam_compiler_define(compiler, def->publish, state->def->name);
        state->text = lam_compiler_text(compiler, state->def->name);
        state->part = lam_compiler_enter(compiler, "state", state->def->name, state->def);
        if (state->part) {
            lam_compiler_probe(compiler, lami_state_probe, state);
            compile_state(build, state);
        }
        lam_compiler_leave(compiler);
    }
}

static void compile_body(const machine_build *build, lami_body *body) {
    for (uint32_t i = 0; i < body->region_count; i++) {
        lami_region *region = &body->regions[i];
        if (!region->text) {
            compile_region(build, region);
            continue;
        }
        if (lam_compiler_enter(build->compiler, "region", region->text, region->def.name)) {
            lam_compiler_enclose(build->compiler);
            compile_region(build, region);
        }
        lam_compiler_leave(build->compiler);
    }
}

static uint32_t at_most(lam_compiler *compiler, const char *setting, const uint32_t *value,
                        uint32_t most) {
    if (*value > most) {
        lam_compiler_fault(compiler, value, LAM_LIMIT, "'%s' must be at most %u, but is %u",
                           setting, most, *value);
        return 0;
    }
    return *value;
}

static void declare_state(lam_compiler *compiler, lam_machine *machine,
                          const lam_machine_def *def) {
    machine->wish = lam_compiler_state(compiler, "wish", &wish_table, 1);
    machine->stacked = lam_compiler_state(compiler, "stacked", lam_type_table(LAM_UINT8), 1);
    machine->stack_size = at_most(compiler, "stack", &def->stack, LAM_MAX_INTERRUPTED_STATES);
    if (machine->stack_size == 0 && machine->interrupts) {
        machine->stack_size = USUAL_STACK;
    }
    if (machine->stack_size > 0) {
        machine->stack = lam_compiler_state(compiler, "stack", &waiting_table, machine->stack_size);
    }
    machine->log_size = at_most(compiler, "log", &def->log, LAM_MAX_LOGGED_CHANGES);
    if (machine->log_size > 0) {
        machine->log = lam_compiler_state(compiler, "log", &logged_table, machine->log_size);
    }
}

static bool has_spread(const lami_transitions *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i].spread) {
            return true;
        }
    }
    return false;
}

static void connect_parts(lam_compiler *compiler, lam_machine *machine) {
    lami_transitions_link(compiler, &machine->transitions);
    for (uint32_t i = 0; i < machine->region_count; i++) {
        lami_transitions_link(compiler, &machine->regions[i]->transitions);
    }
    for (uint32_t i = 0; i < machine->state_count; i++) {
        lami_state *state = &machine->states[i];
        lami_transitions_link(compiler, &state->transitions);
        state->needs_luck = has_spread(&state->transitions) ||
                            has_spread(&state->region->transitions) ||
                            (!state->region->owner && has_spread(&machine->transitions));
    }
}

void lami_machine_compile(lam_compiler *compiler, const void *settings, void *plan) {
    const lam_machine_def *def = settings;
    lam_machine *machine = plan;
    const lam_state_region_def own = {NULL, def->states, def->state_count, NULL,
                                      0,    def->start,  def->history,     def->publish};
    const body_def body = {own, def->regions, def->region_count, def};
    const machine_build build = {compiler, machine,
                                 lam_compiler_ticks(compiler, "dwell", &def->dwell)};
    const uint32_t failures = lam_compiler_draft(compiler)->failures;
    if (def->state_count == 0 && def->region_count == 0) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "a machine needs 'states' or 'regions'");
        return;
    }
    if (!measure(compiler, machine, &body, 0)) {
        return;
    }
    machine->states = lam_compiler_allocate(compiler, machine->state_count, sizeof(lami_state));
    machine->state_count = 0;
    machine->region_count = 0;
    if (!machine->states || !lay_out(&build, &machine->body, &body, NULL) ||
        !check_names(compiler, machine)) {
        return;
    }
    machine->outer = lam_compiler_outer(compiler, lam_compiler_kind(compiler));
    machine->tick_seconds = lam_compiler_tick_seconds(compiler);
    lam_compiler_enclose(compiler);
    machine->transitions.region = def->region_count == 0 ? machine->body.regions : NULL;
    compile_from_any(&build, &machine->transitions, def->transitions, def->transition_count);
    compile_body(&build, &machine->body);
    declare_state(compiler, machine, def);
    /* After a fault the graph has holes, which would be reported as further faults. */
    if (lam_compiler_draft(compiler)->failures == failures) {
        connect_parts(compiler, machine);
        lami_machine_check(compiler, machine);
    }
}
