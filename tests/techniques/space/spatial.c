#include <lamina/base/random.h>
#include <lamina/techniques/space/spatial_rows.h>
#include <lamina/techniques/space/spatial_view.h>

#include "scatter.h"
#include "support/harness.h"
#include "support/heap.h"

#include <string.h>

enum {
    MOST = 3000
};

typedef enum scatter {
    EVEN,
    OUTLIERS,
    CLUMPS,
    GIANTS,
    ONE_POINT,
    LINE,
    LATTICE,
    EVERY_SIZE,
    MANY_TAGS,
    SCATTER_COUNT
} scatter;

typedef struct finds {
    uint32_t count, limit;
    uint32_t order[MOST];
    lam_vec2 offsets[MOST];
} finds;

static bool note(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    finds *found = context;
    if (found->count < MOST) {
        found->order[found->count] = item->id;
        found->offsets[found->count] = offset;
    }
    return ++found->count != found->limit;
}

static lam_spatial_item make_item(lam_random *random, scatter kind, uint32_t id) {
    lam_spatial_item item = {random_point(random, 500), 0, id, id % 2 + 1};
    item.radius = lam_random_range(random, 0, 3);
    item.tags |= id % 97 == 0 ? 4 : 0;
    item.tags = id == 5 ? 1ULL << 63 : id == 6 ? 0 : item.tags;
    if (kind == OUTLIERS && id % 40 == 0) {
        item.position = lam_vec2_scale(item.position, id % 80 == 0 ? 1e15f : 3);
    } else if (kind == CLUMPS) {
        item.position = lam_vec2_advance(
            lam_vec2_make((float)(id % 3) * 333, (float)(id % 2) * 390), item.position, 0.02f);
    } else if (kind == GIANTS && id % 50 == 0) {
        item.radius *= 200;
    } else if (kind == ONE_POINT) {
        item.position = lam_vec2_make(7, -9);
    } else if (kind == LINE) {
        item.position.y = 4;
    } else if (kind == LATTICE) {
        const uint32_t row = id / 50;
        item.position = lam_vec2_make((float)(id % 50) * 20, (float)row * 20);
        item.radius = 0;
    } else if (kind == EVERY_SIZE) {
        item.radius = (float)(1u << (id % 24)) / 16384;
    } else if (kind == MANY_TAGS) {
        item.tags = 1ULL << lam_random_below(random, 1 + id % 64);
    }
    return item;
}

static lam_spatial *build(const lam_plane *plane, const lam_spatial_item *items, uint32_t count) {
    lam_spatial *index = lam_spatial_create(plane, NULL, NULL);
    REQUIRE(index != NULL);
    lam_spatial_item *room = lam_spatial_begin(index, count);
    REQUIRE(room != NULL);
    memcpy(room, items, count * sizeof *items);
    lam_spatial_build(index, count);
    return index;
}

static uint32_t count_faults(const lam_spatial *index, const lam_plane *plane,
                             const lam_spatial_item *items, uint32_t count,
                             const lam_spatial_filter *filter) {
    finds found = {0};
    uint8_t visits[MOST] = {0};
    uint32_t faults = 0;
    lam_spatial_query(index, filter, note, &found);
    REQUIRE(found.count <= count);
    for (uint32_t i = 0; i < found.count; i++) {
        const lam_vec2 offset =
            lam_plane_offset(plane, filter->center, items[found.order[i]].position);
        faults += offset.x != found.offsets[i].x || offset.y != found.offsets[i].y;
        visits[found.order[i]]++;
    }
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 offset = lam_plane_offset(plane, filter->center, items[i].position);
        const float reach = filter->radius + items[i].radius;
        const bool matches = lam_vec2_length_squared(offset) <= reach * reach &&
                             (filter->tags == 0 || (filter->tags & items[i].tags) != 0);
        faults += visits[i] != matches;
    }
    return faults;
}

static void note_all(void *context, const uint32_t *ids, uint32_t count) {
    finds *found = context;
    REQUIRE(count >= 1 && count <= LAM_SPATIAL_BATCH && found->count + count <= MOST);
    memcpy(&found->order[found->count], ids, count * sizeof *ids);
    found->count += count;
}

