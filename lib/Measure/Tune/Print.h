// A finished sweep, for people.

#ifndef KERF_LIB_MEASURE_TUNE_PRINT_H
#define KERF_LIB_MEASURE_TUNE_PRINT_H

#include "lib/Measure/Tune/Record.h"

namespace kerf::tune {

/// A row for each combination. The last line is the verdict.
void printTable(raw_ostream &OS, const Record &R);

/// A bar for each combination, as SVG.
void printPlot(raw_ostream &OS, const Record &R);

} // namespace kerf::tune

#endif // KERF_LIB_MEASURE_TUNE_PRINT_H
