/* Reads the expected values that tests/oracle/NAME_fixtures.py writes into tests/fixtures/.
 * tests/oracle/fixture.py describes the format. A missing or damaged entry fails the test. */
#ifndef CIMBAL_TESTS_FIXTURE_H
#define CIMBAL_TESTS_FIXTURE_H

#include <cimbal/plugin.h>

typedef struct fixture fixture;

/* The same numbers in three types, row by row. A vector is one column. */
typedef struct fixture_array {
    size_t rows, columns;
    const double *values;
    const float *floats;
    const int *ints; /* 0 where a value does not fit */
} fixture_array;

/* Opens tests/fixtures/NAME.txt. Whatever it hands out lasts until fixture_free. */
fixture *fixture_open(const char *name);
void fixture_free(fixture *file);

/* Each of these takes an entry's name as a printf format: fixture_get(file, "%d.kept", i). */
CI_PRINTF(2, 3) bool fixture_has(const fixture *file, const char *name, ...);
CI_PRINTF(2, 3) fixture_array fixture_get(const fixture *file, const char *name, ...);
CI_PRINTF(2, 3) double fixture_number(const fixture *file, const char *name, ...);
CI_PRINTF(2, 3) const char *fixture_text(const fixture *file, const char *name, ...);

/* The arrays NAME.x and NAME.y as a dataset, which the caller frees. */
ci_dataset *fixture_dataset(const fixture *file, const char *name);

#endif
