/* Finding who has entered and left the triggers in a tick, and telling of it. */
#include "plan.h"

/* What a float may be out by, as a share of its size, with room to spare. */
static const float rounding_share = 1e-6f;

static uint64_t rank_of_key(trigger_key key) {
    return (uint64_t)(lam_agent_is_null(key.carrier) ? 0 : key.carrier.index + 1) << 32 |
           key.number;
}

static uint64_t rank_of_zone(const void *area) {
    return rank_of_key(((const zone *)area)->key);
}

static bool is_same_key(trigger_key first, trigger_key second) {
    return lam_agent_equal(first.carrier, second.carrier) && first.number == second.number;
}

static zone *find_zone(const trigger_book *book, trigger_key key) {
    const uint32_t at = LIST_LOCATE(book->zones, rank_of_zone, rank_of_key(key));
    return at < book->zones.count && is_same_key(book->zones.items[at].key, key)
               ? &book->zones.items[at]
               : NULL;
}

/* ---- Looking, which may run out of memory but changes no state ---- */

static void add_zone(trigger_book *book, zone area, trigger_key key) {
    area.key = key;
    book->zones.items[book->zones.count++] = area;
    book->tags |= area.plan->tags;
    book->takes_all |= area.plan->tags == 0;
}

static bool list_zones(location_site *site) {
    trigger_book *book = &site->book;
    size_t count = book->placed.count;
    for (uint32_t i = 0; i < site->cast.count; i++) {
        count += ((const location_plan *)site->cast.items[i].plan)->trigger_count;
    }
    book->zones.count = 0;
    book->tags = 0;
    book->takes_all = false;
    if (!LIST_RESERVE(&site->allocator, book->zones, count)) {
        return false;
    }
    for (uint32_t i = 0; i < book->placed.count; i++) {
        const placed_trigger *placed = &book->placed.items[i];
        add_zone(book, lami_zone_of(&placed->plan, NULL), (trigger_key){.number = placed->number});
    }
    for (uint32_t i = 0; i < site->cast.count; i++) {
        const lam_view *view = &site->cast.items[i];
        const location_plan *plan = view->plan;
        for (uint32_t carried = 0; carried < plan->trigger_count; carried++) {
            zone area = lami_zone_of(&plan->triggers[carried], view->body);
            lam_vec2 from = view->body->position;
            lami_site_last_place(site, view->agent, &from);
            area.step = lam_plane_offset(lam_world_plane(site->world), from, view->body->position);
            add_zone(book, area, (trigger_key){view->agent, area.plan->name.id});
        }
    }
    return true;
}

static float rounding_at(lam_vec2 place) {
    return rounding_share * (fabsf(place.x) + fabsf(place.y));
}

static bool index_zones(location_site *site) {
    trigger_book *book = &site->book;
    if (!book->index) {
        book->index = lam_spatial_create(lam_world_plane(site->world), &site->allocator, NULL);
    }
    lam_spatial_item *items =
        book->index ? lam_spatial_begin(book->index, book->zones.count) : NULL;
    if (!items) {
        return false;
    }
    for (uint32_t i = 0; i < book->zones.count; i++) {
        const zone *area = &book->zones.items[i];
        const lam_vec2 middle =
            lam_vec2_add(area->center, lam_vec2_rotate(area->plan->middle, area->turn));
        items[i] = (lam_spatial_item){
            middle, area->plan->reach + lam_vec2_length(area->step) + rounding_at(middle), i};
    }
    lam_spatial_build(book->index, book->zones.count);
    return true;
}

typedef struct sweep {
    location_site *site;
    lam_agent agent;
    const lam_body *body;
    lam_vec2 from, step;
    uint32_t first; /* of its brushes */
    bool is_short_of_memory;
} sweep;

/* What it passed through comes first, in the order of its way. */
static bool comes_before(const brush *first, const brush *second) {
    if (first->ends_inside != second->ends_inside) {
        return second->ends_inside;
    }
    return first->along != second->along ? first->along < second->along
                                         : first->zone < second->zone;
}

static bool visit(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    sweep *move = context;
    trigger_book *book = &move->site->book;
    const zone *area = &book->zones.items[item->id];
    const trigger_plan *plan = area->plan;
    if ((plan->tags != 0 && (plan->tags & move->body->tags) == 0) ||
        (plan->team != 0 && plan->team != move->body->team) ||
        lam_agent_equal(area->key.carrier, move->agent)) {
        return true;
    }
    const trigger_contact contact =
        lami_zone_contact(area, lam_world_plane(move->site->world), move->body, move->from);
    if (contact == TRIGGER_MISSED) {
        return true;
    }
    if (!LIST_RESERVE(&move->site->allocator, book->brushes, (size_t)book->brushes.count + 1)) {
        move->is_short_of_memory = true;
        return false;
    }
    const brush made = {move->agent.index, item->id, lam_vec2_dot(offset, move->step),
                        contact == TRIGGER_HOLDS};
    uint32_t at = book->brushes.count++;
    for (; at > move->first && comes_before(&made, &book->brushes.items[at - 1]); at--) {
        book->brushes.items[at] = book->brushes.items[at - 1];
    }
    book->brushes.items[at] = made;
    return true;
}

