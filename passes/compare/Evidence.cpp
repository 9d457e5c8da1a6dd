#include "lib/Evidence/GatherEvidence.h"
#include "lib/Jobs/Parallel.h"
#include "lib/Ptx/Inspector.h"
#include "lib/Report/Printable.h"
#include "passes/compare/Comparison.h"

namespace kerf::compare {

Error addEvidence(Comparison &Into, const CheckOptions &Options,
                  raw_ostream &Log) {
  Expected<CudaTools> Tools = findCudaTools(Options.Build.CudaPath);
  if (!Tools)
    return Tools.takeError();
  SetVector<const CompileJob *> Jobs;
  for (const ComparedPair &Each : Into.Pairs)
    for (const auto [In, Code] : zip(Into.Ports, Each.Code))
      if (Code->IsOnGpu)
        Jobs.insert(&In->jobOf(*Code));
  std::vector<ptx::Compiled> Compiled(Jobs.size());
  std::vector<std::string> Failures(Jobs.size()), Names;
  for (const CompileJob *Job : Jobs)
    Names.push_back(sys::path::filename(Job->File).str());
  runInThreads(
      Names, "compiling", Options.Limits.Parallel, Log, [&](size_t Index) {
        const CompileJob &Job = *Jobs[Index];
        if (Error Failure =
                ptx::inspectSource(Job, Job.Device.Architectures.back(),
                                   {*Tools, ptx::Depth::Everything})
                    .moveInto(Compiled[Index]))
          Failures[Index] = toString(std::move(Failure));
      });
  for (const auto [Name, Failure] : zip(Names, Failures))
    if (!Failure.empty())
      say(Log, "note: there is no evidence from " + Name + ": " + Failure);

  for (ComparedPair &Each : Into.Pairs)
    for (const auto [In, Code, Known, Mix] :
         zip(Into.Ports, Each.Code, Each.Compiled, Each.Mix)) {
      const auto *const Job = llvm::find(Jobs, &In->jobOf(*Code));
      const ptx::Kernel *Largest = nullptr;
      // A library compiles one functor into several kernels, of which the
      // largest does the work.
      for (const ptx::Kernel &K :
           Job == Jobs.end() ? ArrayRef<ptx::Kernel>()
                             : ArrayRef(Compiled[Job - Jobs.begin()].Kernels))
        if (hasCodeFrom(K, Code->Body, Into.Result.Files) &&
            (!Largest || K.Metrics[ptx::Metric::PtxInstructions] >
                             Largest->Metrics[ptx::Metric::PtxInstructions]))
          Largest = &K;
      if (!Largest)
        continue;
      Known = figuresOf(*Largest);
      const ptx::Counts &Lowest =
          Largest->Sass.Mix.empty() ? Largest->Ptx : Largest->Sass;
      Mix.insert(Lowest.Mix.begin(), Lowest.Mix.end());
    }
  return Error::success();
}

} // namespace kerf::compare