/* Each width of vector must find what brute force does, and in the same order as plain C. */
static uint32_t count_faults_in_view(const lam_spatial *index, const lam_plane *plane,
                                     const lam_spatial_item *items, uint32_t count,
                                     lam_spatial_view view) {
    finds plain = {0}, wide = {0};
    view.vectors = LAM_VECTORS_PLAIN;
    lam_spatial_look(index, &view, note_all, &plain);
    view.vectors = LAM_VECTORS_WIDEST;
    lam_spatial_look(index, &view, note_all, &wide);
    uint32_t faults = plain.count != wide.count ||
                      memcmp(plain.order, wide.order, plain.count * sizeof *plain.order) != 0;
    uint8_t visits[MOST] = {0};
    for (uint32_t i = 0; i < plain.count; i++) {
        visits[plain.order[i]]++;
    }
    const bool all_round = view.facing.x == 0 && view.facing.y == 0;
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 offset = lam_plane_offset(plane, view.filter.center, items[i].position);
        const float distance = lam_vec2_length(offset);
        const float reach = view.filter.radius + items[i].radius;
        const bool matches = lam_vec2_length_squared(offset) <= reach * reach &&
                             (view.filter.tags == 0 || (view.filter.tags & items[i].tags) != 0) &&
                             (all_round || distance <= items[i].radius ||
                              lam_vec2_dot(offset, view.facing) >= view.cosine * distance);
        faults += visits[i] != matches;
    }
    return faults;
}

/* Some look along the rows of a lattice, which puts items on the very edge of a cone. */
static lam_spatial_view random_view(lam_random *random, lam_spatial_filter filter) {
    const lam_vec2 axes[] = {{0, 0}, {1, 0}, {0, -1}};
    const float cosines[] = {1, 0, -1, -2};
    const uint32_t axis = lam_random_below(random, 3 * LAM_COUNT(axes));
    const uint32_t width = lam_random_below(random, 3 * LAM_COUNT(cosines));
    const lam_vec2 facing = lam_vec2_from_angle(lam_random_range(random, 0, LAM_TAU));
    const float cosine = lam_cos(lam_random_range(random, 0, LAM_PI));
    return (lam_spatial_view){filter, axis < LAM_COUNT(axes) ? axes[axis] : facing,
                              width < LAM_COUNT(cosines) ? cosines[width] : cosine};
}

static void queries_agree_with_brute_force_however_items_are_scattered(void) {
    const lam_plane planes[] = {
        {{0, 0}, {0, 0}}, {{0, 0}, {1000, 800}}, {{-70, 3}, {333.3f, 0}}, {{9, 9}, {1e5f, 40}}};
    const uint32_t counts[] = {0, 1, 24, 25, 200, MOST};
    const float radii[] = {0, 2, 20, 60, 450, 5000, INFINITY};
    const uint64_t tags[] = {0, 1, 4, 1ULL << 63, 6};
    lam_random random = lam_random_make(1, 0);
    lam_spatial_item items[MOST];
    for (uint32_t scene = 0; scene < SCATTER_COUNT * LAM_COUNT(planes) * LAM_COUNT(counts);
         scene++) {
        const scatter kind = (scatter)(scene % SCATTER_COUNT);
        const lam_plane *plane = &planes[scene / SCATTER_COUNT % LAM_COUNT(planes)];
        const uint32_t count = counts[scene / SCATTER_COUNT / LAM_COUNT(planes)];
        for (uint32_t i = 0; i < count; i++) {
            items[i] = make_item(&random, kind, i);
            /* So many laps out, a float no longer says where on the lap it is. */
            if (lam_vec2_length(items[i].position) > 1e6f) {
                items[i].position = lam_plane_wrap(plane, items[i].position);
            }
        }
        lam_spatial *index = build(plane, items, count);
        uint32_t faults = 0;
        for (uint32_t i = 0; i < 70; i++) {
            lam_spatial_filter filter = {random_point(&random, 700), radii[i % LAM_COUNT(radii)],
                                         tags[i % LAM_COUNT(tags)]};
            if (count > 0 && i % 2 == 0) {
                filter.center = items[lam_random_below(&random, count)].position;
            }
            lam_spatial_prefetch_cells(index, &filter); /* for the sanitizers */
            lam_spatial_prefetch_items(index, &filter);
            faults += count_faults(index, plane, items, count, &filter);
            faults +=
                count_faults_in_view(index, plane, items, count, random_view(&random, filter));
        }
        CHECK_INT(faults, 0);
        lam_spatial_destroy(index);
    }
}

