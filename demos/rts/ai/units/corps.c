/* The units' share of a side's wiring: the corps' life, and the order of its work. */
#include "corps.h"

#include "../staff/charts.h"

#include <lamina/core/layer.h>
#include <lamina/layers/motion/navigation.h>

#include <string.h>

enum {
    SEARCH_BUDGET = 4000, /* steps a tick: enough for a dozen paths across the map */
    FLOW_FIELDS = 8,
};

static const lam_field deed_fields[] = {
    LAM_FIELD(corps_deed, act, LAM_UINT32),
    LAM_FIELD(corps_deed, target, LAM_UINT32),
    LAM_FIELD(corps_deed, claim, LAM_UINT32),
    LAM_FIELD(corps_deed, stance, LAM_UINT32),
};
const lam_table corps_deed_table = LAM_TABLE(corps_deed, deed_fields);

static const lam_field work_fields[] = {LAM_FIELD(corps_work, making, LAM_NAME)};
static const lam_table work_table = LAM_TABLE(corps_work, work_fields);

static const lam_field entry_fields[] = {
    LAM_FIELD(corps_entry, id, LAM_UINT32),      LAM_FIELD(corps_entry, kind, LAM_UINT32),
    LAM_FIELD(corps_entry, agent, LAM_HANDLE),   LAM_FIELD(corps_entry, position, LAM_VEC2),
    LAM_FIELD(corps_entry, dead, LAM_UINT32),    LAM_FIELD(corps_entry, struck, LAM_UINT32),
    LAM_FIELD(corps_entry, incoming, LAM_FLOAT), LAM_FIELD(corps_entry, landed, LAM_UINT32),
};
static const lam_table entry_table = LAM_TABLE(corps_entry, entry_fields);

static const lam_field member_fields[] = {
    LAM_FIELD_STRUCT(corps_member, order, &game_order_table),
    LAM_FIELD(corps_member, serial, LAM_UINT32),
    LAM_FIELD(corps_member, posted, LAM_UINT32),
    LAM_FIELD(corps_member, resource, LAM_UINT32),
    LAM_FIELD(corps_member, goal, LAM_VEC2),
    LAM_FIELD(corps_member, spot, LAM_VEC2),
    LAM_FIELD(corps_member, area, LAM_FLOAT),
    LAM_FIELD(corps_member, breach, LAM_UINT32),
    LAM_FIELD(corps_member, post, LAM_VEC2),
    LAM_FIELD(corps_member, hurt, LAM_UINT32),
    LAM_FIELD(corps_member, hurt_by, LAM_UINT32),
    LAM_FIELD(corps_member, health, LAM_FLOAT),
    LAM_FIELD(corps_member, speed, LAM_FLOAT),
    LAM_FIELD(corps_member, stalled, LAM_FLOAT),
    LAM_FIELD(corps_member, stance, LAM_UINT32),
    LAM_FIELD_STRUCT(corps_member, deed, &corps_deed_table),
    LAM_FIELD(corps_member, in_ranks, LAM_BOOL),
    LAM_FIELD_STRUCT(corps_member, work, &game_work_table),
};
static const lam_table member_table = LAM_TABLE(corps_member, member_fields);

static const lam_field squad_fields[] = {
    LAM_FIELD(corps_squad, number, LAM_UINT32), LAM_FIELD(corps_squad, agent, LAM_HANDLE),
    LAM_FIELD(corps_squad, goal, LAM_VEC2),     LAM_FIELD(corps_squad, contact, LAM_UINT32),
    LAM_FIELD(corps_squad, halted, LAM_BOOL),   LAM_FIELD(corps_squad, changed, LAM_BOOL),
};
static const lam_table squad_table = LAM_TABLE(corps_squad, squad_fields);

corps *corps_of(const lam_world *world) {
    return lam_resource_find(world, "rts", "corps");
}

corps_role corps_role_of(const model_kind *kind) {
    if (kind->class_of == MODEL_UNIT) {
        return kind->load > 0 ? CORPS_WORKER : CORPS_SOLDIER;
    }
    if (kind->class_of == MODEL_BUILDING) {
        return kind->weapon.damage > 0 ? CORPS_TOWER : CORPS_BUILDING;
    }
    return kind->class_of == MODEL_BEAST ? CORPS_BEAST : CORPS_STRANGER;
}

lam_agent assembly_agent(const assembly *minds, uint32_t id) {
    const corps_entry *entry = corps_is_id(id) ? corps_entry_of(minds->corps, id) : NULL;
    return entry && entry->id == id ? entry->agent : (lam_agent){0};
}

const char *units_kind_name(const assembly *minds, uint32_t id) {
    return lam_agent_is_null(assembly_agent(minds, id))
               ? NULL
               : minds->staff.rules.kinds[corps_entry_of(minds->corps, id)->kind].name;
}

/* ---- Its life ---- */

