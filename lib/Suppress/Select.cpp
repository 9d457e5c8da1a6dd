#include "lib/Suppress/Select.h"
#include "lib/Build/Files.h"
#include "lib/Build/Selection.h"
#include "lib/Report/Identify.h"
#include "lib/Suppress/NoLint.h"
#include <tuple>

namespace kerf {

bool Scope::excludes(StringRef File) const {
  return isExcluded(File, Excludes, Tree.Root) ||
         Config.at(File).excludes(File);
}

bool Scope::isThirdParty(StringRef File) const {
  const Settings &Own = Config.at(File);
  return Own.isThirdParty(File, Tree.Root) &&
         none_of(Named, [&](const std::string &Path) {
           return isWithin(File, Path) &&
                  Own.isThirdParty(Path + "/-", Tree.Root);
         });
}

/// The fix stands only if both want the same edits.
static void mergeInto(Finding &Kept, const Finding &Other) {
  Kept.alsoArises(Other);
  if (!Kept.Remedy)
    return;
  if (!Other.Remedy ||
      !std::ranges::is_permutation(Kept.Remedy->Edits, Other.Remedy->Edits))
    return refuseFix(Kept, Kept.Where,
                     "not every use of this code wants the same edit");
  Kept.Remedy->join(*Other.Remedy);
}

static std::vector<Finding> sortedAndUnique(std::vector<Finding> All) {
  auto Identity = [](const Finding &Found) {
    return std::tie(Found.Where, Found.Check, Found.Message);
  };
  std::ranges::stable_sort(All, {}, Identity);
  std::vector<Finding> Unique;
  for (Finding &Found : All) {
    if (!Unique.empty() && Identity(Unique.back()) == Identity(Found))
      mergeInto(Unique.back(), Found);
    else
      Unique.push_back(std::move(Found));
  }
  return Unique;
}

static bool inProject(StringRef Path, const Scope &Wanted) {
  return Wanted.Tree.contains(Path) && Wanted.NonSystemFiles.contains(Path);
}

static bool concernsUser(const Finding &Found, const Scope &Wanted) {
  auto Covers = [&](const FileRange &Where) {
    return inProject(Where.File, Wanted) || Wanted.Sources.contains(Where.File);
  };
  return Covers(Found.Where) ||
         std::ranges::any_of(Found.Notes, Covers, &Note::Where);
}

static void keepFixInProject(Finding &Found, const Scope &Wanted,
                             const Draft &Files) {
  if (!Found.Remedy)
    return;
  for (const Edit &Change : Found.Remedy->Edits) {
    const std::string &Path = Change.Range.File;
    if (!Wanted.Tree.contains(Path))
      return refuseFix(Found, Change.Range,
                       "this file is outside the project, which --root sets");
    if (Wanted.excludes(Path))
      return refuseFix(Found, Change.Range,
                       "--exclude matches this file, or .kerf.yaml does");
    if (Wanted.isThirdParty(Path))
      return refuseFix(Found, Change.Range, "this file is a third party's");
    if (!inProject(Path, Wanted) && Files.exists(Path))
      return refuseFix(Found, Change.Range, "this file is a system header");
  }
}

Selection select(std::vector<Finding> All, const Scope &Wanted,
                 const Draft &Files) {
  Selection Result;
  NoLint Comments(Files, Wanted.Tree);
  for (Finding &Found : sortedAndUnique(std::move(All))) {
    const std::string &File = Found.Where.File;
    if (Wanted.excludes(File) ||
        !Wanted.Config.at(File).Enabled.contains(Found.Check))
      continue;
    const bool Hidden =
        Found.Severity == Level::Advice &&
        !Wanted.Config.showsAdvice(Found.Check, File) &&
        !(Wanted.WillRewrite && Found.Remedy && Found.Remedy->NeedsRuntime) &&
        !(Wanted.HasProfile && Found.Varying);
    if (!concernsUser(Found, Wanted)) {
      if (!Hidden && Wanted.NonSystemFiles.contains(File))
        ++Result.OutsideProject;
      continue;
    }
    if (Wanted.isThirdParty(File)) {
      Result.ThirdParty += !Hidden;
      continue;
    }
    if (Comments.silences(Found)) {
      Result.Silenced.emplace_back(Found.Check, Found.Where);
      for (const FileRange &Where : Found.AlsoSilencedAt)
        Result.Silenced.emplace_back(Found.Check, Where);
      continue;
    }
    if (Hidden) {
      ++Result.HiddenAdvice;
      continue;
    }
    keepFixInProject(Found, Wanted, Files);
    Result.Findings.push_back(std::move(Found));
  }
  identify(Result.Findings, Files, Wanted.Tree);
  Result.Complaints = Comments.complaints();
  return Result;
}

} // namespace kerf
