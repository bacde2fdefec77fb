/* Two campaigns against raiders who come each minute. In the second the warlord remembers, and the
 * first raid finds him ready. Run it with the paths of warlord.yaml and warlord-soldier.yaml. */
#include <lamina/addons/data.h>
#include <lamina/lamina.h>

#include <stdio.h>

enum {
    TICK_RATE = 10,
    SECONDS = 200,
};

static float fact(const lam_world *world, lam_agent agent, const char *name) {
    return lam_fact_get_float(world, agent, lam_fact_find(world, name));
}

/* Returns how many guards the first raid met at the keep. */
static int campaign(lam_world *world, lam_agent lord, lam_archetype soldier) {
    const lam_body recruit = {.position = {15, 0}, .radius = 0.4f};
    float gold = 200;
    int ready = -1;
    for (int tick = 0; tick < SECONDS * TICK_RATE; tick++) {
        const int second = tick / TICK_RATE;
        gold += 4.0f / TICK_RATE;
        lam_fact_set_float(world, lord, lam_fact_find(world, "gold"), gold);
        lam_fact_set_float(world, lord, lam_fact_find(world, "raiders"),
                           second >= 60 && second % 60 < 5 ? 3 : 0);
        if (tick > 0 && tick % (60 * TICK_RATE) == 0) {
            const int guards = (int)fact(world, lord, "roles.defend.count");
            printf("%3d s: a raid meets %d of %.0f soldiers\n", second, guards,
                   (double)fact(world, lord, "totals.power"));
            ready = ready < 0 ? guards : ready;
        }
        lam_world_step(world);
        lam_message purchase;
        while (lam_bus_next(world, lam_topic_find(world, "hire"), &purchase)) {
            gold -= 40;
            lam_agent_join(world, lam_agent_spawn(world, soldier, &recruit), lord);
        }
        while (lam_bus_next(world, lam_topic_find(world, "fortify"), &purchase)) {
            gold -= 150;
            printf("%3d s: a wall is built\n", second);
        }
    }
    return ready;
}

/* -1 on failure. */
static int play(char **paths, lam_writer *memory, lam_error *error) {
    const lam_world_def def = {.layers = lam_layers_standard(), .tick_rate = TICK_RATE};
    lam_world *world = lam_world_create(&def, error);
    if (!world) {
        return -1;
    }
    lam_topic_declare(world, &(lam_topic_def){"hire"});
    lam_topic_declare(world, &(lam_topic_def){"fortify"});
    const lam_archetype warlord = lam_data_load_archetype(world, paths[0], error);
    const lam_archetype soldier =
        warlord.id != 0 ? lam_data_load_archetype(world, paths[1], error) : warlord;
    const lam_agent lord = soldier.id != 0 ? lam_agent_spawn(world, warlord, NULL) : (lam_agent){0};
    lam_opponent *foe = lam_strategy_opponent(world, lord, "foe");
    int ready = -1;
    if (foe && (memory->size == 0 ||
                lam_opponent_load(foe, memory->bytes, memory->size, NULL, error) == LAM_OK)) {
        ready = campaign(world, lord, soldier);
        memory->size = 0;
        lam_opponent_save(lam_strategy_opponent(world, lord, "foe"), memory, error);
    }
    lam_world_destroy(world);
    return ready;
}

int main(int count, char **arguments) {
    lam_error error = {.message = "give the paths of warlord.yaml and warlord-soldier.yaml"};
    lam_writer memory = {0};
    const int first = count == 3 ? play(arguments + 1, &memory, &error) : -1;
    const int second = first >= 0 ? play(arguments + 1, &memory, &error) : -1;
    if (second < 0) {
        fprintf(stderr, "%s\n", error.message);
    }
    lam_writer_release(&memory);
    return first == 0 && second > 0 ? 0 : 1;
}
