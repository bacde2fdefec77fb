#include "breeding.h"

#include "ai/assembly.h"
#include "ai/radar.h"
#include "documents.h"

#include <lamina/base/random.h>

#include <string.h>

/* Each hidden unit has a twin that sees the mirror image, so a genome need find a dodge only once
 * to have it on both sides. */
enum {
    TWINS = 2,
    EXTRA_ROCKS = 30, /* a trial is short, so it starts as crowded as the middle of a late wave */
};

typedef struct twin_genes {
    radar_view sight; /* a weight for each input */
    float bias;
    float thrust, turn; /* its say in each output */
} twin_genes;

enum {
    GENES = TWINS * sizeof(twin_genes) / sizeof(float)
};

/* A death costs 1. They are too few to rank a generation by, so close shaves cost something too. */
static const float SHAVE = 40;       /* the gap below which one is close */
static const double SHAVE_COST = 1;  /* for each second at no gap at all */
static const double HIT_GAIN = 0.01; /* so that it does not merely run away */

static const char CANDIDATE[] = "candidate.network";

static lam_neural *make_network(lam_error *error) {
    static const char *const outputs[] = {"thrust", "turn"};
    const char *inputs[RADAR_VALUES];
    for (uint32_t i = 0; i < RADAR_VALUES; i++) {
        inputs[i] = radar_table()->fields[i].name;
    }
    return lam_neural_create(&(lam_neural_def){RADAR_VALUES,
                                               {2 * TWINS},
                                               LAM_COUNT(outputs),
                                               .input_names = inputs,
                                               .output_names = outputs},
                             error);
}

static lam_status express(const float *genes, lam_neural *network, lam_error *error) {
    twin_genes twins[TWINS];
    memcpy(twins, genes, sizeof twins);
    struct {
        struct {
            radar_view sight;
            float bias;
        } hidden[TWINS][2];
        float thrust[TWINS][2], thrust_bias;
        float turn[TWINS][2], turn_bias;
    } laid = {0};
    for (uint32_t i = 0; i < TWINS; i++) {
        laid.hidden[i][0].sight = twins[i].sight;
        laid.hidden[i][1].sight = radar_mirror(&twins[i].sight);
        laid.hidden[i][0].bias = laid.hidden[i][1].bias = twins[i].bias;
        laid.thrust[i][0] = laid.thrust[i][1] = twins[i].thrust;
        laid.turn[i][0] = twins[i].turn;
        laid.turn[i][1] = -twins[i].turn;
    }
    float weights[sizeof laid / sizeof(float)];
    memcpy(weights, &laid, sizeof laid);
    return lam_neural_set_weights(network, weights, error);
}

/* ---- One trial ---- */

static void crowd_field(game_session *game, lam_random random) {
    const lam_vec2 ship = game_observe(game).ship->position;
    for (uint32_t i = 0; i < EXTRA_ROCKS; i++) {
        const lam_vec2 way = lam_vec2_from_angle(lam_random_range(&random, -LAM_PI, LAM_PI));
        const lam_vec2 place = lam_vec2_advance(ship, way, lam_random_range(&random, 200, 500));
        const lam_vec2 course = lam_vec2_from_angle(lam_random_range(&random, -LAM_PI, LAM_PI));
        game_add_rock(game, 1 + i % (MODEL_LARGEST_ROCK - 1), model_move(place, course, 0),
                      lam_vec2_scale(course, lam_random_range(&random, 50, 170)));
    }
    game_place_ship(game, (model_motion){ship}, 0);
}

/* From 0, with room to spare or a shield, to 1 on touching. */
static float closeness(const game_observation *seen) {
    const lam_plane plane = model_plane();
    float gap = SHAVE;
    for (uint32_t i = 0; seen->ship && seen->invulnerable_ticks == 0 && i < seen->thing_count;
         i++) {
        const game_thing *thing = &seen->things[i];
        if (thing->kind == GAME_ROCK) {
            gap = lam_min(gap, lam_plane_distance(&plane, seen->ship->position, thing->position) -
                                   seen->ship->radius - thing->radius);
        }
    }
    const float share = 1 - lam_max(gap, 0) / SHAVE;
    return share * share;
}

