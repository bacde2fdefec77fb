/* An apprentice watches a master's choices, learns a decision tree from them, and then runs that
 * tree as an archetype of its own. */
#include <lamina/addons/data.h>
#include <lamina/lamina.h>
#include <lamina/techniques/learn/classifier.h>

#include <stdio.h>
#include <string.h>

enum {
    LESSONS = 400
};

static const lam_classifier_attribute attributes[] = {
    {"health"}, {"arrows"}, {"foe", "rat wolf troll"}};

/* The master slips one time in twenty, and the apprentice cannot always count the arrows. */
static lam_classifier *watch_master(lam_error *error) {
    static float rows[LESSONS * LAM_COUNT(attributes)];
    static uint32_t choices[LESSONS];
    lam_random dice = lam_random_make(1, 0);
    for (size_t i = 0; i < LESSONS; i++) {
        float *row = &rows[i * LAM_COUNT(attributes)];
        row[0] = (float)lam_random_below(&dice, 101);
        row[1] = (float)lam_random_below(&dice, 4);
        row[2] = (float)lam_random_below(&dice, 3);
        const uint32_t attack = row[1] > 0 ? 1 : 0;
        choices[i] = row[0] < 30 || row[2] == 2 ? 2 : attack;
        choices[i] = lam_random_chance(&dice, 0.05f) ? lam_random_below(&dice, 3) : choices[i];
        row[1] = lam_random_chance(&dice, 0.05f) ? NAN : row[1];
    }
    const lam_classifier_def def = {
        attributes, LAM_COUNT(attributes), "charge shoot flee", rows, choices, LESSONS};
    return lam_classifier_learn(&def, error);
}

/* Whether an agent with that mind does as the tree says, when it is well and has arrows. */
static bool shoots_at_wolf(const lam_writer *mind, lam_error *error) {
    lam_world *world = lam_world_create(&(lam_world_def){.layers = lam_layers_standard()}, error);
    if (!world) {
        return false;
    }
    const lam_fact foe = lam_fact_declare(world, "foe", LAM_NAME);
    const lam_file file = {"apprentice.yaml", (const char *)mind->bytes, mind->size};
    const lam_archetype kind = lam_data_read_archetype(world, &file, error);
    const lam_agent agent = lam_agent_spawn(world, kind, &(lam_body){.radius = 0.4f});
    const lam_name wolf = lam_name_of("wolf");
    lam_fact_set(world, agent, foe, lam_type_table(LAM_NAME), &wolf, 1);
    lam_world_advance(world, 0.1);
    const char *doing = lam_behavior_winner(world, agent, LAM_CHANNEL_MOVE);
    const bool shoots = doing && strcmp(doing, "shoot") == 0;
    lam_world_destroy(world);
    return shoots;
}

int main(void) {
    lam_error error = {.message = "the apprentice has not learned its lesson"};
    lam_writer words = {0};
    lam_writer mind = {0};
    lam_classifier *tree = watch_master(&error);
    bool is_ok = tree != NULL;
    if (is_ok) {
        lam_classifier_describe(tree, &words);
        lam_classifier_explain(tree, (const float[]){80, NAN, 1}, &words);
        lam_write_text(&mind, "name: apprentice\n"
                              "traits: {health: 80, arrows: 2}\n"
                              "motion: walker\n"
                              "behavior:\n"
                              "  - {name: charge, requested: true, do: go, point: [9, 0]}\n"
                              "  - {name: shoot, requested: true, do: stop}\n"
                              "  - {name: flee, requested: true, do: go, point: [-9, 0]}\n"
                              "tactics:\n");
        const lam_classifier_export_def how = {.request = true, .indent = 2};
        is_ok = lam_classifier_export(tree, &how, &mind, &error) == LAM_OK && !words.failed &&
                shoots_at_wolf(&mind, &error);
    }
    if (is_ok) {
        printf("%s\n\n%s", (const char *)words.bytes, (const char *)mind.bytes);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    lam_writer_release(&words);
    lam_writer_release(&mind);
    lam_classifier_destroy(tree);
    return is_ok ? 0 : 1;
}
