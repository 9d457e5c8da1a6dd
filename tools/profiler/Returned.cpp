#include "tools/profiler/Returned.h"
#include "tools/profiler/Collector.h"
#include "tools/profiler/Cupti.h"
#include "tools/profiler/Driver.h"

namespace kerf::profiler {

using namespace cupti;

/// Memory that the driver does not know is the host's.
static bool isOnHost(const char *Address) {
  unsigned Type = HostMemory;
  std::ignore =
      callDriver("cuPointerGetAttribute", &Type, MemoryTypeAttribute, Address);
  return Type == HostMemory;
}

/// False for a copy that is only captured in a graph.
static bool complete(StringRef Name, const Handle &Stream) {
  if (!Name.contains("Async"))
    return true;
  const bool IsPerThread = Name.ends_with("_ptsz");
  int IsCapturing = 0;
  return callDriver(IsPerThread ? "cuStreamIsCapturing_ptsz"
                                : "cuStreamIsCapturing",
                    Stream, &IsCapturing) == 0 &&
         !IsCapturing &&
         callDriver(IsPerThread ? "cuStreamSynchronize_ptsz"
                                : "cuStreamSynchronize",
                    Stream) == 0;
}

void afterLinearCopy(StringRef Name, const void *Parameters) {
  const auto &Copy = *static_cast<const LinearCopy *>(Parameters);
  if (Copy.Bytes != 0 && isOnHost(Copy.To) &&
      (Name.contains("DtoH") || !isOnHost(Copy.From)) &&
      complete(Name, Copy.Stream))
    Collector::get()->addReturned({Copy.To, Copy.Bytes});
}

/// Null unless the copy goes from a device to the host.
static const char *destinationOf(const auto &Copy) {
  const auto OnHost = [](const auto &Side) -> const char * {
    return Side.Memory == HostMemory                               ? Side.Host
           : Side.Memory == UnifiedMemory && isOnHost(Side.Device) ? Side.Device
                                                                   : nullptr;
  };
  return OnHost(Copy.From) ? nullptr : OnHost(Copy.To);
}

/// What lies between the rows was not copied.
static void addRows(const char *Start, const Box &To, size_t Width,
                    size_t Height, size_t Depth) {
  std::string Rows;
  for (const size_t Z : seq(To.Z, To.Z + Depth))
    for (const size_t Y : seq(To.Y, To.Y + Height))
      Rows.append(Start + (Z * To.Height + Y) * To.Pitch + To.X, Width);
  Collector::get()->addReturned(Rows);
}

void afterPlaneCopy(StringRef Name, const void *Parameters) {
  const auto &Given = *static_cast<const Described<PlaneCopy> *>(Parameters);
  const PlaneCopy &Copy = *Given.What;
  if (const char *Start = destinationOf(Copy);
      Start && complete(Name, Given.Stream))
    addRows(Start, {.X = Copy.To.X, .Y = Copy.To.Y, .Pitch = Copy.To.Pitch},
            Copy.Width, Copy.Height, 1);
}

void afterVolumeCopy(StringRef Name, const void *Parameters) {
  const auto &Given = *static_cast<const Described<VolumeCopy> *>(Parameters);
  const VolumeCopy &Copy = *Given.What;
  if (const char *Start = destinationOf(Copy);
      Start && complete(Name, Given.Stream))
    addRows(Start, Copy.To, Copy.Width, Copy.Height, Copy.Depth);
}

namespace {

/// The allocations that both sides can reach, in the order in which they were
/// made.
struct SharedMemory {
  std::mutex Lock;
  MapVector<const char *, size_t> Sizes;

  static SharedMemory &get() {
    static auto *const Only = new SharedMemory;
    return *Only;
  }
};

} // namespace

void afterManagedAllocation(StringRef, const void *Parameters) {
  const auto &Made = *static_cast<const Allocation *>(Parameters);
  const std::scoped_lock Held(SharedMemory::get().Lock);
  SharedMemory::get().Sizes[*Made.Address] = Made.Bytes;
}

void afterHostAllocation(StringRef Name, const void *Parameters) {
  if (static_cast<const Allocation *>(Parameters)->Flags & MapsToDevice)
    afterManagedAllocation(Name, Parameters);
}

void beforeRelease(const void *Parameters) {
  const char *Address = *static_cast<const char *const *>(Parameters);
  SharedMemory &Shared = SharedMemory::get();
  const std::scoped_lock Held(Shared.Lock);
  if (const size_t Bytes = Shared.Sizes.lookup(Address);
      Shared.Sizes.erase(Address) && callDriver("cuCtxSynchronize") == 0)
    Collector::get()->addReturned({Address, Bytes});
}

void beforeContextEnds(const void *) {
  SharedMemory &Shared = SharedMemory::get();
  const std::scoped_lock Held(Shared.Lock);
  if (!Shared.Sizes.empty() && callDriver("cuCtxSynchronize") == 0)
    for (const auto &[Address, Bytes] : Shared.Sizes)
      Collector::get()->addReturned({Address, Bytes});
  Shared.Sizes.clear();
}

} // namespace kerf::profiler
