/* Tells the staff what its side can see, and takes its commands. The ledger is the record of what
 * it has been told already. */
#include "side.h"

#include <lamina/core/cause.h>

enum {
    ROUND = MODEL_TICK_RATE / 3 /* ticks between two routine dispatches about one thing */
};

static bool send(const assembly *minds, lam_topic topic, const void *payload, size_t size,
                 lam_cause cause) {
    const lam_post post = {topic, lam_to_agent(minds->staff.general), payload, size,
                           .cause = cause};
    return lam_bus_post(minds->world, &post).id != 0;
}

static lam_cause because(const assembly *minds, lam_agent agent, const char *verb,
                         const game_thing *thing) {
    return lam_cause_record(minds->world, agent,
                            &(lam_reason){verb, minds->staff.rules.kinds[thing->kind].name,
                                          .subject = assembly_agent(minds, thing->id),
                                          .kind = LAM_REASON_SENSED});
}

static bool is_due(const assembly *minds, uint32_t id) {
    return (minds->seen.tick + game_slot_of(id)) % ROUND == 0;
}

static bool tell_stock(const assembly *minds) {
    const dispatch_stock now = {minds->seen.stock, !minds->human};
    return lam_table_equal(&dispatch_stock_table, &now, &minds->staff.ledger->state) ||
           send(minds, minds->staff.topics.stock, LAM_PAYLOAD(now), (lam_cause){0});
}

static bool tell_event(const assembly *minds, const game_event *event) {
    static const char *const verbs[] = {
        [GAME_EVENT_REFUSED] = "was refused for",  [GAME_EVENT_FINISHED] = "finished",
        [GAME_EVENT_RESEARCHED] = "researched at", [GAME_EVENT_HURT] = "saw harm come to",
        [GAME_EVENT_DIED] = "saw the end of",
    };
    const char *verb = event->kind < LAM_COUNT(verbs) ? verbs[event->kind] : NULL;
    return !verb || send(minds, minds->staff.topics.event, event, sizeof *event,
                         because(minds, minds->staff.general, verb, &event->thing));
}

static bool tell_own(const assembly *minds, const game_thing *thing, const game_inner *inner) {
    const ledger_own *known = ledger_find_own(minds->staff.ledger, thing->id);
    const game_order order = inner->order_count > 0 ? inner->orders[0] : (game_order){0};
    const bool is_news =
        !known || known->told.order.number != order.number ||
        known->told.order.verb != order.verb || known->told.order.target != order.target ||
        known->told.order_count != inner->order_count ||
        known->told.work_count != inner->work_count || known->told.shelter != inner->shelter ||
        (known->told.thing.built < 1 && thing->built >= 1);
    if (!is_news && !is_due(minds, thing->id)) {
        return true;
    }
    dispatch_own now = {
        *thing,          order,         inner->order_count, .work_count = inner->work_count,
        inner->progress, inner->shelter};
    for (uint32_t i = 0; i < inner->work_count; i++) {
        now.works[i] = inner->works[i];
    }
    return (known && lam_table_equal(&dispatch_own_table, &now, &known->told)) ||
           send(minds, minds->staff.topics.own, LAM_PAYLOAD(now), (lam_cause){0});
}

static bool tell_other(const assembly *minds, const game_thing *thing, dispatch_view view,
                       lam_cause cause) {
    const dispatch_sighting sighting = {*thing, view};
    return send(minds, minds->staff.topics.sighting, LAM_PAYLOAD(sighting), cause);
}

static lam_agent nearest_own(const assembly *minds, lam_vec2 place) {
    uint32_t nearest = 0;
    float least = FLT_MAX;
    for (uint32_t slot = 0; slot < minds->seen.slot_count; slot++) {
        const game_thing *own = &minds->seen.own[slot];
        const float squared = lam_vec2_length_squared(lam_vec2_subtract(own->position, place));
        if (own->id != 0 && squared < least) {
            least = squared;
            nearest = own->id;
        }
    }
    return assembly_agent(minds, nearest);
}

