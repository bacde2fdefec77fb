/* Making and ending a world, and what it tells about itself. */
#include "world.h"

enum {
    DEFAULT_TICK_RATE = 60,
    MAX_TICK_RATE = 10000,
    DEFAULT_CATCH_UP = 8,
    DEFAULT_MESSAGE_LIMIT = 1 << 18,
    DEFAULT_ECHO_LIMIT = 32,
    DEFAULT_TRACE_LENGTH = 1 << 16,
    MAX_QUEUE_LENGTH = 1 << 24,
    /* More lanes than threads, so that one slow run of agents does not leave the others idle. */
    LANES_PER_THREAD = 8,
};

static const float default_ageing = 0.1f;
static const float min_tick_rate = 0.001f;

static lam_status check_layers(const lam_layers *layers, lam_error *error) {
    for (uint32_t i = 0; i < LAM_MAX_LAYERS; i++) {
        const lam_layer_def *layer = layers->items[i];
        if (!layer) {
            continue;
        }
        if (i > 0 && !layers->items[i - 1]) {
            return lam_error_set(error, LAM_INVALID, "world: layer %u follows a NULL one", i);
        }
        if (!layer->name || !*layer->name || strlen(layer->name) > LAM_NAME_LENGTH) {
            return lam_error_set(error, LAM_INVALID,
                                 "world: layer %u needs a name of 1 to %d bytes", i,
                                 LAM_NAME_LENGTH);
        }
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(layers->items[earlier]->name, layer->name) == 0) {
                return lam_error_set(error, LAM_INVALID,
                                     "world: two layers are named '%s'; lam_layers_put() replaces "
                                     "one",
                                     layer->name);
            }
        }
    }
    return LAM_OK;
}

static lam_status check_def(const lam_world_def *def, lam_error *error) {
    if (!(def->tick_rate >= min_tick_rate && def->tick_rate <= MAX_TICK_RATE)) {
        return lam_error_set(error, LAM_INVALID,
                             "world: tick_rate is %g, but must be from %g to %d",
                             (double)def->tick_rate, (double)min_tick_rate, MAX_TICK_RATE);
    }
    if (lam_plane_check(&def->plane, error) != LAM_OK) {
        return LAM_INVALID;
    }
    if (def->threads > LAM_MAX_THREADS) {
        return lam_error_set(error, LAM_INVALID, "world: threads is %u, but the limit is %d",
                             def->threads, LAM_MAX_THREADS);
    }
    if (def->threads > 1 && def->jobs.run) {
        return lam_error_set(error, LAM_INVALID, "world: give either threads or jobs, not both");
    }
    if (!lami_is_duration(def->message_ageing)) {
        return lam_error_set(error, LAM_INVALID,
                             "world: message_ageing must not be negative or NaN");
    }
    if (def->message_limit > MAX_QUEUE_LENGTH || def->trace_length > MAX_QUEUE_LENGTH) {
        return lam_error_set(error, LAM_INVALID,
                             "world: message_limit and trace_length may be %d at most",
                             MAX_QUEUE_LENGTH);
    }
    return check_layers(&def->layers, error);
}

static uint32_t count_or(uint32_t count, uint32_t fallback) {
    return count > 0 ? count : fallback;
}

static lam_world_def with_defaults(const lam_world_def *given) {
    lam_world_def def = given ? *given : (lam_world_def){0};
    def.tick_rate = lam_or_default(def.tick_rate, DEFAULT_TICK_RATE);
    def.catch_up = count_or(def.catch_up, DEFAULT_CATCH_UP);
    def.message_ageing = lam_or_default(def.message_ageing, default_ageing);
    def.message_limit = count_or(def.message_limit, DEFAULT_MESSAGE_LIMIT);
    def.echo_limit = count_or(def.echo_limit, DEFAULT_ECHO_LIMIT);
    def.trace_length = count_or(def.trace_length, DEFAULT_TRACE_LENGTH);
    return def;
}

static void run_timed(void *user, lam_job *task, void *context, uint32_t count) {
    lam_world *world = user;
    const double start = lam_clock_seconds();
    lam_jobs_run(&world->def.jobs, task, context, count);
    if (world->ticking) {
        world->times.parallel_seconds += lam_clock_seconds() - start;
    }
}

