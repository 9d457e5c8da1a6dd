// The few parts of CUPTI and the CUDA driver that the profiler uses. Both are
// loaded from the user's machine, so kerf builds without them. These fronts of
// their structs are the same in CUDA 11 to 13.

#ifndef KERF_TOOLS_PROFILER_CUPTI_H
#define KERF_TOOLS_PROFILER_CUPTI_H

#include <cstddef>
#include <cstdint>

namespace kerf::profiler::cupti {

using Handle = void *;

enum ActivityKind : uint32_t { Memcpy = 1, Memset = 2, ConcurrentKernel = 10 };
constexpr uint32_t DriverDomain = 1;
constexpr uint32_t ForcedFlush = 1;
constexpr int MemoryTypeAttribute = 2;
constexpr unsigned HostMemory = 1, DeviceMemory = 2, UnifiedMemory = 4;
constexpr unsigned MapsToDevice = 2;

/// How the records of kernels, copies and fills all begin.
struct TimedRecord {
  ActivityKind Kind;
  uint16_t Settings;
  /// Only for a kernel.
  uint16_t Registers;
  uint64_t Other;
  uint64_t Start, End;
};

struct KernelRecord {
  TimedRecord Timed;
  uint32_t Unused[15];
  uint32_t Correlation;
  int64_t Grid;
  const char *Name;
};

struct ApiCall {
  uint32_t HasReturned;
  const char *Function;
  const void *Parameters;
  const int *Status;
  /// The kernel of a launch.
  const char *Symbol;
  Handle Context;
  uint32_t ContextNumber;
  /// Lasts from the entry to the return.
  uint64_t *Note;
  uint32_t Correlation;
};

// The parameters of the driver's functions.

struct Launch {
  Handle Function;
  unsigned Sizes[6];
  unsigned SharedBytes;
  Handle Stream;
  void **Arguments;
};

struct ConfiguredLaunch {
  const unsigned *Sizes;
  Handle Function;
  void **Arguments;
};

struct LinearCopy {
  char *To;
  const char *From;
  size_t Bytes;
  /// Only for an asynchronous one.
  Handle Stream;
};

struct Rectangle {
  size_t X, Y;
  unsigned Memory;
  char *Host;
  char *Device;
  Handle Array;
  size_t Pitch;
};

struct PlaneCopy {
  Rectangle From, To;
  size_t Width, Height;
};

struct Box {
  size_t X, Y, Z, Level;
  unsigned Memory;
  char *Host;
  char *Device;
  Handle Array;
  void *Reserved;
  size_t Pitch, Height;
};

struct VolumeCopy {
  Box From, To;
  size_t Width, Height, Depth;
};

template <typename Copy> struct Described {
  const Copy *What;
  Handle Stream;
};

struct Allocation {
  char **Address;
  size_t Bytes;
  unsigned Flags;
};

} // namespace kerf::profiler::cupti

#endif // KERF_TOOLS_PROFILER_CUPTI_H
