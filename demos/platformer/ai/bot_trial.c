/* The game as the look-ahead plays it: the real rules of movement, over the seen map and the
 * forecast. Costs are ticks.
 */
#include "bot.h"

/* What makes a plan look like a player's: few changes of button, and no jump without a reason. */
static const float COST_OF_A_CHANGE = 1;
static const float COST_OF_A_TURN = 2;
static const float COST_OF_A_JUMP = 4;
static const float COST_OF_A_FIDGET = 2; /* in each tick, where it should stand still */

/* What makes it prudent. */
static const float COST_OF_A_BLOW = 600;
static const float COST_OF_A_BRICK = 40;    /* that breaks, and may have been a foothold */
static const float COST_OF_A_SUSPECT = 25;  /* a cell that may hide a block */
static const float COST_OF_A_NEAR_MISS = 2; /* in each tick */
static const float COST_OF_A_GAMBLE = 15;   /* a stomp on a foe that may not be there */
static const float COST_OF_A_PIPE = 8;      /* in each tick over its mouth */

/* In tiles: the room that it likes round a foe of plain habits, and that which it insists on. */
static const float LIKED_ROOM = 0.3f;
static const float LEAST_ROOM = 0.06f;

/* A schemer could be anywhere that it can get to. The bot minds this share of its top speed, for so
 * many ticks, by when it will have thought again. */
static const float SCHEMER_SHARE = 0.6f;
static const float SCHEMER_TICKS = 14;

/* Half the width of what may come out of a pipe, and the tiles that it rises in a tick and in all.
 */
static const float MOUTH = 0.45f;
static const float SPROUTING = 0.06f;
static const float SPROUTED = 0.99f;

/* The longest that a blow along the ground lasts, and its height in tiles. */
static const uint32_t BLOW_TICKS = 16;
static const float BLOW_HEIGHT = 0.3f;

static const uint32_t SIDEWAYS = GAME_LEFT | GAME_RIGHT;

static const model_map *map_of(const bot_trial *trial) {
    return &trial->player->sight->tiles.map;
}

/* ---- Meeting things ---- */

typedef struct tick {
    const bot_trial *trial;
    bot_state *state;
    uint32_t time; /* at its end */
    float cost;
    bool stomped, failed;
} tick;

static void let_loose(tick *now, int32_t breed, model_body body) {
    bot_loose *slot = &now->state->loose[0];
    for (uint32_t i = 1; i < BOT_LOOSE; i++) {
        bot_loose *other = &now->state->loose[i];
        const float x = now->state->body.position.x;
        if (slot->breed != 0 && (other->breed == 0 || fabsf(other->body.position.x - x) >
                                                          fabsf(slot->body.position.x - x))) {
            slot = other;
        }
    }
    *slot = (bot_loose){body, (uint8_t)(breed + 1)};
}

static void take_blow(tick *now) {
    bot_state *state = now->state;
    if (now->time < state->mercy) {
        return;
    }
    now->failed |= state->health <= 1 || now->trial->temper != BOT_DESPERATE;
    now->cost += COST_OF_A_BLOW;
    state->health--;
    state->stung = true;
    state->mercy =
        (uint16_t)(now->time + (uint32_t)lam_min(now->trial->breed->mercy * MODEL_TICK_RATE,
                                                 BOT_FORECAST_TICKS));
}

static bool is_within(const tick *now, const model_breed *breed, const model_body *foe,
                      float room) {
    const lam_vec2 half = breed->mover.half;
    const lam_vec2 wide = {half.x + room, half.y + (breed->mover.gravity > 0 ? room / 2 : room)};
    return model_overlap(now->state->body.position, now->trial->breed->mover.half, foe->position,
                         wide);
}

