/* Where buildings go. Each has open ground all round it, so none can cut a way: whoever would have
 * crossed its plot can walk round. */
#include "../charts.h"
#include "../dossier.h"
#include "household.h"

#include <lamina/techniques/space/analyst.h>

#include <string.h>

enum {
    RADIUS = 24, /* tiles from a town's middle in which plots are looked for */
    SIDE = 2 * RADIUS + 1,
    GATE_REACH = 15, /* steps of the way to the enemy */
    WALL_LENGTH = 20,
    LANE = 2, /* tiles between buildings, where there is room */
};

static const float attempt_memory = 45;  /* seconds */
static const float site_reach = 8;       /* a base so near a site has it */
static const float timber_worth = 0.15f; /* against ore, which runs out first */
static const float least_riches = 900;   /* left at a site that is worth a base */

typedef enum plot_tile {
    TILE_FREE,
    TILE_KEPT, /* walked on, and not built on */
    TILE_SOLID,
} plot_tile;

/* Scratch: a window on the map. */
typedef struct layout {
    lam_cell corner;
    uint8_t tiles[SIDE][SIDE];
    uint8_t steps[SIDE][SIDE]; /* of the walk from the middle, from 1; 0 if there is none */
    uint16_t queue[SIDE * SIDE];
} layout;

layout *layout_open(lam_world *world) {
    return staff_keep(world, "layout", sizeof(layout), NULL);
}

static bool is_inside(int32_t column, int32_t row) {
    return column >= 0 && column < SIDE && row >= 0 && row < SIDE;
}

static model_plot grown(model_plot plot, int32_t by) {
    return (model_plot){{plot.first.column - by, plot.first.row - by},
                        {plot.last.column + by, plot.last.row + by}};
}

static void mark(layout *view, model_plot plot, plot_tile as) {
    for (int32_t row = plot.first.row; row <= plot.last.row; row++) {
        for (int32_t column = plot.first.column; column <= plot.last.column; column++) {
            const int32_t x = column - view->corner.column, y = row - view->corner.row;
            if (is_inside(x, y) && view->tiles[y][x] < as) {
                view->tiles[y][x] = (uint8_t)as;
            }
        }
    }
}

static plot_tile worst_in(const layout *view, model_plot plot) {
    plot_tile worst = TILE_FREE;
    for (int32_t row = plot.first.row; row <= plot.last.row && worst != TILE_SOLID; row++) {
        for (int32_t column = plot.first.column; column <= plot.last.column; column++) {
            const int32_t x = column - view->corner.column, y = row - view->corner.row;
            const plot_tile tile = is_inside(x, y) ? (plot_tile)view->tiles[y][x] : TILE_SOLID;
            worst = tile > worst ? tile : worst;
        }
    }
    return worst;
}

static void keep_point(layout *view, lam_vec2 point, int32_t margin) {
    mark(view, grown((model_plot){model_cell_at(point), model_cell_at(point)}, margin), TILE_KEPT);
}

static void mark_thing(layout *view, const model_rules *rules, const game_thing *thing) {
    if (thing->id != 0 && rules->kinds[thing->kind].size > 0) {
        mark(view, model_plot_at(&rules->kinds[thing->kind], thing->position), TILE_SOLID);
    }
}

static void mark_solids(layout *view, const staff *office, const holdings *count) {
    const ledger *book = office->ledger;
    for (int32_t y = 0; y < SIDE; y++) {
        for (int32_t x = 0; x < SIDE; x++) {
            const model_ground ground = model_ground_at(
                office->map, (lam_cell){view->corner.column + x, view->corner.row + y});
            view->tiles[y][x] = ground == MODEL_GRASS  ? TILE_FREE
                                : ground == MODEL_ROAD ? TILE_KEPT
                                                       : TILE_SOLID;
        }
    }
    for (uint32_t slot = 0; slot < GAME_MAX_SLOTS; slot++) {
        mark_thing(view, &office->rules, &book->own[slot].told.thing);
        mark_thing(view, &office->rules, &book->foes[slot].thing);
        mark_thing(view, &office->rules, &book->wild[slot].thing);
    }
    for (uint32_t i = 0; i < count->building_count; i++) {
        const holding *planned = &count->buildings[i];
        mark(view, model_plot_at(&office->rules.kinds[planned->kind], planned->position),
             TILE_SOLID);
    }
}

