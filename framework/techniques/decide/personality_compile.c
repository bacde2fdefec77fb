/* Reading and compiling a personality table. */
#include "luck.h"
#include "personality_plan.h"
#include "quantity.h"
#include "state_tasks.h"

#include <lamina/base/number.h>

/* ---- Forms ---- */

static const lam_setting weight_settings[] = {
    {LAM_SETTING(lam_weight_def, action, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_weight_def, weight, LAM_SET_TEXT)},
};

/* A lone word is the weight under an action's key, but in a list it is the action. */
static void read_weight(lam_draft *draft, const lam_value *value, void *target) {
    static const lam_form plain = {LAM_FORM("weight", lam_weight_def, weight_settings),
                                   .main = "action"};
    lam_form_read(draft, value, &plain, target);
}

static const lam_form weight_form = {LAM_FORM("weight", lam_weight_def, weight_settings), "weight",
                                     "action", read_weight};

static const lam_setting situation_settings[] = {
    {LAM_SETTING(lam_personality_situation_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_LIST("weights", lam_personality_situation_def, weights, weight_count,
                      LAM_SET_STRUCT),
     .required = true, .form = &weight_form},
    {LAM_SETTING(lam_personality_situation_def, when, LAM_SET_TEXT)},
    {LAM_SETTING_AS("while", lam_personality_situation_def, as_long_as, LAM_SET_TEXT)},
    {LAM_SETTING(lam_personality_situation_def, on, LAM_SET_TEXT)},
    {LAM_SETTING(lam_personality_situation_def, every, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
};

static const lam_form situation_form = {
    LAM_FORM("situation", lam_personality_situation_def, situation_settings), .main = "weights",
    .key = "name"};

static const lam_setting personality_settings[] = {
    {LAM_SETTING_LIST("actions", lam_personality_def, actions, action_count, LAM_SET_STRUCT),
     .required = true, .form = &lami_named_task_form},
    {LAM_SETTING_LIST("situations", lam_personality_def, situations, situation_count,
                      LAM_SET_STRUCT),
     .required = true, .form = &situation_form},
    {LUCK_SETTING(lam_personality_def)},
    {LAM_SETTING(lam_personality_def, every, LAM_SET_NUMBER)},
    {CHOOSING_SETTING(lam_personality_def)},
};

const lam_form lami_personality_form = {
    LAM_FORM("personality", lam_personality_def, personality_settings)};

/* ---- Compiling ---- */

static const lam_field pick_fields[] = {
    LAM_FIELD(last_pick, situation, LAM_NAME),
    LAM_FIELD(last_pick, tick, LAM_UINT32),
    LAM_FIELD(last_pick, has_ended, LAM_BOOL),
};
static const lam_table pick_table = LAM_TABLE(last_pick, pick_fields);

typedef struct table_compiler {
    lam_compiler *compiler;
    const lam_personality_def *def;
    uint32_t action_parts[LAM_MAX_PERSONALITY_ACTIONS];
    bool is_used[LAM_MAX_PERSONALITY_ACTIONS];
    const char *catch_all; /* the first situation that always applies */
} table_compiler;

/* Returns whether some weight is always above zero. */
static bool compile_weights(table_compiler *table, const lam_personality_situation_def *def,
                            uint32_t part, situation *made) {
    lam_compiler *compiler = table->compiler;
    if (def->weight_count == 0) {
        lam_compiler_fault(compiler, def, LAM_INVALID, "a situation needs 'weights'");
        return false;
    }
    if (!lam_compiler_list(compiler, "the number of weights", def->weights, def->weight_count,
                           LAM_MAX_PERSONALITY_ACTIONS) ||
        !lam_compiler_unique(compiler, "weight", def->weights, def->weight_count,
                             sizeof *def->weights)) {
        return false;
    }
    made->weights = lam_compiler_allocate(compiler, def->weight_count, sizeof *made->weights);
    made->weight_count = made->weights ? def->weight_count : 0;
    bool is_sure = false;
    for (uint32_t i = 0; i < made->weight_count; i++) {
        const lam_weight_def *given = &def->weights[i];
        weighted_action *entry = &made->weights[i];
        entry->weight = lam_compiler_bounded(compiler, "weight", given->weight, 0, FLT_MAX);
        entry->action = lam_compiler_index(compiler, "action", given->action, table->def->actions,
                                           table->def->action_count, sizeof *table->def->actions);
        if (table->def->luck == LAM_LUCK_FAIR) {
            char label[LAM_NAME_LENGTH + sizeof "tally "];
            lam_format(label, sizeof label, "tally %s", given->action);
            entry->tally = lam_compiler_state(compiler, label, lam_fair_tally_table(), 1);
        }
        if (entry->action < table->def->action_count) {
            table->is_used[entry->action] = true;
            lam_compiler_link(compiler, part, table->action_parts[entry->action], "%s",
                              given->weight ? given->weight : "1");
        }
        is_sure = is_sure || !entry->weight ||
                  (lami_is_fixed(entry->weight) && lam_expression_holds(entry->weight, entry));
    }
    return is_sure;
}

static void compile_situation(table_compiler *table, const lam_personality_situation_def *def,
                              uint32_t part, situation *made) {
    lam_compiler *compiler = table->compiler;
    made->name = lam_compiler_text(compiler, def->name);
    made->id = lam_name_of(def->name);
    made->when = lam_compiler_expression(compiler, def->when);
    made->as_long_as = lam_compiler_expression(compiler, def->as_long_as);
    made->every =
        lam_compiler_ticks(compiler, "every", def->every != 0 ? &def->every : &table->def->every);
    if (def->on) {
        made->on = lam_compiler_news(compiler, def->on);
    } else if (!def->as_long_as) {
        made->as_long_as = made->when;
    }
    if (table->def->luck == LAM_LUCK_FAIR) {
        made->round = lam_compiler_state(compiler, "round", lam_fair_round_table(), 1);
    }
    lami_caption_add(compiler, "on", def->on);
    lami_caption_add(compiler, "when", def->when);
    lami_caption_add(compiler, "while", def->as_long_as);
    const bool is_sure = compile_weights(table, def, part, made);
    if (table->catch_all) {
        lam_compiler_fault(compiler, def->name, LAM_SUSPECT,
                           "situation '%s' is never reached, as '%s' above it always applies",
                           def->name, table->catch_all);
    } else if (is_sure && !def->when && !def->on) {
        table->catch_all = def->name;
    }
}

static bool check_lists(lam_compiler *compiler, const lam_personality_def *def) {
    if (def->action_count == 0 || def->situation_count == 0) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID,
                           "a personality needs 'actions' and 'situations'");
        return false;
    }
    return lam_compiler_list(compiler, "the number of actions", def->actions, def->action_count,
                             LAM_MAX_PERSONALITY_ACTIONS) &&
           lam_compiler_list(compiler, "the number of situations", def->situations,
                             def->situation_count, LAM_MAX_PERSONALITY_SITUATIONS) &&
           lam_compiler_unique(compiler, "action", def->actions, def->action_count,
                               sizeof *def->actions) &&
           lam_compiler_unique(compiler, "situation", def->situations, def->situation_count,
                               sizeof *def->situations);
}

void lami_personality_compile(lam_compiler *compiler, const void *settings, void *memory) {
    const lam_personality_def *def = settings;
    personality_plan *plan = memory;
    if (!check_lists(compiler, def) ||
        !lami_chooser_compile(compiler, &def->choosing, def->action_count, &plan->chooser)) {
        return;
    }
    lam_compiler_enclose(compiler);
    plan->luck = lami_compile_luck(compiler, &def->luck);
    plan->last = lam_compiler_state(compiler, "pick", &pick_table, 1);
    table_compiler table = {compiler, def};
    for (uint32_t i = 0; i < def->action_count; i++) {
        const lam_named_task *action = &def->actions[i];
        table.action_parts[i] = lam_compiler_enter(compiler, "action", action->name, action);
        if (table.action_parts[i]) {
            lami_chooser_add(compiler, &plan->chooser, action->name, &action->task);
        }
        lam_compiler_leave(compiler);
    }
    plan->situations =
        lam_compiler_allocate(compiler, def->situation_count, sizeof *plan->situations);
    plan->situation_count = plan->situations ? def->situation_count : 0;
    for (uint32_t i = 0; i < plan->situation_count; i++) {
        const lam_personality_situation_def *given = &def->situations[i];
        const uint32_t part = lam_compiler_enter(compiler, "situation", given->name, given);
        if (part) {
            lam_compiler_probe(compiler, lami_situation_probe, &plan->situations[i]);
            compile_situation(&table, given, part, &plan->situations[i]);
        }
        lam_compiler_leave(compiler);
    }
    for (uint32_t i = 0; i < def->action_count && lam_compiler_is_ok(compiler); i++) {
        if (!table.is_used[i]) {
            lam_compiler_fault(compiler, def->actions[i].name, LAM_SUSPECT,
                               "no situation gives action '%s' a weight", def->actions[i].name);
        }
    }
}
