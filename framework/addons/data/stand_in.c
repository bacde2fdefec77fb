/* Code that does nothing, but has the names and forms of a game's own and declares its facts. */
#include "names.h"

#include <lamina/lamina.h>

#include <string.h>

typedef lami_stand_in stand_in;

/* The settings that a layer, a model or a computation is given: they get no other pointer that
 * could lead to their names. */
typedef struct parcel {
    const stand_in *code;
    const void *settings;
} parcel;

/* ---- Code that does nothing ---- */

static lam_result act(lam_self *self, const lam_activity *activity) {
    (void)self;
    (void)activity;
    return LAM_RESULT_RUNNING;
}

static lam_result run(lam_turn *turn, const void *plan) {
    (void)turn;
    (void)plan;
    return LAM_RESULT_RUNNING;
}

static lam_handling handle(lam_self *self, const lam_vehicle *vehicle) {
    (void)self;
    (void)vehicle;
    return (lam_handling){0};
}

static void drive(lam_self *self, const lam_vehicle *vehicle, const lam_course *course,
                  lam_vehicle_command *command) {
    (void)self;
    (void)vehicle;
    (void)course;
    (void)command;
}

static lam_thruster thrust(const lam_self *self, const lam_vehicle *vehicle) {
    (void)self;
    (void)vehicle;
    return (lam_thruster){0};
}

static bool pose(lam_self *self, const lam_vehicle *vehicle, lam_lookahead_problem *problem,
                 lam_lookahead_plan *plan) {
    (void)self;
    (void)vehicle;
    (void)problem;
    (void)plan;
    return false;
}

static void compute(const lam_self *self, const void *plan, void *user, void *value) {
    (void)self;
    (void)plan;
    (void)user;
    (void)value;
}

lami_code lami_code_inert(lami_sort sort, const char *name) {
    switch (sort) {
    case LAMI_ACTIONS:
        return (lami_code){.action = {name, .update = act}};
    case LAMI_TASKS:
        return (lami_code){.task = {name, .update = run}};
    case LAMI_MODELS:
        return (lami_code){.model = {name, LAM_CONTROL_VELOCITY, .handling = handle, drive}};
    case LAMI_COMPUTATIONS:
        return (lami_code){.computation = {compute}};
    default:
        return (lami_code){.layer = {name}};
    }
}

lam_status lami_code_put(lam_world *world, lami_sort sort, const char *name,
                         const lami_code *code) {
    switch (sort) {
    case LAMI_ACTIONS:
        return lam_action_register(world, &code->action);
    case LAMI_TASKS:
        return lam_task_register(world, &code->task);
    case LAMI_MODELS:
        return lam_vehicle_register(world, &code->model);
    case LAMI_COMPUTATIONS:
        return lam_computation_register(world, name, &code->computation);
    default:
        return LAM_OK;
    }
}

/* ---- Declaring what the game's code would ---- */

static const lam_table *table_of(const lami_game *game, const lami_typed *typed) {
    return lami_game_table(game, typed->type ? typed->type : "float");
}

static void declare_facts(lam_builder *builder, const stand_in *code) {
    for (uint32_t i = 0; i < code->named->fact_count; i++) {
        const lami_typed *fact = &code->named->facts[i];
        if (!lam_builder_fact_table(builder, fact->name)) {
            lam_builder_fact(builder, fact->name, table_of(code->game, fact),
                             fact->count > 0 ? fact->count : 1);
        }
    }
    /* Any fact may be one of its making. */
    lam_builder_draft(builder)->lenient |= code->named->open;
}

static void add_traits(lam_builder *builder, const stand_in *code) {
    const char *traits = code->named->traits;
    for (lam_word word; lam_word_next(&traits, &word);) {
        lam_builder_trait(builder, word.text, 0);
    }
}

static void declare_action(lam_builder *builder, const lam_action_setup *setup) {
    declare_facts(builder, setup->user);
}

static void bind_action(lam_builder *builder, const lam_action_setup *setup) {
    const stand_in *code = setup->user;
    add_traits(builder, code);
    lami_settings_follow(lam_builder_draft(builder), NULL, code->form, setup->settings);
}

static void compile_task(lam_compiler *compiler, const void *settings, void *plan) {
    (void)plan;
    const stand_in *code = lam_compiler_kind(compiler)->user;
    for (uint32_t i = 0; i < code->named->fact_count; i++) {
        const lami_typed *fact = &code->named->facts[i];
        const lam_table *table = table_of(code->game, fact);
        if (fact->count <= 1 && table == lam_type_table(table->fields[0].type)) {
            lam_compiler_declare(compiler, fact->name, table->fields[0].type);
        }
    }
    lam_builder *builder = lam_compiler_builder(compiler);
    if (builder) {
        declare_facts(builder, code);
        add_traits(builder, code);
    }
    lami_settings_follow(lam_compiler_draft(compiler), compiler, code->form, settings);
}

static void declare_layer(lam_builder *builder, const void *def) {
    declare_facts(builder, ((const parcel *)def)->code);
    /* It may be what moves the agent. */
    lam_builder_reads(builder, LAM_SIGNAL_MOVE);
}

static void bind_layer(lam_builder *builder, const void *def) {
    const parcel *given = def;
    add_traits(builder, given->code);
    lami_settings_follow(lam_builder_draft(builder), NULL, given->code->form, given->settings);
}

/* Earlier layers may read a model's facts. */
static void declare_model(lam_builder *builder, const void *settings, void *plan) {
    (void)plan;
    if (settings) {
        declare_facts(builder, ((const parcel *)settings)->code);
    }
}

