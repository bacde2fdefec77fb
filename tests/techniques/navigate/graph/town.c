#include "town.h"

static const float TOWER_RADIUS = 5;
static const char *const kinds[] = {"jump", "door", "teleporter"};

static bool cast(void *user, lam_vec2 from, lam_vec2 to, lam_hit *hit) {
    const seeded_town *town = user;
    const lam_vec2 way = lam_vec2_subtract(to, from);
    hit->share = 2;
    for (uint32_t i = 0; i < TOWN_TOWERS; i++) {
        const lam_vec2 offset = lam_vec2_subtract(town->towers[i], from);
        const float share = lam_plane_time_to_impact(&(lam_plane){0}, offset,
                                                     lam_vec2_scale(way, -1), TOWER_RADIUS, 1);
        if (share >= 0 && share < hit->share) {
            const lam_vec2 out = lam_vec2_subtract(lam_vec2_scale(way, share), offset);
            *hit = (lam_hit){share, lam_vec2_scale(out, share > 0 ? 1 / TOWER_RADIUS : 0)};
        }
    }
    return hit->share <= 1;
}

static lam_vec2 place_within(seeded_town *town, float margin) {
    lam_vec2 place = town->corner;
    place.x += lam_random_range(&town->random, margin, TOWN_SIDE - margin);
    place.y += lam_random_range(&town->random, margin, TOWN_SIDE - margin);
    return place;
}

static lam_vec2 open_place(seeded_town *town) {
    for (;;) {
        const lam_vec2 place = lam_plane_wrap(&town->def.plane, place_within(town, 0));
        if (!cast(town, place, place, &(lam_hit){0})) {
            return place;
        }
    }
}

static float apart(const seeded_town *town, lam_vec2 from, lam_vec2 to) {
    return lam_plane_distance(&town->def.plane, from, to);
}

/* ---- Edits ---- */

static bool goes(const lam_waypoint_link *link, uint32_t from, uint32_t to) {
    return (link->from == from && link->to == to) ||
           (!link->one_way && link->from == to && link->to == from);
}

static lam_status put(seeded_town *town, uint32_t point, const lam_waypoint_link *link) {
    return link ? lam_waypoints_set_link(town->network, link, NULL)
                : lam_waypoints_set_point(town->network, point, town->points[point], NULL);
}

static void put_through_failures(seeded_town *town, uint32_t point, const lam_waypoint_link *link) {
    if (!town->heap) {
        CHECK_INT(put(town, point, link), LAM_OK);
        return;
    }
    const saved_pair pair = {.network = town->network};
    const uint64_t before = pair_hash(pair);
    lam_status status = LAM_NO_MEMORY;
    for (uint64_t spared = 0; status != LAM_OK; spared++) {
        town->heap->fail_at = town->heap->requests + 1 + spared;
        status = put(town, point, link);
        REQUIRE(status == LAM_OK || (status == LAM_NO_MEMORY && pair_hash(pair) == before));
    }
    town->heap->fail_at = 0;
}

static void set_point(seeded_town *town, uint32_t point) {
    town->points[point] = open_place(town);
    town->present[point] = true;
    put_through_failures(town, point, NULL);
}

static void remove_point(seeded_town *town, uint32_t point) {
    CHECK_INT(lam_waypoints_remove_point(town->network, point, NULL),
              town->present[point] ? LAM_OK : LAM_NOT_FOUND);
    town->present[point] = false;
    for (uint32_t i = town->link_count; i-- > 0;) {
        if (town->links[i].from == point || town->links[i].to == point) {
            town->links[i] = town->links[--town->link_count];
        }
    }
}

