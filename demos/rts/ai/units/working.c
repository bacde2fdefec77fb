/* A worker's actions: `gather`, `build`, `shelter`, and `take_cover` from a peril. */
#include "corps.h"

/* Tiles. */
static const float FIELD = 10; /* round the ordered deposit, within which others will do as well */
static const float SCATTER = 1;
static const float ON_BERTH = 0.5f;
static const float COVER_RANGE = 25;
static const float CALL_RANGE = 18;

/* Seconds. */
static const float HABIT = 0.8f; /* by which another deposit must be better than its own */
static const float FUTILE = 3;   /* of work that comes to nothing, as for want of means */

/* All who were sent together see the same deposits free, so only some choose again at once. */
static const float RETHINK_CHANCE = 0.25f;

/* Seconds: nobody joins a deposit at which the turns would take longer to come round. */
static const float LONGEST_ROUND = 10;

typedef struct work_state {
    uint32_t deposit, haven;
    unit_berth berth;
    float futile; /* seconds */
    bool has_mined;
} work_state;

static const lam_field work_fields[] = {
    LAM_FIELD(work_state, deposit, LAM_UINT32),
    LAM_FIELD(work_state, haven, LAM_UINT32),
    LAM_FIELD_STRUCT(work_state, berth, &unit_berth_table),
    LAM_FIELD(work_state, futile, LAM_FLOAT),
    LAM_FIELD(work_state, has_mined, LAM_BOOL),
};
static const lam_table work_table = LAM_TABLE(work_state, work_fields);

static ground_wish wish_for(const unit *me, const game_thing *thing) {
    return (ground_wish){&me->all->kinds[thing->kind], thing->position, SCATTER};
}

static bool can_reach(const unit *me, const game_thing *thing) {
    const ground_wish wish = wish_for(me, thing);
    lam_vec2 berth;
    return ground_berth(me, &wish, &berth);
}

static bool is_in_reach(const unit *me, const game_thing *thing) {
    return unit_gap(me, thing) <= MODEL_REACH;
}

/* Walks up to a thing, asking all the way to act on it. False if there is no way. */
static bool attend(lam_self *self, const lam_activity *activity, const unit *me,
                   const game_thing *thing, game_act act) {
    work_state *state = activity->state;
    const ground_wish wish = wish_for(me, thing);
    corps_deed deed = {act, thing->id, state->deposit, CORPS_BOLD};
    if (!is_in_reach(me, thing)) {
        if (!unit_keep_berth(me, &state->berth, thing->id, &wish)) {
            return false;
        }
        deed.stance = unit_walk(self, activity, state->berth.place);
    }
    unit_do(self, activity, deed);
    return true;
}

/* ---- Gathering ---- */

/* One that is unfinished counts only where none is finished. */
static const game_thing *nearest_store(const unit *me, lam_vec2 place, bool reachable) {
    const corps_list *havens = &me->all->havens;
    const game_thing *best = NULL;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < havens->count; i++) {
        const game_thing *store = havens->items[i];
        const model_kind *kind = &me->all->kinds[store->kind];
        const float cost = model_gap(place, 0, kind, store->position) +
                           (store->built < 1 ? 2.0f * MODEL_MAX_SIDE : 0);
        if (kind->stores && cost < least && (!reachable || can_reach(me, store))) {
            least = cost;
            best = store;
        }
    }
    return best;
}

/* The seconds in which it and all others who work a deposit would each have a turn. */
static float round_at(const unit *me, const game_thing *deposit) {
    const int32_t others =
        corps_find(me->all, deposit->id)->claims - (me->member->deed.claim == deposit->id);
    return (float)(others + 1) * me->kind->gather_time /
           (float)me->all->kinds[deposit->kind].gatherers;
}

static bool is_full(const unit *me, const game_thing *deposit) {
    return round_at(me, deposit) > lam_max(LONGEST_ROUND, me->kind->gather_time);
}

/* The seconds that a load from there takes, with the wait for a turn at it. */
static float round_trip(const unit *me, const game_thing *deposit) {
    const model_kind *kind = &me->all->kinds[deposit->kind];
    const game_thing *store = nearest_store(me, deposit->position, false);
    const float haul =
        store ? lam_max(model_gap_between(kind, deposit->position, &me->all->kinds[store->kind],
                                          store->position),
                        0)
              : 0;
    const float alone = me->kind->gather_time + 2 * haul / me->kind->speed;
    const float turns = round_at(me, deposit);
    return lam_max(alone, turns) + turns / 4 +
           corps_distance(me->thing->position, deposit->position) / me->kind->speed / 4;
}

