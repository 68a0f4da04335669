#include "support/plain_fit.h"

#include "base/cpu.h"
#include "base/hash.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

ci_model *plain_fit_with(const ci_dataset *data, const char *pipeline, const char *options) {
    char all[200];
    ci_classifier *classifier;
    ci_model *model;
    (void)snprintf(all, sizeof all, "calibrate=false, %s", options);
    ASSERT_OK(ci_classifier_new(NULL, pipeline, all, &classifier));
    ASSERT_OK(ci_classifier_fit(classifier, data, &model));
    ci_classifier_free(classifier);
    return model;
}

ci_model *plain_fit(const ci_dataset *data, const char *pipeline) {
    return plain_fit_with(data, pipeline, "threads=1");
}

double *plain_scores(const ci_model *model, const ci_dataset *data) {
    double *scores = calloc(ci_dataset_rows(data) * ci_model_classes(model), sizeof *scores);
    ck_assert_ptr_nonnull(scores);
    ASSERT_OK(ci_model_predict(model, data, NULL, scores));
    return scores;
}

double plain_metric(const ci_model *model, const ci_dataset *data, const char *metric) {
    ci_scores *scores;
    ASSERT_OK(ci_model_score(model, data, &scores));
    double value = ci_scores_metric(scores, metric);
    ci_scores_free(scores);
    return value;
}

bool model_has_note(const ci_model *model, const char *words) {
    for (size_t i = 0; ci_model_note(model, i); i++)
        if (strstr(ci_model_note(model, i), words))
            return true;
    return false;
}

static uint64_t digest_of_fit(const ci_dataset *data, const char *pipeline, const char *options) {
    ci_model *model = plain_fit_with(data, pipeline, options), *loaded;
    void *bytes;
    size_t size, score_bytes = ci_dataset_rows(data) * ci_model_classes(model) * sizeof(double);
    ASSERT_OK(ci_model_to_bytes(model, &bytes, &size));
    ASSERT_OK(ci_model_from_bytes(NULL, bytes, size, &loaded));
    double *before = plain_scores(model, data), *after = plain_scores(loaded, data);
    ck_assert_msg(memcmp(before, after, score_bytes) == 0, "%s changed when saved", pipeline);
    uint64_t digest = hash_bytes(hash_bytes(0, bytes, size), before, score_bytes);
    free(before);
    free(after);
    ci_free(bytes);
    ci_model_free(model);
    ci_model_free(loaded);
    return digest;
}

static uint64_t digest_in_child(const ci_dataset *data, const char *pipeline, const char *options,
                                const char *set, cpu_level widest) {
    int ends[2];
    uint64_t digest;
    ck_assert_int_eq(pipe(ends), 0);
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        setenv("CIMBAL_CPU", set, 1);
        ck_assert_msg(cpu_best() <= widest, "the instruction set was chosen before the fork");
        digest = digest_of_fit(data, pipeline, options);
        _exit(write(ends[1], &digest, sizeof digest) != sizeof digest);
    }
    close(ends[1]);
    ck_assert_int_eq(read(ends[0], &digest, sizeof digest), sizeof digest);
    close(ends[0]);
    waitpid(child, NULL, 0);
    return digest;
}

void assert_reproducible(const ci_dataset *data, const char *pipeline) {
    uint64_t narrow = digest_in_child(data, pipeline, "threads=5", "baseline", CPU_BASELINE);
    uint64_t middle = digest_in_child(data, pipeline, "threads=2", "avx2", CPU_AVX2);
    uint64_t widest = digest_of_fit(data, pipeline, "threads=1");
    ck_assert_msg(narrow == widest && middle == widest, "%s does not repeat", pipeline);
}
