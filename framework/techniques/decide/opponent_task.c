/* The task `opponent`. */
#include "opponent_parts.h"

#include <lamina/techniques/decide/compiler.h>

#include <stdio.h>
#include <string.h>

static const float no_telling = 1e9f;

static const char *const kind_facts[] = {"count", "share", "likelihood"};
static const char *const outlook_facts[] = {"worth",     "confidence", "attacks",
                                            "attack_in", "bearing",    "steadiness"};

typedef struct watch_plan {
    const char *name;
    const lam_expression *sighted;
    lam_news lost;
    lam_variable facts[LAM_COUNT(kind_facts)];
} watch_plan;

typedef struct opponent_plan {
    const char *name;
    lam_opponent *defined;
    watch_plan *kinds;
    const lam_expression *strength, *x, *y, *coverage;
    lam_variable facts[LAM_COUNT(outlook_facts)];
    uint32_t model;
    float tick_seconds;
} opponent_plan;

static const lam_setting watch_settings[] = {
    {LAM_SETTING_AS("name", lam_opponent_watch_def, kind.name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_AS("needs", lam_opponent_watch_def, kind.needs, LAM_SET_NAMES)},
    {LAM_SETTING_AS("worth", lam_opponent_watch_def, kind.worth, LAM_SET_NUMBER),
     .most = LAMI_OPPONENT_LARGEST},
    {LAM_SETTING(lam_opponent_watch_def, sighted, LAM_SET_TEXT)},
    {LAM_SETTING(lam_opponent_watch_def, lost, LAM_SET_TEXT)},
};
static const lam_form watch_form = {LAM_FORM("kind", lam_opponent_watch_def, watch_settings),
                                    .main = "sighted", .key = "name"};

static const lam_setting attack_settings[] = {
    {LAM_SETTING(lam_opponent_attack_def, strength, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_opponent_attack_def, x, LAM_SET_TEXT)},
    {LAM_SETTING(lam_opponent_attack_def, y, LAM_SET_TEXT)},
};
static const lam_form attack_form = {LAM_FORM("attack", lam_opponent_attack_def, attack_settings),
                                     .main = "strength"};

static const lam_setting opponent_settings[] = {
    {LAM_SETTING(lam_opponent_task_def, name, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("kinds", lam_opponent_task_def, kinds, kind_count, LAM_SET_STRUCT),
     .form = &watch_form},
    {LAM_SETTING(lam_opponent_task_def, attack, LAM_SET_STRUCT), .form = &attack_form},
    {LAM_SETTING(lam_opponent_task_def, coverage, LAM_SET_TEXT)},
    {LAM_SETTING(lam_opponent_task_def, half_life, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_opponent_task_def, lull, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_opponent_task_def, retention, LAM_SET_NUMBER), .most = 1, .has_default = true},
};
static const lam_form opponent_form = {
    LAM_FORM("opponent", lam_opponent_task_def, opponent_settings), .main = "name"};

static lam_variable declare(lam_compiler *compiler, const char *owner, const char *kind,
                            const char *part) {
    char name[3 * LAM_NAME_LENGTH];
    snprintf(name, sizeof name, "%s.%s%s%s", owner, kind, *kind ? "." : "", part);
    return lam_compiler_declare(compiler, name, LAM_FLOAT);
}

static void compile_watch(lam_compiler *compiler, const lam_opponent_watch_def *def,
                          const char *owner, watch_plan *watch) {
    watch->name = lam_compiler_text(compiler, def->kind.name);
    watch->sighted = lam_compiler_expression(compiler, def->sighted);
    watch->lost = def->lost ? lam_compiler_news(compiler, def->lost) : (lam_news){0};
    for (uint32_t i = 0; i < LAM_COUNT(kind_facts); i++) {
        watch->facts[i] = declare(compiler, owner, watch->name, kind_facts[i]);
    }
}

static void compile(lam_compiler *compiler, const void *settings, void *plan) {
    const lam_opponent_task_def *def = settings;
    opponent_plan *foe = plan;
    const uint32_t count = def->kind_count;
    foe->name = lam_compiler_text(compiler, def->name ? def->name : "opponent");
    foe->defined = lam_compiler_allocate(compiler, 1, sizeof *foe->defined);
    if (!lam_compiler_list(compiler, "kinds", def->kinds, count, LAM_MAX_OPPONENT_KINDS) ||
        !lam_compiler_unique(compiler, "kind", def->kinds, count, sizeof *def->kinds)) {
        return;
    }
    foe->kinds = lam_compiler_allocate(compiler, count, sizeof *foe->kinds);
    lam_opponent_kind kinds[LAM_MAX_OPPONENT_KINDS] = {{0}};
    for (uint32_t i = 0; foe->kinds && i < count; i++) {
        kinds[i] = def->kinds[i].kind;
        if (lam_compiler_enter(compiler, "kind", kinds[i].name, &def->kinds[i])) {
            compile_watch(compiler, &def->kinds[i], foe->name, &foe->kinds[i]);
            lam_word word;
            for (const char *list = kinds[i].needs; lam_word_next(&list, &word);) {
                lam_compiler_index(compiler, "kind", word.text, def->kinds, count,
                                   sizeof *def->kinds);
            }
        }
        lam_compiler_leave(compiler);
    }
    const lam_opponent_def model = {count > 0 ? kinds : NULL, count, def->half_life, def->lull,
                                    def->retention};
    lam_error error;
    if (lam_compiler_is_ok(compiler) &&
        lam_opponent_define(foe->defined, &model, &error) != LAM_OK) {
        lam_compiler_fault(compiler, NULL, error.status, "%s", error.message);
    }
    foe->strength = lam_compiler_expression(compiler, def->attack.strength);
    foe->x = lam_compiler_expression(compiler, def->attack.x);
    foe->y = lam_compiler_expression(compiler, def->attack.y);
    foe->coverage = lam_compiler_bounded(compiler, "coverage", def->coverage, 0, 1);
    for (uint32_t i = 0; i < LAM_COUNT(outlook_facts); i++) {
        foe->facts[i] = declare(compiler, foe->name, "", outlook_facts[i]);
    }
    foe->model = lam_compiler_state(compiler, "model", lam_opponent_table(), 1);
    foe->tick_seconds = lam_compiler_tick_seconds(compiler);
    lam_compiler_caption(compiler, "%s", foe->name);
}

/* The state is zeros at first, and after an edit it has the old kinds. */
static lam_opponent *model_of(const lam_turn *turn, const opponent_plan *foe) {
    lam_opponent *model = lam_turn_state(turn, foe->model);
    const lam_opponent *defined = foe->defined;
    bool is_current = model->kind_count == defined->kind_count &&
                      model->half_life == defined->half_life && model->lull == defined->lull &&
                      model->retention == defined->retention;
    for (uint32_t i = 0; is_current && i < defined->kind_count; i++) {
        is_current = lam_name_equal(model->entries[i].name, defined->entries[i].name) &&
                     model->entries[i].needs == defined->entries[i].needs &&
                     model->entries[i].worth == defined->entries[i].worth;
    }
    if (!is_current) {
        lami_opponent_adopt(model, defined);
    }
    return model;
}

static void observe(lam_turn *turn, const opponent_plan *foe, lam_opponent *model, float now) {
    for (uint32_t i = 0; i < model->kind_count; i++) {
        const watch_plan *watch = &foe->kinds[i];
        for (uint32_t j = 0; watch->lost.name.id != 0 && j < turn->news_count; j++) {
            if (lam_news_matches(&turn->news[j], &watch->lost)) {
                lam_opponent_lose(model, i, lam_or_default(turn->news[j].amount, 1), now);
            }
        }
        if (lam_opponent_see(model, i, lam_turn_value(turn, watch->sighted, 0), now)) {
            lam_turn_choose(turn, &(lam_choice){"learnt of", watch->name, watch->sighted,
                                                .kind = LAM_CHOICE_NOTES});
        }
    }
    lam_opponent_survey(model, lam_turn_value(turn, foe->coverage, 0), now);
    const float strength = lam_turn_value(turn, foe->strength, 0);
    if (strength > 0) {
        const float x = lam_turn_value(turn, foe->x, 0);
        const lam_vec2 direction = {x, lam_turn_value(turn, foe->y, 0)};
        if (lam_opponent_attack(model, direction, strength, now)) {
            lam_turn_choose(turn, &(lam_choice){"noted an attack by", foe->name, foe->strength,
                                                NULL, "strength", strength, LAM_CHOICE_NOTES});
        }
    }
}

static lam_result update(lam_turn *turn, const void *plan) {
    const opponent_plan *foe = plan;
    lam_opponent *model = model_of(turn, foe);
    const float now = (float)turn->tick * foe->tick_seconds;
    observe(turn, foe, model, now);
    for (uint32_t i = 0; i < model->kind_count; i++) {
        const lam_opponent_belief belief = lam_opponent_believe(model, i, now);
        const float values[] = {belief.count, belief.share, belief.likelihood};
        for (uint32_t j = 0; j < LAM_COUNT(values); j++) {
            lam_turn_set(turn, foe->kinds[i].facts[j], (double)values[j]);
        }
    }
    const lam_opponent_outlook outlook = lam_opponent_expect(model, now);
    const float values[] = {outlook.worth,
                            outlook.confidence,
                            (float)outlook.attacks,
                            outlook.expects ? lam_max(0, outlook.next_attack - now) : no_telling,
                            lam_vec2_angle(outlook.direction),
                            outlook.steadiness};
    for (uint32_t i = 0; i < LAM_COUNT(values); i++) {
        lam_turn_set(turn, foe->facts[i], (double)values[i]);
    }
    return turn->failed ? LAM_RESULT_FAILED : LAM_RESULT_RUNNING;
}

static const lam_task_kind opponent_kind = {"opponent", &opponent_form, sizeof(opponent_plan),
                                            compile, .update = update};

lam_task_def lam_opponent_use(const lam_opponent_task_def *def) {
    return (lam_task_def){&opponent_kind, def};
}

lam_opponent *lam_opponent_of(const lam_decider *decider, const lam_turn *turn, const char *name) {
    const opponent_plan *foe = decider ? lam_decider_plan(decider, &opponent_kind, 0) : NULL;
    for (uint32_t i = 1; foe && name && strcmp(foe->name, name) != 0; i++) {
        foe = lam_decider_plan(decider, &opponent_kind, i);
    }
    return foe && turn && turn->state ? model_of(turn, foe) : NULL;
}
