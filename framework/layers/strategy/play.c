/* The task `play`: a cast, steps of orders, and reasons to give up. */
#include "plan.h"

#include <lamina/techniques/decide/leaves.h>

#include <stdio.h>
#include <string.h>

struct step_plan {
    const char *text;
    lam_name name;
    const lam_task *task;
    const lam_expression *until;
    uint32_t ticks;
};

typedef struct play_state {
    lam_name step;
    uint32_t began;
    uint32_t step_began;
    uint32_t players; /* as last cast */
    bool step_done;   /* all in it has succeeded, and it waits for `until` */
} play_state;

static const lam_field play_fields[] = {
    LAM_FIELD(play_state, step, LAM_NAME),         LAM_FIELD(play_state, began, LAM_UINT32),
    LAM_FIELD(play_state, step_began, LAM_UINT32), LAM_FIELD(play_state, players, LAM_UINT32),
    LAM_FIELD(play_state, step_done, LAM_BOOL),
};
static const lam_table play_table = LAM_TABLE(play_state, play_fields);

static const lam_task *compile_work(lam_compiler *compiler, const lam_play_step_def *def) {
    if (!lam_compiler_list(compiler, "orders", def->orders, def->order_count,
                           LAM_MAX_STEP_ORDERS)) {
        return NULL;
    }
    lam_task_def *tasks =
        lam_draft_allocate(lam_compiler_draft(compiler), def->order_count + 1, sizeof *tasks);
    lam_task_list list = {tasks};
    while (tasks && list.task_count < def->order_count) {
        tasks[list.task_count] = lam_command_use(&def->orders[list.task_count]);
        list.task_count++;
    }
    if (tasks && lam_task_is_given(&def->task)) {
        tasks[list.task_count++] = def->task;
    }
    if (list.task_count == 0 && !def->until && def->seconds == 0) {
        lam_compiler_fault(compiler, def, LAM_INVALID,
                           "a step needs `orders`, `do`, `until` or `seconds`");
    }
    const lam_task_def all = lam_together_use(&list);
    return list.task_count > 0 ? lam_compiler_task(compiler, &all) : NULL;
}

static lam_part_probe probe_step;

static void compile_steps(lam_compiler *compiler, const lam_squad_play_def *def, play_plan *play) {
    play->steps = lam_compiler_allocate(compiler, def->step_count, sizeof *play->steps);
    play->step_count = play->steps ? def->step_count : 0;
    uint32_t previous = 0;
    for (uint32_t i = 0; i < play->step_count; i++) {
        const lam_play_step_def *given = &def->steps[i];
        step_plan *step = &play->steps[i];
        char number[sizeof "4294967295"];
        snprintf(number, sizeof number, "%u", i + 1);
        step->text =
            lam_compiler_text(compiler, given->name && *given->name ? given->name : number);
        step->name = lam_name_of(step->text);
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (lam_name_equal(play->steps[earlier].name, step->name)) {
                lam_compiler_fault(compiler, given, LAM_INVALID, "two steps are named '%s'",
                                   step->text);
            }
        }
        const uint32_t part = lam_compiler_enter(compiler, "step", step->text, given);
        if (part != 0) {
            lam_compiler_probe(compiler, probe_step, step);
            step->until = lam_compiler_expression(compiler, given->until);
            step->ticks = lam_compiler_ticks(compiler, "seconds", &given->seconds);
            step->task = compile_work(compiler, given);
        }
        lam_compiler_leave(compiler);
        if (previous != 0 && part != 0) {
            const char *until = def->steps[i - 1].until;
            lam_compiler_link(compiler, previous, part, "%s", until ? until : "then");
        }
        previous = part;
    }
}

