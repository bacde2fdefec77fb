/* Levels of detail, with two layers of a game's own that note what they are told. */
#include <support/harness.h>
#include <support/heap.h>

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

static void declare_first(lam_builder *builder, const void *def) {
    (void)def;
    plan *made = lam_builder_plan(builder);
    made->diary = lam_builder_state(builder, "diary", &diary_table, 1);
    made->nap = lam_builder_trait(builder, "nap", 0);
    lam_builder_subscribe(builder, lam_builder_topic(builder, "poke"));
}

static void declare_second(lam_builder *builder, const void *def) {
    (void)def;
    plan *made = lam_builder_plan(builder);
    made->diary = lam_builder_state(builder, "diary", &diary_table, 1);
    made->steer = lam_builder_source(builder, LAM_SIGNAL_STEER, "second", 0);
}

static void update(lam_self *self) {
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
static const lam_pace dozing[] = {{"first", .sleep = true}};

static const lam_level by_distance[] = {
    {"near", .within = 10},
    {"far", .within = 40, .paces = slowly, .pace_count = LAM_COUNT(slowly)},
    {"away", .dormant = true},
};
static const lam_level by_view[] = {{"near", .margin = 2}, {"away", .dormant = true}};

static lam_world *world;
static lam_archetype kind;

static lam_archetype_def def_with(const lam_detail_def *detail) {
    return (lam_archetype_def){"walker", .layers = {{"first"}, {"second"}}, .topics = "poke",
                               .detail = detail};
}

static void open_with(lam_world_def def, const lam_level *levels, uint32_t count) {
    lam_world_destroy(world);
    def.layers = (lam_layers){{&first, &second}};
    world = lam_world_create(&def, NULL);
    REQUIRE(world);
    lam_fact_declare(world, "anger", LAM_FLOAT);
    const lam_detail_def detail = {levels, count};
    const lam_archetype_def walker = def_with(&detail);
    kind = lam_archetype_create(world, &walker);
}

static void look_from(float x, float y) {
    CHECK_INT(lam_world_set_viewpoints(world, &(lam_viewpoint){{x, y}}, 1), LAM_OK);
}

static void open_by_distance(void) {
    open_with((lam_world_def){0}, by_distance, LAM_COUNT(by_distance));
    look_from(0, 0);
}

static lam_agent spawn(float x, float y) {
    return lam_agent_spawn(world, kind, &(lam_body){{x, y}});
}

static void step(uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        lam_world_step(world);
    }
}

static diary diary_of(lam_agent agent, const lam_layer_def *layer) {
    lam_view view;
    REQUIRE(lam_agent_view(world, agent, layer, &view));
    return *(const diary *)(view.state + ((const plan *)view.plan)->diary.offset);
}

static void poke(lam_address to) {
    lam_bus_post(world, &(lam_post){lam_topic_find(world, "poke"), to});
}

static bool is_at(lam_agent agent, const char *level) {
    return strcmp(lam_agent_level(world, agent), level) == 0;
}

static lam_vec2 random_point(lam_random *random, float side) {
    const float x = lam_random_range(random, 0, side);
    return (lam_vec2){x, lam_random_range(random, 0, side)};
}

static void each_level_has_its_rate_and_the_load_is_even(void) {
    open_by_distance();
    for (uint32_t i = 0; i < 5 * FAR_TICKS; i++) {
        spawn(20, 0);
    }
    const lam_agent away = spawn(50, 0);
    const lam_agent near = spawn(5, 0);
    for (uint64_t tick = 1; tick <= (uint64_t)2 * FAR_TICKS; tick++) {
        step(1);
        CHECK_INT(lam_world_detail_statistics(world).turns, tick * 2 * (5 + 1));
    }
    const lam_agent far = lam_world_roster(world).agents[7];
    CHECK(is_at(near, "near") && is_at(far, "far") && is_at(away, "away"));
    CHECK_INT(diary_of(near, &second).turns, 2 * FAR_TICKS);
    CHECK_INT(diary_of(near, &second).stand_ins, 0);
    CHECK_INT(diary_of(far, &first).stand_ins, 0);
    CHECK_INT(diary_of(far, &second).stand_ins, 2);
    CHECK_NEAR(diary_of(far, &second).interval, 0.2, 1e-6);
    CHECK_INT(diary_of(away, &first).turns, 0);
    const lam_selection in_full = lam_world_in_full(world, "second");
    uint32_t index = 0;
    CHECK(lam_selection_seek(&in_full, &index) && index == near.index);
}

