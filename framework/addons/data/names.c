/* Reading a names file, and building the tables and forms that it describes. */
#include "names.h"

#include <lamina/base/number.h>
#include <lamina/core/offers.h>
#include <lamina/core/racing.h>
#include <lamina/layers/behavior/builtin.h>
#include <lamina/techniques/steer/forecast.h>
#include <lamina/techniques/steer/steering.h>

#include <string.h>

/* ---- Its form ---- */

_Static_assert(offsetof(lami_code_list, count) == offsetof(lami_typed_list, count),
               "a section is a list of either kind");

#define STRUCTS(key, owner, items, count, its_form)                                                \
    LAM_SETTING_LIST(key, owner, items, count, LAM_SET_STRUCT), .form = &(its_form)
#define SECTION(key, member, its_form)                                                             \
    key, LAM_SET_STRUCT, offsetof(lami_names_file, member), LAM_HELD_AS_LIST,                      \
        offsetof(lami_names_file, member) + offsetof(lami_code_list, count), .form = &(its_form)

static const lam_setting typed_settings[] = {
    {LAM_SETTING(lami_typed, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lami_typed, type, LAM_SET_TEXT)},
    {LAM_SETTING(lami_typed, count, LAM_SET_COUNT), .most = LAM_MAX_AGENT_BYTES,
     .has_default = true},
    {LAM_SETTING(lami_typed, blend, LAM_SET_BOOL)},
};
static const lam_form typed_form = {LAM_FORM("a name", lami_typed, typed_settings), .main = "type",
                                    .key = "name"};

static const lam_setting table_settings[] = {
    {LAM_SETTING(lami_named_table, name, LAM_SET_TEXT), .required = true},
    {STRUCTS("fields", lami_named_table, fields, field_count, typed_form), .required = true},
};
static const lam_form table_form = {LAM_FORM("a type", lami_named_table, table_settings),
                                    .key = "name"};

#define OF_SETTING(member, kind) LAM_SETTING_AS(#member, lami_named_setting, setting.member, kind)

static const lam_setting setting_settings[] = {
    {OF_SETTING(key, LAM_SET_TEXT), .required = true},
    {OF_SETTING(kind, LAM_SET_CHOICE), .required = true, .choices = LAMI_SETTING_KINDS},
    {OF_SETTING(least, LAM_SET_NUMBER), .least = LAM_NO_LEAST},
    {OF_SETTING(most, LAM_SET_NUMBER), .least = LAM_NO_LEAST},
    {OF_SETTING(has_default, LAM_SET_BOOL)},
    {OF_SETTING(required, LAM_SET_BOOL)},
    {OF_SETTING(takes_truth, LAM_SET_BOOL)},
    {OF_SETTING(choices, LAM_SET_NAMES)},
    {LAM_SETTING(lami_named_setting, form, LAM_SET_TEXT)},
    {LAM_SETTING(lami_named_setting, list, LAM_SET_BOOL)},
};
static const lam_form setting_form = {LAM_FORM("a setting", lami_named_setting, setting_settings),
                                      .main = "kind", .key = "key"};

static const lam_setting form_settings[] = {
    {LAM_SETTING(lami_named_form, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lami_named_form, title, LAM_SET_TEXT)},
    {LAM_SETTING(lami_named_form, main, LAM_SET_TEXT)},
    {LAM_SETTING(lami_named_form, key, LAM_SET_TEXT)},
    {LAM_SETTING(lami_named_form, open, LAM_SET_BOOL)},
    {STRUCTS("settings", lami_named_form, settings, setting_count, setting_form)},
};
static const lam_form form_form = {LAM_FORM("a form", lami_named_form, form_settings),
                                   .key = "name"};

