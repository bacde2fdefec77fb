#include "host.h"

#include "support/harness.h"

#include <lamina/base/text.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static lam_archetype create_guard(lam_world *world) {
    const lam_percept_def intruder = {.name = "intruder", .tags = "thief", .range = 6};
    const lam_vec2 route[] = {{14, 6}, {4, 6}};
    const lam_trait traits[] = {{"nerve", 0.9f}};
    const lam_entry_def entries[] = {
        {"bolt", "nerve < 0.25", "evade", "intruder"},
        {"chase", "intruder.known", "pursue", "intruder"},
        {"rounds", NULL, "patrol", .settings = &(lam_patrol_def){route, LAM_COUNT(route)}},
    };
    const lam_perception_def senses = {&intruder, 1};
    const lam_behavior_def stack = {entries, LAM_COUNT(entries)};
    return lam_archetype_create(
        world, &(lam_archetype_def){"guard", .traits = traits, .trait_count = 1,
                                    .layers = {lam_perception_use(&senses),
                                               lam_behavior_use(&stack), lam_motion_use(NULL)}});
}

static lam_status discard(void *user, const char *name, const void *bytes, size_t size,
                          lam_error *error) {
    (void)user;
    (void)bytes;
    (void)size;
    return lam_error_set(error, LAM_FAILED, "there is no room for %s", name);
}

host *host_create(lam_allocator allocator) {
    host *self = calloc(1, sizeof *self);
    REQUIRE(self);
    lam_world *world = self->world = lam_world_create(
        &(lam_world_def){.layers = lam_layers_standard(), .plane = {.wrap = {36, 30}}}, NULL);
    REQUIRE(world);
    lam_location_add_map(world, &(lam_map_def){"danger",
                                               {.cell_size = 2},
                                               .bodies = &(lam_body_feed){"thief", {.reach = 6}},
                                               .body_count = 1});
    self->alarm = lam_topic_declare(world, &(lam_topic_def){"alarm"});
    self->guard_kind = create_guard(world);
    self->thing_kind = lam_archetype_create(world, &(lam_archetype_def){"crate"});
    self->thief =
        lam_agent_spawn(world, lam_archetype_create(world, &(lam_archetype_def){"thief", "thief"}),
                        &(lam_body){.position = {15, 10}, .radius = 0.4f});
    self->guard =
        lam_agent_spawn(world, self->guard_kind, &(lam_body){.position = {4, 6}, .radius = 0.4f});
    self->watch =
        lam_agent_spawn(world, lam_archetype_create(world, &(lam_archetype_def){"watch"}), NULL);
    lam_agent_join(world, self->guard, self->watch);
    lam_agent_set_id(world, self->guard, 7);
    lam_agent_set_id(world, self->thief, 8);
    lam_agent_set_id(world, self->watch, 9);
    CHECK_TEXT(lam_world_error(world)->message, "");
    self->size = lam_vec2_make(1280, 720);
    self->inspector = lam_inspector_create(&(lam_inspector_def){{world, .player = self->guard},
                                                                .store = discard,
                                                                .allocator = allocator},
                                           NULL);
    return self;
}

void host_destroy(host *self) {
    CHECK_INT(self->faults, 0);
    lam_inspector_destroy(self->inspector);
    lam_world_destroy(self->world);
    free(self);
}

void host_play(host *self, uint32_t ticks) {
    for (; ticks > 0 && (!self->inspector || lam_inspector_may_tick(self->inspector)); ticks--) {
        if (lam_agent_exists(self->world, self->guard)) {
            lam_body body = *lam_agent_body(self->world, self->guard);
            body.velocity = lam_agent_drive(self->world, self->guard).velocity;
            body.position = lam_vec2_advance(body.position, body.velocity, 1.0f / 60);
            lam_agent_set_body(self->world, self->guard, &body);
        }
        lam_world_step(self->world);
        if (self->inspector) {
            lam_inspector_after_tick(self->inspector);
        }
    }
}

