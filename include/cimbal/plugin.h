/* Writing a component: a resampler, transform, classifier or optimizer.
 *
 * A component is one const ci_component. The built-in ones are written against this same header.
 * Each of its functions gets a ci_call, through which it reaches the library, so a plugin links
 * against nothing. Many threads may be inside a component at once: keep no mutable globals.
 *
 * Ownership  The library owns all memory that it hands out. Nothing is freed by a component, so an
 *            early return leaks nothing.
 * Errors     Return the status of a failed service as it is, CI_ERROR_MEMORY where an allocation
 *            gave NULL, or ci_fail() for a cause of your own.
 * Threads    A ci_call belongs to the thread that received it. ci_parallel() makes more.
 */
#ifndef CIMBAL_PLUGIN_H
#define CIMBAL_PLUGIN_H

#include <cimbal/cimbal.h>

#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Rises whenever a struct below grows. A library takes plugins built for its own ABI or older. */
#define CI_PLUGIN_ABI 1

/* Returns from the enclosing function if `expression` fails. */
#define CI_TRY(expression)                                                                         \
    do {                                                                                           \
        ci_status ci_tried = (expression);                                                         \
        if (ci_tried != CI_OK)                                                                     \
            return ci_tried;                                                                       \
    } while (0)

#define CI_PRINTF(text, first) __attribute__((format(printf, text, first)))

/* ---- What a component is given ---- */

typedef struct ci_host ci_host;
typedef struct ci_fitted ci_fitted; /* a fitted pipeline, such as an ensemble's member */

typedef struct ci_call {
    const ci_host *host;
    size_t columns; /* of the rows that this component takes */
    size_t classes;
} ci_call;

/* Training rows. Only the library makes them, and they never change.
 *
 * Values are finite, and numeric columns are standardised. A nominal column holds whole-number
 * codes. Classes are numbered from the largest before any resampling down, so a tied vote goes to
 * the lowest index. A class may have no rows. */
typedef struct ci_rows {
    size_t count;
    size_t columns;
    size_t classes;
    const float *x;                 /* count x columns, row by row */
    const int *y;                   /* each row's class */
    const float *weights;           /* each row's positive weight, or NULL where all are 1 */
    const uint32_t *categories;     /* per column: how many codes it has, or 0 if it is numeric */
    const size_t *class_count;      /* per class: how many rows */
    const uint32_t *const *members; /* per class: its rows, in rising order */
} ci_rows;

#define CI_ALL_CLASSES (-1)

/* The nearest rows to each of `count` queries. Of equal distances the earlier row is first. */
typedef struct ci_neighbours {
    size_t count;
    size_t k;              /* as asked for, or fewer where there are not that many rows */
    size_t stride;         /* query q's lists start at q * stride */
    const uint32_t *index; /* rows, nearest first */
    const float *distance; /* squared Euclidean */
} ci_neighbours;

/* One dimension of a search. A choice runs from 0 to `high`. */
typedef struct ci_axis {
    ci_axis_kind kind;
    bool optional; /* whether it has a default, which NaN stands for */
    double low, high;
    size_t parent;    /* the earlier choice axis that this one depends on */
    const bool *when; /* per choice of the parent: is this axis active? NULL if it always is */
} ci_axis;

/* What an optimizer knows when it proposes a point. */
typedef struct ci_history {
    size_t axis_count;
    const ci_axis *const *axes;
    size_t count;         /* finished trials */
    const double *points; /* count x axis_count; NaN where an axis was inactive or left alone */
    const double *losses; /* lower is better; infinite where the trial failed */
    size_t proposals;     /* points that this optimizer has proposed before, repeats included */
    size_t repeats;       /* how many of the latest proposals in a row were repeats */
} ci_history;

/* ---- Describing a component ---- */

typedef enum ci_param_kind {
    CI_PARAM_INTEGER = 1,
    CI_PARAM_REAL = 2,
    CI_PARAM_CHOICE = 3,
    CI_PARAM_LIST = 4,      /* numbers in brackets: [0.5, 1, 2] */
    CI_PARAM_RESAMPLER = 5, /* pipeline text of resamplers */
    CI_PARAM_TRANSFORM = 6, /* pipeline text that ends in a transform */
    CI_PARAM_CLASSIFIER = 7 /* pipeline text that ends in a classifier */
} ci_param_kind;

