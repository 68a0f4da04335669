/* cimbal: classification when one class is rare.
 *
 * These rules hold for every function, unless its comment says otherwise.
 *
 * Errors     A function that can fail returns a ci_status. ci_error() then names the cause, and
 *            a handle that the call would have made is NULL.
 * Ownership  A handle that comes back through a non-const `**` argument is yours: pass it to its
 *            _free function, which accepts NULL. A const pointer is borrowed, and lives as long
 *            as the handle that it came from. Arguments are copied or only read during the call.
 * Threads    Any number of threads may share a handle that they pass as const. A call that takes
 *            a non-const handle needs it to itself.
 * Options    Text such as "metric=f2, time=10", or NULL for none. A value that holds a comma goes
 *            in double quotes, with any double quote inside it doubled. An unknown name is an
 *            error.
 * Indexes    Rows, columns, classes and trials count from 0. An accessor that is given an index
 *            past the end returns NULL, NaN or 0, by its type.
 */
#ifndef CIMBAL_CIMBAL_H
#define CIMBAL_CIMBAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CI_API __attribute__((visibility("default")))

/* ---- Version and errors ---- */

#define CI_VERSION_MAJOR 0
#define CI_VERSION_MINOR 1
#define CI_VERSION_PATCH 0

typedef enum ci_status {
    CI_OK = 0,
    CI_ERROR_ARGUMENT = 1, /* a wrong call: an unknown option, bad pipeline text, a null pointer */
    CI_ERROR_DATA = 2,     /* the table cannot be read, or does not suit the job */
    CI_ERROR_IO = 3,       /* a file cannot be opened, read or written */
    CI_ERROR_MEMORY = 4,   /* the system, or the `memory` option, refused an allocation */
    CI_ERROR_FORMAT = 5,   /* saved bytes are damaged, or come from a later release */
    CI_ERROR_PLUGIN = 6,   /* a component broke its contract */
    CI_ERROR_FIT = 7,      /* a pipeline could not be fitted to these rows */
    CI_STOPPED = 8         /* cancelled or out of budget, before there was anything to return */
} ci_status;

/* The version of the library that is running, as "major.minor.patch". */
CI_API const char *ci_version(void);

/* Why this thread's last failed call failed. Valid until the thread's next call into cimbal. */
CI_API const char *ci_error(void);

/* Frees bytes that a _to_bytes function returned. */
CI_API void ci_free(void *bytes);

typedef struct ci_dataset ci_dataset;
typedef struct ci_reader ci_reader;
typedef struct ci_registry ci_registry;
typedef struct ci_cash ci_cash;
typedef struct ci_search ci_search;
typedef struct ci_trial ci_trial;
typedef struct ci_result ci_result;
typedef struct ci_model ci_model;
typedef struct ci_scores ci_scores;
typedef struct ci_resampler ci_resampler;
typedef struct ci_transform ci_transform;
typedef struct ci_classifier ci_classifier;
typedef struct ci_ensemble ci_ensemble;
typedef struct ci_optimizer ci_optimizer;

/* ---- Datasets ---- */

typedef enum ci_order { CI_ROW_MAJOR = 0, CI_COLUMN_MAJOR = 1 } ci_order;

typedef enum ci_column_kind {
    CI_NUMERIC = 0,
    CI_NOMINAL = 1, /* a value is the index of a category */
    CI_DATE = 2     /* a value is days since 1970-01-01 */
} ci_column_kind;

/* Reads a CSV, KEEL, ARFF or LIBSVM file, which may be gzipped. The path "-" is standard input. */
CI_API ci_status ci_dataset_read(const char *path, const char *options, ci_dataset **data);

/* Reads the same formats from memory. */
CI_API ci_status ci_dataset_parse(const void *bytes, size_t size, const char *options,
                                  ci_dataset **data);

/* Copies a rows x columns array, in which NaN is a missing value. `labels` holds any integer per
 * row, or is NULL for rows to predict. Classes are the distinct labels in rising order, each
 * named by its label. Predictions are class indexes: for labels -1 and 1, they are 0 and 1. */
