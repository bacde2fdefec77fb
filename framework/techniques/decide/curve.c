#include "curve_parts.h"

static const float usual_exponent = 2;
static const float usual_steepness = 10;
static const float usual_middle = 0.5f;
static const float usual_width = 0.5f;

static bool is_given(lam_vec2 pair) {
    return pair.x != 0 || pair.y != 0;
}

/* ---- Values ---- */

float lami_power(float base, float exponent) {
    if (exponent == 1 || base == 0) {
        return base;
    }
    return exponent == 2 ? base * base : lam_exp(exponent * lam_log(base));
}

/* In doubles, as the gap between two floats may be too wide for one. */
static float share_of(float input, float start, float end) {
    const double share = ((double)input - (double)start) / ((double)end - (double)start);
    return share < 0 ? 0 : share > 1 ? 1 : (float)share;
}

static float along_points(const lam_curve *curve, float input) {
    const lam_vec2 *next = curve->points + 1;
    while (next < curve->points + curve->point_count - 1 && input > next->x) {
        next++;
    }
    return lam_lerp(next[-1].y, next->y, share_of(input, next[-1].x, next->x));
}

static float logistic(float share, float middle, float steepness) {
    const float start = lam_tanh(steepness / 2 * (0 - middle));
    const float end = lam_tanh(steepness / 2 * (1 - middle));
    return (lam_tanh(steepness / 2 * (share - middle)) - start) / (end - start);
}

static float shape(const lam_curve *curve, float share) {
    const float log_of_two = 0.69314718f;
    const float middle = lam_or_default(curve->middle, usual_middle);
    switch (curve->shape) {
    case LAM_CURVE_POWER:
        return lami_power(share, lam_or_default(curve->exponent, usual_exponent));
    case LAM_CURVE_SMOOTH:
        return share * share * (3 - 2 * share);
    case LAM_CURVE_LOGISTIC:
        return logistic(share, middle, lam_or_default(curve->steepness, usual_steepness));
    case LAM_CURVE_BELL: {
        const float away = 2 * (share - middle) / lam_or_default(curve->width, usual_width);
        return lam_exp(-log_of_two * away * away);
    }
    case LAM_CURVE_STEP:
        return share >= middle ? 1 : 0;
    default:
        return share;
    }
}

float lam_curve_value(const lam_curve *curve, float input) {
    if (isnan(input)) {
        return input;
    }
    if (curve->point_count > 1) {
        return lam_clamp(along_points(curve, input), 0, 1);
    }
    const lam_vec2 whole = {0, 1};
    const lam_vec2 range = is_given(curve->range) ? curve->range : whole;
    const lam_vec2 output = is_given(curve->output) ? curve->output : whole;
    const float shaped = shape(curve, share_of(input, range.x, range.y));
    return lam_clamp(lam_lerp(output.x, output.y, shaped), 0, 1);
}

/* ---- Checks ---- */

enum {
    FIRST_NUMBER = 4 /* among the settings */
};

