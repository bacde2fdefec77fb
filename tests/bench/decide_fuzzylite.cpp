/* An engine is imported and checked once. Each row then costs only setValue(), process() and
 * getValue(), on variables that are not looked up by name. */
#include "decide_fuzzylite.h"

#include <fl/Headers.h>

#include <cstdio>
#include <memory>

struct peer_engine {
    std::unique_ptr<fl::Engine> engine;
};

peer_engine *peer_create(const char *text) {
    std::string fault;
    try {
        std::unique_ptr<fl::Engine> engine(fl::FllImporter().fromString(text));
        if (engine->isReady(&fault)) {
            return new peer_engine{std::move(engine)};
        }
    } catch (const std::exception &error) {
        fault = error.what();
    }
    std::fprintf(stderr, "fuzzylite: %s\n", fault.c_str());
    return nullptr;
}

void peer_destroy(peer_engine *peer) {
    delete peer;
}

void peer_run(peer_engine *peer, const double *inputs, double *outputs, size_t rows) {
    fl::Engine &engine = *peer->engine;
    const std::vector<fl::InputVariable *> &variables = engine.inputVariables();
    const fl::OutputVariable *output = engine.getOutputVariable(0);
    for (size_t row = 0; row < rows; row++) {
        for (fl::InputVariable *variable : variables) {
            variable->setValue(*inputs++);
        }
        engine.process();
        outputs[row] = output->getValue();
    }
}