static void all_are_in_full_until_there_is_a_viewpoint(void) {
    open_with((lam_world_def){0}, by_distance, LAM_COUNT(by_distance));
    const lam_agent agent = spawn(500, 0);
    const lam_agent group = lam_agent_spawn(world, kind, NULL);
    step(TICK_RATE);
    CHECK(is_at(agent, "near"));
    lam_world_set_viewpoints(world, NULL, 0);
    step(TICK_RATE);
    CHECK(is_at(agent, "away") && is_at(group, "near"));
}

static void one_on_the_border_does_not_flicker(void) {
    open_by_distance();
    const lam_agent agent = spawn(10.5f, 0);
    CHECK(is_at(agent, "far"));
    look_from(1, 0);
    step(1);
    CHECK(is_at(agent, "near"));
    look_from(0, 0);
    step(2 * TICK_RATE);
    CHECK(is_at(agent, "near"));
    look_from(-1, 0);
    step(TICK_RATE / 2 - 1);
    CHECK(is_at(agent, "near"));
    step(TICK_RATE / 3);
    CHECK(is_at(agent, "far"));
}

static void time_and_leases_hold_across_any_changes(void) {
    open_by_distance();
    lam_random random = lam_random_make(3, 0);
    const lam_agent agent = spawn(0, 0);
    for (uint32_t tick = 1; tick <= 3000; tick++) {
        if (lam_random_below(&random, 40) == 0) {
            look_from(lam_random_range(&random, 0, 60), 0);
        }
        const bool was_away = is_at(agent, "away");
        const bool was_steering = lam_agent_drive(world, agent).steer == 1;
        step(1);
        const diary notes = diary_of(agent, &second);
        const bool steers = lam_agent_drive(world, agent).steer == 1;
        CHECK_NEAR(notes.seconds, (double)notes.last_tick / TICK_RATE, 2e-3);
        CHECK(!is_at(agent, "near") || notes.last_tick == tick);
        CHECK(steers || !was_steering || was_away || is_at(agent, "away"));
        CHECK(!steers || tick < notes.last_tick + FAR_TICKS);
    }
}

static void a_layers_own_timer_outlasts_a_change(void) {
    open_by_distance();
    const lam_agent agent = spawn(0, 0);
    lam_fact_set_float(world, agent, lam_fact_find(world, "nap"), 3);
    step(1);
    look_from(100, 0);
    step(TICK_RATE);
    CHECK(is_at(agent, "away"));
    look_from(0, 0);
    step(2 * TICK_RATE);
    CHECK_INT(diary_of(agent, &first).turns, 2);
    CHECK_INT(diary_of(agent, &first).last_tick, 1 + 3 * TICK_RATE);
}

static void a_message_runs_the_layers_at_once(void) {
    open_by_distance();
    const lam_agent far = spawn(20, 0);
    const lam_agent away = spawn(90, 0);
    const lam_agent further = spawn(200, 0);
    step(3);
    poke(lam_to_agent(far));
    poke(lam_to_area((lam_vec2){88, 0}, 3));
    step(1);
    CHECK(diary_of(far, &first).letters == 1 && diary_of(far, &second).last_tick == 4);
    CHECK(diary_of(away, &first).letters == 1 && diary_of(away, &second).last_tick == 4);
    CHECK(is_at(far, "far") && is_at(away, "far") && is_at(further, "away"));
    CHECK_INT(lam_agent_wake(world, further, 2), LAM_OK);
    step(2 * TICK_RATE);
    CHECK(is_at(away, "away"));
    CHECK_INT(diary_of(further, &first).turns, 2 * TICK_RATE);
    step(FAR_TICKS);
    CHECK(is_at(further, "away"));
    CHECK_INT(lam_agent_wake(world, further, -1), LAM_INVALID);
}

