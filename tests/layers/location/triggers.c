/* Trigger regions. */
#include "field.h"

#include <lamina/base/number.h>
#include <lamina/base/random.h>

#include <string.h>

static lam_agent spawn(lam_world *world, const char *kind, lam_body body) {
    return lam_agent_spawn(world, lam_archetype_find(world, kind), &body);
}

static void move(lam_world *world, lam_agent agent, float x, float y) {
    lam_body body = *lam_agent_body(world, agent);
    body.position = lam_vec2_make(x, y);
    lam_agent_set_body(world, agent, &body);
}

static lam_trigger add(lam_world *world, lam_trigger_def def) {
    const lam_trigger trigger = lam_trigger_add(world, &def);
    CHECK_TEXT(trigger.id != 0 ? "" : lam_world_error(world)->message, "");
    return trigger;
}

/* "+gate0 -gate0 ": the crossings of so many ticks, each with its body's index. */
static const char *crossings(lam_world *world, int ticks) {
    static char text[256];
    text[0] = '\0';
    run(world, ticks);
    for (lam_crossing crossing; lam_trigger_next_crossing(world, &crossing);) {
        const size_t used = strlen(text);
        lam_format(text + used, sizeof text - used, "%c%s%u ", crossing.entered ? '+' : '-',
                   lam_world_name_text(world, crossing.name), (unsigned)crossing.agent.index);
    }
    return text;
}

static lam_world *create_range(void) {
    lam_world *world = create_field();
    add_kind(world, "ball", NULL);
    return world;
}

/* ---- Against sampling ---- */

enum {
    SHAPES = 6,
    BALLS = 4,
    SAMPLES = 100
};

typedef struct shape {
    lam_trigger_def def;
    lam_vec2 corners[7]; /* a box has its own here too */
    uint32_t count;
} shape;

static lam_vec2 random_pair(lam_random *random, float least, float most) {
    const float x = lam_random_range(random, least, most);
    return lam_vec2_make(x, lam_random_range(random, least, most));
}

static void make_shape(shape *made, lam_random *random, uint32_t index) {
    *made =
        (shape){{"shape", random_pair(random, 0, 30), .touch = index >= SHAPES / 2, .id = index}};
    if (index % 3 == 0) {
        made->def.radius = lam_random_range(random, 0.3f, 6);
    } else if (index % 3 == 1) {
        made->def.size = random_pair(random, 0.2f, 12);
        for (; made->count < 4; made->count++) {
            made->corners[made->count] =
                lam_vec2_make(made->def.size.x * (made->count % 3 ? 0.5f : -0.5f),
                              made->def.size.y * (made->count / 2 ? 0.5f : -0.5f));
        }
    } else {
        /* A star, which is concave, and lies off its centre. */
        for (; made->count < LAM_COUNT(made->corners); made->count++) {
            const lam_vec2 ray = lam_vec2_from_angle(-LAM_TAU * (float)made->count / 7);
            made->corners[made->count] =
                lam_vec2_advance(lam_vec2_make(3, -2), ray, lam_random_range(random, 1, 7));
        }
        made->def.corners = made->corners;
        made->def.corner_count = made->count;
    }
}

/* Negative inside, where the edges wind round the point. */
static float distance_from(const shape *area, const lam_plane *plane, lam_vec2 place) {
    const lam_vec2 point = lam_plane_offset(plane, area->def.center, place);
    if (area->count == 0 || lam_vec2_length(point) > 13) {
        return lam_vec2_length(point) - area->def.radius;
    }
    float nearest = INFINITY;
    float winding = 0;
    for (uint32_t i = 0; i < area->count; i++) {
        const lam_vec2 first = lam_vec2_subtract(area->corners[i], point);
        const lam_vec2 second = lam_vec2_subtract(area->corners[(i + 1) % area->count], point);
        const lam_vec2 edge = lam_vec2_subtract(second, first);
        const float share =
            lam_clamp(-lam_vec2_dot(first, edge) / lam_vec2_length_squared(edge), 0, 1);
        nearest = lam_min(nearest, lam_vec2_length(lam_vec2_advance(first, edge, share)));
        winding += lam_atan2(lam_vec2_cross(first, second), lam_vec2_dot(first, second));
    }
    return fabsf(winding) > LAM_PI ? -nearest : nearest;
}

