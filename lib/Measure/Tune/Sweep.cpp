#include "lib/Measure/Tune/Sweep.h"
#include "lib/Build/Shell.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace kerf::tune {

constexpr size_t MostCombinations = 1000;

static bool isWordPart(char C) { return isAlnum(C) || C == '_'; }

Expected<std::vector<std::string>> splitValues(StringRef List) {
  std::vector<std::string> Values = {""};
  int Depth = 0;
  char Quote = 0;
  for (const char C : List) {
    // Between digits, an apostrophe only groups them.
    const StringRef SoFar = Values.back();
    if (Quote || C != '\'' || SoFar.empty() || !isHexDigit(SoFar.back()))
      Quote = quoteAfter(C, Quote);
    if (!Quote)
      Depth += StringRef("([{").contains(C) - StringRef(")]}").contains(C);
    if (C == ',' && !Quote && Depth == 0)
      Values.emplace_back();
    else
      Values.back() += C;
    if (Depth < 0)
      break;
  }
  if (Quote || Depth != 0)
    return createStringError("a quote or bracket has no partner");
  for (std::string &Value : Values)
    Value = StringRef(Value).trim().str();
  if (is_contained(Values, ""))
    return createStringError("a value is empty");
  return Values;
}

Expected<Define> parseDefine(StringRef Text) {
  const auto Bad = [&](const Twine &Why) {
    return createStringError("--define '" + Text + "': " + Why);
  };
  const auto [Before, List] = Text.split('=');
  const StringRef Name = Before.trim();
  if (Name.empty() || isDigit(Name.front()) || !all_of(Name, isWordPart) ||
      !Text.contains('='))
    return Bad("it takes MACRO=V1,V2,...");
  Define Result{Name.str()};
  if (Error Failure = splitValues(List).moveInto(Result.Values))
    return Bad(toString(std::move(Failure)));
  StringSet<> Seen;
  for (const std::string &Value : Result.Values)
    if (!Seen.insert(Value).second)
      return Bad("'" + Value + "' is listed twice");
  return Result;
}

size_t countCombinations(const Sweep &S) {
  size_t Count = 1;
  for (const Define &Each : S.Defines)
    Count = SaturatingMultiply(Count, Each.Values.size());
  return Count;
}

Error validate(const Sweep &S) {
  const std::string Both = S.Build + '\n' + S.Run;
  const auto Mentions = [](StringRef Command, StringRef Name) {
    return Command.contains(("{" + Name + "}").str());
  };
  StringSet<> Names;
  for (const Define &Each : S.Defines) {
    if (!Names.insert(Each.Name).second)
      return createStringError("--define names " + Each.Name + " twice");
    if (!Mentions(Both, "defines") && !Mentions(Both, Each.Name))
      return createStringError(
          formatv("neither command has {{defines} or {{{0}}, so {0} would "
                  "change nothing",
                  Each.Name));
  }
  if (!Mentions(S.Build, "dir") || !Mentions(S.Run, "dir"))
    return createStringError("--build must write to {dir}, and --run must run "
                             "what is there: each combination has its own");
  const size_t Count = countCombinations(S);
  if (Count == 0 || Count > MostCombinations)
    return createStringError(
        formatv("a sweep takes 1 to {0} combinations, not {1}",
                MostCombinations, Count));
  return Error::success();
}

Combination::Combination(const Sweep &S, size_t Index) : Index(Index) {
  size_t Period = countCombinations(S);
  for (const Define &Each : S.Defines) {
    Period /= Each.Values.size();
    Values.emplace_back(Each.Name,
                        Each.Values[Index / Period % Each.Values.size()]);
  }
}

std::string Combination::label() const {
  std::string Label;
  for (const auto &[Name, Value] : Values)
    Label += (Label.empty() ? "" : " ") + (Name + "=" + Value).str();
  return Label;
}

std::string Combination::folderName() const {
  constexpr size_t Longest = 48;
  std::string Name = label().substr(0, Longest);
  std::ranges::replace_if(Name, std::not_fn(isWordPart), '_');
  return std::to_string(Index + 1) + "-" + Name;
}

ShellCommand Combination::expand(StringRef Template, StringRef Folder) const {
  return expandScript(Template, [&](StringRef &Rest, bool IsQuoted) {
    const auto Takes = [&](StringRef Name) {
      return Rest.consume_front(("{" + Name + "}").str());
    };
    std::vector<std::string> Words;
    if (Takes("dir")) {
      Words.push_back(Folder.str());
    } else if (Takes("defines")) {
      for (const auto &[Name, Value] : Values) {
        const std::string Flag = ("-D" + Name + "=" + Value).str();
        // Inside quotes they make one word, which a later shell splits.
        Words.push_back(IsQuoted ? quoteForShell(Flag) : Flag);
      }
    } else if (const auto Named = find_if(
                   Values, [&](const auto &Each) { return Takes(Each.first); });
               Named != Values.end()) {
      Words.push_back(Named->second.str());
    }
    return Words;
  });
}

} // namespace kerf::tune