CI_API ci_status ci_dataset_from_doubles(const double *values, size_t rows, size_t columns,
                                         ci_order order, const int *labels, ci_dataset **data);
CI_API ci_status ci_dataset_from_floats(const float *values, size_t rows, size_t columns,
                                        ci_order order, const int *labels, ci_dataset **data);

/* Copies the listed rows, in that order, with the same columns and classes. */
CI_API ci_status ci_dataset_subset(const ci_dataset *data, const size_t *rows, size_t count,
                                   ci_dataset **subset);
CI_API void ci_dataset_free(ci_dataset *data);

CI_API ci_status ci_dataset_set_column_name(ci_dataset *data, size_t column, const char *name);

/* Makes a column nominal. Its values must be missing, or whole numbers below `count`. */
CI_API ci_status ci_dataset_set_categories(ci_dataset *data, size_t column,
                                           const char *const *names, size_t count);
CI_API ci_status ci_dataset_set_class_name(ci_dataset *data, size_t index, const char *name);

/* Chooses the class of interest. By default it is the rarest; of equals, the last. */
CI_API ci_status ci_dataset_set_positive(ci_dataset *data, size_t index);

/* Each of the next four takes one value per row, or NULL to clear. Weights count in fitting and in
 * scoring. Rows of one group share a fold. With times, each fold is tested on rows later than those
 * that it trains on. Folds, when given, are used as they are: equal numbers are tested together. */
CI_API ci_status ci_dataset_set_weights(ci_dataset *data, const double *weights);
CI_API ci_status ci_dataset_set_groups(ci_dataset *data, const int *groups);
CI_API ci_status ci_dataset_set_times(ci_dataset *data, const double *times);
CI_API ci_status ci_dataset_set_folds(ci_dataset *data, const int *folds);

CI_API size_t ci_dataset_rows(const ci_dataset *data);

/* Feature columns only: not the target, nor a column that was left out. */
CI_API size_t ci_dataset_columns(const ci_dataset *data);
CI_API const char *ci_dataset_column_name(const ci_dataset *data, size_t column);
CI_API ci_column_kind ci_dataset_column_kind(const ci_dataset *data, size_t column);

/* A nominal column's categories in turn, then NULL. */
CI_API const char *ci_dataset_category(const ci_dataset *data, size_t column, size_t index);

/* The rows x columns values, row by row, with NaN where one is missing. */
CI_API const double *ci_dataset_values(const ci_dataset *data);

/* The class index of each row, or NULL where the rows have no labels. */
CI_API const int *ci_dataset_labels(const ci_dataset *data);
CI_API const char *ci_dataset_target_name(const ci_dataset *data);

/* How many of the feature columns came before the target in the file. */
CI_API size_t ci_dataset_target_position(const ci_dataset *data);
CI_API size_t ci_dataset_classes(const ci_dataset *data);
CI_API const char *ci_dataset_class_name(const ci_dataset *data, size_t index);
CI_API size_t ci_dataset_class_rows(const ci_dataset *data, size_t index);
CI_API size_t ci_dataset_positive(const ci_dataset *data);

/* What the reader decided on its own, such as leaving out a column of ids. */
CI_API const char *ci_dataset_note(const ci_dataset *data, size_t index);

/* For a resampled dataset: the input row that `row` copies or starts from, and the input row that
 * it was moved towards. `partner` is SIZE_MAX for a plain copy. False for any other dataset. */
CI_API bool ci_dataset_origin(const ci_dataset *data, size_t row, size_t *source, size_t *partner);

/* ---- Components ---- */

typedef enum ci_role {
    CI_RESAMPLER = 1,
    CI_TRANSFORM = 2,
    CI_CLASSIFIER = 3,
    CI_OPTIMIZER = 4
} ci_role;

/* Makes a registry that holds the built-in components. Wherever a registry is asked for, NULL
 * means just those. Handles keep what they need of a registry, so it may be freed before them.
 * <cimbal/plugin.h> adds your own components, and describes the ones that are there. */
