/* The army's command, as the general sees it. The marshal commands every armed unit that is no
 * worker, from the moment that it is trained, and any workers that it has drafted.
 *
 * It reads these facts of the general's, each from 0 to 1, and takes 0.5 for one that is lacking:
 * `aggression`, `guile`, `caution`, `attention`, `effort.attack` and `effort.defence`.
 */
#ifndef RTS_AI_STAFF_ARMY_ARMY_H
#define RTS_AI_STAFF_ARMY_ARMY_H

#include "../staff.h"
#include "forecast.h"

#include <lamina/core/standard.h>

/* Strengths are as forecast_worth() gives them, and odds as forecast_odds() does. */
typedef struct army_outlook {
    float strength;       /* of its own soldiers */
    float foe_strength;   /* of the enemy's that have been seen, and not seen to die */
    float foe_towers;     /* how many it knows of */
    float odds;           /* of its soldiers against those, in the open */
    float threat;         /* the strength of the enemies, workers too, at or near its buildings */
    float threat_workers; /* how many of them are workers */
    float home_odds;      /* of its soldiers and towers at home against the threat */
    lam_percept intruder; /* the weightiest threat; not `known` if there is none */
    lam_vec2 post;        /* where the army waits: the place for rally points */
} army_outlook;

/* The computation `outlook` gives the same as a fact, whose cause is the newest threat's sighting:
 *
 *     perception: {values: {army: {computation: outlook}}}
 */
extern const lam_table army_outlook_table;

/* As of the last barrier. Zeros until the marshal has first thought. */
const army_outlook *army_look(const staff *office);

/* When the soldiers at hand cannot hold a town, the marshal drafts the workers that it needs. Give
 * such a one no command. Afterwards it is sent back to the deposit that it worked, or left idle. A
 * worker that is building is never drafted. */
bool army_has_drafted(const staff *office, uint32_t slot);

extern const staff_part army_part;

#endif
