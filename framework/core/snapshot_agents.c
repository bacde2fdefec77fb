/* The agents in a snapshot. Links between places are not stored but made again, so that no data can
 * tie them in a knot. */
#include "snapshot.h"

static const lam_field place_fields[] = {
    LAM_FIELD(lami_place, generation, LAM_UINT32),
    LAM_FIELD(lami_place, id, LAM_UINT64),
    LAM_FIELD(lami_place, has_body, LAM_BOOL),
};
static const lam_table place_table = LAM_TABLE(lami_place, place_fields);

static const lam_field body_fields[] = {
    LAM_FIELD(lam_body, position, LAM_VEC2), LAM_FIELD(lam_body, velocity, LAM_VEC2),
    LAM_FIELD(lam_body, heading, LAM_FLOAT), LAM_FIELD(lam_body, spin, LAM_FLOAT),
    LAM_FIELD(lam_body, radius, LAM_FLOAT),  LAM_FIELD(lam_body, team, LAM_UINT32),
    LAM_FIELD(lam_body, tags, LAM_UINT64),
};
static const lam_table body_table = LAM_TABLE(lam_body, body_fields);

static void empty_world(lam_world *world, uint32_t places) {
    for (uint32_t i = 0; i < places; i++) {
        world->places[i] = (lami_place){.body_tick = world->tick + 1, .body_updated = true};
        world->agents[i] = (lam_agent){0};
        world->bodies[i] = (lam_body){0};
    }
    world->place_count = places;
    world->agent_count = world->free_place = 0;
    lami_index_note_all(world);
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        lami_archetype *archetype = world->archetypes[i];
        archetype->rows = archetype->spawned = 0;
        for (uint32_t layer = 0; layer < world->layer_count; layer++) {
            if (archetype->stages[layer]) {
                archetype->stages[layer]->off = false;
            }
        }
    }
}

/* Tags are bits in the order that a world first met them, so they travel by name. */
void lami_transfer_tags(lam_world *world, lam_archive *archive) {
    if (archive->mode == LAM_ARCHIVE_HASH) {
        return;
    }
    const bool loading = lam_archive_is_loading(archive);
    const uint32_t count = lam_archive_count(archive, world->tag_count, LAM_MAX_TAGS);
    lam_tags ours[LAM_MAX_TAGS] = {0};
    for (uint32_t bit = 0; bit < count && lam_archive_is_ok(archive); bit++) {
        const char *name = lam_archive_text(archive, loading ? "" : world->tags[bit]);
        lam_error error;
        ours[bit] = loading && *name ? lami_tag_intern(world, name, &error) : 1;
        if (ours[bit] == 0) {
            lam_archive_fail(archive, error.status, "%s", error.message);
        }
    }
    for (uint32_t i = 0; loading && i < world->place_count; i++) {
        const lam_tags saved = world->bodies[i].tags;
        /* Bits that were never named stay as they are. */
        lam_tags tags = count < LAM_MAX_TAGS ? saved >> count << count : 0;
        for (uint32_t bit = 0; bit < count && saved >> bit != 0; bit++) {
            tags |= saved >> bit & 1U ? ours[bit] : 0;
        }
        tags |= world->places[i].has_body ? world->places[i].archetype->tags : 0;
        world->bodies[i].tags = tags;
        world->tags_seen |= tags;
    }
}

/* A NULL column skips one. */
static void transfer_column(const lami_column *column, uint32_t rows, lam_archive *archive) {
    if (rows > 0) {
        lam_archive_values(archive, column ? column->table : NULL, column ? column->rows : NULL,
                           rows);
    }
}

static void seat_agents(lam_world *world, lami_archetype *archetype, lam_archive *archive) {
    for (uint32_t row = 0; row < archetype->rows && lam_archive_is_ok(archive); row++) {
        const lam_agent agent = lami_identity_of(archetype, row)->agent;
        lami_place *place = agent.index < world->place_count ? &world->places[agent.index] : NULL;
        if (!place || place->archetype || lam_agent_is_null(agent) ||
            place->generation != agent.generation) {
            lami_archive_damaged(archive, "an agent's handle is wrong");
            return;
        }
        place->archetype = archetype;
        place->row = row;
        world->agents[agent.index] = agent;
        world->agent_count++;
        lami_turn_seed(world, archetype, row);
    }
}

