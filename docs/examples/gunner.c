/* Mortars that learn from the player's shots, a little each frame, and then all aim at once. */
#include <lamina/base/maths.h>
#include <lamina/base/random.h>
#include <lamina/techniques/learn/neural.h>

#include <stdio.h>

enum {
    SHOTS = 300,
    MORTARS = 100,
};

/* The game's physics, of which the network knows nothing: metres, from a charge and a wind. */
static float range_of(float charge, float wind) {
    return 900 * charge * charge + 8 * wind * charge;
}

int main(void) {
    /* Wherever a shell fell, its charge was the right one for that range. */
    static float seen[SHOTS * 2], charges[SHOTS];
    lam_random random = lam_random_make(1, 0);
    for (size_t i = 0; i < SHOTS; i++) {
        charges[i] = lam_random_range(&random, 0.3f, 1);
        seen[2 * i + 1] = lam_random_range(&random, -10, 10);
        seen[2 * i] = range_of(charges[i], seen[2 * i + 1]);
    }

    lam_error error;
    const char *const inputs[] = {"range", "wind"};
    lam_neural *network = lam_neural_create(
        &(lam_neural_def){
            .input_count = 2, .hidden = {8}, .output_count = 1, .input_names = inputs},
        &error);
    const lam_examples shots = {seen, charges, SHOTS, .input_count = 2, .output_count = 1};
    lam_training *training =
        network ? lam_training_create(network, &shots, &(lam_training_def){.epochs = 300}, &error)
                : NULL;
    if (!training) {
        fprintf(stderr, "%s\n", error.message);
        lam_neural_destroy(network);
        return 1;
    }

    float targets[MORTARS * 2], aims[MORTARS], miss = 0;
    for (size_t i = 0; i < MORTARS; i++) {
        targets[2 * i] = 200 + 6 * (float)i;
        targets[2 * i + 1] = lam_random_range(&random, -8, 8);
    }
    for (uint32_t frame = 0, is_learning = 1; is_learning; frame++) {
        is_learning = lam_training_step(training, 20); /* batches */
        lam_neural_run_batch(network, targets, aims, MORTARS);
        miss = 0;
        for (size_t i = 0; i < MORTARS; i++) {
            miss += fabsf(range_of(aims[i], targets[2 * i + 1]) - targets[2 * i]) / MORTARS;
        }
        if (frame % 30 == 0 || !is_learning) {
            printf("frame %3u: shells miss by %.1f m\n", frame, (double)miss);
        }
    }
    lam_training_destroy(training);
    lam_neural_destroy(network);
    return miss < 3 ? 0 : 1;
}
