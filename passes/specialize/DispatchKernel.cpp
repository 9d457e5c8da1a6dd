// A kernel becomes a template. A lone launch gets the dispatch around it; any
// others call a launcher, which takes the place of the kernel's prototypes.

#include "lib/Refactor/OtherTargets.h"
#include "lib/Refactor/SharedConstant.h"
#include "passes/specialize/Dispatch.h"

namespace tok = clang::tok;

namespace kerf::specialize {
namespace {

class KernelWriter {
public:
  KernelWriter(const Chosen &What, ArrayRef<Axis> Axes, Editor &Edits)
      : What(What), Axes(Axes), Edits(Edits), Source(Edits.Source),
        Declarations(Edits.declarationsOf(What.first().Owner)),
        Sites(launchesOf(What, Edits)) {}

  void run();

private:
  bool isPortable() const;
  std::string ifForGpu(FileId File) const;
  bool keepsTemplatePrototypes() const;
  bool checkUses();
  void moveStatics(const Signature &D);
  void matchQualifiers(const Signature &Prototype);
  void makeTemplate(const Signature &D, bool WithDefaults);
  std::string launcherHead(const Signature &D, std::vector<std::string> &Names);
  void defineLauncher(const Signature &D, const Target &Body);
  void declareLauncher(const Signature &D);
  void callLauncher(const Launch &Site);
  void coverVersions(const Mention &Query);
  void append(Span After, StringRef Lines, StringRef Gap);

