/* The inspector's life, its worlds, its clock and its input. */
#include "../knobs/bank.h"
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
static lam_status follow(lam_inspector *inspector, uint32_t index, lam_error *error) {
    const lam_inspected *inspected = &inspector->worlds[index];
    if (!inspected->world || !inspector->tracing) {
        return LAM_OK;
    }
    lam_error fault = {0};
    lam_monitor **monitor = &inspector->monitors[index];
    if (!*monitor) {
        *monitor =
            lam_monitor_create(&(lam_monitor_def){.allocator = inspector->def.allocator}, &fault);
    }
    inspector->ticks[index] = lam_world_tick(inspected->world);
    return *monitor && lam_monitor_attach(*monitor, inspected, &fault) == LAM_OK
               ? LAM_OK
               : lam_error_set(error, fault.status, "%s", fault.message);
}

static void follow_or_say(lam_inspector *inspector, uint32_t index) {
    lam_error error;
    if (follow(inspector, index, &error) != LAM_OK) {
        lami_inspector_say(inspector, error.status, "Cannot trace: %s", error.message);
    }
}

void lami_inspector_notice_rewinds(lam_inspector *inspector) {
    for (uint32_t i = 0; i < LAM_INSPECTOR_MAX_WORLDS; i++) {
        if (inspector->worlds[i].world &&
            lam_world_tick(inspector->worlds[i].world) < inspector->ticks[i]) {
            follow_or_say(inspector, i);
        }
    }
}

static bool is_same(const lam_inspected *first, const lam_inspected *second) {
    return first->world == second->world && first->name == second->name &&
           lam_agent_equal(first->player, second->player) && first->y_up == second->y_up &&
           first->buttons == second->buttons && first->name_agent == second->name_agent &&
           first->user == second->user && first->length_unit == second->length_unit &&
           first->deeds == second->deeds && first->carriers == second->carriers;
}

lam_status lam_inspector_attach(lam_inspector *inspector, uint32_t index,
                                const lam_inspected *inspected, lam_error *error) {
    if (index >= LAM_INSPECTOR_MAX_WORLDS) {
        return lam_error_set(error, LAM_LIMIT, "an inspector has worlds 0 to %d, and not %u",
                             LAM_INSPECTOR_MAX_WORLDS - 1, index);
    }
    const lam_inspected next = inspected && inspected->world ? *inspected : (lam_inspected){0};
    const bool same = is_same(&inspector->worlds[index], &next);
    if (inspector->worlds[index].world != next.world) {
        inspector->edition++;
        inspector->stop[0] = '\0';
        if (inspector->monitors[index]) {
            lam_monitor_attach(inspector->monitors[index], NULL, NULL);
        }
    }
    inspector->worlds[index] = next;
    return same ? LAM_OK : follow(inspector, index, error);
}

lam_inspector *lam_inspector_create(const lam_inspector_def *def, lam_error *error) {
    const lam_inspector_def given = def ? *def : (lam_inspector_def){0};
    const lam_vec2 letter = {lam_or_default(given.letter.x, usual_letter.x),
                             lam_or_default(given.letter.y, usual_letter.y)};
    if (!lam_vec2_is_finite(letter) || letter.x <= 0 || letter.y <= 0) {
        lam_error_set(error, LAM_INVALID, "an inspector's `letter` must be above 0 each way");
        return NULL;
    }
    lam_inspector *inspector = lam_allocate(&given.allocator, 1, sizeof *inspector);
    bool whole = inspector != NULL;
    if (inspector) {
        inspector->def = given;
        inspector->ui.letter = letter;
        inspector->ui.pointer = lam_vec2_make(-1, -1);
        inspector->scratch.allocator = given.allocator;
        inspector->tracing = given.traces_at_once;
        inspector->edition = 1;
        inspector->scene = lami_scene_create(inspector);
        inspector->knobs = lam_knobs_create(&given.allocator, NULL);
        whole = inspector->scene && inspector->knobs;
    }
    for (uint32_t i = 0; whole && i < LAMI_PAGES; i++) {
        inspector->states[i] = lam_allocate(&given.allocator, 1, lami_pages[i]->state_size);
        whole = inspector->states[i] != NULL;
    }
    if (whole && given.timeline.changed) {
        inspector->knobs->timeline = &inspector->def.timeline;
    }
    if (!whole) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for an inspector");
    }
    if (!whole || lam_inspector_attach(inspector, 0, &given.inspected, error) != LAM_OK) {
        lam_inspector_destroy(inspector);
        return NULL;
    }
    return inspector;
}

