// Gives a number one definition that several places can name.

#ifndef KERF_LIB_REFACTOR_SHAREDCONSTANT_H
#define KERF_LIB_REFACTOR_SHAREDCONSTANT_H

#include "lib/Refactor/FixBuilder.h"

namespace kerf {

/// \p Wanted, with a number added if the program has that name already.
std::string freshName(const Workspace &W, const std::string &Wanted);

struct SharedDefinition {
  /// Whole lines.
  std::string Text;
  /// A header that goes with it, in angle brackets; may be empty.
  std::string Needs;
  /// For a header of its own, beside the first use.
  std::string HeaderName;
  std::vector<Span> Uses;
  /// The places whose files to try, in order.
  std::vector<Span> Homes;
};

/// Puts it in a file that comes before all the uses, or else in a header of its
/// own. Fails if no file can take it.
bool defineOnce(const SharedDefinition &Request, FixBuilder &Out);

/// Puts a function of CUDA's before \p Uses, unless an earlier fix has. Fails
/// if its name is taken, or no file can take it.
bool defineHelper(StringRef Name, StringRef Text, ArrayRef<Span> Uses,
                  FixBuilder &Out);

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

/// Yields the name, or nothing if no file can take it.
std::optional<std::string> defineConstant(const ConstantRequest &Request,
                                          FixBuilder &Out);

} // namespace kerf

#endif // KERF_LIB_REFACTOR_SHAREDCONSTANT_H
