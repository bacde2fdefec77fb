#include "camp.h"

#include <lamina/core/agent.h>

#include <string.h>

static const lam_field soldier_fields[] = {
    LAM_FIELD(camp_soldier, id, LAM_UINT32),
    LAM_FIELD(camp_soldier, force, LAM_UINT32),
};
static const lam_table camp_soldier_table = LAM_TABLE(camp_soldier, soldier_fields);

static const lam_field force_fields[] = {
    LAM_FIELD_STRUCT(camp_force, given, &game_order_table),
    LAM_FIELD(camp_force, asked, LAM_UINT32),
    LAM_FIELD(camp_force, raised, LAM_UINT32),
};
static const lam_table camp_force_table = LAM_TABLE(camp_force, force_fields);

static const lam_field marks_fields[] = {
    LAM_FIELD(camp_marks, foe_techs, LAM_UINT32), LAM_FIELD(camp_marks, bastion, LAM_VEC2),
    LAM_FIELD(camp_marks, prize_moves, LAM_BOOL), LAM_FIELD(camp_marks, fallen, LAM_FLOAT),
    LAM_FIELD(camp_marks, slain, LAM_FLOAT),      LAM_FIELD(camp_marks, post, LAM_VEC2),
    LAM_FIELD(camp_marks, spearhead, LAM_VEC2),   LAM_FIELD(camp_marks, prize, LAM_VEC2),
    LAM_FIELD(camp_marks, has_prize, LAM_BOOL),   LAM_FIELD(camp_marks, start_cleared, LAM_BOOL),
    LAM_FIELD(camp_marks, spied, LAM_UINT32),     LAM_FIELD(camp_marks, allotted, LAM_UINT32),
    LAM_FIELD(camp_marks, enemy_seen, LAM_CAUSE), LAM_FIELD(camp_marks, intruder_seen, LAM_CAUSE),
    LAM_FIELD(camp_marks, prize_seen, LAM_CAUSE),
};
static const lam_table camp_marks_table = LAM_TABLE(camp_marks, marks_fields);

static void transfer(void *data, lam_archive *archive) {
    camp *army = data;
    if (lam_archive_is_loading(archive)) {
        memset(army->soldiers, 0, sizeof army->soldiers);
    }
    army->soldier_count = lam_archive_count(archive, army->soldier_count, GAME_MAX_SLOTS);
    lam_archive_values(archive, &camp_soldier_table, army->soldiers, army->soldier_count);
    lam_archive_values(archive, &camp_force_table, army->forces, LAM_COUNT(army->forces));
    lam_archive_values(archive, &camp_marks_table, &army->marks, 1);
}

camp *camp_of(const lam_world *world) {
    return lam_resource_find(world, "rts", "army");
}

uint32_t camp_force_of(const camp *army, lam_agent agent) {
    uint32_t force = ARMY_FORCES;
    while (force > 0 && !lam_agent_equal(army->forces[force].commander, agent)) {
        force--;
    }
    return force;
}

lam_agent army_marshal(const staff *office) {
    return camp_of(office->world)->marshal;
}

lam_agent army_commander_of(const staff *office, uint32_t id) {
    const camp *army = camp_of(office->world);
    const uint32_t slot = game_slot_of(id);
    const bool serves = slot < army->soldier_count && army->soldiers[slot].id == id &&
                        army->soldiers[slot].force <= ARMY_FORCES;
    return serves ? army->forces[army->soldiers[slot].force].commander : (lam_agent){0};
}

/* A place where an enemy stands, or last stood, rests on the sighting of that enemy. */
static void explain_place(lam_self *self, const void *plan, void *user, const void *value,
                          lam_reason *reason) {
    const ledger *book = ((const camp *)user)->office->ledger;
    const lam_percept *place = value;
    (void)self;
    (void)plan;
    reason->verb = place->known ? "{agent} picked its {name}" : "{agent} found no {name}";
    for (uint32_t i = 0; place->known && i < book->foe_count; i++) {
        const ledger_other *foe = &book->foes[i];
        if (foe->thing.id != 0 && camp_is_within(foe->thing.position, place->position, 0.01f)) {
            reason->parent = foe->cause;
        }
    }
}

lam_status camp_register_place(camp *army, const char *name, lam_computation computation) {
    computation.table = lam_percept_table();
    computation.serial = true;
    computation.user = army;
    computation.explain = computation.explain ? computation.explain : explain_place;
    return lam_computation_register(army->office->world, name, &computation);
}

static void hear_event(void *user, lam_world *world, const lam_message *message) {
    camp *army = user;
    const game_event *event = message->payload;
    (void)world;
    if (event->kind == GAME_EVENT_DIED && model_is_soldier(camp_kind(army, &event->thing))) {
        const bool is_own = game_side_of(event->thing.id) == army->office->side;
        *(is_own ? &army->marks.fallen : &army->marks.slain) +=
            model_price(camp_kind(army, &event->thing));
    }
}

static lam_status wire(staff *office) {
    static lam_status (*const steps[])(camp *) = {
        ways_open,      front_register, schemes_register, allot_register,
        force_register, march_register, combat_register,  scour_register,
    };
    camp *army = staff_keep(office->world, "army", sizeof *army, transfer);
    if (!army) {
        return LAM_NO_MEMORY;
    }
    army->office = office;
    army->maps = charts_of(office->world);
    const lam_listener_def listener = {office->topics.event, hear_event, army};
    lam_status status = lam_bus_listen(office->world, &listener).id != 0
                            ? LAM_OK
                            : lam_world_error(office->world)->status;
    for (uint32_t i = 0; status == LAM_OK && i < LAM_COUNT(steps); i++) {
        status = steps[i](army);
    }
    return status;
}

static bool load(staff *office, const assembly_cast *cast, lam_error *error) {
    camp *army = camp_of(office->world);
    if (office->share == STAFF_FAR) {
        return true;
    }
    army->marshal_kind =
        staff_add(cast, "staff", (lam_data_use){"marshal", "marshal", cast->difficulty}, error);
    if (army->marshal_kind.id == 0) {
        return false;
    }
    army->commander_kind =
        staff_add(cast, "staff", (lam_data_use){"commander", "commander", cast->difficulty}, error);
    return army->commander_kind.id != 0;
}

/* Null on failure. */
static lam_agent commission(lam_world *world, lam_archetype kind, lam_agent superior) {
    const lam_agent officer = lam_agent_spawn(world, kind, NULL);
    return !lam_agent_is_null(officer) && lam_agent_join(world, officer, superior) == LAM_OK
               ? officer
               : (lam_agent){0};
}

static lam_status appoint(staff *office) {
    camp *army = camp_of(office->world);
    if (office->share == STAFF_FAR) {
        return LAM_OK;
    }
    army->marks.post = army->marks.spearhead = camp_home(army);
    army->marshal = commission(office->world, army->marshal_kind, office->general);
    bool appointed = !lam_agent_is_null(army->marshal);
    for (uint32_t force = 1; appointed && force <= ARMY_FORCES; force++) {
        army->forces[force].commander =
            commission(office->world, army->commander_kind, army->marshal);
        appointed = !lam_agent_is_null(army->forces[force].commander);
    }
    return appointed ? LAM_OK : lam_world_error(office->world)->status;
}

const staff_part army_part = {wire, load, appoint, army_draw};
