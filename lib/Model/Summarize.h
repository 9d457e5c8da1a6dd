// Parses one job and reduces it to a summary. This is what a child process
// runs.

#ifndef KERF_LIB_MODEL_SUMMARIZE_H
#define KERF_LIB_MODEL_SUMMARIZE_H

#include "lib/Parse/Parse.h"
#include <string>
#include <vector>

namespace kerf {

struct EncodedSummary {
  std::string Bytes;
  std::vector<ParseProblem> Problems;
  Probes Read;
};

EncodedSummary summarizeJob(const CompileJob &Job, const Overlay &Files);

} // namespace kerf

#endif // KERF_LIB_MODEL_SUMMARIZE_H