/* For a foe that it does not touch. */
static void keep_clear(tick *now, const model_breed *breed, const model_body *foe) {
    const bot_trial *trial = now->trial;
    const float time = lam_min((float)now->time, SCHEMER_TICKS);
    const float speed = lam_max(breed->mover.run, breed->mover.walk) / MODEL_TICK_RATE;
    const float doubt = breed->habit == MODEL_SCHEMES ? SCHEMER_SHARE * speed * time : 0;
    if (!breed->hurts || now->time < now->state->mercy ||
        !is_within(now, breed, foe, (LIKED_ROOM + doubt) * trial->caution)) {
        return;
    }
    const float feet = now->state->body.position.y + trial->breed->mover.half.y;
    const bool above = breed->stompable && !trial->phantom && feet < foe->position.y;
    if (above || (breed->kickable && foe->velocity.x == 0)) {
        return;
    }
    now->cost += COST_OF_A_NEAR_MISS * (doubt > 0 ? 2.0f : 1.0f);
    const float least = (LEAST_ROOM * time / SCHEMER_TICKS + doubt / 3) * trial->caution;
    now->failed |= is_within(now, breed, foe, least);
}

/* A foe with `reach` sends a blow along the ground as it lands, and the least hop clears that. */
static bool is_in_blow(const tick *now, const bot_track *track) {
    const model_body *foe = &track->bodies[now->time];
    const model_body *hero = &now->state->body;
    const uint32_t before = now->time > BLOW_TICKS ? now->time - BLOW_TICKS : 0;
    if (track->breed->reach == 0 || !foe->grounded ||
        (track->bodies[before].grounded && !(before == 0 && track->seen.striking))) {
        return false;
    }
    const lam_vec2 half = track->breed->mover.half;
    return model_overlap(hero->position, now->trial->breed->mover.half,
                         (lam_vec2){foe->position.x, foe->position.y + half.y},
                         (lam_vec2){half.x + track->breed->reach + LEAST_ROOM, BLOW_HEIGHT});
}

/* Returns whether the foe is no longer as it was. */
static bool meet(tick *now, const model_breed *breed, const model_body *foe) {
    const bot_trial *trial = now->trial;
    const model_body *hero = &now->state->body;
    const model_meeting meeting = model_meet(&trial->breed->mover, hero, breed, foe);
    if (meeting == MODEL_APART) {
        keep_clear(now, breed, foe);
        return false;
    }
    if (meeting == MODEL_HURT || trial->phantom) {
        take_blow(now);
        return false;
    }
    model_body after = *foe;
    int32_t becomes = breed->kickable ? (int32_t)(breed - trial->player->breeds) : breed->becomes;
    if (meeting == MODEL_KICK) {
        after.facing = foe->position.x < hero->position.x ? -1 : 1;
        after.velocity.x = (float)after.facing * breed->mover.run;
        now->cost += COST_OF_A_GAMBLE;
    } else if (becomes >= 0) {
        const model_breed *next = &trial->player->breeds[becomes];
        after.position.y += breed->mover.half.y - next->mover.half.y;
        after.velocity = (lam_vec2){0, 0};
        after.wall = 0;
    }
    now->stomped |= meeting == MODEL_STOMP;
    if (becomes >= 0) {
        let_loose(now, becomes, after);
    }
    return true;
}

static void meet_track(tick *now, uint32_t index) {
    const bot_trial *trial = now->trial;
    const bot_track *track = &trial->forecast->tracks[index];
    const model_breed *breed = track->breed;
    const model_body *body = &track->bodies[now->time];
    bot_state *state = now->state;
    const bool quarry = trial->aim == BOT_CATCH && index == trial->quarry;
    if (track->seen.kind == GAME_PRIZE) {
        state->reached |= quarry && is_within(now, breed, body, 0);
        return;
    }
    if (now->time >= track->seen.mercy && is_in_blow(now, track)) {
        take_blow(now);
    }
    if (now->time < track->seen.mercy || !meet(now, breed, body)) {
        return;
    }
    now->failed |= now->time >= track->doubtful;
    now->cost += breed->habit == MODEL_SCHEMES && !quarry ? COST_OF_A_GAMBLE : 0;
    if (track->seen.guarded) {
        now->cost += COST_OF_A_GAMBLE;
    } else {
        state->gone |= (uint64_t)1 << index;
        state->reached |= quarry;
    }
}

