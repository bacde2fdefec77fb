/* Reading and compiling moods. */
#include "moods_plan.h"
#include "state_tasks.h"

#include <lamina/base/maths.h>

#include <float.h>

static const double log_of_two = 0.6931471805599453;

/* ---- Forms ---- */

static const lam_setting cause_settings[] = {
    {LAM_SETTING(lam_mood_cause_def, on, LAM_SET_TEXT)},
    {LAM_SETTING(lam_mood_cause_def, add, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_mood_cause_def, when, LAM_SET_TEXT)},
};

static const lam_form cause_form = {LAM_FORM("cause", lam_mood_cause_def, cause_settings)};

static const lam_setting shift_settings[] = {
    {LAM_SETTING(lam_mood_shift_def, trait, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_mood_shift_def, add, LAM_SET_NUMBER), .least = LAM_NO_LEAST},
    {LAM_SETTING(lam_mood_shift_def, times, LAM_SET_NUMBER), .has_default = true},
};

static const lam_form shift_form = {LAM_FORM("shift", lam_mood_shift_def, shift_settings),
                                    .main = "add", .key = "trait"};

static const lam_setting override_settings[] = {
    {LAM_SETTING(lam_mood_override_def, at, LAM_SET_NUMBER), .least = LAM_NO_LEAST,
     .required = true},
    {LAM_SETTING(lam_mood_override_def, until, LAM_SET_NUMBER), .least = LAM_NO_LEAST,
     .has_default = true},
    {LAM_SETTING_TASK("do", lam_mood_override_def, task), .required = true},
};

static const lam_form override_form = {
    LAM_FORM("override", lam_mood_override_def, override_settings)};

