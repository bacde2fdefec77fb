/* Reading and compiling barks. They are compiled as a task, which gives them a decider's
 * expressions, news, faults and state. */
#include "barks_plan.h"

#include <string.h>

const lam_form *lam_barks_form(void) {
    static const lam_setting line_settings[] = {
        {LAM_SETTING(lam_bark_line_def, text, LAM_SET_TEXT), .required = true},
        {LAM_SETTING(lam_bark_line_def, cooldown, LAM_SET_NUMBER), .has_default = true},
    };
    static const lam_form line = {LAM_FORM("line", lam_bark_line_def, line_settings),
                                  .main = "text"};
    static const lam_setting situation_settings[] = {
        {LAM_SETTING(lam_bark_situation_def, name, LAM_SET_TEXT), .required = true},
        {LAM_SETTING_LIST("lines", lam_bark_situation_def, lines, line_count, LAM_SET_STRUCT),
         .form = &line, .required = true},
        {LAM_SETTING(lam_bark_situation_def, on, LAM_SET_TEXT)},
        {LAM_SETTING(lam_bark_situation_def, when, LAM_SET_TEXT)},
        {LAM_SETTING(lam_bark_situation_def, priority, LAM_SET_INT), .least = LAM_NO_LEAST},
        {LAM_SETTING(lam_bark_situation_def, chance, LAM_SET_NUMBER), .most = 1,
         .has_default = true},
        {LAM_SETTING(lam_bark_situation_def, cooldown, LAM_SET_NUMBER)},
        {LAM_SETTING(lam_bark_situation_def, shared_cooldown, LAM_SET_NUMBER)},
        {LAM_SETTING(lam_bark_situation_def, line_cooldown, LAM_SET_NUMBER)},
    };
    static const lam_form situation = {
        LAM_FORM("situation", lam_bark_situation_def, situation_settings), .main = "lines",
        .key = "name"};
    static const lam_setting settings[] = {
        {LAM_SETTING_LIST("situations", lam_barks_def, situations, situation_count, LAM_SET_STRUCT),
         .form = &situation},
        {LAM_SETTING(lam_barks_def, seconds, LAM_SET_NUMBER), .has_default = true},
        {LAM_SETTING(lam_barks_def, pause, LAM_SET_NUMBER), .has_default = true},
        {LAM_SETTING(lam_barks_def, shared_pause, LAM_SET_NUMBER), .has_default = true},
        {LAM_SETTING(lam_barks_def, crowd, LAM_SET_TEXT)},
    };
    static const lam_form form = {LAM_FORM("barks", lam_barks_def, settings), .main = "situations"};
    return &form;
}

static const lam_field situation_fields[] = {
    LAM_FIELD(situation_state, tick, LAM_UINT32),
    LAM_FIELD(situation_state, used, LAM_BOOL),
    LAM_FIELD(situation_state, heard, LAM_BOOL),
};
static const lam_table situation_table = LAM_TABLE(situation_state, situation_fields);

static const lam_field speaker_fields[] = {
    LAM_FIELD(speaker_state, tick, LAM_UINT32),
    LAM_FIELD(speaker_state, length, LAM_UINT32),
    LAM_FIELD(speaker_state, priority, LAM_INT),
};
static const lam_table speaker_table = LAM_TABLE(speaker_state, speaker_fields);

/* The key of a text within a crowd or a situation. */
static uint64_t enrol(lam_compiler *compiler, const lam_barks *barks, uint64_t within,
                      const char *text) {
    const uint64_t key = lam_hash_bytes(within, text, strlen(text) + 1);
    if (!lami_chorus_enrol(barks->setup.chorus, key)) {
        lam_compiler_fault(compiler, NULL, LAM_NO_MEMORY, "out of memory");
    }
    return key;
}

static uint32_t ticks_or(lam_compiler *compiler, const char *setting, const float *seconds,
                         float fallback) {
    return lam_compiler_ticks(compiler, setting, *seconds == 0 ? &fallback : seconds);
}

static void compile_lines(lam_compiler *compiler, const lam_barks *barks,
                          const lam_bark_situation_def *def, situation_plan *plan) {
    if (!lam_compiler_list(compiler, "line_count", def->lines, def->line_count,
                           LAM_MAX_BARK_LINES)) {
        return;
    }
    if (def->line_count == 0) {
        lam_compiler_fault(compiler, def, LAM_INVALID, "a situation needs 'lines'");
    }
    const uint32_t cooldown = lam_compiler_ticks(compiler, "line_cooldown", &def->line_cooldown);
    line_plan *lines = lam_compiler_allocate(compiler, def->line_count, sizeof *lines);
    for (uint32_t i = 0; lines && i < def->line_count; i++) {
        const lam_bark_line_def *line = &def->lines[i];
        if (!line->text || !*line->text) {
            lam_compiler_fault(compiler, line, LAM_INVALID, "a line needs its 'text'");
            continue;
        }
        lines[i].name = lam_name_of(line->text);
        lines[i].key = enrol(compiler, barks, plan->key, line->text);
        lines[i].cooldown = line->cooldown == 0
                                ? cooldown
                                : lam_compiler_ticks(compiler, "cooldown", &line->cooldown);
        lines[i].pieces =
            lami_template_compile(compiler, line->text, barks->setup.name_text != NULL);
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (lam_name_equal(lines[earlier].name, lines[i].name)) {
                lam_compiler_fault(compiler, line->text, LAM_INVALID,
                                   "this line cannot be told from line %u", earlier + 1);
            }
        }
    }
    plan->lines = lines;
    plan->line_count = def->line_count;
}

