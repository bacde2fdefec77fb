/* The pages Breaks, Warnings and Cost, used by clicks and keys. */
#include "../panel/host.h"

#include "support/harness.h"

#include <string.h>

typedef struct bench {
    host *game;
    lam_writer start; /* a snapshot of tick 0 */
    lam_writer stored;
    uint32_t last;
} bench;

static lam_status store(void *user, const char *name, const void *bytes, size_t size,
                        lam_error *error) {
    (void)error;
    lam_write_text(&((bench *)user)->stored, "%s %.*s", name, (int)size, (const char *)bytes);
    return LAM_OK;
}

static lam_timeline_span span(void *user) {
    bench *self = user;
    const uint32_t now = lam_world_tick(self->game->world);
    self->last = now > self->last ? now : self->last;
    return (lam_timeline_span){0, now, self->last};
}

static lam_status seek(void *user, uint32_t tick, lam_error *error) {
    (void)error;
    const bench *self = user;
    const lam_status status =
        lam_world_restore(self->game->world, self->start.bytes, self->start.size);
    for (uint32_t i = 0; i < tick; i++) {
        lam_world_step(self->game->world);
    }
    return status;
}

static host *open_at(bench *self, const char *page) {
    host *game = self->game = host_create((lam_allocator){0});
    lam_inspector_destroy(game->inspector);
    const lam_inspector_def def = {{game->world, .player = game->guard},
                                   .timeline = {span, seek, .user = self},
                                   .store = store,
                                   .user = self};
    game->inspector = lam_inspector_create(&def, NULL);
    lam_world_save(game->world, &self->start);
    host_key(game, LAM_KEY_F1);
    host_frame(game);
    host_click(game, page);
    return game;
}

static void finish(bench *self) {
    host_destroy(self->game);
    lam_writer_release(&self->start);
    lam_writer_release(&self->stored);
}

static void enter(host *game, const char *text) {
    host_type(game, text);
    host_key(game, LAM_KEY_ENTER);
    host_frame(game);
}

static void a_typed_breakpoint_pauses_the_game_until_it_is_removed(void) {
    bench self = {0};
    host *game = open_at(&self, "Breaks");
    host_click(game, "Type a breakpoint");
    enter(game, "state chasee");
    CHECK(host_find(game, "did you mean 'chase'?") && !host_find(game, "Remove"));
    host_key(game, LAM_KEY_BACKSPACE);
    enter(game, " for player");
    CHECK(host_find(game, "not hit yet") && !host_find(game, "did you mean"));
    host_play(game, 600);
    host_frame(game);
    CHECK(lam_inspector_is_paused(game->inspector) && lam_world_tick(game->world) < 600);
    CHECK(host_find(game, "hit 1 time") && host_find(game, "guard 7: behavior began chase"));

    const lam_monitor *monitor = lam_inspector_monitor(game->inspector, 0);
    lam_monitor_break one;
    host_click(game, "state chase for player");
    CHECK(lam_monitor_get_break(monitor, 0, &one) && !one.on);
    host_click(game, "Remove");
    CHECK(!lam_monitor_get_break(monitor, 0, &one));
    finish(&self);
}

static void a_warning_leads_to_its_agent_even_one_that_is_gone(void) {
    bench self = {0};
    host *game = open_at(&self, "Warnings");
    CHECK(host_find(game, "Nothing to warn of"));
    host_play(game, 4);
    lam_bus_post(game->world, &(lam_post){game->alarm, lam_to_all(), .sender = game->thief});
    host_play(game, 20);
    host_frame(game);
    host_click(game, "thief 8 at tick 5");
    CHECK(lam_agent_equal(lam_inspector_chosen(game->inspector, NULL), game->thief));

    lam_inspector_choose(game->inspector, 0, game->guard);
    lam_agent_remove(game->world, game->thief);
    host_play(game, 1);
    host_click(game, "Warnings");
    CHECK(host_find(game, "not here now"));
    host_click(game, "Rewind to it");
    host_frame(game);
    CHECK_INT(lam_world_tick(game->world), 5);
    CHECK(lam_agent_equal(lam_inspector_chosen(game->inspector, NULL), game->thief));
    host_click(game, "Clear");
    CHECK(host_find(game, "Nothing to warn of"));
    finish(&self);
}

static void a_walker_whose_body_is_held_still_is_warned_of(void) {
    bench self = {0};
    host *game = open_at(&self, "Warnings");
    const lam_body body = *lam_agent_body(game->world, game->guard);
    for (int tick = 0; tick < 900; tick++) {
        lam_agent_set_body(game->world, game->guard, &body);
        lam_world_step(game->world);
        lam_inspector_after_tick(game->inspector);
    }
    host_frame(game);
    CHECK(host_find(game, "guard: got nowhere for 5 s in 'rounds'"));
    finish(&self);
}

static void cost_is_measured_once_it_is_shown_and_exported_through_the_store(void) {
    bench self = {0};
    host *game = open_at(&self, "Mind");
    host_play(game, 3);
    CHECK(!lam_monitor_profile(lam_inspector_monitor(game->inspector, 0)));
    host_click(game, "Cost");
    host_play(game, 2);
    host_click(game, "Measure");
    host_play(game, 2);
    host_click(game, "Export");
    CHECK(host_find(game, "whole tick") && host_find(game, "perception") &&
          host_find(game, "  guard"));
    REQUIRE(self.stored.size > 0);
    const char *stored = (const char *)self.stored.bytes;
    CHECK_CONTAINS(stored, "lamina-profile.json {");
    CHECK(strstr(stored, "\"tick\":4") && strstr(stored, "\"tick\":5"));
    CHECK(!strstr(stored, "\"tick\":3") && !strstr(stored, "\"tick\":6"));
    finish(&self);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_typed_breakpoint_pauses_the_game_until_it_is_removed),
        TEST(a_warning_leads_to_its_agent_even_one_that_is_gone),
        TEST(a_walker_whose_body_is_held_still_is_warned_of),
        TEST(cost_is_measured_once_it_is_shown_and_exported_through_the_store),
    };
    return test_run(cases, LAM_COUNT(cases));
}
