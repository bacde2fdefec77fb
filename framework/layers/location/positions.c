/* Answering position queries, and questions that are formulas.
 *
 * A reservation is nothing but an agent's fact. Those who want a new one say so in their state; the
 * next tick begins by gathering the facts as bookings and serving them in order; and they then read
 * their answers from the bookings.
 */
#include "plan.h"

/* One agent's view of one query. */
typedef struct outlook {
    const lam_world *world;
    const position_plan *plan;
    const uint8_t *facts;
    uint32_t team;
    bool has_body;
    lam_vec2 own;     /* where the agent is. A group is taken to be where it asks from */
    lam_vec2 ends[2]; /* the centre and the target */
} outlook;

static outlook outlook_of(const lam_world *world, lam_agent agent, const uint8_t *facts,
                          const position_plan *plan) {
    const lam_body *body = lam_agent_body(world, agent);
    const lam_vec2 own = body ? body->position : lam_vec2_make(0, 0);
    return (outlook){world,        plan, facts,     lam_agent_team(world, agent),
                     body != NULL, own,  {own, own}};
}

static void center_on(outlook *view, lam_vec2 center) {
    view->ends[0] = center;
    if (!view->has_body) {
        view->own = view->ends[1] = center;
    }
}

static float distance_from(const lam_probe *probe, lam_vec2 from) {
    const outlook *view = probe->user;
    return lam_plane_distance(lam_world_plane(view->world), from, probe->point);
}

static float sight_from(const lam_probe *probe, lam_vec2 from) {
    const lam_world *world = ((const outlook *)probe->user)->world;
    const lam_plane *plane = lam_world_plane(world);
    const lam_vec2 way = lam_plane_offset(plane, from, probe->point);
    return lam_walls_cast(lam_world_walls(world), plane, from, way, NULL) ? 0 : 1;
}

static const uint32_t ends[] = {0, 1};

static float read_distance(const void *end, const lam_probe *probe) {
    return distance_from(probe, ((const outlook *)probe->user)->ends[*(const uint32_t *)end]);
}

static float read_sight(const void *end, const lam_probe *probe) {
    return sight_from(probe, ((const outlook *)probe->user)->ends[*(const uint32_t *)end]);
}

static float read_from_self(const void *source, const lam_probe *probe) {
    (void)source;
    return distance_from(probe, ((const outlook *)probe->user)->own);
}

const lam_gauge lami_outlook_gauges[OUTLOOK_GAUGES] = {
    {"distance", read_distance, &ends[0]}, {"from_target", read_distance, &ends[1]},
    {"in_sight", read_sight, &ends[0]},    {"target_in_sight", read_sight, &ends[1]},
    {"from_self", read_from_self},
};

/* False if it is not known. With no fact, `place` is left alone. */
static bool find_place(const uint8_t *facts, const place_fact *fact, lam_vec2 *place) {
    const void *value = facts + fact->offset;
    if (fact->slot.id == 0 && !fact->is_vector) {
        return true;
    }
    *place = fact->is_vector ? *(const lam_vec2 *)value : ((const lam_percept *)value)->position;
    return location_is_point(*place) && (fact->is_vector || ((const lam_percept *)value)->known);
}

static float read_formula(const outlook *view, const lam_formula *formula, lam_vec2 point) {
    return lam_formula_value(formula,
                             &(lam_probe){point, view->team, view->facts, view, view->ends[0]});
}

void lami_formula_answer(lam_self *self, const question_plan *question) {
    lam_vec2 point = question_point(question, self->body);
    const bool is_known = find_place(self->facts, &question->from, &point);
    outlook view = outlook_of(self->world, self->agent, self->facts, NULL);
    center_on(&view, view.has_body ? view.own : point);
    float value = is_known ? read_formula(&view, question->formula, point) : 0;
    value = isnan(value) ? 0 : value;
    float *fact = lam_self_edit(self, question->fact);
    if (self->tracing && value != *fact) {
        const lam_cause parent = lami_formula_cause_at(question->formula, self->plane, point);
        lam_self_because(self, &(lam_reason){"read", question->def.name, parent,
                                             .measure = question->def.name, .value = value,
                                             .kind = LAM_REASON_MEASURED});
        lam_self_explain(self, question->fact);
    }
    *fact = value;
}

