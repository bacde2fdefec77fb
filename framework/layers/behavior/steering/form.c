#include "plan.h"

static const lam_setting steering_settings[] = {
    {LAM_SETTING(lam_steering_def, others, LAM_SET_NAMES)},
    {LAM_SETTING(lam_steering_def, ward, LAM_SET_TEXT)},
    {LAM_SETTING(lam_steering_def, field, LAM_SET_TEXT)},
    {LAM_SETTING(lam_steering_def, pace, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {LAM_SETTING(lam_steering_def, distance, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_steering_def, gap, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_steering_def, range, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_steering_def, horizon, LAM_SET_NUMBER), .least = 0.01f, .most = 60},
    {LAM_SETTING(lam_steering_def, offset, LAM_SET_VEC2)},
    {LAM_SETTING(lam_steering_def, size, LAM_SET_VEC2)},
    {LAM_SETTING(lam_steering_def, radius, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_steering_def, separation, LAM_SET_NUMBER), .most = 1000, .has_default = true},
    {LAM_SETTING(lam_steering_def, alignment, LAM_SET_NUMBER), .most = 1000, .has_default = true},
    {LAM_SETTING(lam_steering_def, cohesion, LAM_SET_NUMBER), .most = 1000, .has_default = true},
    {LAM_SETTING_AS("turn_rate", lam_steering_def, wander.turn_rate, LAM_SET_ANGLE), .most = 36000,
     .has_default = true},
    {LAM_SETTING_AS("period", lam_steering_def, wander.period, LAM_SET_NUMBER), .least = 0.001f},
    {LAM_SETTING_LIST("route", lam_steering_def, route, route_count, LAM_SET_VEC2)},
    {LAM_SETTING(lam_steering_def, width, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_steering_def, pause, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_steering_def, closed, LAM_SET_BOOL)},
    {LAM_SETTING(lam_steering_def, back_and_forth, LAM_SET_BOOL)},
    {LAM_SETTING(lam_steering_def, reverse, LAM_SET_BOOL)},
};
const lam_form lami_steering_form = {LAM_FORM("steering", lam_steering_def, steering_settings)};

static const lam_setting force_settings[] = {
    {LAM_SETTING_AS("do", lam_force_def, kind, LAM_SET_CHOICE), .required = true,
     .choices = FORCE_NAMES},
    {LAM_SETTING(lam_force_def, name, LAM_SET_TEXT)},
    {LAM_SETTING(lam_force_def, target, LAM_SET_TEXT)},
    {LAM_SETTING(lam_force_def, point, LAM_SET_VEC2), LAM_HELD_BY_POINTER},
    {LAM_SETTING(lam_force_def, when, LAM_SET_TEXT)},
    {LAM_SETTING(lam_force_def, degree, LAM_SET_TEXT)},
    {LAM_SETTING(lam_force_def, weight, LAM_SET_NUMBER), .most = 1000, .has_default = true},
    {LAM_SETTING(lam_force_def, chance, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {LAM_SETTING(lam_force_def, with, LAM_SET_STRUCT), LAM_HELD_INLINE,
     .form = &lami_steering_form},
};
static const lam_form force_form = {LAM_FORM("a force", lam_force_def, force_settings),
                                    .main = "do", .key = "name"};

static const lam_setting combine_settings[] = {
    {LAM_SETTING_LIST("forces", lam_combine_def, forces, force_count, LAM_SET_STRUCT),
     .required = true, .form = &force_form},
    {LAM_SETTING(lam_combine_def, by, LAM_SET_CHOICE), .choices = "sum priority dither"},
    {LAM_SETTING(lam_combine_def, budget, LAM_SET_NUMBER), .most = LAM_MAX_FORCES,
     .has_default = true},
    {LAM_SETTING(lam_combine_def, smoothing, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_combine_def, publish, LAM_SET_TEXT)},
};
const lam_form lami_combine_form = {LAM_FORM("'combine'", lam_combine_def, combine_settings)};
