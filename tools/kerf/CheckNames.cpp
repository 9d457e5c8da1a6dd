#include "tools/kerf/CheckNames.h"
#include "clang-tidy/GlobList.h"
#include "passes/checks/Checks.h"
#include <algorithm>

using namespace llvm;

namespace kerf {

Error unknownCheck(StringRef Name) {
  auto Distance = [&](const CheckInfo &Check) {
    return Check.Name.contains(Name) ? 0 : Check.Name.edit_distance(Name);
  };
  const CheckInfo Nearest = std::ranges::min(allChecks(), {}, Distance);
  const std::string Guess = Distance(Nearest) <= Name.size() / 3
                                ? "did you mean '" + Nearest.Name.str() + "'? "
                                : "";
  return createStringError("unknown check '" + Name + "'; " + Guess +
                           "'kerf explain' lists the checks");
}

Expected<CheckRequest> pickChecks(StringRef Globs) {
  const bool FromAll = Globs.empty() || Globs.ltrim().starts_with('-');
  const std::string Spelled = (FromAll ? "*," : "") + Globs.str();
  const clang::tidy::GlobList List(Spelled);
  for (const auto &Glob : List.getItems())
    if (!Glob.Text.empty() && none_of(allChecks(), [&](const CheckInfo &Check) {
          return Glob.Regex.match(Check.Name);
        }))
      return unknownCheck(Glob.Text);

  CheckRequest Picked;
  for (const auto &Glob : List.getItems())
    if (Glob.IsPositive && !Glob.Text.contains('*') && List.contains(Glob.Text))
      Picked.Named.insert(Glob.Text);
  for (const CheckInfo &Check : allChecks())
    if (List.contains(Check.Name))
      Picked.Enabled.insert(Check.Name);
  if (Picked.Enabled.empty())
    return createStringError("--checks=" + Globs + " leaves no check to run");
  return Picked;
}

} // namespace kerf
