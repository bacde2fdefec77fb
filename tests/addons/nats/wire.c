/* Packets, records and definitions written by hand, good and bad. In them ` stands for ". */
#include "ends.h"

#include "support/harness.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct wire {
    end game;
    char run[33];
    uint32_t sequence;
    char text[2048];
} wire;

static const char *no_sevens(void *user, const lam_world *world, const lam_bridge_item *item) {
    (void)user;
    return item->topic.id == lam_topic_find(world, "parcel").id &&
                   ((const parcel *)item->value)->whole == 7
               ? "no sevens"
               : NULL;
}

static const lam_bridge_range ranges[] = {{"pace", "", 0, 0.1}, {"parcel", "parts[1].count", 0, 9}};
static const lam_bridge_def usual = {.name = "game",
                                     .peer = "far",
                                     .topics_in = "parcel ping",
                                     .signals_in = "pace",
                                     .ranges = ranges,
                                     .range_count = LAM_COUNT(ranges),
                                     .refuse = no_sevens};

static void open_wire(wire *self, const lam_bridge_def *def) {
    *self = (wire){0};
    end_open(&self->game, def, NULL);
    lam_bridge_send(self->game.bridge);
    lam_writer greeting = {0};
    REQUIRE(lam_bridge_take_packet(self->game.bridge, &greeting));
    lam_write_uint8(&greeting, 0);
    REQUIRE(sscanf((const char *)greeting.bytes,
                   "{\"lamina\":1,\"from\":\"game\",\"run\":\"%32[0-9a-f]", self->run) == 1);
    lam_writer_release(&greeting);
}

static const char *quoted(wire *self, const char *text) {
    memmove(self->text, text, strlen(text) + 1);
    for (char *at = self->text; (at = strchr(at, '`'));) {
        *at = '"';
    }
    return self->text;
}

static const char *packet_of(wire *self, const char *items) {
    snprintf(self->text, sizeof self->text,
             "{`lamina`:1,`from`:`far`,`run`:`a`,`sequence`:%u,`tick`:5,"
             "`heard`:{`run`:`%s`,`tick`:%u},`items`:[%s]}",
             ++self->sequence, self->run, lam_world_tick(self->game.world), items);
    return quoted(self, self->text);
}

static lam_bridge_record deliver(wire *self, const char *packet) {
    lam_bridge_give_packet(self->game.bridge, packet, strlen(packet));
    return end_tick(&self->game);
}

static void expect_drop(wire *self, const char *packet, lam_bridge_drop kind, const char *why) {
    const uint64_t before = end_dropped(&self->game, kind);
    const uint64_t all_before = end_all_dropped(&self->game);
    CHECK_INT(deliver(self, packet).size, 0);
    CHECK_CONTAINS(lam_bridge_inspect(self->game.bridge).last_drop, why);
    CHECK_INT(end_dropped(&self->game, kind), before + 1);
    CHECK_INT(end_all_dropped(&self->game), all_before + 1);
}

typedef struct bad_text {
    const char *text;
    lam_bridge_drop kind;
    const char *why;
} bad_text;

#define STAMP "{`lamina`:1,`from`:`far`,`run`:`a`,`tick`:0,"
#define PINGS "`items`:[{`topic`:`ping`,`to`:`all`}]}"

