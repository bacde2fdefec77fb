/* The knobs, and changes to them. */
#include "bank.h"

#include "../panel/ui.h"

#include <lamina/base/number.h>
#include <lamina/core/agent.h>
#include <lamina/core/fact.h>

#include <string.h>

static const double degrees_in_radian = 180 / 3.14159265358979323846;

lam_knobs *lam_knobs_create(const lam_allocator *allocator, lam_error *error) {
    lam_knobs *knobs = lam_allocate(allocator, 1, sizeof *knobs);
    if (!knobs) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a bank of knobs");
    } else if (allocator) {
        knobs->allocator = *allocator;
    }
    return knobs;
}

static void release_knob(const lam_knobs *knobs, const lami_knob *knob) {
    lam_release(&knobs->allocator, knob->texts, knob->text_size, 1);
    lam_release(&knobs->allocator, knob->samples, 1, sizeof *knob->samples);
}

void lam_knobs_destroy(lam_knobs *knobs) {
    if (!knobs) {
        return;
    }
    const lam_allocator allocator = knobs->allocator;
    for (uint32_t i = 0; i < knobs->count; i++) {
        release_knob(knobs, &knobs->items[i]);
    }
    lam_release(&allocator, knobs->items, knobs->capacity, sizeof *knobs->items);
    lam_release(&allocator, knobs, 1, sizeof *knobs);
}

const lam_error *lam_knobs_error(const lam_knobs *knobs) {
    return &knobs->error;
}

/* ---- Reading ---- */

lami_knob *lami_knob_find(const lam_knobs *knobs, const char *name, lam_hint *hint) {
    for (uint32_t i = 0; name && i < knobs->count; i++) {
        if (strcmp(knobs->items[i].def.name, name) == 0) {
            return &knobs->items[i];
        }
    }
    for (uint32_t i = 0; hint && i < knobs->count; i++) {
        lam_hint_offer(hint, knobs->items[i].def.name);
    }
    return NULL;
}

size_t lami_group_size(const char *name) {
    const char *dot = strchr(name, '.');
    return dot && dot[1] ? (size_t)(dot - name) : 0;
}

bool lami_same_group(const char *first, const char *second) {
    const size_t size = lami_group_size(first);
    return size == lami_group_size(second) && memcmp(first, second, size) == 0;
}

/* Radians are rounded, so 30 degrees would come back as 30.0000008. */
static double degrees_of(float radians) {
    const double degrees = (double)radians * degrees_in_radian;
    char text[32];
    double rounded = degrees;
    lam_format(text, sizeof text, "%.6g", degrees);
    lam_number_read(text, &rounded);
    return (double)(float)rounded;
}

double lami_knob_value(const lami_knob *knob) {
    const lam_knob_def *def = &knob->def;
    if (def->get || !def->value) {
        const double value = def->get ? def->get(def->user, def->name) : 0;
        return def->type == LAM_FLOAT && fabs(value) <= (double)FLT_MAX ? (double)(float)value
                                                                        : value;
    }
    switch (def->type) {
    case LAM_FLOAT: {
        const float value = *(const float *)def->value;
        if (knob->shuns_zero && value == LAM_ABOVE_ZERO) {
            return 0;
        }
        return knob->is_angle ? degrees_of(value) : (double)value;
    }
    case LAM_DOUBLE:
        return *(const double *)def->value;
    case LAM_BOOL:
        return *(const bool *)def->value;
    case LAM_INT:
        return *(const int32_t *)def->value;
    default:
        return *(const uint32_t *)def->value;
    }
}

double lami_knob_usual(const lami_knob *knob) {
    return knob->def.usual ? knob->def.usual(knob->def.user, knob->def.name) : knob->first_value;
}

bool lami_knob_differs(const lami_knob *knob) {
    if (!lami_knob_is_setting(knob)) {
        return false;
    }
    const double value = lami_knob_value(knob);
    return isfinite(value) && value != lami_knob_usual(knob);
}

const char *lami_knob_fixed(const lami_knob *knob) {
    return knob->def.fixed ? knob->def.fixed(knob->def.user, knob->def.name) : NULL;
}