/* Most links are short, and a teleporter goes anywhere for next to nothing. */
static lam_waypoint_link draw_link(seeded_town *town) {
    lam_random *random = &town->random;
    const uint32_t sort = lam_random_below(random, 8);
    lam_waypoint_link link = {lam_random_below(random, TOWN_POINTS)};
    link.kind = sort < LAM_COUNT(kinds) ? kinds[sort] : NULL;
    float length = INFINITY;
    for (uint32_t tries = sort == 2 ? 1 : 12; tries > 0; tries--) {
        const uint32_t to =
            (link.from + 1 + lam_random_below(random, TOWN_POINTS - 1)) % TOWN_POINTS;
        if (apart(town, town->points[link.from], town->points[to]) < length) {
            length = apart(town, town->points[link.from], town->points[to]);
            link.to = to;
        }
    }
    link.cost = lam_random_chance(random, 0.3f) ? length * lam_random_range(random, 0.4f, 3) : 0;
    link.cost = sort == 2 ? lam_random_range(random, 0.1f, 4) : link.cost;
    if (town->in_seconds) {
        link.cost = length * lam_random_range(random, 0.2f, 0.5f);
    }
    link.costless = sort == 2 && !town->in_seconds && lam_random_chance(random, 0.3f);
    link.gate = sort == 1 && lam_random_chance(random, 0.5f);
    link.width =
        link.gate || lam_random_chance(random, 0.3f) ? lam_random_range(random, 0.5f, 5) : 0;
    link.one_way = lam_random_chance(random, 0.25f);
    link.closed = lam_random_chance(random, 0.1f);
    return link;
}

static void set_link(seeded_town *town) {
    const lam_waypoint_link link = draw_link(town);
    if (!town->present[link.from] || !town->present[link.to] || town->link_count == TOWN_LINKS) {
        return;
    }
    for (uint32_t i = town->link_count; i-- > 0;) {
        const lam_waypoint_link *old = &town->links[i];
        if (old->kind == link.kind &&
            (goes(old, link.from, link.to) || (!link.one_way && goes(old, link.to, link.from)))) {
            town->links[i] = town->links[--town->link_count];
        }
    }
    town->links[town->link_count++] = link;
    put_through_failures(town, 0, &link);
}

void town_edit(seeded_town *town) {
    const uint32_t choice = lam_random_below(&town->random, 20);
    const uint32_t point = lam_random_below(&town->random, TOWN_POINTS);
    lam_waypoint_link *link = &town->links[lam_random_below(&town->random, town->link_count)];
    if (choice == 0) {
        remove_point(town, point);
    } else if (choice < 4) {
        set_point(town, point);
    } else if (choice < 12 || town->link_count == 0) {
        set_link(town);
    } else if (choice < 17) {
        CHECK_INT(lam_waypoints_set_open(town->network, link->from, link->to, link->kind,
                                         link->closed, NULL),
                  LAM_OK);
        link->closed = !link->closed;
    } else {
        CHECK_INT(lam_waypoints_remove_link(town->network, link->from, link->to, link->kind, NULL),
                  LAM_OK);
        *link = town->links[--town->link_count];
    }
}

void town_open(seeded_town *town, uint64_t seed, test_heap *heap) {
    *town = (seeded_town){lam_random_make(seed, 1)};
    town->in_seconds = seed % 7 == 3;
    town->corner = seed % 5 == 0 ? (lam_vec2){-30, -20} : (lam_vec2){seed % 5 == 1 ? 500.0f : 0};
    town->def.walls = (lam_walls){seed & 1 ? cast : NULL, town};
    town->def.reach = seed & 2 ? 12 : 0;
    town->def.plane = (lam_plane){
        town->corner, {seed & 4 ? (float)TOWN_SIDE : 0, seed & 8 ? (float)TOWN_SIDE : 0}};
    town->def.allocator = heap ? test_heap_allocator(heap) : (lam_allocator){0};
    town->network = lam_waypoints_create(&town->def, NULL);
    town->finder = lam_waypoints_pathfinder(town->network, NULL);
    REQUIRE(town->finder);
    for (uint32_t i = 0; i < TOWN_TOWERS; i++) {
        town->towers[i] = place_within(town, TOWER_RADIUS);
    }
    for (uint32_t point = 0; point < TOWN_POINTS; point++) {
        set_point(town, point);
    }
    for (uint32_t left = 60 + lam_random_below(&town->random, 140); left > 0; left--) {
        set_link(town);
    }
}

void town_close(seeded_town *town) {
    lam_pathfinder_destroy(town->finder);
    lam_waypoints_destroy(town->network);
}

