#include "builder.h"
#include "decision.h"
#include "world.h"

#include <lamina/core/inventory.h>

static uint32_t count_of(const lam_world *world, const lam_listing *listing) {
    const lam_listed what = listing->what;
    if (what == LAM_LISTED_FACTS && listing->archetype.id != 0) {
        const lami_archetype *archetype = lami_archetype_of(world, listing->archetype);
        return archetype ? archetype->fact_count : 0;
    }
    const uint32_t counts[] = {
        [LAM_LISTED_FACTS] = world->fact_count,
        [LAM_LISTED_TOPICS] = world->bus.topic_count,
        [LAM_LISTED_SIGNALS] = world->signal_count,
        [LAM_LISTED_TAGS] = world->tag_count,
        [LAM_LISTED_RESOURCES] = world->holding_count,
        [LAM_LISTED_CODE] = world->holding_count,
        [LAM_LISTED_ARCHETYPES] = world->archetype_count,
    };
    return (uint32_t)what < LAM_COUNT(counts) ? counts[what] : 0;
}

static bool take_holding(const lam_world *world, const lami_holding *holding, lam_listing *item) {
    item->name = holding->def.name;
    item->kind = holding->def.kind;
    item->data = holding->def.data;
    return (!item->only_kind || strcmp(item->only_kind, item->kind) == 0) &&
           holding ==
               lami_holding_find(world, item->what == LAM_LISTED_CODE, item->kind, item->name);
}

static bool take_fact(const lami_fact *fact, lam_listing *item) {
    item->name = fact->name;
    item->table = fact->table;
    item->count = fact->slot.count;
    return fact->fact.id != 0 && fact->writer != LAMI_BY_GROUP;
}

/* False if the one at that index is not listed. */
static bool take(const lam_world *world, uint32_t index, lam_listing *item) {
    switch (item->what) {
    case LAM_LISTED_FACTS:
        if (item->archetype.id != 0) {
            return take_fact(&lami_archetype_of(world, item->archetype)->facts[index], item);
        }
        item->name = world->facts[index].name;
        item->table = world->facts[index].table;
        item->count = world->facts[index].count;
        return item->table != NULL;
    case LAM_LISTED_TOPICS:
        item->name = world->bus.topics[index]->name;
        item->table = world->bus.topics[index]->shape.table;
        return true;
    case LAM_LISTED_SIGNALS:
        item->name = world->signals[index]->name;
        item->table = world->signals[index]->shape.table;
        item->blend = world->signals[index]->blend;
        return true;
    case LAM_LISTED_TAGS:
        item->name = world->tags[index];
        return true;
    case LAM_LISTED_ARCHETYPES:
        item->name = lam_archetype_name(world, (lam_archetype){index + 1});
        return true;
    default:
        return take_holding(world, &world->holdings[index], item);
    }
}

bool lam_world_next_listed(const lam_world *world, lam_listing *listing) {
    while (world && listing && listing->next < count_of(world, listing)) {
        lam_listing item = {listing->what, listing->only_kind, listing->archetype, ++listing->next,
                            .kind = ""};
        if (take(world, item.next - 1, &item)) {
            *listing = item;
            return true;
        }
    }
    return false;
}

/* ---- One agent's layers ---- */

void lami_decision_list(lam_builder *builder, const lam_decision *decision) {
    const lam_chart *chart = lam_decider_chart(decision->decider);
    lam_builder_chart(builder, chart);
    for (lami_drawing *drawing = builder->stage->drawings; drawing; drawing = drawing->next) {
        drawing->decision = drawing->chart == chart ? decision : drawing->decision;
    }
}

static const lami_stage *stage_of(const lam_world *world, lam_agent agent, const char *layer) {
    const lami_place *place = lami_place_of(world, agent);
    const int32_t index = place ? lami_layer_find(world, layer) : -1;
    return index >= 0 && !lami_is_updating(world) ? place->archetype->stages[index] : NULL;
}

const lam_table *lam_agent_state_table(const lam_world *world, lam_agent agent, const char *layer) {
    const lami_stage *stage = stage_of(world, agent, layer);
    return stage ? stage->state->table : NULL;
}

static const lam_decision *decision_of(const lam_world *world, lam_agent agent, const char *layer,
                                       uint32_t index, lam_view *view) {
    const lami_stage *stage = stage_of(world, agent, layer);
    if (!stage || !lam_agent_view(world, agent, stage->def, view)) {
        return NULL;
    }
    for (const lami_drawing *drawing = stage->drawings; drawing; drawing = drawing->next) {
        if (drawing->decision && index-- == 0) {
            return drawing->decision;
        }
    }
    return NULL;
}

const lam_decider *lam_agent_decider(const lam_world *world, lam_agent agent, const char *layer,
                                     uint32_t index, lam_turn *turn) {
    lam_view view;
    const lam_decision *decision = decision_of(world, agent, layer, index, &view);
    return decision && turn ? lam_decision_peek(&view, decision, turn) : NULL;
}

lam_cause lam_agent_decider_cause(const lam_world *world, lam_agent agent, const char *layer,
                                  uint32_t index) {
    lam_view view;
    const lam_decision *decision = decision_of(world, agent, layer, index, &view);
    lam_cause cause = {0};
    if (decision) {
        memcpy(&cause, view.state + decision->cause.offset, sizeof cause);
    }
    return cause;
}

const char *lam_agent_layer_fault(const lam_world *world, lam_agent agent, const char *layer) {
    const lami_stage *stage = stage_of(world, agent, layer);
    const bool failed = stage && lam_agent_layer_state(world, agent, layer) == LAM_LAYER_FAILED;
    for (uint32_t i = 0; failed && i < LAMI_FAULTS_KEPT; i++) {
        if (lam_agent_equal(stage->faults[i].agent, agent)) {
            return stage->faults[i].reason;
        }
    }
    return "";
}

/* ---- Memory ---- */

lam_agent_bytes lam_archetype_bytes(const lam_world *world, lam_archetype archetype) {
    const lami_archetype *found = world ? lami_archetype_of(world, archetype) : NULL;
    lam_agent_bytes bytes = {0};
    if (!found) {
        return bytes;
    }
    const lami_column *columns = found->columns;
    bytes.core = (uint32_t)(sizeof(lami_place) + sizeof(lam_agent) + sizeof(lam_body)) +
                 columns[LAMI_IDENTITIES].stride;
    bytes.facts = columns[LAMI_FACTS].stride + columns[LAMI_PUBLISHED].stride;
    bytes.signals = columns[LAMI_SIGNALS].stride;
    bytes.causes = columns[LAMI_CAUSES].stride;
    bytes.total = bytes.core + bytes.facts + bytes.signals + bytes.causes;
    for (uint32_t i = 0; i < world->layer_count; i++) {
        const lami_stage *stage = found->stages[i];
        bytes.layers[i] = stage ? stage->state->stride + stage->turns->stride : 0;
        bytes.total += bytes.layers[i];
    }
    return bytes;
}
