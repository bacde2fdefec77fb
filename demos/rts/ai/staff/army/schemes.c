/* Where to attack: the marshal's computations `prize`, `bastion`, `flank`, `decoy`, `lair`,
 * `pasture` and `lookout`. All but the first two and the last need the charts. */
#include "camp.h"

#include <lamina/techniques/space/analyst.h>

static const float tower_toll = 5; /* tiles that it would rather walk than face one more tower */
static const float guard_toll = 0.8f, most_guard_toll = 30; /* and than each 100 of a garrison */
static const float loyalty = 4;        /* by which another prize must be nearer */
static const float seen_range = 5;     /* within which a soldier has seen that a start is empty */
static const float invasion = 0.3f;    /* of its own strength */
static const float trail_seconds = 20; /* for which it goes by where an army was seen */
static const float stage_range = 20;   /* from the prize, where forces gather */
static const float gate_range = 8;     /* and where their sides are compared */
static const float garrison = 5;       /* soldiers */
static const float berth = 15;
static const float other_side = 0.5f; /* the greatest cosine between two sides */
static const float flank_detour = 45;
static const float decoy_range = 20;
static const float lair_from = 20, lair_to = 45; /* along the way from the prize */
static const float guard_range = 12;
static const float town_stale = 50, site_stale = 150; /* seconds */
static const float picket_range = 24;
enum {
    SIDES = 12,
    LAIRS = 4
};

static bool is_vital(const camp *army, const ledger_other *foe) {
    return foe->thing.id != 0 && camp_kind(army, &foe->thing)->vital;
}

static float towers_over(const camp *army, lam_vec2 place) {
    forecast_troop towers = {0};
    float count = 0;
    census_add_foe_towers(army, place, 0, &towers);
    for (uint32_t kind = 0; kind < army->office->rules.kind_count; kind++) {
        count += towers.count[kind];
    }
    return count;
}

static float walk(const camp *army, lam_vec2 from, lam_vec2 to) {
    const lam_analysis *land = charts_land(army->maps);
    const float length = land ? lam_analysis_distance(land, from, to) : INFINITY;
    return isfinite(length) ? length : camp_distance(from, to);
}

static bool is_anybody_at(const camp *army, lam_vec2 place) {
    const ledger *book = army->office->ledger;
    bool is_there = false;
    for (uint32_t i = 0; !is_there && i < book->own_count; i++) {
        const game_thing *thing = &book->own[i].told.thing;
        is_there = thing->id != 0 && camp_is_within(thing->position, place, seen_range);
    }
    return is_there;
}

static bool is_invading(const camp *army, const ledger_other *foe) {
    const lam_vec2 place = foe->thing.position;
    return foe->thing.id != 0 && model_is_soldier(camp_kind(army, &foe->thing)) &&
           (foe->in_sight ||
            (camp_seconds_since(army, foe->seen) < trail_seconds && !is_anybody_at(army, place))) &&
           walk(army, army->marks.post, place) < walk(army, camp_enemy_home(army), place);
}

/* Of an army in its own half of the map that is too great to pass by, the soldier last seen. */
static const ledger_other *find_invader(const camp *army) {
    const ledger *book = army->office->ledger;
    const ledger_other *newest = NULL;
    float strength = 0;
    for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
        if (is_invading(army, foe)) {
            strength += model_price(camp_kind(army, &foe->thing));
            newest = !newest || foe->seen > newest->seen ? foe : newest;
        }
    }
    if (!newest) {
        return NULL;
    }
    census_band all;
    census_muster(army, CAMP_ANY_FORCE, &all);
    return strength > invasion * all.strength ? newest : NULL;
}

/* An invading army; or else the known building that is nearest and least guarded; or else the
 * enemy's start, until that has been found empty. Its `distance` is the walk from the spearhead. */
static void compute_prize(const lam_self *self, const void *plan, void *user, void *value) {
    camp *army = user;
    camp_marks *marks = &army->marks;
    const ledger *book = army->office->ledger;
    const ledger_other *best = NULL;
    float least = FLT_MAX;
    (void)self;
    (void)plan;
    for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
        if (is_vital(army, foe)) {
            const lam_vec2 place = foe->thing.position;
            const float cost =
                walk(army, marks->spearhead, place) + tower_toll * towers_over(army, place) +
                lam_clamp(-guard_toll * charts_lead(army->maps, place), 0, most_guard_toll) -
                (camp_is_within(place, marks->prize, 0.5f) ? loyalty : 0);
            best = cost < least ? foe : best;
            least = lam_min(least, cost);
        }
    }
    const ledger_other *invader = find_invader(army);
    best = invader ? invader : best;
    marks->prize_moves = invader != NULL;
    marks->start_cleared |= !best && is_anybody_at(army, camp_enemy_home(army));
    marks->has_prize = best || !marks->start_cleared;
    marks->prize = best ? best->thing.position : camp_enemy_home(army);
    marks->prize_seen = best ? best->cause : (lam_cause){0};
    *(lam_percept *)value = marks->has_prize ? camp_place(marks->prize) : (lam_percept){0};
    ((lam_percept *)value)->distance =
        marks->has_prize ? walk(army, marks->spearhead, marks->prize) : 0;
}

