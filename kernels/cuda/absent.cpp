// Takes the place of the CUDA code in a build without nvcc.

#include "kernels/backend.hpp"
#include "kernels/view/interop.hpp"

namespace limen {
namespace {

constexpr const char* kReason =
    "this build is CPU-only: install the CUDA toolkit (nvcc) and rebuild";

}  // namespace

bool cudaDriverInstalled() { return false; }

std::optional<std::string> whyNoCuda() { return kReason; }

std::unique_ptr<Backend> makeCudaBackend() { throw DeviceError(kReason); }

std::unique_ptr<Backend> makeCudaBackendOn(void* /*stream*/) { return makeCudaBackend(); }

std::unique_ptr<TextureLink> TextureLink::to(unsigned /*texture*/) { throw DeviceError(kReason); }

}  // namespace limen