static void transfer_stage(lam_world *world, const lami_archetype *archetype, lami_stage *stage,
                           uint32_t rows, lam_archive *archive) {
    const bool off = lam_archive_number(archive, stage && stage->off) != 0;
    transfer_column(stage ? stage->turns : NULL, rows, archive);
    transfer_column(stage ? stage->state : NULL, rows, archive);
    if (stage && lam_archive_is_loading(archive)) {
        stage->off = off;
        for (uint32_t row = 0; row < rows; row++) {
            lami_turn *turn = lami_turn_of(stage, row);
            turn->due = turn->running ? turn->due : LAMI_NEVER;
        }
    }
    lami_transfer_inboxes(world, archetype, stage, rows, archive);
}

static void transfer_stages(lam_world *world, const lami_archetype *archetype, uint32_t rows,
                            lam_archive *archive) {
    uint32_t layers[LAM_MAX_LAYERS] = {0};
    uint32_t count = 0;
    for (uint32_t layer = 0; archetype && layer < world->layer_count; layer++) {
        if (archetype->stages[layer]) {
            layers[count++] = layer;
        }
    }
    count = lam_archive_count(archive, count, LAM_MAX_LAYERS);
    for (uint32_t i = 0; i < count && lam_archive_is_ok(archive); i++) {
        const int32_t layer = lami_transfer_layer(world, archive, layers[i]);
        transfer_stage(world, archetype, archetype && layer >= 0 ? archetype->stages[layer] : NULL,
                       rows, archive);
    }
}

/* Whatever the snapshot lacks keeps the value that a new agent has. */
static void prepare_rows(lam_world *world, lami_archetype *archetype, uint32_t rows,
                         lam_archive *archive) {
    if (archetype->rows > 0) {
        lami_archive_damaged(archive, "an archetype is there twice");
    } else if (archetype->on_trust && rows > 0) {
        lam_archive_fail(archive, LAM_INVALID, "archetype '%s' took names on trust, and cannot run",
                         archetype->name);
    } else if (!lami_rows_reserve(archetype, lami_allocator(world), rows)) {
        lami_archive_out_of_memory(archive);
    } else {
        archetype->rows = rows;
        for (uint32_t row = 0; row < rows; row++) {
            lami_row_clear(archetype, row);
        }
        lami_traits_await_load(archetype);
    }
}

/* `archetype` is NULL when loading. */
static void transfer_archetype(lam_world *world, lami_archetype *archetype, lam_archive *archive) {
    const bool loading = lam_archive_is_loading(archive);
    const char *name = lam_archive_text(archive, archetype ? archetype->name : "");
    const uint32_t rows =
        lam_archive_count(archive, archetype ? archetype->rows : 0, world->place_count);
    const uint32_t spawned =
        lami_transfer_up_to(archive, archetype ? archetype->spawned : 0, UINT32_MAX);
    if (loading) {
        archetype = lami_archetype_of(world, lam_archetype_find(world, name));
        if (archetype) {
            archetype->spawned = spawned;
            prepare_rows(world, archetype, rows, archive);
        } else if (rows > 0) {
            lam_archive_fail(archive, LAM_BAD_DATA,
                             "the snapshot has agents of archetype '%s', but this world does not "
                             "know it; create it first",
                             name);
        }
    }
    if (archetype && lam_archive_is_ok(archive)) {
        transfer_column(&archetype->columns[LAMI_IDENTITIES], rows, archive);
        transfer_column(&archetype->columns[LAMI_FACTS], rows, archive);
        transfer_column(&archetype->columns[LAMI_SIGNALS], rows, archive);
        if (loading) {
            /* The first version did not say which facts the game had set. */
            if (archive->version == 1) {
                lami_traits_presume_set(archetype);
            }
            lami_traits_settle(archetype);
            seat_agents(world, archetype, archive);
        }
    }
    if (lam_archive_is_ok(archive)) {
        transfer_stages(world, archetype, rows, archive);
    }
}

