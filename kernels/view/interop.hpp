#pragma once

#include <memory>

#include "kernels/image.hpp"

namespace limen {

/// An OpenGL texture that CUDA can write. The texture's context must be current for every call, the
/// destructor too, and the link must go before the texture is resized or destroyed.
class TextureLink {
 public:
  /// For a 2D texture of 8-bit RGBA. Throws DeviceError, with the reason, where that cannot be
  /// done.
  static std::unique_ptr<TextureLink> to(unsigned texture);

  TextureLink() = default;
  TextureLink(const TextureLink&) = delete;
  TextureLink& operator=(const TextureLink&) = delete;
  virtual ~TextureLink() = default;

  /// Copies a finished frame from GPU memory, without touching the host.
  virtual void fill(const ImageView& frame) = 0;
};

}  // namespace limen
