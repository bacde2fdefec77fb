/* A thousand agents run errands in a city whose crossings are waypoints. Errands are as long in a
 * large city as in a small one, so the times show what the size of the network costs. */
#include <lamina/lamina.h>

#include <stdio.h>
#include <time.h>

enum {
    AGENTS = 1000,
    BLOCK = 8,   /* cells from one crossing to the next */
    STREET = 3,  /* of which this many are open */
    ERRAND = 10, /* the most blocks, along each axis */
    WARM_TICKS = 120,
    TICKS = 1200,
    SEARCHES = 2000
};

typedef struct bench_city {
    uint32_t side; /* crossings along each axis */
    bool walled;
    float reach;
    lam_random random;
    lam_terrain *terrain;
    lam_waypoints *network;
} bench_city;

static const lam_ability_def abilities[] = {{"door"}, {"teleport"}};

static double seconds_since(clock_t began) {
    return (double)(clock() - began) / CLOCKS_PER_SEC;
}

static lam_vec2 crossing(const bench_city *city, uint32_t point) {
    const uint32_t row = point / city->side;
    return (lam_vec2){(float)(point % city->side * BLOCK) + STREET / 2.0f,
                      (float)(row * BLOCK) + STREET / 2.0f};
}

static uint32_t crossing_near(bench_city *city, lam_vec2 place) {
    const float last = (float)city->side - 1;
    const float column = place.x / BLOCK + lam_random_range(&city->random, -ERRAND, ERRAND);
    const float row = place.y / BLOCK + lam_random_range(&city->random, -ERRAND, ERRAND);
    return (uint32_t)lam_clamp(row, 0, last) * city->side + (uint32_t)lam_clamp(column, 0, last);
}

/* A place in a street, beside a crossing. */
static lam_vec2 errand_from(bench_city *city, lam_vec2 place) {
    lam_vec2 goal = crossing(city, crossing_near(city, place));
    goal.x += lam_random_range(&city->random, 0, 2);
    return goal;
}

static lam_vec2 anywhere(bench_city *city) {
    return errand_from(city,
                       crossing(city, lam_random_below(&city->random, city->side * city->side)));
}

static float cost_of(void *user, lam_cell cell) {
    (void)user;
    return cell.column % BLOCK < STREET || cell.row % BLOCK < STREET ? 1 : LAM_TERRAIN_BLOCKED;
}

/* One street in twenty has a door, and one crossing in two hundred a teleporter. */
static void build(bench_city *city) {
    const int32_t cells = (int32_t)city->side * BLOCK;
    city->terrain = lam_terrain_create(&(lam_terrain_def){cells, cells}, NULL);
    lam_terrain_fill(city->terrain, (lam_cell){0, 0}, (lam_cell){cells, cells}, cost_of, NULL,
                     NULL);
    const lam_walls walls = city->walled ? lam_terrain_walls(city->terrain) : (lam_walls){0};
    city->network =
        lam_waypoints_create(&(lam_waypoints_def){.walls = walls, .reach = city->reach}, NULL);
    for (uint32_t point = 0; point < city->side * city->side; point++) {
        lam_waypoints_set_point(city->network, point, crossing(city, point), NULL);
    }
    for (uint32_t point = 0; point < city->side * city->side; point++) {
        const bool exists[] = {point % city->side > 0, point >= city->side};
        for (uint32_t axis = 0; axis < 2; axis++) {
            const bool door = lam_random_chance(&city->random, 0.05f);
            const lam_waypoint_link street = {point, point - (axis == 0 ? 1 : city->side),
                                              door ? "door" : NULL, STREET, .gate = door};
            if (exists[axis]) {
                lam_waypoints_set_link(city->network, &street, NULL);
            }
        }
        if (lam_random_chance(&city->random, 0.005f)) {
            const lam_waypoint_link teleporter = {point, crossing_near(city, crossing(city, point)),
                                                  "teleport", .cost = BLOCK};
            lam_waypoints_set_link(city->network, &teleporter, NULL);
        }
    }
}

