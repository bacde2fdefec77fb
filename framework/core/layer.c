/* Lists of layers, and looking into one layer of one agent. */
#include "world.h"

static uint32_t position_of(const lam_layers *layers, const char *name) {
    uint32_t at = 0;
    while (at < LAM_MAX_LAYERS && layers->items[at] &&
           !(name && layers->items[at]->name && strcmp(layers->items[at]->name, name) == 0)) {
        at++;
    }
    return at;
}

lam_status lam_layers_put(lam_layers *layers, const lam_layer_def *layer, const char *before,
                          lam_error *error) {
    if (!layers || !layer || !layer->name) {
        return lam_error_set(error, LAM_INVALID, "lam_layers_put needs a list and a named layer");
    }
    const uint32_t count = position_of(layers, NULL);
    uint32_t at = position_of(layers, layer->name);
    if (at == count) {
        at = position_of(layers, before);
        if (before && at == count) {
            return lam_error_set(error, LAM_NOT_FOUND, "there is no layer '%s' to put '%s' before",
                                 before, layer->name);
        }
        if (count == LAM_MAX_LAYERS) {
            return lam_error_set(error, LAM_LIMIT, "layer '%s' is one too many: the limit is %d",
                                 layer->name, LAM_MAX_LAYERS);
        }
        for (uint32_t i = count; i > at; i--) {
            layers->items[i] = layers->items[i - 1];
        }
    }
    layers->items[at] = layer;
    return LAM_OK;
}

const lam_layer_def *lam_world_layer(const lam_world *world, uint32_t index) {
    return world && index < world->layer_count ? world->def.layers.items[index] : NULL;
}

bool lam_world_uses_layer(const lam_world *world, const char *layer) {
    for (uint32_t i = 0; layer && lam_world_layer(world, i); i++) {
        const bool is_named = strcmp(lam_world_layer(world, i)->name, layer) == 0;
        for (uint32_t kind = 0; is_named && kind < world->archetype_count; kind++) {
            if (world->archetypes[kind]->stages[i]) {
                return true;
            }
        }
    }
    return false;
}

bool lam_agent_view(const lam_world *world, lam_agent agent, const lam_layer_def *layer,
                    lam_view *view) {
    const lami_place *place = lami_place_of(world, agent);
    if (!place || lami_is_updating(world)) {
        return false;
    }
    for (uint32_t i = 0; i < world->layer_count; i++) {
        const lami_stage *stage = place->archetype->stages[i];
        if (stage && stage->def == layer) {
            *view = (lam_view){world,
                               agent,
                               &world->bodies[agent.index],
                               stage->plan,
                               lami_cell(&place->archetype->columns[LAMI_FACTS], place->row),
                               lami_cell(stage->state, place->row),
                               lami_turn_of(stage, place->row)->running,
                               lami_pace_of(place->archetype, stage, place->row)->stand_in};
            return true;
        }
    }
    return false;
}

static inline const lami_stage *stage_at(const lam_world *world, uint32_t place, uint32_t layer) {
    const lami_archetype *archetype =
        place < world->place_count ? world->places[place].archetype : NULL;
    return archetype ? archetype->stages[layer] : NULL;
}

/* The places may lie far apart, so each step sends for what the next will read. */
void lam_world_glimpse(const lam_world *world, const lam_layer_def *layer, const uint32_t *places,
                       uint32_t count, lam_glimpse *glimpses) {
    uint32_t index = 0;
    while (world && index < world->layer_count && world->def.layers.items[index] != layer) {
        index++;
    }
    if (!world || index == world->layer_count || lami_is_updating(world)) {
        for (uint32_t i = 0; i < count; i++) {
            glimpses[i] = (lam_glimpse){0};
        }
        return;
    }
    const bool are_scattered = count > 0 && places[count - 1] - places[0] >= 2 * count;
    for (uint32_t i = 0; are_scattered && i < count && places[i] < world->place_count; i++) {
        lam_prefetch(&world->places[places[i]], 1);
    }
    for (uint32_t i = 0; are_scattered && i < count; i++) {
        const lami_stage *stage = stage_at(world, places[i], index);
        if (stage) {
            lam_prefetch(lami_turn_of(stage, world->places[places[i]].row), 1);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const lami_stage *stage = stage_at(world, places[i], index);
        const uint32_t row = stage ? world->places[places[i]].row : 0;
        glimpses[i] = stage && lami_turn_of(stage, row)->running
                          ? (lam_glimpse){stage->plan, lami_cell(stage->state, row)}
                          : (lam_glimpse){0};
    }
}

void lam_agent_draw(const lam_world *world, lam_agent agent, const char *layer,
                    const lam_draw *draw) {
    for (uint32_t i = 0; world && draw && i < world->layer_count; i++) {
        const lam_layer_def *def = world->def.layers.items[i];
        lam_view view;
        if (def->draw && (!layer || strcmp(layer, def->name) == 0) &&
            lam_agent_view(world, agent, def, &view) && view.running) {
            def->draw(&view, draw);
        }
    }
}
