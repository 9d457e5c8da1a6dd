// The CUDA driver loads this library where CUDA_INJECTION64_PATH names it. A
// callback notes the arguments of each launch, and CUPTI's record of the kernel
// later brings its time.

#include "tools/profiler/Collector.h"
#include "tools/profiler/Cupti.h"
#include "tools/profiler/Driver.h"
#include "tools/profiler/Returned.h"
#include <unordered_map>

using namespace kerf;
using namespace kerf::profiler;
using namespace kerf::profiler::cupti;

namespace {

/// What to do about one function of the driver.
struct Hook {
  /// Without "_v2" and the like.
  StringRef Name;
  Activity Profile::*Counts = nullptr;
  void (*Launches)(const ApiCall &) = nullptr;
  void (*Before)(const void *) = nullptr;
  void (*After)(StringRef, const void *) = nullptr;
};

struct Signature {
  std::string Name;
  std::vector<size_t> ParameterBytes;
};

struct PendingLaunch {
  std::shared_ptr<const Signature> Of;
  LaunchBytes Bytes;
};

struct Session {
  void *Cupti = nullptr;
  DenseMap<uint32_t, const Hook *> Hooks;

  std::mutex Lock;
  /// By the handle of a function, or by a label of Kokkos.
  DenseMap<Handle, std::shared_ptr<const Signature>> Functions;
  StringMap<std::shared_ptr<const Signature>> Labels;
  std::unordered_map<uint32_t, PendingLaunch> Pending;