static const lam_setting code_settings[] = {
    {LAM_SETTING(lami_named_code, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lami_named_code, form, LAM_SET_TEXT)},
    {STRUCTS("facts", lami_named_code, facts, fact_count, typed_form)},
    {LAM_SETTING(lami_named_code, traits, LAM_SET_NAMES)},
    {LAM_SETTING(lami_named_code, open, LAM_SET_BOOL)},
    {LAM_SETTING(lami_named_code, channels, LAM_SET_FLAGS), .choices = LAMI_CHANNELS},
    {LAM_SETTING(lami_named_code, optional, LAM_SET_FLAGS), .choices = LAMI_CHANNELS},
    {LAM_SETTING(lami_named_code, needs_target, LAM_SET_BOOL)},
    {LAM_SETTING(lami_named_code, controls, LAM_SET_FLAGS), .choices = LAMI_CONTROLS},
    {LAM_SETTING(lami_named_code, dodges, LAM_SET_BOOL)},
    {LAM_SETTING(lami_named_code, foresees, LAM_SET_BOOL)},
    {LAM_SETTING(lami_named_code, type, LAM_SET_TEXT)},
};
static const lam_form code_form = {LAM_FORM("a game's code", lami_named_code, code_settings),
                                   .key = "name"};

#define OF_MAP(member, kind) LAM_SETTING_AS(#member, lami_named_map, influence.member, kind)

static const lam_setting map_settings[] = {
    {LAM_SETTING(lami_named_map, name, LAM_SET_TEXT), .required = true},
    {OF_MAP(kind, LAM_SET_CHOICE), .choices = LAMI_MAP_KINDS},
    {OF_MAP(size, LAM_SET_VEC2), .required = true},
    {OF_MAP(cell_size, LAM_SET_NUMBER)},
    {OF_MAP(horizon, LAM_SET_NUMBER)},
    {OF_MAP(flag_count, LAM_SET_COUNT), .most = LAM_INFLUENCE_MAX_FLAGS},
};
static const lam_form map_form = {LAM_FORM("a map", lami_named_map, map_settings), .key = "name"};

static const lam_setting constant_settings[] = {
    {LAM_SETTING(lam_trait, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_trait, value, LAM_SET_NUMBER), .least = LAM_NO_LEAST, .required = true},
};
static const lam_form constant_form = {LAM_FORM("a constant", lam_trait, constant_settings),
                                       .main = "value", .key = "name"};