/* For the prize, and the places that are chosen by it. */
static void explain_prize(lam_self *self, const void *plan, void *user, const void *value,
                          lam_reason *reason) {
    const bool known = ((const lam_percept *)value)->known;
    (void)self;
    (void)plan;
    reason->verb = known ? "{agent} picked its {name}" : "{agent} found no {name}";
    reason->parent = known ? ((const camp *)user)->marks.prize_seen : (lam_cause){0};
}

static bool can_scheme(const camp *army) {
    return army->marks.has_prize && !army->marks.prize_moves && charts_are_kept(army->maps);
}

/* Where the fight for the prize will be: among the soldiers last seen round it, if they are many.
 */
static void compute_bastion(const lam_self *self, const void *plan, void *user, void *value) {
    camp *army = user;
    const ledger *book = army->office->ledger;
    lam_vec2 sum = {0};
    float count = 0;
    (void)self;
    (void)plan;
    for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
        if (foe->thing.id != 0 && model_is_soldier(camp_kind(army, &foe->thing)) &&
            camp_is_within(foe->thing.position, army->marks.prize, stage_range)) {
            sum = lam_vec2_add(sum, foe->thing.position);
            count++;
        }
    }
    army->marks.bastion =
        count >= garrison ? ways_footing(army, lam_vec2_scale(sum, 1 / count)) : army->marks.prize;
    *(lam_percept *)value = camp_place(army->marks.bastion);
}

/* The side from which a way to the bastion comes at it. */
static lam_vec2 side_of(const camp *army, const ways_route *route) {
    const lam_vec2 gate =
        ways_along(route, ways_until_near(route, army->marks.bastion, gate_range));
    return lam_vec2_normalize(lam_vec2_subtract(gate, army->marks.bastion));
}

/* Where a second force can gather, unseen, to come at the bastion from another side. Its `distance`
 * is how much farther that force has to go. */
static void compute_flank(const lam_self *self, const void *plan, void *user, void *value) {
    camp *army = user;
    const camp_marks *marks = &army->marks;
    lam_percept *flank = value;
    ways_route route;
    (void)self;
    (void)plan;
    *flank = (lam_percept){0};
    if (!can_scheme(army)) {
        return;
    }
    ways_find(army, &(ways_query){marks->spearhead, marks->bastion}, &route);
    const lam_vec2 front = side_of(army, &route);
    const float direct = route.length - stage_range;
    float least = flank_detour;
    for (uint32_t i = 0; direct > 0 && i < SIDES; i++) {
        const lam_vec2 side = lam_vec2_from_angle(LAM_TAU * (float)i / SIDES);
        const lam_vec2 place = lam_vec2_advance(marks->bastion, side, stage_range);
        if (lam_vec2_dot(side, front) > other_side || !ways_is_reachable(army, place) ||
            census_tower_over(army, place, 2)) {
            continue;
        }
        ways_find(army, &(ways_query){place, marks->bastion}, &route);
        if (route.length > 1.5f * stage_range ||
            lam_vec2_dot(side_of(army, &route), front) > other_side) {
            continue;
        }
        ways_find(army, &(ways_query){marks->spearhead, place, false, marks->bastion, berth},
                  &route);
        if (route.count > 0 && route.length - direct < least &&
            ways_until_tower(army, &route, 0) >= route.length) {
            least = route.length - direct;
            *flank = camp_place(place);
            flank->distance = least;
        }
    }
}

/* Another building, far enough from the prize to draw its defenders off. */
static void compute_decoy(const lam_self *self, const void *plan, void *user, void *value) {
    camp *army = user;
    const ledger *book = army->office->ledger;
    lam_percept *decoy = value;
    float least = FLT_MAX;
    (void)self;
    (void)plan;
    *decoy = (lam_percept){0};
    for (uint32_t i = 0; can_scheme(army) && i < book->foe_count; i++) {
        const lam_vec2 place = book->foes[i].thing.position;
        if (!is_vital(army, &book->foes[i]) ||
            camp_is_within(place, army->marks.prize, decoy_range)) {
            continue;
        }
        const float cost =
            walk(army, army->marks.spearhead, place) + tower_toll * towers_over(army, place);
        *decoy = cost < least ? camp_place(place) : *decoy;
        least = lam_min(least, cost);
    }
}

