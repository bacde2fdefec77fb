/* A whole match, as the shell runs it: its memory, and its files across edits. */
#include "bout.h"
#include "demos/shell/launch.h"
#include "support/heap.h"

#include <string.h>

static bout played;

/* Chipmunk's own memory is not counted. */
static void a_match_allocates_only_to_grow_and_gives_it_all_back(void) {
    test_heap heap = {0};
    REQUIRE(bout_open(&played, &(bout_def){"layered", "bull", .seed = 3}));
    shell_start start = played.session.start;
    start.world.allocator = test_heap_allocator(&heap);
    void *match = played.game.match.create(&start, &played.error);
    REQUIRE(match);
    const uint32_t ticks = 180 * MODEL_TICK_RATE;
    uint32_t growing = 0, churning = 0;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        const test_heap before = heap;
        REQUIRE(played.game.match.step(match, &(shell_turn){0}, &played.error) == LAM_OK);
        growing += heap.bytes > before.bytes;
        churning += heap.requests != before.requests && heap.bytes <= before.bytes;
    }
    /* New units and longer paths need room, which is then kept. */
    CHECK_BETWEEN(growing, 1, 0.1 * ticks);
    CHECK_INT(churning, 0);
    played.game.match.destroy(match);
    CHECK_INT(heap.bytes, 0);
    bout_close(&played);
}

/* Reloads the data files with every `old` replaced by a text of the same length. */
static void edit(const char *old, const char *fresh) {
    shell_session *session = &played.session;
    shell_reload reload = {.tick = session->tick};
    lam_writer *files = &reload.edition;
    lam_write_bytes(files, session->edition.bytes, session->edition.size);
    const size_t length = strlen(old);
    uint32_t found = 0;
    for (size_t at = 0; at + length <= files->size; at++) {
        if (memcmp(files->bytes + at, old, length) == 0) {
            memcpy(files->bytes + at, fresh, length);
            found++;
        }
    }
    CHECK(found > 0);
    session->repeated = 0;
    const shell_recording edits = {.reloads = &reload, .reload_count = 1};
    CHECK_INT(shell_session_repeat_reloads(session, &edits, &played.error), LAM_OK);
    lam_writer_release(files);
}

static void check_ends_as(const char *expected, const char *arguments) {
    const shell_game game = match_program();
    const outcome result = launch_game(&game, "--headless --json --seconds 32 %s", arguments);
    CHECK_TEXT(result.errors, "");
    CHECK_CONTAINS(result.output, expected);
}

/* A new size or name waits for the next match, so no match that starts with it fits the save. */
static void a_save_opens_after_edits_that_wait_for_the_next_match(void) {
    REQUIRE(bout_open(&played, &(bout_def){"layered", "fox", .seed = 3}));
    REQUIRE(shell_session_begin_files(&played.session, &(shell_options){.save = "edited"}, 1,
                                      &played.error) == LAM_OK);
    CHECK(bout_play(&played, 3));
    edit("size: 4", "size: 5");
    edit("masonry", "cobbles");
    CHECK(bout_play(&played, 10)); /* just before a checkpoint */
    edit("gather_time: 4", "gather_time: 2");
    CHECK(bout_play(&played, 12));
    edit("gather_time: 2", "gather_time: 3");
    CHECK(bout_play(&played, 14));
    CHECK_INT(shell_session_end_files(&played.session, &played.error), LAM_OK);
    CHECK(bout_play(&played, 32));
    char hash[32];
    snprintf(hash, sizeof hash, "%016llx", (unsigned long long)shell_session_hash(&played.session));
    bout_close(&played);

    check_ends_as(hash, "--load edited --record resumed --save again");
    check_ends_as(hash, "--replay resumed");
    check_ends_as(hash, "--load again");
}

int main(void) {
    const test_case cases[] = {
        TEST(a_match_allocates_only_to_grow_and_gives_it_all_back),
        TEST(a_save_opens_after_edits_that_wait_for_the_next_match),
    };
    return test_run_in_scratch(cases, LAM_COUNT(cases));
}
