/* The tasks `assail`, `pounce`, `bombard` and `cover_retreat`, which never end while their target
 * is known.
 */
#include "camp.h"

static const float fighting_urgency = 0.85f;
static const float aim_slack = 4; /* by which a target may move before it is assailed anew */
static const float wrecking_range = 10;
static const float escort_margin = 3; /* beyond a tower's reach */
static const float battery_share = 0.15f;
static const float farthest_battery = 25;
static const float screen_depth = 4; /* of an escort, before its engines */
static const float rearguard_share = 0.3f;
static const float pursuit_range = 5;
static const float head_start = 9; /* that the rest have when the rearguard follows */
enum {
    MOST_SHOOTERS = 20,
    MOST_WRECKERS = 8 /* more would not find room round a small building */
};

typedef struct combat_def {
    const char *target;
} combat_def;

static const lam_setting combat_settings[] = {
    {LAM_SETTING(combat_def, target, LAM_SET_TEXT), .required = true},
};
static const lam_form combat_form = {LAM_FORM("combat", combat_def, combat_settings),
                                     .main = "target"};

static void compile(lam_compiler *compiler, const void *settings, void *plan) {
    camp_task *task = plan;
    camp_compile_task(compiler, ((const combat_def *)settings)->target, task);
    lam_compiler_caption(compiler, "%s", task->target.name);
}

static void command(const camp_task *task, lam_self *self, const census_band *band, camp_part part,
                    game_order order) {
    const game_order *given =
        &task->army->forces[camp_force_of(task->army, self->agent)].given[part];
    if (order.target == 0) {
        const bool will_do =
            given->verb == order.verb && camp_is_within(given->position, order.position, aim_slack);
        order.position = will_do ? given->position : ways_footing(task->army, order.position);
    }
    orders_keep(task, self, band, &(orders_wish){order, part, fighting_urgency});
}

/* Orders name places, so this is how their buildings are found again. */
static const game_thing *building_at(const camp *army, lam_vec2 place) {
    const ledger *book = army->office->ledger;
    for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
        if (foe->thing.id != 0 && camp_kind(army, &foe->thing)->size > 0 &&
            camp_is_within(foe->thing.position, place, 0.5f)) {
            return &foe->thing;
        }
    }
    return NULL;
}

/* Moves to `wreckers` those that are on the building, and some that stand idle by it. Shooters are
 * set on a tower at once, or they would spend their shots on whatever stands nearest. */
static void pick_wreckers(const camp *army, census_band *band, const game_thing *building,
                          census_band *wreckers) {
    const bool is_tower = census_is_tower(army, building);
    uint32_t kept = 0;
    wreckers->count = 0;
    wreckers->room = band->room;
    for (uint32_t i = 0; i < band->count; i++) {
        const dispatch_own *told = &band->members[i]->told;
        const bool shoots = camp_kind(army, &told->thing)->weapon.shot_speed > 0;
        const bool is_free =
            (told->order_count == 0 || is_tower) &&
            wreckers->count < (shoots ? MOST_SHOOTERS : MOST_WRECKERS) &&
            camp_is_within(told->thing.position, building->position, band->room + wrecking_range);
        if (told->order.target == building->id || is_free) {
            wreckers->members[wreckers->count++] = band->members[i];
        } else {
            band->members[kept++] = band->members[i];
        }
    }
    band->count = kept;
}

/* A force whose engines are much of its strength does not run ahead of them to meet an army. The
 * rest stand just before them until they are in range. False if there is no such need. */
static bool wait_for_engines(const camp_task *task, lam_self *self, const census_band *band,
                             lam_vec2 enemy) {
    const camp *army = task->army;
    census_band escort = *band, engines;
    census_split(army, &escort, census_outranges_towers, &engines);
    if (engines.count < 2 || engines.strength < battery_share * band->strength ||
        escort.count == 0) {
        return false;
    }
    const float range = camp_kind(army, &engines.members[0]->told.thing)->weapon.range;
    if (camp_is_within(engines.heart, enemy, range + aim_slack) ||
        !camp_is_within(engines.heart, escort.heart, farthest_battery) ||
        camp_distance(engines.heart, enemy) < camp_distance(escort.heart, enemy) + screen_depth) {
        return false;
    }
    const lam_vec2 ahead = lam_vec2_normalize(lam_vec2_subtract(escort.heart, engines.heart));
    command(task, self, &engines, CAMP_DETAIL, (game_order){GAME_ATTACK_MOVE, .position = enemy});
    command(
        task, self, &escort, CAMP_BODY,
        (game_order){GAME_MOVE, .position = lam_vec2_advance(engines.heart, ahead, screen_depth)});
    return true;
}

static lam_result assail(lam_turn *turn, const void *plan) {
    const camp_task *task = plan;
    lam_self *self = lam_turn_self(turn);
    const lam_percept target = lam_self_target(self, &task->target);
    if (!target.known) {
        return LAM_RESULT_SUCCEEDED;
    }
    census_band band, wreckers;
    camp_muster_own(task, self, &band);
    const game_thing *building = building_at(task->army, target.position);
    lam_vec2 place = target.position;
    if (!building && wait_for_engines(task, self, &band, place)) {
        return LAM_RESULT_RUNNING;
    }
    if (building) {
        pick_wreckers(task->army, &band, building, &wreckers);
        command(task, self, &wreckers, CAMP_DETAIL, (game_order){GAME_ATTACK, building->id});
        place =
            lam_vec2_advance(place, lam_vec2_normalize(lam_vec2_subtract(band.heart, place)), 1);
    }
    command(task, self, &band, CAMP_BODY, (game_order){GAME_ATTACK_MOVE, .position = place});
    return LAM_RESULT_RUNNING;
}