static float score_point(const void *context, lam_vec2 point) {
    const outlook *view = context;
    return read_formula(view, view->plan->score, point);
}

static bool accept_point(const void *context, lam_vec2 point) {
    const outlook *view = context;
    return !view->plan->where || fabsf(read_formula(view, view->plan->where, point)) > 0;
}

static bool place_among(const void *context, uint32_t index, lam_vec2 *point) {
    const outlook *view = context;
    return view->plan->among.place(view->plan->among.source, view->team, index, point);
}

static const lam_percept *last_answer(const outlook *view) {
    return (const lam_percept *)(view->facts + view->plan->fact.slot.offset);
}

/* False if there is nothing to ask now. The query points into the view. */
static bool pose(outlook *view, lam_position_query *query) {
    const position_plan *plan = view->plan;
    lam_vec2 center = view->own;
    if ((plan->when && !lam_expression_holds(plan->when, view->facts)) ||
        !find_place(view->facts, &plan->from, &center)) {
        return false;
    }
    center_on(view, center);
    if (!find_place(view->facts, &plan->target, &view->ends[1])) {
        return false;
    }
    const lam_percept *last = last_answer(view);
    *query = (lam_position_query){plan->points,
                                  plan->score ? score_point : NULL,
                                  accept_point,
                                  view,
                                  last->known && plan->loyalty > 0 ? &last->position : NULL,
                                  plan->loyalty};
    query->points.center = view->ends[0];
    if (plan->among.count) {
        query->points.count = plan->among.count(plan->among.source);
        query->points.source = place_among;
        query->points.user = view;
    } else if (!plan->points.list) {
        query->points.list = view->ends;
        query->points.count = LAM_COUNT(view->ends);
    }
    return true;
}

static void publish(lam_self *self, const position_plan *plan, lam_position_result best) {
    lam_vec2 own = self->body->position;
    if (best.found && !lam_agent_body(self->world, self->agent) &&
        !find_place(self->facts, &plan->from, &own)) {
        own = best.position;
    }
    lam_percept *fact = lam_self_edit(self, plan->fact);
    lam_percept answer = {0};
    if (best.found) {
        answer = (lam_percept){
            .visible = true,
            .known = true,
            .position = best.position,
            .distance = lam_plane_distance(self->plane, own, best.position),
            .strength = best.score,
            .awareness = 1,
            .impact = LAM_NEVER,
            .count = 1,
        };
    }
    if (self->tracing && (answer.known != fact->known || answer.position.x != fact->position.x ||
                          answer.position.y != fact->position.y)) {
        const lam_slot about = plan->target.slot.id != 0 ? plan->target.slot : plan->from.slot;
        const lam_cause parent = about.id != 0
                                     ? lam_self_fact_cause(self, about)
                                     : lami_formula_cause_at(plan->score, self->plane, own);
        const char *verb = !best.found ? "found no" : plan->room > 0 ? "reserved" : "chose";
        lam_self_because(self, &(lam_reason){verb, plan->name, parent, .measure = "score",
                                             .value = answer.strength});
        lam_self_explain(self, plan->fact);
    }
    *fact = answer;
}

bool lami_positions_collect(lam_self *self) {
    const location_plan *plan = self->plan;
    bool *asked = lam_self_state(self, plan->asked);
    if (!*asked) {
        return false;
    }
    for (uint32_t i = 0; plan->site->has_booked && i < plan->position_count; i++) {
        if (plan->positions[i].room > 0) {
            const lam_booking *held = lam_bookings_find(plan->site->bookings, self->agent.index, i);
            publish(self, &plan->positions[i],
                    held ? (lam_position_result){true, held->position, held->score}
                         : (lam_position_result){0});
        }
    }
    *asked = false;
    return true;
}

