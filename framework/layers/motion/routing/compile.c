/* The `navigate` settings: how they are read from a file, and compiled. */
#include "trip.h"

#include <string.h>

/* Often enough to take a short cut promptly, and seldom enough to cost little. */
static const float LOOK_SECONDS = 0.25f;
static const float DANGER_RETHINK_SECONDS = 2;

static const lam_setting ability_settings[] = {
    {LAM_SETTING(lam_ability_def, link, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_ability_def, when, LAM_SET_TEXT)},
};
static const lam_form ability_form = {LAM_FORM("an ability", lam_ability_def, ability_settings),
                                      .main = "link"};

static const lam_setting settings[] = {
    {LAM_SETTING(lam_navigate_def, method, LAM_SET_CHOICE),
     .choices = "path field straight bump wall potential"},
    {LAM_SETTING(lam_navigate_def, on, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("abilities", lam_navigate_def, abilities, ability_count, LAM_SET_STRUCT),
     .form = &ability_form},
    {LAM_SETTING(lam_navigate_def, rethink, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_navigate_def, step_limit, LAM_SET_COUNT)},
    {LAM_SETTING(lam_navigate_def, stay, LAM_SET_BOOL)},
    {LAM_SETTING(lam_navigate_def, give_up, LAM_SET_BOOL)},
};
const lam_form lami_routing_form = {LAM_FORM("navigate", lam_navigate_def, settings),
                                    .main = "method"};

static const lam_field circling_fields[] = {
    LAM_FIELD(routing_circling, goal, LAM_VEC2),
    LAM_FIELD(routing_circling, nearest, LAM_FLOAT),
    LAM_FIELD(routing_circling, walked, LAM_FLOAT),
};
static const lam_table circling_table = LAM_TABLE(routing_circling, circling_fields);

static const lam_field state_fields[] = {
    LAM_FIELD_STRUCT(routing_state, circling, &circling_table),
    LAM_FIELD(routing_state, goal, LAM_VEC2),
    LAM_FIELD(routing_state, field_goal, LAM_VEC2),
    LAM_FIELD(routing_state, rest, LAM_FLOAT),
    LAM_FIELD(routing_state, next, LAM_UINT32),
    LAM_FIELD(routing_state, edition, LAM_UINT32),
    LAM_FIELD(routing_state, revision, LAM_UINT32),
    LAM_FIELD(routing_state, look_at, LAM_UINT32),
    LAM_FIELD(routing_state, rethink_at, LAM_UINT32),
    LAM_FIELD(routing_state, cruise, LAM_UINT8),
    LAM_FIELD(routing_state, mode, LAM_UINT8),
    LAM_FIELD(routing_state, able, LAM_UINT8),
    LAM_FIELD(routing_state, escape, LAM_UINT8),
    LAM_FIELD(routing_state, looks, LAM_UINT8),
    LAM_FIELD(routing_state, linking, LAM_BOOL),
    LAM_FIELD(routing_state, held, LAM_BOOL),
    LAM_FIELD(routing_state, run_on, LAM_FLOAT),
    LAM_FIELD(routing_state, respite, LAM_UINT8),
    LAM_FIELD(routing_state, turning_until, LAM_UINT32),
};
static const lam_table state_table = LAM_TABLE(routing_state, state_fields);

static bool is_usual(const lam_navigate_def *def) {
    return !def->on || strcmp(def->on, NAVIGATION_USUAL_NAME) == 0;
}

static void declare_abilities(lam_builder *builder, const lam_navigate_def *def,
                              routing_plan *plan) {
    if (!lam_builder_list(builder, "navigate.ability_count", def->abilities, def->ability_count,
                          LAM_MAX_ABILITIES) ||
        def->ability_count == 0) {
        return;
    }
    plan->ability_count = def->ability_count;
    for (uint32_t i = 0; i < def->ability_count; i++) {
        const lam_ability_def *ability = &def->abilities[i];
        if (ability->link && ability->link[0] != '\0') {
            plan->abilities[i].link = lam_builder_name(builder, ability->link);
            lam_builder_define(builder, "link", ability->link);
        } else if (!lam_builder_is_misread(builder, ability)) {
            lam_builder_fault(builder, ability, LAM_INVALID, "ability %u names no `link`",
                              (unsigned)i + 1);
        }
    }
    if (def->method != LAM_NAVIGATE_PATH) {
        lam_builder_fault(
            builder, def->abilities, LAM_INVALID,
            "only the method 'path' takes special links; leave out `method` or `abilities`");
    }
    lami_routing_declare_crossing(builder, plan);
}

void lami_routing_declare(lam_builder *builder, const lam_navigate_def *def) {
    static const char *const methods[] = {
        [LAM_NAVIGATE_PATH] = "queued paths, and flow fields for throngs",
        [LAM_NAVIGATE_FIELD] = "shared flow fields",
        [LAM_NAVIGATE_STRAIGHT] = "none",
        [LAM_NAVIGATE_BUMP] = "bump and turn",
        [LAM_NAVIGATE_WALL] = "wall following",
        [LAM_NAVIGATE_POTENTIAL] = "a potential field",
    };
    routing_plan *plan = lam_builder_allocate(builder, 1, sizeof *plan);
    ((motion_plan *)lam_builder_plan(builder))->routing = plan;
    if (!plan) {
        return;
    }
    if ((uint32_t)def->method >= LAM_COUNT(methods)) {
        lam_builder_fault(builder, &def->method, LAM_INVALID,
                          "`navigate.method` is %d; use a lam_navigate_method", (int)def->method);
        return;
    }
    const lam_world *world = lam_builder_world(builder);
    const float rethink =
        lam_builder_setting(builder, "navigate.rethink", &def->rethink, 0, LAM_NEVER);
    *plan = (routing_plan){
        .method = def->method,
        .look_ticks = lam_world_ticks_in(world, LOOK_SECONDS),
        .rethink_ticks = lam_world_ticks_in(world, rethink),
        .danger_rethink_ticks = lam_world_ticks_in(world, DANGER_RETHINK_SECONDS),
        .step_limit = def->step_limit,
        .stay = def->stay,
        .give_up = def->give_up,
    };
    plan->state = lam_builder_state(builder, "way", &state_table, 1);
    plan->unreachable = lam_builder_fact(builder, "unreachable", lam_type_table(LAM_BOOL), 1);
    if (def->method != LAM_NAVIGATE_STRAIGHT) {
        plan->walled_off = lam_builder_fact(builder, "walled_off", lam_type_table(LAM_BOOL), 1);
    }
    lam_builder_posts(builder, LAM_TOPIC_UNREACHABLE);
    declare_abilities(builder, def, plan);
    lami_routing_declare_feeling(builder, plan);
    const bool has_map = !is_usual(def) || lami_navigation_list(world)->usual;
    lami_routing_declare_recovery(builder, plan, has_map);
    if (def->method != LAM_NAVIGATE_PATH || has_map) {
        lam_builder_note(builder, "way-finding: %s", methods[def->method]);
    }
}

void lami_routing_bind(lam_builder *builder, const lam_navigate_def *def) {
    routing_plan *plan = ((motion_plan *)lam_builder_plan(builder))->routing;
    if (!plan) {
        return;
    }
    const bool usual = is_usual(def);
    plan->named = usual ? NULL : lam_builder_resource(builder, LAM_NAVIGATION_KIND, def->on);
    plan->ground = usual ? &lami_navigation_list(lam_builder_world(builder))->usual : &plan->named;
    plan->caution = lam_builder_bounded_trait(builder, "caution", 1, 0, LAM_NEVER);
    for (uint32_t i = 0; i < plan->ability_count; i++) {
        plan->abilities[i].when = lam_builder_expression(builder, def->abilities[i].when);
    }
}
