/* Copies a side's sight into its world: an agent for each thing, and blocked tiles under those
 * buildings and deposits that it knows of. */
#include "corps.h"

#include <string.h>

/* A tile of an enemy's building is worth a walk of this many. */
static const float SIEGE_COST = 8;

/* A shot that has not landed after this many ticks more than it should, never will. */
enum {
    LATE_TICKS = 3
};

static lam_status last_failure(const corps *all) {
    return lam_world_error(all->minds->world)->status;
}

static bool is_enemy(const corps *all, uint32_t id) {
    return game_side_of(id) != all->minds->side && game_side_of(id) != GAME_WILD;
}

/* ---- Tiles ---- */

static lam_status cover(corps *all, const corps_entry *entry, bool stands) {
    const model_plot plot = model_plot_at(&all->kinds[entry->kind], entry->position);
    const lam_vec2 least = {(float)plot.first.column, (float)plot.first.row};
    const lam_vec2 most = {(float)plot.last.column + 1, (float)plot.last.row + 1};
    const float cost = stands ? LAM_TERRAIN_BLOCKED : 1;
    lam_error error;
    if (lam_terrain_fill_rectangle(all->terrain, least, most, cost, &error) != LAM_OK ||
        lam_terrain_fill_rectangle(all->sieged, least, most,
                                   stands && is_enemy(all, entry->id) ? SIEGE_COST : cost,
                                   &error) != LAM_OK) {
        return lam_world_report(all->minds->world, error.status, "%s", error.message);
    }
    return LAM_OK;
}

/* A building that was only remembered may have shared tiles with a newer one. */
static lam_status cover_neighbours(corps *all, const corps_entry *gone) {
    lam_status status = LAM_OK;
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        for (uint32_t slot = 0; status == LAM_OK && slot < all->counts[side]; slot++) {
            const corps_entry *entry = &all->entries[side][slot];
            const int32_t size = all->kinds[entry->kind].size;
            if (entry->id != 0 && size > 0 &&
                corps_distance(entry->position, gone->position) <
                    (float)(size + all->kinds[gone->kind].size)) {
                status = cover(all, entry, true);
            }
        }
    }
    return status;
}

/* ---- Agents ---- */

/* Crowds know what stands on tiles as walls. They also let nobody cover more than half of a gap in
 * a tick, which would keep a chaser two strides behind, so a running enemy is made the thinner. */
static float radius_of(const corps *all, const game_thing *thing) {
    const model_kind *kind = &all->kinds[thing->kind];
    if (kind->size > 0) {
        return 0;
    }
    const float stride =
        is_enemy(all, thing->id) ? lam_vec2_length(thing->velocity) / MODEL_TICK_RATE : 0;
    return lam_max(kind->radius - 2 * stride, kind->radius / 8);
}

static lam_body body_of(const corps *all, const game_thing *thing) {
    return (lam_body){thing->position, thing->velocity, thing->heading,
                      .radius = radius_of(all, thing), .team = game_side_of(thing->id) + 1};
}

static lam_status dismiss(corps *all, corps_entry *entry) {
    const corps_entry gone = *entry;
    *entry = (corps_entry){.dead = gone.dead};
    if (!lam_agent_is_null(gone.agent)) {
        lam_agent_remove(all->minds->world, gone.agent);
    }
    if (all->kinds[gone.kind].size == 0) {
        return LAM_OK;
    }
    return cover(all, &gone, false) == LAM_OK ? cover_neighbours(all, &gone) : last_failure(all);
}

static lam_status admit(corps *all, corps_entry *entry, const game_thing *thing) {
    lam_world *world = all->minds->world;
    const model_kind *kind = &all->kinds[thing->kind];
    const bool is_own = game_side_of(thing->id) == all->minds->side;
    *entry = (corps_entry){thing->id, thing->kind, .position = thing->position};
    if (is_own) {
        all->members[game_slot_of(thing->id)] =
            (corps_member){.post = thing->position, .health = 1};
    }
    if (kind->class_of != MODEL_DEPOSIT) {
        const lam_archetype mind = all->archetypes[is_own ? corps_role_of(kind) : CORPS_STRANGER];
        const lam_body body = body_of(all, thing);
        entry->agent =
            lam_agent_spawn(world, mind.id != 0 ? mind : all->archetypes[CORPS_STRANGER], &body);
        if (lam_agent_is_null(entry->agent)) {
            return last_failure(all);
        }
        lam_agent_set_id(world, entry->agent, thing->id);
        lam_agent_set_body(world, entry->agent, &body); /* from now on, only as it changes */
    }
    return kind->size > 0 ? cover(all, entry, true) : LAM_OK;
}

