/* A sparring partner's army. Those who stand together are a band. Each band makes for the nearest
 * prey, and waits for those behind it rather than walk into a fight that it would lose.
 */
#include "sparring.h"

static const float band_reach = 8;    /* from a band's first member */
static const float town_reach = 13;   /* from a building */
static const float threat_reach = 14; /* within which foes are reckoned with */
static const float safe_gap = 10;     /* that a band keeps from a stronger force */
static const float contact = 2;       /* beyond either's range, at which it is too late to leave */
static const float drift = 4;         /* that a goal may move before the order is given again */
static const float building_handicap = 12; /* tiles that a unit may be farther, and be preferred */
static const float guard_handicap = 60;    /* and likewise prey whose guard it can beat */
static const float worker_spirit = 0.1f;   /* what one counts for against soldiers */
static const float wounded = 0.45f;
static const float step_back = 4;

enum {
    LINE_SIZE = 8, /* a band of so many keeps in formation while no foe is near */
    JAMMED = 4 * MODEL_TICK_RATE,
};

/* Its strength, by Lanchester's square law, is the root of the product. */
typedef struct might {
    float damage, health;
} might;

typedef struct band {
    game_selection who;
    uint32_t count;
    uint32_t kind; /* of its first member */
    lam_vec2 center;
    float speed;
} band;

static void add_might(might *sum, const spar_turn *turn, const game_thing *thing, uint32_t against,
                      float weight) {
    const model_kind *kind = spar_kind(turn, thing);
    const float blow = model_damage(kind, &turn->own->rules->kinds[against], against);
    sum->damage += weight * blow / lam_max(kind->weapon.reload, 0.1f);
    sum->health += weight * thing->health;
}

static float strength_of(might sum) {
    return sqrtf(sum.damage * sum.health);
}

static bool is_near_buildings(const spar_turn *turn, const game_sight *side, lam_vec2 place) {
    for (uint32_t slot = 0; slot < side->slot_count; slot++) {
        const game_thing *thing = &side->own[slot];
        if (thing->id != 0 && spar_kind(turn, thing)->vital &&
            spar_distance(thing->position, place) < town_reach) {
            return true;
        }
    }
    return false;
}

/* On a small map the towns overlap. */
static bool is_in_own_town(const spar_turn *turn, lam_vec2 place) {
    const lam_vec2 theirs = turn->own->map->sites[1 - turn->own->start].position;
    return spar_distance(place, turn->ground->home) < spar_distance(place, theirs) &&
           is_near_buildings(turn, turn->own, place);
}

/* NULL for a free slot, and for a worker in shelter. */
static const game_thing *foe_at(const spar_turn *turn, uint32_t slot) {
    const game_sight *foe = turn->foe;
    return foe->own[slot].id != 0 && foe->inner[slot].shelter == 0 ? &foe->own[slot] : NULL;
}

/* ---- What is near ---- */

typedef struct threat {
    might force;
    const game_thing *nearest; /* that is armed */
    float gap;                 /* from that to the band's nearest member */
} threat;

/* That the band would meet at a place. */
static threat threat_at(const spar_turn *turn, const band *group, lam_vec2 place) {
    threat found = {.gap = INFINITY};
    for (uint32_t slot = 0; slot < turn->foe->slot_count; slot++) {
        const game_thing *foe = foe_at(turn, slot);
        const model_kind *kind = foe ? spar_kind(turn, foe) : NULL;
        const float distance = foe ? spar_distance(foe->position, place) : INFINITY;
        if (!kind || kind->weapon.damage <= 0 || foe->built < 1 || distance > threat_reach) {
            continue;
        }
        /* Workers run from soldiers, but stand up to other workers. */
        const bool is_busy = kind->load > 0 && foe->act != GAME_STRIKE &&
                             turn->own->rules->kinds[group->kind].load == 0;
        add_might(&found.force, turn, foe, group->kind, is_busy ? worker_spirit : 1);
        if (!found.nearest || distance < spar_distance(found.nearest->position, place)) {
            found.nearest = foe;
        }
    }
    for (uint32_t slot = 0; found.nearest && slot < turn->own->slot_count; slot++) {
        if (game_is_selected(&group->who, slot)) {
            found.gap = lam_min(
                found.gap, spar_distance(turn->own->own[slot].position, found.nearest->position));
        }
    }
    return found;
}

