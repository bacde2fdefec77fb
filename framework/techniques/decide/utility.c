/* Scoring options, and keeping to the one that runs. */
#include "curve_parts.h"
#include "utility_plan.h"

#include <string.h>

/* ---- Scores ---- */

static float combine(const utility_option *option, float so_far, float value, float importance) {
    switch (option->combine) {
    case LAM_COMBINATION_AVERAGE:
    case LAM_COMBINATION_SUM:
        return so_far + value * importance;
    case LAM_COMBINATION_LEAST:
        return lam_min(so_far, value);
    case LAM_COMBINATION_MOST:
        return lam_max(so_far, value);
    default:
        return so_far * lami_power(value, importance);
    }
}

/* At least 0; or not finite, with the expression to blame. */
static float score_of(const lam_turn *turn, const utility_plan *plan, uint32_t index,
                      const lam_expression **culprit) {
    const utility_option *option = &plan->options[index];
    const bool goes_on =
        option->as_long_as && turn->state && lami_chooser_current(turn, &plan->chooser) == index;
    if (!lam_turn_holds(turn, goes_on ? option->as_long_as : option->when)) {
        return 0;
    }
    const bool builds_up = option->combine == LAM_COMBINATION_AVERAGE ||
                           option->combine == LAM_COMBINATION_SUM ||
                           option->combine == LAM_COMBINATION_MOST;
    float score = builds_up && option->consideration_count > 0 ? 0 : 1;
    for (uint32_t i = 0; i < option->consideration_count; i++) {
        const utility_consideration *one = &option->considerations[i];
        const float input = lam_expression_value(one->input, turn->facts);
        if (isnan(input)) {
            *culprit = one->input;
            return input;
        }
        score = combine(option, score, lam_curve_value(&one->curve, input), one->importance);
    }
    const float weight = option->weight ? lam_expression_value(option->weight, turn->facts) : 1;
    if (!isfinite(weight)) {
        *culprit = option->weight;
        return weight;
    }
    return lam_clamp(score * weight, 0, FLT_MAX);
}

/* ---- Choosing ---- */

static utility_clock *clock_of(const lam_turn *turn, const utility_option *option) {
    return lam_turn_state(turn, option->clock);
}

static bool is_left_out(const lam_turn *turn, const utility_plan *plan,
                        const utility_option *option) {
    const utility_clock *clock = clock_of(turn, option);
    const uint32_t ticks = turn->tick - clock->began;
    return (clock->reason == CLOCK_FAILED && ticks < plan->retry) ||
           ((clock->reason == CLOCK_FAILED || clock->reason == CLOCK_COOLING) &&
            ticks < option->cooldown);
}

typedef struct standing {
    uint32_t index;
    int32_t rank;
    float score;
} standing;

/* Finds how the current option stands, and its best rival. Either may be NO_COURSE. */
static void survey(lam_turn *turn, const utility_plan *plan, uint32_t current, standing *holder,
                   standing *rival) {
    *holder = *rival = (standing){NO_COURSE};
    for (uint32_t i = 0; i < plan->chooser.count; i++) {
        const utility_option *option = &plan->options[i];
        const lam_expression *culprit = NULL;
        const float score = is_left_out(turn, plan, option) ? 0 : score_of(turn, plan, i, &culprit);
        if (culprit) {
            lam_turn_fail(turn, "option '%s': \"%s\" gives %s", plan->chooser.courses[i].name,
                          lam_expression_text(culprit), isnan(score) ? "NaN" : "infinity");
            return;
        }
        const bool leads = rival->index == NO_COURSE || option->rank > rival->rank ||
                           (option->rank == rival->rank && score > rival->score);
        if (score > 0 && i == current) {
            *holder = (standing){i, option->rank, score};
        } else if (score > 0 && score >= option->threshold && leads) {
            *rival = (standing){i, option->rank, score};
        }
    }
}

