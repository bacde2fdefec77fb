/* Starting and stopping layers for agents, and the switches that decide which run. */
#include "cursor.h"

int32_t lami_layer_find(const lam_world *world, const char *name) {
    for (uint32_t i = 0; name && i < world->layer_count; i++) {
        if (strcmp(world->def.layers.items[i]->name, name) == 0) {
            return (int32_t)i;
        }
    }
    return -1;
}

void lami_turn_seed(const lam_world *world, const lami_archetype *archetype, uint32_t row) {
    const uint64_t serial = lami_identity_of(archetype, row)->serial;
    for (uint32_t layer = 0; layer < world->layer_count; layer++) {
        if (archetype->stages[layer]) {
            lami_turn_of(archetype->stages[layer], row)->random =
                lam_random_make(world->def.seed, serial << 32 | world->layer_names[layer].id);
        }
    }
}

static void call_hook(lam_world *world, const lami_place *place, const lami_stage *stage,
                      void (*hook)(lam_self *self)) {
    if (hook) {
        lami_cursor cursor = lami_cursor_make(world, place->archetype, stage, &world->lanes[0]);
        lami_cursor_visit(&cursor, place->row);
        world->activity = LAMI_IN_HOOK;
        hook(&cursor.self);
        world->activity = LAMI_AT_REST;
    }
}

static void start_layer(lam_world *world, const lami_place *place, const lami_stage *stage) {
    lami_turn *turn = lami_turn_of(stage, place->row);
    const uint32_t soonest = lami_next_pass(world, stage);
    turn->due = lami_due_from(place->archetype, stage, place->row, soonest);
    turn->last = soonest - 1;
    turn->running = true;
    lami_turn_arm(world, place->archetype, stage, place->row);
    call_hook(world, place, stage, stage->def->start);
}

static void stop_layer(lam_world *world, const lami_place *place, const lami_stage *stage) {
    call_hook(world, place, stage, stage->def->stop);
    lami_turn *turn = lami_turn_of(stage, place->row);
    turn->due = LAMI_NEVER;
    turn->mail = 0;
    turn->running = turn->napping = false;
    lami_turn_arm(world, place->archetype, stage, place->row);

    const lami_archetype *archetype = place->archetype;
    uint8_t *signals = lami_cell(&archetype->columns[LAMI_SIGNALS], place->row);
    for (uint32_t i = 0; i < archetype->source_count; i++) {
        if (archetype->sources[i].writer == stage->layer) {
            ((lami_claim *)(signals + archetype->sources[i].claim))->expires = 0;
        }
    }
    uint8_t *facts = lami_cell(&archetype->columns[LAMI_FACTS], place->row);
    for (uint32_t i = 0; i < archetype->fact_count; i++) {
        const lami_fact *fact = &archetype->facts[i];
        if (fact->writer == stage->layer) {
            memset(facts + fact->slot.offset, 0, lami_fact_size(fact));
            if (fact->base != 0) {
                memcpy(facts + fact->slot.offset,
                       facts + archetype->facts[fact->base - 1].slot.offset, sizeof(float));
            }
            if (lami_has_stamps(archetype)) {
                *lami_stamp_of(archetype, place->row, i) = (lami_stamp){0};
            }
        }
    }
    memset(lami_cell(stage->state, place->row), 0, stage->state->stride);
}

static bool should_run(const lam_world *world, const lami_stage *stage, const lami_turn *turn) {
    return !world->layer_off[stage->layer] && !stage->off && !turn->off && !turn->failed;
}

void lami_agent_settle(lam_world *world, const lami_place *place, bool leaving) {
    /* Last first, so that a layer that is stopping still has what the earlier ones gave it. */
    for (uint32_t layer = world->layer_count; layer-- > 0;) {
        const lami_stage *stage = place->archetype->stages[layer];
        const lami_turn *turn = stage ? lami_turn_of(stage, place->row) : NULL;
        if (turn && turn->running && (leaving || !should_run(world, stage, turn))) {
            stop_layer(world, place, stage);
        }
    }
    for (uint32_t layer = 0; !leaving && layer < world->layer_count; layer++) {
        const lami_stage *stage = place->archetype->stages[layer];
        const lami_turn *turn = stage ? lami_turn_of(stage, place->row) : NULL;
        if (turn && !turn->running && should_run(world, stage, turn)) {
            start_layer(world, place, stage);
        }
    }
}