static void set_trait(const corps *all, lam_agent agent, lam_fact trait, float value) {
    if (lam_fact_get(all->minds->world, agent, trait, lam_type_table(LAM_FLOAT))) {
        lam_fact_set_float(all->minds->world, agent, trait, value);
    }
}

static void update_traits(corps *all, lam_agent agent, const game_thing *thing) {
    const model_kind *kind = &all->kinds[thing->kind];
    corps_member *member = &all->members[game_slot_of(thing->id)];
    const float health = thing->health / kind->health;
    if (member->health != health) {
        member->health = health;
        set_trait(all, agent, all->health, health);
    }
    const uint32_t stalled =
        all->minds->seen.inner[game_slot_of(thing->id)].stalled / MODEL_TICK_RATE;
    if (member->stalled != (float)stalled) {
        member->stalled = (float)stalled;
        set_trait(all, agent, all->stalled, member->stalled);
    }
    if (member->speed != kind->speed) {
        member->speed = kind->speed;
        set_trait(all, agent, all->speed, kind->speed);
        set_trait(all, agent, all->rank, floorf(all->rules.kinds[thing->kind].weapon.range / 3));
    }
}

static void update(corps *all, const corps_entry *entry, const game_thing *thing) {
    lam_world *world = all->minds->world;
    const lam_body *was = lam_agent_body(world, entry->agent);
    if (!was) {
        return;
    }
    if (was->position.x != thing->position.x || was->position.y != thing->position.y ||
        was->velocity.x != thing->velocity.x || was->velocity.y != thing->velocity.y ||
        was->heading != thing->heading) {
        const lam_body body = body_of(all, thing);
        lam_agent_set_body(world, entry->agent, &body);
    }
    if (game_side_of(thing->id) == all->minds->side && all->kinds[thing->kind].size == 0) {
        update_traits(all, entry->agent, thing);
    }
}

/* ---- The sight ---- */

static void list(corps_list *things, const game_thing *thing) {
    if (things->count < CORPS_MAX_LISTED) {
        things->items[things->count++] = thing;
    }
}

static void note(corps *all, const game_thing *things, uint32_t count, bool visible) {
    for (const game_thing *thing = things; thing < things + count; thing++) {
        if (thing->id == 0) {
            continue;
        }
        const uint32_t side = game_side_of(thing->id), slot = game_slot_of(thing->id);
        const model_kind *kind = &all->kinds[thing->kind];
        /* A remembered building may have lost its slot to something that is in sight. */
        if (all->sightings[side][slot].thing) {
            continue;
        }
        all->sightings[side][slot] = (corps_sighting){thing, visible};
        all->counts[side] = slot < all->counts[side] ? all->counts[side] : slot + 1;
        if (kind->class_of == MODEL_DEPOSIT) {
            list(&all->deposits, thing);
        } else if (side == all->minds->side && (kind->stores || kind->shelters > 0)) {
            list(&all->havens, thing);
        }
    }
}

static lam_status reconcile(corps *all, uint32_t side) {
    lam_status status = LAM_OK;
    for (uint32_t slot = 0; status == LAM_OK && slot < all->counts[side]; slot++) {
        corps_entry *entry = &all->entries[side][slot];
        const game_thing *thing = all->sightings[side][slot].thing;
        if (entry->id != 0 && (!thing || thing->id != entry->id)) {
            status = dismiss(all, entry);
        }
        if (status == LAM_OK && thing && entry->id == 0) {
            status = admit(all, entry, thing);
        }
        if (status == LAM_OK && thing && !lam_agent_is_null(entry->agent)) {
            update(all, entry, thing);
        }
    }
    return status;
}

