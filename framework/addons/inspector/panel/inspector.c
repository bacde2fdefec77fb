/* The inspector's life, its worlds, its clock and its input. */
#include "scene.h"

#include <lamina/base/number.h>

#include <stdio.h>
#include <string.h>

enum {
    NOTICE_FRAMES = 480,
    MOST_STEPS = 1000,
};

static const lam_vec2 usual_letter = {8, 16};

/* ---- Worlds ---- */

/* Has a world's monitor follow it from where it now is. */
static lam_status follow(lam_inspector *self, uint32_t index, lam_error *error) {
    const lam_inspected *inspected = &self->worlds[index];
    if (!inspected->world || !self->tracing) {
        return LAM_OK;
    }
    lam_error fault = {0};
    lam_monitor **monitor = &self->monitors[index];
    if (!*monitor) {
        *monitor = lam_monitor_create(&(lam_monitor_def){.allocator = self->def.allocator}, &fault);
    }
    self->ticks[index] = lam_world_tick(inspected->world);
    return *monitor && lam_monitor_attach(*monitor, inspected, &fault) == LAM_OK
               ? LAM_OK
               : lam_error_set(error, fault.status, "%s", fault.message);
}

static void follow_or_say(lam_inspector *self, uint32_t index) {
    lam_error error;
    if (follow(self, index, &error) != LAM_OK) {
        lami_inspector_say(self, error.status, "Cannot trace: %s", error.message);
    }
}

void lami_inspector_notice_rewinds(lam_inspector *self) {
    for (uint32_t i = 0; i < LAM_INSPECTOR_MAX_WORLDS; i++) {
        if (self->worlds[i].world && lam_world_tick(self->worlds[i].world) < self->ticks[i]) {
            follow_or_say(self, i);
        }
    }
}

static bool is_same(const lam_inspected *first, const lam_inspected *second) {
    return first->world == second->world && first->name == second->name &&
           lam_agent_equal(first->player, second->player) && first->y_up == second->y_up &&
           first->buttons == second->buttons && first->name_agent == second->name_agent &&
           first->user == second->user;
}

lam_status lam_inspector_attach(lam_inspector *self, uint32_t index, const lam_inspected *inspected,
                                lam_error *error) {
    if (index >= LAM_INSPECTOR_MAX_WORLDS) {
        return lam_error_set(error, LAM_LIMIT, "an inspector has worlds 0 to %d, and not %u",
                             LAM_INSPECTOR_MAX_WORLDS - 1, index);
    }
    const lam_inspected next = inspected && inspected->world ? *inspected : (lam_inspected){0};
    const bool same = is_same(&self->worlds[index], &next);
    if (self->worlds[index].world != next.world) {
        self->edition++;
        self->stop[0] = '\0';
        if (self->monitors[index]) {
            lam_monitor_attach(self->monitors[index], NULL, NULL);
        }
    }
    self->worlds[index] = next;
    return same ? LAM_OK : follow(self, index, error);
}

lam_inspector *lam_inspector_create(const lam_inspector_def *def, lam_error *error) {
    const lam_inspector_def given = def ? *def : (lam_inspector_def){0};
    const lam_vec2 letter = {lam_or_default(given.letter.x, usual_letter.x),
                             lam_or_default(given.letter.y, usual_letter.y)};
    if (!lam_vec2_is_finite(letter) || letter.x <= 0 || letter.y <= 0) {
        lam_error_set(error, LAM_INVALID, "an inspector's `letter` must be above 0 each way");
        return NULL;
    }
    lam_inspector *self = lam_allocate(&given.allocator, 1, sizeof *self);
    bool whole = self != NULL;
    if (self) {
        self->def = given;
        self->ui.letter = letter;
        self->ui.pointer = lam_vec2_make(-1, -1);
        self->scratch.allocator = given.allocator;
        self->tracing = given.traces_at_once;
        self->edition = 1;
        self->scene = lami_scene_create(self);
        self->knobs = lam_knobs_create(&given.allocator);
        whole = self->scene && self->knobs;
    }
    for (uint32_t i = 0; whole && i < LAMI_PAGES; i++) {
        self->states[i] = lam_allocate(&given.allocator, 1, lami_pages[i]->state_size);
        whole = self->states[i] != NULL;
    }
    if (!whole) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for an inspector");
    }
    if (!whole || lam_inspector_attach(self, 0, &given.inspected, error) != LAM_OK) {
        lam_inspector_destroy(self);
        return NULL;
    }
    return self;
}

