/* Evaluating a trial. */
#include "search/search.h"

#include "base/clock.h"

validation validation_for(const ci_search *search, const step *steps) {
    return (validation){.plan = &search->plan,
                        .run = search->shop.run,
                        .steps = steps,
                        .seed = search_settings(search)->seed,
                        .tuned = search->objective.tuned};
}

bool is_pipeline_failure(const runtime *run, ci_status status) {
    if (status == CI_ERROR_MEMORY)
        return run->allowance != NULL;
    return status != CI_OK && (status != CI_STOPPED || runtime_check(run) == CI_OK);
}

/* Scores a blend's members as a model of them would deliver, and gives what it is ranked by. */
static ci_status judge(const ci_search *search, arena *scratch, const panel *seen, blend *mix,
                       double *score, double *loss) {
    CI_TRY(blend_fit(scratch, seen, mix));
    CI_TRY(blend_score(seen, mix, scores_per_fold(search), score));
    *loss = objective_is_smooth(&search->objective) ? mix->loss : -*score;
    if (isnan(*loss))
        return FAIL(CI_ERROR_FIT, "the metric %s is NaN for it",
                    objective_name(&search->objective));
    return CI_OK;
}

static ci_status make_room(const ci_search *search, arena *memory, validation *job) {
    job->logits = arena_unset(memory, plan_logits(&search->plan, search->plan.held), sizeof(float));
    return job->logits ? CI_OK : CI_ERROR_MEMORY;
}

ci_status candidate_evaluate(const ci_search *search, arena *memory, validation job,
                             candidate *made) {
    CI_TRY(make_room(search, memory, &job));
    CI_TRY(validate(&job, 0, search->plan.split_count));
    *made = (candidate){job.steps, job.logits, 0, job.spent};
    double score;
    return judge(search, memory, &search->panel, &(blend){.count = 1, .members = {made}}, &score,
                 &made->loss);
}

/* Validates rung by rung, and leaves `seen` with the rows that it got through. */
static ci_status race(const ci_search *search, arena *scratch, validation *job, ci_trial *trial,
                      panel *seen, double *shift) {
    const plan *folds = &search->plan;
    double *fit = arena_unset(scratch, folds->table.classes.count, sizeof *fit);
    if (!fit)
        return CI_ERROR_MEMORY;
    size_t done = 0;
    for (size_t r = 0; r < search->rung_count && trial->proposed; r++) {
        rung *stage_of = &trial->rungs[r];
        CI_TRY(validate(job, done, search->rung_splits[r]));
        done = search->rung_splits[r];
        CI_TRY(panel_init(scratch, folds, &search->objective, folds->splits[done].offset,
                          folds->weights, seen));
        CI_TRY(calibrate(&seen->smooth, job->logits, fit, &stage_of->loss));
        *shift = stage_of->shift;
        if (stage_of->loss > stage_of->cutoff)
            return CI_OK;
    }
    *seen = search->panel;
    *shift = 0;
    return validate(job, done, folds->split_count);
}

static ci_status evaluate(const ci_search *search, const runtime *run, arena *scratch,
                          ci_trial *trial) {
    step *parts[MAX_MEMBERS];
    candidate members[MAX_MEMBERS];
    blend mix = {0};
    parser by = search_parser(search, scratch);
    CI_TRY(pipelines_parse(&by, trial->pipeline, trial->proposed ? 1 : MAX_MEMBERS, parts,
                           &mix.count));
    panel seen = search->panel;
    double shift = 0;
    for (size_t m = 0; m < mix.count; m++) {
        validation job = validation_for(search, parts[m]);
        job.run = *run;
        job.limit = trial->limit;
        CI_TRY(make_room(search, trial->proposed ? &trial->memory : scratch, &job));
        trial->logits = trial->proposed ? job.logits : NULL;
        CI_TRY(race(search, scratch, &job, trial, &seen, &shift));
        trial->spent = job.spent;
        members[m] = (candidate){.logits = job.logits};
        mix.members[m] = &members[m];
    }
    CI_TRY(judge(search, scratch, &seen, &mix, &trial->score, &trial->loss));
    trial->loss += shift;
    trial->state = seen.rows < search->plan.held ? CI_TRIAL_PRUNED : CI_TRIAL_COMPLETE;
    trial->logit_count = trial->logits ? plan_logits(&search->plan, seen.rows) : 0;
    return CI_OK;
}

static ci_status record_failure(ci_trial *trial, ci_status status) {
    const char *error = arena_text(&trial->memory, ci_error());
    if (!error)
        return CI_ERROR_MEMORY;
    trial->error = error;
    trial->state = CI_TRIAL_FAILED;
    trial->failure = status;
    trial->score = NAN;
    trial->loss = INFINITY;
    return CI_OK;
}

ci_status ci_search_evaluate(const ci_search *search, ci_trial *trial) {
    REQUIRE(search);
    REQUIRE(trial);
    if (trial->digest != search->digest)
        return FAIL(CI_ERROR_ARGUMENT, "the trial is from a search of other data or settings");
    if (trial->state != CI_TRIAL_PENDING)
        return CI_OK;
    double started = clock_seconds();
    runtime run = search->shop.run;
    run.deadline = trial->proposed ? search->stop_at : run.deadline;
    arena scratch = {0};
    ci_status status = evaluate(search, &run, &scratch, trial);
    arena_free(&scratch);
    if (trial->state != CI_TRIAL_COMPLETE)
        trial_drop_logits(trial);
    trial->seconds = clock_seconds() - started;
    return is_pipeline_failure(&run, status) ? record_failure(trial, status) : status;
}

ci_status ci_search_trial(const ci_search *search, const char *pipeline, ci_trial **trial) {
    REQUIRE_OUTPUT(trial);
    REQUIRE(search);
    REQUIRE(pipeline);
    arena scratch = {0};
    parser by = search_parser(search, &scratch);
    step *parts[MAX_MEMBERS];
    size_t count;
    ci_status status =
        pipelines_parse(&by, pipeline, search->objective.tuned ? MAX_MEMBERS : 1, parts, &count);
    if (status == CI_OK)
        status = trial_new(parts, count, search->digest, trial);
    arena_free(&scratch);
    return status;
}