typedef struct tally {
    int32_t entered, left;
    bool inside;
} tally;

/* Returns whether the body surely passed right through. */
static bool check_move(const shape *area, const lam_plane *plane, const lam_body *body,
                       lam_vec2 way, tally *told) {
    const float reach = area->def.touch ? body->radius : 0;
    const bool ends_inside = distance_from(area, plane, body->position) < reach;
    float least = INFINITY;
    for (uint32_t i = 0; i <= SAMPLES; i++) {
        least = lam_min(
            least,
            distance_from(area, plane, lam_vec2_advance(body->position, way, -(float)i / SAMPLES)) -
                reach);
    }
    const bool may_pass = !told->inside && !ends_inside;
    CHECK_INT(told->entered - told->left, ends_inside - told->inside);
    if (!may_pass) {
        CHECK_INT(told->entered + told->left, ends_inside != told->inside);
    } else if (least < 0 || least > lam_vec2_length(way) / SAMPLES) {
        CHECK_INT(told->entered, least < 0);
    }
    *told = (tally){.inside = ends_inside};
    return may_pass && least < 0;
}

static void no_crossing_is_missed_or_doubled_at_any_speed(void) {
    uint32_t passes = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        lam_random random = lam_random_make(seed, 0);
        lam_world_def def = field_def(1);
        def.plane.wrap = lam_vec2_make(seed % 2 ? 40 : 0, seed % 4 > 1 ? 30 : 0);
        lam_world *world = lam_world_create(&def, NULL);
        REQUIRE(world);
        add_kind(world, "ball", NULL);
        shape shapes[SHAPES];
        for (uint32_t i = 0; i < SHAPES; i++) {
            make_shape(&shapes[i], &random, i);
            add(world, shapes[i].def);
        }
        lam_agent balls[BALLS];
        lam_vec2 ways[BALLS] = {{0}};
        tally told[BALLS][SHAPES] = {{{0}}};
        for (uint32_t i = 0; i < BALLS; i++) {
            balls[i] = spawn(world, "ball",
                             (lam_body){random_pair(&random, 0, 30), .radius = 0.4f * (float)i});
        }
        for (uint32_t tick = 0; tick < 40; tick++) {
            run(world, 1);
            for (lam_crossing crossing; lam_trigger_next_crossing(world, &crossing);) {
                tally *one = &told[crossing.agent.index][crossing.id];
                CHECK_INT(one->inside + one->entered - one->left, !crossing.entered);
                ++*(crossing.entered ? &one->entered : &one->left);
            }
            for (uint32_t i = 0; i < BALLS; i++) {
                const lam_body body = *lam_agent_body(world, balls[i]);
                for (uint32_t at = 0; at < SHAPES; at++) {
                    passes += check_move(&shapes[at], &def.plane, &body, ways[i], &told[i][at]);
                }
                ways[i] = lam_vec2_limit(
                    lam_plane_offset(&def.plane, body.position, random_pair(&random, 0, 35)),
                    tick % 3 ? 99 : 1);
                const lam_vec2 next =
                    lam_plane_wrap(&def.plane, lam_vec2_add(body.position, ways[i]));
                move(world, balls[i], next.x, next.y);
            }
        }
        lam_world_destroy(world);
    }
    CHECK_BETWEEN(passes, 300, INFINITY);
}

/* ---- Cases ---- */

