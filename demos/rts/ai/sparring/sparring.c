#include "sparring.h"

#include <lamina/core/decision.h>

#include <string.h>

typedef struct want_def {
    const char *make;
    uint32_t count, builders;
    bool front;
} want_def;

typedef struct spar_def {
    const want_def *wants;
    uint32_t want_count;
    uint32_t gatherers, wave;
    float timber, daring;
} spar_def;

typedef struct spar_task {
    spar_plan plan;
    const assembly *minds;
    const spar_ground *ground;
    uint32_t marching;
} spar_task;

static const lam_setting want_settings[] = {
    {LAM_SETTING(want_def, make, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(want_def, count, LAM_SET_COUNT), .has_default = true},
    {LAM_SETTING(want_def, builders, LAM_SET_COUNT), .most = 12, .has_default = true},
    {LAM_SETTING(want_def, front, LAM_SET_BOOL)},
};
static const lam_form want_form = {LAM_FORM("want", want_def, want_settings), .main = "make"};

static const lam_setting spar_settings[] = {
    {LAM_SETTING_LIST("wants", spar_def, wants, want_count, LAM_SET_STRUCT), .required = true,
     .form = &want_form},
    {LAM_SETTING(spar_def, gatherers, LAM_SET_COUNT), .has_default = true},
    {LAM_SETTING(spar_def, wave, LAM_SET_COUNT)},
    {LAM_SETTING(spar_def, timber, LAM_SET_NUMBER), .most = 1},
    {LAM_SETTING(spar_def, daring, LAM_SET_NUMBER), .has_default = true},
};
static const lam_form spar_form = {LAM_FORM("spar", spar_def, spar_settings)};

static spar_want compile_want(lam_compiler *compiler, const model_rules *rules,
                              const want_def *def) {
    const int32_t kind = model_kind_named(rules, def->make);
    const int32_t index = kind >= 0 ? kind : model_tech_named(rules, def->make);
    if (index < 0 || (kind >= 0 && rules->kinds[kind].recipe.makers == 0)) {
        lam_hint hint = {def->make};
        for (uint32_t i = 0; index < 0 && i < rules->kind_count + rules->tech_count; i++) {
            lam_hint_offer(&hint, i < rules->kind_count ? rules->kinds[i].name
                                                        : rules->techs[i - rules->kind_count].name);
        }
        lam_compiler_fault(compiler, def->make, LAM_NOT_FOUND,
                           "'%s' is no kind or technology that a player can make%s", def->make,
                           lam_hint_text(&hint));
        return (spar_want){0};
    }
    const bool streams = kind >= 0 && rules->kinds[kind].class_of == MODEL_UNIT;
    const uint32_t usual = streams ? GAME_MAX_SLOTS : 1;
    return (spar_want){(uint32_t)index, kind<0, def->count> 0 ? def->count : usual,
                       def->builders > 0 ? def->builders : 1, def->front};
}

static void compile(lam_compiler *compiler, const void *settings, void *plan) {
    const spar_def *def = settings;
    spar_task *task = plan;
    task->minds = lam_compiler_kind(compiler)->user;
    task->ground = lam_resource_find(task->minds->world, "rts", "sparring ground");
    task->marching = lam_compiler_state(compiler, "marching", lam_type_table(LAM_BOOL), 1);
    task->plan = (spar_plan){.gatherers = def->gatherers > 0 ? def->gatherers : GAME_MAX_SLOTS,
                             def->timber,
                             def->wave,
                             lam_or_default(def->daring, 1)};
    if (lam_compiler_list(compiler, "wants", def->wants, def->want_count, SPAR_MAX_WANTS)) {
        task->plan.want_count = def->want_count;
    }
    for (uint32_t i = 0; i < task->plan.want_count; i++) {
        task->plan.wants[i] = compile_want(compiler, &task->minds->staff.rules, &def->wants[i]);
    }
}

bool spar_command(spar_turn *turn, const game_selection *who, game_order order, const char *why) {
    if (turn->commands <= 0) {
        return false;
    }
    turn->commands--;
    for (uint32_t i = 0; i < LAM_COUNT(who->bits); i++) {
        turn->taken.bits[i] |= who->bits[i];
    }
    const lam_cause outer = turn->self->cause;
    lam_self_because(turn->self, &(lam_reason){"chose to", why});
    desk_ask(turn->hands, turn->self, &(desk_request){{order, *who}, .patience = 1});
    turn->self->cause = outer;
    return true;
}

bool spar_command_one(spar_turn *turn, uint32_t slot, game_order order, const char *why) {
    game_selection who = {{0}};
    game_select(&who, slot);
    return spar_command(turn, &who, order, why);
}

/* It waits for its last commands to be given, since it knows of them only by their effects. */
static lam_result update(lam_turn *turn, const void *plan) {
    const spar_task *task = plan;
    const assembly *minds = task->minds;
    const desk *hands = minds->staff.desk;
    if (!minds->foe.own) {
        lam_turn_fail(turn, "`spar` is only for a brain in a folder named sparring");
        return LAM_RESULT_FAILED;
    }
    if (!minds->human && !desk_waiting(hands, 0)) {
        spar_turn own = {
            lam_turn_self(turn),       hands, &task->plan, task->ground, &minds->seen, &minds->foe,
            (int32_t)desk_slack(hands)};
        spar_lead(&own, lam_turn_state(turn, task->marching));
        spar_run_town(&own);
    }
    return LAM_RESULT_RUNNING;
}

static lam_status wire(assembly *minds) {
    if (minds->side == GAME_WILD) {
        return LAM_OK;
    }
    spar_ground *ground = staff_keep(minds->world, "sparring ground", sizeof *ground, NULL);
    if (!ground || !spar_survey(ground, &minds->staff)) {
        return LAM_NO_MEMORY;
    }
    const lam_task_kind kind = {"spar",  &spar_form,       sizeof(spar_task),
                                compile, .update = update, .user = minds};
    return lam_task_register(minds->world, &kind);
}

const side_part sparring_part = {wire};