double lam_knobs_get(const lam_knobs *knobs, const char *name) {
    const lami_knob *knob = lami_knob_find(knobs, name, NULL);
    return knob ? lami_knob_value(knob) : (double)NAN;
}

void lami_samples_add(lami_samples *samples, double value) {
    const float sample = fabs(value) <= (double)FLT_MAX ? (float)value : NAN;
    if (samples->count < LAMI_SAMPLES) {
        samples->values[samples->count++] = sample;
    } else {
        samples->values[samples->first] = sample;
        samples->first = (samples->first + 1) % LAMI_SAMPLES;
    }
}

/* ---- Adding ---- */

static bool is_utf8(const char *text) {
    for (size_t size = 0; *text; text += size) {
        size = lami_letter_size(text);
        if (size == 1 && (*text & 0x80)) {
            return false;
        }
    }
    return true;
}

static void fill_in(lam_knob_def *def) {
    if (def->kind == LAM_KNOB_TOGGLE || def->kind == LAM_KNOB_BUTTON) {
        def->type = LAM_BOOL;
    }
    if (def->kind == LAM_KNOB_CHOICE) {
        def->type = LAM_UINT32;
        def->least = 0;
        def->most = -1;
        lam_word word;
        for (const char *list = def->choices; lam_word_next(&list, &word);) {
            def->most++;
        }
    }
    const double tops[] = {[LAM_FLOAT] = (double)FLT_MAX,
                           [LAM_BOOL] = 1,
                           [LAM_INT] = INT32_MAX,
                           [LAM_UINT32] = UINT32_MAX,
                           [LAM_DOUBLE] = DBL_MAX};
    const double top = (uint32_t)def->type < LAM_COUNT(tops) ? tops[def->type] : 0;
    const double bottom = def->type == LAM_BOOL || def->type == LAM_UINT32 ? 0 : -top;
    def->least = def->least < bottom || def->type == LAM_BOOL ? bottom : def->least;
    def->most = def->most > top || def->type == LAM_BOOL ? top : def->most;
}

static const char *fault_in(const lami_knob *knob) {
    const lam_knob_def *def = &knob->def;
    if ((uint32_t)def->kind > LAM_KNOB_BUTTON) {
        return "is of no known kind";
    }
    if (def->type != LAM_FLOAT && def->type != LAM_DOUBLE && def->type != LAM_INT &&
        def->type != LAM_UINT32 && def->type != LAM_BOOL) {
        return "must be a float, a double, a bool or a 32-bit integer";
    }
    if (def->kind == LAM_KNOB_BUTTON) {
        return def->set || knob->press ? NULL : "needs a function to call";
    }
    if (!def->value && (!def->get || (!def->set && def->kind != LAM_KNOB_WATCH))) {
        return "needs `value`, or `get` and `set`";
    }
    if (def->kind == LAM_KNOB_CHOICE && def->most < 0) {
        return "needs `choices`";
    }
    return def->kind == LAM_KNOB_SLIDER && !(def->least < def->most)
               ? "needs a `least` that is below its `most`"
               : NULL;
}

static bool copy_texts(const lam_knobs *knobs, lami_knob *knob) {
    const char **texts[] = {&knob->def.name, &knob->def.choices, &knob->def.help};
    for (uint32_t i = 0; i < LAM_COUNT(texts); i++) {
        *texts[i] = *texts[i] ? *texts[i] : "";
        knob->text_size += strlen(*texts[i]) + 1;
    }
    char *at = knob->texts = lam_allocate(&knobs->allocator, knob->text_size, 1);
    for (uint32_t i = 0; at && i < LAM_COUNT(texts); i++) {
        const size_t size = strlen(*texts[i]) + 1;
        *texts[i] = memcpy(at, *texts[i], size);
        at += size;
    }
    return at != NULL;
}

static lami_knob *make_place(lam_knobs *knobs, const char *name) {
    lami_knob *old = lami_knob_find(knobs, name, NULL);
    if (old) {
        release_knob(knobs, old);
        return old;
    }
    uint32_t at = knobs->count;
    while (at > 0 && !lami_same_group(knobs->items[at - 1].def.name, name)) {
        at--;
    }
    at = at > 0 ? at : knobs->count;
    memmove(knobs->items + at + 1, knobs->items + at, (knobs->count++ - at) * sizeof *old);
    return &knobs->items[at];
}

