/* What speakers remember together: records in the order of their keys. */
#include "barks_plan.h"

#include <string.h>

struct lam_chorus {
    lam_allocator allocator;
    bark_record *records;
    uint32_t count, capacity;
};

lam_chorus *lam_chorus_create(const lam_allocator *allocator, lam_error *error) {
    lam_chorus *chorus = lam_allocate(allocator, 1, sizeof *chorus);
    if (!chorus) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a chorus");
    } else if (allocator) {
        chorus->allocator = *allocator;
    }
    return chorus;
}

void lam_chorus_destroy(lam_chorus *chorus) {
    if (chorus) {
        const lam_allocator allocator = chorus->allocator;
        lam_release(&allocator, chorus->records, chorus->capacity, sizeof *chorus->records);
        lam_release(&allocator, chorus, 1, sizeof *chorus);
    }
}

/* Where the key is, or would go. */
static uint32_t place_of(const lam_chorus *chorus, uint64_t key) {
    uint32_t low = 0;
    for (uint32_t high = chorus->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (chorus->records[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool lami_chorus_enrol(lam_chorus *chorus, uint64_t key) {
    const uint32_t place = place_of(chorus, key);
    if (place < chorus->count && chorus->records[place].key == key) {
        return true;
    }
    if (!lam_reserve(&chorus->allocator, &chorus->records, &chorus->capacity,
                     (size_t)chorus->count + 1, sizeof *chorus->records)) {
        return false;
    }
    bark_record *record = &chorus->records[place];
    memmove(record + 1, record, (chorus->count++ - place) * sizeof *record);
    *record = (bark_record){key};
    return true;
}

bark_record *lami_chorus_record(const lam_chorus *chorus, uint64_t key) {
    return &chorus->records[place_of(chorus, key)];
}

static const lam_field record_fields[] = {
    LAM_FIELD(bark_record, key, LAM_UINT64),
    LAM_FIELD(bark_record, round, LAM_UINT32),
    LAM_FIELD(bark_record, tick, LAM_UINT32),
    LAM_FIELD(bark_record, priority, LAM_INT),
};
static const lam_table record_table = LAM_TABLE(bark_record, record_fields);

static void load(lam_chorus *chorus, lam_archive *archive, uint32_t count) {
    for (uint32_t i = 0; i < chorus->count; i++) {
        chorus->records[i] = (bark_record){chorus->records[i].key};
    }
    for (uint32_t i = 0; i < count; i++) {
        bark_record record = {0};
        lam_archive_values(archive, &record_table, &record, 1);
        if (!lam_archive_is_ok(archive)) {
            return;
        }
        if (!lami_chorus_enrol(chorus, record.key)) {
            lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory for a chorus");
            return;
        }
        *lami_chorus_record(chorus, record.key) = record;
    }
}

/* Only what has been said is state, so that compiling other barks changes no hash. */
void lam_chorus_transfer(lam_chorus *chorus, lam_archive *archive) {
    uint32_t said = 0;
    for (uint32_t i = 0; i < chorus->count; i++) {
        said += chorus->records[i].round > 0;
    }
    said = lam_archive_count(archive, said, UINT32_MAX);
    if (lam_archive_is_loading(archive)) {
        load(chorus, archive, said);
        return;
    }
    for (uint32_t i = 0; i < chorus->count; i++) {
        if (chorus->records[i].round > 0) {
            lam_archive_values(archive, &record_table, &chorus->records[i], 1);
        }
    }
}
