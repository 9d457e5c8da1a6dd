#include "lib/Report/Printable.h"
#include "lib/Report/Report.h"
#include "lib/Report/SourceView.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace kerf {

void printCodeQuality(raw_ostream &OS, const Report &Result,
                      const Project &Tree) {
  SourceView Sources(Result.Files, Tree);
  json::Array Issues;
  auto Add = [&](StringRef Check, StringRef Severity, StringRef Message,
                 const FileRange &Where, StringRef Fingerprint) {
    const json::Object Lines{
        {"begin", Sources.placeOf(Where.File, Where.Begin).Line}};
    Issues.push_back(json::Object{
        {"check_name", Check.str()},
        {"description", asUtf8(Message)},
        {"severity", Severity},
        {"fingerprint", asUtf8(Fingerprint)},
        {"location", json::Object{{"path", asUtf8(Tree.fromRoot(Where.File))},
                                  {"lines", json::Object(Lines)}}}});
  };
  for (const Finding &Found : Result.Findings)
    Add(Found.Check, Found.Severity == Level::Warning ? "major" : "info",
        Found.Message, Found.Where, Found.Fingerprint);
  // The format has no other way to say that a file does not count as clean.
  for (const auto &[File, Cause] : Result.Unparsed)
    Add("kerf-unparsed-file", "info",
        "could not analyse this file: " + Cause.Message, {File},
        "unparsed:" + Tree.fromRoot(File));
  OS << formatv("{0:2}\n", json::Value(std::move(Issues)));
}

} // namespace kerf
