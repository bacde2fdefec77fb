/* What the files of `lamina raceline` share. */
#ifndef LAMINA_CLI_RACELINE_H
#define LAMINA_CLI_RACELINE_H

#include <lamina/techniques/navigate/raceline.h>

typedef struct raceline_study {
    const char *title;
    const lam_racetrack *track;
    const lam_raceline *line;
    double origin_x, origin_y; /* of the file's coordinates */
    float least_speed, most_speed, least_margin;
} raceline_study;

/* Says why, if it cannot. */
bool cli_draw_raceline(const raceline_study *study, lam_draft *draft, const char *path);

#endif
