/* What each side's general carries from match to match: its dossier on the other. */
#include "ai/side.h"
#include "ai/staff/dossier.h"
#include "match.h"

enum {
    LARGEST_DOSSIER = 1 << 16 /* bytes */
};

static const lam_archive_format format = {"TINM", 1, "memory"};

static void transfer_dossier(staff *office, lam_archive *archive) {
    const bool loading = lam_archive_is_loading(archive);
    lam_writer bytes = {0};
    lam_error error;
    lam_status status = loading ? LAM_OK : dossier_record(office, &bytes, &error);
    const uint32_t size = lam_archive_count(archive, (uint32_t)bytes.size, LARGEST_DOSSIER);
    if (loading && size > 0 && !lam_write_space(&bytes, size)) {
        lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory for a dossier");
    }
    if (size > 0) {
        lam_archive_values(archive, lam_type_table(LAM_UINT8), bytes.bytes, size);
    }
    if (loading && lam_archive_is_ok(archive)) {
        status = dossier_recall(office, bytes.bytes, size, &error);
    }
    if (status != LAM_OK) {
        lam_archive_fail(archive, status, "%s", error.message);
    }
    lam_writer_release(&bytes);
}

static lam_status transfer(const rts_match *match, lam_archive *archive, lam_error *error) {
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        transfer_dossier(&match->sides[side].minds->staff, archive);
    }
    const lam_status status = lam_archive_end(archive);
    if (status != LAM_OK) {
        *error = archive->error;
    }
    return status;
}

lam_status match_recall(void *match, const void *bytes, size_t size, lam_error *error) {
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, bytes, size, NULL);
    return transfer(match, &archive, error);
}

lam_status match_remember(const void *match, lam_writer *bytes, lam_error *error) {
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, bytes);
    return transfer(match, &archive, error);
}
