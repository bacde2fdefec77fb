/* Stands in for a test program that cannot be built here, and says why. */
#include "harness.h"

int main(int count, char **arguments) {
    return test_skip(count > 1 ? arguments[1] : "no reason given");
}