void lami_positions_answer(lam_self *self, bool has_collected) {
    const location_plan *plan = self->plan;
    for (uint32_t i = 0; i < plan->position_count; i++) {
        outlook view = outlook_of(self->world, self->agent, self->facts, &plan->positions[i]);
        lam_position_query query;
        if (!pose(&view, &query)) {
            publish(self, view.plan, (lam_position_result){0});
        } else if (view.plan->room == 0) {
            publish(self, view.plan, lam_position_best(&query));
        } else if (!has_collected || plan->period <= 1) {
            *(bool *)lam_self_state(self, plan->asked) = true;
            lam_self_sleep(self, 0);
        }
    }
}

static bool has_asked(const lam_view *agent) {
    return *(const bool *)(agent->state + ((const location_plan *)agent->plan)->asked.offset);
}

/* Books what an agent holds, or else serves it. False if memory ran out. */
static bool book(const location_site *site, const lam_view *agent, bool serves) {
    const location_plan *plan = agent->plan;
    lam_error error;
    error.status = LAM_OK;
    for (uint32_t i = 0; error.status == LAM_OK && i < plan->position_count; i++) {
        outlook view = outlook_of(site->world, agent->agent, agent->facts, &plan->positions[i]);
        const lam_booking claim = {agent->agent.index, i, view.team, view.plan->room,
                                   last_answer(&view)->position};
        lam_position_query query;
        if (claim.room == 0) {
            continue;
        }
        if (serves && pose(&view, &query)) {
            query.bookings = site->bookings;
            query.booking = claim;
            lam_position_book(&query, &error);
        } else if (serves) {
            lam_bookings_cancel(site->bookings, claim.who, claim.what);
        } else if (last_answer(&view)->known) {
            lam_bookings_put(site->bookings, &claim, &error);
        }
    }
    return error.status == LAM_OK;
}

bool lami_positions_run(location_site *site) {
    const lam_view *agents = site->bookers.items;
    bool is_wanted = false;
    for (uint32_t i = 0; !is_wanted && i < site->bookers.count; i++) {
        is_wanted = has_asked(&agents[i]);
    }
    if (!is_wanted) {
        return true;
    }
    site->bookings = site->bookings ? site->bookings : lam_bookings_create(&site->allocator, NULL);
    bool is_ok = site->bookings != NULL;
    if (is_ok) {
        lam_bookings_clear(site->bookings);
    }
    for (uint32_t i = 0; is_ok && i < site->bookers.count; i++) {
        is_ok = book(site, &agents[i], false);
    }
    for (uint32_t i = 0; is_ok && i < site->bookers.count; i++) {
        is_ok = !has_asked(&agents[i]) || book(site, &agents[i], true);
    }
    return is_ok;
}

typedef struct pen {
    const outlook *view;
    const lam_draw *draw;
    float radius;
} pen;

static void draw_point(void *user, lam_vec2 point) {
    const pen *with = user;
    const lam_color fit = {120, 240, 170, 140}, unfit = {255, 110, 90, 90};
    lam_draw_circle(with->draw, point, with->radius, accept_point(with->view, point) ? fit : unfit);
}

void lami_position_draw(const lam_view *agent, const position_plan *plan, const lam_draw *draw) {
    const float share = 1.0f / 40; /* of the range, for a point's mark */
    outlook view = outlook_of(agent->world, agent->agent, agent->facts, plan);
    lam_position_query query;
    if (pose(&view, &query)) {
        pen with = {&view, draw, lam_max(agent->body->radius / 2, share * plan->points.range)};
        lam_points_visit(&query.points, draw_point, &with);
    }
}
