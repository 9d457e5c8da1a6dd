#include "lib/Driver/Database.h"
#include "tools/kerf/Commands.h"

using namespace llvm;

namespace kerf {

static Expected<ExitCode> translate(const opt::ArgList &Args) {
  if (!Args.hasArg(OPT_Output))
    return createStringError(
        "-o is missing; it names a folder for the database");
  return writeDatabase(readConfiguredBuild(Args),
                       Args.getLastArgValue(OPT_Output), errs());
}

constexpr Subcommand DbCommand = {
    "db",
    ForDb,
    "Translate a build for clang-tidy and clangd",
    "kerf db -o DIR [PATH...] [OPTION...] [-- COMPILE COMMAND]",
    "Writes a compile_commands.json that Clang's tools can parse, from\nnvcc's "
    "commands.",
    "0, or 2 if the build cannot be read or DIR cannot be written.",
    translate};

} // namespace kerf
