/* Snapshots that are restored into edited archetypes. */
#include "studio.h"

static studio here;
static lam_writer saved;

#define ANGRY "tactics: {moods: {values: {anger: {start: 1, shifts: {courage: {add: 10}}}}}}"

/* The game sets the second one's courage to 5. */
static void begin(const char *text, lam_agent *plain, lam_agent *given) {
    studio_reopen(&here, (lam_world_def){0});
    studio_load(&here, "name: g\n%s", text);
    *plain = studio_spawn(&here, "g", 0, 0);
    *given = studio_spawn(&here, "g", 1, 0);
    studio_set(&here, *given, "courage", 5);
    studio_step(&here, 3);
    saved.size = 0;
    REQUIRE(lam_world_save(here.world, &saved) == LAM_OK);
}

static void restore_into(const char *text) {
    studio_load(&here, "name: g\n%s", text);
    REQUIRE(lam_world_restore(here.world, saved.bytes, saved.size) == LAM_OK);
}

static void a_restore_does_not_undo_an_edited_trait(void) {
    lam_agent plain;
    lam_agent given;
    begin("traits: {courage: 1}", &plain, &given);
    restore_into("traits: {wit: 4, courage: 2}");
    CHECK_NEAR(studio_number(&here, plain, "courage"), 2, 0);
    CHECK_NEAR(studio_number(&here, given, "courage"), 5, 0);
    CHECK_NEAR(studio_number(&here, given, "wit"), 4, 0);
    studio_load(&here, "name: g\ntraits: {wit: 6, courage: 3}");
    CHECK_NEAR(studio_number(&here, plain, "courage"), 3, 0);
    CHECK_NEAR(studio_number(&here, given, "courage"), 5, 0);
    CHECK_NEAR(studio_number(&here, given, "wit"), 6, 0);
}

static void a_shift_is_never_taken_for_the_games_value(void) {
    lam_agent plain;
    lam_agent given;
    begin("traits: {courage: 1}\n" ANGRY, &plain, &given);
    restore_into("traits: {courage: 1}\n" ANGRY);
    CHECK_NEAR(studio_number(&here, plain, "courage"), 11, 0);
    CHECK_NEAR(studio_number(&here, given, "courage"), 15, 0);
    restore_into("traits: {courage: 1}");
    CHECK_NEAR(studio_number(&here, plain, "courage"), 1, 0);
    CHECK_NEAR(studio_number(&here, given, "courage"), 5, 0);

    begin("traits: {courage: 1}", &plain, &given);
    restore_into("traits: {courage: 1}\n" ANGRY);
    CHECK_NEAR(studio_number(&here, given, "courage"), 5, 0);
    studio_step(&here, 1);
    CHECK_NEAR(studio_number(&here, given, "courage"), 15, 0);
}

static void a_layers_fact_that_is_now_a_trait_has_the_traits_value(void) {
    lam_agent plain;
    lam_agent given;
    begin("traits: {courage: 1}\ntactics: {facts: [wit], set: {wit: 9}}", &plain, &given);
    restore_into("traits: {wit: 2}");
    CHECK_NEAR(studio_number(&here, plain, "wit"), 2, 0);
}

static void a_snapshot_of_the_first_version_keeps_every_value(void) {
    enum {
        VERSION_AT = 4,
        CHECKSUM_AT = 8,
        CHECKED_FROM = 16
    };
    lam_agent plain;
    lam_agent given;
    begin("traits: {courage: 1}", &plain, &given);
    const size_t size = saved.size;
    saved.bytes[VERSION_AT] = 1;
    saved.size = CHECKSUM_AT;
    lam_write_uint64(&saved, lam_hash_bytes(lam_read_uint64(&(lam_reader){saved.bytes, size}),
                                            saved.bytes + CHECKED_FROM, size - CHECKED_FROM));
    saved.size = size;
    restore_into("traits: {courage: 2}");
    CHECK_NEAR(studio_number(&here, plain, "courage"), 1, 0);
    CHECK_NEAR(studio_number(&here, given, "courage"), 5, 0);
}

static void a_restore_does_not_bring_back_an_archetypes_old_tag(void) {
    lam_agent plain;
    lam_agent given;
    begin("tags: old\ntraits: {courage: 1}", &plain, &given);
    lam_agent_set_body(here.world, given, &(lam_body){.tags = lam_world_tags(here.world, "own")});
    const uint64_t hash = lam_world_hash(here.world);
    saved.size = 0;
    lam_world_save(here.world, &saved);
    CHECK(lam_world_hash(here.world) == hash);
    restore_into("tags: new");
    CHECK(lam_agent_body(here.world, plain)->tags == lam_world_tags(here.world, "new"));
    CHECK(lam_agent_body(here.world, given)->tags == lam_world_tags(here.world, "new own"));
}

static void a_saved_state_is_found_by_name_or_else_the_machine_starts_again(void) {
    lam_agent plain;
    lam_agent given;
    begin("traits: {courage: 1}\ntactics:\n  machine:\n    states:\n"
          "      a: {transitions: {when: courage > 2, to: b}}\n      b: {do: {chore: y}}",
          &plain, &given);
    restore_into("tactics:\n  machine:\n    states:\n"
                 "      c: {do: {chore: z}, transitions: {after: 9, to: b}}\n"
                 "      b: {do: {chore: y}}");
    studio_take_log(&here);
    studio_step(&here, 1);
    CHECK_TEXT(studio_take_log(&here), "+z");
    CHECK_CONTAINS(studio_tasks(&here, plain), "chore: z");
    CHECK_CONTAINS(studio_tasks(&here, given), "chore: y");
}

int main(void) {
    const test_case cases[] = {
        TEST(a_restore_does_not_undo_an_edited_trait),
        TEST(a_shift_is_never_taken_for_the_games_value),
        TEST(a_layers_fact_that_is_now_a_trait_has_the_traits_value),
        TEST(a_snapshot_of_the_first_version_keeps_every_value),
        TEST(a_restore_does_not_bring_back_an_archetypes_old_tag),
        TEST(a_saved_state_is_found_by_name_or_else_the_machine_starts_again),
    };
    const int status = studio_run(&here, cases, LAM_COUNT(cases));
    lam_writer_release(&saved);
    return status;
}
