#pragma once

#include "core/files/vips.hpp"

namespace limen {

/// A decoded picture as a correct viewer shows it, with its numbers untouched: upright, gray or
/// RGB, over white, and of uchar, ushort or float.
vips::VImage asViewed(vips::VImage picture);

}  // namespace limen