static lam_status add(lam_knobs *knobs, lami_knob knob) {
    const char *name = knob.def.name;
    if (!name || !*name || strlen(name) > LAM_NAME_LENGTH || !is_utf8(name) ||
        (knob.def.choices && !is_utf8(knob.def.choices))) {
        return lam_error_set(&knobs->error, LAM_INVALID,
                             "a knob's name must have 1 to %d bytes, and it and its choices must "
                             "be UTF-8",
                             LAM_NAME_LENGTH);
    }
    fill_in(&knob.def);
    const char *fault = fault_in(&knob);
    if (fault) {
        return lam_error_set(&knobs->error, LAM_INVALID, "the knob '%s' %s", name, fault);
    }
    const bool is_watch = knob.def.kind == LAM_KNOB_WATCH;
    knob.samples = is_watch ? lam_allocate(&knobs->allocator, 1, sizeof *knob.samples) : NULL;
    if ((is_watch && !knob.samples) || !copy_texts(knobs, &knob) ||
        !lam_reserve(&knobs->allocator, &knobs->items, &knobs->capacity, knobs->count + 1,
                     sizeof knob)) {
        release_knob(knobs, &knob);
        return lam_error_set(&knobs->error, LAM_NO_MEMORY, "out of memory for the knob '%s'", name);
    }
    knob.first_value = lami_knob_is_setting(&knob) && !knob.def.usual ? lami_knob_value(&knob) : 0;
    *make_place(knobs, knob.def.name) = knob;
    return LAM_OK;
}

lam_status lam_knobs_add(lam_knobs *knobs, const lam_knob_def *def) {
    return add(knobs, (lami_knob){def ? *def : (lam_knob_def){0}});
}

lam_status lam_knobs_slider(lam_knobs *knobs, const char *name, float *value, float least,
                            float most) {
    return lam_knobs_add(knobs, &(lam_knob_def){name, LAM_KNOB_SLIDER, value, LAM_FLOAT,
                                                (double)least, (double)most});
}

lam_status lam_knobs_toggle(lam_knobs *knobs, const char *name, bool *value) {
    return lam_knobs_add(knobs, &(lam_knob_def){name, LAM_KNOB_TOGGLE, value});
}

lam_status lam_knobs_choice(lam_knobs *knobs, const char *name, uint32_t *index,
                            const char *choices) {
    return lam_knobs_add(knobs, &(lam_knob_def){name, LAM_KNOB_CHOICE, index, .choices = choices});
}

lam_status lam_knobs_watch(lam_knobs *knobs, const char *name, float *value) {
    return lam_knobs_add(knobs, &(lam_knob_def){name, LAM_KNOB_WATCH, value});
}

lam_status lam_knobs_button(lam_knobs *knobs, const char *name, void (*press)(void *user),
                            void *user) {
    return add(knobs, (lami_knob){{name, LAM_KNOB_BUTTON, .user = user}, .press = press});
}

static lam_status add_setting(lam_knobs *knobs, const char *name, const lam_setting *setting,
                              void *value) {
    lami_knob knob = {{name, LAM_KNOB_SLIDER, value, LAM_FLOAT, (double)setting->least,
                       setting->most != 0 ? (double)setting->most : DBL_MAX, setting->choices}};
    switch (setting->kind) {
    case LAM_SET_NUMBER:
    case LAM_SET_ANGLE:
        knob.is_angle = setting->kind == LAM_SET_ANGLE;
        knob.shuns_zero = setting->has_default && setting->least <= 0;
        break;
    case LAM_SET_INT:
    case LAM_SET_COUNT:
        knob.def.type = setting->kind == LAM_SET_INT ? LAM_INT : LAM_UINT32;
        knob.def.least = ceil(knob.def.least);
        break;
    case LAM_SET_BOOL:
    case LAM_SET_CHOICE:
        knob.def.kind = setting->kind == LAM_SET_BOOL ? LAM_KNOB_TOGGLE : LAM_KNOB_CHOICE;
        break;
    default:
        return LAM_OK;
    }
    return knob.def.kind == LAM_KNOB_SLIDER && knob.def.least == knob.def.most ? LAM_OK
                                                                               : add(knobs, knob);
}

