#include "lib/Ptx/LoadKernels.h"
#include "lib/Build/Files.h"
#include "lib/Build/Selection.h"
#include "lib/Jobs/Parallel.h"
#include "lib/Ptx/Binary.h"
#include "lib/Ptx/SavedReport.h"
#include "lib/Report/Printable.h"

using namespace llvm;

namespace kerf {
namespace {

/// A file of PTX, a cubin, a fatbin, a report, or one compile of a source.
struct Piece {
  std::string Input;
  std::function<Expected<ptx::Inspection>()> Inspect;
  /// Its errors begin with a line and a column.
  bool IsText = false;
  ptx::Inspection Found;
  std::string Failure;
};

class Loader {
public:
  Loader(const KernelSources &From, const Project &Tree, raw_ostream &Log)
      : From(From), Tree(Tree), Log(Log) {}

  Error addFile(const std::string &Path, bool IsNamed);
  Error addFolder(const std::string &Path);
  Error addSources(std::vector<std::string> Paths);
  Expected<std::vector<ptx::Kernel>> inspect();

private:
  using Reader = Expected<ptx::Inspection> (*)(StringRef,
                                               const ptx::InspectOptions &);
  void add(const std::string &Input, StringRef Bytes, Reader Read);
  Error refuse(StringRef Input, const Twine &Cause,
               StringRef Separator = ": ") const;

  const KernelSources &From;
  const Project &Tree;
  raw_ostream &Log;
  std::vector<std::unique_ptr<MemoryBuffer>> Files;
  DenseSet<StringRef> Contents;
  std::vector<Piece> Pieces;
};

} // namespace

Error Loader::refuse(StringRef Input, const Twine &Cause,
                     StringRef Separator) const {
  Error Failure =
      createStringError(Tree.fromCurrentFolder(Input) + Separator + Cause);
  if (!From.AllowUnparsed)
    return Failure;
  Log << "kerf: note: " << printable(toString(std::move(Failure))) << '\n';
  return Error::success();
}

void Loader::add(const std::string &Input, StringRef Bytes, Reader Read) {
  if (Read == ptx::inspectPtx || Contents.insert(Bytes).second)
    Pieces.push_back({Input, [=, this] { return Read(Bytes, From.Inspect); },
                      Read == ptx::inspectPtx});
}

/// A folder may hold anything; what is named must have device code.
Error Loader::addFile(const std::string &Path, bool IsNamed) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File)
    return refuse(Path, File.getError().message());
  StringRef Bytes = (*File)->getBuffer();
  Bytes.consume_front("\xEF\xBB\xBF");
  if (ptx::isCubin(Bytes)) {
    add(Path, Bytes, ptx::inspectCubin);
  } else if (ptx::isContainer(Bytes)) {
    Expected<std::vector<StringRef>> Fatbins = ptx::fatbinsIn(Bytes);
    if (!Fatbins)
      return refuse(Path, "it is damaged or cut short: " +
                              toString(Fatbins.takeError()));
    if (Fatbins->empty())
      return IsNamed ? refuse(Path, "this binary has no device code")
                     : Error::success();
    for (const StringRef Fatbin : *Fatbins)
      add(Path, Fatbin, ptx::inspectFatbin);
  } else if (ptx::isSavedReport(Bytes)) {
    Pieces.push_back(
        {Path, [=, this]() -> Expected<ptx::Inspection> {
           ptx::Inspection Saved;
           if (Error Failure =
                   ptx::readSavedReport(Bytes, Tree).moveInto(Saved.Kernels))
             return Failure;
           return Saved;
         }});
  } else if (Path.ends_with(".ptx") || ptx::looksLikePtx(Bytes)) {
    add(Path, Bytes, ptx::inspectPtx);
  } else {
    return IsNamed || Path.ends_with(".cubin") || Path.ends_with(".fatbin")
               ? refuse(Path, "this is not PTX, a binary with device code, a "
                              "source file or a report of 'kerf ptx'")
               : Error::success();
  }
  Files.push_back(std::move(*File));
  return Error::success();
}

