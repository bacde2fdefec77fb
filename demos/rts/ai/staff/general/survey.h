/* Walking distances over the bare ground, which never change. */
#ifndef RTS_AI_STAFF_GENERAL_SURVEY_H
#define RTS_AI_STAFF_GENERAL_SURVEY_H

#include "../staff.h"

typedef struct survey survey;

#define SURVEY_FAR 10000.0f /* the distance of a place that cannot be reached */

/* NULL on failure. The world owns it. */
survey *survey_open(const staff *office);

float survey_from_home(const survey *land, lam_vec2 place);
float survey_from_foe(const survey *land, lam_vec2 place);

/* Where one comes to, after so many tiles of the shortest way to the enemy's start. */
lam_vec2 survey_advance(const survey *land, lam_vec2 from, float tiles);

#endif