CI_API ci_status ci_registry_new(ci_registry **registry);
CI_API void ci_registry_free(ci_registry *registry);

/* Adds the components of a shared object, whose code then runs with the host's rights. */
CI_API ci_status ci_registry_load(ci_registry *registry, const char *path);

/* ---- Searching ---- */

/* CASH is combined algorithm selection and hyperparameter optimisation. The handle holds the
 * settings of a search, and serves any number of searches, one at a time. Its options, and pipeline
 * text such as "smote | svm(C=10)", are described in docs/search.md. */
CI_API ci_status ci_cash_new(const ci_registry *registry, const char *options, ci_cash **cash);
CI_API void ci_cash_free(ci_cash *cash);

/* Sets one option. The value needs no quotes. */
CI_API ci_status ci_cash_set(ci_cash *cash, const char *name, const char *value);

/* Called as each trial finishes, on any of the search's threads but never on two at once. `done`
 * is the share of the budget that is spent. Return false to cancel. */
typedef bool (*ci_progress_fn)(void *context, const ci_trial *trial, double done);
CI_API void ci_cash_on_progress(ci_cash *cash, ci_progress_fn progress, void *context);

/* Your own metric; higher is better. It gets each row's true class, predicted class and weight,
 * and rows x classes probabilities. Classes are the dataset's indexes, so `context` is the place
 * for ci_dataset_positive(). A row may come more than once, and one of weight zero must not count.
 * Many threads may call it at once. */
typedef double (*ci_metric_fn)(void *context, size_t rows, size_t classes, const int *truth,
                               const int *predicted, const double *probabilities,
                               const double *weights);
CI_API void ci_cash_use_metric(ci_cash *cash, ci_metric_fn metric, void *context);

/* Searches pipelines, refits the best on all rows, and estimates its score on unseen rows. */
CI_API ci_status ci_cash_optimize(ci_cash *cash, const ci_dataset *data, ci_result **result);

/* Does the same for one given pipeline, with no search. */
CI_API ci_status ci_cash_fit(ci_cash *cash, const ci_dataset *data, const char *pipeline,
                             ci_result **result);

/* Ends the running search, which returns the best so far; a second request abandons that too.
 * Safe from any thread and from a signal handler. A request made between searches ends the next. */
CI_API void ci_cash_cancel(ci_cash *cash);

/* ---- Results ---- */

typedef enum ci_ending {
    CI_ENDED_BY_TRIALS = 0,
    CI_ENDED_BY_TIME = 1,
    CI_ENDED_BY_CANCEL = 2,
    CI_ENDED_BY_EXHAUSTION = 3 /* every pipeline of the space was tried */
} ci_ending;

CI_API void ci_result_free(ci_result *result);
CI_API const ci_model *ci_result_model(const ci_result *result);

/* The model as pipeline text. Pipelines that are averaged are joined by " + ". */
CI_API const char *ci_result_pipeline(const ci_result *result);

/* The name of the metric that the scores below are in. */
CI_API const char *ci_result_metric(const ci_result *result);

/* The score to expect on unseen rows, corrected for selection, and its 95% interval. */
CI_API double ci_result_estimate(const ci_result *result);
CI_API void ci_result_interval(const ci_result *result, double *low, double *high);

/* The model's cross-validated score. The search chose by these same rows, so it runs high. */
CI_API double ci_result_cv_score(const ci_result *result);

/* The cross-validated score of a plain classifier with no resampling, or NaN if none ran. */
CI_API double ci_result_baseline(const ci_result *result);
CI_API const char *ci_result_baseline_pipeline(const ci_result *result);

CI_API ci_ending ci_result_ending(const ci_result *result);
CI_API size_t ci_result_trials(const ci_result *result);

/* Trials in the order that they were proposed, and the complete ones from the best down. */
CI_API const ci_trial *ci_result_trial(const ci_result *result, size_t index);
CI_API const ci_trial *ci_result_leader(const ci_result *result, size_t rank);

/* The model's predictions for rows that were held out in cross-validation, and their metrics. */
CI_API const ci_scores *ci_result_scores(const ci_result *result);

