/* From the game to the world: each car's body, and the facts that its driver can know. */
#include "minds.h"

#include <lamina/core/agent.h>

/* Metres before the pit lane begins and after it ends for which a car is placed on it. */
static const float PIT_SURROUNDS = 10;

const lam_table *pit_status_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(pit_status, near, LAM_BOOL),    LAM_FIELD(pit_status, along, LAM_FLOAT),
        LAM_FIELD(pit_status, across, LAM_FLOAT), LAM_FIELD(pit_status, to_entry, LAM_FLOAT),
        LAM_FIELD(pit_status, held, LAM_BOOL),    LAM_FIELD(pit_status, served, LAM_BOOL),
        LAM_FIELD(pit_status, idle, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(pit_status, fields);
    return &table;
}

const lam_table *mate_status_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(mate_status, racing, LAM_BOOL),
        LAM_FIELD(mate_status, in_pits, LAM_BOOL),
        LAM_FIELD(mate_status, gap, LAM_FLOAT),
    };
    static const lam_table table = LAM_TABLE(mate_status, fields);
    return &table;
}

bool mirror_declare(assembly *minds) {
    driver_facts *facts = &minds->facts;
    const lam_table *number = lam_type_table(LAM_FLOAT);
    const lam_table *truth = lam_type_table(LAM_BOOL);
    const struct {
        lam_fact *fact;
        const char *name;
        const lam_table *table;
    } rows[] = {
        {&facts->car, "car", lam_car_table()},
        {&facts->grip, "grip", number},
        {&facts->wear, "wear", number},
        {&facts->on_wets, "on_wets", truth},
        {&facts->wetness, "wetness", number},
        {&facts->forecast, "forecast", number},
        {&facts->shelter, "shelter", number},
        {&facts->slip, "slip", number},
        {&facts->place, "place", number},
        {&facts->laps_left, "laps_left", number},
        {&facts->distance, "distance", number},
        {&facts->along, "along", number},
        {&facts->blue_flag, "blue_flag", truth},
        {&facts->in_pits, "in_pits", truth},
        {&facts->trial, "trial", truth},
        {&facts->racing, "racing", truth},
        {&facts->finished, "finished", truth},
        {&facts->human, "human", truth},
        {&facts->pit, "pit", pit_status_table()},
        {&facts->mate, "mate", mate_status_table()},
        {&facts->hands, "hands", hands_status_table()},
    };
    for (uint32_t i = 0; i < LAM_COUNT(rows); i++) {
        *rows[i].fact = lam_fact_declare_structs(minds->world, rows[i].name, rows[i].table, 1);
        if (rows[i].fact->id == 0) {
            return false;
        }
    }
    return true;
}

lam_body mirror_body(const game_observation *seen, uint32_t car) {
    const lam_car_motion *motion = &seen->cars[car].motion;
    const game_entry *entry = &seen->entries[car];
    return (lam_body){motion->position, motion->velocity,      motion->heading,
                      motion->spin,     entry->car.length / 2, entry->team + 1};
}

static pit_status pit_status_of(const game_circuit *circuit, const game_car *car) {
    const circuit_pits *pits = &circuit->pits;
    if (!pits->lane) {
        return (pit_status){.to_entry = LAM_NEVER};
    }
    pit_status pit = {.to_entry = lam_racetrack_wrap(circuit->track, pits->entry - car->spot.along),
                      .held = car->pit == GAME_PIT_SERVICE,
                      .served = car->pit == GAME_PIT_OUT,
                      .idle = car->levers.throttle == 0 && car->levers.steer == 0};
    const float span = lam_racetrack_wrap(circuit->track, pits->exit - pits->entry);
    const float past =
        lam_racetrack_wrap(circuit->track, car->spot.along - pits->entry + PIT_SURROUNDS) -
        PIT_SURROUNDS;
    if (past < span + PIT_SURROUNDS) {
        const float guess = lam_clamp(past / span, 0, 1) * lam_racetrack_length(pits->lane);
        const lam_racetrack_spot spot =
            lam_racetrack_locate(pits->lane, car->motion.position, guess);
        pit.near = true;
        pit.along = spot.along;
        pit.across = spot.across;
    }
    return pit;
}

