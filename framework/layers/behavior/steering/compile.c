/* From definitions of forces to their plan. */
#include "plan.h"

#include "../actions.h"
#include "../settings.h"
#include "../stack.h"

#include <lamina/base/number.h>

/* Longer than a choice is held, so that the changes do not show. */
static const float DITHER_SMOOTHING = 0.3f;

static const float MOST_WEIGHT = 1000;

enum {
    LABEL_BYTES = 4 * LAM_NAME_LENGTH,
    MOST_LONE_FORCES = 3, /* one, and two guards */
};

static const lam_steering_def no_settings = {0};

static lam_word name_of_kind(lam_force_kind kind) {
    const char *names = FORCE_NAMES;
    lam_word name = {""};
    for (uint32_t i = 0; i <= (uint32_t)kind; i++) {
        lam_word_next(&names, &name);
    }
    return name;
}

static lam_force_kind kind_of_action(const lam_action_setup *setup) {
    const char *names = FORCE_NAMES;
    uint32_t kind = 0;
    for (lam_word name; lam_word_next(&names, &name); kind++) {
        if (strcmp(name.text, setup->detail->action->name) == 0) {
            break;
        }
    }
    return (lam_force_kind)(kind % FORCE_KINDS);
}

static bool is_among(const char *key, const char *keys) {
    for (lam_word word; keys && lam_word_next(&keys, &word);) {
        if (strcmp(word.text, key) == 0) {
            return true;
        }
    }
    return false;
}

/* ---- Settings, by way of their form, so that C is held to the same rules as a file ---- */

static bool is_given(const lam_steering_def *with, const lam_setting *setting) {
    const void *member = (const uint8_t *)with + setting->offset;
    if (setting->shape == LAM_HELD_AS_LIST) {
        return with->route && with->route_count > 0;
    }
    switch (setting->kind) {
    case LAM_SET_BOOL:
        return *(const bool *)member;
    case LAM_SET_VEC2:
        return ((const lam_vec2 *)member)->x != 0 || ((const lam_vec2 *)member)->y != 0;
    case LAM_SET_NUMBER:
    case LAM_SET_ANGLE:
        return *(const float *)member != 0;
    default:
        return *(const char *const *)member != NULL;
    }
}

static void check_keys(lam_builder *builder, lam_force_kind kind, const lam_steering_def *with,
                       const char *takes) {
    const lam_word name = name_of_kind(kind);
    for (uint32_t i = 0; i < lami_steering_form.setting_count; i++) {
        const lam_setting *setting = &lami_steering_form.settings[i];
        const void *member = (const uint8_t *)with + setting->offset;
        if (!is_given(with, setting)) {
            if (is_among(setting->key, lami_force_kind(kind)->needs) &&
                !lam_builder_is_misread(builder, member)) {
                lam_builder_fault(builder, member, LAM_INVALID, "'%s' needs `%s`", name.text,
                                  setting->key);
            }
        } else if (!is_among(setting->key, takes)) {
            lam_builder_fault(builder, member, LAM_INVALID, "'%s' takes no `%s`%s%s", name.text,
                              setting->key, *takes ? "; it takes: " : "", takes);
        } else if (setting->kind == LAM_SET_NUMBER || setting->kind == LAM_SET_ANGLE) {
            const float most = lam_or_default(setting->most, LAM_MAX_LENGTH);
            lam_builder_setting(builder, setting->key, member, setting->least,
                                setting->kind == LAM_SET_ANGLE ? lam_radians(most) : most);
        }
    }
    lam_builder_setting(builder, "offset", &with->offset.x, -LAM_MAX_LENGTH, LAM_MAX_LENGTH);
    lam_builder_setting(builder, "offset", &with->offset.y, -LAM_MAX_LENGTH, LAM_MAX_LENGTH);
    lam_builder_setting(builder, "size", &with->size.x, 0, LAM_MAX_LENGTH);
    lam_builder_setting(builder, "size", &with->size.y, 0, LAM_MAX_LENGTH);
    if (kind == LAM_FORCE_FOLLOW && with->gap != 0 && lam_vec2_length_squared(with->offset) > 0) {
        lam_builder_fault(builder, &with->gap, LAM_INVALID,
                          "give a `gap` or an `offset`, not both");
    }
    if (kind == LAM_FORCE_CONTAIN && with->radius == 0 &&
        lam_vec2_length_squared(with->size) == 0 && !lam_builder_is_misread(builder, &with->size) &&
        !lam_builder_is_misread(builder, &with->radius)) {
        lam_builder_fault(builder, &with->size, LAM_INVALID,
                          "'contain' needs a `size` or a `radius`");
    }
}

