/* The world's jump graphs, and the vehicle model that names one. */
#include "../plan.h"

#include <lamina/core/resource.h>
#include <lamina/core/world.h>

/* About a quarter of a millisecond, for a step function that moves a box among tiles. */
static const uint32_t DEFAULT_BUDGET = 4000;

static void transfer(void *data, lam_archive *archive) {
    lam_jumps_transfer(((jumping_ability *)data)->jumps, archive);
}

static void restored(lam_world *world, void *data) {
    (void)world;
    ((jumping_ability *)data)->rested = 0;
}

static void destroy(void *data) {
    jumping_ability *ability = data;
    const lam_allocator allocator = ability->allocator;
    lam_jump_search_destroy(ability->search);
    lam_jumps_destroy(ability->jumps);
    lam_release(&allocator, ability, 1, sizeof *ability);
}

lam_status lam_jumping_add(lam_world *world, const lam_jumping_def *def) {
    if (!def || !def->name || !def->recall) {
        return lam_world_report(world, LAM_INVALID, "a jump graph needs a `name` and a `recall`");
    }
    const lam_allocator *allocator = lam_world_allocator(world);
    jumping_ability *ability = lam_allocate(allocator, 1, sizeof *ability);
    if (!ability) {
        return lam_world_report(world, LAM_NO_MEMORY, "out of memory for the jump graph '%s'",
                                def->name);
    }
    *ability = (jumping_ability){*allocator, *def};
    ability->def.name = NULL;
    ability->def.graph.allocator = *allocator;
    ability->def.budget = def->budget ? def->budget : DEFAULT_BUDGET;
    lam_error error;
    ability->jumps = lam_jumps_create(&ability->def.graph, &error);
    ability->search = ability->jumps ? lam_jump_search_create(ability->jumps, &error) : NULL;
    const lam_resource_def resource = {LAM_JUMPING_KIND, def->name,          ability,
                                       transfer,         .destroy = destroy, .restored = restored};
    const lam_status status = ability->search
                                  ? lam_resource_add(world, &resource)
                                  : lam_world_report(world, error.status, "jump graph '%s': %s",
                                                     def->name, error.message);
    if (status != LAM_OK) {
        destroy(ability);
    }
    return status;
}

lam_jumps *lam_jumping_graph(const lam_world *world, const char *name) {
    const jumping_ability *ability = name ? lam_resource_find(world, LAM_JUMPING_KIND, name) : NULL;
    return ability ? ability->jumps : NULL;
}

typedef struct mending {
    jumping_ability *ability;
    lam_jump_cell near;
} mending;

/* The first to ask in a tick has its budget. */
static void mend(lam_world *world, lam_agent agent, const void *data) {
    (void)agent;
    const mending *asked = data;
    jumping_ability *ability = asked->ability;
    if (lam_world_tick(world) < ability->rested) {
        return;
    }
    ability->rested = lam_world_tick(world) + 1;
    lam_error error;
    const lam_jump_work work = {ability->def.budget, asked->near};
    if (lam_jumps_mend(ability->jumps, &work, &error) != LAM_OK) {
        lam_world_report(world, error.status, "%s", error.message);
    }
}

void lami_jumping_ask_for_mending(lam_self *self, jumping_ability *ability, lam_jump_cell near) {
    const mending asked = {ability, near};
    lam_self_defer(self, mend, &asked, sizeof asked);
}

/* ---- The model ---- */

static void declare(lam_builder *builder, const void *settings, void *plan) {
    (void)settings;
    motion_plan *motion = lam_builder_plan(builder);
    motion->jumping = plan;
    motion->jumping->leaping = lam_builder_fact(builder, "leaping", lam_type_table(LAM_BOOL), 1);
    motion->jumping->pilot = lam_builder_state(builder, "pilot", lam_jump_pilot_table(), 1);
    lam_builder_serial(builder);
}

