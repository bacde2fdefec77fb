#include "studio.h"

#include <lamina/core/archetype_read.h>

#include <string.h>

static void note(studio *self, char sign, lam_name name) {
    if (!self->quiet) {
        self->running += sign == '+' ? 1 : -1;
        lam_write_text(&self->log, "%s%c%s", self->log.size > 0 ? " " : "", sign,
                       lam_world_name_text(self->world, name));
    }
}

static void start_action(lam_self *self, const lam_activity *activity) {
    (void)self;
    note(activity->user, '+', activity->entry);
}

static lam_result update_action(lam_self *self, const lam_activity *activity) {
    (void)self;
    (void)activity;
    return LAM_RESULT_RUNNING;
}

static void stop_action(lam_self *self, const lam_activity *activity, lam_result result) {
    (void)self;
    (void)result;
    note(activity->user, '-', activity->entry);
}

typedef struct chore_def {
    const char *name;
} chore_def;

typedef struct chore_plan {
    studio *owner;
    lam_name name;
} chore_plan;

static void compile_chore(lam_compiler *compiler, const void *settings, void *plan) {
    const char *name = ((const chore_def *)settings)->name;
    *(chore_plan *)plan =
        (chore_plan){lam_compiler_kind(compiler)->user, lam_compiler_name(compiler, name)};
    lam_compiler_shape(compiler, name);
    lam_compiler_caption(compiler, "%s", name ? name : "");
}

static void start_chore(lam_turn *turn, const void *plan) {
    (void)turn;
    note(((const chore_plan *)plan)->owner, '+', ((const chore_plan *)plan)->name);
}

static lam_result update_chore(lam_turn *turn, const void *plan) {
    (void)turn;
    (void)plan;
    return LAM_RESULT_RUNNING;
}

static void stop_chore(lam_turn *turn, const void *plan, lam_result result) {
    (void)turn;
    (void)result;
    note(((const chore_plan *)plan)->owner, '-', ((const chore_plan *)plan)->name);
}

static void register_code(studio *self) {
    static const lam_setting settings[] = {{LAM_SETTING(chore_def, name, LAM_SET_TEXT)}};
    static const lam_form form = {LAM_FORM("chore", chore_def, settings), .main = "name"};
    const lam_task_kind chore = {"chore",     &form,        sizeof(chore_plan), compile_chore,
                                 start_chore, update_chore, stop_chore,         .user = self};
    REQUIRE(lam_task_register(self->world, &chore) == LAM_OK);
    const char *const names[] = {"hum", "tap"};
    for (uint32_t i = 0; i < LAM_COUNT(names); i++) {
        const lam_action_def action = {names[i],
                                       LAM_CHANNEL_ACT,
                                       .start = start_action,
                                       .update = update_action,
                                       .stop = stop_action,
                                       .user = self};
        REQUIRE(lam_action_register(self->world, &action) == LAM_OK);
    }
}

static void note_report(void *user, const lam_error *report) {
    studio *self = user;
    self->report = *report;
    self->warnings += report->status == LAM_SUSPECT;
    self->failures += report->status != LAM_SUSPECT;
}

void studio_reopen(studio *made, lam_world_def def) {
    studio_close(made);
    def.layers = def.layers.items[0] ? def.layers : lam_layers_standard();
    def.tick_rate = STUDIO_TICK_RATE;
    def.on_report = note_report;
    def.user = made;
    *made = (studio){lam_world_create(&def, NULL)};
    REQUIRE(made->world);
    made->health = lam_fact_declare(made->world, "health", LAM_FLOAT);
    register_code(made);
}

void studio_close(studio *opened) {
    lam_world_destroy(opened->world);
    lam_writer_release(&opened->faults);
    lam_writer_release(&opened->log);
    lam_writer_release(&opened->scratch);
    *opened = (studio){0};
}

int studio_run(studio *used, const test_case *cases, size_t count) {
    const int status = test_run(cases, count);
    studio_close(used);
    return status;
}

static lam_writer *emptied(lam_writer *text) {
    text->size = 0;
    lam_write_text(text, "%s", "");
    return text;
}