/* Of all its troops and towers that are near enough to join in. */
static might might_near(const spar_turn *turn, lam_vec2 place, uint32_t against) {
    might sum = {0};
    for (uint32_t slot = 0; slot < turn->own->slot_count; slot++) {
        const game_thing *thing = &turn->own->own[slot];
        const model_kind *kind = spar_kind(turn, thing);
        const bool is_tower = thing->id != 0 && kind->size > 0 && kind->weapon.damage > 0;
        if ((is_tower || game_is_selected(&turn->troops, slot)) && thing->built >= 1 &&
            spar_distance(thing->position, place) < safe_gap) {
            add_might(&sum, turn, thing, against, 1);
        }
    }
    return sum;
}

/* A unit is prey only in a town or close by, so that no scout leads the army astray. */
static const game_thing *find_prey(const spar_turn *turn, const band *group, bool only_at_home) {
    const lam_vec2 from = group->center;
    const float bearable = strength_of(might_near(turn, from, group->kind)) * turn->plan->daring;
    const game_thing *best = NULL;
    float best_cost = INFINITY;
    for (uint32_t slot = 0; slot < turn->foe->slot_count; slot++) {
        const game_thing *foe = foe_at(turn, slot);
        if (!foe) {
            continue;
        }
        const model_kind *kind = spar_kind(turn, foe);
        const float distance = spar_distance(foe->position, from);
        const float cost = distance + (kind->weapon.damage > 0 ? 0 : building_handicap);
        if (cost >= best_cost || (kind->size > 0 && !kind->vital)) {
            continue;
        }
        const bool is_scout = kind->load > 0 && foe->act != GAME_STRIKE && foe->act != GAME_WORK;
        const bool intrudes = !is_scout && is_in_own_town(turn, foe->position);
        const bool is_fair_game = kind->size > 0 || (!is_scout && distance < band_reach) ||
                                  is_near_buildings(turn, turn->foe, foe->position);
        if (!intrudes && (only_at_home || !is_fair_game)) {
            continue;
        }
        const bool is_guarded = !intrudes && distance > band_reach &&
                                strength_of(threat_at(turn, group, foe->position).force) > bearable;
        if (cost + (is_guarded ? guard_handicap : 0) < best_cost) {
            best = foe;
            best_cost = cost + (is_guarded ? guard_handicap : 0);
        }
    }
    return best;
}

static bool is_in_sight(const spar_turn *turn, uint32_t id) {
    for (uint32_t i = 0; i < turn->own->other_count; i++) {
        if (turn->own->others[i].id == id) {
            return true;
        }
    }
    return false;
}

/* ---- Orders ---- */

/* To those of the band who do not have it yet. One who is striking is left to it. */
static void order_band(spar_turn *turn, const band *group, game_order order, const char *why) {
    game_selection who = {{0}};
    bool is_due = false;
    for (uint32_t slot = 0; slot < turn->own->slot_count; slot++) {
        if (!game_is_selected(&group->who, slot)) {
            continue;
        }
        const game_order has = spar_order(turn, slot);
        const lam_vec2 position = turn->own->own[slot].position;
        const float slack = lam_max(drift, spar_distance(position, order.position) / 4);
        const bool is_fighting = has.verb == GAME_ATTACK_MOVE && order.verb == has.verb &&
                                 turn->own->inner[slot].reload > 0;
        const bool is_there = has.verb == GAME_IDLE && order.verb != GAME_ATTACK &&
                              spar_distance(position, order.position) < drift;
        const bool has_it =
            has.verb == order.verb &&
            (order.verb == GAME_ATTACK
                 ? has.target == order.target
                 : order.verb == GAME_HOLD || spar_distance(has.position, order.position) < slack);
        if (!has_it && !is_fighting && !is_there) {
            game_select(&who, slot);
            is_due = true;
        }
    }
    if (is_due) {
        spar_command(turn, order.shape == GAME_LOOSE ? &who : &group->who, order, why);
    }
}

static bool is_jammed(const spar_turn *turn, const band *group) {
    uint32_t jammed = 0;
    for (uint32_t slot = 0; slot < turn->own->slot_count; slot++) {
        jammed += game_is_selected(&group->who, slot) && turn->own->inner[slot].stalled > JAMMED;
    }
    return 2 * jammed > group->count;
}

static const game_thing *nearest_building(const spar_turn *turn, lam_vec2 from) {
    const game_thing *best = NULL;
    for (uint32_t i = 0; i < turn->own->other_count; i++) {
        const game_thing *thing = &turn->own->others[i];
        if (spar_kind(turn, thing)->class_of == MODEL_BUILDING &&
            (!best || spar_distance(thing->position, from) < spar_distance(best->position, from))) {
            best = thing;
        }
    }
    return best;
}