/* The sites, and the ways between them and their deposits. */
static void keep_mines(layout *view, const staff *office, const holdings *count) {
    const ledger *book = office->ledger;
    const uint32_t base = count->roles[ROLE_BASE];
    for (uint32_t i = 0; base != NO_ITEM && i < office->map->site_count; i++) {
        const lam_vec2 site = office->map->sites[i].position;
        mark(view, grown(model_plot_at(&office->rules.kinds[base], site), 1), TILE_KEPT);
        for (const ledger_other *wild = book->wild; wild < book->wild + book->wild_count; wild++) {
            const float length = town_distance(site, wild->thing.position);
            if (wild->thing.id == 0 || length > TOWN_REACH ||
                office->rules.kinds[wild->thing.kind].class_of != MODEL_DEPOSIT) {
                continue;
            }
            const lam_vec2 way = lam_vec2_normalize(lam_vec2_subtract(wild->thing.position, site));
            for (int32_t along = 0; (float)along < length; along++) {
                keep_point(view, lam_vec2_advance(site, way, (float)along), 1);
            }
        }
    }
}

/* It may set out across the building that stands at the middle. */
static void walk(layout *view, model_plot from) {
    static const lam_cell sides[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    uint32_t taken = 0, count = 0;
    memset(view->steps, 0, sizeof view->steps);
    for (int32_t row = from.first.row; row <= from.last.row; row++) {
        for (int32_t column = from.first.column; column <= from.last.column; column++) {
            const int32_t x = column - view->corner.column, y = row - view->corner.row;
            view->steps[y][x] = 1;
            view->queue[count++] = (uint16_t)(y * SIDE + x);
        }
    }
    while (taken < count) {
        const int32_t column = view->queue[taken] % SIDE, row = view->queue[taken] / SIDE;
        const uint8_t steps = is_inside(column, row) ? view->steps[row][column] : UINT8_MAX;
        taken++;
        for (uint32_t i = 0; i < LAM_COUNT(sides) && steps < UINT8_MAX; i++) {
            const int32_t x = column + sides[i].column, y = row + sides[i].row;
            if (is_inside(x, y) && view->steps[y][x] == 0 && view->tiles[y][x] != TILE_SOLID) {
                view->steps[y][x] = steps + 1;
                view->queue[count++] = (uint16_t)(y * SIDE + x);
            }
        }
    }
}

static bool was_tried(const household *home, const holdings *count, lam_vec2 place, float within) {
    for (uint32_t i = 0; i < HOUSEHOLD_ATTEMPTS; i++) {
        const town_attempt *attempt = &home->state.attempts[i];
        if (town_distance(attempt->position, place) < within &&
            town_since(home->office, attempt->tick) < attempt_memory &&
            holdings_gap(count, UINT32_MAX, false, attempt->position) > 0.5f) {
            return true;
        }
    }
    return false;
}

typedef struct plot_search {
    uint32_t kind;
    lam_vec2 middle; /* from which it must be reached */
    lam_vec2 focus;  /* to which it should be near */
    bool is_store;   /* for deposits, so that it may stand in the way to them */
} plot_search;

/* Returns the plot from which it walked. */
static model_plot open_window(const household *home, const holdings *count,
                              const plot_search *search) {
    const staff *office = home->office;
    layout *view = home->plots;
    const lam_cell middle = model_cell_at(search->middle);
    view->corner = (lam_cell){middle.column - RADIUS, middle.row - RADIUS};
    mark_solids(view, office, count);
    if (!search->is_store) {
        keep_mines(view, office, count);
    }
    lam_vec2 road = search->middle;
    for (uint32_t i = 0; i < RADIUS && !search->is_store; i++) {
        road = survey_advance(home->land, road, 1);
        keep_point(view, road, search->kind == count->roles[ROLE_TOWER] ? 0 : 1);
    }
    model_plot from = {middle, middle};
    for (uint32_t i = 0; i < count->building_count; i++) {
        const holding *building = &count->buildings[i];
        if (town_distance(building->position, search->middle) < 0.5f) {
            from = model_plot_at(&office->rules.kinds[building->kind], building->position);
        }
    }
    walk(view, from);
    return from;
}

static bool find_plot(const household *home, const holdings *count, const plot_search *search,
                      lam_vec2 *position) {
    const float cramped = 5, detour = 0.4f, menaced = 25; /* each in tiles from the focus */
    const layout *view = home->plots;
    const model_kind *kind = &home->office->rules.kinds[search->kind];
    float least = INFINITY;
    open_window(home, count, search);
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        const lam_cell first = {view->corner.column + i % SIDE, view->corner.row + i / SIDE};
        const model_plot plot = {first,
                                 {first.column + kind->size - 1, first.row + kind->size - 1}};
        const lam_vec2 centre = {(float)first.column + (float)kind->size / 2,
                                 (float)first.row + (float)kind->size / 2};
        const uint8_t steps = view->steps[i / SIDE][i % SIDE];
        float cost = town_distance(centre, search->focus) + detour * (float)steps;
        if (steps == 0 || cost >= least || worst_in(view, plot) != TILE_FREE ||
            worst_in(view, grown(plot, 1)) == TILE_SOLID || was_tried(home, count, centre, 2)) {
            continue;
        }
        cost += worst_in(view, grown(plot, LANE)) == TILE_SOLID ? cramped : 0;
        cost += cost < least && town_is_menaced(home->office, centre, 3) ? menaced : 0;
        *position = cost < least ? centre : *position;
        least = lam_min(least, cost);
    }
    return least < INFINITY;
}

