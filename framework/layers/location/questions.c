/* Answering an agent's questions. */
#include "plan.h"

static const lam_stamp *own_stamp(const lam_self *self, const question_plan *question) {
    const lam_stamp *stamp = question->own ? lam_self_state(self, question->own->state) : NULL;
    return stamp && stamp->strength != 0 ? stamp : NULL;
}

/* -1 where the map's positive side is the asker's enemy. */
static float viewpoint(const lam_self *self, const question_plan *question) {
    if (question->map->settings->kind != LAM_INFLUENCE_CONTROL) {
        return 1; /* without the cost of finding the team */
    }
    return lam_or_default(
        lami_location_side(question->map, lam_agent_team(self->world, self->agent)), 1);
}

static void explain(lam_self *self, const question_plan *question, const char *verb, lam_vec2 point,
                    float value) {
    const lam_cause parent = lami_location_cause_at(question->map, self->plane, point);
    lam_self_because(self,
                     &(lam_reason){verb, question->def.name, parent, .measure = question->def.map,
                                   .value = value, .kind = LAM_REASON_MEASURED});
    lam_self_explain(self, question->fact);
}

static void prepare_reading(const lam_self *self, const question_plan *question, reading *asked) {
    const lam_stamp *own = own_stamp(self, question);
    asked->map = question->map->influence;
    asked->fact = lam_self_edit(self, question->fact);
    asked->point = question_point(question, self->body);
    asked->own = own ? *own : (lam_stamp){0};
    asked->is_negated = viewpoint(self, question) < 0;
}

static float read_value(const reading *asked) {
    const float value = lam_influence_sample(asked->map, asked->point,
                                             asked->own.strength != 0 ? &asked->own : NULL);
    /* Subtracting never makes a negative zero, as negating would. */
    return asked->is_negated ? 0 - value : value;
}

static void answer_value(lam_self *self, const question_plan *question) {
    reading asked;
    prepare_reading(self, question, &asked);
    const float value = read_value(&asked);
    if (self->tracing && value != *asked.fact) {
        explain(self, question, "read", asked.point, value);
    }
    *asked.fact = value;
}

void lami_backlog_clear(backlog *later) {
    for (uint32_t i = 0; i < later->count; i++) {
        *later->readings[i].fact = read_value(&later->readings[i]);
    }
    later->count = 0;
}

static void put_off_value(const lam_self *self, const question_plan *question, backlog *later) {
    if (later->count == MOST_READINGS) {
        lami_backlog_clear(later);
    }
    reading *asked = &later->readings[later->count++];
    prepare_reading(self, question, asked);
    lam_influence_prefetch(asked->map, asked->point);
    lam_prefetch(asked->fact, sizeof *asked->fact);
}

static void answer_flags(lam_self *self, const question_plan *question) {
    const lam_influence *map = question->map->influence;
    const lam_vec2 point = question_point(question, self->body);
    const uint32_t wanted = question->def.flags != 0 ? question->def.flags : UINT32_MAX;
    const lam_cell cell = lam_cells_at(lam_influence_cells(map), point);
    const bool is_set = (lam_influence_flags(map, cell, own_stamp(self, question)) & wanted) != 0;
    bool *fact = lam_self_edit(self, question->fact);
    if (self->tracing && is_set != *fact) {
        explain(self, question, is_set ? "entered" : "left", point, is_set ? 1 : 0);
    }
    *fact = is_set;
}

typedef struct sight_line {
    const lam_self *self;
    lam_vec2 lead; /* from the agent to the point that it asks from */
} sight_line;

static bool is_in_sight(const void *context, lam_vec2 offset) {
    const sight_line *line = context;
    const lam_self *self = line->self;
    return !lam_walls_cast(lam_world_walls(self->world), self->plane, self->body->position,
                           lam_vec2_add(line->lead, offset), NULL);
}

static bool is_good_enough(const lam_question *def, const lam_spot *spot, float side) {
    const float value = side * spot->value;
    return spot->found && (!def->has_limit ||
                           (def->ask == LAM_ASK_LEAST ? value <= def->limit : value >= def->limit));
}

