/* Posts each unit's present order to its tactics layer, and turns what its layers want into deeds.
 */
#include "corps.h"

enum {
    ROLL_CALL = MODEL_TICK_RATE, /* ticks between checks that an order is still known */
    SITE_CHECK = MODEL_TICK_RATE / 3,
};

/* The radius that a selection takes up at its goal, over the square root of its number. */
static const float AREA_SHARE = 0.62f;

/* In tiles: how far a goal in a wall moves, and how near a builder is when others make way. */
static const float GOAL_SNAP = 4;
static const float BUILDER_NOTICE = 10;

static const float FIRM_PRIORITY = 2;

static bool is_commanded(const corps *all, uint32_t slot) {
    const game_thing *thing = &all->minds->seen.own[slot];
    return thing->id != 0 && all->kinds[thing->kind].class_of == MODEL_UNIT;
}

static const game_order *present_order(const corps *all, uint32_t slot) {
    static const game_order none = {0};
    const game_inner *inner = &all->minds->seen.inner[slot];
    return inner->order_count > 0 && inner->orders[0].verb < GAME_STOP ? inner->orders : &none;
}

static bool is_same_move(const game_order *first, const game_order *second) {
    return first->number == second->number && first->verb == second->verb &&
           first->position.x == second->position.x && first->position.y == second->position.y;
}

static bool is_new(const corps *all, uint32_t slot) {
    const game_order *order = present_order(all, slot), *posted = &all->members[slot].order;
    return corps_is_move(order->verb)
               ? !is_same_move(order, posted)
               : order->verb != posted->verb || order->number != posted->number ||
                     order->target != posted->target;
}

/* ---- A place for each ---- */

/* All who share one move. */
typedef struct party {
    game_order order;
    lam_vec2 middle;
    float spread, area;
} party;

static party gather_party(const corps *all, const game_order *order) {
    const game_sight *seen = &all->minds->seen;
    lam_vec2 sum = {0, 0};
    float squares = 0, count = 0;
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        if (is_commanded(all, slot) && is_same_move(present_order(all, slot), order)) {
            const lam_vec2 offset = lam_vec2_subtract(seen->own[slot].position, order->position);
            sum = lam_vec2_add(sum, offset);
            squares += lam_vec2_length_squared(offset);
            count++;
        }
    }
    const lam_vec2 mean = lam_vec2_scale(sum, 1 / count);
    /* An even disc's radius is the root of twice its variance. */
    const float spread = sqrtf(lam_max(2 * (squares / count - lam_vec2_length_squared(mean)), 0));
    return (party){*order, lam_vec2_add(order->position, mean), spread,
                   count > 1 ? AREA_SHARE * sqrtf(count) : 0};
}

/* Each keeps its place in the party, which closes up. */
static void place(corps *all, uint32_t slot, const party *with) {
    const unit me = unit_at(all, slot);
    corps_member *member = &all->members[slot];
    const lam_passage *passage = all->passages[me.thing->kind];
    lam_cell cell;
    member->goal = with->order.position;
    if (!lam_terrain_is_clear(all->terrain, member->goal, member->goal, me.kind->radius) &&
        lam_passage_nearest(passage, member->goal, GOAL_SNAP, &cell)) {
        member->goal = lam_cells_center(lam_passage_cells(passage), cell);
    }
    const float share = with->spread > with->area ? with->area / with->spread : 1;
    lam_vec2 offset = lam_vec2_limit(
        lam_vec2_scale(lam_vec2_subtract(me.thing->position, with->middle), share), with->area);
    while (lam_vec2_length(offset) > me.kind->radius &&
           !lam_terrain_is_clear(all->terrain, member->goal, lam_vec2_add(member->goal, offset),
                                 me.kind->radius)) {
        offset = lam_vec2_scale(offset, 0.7f);
    }
    member->area = with->area;
    member->spot = lam_vec2_length(offset) > me.kind->radius ? lam_vec2_add(member->goal, offset)
                                                             : member->goal;
}

/* Idle friends on a plot that a builder is nearing are posted beside it. */
static void clear_site(corps *all, const unit *builder) {
    const game_order *order = &builder->member->order;
    const model_kind *kind = &all->kinds[order->kind % MODEL_MAX_KINDS];
    for (uint32_t slot = 0; slot < all->minds->seen.slot_count; slot++) {
        corps_member *member = &all->members[slot];
        if (!is_commanded(all, slot) || member->order.verb != GAME_IDLE) {
            continue;
        }
        const unit idler = unit_at(all, slot);
        lam_vec2 berth;
        if (model_gap(member->post, idler.kind->radius, kind, order->position) <= 0 &&
            ground_berth(&idler, &(ground_wish){kind, order->position, 2, true}, &berth)) {
            const lam_vec2 outward = lam_vec2_normalize(lam_vec2_subtract(berth, order->position));
            const lam_vec2 beyond = lam_vec2_add(berth, outward);
            member->post = ground_is_open(all, beyond) ? beyond : berth;
        }
    }
}