/* ---- Sites ---- */

static float riches_at(const staff *office, lam_vec2 place) {
    const ledger *book = office->ledger;
    float riches = 0;
    for (const ledger_other *wild = book->wild; wild < book->wild + book->wild_count; wild++) {
        const model_kind *kind = &office->rules.kinds[wild->thing.kind];
        if (wild->thing.id != 0 && kind->class_of == MODEL_DEPOSIT &&
            town_distance(wild->thing.position, place) < TOWN_REACH) {
            riches += (float)wild->thing.amount * (kind->gives == MODEL_ORE ? 1 : timber_worth);
        }
    }
    return riches;
}

static bool is_theirs(const staff *office, lam_vec2 place) {
    const ledger *book = office->ledger;
    for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
        if (foe->thing.id != 0 && office->rules.kinds[foe->thing.kind].size > 0 &&
            town_distance(foe->thing.position, place) < 2 * site_reach) {
            return true;
        }
    }
    return false;
}

const model_site *layout_next_site(const household *home, const holdings *count) {
    const float shyness = 0.4f, for_danger = 60, for_their_ground = 40, for_riches = 1.0f / 400;
    const staff *office = home->office;
    const charts *maps = charts_of(office->world);
    const model_site *best = NULL;
    float least = SURVEY_FAR / 4;
    for (uint32_t i = 0; i < office->map->site_count; i++) {
        const lam_vec2 site = office->map->sites[i].position;
        if (i == 1 - office->start ||
            holdings_gap(count, kind_bit(count->roles[ROLE_BASE]), false, site) < site_reach) {
            continue;
        }
        const float riches = riches_at(office, site);
        const float cost = survey_from_home(home->land, site) - for_riches * riches -
                           shyness * lam_min(survey_from_foe(home->land, site), MODEL_MAX_SIDE) +
                           for_danger * charts_danger(maps, site) +
                           (charts_holder_at(maps, site) == CHARTS_THEIRS ? for_their_ground : 0);
        if (cost < least && riches >= least_riches && !is_theirs(office, site) &&
            !was_tried(home, count, site, site_reach) && !town_is_menaced(office, site, 8)) {
            least = cost;
            best = &office->map->sites[i];
        }
    }
    return best;
}

static bool place_base(const household *home, const holdings *count, uint32_t kind,
                       lam_vec2 *position) {
    const model_site *site = layout_next_site(home, count);
    if (!site && holdings_total(count, kind) > 0) {
        return false;
    }
    const lam_vec2 middle = site ? site->position : count->seat;
    const plot_search search = {kind, middle, middle, .is_store = true};
    return find_plot(home, count, &search, position);
}

