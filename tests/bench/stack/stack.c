/* What a whole mind costs: the town of tests/stack, beside DetourCrowd and beside itself. */
#include "detour.h"
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    DEFAULT_AGENTS = 10000,
    LEAST_AGENTS = 1000,
    MOST_AGENTS = 1000000,
    /* Rivals take turns, so that a busy spell on the machine slows all alike. */
    TICKS_PER_TURN = 60,
    TICKS_PER_SHORT_TURN =
        20, /* where the clock on the wall counts, which every busy spell moves */
    LOOKS_PER_TURN = 4,
    MOST_FIGURES = 40,
};

typedef struct figure {
    const char *key;
    double value;
} figure;

typedef struct bench {
    uint32_t agents;
    trial alone, twin, pair, tenfold, distant;
    figure figures[MOST_FIGURES];
    uint32_t figure_count;
} bench;

static void note(bench *all, const char *key, double value, const char *meaning) {
    printf("%-28s %10.3f  %s\n", key, value, meaning);
    fflush(stdout);
    all->figures[all->figure_count++] = (figure){key, value};
}

static void print_layers(const trial *run, uint32_t agents) {
    const lam_statistics after = lam_world_statistics(run->place.world);
    const double seconds = after.seconds - run->before.seconds;
    printf("%-28s %10s\n", "layer, with its barrier", "ns an agent");
    for (uint32_t i = 0; lam_world_layer(run->place.world, i); i++) {
        const double share = (after.layer_seconds[i] - run->before.layer_seconds[i]) / seconds;
        if (share > 0.002) {
            printf("%-28s %10.0f %5.1f%%\n", lam_world_layer(run->place.world, i)->name,
                   share * timing_mean(&run->processor) * 1e9 / agents, 100 * share);
        }
    }
    printf("\n");
}

/* A second town does the very same work in each tick. A spike of the library's making is in both,
 * and one of the machine's seldom is. False if it could not be built. */
static bool note_spikes(bench *all) {
    const timing *first = &all->alone.processor;
    timing *least = &all->twin.processor;
    if (!trial_open(&all->twin, (town_def){all->agents})) {
        return false;
    }
    trial_play(&all->twin, TRIAL_TICKS);
    for (uint32_t tick = 0; tick < TRIAL_TICKS; tick++) {
        least->ticks[tick] = fmin(least->ticks[tick], first->ticks[tick]);
    }
    note(all, "p99_over_median", timing_percentile(least, 99) / timing_percentile(least, 50),
         "of ticks with mass orders and map edits, each the quicker of two plays");
    note(all, "p99_over_median_one_play",
         timing_percentile(first, 99) / timing_percentile(first, 50),
         "with the machine's own stalls");
    return true;
}

/* With nothing between its ticks, since the first after a rival's turn finds the caches cold. */
static const char *measure_alone(bench *all) {
    trial *run = &all->alone;
    trial_play(run, TRIAL_TICKS);
    const lam_statistics *before = &run->before;
    const lam_statistics after = lam_world_statistics(run->place.world);
    const town *start = &run->at_start;
    const town *end = &run->place;
    const double mean = timing_mean(&run->processor);
    const double game = (end->game_processor_seconds - start->game_processor_seconds) / TRIAL_TICKS;
    const census people = trial_census(run);
    printf("%u agents on %d x %d cells, %d ticks after %d of warming up\n\n", all->agents,
           end->side, end->side, TRIAL_TICKS, TRIAL_WARM_TICKS);
    print_layers(run, all->agents);
    note(all, "tick_ms", 1e3 * mean, "the mean, on one thread");
    note(all, "ns_per_agent", 1e9 * mean / all->agents, "the same, over the agents");
    note(all, "game_ns_per_agent", 1e9 * game / all->agents, "besides: drive out, walls, body in");
    if (!note_spikes(all)) {
        return "a town could not be built";
    }
    note(all, "serial_share",
         1 - (after.parallel_seconds - before->parallel_seconds) /
                 (after.seconds - before->seconds),
         "of a tick, that workers cannot share");
    note(all, "bytes_per_agent", (double)after.bytes / all->agents, "all of the world's memory");
    note(all, "allocations_per_tick",
         (double)(after.allocations - before->allocations) / TRIAL_TICKS, "once warm");
    note(all, "noticed_per_second", trial_rate(run, end->noticed - start->noticed),
         "by each agent");
    note(all, "arrivals_per_second", trial_rate(run, end->arrived - start->arrived), "likewise");
    note(all, "messages_per_second",
         trial_rate(run, after.messages_delivered - before->messages_delivered), "likewise");
    note(all, "share_on_paths", people.on_paths, "of the agents, at the end");
    note(all, "share_moving", people.moving, "likewise");
    note(all, "share_overlapping", people.overlapping, "likewise, by a tenth of a body");
    return trial_find_fault(run);
}

typedef struct peer {
    detour_town *crowd; /* NULL if there is none */
    const town *streets;
    lam_random random;
    timing processor;
    uint64_t arrived;
} peer;

