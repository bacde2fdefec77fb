/* The chore `rouse`: workers take up arms when the soldiers at hand are too few, and they can make
 * the difference. Those that it lets go are idle, and `gather` finds them work. */
#include "household.h"

#include <string.h>

enum {
    MILITIA_KEY = 0x47000001
};

static const float yard = 6, doorstep = 3; /* tiles round a base, and round another building */
static const float wounded = 0.3f;         /* of its health, at which a worker is let go */
static const float field = 12;             /* all within this of a raid are in the fight */
static const float leash = 2;              /* how much further the roused go on fighting */

typedef struct raid {
    lam_vec2 place;
    forecast_troop foes, guards;
    lam_cause cause;
} raid;

static bool has_militia(const household_state *state) {
    static const game_selection nobody = {{0}};
    return memcmp(&state->militia, &nobody, sizeof nobody) != 0;
}

/* A worker does so little to a sound building that it is not worth the lost work to stop it. */
static bool does_harm(const staff *office, const game_thing *raider) {
    const ledger *book = office->ledger;
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        const game_thing *thing = &own->told.thing;
        const model_kind *kind = &office->rules.kinds[thing->kind];
        if (town_since(office, own->hurt) < 1.5f &&
            town_distance(thing->position, raider->position) < field &&
            (kind->size == 0 || office->rules.kinds[raider->kind].load == 0 ||
             thing->health < thing->built * kind->health / 2)) {
            return true;
        }
    }
    return false;
}

/* How far a place lies from what workers will fight for: a base, a tower, or a building that has
 * lost half its health. For anything else they do not leave their work. */
static float depth_of(const errand *job, lam_vec2 place) {
    const model_rules *rules = &job->office->rules;
    float least = INFINITY;
    for (uint32_t i = 0; i < job->count.building_count; i++) {
        const holding *building = &job->count.buildings[i];
        const model_kind *kind = &rules->kinds[building->kind];
        const ledger_own *own = ledger_find_own(job->office->ledger, building->id);
        const float gap = model_gap(place, 0, kind, building->position);
        if (own && building->kind == job->count.roles[ROLE_BASE]) {
            least = lam_min(least, gap - yard);
        } else if (own && (kind->weapon.damage > 0 ||
                           own->told.thing.health < own->told.thing.built * kind->health / 2)) {
            least = lam_min(least, gap - doorstep);
        }
    }
    return least;
}

/* The enemy that is deepest in the town, if any can strike within it. */
static const ledger_other *find_raider(const errand *job) {
    const ledger *book = job->office->ledger;
    const ledger_other *raider = NULL;
    float least = has_militia(&job->home->state) ? leash : 0;
    for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
        if (foe->in_sight && town_is_menace(job->office, foe)) {
            const float depth = depth_of(job, foe->thing.position) -
                                job->office->rules.kinds[foe->thing.kind].weapon.range / 2;
            raider = depth < least ? foe : raider;
            least = lam_min(least, depth);
        }
    }
    return raider;
}

static void size_up(const staff *office, raid *fight) {
    const ledger *book = office->ledger;
    for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
        if (town_is_menace(office, foe) &&
            town_distance(foe->thing.position, fight->place) < field) {
            forecast_add(&fight->foes, foe->thing.kind, 1, foe->thing.health);
        }
    }
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        const game_thing *thing = &own->told.thing;
        const model_kind *kind = &office->rules.kinds[thing->kind];
        const float reach = kind->size > 0 ? kind->weapon.range + 1.5f : field + leash;
        if (thing->id != 0 && kind->load == 0 && kind->weapon.damage > 0 && thing->built >= 1 &&
            town_distance(thing->position, fight->place) < reach) {
            forecast_add(&fight->guards, thing->kind, 1, thing->health);
        }
    }
}

/* One that is badly hurt, or at work on a tower. */
static bool is_excused(const errand *job, const ledger_own *own) {
    const model_rules *rules = &job->office->rules;
    const game_order *order = &own->told.order;
    const ledger_own *site =
        order->verb == GAME_BUILD ? ledger_find_own(job->office->ledger, order->target) : NULL;
    return (site && rules->kinds[site->told.thing.kind].weapon.damage > 0 &&
            site->told.thing.built > 0.6f) ||
           (own->told.thing.health < wounded * rules->kinds[own->told.thing.kind].health &&
            town_since(job->office, own->hurt) < 6);
}

