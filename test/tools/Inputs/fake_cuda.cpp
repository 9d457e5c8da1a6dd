// A stand-in for CUPTI and the driver, built against NVIDIA's own headers, that
// plays a short program to the profiler. "Device" memory is one array.

#include <cupti.h>
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <set>
#include <vector>

#ifdef PROGRAM
extern "C" int play();
int main() { return play(); }
#else

namespace {

CUpti_CallbackFunc callback;
CUpti_BuffersCallbackRequestFunc request;
CUpti_BuffersCallbackCompleteFunc complete;
std::set<CUpti_CallbackId> enabled;
uint32_t correlation;
char device[4096];

union Record {
  CUpti_ActivityKernel9 kernel;
  CUpti_ActivityMemcpy5 copy;
  CUpti_ActivityMemset4 fill;
};
std::vector<Record> records;

#define FUNCTIONS(X)                                                                           \
  X(cuLaunchKernel) X(cuLaunchKernelEx) X(cuCtxSynchronize) X(cuMemAllocManaged)               \
  X(cuMemFree_v2) X(cuMemcpyDtoH_v2) X(cuMemcpyAsync) X(cuMemcpy2D_v2) X(cuMemcpy3D_v2)

const char *nameOf(CUpti_CallbackId id) {
#define NAME(f) if (id == CUPTI_DRIVER_TRACE_CBID_##f) return #f;
  FUNCTIONS(NAME)
  return nullptr;
}

void call(CUpti_CallbackId id, const void *parameters, const char *symbol = nullptr) {
  CUresult status = CUDA_SUCCESS;
  uint64_t note = 0;
  CUpti_CallbackData data = {};
  data.functionName = nameOf(id);
  data.functionParams = parameters;
  data.functionReturnValue = &status;
  data.symbolName = symbol;
  data.correlationData = &note;
  data.correlationId = ++correlation;
  for (const auto site : {CUPTI_API_ENTER, CUPTI_API_EXIT}) {
    data.callbackSite = site;
    if (enabled.count(id))
      callback(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  }
}
#define CALL(f, ...) do { const f##_params p = __VA_ARGS__; call(CUPTI_DRIVER_TRACE_CBID_##f, &p, symbol); } while (0)

template <class Activity> Activity &add(CUpti_ActivityKind kind, uint64_t nanoseconds) {
  auto &made = reinterpret_cast<Activity &>(records.emplace_back());
  std::memset(&made, 0, sizeof(Record));
  made.kind = kind;
  made.start = 1000;
  made.end = 1000 + nanoseconds;
  return made;
}

void ran(const char *name, uint64_t nanoseconds) {
  auto &made = add<CUpti_ActivityKernel9>(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, nanoseconds);
  made.name = name;
  made.correlationId = correlation;
  made.registersPerThread = 24;
}

} // namespace

extern "C" {

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *, CUpti_CallbackFunc given, void *) {
  callback = given;
  return std::getenv("CUPTI_IS_TAKEN") ? CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED : CUPTI_SUCCESS;
}
CUptiResult cuptiGetResultString(CUptiResult, const char **text) {
  *text = "CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED";
  return CUPTI_SUCCESS;
}
CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t id, const char **name) {
  *name = nameOf(id);
  return domain == CUPTI_CB_DOMAIN_DRIVER_API && *name ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}
