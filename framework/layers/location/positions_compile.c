/* Position queries and formulas, compiled for an archetype. */
#include "plan.h"

static const char *const pattern_names[] = {"a grid", "a ring", "a path", "a list"};

static void release_arena(void *data) {
    lam_arena_release(data);
}

typedef struct formula_reader {
    lam_builder *builder;
    const char *text;
    lam_expression_spot spot;
} formula_reader;

static lam_status find_fact(void *user, const char *path, lam_field *found, lam_error *error) {
    const formula_reader *reader = user;
    lam_draft *draft = lam_builder_draft(reader->builder);
    const lam_status status = lam_builder_find_path(reader->builder, path, found, NULL, error);
    bool truth = false;
    if (status != LAM_NOT_FOUND || !draft->lenient ||
        lam_value_to_truth(&(lam_value){LAM_VALUE_SCALAR, .text = path}, &truth)) {
        return status;
    }
    lam_draft_unknown(draft, lam_draft_place(draft, reader->text), &(lam_hint){path},
                      "no map, gauge or fact is named '%s'", path);
    *found = (lam_field){"", LAM_STRUCT};
    return LAM_OK;
}

static const lam_formula *bind_formula(lam_builder *builder, const char *text) {
    lam_arena *arena = text ? lam_builder_allocate(builder, 1, sizeof *arena) : NULL;
    if (!arena) {
        return NULL;
    }
    const lam_world *world = lam_builder_world(builder);
    arena->allocator = *lam_world_allocator(world);
    if (!lam_builder_cleanup(builder, release_arena, arena)) {
        return NULL;
    }
    formula_reader reader = {builder, text};
    const lam_scope facts = {.find = find_fact, .user = &reader, .spot = &reader.spot};
    lam_error error;
    const lam_formula *formula = lami_location_formula(world, text, lami_outlook_gauges,
                                                       OUTLOOK_GAUGES, &facts, arena, &error);
    if (!formula) {
        const bool has_column =
            reader.spot.reason.status != LAM_OK &&
            lam_draft_place(lam_builder_draft(builder), reader.spot.at).line > 0;
        lam_builder_fault(builder, has_column ? reader.spot.at : text, error.status, "%s",
                          has_column ? reader.spot.reason.message : error.message);
    }
    return formula;
}

static place_fact bind_place(lam_builder *builder, const char *name) {
    if (!name) {
        return (place_fact){{0}};
    }
    lam_field field;
    lam_error error;
    if (lam_builder_find_path(builder, name, &field, NULL, &error) == LAM_OK &&
        field.type == LAM_VEC2) {
        return (place_fact){.is_vector = true, .offset = field.offset};
    }
    const lam_slot slot = lam_builder_bind(builder, name, lam_percept_table());
    return (place_fact){slot, false, slot.offset};
}

static const char *fault_in_shape(const lam_position_def *def) {
    const bool has_route = def->route_count > 0;
    if (def->among) {
        return def->points != LAM_POINTS_GRID || has_route || def->spacing != 0
                   ? "`among` takes the place of `points`, `route` and `spacing`"
                   : NULL;
    }
    switch (def->points) {
    case LAM_POINTS_GRID:
    case LAM_POINTS_RING:
        return has_route        ? "only a path or a list has a `route`"
               : def->range > 0 ? NULL
                                : "a grid or a ring needs a `range`";
    case LAM_POINTS_PATH:
        return has_route || def->target ? NULL : "a path needs a `route` or a `target`";
    case LAM_POINTS_LIST:
        return has_route ? NULL : "a list needs a `route`; or name one with `among`";
    }
    return "`points` must be a lam_points_kind";
}

