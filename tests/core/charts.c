/* Deciders' charts in an archetype's description. */
#include "studio.h"

#include <support/heap.h>

#include <string.h>

static studio here;

static const char sentry[] = "name: g\n"
                             "tactics:\n"
                             "  machine:\n"
                             "    states:\n"
                             "      rest: {do: {chore: nap}, transitions: {after: 2, to: fight}}\n"
                             "      fight:\n"
                             "        transitions: {when: health < 1, to: rest}\n"
                             "        states: {aim: {}}\n";

static void the_text_nests_parts_and_lists_links_under_their_starts(void) {
    studio_reopen(&here, (lam_world_def){0});
    studio_load(&here, "%s", sentry);
    CHECK_CONTAINS(studio_describe(&here, "g", LAM_DESCRIBE_TEXT),
                   "\n    machine\n"
                   "      state rest: start\n"
                   "        chore: nap\n"
                   "        -> state fight: after 2\n"
                   "      state fight\n"
                   "        state aim: start\n"
                   "        -> state rest: when health < 1\n");
}

static void mermaid_has_subgraphs_for_what_encloses_and_edges_for_the_rest(void) {
    studio_reopen(&here, (lam_world_def){0});
    studio_load(&here, "%s", sentry);
    CHECK_CONTAINS(studio_describe(&here, "g", LAM_DESCRIBE_MERMAID),
                   "    subgraph a1_4_1_1[\"machine\"]\n"
                   "      a1_4_1_2[\"state <b>rest</b><br/>start\"]\n"
                   "        a1_4_1_3[\"chore<br/>nap\"]\n"
                   "      subgraph a1_4_1_4[\"state <b>fight</b>\"]\n"
                   "        a1_4_1_5[\"state <b>aim</b><br/>start\"]\n"
                   "      end\n"
                   "    end\n"
                   "    a1_4 -.- a1_4_1_1\n"
                   "    a1_4_1_2 -->|\"after 2\"| a1_4_1_4\n"
                   "    a1_4_1_2 --- a1_4_1_3\n"
                   "    a1_4_1_4 -->|\"when health #60; 1\"| a1_4_1_2\n");
}

static void a_reload_redraws_the_chart_and_a_refused_one_does_not(void) {
    studio_reopen(&here, (lam_world_def){0});
    studio_load(&here, "%s", sentry);
    CHECK(studio_try(&here, "name: g\ntactics: {chore: sweep}\nblends: stere") != LAM_OK);
    CHECK_CONTAINS(studio_describe(&here, "g", LAM_DESCRIBE_TEXT), "chore: nap");
    studio_load(&here, "name: g\ntactics: {chore: sweep}");
    const char *text = studio_describe(&here, "g", LAM_DESCRIBE_TEXT);
    CHECK(strstr(text, "chore: sweep") && !strstr(text, "nap"));
}

static void a_users_words_are_never_markup_or_control_codes(void) {
    studio_reopen(&here, (lam_world_def){0});
    studio_load(&here, "%s", "name: g\ntactics: {chore: \"\\\"]<i>%%{é}\\nend\\e[2J\\u009b.\"}");
    CHECK_CONTAINS(studio_describe(&here, "g", LAM_DESCRIBE_TEXT),
                   "chore: \"]<i>%%{é} end [2J .\n");
    CHECK_CONTAINS(studio_describe(&here, "g", LAM_DESCRIBE_MERMAID),
                   "[\"chore<br/>#34;#93;#60;i#62;#37;#37;#123;é#125; end #91;2J .\"]\n");
}

/* Its second part is its own parent, and two of its links lead nowhere. */
static void declare_muddle(lam_builder *builder, const void *def) {
    (void)def;
    static const lam_chart_part parts[] = {{"hen", NULL, NULL, 2}, {"egg", "", "", 2, true}};
    static const lam_chart_link links[] = {{0, 1, "a"}, {1, 3, "b"}, {1, 2, NULL}};
    static const lam_chart muddle = {parts, LAM_COUNT(parts), links, LAM_COUNT(links)};
    static const lam_chart empty = {0};
    lam_builder_chart(builder, &empty);
    lam_builder_chart(builder, NULL);
    lam_builder_chart(builder, &muddle);
}

static void a_games_own_chart_is_drawn_as_far_as_it_makes_sense(void) {
    static const lam_layer_def layer = {"muddle", .declare = declare_muddle};
    studio_reopen(&here, (lam_world_def){.layers = {{&layer}}});
    studio_load(&here, "name: g\nmuddle: yes");
    CHECK_TEXT(studio_describe(&here, "g", LAM_DESCRIBE_TEXT),
               "archetype g (a.yaml)\n  muddle, every tick\n    hen\n      -> egg\n    egg\n");
    CHECK_CONTAINS(studio_describe(&here, "g", LAM_DESCRIBE_MERMAID),
                   "    a1_1 -.- a1_1_2_1\n    a1_1_2_1 --> a1_1_2_2\n    a1_1 -.- a1_1_2_2\n");
}

static void a_chart_that_lacks_memory_is_a_failure_and_not_a_gap(void) {
    static test_heap heap;
    studio_reopen(&here, (lam_world_def){.allocator = test_heap_allocator(&heap)});
    studio_load(&here, "%s", sentry);
    for (uint32_t request = 1; request <= 2; request++) {
        lam_writer text = {0};
        heap.fail_at = heap.requests + request;
        CHECK_INT(lam_world_describe(here.world, LAM_DESCRIBE_MERMAID, &text), LAM_NO_MEMORY);
        lam_writer_release(&text);
    }
    studio_close(&here);
    CHECK_INT(heap.bytes, 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(the_text_nests_parts_and_lists_links_under_their_starts),
        TEST(mermaid_has_subgraphs_for_what_encloses_and_edges_for_the_rest),
        TEST(a_reload_redraws_the_chart_and_a_refused_one_does_not),
        TEST(a_users_words_are_never_markup_or_control_codes),
        TEST(a_games_own_chart_is_drawn_as_far_as_it_makes_sense),
        TEST(a_chart_that_lacks_memory_is_a_failure_and_not_a_gap),
    };
    return studio_run(&here, cases, LAM_COUNT(cases));
}
