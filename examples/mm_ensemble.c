/* Fits MMEnsemble, and prints the weight that it gave to each sampling ratio.
 *
 *     mm_ensemble transactions.csv target=fraud
 */
#include <cimbal/cimbal.h>

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s DATA READ-OPTIONS\n", argv[0]);
        return 2;
    }
    ci_dataset *data = NULL;
    ci_ensemble *ensemble = NULL;
    ci_model *model = NULL;

    /* Without calibration, the model keeps the ensemble's own scores and decision. */
    bool failed = ci_dataset_read(argv[1], argv[2], &data) ||
                  ci_ensemble_new(NULL, "mm_ensemble", "calibrate=false", &ensemble) ||
                  ci_ensemble_fit(ensemble, data, &model);
    if (failed) {
        fprintf(stderr, "%s\n", ci_error());
    } else {
        const double *ratios, *weights;
        size_t count = ci_ensemble_ratios(ensemble, &ratios, &weights);
        for (size_t i = 0; i < count; i++)
            printf("ratio %5.2f  weight %.3f\n", ratios[i], weights[i]);
    }

    ci_model_free(model);
    ci_ensemble_free(ensemble);
    ci_dataset_free(data);
    return failed;
}
