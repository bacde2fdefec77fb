/* What the files of ai/ share. */
#ifndef RACER_AI_MINDS_H
#define RACER_AI_MINDS_H

#include "assembly.h"

#include <lamina/core/agent.h>
#include <lamina/core/archetype.h>
#include <lamina/core/fact.h>
#include <lamina/core/standard.h>

#define MINDS_CIRCUIT "circuit"
#define MINDS_PITS "pits"

/* The human is three sources, so that an assist can silence one and leave the others. */
#define MINDS_WHEEL "wheel"
#define MINDS_PEDALS "pedals"
#define MINDS_LEVERS "levers"

enum {
    RANK_HUMAN = 1000 /* above every entry: a reflex gets past it only by inhibiting it */
};

/* The fact `pit`: how a car stands to the pit lane. */
typedef struct pit_status {
    bool near;           /* it is on the lane or level with it, and the next two hold */
    float along, across; /* the lane */
    float to_entry;      /* forward along the track; LAM_NEVER if there is no lane */
    bool held;           /* in its box */
    bool served;         /* and since released */
    bool idle;           /* nobody is working its controls */
} pit_status;

/* The fact `mate`: what the timing screen says of the team's other car. */
typedef struct mate_status {
    bool racing; /* there is one, and it is neither in the pits nor finished */
    bool in_pits;
    float gap; /* metres that it has raced further */
} mate_status;

/* The fact `hands`: what a human does, and what the driver would do in the human's place. */
typedef struct hands_status {
    float steer, throttle; /* as they go to the car */
    bool reverse;
    bool braking_assist, steering_assist;
    float advised_steer, advised_throttle;
} hands_status;

const lam_table *pit_status_table(void);
const lam_table *mate_status_table(void);
const lam_table *hands_status_table(void);

/* Those that the game writes. data/drivers/driver.yaml says what they mean. */
typedef struct driver_facts {
    lam_fact car, grip, wear, on_wets, wetness, forecast, shelter, slip;
    lam_fact place, laps_left, distance, along;
    lam_fact blue_flag, in_pits, trial, racing, finished, human;
    lam_fact pit, mate, hands;
} driver_facts;

struct assembly {
    lam_allocator allocator;
    lam_world *world;
    driver_facts facts;

    const game_circuit *circuit;
    model_rules rules;
    lam_road *road;
    lam_agent drivers[GAME_MAX_CARS];
    lam_agent walls[GAME_MAX_TEAMS];
    uint32_t car_count, player;
};

/* The name of the order that a car's driver is under, or "". */
const char *minds_order(const assembly *minds, uint32_t car);

/* Fills up to LAM_ROAD_MAX_PATCHES with the oil, and returns how many. */
uint32_t mirror_patches(const game_observation *seen, lam_road_patch *patches);
lam_body mirror_body(const game_observation *seen, uint32_t car);

/* Each leaves a failure's reason in the world. What they register reads the circuit and the rules
 * from `minds`, and changes nothing there. */
bool mirror_declare(assembly *minds);         /* the game's facts */
lam_status lanes_register(assembly *minds);   /* the action "lane" */
lam_status pitting_register(assembly *minds); /* the action "pit" */
lam_status lookout_register(assembly *minds); /* computes `lookout` */
lam_status stint_register(assembly *minds);   /* computes `stint` */
lam_status drift_register(assembly *minds);   /* computes `drift` */

/* The fact `lookout`: the traffic that matters to a car that is out of the race's flow. */
typedef struct lookout_status {
    bool known;         /* false while the driver is not looking */
    float track;        /* seconds until a car on the track comes by from behind, or LAM_NEVER */
    float lane;         /* the same for one in the pit lane */
    float queue;        /* metres to the next car in its way in the pit lane, or LAM_NEVER */
    float queue_speed;  /* of that car */
    bool entry_blocked; /* by a car that has stopped where the lane is narrow */
    bool box_taken;     /* by its team-mate, for now */
    bool box_blocked;   /* by a human who has parked there */
    bool detour;        /* a human has parked in the through lane */
    float detour_across;
} lookout_status;

const lam_table *lookout_status_table(void);

/* The box of the team that a body is in. */
lam_racetrack_spot pitting_box(const game_circuit *circuit, const lam_body *body);

#endif
