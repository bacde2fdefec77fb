/* Finding dormant bodies by their places. The cells' size affects only the speed. */
#include "detail.h"

enum {
    BODIES_PER_CELL = 8,
    SAMPLES = 32,
};

static int32_t cell_of(const lami_dormitory *dormitory, float coordinate) {
    const float most = 0x1p29f;
    return (int32_t)floorf(lam_clamp(coordinate / dormitory->cell, -most, most));
}

static uint32_t *bucket_of(const lami_detail *detail, int32_t column, int32_t row) {
    const uint32_t mixed = (uint32_t)row * 0x9E3779B1U;
    return &detail->dormitory.buckets[((mixed >> 8) + (uint32_t)column) & (detail->capacity - 1)];
}

static lam_vec2 position_of(const lam_world *world, uint32_t agent) {
    return lam_plane_wrap(&world->def.plane, world->bodies[agent].position);
}

/* Moves `agent` on to a dormant body. False at the end. */
static bool seek(const lam_world *world, uint32_t *agent) {
    const uint64_t *dormant = lami_detail_set(world->detail, LAMI_DORMANT_SET);
    while (*agent < world->place_count) {
        const uint64_t rest = dormant[*agent / 64] >> *agent % 64;
        if ((rest & 1U) && world->places[*agent].has_body) {
            return true;
        }
        *agent = rest != 0 ? *agent + 1 : (*agent | 63U) + 1;
    }
    return false;
}

static void file(lam_world *world, uint32_t agent) {
    lami_dormitory *dormitory = &world->detail->dormitory;
    const lam_vec2 position = position_of(world, agent);
    lami_bunk *bunk = &dormitory->bunks[agent];
    *bunk = (lami_bunk){cell_of(dormitory, position.x), cell_of(dormitory, position.y)};
    uint32_t *first = bucket_of(world->detail, bunk->column, bunk->row);
    bunk->next = *first;
    if (*first != 0) {
        dormitory->bunks[*first - 1].previous = agent + 1;
    }
    *first = agent + 1;
    dormitory->largest = lam_max(dormitory->largest, world->bodies[agent].radius);
}

static void insert_in_order(float *sorted, uint32_t count, float value) {
    for (; count > 0 && sorted[count - 1] > value; count--) {
        sorted[count] = sorted[count - 1];
    }
    sorted[count] = value;
}

/* From the middle half of a sample, so that a body parked far away does not coarsen the grid. */
static float choose_cell(const lam_world *world, uint32_t count) {
    float xs[SAMPLES] = {0};
    float ys[SAMPLES] = {0};
    uint32_t taken = 0;
    for (uint32_t agent = 0, met = 0; seek(world, &agent); agent++) {
        if (met++ % (count / SAMPLES + 1) == 0) {
            const lam_vec2 position = position_of(world, agent);
            insert_in_order(xs, taken, position.x);
            insert_in_order(ys, taken++, position.y);
        }
    }
    const float width = 2 * (xs[3 * taken / 4] - xs[taken / 4]);
    const float height = 2 * (ys[3 * taken / 4] - ys[taken / 4]);
    const float share = BODIES_PER_CELL / (float)(count + 1);
    const float cell = lam_max(sqrtf(width * height * share), lam_max(width, height) * share);
    return cell > 0 ? cell : 1;
}

void lami_dormitory_refill(lam_world *world) {
    lami_dormitory *dormitory = &world->detail->dormitory;
    memset(dormitory->buckets, 0, world->detail->capacity * sizeof *dormitory->buckets);
    dormitory->count = 0;
    for (uint32_t agent = 0; seek(world, &agent); agent++) {
        dormitory->count++;
    }
    dormitory->count_when_sized = dormitory->count;
    dormitory->cell = choose_cell(world, dormitory->count);
    dormitory->largest = 0;
    for (uint32_t agent = 0; seek(world, &agent); agent++) {
        file(world, agent);
    }
}

void lami_dormitory_enter(lam_world *world, uint32_t agent) {
    lami_dormitory *dormitory = &world->detail->dormitory;
    if (++dormitory->count > 2 * dormitory->count_when_sized) {
        lami_dormitory_refill(world);
    } else {
        file(world, agent);
    }
}