/* All go for one unit, near the target, and keep after it while it is in sight. */
static lam_result pounce(lam_turn *turn, const void *plan) {
    const camp_task *task = plan;
    const camp *army = task->army;
    const ledger *book = army->office->ledger;
    lam_self *self = lam_turn_self(turn);
    const lam_percept target = lam_self_target(self, &task->target);
    if (!target.known) {
        return LAM_RESULT_SUCCEEDED;
    }
    uint32_t prey = army->forces[camp_force_of(army, self->agent)].given[CAMP_BODY].target;
    const ledger_other *last = ledger_find_other(book, prey);
    if (!last || !last->in_sight) {
        float least = aim_slack;
        prey = 0;
        for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
            if (foe->in_sight && camp_kind(army, &foe->thing)->class_of == MODEL_UNIT &&
                camp_is_within(foe->thing.position, target.position, least)) {
                least = camp_distance(foe->thing.position, target.position);
                prey = foe->thing.id;
            }
        }
    }
    if (prey != 0) {
        census_band band;
        camp_muster_own(task, self, &band);
        command(task, self, &band, CAMP_BODY, (game_order){GAME_ATTACK, prey});
    }
    return LAM_RESULT_RUNNING;
}

/* The escort stands by the engines, where no tower reaches. */
static lam_result bombard(lam_turn *turn, const void *plan) {
    const camp_task *task = plan;
    camp *army = task->army;
    lam_self *self = lam_turn_self(turn);
    const lam_percept target = lam_self_target(self, &task->target);
    const game_thing *tower = target.known ? building_at(army, target.position) : NULL;
    if (!tower) {
        return LAM_RESULT_SUCCEEDED;
    }
    census_band escort, engines;
    camp_muster_own(task, self, &escort);
    census_split(army, &escort, census_outranges_towers, &engines);
    if (engines.count == 0) {
        return LAM_RESULT_FAILED;
    }
    command(task, self, &engines, CAMP_DETAIL, (game_order){GAME_ATTACK, tower->id});
    ways_route route;
    ways_find(army, &(ways_query){army->marks.post, engines.heart}, &route);
    const lam_vec2 back = lam_vec2_normalize(lam_vec2_subtract(engines.heart, tower->position));
    const float off = census_reach(camp_kind(army, tower)) + escort_margin + escort.room / 2;
    lam_vec2 stand = lam_vec2_advance(tower->position, back, off);
    if (!ways_is_clear(army, engines.heart, stand) ||
        census_tower_over(army, stand, escort_margin)) {
        stand = ways_along(&route, ways_until_tower(army, &route, escort_margin + escort.room / 2));
    }
    command(task, self, &escort, CAMP_BODY, (game_order){GAME_MOVE, .position = stand});
    return LAM_RESULT_RUNNING;
}

static bool is_pursued(const camp *army, lam_vec2 place) {
    const ledger *book = army->office->ledger;
    bool pursued = false;
    for (uint32_t i = 0; !pursued && i < book->foe_count; i++) {
        const ledger_other *foe = &book->foes[i];
        pursued = foe->in_sight && model_is_soldier(camp_kind(army, &foe->thing)) &&
                  camp_is_within(foe->thing.position, place, pursuit_range);
    }
    return pursued;
}

static bool is_stout(const camp *army, const model_kind *kind) {
    (void)army;
    return kind->weapon.shot_speed == 0 && kind->armour > 0;
}

/* Some armoured units that the enemy has caught up with turn and fight, while the rest get away. It
 * succeeds when those have a head start, or at once if there is no such rearguard. */
static lam_result cover_retreat(lam_turn *turn, const void *plan) {
    const camp_task *task = plan;
    camp *army = task->army;
    lam_self *self = lam_turn_self(turn);
    const lam_percept refuge = lam_self_target(self, &task->target);
    census_band body, rearguard;
    camp_muster_own(task, self, &body);
    float spare = body.strength * rearguard_share;
    census_split(army, &body, is_stout, &rearguard);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rearguard.count; i++) {
        const ledger_own *member = rearguard.members[i];
        if (spare > 0 && is_pursued(army, member->told.thing.position)) {
            spare -= model_price(camp_kind(army, &member->told.thing));
            rearguard.members[kept++] = member;
        } else {
            body.members[body.count++] = member;
        }
    }
    rearguard.count = kept;
    if (!refuge.known || kept == 0 || body.strength == 0 ||
        !camp_is_within(rearguard.members[0]->told.thing.position, body.heart, head_start)) {
        return LAM_RESULT_SUCCEEDED;
    }
    command(task, self, &rearguard, CAMP_DETAIL, (game_order){GAME_HOLD});
    command(task, self, &body, CAMP_BODY, (game_order){GAME_MOVE, .position = refuge.position});
    return LAM_RESULT_RUNNING;
}

lam_status combat_register(camp *army) {
    const struct {
        const char *name;
        lam_task_call *update;
    } tasks[] = {{"assail", assail},
                 {"pounce", pounce},
                 {"bombard", bombard},
                 {"cover_retreat", cover_retreat}};
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < LAM_COUNT(tasks); i++) {
        const lam_task_kind kind = {tasks[i].name,  &combat_form, sizeof(camp_task),
                                    compile,        NULL,         tasks[i].update,
                                    .serial = true, .user = army};
        status = lam_task_register(army->office->world, &kind);
    }
    return status;
}