/* A hiding place beside the way by which the enemy would chase a bait home. */
static void compute_lair(const lam_self *self, const void *plan, void *user, void *value) {
    camp *army = user;
    lam_percept *lair = value;
    lam_analyst *analyst = can_scheme(army) ? charts_analyst(army->maps) : NULL;
    (void)self;
    (void)plan;
    *lair = (lam_percept){0};
    if (!analyst) {
        return;
    }
    ways_route route;
    ways_find(army, &(ways_query){army->marks.prize, army->marks.post}, &route);
    lam_vec2 line[SIDES];
    for (uint32_t i = 0; i < SIDES; i++) {
        line[i] = ways_along(&route, lam_lerp(gate_range, lair_to, (float)i / (SIDES - 1)));
    }
    lam_ambush spots[LAIRS];
    const uint32_t count =
        lam_analyst_ambushes(analyst, &(lam_ambush_query){line, SIDES, .room = 2}, spots, LAIRS);
    for (uint32_t i = 0; !lair->known && i < count; i++) {
        if (!camp_is_within(spots[i].position, army->marks.prize, lair_from) &&
            !census_tower_over(army, spots[i].position, guard_range / 2) &&
            ways_is_reachable(army, spots[i].position)) {
            *lair = camp_place(spots[i].position);
        }
    }
}

/* Where workers were last seen at work, with no tower over them and no soldier by. */
static void compute_pasture(const lam_self *self, const void *plan, void *user, void *value) {
    const camp *army = user;
    const ledger *book = army->office->ledger;
    const charts *maps = army->maps;
    lam_percept *pasture = value;
    uint32_t newest = 0;
    (void)self;
    (void)plan;
    *pasture = (lam_percept){0};
    for (uint32_t i = 0; charts_are_kept(maps) && i < book->foe_count; i++) {
        const ledger_other *foe = &book->foes[i];
        const lam_vec2 place = foe->thing.position;
        if (foe->thing.id != 0 && camp_kind(army, &foe->thing)->load > 0 && foe->seen > newest &&
            (foe->thing.act == GAME_MINE || foe->thing.amount > 0) &&
            (foe->in_sight || camp_seconds_since(army, foe->seen) <
                                  charts_unseen_for(maps, place) + town_stale / 10) &&
            !census_tower_over(army, place, 1) && charts_danger(maps, place) < 0.5f) {
            newest = foe->seen;
            *pasture = camp_place(place);
        }
    }
}

/* The enemy's town if that is stale; or else a site that it may have settled; or else its road. */
static void compute_lookout(const lam_self *self, const void *plan, void *user, void *value) {
    camp *army = user;
    const model_map *map = army->office->map;
    const charts *maps = army->maps;
    const lam_vec2 town = camp_enemy_home(army);
    (void)self;
    (void)plan;
    ways_route route;
    ways_find(army, &(ways_query){army->marks.post, town}, &route);
    lam_vec2 best = ways_along(&route, lam_min(ways_until_near(&route, town, picket_range),
                                               ways_until_tower(army, &route, 2)));
    const float farthest = camp_distance(camp_home(army), town) * 0.6f;
    float least = farthest;
    for (uint32_t i = GAME_PLAYERS; i < map->site_count; i++) {
        const lam_vec2 site = map->sites[i].position;
        if (charts_unseen_for(maps, site) > site_stale && camp_distance(site, town) < least &&
            !census_tower_over(army, site, 2) && ways_is_reachable(army, site)) {
            least = camp_distance(site, town);
            best = site;
        }
    }
    /* A scout that has looked at a site goes on to the next, before it tries the town again. */
    const float patience = least < farthest ? site_stale : town_stale;
    const bool is_town_due = camp_seconds_since(army, army->marks.spied) > patience &&
                             !census_tower_over(army, town, guard_range / 2) &&
                             charts_losses(maps, town) < 0.1f;
    *(lam_percept *)value = camp_place(is_town_due ? town : best);
}

lam_status schemes_register(camp *army) {
    const struct {
        const char *name;
        void (*compute)(const lam_self *self, const void *plan, void *user, void *value);
    } places[] = {{"prize", compute_prize},    {"bastion", compute_bastion},
                  {"flank", compute_flank},    {"decoy", compute_decoy},
                  {"lair", compute_lair},      {"pasture", compute_pasture},
                  {"lookout", compute_lookout}};
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < LAM_COUNT(places); i++) {
        const bool by_prize =
            places[i].compute != compute_pasture && places[i].compute != compute_lookout;
        status = camp_register_place(
            army, places[i].name,
            (lam_computation){places[i].compute, .explain = by_prize ? explain_prize : NULL});
    }
    return status;
}