void lam_inspector_destroy(lam_inspector *inspector) {
    if (!inspector) {
        return;
    }
    const lam_allocator allocator = inspector->def.allocator;
    for (uint32_t i = 0; i < LAMI_PAGES && inspector->states[i]; i++) {
        if (lami_pages[i]->release) {
            lami_pages[i]->release(inspector, inspector->states[i]);
        }
    }
    for (uint32_t i = 0; i < LAMI_PAGES; i++) {
        lam_release(&allocator, inspector->states[i], 1, lami_pages[i]->state_size);
    }
    for (uint32_t i = 0; i < LAM_INSPECTOR_MAX_WORLDS; i++) {
        lam_monitor_destroy(inspector->monitors[i]);
    }
    lami_scene_destroy(inspector);
    lam_knobs_destroy(inspector->knobs);
    lam_writer_release(&inspector->scratch);
    lam_release(&allocator, inspector, 1, sizeof *inspector);
}

lam_knobs *lam_inspector_knobs(lam_inspector *inspector) {
    return inspector->knobs;
}

lam_monitor *lam_inspector_monitor(lam_inspector *inspector, uint32_t world) {
    return world < LAM_INSPECTOR_MAX_WORLDS ? inspector->monitors[world] : NULL;
}

bool lam_inspector_is_open(const lam_inspector *inspector) {
    return inspector->open;
}

void lam_inspector_set_open(lam_inspector *inspector, bool open) {
    inspector->open = open;
    inspector->edition++;
    if (!open) {
        lami_ui_reset(&inspector->ui);
        inspector->has_button = false;
    } else if (!inspector->tracing) {
        inspector->tracing = true;
        for (uint32_t i = 0; i < LAM_INSPECTOR_MAX_WORLDS; i++) {
            follow_or_say(inspector, i);
        }
    }
}

/* ---- Time ---- */

bool lam_inspector_is_paused(const lam_inspector *inspector) {
    return inspector->paused;
}

void lam_inspector_set_paused(lam_inspector *inspector, bool paused) {
    inspector->paused = paused;
    inspector->steps = 0;
}

bool lam_inspector_may_tick(lam_inspector *inspector) {
    if (inspector->paused && inspector->steps > 0) {
        inspector->steps = (inspector->steps < MOST_STEPS ? inspector->steps : MOST_STEPS) - 1;
        return true;
    }
    return !inspector->paused;
}

void lam_inspector_after_tick(lam_inspector *inspector) {
    if (!inspector->tracing) {
        return;
    }
    inspector->stop[0] = '\0';
    lami_inspector_notice_rewinds(inspector);
    for (uint32_t i = 0; i < LAM_INSPECTOR_MAX_WORLDS; i++) {
        if (!inspector->worlds[i].world || !inspector->monitors[i]) {
            continue;
        }
        inspector->ticks[i] = lam_world_tick(inspector->worlds[i].world);
        lam_agent agent = {0};
        const char *found = lam_monitor_update(inspector->monitors[i], &agent);
        if (found && !inspector->stop[0]) {
            lam_format(inspector->stop, sizeof inspector->stop, "%s", found);
            lam_inspector_set_open(inspector, true);
            lam_inspector_set_paused(inspector, true);
            lami_go_to(inspector, (lami_choice){i, agent});
        }
    }
    lami_settle_choice(inspector);
    for (uint32_t i = 0; i < LAMI_PAGES && lami_inspected(inspector)->world; i++) {
        if (lami_pages[i]->after_tick) {
            lami_pages[i]->after_tick(inspector, inspector->states[i]);
        }
    }
}

/* ---- Input ---- */

static bool is_on_panels(const lam_inspector *inspector, lam_vec2 point) {
    lami_box scene;
    lam_inspector_free_area(inspector, inspector->ui.screen, &scene.least, &scene.most);
    return inspector->ui.screen.x > 0 && !lami_box_holds(scene, point);
}

/* A click that is still waiting may be the one that gives an entry the keyboard. */
static bool may_be_typing(const lam_inspector *inspector) {
    bool clicked = false;
    for (uint32_t i = 0; i < inspector->ui.event_count; i++) {
        const lam_input *input = &inspector->ui.events[i].input;
        clicked = input->kind == LAM_INPUT_PRESS ? is_on_panels(inspector, input->screen) : clicked;
    }
    return inspector->ui.focus || clicked;
}