static void declare_one(lam_builder *builder, position_plan *plan, const lam_position_def *def) {
    lam_builder_place(builder, "position", def->name);
    const char *fault = fault_in_shape(def);
    if (fault && !lam_builder_is_misread(builder, &def->points) &&
        !lam_builder_is_misread(builder, &def->range)) {
        lam_builder_fault(builder, def, LAM_INVALID, "%s", fault);
    }
    plan->name = lam_builder_text(builder, def->name);
    plan->points = (lam_points){def->among ? LAM_POINTS_LIST : def->points,
                                .plane = *lam_world_plane(lam_builder_world(builder))};
    plan->points.range = lam_builder_setting(builder, "range", &def->range, 0, LAM_MAX_LENGTH);
    plan->points.inner = lam_builder_setting(builder, "inner", &def->inner, 0,
                                             lam_or_default(plan->points.range, LAM_MAX_LENGTH));
    plan->points.spacing =
        lam_builder_setting(builder, "spacing", &def->spacing, 0, LAM_MAX_LENGTH);
    plan->loyalty = lam_builder_setting(builder, "loyalty", &def->loyalty, 0, INFINITY);
    plan->room = lam_builder_setting(builder, "reserve", &def->reserve, 0, LAM_MAX_LENGTH);
    if (lam_builder_list(builder, "route_count", def->route, def->route_count,
                         LAM_MAX_POSITION_POINTS) &&
        def->route_count > 0) {
        lam_vec2 *route = lam_builder_allocate(builder, def->route_count, sizeof *route);
        for (uint32_t i = 0; route && i < def->route_count; i++) {
            route[i] = def->route[i];
            if (!location_is_point(route[i])) {
                lam_builder_fault(builder, &def->route[i], LAM_INVALID,
                                  "point %u of the route is not finite", (unsigned)i);
            }
        }
        plan->points.list = route;
        plan->points.count = def->route_count;
    }
    const lam_places *among =
        def->among ? lam_builder_code(builder, LAM_PLACES_CODE, def->among) : NULL;
    plan->among = among ? *among : (lam_places){0};
    plan->fact = lam_builder_fact(builder, def->name, lam_percept_table(), 1);
    lam_builder_note(builder, "%s: %s the best of %s", def->name,
                     plan->room > 0 ? "reserves" : "finds",
                     def->among ? def->among : pattern_names[fault ? 0 : def->points]);
}

void lami_positions_declare(lam_builder *builder, location_plan *plan,
                            const lam_location_def *def) {
    if (!lam_builder_list(builder, "position_count", def->positions, def->position_count,
                          LAM_MAX_POSITION_QUERIES) ||
        def->position_count == 0) {
        return;
    }
    plan->positions = lam_builder_allocate(builder, def->position_count, sizeof *plan->positions);
    for (uint32_t i = 0; plan->positions && i < def->position_count; i++) {
        plan->position_count++;
        if (lami_location_is_named(builder, "position", def->positions, i,
                                   sizeof *def->positions)) {
            declare_one(builder, &plan->positions[i], &def->positions[i]);
            plan->reserves |= plan->positions[i].room > 0;
        }
        lam_builder_place(builder, NULL, NULL);
    }
    if (plan->reserves) {
        plan->period =
            lam_world_ticks_in(lam_builder_world(builder), lam_builder_interval(builder));
        plan->asked = lam_builder_state(builder, "positions.asked", lam_type_table(LAM_BOOL), 1);
    }
}

void lami_positions_bind(lam_builder *builder, const location_plan *plan,
                         const lam_location_def *def) {
    for (uint32_t i = 0; i < plan->question_count; i++) {
        question_plan *question = &plan->questions[i];
        if (question->def.formula) {
            lam_builder_place(builder, "question", question->def.name);
            question->from = bind_place(builder, question->def.from);
            question->formula = bind_formula(builder, question->def.formula);
            /* These were the definition's own, so that a fault has its place. */
            question->def.from = question->def.formula = NULL;
        }
    }
    for (uint32_t i = 0; i < plan->position_count; i++) {
        const lam_position_def *given = &def->positions[i];
        position_plan *position = &plan->positions[i];
        lam_builder_place(builder, "position", given->name ? given->name : "");
        position->from = bind_place(builder, given->from);
        position->target = bind_place(builder, given->target);
        position->when = lam_builder_expression(builder, given->when);
        position->where = bind_formula(builder, given->where);
        position->score = bind_formula(builder, given->score);
    }
}
