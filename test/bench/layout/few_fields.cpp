// A loop over two fields of sixteen, on a CPU. Prints the seconds of its
// fastest round.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

struct Track {
  float x, speed, rest[14];
};

int main() {
  std::vector<Track> tracks(4'000'000, Track{0, 1, {}});
  double fastest = 1e9;
  for (int round = 0; round < 50; ++round) {
    const auto start = std::chrono::steady_clock::now();
    // NOLINTNEXTLINE(modernize-loop-convert): the loop with an index is what is
    // timed.
    for (std::size_t i = 0; i < tracks.size(); ++i)
      tracks[i].x += 0.5F * tracks[i].speed;
    fastest = std::min(fastest, std::chrono::duration<double>(
                                    std::chrono::steady_clock::now() - start)
                                    .count());
  }
  std::printf("%g\n", fastest);
  return tracks.back().x == 25 ? 0 : 1;
}