static void bind(lam_builder *builder, const void *given, void *plan) {
    const lam_jumper_settings *settings = given;
    const motion_plan *motion = lam_builder_plan(builder);
    if (lam_world_ticks_in(lam_builder_world(builder), lam_builder_longest_interval(builder)) > 1) {
        lam_builder_fault(builder, NULL, LAM_INVALID,
                          "a jump needs its buttons in every tick; leave out `interval`");
    }
    if (motion->avoiding.crowd || motion->squad) {
        lam_builder_fault(builder, NULL, LAM_INVALID,
                          "a jumper cannot avoid a crowd or lead a formation");
    }
    if (settings && settings->graph) {
        ((jumping_plan *)plan)->ability =
            lam_builder_resource(builder, LAM_JUMPING_KIND, settings->graph);
        lam_builder_note(builder, "jump graph: %s", settings->graph);
    } else if (!settings || !lam_builder_is_misread(builder, &settings->graph)) {
        lam_builder_fault(builder, NULL, LAM_INVALID, "a jumper needs the name of a `graph`");
    }
}

static lam_handling handling(lam_self *self, const lam_vehicle *vehicle) {
    const jumping_plan *plan = vehicle->plan;
    const lam_jump_measures measures = lam_jumps_measures(plan->ability->jumps);
    const float speed = measures.speed / self->tick_seconds;
    return (lam_handling){vehicle->speed > 0 ? lam_min(vehicle->speed, speed) : speed,
                          measures.braking > 0 ? speed * speed / (2 * measures.braking) : 0};
}

static void draw_pilot(const lam_view *view, const void *plan, const void *state,
                       const lam_draw *draw) {
    (void)state;
    const jumping_ability *ability = ((const jumping_plan *)plan)->ability;
    const void *pilot = view->state + ((const jumping_plan *)plan)->pilot.offset;
    jumping_body body = {.bytes = {0}};
    if (ability->def.recall(ability->def.graph.jumper.user, view->world, view->agent, body.bytes)) {
        lam_jump_pilot_draw(pilot, ability->jumps, body.bytes, draw);
    }
}

static void outline_pilot(const lam_view *view, const void *memory, const void *state,
                          const lam_outline *rows) {
    const jumping_plan *plan = memory;
    const lam_jump_pilot *pilot = (const void *)(view->state + plan->pilot.offset);
    const float balked = ((const jumping_state *)state)->balked;
    lam_outline_row row = {"jump", .mark = LAM_OUTLINE_LIVE};
    if (pilot->landing != 0) {
        lam_outline_add(rows, &row, "%s %s%s",
                        pilot->recipe.leap_count > 0 ? "jumping" : "dropping",
                        pilot->recipe.way < 0 ? "left" : "right",
                        pilot->recipe.back > 0 ? ", with a run-up" : "");
    } else if (balked > 0) {
        row.mark = LAM_OUTLINE_TROUBLE;
        lam_outline_add(rows, &row, "the goal has been out of reach for %.1f s", (double)balked);
    } else if (pilot->kind != LAM_JUMP_STAY && pilot->target != 0) {
        lam_outline_add(rows, &row, "on its way to the next take-off");
    } else {
        row.mark = LAM_OUTLINE_IDLE;
        lam_outline_add(rows, &row, "none planned");
    }
}

lam_status lami_jumping_attach(lam_world *world) {
    static const lam_setting settings[] = {
        {LAM_SETTING(lam_jumper_settings, graph, LAM_SET_TEXT), .required = true},
    };
    static const lam_form form = {LAM_FORM("a jumper", lam_jumper_settings, settings)};
    static const lam_field fields[] = {
        LAM_FIELD(jumping_state, balked, LAM_FLOAT),
        LAM_FIELD(jumping_state, moving, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(jumping_state, fields);
    static const lam_vehicle_def model = {
        .name = "jumper",
        .controls = LAM_CONTROL_BUTTONS,
        .plan_size = sizeof(jumping_plan),
        .state = &table,
        .bind = bind,
        .handling = handling,
        .form = &form,
        .declare = declare,
        .draw = draw_pilot,
        .outline = outline_pilot,
    };
    return lam_code_register(world, MOTION_VEHICLE_KIND, model.name, &model, sizeof model);
}