/* ---- What each building should be near ---- */

/* A deposit from which a worker must carry its loads far. */
static bool find_far_mine(const staff *office, const holdings *count, lam_vec2 *place) {
    const ledger *book = office->ledger;
    const model_kinds stores = holdings_stores(&office->rules);
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        const ledger_other *deposit = own->told.order.verb == GAME_GATHER
                                          ? ledger_find_other(book, own->told.order.target)
                                          : NULL;
        if (deposit && holdings_gap(count, stores, false, deposit->thing.position) > TOWN_REACH &&
            town_distance(own->told.thing.position, deposit->thing.position) < TOWN_REACH) {
            *place = own->told.thing.position;
            return true;
        }
    }
    return false;
}

/* The base with the fewest towers; of equals, the nearest to the enemy. */
static lam_vec2 least_guarded(const household *home, const holdings *count) {
    lam_vec2 best = count->seat;
    float least = INFINITY;
    for (uint32_t i = 0; i < count->building_count; i++) {
        const holding *base = &count->buildings[i];
        if (base->kind != count->roles[ROLE_BASE] || !base->finished) {
            continue;
        }
        float rank = survey_from_foe(home->land, base->position) / SURVEY_FAR;
        for (uint32_t j = 0; j < count->building_count; j++) {
            const bool guards =
                count->buildings[j].kind == count->roles[ROLE_TOWER] &&
                town_distance(count->buildings[j].position, base->position) < TOWN_REACH;
            rank += guards ? 1 : 0;
        }
        best = rank < least ? base->position : best;
        least = lam_min(least, rank);
    }
    return best;
}

/* ---- The gate: the first chokepoint on the way to the enemy ---- */

typedef struct town_gate {
    uint32_t choke, inside;
    float distance; /* along the way */
} town_gate;

static bool find_gate(const household *home, const holdings *count, town_gate *gate) {
    const lam_analysis *land = charts_land(charts_of(home->office->world));
    lam_vec2 road = count->seat;
    for (uint32_t step = 1; land && step <= GATE_REACH; step++) {
        const uint32_t inside = lam_analysis_region_at(land, road);
        const lam_map_region *region = lam_analysis_region(land, inside);
        road = survey_advance(home->land, road, 1);
        const uint32_t beyond = lam_analysis_region_at(land, road);
        float least = INFINITY;
        for (uint32_t i = 0; region && i < region->choke_count; i++) {
            const lam_choke *choke = lam_analysis_choke(land, region->chokes[i]);
            const float distance = town_distance(choke->center, road);
            if (lam_choke_beyond(choke, inside) == beyond && distance < least) {
                least = distance;
                *gate = (town_gate){region->chokes[i], inside,
                                    survey_from_foe(home->land, count->seat) -
                                        survey_from_foe(home->land, road)};
            }
        }
        if (least < INFINITY) {
            return true;
        }
    }
    return false;
}

typedef struct wall_search {
    const household *home;
    const holdings *count;
} wall_search;

/* A wall keeps clear of buildings and deposits, as they do of each other. */
static lam_plot plot_for_wall(void *user, lam_cell cell) {
    const wall_search *search = user;
    const staff *office = search->home->office;
    const lam_vec2 centre = {(float)cell.column + 0.5f, (float)cell.row + 0.5f};
    for (uint32_t i = 0; i < search->count->building_count; i++) {
        const holding *building = &search->count->buildings[i];
        if (model_gap(centre, 0, &office->rules.kinds[building->kind], building->position) < 1) {
            return LAM_PLOT_BARRED;
        }
    }
    return model_ground_at(office->map, cell) == MODEL_GRASS ? LAM_PLOT_FREE : LAM_PLOT_BARRED;
}

static uint32_t reached(const layout *view) {
    uint32_t count = 0;
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        count += view->steps[i / SIDE][i % SIDE] > 0;
    }
    return count;
}

/* The next piece of the analysis's wall across the gate, but for a gap where the way runs, and for
 * any piece that would shut in so much as a tile. */
