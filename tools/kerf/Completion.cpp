#include "passes/checks/Checks.h"
#include "tools/kerf/Commands.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {

static std::vector<std::string> checkNames(StringRef Prefix) {
  std::vector<std::string> Names;
  for (const Rule &Check : allChecks())
    Names.push_back((Prefix + Check.Name).str());
  return Names;
}

static std::vector<std::string> optionWords(ArrayRef<OptionHelp> Options,
                                            StringRef Typed) {
  if (Typed.starts_with("--checks=")) {
    const size_t Item = Typed.find_last_of("=,") + 1;
    return checkNames(
        Typed.take_front(Item + Typed.substr(Item).starts_with('-')));
  }
  std::vector<std::string> Words;
  for (const OptionHelp &Option : Options) {
    if (!Typed.contains('=')) {
      Words.push_back(Option.Name);
      continue;
    }
    // The help spells a choice as a|b|c, and one with a number as a:N.
    const std::string Help = (Option.Value + " " + Option.Text).str();
    for (const StringRef Word : split(Help, ' '))
      if (Word.contains('|'))
        for (const StringRef Choice : split(Word, '|'))
          Words.push_back(Option.Name + Choice.take_until(isUpper).str());
  }
  return Words;
}

/// Nothing leaves it to the shell, which then offers files.
static std::vector<std::string> wordsAfter(ArrayRef<StringRef> Before,
                                           StringRef Typed) {
  if (is_contained(Before, "--"))
    return {};
  const Subcommand *Chosen = nullptr;
  std::vector<std::string> Words;
  const std::string Begun = join(Before, " ") + (Before.empty() ? "" : " ");
  for (const Subcommand *Command : allCommands()) {
    if (StringRef Rest = Command->Name;
        Rest.consume_front(Begun) && !Rest.contains(' '))
      Words.push_back(Rest.str());
    if (Begun.starts_with(Command->Name + std::string(" ")))
      Chosen = Command;
  }
  if (Typed.starts_with('-'))
    return Chosen ? optionWords(optionsOf(*Chosen), Typed)
                  : optionWords(ownOptions(), Typed);
  return Chosen == &ExplainCommand ? checkNames("") : Words;
}

void printCompletions(raw_ostream &OS, StringRef Line) {
  const auto [Head, Typed] = Line.rsplit(' ');
  SmallVector<StringRef> Before;
  SplitString(Head, Before);
  if (Before.empty())
    return;
  for (const std::string &Word :
       wordsAfter(ArrayRef(Before).drop_front(), Typed))
    if (StringRef(Word).starts_with(Typed))
      OS << Word << '\n';
}

} // namespace kerf
