#include <dlfcn.h>

#include "kernels/cuda/stream.cuh"

namespace limen {
namespace {

std::string versionText(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::optional<std::string> probe() {
  int driver = 0;
  cuda::check(cudaDriverGetVersion(&driver), "name its driver");
  if (driver == 0) return "no NVIDIA driver is installed";
  int devices = 0;
  const cudaError_t counted = cudaGetDeviceCount(&devices);
  if (counted == cudaErrorNoDevice) return "the NVIDIA driver sees no GPU";
  if (counted == cudaErrorInsufficientDriver) {
    return "the NVIDIA driver supports CUDA " + versionText(driver) + ", and this build needs " +
           versionText(CUDART_VERSION) + ": update to driver " +
           (CUDART_VERSION >= 13000 ? "580" : "525") + " or later";
  }
  cuda::check(counted, "be started");

  int architecture = 0;
  const cudaError_t loaded = cuda::compiledArchitecture(architecture);
  if (loaded == cudaErrorNoKernelImageForDevice || loaded == cudaErrorInvalidDeviceFunction) {
    const int card = 10 * cuda::deviceAttribute(cudaDevAttrComputeCapabilityMajor) +
                     cuda::deviceAttribute(cudaDevAttrComputeCapabilityMinor);
    return "this GPU is sm_" + std::to_string(card) +
           (card < 75 ? ", and Limen needs sm_75 (Turing) or later"
                      : ", which this build leaves out: rebuild with the release preset");
  }
  cuda::check(loaded, "load its kernels");
  return std::nullopt;
}

}  // namespace

bool cudaDriverInstalled() {
  return std::unique_ptr<void, int (*)(void*)>(dlopen("libcuda.so.1", RTLD_LAZY), dlclose) !=
         nullptr;
}

std::optional<std::string> whyNoCuda() {
  static const std::optional<std::string> kReason = []() -> std::optional<std::string> {
    try {
      return probe();
    } catch (const DeviceError& error) {
      return error.what();
    }
  }();
  return kReason;
}

}  // namespace limen