static lam_spot choose_spot(const lam_self *self, const question_plan *question,
                            const lam_percept *last, float side) {
    const lam_question *def = &question->def;
    const sight_line line = {self, lam_vec2_scale(self->body->velocity, def->ahead)};
    const lam_spot_query query = {
        .center = question_point(question, self->body),
        .range = def->range,
        .greatest = (def->ask == LAM_ASK_GREATEST) == (side > 0),
        .distance_cost = def->distance_cost / def->range,
        .neighborhood = def->neighborhood,
        .flags = def->flags,
        .without = own_stamp(self, question),
        .accept = def->in_sight ? is_in_sight : NULL,
        .user = &line,
    };
    lam_spot best = lam_influence_best(question->map->influence, &query);
    if (last->known && def->loyalty > 0) {
        const lam_spot kept = lam_influence_judge(question->map->influence, &query, last->position);
        if (is_good_enough(def, &kept, side) && kept.cost <= best.cost + def->loyalty) {
            return kept;
        }
    }
    best.found = is_good_enough(def, &best, side);
    return best;
}

static void answer_spot(lam_self *self, const question_plan *question) {
    lam_percept *fact = lam_self_edit(self, question->fact);
    const float side = viewpoint(self, question);
    const lam_spot spot = choose_spot(self, question, fact, side);
    lam_percept answer = {0};
    if (spot.found) {
        const lam_vec2 size = lam_influence_cells(question->map->influence)->cell_size;
        answer = (lam_percept){
            .visible = true,
            .known = true,
            .position = spot.position,
            .radius = lam_min(size.x, size.y) / 2,
            .distance = lam_plane_distance(self->plane, self->body->position, spot.position),
            .strength = side < 0 ? 0 - spot.value : spot.value,
            .awareness = 1,
            .impact = LAM_NEVER,
            .count = 1,
        };
    }
    if (self->tracing && (answer.known != fact->known || answer.position.x != fact->position.x ||
                          answer.position.y != fact->position.y)) {
        /* An agent is drawn by what lies there, but driven by what lies here. */
        const bool is_drawn = spot.found && question->def.ask == LAM_ASK_GREATEST;
        explain(self, question, spot.found ? "chose" : "found no",
                is_drawn ? spot.position : self->body->position, answer.strength);
    }
    *fact = answer;
}

static void answer_trigger(lam_self *self, const question_plan *question) {
    const trigger_book *book = &((const location_plan *)self->plan)->site->book;
    if (!book->is_ready) {
        return;
    }
    void *fact = lam_self_edit(self, question->fact);
    const bool counts = question->def.ask == LAM_ASK_COUNT;
    const uint32_t last = counts ? *(uint32_t *)fact : *(bool *)fact;
    const uint32_t answer = counts ? lami_book_count(book, self->agent, question->trigger)
                                   : lami_book_holds(book, self->agent, question->trigger);
    if (self->tracing && answer != last) {
        const char *verb = counts ? "counted" : answer != 0 ? "entered" : "left";
        lam_self_because(self,
                         &(lam_reason){verb, question->def.trigger, .measure = question->def.name,
                                       .value = (float)answer});
        lam_self_explain(self, question->fact);
    }
    if (counts) {
        *(uint32_t *)fact = answer;
    } else {
        *(bool *)fact = answer != 0;
    }
}

void lami_location_answer(lam_self *self, const question_plan *question, backlog *later) {
    if (question->formula) {
        lami_formula_answer(self, question);
    } else if (!question->map) {
        (question->trail ? lami_trail_answer : answer_trigger)(self, question);
    } else if (question->def.ask == LAM_ASK_VALUE && later) {
        put_off_value(self, question, later);
    } else if (question->def.ask == LAM_ASK_VALUE) {
        answer_value(self, question);
    } else if (question->def.ask == LAM_ASK_FLAGS) {
        answer_flags(self, question);
    } else {
        answer_spot(self, question);
    }
}
