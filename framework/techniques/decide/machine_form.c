/* How a state machine is written in a file. */
#include "machine_plan.h"

#define HISTORIES "none shallow deep"

static const lam_form state_form;

static const lam_setting odds_settings[] = {
    {LAM_SETTING(lam_state_odds, state, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_state_odds, weight, LAM_SET_TEXT)},
};

/* In `pick: [left, right]` a lone value is the state, and in `pick: {left: 3}` the weight. */
static void read_odds(lam_draft *draft, const lam_value *value, void *target) {
    static const lam_form listed = {LAM_FORM("pick", lam_state_odds, odds_settings),
                                    .main = "state"};
    lam_form_read(draft, value, &listed, target);
}

static const lam_form odds_form = {LAM_FORM("pick", lam_state_odds, odds_settings),
                                   .main = "weight", .key = "state", .read = read_odds};

static const lam_setting transition_settings[] = {
    {LAM_SETTING(lam_transition_def, to, LAM_SET_TEXT)},
    {LAM_SETTING(lam_transition_def, when, LAM_SET_TEXT)},
    {LAM_SETTING(lam_transition_def, on, LAM_SET_TEXT)},
    {LAM_SETTING(lam_transition_def, after, LAM_SET_TEXT)},
    {LAM_SETTING(lam_transition_def, spread, LAM_SET_TEXT)},
    {LAM_SETTING_AS("for", lam_transition_def, lasting, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_transition_def, from, LAM_SET_NAMES)},
    {LAM_SETTING_LIST("pick", lam_transition_def, pick, pick_count, LAM_SET_STRUCT),
     .form = &odds_form},
    {LAM_SETTING(lam_transition_def, interrupt, LAM_SET_BOOL)},
    {LAM_SETTING(lam_transition_def, resume, LAM_SET_BOOL)},
    {LAM_SETTING(lam_transition_def, priority, LAM_SET_INT), .least = LAM_NO_LEAST},
    {LAM_SETTING(lam_transition_def, urgent, LAM_SET_BOOL)},
};

static const lam_form transition_form = {
    LAM_FORM("transition", lam_transition_def, transition_settings), .main = "to"};

static const lam_setting region_settings[] = {
    {LAM_SETTING(lam_state_region_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_LIST("states", lam_state_region_def, states, state_count, LAM_SET_STRUCT),
     .required = true, .form = &state_form},
    {LAM_SETTING_LIST("transitions", lam_state_region_def, transitions, transition_count,
                      LAM_SET_STRUCT),
     .form = &transition_form},
    {LAM_SETTING(lam_state_region_def, start, LAM_SET_TEXT)},
    {LAM_SETTING(lam_state_region_def, history, LAM_SET_CHOICE), .choices = HISTORIES},
    {LAM_SETTING(lam_state_region_def, publish, LAM_SET_TEXT)},
};

static const lam_form region_form = {LAM_FORM("region", lam_state_region_def, region_settings),
                                     .key = "name"};

static const lam_setting state_settings[] = {
    {LAM_SETTING(lam_state_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_TASK("do", lam_state_def, task)},
    {LAM_SETTING_LIST("transitions", lam_state_def, transitions, transition_count, LAM_SET_STRUCT),
     .form = &transition_form},
    {LAM_SETTING_TASK("enter", lam_state_def, enter)},
    {LAM_SETTING_TASK("exit", lam_state_def, exit)},
    {LAM_SETTING(lam_state_def, dwell, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_state_def, stay, LAM_SET_TEXT)},
    {LAM_SETTING(lam_state_def, cooldown, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_state_def, end, LAM_SET_CHOICE), .choices = "never succeeded failed"},
    {LAM_SETTING(lam_state_def, manual, LAM_SET_BOOL)},
    {LAM_SETTING_LIST("states", lam_state_def, states, state_count, LAM_SET_STRUCT),
     .form = &state_form},
    {LAM_SETTING(lam_state_def, start, LAM_SET_TEXT)},
    {LAM_SETTING(lam_state_def, history, LAM_SET_CHOICE), .choices = HISTORIES},
    {LAM_SETTING(lam_state_def, publish, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("regions", lam_state_def, regions, region_count, LAM_SET_STRUCT),
     .form = &region_form},
};

static const lam_form state_form = {LAM_FORM("state", lam_state_def, state_settings), .main = "do",
                                    .key = "name"};

static const lam_setting machine_settings[] = {
    {LAM_SETTING_LIST("states", lam_machine_def, states, state_count, LAM_SET_STRUCT),
     .form = &state_form},
    {LAM_SETTING_LIST("transitions", lam_machine_def, transitions, transition_count,
                      LAM_SET_STRUCT),
     .form = &transition_form},
    {LAM_SETTING(lam_machine_def, start, LAM_SET_TEXT)},
    {LAM_SETTING(lam_machine_def, history, LAM_SET_CHOICE), .choices = HISTORIES},
    {LAM_SETTING(lam_machine_def, publish, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("regions", lam_machine_def, regions, region_count, LAM_SET_STRUCT),
     .form = &region_form},
    {LAM_SETTING(lam_machine_def, dwell, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_machine_def, stack, LAM_SET_COUNT), .most = LAM_MAX_INTERRUPTED_STATES,
     .has_default = true},
    {LAM_SETTING(lam_machine_def, log, LAM_SET_COUNT), .most = LAM_MAX_LOGGED_CHANGES},
};

const lam_form lami_machine_form = {LAM_FORM("machine", lam_machine_def, machine_settings)};

static const lam_setting goto_settings[] = {
    {LAM_SETTING(lam_goto_def, state, LAM_SET_TEXT)},
    {LAM_SETTING(lam_goto_def, interrupt, LAM_SET_BOOL)},
    {LAM_SETTING(lam_goto_def, resume, LAM_SET_BOOL)},
};

const lam_form lami_goto_form = {LAM_FORM("goto", lam_goto_def, goto_settings), .main = "state"};
