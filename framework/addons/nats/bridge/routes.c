#include "routes.h"

#include "gate.h"

#include <lamina/core/inventory.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct lami_bound {
    lam_bridge_range range;
    lam_field field;
} lami_bound;

static lam_status out_of_memory(lam_error *error) {
    return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a bridge");
}

const lami_route *lami_route_find(const lami_route_list *list, const char *name) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].name, name) == 0) {
            return &list->items[i];
        }
    }
    return NULL;
}

static int compare_ids(const void *first, const void *second) {
    const uint64_t one = *(const uint64_t *)first;
    const uint64_t other = *(const uint64_t *)second;
    return (one > other) - (one < other);
}

bool lami_routes_list_agent(const lami_routes *routes, uint64_t id) {
    return !routes->agents ||
           bsearch(&id, routes->agents, routes->agent_count, sizeof id, compare_ids);
}

/* ---- Reading a definition ---- */

static lam_status read_words(lam_arena *arena, const char *words, lami_route_list *list,
                             lam_error *error) {
    size_t count = 0;
    lam_word word;
    for (const char *rest = words; lam_word_next(&rest, &word);) {
        count++;
    }
    list->items = lam_arena_allocate(arena, count + 1, sizeof *list->items);
    while (list->items && lam_word_next(&words, &word)) {
        if (!lami_route_find(list, word.text)) {
            list->items[list->count].name = lam_arena_copy_text(arena, word.text);
            if (!list->items[list->count++].name) {
                return out_of_memory(error);
            }
        }
    }
    return list->items ? LAM_OK : out_of_memory(error);
}

static lam_status bind_route(const lam_world *world, const char *setting, lam_listed kind,
                             lami_route *route, lam_error *error) {
    lam_hint hint = {route->name};
    for (lam_listing listed = {kind}; lam_world_next_listed(world, &listed);) {
        if (strcmp(listed.name, route->name) != 0) {
            lam_hint_offer(&hint, listed.name);
            continue;
        }
        route->table = listed.table;
        if (kind == LAM_LISTED_TOPICS) {
            route->topic = lam_topic_find(world, route->name);
        } else {
            route->signal = lam_signal_find(world, route->name);
        }
        return LAM_OK;
    }
    return lam_error_set(error, LAM_NOT_FOUND, "a bridge's %s: the world has no %s '%s'%s", setting,
                         kind == LAM_LISTED_TOPICS ? "topic" : "signal", route->name,
                         lam_hint_text(&hint));
}

static lam_status read_lists(lami_routes *routes, const lam_world *world, const lam_bridge_def *def,
                             lam_error *error) {
    const struct {
        const char *setting, *words;
        lami_route_list *list;
        lam_listed kind;
    } lists[] = {
        {"topics_in", def->topics_in, &routes->topics_in, LAM_LISTED_TOPICS},
        {"topics_out", def->topics_out, &routes->topics_out, LAM_LISTED_TOPICS},
        {"never_stale", def->never_stale, &routes->never_stale, LAM_LISTED_TOPICS},
        {"signals_in", def->signals_in, &routes->signals_in, LAM_LISTED_SIGNALS},
        {"signals_out", def->signals_out, &routes->signals_out, LAM_LISTED_SIGNALS},
    };
    lam_status status = LAM_OK;
    for (size_t i = 0; status == LAM_OK && i < LAM_COUNT(lists); i++) {
        lami_route_list *list = lists[i].list;
        status = read_words(&routes->arena, lists[i].words, list, error);
        for (uint32_t j = 0; status == LAM_OK && j < list->count; j++) {
            status = bind_route(world, lists[i].setting, lists[i].kind, &list->items[j], error);
        }
    }
    if (status == LAM_OK) {
        status = read_words(&routes->arena, def->sources_out, &routes->sources_out, error);
    }
    lam_word first;
    const char *sources = def->sources_in;
    sources = lam_word_next(&sources, &first) ? def->sources_in : "bridge";
    return status == LAM_OK ? read_words(&routes->arena, sources, &routes->sources_in, error)
                            : status;
}

/* The first name of one list that is in the other, or that is not; or NULL. */
static const char *first_that(const lami_route_list *list, bool is_in,
                              const lami_route_list *other) {
    for (uint32_t i = 0; i < list->count; i++) {
        if ((lami_route_find(other, list->items[i].name) != NULL) == is_in) {
            return list->items[i].name;
        }
    }
    return NULL;
}