static void transfer(void *data, lam_archive *archive) {
    corps *all = data;
    if (lam_archive_is_loading(archive)) {
        memset(all->entries, 0, sizeof all->entries);
        memset(all->members, 0, sizeof all->members);
        memset(all->sightings, 0, sizeof all->sightings);
    }
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        all->counts[side] = lam_archive_count(archive, all->counts[side], GAME_MAX_SLOTS);
        lam_archive_values(archive, &entry_table, all->entries[side], all->counts[side]);
        for (uint32_t slot = 0; slot < all->counts[side]; slot++) {
            if (all->entries[side][slot].kind >= all->minds->staff.rules.kind_count) {
                all->entries[side][slot].kind = 0;
                lam_archive_fail(archive, LAM_BAD_DATA, "the units know of a thing of no kind");
            }
        }
    }
    lam_archive_values(archive, &member_table, all->members, all->counts[all->minds->side]);
    lam_archive_values(archive, &squad_table, all->squads, CORPS_MAX_SQUADS);
    all->serial = (uint32_t)lam_archive_number(archive, all->serial);
    if (all->sieged) {
        lam_terrain_transfer(all->sieged, archive);
    }
}

static void release_tools(void *data) {
    const corps *all = data;
    lam_pathfinder_destroy(all->sapper);
    lam_terrain_destroy(all->sieged);
    lam_spatial_destroy(all->foes);
}

static float cost_of_ground(void *user, lam_cell cell) {
    const assembly *minds = user;
    return model_ground_is_open(model_ground_at(minds->staff.map, cell)) ? 1 : LAM_TERRAIN_BLOCKED;
}

static lam_terrain *make_terrain(assembly *minds, lam_error *error) {
    const model_map *map = minds->staff.map;
    lam_terrain *terrain =
        lam_terrain_create(&(lam_terrain_def){map->columns, map->rows,
                                              .allocator = *lam_world_allocator(minds->world)},
                           error);
    if (terrain &&
        lam_terrain_fill(terrain, (lam_cell){0, 0}, (lam_cell){map->columns - 1, map->rows - 1},
                         cost_of_ground, minds, error) != LAM_OK) {
        lam_terrain_destroy(terrain);
        return NULL;
    }
    return terrain;
}

static bool make_tools(corps *all, lam_error *error) {
    lam_world *world = all->minds->world;
    const model_rules *rules = &all->minds->staff.rules;
    all->foes = lam_spatial_create(lam_world_plane(world), lam_world_allocator(world), error);
    all->sieged = all->foes ? make_terrain(all->minds, error) : NULL;
    all->sapper = all->sieged ? lam_terrain_pathfinder(all->sieged, NULL, error) : NULL;
    bool made = all->sapper != NULL;
    for (uint32_t kind = 0; made && kind < rules->kind_count; kind++) {
        all->passages[kind] = lam_terrain_passage(all->terrain, rules->kinds[kind].radius, error);
        made = all->passages[kind] != NULL;
    }
    return made;
}

static lam_status lay_ground(corps *all) {
    lam_world *world = all->minds->world;
    lam_error error;
    lam_terrain *terrain = make_terrain(all->minds, &error);
    if (!terrain) {
        return lam_world_report(world, error.status, "%s", error.message);
    }
    all->hazard = lam_resource_find(world, LAM_INFLUENCE_KIND, CHARTS_HAZARD);
    const lam_status status = lam_navigation_add(
        world, &(lam_navigation_def){.terrain = terrain,
                                     .danger = all->hazard ? CHARTS_HAZARD : NULL,
                                     .walls = true,
                                     .budget = SEARCH_BUDGET,
                                     .fields = FLOW_FIELDS});
    if (status != LAM_OK) {
        lam_terrain_destroy(terrain);
        return status;
    }
    all->terrain = terrain;
    return make_tools(all, &error) ? LAM_OK
                                   : lam_world_report(world, error.status, "%s", error.message);
}

static lam_status wire(assembly *minds) {
    static const char *const verbs[GAME_STOP] = {
        [GAME_MOVE] = "move",       [GAME_ATTACK_MOVE] = "attack_move",
        [GAME_ATTACK] = "attack",   [GAME_GATHER] = "gather",
        [GAME_BUILD] = "build",     [GAME_HOLD] = "hold",
        [GAME_SHELTER] = "shelter",
    };
    lam_world *world = minds->world;
    corps *all = staff_keep(world, "corps", sizeof *all, transfer);
    if (!all || lam_resource_add(world, &(lam_resource_def){"rts", "tools of the corps", all,
                                                            .destroy = release_tools}) != LAM_OK) {
        return lam_world_error(world)->status;
    }
    minds->corps = all;
    all->minds = minds;
    all->deed = lam_signal_declare(world, &(lam_signal_def){"deed", &corps_deed_table});
    all->work = lam_signal_declare(world, &(lam_signal_def){"work", &work_table});
    bool wired = all->deed.id != 0 && all->work.id != 0;
    for (uint32_t verb = GAME_MOVE; wired && verb < GAME_STOP; verb++) {
        all->verbs[verb] = lam_world_name(world, verbs[verb]);
        wired = all->verbs[verb].id != 0;
    }
    wired = wired && lay_ground(all) == LAM_OK && senses_register(world) == LAM_OK &&
            going_register(world) == LAM_OK && working_register(world) == LAM_OK &&
            fighting_register(world) == LAM_OK;
    return wired ? LAM_OK : lam_world_error(world)->status;
}

