/* From the world to the game: the human's controller goes in as one more source, and drive commands
 * and acts come out as controls.
 */
#include "minds.h"

#include <lamina/core/agent.h>
#include <lamina/core/fact.h>
#include <lamina/layers/behavior.h>

#include <string.h>

static const char HUMAN[] = MINDS_HUMAN;

/* The signal and the source are the bot's own, so this cannot fail. */
static void take_seat(assembly *minds, const assembly_seat *seat) {
    lam_fact_set_bool(minds->world, minds->hero, minds->facts.human, seat->human);
    if (seat->human) {
        lam_signal_write(minds->world, minds->hero, LAM_SIGNAL_BUTTONS, HUMAN,
                         &(lam_write){LAM_PAYLOAD(seat->buttons)});
    } else {
        lam_signal_withdraw(minds->world, minds->hero, LAM_SIGNAL_BUTTONS, HUMAN);
    }
}

static void read_drives(const assembly *minds, game_controls *controls) {
    controls->hero = lam_agent_drive(minds->world, minds->hero).buttons;
    controls->give_up = false;
    controls->command_count = 0;
    controls->posting_count = 0;
    for (uint32_t i = 0; i < lam_roll_count(minds->roll); i++) {
        const game_thing *thing = &minds->seen.backstage.things[i];
        if (thing->kind != GAME_HERO && minds->seen.breeds[thing->breed].habit != MODEL_DRIFTS) {
            controls->commands[controls->command_count++] = (game_command){
                thing->id,
                lam_agent_drive(minds->world, lam_roll_agent_at(minds->roll, i)).buttons};
        }
    }
}

game_command *minds_command(const assembly *minds, lam_agent agent, game_controls *controls) {
    const game_thing *thing = minds_thing(minds, agent);
    for (uint32_t i = 0; thing && i < controls->command_count; i++) {
        if (controls->commands[i].id == thing->id) {
            return &controls->commands[i];
        }
    }
    return NULL;
}

lam_status assembly_think(assembly *minds, const assembly_seat *seat, game_controls *controls,
                          lam_error *error) {
    take_seat(minds, seat);
    minds->cues.count = 0;
    const lam_status status = lam_world_step(minds->world);
    read_drives(minds, controls);
    for (lam_act act; lam_world_next_act(minds->world, &act);) {
        for (uint32_t i = 0; minds_part_at(i); i++) {
            if (minds_part_at(i)->act) {
                minds_part_at(i)->act(minds, &act, controls);
            }
        }
    }
    for (uint32_t i = 0; minds_part_at(i); i++) {
        if (minds_part_at(i)->conclude) {
            minds_part_at(i)->conclude(minds, controls);
        }
    }
    /* The bot thinks on behind a human, but none of its acts counts. */
    if (seat->human) {
        controls->hero = seat->buttons;
        controls->give_up = false;
        minds->borrowed = true;
    }
    minds->stumped = controls->give_up && minds->borrowed;
    controls->give_up &= !minds->borrowed;
    return lam_world_pass_error(minds->world, status == LAM_FAILED ? LAM_OK : status, error);
}

bool assembly_is_stumped(const assembly *minds) {
    return minds->stumped;
}

const char *assembly_behavior(const assembly *minds, uint32_t thing_id) {
    const lam_agent agent = assembly_agent(minds, thing_id);
    uint32_t buttons;
    const lam_winner winner =
        lam_signal_read(minds->world, agent, LAM_SIGNAL_BUTTONS, LAM_PAYLOAD(buttons));
    if (winner.source && strcmp(winner.source, HUMAN) == 0) {
        return HUMAN;
    }
    const char *mover = lam_behavior_winner(minds->world, agent, LAM_CHANNEL_MOVE);
    return *mover ? mover : lam_behavior_winner(minds->world, agent, LAM_CHANNEL_ACT);
}
