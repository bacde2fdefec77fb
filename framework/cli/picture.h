/* A picture of paths or of a crowd's trails, on a map or on open ground. */
#ifndef LAMINA_CLI_PICTURE_H
#define LAMINA_CLI_PICTURE_H

#include <lamina/techniques/navigate/flow.h>
#include <lamina/techniques/navigate/mesh.h>

typedef struct cli_trail {
    lam_vec2 *points; /* at least one */
    uint32_t count;
    lam_vec2 goal;
    float radius;
    bool falls_short;
} cli_trail;

typedef struct cli_picture {
    const char *title;
    const char *caption;
    const lam_terrain *terrain; /* may be NULL */
    const cli_trail *trails;
    uint32_t trail_count;
    bool is_crowd; /* a body stands at the end of each trail */
    /* Either is drawn under the trails, if cells are large enough to show it. */
    const lam_mesh *mesh;
    const lam_flow *flow;
} cli_picture;

/* Each says why, if it cannot. Asking first spares a long run that could not be drawn. */
bool cli_can_draw(void);
bool cli_draw(const cli_picture *picture, const char *path);

#endif
