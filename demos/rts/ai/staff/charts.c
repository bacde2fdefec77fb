#include "charts.h"

#include <lamina/layers/location.h>
#include <lamina/layers/location/analyses.h>

enum {
    OURS,
    THEIRS,
    TEAMS
};

enum {
    SHOWN_AMBUSHES = 8
};

/* In tiles. Danger is coarser than the ground, and control coarser still. */
static const float danger_cell = 2, control_cell = 4;
static const float danger_reach = 3, loss_reach = 6, control_reach = 16;

/* In seconds. */
static const float loss_half_life = 40, rumour_lasts = 30;

static const float soldier_danger = 1.0f / 3, worker_share = 0.2f, loss_danger = 0.5f;
static const float cost_of_strength = 100;

struct charts {
    const staff *office;
    lam_influence *danger, *towers, *losses, *hazard;
    lam_control_map *control;
    lam_fog *fog;
    const lam_analysis *land;
    lam_analyst *analyst;
    lam_way road; /* from the enemy's start; this and the next are only drawn */
    lam_ambush ambushes[SHOWN_AMBUSHES];
    uint32_t ambush_count;
    bool is_wiped; /* since the location layer last ran */
};

const charts *charts_of(const lam_world *world) {
    return lam_resource_find(world, "rts", "charts");
}

/* ---- Feeding them ---- */

static const model_kind *kind_of(const charts *maps, const game_thing *thing) {
    return &maps->office->rules.kinds[thing->kind % MODEL_MAX_KINDS];
}

/* How far to believe that it is still there. */
static float belief_in(const charts *maps, const ledger_other *foe) {
    if (foe->thing.id == 0 || foe->in_sight || kind_of(maps, &foe->thing)->size > 0) {
        return foe->thing.id != 0 ? 1 : 0;
    }
    const float age = (float)(lam_world_tick(maps->office->world) - foe->seen) / MODEL_TICK_RATE;
    return lam_max(1 - age / rumour_lasts, 0);
}

static bool stamp_threat(const void *context, uint32_t slot, lam_stamp *stamp) {
    const charts *maps = context;
    const ledger_other *foe = &maps->office->ledger->foes[slot];
    const model_kind *kind = kind_of(maps, &foe->thing);
    const float strength =
        kind->size > 0 ? 1 : soldier_danger * (kind->load > 0 ? worker_share : 1);
    *stamp = (lam_stamp){foe->thing.position,
                         .radius = kind->weapon.range + kind->radius + (float)kind->size / 2,
                         .reach = danger_reach, .strength = strength * belief_in(maps, foe)};
    return stamp->strength > 0 && kind->weapon.damage > 0 && foe->thing.built >= 1;
}

static bool stamp_tower(const void *context, uint32_t slot, lam_stamp *stamp) {
    const charts *maps = context;
    return kind_of(maps, &maps->office->ledger->foes[slot].thing)->size > 0 &&
           stamp_threat(context, slot, stamp);
}

static void feed_danger(void *user, lam_influence *map) {
    charts *maps = user;
    maps->is_wiped = false;
    lam_influence_refresh(map, map == maps->towers ? stamp_tower : stamp_threat, maps,
                          maps->office->ledger->foe_count, NULL);
}

static bool stamp_strength(const charts *maps, const game_thing *thing, float belief,
                           lam_stamp *stamp) {
    const model_kind *kind = kind_of(maps, thing);
    const bool fights = kind->weapon.damage > 0 && kind->load == 0;
    const uint32_t cost = kind->recipe.cost[MODEL_ORE] + kind->recipe.cost[MODEL_TIMBER];
    *stamp = (lam_stamp){thing->position, .reach = control_reach,
                         .strength = (float)cost / cost_of_strength * belief * thing->built *
                                     (fights ? 1 : worker_share)};
    return thing->id != 0 && stamp->strength > 0;
}

static bool stamp_ours(const void *context, uint32_t slot, lam_stamp *stamp) {
    const charts *maps = context;
    return stamp_strength(maps, &maps->office->ledger->own[slot].told.thing, 1, stamp);
}

