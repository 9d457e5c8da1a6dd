// What the profiler knows of its process. CUDA's and Kokkos's hooks add to it
// from any thread, and it is written as the process exits.

#ifndef KERF_TOOLS_PROFILER_COLLECTOR_H
#define KERF_TOOLS_PROFILER_COLLECTOR_H

#include "lib/Measure/Profile/Protocol.h"
#include "tools/profiler/ShapeTable.h"
#include <chrono>
#include <mutex>

namespace kerf::profiler {

using Clock = std::chrono::steady_clock;

inline Activity since(Clock::time_point Start) {
  return {1, std::chrono::duration<double>(Clock::now() - Start).count()};
}

/// A kernel that Kokkos runs for this thread.
struct KokkosLaunch {
  std::string Label;
  Clock::time_point Start;
  /// CUPTI times it.
  bool IsOnDevice = false;
};

/// The innermost is last.
std::vector<KokkosLaunch> &kokkosLaunches();

class Collector {
public:
  /// Null unless kerf started the program. Hooks can run after the destructors
  /// of statics, so it is never destroyed.
  static Collector *get();

  void addKernel(StringRef Name, Activity Spent, unsigned Registers = 0);
  void addShape(StringRef Name, ArrayRef<size_t> ParameterBytes,
                LaunchBytes Launch, Activity Spent);
  void add(Activity Profile::*Kind, Activity Spent);
  void addReturned(StringRef Bytes);
  void setDevice(StringRef Name);
  void fail(const Twine &Problem);

  bool wantsReturned() const { return BytesToKeep.has_value(); }
  /// Waits as long as kerf asked each launch to.
  void delay() const;

  /// Set if CUPTI is at work. It adds the kernels that are still on their way.
  void (*Drain)() = nullptr;

private:
  struct Kernel {
    KernelProfile Totals;
    /// Functions of one name in different files can differ in their parameters.
    std::map<std::vector<size_t>, ShapeTable> Shapes;
  };

  explicit Collector(StringRef Folder);
  void write();

  std::mutex Lock;
  int Process;
  /// The path of its files, without the extension.
  std::string Stem;
  std::chrono::nanoseconds Delay;
  std::optional<uint64_t> BytesToKeep;
  uint64_t BytesKept = 0;
  StringMap<Kernel> Kernels;
  ProcessRecord Record;
};

} // namespace kerf::profiler

#endif // KERF_TOOLS_PROFILER_COLLECTOR_H