/* The nearest that is fit to fight, and not yet called. One that is out already stays out. */
static const ledger_own *next_recruit(const errand *job, const raid *fight,
                                      const game_selection *called) {
    const household_state *state = &job->home->state;
    const ledger *book = job->office->ledger;
    const ledger_own *best = NULL;
    float least = field + yard;
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        const game_thing *thing = &own->told.thing;
        const uint32_t slot = game_slot_of(thing->id);
        if (thing->id == 0 || job->office->rules.kinds[thing->kind].load == 0 ||
            game_is_selected(called, slot) || thing->id == state->scout || is_excused(job, own) ||
            depth_of(job, thing->position) > leash) {
            continue;
        }
        const float distance = town_distance(thing->position, fight->place) -
                               (game_is_selected(&state->militia, slot) ? leash : 0);
        best = distance < least ? own : best;
        least = lam_min(least, distance);
    }
    return best;
}

/* The share of the enemy's health that is in things on which a worker's blow is not mostly lost. */
static float soft_share(const errand *job, const forecast_troop *foes) {
    const model_rules *rules = &job->office->rules;
    const model_kind *worker = &rules->kinds[job->count.roles[ROLE_WORKER]];
    float soft = 0, all = 0;
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        const bool is_soft =
            model_damage(worker, &rules->kinds[kind], kind) > worker->weapon.damage / 3;
        soft += is_soft ? foes->health[kind] : 0;
        all += foes->health[kind];
    }
    return soft / lam_max(all, 1);
}

/* Enough for odds of `margin`; or nobody, if the guards need no help or it would not be enough. */
static game_selection call_up(const errand *job, raid *fight) {
    const float margin = job->settings[0], hopeless = job->settings[1], safe = job->settings[2];
    const model_rules *rules = &job->office->rules;
    const bool is_out = has_militia(&job->home->state);
    game_selection called = {{0}};
    float odds = forecast_odds(rules, &fight->guards, &fight->foes);
    if (odds >= (is_out ? 1.5f * safe : safe) || soft_share(job, &fight->foes) < 0.5f) {
        return called;
    }
    for (const ledger_own *recruit; (recruit = next_recruit(job, fight, &called));) {
        const game_thing *thing = &recruit->told.thing;
        if (odds >= margin &&
            !game_is_selected(&job->home->state.militia, game_slot_of(thing->id))) {
            break;
        }
        game_select(&called, game_slot_of(thing->id));
        forecast_add(&fight->guards, thing->kind, 1, thing->health);
        odds = forecast_odds(rules, &fight->guards, &fight->foes);
    }
    /* To hide from mere workers is to starve, so against those it takes worse odds. */
    const uint32_t worker = job->count.roles[ROLE_WORKER];
    const bool are_workers = fight->foes.count[worker] * tree_price(rules, worker) >=
                             forecast_worth(rules, &fight->foes) / 2;
    return odds >= (is_out || are_workers ? hopeless / 2 : hopeless) ? called
                                                                     : (game_selection){{0}};
}

static void rouse(errand *job) {
    const float astray = 4, alarm_memory = 2;
    const staff *office = job->office;
    const ledger *book = office->ledger;
    household_state *state = &job->home->state;
    const ledger_other *raider = find_raider(job);
    game_selection called = {{0}};
    raid fight = {.guards.techs = book->state.stock.techs};
    /* One that only looks, or dances in and out, must not keep them from their work. */
    state->alarmed = raider && does_harm(office, &raider->thing) ? job->self->tick : state->alarmed;
    if (raider && town_since(office, state->alarmed) < alarm_memory) {
        fight.place = raider->thing.position;
        size_up(office, &fight);
        called = call_up(job, &fight);
    }
    state->militia = called;
    bool is_news = false;
    for (uint32_t slot = 0; raider && slot < book->own_count; slot++) {
        const game_order *order = &book->own[slot].told.order;
        is_news |= game_is_selected(&called, slot) &&
                   (order->verb != GAME_ATTACK_MOVE ||
                    town_distance(order->position, fight.place) > astray);
    }
    if (is_news) {
        const lam_cause outer = job->self->cause;
        job->self->cause = raider->cause;
        errand_ask(
            job, "roused the workers against", office->rules.kinds[raider->thing.kind].name,
            (desk_request){{{GAME_ATTACK_MOVE, 0, fight.place}, called}, 0.95f, 1, MILITIA_KEY});
        job->self->cause = outer;
    }
}

static const lam_setting settings[] = {
    {LAM_SETTING_AS("margin", chore_def, texts[0], LAM_SET_TEXT)},
    {LAM_SETTING_AS("hopeless", chore_def, texts[1], LAM_SET_TEXT)},
    {LAM_SETTING_AS("safe", chore_def, texts[2], LAM_SET_TEXT)},
};
static const lam_form form = {LAM_FORM("'rouse'", chore_def, settings)};
const chore rouse_chore = {"rouse", &form, {2.5f, 1.3f, 1.2f}, rouse};