static bool stamp_theirs(const void *context, uint32_t slot, lam_stamp *stamp) {
    const charts *maps = context;
    const ledger_other *foe = &maps->office->ledger->foes[slot];
    return stamp_strength(maps, &foe->thing, belief_in(maps, foe), stamp);
}

static void feed_control(void *user, lam_control_map *control) {
    const charts *maps = user;
    const ledger *book = maps->office->ledger;
    lam_influence_refresh(lam_control_map_influence(control, OURS), stamp_ours, maps,
                          book->own_count, NULL);
    lam_influence_refresh(lam_control_map_influence(control, THEIRS), stamp_theirs, maps,
                          book->foe_count, NULL);
}

static void feed_fog(void *user, lam_fog *fog) {
    const charts *maps = user;
    const ledger *book = maps->office->ledger;
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        const game_thing *thing = &own->told.thing;
        if (thing->id != 0 && own->told.shelter == 0 && thing->built >= 1) {
            lam_fog_add(fog, &(lam_viewer){thing->position, kind_of(maps, thing)->sight, OURS});
        }
    }
}

static void hear_event(void *user, lam_world *world, const lam_message *message) {
    const charts *maps = user;
    const game_event *event = message->payload;
    if (event->kind == GAME_EVENT_DIED && game_side_of(event->thing.id) == maps->office->side &&
        kind_of(maps, &event->thing)->class_of == MODEL_UNIT && lam_location_is_running(world)) {
        const lam_stamp loss = {event->thing.position, .radius = 1, .reach = loss_reach,
                                .strength = loss_danger};
        lam_influence_deposit(maps->danger, &loss, NULL);
        lam_influence_deposit(maps->losses, &loss, NULL);
    }
}

/* Paths read their map directly, so it must not go stale when the layer is switched off. */
static void hear_own(void *user, lam_world *world, const lam_message *message) {
    charts *maps = user;
    (void)message;
    if (!maps->is_wiped && !lam_location_is_running(world)) {
        lam_influence *const all[] = {maps->danger, maps->towers, maps->losses, maps->hazard};
        for (uint32_t i = 0; i < LAM_COUNT(all); i++) {
            lam_influence_refresh(all[i], NULL, NULL, 0, NULL);
            lam_influence_clear_deposits(all[i]);
        }
        maps->is_wiped = true;
    }
}

/* ---- Making them ---- */

static void transfer(void *data, lam_archive *archive) {
    charts *maps = data;
    maps->is_wiped = lam_archive_number(archive, maps->is_wiped) != 0;
}

static bool stops_sight(void *user, lam_cell cell) {
    return model_ground_at(((const charts *)user)->office->map, cell) >= MODEL_FOREST;
}

static bool stops_feet(void *user, lam_cell cell) {
    return !model_ground_is_open(model_ground_at(((const charts *)user)->office->map, cell));
}

static void destroy_grid(void *data) {
    lam_grid_destroy(data);
}

/* It never changes, so it is no part of the state. NULL on failure. */
static lam_grid *add_grid(charts *maps, const char *name, lam_grid_source *is_solid) {
    lam_world *world = maps->office->world;
    const model_map *map = maps->office->map;
    lam_error error;
    lam_grid *grid = lam_grid_create(
        &(lam_grid_def){map->columns, map->rows, .allocator = *lam_world_allocator(world)}, &error);
    if (!grid) {
        lam_world_report(world, error.status, "%s", error.message);
        return NULL;
    }
    lam_grid_fill(grid, (lam_cell){0, 0}, (lam_cell){map->columns - 1, map->rows - 1}, is_solid,
                  maps);
    if (lam_resource_add(world, &(lam_resource_def){"rts", name, grid, .destroy = destroy_grid}) !=
        LAM_OK) {
        lam_grid_destroy(grid);
        return NULL;
    }
    return grid;
}

