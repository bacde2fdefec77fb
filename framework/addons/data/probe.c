/* Which facts a game's code declares shows only when it is compiled. So one use of it is, beside a
 * use of code that does nothing, and the two archetypes' facts are compared. */
#include "names.h"

#include <lamina/base/maths.h>
#include <lamina/base/number.h>
#include <lamina/core/archetype_read.h>
#include <lamina/lamina.h>

#include <string.h>

/* In each name that the probe makes up. A fact that has it is named by a file, not by the code. */
#define MADE_UP "made_up"

enum {
    SAMPLE_DEPTH = 3 /* of structs within structs, past which only what is required is given */
};

typedef struct probe {
    lam_draft *draft;
    lam_world *world;
    lami_sort sort;
    uint32_t made; /* archetypes and names so far */
    bool needs_target;
    bool has_tasks;
} probe;

/* ---- Settings that give each text, so that any fact named after one shows ---- */

static lam_value scalar(probe *with, const char *text) {
    const char *copy = lam_draft_copy(with->draft, text, strlen(text));
    return (lam_value){LAM_VALUE_SCALAR, .text = copy ? copy : ""};
}

static lam_value make_up_name(probe *with) {
    lam_word name;
    lam_format(name.text, sizeof name.text, MADE_UP "_%u", (unsigned)with->made++);
    return scalar(with, name.text);
}

static lam_value sample_form(probe *with, const lam_form *form, uint32_t depth);

static lam_value sample_item(probe *with, const lam_setting *setting, uint32_t depth) {
    static const lam_value point[] = {{LAM_VALUE_SCALAR, .text = "1"},
                                      {LAM_VALUE_SCALAR, .text = "1"}};
    if (setting->kind == LAM_SET_STRUCT && lam_setting_form(setting) == lam_task_form()) {
        with->has_tasks = true;
        return setting->required ? scalar(with, "wait") : (lam_value){0};
    }
    if (setting->kind == LAM_SET_STRUCT) {
        const bool wanted = depth < (setting->required ? 2 * SAMPLE_DEPTH : SAMPLE_DEPTH);
        return wanted ? sample_form(with, lam_setting_form(setting), depth + 1) : (lam_value){0};
    }
    if (setting->kind == LAM_SET_TEXT || setting->kind == LAM_SET_NAMES) {
        return make_up_name(with);
    }
    const char *choices = setting->choices;
    lam_word choice;
    if (!setting->required) {
        return (lam_value){0};
    }
    if (setting->kind == LAM_SET_VEC2) {
        return (lam_value){LAM_VALUE_LIST, LAM_COUNT(point), point};
    }
    if (setting->kind == LAM_SET_BOOL || lam_word_next(&choices, &choice)) {
        return scalar(with, setting->kind == LAM_SET_BOOL ? "true" : choice.text);
    }
    const float number =
        lam_max(setting->most != 0 ? lam_min(setting->most, 1) : 1, setting->least);
    return scalar(with, lami_decimal_of((double)number, true).text);
}

static uint32_t count_keys(const lam_form *form) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < form->setting_count; i++) {
        const lam_setting *setting = &form->settings[i];
        count += setting->shape == LAM_HELD_INLINE ? count_keys(lam_setting_form(setting)) : 1;
    }
    return count;
}

static void add_samples(probe *with, const lam_form *form, uint32_t depth, lam_value *items,
                        uint32_t *count) {
    for (uint32_t i = 0; i < form->setting_count; i++) {
        const lam_setting *setting = &form->settings[i];
        if (setting->shape == LAM_HELD_INLINE) {
            add_samples(with, lam_setting_form(setting), depth, items, count);
            continue;
        }
        lam_value item = sample_item(with, setting, depth);
        lam_value *lone = item.kind != LAM_VALUE_NOTHING && setting->shape == LAM_HELD_AS_LIST
                              ? lam_draft_allocate(with->draft, 1, sizeof *lone)
                              : NULL;
        if (lone) {
            *lone = item;
            item = (lam_value){LAM_VALUE_LIST, 1, lone};
        }
        if (item.kind != LAM_VALUE_NOTHING) {
            item.key = setting->key;
            items[(*count)++] = item;
        }
    }
}