static lam_status fly(assembly *minds, game_session *game, uint32_t ticks, double *score,
                      lam_error *error) {
    double shaves = 0;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        const game_observation seen = game_observe(game);
        game_controls controls = {0};
        if (assembly_observe(minds, &seen, error) != LAM_OK ||
            assembly_think(minds, &(assembly_seat){0}, &controls, error) != LAM_OK) {
            return error->status;
        }
        shaves += (double)(closeness(&seen) * MODEL_TICK);
        game_step(game, &controls);
    }
    const game_tally tally = game_figures(game);
    *score = HIT_GAIN * tally.hits - tally.deaths - SHAVE_COST * shaves;
    return LAM_OK;
}

static void fit_gauntlet(void *user, lam_draft *draft, void *tuning) {
    (void)user;
    (void)draft;
    game_tuning_fit_gauntlet(tuning);
}

/* The candidate flies the very pilot that will ship it, from the same files. */
static lam_status play(const breeding_def *def, const lam_writer *model, uint32_t generation,
                       double *score, lam_error *error) {
    /* All of a generation meet the same field, whose seed is none that anybody would type. */
    lam_random random = lam_random_make(def->seed, generation);
    const uint64_t seed = (uint64_t)1 << 63 | lam_random_next(&random);
    assembly *minds = assembly_create(&(lam_world_def){.seed = seed}, error);
    if (!minds) {
        return error->status;
    }
    const documents_def documents = {
        {assembly_world(minds), def->loader}, def->folder, fit_gauntlet};
    lam_data *files = documents_open(&documents, error);
    const lam_file candidate = {CANDIDATE, (const char *)model->bytes, model->size};
    const bool loaded = files && lam_data_hold(files, &candidate, error) == LAM_OK &&
                        assembly_load(minds, files, def->folder, CANDIDATE, error);
    game_session *game =
        loaded ? game_create(&(game_def){seed, true, documents_rules(files)}, error) : NULL;
    if (game) {
        crowd_field(game, random);
    }
    const lam_status status = game ? fly(minds, game, def->ticks, score, error) : error->status;
    game_destroy(game);
    lam_data_destroy(files);
    assembly_destroy(minds);
    return status;
}

/* ---- The search ---- */

static lam_status judge(const breeding_def *def, lam_genetic *search, lam_neural *network,
                        lam_error *error) {
    const uint32_t generation = lam_genetic_report(search).generation;
    lam_genome genome;
    lam_genetic_ask(search, &genome);
    lam_writer model = {0};
    double score = 0;
    const bool told = express(genome.reals, network, error) == LAM_OK &&
                      lam_neural_save(network, &model, error) == LAM_OK &&
                      play(def, &model, generation, &score, error) == LAM_OK &&
                      lam_genetic_tell(search, genome.ticket, score, error) == LAM_OK;
    lam_writer_release(&model);
    return told ? LAM_OK : error->status;
}

static lam_status evolve(const breeding_def *def, lam_genetic *search, lam_neural *network,
                         lam_error *error) {
    for (uint32_t generation = 0; generation < def->generations;) {
        if (judge(def, search, network, error) != LAM_OK) {
            return error->status;
        }
        const lam_genetic_progress progress = lam_genetic_report(search);
        if (progress.generation > generation && def->on_generation) {
            def->on_generation(&progress);
        }
        generation = progress.generation;
    }
    /* A generation's best is mostly its luckiest, so the answer is the mean of its better half. */
    float genes[GENES];
    if (lam_genetic_center(search, genes)) {
        return express(genes, network, error);
    }
    lam_genome first;
    lam_genetic_ask(search, &first);
    return express(first.reals, network, error);
}

lam_neural *breeding_run(const breeding_def *def, lam_error *error) {
    const lam_genetic_def plan = {.length = GENES,
                                  .range = {-1.5f, 1.5f},
                                  .seed = def->seed,
                                  .population = def->population,
                                  .noisy = true,
                                  .mutation_rate = 0.15f};
    lam_neural *network = make_network(error);
    lam_genetic *search = network ? lam_genetic_create(&plan, error) : NULL;
    if (!search || evolve(def, search, network, error) != LAM_OK) {
        lam_neural_destroy(network);
        network = NULL;
    }
    lam_genetic_destroy(search);
    return network;
}
