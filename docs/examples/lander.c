/* With no examples to learn from, a network evolves: it lands a rocket softly, on little fuel. */
#include <lamina/base/maths.h>
#include <lamina/techniques/learn/neural.h>

#include <stdio.h>

typedef struct landing {
    float speed; /* at the ground, or as if it fell from where the time ran out */
    float fuel;
} landing;

static landing fly(const lam_neural *pilot, float height) {
    const float step = 0.2f, gravity = 1.6f, thrust = 5;
    float climb = 0, fuel = 0;
    for (int tick = 0; tick < 120 && height > 0; tick++) {
        float throttle = 0;
        lam_neural_run(pilot, (float[]){height, climb}, &throttle);
        climb += (thrust * throttle - gravity) * step;
        height += climb * step;
        fuel += throttle * step;
    }
    return (landing){sqrtf(climb * climb + 2 * gravity * lam_max(height, 0)), fuel};
}

static double score(void *user, const lam_neural *pilot, uint32_t generation) {
    (void)user;
    (void)generation;
    float cost = 0;
    for (int height = 20; height <= 60; height += 20) {
        const landing result = fly(pilot, (float)height);
        cost += result.speed + 0.1f * result.fuel;
    }
    return (double)-cost;
}

int main(void) {
    lam_error error;
    lam_neural *pilot = lam_neural_create(
        &(lam_neural_def){
            .input_count = 2, .hidden = {4}, .output_count = 1, .output = LAM_ACTIVATION_SIGMOID},
        &error);
    /* There are no examples to measure, so say what is typical. */
    const lam_neural_scale scales[] = {{.mean = 0, .deviation = 15}, {.mean = 0, .deviation = 3}};
    const lam_evolution_def def = {score, .generations = 25, .genetic = {.seed = 1}};
    if (!pilot || lam_neural_set_scales(pilot, scales, NULL, &error) != LAM_OK ||
        lam_neural_evolve(pilot, &def, NULL, &error) != LAM_OK) {
        fprintf(stderr, "%s\n", error.message);
        lam_neural_destroy(pilot);
        return 1;
    }
    const landing result = fly(pilot, 50); /* a height that it never met */
    printf("from 50 m it lands at %.2f m/s, on %.1f s of fuel; it would fall at 12.6 m/s\n",
           (double)result.speed, (double)result.fuel);
    lam_neural_destroy(pilot);
    return result.speed < 2 ? 0 : 1;
}
