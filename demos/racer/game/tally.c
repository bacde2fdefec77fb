/* Counts passes and contacts. Their definitions are fixed, so that figures can be compared. */
#include "physics.h"

enum {
    PASS_TICKS = 3 * MODEL_TICK_RATE,
    CONTACT_TICKS = MODEL_TICK_RATE,
    SCRAPE_TICKS = MODEL_TICK_RATE / 4,
};

#define BLOW 1.0f /* m/s into a barrier, above which it is no scrape, and always makes an event */

static void settle(game_state *state, uint32_t first, uint32_t second) {
    game_pair *pair = &state->pairs[game_pair_index(first, second)];
    pair->first_leads = state->cars[first].place < state->cars[second].place;
    pair->changed = 0;
}

void tally_settle(game_session *game, uint32_t index) {
    for (uint32_t i = 0; i < game->car_count; i++) {
        if (i != index) {
            settle(&game->state, i < index ? i : index, i < index ? index : i);
        }
    }
}

static bool is_racing(const game_state *state, uint32_t index) {
    return state->records[index].rejoining == 0 && !game_has_finished(&state->cars[index]);
}

static void count_pass(game_session *game, uint32_t first, uint32_t second) {
    game_state *state = &game->state;
    game_pair *pair = &state->pairs[game_pair_index(first, second)];
    const bool first_leads = state->cars[first].place < state->cars[second].place;
    if (first_leads == pair->first_leads || !is_racing(state, first) || !is_racing(state, second)) {
        settle(state, first, second);
    } else if (pair->changed++ == PASS_TICKS) {
        const uint32_t passer = first_leads ? first : second;
        settle(state, first, second);
        state->cars[passer].overtakes++;
        state->progress.tally.overtakes++;
        game_report(game, GAME_EVENT_PASS, passer, first + second - passer, 0);
    }
}

static void count_contact(game_session *game, uint32_t first, uint32_t second) {
    game_state *state = &game->state;
    game_pair *pair = &state->pairs[game_pair_index(first, second)];
    const physics_touch *touch = physics_touch_between(game->physics, first, second);
    if (pair->touched > 0) {
        pair->touched--;
    }
    if (touch->happened && pair->touched == 0) {
        pair->touched = CONTACT_TICKS;
        state->cars[first].contacts++;
        state->cars[second].contacts++;
        state->progress.tally.contacts++;
        game_report_at(
            game, (game_event){GAME_EVENT_CONTACT, first, second, touch->position, touch->speed});
    }
}

static void note_barrier(game_session *game, uint32_t index) {
    const physics_touch *touch = physics_touch_of_barrier(game->physics, index);
    uint32_t *scraped = &game->state.records[index].scraped;
    *scraped -= *scraped > 0;
    if (touch->happened && (*scraped == 0 || touch->speed > BLOW)) {
        *scraped = SCRAPE_TICKS;
        game_report_at(
            game, (game_event){GAME_EVENT_BARRIER, index, index, touch->position, touch->speed});
    }
}

void tally_update(game_session *game) {
    for (uint32_t second = 0; second < game->car_count; second++) {
        note_barrier(game, second);
        for (uint32_t first = 0; first < second; first++) {
            count_pass(game, first, second);
            count_contact(game, first, second);
        }
    }
}
