#include "quarters.h"

#include "../match.h"

#include "shell/file.h"

#include <lamina/lamina.h>

#include <stdio.h>
#include <string.h>

static lam_data *open_documents(const headquarters *self, lam_world *world, lam_error *error) {
    lam_writer faults = {0};
    const documents_def files = {
        {world, self->def->loader, .levels = MATCH_DIFFICULTIES, .overrides = self->def->overrides},
        self->def->folder,
        .faults = &faults};
    lam_data *data = documents_open(&files, error);
    if (!data && faults.size > 0 && !faults.failed) {
        fputs((const char *)faults.bytes, stderr);
        lam_error_set(error, error->status, "cannot start, for the faults above");
    }
    lam_writer_release(&faults);
    return data;
}

/* The worlds are made from the rules, so these are first read without one. */
lam_status quarters_read_rules_and_map(headquarters *self, lam_error *error) {
    const headquarters_def *def = self->def;
    lam_data *documents = open_documents(self, NULL, error);
    if (!documents) {
        return error->status;
    }
    self->office.rules = *documents_rules(documents);
    lam_data_destroy(documents);
    char own[SHELL_PATH_LENGTH];
    snprintf(own, sizeof own, "%s/%s", def->folder, MATCH_OWN_LEVEL);
    self->shelf.loader = def->loader;
    const char *path = def->level ? def->level : lam_draft_copy(&self->shelf, own, strlen(own));
    const game_level *level = path ? level_load(&self->shelf, path, &self->office.rules) : NULL;
    if (lam_draft_error(&self->shelf, error) != LAM_OK || !level) {
        return LAM_FAILED;
    }
    const model_map *field = &game_battlefield()->map;
    const bool is_battle = !def->level && self->terms.roll.map == protocol_map_fingerprint(field);
    self->office.map = is_battle ? field : &level->map;
    return LAM_OK;
}

static bool is_among(const char *names, const char *name) {
    for (lam_word word; lam_word_next(&names, &word);) {
        if (strcmp(word.text, name) == 0) {
            return true;
        }
    }
    return false;
}

/* A game may name one of the shipped generals, but no file. */
const char *quarters_brain_of(const headquarters *self) {
    const char *offered = self->terms.brain.text;
    return self->def->brain                                 ? self->def->brain
           : is_among(MATCH_GENERALS " forgetful", offered) ? offered
                                                            : "layered";
}

lam_status quarters_appoint(headquarters *self, lam_error *error) {
    staff *office = &self->office;
    office->world = lam_world_create(&(lam_world_def){.layers = lam_layers_standard(),
                                                      .tick_rate = MODEL_TICK_RATE,
                                                      .on_report = lam_report_print},
                                     error);
    if (!office->world) {
        return error->status;
    }
    office->share = STAFF_FAR;
    office->side = self->terms.roll.side;
    office->start = self->terms.roll.start;
    if (staff_wire(office) != LAM_OK || !protocol_declare(office->world, &self->topics)) {
        return world_failure(office->world, error);
    }
    self->data = open_documents(self, office->world, error);
    if (!self->data) {
        return error->status;
    }
    const char *brain = quarters_brain_of(self), *difficulty = self->terms.difficulty.text;
    const assembly_cast cast = {self->data, brain,
                                is_among(MATCH_DIFFICULTIES, difficulty) ? difficulty : "hard"};
    if (!staff_appoint(office, &cast, error)) {
        const char *faults = lam_data_faults(self->data);
        fputs(faults, stderr);
        return *faults ? lam_error_set(error, LAM_FAILED, "cannot start, for the faults above")
                       : LAM_FAILED;
    }
    const bool knows_brain = self->def->brain || *self->terms.brain.text;
    if (knows_brain && lam_data_check_overrides(self->data, error) != LAM_OK) {
        return LAM_FAILED;
    }
    lam_word name;
    snprintf(name.text, sizeof name.text, "%.64s",
             strrchr(brain, '/') ? strrchr(brain, '/') + 1 : brain);
    self->presence.brain = lam_world_name(office->world, name.text);
    return LAM_OK;
}

void quarters_dismiss(headquarters *self) {
    lam_bridge_destroy(self->bridge);
    lam_data_destroy(self->data);
    lam_world_destroy(self->office.world);
    lam_draft_release(&self->shelf);
    lam_writer_release(&self->pages);
    *self = (headquarters){self->def, self->presence};
}

lam_status headquarters_check(const headquarters_def *def, lam_describe_style style,
                              lam_writer *text, lam_error *error) {
    headquarters self = {def};
    lam_status status = quarters_read_rules_and_map(&self, error);
    status = status == LAM_OK ? quarters_appoint(&self, error) : status;
    if (status == LAM_OK && text && lam_world_describe(self.office.world, style, text) != LAM_OK) {
        status = world_failure(self.office.world, error);
    }
    quarters_dismiss(&self);
    return status;
}
