/* A line each about a table's columns and its classes. Free them. */
#ifndef CIMBAL_SUMMARY_DESCRIBE_H
#define CIMBAL_SUMMARY_DESCRIBE_H

#include <cimbal/cimbal.h>

char *describe_columns(const ci_dataset *data);
char *describe_classes(const ci_dataset *data);

#endif
