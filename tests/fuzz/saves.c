/* What techniques save. Each seed is made by the encoder, and whatever loads is then used. */
#include "fuzz.h"

#include <lamina/techniques/decide/opponent.h>
#include <lamina/techniques/learn/classifier.h>
#include <lamina/techniques/learn/difficulty.h>
#include <lamina/techniques/learn/genetic.h>
#include <lamina/techniques/learn/neural.h>
#include <lamina/techniques/learn/predictor.h>
#include <lamina/techniques/learn/repertoire.h>
#include <lamina/techniques/navigate/mesh.h>

static void run_network(lam_writer *input) {
    lam_error error = {0};
    fuzz_seal(input->bytes, input->size);
    lam_neural *network = lam_neural_load(input->bytes, input->size, fuzz_allocator(), &error);
    if (fuzz_explained(network, &error)) {
        float outputs[LAM_NEURAL_MAX_WIDTH];
        lam_neural_run(network, (const float[LAM_NEURAL_MAX_WIDTH]){1, -2}, outputs);
        lam_neural_find_input(network, "range");
        lam_neural_find_output(network, "turn");
        lam_neural *copy = lam_neural_copy(network, fuzz_allocator(), &error);
        EXPECT(!fuzz_explained(copy, &error) || lam_neural_hash(copy) == lam_neural_hash(network));
        lam_neural_destroy(copy);
    }
    lam_neural_destroy(network);
}

static void run_classifier(lam_writer *input) {
    lam_error error = {0};
    fuzz_seal(input->bytes, input->size);
    lam_classifier *tree = lam_classifier_load(input->bytes, input->size, fuzz_allocator(), &error);
    if (fuzz_explained(tree, &error)) {
        const float row[LAM_MAX_CLASSIFIER_ATTRIBUTES] = {3, 1};
        lam_writer text = {0};
        EXPECT(lam_classifier_decide(tree, row).label < lam_classifier_measure(tree).labels);
        lam_classifier_explain(tree, row, &text);
        lam_classifier_describe(tree, &text);
        lam_classifier_export(tree, &(lam_classifier_export_def){"choice"}, &text, NULL);
        lam_writer_release(&text);
    }
    lam_classifier_destroy(tree);
}

static void seed_classifier(void) {
    const lam_classifier_attribute attributes[] = {{"range"}, {"arms", "bow sword"}};
    const float rows[] = {1, 0, 2, 1, 3, 0, 4, 1, 7, 0, 8, 1, 9, 0, 9, 1};
    const uint32_t labels[] = {0, 0, 0, 0, 1, 2, 1, 2};
    lam_classifier *tree =
        lam_classifier_learn(&(lam_classifier_def){attributes, 2, "flee shoot charge", rows, labels,
                                                   8, .least = 1, .unpruned = true},
                             NULL);
    lam_writer save = {0};
    EXPECT(tree && lam_classifier_save(tree, &save, NULL) == LAM_OK);
    fuzz_seed_save(&save);
    lam_classifier_destroy(tree);
}

enum {
    GENES = 4,
    GENOME_KINDS = LAM_GENOME_PERMUTATION + 1,
};

static lam_genetic *make_search(uint32_t kind, lam_error *error) {
    const bool has_range = kind == LAM_GENOME_REAL || kind == LAM_GENOME_INTEGER;
    return lam_genetic_create(&(lam_genetic_def){kind, GENES, .range = {0, has_range ? 9.0f : 0},
                                                 .population = 6, .allocator = *fuzz_allocator()},
                              error);
}

static void breed(lam_genetic *search) {
    lam_genome genome;
    for (uint32_t i = 0; i < 15 && lam_genetic_ask(search, &genome); i++) {
        lam_genetic_tell(search, genome.ticket, i % 5, NULL);
    }
    lam_genetic_best(search, &genome);
    lam_genetic_report(search);
}

static void run_genetic(lam_writer *input) {
    fuzz_seal(input->bytes, input->size);
    for (uint32_t kind = 0; kind < GENOME_KINDS; kind++) {
        lam_error error = {0};
        lam_genetic *search = make_search(kind, &error);
        if (fuzz_explained(search, &error)) {
            const uint64_t before = lam_genetic_hash(search);
            const lam_status status = lam_genetic_load(search, input->bytes, input->size, &error);
            EXPECT(fuzz_explained(status == LAM_OK, &error) || lam_genetic_hash(search) == before);
            breed(search);
        }
        lam_genetic_destroy(search);
    }
}

static void seed_genetic(void) {
    for (uint32_t kind = 0; kind < GENOME_KINDS; kind++) {
        lam_genetic *search = make_search(kind, NULL);
        lam_writer save = {0};
        EXPECT(search);
        breed(search);
        lam_genetic_save(search, &save, NULL);
        fuzz_seed_save(&save);
        lam_genetic_destroy(search);
    }
}

static void observe(lam_predictor *predictor) {
    for (uint32_t i = 0; i < 8; i++) {
        EXPECT(lam_predictor_predict(predictor).move < 3);
        lam_predictor_observe(predictor, i * i % 3);
    }
}

static void run_predictor(lam_writer *input) {
    lam_error error = {0};
    lam_predictor *predictor =
        lam_predictor_create(&(lam_predictor_def){3, 2, .allocator = *fuzz_allocator()}, &error);
    fuzz_seal(input->bytes, input->size);
    if (fuzz_explained(predictor, &error)) {
        fuzz_explained(lam_predictor_load(predictor, input->bytes, input->size, &error) == LAM_OK,
                       &error);
        observe(predictor);
    }
    lam_predictor_destroy(predictor);
}

