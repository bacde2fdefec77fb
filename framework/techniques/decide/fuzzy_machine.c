/* A fuzzy state machine's turn. Sets of states are bits of a uint64_t. */
#include "fuzzy_machine_plan.h"

#include <lamina/base/maths.h>

#include <string.h>

static uint64_t bit_of(uint32_t index) {
    return (uint64_t)1 << index;
}

static lami_fuzzy_record *record_of(const lam_turn *turn, const lami_fuzzy_state *state) {
    return lam_turn_state(turn, state->record);
}

/* ---- Degrees ---- */

static float follow(const lami_fuzzy_state *state, float level, float target, float seconds) {
    const float sweep = target > level ? state->inertia.rise : state->inertia.fall;
    if (seconds >= sweep) {
        return target;
    }
    const float step = seconds / sweep;
    return lam_clamp(target, level - step, level + step);
}

/* Moves each level on, and returns the states that are strong enough. */
static uint64_t measure(lam_turn *turn, const lami_fuzzy_machine *machine) {
    uint32_t *last_tick = lam_turn_state(turn, machine->last_tick);
    const float seconds = (float)(turn->tick - *last_tick) * machine->tick_seconds;
    uint64_t strong = 0;
    *last_tick = turn->tick;
    for (uint32_t i = 0; i < machine->state_count; i++) {
        const lami_fuzzy_state *state = &machine->states[i];
        lami_fuzzy_record *record = record_of(turn, state);
        const float target = lam_clamp(lam_turn_value(turn, state->degree, 1), 0, 1);
        const bool is_sound = record->known && record->level >= 0 && record->level <= 1;
        record->level = is_sound ? follow(state, record->level, target, seconds) : target;
        record->known = true;
        const float bar = record->active ? state->inertia.release : state->inertia.threshold;
        strong |= record->level > 0 && record->level >= bar ? bit_of(i) : 0;
    }
    return strong;
}

/* Of a set that is not empty. An active state gets the margin, and wins a tie. */
static uint32_t strongest(const lam_turn *turn, const lami_fuzzy_machine *machine, uint64_t set) {
    uint32_t best = 0;
    float best_score = -1;
    bool best_is_active = false;
    for (uint32_t i = 0; i < machine->state_count; i++) {
        const lami_fuzzy_record *record = record_of(turn, &machine->states[i]);
        const float score = record->level + (record->active ? machine->margin : 0);
        const bool wins_tie = score == best_score && record->active && !best_is_active;
        if ((set & bit_of(i)) && (score > best_score || wins_tie)) {
            best = i;
            best_score = score;
            best_is_active = record->active;
        }
    }
    return best;
}

static uint64_t limit(const lam_turn *turn, const lami_fuzzy_machine *machine, uint64_t strong) {
    if (machine->top == 0 && !machine->has_groups) {
        return strong;
    }
    uint64_t chosen = 0;
    for (uint32_t count = 0; strong != 0 && (machine->top == 0 || count < machine->top); count++) {
        const uint32_t winner = strongest(turn, machine, strong);
        chosen |= bit_of(winner);
        strong &= ~(bit_of(winner) | machine->states[winner].rivals);
    }
    return chosen;
}

static uint64_t active_states(const lam_turn *turn, const lami_fuzzy_machine *machine) {
    uint64_t active = 0;
    for (uint32_t i = 0; i < machine->state_count; i++) {
        active |= record_of(turn, &machine->states[i])->active ? bit_of(i) : 0;
    }
    return active;
}

static void work_out_degrees(const lam_turn *turn, const lami_fuzzy_machine *machine,
                             uint64_t active, float *degrees) {
    float total = 0;
    for (uint32_t i = 0; i < machine->state_count; i++) {
        degrees[i] = active & bit_of(i) ? record_of(turn, &machine->states[i])->level : 0;
        total += degrees[i];
    }
    for (uint32_t i = 0; machine->normalize && total > 0 && i < machine->state_count; i++) {
        degrees[i] /= total;
    }
}

/* ---- Outputs ---- */