static void meet_things(tick *now) {
    const bot_trial *trial = now->trial;
    bot_state *state = now->state;
    for (uint32_t i = 0; i < BOT_LOOSE; i++) {
        bot_loose *loose = &state->loose[i];
        if (loose->breed == 0) {
            continue;
        }
        const model_breed *breed = &trial->player->breeds[loose->breed - 1];
        bot_forecast_step(breed, map_of(trial), &loose->body);
        if ((float)++loose->age + 0.5f > breed->mercy * MODEL_TICK_RATE) {
            const bot_loose was = *loose;
            loose->breed = 0;
            if (!meet(now, breed, &was.body)) {
                *loose = was;
            }
        }
    }
    uint64_t near =
        bot_forecast_near(trial->forecast, state->body.position.x, now->time) & ~state->gone;
    for (; near != 0; near &= near - 1) {
        meet_track(now, (uint32_t)bot_lowest_bit(near));
    }
}

/* ---- What the tiles may hide ---- */

static bool is_block(model_tile tile) {
    return tile >= MODEL_BRICK;
}

/* Blocks come in rows, and a gap in a row or its end is where a hidden one would be. */
static bool rises_into_suspect(const bot_trial *trial, const model_body *body, float was) {
    const lam_vec2 half = trial->breed->mover.half;
    const int32_t row = bot_cell(body->position.y - half.y);
    if (row >= bot_cell(was - half.y)) {
        return false;
    }
    const int32_t left = bot_cell(body->position.x - half.x) - 1;
    const int32_t right = bot_cell(body->position.x + half.x) + 1;
    return is_block(model_tile_at(map_of(trial), left, row)) ||
           is_block(model_tile_at(map_of(trial), right, row));
}

static bool is_mouth(const model_map *map, int32_t column, int32_t row) {
    return model_tile_at(map, column, row) == MODEL_PIPE &&
           model_tile_at(map, column, row - 1) != MODEL_PIPE;
}

/* A plant inside its pipe cannot be seen, so any pipe may have one that starts to rise now. Mouths
 * that touch pair off from the left. */
bool bot_trial_is_over_pipe(const bot_trial *trial, const model_body *body, uint32_t time) {
    const model_map *map = map_of(trial);
    const lam_vec2 half = trial->breed->mover.half;
    const int32_t column = bot_cell(body->position.x);
    const float feet = body->position.y + half.y;
    const int32_t row = bot_cell(feet + lam_min((float)time * SPROUTING, SPROUTED));
    if (!is_mouth(map, column, row)) {
        return false;
    }
    int32_t first = column;
    while (is_mouth(map, first - 1, row)) {
        first--;
    }
    const int32_t seam = first + (column - first) / 2 * 2 + 1;
    return is_mouth(map, seam, row) && fabsf(body->position.x - (float)seam) < MOUTH + half.x;
}

/* Impatience takes it over a pipe that seems empty, but not over one where it has seen a plant. */
static void mind_pipes(tick *now) {
    const bot_trial *trial = now->trial;
    const model_body *body = &now->state->body;
    const bool planted = fabsf(body->position.x - trial->lull.x) < 1;
    if (!bot_trial_is_over_pipe(trial, body, now->time) ||
        (planted && now->time < trial->lull.ticks)) {
        return;
    }
    now->cost += COST_OF_A_PIPE;
    now->failed |= trial->temper <= (planted ? BOT_IMPATIENT : BOT_CAREFUL) &&
                   !bot_trial_is_over_pipe(trial, &trial->start.body, 1);
}

static bool is_out_of_sight(const bot_trial *trial, const model_body *body) {
    const lam_vec2 half = trial->breed->mover.half;
    const float front = body->position.x + (body->velocity.x < 0 ? -half.x : half.x);
    const float end = body->position.y + (body->velocity.y < 0 ? -half.y : half.y);
    return model_tile_at(map_of(trial), bot_cell(front), bot_cell(end)) == MODEL_UNSEEN;
}