/* A row of a parameter table, which ends with {0}. Values and ranges are written as users write
 * them: "1..9" is inclusive, "0<..1" and "0..<1" leave a bound out, "1.." has no upper bound,
 * "0.01..100:log" is searched on a log scale, and "gini/entropy" lists alternatives. A number may
 * also take words, as in "none/1..". A flag is the choice "false/true". */
typedef struct ci_param {
    const char *name;
    ci_param_kind kind;
    const char *fallback; /* the default value */
    const char *valid;    /* what is accepted; NULL for pipeline text */
    const char *search;   /* one range, or alternatives, worth searching; NULL to leave it alone */
    const char *when;     /* "kernel=rbf/poly": active only then. It names an earlier parameter */
    const char *help;
} ci_param;

enum ci_trait {
    CI_DETERMINISTIC = 1 << 0, /* its result does not depend on random numbers */
    CI_ONE_HOT = 1 << 1,       /* its functions get nominal columns as indicator columns */
    CI_USES_WEIGHTS = 1 << 2,  /* a classifier that honours row weights */
    CI_SMOOTH_SCORES = 1 << 3, /* scores near 0 and 1 still differ in meaning, unlike vote shares */
    CI_ONLY_SELECTS = 1 << 4,  /* a resampler whose every output row is an input row */
    CI_KEEPS_INPUT = 1 << 5,   /* a resampler whose output holds every input row */
    CI_MEETS_RATIO = 1 << 6,   /* a resampler that reaches the sizes that its `ratio` asks for */
    CI_ENSEMBLE = 1 << 7,      /* a classifier that resamples for its own members */
    CI_ON_REQUEST = 1 << 8,    /* searched only where the user names it */
    CI_IGNORES_VALUES = 1 << 9 /* a resampler that selects by class alone; it may get no columns */
};

/* Fill in the functions of your role, and leave the rest NULL. */
typedef struct ci_component {
    size_t size; /* CI_COMPONENT_HEAD sets these two */
    unsigned abi;
    ci_role role;
    const char *name;    /* lower-case letters, digits and underscores */
    const char *summary; /* one line */
    const char *source;  /* the paper that defines it, or NULL */
    unsigned traits;
    const ci_param *params;
    size_t state_size; /* bytes of zeroed state that fit, or store when loading, fills in */

    /* Resampler: calls a ci_emit function for each output row. */
    ci_status (*resample)(ci_call *call, const ci_rows *rows);

    /* Classifier or transform. The rows do not outlive the call: copy what you need. A classifier
     * gets at least two classes that have rows. */
    ci_status (*fit)(ci_call *call, const ci_rows *rows, void *state);

    /* A classifier writes count x classes scores, each row non-negative and summing to one; the
     * highest is its decision. Parameters and random numbers are not available here. */
    ci_status (*predict)(ci_call *call, const void *state, const float *x, size_t count,
                         double *scores);

    /* A transform writes count x columns values, and copies nominal columns unchanged. */
    ci_status (*transform)(ci_call *call, const void *state, const float *x, size_t count,
                           float *out);

    /* Saves and loads the state, by the same ci_store calls in both directions. When loading,
     * check every index and length: the bytes may be hostile. When saving, change nothing. */
    ci_status (*store)(ci_call *call, void *state);

    /* Optional: points at numbers that the state publishes under `name`; returns their count. */
    size_t (*inspect)(const void *state, const char *name, const double **values);

    /* Optimizer: fills one value per axis, or returns CI_STOPPED when it has no more. The library
     * clears inactive axes, and asks again after a repeat. An optional axis may be NaN.
     */
    ci_status (*propose)(ci_call *call, const ci_history *history, double *point);
} ci_component;

#define CI_COMPONENT_HEAD .size = sizeof(ci_component), .abi = CI_PLUGIN_ABI