static void check_bodies(lam_world *world, lam_archive *archive) {
    for (uint32_t i = 0; i < world->place_count; i++) {
        lami_place *place = &world->places[i];
        place->has_body &= place->archetype != NULL;
        if (!place->has_body) {
            world->bodies[i] = (lam_body){0};
        } else if (lami_body_fault(&world->bodies[i])) {
            lami_archive_damaged(archive, "a body is out of range");
        }
    }
}

/* In order, because it decides the handles of the agents still to come. */
static void transfer_free_places(lam_world *world, lam_archive *archive) {
    uint32_t *link = &world->free_place;
    const lami_place *previous = NULL;
    for (uint32_t i = world->agent_count; i < world->place_count; i++) {
        const uint32_t next = lami_transfer_up_to(archive, *link, world->place_count);
        lami_place *place = next != 0 ? &world->places[next - 1] : NULL;
        if (lam_archive_is_loading(archive) &&
            (!place || place->archetype || place->next != 0 || place == previous)) {
            lami_archive_damaged(archive, "its list of free handles is wrong");
        }
        if (!place || !lam_archive_is_ok(archive)) {
            return;
        }
        *link = next;
        link = &place->next;
        previous = place;
    }
}

/* Pairs of a member and its group, each an index plus 1, and then 0. */
static void transfer_groups(lam_world *world, lam_archive *archive) {
    if (!lam_archive_is_loading(archive)) {
        for (uint32_t group = 1; group <= world->place_count; group++) {
            for (uint32_t member = world->places[group - 1].first_member; member != 0;
                 member = world->places[member - 1].next) {
                lam_archive_number(archive, member);
                lam_archive_number(archive, group);
            }
        }
        lam_archive_number(archive, 0);
        return;
    }
    for (uint32_t member; (member = lami_transfer_up_to(archive, 0, world->place_count)) != 0;) {
        const uint32_t group = lami_transfer_up_to(archive, 0, world->place_count);
        if (group == 0 || !world->places[member - 1].archetype ||
            !world->places[group - 1].archetype || world->places[group - 1].has_body ||
            !lami_group_enter(world, member - 1, group - 1)) {
            lami_archive_damaged(archive, "a group's members are wrong");
        }
    }
}

/* A save leaves out the tags that come from archetypes, which may be edited before it is restored.
 * A body always has all of its archetype's, so flipping them twice changes nothing. */
static void flip_archetypes_tags(lam_world *world, const lam_archive *archive) {
    for (uint32_t i = 0; archive->mode == LAM_ARCHIVE_SAVE && i < world->place_count; i++) {
        if (world->places[i].has_body) {
            world->bodies[i].tags ^= world->places[i].archetype->tags;
        }
    }
}

void lami_transfer_agents(lam_world *world, lam_archive *archive) {
    const bool loading = lam_archive_is_loading(archive);
    const uint32_t places = lam_archive_count(archive, world->place_count, LAM_MAX_AGENTS);
    if (loading) {
        if (!lami_places_reserve(world, places)) {
            lami_archive_out_of_memory(archive);
            return;
        }
        empty_world(world, places);
    }
    if (places > 0) {
        lam_archive_values(archive, &place_table, world->places, places);
        flip_archetypes_tags(world, archive);
        lam_archive_values(archive, &body_table, world->bodies, places);
        flip_archetypes_tags(world, archive);
    }
    const uint32_t archetypes = lam_archive_count(archive, world->archetype_count, UINT32_MAX);
    for (uint32_t i = 0; i < archetypes && lam_archive_is_ok(archive); i++) {
        transfer_archetype(world, loading ? NULL : world->archetypes[i], archive);
    }
    if (loading) {
        check_bodies(world, archive);
    }
    transfer_free_places(world, archive);
    transfer_groups(world, archive);
}
