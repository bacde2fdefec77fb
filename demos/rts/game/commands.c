/* A player's commands: the limit on their rate, and which are allowed. They may hold any bytes.
 * Each is judged only by what its player knows, so a refusal tells it nothing new. */
#include "state.h"

static const uint32_t ACCEPTED = UINT32_MAX; /* where a game_refusal may be */

typedef struct request {
    game_session *game;
    uint32_t side;
    game_side *own;
    const game_command *command;
    game_order order; /* with only what its verb uses */
} request;

static game_thing *next_selected(const request *asked, const game_thing *last) {
    game_thing *thing = things_next(asked->own, last);
    while (thing && (!game_is_selected(&asked->command->who, game_slot_of(thing->id)) ||
                     secret_of(asked->game, thing)->is_dying)) {
        thing = things_next(asked->own, thing);
    }
    return thing;
}

#define EACH_SELECTED(thing, asked)                                                                \
    for (game_thing * (thing) = next_selected(asked, NULL); (thing);                               \
         (thing) = next_selected(asked, thing))

/* ---- What an order is about ---- */

static uint32_t take_position(request *asked) {
    const model_map *map = &asked->game->level->map;
    const lam_vec2 position = asked->command->order.position;
    if (!lam_vec2_is_finite(position)) {
        return GAME_NO_TARGET;
    }
    asked->order.position = lam_vec2_make(lam_clamp(position.x, 0.5f, (float)map->columns - 0.5f),
                                          lam_clamp(position.y, 0.5f, (float)map->rows - 0.5f));
    return ACCEPTED;
}

static bool suits(const request *asked, const game_thing *target) {
    const model_kind *kind = kind_of(asked->game, target);
    const bool is_own = game_side_of(target->id) == asked->side;
    switch (asked->order.verb) {
    case GAME_ATTACK:
        return !is_own && kind->class_of != MODEL_DEPOSIT;
    case GAME_BUILD:
        return is_own && kind->class_of == MODEL_BUILDING &&
               (target->built < 1 || target->health < kind->health);
    case GAME_SHELTER:
        return is_own && kind->shelters > 0 && target->built == 1;
    default:
        return kind->class_of == MODEL_DEPOSIT;
    }
}

static uint32_t take_target(request *asked) {
    const game_thing *target = sight_known(asked->game, asked->side, asked->command->order.target);
    if (!target || !suits(asked, target)) {
        return GAME_NO_TARGET;
    }
    asked->order.target = target->id;
    asked->order.position = target->position;
    asked->order.kind = asked->order.verb == GAME_BUILD ? target->kind : 0;
    return ACCEPTED;
}

static bool any_covers(const game_session *game, const game_thing *things, uint32_t count,
                       model_plot plot) {
    for (uint32_t i = 0; i < count; i++) {
        if (things[i].id != 0 && kind_of(game, &things[i])->size > 0) {
            const model_plot taken = model_plot_at(kind_of(game, &things[i]), things[i].position);
            if (taken.first.column <= plot.last.column && plot.first.column <= taken.last.column &&
                taken.first.row <= plot.last.row && plot.first.row <= taken.last.row) {
                return true;
            }
        }
    }
    return false;
}

static uint32_t take_site(request *asked) {
    const game_session *game = asked->game;
    const game_side *own = asked->own;
    const game_order *wish = &asked->command->order;
    if (wish->kind >= game->rules.kind_count || !lam_vec2_is_finite(wish->position) ||
        game->rules.kinds[wish->kind].class_of != MODEL_BUILDING) {
        return GAME_NO_TARGET;
    }
    const model_kind *kind = &game->rules.kinds[wish->kind];
    const model_plot plot = model_plot_at(kind, wish->position);
    asked->order.kind = wish->kind;
    asked->order.position = model_snap(kind, wish->position);
    if (!works_are_open(&own->account, &kind->recipe)) {
        return GAME_NOT_YET;
    }
    if (!ground_is_grass(&game->level->map, plot) ||
        any_covers(game, own->things, own->slot_count, plot) ||
        any_covers(game, own->others, own->other_count, plot) ||
        any_covers(game, own->memories, own->memory_count, plot)) {
        return GAME_NO_ROOM;
    }
    return works_can_pay(&own->account, &kind->recipe) ? ACCEPTED : GAME_TOO_POOR;
}