static const lam_setting settings[] = {
    {LAM_SETTING_AS("curve", lam_curve, shape, LAM_SET_CHOICE),
     .choices = "linear power smooth logistic bell step"},
    {LAM_SETTING(lam_curve, range, LAM_SET_VEC2)},
    {LAM_SETTING(lam_curve, output, LAM_SET_VEC2)},
    {LAM_SETTING_LIST("points", lam_curve, points, point_count, LAM_SET_VEC2)},
    {LAM_SETTING(lam_curve, exponent, LAM_SET_NUMBER), .least = 0.01f, .most = 100},
    {LAM_SETTING(lam_curve, steepness, LAM_SET_NUMBER), .least = 0.1f, .most = 100},
    {LAM_SETTING(lam_curve, middle, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {LAM_SETTING(lam_curve, width, LAM_SET_NUMBER), .least = 0.001f, .most = 10},
};

const char *lami_curve_name(const lam_curve *curve) {
    static const char *const names[] = {"linear", "power", "smooth", "logistic", "bell", "step"};
    return curve->point_count > 0 ? "points" : names[curve->shape];
}

static const void *number_fault(const lam_curve *curve, lam_error *error) {
    const lam_curve_shape kind = curve->shape;
    const struct {
        const float *value;
        bool is_used;
    } numbers[] = {
        {&curve->exponent, kind == LAM_CURVE_POWER},
        {&curve->steepness, kind == LAM_CURVE_LOGISTIC},
        {&curve->middle, kind >= LAM_CURVE_LOGISTIC},
        {&curve->width, kind == LAM_CURVE_BELL},
    };
    for (size_t i = 0; i < LAM_COUNT(numbers); i++) {
        const lam_setting *setting = &settings[FIRST_NUMBER + i];
        const float value = *numbers[i].value;
        if (value != 0 && !numbers[i].is_used) {
            lam_error_set(error, LAM_INVALID, "a %s curve has no '%s'", lami_curve_name(curve),
                          setting->key);
            return numbers[i].value;
        }
        if (value != 0 && !(value >= setting->least && value <= setting->most)) {
            lam_error_set(error, LAM_INVALID, "'%s' is %g, but must be from %g to %g", setting->key,
                          (double)value, (double)setting->least, (double)setting->most);
            return numbers[i].value;
        }
    }
    return NULL;
}

static bool is_unit(float value) {
    return value >= 0 && value <= 1;
}

static const void *point_fault(const lam_curve *curve, lam_error *error) {
    if (!curve->points || curve->point_count < 2 || curve->point_count > LAM_MAX_CURVE_POINTS) {
        lam_error_set(error, LAM_INVALID, "a curve needs from 2 to %d 'points', but has %u",
                      LAM_MAX_CURVE_POINTS, curve->points ? curve->point_count : 0);
        return &curve->point_count;
    }
    if (curve->shape != LAM_CURVE_LINEAR || is_given(curve->range) || is_given(curve->output)) {
        lam_error_set(error, LAM_INVALID,
                      "'points' are the whole curve; leave out 'curve', 'range' and 'output'");
        return &curve->point_count;
    }
    for (uint32_t i = 0; i < curve->point_count; i++) {
        const lam_vec2 *point = &curve->points[i];
        if (!isfinite(point->x) || (i > 0 && point->x <= point[-1].x)) {
            lam_error_set(error, LAM_INVALID,
                          "point %u has the input %g, but inputs must be finite and rise", i + 1,
                          (double)point->x);
            return point;
        }
        if (!is_unit(point->y)) {
            lam_error_set(error, LAM_INVALID, "point %u gives %g, but must give from 0 to 1", i + 1,
                          (double)point->y);
            return point;
        }
    }
    return NULL;
}

const void *lami_curve_fault(const lam_curve *curve, lam_error *error) {
    if ((uint32_t)curve->shape > LAM_CURVE_STEP) {
        lam_error_set(error, LAM_INVALID, "the curve's shape is no lam_curve_shape");
        return &curve->shape;
    }
    const lam_vec2 range = curve->range;
    if (!lam_vec2_is_finite(range) || (is_given(range) && range.x == range.y)) {
        lam_error_set(error, LAM_INVALID, "'range' needs two finite numbers that differ");
        return &curve->range;
    }
    if (!is_unit(curve->output.x) || !is_unit(curve->output.y)) {
        lam_error_set(error, LAM_INVALID, "'output' needs two numbers from 0 to 1");
        return &curve->output;
    }
    const void *fault = curve->points || curve->point_count > 0 ? point_fault(curve, error) : NULL;
    return fault ? fault : number_fault(curve, error);
}

lam_status lam_curve_check(const lam_curve *curve, lam_error *error) {
    if (!curve) {
        return lam_error_set(error, LAM_INVALID, "the curve is NULL");
    }
    return lami_curve_fault(curve, error) ? LAM_INVALID : LAM_OK;
}

/* ---- From a file ---- */

static void refuse_zeros(lam_draft *draft, const lam_value *given, lam_vec2 pair) {
    if (given && given->kind != LAM_VALUE_NOTHING && !is_given(pair)) {
        lam_draft_fault_at(draft, given->place, LAM_INVALID, "'%s' cannot be from 0 to 0",
                           given->key);
    }
}

void lami_curve_refuse_zeros(lam_draft *draft, const lam_value *map, const lam_curve *curve) {
    refuse_zeros(draft, lam_value_find(map, "range"), curve->range);
    refuse_zeros(draft, lam_value_find(map, "output"), curve->output);
}

static void read_curve(lam_draft *draft, const lam_value *value, void *target) {
    if (!lam_form_read_parts(draft, value, &(lam_form_part){lam_curve_form(), target}, 1)) {
        return;
    }
    lami_curve_refuse_zeros(draft, value, target);
    lam_error error;
    const void *fault = lami_curve_fault(target, &error);
    if (fault) {
        lam_draft_fault(draft, fault, error.status, "%s", error.message);
    }
}

const lam_form *lam_curve_form(void) {
    static const lam_form form = {LAM_FORM("curve", lam_curve, settings), .main = "curve",
                                  .read = read_curve};
    return &form;
}