static void compile(lam_compiler *compiler, const void *settings, void *plan) {
    const lam_squad_play_def *def = settings;
    play_plan *play = plan;
    /* In the first pass too it goes on, since its roles and tasks declare facts. */
    strategy_plan *layer = lami_strategy_plan(compiler);
    if (!layer && strcmp(lam_compiler_layer(compiler), STRATEGY_NAME) != 0) {
        return;
    }
    play->text = lam_compiler_text(compiler, def->name ? def->name : "play");
    lam_compiler_shape(compiler, play->text);
    lam_compiler_caption(compiler, "%s%s%s", play->text, def->when ? " when " : "",
                         def->when ? def->when : "");
    lam_compiler_enclose(compiler);
    play->run = lam_compiler_state(compiler, "run", lam_type_table(LAM_UINT32), 1);
    play->state = lam_compiler_state(compiler, "progress", &play_table, 1);
    lami_cast_compile(compiler, &def->cast, &play->cast);
    const play_plan *outer = layer ? layer->open_play : NULL;
    if (layer) {
        layer->open_play = play;
        lami_cast_enlist(compiler, layer, &def->cast, &play->cast);
    }
    play->when = lam_compiler_expression(compiler, def->when);
    play->abandon_when = lam_compiler_expression(compiler, def->abandon.when);
    play->abandon_after = lam_compiler_ticks(compiler, "after", &def->abandon.after);
    play->upsets = def->abandon.upon;
    if (def->cast.role_count == 0 || def->step_count == 0) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "a play needs `roles` and `steps`");
    } else if (lam_compiler_list(compiler, "steps", def->steps, def->step_count,
                                 LAM_MAX_PLAY_STEPS)) {
        compile_steps(compiler, def, play);
    }
    if (layer) {
        layer->open_play = outer;
    }
}

/* NULL if an edit has removed it. */
static const step_plan *current_step(const lam_turn *turn, const play_plan *play) {
    const play_state *state = lam_turn_state(turn, play->state);
    for (uint32_t i = 0; i < play->step_count; i++) {
        if (lam_name_equal(play->steps[i].name, state->step)) {
            return &play->steps[i];
        }
    }
    return NULL;
}

static const step_plan *begin_step(lam_turn *turn, const play_plan *play, const step_plan *step,
                                   const lam_expression *condition) {
    play_state *state = lam_turn_state(turn, play->state);
    state->step = step->name;
    state->step_began = turn->tick;
    state->step_done = false;
    lam_turn_choose(turn, &(lam_choice){"began the step", step->text, condition});
    return step;
}

static lam_result abandon(lam_turn *turn, const play_plan *play, const char *verb,
                          const lam_expression *condition) {
    lam_turn_choose(turn, &(lam_choice){verb, play->text, condition, .kind = LAM_CHOICE_ENDS});
    return LAM_RESULT_FAILED;
}

/* Returns the lam_upset bits of what has happened since the last casting. */
static uint32_t count_players(const lam_turn *turn, uint32_t run, uint32_t *players) {
    const seating all = seating_of(lam_turn_self(turn));
    const uint32_t before = *players;
    uint32_t upsets = 0;
    *players = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        if (all.seats[i].play == run) {
            ++*players;
            upsets |= is_resting(&all.seats[i], turn->tick) ? LAM_UPSET_REFUSED : 0U;
        }
    }
    return *players < before ? upsets | LAM_UPSET_LOST : upsets;
}

/* False if a role is short. */
static bool recast(lam_turn *turn, const play_plan *play, uint32_t run) {
    lam_self *self = lam_turn_self(turn);
    if (lami_cast_run(self, &play->cast, run)) {
        return false;
    }
    lami_cast_publish(self, &play->cast, run);
    count_players(turn, run, &((play_state *)lam_turn_state(turn, play->state))->players);
    return true;
}

static lam_result run_steps(lam_turn *turn, const play_plan *play) {
    play_state *state = lam_turn_state(turn, play->state);
    const step_plan *step = current_step(turn, play);
    for (step = step ? step : begin_step(turn, play, play->steps, NULL); !turn->failed;) {
        const bool is_met = step->until && lam_turn_holds(turn, step->until);
        if (is_met || (step->ticks != 0 && turn->tick - state->step_began >= step->ticks)) {
            lam_task_halt(step->task, turn, LAM_RESULT_ABANDONED);
        } else {
            const lam_result result =
                state->step_done ? LAM_RESULT_SUCCEEDED : lam_task_run(step->task, turn);
            if (result == LAM_RESULT_FAILED) {
                return abandon(turn, play, "failed at", NULL);
            }
            state->step_done = result == LAM_RESULT_SUCCEEDED;
            if (!state->step_done || step->until || step->ticks != 0) {
                return LAM_RESULT_RUNNING;
            }
        }
        if (step + 1 == play->steps + play->step_count) {
            return LAM_RESULT_SUCCEEDED;
        }
        step = begin_step(turn, play, step + 1, is_met ? step->until : NULL);
    }
    return LAM_RESULT_FAILED;
}

