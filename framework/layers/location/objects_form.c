/* How offers, slots and wants are read from a file. */
#include "plan.h"

static const lam_setting slot_settings[] = {
    {LAM_SETTING(lam_object_slot_def, name, LAM_SET_TEXT)},
    {LAM_SETTING(lam_object_slot_def, at, LAM_SET_VEC2), .required = true},
};
const lam_form lami_slot_form = {LAM_FORM("a slot", lam_object_slot_def, slot_settings),
                                 .main = "at", .key = "name"};

/* The name has the key that it has in the behavior layer's action of the same kind. */
static const lam_setting direction_settings[] = {
    {LAM_SETTING_AS("do", lam_direction_def, kind, LAM_SET_CHOICE), .required = true,
     .choices = "go face play act wait press"},
    {LAM_SETTING_AS("act", lam_direction_def, name, LAM_SET_TEXT)},
    {LAM_SETTING_AS("gesture", lam_direction_def, name, LAM_SET_TEXT)},
    {LAM_SETTING(lam_direction_def, seconds, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_direction_def, at, LAM_SET_VEC2)},
    {LAM_SETTING(lam_direction_def, distance, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_direction_def, until, LAM_SET_TEXT)},
    {LAM_SETTING(lam_direction_def, amount, LAM_SET_NUMBER), .least = LAM_NO_LEAST},
    {LAM_SETTING(lam_direction_def, buttons, LAM_SET_COUNT)},
};
static const lam_form direction_form = {
    LAM_FORM("a direction", lam_direction_def, direction_settings), .main = "do"};

static const lam_setting benefit_settings[] = {
    {LAM_SETTING(lam_benefit, need, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_benefit, amount, LAM_SET_NUMBER), .least = LAM_NO_LEAST, .has_default = true},
};
static const lam_form benefit_form = {LAM_FORM("a benefit", lam_benefit, benefit_settings),
                                      .main = "amount", .key = "need"};

static const lam_setting offer_settings[] = {
    {LAM_SETTING(lam_offer_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_LIST("gives", lam_offer_def, gives, give_count, LAM_SET_STRUCT),
     .form = &benefit_form},
    {LAM_SETTING(lam_offer_def, when, LAM_SET_TEXT)},
    {LAM_SETTING(lam_offer_def, tags, LAM_SET_NAMES)},
    {LAM_SETTING(lam_offer_def, side, LAM_SET_CHOICE), .choices = "any own other"},
    {LAM_SETTING(lam_offer_def, slots, LAM_SET_NAMES)},
    {LAM_SETTING_LIST("directions", lam_offer_def, directions, direction_count, LAM_SET_STRUCT),
     .form = &direction_form},
    {LAM_SETTING(lam_offer_def, shared, LAM_SET_BOOL)},
    {LAM_SETTING(lam_offer_def, timeout, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
};
const lam_form lami_offer_form = {LAM_FORM("an offer", lam_offer_def, offer_settings),
                                  .main = "name", .key = "name"};

static const lam_setting need_settings[] = {
    {LAM_SETTING(lam_need, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_need, weight, LAM_SET_TEXT)},
};
static const lam_form need_form = {LAM_FORM("a need", lam_need, need_settings), .main = "weight",
                                   .key = "name"};

static const lam_setting want_settings[] = {
    {LAM_SETTING(lam_want, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_LIST("needs", lam_want, needs, need_count, LAM_SET_STRUCT), .form = &need_form},
    {LAM_SETTING(lam_want, range, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_want, distance_cost, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {LAM_SETTING(lam_want, least, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_want, loyalty, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_want, in_sight, LAM_SET_BOOL)},
    {LAM_SETTING(lam_want, reserves, LAM_SET_BOOL)},
    {LAM_SETTING(lam_want, queues, LAM_SET_BOOL)},
    {LAM_SETTING(lam_want, rank, LAM_SET_INT), .least = LAM_NO_LEAST},
    {LAM_SETTING(lam_want, shun, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_want, rest, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_want, memory, LAM_SET_COUNT), .most = LAM_MAX_WANT_PASSED,
     .has_default = true},
    {LAM_SETTING(lam_want, list, LAM_SET_COUNT), .most = LAM_MAX_WANT_LISTED},
};
const lam_form lami_want_form = {LAM_FORM("a want", lam_want, want_settings), .main = "name",
                                 .key = "name"};