void lami_dormitory_leave(lam_world *world, uint32_t agent) {
    lami_dormitory *dormitory = &world->detail->dormitory;
    const lami_bunk *bunk = &dormitory->bunks[agent];
    *(bunk->previous != 0 ? &dormitory->bunks[bunk->previous - 1].next
                          : bucket_of(world->detail, bunk->column, bunk->row)) = bunk->next;
    if (bunk->next != 0) {
        dormitory->bunks[bunk->next - 1].previous = bunk->previous;
    }
    dormitory->count--;
}

typedef struct search {
    const lam_world *world;
    const lam_spatial_filter *filter;
    lam_spatial_visitor *visit;
    void *context;
} search;

static void offer(const search *asked, uint32_t agent) {
    const lam_body *body = &asked->world->bodies[agent];
    const lam_spatial_filter *filter = asked->filter;
    const lam_vec2 offset =
        lam_plane_offset(&asked->world->def.plane, filter->center, body->position);
    const float reach = filter->radius + body->radius;
    if (lam_vec2_length_squared(offset) <= reach * reach &&
        (filter->tags == 0 || (filter->tags & body->tags) != 0)) {
        const lam_spatial_item item = {body->position, body->radius, agent, body->tags};
        asked->visit(asked->context, &item, offset);
    }
}

/* The cells along one axis: a run, and a second one across a seam. */
typedef struct runs {
    int32_t first[2];
    int32_t last[2];
    uint32_t count;
    float cells;
} runs;

static void add_run(runs *along, const lami_dormitory *dormitory, float least, float most) {
    const int32_t first = along->first[along->count] = cell_of(dormitory, least);
    const int32_t last = along->last[along->count++] = cell_of(dormitory, most);
    along->cells += (float)(last - first + 1);
}

static runs runs_along(const lami_dormitory *dormitory, float middle, float reach, float origin,
                       float wrap) {
    runs along = {0};
    reach += (reach + fabsf(middle) + wrap) * 8 * FLT_EPSILON;
    if (wrap > 0 && 2 * (reach + dormitory->cell) >= wrap) {
        add_run(&along, dormitory, origin, origin + wrap);
        return along;
    }
    add_run(&along, dormitory, middle - reach, middle + reach);
    if (wrap > 0 && middle - reach < origin) {
        add_run(&along, dormitory, middle - reach + wrap, origin + wrap);
    } else if (wrap > 0 && middle + reach > origin + wrap) {
        add_run(&along, dormitory, origin, middle + reach - wrap);
    }
    return along;
}

static void search_row(const search *asked, const runs *columns, int32_t row) {
    const lami_detail *detail = asked->world->detail;
    for (uint32_t run = 0; run < columns->count; run++) {
        for (int32_t column = columns->first[run]; column <= columns->last[run]; column++) {
            for (uint32_t link = *bucket_of(detail, column, row); link != 0;) {
                const lami_bunk bunk = detail->dormitory.bunks[link - 1];
                if (bunk.column == column && bunk.row == row) {
                    offer(asked, link - 1);
                }
                link = bunk.next;
            }
        }
    }
}

void lami_dormitory_query(const lam_world *world, const lam_spatial_filter *filter,
                          lam_spatial_visitor *visit, void *context) {
    if (!world->detail || world->detail->dormitory.count == 0 || !(filter->radius >= 0)) {
        return;
    }
    const lami_dormitory *dormitory = &world->detail->dormitory;
    const lam_plane *plane = &world->def.plane;
    const search asked = {world, filter, visit, context};
    const lam_vec2 center = lam_plane_wrap(plane, filter->center);
    const float reach = filter->radius + dormitory->largest;
    const runs columns = runs_along(dormitory, center.x, reach, plane->origin.x, plane->wrap.x);
    const runs rows = runs_along(dormitory, center.y, reach, plane->origin.y, plane->wrap.y);
    if (columns.cells * rows.cells > (float)dormitory->count) {
        for (uint32_t agent = 0; seek(world, &agent); agent++) {
            offer(&asked, agent);
        }
        return;
    }
    for (uint32_t run = 0; run < rows.count; run++) {
        for (int32_t row = rows.first[run]; row <= rows.last[run]; row++) {
            search_row(&asked, &columns, row);
        }
    }
}