/* How far the held-out ROC AUC falls when a column is shuffled. NaN without `importance=true`. */
CI_API double ci_result_importance(const ci_result *result, size_t column);

/* Where the search or a component adapted to the data, such as by using fewer folds. */
CI_API const char *ci_result_note(const ci_result *result, size_t index);

typedef enum ci_trial_state {
    CI_TRIAL_PENDING = 0,
    CI_TRIAL_COMPLETE = 1,
    CI_TRIAL_PRUNED = 2, /* hopeless after its first folds, which its score is from */
    CI_TRIAL_FAILED = 3
} ci_trial_state;

CI_API size_t ci_trial_number(const ci_trial *trial);
CI_API ci_trial_state ci_trial_outcome(const ci_trial *trial);
CI_API const char *ci_trial_pipeline(const ci_trial *trial);

/* The name of the trial's last component in that role, or "none". */
CI_API const char *ci_trial_component(const ci_trial *trial, ci_role role);

/* The cross-validated metric, or NaN for a failed trial. */
CI_API double ci_trial_score(const ci_trial *trial);

/* What trials are ranked by; lower is better. */
CI_API double ci_trial_loss(const ci_trial *trial);
CI_API double ci_trial_seconds(const ci_trial *trial);

/* Why the trial failed, or NULL. */
CI_API const char *ci_trial_error(const ci_trial *trial);

/* ---- Searching step by step ---- */

/* ci_cash_optimize is ci_search_new, ci_search_run and ci_search_finish. In place of run, a host
 * may ask, evaluate and tell, for instance on many machines. `cash` and `data` must outlive the
 * search, unchanged. */
CI_API ci_status ci_search_new(ci_cash *cash, const ci_dataset *data, ci_search **search);
CI_API void ci_search_free(ci_search *search);

/* A digest of the data and of every setting that shapes the trials, which the budget in trials or
 * seconds and the thread count do not. Searches may exchange trials when their digests agree. */
CI_API uint64_t ci_search_digest(const ci_search *search);

/* Proposes the next trial. It is NULL while the trial that is `window` places back is untold, and
 * once the budget is spent. So the search is over when it is NULL with no trial in flight. */
CI_API ci_status ci_search_ask(ci_search *search, ci_trial **trial);

/* Makes a trial of your own pipeline, to evaluate but not to tell. */
CI_API ci_status ci_search_trial(const ci_search *search, const char *pipeline, ci_trial **trial);

/* Cross-validates a trial. A pipeline that cannot be fitted gives CI_OK and a failed trial.
 * CI_STOPPED leaves the trial pending. */
CI_API ci_status ci_search_evaluate(const ci_search *search, ci_trial *trial);

/* Records a copy of an evaluated trial, in any order, and reports progress. A trial from an earlier
 * run may be told before it is asked for; it is then neither handed out nor reported again. */
CI_API ci_status ci_search_tell(ci_search *search, const ci_trial *trial);

/* Asks, evaluates and tells on the search's own threads until the budget is spent. */
CI_API ci_status ci_search_run(ci_search *search);

/* Chooses among the told trials and fits the model. */
CI_API ci_status ci_search_finish(ci_search *search, ci_result **result);

/* A trial, pending or evaluated, as portable bytes. Free them with ci_free. */
CI_API ci_status ci_trial_to_bytes(const ci_trial *trial, void **bytes, size_t *size);
CI_API ci_status ci_trial_from_bytes(const void *bytes, size_t size, ci_trial **trial);
CI_API void ci_trial_free(ci_trial *trial);

/* ---- Models ---- */

/* Predicts each row of a dataset, whose columns and categories are matched by name. `classes` gets
 * a class index per row, and `probabilities` rows x ci_model_classes() values. Either may be
 * NULL. Runs on the calling thread. */
CI_API ci_status ci_model_predict(const ci_model *model, const ci_dataset *data, int *classes,
                                  double *probabilities);

/* The same for a rows x ci_model_columns() array, in the units of the training dataset. */
CI_API ci_status ci_model_predict_doubles(const ci_model *model, const double *values, size_t rows,
                                          ci_order order, int *classes, double *probabilities);