static lam_steering_def keep_settings(lam_builder *builder, const lam_steering_def *given) {
    lam_steering_def kept = *given;
    kept.others = kept.ward = kept.field = NULL;
    kept.pace = lam_or_default(kept.pace, 1);
    kept.route_count = given->route ? given->route_count : 0;
    lam_vec2 *route = kept.route_count > 0
                          ? lam_builder_allocate(builder, kept.route_count, sizeof *route)
                          : NULL;
    for (uint32_t i = 0; route && i < kept.route_count; i++) {
        route[i] = read_point(builder, "route", given->route[i]);
    }
    kept.route = route;
    return kept;
}

/* ---- Declaring ---- */

/* Saves match its state by its name and kind, so that forces can be added and reordered. */
static void declare_force(lam_builder *builder, const lam_action_setup *setup, uint32_t index,
                          const lam_force_def *def) {
    const combine_plan *plan = setup->plan;
    const lam_word kind = name_of_kind(def->kind);
    const char *name = def->name ? def->name : kind.text;
    force_plan *force = &plan->forces[index];
    force->kind = def->kind;
    force->name = lam_builder_name(builder, name);
    force->weight =
        lam_or_default(lam_builder_setting(builder, "weight", &def->weight, 0, MOST_WEIGHT), 1);
    force->chance = lam_builder_setting(builder, "chance", &def->chance, 0, 1);
    force->with = keep_settings(builder, &def->with);
    if (lami_force_kind(def->kind)->state) {
        uint32_t namesakes = 0;
        for (const force_plan *earlier = plan->forces; earlier != force; earlier++) {
            namesakes += lam_name_equal(earlier->name, force->name);
        }
        char label[LABEL_BYTES];
        lam_format(label, sizeof label, "%s.%s.%s.%u", setup->label, name, kind.text,
                   (unsigned)namesakes);
        force->state = lam_builder_state(builder, label, lami_force_kind(def->kind)->state(), 1);
    }
}

static void declare_forces(lam_builder *builder, const lam_action_setup *setup,
                           const lam_force_def *defs, uint32_t count) {
    combine_plan *plan = setup->plan;
    plan->forces = lam_builder_allocate(builder, count, sizeof *plan->forces);
    plan->count = plan->forces ? count : 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        declare_force(builder, setup, i, &defs[i]);
    }
    char label[LABEL_BYTES];
    lam_format(label, sizeof label, "%s.parts", setup->label);
    plan->parts = lam_builder_state(builder, label, lam_type_table(LAM_VEC2), count);
}

/* Whether the list can be read at all. */
static bool check_forces(lam_builder *builder, const lam_combine_def *def) {
    if (!def || !def->forces || def->force_count == 0) {
        if (!def || !lam_builder_is_misread(builder, &def->forces)) {
            lam_builder_fault(
                builder, def, LAM_INVALID,
                "the action 'combine' needs forces (in C, a lam_combine_def with forces "
                "and their count)");
        }
        return false;
    }
    if (def->force_count > LAM_MAX_FORCES) {
        lam_builder_fault(builder, &def->forces, LAM_LIMIT, "it has %u forces; the most is %d",
                          (unsigned)def->force_count, LAM_MAX_FORCES);
        return false;
    }
    for (const lam_force_def *force = def->forces; force != def->forces + def->force_count;
         force++) {
        if ((uint32_t)force->kind >= FORCE_KINDS) {
            lam_builder_fault(builder, &force->kind, LAM_INVALID,
                              "a force has the kind %d; use a lam_force_kind", (int)force->kind);
            return false;
        }
    }
    return true;
}

