/* The settings `formation` and `marches`: how they are read from a file, and compiled. */
#include "ranks.h"

#include <string.h>

enum {
    USUAL_CAPACITY = 32
};

static const lam_setting spot_settings[] = {
    {LAM_SETTING(lam_formation_spot, at, LAM_SET_VEC2), .required = true},
    {LAM_SETTING(lam_formation_spot, rank, LAM_SET_NUMBER), .least = LAM_NO_LEAST},
};
static const lam_form spot_form = {LAM_FORM("a slot", lam_formation_spot, spot_settings),
                                   .main = "at"};

static const lam_setting settings[] = {
    {LAM_SETTING(lam_squad_def, shape, LAM_SET_CHOICE), .choices = LAM_FORMATION_SHAPES},
    {LAM_SETTING(lam_squad_def, spacing, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_squad_def, files, LAM_SET_COUNT), .has_default = true},
    {LAM_SETTING_LIST("slots", lam_squad_def, slots, slot_count, LAM_SET_STRUCT),
     .form = &spot_form},
    {LAM_SETTING(lam_squad_def, pace, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO, .most = 1},
    {LAM_SETTING(lam_squad_def, patience, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_squad_def, capacity, LAM_SET_COUNT), .most = LAM_MAX_MARCHERS,
     .has_default = true},
};
const lam_form lami_squad_form = {LAM_FORM("formation", lam_squad_def, settings), .main = "shape"};

static const lam_field summary_fields[] = {
    LAM_FIELD(lam_squad_summary, shape, LAM_NAME),
    LAM_FIELD(lam_squad_summary, count, LAM_UINT32),
    LAM_FIELD(lam_squad_summary, away, LAM_UINT32),
    LAM_FIELD(lam_squad_summary, lost, LAM_UINT32),
    LAM_FIELD(lam_squad_summary, marching, LAM_BOOL),
    LAM_FIELD(lam_squad_summary, formed, LAM_BOOL),
    LAM_FIELD(lam_squad_summary, narrowed, LAM_BOOL),
    LAM_FIELD(lam_squad_summary, middle, LAM_VEC2),
    LAM_FIELD(lam_squad_summary, facing, LAM_VEC2),
    LAM_FIELD(lam_squad_summary, tick, LAM_UINT32),
};
const lam_table lami_squad_summary_table = LAM_TABLE(lam_squad_summary, summary_fields);

static const lam_field place_fields[] = {
    LAM_FIELD(squad_place, agent, LAM_HANDLE),  LAM_FIELD(squad_place, position, LAM_VEC2),
    LAM_FIELD(squad_place, velocity, LAM_VEC2), LAM_FIELD(squad_place, facing, LAM_VEC2),
    LAM_FIELD(squad_place, halted, LAM_BOOL),
};
const lam_table lami_squad_place_table = LAM_TABLE(squad_place, place_fields);

static const lam_field report_fields[] = {
    LAM_FIELD(member_report, speed, LAM_FLOAT), LAM_FIELD(member_report, rank, LAM_FLOAT),
    LAM_FIELD(member_report, ready, LAM_BOOL),  LAM_FIELD(member_report, placed, LAM_BOOL),
    LAM_FIELD(member_report, away, LAM_BOOL),
};
const lam_table lami_member_report_table = LAM_TABLE(member_report, report_fields);

static const lam_field drill_fields[] = {
    LAM_FIELD(lam_drill, shape, LAM_UINT32),  LAM_FIELD(lam_drill, files, LAM_UINT32),
    LAM_FIELD(lam_drill, spacing, LAM_FLOAT), LAM_FIELD(lam_drill, facing, LAM_VEC2),
    LAM_FIELD(lam_drill, dismiss, LAM_BOOL),
};
const lam_table lami_drill_table = LAM_TABLE(lam_drill, drill_fields);

static const lam_field squad_fields[] = {
    LAM_FIELD_STRUCT(squad_state, drill, &lami_drill_table),
    LAM_FIELD(squad_state, count, LAM_UINT32),
    LAM_FIELD(squad_state, revision, LAM_UINT32),
    LAM_FIELD(squad_state, goal, LAM_VEC2),
    LAM_FIELD(squad_state, scout, LAM_VEC2),
    LAM_FIELD(squad_state, stalled, LAM_FLOAT),
    LAM_FIELD(squad_state, errand, LAM_UINT8),
    LAM_FIELD(squad_state, turned, LAM_BOOL),
};
static const lam_table squad_table = LAM_TABLE(squad_state, squad_fields);

static const lam_field member_fields[] = {
    LAM_FIELD(member_state, seat, LAM_UINT32),
    LAM_FIELD(member_state, adrift, LAM_BOOL),
    LAM_FIELD(member_state, pressing, LAM_BOOL),
};
static const lam_table member_table = LAM_TABLE(member_state, member_fields);

static void copy_shape(lam_builder *builder, const lam_squad_def *def, squad_plan *plan) {
    lam_formation_def shape = {def->shape,      def->spacing, def->files,   def->slots,
                               def->slot_count, def->pace,    def->patience};
    lam_error error;
    if (lam_formation_check(&shape, &error) != LAM_OK) {
        if (!lam_builder_is_misread(builder, def)) {
            lam_builder_fault(builder, def, error.status, "%s", error.message);
        }
        return;
    }
    if (shape.shape == LAM_FORMATION_DEFAULT) {
        shape.shape = shape.slot_count > 0 ? LAM_FORMATION_CUSTOM : LAM_FORMATION_LINE;
    }
    lam_formation_spot *slots =
        def->slot_count > 0 ? lam_builder_allocate(builder, def->slot_count, sizeof *slots) : NULL;
    shape.slots = slots ? memcpy(slots, def->slots, def->slot_count * sizeof *slots) : NULL;
    plan->def = shape;
}

/* Each of these belongs to a body, and would silently do nothing here. */
static void check_company(lam_builder *builder, const lam_motion_def *def) {
    const char *misplaced = def->marches || def->march_priority != 0 ? "`marches`"
                            : def->avoid.method != LAM_AVOID_NOTHING ? "`avoid`"
                            : def->dodging.forecast                  ? "`dodging`"
                                                                     : NULL;
    if (misplaced) {
        lam_builder_fault(builder, def->formation, LAM_INVALID,
                          "a squad has no body; give %s to its members", misplaced);
    }
    if (def->navigate.ability_count > 0 || def->navigate.method > LAM_NAVIGATE_STRAIGHT) {
        lam_builder_fault(builder, def->formation, LAM_INVALID,
                          "a formation can neither take special links nor feel its way; leave out "
                          "`abilities`, and use the method 'path', 'field' or 'straight'");
    }
}

static void declare_squad(lam_builder *builder, const lam_squad_def *def, squad_plan *plan) {
    copy_shape(builder, def, plan);
    plan->capacity = def->capacity > 0 ? def->capacity : USUAL_CAPACITY;
    if (plan->capacity > LAM_MAX_MARCHERS) {
        lam_builder_fault(builder, &def->capacity, LAM_LIMIT,
                          "`formation.capacity` is %u; the most is %d", def->capacity,
                          LAM_MAX_MARCHERS);
        plan->capacity = LAM_MAX_MARCHERS;
    }
    const uint32_t most = plan->capacity;
    plan->state = lam_builder_state(builder, "squad", &squad_table, 1);
    plan->formation = lam_builder_state(builder, "formation", lam_formation_state_table(), 1);
    plan->agents = lam_builder_state(builder, "members", lam_type_table(LAM_HANDLE), most);
    plan->marchers = lam_builder_state(builder, "marchers", lam_marcher_table(), most);
    plan->crumbs =
        lam_builder_state(builder, "crumbs", lam_crumb_table(), LAM_FORMATION_CRUMBS(most));
    plan->summary = lam_builder_fact(builder, SQUAD_SUMMARY_FACT, &lami_squad_summary_table, 1);
    plan->places = lam_builder_fact(builder, SQUAD_PLACES_FACT, &lami_squad_place_table, most);
    plan->drills = lam_builder_topic(builder, LAM_DRILL_TOPIC);
    lam_builder_subscribe(builder, plan->drills);
    lam_builder_offer(builder, SQUAD_OFFER, SQUAD_SUMMARY_FACT, plan);
    for (uint32_t shape = LAM_FORMATION_LINE; shape <= LAM_FORMATION_CUSTOM; shape++) {
        const char *text = lam_formation_shape_text((lam_formation_shape)shape);
        lam_builder_name(builder, text);
        lam_builder_define(builder, SQUAD_SUMMARY_FACT ".shape", text);
    }
    lam_builder_note(builder, "formation: %s", lam_formation_shape_text(plan->def.shape));
}

static void declare_member(lam_builder *builder, int32_t priority, member_plan *plan) {
    plan->move = lam_builder_source(builder, LAM_SIGNAL_MOVE, MEMBER_SOURCE, priority);
    plan->aim = lam_builder_source(builder, LAM_SIGNAL_AIM, MEMBER_SOURCE, priority);
    plan->state = lam_builder_state(builder, "member", &member_table, 1);
    plan->report = lam_builder_fact(builder, MEMBER_REPORT_FACT, &lami_member_report_table, 1);
    lam_builder_note(builder, "marches in its group's formation");
}

void lami_squad_declare(lam_builder *builder, const lam_motion_def *def) {
    motion_plan *plan = lam_builder_plan(builder);
    if (def->formation) {
        check_company(builder, def);
        plan->squad = lam_builder_allocate(builder, 1, sizeof *plan->squad);
        if (plan->squad) {
            declare_squad(builder, def->formation, plan->squad);
        }
    } else if (def->marches || def->march_priority != 0) {
        plan->member = lam_builder_allocate(builder, 1, sizeof *plan->member);
        if (plan->member) {
            declare_member(builder, def->march_priority, plan->member);
        }
    }
}

void lami_squad_bind(lam_builder *builder) {
    const motion_plan *plan = lam_builder_plan(builder);
    if (plan->squad) {
        plan->squad->reports = lam_builder_watch(builder, MEMBER_REPORT_FACT);
    } else if (plan->member) {
        plan->member->rank = lam_builder_trait(builder, "rank", 0);
        plan->member->summary = lam_builder_watch(builder, SQUAD_SUMMARY_FACT);
        plan->member->places = lam_builder_watch(builder, SQUAD_PLACES_FACT);
    }
}
