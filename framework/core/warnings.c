/* The usual reasons why a newcomer's agent stands idle. Each is said once, with its fix. */
#include "builder.h"
#include "cursor.h"
#include "detail.h"

#include <lamina/base/stream.h>

/* Long enough for a game to have spawned its cast and moved it a few times. */
static const float grace_seconds = 2;

static void warn_of_goals(lam_builder *builder) {
    const lam_world *world = builder->world;
    const lami_archetype *archetype = builder->archetype;
    const lami_port *goals = &archetype->ports[LAM_SIGNAL_MOVE.id - 1];
    const char *move = lam_signal_name(world, LAM_SIGNAL_MOVE);
    bool followed = lami_wires_have(archetype->game_wires, LAMI_WIRE_READS_SIGNAL, move);
    for (uint32_t layer = 0; layer < world->layer_count; layer++) {
        const lami_stage *stage = archetype->stages[layer];
        followed |= stage && lami_wires_have(stage->wires, LAMI_WIRE_READS_SIGNAL, move);
    }
    if (goals->count > 0 && !followed) {
        const lami_source *first = goals->sources[0];
        lam_builder_fault(
            builder, first->writer >= 0 ? builder->uses[first->writer]->layer : NULL, LAM_SUSPECT,
            "'%s' sets a movement goal, but no layer follows it, so these agents "
            "will stand still; add the motion layer, or %s if the game follows goals "
            "itself",
            first->name, builder->def->draft ? "`game_reads: move`" : "set .game_reads = \"move\"");
    }
}

/* A trait that no layer reads may be for the game, so only a near miss of a wanted one is suspect.
 */
static void warn_of_trait(lam_builder *builder, const lami_fact *trait) {
    const lami_archetype *archetype = builder->archetype;
    lam_hint hint = {trait->name};
    for (uint32_t i = 0; i < archetype->fact_count; i++) {
        if (archetype->facts[i].assumed) {
            lam_hint_offer(&hint, archetype->facts[i].name);
        }
    }
    if (*lam_hint_text(&hint)) {
        lam_builder_fault(builder, trait->given, LAM_SUSPECT, "no layer reads the trait '%s'%s",
                          trait->name, lam_hint_text(&hint));
    }
}

void lami_warn_of_archetype(lam_builder *builder) {
    const lam_world *world = builder->world;
    const lami_archetype *archetype = builder->archetype;
    warn_of_goals(builder);
    lami_warn_of_terms(builder);
    for (uint32_t i = 0; i < archetype->fact_count; i++) {
        const lami_fact *fact = &archetype->facts[i];
        const bool declared = fact->fact.id == 0 || world->facts[fact->fact.id - 1].table != NULL;
        if (fact->writer == LAMI_BY_GAME && fact->readers == 0 && !declared) {
            warn_of_trait(builder, fact);
        }
    }
}

static bool has_original(const lam_world *world, const lami_fact *mirror) {
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        const lami_fact *fact = lami_fact_in(world->archetypes[i], mirror->mirrors);
        if (fact && fact->slot.count == mirror->slot.count &&
            lami_tables_match(fact->table, mirror->table)) {
            return true;
        }
    }
    return false;
}

void lami_warn_of_lost_group_facts(lam_world *world) {
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        const lami_archetype *archetype = world->archetypes[i];
        for (uint32_t at = 0; at < archetype->fact_count; at++) {
            const lami_fact *fact = &archetype->facts[at];
            if (fact->writer == LAMI_BY_GROUP && !has_original(world, fact)) {
                lam_world_report(world, LAM_SUSPECT,
                                 "archetype '%s' reads '%s', but no group has that as a %s any "
                                 "more, so it reads as zero",
                                 archetype->name, fact->name, fact->table->name);
            }
        }
    }
}

