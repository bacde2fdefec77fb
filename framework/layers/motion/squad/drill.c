/* Drills: the messages that change a squad's shape. */
#include "ranks.h"

static lam_status check_numbers(const lam_drill *drill, lam_error *error) {
    if (!(fabsf(drill->facing.x) <= LAM_MAX_LENGTH && fabsf(drill->facing.y) <= LAM_MAX_LENGTH)) {
        return lam_error_set(error, LAM_INVALID, "the formation's facing is NaN or too large");
    }
    const lam_formation_def def = {(lam_formation_shape)drill->shape, drill->spacing,
                                   .slots = &(lam_formation_spot){{0, 0}}, .slot_count = 1};
    return lam_formation_check(&def, error);
}

lam_status lami_drill_check(const squad_plan *plan, const lam_drill *drill, lam_error *error) {
    if (plan && drill->shape == LAM_FORMATION_CUSTOM && plan->def.slot_count == 0) {
        return lam_error_set(error, LAM_INVALID, "the squad has no `slots` for a custom shape");
    }
    return check_numbers(drill, error);
}

lam_formation_def lami_squad_shape(const squad_plan *plan, const lam_drill *drill) {
    lam_formation_def def = plan->def;
    /* An edit may have taken the slots away since. */
    if (lami_drill_check(plan, drill, NULL) != LAM_OK) {
        return def;
    }
    if (drill->shape != LAM_FORMATION_DEFAULT && drill->shape != (uint32_t)def.shape) {
        def.shape = (lam_formation_shape)drill->shape;
        def.files = 0;
    }
    def.files = drill->files > 0 ? drill->files : def.files;
    def.spacing = lam_or_default(drill->spacing, def.spacing);
    return def;
}

static void take_up(squad_turn *squad, const lam_drill *drill) {
    lam_drill *sum = &squad->state->drill;
    if (drill->shape != LAM_FORMATION_DEFAULT) {
        *sum = (lam_drill){drill->shape, .facing = sum->facing};
    }
    sum->files = drill->files > 0 ? drill->files : sum->files;
    sum->spacing = lam_or_default(drill->spacing, sum->spacing);
    sum->dismiss = drill->dismiss;
    if (!squad_is_zero(drill->facing)) {
        sum->facing = drill->facing;
        squad->faced = true;
    }
}

void lami_squad_hear(squad_turn *squad) {
    for (lam_message message; lam_self_receive(squad->self, &message);) {
        lam_error error;
        if (message.topic.id != squad->plan->drills.id) {
            continue;
        }
        if (lami_drill_check(squad->plan, message.payload, &error) == LAM_OK) {
            take_up(squad, message.payload);
            squad->drilled = true;
        } else {
            lam_self_warn(squad->self, "it passed over a drill, as %s", error.message);
        }
    }
}

lam_status lam_squad_drill(lam_world *world, lam_agent squad, const lam_drill *drill) {
    if (!world) {
        return LAM_INVALID;
    }
    if (!lam_agent_exists(world, squad)) {
        return lam_world_report(world, LAM_STALE, "lam_squad_drill: there is no such agent");
    }
    lam_view view;
    if (!lam_agent_view(world, squad, lam_motion_layer(), &view) || !squad_plan_of(view.plan)) {
        return lam_world_report(world, LAM_INVALID,
                                "lam_squad_drill: archetype '%s' has no `formation` in its motion",
                                lam_archetype_name(world, lam_agent_archetype(world, squad)));
    }
    const squad_plan *plan = squad_plan_of(view.plan);
    lam_error error = {LAM_INVALID, "the drill is NULL"};
    if (!drill || lami_drill_check(plan, drill, &error) != LAM_OK) {
        return lam_world_report(world, error.status, "lam_squad_drill: %s", error.message);
    }
    const lam_post post = {plan->drills, lam_to_agent(squad), drill, sizeof *drill};
    return lam_bus_post(world, &post).id != 0 ? LAM_OK : lam_world_error(world)->status;
}
