/* How presences, questions, positions, triggers, layings and roads are read from a file. */
#include "plan.h"

static const lam_setting mark_settings[] = {
    {LAM_SETTING(lam_stamp_shape, strength, LAM_SET_NUMBER), .least = LAM_NO_LEAST,
     .has_default = true},
    {LAM_SETTING(lam_stamp_shape, radius, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_stamp_shape, reach, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_stamp_shape, falloff, LAM_SET_CHOICE),
     .choices = "linear quadratic smooth none"},
    {LAM_SETTING(lam_stamp_shape, flags, LAM_SET_COUNT), .has_default = true},
};
static const lam_form mark_form = {LAM_FORM("a mark", lam_stamp_shape, mark_settings)};

static const lam_setting presence_settings[] = {
    {LAM_SETTING(lam_presence, map, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_presence, mark, LAM_SET_STRUCT), LAM_HELD_INLINE, .form = &mark_form},
};
static const lam_form presence_form = {LAM_FORM("a presence", lam_presence, presence_settings),
                                       .main = "map", .key = "map"};

static void read_question(lam_draft *draft, const lam_value *value, void *target);

static const lam_setting question_settings[] = {
    {LAM_SETTING(lam_question, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_question, map, LAM_SET_TEXT)},
    {LAM_SETTING(lam_question, trail, LAM_SET_TEXT)},
    {LAM_SETTING(lam_question, trigger, LAM_SET_TEXT)},
    {LAM_SETTING(lam_question, formula, LAM_SET_TEXT)},
    {LAM_SETTING(lam_question, from, LAM_SET_TEXT)},
    {LAM_SETTING(lam_question, ask, LAM_SET_CHOICE),
     .choices = "value flags least greatest freshest count"},
    {LAM_SETTING(lam_question, ahead, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_question, ignores_self, LAM_SET_BOOL)},
    {LAM_SETTING(lam_question, flags, LAM_SET_COUNT), .has_default = true},
    {LAM_SETTING(lam_question, range, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_question, distance_cost, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_question, neighborhood, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_question, loyalty, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_question, in_sight, LAM_SET_BOOL)},
    {LAM_SETTING(lam_question, limit, LAM_SET_NUMBER), .least = LAM_NO_LEAST},
};
static const lam_form question_form = {LAM_FORM("a question", lam_question, question_settings),
                                       "map", "name", read_question};

static void read_question(lam_draft *draft, const lam_value *value, void *target) {
    const lam_value *limit = lam_value_find(value, "limit");
    ((lam_question *)target)->has_limit = limit && limit->kind != LAM_VALUE_NOTHING;
    lam_form_read_parts(draft, value, &(lam_form_part){&question_form, target}, 1);
}

static const lam_setting trigger_settings[] = {
    {LAM_SETTING(lam_trigger_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_trigger_def, center, LAM_SET_VEC2)},
    {LAM_SETTING(lam_trigger_def, radius, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_trigger_def, size, LAM_SET_VEC2)},
    {LAM_SETTING_LIST("corners", lam_trigger_def, corners, corner_count, LAM_SET_VEC2)},
    {LAM_SETTING(lam_trigger_def, tags, LAM_SET_NAMES)},
    {LAM_SETTING(lam_trigger_def, team, LAM_SET_COUNT)},
    {LAM_SETTING(lam_trigger_def, touch, LAM_SET_BOOL)},
    {LAM_SETTING(lam_trigger_def, turns, LAM_SET_BOOL)},
    {LAM_SETTING(lam_trigger_def, once, LAM_SET_BOOL)},
    {LAM_SETTING(lam_trigger_def, cooldown, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_trigger_def, each, LAM_SET_BOOL)},
    {LAM_SETTING(lam_trigger_def, tells, LAM_SET_FLAGS), .choices = "body carrier game all nobody"},
};
static const lam_form trigger_form = {LAM_FORM("a trigger", lam_trigger_def, trigger_settings),
                                      .main = "radius", .key = "name"};

static const lam_setting laying_settings[] = {
    {LAM_SETTING(lam_laying, trail, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_laying, strength, LAM_SET_NUMBER), .has_default = true},
};
static const lam_form laying_form = {LAM_FORM("a laying", lam_laying, laying_settings),
                                     .main = "trail", .key = "trail"};

static const lam_setting position_settings[] = {
    {LAM_SETTING(lam_position_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_position_def, points, LAM_SET_CHOICE), .choices = "grid ring path list"},
    {LAM_SETTING(lam_position_def, among, LAM_SET_TEXT)},
    {LAM_SETTING(lam_position_def, from, LAM_SET_TEXT)},
    {LAM_SETTING(lam_position_def, target, LAM_SET_TEXT)},
    {LAM_SETTING(lam_position_def, range, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_position_def, inner, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_position_def, spacing, LAM_SET_NUMBER)},
    {LAM_SETTING_LIST("route", lam_position_def, route, route_count, LAM_SET_VEC2)},
    {LAM_SETTING(lam_position_def, when, LAM_SET_TEXT)},
    {LAM_SETTING(lam_position_def, where, LAM_SET_TEXT)},
    {LAM_SETTING(lam_position_def, score, LAM_SET_TEXT)},
    {LAM_SETTING(lam_position_def, loyalty, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_position_def, reserve, LAM_SET_NUMBER)},
};
static const lam_form position_form = {LAM_FORM("a position", lam_position_def, position_settings),
                                       .main = "among", .key = "name"};

static const lam_setting road_settings[] = {
    {LAM_SETTING(lam_road_query_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_road_query_def, road, LAM_SET_TEXT)},
    {LAM_SETTING(lam_road_query_def, optional, LAM_SET_BOOL)},
};
static const lam_form road_form = {LAM_FORM("a road", lam_road_query_def, road_settings),
                                   .main = "road", .key = "name"};

static void read_location(lam_draft *draft, const lam_value *value, void *target) {
    lam_form_read_open(draft, value, &lami_location_form, target);
}

static const lam_setting location_settings[] = {
    {LAM_SETTING_LIST("questions", lam_location_def, questions, question_count, LAM_SET_STRUCT),
     .form = &question_form},
    {LAM_SETTING_LIST("presences", lam_location_def, presences, presence_count, LAM_SET_STRUCT),
     .form = &presence_form},
    {LAM_SETTING_LIST("wants", lam_location_def, wants, want_count, LAM_SET_STRUCT),
     .form = &lami_want_form},
    {LAM_SETTING_LIST("offers", lam_location_def, offers, offer_count, LAM_SET_STRUCT),
     .form = &lami_offer_form},
    {LAM_SETTING_LIST("slots", lam_location_def, slots, slot_count, LAM_SET_STRUCT),
     .form = &lami_slot_form},
    {LAM_SETTING_LIST("triggers", lam_location_def, triggers, trigger_count, LAM_SET_STRUCT),
     .form = &trigger_form},
    {LAM_SETTING_LIST("lays", lam_location_def, lays, lay_count, LAM_SET_STRUCT),
     .form = &laying_form},
    {LAM_SETTING_LIST("positions", lam_location_def, positions, position_count, LAM_SET_STRUCT),
     .form = &position_form},
    {LAM_SETTING_LIST("roads", lam_location_def, roads, road_count, LAM_SET_STRUCT),
     .form = &road_form},
    {LAM_SETTING(lam_location_def, interval, LAM_SET_NUMBER)},
};
const lam_form lami_location_form = {LAM_FORM("location", lam_location_def, location_settings),
                                     .main = "questions", .read = read_location};
