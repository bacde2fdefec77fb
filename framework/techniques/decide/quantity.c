#include "quantity.h"

#include "decider.h"

#include <lamina/techniques/decide/leaves.h>

#include <float.h>
#include <math.h>
#include <string.h>

static quantity compile_quantity(lam_compiler *compiler, const char *setting, const char *text,
                                 float least, float most) {
    quantity amount = {lam_compiler_expression(compiler, text), least, most, text != NULL};
    uint32_t inputs = 0;
    if (!amount.expression || (lam_expression_inputs(amount.expression, &inputs), inputs > 0)) {
        return amount;
    }
    const float value = lam_expression_value(amount.expression, &amount);
    amount.expression = NULL;
    if (value >= least && value <= most) {
        amount.constant = value;
    } else {
        lam_compiler_fault(compiler, text, LAM_INVALID, "'%s' is %g, but must be from %g to %.7g",
                           setting, (double)value, (double)least, (double)most);
    }
    return amount;
}

static bool is_endless(lam_compiler *compiler, const char *text) {
    const char *word = lam_compiler_resolve(compiler, text);
    return word && (strcmp(word, "forever") == 0 || strcmp(word, "Forever") == 0 ||
                    strcmp(word, "FOREVER") == 0);
}

quantity lami_quantity_seconds(lam_compiler *compiler, const char *setting, const char *text) {
    if (is_endless(compiler, text)) {
        return (quantity){.given = true, .endless = true};
    }
    return compile_quantity(compiler, setting, text, 0, MOST_SECONDS);
}

quantity lami_quantity_rounds(lam_compiler *compiler, const char *setting, const char *text,
                              float least) {
    if (is_endless(compiler, text)) {
        return (quantity){.given = true, .endless = true};
    }
    /* As an expression `true` is 1, which nobody who writes `repeat: true` means. */
    bool truth = false;
    if (text && lam_value_to_truth(&(lam_value){LAM_VALUE_SCALAR, .text = text}, &truth)) {
        lam_compiler_fault(compiler, text, LAM_INVALID,
                           "'%s' is '%s', but must be a number of times, or 'forever'", setting,
                           text);
        return (quantity){0};
    }
    const quantity amount = compile_quantity(compiler, setting, text, least, MOST_ROUNDS);
    if (amount.constant != floorf(amount.constant)) {
        lam_compiler_fault(compiler, text, LAM_INVALID, "'%s' is %g, but must be a whole number",
                           setting, (double)amount.constant);
    }
    return amount;
}

quantity lami_quantity_weight(lam_compiler *compiler, const char *text) {
    return text ? compile_quantity(compiler, "weight", text, 0, FLT_MAX)
                : (quantity){.constant = 1};
}

float lami_quantity_value(lam_turn *turn, const quantity *amount) {
    if (!amount->expression) {
        return amount->constant;
    }
    const float value = lam_turn_value(turn, amount->expression, 0);
    return value < 0 ? 0 : value > amount->most ? amount->most : value;
}

/* NULL unless the task's main setting is one word, and not a number or a condition to be tuned. */
static const char *main_word(const lam_task_def *def) {
    const lam_form *form = def->kind && def->settings ? def->kind->form : NULL;
    const lam_setting *setting = form && form->main ? lam_form_find(form, form->main, NULL) : NULL;
    const bool is_own =
        setting && setting >= form->settings && setting < form->settings + form->setting_count;
    if (!is_own || setting->kind != LAM_SET_TEXT || setting->shape != LAM_HELD_DIRECTLY ||
        def->kind == lam_check_use(NULL).kind || def->kind == lam_pause_use(NULL).kind) {
        return NULL;
    }
    const char *word = NULL;
    memcpy((void *)&word, (const uint8_t *)def->settings + setting->offset, sizeof word);
    const bool is_word = word && *word >= 'A' && !strpbrk(word, " \n<>=!+*/(");
    return is_word && strlen(word) <= LAM_NAME_LENGTH ? word : NULL;
}

const char *lami_task_label(lam_compiler *compiler, const lam_task_def *def) {
    const char *word = main_word(def);
    const char *label = lam_compiler_resolve(compiler, word ? word : def->name);
    if (label) {
        return label;
    }
    return def->kind && def->kind->name ? def->kind->name : "call";
}

void lami_caption_add(lam_compiler *compiler, const char *key, const char *text) {
    if (text) {
        lam_compiler_caption(compiler, "%s %s", key, lam_compiler_resolve(compiler, text));
    }
}

static bool is_task_setting(const lam_draft *draft, const lam_value *map, const char *key) {
    for (uint32_t i = 0; i < map->count; i++) {
        const lam_task_kind *kind = lami_task_kind_find(draft, map->items[i].key, &(lam_hint){0});
        if (kind && kind->form && !kind->form->read && lam_form_find(kind->form, key, NULL) &&
            strcmp(kind->form->main ? kind->form->main : "", key) != 0) {
            return true;
        }
    }
    return false;
}

bool lami_is_more_than_task(const lam_draft *draft, const lam_value *map, const lam_form *form) {
    for (uint32_t i = 0; map->kind == LAM_VALUE_MAP && i < map->count; i++) {
        const char *key = map->items[i].key;
        if (lam_form_find(form, key, NULL) && !is_task_setting(draft, map, key)) {
            return true;
        }
    }
    return false;
}
