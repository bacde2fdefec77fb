/* Compiling a domain's facts and actions, and the form that they are read by. */
#include "planning_model.h"

#include <string.h>

enum {
    USUAL_LENGTH = 32
};

uint32_t lami_plan_limit(lam_compiler *compiler, const char *setting, const uint32_t *value,
                         uint32_t usual, uint32_t most) {
    if (*value > most) {
        lam_compiler_fault(compiler, value, LAM_INVALID, "'%s' is %u, but must be at most %u",
                           setting, *value, most);
    }
    return *value == 0 || *value > most ? usual : *value;
}

uint32_t lami_plan_bytes(lam_compiler *compiler, const char *name, uint32_t count) {
    return lam_compiler_state(compiler, name, lam_type_table(LAM_UINT8), count);
}

void lami_plan_note(plan_model *model, uint64_t number) {
    model->fingerprint = lam_hash_uint64(model->fingerprint, number);
}

void lami_plan_note_text(plan_model *model, const char *text) {
    lami_plan_note(model, text ? lam_hash_bytes(0, text, strlen(text)) : 0);
}

static uint64_t pair_of(int32_t first, int32_t second) {
    return (uint64_t)(uint32_t)first << 32 | (uint32_t)second;
}

/* Sums are used for lists whose order means nothing. */
void lami_plan_note_needs(plan_model *model, plan_needs needs) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < needs.count; i++) {
        const plan_condition *need = plan_need(model, needs, i);
        sum += lam_hash_uint64(lam_hash_uint64(0, 2 * need->fact + need->outside),
                               pair_of(need->low, need->high));
    }
    lami_plan_note(model, sum);
}

static void note_action(plan_model *model, const plan_action *action) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < action->effect_count; i++) {
        const plan_effect *effect = &action->effects[i];
        sum += lam_hash_uint64(lam_hash_uint64(0, effect->fact),
                               pair_of((int32_t)effect->change, effect->amount));
    }
    lami_plan_note_text(model, action->name);
    lami_plan_note_needs(model, action->needs);
    lami_plan_note(model, sum);
}

static int32_t count_values(lam_compiler *compiler, const char *values) {
    lam_names seen = {lam_compiler_arena(compiler)->allocator};
    int32_t count = 0;
    const char *rest = values;
    for (lam_word word; lam_word_next(&rest, &word); count++) {
        lam_error error;
        if (lam_names_find(&seen, word.text, NULL)) {
            lam_compiler_fault(compiler, values, LAM_INVALID, "the value '%s' is listed twice",
                               word.text);
        } else if (!lam_names_add(&seen, word.text, 0, &error)) {
            lam_compiler_fault(compiler, values, error.status, "%s", error.message);
        }
    }
    lam_names_release(&seen);
    return count;
}

static void compile_fact(lam_compiler *compiler, const lam_plan_fact *def, plan_fact *fact) {
    const bool has_bounds = def->least != 0 || def->most != 0;
    *fact = (plan_fact){lam_compiler_text(compiler, def->name),
                        lam_compiler_text(compiler, def->values), .most = PLAN_UNCAPPED,
                        .is_number = has_bounds || def->values};
    if (def->own && def->sense) {
        lam_compiler_fault(compiler, def->sense, LAM_INVALID,
                           "'%s' is the plan's own, so it cannot have a 'sense'", fact->name);
    }
    const int32_t most = def->most != 0 ? def->most : LAM_PLAN_MAX_VALUE;
    if (def->values) {
        const int32_t count = count_values(compiler, def->values);
        if (count < 2 || has_bounds) {
            lam_compiler_fault(compiler, def->values, LAM_INVALID,
                               "'values' takes two names or more, in place of 'least' and 'most'");
        } else {
            fact->most = count - 1;
        }
    } else if (def->least < -LAM_PLAN_MAX_VALUE || most > LAM_PLAN_MAX_VALUE ||
               def->least >= most) {
        lam_compiler_fault(compiler, def, LAM_INVALID,
                           "'%s' is from %d to %d, but 'least' must be below 'most', and both "
                           "within %d of 0",
                           fact->name, def->least, most, LAM_PLAN_MAX_VALUE);
    } else {
        fact->least = def->least;
        fact->most = def->most != 0 ? def->most : PLAN_UNCAPPED;
    }
}