static void bad_packets_are_counted_by_kind(void) {
    static const bad_text packets[] = {
        {"", LAM_DROP_MALFORMED, "it is empty"},
        {"hello\x1b[2J", LAM_DROP_MALFORMED, "not JSON"},
        {"[1]", LAM_DROP_MALFORMED, "not an object with a version"},
        {"{`lamina`:1,`lamina`:1}", LAM_DROP_MALFORMED, "duplicate"},
        {"{`lamina`:1,`x`:NaN}", LAM_DROP_MALFORMED, "not JSON"},
        {"{`lamina`:1,`x`:1e999}", LAM_DROP_MALFORMED, "overflow"},
        {"{`lamina`:1,`x`:`\\u0000`}", LAM_DROP_MALFORMED, "not JSON"},
        {"{`x`:`]]\\`]]`,`y`:[[[[[[[[[[[[[[[[[[[[[[[[", LAM_DROP_MALFORMED, "more than 24 deep"},
        {"{`lamina`:2}", LAM_DROP_VERSION, "version 2"},
        {"{`lamina`:1}", LAM_DROP_MALFORMED, "'from'"},
        {"{`lamina`:1,`from`:`far`,`run`:`a b`}", LAM_DROP_MALFORMED, "'run'"},
        {STAMP "`sequence`:-1}", LAM_DROP_MALFORMED, "'sequence'"},
        {STAMP "`sequence`:1,`heard`:{`tick`:0}}", LAM_DROP_MALFORMED, "'heard'"},
        {STAMP "`sequence`:1,`items`:{}}", LAM_DROP_MALFORMED, "'items'"},
        {"{`lamina`:1,`from`:`game`,`run`:`a`,`tick`:0,`sequence`:1}", LAM_DROP_ECHO, "this end"},
        {"{`lamina`:1,`from`:`a\\n`,`run`:`a`,`tick`:0,`sequence`:1}", LAM_DROP_STRANGER, "'a?'"},
        {STAMP "`sequence`:5," PINGS, LAM_DROP_STALE, "before hearing this run"},
        {STAMP "`sequence`:5," PINGS, LAM_DROP_DUPLICATE, "number 5"},
        {STAMP "`sequence`:4," PINGS, LAM_DROP_DUPLICATE, "number 4"},
        {STAMP "`sequence`:6,`heard`:{`run`:`b`,`tick`:9}," PINGS, LAM_DROP_STALE,
         "before hearing"},
    };
    wire self;
    open_wire(&self, &usual);
    for (size_t i = 0; i < LAM_COUNT(packets); i++) {
        expect_drop(&self, quoted(&self, packets[i].text), packets[i].kind, packets[i].why);
    }
    snprintf(self.text, sizeof self.text,
             STAMP "`sequence`:7,`heard`:{`run`:`%s`,`tick`:999}," PINGS, self.run);
    expect_drop(&self, quoted(&self, self.text), LAM_DROP_STALE, "yet to come");
    CHECK(!lam_bridge_inspect(self.game.bridge).peer_is_alive);

    static char large[LAM_BRIDGE_PACKET_SIZE + 2];
    memset(large, ' ', sizeof large - 1);
    self.sequence = 7;
    const char *good = packet_of(&self, "{`topic`:`ping`,`to`:`all`}");
    memcpy(large + sizeof large - 1 - strlen(good), good, strlen(good) + 1);
    expect_drop(&self, large, LAM_DROP_OVERSIZED, "64 KiB");
    deliver(&self, large + 1);
    CHECK_INT(self.game.pings, 1);
    end_close(&self.game);
}

#define PARCEL(fields) "{`topic`:`parcel`,`to`:`all`,`value`:{" fields "}}"

