/* What agents ask of a navigation, applied at the barrier. */
#include "navigation.h"
#include "routing.h"

#include <string.h>

enum {
    /* A field costs about as much as one search for each this many cells. Searches by jumps to one
     * place learn from each other, and a path is less work to follow than a field. */
    CELLS_FOR_A_SEARCH = 1000,
    CELLS_FOR_A_SEARCH_BY_JUMPS = 100,
    LEAST_THRONG = 16,
};

/* Long enough for those who asked to notice the field, and to ask for it themselves. */
static const float THRONG_FIELD_SECONDS = 2;

/* All may ask in one tick, so it is kept small: the abilities are sent only if there are any. */
typedef struct path_request {
    navigation *ground;
    lam_vec2 from, to;
    float radius, caution, snap;
    uint32_t step_limit;
    int32_t priority;
    bool partial, smooth, fresh, is_able;
    lam_name abilities[LAM_MAX_ABILITIES];
} path_request;

typedef struct path_news {
    navigation *ground;
    lam_vec2 position;
    uint32_t next;
} path_news;

typedef struct field_request {
    navigation *ground;
    lam_flow_wish wish;
    float seconds;
} field_request;

void lami_navigation_report(lam_world *world, const navigation *ground, const lam_error *error) {
    lam_world_report(world, error->status, "navigation '%s': %s", ground->name, error->message);
}

/* With no field to spare, agents find that out for themselves and take paths. */
static void want_field(lam_world *world, lam_agent agent, const void *data) {
    (void)agent;
    const field_request *asked = data;
    lam_flow_set *fields = asked->ground->parts.fields;
    lam_error error;
    if ((lam_flow_set_has_room(fields, asked->wish.flee) ||
         lam_flow_set_find(fields, &asked->wish)) &&
        lam_flow_set_want(fields, &asked->wish, lam_world_ticks_in(world, asked->seconds),
                          &error) != LAM_OK &&
        error.status != LAM_LIMIT) {
        lami_navigation_report(world, asked->ground, &error);
    }
}

/* Requests for one place that are worth a field. */
static uint32_t throng_for(const lam_terrain *terrain, const lam_path_query *query) {
    const lam_cells *cells = lam_terrain_cells(terrain);
    const bool jumps = query->who.caution == 0 && lam_terrain_suits_jumps(terrain);
    const uint32_t throng = (uint32_t)(cells->columns * cells->rows) /
                            (jumps ? CELLS_FOR_A_SEARCH_BY_JUMPS : CELLS_FOR_A_SEARCH);
    return throng > LEAST_THRONG ? throng : LEAST_THRONG;
}

/* Each tally keeps the place that most of its requests are for, by letting the others cancel one.
 */
static bool joins_throng(navigation *ground, const lam_path_query *query) {
    const lam_cells *cells = lam_terrain_cells(ground->parts.terrain);
    const lam_cell cell = lam_cells_at(cells, query->to);
    const lam_cell block = lam_terrain_block(ground->parts.terrain, query->who.radius);
    const uint32_t golden = 2654435761U;
    const uint32_t place =
        ((uint32_t)(cell.row * cells->columns + cell.column) * golden + (uint32_t)block.column) *
        golden;
    navigation_tally *tally = &ground->tallies[(place >> 16) % NAVIGATION_TALLIES];
    if (tally->count > 0 && tally->place != place) {
        tally->count--;
        return false;
    }
    tally->place = place;
    return ++tally->count >= LEAST_THRONG &&
           tally->count == throng_for(ground->parts.terrain, query);
}

static void request(lam_world *world, lam_agent agent, const void *data) {
    if (!lam_agent_exists(world, agent)) {
        return;
    }
    path_request asked;
    memcpy(&asked, data, offsetof(path_request, abilities));
    lam_path_query query = {asked.from,  asked.to,         {asked.radius, asked.caution},
                            asked.snap,  asked.step_limit, asked.partial,
                            asked.smooth};
    if (asked.is_able) {
        memcpy(query.who.abilities, ((const path_request *)data)->abilities,
               sizeof asked.abilities);
    }
    navigation *ground = asked.ground;
    if (asked.fresh) {
        lam_path_queue_drop(ground->parts.queue, agent.index);
    }
    lam_error error;
    if (lam_path_queue_request(ground->parts.queue, agent.index, &query, asked.priority, &error) !=
        LAM_OK) {
        lami_navigation_report(world, ground, &error);
    } else if (asked.fresh && ground->parts.fields && joins_throng(ground, &query)) {
        want_field(world, agent,
                   &(field_request){ground, navigation_wish(&query), THRONG_FIELD_SECONDS});
    }
}

static void drop(lam_world *world, lam_agent agent, const void *data) {
    (void)world;
    lam_path_queue_drop(((const path_news *)data)->ground->parts.queue, agent.index);
}

static void advance(lam_world *world, lam_agent agent, const void *data) {
    (void)world;
    const path_news *news = data;
    lam_path_queue_advance(news->ground->parts.queue, agent.index, news->position, news->next);
}

void lami_navigation_request(lam_self *self, navigation *ground, const lam_path_query *query,
                             int32_t priority, bool fresh) {
    const lam_traveller *who = &query->who;
    path_request asked = {ground,      query->from,       query->to, who->radius,    who->caution,
                          query->snap, query->step_limit, priority,  query->partial, query->smooth,
                          fresh};
    for (uint32_t i = 0; i < LAM_MAX_ABILITIES; i++) {
        asked.abilities[i] = who->abilities[i];
        asked.is_able = asked.is_able || who->abilities[i].id != 0;
    }
    lam_self_defer(self, request, &asked,
                   asked.is_able ? sizeof asked : offsetof(path_request, abilities));
}

void lami_navigation_drop(lam_self *self, navigation *ground) {
    const path_news news = {ground};
    lam_self_defer(self, drop, &news, sizeof news);
}

void lami_navigation_advance(lam_self *self, navigation *ground, lam_vec2 position, uint32_t next) {
    const path_news news = {ground, position, next};
    lam_self_defer(self, advance, &news, sizeof news);
}

void lami_navigation_want_field(lam_self *self, navigation *ground, const lam_flow_wish *wish,
                                float seconds) {
    const field_request asked = {ground, *wish, seconds};
    lam_self_defer(self, want_field, &asked, sizeof asked);
}

void lami_routing_after(lam_world *world) {
    const navigation_list *list = lami_navigation_list(world);
    for (navigation *ground = list ? list->first : NULL; ground; ground = ground->next) {
        memset(ground->tallies, 0, sizeof ground->tallies);
    }
}
