// The time that is left of --budget.

#ifndef KERF_LIB_MEASURE_TRIALS_BUDGET_H
#define KERF_LIB_MEASURE_TRIALS_BUDGET_H

#include <algorithm>
#include <chrono>
#include <limits>

namespace kerf::trials {

class Budget {
public:
  /// With 0 seconds there is no limit.
  explicit Budget(unsigned Seconds)
      : Total(Seconds ? Seconds : std::numeric_limits<double>::infinity()) {}

  /// In seconds, without what is held back.
  double left() const {
    return Total - HeldBack -
           std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                         Start)
               .count();
  }
  /// Keeps time for the last steps, but no more than half of all.
  void holdBack(double Seconds) { HeldBack = std::min(Seconds, Total / 2); }

  /// Whether a step of that length fits. Once one does not, the budget is
  /// spent.
  bool allows(double Seconds) {
    IsSpent |= left() <= Seconds;
    return left() > Seconds;
  }
  /// The time limit for a command that has its \p Own; in both, 0 is none.
  double limit(double Own = 0) const {
    constexpr double Least = 1e-3;
    const double Left = std::max(left(), Least);
    return Own != 0 ? std::min(Own, Left)
           : Left == std::numeric_limits<double>::infinity() ? 0
                                                             : Left;
  }
  bool isSpent() const { return IsSpent; }

private:
  std::chrono::steady_clock::time_point Start =
      std::chrono::steady_clock::now();
  double Total;
  double HeldBack = 0;
  bool IsSpent = false;
};

} // namespace kerf::trials

#endif // KERF_LIB_MEASURE_TRIALS_BUDGET_H
