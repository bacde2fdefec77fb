/* The task `wants`: a source of the signal of that name. One in the strategy layer suppresses those
 * of the tactics layer, which show through again when strategy stops. */
#include "household.h"

#include <lamina/core/target.h>

#include <string.h>

static const lam_field need_fields[] = {
    LAM_FIELD(town_need, name, LAM_NAME),     LAM_FIELD(town_need, what, LAM_UINT32),
    LAM_FIELD(town_need, most, LAM_FLOAT),    LAM_FIELD(town_need, at_once, LAM_FLOAT),
    LAM_FIELD(town_need, urgency, LAM_FLOAT), LAM_FIELD(town_need, at_gate, LAM_BOOL),
    LAM_FIELD(town_need, cause, LAM_CAUSE),
};
static const lam_table need_table = LAM_TABLE(town_need, need_fields);

static const lam_field wants_fields[] = {
    LAM_FIELD(town_wants, account, LAM_NAME),
    LAM_FIELD(town_wants, weight, LAM_FLOAT),
    LAM_FIELD_STRUCT(town_wants, needs, &need_table),
    LAM_FIELD(town_wants, need_count, LAM_UINT32),
};
const lam_table town_wants_table = LAM_TABLE(town_wants, wants_fields);

typedef struct need_def {
    const char *name, *get;
    const char *when, *count, *at_once, *urgency;
    bool at_gate;
} need_def;

typedef struct wants_def {
    const char *account;
    const need_def *needs;
    uint32_t need_count;
} wants_def;

typedef struct need_plan {
    town_need need;
    const lam_expression *when, *count, *at_once, *urgency;
    const char *text, *condition; /* for causes */
} need_plan;

typedef struct wants_plan {
    lam_name account;
    lam_source source;
    need_plan needs[WANTS_NEEDS];
    uint32_t need_count;
} wants_plan;

static uint32_t find_what(lam_compiler *compiler, const model_rules *rules, const char *name) {
    static const char *const roles[TOWN_ROLES] = {"worker",   "base",  "depot",   "barracks",
                                                  "workshop", "tower", "wall",    "siege",
                                                  "sturdy",   "swift", "soldier", "research"};
    lam_hint hint = {name};
    for (uint32_t role = 0; role < TOWN_ROLES; role++) {
        if (strcmp(roles[role], name) == 0) {
            return TREE_ITEMS + role;
        }
        lam_hint_offer(&hint, roles[role]);
    }
    for (uint32_t item = 0; item < TREE_ITEMS; item++) {
        if (tree_recipe(rules, item)->makers == 0) {
            continue;
        }
        if (strcmp(tree_name(rules, item), name) == 0) {
            return item;
        }
        lam_hint_offer(&hint, tree_name(rules, item));
    }
    lam_compiler_fault(compiler, name, LAM_INVALID, "nothing that can be made is named '%s'%s",
                       name, lam_hint_text(&hint));
    return NO_ITEM;
}

static void compile(lam_compiler *compiler, const void *settings, void *memory) {
    const wants_def *def = settings;
    const household *home = lam_compiler_kind(compiler)->user;
    wants_plan *plan = memory;
    if (!def->account ||
        !lam_compiler_list(compiler, "needs", def->needs, def->need_count, WANTS_NEEDS)) {
        return;
    }
    plan->account = lam_compiler_name(compiler, def->account);
    for (const need_def *need = def->needs; need < def->needs + def->need_count; need++) {
        if (need->name) {
            plan->needs[plan->need_count++] = (need_plan){
                {lam_compiler_name(compiler, need->name),
                 find_what(compiler, &home->office->rules, need->get ? need->get : need->name),
                 .at_gate = need->at_gate},
                lam_compiler_expression(compiler, need->when),
                lam_compiler_expression(compiler, need->count),
                lam_compiler_expression(compiler, need->at_once),
                lam_compiler_expression(compiler, need->urgency),
                lam_compiler_text(compiler, need->name),
                need->when ? lam_compiler_text(compiler, need->when) : NULL};
            lam_compiler_caption(compiler, "%s", need->name);
        }
    }
    lam_builder *builder = lam_compiler_builder(compiler);
    if (builder) {
        const bool is_habit = strcmp(lam_compiler_layer(compiler), "strategy") != 0;
        plan->source = lam_builder_source(builder, home->wants, def->account,
                                          is_habit ? 0 : WANTS_OF_STRATEGY);
    }
}

/* A need with no condition is there only because its account is. */
static lam_cause explain(lam_self *self, const need_plan *need) {
    const lam_reason reason = {"needed", need->text, lam_self_expression_cause(self, need->when),
                               .detail = need->condition};
    return lam_self_because_of(self, &reason, (lam_slot){0});
}

static lam_result update(lam_turn *turn, const void *memory) {
    const float no_limit = GAME_MAX_SLOTS;
    const wants_plan *plan = memory;
    town_wants wants = {plan->account, turn->degree};
    for (const need_plan *need = plan->needs; need < plan->needs + plan->need_count; need++) {
        if (lam_turn_holds(turn, need->when)) {
            town_need *wanted = &wants.needs[wants.need_count++];
            *wanted = need->need;
            wanted->most = lam_turn_value(turn, need->count, no_limit);
            wanted->at_once = lam_turn_value(turn, need->at_once, 0);
            wanted->urgency = lam_turn_value(turn, need->urgency, 0);
            wanted->cause = explain(lam_turn_self(turn), need);
        }
    }
    lam_self_write(lam_turn_self(turn), plan->source, &(lam_write){LAM_PAYLOAD(wants)});
    return LAM_RESULT_RUNNING;
}

static void stop(lam_turn *turn, const void *memory, lam_result result) {
    (void)result;
    lam_self_withdraw(lam_turn_self(turn), ((const wants_plan *)memory)->source);
}

lam_status wants_wire(household *home, lam_world *world) {
    static const lam_setting need_settings[] = {
        {LAM_SETTING(need_def, name, LAM_SET_TEXT), .required = true},
        {LAM_SETTING(need_def, get, LAM_SET_TEXT)},
        {LAM_SETTING(need_def, when, LAM_SET_TEXT)},
        {LAM_SETTING(need_def, count, LAM_SET_TEXT)},
        {LAM_SETTING(need_def, at_once, LAM_SET_TEXT)},
        {LAM_SETTING(need_def, urgency, LAM_SET_TEXT)},
        {LAM_SETTING(need_def, at_gate, LAM_SET_BOOL)},
    };
    static const lam_form need_form = {LAM_FORM("need", need_def, need_settings), .main = "count",
                                       .key = "name"};
    static const lam_setting settings[] = {
        {LAM_SETTING(wants_def, account, LAM_SET_TEXT), .required = true},
        {LAM_SETTING_LIST("needs", wants_def, needs, need_count, LAM_SET_STRUCT),
         .form = &need_form},
    };
    static const lam_form form = {LAM_FORM("'wants'", wants_def, settings)};
    home->wants = lam_signal_declare(world, &(lam_signal_def){"wants", &town_wants_table});
    const lam_task_kind kind = {"wants",          &form, sizeof(wants_plan), compile,
                                .update = update, stop,  .user = home};
    return home->wants.id != 0 ? lam_task_register(world, &kind) : lam_world_error(world)->status;
}
