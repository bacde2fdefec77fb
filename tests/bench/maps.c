/* What fog costs on 128 by 128 cells, a tenth of them wall, with two teams of viewers that wander
 * at 3 cells a second and see 8. Times are the processor's, for one of 15 ticks a second.
 */
#include <lamina/base/random.h>
#include <lamina/techniques/space/fog.h>

#include <stdio.h>
#include <time.h>

enum {
    SIDE = 128,
    MOST_VIEWERS = 2000,
    TICKS = 1500,
};

static lam_vec2 anywhere(lam_random *random) {
    const float x = lam_random_range(random, 0, SIDE);
    return lam_vec2_make(x, lam_random_range(random, 0, SIDE));
}

static double time_fog(const lam_grid *walls, uint32_t count) {
    static lam_viewer viewers[MOST_VIEWERS];
    static lam_vec2 goals[MOST_VIEWERS];
    lam_fog *fog =
        lam_fog_create(&(lam_fog_def){SIDE, SIDE, .team_count = 2, .walls = walls}, NULL);
    lam_random random = lam_random_make(1, 0);
    for (uint32_t i = 0; i < count; i++) {
        goals[i] = anywhere(&random);
        viewers[i] = (lam_viewer){goals[i], 8, i % 2};
    }
    clock_t spent = 0;
    for (uint32_t tick = 0; fog && tick < TICKS; tick++) {
        for (uint32_t i = 0; i < count; i++) {
            const lam_vec2 way = lam_vec2_subtract(goals[i], viewers[i].position);
            viewers[i].position = lam_vec2_add(viewers[i].position, lam_vec2_limit(way, 0.2f));
            goals[i] = lam_vec2_length(way) < 1 ? anywhere(&random) : goals[i];
        }
        const clock_t start = clock();
        lam_fog_look(fog, viewers, count, tick);
        spent += clock() - start;
    }
    lam_fog_destroy(fog);
    return 1e6 * (double)spent / CLOCKS_PER_SEC / TICKS;
}

int main(void) {
    lam_grid *walls = lam_grid_create(&(lam_grid_def){SIDE, SIDE}, NULL);
    lam_random random = lam_random_make(2, 0);
    for (uint32_t i = 0; walls && i < 48; i++) {
        const lam_vec2 least = anywhere(&random);
        lam_grid_fill_rectangle(walls, least, lam_vec2_make(least.x + 5, least.y + 5), true);
    }
    const uint32_t counts[] = {250, MOST_VIEWERS};
    printf("%-8s %12s %12s\n", "viewers", "open, us", "walled, us");
    for (uint32_t i = 0; i < LAM_COUNT(counts); i++) {
        const double open = time_fog(NULL, counts[i]);
        printf("%-8u %12.1f %12.1f\n", (unsigned)counts[i], open, time_fog(walls, counts[i]));
    }
    lam_grid_destroy(walls);
    return 0;
}
