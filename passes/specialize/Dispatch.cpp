#include "passes/specialize/Dispatch.h"

using namespace llvm;

namespace kerf::specialize {

std::string openDispatch(const Target &Body, ArrayRef<Axis> Axes,
                         function_ref<std::string(const Axis &)> ValueOf,
                         const Editor &Edits) {
  std::string Text = "kerf::specialize(";
  for (const Axis &Each : Axes)
    Text += Edits.among(Body.Subjects[Each.Knob]) + "(" + ValueOf(Each) + "), ";
  return Text + "[&](" +
         join(map_range(Axes,
                        [](const Axis &Each) { return "auto " + Each.Choice; }),
              ", ") +
         ")";
}

std::string choiceTypes(ArrayRef<Axis> Axes) {
  return join(map_range(Axes,
                        [](const Axis &Each) {
                          return "decltype(" + Each.Choice + ")";
                        }),
              ", ");
}

std::vector<Launch> launchesOf(const Chosen &What, const Editor &Edits) {
  const Id Owner = Edits.canonical(What.first().Owner);
  const auto IsOwn = [&](const Launch &Each) {
    return Edits.canonical(Each.Target) == Owner;
  };
  std::vector<Launch> Sites;
  for (const Launch &Each : make_filter_range(Edits.Known.Launches, IsOwn)) {
    const auto Twin = std::ranges::find(Sites, Each.Where, &Launch::Where);
    if (Twin == Sites.end())
      Sites.push_back(Each);
    else if (Twin->Callee != Each.Callee)
      Sites.push_back(Each);
    else if (Twin->Arguments != Each.Arguments)
      Twin->Arguments.clear();
  }
  for (Launch &Site : Sites)
    if (any_of(Edits.Known.Launches, [&](const Launch &Other) {
          return Other.Callee && Other.Callee == Site.Callee && !IsOwn(Other);
        }))
      Site.Obstacle = "its text launches other kernels too";
  return Sites;
}

bool canWrap(const Launch &Site, ArrayRef<Axis> Axes) {
  return Site.Text && !Site.ResistsLambda &&
         all_of(Axes, [&](const Axis &Each) {
           return Each.Knob < Site.Arguments.size() &&
                  Site.Arguments[Each.Knob].CanGoFirst;
         });
}

void wrapLaunch(const Launch &Site, const Target &Body, ArrayRef<Axis> Axes,
                Editor &Edits) {
  const SourceText &Source = Edits.Source;
  const auto ValueOf = [&](const Axis &Each) {
    const Argument &Given = Site.Arguments[Each.Knob];
    const std::string Text =
        Given.IsPure ? Source.flattened(Given.Text) : Edits.copyOf(Given.Text);
    return Given.Cast.empty() ? Text + Body.Subjects[Each.Knob].Path
                              : "static_cast<" + Given.Cast + ">(" + Text + ")";
  };
  for (const Axis &Each : Axes)
    if (const Argument &Given = Site.Arguments[Each.Knob]; !Given.IsPure)
      Edits.replace(Given.Text, Each.Choice + ".value");
  const std::string Level = Edits.Source.levelIn(Site.Text.File);
  const std::string Break = ("\n" + Source.indentOf(Site.Text)).str();
  Edits.replace(Site.Text.start(), openDispatch(Body, Axes, ValueOf, Edits) +
                                       " {" + Break + Level);
  Edits.indent(Site.Text, Level);
  Edits.replace(Site.Text.end(), ";" + Break + "})");
}

void dispatchFunction(const Chosen &What, ArrayRef<Axis> Axes, Editor &Edits) {
  const SourceText &Source = Edits.Source;
  for (const Signature &D : Edits.declarationsOf(What.first().Owner)) {
    const auto Found =
        std::ranges::find(What.Bodies, D.NameText, &Target::Where);
    if (Found == What.Bodies.end() || !D.Body)
      continue;
    const Target &Body = **Found;
    for (const StaticLocal &Variable : D.Statics) {
      const StringRef Name = Source.of(Variable.Name);
      if (!Variable.Obstacle.empty() ||
          Source.find(spanning(D.NameText, Variable.Statement.start()), Name)) {
        Edits.refuse(Variable.Name,
                     "all versions must share '" + Name + "', but " +
                         (Variable.Obstacle.empty() ? "its name is used earlier"
                                                    : Variable.Obstacle),
                     "move it out of the function");
        continue;
      }
      Edits.addToTop(D.Body, Source.of(Variable.Statement));
      Edits.Out.removeWords(Variable.Statement);
    }
    const auto ValueOf = [&](const Axis &Each) {
      const Subject &Named = Body.Subjects[Each.Knob];
      if (Named.Path.empty())
        return Each.Renamed;
      // The body may test the pointer first.
      const std::string Field = Named.Root + Named.Path;
      return Named.Path.starts_with("->")
                 ? Named.Root + " ? std::optional(" + Field + ") : std::nullopt"
                 : Field;
    };
    for (const Target *Instance : What.Bodies)
      for (const Span Name : Instance->Moved)
        Edits.replace(Name, "std::move(" + Source.of(Name) + ")");
    const bool IsVoid = Body.ReturnType == "void";
    Edits.wrapBody(D.Body,
                   (IsVoid ? "" : "return ") +
                       openDispatch(Body, Axes, ValueOf, Edits) +
                       (IsVoid ? "" : " -> " + Body.ReturnType) + " {",
                   "});");
    for (const Axis &Each : Axes)
      Edits.addToTop(D.Body, "using " + Each.Fixed + " = decltype(" +
                                 Each.Choice + ");");
  }
}

static bool belongsTo(const Dispatched &Earlier, const Chosen &What,
                      const Editor &Edits) {
  const Target &Body = What.first();
  if (Body.Is == Form::Function || Earlier.Function)
    return Edits.canonical(Earlier.Function) == Edits.canonical(Body.Owner);
  if (Body.Is == Form::Lambda)
    return Earlier.Text.contains(Body.Text);
  return (Body.Is == Form::Functor && Body.Text.contains(Earlier.Text)) ||
         any_of(launchesOf(What, Edits),
                [&](const Launch &Site) {
                  return Earlier.Text.contains(Site.Where);
                }) ||
         any_of(Edits.mentionsOf(Body.Owner), [&](const Mention *Use) {
           return Earlier.Text.contains(Use->Where);
         });
}

bool updateDispatch(const Chosen &What, Editor &Edits) {
  const auto Squeezed = [](StringRef Text) {
    return join(split(Text, ' '), "");
  };
  std::vector<const Subject *> Wanted;
  for (const auto [Asked, Named] :
       zip(Edits.Asked.Knobs, What.first().Subjects))
    if (Asked.For == Knob::Versions)
      Wanted.push_back(&Named);
  bool Found = false;
  for (const Dispatched &Earlier : Edits.Known.Dispatches) {
    if (!belongsTo(Earlier, What, Edits))
      continue;
    Found = true;
    std::vector<std::string> Names = Earlier.Names;
    for (const Subject *Named : Wanted) {
      const auto Own = find_if(Names, [&](StringRef Name) {
        constexpr StringLiteral Digits = "0123456789";
        const StringRef Stem = StringRef(Named->Stem).trim('_');
        StringRef Rest = Name.rtrim(Digits);
        return Name == parameterFor(*Named) ||
               (Rest.consume_back("_choice") && Rest.consume_front(Stem) &&
                Rest.ltrim(Digits).empty());
      });
      if (Own == Names.end()) {
        Edits.refuse(Earlier.Text,
                     "'" + What.first().Name +
                         "' has versions already, for "
                         "other values",
                     "go back to the source before that, and name all the "
                     "values in one command");
        continue;
      }
      Own->clear();
      const Span List = Earlier.Lists[Own - Names.begin()];
      if (Squeezed(Edits.Source.flattened(List)) !=
          Squeezed(Edits.among(*Named)))
        Edits.replace(List, Edits.among(*Named));
    }
  }
  return Found;
}

} // namespace kerf::specialize
