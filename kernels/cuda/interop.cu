#include <cuda_gl_interop.h>

#include "kernels/cuda/stream.cuh"
#include "kernels/view/interop.hpp"

namespace limen {
namespace {

using cuda::check;
using cuda::checkQuietly;

class CudaTextureLink final : public TextureLink {
 public:
  explicit CudaTextureLink(unsigned texture) {
    // Hybrid laptops, remote desktops and WSL draw with something else.
    unsigned count = 0;
    int drawing = -1;
    int computing = 0;
    checkQuietly(cudaGLGetDevices(&count, &drawing, 1, cudaGLDeviceListAll));
    check(cudaGetDevice(&computing), "be found");
    if (count == 0 || drawing != computing)
      throw DeviceError("the display is not driven by the GPU that computes");
    cudaGraphicsResource_t resource = nullptr;
    check(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D,
                                      cudaGraphicsRegisterFlagsWriteDiscard),
          "share a texture with OpenGL");
    resource_.reset(resource);
  }

  void fill(const ImageView& frame) override {
    cudaGraphicsResource_t resource = resource_.get();
    check(cudaGraphicsMapResources(1, &resource, stream_.handle()), "borrow a texture from OpenGL");
    cudaArray_t array = nullptr;
    cudaError_t copied = cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0);
    if (copied == cudaSuccess) {
      copied = cudaMemcpy2DToArrayAsync(array, 0, 0, frame.data, frame.stride, frame.rowBytes(),
                                        frame.height, cudaMemcpyDeviceToDevice, stream_.handle());
    }
    const cudaError_t returned = cudaGraphicsUnmapResources(1, &resource, stream_.handle());
    check(copied, "fill a texture");
    check(returned, "return a texture to OpenGL");
    stream_.drain();
  }

 private:
  struct Unregister {
    void operator()(cudaGraphicsResource_t resource) const {
      checkQuietly(cudaGraphicsUnregisterResource(resource));
    }
  };

  cuda::Stream stream_;
  std::unique_ptr<cudaGraphicsResource, Unregister> resource_;
};

}  // namespace

std::unique_ptr<TextureLink> TextureLink::to(unsigned texture) {
  return std::make_unique<CudaTextureLink>(texture);
}

}  // namespace limen