static lam_status check_lists(const lami_routes *routes, bool defers, lam_error *error) {
    const char *name = first_that(&routes->signals_in, true, &routes->signals_out);
    if (name) {
        return lam_error_set(error, LAM_INVALID,
                             "a bridge cannot carry the signal '%s' both ways: it would echo",
                             name);
    }
    name = defers ? first_that(&routes->topics_in, true, &routes->topics_out) : NULL;
    if (name) {
        return lam_error_set(error, LAM_INVALID,
                             "a bridge that defers cannot carry the topic '%s' both ways", name);
    }
    name = first_that(&routes->never_stale, false, &routes->topics_in);
    return name ? lam_error_set(error, LAM_INVALID,
                                "a bridge's never_stale: '%s' is not one of its topics_in", name)
                : LAM_OK;
}

static lam_status read_names(lami_routes *routes, const lam_bridge_def *def, lam_error *error) {
    const char *settings[] = {"channel", "name", "peer"};
    const char *texts[] = {def->channel && *def->channel ? def->channel : "main", def->name,
                           def->peer};
    const char **copies[] = {&routes->channel, &routes->name, &routes->peer};
    for (size_t i = 0; i < LAM_COUNT(texts); i++) {
        if (!lami_is_token(texts[i], LAM_NAME_LENGTH)) {
            return lam_error_set(error, LAM_INVALID,
                                 "a bridge's %s must be 1 to %d letters, digits, '-' and '_'",
                                 settings[i], LAM_NAME_LENGTH);
        }
        *copies[i] = lam_arena_copy_text(&routes->arena, texts[i]);
        if (!*copies[i]) {
            return out_of_memory(error);
        }
    }
    return strcmp(def->name, def->peer) != 0
               ? LAM_OK
               : lam_error_set(error, LAM_INVALID, "a bridge's name and its peer's must differ");
}

static bool is_number(lam_type type) {
    return type == LAM_FLOAT || type == LAM_DOUBLE || type == LAM_INT || type == LAM_UINT8 ||
           type == LAM_UINT16 || type == LAM_UINT32 || type == LAM_UINT64;
}

static lam_status read_range(lami_routes *routes, const lam_bridge_range *range, lami_bound *bound,
                             lam_error *error) {
    const char *name = range->name ? range->name : "";
    const char *path = range->path ? range->path : "";
    const lami_route *topic = lami_route_find(&routes->topics_in, name);
    const lami_route *signal = lami_route_find(&routes->signals_in, name);
    const lami_route *route = topic ? topic : signal;
    lam_error fault = {LAM_INVALID, "it must name one topic or signal that brings a payload in"};
    if (route && route->table && !(topic && signal) &&
        lam_table_find(route->table, path, &bound->field, &fault) == LAM_OK) {
        if (is_number(bound->field.type) && range->least <= range->most) {
            bound->range = (lam_bridge_range){
                route->name, lam_arena_copy_text(&routes->arena, path), range->least, range->most};
            return bound->range.path ? LAM_OK : out_of_memory(error);
        }
        lam_error_set(&fault, LAM_INVALID, "'%s' must be a number, and least not above most", path);
    }
    return lam_error_set(error, fault.status, "a bridge's range for '%s': %s", name, fault.message);
}

static lam_status read_limits(lami_routes *routes, const lam_bridge_def *def, lam_error *error) {
    if (lam_list_check("agent_count", def->agents, def->agent_count, LAM_MAX_AGENTS, error) ||
        lam_list_check("range_count", def->ranges, def->range_count, UINT16_MAX, error)) {
        return LAM_INVALID;
    }
    if (def->agents) {
        routes->agents = lam_arena_allocate(&routes->arena, def->agent_count, sizeof *def->agents);
        if (!routes->agents) {
            return out_of_memory(error);
        }
        routes->agent_count = def->agent_count;
        memcpy(routes->agents, def->agents, def->agent_count * sizeof *def->agents);
        qsort(routes->agents, routes->agent_count, sizeof *routes->agents, compare_ids);
    }
    routes->bounds = lam_arena_allocate(&routes->arena, def->range_count + 1, sizeof(lami_bound));
    if (!routes->bounds) {
        return out_of_memory(error);
    }
    routes->bound_count = def->range_count;
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < def->range_count; i++) {
        status = read_range(routes, &def->ranges[i], &routes->bounds[i], error);
    }
    return status;
}

