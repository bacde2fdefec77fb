/* An agent layer by layer. */
#include "teller.h"

#include <lamina/core/detail.h>

#include <lamina/lamina.h>

#include <string.h>

/* What the inspector knows of a built-in layer. */
typedef struct known_layer {
    const lam_layer_def *(*def)(void);
    const char *skipped; /* facts that its other rows tell of */
} known_layer;

static const known_layer *find_known(const lam_layer_def *layer) {
    static const known_layer known[] = {
        {lam_location_layer},
        {lam_perception_layer},
        {lam_strategy_layer, "roles members"},
        {lam_tactics_layer, "tactics"},
        {lam_behavior_layer, "behavior"},
        {lam_motion_layer,
         "arrived stuck unreachable handling link formation driving leaping march walled_off"},
        {lam_animation_layer, "animation"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(known); i++) {
        if (known[i].def() == layer) {
            return &known[i];
        }
    }
    return NULL;
}

/* ---- A layer's own rows ---- */

typedef struct hook_rows {
    lami_teller *teller;
    lam_outline_row *heading; /* NULL while the details are wanted */
} hook_rows;

static void relay(void *user, const lam_outline_row *given) {
    const hook_rows *hook = user;
    lami_teller *teller = hook->teller;
    const bool is_summary = !*given->label && given->depth == 0;
    if (is_summary != (hook->heading != NULL)) {
        return;
    }
    lami_relate(teller, "%s", given->text);
    if (!lam_agent_is_null(given->subject)) {
        lami_relate(teller, "%s", *given->text ? " " : "");
        lami_relate_agent(teller, given->subject);
    }
    if (is_summary) {
        hook->heading->mark = given->mark;
        hook->heading->cause = given->cause;
    } else {
        lam_outline_row row = *given;
        row.depth++;
        lami_relate_row(teller, &row);
    }
}

static void tell_state(lami_teller *teller, const lam_layer_def *layer, const lam_view *view) {
    const lam_table *table = lam_agent_state_table(teller->world, teller->agent, layer->name);
    for (uint32_t i = 0; table && i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        bool is_a_deciders = false;
        lam_turn turn;
        for (uint32_t j = 0; lam_agent_decider(teller->world, teller->agent, layer->name, j, &turn);
             j++) {
            is_a_deciders = is_a_deciders || turn.state == view->state + field->offset;
        }
        if (!is_a_deciders) {
            lami_relate_values(teller, (lam_outline_row){field->name, 1},
                               lami_table_of_field(field), view->state + field->offset,
                               lam_field_count(field));
        }
    }
}

/* ---- Layers ---- */

static void sum_up(lami_teller *teller, const lam_layer_def *layer, const lam_view *view,
                   lam_outline_row *heading) {
    if (layer->outline) {
        layer->outline(view, &(lam_outline){relay, &(hook_rows){teller, heading}});
    }
    if (teller->text.size > 0) {
        return;
    }
    if (layer == lam_behavior_layer()) {
        lami_sum_up_entries(teller, false);
    } else if (layer == lam_perception_layer()) {
        lami_sum_up_percepts(teller, layer->name);
    } else if (!lami_sum_up_deciders(teller, layer->name)) {
        lami_sum_up_facts(teller, layer->name);
        return;
    }
    if (teller->text.size == 0) {
        lami_relate(teller, "nothing runs");
    }
}

static void tell_stopped(lami_teller *teller, const char *layer) {
    const bool has_failed =
        lam_agent_layer_state(teller->world, teller->agent, layer) == LAM_LAYER_FAILED;
    const char *reason = lam_agent_layer_fault(teller->world, teller->agent, layer);
    lami_relate(teller, "%s%s%s", has_failed ? "failed" : "switched off", *reason ? ": " : "",
                reason);
    lami_relate_row(
        teller, &(lam_outline_row){layer, 0, has_failed ? LAM_OUTLINE_TROUBLE : LAM_OUTLINE_IDLE});
}

static void tell_layer(lami_teller *teller, const lam_layer_def *layer) {
    lam_view view;
    if (!lam_agent_view(teller->world, teller->agent, layer, &view)) {
        return;
    }
    if (!view.running) {
        tell_stopped(teller, layer->name);
        return;
    }
    lam_outline_row heading = {layer->name};
    sum_up(teller, layer, &view, &heading);
    lami_relate(teller, "%s", view.stand_in ? " (stand-in)" : "");
    lami_relate_row(teller, &heading);
    if (layer->outline) {
        layer->outline(&view, &(lam_outline){relay, &(hook_rows){teller}});
    }
    if (layer == lam_behavior_layer()) {
        lami_relate_entries(teller);
    }
    lami_relate_deciders(teller, layer->name);
    const known_layer *known = find_known(layer);
    lami_relate_facts(teller, layer->name, known ? known->skipped : NULL);
    if (!known && !layer->outline) {
        tell_state(teller, layer, &view);
    }
}

static void tell_level(lami_teller *teller) {
    const char *level = lam_agent_level(teller->world, teller->agent);
    if (*level) {
        const lam_selection awake = lam_world_awake(teller->world);
        const bool is_awake = lam_selection_has(&awake, teller->agent.index);
        lami_relate(teller, "%s%s", level, is_awake ? "" : ", dormant");
        lami_relate_row(teller, &(lam_outline_row){"level of detail"});
    }
}

static bool begin(const lam_inspected *inspected, lam_agent agent, const lam_outline *rows,
                  lami_teller *teller) {
    if (!inspected || !inspected->world || !lam_agent_exists(inspected->world, agent)) {
        return false;
    }
    *teller = (lami_teller){
        inspected, inspected->world, agent, rows, {*lam_world_allocator(inspected->world)}};
    return true;
}

void lam_stack_outline(const lam_inspected *inspected, lam_agent agent, const lam_outline *rows) {
    lami_teller teller;
    if (!begin(inspected, agent, rows, &teller)) {
        return;
    }
    tell_level(&teller);
    const lam_layer_def *layer = NULL;
    for (uint32_t i = 0; (layer = lam_world_layer(teller.world, i)) != NULL; i++) {
        tell_layer(&teller, layer);
    }
    lami_relate_signals(&teller);
    lami_relate_blackboard(&teller);
    lami_relate_traits(&teller);
    lami_relate_group(&teller);
    lam_writer_release(&teller.text);
}

void lam_stack_summary(const lam_inspected *inspected, lam_agent agent, lam_writer *text) {
    lami_teller teller;
    if (!text || !begin(inspected, agent, NULL, &teller)) {
        return;
    }
    const lam_layer_def *layer = NULL;
    for (uint32_t i = 0; (layer = lam_world_layer(teller.world, i)) != NULL; i++) {
        if (lam_agent_layer_state(teller.world, agent, layer->name) == LAM_LAYER_FAILED) {
            lami_relate_also(&teller, "%s failed", layer->name);
        }
    }
    if (teller.text.size == 0) {
        lami_sum_up_entries(&teller, true);
    }
    for (uint32_t i = 0; teller.text.size == 0 && (layer = lam_world_layer(teller.world, i)); i++) {
        lami_sum_up_deciders(&teller, layer->name);
    }
    lam_goal goal;
    const lam_winner mover =
        lam_signal_read(teller.world, agent, LAM_SIGNAL_MOVE, LAM_PAYLOAD(goal));
    if (teller.text.size == 0 && mover.source) {
        lami_relate(&teller, "%s: %s", mover.source, lami_goal_kind_text(goal.kind));
    }
    const bool has_text = teller.text.size > 0 && !teller.text.failed;
    lam_write_text(text, "%s", has_text ? (const char *)teller.text.bytes : "");
    lam_writer_release(&teller.text);
}
