/* What a game can do to the senses: make a sound, blind or startle, and pass on what is known.
 *
 *     lam_perception_sound(world, &(lam_sound){.position = door, .loudness = 1, .range = 20});
 *     lam_perception_shift(world, lam_to_area(flash, 8), &(lam_shift){
 *         .senses = LAM_SENSE_BIT(LAM_SENSE_SIGHT), .amount = LAM_SHIFT_NUMB, .seconds = 3});
 *     lam_perception_tell(world, scout, "intruder", lam_to_agent(captain));
 *
 * Each posts one message. A layer posts the same payloads itself, finding the topics by name.
 */
#ifndef LAMINA_LAYERS_PERCEPTION_STIMULI_H
#define LAMINA_LAYERS_PERCEPTION_STIMULI_H

#include <lamina/core/message.h>
#include <lamina/core/standard.h>

typedef enum lam_sense {
    LAM_SENSE_SIGHT,
    LAM_SENSE_HEARING,
    LAM_SENSE_TOUCH,
    LAM_SENSE_REPORTS, /* only what others tell it: a team's pooled knowledge */
} lam_sense;

#define LAM_SENSE_BIT(sense) (1U << (sense))

/* The topics that the layer declares. */
#define LAM_SHIFT_TOPIC "shift"       /* lam_shift */
#define LAM_SIGHTING_TOPIC "sighting" /* lam_sighting */

/* Posts a sound to all within its range, which must be above zero. A loudness of 0 means 1. */
LAM_API lam_status lam_perception_sound(lam_world *world, const lam_sound *sound);

/* Moves thresholds for a time: up to blind or deafen, down to startle. Where shifts overlap, the
 * greatest rise and the greatest fall both count. */
typedef struct lam_shift {
    lam_name name;   /* of one percept or value; all percepts */
    uint32_t senses; /* LAM_SENSE_BITs of the percepts that it affects; all */
    float amount;
    float seconds;
} lam_shift;

/* An amount that no stimulus overcomes. */
#define LAM_SHIFT_NUMB 1e30f

LAM_API lam_status lam_perception_shift(lam_world *world, lam_address to, const lam_shift *shift);

/* What one agent tells another. It is believed only if it is newer than what the hearer knows. */
typedef struct lam_sighting {
    lam_name percept;
    lam_agent subject;
    lam_vec2 position;
    lam_vec2 velocity;
    float radius;
    float strength;   /* of the stimulus */
    uint32_t tick;    /* when it was sensed, however often it has been told since */
    uint32_t current; /* ticks after that for which it counts as sensed now */
    uint32_t team;    /* if not 0, only this team believes it */
    bool lasting;
    bool gone; /* it vanished in plain view */
} lam_sighting;

/* Tells of the foremost thing of one of the teller's percepts, whether sensed, remembered or heard
 * of. If it knows of none, nothing is posted, and that is no failure. */
LAM_API lam_status lam_perception_tell(lam_world *world, lam_agent teller, const char *percept,
                                       lam_address to);

#endif
