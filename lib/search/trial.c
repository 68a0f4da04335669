#include "search/trial.h"

#include "base/sizes.h"
#include "core/envelope.h"

ci_status trial_new(step *const *parts, size_t count, uint64_t digest, ci_trial **made) {
    arena scratch = {0};
    ci_trial model = {.digest = digest,
                      .score = NAN,
                      .loss = NAN,
                      .error = "",
                      .pipeline = pipelines_text(&scratch, parts, count)};
    for (size_t role = CI_RESAMPLER; role <= CI_CLASSIFIER; role++) {
        const step *found = pipeline_find(parts[0], (ci_role)role);
        model.components[role - 1] = found ? found->entry->component.name : NO_STEP;
    }
    for (size_t r = 0; r < MAX_RUNGS; r++)
        model.rungs[r].cutoff = INFINITY;
    ci_status status = model.pipeline ? trial_copy(&model, false, made) : CI_ERROR_MEMORY;
    arena_free(&scratch);
    return status;
}

ci_status trial_copy(const ci_trial *from, bool with_logits, ci_trial **made) {
    ci_trial *copy = arena_owner(sizeof *copy);
    if (!copy)
        return CI_ERROR_MEMORY;
    arena own = copy->memory;
    *copy = *from;
    copy->memory = own;
    const char **texts[] = {&copy->pipeline, &copy->error, &copy->components[0],
                            &copy->components[1], &copy->components[2]};
    bool copied = true;
    for (size_t i = 0; i < COUNT_OF(texts) && copied; i++)
        copied = (*texts[i] = arena_text(&copy->memory, *texts[i])) != NULL;
    copy->logit_count = with_logits ? from->logit_count : 0;
    copy->logits = NULL;
    if (copied && copy->logit_count)
        copied = (copy->logits = arena_copy(&copy->memory, from->logits, from->logit_count,
                                            sizeof(float))) != NULL;
    if (!copied) {
        ci_trial_free(copy);
        return CI_ERROR_MEMORY;
    }
    *made = copy;
    return CI_OK;
}

void trial_drop_logits(ci_trial *trial) {
    arena_release(&trial->memory, trial->logits);
    trial->logits = NULL;
    trial->logit_count = 0;
}

static ci_status store_outcome(archive *file, ci_trial *trial) {
    size_t state = trial->state, failure = trial->failure;
    CI_TRY(archive_size(file, &state, CI_TRIAL_FAILED));
    CI_TRY(archive_size(file, &failure, CI_STOPPED));
    if (file->loading) {
        trial->state = (ci_trial_state)state;
        trial->failure = (ci_status)failure;
    }
    double *numbers[] = {&trial->score, &trial->loss, &trial->seconds, &trial->spent.seconds};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        CI_TRY(archive_values(file, numbers[i], 1, sizeof(double)));
    CI_TRY(archive_values(file, &trial->spent.work, 1, sizeof(uint64_t)));
    CI_TRY(archive_text(file, &trial->error));
    CI_TRY(archive_size(file, &trial->logit_count, SIZE_MAX));
    CI_TRY(archive_array(file, &trial->logits, trial->logit_count, sizeof(float)));
    bool sound = (state == CI_TRIAL_PENDING || !isnan(trial->loss)) &&
                 (state == CI_TRIAL_FAILED) == (failure != CI_OK);
    for (size_t i = 0; file->loading && i < trial->logit_count; i++)
        sound &= fabsf(trial->logits[i]) < 100;
    return sound ? CI_OK : DAMAGED("a trial's outcome is impossible");
}

static ci_status store_trial(archive *file, void *contents) {
    ci_trial *trial = contents;
    CI_TRY(archive_values(file, &trial->digest, 1, sizeof(uint64_t)));
    CI_TRY(archive_size(file, &trial->number, MAX_TRIALS));
    CI_TRY(archive_flag(file, &trial->proposed));
    CI_TRY(archive_text(file, &trial->pipeline));
    for (size_t i = 0; i < COUNT_OF(trial->components); i++)
        CI_TRY(archive_text(file, &trial->components[i]));
    CI_TRY(archive_values(file, &trial->limit, 1, sizeof(uint64_t)));
    CI_TRY(archive_values(file, trial->rungs, MAX_RUNGS * sizeof(rung) / sizeof(double),
                          sizeof(double)));
    return store_outcome(file, trial);
}

static const envelope trial_envelope = {"CIMBALTR", 1, "trial", store_trial};

ci_status ci_trial_to_bytes(const ci_trial *trial, void **bytes, size_t *size) {
    REQUIRE_OUTPUT(bytes);
    REQUIRE(trial);
    REQUIRE(size);
    return envelope_write(&trial_envelope, trial, bytes, size);
}

ci_status ci_trial_from_bytes(const void *bytes, size_t size, ci_trial **trial) {
    REQUIRE_OUTPUT(trial);
    REQUIRE(bytes);
    ci_trial *made = arena_owner(sizeof *made);
    ci_status status =
        made ? envelope_read(&trial_envelope, bytes, size, &made->memory, made) : CI_ERROR_MEMORY;
    if (status == CI_OK)
        *trial = made;
    else
        ci_trial_free(made);
    return status;
}

void ci_trial_free(ci_trial *trial) {
    if (trial)
        arena_free(&trial->memory);
}

size_t ci_trial_number(const ci_trial *trial) { return trial ? trial->number : 0; }
ci_trial_state ci_trial_outcome(const ci_trial *trial) {
    return trial ? trial->state : CI_TRIAL_PENDING;
}
const char *ci_trial_pipeline(const ci_trial *trial) { return trial ? trial->pipeline : NULL; }
double ci_trial_score(const ci_trial *trial) { return trial ? trial->score : NAN; }
double ci_trial_loss(const ci_trial *trial) { return trial ? trial->loss : NAN; }
double ci_trial_seconds(const ci_trial *trial) { return trial ? trial->seconds : NAN; }

const char *ci_trial_component(const ci_trial *trial, ci_role role) {
    return trial && role >= CI_RESAMPLER && role <= CI_CLASSIFIER ? trial->components[role - 1]
                                                                  : NULL;
}

const char *ci_trial_error(const ci_trial *trial) {
    return trial && trial->state == CI_TRIAL_FAILED ? trial->error : NULL;
}
