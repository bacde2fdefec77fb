/* The tuning and the field: edits while a race runs, and their faults. */
#include "cases.h"

#include <lamina/base/number.h>

#include <string.h>

/* Reloads, with one text of a file replaced. `line` gets the number of the line that it is on. */
static lam_status edit(scene *race, const char *name, const char *old, const char *new,
                       unsigned *line) {
    char path[1024];
    lam_format(path, sizeof path, "%s/%s", SCENE_DATA_FOLDER, name);
    lam_writer original = {0};
    const lam_loader disk = lam_data_disk();
    REQUIRE(disk.load(disk.user, path, &original, NULL) == LAM_OK);
    lam_write_bytes(&original, "", 1);
    const char *text = (const char *)original.bytes;
    const char *at = strstr(text, old);
    REQUIRE(at != NULL);
    *line = 1;
    for (const char *letter = text; letter < at; letter++) {
        *line += *letter == '\n';
    }
    lam_writer edited = {0};
    lam_write_text(&edited, "%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
    const lam_file file = {path, (const char *)edited.bytes, edited.size};
    CHECK_INT(lam_data_hold(race->data, &file, NULL), LAM_OK);
    const lam_status status = lam_data_reload(race->data, NULL);
    game_set_rules(race->game, documents_rules(race->data));
    lam_writer_release(&original);
    lam_writer_release(&edited);
    return status;
}

void edits_to_both_files_reach_a_running_race(void) {
    scene *race = scene_open(&(scene_def){.cars = 4});
    unsigned line;
    scene_put(race, 0, 100, 0, 30);
    CHECK_INT(edit(race, "tuning.yaml", "slicks: {dry: 1,", "slicks: {dry: 0.5,", &line), LAM_OK);
    CHECK_INT(edit(race, "field.yaml", "{name: Ace,", "{name: Deuce, make: Bullock,", &line),
              LAM_OK);
    scene_step(race);
    const game_entry *entry = &game_observe(race->game).entries[0];
    CHECK_NEAR(scene_car(race, 0)->grip, 0.5, 1e-3);
    CHECK_NEAR(scene_car(race, 0)->distance, 100.5, 0.01);
    CHECK_TEXT(entry->driver, "Deuce");
    CHECK_TEXT(entry->make, "Bullock");
    CHECK_NEAR(entry->mass, 1280, 0);
    CHECK_INT(entry->colour, 0xff8c1a);
    scene_close(race);
}

void a_fault_in_either_file_names_its_cause_and_its_line(void) {
    static const struct {
        const char *file, *old, *new, *cause;
    } faults[] = {
        {"tuning.yaml", "verge:", "vrege:", "did you mean 'verge'"},
        {"tuning.yaml", "box_speed: ", "box_speed: -", "box_speed"},
        {"tuning.yaml", "oil: {grip: 0.", "oil: {grip: 9.", "grip"},
        {"field.yaml", "make: Kestrel", "make: Kestral", "did you mean 'Kestrel'"},
        {"field.yaml", "\"#ff8c1a\"", "orange", "#RRGGBB"},
        {"field.yaml", "number: 8,", "number: 7,", "Ace has the number 7"},
        {"field.yaml", "mass: 860", "mass: 0", "mass"},
        {"field.yaml", "Sidecar", "Somebody With Far Too Long A Nickname", "31 bytes"},
        {"field.yaml", "  - name: Teapot",
         "  - {name: Ninth, make: Limpet, colour: '#000000', drivers: []}\n  - name: Teapot",
         "must have 2 drivers"},
    };
    for (size_t i = 0; i < LAM_COUNT(faults); i++) {
        scene *race = scene_open(&(scene_def){0});
        unsigned line;
        CHECK(edit(race, faults[i].file, faults[i].old, faults[i].new, &line) != LAM_OK);
        char place[64];
        lam_format(place, sizeof place, "%s:%u:", faults[i].file, line);
        CHECK_CONTAINS(lam_data_faults(race->data), place);
        CHECK_CONTAINS(lam_data_faults(race->data), faults[i].cause);
        CHECK_TEXT(game_observe(race->game).entries[0].make, "Kestrel");
        scene_close(race);
    }
}
