/* The self-paced ensemble (Liu et al., ICDE 2020). Each member gets all of the minority, and as
 * many rows of each other class, chosen by their hardness under the members so far: 1 less the mean
 * score of their own class.
 *
 * A class's rows go into k bins of equal width in hardness. For member i of n, a bin of mean
 * hardness h gives rows in proportion to 1 / (h + tan(i pi / 2n)). So at first each bin adds the
 * same hardness in all, and at last each gives as many rows, which favours the few hard ones. */
#include "base/sizes.h"
#include "ensembles/bags.h"
#include "ensembles/committee.h"

#include <math.h>
#include <string.h>

enum { BLOCK_ROWS = 4096 };

typedef struct bin {
    size_t start, count, quota;
    double hardness; /* of all its rows */
} bin;

typedef struct training {
    const ci_rows *rows;
    const ci_fitted *newest;
    double *hardness; /* per row, summed over the members so far */
    size_t fitted;
    bin *bins;
    size_t bin_count;
    uint32_t *binned, *bag;
    const ci_fitted **member; /* where the next one goes */
    double pace;
} training;

static ci_status add_hardness(ci_call *call, void *context, size_t block) {
    const training *job = context;
    const ci_rows *rows = job->rows;
    size_t first = block * BLOCK_ROWS, count = smaller(BLOCK_ROWS, rows->count - first);
    double *scores = ci_scratch_unset(call, count * rows->classes, sizeof *scores);
    if (!scores)
        return CI_ERROR_MEMORY;
    CI_TRY(ci_predict(call, job->newest, rows->x + first * rows->columns, count, scores));
    for (size_t i = 0; i < count; i++)
        job->hardness[first + i] += fmax(0, 1 - scores[i * rows->classes + rows->y[first + i]]);
    return CI_OK;
}

static void fill_bins(training *job, const uint32_t *members, size_t count) {
    double low = INFINITY, high = 0;
    for (size_t m = 0; m < count; m++) {
        double hardness = job->hardness[members[m]];
        low = hardness < low ? hardness : low;
        high = hardness > high ? hardness : high;
    }
    /* A little under k, so that the hardest row is in the last bin. */
    double scale = high - low > 1e-12 ? ((double)job->bin_count - 1e-9) / (high - low) : 0;
    memset(job->bins, 0, job->bin_count * sizeof(bin));
    for (size_t m = 0; m < count; m++)
        job->bins[(size_t)((job->hardness[members[m]] - low) * scale)].count++;
    for (size_t b = 0, start = 0; b < job->bin_count; b++) {
        job->bins[b].start = start;
        start += job->bins[b].count;
        job->bins[b].count = 0;
    }
    for (size_t m = 0; m < count; m++) {
        bin *into = &job->bins[(size_t)((job->hardness[members[m]] - low) * scale)];
        job->binned[into->start + into->count++] = members[m];
        into->hardness += job->hardness[members[m]];
    }
}

/* Hands out the rows one by one, as Sainte-Lague does seats. A bin that runs dry leaves its share
 * to the others. */
static void set_quotas(training *job, size_t wanted) {
    for (; wanted > 0; wanted--) {
        size_t next = 0;
        double least = INFINITY;
        for (size_t b = 0; b < job->bin_count; b++) {
            const bin *at = &job->bins[b];
            if (at->quota == at->count)
                continue;
            double mean = at->hardness / (double)(at->count * job->fitted);
            double load = ((double)at->quota + 0.5) * (mean + job->pace);
            next = load < least ? b : next;
            least = load < least ? load : least;
        }
        job->bins[next].quota++;
    }
}

/* A task of its own, so that each bag's memory is freed before the next. */
static ci_status fit_member(ci_call *call, void *context, size_t unused) {
    (void)unused;
    training *job = context;
    const ci_rows *rows = job->rows, *bag;
    size_t wanted = rows->class_count[minority_class(rows)], count = 0;
    for (size_t c = 0; c < rows->classes; c++) {
        if (rows->class_count[c] == 0)
            continue;
        fill_bins(job, rows->members[c], rows->class_count[c]);
        set_quotas(job, wanted);
        for (const bin *at = job->bins; at < job->bins + job->bin_count; count += at++->quota)
            CI_TRY(draw_distinct(call, job->binned + at->start, at->count, at->quota,
                                 job->bag + count));
        CI_TRY(ci_work(call, 4 * rows->class_count[c] + 2 * wanted * job->bin_count));
    }
    CI_TRY(ci_subset(call, rows, job->bag, count, NULL, &bag));
    return ci_fit(call, ci_text(call, "estimator"), bag, job->member);
}

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    committee *model = state;
    training job = {.rows = rows,
                    .hardness = ci_scratch(call, rows->count, sizeof(double)),
                    .bin_count = ci_count(call, "k_bins"),
                    .binned = ci_scratch_unset(call, rows->count, sizeof(uint32_t)),
                    .bag = ci_scratch_unset(call, rows->count, sizeof(uint32_t))};
    job.bins = ci_scratch_unset(call, job.bin_count, sizeof(bin));
    if (!job.hardness || !job.binned || !job.bag || !job.bins)
        return CI_ERROR_MEMORY;
    CI_TRY(committee_init(call, ci_count(call, "n_estimators"), model));
    /* No row is hard at first, so the first member's are a plain random sample. */
    for (size_t i = 0; i < model->count; i++) {
        if (i > 0) {
            job.newest = model->members[i - 1];
            CI_TRY(ci_parallel(call, divide_up(rows->count, BLOCK_ROWS), add_hardness, &job));
        }
        job.fitted = larger(i, 1);
        job.pace = tan(M_PI_2 * (double)i / (double)model->count);
        job.member = &model->members[i];
        CI_TRY(ci_parallel(call, 1, fit_member, &job));
    }
    return CI_OK;
}

static const ci_param params[] = {
    {"estimator", CI_PARAM_CLASSIFIER, "decision_tree", NULL, NULL, NULL,
     "the classifier that is fitted on each bag"},
    {"n_estimators", CI_PARAM_INTEGER, "50", "1..100000", "10..100:log", NULL,
     "how many members to fit, one after another"},
    {"k_bins", CI_PARAM_INTEGER, "5", "1..1000", "2..20:log", NULL,
     "how many levels of hardness the majority is cut into"},
    {0},
};

const ci_component self_paced_component = {
    CI_COMPONENT_HEAD,
    .role = CI_CLASSIFIER,
    .name = "self_paced",
    .summary = "Undersamples the majority by hardness, turning to harder rows as members are added",
    .source = "Liu, Cao, Gao, Bian, Chen, Chang and Liu, Self-paced Ensemble for Highly Imbalanced "
              "Massive Data Classification, ICDE 2020",
    .traits = CI_ENSEMBLE | CI_USES_WEIGHTS,
    .params = params,
    .state_size = sizeof(committee),
    .fit = fit,
    .predict = committee_predict,
    .store = committee_store,
};
