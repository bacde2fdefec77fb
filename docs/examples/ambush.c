/* Plans the defence of a camp across a river: where the enemy will come, where to wait for him, and
 * what to wall. It needs no world. */
#include <lamina/techniques/space/analyst.h>

#include <stdio.h>

/* `#` stops feet and sight; `~` stops only feet. */
static const char *const MAP[] = {
    "............~~~.................", "............~~~.................",
    "................................", "................................",
    "............~~~....######.......", "............~~~....######.......",
    "............~~~.................", "............~~~.................",
    "............~~~.................", "............~~~.................",
    "............~~~.................", "............~~~.................",
    "............~~~.................", "................................",
    "............~~~.................", "............~~~.................",
};

static bool stops_feet(void *user, lam_cell cell) {
    (void)user;
    return MAP[cell.row][cell.column] != '.';
}

static bool stops_sight(void *user, lam_cell cell) {
    (void)user;
    return MAP[cell.row][cell.column] == '#';
}

static lam_analysis *analyse(lam_error *error) {
    const lam_grid_def frame = {.columns = 32, .rows = LAM_COUNT(MAP)};
    const lam_cell last = {frame.columns - 1, frame.rows - 1};
    lam_grid *walls = lam_grid_create(&frame, error);
    lam_grid *screens = lam_grid_create(&frame, error);
    lam_analysis *land = NULL;
    if (walls && screens) {
        lam_grid_fill(walls, (lam_cell){0, 0}, last, stops_feet, NULL);
        lam_grid_fill(screens, (lam_cell){0, 0}, last, stops_sight, NULL);
        land = lam_analysis_create(&(lam_analysis_def){.walls = walls, .screens = screens}, error);
    }
    lam_grid_destroy(walls);
    lam_grid_destroy(screens);
    return land;
}

static bool plan(const lam_analysis *land, lam_analyst *analyst) {
    const lam_vec2 enemy = {2.5f, 2.5f};
    const lam_vec2 camp = {30.5f, 2.5f};
    lam_way front;
    lam_way flank;
    if (!lam_analyst_way(analyst, &(lam_way_query){enemy, camp}, &front) ||
        !lam_analyst_way(analyst, &(lam_way_query){enemy, camp, .unlike = &front}, &flank) ||
        flank.shared == front.choke_count) {
        return false;
    }
    printf("the front way is %.0f long, and the flank %.0f\n", (double)front.length,
           (double)flank.length);

    lam_ambush spot;
    const lam_ambush_query prey = {front.points, front.point_count};
    if (lam_analyst_ambushes(analyst, &prey, &spot, 1) == 0) {
        return false;
    }
    printf("wait at (%g, %g), and strike at (%g, %g)\n", (double)spot.position.x,
           (double)spot.position.y, (double)spot.strike.x, (double)spot.strike.y);

    lam_cell cells[8];
    const int32_t count =
        lam_analyst_wall_choke(analyst, flank.chokes[0], lam_analysis_region_at(land, camp),
                               &(lam_wall_query){.cells = cells, .most = LAM_COUNT(cells)});
    for (int32_t i = 0; i < count; i++) {
        printf("shut the flank at cell (%d, %d)\n", (int)cells[i].column, (int)cells[i].row);
    }
    return count > 0;
}

int main(void) {
    lam_error error;
    lam_analysis *land = analyse(&error);
    lam_analyst *analyst = land ? lam_analyst_create(land, &error) : NULL;
    if (!analyst) {
        puts(error.message);
    }
    const bool is_planned = analyst && plan(land, analyst);
    lam_analyst_destroy(analyst);
    lam_analysis_destroy(land);
    return is_planned ? 0 : 1;
}
