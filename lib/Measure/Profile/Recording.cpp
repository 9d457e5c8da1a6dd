#include "lib/Measure/Profile/Recording.h"
#include "lib/Build/Files.h"
#include "lib/Measure/Profile/KernelNames.h"
#include "llvm/Support/Process.h"

namespace kerf {

static std::string cuptiFolders(StringRef Toolkit) {
  std::vector<std::string> Roots = {Toolkit.str()};
  if (const std::string Nvcc = findProgram("nvcc", {}); !Nvcc.empty())
    Roots.push_back(absolutePath("../..", realPath(absolutePath(Nvcc))));
  for (const StringRef Variable :
       {"CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDAToolkit_ROOT"})
    Roots.push_back(sys::Process::GetEnv(Variable).value_or(""));
  Roots.emplace_back("/usr/local/cuda");
  std::vector<std::string> Folders;
  for (const std::string &Root : Roots)
    for (const StringRef Below : {"extras/CUPTI/lib64", "lib64", "lib"})
      if (!Root.empty())
        Folders.push_back(absolutePath(Below, absolutePath(Root)));
  return join(Folders, ":");
}

Expected<std::vector<std::string>> profilerVariables(const ProfilerSetup &Setup,
                                                     StringRef Folder) {
  if (!sys::fs::exists(Setup.Library))
    return createStringError("the profiler is missing: " + Setup.Library);
  if (const std::error_code Code = sys::fs::create_directories(Folder))
    return createFileError(Folder, Code);
  std::vector<std::string> Variables = {
      (PartsVariable + ("=" + Folder)).str(),
      CuptiVariable + ("=" + cuptiFolders(Setup.Toolkit))};
  // The last is for Kokkos before 3.7.
  for (const StringRef Hook :
       {"CUDA_INJECTION64_PATH", "KOKKOS_TOOLS_LIBS", "KOKKOS_PROFILE_LIBRARY"})
    Variables.push_back((Hook + "=" + Setup.Library).str());
  return Variables;
}

Expected<Recording> readRecording(StringRef Folder) {
  std::vector<std::pair<ProcessRecord, std::string>> Parts;
  for (const std::string &File : filesBelow(Folder)) {
    StringRef Stem = File;
    if (!Stem.consume_back(".json"))
      continue;
    Expected<ProcessRecord> Part = readJson<ProcessRecord>(File, ProcessFormat);
    if (!Part)
      return Part.takeError();
    if (!Part->Problem.empty())
      return createStringError(Part->Problem);
    Parts.emplace_back(std::move(*Part), Stem.str() + ".data");
  }
  std::ranges::sort(Parts, {}, [](const auto &Each) {
    return std::pair(Each.first.Rank, Each.first.Start);
  });
  Recording Whole;
  for (auto &[Part, File] : Parts) {
    for (KernelProfile &Each : Part.Times.Kernels)
      Each.Name = readableName(Each.Name);
    Whole.Times.add(Part.Times);
    uint64_t Offset = 0;
    for (const Digest &Each : Part.Returned)
      Whole.Returned.push_back(
          {Each, File, std::exchange(Offset, Offset + Each.Kept)});
  }
  return Whole;
}

} // namespace kerf
