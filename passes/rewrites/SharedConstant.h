// Gives a number one definition that several places can name.

#ifndef KERF_PASSES_REWRITES_SHAREDCONSTANT_H
#define KERF_PASSES_REWRITES_SHAREDCONSTANT_H

#include "passes/rewrites/FixBuilder.h"

namespace kerf {

struct ConstantRequest {
  /// What the name is made from: `tile_size` gives `kTileSize`.
  std::string Stem;
  std::string TypeName;
  std::string Initializer;
  /// All the places that will name it; the first is in the kernel's file.
  std::vector<Span> Uses;
  /// Further places whose files would be a natural home.
  std::vector<Span> Nearby;
};

/// Defines it in a file that comes before all the uses, or else in a header of
/// its own. Yields the name, or nothing if no file can take it.
std::optional<std::string> defineConstant(const ConstantRequest &Request,
                                          FixBuilder &Out);

} // namespace kerf

#endif // KERF_PASSES_REWRITES_SHAREDCONSTANT_H
