/* Hashing, saving and loading a search. */
#include "../checks.h"
#include "search.h"

static const lam_archive_format format = {"LAMG", 1, "saved genetic search"};

static const lam_field individual_fields[] = {
    LAM_FIELD(lami_individual, ticket, LAM_UINT64), LAM_FIELD(lami_individual, score, LAM_DOUBLE),
    LAM_FIELD(lami_individual, rate, LAM_FLOAT),    LAM_FIELD(lami_individual, size, LAM_FLOAT),
    LAM_FIELD(lami_individual, told, LAM_BOOL),
};
static const lam_table individual_table = LAM_TABLE(lami_individual, individual_fields);

static void match(lam_archive *archive, const char *name, uint32_t own) {
    const uint64_t saved = lam_archive_number(archive, own);
    if (saved != own) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "the saved search's %s is %llu, but this one's is %u", name,
                         (unsigned long long)saved, own);
    }
}

static void transfer_herd(const lam_genetic *search, const lami_herd *herd, uint32_t count,
                          lam_archive *archive) {
    lam_archive_values(archive, &individual_table, herd->individuals, count);
    lam_archive_values(archive, lam_type_table(LAM_FLOAT), herd->genes,
                       (size_t)count * search->def.length);
}

static void transfer(lam_genetic *search, lam_archive *archive) {
    match(archive, "kind", search->def.kind);
    match(archive, "length", search->def.length);
    match(archive, "population", search->def.population);
    match(archive, "lowest", search->def.lowest);
    search->random.state = lam_archive_number(archive, search->random.state);
    search->generation = (uint32_t)lam_archive_number(archive, search->generation);
    search->first_ticket = lam_archive_number(archive, search->first_ticket);
    search->wanted = lam_archive_count(archive, search->wanted, search->def.population);
    lam_archive_values(archive, lam_type_table(LAM_DOUBLE), &search->worst_ever, 1);
    transfer_herd(search, &search->trying, search->def.population, archive);
    transfer_herd(search, &search->members, search->def.population, archive);
    transfer_herd(search, &search->record, 1, archive);
}

uint64_t lam_genetic_hash(const lam_genetic *search) {
    lam_genetic copy = *search;
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    transfer(&copy, &archive);
    lam_archive_end(&archive);
    return archive.hash;
}

lam_status lam_genetic_save(const lam_genetic *search, lam_writer *writer, lam_error *error) {
    if (!search || !writer) {
        return lam_error_set(error, LAM_INVALID, "lam_genetic_save needs a search and a writer");
    }
    lam_genetic copy = *search;
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, writer);
    transfer(&copy, &archive);
    return lam_archive_finish(&archive, error);
}

static void admit_herd(lam_genetic *search, const lami_herd *herd, uint32_t count,
                       lam_archive *archive) {
    for (uint32_t i = 0; i < count; i++) {
        const lami_individual *one = &herd->individuals[i];
        const float *genes = lami_herd_genes(search, herd, i);
        const uint32_t gene = lami_genes_find_fault(&search->def, genes, search->spare);
        if (gene < search->def.length) {
            lam_archive_fail(archive, LAM_BAD_DATA,
                             "a saved genome's gene %u is %g, which this search does not allow",
                             gene, (double)genes[gene]);
            return;
        }
        if (isinf(one->score) || !(one->rate >= 0 && one->rate <= 1) ||
            !(one->size >= 0 && one->size <= 1)) {
            lam_archive_fail(archive, LAM_BAD_DATA, "a saved genome's score or rates are damaged");
        }
        lami_herd_mirror(search, herd, i);
    }
}

static void admit(lam_genetic *search, lam_archive *archive) {
    const uint32_t count = search->def.population;
    admit_herd(search, &search->trying, count, archive);
    admit_herd(search, &search->members, search->generation > 0 ? count : 0, archive);
    admit_herd(search, &search->record, isnan(search->record.individuals->score) ? 0U : 1U,
               archive);
    if (isinf(search->worst_ever)) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the saved search's worst score is damaged");
    }
    search->untold = 0;
    for (uint32_t i = 0; i < search->wanted; i++) {
        search->untold += !search->trying.individuals[i].told;
        if (search->trying.individuals[i].ticket != search->first_ticket + i) {
            lam_archive_fail(archive, LAM_BAD_DATA, "the saved search's tickets are damaged");
        }
    }
    if (search->untold == 0) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the saved search has no genome left to score");
    }
    lami_genetic_sum_up(search);
}

lam_status lam_genetic_load(lam_genetic *search, const void *bytes, size_t size, lam_error *error) {
    if (!search) {
        return lam_error_set(error, LAM_INVALID, "lam_genetic_load needs a search");
    }
    lam_error reason;
    lam_genetic *loaded = lam_genetic_create(&search->def, &reason);
    if (!loaded) {
        return lam_error_set(error, reason.status, "%s", reason.message);
    }
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, bytes, size, &search->def.allocator);
    transfer(loaded, &archive);
    if (lam_archive_is_ok(&archive)) {
        admit(loaded, &archive);
    }
    const lam_status status = lam_archive_finish(&archive, error);
    if (status == LAM_OK) {
        const lam_genetic old = *search;
        *search = *loaded;
        *loaded = old;
    }
    lam_genetic_destroy(loaded);
    return status;
}
