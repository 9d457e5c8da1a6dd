// The options of the compiler that bear on a twin, and that only one port has.
// Each has a cause, so that it is reported once.

#include "passes/compare/Differences.h"

namespace kerf::compare {

/// The last word of the command that begins with one of \p Names, dashes aside;
/// else empty.
static StringRef optionAmong(const CompileJob &Job, ArrayRef<StringRef> Names) {
  for (const StringRef Word : reverse(Job.Command))
    if (Word.starts_with("-") && any_of(Names, [&](StringRef Name) {
          return Word.ltrim('-').starts_with(Name);
        }))
      return Word;
  return {};
}

/// nvcc keeps the host compiler's options from its device code.
static bool takesOnlyNvccs(const Side &Of) {
  return Of.Code.IsOnGpu && Of.In.jobOf(Of.Code).IsNvcc;
}

static StringRef fastMathOf(const Side &Of) {
  const CompileJob &Job = Of.In.jobOf(Of.Code);
  if (takesOnlyNvccs(Of))
    return optionAmong(Job,
                       {"use_fast_math", "prec-div=false", "prec-sqrt=false"});
  for (const StringRef Name : {"-ffast-math", "-Ofast"})
    if (is_contained(Job.ClangArguments, Name))
      return Name;
  return optionAmong(
      Job, {"funsafe-math-optimizations", "fgpu-approx-transcendentals"});
}

static bool isOptimised(const Side &Of) {
  const CompileJob &Job = Of.In.jobOf(Of.Code);
  if (takesOnlyNvccs(Of))
    return !Job.Speed.DebugsDevice;
  // hipcc optimises unless it is told otherwise.
  return !Job.Speed.HostLevel.empty() ||
         (Job.isHip() && sys::path::filename(Job.Command.front()) == "hipcc" &&
          optionAmong(Job, {"O0"}).empty());
}

void compareFlags(Differences &Out) {
  const Outline &More = Out.More.Code, &Less = Out.Less.Code;
  const CompileJob &Own = Out.More.In.jobOf(More),
                   &Other = Out.Less.In.jobOf(Less);
  const auto Add = [&](const FileRange &Where, const Twine &How,
                       const Twine &Instead) {
    Out.add(Where, "is compiled " + How, Less.Where, "is compiled " + Instead)
        .Group.Cause = How.str();
  };
  if (const StringRef Fast = fastMathOf(Out.Less);
      !Fast.empty() && fastMathOf(Out.More).empty() &&
      !More.Hot.Approximable.empty()) {
    const StringRef Missing =
        takesOnlyNvccs(Out.More) ? "-use_fast_math" : "-ffast-math";
    Add(More.Hot.Approximable.front(),
        "without " + Missing +
            (Fast.ltrim('-') == Missing.ltrim('-')
                 ? ""
                 : ", its compiler's " + Fast),
        "with " + Fast);
  }
  if (!isOptimised(Out.More) && isOptimised(Out.Less))
    Add(More.Where,
        takesOnlyNvccs(Out.More) ? "with -G, which turns the optimiser off"
                                 : "without -O",
        "with the optimiser on");
  if (!More.Hot.Assertions.empty() && Less.Hot.Assertions.empty() &&
      Other.Speed.DropsAssertions == true && Own.Speed.DropsAssertions != true)
    Add(More.Hot.Assertions.front(), "without -DNDEBUG, so its assertions stay",
        "with it");
  if (const StringRef Unfused =
          optionAmong(Own, {"fmad=false", "ffp-contract=off"});
      !Unfused.empty() &&
      optionAmong(Other, {"fmad=false", "ffp-contract=off"}).empty() &&
      More.Hot.Floats.size() + More.Hot.Doubles.size() > 1)
    Add(More.Where, "with " + Unfused, "with fused multiply-adds");
  if (const StringRef Vectors = optionAmong(Other, {"march=", "mavx", "mcpu="});
      !More.IsOnGpu && !Less.IsOnGpu && !Vectors.empty() &&
      optionAmong(Own, {"march=", "mavx", "mcpu="}).empty())
    Add(More.Where, "without " + Vectors, "with it");
}

} // namespace kerf::compare