/* ---- Orders ---- */

static void set_stance(corps *all, uint32_t slot, uint32_t stance) {
    lam_world *world = all->minds->world;
    const corps_entry *entry = &all->entries[all->minds->side][slot];
    const lam_table *number = lam_type_table(LAM_FLOAT);
    if (all->members[slot].stance == stance) {
        return;
    }
    all->members[slot].stance = stance;
    if (lam_fact_get(world, entry->agent, all->caution, number)) {
        lam_fact_set_float(world, entry->agent, all->caution, stance == CORPS_WARY ? 1 : 0);
    }
    if (lam_fact_get(world, entry->agent, all->priority, number)) {
        lam_fact_set_float(world, entry->agent, all->priority,
                           stance == CORPS_FIRM ? FIRM_PRIORITY : 0);
    }
}

static bool post(corps *all, uint32_t slot) {
    corps_member *member = &all->members[slot];
    const game_order *order = present_order(all, slot);
    member->serial = ++all->serial;
    const lam_order told = {
        all->verbs[order->verb],
        assembly_agent(all->minds, order->target),
        corps_is_move(order->verb) ? member->spot : order->position,
        .number = member->serial,
        .urgency = 1,
    };
    const lam_agent agent = all->entries[all->minds->side][slot].agent;
    return lam_bus_post(all->minds->world,
                        &(lam_post){LAM_TOPIC_ORDER, lam_to_agent(agent), LAM_PAYLOAD(told),
                                    .cause = member->order.cause})
               .id != 0;
}

/* Of the present order, while the member still has the last. */
static lam_cause cause_of(const corps *all, uint32_t slot) {
    const game_order *order = present_order(all, slot);
    if (order->verb != GAME_IDLE) {
        return journal_order_cause(all->minds, order);
    }
    return lam_cause_record(all->minds->world, all->entries[all->minds->side][slot].agent,
                            &(lam_reason){"has had no order since {name} ended",
                                          journal_verb(all->members[slot].order.verb)});
}

static void take_up(corps *all, uint32_t slot, party *last) {
    corps_member *member = &all->members[slot];
    const game_order *order = present_order(all, slot);
    const game_thing *target = corps_thing(all, order->target);
    const lam_cause cause = cause_of(all, slot);
    member->order = *order;
    member->order.cause = cause;
    member->posted = all->minds->seen.tick;
    member->breach = 0;
    member->post = all->minds->seen.own[slot].position;
    if (order->verb == GAME_GATHER && target) {
        member->resource = all->kinds[target->kind].gives;
    }
    if (corps_is_move(order->verb)) {
        *last = is_same_move(&last->order, order) ? *last : gather_party(all, order);
        place(all, slot, last);
    }
    set_stance(all, slot, unit_stance(all, member->post, order->position));
    squads_enlist(all, slot);
}

/* A layer that was switched off and on again has lost its order. */
static bool has_forgotten(const corps *all, uint32_t slot) {
    const lam_world *world = all->minds->world;
    const lam_agent agent = all->entries[all->minds->side][slot].agent;
    const uint32_t *number =
        lam_fact_get(world, agent, all->order_number, lam_type_table(LAM_UINT32));
    return number && *number != all->members[slot].serial &&
           lam_fact_get_bool(world, agent, all->listening);
}

static void show_work(corps *all, uint32_t slot, game_work work) {
    lam_world *world = all->minds->world;
    const model_rules *rules = &all->minds->staff.rules;
    const lam_agent agent = all->entries[all->minds->side][slot].agent;
    lam_source_info source;
    all->members[slot].work = work;
    if (!lam_signal_inspect(world, agent, all->work, 0, &source)) {
        return;
    }
    if (work.verb == GAME_IDLE) {
        lam_signal_withdraw(world, agent, all->work, source.name);
        return;
    }
    const corps_work shown = {lam_world_name(world, work.verb == GAME_TRAIN
                                                        ? rules->kinds[work.kind].name
                                                        : rules->techs[work.kind].name)};
    lam_signal_write(
        world, agent, all->work, source.name,
        &(lam_write){LAM_PAYLOAD(shown), .cause = journal_work_cause(all->minds, slot)});
}

