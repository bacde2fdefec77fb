#include "plan.h"

enum {
    DEFAULT_RANGE_CELLS = 8,
    MAX_AHEAD = 3600,
};

static map_state *find_map(lam_builder *builder, const char *const *member) {
    const char *name = *member;
    if (!name) {
        lam_builder_fault(builder, member, LAM_INVALID, "it names no map");
        return NULL;
    }
    const lam_influence *influence = lam_builder_resource(builder, LAM_INFLUENCE_KIND, name);
    if (!influence) {
        return NULL;
    }
    const map_list *list = lami_location_list(lam_builder_world(builder));
    for (map_state *map = list ? list->first : NULL; map; map = map->next) {
        if (map->influence == influence) {
            return map;
        }
    }
    lam_builder_fault(builder, name, LAM_NOT_FOUND, "add the map '%s' with lam_location_add_map()",
                      name);
    return NULL;
}

static void add_presence(lam_builder *builder, location_plan *plan, const lam_presence *def) {
    lam_builder_place(builder, "presence on", def->map ? def->map : "");
    map_state *map = find_map(builder, &def->map);
    lam_builder_note(builder, "marks the map %s", def->map ? def->map : "?");
    if (!map) {
        return;
    }
    const lam_stamp stamp = location_stamp(&def->mark);
    lam_error error;
    if (lam_influence_check(map->influence, &stamp, &error) != LAM_OK) {
        lam_builder_fault(builder, &def->mark, error.status, "%s", error.message);
    }
    if (presence_on(plan, map)) {
        lam_builder_fault(builder, def->map, LAM_INVALID, "it is the second on that map; keep one");
        return;
    }
    const lam_state_slot state = lam_builder_state(builder, def->map, lam_stamp_table(), 1);
    plan->presences[plan->presence_count++] = (presence_plan){map, def->mark, state};
}

static bool seeks_a_cell(const lam_question *def) {
    return def->range != 0 || def->distance_cost != 0 || def->neighbourhood != 0 ||
           def->loyalty != 0 || def->in_sight || def->has_limit;
}

static bool has_needless_settings(const lam_question *def) {
    return (def->ask == LAM_ASK_VALUE || def->ask == LAM_ASK_FLAGS) && seeks_a_cell(def);
}

static void check_against_map(lam_builder *builder, const lam_question *def,
                              const question_plan *question) {
    const lam_influence_def *map = lam_influence_settings(question->map->influence);
    if (map->kind != LAM_INFLUENCE_FLAGS && (def->ask == LAM_ASK_FLAGS || def->flags != 0)) {
        lam_builder_fault(
            builder, def->flags != 0 ? (const void *)&def->flags : &def->ask, LAM_INVALID,
            "the map '%s' holds no flags; ask for its value, or make it a flag map", def->map);
    } else if ((uint64_t)def->flags >> map->flag_count != 0) {
        lam_builder_fault(
            builder, &def->flags, LAM_INVALID,
            "flags is 0x%x, but the map '%s' has only %u; have the game raise its flag_count",
            (unsigned)def->flags, def->map, (unsigned)map->flag_count);
    }
    if (def->ignores_self && !question->own) {
        lam_builder_fault(builder, &def->ignores_self, LAM_INVALID,
                          "ignores_self needs a presence on the map '%s'; a mark made by a body "
                          "feed cannot be left out",
                          def->map);
    }
}

static void check_question(lam_builder *builder, const lam_question *def) {
    lam_builder_setting(builder, "ahead", &def->ahead, 0, MAX_AHEAD);
    lam_builder_setting(builder, "range", &def->range, 0, INFINITY);
    lam_builder_setting(builder, "neighbourhood", &def->neighbourhood, 0, LAM_MAX_LENGTH);
    lam_builder_setting(builder, "distance_cost", &def->distance_cost, 0, LAM_MAX_LENGTH);
    lam_builder_setting(builder, "loyalty", &def->loyalty, 0, INFINITY);
    lam_builder_setting(builder, "limit", &def->limit, -INFINITY, INFINITY);
    if (has_needless_settings(def)) {
        lam_builder_fault(builder, &def->ask, LAM_INVALID,
                          "it has settings for choosing a cell, so set `ask` to `least` or "
                          "`greatest` (LAM_ASK_LEAST, LAM_ASK_GREATEST)");
    }
    if (def->limit != 0 && !def->has_limit) {
        lam_builder_fault(builder, &def->limit, LAM_INVALID, "limit is %g, so set has_limit",
                          (double)def->limit);
    }
}

static lam_own_slot declare_answer(lam_builder *builder, const lam_question *def) {
    /* Whichever way that was meant, the answer's type is in doubt. */
    if (lam_builder_is_misread(builder, &def->ask) || has_needless_settings(def)) {
        lam_builder_unknown_fact(builder, def->name);
        return (lam_own_slot){0};
    }
    const lam_table *table = def->ask == LAM_ASK_VALUE   ? lam_type_table(LAM_FLOAT)
                             : def->ask == LAM_ASK_FLAGS ? lam_type_table(LAM_BOOL)
                                                         : lam_percept_table();
    return lam_builder_fact(builder, def->name, table, 1);
}

static void add_question(lam_builder *builder, location_plan *plan, const lam_question *def) {
    static const char *const askings[] = {"value", "flags", "least cell", "greatest cell"};
    lam_builder_place(builder, "question", def->name ? def->name : "");
    if (!def->name || (uint32_t)def->ask >= LAM_COUNT(askings)) {
        lam_builder_fault(builder, def, LAM_INVALID,
                          "it needs a name, and `ask` must be a lam_ask");
        return;
    }
    const map_state *map = find_map(builder, &def->map);
    check_question(builder, def);
    const lam_own_slot fact = declare_answer(builder, def);
    lam_builder_note(builder, "%s: %s of the map %s", def->name, askings[def->ask],
                     def->map ? def->map : "?");
    if (!map) {
        return;
    }
    /* So that the world warns if nothing feeds the map. */
    for (uint32_t i = 0; i < map->body_count; i++) {
        lam_builder_tags(builder, map->bodies[i].tag_names);
    }
    question_plan *question = &plan->questions[plan->question_count++];
    *question = (question_plan){*def, map, def->ignores_self ? presence_on(plan, map) : NULL};
    question->def.name = lam_builder_text(builder, def->name);
    question->def.map = lam_builder_text(builder, def->map);
    check_against_map(builder, def, question);
    question->def.range = lam_or_default(
        def->range, DEFAULT_RANGE_CELLS * lam_influence_settings(map->influence)->cell_size);
    question->fact = fact;
}

void lami_location_declare(lam_builder *builder, const void *definition) {
    const lam_location_def *def = definition;
    location_plan *plan = lam_builder_plan(builder);
    if (!def) {
        return;
    }
    if (!lam_builder_list(builder, "presence_count", def->presences, def->presence_count,
                          UINT32_MAX) ||
        !lam_builder_list(builder, "question_count", def->questions, def->question_count,
                          UINT32_MAX)) {
        return;
    }
    plan->presences = lam_builder_allocate(builder, def->presence_count, sizeof *plan->presences);
    plan->questions = lam_builder_allocate(builder, def->question_count, sizeof *plan->questions);
    for (uint32_t i = 0; i < def->presence_count && lam_builder_is_ok(builder); i++) {
        add_presence(builder, plan, &def->presences[i]);
    }
    for (uint32_t i = 0; i < def->question_count && lam_builder_is_ok(builder); i++) {
        add_question(builder, plan, &def->questions[i]);
    }
    lam_builder_place(builder, NULL, NULL);
}
