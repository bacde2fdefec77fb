/* Compiles an archetype: the game's part, then each layer's two passes. */
#include "builder.h"

static void add_games_facts(lam_builder *builder) {
    for (uint32_t i = 0; i < builder->world->fact_count; i++) {
        const lami_fact_name fact = builder->world->facts[i];
        if (fact.table) {
            lami_builder_add_fact(builder, fact.name, fact.table, fact.count, LAMI_BY_GAME);
        }
    }
}

static void add_traits(lam_builder *builder, const lam_archetype_def *def) {
    const lam_table *number = lam_type_table(LAM_FLOAT);
    for (uint32_t i = 0; i < def->trait_count && lam_builder_is_ok(builder); i++) {
        const lam_trait *trait = &def->traits[i];
        lami_fact *fact = lami_builder_find_fact(builder, trait->name);
        fact = fact ? fact : lami_builder_add_fact(builder, trait->name, number, 1, LAMI_BY_GAME);
        if (!fact) {
            return;
        }
        if (fact->table != number || fact->slot.count != 1) {
            lam_builder_fail(builder, LAM_INVALID, "trait '%s' is a number, but the fact is a %s",
                             trait->name, fact->table->name);
        } else if (!isfinite(trait->value)) {
            lam_builder_fail(builder, LAM_INVALID, "trait '%s' is NaN or infinite", trait->name);
        }
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(def->traits[earlier].name, trait->name) == 0) {
                lam_builder_fail(builder, LAM_INVALID, "trait '%s' is given twice", trait->name);
            }
        }
        fact->initial = trait->value;
    }
}

static lam_signal need_signal(lam_builder *builder, const char *name) {
    const lam_signal signal = lam_signal_find(builder->world, name);
    if (signal.id == 0) {
        lam_hint hint = {name};
        lam_hint_offer_all(&hint, &builder->world->signal_names);
        lam_builder_fail(builder, LAM_NOT_FOUND, "there is no signal '%s'%s", name,
                         lam_hint_text(&hint));
    }
    return signal;
}

static void add_games_signals(lam_builder *builder, const lam_archetype_def *def) {
    for (uint32_t i = 0; i < def->source_count; i++) {
        const lam_source_def *source = &def->sources[i];
        const uint32_t before = builder->sources.count;
        const char *signals = source->signals;
        lam_builder_place(builder, "source", source->name);
        for (lam_word word; lam_word_next(&signals, &word);) {
            lam_builder_source(builder, need_signal(builder, word.text), source->name,
                               source->priority);
        }
        if (builder->sources.count == before) {
            lam_builder_fail(builder, LAM_INVALID, "it lists no signals");
        }
    }
    lam_builder_place(builder, NULL, NULL);
    const char *read = def->game_reads;
    for (lam_word word; lam_word_next(&read, &word);) {
        lam_builder_reads(builder, need_signal(builder, word.text));
    }
}

static void set_blends(lam_builder *builder, const char *names) {
    for (lam_word word; lam_builder_is_ok(builder) && lam_word_next(&names, &word);) {
        const lami_signal *signal = lami_signal_of(builder->world, need_signal(builder, word.text));
        if (signal && signal->shape.only_floats) {
            builder->archetype->ports[signal->handle.id - 1].blend = true;
        } else {
            lam_builder_fail(builder, LAM_INVALID,
                             "signal '%s' cannot blend: only floats and vectors do", word.text);
        }
    }
}

static void fail_for_layer(lam_builder *builder, const char *name) {
    lam_hint hint = {name};
    for (uint32_t i = 0; i < builder->world->layer_count; i++) {
        lam_hint_offer(&hint, builder->world->def.layers.items[i]->name);
    }
    const char *nearest = lam_hint_text(&hint);
    lam_builder_fail(builder, LAM_NOT_FOUND, "the world has no layer '%s'%s", name,
                     *nearest ? nearest
                              : "; add it to the world's .layers, as lam_layers_standard() does");
}

/* Stores each layer's definition in `defs`, by the world's layer index. */
static void add_stages(lam_builder *builder, const lam_archetype_def *def, const void **defs) {
    const lam_world *world = builder->world;
    for (uint32_t i = 0; i < LAM_MAX_LAYERS; i++) {
        const lam_layer_use *use = &def->layers[i];
        if (!use->layer) {
            continue;
        }
        const int32_t layer = lami_layer_find(world, use->layer);
        if (layer < 0) {
            fail_for_layer(builder, use->layer);
            return;
        }
        if (builder->archetype->stages[layer]) {
            lam_builder_fail(builder, LAM_INVALID, "layer '%s' is given twice", use->layer);
        }
        const lam_layer_def *layer_def = world->def.layers.items[layer];
        void *plan = lam_builder_allocate(builder, 1, layer_def->plan_size);
        lami_stage *stage = lam_builder_allocate(builder, 1, sizeof *stage);
        if (!stage) {
            return;
        }
        *stage = (lami_stage){layer_def, layer, plan, .serial = layer_def->serial};
        builder->stage = stage;
        const uint32_t ticks = lam_world_ticks_in(
            world, lam_builder_number(builder, "interval", use->interval, 0, LAM_NEVER));
        builder->stage = NULL;
        stage->interval = ticks > 0 ? ticks : 1;
        builder->archetype->stages[layer] = stage;
        defs[layer] = use->def;
    }
}

