/* One HTML page about a result, with no script and nothing to fetch. */
#ifndef CIMBAL_REPORT_REPORT_H
#define CIMBAL_REPORT_REPORT_H

#include "commands/job.h"
#include "summary/result.h"

outcome write_report(const char *path, const job *work, const findings *found);

#endif
