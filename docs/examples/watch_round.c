/* Evolves a night watchman's round: the order in which to try sixteen doors. They stand on a grid
 * of four by four, a pace apart, so no round can be shorter than sixteen paces. */
#include <lamina/base/maths.h>
#include <lamina/techniques/learn/genetic.h>

#include <stdio.h>

enum {
    ROW = 4,
    DOORS = ROW * ROW,
};

static lam_vec2 door(int32_t number) {
    const int32_t row = number / ROW;
    return lam_vec2_make((float)(number % ROW), (float)row);
}

static double paces(const int32_t *order) {
    float sum = 0;
    for (int i = 0; i < DOORS; i++) {
        sum += lam_vec2_length(lam_vec2_subtract(door(order[i]), door(order[(i + 1) % DOORS])));
    }
    return (double)sum;
}

int main(void) {
    lam_error error;
    const lam_genetic_def def = {LAM_GENOME_PERMUTATION, DOORS, .lowest = true, .seed = 7};
    lam_genetic *search = lam_genetic_create(&def, &error);
    if (!search) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    lam_genome genome = {0};
    while (lam_genetic_report(search).generation < 200 && lam_genetic_ask(search, &genome)) {
        lam_genetic_tell(search, genome.ticket, paces(genome.integers), NULL);
    }

    if (lam_genetic_best(search, &genome)) {
        for (int i = 0; i < DOORS; i++) {
            printf("%d ", genome.integers[i]);
        }
        printf("takes %.1f paces\n", genome.score);
    }
    lam_genetic_destroy(search);
    return genome.score == DOORS ? 0 : 1;
}