static void the_games_own_measure_can_put_one_layer_to_sleep(void) {
    const lam_level levels[] = {{"angry", .when = "anger > 1"},
                                {"calm", .paces = dozing, .pace_count = 1}};
    open_with((lam_world_def){0}, levels, LAM_COUNT(levels));
    const lam_agent agent = spawn(0, 0);
    step(10);
    CHECK(diary_of(agent, &first).turns == 0 && diary_of(agent, &second).turns == 10);
    lam_fact_set_float(world, agent, lam_fact_find(world, "anger"), 2);
    step(1);
    CHECK(is_at(agent, "angry") && diary_of(agent, &first).turns == 1);
    lam_writer text = {0};
    lam_archetype_describe(world, kind, (lam_description)0, &text);
    CHECK_CONTAINS((const char *)text.bytes, "angry, when anger > 1\n    calm\n      first sleeps");
    lam_writer_release(&text);
}

static bool is_in_view(const lam_viewpoint *view, float seconds, lam_vec2 point) {
    const lam_vec2 from = lam_vec2_advance(view->position, view->velocity, seconds);
    const lam_vec2 turn = lam_vec2_from_angle(-view->heading - view->spin * seconds);
    const lam_vec2 seen = lam_vec2_rotate(lam_vec2_subtract(point, from), turn);
    return view->range > 0 ? lam_vec2_length(seen) < view->range &&
                                 fabsf(lam_vec2_angle(seen)) < view->angle / 2
                           : fabsf(seen.x) < view->size.x / 2 && fabsf(seen.y) < view->size.y / 2;
}

static void all_that_a_moving_view_will_show_are_woken(void) {
    lam_random random = lam_random_make(5, 0);
    for (uint32_t round = 0; round < 24; round++) {
        open_with((lam_world_def){0}, by_view, LAM_COUNT(by_view));
        lam_world_set_viewpoints(world, NULL, 0);
        for (uint32_t i = 0; i < 500; i++) {
            const lam_vec2 point = random_point(&random, 200);
            spawn(point.x, point.y);
        }
        lam_viewpoint view = {{100, 100}, lam_random_range(&random, -3, 3), .size = {50, 20}};
        if (round % 2 == 0) {
            view = (lam_viewpoint){view.position, view.heading, .range = 40,
                                   .angle = lam_random_range(&random, 0.5f, 5)};
        }
        view.velocity = round % 3 > 0 ? random_point(&random, 50) : view.velocity;
        view.spin = round % 3 > 1 ? lam_random_range(&random, -2, 2) : 0;
        view.lead = 0.5f;
        lam_world_set_viewpoints(world, &view, 1);
        step(1);
        const lam_roster roster = lam_world_roster(world);
        uint32_t shown = 0;
        for (uint32_t i = 0; i < roster.count; i++) {
            bool is_shown = false;
            for (uint32_t tenth = 0; tenth <= 5; tenth++) {
                is_shown |= is_in_view(&view, (float)tenth / 10, roster.bodies[i].position);
            }
            shown += is_shown;
            CHECK(!is_shown || is_at(roster.agents[i], "near"));
        }
        CHECK(roster.count - lam_world_detail_statistics(world).dormant < 3 * shown + 20);
    }
}

static void a_view_reaches_across_a_seam(void) {
    open_with((lam_world_def){.plane.wrap = {100, 100}}, by_view, LAM_COUNT(by_view));
    lam_world_set_viewpoints(world, NULL, 0);
    const lam_agent far_ahead = spawn(50, 50);
    const lam_agent behind = spawn(70, 50);
    lam_world_set_viewpoints(world, &(lam_viewpoint){{80, 50}, .range = 75, .angle = 0.2f}, 1);
    step(1);
    CHECK(is_at(far_ahead, "near") && is_at(behind, "away"));
}

