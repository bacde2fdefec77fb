/* The layer itself, and the marks that agents keep on maps. */
#include "plan.h"

enum {
    MOST_GATHERED = 1024 /* changes: enough to be worth sharing among threads */
};

typedef struct restamp {
    map_state *map;
    lam_restamp change;
} restamp;

static void spend_changes(lam_world *world, map_state *map) {
    lam_influence_restamp(map->influence, map->changes, map->change_count, lam_world_jobs(world));
    map->change_count = 0;
}

/* Changes are gathered so that threads can share them. Stamps commute, so one that finds no room
 * can be made at once. */
static void gather_restamp(lam_world *world, lam_agent agent, const void *data) {
    (void)agent;
    const restamp *wanted = data;
    map_state *map = wanted->map;
    if (map->change_count == MOST_GATHERED) {
        spend_changes(world, map);
    }
    if (map->change_count < map->change_capacity ||
        lam_reserve(lam_world_allocator(world), &map->changes, &map->change_capacity,
                    (size_t)map->change_count + 1, sizeof *map->changes)) {
        map->changes[map->change_count++] = wanted->change;
    } else {
        lam_influence_restamp(map->influence, &wanted->change, 1, NULL);
    }
}

static void apply_restamps(lam_world *world, void *user) {
    (void)user;
    const map_list *list = lami_location_list(world);
    for (map_state *map = list ? list->first : NULL; map; map = map->next) {
        if (map->change_count > 0) {
            spend_changes(world, map);
        }
    }
}

/* The velocity whose path ends a whole number of cells away. */
static float snap_speed(float speed, float cell_size, float horizon) {
    const float step = cell_size / horizon;
    return floorf(speed / step + 0.5f) * step;
}

/* Whether a coordinate is in the cell with that centre, beyond all doubt from rounding. */
static inline bool is_well_inside(float coordinate, float center, float origin, float cell_size) {
    const float rounding = 0x1p-20f * (fabsf(center) + fabsf(origin) + cell_size);
    return fabsf(coordinate - center) + rounding < cell_size / 2;
}

/* The centre of the agent's cell, which is mostly that of the stamp it holds. False off the map. */
static inline bool find_center(const lam_cells *cells, lam_vec2 position, const lam_stamp *held,
                               lam_vec2 *center) {
    *center = held->position;
    if (held->strength != 0 &&
        is_well_inside(position.x, center->x, cells->origin.x, cells->cell_size.x) &&
        is_well_inside(position.y, center->y, cells->origin.y, cells->cell_size.y)) {
        return true;
    }
    const lam_cell cell = lam_cells_at(cells, position);
    *center = lam_cells_center(cells, cell);
    return lam_cells_contain(cells, cell);
}

/* The agent's stamp, snapped to the cells so that it changes only when they do. */
static lam_stamp wanted_stamp(const lam_self *self, const presence_plan *presence,
                              const lam_stamp *held) {
    const lam_cells *cells = presence->map->cells;
    lam_vec2 center;
    lam_stamp stamp;
    if (!find_center(cells, self->body->position, held, &center) ||
        !lami_location_body_stamp(presence->map, &presence->mark, self->body, &stamp)) {
        return (lam_stamp){0};
    }
    stamp.position = center;
    if (stamp.velocity.x != 0 || stamp.velocity.y != 0) {
        const float horizon = presence->map->settings->horizon;
        stamp.velocity.x = snap_speed(stamp.velocity.x, cells->cell_size.x, horizon);
        stamp.velocity.y = snap_speed(stamp.velocity.y, cells->cell_size.y, horizon);
    }
    return stamp;
}

static bool is_same_stamp(const lam_stamp *first, const lam_stamp *second) {
    return first->position.x == second->position.x && first->position.y == second->position.y &&
           first->velocity.x == second->velocity.x && first->velocity.y == second->velocity.y &&
           first->radius == second->radius && first->reach == second->reach &&
           first->strength == second->strength && first->falloff == second->falloff &&
           first->flags == second->flags;
}

static void follow(lam_self *self, const presence_plan *presence) {
    lam_stamp *held = lam_self_state(self, presence->state);
    const lam_stamp wanted = wanted_stamp(self, presence, held);
    /* A group has no place to mark. One that has a mark already is no group. */
    if (is_same_stamp(held, &wanted) ||
        (held->strength == 0 && !lam_agent_body(self->world, self->agent))) {
        return;
    }
    /* If the change cannot be queued, the next update tries again. */
    const restamp change = {presence->map, {*held, wanted}};
    if (lam_self_defer(self, gather_restamp, &change, sizeof change)) {
        *held = wanted;
    }
}