static bool is_clean(const char *text) {
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        const uint8_t lead = *at++;
        if (lead < ' ' || (lead >= 0x7F && lead < 0xC2) || lead > 0xF4) {
            return false;
        }
        for (int more = (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0); more > 0; more--) {
            if ((*at++ & 0xC0) != 0x80) {
                return false;
            }
        }
    }
    return true;
}

static void keep_text(void *user, lam_vec2 place, const char *words, lam_color color) {
    (void)color;
    host *self = user;
    const float end = place.x + (float)lam_text_columns(words, strlen(words)) * HOST_LETTER;
    if (!is_clean(words) || place.x < 0 || end > self->size.x + 1 || !(place.y >= 0)) {
        self->faults++;
        printf("# at (%g, %g): %s\n", (double)place.x, (double)place.y, words);
    }
    if (self->text_count < HOST_TEXTS) {
        host_text *text = &self->texts[self->text_count++];
        text->place = place;
        snprintf(text->words, sizeof text->words, "%s", words);
    }
}

static void count_line(void *user, lam_vec2 from, lam_vec2 to, lam_color color) {
    (void)color;
    host *self = user;
    self->scene_lines++;
    self->faults += !lam_vec2_is_finite(from) || !lam_vec2_is_finite(to);
}

static void count_rectangle(void *user, lam_vec2 least, lam_vec2 most, lam_color color) {
    (void)color;
    host *self = user;
    self->scene_rectangles++;
    self->faults += !(least.x <= most.x && least.y <= most.y);
}

void host_frame(host *self) {
    self->text_count = self->scene_lines = self->scene_rectangles = 0;
    lam_inspector_set_view(self->inspector, lam_vec2_make(0, 0), lam_vec2_make(HOST_ZOOM, 0),
                           lam_vec2_make(0, HOST_ZOOM));
    lam_inspector_draw_world(self->inspector,
                             &(lam_draw){count_line, .rectangle = count_rectangle, .user = self});
    lam_inspector_draw_screen(self->inspector, &(lam_draw){.text = keep_text, .user = self},
                              self->size);
}

static bool is_in_scene(const host *self, const host_text *text) {
    lam_vec2 least, most;
    lam_inspector_free_area(self->inspector, self->size, &least, &most);
    return text->place.x < most.x;
}

const host_text *host_find(const host *self, const char *words) {
    for (const host_text *text = self->texts; text < self->texts + self->text_count; text++) {
        if (!is_in_scene(self, text) && strstr(text->words, words)) {
            return text;
        }
    }
    return NULL;
}

uint32_t host_count_in_scene(const host *self, const char *words) {
    uint32_t count = 0;
    for (const host_text *text = self->texts; text < self->texts + self->text_count; text++) {
        count += is_in_scene(self, text) && strstr(text->words, words);
    }
    return count;
}

bool host_send(host *self, lam_input_kind kind, lam_vec2 screen) {
    return lam_inspector_handle(
        self->inspector, &(lam_input){kind, screen, lam_vec2_scale(screen, 1.0f / HOST_ZOOM), -1});
}

bool host_key(host *self, lam_input_key key) {
    return lam_inspector_handle(self->inspector, &(lam_input){LAM_INPUT_KEY, .key = key});
}

bool host_type(host *self, const char *text) {
    return lam_inspector_handle(self->inspector, &(lam_input){LAM_INPUT_TEXT, .text = text});
}

void host_click_at(host *self, lam_vec2 screen) {
    CHECK(host_send(self, LAM_INPUT_PRESS, screen));
    CHECK(host_send(self, LAM_INPUT_RELEASE, screen));
    host_frame(self);
}

void host_click(host *self, const char *words) {
    const host_text *text = host_find(self, words);
    for (uint32_t i = 0; !text && i < self->text_count; i++) {
        printf("# %s\n", self->texts[i].words);
    }
    REQUIRE(text);
    host_click_at(self, lam_vec2_make(text->place.x + HOST_LETTER / 2.0f, text->place.y));
}
