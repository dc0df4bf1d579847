#pragma once

#include <string>
#include <vips/vips8>

#include "kernels/image.hpp"

// The bridge to libvips, for this folder only: GLib's headers clash with Qt's.

namespace limen {

/// Call before any use of libvips.
void startVips();

/// The cause of the latest libvips failure, which this clears.
std::string takeVipsError();

/// The same picture with its metadata, for reading in any order.
vips::VImage decodedInMemory(const vips::VImage& picture);

/// These two take a picture of uchar, ushort or float.
PixelType pixelTypeOf(const vips::VImage& picture);
void decodeInto(const vips::VImage& picture, const Image& image);

}  // namespace limen