static uint32_t take_subject(request *asked) {
    const game_order *wish = &asked->command->order;
    switch (wish->verb) {
    case GAME_MOVE:
    case GAME_ATTACK_MOVE:
        asked->order.shape = wish->shape <= GAME_WEDGE ? wish->shape : GAME_LOOSE;
        return take_position(asked);
    case GAME_BUILD:
        return wish->target ? take_target(asked) : take_site(asked);
    case GAME_RALLY:
        return wish->target ? take_target(asked) : take_position(asked);
    case GAME_HOLD:
        return ACCEPTED;
    default:
        return take_target(asked);
    }
}

/* ---- Orders ---- */

static bool trains(const model_rules *rules, uint32_t building) {
    model_kinds makers = 0;
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        makers |= rules->kinds[kind].recipe.makers;
    }
    return makers >> building & 1;
}

static bool can_obey(const game_session *game, const game_thing *thing, const game_order *order) {
    const model_kind *kind = kind_of(game, thing);
    if (kind->class_of != MODEL_UNIT) {
        return order->verb == GAME_RALLY && trains(&game->rules, thing->kind);
    }
    switch (order->verb) {
    case GAME_ATTACK:
        return kind->weapon.damage > 0;
    case GAME_GATHER:
    case GAME_SHELTER:
        return kind->load > 0;
    case GAME_BUILD:
        return game->rules.kinds[order->kind].recipe.makers >> thing->kind & 1;
    default:
        return order->verb != GAME_RALLY;
    }
}

static uint32_t give_order(request *asked) {
    uint32_t verdict = take_subject(asked);
    if (verdict != ACCEPTED) {
        return verdict;
    }
    verdict = GAME_NOBODY;
    const bool queued = asked->command->queued && asked->order.verb != GAME_RALLY;
    EACH_SELECTED (thing, asked) {
        if (can_obey(asked->game, thing, &asked->order)) {
            const bool given = orders_give(asked->game, thing, &asked->order, queued);
            verdict = given || verdict == ACCEPTED ? ACCEPTED : GAME_QUEUE_FULL;
        }
    }
    return verdict;
}

/* ---- Works ---- */

static float seconds_of_work(const game_session *game, const game_inner *inner) {
    float seconds = 0;
    for (uint32_t i = 0; i < inner->work_count; i++) {
        seconds += works_recipe(&game->rules, inner->works[i])->seconds *
                   (i == 0 ? 1 - inner->progress : 1);
    }
    return seconds;
}

static uint32_t choose_maker(const request *asked, const model_recipe *recipe, game_inner **best) {
    uint32_t verdict = GAME_NOBODY;
    EACH_SELECTED (thing, asked) {
        game_inner *inner = inner_of(asked->game, thing);
        if (!(recipe->makers >> thing->kind & 1) || thing->built < 1) {
            continue;
        }
        verdict = GAME_QUEUE_FULL;
        if (inner->work_count < GAME_MAX_WORKS &&
            (!*best || seconds_of_work(asked->game, inner) < seconds_of_work(asked->game, *best))) {
            *best = inner;
        }
    }
    return *best ? ACCEPTED : verdict;
}

static uint32_t queue_work(request *asked) {
    const model_rules *rules = &asked->game->rules;
    game_account *account = &asked->own->account;
    const game_stock *stock = &account->stock;
    const game_work work = {asked->order.verb, asked->command->order.kind};
    const bool is_unit = work.verb == GAME_TRAIN;
    if (work.kind >= (is_unit ? rules->kind_count : rules->tech_count)) {
        return GAME_NO_TARGET;
    }
    asked->order.kind = work.kind;
    if (is_unit ? rules->kinds[work.kind].class_of != MODEL_UNIT
                : ((stock->techs | stock->researching) >> work.kind & 1) != 0) {
        return GAME_NO_TARGET;
    }
    const model_recipe *recipe = works_recipe(rules, work);
    game_inner *maker = NULL;
    const uint32_t verdict = choose_maker(asked, recipe, &maker);
    if (!maker) {
        return verdict;
    }
    if (!works_are_open(account, recipe)) {
        return GAME_NOT_YET;
    }
    if (!works_can_pay(account, recipe)) {
        return GAME_TOO_POOR;
    }
    if (is_unit && stock->upkeep + rules->kinds[work.kind].upkeep > stock->supply) {
        return GAME_NO_SUPPLY;
    }
    works_pay(account, recipe);
    maker->works[maker->work_count++] = work;
    things_count(asked->game, asked->side);
    return ACCEPTED;
}

