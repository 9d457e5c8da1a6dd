// Counts the launches of one kernel by their sizes and arguments, in bounded
// memory. Where there are too many kinds, the byte that differs most among
// them, such as one of a step's number, is given up as varying.

#ifndef KERF_TOOLS_PROFILER_SHAPETABLE_H
#define KERF_TOOLS_PROFILER_SHAPETABLE_H

#include "lib/Measure/Profile/Profile.h"

namespace kerf::profiler {

/// The sizes of the grid and the block, and then the bytes of the arguments.
using LaunchBytes = std::string;

class ShapeTable {
public:
  static constexpr size_t SizeWords = 6;

  /// All that a table gets must have one length.
  void add(LaunchBytes Launch, Activity Spent);
  std::vector<LaunchShape> shapes(ArrayRef<size_t> ParameterBytes) const;

private:
  void giveUpByte();

  std::map<LaunchBytes, Activity> Kinds;
  std::set<size_t> Varying;
};

} // namespace kerf::profiler

#endif // KERF_TOOLS_PROFILER_SHAPETABLE_H
