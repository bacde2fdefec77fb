#include "rig.h"

const lam_walker rig_legs = {.top_speed = 3, .turn_rate = 10, .acceleration = 12};
const lam_thruster rig_engine = {240, LAM_PI, 480, 480, 80};

motion_rig rig_walker(void) {
    return (motion_rig){.def = {.settings = &rig_legs}, .body = {.radius = 0.4f}};
}

motion_rig rig_thruster(void) {
    return (motion_rig){.def = {"thruster", &rig_engine}, .body = {.radius = 20}};
}

static void count_event(void *user, lam_world *world, const lam_message *message) {
    (void)world;
    motion_rig *rig = user;
    *(message->topic.id == LAM_TOPIC_ARRIVED.id ? &rig->arrivals : &rig->stalls) += 1;
    rig->event = *(const lam_event *)message->payload;
    rig->event_cause = message->cause;
}

static void count_warning(void *user, const lam_error *report) {
    motion_rig *rig = user;
    rig->warnings += report->status == LAM_SUSPECT;
}

bool rig_create_world(motion_rig *rig) {
    rig->world_def.layers.items[0] = lam_motion_layer();
    rig->world_def.on_report = count_warning;
    rig->world_def.user = rig;
    rig->world = lam_world_create(&rig->world_def, NULL);
    return rig->world != NULL &&
           lam_bus_listen(rig->world, &(lam_listener_def){LAM_TOPIC_ARRIVED, count_event, rig})
               .id &&
           lam_bus_listen(rig->world, &(lam_listener_def){LAM_TOPIC_STUCK, count_event, rig}).id;
}

bool rig_spawn(motion_rig *rig) {
    const lam_source_def sources[] = {
        {"plan", "move", PLAN_PRIORITY},
        {"gunner", "aim", GUNNER_PRIORITY},
        {"human", "steer throttle velocity", HUMAN_PRIORITY},
        {"reflex", "move", REFLEX_PRIORITY},
    };
    const lam_archetype_def def = {
        .name = "mover",
        .layers = {lam_motion_use(&rig->def)},
        .sources = sources,
        .source_count = LAM_COUNT(sources),
    };
    const lam_archetype archetype = lam_archetype_create(rig->world, &def);
    if (archetype.id == 0) {
        return false;
    }
    rig->agent = lam_agent_spawn(rig->world, archetype, &rig->body);
    return !lam_agent_is_null(rig->agent);
}

void rig_open(motion_rig *rig) {
    REQUIRE(rig_create_world(rig));
    REQUIRE(rig_spawn(rig));
}

void rig_close(motion_rig *rig) {
    lam_world_destroy(rig->world);
}

void rig_goal(motion_rig *rig, const char *source, lam_goal goal) {
    CHECK_INT(lam_signal_write(rig->world, rig->agent, LAM_SIGNAL_MOVE, source,
                               &(lam_write){LAM_PAYLOAD(goal)}),
              LAM_OK);
}

void rig_aim(motion_rig *rig, lam_aim aim) {
    CHECK_INT(lam_signal_write(rig->world, rig->agent, LAM_SIGNAL_AIM, "gunner",
                               &(lam_write){LAM_PAYLOAD(aim)}),
              LAM_OK);
}

void rig_move(motion_rig *rig, float seconds) {
    const lam_plane *plane = lam_world_plane(rig->world);
    const lam_drive drive = lam_agent_drive(rig->world, rig->agent);
    lam_mover mover = {rig->body.position, rig->body.velocity, rig->body.heading};
    mover = rig->def.model == NULL
                ? lam_walker_step(rig->def.settings, plane, mover,
                                  (lam_stride){drive.velocity, drive.steer}, seconds)
                : lam_thruster_step(rig->def.settings, plane, mover,
                                    (lam_thrust){drive.steer, drive.throttle}, seconds);
    rig->body.position = rig->pinned ? rig->body.position : mover.position;
    rig->body.velocity = mover.velocity;
    rig->body.heading = mover.heading;
    REQUIRE(lam_agent_set_body(rig->world, rig->agent, &rig->body) == LAM_OK);
}

void rig_run(motion_rig *rig, float seconds) {
    REQUIRE(lam_agent_set_body(rig->world, rig->agent, &rig->body) == LAM_OK);
    for (uint32_t i = 0; i < lam_world_ticks_in(rig->world, seconds); i++) {
        REQUIRE(lam_world_step(rig->world) == LAM_OK);
        rig_move(rig, lam_world_tick_seconds(rig->world));
    }
}

bool rig_flag(const motion_rig *rig, const char *fact) {
    return lam_fact_get_bool(rig->world, rig->agent, lam_fact_find(rig->world, fact));
}

float rig_distance(const motion_rig *rig, lam_vec2 point) {
    return lam_plane_distance(lam_world_plane(rig->world), rig->body.position, point);
}

lam_winner rig_winner(const motion_rig *rig, lam_signal signal) {
    lam_vec2 value;
    return lam_signal_read(rig->world, rig->agent, signal, &value,
                           signal.id == LAM_SIGNAL_VELOCITY.id ? sizeof value : sizeof(float));
}
