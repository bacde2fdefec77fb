/* The foes' share of the wiring: their group, and what their acts come to. */
#include "foes.h"

#include <lamina/core/cause.h>
#include <lamina/core/fact.h>

foe_self foe_of(const assembly *minds, lam_self *self) {
    const game_thing *thing = minds_thing(minds, self->agent);
    if (!thing) {
        lam_self_fail(self, "only a thing in the level can do this");
        return (foe_self){0};
    }
    return (foe_self){thing, &minds->seen.breeds[thing->breed].mover,
                      thing->spawn ? &minds->seen.backstage.spawns[thing->spawn - 1] : NULL};
}

static lam_status wire(assembly *minds) {
    lam_status status = foe_wire_senses(minds);
    status = status == LAM_OK ? foe_wire_moves(minds) : status;
    status = status == LAM_OK ? foe_wire_posts(minds) : status;
    return status == LAM_OK ? foe_wire_pad(minds) : status;
}

static bool load(assembly *minds, const assembly_cast *cast, lam_error *error) {
    const lam_archetype overseer = minds_add(cast, "minds", (lam_data_use){"overseer"}, error);
    if (overseer.id == 0) {
        return false;
    }
    minds->overseer = lam_agent_spawn(minds->world, overseer, NULL);
    return lam_world_pass_error(minds->world,
                                lam_agent_is_null(minds->overseer) ? LAM_FAILED : LAM_OK,
                                error) == LAM_OK;
}

static lam_status greet(assembly *minds, const game_thing *thing, lam_agent agent) {
    if (thing->kind != GAME_FOE) {
        return LAM_OK;
    }
    const game_spawn *spawn = thing->spawn ? &minds->seen.backstage.spawns[thing->spawn - 1] : NULL;
    if (spawn && spawn->breed == thing->breed && fabsf(spawn->feet.x - thing->home.x) > 1 &&
        minds->cunning) {
        const lam_reason posted = {"{agent} posted {subject} here, on the hero's old trail", "post",
                                   .subject = agent};
        lam_fact_explain(minds->world, agent, minds->facts.home,
                         lam_cause_record(minds->world, minds->overseer, &posted));
    }
    return lam_agent_join(minds->world, agent, minds->overseer);
}

static void act(assembly *minds, const lam_act *deed, game_controls *controls) {
    game_command *command = minds_command(minds, deed->agent, controls);
    if (command && lam_name_equal(deed->name, lam_name_of(FOE_ACT_JUMP))) {
        command->buttons |= GAME_JUMP;
    } else if (command && lam_name_equal(deed->name, lam_name_of(FOE_ACT_THROW))) {
        command->buttons |= GAME_THROW;
        command->aim = deed->position;
    } else if (lam_agent_equal(deed->agent, minds->overseer) &&
               lam_name_equal(deed->name, lam_name_of(FOE_ACT_POST)) &&
               controls->posting_count < GAME_MAX_POSTINGS) {
        controls->postings[controls->posting_count++] = foe_posting_of(deed);
    }
}

/* A mind that guards has a number called `guarded`. */
static void conclude(assembly *minds, game_controls *controls) {
    const lam_fact guarded = lam_fact_find(minds->world, "guarded");
    for (uint32_t i = 0; i < controls->command_count; i++) {
        game_command *command = &controls->commands[i];
        command->guarded =
            lam_fact_get_float(minds->world, assembly_agent(minds, command->id), guarded) != 0;
    }
}

const minds_part foes_part = {wire, load, greet, .act = act, .conclude = conclude};
