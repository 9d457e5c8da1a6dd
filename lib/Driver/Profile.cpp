#include "lib/Driver/Profile.h"
#include "lib/Build/Files.h"
#include "lib/Report/OutputFile.h"
#include "lib/Report/Printable.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Program.h"
#include <chrono>
#include <csignal>

namespace kerf {

/// Files of an earlier job would pass for a part of this one.
static void removeStale(StringRef Output, JobPlace Place) {
  if (Place.Rank != 0)
    return;
  std::vector<std::string> Stale;
  if (Place.Size > 1)
    Stale.push_back(Output.str());
  for (const auto &[Rank, File] : rankFilesOf(Output))
    if (Place.Size == 1 || Rank >= Place.Size)
      Stale.push_back(File);
  for (const std::string &File : Stale)
    if (sys::fs::is_regular_file(File) &&
        !errorToBool(checkReplaceable(File, OutputKind::Profile)))
      std::ignore = sys::fs::remove(File);
}

/// Yields how it failed; empty if it did not.
static std::string execute(const std::string &Program,
                           ArrayRef<std::string> Command) {
  // An interruption reaches the program too, which decides what comes of it.
  for (const int Signal : {SIGINT, SIGTERM})
    if (std::signal(Signal, [](int) {}) == SIG_IGN)
      std::signal(Signal, SIG_IGN);
  std::string Cause;
  const int Status =
      sys::ExecuteAndWait(Program, llvm::to_vector_of<StringRef>(Command),
                          std::nullopt, {}, 0, 0, &Cause);
  return Status > 0 ? "exit code " + std::to_string(Status) : Cause;
}

Error runProfile(const ProfileOptions &Options, raw_ostream &Log) {
  if (Options.Command.empty())
    return createStringError("give the program and its arguments after '--'");
  const std::string Program = findProgram(Options.Command.front(), {});
  if (Program.empty())
    return createStringError("there is no program '" + Options.Command.front() +
                             "' to run");
  const JobPlace Place = placeInJob();
  const std::string Output =
      Options.Output + (Place.Size > 1 ? "." + std::to_string(Place.Rank) : "");
  if (Error Failure = checkReplaceable(Output, OutputKind::Profile))
    return Failure;

  // Beside the output, since processes on other nodes must reach it.
  SmallString<128> Parts;
  if (const std::error_code Code = sys::fs::createUniqueDirectory(
          absolutePath(Output) + ".parts", Parts))
    return createStringError("cannot write " + Output + ": " + Code.message());
  const llvm::scope_exit Tidy(
      [&] { std::ignore = sys::fs::remove_directories(Parts); });
  Expected<std::vector<std::string>> Variables =
      profilerVariables(Options.Profiler, Parts);
  if (!Variables)
    return Variables.takeError();
  for (const StringRef Variable : *Variables)
    setenv(Variable.split('=').first.str().c_str(),
           Variable.split('=').second.data(), /*replace=*/1);

  const auto Start = std::chrono::steady_clock::now();
  const std::string Cause = execute(Program, Options.Command);
  const std::chrono::duration<double> Taken =
      std::chrono::steady_clock::now() - Start;
  Expected<Recording> Made = readRecording(Parts);
  if (!Made)
    return Made.takeError();
  Profile &Times = Made->Times;
  Times.Seconds = Taken.count();
  // A rank may have no work for the device.
  if (!Times.Kernels.empty() || Place.Size > 1) {
    removeStale(Options.Output, Place);
    if (Error Failure = writeJson(Output, ProfileFormat, toJson(Times)))
      return Failure;
    if (Place.Rank == 0) {
      printProfile(Log, Times);
      say(Log, "the profile is in " + Output);
    }
  }
  if (!Cause.empty())
    return createStringError("the program failed: " + Cause);
  if (Times.Kernels.empty() && Place.Size == 1)
    return createStringError(
        "the program ran no kernel of CUDA or Kokkos, so there is no profile; "
        "CUDA needs a GPU, and Kokkos must be built with Kokkos_ENABLE_LIBDL");
  return Error::success();
}

} // namespace kerf
