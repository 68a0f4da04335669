/* Loads a model, and predicts a file of any length in batches.
 *
 *     predict fraud.cim transactions.csv
 */
#include <cimbal/cimbal.h>

#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 1024 };

static ci_status print_predictions(const ci_model *model, ci_reader *reader) {
    size_t classes = ci_model_classes(model), positive = ci_model_positive(model);
    int predicted[BATCH];
    double *probabilities = malloc(BATCH * classes * sizeof *probabilities);
    if (!probabilities)
        abort();

    ci_status status;
    const ci_dataset *batch;
    while ((status = ci_reader_next(reader, BATCH, &batch)) == CI_OK && batch &&
           (status = ci_model_predict(model, batch, predicted, probabilities)) == CI_OK)
        for (size_t row = 0; row < ci_dataset_rows(batch); row++)
            printf("%.4f %s\n", probabilities[row * classes + positive],
                   ci_model_class_name(model, (size_t)predicted[row]));
    free(probabilities);
    return status;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s MODEL DATA\n", argv[0]);
        return 2;
    }
    ci_model *model = NULL;
    ci_reader *reader = NULL;

    bool failed = ci_model_load(NULL, argv[1], &model) ||
                  ci_reader_open(model, argv[2], NULL, &reader) || print_predictions(model, reader);
    if (failed)
        fprintf(stderr, "%s\n", ci_error());

    ci_reader_free(reader);
    ci_model_free(model);
    return failed;
}
