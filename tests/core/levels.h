/* One world with levels of detail, and two layers of a game's own that note what they are told. */
#ifndef TESTS_CORE_LEVELS_H
#define TESTS_CORE_LEVELS_H

#include <support/harness.h>

#include <lamina/lamina.h>

#include <string.h>

enum {
    TICK_RATE = 60,
    FAR_TICKS = 12,
};

typedef struct diary {
    uint32_t turns, stand_ins, letters;
    uint32_t last_tick;
    float seconds;
    float interval;
} diary;

static const lam_field diary_fields[] = {
    LAM_FIELD(diary, turns, LAM_UINT32),   LAM_FIELD(diary, stand_ins, LAM_UINT32),
    LAM_FIELD(diary, letters, LAM_UINT32), LAM_FIELD(diary, last_tick, LAM_UINT32),
    LAM_FIELD(diary, seconds, LAM_FLOAT),  LAM_FIELD(diary, interval, LAM_FLOAT),
};
static const lam_table diary_table = LAM_TABLE(diary, diary_fields);

typedef struct plan {
    lam_state_slot diary;
    lam_slot nap;
    lam_source steer;
} plan;

static inline void declare_first(lam_builder *builder, const void *def) {
    (void)def;
    plan *made = lam_builder_plan(builder);
    made->diary = lam_builder_state(builder, "diary", &diary_table, 1);
    made->nap = lam_builder_trait(builder, "nap", 0);
    lam_builder_subscribe(builder, lam_builder_topic(builder, "poke"));
}

static inline void declare_second(lam_builder *builder, const void *def) {
    (void)def;
    plan *made = lam_builder_plan(builder);
    made->diary = lam_builder_state(builder, "diary", &diary_table, 1);
    made->steer = lam_builder_source(builder, LAM_SIGNAL_STEER, "second", 0);
}

static inline void update(lam_self *self) {
    const plan *made = self->plan;
    while (lam_self_next(self)) {
        diary *notes = lam_self_state(self, made->diary);
        notes->turns++;
        notes->stand_ins += self->stand_in;
        notes->last_tick = self->tick;
        notes->seconds += self->elapsed;
        notes->interval = self->interval;
        for (lam_message message; lam_self_receive(self, &message);) {
            notes->letters++;
        }
        if (made->steer.id != 0) {
            const float steer = 1;
            lam_self_write(self, made->steer, &(lam_write){LAM_PAYLOAD(steer)});
        } else if (lam_self_float(self, made->nap) > 0) {
            lam_self_sleep(self, lam_self_float(self, made->nap));
        }
    }
}

static const lam_layer_def first = {"first", sizeof(plan), declare_first, .update = update};
static const lam_layer_def second = {"second", sizeof(plan), declare_second, .update = update};

static const lam_pace slowly[] = {
    {"first", (float)FAR_TICKS / TICK_RATE},
    {"second", (float)FAR_TICKS / TICK_RATE, .stand_in = true},
};

static const lam_detail_level by_distance[] = {
    {"near", .within = 10},
    {"far", .within = 40, .paces = slowly, .pace_count = LAM_COUNT(slowly)},
    {"away", .dormant = true},
};
static const lam_detail_level by_view[] = {{"near", .margin = 2}, {"away", .dormant = true}};

static lam_world *world;
static lam_archetype kind;

static inline lam_archetype_def def_with(const lam_detail_def *detail) {
    return (lam_archetype_def){"walker", .layers = {{"first"}, {"second"}}, .topics = "poke",
                               .detail = detail};
}

static inline void open_with(lam_world_def def, const lam_detail_level *levels, uint32_t count) {
    lam_world_destroy(world);
    def.layers = (lam_layers){{&first, &second}};
    world = lam_world_create(&def, NULL);
    REQUIRE(world);
    lam_fact_declare(world, "anger", LAM_FLOAT);
    const lam_detail_def detail = {levels, count};
    const lam_archetype_def walker = def_with(&detail);
    kind = lam_archetype_create(world, &walker);
}

static inline void look_from(float x, float y) {
    CHECK_INT(lam_world_set_viewpoints(world, &(lam_viewpoint){{x, y}}, 1), LAM_OK);
}

static inline void open_by_distance(void) {
    open_with((lam_world_def){0}, by_distance, LAM_COUNT(by_distance));
    look_from(0, 0);
}

static inline lam_agent spawn(float x, float y) {
    return lam_agent_spawn(world, kind, &(lam_body){{x, y}});
}

static inline void step(uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        lam_world_step(world);
    }
}

static inline diary diary_of(lam_agent agent, const lam_layer_def *layer) {
    lam_view view;
    REQUIRE(lam_agent_view(world, agent, layer, &view));
    return *(const diary *)(view.state + ((const plan *)view.plan)->diary.offset);
}

static inline void poke(lam_address to) {
    lam_bus_post(world, &(lam_post){lam_topic_find(world, "poke"), to});
}

static inline bool is_at(lam_agent agent, const char *level) {
    return strcmp(lam_agent_level(world, agent), level) == 0;
}

static inline lam_vec2 random_point(lam_random *random, float side) {
    const float x = lam_random_range(random, 0, side);
    return (lam_vec2){x, lam_random_range(random, 0, side)};
}

/* The viewpoint and some bodies jump about, agents come and go, and messages fly. */
static inline void stir(lam_random *random, float side) {
    const lam_vec2 point = random_point(random, side);
    const lam_roster roster = lam_world_roster(world);
    const lam_agent agent = roster.agents[lam_random_below(random, roster.count)];
    switch (lam_random_below(random, 12)) {
    case 0:
        lam_world_set_viewpoints(world, &(lam_viewpoint){point}, 1);
        break;
    case 1:
        poke(lam_to_area(point, 10));
        break;
    case 2:
        lam_agent_remove(world, agent);
        break;
    case 3:
        spawn(point.x, point.y);
        break;
    default:
        lam_agent_set_body(world, agent, &(lam_body){point, .radius = point.x / 100});
    }
    step(1);
}

static inline lam_random open_crowded(lam_world_def def, float side) {
    open_with(def, by_distance, LAM_COUNT(by_distance));
    lam_world_set_viewpoints(world, NULL, 0);
    lam_random random = lam_random_make(7, 0);
    for (uint32_t i = 0; i < 500; i++) {
        const lam_vec2 point = random_point(&random, side);
        spawn(point.x, point.y);
    }
    return random;
}

#endif
