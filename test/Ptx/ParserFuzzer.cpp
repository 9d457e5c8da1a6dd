#include "lib/Ptx/Measure.h"

using namespace kerf::ptx;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  if (const auto Parsed = llvm::expectedToOptional(parse({Data, Size})))
    measure(*Parsed, Depth::Everything);
  return 0;
}