void lam_inspector_destroy(lam_inspector *self) {
    if (!self) {
        return;
    }
    const lam_allocator allocator = self->def.allocator;
    for (uint32_t i = 0; i < LAMI_PAGES && self->states[i]; i++) {
        if (lami_pages[i]->release) {
            lami_pages[i]->release(self, self->states[i]);
        }
    }
    for (uint32_t i = 0; i < LAMI_PAGES; i++) {
        lam_release(&allocator, self->states[i], 1, lami_pages[i]->state_size);
    }
    for (uint32_t i = 0; i < LAM_INSPECTOR_MAX_WORLDS; i++) {
        lam_monitor_destroy(self->monitors[i]);
    }
    lami_scene_destroy(self);
    lam_knobs_destroy(self->knobs);
    lam_writer_release(&self->scratch);
    lam_release(&allocator, self, 1, sizeof *self);
}

lam_knobs *lam_inspector_knobs(lam_inspector *self) {
    return self->knobs;
}

lam_monitor *lam_inspector_monitor(lam_inspector *self, uint32_t world) {
    return world < LAM_INSPECTOR_MAX_WORLDS ? self->monitors[world] : NULL;
}

bool lam_inspector_is_open(const lam_inspector *self) {
    return self->open;
}

void lam_inspector_open(lam_inspector *self, bool open) {
    self->open = open;
    self->edition++;
    if (!open) {
        lami_ui_reset(&self->ui);
        self->has_button = false;
    } else if (!self->tracing) {
        self->tracing = true;
        for (uint32_t i = 0; i < LAM_INSPECTOR_MAX_WORLDS; i++) {
            follow_or_say(self, i);
        }
    }
}

/* ---- Time ---- */

bool lam_inspector_is_paused(const lam_inspector *self) {
    return self->paused;
}

void lam_inspector_pause(lam_inspector *self, bool paused) {
    self->paused = paused;
    self->steps = 0;
}

bool lam_inspector_may_tick(lam_inspector *self) {
    if (self->paused && self->steps > 0) {
        self->steps = (self->steps < MOST_STEPS ? self->steps : MOST_STEPS) - 1;
        return true;
    }
    return !self->paused;
}

void lam_inspector_after_tick(lam_inspector *self) {
    if (!self->tracing) {
        return;
    }
    self->stop[0] = '\0';
    lami_inspector_notice_rewinds(self);
    for (uint32_t i = 0; i < LAM_INSPECTOR_MAX_WORLDS; i++) {
        if (!self->worlds[i].world || !self->monitors[i]) {
            continue;
        }
        self->ticks[i] = lam_world_tick(self->worlds[i].world);
        lam_agent agent = {0};
        const char *found = lam_monitor_update(self->monitors[i], &agent);
        if (found && !self->stop[0]) {
            lam_format(self->stop, sizeof self->stop, "%s", found);
            lam_inspector_open(self, true);
            lam_inspector_pause(self, true);
            lami_go_to(self, (lami_choice){i, agent});
        }
    }
    lami_settle_choice(self);
    for (uint32_t i = 0; i < LAMI_PAGES && lami_inspected(self)->world; i++) {
        if (lami_pages[i]->after_tick) {
            lami_pages[i]->after_tick(self, self->states[i]);
        }
    }
}

/* ---- Input ---- */

static bool is_on_panels(const lam_inspector *self, lam_vec2 point) {
    lami_box scene;
    lam_inspector_free_area(self, self->ui.screen, &scene.least, &scene.most);
    return self->ui.screen.x > 0 && !lami_box_holds(scene, point);
}

