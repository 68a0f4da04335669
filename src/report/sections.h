/* The parts of the report. Each writes whole cards. */
#ifndef CIMBAL_REPORT_SECTIONS_H
#define CIMBAL_REPORT_SECTIONS_H

#include "summary/result.h"

#include <cimbal/plugin.h>

void write_estimate(FILE *out, const findings *found);
void write_model(FILE *out, const ci_registry *registry, const findings *found);
void write_history(FILE *out, const ci_result *result);
void write_component_scores(FILE *out, const ci_result *result);
void write_curves(FILE *out, const ci_model *model, const ci_scores *scores);

/* A metric's name in plain words. */
const char *metric_title(const char *metric);

/* style.css, which the build turns into an array. */
extern const unsigned char report_style[];

#endif