static void leavings_come_first_and_the_rest_in_the_order_of_the_way(void) {
    lam_world *world = create_range();
    const char *const names[] = {"d", "b", "c", "a"};
    const float places[] = {14, 6, 10, 2};
    for (uint32_t i = 0; i < LAM_COUNT(names); i++) {
        add(world, (lam_trigger_def){names[i], {places[i], 5}, .size = {4, 4}});
    }
    const lam_agent ball = spawn(world, "ball", (lam_body){{1, 5}});
    CHECK_TEXT(crossings(world, 2), "+a0 ");
    move(world, ball, 15, 5);
    CHECK_TEXT(crossings(world, 2), "-a0 +b0 -b0 +c0 -c0 +d0 ");
    move(world, ball, 12, 5);
    CHECK_TEXT(crossings(world, 2), "");
    move(world, ball, 11, 5);
    CHECK_TEXT(crossings(world, 2), "-d0 +c0 ");
    move(world, ball, 12, 5);
    CHECK_TEXT(crossings(world, 2), "-c0 +d0 ");
    move(world, ball, 1, 5);
    lam_agent_teleported(world, ball);
    CHECK_TEXT(crossings(world, 2), "-d0 +a0 ");
    lam_world_switch_layer(world, "location", false);
    move(world, ball, 15, 5);
    run(world, 1);
    lam_world_switch_layer(world, "location", true);
    CHECK_TEXT(crossings(world, 2), "-a0 +d0 ");
    lam_world_destroy(world);
}

static void removal_and_a_lost_tag_count_as_leaving(void) {
    lam_world *world = create_range();
    const lam_trigger gate =
        add(world, (lam_trigger_def){"gate", {5, 5}, 2, .tags = "red blue", .team = 2, .id = 9});
    const lam_body red = {{5, 5}, .team = 2, .tags = lam_world_tags(world, "red")};
    const lam_agent first = spawn(world, "ball", red);
    const lam_agent plain = spawn(world, "ball", (lam_body){{5, 5}, .team = 2});
    spawn(world, "ball", (lam_body){{5, 5}, .team = 1, .tags = red.tags});
    lam_agent_set_id(world, first, 77);
    CHECK_TEXT(crossings(world, 1), "+gate0 ");
    CHECK(lam_agent_is_inside(world, first, "gate") && !lam_agent_is_inside(world, plain, "gate"));

    lam_agent_remove(world, first);
    const lam_agent second = spawn(world, "ball", red);
    run(world, 1);
    lam_crossing gone;
    REQUIRE(lam_trigger_next_crossing(world, &gone));
    CHECK(!gone.entered && lam_agent_equal(gone.agent, first) && gone.agent_id == 77 &&
          gone.id == 9 && gone.trigger.id == gate.id);
    CHECK_TEXT(crossings(world, 1), "+gate0 ");

    lam_agent_set_body(world, second, lam_agent_body(world, plain));
    lam_agent_set_body(world, plain, &red);
    CHECK_TEXT(crossings(world, 1), "-gate0 +gate1 ");
    lam_trigger_move(world, gate, lam_vec2_make(9, 9));
    CHECK_TEXT(crossings(world, 1), "-gate1 ");
    lam_trigger_move(world, gate, lam_vec2_make(45, 35));
    CHECK_TEXT(crossings(world, 1), "+gate1 ");
    CHECK_INT(lam_trigger_remove(world, gate), LAM_OK);
    CHECK_TEXT(crossings(world, 1), "-gate1 ");
    CHECK_INT(lam_trigger_remove(world, gate), LAM_STALE);
    lam_world_destroy(world);
}

static void once_and_cooldown_silence_both_ends_but_not_the_fact(void) {
    const struct {
        lam_trigger_def def;
        const char *first, *again, *later;
    } cases[] = {
        {{.once = true}, "+t0 -t0 ", "", ""},
        {{.once = true, .each = true}, "+t0 +t1 -t0 -t1 ", "", ""},
        {{.cooldown = 1}, "+t0 -t0 ", "", "+t0 "},
        {{.cooldown = 1, .each = true}, "+t0 +t1 -t0 -t1 ", "", "+t0 +t1 "},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_world *world = create_field();
        const lam_question questions[] = {{"inside", .trigger = "t"}};
        add_kind(world, "ball", &(lam_location_def){.questions = questions, .question_count = 1});
        lam_trigger_def def = cases[i].def;
        def.name = "t";
        def.radius = 2;
        add(world, def);
        const lam_agent balls[] = {spawn(world, "ball", (lam_body){{0, 0}}),
                                   spawn(world, "ball", (lam_body){{0, 0}})};
        for (uint32_t leg = 0; leg < 2; leg++) {
            run(world, 1);
            move(world, balls[0], leg == 0 ? 5 : 0, 0);
            move(world, balls[1], leg == 0 ? 5 : 0, 0);
        }
        CHECK_TEXT(crossings(world, 0), cases[i].first);
        CHECK_TEXT(crossings(world, 58), cases[i].again);
        CHECK(lam_fact_get_bool(world, balls[1], lam_fact_find(world, "inside")));
        CHECK_TEXT(crossings(world, 1), cases[i].later);
        lam_world_destroy(world);
    }
}

