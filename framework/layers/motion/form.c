/* How the layer and the built-in vehicle models are read from a file. */
#include "plan.h"

static const lam_setting walker_settings[] = {
    {LAM_SETTING(lam_walker, top_speed, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_walker, turn_rate, LAM_SET_ANGLE), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_walker, acceleration, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
};
const lam_form lami_walker_form = {LAM_FORM("a walker", lam_walker, walker_settings)};

static const lam_setting thruster_settings[] = {
    {LAM_SETTING(lam_thruster, top_speed, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_thruster, turn_rate, LAM_SET_ANGLE), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_thruster, thrust, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_thruster, reverse, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_thruster, drag, LAM_SET_NUMBER)},
};
const lam_form lami_thruster_form = {LAM_FORM("a thruster", lam_thruster, thruster_settings)};

static const lam_setting wander_settings[] = {
    {LAM_SETTING(lam_wander_def, turn_rate, LAM_SET_ANGLE), .has_default = true},
    {LAM_SETTING(lam_wander_def, period, LAM_SET_NUMBER), .least = 0.001f},
};
static const lam_form wander_form = {LAM_FORM("wander", lam_wander_def, wander_settings)};

static const lam_setting dodging_settings[] = {
    {LAM_SETTING(lam_dodging_def, forecast, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_dodging_def, shield, LAM_SET_TEXT)},
    {LAM_SETTING(lam_dodging_def, horizon, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO, .most = 10},
    {LAM_SETTING(lam_dodging_def, room, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
};
static const lam_form dodging_form = {LAM_FORM("dodging", lam_dodging_def, dodging_settings),
                                      .main = "forecast"};

/* The model's settings stand among the layer's. */
static void read_motion(lam_draft *draft, const lam_value *value, void *target) {
    const lam_value *given =
        value->kind == LAM_VALUE_SCALAR ? value : lam_value_find(value, "model");
    const char *name = given && given->kind == LAM_VALUE_SCALAR ? given->text : "walker";
    const lam_vehicle_def *model = lam_draft_find(draft, MOTION_VEHICLE_KIND, name, &(lam_hint){0});
    if (model) {
        ((lam_motion_def *)target)->settings =
            lam_form_read_beside(draft, value, &lami_motion_form, target, model->form);
    } else {
        lam_form_read_known(draft, value, &lami_motion_form, target);
    }
}

static const lam_setting motion_settings[] = {
    {LAM_SETTING(lam_motion_def, model, LAM_SET_TEXT)},
    {LAM_SETTING(lam_motion_def, interval, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_motion_def, response, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_motion_def, patience, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_motion_def, wander, LAM_SET_STRUCT), .form = &wander_form},
    {LAM_SETTING(lam_motion_def, dodging, LAM_SET_STRUCT), .form = &dodging_form},
    {LAM_SETTING(lam_motion_def, lookahead, LAM_SET_STRUCT), .form = &lami_lookahead_form},
    {LAM_SETTING(lam_motion_def, navigate, LAM_SET_STRUCT), .form = &lami_routing_form},
    {LAM_SETTING(lam_motion_def, avoid, LAM_SET_STRUCT), .form = &lami_avoiding_form},
    {LAM_SETTING(lam_motion_def, formation, LAM_SET_STRUCT), LAM_HELD_BY_POINTER,
     .form = &lami_squad_form},
    {LAM_SETTING(lam_motion_def, marches, LAM_SET_BOOL)},
    {LAM_SETTING(lam_motion_def, march_priority, LAM_SET_INT), .least = LAM_NO_LEAST},
};
const lam_form lami_motion_form = {LAM_FORM("motion", lam_motion_def, motion_settings),
                                   .main = "model", .read = read_motion};
