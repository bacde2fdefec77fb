/* Finding the situation, and picking its action. */
#include "personality_plan.h"

static const situation *current_situation(const lam_turn *turn, const personality_plan *plan) {
    const last_pick *last = lam_turn_state(turn, plan->last);
    for (uint32_t i = 0; i < plan->situation_count; i++) {
        if (lam_name_equal(plan->situations[i].id, last->situation)) {
            return &plan->situations[i];
        }
    }
    return NULL;
}

static const lam_news *find_news(const lam_turn *turn, const situation *one) {
    for (uint32_t i = 0; one->on.name.id != 0 && i < turn->news_count; i++) {
        if (lam_news_matches(&turn->news[i], &one->on)) {
            return lam_turn_holds(turn, one->when) ? &turn->news[i] : NULL;
        }
    }
    return NULL;
}

/* A situation's weights as they are now. */
typedef struct weighing {
    float weights[LAM_MAX_PERSONALITY_ACTIONS];
    bool has_any;
    bool has_current; /* whether the current action has some */
} weighing;

static void weigh(lam_turn *turn, const situation *one, uint32_t action, weighing *now) {
    now->has_any = now->has_current = false;
    for (uint32_t i = 0; i < one->weight_count; i++) {
        now->weights[i] = lam_turn_value(turn, one->weights[i].weight, 1);
        now->has_any |= now->weights[i] > 0;
        now->has_current |= now->weights[i] > 0 && one->weights[i].action == action;
    }
}

/* Each tally is state of its own, so that it follows its action through an edit. */
static uint32_t pick_fairly(lam_turn *turn, const situation *one, const float *weights) {
    lam_fair_tally tallies[LAM_MAX_PERSONALITY_ACTIONS];
    const uint32_t count = one->weight_count;
    for (uint32_t i = 0; i < count; i++) {
        tallies[i] = *(lam_fair_tally *)lam_turn_state(turn, one->weights[i].tally);
    }
    const uint32_t picked = lam_fair_pick(lam_turn_state(turn, one->round), tallies, weights, count,
                                          lam_turn_random(turn));
    for (uint32_t i = 0; i < count; i++) {
        *(lam_fair_tally *)lam_turn_state(turn, one->weights[i].tally) = tallies[i];
    }
    return picked;
}

static void pick(lam_turn *turn, const personality_plan *plan, const situation *one,
                 const weighing *now, const lam_news *news) {
    const uint32_t picked =
        plan->luck == LAM_LUCK_FAIR
            ? pick_fairly(turn, one, now->weights)
            : lam_plain_pick(now->weights, one->weight_count, lam_turn_random(turn));
    if (!turn->failed) {
        *(last_pick *)lam_turn_state(turn, plan->last) = (last_pick){one->id, turn->tick};
        const lam_choice choice = {"picked", NULL, one->when, news, "weight", now->weights[picked]};
        lami_chooser_take(turn, &plan->chooser, one->weights[picked].action, LAM_RESULT_PREEMPTED,
                          &choice);
    }
}

static void choose(lam_turn *turn, const personality_plan *plan) {
    last_pick *last = lam_turn_state(turn, plan->last);
    const situation *current = current_situation(turn, plan);
    const uint32_t action = lami_chooser_current(turn, &plan->chooser);
    const uint32_t age = turn->tick - last->tick;
    const bool is_busy = current && action != NO_COURSE && !last->has_ended;
    const bool dwells = is_busy && age < plan->chooser.dwell;
    const bool stands = is_busy && (current->every == 0 || age < current->every);
    for (uint32_t i = 0; i < plan->situation_count; i++) {
        const situation *one = &plan->situations[i];
        const lam_news *news = find_news(turn, one);
        const bool needs_news = one->on.name.id != 0;
        const bool holds = one == current
                               ? (stands || !needs_news) && lam_turn_holds(turn, one->as_long_as)
                               : !needs_news && lam_turn_holds(turn, one->when);
        weighing now;
        now.has_any = false;
        if (news || (holds && !dwells)) {
            weigh(turn, one, action, &now);
        }
        if (now.has_any && (news || one != current || !stands || !now.has_current)) {
            pick(turn, plan, one, &now, news);
        }
        if (now.has_any || (dwells && one == current)) {
            return;
        }
    }
    *last = (last_pick){0};
    lami_chooser_take(turn, &plan->chooser, NO_COURSE, LAM_RESULT_ABANDONED, NULL);
}

static lam_result update(lam_turn *turn, const void *memory) {
    const personality_plan *plan = memory;
    choose(turn, plan);
    if (turn->failed) {
        return LAM_RESULT_FAILED;
    }
    const lam_result result = lami_chooser_run(turn, &plan->chooser);
    ((last_pick *)lam_turn_state(turn, plan->last))->has_ended = result != LAM_RESULT_RUNNING;
    return lami_chooser_result(&plan->chooser, result);
}

static void stop(lam_turn *turn, const void *memory, lam_result result) {
    const personality_plan *plan = memory;
    *(last_pick *)lam_turn_state(turn, plan->last) = (last_pick){0};
    lami_chooser_stop(turn, &plan->chooser, result);
}

void lami_situation_probe(lam_turn *turn, const void *memory, const void *item,
                          lam_part_info *info) {
    const situation *one = item;
    info->choice = true;
    info->condition = one->when;
    info->status = current_situation(turn, memory) == one ? LAM_PART_RUNNING : LAM_PART_IDLE;
}

static void describe(const lam_turn *turn, const void *memory, lam_writer *text) {
    const personality_plan *plan = memory;
    const situation *current = current_situation(turn, plan);
    if (current) {
        lam_write_text(text, "%s > ", current->name);
    }
    lami_chooser_describe(turn, &plan->chooser, text);
}

lam_task_def lam_personality_use(const lam_personality_def *def) {
    static const lam_task_kind kind = {"personality",
                                       &lami_personality_form,
                                       sizeof(personality_plan),
                                       lami_personality_compile,
                                       .update = update,
                                       .stop = stop,
                                       .describe = describe};
    return (lam_task_def){&kind, def};
}