static bool sweep_bodies(location_site *site) {
    const trigger_book *book = &site->book;
    const lam_roster roster = lam_world_roster(site->world);
    for (uint32_t i = 0; i < roster.count; i++) {
        const lam_body *body = &roster.bodies[i];
        if (!book_follows(book, body) || !lam_agent_body(site->world, roster.agents[i])) {
            continue;
        }
        sweep move = {site, roster.agents[i], body, body->position, .first = book->brushes.count};
        lami_site_last_place(site, move.agent, &move.from);
        move.step = lam_plane_offset(lam_world_plane(site->world), move.from, body->position);
        const lam_spatial_filter around = {lam_vec2_advance(body->position, move.step, -0.5f),
                                           lam_vec2_length(move.step) / 2 + body->radius +
                                               rounding_at(body->position) +
                                               rounding_at(move.step)};
        lam_spatial_query(book->index, &around, visit, &move);
        if (move.is_short_of_memory) {
            return false;
        }
    }
    return true;
}

/* ---- Telling ---- */

static void tell(const location_site *site, const stay *visitor, bool entered) {
    lam_world *world = site->world;
    const trigger_book *book = &site->book;
    const lam_event event = {visitor->name, visitor->agent, visitor->position};
    const lam_reason reason = {entered ? "entered" : "left",
                               lam_world_name_text(world, visitor->name)};
    lam_post post = {entered ? book->entered : book->left, lam_to_all(), LAM_PAYLOAD(event),
                     .sender = visitor->agent,
                     .cause = lam_cause_record(world, visitor->agent, &reason)};
    const lam_agent carrier = visitor->key.carrier;
    if (visitor->tells & LAM_TELL_ALL) {
        lam_bus_post(world, &post);
    } else {
        const lam_agent hearers[] = {visitor->tells & LAM_TELL_BODY ? visitor->agent
                                                                    : (lam_agent){0},
                                     visitor->tells & LAM_TELL_CARRIER ? carrier : (lam_agent){0}};
        for (uint32_t i = 0; i < LAM_COUNT(hearers); i++) {
            if (lam_agent_exists(world, hearers[i])) {
                post.to = lam_to_agent(hearers[i]);
                lam_bus_post(world, &post);
            }
        }
    }
    if (visitor->tells & LAM_TELL_GAME) {
        const lam_trigger trigger = {lam_agent_is_null(carrier) ? visitor->key.number : 0};
        const lam_crossing crossing = {visitor->name,     visitor->agent, carrier,
                                       trigger,           visitor->id,    visitor->agent_id,
                                       visitor->position, entered};
        lam_bus_post(world, &(lam_post){book->crossing, lam_to_game(), LAM_PAYLOAD(crossing),
                                        .sender = post.sender, .cause = post.cause});
    }
}

static void leave(const location_site *site, stay *visitor) {
    if (visitor->told) {
        tell(site, visitor, false);
    }
    visitor->inside = false;
    visitor->told = false;
}

static void enter(const location_site *site, stay *visitor, zone *area) {
    const trigger_plan *plan = area->plan;
    const uint32_t tick = lam_world_tick(site->world);
    uint32_t *ready_at = plan->each ? &visitor->ready_at : &area->ready_at;
    visitor->inside = true;
    /* The wait may have been shortened by an edit. */
    if (!plan->once && *ready_at > tick + plan->cooldown) {
        *ready_at = tick + plan->cooldown;
    }
    if (!visitor->told && *ready_at <= tick) {
        *ready_at = plan->once ? UINT32_MAX : tick + plan->cooldown;
        visitor->told = true;
        visitor->tells = plan->tells;
        visitor->agent_id = lam_agent_id(site->world, visitor->agent);
        tell(site, visitor, true);
    }
}

/* The stays and brushes of one agent index. */
typedef struct visit_run {
    uint32_t first_stay; /* in `next_stays`, to its end */
    brush *brushes;
    uint32_t brush_count;
} visit_run;

/* Ends an old stay unless the body is still inside. False if the body or the trigger is gone. */
static bool carry_over(const location_site *site, stay *visitor, const visit_run *run) {
    const lam_body *body = lam_agent_body(site->world, visitor->agent);
    const zone *area = body ? find_zone(&site->book, visitor->key) : NULL;
    bool stays_on = false;
    visitor->position = body ? body->position : visitor->position;
    for (uint32_t i = 0; area && visitor->inside && i < run->brush_count; i++) {
        if (&site->book.zones.items[run->brushes[i].zone] == area) {
            stays_on = run->brushes[i].ends_inside;
            run->brushes[i].is_spent = !stays_on;
        }
    }
    if (!stays_on) {
        leave(site, visitor);
    }
    return area != NULL;
}