/* One thing is cancelled: the last work of the longest queue, or else a foundation. */
static uint32_t cancel(const request *asked) {
    game_session *game = asked->game;
    game_thing *busiest = NULL, *unfinished = NULL;
    EACH_SELECTED (thing, asked) {
        if (inner_of(game, thing)->work_count >
            (busiest ? inner_of(game, busiest)->work_count : 0)) {
            busiest = thing;
        }
        unfinished = thing->built < 1 ? thing : unfinished;
    }
    if (busiest) {
        works_cancel(game, busiest);
        things_count(game, asked->side);
    } else if (unfinished) {
        works_refund(&asked->own->account, &kind_of(game, unfinished)->recipe);
        things_kill(game, unfinished, NULL, 0);
    }
    return busiest || unfinished ? ACCEPTED : GAME_NOBODY;
}

static uint32_t stop_or_demolish(const request *asked) {
    const bool stops = asked->order.verb == GAME_STOP;
    uint32_t verdict = GAME_NOBODY;
    EACH_SELECTED (thing, asked) {
        if (kind_of(asked->game, thing)->class_of != (stops ? MODEL_UNIT : MODEL_BUILDING)) {
            continue;
        }
        verdict = ACCEPTED;
        if (stops) {
            orders_clear(asked->game, thing);
        } else {
            things_kill(asked->game, thing, NULL, 0);
        }
    }
    return verdict;
}

static uint32_t carry_out(request *asked) {
    switch (asked->order.verb) {
    case GAME_TRAIN:
    case GAME_RESEARCH:
        return queue_work(asked);
    case GAME_CANCEL:
        return cancel(asked);
    case GAME_STOP:
    case GAME_DEMOLISH:
        return stop_or_demolish(asked);
    case GAME_RESIGN:
        asked->own->account.resigned |= asked->game->state->progress.winner == GAME_UNDECIDED;
        return ACCEPTED;
    default:
        return give_order(asked);
    }
}

/* ---- The rate. A bucket that holds `burst` gains the rest of a minute's share in a minute. The
 * last minute is counted too, so that the limit holds while the tuning changes ---- */

static uint32_t allowance(const game_command_tuning *tuning, const game_account *account) {
    const uint32_t saved = account->credit / GAME_MINUTE;
    const uint32_t left =
        account->this_minute < tuning->per_minute ? tuning->per_minute - account->this_minute : 0;
    return saved < left ? saved : left;
}

void commands_run(game_session *game, uint32_t side, const game_commands *commands) {
    const game_command_tuning *tuning = &game->tuning.commands;
    game_side *own = &game->state->sides[side];
    game_account *account = &own->account;
    uint8_t *given = &account->given[game->state->progress.tick % GAME_MINUTE];
    account->this_minute -= *given;
    *given = 0;
    for (uint32_t i = 0; i < commands->count && i < GAME_MAX_COMMANDS; i++) {
        const game_order *wish = &commands->items[i].order;
        if (wish->verb == GAME_IDLE || wish->verb >= GAME_VERBS) {
            continue;
        }
        request asked = {game, side, own, &commands->items[i], {wish->verb, .cause = wish->cause}};
        uint32_t verdict = GAME_TOO_FAST;
        if (allowance(tuning, account) > 0) {
            account->credit -= GAME_MINUTE;
            account->this_minute++;
            ++*given;
            asked.order.number = ++account->commands;
            verdict = carry_out(&asked);
        }
        if (verdict != ACCEPTED) {
            asked.order.target = wish->target;
            events_refuse(game, side, &asked.order, (game_refusal)verdict, NULL);
        }
    }
    if (account->this_minute > account->busiest_minute) {
        account->busiest_minute = account->this_minute;
    }
    account->credit += tuning->per_minute - tuning->burst;
    if (account->credit > tuning->burst * GAME_MINUTE) {
        account->credit = tuning->burst * GAME_MINUTE;
    }
    account->stock.commands = allowance(tuning, account);
}