CI_API ci_status ci_model_predict_floats(const ci_model *model, const float *values, size_t rows,
                                         ci_order order, int *classes, double *probabilities);

/* Scores the model on labelled rows, for the model's own positive class. */
CI_API ci_status ci_model_score(const ci_model *model, const ci_dataset *data, ci_scores **scores);

/* Saving replaces the file in one step, or leaves it as it was. */
CI_API ci_status ci_model_save(const ci_model *model, const char *path);
CI_API ci_status ci_model_to_bytes(const ci_model *model, void **bytes, size_t *size);

/* Loading runs no code from the file. Any plugin that the model uses must be in `registry`. */
CI_API ci_status ci_model_load(const ci_registry *registry, const char *path, ci_model **model);
CI_API ci_status ci_model_from_bytes(const ci_registry *registry, const void *bytes, size_t size,
                                     ci_model **model);
CI_API void ci_model_free(ci_model *model);

CI_API const char *ci_model_pipeline(const ci_model *model);
CI_API size_t ci_model_columns(const ci_model *model);
CI_API const char *ci_model_column_name(const ci_model *model, size_t column);
CI_API ci_column_kind ci_model_column_kind(const ci_model *model, size_t column);
CI_API const char *ci_model_category(const ci_model *model, size_t column, size_t index);
CI_API size_t ci_model_classes(const ci_model *model);
CI_API const char *ci_model_class_name(const ci_model *model, size_t index);
CI_API size_t ci_model_positive(const ci_model *model);

/* With two classes, a row is positive when its probability is above this. NaN with more. */
CI_API double ci_model_threshold(const ci_model *model);

/* Numbers that the model's first pipeline publishes under `name`, such as an ensemble's "ratios".
 * Returns their count, or 0 where there are none. */
CI_API size_t ci_model_inspect(const ci_model *model, const char *name, const double **values);

/* Where fitting adapted to the data. Notes are not saved. */
CI_API const char *ci_model_note(const ci_model *model, size_t index);

/* Opens a file of any length to be read in batches, with the columns and kinds that `model` was
 * trained on. The model must outlive the reader. */
CI_API ci_status ci_reader_open(const ci_model *model, const char *path, const char *options,
                                ci_reader **reader);

/* Reads up to `rows` more rows. The batch is NULL at the end, and lives until the next call. */
CI_API ci_status ci_reader_next(ci_reader *reader, size_t rows, const ci_dataset **batch);

/* The text of a cell of the current batch, in the `index`th column of the option `keep`. */
CI_API const char *ci_reader_kept(const ci_reader *reader, size_t row, size_t index);

/* That column's name, as the file spells it. */
CI_API const char *ci_reader_kept_name(const ci_reader *reader, size_t index);
CI_API void ci_reader_free(ci_reader *reader);

/* ---- Scores ---- */

/* The names of the metrics, in turn, then NULL. */
CI_API const char *ci_metric_name(size_t index);

/* A metric by name, over all classes or for one class against the rest. NaN if it is undefined. */
CI_API double ci_scores_metric(const ci_scores *scores, const char *name);
CI_API double ci_scores_class_metric(const ci_scores *scores, size_t index, const char *name);

/* The summed weight of the rows of class `truth` that were predicted as `predicted`. */
CI_API double ci_scores_confusion(const ci_scores *scores, size_t truth, size_t predicted);

/* The rows behind the metrics: true classes, rows x classes probabilities, and weights. */
CI_API size_t ci_scores_rows(const ci_scores *scores);
CI_API const int *ci_scores_truth(const ci_scores *scores);
CI_API const double *ci_scores_probabilities(const ci_scores *scores);
CI_API const double *ci_scores_weights(const ci_scores *scores);
CI_API void ci_scores_free(ci_scores *scores);

/* ---- One component alone ---- */

/* Each of these handles is made from pipeline text and the options of ci_cash_new. Its _cancel is
 * safe from any thread, and makes the running call return CI_STOPPED. */

