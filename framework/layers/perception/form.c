/* How percepts and values are read from a file. */
#include "senses.h"

static const lam_setting timing_settings[] = {
    {LAM_SETTING(lam_timing, update, LAM_SET_CHOICE), .choices = "usual polled events"},
    {LAM_SETTING(lam_timing, interval, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_timing, topics, LAM_SET_NAMES)},
    {LAM_SETTING(lam_timing, when, LAM_SET_TEXT)},
    {LAM_SETTING(lam_timing, delay, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_timing, instant, LAM_SET_BOOL)},
};
static const lam_form timing_form = {LAM_FORM("timing", lam_timing, timing_settings)};

#define PERCEPT(member, kind) LAM_SETTING(lam_percept_def, member, kind)

static const lam_setting percept_settings[] = {
    {PERCEPT(name, LAM_SET_TEXT), .required = true},
    {PERCEPT(sense, LAM_SET_CHOICE), .choices = "sight hearing touch reports"},
    {PERCEPT(tags, LAM_SET_NAMES)},
    {LAM_SETTING_AS("tag", lam_percept_def, tags, LAM_SET_NAMES)},
    {PERCEPT(ignore, LAM_SET_NAMES)},
    {PERCEPT(relation, LAM_SET_CHOICE), .choices = "any ally enemy not_ally"},
    {PERCEPT(sounds, LAM_SET_NAMES)},
    {PERCEPT(range, LAM_SET_NUMBER), .has_default = true},
    {PERCEPT(angle, LAM_SET_ANGLE), .most = 360, .has_default = true},
    {PERCEPT(through_walls, LAM_SET_BOOL)},
    {PERCEPT(fog, LAM_SET_TEXT)},
    {PERCEPT(muffling, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {PERCEPT(threshold, LAM_SET_NUMBER)},
    {PERCEPT(hysteresis, LAM_SET_NUMBER), .most = 1},
    {PERCEPT(awareness_rise, LAM_SET_NUMBER)},
    {PERCEPT(awareness_fall, LAM_SET_NUMBER), .has_default = true},
    {PERCEPT(capacity, LAM_SET_COUNT), .least = 1, .most = LAM_MAX_MEMORIES},
    {PERCEPT(remember, LAM_SET_NUMBER), .has_default = true},
    {PERCEPT(lasting_after, LAM_SET_COUNT), .least = 1, .most = UINT8_MAX},
    {PERCEPT(important, LAM_SET_NAMES)},
    {PERCEPT(important_above, LAM_SET_NUMBER), .has_default = true},
    {PERCEPT(remember_lasting, LAM_SET_NUMBER), .has_default = true},
    {PERCEPT(rank, LAM_SET_CHOICE), .choices = "usual nearest strongest soonest"},
    {PERCEPT(margin, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {PERCEPT(horizon, LAM_SET_NUMBER), .has_default = true},
    {PERCEPT(clearance, LAM_SET_NUMBER)},
    {PERCEPT(list, LAM_SET_BOOL)},
    {PERCEPT(events, LAM_SET_BOOL)},
    {PERCEPT(share, LAM_SET_CHOICE), .choices = "nobody group members nearby"},
    {PERCEPT(share_range, LAM_SET_NUMBER)},
    {PERCEPT(share_interval, LAM_SET_NUMBER)},
    {PERCEPT(take_reports, LAM_SET_BOOL)},
    {PERCEPT(timing, LAM_SET_STRUCT), LAM_HELD_INLINE, .form = &timing_form},
};
static const lam_form percept_form = {LAM_FORM("a percept", lam_percept_def, percept_settings),
                                      .key = "name"};

static void read_value(lam_draft *draft, const lam_value *value, void *target);

static const lam_setting value_settings[] = {
    {LAM_SETTING(lam_perception_value_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_perception_value_def, expression, LAM_SET_TEXT)},
    {LAM_SETTING(lam_perception_value_def, computation, LAM_SET_TEXT)},
    {LAM_SETTING(lam_perception_value_def, flag, LAM_SET_TEXT)},
    {LAM_SETTING(lam_perception_value_def, threshold, LAM_SET_NUMBER), .least = LAM_NO_LEAST},
    {LAM_SETTING(lam_perception_value_def, hysteresis, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_perception_value_def, timing, LAM_SET_STRUCT), LAM_HELD_INLINE,
     .form = &timing_form},
};
static const lam_form value_form = {LAM_FORM("a value", lam_perception_value_def, value_settings),
                                    "expression", "name", read_value};

/* The computation's settings stand among the value's. */
static void read_value(lam_draft *draft, const lam_value *value, void *target) {
    const lam_value *name = lam_value_find(value, "computation");
    const bool is_named = name && name->kind == LAM_VALUE_SCALAR;
    const lam_computation *computation =
        is_named ? lam_draft_find(draft, COMPUTATION_KIND, name->text, &(lam_hint){0}) : NULL;
    if (is_named && !computation) {
        lam_form_read_known(draft, value, &value_form, target);
    } else {
        ((lam_perception_value_def *)target)->settings = lam_form_read_beside(
            draft, value, &value_form, target, computation ? computation->form : NULL);
    }
}

static void read_perception(lam_draft *draft, const lam_value *value, void *target) {
    lam_form_read_open(draft, value, &lami_senses_form, target);
}

static const lam_setting network_settings[] = {
    {LAM_SETTING(lam_perception_network_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_perception_network_def, inference, LAM_SET_STRUCT), LAM_HELD_INLINE,
     .form_of = lam_inference_form},
};
static const lam_form network_form = {
    LAM_FORM("a network", lam_perception_network_def, network_settings), "file", "name"};

static const lam_setting perception_settings[] = {
    {LAM_SETTING_LIST("percepts", lam_perception_def, percepts, percept_count, LAM_SET_STRUCT),
     .form = &percept_form},
    {LAM_SETTING_LIST("values", lam_perception_def, values, value_count, LAM_SET_STRUCT),
     .form = &value_form},
    {LAM_SETTING_LIST("networks", lam_perception_def, networks, network_count, LAM_SET_STRUCT),
     .form = &network_form},
    {LAM_SETTING(lam_perception_def, interval, LAM_SET_NUMBER)},
};
const lam_form lami_senses_form = {LAM_FORM("perception", lam_perception_def, perception_settings),
                                   .main = "percepts", .read = read_perception};