static void warn_of_tags(lam_world *world, const lami_archetype *archetype) {
    const lam_tags missing = archetype->wanted_tags & ~(world->tags_seen | world->tags_warned);
    for (uint32_t bit = 0; missing != 0 && bit < world->tag_count; bit++) {
        if (!(missing >> bit & 1U)) {
            continue;
        }
        lam_hint hint = {world->tags[bit]};
        for (uint32_t other = 0; other < world->tag_count; other++) {
            if (world->tags_seen >> other & 1U) {
                lam_hint_offer(&hint, world->tags[other]);
            }
        }
        lam_world_report(world, LAM_SUSPECT,
                         "archetype '%s' looks for the tag '%s', but nobody has it; add it to an "
                         "archetype's tags or a body's%s",
                         archetype->name, hint.typed, lam_hint_text(&hint));
    }
    world->tags_warned |= missing;
}

/* A turret that is never told where it is has not moved either, so this asks for a sign of more. */
static bool should_have_moved(const lam_world *world, lam_agent agent) {
    const lam_drive drive = lam_agent_drive(world, agent);
    return drive.steer != 0 || drive.throttle != 0 || lam_vec2_length_squared(drive.velocity) > 0 ||
           lam_vec2_length_squared(world->bodies[agent.index].velocity) > 0;
}

static void warn_of_bodies(lam_world *world, lami_archetype *archetype, uint32_t grace) {
    for (uint32_t row = 0; row < archetype->rows && !archetype->warned_of_body; row++) {
        const lam_agent agent = lami_identity_of(archetype, row)->agent;
        const lami_place *place = &world->places[agent.index];
        if (place->has_body && !place->body_updated && !lami_is_dormant(world, agent.index) &&
            place->body_tick + grace <= world->tick + 1 && should_have_moved(world, agent)) {
            archetype->warned_of_body = true;
            lam_world_report(world, LAM_SUSPECT,
                             "agent %u (%s) should be moving, but its body has never been updated; "
                             "apply lam_agent_drive() in the game, and call lam_agent_set_body() "
                             "each frame",
                             agent.index, archetype->name);
        }
    }
}

void lami_warn_of_idle_agents(lam_world *world) {
    const uint32_t grace = lam_world_ticks_in(world, grace_seconds);
    if (!world->def.on_report || world->tick % grace != 0) {
        return;
    }
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        if (world->archetypes[i]->rows > 0) {
            warn_of_tags(world, world->archetypes[i]);
            warn_of_bodies(world, world->archetypes[i], grace);
        }
    }
}

/* ---- Those that layers give ---- */

typedef struct warning {
    lam_archetype archetype;
    const char *layer;
    uint64_t hash;
    lam_error error;
} warning;

static bool is_news(const lami_archetype *archetype, uint64_t hash) {
    for (uint32_t i = 0; i < archetype->warning_count; i++) {
        if (archetype->warnings[i] == hash) {
            return false;
        }
    }
    return archetype->warning_count < LAMI_MOST_WARNINGS;
}

static void give_warning(lam_world *world, lam_agent agent, const void *data) {
    const warning *made = data;
    lami_archetype *archetype = lami_archetype_of(world, made->archetype);
    if (is_news(archetype, made->hash)) {
        archetype->warnings[archetype->warning_count++] = made->hash;
        lam_world_report(world, LAM_SUSPECT, "agent %u (%s), %s: %s", agent.index, archetype->name,
                         made->layer, made->error.message);
    }
}

void lam_self_warn(lam_self *self, const char *format, ...) {
    const lami_cursor *cursor = lami_cursor_of(self);
    if (!cursor || !self->world->def.on_report) {
        return;
    }
    warning made = {cursor->archetype->handle, cursor->stage->def->name};
    va_list values;
    va_start(values, format);
    lam_error_set_list(&made.error, LAM_SUSPECT, format, values);
    va_end(values);
    made.hash = lam_hash_bytes(0, made.error.message, strlen(made.error.message));
    if (is_news(cursor->archetype, made.hash)) {
        lam_self_defer(self, give_warning, &made, sizeof made);
    }
}
