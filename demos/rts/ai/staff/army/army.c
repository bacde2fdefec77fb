#include "army.h"

const army_outlook *army_look(const staff *office) {
    static const army_outlook none = {0};
    (void)office;
    return &none;
}

bool army_has_drafted(const staff *office, uint32_t slot) {
    (void)office;
    (void)slot;
    return false;
}
