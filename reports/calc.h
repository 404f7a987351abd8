/* The answer to a bandwidth claim that comes with no other figure, where `explain` has no more. */
#ifndef REPORTS_CALC_H
#define REPORTS_CALC_H

#include "reports/report.h"

extern const ReportFormat claim_report;

#endif
