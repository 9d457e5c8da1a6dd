#include "lib/Suppress/Unused.h"
#include "clang-tidy/GlobList.h"
#include "lib/Report/Identify.h"
#include "lib/Report/SourceView.h"
#include "lib/Report/Tokens.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace kerf {

constexpr Rule StaleEntry{
    "kerf-stale-baseline", "an entry of the baseline that no finding matches",
    "The finding is gone. `--write-baseline` drops its entry.\n"};
constexpr Rule UnusedComment{
    "kerf-unused-nolint",
    "a NOLINT for one of kerf's checks that silences nothing",
    "Remove the check's name from the comment.\n"};

ArrayRef<Rule> rulesForUnused() {
  static constexpr Rule Both[] = {StaleEntry, UnusedComment};
  return Both;
}

bool wasLookedFor(const Identity &Entry, const Scope &Wanted) {
  const std::optional<std::string> File = fileOf(Entry, Wanted.Tree);
  return !File ||
         (Wanted.NonSystemFiles.contains(*File) &&
          Wanted.Config.at(*File).Enabled.contains(Entry.Check) &&
          (!Entry.IsAdvice || Wanted.Config.showsAdvice(Entry.Check, *File)));
}

namespace {

/// One glob of a comment, and the lines that it covers.
struct Suppression {
  FileRange Where;
  std::string Glob;
  unsigned FirstLine = 0;
  unsigned LastLine = 0;
};

} // namespace

/// A bare comment may be meant for another tool, so only kerf's names count.
static std::vector<Suppression>
suppressionsIn(const std::string &Path, StringRef Text, SourceView &Sources) {
  const Regex Directive("NOLINT(NEXTLINE|BEGIN|END)?\\(([^)\n]*)\\)");
  std::vector<Suppression> All;
  for (const SpelledToken &Comment : LexedFile(Text).Comments) {
    SmallVector<StringRef> Match;
    for (StringRef Rest = Text.substr(Comment.Offset, Comment.Text.size());
         Directive.match(Rest, &Match);
         Rest = Rest.substr(Match[0].end() - Rest.begin())) {
      for (StringRef Glob : split(Match[2], ',')) {
        Glob = Glob.trim();
        if (!Glob.starts_with("kerf-") || Glob == PortDifference)
          continue;
        const unsigned Begin = Glob.begin() - Text.begin();
        const unsigned Line =
            Sources.placeOf(Path, Begin).Line + (Match[1] == "NEXTLINE");
        if (Match[1] != "END") {
          All.push_back({{Path, Begin, unsigned(Begin + Glob.size())},
                         Glob.str(),
                         Line,
                         Match[1] == "BEGIN" ? UINT_MAX : Line});
          continue;
        }
        for (Suppression &Open : reverse(All))
          if (Open.LastLine == UINT_MAX && Open.Glob == Glob) {
            Open.LastLine = Line;
            break;
          }
      }
    }
  }
  return All;
}

static void findUnusedComments(const std::string &Path,
                               const Selection &Selected, const Scope &Wanted,
                               const Draft &Files, std::vector<Finding> &Out) {
  SourceView Sources(Files, Wanted.Tree);
  std::multimap<unsigned, StringRef> Silenced;
  for (const auto &[Check, Where] : Selected.Silenced)
    if (Where.File == Path)
      Silenced.emplace(Sources.placeOf(Path, Where.Begin).Line, Check);

  for (const Suppression &Each :
       suppressionsIn(Path, Files.textOf(Path), Sources)) {
    const clang::tidy::GlobList Checks(Each.Glob);
    const bool IsUnseen =
        any_of(Wanted.NonSystemFiles.at(Path).Unseen, [&](Span Branch) {
          return Branch.Begin <= Each.Where.Begin &&
                 Each.Where.Begin < Branch.End;
        });
    const bool IsOff = any_of(Wanted.Config.rules(), [&](const Rule &Check) {
      return Checks.contains(Check.Name) &&
             !Wanted.Config.at(Path).Enabled.contains(Check.Name);
    });
    if (IsUnseen || IsOff ||
        std::any_of(
            Silenced.lower_bound(Each.FirstLine),
            Silenced.upper_bound(Each.LastLine),
            [&](const auto &Found) { return Checks.contains(Found.second); }))
      continue;
    Out.push_back({UnusedComment.Name.str(), Level::Warning, Each.Where,
                   "this comment silences no finding of '" + Each.Glob + "'"});
  }
}

std::vector<Finding> findUnused(const Selection &Selected,
                                const Baseline &Unmatched,
                                const std::string &BaselineFile,
                                const Scope &Wanted, const Draft &Files) {
  std::vector<Finding> All;
  for (const StringRef Path : Wanted.NonSystemFiles.keys())
    if (Wanted.Tree.contains(Path) && Files.textOf(Path).contains("NOLINT") &&
        !Wanted.excludes(Path) && !Wanted.isThirdParty(Path))
      findUnusedComments(Path.str(), Selected, Wanted, Files, All);
  std::ranges::sort(All, {}, &Finding::Where);

  for (const Identity &Entry : Unmatched)
    if (wasLookedFor(Entry, Wanted))
      All.push_back(
          {StaleEntry.Name.str(),
           Level::Warning,
           {BaselineFile},
           formatv("stale entry: {0} no longer reports '{1}' in {2}{3}",
                   Entry.Check, Entry.Code,
                   Entry.Function.empty() ? "" : "'" + Entry.Function + "' of ",
                   Entry.File)});
  identify(All, Files, Wanted.Tree);
  return All;
}

} // namespace kerf
