#include "lib/Driver/PluginDriver.h"
#include "lib/Build/Files.h"
#include "lib/Driver/Check.h"
#include "lib/Driver/Database.h"
#include "lib/Jobs/Cache.h"
#include "lib/Jobs/LoadedProject.h"
#include "lib/Refactor/FixLoop.h"
#include "lib/Report/Printable.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Basic/TargetOptions.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace kerf {

/// Whether the translation for Clang adds this header or folder by itself.
static bool isSupplied(StringRef Path) {
  return Path.contains(HeaderFolder) || Path.contains("__clang_cuda_") ||
         Path.contains("__clang_hip_") || Path.ends_with("/cuda_wrappers");
}

/// The host's own, and the others that its command lists in CUDA's macros.
static std::set<std::string> architecturesOf(const Preprocessor &Host) {
  std::set<std::string> Names;
  if (Host.getLangOpts().CUDAIsDevice)
    Names.insert(Host.getTargetInfo().getTargetOpts().CPU);
  for (const auto &[Macro, IsUndefined] : Host.getPreprocessorOpts().Macros) {
    const auto [Name, Values] = StringRef(Macro).split('=');
    const bool IsFamily = Name == "__CUDA_ARCH_FAMILY_SPECIFIC__";
    if (IsFamily || Name == "__CUDA_ARCH_LIST__")
      for (const StringRef Value : split(Values, ','))
        if (const std::string Plain =
                ("sm_" + Value.drop_back(!Value.empty())).str();
            !Names.contains(Plain + "a"))
          Names.insert(Plain + (IsFamily ? "f" : ""));
  }
  return Names;
}

static BuildOptions buildOf(const Preprocessor &Host) {
  const SourceManager &Sources = Host.getSourceManager();
  auto Absolute = [&](StringRef Path) {
    SmallString<128> Whole(Path);
    Sources.getFileManager().makeAbsolutePath(Whole);
    return absolutePath(Whole);
  };
  const LangOptions &Language = Host.getLangOpts();
  BuildOptions Build{
      .Paths = {Absolute(
          Sources.getFileEntryRefForID(Sources.getMainFileID())->getName())}};

  std::vector<std::string> &Words = Build.Command.emplace();
  bool IsNvcc = false;
  for (const auto &[Macro, IsUndefined] : Host.getPreprocessorOpts().Macros)
    IsNvcc |= Macro == NvccMacro;
  for (const auto &[Macro, IsUndefined] : Host.getPreprocessorOpts().Macros)
    if (!Macro.starts_with("__CUDA_ARCH"))
      Words.push_back((IsUndefined ? "-U" : "-D") +
                      join(split(Macro, ','), IsNvcc ? "\\," : ","));
  for (const std::string &Name : architecturesOf(Host))
    Words.push_back(IsNvcc ? "-gencode=arch=" + Name
                           : "--offload-arch=" + Name);
  for (const auto &Entry :
       Host.getHeaderSearchInfo().getHeaderSearchOpts().UserEntries) {
    const std::string Folder = Absolute(Entry.Path);
    if (Build.CudaPath.empty() && sys::fs::exists(Folder + "/cuda_runtime.h"))
      Build.CudaPath = sys::path::parent_path(Folder);
    if (!isSupplied(Folder))
      Words.insert(Words.end(), {Entry.Group == frontend::Quoted   ? "-iquote"
                                 : Entry.Group == frontend::Angled ? "-I"
                                 : Entry.Group == frontend::After ? "-idirafter"
                                                                  : "-isystem",
                                 Folder});
  }
  for (const std::string &Header : Host.getPreprocessorOpts().Includes)
    if (!isSupplied(Header))
      Words.insert(Words.end(), {"-include", sys::fs::exists(Absolute(Header))
                                                 ? Absolute(Header)
                                                 : Header});
  Words.push_back(
      std::string("-std=") +
      LangStandard::getLangStandardForKind(Language.LangStd).getName());
  if (Language.OpenMP)
    Words.emplace_back("-fopenmp");
  if (Language.GPURelocatableDeviceCode)
    Words.emplace_back(IsNvcc ? "-rdc=true" : "-fgpu-rdc");
  Words.insert(Words.begin(), {IsNvcc ? "nvcc" : "clang++", "-x",
                               IsNvcc               ? "cu"
                               : Language.HIP       ? "hip"
                               : Language.CUDA      ? "cuda"
                               : Language.CPlusPlus ? "c++"
                                                    : "c"});
  return Build;
}