/* Near the enemy's start or a building of theirs, and near no store of its own. */
static bool is_foreign(const unit *me, const game_thing *deposit) {
    const corps *all = me->all;
    const staff *office = &all->minds->staff;
    const game_thing *store = nearest_store(me, deposit->position, false);
    if (store && corps_distance(store->position, deposit->position) < FIELD) {
        return false;
    }
    const uint32_t side = 1 - office->side;
    bool foreign =
        corps_distance(office->map->sites[1 - office->start].position, deposit->position) < FIELD;
    for (uint32_t slot = 0; !foreign && slot < all->counts[side]; slot++) {
        const corps_entry *entry = &all->entries[side][slot];
        foreign = entry->id != 0 && all->kinds[entry->kind].size > 0 &&
                  corps_distance(entry->position, deposit->position) < FIELD;
    }
    return foreign;
}

/* The enemy's workers may be taking every turn. */
static bool is_hopeless(const unit *me, const game_thing *deposit) {
    return is_in_reach(me, deposit) && unit_stalled(me) > LONGEST_ROUND;
}

static const game_thing *choose_deposit(const unit *me, uint32_t present, lam_vec2 center,
                                        float range) {
    const corps_list *deposits = &me->all->deposits;
    const game_thing *best = NULL;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < deposits->count; i++) {
        const game_thing *deposit = deposits->items[i];
        if (me->all->kinds[deposit->kind].gives != me->member->resource ||
            lam_vec2_length_squared(lam_vec2_subtract(deposit->position, center)) > range * range ||
            is_full(me, deposit)) {
            continue;
        }
        const float cost = round_trip(me, deposit) - (deposit->id == present ? HABIT : 0);
        if (cost < least && !is_hopeless(me, deposit) &&
            (deposit->id == me->member->order.target || !is_foreign(me, deposit)) &&
            can_reach(me, deposit)) {
            least = cost;
            best = deposit;
        }
    }
    return best;
}

/* The ordered deposit is kept until it has given a load, unless it is crowded. */
static const game_thing *keep_deposit(lam_self *self, const lam_activity *activity,
                                      const unit *me) {
    work_state *state = activity->state;
    const game_order *order = &me->member->order;
    const corps_sighting *present =
        corps_find(me->all, state->deposit != 0 ? state->deposit : order->target);
    const game_thing *deposit = present ? present->thing : NULL;
    const bool is_crowded = deposit && present->claims > me->all->kinds[deposit->kind].gatherers &&
                            me->thing->act != GAME_MINE &&
                            lam_random_chance(self->random, RETHINK_CHANCE);
    if (!deposit || is_crowded || state->has_mined || is_hopeless(me, deposit)) {
        const uint32_t own = deposit ? deposit->id : 0;
        /* One that has set out for another field does not turn back half way. */
        const bool is_abroad = deposit && !state->has_mined &&
                               corps_distance(deposit->position, order->position) > FIELD;
        deposit = choose_deposit(me, own, is_abroad ? deposit->position : order->position, FIELD);
        deposit = deposit ? deposit : choose_deposit(me, own, order->position, 2 * MODEL_MAX_SIDE);
    }
    state->has_mined = false;
    state->deposit = deposit ? deposit->id : 0;
    return deposit;
}

static lam_result deliver(lam_self *self, const lam_activity *activity, const unit *me) {
    work_state *state = activity->state;
    const game_thing *store = corps_thing(me->all, state->haven);
    if (!store) {
        store = nearest_store(me, me->thing->position, true);
    }
    state->has_mined = true;
    state->haven = store && store->built >= 1 ? store->id : 0;
    if (!store) {
        return LAM_RESULT_FAILED;
    }
    if (!attend(self, activity, me, store, store->built < 1 ? GAME_WORK : GAME_DELIVER)) {
        state->haven = 0;
    }
    return LAM_RESULT_RUNNING;
}

static lam_result gather(lam_self *self, const lam_activity *activity) {
    work_state *state = activity->state;
    unit me;
    if (!unit_acting(self, activity, &me) || me.kind->load == 0) {
        return LAM_RESULT_FAILED;
    }
    if (me.thing->amount > 0) {
        return deliver(self, activity, &me);
    }
    state->haven = 0;
    const game_thing *deposit = keep_deposit(self, activity, &me);
    if (!deposit) {
        return LAM_RESULT_SUCCEEDED;
    }
    state->has_mined = !attend(self, activity, &me, deposit, GAME_MINE);
    return LAM_RESULT_RUNNING;
}

/* ---- Building ---- */