static double blend(lam_turn *turn, const lami_fuzzy_machine *machine, uint32_t output,
                    const float *degrees) {
    double sum = 0;
    double weight = 0;
    float highest = 0;
    float at_highest = 0;
    for (uint32_t i = 0; i < machine->state_count; i++) {
        const lam_expression *const *values = machine->states[i].values;
        if (degrees[i] > 0 && values && values[output]) {
            const float value = lam_turn_value(turn, values[output], 0);
            sum += (double)degrees[i] * (double)value;
            weight += (double)degrees[i];
            at_highest = degrees[i] > highest ? value : at_highest;
            highest = lam_max(highest, degrees[i]);
        }
    }
    if (weight == 0) {
        return (double)machine->outputs[output].fallback;
    }
    switch (machine->outputs[output].blend) {
    case LAM_OUTPUT_SUM:
        return sum;
    case LAM_OUTPUT_STRONGEST:
        return (double)at_highest;
    default:
        return sum / weight;
    }
}

static void publish(lam_turn *turn, const lami_fuzzy_machine *machine, const float *degrees) {
    for (uint32_t i = 0; i < machine->state_count; i++) {
        if (machine->states[i].publishes) {
            lam_turn_set(turn, machine->states[i].published, (double)degrees[i]);
        }
    }
}

/* All are worked out before any is written, so that their order does not matter. */
static void write_outputs(lam_turn *turn, const lami_fuzzy_machine *machine, const float *degrees) {
    double values[LAM_MAX_BLENDED_OUTPUTS];
    const uint32_t count = machine->output_count;
    for (uint32_t i = 0; i < count; i++) {
        values[i] = blend(turn, machine, i, degrees);
    }
    for (uint32_t i = 0; i < count; i++) {
        lam_turn_set(turn, machine->outputs[i].variable, values[i]);
    }
}

/* ---- Entering and exiting ---- */

static void exit_state(lam_turn *turn, const lami_fuzzy_state *state, lam_result why) {
    record_of(turn, state)->active = false;
    lam_task_halt(state->task, turn, why);
    lam_task_halt(state->exit, turn, why);
}

static void announce(lam_turn *turn, lam_choice_kind kind, const lami_fuzzy_state *state) {
    const char *verb = kind == LAM_CHOICE_BEGINS ? "entered" : "left";
    const lam_choice choice = {
        verb, state->name, state->degree, NULL, "degree", record_of(turn, state)->level, kind};
    lam_strand_choose(turn, state->strand, &choice);
}

static void exit_states(lam_turn *turn, const lami_fuzzy_machine *machine, uint64_t strong,
                        uint64_t chosen) {
    for (uint32_t i = machine->state_count; i-- > 0;) {
        const lami_fuzzy_state *state = &machine->states[i];
        if (record_of(turn, state)->active && !(chosen & bit_of(i))) {
            announce(turn, LAM_CHOICE_ENDS, state);
            exit_state(turn, state,
                       strong & bit_of(i) ? LAM_RESULT_PREEMPTED : LAM_RESULT_ABANDONED);
        }
    }
}

static void enter_state(lam_turn *turn, const lami_fuzzy_state *state) {
    lami_fuzzy_record *record = record_of(turn, state);
    /* In every turn, as an edit may give an active state an `exit`. */
    lam_task_run(state->exit, turn);
    if (!record->active) {
        record->active = true;
        announce(turn, LAM_CHOICE_BEGINS, state);
        const uint64_t outer = lam_strand_enter(turn, state->strand);
        lam_task_run_once(state->enter, turn);
        lam_strand_leave(turn, state->strand, outer);
    }
}

/* ---- The kind ---- */

static void start(lam_turn *turn, const void *plan) {
    const lami_fuzzy_machine *machine = plan;
    for (uint32_t i = 0; i < machine->state_count; i++) {
        *record_of(turn, &machine->states[i]) = (lami_fuzzy_record){0};
    }
}

