#include "camp.h"

enum {
    CHOICES = 5 /* of each part of a recipe, 0 included */
};

camp_recipe camp_full_recipe(void) {
    return (camp_recipe){{1, 2, 3}, {1, 2, 3}, {1, 2, 3, 4, 1}, {1, 2, 3}, 0, 1, 1, 1, 1, 1, 1, 1};
}

void camp_edit(camp_recipe *recipe, lam_random *random) {
    uint8_t *parts = (uint8_t *)recipe;
    for (uint32_t left = 1 + lam_random_below(random, 4); left > 0; left--) {
        const uint32_t part = lam_random_below(random, sizeof *recipe);
        parts[part] = (uint8_t)lam_random_below(random, CHOICES);
    }
    const bool drops_tactics = lam_random_below(random, 40) == 0;
    for (uint32_t i = 0; drops_tactics && i < CAMP_STATES; i++) {
        recipe->states[i] = 0;
    }
}

static void write_senses(lam_writer *text, const camp_recipe *recipe) {
    lam_write_text(text, "traits:\n  speed: 2\n");
    for (uint32_t i = 0; i < CAMP_TRAITS; i++) {
        const uint32_t at = (i + recipe->turn) % CAMP_TRAITS;
        if (recipe->traits[at] != 0) {
            lam_write_text(text, "  t%u: %u\n", at, recipe->traits[at]);
        }
    }
    lam_write_text(text,
                   "perception:\n  interval: 0.%u\n  mate: {tag: guard, events: yes, range: 3}\n",
                   recipe->pace);
    for (uint32_t i = 0; i < CAMP_PERCEPTS; i++) {
        const uint32_t at = (i + recipe->turn) % CAMP_PERCEPTS;
        const uint32_t choice = recipe->percepts[at];
        if (choice != 0) {
            lam_write_text(text, "  p%u: {tag: guard, range: %u, capacity: %u, list: %s}\n", at,
                           2 + choice, choice, choice % 2 ? "yes" : "no");
        }
    }
    if (recipe->presence != 0) {
        lam_write_text(text, "location: {crowding: crowd, presences: {crowd: {radius: %u}}}\n",
                       recipe->presence);
    }
}

static void write_state(lam_writer *text, const camp_recipe *recipe, uint32_t at) {
    static const char *const tasks[CHOICES] = {
        "",
        "roam",
        "{tree: {selector: [{token: key, timeout: 0.6, request: march, target: mate}, roam]}}",
        "{script: {repeat: forever, steps: [{do: roam, for: 0.3}, {wait: 0.1, spread: 0.3}]}}",
        "{tree: {reactive_selector: [{when: order.name, do: obey}, {post: bell}]}}",
    };
    uint32_t next = (at + 1) % CAMP_STATES;
    while (recipe->states[next] == 0) {
        next = (next + 1) % CAMP_STATES;
    }
    lam_write_text(text,
                   "          s%u:\n"
                   "            enter: {set: {entered: entered + 1}}\n"
                   "            do: {together: [{chore: c%u}, %s]}\n"
                   "            transitions:\n"
                   "              - {after: 0.4, spread: 1, to: s%u}\n"
                   "              - {on: lost.mate, when: group.alarm > 1, to: s%u}\n",
                   at, at, tasks[recipe->states[at]], next, next);
}

static void write_tactics(lam_writer *text, const camp_recipe *recipe) {
    bool has_begun = false;
    for (uint32_t i = 0; i < CAMP_STATES; i++) {
        const uint32_t at = (i + recipe->turn) % CAMP_STATES;
        if (recipe->states[at] == 0) {
            continue;
        }
        if (!has_begun) {
            lam_write_text(
                text,
                "tactics:\n  interval: 0.%u\n  facts: [entered]\n  moods:\n"
                "    values:\n      fear: {half_life: 2, causes: {on: bell, add: 0.2}%s}\n"
                "    do:\n      machine:\n        publish: state\n        states:\n",
                recipe->pace / 2, recipe->mood % 2 ? ", shifts: {speed: {add: 1}}" : "");
        }
        has_begun = true;
        write_state(text, recipe, at);
    }
}

static void write_body(lam_writer *text, const camp_recipe *recipe) {
    lam_write_text(text, "behavior:\n"
                         "  - {name: march, do: go, requested: yes}\n"
                         "  - {name: roam, do: wander, requested: yes}\n");
    for (uint32_t i = 0; i < CAMP_ENTRIES; i++) {
        const uint32_t at = (i + recipe->turn) % CAMP_ENTRIES;
        const uint32_t choice = recipe->entries[at];
        if (choice != 0) {
            lam_write_text(text, "  - {name: e%u, do: %s, when: mate.count %s %u, hold: 0.%u}\n",
                           at, choice % 2 ? "hum" : "tap", at == 0 ? "<" : ">=", 2 + at, choice);
        }
    }
    if (recipe->motion != 0) {
        lam_write_text(text, "motion: %s\n", recipe->motion == 2 ? "thruster" : "walker");
    } else {
        lam_write_text(text, "game_reads: move\n");
    }
    if (recipe->clip != 0) {
        lam_write_text(text, "animation: {clips: {idle: %u}, channels: {legs: idle}}\n",
                       2 * recipe->clip);
    }
}

lam_status camp_load(studio *self, const camp_recipe *recipe, const char *postscript) {
    lam_writer squad = {0};
    lam_write_text(&squad, "name: squad\ntraits: {alarm: %u}\n", recipe->order);
    if (recipe->order != 0) {
        lam_write_text(&squad,
                       "strategy:\n  roles: {scout: %u}\n  tokens: {key: %u}\n"
                       "  do: {order: march, to: scout, point: [%u, 9]}\n",
                       1 + recipe->order % 2, recipe->order, 3 * recipe->order);
    }
    lam_writer guard = {0};
    lam_write_text(&guard, "name: guard\ntags: guard tag%u\ntopics: bell\n", recipe->tag);
    write_senses(&guard, recipe);
    write_tactics(&guard, recipe);
    write_body(&guard, recipe);
    lam_write_text(&guard, "%s", postscript);
    const char *const texts[] = {(const char *)squad.bytes, (const char *)guard.bytes};
    const lam_status status = studio_load_all(self, texts, LAM_COUNT(texts));
    lam_writer_release(&squad);
    lam_writer_release(&guard);
    return status;
}

void camp_open(studio *self, lam_world_def def, const camp_recipe *recipe, lam_agent *guards,
               uint32_t count) {
    studio_reopen(self, def);
    const lam_map_def map = {"crowd", {.size = {24, 24}, .cell_size = 2}};
    REQUIRE(lam_location_add_map(self->world, &map));
    const lam_status status = camp_load(self, recipe, "");
    CHECK_TEXT(studio_faults(self), "");
    REQUIRE(status == LAM_OK);
    lam_agent squad = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i % CAMP_SQUAD == 0) {
            squad = lam_agent_spawn(self->world, lam_archetype_find(self->world, "squad"), NULL);
        }
        const uint32_t row = i / CAMP_SQUAD;
        guards[i] = studio_spawn(self, "guard", 6 + 2 * (float)(i % CAMP_SQUAD), 2 * (float)row);
        lam_agent_join(self->world, guards[i], squad);
    }
}