void lami_agent_retire(lam_world *world, const lami_place *place, const lami_archetype *next) {
    for (uint32_t layer = world->layer_count; layer-- > 0;) {
        const lami_stage *stage = place->archetype->stages[layer];
        const lami_turn *turn = stage ? lami_turn_of(stage, place->row) : NULL;
        if (!turn || !turn->running) {
            continue;
        }
        if (next->stages[layer] && stage->def->retire) {
            /* Fresh copies of a group's facts would change the hash, even with nothing edited. */
            lami_cursor cursor = lami_cursor_make(world, place->archetype, stage, &world->lanes[0]);
            lami_cursor_point(&cursor, place->row);
            world->activity = LAMI_IN_HOOK;
            stage->def->retire(&cursor.self, next->stages[layer]->plan);
            world->activity = LAMI_AT_REST;
        }
        if (!next->stages[layer] || turn->failed) {
            stop_layer(world, place, stage);
        }
    }
}

void lami_world_settle(lam_world *world) {
    for (uint32_t i = 0; i < world->place_count; i++) {
        if (world->places[i].archetype) {
            lami_agent_settle(world, &world->places[i], false);
        }
    }
    lami_commands_drain(world);
}

static lam_status find_switch(lam_world *world, const char *call, const char *name,
                              int32_t *layer) {
    const lam_status status = lami_guard(world, call);
    if (status != LAM_OK) {
        return status;
    }
    *layer = lami_layer_find(world, name);
    if (*layer >= 0) {
        return LAM_OK;
    }
    lam_hint hint = {name ? name : ""};
    for (uint32_t i = 0; i < world->layer_count; i++) {
        lam_hint_offer(&hint, world->def.layers.items[i]->name);
    }
    lam_world_report(world, LAM_NOT_FOUND, "%s: this world has no layer '%s'%s", call, hint.typed,
                     lam_hint_text(&hint));
    return LAM_NOT_FOUND;
}

lam_status lam_world_switch_layer(lam_world *world, const char *layer, bool on) {
    int32_t index = 0;
    const lam_status status = find_switch(world, __func__, layer, &index);
    if (status == LAM_OK && world->layer_off[index] == on) {
        world->layer_off[index] = !on;
        lami_world_settle(world);
    }
    return status;
}

lam_status lam_archetype_switch_layer(lam_world *world, lam_archetype archetype, const char *layer,
                                      bool on) {
    int32_t index = 0;
    const lam_status status = find_switch(world, __func__, layer, &index);
    if (status != LAM_OK) {
        return status;
    }
    const lami_archetype *kind = lami_archetype_of(world, archetype);
    if (!kind) {
        return lam_world_report(world, LAM_INVALID, "%s: there is no such archetype", __func__);
    }
    if (kind->stages[index] && kind->stages[index]->off == on) {
        kind->stages[index]->off = !on;
        lami_world_settle(world);
    }
    return LAM_OK;
}

lam_status lam_agent_switch_layer(lam_world *world, lam_agent agent, const char *layer, bool on) {
    int32_t index = 0;
    lami_place *place = NULL;
    lam_status status = find_switch(world, __func__, layer, &index);
    if (status == LAM_OK) {
        status = lami_guard_agent(world, __func__, agent, &place);
    }
    if (status == LAM_OK && place->archetype->stages[index]) {
        /* A layer that has failed but not yet stopped must do so before it gets another try. */
        lami_agent_settle(world, place, false);
        lami_turn *turn = lami_turn_of(place->archetype->stages[index], place->row);
        turn->off = !on;
        turn->failed &= !on;
        lami_agent_settle(world, place, false);
        lami_commands_drain(world);
    }
    return status;
}

lam_layer_state lam_agent_layer_state(const lam_world *world, lam_agent agent, const char *layer) {
    const lami_place *place = lami_place_of(world, agent);
    const int32_t index = place ? lami_layer_find(world, layer) : -1;
    if (index < 0 || !place->archetype->stages[index]) {
        return LAM_LAYER_ABSENT;
    }
    const lami_turn *turn = lami_turn_of(place->archetype->stages[index], place->row);
    if (turn->running) {
        return LAM_LAYER_RUNNING;
    }
    return turn->failed ? LAM_LAYER_FAILED : LAM_LAYER_OFF;
}