static void bad_items_are_counted_by_kind_with_their_place(void) {
    static const bad_text items[] = {
        {"3", LAM_DROP_MALFORMED, "names a 'topic' or a 'signal'"},
        {"{`topic`:`ping`,`signal`:`pace`}", LAM_DROP_MALFORMED, "names a 'topic' or a 'signal'"},
        {"{`topic`:`secret`,`to`:`all`}", LAM_DROP_UNLISTED, "'secret' is not one of topics_in"},
        {"{`topic`:`pong`,`to`:`all`}", LAM_DROP_UNLISTED, "no topic 'pong'"},
        {"{`signal`:`wish`,`agent`:1,`value`:{}}", LAM_DROP_UNLISTED, "signals_in"},
        {"{`topic`:`ping`}", LAM_DROP_MALFORMED, "'to' must be"},
        {"{`topic`:`ping`,`to`:{`agent`:1,`group`:1}}", LAM_DROP_MALFORMED, "'to' must be"},
        {"{`topic`:`ping`,`to`:`all`,`key`:0.5}", LAM_DROP_MALFORMED, "'key'"},
        {"{`topic`:`ping`,`to`:{`agent`:`9`}}", LAM_DROP_NO_AGENT, "ping: 'agent' is 9"},
        {"{`topic`:`ping`,`to`:{`agent`:0}}", LAM_DROP_NO_AGENT, "ping: 'agent' is 0"},
        {"{`topic`:`ping`,`to`:{`group`:null}}", LAM_DROP_VALUE, "'group' must be an agent's id"},
        {"{`topic`:`ping`,`to`:`all`,`sender`:9}", LAM_DROP_NO_AGENT, "'sender' is 9"},
        {"{`topic`:`ping`,`to`:{`area`:[0,0,-1]}}", LAM_DROP_VALUE, "[x, y, radius]"},
        {"{`topic`:`ping`,`to`:{`area`:[1e15,0,1]}}", LAM_DROP_VALUE, "[x, y, radius]"},
        {"{`topic`:`parcel`,`to`:`all`}", LAM_DROP_MALFORMED, "no 'value'"},
        {"{`topic`:`parcel`,`to`:`all`,`value`:[]}", LAM_DROP_VALUE, "parcel must be an object"},
        {PARCEL("`real`:`NaN`"), LAM_DROP_VALUE, "parcel.real must be a number"},
        {PARCEL("`real`:3.5e38"), LAM_DROP_VALUE, "fits a float"},
        {PARCEL("`precise`:null"), LAM_DROP_VALUE, "parcel.precise must be a number"},
        {PARCEL("`truth`:1"), LAM_DROP_VALUE, "true or false"},
        {PARCEL("`whole`:2147483648"), LAM_DROP_VALUE, "from -2147483648 to 2147483647"},
        {PARCEL("`large`:1.5"), LAM_DROP_VALUE, "whole number from 0 to 4294967295"},
        {PARCEL("`small`:[0,256]"), LAM_DROP_VALUE, "parcel.small[1] must be"},
        {PARCEL("`small`:[0,0,0,0]"), LAM_DROP_VALUE, "at most 3"},
        {PARCEL("`huge`:9007199254740993"), LAM_DROP_VALUE, "below 2^53"},
        {PARCEL("`huge`:`18446744073709551616`"), LAM_DROP_VALUE, "64 bits"},
        {PARCEL("`huge`:`-1`"), LAM_DROP_VALUE, "64 bits"},
        {PARCEL("`name`:[]"), LAM_DROP_VALUE, "a name"},
        {PARCEL("`agent`:`5`"), LAM_DROP_NO_AGENT, "parcel.agent is 5, which is no agent"},
        {PARCEL("`parts`:[{},{`places`:[[1]]}]"), LAM_DROP_VALUE, "parcel.parts[1].places[0] must"},
        {PARCEL("`parts`:[{},{`count`:10}]"), LAM_DROP_VALUE, "is 10, and must be from 0 to 9"},
        {PARCEL("`whole`:7"), LAM_DROP_REFUSED, "parcel: no sevens"},
        {"{`signal`:`pace`,`agent`:1,`value`:0.11}", LAM_DROP_VALUE, "pace is 0.11"},
        {"{`signal`:`pace`,`agent`:1}", LAM_DROP_MALFORMED, "no 'value'"},
        {"{`signal`:`pace`,`value`:0}", LAM_DROP_VALUE, "'agent' must be"},
        {"{`signal`:`pace`,`agent`:1,`withdraw`:1}", LAM_DROP_MALFORMED, "'withdraw'"},
        {"{`signal`:`pace`,`agent`:4,`value`:0}", LAM_DROP_REFUSED, "no source 'bridge'"},
        {"{`signal`:`pace`,`agent`:1,`source`:`habit`,`withdraw`:true}", LAM_DROP_UNLISTED,
         "'habit' is not one of sources_in"},
    };
    wire self;
    open_wire(&self, &usual);
    for (size_t i = 0; i < LAM_COUNT(items); i++) {
        expect_drop(&self, packet_of(&self, items[i].text), items[i].kind, items[i].why);
    }
    CHECK_INT(self.game.pings + self.game.parcels, 0);
    CHECK_TEXT(lam_world_error(self.game.world)->message, "");
    end_close(&self.game);
}

