#include "lib/Build/Hip.h"
#include "lib/Build/Files.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/TargetParser.h"

namespace kerf {

namespace amd = llvm::AMDGPU;
using Use = DevicePass::Use;

std::string findHipHeaders(const Invocation &Call, StringRef Directory) {
  std::vector<std::string> Folders;
  for (StringRef Flag : Call.Flags)
    if (Flag.consume_front("-I") || Flag.consume_front("-isystem"))
      Folders.push_back(Flag.str());
  std::vector<std::string> Roots = {Call.HipPath};
  // amdclang++ lies in bin, in llvm/bin or in lib/llvm/bin.
  if (const std::string Path = findProgram(Call.Compiler, Directory);
      StringRef(Call.Compiler).contains('/') || Call.IsHipcc)
    for (const StringRef Up : {"../..", "../../..", "../../../.."})
      Roots.push_back(Path.empty() ? "" : absolutePath(Up, realPath(Path)));
  for (const StringRef Variable : {"HIP_PATH", "ROCM_PATH"})
    Roots.push_back(sys::Process::GetEnv(Variable).value_or(""));
  llvm::append_values(Roots, "/opt/rocm", "/usr");
  for (const std::string &Root : Roots)
    if (!Root.empty())
      Folders.push_back(absolutePath("include", absolutePath(Root)));
  const auto Found = find_if(Folders, [](const std::string &Folder) {
    return sys::fs::exists(Folder + "/hip/hip_runtime.h");
  });
  return Found == Folders.end() ? "" : *Found;
}

bool isAmdProcessor(StringRef Name) {
  return amd::parseArchAMDGCN(Name) != amd::GK_NONE;
}

static DevicePass passFor(StringRef Processor, const Invocation &Call,
                          Use Wanted) {
  const bool IsNarrow =
      !Call.WidensWarps &&
      (amd::getArchAttrAMDGCN(amd::parseArchAMDGCN(Processor)) &
       amd::FEATURE_WAVE32) != 0;
  DevicePass Pass{Processor.str(),
                  {("--offload-arch=" + Processor).str()},
                  Wanted,
                  IsNarrow ? 32U : 64U};
  if (Call.WidensWarps)
    Pass.Arguments.emplace_back("-mwavefrontsize64");
  // ROCm's headers up to version 6 need these, which Clang has dropped.
  for (const StringRef End : {"=", "__="})
    Pass.Arguments.push_back(
        ("-D__AMDGCN_WAVEFRONT_SIZE" + End + Twine(Pass.WarpLanes)).str());
  return Pass;
}

std::vector<DevicePass> hipPassesOf(const Invocation &Call, StringRef Chosen) {
  SetVector<StringRef> Named;
  if (!Chosen.empty())
    Named.insert(Chosen);
  // Features follow the processor, as in gfx90a:xnack+.
  for (const StringRef List : Call.Architectures)
    for (const StringRef Target : split(List, ','))
      if (isAmdProcessor(Target.split(':').first))
        Named.insert(Target.split(':').first);
  // The compiler then builds for the card that it finds, of either width.
  if (Named.empty())
    return {passFor("gfx90a", Call, Use::Read),
            passFor("gfx1100", Call, Use::ReadIfValid)};
  std::vector<DevicePass> Passes;
  for (const StringRef Processor : Named)
    Passes.push_back(passFor(
        Processor, Call,
        Chosen.empty() || Processor == Chosen ? Use::Read : Use::Compare));
  return Passes;
}

} // namespace kerf
