/* The field tables of controls.h and observe.h. */
#include "observe.h"

static const lam_field order_fields[] = {
    LAM_FIELD(game_order, verb, LAM_UINT32),   LAM_FIELD(game_order, target, LAM_UINT32),
    LAM_FIELD(game_order, position, LAM_VEC2), LAM_FIELD(game_order, kind, LAM_UINT32),
    LAM_FIELD(game_order, shape, LAM_UINT32),  LAM_FIELD(game_order, number, LAM_UINT32),
    LAM_FIELD(game_order, cause, LAM_CAUSE),
};
const lam_table game_order_table = LAM_TABLE(game_order, order_fields);

static const lam_field selection_fields[] = {
    LAM_FIELD(game_selection, bits, LAM_UINT64),
};
const lam_table game_selection_table = LAM_TABLE(game_selection, selection_fields);

static const lam_field command_fields[] = {
    LAM_FIELD_STRUCT(game_command, order, &game_order_table),
    LAM_FIELD_STRUCT(game_command, who, &game_selection_table),
    LAM_FIELD(game_command, queued, LAM_BOOL),
};
const lam_table game_command_table = LAM_TABLE(game_command, command_fields);

static const lam_field commands_fields[] = {
    LAM_FIELD_STRUCT(game_commands, items, &game_command_table),
    LAM_FIELD(game_commands, count, LAM_UINT32),
};
const lam_table game_commands_table = LAM_TABLE(game_commands, commands_fields);

static const lam_field thing_fields[] = {
    LAM_FIELD(game_thing, id, LAM_UINT32),      LAM_FIELD(game_thing, kind, LAM_UINT32),
    LAM_FIELD(game_thing, position, LAM_VEC2),  LAM_FIELD(game_thing, velocity, LAM_VEC2),
    LAM_FIELD(game_thing, heading, LAM_FLOAT),  LAM_FIELD(game_thing, health, LAM_FLOAT),
    LAM_FIELD(game_thing, built, LAM_FLOAT),    LAM_FIELD(game_thing, amount, LAM_UINT32),
    LAM_FIELD(game_thing, carries, LAM_UINT32), LAM_FIELD(game_thing, act, LAM_UINT32),
};
const lam_table game_thing_table = LAM_TABLE(game_thing, thing_fields);

static const lam_field work_fields[] = {
    LAM_FIELD(game_work, verb, LAM_UINT32),
    LAM_FIELD(game_work, kind, LAM_UINT32),
};
const lam_table game_work_table = LAM_TABLE(game_work, work_fields);

static const lam_field inner_fields[] = {
    LAM_FIELD_STRUCT(game_inner, orders, &game_order_table),
    LAM_FIELD(game_inner, order_count, LAM_UINT32),
    LAM_FIELD_STRUCT(game_inner, works, &game_work_table),
    LAM_FIELD(game_inner, work_count, LAM_UINT32),
    LAM_FIELD(game_inner, progress, LAM_FLOAT),
    LAM_FIELD(game_inner, reload, LAM_UINT32),
    LAM_FIELD(game_inner, shelter, LAM_UINT32),
    LAM_FIELD(game_inner, stalled, LAM_UINT32),
};
const lam_table game_inner_table = LAM_TABLE(game_inner, inner_fields);

static const lam_field stock_fields[] = {
    LAM_FIELD(game_stock, resources, LAM_UINT32),   LAM_FIELD(game_stock, upkeep, LAM_UINT32),
    LAM_FIELD(game_stock, supply, LAM_UINT32),      LAM_FIELD(game_stock, techs, LAM_UINT32),
    LAM_FIELD(game_stock, researching, LAM_UINT32), LAM_FIELD(game_stock, commands, LAM_UINT32),
};
const lam_table game_stock_table = LAM_TABLE(game_stock, stock_fields);

static const lam_field event_fields[] = {
    LAM_FIELD(game_event, kind, LAM_UINT32),
    LAM_FIELD_STRUCT(game_event, thing, &game_thing_table),
    LAM_FIELD(game_event, other, LAM_UINT32),
    LAM_FIELD(game_event, position, LAM_VEC2),
    LAM_FIELD(game_event, detail, LAM_UINT32),
    LAM_FIELD(game_event, amount, LAM_FLOAT),
    LAM_FIELD_STRUCT(game_event, order, &game_order_table),
};
const lam_table game_event_table = LAM_TABLE(game_event, event_fields);
