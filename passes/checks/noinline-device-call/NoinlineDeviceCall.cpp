// kerf-noinline-device-call: hot device code makes a call that stays a call.

#include "lib/Analysis/Flow/HotCalls.h"
#include "passes/checks/Check.h"
#include "passes/checks/noinline-device-call/DropAttribute.h"

namespace kerf {

static bool isOnlyAdvice(const HotCall &C) {
  return C.IsAmortized && C.Hidden.empty();
}

/// Of the calls that one finding stands for, the greatest is the one it shows.
static auto weightOf(const HotCall &C) {
  return std::tuple(!isOnlyAdvice(C), C.Where.How, C.Hidden.size(),
                    -std::ssize(C.Path));
}

static std::string calleeOf(const Workspace &W, const Node &Call) {
  if (const auto Callees = W.Flow.calleesOf(Call); !Callees.empty())
    return inQuotes(Callees.front()->Name);
  const Declaration *Declared = W.P.undefined(Call.Ref);
  return Declared ? inQuotes(Declared->Name) : "the function";
}

static std::string describeHeat(const HotCall &C) {
  return formatv("{0} calls it {1}", C.In.describe(),
                 C.Where.How == Heat::InLoop ? "in a loop" : "on every thread");
}

static void explain(const Workspace &W, const HotCall &C, Reporter &Out) {
  Out.runsIn(C.In);
  Out.expect(Symptom::Call);
  Out.concerns(C.Why == Obstacle::Attribute ? *C.Callee
                                            : W.P.functionOf(*C.Call));
  for (const Node *Outer : C.Path)
    if (!Outer->has(Node::Implicit))
      Out.note(Outer->Text,
               formatv("'{0}' calls {1}", W.P.functionOf(*Outer).Name,
                       calleeOf(W, *Outer)));
  if (C.Where.Loop)
    Out.note(C.Where.Loop->Text.start(), "in this loop");
  if (C.Why == Obstacle::Attribute)
    Out.note(C.Call->Text, calleeOf(W, *C.Call) + " is called here");
  SmallVector<std::string> Hidden;
  for (const auto &[Name, Value] : C.Hidden)
    Hidden.push_back(Name + " = " + Value.str());
  if (!Hidden.empty())
    Out.note(C.Call->Text,
             formatv("the call hides the constant argument{0} {1}",
                     Hidden.size() > 1 ? "s" : "", join(Hidden, ", ")));
  else if (C.IsAmortized)
    Out.note(C.Call->Text,
             "the call costs little beside the work that it leads to");
}

static void reportAttribute(const Workspace &W, const HotCall &C,
                            Reporter &Out) {
  const Function &Callee = *C.Callee;
  const std::vector<AttributeText> Attributes = noInlineAttributesOf(W, Callee);
  Out.report(isOnlyAdvice(C) ? Level::Advice : Level::Warning,
             Attributes.empty() ? Callee.NameText : Attributes.front().Use,
             formatv("'{0}' is kept from being inlined, yet {1}", Callee.Name,
                     describeHeat(C)));
  Out.alsoSilencedAt(Callee.NameText);
  for (const AttributeText &Attribute : Attributes) {
    Out.note(Attribute.InMacro.Text, "the attribute comes from this macro");
    Out.alsoSilencedAt(Attribute.InMacro.Text);
    Out.alsoSilencedAt(Attribute.Use);
  }
  explain(W, C, Out);
  Out.fixOr(
      dropNoInline(W, Callee),
      "this macro also serves other functions or configurations; declare " +
          inQuotes(Callee.Name) + " with one that lacks the attribute");
}

static void reportCall(const Workspace &W, const HotCall &C, Reporter &Out) {
  const std::string Callee = calleeOf(W, *C.Call);
  std::string What = "this virtual call";
  StringRef Advice = "make the class a template parameter, or mark it 'final'";
  if (C.Why == Obstacle::Recursion) {
    What = "this recursive call of " + Callee;
    Advice = "use a loop, or make the greatest depth a template parameter";
  } else if (C.Why == Obstacle::FunctionPointer) {
    What = "this call through a pointer";
    Advice = "pass the function as a functor or a template argument";
  } else if (C.Why == Obstacle::OtherFile) {
    What = "this call of " + Callee + " in another file";
    Advice = "define the function in a header, or compile and link with -dlto";
  }
  Out.report(
      isOnlyAdvice(C) ? Level::Advice : Level::Warning, C.Call->Text,
      formatv("{0} cannot be inlined, yet {1} reaches it {2}", What,
              C.In.describe(),
              C.Where.How == Heat::InLoop ? "in a loop" : "on every thread"));
  explain(W, C, Out);
  if (C.Why == Obstacle::OtherFile && C.Callee)
    Out.note(C.Callee->NameText, Callee + " is defined here");
  if (C.Callee && C.Why != Obstacle::FunctionPointer)
    Out.alsoSilencedAt(C.Callee->NameText);
  Out.fixOr(std::nullopt, Advice);
}

static void run(const Workspace &W, Reporter &Out) {
  const std::vector<HotCall> Calls = findHotCalls(W);
  std::map<std::pair<Span, StringRef>, const HotCall *> Worst;
  for (const HotCall &C : Calls) {
    const HotCall *&Known = C.Why == Obstacle::Attribute
                                ? Worst[{C.Callee->NameText, C.Callee->Name}]
                                : Worst[{C.Call->Text, ""}];
    if (!Known || weightOf(*Known) < weightOf(C))
      Known = &C;
  }
  for (const HotCall *C : make_second_range(Worst))
    (C->Why == Obstacle::Attribute ? reportAttribute : reportCall)(W, *C, Out);
}

const Check NoinlineDeviceCallCheck{
    .Name = "kerf-noinline-device-call",
    .Summary = "a call in hot device code that cannot be inlined",
    .Run = run};

} // namespace kerf
