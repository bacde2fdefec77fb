/* A boxer whose punches shift with their success. In the tutorial it learns nothing. Then it finds
 * the gap in the player's guard, and finds it again when the guard moves. */
#include <lamina/addons/data.h>
#include <lamina/lamina.h>

#include <stdio.h>

/* Returns the share of five minutes that went to the punch that the guard lets through. */
static float spar(lam_world *world, lam_agent boxer, const char *gap, bool is_tutorial) {
    const int ticks = 3000;
    int landed = 0;
    lam_fact_set_float(world, boxer, lam_fact_find(world, "tutorial"), is_tutorial);
    for (int tick = 0; tick < ticks; tick++) {
        lam_world_step(world);
        const lam_name *punch =
            lam_fact_get(world, boxer, lam_fact_find(world, "punch"), lam_type_table(LAM_NAME));
        const bool lands = punch && lam_name_equal(*punch, lam_name_of(gap));
        lam_fact_set_float(world, boxer, lam_fact_find(world, "landed"), lands);
        landed += lands;
    }
    printf("%s, open to the %s: %d%% land\n", is_tutorial ? "tutorial" : "bout", gap,
           100 * landed / ticks);
    return (float)landed / (float)ticks;
}

int main(int count, char **arguments) {
    lam_error error = {.message = "give the path of boxer.yaml"};
    const lam_world_def def = {.seed = 1, .layers = lam_layers_standard(), .tick_rate = 10};
    lam_world *world = count == 2 ? lam_world_create(&def, &error) : NULL;
    const lam_archetype kind =
        world ? lam_data_load_archetype(world, arguments[1], &error) : (lam_archetype){0};
    bool has_learned = false;
    if (kind.id == 0) {
        fprintf(stderr, "%s\n", error.message);
    } else {
        const lam_agent boxer = lam_agent_spawn(world, kind, &(lam_body){.radius = 0.4f});
        has_learned = spar(world, boxer, "hook", true) < 0.35f &&
                      spar(world, boxer, "hook", false) > 0.6f &&
                      spar(world, boxer, "uppercut", false) > 0.6f;
    }
    lam_world_destroy(world);
    return has_learned ? 0 : 1;
}