/* ---- A step ---- */

static float cost_of_buttons(const bot_trial *trial, uint32_t was, uint32_t buttons) {
    const bool turns = ((was | buttons) & SIDEWAYS) == SIDEWAYS;
    const bool changes = ((was ^ buttons) & (SIDEWAYS | GAME_RUN)) != 0;
    const float hurry = buttons & GAME_RUN ? 1.5f * (trial->strolling - 1) : 0;
    return hurry + (turns ? COST_OF_A_TURN : changes ? COST_OF_A_CHANGE : 0);
}

static bool touches_mark(const bot_trial *trial, const model_body *body, model_bump bump) {
    const bot_mark *mark = &trial->chart->mark;
    if (mark->from_below) {
        return bump.struck && bump.column == bot_cell(mark->position.x) &&
               bump.row == bot_cell(mark->position.y) - 1;
    }
    return model_overlap(body->position, trial->breed->mover.half, mark->position,
                         (lam_vec2){0.3f, 0.3f});
}

static bool has_arrived(const bot_trial *trial, const bot_state *state) {
    if (trial->aim == BOT_STAY) {
        return bot_out_of_station(trial, state->body.position) == 0;
    }
    if (trial->aim == BOT_ONWARD) {
        return trial->finish == INFINITY && bot_chart_is_lookout(trial->chart, &state->body);
    }
    return state->reached &&
           bot_chart_cost(trial->chart->onward, trial->player, &trial->breed->mover,
                          &state->body) <= trial->chart->furthest_back;
}

static lam_lookahead_outcome step(void *user, void *memory, uint32_t buttons, uint32_t time,
                                  float *cost) {
    const bot_trial *trial = user;
    const model_mover *mover = &trial->breed->mover;
    bot_state *state = memory;
    model_body *body = &state->body;
    if (state->won) {
        return LAM_LOOKAHEAD_ARRIVES;
    }
    const float height = body->position.y;
    const bool stood = body->grounded;
    const model_bump bump = model_step(mover, map_of(trial), body, buttons);
    if (time >= BOT_FORECAST_TICKS || body->position.y > (float)map_of(trial)->height ||
        is_out_of_sight(trial, body)) {
        return LAM_LOOKAHEAD_FAILS;
    }
    tick now = {trial, state, time + 1, 1 + cost_of_buttons(trial, state->buttons, buttons)};
    state->buttons = (uint8_t)buttons;
    state->stung = false;
    now.cost += bump.jumped ? COST_OF_A_JUMP : 0;
    if (trial->aim == BOT_STAY && (buttons & SIDEWAYS) != 0 && has_arrived(trial, state)) {
        now.cost += COST_OF_A_FIDGET;
    }
    if (bump.struck && state->health > 1 &&
        model_tile_at(map_of(trial), bump.column, bump.row) == MODEL_BRICK) {
        now.cost += COST_OF_A_BRICK;
    }
    now.cost += rises_into_suspect(trial, body, height) ? COST_OF_A_SUSPECT * trial->caution : 0;
    mind_pipes(&now);
    meet_things(&now);
    if (now.failed) {
        return LAM_LOOKAHEAD_FAILS;
    }
    if (now.stomped) {
        model_bounce(mover, body);
        state->bounced = true;
    }
    *cost = now.cost;
    state->reached |= trial->aim == BOT_TOUCH && touches_mark(trial, body, bump);
    state->won = body->position.x >= trial->finish;
    if (state->won || (body->grounded && has_arrived(trial, state))) {
        return LAM_LOOKAHEAD_ARRIVES;
    }
    return now.stomped || stood != body->grounded
               ? (bump.jumped ? LAM_LOOKAHEAD_GOES_ON : LAM_LOOKAHEAD_PAUSES)
               : LAM_LOOKAHEAD_GOES_ON;
}

