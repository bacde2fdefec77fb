/* Nothing changes where the process writes 0,5. LOCPATH leads to such a locale, named "comma". */
#include "game.h"

#include <locale.h>

static void write_everything(lam_writer *text) {
    const game made = game_create(NULL);
    shelf_put("p.json", "{\"traits\": {\"a\": 0.25, \"b\": 1.5e-1}}");
    shelf_put("a.yaml", "name: a\nextends: p.json\ntraits: {c: $luck * 2.5}\n"
                        "perception: {foe: {tag: fox, range: 2.5}}");
    const lam_archetype kind = lam_data_add_archetype(made.data, &(lam_data_use){"a.yaml"}, NULL);
    const lam_agent agent = lam_agent_spawn(made.world, kind, NULL);
    CHECK(trait_of(made.world, agent, "a") == 0.25f);
    CHECK(trait_of(made.world, agent, "b") == 0.15f);
    CHECK(trait_of(made.world, agent, "c") == 0.25f);

    lam_writer names = {0};
    REQUIRE(lam_data_export_names(made.data, &names, NULL) == LAM_OK);
    shelf_put(LAM_DATA_NAMES_FILE, (const char *)names.bytes);
    CHECK_TEXT(checked_with(&(lam_data_check_def){"a.yaml", .description = text}), "");
    lam_write_text(text, "%s%s", (const char *)names.bytes,
                   checked("name: a\ntraits:\n  a: 0,5\nbehavior: {a: {do: burrow, depth: 9.75}}"));
    lam_writer_release(&names);
    game_destroy(&made);
}

static void a_decimal_comma_in_the_locale_changes_nothing(void) {
    lam_writer plain = {0};
    lam_writer comma = {0};
    write_everything(&plain);
    REQUIRE(setlocale(LC_ALL, "comma"));
    CHECK_TEXT(localeconv()->decimal_point, ",");
    write_everything(&comma);
    setlocale(LC_ALL, "C");
    CHECK_TEXT((const char *)comma.bytes, (const char *)plain.bytes);
    CHECK_CONTAINS((const char *)comma.bytes, "within 2.5");
    CHECK_CONTAINS((const char *)comma.bytes, "must be from 0 to 9.5");
    CHECK_CONTAINS((const char *)comma.bytes, "in place of a decimal comma");
    lam_writer_release(&plain);
    lam_writer_release(&comma);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_decimal_comma_in_the_locale_changes_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