static lam_value sample_form(probe *with, const lam_form *form, uint32_t depth) {
    lam_value *items = lam_draft_allocate(with->draft, count_keys(form), sizeof *items);
    lam_value map = {LAM_VALUE_MAP, 0, items};
    if (items) {
        add_samples(with, form, depth, items, &map.count);
    }
    return map.count > 0 ? map : (lam_value){0};
}

/* ---- Compiling one use ---- */

/* `trait`, if given, is one that the archetype has. Null if it does not compile. */
static lam_archetype compile_use(probe *with, const char *name, const lam_form *form,
                                 const char *trait) {
    lam_draft trial = {{with->draft->arena.allocator},
                       .registry = lam_world_registry(with->world),
                       .lenient = true};
    const lam_value sample = form ? sample_form(with, form, 0) : (lam_value){0};
    const void *settings = form ? lam_form_make(&trial, &sample, form) : NULL;
    const lam_vec2 point = {0};
    const lam_entry_def entry = {MADE_UP, .action = name, .settings = settings,
                                 .point = with->needs_target ? &point : NULL};
    const lam_behavior_def behavior = {&entry, 1};
    const lam_tactics_def tactics = {
        {lam_code_find(with->world, LAM_TASK_CODE, name, NULL), settings}};
    const lam_motion_def motion = {name, settings};
    const lam_perception_value_def value = {MADE_UP, .computation = name, .settings = settings};
    const lam_perception_def perception = {.values = &value, .value_count = 1};
    const lam_layer_use uses[LAMI_SORTS] = {lam_behavior_use(&behavior),
                                            lam_tactics_use(&tactics),
                                            lam_motion_use(&motion),
                                            lam_perception_use(&perception),
                                            {name, settings}};
    const lam_trait given = {trait};
    const lam_archetype_def def = {make_up_name(with).text, .traits = trait ? &given : NULL,
                                   .trait_count = trait != NULL, .layers = {uses[with->sort]},
                                   .draft = &trial};
    const lam_archetype made =
        trial.failures == 0 ? lam_archetype_create(with->world, &def) : (lam_archetype){0};
    if (trial.out_of_memory ||
        (made.id == 0 && lam_world_error(with->world)->status == LAM_NO_MEMORY)) {
        lami_draft_starve(with->draft);
    }
    lam_draft_release(&trial);
    return made;
}

/* ---- The world ---- */

static bool copy_names(lam_world *world, const lam_world *game) {
    bool ok = true;
    for (lam_listing at = {LAM_LISTED_FACTS}; ok && lam_world_next_listed(game, &at);) {
        ok = lam_fact_declare_structs(world, at.name, at.table, at.count).id != 0;
    }
    for (lam_listing at = {LAM_LISTED_TOPICS}; ok && lam_world_next_listed(game, &at);) {
        ok = lam_topic_find(world, at.name).id != 0 ||
             lam_topic_declare(world, &(lam_topic_def){at.name, at.table}).id != 0;
    }
    for (lam_listing at = {LAM_LISTED_SIGNALS}; ok && lam_world_next_listed(game, &at);) {
        ok = lam_signal_find(world, at.name).id != 0 ||
             lam_signal_declare(world, &(lam_signal_def){at.name, at.table, .blend = at.blend}).id;
    }
    for (lam_listing at = {LAM_LISTED_RESOURCES}; ok && lam_world_next_listed(game, &at);) {
        const lam_resource_def shared = {at.kind, at.name,
                                         lam_resource_find(game, at.kind, at.name)};
        ok = lam_resource_find(world, at.kind, at.name) ||
             lam_resource_add(world, &shared) == LAM_OK;
    }
    return ok;
}

