#include "reference.h"

#include <lamina/techniques/navigate/waypoints.h>

#include <stdlib.h>

static const lam_archive_format format = {"TEST", 1, "save"};

void plain_dijkstra(const double *costs, uint32_t count, uint32_t from, double *least) {
    bool *done = calloc(count, sizeof *done);
    REQUIRE(done);
    for (uint32_t node = 0; node < count; node++) {
        least[node] = node == from ? 0 : HUGE_VAL;
    }
    for (uint32_t next = from; next < count;) {
        const uint32_t here = next;
        done[here] = true;
        next = count;
        for (uint32_t node = 0; node < count; node++) {
            least[node] = fmin(least[node], least[here] + costs[here * count + node]);
            if (!done[node] && least[node] < (next < count ? least[next] : HUGE_VAL)) {
                next = node;
            }
        }
    }
    free(done);
}

static lam_status transfer(saved_pair pair, lam_archive *archive) {
    if (pair.graph) {
        lam_graph_transfer(pair.graph, archive);
    }
    if (pair.search) {
        lam_graph_search_transfer(pair.search, archive);
    }
    if (pair.network) {
        lam_waypoints_transfer(pair.network, archive);
    }
    if (pair.finder) {
        lam_pathfinder_transfer(pair.finder, archive);
    }
    return lam_archive_end(archive);
}

uint64_t pair_hash(saved_pair pair) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    REQUIRE(transfer(pair, &archive) == LAM_OK);
    return archive.hash;
}

lam_writer pair_save(saved_pair pair) {
    lam_writer save = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &save);
    REQUIRE(transfer(pair, &archive) == LAM_OK);
    return save;
}

lam_status pair_load(saved_pair pair, const lam_writer *save, lam_error *error) {
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, save->bytes, save->size, NULL);
    const lam_status status = transfer(pair, &archive);
    if (error) {
        *error = archive.error;
    }
    return status;
}

void pair_copy(saved_pair from, saved_pair to) {
    lam_writer save = pair_save(from);
    CHECK_INT(pair_load(to, &save, NULL), LAM_OK);
    CHECK(pair_hash(to) == pair_hash(from));
    lam_writer_release(&save);
}