/// The file need not be one that the host has read.
static CharSourceRange locateIn(SourceManager &Sources,
                                const FileRange &Where) {
  const OptionalFileEntryRef File =
      Sources.getFileManager().getOptionalFileRef(Where.File);
  if (!File || Where.End > File->getSize())
    return {};
  const FileID Id = Sources.getOrCreateFileID(*File, SrcMgr::C_User);
  return CharSourceRange::getCharRange(Sources.getComposedLoc(Id, Where.Begin),
                                       Sources.getComposedLoc(Id, Where.End));
}

/// Nothing if a part of the fix has no place, as for a new file.
static std::vector<FixItHint> hintsFor(const Fix &Remedy, const Draft &Files,
                                       SourceManager &Sources) {
  std::vector<FixItHint> Hints;
  for (const auto &[Path, Replaced] : replacementsOf(Remedy, Files))
    for (const tooling::Replacement &Step : Replaced) {
      const CharSourceRange Range =
          locateIn(Sources, {Path, Step.getOffset(),
                             Step.getOffset() + Step.getLength()});
      if (Range.isInvalid())
        return {};
      Hints.push_back(
          FixItHint::CreateReplacement(Range, Step.getReplacementText()));
    }
  return Hints;
}

static void translate(const Finding &Found, const Draft &Files,
                      SourceManager &Sources, PluginReport &Out) {
  auto Add = [&](DiagnosticIDs::Level Kind, const FileRange &Where,
                 StringRef Message) {
    Out.push_back({Found.Check, Kind,
                   locateIn(Sources, Where.File.empty() ? Found.Where : Where),
                   printable(Message)});
  };
  const size_t First = Out.size();
  Add(Found.Severity == Level::Warning ? DiagnosticIDs::Warning
                                       : DiagnosticIDs::Remark,
      Found.Where, Found.Message);
  for (const auto &[Where, Message] : Found.Notes)
    Add(DiagnosticIDs::Note, Where, Message);
  if (!Found.Remedy)
    return;
  Add(DiagnosticIDs::Note, Found.Where, describe(*Found.Remedy));
  (Found.Remedy->isSafe() ? Out[First] : Out.back()).Hints =
      hintsFor(*Found.Remedy, Files, Sources);
}

Expected<PluginReport> checkInPlugin(const Preprocessor &Host,
                                     const CheckSuite &Checks,
                                     Overrides Given) {
  const BuildOptions Options = buildOf(Host);
  Expected<LoadedProject> Of =
      LoadedProject::at(rootAround(realPath(Options.Paths.front())));
  if (!Of)
    return Of.takeError();
  Configuration Config(Checks.Rules, std::move(Given), Of->Tree.Root);
  const std::string Main = realPath(Options.Paths.front());
  Expected<const Settings &> Own = Config.load(Main);
  if (!Own)
    return Own.takeError();
  if (Own->excludes(Main))
    return PluginReport();
  if (Error Failure = Of->load(Options, Config, llvm::nulls()))
    return Failure;
  Of->TheBuild.IsFragment = true;

  Analyser Engine(Of->TheBuild, Of->Tree,
                  {.CacheFolder = Cache::defaultFolder()}, Checks, Config,
                  Of->Store, llvm::nulls());
  FixState State;
  if (Error Failure = Engine.analyse(State.Files).moveInto(State.Known))
    return Failure;
  for (const ParseProblem &Problem : State.Known.Jobs.front().Problems)
    if (Problem.Fatal)
      return createStringError("could not analyse this file: " +
                               Problem.Message);
  std::vector<Finding> Findings;
  if (Error Failure = offerFixes(State, FixLevel::Unsafe,
                                 std::bind_front(&Analyser::update, &Engine))
                          .moveInto(Findings))
    return Failure;
  // A rewrite needs the whole build, which kerf then looks for by itself.
  completeCommands(Findings, {}, {});
  PluginReport Result;
  for (const Finding &Found : Findings)
    translate(Found, State.Files, Host.getSourceManager(), Result);
  return Result;
}

} // namespace kerf
