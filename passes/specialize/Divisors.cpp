// A divisor's variable keeps its name and changes its type, and so do the local
// copies and helpers' parameters on its way to a division. Only a plain
// function's parameter and a capture get a second variable.

#include "passes/specialize/Dispatch.h"
#include "passes/specialize/Plan.h"

namespace kerf::specialize {
namespace {

struct Root {
  const Chosen *What;
  const Target *Body;
  unsigned Knob;

  const Subject &named() const { return Body->Subjects[Knob]; }
  bool getsAlias() const {
    return named().Path.empty() &&
           (Body->Is == Form::Function || Body->Is == Form::Lambda);
  }
};

class Retyper {
public:
  Retyper(std::map<Id, Root> Roots, std::set<unsigned> WasDone, Editor &Edits);
  void run();

private:
  bool canChange(const Holder &Variable) const;
  bool leadsToDivision(const HolderUse &Use) const {
    return Use.Is == HolderUse::Divides ||
           (Use.Is == HolderUse::Flows && Changed.contains(Use.To));
  }
  void chooseHolders();
  void chooseWidths();
  std::string typeFor(Id Node, StringRef Number) const;
  void retype(const Holder &Variable);
  void declareAlone(const Holder &Field);
  void wrapArguments(const Root &From, const Holder &Variable);
  void addAlias(const Root &From, Id Node);