static lam_status start_workers(lam_world *world) {
    lam_world_def *def = &world->def;
    if (def->threads > 1) {
        world->threads = lam_threads_create(def->threads, lami_allocator(world), &world->error);
        if (!world->threads) {
            return world->error.status;
        }
        def->jobs = lam_threads_jobs(world->threads);
    }
    const uint32_t threads = def->jobs.run ? count_or(def->jobs.threads, 1) : 1;
    world->timed_jobs = (lam_jobs){run_timed, world, threads};

    uint32_t workers = threads > 1 ? LAMI_MAX_LANES : 1;
    if (threads < workers / LANES_PER_THREAD) {
        workers = threads * LANES_PER_THREAD;
    }
    world->lanes = lam_allocate(lami_allocator(world), workers + 1, sizeof *world->lanes);
    if (!world->lanes) {
        return lami_out_of_memory(world, "creating the world");
    }
    world->lane_count = workers + 1;
    for (uint32_t i = 0; i < world->lane_count; i++) {
        lami_meter_start(&world->lanes[i].meter, &def->allocator);
    }
    return LAM_OK;
}

static lam_status attach_layers(lam_world *world) {
    for (uint32_t i = 0; i < world->layer_count; i++) {
        const lam_layer_def *layer = world->def.layers.items[i];
        world->layer_names[i] = lam_world_name(world, layer->name);
        if (world->layer_names[i].id == 0) {
            return world->error.status;
        }
        const lam_status status = layer->attach ? layer->attach(world, layer->user) : LAM_OK;
        if (status != LAM_OK) {
            return lam_error_set(&world->error, status, "layer '%s': %s", layer->name,
                                 world->error.status != LAM_OK ? world->error.message
                                                               : lam_status_text(status));
        }
    }
    return LAM_OK;
}

static lam_status set_up(lam_world *world) {
    const lam_allocator allocator = *lami_allocator(world);
    world->arena.allocator = allocator;
    world->archetype_names.allocator = allocator;
    world->fact_names.allocator = allocator;
    world->signal_names.allocator = allocator;
    world->tag_names.allocator = allocator;
    world->names.allocator = allocator;
    world->bus.topic_names.allocator = allocator;

    while (world->layer_count < LAM_MAX_LAYERS && world->def.layers.items[world->layer_count]) {
        world->layer_count++;
    }
    world->layer = LAM_MAX_LAYERS;
    world->tick_seconds = 1 / world->def.tick_rate;
    world->ageing_ticks = lam_world_ticks_in(world, world->def.message_ageing);

    lami_index *index = &world->index;
    index->whole = lam_spatial_create(&world->def.plane, &allocator, &world->error);
    index->recent = lam_spatial_create(&world->def.plane, &allocator, &world->error);
    lam_status status = index->whole && index->recent ? start_workers(world) : world->error.status;
    if (status == LAM_OK) {
        status = lami_standard_declare(world);
    }
    return status == LAM_OK ? attach_layers(world) : status;
}

lam_world *lam_world_create(const lam_world_def *def, lam_error *error) {
    const lam_world_def whole = with_defaults(def);
    if (check_def(&whole, error) != LAM_OK) {
        return NULL;
    }
    lam_world *world = lam_allocate(&whole.allocator, 1, sizeof *world);
    if (!world) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory while creating the world");
        return NULL;
    }
    lami_meter_start(&world->meter, &whole.allocator);
    world->def = whole;
    world->def.on_report = NULL; /* until there is a world to report on */
    const lam_status status = set_up(world);
    if (status != LAM_OK) {
        lam_error_set(error, status, "%s", world->error.message);
        lam_world_destroy(world);
        return NULL;
    }
    world->def.on_report = whole.on_report;
    return world;
}

