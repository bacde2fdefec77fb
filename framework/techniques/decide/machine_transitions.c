/* Compiling a state machine's transitions. */
#include "machine_plan.h"
#include "quantity.h"
#include "state_tasks.h"

#include <lamina/base/number.h>

#include <float.h>
#include <string.h>

const lami_state *lami_machine_state(lam_compiler *compiler, const lam_machine *machine,
                                     const char *name, const void *about) {
    const lami_state *state = lami_machine_named(machine, lam_name_of(name));
    if (state) {
        return state;
    }
    lam_hint hint = {name};
    for (uint32_t i = 0; i < machine->state_count; i++) {
        lam_hint_offer(&hint, machine->states[i].text);
    }
    lam_compiler_fault(compiler, about, LAM_NOT_FOUND, "no state is named '%s'%s", name,
                       lam_hint_text(&hint));
    return NULL;
}

static const char *contradiction_in(const lam_transition_def *def) {
    if (!def->to && def->pick_count == 0 && !def->resume) {
        return "a transition needs 'to', 'pick' or 'resume'";
    }
    if (def->pick_count > 0 && (def->to || def->resume)) {
        return "'pick' cannot go with 'to' or 'resume'";
    }
    if (def->interrupt && def->resume) {
        return "a transition cannot both interrupt and resume";
    }
    if (def->lasting > 0 && !def->when) {
        return "'for' needs a 'when'; for time in the state, write 'after'";
    }
    return def->spread && !def->after ? "'spread' needs an 'after'" : NULL;
}

static void compile_targets(lam_compiler *compiler, const lam_machine *machine,
                            lami_transition *transition, const lam_transition_def *def) {
    const lam_state_odds only = {def->to};
    const lam_state_odds *odds = def->to ? &only : def->pick;
    const uint32_t count = def->to ? 1 : def->pick_count;
    if (!lam_compiler_list(compiler, "pick", def->pick, def->pick_count, LAM_MAX_STATES) ||
        count == 0 ||
        !lam_compiler_unique(compiler, "state to pick", def->pick, def->pick_count, sizeof *odds)) {
        return;
    }
    transition->targets = lam_compiler_allocate(compiler, count, sizeof(lami_target));
    for (uint32_t i = 0; transition->targets && i < count; i++) {
        const lami_target target = {
            lami_machine_state(compiler, machine, odds[i].state, odds[i].state),
            lam_compiler_bounded(compiler, "weight", odds[i].weight, 0, FLT_MAX),
        };
        if (target.state) {
            transition->targets[transition->target_count++] = target;
        }
    }
}

static void compile_sources(lam_compiler *compiler, const lam_machine *machine,
                            lami_transition *transition, const char *names) {
    uint32_t count = 0;
    lam_word word;
    for (const char *list = names; lam_word_next(&list, &word);) {
        count++;
    }
    if (count == 0) {
        return;
    }
    transition->from = lam_compiler_allocate(compiler, count, sizeof(const lami_state *));
    for (const char *list = names; transition->from && lam_word_next(&list, &word);) {
        transition->from[transition->from_count++] =
            lami_machine_state(compiler, machine, word.text, names);
    }
}

static uint32_t results_of(const char *text) {
    const bool either = strcmp(text, "ended") == 0;
    const bool succeeded = either || strcmp(text, "succeeded") == 0;
    const bool failed = either || strcmp(text, "failed") == 0;
    return (succeeded ? 1U << LAM_RESULT_SUCCEEDED : 0) | (failed ? 1U << LAM_RESULT_FAILED : 0);
}

static void compile_caption(lam_compiler *compiler, lami_transition *transition,
                            const lam_transition_def *def) {
    char lasting[32];
    lam_format(lasting, sizeof lasting, "%g", (double)def->lasting);
    const char *const clauses[][2] = {
        {"from", def->from},   {"on", def->on},
        {"when", def->when},   {"for", def->lasting > 0 ? lasting : NULL},
        {"after", def->after}, {"spread", def->spread},
    };
    lam_writer text = {lam_compiler_arena(compiler)->allocator};
    for (uint32_t i = 0; i < LAM_COUNT(clauses); i++) {
        if (clauses[i][1]) {
            lam_write_text(&text, "%s%s %s", text.size ? " " : "", clauses[i][0], clauses[i][1]);
        }
    }
    if (text.failed) {
        lam_compiler_fault(compiler, NULL, LAM_NO_MEMORY, "out of memory");
    }
    const bool has_text = text.size > 0 && !text.failed;
    transition->caption = lam_compiler_text(compiler, has_text ? (char *)text.bytes : "at once");
    transition->reason = lam_name_of(transition->caption);
    lam_writer_release(&text);
}

