/* Compiles an archetype: the game's part, then each layer's two passes. */
#include "builder.h"
#include "detail.h"
#include "reload.h"

#include <lamina/core/archetype_read.h>

/* A reload sees those that the first version did. One declared since might clash with a name in the
 * file, or let it use a name that the game's next start would refuse. */
static void add_games_facts(lam_builder *builder) {
    const lam_world *world = builder->world;
    const lami_archetype *old = lami_archetype_of(world, builder->archetype->handle);
    builder->archetype->facts_declared = old ? old->facts_declared : world->facts_declared;
    for (uint32_t i = 0; i < world->fact_count; i++) {
        const lami_fact_name fact = world->facts[i];
        if (fact.table && fact.rank < builder->archetype->facts_declared) {
            lami_builder_add_fact(builder, fact.name, fact.table, fact.count, LAMI_BY_GAME);
        }
    }
}

static void add_trait(lam_builder *builder, const lam_trait *trait) {
    const lam_table *number = lam_type_table(LAM_FLOAT);
    if (!trait->name && lam_builder_is_misread(builder, &trait->name)) {
        return;
    }
    lami_fact *fact = lami_builder_find_fact(builder, trait->name);
    fact = fact ? fact : lami_builder_add_fact(builder, trait->name, number, 1, LAMI_BY_GAME);
    if (!fact) {
        return;
    }
    if (fact->table != number || fact->slot.count != 1) {
        lam_builder_fault(builder, trait->name, LAM_INVALID,
                          "trait '%s' is a number, but the fact is a %s", trait->name,
                          fact->table->name);
    } else if (!isfinite(trait->value)) {
        lam_builder_fault(builder, &trait->value, LAM_INVALID, "trait '%s' is NaN or infinite",
                          trait->name);
    } else if (fact->given) {
        lam_builder_fault(builder, trait->name, LAM_INVALID, "trait '%s' is given twice",
                          trait->name);
    }
    fact->initial = trait->value;
    fact->given = trait->name;
}

static void add_games_source(lam_builder *builder, const lam_source_def *source) {
    const char *signals = source->signals;
    uint32_t count = 0;
    if (!source->name && lam_builder_is_misread(builder, &source->name)) {
        return;
    }
    lam_builder_place(builder, "source", source->name);
    for (const char *name; (name = lam_builder_next_word(builder, &signals)); count++) {
        lam_builder_source(builder, lam_builder_signal(builder, name), source->name,
                           source->priority);
    }
    if (count == 0) {
        lam_builder_fault(builder, &source->signals, LAM_INVALID, "it lists no signals");
    }
    lam_builder_place(builder, NULL, NULL);
}

static void add_games_part(lam_builder *builder, const lam_archetype_def *def) {
    if (lam_builder_list(builder, "trait_count", def->traits, def->trait_count, LAM_MAX_TRAITS)) {
        for (uint32_t i = 0; i < def->trait_count; i++) {
            add_trait(builder, &def->traits[i]);
        }
    }
    if (lam_builder_list(builder, "source_count", def->sources, def->source_count,
                         LAM_MAX_GAME_SOURCES)) {
        for (uint32_t i = 0; i < def->source_count; i++) {
            add_games_source(builder, &def->sources[i]);
        }
    }
    const char *read = def->game_reads;
    for (const char *name; (name = lam_builder_next_word(builder, &read));) {
        lam_builder_reads(builder, lam_builder_signal(builder, name));
    }
}

static void set_blends(lam_builder *builder, const char *names) {
    for (const char *name; (name = lam_builder_next_word(builder, &names));) {
        const lam_signal handle = lam_builder_signal(builder, name);
        const lami_signal *signal = lami_signal_of(builder->world, handle);
        if (signal && !signal->shape.only_floats) {
            lam_builder_fault(builder, name, LAM_INVALID,
                              "signal '%s' cannot blend: only floats and vectors do", signal->name);
        } else if (signal) {
            lam_signal *listed = lami_list_add(builder, &builder->blends, sizeof *listed);
            if (listed) {
                *listed = handle;
            }
        }
    }
}

static void fail_for_layer(lam_builder *builder, const char *name) {
    lam_hint hint = {name};
    for (uint32_t i = 0; i < builder->world->layer_count; i++) {
        lam_hint_offer(&hint, builder->world->def.layers.items[i]->name);
    }
    const char *nearest = lam_hint_text(&hint);
    const char *advice =
        builder->def->draft ? "" : "; add it to the world's .layers, as lam_layers_standard() does";
    lam_builder_fault(builder, name, LAM_NOT_FOUND, "the world has no layer '%s'%s", name,
                      *nearest ? nearest : advice);
}

static void add_stages(lam_builder *builder, const lam_archetype_def *def) {
    const lam_world *world = builder->world;
    for (uint32_t i = 0; i < LAM_MAX_LAYERS; i++) {
        const lam_layer_use *use = &def->layers[i];
        if (!use->layer) {
            continue;
        }
        const int32_t layer = lami_layer_find(world, use->layer);
        if (layer < 0) {
            fail_for_layer(builder, use->layer);
            continue;
        }
        if (builder->archetype->stages[layer]) {
            lam_builder_fault(builder, use, LAM_INVALID, "layer '%s' is given twice", use->layer);
            continue;
        }
        const lam_layer_def *layer_def = world->def.layers.items[layer];
        void *plan = lam_builder_allocate(builder, 1, layer_def->plan_size);
        lami_stage *stage = lam_builder_allocate(builder, 1, sizeof *stage);
        if (!stage) {
            return;
        }
        *stage = (lami_stage){layer_def, layer, plan, .serial = layer_def->serial};
        builder->stage = stage;
        builder->uses[layer] = use;
        const uint32_t ticks = lam_world_ticks_in(
            world, lam_builder_setting(builder, "interval", &use->interval, 0, LAM_NEVER));
        builder->stage = NULL;
        stage->interval = ticks > 0 ? ticks : 1;
        stage->paces[0].interval = stage->interval;
        builder->archetype->stages[layer] = stage;
    }
}

