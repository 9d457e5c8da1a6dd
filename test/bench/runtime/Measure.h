// Timing, and tables in Markdown.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

using Work = std::function<void()>;

/// The time of one call of each contender, in microseconds. Calls come back to
/// back, in batches of at least 5 ms that end with `wait`. The contenders take
/// turns, and the median of nine batches counts; of one, if a call takes 0.2 s.
inline std::vector<double>
race(const std::vector<Work> &contenders, const Work &wait = [] {}) {
  const auto batch = [&](const Work &work, int calls) {
    wait();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i)
      work();
    wait();
    const std::chrono::duration<double, std::micro> time =
        std::chrono::steady_clock::now() - start;
    return time.count();
  };

  std::vector<int> calls;
  std::vector<std::vector<double>> times(contenders.size());
  for (const Work &work : contenders) {
    work();
    int count = 1;
    while (batch(work, count) < 5e3)
      count *= 2;
    calls.push_back(count);
  }
  for (int round = 0; round < 9; ++round)
    for (std::size_t i = 0; i < contenders.size(); ++i)
      if (round == 0 || times[i][0] < 2e5)
        times[i].push_back(batch(contenders[i], calls[i]) / calls[i]);

  std::vector<double> medians;
  for (auto &each : times) {
    std::sort(each.begin(), each.end());
    medians.push_back(each[each.size() / 2]);
  }
  return medians;
}

inline void require(bool right, const std::string &what) {
  if (right)
    return;
  std::fprintf(stderr, "wrong result: %s\n", what.c_str());
  std::exit(1);
}

inline std::string format(const char *pattern, double value) {
  char text[32];
  std::snprintf(text, sizeof text, pattern, value);
  return text;
}

inline std::string number(double value) {
  if (value < 1)
    return format("%#.3g", value);
  return format(value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%.0f", value);
}

/// The speed of what took `time`, as a multiple or a share of the peer's.
inline std::string speedup(double time, double peer) {
  return format("%.2f×", peer / time);
}
inline std::string share(double time, double peer) {
  return format("%.0f%%", 100 * peer / time);
}

inline void row(const std::vector<std::string> &cells) {
  for (const std::string &cell : cells)
    std::printf("| %s ", cell.c_str());
  std::puts("|");
  std::fflush(stdout);
}

inline void table(const std::string &title,
                  const std::vector<std::string> &columns) {
  std::printf("\n### %s\n\n", title.c_str());
  row(columns);
  row(std::vector<std::string>(columns.size(), "---"));
}
