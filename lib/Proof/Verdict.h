// What is known about a change: that it keeps the program's behaviour, that it
// does so under some assumptions, or nothing.

#ifndef KERF_LIB_PROOF_VERDICT_H
#define KERF_LIB_PROOF_VERDICT_H

#include "lib/Edit/FileRange.h"

namespace kerf {

/// What may change where an assumption fails, from the least to the most.
enum class Bearing : uint8_t {
  /// The last digits of a sum whose order the program leaves open.
  OpenOrder,
  /// The last digits of any result.
  Rounding,
  Behaviour,
};

/// An assumption, or a reason why nothing is known.
struct Remark {
  /// May be empty.
  FileRange Where;
  std::string Message;
  /// What the user can do; may be empty.
  std::string Advice;
  Bearing Changes = Bearing::Behaviour;

  auto operator<=>(const Remark &) const = default;
};

class Verdict {
public:
  /// Unknown.
  Verdict() = default;

  static Verdict proved();
  /// \p What completes "this assumes that".
  static Verdict assumes(const Twine &What);
  static Verdict assumes(Remark What);
  /// \p What rounds differently afterwards.
  static Verdict rounds(const Twine &What,
                        Bearing Changes = Bearing::Rounding) {
    return assumes(Remark{.Message = (What + " may round differently").str(),
                          .Changes = Changes});
  }
  /// \p Why completes "there is no fix, since".
  static Verdict unknown(const Twine &Why);
  static Verdict unknown(Remark Why);
  static Verdict provedIf(bool Holds, const Twine &WhyNot) {
    return Holds ? proved() : unknown(WhyNot);
  }

  bool isProved() const { return IsKnown && Assumptions.empty(); }
  bool isProvedUpTo(Bearing Allowed) const {
    return IsKnown && all_of(Assumptions, [&](const Remark &Each) {
             return Each.Changes <= Allowed;
           });
  }
  bool isUnknown() const { return !IsKnown; }
  /// Each once, in the order in which they arose.
  ArrayRef<Remark> assumptions() const { return Assumptions; }
  ArrayRef<Remark> reasons() const { return Reasons; }
  /// The first reason of an unknown verdict.
  std::string reason() const;

  /// The verdict on a change that needs both to hold.
  Verdict &operator&=(const Verdict &Other);

  // For lib/Model/Bytes.h.
  friend void fields(auto &Do, Verdict &V) {
    Do(V.IsKnown, V.Assumptions, V.Reasons);
  }
  friend void fields(auto &Do, const Verdict &V) {
    Do(V.IsKnown, V.Assumptions, V.Reasons);
  }

private:
  bool IsKnown = false;
  std::vector<Remark> Assumptions, Reasons;
};

} // namespace kerf

#endif // KERF_LIB_PROOF_VERDICT_H