/* The sorts of code come first, in the order of lami_sort. */
static const lam_setting file_settings[] = {
    {SECTION("actions", code[LAMI_ACTIONS], code_form)},
    {SECTION("tasks", code[LAMI_TASKS], code_form)},
    {SECTION("models", code[LAMI_MODELS], code_form)},
    {SECTION("computations", code[LAMI_COMPUTATIONS], code_form)},
    {SECTION("own_layers", code[LAMI_LAYERS], code_form)},
    {LAM_SETTING(lami_names_file, document, LAM_SET_TEXT)},
    {LAM_SETTING(lami_names_file, tick_rate, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lami_names_file, layers, LAM_SET_NAMES)},
    {LAM_SETTING(lami_names_file, difficulties, LAM_SET_NAMES)},
    {LAM_SETTING(lami_names_file, tags, LAM_SET_NAMES)},
    {STRUCTS("constants", lami_names_file, constants, constant_count, constant_form)},
    {SECTION("facts", facts, typed_form)},
    {SECTION("group_facts", group_facts, typed_form)},
    {SECTION("topics", topics, typed_form)},
    {SECTION("signals", signals, typed_form)},
    {STRUCTS("maps", lami_names_file, maps, map_count, map_form)},
    {LAM_SETTING_LIST("trails", lami_names_file, trails, trail_count, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("fogs", lami_names_file, fogs, fog_count, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("gauges", lami_names_file, gauges, gauge_count, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("places", lami_names_file, places, place_count, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("navigations", lami_names_file, navigations, navigation_count, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("jump_graphs", lami_names_file, jump_graphs, jump_graph_count, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("roads", lami_names_file, roads, road_count, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("fields", lami_names_file, fields, field_count, LAM_SET_TEXT)},
    {SECTION("documents", documents, code_form)},
    {STRUCTS("types", lami_names_file, tables, table_count, table_form)},
    {STRUCTS("forms", lami_names_file, forms, form_count, form_form)},
};

const lam_form *lami_names_form(void) {
    static const lam_form form = {LAM_FORM("a names file", lami_names_file, file_settings)};
    return &form;
}

const char *lami_sort_key(lami_sort sort) {
    return file_settings[sort].key;
}

const char *lami_sort_kind(lami_sort sort) {
    static const char *const kinds[LAMI_SORTS] = {
        LAMI_ACTION_CODE, LAM_TASK_CODE, LAMI_VEHICLE_CODE, LAMI_COMPUTATION_CODE, "layer"};
    return kinds[sort];
}

const lam_form *lami_sort_form(lami_sort sort, const void *code) {
    return sort == LAMI_LAYERS ? ((const lam_layer_def *)code)->form
                               : lami_code_form(lami_sort_kind(sort), code);
}

/* ---- Tables ---- */

const lam_table *lami_known_table(uint32_t index, const char **name) {
    static const struct {
        const char *name;
        const lam_table *(*table)(void);
    } structs[] = {
        {"percept", lam_percept_table},     {"track", lam_track_table},
        {"request", lam_request_table},     {"forecast", lam_forecast_table},
        {"handling", lam_handling_table},   {"offer", lam_offer_table},
        {"itinerary", lam_itinerary_table}, {"road_fix", lam_road_fix_table},
        {"road_lane", lam_road_lane_table}, {"car", lam_car_table},
    };
    if (index < LAM_STRUCT) {
        *name = lam_type_text((lam_type)index);
        return lam_type_table((lam_type)index);
    }
    if (index - LAM_STRUCT >= LAM_COUNT(structs)) {
        return NULL;
    }
    *name = structs[index - LAM_STRUCT].name;
    return structs[index - LAM_STRUCT].table();
}

const lam_table *lami_game_table(const lami_game *game, const char *name) {
    lam_hint hint = {name};
    const char *known = NULL;
    for (uint32_t i = 0; name && lami_known_table(i, &known); i++) {
        if (strcmp(known, name) == 0) {
            return lami_known_table(i, &known);
        }
        lam_hint_offer(&hint, known);
    }
    const uint32_t at = name ? lami_index_find(&game->table_index, name) : UINT32_MAX;
    if (name && at == UINT32_MAX && game->draft->failures < LAM_MAX_FAULTS) {
        for (uint32_t i = 0; i < game->file.table_count; i++) {
            lam_hint_offer(&hint, game->file.tables[i].name);
        }
        lam_draft_fault(game->draft, name, LAM_NOT_FOUND,
                        "there is no type '%s', or it is defined after this one%s", name,
                        lam_hint_text(&hint));
    }
    return at == UINT32_MAX ? NULL : &game->tables[at];
}

static void build_table(lami_game *game, const lami_named_table *named, lam_table *table) {
    const uint64_t alignment = sizeof(uint64_t);
    lam_field *fields = lam_draft_allocate(game->draft, named->field_count, sizeof *fields);
    uint64_t size = 0;
    for (uint32_t i = 0; fields && i < named->field_count; i++) {
        const lami_typed *field = &named->fields[i];
        const lam_table *item = lami_game_table(game, field->type ? field->type : "float");
        if (!item) {
            return;
        }
        const lam_type type = item->fields[0].type;
        const bool is_plain = item == lam_type_table(type);
        const uint64_t bytes = (uint64_t)item->size * (field->count > 0 ? field->count : 1);
        const uint64_t step = is_plain && item->size < alignment ? item->size : alignment;
        size = (size + step - 1) / step * step;
        fields[i] = (lam_field){field->name, is_plain ? type : LAM_STRUCT, (uint32_t)size,
                                (uint32_t)bytes, is_plain ? NULL : item};
        size += bytes;
        if (size > LAM_MAX_AGENT_BYTES) {
            lam_draft_fault(game->draft, field, LAM_LIMIT, "the type '%s' takes more than %d bytes",
                            named->name, LAM_MAX_AGENT_BYTES);
            return;
        }
    }
    *table = (lam_table){named->name, (uint32_t)((size + alignment - 1) / alignment * alignment),
                         fields, named->field_count};
    lam_error error = {LAM_INVALID, "a type needs a field"};
    if (fields && (named->field_count == 0 || lam_table_check(table, &error) != LAM_OK)) {
        lam_draft_fault(game->draft, named, error.status, "%s", error.message);
    }
}

/* ---- Forms. A struct has a slot for what an open form puts by, then one for each setting ---- */

typedef union slot {
    lam_file largest;
    const lam_value *put_by;
    struct {
        const uint8_t *items;
        uint32_t count;
    } structs;
} slot;

/* A reader is not told its form, so the reading waits for lami_settings_follow(). */
static void put_by(lam_draft *draft, const lam_value *value, void *target) {
    (void)draft;
    ((slot *)target)->put_by = value;
}

/* The game's reader may take other keys and shapes, so only a near miss is a fault. */
static const slot *read_loosely(lam_draft *draft, const lam_form *form, const lam_value *value) {
    slot *slots = lam_draft_allocate(draft, 1, form->size);
    for (uint32_t i = 0; slots && value->kind == LAM_VALUE_MAP && i < value->count; i++) {
        const lam_value *item = &value->items[i];
        lam_hint hint = {item->key};
        const lam_setting *setting = lam_form_find(form, item->key, &hint);
        if (setting) {
            lam_setting_read(draft, item, setting, slots);
        } else if (*lam_hint_text(&hint)) {
            lam_draft_fault_at(draft, item->key_place, LAM_NOT_FOUND, "%s has no key '%s'%s",
                               form->name, item->key, lam_hint_text(&hint));
        }
    }
    return slots;
}

void lami_settings_follow(lam_draft *draft, lam_compiler *compiler, const lam_form *form,
                          const void *settings) {
    if (form == lam_task_form()) {
        if (compiler && settings) {
            lam_compiler_task(compiler, settings);
        }
        return;
    }
    const slot *slots = form ? settings : NULL;
    slots = slots && slots->put_by ? read_loosely(draft, form, slots->put_by) : slots;
    for (uint32_t i = 0; slots && i < form->setting_count; i++) {
        const lam_setting *setting = &form->settings[i];
        const slot *own = &slots[1 + i];
        const uint32_t count = setting->shape == LAM_HELD_AS_LIST ? own->structs.count : 1;
        for (size_t j = 0; setting->form && own->structs.items && j < count; j++) {
            lami_settings_follow(draft, compiler, setting->form,
                                 own->structs.items + j * setting->form->size);
        }
    }
}

const lam_form *lami_game_form(const lami_game *game, const char *name) {
    if (!name || strcmp(name, LAMI_TASK_FORM) == 0) {
        return name ? lam_task_form() : NULL;
    }
    const uint32_t at = lami_index_find(&game->form_index, name);
    if (at == UINT32_MAX && game->draft->failures < LAM_MAX_FAULTS) {
        lam_hint hint = {name};
        for (uint32_t i = 0; i < game->file.form_count; i++) {
            lam_hint_offer(&hint, game->file.forms[i].name);
        }
        lam_draft_fault(game->draft, name, LAM_NOT_FOUND, "there is no form '%s'%s", name,
                        lam_hint_text(&hint));
    }
    return at == UINT32_MAX ? NULL : &game->forms[at];
}

static lam_setting build_setting(const lami_game *game, const lami_named_setting *named,
                                 uint32_t index) {
    lam_setting setting = named->setting;
    const bool is_struct = setting.kind == LAM_SET_STRUCT;
    setting.offset = (uint32_t)sizeof(slot) * (1 + index);
    setting.count_offset = setting.offset + (uint32_t)offsetof(slot, structs.count);
    setting.shape = named->list ? LAM_HELD_AS_LIST
                    : is_struct ? LAM_HELD_BY_POINTER
                                : LAM_HELD_DIRECTLY;
    setting.choices = setting.choices ? setting.choices : "";
    setting.form = is_struct ? lami_game_form(game, named->form) : NULL;
    if (is_struct && !named->form && game->draft->failures < LAM_MAX_FAULTS) {
        lam_draft_fault(game->draft, named, LAM_INVALID, "a struct needs the key 'form'");
    }
    return setting;
}

static void build_form(lami_game *game, const lami_named_form *named, lam_form *form) {
    lam_setting *settings = lam_draft_allocate(game->draft, named->setting_count, sizeof *settings);
    if (!settings) {
        return;
    }
    for (uint32_t i = 0; i < named->setting_count; i++) {
        settings[i] = build_setting(game, &named->settings[i], i);
    }
    *form = (lam_form){named->title ? named->title : named->name,
                       (uint32_t)sizeof(slot) * (1 + named->setting_count),
                       settings,
                       named->setting_count,
                       named->main,
                       named->key,
                       named->open ? put_by : NULL};
}

/* ---- The whole ---- */

static void follow_document(void *user, lam_draft *draft, void *document) {
    lami_settings_follow(draft, NULL, user, document);
}

static void build_kinds(lami_game *game) {
    const lami_code_list documents = game->file.documents;
    game->kinds = lam_draft_allocate(game->draft, documents.count, sizeof *game->kinds);
    for (uint32_t i = 0; game->kinds && i < documents.count; i++) {
        const lami_named_code *named = &documents.items[i];
        const lam_form *form = lami_game_form(game, named->form);
        const bool is_own = form && form != lam_task_form();
        game->kinds[i] =
            (lam_document_kind){named->name, form, .check = follow_document,
                                .user = is_own ? &game->forms[form - game->forms] : NULL};
        if (!named->form || form == lam_task_form()) {
            lam_draft_fault(game->draft, named, LAM_INVALID, "a document needs a form of its own");
        }
    }
}

static void build_constants(lami_game *game) {
    lami_constants *all = &game->constants;
    all->items = lam_draft_allocate(game->draft, game->file.constant_count, sizeof *all->items);
    for (; all->items && all->count < game->file.constant_count; all->count++) {
        const lam_trait *given = &game->file.constants[all->count];
        const lami_decimal typed = lami_decimal_of((double)given->value, true);
        all->items[all->count].name = given->name;
        lam_number_read(typed.text, &all->items[all->count].value);
    }
}

bool lami_game_read(lami_game *game, const lam_value *root) {
    lam_draft *draft = game->draft;
    const lami_names_file *file = &game->file;
    const uint32_t failures = draft->failures;
    if (!lam_form_read(draft, root, lami_names_form(), &game->file)) {
        return false;
    }
    game->tables = lam_draft_allocate(draft, file->table_count, sizeof *game->tables);
    game->forms = lam_draft_allocate(draft, file->form_count, sizeof *game->forms);
    if (!game->tables || !game->forms ||
        !lami_index_start(&game->table_index, draft, file->table_count) ||
        !lami_index_start(&game->form_index, draft, file->form_count)) {
        return false;
    }
    for (uint32_t i = 0; i < file->table_count && draft->failures == failures; i++) {
        build_table(game, &file->tables[i], &game->tables[i]);
        lami_index_add(&game->table_index, file->tables[i].name, i);
    }
    for (uint32_t i = 0; i < file->form_count; i++) {
        lami_index_add(&game->form_index, file->forms[i].name, i);
    }
    for (uint32_t i = 0; i < file->form_count; i++) {
        build_form(game, &file->forms[i], &game->forms[i]);
    }
    build_kinds(game);
    build_constants(game);
    return draft->failures == failures;
}