/* Which of the ledger's others the game has accounted for in this tick, by whether they are wild.
 */
typedef struct roll_call {
    game_selection in_sight[2], remembered[2], dead[2];
} roll_call;

static void mark(game_selection selections[2], uint32_t id) {
    game_select(&selections[game_side_of(id) == GAME_WILD], game_slot_of(id));
}

static bool is_marked(const game_selection selections[2], uint32_t id) {
    return game_is_selected(&selections[game_side_of(id) == GAME_WILD], game_slot_of(id));
}

static bool tell_in_sight(const assembly *minds, const game_thing *thing) {
    const ledger_other *known = ledger_find_other(minds->staff.ledger, thing->id);
    if (!known || !known->in_sight) {
        const lam_agent scout = lam_world_is_tracing(minds->world)
                                    ? nearest_own(minds, thing->position)
                                    : (lam_agent){0};
        return tell_other(minds, thing, DISPATCH_IN_SIGHT, because(minds, scout, "sighted", thing));
    }
    return !is_due(minds, thing->id) || lam_table_equal(&game_thing_table, thing, &known->thing) ||
           tell_other(minds, thing, DISPATCH_IN_SIGHT, known->cause);
}

static bool tell_missing(const assembly *minds, const ledger_other *others, uint32_t count,
                         const roll_call *roll) {
    bool told = true;
    for (const ledger_other *other = others; told && other < others + count; other++) {
        const game_thing *thing = &other->thing;
        if (thing->id == 0 || is_marked(roll->in_sight, thing->id) ||
            is_marked(roll->dead, thing->id)) {
            continue;
        }
        const bool stands = minds->staff.rules.kinds[thing->kind].size > 0;
        if (stands && !is_marked(roll->remembered, thing->id)) {
            told = tell_other(minds, thing, DISPATCH_GONE, (lam_cause){0});
        } else if (other->in_sight) {
            told = tell_other(minds, thing, DISPATCH_REMEMBERED, other->cause);
        }
    }
    return told;
}

static bool tell_others(const assembly *minds) {
    const game_sight *seen = &minds->seen;
    const ledger *book = minds->staff.ledger;
    roll_call roll = {0};
    bool told = true;
    for (const game_event *event = seen->events; event < seen->events + seen->event_count;
         event++) {
        if (event->kind == GAME_EVENT_DIED && ledger_find_other(book, event->thing.id)) {
            mark(roll.dead, event->thing.id);
        }
    }
    for (uint32_t i = 0; told && i < seen->other_count; i++) {
        mark(roll.in_sight, seen->others[i].id);
        told = tell_in_sight(minds, &seen->others[i]);
    }
    for (uint32_t i = 0; told && i < seen->memory_count; i++) {
        const game_thing *memory = &seen->memories[i];
        if (ledger_find_other(book, memory->id)) {
            mark(roll.remembered, memory->id);
        } else if (seen->tick == 0) {
            told = tell_other(minds, memory, DISPATCH_REMEMBERED, (lam_cause){0});
        }
    }
    return told && tell_missing(minds, book->foes, book->foe_count, &roll) &&
           tell_missing(minds, book->wild, book->wild_count, &roll);
}

static lam_status observe(assembly *minds) {
    const game_sight *seen = &minds->seen;
    if (minds->side == GAME_WILD) {
        return LAM_OK;
    }
    bool told = tell_stock(minds);
    for (uint32_t i = 0; told && i < seen->event_count; i++) {
        told = tell_event(minds, &seen->events[i]);
    }
    for (uint32_t slot = 0; told && slot < seen->slot_count; slot++) {
        told = seen->own[slot].id == 0 || tell_own(minds, &seen->own[slot], &seen->inner[slot]);
    }
    return told && tell_others(minds) ? LAM_OK : lam_world_error(minds->world)->status;
}

static void conclude(assembly *minds, game_controls *controls) {
    if (minds->side != GAME_WILD) {
        desk_give(minds->staff.desk, minds->staff.general, &controls->commands[minds->side]);
    }
}

const side_part dispatch_part = {.observe = observe, .conclude = conclude};
