#include "lib/Driver/Subject.h"
#include "lib/Build/Files.h"

using namespace llvm;

namespace kerf {

Expected<Subject> Subject::at(StringRef Root) {
  Expected<Project> Tree = findProject(Root);
  if (!Tree)
    return Tree.takeError();
  Expected<Spill> Store = Spill::create();
  if (!Store)
    return Store.takeError();
  return Subject{.Tree = std::move(*Tree), .Store = std::move(*Store)};
}

Error Subject::load(BuildOptions Options, Configuration &Config,
                    raw_ostream &Notes) {
  for (const std::string &Path : Options.Paths)
    Named.push_back(realPath(absolutePath(Path)));
  Options.Root = Tree.Root;
  Options.SettingsOf = [&](StringRef File) {
    return Config.settingsForBuild(File);
  };
  return loadBuild(Options, Notes).moveInto(TheBuild);
}

} // namespace kerf
