#include "plan.h"

#include <string.h>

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
    if (lam_influence_definition(map->influence)->moves) {
        lam_builder_fault(builder, def->map, LAM_INVALID,
                          "a map that moves takes no presences; feed it from bodies");
    }
    if (presence_on(plan, map)) {
        lam_builder_fault(builder, def->map, LAM_INVALID, "it is the second on that map; keep one");
        return;
    }
    const lam_state_slot state = lam_builder_state(builder, def->map, lam_stamp_table(), 1);
    plan->presences[plan->presence_count++] = (presence_plan){map, def->mark, state};
}

static bool seeks_a_cell(const lam_question *def) {
    return def->range != 0 || def->distance_cost != 0 || def->neighborhood != 0 ||
           def->loyalty != 0 || def->in_sight || def->has_limit;
}

static bool has_needless_settings(const lam_question *def) {
    return (def->ask == LAM_ASK_VALUE || def->ask == LAM_ASK_FLAGS) && !def->trigger &&
           seeks_a_cell(def);
}

static void check_against_map(lam_builder *builder, const lam_question *def,
                              const question_plan *question) {
    const lam_influence_def *map = lam_influence_definition(question->map->influence);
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
    lam_builder_setting(builder, "neighborhood", &def->neighborhood, 0, LAM_MAX_LENGTH);
    lam_builder_setting(builder, "distance_cost", &def->distance_cost, 0, LAM_MAX_LENGTH);
    lam_builder_setting(builder, "loyalty", &def->loyalty, 0, INFINITY);
    lam_builder_setting(builder, "limit", &def->limit, -INFINITY, INFINITY);
    if (has_needless_settings(def) && def->trail) {
        lam_builder_fault(builder, &def->ask, LAM_INVALID,
                          "it has settings for choosing a footprint, so set `ask` to `freshest` or "
                          "`greatest` (LAM_ASK_FRESHEST, LAM_ASK_GREATEST)");
    } else if (has_needless_settings(def)) {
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
    const lam_table *table = def->ask == LAM_ASK_VALUE
                                 ? lam_type_table(def->trigger ? LAM_BOOL : LAM_FLOAT)
                             : def->ask == LAM_ASK_COUNT ? lam_type_table(LAM_UINT32)
                             : def->ask == LAM_ASK_FLAGS ? lam_type_table(LAM_BOOL)
                                                         : lam_percept_table();
    return lam_builder_fact(builder, def->name, table, 1);
}

static const char *const askings[] = {"value",         "flags",         "least cell",
                                      "greatest cell", "freshest cell", "count"};

/* Whether it names one thing, and asks what such a thing can answer. */
static bool can_be_asked(lam_builder *builder, const lam_question *def) {
    const bool is_value = def->ask == LAM_ASK_VALUE;
    const char *fault = NULL;
    if ((def->map != NULL) + (def->trail != NULL) + (def->trigger != NULL) > 1) {
        fault = "name just one of a map, a trail and a trigger";
    } else if (def->formula) {
        fault = is_value && !def->map && !def->trail && !def->trigger && !seeks_a_cell(def) &&
                        def->flags == 0 && !def->ignores_self
                    ? NULL
                    : "a formula takes no setting but `ahead` and `from`; to find the best place "
                      "by a formula, use `positions`";
    } else if (def->from) {
        fault = "only a formula takes `from`; a map's name is a formula too";
    } else if (def->trail) {
        fault = is_value || def->ask == LAM_ASK_GREATEST || def->ask == LAM_ASK_FRESHEST
                    ? NULL
                    : "a trail is asked for its value, its greatest or its freshest";
    } else if (def->trigger) {
        fault = is_value || def->ask == LAM_ASK_COUNT
                    ? NULL
                    : "a trigger is asked for its value or its count";
    } else if (def->ask >= LAM_ASK_FRESHEST) {
        fault = "only a trail has a freshest, and only a trigger a count";
    }
    if (fault) {
        lam_builder_fault(builder, &def->ask, LAM_INVALID, "%s", fault);
        lam_builder_unknown_fact(builder, def->name);
    }
    return !fault;
}

static question_plan *keep_question(lam_builder *builder, location_plan *plan,
                                    const lam_question *def) {
    question_plan *question = &plan->questions[plan->question_count++];
    *question = (question_plan){*def};
    question->def.name = lam_builder_text(builder, def->name);
    question->def.map = lam_builder_text(builder, def->map);
    question->def.trail = lam_builder_text(builder, def->trail);
    question->def.trigger = lam_builder_text(builder, def->trigger);
    return question;
}

static void ask_of_trail(lam_builder *builder, location_plan *plan, const lam_question *def) {
    question_plan *question = keep_question(builder, plan, def);
    question->trail = lam_builder_resource(builder, LAM_TRAIL_KIND, def->trail);
    check_question(builder, def);
    if (def->flags != 0 || def->distance_cost != 0 || def->neighborhood != 0 || def->loyalty != 0 ||
        def->limit < 0) {
        lam_builder_fault(builder, def, LAM_INVALID,
                          "a trail takes no flags, distance_cost, neighbourhood or loyalty, and no "
                          "limit below 0");
    }
    question->fact = declare_answer(builder, def);
    if (question->fact.slot.id != 0) {
        question->print =
            lam_builder_fact(builder, suffixed(def->name, ".print").text, lam_footprint_table(), 1);
    }
    if (question->trail) {
        question->def.range = lam_or_default(
            def->range, DEFAULT_RANGE_CELLS * lam_trail_definition(question->trail)->cell_size);
    }
    lam_builder_note(builder, "%s: %s of the trail %s", def->name, askings[def->ask], def->trail);
}

static void ask_of_trigger(lam_builder *builder, location_plan *plan, const lam_question *def) {
    question_plan *question = keep_question(builder, plan, def);
    if (seeks_a_cell(def) || def->flags != 0 || def->ahead != 0 || def->ignores_self) {
        lam_builder_fault(builder, def, LAM_INVALID,
                          "a question about a trigger takes no setting but `ask`");
    }
    question->trigger = lam_builder_name(builder, def->trigger);
    question->fact = declare_answer(builder, def);
    lam_builder_note(builder, "%s: %s the trigger %s", def->name,
                     def->ask == LAM_ASK_COUNT ? "how many are in" : "whether it is in",
                     def->trigger);
}

static void add_question(lam_builder *builder, location_plan *plan, const lam_question *def) {
    lam_builder_place(builder, "question", def->name ? def->name : "");
    if (!def->name || (uint32_t)def->ask >= LAM_COUNT(askings)) {
        lam_builder_fault(builder, def, LAM_INVALID,
                          "it needs a name, and `ask` must be a lam_ask");
        return;
    }
    if (!can_be_asked(builder, def)) {
        return;
    }
    if (def->formula) {
        check_question(builder, def);
        keep_question(builder, plan, def)->fact = declare_answer(builder, def);
        lam_builder_note(builder, "%s: %s", def->name, def->formula);
        return;
    }
    if (def->trail || def->trigger) {
        (def->trail ? ask_of_trail : ask_of_trigger)(builder, plan, def);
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
    question_plan *question = keep_question(builder, plan, def);
    question->map = map;
    question->own = def->ignores_self ? presence_on(plan, map) : NULL;
    check_against_map(builder, def, question);
    question->def.range = lam_or_default(
        def->range, DEFAULT_RANGE_CELLS * lam_influence_definition(map->influence)->cell_size);
    question->fact = fact;
}

bool lami_location_is_named(lam_builder *builder, const char *kind, const void *items,
                            uint32_t index, size_t size) {
    const char *const *item = (const void *)((const uint8_t *)items + index * size);
    if (!*item || **item == '\0') {
        if (!lam_builder_is_misread(builder, item)) {
            lam_builder_fault(builder, item, LAM_INVALID, "each %s needs a name", kind);
        }
        return false;
    }
    for (uint32_t i = 0; i < index; i++) {
        const char *other = *(const char *const *)(const void *)((const uint8_t *)items + i * size);
        if (other && strcmp(other, *item) == 0) {
            lam_builder_fault(builder, *item, LAM_INVALID, "the %s '%s' is given twice", kind,
                              *item);
            return false;
        }
    }
    return true;
}

static void add_trigger(lam_builder *builder, location_plan *plan, const lam_trigger_def *def) {
    lam_builder_place(builder, "trigger", def->name);
    trigger_plan made;
    lam_error error;
    const void *about = NULL;
    if (lami_trigger_compile(lam_builder_world(builder), def, true, &made, &about, &error) !=
        LAM_OK) {
        const bool follows = lam_builder_is_misread(builder, &def->radius) ||
                             lam_builder_is_misread(builder, &def->size) ||
                             lam_builder_is_misread(builder, &def->corners);
        if (!follows) {
            lam_builder_fault(builder, about, error.status, "%s", error.message);
        }
        return;
    }
    made.name = lam_builder_name(builder, def->name);
    made.tags = def->tags ? lam_builder_tags(builder, def->tags) : 0;
    uint32_t at = plan->trigger_count++;
    for (; at > 0 && plan->triggers[at - 1].name.id > made.name.id; at--) {
        plan->triggers[at] = plan->triggers[at - 1];
    }
    plan->triggers[at] = made;
    lam_builder_note(builder, "carries the trigger %s", def->name);
}

static void add_triggers(lam_builder *builder, location_plan *plan, const lam_location_def *def) {
    if (!lam_builder_list(builder, "trigger_count", def->triggers, def->trigger_count,
                          LAM_MAX_CARRIED_TRIGGERS) ||
        def->trigger_count == 0) {
        return;
    }
    lam_builder_posts(builder, plan->site->book.entered);
    lam_builder_posts(builder, plan->site->book.left);
    plan->triggers = lam_builder_allocate(builder, def->trigger_count, sizeof *plan->triggers);
    for (uint32_t i = 0; plan->triggers && i < def->trigger_count; i++) {
        if (lami_location_is_named(builder, "trigger", def->triggers, i, sizeof *def->triggers)) {
            add_trigger(builder, plan, &def->triggers[i]);
        }
        lam_builder_place(builder, NULL, NULL);
    }
}

static void add_layings(lam_builder *builder, location_plan *plan, const lam_location_def *def) {
    if (!lam_builder_list(builder, "lay_count", def->lays, def->lay_count,
                          LAM_MAX_CARRIED_TRIGGERS) ||
        def->lay_count == 0) {
        return;
    }
    plan->lays = lam_builder_allocate(builder, def->lay_count, sizeof *plan->lays);
    for (uint32_t i = 0; plan->lays && i < def->lay_count; i++) {
        const lam_laying *laying = &def->lays[i];
        if (lami_location_is_named(builder, "trail", def->lays, i, sizeof *def->lays)) {
            laying_plan *made = &plan->lays[plan->lay_count++];
            made->trail = lam_builder_resource(builder, LAM_TRAIL_KIND, laying->trail);
            made->strength = lam_builder_setting(builder, "strength", &laying->strength, 0,
                                                 LAM_INFLUENCE_MAX_STRENGTH);
            lam_builder_note(builder, "lays the trail %s", laying->trail);
        }
    }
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
    plan->site = lami_site_of(lam_builder_world(builder));
    lami_wants_declare(builder, plan, def);
    lami_object_declare(builder, &plan->object, def);
    add_triggers(builder, plan, def);
    add_layings(builder, plan, def);
    lami_positions_declare(builder, plan, def);
    lami_roads_declare(builder, plan, def);
}
