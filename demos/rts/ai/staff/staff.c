#include "staff.h"

#include "army/army.h"
#include "charts.h"
#include "dossier.h"
#include "general/general.h"
#include "liaison.h"

#include <lamina/core/agent.h>

#include <string.h>

static const staff_part *const parts[] = {
    /* location: the maps that the staff keeps */
    &charts_part,

    /* perception: what it makes of the opponent */
    &dossier_part,

    /* strategy: the general, and then those under it */
    &general_part,
    &army_part,

    /* between the halves of a general that is split over two processes */
    &liaison_part,

    NULL,
};

typedef struct kept_memory {
    lam_allocator allocator;
    size_t size;
    max_align_t data[];
} kept_memory;

static void release(void *data) {
    kept_memory *kept = (void *)((char *)data - offsetof(kept_memory, data));
    const lam_allocator allocator = kept->allocator;
    lam_release(&allocator, kept, 1, kept->size);
}

void *staff_keep(lam_world *world, const char *name, size_t size,
                 void (*transfer)(void *data, lam_archive *archive)) {
    const lam_allocator *allocator = lam_world_allocator(world);
    kept_memory *kept = lam_allocate(allocator, 1, sizeof *kept + size);
    if (!kept) {
        lam_world_report(world, LAM_NO_MEMORY, "out of memory for the %s", name);
        return NULL;
    }
    kept->allocator = *allocator;
    kept->size = sizeof *kept + size;
    const lam_resource_def resource = {"rts", name, kept->data, transfer, .destroy = release};
    if (lam_resource_add(world, &resource) != LAM_OK) {
        release(kept->data);
        return NULL;
    }
    return kept->data;
}

const staff *staff_of(const lam_world *world) {
    return lam_resource_find(world, "rts", "staff");
}

lam_status staff_wire(staff *office) {
    lam_world *world = office->world;
    if (lam_resource_add(world, &(lam_resource_def){"rts", "staff", office}) == LAM_OK &&
        dispatch_declare(world, &office->topics)) {
        office->ledger = ledger_open(world, &office->topics);
    }
    office->desk = office->ledger ? desk_open(world, &office->topics, office->ledger) : NULL;
    lam_status status = office->desk ? LAM_OK : lam_world_error(world)->status;
    for (const staff_part *const *part = parts; status == LAM_OK && *part; part++) {
        status = (*part)->wire ? (*part)->wire(office) : LAM_OK;
    }
    return status;
}

lam_archetype staff_add(const assembly_cast *cast, const char *shelf, lam_data_use use,
                        lam_error *error) {
    use.shelf = shelf;
    return lam_data_add_archetype(cast->data, &use, error);
}

bool staff_is_sparring(const char *brain) {
    lam_word word;
    for (const char *names = STAFF_SPARRING; lam_word_next(&names, &word);) {
        if (strcmp(word.text, brain) == 0) {
            return true;
        }
    }
    return strstr(brain, "sparring/") != NULL;
}

/* Null on failure. */
static lam_archetype load(staff *office, const assembly_cast *cast, const char *name, bool is_split,
                          lam_error *error) {
    const bool spars = staff_is_sparring(cast->brain);
    const lam_archetype archetype =
        staff_add(cast, spars ? "sparring" : "generals",
                  (lam_data_use){cast->brain, name, cast->difficulty,
                                 is_split ? liaison_adjust : NULL, office},
                  error);
    if (archetype.id == 0 || spars || office->loaded) {
        return archetype;
    }
    office->loaded = true;
    for (const staff_part *const *part = parts; *part; part++) {
        if ((*part)->load && !(*part)->load(office, cast, error)) {
            return (lam_archetype){0};
        }
    }
    return archetype;
}

bool staff_appoint(staff *office, const assembly_cast *cast, lam_error *error) {
    const lam_archetype archetype =
        load(office, cast, "general", office->share != STAFF_WHOLE, error);
    if (archetype.id == 0) {
        return false;
    }
    office->general = lam_agent_spawn(office->world, archetype, NULL);
    bool appointed = !lam_agent_is_null(office->general);
    for (const staff_part *const *part = parts; appointed && office->loaded && *part; part++) {
        appointed = !(*part)->appoint || (*part)->appoint(office) == LAM_OK;
    }
    if (!appointed) {
        *error = *lam_world_error(office->world);
    }
    return appointed;
}

bool staff_watch(staff *office, const assembly_cast *cast, lam_error *error) {
    return load(office, cast, "opponent", false, error).id != 0;
}

void staff_draw(const staff *office, assembly_overlay overlay, const lam_draw *draw) {
    for (const staff_part *const *part = parts; *part; part++) {
        if ((*part)->draw) {
            (*part)->draw(office, overlay, draw);
        }
    }
}