static bool add_dangers(charts *maps, lam_vec2 size) {
    lam_world *world = maps->office->world;
    const lam_influence_def plain = {.size = size, .cell_size = danger_cell};
    const lam_influence_def fading = {
        .size = size, .cell_size = danger_cell, .half_life = loss_half_life};
    /* Each change has flow fields repaired, so this one changes seldom, and in steps. Ground where
     * a tower has killed costs most. */
    const char *hazard = "floor(2 * min(towers + losses * (1 + 2 * min(towers, 1)), 6)) / 2";
    const struct {
        lam_influence **map;
        lam_map_def def;
    } all[] = {
        {&maps->danger, {"danger", fading, 1, .feed = feed_danger, .user = maps}},
        {&maps->towers, {"towers", plain, 5, .feed = feed_danger, .user = maps}},
        {&maps->losses, {"losses", fading, 5}},
        {&maps->hazard, {CHARTS_HAZARD, plain, 5, .formula = hazard}},
    };
    bool is_ok = true;
    for (uint32_t i = 0; is_ok && i < LAM_COUNT(all); i++) {
        *all[i].map = lam_location_add_map(world, &all[i].def);
        is_ok = *all[i].map != NULL;
    }
    return is_ok;
}

static void find_ambushes(charts *maps) {
    const staff *office = maps->office;
    if (office->map->site_count < GAME_PLAYERS) {
        return;
    }
    const lam_way_query query = {office->map->sites[1 - office->start].position,
                                 office->map->sites[office->start].position};
    if (lam_analyst_way(maps->analyst, &query, &maps->road)) {
        const lam_ambush_query along = {maps->road.points, maps->road.point_count};
        maps->ambush_count =
            lam_analyst_ambushes(maps->analyst, &along, maps->ambushes, SHOWN_AMBUSHES);
    }
}

static bool add_maps(charts *maps) {
    lam_world *world = maps->office->world;
    const lam_vec2 size = {(float)maps->office->map->columns, (float)maps->office->map->rows};
    const lam_control_map_def control = {{.size = size, .cell_size = control_cell}, TEAMS};
    const lam_grid *walls = add_grid(maps, "barriers", stops_feet);
    const lam_grid *screens = walls ? add_grid(maps, "screens", stops_sight) : NULL;
    if (screens) {
        maps->land = lam_location_add_analysis(world, "land", &(lam_analysis_def){walls, screens});
        maps->analyst = lam_location_analyst(world, "land");
    }
    if (!maps->land || !add_dangers(maps, size)) {
        return false;
    }
    find_ambushes(maps);
    maps->control = lam_location_add_control(
        world, &(lam_named_control_def){"control", control, 2, .feed = feed_control, .user = maps});
    if (maps->control) {
        maps->fog = lam_location_add_fog(
            world,
            &(lam_named_fog_def){"fog", {.walls = screens}, 1, .feed = feed_fog, .user = maps});
    }
    return maps->fog != NULL;
}

static lam_status wire(staff *office) {
    lam_world *world = office->world;
    charts *maps = staff_keep(world, "charts", sizeof *maps, transfer);
    if (maps) {
        maps->office = office;
    }
    const bool is_ok =
        maps && add_maps(maps) &&
        lam_bus_listen(world, &(lam_listener_def){office->topics.event, hear_event, maps}).id !=
            0 &&
        lam_bus_listen(world, &(lam_listener_def){office->topics.own, hear_own, maps}).id != 0;
    return is_ok ? LAM_OK : lam_world_error(world)->status;
}

/* ---- Reading them ---- */

bool charts_are_kept(const charts *maps) {
    return maps && lam_location_is_running(maps->office->world);
}

float charts_danger(const charts *maps, lam_vec2 place) {
    return charts_are_kept(maps) ? lam_influence_sample(maps->danger, place, NULL) : 0;
}

float charts_losses(const charts *maps, lam_vec2 place) {
    return charts_are_kept(maps) ? lam_influence_sample(maps->losses, place, NULL) : 0;
}

const lam_influence *charts_danger_map(const charts *maps) {
    return maps->danger;
}

static float danger_at(const void *context, lam_vec2 point) {
    return lam_influence_sample(((const charts *)context)->danger, point, NULL);
}

float charts_danger_along(const charts *maps, lam_vec2 from, lam_vec2 to) {
    const lam_vec2 ends[] = {from, to};
    const lam_position_query worst = {
        {LAM_POINTS_PATH, .spacing = danger_cell, .list = ends, .count = LAM_COUNT(ends)},
        danger_at,
        .user = maps};
    return charts_are_kept(maps) ? lam_position_best(&worst).score : 0;
}

