#include "tools/profiler/Collector.h"
#include <unistd.h>

namespace kerf::profiler {

std::vector<KokkosLaunch> &kokkosLaunches() {
  // The destructor of a static View can launch after those of the thread ran.
  thread_local auto *const Running = new std::vector<KokkosLaunch>;
  return *Running;
}

static std::optional<uint64_t> numberIn(const char *Variable) {
  const char *Value = getenv(Variable);
  uint64_t Number = 0;
  return Value && llvm::to_integer(Value, Number, 10) ? std::optional(Number)
                                                      : std::nullopt;
}

Collector::Collector(StringRef Folder)
    : Process(getpid()), Delay(numberIn(DelayVariable).value_or(0)),
      BytesToKeep(numberIn(KeepVariable)),
      Record{.Rank = placeInJob().Rank,
             .Start = static_cast<uint64_t>(
                 std::chrono::system_clock::now().time_since_epoch().count()),
             .Times = {.Processes = 1}} {
  Stem = formatv("{0}/{1}-{2}-{3}", Folder, Record.Rank, Process, Record.Start);
  atexit([] { get()->write(); });
}

Collector *Collector::get() {
  static Collector *const Only = []() -> Collector * {
    const char *Folder = getenv(PartsVariable);
    return Folder ? new Collector(Folder) : nullptr;
  }();
  return Only;
}

void Collector::addKernel(StringRef Name, Activity Spent, unsigned Registers) {
  const std::scoped_lock Held(Lock);
  KernelProfile &Totals = Kernels[Name].Totals;
  Totals.Launches += Spent;
  Totals.Registers = std::max(Totals.Registers, Registers);
}

void Collector::addShape(StringRef Name, ArrayRef<size_t> ParameterBytes,
                         LaunchBytes Launch, Activity Spent) {
  const std::scoped_lock Held(Lock);
  Kernels[Name].Shapes[ParameterBytes].add(std::move(Launch), Spent);
}

void Collector::add(Activity Profile::*Kind, Activity Spent) {
  const std::scoped_lock Held(Lock);
  Record.Times.*Kind += Spent;
}

void Collector::addReturned(StringRef Bytes) {
  constexpr size_t MostListed = 50'000;
  Digest Made = digestOf(Bytes);
  const std::scoped_lock Held(Lock);
  if (Record.Returned.size() == MostListed) {
    Digest &Rest = Record.Returned.back();
    Rest = {Rest.Bytes + Made.Bytes, std::rotl(Rest.Hash, 1) + Made.Hash,
            Rest.Sums + Made.Sums, Rest.Kept};
    return;
  }
  // One large copy leaves room for later ones.
  const StringRef Front =
      Bytes.take_front((BytesToKeep.value_or(0) - BytesKept) / 2);
  if (!Front.empty()) {
    std::error_code Code;
    llvm::raw_fd_ostream File(Stem + ".data", Code, sys::fs::OF_Append);
    if (!Code)
      (File << Front).flush();
    if (Code || File.has_error())
      Record.Problem = "cannot write " + Stem + ".data";
    File.clear_error();
  }
  BytesKept += Made.Kept = Front.size();
  Record.Returned.push_back(Made);
}

void Collector::setDevice(StringRef Name) {
  const std::scoped_lock Held(Lock);
  Record.Times.Device = Name;
}

void Collector::fail(const Twine &Problem) {
  const std::scoped_lock Held(Lock);
  Record.Problem = Problem.str();
}

void Collector::delay() const {
  // No sleep is short enough for a program of many launches.
  if (Delay.count() != 0)
    for (const auto End = Clock::now() + Delay; Clock::now() < End;)
      sched_yield();
}

void Collector::write() {
  // A fork inherits the handler.
  if (getpid() != Process)
    return;
  if (Drain)
    Drain();
  const std::scoped_lock Held(Lock);
  for (const auto &[Name, Each] : Kernels) {
    KernelProfile &Made = Record.Times.Kernels.emplace_back(Each.Totals);
    Made.Name = Name;
    for (const auto &[ParameterBytes, Table] : Each.Shapes)
      append_range(Made.Shapes, Table.shapes(ParameterBytes));
  }
  std::error_code Code;
  llvm::raw_fd_ostream File(Stem + ".json", Code);
  if (!Code) {
    printVersioned(File, ProcessFormat, toJson(Record));
    File.flush();
  }
  if (Code || File.has_error())
    fprintf(stderr, "kerf: cannot write %s.json\n", Stem.c_str());
  File.clear_error();
}

} // namespace kerf::profiler