/* Resamples rows. The output has the input's columns, units and category names. */
CI_API ci_status ci_resampler_new(const ci_registry *registry, const char *pipeline,
                                  const char *options, ci_resampler **resampler);
CI_API ci_status ci_resampler_apply(ci_resampler *resampler, const ci_dataset *data,
                                    ci_dataset **resampled);
CI_API void ci_resampler_cancel(ci_resampler *resampler);
CI_API void ci_resampler_free(ci_resampler *resampler);

/* Learns a mapping of rows, such as "lmnn", and applies it to any rows with the same columns. */
CI_API ci_status ci_transform_new(const ci_registry *registry, const char *pipeline,
                                  const char *options, ci_transform **transform);
CI_API ci_status ci_transform_fit(ci_transform *transform, const ci_dataset *data);
CI_API ci_status ci_transform_apply(const ci_transform *transform, const ci_dataset *data,
                                    ci_dataset **transformed);
CI_API void ci_transform_cancel(ci_transform *transform);
CI_API void ci_transform_free(ci_transform *transform);

/* Fits a pipeline. With `calibrate=false` the model keeps the classifier's own scores and decision,
 * and costs one fit in place of a cross-validation and a fit. */
CI_API ci_status ci_classifier_new(const ci_registry *registry, const char *pipeline,
                                   const char *options, ci_classifier **classifier);
CI_API ci_status ci_classifier_fit(ci_classifier *classifier, const ci_dataset *data,
                                   ci_model **model);
CI_API void ci_classifier_cancel(ci_classifier *classifier);
CI_API void ci_classifier_free(ci_classifier *classifier);

/* Fits an ensemble, such as "mm_ensemble", in the same way. */
CI_API ci_status ci_ensemble_new(const ci_registry *registry, const char *pipeline,
                                 const char *options, ci_ensemble **ensemble);
CI_API ci_status ci_ensemble_fit(ci_ensemble *ensemble, const ci_dataset *data, ci_model **model);

/* The sampling ratios of the last fit and their weights, until the next fit. Returns their count.
 */
CI_API size_t ci_ensemble_ratios(const ci_ensemble *ensemble, const double **ratios,
                                 const double **weights);
CI_API void ci_ensemble_cancel(ci_ensemble *ensemble);
CI_API void ci_ensemble_free(ci_ensemble *ensemble);

/* ---- Minimising your own function ---- */

typedef enum ci_axis_kind {
    CI_AXIS_REAL = 0,
    CI_AXIS_LOG_REAL = 1,
    CI_AXIS_INTEGER = 2,
    CI_AXIS_LOG_INTEGER = 3,
    CI_AXIS_CHOICE = 4 /* whole numbers with no order */
} ci_axis_kind;

/* `text` names an optimizer with its parameters, such as "tpe" or "random". */
CI_API ci_status ci_optimizer_new(const ci_registry *registry, const char *text, uint64_t seed,
                                  ci_optimizer **optimizer);

/* Adds the next axis, with inclusive bounds. Add every axis before the first ask or tell. */
CI_API ci_status ci_optimizer_add_axis(ci_optimizer *optimizer, ci_axis_kind kind, double low,
                                       double high);

/* Makes `axis` active only while the earlier choice axis `parent` is `choice`. Call it again to
 * allow a further choice of the same parent. */
CI_API ci_status ci_optimizer_add_condition(ci_optimizer *optimizer, size_t axis, size_t parent,
                                            size_t choice);

/* Fills one value per axis, NaN where it is inactive. No point comes twice: CI_STOPPED says that
 * none is left. */
CI_API ci_status ci_optimizer_ask(ci_optimizer *optimizer, double *point);

/* Records the function's value at a point. NaN is a failure, and counts as the worst. */
CI_API ci_status ci_optimizer_tell(ci_optimizer *optimizer, const double *point, double loss);

/* Returns the lowest loss so far and copies its point, or returns NaN. */
CI_API double ci_optimizer_best(const ci_optimizer *optimizer, double *point);
CI_API void ci_optimizer_free(ci_optimizer *optimizer);

#ifdef __cplusplus
}
#endif

#endif