static void check_force(lam_builder *builder, const lam_force_def *def, lam_combining by) {
    const lam_word name = name_of_kind(def->kind);
    check_keys(builder, def->kind, &def->with, lami_force_kind(def->kind)->takes);
    if (is_guard(def->kind) && (def->weight != 0 || def->chance != 0)) {
        lam_builder_fault(builder, def->weight != 0 ? &def->weight : &def->chance, LAM_INVALID,
                          "'%s' is a guard, which amends what the others come to, so it has no "
                          "`weight` or `chance`",
                          name.text);
    } else if (def->chance != 0 && by != LAM_COMBINE_DITHER) {
        lam_builder_fault(builder, &def->chance, LAM_SUSPECT,
                          "`chance` counts only with `by: dither`");
    }
}

void lami_combine_declare(lam_builder *builder, const lam_action_setup *setup) {
    const lam_combine_def *def = setup->settings;
    combine_plan *plan = setup->plan;
    if (def && def->publish) {
        plan->published = lam_builder_fact(builder, def->publish, lam_type_table(LAM_NAME), 1);
    }
    if (!check_forces(builder, def) || !def) {
        return;
    }
    if ((uint32_t)def->by > LAM_COMBINE_DITHER) {
        lam_builder_fault(builder, &def->by, LAM_INVALID, "`by` must be a lam_combining");
    }
    plan->by = def->by;
    plan->budget =
        lam_or_default(lam_builder_setting(builder, "budget", &def->budget, 0, LAM_MAX_FORCES), 1);
    plan->smoothing = lam_or_default(
        lam_builder_setting(builder, "smoothing", &def->smoothing, 0, LONGEST_SECONDS),
        def->by == LAM_COMBINE_DITHER ? DITHER_SMOOTHING : 0);
    for (const lam_force_def *force = def->forces; force != def->forces + def->force_count;
         force++) {
        if (!lam_builder_is_misread(builder, &force->kind)) {
            check_force(builder, force, def->by);
        }
        if (def->publish) {
            const lam_word kind = name_of_kind(force->kind);
            lam_builder_define(builder, def->publish, force->name ? force->name : kind.text);
        }
    }
    declare_forces(builder, setup, def->forces, def->force_count);
}

/* No route leads one that steers by itself, so it minds the walls, unless its way is laid down. */
static uint32_t spell_out(const lam_action_setup *setup, lam_force_def *defs) {
    const lam_force_kind kind = kind_of_action(setup);
    const lam_steering_def *with = setup->settings ? setup->settings : &no_settings;
    uint32_t count = 0;
    if (kind != LAM_FORCE_FOLLOW_LANE && kind != LAM_FORCE_FOLLOW_FIELD) {
        defs[count++] = (lam_force_def){LAM_FORCE_AVOID_WALLS};
    }
    if (kind == LAM_FORCE_HIDE && with->others) {
        defs[count++] =
            (lam_force_def){LAM_FORCE_AVOID_OBSTACLES, .with = {.others = with->others}};
    }
    defs[count++] = (lam_force_def){kind, .with = *with};
    if (kind == LAM_FORCE_QUEUE) {
        defs[count++] = (lam_force_def){LAM_FORCE_ARRIVE,
                                        .with = {.pace = with->pace, .distance = with->distance}};
    }
    return count;
}

void lami_lone_force_declare(lam_builder *builder, const lam_action_setup *setup) {
    const lam_force_kind kind = kind_of_action(setup);
    check_keys(builder, kind, setup->settings ? setup->settings : &no_settings,
               kind == LAM_FORCE_QUEUE ? "others pace distance gap" : lami_force_kind(kind)->takes);
    *(combine_plan *)setup->plan = (combine_plan){.budget = 1, .alone = true};
    lam_force_def defs[MOST_LONE_FORCES];
    const uint32_t count = spell_out(setup, defs);
    declare_forces(builder, setup, defs, count);
}

/* ---- Binding ---- */