lam_status lam_knobs_add_form(lam_knobs *knobs, const char *group, const lam_form *form,
                              void *values) {
    if (!form || !values) {
        return lam_error_set(&knobs->error, LAM_INVALID, "knobs need a form and its struct");
    }
    lam_status status = LAM_OK;
    group = group ? group : "";
    for (uint32_t i = 0; status == LAM_OK && i < form->setting_count; i++) {
        const lam_setting *setting = &form->settings[i];
        void *value = (uint8_t *)values + setting->offset;
        if (setting->shape == LAM_HELD_INLINE) {
            status = lam_knobs_add_form(knobs, group, lam_setting_form(setting), value);
        } else if (setting->shape == LAM_HELD_DIRECTLY) {
            lam_word name;
            lam_format(name.text, sizeof name.text, "%s%s%s", group, *group ? "." : "",
                       setting->key);
            status = setting->kind == LAM_SET_STRUCT
                         ? lam_knobs_add_form(knobs, name.text, lam_setting_form(setting), value)
                         : add_setting(knobs, name.text, setting, value);
        }
    }
    return status;
}

void lam_knobs_remove(lam_knobs *knobs, const char *name) {
    const size_t size = name ? strlen(name) : 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < knobs->count; i++) {
        const char *own = knobs->items[i].def.name;
        if (name && strncmp(own, name, size) == 0 && (own[size] == '\0' || own[size] == '.')) {
            release_knob(knobs, &knobs->items[i]);
        } else {
            knobs->items[kept++] = knobs->items[i];
        }
    }
    knobs->count = kept;
}

/* ---- Changing ---- */

void lam_knobs_listen(lam_knobs *knobs, const lam_knobs_listener *listener) {
    knobs->listener = listener ? *listener : (lam_knobs_listener){0};
}

/* A game's callback need not fill in the error. */
static lam_status note(lam_knobs *knobs, const lam_knob_change *change, lam_status status,
                       const lam_error *error) {
    return status == LAM_OK
               ? LAM_OK
               : lam_error_set(&knobs->error, status, "%s: %s", change->name,
                               error->message[0] ? error->message : lam_status_text(status));
}

static lam_status tell(lam_knobs *knobs, const lam_knob_change *change, bool is_made) {
    if (is_made && knobs->timeline) {
        knobs->timeline->changed(knobs->timeline->user);
    }
    const lam_knobs_listener *listener = &knobs->listener;
    lam_status (*call)(void *, const lam_knob_change *, lam_error *) =
        is_made ? listener->hear : listener->permit;
    lam_error error = {0};
    return call ? note(knobs, change, call(listener->user, change, &error), &error) : LAM_OK;
}

static void store(const lami_knob *knob, double value) {
    void *place = knob->def.value;
    if (knob->def.type == LAM_FLOAT) {
        const float number = (float)(knob->is_angle ? value / degrees_in_radian : value);
        *(float *)place = number == 0 && knob->shuns_zero ? LAM_ABOVE_ZERO : number;
    } else if (knob->def.type == LAM_DOUBLE) {
        *(double *)place = value;
    } else if (knob->def.type == LAM_BOOL) {
        *(bool *)place = value != 0;
    } else if (knob->def.type == LAM_INT) {
        *(int32_t *)place = (int32_t)value;
    } else {
        *(uint32_t *)place = (uint32_t)value;
    }
}

