/* What tracing adds to the AI's tick in the RTS battle. docs/performance.md has the method. */
#include "bout.h"

#include <lamina/addons/inspector/monitor.h>
#include <lamina/core/cause.h>
#include <lamina/core/snapshot.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    SECONDS = 60,
    TURN = 5, /* ticks that one match plays before the next has its turn */
};

typedef enum variant {
    UNTRACED,
    TRACED,
    MONITORED,
    CONTROL, /* untraced too, which shows the noise */
    VARIANTS,
} variant;

typedef struct runner {
    bout played;
    lam_monitor *monitors[GAME_SIDES];
} runner;

typedef struct figures {
    double seconds[VARIANTS];
    uint64_t ticks, recorded, lost, agents;
    size_t saved_bytes, snapshot_bytes;
} figures;

static lam_world *world_of(const runner *run, uint32_t side) {
    return assembly_world(run->played.match->sides[side].minds);
}

static bool open_runner(runner *run, variant kind) {
    lam_error *error = &run->played.error;
    bool is_well = bout_open(&run->played, &(bout_def){"owl", "owl", .seed = 1, .battle = true});
    for (uint32_t side = 0; is_well && side < GAME_SIDES; side++) {
        lam_world *world = world_of(run, side);
        is_well = lam_world_set_tracing(world, kind == TRACED) == LAM_OK;
        if (is_well && kind == MONITORED) {
            run->monitors[side] = lam_monitor_create(&(lam_monitor_def){0}, error);
            is_well =
                run->monitors[side] &&
                lam_monitor_attach(run->monitors[side], &(lam_inspected){world}, error) == LAM_OK;
        }
    }
    if (!is_well) {
        fprintf(stderr, "%s\n", error->message);
    }
    return is_well;
}

static void close_runner(runner *run) {
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        lam_monitor_destroy(run->monitors[side]);
        run->monitors[side] = NULL;
    }
    bout_close(&run->played);
}

/* A tick as the match plays it, with only the minds on the clock. */
static bool play_tick(runner *run, double *seconds) {
    rts_match *match = run->played.match;
    bool is_well = true;
    const clock_t began = clock();
    for (uint32_t side = 0; is_well && side < GAME_SIDES; side++) {
        is_well = assembly_think(match->sides[side].minds, NULL, &match->controls,
                                 &run->played.error) == LAM_OK;
        if (run->monitors[side]) {
            lam_monitor_update(run->monitors[side], NULL);
        }
    }
    *seconds += (double)(clock() - began) / CLOCKS_PER_SEC;
    if (!is_well) {
        fprintf(stderr, "%s\n", run->played.error.message);
    }
    game_step(match->game, &match->controls);
    const game_sight sights[GAME_SIDES] = {game_observe(match->game, 0),
                                           game_observe(match->game, 1),
                                           game_observe(match->game, GAME_WILD)};
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        assembly_refresh(match->sides[side].minds, &sights[side],
                         side < GAME_PLAYERS ? &sights[1 - side] : NULL);
    }
    return is_well;
}

static bool have_same_hashes(const runner *runs) {
    bool same = true;
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        const uint64_t hash = lam_world_hash(world_of(&runs[UNTRACED], side));
        for (uint32_t kind = TRACED; kind < VARIANTS; kind++) {
            same = same && lam_world_hash(world_of(&runs[kind], side)) == hash;
        }
    }
    if (!same) {
        fprintf(stderr, "tracing changed a hash\n");
    }
    return same;
}

static void weigh_saves(const runner *run, figures *sum) {
    lam_writer causes = {0};
    lam_writer snapshots = {0};
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        lam_world_save_causes(world_of(run, side), &causes);
        lam_world_save(world_of(run, side), &snapshots);
    }
    if (causes.size > sum->saved_bytes) {
        sum->saved_bytes = causes.size;
        sum->snapshot_bytes = snapshots.size;
    }
    lam_writer_release(&causes);
    lam_writer_release(&snapshots);
}

static bool play(uint32_t ticks, figures *sum) {
    static runner runs[VARIANTS];
    bool is_well = true;
    for (uint32_t kind = 0; kind < VARIANTS; kind++) {
        is_well = open_runner(&runs[kind], (variant)kind) && is_well;
    }
    const bout *first = &runs[UNTRACED].played;
    for (uint32_t turn = 0;
         is_well && turn < ticks / TURN && !first->game.match.is_over(first->match); turn++) {
        for (uint32_t i = 0; is_well && i < VARIANTS * TURN; i++) {
            const uint32_t kind = (turn + i / TURN) % VARIANTS;
            is_well = play_tick(&runs[kind], &sum->seconds[kind]);
        }
        sum->ticks += TURN;
        for (uint32_t side = 0; side < GAME_SIDES; side++) {
            sum->agents += (uint64_t)TURN * lam_world_statistics(world_of(runs, side)).agents;
        }
        if (turn % 20 == 0) {
            weigh_saves(&runs[TRACED], sum);
        }
    }
    is_well = is_well && have_same_hashes(runs);
    for (uint32_t side = 0; is_well && side < GAME_SIDES; side++) {
        const lam_cause_statistics causes =
            lam_world_cause_statistics(world_of(&runs[TRACED], side));
        sum->recorded += causes.recorded;
        sum->lost += causes.dropped + causes.shortened;
        if (side < GAME_PLAYERS && causes.recorded == 0) {
            fprintf(stderr, "side %u recorded no causes\n", side);
            is_well = false;
        }
    }
    for (uint32_t kind = 0; kind < VARIANTS; kind++) {
        close_runner(&runs[kind]);
    }
    return is_well;
}

int main(int count, char **arguments) {
    char *end = NULL;
    const unsigned long seconds = count > 1 ? strtoul(arguments[1], &end, 10) : SECONDS;
    if (count > 2 || (end && *end != 0) || seconds < 1 || seconds > 3600) {
        const bool asked = strcmp(arguments[1], "--help") == 0;
        fprintf(asked ? stdout : stderr,
                "usage: tests/run bench trace [SECONDS]\n\n"
                "Times the RTS's minds in the battle, with and without tracing, for %d seconds.\n",
                SECONDS);
        return asked ? 0 : 2;
    }
    figures sum = {0};
    if (!play((uint32_t)seconds * MODEL_TICK_RATE, &sum)) {
        return 1;
    }
    static const char *const names[] = {"untraced", "traced", "with monitors", "untraced again"};
    const double ticks = (double)sum.ticks;
    double extra[VARIANTS];
    printf("%-16s %9s %7s\n", "", "ms a tick", "extra");
    for (uint32_t kind = 0; kind < VARIANTS; kind++) {
        extra[kind] = sum.seconds[kind] / sum.seconds[UNTRACED] - 1;
        printf("%-16s %9.3f %6.1f%%\n", names[kind], sum.seconds[kind] * 1000 / ticks,
               100 * extra[kind]);
    }
    printf("{\"tracing_overhead\": %.4f, \"monitor_overhead\": %.4f, \"noise\": %.4f, "
           "\"untraced_tick_ms\": %.3f, \"ticks\": %.0f, \"mean_agents\": %.0f, "
           "\"causes_per_tick\": %.1f, \"causes_lost\": %.0f, \"saved_causes_bytes\": %zu, "
           "\"snapshot_bytes\": %zu}\n",
           extra[TRACED], extra[MONITORED], extra[CONTROL], sum.seconds[UNTRACED] * 1000 / ticks,
           ticks, (double)sum.agents / ticks, (double)sum.recorded / ticks, (double)sum.lost,
           sum.saved_bytes, sum.snapshot_bytes);
    return 0;
}