  std::map<Id, Root> Roots;
  /// The knobs that an earlier run has served.
  std::set<unsigned> WasDone;
  Editor &Edits;
  std::map<Id, const Holder *> Holders;
  std::map<Id, std::vector<const HolderUse *>> Uses;
  std::set<Id> Changed;
  std::map<Id, unsigned> WiderBytes;
};

} // namespace

Retyper::Retyper(std::map<Id, Root> Roots, std::set<unsigned> WasDone,
                 Editor &Edits)
    : Roots(std::move(Roots)), WasDone(std::move(WasDone)), Edits(Edits) {
  for (const Holder &Each : Edits.Known.Holders)
    Holders[Each.Node] = &Each;
  for (const HolderUse &Each : Edits.Known.HolderUses)
    Uses[Each.Node].push_back(&Each);
}

/// A helper's other callers would make a divisor for each call.
bool Retyper::canChange(const Holder &Variable) const {
  if (!Edits.isInProject(Variable.Type) ||
      any_of(entriesOf(Uses, Variable.Node), [](const HolderUse *Use) {
        return Use->Is >= HolderUse::Writes ||
               (Use->Is == HolderUse::NeedsNumber && !Use->Text);
      }))
    return false;
  if (Variable.Parameter < 0)
    return true;
  const auto IsFed = [&](const Mention *Call) {
    return Call->has(Mention::Unresolved) ||
           any_of(Edits.Known.HolderUses, [&](const HolderUse &Use) {
             return Use.To == Variable.Node && Use.Call.contains(Call->Where);
           });
  };
  const auto IsPlain = [&](const Signature &D) {
    return static_cast<size_t>(Variable.Parameter) < D.Parameters.size() &&
           Edits.isInProject(D.Parameters[Variable.Parameter].Type) &&
           !D.has(Signature::Specialised) &&
           (!D.has(Signature::Linked) ||
            Edits.W.P.file(D.NameText.File).OpenBecause.empty());
  };
  return !Variable.IsDependent &&
         all_of(Edits.mentionsOf(Variable.Function), IsFed) &&
         all_of(Edits.declarationsOf(Variable.Function), IsPlain);
}

void Retyper::chooseHolders() {
  std::set<Id> Possible;
  for (const auto &[Node, Variable] : Holders)
    if (Roots.contains(Node) || canChange(*Variable))
      Possible.insert(Node);
  for (bool Shrank = true; std::exchange(Shrank, false);)
    for (const HolderUse &Use : Edits.Known.HolderUses)
      if (Use.To && !Possible.contains(Use.Node) && !Roots.contains(Use.To))
        Shrank |= Possible.erase(Use.To) != 0;
  for (bool Grew = true; std::exchange(Grew, false);)
    for (const HolderUse &Use : Edits.Known.HolderUses)
      if (Possible.contains(Use.Node) && leadsToDivision(Use))
        Grew |= Changed.insert(Use.Node).second;
}

/// All that hand a divisor to each other have one type.
void Retyper::chooseWidths() {
  for (bool Grew = true; std::exchange(Grew, false);)
    for (const HolderUse &Use : Edits.Known.HolderUses) {
      if (!Changed.contains(Use.Node) || !leadsToDivision(Use))
        continue;
      const Id Other = Use.To ? Use.To : Use.Node;
      const unsigned Most =
          std::max({Use.WiderBytes, WiderBytes[Use.Node], WiderBytes[Other]});
      Grew |= std::exchange(WiderBytes[Use.Node], Most) != Most;
      Grew |= std::exchange(WiderBytes[Other], Most) != Most;
    }
}

std::string Retyper::typeFor(Id Node, StringRef Number) const {
  const unsigned Bytes = WiderBytes.at(Node);
  const std::string &Switch = Edits.Asked.Switch;
  return (Switch.empty() ? "kerf::divisor<"
                         : "kerf::divisor_if<KERF_IS_ON(" + Switch + "), ") +
         Number.str() +
         (Bytes == 0   ? ""
          : Bytes <= 4 ? ", int"
                       : ", long long") +
         ">";
}

/// Cuts a field out of its list of declarators, at the commas.
void Retyper::declareAlone(const Holder &Field) {
  namespace tok = clang::tok;
  const SourceText &Source = Edits.Source;
  const std::string Plain = Source.flattened(Field.Type),
                    Own = typeFor(Field.Node, Plain),
                    Break = ";" + Source.breakAt(Field.Type);
  const auto Cut = [&](const RawToken &Comma) {
    return spanning(Comma.Text, Source.after(Comma.Text).Text.start());
  };
  RawToken Next = Source.after(Field.Name);
  for (int Depth = 0; Next.Text && (Depth != 0 || (!Next.is(tok::comma) &&
                                                   !Next.is(tok::semi)));
       Next = Source.after(Next.Text)) {
    Depth += (Next.is(tok::l_paren) || Next.is(tok::l_brace)) -
             (Next.is(tok::r_paren) || Next.is(tok::r_brace));
    if (Next.is(tok::less) || Next.IsInDirective)
      return Edits.refuse(Field.Name,
                          "kerf cannot tell where this declarator ends",
                          "declare it by itself");
  }
  if (const RawToken Previous = Source.before(Field.Name);
      Previous.is(tok::comma))
    Edits.replace(Cut(Previous), Break + Own + " ");
  else
    Edits.replace(Field.Type, Own);
  if (Next.is(tok::comma))
    Edits.Out.replaceByDefault(Cut(Next), Break + Plain + " ");
}

void Retyper::retype(const Holder &Variable) {
  const SourceText &Source = Edits.Source;
  const StringRef Name = Source.of(Variable.Name);
  std::vector<Span> Types = {Variable.Type};
  for (const Signature &D : Edits.declarationsOf(Variable.Function)) {
    if (D.has(Signature::Specialised) ||
        static_cast<size_t>(Variable.Parameter) >= D.Parameters.size())
      return Edits.refuse(D.NameText,
                          "'" + D.Name +
                              "' is explicitly specialised or instantiated",
                          "merge its bodies into one");
    Types.push_back(D.Parameters[Variable.Parameter].Type);
    if (D.Body)
      Edits.requireNoUnseenUse(Name, D.NameText, D.Body);
  }
  if (is_contained(Types, Span()))
    return Edits.refuse(Variable.Name,
                        "'" + Name + "' has no type of its own to change",
                        "declare it by itself, with a plain type");
  if (Variable.SharesType)
    declareAlone(Variable);
  else
    for (const Span Type : Types)
      Edits.replace(Type, typeFor(Variable.Node, Source.flattened(Type)));
  for (const HolderUse *Use : entriesOf(Uses, Variable.Node)) {
    if (leadsToDivision(*Use) || Use->Is == HolderUse::Converts ||
        Use->Is == HolderUse::Writes)
      continue;
    if (Use->Text)
      Edits.replace(Use->Text, Source.of(Use->Text) + ".value()");
    else
      Edits.refuse(Use->Where,
                   "a macro's body needs '" + Name + "' as a plain number",
                   "pass it to the macro as an argument");
  }

  Edits.requireAllCallsSeen(Variable.Function);
  for (const Mention *Use : Edits.mentionsOf(Variable.Function))
    if (!Use->has(Mention::Called))
      Edits.refuse(Use->Where, "this depends on the types of the parameters",
                   "launch the kernel with <<<...>>>");
  if (!Variable.Record)
    return;
  Edits.requireNoUnseenUse(Name, Variable.Name);
  if (Edits.W.P.isMeasured(Variable.Record))
    Edits.assume(Variable.Name,
                 "nothing depends on the size or the bytes of the "
                 "struct that holds '" +
                     Name + "'");
  if (Edits.W.P.file(Variable.Name.File).IsHeader)
    Edits.remark(Weight::IfOpen, Variable.Name,
                 "no code beyond the analysed files uses " + inQuotes(Name));
}

/// A library would convert the argument on the device, and a template could not
/// deduce from it.
void Retyper::wrapArguments(const Root &From, const Holder &Variable) {
  if (From.Body->Is != Form::Functor && !Variable.IsDependent)
    return;
  for (const Launch &Site : launchesOf(*From.What, Edits)) {
    if (Site.Arguments.empty() || !Site.Arguments[From.Knob].Text) {
      Edits.refuse(Site.Where, "the divisor cannot be made at this launch",
                   "pass it as a plain argument");
      continue;
    }
    const Span Given = Site.Arguments[From.Knob].Text;
    Edits.replace(Given.start(),
                  (Variable.IsDependent
                       ? "kerf::divisor"
                       : typeFor(Variable.Node, From.named().Type)) +
                      "(");
    Edits.replace(Given.end(), ")");
  }
}

void Retyper::addAlias(const Root &From, Id Node) {
  const SourceText &Source = Edits.Source;
  const Subject &Named = From.named();
  const Target &Body = *From.Body;
  const LambdaText &Closure = Body.Closure;
  const std::string Alias = Edits.fresh(
      StringRef(Named.Root).rtrim('_') + "_divisor",
      Body.Is == Form::Lambda ? Source.whole(Body.Where.File) : Body.Text);
  const Span Written = Holders[Node]->Type;
  const std::string Declaration =
      "const " +
      typeFor(Node, Written ? Source.flattened(Written) : Named.Type) + " " +
      Alias + "(" + Named.Root + ");";
  bool IsStillUsed = false;
  for (const HolderUse *Use : Uses[Node])
    if (leadsToDivision(*Use) && Use->Text)
      Edits.replace(Use->Text, Alias);
    else
      IsStillUsed = true;
  Edits.requireNoUnseenUse(Named.Root, Body.Where, Body.Text);
  if (Body.Is == Form::Function) {
    for (const Signature &D : Edits.declarationsOf(Body.Owner))
      if (D.NameText == Body.Where)
        Edits.addToTop(D.Body, Declaration);
    return;
  }

  if (!Closure.Statement || Closure.CapturesByReference)
    return Edits.refuse(Body.Where,
                        "no divisor can be declared for this lambda",
                        "make it in a plain statement, and capture by copy");
  if (const Span Capture = Closure.Captures[From.Knob])
    Edits.replace(Capture, (IsStillUsed ? Named.Root + ", " : "") + Alias);
  const Span Start = Closure.Statement.start();
  if (Closure.NeedsBraces) {
    Edits.replace(Start, "{ ");
    Edits.replace(Source.after(Closure.Statement).Text.end(), " }");
  }
  Edits.replace(Start, Declaration + Source.breakAt(Start));
}

void Retyper::run() {
  chooseHolders();
  chooseWidths();
  for (const auto &[Node, From] : Roots) {
    const std::string Name = "'" + From.named().Root + From.named().Path + "'";
    // One overload or call operator that divides is enough.
    const auto IsServed = [&](const auto &Other) {
      return Other.second.Knob == From.Knob &&
             (Changed.contains(Other.first) ||
              any_of(entriesOf(Uses, Other.first), [](const HolderUse *Use) {
                return Use->Is == HolderUse::Done;
              }));
    };
    if (!Changed.contains(Node)) {
      if (!WasDone.contains(From.Knob) && none_of(Roots, IsServed))
        Edits.refuse(
            From.Body->Where,
            "kerf sees no integer division by " + Name +
                " that it could change",
            "divide by it as it is, with no cast; a helper that divides "
            "must get it from all its callers");
      continue;
    }
    for (const HolderUse *Use : Uses[Node])
      if (Use->Is == HolderUse::Writes)
        Edits.refuse(Use->Where,
                     "this may change " + Name + " behind the divisor",
                     "change a copy of it");
    if (From.getsAlias()) {
      addAlias(From, Node);
    } else {
      retype(*Holders[Node]);
      if (From.named().Path.empty())
        wrapArguments(From, *Holders[Node]);
    }
  }
  for (const Id Node : Changed)
    if (!Roots.contains(Node))
      retype(*Holders[Node]);
}

void makeDivisors(ArrayRef<Chosen> All, Editor &Edits) {
  std::map<Id, Root> Roots;
  std::set<unsigned> WasDone;
  for (const Chosen &What : All)
    for (const Target *Body : What.Bodies)
      for (const auto [Index, Named] : enumerate(Body->Subjects))
        if (Named.IsDone)
          WasDone.insert(Index);
        else if (Edits.Asked.Knobs[Index].For == Knob::Divisor)
          Roots.try_emplace(Named.Node, &What, Body, Index);
  if (!Roots.empty())
    Retyper(std::move(Roots), std::move(WasDone), Edits).run();
}

} // namespace kerf::specialize
