/* The task `chance`. */
#include "luck.h"
#include "state_tasks.h"

typedef struct chance_plan {
    const lam_expression *odds;
    lam_luck luck;
    uint32_t state; /* a lam_fair, if the luck is fair */
} chance_plan;

lam_luck lami_compile_luck(lam_compiler *compiler, const lam_luck *luck) {
    if ((uint32_t)*luck > LAM_LUCK_PLAIN) {
        lam_compiler_fault(compiler, luck, LAM_INVALID, "'luck' is no lam_luck");
    }
    if (*luck == LAM_LUCK_PLAIN) {
        lam_compiler_caption(compiler, "plain luck");
    }
    return *luck;
}

static void compile(lam_compiler *compiler, const void *settings, void *memory) {
    const lam_chance_def *def = settings;
    chance_plan *plan = memory;
    if (!def->odds) {
        lam_compiler_fault(compiler, def, LAM_INVALID, "a chance needs its 'odds'");
        return;
    }
    lam_compiler_caption(compiler, "%s", lam_compiler_resolve(compiler, def->odds));
    plan->odds = lam_compiler_bounded(compiler, "odds", def->odds, 0, 1);
    plan->luck = lami_compile_luck(compiler, &def->luck);
    if (plan->luck == LAM_LUCK_FAIR) {
        plan->state = lam_compiler_state(compiler, "luck", lam_fair_table(), 1);
    }
}

static lam_result update(lam_turn *turn, const void *memory) {
    const chance_plan *plan = memory;
    const float odds = lam_turn_value(turn, plan->odds, 0);
    lam_random *random = lam_turn_random(turn);
    const bool comes_up = plan->luck == LAM_LUCK_FAIR
                              ? lam_fair_roll(lam_turn_state(turn, plan->state), odds, random)
                              : lam_random_chance(random, odds);
    return comes_up && !turn->failed ? LAM_RESULT_SUCCEEDED : LAM_RESULT_FAILED;
}

lam_task_def lam_chance_use(const lam_chance_def *def) {
    static const lam_setting settings[] = {
        {LAM_SETTING(lam_chance_def, odds, LAM_SET_TEXT), .required = true},
        {LUCK_SETTING(lam_chance_def)},
    };
    static const lam_form form = {LAM_FORM("chance", lam_chance_def, settings), .main = "odds"};
    static const lam_task_kind kind = {"chance", &form, sizeof(chance_plan), compile,
                                       .update = update};
    return (lam_task_def){&kind, def};
}