static void bind_parcel(lam_builder *builder, const void *settings, void *plan) {
    (void)plan;
    if (settings) {
        declare_facts(builder, ((const parcel *)settings)->code);
        bind_layer(builder, settings);
    }
}

static void make_stand_in(const lami_game *game, lami_sort sort, const lami_named_code *named,
                          stand_in *made) {
    const lam_form *form = lami_game_form(game, named->form);
    *made = (stand_in){game, named, form};
    for (uint32_t i = 0; i < named->fact_count; i++) {
        table_of(game, &named->facts[i]);
    }
    const char *name = named->name;
    lami_code *code = &made->code;
    if (sort == LAMI_ACTIONS) {
        code->action = (lam_action_def){name,
                                        named->channels,
                                        named->optional,
                                        named->needs_target,
                                        .declare = declare_action,
                                        .bind = bind_action,
                                        .update = act,
                                        .user = made,
                                        .form = form};
    } else if (sort == LAMI_TASKS) {
        code->task =
            (lam_task_kind){name, form, .compile = compile_task, .update = run, .user = made};
    } else if (sort == LAMI_MODELS) {
        code->model = (lam_vehicle_def){name,
                                        named->controls,
                                        .bind = bind_parcel,
                                        handle,
                                        drive,
                                        .thruster = named->dodges ? thrust : NULL,
                                        .form = form,
                                        .declare = declare_model,
                                        .foresight = {named->foresees ? pose : NULL, 1}};
    } else if (sort == LAMI_COMPUTATIONS) {
        code->computation = (lam_computation){
            compute, bind_parcel, .table = lami_game_table(game, named->type), .form = form};
    } else {
        code->layer = (lam_layer_def){name, .declare = declare_layer, bind_layer, .form = form};
    }
}

bool lami_game_make_stand_ins(lami_game *game) {
    const uint32_t failures = game->draft->failures;
    for (lami_sort sort = 0; sort < LAMI_SORTS; sort++) {
        const lami_code_list list = game->file.code[sort];
        stand_in *made = lam_draft_allocate(game->draft, list.count, sizeof *made);
        for (uint32_t i = 0; made && i < list.count; i++) {
            make_stand_in(game, sort, &list.items[i], &made[i]);
        }
        game->stand_ins[sort] = made;
    }
    return game->draft->failures == failures;
}

const lami_stand_in *lami_game_stand_in(const lami_game *game, lami_sort sort, const char *name) {
    for (uint32_t i = game->file.code[sort].count; name && i-- > 0;) {
        if (strcmp(game->file.code[sort].items[i].name, name) == 0) {
            return &game->stand_ins[sort][i];
        }
    }
    return NULL;
}

/* ---- Handing each its parcel ---- */

bool lami_world_has_layer(const lam_world *world, const lam_layer_def *layer) {
    uint32_t at = 0;
    while (lam_world_layer(world, at) && lam_world_layer(world, at) != layer) {
        at++;
    }
    return lam_world_layer(world, at) != NULL;
}

const void *lami_standard_settings(const lam_world *world, const lam_archetype_def *def,
                                   const lam_layer_def *layer) {
    const bool is_standard = lami_world_has_layer(world, layer);
    for (uint32_t i = 0; is_standard && i < LAM_MAX_LAYERS; i++) {
        if (def->layers[i].layer && strcmp(def->layers[i].layer, layer->name) == 0) {
            return def->layers[i].def;
        }
    }
    return NULL;
}

/* What a form has read lies in the draft's memory, and only where it lies has it a place. */
static void wrap(lam_draft *draft, const stand_in *code, const void *const *settings) {
    parcel *made = code ? lam_draft_allocate(draft, 1, sizeof *made) : NULL;
    if (made) {
        const void **member = NULL;
        memcpy((void *)&member, (const void *)&settings, sizeof member);
        *made = (parcel){code, *settings};
        *member = made;
    }
}

/* NULL too if real code has since taken its place in the world, which must get its own settings. */
static const stand_in *find_in_use(const lami_game *game, const lam_world *world, lami_sort sort,
                                   const char *name) {
    const stand_in *code = lami_game_stand_in(game, sort, name);
    const void *registered = code ? lam_code_find(world, lami_sort_kind(sort), name, NULL) : NULL;
    if (!registered) {
        return NULL;
    }
    const bool is_its = sort == LAMI_MODELS
                            ? ((const lam_vehicle_def *)registered)->bind == bind_parcel
                            : ((const lam_computation *)registered)->bind == bind_parcel;
    return is_its ? code : NULL;
}

void lami_game_adjust(const lami_game *game, const lam_world *world, lam_archetype_def *def) {
    const lam_motion_def *motion = lami_standard_settings(world, def, lam_motion_layer());
    if (motion) {
        wrap(def->draft,
             find_in_use(game, world, LAMI_MODELS, motion->model ? motion->model : "walker"),
             &motion->settings);
    }
    const lam_perception_def *senses = lami_standard_settings(world, def, lam_perception_layer());
    for (uint32_t i = 0; senses && i < senses->value_count; i++) {
        const lam_perception_value_def *value = &senses->values[i];
        wrap(def->draft, find_in_use(game, world, LAMI_COMPUTATIONS, value->computation),
             &value->settings);
    }
    for (uint32_t i = 0; i < LAM_MAX_LAYERS; i++) {
        wrap(def->draft, lami_game_stand_in(game, LAMI_LAYERS, def->layers[i].layer),
             &def->layers[i].def);
    }
}