static void the_order_of_results_survives_scaling_by_32(void) {
    lam_random random = lam_random_make(2, 0);
    lam_spatial_item items[MOST];
    for (int kind = 0; kind < SCATTER_COUNT; kind++) {
        finds found[2] = {{0}};
        for (uint32_t i = 0; i < MOST; i++) {
            items[i] = make_item(&random, kind == OUTLIERS ? EVEN : (scatter)kind, i);
        }
        for (int pass = 0; pass < 2; pass++) {
            const float scale = pass == 0 ? 1 : 32;
            lam_spatial *index = build(&(lam_plane){.wrap = {1000 * scale, 0}}, items, MOST);
            lam_spatial_query(index, &(lam_spatial_filter){{3 * scale, 0}, 200 * scale}, note,
                              &found[pass]);
            lam_spatial_destroy(index);
            for (uint32_t i = 0; i < MOST; i++) {
                items[i].position = lam_vec2_scale(items[i].position, 32);
                items[i].radius *= 32;
            }
        }
        CHECK(found[0].count > 0);
        CHECK(memcmp(found[0].order, found[1].order, sizeof found[0].order) == 0);
    }
}

static void rows_are_indexed_as_their_copies_would_be(void) {
    lam_random random = lam_random_make(4, 0);
    lam_spatial *index = lam_spatial_create(NULL, NULL, NULL);
    REQUIRE(index != NULL);
    for (int kind = 0; kind < SCATTER_COUNT; kind++) {
        struct rock {
            uint64_t tags;
            float radius, mass[3];
            lam_vec2 position;
        } rocks[MOST];
        lam_spatial_item copies[MOST];
        uint32_t *chosen = lam_spatial_begin_rows(index, MOST);
        REQUIRE(chosen != NULL);
        uint32_t count = 0;
        for (uint32_t i = 0; i < MOST; i++) {
            const lam_spatial_item item = make_item(&random, (scatter)kind, i);
            rocks[i] = (struct rock){item.tags, item.radius, .position = item.position};
            if (lam_random_below(&random, 3) != 0) {
                copies[count] = item;
                chosen[count++] = i;
            }
        }
        const lam_spatial_rows rows = {&rocks->position, &rocks->radius, &rocks->tags,
                                       sizeof *rocks};
        const lam_spatial_filter filter = {{3, 0}, 200, 5};
        finds found[2] = {{0}};
        lam_spatial_build_rows(index, &rows, count);
        lam_spatial_query(index, &filter, note, &found[0]);

        lam_spatial_item *room = lam_spatial_begin(index, count);
        REQUIRE(room != NULL);
        memcpy(room, copies, count * sizeof *copies);
        lam_spatial_build(index, count);
        lam_spatial_query(index, &filter, note, &found[1]);
        CHECK(found[0].count > 0);
        CHECK(memcmp(found[0].order, found[1].order, sizeof found[0].order) == 0);
    }
    lam_spatial_destroy(index);
}

static bool mix_in(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    (void)offset;
    uint64_t *hash = context;
    *hash = (*hash ^ item->id ^ item->tags << 1) * 0x100000001B3U + 1;
    return true;
}

static void run_backward(void *user, lam_job *task, void *context, uint32_t count) {
    *(uint32_t *)user += count;
    while (count > 0) {
        task(context, --count);
    }
}

