/* What every test program shares. */
#ifndef CIMBAL_TESTS_SUITE_H
#define CIMBAL_TESTS_SUITE_H

#include <check.h>
#include <cimbal/plugin.h>

/* Each test program defines this, and adds its tests to `tests`. Returns the suite's name. */
const char *add_tests(TCase *tests);

#define ASSERT_OK(call) assert_status((call), CI_OK, "", #call, __FILE__, __LINE__)

/* Asserts that a call fails with `status`, and that its message holds `words`. */
#define ASSERT_FAILS(call, status, words)                                                          \
    assert_status((call), status, words, #call, __FILE__, __LINE__)

void assert_status(ci_status got, ci_status wanted, const char *words, const char *call,
                   const char *file, int line);

/* Gaussian classes of unit variance, in shuffled order: class c has counts[c] rows, and is centred
 * on c * gap in each of the first two columns. `counts` ends with 0. */
ci_dataset *make_blobs(const size_t *counts, size_t columns, double gap, uint64_t seed);

#endif