static bool gives_way(const lam_turn *turn, const utility_plan *plan, standing holder,
                      standing rival) {
    utility_clock *clock = clock_of(turn, &plan->options[holder.index]);
    const bool is_beaten = rival.index != NO_COURSE && rival.rank == holder.rank &&
                           rival.score > holder.score * (1 + plan->bonus) + plan->margin;
    if (!is_beaten) {
        *clock = (utility_clock){0};
        return rival.index != NO_COURSE && rival.rank > holder.rank;
    }
    if (clock->reason != CLOCK_BEATEN) {
        *clock = (utility_clock){turn->tick, CLOCK_BEATEN};
    }
    return turn->tick - clock->began >= plan->delay && !lami_chooser_dwells(turn, &plan->chooser);
}

/* Starts the cooldown of the option that is being left, unless its task's end has. */
static void leave(const lam_turn *turn, const utility_plan *plan, uint32_t index) {
    utility_clock *clock = index != NO_COURSE ? clock_of(turn, &plan->options[index]) : NULL;
    if (clock && (clock->reason == CLOCK_STOPPED || clock->reason == CLOCK_BEATEN)) {
        *clock = (utility_clock){turn->tick, CLOCK_COOLING};
    }
}

/* The input of the consideration that speaks most for an option, or with a `sign` of -1 against. */
static const lam_expression *weightiest(const lam_turn *turn, const utility_option *option,
                                        float sign) {
    const lam_expression *found = lami_is_fixed(option->weight) ? NULL : option->weight;
    float most = -FLT_MAX;
    for (uint32_t i = 0; i < option->consideration_count; i++) {
        const utility_consideration *one = &option->considerations[i];
        const float input = lam_expression_value(one->input, turn->facts);
        const float value = sign * lam_curve_value(&one->curve, input);
        if (!lami_is_fixed(one->input) && value > most) {
            found = one->input;
            most = value;
        }
    }
    return found;
}

/* An option whose score never changes wins because the last one has faded. */
static const lam_expression *grounds_of(const lam_turn *turn, const utility_plan *plan,
                                        const utility_option *option, uint32_t last) {
    const lam_expression *own = option->when ? option->when : weightiest(turn, option, 1);
    if (own || last == NO_COURSE) {
        return own;
    }
    const utility_option *left = &plan->options[last];
    const lam_expression *gate = left->as_long_as ? left->as_long_as : left->when;
    return lam_turn_holds(turn, gate) ? weightiest(turn, left, -1) : gate;
}

static void choose(lam_turn *turn, const utility_plan *plan) {
    const uint32_t current = lami_chooser_current(turn, &plan->chooser);
    standing holder;
    standing rival;
    survey(turn, plan, current, &holder, &rival);
    const bool is_held = holder.index != NO_COURSE;
    if (turn->failed || (is_held && !gives_way(turn, plan, holder, rival))) {
        return;
    }
    leave(turn, plan, current);
    lam_choice choice = {"chose", .measure = "score", .value = rival.score};
    if (rival.index != NO_COURSE) {
        const utility_option *option = &plan->options[rival.index];
        *clock_of(turn, option) = (utility_clock){0};
        choice.condition = turn->on_choice ? grounds_of(turn, plan, option, current) : NULL;
    }
    lami_chooser_take(turn, &plan->chooser, rival.index,
                      is_held ? LAM_RESULT_PREEMPTED : LAM_RESULT_ABANDONED, &choice);
}

static lam_result update(lam_turn *turn, const void *memory) {
    const utility_plan *plan = memory;
    choose(turn, plan);
    if (turn->failed) {
        return LAM_RESULT_FAILED;
    }
    const uint32_t current = lami_chooser_current(turn, &plan->chooser);
    const lam_result result = lami_chooser_run(turn, &plan->chooser);
    if (current != NO_COURSE && result != LAM_RESULT_RUNNING) {
        const utility_option *option = &plan->options[current];
        if (result == LAM_RESULT_FAILED || option->cooldown > 0) {
            *clock_of(turn, option) = (utility_clock){
                turn->tick, (uint8_t)(result == LAM_RESULT_FAILED ? CLOCK_FAILED : CLOCK_COOLING)};
        }
    }
    return lami_chooser_result(&plan->chooser, result);
}

