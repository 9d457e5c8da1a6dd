#include "passes/checks/Checks.h"
#include "tools/kerf/Commands.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {

/// One line of running text.
static std::string roff(StringRef Text) {
  std::string Line = "\\&";
  for (const char C : Text)
    if (C == '-')
      Line += "\\-";
    else if (C == '\'')
      Line += "\\(aq";
    else if (C != '\n' && C != ' ')
      Line += C;
    else if (Line.back() != ' ')
      Line += ' ';
  return Line;
}

static void printItem(raw_ostream &OS, StringRef Term, StringRef Value,
                      StringRef Text) {
  OS << ".TP\n\\fB" << roff(Term)
     << (Value.empty() || Term.ends_with('=') ? "" : " ") << "\\fI"
     << roff(Value) << "\\fR\n"
     << roff(Text) << '\n';
}

void printManual(raw_ostream &OS) {
  OS << ".TH KERF 1 \"\" \"kerf " KERF_VERSION "\"\n.nh\n.ad l\n"
        ".SH NAME\nkerf \\- find and mend lost speed in CUDA, Kokkos and "
        "alpaka kernels\n"
        ".SH SYNOPSIS\n.B kerf\n.I COMMAND\n.RI [ ARGUMENT ...]\n";
  for (const OptionHelp &Option : ownOptions())
    printItem(OS, Option.Name, Option.Value, Option.Text);
  OS << ".SH COMMANDS\n";
  for (const Subcommand *Command : allCommands()) {
    OS << ".SS kerf " << Command->Name << '\n'
       << roff(Command->Usage) << "\n.PP\n"
       << roff(Command->Overview)
       << "\n.PP\nExit code: " << roff(Command->ExitCodes) << '\n';
    for (const OptionHelp &Option : optionsOf(*Command))
      printItem(OS, Option.Name, Option.Value, Option.Text);
  }
  OS << ".SH CHECKS\n";
  for (const Rule &Check : allChecks())
    printItem(OS, Check.Name, "", Check.Summary);
  OS << ".SH ENVIRONMENT\n";
  printItem(OS, "KERF_CACHE_DIR", "",
            "The default of --cache-dir; empty for no cache");
  printItem(OS, "NO_COLOR", "",
            "Unless it is empty, --color=auto gives no colour");
  OS << ".SH FILES\n";
  printItem(OS, ".kerf.yaml", "",
            "The settings for the files in its folder and below");
  OS << ".SH SEE ALSO\nThe whole manual is in share/doc/kerf, below the prefix "
        "that kerf is installed in.\n";
}

} // namespace kerf
