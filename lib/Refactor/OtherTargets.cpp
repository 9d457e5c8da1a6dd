#include "lib/Refactor/OtherTargets.h"
#include "lib/Build/Build.h"

namespace tok = clang::tok;

namespace kerf {

/// Whether one of the words that underscores part in \p Macro is in \p Words.
static bool hasWord(StringRef Macro, ArrayRef<StringRef> Words) {
  return any_of(split(Macro, '_'), [&](StringRef Part) {
    return is_contained(Words, Part.upper());
  });
}

static bool isReadAs(const Workspace &W, FileId File, bool Hip) {
  return any_of(W.P.file(File).Jobs, [&](unsigned Index) {
    const CompileJob &Job = W.P.build().Jobs[Index];
    return Job.hasTwoSides() && Job.isHip() == Hip;
  });
}

bool isReadAsHip(const Workspace &W, FileId File) {
  return isReadAs(W, File, true);
}

/// Whether \p Macro tells a target that no command for \p File names.
static bool namesOtherTarget(const Workspace &W, FileId File, StringRef Macro) {
  if (hasWord(Macro, {"SYCL", "MUSA"}))
    return true;
  if (!isReadAsHip(W, File))
    return Macro.starts_with("__gfx") ||
           hasWord(Macro,
                   {"HIP", "HIPCC", "HIPBLAS", "ROCM", "AMDGCN", "AMDGPU"});
  return !isReadAs(W, File, false) &&
         hasWord(Macro, {"CUDA", "CUDACC", "NVCC", "NVIDIA"});
}

/// The first macro of another target that a condition in \p File tests.
static Span findOtherTarget(const Workspace &W, FileId File) {
  const SourceText &Source = W.Source;
  bool IsInCondition = false;
  for (const RawToken &Each : Source.tokensIn(Source.whole(File))) {
    if (Each.startsDirective()) {
      const StringRef Directive = Source.of(Source.after(Each.Text).Text);
      IsInCondition =
          Directive.starts_with("if") || Directive.starts_with("elif");
      // An include guard is named after its file.
      const Span Name = Source.after(Source.after(Each.Text).Text).Text;
      const Span Defined =
          Source.after(Source.after(Source.after(Name).Text).Text).Text;
      IsInCondition &= !Source.isMacroDefinition(Defined) ||
                       Source.of(Defined) != Source.of(Name);
    }
    if (IsInCondition && Each.IsInDirective && Each.is(tok::raw_identifier) &&
        namesOtherTarget(W, File, Source.of(Each.Text)))
      return Each.Text;
  }
  return {};
}

static Span findOtherWarpWidth(const Workspace &W, FileId File) {
  for (const Span Branch : W.P.file(File).Unseen)
    for (const RawToken &Each : W.Source.tokensIn(Branch))
      if (hasWord(W.Source.of(Each.Text),
                  {"WARP", "WARPSIZE", "WAVE", "WAVEFRONT", "WAVESIZE"}) &&
          W.Source.isMacroDefinition(Each.Text))
        return Each.Text;
  return {};
}

static Verdict holdsDespite(const Workspace &W, Span Sign, StringRef What) {
  if (!Sign)
    return Verdict::proved();
  return Verdict::assumes(
      formatv("{0} in the build that '{1}' at {2} is there for", What,
              W.Source.of(Sign), W.Source.placeOf(Sign)));
}

Verdict isOnlyBuiltAsSeen(const Workspace &W, FileId File) {
  return holdsDespite(W, findOtherTarget(W, File), "the change is right too");
}

std::string runtimeNameFor(const Workspace &W, Span Call, StringRef Stem) {
  // A program may map either maker's names to the other's.
  const StringRef Written = W.Source.of(Call).ltrim(':');
  const bool IsHips =
      Written.starts_with("hip") ||
      (!Written.starts_with("cuda") && isReadAsHip(W, Call.File));
  return (IsHips ? "hip" : "cuda") + Stem.str();
}

Verdict hasOneWarpWidth(const Workspace &W, FileId File) {
  if (isReadAsHip(W, File))
    return Verdict::unknown("a warp has 32 or 64 lanes under HIP");
  std::set<FileId> Together;
  for (const unsigned Job : W.P.file(File).Jobs)
    for (const FileId Other : make_first_range(W.P.unit(Job).IncludedAt))
      if (W.P.file(Other).IsInProject)
        Together.insert(Other);
  for (const FileId Other : Together) {
    const Span Target = findOtherTarget(W, Other);
    if (const Span Sign = Target ? Target : findOtherWarpWidth(W, Other))
      return holdsDespite(W, Sign, "a warp has the same width");
  }
  return Verdict::proved();
}

} // namespace kerf