static void fields_match_by_name_and_a_bad_item_spares_the_rest(void) {
    wire self;
    open_wire(&self, &usual);
    const lam_bridge_record record =
        deliver(&self, packet_of(&self, PARCEL("`huge`:12,`later`:1,`small`:[4],`real`:"
                                               "100000000000000000000") ",null,{`signal`:`pace`,`"
                                                                        "agent`:2,`value`:0.1}"));
    const parcel expected = {.huge = 12, .small = {4}, .real = 1e20f};
    CHECK(lam_table_equal(&parcel_table, &self.game.last, &expected));
    CHECK_INT(lam_bridge_inspect(self.game.bridge).unknown_fields, 1);
    CHECK_INT(end_all_dropped(&self.game), 1);
    char text[512];
    snprintf(text, sizeof text, "%.*s", (int)record.size, (const char *)record.bytes);
    CHECK_TEXT(
        text,
        quoted(&self,
               "{`lamina`:1,`tick`:0,`from`:`far`,`lease`:1,`items`:[" PARCEL(
                   "`real`:1.00000002e+20,`small`:[4],`huge`:`12`") ",{`signal`:`pace`,"
                                                                    "`agent`:`2`,`source`:`bridge`,"
                                                                    "`value`:0.100000001}]}"));
    end_close(&self.game);
}

static void a_list_of_agents_bounds_whom_the_peer_may_reach(void) {
    static const char *const barred[] = {
        "{`topic`:`ping`,`to`:`all`}",           "{`topic`:`ping`,`to`:{`area`:[0,0,9]}}",
        "{`topic`:`ping`,`to`:{`group`:2}}",     "{`topic`:`ping`,`to`:`game`,`sender`:2}",
        "{`signal`:`pace`,`agent`:2,`value`:0}", "{`signal`:`pace`,`agent`:2,`withdraw`:true}",
    };
    lam_bridge_def def = usual;
    def.agents = (const uint64_t[]){3, 1};
    def.agent_count = 2;
    def.forgives_strangers = true;
    wire self;
    open_wire(&self, &def);
    for (size_t i = 0; i < LAM_COUNT(barred); i++) {
        expect_drop(&self, packet_of(&self, barred[i]), LAM_DROP_UNLISTED, "listed");
    }
    deliver(&self, packet_of(&self, "{`topic`:`parcel`,`to`:{`agent`:1},`sender`:9,`value`:{"
                                    "`agent`:9}},{`topic`:`ping`,`to`:{`agent`:3}}"));
    CHECK_INT(self.game.parcels + self.game.pings, 2);
    CHECK(lam_agent_is_null(self.game.last.agent) && lam_agent_is_null(self.game.message.sender));
    end_close(&self.game);
}

#define RECORD "{`lamina`:1,`tick`:0,`from`:`far`,`lease`:1,`items`:[{`topic`:`ping`,`to`:`all`}"

static void a_bad_record_changes_nothing(void) {
    static const char *const records[][2] = {
        {RECORD, "not JSON"},
        {RECORD ",{`topic`:`pong`,`to`:`all`}]}", "no topic 'pong'"},
        {RECORD ",{`signal`:`pace`,`agent`:1,`value`:1}]}", "no source ''"},
        {RECORD ",{`signal`:`pace`,`agent`:9,`source`:`bridge`,`value`:1}]}", "no agent"},
        {"{`lamina`:2}", "version 2"},
        {"{`lamina`:1,`tick`:0,`from`:`far`,`lease`:0,`items`:[]}", "'lease' above 0"},
        {"{`lamina`:1,`tick`:4,`from`:`far`,`lease`:1,`items`:[]}", "follows tick 4"},
    };
    wire self;
    end_open(&self.game, NULL, NULL);
    const uint64_t hash = lam_world_hash(self.game.world);
    for (size_t i = 0; i < LAM_COUNT(records); i++) {
        lam_error error = {0};
        const char *text = quoted(&self, records[i][0]);
        CHECK_INT(lam_bridge_replay(self.game.world, text, strlen(text), &error), LAM_BAD_DATA);
        CHECK_CONTAINS(error.message, records[i][1]);
        CHECK(lam_world_hash(self.game.world) == hash);
    }
    end_close(&self.game);
}

