#include "lib/Report/Report.h"
#include "clang/Tooling/DiagnosticsYaml.h"

using namespace clang;

namespace kerf {

static tooling::DiagnosticMessage messageAt(const FileRange &Where,
                                            StringRef Text) {
  tooling::DiagnosticMessage Made(Text);
  Made.FilePath = Where.File;
  Made.FileOffset = Where.Begin;
  return Made;
}

void printTidyFixes(raw_ostream &OS, const Report &Result,
                    const Project &Tree) {
  tooling::TranslationUnitDiagnostics All;
  for (const Finding &Found : Result.Findings) {
    tooling::Diagnostic &Made = All.Diagnostics.emplace_back(
        Found.Check,
        Found.Severity == Level::Warning ? tooling::Diagnostic::Warning
                                         : tooling::Diagnostic::Remark,
        Tree.Root);
    Made.Message = messageAt(Found.Where, Found.Message);
    for (const auto &[Where, Message] : Found.Notes)
      Made.Notes.push_back(messageAt(Where, Message));
    if (!Found.Remedy)
      continue;
    Made.Notes.push_back(messageAt(Found.Where, describe(*Found.Remedy)));
    for (const auto &[Path, Replaced] :
         replacementsOf(*Found.Remedy, Result.Files))
      Made.Message.Fix[Path] = Replaced;
  }
  llvm::yaml::Output Yaml(OS);
  Yaml << All;
}

} // namespace kerf
