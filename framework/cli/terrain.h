/* What the files of `lamina terrain` share. */
#ifndef LAMINA_CLI_TERRAIN_H
#define LAMINA_CLI_TERRAIN_H

#include <lamina/base/draft.h>
#include <lamina/techniques/space/analyst.h>

enum {
    TERRAIN_MOST_AMBUSHES = 8,
};

/* The classes of Tiled's tiles that stop feet, and those that stop sight; parted by commas. */
typedef struct terrain_classes {
    const char *walls, *screens;
} terrain_classes;

/* Cell (x, y) has its centre at (x, y). The caller destroys both, even after a fault. */
typedef struct terrain_grids {
    lam_grid *walls, *screens;
} terrain_grids;

bool cli_read_grids(lam_draft *draft, const char *path, terrain_classes classes,
                    terrain_grids *grids);

/* A way of any length, whose lists lie in a draft. */
typedef struct terrain_way {
    float length;
    lam_vec2 *points;
    uint32_t point_count;
    uint32_t *chokes;
    uint32_t choke_count;
} terrain_way;

typedef struct terrain_wall {
    uint32_t choke;
    lam_cell *cells;
    uint32_t count;
} terrain_wall;

typedef struct terrain_study {
    const char *title;
    char summary[LAM_ERROR_LENGTH];
    const lam_analysis *analysis;
    terrain_way ways[2];
    uint32_t way_count;
    lam_ambush ambushes[TERRAIN_MOST_AMBUSHES]; /* beside the first way */
    uint32_t ambush_count;
    terrain_wall walls[LAM_WAY_MAX_CHOKES]; /* across it */
    uint32_t wall_count;
} terrain_study;

/* Says why, if it cannot. */
bool cli_draw_terrain(const terrain_study *study, const char *path);

#endif