static lam_result begin(lam_turn *turn, const play_plan *play, uint32_t *run) {
    if (!lam_turn_holds(turn, play->when)) {
        return LAM_RESULT_FAILED;
    }
    *run = lami_strategy_draw_number(lam_turn_self(turn));
    *(play_state *)lam_turn_state(turn, play->state) = (play_state){.began = turn->tick};
    if (!recast(turn, play, *run) ||
        (play->abandon_when && lam_turn_holds(turn, play->abandon_when))) {
        return LAM_RESULT_FAILED;
    }
    lam_turn_choose(turn, &(lam_choice){"began the play", play->text, play->when});
    return run_steps(turn, play);
}

static lam_result update(lam_turn *turn, const void *plan) {
    const play_plan *play = plan;
    uint32_t *run = lam_turn_state(turn, play->run);
    play_state *state = lam_turn_state(turn, play->state);
    if (*run == 0) {
        return begin(turn, play, run);
    }
    const uint32_t upsets = count_players(turn, *run, &state->players) & play->upsets;
    if (upsets != 0) {
        return abandon(turn, play,
                       upsets & LAM_UPSET_LOST ? "lost a member, and gave up"
                                               : "met a refusal, and gave up",
                       NULL);
    }
    if (play->abandon_after != 0 && turn->tick - state->began >= play->abandon_after) {
        return abandon(turn, play, "ran out of time for", NULL);
    }
    if (!recast(turn, play, *run)) {
        return abandon(turn, play, "could not fill the roles of", NULL);
    }
    if (play->abandon_when && lam_turn_holds(turn, play->abandon_when)) {
        return abandon(turn, play, "gave up", play->abandon_when);
    }
    return run_steps(turn, play);
}

static void stop(lam_turn *turn, const void *plan, lam_result result) {
    const play_plan *play = plan;
    const lam_self *self = lam_turn_self(turn);
    const step_plan *step = current_step(turn, play);
    uint32_t *run = lam_turn_state(turn, play->run);
    if (*run == 0) {
        return;
    }
    if (step) {
        lam_task_halt(step->task, turn, result > LAM_RESULT_FAILED ? result : LAM_RESULT_ABANDONED);
    }
    const seating all = seating_of(self);
    bool was_cast = false;
    for (seat *member = all.seats; member != all.seats + all.count; member++) {
        if (member->play == *run) {
            member->play = 0;
            member->part = (post){0};
            was_cast = true;
        }
    }
    /* Another play may have roles of these names, and one that never began must leave them be. */
    if (was_cast || step) {
        lami_cast_publish(self, &play->cast, *run);
    }
    *run = 0;
}

static void probe_step(lam_turn *turn, const void *plan, const void *item, lam_part_info *info) {
    const play_plan *play = plan;
    const step_plan *step = item;
    const play_state *state = lam_turn_state(turn, play->state);
    info->choice = true;
    if (current_step(turn, play) == step) {
        info->status = LAM_PART_RUNNING;
        if (step->until) {
            lam_part_note(info, "until %s", lam_expression_text(step->until));
        }
        if (state->step_done) {
            lam_part_note(info, "its work is done");
        }
    }
}

static void describe(const lam_turn *turn, const void *plan, lam_writer *text) {
    const play_plan *play = plan;
    const step_plan *step = current_step(turn, play);
    lam_write_text(text, "%s, step %s", play->text, step ? step->text : "?");
}

lam_task_def lam_squad_play_use(const lam_squad_play_def *def) {
    static const lam_task_kind kind = {
        "play",           &lami_squad_play_form, sizeof(play_plan),   compile,
        .update = update, .stop = stop,          .describe = describe};
    return (lam_task_def){&kind, def};
}