static void damaged_packets_are_dropped_or_replay_alike(void) {
    static const char marks[] = "0123456789-.e\"\\[]{},: tfn\xc3";
    wire self;
    end replay;
    open_wire(&self, &usual);
    end_open(&replay, NULL, NULL);
    lam_random random = lam_random_make(3, 0);
    for (int i = 0; i < 1500; i++) {
        packet_of(&self,
                  "{`topic`:`parcel`,`to`:{`agent`:`1`},`sender`:2,`key`:3,`value`:{`real`:-1.5,"
                  "`small`:[1,22],`huge`:`123`,`name`:`abc`,`agent`:3,`parts`:[{`count`:12,"
                  "`places`:[[1,2]]}]}},{`signal`:`pace`,`agent`:1,`value`:0.05},"
                  "{`topic`:`ping`,`to`:{`area`:[10,20,30]}}");
        char *items = strchr(self.text, '[');
        items[lam_random_below(&random, (uint32_t)strlen(items))] =
            marks[lam_random_below(&random, sizeof marks - 1)];
        const lam_bridge_record record = deliver(&self, self.text);
        CHECK_INT(lam_bridge_replay(replay.world, record.bytes, record.size, NULL), LAM_OK);
        lam_world_step(replay.world);
        CHECK(lam_world_hash(replay.world) == lam_world_hash(self.game.world));
    }
    CHECK(self.game.parcels > 100 && end_all_dropped(&self.game) > 500);
    end_close(&replay);
    end_close(&self.game);
}

static void bad_definitions_are_refused_with_their_cause(void) {
    const struct {
        lam_bridge_def def;
        const char *why;
    } defs[] = {
        {{.channel = "a.>"}, "channel must be"},
        {{.topics_in = "parcle"}, "topics_in: the world has no topic 'parcle'; did you mean"},
        {{.signals_out = "parcel"}, "no signal 'parcel'"},
        {{.signals_in = "pace", .signals_out = "pace"}, "both ways"},
        {{.topics_in = "ping", .topics_out = "ping", .defers = true}, "both ways"},
        {{.never_stale = "ping"}, "not one of its topics_in"},
        {{.lease = INFINITY}, "lease"},
        {{.stale_after = NAN}, "stale_after"},
        {{.heartbeat = 0.5f}, "heartbeat"},
        {{.lease = 0.2f, .heartbeat = 0.3f}, "heartbeat"},
        {{.queue_bytes = 100}, "queue_bytes"},
        {{.agent_count = 1}, "agent_count"},
        {{.ranges = ranges, .range_count = 1}, "range for 'pace'"},
        {{.topics_in = "parcel", .ranges = &(lam_bridge_range){"parcel", "name"}, .range_count = 1},
         "'name' must be a number"},
    };
    end game;
    end_open(&game, NULL, NULL);
    for (size_t i = 0; i < LAM_COUNT(defs); i++) {
        lam_bridge_def def = defs[i].def;
        def.name = "game";
        def.peer = "far";
        lam_error error = {0};
        CHECK(!lam_bridge_create(game.world, &def, &error));
        CHECK_CONTAINS(error.message, defs[i].why);
    }
    CHECK(!lam_bridge_create(game.world, &(lam_bridge_def){.name = "a", .peer = "a"}, NULL));
    end_close(&game);
}

int main(void) {
    const test_case cases[] = {
        TEST(bad_packets_are_counted_by_kind),
        TEST(bad_items_are_counted_by_kind_with_their_place),
        TEST(fields_match_by_name_and_a_bad_item_spares_the_rest),
        TEST(a_list_of_agents_bounds_whom_the_peer_may_reach),
        TEST(a_bad_record_changes_nothing),
        TEST(damaged_packets_are_dropped_or_replay_alike),
        TEST(bad_definitions_are_refused_with_their_cause),
    };
    return test_run(cases, LAM_COUNT(cases));
}
