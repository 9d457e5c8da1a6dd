#include "lib/Report/OutputFile.h"
#include "lib/Build/FileKinds.h"
#include "lib/Build/Files.h"

namespace kerf {

namespace {

struct Format {
  StringRef Option;
  StringRef Noun;
  bool (*Recognises)(StringRef Text);
};

} // namespace

static Format formatOf(OutputKind Kind) {
  switch (Kind) {
  case OutputKind::Baseline:
    return {"--write-baseline", "a baseline", [](StringRef Text) {
              return Text.ltrim().starts_with('{') &&
                     Text.contains("\"accepted\"");
            }};
  case OutputKind::Fixes:
    return {"--export-fixes", "a file of exported fixes", [](StringRef Text) {
              return Text.consume_front("---") &&
                     Text.ltrim().starts_with("MainSourceFile:");
            }};
  case OutputKind::Facts:
    return {"--emit-facts", "the facts of a shard",
            [](StringRef Text) { return Text.starts_with(FactsMagic); }};
  case OutputKind::Database:
    return {"-o", "a database that 'kerf db' wrote",
            [](StringRef Text) { return Text.contains(DatabaseMark); }};
  case OutputKind::Record:
    return {"--record", "a record of 'kerf tune'", [](StringRef Text) {
              return Text.ltrim().starts_with('{') &&
                     Text.contains("\"kerf-tune\"");
            }};
  case OutputKind::Plot:
    return {"--plot", "a plot of 'kerf tune'", [](StringRef Text) {
              return Text.starts_with("<svg ") &&
                     Text.contains("font-size=\"13\">\n<title>");
            }};
  case OutputKind::Profile:
    return {"-o", "a profile", [](StringRef Text) {
              return Text.ltrim().starts_with('{') &&
                     Text.contains("\"kerf-profile\"");
            }};
  case OutputKind::Times:
    return {"--time-trace", "a time trace", [](StringRef Text) {
              return Text.starts_with("{\"traceEvents\"");
            }};
  }
  llvm_unreachable("all kinds are listed");
}

Error checkReplaceable(StringRef Path, OutputKind Kind) {
  const std::string Real = realPath(absolutePath(Path));
  if (Path.empty() || Real == "/dev/null" || !sys::fs::exists(Real))
    return Error::success();
  if (!sys::fs::is_regular_file(Real))
    return createStringError("cannot write " + Path + ": it is no plain file");
  Expected<std::string> Text = readText(Real);
  if (!Text)
    return Text.takeError();
  const Format Wanted = formatOf(Kind);
  const bool IsSource = isCode(Real);
  if (!IsSource && (Text->empty() || Wanted.Recognises(*Text)))
    return Error::success();
  return createStringError(Wanted.Option + " only replaces " + Wanted.Noun +
                           ", and " + Path + " is " +
                           (IsSource ? "a source file" : "something else"));
}

} // namespace kerf
