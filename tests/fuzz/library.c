/* The targets for the library, its add-ons and the tool. */
#include "fuzz.h"

int main(int count, char **arguments) {
    const fuzz_target *const lists[] = {fuzz_texts, fuzz_saves,   fuzz_worlds,
                                        fuzz_wires, fuzz_studies, NULL};
    return fuzz_main("", lists, count, arguments);
}
