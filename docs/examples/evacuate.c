/* A flow field with no world: three people leave a hall by the nearest of two exits, and one exit
 * is blocked while they walk. */
#include <lamina/techniques/navigate/flow.h>

#include <stdio.h>

static const float radius = 0.4f, stride = 0.1f;

static lam_status evacuate(lam_terrain *hall, lam_flow *flow, lam_error *error) {
    const lam_flow_goal exits[] = {{{0.5f, 6.5f}}, {{29.5f, 6.5f}}};
    lam_vec2 people[] = {{12, 2}, {13, 10}, {21, 3}};
    lam_status status = lam_flow_aim(flow, &(lam_flow_def){exits, LAM_COUNT(exits), radius}, error);

    for (int tick = 0; tick < 400 && status == LAM_OK; tick++) {
        if (tick == 40) { /* rubble falls before the west exit */
            status = lam_terrain_fill_rectangle(hall, (lam_vec2){3, 0}, (lam_vec2){4, 12},
                                                LAM_TERRAIN_BLOCKED, error);
        }
        uint32_t budget = 200; /* steps this tick, to build the field or to repair it */
        status = status == LAM_OK ? lam_flow_run(flow, &budget, error) : status;
        for (uint32_t i = 0; i < LAM_COUNT(people); i++) {
            /* The direction is zero while the way is pending, and at an exit. */
            people[i] = lam_vec2_advance(people[i], lam_flow_at(flow, people[i]).direction, stride);
        }
    }
    for (uint32_t i = 0; i < LAM_COUNT(people) && status == LAM_OK; i++) {
        printf("person %u is at (%.1f, %.1f)\n", (unsigned)i, (double)people[i].x,
               (double)people[i].y);
        if (people[i].x < 29) {
            status = lam_error_set(error, LAM_FAILED, "someone is still in the hall");
        }
    }
    return status;
}

int main(void) {
    lam_error error;
    lam_terrain *hall = lam_terrain_create(&(lam_terrain_def){.columns = 30, .rows = 12}, &error);
    lam_flow *flow = hall ? lam_flow_create(hall, NULL, &error) : NULL;
    const bool done = flow &&
                      lam_terrain_fill_rectangle(hall, (lam_vec2){16, 0}, (lam_vec2){17, 8},
                                                 LAM_TERRAIN_BLOCKED, &error) == LAM_OK &&
                      evacuate(hall, flow, &error) == LAM_OK;
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    lam_flow_destroy(flow);
    lam_terrain_destroy(hall);
    return done ? 0 : 1;
}