static void run_pass(lam_builder *builder, bool binding) {
    for (uint32_t layer = 0; layer < LAM_MAX_LAYERS && lam_builder_is_ok(builder); layer++) {
        builder->stage = builder->archetype->stages[layer];
        if (!builder->stage) {
            continue;
        }
        const lam_layer_def *def = builder->stage->def;
        void (*const pass)(lam_builder *, const void *) = binding ? def->bind : def->declare;
        if (pass) {
            pass(builder, builder->uses[layer]->def);
        }
        lam_builder_place(builder, NULL, NULL);
        lami_builder_read_draft(builder);
    }
    builder->stage = NULL;
}

/* A draft that is full of warnings has no room to say so, and gets no benefit of the doubt. */
static bool takes_on_trust(const lam_draft *draft) {
    for (uint32_t i = 0; i < draft->fault_count; i++) {
        if (draft->faults[i].status == LAM_OK) {
            return true;
        }
    }
    return draft->lenient && draft->fault_count >= LAM_MAX_FAULTS;
}

static void compile(lam_builder *builder, const lam_archetype_def *def) {
    lami_archetype *archetype = builder->archetype;
    lam_error error;
    lam_names *names = &builder->world->archetype_names;
    archetype->name =
        *def->name ? lam_names_add(names, def->name, archetype->handle.id, &error) : "";
    if (!archetype->name) {
        lam_builder_fail(builder, error.status, "%s", error.message);
        return;
    }
    archetype->file = lam_builder_text(builder, def->file);
    archetype->tags = lami_builder_parse_tags(builder, def->tags);
    add_games_facts(builder);
    add_games_part(builder, def);
    add_stages(builder, def);
    lami_detail_declare(builder);
    run_pass(builder, false);
    run_pass(builder, true);
    lami_detail_bind(builder);
    lami_builder_judge_awaited(builder);
    set_blends(builder, def->blends);
    if (lam_builder_is_ok(builder)) {
        lami_builder_assemble(builder);
    }
    archetype->on_trust = builder->excused.count > 0 || takes_on_trust(builder->draft);
    if (!lami_builder_has_failed(builder)) {
        lami_warn_of_archetype(builder);
    }
}

static void explain(const lam_builder *builder, lam_error *error) {
    const lam_archetype_def *def = builder->def;
    if (def->draft) {
        lam_error_set(error, LAM_INVALID, "archetype '%s' has faults", def->name);
    } else {
        lam_error_set(error, builder->error.status, "%s%s%s", def->file ? def->file : "",
                      def->file ? ": " : "", builder->error.message);
    }
}

/* The game hears of what compiling warned of, whether or not anyone looks into the draft. */
static void report_warnings(const lam_builder *builder) {
    const lam_draft *draft = builder->draft;
    for (uint32_t i = builder->faults_before; i < draft->fault_count; i++) {
        const lam_fault *fault = &draft->faults[i];
        const char *file = fault->place.file ? fault->place.file : "";
        if (fault->status == LAM_SUSPECT && fault->place.line > 0) {
            lam_world_report(builder->world, LAM_SUSPECT, "%s%s%u:%u: %s", file, *file ? ":" : "",
                             fault->place.line, fault->place.column, fault->message);
        } else if (fault->status == LAM_SUSPECT) {
            lam_world_report(builder->world, LAM_SUSPECT, "%s%s%s", file, *file ? ": " : "",
                             fault->message);
        }
    }
}

lami_archetype *lami_archetype_compile(lam_world *world, const lam_archetype_def *def,
                                       lam_archetype handle, lam_error *error) {
    const lam_allocator *allocator = lami_allocator(world);
    lam_draft own = {{*allocator}};
    lam_draft *draft = def->draft ? def->draft : &own;
    lami_archetype *archetype = lam_allocate(allocator, 1, sizeof *archetype);
    if (!archetype) {
        draft->out_of_memory = true;
        draft->failures++;
        lam_error_set(error, LAM_NO_MEMORY, "out of memory while creating an archetype");
        return NULL;
    }
    archetype->arena.allocator = *allocator;
    archetype->handle = handle;
    lam_builder builder = {
        world, def, archetype, {*allocator}, .draft = draft, .faults_before = draft->fault_count};
    const lam_registry registry = draft->registry;
    draft->registry = registry.find ? registry : lam_world_registry(world);
    compile(&builder, def);
    draft->registry = registry;
    if (lami_builder_has_failed(&builder)) {
        explain(&builder, error);
    } else if (def->draft) {
        report_warnings(&builder);
    }
    lam_arena_release(&builder.scratch);
    lam_draft_release(&own);
    if (builder.stopped) {
        lami_archetype_destroy(archetype, allocator);
        lam_names_truncate(&world->archetype_names, world->archetype_count);
        return NULL;
    }
    return archetype;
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
