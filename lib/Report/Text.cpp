#include "lib/Edit/Diff.h"
#include "lib/Edit/Replace.h"
#include "lib/Report/GroupAdvice.h"
#include "lib/Report/Printable.h"
#include "lib/Report/Report.h"
#include "lib/Report/SourceView.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Frontend/TextDiagnostic.h"

using namespace clang;

namespace kerf {
namespace {

/// How much of a fix is shown below its finding.
constexpr size_t PreviewLines = 12;
constexpr size_t PreviewColumns = 160;

class TextPrinter {
public:
  TextPrinter(raw_ostream &OS, const Draft &Files, const Project &Tree)
      : OS(OS), Files(Files), Tree(Tree), Sources(Files, Tree) {
    Options.ShowCarets = Options.ShowLocation = Options.ShowColumn = true;
    Options.ShowLevel = Options.ShowLine = Options.ShowLineNumbers = true;
    Options.SnippetLineLimit = 1;
    Options.ShowColors = OS.colors_enabled();
  }

  void print(const AppliedFix &Done) {
    printLine(Done.Where, "fixed", Done.Description + " [" + Done.Check + "]");
    printAssumptions(Done.Where, Done.Assumptions);
    printNotes(Done.Where, Done.EvidenceNotes);
  }

  void print(const Finding &Found) {
    printWithSource(Found.Where,
                    Found.Severity == Level::Warning
                        ? DiagnosticsEngine::Warning
                        : DiagnosticsEngine::Remark,
                    Found.Message + " [" + Found.Check + "]");
    for (const auto &[Where, Message] : Found.Notes) {
      if (Where.File.empty() || Where == Found.Where)
        printLine(Found.Where, "note", Message);
      else
        printWithSource(Where, DiagnosticsEngine::Note, Message);
    }
    if (const std::optional<Fix> &Remedy = Found.Remedy) {
      printLine(Found.Where, "note",
                (Remedy->isSafe() ? "safe fix: " : "unsafe fix: ") +
                    Remedy->Description);
      printPreview(*Remedy, Found.Where.File);
      printAssumptions(Found.Where, Remedy->assumptions());
    }
    printNotes(Found.Where, Found.EvidenceNotes);
  }

  /// One more of a group: its own line, without the source and the notes.
  void printBriefly(const Finding &Found) {
    printLine(Found.Where, "remark", Found.Message + " [" + Found.Check + "]");
    if (!Found.Command.empty())
      printLine(Found.Where, "note", Found.Notes.back().Message);
  }

  void printRefusal(const Remark &Why) {
    printWithSource(Why.Where, DiagnosticsEngine::Error, Why.Message);
    if (!Why.Advice.empty())
      printLine(Why.Where, "note", Why.Advice);
  }

  void printNote(const Remark &Note) {
    printLine(Note.Where, "note", Note.Message);
  }

private:
  void printWithSource(const FileRange &Where, DiagnosticsEngine::Level Kind,
                       StringRef Message) {
    const CharSourceRange Range = Sources.locate(Where);
    TextDiagnostic(OS, Language, Options)
        .emitDiagnostic(FullSourceLoc(Range.getBegin(), Sources.manager()),
                        Kind, printable(Message), Range, {});
  }

  void printLine(const FileRange &Where, StringRef Label, StringRef Message) {
    OS.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true);
    Sources.locate(Where).getBegin().print(OS, Sources.manager());
    OS << ": ";
    OS.changeColor(Label == "note"     ? raw_ostream::CYAN
                   : Label == "remark" ? raw_ostream::BLUE
                                       : raw_ostream::GREEN,
                   /*Bold=*/true);
    OS << Label << ": ";
    OS.resetColor() << printable(Message) << '\n';
  }

  void printNotes(const FileRange &Where, ArrayRef<std::string> Messages) {
    for (const std::string &Message : Messages)
      printLine(Where, "note", Message);
  }

  void printAssumptions(const FileRange &Where,
                        ArrayRef<std::string> Assumptions) {
    for (const std::string &Assumption : Assumptions)
      printLine(Where, "note", "this assumes that " + Assumption);
  }

  void printPreview(const Fix &Remedy, StringRef FileAtHand) {
    const std::vector<std::string> Lines = previewOf(Remedy, FileAtHand);
    for (const std::string &Line : ArrayRef(Lines).take_front(PreviewLines))
      OS << Line << '\n';
    if (Lines.size() > PreviewLines)
      OS << "      ... --diff shows the whole change\n";
  }

  std::vector<std::string> previewOf(const Fix &Remedy, StringRef FileAtHand) {
    const FileReplacements Changes = replacementsOf(Remedy, Files);

    std::vector<std::string> Lines;
    auto Append = [&](unsigned Index, char Sign, ArrayRef<std::string> Run) {
      for (StringRef Line : Run) {
        Line = Line.drop_front(byteOrderMarkSize(Line)).rtrim();
        Lines.push_back(formatv("{0,5} {1} {2}{3}", ++Index, Sign,
                                printable(Line.take_front(PreviewColumns)),
                                Line.size() > PreviewColumns ? "..." : ""));
      }
    };
    for (const auto &[Path, Replaced] : Changes) {
      if (Changes.size() > 1 || Path != FileAtHand)
        Lines.push_back("      in " + printable(Tree.fromCurrentFolder(Path)));
      for (const LineChange &Change :
           changedLines(Files.textOf(Path), Replaced)) {
        Append(Change.OldIndex, '-', Change.Removed);
        Append(Change.NewIndex, '+', Change.Added);
      }
    }
    return Lines;
  }

  raw_ostream &OS;
  const Draft &Files;
  const Project &Tree;
  SourceView Sources;
  LangOptions Language;
  DiagnosticOptions Options;
};

} // namespace

void printText(raw_ostream &OS, const Report &Result, const Project &Tree) {
  TextPrinter Printer(OS, Result.Files, Tree);
  for (const AppliedFix &Done : Result.Fixed)
    Printer.print(Done);
  for (const FindingGroup &Each : groupAdvice(Result.Findings)) {
    Printer.print(*Each.First);
    for (const Finding *Other : Each.Others)
      Printer.printBriefly(*Other);
  }
}

void printRemarks(raw_ostream &OS, ArrayRef<Remark> Refusals,
                  ArrayRef<Remark> Notes, const Draft &Files,
                  const Project &Tree) {
  TextPrinter Printer(OS, Files, Tree);
  for (const Remark &Why : Refusals)
    Printer.printRefusal(Why);
  for (const Remark &Note : Notes)
    Printer.printNote(Note);
}

} // namespace kerf
