/* `lamina crowd`: walks a table of agents to their goals, through the motion layer. */
#include "crowd.h"
#include "cli.h"
#include "files.h"

#include <lamina/core/agent.h>
#include <lamina/core/fact.h>
#include <lamina/layers/motion.h>

#include <stdio.h>
#include <string.h>

enum {
    MOST_STEPS = 1000000000,
    STEPS_TO_SETTLE = 10000, /* at most, when no number is given */
    MOST_THREADS = 64,
    LEAST_DECIMALS = 4,
    MOST_DECIMALS = 12,
};

typedef struct crowd_options {
    const char *agents, *map, *png;
    uint32_t steps, every, threads;
    bool until_settled;
    bool quiet;
} crowd_options;

/* ---- The world ---- */

/* A layer that fails for one agent does not fail the step, but the run would be a wrong one. */
static void tell_report(void *user, const lam_error *report) {
    bool *has_failed = user;
    *has_failed |= report->status != LAM_SUSPECT;
    cli_say("%s%s", report->status == LAM_SUSPECT ? "warning: " : "", report->message);
}

static bool spawn(lam_world *world, lam_archetype kind, const crowd_agent *row) {
    const lam_vec2 way = lam_vec2_subtract(row->goal, row->start);
    const lam_body body = {row->start, .heading = lam_vec2_angle(way), .radius = row->radius};
    const lam_agent agent = lam_agent_spawn(world, kind, &body);
    if (lam_agent_is_null(agent) || row->speed == 0) {
        return !lam_agent_is_null(agent);
    }
    const lam_goal goal = {LAM_GOAL_ARRIVE, .position = row->goal};
    return lam_fact_set_float(world, agent, lam_fact_find(world, "speed"), row->speed) == LAM_OK &&
           lam_fact_set_float(world, agent, lam_fact_find(world, "priority"), row->priority) ==
               LAM_OK &&
           lam_signal_write(world, agent, LAM_SIGNAL_MOVE, "orders",
                            &(lam_write){LAM_PAYLOAD(goal)}) == LAM_OK;
}

static bool populate(lam_world *world, const crowd_table *table) {
    const lam_motion_def motion = {.avoid = {LAM_AVOID_CROWD}};
    const lam_trait traits[] = {{"speed"}, {"priority"}};
    const lam_archetype_def def = {
        .name = "walker",
        .traits = traits,
        .trait_count = LAM_COUNT(traits),
        .layers = {lam_motion_use(&motion)},
        .sources = &(lam_source_def){"orders", "move"},
        .source_count = 1,
    };
    const lam_archetype walker = lam_archetype_create(world, &def);
    const lam_archetype pillar =
        lam_archetype_create(world, &(lam_archetype_def){.name = "pillar"});
    bool is_sound = walker.id != 0 && pillar.id != 0;
    for (uint32_t i = 0; is_sound && i < table->count; i++) {
        is_sound = spawn(world, table->agents[i].speed > 0 ? walker : pillar, &table->agents[i]);
    }
    return is_sound;
}

/* Takes the terrain, which may be NULL, even when it fails. */
static lam_world *create_world(const crowd_options *options, const crowd_table *table,
                               lam_terrain *terrain, void *has_failed) {
    const lam_world_def def = {.layers = {{lam_motion_layer()}},
                               .tick_rate = 1 / CROWD_STEP_SECONDS,
                               .threads = options->threads,
                               .on_report = tell_report,
                               .user = has_failed};
    lam_error error;
    lam_world *world = lam_world_create(&def, &error);
    if (!world) {
        cli_say("%s", error.message);
    }
    const lam_navigation_def ground = {.terrain = terrain, .walls = true};
    if (!world || (terrain && lam_navigation_add(world, &ground) != LAM_OK)) {
        lam_terrain_destroy(terrain);
    } else if (populate(world, table)) {
        return world;
    }
    lam_world_destroy(world);
    return NULL;
}

/* Each body moves by its drive and nothing else, so what is printed is the layer's own work. */
static bool step(lam_world *world) {
    bool is_sound = lam_world_step(world) == LAM_OK;
    const lam_roster roster = lam_world_roster(world);
    for (uint32_t i = 0; is_sound && i < roster.count; i++) {
        lam_body body = roster.bodies[i];
        body.velocity = lam_agent_drive(world, roster.agents[i]).velocity;
        body.position = lam_vec2_advance(body.position, body.velocity, CROWD_STEP_SECONDS);
        is_sound = lam_agent_set_body(world, roster.agents[i], &body) == LAM_OK;
    }
    return is_sound;
}

/* ---- Running it ---- */

/* Enough to show a thousandth of the smallest radius. */
static int decimals_for(const crowd_table *table) {
    float least = 1;
    for (uint32_t i = 0; i < table->count; i++) {
        least = lam_min(least, table->agents[i].radius);
    }
    int decimals = LEAST_DECIMALS;
    for (; least < 0.1f && decimals < MOST_DECIMALS; decimals++) {
        least *= 10;
    }
    return decimals;
}

