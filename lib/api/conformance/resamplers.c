/* What a resampler owes. The host itself refuses bad values, bad indexes and a lost class. */
#include "api/conformance/checks.h"

#include <string.h>

static ci_status resample(exam *sitting, const char *options, size_t slot) {
    ci_resampler *resampler;
    CI_TRY(ci_resampler_new(sitting->registry, sitting->pipeline, options, &resampler));
    ci_status status = ci_resampler_apply(resampler, sitting->data, &sitting->outputs[slot]);
    ci_resampler_free(resampler);
    return status;
}

static ci_status check_sizes(const exam *sitting) {
    const ci_dataset *output = sitting->outputs[0];
    for (size_t c = 1; c < ci_dataset_classes(output); c++)
        if (ci_dataset_class_rows(output, c) != ci_dataset_class_rows(output, 0))
            return BROKEN("it declares CI_MEETS_RATIO, but left classes of %zu and %zu rows",
                          ci_dataset_class_rows(output, 0), ci_dataset_class_rows(output, c));
    return CI_OK;
}

/* Runs it, and holds the output to each trait. */
static ci_status keeps_its_word(exam *sitting) {
    CI_TRY(resample(sitting, "threads=1", 0));
    const ci_dataset *output = sitting->outputs[0];
    unsigned traits = sitting->component->traits;
    bool *copied = arena_zeroed(&sitting->memory, sitting->data->rows, sizeof *copied);
    if (!copied)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < output->rows; i++) {
        if ((traits & CI_ONLY_SELECTS) && output->partners[i] != NO_ROW)
            return BROKEN("it declares CI_ONLY_SELECTS, but made a new row");
        copied[output->sources[i]] |= output->partners[i] == NO_ROW;
    }
    for (size_t i = 0; (traits & CI_KEEPS_INPUT) && i < sitting->data->rows; i++)
        if (!copied[i])
            return BROKEN("it declares CI_KEEPS_INPUT, but did not copy row index %zu", i);
    return traits & CI_MEETS_RATIO ? check_sizes(sitting) : CI_OK;
}

static ci_status compare(exam *sitting, const char *first, const char *second) {
    CI_TRY(resample(sitting, first, 0));
    CI_TRY(resample(sitting, second, 1));
    const ci_dataset *a = sitting->outputs[0], *b = sitting->outputs[1];
    if (a->rows != b->rows ||
        memcmp(a->values, b->values, a->rows * a->schema.column_count * sizeof(double)) != 0)
        return BROKEN("its rows differ between \"%s\" and \"%s\"", first, second);
    return CI_OK;
}

static ci_status repeats(exam *sitting) { return compare(sitting, "threads=1", "threads=3"); }
static ci_status ignores_seed(exam *sitting) { return compare(sitting, "seed=1", "seed=2"); }

const check resampler_checks[] = {
    {"keeps to its declared traits", 0, SAMPLE_PLAIN, keeps_its_word},
    HARD_SAMPLES(keeps_its_word),
    {"repeats from a seed on any number of threads", 0, SAMPLE_PLAIN, repeats},
    {"does not depend on the seed", CI_DETERMINISTIC, SAMPLE_PLAIN, ignores_seed},
    {"works across its search ranges", 0, SAMPLE_PLAIN, check_search_ranges},
    {0},
};