bool lami_plan_begin(lam_compiler *compiler, const lam_plan_domain *def, plan_model *model) {
    if (!lam_compiler_list(compiler, "the number of facts", def->facts, def->fact_count,
                           LAM_PLAN_MAX_FACTS) ||
        !lam_compiler_list(compiler, "the number of actions", def->actions, def->action_count,
                           LAM_PLAN_MAX_ACTIONS)) {
        return false;
    }
    if (def->action_count == 0) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "there are no actions to plan with");
        return false;
    }
    lam_compiler_unique(compiler, "fact", def->facts, def->fact_count, sizeof *def->facts);
    lam_compiler_unique(compiler, "action", def->actions, def->action_count, sizeof *def->actions);
    model->length =
        lami_plan_limit(compiler, "length", &def->length, USUAL_LENGTH, LAM_PLAN_MAX_LENGTH);
    model->effort = def->effort > 0 ? def->effort : UINT64_MAX;
    model->facts = lam_compiler_allocate(compiler, def->fact_count, sizeof *model->facts);
    model->actions = lam_compiler_allocate(compiler, def->action_count, sizeof *model->actions);
    model->conditions = lam_draft_allocate(lam_compiler_draft(compiler), LAM_PLAN_MAX_CONDITIONS,
                                           sizeof *model->conditions);
    if (!model->facts || !model->actions || !model->conditions) {
        return false;
    }
    model->fact_count = def->fact_count;
    model->action_count = def->action_count;
    for (uint32_t i = 0; i < def->fact_count; i++) {
        compile_fact(compiler, &def->facts[i], &model->facts[i]);
    }
    for (uint32_t i = 0; i < def->action_count; i++) {
        model->actions[i].name = lam_compiler_text(compiler, def->actions[i].name);
        lami_plan_read_action(compiler, model, &def->actions[i], &model->actions[i]);
    }
    return true;
}

/* Afterwards a side of the range is open just if it lies on the fact's bound. */
static void fit_condition(plan_condition *condition, const plan_fact *fact) {
    if (condition->outside && condition->low == fact->least) {
        *condition = (plan_condition){fact->least + 1, fact->most, condition->fact};
    } else if (condition->outside && condition->low == fact->most) {
        *condition = (plan_condition){fact->least, fact->most - 1, condition->fact};
    } else if (!condition->outside) {
        condition->low = condition->low > fact->least ? condition->low : fact->least;
        condition->high = condition->high < fact->most ? condition->high : fact->most;
    }
}

static void relate_condition(const plan_model *model, plan_condition *condition) {
    const plan_fact *fact = &model->facts[condition->fact];
    const bool has_floor = condition->outside || condition->low > fact->least;
    const bool has_ceiling = condition->outside || condition->high < fact->most;
    plan_set setters = 0;
    bool is_counted = false;
    for (uint32_t index = 0; index < model->action_count; index++) {
        const plan_action *action = &model->actions[index];
        for (uint32_t i = 0; i < action->effect_count; i++) {
            const plan_effect *effect = &action->effects[i];
            if (effect->fact != condition->fact) {
                continue;
            }
            bool makes = effect->amount > 0 ? has_floor : has_ceiling;
            bool breaks = effect->amount > 0 ? has_ceiling : has_floor;
            if (effect->change == PLAN_SETS) {
                makes = plan_admits(condition, effect->amount);
                breaks = !makes;
                setters |= plan_bit(index);
            }
            is_counted |= effect->change != PLAN_SETS;
            condition->makers |= makes ? plan_bit(index) : 0;
            condition->breakers |= breaks ? plan_bit(index) : 0;
        }
    }
    condition->helpers = condition->makers | (is_counted ? setters : 0);
}