  static Session &get() {
    static auto *const Only = new Session;
    return *Only;
  }
};

/// Empty with a driver older than 12.4.
std::vector<size_t> parametersOf(Handle Function) {
  std::vector<size_t> Sizes;
  for (const char *Query : {"cuFuncGetParamInfo", "cuKernelGetParamInfo"}) {
    size_t Offset = 0, Bytes = 0;
    while (callDriver(Query, Function, Sizes.size(), &Offset, &Bytes) == 0)
      Sizes.push_back(Bytes);
    if (!Sizes.empty())
      break;
  }
  return Sizes;
}

void noteDevice() {
  std::array<char, 256> Name = {};
  int Device = 0;
  if (callDriver("cuCtxGetDevice", &Device) == 0 &&
      callDriver("cuDeviceGetName", Name.data(),
                 static_cast<int>(Name.size() - 1), Device) == 0)
    Collector::get()->setDevice(Name.data());
}

std::shared_ptr<const Signature> signatureOf(Handle Function,
                                             StringRef Symbol) {
  Session &Now = Session::get();
  if (std::vector<KokkosLaunch> &Running = kokkosLaunches(); !Running.empty()) {
    Running.back().IsOnDevice = true;
    auto &Known = Now.Labels[Running.back().Label];
    if (!Known)
      Known = std::make_shared<Signature>(Signature{Running.back().Label});
    return Known;
  }
  // A handle comes back after its module was unloaded.
  auto &Known = Now.Functions[Function];
  if (!Known || Known->Name != Symbol)
    Known = std::make_shared<Signature>(
        Signature{Symbol.str(), parametersOf(Function)});
  return Known;
}

void noteLaunch(const ApiCall &Call, Handle Function, const unsigned *Sizes,
                void **Arguments) {
  Collector::get()->delay();
  Session &Now = Session::get();
  const std::scoped_lock Held(Now.Lock);
  if (Now.Functions.empty() && Now.Labels.empty())
    noteDevice();
  PendingLaunch Made{signatureOf(Function, Call.Symbol ? Call.Symbol : ""),
                     {reinterpret_cast<const char *>(Sizes),
                      ShapeTable::SizeWords * sizeof *Sizes}};
  if (Made.Of->Name.empty() || (!Arguments && !Made.Of->ParameterBytes.empty()))
    return;
  for (const auto [Index, Bytes] : enumerate(Made.Of->ParameterBytes))
    Made.Bytes.append(static_cast<const char *>(Arguments[Index]), Bytes);
  Now.Pending[Call.Correlation] = std::move(Made);
}

void onLaunch(const ApiCall &Call) {
  const auto &Given = *static_cast<const Launch *>(Call.Parameters);
  noteLaunch(Call, Given.Function, Given.Sizes, Given.Arguments);
}

void onConfiguredLaunch(const ApiCall &Call) {
  const auto &Given = *static_cast<const ConfiguredLaunch *>(Call.Parameters);
  noteLaunch(Call, Given.Function, Given.Sizes, Given.Arguments);
}

void onGraphLaunch(const ApiCall &) { Collector::get()->delay(); }

constexpr auto Waits = &Profile::Waits;
constexpr auto Allocations = &Profile::Allocations;
constexpr Hook AllHooks[] = {
    {.Name = "cuLaunchKernel", .Launches = onLaunch},
    {.Name = "cuLaunchCooperativeKernel", .Launches = onLaunch},
    {.Name = "cuLaunchKernelEx", .Launches = onConfiguredLaunch},
    {.Name = "cuGraphLaunch", .Launches = onGraphLaunch},
    {"cuCtxSynchronize", Waits},
    {"cuStreamSynchronize", Waits},
    {"cuEventSynchronize", Waits},
    {"cuMemAlloc", Allocations},
    {"cuMemAllocPitch", Allocations},
    {"cuMemAllocAsync", Allocations},
    {"cuMemAllocFromPoolAsync", Allocations},
    {"cuMemAllocHost", Allocations},
    {"cuMemFreeAsync", Allocations},
    {.Name = "cuMemAllocManaged",
     .Counts = Allocations,
     .After = afterManagedAllocation},
    {.Name = "cuMemHostAlloc",
     .Counts = Allocations,
     .After = afterHostAllocation},
    {.Name = "cuMemFree", .Counts = Allocations, .Before = beforeRelease},
    {.Name = "cuMemFreeHost", .Counts = Allocations, .Before = beforeRelease},
    {.Name = "cuCtxDestroy", .Before = beforeContextEnds},
    {.Name = "cuDevicePrimaryCtxReset", .Before = beforeContextEnds},
    {.Name = "cuMemcpy", .After = afterLinearCopy},
    {.Name = "cuMemcpyAsync", .After = afterLinearCopy},
    {.Name = "cuMemcpyDtoH", .After = afterLinearCopy},
    {.Name = "cuMemcpyDtoHAsync", .After = afterLinearCopy},
    {.Name = "cuMemcpy2D", .After = afterPlaneCopy},
    {.Name = "cuMemcpy2DUnaligned", .After = afterPlaneCopy},
    {.Name = "cuMemcpy2DAsync", .After = afterPlaneCopy},
    {.Name = "cuMemcpy3D", .After = afterVolumeCopy},
    {.Name = "cuMemcpy3DAsync", .After = afterVolumeCopy}};

void onCall(void *, uint32_t, uint32_t Number, const ApiCall *Call) {
  // The profiler calls the driver too.
  thread_local bool IsInside = false;
  const Hook *Own = Session::get().Hooks.lookup(Number);
  if (IsInside || !Own)
    return;
  const SaveAndRestore Guard(IsInside, true);
  Collector &All = *Collector::get();
  if (!Call->HasReturned) {
    if (Own->Launches)
      Own->Launches(*Call);
    if (Own->Before && All.wantsReturned())
      Own->Before(Call->Parameters);
    *Call->Note = Clock::now().time_since_epoch().count();
    return;
  }
  if (Own->Counts)
    All.add(Own->Counts,
            since(Clock::time_point(Clock::duration(*Call->Note))));
  if (Own->After && All.wantsReturned() && *Call->Status == 0)
    Own->After(Call->Function, Call->Parameters);
}

void addKernel(const KernelRecord &Record, Activity Spent) {
  Session &Now = Session::get();
  std::unique_lock Held(Now.Lock);
  auto Noted = Now.Pending.extract(Record.Correlation);
  Held.unlock();
  Collector &All = *Collector::get();
  if (!Noted)
    return All.addKernel(Record.Name ? Record.Name : "", Spent,
                         Record.Timed.Registers);
  auto &[Of, Bytes] = Noted.mapped();
  All.addKernel(Of->Name, Spent, Record.Timed.Registers);
  All.addShape(Of->Name, Of->ParameterBytes, std::move(Bytes), Spent);
}

void lendBuffer(uint8_t **Buffer, size_t *Bytes, size_t *MostRecords) {
  *Bytes = size_t{4} << 20;
  *Buffer = static_cast<uint8_t *>(calloc(*Bytes, 1));
  *MostRecords = 0;
}

void readBuffer(Handle, uint32_t, uint8_t *Buffer, size_t, size_t Filled) {
  constexpr double Nanosecond = 1e-9;
  Collector &All = *Collector::get();
  TimedRecord *Record = nullptr;
  while (callIn(Session::get().Cupti, "cuptiActivityGetNextRecord", Buffer,
                Filled, &Record) == 0) {
    // What has not ended as the program exits has no end.
    if (Record->End < Record->Start || Record->Start == 0)
      continue;
    const Activity Spent{1, static_cast<double>(Record->End - Record->Start) *
                                Nanosecond};
    if (Record->Kind == ConcurrentKernel)
      addKernel(*reinterpret_cast<KernelRecord *>(Record), Spent);
    else if (Record->Kind == Memset)
      All.addKernel(FillsName, Spent);
    else if (Record->Kind == Memcpy)
      All.add(&Profile::Copies, Spent);
  }
  free(Buffer);
}

void drain() {
  Session &Now = Session::get();
  std::ignore = callIn(Now.Cupti, "cuptiActivityFlushAll", ForcedFlush);
  // These were captured in a graph, whose kernels come without arguments.
  const std::scoped_lock Held(Now.Lock);
  for (auto &[Of, Bytes] : make_second_range(Now.Pending))
    Collector::get()->addShape(Of->Name, Of->ParameterBytes, std::move(Bytes),
                               {1, 0});
}

void *loadCupti() {
  const char *Given = getenv(CuptiVariable);
  SmallVector<StringRef> Folders;
  StringRef(Given ? Given : "").split(Folders, ':', -1, /*KeepEmpty=*/false);
  // With no folder, the dynamic loader looks.
  Folders.emplace_back();
  for (const StringRef Folder : Folders)
    for (const StringRef Version : {"", ".14", ".13", ".12", ".11.8"})
      if (void *Found = dlopen(
              (Folder + (Folder.empty() ? "" : "/") + "libcupti.so" + Version)
                  .str()
                  .c_str(),
              RTLD_LAZY))
        return Found;
  return nullptr;
}

/// Yields CUPTI's status.
int subscribe(Session &Now) {
  constexpr uint32_t MostFunctions = 2048;
  Handle Subscriber = nullptr;
  int Status =
      callIn(Now.Cupti, "cuptiSubscribe", &Subscriber, &onCall, Handle());
  for (uint32_t Number = 1; Status == 0 && Number != MostFunctions; ++Number) {
    const char *Name = nullptr;
    if (callIn(Now.Cupti, "cuptiGetCallbackName", DriverDomain, Number,
               &Name) != 0 ||
        !Name)
      continue;
    const Hook *Own = std::ranges::find(
        AllHooks, StringRef(Name).split('_').first, &Hook::Name);
    if (Own == std::end(AllHooks))
      continue;
    Now.Hooks[Number] = Own;
    Status = callIn(Now.Cupti, "cuptiEnableCallback", uint32_t{1}, Subscriber,
                    DriverDomain, Number);
  }
  if (Status == 0)
    Status = callIn(Now.Cupti, "cuptiActivityRegisterCallbacks", &lendBuffer,
                    &readBuffer);
  for (const ActivityKind Kind : {ConcurrentKernel, Memcpy, Memset})
    if (Status == 0)
      Status = callIn(Now.Cupti, "cuptiActivityEnable", Kind);
  return Status;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int InitializeInjection() {
  Session &Now = Session::get();
  // Handlers run in reverse at the exit, and CUPTI must outlast the
  // collector's.
  Now.Cupti = loadCupti();
  Collector *All = Collector::get();
  if (!All)
    return 1;
  if (!Now.Cupti) {
    All->fail(
        "found no CUPTI, which times CUDA's kernels; it is in extras/CUPTI of "
        "the toolkit, so "
        "name that with --cuda-path, or put libcupti.so on LD_LIBRARY_PATH");
  } else if (const int Status = subscribe(Now)) {
    const char *Cause = "an unknown error";
    std::ignore = callIn(Now.Cupti, "cuptiGetResultString", Status, &Cause);
    All->fail(
        Twine("CUPTI failed with ") + Cause +
        "; it must suit the driver, and no other profiler may be at work");
  } else {
    All->Drain = drain;
  }
  return 1;
}
