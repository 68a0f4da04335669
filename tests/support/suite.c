#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

void assert_status(ci_status got, ci_status wanted, const char *words, const char *call,
                   const char *file, int line) {
    if (got != wanted || (got != CI_OK && !strstr(ci_error(), words)))
        ck_abort_msg("%s:%d: %s gave status %d, \"%s\"; expected status %d, \"%s\"", file, line,
                     call, got, got == CI_OK ? "" : ci_error(), wanted, words);
}

int main(void) {
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 300);
    Suite *suite = suite_create(add_tests(tests));
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
