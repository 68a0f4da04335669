/* Searches a table for the best pipeline, and saves the model.
 *
 *     first_search transactions.csv target=fraud fraud.cim
 */
#include <cimbal/cimbal.h>

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: %s DATA READ-OPTIONS MODEL\n", argv[0]);
        return 2;
    }
    ci_dataset *data = NULL;
    ci_cash *cash = NULL;
    ci_result *result = NULL;

    /* CI_OK is zero, so the chain stops at the first failure. */
    bool failed = ci_dataset_read(argv[1], argv[2], &data) ||
                  ci_cash_new(NULL, "metric=gmean, trials=20", &cash) ||
                  ci_cash_optimize(cash, data, &result) ||
                  ci_model_save(ci_result_model(result), argv[3]);
    if (failed) {
        fprintf(stderr, "%s\n", ci_error());
    } else {
        double low, high;
        ci_result_interval(result, &low, &high);
        printf("%s\n", ci_result_pipeline(result));
        printf("expected %s on unseen rows: %.3f (%.3f to %.3f)\n", ci_result_metric(result),
               ci_result_estimate(result), low, high);
    }

    ci_result_free(result);
    ci_cash_free(cash);
    ci_dataset_free(data);
    return failed;
}