/* One work may follow another of its kind, so its first tick counts as news too. */
static void note_work(corps *all, uint32_t slot) {
    const game_sight *seen = &all->minds->seen;
    const game_work work =
        seen->inner[slot].work_count > 0 ? seen->inner[slot].works[0] : (game_work){0};
    const game_work *shown = &all->members[slot].work;
    if (seen->own[slot].id != 0 && (work.verb != shown->verb || work.kind != shown->kind ||
                                    (work.verb != GAME_IDLE && seen->inner[slot].progress == 0))) {
        show_work(all, slot, work);
    }
}

lam_status orders_post(corps *all) {
    const game_sight *seen = &all->minds->seen;
    party last = {0};
    bool told = true;
    for (uint32_t slot = 0; told && slot < seen->slot_count; slot++) {
        const game_order *order = &all->members[slot].order;
        if (!is_commanded(all, slot)) {
            note_work(all, slot);
            continue;
        }
        if (is_new(all, slot)) {
            take_up(all, slot, &last);
            told = post(all, slot);
        } else if (order->verb != GAME_IDLE && (seen->tick + slot) % ROLL_CALL == 0 &&
                   has_forgotten(all, slot)) {
            told = post(all, slot);
        }
        if (order->verb == GAME_BUILD && order->target == 0 && seen->tick % SITE_CHECK == 0 &&
            corps_distance(seen->own[slot].position, order->position) < BUILDER_NOTICE) {
            const unit builder = unit_at(all, slot);
            clear_site(all, &builder);
        }
    }
    return told ? LAM_OK : lam_world_error(all->minds->world)->status;
}

/* ---- Deeds ---- */

static void take_reports(corps *all, game_deed *deeds) {
    lam_world *world = all->minds->world;
    for (lam_message message; lam_bus_next(world, LAM_TOPIC_REPORT, &message);) {
        const lam_report *report = message.payload;
        const uint32_t id = (uint32_t)lam_agent_id(world, message.sender);
        if (!corps_find(all, id) || game_side_of(id) != all->minds->side ||
            all->members[game_slot_of(id)].serial != report->number) {
            continue;
        }
        if (lam_name_equal(report->name, lam_name_of("done"))) {
            deeds[game_slot_of(id)].outcome = GAME_DONE;
        } else if (lam_name_equal(report->name, lam_name_of("failed"))) {
            deeds[game_slot_of(id)].outcome = GAME_FAILED;
        }
    }
}

/* Those who strike in one tick cannot know of each other, so here they take turns. One whose target
 * is as good as dead keeps its weapon ready. */
static bool is_wasted(corps *all, const unit *me, uint32_t target) {
    const game_thing *foe = corps_thing(all, target);
    if (!foe || me->inner->reload > 0 || unit_gap(me, foe) > me->kind->weapon.range) {
        return false;
    }
    corps_sighting *sighting = &all->sightings[game_side_of(target)][game_slot_of(target)];
    const corps_entry *entry = corps_entry_of(all, target);
    const float incoming = all->minds->seen.tick <= entry->landed ? entry->incoming : 0;
    if (incoming + sighting->pledged >= foe->health) {
        return true;
    }
    sighting->pledged += me->kind->weapon.splash > 0 ? 0 : all->dealt[me->thing->kind][foe->kind];
    return false;
}

static void act(corps *all, uint32_t slot, lam_agent agent, game_deed *deed) {
    const unit me = unit_at(all, slot);
    corps_deed *wanted = &all->members[slot].deed;
    lam_signal_read(all->minds->world, agent, all->deed, wanted, sizeof *wanted);
    set_stance(all, slot, wanted->stance);
    deed->act = (game_act)wanted->act;
    deed->target = wanted->target;
    if (me.inner->shelter != 0) {
        deed->act = wanted->act == GAME_ENTER ? GAME_NO_ACT : GAME_LEAVE;
    } else if (wanted->act == GAME_STRIKE && is_wasted(all, &me, wanted->target)) {
        deed->act = GAME_NO_ACT;
    }
}

void orders_conclude(corps *all, game_deed *deeds) {
    const game_sight *seen = &all->minds->seen;
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        const model_kind *kind = &all->kinds[seen->own[slot].kind];
        const lam_agent agent = all->entries[all->minds->side][slot].agent;
        if (seen->own[slot].id != 0 && kind->size == 0) {
            lam_signal_read(all->minds->world, agent, LAM_SIGNAL_VELOCITY,
                            LAM_PAYLOAD(deeds[slot].velocity));
        }
        if (seen->own[slot].id != 0 && (kind->class_of == MODEL_UNIT || kind->weapon.damage > 0)) {
            act(all, slot, agent, &deeds[slot]);
        }
    }
    take_reports(all, deeds);
}
