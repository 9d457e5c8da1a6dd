// Reads what `nsys stats --report cuda_gpu_kern_sum` prints or exports: as
// columns, a table, CSV, TSV or JSON.

#ifndef KERF_LIB_MEASURE_PROFILE_NSIGHT_H
#define KERF_LIB_MEASURE_PROFILE_NSIGHT_H

#include "lib/Measure/Profile/Profile.h"

namespace kerf {

Expected<Profile> parseNsightSummary(StringRef Text);

} // namespace kerf

#endif // KERF_LIB_MEASURE_PROFILE_NSIGHT_H
