#include "puck.h"

#include <lamina/core/archetype.h>
#include <lamina/core/fact.h>
#include <lamina/core/layer.h>
#include <lamina/core/self.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct puck_state {
    float place, speed;
    int32_t ticks, human_ticks, shots, magnets;
} puck_state;

static const lam_field state_fields[] = {
    LAM_FIELD(puck_state, place, LAM_FLOAT), LAM_FIELD(puck_state, speed, LAM_FLOAT),
    LAM_FIELD(puck_state, ticks, LAM_INT),   LAM_FIELD(puck_state, human_ticks, LAM_INT),
    LAM_FIELD(puck_state, shots, LAM_INT),   LAM_FIELD(puck_state, magnets, LAM_INT),
};
static const lam_table state_table = LAM_TABLE(puck_state, state_fields);

typedef struct puck_controls {
    float push;
    bool fire, magnet;
} puck_controls;

static const lam_field control_fields[] = {
    LAM_FIELD(puck_controls, push, LAM_FLOAT),
    LAM_FIELD(puck_controls, fire, LAM_BOOL),
    LAM_FIELD(puck_controls, magnet, LAM_BOOL),
};
static const lam_table control_table = LAM_TABLE(puck_controls, control_fields);

typedef struct puck {
    shell_start start;
    puck_state state;
    float cache;
    lam_world *world;
    lam_agent agent;
    float smoothed_whim; /* the AI's, outside its world */
} puck;

static void declare_whim(lam_builder *builder, const void *def) {
    (void)def;
    *(lam_own_slot *)lam_builder_plan(builder) =
        lam_builder_fact(builder, "whim", lam_type_table(LAM_FLOAT), 1);
}

static void update_whim(lam_self *self) {
    while (lam_self_next(self)) {
        *(float *)lam_self_edit(self, *(const lam_own_slot *)self->plan) =
            lam_random_range(self->random, -1, 1);
    }
}

static const lam_layer_def whim = {.name = "whim",
                                   .plan_size = sizeof(lam_own_slot),
                                   .declare = declare_whim,
                                   .update = update_whim};
static const lam_layer_def ornament = {.name = "ornament"};

static void destroy(void *match) {
    lam_world_destroy(((puck *)match)->world);
    free(match);
}

static void *create(const shell_start *start, lam_error *error) {
    puts("a library's greeting");
    lam_world_def def = start->world;
    def.layers = (lam_layers){{&whim, &ornament}};
    puck *game = calloc(1, sizeof *game);
    if (!game) {
        return NULL;
    }
    *game = (puck){.start = *start, .world = lam_world_create(&def, error)};
    if (!game->world) {
        destroy(game);
        return NULL;
    }
    const lam_archetype kind = lam_archetype_create(
        game->world, &(lam_archetype_def){.name = "slider", .layers = {{"whim"}, {"ornament"}}});
    game->agent = lam_agent_spawn(game->world, kind, NULL);
    /* A level's length is where the puck starts. */
    lam_writer level = {0};
    const bool loaded = !start->level || start->loader.load(start->loader.user, start->level,
                                                            &level, error) == LAM_OK;
    game->state.place = (float)level.size;
    lam_writer_release(&level);
    if (!loaded) {
        destroy(game);
        return NULL;
    }
    return game;
}

static lam_status step(void *match, const shell_turn *turn, lam_error *error) {
    puck *game = match;
    puck_state *state = &game->state;
    const puck_settings *settings = game->start.settings;
    const puck_controls *controls = turn->controls;
    if (++state->ticks == settings->fails_at || lam_world_step(game->world) != LAM_OK) {
        return lam_error_set(error, LAM_FAILED, "the puck broke");
    }
    if (state->ticks == settings->warns_at) {
        lam_world_report(game->world, LAM_SUSPECT, "the puck wobbles");
    }
    const float wish =
        lam_fact_get_float(game->world, game->agent, lam_fact_find(game->world, "whim"));
    game->smoothed_whim = lam_lerp(game->smoothed_whim, wish, 0.5f);
    const float push = settings->push * (turn->human ? controls->push : game->smoothed_whim);
    game->cache = lam_lerp(game->cache, push, 0.1f);
    state->speed = state->speed * (settings->surface == 0 ? 0.99f : 0.8f) + push + game->cache;
    state->place += state->speed / 60 + (float)(state->ticks == settings->slips_at);
    state->human_ticks += turn->human;
    state->shots += controls->fire;
    state->magnets += controls->magnet;
    return LAM_OK;
}

static bool is_over(const void *match) {
    const puck *game = match;
    const int32_t ends_at = ((const puck_settings *)game->start.settings)->ends_at;
    return ends_at > 0 && game->state.ticks >= ends_at;
}

static void transfer(void *match, lam_archive *archive) {
    puck *game = match;
    lam_archive_values(archive, &state_table, &game->state, 1);
    if (lam_archive_is_loading(archive)) {
        game->cache = 0;
    }
}