CUptiResult cuptiEnableCallback(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain, CUpti_CallbackId id) {
  enabled.insert(id);
  return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc first, CUpti_BuffersCallbackCompleteFunc second) {
  request = first;
  complete = second;
  return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityEnable(CUpti_ActivityKind) { return CUPTI_SUCCESS; }
CUptiResult cuptiActivityFlushAll(uint32_t) {
  uint8_t *buffer;
  size_t size, most;
  request(&buffer, &size, &most);
  std::memcpy(buffer, records.data(), records.size() * sizeof(Record));
  complete(nullptr, 0, buffer, size, records.size() * sizeof(Record));
  return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t filled, CUpti_Activity **record) {
  uint8_t *next = *record ? reinterpret_cast<uint8_t *>(*record) + sizeof(Record) : buffer;
  *record = reinterpret_cast<CUpti_Activity *>(next);
  return next < buffer + filled ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

CUresult cuFuncGetParamInfo(CUfunction, size_t index, size_t *, size_t *size) {
  *size = index == 0 ? sizeof(void *) : sizeof(int);
  return index < 2 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
CUresult cuPointerGetAttribute(void *type, CUpointer_attribute wanted, CUdeviceptr address) {
  if (wanted != CU_POINTER_ATTRIBUTE_MEMORY_TYPE || address - CUdeviceptr(device) >= sizeof device)
    return CUDA_ERROR_INVALID_VALUE;
  *static_cast<CUmemorytype *>(type) = CU_MEMORYTYPE_DEVICE;
  return CUDA_SUCCESS;
}
CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  *status = stream ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
  return CUDA_SUCCESS;
}
CUresult cuStreamSynchronize(CUstream) { return CUDA_SUCCESS; }
CUresult cuCtxSynchronize() { return CUDA_SUCCESS; }
CUresult cuCtxGetDevice(CUdevice *) { return CUDA_SUCCESS; }
CUresult cuDeviceGetName(char *name, int, CUdevice) {
  std::strcpy(name, "Stand-in");
  return CUDA_SUCCESS;
}

int play() {
  void *profiler = dlopen(std::getenv("CUDA_INJECTION64_PATH"), RTLD_NOW);
  reinterpret_cast<int (*)()>(dlsym(profiler, "InitializeInjection"))();

  const char *symbol = "_Z6smoothPfi";
  const auto function = reinterpret_cast<CUfunction>(device);
  void *pointer = nullptr;
  int taps = 7;
  void *arguments[] = {&pointer, &taps};
  for (int step = 0; step < 3; ++step) {
    CALL(cuLaunchKernel, {function, 4, 2, 1, 256, 1, 1, 0, nullptr, arguments, nullptr});
    ran(symbol, 2'000'000);
  }
  taps = -1;
  const CUlaunchConfig configuration = {9, 1, 1, 32, 8, 1, 0, nullptr, nullptr, 0};
  CALL(cuLaunchKernelEx, {&configuration, function, arguments, nullptr});
  ran(symbol, 1'000'000);
  add<CUpti_ActivityMemset4>(CUPTI_ACTIVITY_KIND_MEMSET, 1'000'000);
  add<CUpti_ActivityMemcpy5>(CUPTI_ACTIVITY_KIND_MEMCPY, 5'000);
  call(CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize, nullptr);

  static char host[4096];
  const auto onHost = CUdeviceptr(host), onDevice = CUdeviceptr(device);
  CALL(cuMemcpyDtoH_v2, {host, onDevice, 100});
  CALL(cuMemcpyAsync, {onHost, onDevice, 200, nullptr});
  CALL(cuMemcpyAsync, {onDevice, onHost, 901, nullptr});
  CALL(cuMemcpyAsync, {onHost, onDevice, 902, reinterpret_cast<CUstream>(device)});
  CUDA_MEMCPY2D plane = {};
  plane.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  plane.dstMemoryType = CU_MEMORYTYPE_HOST;
  plane.dstHost = host;
  plane.dstPitch = 64;
  plane.WidthInBytes = 30;
  plane.Height = 10;
  CALL(cuMemcpy2D_v2, {&plane});
  CUDA_MEMCPY3D box = {};
  box.srcMemoryType = CU_MEMORYTYPE_ARRAY;
  box.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
  box.dstDevice = onHost;
  box.dstPitch = 32;
  box.dstHeight = 8;
  box.WidthInBytes = 20;
  box.Height = 4;
  box.Depth = 5;
  CALL(cuMemcpy3D_v2, {&box});
  CUdeviceptr managed = onHost;
  CALL(cuMemAllocManaged, {&managed, 500, 0});
  CALL(cuMemFree_v2, {managed});
  return 0;
}
}
#endif