static void note_hearer(void *user, lam_world *world, const lam_message *message) {
    (void)world;
    *(uint32_t *)user += message->to.audience == LAM_TO_ALL ? 100
                         : message->to.agent.index == 0     ? 10
                                                            : 1;
}

static void a_carried_trigger_sweeps_turns_and_ends_with_its_carrier(void) {
    const uint32_t tells[] = {LAM_TELL_BODY, LAM_TELL_CARRIER, LAM_TELL_BODY | LAM_TELL_CARRIER,
                              LAM_TELL_BODY | LAM_TELL_ALL};
    const uint32_t hearers[] = {1, 10, 11, 100};
    for (uint32_t i = 0; i < LAM_COUNT(tells); i++) {
        lam_world *world = create_range();
        uint32_t heard = 0;
        lam_bus_listen(world, &(lam_listener_def){lam_topic_find(world, LAM_ENTERED_TOPIC),
                                                  note_hearer, &heard});
        const lam_trigger_def blade = {
            "blade", {2, 0}, .size = {6, 1}, .turns = true, .tells = tells[i] | LAM_TELL_GAME};
        add_kind(world, "knight", &(lam_location_def){.triggers = &blade, .trigger_count = 1});
        const lam_agent knight = spawn(world, "knight", (lam_body){{10, 25}});
        spawn(world, "ball", (lam_body){{14, 1}});
        CHECK_TEXT(crossings(world, 1), "");
        move(world, knight, 10, 5);
        CHECK_TEXT(crossings(world, 2), "+blade1 -blade1 ");
        CHECK_INT(heard, hearers[i]);
        lam_agent_set_body(world, knight, &(lam_body){{14, 5}, .heading = -LAM_PI / 2});
        CHECK_TEXT(crossings(world, 2), "+blade1 ");
        lam_agent_remove(world, knight);
        CHECK_TEXT(crossings(world, 2), "-blade1 ");
        lam_world_destroy(world);
    }
}

static void a_bad_trigger_is_refused_by_name(void) {
    const struct {
        lam_trigger_def def;
        const char *fault;
    } cases[] = {
        {{NULL, .radius = 1}, "a name"},
        {{"a"}, "just one of"},
        {{"a", {NAN, 0}, 1}, "center"},
        {{"a", .radius = -1}, "radius"},
        {{"a", .size = {1, 0}}, "both sides"},
        {{"a", .corner_count = 3}, "corners"},
        {{"a", .radius = 1, .cooldown = NAN}, "cooldown"},
        {{"a", .radius = 1, .turns = true}, "no carrier"},
    };
    lam_world *world = create_field();
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK_INT(lam_trigger_add(world, &cases[i].def).id, 0);
        CHECK_CONTAINS(lam_world_error(world)->message, cases[i].fault);
    }
    lam_world_destroy(world);
    world = lam_world_create(&(lam_world_def){0}, NULL);
    CHECK_INT(lam_trigger_add(world, &(lam_trigger_def){"a", .radius = 1}).id, 0);
    CHECK_CONTAINS(lam_world_error(world)->message, "no location layer");
    lam_world_destroy(world);
}

int main(void) {
    const test_case cases[] = {
        TEST(no_crossing_is_missed_or_doubled_at_any_speed),
        TEST(leavings_come_first_and_the_rest_in_the_order_of_the_way),
        TEST(removal_and_a_lost_tag_count_as_leaving),
        TEST(once_and_cooldown_silence_both_ends_but_not_the_fact),
        TEST(a_carried_trigger_sweeps_turns_and_ends_with_its_carrier),
        TEST(a_bad_trigger_is_refused_by_name),
    };
    return test_run(cases, LAM_COUNT(cases));
}
