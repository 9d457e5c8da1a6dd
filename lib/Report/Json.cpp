#include "llvm/Support/JSON.h"
#include "lib/Edit/Replace.h"
#include "lib/Report/Printable.h"
#include "lib/Report/Report.h"
#include "lib/Report/SourceView.h"

using namespace llvm;

namespace kerf {
namespace {

/// Goes up when a field is removed or changes its meaning.
constexpr int FormatVersion = 1;

class JsonPrinter {
public:
  JsonPrinter(raw_ostream &OS, const Draft &Files, const Project &Tree)
      : Out(OS, /*IndentSize=*/2), Files(Files), Tree(Tree),
        Sources(Files, Tree) {}

  void print(const Report &Result, const json::Object &More) {
    Out.object([&] {
      Out.attribute("version", FormatVersion);
      objects("findings", Result.Findings);
      objects("fixed", Result.Fixed);
      Out.attribute("analyzed_files", Result.Analysed);
      objects("unparsed_files", Result.Unparsed);
      objects("contained_errors", Result.Contained);
      Out.attributeObject("coverage", [&] {
        tally("kernels", Result.Kernels);
        tally("launches", Result.Launches);
        objects("unread", Result.Unread);
        objects("limits", Result.Limits);
      });
      for (const json::Object::value_type *Field : json::sortedElements(More))
        Out.attribute(Field->first, Field->second);
    });
  }

private:
  void fields(const Finding &Found) {
    text("check", Found.Check);
    text("level", Found.Severity == Level::Warning ? "warning" : "advice");
    text("message", Found.Message);
    location(Found.Where);
    text("fingerprint", Found.Fingerprint);
    std::vector<Note> Notes = Found.Notes;
    for (const std::string &Message : Found.EvidenceNotes)
      Notes.push_back({Found.Where, Message});
    objects("notes", Notes);
    objects("evidence", Found.Measured);
    if (Found.Share)
      Out.attribute("share", *Found.Share);
    if (Found.Remedy)
      Out.attributeObject("fix", [&] { fields(*Found.Remedy); });
    else
      Out.attribute("fix", nullptr);
  }

  void fields(const KernelEvidence &In) {
    auto AsObject = [](const Figures &Known) {
      json::Object Made;
      for (const auto &[Name, Value] : Known)
        Made[Name] = Value;
      return json::Value(std::move(Made));
    };
    text("kernel", In.Name);
    text("architecture", In.Architecture);
    Out.attribute("before", AsObject(In.Before));
    Out.attribute("after", In.After ? AsObject(*In.After) : nullptr);
    Out.attribute("same_code", In.IsSameCode);
  }

  void fields(const Note &Step) {
    text("message", Step.Message);
    location(Step.Where);
  }

  void fields(const Fix &Remedy) {
    describe(Remedy.Description, Remedy.assumptions());
    const FileReplacements Changes = replacementsOf(Remedy, Files);
    Out.attributeArray("edits", [&] {
      for (const auto &Replaced : make_second_range(Changes))
        for (const clang::tooling::Replacement &Change : Replaced)
          Out.object([&] { fields(Change); });
    });
  }

  void fields(const clang::tooling::Replacement &Change) {
    text("file", Tree.fromRoot(Change.getFilePath()));
    Out.attribute("offset", Change.getOffset());
    Out.attribute("length", Change.getLength());
    text("replacement", Change.getReplacementText());
  }

  void fields(const AppliedFix &Done) {
    text("check", Done.Check);
    location(Done.Where);
    describe(Done.Description, Done.Assumptions);
    objects("evidence", Done.Measured);
  }

  void fields(const UnparsedFile &Unparsed) {
    text("file", Tree.fromRoot(Unparsed.File));
    Out.attributeObject("error", [&] { fields(Unparsed.Cause); });
  }

  void fields(const DeviceSite &Site) {
    text("kind", nameOf(Site.What));
    fields(ParseProblem{Site.File, Site.Line, Site.Column, Site.Cause,
                        Site.Function});
  }

  void fields(const ReachedLimit &Reached) {
    text("limit", nameOf(Reached.Limit));
    text("message", kerf::describe(Reached.Limit));
    location(Reached.Where);
  }

  void tally(StringRef Key, Tally Count) {
    Out.attributeObject(Key, [&] {
      Out.attribute("read", Count.Read);
      Out.attribute("total", Count.Total);
    });
  }

  void fields(const ParseProblem &Problem) {
    text("message", Problem.Message);
    if (Problem.Function.empty())
      Out.attribute("function", nullptr);
    else
      text("function", Problem.Function);
    if (Problem.Line == 0)
      return Out.attribute("location", nullptr);
    Out.attributeObject("location", [&] {
      text("file", Tree.fromRoot(Problem.File));
      Out.attribute("line", Problem.Line);
      Out.attribute("column", Problem.Column);
    });
  }

  void describe(StringRef Description, ArrayRef<std::string> Assumptions) {
    text("description", Description);
    Out.attribute("safe", Assumptions.empty());
    Out.attributeArray("assumptions", [&] {
      for (const std::string &Assumption : Assumptions)
        Out.value(asUtf8(Assumption));
    });
  }

  void location(const FileRange &Where) {
    const clang::CharSourceRange Range = Sources.locate(Where);
    if (Range.isInvalid())
      return Out.attribute("location", nullptr);
    const clang::FullSourceLoc Begin(Range.getBegin(), Sources.manager());
    const clang::FullSourceLoc End(Range.getEnd(), Sources.manager());
    Out.attributeObject("location", [&] {
      text("file", Tree.fromRoot(Where.File));
      Out.attribute("line", Begin.getLineNumber());
      Out.attribute("column", Begin.getColumnNumber());
      Out.attribute("end_line", End.getLineNumber());
      Out.attribute("end_column", End.getColumnNumber());
    });
  }

  template <typename T>
  void objects(StringRef Key, const std::vector<T> &Items) {
    Out.attributeArray(Key, [&] {
      for (const T &Item : Items)
        Out.object([&] { fields(Item); });
    });
  }

  void text(StringRef Key, StringRef Value) {
    Out.attribute(Key, asUtf8(Value));
  }

  json::OStream Out;
  const Draft &Files;
  const Project &Tree;
  SourceView Sources;
};

} // namespace

void printJson(raw_ostream &OS, const Report &Result, const Project &Tree,
               const json::Object &More) {
  JsonPrinter(OS, Result.Files, Tree).print(Result, More);
  OS << '\n';
}

} // namespace kerf