static mate_status mate_status_of(const game_observation *seen, uint32_t car) {
    for (uint32_t other = 0; other < seen->car_count; other++) {
        if (other != car && seen->entries[other].team == seen->entries[car].team) {
            const game_car *mate = &seen->cars[other];
            const bool in_pits = mate->pit != GAME_ON_TRACK;
            return (mate_status){!in_pits && mate->timing.finished == 0, in_pits,
                                 mate->distance - seen->cars[car].distance};
        }
    }
    return (mate_status){0};
}

/* The game's numbers are finite and these facts are its own, so setting them cannot fail. */
static void mirror_facts(assembly *minds, const game_observation *seen, uint32_t index) {
    lam_world *world = minds->world;
    const driver_facts *facts = &minds->facts;
    const lam_agent driver = minds->drivers[index];
    const game_car *car = &seen->cars[index];
    const float laps_raced = car->distance / lam_racetrack_length(seen->circuit->track);
    const pit_status pit = pit_status_of(seen->circuit, car);
    const mate_status mate = mate_status_of(seen, index);
    lam_fact_set(world, driver, facts->car, lam_car_table(), &seen->entries[index].car, 1);
    lam_fact_set_float(world, driver, facts->grip, car->grip);
    lam_fact_set_float(world, driver, facts->wear, car->wear);
    lam_fact_set_bool(world, driver, facts->on_wets, car->tyres == GAME_WETS);
    lam_fact_set_float(world, driver, facts->wetness, seen->wetness);
    lam_fact_set_float(world, driver, facts->forecast, seen->rain_ahead);
    lam_fact_set_float(world, driver, facts->shelter, car->shelter);
    lam_fact_set_float(world, driver, facts->slip, lam_max(car->front_slip, car->rear_slip));
    lam_fact_set_float(world, driver, facts->place, (float)car->place);
    lam_fact_set_float(world, driver, facts->laps_left, lam_max((float)seen->laps - laps_raced, 0));
    lam_fact_set_float(world, driver, facts->distance, car->distance);
    lam_fact_set_float(world, driver, facts->along, car->spot.along);
    lam_fact_set_bool(world, driver, facts->blue_flag, car->blue_flag);
    lam_fact_set_bool(world, driver, facts->in_pits, car->pit != GAME_ON_TRACK);
    lam_fact_set_bool(world, driver, facts->trial, seen->trial);
    lam_fact_set_bool(world, driver, facts->racing, seen->phase != GAME_GRID);
    lam_fact_set_bool(world, driver, facts->finished, car->timing.finished > 0);
    lam_fact_set(world, driver, facts->pit, pit_status_table(), &pit, 1);
    lam_fact_set(world, driver, facts->mate, mate_status_table(), &mate, 1);
}

uint32_t mirror_patches(const game_observation *seen, lam_road_patch *patches) {
    const uint32_t count =
        seen->slick_count < LAM_ROAD_MAX_PATCHES ? seen->slick_count : LAM_ROAD_MAX_PATCHES;
    for (uint32_t i = 0; i < count; i++) {
        const circuit_slick *slick = &seen->circuit->slicks[i];
        patches[i] = (lam_road_patch){slick->center, slick->length, slick->width,
                                      seen->rules->grounds[MODEL_OIL].grip};
    }
    return count;
}

/* Rain is in each driver's `grip`, since it depends on the tyres. The road holds only the oil. */
static lam_status mirror_oil(assembly *minds, const game_observation *seen) {
    lam_road_patch patches[LAM_ROAD_MAX_PATCHES];
    const uint32_t count = mirror_patches(seen, patches);
    uint32_t known = 0;
    const lam_road_patch *old = lam_road_patches(minds->road, &known);
    if (known == count && (count == 0 || old[0].grip == patches[0].grip)) {
        return LAM_OK;
    }
    return lam_road_set_surface(minds->road, 1, patches, count);
}

void assembly_refresh(assembly *minds, const game_observation *seen) {
    minds->rules = *seen->rules;
}

lam_status assembly_observe(assembly *minds, const game_observation *seen, lam_error *error) {
    lam_status status = mirror_oil(minds, seen);
    for (uint32_t car = 0; car < minds->car_count && status == LAM_OK; car++) {
        const lam_body body = mirror_body(seen, car);
        status = lam_agent_set_body(minds->world, minds->drivers[car], &body);
        mirror_facts(minds, seen, car);
    }
    return lam_world_pass_error(minds->world, status, error);
}
