#include "lib/Refactor/Assumptions.h"
#include "lib/Analysis/Flow/Effects.h"
#include "lib/Analysis/Flow/Launches.h"

using namespace llvm;

namespace tok = clang::tok;

namespace kerf {

static Verdict noUnseenUse(const SourceText &Source, StringRef Name,
                           function_ref<bool(Span)> IsInScope) {
  const ArrayRef<Span> Uses = Source.unseenUsesOf(Name);
  const Span *Use = find_if(Uses, IsInScope);
  if (Use == Uses.end())
    return Verdict::proved();
  return Verdict::assumes(
      formatv("the use of '{0}' at {1}, in a branch that this build does not "
              "compile, agrees with the change",
              Name, Source.placeOf(*Use)));
}

void requireNoUnseenUse(StringRef Name, function_ref<bool(Span)> IsInScope,
                        FixBuilder &Out) {
  Out.require(noUnseenUse(Out.W.Source, Name, IsInScope));
}

bool areReadTogether(const Program &P, FileId One, FileId Other) {
  return any_of(P.file(One).Jobs, [&](unsigned Job) {
    return binary_search(P.file(Other).Jobs, Job);
  });
}

/// \p DeclaredIn is 0 for a name that any job can use.
static void requireNoUnseenUse(StringRef Name, FileId DeclaredIn,
                               FixBuilder &Out) {
  Out.addGlobalName(Name, DeclaredIn);
  requireNoUnseenUse(
      Name,
      [&](Span Use) {
        return !DeclaredIn || areReadTogether(Out.W.P, DeclaredIn, Use.File);
      },
      Out);
}

void allowForOtherUnits(const Program &Outline, SourceText::Reader TextOf,
                        MutableArrayRef<Finding> Findings) {
  const SourceText Source(Outline, TextOf);
  StringMap<FileId> Numbers;
  for (const auto [Position, File] : enumerate(Outline.files()))
    Numbers[File.Path] = Position + 1;
  for (Finding &Found : Findings)
    if (std::optional<Fix> &Remedy = Found.Remedy)
      for (const auto &[Name, DeclaredIn] : Remedy->Names)
        Remedy->Grounds.require(noUnseenUse(Source, Name, [&](Span Use) {
          return DeclaredIn.empty() ||
                 areReadTogether(Outline, Numbers.at(DeclaredIn), Use.File);
        }));
}

/// For a name outside any function. \p Harm is what unseen code might do to it.
static void requireGlobalSeen(StringRef Name, Span Declared, bool IsExternal,
                              bool IsShared, const Twine &Harm,
                              FixBuilder &Out) {
  if (!Declared)
    return;
  Out.addSubject(Declared);
  requireNoUnseenUse(Name, IsExternal ? 0 : Declared.File, Out);
  const SourceFile &Home = Out.W.P.file(Declared.File);
  if (Home.IsReadWithDamage)
    Out.assume("the code that kerf could not read does not bear on the change");
  if (!Home.OpenBecause.empty() && (IsExternal || IsShared))
    Out.assume("no code beyond the analysed files " + Harm + " (" +
               Home.OpenBecause + ")");
}

void assumePlainLaunch(const Node &Call, FixBuilder &Out) {
  if (Call.is(Op::Launch) && statementOf(Call).is(BlockKind::Wrapped))
    Out.assume("the launch wrapper at " + Out.W.Source.placeOf(Call.Text) +
               " runs the kernel once, just as it is given");
}

/// The calls that name \p F, or a method that it overrides.
static void requireNamedCallsSeen(const Function &F, FixBuilder &Out) {
  for (const Node *Call : Out.W.Flow.callersOf(F))
    assumePlainLaunch(*Call, Out);
  const Program &P = Out.W.P;
  const ArrayRef<Declaration> Declarations = P.declarations(F);
  if (F.has(Function::Lambda) || Declarations.empty() || !F.NameText)
    return;
  // Other files can only use a template or an inline function by including it.
  const bool IsLinked = F.has(Function::External) && !F.has(Function::Inline);
  const bool IsShared =
      !F.Overrides.empty() || any_of(Declarations, [&](const Declaration &D) {
        return D.NameText && P.file(D.NameText.File).IsHeader;
      });
  // A functor is run by its class's name.
  const StringRef Name =
      StringRef(Declarations.front().Name).starts_with("operator()")
          ? F.Name
          : Declarations.front().Name;
  requireGlobalSeen(Name, F.NameText, IsLinked, IsShared,
                    "calls " + inQuotes(F.Name), Out);
}

/// Unseen code may reach \p Object through any pointer to it: by that pointer's
/// name, or by calling a function that hands it out.
static void requireHoldersSeen(const Cell &Object, FixBuilder &Out) {
  const Workspace &W = Out.W;
  SetVector<const Cell *> Reached;
  Reached.insert(&Object);
  SetVector<const Function *> HandsOut;
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    for (const Cell *Holder : W.Flow.holdersOf(*Reached[Next])) {
      const Cell &Whole = Holder->root();
      const Variable *Named = Whole.Declared;
      const auto Owners = W.P.bodies(Named ? Named->Owner : Whole.Owner);
      Reached.insert(&Whole);
      if (Named && Named->NameText && !Named->Owner)
        requireGlobalSeen(
            Named->Name, Named->NameText, Named->has(Variable::External),
            W.P.file(Named->NameText.File).IsHeader,
            "writes or calls through " + inQuotes(Named->Name), Out);
      else if (Named && Named->NameText)
        requireNoUnseenUse(
            Named->Name,
            [&](Span Use) {
              return Owners.empty() || Owners[0]->body().Text.contains(Use);
            },
            Out);
      for (const Function *Owner : Owners)
        if (W.Flow.resultOf(*Owner) == &Whole)
          HandsOut.insert(Owner);
      // One that stores it through a parameter would do so for any caller.
      for (const Write &Each : Holder->Writes)
        if (const Function &Writer = W.P.functionOf(*Each.At);
            Each.At->is(Op::Assign) && !Writer.Parameters.empty() &&
            Writer.Symbol != Whole.Owner &&
            baseOf(W, Each.At->child(0)) != Named)
          HandsOut.insert(&Writer);
    }
  for (const Function *Each : HandsOut)
    requireNamedCallsSeen(*Each, Out);
}

void requireAllCallsSeen(const Function &F, FixBuilder &Out) {
  requireNamedCallsSeen(F, Out);
  if (const Cell *Code = Out.W.Flow.codeOf(F))
    requireHoldersSeen(*Code, Out);
}

/// No node shows a `decltype`, to which a constant has another type.
static void assumeNoDecltypeOf(const Variable &V, FixBuilder &Out) {
  const SourceText &Source = Out.W.Source;
  const auto Owners = Out.W.P.bodies(V.Owner);
  Span Rest =
      spanning(V.NameText, Owners.empty() ? Source.whole(V.NameText.File)
                                          : Owners[0]->body().Text);
  if (V.has(Variable::Const) || !isNumber(V.Repr) || V.Length > 1 ||
      !Source.of(Rest).contains("decltype"))
    return;
  for (; const Span Query = Source.find(Rest, "decltype");
       Rest.Begin = Query.End)
    for (const RawToken &Each : Source.tokensIn(spanning(Query, Rest))
                                    .take_until([](const RawToken &Next) {
                                      return Next.is(tok::r_paren);
                                    }))
      if (Source.of(Each.Text) == V.Name)
        Out.assume("nothing depends on whether the type at " +
                   Source.placeOf(Query) + " is const");
}

void requireAllUsesSeen(const Variable &V, FixBuilder &Out) {
  const Program &P = Out.W.P;
  if (!V.NameText || V.Name.empty())
    return;
  if (const Cell *Own = Out.W.Flow.cellOf(V);
      Own && !(V.has(Variable::Const) && isNumber(V.Repr)))
    requireHoldersSeen(*Own, Out);
  assumeNoDecltypeOf(V, Out);
  if (V.Kind == Storage::Field)
    for (const Node *Use : Out.W.Uses.of(V.Symbol))
      for (const Node *Call : Out.W.Flow.callersOf(P.functionOf(*Use)))
        assumePlainLaunch(*Call, Out);
  if (V.Kind == Storage::Field || !V.Owner)
    return requireGlobalSeen(
        V.Name, V.NameText,
        V.has(Variable::External) && !V.has(Variable::Const),
        !V.has(Variable::Const) && P.file(V.NameText.File).IsHeader,
        "changes " + inQuotes(V.Name), Out);
  Out.addSubject(V.NameText);
  for (const Function *Owner : P.bodies(V.Owner)) {
    const Span Scope = spanning(V.NameText, Owner->body().Text);
    requireNoUnseenUse(
        V.Name, [&](Span Use) { return Scope.contains(Use); }, Out);
    if (V.Kind == Storage::Parameter)
      requireAllCallsSeen(*Owner, Out);
  }
}

void requireClassUsesSeen(const Variable &Field, FixBuilder &Out) {
  // Unseen code may initialise the class without naming any field.
  const StringRef Qualifier = StringRef(Field.Qualifier).drop_back(2);
  const StringRef Class = Qualifier.substr(Qualifier.rfind(':') + 1);
  requireNoUnseenUse(Class, Field.NameText.File, Out);
}

void requireMacrosSeen(Span Text, FixBuilder &Out) {
  const SourceText &Source = Out.W.Source;
  auto Require = [&](Span Name) {
    requireNoUnseenUse(
        Source.of(Name),
        [&](Span Use) {
          return Source.isMacroDefinition(Use) &&
                 areReadTogether(Out.W.P, Text.File, Use.File);
        },
        Out);
  };
  for (const RawToken &Each : Source.tokensIn(Text)) {
    // These include the macros that its body uses.
    for (const Span Definition : Out.W.P.macrosUsedAt(Each.Text))
      if (Definition)
        Require(Source.after(Definition.start()).Text);
  }
}

void requireCodeSeen(Span Code, ArrayRef<const Function *> Reached,
                     function_ref<bool(const RawToken &)> Matters,
                     FixBuilder &Out) {
  const SourceText &Source = Out.W.Source;
  std::set<Span> Texts{Code}, Macros, Doubts;
  for (const Function *F : Reached)
    Texts.insert(F->body().Text);
  for (const Span Text : Texts) {
    if (!Text)
      continue;
    for (const Span Branch : intersect(Out.W.P.file(Text.File).Unseen, Text))
      if (any_of(Source.tokensIn(Branch), [&](const RawToken &Each) {
            return !Each.IsInDirective && Matters(Each);
          }))
        Doubts.insert(Branch);
    for (const RawToken &Each : Source.tokensIn(Text)) {
      // Only some builds read these pragmas.
      if (Each.IsInDirective &&
          is_contained({"omp", "acc"}, Source.of(Each.Text)))
        Doubts.insert(Each.Text);
      for (const Span Definition : Out.W.P.macrosUsedAt(Each.Text))
        if (Definition)
          Macros.insert(Source.after(Definition.start()).Text);
    }
  }
  for (const Span Name : Macros)
    for (const Span Other : Source.unseenUsesOf(Source.of(Name)))
      if (Source.isMacroDefinition(Other))
        for (RawToken Each = Source.after(Other);
             Each.IsInDirective && !Each.startsDirective();
             Each = Source.after(Each.Text))
          if (Matters(Each))
            Doubts.insert(Other);
  if (!Doubts.empty())
    Out.assume("the branch at " + Source.placeOf(*Doubts.begin()) +
               ", which this build does not compile, agrees with the change");
}

void requireClosedProgram(const Function &F, FixBuilder &Out) {
  for (const unsigned Job : F.Jobs)
    if (const std::string &Open = Out.W.P.unit(Job).OpenBecause; !Open.empty())
      Out.assume(
          "no code beyond the analysed files hands in buffers that overlap (" +
          Open + ")");
}

std::vector<std::string> withAssumptions(const Workspace &W,
                                         const Function &Kernel, StringRef Name,
                                         std::vector<std::string> Command) {
  FixBuilder Probe(W);
  requireAllCallsSeen(Kernel, Probe);
  requireNoUnseenUse(Name, [](Span) { return true; }, Probe);
  if (!Probe.conditions().isProved())
    Command.emplace_back("--unsafe-fixes");
  return Command;
}

} // namespace kerf