/* True if it has been kept from a fight that it would lose. */
static bool shies(spar_turn *turn, const band *group, const threat *near) {
    const game_stock *stock = &turn->own->stock;
    const model_kind *foe = spar_kind(turn, near->nearest);
    const float own = strength_of(might_near(turn, group->center, near->nearest->kind));
    const float range =
        lam_max(foe->weapon.range, turn->own->rules->kinds[group->kind].weapon.range);
    const bool is_engaged = near->gap < range + contact;
    const bool can_leave =
        !is_engaged || (group->speed > foe->speed + 0.5f && strength_of(near->force) > 2 * own);
    const bool grows = stock->upkeep + 4 < turn->own->rules->supply_limit;
    if (strength_of(near->force) <= own * turn->plan->daring || !can_leave || !grows ||
        is_in_own_town(turn, near->nearest->position)) {
        return false;
    }
    const game_order back = {GAME_MOVE, .position = turn->ground->gate};
    const bool is_safe = near->gap > safe_gap;
    order_band(turn, group, is_safe ? (game_order){GAME_HOLD} : back, "wait for more");
    return true;
}

static void lead_band(spar_turn *turn, const band *group, bool marching) {
    const threat near = threat_at(turn, group, group->center);
    const game_thing *prey = find_prey(turn, group, !marching);
    const bool is_in_the_way =
        near.nearest &&
        (!prey || near.gap < safe_gap ||
         lam_vec2_dot(lam_vec2_subtract(prey->position, group->center),
                      lam_vec2_subtract(near.nearest->position, group->center)) > 0);
    if (is_in_the_way && shies(turn, group, &near)) {
        return;
    }
    const game_thing *wall = is_jammed(turn, group) ? nearest_building(turn, group->center) : NULL;
    prey = wall ? wall : prey;
    if (!prey) {
        const model_site *sites = turn->own->map->sites;
        const lam_vec2 place = marching ? sites[1 - turn->own->start].position : turn->ground->gate;
        const bool is_posted = spar_distance(group->center, place) < drift;
        if (!is_posted) {
            order_band(turn, group, (game_order){GAME_ATTACK_MOVE, .position = place}, "muster");
        }
    } else if (spar_kind(turn, prey)->size > 0 && (wall || !near.nearest) &&
               is_in_sight(turn, prey->id)) {
        order_band(turn, group, (game_order){GAME_ATTACK, prey->id}, "raze");
    } else {
        const bool is_far = spar_distance(prey->position, group->center) > 2 * threat_reach;
        const bool forms = turn->plan->wave > 0 && group->count >= LINE_SIZE && is_far;
        order_band(turn, group,
                   (game_order){GAME_ATTACK_MOVE, .position = prey->position,
                                .shape = forms ? GAME_LINE : GAME_LOOSE},
                   "attack");
    }
}

/* Takes the first of `left`, and those near it, out of that. */
static band form_band(const spar_turn *turn, game_selection *left, uint32_t first) {
    const game_thing *things = turn->own->own;
    const float reach = turn->plan->wave > 0 ? 2 * band_reach : band_reach;
    band group = {.kind = things[first].kind, .speed = INFINITY};
    for (uint32_t slot = first; slot < turn->own->slot_count; slot++) {
        if (game_is_selected(left, slot) &&
            spar_distance(things[slot].position, things[first].position) < reach) {
            game_deselect(left, slot);
            game_select(&group.who, slot);
            group.center = lam_vec2_add(group.center, things[slot].position);
            group.speed = lam_min(group.speed, spar_kind(turn, &things[slot])->speed);
            group.count++;
        }
    }
    group.center = lam_vec2_scale(group.center, 1 / (float)group.count);
    return group;
}

/* A worker who is nearly dead steps back, and comes again once the blows fall elsewhere. Soldiers
 * do that unbidden. True while it is out of the fight. */
static bool steps_back(spar_turn *turn, uint32_t slot) {
    const game_thing *own = &turn->own->own[slot];
    const model_kind *kind = spar_kind(turn, own);
    const game_order has = spar_order(turn, slot);
    if (kind->load == 0 || own->health > wounded * kind->health) {
        return false;
    }
    if (has.verb == GAME_MOVE && spar_distance(has.position, own->position) < 2 * step_back) {
        return true;
    }
    for (uint32_t i = 0; i < turn->foe->slot_count; i++) {
        const game_thing *foe = foe_at(turn, i);
        const lam_vec2 away = lam_vec2_subtract(own->position, turn->foe->own[i].position);
        const bool faces_it = lam_vec2_dot(lam_vec2_from_angle(turn->foe->own[i].heading),
                                           lam_vec2_normalize(away)) > 0.85f;
        if (foe && faces_it && lam_vec2_length(away) < contact &&
            spar_kind(turn, foe)->class_of == MODEL_UNIT &&
            spar_kind(turn, foe)->speed <= kind->speed) {
            const lam_vec2 place =
                lam_vec2_advance(own->position, lam_vec2_normalize(away), step_back);
            return spar_command_one(turn, slot, (game_order){GAME_MOVE, .position = place},
                                    "step back");
        }
    }
    return false;
}