static lam_target_slot bind_thing(lam_builder *builder, const char *name) {
    const lam_table *vector = lam_type_table(LAM_VEC2);
    const bool is_vector = lam_table_same(lam_builder_fact_table(builder, name), vector);
    return (lam_target_slot){
        is_vector ? LAM_TARGET_VECTOR : LAM_TARGET_PERCEPT,
        lam_builder_bind(builder, name, is_vector ? vector : lam_percept_table()), .name = ""};
}

static void bind_target(lam_builder *builder, const lam_action_setup *setup, force_plan *force,
                        const lam_force_def *def) {
    const target_use use = lami_force_kind(def->kind)->target;
    const lam_word name = name_of_kind(def->kind);
    if (use == TAKES_NO_TARGET && (def->target || def->point)) {
        lam_builder_fault(builder, def->target ? (const void *)def->target : def->point,
                          LAM_INVALID, "'%s' takes no target%s", name.text,
                          is_among("others", lami_force_kind(def->kind)->takes)
                              ? "; name its percept under `others`"
                              : "");
    } else if (def->target && def->point) {
        lam_builder_fault(builder, def->target, LAM_INVALID, "give a target or a point, not both");
    } else if (def->target) {
        force->target = bind_thing(builder, def->target);
    } else if (def->point) {
        force->target = (lam_target_slot){LAM_TARGET_POINT,
                                          .point = read_point(builder, "point", *def->point), ""};
    } else if (use == NEEDS_TARGET && setup->detail->target == TARGET_NONE) {
        lam_builder_fault(builder, &def->kind, LAM_INVALID,
                          "the force '%s' needs a target or a point, of its own or its entry's",
                          name.text);
    }
}

static void bind_others(lam_builder *builder, force_plan *force, const char *names) {
    company_slot **end = &force->others;
    for (const char *name; (name = lam_builder_next_word(builder, &names));) {
        company_slot slot = {lam_builder_bind(builder, name, lam_percept_table())};
        char list[LABEL_BYTES];
        lam_format(list, sizeof list, "%s.all", name);
        if (lam_builder_fact_table(builder, list)) {
            slot.tracks = lam_builder_bind(builder, list, lam_track_table());
        } else if (lam_table_same(lam_builder_fact_table(builder, name), lam_percept_table()) &&
                   !heeds_obstacles(force->kind)) {
            lam_builder_fault(builder, name, LAM_INVALID,
                              "'%s' tells of only one thing; give the percept `list: true`", name);
        }
        if ((*end = lam_builder_allocate(builder, 1, sizeof slot)) != NULL) {
            **end = slot;
            end = &(*end)->next;
        }
    }
}

static void bind_settings(lam_builder *builder, force_plan *force, const lam_steering_def *with) {
    bind_others(builder, force, with->others);
    if (with->ward) {
        force->ward = bind_thing(builder, with->ward);
    }
    if (with->field) {
        force->field = lam_builder_code(builder, LAM_DIRECTION_FIELD_CODE, with->field);
    }
}

void lami_combine_bind(lam_builder *builder, const lam_action_setup *setup) {
    combine_plan *plan = setup->plan;
    plan->handling = lam_builder_handling(builder);
    for (uint32_t i = 0; i < plan->count; i++) {
        const lam_force_def *def = &((const lam_combine_def *)setup->settings)->forces[i];
        force_plan *force = &plan->forces[i];
        force->when = lam_builder_expression(builder, def->when);
        force->degree = lam_builder_expression(builder, def->degree);
        if (!lam_builder_is_misread(builder, &def->kind)) {
            bind_target(builder, setup, force, def);
            bind_settings(builder, force, &def->with);
        }
    }
}

void lami_lone_force_bind(lam_builder *builder, const lam_action_setup *setup) {
    combine_plan *plan = setup->plan;
    plan->handling = lam_builder_handling(builder);
    lam_force_def defs[MOST_LONE_FORCES];
    const uint32_t count = spell_out(setup, defs);
    for (uint32_t i = 0; i < count && i < plan->count; i++) {
        bind_settings(builder, &plan->forces[i], &defs[i].with);
    }
}