charts_holder charts_holder_at(const charts *maps, lam_vec2 place) {
    if (!charts_are_kept(maps)) {
        return CHARTS_NOBODY;
    }
    const lam_holding holding = lam_control_map_at(maps->control, place);
    return holding.contested         ? CHARTS_CONTESTED
           : holding.owner == OURS   ? CHARTS_OURS
           : holding.owner == THEIRS ? CHARTS_THEIRS
                                     : CHARTS_NOBODY;
}

float charts_lead(const charts *maps, lam_vec2 place) {
    return charts_are_kept(maps) ? lam_control_map_strength(maps->control, OURS, place) -
                                       lam_control_map_rival(maps->control, OURS, place)
                                 : 0;
}

static bool middle_of_front(const void *context, uint32_t index, lam_vec2 *point) {
    const lam_front *front = (const lam_front *)context + index;
    *point = lam_vec2_scale(lam_vec2_add(front->from, front->to), 0.5f);
    return true;
}

static bool answer(const lam_position_query *query, lam_vec2 *place) {
    const lam_position_result best = lam_position_best(query);
    *place = best.found ? best.position : *place;
    return best.found;
}

bool charts_front(const charts *maps, lam_vec2 place, lam_vec2 *front) {
    if (!charts_are_kept(maps)) {
        return false;
    }
    lam_position_query nearest = {{LAM_POINTS_LIST, place, .source = middle_of_front}};
    nearest.points.user = lam_control_map_fronts(maps->control, &nearest.points.count);
    return answer(&nearest, front);
}

static float unseen_for(const charts *maps, lam_vec2 place) {
    return lam_fog_age(maps->fog, OURS, lam_cells_at(lam_fog_cells(maps->fog), place)) /
           MODEL_TICK_RATE;
}

float charts_unseen_for(const charts *maps, lam_vec2 place) {
    return charts_are_kept(maps) ? unseen_for(maps, place) : 0;
}

const lam_analysis *charts_land(const charts *maps) {
    return charts_are_kept(maps) ? maps->land : NULL;
}

lam_analyst *charts_analyst(const charts *maps) {
    return charts_are_kept(maps) ? maps->analyst : NULL;
}

/* ---- Drawing them ---- */

static void draw_land(const charts *maps, const lam_draw *pen) {
    const lam_color choke = {255, 240, 120, 255}, road = {255, 255, 255, 150},
                    ambush = {255, 120, 230, 255};
    const uint8_t tint = 70;
    lam_analysis_draw(maps->land, pen, tint, choke);
    for (uint32_t i = 1; i < maps->road.point_count; i++) {
        lam_draw_line(pen, maps->road.points[i - 1], maps->road.points[i], road);
    }
    for (const lam_ambush *spot = maps->ambushes; spot < maps->ambushes + maps->ambush_count;
         spot++) {
        lam_draw_circle(pen, spot->position, 1, ambush);
        lam_draw_arrow(pen, spot->position, spot->strike, ambush);
    }
}

static void draw(const staff *office, assembly_overlay overlay, const lam_draw *pen) {
    const charts *maps = charts_of(office->world);
    if (!charts_are_kept(maps)) {
        return;
    }
    if (overlay == ASSEMBLY_CONTROL) {
        const lam_color blue = {70, 150, 255, 80}, red = {255, 70, 60, 80};
        const lam_color colors[TEAMS] = {office->side == 0 ? blue : red,
                                         office->side == 0 ? red : blue};
        lam_control_map_draw(maps->control, pen, colors);
    } else if (overlay == ASSEMBLY_DANGER) {
        lam_influence_draw(maps->danger, pen, &(lam_heat_style){2, {255, 70, 60, 140}});
        lam_influence_draw(maps->losses, pen, &(lam_heat_style){2, {60, 0, 90, 140}});
    } else if (overlay == ASSEMBLY_TERRAIN) {
        draw_land(maps, pen);
    }
}

const staff_part charts_part = {.wire = wire, .draw = draw};
