#include "lib/Dialect/Queues.h"

namespace kerf {

RuntimeQueue runtimeQueueFor(QueueForm Form, StringRef Text) {
  constexpr StringRef Kokkos = "kokkos.hpp";
  switch (Form) {
  case QueueForm::Alpaka:
    return {Text.str(), "alpaka.hpp", "alpaka::getPtrNative({0})",
            "alpaka's back ends for CUDA and CPUs"};
  case QueueForm::KokkosSpace:
    return {Text.str(), Kokkos};
  case QueueForm::KokkosPolicy:
    return {Text.str() + ".space()", Kokkos};
  case QueueForm::KokkosPolicyType:
    return {"typename " + Text.str() + "::execution_space()", Kokkos};
  case QueueForm::KokkosDefault:
    return {"Kokkos::DefaultExecutionSpace()", Kokkos};
  }
  llvm_unreachable("unknown form");
}

StringRef launchOverElements(QueueForm Form) {
  return Form == QueueForm::Alpaka ? "" : "kerf::parallel_for_elements";
}

} // namespace kerf