/* Returns whether the rest of the update is due. */
static bool run_errands(lam_self *self, const location_plan *plan) {
    uint32_t *due_at = lam_self_state(self, plan->due_at);
    const bool is_due = *due_at != 0 ? self->tick >= *due_at || *due_at - self->tick > plan->period
                                     : self->scheduled;
    bool is_busy = false;
    lami_wants_hear(self);
    for (uint32_t i = 0; lam_agent_body(self->world, self->agent) && i < plan->want_count; i++) {
        is_busy |= lami_want_answer(self, &plan->wants[i], is_due);
    }
    if (!is_busy || plan->period <= 1) {
        *due_at = 0;
    } else {
        *due_at = is_due || *due_at == 0 ? self->tick + plan->period : *due_at;
        lam_self_sleep(self, 0);
    }
    return is_due;
}

static void count_users(lam_self *self, const location_plan *plan) {
    const object_board *board = &plan->site->board;
    const listed_object *object = board->is_ready ? lami_board_object(board, self->agent) : NULL;
    if (object) {
        *(uint32_t *)lam_self_edit(self, plan->object.users) = object->users;
    }
}

/* Formulas and positions may read the agent's other answers. */
static bool needs_answers_at_once(const location_plan *plan) {
    bool does = plan->position_count > 0;
    for (uint32_t i = 0; i < plan->question_count; i++) {
        does |= plan->questions[i].formula != NULL;
    }
    return does;
}

static void update(lam_self *self) {
    const location_plan *plan = self->plan;
    backlog unanswered;
    unanswered.count = 0;
    backlog *later = self->tracing || needs_answers_at_once(plan) ? NULL : &unanswered;
    while (lam_self_next(self)) {
        const bool has_collected = plan->reserves && lami_positions_collect(self);
        if (plan->want_count > 0 && !run_errands(self, plan)) {
            continue;
        }
        if (plan->object.offer_count > 0) {
            count_users(self, plan);
        }
        for (uint32_t i = 0; i < plan->road_count; i++) {
            lami_road_answer(self, &plan->roads[i]);
        }
        /* Questions first, while the stamps in the agent's state are still those on the maps. */
        for (uint32_t i = 0; i < plan->question_count; i++) {
            lami_location_answer(self, &plan->questions[i], later);
        }
        if (plan->position_count > 0) {
            lami_positions_answer(self, has_collected);
        }
        for (uint32_t i = 0; i < plan->presence_count; i++) {
            follow(self, &plan->presences[i]);
        }
    }
    lami_backlog_clear(&unanswered);
}

/* No agent is updating now, so the maps may change at once. */
static void unstamp(lam_self *self, const presence_plan *presence) {
    const lam_stamp *held = lam_self_state(self, presence->state);
    if (held->strength != 0) {
        lam_influence_unstamp(presence->map->influence, held, NULL);
    }
}

static void start(lam_self *self) {
    const location_plan *plan = self->plan;
    if (plan_is_cast(plan) || plan->reserves) {
        plan->site->is_stale = true;
    }
}

static void stop(lam_self *self) {
    const location_plan *plan = self->plan;
    for (uint32_t i = 0; i < plan->presence_count; i++) {
        unstamp(self, &plan->presences[i]);
    }
}

/* A presence that stays keeps its stamp, which its next update brings in line with any edit. */
static void retire(lam_self *self, const void *next_plan) {
    const location_plan *plan = self->plan;
    const location_plan *next = next_plan;
    if (plan_is_cast(next) || next->reserves) {
        next->site->is_stale = true;
    }
    for (uint32_t i = 0; i < plan->presence_count; i++) {
        if (!presence_on(next_plan, plan->presences[i].map)) {
            unstamp(self, &plan->presences[i]);
            *(lam_stamp *)lam_self_state(self, plan->presences[i].state) = (lam_stamp){0};
        }
    }
}

static void prepare(lam_world *world, void *user) {
    lami_location_run_maps(world, user);
    lami_site_run(lami_site_of(world));
}

static const lam_layer_def layer = {
    .name = "location",
    .plan_size = sizeof(location_plan),
    .declare = lami_location_declare,
    .bind = lami_location_bind,
    .update = update,
    .start = start,
    .stop = stop,
    .retire = retire,
    .attach = lami_site_attach,
    .before = prepare,
    .after = apply_restamps,
    .draw = lami_location_draw,
    .file = "framework/layers/location/",
    .explains_facts = true,
    .form = &lami_location_form,
};

const lam_layer_def *lam_location_layer(void) {
    return &layer;
}

lam_layer_use lam_location_use(const lam_location_def *def) {
    return (lam_layer_use){layer.name, def, def ? def->interval : 0};
}