static const lam_setting mood_settings[] = {
    {LAM_SETTING(lam_mood_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_LIST("causes", lam_mood_def, causes, cause_count, LAM_SET_STRUCT),
     .form = &cause_form},
    {LAM_SETTING(lam_mood_def, half_life, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_mood_def, rate, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_mood_def, rest, LAM_SET_NUMBER), .least = LAM_NO_LEAST},
    {LAM_SETTING(lam_mood_def, start, LAM_SET_NUMBER), .least = LAM_NO_LEAST, .has_default = true},
    {LAM_SETTING(lam_mood_def, least, LAM_SET_NUMBER), .least = LAM_NO_LEAST},
    {LAM_SETTING(lam_mood_def, most, LAM_SET_NUMBER), .least = LAM_NO_LEAST, .has_default = true},
    {LAM_SETTING_LIST("shifts", lam_mood_def, shifts, shift_count, LAM_SET_STRUCT),
     .form = &shift_form},
    {LAM_SETTING(lam_mood_def, override, LAM_SET_STRUCT), .form = &override_form},
    {LAM_SETTING(lam_mood_def, against, LAM_SET_TEXT)},
};

static const lam_form mood_form = {LAM_FORM("mood", lam_mood_def, mood_settings), .key = "name"};

static const lam_setting moods_settings[] = {
    {LAM_SETTING_LIST("values", lam_moods_def, moods, mood_count, LAM_SET_STRUCT), .required = true,
     .form = &mood_form},
    {LAM_SETTING_TASK("do", lam_moods_def, task)},
};

const lam_form lami_moods_form = {LAM_FORM("moods", lam_moods_def, moods_settings)};

/* ---- Compiling ---- */

static const lam_field record_fields[] = {
    LAM_FIELD(lami_mood_record, value, LAM_DOUBLE),
    LAM_FIELD(lami_mood_record, tick, LAM_UINT32),
    LAM_FIELD(lami_mood_record, known, LAM_BOOL),
    LAM_FIELD(lami_mood_record, overrides, LAM_BOOL),
};
static const lam_table record_table = LAM_TABLE(lami_mood_record, record_fields);

static const lam_field blame_fields[] = {
    LAM_FIELD(lami_mood_blame, who, LAM_HANDLE),
    LAM_FIELD(lami_mood_blame, share, LAM_FLOAT),
};
static const lam_table blame_table = LAM_TABLE(lami_mood_blame, blame_fields);

static float any_number(lam_compiler *compiler, const char *setting, const float *value) {
    return lam_compiler_number(compiler, setting, value, -FLT_MAX, FLT_MAX);
}

/* False if its range is no range, as nothing can then be checked against that. */
static bool compile_range(lam_compiler *compiler, const lam_mood_def *def, lami_mood *mood) {
    const float least = any_number(compiler, "least", &def->least);
    const float most = lam_or_default(any_number(compiler, "most", &def->most), 1);
    if (least >= most) {
        lam_compiler_fault(compiler, &def->least, LAM_INVALID,
                           "'least' is %g, but must be below 'most', which is %g", (double)least,
                           (double)most);
        return false;
    }
    mood->least = (double)least;
    mood->most = (double)most;
    mood->rest = (double)lam_compiler_number(compiler, "rest", &def->rest, least, most);
    mood->start = def->start == 0
                      ? mood->rest
                      : (double)lam_compiler_number(compiler, "start", &def->start, least, most);
    return true;
}

static void compile_wear(lam_compiler *compiler, const lam_mood_def *def, lami_mood *mood) {
    const float half_life = lam_compiler_number(compiler, "half_life", &def->half_life, 0, FLT_MAX);
    mood->decay = half_life > 0 ? log_of_two / (double)half_life : 0;
    mood->rate = (double)lam_compiler_number(compiler, "rate", &def->rate, 0, FLT_MAX);
    if (half_life > 0 && mood->rate > 0) {
        lam_compiler_fault(compiler, &def->rate, LAM_INVALID,
                           "give 'half_life' or 'rate', not both");
    } else if (half_life > 0) {
        lam_compiler_caption(compiler, "halves in %g s", (double)half_life);
    } else if (mood->rate > 0) {
        lam_compiler_caption(compiler, "wears by %g a second", mood->rate);
    }
}

static void compile_causes(lam_compiler *compiler, const lam_mood_def *def, lami_mood *mood) {
    if (!lam_compiler_list(compiler, "causes", def->causes, def->cause_count,
                           LAM_MAX_MOOD_CAUSES) ||
        def->cause_count == 0) {
        return;
    }
    mood->causes = lam_compiler_allocate(compiler, def->cause_count, sizeof *mood->causes);
    for (uint32_t i = 0; mood->causes && i < def->cause_count; i++) {
        const lam_mood_cause_def *given = &def->causes[i];
        lami_mood_cause *cause = &mood->causes[mood->cause_count++];
        if (!given->add) {
            lam_compiler_fault(compiler, given, LAM_INVALID, "a cause needs 'add'");
        }
        if (given->on) {
            cause->news = lam_compiler_news(compiler, given->on);
            lam_compiler_caption(compiler, "on %s", given->on);
        } else if (given->when) {
            lam_compiler_caption(compiler, "when %s", given->when);
        }
        cause->add = lam_compiler_bounded(compiler, "add", given->add, -FLT_MAX, FLT_MAX);
        cause->when = lam_compiler_expression(compiler, given->when);
    }
}

static lami_moody_trait *trait_named(lam_compiler *compiler, lami_moods *moods, const char *text) {
    const lam_name name = lam_name_of(lam_compiler_resolve(compiler, text));
    lami_moody_trait *trait = moods->traits;
    while (trait && !lam_name_equal(trait->name, name)) {
        trait = trait->next;
    }
    if (trait) {
        return trait;
    }
    trait = lam_compiler_allocate(compiler, 1, sizeof *trait);
    if (trait) {
        *trait = (lami_moody_trait){name, lam_compiler_trait(compiler, text), NULL, moods->traits};
        moods->traits = trait;
    }
    return trait;
}

static void compile_shifts(lam_compiler *compiler, lami_moods *moods, const lam_mood_def *def,
                           const lami_mood *mood) {
    if (!lam_compiler_list(compiler, "shifts", def->shifts, def->shift_count,
                           LAM_MAX_MOOD_SHIFTS) ||
        !lam_compiler_unique(compiler, "shift", def->shifts, def->shift_count,
                             sizeof *def->shifts)) {
        return;
    }
    for (uint32_t i = 0; i < def->shift_count; i++) {
        const lam_mood_shift_def *given = &def->shifts[i];
        const float add = any_number(compiler, "add", &given->add);
        const float times = lam_compiler_number(compiler, "times", &given->times, 0, FLT_MAX);
        lami_moody_trait *trait = trait_named(compiler, moods, given->trait);
        lami_mood_shift *shift = lam_compiler_allocate(compiler, 1, sizeof *shift);
        if (trait && shift) {
            *shift = (lami_mood_shift){mood, add, lam_or_default(times, 1), trait->shifts};
            trait->shifts = shift;
        }
        lam_compiler_caption(compiler, "shifts %s", given->trait);
    }
}

static void compile_thresholds(lam_compiler *compiler, const lam_mood_override_def *def,
                               lami_mood *mood) {
    const float least = (float)mood->least;
    const float most = (float)mood->most;
    const float rest = (float)mood->rest;
    const uint32_t failures = lam_compiler_draft(compiler)->failures;
    mood->at = lam_compiler_number(compiler, "at", &def->at, least, most);
    mood->until = def->until == 0
                      ? lam_lerp(rest, mood->at, 0.5f)
                      : lam_compiler_number(compiler, "until", &def->until, least, most);
    if (lam_compiler_draft(compiler)->failures != failures) {
        return;
    }
    if (mood->at == rest) {
        lam_compiler_fault(compiler, &def->at, LAM_INVALID,
                           "'at' must be above or below the mood's rest, %g", mood->rest);
    } else if (mood->at > rest ? mood->until >= mood->at : mood->until <= mood->at) {
        lam_compiler_fault(compiler, &def->until, LAM_INVALID,
                           "'until' is %g, but must be %s 'at', which is %g", (double)mood->until,
                           mood->at > rest ? "below" : "above", (double)mood->at);
    }
}

static void compile_override(lam_compiler *compiler, const lam_mood_override_def *def,
                             lami_mood *mood) {
    if (!lam_task_is_given(&def->task)) {
        if (def->at != 0 || def->until != 0) {
            lam_compiler_fault(compiler, def, LAM_INVALID, "an override needs a task to do");
        }
        return;
    }
    if (lam_compiler_enter(compiler, "override", NULL, def)) {
        compile_thresholds(compiler, def, mood);
        lam_compiler_caption(compiler, "at %g until %g", (double)mood->at, (double)mood->until);
        mood->override = lam_compiler_task(compiler, &def->task);
    }
    lam_compiler_leave(compiler);
}

static void compile_mood(lam_compiler *compiler, lami_moods *moods, const lam_mood_def *def,
                         lami_mood *mood) {
    mood->text = lam_compiler_text(compiler, def->name);
    mood->name = lam_name_of(def->name);
    lam_compiler_probe(compiler, lami_mood_probe, mood);
    mood->fact = lam_compiler_declare(compiler, def->name, LAM_FLOAT);
    mood->record = lam_compiler_state(compiler, "record", &record_table, 1);
    mood->strand = lam_compiler_strand(compiler);
    mood->blames = def->against != NULL;
    if (mood->blames) {
        mood->against = lam_compiler_declare(compiler, def->against, LAM_HANDLE);
        mood->blame = lam_compiler_state(compiler, "blame", &blame_table, 1);
    }
    compile_causes(compiler, def, mood);
    compile_wear(compiler, def, mood);
    compile_shifts(compiler, moods, def, mood);
    if (compile_range(compiler, def, mood)) {
        compile_override(compiler, &def->override, mood);
    }
}

void lami_moods_compile(lam_compiler *compiler, const void *settings, void *plan) {
    const lam_moods_def *def = settings;
    lami_moods *moods = plan;
    if (def->mood_count == 0) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "'moods' needs at least one, as 'values'");
        return;
    }
    if (!lam_compiler_list(compiler, "values", def->moods, def->mood_count, LAM_MAX_MOODS) ||
        !lam_compiler_unique(compiler, "mood", def->moods, def->mood_count, sizeof *def->moods)) {
        return;
    }
    moods->tick_seconds = (double)lam_compiler_tick_seconds(compiler);
    moods->ruler = lam_compiler_state(compiler, "ruler", lam_type_table(LAM_NAME), 1);
    moods->moods = lam_compiler_allocate(compiler, def->mood_count, sizeof *moods->moods);
    for (uint32_t i = 0; moods->moods && i < def->mood_count; i++) {
        if (lam_compiler_enter(compiler, "mood", def->moods[i].name, &def->moods[i])) {
            compile_mood(compiler, moods, &def->moods[i], &moods->moods[moods->mood_count++]);
        }
        lam_compiler_leave(compiler);
    }
    moods->task = lam_compiler_task(compiler, &def->task);
}