/* Lists a shared object's components, once: CI_PLUGIN(&first, &second); */
#ifdef __cplusplus
#define CI_PLUGIN_LINKAGE extern "C"
#else
#define CI_PLUGIN_LINKAGE
#endif
#define CI_PLUGIN(...)                                                                             \
    CI_PLUGIN_LINKAGE CI_API const ci_component *const ci_plugin_components[] = {__VA_ARGS__, NULL}

/* ---- Registering and checking ---- */

/* Adds a component, which must outlive the registry and every handle made from it. */
CI_API ci_status ci_registry_add(ci_registry *registry, const ci_component *component);

/* The components in turn, then NULL; or the one of that name, or NULL. `registry` is not NULL. */
CI_API const ci_component *ci_registry_component(const ci_registry *registry, size_t index);
CI_API const ci_component *ci_registry_find(const ci_registry *registry, const char *name);

/* Runs the conformance suite on one component, and gives CI_ERROR_PLUGIN if any check fails.
 * `report`, unless NULL, hears of each check; `failure` is NULL where it passed. */
typedef void (*ci_check_fn)(void *context, const char *check, const char *failure);
CI_API ci_status ci_registry_check(const ci_registry *registry, const char *name,
                                   ci_check_fn report, void *context);

/* ---- The host table ---- */

typedef enum ci_memory { CI_SCRATCH = 0, CI_SCRATCH_UNSET = 1, CI_KEPT = 2 } ci_memory;
typedef ci_status (*ci_task_fn)(ci_call *call, void *context, size_t index);
typedef ci_status (*ci_compute_fn)(ci_call *call, const void *context, const void **result);

/* It only ever grows at the end. Use it through the functions that follow. */
struct ci_host {
    size_t size;
    double (*number)(ci_call *, const char *);
    const char *(*text)(ci_call *, const char *);
    size_t (*list)(ci_call *, const char *, const double **);
    void *(*allocate)(ci_call *, size_t, size_t, ci_memory);
    void (*release)(ci_call *, void *);
    const char *(*format)(ci_call *, const char *, va_list);
    uint64_t (*random)(ci_call *);
    ci_status (*work)(ci_call *, uint64_t);
    ci_status (*set_error)(ci_call *, ci_status, const char *, va_list);
    void (*note)(ci_call *, const char *, va_list);
    ci_status (*parallel)(ci_call *, size_t, ci_task_fn, void *);
    ci_status (*cached)(ci_call *, const ci_rows *, const char *, uint64_t, ci_compute_fn,
                        const void *, const void **);
    ci_status (*nearest)(ci_call *, const ci_rows *, int, int, size_t, ci_neighbours *);
    ci_status (*one_hot)(ci_call *, const ci_rows *, const ci_rows **);
    ci_status (*subset)(ci_call *, const ci_rows *, const uint32_t *, size_t, const float *,
                        const ci_rows **);
    ci_status (*emit_copy)(ci_call *, size_t);
    ci_status (*emit_between)(ci_call *, size_t, size_t, double);
    ci_status (*emit_point)(ci_call *, size_t, size_t, const float *);
    ci_status (*emit_rows)(ci_call *, const ci_rows *);
    ci_status (*resample)(ci_call *, const char *, const ci_rows *, const ci_rows **);
    ci_status (*fit)(ci_call *, const char *, const ci_rows *, const ci_fitted **);
    ci_status (*predict)(ci_call *, const ci_fitted *, const float *, size_t, double *);
    ci_status (*fit_predict)(ci_call *, const char *, const ci_rows *, const ci_rows *, double *);
    size_t (*inspect)(const ci_fitted *, const char *, const double **);
    bool (*loading)(ci_call *);
    ci_status (*store_size)(ci_call *, size_t *, size_t);
    ci_status (*store_values)(ci_call *, void *, size_t, size_t);
    ci_status (*store_array)(ci_call *, void *, size_t, size_t);
    ci_status (*store_fitted)(ci_call *, const ci_fitted **);
};

/* ---- Parameters ---- */

/* A parameter's number, or NaN where its value is a word. */
static inline double ci_real(ci_call *call, const char *name) {
    return call->host->number(call, name);
}

/* A parameter's whole number, or 0 where its value is a word or negative. */
static inline size_t ci_count(ci_call *call, const char *name) {
    double number = ci_real(call, name);
    return number > 0 ? (size_t)number : 0;
}