lam_status studio_load_all(studio *self, const char *const *texts, uint32_t count) {
    static const char *const paths[STUDIO_MOST_FILES] = {"a.yaml", "b.yaml", "c.yaml", "d.yaml"};
    lam_draft draft = {{*lam_world_allocator(self->world)}, .lenient = self->lenient};
    lam_archetype_def defs[STUDIO_MOST_FILES];
    uint32_t read = 0;
    REQUIRE(count <= STUDIO_MOST_FILES);
    for (uint32_t i = 0; i < count; i++) {
        const lam_value *value = lam_data_parse(&draft, &(lam_file){paths[i], texts[i]});
        if (value) {
            lam_archetype_read(self->world, &draft, value, &defs[read++]);
        }
    }
    const lam_status status =
        read > 0 ? lam_archetype_reload(self->world, defs, read) : lam_draft_error(&draft, NULL);
    lam_draft_write_faults(&draft, emptied(&self->faults));
    lam_draft_release(&draft);
    return status;
}

static lam_status load_list(studio *self, const char *format, va_list values) LAM_PRINTF(2, 0);

static lam_status load_list(studio *self, const char *format, va_list values) {
    char text[4096];
    const int length = lam_format_list(text, sizeof text, format, values);
    REQUIRE(length >= 0 && (size_t)length < sizeof text);
    return studio_load_all(self, (const char *[]){text}, 1);
}

lam_status studio_try(studio *self, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const lam_status status = load_list(self, format, values);
    va_end(values);
    return status;
}

void studio_load(studio *self, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const lam_status status = load_list(self, format, values);
    va_end(values);
    CHECK_TEXT(studio_faults(self), "");
    REQUIRE(status == LAM_OK);
}

lam_agent studio_spawn(studio *self, const char *archetype, float x, float y) {
    const lam_agent agent = lam_agent_spawn(self->world, lam_archetype_find(self->world, archetype),
                                            &(lam_body){.position = {x, y}, .radius = 0.5f});
    REQUIRE(!lam_agent_is_null(agent));
    return agent;
}

void studio_step(studio *self, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        lam_world_step(self->world);
        for (lam_agent agent = {0}; lam_world_next_agent(self->world, &agent);) {
            const lam_body *body = lam_agent_body(self->world, agent);
            if (body) {
                lam_body moved = *body;
                moved.velocity = lam_agent_drive(self->world, agent).velocity;
                moved.position =
                    lam_vec2_advance(moved.position, moved.velocity, 1.0f / STUDIO_TICK_RATE);
                lam_agent_set_body(self->world, agent, &moved);
            }
        }
    }
}

float studio_number(const studio *self, lam_agent agent, const char *fact) {
    const float *value = lam_fact_get(self->world, agent, lam_fact_find(self->world, fact),
                                      lam_type_table(LAM_FLOAT));
    return value ? *value : NAN;
}

const lam_percept *studio_percept(const studio *self, lam_agent agent, const char *fact) {
    const lam_percept *percept =
        lam_fact_get(self->world, agent, lam_fact_find(self->world, fact), lam_percept_table());
    REQUIRE(percept);
    return percept;
}

void studio_set(studio *self, lam_agent agent, const char *fact, float value) {
    REQUIRE(lam_fact_set_float(self->world, agent, lam_fact_find(self->world, fact), value) ==
            LAM_OK);
}

const char *studio_take_log(studio *self) {
    lam_write_text(emptied(&self->scratch), "%.*s", (int)self->log.size,
                   self->log.size > 0 ? (const char *)self->log.bytes : "");
    self->log.size = 0;
    return (const char *)self->scratch.bytes;
}

const char *studio_tasks(studio *self, lam_agent agent) {
    lam_tactics_describe(self->world, agent, emptied(&self->scratch));
    return (const char *)self->scratch.bytes;
}

const char *studio_describe(studio *self, const char *archetype, lam_describe_style style) {
    REQUIRE(lam_archetype_describe(self->world, lam_archetype_find(self->world, archetype), style,
                                   emptied(&self->scratch)) == LAM_OK);
    return (const char *)self->scratch.bytes;
}