static uint32_t list_moves(void *user, const void *memory, uint32_t time,
                           lam_lookahead_move *moves) {
    static const uint32_t ways[] = {0, GAME_LEFT | GAME_RUN, GAME_RIGHT | GAME_RUN, GAME_LEFT,
                                    GAME_RIGHT};
    (void)time;
    const bot_trial *trial = user;
    const model_body *body = &((const bot_state *)memory)->body;
    const bool able = body->grounded || body->grace > 0;
    const bool may_hold = able ? !body->jump_held : body->lift > 0 && body->velocity.y < 0;
    const uint32_t way_count = body->grounded || trial->strolling > 1 ? LAM_COUNT(ways) : 3;
    uint32_t count = 0;
    for (uint32_t i = 0; i < way_count; i++) {
        /* One tick frees the button for the next jump. */
        moves[count++] = (lam_lookahead_move){ways[i], able && body->jump_held ? 1 : trial->stride};
        if (may_hold) {
            moves[count++] = (lam_lookahead_move){ways[i] | GAME_JUMP, trial->stride};
        }
    }
    return count;
}

/* ---- What else the look-ahead asks ---- */

static uint64_t key(void *user, const void *memory, uint32_t time) {
    const bot_trial *trial = user;
    const bot_state *state = memory;
    const model_body *body = &state->body;
    const uint32_t when = time < 1 ? 1 : time;
    const float aside = 4;
    const bool timed = (bot_forecast_near(trial->forecast, body->position.x - aside, when) |
                        bot_forecast_near(trial->forecast, body->position.x + aside, when) |
                        bot_forecast_near(trial->forecast, body->position.x, when)) != 0;
    /* States are told apart about as finely as one move changes them. */
    const float grain = 12 / (float)trial->stride;
    const int32_t parts[] = {
        bot_cell(body->position.x * grain),
        bot_cell(body->position.y * grain),
        bot_cell(body->velocity.x * grain / 12 + 0.5f),
        bot_cell(body->velocity.y * grain / 18),
        timed ? (int32_t)(time / trial->stride) : -1,
        body->grounded | (body->grounded && body->jump_held) << 1 | (body->lift > 0) << 2 |
            (body->grace > 0) << 3 | state->reached << 4 | state->won << 5 | state->health << 6,
    };
    uint64_t hash = state->gone;
    for (uint32_t i = 0; i < LAM_COUNT(parts); i++) {
        const uint64_t prime = 0x9E3779B97F4A7C15U;
        hash = (hash ^ hash >> 29) * prime + (uint32_t)parts[i];
    }
    return hash;
}

/* It skids to a halt. Resting has no cost, so a blow must end it. */
static bool rest(void *user, const void *memory, uint32_t *buttons) {
    const bot_trial *trial = user;
    const bot_state *state = memory;
    const float speed = state->body.velocity.x;
    const bool fast = fabsf(speed) > trial->breed->mover.walk / 2;
    *buttons = !fast ? 0 : speed > 0 ? GAME_LEFT : GAME_RIGHT;
    return state->won ||
           (state->body.grounded && !state->stung &&
            (fast || trial->caution == 0 || !bot_trial_is_over_pipe(trial, &state->body, 1)));
}

static lam_vec2 place_of(const void *state) {
    return ((const bot_state *)state)->body.position;
}

lam_lookahead_problem bot_trial_problem(bot_trial *trial) {
    return (lam_lookahead_problem){&trial->start, trial, step, list_moves,
                                   bot_estimate,  key,   rest, place_of};
}

bool bot_trial_bounces(bot_trial *trial, const lam_lookahead_plan *plan, uint32_t buttons) {
    bot_state state = trial->start;
    float cost = 0;
    uint32_t time = 0;
    bool going = step(trial, &state, buttons, time++, &cost) != LAM_LOOKAHEAD_FAILS;
    for (uint32_t i = 0; i < plan->move_count; i++) {
        for (uint32_t held = 0; going && held < plan->moves[i].steps; held++) {
            going =
                step(trial, &state, plan->moves[i].controls, time++, &cost) != LAM_LOOKAHEAD_FAILS;
        }
    }
    return state.bounced;
}