static void conditions_can_read_the_level(void) {
    const lam_level levels[] = {
        {"angry", .when = "anger > 2 or detail.level == 'angry' and anger > 1"}, {"calm"}};
    open_with((lam_world_def){0}, levels, LAM_COUNT(levels));
    const lam_agent agent = spawn(0, 0);
    const float angers[] = {1.5f, 3, 1.5f, 0};
    for (uint32_t i = 0; i < LAM_COUNT(angers); i++) {
        lam_fact_set_float(world, agent, lam_fact_find(world, "anger"), angers[i]);
        step(TICK_RATE);
        CHECK_TEXT(lam_agent_level(world, agent), i == 1 || i == 2 ? "angry" : "calm");
    }
}

/* The viewpoint and some bodies jump about, agents come and go, and messages fly. */
static void stir(lam_random *random, float side) {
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

static lam_random open_crowded(lam_world_def def, float side) {
    open_with(def, by_distance, LAM_COUNT(by_distance));
    lam_world_set_viewpoints(world, NULL, 0);
    lam_random random = lam_random_make(7, 0);
    for (uint32_t i = 0; i < 500; i++) {
        const lam_vec2 point = random_point(&random, side);
        spawn(point.x, point.y);
    }
    return random;
}

static void queries_find_the_dormant_across_seams(void) {
    const lam_plane plane = {.wrap = {300, 300}};
    lam_random random = open_crowded((lam_world_def){.plane = plane}, 300);
    for (uint32_t tick = 0; tick < 600; tick++) {
        stir(&random, 300);
        const lam_spatial_filter around = {random_point(&random, 300), tick % 9 == 0 ? 160 : 25};
        const lam_roster roster = lam_world_roster(world);
        uint32_t expected = 0;
        for (uint32_t i = 0; i < roster.count; i++) {
            const float distance =
                lam_plane_distance(&plane, around.center, roster.bodies[i].position);
            expected += !lam_agent_is_null(roster.agents[i]) &&
                        distance <= around.radius + roster.bodies[i].radius;
        }
        CHECK_INT(lam_world_query(world, &around, NULL, 0), expected);
    }
    CHECK(lam_world_detail_statistics(world).dormant > 200);
}

typedef enum upset {
    NOTHING,
    RESTORING,
    RELOADING
} upset;

static uint64_t hash_after(upset kind_of_upset, uint32_t threads) {
    lam_threads *workers = lam_threads_create(threads, NULL, NULL); /* NULL if the build has none */
    const lam_world_def def = {.jobs = lam_threads_jobs(workers)};
    lam_random random = open_crowded(def, 150);
    for (uint32_t tick = 1; tick <= 300; tick++) {
        stir(&random, 150);
        if (tick % 37 == 0 && kind_of_upset == RESTORING) {
            lam_writer saved = {0};
            lam_world_save(world, &saved);
            open_with(def, by_distance, LAM_COUNT(by_distance));
            CHECK_INT(lam_world_restore(world, saved.bytes, saved.size), LAM_OK);
            lam_writer_release(&saved);
        } else if (tick % 37 == 0 && kind_of_upset == RELOADING) {
            const lam_detail_def detail = {by_distance, LAM_COUNT(by_distance)};
            const lam_archetype_def same = def_with(&detail);
            CHECK_INT(lam_archetype_reload(world, &same, 1), LAM_OK);
        }
    }
    const uint64_t hash = lam_world_hash(world);
    lam_world_destroy(world);
    world = NULL;
    lam_threads_destroy(workers);
    return hash;
}

static void saves_reloads_and_threads_change_nothing(void) {
    const uint64_t plain = hash_after(NOTHING, 1);
    CHECK(hash_after(RESTORING, 1) == plain);
    CHECK(hash_after(RELOADING, 1) == plain);
    CHECK(hash_after(NOTHING, 3) == plain);
}

static void a_reload_can_take_the_levels_away_and_give_them_back(void) {
    open_by_distance();
    const lam_agent agent = spawn(90, 0);
    step(30);
    lam_archetype_def def = def_with(NULL);
    CHECK_INT(lam_archetype_reload(world, &def, 1), LAM_OK);
    step(5);
    CHECK(is_at(agent, "") && diary_of(agent, &first).turns == 5);
    CHECK_INT(lam_world_query(world, &(lam_spatial_filter){{90, 0}, 1}, NULL, 0), 1);
    const lam_detail_def detail = {by_view, LAM_COUNT(by_view)};
    def = def_with(&detail);
    CHECK_INT(lam_archetype_reload(world, &def, 1), LAM_OK);
    step(TICK_RATE);
    CHECK(is_at(agent, "away"));
}

/* With no viewpoints yet, and for a group, a test of distance always passes. */
static void a_reload_from_conditions_to_distances_wakes_those_who_now_pass(void) {
    static const lam_level by_anger[] = {{"near", .when = "anger > 0"}, {"away", .dormant = true}};
    for (uint32_t is_group = 0; is_group < 2; is_group++) {
        open_with((lam_world_def){0}, by_anger, LAM_COUNT(by_anger));
        if (is_group) {
            look_from(0, 0);
        }
        const lam_agent agent = is_group ? lam_agent_spawn(world, kind, NULL) : spawn(90, 0);
        step(30);
        CHECK(is_at(agent, "away"));
        const lam_detail_def detail = {by_view, LAM_COUNT(by_view)};
        const lam_archetype_def def = def_with(&detail);
        CHECK_INT(lam_archetype_reload(world, &def, 1), LAM_OK);
        step(5);
        CHECK(is_at(agent, "near") && diary_of(agent, &first).turns == 5);
    }
}

static void open_without_levels(void) {
    lam_world_destroy(world);
    world = lam_world_create(&(lam_world_def){.layers = {{&first, &second}}}, NULL);
    const lam_archetype_def walker = def_with(NULL);
    kind = lam_archetype_create(world, &walker);
}

static void transfer_nothing(void *data, lam_archive *archive) {
    (void)data;
    (void)archive;
}

/* A game may set its camera in every frame, whether or not its files have levels. */
static void a_save_brings_its_viewpoints_to_a_world_that_has_had_none(void) {
    for (uint32_t fails = 0; fails < 2; fails++) {
        open_without_levels();
        spawn(1, 2);
        look_from(3, 4);
        if (fails) {
            lam_resource_add(world, &(lam_resource_def){"thing", "last", &kind, transfer_nothing});
        }
        const uint64_t saved_hash = lam_world_hash(world);
        lam_writer saved = {0};
        lam_world_save(world, &saved);
        open_without_levels();
        const uint64_t fresh_hash = lam_world_hash(world);
        CHECK_INT(lam_world_restore(world, saved.bytes, saved.size), fails ? LAM_BAD_DATA : LAM_OK);
        CHECK(lam_world_hash(world) == (fails ? fresh_hash : saved_hash));
        lam_writer_release(&saved);
        look_from(5, 6);
    }
}

static bool count_item(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    (void)item;
    (void)offset;
    ++*(uint64_t *)context;
    return true;
}

static uint64_t work_beside(uint32_t sleepers) {
    open_by_distance();
    lam_random random = lam_random_make(9, 0);
    for (uint32_t i = 0; i < 100 + sleepers; i++) {
        const lam_vec2 point = random_point(&random, 1000);
        spawn(i % (1 + sleepers / 100) == 0 ? 0 : 50 + point.x, point.x * 1e-3f);
    }
    step(12 * FAR_TICKS);
    const lam_detail_statistics done = lam_world_detail_statistics(world);
    CHECK_INT(done.dormant, sleepers);
    uint64_t indexed = 0;
    lam_world_query(world, &(lam_spatial_filter){0}, NULL, 0);
    lam_spatial_query(lam_world_index(world), &(lam_spatial_filter){.radius = 1e6f}, count_item,
                      &indexed);
    return done.turns + done.reviews + indexed;
}

static void sleepers_add_no_work(void) {
    CHECK_INT(work_beside(10000), work_beside(0));
}

static void check_refused(const lam_level *levels, uint32_t count, const char *fault) {
    open_with((lam_world_def){0}, levels, count);
    CHECK_INT(kind.id, 0);
    CHECK_CONTAINS(lam_world_error(world)->message, fault);
}

static void faults_are_named(void) {
    const lam_level last = {"last"};
    const lam_pace misspelt = {"frist"};
    check_refused(NULL, 0, "lists no levels");
    check_refused(by_distance, 2, "level 'far': the last level takes all");
    check_refused((lam_level[]){{"near"}, last}, 2, "needs `within`, `margin` or `when`");
    check_refused((lam_level[]){{"last", 1}, last}, 2, "two levels have this name");
    check_refused((lam_level[]){{NULL, 1}, last}, 2, "needs a name");
    check_refused((lam_level[]){{"near", -1}, last}, 2, "within");
    check_refused((lam_level[]){{"near", .when = "group.anger > 1"}, last}, 2, "only a layer");
    check_refused((lam_level[]){{"near", 1, .dormant = true}, last}, 2, "only the last");
    check_refused((lam_level[]){{"near", .when = "angre > 1"}, last}, 2, "'anger'");
    check_refused((lam_level[]){{"near", 1, .paces = &misspelt, 1}, last}, 2, "'first'");
    const lam_viewpoint bad[] = {
        {{NAN, 0}}, {.range = -1}, {.angle = 1}, {.size = {1, 1}, .range = 1}, {.spin = INFINITY}};
    for (uint32_t i = 0; i < LAM_COUNT(bad); i++) {
        CHECK_INT(lam_world_set_viewpoints(world, &bad[i], 1), LAM_INVALID);
    }
    CHECK_INT(lam_world_set_viewpoints(world, NULL, 1), LAM_INVALID);
    CHECK_INT(lam_world_set_viewpoints(world, bad, LAM_MAX_VIEWPOINTS + 1), LAM_LIMIT);
}

static void any_allocation_may_fail(void) {
    for (uint64_t failing = 1;; failing++) {
        test_heap heap = {0};
        lam_world *own = lam_world_create(&(lam_world_def){.layers = {{&first, &second}},
                                                           .allocator = test_heap_allocator(&heap)},
                                          NULL);
        heap.fail_at = heap.requests + failing;
        lam_world_set_viewpoints(own, NULL, 0);
        const lam_detail_def detail = {by_distance, LAM_COUNT(by_distance)};
        const lam_archetype_def def = def_with(&detail);
        const lam_archetype made = lam_archetype_create(own, &def);
        for (uint32_t i = 0; i < 70; i++) {
            lam_agent_spawn(own, made, &(lam_body){{(float)i, 0}});
        }
        lam_world_step(own);
        lam_world_destroy(own);
        CHECK_INT(heap.bytes, 0);
        if (heap.refused == 0) {
            return;
        }
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(each_level_has_its_rate_and_the_load_is_even),
        TEST(all_are_in_full_until_there_is_a_viewpoint),
        TEST(one_on_the_border_does_not_flicker),
        TEST(time_and_leases_hold_across_any_changes),
        TEST(a_layers_own_timer_outlasts_a_change),
        TEST(a_message_runs_the_layers_at_once),
        TEST(the_games_own_measure_can_put_one_layer_to_sleep),
        TEST(all_that_a_moving_view_will_show_are_woken),
        TEST(a_view_reaches_across_a_seam),
        TEST(conditions_can_read_the_level),
        TEST(queries_find_the_dormant_across_seams),
        TEST(saves_reloads_and_threads_change_nothing),
        TEST(a_reload_can_take_the_levels_away_and_give_them_back),
        TEST(a_reload_from_conditions_to_distances_wakes_those_who_now_pass),
        TEST(a_save_brings_its_viewpoints_to_a_world_that_has_had_none),
        TEST(sleepers_add_no_work),
        TEST(faults_are_named),
        TEST(any_allocation_may_fail),
    };
    const int status = test_run(cases, LAM_COUNT(cases));
    lam_world_destroy(world);
    return status;
}