/* A parameter as text: a word, a number, or pipeline text. */
static inline const char *ci_text(ci_call *call, const char *name) {
    return call->host->text(call, name);
}

/* Whether a parameter is this word. A flag is ci_is(call, "bootstrap", "true"). */
static inline bool ci_is(ci_call *call, const char *name, const char *word) {
    return __builtin_strcmp(ci_text(call, name), word) == 0;
}

/* Points at a list parameter's numbers, and returns their count. */
static inline size_t ci_list(ci_call *call, const char *name, const double **values) {
    return call->host->list(call, name, values);
}

/* ---- Memory ---- */

/* Zeroed memory that lasts until the function that received `call` returns. */
static inline void *ci_scratch(ci_call *call, size_t count, size_t size) {
    return call->host->allocate(call, count, size, CI_SCRATCH);
}

/* The same, but not zeroed. */
static inline void *ci_scratch_unset(ci_call *call, size_t count, size_t size) {
    return call->host->allocate(call, count, size, CI_SCRATCH_UNSET);
}

/* Gives scratch memory from this same call back early. */
static inline void ci_release(ci_call *call, void *scratch) { call->host->release(call, scratch); }

/* Zeroed memory that lasts as long as the state, or the cached result, that is being made. */
static inline void *ci_keep(ci_call *call, size_t count, size_t size) {
    return call->host->allocate(call, count, size, CI_KEPT);
}

/* Formats text in scratch memory, with a decimal point in any locale. NULL if memory ran out. */
CI_PRINTF(2, 3) static inline const char *ci_format(ci_call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = call->host->format(call, format, arguments);
    va_end(arguments);
    return text;
}

/* ---- Random numbers, which follow the user's seed ---- */

static inline uint64_t ci_random(ci_call *call) { return call->host->random(call); }

/* A number in [0, 1). */
static inline double ci_random_unit(ci_call *call) {
    return (double)(ci_random(call) >> 11) / 9007199254740992.0;
}

/* A whole number in [0, bound). */
static inline size_t ci_random_below(ci_call *call, size_t bound) {
    return (size_t)(ci_random_unit(call) * (double)bound);
}

/* ---- Progress, notes and failure ---- */

/* Counts work, one unit being about a nanosecond, and gives CI_STOPPED when it is time to return.
 * Call it every millisecond or so, with an amount that depends on the data and never on a clock:
 * the search drops pipelines that count more than it can afford. */
static inline ci_status ci_work(ci_call *call, uint64_t amount) {
    return call->host->work(call, amount);
}

/* Sets the error message and returns `status`. The library adds the component's name. */
CI_PRINTF(3, 4)
static inline ci_status ci_fail(ci_call *call, ci_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)call->host->set_error(call, status, format, arguments);
    va_end(arguments);
    return status;
}

/* Tells the user how the component adapted to the data. Repeats are dropped. */
CI_PRINTF(2, 3) static inline void ci_note(ci_call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    call->host->note(call, format, arguments);
    va_end(arguments);
}

/* ---- Sharing work ---- */

/* Runs task(call, context, index) for each index below `count`, on the threads that are free. Each
 * task has its own scratch memory and random stream, so the thread count changes no result. A
 * task may use every service but ci_emit and ci_store. */
static inline ci_status ci_parallel(ci_call *call, size_t count, ci_task_fn task, void *context) {
    return call->host->parallel(call, count, task, context);
}

/* Gets what `compute` makes with ci_keep, from an earlier trial if one made it. The result must
 * depend only on the rows, the key and the seed, which starts compute's random stream, and must
 * point only into its own memory. It lasts as long as scratch memory. */
static inline ci_status ci_cached(ci_call *call, const ci_rows *rows, const char *key,
                                  uint64_t seed, ci_compute_fn compute, const void *context,
                                  const void **result) {
    return call->host->cached(call, rows, key, seed, compute, context, result);
}

/* ---- Rows; each result lasts as long as scratch memory ---- */

/* For each row of class `from`, in order, finds its k nearest rows of class `among`. Either may be
 * CI_ALL_CLASSES. A row is never its own neighbour. Distances are those of ci_one_hot(). */