bool lami_plan_finish(lam_compiler *compiler, const lam_plan_domain *def, plan_model *model) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < model->fact_count; i++) {
        plan_fact *fact = &model->facts[i];
        fact->most = fact->is_number ? fact->most : 1;
        while (((int64_t)fact->most - fact->least) >> fact->width != 0) {
            fact->width++;
        }
        bits += fact->width;
        lami_plan_note_text(model, fact->name);
        lami_plan_note(model, pair_of(fact->least, fact->most));
        lami_plan_note(model, def->facts[i].own);
        if (!fact->is_used && lam_compiler_is_ok(compiler)) {
            lam_compiler_fault(compiler, def->facts[i].name, LAM_SUSPECT,
                               "nothing needs or changes the fact '%s'", fact->name);
        }
    }
    model->packed_size = (bits + 7) / 8;
    plan_condition *kept = lam_compiler_allocate(compiler, model->condition_count, sizeof *kept);
    if (!kept) {
        return false;
    }
    for (uint32_t i = 0; i < model->condition_count; i++) {
        kept[i] = model->conditions[i];
        fit_condition(&kept[i], &model->facts[kept[i].fact]);
        relate_condition(model, &kept[i]);
    }
    model->conditions = kept;
    for (uint32_t i = 0; i < model->action_count; i++) {
        note_action(model, &model->actions[i]);
    }
    lami_plan_note(model, model->length);
    return true;
}

/* ---- From a file ---- */

static void read_fact(lam_draft *draft, const lam_value *value, void *target);

static const lam_setting fact_settings[] = {
    {LAM_SETTING(lam_plan_fact, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_plan_fact, sense, LAM_SET_TEXT)},
    {LAM_SETTING(lam_plan_fact, least, LAM_SET_INT), .least = LAM_NO_LEAST},
    {LAM_SETTING(lam_plan_fact, most, LAM_SET_INT), .least = LAM_NO_LEAST, .has_default = true},
    {LAM_SETTING(lam_plan_fact, values, LAM_SET_NAMES)},
    {LAM_SETTING(lam_plan_fact, own, LAM_SET_BOOL)},
};
static const lam_form fact_form = {LAM_FORM("fact", lam_plan_fact, fact_settings), .main = "sense",
                                   .key = "name", .read = read_fact};

/* Under a key a lone value is the sense, but in a list it is the name. */
static void read_fact(lam_draft *draft, const lam_value *value, void *target) {
    if (value->kind == LAM_VALUE_SCALAR) {
        lam_setting_read(draft, value, &fact_settings[0], target);
    } else {
        lam_form_read_parts(draft, value, &(lam_form_part){&fact_form, target}, 1);
    }
}

const lam_form *lami_plan_domain_form(void) {
    static const lam_setting action_settings[] = {
        {LAM_SETTING(lam_plan_action, name, LAM_SET_TEXT), .required = true},
        {LAM_SETTING(lam_plan_action, needs, LAM_SET_NAMES)},
        {LAM_SETTING(lam_plan_action, gives, LAM_SET_NAMES)},
        {LAM_SETTING(lam_plan_action, cost, LAM_SET_TEXT)},
        {LAM_SETTING(lam_plan_action, when, LAM_SET_TEXT)},
        {LAM_SETTING_TASK("do", lam_plan_action, task)},
    };
    static const lam_form action_form = {LAM_FORM("action", lam_plan_action, action_settings),
                                         .main = "do", .key = "name"};
    static const lam_setting settings[] = {
        {LAM_SETTING_LIST("state", lam_plan_domain, facts, fact_count, LAM_SET_STRUCT),
         .form = &fact_form},
        {LAM_SETTING_LIST("actions", lam_plan_domain, actions, action_count, LAM_SET_STRUCT),
         .form = &action_form, .required = true},
        {LAM_SETTING(lam_plan_domain, length, LAM_SET_COUNT), .most = LAM_PLAN_MAX_LENGTH,
         .has_default = true},
        {LAM_SETTING(lam_plan_domain, effort, LAM_SET_COUNT), .has_default = true},
        {LAM_SETTING(lam_plan_domain, budget, LAM_SET_COUNT), .has_default = true},
        {LAM_SETTING(lam_plan_domain, retry, LAM_SET_NUMBER), .has_default = true},
        {LAM_SETTING(lam_plan_domain, tries, LAM_SET_COUNT), .most = UINT8_MAX,
         .has_default = true},
        {LAM_SETTING(lam_plan_domain, settle, LAM_SET_NUMBER), .has_default = true},
    };
    static const lam_form form = {LAM_FORM("plan", lam_plan_domain, settings)};
    return &form;
}
