#include "lib/Report/GroupAdvice.h"

namespace kerf {

std::vector<FindingGroup> groupAdvice(ArrayRef<Finding> All) {
  std::vector<const Finding *> Ranked;
  append_range(Ranked, llvm::make_pointer_range(All));
  const bool IsMeasured = any_of(All, [](const Finding &Found) {
    return Found.Share || !Found.EvidenceNotes.empty();
  });
  if (!IsMeasured)
    std::ranges::stable_sort(Ranked, std::greater(), [](const Finding *Found) {
      return Found->Severity == Level::Warning ? UINT_MAX : Found->Group.Weight;
    });
  std::vector<FindingGroup> Groups;
  std::map<std::pair<StringRef, StringRef>, size_t> ByCause;
  for (const Finding *Found : Ranked) {
    const bool StandsAlone = IsMeasured || Found->Severity == Level::Warning ||
                             Found->Group.Cause.empty();
    const size_t Own =
        StandsAlone ? Groups.size()
                    : ByCause
                          .try_emplace({Found->Check, Found->Group.Cause},
                                       Groups.size())
                          .first->second;
    if (Own == Groups.size())
      Groups.push_back({Found});
    else
      Groups[Own].Others.push_back(Found);
  }
  return Groups;
}

} // namespace kerf
