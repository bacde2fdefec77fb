/* A network as an archive: its shape, names, scales and weights, with none of the padding. */
#include "../checks.h"
#include "network.h"

static const lam_archive_format format = {"LAMN", 1, "network"};

static uint32_t transfer_number(lam_archive *archive, uint32_t value) {
    const uint64_t number = lam_archive_number(archive, value);
    return number < UINT32_MAX ? (uint32_t)number : UINT32_MAX; /* which creation refuses */
}

/* Loaded names go into `room`, which is NULL otherwise. */
static const char *const *transfer_names(lam_archive *archive, const char *const *names,
                                         uint32_t count, const char **room) {
    const uint32_t named = lam_archive_count(archive, names ? count : 0, LAM_NEURAL_MAX_WIDTH);
    if (named && named != count) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the network has %u names for %u values", named,
                         count);
    }
    for (uint32_t i = 0; i < named; i++) {
        const char *name = lam_archive_text(archive, names ? names[i] : NULL);
        if (room) {
            room[i] = name;
        }
    }
    return named ? room : NULL;
}

static void transfer_shape(lam_archive *archive, lam_neural_def *shape, const char **input_room,
                           const char **output_room) {
    shape->input_count = transfer_number(archive, shape->input_count);
    for (uint32_t i = 0; i < LAM_NEURAL_MAX_HIDDEN; i++) {
        shape->hidden[i] = transfer_number(archive, shape->hidden[i]);
    }
    shape->output_count = transfer_number(archive, shape->output_count);
    shape->activation = transfer_number(archive, shape->activation);
    shape->output = transfer_number(archive, shape->output);
    shape->input_names =
        transfer_names(archive, shape->input_names, shape->input_count, input_room);
    shape->output_names =
        transfer_names(archive, shape->output_names, shape->output_count, output_room);
}

/* Returns whether the network is scaled. Loading writes through its pointers. */
static bool transfer_values(lam_archive *archive, const lam_neural *network) {
    const lam_table *floats = lam_type_table(LAM_FLOAT);
    const uint32_t ends = network->shape.input_count + network->shape.output_count;
    const bool scaled = lam_archive_number(archive, network->scaled) != 0;
    lam_archive_values(archive, floats, network->means, ends);
    lam_archive_values(archive, floats, network->deviations, ends);
    for (const neural_layer *layer = network->layers; layer <= last_layer(network); layer++) {
        for (size_t input = 0; input <= layer->inputs; input++) {
            lam_archive_values(archive, floats,
                               network->weights + layer->offset + input * layer->stride,
                               layer->units);
        }
    }
    return scaled;
}

static void put(lam_archive *archive, const lam_neural *network) {
    lam_neural_def shape = network->shape;
    transfer_shape(archive, &shape, NULL, NULL);
    transfer_values(archive, network);
}

uint64_t lam_neural_hash(const lam_neural *network) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    put(&archive, network);
    lam_archive_end(&archive);
    return archive.hash;
}

lam_status lam_neural_save(const lam_neural *network, lam_writer *writer, lam_error *error) {
    if (!network || !writer) {
        return lam_error_set(error, LAM_INVALID, "lam_neural_save needs a network and a writer");
    }
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, writer);
    put(&archive, network);
    return lam_archive_finish(&archive, error);
}

/* Holds what was loaded to the rules for what is set. */
static lam_status vet(lam_neural *network, lam_error *error) {
    for (uint32_t i = 0; i < network->padded_count; i++) {
        if (!isfinite(network->weights[i])) {
            return lam_error_set(error, LAM_BAD_DATA, "a weight is not finite");
        }
    }
    lam_neural_scale inputs[LAM_NEURAL_MAX_WIDTH];
    lam_neural_scale outputs[LAM_NEURAL_MAX_WIDTH];
    lam_neural_get_scales(network, inputs, outputs);
    return lam_neural_set_scales(network, inputs, outputs, error);
}

lam_neural *lam_neural_load(const void *bytes, size_t size, const lam_allocator *allocator,
                            lam_error *error) {
    const char *input_names[LAM_NEURAL_MAX_WIDTH];
    const char *output_names[LAM_NEURAL_MAX_WIDTH];
    lam_neural_def shape = {.allocator = allocator ? *allocator : (lam_allocator){0}};
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, bytes, size, allocator);
    transfer_shape(&archive, &shape, input_names, output_names);

    lam_error fault = {0};
    lam_neural *network = lam_archive_is_ok(&archive) ? lam_neural_create(&shape, &fault) : NULL;
    if (network) {
        const bool scaled = transfer_values(&archive, network);
        vet(network, &fault);
        network->scaled = scaled;
    }
    if (fault.status == LAM_NO_MEMORY) {
        lam_archive_fail(&archive, LAM_NO_MEMORY, "%s", fault.message);
    } else if (fault.status != LAM_OK) {
        lam_archive_fail(&archive, LAM_BAD_DATA, "the network is unsound: %s", fault.message);
    }
    if (lam_archive_finish(&archive, error) != LAM_OK) {
        lam_neural_destroy(network);
        return NULL;
    }
    return network;
}
