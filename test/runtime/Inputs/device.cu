#include <kerf/aosoa.hpp>
#include <kerf/scan.hpp>

struct Hit {
  float position[3];
  int layer;
};
KERF_FIELDS(Hit, position, layer);

void run(const Hit *hits, kerf::device_vector<Hit> &lanes, int *counts,
         kerf::scan_workspace<int> &workspace) {
  kerf::copy_n(kerf::gpu(), hits, lanes.size(), lanes.data());
  kerf::inclusive_scan_n(workspace.on(), counts, lanes.size(), counts);
}