/* Microseconds for each. */
static double time_searches(bench_city *city, double *steps) {
    lam_pathfinder *finder = lam_waypoints_pathfinder(city->network, NULL);
    lam_path_query query = {.who = {0.4f, .abilities = {lam_name_of(abilities[0].link),
                                                        lam_name_of(abilities[1].link)}}};
    const clock_t began = clock();
    for (uint32_t i = 0; i < SEARCHES; i++) {
        query.from = anywhere(city);
        query.to = errand_from(city, query.from);
        *steps += (double)lam_pathfinder_find(finder, &query, NULL).steps / SEARCHES;
    }
    const double seconds = seconds_since(began);
    lam_pathfinder_destroy(finder);
    return 1e6 * seconds / SEARCHES;
}

static void send_off(bench_city *city, lam_world *world, lam_agent agent) {
    const lam_goal goal = {LAM_GOAL_ARRIVE,
                           .position = errand_from(city, lam_agent_body(world, agent)->position)};
    lam_signal_write(world, agent, LAM_SIGNAL_MOVE, "errand", &(lam_write){LAM_PAYLOAD(goal)});
}

/* The game's part of a tick. Returns how many have arrived. */
static uint32_t play(bench_city *city, lam_world *world, const lam_agent *agents) {
    const lam_fact arrived = lam_fact_find(world, "arrived");
    uint32_t arrivals = 0;
    for (uint32_t i = 0; i < AGENTS; i++) {
        lam_body body = *lam_agent_body(world, agents[i]);
        body.velocity = lam_agent_drive(world, agents[i]).velocity;
        body.position =
            lam_vec2_advance(body.position, body.velocity, lam_world_tick_seconds(world));
        lam_agent_set_body(world, agents[i], &body);
        if (lam_fact_get_bool(world, agents[i], arrived)) {
            send_off(city, world, agents[i]);
            arrivals++;
        }
    }
    for (lam_act act; lam_world_next_act(world, &act);) {
        if (lam_name_equal(act.name, lam_name_of("teleport"))) {
            lam_body body = *lam_agent_body(world, act.agent);
            body.position = act.position;
            lam_agent_set_body(world, act.agent, &body);
        }
    }
    return arrivals;
}

/* Milliseconds for each tick. The world takes the network with it. */
static double time_ticks(bench_city *city, uint32_t *arrivals) {
    const lam_world_def def = {.layers = {{lam_motion_layer()}}, .on_report = lam_report_print};
    lam_world *world = lam_world_create(&def, NULL);
    lam_navigation_add(world, &(lam_navigation_def){.waypoints = city->network});
    const lam_motion_def motion = {
        .navigate = {.abilities = abilities, .ability_count = LAM_COUNT(abilities)}};
    const lam_archetype runner = lam_archetype_create(
        world, &(lam_archetype_def){.name = "runner",
                                    .layers = {lam_motion_use(&motion)},
                                    .sources = &(lam_source_def){"errand", "move"},
                                    .source_count = 1});
    lam_agent agents[AGENTS];
    for (uint32_t i = 0; i < AGENTS; i++) {
        agents[i] = lam_agent_spawn(world, runner, &(lam_body){anywhere(city), .radius = 0.4f});
        send_off(city, world, agents[i]);
    }
    double seconds = 0;
    for (uint32_t tick = 0; tick < WARM_TICKS + TICKS; tick++) {
        const clock_t began = clock();
        lam_world_step(world);
        seconds += tick >= WARM_TICKS ? seconds_since(began) : 0;
        *arrivals += play(city, world, agents);
    }
    lam_world_destroy(world);
    return 1e3 * seconds / TICKS;
}

int main(void) {
    const bench_city cities[] = {
        {32}, {100}, {316}, {32, true, 12}, {100, true, 12}, {316, true, 12}, {100, true},
    };
    double ticks[LAM_COUNT(cities)];
    puts(" points  walls  reach  search us  steps  tick ms  arrivals");
    for (uint32_t i = 0; i < LAM_COUNT(cities); i++) {
        bench_city city = cities[i];
        build(&city);
        double steps = 0;
        uint32_t arrivals = 0;
        const double search = time_searches(&city, &steps);
        ticks[i] = time_ticks(&city, &arrivals);
        lam_terrain_destroy(city.terrain);
        printf("%7u  %5s  %5g  %9.1f  %5.0f  %7.3f  %8u\n", city.side * city.side,
               city.walled ? "yes" : "no", (double)city.reach, search, steps, ticks[i], arrivals);
        if (arrivals == 0) {
            return 1;
        }
    }
    printf("{\"tick_ms\": %.3f, \"large_over_small\": %.2f}\n", ticks[4], ticks[5] / ticks[3]);
    return 0;
}