static void transfer_ai(void *match, lam_archive *archive) {
    lam_archive_values(archive, lam_type_table(LAM_FLOAT), &((puck *)match)->smoothed_whim, 1);
}

static lam_world *world(void *match) {
    return ((puck *)match)->world;
}

static void report(const void *match, shell_report *out) {
    const puck *game = match;
    const puck_settings *settings = game->start.settings;
    shell_report_number(out, "place", (double)game->state.place);
    shell_report_integer(out, "human_ticks", game->state.human_ticks);
    shell_report_integer(out, "shots", game->state.shots);
    shell_report_integer(out, "magnets", game->state.magnets);
    shell_report_number(out, "push", (double)settings->push);
    shell_report_integer(out, "lives", settings->lives);
    shell_report_flag(out, "assist", settings->assist);
    shell_report_text(out, "brain", game->start.brain);
    shell_report_flag(out, "whim",
                      lam_agent_layer_state(game->world, game->agent, "whim") == LAM_LAYER_RUNNING);
    shell_report_text(out, "motto", "\"slide\"\n");
    shell_report_number(out, "best", (double)NAN);
}

static void trace(const void *match, shell_trace *out) {
    shell_trace_add(out, 7, (double)((const puck *)match)->state.place, 2.5);
}

static void *create_view(const void *match, lam_error *error) {
    (void)error;
    (void)match;
    return calloc(1, sizeof(float));
}

static void watch(void *view, const void *match, shell_audio *audio) {
    *(float *)view = ((const puck *)match)->state.place;
    shell_audio_play(audio, &(shell_sound){0}, 1, 0);
}

static void read_controls(void *view, const shell_input *input, void *controls) {
    (void)view;
    *(puck_controls *)controls =
        (puck_controls){input->actions[PUCK_RIGHT].value - input->actions[PUCK_LEFT].value,
                        input->actions[PUCK_FIRE].pressed, input->actions[PUCK_MAGNET].pressed};
}

static void draw(void *view, const void *match, lam_canvas *canvas, const shell_frame *frame) {
    (void)match;
    lam_canvas_clear(canvas, (lam_color){0, 0, frame->overlay ? 200 : 100, 255});
    lam_canvas_fill_circle(canvas, lam_vec2_make(480 + *(float *)view, 360), 20,
                           (lam_color){255, 255, 255, 255});
}

shell_game puck_game(void) {
    static const puck_settings defaults = {.lives = 3, .push = 0.1f};
    static const shell_brain brains[] = {{"layered", "follows its whims"}, {"twin", "the same"}};
    static const shell_setting options[] = {
        {"surface", LAM_FIELD(puck_settings, surface, LAM_UINT32), .help = "what it slides on",
         .choices = "ice sand"},
        {"lives", LAM_FIELD(puck_settings, lives, LAM_UINT32), 1, 9, "tries"},
        {"assist", LAM_FIELD(puck_settings, assist, LAM_BOOL), .help = "a helping hand"},
    };
    static const shell_setting tuning[] = {
        {"puck.push", LAM_FIELD(puck_settings, push, LAM_FLOAT), 0.1, 100, "how hard"},
        {"ends_at", LAM_FIELD(puck_settings, ends_at, LAM_INT), -1, 1e6, "a tick"},
        {"fails_at", LAM_FIELD(puck_settings, fails_at, LAM_INT), 0, 1e6, "a tick"},
        {"warns_at", LAM_FIELD(puck_settings, warns_at, LAM_INT), 0, 1e6, "a tick"},
        {"slips_at", LAM_FIELD(puck_settings, slips_at, LAM_INT), 0, 1e6, "a tick"},
    };
    static const shell_binding bindings[] = {
        [PUCK_LEFT] = {"Left", {"Left", "A"}, {"-leftx"}},
        [PUCK_RIGHT] = {"Right", {"Right"}, {"+leftx"}},
        [PUCK_FIRE] = {"Fire", {"Space", "Left click"}, {"a"}},
        [PUCK_MAGNET] = {"Magnet", {"2"}},
    };
    return (shell_game){
        .name = "puck",
        .title = "Puck",
        .summary = "A puck slides along a line.",
        .checkpoint_ticks = PUCK_CHECKPOINT_TICKS,
        .longest_seconds = 20,
        .level_help = "any file",
        .brains = brains,
        .brain_count = LAM_COUNT(brains),
        .default_settings = &defaults,
        .settings_size = sizeof defaults,
        .options = options,
        .option_count = LAM_COUNT(options),
        .tuning = tuning,
        .tuning_count = LAM_COUNT(tuning),
        .controls = &control_table,
        .bindings = bindings,
        .binding_count = LAM_COUNT(bindings),
        .match = {create, destroy, step, is_over, transfer, transfer_ai, world, .report = report,
                  .trace = trace},
        .view = {create_view, free, watch, NULL, read_controls, draw},
    };
}
