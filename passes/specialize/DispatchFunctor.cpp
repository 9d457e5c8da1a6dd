// A library launches a wrapper of the runtime's, whose type names the version.

#include "passes/specialize/Dispatch.h"

namespace kerf::specialize {

static bool canChange(const Launch &Site, Editor &Edits) {
  const StringRef Why = Site.ResistsLambda && Site.Obstacle.empty()
                            ? "it holds another lambda, or a structured binding"
                            : StringRef(Site.Obstacle);
  if (!Why.empty())
    Edits.refuse(Site.Where, "this launch cannot choose a version: " + Why,
                 "launch the kernel by a plain statement of its own");
  return Why.empty();
}

/// `launch(FUNCTOR)` becomes `FUNCTOR.with_version(... launch(kernel) ...)`.
static void askFunctor(const Launch &Site, Editor &Edits) {
  if (!canChange(Site, Edits))
    return;
  const SourceText &Source = Edits.Source;
  const Span Before = spanning(Site.Text, Site.Callee.start());
  const Span After = spanning(Site.Callee.end(), Site.Text);
  const std::string Kernel = Edits.fresh("kernel", {Before, After});
  const std::string Break = ("\n" + Source.indentOf(Site.Text)).str();
  const std::string Call =
      "with_version([&](const auto &" + Kernel + ") {" + Break +
      Edits.Source.levelIn(Site.Text.File) +
      Edits.copyOf(spanning(Before, Source.before(Site.Callee).Text)) +
      (Source.before(Site.Callee).is(clang::tok::l_paren) ? "" : " ") + Kernel +
      Edits.copyOf(After) + ";" + Break + "})";
  if (Source.flattened(Site.Callee) == "*this")
    return Edits.replace(Site.Text, Call);
  Edits.replace(Before, Site.IsPostfix ? "" : "(");
  Edits.replace(After, (Site.IsPostfix ? "." : ").") + Call);
}

static void addChooser(const Chosen &What, ArrayRef<Axis> Axes,
                       const Signature &First, Editor &Edits) {
  const Target &Body = What.first();
  const Span Head = Edits.aboveComment(
      First.TemplateHead ? First.TemplateHead : Edits.headOf(First));
  const std::string Break =
      ("\n" + Edits.Source.indentOf(First.NameText)).str();
  const std::string Level = Edits.Source.levelIn(Head.File);
  const std::string Type = Edits.fresh("Launch", Body.Text);
  const std::string Name = Edits.fresh("launch", Body.Text);
  const auto ValueOf = [&](const Axis &Each) {
    return Body.Subjects[Each.Knob].Path;
  };
  Edits.replace(Head, "template <typename " + Type + ">" + Break +
                          "void with_version(const " + Type + " &" + Name +
                          ") const {" + Break + Level +
                          openDispatch(Body, Axes, ValueOf, Edits) + " {" +
                          Break + Level + Level + Name + "(kerf::version<" +
                          choiceTypes(Axes) + ">(*this));" + Break + Level +
                          "});" + Break + "}\n" + Break);
}

void dispatchFunctor(const Chosen &What, ArrayRef<Axis> Axes, Editor &Edits) {
  const Target &Body = What.first();
  const auto IsMember = [&](const Axis &Each) {
    return Body.Subjects[Each.Knob].From == Origin::Member;
  };
  const bool OfMembers = all_of(Axes, IsMember);
  if (!OfMembers && any_of(Axes, IsMember))
    return Edits.refuse(Body.Where,
                        "the versions of a functor go by its members or by its "
                        "parameters, not by both",
                        "make the member a parameter");
  for (const Id Function : Body.Functions)
    for (const Signature &D : Edits.declarationsOf(Function)) {
      if (!D.Obstacle.empty())
        Edits.refuse(D.NameText, "this cannot become a template: " + D.Obstacle,
                     "declare it as a plain member");
      for (const StaticLocal &Variable : D.Statics)
        Edits.refuse(Variable.Name,
                     "each version would have its own copy of this",
                     "move it out of the function");
      if (OfMembers && Function == Body.Functions.front() &&
          D.has(Signature::First))
        addChooser(What, Axes, D, Edits);
      addTemplateParameters(D, Axes, D.has(Signature::First), Edits);
      if (D.Body && D.has(Signature::Linked))
        Edits.remark(Weight::IfOpen, D.NameText,
                     "no code beyond the analysed files runs " +
                         inQuotes(Body.Name));
    }
  Edits.requireNoUnseenUse(
      StringRef(Body.Name).substr(Body.Name.rfind(':') + 1), Body.Where);

  const std::vector<Launch> Sites = launchesOf(What, Edits);
  if (Sites.empty())
    Edits.refuse(Body.Where, "kerf sees no launch of '" + Body.Name + "'",
                 "add the file that launches it");
  for (const Launch &Site : Sites) {
    if (Site.Arguments.empty() || (!OfMembers && !Site.ResistsLambda &&
                                   Site.Text && !canWrap(Site, Axes))) {
      Edits.refuse(Site.Where, "the value cannot be had ahead of this launch",
                   "define the call operator in the class, and pass the value "
                   "as a plain variable");
    } else if (OfMembers) {
      askFunctor(Site, Edits);
    } else if (canChange(Site, Edits)) {
      Edits.replace(Site.Callee.start(),
                    "kerf::version<" + choiceTypes(Axes) + ">(");
      Edits.replace(Site.Callee.end(), ")");
      wrapLaunch(Site, Body, Axes, Edits);
    }
  }
}

void dispatchLambda(const Chosen &What, ArrayRef<Axis> Axes, Editor &Edits) {
  const Target &Body = What.first();
  const LambdaText &Closure = Body.Closure;
  const SourceText &Source = Edits.Source;
  if (!Body.Text || !Closure.Parameters)
    return Edits.refuse(Body.Where, "a macro puts this lambda together",
                        "write it out");
  std::string Lists;
  std::string Parameters;
  for (const Axis &Each : Axes) {
    const Subject &Named = Body.Subjects[Each.Knob];
    const std::string Value = Named.Root + Named.Path;
    const std::string Name = parameterFor(Named);
    if (Name != Value && Source.find(Body.Text, Name))
      Edits.refuse(Source.find(Body.Text, Name),
                   "the lambda's new parameter needs this name", "rename it");
    const bool Varies = any_of(What.Bodies, [&](const Target *Other) {
      return Other->Subjects[Each.Knob].Type != Named.Type;
    });
    Lists += Edits.among(Named) + "(" + Value + "), ";
    Parameters += (Varies ? "decltype(" + Value + ")" : "const " + Named.Type) +
                  " " + Name + ", ";
    if (Closure.Captures[Each.Knob])
      Edits.Out.removeItem(Closure.Captures[Each.Knob]);
  }
  const Span Open{Closure.Parameters.File, Closure.Parameters.Begin,
                  Closure.Parameters.Begin + 1};
  Edits.replace(Body.Text.start(), "kerf::versioned(" + Lists);
  Edits.replace(Source.after(Open).Text.start(), Parameters);
  Edits.replace(Closure.Parameters.end(), " KERF_VERSIONED");
  Edits.replace(Body.Text.end(), ")");
  for (const Launch &Site : launchesOf(What, Edits)) {
    if (Closure.CapturesByReference && !Site.Callee.contains(Body.Text))
      Edits.refuse(
          Site.Where,
          "what the lambda captures by reference may have changed by now",
          "capture by copy, or write the lambda in the launch");
    askFunctor(Site, Edits);
  }
}

} // namespace kerf::specialize