static lam_world *create_world(const lam_world *game, const lam_allocator *allocator,
                               const lami_code *layers) {
    lam_world_def def = {.layers = layers ? (lam_layers){{&layers[0].layer, &layers[1].layer}}
                                          : lam_layers_standard(),
                         .tick_rate = 1 / lam_world_tick_seconds(game),
                         .plane = *lam_world_plane(game),
                         .allocator = *allocator};
    lam_world *world = lam_world_create(&def, NULL);
    if (world && !copy_names(world, game)) {
        lam_world_destroy(world);
        return NULL;
    }
    return world;
}

static bool has_fact(const lam_world *world, lam_archetype archetype, const char *name) {
    for (lam_listing at = {LAM_LISTED_FACTS, .archetype = archetype};
         lam_world_next_listed(world, &at);) {
        if (strcmp(at.name, name) == 0) {
            return true;
        }
    }
    return false;
}

static lami_findings compare(probe *with, const char *name, const lam_form *form) {
    const lam_archetype plain = compile_use(with, MADE_UP, NULL, NULL);
    const lam_archetype own = plain.id != 0 ? compile_use(with, name, form, NULL) : plain;
    lami_findings found = {.open = own.id == 0 || (with->has_tasks && with->sort != LAMI_TASKS)};
    const lam_listing start = {LAM_LISTED_FACTS, .archetype = own};
    uint32_t most = 0;
    for (lam_listing at = start; own.id != 0 && lam_world_next_listed(with->world, &at);) {
        most++;
    }
    found.items = most > 0 ? lam_draft_allocate(with->draft, most, sizeof *found.items) : NULL;
    for (lam_listing at = start; found.items && lam_world_next_listed(with->world, &at);) {
        if (has_fact(with->world, plain, at.name)) {
            continue;
        }
        if (strstr(at.name, MADE_UP)) {
            found.open = true;
            continue;
        }
        lami_finding *fact = &found.items[found.count++];
        *fact = (lami_finding){scalar(with, at.name).text, at.table, at.count};
        /* A fact has one writer, so only a trait can also be given by the archetype. */
        fact->is_trait = fact->table == lam_type_table(LAM_FLOAT) && fact->count == 1 &&
                         compile_use(with, name, form, fact->name).id != 0;
    }
    return found;
}

lami_findings lami_probe(lam_draft *draft, const lam_world *game, lami_sort sort, const char *name,
                         const void *code, lami_table_user *keep, void *user) {
    const size_t sizes[LAMI_SORTS] = {sizeof(lam_action_def), sizeof(lam_task_kind),
                                      sizeof(lam_vehicle_def), sizeof(lam_computation),
                                      sizeof(lam_layer_def)};
    lami_code pair[] = {lami_code_inert(sort, MADE_UP), lami_code_inert(sort, name)};
    memcpy(&pair[1], code, sizes[sort]);
    if (sort == LAMI_LAYERS) {
        /* It has attached to the game's world, whose names and resources this one gets. */
        pair[1].layer.attach = NULL;
    }
    probe with = {draft,
                  create_world(game, &draft->arena.allocator, sort == LAMI_LAYERS ? pair : NULL),
                  sort, .needs_target = sort == LAMI_ACTIONS && pair[1].action.needs_target};
    lami_findings found = {.open = true};
    if (with.world && lami_code_put(with.world, sort, MADE_UP, &pair[0]) == LAM_OK &&
        lami_code_put(with.world, sort, name, &pair[1]) == LAM_OK) {
        found = compare(&with, name, lami_sort_form(sort, code));
        for (uint32_t i = 0; i < found.count; i++) {
            found.items[i].type = keep(user, found.items[i].table);
            found.items[i].table = NULL;
        }
    } else {
        lami_draft_starve(draft);
    }
    lam_world_destroy(with.world);
    return found;
}
