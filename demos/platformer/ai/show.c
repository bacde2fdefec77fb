/* What everything looks like. The tables in data/looks choose the clips; this gives them the facts
 * that a body lacks, and hands their poses and cues to the view and their windows to the rules.
 */
#include "minds.h"

#include <lamina/core/agent.h>
#include <lamina/core/fact.h>
#include <lamina/core/message.h>

enum {
    LOOK_AHEAD_TICKS = 15, /* more than any landing takes to reach its contact */
};

static void hear_cue(void *user, lam_world *world, const lam_message *message) {
    show_cues *cues = user;
    const lam_cue *cue = message->payload;
    if (cues->count < LAM_COUNT(cues->items)) {
        cues->items[cues->count++] =
            (assembly_cue){(uint32_t)lam_agent_id(world, message->sender), cue->name, cue->clip};
    }
}

static lam_status wire(assembly *minds) {
    lam_world *world = minds->world;
    show_facts *facts = &minds->looks;
    const struct {
        lam_fact *fact;
        const char *name;
        lam_type type;
    } wanted[] = {
        {&facts->rising, "rising", LAM_BOOL},
        {&facts->touchdown, "touchdown", LAM_FLOAT},
        {&facts->touchdown_speed, "touchdown_speed", LAM_FLOAT},
        {&facts->pace, "pace", LAM_FLOAT},
        {&facts->laden, "laden", LAM_BOOL},
        {&facts->just_threw, "just_threw", LAM_BOOL},
        {&facts->just_hurt, "just_hurt", LAM_BOOL},
        {&facts->dying, "dying", LAM_BOOL},
        {&facts->cheering, "cheering", LAM_BOOL},
    };
    for (uint32_t i = 0; i < LAM_COUNT(wanted); i++) {
        *wanted[i].fact = lam_fact_declare(world, wanted[i].name, wanted[i].type);
        if (wanted[i].fact->id == 0) {
            return lam_world_error(world)->status;
        }
    }
    const lam_listener_def listener = {LAM_TOPIC_CUE, hear_cue, &minds->cues};
    return lam_bus_listen(world, &listener).id != 0 ? LAM_OK : lam_world_error(world)->status;
}

typedef struct touchdown {
    float seconds; /* less than 0 if none is near */
    float speed;
} touchdown;

/* Supposes that its buttons stay as they are. A pose is drawn with the bodies of the tick after the
 * one that it was chosen in, so a landing in the next tick is now. */
static touchdown foresee(const assembly *minds, const game_thing *thing, lam_agent agent) {
    const model_breed *breed = &minds->seen.breeds[thing->breed];
    if (thing->body.grounded || breed->mover.gravity == 0 || breed->habit != MODEL_SCHEMES) {
        return (touchdown){-1};
    }
    const model_map *map = minds_map(minds, thing);
    const uint32_t buttons = lam_agent_drive(minds->world, agent).buttons;
    model_body body = thing->body;
    for (uint32_t tick = 0; tick < LOOK_AHEAD_TICKS; tick++) {
        const float speed = body.velocity.y;
        if (model_step(&breed->mover, map, &body, buttons).landed) {
            return (touchdown){(float)tick / MODEL_TICK_RATE, speed};
        }
    }
    return (touchdown){-1};
}

static bool has_just(const game_observation *seen, const game_thing *thing, game_event_kind kind) {
    for (uint32_t i = 0; i < seen->event_count; i++) {
        if (seen->events[i].kind == kind && seen->events[i].thing.id == thing->id) {
            return true;
        }
    }
    return false;
}

/* The game's numbers are finite and these facts are its own, so setting them cannot fail. */
static lam_status observe(assembly *minds) {
    const game_observation *seen = &minds->seen;
    const show_facts *facts = &minds->looks;
    lam_world *world = minds->world;
    for (uint32_t i = 0; i < lam_roll_count(minds->roll); i++) {
        const game_thing *thing = &seen->backstage.things[i];
        const lam_agent agent = lam_roll_agent_at(minds->roll, i);
        if (seen->breeds[thing->breed].habit == MODEL_DRIFTS) {
            continue;
        }
        const touchdown next = foresee(minds, thing, agent);
        lam_fact_set_bool(world, agent, facts->rising, thing->body.velocity.y < 0);
        lam_fact_set_float(world, agent, facts->touchdown, next.seconds);
        lam_fact_set_float(world, agent, facts->touchdown_speed, next.speed);
        lam_fact_set_float(world, agent, facts->pace, fabsf(thing->body.velocity.x));
        if (thing->kind == GAME_FOE) {
            continue;
        }
        lam_fact_set_bool(world, agent, facts->laden, thing->carries != 0);
        lam_fact_set_bool(world, agent, facts->just_threw, has_just(seen, thing, GAME_EVENT_THREW));
        lam_fact_set_bool(world, agent, facts->just_hurt, has_just(seen, thing, GAME_EVENT_HURT));
        lam_fact_set_bool(world, agent, facts->dying,
                          thing->kind == GAME_HERO && thing->health == 0);
        lam_fact_set_bool(world, agent, facts->cheering, seen->phase == GAME_CHEERING);
    }
    return LAM_OK;
}

/* A blow lands for as long as its clip's window is open. */
static void conclude(assembly *minds, game_controls *controls) {
    for (uint32_t i = 0; i < controls->command_count; i++) {
        game_command *command = &controls->commands[i];
        command->strikes =
            lam_animation_is_open(minds->world, assembly_agent(minds, command->id), "hurt");
    }
}

lam_pose assembly_pose(const assembly *minds, uint32_t thing_id, const char *channel) {
    return lam_animation_pose(minds->world, assembly_agent(minds, thing_id), channel);
}

const assembly_cue *assembly_cues(const assembly *minds, uint32_t *count) {
    *count = minds->cues.count;
    return minds->cues.items;
}

const minds_part show_part = {wire, .observe = observe, .conclude = conclude};