static void seed_predictor(void) {
    lam_predictor *predictor = lam_predictor_create(&(lam_predictor_def){3, 2}, NULL);
    lam_writer save = {0};
    observe(predictor);
    lam_predictor_save(predictor, &save, NULL);
    fuzz_seed_save(&save);
    lam_predictor_destroy(predictor);
}

/* These three lie in the caller's memory. Each loads the input, or with none makes a seed. */

static void run_difficulty(lam_writer *input) {
    lam_difficulty skill = {0};
    lam_error error = {0};
    EXPECT(lam_difficulty_define(&skill, &(lam_difficulty_def){0}, NULL) == LAM_OK);
    if (input) {
        fuzz_seal(input->bytes, input->size);
        lam_status status =
            lam_difficulty_load(&skill, input->bytes, input->size, fuzz_allocator(), &error);
        fuzz_explained(status == LAM_OK, &error);
    }
    lam_difficulty_rest(&skill, 0.1f);
    const float level = lam_difficulty_record(&skill, 0.8f);
    EXPECT(level >= 0 && level <= 1);
    if (!input) {
        lam_writer save = {0};
        lam_difficulty_save(&skill, &save, NULL);
        fuzz_seed_save(&save);
    }
}

static void seed_difficulty(void) {
    run_difficulty(NULL);
}

static void run_repertoire(lam_writer *input) {
    lam_repertoire options = {0};
    lam_random random = lam_random_make(1, 0);
    lam_error error = {0};
    EXPECT(lam_repertoire_define(&options, &(lam_repertoire_def){5}, NULL) == LAM_OK);
    if (input) {
        fuzz_seal(input->bytes, input->size);
        lam_status status =
            lam_repertoire_load(&options, input->bytes, input->size, fuzz_allocator(), &error);
        fuzz_explained(status == LAM_OK, &error);
    }
    lam_repertoire_reward(&options, lam_repertoire_draw(&options, 0x1f, 2, &random), 0.9f);
    EXPECT(lam_repertoire_pick(&options, 0x1f, &random) < 5);
    if (!input) {
        lam_writer save = {0};
        lam_repertoire_save(&options, &save, NULL);
        fuzz_seed_save(&save);
    }
}

static void seed_repertoire(void) {
    run_repertoire(NULL);
}

static void run_opponent(lam_writer *input) {
    const lam_opponent_kind kinds[] = {{"range"}, {"archer", "range", 2}};
    lam_opponent model = {0};
    lam_error error = {0};
    EXPECT(lam_opponent_define(&model, &(lam_opponent_def){kinds, 2}, NULL) == LAM_OK);
    if (input) {
        fuzz_seal(input->bytes, input->size);
        lam_status status =
            lam_opponent_load(&model, input->bytes, input->size, fuzz_allocator(), &error);
        fuzz_explained(status == LAM_OK, &error);
    }
    lam_opponent_see(&model, 1, 4, 10);
    lam_opponent_attack(&model, (lam_vec2){1, 0}, 5, 20);
    EXPECT(isfinite(lam_opponent_believe(&model, 1, 30).count));
    EXPECT(isfinite(lam_opponent_expect(&model, 30).worth));
    if (!input) {
        lam_writer save = {0};
        lam_opponent_save(&model, &save, NULL);
        fuzz_seed_save(&save);
    }
}

static void seed_opponent(void) {
    run_opponent(NULL);
}

static void run_mesh(lam_writer *input) {
    lam_error error = {0};
    fuzz_seal(input->bytes, input->size);
    lam_mesh *mesh = lam_mesh_load(input->bytes, input->size, fuzz_allocator(), &error);
    if (fuzz_explained(mesh, &error)) {
        lam_vec2 from = {1, 1};
        const lam_vec2 to = {7, 3};
        lam_mesh_nearest(mesh, from, 100, &from);
        lam_mesh_connects(mesh, from, to);
        lam_mesh_is_clear(mesh, from, to);
    }
    lam_mesh_destroy(mesh);
}

static void seed_mesh(void) {
    const lam_vec2 room[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}};
    const lam_vec2 porch[] = {{4, 0}, {9, 3}, {4, 4}};
    const lam_polygon polygons[] = {{room, 4}, {porch, 3}};
    lam_mesh *mesh = lam_mesh_create(&(lam_mesh_def){polygons, 2}, NULL);
    lam_writer save = {0};
    EXPECT(mesh && lam_mesh_save(mesh, &save, NULL) == LAM_OK);
    fuzz_seed_save(&save);
    lam_mesh_destroy(mesh);
}

const fuzz_target fuzz_saves[] = {
    {"network", run_network, "docs/examples/*.network demos/asteroids/data/pilots/*.network"},
    {"classifier", run_classifier, .encode = seed_classifier},
    {"genetic", run_genetic, .encode = seed_genetic},
    {"predictor", run_predictor, .encode = seed_predictor},
    {"difficulty", run_difficulty, .encode = seed_difficulty},
    {"repertoire", run_repertoire, .encode = seed_repertoire},
    {"opponent", run_opponent, .encode = seed_opponent},
    {"mesh", run_mesh, .encode = seed_mesh},
    {0},
};
