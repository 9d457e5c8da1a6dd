// The Kokkos Tools interface, which Kokkos finds by the names of its functions.
// With CUDA it only names the kernels that CUPTI times.

#include "tools/profiler/Collector.h"

using namespace kerf;
using namespace kerf::profiler;

namespace {

struct Space {
  char Name[64];

  bool isHost() const { return StringRef(Name) == "Host"; }
};

struct Settings {
  bool FencesEachKernel;
};

struct DeepCopy {
  Clock::time_point Start;
  /// Empty unless it is a result that only this interface shows.
  StringRef Returned;
};

thread_local DeepCopy Copying;

/// Null also where CUPTI sees the same.
Collector *withoutCupti() {
  Collector *All = Collector::get();
  return All && !All->Drain ? All : nullptr;
}

void begin(const char *Label) {
  if (Collector *All = Collector::get()) {
    All->delay();
    kokkosLaunches().push_back({Label});
    kokkosLaunches().back().Start = Clock::now();
  }
}

void end() {
  std::vector<KokkosLaunch> &Running = kokkosLaunches();
  if (Running.empty())
    return;
  if (!Running.back().IsOnDevice)
    Collector::get()->addKernel(Running.back().Label,
                                since(Running.back().Start));
  Running.pop_back();
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

void kokkosp_request_tool_settings(uint32_t, Settings *Wanted) {
  Wanted->FencesEachKernel = withoutCupti();
}

void kokkosp_begin_parallel_for(const char *Label, uint32_t, uint64_t *) {
  begin(Label);
}
void kokkosp_begin_parallel_reduce(const char *Label, uint32_t, uint64_t *) {
  begin(Label);
}
void kokkosp_begin_parallel_scan(const char *Label, uint32_t, uint64_t *) {
  begin(Label);
}
void kokkosp_end_parallel_for(uint64_t) { end(); }
void kokkosp_end_parallel_reduce(uint64_t) { end(); }
void kokkosp_end_parallel_scan(uint64_t) { end(); }

void kokkosp_begin_fence(const char *, uint32_t, uint64_t *Handle) {
  *Handle = Clock::now().time_since_epoch().count();
}

void kokkosp_end_fence(uint64_t Handle) {
  if (Collector *All = withoutCupti())
    All->add(&Profile::Waits,
             since(Clock::time_point(Clock::duration(Handle))));
}

/// Kokkos tells of an allocation only once it is made.
void kokkosp_allocate_data(Space, const char *, const void *, uint64_t) {
  if (Collector *All = withoutCupti())
    All->add(&Profile::Allocations, {1, 0});
}

void kokkosp_begin_deep_copy(Space To, const char *, const void *Start,
                             Space From, const char *Source, const void *,
                             uint64_t Bytes) {
  // A copy from a device may still be on its way when the call ends. One from a
  // scalar is a fill.
  const bool IsResult =
      To.isHost() && From.isHost() && Start && StringRef(Source) != "Scalar";
  Copying = {Clock::now(),
             IsResult ? StringRef(static_cast<const char *>(Start), Bytes)
                      : ""};
}

void kokkosp_end_deep_copy() {
  Collector *All = withoutCupti();
  if (!All)
    return;
  All->add(&Profile::Copies, since(Copying.Start));
  if (const StringRef Bytes = std::exchange(Copying.Returned, {});
      All->wantsReturned() && !Bytes.empty())
    All->addReturned(Bytes);
}
}
// NOLINTEND(readability-identifier-naming)
