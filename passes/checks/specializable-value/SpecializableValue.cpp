// kerf-specializable-value: a value that differs between launches, but not
// within one, keeps the compiler from folding.

#include "lib/Analysis/Flow/Launches.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/KernelSites.h"
#include "passes/checks/Check.h"
#include "passes/checks/specializable-value/VaryingValues.h"

using namespace llvm;

namespace kerf {

/// The most values for which a version of the kernel is proposed.
constexpr RuleOption MaxVersions{"max-versions", 8, 2, 64};

/// "n" or "params.n"
static std::string nameOf(const VaryingValue &Value) {
  return join(map_range(Value.Path, [](const Variable *V) { return V->Name; }),
              ".");
}

/// What --kernel takes for it; empty if it cannot be specialised.
static std::string kernelNameOf(const Workspace &W, Kernel K) {
  const Function &Body = *K.Body;
  const auto Launches = launchesOf(W, K);
  if (K.Work)
    return K.Work->has(Function::Lambda) ? Body.Label
                                         : K.Work->Qualifier + K.Work->Name;
  if (!all_of(Launches,
              [&](const Node *Launch) {
                return Launch->isSpelled() &&
                       !W.Device.runsInKernel(W.P.functionOf(*Launch).Symbol);
              }) ||
      !W.Uses.addressesOf(Body).empty())
    return {};
  if (!Body.has(Function::Lambda)) {
    const bool CanBeTemplate =
        Body.has(Function::Method) ||
        all_of(W.P.declarations(Body), [](const Declaration &D) {
          return D.has(Declaration::CanBeTemplate);
        });
    return CanBeTemplate ? Body.Qualifier + Body.Name : "";
  }
  return Launches.size() == 1 ? literalLabelOf(W, *Launches.front()) : "";
}

/// Empty where the program shows that `kerf specialize` would refuse. With no
/// \p Values, the command makes a quick divisor of it.
static std::vector<std::string>
specializeCommandFor(const Workspace &W, const VaryingValue &Value,
                     ArrayRef<std::string> Values) {
  const Function &Body = *Value.In.Body;
  const std::string Kernel = kernelNameOf(W, Value.In), Name = nameOf(Value);
  const bool IsGlobal = Value.Path.front()->Kind == Storage::Static;
  // A wrapper's own values are not the lambda's.
  const bool IsWrappers =
      Value.In.Work && Value.Path.front()->Kind <= Storage::Parameter &&
      any_of(W.P.bodies(Value.Path.front()->Owner), [&](const Function *Owner) {
        return Owner == &Body || Owner->body().Text.contains(Body.NameText);
      });
  if (Kernel.empty() || IsWrappers ||
      !W.P.file(Body.NameText.File).IsInProject ||
      Value.Path.front()->has(Variable::Pack) ||
      (IsGlobal && (Body.has(Function::Method) ||
                    (Values.empty() && Value.Path.size() == 1))))
    return {};
  return withAssumptions(
      W, Body, "",
      {"specialize", "--kernel", Kernel, Values.empty() ? "--divisor" : "--on",
       Values.empty() ? Name : Name + "=" + join(Values, ",")});
}

/// An enumerator goes by its name.
static std::string textOf(const Workspace &W, const Variable &V, int64_t Value,
                          const Node *Origin) {
  if (Origin && Origin->is(Op::Constant) && Origin->isSpelled() &&
      Origin->detail<Spelling>() == Spelling::Enumerator)
    return W.Source.flattened(Origin->Text);
  return V.Repr == Scalar::Bool ? toStringRef(Value != 0).str() : itostr(Value);
}

static void advise(const Workspace &W, const VaryingValue &Found,
                   GivenValues Seen, Reporter &Out) {
  const Variable &V = *Found.Path.back();
  for (const int64_t Value : Found.Expected)
    Seen.try_emplace(Value);
  if (V.Repr == Scalar::Bool)
    Seen.insert({{0, nullptr}, {1, nullptr}});

  std::erase_if(Seen, [&](const auto &Each) {
    const std::optional<Number> Held =
        convert(Number::ofInteger(Each.first), V.Repr);
    return isInteger(V.Repr) && (!Held || Held->asInteger() != Each.first ||
                                 (Each.first < 0 && !isSigned(V.Repr)));
  });

  const size_t MostVersions = Out.option(MaxVersions, Found.In.Body->NameText);
  SmallVector<std::string> Values;
  for (const auto &[Value, Origin] : Seen) {
    Values.push_back(textOf(W, V, Value, Origin));
    if (Origin && Values.size() <= MostVersions)
      Out.note(Origin->Text, "it gets the value " + Values.back() + " here");
  }
  Out.note(V.NameText, Values.empty()
                           ? "the source shows none of its values"
                           : "the values seen are " + join(Values, ", "));

  Out.varies({nameOf(Found), specializeCommandFor(W, Found, std::string()),
              static_cast<unsigned>(MostVersions)});

  constexpr StringRef ByHand =
      "make it a template parameter, and choose the instance on the host";
  const bool Divides = Found.Uses.front().first <= Cost::Modulus;
  // One value of a divisor that varies is only its default.
  if (Values.size() > (Divides ? 1 : 0) && Values.size() <= MostVersions)
    Out.suggest(specializeCommandFor(W, Found, Values),
                "to give each a version of the kernel", ByHand);
  else if (Divides)
    Out.suggest(specializeCommandFor(W, Found, {}),
                "to divide by it without a division", ByHand);
  else if (!Values.empty())
    Out.suggest(specializeCommandFor(W, Found,
                                     ArrayRef(Values).take_front(MostVersions)),
                "with its common values in place of these, to give each a "
                "version of the kernel",
                ByHand);
  else
    Out.advise(specializeCommandFor(W, Found, std::string()).empty()
                   ? ByHand
                   : "'kerf specialize' can give its common values a "
                     "version each, and with "
                     "--profile kerf shows those of a run");
}

static void run(const Workspace &W, ArrayRef<VaryingValue> All, Reporter &Out) {
  constexpr size_t MostShown = 4;
  std::map<std::pair<Span, Span>, SmallVector<const VaryingValue *>> Instances;
  for (const VaryingValue &Found : All)
    Instances[{Found.In.Body->NameText, Found.Path.back()->NameText}].push_back(
        &Found);
  // Kernels that share a helper share its cells, and the way back from them
  // passes every caller.
  std::map<SmallVector<const Cell *, 2>, GivenValues> Known;
  for (const auto &Twins : make_second_range(Instances)) {
    const VaryingValue &Found = *Twins.front();
    GivenValues Given;
    for (const VaryingValue *Twin : Twins) {
      const auto [Entry, IsNew] =
          Known.try_emplace(W.Flow.cellsOf(Twin->Read->child(0)));
      if (IsNew)
        Entry->second = valuesGivenTo(W, Entry->first);
      Given.insert(Entry->second.begin(), Entry->second.end());
    }
    // A field or a global serves other kernels too.
    const Variable &Root = *Found.Path.front();
    // With a version for each value, no launch is left to the general one.
    const Cost Dearest = Found.Uses.front().first;
    const bool IsOneOfFew =
        Given.size() > 1 &&
        Given.size() <= Out.option(MaxVersions, Found.In.Body->NameText) &&
        all_of(Twins, [&](const VaryingValue *Twin) {
          return getsOnlyConstants(W, W.Flow.cellsOf(Twin->Read->child(0)));
        });
    if (Dearest == Cost::Switch && !IsOneOfFew)
      continue;
    Out.report(IsOneOfFew && Dearest <= Cost::TripCount &&
                       Root.Kind == Storage::Parameter && runsOnGpu(W, Found.In)
                   ? Level::Warning
                   : Level::Advice,
               Root.Kind == Storage::Parameter
                   ? Root.NameText
                   : Found.Uses.front().second->Text,
               formatv("'{0}' is the same in all threads of {1}, but only "
                       "known at run time, as {2}",
                       nameOf(Found), Found.In.describe(),
                       roleOf(Found.Uses.front().first)));
    Out.alsoSilencedAt(Found.Path.back()->NameText);
    for (const auto &[Kind, Use] : ArrayRef(Found.Uses).take_front(MostShown))
      Out.note(Use->Text, "it is " + roleOf(Kind) + " here");
    Out.runsIn(Found.In);
    Out.concerns(*Found.In.Body);
    Out.groupBy(roleOf(Dearest) + " in " +
                W.P.file(Found.In.Body->NameText.File
                             ? Found.In.Body->NameText.File
                             : Found.Read->Text.File)
                    .Path);
    advise(W, Found, std::move(Given), Out);
  }
}

const Check SpecializableValueCheck{
    .Name = "kerf-specializable-value",
    .Summary = "a launch-wide value that varies, and blocks folding",
    .ReadTraces = fromTraces<findVaryingValues, run>,
    .Options = MaxVersions};

} // namespace kerf