static situation_plan compile_situation(lam_compiler *compiler, const lam_barks *barks,
                                        const lam_bark_situation_def *def) {
    situation_plan plan = {.priority = def->priority};
    plan.name = lam_compiler_name(compiler, def->name);
    plan.text = lam_compiler_text(compiler, def->name);
    plan.key = enrol(compiler, barks, barks->key, def->name);
    plan.when = lam_compiler_expression(compiler, def->when);
    if (plan.when) {
        lam_expression_inputs(plan.when, &plan.specificity);
    }
    if (def->on) {
        plan.on = lam_compiler_news(compiler, def->on);
        plan.specificity++;
    }
    plan.chance =
        def->chance == 0 ? 1 : lam_compiler_number(compiler, "chance", &def->chance, 0, 1);
    plan.cooldown = lam_compiler_ticks(compiler, "cooldown", &def->cooldown);
    plan.shared_cooldown = lam_compiler_ticks(compiler, "shared_cooldown", &def->shared_cooldown);
    plan.state = lam_compiler_state(compiler, "last", &situation_table, 1);
    if (plan.chance < 1 && !def->on && plan.cooldown == 0) {
        lam_compiler_fault(compiler, &def->chance, LAM_SUSPECT,
                           "with no 'on' or 'cooldown', this 'chance' is tried in every turn");
    }
    compile_lines(compiler, barks, def, &plan);
    return plan;
}

static bool outranks(const situation_plan *first, const situation_plan *second) {
    return first->priority != second->priority ? first->priority > second->priority
                                               : first->specificity > second->specificity;
}

typedef struct barks_order {
    const lam_barks_def *def;
    lam_barks *barks;
} barks_order;

static void compile(lam_compiler *compiler, const void *settings, void *plan) {
    (void)plan;
    const float usual_pause = 2, usual_shared_pause = 1.5f, longest_line = 1e6f;
    const lam_barks_def *def = ((const barks_order *)settings)->def;
    lam_barks *barks = ((const barks_order *)settings)->barks;
    barks->key = enrol(compiler, barks, 0, def->crowd ? def->crowd : "");
    barks->tick_seconds = lam_compiler_tick_seconds(compiler);
    barks->seconds = lam_compiler_number(compiler, "seconds", &def->seconds, 0, longest_line);
    barks->pause = ticks_or(compiler, "pause", &def->pause, usual_pause);
    /* A file's 0 comes as the least float, and must let a crowd speak in one tick. */
    barks->shared_pause =
        def->shared_pause == FLT_MIN
            ? 0
            : ticks_or(compiler, "shared_pause", &def->shared_pause, usual_shared_pause);
    barks->state = lam_compiler_state(compiler, "speaker", &speaker_table, 1);
    if (!lam_compiler_list(compiler, "situation_count", def->situations, def->situation_count,
                           LAM_MAX_BARK_SITUATIONS) ||
        !lam_compiler_unique(compiler, "situation", def->situations, def->situation_count,
                             sizeof *def->situations)) {
        return;
    }
    situation_plan *ranked = lam_compiler_allocate(compiler, def->situation_count, sizeof *ranked);
    for (uint32_t i = 0; ranked && i < def->situation_count; i++) {
        lam_compiler_enter(compiler, "situation", def->situations[i].name, &def->situations[i]);
        const situation_plan situation = compile_situation(compiler, barks, &def->situations[i]);
        lam_compiler_leave(compiler);
        uint32_t place = i;
        for (; place > 0 && outranks(&situation, &ranked[place - 1]); place--) {
            ranked[place] = ranked[place - 1];
        }
        ranked[place] = situation;
    }
    barks->situations = ranked;
    barks->situation_count = def->situation_count;
}

static lam_result idle(lam_turn *turn, const void *plan) {
    (void)turn;
    (void)plan;
    return LAM_RESULT_RUNNING;
}

lam_barks *lam_barks_create(const lam_barks_def *def, const lam_barks_setup *setup,
                            lam_error *error) {
    static const lam_task_kind kind = {"barks", .compile = compile, .update = idle};
    if (!def || !setup || !setup->chorus) {
        lam_error_set(error, LAM_INVALID, "barks need a definition, and a setup with a chorus");
        return NULL;
    }
    lam_barks *barks = lam_allocate(&setup->allocator, 1, sizeof *barks);
    if (!barks) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for barks");
        return NULL;
    }
    barks->setup = *setup;
    const barks_order order = {def, barks};
    const lam_decider_def decider = {{&kind, &order},  setup->facts, setup->tick_rate,
                                     setup->allocator, setup->draft, setup->host};
    barks->decider = lam_decider_create(&decider, error);
    if (!barks->decider) {
        lam_barks_destroy(barks);
        return NULL;
    }
    return barks;
}

void lam_barks_destroy(lam_barks *barks) {
    if (barks) {
        const lam_allocator allocator = barks->setup.allocator;
        lam_decider_destroy(barks->decider);
        lam_release(&allocator, barks, 1, sizeof *barks);
    }
}

const lam_table *lam_barks_state(const lam_barks *barks) {
    return lam_decider_state(barks->decider);
}