static lam_status index_foes(corps *all) {
    const game_sight *seen = &all->minds->seen;
    lam_spatial_item *items = lam_spatial_begin(all->foes, seen->other_count + 1);
    all->foe_count = 0;
    if (!items) {
        return lam_world_report(all->minds->world, LAM_NO_MEMORY, "out of memory for the foes");
    }
    for (const game_thing *thing = seen->others; thing < seen->others + seen->other_count;
         thing++) {
        const model_kind *kind = &all->kinds[thing->kind];
        if (is_enemy(all, thing->id)) {
            const float radius = kind->size > 0 ? 0.71f * (float)kind->size : kind->radius;
            items[all->foe_count++] = (lam_spatial_item){thing->position, radius, thing->id};
        }
    }
    lam_spatial_build(all->foes, all->foe_count);
    return LAM_OK;
}

lam_status mirror_observe(corps *all) {
    const game_sight *seen = &all->minds->seen;
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        memset(all->sightings[side], 0, all->counts[side] * sizeof(corps_sighting));
    }
    all->deposits.count = all->havens.count = 0;
    note(all, seen->own, seen->slot_count, true);
    note(all, seen->others, seen->other_count, true);
    note(all, seen->memories, seen->memory_count, false);
    lam_status status = LAM_OK;
    for (uint32_t side = 0; status == LAM_OK && side < GAME_SIDES; side++) {
        status = reconcile(all, side);
    }
    return status == LAM_OK && all->minds->side != GAME_WILD ? index_foes(all) : status;
}

/* ---- Blows and claims ---- */

static corps_entry *entry_of(corps *all, uint32_t id) {
    return corps_find(all, id) ? &all->entries[game_side_of(id)][game_slot_of(id)] : NULL;
}

/* A shell is lobbed at a spot, and may well miss. */
static void note_shot(corps *all, const game_event *event) {
    const model_weapon *weapon = &all->kinds[event->thing.kind].weapon;
    corps_entry *target = entry_of(all, event->other);
    if (!target || weapon->shot_speed == 0 || weapon->splash > 0) {
        return;
    }
    const uint32_t tick = all->minds->seen.tick;
    const float flight =
        corps_distance(event->thing.position, corps_thing(all, event->other)->position) /
        weapon->shot_speed;
    target->incoming = (tick <= target->landed ? target->incoming : 0) +
                       all->dealt[event->thing.kind][target->kind];
    target->landed = tick + (uint32_t)(flight * MODEL_TICK_RATE) + LATE_TICKS;
}

static void note_harm(corps *all, const game_event *event) {
    const uint32_t tick = all->minds->seen.tick;
    corps_entry *victim = entry_of(all, event->thing.id), *striker = entry_of(all, event->other);
    if (game_side_of(event->thing.id) == all->minds->side) {
        if (victim) {
            all->members[game_slot_of(victim->id)].hurt = tick;
            all->members[game_slot_of(victim->id)].hurt_by = event->other;
        }
        if (striker) {
            striker->struck = tick;
        }
    } else if (victim && event->detail < MODEL_MAX_KINDS &&
               all->kinds[event->detail].weapon.shot_speed > 0) {
        victim->incoming = lam_max(victim->incoming - all->dealt[event->detail][victim->kind], 0);
    }
}

static void count_claim(corps *all, uint32_t id, const game_thing *by, bool strikes) {
    if (corps_find(all, id)) {
        corps_sighting *claimed = &all->sightings[game_side_of(id)][game_slot_of(id)];
        claimed->claims++;
        claimed->volley += strikes ? all->dealt[by->kind][claimed->thing->kind] : 0;
    }
}

void mirror_tally(corps *all) {
    const game_sight *seen = &all->minds->seen;
    for (const game_event *event = seen->events; event < seen->events + seen->event_count;
         event++) {
        const uint32_t id = event->thing.id;
        if (event->kind == GAME_EVENT_STRUCK && game_side_of(id) == all->minds->side) {
            note_shot(all, event);
        } else if (event->kind == GAME_EVENT_HURT) {
            note_harm(all, event);
        } else if (event->kind == GAME_EVENT_DIED && corps_is_id(id)) {
            all->entries[game_side_of(id)][game_slot_of(id)].dead = id;
        }
    }
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        const corps_deed *deed = &all->members[slot].deed;
        if (seen->own[slot].id != 0) {
            count_claim(all, deed->claim, &seen->own[slot], deed->act == GAME_STRIKE);
            count_claim(all, seen->inner[slot].shelter, &seen->own[slot], false);
        }
    }
}