  const Chosen &What;
  ArrayRef<Axis> Axes;
  Editor &Edits;
  const SourceText &Source;
  ArrayRef<Signature> Declarations;
  std::vector<Launch> Sites;
  std::string Launcher;
  /// A build without CUDA makes a plain function of the same text.
  bool Portable = false;
};

} // namespace

constexpr size_t ConfigurationValues = 4;

bool KernelWriter::isPortable() const {
  return !What.HostTwins.empty() ||
         any_of(Declarations, [&](const Signature &D) {
           if (!D.KernelMark)
             return false;
           return Edits.headOf(D) != D.Text.start() ||
                  any_of(Source.unseenUsesOf(Source.of(D.KernelMark)),
                         [&](Span Use) {
                           return Source.of(Source.before(Use).Text) ==
                                  "define";
                         });
         });
}

std::string KernelWriter::ifForGpu(FileId File) const {
  return isReadAsHip(Edits.W, File)
             ? "#if defined(__CUDACC__) || defined(__HIPCC__)\n"
             : "#ifdef __CUDACC__\n";
}

/// A build without CUDA calls a template by them, and a definition outside its
/// namespace needs one.
bool KernelWriter::keepsTemplatePrototypes() const {
  return any_of(Declarations, [&](const Signature &D) {
    return (Portable && D.TemplateHead) || D.Qualifier.Begin != D.Qualifier.End;
  });
}

static bool isQuery(const Mention &Use) {
  return Use.has(Mention::Asked) || Use.Setter;
}

/// Yields whether the edits can go on.
bool KernelWriter::checkUses() {
  const std::string Name = "'" + What.first().Name + "'";
  bool IsClear = true;
  const auto Refuse = [&](Span Where, const Twine &Why, StringRef Advice) {
    Edits.refuse(Where, Why, Advice);
    IsClear = false;
  };
  for (const Signature &D : Declarations) {
    if (!D.Obstacle.empty())
      Refuse(D.NameText, Name + " cannot become a template: " + D.Obstacle,
             "declare it as a plain kernel or kernel template");
    if (D.Body &&
        !is_contained(map_range(What.Bodies, std::mem_fn(&Target::Where)),
                      D.NameText))
      Refuse(D.NameText, "this definition of " + Name + " lacks the value",
             "leave its program out, with --exclude");
  }
  for (const Mention *Use : Edits.mentionsOf(What.first().Owner))
    if (!Use->has(Mention::Called) &&
        !(isQuery(*Use) && Use->has(Mention::SeesDefinition)))
      Refuse(Use->Where,
             "this takes " + Name +
                 " for one kernel, and it would "
                 "be several",
             isQuery(*Use)
                 ? "set or ask for its attributes in the file that defines it"
                 : "launch it with <<<...>>>");
  return IsClear;
}

void KernelWriter::moveStatics(const Signature &D) {
  const Span Head =
      Edits.aboveComment(D.TemplateHead ? D.TemplateHead : Edits.headOf(D));
  for (const StaticLocal &Variable : D.Statics) {
    const StringRef Name = Source.of(Variable.Name);
    if (!Variable.Obstacle.empty()) {
      Edits.refuse(Variable.Name,
                   "all versions must share '" + Name + "', but " +
                       Variable.Obstacle,
                   "make it a __device__ variable outside the kernel");
      continue;
    }
    std::string Outer = freshName(Edits.W, D.Name + "_" + Name.str());
    for (const StaticLocal &Other : D.Statics)
      if (Other.Name < Variable.Name && Source.of(Other.Name) == Name)
        Outer += "_again";
    const std::string Break = ("\n" + Source.indentOf(Head)).str();
    Edits.replace(
        Head,
        (D.TemplateHead ? Source.flattened(D.TemplateHead) + Break : "") +
            (Variable.IsOnDevice ? "" : "__device__ ") +
            Source.of(spanning(Variable.Statement, Variable.Name.start())) +
            Outer +
            Source.of(spanning(Variable.Name.end(), Variable.Statement)) +
            "\n" + Break);
    Edits.replace(Variable.Statement,
                  "auto &" + Name + " = " + Outer +
                      (D.TemplateHead
                           ? "<" + join(D.TemplateArguments, ", ") + ">"
                           : "") +
                      ";");
  }
}

void KernelWriter::makeTemplate(const Signature &D, bool WithDefaults) {
  if (!Portable || D.TemplateHead) {
    addTemplateParameters(D, Axes, WithDefaults, Edits);
    if (D.has(Signature::Static) && !D.has(Signature::SaysStatic) && !Portable)
      Edits.replace(D.Text.start(), "static ");
    return;
  }
  const Span Head = Edits.headOf(D);
  const StringRef Margin = Source.indentOf(D.NameText);
  std::string Text = Source.startsLine(Head) ? "" : "\n";
  Text += ifForGpu(Head.File);
  Text += formatv("{0}template <{1}>\n#else\n", Margin,
                  templateParametersFor(Axes, WithDefaults));
  for (const Axis &Each : Axes)
    Text += formatv("{0}using {1} = void;\n", Margin, Each.Fixed);
  const auto Line = static_cast<uint32_t>(
      Head.Begin -
      (Source.startsLine(Head) ? Source.indentOf(Head).size() : 0));
  Edits.replace({Head.File, Line, Line}, Text + "#endif\n");
}

/// nvcc compiles a kernel template whose declarations differ in a parameter's
/// `const` or `__restrict__`, and then launches nothing.
void KernelWriter::matchQualifiers(const Signature &Prototype) {
  const auto TypeOf = [](const Parameter &P) {
    return spanning(P.Text, P.Name.start());
  };
  for (const Signature &D : Declarations)
    for (const auto [Declared, Defined] :
         zip(Prototype.Parameters, D.Parameters))
      if (D.Body && Declared.Qualifiers != Defined.Qualifiers) {
        const bool IsNamed = Declared.Name.Begin != Declared.Name.End;
        Edits.replace(TypeOf(Declared),
                      Source.flattened(TypeOf(Defined)) + (IsNamed ? " " : ""));
      }
}

/// \p Items after \p Start and a parenthesis, in lines of a usual length.
static std::string listed(const std::string &Start, ArrayRef<std::string> Items,
                          const std::string &Margin) {
  constexpr size_t Width = 100;
  std::string Text = Start + "(";
  for (const auto [Index, Item] : enumerate(Items)) {
    const size_t Column = Text.size() - (Text.rfind('\n') + 1);
    if (Index != 0)
      Text += Column + Item.size() + 4 > Width ? ",\n" + Margin : ", ";
    Text += Item;
  }
  return Text + ")";
}

/// \p Names gets what passes each parameter on, those of the launch first.
std::string KernelWriter::launcherHead(const Signature &D,
                                       std::vector<std::string> &Names) {
  const Span Written = spanning(D.TemplateHead ? D.TemplateHead : D.Text,
                                D.Body ? D.Body.start() : D.Text);
  std::vector<std::string> Items;
  for (const auto &[Type, Name] :
       {std::pair("dim3 ", "grid"),
        {"dim3 ", "block"},
        {"size_t ", "shared_bytes"},
        {isReadAsHip(Edits.W, D.Text.File) ? "kerf::stream_t "
                                           : "cudaStream_t ",
         "stream"}}) {
    Names.push_back(Edits.fresh(Name, Written));
    Items.push_back(Type + Names.back());
  }
  for (const auto [Index, P] : enumerate(D.Parameters)) {
    const bool IsNamed = P.Name.Begin != P.Name.End;
    const std::string Name =
        IsNamed ? Source.of(P.Name).str()
                : Edits.fresh("arg" + Twine(Index + 1), Written);
    if (!P.Name || !P.Text || (P.Text.End < P.Name.End && IsNamed))
      Edits.refuse(D.NameText, "a macro declares a parameter", "write it out");
    std::string Before = Source.flattened(
        {P.Text.File, P.Text.Begin, std::min(P.Name.Begin, P.Text.End)});
    if (P.KernelOnly)
      Before = join(split(Before, Source.of(P.KernelOnly).str() + " "), "");
    const bool IsJoined =
        Source.before(P.Name).Text.End == P.Name.Begin &&
        (IsNamed || !Source.before(P.Name).is(tok::raw_identifier));
    const std::string After = Source.flattened(spanning(P.Name.end(), P.Text));
    Items.push_back(Before + (IsJoined ? "" : " ") + Name +
                    (StringRef(After).starts_with('=') ? " " : "") + After);
    Names.push_back(Name + (P.IsPack ? "..." : ""));
  }
  const bool IsInline =
      !D.TemplateHead &&
      (D.has(Signature::Inline) ||
       (D.has(Signature::Static) && !D.has(Signature::InMainFile)));
  const std::string Margin = Source.indentOf(D.NameText).str();
  const std::string Level = Edits.Source.levelIn(D.Text.File);
  return listed(
      (D.TemplateHead ? Margin + Source.flattened(D.TemplateHead) + "\n" : "") +
          Margin + (D.has(Signature::Static) ? "static " : "") +
          (IsInline ? "inline " : "") + "void " +
          Source.flattened(D.Qualifier) + Launcher,
      Items, Margin + Level + Level);
}

void KernelWriter::append(Span After, StringRef Lines,

                          StringRef Gap) {
  const Span End = Edits.Source.endOfLine(After);
  const bool EndsLine =
      Source.of({End.File, End.End, End.End + 1}).trim("\r\n").empty();
  Edits.replace(End, Gap + (Portable ? ifForGpu(End.File) : "") + Lines +
                         (Portable ? "\n#endif" : "") + (EndsLine ? "" : "\n"));
}

void KernelWriter::defineLauncher(const Signature &D, const Target &Body) {
  if (is_contained(D.TemplateArguments, ""))
    return Edits.refuse(D.TemplateHead, "a template parameter has no name",
                        "give it one");
  std::vector<std::string> Names;
  const std::string Head = launcherHead(D, Names);
  const ArrayRef<std::string> Sizes =
      ArrayRef(Names).take_front(ConfigurationValues);
  const auto ValueOf = [&](const Axis &Each) {
    const Subject &Named = Body.Subjects[Each.Knob];
    return Named.From == Origin::Global
               ? "kerf::written(" + Named.Root + Named.Path + ", " +
                     Sizes.back() + ")"
               : Named.Root + Named.Path;
  };
  std::vector<std::string> Arguments = {choiceTypes(Axes)};
  append_range(Arguments, D.TemplateArguments);
  const std::string Level = Edits.Source.levelIn(D.Text.File);
  const std::string Margin = Source.indentOf(D.NameText).str();
  const std::string Inner = Margin + Level + Level;
  const std::string Call = listed(
      Inner + D.Name + "<" + join(Arguments, ", ") + "><<<" +
          join(Sizes, ", ") + ">>>",
      ArrayRef(Names).drop_front(ConfigurationValues), Inner + Level + Level);
  const RawToken Next = Source.after(D.Body);
  append(Next.is(tok::semi) ? Next.Text : D.Body,

         Head + " {\n" + Margin + Level +
             openDispatch(Body, Axes, ValueOf, Edits) + " {\n" + Call + ";\n" +
             Margin + Level + "});\n" + Margin + "}",
         "\n\n");
}

void KernelWriter::declareLauncher(const Signature &D) {
  std::vector<std::string> Names;
  const std::string Head = launcherHead(D, Names);
  const RawToken End = Source.after(D.Text);
  if (!End.is(tok::semi))
    return Edits.refuse(D.NameText, "this declaration has more than the kernel",
                        "declare the kernel by itself");
  if (Portable || keepsTemplatePrototypes() || Source.hasDirective(D.Text))
    return append(End.Text, Head + ";", "\n");
  Edits.replace(spanning(D.TemplateHead ? D.TemplateHead : D.Text, D.Text),
                StringRef(Head).ltrim());
}

void KernelWriter::callLauncher(const Launch &Site) {
  if (Site.MacroHead && Site.Obstacle.empty()) {
    Edits.replace(spanning(Site.MacroHead, Site.Callee), Launcher);
    // Template arguments stay, and a macro that only guards their commas goes.
    return Edits.replace(Site.MacroGap, "(");
  }
  const RawToken Parenthesis = Source.after(Site.Close);
  if (!Site.Obstacle.empty() || !Parenthesis.is(tok::l_paren))
    return Edits.refuse(
        Site.Where,
        "this launch cannot become a call: " + (Site.Obstacle.empty()
                                                    ? "a macro puts it together"
                                                    : Site.Obstacle),
        "launch from the host, by a plain statement whose sizes "
        "are computed beforehand");
  Edits.replace(Site.Callee, Launcher);
  // Not over a line break, which may belong to a macro.
  const auto WithBlanks = [&](Span Token) {
    const Span Gap = between(Source.before(Token).Text, Token);
    return Source.of(Gap).trim(" \t").empty() ? spanning(Gap, Token) : Token;
  };
  Edits.replace(WithBlanks(Site.Open), "(");
  std::string Rest;
  for (size_t Given = Site.Configured; Given < ConfigurationValues; ++Given)
    Rest += ", 0";
  const RawToken First = Source.after(Parenthesis.Text);
  const bool IsTight = Parenthesis.Text.End == First.Text.Begin;
  Edits.replace(WithBlanks(Site.Close), Rest);
  Edits.replace(WithBlanks(Parenthesis.Text), First.is(tok::r_paren) ? ""
                                              : IsTight              ? ", "
                                                                     : ",");
}

/// An attribute is set for each version, and asked of the one that needs most.
void KernelWriter::coverVersions(const Mention &Query) {
  std::string Lists, Choices;
  for (const Axis &Each : Axes) {
    const Subject &Named = What.first().Subjects[Each.Knob];
    Lists += Edits.among(Named) + "(std::optional<" + Named.Type + ">()), ";
    Choices += (Choices.empty() ? "auto " : ", auto ") + Each.Choice;
  }
  const Span Text = Query.Setter ? Query.Setter : Query.Text;
  Edits.replace(Text.start(), (Query.Setter ? "kerf::set_for_versions("
                                            : "kerf::heaviest_version(") +
                                  Lists + "[&](" + Choices + ") { return ");
  addTemplateArguments(Query, choiceTypes(Axes), Edits);
  Edits.replace(Text.end(), "; })");
}

void KernelWriter::run() {
  if (!checkUses())
    return;
  Portable = isPortable();
  Edits.requireAllCallsSeen(What.first().Owner);
  const bool Wraps = Declarations.size() == 1 && Sites.size() == 1 &&
                     Sites.front().Obstacle.empty() &&
                     canWrap(Sites.front(), Axes);
  Launcher = freshName(Edits.W, "launch_" + Declarations.front().Name);

  for (const Signature &D : Declarations) {
    const bool Stays = keepsTemplatePrototypes();
    if (!D.Body) {
      if (Stays) {
        makeTemplate(D, D.has(Signature::First));
        matchQualifiers(D);
      }
      declareLauncher(D);
      continue;
    }
    const Target &Body =
        **std::ranges::find(What.Bodies, D.NameText, &Target::Where);
    moveStatics(D);
    makeTemplate(D, !Stays || D.has(Signature::First));
    for (const Axis &Each : Axes)
      if (const Subject &Named = Body.Subjects[Each.Knob];
          Named.From == Origin::Global)
        Edits.addToTop(D.Body, "kerf::check_version<" + Each.Fixed + ">(" +
                                   Named.Root + Named.Path + ");");
    if (!Wraps)
      defineLauncher(D, Body);
  }

  for (const Launch &Site : Sites)
    if (Wraps)
      wrapLaunch(Site, What.first(), Axes, Edits);
    else
      callLauncher(Site);
  std::set<Span> Queries;
  for (const Mention *Use : Edits.mentionsOf(What.first().Owner)) {
    if (isQuery(*Use)) {
      if (Queries.insert(Use->Text).second)
        coverVersions(*Use);
    } else if (is_contained(map_range(Sites, std::mem_fn(&Launch::Callee)),
                            Use->Name)) {
      if (Wraps)
        addTemplateArguments(*Use, choiceTypes(Axes), Edits);
    } else if (Use->Angle) {
      addTemplateArguments(
          *Use, join(std::vector<StringRef>(Axes.size(), "void"), ", "), Edits);
    }
  }
}

void dispatchKernel(const Chosen &What, ArrayRef<Axis> Axes, Editor &Edits) {
  KernelWriter(What, Axes, Edits).run();
}

} // namespace kerf::specialize