static bool wants_key(const lam_inspector *inspector, lam_input_key key) {
    const bool seeks =
        key == LAM_KEY_LEFT || key == LAM_KEY_RIGHT || key == LAM_KEY_HOME || key == LAM_KEY_END;
    return may_be_typing(inspector) || key == LAM_KEY_PAGE_UP || key == LAM_KEY_PAGE_DOWN ||
           (seeks && inspector->paused);
}

bool lam_inspector_handle(lam_inspector *inspector, const lam_input *input) {
    if (input->kind == LAM_INPUT_KEY && input->key == LAM_KEY_F1) {
        lam_inspector_set_open(inspector, !inspector->open);
        return true;
    }
    if (!inspector->open || !lam_vec2_is_finite(input->screen) || !isfinite(input->wheel)) {
        return false;
    }
    const bool on_panels = is_on_panels(inspector, input->screen);
    bool taken = false;
    switch (input->kind) {
    case LAM_INPUT_MOVE:
        /* The game hears of it too, or its pointer would seem to rest at the scene's edge. */
        lami_scene_point(inspector, on_panels ? NULL : &input->world);
        lami_ui_queue(&inspector->ui, input);
        return false;
    case LAM_INPUT_PRESS:
        if (!on_panels) {
            lami_scene_click(inspector, input->world);
        }
        taken = inspector->has_button = true;
        break;
    case LAM_INPUT_RELEASE:
        taken = inspector->has_button;
        inspector->has_button = false;
        break;
    case LAM_INPUT_WHEEL:
        taken = on_panels;
        break;
    case LAM_INPUT_KEY:
        taken = wants_key(inspector, input->key);
        break;
    case LAM_INPUT_TEXT:
        taken = may_be_typing(inspector);
        break;
    }
    if (taken) {
        lami_ui_queue(&inspector->ui, input);
    }
    return taken;
}

/* ---- For the pages ---- */

void lami_inspector_say(lam_inspector *inspector, lam_status status, const char *format, ...) {
    lam_error notice;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&notice, status, format, values);
    va_end(values);
    inspector->notice = notice;
    inspector->notice_frames = NOTICE_FRAMES;
}

/* Under another name at first, so that a full disk spoils no earlier one. */
static lam_status write_file(const char *name, const void *bytes, size_t size, lam_error *error) {
    char part[LAM_NAME_LENGTH + sizeof ".part"];
    lam_format(part, sizeof part, "%s.part", name);
    FILE *file = fopen(part, "wb");
    const bool written = file && (size == 0 || fwrite(bytes, 1, size, file) == size);
    const bool closed = file && fclose(file) == 0;
    if (!written || !closed) {
        remove(part);
        return lam_error_set(error, LAM_FAILED, "cannot write the file %s", name);
    }
#ifdef _WIN32
    remove(name); /* there rename() replaces nothing */
#endif
    return rename(part, name) == 0
               ? LAM_OK
               : lam_error_set(error, LAM_FAILED, "cannot rename %s to %s", part, name);
}

lam_status lami_inspector_store(lam_inspector *inspector, const char *name, const void *bytes,
                                size_t size) {
    lam_error error = {0};
    const lam_status status =
        inspector->def.store ? inspector->def.store(inspector->def.user, name, bytes, size, &error)
                             : write_file(name, bytes, size, &error);
    if (status == LAM_OK) {
        lami_inspector_say(inspector, status, "Saved %s", name);
    } else {
        lami_inspector_say(inspector, status, "Not saved: %s",
                           error.message[0] ? error.message : lam_status_text(status));
    }
    return status;
}

lam_writer *lami_scratch(lam_inspector *inspector) {
    inspector->scratch.size = 0;
    inspector->scratch.failed = false;
    return &inspector->scratch;
}

const char *lami_scratch_text(const lam_inspector *inspector) {
    const lam_writer *text = &inspector->scratch;
    return text->failed ? "?" : text->size ? (const char *)text->bytes : "";
}

const char *lami_agent_name(lam_inspector *inspector, uint32_t world, lam_agent agent) {
    lam_writer *text = lami_scratch(inspector);
    if (inspector->worlds[world].world) {
        lam_words_agent(&inspector->worlds[world], agent, text);
    }
    return lami_scratch_text(inspector);
}
