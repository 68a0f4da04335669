/* Resamples an array with no search and no classifier, and shows where each new row came from. */
#include <cimbal/cimbal.h>

#include <stdio.h>

enum { ROWS = 10, COLUMNS = 2 };

static const double values[ROWS * COLUMNS] = {1.0, 10, 1.5, 14, 2.0, 11, 2.5, 16, 3.0, 12,
                                              3.5, 13, 4.0, 15, 7.0, 31, 8.0, 36, 9.0, 30};
static const int labels[ROWS] = {0, 0, 0, 0, 0, 0, 0, 1, 1, 1};

static void print_rows(const ci_dataset *rows) {
    const double *x = ci_dataset_values(rows);
    for (size_t row = 0; row < ci_dataset_rows(rows); row++) {
        size_t source, partner;
        ci_dataset_origin(rows, row, &source, &partner);
        printf("%5.2f %6.2f  class %d  ", x[row * COLUMNS], x[row * COLUMNS + 1],
               ci_dataset_labels(rows)[row]);
        if (partner == SIZE_MAX)
            printf("row %zu\n", source);
        else
            printf("between rows %zu and %zu\n", source, partner);
    }
    printf("classes of %zu and %zu rows\n", ci_dataset_class_rows(rows, 0),
           ci_dataset_class_rows(rows, 1));
}

int main(void) {
    ci_dataset *data = NULL, *resampled = NULL;
    ci_resampler *smote = NULL;

    bool failed = ci_dataset_from_doubles(values, ROWS, COLUMNS, CI_ROW_MAJOR, labels, &data) ||
                  ci_resampler_new(NULL, "smote(k_neighbors=2)", "seed=1", &smote) ||
                  ci_resampler_apply(smote, data, &resampled);
    if (failed)
        fprintf(stderr, "%s\n", ci_error());
    else
        print_rows(resampled);

    ci_dataset_free(resampled);
    ci_resampler_free(smote);
    ci_dataset_free(data);
    return failed;
}
