#include "lib/Measure/Script.h"

namespace kerf {

char quoteAfter(char C, char Open) {
  if (Open)
    return C == Open ? '\0' : Open;
  return C == '\'' || C == '"' ? C : '\0';
}

ShellCommand expandScript(
    StringRef Template,
    function_ref<std::vector<std::string>(StringRef &Rest, bool IsQuoted)>
        Take) {
  ShellCommand Command;
  char Quote = 0;
  for (StringRef Rest = Template; !Rest.empty();) {
    const std::vector<std::string> Words = Take(Rest, Quote != 0);
    llvm::ListSeparator Gap(" ");
    for (const std::string &Word : Words) {
      const std::string Name =
          "KERF_WORD_" + llvm::utostr(Command.Variables.size());
      Command.Variables.push_back((Name + "=" + Twine(Word)).str());
      Command.Script += Gap;
      Command.Script += Quote == '"'    ? "${" + Name + "}"
                        : Quote == '\'' ? "'\"$" + Name + "\"'"
                                        : "\"$" + Name + "\"";
    }
    if (!Words.empty())
      continue;
    const bool IsPair =
        Quote != '\'' && (Rest.starts_with('\\') || Rest.starts_with("${"));
    const StringRef Plain = Rest.take_front(IsPair ? 2 : 1);
    Quote = quoteAfter(Rest.front(), Quote);
    Command.Script += Plain;
    Rest = Rest.drop_front(Plain.size());
  }
  return Command;
}

} // namespace kerf