static lam_result update(lam_turn *turn, const void *plan) {
    const lami_fuzzy_machine *machine = plan;
    const float outer = turn->degree;
    const uint64_t strong = measure(turn, machine);
    const uint64_t chosen = limit(turn, machine, strong);
    float degrees[LAM_MAX_FUZZY_STATES] = {0};
    work_out_degrees(turn, machine, chosen, degrees);
    exit_states(turn, machine, strong, chosen);
    publish(turn, machine, degrees);
    for (uint32_t i = 0; i < machine->state_count && !turn->failed; i++) {
        if (chosen & bit_of(i)) {
            turn->degree = outer * degrees[i];
            enter_state(turn, &machine->states[i]);
        }
    }
    write_outputs(turn, machine, degrees);
    for (uint32_t i = 0; i < machine->state_count && !turn->failed; i++) {
        if (chosen & bit_of(i)) {
            turn->degree = outer * degrees[i];
            lam_strand_run(turn, machine->states[i].strand, machine->states[i].task);
        }
    }
    turn->degree = outer;
    return turn->failed ? LAM_RESULT_FAILED : LAM_RESULT_RUNNING;
}

static void stop(lam_turn *turn, const void *plan, lam_result result) {
    const lami_fuzzy_machine *machine = plan;
    const float none[LAM_MAX_FUZZY_STATES] = {0};
    for (uint32_t i = machine->state_count; i-- > 0;) {
        exit_state(turn, &machine->states[i], result);
    }
    publish(turn, machine, none);
    write_outputs(turn, machine, none);
}

static void describe(const lam_turn *turn, const void *plan, lam_writer *text) {
    const lami_fuzzy_machine *machine = plan;
    float degrees[LAM_MAX_FUZZY_STATES] = {0};
    const char *separator = "";
    work_out_degrees(turn, machine, active_states(turn, machine), degrees);
    for (uint32_t i = 0; i < machine->state_count; i++) {
        if (degrees[i] > 0) {
            lam_write_text(text, "%s%s %.2f", separator, machine->states[i].name,
                           (double)degrees[i]);
            separator = ", ";
        }
    }
    lam_write_text(text, "%s", *separator ? "" : "no state is active");
}

void lami_fuzzy_state_probe(lam_turn *turn, const void *plan, const void *item,
                            lam_part_info *info) {
    const lami_fuzzy_machine *machine = plan;
    const lami_fuzzy_state *state = item;
    const lami_fuzzy_record *record = lam_turn_state(turn, state->record);
    float degrees[LAM_MAX_FUZZY_STATES] = {0};
    work_out_degrees(turn, machine, active_states(turn, machine), degrees);
    info->choice = info->has_score = true;
    info->status = record->active ? LAM_PART_RUNNING : LAM_PART_IDLE;
    info->score = record->active ? degrees[state - machine->states] : record->level;
    if (!record->active && state->degree) {
        lam_part_note(info, "by %s", lam_expression_text(state->degree));
    }
}

void lami_blended_output_probe(lam_turn *turn, const void *plan, const void *item,
                               lam_part_info *info) {
    (void)plan;
    info->status = LAM_PART_PLAIN;
    lam_part_note(info, "%.3g", lam_turn_get(turn, ((const lami_blended_output *)item)->variable));
}

static const lam_task_kind fuzzy_machine_kind = {
    .name = "fuzzy_machine",
    .form = &lami_fuzzy_machine_form,
    .plan_size = sizeof(lami_fuzzy_machine),
    .compile = lami_fuzzy_machine_compile,
    .start = start,
    .update = update,
    .stop = stop,
    .describe = describe,
};

lam_task_def lam_fuzzy_machine_use(const lam_fuzzy_machine_def *def) {
    return (lam_task_def){&fuzzy_machine_kind, def};
}

float lam_fuzzy_machine_degree(const lam_decider *decider, const lam_turn *turn,
                               const char *state) {
    for (uint32_t index = 0; decider && state; index++) {
        const lami_fuzzy_machine *machine = lam_decider_plan(decider, &fuzzy_machine_kind, index);
        if (!machine) {
            break;
        }
        for (uint32_t i = 0; i < machine->state_count; i++) {
            if (strcmp(machine->states[i].name, state) == 0) {
                float degrees[LAM_MAX_FUZZY_STATES] = {0};
                work_out_degrees(turn, machine, active_states(turn, machine), degrees);
                return degrees[i];
            }
        }
    }
    return 0;
}