/* A click that is still waiting may be the one that gives an entry the keyboard. */
static bool may_be_typing(const lam_inspector *self) {
    bool clicked = false;
    for (uint32_t i = 0; i < self->ui.event_count; i++) {
        const lam_input *input = &self->ui.events[i].input;
        clicked = input->kind == LAM_INPUT_PRESS ? is_on_panels(self, input->screen) : clicked;
    }
    return self->ui.focus || clicked;
}

static bool wants_key(const lam_inspector *self, lam_input_key key) {
    const bool seeks =
        key == LAM_KEY_LEFT || key == LAM_KEY_RIGHT || key == LAM_KEY_HOME || key == LAM_KEY_END;
    return may_be_typing(self) || key == LAM_KEY_PAGE_UP || key == LAM_KEY_PAGE_DOWN ||
           (seeks && self->paused);
}

bool lam_inspector_handle(lam_inspector *self, const lam_input *input) {
    if (input->kind == LAM_INPUT_KEY && input->key == LAM_KEY_F1) {
        lam_inspector_open(self, !self->open);
        return true;
    }
    if (!self->open || !lam_vec2_is_finite(input->screen) || !isfinite(input->wheel)) {
        return false;
    }
    const bool on_panels = is_on_panels(self, input->screen);
    bool taken = false;
    switch (input->kind) {
    case LAM_INPUT_MOVE:
        /* The game hears of it too, or its pointer would seem to rest at the scene's edge. */
        lami_scene_point(self, on_panels ? NULL : &input->world);
        lami_ui_queue(&self->ui, input);
        return false;
    case LAM_INPUT_PRESS:
        if (!on_panels) {
            lami_scene_click(self, input->world);
        }
        taken = self->has_button = true;
        break;
    case LAM_INPUT_RELEASE:
        taken = self->has_button;
        self->has_button = false;
        break;
    case LAM_INPUT_WHEEL:
        taken = on_panels;
        break;
    case LAM_INPUT_KEY:
        taken = wants_key(self, input->key);
        break;
    case LAM_INPUT_TEXT:
        taken = may_be_typing(self);
        break;
    }
    if (taken) {
        lami_ui_queue(&self->ui, input);
    }
    return taken;
}

/* ---- For the pages ---- */

void lami_inspector_say(lam_inspector *self, lam_status status, const char *format, ...) {
    lam_error notice;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&notice, status, format, values);
    va_end(values);
    self->notice = notice;
    self->notice_frames = NOTICE_FRAMES;
}

static lam_status write_file(const char *name, const void *bytes, size_t size, lam_error *error) {
    FILE *file = fopen(name, "wb");
    const bool written = file && (size == 0 || fwrite(bytes, 1, size, file) == size);
    const bool closed = file && fclose(file) == 0;
    return written && closed ? LAM_OK
                             : lam_error_set(error, LAM_FAILED, "cannot write the file %s", name);
}

lam_status lami_inspector_store(lam_inspector *self, const char *name, const void *bytes,
                                size_t size) {
    lam_error error = {0};
    const lam_status status = self->def.store
                                  ? self->def.store(self->def.user, name, bytes, size, &error)
                                  : write_file(name, bytes, size, &error);
    if (status == LAM_OK) {
        lami_inspector_say(self, status, "Saved %s", name);
    } else {
        lami_inspector_say(self, status, "Not saved: %s",
                           error.message[0] ? error.message : lam_status_text(status));
    }
    return status;
}

lam_writer *lami_scratch(lam_inspector *self) {
    self->scratch.size = 0;
    self->scratch.failed = false;
    return &self->scratch;
}

const char *lami_scratch_text(const lam_inspector *self) {
    const lam_writer *text = &self->scratch;
    return text->failed ? "?" : text->size ? (const char *)text->bytes : "";
}

const char *lami_agent_name(lam_inspector *self, uint32_t world, lam_agent agent) {
    lam_writer *text = lami_scratch(self);
    if (self->worlds[world].world) {
        lam_words_agent(&self->worlds[world], agent, text);
    }
    return lami_scratch_text(self);
}
