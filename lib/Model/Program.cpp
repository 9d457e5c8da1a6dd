#include "lib/Model/Program.h"
#include "llvm/ADT/STLExtras.h"

namespace kerf {

/// The entry of \p Key, as a range that is empty if there is none.
template <typename Map>
static auto entriesOf(const Map &Entries, const typename Map::key_type &Key)
    -> llvm::ArrayRef<typename Map::mapped_type::value_type> {
  const auto Found = Entries.find(Key);
  if (Found == Entries.end())
    return {};
  return Found->second;
}

llvm::ArrayRef<const Function *> Program::bodies(Id Reference) const {
  return entriesOf(Bodies, Reference);
}

llvm::ArrayRef<const Function *> Program::overriders(Id Reference) const {
  return entriesOf(Overriders, Reference);
}

llvm::ArrayRef<Declaration> Program::declarations(const Function &F) const {
  return entriesOf(Declarations, F.Symbol);
}

const Function &Program::functionOf(const Node &N) const {
  const Node *Root = &N;
  while (const Node *Parent = Root->parent())
    Root = Parent;
  return *Roots.at(Root);
}

const Record *Program::record(TypeId Type) const {
  const auto Found = Records.find(Type);
  return Found == Records.end() ? nullptr : &Found->second;
}

llvm::ArrayRef<Span> Program::macrosUsedAt(Span Use) const {
  return entriesOf(MacrosAtUse, Use.start());
}

std::set<Span> Program::usesOfMacroAround(Span Spelled) const {
  auto Found = MacroUses.upper_bound(Spelled);
  if (Found == MacroUses.begin() || !(--Found)->first.contains(Spelled))
    return {};
  return Found->second;
}

/// The offsets of the directives that lead from the main file to \p Place,
/// and then its own. Empty if the job does not read that file.
static std::vector<uint32_t> includePath(const Unit &Job, Span Place) {
  std::vector<uint32_t> Offsets;
  for (; Place; Place = Job.IncludedAt.at(Place.File)) {
    if (!Job.IncludedAt.contains(Place.File))
      return {};
    Offsets.push_back(Place.Begin);
  }
  std::ranges::reverse(Offsets);
  return Offsets;
}

bool Program::precedes(Span Earlier, Span Later) const {
  return llvm::all_of(file(Later.File).Jobs, [&](unsigned Job) {
    const std::vector<uint32_t> Path = includePath(Units[Job], Earlier);
    return !Path.empty() && Path <= includePath(Units[Job], Later);
  });
}

} // namespace kerf