/* ---- Who fights ---- */

/* The workers join in against those among them, if they are needed and would be enough. */
static void call_up_workers(spar_turn *turn) {
    const lam_vec2 home = turn->ground->home;
    band militia = {.center = home};
    might theirs = {0};
    for (uint32_t slot = 0; slot < turn->own->slot_count; slot++) {
        const game_thing *thing = &turn->own->own[slot];
        if (thing->id != 0 && spar_kind(turn, thing)->load > 0 &&
            !game_is_selected(&turn->troops, slot) &&
            spar_distance(thing->position, home) < threat_reach) {
            game_select(&militia.who, slot);
            militia.kind = thing->kind;
            militia.count++;
        }
    }
    const game_thing *nearest = NULL;
    uint32_t heads = 0;
    for (uint32_t slot = 0; militia.count > 0 && slot < turn->foe->slot_count; slot++) {
        const game_thing *foe = foe_at(turn, slot);
        if (foe && spar_kind(turn, foe)->class_of == MODEL_UNIT &&
            spar_distance(foe->position, home) < safe_gap) {
            add_might(&theirs, turn, foe, militia.kind, 1);
            heads += spar_kind(turn, foe)->load > 0 ? 1 : 2;
            nearest = nearest && spar_distance(nearest->position, home) <
                                     spar_distance(foe->position, home)
                          ? nearest
                          : foe;
        }
    }
    if (heads >= 2 && nearest &&
        strength_of(might_near(turn, home, nearest->kind)) < 1.5f * strength_of(theirs)) {
        order_band(turn, &militia, (game_order){GAME_ATTACK_MOVE, .position = nearest->position},
                   "defend the base");
        for (uint32_t i = 0; i < LAM_COUNT(militia.who.bits); i++) {
            turn->taken.bits[i] |= militia.who.bits[i];
        }
    }
}

/* Returns their upkeep. The gatherers are those at work, and then those at home. */
static uint32_t pick_troops(spar_turn *turn) {
    const game_sight *own = turn->own;
    game_selection civil = {{0}};
    uint32_t gatherers = 0;
    uint32_t upkeep = 0;
    for (uint32_t pass = 0; pass < 3; pass++) {
        for (uint32_t slot = 0; slot < own->slot_count; slot++) {
            const game_thing *thing = &own->own[slot];
            const model_kind *kind = spar_kind(turn, thing);
            if (thing->id == 0 || kind->class_of != MODEL_UNIT || game_is_selected(&civil, slot)) {
                continue;
            }
            const uint32_t verb = spar_order(turn, slot).verb;
            const bool fits = pass == 0 ? verb == GAME_GATHER || verb == GAME_BUILD
                                        : turn->plan->gatherers > 1 ||
                                              is_near_buildings(turn, own, thing->position);
            if (pass == 2) {
                game_select(&turn->troops, slot);
                upkeep += kind->upkeep;
            } else if (kind->load > 0 && fits && gatherers < turn->plan->gatherers) {
                game_select(&civil, slot);
                gatherers++;
            }
        }
    }
    turn->taken = turn->troops;
    return upkeep;
}

void spar_lead(spar_turn *turn, bool *marching) {
    const uint32_t upkeep = pick_troops(turn);
    const uint32_t wave = turn->plan->wave;
    const uint32_t *stock = turn->own->stock.resources;
    bool is_spent = stock[MODEL_ORE] < 100; /* and has nobody to gather more */
    for (uint32_t slot = 0; is_spent && slot < turn->own->slot_count; slot++) {
        is_spent = turn->own->own[slot].id == 0 || spar_order(turn, slot).verb != GAME_GATHER;
    }
    *marching = upkeep >= wave || (*marching && 4 * upkeep > wave) || is_spent;
    call_up_workers(turn);
    /* One command is left for the town. */
    const int32_t kept = turn->commands > 1;
    turn->commands -= kept;
    game_selection left = turn->troops;
    for (uint32_t slot = 0; slot < turn->own->slot_count; slot++) {
        if (game_is_selected(&left, slot) && steps_back(turn, slot)) {
            game_deselect(&left, slot);
        }
    }
    for (uint32_t slot = 0; slot < turn->own->slot_count && turn->commands > 0; slot++) {
        if (game_is_selected(&left, slot)) {
            const band group = form_band(turn, &left, slot);
            lead_band(turn, &group, *marching);
        }
    }
    turn->commands += kept;
}