void lam_world_destroy(lam_world *world) {
    if (lami_guard_between_ticks(world, __func__) != LAM_OK) {
        return;
    }
    if (world->advancing) {
        lam_world_report(world, LAM_BUSY, "lam_world_destroy was called from after_tick");
        return;
    }
    const lam_allocator *allocator = lami_allocator(world);
    /* What an archetype holds may lie within a resource. */
    for (uint32_t i = world->archetype_count; i-- > 0;) {
        lami_archetype_clean_up(world->archetypes[i]);
    }
    for (uint32_t i = world->holding_count; i-- > 0;) {
        const lam_resource_def *resource = &world->holdings[i].def;
        if (resource->destroy) {
            resource->destroy(resource->data);
        }
    }
    lam_threads_destroy(world->threads);
    lami_causes_release(world);
    lami_bus_release(world);
    lami_taps_release(world);
    for (uint32_t i = 0; i < world->lane_count; i++) {
        lami_lane *lane = &world->lanes[i];
        lami_buffer_release(&lane->outbox.letters, &lane->meter.allocator);
        lami_buffer_release(&lane->commands, &lane->meter.allocator);
    }
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        lami_archetype_destroy(world->archetypes[i], allocator);
    }
    lami_buffer_release(&world->spare_commands, allocator);
    lam_spatial_destroy(world->index.whole);
    lam_spatial_destroy(world->index.recent);
    lam_release(allocator, world->lanes, world->lane_count, sizeof *world->lanes);
    lam_release(allocator, world->places, world->place_capacity, sizeof *world->places);
    lam_release(allocator, world->agents, world->agent_capacity, sizeof *world->agents);
    lam_release(allocator, world->bodies, world->body_capacity, sizeof *world->bodies);
    lam_release(allocator, world->archetypes, world->archetype_capacity, sizeof(lami_archetype *));
    lam_release(allocator, world->facts, world->fact_capacity, sizeof *world->facts);
    lam_release(allocator, world->signals, world->signal_capacity, sizeof(lami_signal *));
    lam_release(allocator, world->holdings, world->holding_capacity, sizeof *world->holdings);
    lam_names_release(&world->archetype_names);
    lam_names_release(&world->fact_names);
    lam_names_release(&world->signal_names);
    lam_names_release(&world->tag_names);
    lam_names_release(&world->names);
    lam_arena_release(&world->arena);
    const lam_allocator inner = world->meter.inner;
    lam_release(&inner, world, 1, sizeof *world);
}

uint32_t lam_world_tick(const lam_world *world) {
    return world->tick;
}

float lam_world_tick_seconds(const lam_world *world) {
    return world->tick_seconds;
}

float lam_world_tick_share(const lam_world *world) {
    return lam_clamp((float)world->carry, 0, 1);
}

uint32_t lam_world_ticks_in(const lam_world *world, float seconds) {
    if (!(seconds > 0)) {
        return 0;
    }
    const float ticks = seconds * world->def.tick_rate + 0.5f;
    return (uint32_t)lam_clamp(ticks, 1, (float)LAMI_MAX_DURATION);
}

const lam_plane *lam_world_plane(const lam_world *world) {
    return &world->def.plane;
}

const lam_walls *lam_world_walls(const lam_world *world) {
    return &world->def.walls;
}

lam_status lam_world_set_walls(lam_world *world, const lam_walls *walls) {
    const lam_status status = lami_guard(world, __func__);
    if (status == LAM_OK) {
        world->def.walls = walls ? *walls : (lam_walls){0};
    }
    return status;
}

const lam_allocator *lam_world_allocator(const lam_world *world) {
    return lami_allocator(world);
}

const lam_jobs *lam_world_jobs(const lam_world *world) {
    return &world->timed_jobs;
}

lam_statistics lam_world_statistics(const lam_world *world) {
    if (!world || lami_is_updating(world)) {
        return (lam_statistics){0};
    }
    lam_statistics statistics = world->times;
    statistics.agents = world->agent_count;
    statistics.messages_waiting = lami_queue_count(&world->bus.queue);
    statistics.messages_delivered = world->bus.delivered;
    statistics.messages_lost = world->bus.lost;
    statistics.bytes = sizeof *world + world->meter.bytes;
    statistics.allocations = 1 + world->meter.allocations;
    for (uint32_t i = 0; i < world->lane_count; i++) {
        statistics.bytes += world->lanes[i].meter.bytes;
        statistics.allocations += world->lanes[i].meter.allocations;
    }
    return statistics;
}