static void stop(lam_turn *turn, const void *memory, lam_result result) {
    const utility_plan *plan = memory;
    leave(turn, plan, lami_chooser_current(turn, &plan->chooser));
    lami_chooser_stop(turn, &plan->chooser, result);
}

/* ---- Looking in ---- */

static void describe(const lam_turn *turn, const void *memory, lam_writer *text) {
    const utility_plan *plan = memory;
    lami_chooser_describe(turn, &plan->chooser, text);
    for (uint32_t i = 0; turn->facts && i < plan->chooser.count; i++) {
        const lam_expression *culprit = NULL;
        lam_write_text(text, "%s%s %.2f%s", i == 0 ? "; " : ", ", plan->chooser.courses[i].name,
                       (double)score_of(turn, plan, i, &culprit),
                       is_left_out(turn, plan, &plan->options[i]) ? " (left out)" : "");
    }
}

static void note_losing(lam_turn *turn, const utility_plan *plan, const utility_option *option,
                        lam_part_info *info) {
    const uint32_t current = lami_chooser_current(turn, &plan->chooser);
    const lam_expression *culprit = NULL;
    if (info->score < option->threshold) {
        lam_part_note(info, "below %g", (double)option->threshold);
    } else if (current != NO_COURSE) {
        const int32_t rank = plan->options[current].rank;
        const bool is_lower =
            rank == option->rank && info->score <= score_of(turn, plan, current, &culprit);
        lam_part_note(info, "%s %s",
                      rank > option->rank ? "outranked by"
                      : is_lower          ? "outscored by"
                                          : "yet to oust",
                      plan->chooser.courses[current].name);
    }
}

void lami_option_probe(lam_turn *turn, const void *memory, const void *item, lam_part_info *info) {
    const utility_plan *plan = memory;
    const utility_option *option = item;
    const uint32_t index = (uint32_t)(option - plan->options);
    const lam_expression *culprit = NULL;
    const float score = score_of(turn, plan, index, &culprit);
    lami_chooser_probe(turn, &plan->chooser, index, info);
    info->condition = option->when;
    info->has_score = true;
    info->score = culprit ? 0 : score;
    if (is_left_out(turn, plan, option)) {
        const utility_clock *clock = clock_of(turn, option);
        const bool has_failed = clock->reason == CLOCK_FAILED;
        const uint32_t wait =
            has_failed && plan->retry > option->cooldown ? plan->retry : option->cooldown;
        info->status = LAM_PART_BARRED;
        info->seconds = (float)(wait - (turn->tick - clock->began)) * plan->chooser.tick_seconds;
        lam_part_note(info, "%s", has_failed ? "failed, so left out" : "cooling down");
    } else if (info->status == LAM_PART_IDLE && info->score > 0) {
        note_losing(turn, plan, option, info);
    }
}

static const lam_task_kind utility_kind = {
    "utility",        &lami_utility_form, sizeof(utility_plan), lami_utility_compile,
    .update = update, .stop = stop,       .describe = describe,
};

lam_task_def lam_utility_use(const lam_utility_def *def) {
    return (lam_task_def){&utility_kind, def};
}

float lam_utility_score(const lam_decider *decider, const lam_turn *turn, const char *option) {
    const utility_plan *plan = NULL;
    for (uint32_t at = 0; option && (plan = lam_decider_plan(decider, &utility_kind, at)); at++) {
        for (uint32_t i = 0; i < plan->chooser.count; i++) {
            if (strcmp(plan->chooser.courses[i].name, option) == 0) {
                const lam_expression *culprit = NULL;
                return score_of(turn, plan, i, &culprit);
            }
        }
    }
    return NAN;
}