static bool add_mind(corps *all, const assembly_cast *cast, corps_role role, lam_error *error) {
    static const char *const names[] = {"worker", "soldier", "tower", "building", "beast", "squad"};
    all->archetypes[role] =
        staff_add(cast, role == CORPS_BEAST ? "wild" : "units", (lam_data_use){names[role]}, error);
    return all->archetypes[role].id != 0;
}

static bool load(assembly *minds, const assembly_cast *cast, lam_error *error) {
    static const corps_role roles[] = {CORPS_SQUAD, CORPS_WORKER, CORPS_SOLDIER, CORPS_TOWER,
                                       CORPS_BUILDING};
    corps *all = minds->corps;
    lam_world *world = minds->world;
    bool loaded = minds->side != GAME_WILD || add_mind(all, cast, CORPS_BEAST, error);
    for (uint32_t i = 0; loaded && minds->side != GAME_WILD && i < LAM_COUNT(roles); i++) {
        loaded = add_mind(all, cast, roles[i], error);
    }
    if (!loaded) {
        return false;
    }
    all->archetypes[CORPS_STRANGER] =
        lam_archetype_create(world, &(lam_archetype_def){.name = "enemy", .tags = "stranger"});
    if (all->archetypes[CORPS_STRANGER].id == 0) {
        *error = *lam_world_error(world);
        return false;
    }
    all->health = lam_fact_find(world, "health");
    all->speed = lam_fact_find(world, "speed");
    all->stalled = lam_fact_find(world, "stalled");
    all->rank = lam_fact_find(world, "rank");
    all->caution = lam_fact_find(world, "caution");
    all->priority = lam_fact_find(world, "priority");
    all->order_number = lam_fact_find(world, "order.number");
    all->listening = lam_fact_find(world, "order.listening");
    return true;
}

static bool watch(assembly *minds, const assembly_cast *cast, lam_error *error) {
    return add_mind(minds->corps, cast, CORPS_BEAST, error);
}

/* ---- A tick ---- */

static void learn_rules(corps *all) {
    const model_rules *rules = &all->minds->staff.rules;
    const model_techs techs = all->minds->seen.stock.techs;
    /* Padding that differs only has this done again. */
    if (techs == all->techs &&
        memcmp((const void *)rules->kinds, (const void *)all->rules.kinds,
               rules->kind_count * sizeof *rules->kinds) == 0 &&
        memcmp((const void *)rules->techs, (const void *)all->rules.techs,
               rules->tech_count * sizeof *rules->techs) == 0) {
        return;
    }
    memcpy(&all->rules, rules, sizeof *rules);
    all->techs = techs;
    for (uint32_t own = 0; own < rules->kind_count; own++) {
        all->kinds[own] = model_improved(rules, own, techs);
        for (uint32_t other = 0; other < rules->kind_count; other++) {
            const model_kind *mine = &all->kinds[own], *theirs = &rules->kinds[other];
            all->dealt[own][other] =
                mine->weapon.damage > 0 ? model_damage(mine, theirs, other) : 0;
            all->taken[own][other] = theirs->weapon.damage > 0
                                         ? model_damage(theirs, mine, own) / theirs->weapon.reload
                                         : 0;
        }
    }
}

static lam_status observe(assembly *minds) {
    corps *all = minds->corps;
    learn_rules(all);
    lam_status status = mirror_observe(all);
    if (status != LAM_OK || minds->side == GAME_WILD) {
        return status;
    }
    mirror_tally(all);
    status = orders_post(all);
    breaches_find(all);
    return status == LAM_OK ? squads_muster(all) : status;
}

static void conclude(assembly *minds, game_controls *controls) {
    orders_conclude(minds->corps, controls->deeds[minds->side]);
}

static void draw_units(const assembly *minds, assembly_overlay overlay, lam_vec2 least,
                       lam_vec2 most, const lam_draw *draw) {
    const corps *all = minds->corps;
    if (overlay != ASSEMBLY_UNITS) {
        return;
    }
    for (uint32_t slot = 0; slot < all->counts[minds->side]; slot++) {
        const lam_agent agent = all->entries[minds->side][slot].agent;
        const lam_body *body = lam_agent_body(minds->world, agent);
        if (body && body->position.x >= least.x && body->position.x <= most.x &&
            body->position.y >= least.y && body->position.y <= most.y) {
            lam_agent_draw(minds->world, agent, "behavior", draw);
            lam_agent_draw(minds->world, agent, "motion", draw);
        }
    }
    for (const corps_squad *squad = all->squads; squad < all->squads + CORPS_MAX_SQUADS; squad++) {
        if (!lam_agent_is_null(squad->agent)) {
            lam_agent_draw(minds->world, squad->agent, NULL, draw);
        }
    }
}

const side_part units_part = {wire, load, watch, observe, conclude, draw_units};
