/* Watching a crowd: its trails, its deepest overlap, and who got home. */
#include "crowd.h"

#include <lamina/base/number.h>
#include <lamina/core/agent.h>
#include <lamina/core/fact.h>

enum {
    MOST_POINTS = 1 << 23, /* in all trails */
    LONGEST_TRAIL = 1024,
};

bool cli_record_begin(crowd_record *record, const crowd_table *table, bool keeps_trails) {
    const lam_plane flat = {{0, 0}};
    *record = (crowd_record){table, .index = lam_spatial_create(&flat, NULL, NULL)};
    if (!keeps_trails || table->count == 0) {
        return record->index != NULL;
    }
    const uint32_t share = MOST_POINTS / table->count;
    record->trail_capacity = share < LONGEST_TRAIL ? share : LONGEST_TRAIL;
    record->trails = lam_arena_allocate(&record->arena, table->count, sizeof *record->trails);
    record->spacings = lam_arena_allocate(&record->arena, table->count, sizeof *record->spacings);
    lam_vec2 *points = lam_arena_allocate(
        &record->arena, (size_t)table->count * record->trail_capacity, sizeof *points);
    if (!record->index || !record->trails || !record->spacings || !points) {
        return false;
    }
    for (uint32_t i = 0; i < table->count; i++, points += record->trail_capacity) {
        const crowd_agent *agent = &table->agents[i];
        points[0] = agent->start;
        record->trails[i] = (cli_trail){points, 2, agent->goal, agent->radius};
        record->spacings[i] = agent->radius / 4;
    }
    return true;
}

void cli_record_release(crowd_record *record) {
    lam_spatial_destroy(record->index);
    lam_arena_release(&record->arena);
}

static float distance_between(lam_vec2 first, lam_vec2 second) {
    return lam_vec2_length(lam_vec2_subtract(first, second));
}

static bool is_home(const crowd_agent *agent, lam_vec2 position) {
    return distance_between(position, agent->goal) <= agent->radius;
}

/* The last point follows the agent. A full trail drops every other point, and goes on coarser. */
static void extend_trail(const crowd_record *record, uint32_t id, lam_vec2 position) {
    cli_trail *trail = &record->trails[id];
    trail->points[trail->count - 1] = position;
    trail->falls_short = !is_home(&record->table->agents[id], position);
    if (distance_between(position, trail->points[trail->count - 2]) < record->spacings[id]) {
        return;
    }
    if (trail->count == record->trail_capacity) {
        trail->count /= 2;
        for (size_t i = 1; i < trail->count; i++) {
            trail->points[i] = trail->points[2 * i + 1];
        }
        record->spacings[id] *= 2;
    }
    trail->points[trail->count++] = position;
}

typedef struct overlap_search {
    float radius;
    uint32_t id;
    float deepest;
} overlap_search;

static bool note_overlap(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    overlap_search *search = context;
    if (item->id != search->id) {
        search->deepest =
            lam_max(1 - lam_vec2_length(offset) / (search->radius + item->radius), search->deepest);
    }
    return search->deepest < 1;
}

bool cli_record_step(crowd_record *record, const lam_world *world) {
    const lam_roster roster = lam_world_roster(world);
    lam_spatial_item *items = lam_spatial_begin(record->index, roster.count);
    if (!items && roster.count > 0) {
        return false;
    }
    for (uint32_t i = 0; i < roster.count; i++) {
        items[i] = (lam_spatial_item){roster.bodies[i].position, roster.bodies[i].radius, i};
        if (record->trails) {
            extend_trail(record, i, roster.bodies[i].position);
        }
    }
    lam_spatial_build(record->index, roster.count);
    overlap_search search = {.deepest = record->overlap};
    for (; search.id < roster.count && search.deepest < 1; search.id++) {
        const lam_body *body = &roster.bodies[search.id];
        search.radius = body->radius;
        lam_spatial_query(record->index, &(lam_spatial_filter){body->position, body->radius},
                          note_overlap, &search);
    }
    record->steps = lam_world_tick(world);
    record->overlap_step = search.deepest > record->overlap ? record->steps : record->overlap_step;
    record->overlap = search.deepest;
    return true;
}

typedef enum fate {
    HOME,
    NEAR,
    UNREACHABLE,
    STUCK,
    STANDING,
    ON_THE_WAY,
    FATE_COUNT
} fate;

typedef struct census {
    uint32_t counts[FATE_COUNT];
    uint32_t moving;
} census;

static census take_census(const crowd_table *table, const lam_world *world) {
    const lam_roster roster = lam_world_roster(world);
    const lam_fact arrived = lam_fact_find(world, "arrived");
    const lam_fact unreachable = lam_fact_find(world, "unreachable");
    const lam_fact stuck = lam_fact_find(world, "stuck");
    census taken = {{0}};
    for (uint32_t i = 0; i < roster.count; i++) {
        const lam_agent agent = roster.agents[i];
        const crowd_agent *row = &table->agents[i];
        const fate own = is_home(row, roster.bodies[i].position)        ? HOME
                         : row->speed == 0                              ? STANDING
                         : lam_fact_get_bool(world, agent, unreachable) ? UNREACHABLE
                         : lam_fact_get_bool(world, agent, arrived)     ? NEAR
                         : lam_fact_get_bool(world, agent, stuck)       ? STUCK
                                                                        : ON_THE_WAY;
        taken.counts[own]++;
        taken.moving += lam_vec2_length(roster.bodies[i].velocity) > row->speed / 100;
    }
    return taken;
}

bool cli_crowd_has_settled(const crowd_table *table, const lam_world *world) {
    const census taken = take_census(table, world);
    return taken.counts[ON_THE_WAY] + taken.counts[STUCK] + taken.moving == 0;
}

void cli_record_summarise(const crowd_record *record, const lam_world *world, char *text,
                          size_t size) {
    static const char *const words[FATE_COUNT] = {
        [HOME] = "home",   [NEAR] = "as near as there is room", [UNREACHABLE] = "unreachable",
        [STUCK] = "stuck", [STANDING] = "with no speed",        [ON_THE_WAY] = "on the way",
    };
    const census taken = take_census(record->table, world);
    lam_writer line = {0};
    lam_write_text(&line, "%u agent%s after %.1f s: %u home", record->table->count,
                   record->table->count == 1 ? "" : "s", record->steps * (double)CROWD_STEP_SECONDS,
                   taken.counts[HOME]);
    for (uint32_t i = HOME + 1; i < FATE_COUNT; i++) {
        if (taken.counts[i] > 0) {
            lam_write_text(&line, ", %u %s", taken.counts[i], words[i]);
        }
    }
    if (record->overlap >= 0.0005f) {
        lam_write_text(&line, "; deepest overlap %.1f%% of a body, at step %u",
                       100 * (double)record->overlap, record->overlap_step);
    } else {
        lam_write_text(&line, "; no overlap");
    }
    lam_format(text, size, "%s",
               line.failed ? "out of memory for a summary" : (const char *)line.bytes);
    lam_writer_release(&line);
}
