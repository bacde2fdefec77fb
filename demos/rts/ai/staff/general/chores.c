/* What the tasks that give commands have in common. None ever ends. */
#include "household.h"

typedef struct chore_plan {
    const chore *kind;
    household *home;
    const lam_expression *settings[CHORE_SETTINGS];
    lam_slot attention, reaction;
    float interval;
    uint32_t heed;
} chore_plan;

static void compile(lam_compiler *compiler, const void *settings, void *memory) {
    chore_plan *plan = memory;
    plan->kind = lam_compiler_kind(compiler)->user;
    plan->heed = lam_compiler_state(compiler, "heed", lam_type_table(LAM_FLOAT), 1);
    for (uint32_t i = 0; settings && i < CHORE_SETTINGS; i++) {
        plan->settings[i] =
            lam_compiler_expression(compiler, ((const chore_def *)settings)->texts[i]);
    }
    lam_builder *builder = lam_compiler_builder(compiler);
    if (builder) {
        plan->home = lam_builder_resource(builder, "rts", "household");
        plan->attention = lam_builder_trait(builder, "attention", 1);
        plan->reaction = lam_builder_trait(builder, "reaction", 0);
        plan->interval = lam_builder_interval(builder);
        if (plan->home && plan->kind->run == buy_chore.run) {
            lam_builder_reads(builder, plan->home->wants);
        }
    }
}

/* It looks at a chore in a share of its turns that is the square of its attention. */
static lam_result update(lam_turn *turn, const void *memory) {
    const chore_plan *plan = memory;
    household *home = plan->home;
    lam_self *self = lam_turn_self(turn);
    const float attention = lam_clamp(lam_self_float(self, plan->attention), 0.1f, 1);
    float *heed = lam_turn_state(turn, plan->heed);
    if (!home->office->ledger->state.in_command) {
        home->state.scout = 0;
        home->state.despaired = 0;
        home->state.militia = (game_selection){{0}};
        return LAM_RESULT_RUNNING;
    }
    *heed += self->scheduled ? attention * attention : 0;
    if (*heed < 1) {
        return LAM_RESULT_RUNNING;
    }
    *heed -= 1;
    if (home->state.claim_tick != self->tick) {
        home->state.claim_tick = self->tick;
        home->state.claimed = (game_selection){{0}};
    }
    errand job = {home, home->office, self,
                  .foresight = plan->interval + lam_self_float(self, plan->reaction)};
    for (uint32_t i = 0; i < CHORE_SETTINGS; i++) {
        job.settings[i] = lam_turn_value(turn, plan->settings[i], plan->kind->defaults[i]);
    }
    holdings_take(home, &job.count);
    if (job.count.roles[ROLE_WORKER] != NO_ITEM) {
        plan->kind->run(&job);
    }
    return LAM_RESULT_RUNNING;
}

lam_status chore_register(lam_world *world, const chore *kind) {
    chore *kept = staff_keep(world, kind->name, sizeof *kept, NULL);
    if (!kept) {
        return lam_world_error(world)->status;
    }
    *kept = *kind;
    return lam_task_register(world,
                             &(lam_task_kind){kind->name, kind->form, sizeof(chore_plan), compile,
                                              .update = update, .serial = true, .user = kept});
}

void errand_ask(errand *job, const char *verb, const char *name, desk_request request) {
    const lam_cause outer = job->self->cause;
    lam_self_because(job->self, &(lam_reason){verb, name, outer});
    desk_ask(job->office->desk, job->self, &request);
    job->self->cause = outer;
    for (uint32_t word = 0; word < LAM_COUNT(request.command.who.bits); word++) {
        job->home->state.claimed.bits[word] |= request.command.who.bits[word];
    }
}

game_selection errand_only(uint32_t id) {
    game_selection one = {{0}};
    game_select(&one, game_slot_of(id));
    return one;
}

bool errand_is_free(const errand *job, const ledger_own *own) {
    const household_state *state = &job->home->state;
    const game_thing *thing = &own->told.thing;
    const uint32_t slot = game_slot_of(thing->id);
    return thing->id != 0 && job->office->rules.kinds[thing->kind].load > 0 &&
           thing->id != state->scout && !game_is_selected(&state->militia, slot) &&
           !game_is_selected(&state->claimed, slot) && !game_is_selected(&job->count.busy, slot);
}

const ledger_own *errand_hand(const errand *job, lam_vec2 place) {
    const float laden = 5, at_work = 3, hiding = 15,
                hurt = 15; /* each as so many tiles further off */
    const ledger *book = job->office->ledger;
    const ledger_own *best = NULL;
    float least = INFINITY;
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        const dispatch_own *told = &own->told;
        if (!errand_is_free(job, own) || told->order.verb == GAME_BUILD) {
            continue;
        }
        const float cost = town_distance(told->thing.position, place) +
                           (told->thing.amount > 0 ? laden : 0) + (told->shelter ? hiding : 0) +
                           (told->thing.act == GAME_MINE ? at_work : 0) +
                           (town_since(job->office, own->hurt) < 10 ? hurt : 0);
        best = cost < least ? own : best;
        least = lam_min(least, cost);
    }
    return best;
}
