/* How the kinds and the technologies are read, and what they must satisfy. */
#include "tuning.h"

#include <lamina/base/number.h>

#include <string.h>

typedef struct bonus_entry {
    const char *kind;
    float factor;
} bonus_entry;

typedef struct weapon_entry {
    model_weapon numbers;
    bonus_entry *bonuses;
    uint32_t bonus_count;
} weapon_entry;

typedef struct recipe_entry {
    model_recipe numbers;
    const char *made_by, *needs;
} recipe_entry;

typedef struct game_kind_entry {
    const char *name;
    model_kind numbers;
    recipe_entry recipe;
    weapon_entry weapon;
} game_kind_entry;

typedef struct game_tech_entry {
    const char *name, *improves;
    model_effect numbers;
    recipe_entry recipe;
} game_tech_entry;

/* ---- Forms ---- */

#define NUMBER(owner, member) LAM_SETTING_AS(#member, owner, numbers.member, LAM_SET_NUMBER)
#define KIND(member, type) LAM_SETTING_AS(#member, game_kind_entry, numbers.member, type)
#define COST(key, resource) LAM_SETTING_AS(key, recipe_entry, numbers.cost[resource], LAM_SET_COUNT)

static const lam_setting bonus_settings[] = {
    {LAM_SETTING(bonus_entry, kind, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(bonus_entry, factor, LAM_SET_NUMBER), .least = 0.01f, .most = 100,
     .required = true},
};
static const lam_form bonus_form = {LAM_FORM("a bonus", bonus_entry, bonus_settings),
                                    .main = "factor", .key = "kind"};

static const lam_setting weapon_settings[] = {
    {NUMBER(weapon_entry, damage), .least = 0.1f, .most = 10000, .required = true},
    {NUMBER(weapon_entry, range), .least = 0.1f, .most = 16, .required = true},
    {NUMBER(weapon_entry, reload), .least = 0.1f, .most = 60, .required = true},
    {NUMBER(weapon_entry, shot_speed), .most = 60},
    {NUMBER(weapon_entry, splash), .most = 4},
    {LAM_SETTING_LIST("bonus", weapon_entry, bonuses, bonus_count, LAM_SET_STRUCT),
     .form = &bonus_form},
};
static const lam_form weapon_form = {LAM_FORM("a weapon", weapon_entry, weapon_settings)};

static const lam_setting recipe_settings[] = {
    {COST("ore", MODEL_ORE), .most = 10000},
    {COST("timber", MODEL_TIMBER), .most = 10000},
    {NUMBER(recipe_entry, seconds), .least = 0.1f, .most = 600},
    {LAM_SETTING(recipe_entry, made_by, LAM_SET_NAMES)},
    {LAM_SETTING(recipe_entry, needs, LAM_SET_NAMES)},
};
static const lam_form recipe_form = {LAM_FORM("a recipe", recipe_entry, recipe_settings)};

static const lam_setting kind_settings[] = {
    {LAM_SETTING(game_kind_entry, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_AS("class", game_kind_entry, numbers.class_of, LAM_SET_CHOICE), .required = true,
     .choices = "unit building deposit beast"},
    {LAM_SETTING(game_kind_entry, recipe, LAM_SET_STRUCT), LAM_HELD_INLINE, .form = &recipe_form},
    {KIND(health, LAM_SET_NUMBER), .least = 1, .most = 100000},
    {KIND(armour, LAM_SET_NUMBER), .most = 1000},
    {KIND(sight, LAM_SET_NUMBER), .most = MODEL_MAX_SIGHT},
    /* A unit fits a gap of one tile. */
    {KIND(radius, LAM_SET_NUMBER), .least = 0.1f, .most = MODEL_MAX_RADIUS},
    {KIND(speed, LAM_SET_NUMBER), .least = 0.5f, .most = MODEL_TOP_SPEED},
    {KIND(size, LAM_SET_INT), .least = 1, .most = MODEL_MAX_SIZE},
    {KIND(upkeep, LAM_SET_COUNT), .most = 100},
    {KIND(supply, LAM_SET_COUNT), .most = 1000},
    {LAM_SETTING(game_kind_entry, weapon, LAM_SET_STRUCT), .form = &weapon_form},
    {KIND(load, LAM_SET_COUNT), .most = 1000},
    {KIND(gather_time, LAM_SET_NUMBER), .least = 0.1f, .most = 60},
    {KIND(stores, LAM_SET_BOOL)},
    {KIND(shelters, LAM_SET_COUNT), .most = 100},
    {KIND(vital, LAM_SET_BOOL)},
    {KIND(gives, LAM_SET_CHOICE), .choices = "ore timber"},
    {KIND(amount, LAM_SET_COUNT), .least = 1, .most = 1000000},
    {KIND(gatherers, LAM_SET_COUNT), .least = 1, .most = 100},
};
static const lam_form kind_form = {LAM_FORM("a kind", game_kind_entry, kind_settings),
                                   .key = "name"};

static const lam_setting tech_settings[] = {
    {LAM_SETTING(game_tech_entry, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(game_tech_entry, recipe, LAM_SET_STRUCT), LAM_HELD_INLINE, .form = &recipe_form},
    {LAM_SETTING(game_tech_entry, improves, LAM_SET_NAMES)},
    {NUMBER(game_tech_entry, damage), .most = 4},
    {NUMBER(game_tech_entry, armour), .most = 100},
    {NUMBER(game_tech_entry, range), .most = 1},
    {NUMBER(game_tech_entry, speed), .most = 1},
    {NUMBER(game_tech_entry, load), .most = 4},
    {NUMBER(game_tech_entry, health), .most = 4},
};
static const lam_form tech_form = {LAM_FORM("a technology", game_tech_entry, tech_settings),
                                   .key = "name"};

const lam_form *game_kinds_form(void) {
    static const lam_setting settings[] = {
        {LAM_SETTING_AS("supply_limit", game_kinds, rules.supply_limit, LAM_SET_COUNT), .least = 1,
         .most = 1000, .required = true},
        {LAM_SETTING_LIST("kinds", game_kinds, kinds, kind_count, LAM_SET_STRUCT), .required = true,
         .form = &kind_form},
        {LAM_SETTING_LIST("technologies", game_kinds, techs, tech_count, LAM_SET_STRUCT),
         .form = &tech_form},
    };
    static const lam_form form = {LAM_FORM("the kinds", game_kinds, settings)};
    return &form;
}

/* ---- Names ---- */

static void take_name(lam_draft *draft, const model_rules *rules, const char *name, char *into) {
    if (strlen(name) >= MODEL_NAME_SIZE) {
        lam_draft_fault(draft, name, LAM_LIMIT, "a name has at most %d letters",
                        MODEL_NAME_SIZE - 1);
    } else if (model_kind_named(rules, name) >= 0 || model_tech_named(rules, name) >= 0) {
        lam_draft_fault(draft, name, LAM_INVALID, "two things are named \"%s\"", name);
    }
    lam_format(into, MODEL_NAME_SIZE, "%s", name);
}

/* The kinds in a text of names. It may name technologies too, if there is a place for them. */
static model_kinds resolve(lam_draft *draft, const model_rules *rules, const char *names,
                           model_techs *techs) {
    model_kinds kinds = 0;
    lam_word word;
    for (const char *rest = names; rest && lam_word_next(&rest, &word);) {
        const int32_t kind = model_kind_named(rules, word.text);
        const int32_t tech = techs ? model_tech_named(rules, word.text) : -1;
        if (kind >= 0) {
            kinds |= 1u << kind;
        } else if (tech >= 0) {
            *techs |= 1u << tech;
        } else {
            lam_hint hint = {.typed = word.text};
            for (uint32_t i = 0; i < rules->kind_count; i++) {
                lam_hint_offer(&hint, rules->kinds[i].name);
            }
            for (uint32_t i = 0; techs && i < rules->tech_count; i++) {
                lam_hint_offer(&hint, rules->techs[i].name);
            }
            lam_draft_fault(draft, names, LAM_NOT_FOUND, "there is no kind %s\"%s\"%s",
                            techs ? "or technology " : "", word.text, lam_hint_text(&hint));
        }
    }
    return kinds;
}

/* ---- Checks ---- */

static void demand(lam_draft *draft, bool holds, const char *name, const char *what) {
    if (!holds) {
        lam_draft_fault(draft, name, LAM_INVALID, "\"%s\" %s", name, what);
    }
}

static model_kinds kinds_of_class(const model_rules *rules, model_class class_of) {
    model_kinds kinds = 0;
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        kinds |= (model_kinds)(rules->kinds[i].class_of == class_of) << i;
    }
    return kinds;
}

static model_recipe make_recipe(lam_draft *draft, const model_rules *rules, const char *name,
                                const recipe_entry *entry, model_class maker) {
    model_recipe recipe = entry->numbers;
    recipe.makers = resolve(draft, rules, entry->made_by, NULL);
    recipe.buildings = resolve(draft, rules, entry->needs, &recipe.techs);
    demand(draft, !recipe.makers || recipe.seconds > 0, name, "is made, so it needs seconds");
    demand(draft, !(recipe.makers & ~kinds_of_class(rules, maker)), name,
           maker == MODEL_UNIT ? "can be made only by units" : "can be made only by buildings");
    demand(draft, !(recipe.buildings & ~kinds_of_class(rules, MODEL_BUILDING)), name,
           "can need only buildings and technologies");
    return recipe;
}

static void check_kind(lam_draft *draft, const char *name, const model_kind *kind) {
    const bool is_unit = kind->class_of == MODEL_UNIT, is_deposit = kind->class_of == MODEL_DEPOSIT;
    const bool is_building = kind->class_of == MODEL_BUILDING;
    const bool stands = is_building || is_deposit;
    const model_weapon *weapon = &kind->weapon;
    demand(draft, stands == (kind->size > 0), name, stands ? "needs a size" : "cannot have a size");
    demand(draft, stands ? kind->radius + kind->speed == 0 : kind->radius * kind->speed > 0, name,
           stands ? "cannot have a radius or a speed" : "needs a radius and a speed");
    demand(draft, is_deposit || kind->health > 0, name, "needs health");
    demand(draft, !is_deposit || (kind->amount > 0 && kind->gatherers > 0), name,
           "needs an amount and gatherers");
    demand(draft, is_unit || is_building || (!kind->recipe.makers && weapon->damage == 0), name,
           "is wild, so it is neither made nor armed");
    demand(draft, is_unit || (kind->load == 0 && kind->upkeep == 0), name,
           "is no unit, so it has no load or upkeep");
    demand(draft, is_building || !(kind->stores || kind->shelters || kind->vital || kind->supply),
           name, "is no building, so it cannot store, shelter, give supply or be vital");
    demand(draft, kind->load == 0 || kind->gather_time > 0, name, "needs a gather_time");
    demand(draft, weapon->shot_speed >= 2 || (weapon->shot_speed == 0 && weapon->splash == 0), name,
           "needs a shot_speed of at least 2");
}

static void make_kind(lam_draft *draft, const model_rules *rules, const game_kind_entry *entry,
                      model_kind *kind) {
    kind->recipe = make_recipe(draft, rules, entry->name, &entry->recipe,
                               kind->class_of == MODEL_BUILDING ? MODEL_UNIT : MODEL_BUILDING);
    kind->weapon = entry->weapon.numbers;
    for (uint32_t target = 0; target < MODEL_MAX_KINDS; target++) {
        kind->weapon.bonus[target] = 1;
    }
    for (uint32_t i = 0; i < entry->weapon.bonus_count; i++) {
        const bonus_entry *bonus = &entry->weapon.bonuses[i];
        const model_kinds targets = resolve(draft, rules, bonus->kind, NULL);
        for (uint32_t target = 0; target < rules->kind_count; target++) {
            kind->weapon.bonus[target] *= targets >> target & 1 ? bonus->factor : 1;
        }
    }
    check_kind(draft, entry->name, kind);
}

static bool is_within_reach(const model_recipe *recipe, model_kinds kinds, model_techs techs) {
    return recipe->makers & kinds && !(recipe->buildings & ~kinds) && !(recipe->techs & ~techs);
}

/* Whatever has a maker must be within reach of what a side starts with. */
static void check_tree(lam_draft *draft, const game_kinds *document) {
    const model_rules *rules = &document->rules;
    const int32_t base = model_base_kind(rules), worker = model_worker_kind(rules);
    if (base < 0 || worker < 0) {
        lam_draft_fault(draft, &document->rules.supply_limit, LAM_NOT_FOUND,
                        "a side needs a unit with a load, made by a vital building that stores");
        return;
    }
    model_kinds kinds = 1u << base | 1u << worker;
    model_techs techs = 0;
    for (uint32_t round = 0; round < rules->kind_count + rules->tech_count; round++) {
        for (uint32_t i = 0; i < rules->kind_count; i++) {
            kinds |= (model_kinds)is_within_reach(&rules->kinds[i].recipe, kinds, techs) << i;
        }
        for (uint32_t i = 0; i < rules->tech_count; i++) {
            techs |= (model_techs)is_within_reach(&rules->techs[i].recipe, kinds, techs) << i;
        }
    }
    const char *const never = "can never be had: follow its made_by and needs";
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        demand(draft, !rules->kinds[i].recipe.makers || kinds >> i & 1, document->kinds[i].name,
               never);
    }
    for (uint32_t i = 0; i < rules->tech_count; i++) {
        demand(draft, techs >> i & 1, document->techs[i].name, never);
    }
}

void game_kinds_check(void *user, lam_draft *draft, void *document) {
    game_kinds *read = document;
    model_rules *rules = &read->rules;
    const uint32_t failures = draft->failures;
    (void)user;
    if (read->kind_count > MODEL_MAX_KINDS || read->tech_count > MODEL_MAX_TECHS) {
        lam_draft_fault(draft, &rules->supply_limit, LAM_LIMIT,
                        "there may be at most %d kinds and %d technologies", MODEL_MAX_KINDS,
                        MODEL_MAX_TECHS);
        return;
    }
    rules->kind_count = rules->tech_count = 0;
    for (uint32_t i = 0; i < read->kind_count; i++, rules->kind_count++) {
        rules->kinds[i] = read->kinds[i].numbers;
        take_name(draft, rules, read->kinds[i].name, rules->kinds[i].name);
    }
    for (uint32_t i = 0; i < read->tech_count; i++, rules->tech_count++) {
        take_name(draft, rules, read->techs[i].name, rules->techs[i].name);
    }
    for (uint32_t i = 0; i < read->kind_count; i++) {
        make_kind(draft, rules, &read->kinds[i], &rules->kinds[i]);
    }
    for (uint32_t i = 0; i < read->tech_count; i++) {
        const game_tech_entry *entry = &read->techs[i];
        model_tech *tech = &rules->techs[i];
        tech->recipe = make_recipe(draft, rules, entry->name, &entry->recipe, MODEL_BUILDING);
        tech->improves = resolve(draft, rules, entry->improves, NULL);
        tech->effect = entry->numbers;
    }
    if (draft->failures == failures) {
        check_tree(draft, read);
    }
}