#ifdef BENCH_HAS_DETOUR
static lam_vec2 peer_errand(void *user, lam_vec2 from) {
    peer *rival = user;
    return town_errand(rival->streets, &rival->random, from);
}

static void peer_play(peer *rival, uint32_t ticks) {
    for (uint32_t tick = 0; rival->crowd && tick < ticks; tick++) {
        const clock_t start = clock();
        detour_town_step(rival->crowd, lam_world_tick_seconds(rival->streets->world));
        rival->processor.ticks[rival->processor.count++] =
            (double)(clock() - start) / CLOCKS_PER_SEC;
        rival->arrived += detour_town_send(rival->crowd);
    }
}

/* Its agents begin where ours stand. Its grid of neighbours cannot count to many more. */
static void peer_open(peer *rival, const town *streets) {
    static lam_vec2 starts[DEFAULT_AGENTS];
    const lam_roster roster = lam_world_roster(streets->world);
    if (roster.count != DEFAULT_AGENTS) {
        return;
    }
    for (uint32_t i = 0; i < roster.count; i++) {
        starts[i] = roster.bodies[i].position;
    }
    rival->streets = streets;
    rival->crowd = detour_town_create(&(detour_town_def){
        streets->side, TOWN_BLOCK, TOWN_STREET, starts, roster.count, roster.bodies[0].radius,
        .speed = 3, .acceleration = 12, .errand = peer_errand, .user = rival});
    peer_play(rival, TRIAL_WARM_TICKS);
    rival->processor.count = 0;
    rival->arrived = 0;
}

static void peer_close(peer *rival) {
    detour_town_destroy(rival->crowd);
}
#else
static void peer_play(peer *rival, uint32_t ticks) {
    (void)rival;
    (void)ticks;
}

static void peer_open(peer *rival, const town *streets) {
    (void)rival;
    (void)streets;
    fputs("bench stack: built without DetourCrowd; install librecast-dev and g++\n", stderr);
}

static void peer_close(peer *rival) {
    (void)rival;
}
#endif

static void note_peer(bench *all, const peer *rival) {
    const trial *run = &all->alone;
    const double step = timing_mean(&rival->processor);
    const double game = run->place.game_processor_seconds - run->at_start.game_processor_seconds;
    note(all, "tick_beside_detour_ms", 1e3 * timing_mean(&run->processor),
         "ours, in turns with it");
    note(all, "detour_ms", 1e3 * step, "DetourCrowd's mean step");
    note(all, "detour_arrivals_per_second", trial_rate(run, rival->arrived),
         "with nobody to flee, chase or muster");
    note(all, "speedup_vs_detour", step / timing_mean(&run->processor), "that step over our tick");
    note(all, "speedup_vs_detour_with_game",
         step / (timing_mean(&run->processor) + game / TRIAL_TICKS), "with the moving of bodies");
}

static const char *measure_threads(bench *all) {
    trial *one = &all->twin;
    trial *two = &all->pair;
    if (!trial_open(two, (town_def){all->agents, .world.threads = 2})) {
        return "a town could not be built";
    }
    trial_play(two, TRIAL_TICKS);
    trial_begin(one);
    trial_begin(two);
    for (uint32_t tick = 0; tick < TRIAL_TICKS; tick += TICKS_PER_SHORT_TURN) {
        trial_play(one, TICKS_PER_SHORT_TURN);
        trial_play(two, TICKS_PER_SHORT_TURN);
    }
    note(all, "speedup_two_threads",
         timing_percentile(&one->wall, 50) / timing_percentile(&two->wall, 50),
         "of the median tick, with the same hash");
    return lam_world_hash(one->place.world) == lam_world_hash(two->place.world)
               ? NULL
               : "two threads gave another result than one";
}

static const char *measure_rivals(bench *all) {
    static peer rival;
    const bool grows = all->agents <= MOST_AGENTS / 10;
    if (grows && !trial_open(&all->tenfold, (town_def){10 * all->agents})) {
        return "a town could not be built";
    }
    trial_begin(&all->alone);
    peer_open(&rival, &all->alone.place);
    for (uint32_t tick = 0; tick < TRIAL_TICKS; tick += TICKS_PER_TURN) {
        trial_play(&all->alone, TICKS_PER_TURN);
        peer_play(&rival, TICKS_PER_TURN);
        trial_play(&all->tenfold, grows ? TICKS_PER_TURN : 0);
    }
    if (rival.crowd) {
        note_peer(all, &rival);
    }
    peer_close(&rival);
    if (grows) {
        note(all, "growth_10x",
             timing_mean(&all->tenfold.processor) / timing_mean(&all->alone.processor),
             "the tick of ten times as many, at the same density");
    }
    return grows ? trial_find_fault(&all->tenfold) : NULL;
}

/* A count's growth in the town with levels of detail, over that in the plain one. */
static double share_of(uint64_t end, uint64_t start, uint64_t plain_end, uint64_t plain_start) {
    return (double)(end - start) / (double)(plain_end - plain_start);
}