static void follow_brush(location_site *site, const brush *met, uint32_t first_stay) {
    stay_list *stays = &site->book.next_stays;
    zone *area = &site->book.zones.items[met->zone];
    uint32_t at = first_stay;
    while (at < stays->count && !is_same_key(stays->items[at].key, area->key)) {
        at++;
    }
    if (at == stays->count) {
        const lam_roster roster = lam_world_roster(site->world);
        stays->items[stays->count++] =
            (stay){roster.agents[met->agent], area->key, area->plan->name, area->plan->id,
                   .position = roster.bodies[met->agent].position};
    }
    enter(site, &stays->items[at], area);
    if (met->ends_inside) {
        area->inside++;
    } else {
        leave(site, &stays->items[at]);
    }
}

/* Each body's leavings come before its enterings. */
static void renew_stays(location_site *site) {
    trigger_book *book = &site->book;
    const stay_list old = book->stays;
    stay_list *next = &book->next_stays;
    next->count = 0;
    for (uint32_t stayed = 0, brushed = 0; stayed < old.count || brushed < book->brushes.count;) {
        uint32_t index = stayed < old.count ? old.items[stayed].agent.index : UINT32_MAX;
        if (brushed < book->brushes.count && book->brushes.items[brushed].agent < index) {
            index = book->brushes.items[brushed].agent;
        }
        visit_run run = {next->count,
                         brushed < book->brushes.count ? &book->brushes.items[brushed] : NULL};
        for (; brushed < book->brushes.count && book->brushes.items[brushed].agent == index;
             brushed++) {
            run.brush_count++;
        }
        for (; stayed < old.count && old.items[stayed].agent.index == index; stayed++) {
            next->items[next->count] = old.items[stayed];
            next->count += carry_over(site, &next->items[next->count], &run);
        }
        for (uint32_t i = 0; i < run.brush_count; i++) {
            if (!run.brushes[i].is_spent) {
                follow_brush(site, &run.brushes[i], run.first_stay);
            }
        }
    }
    book->stays.count = 0;
    for (uint32_t i = 0; i < next->count; i++) {
        if (next->items[i].inside || next->items[i].ready_at > lam_world_tick(site->world)) {
            book->stays.items[book->stays.count++] = next->items[i];
        }
    }
}

bool lami_book_run(location_site *site) {
    trigger_book *book = &site->book;
    book->brushes.count = 0;
    if (!list_zones(site) ||
        (book->zones.count > 0 && !(index_zones(site) && sweep_bodies(site)))) {
        return false;
    }
    const size_t most = (size_t)book->stays.count + book->brushes.count;
    if (!LIST_RESERVE(&site->allocator, book->stays, most) ||
        !LIST_RESERVE(&site->allocator, book->next_stays, most) ||
        !LIST_RESERVE(&site->allocator, book->rests, book->zones.count)) {
        return false;
    }
    for (uint32_t i = 0; i < book->rests.count; i++) {
        zone *area = find_zone(book, book->rests.items[i].key);
        if (area) {
            area->ready_at = book->rests.items[i].ready_at;
        }
    }
    renew_stays(site);
    book->rests.count = 0;
    for (uint32_t i = 0; i < book->zones.count; i++) {
        const zone *area = &book->zones.items[i];
        if (area->ready_at > lam_world_tick(site->world)) {
            book->rests.items[book->rests.count++] = (trigger_rest){area->key, area->ready_at};
        }
    }
    return true;
}

/* ---- Answers ---- */

uint32_t lami_book_count(const trigger_book *book, lam_agent agent, lam_name name) {
    const zone *own = find_zone(book, (trigger_key){agent, name.id});
    uint32_t count = 0;
    for (uint32_t i = 0; !own && i < book->zones.count; i++) {
        const zone *area = &book->zones.items[i];
        count += lam_name_equal(area->plan->name, name) ? area->inside : 0;
    }
    return own ? own->inside : count;
}

static uint64_t index_of_stay(const void *visitor) {
    return ((const stay *)visitor)->agent.index;
}

bool lami_book_holds(const trigger_book *book, lam_agent agent, lam_name name) {
    for (uint32_t i = LIST_LOCATE(book->stays, index_of_stay, agent.index);
         i < book->stays.count && book->stays.items[i].agent.index == agent.index; i++) {
        const stay *visitor = &book->stays.items[i];
        if (visitor->inside && lam_name_equal(visitor->name, name) &&
            lam_agent_equal(visitor->agent, agent)) {
            return true;
        }
    }
    return false;
}