static lam_result found(lam_self *self, const lam_activity *activity, const unit *me) {
    work_state *state = activity->state;
    const game_order *order = &me->member->order;
    const ground_wish wish = {&me->all->kinds[order->kind % MODEL_MAX_KINDS], order->position,
                              .founding = true};
    if (!unit_keep_berth(me, &state->berth, UINT32_MAX, &wish)) {
        return LAM_RESULT_FAILED;
    }
    const bool is_there = corps_distance(me->thing->position, state->berth.place) < ON_BERTH;
    unit_do(self, activity,
            (corps_deed){is_there ? GAME_FOUND : GAME_NO_ACT,
                         .stance = unit_walk(self, activity, state->berth.place)});
    return LAM_RESULT_RUNNING;
}

static bool is_futile(const lam_self *self, work_state *state, bool in_vain) {
    state->futile = in_vain ? state->futile + self->elapsed : 0;
    return state->futile > FUTILE;
}

static lam_result build(lam_self *self, const lam_activity *activity) {
    unit me;
    if (!unit_acting(self, activity, &me) || me.member->order.verb != GAME_BUILD) {
        return LAM_RESULT_FAILED;
    }
    if (me.member->order.target == 0) {
        return found(self, activity, &me);
    }
    const game_thing *site = corps_thing(me.all, me.member->order.target);
    if (!site) {
        return LAM_RESULT_SUCCEEDED;
    }
    return attend(self, activity, &me, site, GAME_WORK) &&
                   !is_futile(self, activity->state,
                              is_in_reach(&me, site) && me.thing->act != GAME_WORK)
               ? LAM_RESULT_RUNNING
               : LAM_RESULT_FAILED;
}

/* ---- Sheltering ---- */

static bool has_room(const unit *me, const game_thing *shelter) {
    return shelter->built >= 1 &&
           corps_find(me->all, shelter->id)->claims < me->all->kinds[shelter->kind].shelters;
}

static const game_thing *nearest_shelter(const unit *me) {
    const corps_list *havens = &me->all->havens;
    const game_thing *best = NULL;
    float least = COVER_RANGE;
    for (uint32_t i = 0; i < havens->count; i++) {
        const float gap = unit_gap(me, havens->items[i]);
        if (gap < least && has_room(me, havens->items[i]) && can_reach(me, havens->items[i])) {
            least = gap;
            best = havens->items[i];
        }
    }
    return best;
}

/* False if there is no room anywhere near. */
static bool go_inside(lam_self *self, const lam_activity *activity, const unit *me,
                      uint32_t wanted) {
    if (me->inner->shelter != 0) {
        unit_do(self, activity, (corps_deed){GAME_ENTER, me->inner->shelter});
        return true;
    }
    work_state *state = activity->state;
    const game_thing *shelter = corps_thing(me->all, state->haven != 0 ? state->haven : wanted);
    shelter = shelter && has_room(me, shelter) ? shelter : nearest_shelter(me);
    state->haven = shelter ? shelter->id : 0;
    return shelter && attend(self, activity, me, shelter, GAME_ENTER);
}

static lam_result shelter(lam_self *self, const lam_activity *activity) {
    unit me;
    return unit_acting(self, activity, &me) &&
                   go_inside(self, activity, &me, me.member->order.target)
               ? LAM_RESULT_RUNNING
               : LAM_RESULT_FAILED;
}

static lam_result take_cover(lam_self *self, const lam_activity *activity) {
    unit me;
    if (!unit_acting(self, activity, &me)) {
        return LAM_RESULT_FAILED;
    }
    if (!go_inside(self, activity, &me, 0) && activity->target.known) {
        unit_back_off(self, activity, &me, activity->target.position);
    }
    return LAM_RESULT_RUNNING;
}

/* The cry comes from the peril's place, so that is where help goes. */
static lam_result call_for_help(lam_self *self, const lam_activity *activity) {
    const lam_sound cry = {lam_name_of("help"), self->agent, activity->target.position, 1,
                           CALL_RANGE};
    lam_self_post(self, &(lam_post){LAM_TOPIC_SOUND, lam_to_area(cry.position, CALL_RANGE),
                                    LAM_PAYLOAD(cry)});
    return LAM_RESULT_SUCCEEDED;
}

lam_status working_register(lam_world *world) {
    const uint32_t channels = LAM_CHANNEL_MOVE | LAM_CHANNEL_ACT;
    const lam_action_def actions[] = {
        {"gather", channels, .state = &work_table, .update = gather},
        {"build", channels, .state = &work_table, .update = build},
        {"shelter", channels, .state = &work_table, .update = shelter},
        {"take_cover", channels, .state = &work_table, .update = take_cover},
        {"call_for_help", .needs_target = true, .update = call_for_help},
    };
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < LAM_COUNT(actions); i++) {
        status = unit_action_register(world, actions[i]);
    }
    return status;
}