/* Named by what it watches, so that it carries on if the list is reordered. Transitions that watch
 * the same share one. */
static uint32_t declare_timer(lam_compiler *compiler, const lami_transitions *list,
                              const lami_transition *transition) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i].lasting > 0 &&
            lam_name_equal(list->items[i].reason, transition->reason)) {
            return list->items[i].held;
        }
    }
    char name[32];
    lam_format(name, sizeof name, "held_%u", transition->reason.id);
    return lam_compiler_state(compiler, name, lam_type_table(LAM_UINT32), 1);
}

static lami_transition compile_transition(lam_compiler *compiler, const lam_machine *machine,
                                          const lami_transitions *list,
                                          const lam_transition_def *def) {
    lami_transition transition = {.priority = def->priority,
                                  .interrupt = def->interrupt,
                                  .resume = def->resume,
                                  .urgent = def->urgent};
    const char *contradiction = contradiction_in(def);
    if (contradiction) {
        lam_compiler_fault(compiler, def, LAM_INVALID, "%s", contradiction);
    }
    transition.when = lam_compiler_expression(compiler, def->when);
    transition.after = lam_compiler_bounded(compiler, "after", def->after, 0, MOST_SECONDS);
    transition.spread = lam_compiler_bounded(compiler, "spread", def->spread, 0, MOST_SECONDS);
    transition.results = def->on ? results_of(def->on) : 0;
    if (def->on && transition.results == 0) {
        transition.news = lam_compiler_news(compiler, def->on);
    }
    if (!list->region && (transition.results || def->after)) {
        lam_compiler_fault(compiler, def, LAM_INVALID,
                           "this waits on the current state, but each region has its own; move it "
                           "to a region's 'transitions'");
    }
    compile_sources(compiler, machine, &transition, def->from);
    compile_targets(compiler, machine, &transition, def);
    compile_caption(compiler, &transition, def);
    transition.lasting = lam_compiler_ticks(compiler, "for", &def->lasting);
    if (transition.lasting > 0) {
        transition.held = declare_timer(compiler, list, &transition);
    }
    return transition;
}

void lami_transitions_compile(lam_compiler *compiler, lam_machine *machine, lami_transitions *list,
                              const lam_transition_def *defs, uint32_t count) {
    if (!lam_compiler_list(compiler, "transitions", defs, count, LAM_MAX_TRANSITIONS) ||
        count == 0) {
        return;
    }
    list->items = lam_compiler_allocate(compiler, count, sizeof *list->items);
    for (uint32_t i = 0; list->items && i < count; i++) {
        const lami_transition transition = compile_transition(compiler, machine, list, &defs[i]);
        uint32_t slot = list->count++;
        for (; slot > 0 && list->items[slot - 1].priority < transition.priority; slot--) {
            list->items[slot] = list->items[slot - 1];
        }
        list->items[slot] = transition;
        list->has_lasting = list->has_lasting || transition.lasting > 0;
        machine->interrupts = machine->interrupts || transition.interrupt;
    }
}

void lami_transitions_link(lam_compiler *compiler, const lami_transitions *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        const lami_transition *transition = &list->items[i];
        const char *manner = transition->interrupt ? ", interrupting" : "";
        if (transition->resume) {
            lam_compiler_link(compiler, list->part, list->part, "%s, resume", transition->caption);
            lam_compiler_link_condition(compiler, transition->when);
            manner = ", if none waits";
        }
        for (uint32_t j = 0; j < transition->target_count; j++) {
            const lami_target *target = &transition->targets[j];
            lam_compiler_link(compiler, list->part, target->state->part, "%s%s%s%s",
                              transition->caption, manner, target->weight ? ", weight " : "",
                              target->weight ? lam_expression_text(target->weight) : "");
            lam_compiler_link_condition(compiler, transition->when);
        }
    }
}