static void run_pass(lam_builder *builder, const void *const *defs, bool binding) {
    for (uint32_t layer = 0; layer < LAM_MAX_LAYERS && lam_builder_is_ok(builder); layer++) {
        builder->stage = builder->archetype->stages[layer];
        if (!builder->stage) {
            continue;
        }
        const lam_layer_def *def = builder->stage->def;
        void (*const pass)(lam_builder *, const void *) = binding ? def->bind : def->declare;
        if (pass) {
            pass(builder, defs[layer]);
        }
        lam_builder_place(builder, NULL, NULL);
    }
    builder->stage = NULL;
}

static void compile(lam_builder *builder, const lam_archetype_def *def) {
    lami_archetype *archetype = builder->archetype;
    if (!lam_builder_list(builder, "trait_count", def->traits, def->trait_count, UINT32_MAX) ||
        !lam_builder_list(builder, "source_count", def->sources, def->source_count, UINT32_MAX)) {
        return;
    }
    archetype->name = lam_builder_text(builder, def->name);
    archetype->file = lam_builder_text(builder, def->file);
    archetype->tags = lami_builder_parse_tags(builder, def->tags);
    add_games_facts(builder);
    add_traits(builder, def);
    add_games_signals(builder, def);

    const void *defs[LAM_MAX_LAYERS] = {0};
    add_stages(builder, def, defs);
    run_pass(builder, defs, false);
    run_pass(builder, defs, true);
    if (lam_builder_is_ok(builder)) {
        lami_builder_assemble(builder);
    }
    set_blends(builder, def->blends);
}

static void enrol(lam_builder *builder) {
    lam_world *world = builder->world;
    lami_archetype *archetype = builder->archetype;
    lam_error error = {LAM_NO_MEMORY, "out of memory"};
    archetype->handle.id = world->archetype_count + 1;
    if ((world->tracing && !lami_causes_open(world, archetype)) ||
        !lami_reserve(lami_allocator(world), &world->archetypes, &world->archetype_capacity,
                      archetype->handle.id, sizeof(lami_archetype *)) ||
        !lam_names_add(&world->archetype_names, archetype->name, archetype->handle.id, &error)) {
        lam_builder_fail(builder, error.status, "%s", error.message);
        return;
    }
    world->archetypes[world->archetype_count++] = archetype;
    world->tags_seen |= archetype->tags;
}

static lam_status check_name(lam_world *world, const lam_archetype_def *def) {
    if (!def || !def->name || !*def->name) {
        lam_world_report(world, LAM_INVALID, "an archetype needs a name");
        return LAM_INVALID;
    }
    if (lam_archetype_find(world, def->name).id != 0) {
        return lam_world_report(world, LAM_INVALID, "archetype '%s' exists already", def->name);
    }
    return LAM_OK;
}

lam_archetype lam_archetype_create(lam_world *world, const lam_archetype_def *def) {
    if (lami_guard_between_ticks(world, __func__) != LAM_OK || check_name(world, def) != LAM_OK) {
        return (lam_archetype){0};
    }
    const lam_allocator *allocator = lami_allocator(world);
    lami_archetype *archetype = lam_allocate(allocator, 1, sizeof *archetype);
    if (!archetype) {
        lami_out_of_memory(world, "creating an archetype");
        return (lam_archetype){0};
    }
    archetype->arena.allocator = *allocator;
    lam_builder builder = {world, archetype, {*allocator}};
    world->compiling = true;
    compile(&builder, def);
    if (lam_builder_is_ok(&builder)) {
        enrol(&builder);
    }
    world->compiling = false;
    lam_arena_release(&builder.scratch);
    if (!lam_builder_is_ok(&builder)) {
        lami_archetype_destroy(archetype, allocator);
        lam_world_report(world, builder.error.status, "%s%sarchetype '%s'%s",
                         def->file ? def->file : "", def->file ? ": " : "", def->name,
                         builder.error.message);
        return (lam_archetype){0};
    }
    lami_warn_of_archetype(world, archetype);
    return archetype->handle;
}

lam_archetype lam_archetype_find(const lam_world *world, const char *name) {
    lam_archetype archetype = {0};
    if (world && name) {
        lam_names_find(&world->archetype_names, name, &archetype.id);
    }
    return archetype;
}

const char *lam_archetype_name(const lam_world *world, lam_archetype archetype) {
    const lami_archetype *found = world ? lami_archetype_of(world, archetype) : NULL;
    return found ? found->name : "";
}
