/* The facts that a layer's tasks may write. */
#include <lamina/core/decision.h>

#include <lamina/base/number.h>

#include <float.h>
#include <string.h>

enum {
    MOST_VARIABLES = 1024
};

typedef struct first_value {
    lam_own_slot fact;
    lam_state_slot
        given; /* a bool, named after the fact and its size, so a reload primes only new ones */
    lam_vec2 value;
    size_t size;
} first_value;

struct lam_variables {
    uint32_t count;
    first_value items[];
};

static const lam_setting variable_settings[] = {
    {LAM_SETTING(lam_variable_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_variable_def, value, LAM_SET_NUMBER), .least = LAM_NO_LEAST,
     .takes_truth = true},
    {LAM_SETTING(lam_variable_def, point, LAM_SET_VEC2), LAM_HELD_BY_POINTER},
};

static void read_variable(lam_draft *draft, const lam_value *value, void *target) {
    const lam_value *name = lam_value_find(value, "name");
    const lam_value *given = lam_value_find(value, "value");
    if (name && given && given->kind == LAM_VALUE_LIST && value->count == 2) {
        lam_setting_read(draft, name, &variable_settings[0], target);
        lam_setting_read(draft, given, &variable_settings[2], target);
    } else {
        const lam_form plain = {LAM_FORM("fact", lam_variable_def, variable_settings),
                                .main = "name"};
        lam_form_read(draft, value, &plain, target);
    }
}

const lam_form *lam_variable_form(void) {
    static const lam_form form = {LAM_FORM("fact", lam_variable_def, variable_settings), "value",
                                  "name", read_variable};
    return &form;
}

const lam_variables *lam_variables_declare(lam_builder *builder, const lam_variable_def *defs,
                                           uint32_t count) {
    if (!lam_builder_list(builder, "the number of facts", defs, count, MOST_VARIABLES)) {
        return NULL;
    }
    lam_variables *variables =
        lam_builder_allocate(builder, 1, sizeof *variables + count * sizeof *variables->items);
    for (uint32_t i = 0; variables && i < count; i++) {
        const lam_variable_def *def = &defs[i];
        const lam_table *table = lam_type_table(def->point ? LAM_VEC2 : LAM_FLOAT);
        first_value first = {.value = def->point ? *def->point : (lam_vec2){def->value, 0},
                             .size = table->size};
        lam_builder_place(builder, "fact", def->name);
        lam_builder_number(builder, "its value", first.value.x, -FLT_MAX, FLT_MAX);
        lam_builder_number(builder, "its value", first.value.y, -FLT_MAX, FLT_MAX);
        first.fact = lam_builder_fact(builder, def->name, table, 1);
        if (first.fact.slot.id != 0) {
            char label[LAM_NAME_LENGTH + 1];
            lam_format(label, sizeof label, "primed.%08lx.%u",
                       (unsigned long)lam_name_of(def->name).id, (unsigned)first.size);
            first.given = lam_builder_state(builder, label, lam_type_table(LAM_BOOL), 1);
            variables->items[variables->count++] = first;
        }
    }
    lam_builder_place(builder, NULL, NULL);
    return variables;
}

void lam_variables_prime(lam_self *self, const lam_variables *variables) {
    for (uint32_t i = 0; variables && i < variables->count; i++) {
        const first_value *first = &variables->items[i];
        bool *given = lam_self_state(self, first->given);
        if (!*given) {
            *given = true;
            memcpy(lam_self_edit(self, first->fact), &first->value, first->size);
        }
    }
}
