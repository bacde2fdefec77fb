#include "soldier.h"
#include "support/harness.h"

#include <string.h>

static void a_faulty_table_is_refused_with_the_reason(void) {
    const struct {
        lam_field field;
        const char *reason;
    } faults[] = {
        {{"first", LAM_INT, 4, 4}, "listed twice"},  {{"second", LAM_UINT8, 3, 1}, "overlap"},
        {{"second", LAM_VEC2, 12, 8}, "past the"},   {{"second", LAM_FLOAT, 0xFFFFFFFC, 8}, "past"},
        {{"second", LAM_FLOAT, 6, 4}, "misaligned"}, {{"second", LAM_DOUBLE, 8, 4}, "does not fit"},
        {{"second", LAM_STRUCT, 8, 8}, "no table"},  {{"second", (lam_type)99, 8, 8}, "types"},
        {{NULL, LAM_INT, 4, 4}, "no name"},
    };
    lam_error error;
    for (uint32_t i = 0; i < LAM_COUNT(faults); i++) {
        const lam_field fields[] = {{"first", LAM_FLOAT, 0, 4}, faults[i].field};
        CHECK_INT(lam_table_check(&(lam_table){"pair", 16, fields, 2}, &error), LAM_INVALID);
        CHECK_CONTAINS(error.message, faults[i].reason);
    }
    lam_table loop = {"loop", 8, NULL, 1};
    const lam_field inner = {"inner", LAM_STRUCT, 0, 8, &loop};
    loop.fields = &inner;
    CHECK_INT(lam_table_check(&loop, &error), LAM_LIMIT);
    CHECK_INT(lam_table_check(NULL, &error), LAM_INVALID);
    CHECK_INT(lam_table_check(&soldier_table, &error), LAM_OK);
    for (lam_type type = LAM_FLOAT; type < LAM_STRUCT; type++) {
        CHECK_INT(lam_table_check(lam_type_table(type), &error), LAM_OK);
    }
}

static void paths_lead_through_arrays_structs_and_vectors(void) {
    lam_field found;
    REQUIRE(lam_table_find(&soldier_table, "wounds[2].place.y", &found, NULL) == LAM_OK);
    CHECK(found.type == LAM_FLOAT && found.offset == offsetof(soldier, wounds[2].place.y));
    REQUIRE(lam_table_find(&soldier_table, "marks[1]", &found, NULL) == LAM_OK);
    CHECK(found.size == 2 && found.offset == offsetof(soldier, marks[1]));
    CHECK(lam_table_find(lam_type_table(LAM_VEC2), "", &found, NULL) == LAM_OK && found.size == 8);
    CHECK(lam_table_find(lam_type_table(LAM_VEC2), "y", &found, NULL) == LAM_OK &&
          found.offset == 4);
    const lam_field dotted[] = {{"gun", LAM_BOOL, 0, 1}, {"gun.angle", LAM_FLOAT, 4, 4}};
    CHECK(lam_table_find(&(lam_table){"row", 8, dotted, 2}, "gun.angle", &found, NULL) == LAM_OK);
    CHECK_INT(found.offset, 4);
}

static void a_wrong_path_says_what_would_be_right(void) {
    const char *const faults[][2] = {
        {"moral", "did you mean 'morale'?"},
        {"wounds[0].dept", "'wounds[0]' has no part 'dept'; did you mean 'depth'?"},
        {"wounds[3].depth", "from [0] to [2]"},
        {"wounds[18446744073709551617].depth", "from [0] to [2]"},
        {"wounds[1]depth", "from [0] to [2]"},
        {"marks", "takes an index"},
        {"marks[", "takes an index"},
        {"wounds[1]", "such as 'wounds[1].open'"},
        {"pay.x", "plain double"},
        {"wounds[0].place.", "no part"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(faults); i++) {
        lam_field found;
        lam_error error = {0};
        CHECK_INT(lam_table_find(&soldier_table, faults[i][0], &found, &error), LAM_NOT_FOUND);
        CHECK_CONTAINS(error.message, faults[i][1]);
    }
}

static void hashing_and_equality_see_every_field_but_no_padding_or_cause(void) {
    const uint64_t original = lam_table_hash(&soldier_table, &veteran, 1, 0);
    uint32_t noticed = 0;
    for (size_t i = 0; i < sizeof veteran; i++) {
        soldier changed;
        memcpy(&changed, &veteran, sizeof changed);
        ((uint8_t *)&changed)[i] ^= 1;
        const bool differs = lam_table_hash(&soldier_table, &changed, 1, 0) != original;
        CHECK(differs != lam_table_equal(&soldier_table, &veteran, &changed));
        noticed += differs;
    }
    CHECK_INT(noticed, 1 + 8 + 6 + 4 + 4 + 8 + 4 + 8 + 3 * (1 + 4 + 8));
    CHECK_INT(original >> 1, 7071606828335244432);
}

static void nan_hashes_alike_whatever_its_sign_and_is_found_by_name(void) {
    soldier first = veteran;
    soldier second = veteran;
    CHECK(!lam_table_find_non_finite(&soldier_table, &first));
    first.wounds[2].place.y = NAN;
    second.wounds[2].place.y = -NAN;
    CHECK_TEXT(lam_table_find_non_finite(&soldier_table, &first), "place");
    first.pay = (double)NAN;
    second.pay = -(double)NAN;
    CHECK_TEXT(lam_table_find_non_finite(&soldier_table, &first), "pay");
    CHECK(lam_table_hash(&soldier_table, &first, 1, 0) ==
          lam_table_hash(&soldier_table, &second, 1, 0));
}

static void tables_are_the_same_by_content(void) {
    lam_field fields[LAM_COUNT(wound_fields)];
    memcpy(fields, wound_fields, sizeof fields);
    const lam_table copy = LAM_TABLE(wound, fields);
    CHECK(lam_table_same(&copy, &wound_table));
    fields[1].type = LAM_INT;
    CHECK(!lam_table_same(&copy, &wound_table) && !lam_table_same(NULL, &wound_table));
}

int main(void) {
    const test_case cases[] = {
        TEST(a_faulty_table_is_refused_with_the_reason),
        TEST(paths_lead_through_arrays_structs_and_vectors),
        TEST(a_wrong_path_says_what_would_be_right),
        TEST(hashing_and_equality_see_every_field_but_no_padding_or_cause),
        TEST(nan_hashes_alike_whatever_its_sign_and_is_found_by_name),
        TEST(tables_are_the_same_by_content),
    };
    return test_run(cases, LAM_COUNT(cases));
}