Error Loader::addFolder(const std::string &Path) {
  auto Excludes = parseGlobs(From.Build.Excludes, "--exclude");
  if (!Excludes)
    return Excludes.takeError();
  const size_t Before = Pieces.size();
  std::vector<std::string> Sources;
  for (const std::string &File : filesBelow(Path)) {
    // CMake compiles a file of its own to tell the compiler.
    if (!sys::fs::is_regular_file(File) ||
        isExcluded(File, *Excludes, Tree.Root) ||
        StringRef(File).substr(Path.size()).contains("/CompilerIdCUDA/"))
      continue;
    if (languageOf(File) == Language::Cuda)
      Sources.push_back(File);
    else if (Error Failure = addFile(File, /*IsNamed=*/false))
      return Failure;
  }
  if (Pieces.size() != Before)
    return Error::success();
  return Sources.empty()
             ? refuse(Path, "no file in this folder has device code")
             : addSources({Path});
}

Error Loader::addSources(std::vector<std::string> Paths) {
  BuildOptions Options = From.Build;
  Options.Paths = std::move(Paths);
  Options.Root = Tree.Root;
  Expected<Build> Loaded = loadBuild(Options, Log);
  if (!Loaded)
    return Loaded.takeError();
  if (std::ranges::none_of(Loaded->Jobs, &CompileJob::hasTwoSides))
    return refuse(Loaded->Jobs.front().File,
                  "it is not compiled as CUDA, so it has no device code");
  for (const CompileJob &Job : Loaded->Jobs)
    for (const std::string &Architecture : Job.Device.Architectures)
      Pieces.push_back({Job.File, [=, this]() -> Expected<ptx::Inspection> {
                          if (!Job.Obstacle.empty())
                            return createStringError(Job.Obstacle);
                          return ptx::inspectSource(Job, Architecture,
                                                    From.Inspect);
                        }});
  return Error::success();
}

Expected<std::vector<ptx::Kernel>> Loader::inspect() {
  std::vector<std::string> Names;
  for (const Piece &Each : Pieces)
    Names.push_back(Tree.fromCurrentFolder(Each.Input));
  runInThreads(Names, "reading", From.Parallel, Log, [&](size_t Index) {
    Piece &Each = Pieces[Index];
    if (Error Failure = Each.Inspect().moveInto(Each.Found))
      Each.Failure = toString(std::move(Failure));
  });

  std::vector<ptx::Kernel> Kernels;
  StringSet<> Noted;
  StringMap<SmallVector<size_t, 1>> Namesakes;
  for (auto [Each, Name] : zip_equal(Pieces, Names)) {
    if (!Each.Failure.empty())
      if (Error Failure =
              refuse(Each.Input, Each.Failure, Each.IsText ? ":" : ": "))
        return Failure;
    for (const std::string &Note : Each.Found.Notes)
      if (Noted.insert(Note).second)
        Log << "kerf: note: " << printable(Name + ": " + Note) << '\n';
    for (ptx::Kernel &K : Each.Found.Kernels) {
      auto &Same = Namesakes[K.Architecture + K.Symbol];
      if (any_of(Same, [&](size_t Other) {
            return ptx::haveSameCode(K, Kernels[Other]);
          }))
        continue;
      if (K.Input.empty())
        K.Input = Each.Input;
      Same.push_back(Kernels.size());
      Kernels.push_back(std::move(K));
    }
  }
  if (Kernels.empty())
    return createStringError(
        Names.size() == 1 ? Names.front() + ": its device code has no kernel"
                          : "found no kernel in the device code");
  return Kernels;
}

Expected<std::vector<ptx::Kernel>> loadKernels(ArrayRef<std::string> Inputs,
                                               const KernelSources &From,
                                               const Project &Tree,
                                               raw_ostream &Log) {
  Loader Load(From, Tree, Log);
  std::vector<std::string> Sources;
  for (const std::string &Input : Inputs) {
    const std::string Path = absolutePath(Input);
    if (languageOf(Input).value_or(Language::Foreign) != Language::Foreign ||
        Input.ends_with(".cuh"))
      Sources.push_back(Input);
    else if (Error Failure = sys::fs::is_directory(Path)
                                 ? Load.addFolder(Path)
                                 : Load.addFile(Path, /*IsNamed=*/true))
      return Failure;
  }
  if (!Sources.empty() || Inputs.empty())
    if (Error Failure = Load.addSources(std::move(Sources)))
      return Failure;
  return Load.inspect();
}

} // namespace kerf