static lam_status apply_to_trait(lam_knobs *knobs, lam_knob_change change) {
    const lam_fact fact = lam_fact_find(change.world, change.name);
    const lam_fact_info info = lam_fact_inspect(change.world, change.agent, fact);
    const lam_knob_def any = {change.name, .least = -(double)FLT_MAX, .most = (double)FLT_MAX};
    if (info.table != lam_type_table(LAM_FLOAT) || strcmp(info.writer, "game") != 0) {
        return lam_error_set(&knobs->error, LAM_NOT_FOUND, "the agent has no trait '%s'",
                             change.name);
    }
    if (lami_knob_check(&any, change.value, &knobs->error) != LAM_OK) {
        return knobs->error.status;
    }
    const float value = (float)change.value;
    change.value = (double)value;
    if (value == lam_fact_get_float(change.world, change.agent, fact)) {
        return LAM_OK;
    }
    if (tell(knobs, &change, false) != LAM_OK ||
        note(knobs, &change, lam_fact_set_float(change.world, change.agent, fact, value),
             lam_world_error(change.world)) != LAM_OK) {
        return knobs->error.status;
    }
    return tell(knobs, &change, true);
}

static const lami_knob *find_or_fail(lam_knobs *knobs, const char *name) {
    lam_hint hint = {name ? name : ""};
    const lami_knob *knob = lami_knob_find(knobs, name, &hint);
    if (!knob) {
        lam_error_set(&knobs->error, LAM_NOT_FOUND, "there is no knob '%s'%s", hint.typed,
                      lam_hint_text(&hint));
    } else if (knob->def.kind == LAM_KNOB_WATCH) {
        lam_error_set(&knobs->error, LAM_INVALID, "'%s' can only be watched", name);
    } else if (lami_knob_fixed(knob)) {
        lam_error_set(&knobs->error, LAM_UNSUPPORTED, "%s is fixed: %s", name,
                      lami_knob_fixed(knob));
    } else {
        return knob;
    }
    return NULL;
}

lam_status lam_knobs_apply(lam_knobs *knobs, const lam_knob_change *given) {
    if (given->world && given->name) {
        return apply_to_trait(knobs, *given);
    }
    const lami_knob *knob = find_or_fail(knobs, given->name);
    if (!knob) {
        return knobs->error.status;
    }
    const lam_knob_def *def = &knob->def;
    /* The game itself may have begun out of range. */
    const bool is_reset = isfinite(given->value) && given->value == lami_knob_usual(knob);
    if (!is_reset && lami_knob_check(def, given->value, &knobs->error) != LAM_OK) {
        return knobs->error.status;
    }
    const lam_knob_change change = {def->name, def->type == LAM_FLOAT ? (double)(float)given->value
                                                                      : given->value};
    if (def->kind != LAM_KNOB_BUTTON && change.value == lami_knob_value(knob)) {
        return LAM_OK;
    }
    if (tell(knobs, &change, false) != LAM_OK) {
        return knobs->error.status;
    }
    lam_error error = {0};
    if (knob->press) {
        knob->press(def->user);
    } else if (!def->set) {
        store(knob, change.value);
    } else if (note(knobs, &change, def->set(def->user, def->name, change.value, &error), &error) !=
               LAM_OK) {
        return knobs->error.status;
    }
    return tell(knobs, &change, true);
}

lam_status lam_knobs_set(lam_knobs *knobs, const char *name, double value) {
    return lam_knobs_apply(knobs, &(lam_knob_change){name, value});
}

lam_status lam_knobs_type(lam_knobs *knobs, const char *name, const char *text) {
    const lami_knob *knob = find_or_fail(knobs, name);
    double value = 0;
    return knob && lami_knob_read(&knob->def, text ? text : "", true, &value, &knobs->error) ==
                       LAM_OK
               ? lam_knobs_set(knobs, name, value)
               : knobs->error.status;
}

lam_status lam_knobs_reset(lam_knobs *knobs, const char *name) {
    if (name) {
        const lami_knob *knob = find_or_fail(knobs, name);
        if (!knob) {
            return knobs->error.status;
        }
        return lami_knob_is_setting(knob) ? lam_knobs_set(knobs, name, lami_knob_usual(knob))
                                          : LAM_OK;
    }
    lam_status status = LAM_OK;
    for (uint32_t i = 0; i < knobs->count; i++) {
        const lami_knob *knob = &knobs->items[i];
        if (lami_knob_differs(knob) && !lami_knob_fixed(knob) &&
            lam_knobs_set(knobs, knob->def.name, lami_knob_usual(knob)) != LAM_OK) {
            status = knobs->error.status;
        }
    }
    return status;
}
