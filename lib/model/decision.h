/* From classifiers' scores to probabilities and a class.
 *
 * A pipeline's scores s give one logit per class k after the first, log((s_k + e) / (s_0 + e)). A
 * model adds its pipelines' logits by weight, adds an offset per class, and takes the softmax. */
#ifndef CIMBAL_MODEL_DECISION_H
#define CIMBAL_MODEL_DECISION_H

#include "data/labels.h"
#include "data/metrics.h"

typedef struct decision {
    class_map classes;
    bool tuned;       /* if not, the highest score wins, and what follows has no effect */
    double *offsets;  /* per class; the first is 0 */
    double threshold; /* of two classes: the probability above which a row is positive */
    double *factors;  /* of more: the class with the highest probability times its factor wins */
} decision;

/* The decision that leaves a classifier's own alone. */
ci_status decision_init(arena *memory, class_map classes, decision *made);

/* Between two decisions over the same classes. */
void decision_copy(const decision *from, decision *to);

/* The e above: a vote share of zero says less than a probability of zero. */
double score_floor(const ci_component *classifier, bool tuned);

/* Writes count x (classes - 1) logits. */
void logits_of_scores(const double *scores, size_t count, size_t classes, double floor,
                      float *logits);

/* Adds `weight` times the logits to count x classes sums. */
void logits_add(const float *logits, size_t count, size_t classes, double weight, double *sums);

/* Turns sums of logits into probabilities, in place. */
void decision_probabilities(const decision *by, double *sums, size_t count);

/* Writes classes and probabilities in the dataset's own numbering. Either may be NULL. */
void decision_apply(const decision *by, const double *inner, size_t count, int *classes,
                    double *probabilities);

/* Room for predictions of `rows` rows, whose truth and weights are the caller's to set. */
ci_status predictions_init(arena *memory, class_map classes, size_t rows, predictions *made);

ci_status decision_store(archive *file, size_t named_classes, decision *stored);

#endif