static void print_frame(const lam_world *world, int decimals) {
    const lam_roster roster = lam_world_roster(world);
    for (uint32_t i = 0; i < roster.count; i++) {
        char line[4 * (CLI_NUMBER_LENGTH + 1)];
        char *end = cli_put_number(line, lam_world_tick(world), 0);
        *end++ = ',';
        end = cli_put_number(end, i, 0);
        *end++ = ',';
        end = cli_put_number(end, (double)roster.bodies[i].position.x, decimals);
        *end++ = ',';
        end = cli_put_number(end, (double)roster.bodies[i].position.y, decimals);
        *end++ = '\n';
        fwrite(line, 1, (size_t)(end - line), stdout);
    }
}

static bool simulate(const crowd_options *options, lam_world *world, crowd_record *record) {
    const int decimals = decimals_for(record->table);
    const bool is_watched = !options->quiet || options->png;
    puts("step,id,x,y");
    for (uint32_t done = 0; !ferror(stdout); done++) {
        if (is_watched && !cli_record_step(record, world)) {
            cli_say("out of memory");
            return false;
        }
        const bool is_shown = done % options->every == 0;
        if (is_shown) {
            print_frame(world, decimals);
        }
        if (done == options->steps ||
            (options->until_settled && is_shown && cli_crowd_has_settled(record->table, world))) {
            return true;
        }
        if (!step(world)) {
            return false;
        }
    }
    return false;
}

static bool conclude(const crowd_options *options, const lam_world *world,
                     const crowd_record *record, const lam_terrain *terrain) {
    char summary[LAM_ERROR_LENGTH];
    cli_record_summarise(record, world, summary, sizeof summary);
    if (!options->quiet) {
        fflush(stdout);
        fprintf(stderr, "%s\n", summary);
    }
    const cli_picture picture = {
        cli_file_name(options->agents), summary,         terrain, record->trails,
        record->table->count,           .is_crowd = true};
    return !options->png || cli_draw(&picture, options->png);
}

static bool run_scene(const crowd_options *options, const crowd_table *table,
                      lam_terrain *terrain) {
    bool has_failed = false;
    lam_world *world = create_world(options, table, terrain, &has_failed);
    crowd_record record;
    const bool has_room = cli_record_begin(&record, table, options->png != NULL);
    if (!has_room) {
        cli_say("out of memory");
    }
    const bool is_done = world && has_room && simulate(options, world, &record) &&
                         conclude(options, world, &record, terrain);
    cli_record_release(&record);
    lam_world_destroy(world);
    return is_done && !has_failed;
}

static bool read_options(int count, char **arguments, crowd_options *chosen) {
    const char *steps = NULL;
    const char *every = NULL;
    const char *threads = NULL;
    *chosen = (crowd_options){.steps = STEPS_TO_SETTLE, .every = 1, .threads = 1};
    const cli_option options[] = {
        {"--map", &chosen->map}, {"--steps", &steps},     {"--every", &every},
        {"--png", &chosen->png}, {"--threads", &threads}, {"--quiet", .flag = &chosen->quiet},
    };
    count = cli_read_options(&cli_crowd, count, arguments, options, LAM_COUNT(options));
    if (count >= 0 && count != 1) {
        cli_misuse(&cli_crowd, "name one table of agents");
    }
    chosen->agents = arguments[0];
    chosen->until_settled = !steps;
    return count == 1 &&
           cli_read_count(&cli_crowd, "--steps", steps, 0, MOST_STEPS, &chosen->steps) &&
           cli_read_count(&cli_crowd, "--every", every, 1, MOST_STEPS, &chosen->every) &&
           cli_read_count(&cli_crowd, "--threads", threads, 1, MOST_THREADS, &chosen->threads);
}

static int run(int count, char **arguments) {
    crowd_options options;
    if (!read_options(count, arguments, &options)) {
        return CLI_MISUSED;
    }
    if (options.png && !cli_can_draw()) {
        return CLI_FAILED;
    }
    lam_draft draft = {0};
    crowd_table table = {0};
    lam_terrain *terrain =
        options.map ? cli_read_map(&draft, options.map, lam_vec2_make(0, 0)) : NULL;
    cli_read_agents(&draft, options.agents, terrain, &table);
    bool is_done = false;
    if (cli_tell_faults(&draft)) {
        is_done = run_scene(&options, &table, terrain);
    } else {
        lam_terrain_destroy(terrain);
    }
    lam_draft_release(&draft);
    return is_done ? CLI_DONE : CLI_FAILED;
}

const cli_command cli_crowd = {
    "crowd",
    "AGENTS.csv [--map MAP] [--steps N] [--every K] [options]",
    "walk a crowd to its goals, and print where each agent is",
    "Reads a table of agents, and prints the CSV step,id,x,y at step 0 and each K-th, at 0.1 s\n"
    "a step. Ids are row numbers from 0. A summary goes to standard error. AGENTS.csv may be -\n"
    "for standard input. Its columns may be in any order, and 'priority' may be one more:\n"
    "\n"
    "  x,y,goal_x,goal_y,radius,speed\n"
    "  0,0,20,0,0.5,1.5\n"
    "  20,0,0,0,0.5,1.5\n"
    "\n"
    "  --map MAP    walls, as a Moving AI map; cell (c, r) covers c..c+1, r..r+1\n"
    "  --steps N    how many to run; otherwise until all have come to rest, or 10,000\n"
    "  --every K    print each K-th step; 1\n"
    "  --png FILE   draw the trails\n"
    "  --threads N  never changes the result; 1\n"
    "  --quiet      no summary, which saves measuring overlaps\n",
    run,
};