static bool place_wall(const household *home, const holdings *count, uint32_t kind,
                       lam_vec2 *position) {
    lam_cell cells[WALL_LENGTH];
    town_gate gate = {0};
    const lam_wall_query query = {4, plot_for_wall, &(wall_search){home, count}, cells,
                                  WALL_LENGTH};
    const int32_t length =
        find_gate(home, count, &gate)
            ? lam_analyst_wall_choke(charts_analyst(charts_of(home->office->world)), gate.choke,
                                     gate.inside, &query)
            : 0;
    if (length <= 0) {
        return false;
    }
    layout *view = home->plots;
    const model_plot from = open_window(home, count, &(plot_search){kind, count->seat});
    const uint32_t before = reached(view);
    lam_vec2 road = count->seat;
    for (uint32_t i = 0; i < RADIUS; i++) {
        road = survey_advance(home->land, road, 1);
        keep_point(view, road, LANE);
    }
    for (int32_t i = 0; i < length; i++) {
        const model_plot plot = {cells[i], cells[i]};
        *position = (lam_vec2){(float)cells[i].column + 0.5f, (float)cells[i].row + 0.5f};
        if (worst_in(view, plot) == TILE_FREE && !was_tried(home, count, *position, 0.5f)) {
            mark(view, plot, TILE_SOLID);
            walk(view, from);
            if (reached(view) + 1 == before) {
                return true;
            }
            view->tiles[cells[i].row - view->corner.row][cells[i].column - view->corner.column] =
                TILE_FREE;
        }
    }
    return false;
}

/* Behind the gate, if it has none and is not the first; or beside the least guarded base, facing
 * the way that attacks have come. */
static plot_search search_for_tower(const household *home, const holdings *count, uint32_t kind,
                                    bool at_gate) {
    const float ahead = 1.5f, behind_gate = 4, steady = 0.6f;
    town_gate gate = {0};
    if (at_gate && holdings_total(count, kind) > 0 && find_gate(home, count, &gate)) {
        const lam_vec2 post =
            survey_advance(home->land, count->seat, lam_max(ahead, gate.distance - behind_gate));
        if (holdings_gap(count, kind_bit(kind), false, post) > behind_gate) {
            return (plot_search){kind, count->seat, post};
        }
    }
    const lam_vec2 base = least_guarded(home, count);
    const lam_opponent_outlook outlook = dossier_outlook(home->office);
    const bool is_foreseen = outlook.steadiness > steady && town_distance(base, count->seat) < 1;
    return (plot_search){kind, base,
                         is_foreseen ? lam_vec2_advance(base, outlook.direction, ahead)
                                     : survey_advance(home->land, base, ahead)};
}

lam_vec2 layout_muster(const household *home, const holdings *count) {
    const float ahead = 5;
    return survey_advance(home->land, count->seat, ahead);
}

bool layout_place(const household *home, const holdings *count, uint32_t kind, bool at_gate,
                  lam_vec2 *position) {
    const float yard_ahead = 2, stores_behind = 3;
    const model_kind *building = &home->office->rules.kinds[kind];
    plot_search search = {kind, count->seat, survey_advance(home->land, count->seat, yard_ahead)};
    if (kind == count->roles[ROLE_WALL]) {
        return place_wall(home, count, kind, position);
    }
    if (kind == count->roles[ROLE_BASE]) {
        return place_base(home, count, kind, position);
    }
    if (building->weapon.damage > 0) {
        search = search_for_tower(home, count, kind, at_gate);
    } else if (building->stores && find_far_mine(home->office, count, &search.middle)) {
        search.focus = search.middle;
        search.is_store = true;
    } else if (kind != count->roles[ROLE_BARRACKS]) {
        search.focus = lam_vec2_advance(
            count->seat, lam_vec2_normalize(lam_vec2_subtract(count->seat, search.focus)),
            stores_behind);
    }
    if (find_plot(home, count, &search, position)) {
        return true;
    }
    for (uint32_t i = 0; i < count->building_count; i++) {
        const holding *other = &count->buildings[i];
        search.middle = search.focus = other->position;
        if (other->kind == count->roles[ROLE_BASE] && find_plot(home, count, &search, position)) {
            return true;
        }
    }
    return false;
}
