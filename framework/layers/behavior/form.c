#include "form.h"
#include "stack.h"

#define CHANNELS "move aim act animate"

/* ---- Actions ---- */

static const lam_setting move_settings[] = {
    {LAM_SETTING(lam_move_def, pace, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {LAM_SETTING(lam_move_def, distance, LAM_SET_NUMBER), .has_default = true},
};
const lam_form lami_move_form = {LAM_FORM("a move", lam_move_def, move_settings)};

static const lam_setting patrol_settings[] = {
    {LAM_SETTING_LIST("route", lam_patrol_def, route, route_count, LAM_SET_VEC2)},
    {LAM_SETTING(lam_patrol_def, along, LAM_SET_TEXT)},
    {LAM_SETTING(lam_patrol_def, pace, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {LAM_SETTING(lam_patrol_def, distance, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_patrol_def, pause, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_patrol_def, laps, LAM_SET_COUNT), .has_default = true},
    {LAM_SETTING(lam_patrol_def, back_and_forth, LAM_SET_BOOL)},
};
const lam_form lami_patrol_form = {LAM_FORM("'patrol'", lam_patrol_def, patrol_settings)};

static const lam_setting wait_settings[] = {
    {LAM_SETTING(lam_wait_def, seconds, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_wait_def, spread, LAM_SET_NUMBER)},
};
const lam_form lami_wait_form = {LAM_FORM("'wait'", lam_wait_def, wait_settings)};

static const lam_setting face_settings[] = {
    {LAM_SETTING(lam_face_def, tolerance, LAM_SET_ANGLE), .most = 180},
};
const lam_form lami_face_form = {LAM_FORM("'face'", lam_face_def, face_settings)};

static const lam_setting fire_settings[] = {
    {LAM_SETTING(lam_fire_def, act, LAM_SET_TEXT)},
    {LAM_SETTING(lam_fire_def, speed, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_fire_def, muzzle, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_fire_def, range, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_fire_def, reload, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_fire_def, tolerance, LAM_SET_ANGLE), .most = 180, .has_default = true},
    {LAM_SETTING(lam_fire_def, amount, LAM_SET_NUMBER), .least = LAM_NO_LEAST},
    {LAM_SETTING(lam_fire_def, shots, LAM_SET_COUNT), .has_default = true},
    {LAM_SETTING(lam_fire_def, inherits, LAM_SET_BOOL)},
    {LAM_SETTING(lam_fire_def, turret, LAM_SET_BOOL)},
};
const lam_form lami_fire_form = {LAM_FORM("'fire'", lam_fire_def, fire_settings)};

static const lam_setting act_settings[] = {
    {LAM_SETTING_AS("act", lam_act_def, name, LAM_SET_TEXT)},
    {LAM_SETTING(lam_act_def, amount, LAM_SET_NUMBER), .least = LAM_NO_LEAST},
};
const lam_form lami_act_form = {LAM_FORM("'act'", lam_act_def, act_settings)};

static const lam_setting play_settings[] = {
    {LAM_SETTING(lam_play_def, gesture, LAM_SET_TEXT)},
    {LAM_SETTING(lam_play_def, rate, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_play_def, until, LAM_SET_TEXT)},
    {LAM_SETTING(lam_play_def, seconds, LAM_SET_NUMBER), .has_default = true},
};
const lam_form lami_play_form = {LAM_FORM("'play'", lam_play_def, play_settings)};

/* ---- The stack ---- */

/* The action's settings stand among its entry's or step's. */
static void read_with_action(lam_draft *draft, const lam_value *value, const lam_form *form,
                             void *target, const void **settings) {
    const lam_value *name = value->kind == LAM_VALUE_SCALAR ? value : lam_value_find(value, "do");
    const bool is_named = name && name->kind == LAM_VALUE_SCALAR;
    const lam_action_def *action =
        is_named ? lam_draft_find(draft, ACTION_KIND, name->text, &(lam_hint){0}) : NULL;
    if (name && !action) {
        lam_form_read_known(draft, value, form, target);
    } else {
        *settings = lam_form_read_beside(draft, value, form, target, action ? action->form : NULL);
    }
}

static void read_step(lam_draft *draft, const lam_value *value, void *target);
static void read_entry(lam_draft *draft, const lam_value *value, void *target);

static const lam_setting step_settings[] = {
    {LAM_SETTING_AS("do", lam_step_def, action, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_step_def, target, LAM_SET_TEXT)},
    {LAM_SETTING(lam_step_def, point, LAM_SET_VEC2), LAM_HELD_BY_POINTER},
    {LAM_SETTING(lam_step_def, timeout, LAM_SET_NUMBER)},
};
static const lam_form step_form = {LAM_FORM("a step", lam_step_def, step_settings), .main = "do",
                                   .read = read_step};

static const lam_setting entry_settings[] = {
    {LAM_SETTING(lam_entry_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_entry_def, when, LAM_SET_TEXT)},
    {LAM_SETTING_AS("do", lam_entry_def, action, LAM_SET_TEXT)},
    {LAM_SETTING(lam_entry_def, target, LAM_SET_TEXT)},
    {LAM_SETTING(lam_entry_def, point, LAM_SET_VEC2), LAM_HELD_BY_POINTER},
    {LAM_SETTING(lam_entry_def, timeout, LAM_SET_NUMBER)},
    {LAM_SETTING_LIST("steps", lam_entry_def, steps, step_count, LAM_SET_STRUCT),
     .form = &step_form},
    {LAM_SETTING(lam_entry_def, priority, LAM_SET_INT), .least = LAM_NO_LEAST, .has_default = true},
    {LAM_SETTING(lam_entry_def, channels, LAM_SET_FLAGS), .choices = CHANNELS},
    {LAM_SETTING(lam_entry_def, optional, LAM_SET_FLAGS), .choices = CHANNELS},
    {LAM_SETTING(lam_entry_def, hold, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_entry_def, cooldown, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_entry_def, retry, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_entry_def, inhibits, LAM_SET_NAMES)},
    {LAM_SETTING(lam_entry_def, inhibit_for, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_entry_def, resume, LAM_SET_BOOL)},
    {LAM_SETTING(lam_entry_def, once, LAM_SET_BOOL)},
    {LAM_SETTING(lam_entry_def, requested, LAM_SET_BOOL)},
    {LAM_SETTING(lam_entry_def, commit, LAM_SET_TEXT)},
    {LAM_SETTING(lam_entry_def, urgent, LAM_SET_BOOL)},
};
static const lam_form entry_form = {LAM_FORM("an entry", lam_entry_def, entry_settings),
                                    .main = "do", .key = "name", .read = read_entry};

static void read_step(lam_draft *draft, const lam_value *value, void *target) {
    read_with_action(draft, value, &step_form, target, &((lam_step_def *)target)->settings);
}

static void read_entry(lam_draft *draft, const lam_value *value, void *target) {
    read_with_action(draft, value, &entry_form, target, &((lam_entry_def *)target)->settings);
}

static void read_stack(lam_draft *draft, const lam_value *value, void *target) {
    lam_form_read_open(draft, value, &lami_behavior_form, target);
}

static const lam_setting stack_settings[] = {
    {LAM_SETTING_LIST("entries", lam_behavior_def, entries, entry_count, LAM_SET_STRUCT),
     .form = &entry_form},
    {LAM_SETTING(lam_behavior_def, interval, LAM_SET_NUMBER)},
};
const lam_form lami_behavior_form = {LAM_FORM("behavior", lam_behavior_def, stack_settings),
                                     .main = "entries", .read = read_stack};
