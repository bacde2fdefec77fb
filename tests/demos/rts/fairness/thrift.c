/* What a whole match asks of its allocator. Chipmunk's own memory is not counted. */
#include "cases.h"

#include "support/heap.h"

void a_match_allocates_only_to_grow_and_gives_it_all_back(void) {
    static bout played;
    test_heap heap = {0};
    open_bout(&played, &(bout_def){"layered", "bull", .seed = 3});
    shell_start start = played.session.start;
    start.world.allocator = test_heap_allocator(&heap);
    played.match = played.game.match.create(&start, &played.error);
    REQUIRE(played.match);
    const uint32_t ticks = 240 * SECOND;
    uint32_t growing = 0, churning = 0;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        const test_heap before = heap;
        play_tick(&played);
        growing += heap.bytes > before.bytes;
        churning += heap.requests != before.requests && heap.bytes <= before.bytes;
    }
    /* New units and longer paths need room, which is then kept. */
    CHECK_BETWEEN(growing, 1, ticks / 10);
    CHECK_INT(churning, 0);
    played.game.match.destroy(played.match);
    CHECK_INT(heap.bytes, 0);
    bout_close(&played);
}
