// kerf-specializable-value: a value that differs between launches, but not
// within one, keeps the compiler from folding.

#include "lib/Analysis/KernelFacts.h"
#include "passes/checks/Checks.h"
#include "passes/checks/Reporter.h"
#include "passes/rewrites/Commands.h"

using namespace llvm;

namespace kerf {

/// An enumerator goes by its name.
static std::string textOf(const Workspace &W, const Variable &V, int64_t Value,
                          const Node *Origin) {
  if (Origin && Origin->is(Op::Constant) && Origin->isSpelled() &&
      Origin->detail<Spelling>() == Spelling::Enumerator)
    return W.Source.flattened(Origin->Text);
  return V.Repr == Scalar::Bool ? toStringRef(Value != 0).str() : itostr(Value);
}

static void advise(const Workspace &W, const VaryingValue &Found,
                   Reporter &Out) {
  const Variable &V = *Found.Path.back();
  std::map<int64_t, const Node *> Seen = Found.Given;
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

  StringRef Purpose = "to give each a version of the kernel";
  const bool Divides = Found.Uses.front().first <= Cost::Modulus;
  // One value of a divisor that varies is only its default.
  if (Values.size() <= (Divides ? 1 : 0) || Values.size() > MostVersions) {
    Purpose = Divides ? "to divide by it without a division"
                      : "with its common values in place of these, to give "
                        "each a version of the kernel";
    Values.resize(Divides ? 0 : std::min(Values.size(), MostVersions));
    if (Values.empty() && !Divides)
      Values = {"1", "2"};
  }
  Out.suggest(
      specializeCommandFor(W, Found, Values), Purpose,
      "make it a template parameter, and choose the instance on the host");
}

void checkSpecializableValue(const Workspace &W, Reporter &Out) {
  constexpr size_t MostShown = 4;
  std::map<std::pair<Span, Span>, VaryingValue> ByDeclaration;
  for (const VaryingValue &Found : W.inKernels().Varying) {
    VaryingValue &All =
        ByDeclaration
            .try_emplace({Found.In.Body->NameText, Found.Path.back()->NameText},
                         Found)
            .first->second;
    All.Given.insert(Found.Given.begin(), Found.Given.end());
  }
  for (const VaryingValue &Found : make_second_range(ByDeclaration)) {
    // A field or a global serves other kernels too.
    const Variable &Root = *Found.Path.front();
    Out.report(Level::Advice,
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
    advise(W, Found, Out);
  }
}

} // namespace kerf