static inline ci_status ci_nearest(ci_call *call, const ci_rows *rows, int from, int among,
                                   size_t k, ci_neighbours *neighbours) {
    return call->host->nearest(call, rows, from, among, k, neighbours);
}

/* The same rows with each nominal column spread over indicator columns. */
static inline ci_status ci_one_hot(ci_call *call, const ci_rows *rows, const ci_rows **encoded) {
    return call->host->one_hot(call, rows, encoded);
}

/* The listed rows, repeats allowed. `weights` gives each a new weight, or is NULL to keep them. */
static inline ci_status ci_subset(ci_call *call, const ci_rows *rows, const uint32_t *index,
                                  size_t count, const float *weights, const ci_rows **subset) {
    return call->host->subset(call, rows, index, count, weights, subset);
}

/* ---- A resampler's output; a new row takes the class and weight of `row` ---- */

static inline ci_status ci_emit_copy(ci_call *call, size_t row) {
    return call->host->emit_copy(call, row);
}

/* Emits row + step * (partner - row). Nominal values come from whichever of the two is nearer. */
static inline ci_status ci_emit_between(ci_call *call, size_t row, size_t partner, double step) {
    return call->host->emit_between(call, row, partner, step);
}

/* Emits any values, and records the rows that they came from. The two may be the same row. */
static inline ci_status ci_emit_point(ci_call *call, size_t row, size_t partner, const float *x) {
    return call->host->emit_point(call, row, partner, x);
}

/* Emits all of the input, or of rows that ci_resample or ci_subset made from it. */
static inline ci_status ci_emit_rows(ci_call *call, const ci_rows *rows) {
    return call->host->emit_rows(call, rows);
}

/* ---- Other components, named by pipeline text; each use draws a seed from this call ---- */

/* The result lasts as long as scratch memory. */
static inline ci_status ci_resample(ci_call *call, const char *pipeline, const ci_rows *rows,
                                    const ci_rows **resampled) {
    return call->host->resample(call, pipeline, rows, resampled);
}

/* Fits a pipeline that ends in a classifier. The result lasts as long as ci_keep memory. */
static inline ci_status ci_fit(ci_call *call, const char *pipeline, const ci_rows *rows,
                               const ci_fitted **fitted) {
    return call->host->fit(call, pipeline, rows, fitted);
}

/* Writes count x classes scores. */
static inline ci_status ci_predict(ci_call *call, const ci_fitted *fitted, const float *x,
                                   size_t count, double *scores) {
    return call->host->predict(call, fitted, x, count, scores);
}

/* Fits on `train` and scores `test`, keeping no model. Repeats come from the cache. */
static inline ci_status ci_fit_predict(ci_call *call, const char *pipeline, const ci_rows *train,
                                       const ci_rows *test, double *scores) {
    return call->host->fit_predict(call, pipeline, train, test, scores);
}

/* Numbers that a step of the pipeline publishes under `name`; returns their count. */
static inline size_t ci_inspect(ci_call *call, const ci_fitted *fitted, const char *name,
                                const double **values) {
    return call->host->inspect(fitted, name, values);
}

/* ---- Saving and loading; `size` is that of one number: 1, 2, 4 or 8 bytes ---- */

static inline bool ci_loading(ci_call *call) { return call->host->loading(call); }

/* A count. Loading refuses one above `limit`. */
static inline ci_status ci_store_size(ci_call *call, size_t *value, size_t limit) {
    return call->host->store_size(call, value, limit);
}

/* Numbers in memory that is already there. */
static inline ci_status ci_store_values(ci_call *call, void *values, size_t count, size_t size) {
    return call->host->store_values(call, values, count, size);
}

/* An array, given the address of its pointer. Loading allocates it, if the bytes hold as much. */
static inline ci_status ci_store_array(ci_call *call, void *pointer, size_t count, size_t size) {
    return call->host->store_array(call, pointer, count, size);
}

/* A pipeline that ci_fit fitted on rows with this component's columns. */
static inline ci_status ci_store_fitted(ci_call *call, const ci_fitted **fitted) {
    return call->host->store_fitted(call, fitted);
}

#ifdef __cplusplus
}
#endif

#endif
