// How a library's launch names its queue, and how a call of the runtime names
// the same one.

#ifndef KERF_LIB_DIALECT_QUEUES_H
#define KERF_LIB_DIALECT_QUEUES_H

#include "lib/Basic/LLVM.h"

namespace kerf {

/// The Detail of an Op::Queue, which says what its text is. Its Type is that of
/// the queue, and its Ref the variable that the text names, if any.
enum class QueueForm : uint8_t {
  Alpaka,
  KokkosSpace,
  /// A policy, in whose space the launch runs.
  KokkosPolicy,
  // These stand for the default instance of their Type.
  KokkosPolicyType,
  /// It has no text.
  KokkosDefault,
};

inline bool isDefaultInstance(QueueForm Form) {
  return Form >= QueueForm::KokkosPolicyType;
}

struct RuntimeQueue {
  std::string Argument;
  /// The runtime's header that takes it.
  StringRef Header;
  /// Formats a buffer's handle as a pointer.
  const char *PointerTo = "{0}.data()";
  /// Empty if the runtime serves each of the library's back ends.
  StringRef BackEnds;
};

RuntimeQueue runtimeQueueFor(QueueForm Form, StringRef Text);

/// The runtime's function that takes such a launch's arguments, and then arrays
/// whose elements it hands to the body. Empty if there is none.
StringRef launchOverElements(QueueForm Form);

} // namespace kerf

#endif // KERF_LIB_DIALECT_QUEUES_H
