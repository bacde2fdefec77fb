/* How the layer and its tasks are read from a file. */
#include "plan.h"

#include <string.h>

static const lam_setting role_settings[] = {
    {LAM_SETTING(lam_role_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_role_def, count, LAM_SET_COUNT), .most = LAM_MAX_CANDIDATES,
     .has_default = true},
    {LAM_SETTING(lam_role_def, most, LAM_SET_COUNT), .most = LAM_MAX_CANDIDATES,
     .has_default = true},
    {LAM_SETTING(lam_role_def, optional, LAM_SET_BOOL)},
    {LAM_SETTING(lam_role_def, when, LAM_SET_TEXT)},
    {LAM_SETTING(lam_role_def, score, LAM_SET_TEXT)},
    {LAM_SETTING(lam_role_def, near, LAM_SET_TEXT)},
    {LAM_SETTING(lam_role_def, archetype, LAM_SET_NAMES)},
};

static void read_role(lam_draft *draft, const lam_value *value, void *target);

static const lam_form role_form = {LAM_FORM("role", lam_role_def, role_settings), "count", "name",
                                   read_role};

/* A lone value is a count under a role's name, but in a list it is the name. */
static void read_role(lam_draft *draft, const lam_value *value, void *target) {
    if (value->kind == LAM_VALUE_SCALAR) {
        lam_setting_read(draft, value, &role_settings[0], target);
    } else {
        lam_form_read_parts(draft, value, &(lam_form_part){&role_form, target}, 1);
    }
}

static const lam_setting cast_settings[] = {
    {LAM_SETTING_LIST("roles", lam_cast_def, roles, role_count, LAM_SET_STRUCT),
     .form = &role_form},
    {LAM_SETTING(lam_cast_def, stickiness, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_cast_def, tenure, LAM_SET_NUMBER), .has_default = true},
};
static const lam_form cast_form = {LAM_FORM("cast", lam_cast_def, cast_settings)};

static const lam_setting command_settings[] = {
    {LAM_SETTING(lam_command_def, order, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_command_def, to, LAM_SET_NAMES)},
    {LAM_SETTING(lam_command_def, target, LAM_SET_TEXT)},
    {LAM_SETTING(lam_command_def, point, LAM_SET_VEC2), LAM_HELD_BY_POINTER},
    {LAM_SETTING(lam_command_def, lead, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_command_def, offset, LAM_SET_VEC2)},
    {LAM_SETTING(lam_command_def, urgency, LAM_SET_TEXT)},
    {LAM_SETTING(lam_command_def, any, LAM_SET_BOOL)},
    {LAM_SETTING(lam_command_def, keep, LAM_SET_BOOL)},
};
const lam_form lami_command_form = {LAM_FORM("order", lam_command_def, command_settings), "order",
                                    "to"};

static const lam_setting step_settings[] = {
    {LAM_SETTING(lam_play_step_def, name, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("orders", lam_play_step_def, orders, order_count, LAM_SET_STRUCT),
     .form = &lami_command_form},
    {LAM_SETTING_TASK("do", lam_play_step_def, task)},
    {LAM_SETTING(lam_play_step_def, until, LAM_SET_TEXT)},
    {LAM_SETTING(lam_play_step_def, seconds, LAM_SET_NUMBER)},
};

static void read_step(lam_draft *draft, const lam_value *value, void *target);

static const lam_form step_form = {LAM_FORM("step", lam_play_step_def, step_settings),
                                   .key = "name", .read = read_step};

/* The keys of a map of orders are roles, unless one is `order`: then the map is a lone order. */
static void read_step(lam_draft *draft, const lam_value *value, void *target) {
    const lam_value *orders = lam_value_find(value, "orders");
    lam_value step = *value;
    lam_value *items = lam_value_find(orders, "order")
                           ? lam_draft_allocate(draft, value->count, sizeof *items)
                           : NULL;
    if (items) {
        memcpy(items, value->items, value->count * sizeof *items);
        lam_value *list = &items[orders - value->items];
        list->kind = LAM_VALUE_LIST;
        list->count = 1;
        list->items = orders;
        step.items = items;
    }
    lam_form_read_parts(draft, &step, &(lam_form_part){&step_form, target}, 1);
}

static const lam_setting abandon_settings[] = {
    {LAM_SETTING(lam_abandon_def, when, LAM_SET_TEXT)},
    {LAM_SETTING(lam_abandon_def, after, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_abandon_def, upon, LAM_SET_FLAGS), .choices = "lost refused"},
};
static const lam_form abandon_form = {LAM_FORM("abandon", lam_abandon_def, abandon_settings),
                                      .main = "when"};

static const lam_setting play_settings[] = {
    {LAM_SETTING(lam_squad_play_def, name, LAM_SET_TEXT)},
    {LAM_SETTING(lam_squad_play_def, when, LAM_SET_TEXT)},
    {LAM_SETTING(lam_squad_play_def, cast, LAM_SET_STRUCT), LAM_HELD_INLINE, .form = &cast_form},
    {LAM_SETTING_LIST("steps", lam_squad_play_def, steps, step_count, LAM_SET_STRUCT),
     .required = true, .form = &step_form},
    {LAM_SETTING(lam_squad_play_def, abandon, LAM_SET_STRUCT), .form = &abandon_form},
};
const lam_form lami_squad_play_form = {LAM_FORM("play", lam_squad_play_def, play_settings),
                                       .main = "name"};

static const lam_setting token_settings[] = {
    {LAM_SETTING(lam_token_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_token_def, count, LAM_SET_TEXT), .required = true},
};
static const lam_form token_form = {LAM_FORM("token", lam_token_def, token_settings), "count",
                                    "name"};

static const lam_setting layer_settings[] = {
    {LAM_SETTING(lam_strategy_def, interval, LAM_SET_NUMBER)},
    {LAM_SETTING_LIST("facts", lam_strategy_def, variables, variable_count, LAM_SET_STRUCT),
     .form_of = lam_variable_form},
    {LAM_SETTING(lam_strategy_def, cast, LAM_SET_STRUCT), LAM_HELD_INLINE, .form = &cast_form},
    {LAM_SETTING_LIST("tokens", lam_strategy_def, tokens, token_count, LAM_SET_STRUCT),
     .form = &token_form},
    {LAM_SETTING_LIST("totals", lam_strategy_def, totals, total_count, LAM_SET_STRUCT),
     .form_of = lam_assignment_form},
    {LAM_SETTING(lam_strategy_def, morale, LAM_SET_STRUCT), .form_of = lam_morale_form},
    {LAM_SETTING(lam_strategy_def, respite, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_strategy_def, capacity, LAM_SET_COUNT), .most = LAM_MAX_CANDIDATES,
     .has_default = true},
    {LAM_SETTING_TASK("do", lam_strategy_def, task)},
};

static void read_layer(lam_draft *draft, const lam_value *value, void *target) {
    lam_strategy_def *def = target;
    if (lam_value_find(value, "do")) {
        lam_form_read_parts(draft, value, &(lam_form_part){&lami_strategy_layer_form, def}, 1);
    } else {
        lam_task_read_among(draft, value, &lami_strategy_layer_form, def, &def->task);
    }
}

const lam_form lami_strategy_layer_form = {
    LAM_FORM(STRATEGY_NAME, lam_strategy_def, layer_settings), .read = read_layer};
