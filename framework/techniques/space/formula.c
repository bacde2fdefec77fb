/* Formulas: each name of an expression has a slot, which is filled in at the place asked about. */
#include <lamina/techniques/space/formula.h>

#include <lamina/base/names.h>

#include <string.h>

typedef struct formula_input {
    lam_gauge gauge; /* with no `read`, it is one of the other values */
    lam_field field;
    uint32_t size;
} formula_input;

struct lam_formula {
    const lam_expression *expression;
    uint32_t count;
    formula_input inputs[];
};

typedef struct binder {
    const lam_gauge *gauges;
    uint32_t gauge_count;
    lam_scope others;
    lam_arena *arena;
    formula_input inputs[LAM_FORMULA_MAX_NAMES];
    uint32_t count;
} binder;

static float read_influence(const void *source, const lam_probe *probe) {
    return lam_influence_sample(source, probe->point, NULL);
}

lam_gauge lam_influence_gauge(const char *name, const lam_influence *map) {
    return (lam_gauge){name, read_influence, map};
}

static lam_status find_input(const binder *names, const char *path, formula_input *input,
                             lam_error *error) {
    lam_hint hint = {path};
    for (const lam_gauge *gauge = names->gauges;
         gauge && gauge < names->gauges + names->gauge_count; gauge++) {
        if (strcmp(gauge->name, path) == 0) {
            *input = (formula_input){*gauge, {.type = LAM_FLOAT, .size = sizeof(float)}};
            return LAM_OK;
        }
        lam_hint_offer(&hint, gauge->name);
    }
    const lam_scope *others = &names->others;
    const bool has_others = others->find || others->table;
    lam_status status = LAM_NOT_FOUND;
    if (has_others) {
        status = others->find ? others->find(others->user, path, &input->field, error)
                              : lam_table_find(others->table, path, &input->field, error);
    }
    if (status == LAM_OK) {
        const lam_type type = input->field.type;
        input->size = type == LAM_STRUCT ? 0 : lam_type_table(type)->size;
    } else if (status == LAM_NOT_FOUND && (!has_others || lam_hint_text(&hint)[0] != '\0')) {
        lam_error_set(error, status, "nothing is named '%s'%s", path, lam_hint_text(&hint));
    }
    return status;
}

static lam_status bind_name(void *user, const char *path, lam_field *found, lam_error *error) {
    binder *names = user;
    uint32_t slot = 0;
    while (slot < names->count && strcmp(names->inputs[slot].gauge.name, path) != 0) {
        slot++;
    }
    if (slot == LAM_FORMULA_MAX_NAMES) {
        return lam_error_set(error, LAM_LIMIT, "a formula reads at most %d names",
                             LAM_FORMULA_MAX_NAMES);
    }
    if (slot == names->count) {
        formula_input input = {{0}};
        const lam_status status = find_input(names, path, &input, error);
        if (status != LAM_OK) {
            return status;
        }
        input.gauge.name = input.field.name = lam_arena_copy_text(names->arena, path);
        if (!input.gauge.name) {
            return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a formula");
        }
        names->inputs[names->count++] = input;
    }
    *found = names->inputs[slot].field;
    found->offset = slot * (uint32_t)sizeof(uint64_t);
    return LAM_OK;
}

const lam_formula *lam_formula_compile(const char *text, const lam_gauge *gauges,
                                       uint32_t gauge_count, const lam_scope *others,
                                       lam_arena *arena, lam_error *error) {
    for (uint32_t i = 0; i < gauge_count; i++) {
        if (!gauges || !gauges[i].name || !gauges[i].read) {
            lam_error_set(error, LAM_INVALID, "gauge %u needs a name and `read`", (unsigned)i);
            return NULL;
        }
    }
    binder names = {gauges, gauge_count, others ? *others : (lam_scope){0}, arena};
    const lam_scope scope = {.find = bind_name, .user = &names, .spot = names.others.spot};
    const lam_expression *expression = lam_expression_compile(text, &scope, arena, error);
    if (!expression) {
        return NULL;
    }
    const size_t bytes = names.count * sizeof *names.inputs;
    lam_formula *formula = lam_arena_allocate(arena, 1, sizeof *formula + bytes);
    if (!formula) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a formula");
        return NULL;
    }
    formula->expression = expression;
    formula->count = names.count;
    memcpy(formula->inputs, names.inputs, bytes);
    return formula;
}

float lam_formula_value(const lam_formula *formula, const lam_probe *probe) {
    uint64_t slots[LAM_FORMULA_MAX_NAMES];
    slots[0] = 0;
    for (uint32_t i = 0; i < formula->count; i++) {
        const formula_input *input = &formula->inputs[i];
        slots[i] = 0;
        if (input->gauge.read) {
            const float value = input->gauge.read(input->gauge.source, probe);
            memcpy(&slots[i], &value, sizeof value);
        } else if (probe->values) {
            memcpy(&slots[i], (const uint8_t *)probe->values + input->field.offset, input->size);
        }
    }
    return lam_expression_value(formula->expression, slots);
}

const lam_gauge *lam_formula_gauge(const lam_formula *formula, uint32_t index) {
    for (uint32_t i = 0; i < formula->count; i++) {
        if (formula->inputs[i].gauge.read && index-- == 0) {
            return &formula->inputs[i].gauge;
        }
    }
    return NULL;
}

typedef struct brush {
    const lam_formula *formula;
    uint32_t team, samples;
    lam_vec2 step;
} brush;

static float mean_of_cell(const void *context, lam_vec2 center) {
    const brush *with = context;
    const float middle = (float)(with->samples - 1) / 2;
    float sum = 0;
    for (uint32_t y = 0; y < with->samples; y++) {
        for (uint32_t x = 0; x < with->samples; x++) {
            const lam_probe probe = {{center.x + ((float)x - middle) * with->step.x,
                                      center.y + ((float)y - middle) * with->step.y},
                                     with->team};
            sum += lam_formula_value(with->formula, &probe);
        }
    }
    return sum / (float)(with->samples * with->samples);
}

void lam_formula_paint(const lam_formula *formula, lam_influence *map, uint32_t team,
                       uint32_t samples) {
    samples = samples < 1                         ? 1
              : samples < LAM_FORMULA_MAX_SAMPLES ? samples
                                                  : LAM_FORMULA_MAX_SAMPLES;
    const brush with = {formula, team, samples,
                        lam_vec2_scale(lam_influence_cells(map)->cell_size, 1 / (float)samples)};
    lam_influence_paint(map, mean_of_cell, &with);
}
