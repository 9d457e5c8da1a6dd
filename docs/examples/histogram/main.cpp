#include "histogram.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>

int main(int argc, char **argv) try {
  const int bins = std::clamp(argc > 1 ? std::atoi(argv[1]) : 16, 1, MaxBins);
  const int channels = 3;

  // A full-HD gradient stands in for a photograph.
  std::vector<float> image(1920 * 1080 * channels);
  for (size_t i = 0; i < image.size(); ++i)
    image[i] = float(i) / image.size();

  for (unsigned count : brightnessHistogram(image, channels, bins))
    std::printf("%u\n", count);
} catch (const std::exception &error) {
  std::fprintf(stderr, "histogram: %s\n", error.what());
  return EXIT_FAILURE;
}