static const char *measure_detail(bench *all) {
    trial *run = &all->distant;
    trial *plain = &all->alone;
    if (!trial_open(run, (town_def){all->agents, .has_levels = true})) {
        return "a town could not be built";
    }
    trial_play(run, TRIAL_TICKS);
    trial_begin(run);
    trial_begin(plain);
    town_survey sum = {0};
    for (uint32_t tick = 0; tick < TRIAL_TICKS; tick += TICKS_PER_TURN) {
        trial_play(plain, TICKS_PER_TURN);
        for (uint32_t look = 0; look < LOOKS_PER_TURN; look++) {
            trial_play(run, TICKS_PER_TURN / LOOKS_PER_TURN);
            const town_survey seen = town_look(&run->place);
            sum = (town_survey){sum.near + seen.near, sum.shown + seen.shown,
                                sum.unready + seen.unready, sum.overlaps + seen.overlaps};
        }
    }
    const town *start = &run->at_start;
    const town *end = &run->place;
    const town *plain_start = &plain->at_start;
    const town *plain_end = &plain->place;
    const double looks = (double)TRIAL_TICKS / TICKS_PER_TURN * LOOKS_PER_TURN;
    const double near = sum.near / looks / all->agents;
    const double overlapping = 2.0 * sum.overlaps / sum.shown;
    const double noticed =
        share_of(end->noticed, start->noticed, plain_end->noticed, plain_start->noticed);
    const double calls = share_of(end->calls, start->calls, plain_end->calls, plain_start->calls);
    const double arrived =
        share_of(end->arrived, start->arrived, plain_end->arrived, plain_start->arrived);
    printf("\nwith levels of detail, under a moving camera\n");
    print_layers(run, all->agents);
    note(all, "speedup_with_lod", timing_mean(&plain->processor) / timing_mean(&run->processor),
         "the plain town's tick over this one's");
    note(all, "lod_ns_per_agent", 1e9 * timing_mean(&run->processor) / all->agents, "this one's");
    note(all, "lod_share_near", near, "of the agents, in full detail");
    note(all, "lod_share_overlapping", overlapping, "of those in view");
    note(all, "lod_noticed", noticed, "as a share of the plain town's rate");
    note(all, "lod_calls", calls, "likewise");
    note(all, "lod_arrivals", arrived, "likewise");
    if (near < 0.1 || lam_world_error(end->world)->status != LAM_OK) {
        return "with levels of detail, too few agents were near or the world reported a failure";
    }
    if (sum.unready > 0 || overlapping >= 0.001) {
        return "with levels of detail, agents in view overlap or are stand-ins";
    }
    return noticed < 0.7 || calls < 0.7 || arrived < 0.8
               ? "with levels of detail, the agents notice, call out or arrive too seldom"
               : NULL;
}

static int measure(uint32_t agents, bool is_quick, bool has_levels) {
    static bench all;
    all.agents = agents;
    const char *fault = trial_open(&all.alone, (town_def){agents}) ? measure_alone(&all)
                                                                   : "a town could not be built";
    if (!fault && !is_quick) {
        fault = measure_threads(&all);
    }
    town_close(&all.twin.place);
    town_close(&all.pair.place);
    if (!fault && !is_quick) {
        fault = measure_rivals(&all);
    }
    if (!fault && (has_levels || !is_quick)) {
        fault = measure_detail(&all);
    }
    town_close(&all.distant.place);
    town_close(&all.alone.place);
    town_close(&all.tenfold.place);
    if (fault) {
        fprintf(stderr, "bench stack: %s\n", fault);
        return 1;
    }
    printf("\n{\"agents\": %u", agents);
    for (uint32_t i = 0; i < all.figure_count; i++) {
        printf(", \"%s\": %.6g", all.figures[i].key, all.figures[i].value);
    }
    printf("}\n");
    return 0;
}

static int print_usage(FILE *stream, int status) {
    fprintf(stream,
            "usage: tests/run bench stack [AGENTS] [--quick [--lod]]\n\n"
            "  AGENTS    from %d to %d; %d, at which alone DetourCrowd takes part\n"
            "  --quick   only the one town on one thread\n"
            "  --lod     and the same with levels of detail\n",
            LEAST_AGENTS, MOST_AGENTS, DEFAULT_AGENTS);
    return status;
}

int main(int count, char **arguments) {
    unsigned long agents = DEFAULT_AGENTS;
    bool is_quick = false;
    bool has_levels = false;
    for (int i = 1; i < count; i++) {
        char *end = NULL;
        if (strcmp(arguments[i], "--help") == 0) {
            return print_usage(stdout, 0);
        }
        if (strcmp(arguments[i], "--quick") == 0) {
            is_quick = true;
            continue;
        }
        if (strcmp(arguments[i], "--lod") == 0) {
            has_levels = true;
            continue;
        }
        agents = strtoul(arguments[i], &end, 10);
        if (*end || agents < LEAST_AGENTS || agents > MOST_AGENTS) {
            return print_usage(stderr, 2);
        }
    }
    return measure((uint32_t)agents, is_quick, has_levels);
}
