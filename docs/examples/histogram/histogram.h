#pragma once

#include <vector>

constexpr int MaxBins = 4096;

// Counts the pixels of an image by brightness. A pixel is `channels` values
// between 0 and 1, side by side.
std::vector<unsigned> brightnessHistogram(const std::vector<float> &image,
                                          int channels, int bins);
