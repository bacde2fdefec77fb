/* Why the bot presses what it does. The look-ahead only finds the cheapest way, so for a jump or a
 * wait this plays what it did not choose, and blames whatever would have come of that.
 */
#include "bot.h"

#include <lamina/core/agent.h>
#include <lamina/core/standard.h>

enum {
    PROBE_TICKS = 50, /* about a jump's */
    FALL_TICKS = 90,  /* more, for one who has stepped off an edge by then */
};

static const float TOUCHING = 1.5f; /* tiles from a foe's box, within which it is to blame */

static const uint32_t SIDEWAYS = GAME_LEFT | GAME_RIGHT;

/* NULL if no foe is near at that time. */
static const bot_track *foe_near(bot_trial *trial, const model_body *body, uint32_t time) {
    const bot_track *nearest = NULL;
    float least = TOUCHING;
    for (uint64_t near = bot_forecast_near(trial->forecast, body->position.x, time); near != 0;
         near &= near - 1) {
        const bot_track *track = &trial->forecast->tracks[bot_lowest_bit(near)];
        const lam_vec2 apart = lam_vec2_subtract(track->bodies[time].position, body->position);
        const lam_vec2 half = lam_vec2_add(track->breed->mover.half, trial->breed->mover.half);
        const float gap =
            lam_max(fabsf(apart.x) - half.x - track->breed->reach, fabsf(apart.y) - half.y);
        if (track->seen.kind != GAME_PRIZE && track->breed->hurts && gap < least) {
            least = gap;
            nearest = track;
        }
    }
    return nearest;
}

/* A sighting has no id, so this is the thing of its breed that is now nearest to it. */
static lam_agent agent_of(const lam_self *self, const bot_player *player, const bot_track *track) {
    uint32_t id = 0;
    float least = TOUCHING;
    for (uint32_t i = 0; i < player->sight->thing_count; i++) {
        const game_thing *thing = &player->sight->things[i];
        const float apart =
            lam_vec2_length(lam_vec2_subtract(thing->body.position, track->bodies[0].position));
        if (thing->breed == track->seen.breed && apart < least) {
            least = apart;
            id = thing->id;
        }
    }
    for (lam_agent agent = {0}; id != 0 && lam_world_next_agent(self->world, &agent);) {
        if (lam_agent_id(self->world, agent) == id) {
            return agent;
        }
    }
    return (lam_agent){0};
}

static lam_reason ground_ahead(const char *verb, const char *name, float distance) {
    return (lam_reason){verb, name, .measure = "distance, tiles", .value = fabsf(distance),
                        .kind = LAM_REASON_SENSED};
}

static lam_reason blame(const lam_self *self, const bot_trial *trial, const bot_track *foe,
                        uint32_t time) {
    if (trial->aim == BOT_CATCH && foe == &trial->forecast->tracks[trial->quarry]) {
        return (lam_reason){NULL};
    }
    const lam_agent agent = agent_of(self, trial->player, foe);
    return (lam_reason){lam_agent_is_null(agent) ? "a foe that it saw would hit it in {value} s"
                                                 : "{subject} would hit it in {value} s",
                        "foe",
                        .subject = agent,
                        .measure = "impact, s",
                        .value = (float)time / MODEL_TICK_RATE,
                        .kind = LAM_REASON_SENSED};
}

/* What would come of holding these buttons. The verb is NULL if nothing would. */
static lam_reason probe(const lam_self *self, bot_trial *trial, uint32_t buttons) {
    const lam_lookahead_problem problem = bot_trial_problem(trial);
    const float start = trial->start.body.position.x;
    bot_state state = trial->start;
    const model_body *body = &state.body;
    float edge = start, cost = 0;
    for (uint32_t time = 1; time < PROBE_TICKS + (body->grounded ? 0U : FALL_TICKS); time++) {
        edge = body->grounded ? body->position.x : edge;
        const lam_lookahead_outcome outcome = problem.step(trial, &state, buttons, time - 1, &cost);
        if (outcome == LAM_LOOKAHEAD_FAILS || state.stung) {
            const bot_track *foe = foe_near(trial, body, time);
            if (foe) {
                return blame(self, trial, foe, time);
            }
            if (bot_trial_is_over_pipe(trial, body, time)) {
                return ground_ahead("a pipe {value} tiles on may hold a plant", "pipe",
                                    body->position.x - start);
            }
            return body->grounded
                       ? (lam_reason){NULL}
                       : ground_ahead("a gap begins {value} tiles on", "gap", edge - start);
        }
        if (body->grounded && body->wall != 0 && (buttons & SIDEWAYS) != 0) {
            return ground_ahead("a wall stands {value} tiles on", "wall", body->position.x - start);
        }
    }
    return (lam_reason){NULL};
}

static lam_cause record(lam_self *self, const char *verb, const lam_reason *obstacle) {
    if (!obstacle->verb) {
        return (lam_cause){0};
    }
    const lam_cause outer = self->cause;
    lam_goal goal;
    const char *source = lam_self_read(self, LAM_SIGNAL_MOVE, LAM_PAYLOAD(goal)).source;
    const lam_cause cause =
        lam_self_because(self, &(lam_reason){verb, source, lam_self_because(self, obstacle)});
    self->cause = outer;
    return cause;
}

lam_cause bot_explain(lam_self *self, bot_trial *trial, uint32_t buttons) {
    const model_body *body = &trial->start.body;
    const bool jumps = (buttons & GAME_JUMP) != 0 && !body->jump_held;
    const bool on_errand = trial->aim == BOT_TOUCH || trial->aim == BOT_CATCH;
    const uint32_t way = trial->aim == BOT_STAY ? 0
                         : on_errand && trial->chart->mark.position.x < body->position.x
                             ? GAME_LEFT
                             : GAME_RIGHT;
    const uint32_t pressed = buttons & SIDEWAYS;
    if (!jumps && pressed == way) {
        return (lam_cause){0};
    }
    const uint32_t instead = jumps && way != 0 && pressed != 0 ? pressed : way;
    const lam_reason obstacle = probe(self, trial, instead != 0 ? instead | GAME_RUN : 0);
    /* It may have stopped for its errand, short of the ground that lies beyond. */
    if (on_errand && obstacle.verb && lam_agent_is_null(obstacle.subject) &&
        obstacle.value > fabsf(trial->chart->mark.position.x - body->position.x) - 1) {
        return (lam_cause){0};
    }
    return record(self,
                  jumps          ? "{name}: had to jump"
                  : pressed != 0 ? "{name}: had to back off"
                                 : "{name}: had to hold back",
                  &obstacle);
}
