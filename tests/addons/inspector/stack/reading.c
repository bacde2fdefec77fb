#include "reading.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_ROWS = 256,
    LINE_SIZE = 1024,
};

static struct {
    char text[MOST_ROWS * 128];
    lam_outline_row rows[MOST_ROWS];
    lam_name labels[MOST_ROWS];
    uint32_t count;
} reading;

static void take_row(void *user, const lam_outline_row *row) {
    (void)user;
    REQUIRE(reading.count < MOST_ROWS);
    const uint32_t deepest = reading.count > 0 ? reading.rows[reading.count - 1].depth + 1 : 0;
    REQUIRE(row->depth <= deepest && *row->label && !strchr(row->text, '\n'));
    REQUIRE(!row->has_share || (row->share >= 0 && row->share <= 1));
    char share[16] = "";
    if (row->has_share) {
        snprintf(share, sizeof share, " [%.2f]", (double)row->share);
    }
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "%c%*s%s%s: %s%s\n", " *.~!"[row->mark], 2 * (int)row -> depth, "",
             row->label, row->choice ? "?" : "", row->text, share);
    const size_t used = strlen(reading.text);
    REQUIRE(used + strlen(line) < sizeof reading.text);
    memcpy(reading.text + used, line, strlen(line) + 1);
    reading.labels[reading.count] = lam_name_of(row->label);
    reading.rows[reading.count] = *row;
    reading.rows[reading.count].label = reading.rows[reading.count].text = NULL;
    reading.count++;
}

const char *read_mind(lam_world *world, lam_agent agent) {
    const uint64_t hash = lam_world_hash(world);
    reading.count = 0;
    reading.text[0] = '\0';
    lam_stack_outline(&(lam_inspected){world}, agent, &(lam_outline){take_row});
    CHECK(lam_world_hash(world) == hash);
    return reading.text;
}

lam_outline_row row_read(const char *label) {
    uint32_t i = 0;
    while (i < reading.count && !lam_name_equal(reading.labels[i], lam_name_of(label))) {
        i++;
    }
    REQUIRE(i < reading.count);
    return reading.rows[i];
}

uint32_t rows_read(void) {
    return reading.count;
}