static void no_order_depends_on_the_workers_or_the_vectors_of_a_build(void) {
    enum {
        MANY = 6203
    };
    static lam_spatial_item items[MANY];
    const lam_spatial_filter filters[] = {{.radius = INFINITY}, {{3, 0}, 200, 5}, {{-90, 40}, 30}};
    lam_random random = lam_random_make(5, 0);
    lam_spatial *index = lam_spatial_create(NULL, NULL, NULL);
    REQUIRE(index != NULL);
    uint32_t tasks = 0, kept = 0;
    for (int kind = 0; kind < SCATTER_COUNT; kind++) {
        for (uint32_t i = 0; i < MANY; i++) {
            items[i] = make_item(&random, (scatter)kind, i);
            items[i].tags = kind == EVEN ? 1 : items[i].tags;
        }
        uint64_t hashes[4] = {0};
        for (uint32_t threads = 0; threads < LAM_COUNT(hashes); threads++) {
            uint32_t *chosen = lam_spatial_begin_rows(index, MANY);
            REQUIRE(chosen != NULL);
            for (uint32_t i = 0; i < MANY; i++) {
                chosen[i] = MANY - 1 - i;
            }
            const lam_jobs jobs = {run_backward, &tasks, threads};
            const lam_spatial_rows rows = {&items->position,
                                           &items->radius,
                                           &items->tags,
                                           sizeof *items,
                                           &jobs,
                                           threads == 0 ? LAM_VECTORS_PLAIN : LAM_VECTORS_WIDEST};
            if (lam_spatial_build_rows(index, &rows, MANY)) {
                kept++;
                CHECK(chosen[0] == MANY - 1 && chosen[MANY - 1] == 0);
            }
            for (uint32_t i = 0; i < LAM_COUNT(filters); i++) {
                lam_spatial_query(index, &filters[i], mix_in, &hashes[threads]);
            }
            CHECK(hashes[threads] != 0 && hashes[threads] == hashes[0]);
        }
    }
    CHECK(tasks >= SCATTER_COUNT * 2 * (2 + 3));
    CHECK(kept > 0);
    lam_spatial_destroy(index);
}

static void a_visitor_can_end_the_query_and_a_bad_filter_finds_nothing(void) {
    lam_random random = lam_random_make(3, 0);
    lam_spatial_item items[MOST];
    for (uint32_t i = 0; i < MOST; i++) {
        items[i] = make_item(&random, GIANTS, i);
    }
    lam_spatial *index = build(NULL, items, MOST);
    finds found = {.limit = 70};
    lam_spatial_query(index, &(lam_spatial_filter){.radius = INFINITY}, note, &found);
    lam_spatial_query(index, &(lam_spatial_filter){.radius = -1}, note, &found);
    lam_spatial_query(index, &(lam_spatial_filter){.radius = NAN}, note, &found);
    lam_spatial_query(index, &(lam_spatial_filter){{NAN, 0}, 100}, note, &found);
    lam_spatial_look(index, &(lam_spatial_view){{.radius = -1}}, note_all, &found);
    lam_spatial_look(index, &(lam_spatial_view){{{NAN, 0}, 100}}, note_all, &found);
    CHECK_INT(found.count, 70);
    lam_spatial_destroy(index);
}

static void it_allocates_only_to_grow_and_survives_a_refusal(void) {
    test_heap heap = {.fail_at = 1};
    const lam_allocator allocator = test_heap_allocator(&heap);
    lam_error error = {0};
    CHECK(!lam_spatial_create(NULL, &allocator, &error));
    CHECK_INT(error.status, LAM_NO_MEMORY);
    CHECK(!lam_spatial_create(&(lam_plane){.wrap = {-1, 0}}, &allocator, &error));
    CHECK_CONTAINS(error.message, "wrap (-1, 0)");
    lam_spatial *index = lam_spatial_create(NULL, &allocator, NULL);
    REQUIRE(index && lam_spatial_begin(index, 100));
    heap.exhausted = true;
    CHECK(!lam_spatial_begin(index, 1000));
    CHECK(lam_spatial_begin(index, 100) != NULL);
    lam_spatial_build(index, 100);
    finds found = {0};
    lam_spatial_query(index, &(lam_spatial_filter){.radius = 1}, note, &found);
    CHECK_INT(found.count, 100);
    lam_spatial_destroy(index);
    CHECK_INT(heap.bytes, 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(queries_agree_with_brute_force_however_items_are_scattered),
        TEST(the_order_of_results_survives_scaling_by_32),
        TEST(rows_are_indexed_as_their_copies_would_be),
        TEST(no_order_depends_on_the_workers_or_the_vectors_of_a_build),
        TEST(a_visitor_can_end_the_query_and_a_bad_filter_finds_nothing),
        TEST(it_allocates_only_to_grow_and_survives_a_refusal),
    };
    return test_run(cases, LAM_COUNT(cases));
}
