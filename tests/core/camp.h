/* Squads of guards with every layer, whose two files are written from a recipe that can be edited
 * at random. */
#ifndef TESTS_CORE_CAMP_H
#define TESTS_CORE_CAMP_H

#include "studio.h"

enum {
    CAMP_TRAITS = 3,   /* "t0" and so on */
    CAMP_PERCEPTS = 3, /* "p0" */
    CAMP_STATES = 5,   /* "s0" */
    CAMP_ENTRIES = 3,  /* "e0" */
    CAMP_SQUAD = 4,    /* guards in a squad */
};

/* In each list, 0 leaves the thing out and any other number chooses its settings. */
typedef struct camp_recipe {
    uint8_t traits[CAMP_TRAITS]; /* the value */
    uint8_t percepts[CAMP_PERCEPTS];
    uint8_t states[CAMP_STATES]; /* with none, there is no tactics layer */
    uint8_t entries[CAMP_ENTRIES];
    uint8_t turn; /* how far each list is rotated in the file */
    uint8_t pace; /* of the layers' intervals */
    uint8_t mood; /* which shifts the trait "speed" */
    uint8_t tag;
    uint8_t presence;
    uint8_t motion;
    uint8_t clip;
    uint8_t order;
} camp_recipe;

/* One with all its parts. */
camp_recipe camp_full_recipe(void);
void camp_edit(camp_recipe *recipe, lam_random *random);

/* `postscript` ends the guard's file. */
lam_status camp_load(studio *self, const camp_recipe *recipe, const char *postscript);

/* Opens the studio again, with so many guards. */
void camp_open(studio *self, lam_world_def def, const camp_recipe *recipe, lam_agent *guards,
               uint32_t count);

#endif