static lam_vec2 draw_end(seeded_town *town) {
    const uint32_t point = lam_random_below(&town->random, 2 * TOWN_POINTS);
    return point < TOWN_POINTS && town->present[point] ? town->points[point] : open_place(town);
}

lam_path_query town_query(seeded_town *town) {
    lam_path_query query = {draw_end(town)};
    query.to = draw_end(town);
    query.who.radius = 0.5f * (float)lam_random_below(&town->random, 3);
    for (uint32_t i = 0; i < LAM_COUNT(kinds); i++) {
        query.who.abilities[i] =
            lam_name_of(lam_random_chance(&town->random, 0.6f) ? kinds[i] : NULL);
    }
    return query;
}

/* ---- The rules, by brute force ---- */

enum {
    START = TOWN_POINTS,
    GOAL,
    NODES
};

typedef struct town_survey {
    const seeded_town *town;
    const lam_traveller *who;
    lam_vec2 places[NODES];
    float sights[NODES]; /* 0 at a point */
    double costs[NODES * NODES];
} town_survey;

static bool admits(const lam_waypoint_link *link, const lam_traveller *who) {
    return !link->closed && (link->width == 0 || link->width >= 2 * who->radius) &&
           lam_traveller_can(who, lam_name_of(link->kind));
}

/* In a link's own frame: x along it from its middle, and y across. */
static lam_vec2 frame(const seeded_town *town, const lam_waypoint_link *link, lam_vec2 place,
                      lam_vec2 further) {
    const lam_plane *plane = &town->def.plane;
    const lam_vec2 way = lam_plane_offset(plane, town->points[link->from], town->points[link->to]);
    const lam_vec2 middle = lam_vec2_advance(town->points[link->from], way, 0.5f);
    const lam_vec2 away = lam_vec2_add(lam_plane_offset(plane, middle, place), further);
    return lam_vec2_scale((lam_vec2){lam_vec2_dot(way, away), lam_vec2_cross(way, away)},
                          1 / lam_vec2_length(way));
}

static bool is_clear(const town_survey *survey, uint32_t from, uint32_t to,
                     const lam_waypoint_link *through) {
    const seeded_town *town = survey->town;
    const lam_plane *plane = &town->def.plane;
    const lam_vec2 start = survey->places[from];
    const lam_vec2 way = lam_plane_offset(plane, start, survey->places[to]);
    for (const lam_waypoint_link *gate = town->links; gate < town->links + town->link_count;
         gate++) {
        if (gate->gate && gate != through) {
            const lam_vec2 middle = lam_vec2_advance(start, way, 0.5f);
            const lam_vec2 first = frame(town, gate, middle, lam_vec2_scale(way, -0.5f));
            const lam_vec2 last = frame(town, gate, middle, lam_vec2_scale(way, 0.5f));
            const float thickness = gate->width / 1024;
            const float share = lam_clamp(first.x / (first.x - last.x), 0, 1);
            if (fabsf(first.x + share * (last.x - first.x)) <= thickness &&
                fabsf(first.y + share * (last.y - first.y)) <= gate->width / 2 + thickness) {
                return false;
            }
        }
    }
    const float radius = survey->who->radius * 1023 / 1024;
    return !lam_walls_cast(&town->def.walls, plane, start, way, NULL) &&
           (radius == 0 || !lam_walls_sweep(&town->def.walls, plane, start, way, radius, NULL));
}

static void offer(town_survey *survey, uint32_t from, uint32_t to, float cost) {
    survey->costs[from * NODES + to] = fmin(survey->costs[from * NODES + to], (double)cost);
}

static bool sees(const town_survey *survey, uint32_t from, uint32_t to) {
    const float length = apart(survey->town, survey->places[from], survey->places[to]);
    return length == 0 || (length <= lam_max(survey->sights[from], survey->sights[to]) &&
                           is_clear(survey, from, to, NULL));
}

static void offer_sight(town_survey *survey, uint32_t from, uint32_t to) {
    if (sees(survey, from, to)) {
        offer(survey, from, to, apart(survey->town, survey->places[from], survey->places[to]));
    }
}