lam_status lami_routes_read(lami_routes *routes, lam_world *world, const lam_bridge_def *def,
                            lam_error *error) {
    *routes =
        (lami_routes){{*lam_world_allocator(world)}, .refuse = def->refuse, .user = def->user};
    lam_status status = read_names(routes, def, error);
    status = status == LAM_OK ? read_lists(routes, world, def, error) : status;
    status = status == LAM_OK ? check_lists(routes, def->defers, error) : status;
    return status == LAM_OK ? read_limits(routes, def, error) : status;
}

/* ---- Judging an item ---- */

bool lami_routes_expect(const lami_routes *routes, const lami_parcel *parcel,
                        lami_refusal *refusal) {
    const bool is_topic = parcel->item.topic.id != 0;
    return lami_route_find(is_topic ? &routes->topics_in : &routes->signals_in, parcel->name) ||
           lami_refuse(refusal, LAM_DROP_UNLISTED, "'%s' is not one of %s", parcel->name,
                       is_topic ? "topics_in" : "signals_in");
}

static bool admit_agents(const lami_routes *routes, const lam_world *world,
                         const lami_parcel *parcel, lami_refusal *refusal) {
    const lam_bridge_item *item = &parcel->item;
    if (routes->agents && (item->to.audience == LAM_TO_ALL || item->to.audience == LAM_TO_AREA)) {
        return lami_refuse(refusal, LAM_DROP_UNLISTED, "%s: only listed agents may be addressed",
                           parcel->name);
    }
    const lam_agent parties[] = {item->to.agent, item->sender};
    for (size_t i = 0; i < LAM_COUNT(parties); i++) {
        const uint64_t id = lam_agent_id(world, parties[i]);
        if (!lam_agent_is_null(parties[i]) && !lami_routes_list_agent(routes, id)) {
            return lami_refuse(refusal, LAM_DROP_UNLISTED, "%s: agent %" PRIu64 " is not listed",
                               parcel->name, id);
        }
    }
    return true;
}

static bool admit_source(const lami_routes *routes, const lam_world *world, lami_parcel *parcel,
                         lami_refusal *refusal) {
    lam_bridge_item *item = &parcel->item;
    item->source = item->source ? item->source : routes->sources_in.items[0].name;
    if (!lami_route_find(&routes->sources_in, item->source)) {
        return lami_refuse(refusal, LAM_DROP_UNLISTED, "%s: '%s' is not one of sources_in",
                           parcel->name, item->source);
    }
    return lami_item_check_source(world, item, refusal);
}

static bool is_within(const lami_bound *bound, double number) {
    const lam_bridge_range *range = &bound->range;
    if (bound->field.type == LAM_FLOAT) {
        /* As floats, or 0.1f would lie above a bound of 0.1. */
        return (float)number >= (float)range->least && (float)number <= (float)range->most;
    }
    return number >= range->least && number <= range->most;
}

static bool admit_numbers(const lami_routes *routes, const lami_parcel *parcel,
                          lami_refusal *refusal) {
    for (uint32_t i = 0; parcel->item.value && i < routes->bound_count; i++) {
        const lami_bound *bound = &routes->bounds[i];
        const lam_bridge_range *range = &bound->range;
        if (strcmp(range->name, parcel->name) != 0) {
            continue;
        }
        const double number =
            lam_type_number(bound->field.type, (const uint8_t *)parcel->room + bound->field.offset);
        if (!is_within(bound, number)) {
            return lami_refuse(refusal, LAM_DROP_VALUE, "%s%s%s is %g, and must be from %g to %g",
                               parcel->name, *range->path ? "." : "", range->path, number,
                               range->least, range->most);
        }
    }
    return true;
}

bool lami_routes_admit(const lami_routes *routes, const lam_world *world, lami_parcel *parcel,
                       lami_refusal *refusal) {
    if (!admit_agents(routes, world, parcel, refusal) ||
        (parcel->item.signal.id != 0 && !admit_source(routes, world, parcel, refusal)) ||
        !admit_numbers(routes, parcel, refusal)) {
        return false;
    }
    const char *why = routes->refuse ? routes->refuse(routes->user, world, &parcel->item) : NULL;
    return !why || lami_refuse(refusal, LAM_DROP_REFUSED, "%s: %s", parcel->name, why);
}
