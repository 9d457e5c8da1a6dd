#include "lib/Measure/Trials/Plan.h"

namespace kerf::trials {

constexpr FileFormat PlanFormat = {"kerf-trials", 1,
                                   "a plan of 'kerf optimize'"};

Candidate Trial::changes() const {
  Candidate All;
  for (const Candidate &Each : Candidates)
    All.insert(Each.begin(), Each.end());
  return All;
}

Families Plan::kernelsOf(const Candidate &Some) const {
  Families All;
  for (const unsigned Index : Some) {
    const Families &Own = Changes[Index].Kernels;
    if (Own.empty())
      return {};
    All.insert(Own.begin(), Own.end());
  }
  return All;
}

uint64_t Plan::sizeOf(const Candidate &Some) const {
  uint64_t Size = 0;
  for (const unsigned Index : Some)
    Size += Changes[Index].Size;
  return Size;
}

bool Plan::anyOf(const Candidate &Some,
                 function_ref<bool(const Change &)> Test) const {
  return any_of(Some, [&](unsigned Index) { return Test(Changes[Index]); });
}

ArrayRef<llvm::StringLiteral> namesOf(Change::Kind) {
  static constexpr llvm::StringLiteral Names[] = {
      "fix", "layout", "specialization", "tuning", "versions"};
  return Names;
}

static void describe(Change &Of, auto Field) {
  Field("kind", Of.Is);
  Field("place", Of.Place);
  Field("description", Of.Description);
  Field("kernels", Of.Kernels);
  Field("is_on_host", Of.IsOnHost);
  Field("share", Of.Share);
  Field("group", Of.Group);
  Field("subject", Of.Subject);
  Field("variant", Of.Variant);
  Field("size", Of.Size);
  Field("obstacle", Of.Obstacle);
}

static void describe(Replacement &Of, auto Field) {
  Field("offset", Of.Offset);
  Field("length", Of.Length);
  Field("text", Of.Text);
}

static void describe(FilePatch &Of, auto Field) {
  Field("hash", Of.Hash);
  Field("replacements", Of.Replacements);
}

static void describe(Trial &Of, auto Field) {
  Field("candidates", Of.Candidates);
  Field("failure", Of.Failure);
  Field("patch", Of.Patch);
  Field("assumptions", Of.Assumptions);
  Field("needs_runtime", Of.NeedsRuntime);
}

static void describe(Request &Of, auto Field) {
  Field("folders", Of.Folders);
  Field("build", Of.Build);
  Field("run", Of.Run);
  Field("tolerance", Of.Tolerance);
  Field("ignore", Of.Ignore);
  Field("options", Of.Options);
  Field("sources", Of.Sources);
}

static void describe(Plan &Of, auto Field) {
  Field("request", Of.Asked);
  Field("home", Of.Home);
  Field("toolkit", Of.Toolkit);
  Field("budget", Of.Budget);
  Field("build_seconds", Of.BuildSeconds);
  Field("products", Of.Products);
  Field("kernels", Of.Kernels);
  Field("has_gpu_kernels", Of.HasGpuKernels);
  Field("open_blocks", Of.OpenBlocks);
  Field("waits_for_profile", Of.WaitsForProfile);
  Field("changes", Of.Changes);
  Field("trials", Of.Trials);
}

static bool isSound(const Plan &What) {
  const auto StaysBelow = [](StringRef Path) {
    return !is_contained(
        llvm::make_range(sys::path::begin(Path), sys::path::end(Path)), "..");
  };
  return !What.Asked.Folders.empty() &&
         all_of(What.Asked.Folders, StaysBelow) &&
         all_of(What.Products, StaysBelow) &&
         all_of(What.Trials, [&](const Trial &Each) {
           return all_of(Each.changes(),
                         [&](unsigned Index) {
                           return Index < What.Changes.size();
                         }) &&
                  all_of(make_first_range(Each.Patch), StaysBelow);
         });
}

Expected<Plan> readPlan(StringRef Folder) {
  const std::string Path = (Folder + PlanName).str();
  if (!sys::fs::exists(Path))
    return createStringError(
        Folder + " is no folder that 'kerf optimize --build-only' left");
  Expected<Plan> What = readJson<Plan>(Path, PlanFormat);
  if (What && !isSound(*What))
    return createStringError(Path +
                             " is damaged: its parts do not fit each other");
  return What;
}

Error writePlan(const Plan &What, StringRef Folder) {
  return writeJson((Folder + PlanName).str(), PlanFormat, toJson(What));
}

} // namespace kerf::trials