static void offer_link(town_survey *survey, const lam_waypoint_link *link) {
    const seeded_town *town = survey->town;
    const float length = apart(town, town->points[link->from], town->points[link->to]);
    const float cost = link->costless ? 0 : lam_or_default(link->cost, length);
    offer(survey, link->from, link->to, cost);
    offer(survey, link->to, link->from, link->one_way ? INFINITY : cost);

    const uint32_t nodes[] = {link->from, link->to, START, GOAL};
    float shares[] = {0, 1, NAN, NAN}; /* of the way along, for those that are on it */
    const float band = lam_max(lam_max(link->width / 2, 2 * survey->who->radius), length / 64);
    for (uint32_t i = 2; i < LAM_COUNT(nodes); i++) {
        const lam_vec2 at = frame(town, link, survey->places[nodes[i]], (lam_vec2){0});
        if (survey->sights[nodes[i]] > 0 && fabsf(at.x) < length / 2 && fabsf(at.y) <= band &&
            (!link->kind || (link->gate && nodes[i] == START))) {
            shares[i] = at.x / length + 0.5f;
        }
    }
    const uint32_t parts[][2] = {{2, 0}, {2, 1}, {2, 3}, {0, 3}, {1, 3}};
    for (uint32_t i = 0; i < LAM_COUNT(parts); i++) {
        const uint32_t from = nodes[parts[i][0]];
        const uint32_t to = nodes[parts[i][1]];
        const float share = shares[parts[i][1]] - shares[parts[i][0]];
        if (!isnan(share) && (share >= 0 || !link->one_way) && is_clear(survey, from, to, link) &&
            !(link->kind && sees(survey, from, to))) {
            const float least =
                link->kind ? 0 : apart(town, survey->places[from], survey->places[to]);
            offer(survey, from, to, lam_max(cost * fabsf(share), least));
        }
    }
}

double town_cheapest(const seeded_town *town, const lam_path_query *query, double *nearest) {
    town_survey survey = {town, &query->who, {[START] = query->from, query->to}};
    survey.sights[START] = survey.sights[GOAL] = lam_or_default(town->def.reach, INFINITY);
    for (uint32_t i = 0; i < NODES * NODES; i++) {
        survey.costs[i] = HUGE_VAL;
    }
    for (uint32_t point = 0; point < TOWN_POINTS; point++) {
        survey.places[point] = town->points[point];
        for (uint32_t end = START; end <= GOAL && town->present[point]; end++) {
            const float length = apart(town, survey.places[end], town->points[point]);
            if (length == 0 || !town->def.walls.cast) {
                survey.sights[end] = lam_min(survey.sights[end], length);
            }
        }
    }
    offer_sight(&survey, START, GOAL);
    for (uint32_t point = 0; point < TOWN_POINTS; point++) {
        if (town->present[point]) {
            offer_sight(&survey, START, point);
            offer_sight(&survey, point, GOAL);
        }
    }
    for (uint32_t i = 0; i < town->link_count; i++) {
        if (admits(&town->links[i], &query->who)) {
            offer_link(&survey, &town->links[i]);
        }
    }
    double least[NODES];
    plain_dijkstra(survey.costs, NODES, START, least);
    for (uint32_t node = 0; node < NODES && nearest; node++) {
        const double left = (double)apart(town, survey.places[node], query->to);
        *nearest = fmin(node > 0 ? *nearest : HUGE_VAL, isinf(least[node]) ? HUGE_VAL : left);
    }
    return least[GOAL];
}

bool town_has_link(const seeded_town *town, const lam_traveller *who, lam_vec2 from,
                   lam_waypoint to) {
    for (uint32_t i = 0; i < 2 * town->link_count; i++) {
        const lam_waypoint_link *link = &town->links[i / 2];
        const uint32_t ends[] = {link->from, link->to};
        if (admits(link, who) && lam_name_equal(lam_name_of(link->kind), to.link) &&
            apart(town, town->points[ends[1 - i % 2]], to.position) == 0 &&
            (link->gate || (apart(town, town->points[ends[i % 2]], from) == 0 &&
                            goes(link, ends[i % 2], ends[1 - i % 2])))) {
            return true;
        }
    }
    return false;
}
